/* shader/elementary.c: the elementary functions of a float, from arithmetic that runs in vector lanes.
 *
 * Each reduces its argument to a short interval, where a minimax polynomial for the relative error takes over. Nothing
 * is fused, so every host gives the same bits. */
#include "shader/expand.h"
#include "shader/formulas.h"

#include <math.h>

enum { FRACTION_BITS = 23, EXPONENT_BIAS = 127 };

/* Adding this to a small float rounds it to an integer, which then stands in the low bits. */
static const double rounder = 0x1.8p23;

/* x + x^3 P(x^2) */
static Value odd_polynomial(Builder *builder, Value x, Value square, const float *coefficients, size_t count)
{
    Value rest = polynomial(builder, square, coefficients, count);
    return add(builder, x, multiply(builder, multiply(builder, x, square), rest));
}

/* Negates it if the top bit of `bits` is set. */
static Value flip_sign(Builder *builder, Value x, Value bits)
{
    Value sign = build_binary_int(builder, OP_AND, bits, INT32_MIN);
    return float_with_bits(builder, build_binary(builder, OP_XOR, bits_of(builder, x), sign));
}

static Value from_number(Builder *builder, double left, Value right)
{
    return subtract(builder, number(builder, left), right);
}

/* An angle as a number of right angles, of which only the two low bits count, and a rest of at most half of one. */
typedef struct Angle {
    Value quadrant, rest;
} Angle;

/* Pi / 2 comes in pieces of 11 bits, so that their multiples are exact. */
static Angle reduce_small_angle(Builder *builder, Value x)
{
    static const double pieces[] = {0x1.92p0, 0x1.fb4p-12, 0x1.444p-24, 0x1.68c234p-39};
    Value rounded = plus(builder, times(builder, x, M_2_PI), rounder), count = plus(builder, rounded, -rounder);
    for (size_t i = 0; i < COUNT_OF(pieces); i++)
        x = subtract(builder, x, times(builder, count, pieces[i]));
    return (Angle){bits_of(builder, rounded), x};
}

/* The 96 bits of 2 / pi that matter to a float of at least 2: earlier ones add only whole turns. */
static void choose_window(Builder *builder, Value bits, Value *window)
{
    static const uint32_t words[] = {0xa2, 0xf9836e4e, 0x441529fc, 0x2757d1f5, 0x34ddc0db, 0x6295993c, 0x439041fe};
    Value start = plus(builder, build_binary_int(builder, OP_LSHR, bits, FRACTION_BITS), -128), chosen[4];
    for (uint32_t i = 0; i < 4; i++) {
        chosen[i] = integer(builder, words[i]);
        for (uint32_t step = 1; step < 4; step++) {
            Value is_later = compare(builder, ICMP_SGE, start, 32 * step);
            chosen[i] = build_select(builder, is_later, integer(builder, words[i + step]), chosen[i]);
        }
    }
    for (uint32_t i = 0; i < 3; i++)
        window[i] = build_op(builder, OP_FSHL, TYPE_I32, 0, chosen[i], chosen[i + 1], start);
}

/* Payne and Hanek's way: the product with 2 / pi in integers, with 2 bits before the point and 62 after it. */
static Angle reduce_large_angle(Builder *builder, Value x)
{
    Value bits = bits_of(builder, x), window[3], halves[2];
    choose_window(builder, bits, window);
    Value significand = build_binary_int(builder, OP_AND, bits, (1 << FRACTION_BITS) - 1);
    significand = build_binary_int(builder, OP_OR, significand, 1 << FRACTION_BITS);
    Value product = 0;
    for (uint32_t i = 0; i < 2; i++) {
        product = multiply(builder, significand, window[i]);
        halves[i] = add(builder, product, build_binary(builder, OP_UMUL_HIGH, significand, window[i + 1]));
    }
    Value carry = build_resize(builder, TYPE_I32, build_compare(builder, ICMP_ULT, halves[1], product), false);
    Value high = add(builder, halves[0], carry);
    Value quadrant = build_binary_int(builder, OP_LSHR, plus(builder, high, 1 << 29), 30);
    high = subtract(builder, high, build_binary_int(builder, OP_SHL, quadrant, 30));

    Value low = build_cast(builder, OP_SITOFP, TYPE_F64, build_binary_int(builder, OP_LSHR, halves[1], 1));
    low = times(builder, low, 0x1p-31);
    Value rest = add(builder, build_cast(builder, OP_SITOFP, TYPE_F64, high), low);
    rest = build_cast(builder, OP_FPTRUNC, TYPE_F32, times(builder, rest, M_PI_2 * 0x1p-30));
    Value nan_if_infinite = subtract(builder, x, x);
    return (Angle){quadrant, add(builder, rest, nan_if_infinite)};
}

/* The long way costs more than all the rest of a sine, and is seldom needed, so it alone is behind a branch. */
static Angle reduce_angle(Builder *builder, Value magnitude)
{
    Angle small = reduce_small_angle(builder, magnitude);
    Value is_large = compare(builder, FCMP_OGT, magnitude, 12000);
    Guard guard = guard_begin(builder, is_large);
    Angle large = reduce_large_angle(builder, magnitude);
    Value values[] = {large.quadrant, large.rest};
    guard_end(builder, guard, values, COUNT_OF(values));
    Value quadrant = build_select(builder, is_large, values[0], small.quadrant);
    return (Angle){quadrant, build_select(builder, is_large, values[1], small.rest)};
}

static Value circular(Builder *builder, Op op, Value x)
{
    static const float sine_terms[] = {-0.166666538F, 0.00833210628F, -0.000195078828F};
    static const float cosine_terms[] = {1, -0.5F, 0.0416666456F, -0.00138873036F, 2.44312014e-05F};
    Angle angle = reduce_angle(builder, build_unary(builder, OP_FABS, x));
    Value square = multiply(builder, angle.rest, angle.rest);
    Value sine = odd_polynomial(builder, angle.rest, square, sine_terms, COUNT_OF(sine_terms));
    Value cosine = polynomial(builder, square, cosine_terms, COUNT_OF(cosine_terms));

    Value quadrant = plus(builder, angle.quadrant, op == OP_COS);
    Value odd_bit = build_binary_int(builder, OP_SHL, quadrant, 31), is_odd = compare(builder, ICMP_SLT, odd_bit, 0);
    Value result = build_select(builder, is_odd, cosine, sine);
    if (op == OP_TAN)
        result = divide(builder, result, build_select(builder, is_odd, sine, cosine));
    Value sign = op == OP_TAN ? odd_bit : build_binary_int(builder, OP_SHL, quadrant, 30);
    return flip_sign(builder, result, op == OP_COS ? sign : build_binary(builder, OP_XOR, sign, bits_of(builder, x)));
}

/* Above a half, acos x = 2 asin sqrt((1 - x) / 2). */
static Value inverse_sine_or_cosine(Builder *builder, Op op, Value x)
{
    static const float terms[] = {0.166667521F, 0.0749530941F, 0.0454691499F, 0.0241847802F, 0.0421582982F};
    Value magnitude = build_unary(builder, OP_FABS, x), is_large = compare(builder, FCMP_OGT, magnitude, 0.5);
    Value gap = times(builder, from_number(builder, 1, magnitude), 0.5);
    Value square = build_select(builder, is_large, gap, multiply(builder, x, x));
    Value reduced = build_select(builder, is_large, build_unary(builder, OP_SQRT, gap), magnitude);
    Value angle = odd_polynomial(builder, reduced, square, terms, COUNT_OF(terms)), twice = add(builder, angle, angle);
    if (op == OP_ASIN) {
        angle = build_select(builder, is_large, from_number(builder, M_PI_2, twice), angle);
        return flip_sign(builder, angle, bits_of(builder, x));
    }
    Value small = from_number(builder, M_PI_2, flip_sign(builder, angle, bits_of(builder, x)));
    Value obtuse = from_number(builder, M_PI, twice);
    return build_select(builder, is_large, build_select(builder, compare(builder, FCMP_OLT, x, 0), obtuse, twice),
                        small);
}

static Value inverse_tangent(Builder *builder, Value x)
{
    static const float terms[] = {-0.333331525F, 0.199937671F,  -0.142110184F,  0.106659628F,
                                  -0.075523816F, 0.0432152376F, -0.0163691081F, 0.00292025646F};
    Value magnitude = build_unary(builder, OP_FABS, x), is_large = compare(builder, FCMP_OGT, magnitude, 1);
    Value reduced = build_select(builder, is_large, divide(builder, number(builder, 1), magnitude), magnitude);
    Value angle = odd_polynomial(builder, reduced, multiply(builder, reduced, reduced), terms, COUNT_OF(terms));
    angle = build_select(builder, is_large, from_number(builder, M_PI_2, angle), angle);
    return flip_sign(builder, angle, bits_of(builder, x));
}

/* 2^(n + fraction), where `rounded` is n + rounder + twice the bias. It is scaled in two steps, so that the result may
 * overflow or be denormal. */
static Value scaled_power(Builder *builder, Value fraction, Value rounded)
{
    static const float terms[] = {
        1, 0.693147182F, 0.240226477F, 0.0555033199F, 0.00961843971F, 0.00133991311F, 0.000153531422F};
    Value power = polynomial(builder, fraction, terms, COUNT_OF(terms)), bits = bits_of(builder, rounded);
    Value steps[2] = {build_binary_int(builder, OP_LSHR, bits, 1)};
    steps[1] = subtract(builder, bits, steps[0]);
    for (uint32_t i = 0; i < 2; i++) {
        Value factor = float_with_bits(builder, build_binary_int(builder, OP_SHL, steps[i], FRACTION_BITS));
        power = multiply(builder, power, factor);
    }
    return power;
}

static Value power_of_two(Builder *builder, Value x)
{
    /* In this order a NaN passes. */
    Value raised = at_least(builder, number(builder, -152), x);
    x = at_most(builder, number(builder, 129), raised);
    double shift = rounder + 2 * EXPONENT_BIAS;
    Value rounded = plus(builder, x, shift);
    return scaled_power(builder, subtract(builder, x, plus(builder, rounded, -shift)), rounded);
}

/* e^x / 2, for an x that is not negative. Ln 2 comes in two pieces, of which the first has exact multiples. */
static Value half_exponential(Builder *builder, Value x)
{
    x = at_most(builder, number(builder, 90), x);
    double shift = rounder + 2 * EXPONENT_BIAS - 1;
    Value rounded = plus(builder, times(builder, x, M_LOG2E), shift), count = plus(builder, rounded, -shift);
    x = subtract(builder, x, times(builder, count, 0x1.62e4p-1));
    x = subtract(builder, x, times(builder, count, 0x1.7f7d1cp-20));
    return scaled_power(builder, times(builder, x, M_LOG2E), rounded);
}

/* Near zero the exponentials would cancel, so the odd ones have a polynomial there. */
static Value hyperbolic(Builder *builder, Op op, Value x)
{
    static const float sine_terms[] = {0.166667163F, 0.00833027065F, 0.000203733405F};
    static const float tangent_terms[] = {-0.333332807F, 0.133314058F, -0.0537365191F, 0.0206281953F, -0.00569234742F};
    Value magnitude = build_unary(builder, OP_FABS, x), large, small;
    if (op == OP_TANH) {
        Value sum = plus(builder, half_exponential(builder, add(builder, magnitude, magnitude)), 0.5);
        large = from_number(builder, 1, divide(builder, number(builder, 1), sum));
        small = odd_polynomial(builder, magnitude, multiply(builder, x, x), tangent_terms, COUNT_OF(tangent_terms));
    } else {
        Value rising = half_exponential(builder, magnitude), falling = divide(builder, number(builder, 0.25), rising);
        if (op == OP_COSH)
            return add(builder, rising, falling);
        large = subtract(builder, rising, falling);
        small = odd_polynomial(builder, magnitude, multiply(builder, x, x), sine_terms, COUNT_OF(sine_terms));
    }
    Value is_small = compare(builder, FCMP_OLT, magnitude, op == OP_TANH ? 0.625 : 1);
    Value sign_source = bits_of(builder, x);
    return flip_sign(builder, build_select(builder, is_small, small, large), sign_source);
}

/* With m within a factor of sqrt 2 from 1, log m is odd in (m - 1) / (m + 1). */
static Value binary_logarithm(Builder *builder, Value x)
{
    enum { BITS_OF_SQRT_HALF = 0x3f3504f3, DENORMAL_SHIFT = 24 };
    static const float terms[] = {2.88539004F, 0.961798847F, 0.576714098F, 0.431742936F};
    Value is_denormal = compare(builder, FCMP_OLT, x, 0x1p-126);
    Value scaled = bits_of(builder, times(builder, x, 1 << DENORMAL_SHIFT));
    scaled = plus(builder, scaled, -(DENORMAL_SHIFT << FRACTION_BITS));
    Value bits = build_select(builder, is_denormal, scaled, bits_of(builder, x));
    Value exponent = build_binary_int(builder, OP_ASHR, plus(builder, bits, -BITS_OF_SQRT_HALF), FRACTION_BITS);
    bits = subtract(builder, bits, build_binary_int(builder, OP_SHL, exponent, FRACTION_BITS));
    Value significand = float_with_bits(builder, bits), difference = plus(builder, significand, -1);
    Value ratio = divide(builder, difference, plus(builder, significand, 1));
    Value fraction = polynomial(builder, multiply(builder, ratio, ratio), terms, COUNT_OF(terms));
    fraction = multiply(builder, ratio, fraction);
    Value result = add(builder, to_float(builder, exponent), fraction);

    result = build_select(builder, compare(builder, FCMP_OLT, x, INFINITY), result, x);
    Value not_a_number = number(builder, NAN), lowest = number(builder, -INFINITY);
    Value otherwise = build_select(builder, compare(builder, FCMP_OEQ, x, 0), lowest, not_a_number);
    return build_select(builder, compare(builder, FCMP_OGT, x, 0), result, otherwise);
}

Value build_elementary_function(Builder *builder, Op op, Value argument)
{
    switch (op) {
    case OP_SIN:
    case OP_COS:
    case OP_TAN: return circular(builder, op, argument);
    case OP_ASIN:
    case OP_ACOS: return inverse_sine_or_cosine(builder, op, argument);
    case OP_ATAN: return inverse_tangent(builder, argument);
    case OP_SINH:
    case OP_COSH:
    case OP_TANH: return hyperbolic(builder, op, argument);
    case OP_EXP2: return power_of_two(builder, argument);
    case OP_LOG2: return binary_logarithm(builder, argument);
    default: return 0;
    }
}
