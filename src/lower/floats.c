/* lower/floats.c: float operations that can be spelled out without the library, at any width and shape. */
#include "lower/legalizer.h"

#include <math.h>

static Value sign_mask(Legalizer *self, Type type)
{
    return bit_range(self, with_width(type, type_width(type)), type_width(type) - 1, type_width(type));
}

static Value magnitude_bits(Legalizer *self, Value v)
{
    Value bits = as_integer(self, v);
    return binary(self, OP_AND, bits, bit_range(self, type_of(self, bits), 0, type_width(type_of(self, v)) - 1));
}

static Value expand_sign_operation(Legalizer *self, const Inst *inst)
{
    Value sign = sign_mask(self, inst->type);
    Value bits = inst->op == OP_FNEG ? binary(self, OP_XOR, as_integer(self, inst->args[0]), sign)
                                     : magnitude_bits(self, inst->args[0]);
    if (inst->op == OP_COPYSIGN)
        bits = binary(self, OP_OR, bits, binary(self, OP_AND, as_integer(self, inst->args[1]), sign));
    return cast(self, OP_BITCAST, inst->type, bits);
}

/* NaN wins, and -0 is less than +0. */
static Value expand_extreme(Legalizer *self, const Inst *inst)
{
    Value left = inst->args[0], right = inst->args[1];
    bool is_minimum = inst->op == OP_MINIMUM;
    Value result = choose(self, compare(self, is_minimum ? FCMP_OLT : FCMP_OGT, left, right), left, right);
    if (!(inst->flags & FLAG_NSZ)) {
        Value bits = as_integer(self, left);
        bits = binary(self, is_minimum ? OP_OR : OP_AND, bits, as_integer(self, right));
        Value merged = cast(self, OP_BITCAST, inst->type, bits);
        result = choose(self, compare(self, FCMP_OEQ, left, right), merged, result);
    }
    if (inst->flags & FLAG_NNAN)
        return result;
    Value quiet = binary(self, OP_FADD, left, right);
    return choose(self, compare(self, FCMP_UNO, left, right), quiet, result);
}

/* The bits of llvm.is.fpclass. */
enum {
    CLASS_SIGNALING = 1 << 0,
    CLASS_QUIET = 1 << 1,
    CLASS_NAN = CLASS_SIGNALING | CLASS_QUIET,
    CLASS_NEGATIVE_ZERO = 1 << 5,
    CLASS_POSITIVE_ZERO = 1 << 6,
    CLASS_INFINITE = 1 << 2 | 1 << 9,
    CLASS_ALL = (1 << 10) - 1,
    CLASS_FINITE = CLASS_ALL - CLASS_NAN - CLASS_INFINITE,
};

/* By rising magnitude. */
typedef enum Rank { RANK_ZERO, RANK_SUBNORMAL, RANK_NORMAL, RANK_INFINITE, RANK_SIGNALING, RANK_QUIET, RANK_END } Rank;

/* The bits below the exponent. */
static uint32_t significand_width(Type type)
{
    switch (type_element(type)) {
    case TYPE_BF16: return 7;
    case TYPE_F16: return 10;
    case TYPE_F32: return 23;
    case TYPE_F64: return 52;
    case TYPE_F80: return 64;
    default: return 112;
    }
}

static Value least_magnitude(Legalizer *self, Type type, Rank rank)
{
    uint32_t width = type_width(type), significand = significand_width(type);
    Type bits = with_width(type, width);
    uint32_t fraction = significand - (width == 80); /* The x87 format stores its leading one. */
    switch (rank) {
    case RANK_SUBNORMAL: return integer(self, bits, 1);
    case RANK_NORMAL: return bit_range(self, bits, significand, significand + 1);
    case RANK_INFINITE: return bit_range(self, bits, fraction, width - 1);
    case RANK_SIGNALING: return binary_int(self, OP_OR, bit_range(self, bits, fraction, width - 1), 1);
    default: return bit_range(self, bits, fraction - 1, width - 1);
    }
}

/* Bit r is set if the classes hold rank r with that sign. */
static unsigned ranks_with_sign(uint64_t classes, bool is_negative)
{
    unsigned ranks = (unsigned)(classes & CLASS_NAN) << RANK_SIGNALING;
    for (unsigned rank = RANK_ZERO; rank <= RANK_INFINITE; rank++)
        if (classes & (is_negative ? CLASS_NEGATIVE_ZERO >> rank : CLASS_POSITIVE_ZERO << rank))
            ranks |= 1U << rank;
    return ranks;
}

/* Going up through the ranks, the answer flips wherever the set begins or ends. */
static Value has_rank(Legalizer *self, Value v, unsigned ranks)
{
    Type type = type_of(self, v);
    Value result = integer(self, type_mask(type), -(int64_t)(ranks & 1));
    for (Rank rank = RANK_SUBNORMAL; rank < RANK_END; rank++) {
        if (!((ranks ^ ranks << 1) >> rank & 1))
            continue;
        Value magnitude = magnitude_bits(self, v);
        result = binary(self, OP_XOR, compare(self, ICMP_SGE, magnitude, least_magnitude(self, type, rank)), result);
    }
    return result;
}

static Value is_in_classes(Legalizer *self, Value v, uint64_t classes)
{
    unsigned positive = ranks_with_sign(classes, false), negative = ranks_with_sign(classes, true);
    Value if_positive = has_rank(self, v, positive);
    if (positive == negative)
        return if_positive;
    Value if_negative = has_rank(self, v, negative);
    return choose(self, compare_int(self, ICMP_SLT, as_integer(self, v), 0), if_negative, if_positive);
}

/* The stored leading bit must be set exactly when the exponent is not zero. */
static Value is_invalid_x87_number(Legalizer *self, Value v)
{
    Value magnitude = magnitude_bits(self, v);
    Value leading = binary(self, OP_AND, magnitude, bit_range(self, type_of(self, magnitude), 63, 64));
    Value has_exponent = compare(self, ICMP_SGE, magnitude, least_magnitude(self, type_of(self, v), RANK_NORMAL));
    return binary(self, OP_XOR, compare_int(self, ICMP_NE, leading, 0), has_exponent);
}

static Value expand_class_test(Legalizer *self, const Inst *inst)
{
    Value v = inst->args[0];
    Type type = type_of(self, v);
    uint64_t classes = inst->bits & CLASS_ALL;
    if (target_supports(self, OP_FADD, type_element(type), type_element(type))) {
        if (classes == CLASS_NAN || classes == CLASS_ALL - CLASS_NAN)
            return compare(self, classes == CLASS_NAN ? FCMP_UNO : FCMP_ORD, v, v);
        if (classes == CLASS_INFINITE || classes == CLASS_FINITE) {
            Value infinity = constant_float(self->fn, type, INFINITY);
            return compare(self, classes == CLASS_FINITE ? FCMP_OLT : FCMP_OGE, unary(self, OP_FABS, v), infinity);
        }
    }
    Value result = is_in_classes(self, v, classes);
    if (type_width(type) != 80)
        return result;
    /* As in LLVM, it is a NaN, but neither quiet nor signaling. */
    Value as_nan = integer(self, type_mask(type), (classes & CLASS_NAN) == CLASS_NAN ? -1 : 0);
    return choose(self, is_invalid_x87_number(self, v), as_nan, result);
}

/* Adding just under a half takes every tie, and nothing less, to the next whole number. */
static Value expand_round(Legalizer *self, const Inst *inst)
{
    if (type_width(inst->type) > 64 || !target_supports(self, OP_FTRUNC, inst->type, inst->type))
        return 0;
    Value almost_half = constant_bits(self->fn, inst->type, float_bits_from_double(inst->type, 0.5) - 1);
    Value nudge = binary(self, OP_COPYSIGN, almost_half, inst->args[0]);
    return unary(self, OP_FTRUNC, binary(self, OP_FADD, inst->args[0], nudge));
}

static Value expand_multiply_add(Legalizer *self, const Inst *inst)
{
    if (target_supports(self, OP_FMA, inst->type, inst->type))
        return build_op(&self->builder, OP_FMA, inst->type, inst->flags, inst->args[0], inst->args[1], inst->args[2]);
    Value product = build_binary_flags(&self->builder, OP_FMUL, inst->flags, inst->args[0], inst->args[1]);
    return build_binary_flags(&self->builder, OP_FADD, inst->flags, product, inst->args[2]);
}

Value expand_float_operation(Legalizer *self, const Inst *inst)
{
    switch (inst->op) {
    case OP_FNEG:
    case OP_FABS:
    case OP_COPYSIGN: return expand_sign_operation(self, inst);
    case OP_MINIMUM:
    case OP_MAXIMUM: return expand_extreme(self, inst);
    case OP_IS_FPCLASS: return expand_class_test(self, inst);
    case OP_ROUND: return expand_round(self, inst);
    case OP_FMULADD: return expand_multiply_add(self, inst);
    default: return 0;
    }
}
