/* machine/emission/compiled.h: one function's code and tables, from the thread that makes them to the writer. */
#pragma once
#include "machine/codegen.h"
#include "machine/emit.h"

/* A place in a function: an offset in machine code, or the number of a label in text. 0 is the start in both. */
typedef uint32_t Place;

/* The labels of text are these, then the function's number among the globals, an underscore and their own. */
#define PLACE_PREFIX ".Lblock"
#define POOL_PREFIX ".Lpool"
#define JUMP_TABLE_PREFIX ".Ltable"

/* In text these only say what the code refers to. */
typedef struct Fixup {
    uint32_t offset, type;
    uint8_t kind; /* An AddressKind with a symbol. */
    bool is_plain;
    uint32_t item;
    const Global *global;
    int64_t addend;
    bool is_of_slot; /* Of the word that holds the global's address. */
} Fixup;

typedef struct PlacedLabel {
    const Global *label;
    Place place;
} PlacedLabel;

/* A run of calls that unwind in the same way. */
typedef struct CallSite {
    Place start, end;
    Place landing_pad; /* 0 for none. */
    uint32_t action;   /* One more than an offset among the actions; 0 if there is only a cleanup. */
} CallSite;

typedef struct ExceptionTable {
    const Global *personality;
    VECTOR(CallSite) call_sites;
    Buffer actions, filters;
    const Global **types; /* Type id n is entry n - 1. Null stands for any. */
    uint32_t type_count;
} ExceptionTable;

struct CompiledFunction {
    const Global *global;
    const uint8_t *code, *unwind_program;
    uint32_t code_size, unwind_program_size, alignment;
    uint32_t fixup_count, pool_count, jump_table_count, label_count;
    uint32_t patch_offset;
    uint64_t frame_size;
    bool has_unwind_entry, signs_with_b_key;
    bool unwinds; /* If not, that entry is only for debuggers. */
    const Fixup *fixups;
    const PoolConstant *pool;
    const JumpTable *jump_tables; /* Their entries are places. */
    const PlacedLabel *labels;
    const ExceptionTable *exceptions;        /* Null if it has no landing pads. */
    const struct DescribedCode *description; /* For debuggers; may be null. */
};

/* The function is laid out, and has all its jumps. The result lives in `arena`. */
CompiledFunction *emit_function(MachineFunction *function, const CodegenOptions *options, Arena *arena);
const char *label_name(Arena *arena, const char *prefix, const Global *function, uint32_t number);
