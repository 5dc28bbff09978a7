/* base/arena.h: bump allocation. An all-zero Arena is empty. Allocation never returns null: it fails to the trap. */
#pragma once
#include "base/failure.h"

#include <stddef.h>
#include <string.h>

typedef struct ArenaChunk ArenaChunk;

typedef struct Arena {
    char *next, *end;
    ArenaChunk *chunks; /* In use, newest first. */
    ArenaChunk *spare;  /* Released, and kept for reuse. */
    size_t next_chunk_size;
} Arena;

typedef struct ArenaMark {
    ArenaChunk *chunk;
    char *next;
} ArenaMark;

void *arena_allocate_in_new_chunk(Arena *arena, size_t size);

/* Uninitialized, and aligned to 8 bytes. */
#ifdef WEFT_GUARDED_ARENAS /* ASan then sees the bounds and the lifetime of each allocation. */
void *arena_allocate(Arena *arena, size_t size);
#else
static inline void *arena_allocate(Arena *arena, size_t size)
{
    size = (size + 7) & ~(size_t)7;
    if (size >= (size_t)(arena->end - arena->next))
        return arena_allocate_in_new_chunk(arena, size);
    void *memory = arena->next;
    arena->next += size;
    return memory;
}
#endif

static inline void *arena_zeroed(Arena *arena, size_t size)
{
    return memset(arena_allocate(arena, size), 0, size);
}

#define NEW(arena, T) ((T *)arena_zeroed(arena, sizeof(T)))
#define NEW_ARRAY(arena, T, count) ((T *)arena_zeroed(arena, sizeof(T) * (size_t)(count)))
#define NEW_UNINITIALIZED(arena, T, count) ((T *)arena_allocate(arena, sizeof(T) * (size_t)(count)))

void *arena_copy(Arena *arena, const void *bytes, size_t size);
/* A copy of the first `old_size` bytes in `new_size` bytes of room. The old memory stays readable. */
void *arena_grow(Arena *arena, void *memory, size_t old_size, size_t new_size);
/* Adds a terminating zero. */
char *arena_string(Arena *arena, const char *text, size_t length);
char *arena_format(Arena *arena, const char *format, ...) PRINTF_LIKE(2);
/* Makes the next `size` bytes come from one chunk. */
void arena_reserve(Arena *arena, size_t size);

static inline ArenaMark arena_mark(const Arena *arena)
{
    return (ArenaMark){arena->chunks, arena->next};
}

/* Takes back everything allocated since the mark, including what older vectors and maps have grown into. */
void arena_release(Arena *arena, ArenaMark mark);
/* Gives the memory back to the system and leaves the arena empty. */
void arena_free(Arena *arena);
