/* lower/integer_operations.c: overflow, carries, high products and bit counts, for a target that lacks them. */
#include "lower/legalizer.h"

static Value expand_overflow(Legalizer *self, const Inst *inst)
{
    Value left = inst->args[0], right = inst->args[1], result, overflows;
    switch (inst->op) {
    case OP_UADD_OVERFLOW:
        result = binary(self, OP_ADD, left, right);
        overflows = compare(self, ICMP_ULT, result, left);
        break;
    case OP_USUB_OVERFLOW:
        result = binary(self, OP_SUB, left, right);
        overflows = compare(self, ICMP_ULT, left, right);
        break;
    case OP_SADD_OVERFLOW:
    case OP_SSUB_OVERFLOW: {
        bool adds = inst->op == OP_SADD_OVERFLOW;
        result = binary(self, adds ? OP_ADD : OP_SUB, left, right);
        Value changed = binary(self, OP_XOR, left, result), opposed = binary(self, OP_XOR, right, adds ? result : left);
        overflows = compare_int(self, ICMP_SLT, binary(self, OP_AND, changed, opposed), 0);
        break;
    }
    case OP_UMUL_OVERFLOW:
        result = binary(self, OP_MUL, left, right);
        overflows = compare_int(self, ICMP_NE, binary(self, OP_UMUL_HIGH, left, right), 0);
        break;
    default: {
        result = binary(self, OP_MUL, left, right);
        Value high = binary(self, OP_SMUL_HIGH, left, right);
        overflows = compare(self, ICMP_NE, high, sign_of(self, result));
    }
    }
    return bundle_pair(self, inst->type, result, overflows);
}

static Value expand_carry(Legalizer *self, const Inst *inst)
{
    Op op = inst->op == OP_ADD_CARRY ? OP_UADD_OVERFLOW : OP_USUB_OVERFLOW;
    Value carry = cast(self, OP_ZEXT, type_of(self, inst->args[0]), inst->args[2]);
    Value first = build_op(&self->builder, op, inst->type, 0, inst->args[0], inst->args[1], 0);
    Value second = build_op(&self->builder, op, inst->type, 0, extract(self, first, 0), carry, 0);
    carry = extract(self, first, 1);
    carry = binary(self, OP_OR, carry, extract(self, second, 1));
    return bundle_pair(self, inst->type, extract(self, second, 0), carry);
}

/* From four products of half words. */
static Value multiply_high_by_halves(Legalizer *self, const Inst *inst)
{
    uint32_t half = type_width(inst->type) / 2;
    Op shift = inst->op == OP_SMUL_HIGH ? OP_ASHR : OP_LSHR;
    Value low_half = bit_range(self, inst->type, 0, half), lows[2], highs[2];
    for (int i = 0; i < 2; i++) {
        lows[i] = binary(self, OP_AND, inst->args[i], low_half);
        highs[i] = binary_int(self, shift, inst->args[i], half);
    }
    Value first = binary_int(self, OP_LSHR, binary(self, OP_MUL, lows[0], lows[1]), half);
    first = binary(self, OP_ADD, first, binary(self, OP_MUL, highs[0], lows[1]));
    Value second = binary(self, OP_AND, first, low_half);
    second = binary(self, OP_ADD, second, binary(self, OP_MUL, lows[0], highs[1]));
    Value result = binary(self, OP_MUL, highs[0], highs[1]);
    result = binary(self, OP_ADD, result, binary_int(self, shift, first, half));
    return binary(self, OP_ADD, result, binary_int(self, shift, second, half));
}

static Value expand_multiply_high(Legalizer *self, const Inst *inst)
{
    uint32_t width = type_width(inst->type);
    if (width == self->word_bits && type_is_vector(inst->type))
        return 0;
    if (width == self->word_bits || (width % 2 == 0 && 2 * width > MAX_INT_WIDTH))
        return multiply_high_by_halves(self, inst);
    Type wide = type_with_element(inst->type, integer_type(self, 2 * width));
    Value left = resize(self, wide, inst->args[0], inst->op == OP_SMUL_HIGH);
    Value product = binary(self, OP_MUL, left, resize(self, wide, inst->args[1], inst->op == OP_SMUL_HIGH));
    return cast(self, OP_TRUNC, inst->type, binary_int(self, OP_LSHR, product, width));
}

/* The lower of each two neighbouring groups of `size` bits. */
static int64_t lower_groups(uint32_t size)
{
    return (int64_t)(UINT64_MAX / (((uint64_t)1 << size) + 1));
}

static Value upper_groups_of(Legalizer *self, Value v, uint32_t size)
{
    return binary_int(self, OP_AND, binary_int(self, OP_LSHR, v, size), lower_groups(size));
}

static Value swap_groups(Legalizer *self, Value v, uint32_t least_size, uint32_t end_size)
{
    for (uint32_t size = least_size; size < end_size; size *= 2) {
        Value moved_up = binary_int(self, OP_SHL, binary_int(self, OP_AND, v, lower_groups(size)), size);
        v = binary(self, OP_OR, moved_up, upper_groups_of(self, v, size));
    }
    return v;
}

static Value expand_byte_swap(Legalizer *self, Value v)
{
    Type type = type_of(self, v);
    if (!type_is_vector(type) || type_width(type) == 16)
        return swap_groups(self, v, 8, type_width(type));
    uint32_t lane_bytes = type_width(type) / 8, count = type_lanes(type) * lane_bytes;
    int32_t *mask = new_mask(self, count);
    for (uint32_t i = 0; i < count; i++)
        mask[i] = (int32_t)(i ^ (lane_bytes - 1));
    Value bytes = cast(self, OP_BITCAST, type_vector(TYPE_I8, count), v);
    return cast(self, OP_BITCAST, type, build_shuffle(&self->builder, bytes, 0, mask, count));
}

static Value expand_population_count(Legalizer *self, Value v)
{
    Type type = type_of(self, v);
    uint32_t width = type_width(type);
    v = binary(self, OP_SUB, v, upper_groups_of(self, v, 1));
    Value lower = binary_int(self, OP_AND, v, lower_groups(2));
    v = binary(self, OP_ADD, lower, upper_groups_of(self, v, 2));
    v = binary_int(self, OP_AND, binary(self, OP_ADD, v, binary_int(self, OP_LSHR, v, 4)), lower_groups(4));
    if (!type_is_vector(type))
        v = binary_int(self, OP_MUL, v, (int64_t)(UINT64_MAX / 255));
    for (uint32_t size = 8; type_is_vector(type) && size < width; size *= 2)
        v = binary(self, OP_ADD, v, binary_int(self, OP_SHL, v, size));
    return binary_int(self, OP_LSHR, v, width - 8);
}

static Value expand_zero_count(Legalizer *self, const Inst *inst)
{
    Value v = inst->args[0];
    uint32_t width = type_width(inst->type);
    Inst unless_zero = *inst;
    unless_zero.flags |= FLAG_ZERO_POISON;
    if (target_accepts(self, &unless_zero)) {
        Value count = rebuild(self, &unless_zero, inst->type, v, 0, 0);
        Value all = integer(self, inst->type, width);
        return choose(self, compare_int(self, ICMP_EQ, v, 0), all, count);
    }
    if (inst->op == OP_CTTZ) {
        Value inverted = build_not(&self->builder, v);
        return unary(self, OP_CTPOP, binary(self, OP_AND, inverted, binary_int(self, OP_ADD, v, -1)));
    }
    for (uint32_t size = 1; size < width; size *= 2)
        v = binary(self, OP_OR, v, binary_int(self, OP_LSHR, v, size));
    return unary(self, OP_CTPOP, build_not(&self->builder, v));
}

static Value expand_remainder(Legalizer *self, const Inst *inst)
{
    Op division = inst->op == OP_UREM ? OP_UDIV : OP_SDIV;
    if (!target_supports(self, division, inst->type, inst->type))
        return 0;
    Value quotient = binary(self, division, inst->args[0], inst->args[1]);
    return binary(self, OP_SUB, inst->args[0], binary(self, OP_MUL, quotient, inst->args[1]));
}

Value expand_integer_operation(Legalizer *self, const Inst *inst)
{
    Value first = inst->args[0];
    if (op_infos[inst->op].typing == TYPING_OVERFLOW)
        return expand_overflow(self, inst);
    /* The counts and swaps come here only with legal types. */
    switch (inst->op) {
    case OP_ADD_CARRY:
    case OP_SUB_BORROW: return expand_carry(self, inst);
    case OP_UMUL_HIGH:
    case OP_SMUL_HIGH: return expand_multiply_high(self, inst);
    case OP_UREM:
    case OP_SREM: return expand_remainder(self, inst);
    case OP_CTPOP: return expand_population_count(self, first);
    case OP_CTLZ:
    case OP_CTTZ: return expand_zero_count(self, inst);
    case OP_BSWAP: return expand_byte_swap(self, first);
    case OP_BITREVERSE:
        return swap_groups(self, type_width(inst->type) > 8 ? unary(self, OP_BSWAP, first) : first, 1, 8);
    default: return 0;
    }
}
