/* jit/thread_variables.h: thread-local variables in loaded code, for which the dynamic linker has no room.
 *
 * Such a variable is compiled to a ThreadVariable, and each use to a call that finds the calling thread's copy. */
#pragma once
#include "jit/image.h"

/* Before the name of the variable. */
#define THREAD_VARIABLE_PREFIX "weft.thread."
/* It holds ThreadVariables and nothing else. */
#define THREAD_VARIABLE_SECTION "weft.threads"
/* The name by which code calls thread_variable_address. */
#define THREAD_ADDRESS_FUNCTION "weft.thread_address"

typedef struct ThreadStorage ThreadStorage;

/* A host may store objects, so this layout and the names above must not change. */
typedef struct ThreadVariable {
    uint64_t size, alignment;
    const void *contents;   /* Null for zeros. For a variable of the process, its name. */
    ThreadStorage *storage; /* Set by the loader, like the offset. Null for a variable of the process. */
    uint64_t offset;
} ThreadVariable;

/* Aborts if memory runs out, as the C library does for its own. */
void *thread_variable_address(const ThreadVariable *variable);

/* For the variables that the image defines; null if there is none. Fails to the trap. */
ThreadStorage *thread_storage_create(const Image *image, Arena *arena);
/* Frees the copies of all threads. Takes null too. */
void thread_storage_destroy(ThreadStorage *storage);
