/* vector/frame/exits.c: counted and early exits. */
#include "vector/frame/exits.h"
#include "ir/effects.h"
#include "vector/frame/flow.h"
#include "vector/frame/speculation.h"

enum { MAX_STREAMS = 4, MAX_STREAM_STRIDE = 16, MAX_STREAM_GAP = 64 };

static const Linear *usable_count(const Plan *plan, const CountedExit *exit)
{
    const Linear *count = exit->count.exact;
    uint32_t width = type_width(plan->index_type);
    return count && count->width <= width ? induction_resize(plan->induction, count, width, false) : NULL;
}

bool plan_exits(Plan *plan)
{
    const LoopCounts *counts = plan->counts = induction_counts(plan->induction);
    if (!counts->exit_count)
        return plan_refuse(plan, 0, "CantComputeNumberOfIterations", "it has no exit; give it a condition");
    for (const CountedExit *exit = counts->exits; exit < counts->exits + counts->exit_count; exit++) {
        if (usable_count(plan, exit))
            continue;
        if (plan->loop->height)
            return plan_refuse(plan, block_terminator(plan->fn, exit->edge.from), "CantComputeNumberOfIterations",
                               "it contains another loop, and the iteration in which it ends is not known on entry; "
                               "give it a bound that stays the same, and no other exit");
        VECTOR_PUSH(plan->scratch, plan->early_exits, (Edge){exit->edge.from, exit->edge.successor_index, 0});
    }
    plan->may_stop = plan->ends_unforeseen = plan->early_exits.count;
    plan->may_finish = !plan->may_stop && counts->exit_count == 1 && counts->exits[0].edge.from == plan->loop->latch;
    return true;
}

bool plan_may_give_up(Plan *plan, const uint64_t *inputs)
{
    enum { RETRY_ITERATIONS = 4096 };
    if (plan->loop->height)
        return false;
    for (uint32_t i = 0; i < bitset_words(plan->step_count); i++)
        plan->stop_inputs[i] |= inputs[i];
    plan->may_stop = plan->may_give_up = true;
    plan->may_finish = false;
    plan->max_iterations = MIN(plan->max_iterations, RETRY_ITERATIONS);
    return true;
}

void plan_take_over_exit(Plan *plan, Edge exit)
{
    Edge *known = plan->early_exits.items;
    while (known->block != exit.block || known->index != exit.index)
        known++;
    *known = VECTOR_POP(plan->early_exits);
}

/* Whether they move together and stay close; and then where the load's foremost byte is, from the start of `address`.
 */
static bool find_front(const Plan *plan, const Recurrence *address, const Step *load, int64_t *front)
{
    int64_t stride = address->step->constant, distance;
    if (!load->recurrence || !linear_equal(load->recurrence->step, address->step) ||
        !linear_distance(load->recurrence->start, address->start, &distance) || distance < -MAX_STREAM_GAP ||
        distance > MAX_STREAM_GAP)
        return false;
    *front = stride > 0 ? distance + step_size(plan, load) - 1 : -distance;
    return true;
}

/* A load that some iterations skip needs one that none does, and that is no further ahead. */
static bool add_stream(Plan *plan, const Step *load)
{
    Stream stream = {load->recurrence, INT64_MIN, 0};
    find_front(plan, stream.address, load, &stream.wanted);
    int64_t front, back = stream.wanted - step_size(plan, load);
    bool is_followed = false;
    FOR_EACH_STEP(plan, other) {
        if (!step_is_access(plan, other) || other->is_predicated || other->is_lagging ||
            !find_front(plan, stream.address, other, &front))
            continue;
        stream.vouched = MAX(stream.vouched, front);
        is_followed |= front - step_size(plan, other) <= back;
    }
    if (!is_followed)
        return false;
    for (Stream *known = plan->streams.items; known != plan->streams.items + plan->streams.count; known++) {
        if (find_front(plan, known->address, load, &front)) {
            known->wanted = MAX(known->wanted, front);
            return true;
        }
    }
    VECTOR_PUSH(plan->scratch, plan->streams, stream);
    return plan->streams.count <= MAX_STREAMS;
}

/* A scalar iteration comes before any vector one, and shows that the pages which it reads are there. */
static bool run_ahead(Plan *plan, Step *step)
{
    step->is_ahead = true;
    if (step_inst(plan, step)->op != OP_LOAD)
        return !op_has(step_inst(plan, step)->op, TRAIT_MAY_TRAP) || value_is_speculatable(plan->fn, step->value) ||
               plan_refuse(plan, step->value, "UnsafeOperationsEarlyExit",
                           "its exit depends on a division that could trap after the exit; divide by a constant, or "
                           "multiply the other side");
    if (plan_load_stays_inside_object(plan, step)) {
        plan->relies_on_greatest_count = true;
        return true;
    }
    int64_t stride;
    if (plan->has_faulting_loads && !step->is_uniform) {
        step->may_fault = true;
        plan->max_width =
            MIN(plan->max_width, plan->sweep->context->target->vector_bits / 8 / (uint32_t)step_size(plan, step));
        return true;
    }
    if (step_stride(step, &stride) && !step->is_lagging && stride >= -MAX_STREAM_STRIDE &&
        stride <= MAX_STREAM_STRIDE &&
        (stride ? plan->sweep->context->target->page_size && add_stream(plan, step)
                : plan_may_speculate_load(plan, step)))
        return true;
    return plan_refuse(
        plan, step->value, "PotentiallyFaultingEarlyExitLoop",
        "its exit depends on a load that could fault after the exit; test at most 4 arrays, read each in "
        "every iteration, and move by at most 16 bytes");
}

/* Loads that happen as one access run ahead together. */
static bool is_stop_input(const Plan *plan, const Step *step)
{
    FOR_EACH_STEP(plan, other) {
        if (other->place == step->place && step_set_has(plan, plan->stop_inputs, other))
            return true;
    }
    return false;
}

/* Such loads only go up through an array, whose elements must not straddle pages, or qemu faults. A call into the
 * library would lose track of their faults. */
static bool suits_faulting_loads(const Plan *plan)
{
    bool needs_any = false;
    FOR_EACH_STEP(plan, step) {
        Op op = step_inst(plan, step)->op;
        if (op == OP_FREM || (op >= OP_SIN && op <= OP_SINCOS))
            return false;
        if (op != OP_LOAD || step->is_uniform || !is_stop_input(plan, step) ||
            plan_load_stays_inside_object(plan, step))
            continue;
        if (!step_is_consecutive(plan, step) || step->is_lagging || step->recurrence->step->constant < 0 ||
            (int64_t)1 << step_inst(plan, step)->detail < step_size(plan, step))
            return false;
        needs_any = true;
    }
    return needs_any;
}

bool plan_precedes_exits(const Plan *plan, const Step *step)
{
    for (uint32_t i = 0; i < plan->counts->exit_count; i++) {
        const CountedExit *exit = &plan->counts->exits[i];
        if (!usable_count(plan, exit) && !sweep_dominates(plan->sweep, step_inst(plan, step)->block, exit->edge.from))
            return false;
    }
    return !step->is_skippable;
}

bool plan_stops(Plan *plan)
{
    for (uint32_t i = 0; i < plan->early_exits.count; i++)
        plan_add_edge_inputs(plan, plan->stop_inputs, plan->early_exits.items[i]);
    plan_make_early(plan, plan->stop_inputs);
    plan->has_faulting_loads = plan->is_scalable && plan->ends_unforeseen && suits_faulting_loads(plan);
    plan->only_counts = true;
    FOR_EACH_STEP(plan, step)
        plan->only_counts &=
            step_is_carried(plan, step) ? step_is_counter(plan, step) : step_inst(plan, step)->op != OP_STORE;
    FOR_EACH_STEP(plan, step) {
        Op op = step_inst(plan, step)->op;
        bool is_risky = op == OP_LOAD || op_has(op, TRAIT_MAY_TRAP);
        if (plan->ends_unforeseen && is_risky && is_stop_input(plan, step) && !run_ahead(plan, step))
            return false;
        /* Several parts are done whole before the test. */
        if (op == OP_STORE || (plan->ends_unforeseen && is_risky && !step->is_ahead && !plan->only_counts))
            plan->max_interleave = 1;
    }
    return true;
}

Value build_iteration_count(Plan *plan, Builder *builder)
{
    uint32_t width = type_width(plan->index_type);
    if (plan->may_finish)
        return linear_expand(builder, induction_trip_count(plan->induction, width));
    uint64_t greatest = plan->relies_on_greatest_count ? plan->counts->whole.maximum : UINT64_MAX;
    Value least = constant_bits(plan->fn, plan->index_type, MIN(greatest, low_mask(width)));
    for (uint32_t i = 0; i < plan->counts->exit_count; i++) {
        const Linear *count = usable_count(plan, &plan->counts->exits[i]);
        if (count)
            least =
                build_binary(builder, OP_UMIN, least, build_unary(builder, OP_FREEZE, linear_expand(builder, count)));
    }
    return least;
}

Value build_recurrence_at(Builder *builder, Value start, Value step, Value index)
{
    const Func *fn = builder->fn;
    bool is_pointer = type_is_pointer(func_type(fn, start));
    int64_t stride;
    index = build_resize(builder, func_type(fn, step), index, false);
    if (is_pointer && value_as_signed(fn, step, &stride) && stride > 0)
        return build_ptradd(builder, start, index, stride, 0);
    Value travel = build_binary(builder, OP_MUL, index, step);
    return is_pointer ? build_ptradd(builder, start, travel, 1, 0) : build_binary(builder, OP_ADD, start, travel);
}

Value build_page_room(Plan *plan, Builder *builder, Value index)
{
    Value least = constant_int(plan->fn, plan->index_type, -1);
    for (const Stream *stream = plan->streams.items; stream != plan->streams.items + plan->streams.count; stream++) {
        int64_t stride = stream->address->step->constant;
        Value step = linear_expand(builder, stream->address->step);
        Value address = build_recurrence_at(builder, linear_expand(builder, stream->address->start), step, index);
        Value bytes = build_binary_int(builder, OP_ADD, build_cast(builder, OP_PTRTOINT, plan->index_type, address),
                                       stride > 0 ? stream->vouched : -stream->vouched);
        bytes = build_binary_int(builder, OP_AND, stride > 0 ? build_not(builder, bytes) : bytes,
                                 plan->sweep->context->target->page_size - 1);
        bytes = build_binary_int(builder, OP_USUB_SAT, bytes, MAX(stream->wanted - stream->vouched, 0));
        least = build_binary(builder, OP_UMIN, least, build_binary_int(builder, OP_UDIV, bytes, MAX(stride, -stride)));
    }
    return least;
}
