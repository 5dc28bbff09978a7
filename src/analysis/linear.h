/* analysis/linear.h: sums of multiples of values, modulo 2^width, for widths of up to 64.
 *
 * They never change. Null stands for "not known", and any function here that is given null gives null or false. */
#pragma once
#include "ir/builder.h"

typedef struct Linear Linear;

/* The least and greatest value, as bits. */
typedef struct Bounds {
    uint64_t least, greatest;
} Bounds;

/* What a sum does not look into. Equal atoms are the same pointer. */
typedef struct Atom {
    /* OP_FORWARD: `value`, which may be a pointer read as an integer. OP_ADD: `left`, to be extended as a whole.
     * Otherwise MUL, UDIV by a constant, or a minimum or maximum, of `left` and `right`. */
    Op op;
    uint32_t width;
    Value value;
    const Linear *left, *right;
    bool is_exact;   /* A division that leaves no remainder. */
    uint16_t size;   /* The atoms in it, counted as in a tree, up to a limit. */
    uint32_t number; /* Orders the terms of a sum. */
    bool has_bounds; /* A cache for induction_range. */
    Bounds bounds[2];
} Atom;

typedef struct Term {
    Atom *atom; /* Cut or extended to the width of the sum. */
    int64_t factor;
    bool is_signed; /* Only if the atom is narrower. */
} Term;

enum { MAX_TERMS = 8 };

struct Linear {
    uint32_t width;
    Value base; /* If not 0, the sum is this pointer moved by the rest, in bytes. */
    int64_t constant;
    uint32_t term_count;
    Term terms[];
};

/* Start one as {.fn = fn, .arena = arena}. Sums from different pools must not meet. */
typedef struct LinearPool {
    const Func *fn;
    Arena *arena;
    IntMap atoms;
} LinearPool;

const Linear *linear_constant(LinearPool *pool, uint32_t width, int64_t constant);
/* A scalar integer or pointer, not looked into unless it is a constant. Null for undef and poison. */
const Linear *linear_value(LinearPool *pool, Value v);
/* sum + factor * addend. Both have one width. The result keeps the base of one of them, if `factor` is 1. */
const Linear *linear_add_scaled(LinearPool *pool, const Linear *sum, const Linear *addend, int64_t factor);
const Linear *linear_add(LinearPool *pool, const Linear *left, const Linear *right);
/* The difference of two pointers is an integer. */
const Linear *linear_subtract(LinearPool *pool, const Linear *left, const Linear *right);
const Linear *linear_offset(LinearPool *pool, const Linear *sum, int64_t offset);
const Linear *linear_scale(LinearPool *pool, const Linear *sum, int64_t factor);
const Linear *linear_multiply(LinearPool *pool, const Linear *left, const Linear *right);
/* Unsigned, rounding down. The divisor is not 0. */
const Linear *linear_divide(LinearPool *pool, const Linear *sum, uint64_t divisor);
/* The same for a sum that is known to be a multiple of the divisor. */
const Linear *linear_divide_exactly(LinearPool *pool, const Linear *sum, uint64_t divisor);
/* `op` is OP_SMIN, OP_SMAX, OP_UMIN or OP_UMAX. */
const Linear *linear_extreme(LinearPool *pool, Op op, const Linear *left, const Linear *right);
/* ptrtoint; an integer stays as it is. */
const Linear *linear_as_integer(LinearPool *pool, const Linear *sum);
/* The terms and the constant alone. */
const Linear *linear_without_base(LinearPool *pool, const Linear *sum);
const Linear *linear_truncate(LinearPool *pool, const Linear *sum, uint32_t width);
/* Extends the sum as a whole. induction_resize does better. */
const Linear *linear_extend(LinearPool *pool, const Linear *sum, uint32_t width, bool is_signed);
const Linear *linear_from_term(LinearPool *pool, uint32_t width, Term term);

/* Whether left - right is a constant, and then that, sign-extended. */
bool linear_distance(const Linear *left, const Linear *right, int64_t *distance);
bool linear_equal(const Linear *left, const Linear *right);
/* How many low bits are sure to be zero. */
unsigned linear_trailing_zeros(const LinearPool *pool, const Linear *sum);

/* Sign-extended. */
static inline bool linear_as_constant(const Linear *sum, int64_t *constant)
{
    *constant = sum ? sum->constant : 0;
    return sum && !sum->term_count && !sum->base;
}

static inline bool linear_is_zero(const Linear *sum)
{
    int64_t constant;
    return linear_as_constant(sum, &constant) && !constant;
}

/* Builds it, without poison flags and without anything that may trap: a pointer if it has a base, else an integer. */
Value linear_expand(Builder *builder, const Linear *sum);
/* About how many instructions that takes. */
uint32_t linear_cost(const Linear *sum);
