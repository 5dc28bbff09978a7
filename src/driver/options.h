/* driver/options.h: the settings of a compilation. docs/command-line.md describes each. */
#pragma once
#include "driver/passes.h"
#include "hlsl/options.h"
#include "target/remarks.h"

#define NO_LIMIT UINT32_MAX

typedef enum CostKind { COST_THROUGHPUT, COST_LATENCY, COST_CODE_SIZE, COST_SIZE_AND_LATENCY, COST_ALL } CostKind;

typedef enum VectorLibrary { NO_VECTOR_LIBRARY, LIBMVEC } VectorLibrary;

typedef enum Contraction { CONTRACT_AS_WRITTEN, CONTRACT_NEVER, CONTRACT_FAST } Contraction;

/* Strings are null unless given. Lists are separated by commas. */
typedef struct Options {
    OptimizationLevel level;
    uint32_t size_attributes; /* What -Os and -Oz add to every function. */
    RelocationModel relocation_model;
    SectionOptions sections;
    uint32_t code_model; /* A CodeModel. */
    bool forbids_tail_calls, realigns_stack;
    const char *triple, *cpu, *features;
    const char *default_features; /* For functions that name none. */
    const char *architecture;
    const char *passes, *skipped_passes;
    const char *public_globals, *preserved_globals; /* For internalize: by its option, and by its parameters. */
    uint32_t frame_pointer, contraction;
    uint32_t assembly_syntax; /* 1 for Intel's. */
    bool disables_builtins, uses_access_types;
    uint32_t thread_count;
    uint32_t wave_size;     /* Of a dispatch; 0 unless given. */
    uint32_t dwarf_version; /* 0 leaves it to the module. */
    uint32_t forced_vector_width, forced_interleave;
    bool forces_slp;
    bool vectorizes_loops, interleaves_loops, vectorizes_straight_lines, disables_unrolling;
    uint32_t inline_threshold; /* NO_LIMIT leaves it to the level. */
    uint32_t vector_library, scalable_choice;
    bool forces_histograms, discard_value_names;
    bool is_for_jit, writes_perf_map;
    HlslOptions hlsl;

    bool verify_each, verify_allocation, time_passes, print_before_all, print_after_all, print_changed, count_rules;
    const char *print_before, *print_after, *printed_functions, *disabled_passes, *disabled_rules;
    const char *remark_patterns[REMARK_KIND_COUNT], *remark_filter;
    bool keeps_remarks, shows_remark_option;
    uint32_t cost_kind;
    uint32_t function_limit, pass_limit, rule_limit;
} Options;

Options options_default(void);
/* Copies the value into `arena`. Fails as a wrong call. */
void options_set(Options *options, Arena *arena, const char *name, const char *value);
/* To one of 0, 1, 2, 3, s and z. Returns false for anything else. */
bool options_set_level(Options *options, char level);
bool options_want_remarks(const Options *options);
/* Whether something is logged or counted on the way, which takes a single thread. */
bool options_observe_passes(const Options *options);

/* Steps through a list, which may be null. Returns false at its end. */
bool list_next(const char **list, const char **item, size_t *length);
bool list_has(const char *list, const char *item);
bool list_has_stage(const char *list, Stage stage);
