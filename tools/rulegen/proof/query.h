/* rulegen/proof/query.h: the state while one rule, with one choice of types, becomes a question in SMT-LIB.
 *
 * The question is whether the result can fail to refine the pattern: be undefined where the pattern is not, be poison
 * where it is not, or differ. docs/rules.md says what is modelled. Texts are SMT-LIB terms. */
#pragma once
#include "../translate.h"
#include "base/bits.h"
#include "ir/type.h"

enum { MOST_LANES = 4, FLAG_COUNT = 14, SMALLEST_LEVEL = 8 };

typedef struct Lane {
    const char *value, *is_poison;
    const char *overflow;  /* The second result, if there is one. */
    const char *zero_free; /* Whether a zero might as well have the other sign; null for never. */
} Lane;

typedef struct Meaning {
    Type type; /* With two results, that of the first. */
    Lane lanes[MOST_LANES];
    const char *flags[FLAG_COUNT]; /* By the number of the bit; null for one that is not set. */
    const char *start, *end;       /* Of the object that a pointer is based on. */
} Meaning;

typedef struct Name {
    const char *name;
    const Meaning *meaning; /* Null unless it is a value. */
    const char *number;     /* 64 bits; null unless it is a number, a predicate or an integer constant. */
    Type type;              /* Of the value; or the type that it names. */
} Name;

typedef struct TypedTerm {
    const Term *term;
    const struct TypedTerm *parent;
    uint32_t index; /* Among the parent's operands. */
    Type type;
} TypedTerm;

typedef struct Query {
    Arena *arena;
    const Rule *rule;
    Buffer *out;
    /* The widest integer; also the bits of a pointer, up to 64. At the smallest level floats are scaled down too. */
    unsigned level;
    bool is_over_reals;
    VECTOR(TypedTerm) terms; /* The pattern, in preorder. */
    VECTOR(Name) names;
    VECTOR(const Meaning *) operations; /* Of the pattern. */
    unsigned symbol_count;
    bool is_in_result;
    const char *applies; /* The conditions hold, and the pattern is not undefined. */
    const char *fails;   /* The result is undefined, or is no valid IR. */
} Query;

/* One instruction, as its lanes see it. */
typedef struct Operation {
    Op op;
    Meaning *result; /* Has its type and flags. */
    const Meaning *operands[3];
    const char *predicate, *payload;
} Operation;

#define SMT(...) arena_format(query->arena, __VA_ARGS__)
/* For what the model lacks. The rule is then listed as not proved. */
#define UNMODELLED(what) fail_usage("'%s' has no model", what)

/* terms.c */
const char *sort_of(const Query *query, Type type);
unsigned width_of(const Query *query, Type type);
const char *declare(Query *query, const char *sort);
/* Names a term, so that its users do not repeat it. */
const char *define(Query *query, const char *sort, const char *term);
void assume(Query *query, const char *truth);
/* What makes an instruction undefined or invalid: never so in the pattern, and a fault in the result. */
void forbid(Query *query, const char *truth);
/* Sign-extended or cut. */
const char *literal(const Query *query, unsigned width, int64_t number);
const char *resized(const Query *query, const char *bits, unsigned from, unsigned to, bool is_signed);
const char *bit_is_set(const Query *query, const char *bits, unsigned index);
const char *flag_of(const Meaning *meaning, unsigned flag);
void poison_if(const Query *query, Lane *lane, const char *flag, const char *truth);
const Name *find_name(const Query *query, const char *name);

/* typings.c */
Op term_op(const Query *query, const Term *term);
bool operand_fits(const Query *query, const Term *term, Type result, uint32_t index, Type operand, Type first);
/* Calls `visit` with each choice of types for Query.terms that belongs to Query.level. */
void for_each_typing(Query *query, void (*visit)(Query *query));
/* 0 if the word is not a type. */
Type literal_type(const char *word);
const char *type_name(const Query *query, Type type);

/* numbers.c */
Type evaluate_type(const Query *query, const Expression *expression);
const char *evaluate_number(Query *query, const Expression *expression);
const char *evaluate_truth(Query *query, const Expression *expression);
const char *evaluate_predicate(Query *query, const Term *term);
unsigned flag_named(const Query *query, const char *name);

/* integers.c, floats.c and vectors.c. Each returns whether the operation is its own. */
bool model_integer_lane(Query *query, const Operation *operation, unsigned index);
bool model_float_lane(Query *query, const Operation *operation, unsigned index);
bool model_vector(Query *query, const Operation *operation);

const char *integers_compare(const Query *query, const char *predicate, const char *left, const char *right);
const char *is_valid_predicate(const Query *query, Op op, const char *predicate);
/* `op` is OP_CTLZ, OP_CTTZ or OP_CTPOP. */
const char *counted_bits(const Query *query, Op op, const char *bits, unsigned width);
const char *product_overflows(const Query *query, const char *left, const char *right, unsigned width, bool is_signed);
/* The exponent's bits and the significand's, as SMT-LIB writes them. */
const char *float_format(const Query *query, Type type);
const char *float_literal(const Query *query, Type type, const char *decimal);

/* query.c */
void write_queries(Arena *arena, const Rule *rule, Buffer *out);
