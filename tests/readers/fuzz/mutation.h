/* readers/fuzz/mutation.h: changes to a case that keep most of its structure, since few changed bytes get past a
 * reader's first checks. */
#pragma once
#include "base/vector.h"
#include "harness.h"

typedef VECTOR(Span) Spans;

typedef struct Dictionary {
    VECTOR(Spans) families; /* The words of one can stand for each other. */
    Spans lines;            /* To insert. '?' stands for a token of the case, and '` ' for a newline. */
    Spans settings;
} Dictionary;

typedef struct Mutator {
    Arena arena;
    uint64_t state;
    const Dictionary *dictionary;
    bool is_hlsl;
} Mutator;

static inline uint32_t random_below(Mutator *mutator, size_t limit)
{
    mutator->state = mutator->state * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)((mutator->state >> 32) * limit >> 32);
}

static inline bool one_in(Mutator *mutator, uint32_t count)
{
    return !random_below(mutator, count);
}

#define RANDOM_ITEM(mutator, vector) ((vector).items[random_below(mutator, (vector).count)])

/* A line starts with "+ " for one to insert, ";! " for settings, or "# " for a comment. Any other is a family. Two
 * spaces part its words, which point into `text`. */
Dictionary parse_dictionary(Span text, Arena *arena);

/* Each returns its input if it finds nothing to change. Parts of `donated` may be copied. */
Span mutate_settings(Mutator *mutator, Span settings);
Span mutate_text(Mutator *mutator, Span all, Span donated);
Span mutate_bitcode(Mutator *mutator, Span bitcode, bool only_shrinks);
Span shrink_text(Mutator *mutator, Span all);
