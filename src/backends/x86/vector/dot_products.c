/* backends/x86/vector/dot_products.c: UDOT, SDOT and USDOT, by PSADBW, PMADDWD, PMADDUBSW and VNNI.
 *
 * Only the sum of a result's lanes matters. So lanes may be given a bias that makes them fit an instruction, if it is
 * taken off again somewhere. What is left over, the legalizer splits into even and odd lanes. */
#include "backends/x86/vector/vector.h"
#include "ir/known_bits.h"

typedef struct Dot {
    Builder *builder;
    Type type, narrow;
    Value totals, first, second;
    bool is_first_signed, is_second_signed;
} Dot;

static Value row(const Dot *dot, unsigned number, unsigned width, Value first, Value second)
{
    return x86_build_row(dot->builder, number, x86_recut(dot->type, width), first, second, 0, 0);
}

static Value filled(const Dot *dot, unsigned width, int64_t value)
{
    return constant_int(dot->builder->fn, x86_recut(dot->type, width), value);
}

static Value flip_signs(const Dot *dot, Value v)
{
    return build_binary_int(dot->builder, OP_XOR, v, (int64_t)sign_bit(type_width(dot->narrow)));
}

/* The bias is what each lane of `sums` has too much. */
static Value add_to_totals(const Dot *dot, Value sums, int64_t bias)
{
    sums = build_binary_int(dot->builder, OP_ADD, build_cast(dot->builder, OP_BITCAST, dot->type, sums), -bias);
    return build_binary(dot->builder, OP_ADD, dot->totals, sums);
}

static Value add_lanes(const Dot *dot, Op op, Value totals, Value lanes)
{
    Value ones = constant_int(dot->builder->fn, func_type(dot->builder->fn, lanes), 1);
    return build_op(dot->builder, op, dot->type, 0, totals, lanes, ones);
}

static bool has_vnni(const Dot *dot)
{
    return type_width(dot->type) == 32 &&
           x86_has_form(dot->builder->features, X86_VPDPBUSD, x86_vector_size(dot->type));
}

static Value sum_of_bytes(const Dot *dot)
{
    const Func *fn = dot->builder->fn;
    if (dot->is_first_signed) {
        Value zeros = filled(dot, 8, 0);
        return add_to_totals(dot, row(dot, X86_PSADBW, 64, flip_signs(dot, dot->first), zeros),
                             128 * type_width(dot->type) / 8);
    }
    const Inst *terms = &fn->insts[dot->first];
    if (terms->op == OP_SUB) {
        const Inst *most = &fn->insts[terms->args[0]], *least = &fn->insts[terms->args[1]];
        if (most->op == OP_UMAX && least->op == OP_UMIN && most->args[0] == least->args[0] &&
            most->args[1] == least->args[1])
            return add_to_totals(dot, row(dot, X86_PSADBW, 64, most->args[0], most->args[1]), 0);
    }
    return add_to_totals(dot, row(dot, X86_PSADBW, 64, dot->first, filled(dot, 8, 0)), 0);
}

/* The greatest magnitude of a byte. */
static uint64_t magnitude(const Func *fn, Value v, bool is_signed)
{
    uint64_t unknown = ~known_bits(fn, v).zeros & 0xff;
    return is_signed && unknown & 0x80 ? 1U << (8 - known_sign_bits(fn, v)) : unknown;
}

static Value products_by_vnni(const Dot *dot)
{
    Builder *builder = dot->builder;
    if (dot->is_first_signed == dot->is_second_signed) {
        /* a * b is (a + 128) * b - 128 * b, and also a * (b - 128) - a * -128. */
        Value bias = filled(dot, 8, 128), zero = filled(dot, 32, 0);
        Value first = dot->is_first_signed ? flip_signs(dot, dot->first) : dot->first;
        Value second = dot->is_first_signed ? dot->second : flip_signs(dot, dot->second);
        Value excess = x86_build_row(builder, X86_VPDPBUSD, dot->type, zero, dot->is_first_signed ? bias : first,
                                     dot->is_first_signed ? second : bias, 0);
        return build_binary(builder, OP_SUB,
                            x86_build_row(builder, X86_VPDPBUSD, dot->type, dot->totals, first, second, 0), excess);
    }
    return x86_build_row(builder, X86_VPDPBUSD, dot->type, dot->totals, dot->first, dot->second, 0);
}

/* PMADDUBSW sign-extends the even bytes in one step, where shifts take two. */
static Value signed_products_of_bytes(const Dot *dot)
{
    Builder *builder = dot->builder;
    Value even[2], odd[2];
    for (unsigned i = 0; i < 2; i++) {
        Value words = build_cast(builder, OP_BITCAST, x86_recut(dot->type, 16), i ? dot->second : dot->first);
        bool is_signed = i || dot->is_first_signed;
        even[i] = is_signed ? row(dot, X86_PMADDUBSW, 16, filled(dot, 16, 1), words)
                            : build_binary_int(builder, OP_AND, words, 0xff);
        odd[i] = build_binary_int(builder, is_signed ? OP_ASHR : OP_LSHR, words, 8);
    }
    Value of_even = row(dot, X86_PMADDWD, 32, even[0], even[1]);
    return add_to_totals(dot, build_binary(builder, OP_ADD, of_even, row(dot, X86_PMADDWD, 32, odd[0], odd[1])), 0);
}

static Value products_of_bytes(Dot *dot)
{
    const Func *fn = dot->builder->fn;
    if (dot->is_first_signed && known_nonnegative(fn, dot->second)) {
        SWAP(dot->first, dot->second);
        dot->is_first_signed = false;
    } else if (!dot->is_second_signed && known_nonnegative(fn, dot->first)) {
        SWAP(dot->first, dot->second);
    }
    dot->is_first_signed &= !known_nonnegative(fn, dot->first);
    dot->is_second_signed |= known_nonnegative(fn, dot->second);
    if (has_vnni(dot))
        return products_by_vnni(dot);
    if (!(dot->builder->features & X86_FEATURE_SSSE3) || !dot->is_second_signed)
        return 0;
    /* It saturates the sum of each pair. */
    if (!dot->is_first_signed && 2 * magnitude(fn, dot->first, false) * magnitude(fn, dot->second, true) <= INT16_MAX) {
        Value pairs = row(dot, X86_PMADDUBSW, 16, dot->first, dot->second);
        return add_lanes(dot, OP_SDOT, dot->totals, pairs);
    }
    return type_width(dot->type) == 32 ? signed_products_of_bytes(dot) : 0;
}

static Value products_of_words(const Dot *dot, bool only_sums)
{
    /* The sum of two products is at least the negative of this, and at most 2^31. */
    enum { PAIR_BIAS = 0x7fff0000 };
    Builder *builder = dot->builder;
    bool is_wide = type_width(dot->type) == 64;
    if (!dot->is_first_signed && !known_nonnegative(builder->fn, dot->first))
        return only_sums && !is_wide
                   ? add_to_totals(dot, row(dot, X86_PMADDWD, 32, flip_signs(dot, dot->first), dot->second), -0x10000)
                   : 0;
    if (!dot->is_second_signed && !known_nonnegative(builder->fn, dot->second))
        return 0;
    if (has_vnni(dot) && !only_sums)
        return x86_build_row(builder, X86_VPDPWSSD, dot->type, dot->totals, dot->first, dot->second, 0);
    Value pairs = row(dot, X86_PMADDWD, 32, dot->first, dot->second);
    if (!is_wide)
        return add_to_totals(dot, pairs, 0);
    int64_t bias = dot->first == dot->second ? 0 : PAIR_BIAS;
    pairs = build_binary_int(builder, OP_ADD, pairs, bias);
    return add_to_totals(dot, add_lanes(dot, OP_UDOT, filled(dot, 64, 0), pairs), 2 * bias);
}

/* A sign costs more to extend than to flip. */
static Value sum_of_signed_dwords(const Dot *dot)
{
    Value flipped = flip_signs(dot, dot->first);
    return add_to_totals(dot, add_lanes(dot, OP_UDOT, filled(dot, 64, 0), flipped), INT64_C(1) << 32);
}

static Value products_of_dwords(const Dot *dot)
{
    enum { ODD_DWORDS = 0xf5 };
    unsigned number = dot->is_first_signed ? X86_PMULDQ : X86_PMULUDQ;
    if (dot->is_first_signed != dot->is_second_signed ||
        !x86_has_form(dot->builder->features, number, x86_vector_size(dot->type)))
        return 0;
    Value odd[2];
    for (unsigned i = 0; i < 2; i++)
        odd[i] = x86_build_row(dot->builder, X86_PSHUFD, dot->narrow, i ? dot->second : dot->first, 0, 0, ODD_DWORDS);
    Value of_even = row(dot, number, 64, dot->first, dot->second);
    return add_to_totals(dot, build_binary(dot->builder, OP_ADD, of_even, row(dot, number, 64, odd[0], odd[1])), 0);
}

Value x86_lower_dot_product(Builder *builder, Value v)
{
    const Inst inst = builder->fn->insts[v];
    Type narrow = func_type(builder->fn, inst.args[1]);
    Dot dot = {builder,           inst.type, narrow, inst.args[0], inst.args[1], inst.args[2], inst.op == OP_SDOT,
               inst.op != OP_UDOT};
    uint64_t factor;
    bool only_sums = value_as_unsigned(builder->fn, dot.second, &factor) && factor == 1;
    switch (type_width(narrow)) {
    case 8: return only_sums ? sum_of_bytes(&dot) : products_of_bytes(&dot);
    case 16: return products_of_words(&dot, only_sums);
    default: return !only_sums ? products_of_dwords(&dot) : dot.is_first_signed ? sum_of_signed_dwords(&dot) : 0;
    }
}
