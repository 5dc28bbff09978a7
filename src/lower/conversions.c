/* lower/conversions.c: unsigned and saturating conversions between floats and integers, made of the signed ones. */
#include "ir/known_bits.h"
#include "lower/legalizer.h"

#include <math.h>

/* Infinity if the type cannot hold it. */
static Value power_of_two(Legalizer *self, Type type, uint32_t exponent)
{
    if (exponent < 1024 || type_width(type) <= 64)
        return constant_float(self->fn, type, ldexp(1, (int)exponent));
    Value amount = integer(self, with_width(type, 32), exponent);
    return binary(self, OP_LDEXP, constant_float(self->fn, type, 1), amount);
}

/* Both halves convert exactly, so only the sum rounds. A double takes its half as the low bits of a power of two. */
static Value convert_unsigned_lanes(Legalizer *self, Type type, Value operand)
{
    uint32_t half = type_width(type) / 2;
    Value low = binary_int(self, OP_AND, operand, (int64_t)low_mask(half)),
          high = binary_int(self, OP_LSHR, operand, half);
    if (half == 16) {
        high = cast(self, OP_SITOFP, type, high);
        high = binary(self, OP_FMUL, high, power_of_two(self, type, half));
        return binary(self, OP_FADD, high, cast(self, OP_SITOFP, type, low));
    }
    low = cast(self, OP_BITCAST, type, binary(self, OP_OR, low, as_integer(self, power_of_two(self, type, 52))));
    high = cast(self, OP_BITCAST, type, binary(self, OP_OR, high, as_integer(self, power_of_two(self, type, 84))));
    high = binary(self, OP_FSUB, high, constant_float(self->fn, type, 0x1p84 + 0x1p52));
    return binary(self, OP_FADD, high, low);
}

static Value expand_from_unsigned(Legalizer *self, const Inst *inst)
{
    Value operand = inst->args[0];
    Type type = inst->type;
    uint32_t width = type_width(type_of(self, operand));
    if (inst->flags & FLAG_NNEG || known_nonnegative(self->fn, operand))
        return cast(self, OP_SITOFP, type, operand);
    if (type_is_vector(type))
        return width == type_width(type) ? convert_unsigned_lanes(self, type, operand) : 0;
    if (width < self->word_bits)
        return cast(self, OP_SITOFP, type, cast(self, OP_ZEXT, self->word, operand));
    if (!target_supports(self, OP_SITOFP, type, self->word))
        return 0;
    Value is_large = compare_int(self, ICMP_SLT, operand, 0);
    if (type_width(type) > width) {
        Value exact = cast(self, OP_SITOFP, type, operand);
        return choose(self, is_large, binary(self, OP_FADD, exact, power_of_two(self, type, width)), exact);
    }
    /* The bit that halving drops still decides ties. */
    Value halved = binary_int(self, OP_LSHR, operand, 1);
    halved = binary(self, OP_OR, halved, binary_int(self, OP_AND, operand, 1));
    Value converted = cast(self, OP_SITOFP, type, choose(self, is_large, halved, operand));
    return choose(self, is_large, binary(self, OP_FADD, converted, converted), converted);
}

static Value expand_to_unsigned(Legalizer *self, const Inst *inst)
{
    Value operand = inst->args[0];
    Type type = inst->type, source = type_of(self, operand);
    uint32_t width = type_width(type);
    if (!type_is_vector(type) && width < self->word_bits)
        return cast(self, OP_TRUNC, type, cast(self, OP_FPTOSI, width < 32 ? TYPE_I32 : self->word, operand));
    if (!target_supports(self, OP_FPTOSI, type, source))
        return 0;
    Value middle = power_of_two(self, source, width - 1), is_small = compare(self, FCMP_OLT, operand, middle);
    Value small = cast(self, OP_FPTOSI, type, operand);
    Value large = cast(self, OP_FPTOSI, type, binary(self, OP_FSUB, operand, middle));
    return choose(self, is_small, small, binary_int(self, OP_XOR, large, (int64_t)sign_bit(width)));
}

static Value expand_saturating(Legalizer *self, const Inst *inst)
{
    Value operand = inst->args[0];
    Type type = inst->type, source = type_of(self, operand);
    bool is_signed = inst->op == OP_FPTOSI_SAT;
    uint32_t width = type_width(type), magnitude_width = width - is_signed;
    Value limit = power_of_two(self, source, magnitude_width), zero = integer(self, type, 0);
    Value result = cast(self, is_signed ? OP_FPTOSI : OP_FPTOUI, type, operand);
    Value greatest = bit_range(self, type, 0, magnitude_width);
    result = choose(self, compare(self, FCMP_OGE, operand, limit), greatest, result);
    if (!is_signed)
        return choose(self, compare(self, FCMP_OGT, operand, constant_zero(self->fn, source)), result, zero);
    Value is_too_low = compare(self, FCMP_OLE, operand, unary(self, OP_FNEG, limit));
    result = choose(self, is_too_low, bit_range(self, type, magnitude_width, width), result);
    return choose(self, compare(self, FCMP_UNO, operand, operand), zero, result);
}

Value expand_conversion(Legalizer *self, const Inst *inst)
{
    switch (inst->op) {
    case OP_UITOFP: return expand_from_unsigned(self, inst);
    case OP_FPTOUI: return expand_to_unsigned(self, inst);
    case OP_FPTOSI:
        if (type_is_vector(inst->type) || type_width(inst->type) >= 32)
            return 0;
        return cast(self, OP_TRUNC, inst->type, cast(self, OP_FPTOSI, TYPE_I32, inst->args[0]));
    case OP_FPTOSI_SAT:
    case OP_FPTOUI_SAT: return expand_saturating(self, inst);
    default: return 0;
    }
}
