/* vector/frame/skeleton.c: hands the state from one vector loop to the next. */
#include "vector/frame/skeleton.h"
#include "vector/frame/dependences.h"
#include "vector/frame/strides.h"
#include "vector/vectorize.h"

Skeleton skeleton_begin(Plan *plan, Choice choice, Builder builder, const Value *phi_values, Value done)
{
    IndexVector state = {0};
    for (const Step *phi = plan->steps; step_is_carried(plan, phi); phi++)
        VECTOR_PUSH(plan->scratch, state, phi_values[phi - plan->steps]);
    uint32_t phi_count = state.count;
    VECTOR_PUSH(plan->scratch, state, done);
    FOR_EACH_STEP(plan, step) {
        if (step_needs_last_lane(plan, step))
            VECTOR_PUSH(plan->scratch, state, constant_poison(plan->fn, step_type(plan, step)));
    }
    return (Skeleton){plan, plan->fn, choice, builder, 0, state.items, phi_count, state.count};
}

void skeleton_enter_shapes(Skeleton *skeleton)
{
    for (uint32_t i = 0; i < skeleton->phi_count; i++) {
        Step *phi = &skeleton->plan->steps[i];
        if (phi->shape->enter)
            skeleton->state[i] = phi->shape->enter(skeleton->plan, &skeleton->builder, phi, skeleton->state[i],
                                                   narrowest_width(&skeleton->choice));
    }
}

void skeleton_leave_shapes(Skeleton *skeleton)
{
    for (uint32_t i = 0; i < skeleton->phi_count; i++) {
        Step *phi = &skeleton->plan->steps[i];
        if (phi->shape->leave)
            skeleton->state[i] = phi->shape->leave(skeleton->plan, &skeleton->builder, phi, skeleton->state[i]);
    }
}

uint32_t skeleton_least_iterations(const Skeleton *skeleton)
{
    const Choice *choice = &skeleton->choice;
    if (choice->last_round == MASKED_ROUND)
        return MAX(choice->least_masked, 1);
    return choice->tail_widths[0] ? narrowest_width(choice) : (uint32_t)factor_stride(choice->main);
}

uint64_t skeleton_segment_length(const Skeleton *skeleton, Factor factor)
{
    const Plan *plan = skeleton->plan;
    uint64_t stride = (uint64_t)factor_stride(factor);
    /* A masked loop may take over from one that stops, and has more rounds to the same end. */
    if (plan->is_scalable && plan->may_stop)
        stride = factor.width;
    return MIN(plan->max_rounds, plan->max_iterations / stride) * stride;
}

bool skeleton_needs_segments(const Skeleton *skeleton, Factor factor)
{
    const Plan *plan = skeleton->plan;
    return skeleton_segment_length(skeleton, factor) <=
           MIN(plan->counts->whole.maximum, low_mask(type_width(plan->index_type) - 2));
}

Segments segments_begin(Skeleton *skeleton, Factor factor, Value end)
{
    Builder *builder = &skeleton->builder;
    Segments segments = {
        *builder, arena_copy(skeleton->plan->scratch, skeleton->state, skeleton->state_count * sizeof(Value)), 0, 0};
    segments.top = detour_junction(skeleton->fn, segments.entering, skeleton->state_count, skeleton->state);
    skeleton->fn->blocks[segments.top].loop_hints.flags = LOOP_IS_VECTORIZED | LOOP_MUST_PROGRESS;
    builder_move_to_end(builder, segments.top);
    Value limit =
        build_binary_int(builder, OP_ADD, *skeleton_done(skeleton), (int64_t)skeleton_segment_length(skeleton, factor));
    segments.limit = build_binary(builder, OP_UMIN, limit, end);
    return segments;
}

void segments_end(Skeleton *skeleton, Segments segments, Value repeats)
{
    detour_leave_if(&skeleton->builder, repeats, HALF_THE_TIME, segments.top, skeleton->state);
    /* This edge comes last: with it alone, the phis would be folded as if they kept their first values. */
    detour_jump(&segments.entry, segments.top, segments.entering);
}

Value skeleton_has_fewer_left(Skeleton *skeleton, int64_t needed)
{
    Builder *builder = &skeleton->builder;
    Value left = build_binary(builder, OP_SUB, skeleton->end, *skeleton_done(skeleton));
    return build_compare(builder, ICMP_ULT, left, constant_int(skeleton->fn, skeleton->plan->index_type, needed));
}

static Value breaks_assumption(Skeleton *skeleton, Assumption assumption)
{
    Func *fn = skeleton->fn;
    Builder *builder = &skeleton->builder;
    uint32_t width = assumption.start->width;
    Interval whole = interval_of_width(width, assumption.is_signed);
    bool rises = assumption.step > 0;
    Value start = linear_expand(builder, assumption.start);
    Value end = constant_int(fn, type_int(width), (int64_t)(rises ? whole.greatest : whole.least));
    Value room = build_binary(builder, OP_SUB, rises ? end : start, rises ? start : end);
    Value steps = build_binary_int(builder, OP_UDIV, room, rises ? assumption.step : -assumption.step);
    Value needed = assumption.spans_loop ? skeleton->end : constant_int(fn, TYPE_I64, 1);
    Value wide_needed = build_resize(builder, TYPE_I64, needed, false);
    return build_compare(builder, ICMP_ULT, build_resize(builder, TYPE_I64, steps, false), wide_needed);
}

static Value crosses_pages(Skeleton *skeleton, WholeTable table)
{
    Builder *builder = &skeleton->builder;
    int64_t page_size = skeleton->plan->sweep->context->target->page_size;
    Value start =
        build_unary(builder, OP_FREEZE, build_cast(builder, OP_PTRTOINT, skeleton->plan->index_type, table.base));
    Value last_start = constant_int(skeleton->fn, skeleton->plan->index_type, page_size - table.size);
    return build_compare(builder, ICMP_UGT, build_binary_int(builder, OP_AND, start, page_size - 1), last_start);
}

/* Each test may be poison where the scalar loop would not get to what it is about. */
Value skeleton_fails_checks(Skeleton *skeleton)
{
    Func *fn = skeleton->fn;
    Plan *plan = skeleton->plan;
    Builder *builder = &skeleton->builder;
    uint32_t rounds = plan_overlaps_rounds(plan) ? INDEPENDENT_ROUNDS : 1;
    Value fails = build_overlap_test(plan, builder, skeleton->choice.main.width * rounds, skeleton->end);
    fails = build_binary(builder, OP_OR, fails, build_stride_test(builder, &plan->induction->units));
    for (uint32_t i = 0; i < plan->induction->assumption_count; i++) {
        Value is_broken = breaks_assumption(skeleton, plan->induction->assumptions[i]);
        fails = build_binary(builder, OP_OR, fails, build_unary(builder, OP_FREEZE, is_broken));
    }
    for (const Edge *edge = plan->dead_edges.items; edge != plan->dead_edges.items + plan->dead_edges.count; edge++) {
        Value condition = build_unary(builder, OP_FREEZE, func_operand(fn, block_terminator(fn, edge->block), 0));
        fails = build_binary(builder, OP_OR, fails, edge->index ? build_not(builder, condition) : condition);
    }
    for (uint32_t i = 0; i < plan->whole_tables.count; i++)
        fails = build_binary(builder, OP_OR, fails, crosses_pages(skeleton, plan->whole_tables.items[i]));
    return fails;
}

void skeleton_run(Skeleton *skeleton, Stage stage, Likelihood repeats)
{
    Plan *plan = skeleton->plan;
    Emitter emitter;
    stage.first_index = *skeleton_done(skeleton);
    emit_vector_loop(&emitter, plan, stage, skeleton->builder.block, skeleton->state);
    if (repeats != ALWAYS)
        set_likelihood(skeleton->fn, emitter.latch, 0, repeats);
    Value *state = skeleton->state;
    for (Step *phi = plan->steps; step_is_carried(plan, phi); phi++)
        *state++ = phi->shape->finish(&emitter, phi);
    *state++ = emitter.end_index;
    FOR_EACH_STEP(plan, step) {
        if (step_needs_last_lane(plan, step))
            *state++ = emitter_last_lane(&emitter, step->wide);
    }
    builder_move_to_end(&skeleton->builder, emitter.builder.block);
}

Bypass bypass_begin(Skeleton *skeleton, Value condition, Likelihood likelihood)
{
    Bypass bypass = {.joined = NEW_UNINITIALIZED(skeleton->plan->scratch, Value, skeleton->state_count)};
    bypass.join = detour_junction(skeleton->fn, skeleton->state, skeleton->state_count, bypass.joined);
    detour_leave_if(&skeleton->builder, condition, likelihood, bypass.join, skeleton->state);
    return bypass;
}

void bypass_end(Skeleton *skeleton, Bypass bypass)
{
    detour_jump(&skeleton->builder, bypass.join, skeleton->state);
    builder_move_to_end(&skeleton->builder, bypass.join);
    skeleton->state = bypass.joined;
}
