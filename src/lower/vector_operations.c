/* lower/vector_operations.c: operations on legal vectors that the target refused, made of others on whole vectors. */
#include "lower/legalizer.h"

static Type with_lane_width(Type type, uint32_t width)
{
    return type_vector(type_int(width), type_lanes(type) * type_width(type) / width);
}

/* Shifts pairs of bytes, and clears the bits that cross from one to the other. */
static Value shift_bytes(Legalizer *self, const Inst *inst, Value amount)
{
    Type pairs = with_lane_width(inst->type, 16);
    amount = cast(self, OP_ZEXT, TYPE_I16, amount);
    Value amounts = build_splat(&self->builder, pairs, amount);
    Value shifted = binary(self, inst->op, cast(self, OP_BITCAST, pairs, inst->args[0]), amounts);
    Value kept = cast(self, OP_TRUNC, TYPE_I8, binary(self, inst->op, integer(self, TYPE_I16, 0xff), amount));
    Value kept_bits = build_splat(&self->builder, inst->type, kept);
    return binary(self, OP_AND, cast(self, OP_BITCAST, inst->type, shifted), kept_bits);
}

static Value spread_signs(Legalizer *self, Value v)
{
    Type type = type_of(self, v);
    if (type_width(type) == 8)
        return cast(self, OP_SEXT, type, compare_int(self, ICMP_SLT, v, 0));
    Type halves = with_lane_width(type, type_width(type) / 2);
    int32_t *mask = new_mask(self, type_lanes(halves));
    for (uint32_t i = 0; i < type_lanes(halves); i++)
        mask[i] = (int32_t)(i | 1);
    Value signs = sign_of(self, cast(self, OP_BITCAST, halves, v));
    return cast(self, OP_BITCAST, type, build_shuffle(&self->builder, signs, 0, mask, type_lanes(halves)));
}

/* Shifts in zeros, then extends from where the sign has got to. */
static Value shift_in_signs(Legalizer *self, const Inst *inst)
{
    uint32_t width = type_width(inst->type);
    uint64_t amount;
    if (value_as_unsigned(self->fn, inst->args[1], &amount) && amount == width - 1)
        return spread_signs(self, inst->args[0]);
    Value sign = binary(self, OP_LSHR, bit_range(self, inst->type, width - 1, width), inst->args[1]);
    return binary(self, OP_SUB, binary(self, OP_XOR, binary(self, OP_LSHR, inst->args[0], inst->args[1]), sign), sign);
}

/* One constant shift for each bit of the amount, from the highest, which is kept in the sign. */
static Value shift_in_steps(Legalizer *self, const Inst *inst)
{
    uint32_t width = type_width(inst->type);
    Value result = inst->args[0], amount = binary_int(self, OP_SHL, inst->args[1], width - log2_floor(width));
    for (uint32_t step = width / 2; step; step /= 2) {
        Value shifted = binary_int(self, inst->op, result, step);
        result = choose(self, compare_int(self, ICMP_SLT, amount, 0), shifted, result);
        amount = binary(self, OP_ADD, amount, amount);
    }
    return result;
}

static Value expand_shift(Legalizer *self, const Inst *inst)
{
    Type type = inst->type;
    uint32_t width = type_width(type);
    uint64_t amount;
    bool is_fixed = value_as_unsigned(self->fn, inst->args[1], &amount);
    if (is_fixed && amount >= width)
        return constant_poison(self->fn, type);
    if (inst->op == OP_ASHR && (width == 8 || width == 64))
        return shift_in_signs(self, inst);
    if (is_fixed && inst->op == OP_SHL && amount == 1)
        return binary(self, OP_ADD, inst->args[0], inst->args[0]);
    if (width == 8 && (is_fixed || func_op(self->fn, inst->args[1]) == OP_SPLAT))
        return shift_bytes(self, inst, lane_of(self, inst->args[1], 0));
    if (is_fixed)
        return 0;
    if (inst->op == OP_SHL && value_is_number(self->fn, inst->args[1]) && !value_is_number(self->fn, inst->args[0]) &&
        width < 64)
        return binary(self, OP_MUL, inst->args[0], binary(self, OP_SHL, integer(self, type, 1), inst->args[1]));
    if (width > 16)
        return 0;
    Type wider = with_lane_width(type, 2 * width);
    return target_supports(self, inst->op, wider, wider) ? promote_operation(self, inst, 2 * width)
                                                         : shift_in_steps(self, inst);
}

/* The even bytes of pairs multiply as they are, and the odd ones with one factor moved down. */
static Value multiply_bytes(Legalizer *self, const Inst *inst)
{
    Type pairs = with_lane_width(inst->type, 16);
    Value left = cast(self, OP_BITCAST, pairs, inst->args[0]), right = cast(self, OP_BITCAST, pairs, inst->args[1]);
    Value even = binary_int(self, OP_AND, binary(self, OP_MUL, left, right), 0xff);
    left = binary_int(self, OP_AND, left, 0xff00);
    Value odd = binary(self, OP_MUL, left, binary_int(self, OP_LSHR, right, 8));
    return cast(self, OP_BITCAST, inst->type, binary(self, OP_OR, even, odd));
}

static Value expand_multiply(Legalizer *self, const Inst *inst)
{
    uint64_t factor;
    if (value_as_unsigned(self->fn, inst->args[1], &factor) && is_power_of_two(factor))
        return binary_int(self, OP_SHL, inst->args[0], log2_floor(factor));
    return type_width(inst->type) == 8 ? multiply_bytes(self, inst) : 0;
}

/* Saturating subtraction gives by how much one operand exceeds the other. */
static Value expand_unsigned_extreme(Legalizer *self, const Inst *inst)
{
    if (!target_supports(self, OP_USUB_SAT, inst->type, inst->type))
        return 0;
    Value excess = binary(self, OP_USUB_SAT, inst->args[0], inst->args[1]);
    return inst->op == OP_UMIN ? binary(self, OP_SUB, inst->args[0], excess)
                               : binary(self, OP_ADD, inst->args[1], excess);
}

static Value expand_absolute_value(Legalizer *self, const Inst *inst)
{
    if (type_width(inst->type) > 16)
        return 0;
    Op op = target_supports(self, OP_SMAX, inst->type, inst->type) ? OP_SMAX : OP_UMIN;
    if (!target_supports(self, op, inst->type, inst->type))
        return 0;
    return binary(self, op, inst->args[0], negate(self, inst->args[0]));
}

Value expand_vector_operation(Legalizer *self, const Inst *inst)
{
    switch (inst->op) {
    case OP_ICMP:
    case OP_FCMP: return expand_comparison(self, inst);
    case OP_SHL:
    case OP_LSHR:
    case OP_ASHR: return expand_shift(self, inst);
    case OP_MUL: return expand_multiply(self, inst);
    case OP_UDIV:
    case OP_SDIV:
    case OP_UREM:
    case OP_SREM: return expand_division_by_constant(self, inst);
    case OP_UMIN:
    case OP_UMAX: return expand_unsigned_extreme(self, inst);
    case OP_ABS: return expand_absolute_value(self, inst);
    case OP_SPLAT:
    case OP_BUILD_VECTOR:
    case OP_SHUFFLE: return assemble_lane_by_lane(self, inst);
    case OP_EXTRACT_LANE:
    case OP_INSERT_LANE: return access_lane_in_half(self, inst);
    case OP_UDOT:
    case OP_SDOT:
    case OP_USDOT: return expand_dot_product(self, inst);
    case OP_NARROW: return expand_narrow(self, inst);
    case OP_MOVE_MASK: return expand_move_mask(self, inst);
    default: break;
    }
    if (inst->op >= OP_ZEXT_LOW && inst->op <= OP_FPTOSI_LOW)
        return expand_low_conversion(self, inst);
    if (op_has(inst->op, TRAIT_ACCESS))
        return access_lane_by_lane(self, inst);
    return op_infos[inst->op].typing == TYPING_REDUCE ? expand_reduction(self, inst) : 0;
}
