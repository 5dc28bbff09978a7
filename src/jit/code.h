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
    bool is_linked, has_started, has_finished, may_defer, has_thread_destructors;
    bool has_lost_names, is_removed; /* The latter waits while constructors or destructors run. */
    Code *next_to_remove;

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
/* Completes the removals that have been asked for, unless a constructor or a destructor is running. */
void settle_removals(Jit *jit);

/* shared_statics.c. The first comes once the code is linked, before it runs. */
void statics_note(Code *code);
/* For code that is about to go with the rest of this visit. Returns whether other code has to need it from now on. */
bool statics_keep(const Jit *jit, Code *code);
