/* vector/frame/dependences.c: looks at each pair of accesses of which one writes.
 *
 * Vector code does all lanes of the first, then all lanes of the second. That is wrong only if the second touches, in
 * an earlier iteration, what the first touches in a later one of the same vector. Interleaved parts run one after
 * another, so only the width matters. */
#include "vector/frame/dependences.h"
#include "opt/loops/accesses.h"
#include "vector/frame/nests.h"
#include "vector/frame/speculation.h"
#include "vector/vectorize.h"

enum { MAX_CHECKS = 12, MAX_MERGED_GAP = 256, MAX_OFFSET_BITS = 40, STORE_BUFFER_ITERATIONS = 64, FEW_ITERATIONS = 8 };

typedef struct Pair {
    const Step *first, *second; /* As the scalar loop orders them. */
    int64_t first_stride, second_stride, first_size, second_size;
    const Linear *distance; /* From the first to the second, in the first iteration. */
    bool is_swapped;        /* Vector code does the second first. */
} Pair;

/* Whether the second meets what the first touches `lag` iterations later. */
static bool meets(const Pair *pair, int64_t distance, int64_t lag)
{
    int64_t apart = distance - lag * pair->first_stride;
    return apart > -pair->second_size && apart < pair->first_size;
}

static bool limit_width(Plan *plan, const Pair *pair, int64_t distance)
{
    uint32_t limit = UINT32_MAX;
    int64_t reach = MAX(STORE_BUFFER_ITERATIONS, plan->max_width);
    for (int64_t lag = -reach; lag <= reach; lag++) {
        uint64_t iterations = (uint64_t)(lag < 0 ? -lag : lag);
        if (!meets(pair, distance, lag) || iterations > plan->counts->whole.maximum)
            continue;
        if (pair->is_swapped ? lag <= 0 : lag > 0)
            limit = MIN(limit, 1U << log2_floor(iterations));
        /* A load that straddles two recent vector stores has to wait until both reach the cache. */
        const Step *later = lag > 0 ? pair->first : pair->second;
        if (lag && step_inst(plan, later)->op == OP_LOAD && !plan_is_for_packets(plan))
            limit = MIN(limit, 1U << trailing_zeros(iterations));
    }
    plan->max_width = plan->is_scalable && limit < UINT32_MAX ? 1 : MIN(plan->max_width, limit);
    return plan->max_width > 1 || plan_refuse(plan, pair->second->value, "UnsafeDep",
                                              "an iteration uses memory that one shortly before it writes, or writes "
                                              "what that one uses; write the results to another array");
}

static bool add_check(Plan *plan, const Pair *pair, OverlapCheck check)
{
    for (OverlapCheck *old = plan->checks.items; old < plan->checks.items + plan->checks.count; old++) {
        int64_t shift;
        if (old->span != check.span || old->low_reach != check.low_reach || old->high_reach != check.high_reach ||
            !(old->slack == check.slack || linear_equal(old->slack, check.slack)) ||
            !linear_distance(old->distance, check.distance, &shift) || shift < -MAX_MERGED_GAP ||
            shift > MAX_MERGED_GAP)
            continue;
        old->low = MIN(old->low, check.low + shift);
        old->high = MAX(old->high, check.high + shift);
        return true;
    }
    VECTOR_PUSH(plan->scratch, plan->checks, check);
    return plan->checks.count <= MAX_CHECKS ||
           plan_refuse(plan, pair->second->value, "TooManyMemoryChecks",
                       "it would need more than 12 overlap checks; declare the pointers restrict");
}

static bool joins_load_and_store(const Plan *plan, const Pair *pair)
{
    return step_inst(plan, pair->first)->op != step_inst(plan, pair->second)->op;
}

static bool reloads_soon(const Plan *plan, const Pair *pair, int64_t distance)
{
    int64_t toward_load = step_inst(plan, pair->first)->op == OP_LOAD ? 1 : -1;
    for (int64_t lag = 1; lag < (int64_t)INDEPENDENT_ROUNDS * plan->max_width; lag++) {
        if (meets(pair, distance, lag * toward_load))
            return true;
    }
    return false;
}

static bool separate_neighbours(Plan *plan, const Pair *pair)
{
    int64_t stride = pair->first_stride, distance;
    if (linear_as_constant(pair->distance, &distance) && fits_signed(distance, MAX_OFFSET_BITS)) {
        /* Scalable vectors may be longer than any distance that this looks at. */
        int64_t iterations = stride ? distance / stride : 0;
        iterations = MAX(iterations, -iterations);
        bool may_be_too_short = plan->is_scalable && iterations >= STORE_BUFFER_ITERATIONS / 2 &&
                                iterations <= 2 * MAX_VSCALE * MAX_SCALABLE_WIDTH;
        if (!limit_width(plan, pair, distance))
            return false;
        plan->may_reload |=
            plan_is_for_packets(plan) && joins_load_and_store(plan, pair) && reloads_soon(plan, pair, distance);
        if (!may_be_too_short)
            return true;
    }
    OverlapCheck check = {pair->distance, .low = -pair->second_size, .high = pair->first_size};
    check.span = plan_is_for_packets(plan) ? SPANS_LESSER : SPANS_VECTOR;
    if (plan_is_for_packets(plan) && joins_load_and_store(plan, pair) &&
        (pair->is_swapped || step_inst(plan, pair->first)->op == OP_STORE)) {
        check.high_reach = MAX(stride, -stride);
        check.low_reach = -check.high_reach;
    } else if (pair->is_swapped) {
        *(stride > 0 ? &check.low_reach : &check.high_reach) = -stride;
    } else {
        *(stride > 0 ? &check.low : &check.high) += stride;
        *(stride > 0 ? &check.high_reach : &check.low_reach) = stride;
    }
    return add_check(plan, pair, check);
}

/* All that an access can touch in one iteration: from `start` on, `size` bytes and `slack` more. */
typedef struct Extent {
    const Linear *start, *slack;
    int64_t stride, size;
} Extent;

/* Its start is null if that is not known. */
static Extent find_extent(Plan *plan, const Step *access)
{
    LinearPool *pool = &plan->induction->pool;
    const Linear *zero = linear_constant(pool, type_width(plan->index_type), 0);
    Extent extent = {.slack = zero, .size = step_size(plan, access)};
    AddressRange range;
    if (!step_stride(access, &extent.stride))
        return plan_address_range(plan, access, &range)
                   ? (Extent){linear_offset(pool, linear_value(pool, range.base), range.offset), zero, 0, range.size}
                   : (Extent){0};
    extent.start = access->recurrence->start;
    for (const Level *level = access->level; level->parent; level = level->parent) {
        const Linear *step = access->inner_steps[level->depth - 1];
        if (!step)
            continue;
        const Linear *travel = linear_multiply(pool, step, plan_inner_count(plan, level));
        const Linear *backward = linear_extreme(pool, OP_SMIN, travel, zero);
        extent.start = linear_add(pool, extent.start, backward);
        extent.slack = linear_add_scaled(pool, linear_add(pool, extent.slack, travel), backward, -2);
    }
    return extent.slack ? extent : (Extent){0};
}

/* A store that lags may also trail a load through the same array, as when that is filtered in place. The load
 * must come first in vector code, or it would see the stores of later lanes. */
static bool may_trail(const Plan *plan, const Pair *pair, const Step *store, const Step *load)
{
    return store->is_lagging && step_inst(plan, store)->op == OP_STORE && !load->is_lagging && !load->level->parent &&
           step_inst(plan, load)->op == OP_LOAD && pair->first_stride == pair->second_stride &&
           pair->first_size == pair->second_size && load->place < store->place;
}

static bool separate_extents(Plan *plan, Pair *pair)
{
    LinearPool *pool = &plan->induction->pool;
    Extent first = find_extent(plan, pair->first), second = find_extent(plan, pair->second);
    pair->first_stride = first.stride;
    pair->second_stride = second.stride;
    OverlapCheck check = {linear_add(pool, linear_subtract(pool, second.start, first.start), second.slack),
                          linear_add(pool, first.slack, second.slack),
                          -second.size,
                          first.size,
                          MIN(first.stride, 0) - MAX(second.stride, 0),
                          MAX(first.stride, 0) - MIN(second.stride, 0),
                          SPANS_LOOP};
    if (!check.distance || !check.slack)
        return plan_refuse(plan, pair->second->value, "CantIdentifyArrayBounds",
                           "a store may overlap another access, and the range of an address is not known; if they are "
                           "different arrays, declare the pointers restrict");
    if (may_trail(plan, pair, pair->second, pair->first)) {
        check.low = check.low_reach = 0;
        plan->last_rounds &= ~(unsigned)OVERLAPPING_ROUND;
    } else if (may_trail(plan, pair, pair->first, pair->second)) {
        check.high_reach = 0;
        plan->last_rounds &= ~(unsigned)OVERLAPPING_ROUND;
    }
    /* A store that is left out, because the scalar iteration after the vector ones overwrites it, must not be read
     * there first. */
    if ((pair->first->is_lagging || pair->second->is_lagging) && !plan->may_finish) {
        check.low += check.low_reach;
        check.high += check.high_reach;
    }
    int64_t distance;
    bool is_sure_to_fail = linear_as_constant(check.distance, &distance)
                               ? distance > check.low + check.low_reach * FEW_ITERATIONS &&
                                     distance < check.high + check.high_reach * FEW_ITERATIONS
                               : linear_equal(first.start, second.start);
    if (is_sure_to_fail)
        return plan_refuse(plan, pair->second->value, "UnsafeDep",
                           "two accesses cross one array at different speeds; write the results to another array");
    return add_check(plan, pair, check);
}

/* The one way in which either moves with inner loops, or null. Returns false if there are two. */
static bool find_row_step(const Pair *pair, const Linear **row)
{
    *row = NULL;
    for (uint32_t i = 0; i < 2 * MAX_NESTING; i++) {
        const Linear *step = (i % 2 ? pair->first : pair->second)->inner_steps[i / 2];
        if (step && *row && !linear_equal(step, *row))
            return false;
        *row = step ? step : *row;
    }
    return true;
}

/* In a nest, the order within a round is kept only within each lane. So each lane needs a column of its own, in rows
 * that hold a whole vector. */
static bool keeps_to_columns(Plan *plan, const Pair *pair, const Linear **row)
{
    enum { MAX_ROWS_APART = 2 };
    int64_t column = MAX(pair->first_stride, -pair->first_stride), offset;
    if (!find_row_step(pair, row))
        return false;
    for (int64_t rows = *row ? -MAX_ROWS_APART : 0; rows <= (*row ? MAX_ROWS_APART : 0); rows++) {
        const Linear *rest =
            rows ? linear_add_scaled(&plan->induction->pool, pair->distance, *row, rows) : pair->distance;
        if (linear_as_constant(rest, &offset) && offset <= column - pair->second_size &&
            offset >= pair->first_size - column)
            return true;
    }
    return false;
}

/* Whether the source says that only accesses of one iteration meet, whose order vector code keeps. It cannot say that
 * of a local variable, of which each iteration was meant to have its own. */
static bool is_vouched_for(const Plan *plan, const Pair *pair)
{
    if (!(plan_hints(plan).flags & LOOP_IS_PARALLEL) || pair->is_swapped ||
        (pair->distance && !pair->distance->term_count))
        return false;
    const Step *both[] = {pair->first, pair->second};
    for (size_t i = 0; i < COUNT_OF(both); i++) {
        const Inst *inst = step_inst(plan, both[i]);
        if (both[i]->is_lagging || func_op(plan->fn, address_object(plan->fn, inst->args[0])) == OP_ALLOCA ||
            (inst->op == OP_STORE && plan_is_uniform(plan, inst->args[0])))
            return false;
    }
    return true;
}

static bool is_left_to_shape(const Plan *plan, const Step *step, const Step *other)
{
    return step->shape->needs_no_check && step->shape->needs_no_check(plan, step, other);
}

static bool check_pair(Plan *plan, const Step *first, const Step *second)
{
    if (is_left_to_shape(plan, first, second) || is_left_to_shape(plan, second, first)) {
        plan->may_reload = true;
        return true;
    }
    Pair pair = {first, second, .first_size = step_size(plan, first), .second_size = step_size(plan, second),
                 .is_swapped = second->place < first->place};
    if (step_stride(first, &pair.first_stride) && step_stride(second, &pair.second_stride) &&
        pair.first_stride == pair.second_stride && !first->is_lagging && !second->is_lagging)
        pair.distance = linear_subtract(&plan->induction->pool, second->recurrence->start, first->recurrence->start);
    if (is_vouched_for(plan, &pair)) {
        plan->last_rounds &= ~(unsigned)OVERLAPPING_ROUND;
        return true;
    }
    const Linear *row;
    bool is_nested = first->level->parent || second->level->parent;
    if (!pair.distance)
        return separate_extents(plan, &pair);
    if (is_nested && !keeps_to_columns(plan, &pair, &row))
        return pair.distance->term_count
                   ? separate_extents(plan, &pair)
                   : plan_refuse(
                         plan, second->value, "UnsafeDep",
                         "an inner loop uses what it writes in another iteration; write the results to another array");
    if (step_inst(plan, first)->op != step_inst(plan, second)->op)
        plan->last_rounds &= ~(unsigned)OVERLAPPING_ROUND;
    if (!is_nested)
        return separate_neighbours(plan, &pair);
    int64_t column = MAX(pair.first_stride, -pair.first_stride);
    return !row || add_check(plan, &pair, (OverlapCheck){row, NULL, -column, column, -column, column, SPANS_LESSER});
}

void plan_begin_alias_queries(Plan *plan)
{
    loop_accesses(plan->sweep, plan->loop, plan->alias);
}

static MemoryLocation location_in_any_iteration(const Plan *plan, const Step *access)
{
    return location_at(plan->fn, step_inst(plan, access)->args[0], SIZE_WHOLE_OBJECT, step_inst(plan, access)->access);
}

bool plan_accesses_may_alias(const Plan *plan, const Step *first, const Step *second)
{
    MemoryLocation locations[] = {location_in_any_iteration(plan, first), location_in_any_iteration(plan, second)};
    return alias(plan->alias, &locations[0], &locations[1]) != ALIAS_NO;
}

bool plan_dependences(Plan *plan)
{
    plan_begin_alias_queries(plan);
    typedef struct Place {
        const Step *step;
        MemoryLocation location;
        bool writes;
    } Place;
    VECTOR(Place) places = {0};
    FOR_EACH_STEP(plan, step) {
        const Inst *inst = step_inst(plan, step);
        if (!step_is_access(plan, step))
            continue;
        Place place = {step, location_in_any_iteration(plan, step), inst->op == OP_STORE};
        for (const Place *earlier = places.items; earlier < places.items + places.count; earlier++) {
            if ((earlier->writes || place.writes) &&
                alias(plan->alias, &earlier->location, &place.location) != ALIAS_NO &&
                !check_pair(plan, earlier->step, step))
                return false;
        }
        if (place.writes && step->level->parent && !check_pair(plan, step, step))
            return false;
        VECTOR_PUSH(plan->scratch, places, place);
    }
    return true;
}

static Value build_affine(Builder *builder, Value n, int64_t factor, int64_t constant)
{
    return build_binary_int(builder, OP_ADD, build_binary_int(builder, OP_MUL, n, factor), constant);
}

Value build_overlap_test(Plan *plan, Builder *builder, uint32_t width, Value iterations)
{
    Func *fn = plan->fn;
    Value overlaps = constant_zero(fn, TYPE_I1);
    for (const OverlapCheck *check = plan->checks.items; check < plan->checks.items + plan->checks.count; check++) {
        Value n = check->span == SPANS_LOOP ? iterations : plan_build_lanes(plan, builder, plan->index_type, width);
        if (check->span == SPANS_LESSER)
            n = build_binary(builder, OP_UMIN, iterations, n);
        n = build_binary_int(builder, OP_ADD, n, -1);
        Value low_end = build_affine(builder, n, check->low_reach, check->low + 1);
        Value above_low = build_binary(builder, OP_SUB, linear_expand(builder, check->distance), low_end);
        Value extent = build_affine(builder, n, check->high_reach - check->low_reach, check->high - check->low - 1);
        if (check->slack)
            extent = build_binary(builder, OP_ADD, extent, linear_expand(builder, check->slack));
        /* The address of an access that never runs may be poison. */
        Value inside = build_unary(builder, OP_FREEZE, build_compare(builder, ICMP_ULT, above_low, extent));
        overlaps = build_binary(builder, OP_OR, overlaps, inside);
    }
    return overlaps;
}
