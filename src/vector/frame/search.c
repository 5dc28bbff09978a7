/* vector/frame/search.c: a loop whose rounds may stop takes turns with the scalar one.
 *
 *     scalar loop, up to a limit  <--+--> exits
 *     too few iterations in reach? --+
 *     vector loops ------------------+
 *
 * Vector code reaches as far as the pages that the last scalar iteration has read. The limit is then set so that the
 * scalar loop does the rest of those pages, and one iteration more. Most searches are short, so it also goes first.
 * Loads that give up on a fault need not mind pages: the scalar loop only takes them past that place. */
#include "opt/loops/copy.h"
#include "vector/frame/exits.h"
#include "vector/frame/skeleton.h"

enum { LONGEST_RUN = 1 << 30 };

static void run_whole_rounds(Skeleton *skeleton, Factor factor, bool finds_lane, bool is_last)
{
    Builder *builder = &skeleton->builder;
    Value done = *skeleton_done(skeleton);
    Value length =
        build_binary_int(builder, OP_AND, build_binary(builder, OP_SUB, skeleton->end, done), -factor_stride(factor));
    /* A narrower loop need not give up where the main one did, and has more rounds to the same end. */
    uint64_t max_rounds = skeleton->plan->max_rounds;
    if (factor_stride(factor) < factor_stride(skeleton->choice.main) &&
        max_rounds < LONGEST_RUN / (uint64_t)factor_stride(factor))
        length = build_binary_int(builder, OP_UMIN, length, (int64_t)max_rounds * factor_stride(factor));
    Value end = build_binary(builder, OP_ADD, done, length);
    Bypass bypass = bypass_begin(skeleton, build_compare(builder, ICMP_EQ, end, done), SOMETIMES);
    skeleton_run(skeleton, (Stage){factor, .end_index = end, .finds_lane = finds_lane && is_last}, ALWAYS);
    bypass_end(skeleton, bypass);
    if (!finds_lane || !is_last)
        return;
    Value has_stopped = build_compare(builder, ICMP_NE, *skeleton_done(skeleton), end);
    Value is_over = build_binary(builder, OP_OR, has_stopped, build_compare(builder, ICMP_EQ, end, skeleton->end));
    bypass = bypass_begin(skeleton, is_over, HALF_THE_TIME);
    LastRound last_round = skeleton->choice.last_round ? skeleton->choice.last_round : OVERLAPPING_ROUND;
    skeleton_run(skeleton, (Stage){factor, .end_index = skeleton->end, last_round, true}, ALWAYS);
    bypass_end(skeleton, bypass);
}

/* A round at which one loop stops is taken up by the next, which stops closer to the place. */
static void run_vector_loops(Skeleton *skeleton, bool is_pure)
{
    const Choice *choice = &skeleton->choice;
    skeleton_enter_shapes(skeleton);
    if (skeleton->plan->is_scalable)
        skeleton_run_scalable(skeleton, is_pure);
    else
        run_whole_rounds(skeleton, choice->main, is_pure && choice->main.interleave == 1, !choice->tail_widths[0]);
    for (uint32_t i = 0; i < MAX_TAILS && choice->tail_widths[i]; i++)
        run_whole_rounds(skeleton, (Factor){choice->tail_widths[i], 1}, is_pure,
                         choice->tail_widths[i] == narrowest_width(choice));
    skeleton_leave_shapes(skeleton);
}

static Value find_end(Skeleton *skeleton, Value done)
{
    Plan *plan = skeleton->plan;
    Builder *builder = &skeleton->builder;
    Value room = build_page_room(plan, builder, build_binary_int(builder, OP_ADD, done, -1));
    uint64_t length = MIN(skeleton_segment_length(skeleton, skeleton->choice.main), LONGEST_RUN);
    room = build_binary_int(builder, OP_UMIN, room, (int64_t)length);
    Value total = build_iteration_count(plan, builder);
    return build_binary(builder, OP_UMIN, build_binary(builder, OP_ADD, done, room), total);
}

/* To the start of the arrays, or of the new page, either of which tends to be aligned. */
static Value go_back(Builder *builder, Value done)
{
    Type type = func_type(builder->fn, done);
    Value at_first = constant_int(builder->fn, type, SCALAR_ITERATIONS_OF_SEARCH);
    Value one = constant_int(builder->fn, type, 1);
    return build_binary(builder, OP_SUB, done,
                        build_select(builder, build_compare(builder, ICMP_EQ, done, at_first), at_first, one));
}

/* Where the scalar loop has got past what a load gave up on. Vector code had taken over in iteration `began`. */
static Value pass_fault(Skeleton *skeleton, Value began)
{
    const Plan *plan = skeleton->plan;
    Builder *builder = &skeleton->builder;
    Value length = plan->only_counts ? constant_int(plan->fn, plan->index_type, SCALAR_ITERATIONS_OF_SEARCH)
                                     : plan_build_lanes(plan, builder, plan->index_type, skeleton->choice.main.width);
    return build_binary(builder, OP_ADD, build_binary(builder, OP_UMAX, *skeleton_done(skeleton), began), length);
}

/* A phi that tells the iteration's number; null if there is none. */
static const Step *find_counter(const Plan *plan)
{
    for (const Step *phi = plan->steps; step_is_carried(plan, phi); phi++) {
        int64_t stride;
        if (step_stride(phi, &stride) && stride && phi->recurrence->step->width == type_width(plan->index_type))
            return phi;
    }
    return NULL;
}

static Value value_in_iteration(Builder *builder, const Recurrence *recurrence, Value index)
{
    Value start = linear_expand(builder, recurrence->start);
    return build_recurrence_at(builder, start, linear_expand(builder, recurrence->step), index);
}

static Value iteration_of(const Plan *plan, Builder *builder, const Recurrence *recurrence, Value value)
{
    Value start = linear_expand(builder, recurrence->start);
    if (recurrence->start->base) {
        start = build_cast(builder, OP_PTRTOINT, plan->index_type, start);
        value = build_cast(builder, OP_PTRTOINT, plan->index_type, value);
    }
    int64_t stride = recurrence->step->constant;
    Value travel =
        stride > 0 ? build_binary(builder, OP_SUB, value, start) : build_binary(builder, OP_SUB, start, value);
    return build_binary_int(builder, OP_UDIV, travel, MAX(stride, -stride));
}

static Value add_phi(const Plan *plan, Value start)
{
    Value phi = build_phi(plan->fn, plan->loop->header, func_type(plan->fn, start));
    func_set_operand(plan->fn, phi, loop_entry_index(plan->fn, plan->loop), start);
    func_set_operand(plan->fn, phi, loop_latch_index(plan->fn, plan->loop), phi);
    return phi;
}

/* Leads from the back edge to `top` when the counter reaches the limit. Gives the header a first phi for that, and
 * then, unless there is a counter, one to count. Returns the counter's next value. */
static Value watch_limit(const Plan *plan, const Step *counter, Block top)
{
    Func *fn = plan->fn;
    const Loop *loop = plan->loop;
    Builder builder = builder_in_preheader(fn, loop);
    Value first_limit = constant_int(fn, plan->index_type, plan->early_exits.count ? SCALAR_ITERATIONS_OF_SEARCH : 1);
    Value index = counter ? counter->value : add_phi(plan, constant_zero(fn, plan->index_type));
    Value limit = add_phi(plan, counter ? value_in_iteration(&builder, counter->recurrence, first_limit) : first_limit);
    uint32_t from_latch = loop_latch_index(fn, loop);
    Edge back = fn->blocks[loop->header].predecessors[from_latch];
    Block watching = cfg_split_edge(fn, back.block, back.index);
    builder_move_before(&builder, block_terminator(fn, watching));
    if (!counter)
        func_set_operand(fn, index, from_latch, build_binary_int(&builder, OP_ADD, index, 1));
    Value next = func_operand(fn, index, from_latch), goes_on = build_compare(&builder, ICMP_NE, next, limit);
    func_rewrite(fn, block_terminator(fn, watching), &(Inst){.op = OP_BRANCH, .count = 1}, &goes_on);
    cfg_add_edge(fn, watching, top);
    set_likelihood(fn, watching, 1, SOMETIMES);
    return next;
}

/* The header gets its new phis and edges last, since the emitter reads it. */
void build_search_loops(Plan *plan, Choice choice)
{
    Func *fn = plan->fn;
    const Loop *loop = plan->loop;
    loop_sweep_disturb(plan->sweep, loop);
    const Step *counter = find_counter(plan);
    Block top = cfg_add_block(fn);
    Builder entry = builder_at_end(fn, top);
    entry.location = func_location(fn, block_terminator(fn, loop->latch));
    Value arriving = build_phi(fn, top, counter ? step_type(plan, counter) : plan->index_type);
    Value done = counter ? iteration_of(plan, &entry, counter->recurrence, arriving) : arriving;
    Skeleton skeleton = skeleton_begin(plan, choice, entry,
                                       phi_operands(fn, loop->header, loop_latch_index(fn, loop), plan->scratch), done);
    Builder *builder = &skeleton.builder;
    skeleton.end = find_end(&skeleton, done);
    Value first = plan->only_counts ? go_back(builder, done) : done;
    Value least = constant_int(fn, plan->index_type, skeleton_least_iterations(&skeleton));
    Value is_short = build_compare(builder, ICMP_ULT, build_binary(builder, OP_SUB, skeleton.end, first), least);
    /* Even the last scalar iteration may have stopped short of what vector code would read. */
    for (uint32_t i = 0; i < plan->streams.count; i++) {
        if (plan->streams.items[i].wanted > plan->streams.items[i].vouched)
            is_short = build_binary(builder, OP_OR, is_short, build_compare(builder, ICMP_EQ, skeleton.end, done));
    }
    if (plan_check_count(plan))
        is_short = build_binary(builder, OP_OR, is_short, skeleton_fails_checks(&skeleton));
    Bypass bypass = bypass_begin(&skeleton, is_short, SOMETIMES);
    *skeleton_done(&skeleton) = first;
    run_vector_loops(&skeleton, plan->only_counts);
    for (uint32_t i = 0; plan->only_counts && i < skeleton.phi_count; i++)
        skeleton.state[i] = value_in_iteration(builder, plan->steps[i].recurrence, *skeleton_done(&skeleton));
    bypass_end(&skeleton, bypass);

    IndexVector resumed = {0};
    Value limit = build_binary_int(builder, OP_ADD, skeleton.end, 1);
    if (plan->has_faulting_loads && !plan->may_give_up)
        limit = build_select(builder, is_short, limit, pass_fault(&skeleton, done));
    VECTOR_PUSH(plan->scratch, resumed, counter ? value_in_iteration(builder, counter->recurrence, limit) : limit);
    if (!counter)
        VECTOR_PUSH(plan->scratch, resumed, *skeleton_done(&skeleton));
    for (uint32_t i = 0; i < skeleton.phi_count; i++)
        VECTOR_PUSH(plan->scratch, resumed, skeleton.state[i]);
    func_set_operand(fn, arriving, 0, watch_limit(plan, counter, top));
    detour_jump(builder, loop->header, resumed.items);
    fn->blocks[loop->header].loop_hints.flags |= LOOP_IS_VECTORIZED;
}
