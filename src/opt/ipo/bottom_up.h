/* opt/ipo/bottom_up.h: the walk over the call graph, callees first, and the passes that belong to it.
 *
 * Each function is a task. It changes only itself, and of other functions it reads only the bodies and summaries of
 * those earlier in the order, waiting for them if need be. So the result is the same on any number of threads. */
#pragma once
#include "analysis/call_graph.h"
#include "base/parallel.h"
#include "target/target.h"

typedef enum BodyTrait {
    BODY_NEVER_INLINED = 1 << 0, /* It has labels, reads its variadic arguments, calls setjmp or calls itself. */
    BODY_HAS_DYNAMIC_ALLOCA = 1 << 1,
    BODY_HAS_MUST_TAIL_CALL = 1 << 2,
    BODY_IS_NOT_DUPLICABLE = 1 << 3,
    BODY_HAS_CYCLE = 1 << 4,
    BODY_HAS_IRREDUCIBLE_CYCLE = 1 << 5,
    BODY_HAS_LANDING_PAD = 1 << 6,
    BODY_PASSES_WIDE_VECTORS = 1 << 7, /* In calls, where the CPU's features decide how they travel. */
    BODY_USES_VECTORS = 1 << 8,
    BODY_HAS_ALLOCA = 1 << 9,
} BodyTrait;

/* Where a parameter of a rewritten function comes from. */
typedef struct ParameterSource {
    uint32_t argument;
    bool is_loaded; /* From `offset` bytes after that argument. */
    uint8_t align_log2;
    int64_t offset;
    const Access *access;
} ParameterSource;

typedef struct FunctionSummary {
    /* From the call graph, before any task runs. */
    const Func *only_caller; /* If it has one call, and no other way in. */
    bool suits_only_caller;  /* As far as the attributes and the order tell, that call can be inlined. */
    bool may_change_signature, has_unused_result;
    bool has_new_constants; /* In place of parameters. */

    /* From its own task. The body is then compact. */
    const ParameterSource *new_parameters; /* Set if its signature has changed, for its callers to follow. */
    bool is_summarized;
    uint32_t traits;
    int32_t cost; /* Of inlining it, with nothing known about the arguments. */
    uint32_t access_count;
    uint32_t big_body_depth; /* How deep the big bodies that it has taken in are nested. */
    uint64_t copying;        /* Values copied for required calls, along the worst chain of them that ends here. */
    uint64_t frame_size, features;
    Value constant_result; /* What it always returns, if that is known to callers. */
} FunctionSummary;

typedef struct BottomUp {
    CallGraph graph;
    FunctionSummary *summaries; /* By Global.index. */
    uint32_t inline_threshold;  /* UINT32_MAX leaves it to the level. */
} BottomUp;

/* One function's turn. Its task's number is its index in CallGraph.order. */
typedef struct Turn {
    const BottomUp *walk;
    const Task *task;
    Func *fn;
    const PassContext *context;
    Arena *second_scratch;
    bool only_adds_facts; /* For inline_calls. */
    bool has_inlined;
    uint32_t inlining_rounds;
    uint32_t indirect_call_count; /* As the inliner left it. */
} Turn;

bool module_requires_inlining(const Module *module);
/* With `only_required`, the order suits inlining what is marked alwaysinline and nothing else. */
BottomUp bottom_up_begin(Module *module, bool only_required, uint32_t inline_threshold, Arena *arena);
/* Gives each global the signature that its body has now. */
void bottom_up_end(const BottomUp *walk);

static inline FunctionSummary *turn_summary(const Turn *turn)
{
    return &turn->walk->summaries[turn->fn->global->index];
}

/* Null unless the function comes earlier in the order. Its body may then be read. */
const FunctionSummary *turn_finished_callee(const Turn *turn, const Global *callee);
/* The last step of a turn, without which the function is never inlined. Needs a compact function. */
void summarize_function(Turn *turn);

/* Before the turns: replaces each parameter that every caller gives the same constant. */
bool propagate_constant_arguments(const BottomUp *walk);

/* The first step of every turn: makes the calls fit the callees whose signatures have changed. */
bool update_rewritten_calls(Turn *turn);
/* Gives calls what is known of their callees, and inlines those that are worth it. At -O0, only those that must be. */
bool inline_calls(Turn *turn);
bool inline_required_calls(Turn *turn);
/* Whether inlining again may pay, because an indirect call has become direct since. */
bool has_new_direct_calls(const Turn *turn);
/* Adds to the function's own signature what its body shows. */
bool infer_attributes(Turn *turn);
/* Drops unused parameters and results, and passes by value what is only loaded through a parameter. Compacts. */
bool rewrite_parameters(Turn *turn);

/* Whether callers may rely on all that this body does. The linker may choose another unit's copy of an inline function,
 * which that unit may have optimized less. */
static inline bool function_is_exact(const Func *fn)
{
    return (global_is_local(fn->global) || fn->global->linkage == LINKAGE_EXTERNAL) && !fn->global->is_preemptible &&
           !(fn->signature->attributes & (FUNCTION_OPTNONE | FUNCTION_NAKED));
}
