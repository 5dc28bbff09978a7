/* vector/shapes/sum_of_sums.c: `a += x; b += a`, as in Adler's and Fletcher's checksums.
 *
 * Each lane does just that with its own terms. In the true b a term counts once for each later iteration, and in a lane
 * once for each later round, so the lane's place says how to make up the difference.
 *
 * Narrow terms are added in groups instead, which forgets their lanes. So their places are summed as they come. */
#include "vector/shapes/shapes.h"
#include "vector/shapes/terms.h"

typedef struct SumOfSums {
    const Chain *inner;
    Step *outer;
    bool adds_old_value; /* b gets a as it was before the iteration. */
    Value inner_start, outer_start;
    NarrowTerms terms;
    /* With narrow terms: the totals of a, of b without the current part, and of terms times later lanes. */
    Value phis[3], totals[3];
} SumOfSums;

enum { INNER, OUTER, WEIGHTED };

static const Shape outer_sum_shape;

static bool is_narrow(const SumOfSums *sums)
{
    return sums->terms.count;
}

static bool recognize(Plan *plan, Step *step)
{
    const Chain *inner = chain_of(plan, step);
    if (!inner || inner->kind->op != OP_ADD || !type_is_int(step_type(plan, step)) || !inner->has_terms ||
        inner->has_live_out_member || inner->observers.count != 1)
        return false;
    Use use = inner->observers.items[0];
    const Inst *sum = &plan->fn->insts[use.user];
    if (sum->op != OP_ADD || (sum->args[use.index] != step->value && sum->args[use.index] != inner->next))
        return false;
    Step *phi = plan_step(plan, sum->args[!use.index]);
    const Chain *outer = phi ? chain_of(plan, phi) : NULL;
    if (!outer || outer->next != use.user || outer->observers.count || outer->has_live_out_member)
        return false;
    chain_hide(plan, inner);
    chain_hide(plan, outer);
    SumOfSums sums = {inner, phi, .adds_old_value = sum->args[use.index] == step->value};
    if (!find_narrow_terms(plan, inner, &sums.terms) || sums.terms.has_products || sums.terms.widest_bits > 16)
        sums.terms.count = 0;
    /* The places of the longest scalable vectors fit a byte only without a sign. */
    if (plan->is_scalable && sums.terms.may_be_negative)
        sums.terms.count = 0;
    plan->last_rounds &= is_narrow(&sums) && plan_is_for_packets(plan) ? MASKED_ROUND : NO_LAST_ROUND;
    if (is_narrow(&sums))
        step->lane_bits = phi->lane_bits = (uint8_t)sums.terms.widest_bits;
    phi->shape = &outer_sum_shape; /* In place of a reduction, if it came first. */
    phi->state = step->state = arena_copy(plan->scratch, &sums, sizeof sums);
    return true;
}

static void carry_zeros(Emitter *emitter, Step *step)
{
    Value zeros = constant_zero(emitter->fn, emitter_type(emitter, step_type(emitter->plan, step)));
    for (uint32_t part = 0; part < emitter->factor.interleave; part++)
        step->carried[part] = emitter_carry(emitter, zeros);
}

static void begin_inner(Emitter *emitter, Step *step, Value start)
{
    SumOfSums *sums = step->state;
    sums->inner_start = start;
    if (!is_narrow(sums)) {
        carry_zeros(emitter, step);
        return;
    }
    Type type = narrow_totals_type(emitter, step_type(emitter->plan, step), sums->terms.widest_bits);
    for (uint32_t i = 0; i < COUNT_OF(sums->phis); i++)
        sums->totals[i] = sums->phis[i] = emitter_carry(emitter, constant_zero(emitter->fn, type));
}

static void begin_outer(Emitter *emitter, Step *step, Value start)
{
    ((SumOfSums *)step->state)->outer_start = start;
    if (!is_narrow(step->state))
        carry_zeros(emitter, step);
}

static void advance_narrow(Emitter *emitter, SumOfSums *sums)
{
    Builder *builder = &emitter->builder;
    Value *totals = sums->totals;
    Type type = func_type(emitter->fn, totals[INNER]);
    totals[OUTER] = build_binary(builder, OP_ADD, totals[OUTER], totals[INNER]);
    totals[INNER] = add_narrow_terms(emitter, &sums->terms, totals[INNER]);
    for (const NarrowTerm *term = sums->terms.items; term < sums->terms.items + sums->terms.count; term++) {
        Value weights = emitter_later_lanes(emitter, type_int(term->lane_bits));
        weights = term->is_subtracted ? build_binary_int(builder, OP_MUL, weights, -1) : weights;
        Op dot = emitter->plan->is_scalable ? OP_UDOT : term->dot == OP_SDOT ? OP_SDOT : OP_USDOT;
        totals[WEIGHTED] =
            build_op(builder, dot, type, 0, totals[WEIGHTED], emit_narrow_term(emitter, &sums->terms, term), weights);
    }
    for (uint32_t i = 0; i < COUNT_OF(sums->phis); i++)
        emitter_carry_on(emitter, sums->phis[i], totals[i]);
}

static void advance(Emitter *emitter, Step *step)
{
    SumOfSums *sums = step->state;
    if (is_narrow(sums)) {
        advance_narrow(emitter, sums);
        return;
    }
    Value inner = step->carried[emitter->part], outer = sums->outer->carried[emitter->part];
    Value next = build_binary(&emitter->builder, OP_ADD, inner, chain_term(emitter, sums->inner, sums->inner->next));
    emitter_carry_on(emitter, inner, next);
    emitter_carry_on(emitter, outer, build_binary(&emitter->builder, OP_ADD, outer, next));
}

static Value add_parts(Emitter *emitter, const Step *step, uint32_t first_part)
{
    Value total = constant_zero(emitter->fn, func_type(emitter->fn, step->carried[0]));
    for (uint32_t part = emitter->factor.interleave; part-- > first_part;)
        total = build_binary(&emitter->builder, OP_ADD, total, emitter_carried_out(emitter, step->carried[part]));
    return total;
}

static Value finish_inner(Emitter *emitter, Step *step)
{
    const SumOfSums *sums = step->state;
    Value lanes = is_narrow(sums) ? emitter_carried_out(emitter, sums->phis[INNER]) : add_parts(emitter, step, 0);
    Value total = chain_fold_lanes(&emitter->builder, sums->inner, lanes, 1);
    return build_binary(&emitter->builder, OP_ADD, sums->inner_start, total);
}

static Value times_lanes(Emitter *emitter, Value vector)
{
    Builder *builder = &emitter->builder;
    Type type = func_type(emitter->fn, vector);
    return build_binary(builder, OP_MUL, vector,
                        build_splat(builder, type, emitter_lanes(emitter, type_element(type), 1)));
}

static Value outer_lanes_of_narrow(Emitter *emitter, const SumOfSums *sums)
{
    Builder *builder = &emitter->builder;
    Value lanes = emitter_carried_out(emitter, sums->phis[OUTER]);
    lanes = times_lanes(emitter, lanes);
    lanes = build_binary(builder, OP_ADD, lanes, emitter_carried_out(emitter, sums->phis[WEIGHTED]));
    /* The lanes that were off have added nothing to a, but have added a to b. */
    if (emitter->new_lanes) {
        Type type = func_type(emitter->fn, lanes);
        Value off = build_binary_int(builder, OP_ADD, build_resize(builder, type_element(type), emitter->left, false),
                                     -(int64_t)emitter->factor.width);
        Value offsets = build_splat(builder, type, off);
        lanes = build_binary(builder, OP_ADD, lanes,
                             build_binary(builder, OP_MUL, emitter_carried_out(emitter, sums->phis[INNER]), offsets));
    }
    return sums->adds_old_value ? lanes
                                : build_binary(builder, OP_ADD, lanes, emitter_carried_out(emitter, sums->phis[INNER]));
}

static Value outer_lanes(Emitter *emitter, Step *step)
{
    Builder *builder = &emitter->builder;
    const SumOfSums *sums = step->state;
    const Step *inner = sums->inner->phi;
    Type type = step_type(emitter->plan, step);
    Value lanes = build_binary_int(builder, OP_MUL, add_parts(emitter, step, 0), emitter->factor.interleave);
    for (uint32_t part = 1; part < emitter->factor.interleave; part++)
        lanes = build_binary(builder, OP_SUB, lanes, add_parts(emitter, inner, part));
    Value places = emitter_sequence(emitter, type, sums->adds_old_value, 1);
    Value weighted = build_binary(builder, OP_MUL, add_parts(emitter, inner, 0), places);
    return build_binary(builder, OP_SUB, times_lanes(emitter, lanes), weighted);
}

static Value finish_outer(Emitter *emitter, Step *step)
{
    Builder *builder = &emitter->builder;
    const SumOfSums *sums = step->state;
    Type type = step_type(emitter->plan, step);
    Value lanes = is_narrow(sums) ? outer_lanes_of_narrow(emitter, sums) : outer_lanes(emitter, step);
    Value count = build_binary(builder, OP_SUB, emitter->end_index, emitter->first_index);
    Value from_start = build_binary(builder, OP_MUL, build_resize(builder, type, count, false), sums->inner_start);
    Value from_lanes = chain_fold_lanes(builder, sums->inner, lanes, 1);
    return build_binary(builder, OP_ADD, build_binary(builder, OP_ADD, sums->outer_start, from_start), from_lanes);
}

/* Nothing asks for the lanes of either. */
static const Shape outer_sum_shape = {.begin = begin_outer, .finish = finish_outer};
const Shape sum_of_sums_shape = {recognize, NULL, NO_LAST_ROUND, begin_inner, advance, .finish = finish_inner};
