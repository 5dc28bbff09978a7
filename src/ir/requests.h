/* ir/requests.h: what a build's flags ask of the code and its placement, beyond what it computes. See
 * docs/code-generation.md. llvm/request_names.c has LLVM's name for each field. Zero and null stand for "not given". */
#pragma once
#include <stdbool.h>
#include <stdint.h>

typedef enum CodeModel {
    CODE_MODEL_NONE,
    CODE_MODEL_TINY,
    CODE_MODEL_SMALL,
    CODE_MODEL_KERNEL,
    CODE_MODEL_MEDIUM,
    CODE_MODEL_LARGE,
} CodeModel;

typedef enum StackProtector { PROTECTS_NOTHING, PROTECTS_BUFFERS, PROTECTS_STRONGLY, PROTECTS_ALWAYS } StackProtector;
typedef enum GuardPlace { GUARD_USUAL, GUARD_IN_THREAD, GUARD_GLOBAL, GUARD_BY_SYSTEM_REGISTER } GuardPlace;
typedef enum Wish { WISH_NOT_GIVEN, WISH_NO, WISH_YES } Wish;
typedef enum SigningScope { SIGNING_NOT_GIVEN, SIGNS_NONE, SIGNS_NON_LEAF, SIGNS_ALL } SigningScope;
typedef enum SigningKey { KEY_NOT_GIVEN, KEY_A, KEY_B } SigningKey;

/* After the first two, each bit of the distance from ZEROES_ALL narrows the set. */
typedef enum ZeroedRegisters { ZEROING_NOT_GIVEN, ZEROES_NONE, ZEROES_ALL } ZeroedRegisters;
enum { ZEROES_ONLY_ARGUMENTS = 1, ZEROES_ONLY_INTEGERS = 2, ZEROES_ONLY_USED = 4 };

/* The late ones are added after inlining. */
typedef enum Hook { HOOK_ENTRY, HOOK_EXIT, HOOK_LATE_ENTRY, HOOK_LATE_EXIT, HOOK_COUNT } Hook;

typedef enum ContentKind {
    CONTENT_CODE,
    CONTENT_READ_ONLY,
    CONTENT_RELOCATED,
    CONTENT_DATA,
    CONTENT_ZEROS,
    CONTENT_KIND_COUNT,
} ContentKind;

/* Of one global. Interned, as are the strings, so it has no padding. */
typedef struct CodeRequests {
    const char *hooks[HOOK_COUNT];            /* Functions to call. */
    const char *sections[CONTENT_KIND_COUNT]; /* From `#pragma clang section`. */
    const char *section_prefix;               /* "hot", say, for .text.hot. */
    const char *patch_section;                /* Lists the places that have room for patches. */
    const char *call_error, *call_warning;    /* For a call that optimization leaves. */
    uint32_t entry_no_ops, prefix_no_ops;     /* That room: after the entry, and before it. */
    uint32_t least_buffer_size;               /* That the stack protector takes for a large array. */
    uint32_t probe_size, frame_size_limit;
    uint32_t marks_targets, guards_control_stack; /* Each a Wish. */
    uint32_t signing_scope, signing_key;
    uint32_t zeroed_registers;
    uint32_t calls_fentry, realigns_stack, forbids_tail_calls, forbids_segment_offsets;
    uint32_t sanitizers; /* The reader's own. */
    uint32_t forbids_jump_tables;
} CodeRequests;

extern const CodeRequests no_requests;

/* The module's flags, with the values that LLVM gives them. */
typedef struct ModuleRequests {
    uint32_t marks_branches, has_shadow_stack;    /* x86's CET. */
    uint32_t marks_targets, guards_control_stack; /* AArch64's BTI and GCS. */
    /* At 1, these also hold for each function that does not say. */
    uint32_t signs_returns, signs_leaves, signs_with_b_key;
    uint32_t calls_through_got, reaches_data_directly;
    uint32_t code_model, large_data_threshold; /* The second is one more than LLVM's. */
    uint32_t stack_alignment, probe_size;
    uint32_t guard_place, guard_offset; /* The second is a signed number with its top bit flipped. */
    const char *guard_register, *guard_symbol, *stack_prober;
} ModuleRequests;

/* How an object's sections are divided. */
typedef struct SectionOptions {
    bool splits_functions, splits_data;
    bool has_unique_names; /* Otherwise the sections of one kind differ only in their numbers. */
    bool stores_zeros;     /* In .data, and not in .bss. */
} SectionOptions;
