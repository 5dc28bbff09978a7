/* lower/scalable/operations.c: sends an operation on scalable vectors to whoever knows it, and does the lanewise ones.
 */
#include "lower/scalable/scalable.h"

Value lower_vscale(Legalizer *self, const Inst *inst)
{
    if (!self->context->target->usual_vscale)
        func_fail(self->fn, self->current, "this target has no scalable vectors");
    return inst->type == TYPE_I64 ? 0 : resize(self, inst->type, times_vscale(self, 1), false);
}

/* Carriers. */

/* The type of the lanes that the instruction only moves, if they need a carrier; otherwise void. */
static Type carried_element(const Legalizer *self, const Inst *inst)
{
    for (uint32_t i = 0; i <= inst->count; i++) {
        Type type = i < inst->count ? type_of(self, operand_of(self, inst, i)) : inst->type;
        type = type_is_aggregate(type) ? type_member(self->fn->module, type, 0) : type;
        if (type_is_scalable(type) && needs_carrier(self, type))
            return type_element(type);
    }
    return TYPE_VOID;
}

static Value to_integers(Legalizer *self, Value v, Type element)
{
    Type type = type_with_element(type_of(self, v), element);
    return type_is_int(type_of(self, v)) ? extend_with_anything(self, type, v)
           : type_is_scalable(type)      ? carrier_of(self, v)
                                         : build_reinterpret(&self->builder, type, v);
}

static Value from_integers(Legalizer *self, Type type, Value v)
{
    return type_is_scalable(type) ? from_carrier(self, type, v)
           : type_is_int(type)    ? cast(self, OP_TRUNC, type, v)
                                  : build_reinterpret(&self->builder, type, v);
}

static Value move_carriers(Legalizer *self, const Inst *inst, Type element)
{
    Type carrier = type_element(carrier_type(self, type_vector(element, 2) | TYPE_SCALABLE_BIT));
    if (type_is_int(element) && (op_has(inst->op, TRAIT_READS | TRAIT_WRITES) || inst->op == OP_BITCAST))
        fail_unsupported(self, inst);
    uint32_t scalar_lane = inst->op == OP_SPLAT ? 0 : inst->op == OP_INSERT_LANE ? 1 : UINT32_MAX;
    Value *operands = new_values(self, inst->count + INLINE_OPERANDS);
    for (uint32_t i = 0; i < inst->count; i++) {
        Value operand = operand_of(self, inst, i);
        Type type = type_of(self, operand);
        bool is_data = i == scalar_lane || (type_is_vector(type) && type_element(type) == element);
        operands[i] = is_data ? to_integers(self, operand, carrier) : operand;
    }
    Inst shape = *inst;
    bool gives_data = type_element(inst->type) == element;
    shape.type = gives_data ? type_with_element(inst->type, carrier) : inst->type;
    Value result = build_inst(&self->builder, &shape, operands);
    return gives_data ? from_integers(self, inst->type, result) : result;
}

static Value compute_on_carriers(Legalizer *self, const Inst *inst, Type element)
{
    return type_is_pointer(element) ? lower_pointer_operation(self, inst)
           : type_is_int(element)   ? lower_odd_integer(self, inst)
                                    : lower_short_float(self, inst);
}

/* Masks. */

/* Masks that come from wider lanes mostly go back to those. */
static Value combine_halves(Legalizer *self, const Inst *inst)
{
    for (uint32_t i = 0; i < inst->count; i++) {
        if (func_op(self->fn, inst->args[i]) != OP_JOIN && !value_is_constant(self->fn, inst->args[i]))
            return 0;
    }
    uint32_t half = type_lanes(inst->type) / 2;
    if (half < 2)
        return 0;
    Value halves[2];
    for (uint32_t i = 0; i < 2; i++)
        halves[i] = compute_piece(self, inst, i * half, half);
    return from_pieces(self, inst->type, halves);
}

static Value choose_masks(Legalizer *self, Value condition, Value if_true, Value if_false)
{
    if (value_is_all_ones(self->fn, if_true))
        return binary(self, OP_OR, condition, if_false);
    if (value_is_all_ones(self->fn, if_false))
        return binary(self, OP_OR, build_not(&self->builder, condition), if_true);
    Value others = binary(self, OP_AND, build_not(&self->builder, condition), if_false);
    return binary(self, OP_OR, binary(self, OP_AND, condition, if_true), others);
}

/* Its first operand or its result is a mask, and it is not one of those that are legal on them. */
static Value spell_out_mask_operation(Legalizer *self, const Inst *inst)
{
    Type type = inst->type;
    Value first = inst->args[0];
    switch (inst->op) {
    case OP_SELECT: return choose_masks(self, first, inst->args[1], inst->args[2]);
    case OP_ZEXT:
    case OP_SEXT: {
        Value zero = integer(self, type, 0);
        return choose(self, first, integer(self, type, inst->op == OP_SEXT ? -1 : 1), zero);
    }
    case OP_UITOFP:
    case OP_SITOFP: {
        Value zero = constant_zero(self->fn, type);
        return choose(self, first, constant_float(self->fn, type, inst->op == OP_SITOFP ? -1 : 1), zero);
    }
    case OP_TRUNC: return compare_int(self, ICMP_NE, binary_int(self, OP_AND, first, 1), 0);
    default: return lower_boolean(self, inst);
    }
}

/* Its register then holds one value, whatever its operands were. */
static bool is_computed_mask(const Legalizer *self, Value v)
{
    Op op = func_op(self->fn, v);
    return type_is_mask(type_of(self, v)) &&
           (op == OP_ICMP || op == OP_FCMP || op == OP_JOIN || (op >= OP_AND && op <= OP_XOR));
}

static bool is_unusual_mask_operation(const Legalizer *self, const Inst *inst)
{
    if (inst->op == OP_SELECT)
        return type_is_mask(inst->type);
    if ((inst->op >= OP_AND && inst->op <= OP_XOR) || inst->op == OP_FREEZE)
        return false;
    return type_is_mask(type_of(self, inst->args[0])) ||
           (type_is_mask(inst->type) && op_infos[inst->op].typing == TYPING_CAST);
}

/* Conversions. */

/* Makes a conversion of two simpler ones, or gives 0. Lanes are doubled as they are unpacked, one step at a time. */
static Value convert_in_steps(Legalizer *self, const Inst *inst)
{
    Value operand = inst->args[0];
    Type type = inst->type, source = type_of(self, operand);
    uint32_t from = type_width(source), to = type_width(type);
    switch (inst->op) {
    case OP_ZEXT:
    case OP_SEXT: {
        uint32_t middle = MAX(2 * from, container_bits(self, part_lanes(self, source)));
        return middle < to ? cast(self, inst->op, type, cast(self, inst->op, with_width(type, middle), operand)) : 0;
    }
    case OP_SITOFP:
    case OP_UITOFP:
        if (from >= MIN(to, 32))
            return 0;
        return cast(self, inst->op, type, resize(self, with_width(type, to), operand, inst->op == OP_SITOFP));
    case OP_FPTOSI:
    case OP_FPTOUI:
        return to < MIN(from, 32) ? cast(self, OP_TRUNC, type, cast(self, inst->op, with_width(type, from), operand))
                                  : 0;
    case OP_LRINT:
    case OP_LROUND: return cast(self, OP_FPTOSI, type, unary(self, inst->op == OP_LRINT ? OP_RINT : OP_ROUND, operand));
    default: return 0;
    }
}

/* Lanes that do not fill their register must be packed before they can be regrouped. */
static Value lower_bitcast(Legalizer *self, const Inst *inst)
{
    Value operand = inst->args[0];
    Type type = inst->type, source = type_of(self, operand);
    if (type_is_mask(type) || type_is_mask(source)) {
        Value memory = scalable_temporary(self, type, 1);
        build_store(&self->builder, memory, operand, 0, NULL);
        return build_load(&self->builder, type, memory, 0, NULL);
    }
    Split from = split_type(self, source), to = split_type(self, type);
    Value *parts = parts_of(self, operand);
    if (from.count > 1) {
        for (uint32_t i = 0; i < from.count; i++)
            parts[i] = cast(self, OP_BITCAST, to.part, parts[i]);
        return from_parts(self, type, parts);
    }
    uint32_t lanes = type_lanes(source);
    if (lanes == type_lanes(type) || container_bits(self, lanes) == type_width(source))
        return 0;
    Value padded = from_pieces(self, type_with_lanes(source, 2 * lanes), (Value[]){operand, operand});
    return piece_of(self, cast(self, OP_BITCAST, type_with_lanes(type, 2 * type_lanes(type)), padded), 0,
                    type_lanes(type));
}

/* Lanewise operations. */

static Value expand_float_comparison(Legalizer *self, const Inst *inst)
{
    Value left = inst->args[0], right = inst->args[1];
    unsigned predicate = inst->detail;
    if (predicate != FCMP_ONE && predicate != FCMP_ORD && inst->flags & FLAG_NNAN)
        return compare(self, predicate & ~(unsigned)IF_UNORDERED, left, right);
    if (predicate != FCMP_ONE)
        return build_not(&self->builder, compare(self, predicate_inverse(predicate), left, right));
    Value is_less = compare(self, FCMP_OLT, left, right);
    return binary(self, OP_OR, is_less, compare(self, FCMP_OGT, left, right));
}

static Value lower_lanewise(Legalizer *self, Value v, const Inst *inst)
{
    Value result = 0;
    bool is_division = op_has(inst->op, TRAIT_MAY_TRAP);
    if (inst->op == OP_SELECT && type_of(self, inst->args[0]) == TYPE_I1)
        return choose(self, build_splat(&self->builder, type_mask(inst->type), inst->args[0]), inst->args[1],
                      inst->args[2]);
    if (inst->op == OP_FREEZE && is_computed_mask(self, inst->args[0]))
        return inst->args[0];
    if (is_unusual_mask_operation(self, inst))
        return (result = spell_out_mask_operation(self, inst)) ? result : expand_operation(self, v);
    if ((result = is_division ? expand_division_by_constant(self, inst) : convert_in_steps(self, inst)))
        return result;

    uint32_t lanes = piece_lanes(self, inst), count = type_lanes(inst->type) / lanes;
    if (count > 1) {
        Value *pieces = new_values(self, count);
        for (uint32_t i = 0; i < count; i++)
            pieces[i] = compute_piece(self, inst, i * lanes, lanes);
        return from_pieces(self, inst->type, pieces);
    }
    if (inst->op == OP_SELECT && value_is_zero(self->fn, inst->args[2]) &&
        func_op(self->fn, inst->args[1]) == OP_MASKED_LOAD && func_operand(self->fn, inst->args[1], 1) == inst->args[0])
        return inst->args[1];
    if (type_is_mask(type_of(self, inst->args[0])) && inst->op != OP_SELECT)
        return combine_halves(self, inst);
    if (target_accepts(self, inst))
        return 0;
    if (is_division && type_width(inst->type) < 32)
        return promote_operation(self, inst, 32);
    return inst->op == OP_FCMP &&
                   target_supports(self, OP_FADD, type_of(self, inst->args[0]), type_of(self, inst->args[0]))
               ? expand_float_comparison(self, inst)
               : expand_operation(self, v);
}

Value lower_scalable(Legalizer *self, Value v)
{
    const Inst inst = self->fn->insts[v];
    unsigned typing = op_infos[inst.op].typing;
    if (type_is_aggregate(inst.type) && inst.op != OP_LOAD_FIELDS)
        return inst.op >= OP_AGGREGATE || inst.op == OP_SELECT ? lower_aggregate(self, &inst)
                                                               : expand_operation(self, v);
    if (inst.op == OP_LOAD_FIELDS)
        return lower_field_access(self, &inst);
    bool computes = op_has(inst.op, TRAIT_LANEWISE) && inst.op != OP_SELECT && inst.op != OP_FREEZE;
    Type element = carried_element(self, &inst);
    if (element && computes) {
        Value result = compute_on_carriers(self, &inst, element);
        return result ? result : expand_operation(self, v);
    }
    if (typing == TYPING_REDUCE || inst.op == OP_FIRST_LANE || inst.op == OP_COUNT_LANES)
        return lower_scalable_reduction(self, &inst);
    if (op_is_dot_product(inst.op))
        return lower_scalable_dot_product(self, &inst);
    if (inst.op == OP_POWI)
        return loop_over_lanes(self, &inst);
    if (element)
        return move_carriers(self, &inst, element);

    switch (inst.op) {
    case OP_JOIN:
    case OP_SPLICE:
    case OP_COMPRESS:
    case OP_RUNNING_COUNT: return 0;
    case OP_BITCAST: return lower_bitcast(self, &inst);
    case OP_SPLAT:
    case OP_STEP_VECTOR:
    case OP_ACTIVE_LANE_MASK:
    case OP_EXTRACT_LANE:
    case OP_INSERT_LANE: return lower_scalable_lanes(self, &inst);
    case OP_EXTRACT_SUBVECTOR:
    case OP_INSERT_SUBVECTOR: return lower_scalable_subvector(self, &inst);
    case OP_VECTOR_REVERSE:
    case OP_SLIDE:
    case OP_INTERLEAVE:
    case OP_DEINTERLEAVE: return lower_scalable_rearrangement(self, &inst);
    case OP_STORE_FIELDS: return lower_field_access(self, &inst);
    default:
        return op_has(inst.op, TRAIT_LANEWISE) ? lower_lanewise(self, v, &inst) : lower_scalable_access(self, &inst);
    }
}
