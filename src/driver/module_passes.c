/* driver/module_passes.c: the passes over the globals, and the walks over the call graph. */
#include "driver/module_passes.h"

#include "driver/cost_model.h"
#include "driver/directx.h"
#include "driver/observe.h"
#include "ir/debug.h"
#include "ir/verify.h"
#include "opt/ipo/globals.h"
#include "opt/passes.h"

void compact_function(Worker *worker)
{
    Stage outer = stage_enter(worker->compilation, STAGE_compact);
    func_compact(worker->fn, &worker->scratch);
    stage_resume(worker->compilation, outer);
}

bool run_turn_pass(Worker *worker, Turn *turn, Stage stage, bool (*pass)(Turn *))
{
    PassRun run;
    return pass_begin(worker, stage, &run) && pass_end(worker, &run, pass(turn));
}

typedef struct Walk {
    BottomUp bottom_up;
    TurnJob *job; /* Null to inline only what must be. */
} Walk;

static void take_turn(Worker *worker, const Task *task, void *argument)
{
    const Walk *walk = argument;
    Compilation *compilation = worker->compilation;
    Turn turn = {.walk = &walk->bottom_up, .task = task, .fn = worker->fn, .context = &worker->context};
    turn.second_scratch = &worker->second_scratch;
    if (walk->job) {
        Stage outer = stage_enter(compilation, STAGE_rewrite_parameters);
        update_rewritten_calls(&turn);
        stage_resume(compilation, outer);
        walk->job(worker, &turn);
    } else {
        PassRun run = pass_begin_required(worker, STAGE_inline_required_calls);
        pass_end(worker, &run, inline_required_calls(&turn));
        if (!walk->bottom_up.graph.nodes[worker->fn->global->index].must_be_inlined)
            return;
    }
    compact_function(worker);
    Stage outer = stage_enter(compilation, STAGE_summarize);
    summarize_function(&turn);
    stage_resume(compilation, outer);
}

static BottomUp begin_walk(Compilation *compilation, bool only_required)
{
    Stage outer = stage_enter(compilation, STAGE_call_graph);
    BottomUp walk = bottom_up_begin(compilation->module, only_required, compilation->options.inline_threshold,
                                    &compilation->walk_arena);
    stage_resume(compilation, outer);
    return walk;
}

static void finish_walk(Compilation *compilation, Walk *walk)
{
    const CallGraph *graph = &walk->bottom_up.graph;
    run_on_functions(compilation, (FunctionList){graph->order, graph->function_count}, take_turn, walk);
    bottom_up_end(&walk->bottom_up);
    arena_free(&compilation->walk_arena);
}

static bool run_on_globals(Compilation *compilation, Stage stage, ModulePass *pass)
{
    Worker *worker = &compilation->workers[0];
    PassRun run;
    return pass_begin(worker, stage, &run) && pass_end(worker, &run, pass(compilation->module, &worker->scratch));
}

static void inline_only_required(Compilation *compilation)
{
    if (!module_requires_inlining(compilation->module))
        return;
    finish_walk(compilation, &(Walk){begin_walk(compilation, true), NULL});
    run_on_globals(compilation, STAGE_remove_dead_globals, remove_inlined_functions);
}

/* Only then might the usual order put such a function after one of its callers. */
static bool has_required_inlining_in_cycle(const CallGraph *graph)
{
    for (uint32_t i = 0; i < graph->node_count; i++) {
        if (graph->nodes[i].must_be_inlined && graph->nodes[i].is_recursive)
            return true;
    }
    return false;
}

void run_bottom_up(Compilation *compilation, TurnJob *job, bool propagates_constants)
{
    Walk walk = {begin_walk(compilation, false), job};
    if (propagates_constants && has_required_inlining_in_cycle(&walk.bottom_up.graph)) {
        inline_only_required(compilation);
        walk.bottom_up = begin_walk(compilation, false);
    }
    Worker *worker = &compilation->workers[0];
    PassRun run;
    if (propagates_constants && pass_begin(worker, STAGE_propagate_constant_arguments, &run))
        pass_end(worker, &run, propagate_constant_arguments(&walk.bottom_up));
    finish_walk(compilation, &walk);
}

/* Each pass of the walk on its own, for -passes. */

static void do_nothing(Worker *worker, Turn *turn)
{
    (void)worker, (void)turn;
}

static void only_inline(Worker *worker, Turn *turn)
{
    RUN_IN_TURN(worker, turn, inline_calls);
}

static void only_infer_attributes(Worker *worker, Turn *turn)
{
    turn->only_adds_facts = true;
    inline_calls(turn);
    RUN_IN_TURN(worker, turn, infer_attributes);
}

static void only_rewrite_parameters(Worker *worker, Turn *turn)
{
    RUN_IN_TURN(worker, turn, rewrite_parameters);
}

static bool annotate_library(Module *module, Arena *scratch)
{
    annotate_library_functions(module, scratch);
    return true;
}

static bool verify(Module *module, Arena *scratch)
{
    verify_module(module, VERIFY_THOROUGH, scratch);
    return false;
}

static bool internalize(Compilation *compilation)
{
    const Options *options = &compilation->options;
    Worker *worker = &compilation->workers[0];
    PassRun run = pass_begin_required(worker, STAGE_internalize_globals);
    const char *patterns =
        arena_format(&worker->scratch, "%s,%s", options->public_globals ? options->public_globals : "",
                     options->preserved_globals ? options->preserved_globals : "");
    return pass_end(worker, &run, internalize_globals(compilation->module, patterns, &worker->scratch));
}

static void remove_unreachable_blocks(Worker *worker, const Task *task, void *argument)
{
    (void)worker, (void)task, (void)argument; /* Being handed the function has done it. */
}

bool run_module_pass(Compilation *compilation, Stage stage)
{
    if (!compilation->has_only_reachable_blocks && compilation->options.passes)
        run_on_functions(compilation, defined_functions(compilation), remove_unreachable_blocks, NULL);
    switch (stage) {
    case STAGE_verify: return run_on_globals(compilation, stage, verify);
    case STAGE_print_costs:
        run_on_functions(compilation, defined_functions(compilation), print_costs, NULL);
        return false;
    case STAGE_annotate_library_functions: return run_on_globals(compilation, stage, annotate_library);
    case STAGE_internalize_globals: return internalize(compilation);
    case STAGE_find_constant_globals: return run_on_globals(compilation, stage, find_constant_globals);
    case STAGE_remove_dead_globals: return run_on_globals(compilation, stage, remove_dead_globals);
    case STAGE_drop_external_definitions: return run_on_globals(compilation, stage, drop_external_definitions);
    case STAGE_propagate_constant_arguments: run_bottom_up(compilation, do_nothing, true); return true;
    case STAGE_inline_required_calls: inline_only_required(compilation); return true;
    case STAGE_inline_calls: run_bottom_up(compilation, only_inline, false); return true;
    case STAGE_infer_attributes: run_bottom_up(compilation, only_infer_attributes, false); return true;
    case STAGE_rewrite_parameters: run_bottom_up(compilation, only_rewrite_parameters, false); return true;
    case STAGE_strip_debug: module_strip_debug(compilation->module); return true;
    case STAGE_expand_intrinsics:
    case STAGE_lower_to_operations: return run_directx_pass(compilation, stage);
    default: UNREACHABLE();
    }
}
