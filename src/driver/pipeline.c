/* driver/pipeline.c: the order of the passes. A clean-up runs only if the pass before it has changed something. */
#include "driver/pipeline.h"

#include "analysis/loops.h"
#include "driver/directx.h"
#include "driver/module_passes.h"
#include "driver/observe.h"
#include "driver/shaders.h"
#include "opt/gpu/libdevice.h"
#include "vector/vectorize.h"

static bool has_cycle(Worker *worker)
{
    ArenaMark mark = arena_mark(&worker->scratch);
    bool result = func_has_cycle(worker->fn, &worker->scratch);
    arena_release(&worker->scratch, mark);
    return result;
}

static bool is_gpu(const Worker *worker)
{
    return worker->context.target->runs_threads_in_lockstep;
}

static void clean_up(Worker *worker)
{
    if (is_gpu(worker))
        RUN(worker, bypass_generic_casts);
    RUN(worker, simplify);
    RUN(worker, simplify_cfg);
}

/* What the front end wrote shrinks to a third here, so the call graph sees constant arguments and no dead calls. */
static void clean_up_input(Worker *worker, const Task *task, void *argument)
{
    (void)task, (void)argument;
    if (worker->context.level == LEVEL_O0)
        return;
    RUN(worker, split_aggregates);
    RUN(worker, replace_allocas);
    clean_up(worker);
    compact_function(worker);
}

static void inline_and_clean_up(Worker *worker, Turn *turn)
{
    enum { MAX_ROUNDS = 3 };
    do {
        turn->has_inlined = false;
        if (!RUN_IN_TURN(worker, turn, inline_calls))
            return;
        if (turn->has_inlined)
            RUN(worker, replace_allocas);
        clean_up(worker);
    } while (turn->inlining_rounds < MAX_ROUNDS && has_new_direct_calls(turn));
}

static bool optimize_branches(Worker *worker)
{
    if (worker->fn->block_count == ENTRY_BLOCK + 1)
        return false;
    bool changed = RUN(worker, fold_into_phis);
    changed |= RUN(worker, thread_jumps);
    changed |= RUN(worker, propagate_correlated_values);
    changed |= RUN(worker, simplify_cfg_fully);
    return changed;
}

static void optimize_loops(Worker *worker)
{
    RUN(worker, propagate_sparse_constants);
    RUN(worker, rotate_loops);
    RUN(worker, move_loop_invariants);
    if (worker->context.level > LEVEL_O1)
        RUN(worker, unswitch_loops);
    clean_up(worker);
    RUN(worker, simplify_induction_variables);
    RUN(worker, recognize_loop_idioms);
    RUN(worker, delete_dead_loops);
    if (RUN(worker, unroll_loops_fully)) {
        clean_up(worker);
        RUN(worker, replace_allocas); /* Its indices are constants now. */
    }
}

static void optimize_body(Worker *worker)
{
    bool changed = RUN(worker, forward_copies);
    changed |= RUN(worker, replace_allocas);
    changed |= RUN(worker, merge_assembled_bytes);
    changed |= optimize_branches(worker);
    changed |= RUN(worker, reassociate);
    if (changed)
        RUN(worker, simplify);

    bool has_loops = has_cycle(worker);
    if (has_loops)
        optimize_loops(worker);
    if (RUN(worker, eliminate_partial_loads) || has_loops)
        RUN(worker, simplify);
    changed = (changed || has_loops) && optimize_branches(worker);
    if (RUN(worker, eliminate_dead_stores))
        changed |= RUN(worker, replace_allocas);
    if (changed)
        clean_up(worker);
}

static void optimize_function(Worker *worker, Turn *turn)
{
    if (worker->context.level == LEVEL_O0) {
        PassRun run = pass_begin_required(worker, STAGE_inline_required_calls);
        pass_end(worker, &run, inline_required_calls(turn));
        return;
    }
    if (turn_summary(turn)->has_new_constants)
        clean_up(worker);
    inline_and_clean_up(worker, turn);
    if (turn->walk->graph.nodes[worker->fn->global->index].is_recursive && RUN(worker, eliminate_tail_recursion))
        clean_up(worker);

    /* Otherwise a chain of such functions would have its innermost code optimized once for each link. */
    worker->fn->properties.is_postponed = turn_summary(turn)->suits_only_caller;
    if (!worker->fn->properties.is_postponed)
        optimize_body(worker);
    RUN_IN_TURN(worker, turn, infer_attributes);
    if (!worker->fn->properties.is_postponed)
        RUN_IN_TURN(worker, turn, rewrite_parameters);
}

static bool pack_straight_lines(Worker *worker, bool has_loops)
{
    if (worker->context.level < LEVEL_O2 || !worker->compilation->options.vectorizes_straight_lines ||
        !RUN(worker, vectorize_straight_lines))
        return false;
    RUN(worker, simplify);
    if (has_loops)
        RUN(worker, move_loop_invariants);
    return true;
}

/* What would only make a function harder to inline, and is wasted on one that is never emitted. */
static void finish_function(Worker *worker, const Task *task, void *argument)
{
    (void)task, (void)argument;
    if (worker->context.level == LEVEL_O0)
        return;
    if (worker->fn->properties.is_postponed) {
        optimize_body(worker);
        compact_function(worker);
    }
    if (RUN(worker, drop_hints))
        clean_up(worker);
    bool changed = RUN(worker, build_switch_tables);
    bool has_loops = (worker->context.level > LEVEL_O1 || asks_for_vectors(worker->fn)) && has_cycle(worker);
    if (has_loops && is_gpu(worker)) {
        RUN(worker, rotate_loops);
        RUN(worker, move_loop_invariants);
    } else if (has_loops) {
        if (!worker->context.vectorizes_on_request || asks_for_vectors(worker->fn))
            RUN(worker, reshape_loops);
        RUN(worker, rotate_loops);
        RUN(worker, move_loop_invariants);
        if (RUN(worker, interchange_loops)) {
            clean_up(worker);
            RUN(worker, move_loop_invariants);
        }
        changed |= RUN(worker, forward_carried_stores);
        if (RUN(worker, vectorize_loops)) {
            clean_up(worker); /* It may show that what remains of a loop is short, or never runs. */
            changed = true;
        }
    }
    changed |= pack_straight_lines(worker, has_loops);
    if (has_loops) {
        changed |= RUN(worker, eliminate_carried_loads);
        if (RUN(worker, unroll_loops)) {
            clean_up(worker);
            if (is_gpu(worker) && RUN(worker, replace_allocas))
                clean_up(worker);
            changed = pack_straight_lines(worker, has_loops);
            if (!changed)
                compact_function(worker);
        }
    }
    if (has_loops && worker->context.target->issues_packets && worker->context.target->vector_bits) {
        changed |= RUN(worker, carry_sums_outward);
        changed |= RUN(worker, move_loop_invariants); /* The set-up of vector loops, out of the loops around them. */
    }
    if (changed) {
        clean_up(worker);
        compact_function(worker);
    }
}

static void reflect_in_function(Worker *worker, const Task *task, void *argument)
{
    (void)task, (void)argument;
    PassRun run = pass_begin_required(worker, STAGE_fold_reflection);
    pass_end(worker, &run, fold_reflection(worker->fn, &worker->context));
}

void answer_reflection(Compilation *compilation)
{
    if (!compilation->has_reflected && module_reflects(compilation->module))
        run_on_functions(compilation, defined_functions(compilation), reflect_in_function, NULL);
    compilation->has_reflected = true;
}

static void run_default_pipeline(Compilation *compilation)
{
    answer_reflection(compilation);
    if (compilation->options.level == LEVEL_O0) {
        RUN_ON_MODULE(compilation, inline_required_calls);
        return;
    }
    RUN_ON_MODULE(compilation, annotate_library_functions);
    run_on_functions(compilation, defined_functions(compilation), clean_up_input, NULL);
    RUN_ON_MODULE(compilation, remove_dead_globals);
    RUN_ON_MODULE(compilation, find_constant_globals);
    run_bottom_up(compilation, optimize_function, true);
    RUN_ON_MODULE(compilation, drop_external_definitions);
    RUN_ON_MODULE(compilation, remove_dead_globals);
    run_on_functions(compilation, defined_functions(compilation), finish_function, NULL);
}

/* There is no strength reduction: one instruction makes an address from a narrow index, and two would step a pointer.
 */
static void prepare_for_gpu(Worker *worker)
{
    RUN(worker, bypass_generic_casts);
    RUN(worker, raise_alignments);
    bool changed = RUN(worker, separate_constant_offsets);
    changed |= RUN(worker, derive_remainders);
    if (changed) {
        RUN(worker, simplify);
        RUN(worker, move_loop_invariants);
        RUN(worker, simplify);
    }
    RUN(worker, sink_instructions);
    RUN(worker, simplify_cfg);
    RUN(worker, mark_read_only_loads);
    RUN(worker, infer_address_spaces);
}

void prepare_for_code_generation(Worker *worker)
{
    if (worker->context.level == LEVEL_O0 && worker->fn->signature->convention == CONVENTION_GHC)
        RUN(worker, mark_tail_calls);
    if (worker->context.level == LEVEL_O0)
        return;
    if (is_gpu(worker)) {
        prepare_for_gpu(worker);
        return;
    }
    RUN(worker, merge_split_stores);
    RUN(worker, merge_stores);
    RUN(worker, sink_instructions);
    RUN(worker, reduce_loop_strength);
    RUN(worker, mark_tail_calls);
}

static void run_named_pass(Worker *worker, const Task *task, void *stage)
{
    (void)task;
    Stage named = *(Stage *)stage;
    bool is_required = named == STAGE_scalarize || named == STAGE_scalarize_with_memory;
    if (is_required || !(worker->fn->signature->attributes & FUNCTION_OPTNONE))
        run_function_pass(worker, named);
}

static void optimize_whole(Compilation *compilation)
{
    import_shader(compilation);
    if (compilation->module->shader)
        optimize_shader(compilation);
    else
        run_default_pipeline(compilation);
}

static void warn_of_skipped_passes(Compilation *compilation)
{
    Buffer text = {.arena = &compilation->arena};
    const char *list = compilation->options.skipped_passes, *name;
    for (size_t length; list_next(&list, &name, &length);)
        buffer_format(&text, "weft: warning: skipping the pass '%.*s', which only changes the form of the IR\n",
                      (int)length, name);
    observe_log(compilation, &text);
}

void compilation_optimize(Compilation *compilation)
{
    const char *list = compilation->options.passes, *name;
    warn_of_skipped_passes(compilation);
    if (!list)
        optimize_whole(compilation);
    else if (compilation->module->shader)
        optimize_shader(compilation);
    for (size_t length; list_next(&list, &name, &length);) {
        Stage stage = stage_find(name, length);
        if (stage != STAGE_default_pipeline)
            compilation->notes.loops.count = 0; /* A pass may renumber the blocks. */
        if (stage == STAGE_default_pipeline)
            optimize_whole(compilation);
        else if (stage_function_pass(stage))
            run_on_functions(compilation, defined_functions(compilation), run_named_pass, &stage);
        else
            run_module_pass(compilation, stage);
    }
    remove_unused_intrinsics(compilation);
}
