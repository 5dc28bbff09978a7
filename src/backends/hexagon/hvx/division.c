/* backends/hexagon/hvx/division.c: divides by a scalar through its reciprocal, and by a vector a bit at a time. */
#include "backends/hexagon/hvx/division.h"

#include "ir/known_bits.h"
#include "ir/rule_support.h"

enum { LEAST_LANES = 8 };

typedef struct Division {
    Value quotient, remainder;
} Division;

/* With l = ceil(log2 d), the multiplier floor(2^(w + l) / d) + 1 is exact for every dividend of w bits. Its top bit
 * does not fit, and adds the dividend once more. The scalars are made beside the SPLAT, which may be outside the loop.
 */
static Division divide_by_scalar(Builder *builder, Value dividend, Value splat, bool is_signed)
{
    Func *fn = builder->fn;
    Type type = func_type(fn, dividend), element = type_element(type),
         wide = type_width(type) == 32 ? TYPE_I64 : TYPE_I32;
    Builder early = *builder;
    builder_move_before(&early, splat);
    /* The division may never be reached. */
    Value divisor = build_unary(&early, OP_FREEZE, func_operand(fn, splat, 0));
    divisor = build_binary_int(&early, OP_UMAX, is_signed ? build_unary(&early, OP_ABS, divisor) : divisor, 1);
    Value zeros = build_unary(&early, OP_CTLZ, build_binary_int(&early, OP_ADD, divisor, -1));
    Value bits = build_binary(&early, OP_SUB, constant_int(fn, element, type_width(type)), zeros);
    Value extended = build_resize(&early, wide, divisor, false);
    Value exponent = build_resize(&early, wide, bits, false);
    Value power = build_binary(&early, OP_SHL, constant_int(fn, wide, 1), exponent);
    Value scaled = build_binary_int(&early, OP_SHL, build_binary(&early, OP_SUB, power, extended), type_width(type));
    Value multiplier = build_resize(&early, element, build_binary(&early, OP_UDIV, scaled, extended), false);
    multiplier = build_splat(&early, type, build_binary_int(&early, OP_ADD, multiplier, 1));
    Value first_shift = build_binary_int(&early, OP_UMIN, bits, 1);
    Value last_shift = build_splat(&early, type, build_binary(&early, OP_SUB, bits, first_shift));
    first_shift = build_splat(&early, type, first_shift);
    divisor = build_splat(&early, type, divisor);

    Value high = build_binary(builder, OP_UMUL_HIGH, dividend, multiplier);
    Value rest = build_binary(builder, OP_LSHR, build_binary(builder, OP_SUB, dividend, high), first_shift);
    Value quotient = build_binary(builder, OP_LSHR, build_binary(builder, OP_ADD, high, rest), last_shift);
    return (Division){quotient,
                      build_binary(builder, OP_SUB, dividend, build_binary(builder, OP_MUL, quotient, divisor))};
}

/* The quotient's bits come in at the bottom as the dividend's leave at the top. */
static Division divide_by_bits(Builder *builder, Value dividend, Value divisor, uint32_t bit_count)
{
    Type type = func_type(builder->fn, dividend);
    uint32_t width = type_width(type);
    Value bits = bit_count < width ? build_binary_int(builder, OP_SHL, dividend, width - bit_count) : dividend,
          rest = 0;
    for (uint32_t step = 0; step < bit_count; step++) {
        Value top = build_binary_int(builder, OP_LSHR, bits, width - 1);
        rest = step ? build_binary(builder, OP_ADD, top, build_binary_int(builder, OP_SHL, rest, 1)) : top;
        bits = build_binary(builder, OP_ADD, bits, bits);
        Value is_less = build_compare(builder, ICMP_ULT, rest, divisor);
        rest = build_select(builder, is_less, rest, build_binary(builder, OP_SUB, rest, divisor));
        bits = build_select(builder, is_less, bits, build_binary_int(builder, OP_ADD, bits, 1));
    }
    return (Division){bits, rest};
}

static Value divide(Builder *builder, Op op, Value dividend, Value divisor)
{
    Func *fn = builder->fn;
    Type type = func_type(fn, dividend);
    uint32_t width = type_width(type);
    bool is_signed = op == OP_SDIV || op == OP_SREM;
    uint32_t bit_count = is_signed ? width + 1 - known_sign_bits(fn, dividend)
                                   : 64 - leading_zeros((~known_bits(fn, dividend).zeros & low_mask(width)) | 1);
    dividend = build_unary(builder, OP_FREEZE, dividend);
    Value magnitude = is_signed ? build_unary(builder, OP_ABS, dividend) : dividend;
    Division division = func_op(fn, divisor) == OP_SPLAT
                            ? divide_by_scalar(builder, magnitude, divisor, is_signed)
                            : divide_by_bits(builder, magnitude,
                                             is_signed ? build_unary(builder, OP_ABS, divisor) : divisor, bit_count);
    bool wants_quotient = op == OP_UDIV || op == OP_SDIV;
    Value result = wants_quotient ? division.quotient : division.remainder, zero = constant_zero(fn, type);
    if (!is_signed)
        return result;
    Value sign = wants_quotient ? build_binary(builder, OP_XOR, dividend, divisor) : dividend;
    Value is_negative = build_compare(builder, ICMP_SLT, sign, zero);
    return build_select(builder, is_negative, build_binary(builder, OP_SUB, zero, result), result);
}

Value hvx_expand_division(Builder *builder, Value v)
{
    Func *fn = builder->fn;
    const Inst inst = fn->insts[v];
    Value dividend = inst.args[0], divisor = inst.args[1];
    uint32_t width = type_width(inst.type);
    if (func_op(fn, divisor) == OP_CONST || type_lanes(inst.type) < LEAST_LANES ||
        (width != 8 && width != 16 && width != 32))
        return 0;
    /* Lanes that are off in a vector loop divide by one. */
    const Inst guard = fn->insts[divisor];
    if (guard.op == OP_SELECT && func_op(fn, guard.args[1]) == OP_SPLAT && rule_is_number(fn, guard.args[2], 1)) {
        Value by_one = inst.op == OP_UDIV || inst.op == OP_SDIV ? dividend : constant_zero(fn, inst.type);
        return build_select(builder, guard.args[0], divide(builder, inst.op, dividend, guard.args[1]), by_one);
    }
    return divide(builder, inst.op, dividend, divisor);
}
