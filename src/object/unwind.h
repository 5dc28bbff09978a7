/* object/unwind.h: .eh_frame, which tells an unwinder where each function keeps its caller's registers. */
#pragma once
#include "object/object.h"

typedef enum UnwindAction {
    UNWIND_SET_FRAME,        /* The frame address is the register plus the offset. */
    UNWIND_SET_FRAME_OFFSET, /* The same, where the register is as before. */
    UNWIND_SAVE,             /* The register is at the frame address plus the offset. */
    UNWIND_RESTORE,          /* The register is as it was on entry. */
    UNWIND_TOGGLE_SIGNING,   /* Of the return address, on AArch64. */
} UnwindAction;

typedef struct UnwindStep {
    uint8_t action, dwarf_register;
    int64_t offset;
} UnwindStep;

/* Any thread. A step as a directive; or as bytes of a function's program, `advance` bytes of code after the last. */
void unwind_print_step(Buffer *out, UnwindStep step);
void unwind_encode_step(Buffer *out, UnwindStep step, uint32_t advance);

/* Start one as `UnwindTable table = {.object = object}`. */
typedef struct UnwindTable {
    Object *object;
    IntMap common_entries; /* From a personality's symbol to one more than the offset of its entry. */
    Symbol *debug_start;   /* Of .debug_frame, if that takes the place of .eh_frame. */
} UnwindTable;

/* Before any function. No entry may then have a personality. */
void unwind_only_for_debuggers(UnwindTable *table);

typedef struct UnwindEntry {
    Symbol *start;       /* A local symbol. */
    Symbol *personality; /* The word that points to it; null if the function has no exception table. */
    Symbol *exception_table;
    const uint8_t *program; /* This and the sizes are for ELF only. */
    uint32_t program_size, code_size;
    bool signs_with_b_key;
} UnwindEntry;

/* These go before and after the function's code. The second may switch sections. */
void unwind_begin_function(UnwindTable *table, const UnwindEntry *entry);
void unwind_end_function(UnwindTable *table, const UnwindEntry *entry);
