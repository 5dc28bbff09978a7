/* ir/op.h: opcodes, their traits, instruction flags and comparison predicates. */
#pragma once
#include <stdbool.h>
#include <stdint.h>

typedef enum Op {
#define OP(name, spelling, operand_count, typing, traits) OP_##name,
#include "ir/ops.def"
#undef OP
    OP_COUNT,
    /* During legalization a back end adds the rows of its instruction table as opcodes, in two ranges. The first is
     * treated as TRAIT_PURE; the second as reading and writing any memory. */
    OP_FIRST_TARGET = 0x1000,
    OP_FIRST_TARGET_EFFECT = 0x8000,
} Op;

typedef enum OpTrait {
    TRAIT_CONSTANT = 1 << 0,
    TRAIT_REMOVABLE = 1 << 1, /* May go if unused, unless volatile or atomic. */
    TRAIT_NUMBERED = 1 << 2,  /* The result depends on the operands alone. */
    TRAIT_PURE = TRAIT_REMOVABLE | TRAIT_NUMBERED,
    TRAIT_MAY_TRAP = 1 << 3, /* Pure, but undefined for some operands, so not freely speculated. */
    TRAIT_LANEWISE = 1 << 4, /* On vectors, does the scalar operation in each lane. */
    TRAIT_COMMUTES = 1 << 5, /* In its first two operands. */
    TRAIT_READS = 1 << 6,
    TRAIT_WRITES = 1 << 7,
    TRAIT_ACCESS = 1 << 8, /* Has an Access. */
    TRAIT_HINT = 1 << 9,
    TRAIT_TERMINATOR = 1 << 10,
} OpTrait;

/* How the types of the operands and the result relate. */
typedef enum OpTyping {
    TYPING_OWN,       /* By a rule of its own. */
    TYPING_SAME,      /* All of one type. */
    TYPING_INT,       /* All of one integer or integer vector type. */
    TYPING_FLOAT,     /* All of one float or float vector type. */
    TYPING_COMPARE,   /* (T, T) gives type_mask(T). */
    TYPING_THREE_WAY, /* (T, T) gives any integer of T's shape. */
    TYPING_OVERFLOW,  /* (T, T) gives {T, type_mask(T)}. */
    TYPING_CAST,      /* Any result that the conversion allows. */
    TYPING_REDUCE,    /* The last operand is a vector of the result type. */
} OpTyping;

enum { VARIADIC = -1 };

typedef struct OpInfo {
    const char *name;     /* As in ops.def. */
    const char *spelling; /* LLVM's instruction, or its intrinsic without type suffixes; empty if it has none. */
    int8_t operand_count;
    uint8_t typing;
    uint16_t traits;
} OpInfo;

extern const OpInfo op_infos[OP_COUNT];
extern const uint16_t op_trait_table[OP_COUNT];

static inline unsigned op_traits(unsigned op)
{
    if (op < OP_COUNT)
        return op_trait_table[op];
    return op < OP_FIRST_TARGET_EFFECT ? TRAIT_PURE : TRAIT_READS | TRAIT_WRITES;
}

/* Whether it has any of `traits`. */
static inline bool op_has(unsigned op, unsigned traits)
{
    return op_traits(op) & traits;
}

static inline bool op_is_constant(unsigned op)
{
    return op >= OP_CONST && op <= OP_INLINE_ASM;
}

static inline bool op_is_call(unsigned op)
{
    return op == OP_CALL || op == OP_INVOKE;
}

static inline bool op_is_histogram(unsigned op)
{
    return op >= OP_HISTOGRAM_ADD && op <= OP_HISTOGRAM_XOR;
}

/* Whether it has an address for each lane. */
static inline bool op_is_scattered(unsigned op)
{
    return op == OP_GATHER || op == OP_SCATTER || op_is_histogram(op);
}

/* What a histogram does to a bucket: always commutative and associative. */
Op histogram_operation(Op histogram);
/* The reverse; OP_DELETED if there is none. */
Op histogram_doing(Op operation);

/* From a REDUCE_ opcode to the operation that combines two of its lanes, and back. */
Op reduction_step(unsigned reduction);
Op reduction_with_step(unsigned step);

static inline bool op_is_dot_product(unsigned op)
{
    return op >= OP_UDOT && op <= OP_USDOT;
}

typedef enum StrictFlag {
    STRICT_OPCODE = 0xffff,
    STRICT_SIGNALS = 1 << 16, /* A comparison that takes even a quiet NaN for invalid. */
    STRICT_IGNORES_EXCEPTIONS = 1 << 17,
} StrictFlag;

typedef enum InstFlag {
    FLAG_NSW = 1 << 0,
    FLAG_NUW = 1 << 1,
    FLAG_EXACT = 1 << 2,
    FLAG_ZERO_POISON = FLAG_EXACT,
    FLAG_OUTSIDE_FRAME = FLAG_EXACT, /* On an alloca, until coroutines are split: it stays on the stack. */
    FLAG_HAS_SLACK = FLAG_EXACT,     /* A COMPRESS_STORE may write anything to the rest of a whole vector's bytes. */
    FLAG_DISJOINT = 1 << 3,
    FLAG_NNEG = 1 << 4,
    FLAG_SAMESIGN = 1 << 5,
    FLAG_INBOUNDS = 1 << 6,
    FLAG_NNAN = 1 << 7,
    FLAG_NINF = 1 << 8,
    FLAG_NSZ = 1 << 9,
    FLAG_ARCP = 1 << 10,
    FLAG_CONTRACT = 1 << 11,
    FLAG_AFN = 1 << 12,
    FLAG_REASSOC = 1 << 13,
    FLAG_VOLATILE = 1 << 14,
    FLAG_ATOMIC = 1 << 15, /* Exactly when the Access has an ordering. */
    FLAGS_POISON = (FLAG_NINF << 1) - 1,
    FLAGS_FAST_MATH = (FLAG_REASSOC << 1) - FLAG_NNAN,
    FLAGS_ORDERED = FLAG_VOLATILE | FLAG_ATOMIC,
} InstFlag;

/* A predicate is the set of outcomes that make it true, so inverting, swapping and combining are bit operations. The
 * float predicates have LLVM's numbers. */
typedef enum Predicate {
    IF_EQUAL = 1,
    IF_GREATER = 2,
    IF_LESS = 4,
    IF_UNORDERED = 8,
    PREDICATE_INTEGER = 16,
    PREDICATE_SIGNED = 32, /* Never on ICMP_EQ or ICMP_NE. */

    FCMP_FALSE = 0,
    FCMP_OEQ,
    FCMP_OGT,
    FCMP_OGE,
    FCMP_OLT,
    FCMP_OLE,
    FCMP_ONE,
    FCMP_ORD,
    FCMP_UNO,
    FCMP_UEQ,
    FCMP_UGT,
    FCMP_UGE,
    FCMP_ULT,
    FCMP_ULE,
    FCMP_UNE,
    FCMP_TRUE,

    ICMP_EQ = PREDICATE_INTEGER | IF_EQUAL,
    ICMP_UGT,
    ICMP_UGE,
    ICMP_ULT,
    ICMP_ULE,
    ICMP_NE,
    ICMP_SGT = ICMP_UGT | PREDICATE_SIGNED,
    ICMP_SGE,
    ICMP_SLT,
    ICMP_SLE,
} Predicate;

static inline unsigned predicate_inverse(unsigned predicate)
{
    return predicate ^ (predicate & PREDICATE_INTEGER ? 7 : 15);
}

/* The same test with the operands exchanged. */
static inline unsigned predicate_swapped(unsigned predicate)
{
    return (predicate & ~6U) | (predicate & IF_GREATER) << 1 | (predicate & IF_LESS) >> 1;
}

static inline bool predicate_is_signed(unsigned predicate)
{
    return predicate & PREDICATE_SIGNED;
}

static inline bool predicate_is_equality(unsigned predicate)
{
    return predicate == ICMP_EQ || predicate == ICMP_NE;
}

static inline bool predicate_is_unsigned(unsigned predicate)
{
    return predicate >= ICMP_UGT && predicate <= ICMP_ULE;
}

/* LLVM's spelling, or null if this is no predicate. */
const char *predicate_name(unsigned predicate);
/* An integer predicate on zero-extended values of `width` bits. */
bool predicate_holds(unsigned predicate, uint64_t left, uint64_t right, unsigned width);
