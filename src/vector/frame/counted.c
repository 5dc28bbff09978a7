/* vector/frame/counted.c: the way from the preheader to the exit, if the iterations are known on entry.
 *
 *     too few iterations, or a failed check? ------------------+
 *     a loop for aligned arrays, on some targets               |
 *     main loop, in segments if a shape needs that             |
 *     narrower loops                                           |
 *     last round                                               |
 *     nothing left? ---------------------------> exit          |
 *     scalar loop  <-------------------------------------------+
 *
 * Each vector loop is passed by if too few iterations are left for it. */
#include "opt/loops/copy.h"
#include "vector/frame/alignment.h"
#include "vector/frame/exits.h"
#include "vector/frame/skeleton.h"

static Value end_of_whole_rounds(Skeleton *skeleton, Factor factor)
{
    return build_binary_int(&skeleton->builder, OP_AND, skeleton->end, -factor_stride(factor));
}

static void run_main_loop(Skeleton *skeleton, Factor factor, bool is_aligned)
{
    Builder *builder = &skeleton->builder;
    Value end = end_of_whole_rounds(skeleton, factor);
    if (!skeleton_needs_segments(skeleton, factor)) {
        skeleton_run(skeleton, (Stage){factor, .end_index = end, .is_aligned = is_aligned}, ALWAYS);
        return;
    }
    Segments segments = segments_begin(skeleton, factor, end);
    skeleton_run(skeleton, (Stage){factor, .end_index = segments.limit, .is_aligned = is_aligned}, ALWAYS);
    segments_end(skeleton, segments, build_compare(builder, ICMP_NE, segments.limit, end));
}

static void run_aligned_loop(Skeleton *skeleton)
{
    Factor factor = {skeleton->choice.main.width, skeleton->choice.aligned_interleave};
    Value is_misaligned = build_misalignment_test(skeleton->plan, &skeleton->builder, factor.width);
    Value is_short = skeleton_has_fewer_left(skeleton, factor_stride(factor));
    Bypass bypass =
        bypass_begin(skeleton, build_binary(&skeleton->builder, OP_OR, is_misaligned, is_short), HALF_THE_TIME);
    run_main_loop(skeleton, factor, true);
    bypass_end(skeleton, bypass);
}

static void run_whole_rounds(Skeleton *skeleton)
{
    const Choice *choice = &skeleton->choice;
    if (choice->aligned_interleave)
        run_aligned_loop(skeleton);
    if (skeleton_least_iterations(skeleton) == factor_stride(choice->main) && !choice->aligned_interleave) {
        run_main_loop(skeleton, choice->main, false);
    } else {
        Bypass bypass =
            bypass_begin(skeleton, skeleton_has_fewer_left(skeleton, factor_stride(choice->main)), SOMETIMES);
        run_main_loop(skeleton, choice->main, false);
        bypass_end(skeleton, bypass);
    }
    for (uint32_t i = 0; i < MAX_TAILS && choice->tail_widths[i]; i++) {
        Factor factor = {choice->tail_widths[i], 1};
        Bypass bypass = bypass_begin(skeleton, skeleton_has_fewer_left(skeleton, factor.width), HALF_THE_TIME);
        skeleton_run(skeleton, (Stage){factor, .end_index = end_of_whole_rounds(skeleton, factor)}, HALF_THE_TIME);
        bypass_end(skeleton, bypass);
    }
}

static void run_vector_loops(Skeleton *skeleton)
{
    const Choice *choice = &skeleton->choice;
    /* Short arrays then pass one test instead of several. */
    if (choice->least_masked && (choice->aligned_interleave || choice->tail_widths[0])) {
        Bypass bypass = bypass_begin(skeleton, skeleton_has_fewer_left(skeleton, choice->main.width), SOMETIMES);
        run_whole_rounds(skeleton);
        bypass_end(skeleton, bypass);
    } else {
        run_whole_rounds(skeleton);
    }
    if (choice->last_round) {
        Bypass bypass = bypass_begin(skeleton, skeleton_has_fewer_left(skeleton, 1), HALF_THE_TIME);
        /* The same number, but one that an outer loop may leave unchanged. */
        if (plan_is_for_packets(skeleton->plan))
            *skeleton_done(skeleton) = end_of_whole_rounds(skeleton, (Factor){narrowest_width(choice), 1});
        skeleton_run(skeleton, (Stage){{narrowest_width(choice), 1}, .end_index = skeleton->end, choice->last_round},
                     ALWAYS);
        bypass_end(skeleton, bypass);
    }
}

/* What a value was in the last iteration that is done. */
static Value last_value(Skeleton *skeleton, Value v)
{
    const Plan *plan = skeleton->plan;
    Builder *builder = &skeleton->builder;
    const Step *step = plan_step(plan, v);
    if (!step)
        return v;
    for (uint32_t i = 0; i < skeleton->phi_count; i++) {
        if (step_next_value(plan, &plan->steps[i]) == v)
            return skeleton->state[i];
    }
    if (step_is_counter(plan, step)) {
        Value last_iteration = build_binary_int(builder, OP_ADD, skeleton->end, -1);
        Value stride = linear_expand(builder, step->recurrence->step);
        return build_recurrence_at(builder, linear_expand(builder, step->recurrence->start), stride, last_iteration);
    }
    const Value *last_lane = skeleton_done(skeleton) + 1;
    for (const Step *earlier = plan->steps; earlier != step; earlier++)
        last_lane += step_needs_last_lane(plan, earlier);
    return *last_lane;
}

static void leave_if_done(Skeleton *skeleton)
{
    Func *fn = skeleton->fn;
    LoopExit exit = skeleton->plan->counts->exits[0].edge;
    uint32_t index = fn->blocks[exit.from].successors[exit.successor_index].index;
    Value *values = phi_operands(fn, exit.to, index, skeleton->plan->scratch), *value = values;
    FOR_EACH_PHI(fn, exit.to, phi) {
        *value = last_value(skeleton, *value);
        value++;
    }
    Value is_done = skeleton->choice.last_round ? constant_int(fn, TYPE_I1, 1) : skeleton_has_fewer_left(skeleton, 1);
    detour_leave_if(&skeleton->builder, is_done, SOMETIMES, exit.to, values);
}

/* Branches on constants keep the scalar loop reachable until the sweep is over. */
void build_counted_loops(Plan *plan, Choice choice)
{
    Func *fn = plan->fn;
    const Loop *loop = plan->loop;
    Value *entry_values;
    Builder entry = detour_begin(plan->sweep, loop, &entry_values);
    Skeleton skeleton = skeleton_begin(plan, choice, entry, entry_values, constant_zero(fn, plan->index_type));
    Builder *builder = &skeleton.builder;
    skeleton.end = build_iteration_count(plan, builder);
    if (skeleton_least_iterations(&skeleton) > 1 || !plan->may_finish)
        detour_leave_if(builder, skeleton_has_fewer_left(&skeleton, skeleton_least_iterations(&skeleton)), SOMETIMES,
                        loop->header, entry_values);
    if (plan_check_count(plan))
        detour_leave_if(builder, skeleton_fails_checks(&skeleton), likelihood_of_failed_checks(plan), loop->header,
                        entry_values);
    skeleton_enter_shapes(&skeleton);
    if (plan->is_scalable)
        skeleton_run_scalable(&skeleton, false);
    else
        run_vector_loops(&skeleton);
    skeleton_leave_shapes(&skeleton);
    if (plan->may_finish) {
        leave_if_done(&skeleton);
        if (!loop->height && !plan->induction->units.count)
            set_likelihood(fn, loop->latch, plan->counts->exits[0].edge.successor_index, SOMETIMES);
    }
    detour_jump(builder, loop->header, skeleton.state);
    fn->blocks[loop->header].loop_hints.flags |= LOOP_IS_VECTORIZED;
}
