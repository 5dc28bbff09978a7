/* vector/vectorize.c: the loop vectorizer. Each loop is planned, priced, and only then changed. See docs/vectorizer.md.
 */
#include "vector/vectorize.h"
#include "vector/frame/choose.h"
#include "vector/frame/dependences.h"
#include "vector/frame/strides.h"
#include "vector/report.h"
#include "vector/shapes/histogram.h"
#include "vector/shapes/shapes.h"

#define COLD_FREQUENCY 0.01F
#define LEAST_GAIN_FROM_UNIT_STRIDES 1.5F /* Over vector code for any stride, which that gives up. */

enum { ASSUMED_ITERATIONS = 1000 };

/* The first that takes a step has it. */
static const Shape *const shapes[] = {
    &nested_shape,      &induction_shape,   &uniform_shape,    &widening_sum_shape, &reduction_shape,
    &ordered_sum_shape, &sum_of_sums_shape, &polynomial_shape, &any_of_shape,       &winner_shape,
    &delayed_shape,     &cursor_shape,      &scan_shape,       &histogram_shape,    &consecutive_shape,
    &interleaved_shape, &repeated_shape,    &lookup_shape,     &scattered_shape,    &library_call_shape,
    &lanewise_shape,
};

static bool is_wanted(Plan *plan, const Loop *loop)
{
    const Func *fn = plan->fn;
    const PassContext *context = plan->sweep->context;
    LoopHints hints = fn->blocks[loop->header].loop_hints;
    uint32_t width = context->forced_vector_width ? context->forced_vector_width : hints.vector_width;
    if (hints.flags & (LOOP_NO_VECTORIZE | LOOP_IS_VECTORIZED) || hints.vector_width == 1 || width == 1)
        return plan_refuse(
            plan, 0, "AllDisabled",
            "it is marked not to be, or has been already; remove the pragma or the width of 1, if there is one");
    if (fn->signature->attributes & FUNCTION_NOIMPLICITFLOAT)
        return plan_refuse(plan, 0, "NoImplicitFloat",
                           "its function may not use vector registers; compile without -mno-implicit-float");
    if (context->level == LEVEL_O1 && !hints_ask_for_vectors(hints))
        return plan_refuse(plan, 0, "AllDisabled", "-O1 does only the loops with a pragma; give -O2");
    if (context->vectorizes_on_request && !hints_ask_for_vectors(hints))
        return plan_refuse(plan, 0, "AllDisabled", "-vectorize-loops=false does only the loops with a pragma");
    if (context->for_size && !width && !(hints.flags & LOOP_VECTORIZE))
        return plan_refuse(plan, 0, "NoTailLoopWithOptForSize",
                           "it is optimized for size; '#pragma clang loop vectorize(enable)' overrides that");
    for (const Loop *inner = loop + 1; loop->height <= MAX_NESTING && inner <= loop + loop->descendant_count; inner++) {
        if (hints_ask_for_vectors(fn->blocks[inner->header].loop_hints) && !hints_ask_for_vectors(hints))
            return plan_refuse(plan, 0, "NotInnermostLoop",
                               "a pragma asks for a loop inside it; give this one a pragma too");
    }
    return loop_is_workable(plan->sweep, loop) ||
           plan_refuse(plan, 0, "CFGNotUnderstood",
                       "it is entered or repeated by an indirect jump or an exception, holds a very deep nest, "
                       "or follows thousands of others; write it as a plain loop");
}

static bool is_forced(const Plan *plan)
{
    return plan->sweep->context->forced_vector_width || hints_ask_for_vectors(plan_hints(plan)) ||
           plan_forces_histogram(plan);
}

static bool make_plan(Plan *plan, LoopSweep *sweep, const Loop *loop, PlanOptions options, AliasAnalysis *alias)
{
    *plan = (Plan){.sweep = sweep, .fn = sweep->fn};
    if (!is_wanted(plan, loop) || !plan_loop(plan, sweep, loop, options, alias, shapes, COUNT_OF(shapes)) ||
        !plan_dependences(plan))
        return false;
    if (sweep_frequency(sweep, loop->header) < COLD_FREQUENCY && !is_forced(plan))
        return plan_refuse(
            plan, 0, "ColdLoop",
            "it lies on a path that is rarely taken; '#pragma clang loop vectorize(enable)' overrides that");
    plan_narrow_lanes(plan);
    return true;
}

/* Which kinds of vector to plan for. */
typedef enum Kinds { ONLY_FIXED, CHEAPER_KIND, RATHER_SCALABLE } Kinds;

static Kinds wanted_kinds(const LoopSweep *sweep, const Loop *loop)
{
    const PassContext *context = sweep->context;
    LoopHints hints = sweep->fn->blocks[loop->header].loop_hints;
    if (!context->target->usual_vscale || context->scalable_choice == SCALABLE_OFF || hints.flags & LOOP_NOT_SCALABLE)
        return ONLY_FIXED;
    if (context->scalable_choice || hints.flags & LOOP_SCALABLE)
        return RATHER_SCALABLE;
    return context->forced_vector_width || hints.vector_width ? ONLY_FIXED : CHEAPER_KIND;
}

/* An outer loop must beat what its inner ones could do by themselves. */
static void price_inner_loops(const Plan *plan, AliasAnalysis *alias)
{
    FOR_EACH_INNER_LEVEL(plan, level)
    {
        for (unsigned kind = 0; !level->loop->height && kind <= !!wanted_kinds(plan->sweep, level->loop); kind++) {
            Plan inner;
            Choice choice;
            if (make_plan(&inner, plan->sweep, level->loop, (PlanOptions){.is_scalable = kind}, alias) &&
                choose_factor(&inner, (uint32_t)MIN(level->iterations, ASSUMED_ITERATIONS), &choice))
                level->vector_price = level->vector_price ? MIN(level->vector_price, choice.price) : choice.price;
        }
    }
}

static bool plan_one_kind(Plan *plan, LoopSweep *sweep, const Loop *loop, PlanOptions options, AliasAnalysis *alias,
                          Choice *choice)
{
    if (!make_plan(plan, sweep, loop, options, alias))
        return false;
    price_inner_loops(plan, alias);
    bool may_stay_scalar = plan->has_histogram && !options.units.count && !options.is_scalable && !is_forced(plan);
    *choice = (Choice){.private_tables = may_stay_scalar ? choose_private_tables(plan) : 0};
    return choice->private_tables || choose_factor(plan, ASSUMED_ITERATIONS, choice);
}

static bool plan_and_choose(Plan *plan, LoopSweep *sweep, const Loop *loop, UnitValues units, AliasAnalysis *alias,
                            Choice *choice)
{
    Kinds kinds = wanted_kinds(sweep, loop);
    bool is_chosen = plan_one_kind(plan, sweep, loop, (PlanOptions){units, false}, alias, choice);
    Plan scalable;
    Choice scalable_choice;
    /* What is refused before it has steps is refused for any kind. */
    if (!kinds || !plan->steps ||
        !plan_one_kind(&scalable, sweep, loop, (PlanOptions){units, true}, alias, &scalable_choice))
        return is_chosen;
    if (!is_chosen || kinds == RATHER_SCALABLE || choice->private_tables || plan_forces_histogram(plan) ||
        scalable_choice.price < choice->price) {
        *plan = scalable;
        *choice = scalable_choice;
    }
    return true;
}

/* Only a plan that has got as far as its accesses may have failed for their sake. */
static bool has_unknown_stride(const Plan *plan)
{
    for (uint32_t i = 0; plan->steps && !plan->loop->height && !plan->may_stop && i < plan->step_count; i++) {
        int64_t stride;
        if (step_is_access(plan, &plan->steps[i]) && !step_stride(&plan->steps[i], &stride))
            return true;
    }
    return false;
}

static bool decide(Plan *plan, LoopSweep *sweep, const Loop *loop, AliasAnalysis *alias, Choice *choice)
{
    bool is_chosen = plan_and_choose(plan, sweep, loop, (UnitValues){0}, alias, choice);
    UnitValues units = has_unknown_stride(plan) ? find_unit_strides(sweep, loop) : (UnitValues){0};
    Plan special;
    Choice special_choice;
    if (units.count && plan_and_choose(&special, sweep, loop, units, alias, &special_choice) && !special.may_stop &&
        (!is_chosen || special_choice.price * LEAST_GAIN_FROM_UNIT_STRIDES <= choice->price)) {
        *plan = special;
        *choice = special_choice;
        is_chosen = true;
    }
    return is_chosen &&
           (!plan->may_finish || loop_close(sweep, loop) ||
            plan_refuse(plan, 0, "CFGNotUnderstood",
                        "its exit is also the target of an indirect jump or an exception; give it an exit of its own"));
}

/* Returns whether it vectorized any. Those from `first_new_block` on are its own work. */
static bool vectorize_each(LoopSweep *sweep, bool are_outer, Block first_new_block)
{
    AliasAnalysis alias = alias_analysis(sweep->fn, sweep->scratch);
    bool changed = false;
    for (uint32_t i = sweep->forest.loop_count; i--;) {
        const Loop *loop = &sweep->forest.loops[i];
        Plan plan;
        Choice choice;
        if (!loop->height == are_outer || loop->header >= first_new_block || sweep->is_disturbed[i])
            continue;
        if (!decide(&plan, sweep, loop, &alias, &choice)) {
            report_refusal(&plan, loop);
            continue;
        }
        report_choice(&plan, choice);
        if (choice.private_tables)
            build_private_tables(&plan, choice.private_tables);
        else
            (plan.may_stop ? build_search_loops : build_counted_loops)(&plan, choice);
        changed = true;
    }
    return changed;
}

bool asks_for_vectors(const Func *fn)
{
    FOR_EACH_BLOCK(fn, b) {
        if (hints_ask_for_vectors(fn->blocks[b].loop_hints))
            return true;
    }
    return false;
}

/* The inner loops of a vectorized nest are still needed, for when it has few iterations. */
bool vectorize_loops(Func *fn, const PassContext *context)
{
    LoopSweep sweep;
    if (!loop_sweep_begin(&sweep, fn, context))
        return false;
    Block first_new_block = fn->block_count;
    if (vectorize_each(&sweep, true, first_new_block))
        loop_sweep_restart(&sweep);
    vectorize_each(&sweep, false, first_new_block);
    return sweep.changed;
}
