/* lower/wide_arithmetic.c: multiplication, division and float conversions of integers of several words. Two words go
 * inline or to the library; more take loops, so that the code grows only with the width. */
#include "lower/legalizer.h"

enum { MAX_INLINE_PRODUCTS = 64 };

static uint32_t significant_words(Legalizer *self, Value v)
{
    uint32_t count = split_type(self, type_of(self, v)).count;
    while (count && value_is_zero(self->fn, part_of(self, v, count - 1)))
        count--;
    return count;
}

static bool is_sign_extended_word(Legalizer *self, Value v)
{
    Func *fn = self->fn;
    Value low = part_of(self, v, 0), high = part_of(self, v, 1);
    int64_t low_value, number;
    if (value_as_signed(fn, low, &low_value) && value_as_signed(fn, high, &number))
        return number == (low_value < 0 ? -1 : 0);
    const Inst *shift = &fn->insts[high];
    return shift->op == OP_ASHR && shift->args[0] == low && value_as_signed(fn, shift->args[1], &number) &&
           number == self->word_bits - 1;
}

/* left * word, moved up by `distance` words and added to `sum`. */
static Value add_row(Legalizer *self, Value sum, Value left, Value word, uint32_t distance)
{
    Type type = type_of(self, left);
    uint32_t count = split_type(self, type).count;
    Value *lows = new_values(self, count), *highs = new_values(self, count);
    for (uint32_t i = 0; i < count; i++)
        lows[i] = highs[i] = integer(self, self->word, 0);
    for (uint32_t i = distance; i < count; i++) {
        Value factor = part_of(self, left, i - distance);
        lows[i] = binary(self, OP_MUL, factor, word);
        if (i + 1 < count)
            highs[i + 1] = binary(self, OP_UMUL_HIGH, factor, word);
    }
    Value carried = from_parts(self, type, highs);
    Value row = binary(self, OP_ADD, from_parts(self, type, lows), carried);
    return sum ? binary(self, OP_ADD, sum, row) : row;
}

static Value multiply_in_loop(Legalizer *self, Value left, Value right)
{
    InlineLoop loop = begin_loop(self, (Value[]){integer(self, type_of(self, left), 0), left, right}, 3);
    Value sum = add_row(self, loop.variables[0], loop.variables[1], part_of(self, loop.variables[2], 0), 0);
    left = binary_int(self, OP_SHL, loop.variables[1], self->word_bits);
    right = binary_int(self, OP_LSHR, loop.variables[2], self->word_bits);
    end_loop(self, &loop, (Value[]){sum, left, right}, compare_int(self, ICMP_NE, right, 0));
    return sum;
}

Value lower_wide_multiply(Legalizer *self, const Inst *inst)
{
    Value left = inst->args[0], right = inst->args[1], sum = 0;
    uint32_t count = split_type(self, inst->type).count;
    if (count == 2) {
        Value left_low = part_of(self, left, 0), right_low = part_of(self, right, 0);
        Value low = binary(self, OP_MUL, left_low, right_low);
        if (is_sign_extended_word(self, left) && is_sign_extended_word(self, right))
            return bundle_pair(self, inst->type, low, binary(self, OP_SMUL_HIGH, left_low, right_low));
        Value high = binary(self, OP_UMUL_HIGH, left_low, right_low);
        high = binary(self, OP_ADD, high, binary(self, OP_MUL, left_low, part_of(self, right, 1)));
        high = binary(self, OP_ADD, high, binary(self, OP_MUL, part_of(self, left, 1), right_low));
        return bundle_pair(self, inst->type, low, high);
    }
    if (significant_words(self, left) < significant_words(self, right))
        SWAP(left, right);
    uint32_t rows = significant_words(self, right);
    if (rows > 1 && rows * count > MAX_INLINE_PRODUCTS)
        return multiply_in_loop(self, left, right);
    for (uint32_t i = 0; i < MAX(rows, 1); i++)
        sum = add_row(self, sum, left, part_of(self, right, i), i);
    return sum;
}

/* One quotient bit at a time, starting at the dividend's highest. The quotient grows where the dividend leaves room. */
static Value divide_in_loop(Legalizer *self, Value dividend, Value divisor, bool wants_remainder)
{
    Type type = type_of(self, dividend), pair = type_pair(self->fn->module, type, TYPE_I1);
    uint32_t width = type_width(type);
    Value skipped = unary(self, OP_CTLZ, binary_int(self, OP_OR, dividend, 1));
    Value initial[] = {binary(self, OP_SHL, dividend, skipped), integer(self, type, 0), part_of(self, skipped, 0)};
    InlineLoop loop = begin_loop(self, initial, 3);
    Value quotient = loop.variables[0], remainder = loop.variables[1];
    /* The remainder has no more bits than have been taken from the dividend, so doubling it loses none. */
    Value next_bit = binary_int(self, OP_LSHR, quotient, width - 1);
    remainder = binary(self, OP_OR, binary_int(self, OP_SHL, remainder, 1), next_bit);
    Value difference = build_op(&self->builder, OP_USUB_OVERFLOW, pair, 0, remainder, divisor, 0);
    Value is_less = extract(self, difference, 1);
    remainder = choose(self, is_less, remainder, extract(self, difference, 0));
    Value bit = cast(self, OP_ZEXT, type, build_not(&self->builder, is_less));
    quotient = binary(self, OP_OR, binary_int(self, OP_SHL, quotient, 1), bit);
    Value step = binary_int(self, OP_ADD, loop.variables[2], 1);
    end_loop(self, &loop, (Value[]){quotient, remainder, step}, compare_int(self, ICMP_NE, step, width));
    return wants_remainder ? remainder : quotient;
}

/* `sign` is 0 or -1. */
static Value apply_sign(Legalizer *self, Value magnitude, Value sign)
{
    return binary(self, OP_SUB, binary(self, OP_XOR, magnitude, sign), sign);
}

Value lower_wide_division(Legalizer *self, const Inst *inst)
{
    Value left = inst->args[0], right = inst->args[1], result = expand_division_by_constant(self, inst);
    if (result)
        return result;
    uint32_t width = type_width(inst->type);
    bool wants_remainder = inst->op == OP_UREM || inst->op == OP_SREM;
    uint32_t used_words = MAX(MAX(significant_words(self, left), significant_words(self, right)), 1);
    if (used_words * self->word_bits < width) {
        Type narrow = type_int(used_words * self->word_bits);
        left = cast(self, OP_TRUNC, narrow, left);
        result = binary(self, wants_remainder ? OP_UREM : OP_UDIV, left, cast(self, OP_TRUNC, narrow, right));
        return cast(self, OP_ZEXT, inst->type, result);
    }
    if (width == 2 * self->word_bits && !self->context->target->forbids_library_calls)
        return expand_to_library_call(self, inst);
    if (inst->op == OP_UDIV || inst->op == OP_UREM)
        return divide_in_loop(self, left, right, wants_remainder);
    Value left_sign = binary_int(self, OP_ASHR, left, width - 1),
          right_sign = binary_int(self, OP_ASHR, right, width - 1);
    left = apply_sign(self, left, left_sign);
    result = divide_in_loop(self, left, apply_sign(self, right, right_sign), wants_remainder);
    return apply_sign(self, result, wants_remainder ? left_sign : binary(self, OP_XOR, left_sign, right_sign));
}

static bool has_library(const Legalizer *self)
{
    return !self->context->target->forbids_library_calls;
}

enum { DOUBLE_FRACTION_BITS = 52, DOUBLE_BIAS = 1023 };

/* Without a library there is no wider float than a double. The exponent is small or positive. */
static Value scale_by_power(Legalizer *self, Value v, Value exponent)
{
    if (has_library(self))
        return binary(self, OP_LDEXP, v, exponent);
    exponent = binary_int(self, OP_SMIN, binary_int(self, OP_SMAX, exponent, 1 - DOUBLE_BIAS), DOUBLE_BIAS);
    Value field = cast(self, OP_ZEXT, TYPE_I64, binary_int(self, OP_ADD, exponent, DOUBLE_BIAS));
    Value power = cast(self, OP_BITCAST, TYPE_F64, binary_int(self, OP_SHL, field, DOUBLE_FRACTION_BITS));
    return cast(self, OP_FPTRUNC, type_of(self, v), binary(self, OP_FMUL, cast(self, OP_FPEXT, TYPE_F64, v), power));
}

/* As frexp gives it, or anything negative for a number that is tiny. */
static Value exponent_of(Legalizer *self, Value v)
{
    Type pair = type_pair(self->fn->module, type_of(self, v), TYPE_I32);
    if (has_library(self))
        return extract(self, build_op(&self->builder, OP_FREXP, pair, 0, v, 0, 0), 1);
    Value field = binary_int(self, OP_LSHR, as_integer(self, cast(self, OP_FPEXT, TYPE_F64, v)), DOUBLE_FRACTION_BITS);
    field = binary_int(self, OP_AND, cast(self, OP_TRUNC, TYPE_I32, field), 2 * DOUBLE_BIAS + 1);
    return binary_int(self, OP_ADD, field, 1 - DOUBLE_BIAS);
}

/* Converts the leading words, with a last bit that stands for all that follow, and scales the result. */
static Value convert_to_float(Legalizer *self, const Inst *inst, Type window)
{
    Value operand = inst->args[0];
    Type type = type_of(self, operand);
    if (inst->op == OP_SITOFP) {
        Value magnitude = cast(self, OP_UITOFP, inst->type, unary(self, OP_ABS, operand));
        Value negated = unary(self, OP_FNEG, magnitude);
        return choose(self, compare_int(self, ICMP_SLT, operand, 0), negated, magnitude);
    }
    Value zeros = cast(self, OP_TRUNC, TYPE_I32, unary(self, OP_CTLZ, operand));
    Value dropped = binary(self, OP_USUB_SAT, integer(self, TYPE_I32, type_width(type) - type_width(window)), zeros);
    Value leading = cast(self, OP_TRUNC, window, binary(self, OP_LSHR, operand, cast(self, OP_ZEXT, type, dropped)));
    Value is_inexact = compare(self, ICMP_ULT, cast(self, OP_TRUNC, TYPE_I32, unary(self, OP_CTTZ, operand)), dropped);
    leading = binary(self, OP_OR, leading, cast(self, OP_ZEXT, window, is_inexact));
    return scale_by_power(self, cast(self, OP_UITOFP, inst->type, leading), dropped);
}

/* Scales the operand down until it fits the window, which loses no bit. */
static Value convert_from_float(Legalizer *self, const Inst *inst, Type window)
{
    Value operand = inst->args[0];
    Value exponent = exponent_of(self, operand);
    Value scale = binary_int(self, OP_SMAX, binary_int(self, OP_SUB, exponent, type_width(window) - 2), 0);
    Value scaled = scale_by_power(self, operand, binary(self, OP_SUB, integer(self, TYPE_I32, 0), scale));
    Value leading = cast(self, OP_SEXT, inst->type, cast(self, OP_FPTOSI, window, scaled));
    return binary(self, OP_SHL, leading, cast(self, OP_ZEXT, inst->type, scale));
}

Value lower_wide_conversion(Legalizer *self, const Inst *inst)
{
    Type window = has_library(self) ? type_int(2 * self->word_bits) : TYPE_I64;
    if (inst->type == window || type_of(self, inst->args[0]) == window)
        return expand_to_library_call(self, inst);
    return type_is_float(inst->type) ? convert_to_float(self, inst, window) : convert_from_float(self, inst, window);
}
