/* lower/vectors.c: sends an operation on vectors to whoever knows it, and does the lanewise ones part by part. */
#include "ir/known_bits.h"
#include "lower/legalizer.h"
#include "target/vector_library.h"

/* A legal comparison of vectors gives integers, where one of scalars gives an i1. */
static Value compute_lane(Legalizer *self, const Inst *inst, Type type, uint32_t lane)
{
    Value operands[INLINE_OPERANDS] = {0};
    for (uint32_t i = 0; i < inst->count; i++)
        operands[i] = type_is_vector(type_of(self, inst->args[i])) ? lane_of(self, inst->args[i], lane) : inst->args[i];
    if (op_infos[inst->op].typing == TYPING_COMPARE)
        return cast(self, OP_SEXT, type, rebuild(self, inst, TYPE_I1, operands[0], operands[1], 0));
    return rebuild(self, inst, type, operands[0], operands[1], operands[2]);
}

static Value unroll_pair(Legalizer *self, const Inst *inst)
{
    Module *module = self->fn->module;
    Type first = type_member(module, inst->type, 0), second = type_member(module, inst->type, 1);
    Type lane_type = type_pair(module, type_element(first), type_element(second));
    uint32_t count = type_lanes(first);
    Value *lanes = new_values(self, 2 * count);
    for (uint32_t i = 0; i < count; i++) {
        Value pair = compute_lane(self, inst, lane_type, i);
        lanes[i] = extract(self, pair, 0);
        lanes[count + i] = extract(self, pair, 1);
    }
    Value firsts = build_vector(&self->builder, first, lanes);
    return bundle_pair(self, inst->type, firsts, build_vector(&self->builder, second, lanes + count));
}

Value call_vector_library(Legalizer *self, const Inst *inst)
{
    const VectorFunction *function = has_vector_library(self->context) ? vector_function_for(self->fn, inst) : NULL;
    return function ? build_vector_function(&self->builder, self->context, function, inst->args) : 0;
}

Value unroll_lanes(Legalizer *self, const Inst *inst)
{
    if (type_is_scalable(type_of(self, inst->args[0])))
        return loop_over_lanes(self, inst);
    if (type_is_aggregate(inst->type))
        return unroll_pair(self, inst);
    if (!op_has(inst->op, TRAIT_LANEWISE) && inst->op != OP_POWI && inst->op != OP_BITCAST)
        fail_unsupported(self, inst);
    Value *lanes = new_values(self, type_lanes(inst->type));
    for (uint32_t i = 0; i < type_lanes(inst->type); i++)
        lanes[i] = compute_lane(self, inst, type_element(inst->type), i);
    return build_vector(&self->builder, inst->type, lanes);
}

Value compute_by_parts(Legalizer *self, const Inst *inst, Type type, Value first, Value second, Value third)
{
    Split split = split_type(self, type);
    Value *parts = new_values(self, split.count), whole[] = {first, second, third};
    for (uint32_t i = 0; i < split.count; i++) {
        Value operands[INLINE_OPERANDS] = {0};
        for (uint32_t j = 0; j < inst->count; j++)
            operands[j] = part_of(self, whole[j], i);
        parts[i] = rebuild(self, inst, split.part, operands[0], operands[1], operands[2]);
    }
    return from_parts(self, type, parts);
}

static Value lower_select(Legalizer *self, const Inst *inst)
{
    Value condition = inst->args[0], if_true, if_false;
    if (type_is_mask(inst->type)) {
        uint32_t width = common_mask_width(self, inst->args, 3);
        if_true = mask_lanes(self, inst->args[1], width);
        if_false = mask_lanes(self, inst->args[2], width);
    } else {
        if_true = carrier_of(self, inst->args[1]);
        if_false = carrier_of(self, inst->args[2]);
    }
    Type carrier = type_of(self, if_true);
    if (type_is_vector(type_of(self, condition)))
        condition = mask_lanes(self, condition, type_width(carrier));
    return from_carrier(self, inst->type, compute_by_parts(self, inst, carrier, condition, if_true, if_false));
}

Value lower_pointer_operation(Legalizer *self, const Inst *inst)
{
    Value first = carrier_of(self, inst->args[0]), second = inst->args[1];
    uint64_t stride = inst->bits;
    switch (inst->op) {
    case OP_PTRTOINT: return resize(self, inst->type, first, false);
    case OP_INTTOPTR:
        return from_carrier(self, inst->type, resize(self, carrier_type(self, inst->type), inst->args[0], false));
    case OP_ICMP: return compare(self, inst->detail, first, carrier_of(self, second));
    case OP_PTRADD:
        second = is_power_of_two(stride) ? binary_int(self, OP_SHL, second, log2_floor(stride))
                                         : binary_int(self, OP_MUL, second, inst->stride);
        return from_carrier(self, inst->type, binary(self, OP_ADD, first, second));
    default: return 0;
    }
}

static Value lower_division(Legalizer *self, const Inst *inst)
{
    Value result = expand_division_by_constant(self, inst);
    if (result)
        return result;
    Split split = split_type(self, inst->type);
    if (!target_supports(self, inst->op, split.part, split.part))
        return unroll_lanes(self, inst);
    uint32_t padded_lanes = split.count * type_lanes(split.part);
    Value divisor = slice_lanes(self, inst->args[1], 0, padded_lanes, integer(self, inst->type, 1));
    return compute_by_parts(self, inst, inst->type, inst->args[0], divisor, 0);
}

/* No type needs a carrier, but for the result of a comparison. */
static Value lower_plain_operation(Legalizer *self, const Inst *inst)
{
    Type type = inst->type, operand = type_of(self, inst->args[0]);
    switch (op_infos[inst->op].typing) {
    case TYPING_CAST: return lower_vector_cast(self, inst);
    case TYPING_COMPARE:
        operand = with_width(operand, type_width(operand));
        return from_carrier(self, type, compute_by_parts(self, inst, operand, inst->args[0], inst->args[1], 0));
    case TYPING_INT:
    case TYPING_FLOAT: break;
    default: return 0;
    }
    if (op_has(inst->op, TRAIT_MAY_TRAP))
        return lower_division(self, inst);
    Value called = call_vector_library(self, inst);
    if (called)
        return called;
    /* Spare lanes are not worth a call each. */
    Type part = split_type(self, type).part;
    if (is_library_operation(inst->op) && type_lanes(type) % type_lanes(part) &&
        !target_supports(self, inst->op, part, part))
        return unroll_lanes(self, inst);
    return compute_by_parts(self, inst, type, inst->args[0], inst->args[1], inst->args[2]);
}

static bool has_scalarized_type(const Legalizer *self, const Inst *inst)
{
    for (uint32_t i = 0; i <= inst->count; i++) {
        Type type = i < inst->count ? type_of(self, inst->args[i]) : inst->type;
        if (type_is_vector(type) && is_scalarized(self, type))
            return true;
    }
    return false;
}

static bool has_odd_lanes(const Legalizer *self, Type type)
{
    return type_is_int(type) && !type_is_mask(type) && needs_carrier(self, type);
}

static Value lower_lanewise(Legalizer *self, const Inst *inst)
{
    Type type = inst->type, operand = type_of(self, inst->args[0]);
    if (has_scalarized_type(self, inst))
        return unroll_lanes(self, inst);
    if (inst->op == OP_SELECT)
        return lower_select(self, inst);
    if (inst->op == OP_FREEZE && !type_is_mask(type)) {
        Value carrier = carrier_of(self, inst->args[0]);
        return from_carrier(self, type, compute_by_parts(self, inst, type_of(self, carrier), carrier, 0, 0));
    }
    if (type_is_pointer(type) || type_is_pointer(operand))
        return lower_pointer_operation(self, inst);
    if (type_is_mask(operand) || (type_is_mask(type) && op_infos[inst->op].typing == TYPING_CAST))
        return lower_mask_operation(self, inst);
    if (lacks_short_arithmetic(self, type) || lacks_short_arithmetic(self, operand))
        return lower_short_float(self, inst);
    if (has_odd_lanes(self, type) || has_odd_lanes(self, operand))
        return lower_odd_integer(self, inst);
    return lower_plain_operation(self, inst);
}

Value lane_numbers(Legalizer *self, Type type)
{
    uint32_t lane_words = constant_lane_words(type);
    uint64_t *words = NEW_ARRAY(self->scratch, uint64_t, type_lanes(type) * lane_words);
    for (size_t i = 0; i < type_lanes(type); i++)
        words[i * lane_words] = i;
    return constant_words(self->fn, type, words);
}

/* Counts the lanes that are left once, in a scalar, so that the comparison can be narrow. */
static Value lower_active_lane_mask(Legalizer *self, const Inst *inst)
{
    uint32_t lanes = type_lanes(inst->type), width = type_width(carrier_type(self, inst->type));
    Type narrow = type_int(MAX(width, lanes < 128 ? 8 : 16));
    Value left = binary(self, OP_USUB_SAT, inst->args[1], inst->args[0]);
    left = resize(self, type_int(MAX(type_width(type_of(self, left)), 32)), left, false);
    if (!self->lowering->moves_any_low_bytes ||
        (~known_bits(self->fn, left).zeros & low_mask(type_width(type_of(self, left)))) > lanes)
        left = binary_int(self, OP_UMIN, left, lanes);
    if (has_mask_registers(self) && lanes > 1 && lanes <= self->word_bits)
        return leading_lanes_mask(self, inst->type, left);
    if (self->lowering->moves_any_low_bytes && !is_scalarized(self, inst->type))
        return counted_mask(self, inst->type, resize(self, TYPE_I32, left, false));
    left = resize(self, narrow, left, false);
    Type type = type_vector(narrow, lanes);
    Value numbers = lane_numbers(self, type);
    return compare(self, ICMP_SGT, build_splat(&self->builder, type, left), numbers);
}

Value lower_vector(Legalizer *self, const Inst *inst)
{
    switch (inst->op) {
    case OP_BITCAST: return lower_vector_bitcast(self, inst);
    case OP_LOAD:
    case OP_STORE: return lower_vector_access(self, inst);
    case OP_SPLAT:
    case OP_BUILD_VECTOR:
    case OP_EXTRACT_LANE:
    case OP_INSERT_LANE: return lower_lane_operation(self, inst);
    case OP_SHUFFLE: return lower_shuffle(self, inst);
    case OP_EXTRACT_SUBVECTOR:
    case OP_INSERT_SUBVECTOR:
    case OP_VECTOR_REVERSE: return lower_rearrangement(self, inst);
    case OP_STEP_VECTOR: return lane_numbers(self, inst->type);
    case OP_ACTIVE_LANE_MASK: return lower_active_lane_mask(self, inst);
    case OP_COUNT_LANES:
    case OP_FIRST_LANE: return count_mask(self, inst);
    case OP_UDOT:
    case OP_SDOT:
    case OP_USDOT: return lower_dot_product(self, inst);
    case OP_POWI:
    case OP_FREXP:
    case OP_MODF:
    case OP_SINCOS: return unroll_lanes(self, inst);
    default: break;
    }
    if (op_has(inst->op, TRAIT_ACCESS))
        return lower_masked_access(self, inst);
    if (op_infos[inst->op].typing == TYPING_REDUCE)
        return expand_reduction(self, inst);
    if (op_infos[inst->op].typing == TYPING_OVERFLOW)
        return has_scalarized_type(self, inst) ? unroll_lanes(self, inst) : 0;
    if (!op_has(inst->op, TRAIT_LANEWISE))
        fail_unsupported(self, inst);
    return lower_lanewise(self, inst);
}
