/* opt/memory/library.h: what weft knows about the C library and C++'s allocation functions. */
#pragma once
#include "ir/builder.h"

typedef enum LibraryRole {
    ROLE_NONE,
    ROLE_OPCODE,       /* The same as `op`. */
    ROLE_ERRNO_OPCODE, /* The same as `op`, but for setting errno. */
    ROLE_CHECKED,      /* The same as `op`, if its length is within the last argument. */
    ROLE_CHECKED_STRCPY,
    ROLE_ALLOCATE,
    ROLE_ALLOCATE_ZEROED,
    ROLE_FREE,
    ROLE_STRLEN,
    ROLE_STRCMP,
    ROLE_STRNCMP,
    ROLE_MEMCMP,
    ROLE_BCMP,
    ROLE_MEMCHR,
    ROLE_STRCHR,
    ROLE_STRCPY,
} LibraryRole;

typedef struct LibraryFunction {
    const char *name, *prototype;
    uint32_t attributes;
    uint8_t memory, role;
    uint16_t op;
} LibraryFunction;

/* What `v` calls, if it is a call that may be taken for the library's function of that name; otherwise null. */
const LibraryFunction *library_function_called(const Func *fn, Value v);
/* Whether `v` only returns fresh memory, so that it may go if that is not needed. */
bool call_allocates(const Func *fn, Value v);
/* The pointer whose memory `v` gives back, doing nothing else; otherwise 0. */
Value call_freed_pointer(const Func *fn, Value v);
/* For a CALL: a value that makes the whole call unnecessary, side effects included. */
Folder fold_library_call;
