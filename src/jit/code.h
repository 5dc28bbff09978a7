/* jit/code.h: one object of a JIT. Private to this folder. */
#pragma once
#include "jit/jit.h"
#include "jit/observers.h"
#include "jit/structors.h"
#include "jit/thread_variables.h"

struct Code {
    Arena arena;
    Image image;
    Definition *definitions;
    uint32_t definition_count;
    ThreadStorage *thread_storage;
    Structors constructors, destructors;
    DebuggerEntry debugger_entry; /* Its object is null until it is announced. */
    void *frames;                 /* Null unless the unwinder knows of them. */
    bool is_linked, is_removed, may_defer;

    Code *next, *previous;
    VECTOR(Code *) needs;            /* The others that it refers to. */
    uint32_t users, remaining_users; /* The linked code that needs it; and of that, what is not removed. */

    /* For walks, which take no memory. */
    uint64_t visit, noted;
    Code *next_to_do, *parent;
    uint32_t cursor;
};

void code_append(Jit *jit, Code *code);
void code_unlink(Jit *jit, const Code *code);
