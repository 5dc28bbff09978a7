/* lower/lanes.c: moving scalars into and out of vectors of any type. */
#include "ir/effects.h"
#include "lower/legalizer.h"

/* What stands for a scalar in a lane of `carrier`. */
static Value to_carried_lane(Legalizer *self, Type carrier, Value scalar)
{
    Type type = type_of(self, scalar), lane = type_element(carrier);
    if (value_is_undefined(self->fn, scalar))
        return type == TYPE_I1 ? integer(self, lane, 0) : constant_undef(self->fn, lane);
    if (type == TYPE_I1)
        return cast(self, OP_SEXT, lane, scalar);
    return type_is_pointer(type) ? cast(self, OP_PTRTOINT, lane, scalar) : carrier_of(self, scalar);
}

static Value from_carried_lane(Legalizer *self, Type type, Value lane)
{
    if (type == TYPE_I1)
        return cast(self, OP_TRUNC, type, lane);
    return type_is_pointer(type) ? cast(self, OP_INTTOPTR, type, lane) : from_carrier(self, type, lane);
}

static Value lower_on_carrier(Legalizer *self, const Inst *inst)
{
    Value first = operand_of(self, inst, 0);
    if (inst->op == OP_EXTRACT_LANE) {
        Value carrier = carrier_of(self, first);
        Value lane = rebuild(self, inst, type_element(type_of(self, carrier)), carrier, inst->args[1], 0);
        return from_carried_lane(self, inst->type, lane);
    }
    if (inst->op == OP_INSERT_LANE) {
        Value carrier = carrier_of(self, first);
        Type type = type_of(self, carrier);
        return from_carrier(
            self, inst->type,
            rebuild(self, inst, type, carrier, to_carried_lane(self, type, inst->args[1]), inst->args[2]));
    }
    Inst shape = *inst;
    shape.type = carrier_type(self, inst->type);
    Value *lanes = new_values(self, inst->count);
    for (uint32_t i = 0; i < inst->count; i++)
        lanes[i] = to_carried_lane(self, shape.type, operand_of(self, inst, i));
    return from_carrier(self, inst->type, build_inst(&self->builder, &shape, lanes));
}

static Value lower_construction(Legalizer *self, const Inst *inst)
{
    Split split = split_type(self, inst->type);
    uint32_t part_lanes = type_lanes(split.part);
    Value *parts = new_values(self, split.count), *lanes = new_values(self, part_lanes);
    Value spare = constant_poison(self->fn, type_element(inst->type));
    for (uint32_t i = 0; i < split.count; i++) {
        if (!type_is_vector(split.part)) {
            parts[i] = operand_of(self, inst, inst->op == OP_SPLAT ? 0 : i);
        } else if (inst->op == OP_SPLAT) {
            parts[i] = i ? parts[0] : build_splat(&self->builder, split.part, inst->args[0]);
        } else {
            for (uint32_t j = 0, lane = i * part_lanes; j < part_lanes; j++, lane++)
                lanes[j] = lane < inst->count ? operand_of(self, inst, lane) : spare;
            parts[i] = build_vector(&self->builder, split.part, lanes);
        }
    }
    return from_parts(self, inst->type, parts);
}

static Value lower_fixed_lane(Legalizer *self, const Inst *inst, uint32_t lane)
{
    Value vector = inst->args[0];
    Type part = split_type(self, type_of(self, vector)).part;
    uint32_t index = lane / type_lanes(part);
    Value old = part_of(self, vector, index);
    lane %= type_lanes(part);
    if (inst->op == OP_EXTRACT_LANE)
        return type_is_vector(part) ? lane_of(self, old, lane) : old;
    Value *parts = parts_of(self, vector);
    parts[index] = type_is_vector(part) ? with_lane(self, old, inst->args[1], lane) : inst->args[1];
    return from_parts(self, inst->type, parts);
}

/* An index out of range gives poison, but must not reach outside the buffer. */
static Value extract_variable_lane(Legalizer *self, const Inst *inst, Value index)
{
    Value vector = inst->args[0];
    uint32_t lanes = type_lanes(type_of(self, vector));
    if (is_scalarized(self, type_of(self, vector))) {
        Value result = lane_of(self, vector, 0);
        for (uint32_t i = 1; i < lanes; i++) {
            Value candidate = lane_of(self, vector, i);
            result = choose(self, compare_int(self, ICMP_EQ, index, i), candidate, result);
        }
        return result;
    }
    Split split = split_type(self, type_of(self, vector));
    if (self->lowering->extract_variable_lane && split.count <= 2) {
        Value part = part_of(self, vector, 0);
        if (split.count == 2) {
            Value is_high = compare_int(self, ICMP_UGT, index, type_lanes(split.part) - 1);
            part = choose(self, is_high, part_of(self, vector, 1), part);
            index = binary_int(self, OP_AND, index, type_lanes(split.part) - 1);
        }
        return self->lowering->extract_variable_lane(&self->builder, part, index);
    }
    uint32_t lane_bytes = type_width(inst->type) / 8, room = 1U << log2_ceiling(lanes);
    unsigned align_log2 = MAX(4, log2_floor(self->least_vector_bits / 8));
    index = binary_int(self, OP_AND, index, room - 1);
    Value buffer = temporary_memory(self, (uint64_t)room * lane_bytes, align_log2);
    build_store(&self->builder, buffer, vector, align_log2, NULL);
    Value address = build_ptradd(&self->builder, buffer, index, lane_bytes, 0);
    return build_load(&self->builder, inst->type, address, log2_floor(lane_bytes), NULL);
}

static Value insert_variable_lane(Legalizer *self, const Inst *inst, Value index)
{
    uint32_t least_width = type_lanes(inst->type) > 256 ? 16 : 8;
    uint32_t width = is_scalarized(self, inst->type) ? 32 : MAX(least_width, MIN(type_width(inst->type), 32));
    Type numbers = with_width(inst->type, width);
    index = build_splat(&self->builder, numbers, resize(self, type_int(width), index, false));
    Value is_target = compare(self, ICMP_EQ, index, lane_numbers(self, numbers));
    return choose(self, is_target, build_splat(&self->builder, inst->type, inst->args[1]), inst->args[0]);
}

Value lower_lane_operation(Legalizer *self, const Inst *inst)
{
    bool extracts = inst->op == OP_EXTRACT_LANE;
    Type type = extracts ? type_of(self, inst->args[0]) : inst->type;
    if (inst->op == OP_SPLAT && type_is_mask(type) && has_mask_registers(self) && needs_carrier(self, type) &&
        type_lanes(type) <= self->word_bits)
        return integer_to_mask(self, type, cast(self, OP_SEXT, self->word, inst->args[0]));
    if (needs_carrier(self, type))
        return lower_on_carrier(self, inst);
    if (inst->op == OP_SPLAT || inst->op == OP_BUILD_VECTOR)
        return lower_construction(self, inst);
    Value index = resize(self, address_integer(self), inst->args[extracts ? 1 : 2], false);
    uint64_t lane;
    if (!value_as_unsigned(self->fn, index, &lane))
        return extracts ? extract_variable_lane(self, inst, index) : insert_variable_lane(self, inst, index);
    return lane < type_lanes(type) ? lower_fixed_lane(self, inst, (uint32_t)lane)
                                   : constant_poison(self->fn, inst->type);
}

/* Starts from the lanes that are constants. */
static Value insert_each_lane(Legalizer *self, Type type, const Value *lanes)
{
    Func *fn = self->fn;
    uint32_t count = type_lanes(type);
    uint64_t *words = NEW_ARRAY(self->scratch, uint64_t, count);
    bool has_number = false;
    for (uint32_t i = 0; i < count; i++) {
        has_number |= value_is_number(fn, lanes[i]);
        words[i] = value_is_number(fn, lanes[i]) ? fn->insts[lanes[i]].bits : 0;
    }
    Value result = has_number ? constant_words(fn, type, words) : constant_poison(fn, type);
    for (uint32_t i = 0; i < count; i++)
        if (!value_is_number(fn, lanes[i]) && !value_is_undefined(fn, lanes[i]))
            result = with_lane(self, result, lanes[i], i);
    return result;
}

static Value assemble(Legalizer *self, Type type, const Value *lanes)
{
    Type half = type_with_lanes(type, type_lanes(type) / 2);
    if (!is_legal_type(self, half))
        return insert_each_lane(self, type, lanes);
    Value low = build_vector(&self->builder, half, lanes);
    return lowering_join(&self->builder, low, build_vector(&self->builder, half, lanes + type_lanes(half)));
}

Value assemble_lane_by_lane(Legalizer *self, const Inst *inst)
{
    Type type = inst->type;
    uint32_t count = type_lanes(type);
    if (inst->op == OP_SPLAT) {
        Value first = with_lane(self, constant_poison(self->fn, type), inst->args[0], 0);
        return build_shuffle(&self->builder, first, 0, NEW_ARRAY(self->scratch, int32_t, count), count);
    }
    Value *lanes = new_values(self, count);
    for (uint32_t i = 0; i < count; i++) {
        if (inst->op == OP_BUILD_VECTOR)
            lanes[i] = operand_of(self, inst, i);
        else if (inst->mask[i] < 0)
            lanes[i] = constant_poison(self->fn, type_element(type));
        else
            lanes[i] = lane_of(self, inst->args[(uint32_t)inst->mask[i] / count], (uint32_t)inst->mask[i] % count);
    }
    return assemble(self, type, lanes);
}

Value access_lane_in_half(Legalizer *self, const Inst *inst)
{
    uint32_t lane = (uint32_t)self->fn->insts[inst->args[inst->count - 1]].bits;
    uint32_t half_lanes = type_lanes(type_of(self, inst->args[0])) / 2;
    Value half = lowering_half(&self->builder, inst->args[0], lane / half_lanes);
    if (inst->op == OP_EXTRACT_LANE)
        return lane_of(self, half, lane % half_lanes);
    half = with_lane(self, half, inst->args[1], lane % half_lanes);
    return with_half(&self->builder, inst->args[0], half, lane / half_lanes);
}

void recognize_built_vectors(Legalizer *self)
{
    Func *fn = self->fn;
    for (Value v = 1, end = fn->inst_count; v < end; v++) {
        if (func_op(fn, v) != OP_INSERT_LANE && func_op(fn, v) != OP_SHUFFLE)
            continue;
        Builder builder = builder_before(fn, v);
        Value better = fold_simplify(&builder, v);
        if (better && better != v)
            func_replace(fn, v, better);
    }
    func_forget_users(fn);
    func_delete_dead_code(fn, self->scratch);
}
