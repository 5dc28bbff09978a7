/* llvm/text/numbers.c: parses integer and floating-point literals. */
#include "base/buffer.h"
#include "ir/constant.h"
#include "llvm/text/words.h"

#include <math.h>
#include <stdlib.h>

bool accept_small_integer(Scanner *scanner, int64_t *value)
{
    bool is_negative = *scanner->cursor == '-';
    const char *first = scanner->cursor + is_negative, *next = first;
    uint64_t magnitude = 0;
    while (character_is(*next, CHARACTER_DIGIT))
        magnitude = magnitude * 10 + (uint64_t)(*next++ - '0');
    if (next == first || next - first > 18 || character_is(*next, CHARACTER_NAME))
        return false;
    *value = is_negative ? -(int64_t)magnitude : (int64_t)magnitude;
    advance_to(scanner, next);
    return true;
}

/* As in LLVM, a literal that is too large for its type wraps. */
Constant scan_integer_literal(Scanner *scanner, Type type, Arena *arena)
{
    uint32_t width = type_width(type), count = constant_lane_words(type);
    int64_t small;
    if (width <= 64 && accept_small_integer(scanner, &small))
        return (Constant){.kind = CONSTANT_NUMBER, .type = type, .bits = (uint64_t)small & low_mask(width)};
    const char *next = scanner->cursor;
    bool is_negative = *next == '-', is_hex = memcmp(next, "u0x", 3) == 0;
    const char *first = next += is_hex ? 3 : is_negative;
    uint64_t *words = NEW_ARRAY(arena, uint64_t, count);
    for (int digit, base = is_hex ? 16 : 10; (digit = hex_digit_value(*next)) >= 0 && digit < base; next++) {
        Uint128 carry = (Uint128)digit;
        for (uint32_t i = 0; i < count; i++, carry >>= 64)
            words[i] = (uint64_t)(carry += (Uint128)words[i] * (unsigned)base);
    }
    if (next == first || character_is(*next, CHARACTER_NAME))
        fail_expected(scanner, "an integer");
    bool carry = true;
    for (uint32_t i = 0; is_negative && i < count; i++) {
        words[i] = ~words[i] + carry;
        carry &= !words[i];
    }
    words[count - 1] &= low_mask((width - 1) % 64 + 1);
    advance_to(scanner, next);
    return count == 1 ? (Constant){.kind = CONSTANT_NUMBER, .type = type, .bits = words[0]}
                      : (Constant){.kind = CONSTANT_WORDS, .type = type, .words = words};
}

static uint64_t take_hex_digits(const char **next, unsigned limit)
{
    uint64_t bits = 0;
    for (; limit && hex_digit_value(**next) >= 0; limit--)
        bits = bits << 4 | (uint64_t)hex_digit_value(*(*next)++);
    return bits;
}

/* strtod gets the digits without their point, which is the only part that depends on the locale. */
static uint64_t scan_decimal_double(Scanner *scanner, Arena *arena)
{
    enum { HUGE_EXPONENT = 1000000000 };
    Buffer digits = {.arena = arena};
    const char *next = scanner->cursor;
    int64_t scale = 0, exponent = 0;
    if (*next == '-' || *next == '+')
        buffer_byte(&digits, (unsigned)*next++);
    const char *first = next;
    while (character_is(*next, CHARACTER_DIGIT))
        buffer_byte(&digits, (unsigned)*next++);
    if (next == first || *next++ != '.')
        fail_expected(scanner, "a floating-point number");
    for (; character_is(*next, CHARACTER_DIGIT); scale++)
        buffer_byte(&digits, (unsigned)*next++);
    if (*next == 'e' || *next == 'E') {
        bool is_negative = *++next == '-';
        next += *next == '-' || *next == '+';
        if (!character_is(*next, CHARACTER_DIGIT))
            fail_expected(scanner, "a floating-point number");
        for (; character_is(*next, CHARACTER_DIGIT); next++)
            exponent = MIN(exponent * 10 + (*next - '0'), HUGE_EXPONENT);
        exponent = is_negative ? -exponent : exponent;
    }
    buffer_byte(&digits, 'e');
    buffer_decimal(&digits, exponent - scale);
    buffer_byte(&digits, 0);
    advance_to(scanner, next);
    double value = strtod((const char *)digits.bytes, NULL);
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static unsigned fraction_width(Type type)
{
    return type == TYPE_BF16 ? 7 : type == TYPE_F16 ? 10 : type == TYPE_F32 ? 23 : 52;
}

/* Fails unless that is exact. A NaN keeps its payload and its quiet bit. */
static uint64_t narrow_double(Type type, uint64_t bits, Position position)
{
    unsigned width = type_width(type), fraction = fraction_width(type);
    if (width == 64)
        return bits;
    double value;
    memcpy(&value, &bits, sizeof value);
    bool is_finite = (bits >> 52 & 0x7ff) != 0x7ff;
    uint64_t narrow = is_finite ? float_bits_from_double(type, value)
                                : bits >> 63 << (width - 1) | (low_mask(width - 1) & ~low_mask(fraction)) |
                                      (bits & low_mask(52)) >> (52 - fraction);
    if (is_finite ? float_bits_to_double(type, narrow) != value : (bits & low_mask(52 - fraction)) != 0)
        fail_at(position, "the floating-point constant is not exact in its type");
    return narrow;
}

/* Since LLVM 23 a decimal is rounded to its type. */
static uint64_t scan_decimal(Scanner *scanner, Type type, Arena *arena)
{
    Position position = here(scanner);
    uint64_t bits = scan_decimal_double(scanner, arena);
    double value = float_bits_to_double(TYPE_F64, bits);
    if (type == TYPE_F64)
        return bits;
    bits = float_bits_from_double(type, value);
    double rounded = float_bits_to_double(type, bits);
    if (isinf(rounded) != isinf(value) || (rounded == 0) != (value == 0))
        fail_at(position, "the floating-point constant is out of the range of its type");
    return bits;
}

/* Also since then: f0x and the bits; or a sign and inf, qnan, nan(payload) or snan(payload). */
static uint64_t scan_named_float(Scanner *scanner, Type type)
{
    static const char *const words[] = {"inf", "qnan", "nan", "snan"};
    enum { INFINITE, QUIET, QUIET_WITH_PAYLOAD, SIGNALLING };
    unsigned width = type_width(type);
    uint64_t quiet = (uint64_t)1 << (fraction_width(type) - 1), sign = (uint64_t)1 << (width - 1);
    uint64_t bits = *scanner->cursor == '-' ? sign : 0;
    bool is_bits = *scanner->cursor++ == 'f';
    if (!is_bits) {
        int word = ACCEPT_ONE_OF(scanner, words);
        if (word < 0)
            fail_expected(scanner, "a floating-point number");
        bits |= (sign - 2 * quiet) | (word == QUIET || word == QUIET_WITH_PAYLOAD ? quiet : 0);
        if (word <= QUIET)
            return bits;
        expect_character(scanner, '(');
    }
    const char *first = scanner->cursor + 2, *next = first;
    uint64_t digits = memcmp(scanner->cursor, "0x", 2) == 0 ? take_hex_digits(&next, width / 4) : 0;
    if (next == first || character_is(*next, CHARACTER_NAME) || (is_bits ? next - first != width / 4 : digits >= quiet))
        fail_expected(scanner, "the bits of a floating-point number");
    advance_to(scanner, next);
    if (!is_bits)
        expect_character(scanner, ')');
    return bits | digits;
}

/* The letter after 0x that names a type, or 0. */
static char format_letter(const Scanner *scanner)
{
    const char *next = scanner->cursor;
    return memcmp(next, "0x", 2) == 0 && hex_digit_value(next[2]) < 0 ? next[2] : 0;
}

bool float_literal_fits(const Scanner *scanner, Type type)
{
    switch (format_letter(scanner)) {
    case 0: return type_width(type) <= 64;
    case 'H': return type == TYPE_F16;
    case 'R': return type == TYPE_BF16;
    case 'K': return type == TYPE_F80;
    case 'L': return type == TYPE_F128;
    default: return false;
    }
}

Constant scan_float_literal(Scanner *scanner, Type type, Arena *arena)
{
    Position position = here(scanner);
    const char *next = scanner->cursor + 2;
    bool is_hex = memcmp(scanner->cursor, "0x", 2) == 0;
    char format = format_letter(scanner);
    Constant constant = {.kind = CONSTANT_NUMBER, .type = type};
    if (!is_hex) {
        bool is_named =
            scanner->cursor[*scanner->cursor != 'f'] >= 'a' && !character_is(*scanner->cursor, CHARACTER_DIGIT);
        constant.bits = is_named ? scan_named_float(scanner, type) : scan_decimal(scanner, type, arena);
        return constant;
    }
    const char *first = next += format != 0;
    if (type_width(type) > 64) { /* x86_fp80 starts with its high word, and fp128 with its low one. */
        uint64_t *words = NEW_ARRAY(arena, uint64_t, 2);
        words[type == TYPE_F80] = take_hex_digits(&next, type == TYPE_F80 ? 4 : 16);
        words[type != TYPE_F80] = take_hex_digits(&next, 16);
        constant = (Constant){.kind = CONSTANT_WORDS, .type = type, .words = words};
    } else {
        constant.bits = format ? take_hex_digits(&next, 4) : narrow_double(type, take_hex_digits(&next, 16), position);
    }
    if (next == first || character_is(*next, CHARACTER_NAME))
        fail_expected(scanner, "a floating-point number");
    advance_to(scanner, next);
    return constant;
}
