/* jit/observers.h: tells debuggers and profilers of loaded code. */
#pragma once
#include "jit/image.h"

/* gdb's `struct jit_code_entry`. */
typedef struct DebuggerEntry {
    struct DebuggerEntry *next, *previous;
    const void *object;
    uint64_t size;
} DebuggerEntry;

/* The image's object and the entry must stay where they are until it is withdrawn. */
void debugger_announce(const Image *image, DebuggerEntry *entry);
void debugger_withdraw(DebuggerEntry *entry);

/* Appends its functions to /tmp/perf-PID.map. Fails to the trap. */
void profiler_announce(const Image *image, Arena *scratch);
