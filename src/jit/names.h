/* jit/names.h: the definitions of a JIT, by name. They come and go, and neither can fail. */
#pragma once
#include <stdbool.h>
#include <stdint.h>

typedef struct Code Code;

/* The caller owns its memory. */
typedef struct Definition {
    const char *name;
    Code *code;            /* Null for the host's. */
    uint32_t symbol;       /* In the code's object. */
    bool yields;           /* To any other of its name. */
    const uint64_t *place; /* Holds what it stands for: its own address, or the one that it has yielded to. */
    Code *owner;           /* Whose address that is. Null for the host. */
    uint64_t hosts_address;
    bool may_construct; /* It is the guard of a C++ object, which its code may construct in the owner's memory. */

    uint32_t hash;
    struct Definition *next_in_bucket;  /* Only the one that counts is in a bucket. */
    struct Definition *next, *previous; /* In a ring of those with this name. */
} Definition;

enum { FIRST_BUCKET_COUNT = 64 };

/* All zero is empty. */
typedef struct Names {
    Definition **buckets; /* Null while the first ones do. */
    Definition *first_buckets[FIRST_BUCKET_COUNT];
    uint32_t growths, count;
} Names;

/* The one that counts: one that does not yield, or else the first in use, or else the oldest. Null if there is none. */
Definition *names_find(Names *names, const char *name);
/* Of each name, only one may refuse to yield. */
void names_add(Names *names, Definition *definition);
/* Code has taken the address of the one that counts for this one's, so it should be the next to count. */
void names_note_use(Names *names, Definition *definition);
void names_remove(Names *names, Definition *definition);
void names_free(Names *names);
