/* opt/loops/nest_dependences.c: whether the loops of a nest may change places.
 *
 * That reverses two iterations exactly when one is later in the outer loop and earlier in the inner. So no two
 * accesses, one of them a store, may meet in such a pair. The outer loop walks along rows here, and the inner from row
 * to row. */
#include "opt/loops/accesses.h"
#include "opt/loops/nest.h"

enum { MAX_CHECKS = 24, MAX_ROWS_APART = 3, MAX_OFFSET_BITS = 20 };

static int64_t magnitude(int64_t number)
{
    return number < 0 ? -number : number;
}

static bool as_small_constant(const Linear *sum, int64_t *constant)
{
    return linear_as_constant(sum, constant) && fits_signed(*constant, MAX_OFFSET_BITS);
}

/* Writes the distance from one access to the other as some rows and the smallest offset. */
static bool split_distance(LinearPool *pool, const Linear *distance, const Linear *row, int64_t *rows, int64_t *offset)
{
    bool is_found = false;
    for (int64_t count = -MAX_ROWS_APART; count <= MAX_ROWS_APART; count++) {
        int64_t rest;
        if (as_small_constant(linear_add_scaled(pool, distance, row, -count), &rest) &&
            (!is_found || magnitude(rest) < magnitude(*offset))) {
            *rows = count;
            *offset = rest;
            is_found = true;
        }
    }
    return is_found;
}

/* Whether the first, after one or more steps, may reach the second, which is `offset` bytes on. */
static bool may_reach(const NestCheck *pair, int64_t step, int64_t offset)
{
    return !step || (step > 0 ? step < offset + pair->second->size : step > offset - pair->first->size);
}

static bool add_check(const Nest *nest, NestChecks *checks, NestCheck check)
{
    for (NestCheck *old = checks->items; check.row_excess && old != checks->items + checks->count; old++) {
        if (old->row_excess && linear_equal(old->first->inner_step, check.first->inner_step) &&
            linear_equal(old->first->outer_step, check.first->outer_step)) {
            old->row_excess = MAX(old->row_excess, check.row_excess);
            return true;
        }
    }
    VECTOR_PUSH(nest->sweep->scratch, *checks, check);
    return checks->count <= MAX_CHECKS;
}

static bool check_pair(const Nest *nest, NestChecks *checks, NestCheck pair)
{
    const NestAccess *first = pair.first, *second = pair.second;
    LinearPool *pool = &nest->induction->pool;
    const Linear *distance = linear_subtract(pool, second->start, first->start);
    if (!distance)
        return false;
    /* A load in front of the inner loop will be repeated, and must see no store at all. */
    int64_t step, rows = 0, offset = 0;
    if (sweep_is_invariant(nest->sweep, nest->inner, first->value) || !as_small_constant(first->outer_step, &step) ||
        !linear_equal(first->outer_step, second->outer_step) || !linear_equal(first->inner_step, second->inner_step) ||
        !split_distance(pool, distance, first->inner_step, &rows, &offset))
        return !linear_is_zero(distance) && add_check(nest, checks, pair);
    if (linear_is_zero(first->inner_step))
        return !may_reach(&pair, step, offset) && !may_reach(&pair, -step, offset);
    /* With rows that are long enough, they can meet only `rows` inner iterations apart. */
    pair.row_excess = magnitude(offset) + MAX(first->size, second->size);
    return (!rows || !may_reach(&pair, rows > 0 ? -step : step, offset)) && add_check(nest, checks, pair);
}

Value nest_find_checks(const Nest *nest, NestChecks *checks)
{
    const Func *fn = nest->sweep->fn;
    AliasAnalysis analysis = alias_analysis(fn, nest->sweep->scratch);
    loop_accesses(nest->sweep, nest->outer, &analysis);
    const NestAccess *accesses = nest->accesses.items;
    MemoryLocation *locations = NEW_UNINITIALIZED(nest->sweep->scratch, MemoryLocation, nest->accesses.count);
    for (uint32_t i = 0; i < nest->accesses.count; i++) {
        const Inst *inst = &fn->insts[accesses[i].value];
        locations[i] = location_at(fn, inst->args[0], SIZE_WHOLE_OBJECT, inst->access);
        for (uint32_t j = 0; j <= i; j++) {
            if ((inst->op == OP_STORE || func_op(fn, accesses[j].value) == OP_STORE) &&
                (j == i || alias(&analysis, &locations[j], &locations[i]) != ALIAS_NO) &&
                !check_pair(nest, checks, (NestCheck){&accesses[j], .second = &accesses[i]}))
                return accesses[i].value;
        }
    }
    return 0;
}

typedef struct Tester {
    const Nest *nest;
    Builder *builder;
    Value factors; /* The union of their bits. While these are small, no product wraps. */
} Tester;

static Value build_size_of(Tester *tester, const Linear *step)
{
    Value size = build_unary(tester->builder, OP_ABS, linear_expand(tester->builder, step));
    tester->factors = build_binary(tester->builder, OP_OR, tester->factors, size);
    return size;
}

/* The bytes that so many steps cover. */
static Value build_travel(Tester *tester, const Linear *step, const Linear *count)
{
    Value count_size = build_size_of(tester, count);
    return build_binary(tester->builder, OP_MUL, build_size_of(tester, step), count_size);
}

typedef struct Extent {
    Value low, size;
} Extent;

static Extent build_extent(Tester *tester, const NestAccess *access)
{
    Builder *builder = tester->builder;
    const Nest *nest = tester->nest;
    const Linear *steps[] = {access->outer_step, access->inner_step},
                 *counts[] = {nest->outer_count, nest->inner_count};
    Type type = func_type(builder->fn, tester->factors);
    Value zero = constant_zero(builder->fn, type);
    Extent extent = {build_cast(builder, OP_PTRTOINT, type, linear_expand(builder, access->start)),
                     constant_int(builder->fn, type, access->size)};
    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        Value travel = build_travel(tester, steps[i], counts[i]);
        Value falls = build_compare(builder, ICMP_SLT, linear_expand(builder, steps[i]), zero);
        extent.low = build_binary(builder, OP_SUB, extent.low, build_select(builder, falls, travel, zero));
        extent.size = build_binary(builder, OP_ADD, extent.size, travel);
    }
    return extent;
}

static Value starts_inside(Builder *builder, Extent extent, Extent other)
{
    return build_compare(builder, ICMP_ULT, build_binary(builder, OP_SUB, extent.low, other.low), other.size);
}

static Value fails_check(const Nest *nest, const NestCheck *check, Builder *builder)
{
    Type type = type_int(nest->outer_count->width);
    Tester tester = {nest, builder, constant_zero(builder->fn, type)};
    Value fails;
    if (check->row_excess) {
        Value walked = build_travel(&tester, check->first->outer_step, nest->outer_count);
        Value needed = build_binary_int(builder, OP_ADD, walked, check->row_excess);
        fails = build_compare(builder, ICMP_ULT, build_size_of(&tester, check->first->inner_step), needed);
        build_size_of(&tester, nest->inner_count);
    } else {
        Extent first = build_extent(&tester, check->first), second = build_extent(&tester, check->second);
        fails = starts_inside(builder, first, second);
        fails = build_binary(builder, OP_OR, fails, starts_inside(builder, second, first));
    }
    Value limit = constant_int(builder->fn, type, (int64_t)low_mask(type_width(type) / 2 - 1));
    return build_binary(builder, OP_OR, fails, build_compare(builder, ICMP_UGT, tester.factors, limit));
}

/* The address of an access that never runs may be poison. */
Value nest_fails_checks(const Nest *nest, const NestChecks *checks, Builder *builder)
{
    Value fails = constant_zero(builder->fn, TYPE_I1);
    for (const NestCheck *check = checks->items; check != checks->items + checks->count; check++)
        fails = build_binary(builder, OP_OR, fails, build_unary(builder, OP_FREEZE, fails_check(nest, check, builder)));
    return fails;
}
