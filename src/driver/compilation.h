/* driver/compilation.h: a module on its way from input to output, and the threads that work on it. */
#pragma once
#include "analysis/graph_cache.h"
#include "base/buffer.h"
#include "base/source.h"
#include "driver/backends.h"
#include "driver/options.h"
#include "driver/passes.h"
#include "shader/binding.h"
#include "llvm/import/options.h"

typedef struct RuleCount {
    const char *rule;
    uint64_t count;
} RuleCount;

/* What the debugging options keep track of. */
typedef struct Observations {
    uint64_t nanoseconds[STAGE_COUNT], runs[STAGE_COUNT], changes[STAGE_COUNT];
    Stage running; /* STAGE_COUNT between stages. */
    uint64_t running_since;
    uint64_t pass_count, rule_count;
    uint32_t function_count;
    IntMap function_numbers;
    StringMap rule_indices;
    VECTOR(RuleCount) rule_counts;
} Observations;

typedef struct Compilation Compilation;

typedef struct CachedTarget {
    FuncProperties key;
    Target target;
    IntMap prices;
} CachedTarget;

/* What a job has to say about its function. It is passed on afterwards, so that threads do not change the order. */
typedef struct Report {
    Buffer lines, records; /* For the logger, and for Compilation.remarks. */
} Report;

typedef struct Worker {
    Compilation *compilation;
    Arena scratch, second_scratch;
    Arena arena; /* Lasts as long as the module. */
    GraphCache graph;
    VECTOR(CachedTarget *) targets;
    Func *fn; /* Being worked on, with `context`. */
    PassContext context;
    Report *report;
    char keeps_workers_on_separate_cache_lines[64];
} Worker;

struct Compilation {
    Options options;
    Source source; /* The last one read. */
    LinkHistory linking;
    Buffer preprocessed;   /* Has an arena only if that is all that was made of the input. */
    Bindings bindings;     /* For a dispatch. */
    ShaderNotes notes;     /* Of LLVM IR for DirectX, until it becomes a shader. */
    uint32_t shader_model; /* Likewise: the n of its triple's 6.n. */
    Module *module;
    const Backend *backend;
    Arena arena, source_arena, walk_arena, output_arena;
    Worker *workers;
    uint32_t worker_count;
    bool has_only_reachable_blocks; /* Readers keep the others. */
    bool has_reflected;             /* No call of __nvvm_reflect is left. */
    bool awaits_end_of_linking;
    bool is_observed;      /* Whether any option asks for more than running each pass. */
    Buffer written_shader; /* Once a ShaderFormat has written it. */
    Observations observations;
    Buffer errors;  /* If not empty, it says more than the failure of reading does. */
    Buffer remarks; /* As YAML. */
    void (*log)(void *user, const char *text, size_t length); /* May be null. */
    void *log_user;
};

/* These fail to the trap. Before the first, all is zero but the options and the logger. */
void compilation_read(Compilation *compilation, const char *name, const void *bytes, size_t size);
/* What comes before and after the reader, for a caller that fills the module itself. */
ReadOptions compilation_begin(Compilation *compilation, const char *name);
void compilation_accept(Compilation *compilation);
void compilation_link(Compilation *compilation, const char *name, const void *bytes, size_t size, bool takes_all);
/* Comes between linking and any other use. It does once what would otherwise walk the whole module for each input. */
void compilation_end_linking(Compilation *compilation);
void compilation_optimize(Compilation *compilation);
void compilation_dispatch(Compilation *compilation, const uint32_t groups[3]);
/* The result is in `output_arena`. */
Buffer compilation_emit_llvm(Compilation *compilation, bool as_bitcode);
Buffer compilation_emit_code(Compilation *compilation, bool as_assembly);

bool compilation_needs_assembler(const Compilation *compilation);
