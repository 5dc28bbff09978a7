/* rulegen/translate.h: the state while one form of one rule becomes a C function. */
#pragma once
#include "ir/op.h"
#include "rule.h"

typedef struct Binding {
    const char *name;
    const char *value; /* C for its Value; null for a number, type or predicate. */
    const char *code;  /* C for what it means in an expression. */
} Binding;

typedef struct Translation {
    Arena *arena;
    Buffer *out;
    const Rule *rule;
    VECTOR(Binding) bindings;
    unsigned temporary_count;
    VECTOR(const char *) operations; /* C for each matched instruction... */
    VECTOR(const char *) dying;      /* ...and for each value that goes when the root does. */
} Translation;

#define FORMAT(translation, ...) arena_format((translation)->arena, __VA_ARGS__)

static inline bool same_text(const char *left, const char *right)
{
    return strcmp(left, right) == 0;
}

static inline bool matches_either_order(const Term *term)
{
    for (uint32_t i = 0; i < term->flags.count; i++) {
        if (same_text(term->flags.items[i], "either"))
            return true;
    }
    return false;
}

const char *upper_case(Arena *arena, const char *text);
const Binding *find_binding(const Translation *translation, const char *name);
void bind(Translation *translation, const char *name, const char *value, const char *code);

/* Null for a table row. */
const OpInfo *operation_info(const Translation *translation, const Term *term);
/* These give C. The first two give null if the word is not such a literal. */
const char *type_literal(const Translation *translation, const char *word);
const char *predicate_literal(const Translation *translation, const char *operation, const char *word);
const char *opcode_code(const Translation *translation, const Term *term);
const char *expression_code(const Translation *translation, const Expression *expression);
bool is_number_literal(const Expression *expression);
bool is_float_literal(const Expression *expression);

/* The operands from `first` to before `end` have one type, which may be the result's too. */
typedef struct SharedType {
    uint32_t first, end;
    bool includes_result;
} SharedType;

/* How the terms of a result get their types. */
SharedType shared_type(const Translation *translation, const Term *term);
bool has_own_type(const Translation *translation, const Term *term);
bool is_resize(const Term *term);

/* Writes the tests of the pattern and the conditions. */
void write_match(Translation *translation, const Term *pattern);
/* Writes the statements that build the result, and gives C for it. */
const char *write_result(Translation *translation);
