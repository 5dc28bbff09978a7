/* jit/jit.h: position-independent objects for the host, loaded into this process and linked to each other.
 *
 * An object is placed and linked when a lookup first reaches it, so objects may come in any
 * order and refer to each other. What fails to the trap leaves the JIT as it was. */
#pragma once
#include "base/vector.h"
#include "jit/image.h"
#include "jit/names.h"

typedef void FrameFunction(void *);

/* All zero is empty. */
typedef struct Jit {
    ImageAllocator allocator; /* For the objects that are added from now on; all zero for pages of their own. */
    bool tells_profiler;

    Names names;
    Arena arena;        /* For the host's definitions, and `to_start`. */
    Code *first, *last; /* Of those that are linked, the later come later. */
    uint64_t visit;     /* Numbers the walks over the code. */
    FrameFunction *register_frames, *deregister_frames;

    /* Constructors and destructors may call the JIT in turn. */
    uint32_t running_structors;
    VECTOR(Code *) to_start; /* A stack, with a part for each lookup that is under way. */
    Code *to_remove;
} Jit;

/* Replaces an earlier definition by the host. */
void jit_define(Jit *jit, const char *name, void *address);
Code *jit_add(Jit *jit, const void *object, size_t size);
/* With a null name it links everything, and returns null. */
void *jit_lookup(Jit *jit, const char *name);
/* These two cannot fail. */
void jit_remove(Jit *jit, Code *code);
void jit_release(Jit *jit);
