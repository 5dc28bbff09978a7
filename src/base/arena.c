/* base/arena.c: the chunks behind an arena. */
#include "base/arena.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#ifdef WEFT_GUARDED_ARENAS
#include <sanitizer/asan_interface.h>
#define FORBID(start, end) ASAN_POISON_MEMORY_REGION(start, (size_t)((end) - (start)))
#else
#define FORBID(start, end) ((void)0)
#endif

struct ArenaChunk {
    ArenaChunk *older;
    size_t size;
    char bytes[];
};

enum { FIRST_CHUNK_SIZE = 512, LARGEST_ROUTINE_CHUNK_SIZE = 256 * 1024 };

/* A test builds this file with 1, so that every allocation reaches malloc and can be made to fail. */
#ifndef CHUNK_FOR_EACH_ALLOCATION
#define CHUNK_FOR_EACH_ALLOCATION 0
#endif

static ArenaChunk *take_spare_chunk(Arena *arena, size_t size)
{
    for (ArenaChunk **link = &arena->spare; *link; link = &(*link)->older) {
        ArenaChunk *chunk = *link;
        if (chunk->size >= size) {
            *link = chunk->older;
            return chunk;
        }
    }
    return NULL;
}

static void start_chunk(Arena *arena, size_t size)
{
    ArenaChunk *chunk = CHUNK_FOR_EACH_ALLOCATION ? NULL : take_spare_chunk(arena, size);
    if (!chunk) {
        size_t routine_size = arena->next_chunk_size ? arena->next_chunk_size : FIRST_CHUNK_SIZE;
        arena->next_chunk_size = routine_size < LARGEST_ROUTINE_CHUNK_SIZE ? routine_size * 2 : routine_size;
        if (size < routine_size && !CHUNK_FOR_EACH_ALLOCATION)
            size = routine_size;
        chunk = size < SIZE_MAX / 2 ? malloc(sizeof *chunk + size) : NULL;
        if (!chunk)
            fail_out_of_memory();
        chunk->size = size;
        FORBID(chunk->bytes, chunk->bytes + size);
    }
    chunk->older = arena->chunks;
    arena->chunks = chunk;
    arena->next = chunk->bytes;
    arena->end = chunk->bytes + chunk->size;
}

void *arena_allocate_in_new_chunk(Arena *arena, size_t size)
{
    start_chunk(arena, size);
    void *memory = arena->next;
    arena->next += size;
    return memory;
}

#ifdef WEFT_GUARDED_ARENAS
void *arena_allocate(Arena *arena, size_t size)
{
    enum { GAP = 32, MOST_FILLED = 1 << 16 };
    size_t room = size < SIZE_MAX / 2 ? (size + 7) / 8 * 8 + GAP : size;
    if (room >= (size_t)(arena->end - arena->next))
        start_chunk(arena, room);
    char *memory = arena->next;
    arena->next += room;
    ASAN_UNPOISON_MEMORY_REGION(memory, size);
    return memset(memory, 0xbe, size < MOST_FILLED ? size : MOST_FILLED); /* So that reading it unset goes wrong. */
}
#endif

void arena_reserve(Arena *arena, size_t size)
{
    if (size >= (size_t)(arena->end - arena->next))
        start_chunk(arena, size + 8);
}

void *arena_copy(Arena *arena, const void *bytes, size_t size)
{
    void *copy = arena_allocate(arena, size);
    return size ? memcpy(copy, bytes, size) : copy;
}

void *arena_grow(Arena *arena, void *memory, size_t old_size, size_t new_size)
{
    void *grown = arena_allocate(arena, new_size);
    return old_size ? memcpy(grown, memory, old_size) : grown;
}

char *arena_string(Arena *arena, const char *text, size_t length)
{
    char *copy = arena_allocate(arena, length + 1);
    if (length)
        memcpy(copy, text, length);
    copy[length] = 0;
    return copy;
}

char *arena_format(Arena *arena, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    va_end(arguments);
    char *text = arena_allocate(arena, size);
    va_start(arguments, format);
    (void)vsnprintf(text, size, format, arguments);
    va_end(arguments);
    return text;
}

void arena_release(Arena *arena, ArenaMark mark)
{
    if (mark.chunk)
        FORBID(mark.next, arena->chunks == mark.chunk ? arena->next : mark.chunk->bytes + mark.chunk->size);
    while (arena->chunks != mark.chunk) {
        ArenaChunk *chunk = arena->chunks;
        arena->chunks = chunk->older;
        FORBID(chunk->bytes, chunk->bytes + chunk->size);
        chunk->older = arena->spare;
        arena->spare = chunk;
    }
    arena->next = mark.next;
    arena->end = mark.chunk ? mark.chunk->bytes + mark.chunk->size : NULL;
}

void arena_free(Arena *arena)
{
    arena_release(arena, (ArenaMark){0});
    while (arena->spare) {
        ArenaChunk *chunk = arena->spare;
        arena->spare = chunk->older;
        free(chunk);
    }
    *arena = (Arena){0};
}
