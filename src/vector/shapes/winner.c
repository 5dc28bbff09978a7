/* vector/shapes/winner.c: argmin, argmax, find-last and conditional minima. See contest.h.
 *
 * Each lane holds a contest of its own, and notes the round of its winner. Rounds are numbered so that the greater
 * wins a tie, and 0 is none. The winners of the lanes are compared afterwards. */
#include "vector/frame/exits.h"
#include "vector/frame/flow.h"
#include "vector/shapes/contest.h"
#include "vector/shapes/shapes.h"

typedef struct Winner {
    Contest contest;
    Type note_type;
    bool fears_nan; /* A NaN would win, and then lose to anything. */
    Value round, notes[MAX_INTERLEAVE], starts[MAX_CONTEST_PHIS];
    Block decided_in; /* The rest is known there. */
    Value best, has_winner, iteration, place, winning_lanes[MAX_INTERLEAVE];
} Winner;

static bool fears_nan(const Plan *plan, const Contest *contest)
{
    UseList uses = func_users(plan->fn, contest->members->phi->value, plan->scratch);
    for (uint32_t i = 0; contest->candidate && contest->beats & IF_UNORDERED && i < uses.count; i++) {
        const Inst *user = &plan->fn->insts[uses.items[i].user];
        if (user->op == OP_FCMP && !(user->flags & FLAG_NNAN))
            return true;
    }
    return false;
}

static bool recognize(Plan *plan, Step *step)
{
    Winner match = {0};
    const Contest *contest = &match.contest;
    if (!contest_match(plan, step, &match.contest))
        return false;
    match.fears_nan = fears_nan(plan, contest);
    if (match.fears_nan) {
        StepSet inputs = step_set_new(plan);
        plan_add_inputs(plan, inputs, contest->candidate);
        if (!plan_may_give_up(plan, inputs))
            return false;
    }
    uint32_t bits =
        contest->candidate ? type_width(step_type(plan, contest->members->phi)) : plan_narrowest_access_bits(plan);
    match.note_type = type_int(bits);
    plan->wants_tails &= bits < 32 || plan->loop->height;
    plan->max_rounds = MIN(plan->max_rounds, low_mask(bits));
    /* A byte then numbers the lanes of a round. */
    plan->max_interleave = MIN(plan->max_interleave, plan->max_width > 64 ? 2 : 4);
    Winner *winner = arena_copy(plan->scratch, &match, sizeof match);
    for (uint32_t i = 0; i < contest->count; i++) {
        contest->members[i].phi->shape = &winner_shape;
        contest->members[i].phi->state = winner;
    }
    for (uint32_t i = 0; i < contest->count; i++) {
        FOR_EACH_STEP(plan, node)
            node->is_hidden |= step_set_has(plan, contest->members[i].nodes, node);
    }
    return true;
}

static uint32_t member_number(const Step *step)
{
    const Contest *contest = &((const Winner *)step->state)->contest;
    uint32_t number = 0;
    while (contest->members[number].phi != step)
        number++;
    return number;
}

/* The others follow from the winning iteration. */
static bool has_lanes(const Plan *plan, const Step *step)
{
    const Contest *contest = &((const Winner *)step->state)->contest;
    const Step *chosen = plan_step(plan, contest->members[member_number(step)].chosen);
    return (contest->candidate && !member_number(step)) || (chosen && !step_is_counter(plan, chosen));
}

static void begin(Emitter *emitter, Step *step, Value start)
{
    Winner *winner = step->state;
    winner->starts[member_number(step)] = start;
    for (uint32_t part = 0; has_lanes(emitter->plan, step) && part < emitter->factor.interleave; part++)
        step->carried[part] = emitter_carry(emitter, emitter_splat(emitter, start));
    if (member_number(step))
        return;
    Type type = emitter_type(emitter, winner->note_type);
    Value one = constant_int(emitter->fn, type, first_wins_ties(&winner->contest) ? -1 : 1);
    winner->round = emitter_carry(emitter, one);
    emitter_carry_on(emitter, winner->round, build_binary(&emitter->builder, OP_ADD, winner->round, one));
    for (uint32_t part = 0; part < emitter->factor.interleave; part++)
        winner->notes[part] = emitter_carry(emitter, constant_zero(emitter->fn, type));
}

static Value emit(Emitter *emitter, Step *step)
{
    return step->carried[emitter->part];
}

static Value gives_up(Emitter *emitter, Step *step)
{
    const Winner *winner = step->state;
    if (!winner->fears_nan || member_number(step))
        return 0;
    return build_compare(&emitter->builder, FCMP_UNO, emitter_vector(emitter, winner->contest.candidate),
                         step->carried[emitter->part]);
}

static void advance(Emitter *emitter, Step *step)
{
    Builder *builder = &emitter->builder;
    const Winner *winner = step->state;
    const Contest *contest = &winner->contest;
    if (member_number(step))
        return;
    const Choices *last = &contest->members[contest->count - 1];
    Value wins = choices_mask(emitter, last), note = winner->notes[emitter->part];
    if (contest->count == 1 && contest->candidate && last->chosen != contest->candidate)
        wins = emitter_both(emitter, wins,
                            build_compare(builder, contest->beats, emitter_vector(emitter, contest->candidate),
                                          step->carried[emitter->part]));
    /* Without a key, a later choice would make up for an earlier one that was poison. */
    wins = contest->candidate ? wins : build_unary(builder, OP_FREEZE, wins);
    wins = emitter->new_lanes ? emitter_both(emitter, emitter->new_lanes, wins) : wins;
    emitter_carry_on(emitter, note, build_select(builder, wins, winner->round, note));
    /* The key comes last, so that its new lanes can take the place of the old. */
    for (uint32_t i = contest->count; i--;) {
        const Step *phi = contest->members[i].phi;
        if (!has_lanes(emitter->plan, phi))
            continue;
        Value old = phi->carried[emitter->part], next = emitter_vector(emitter, step_next_value(emitter->plan, phi));
        emitter_carry_on(emitter, old,
                         emitter->new_lanes ? build_select(builder, emitter->new_lanes, next, old) : next);
    }
}

static Value across_all_lanes(Emitter *emitter, Op op, Op across, const Value *parts)
{
    Value all = parts[0];
    for (uint32_t part = 1; part < emitter->factor.interleave; part++)
        all = build_binary(&emitter->builder, op, all, parts[part]);
    return build_op(&emitter->builder, across, type_element(func_type(emitter->fn, all)), 0, all, 0, 0);
}

/* Keeps, of the winning lanes, those that have the greatest score, and returns that. */
static Value keep_greatest(Emitter *emitter, Winner *winner, const Value *scores)
{
    Builder *builder = &emitter->builder;
    Value entered[MAX_INTERLEAVE] = {0};
    for (uint32_t part = 0; part < emitter->factor.interleave; part++)
        entered[part] = build_select(builder, winner->winning_lanes[part], scores[part],
                                     constant_zero(emitter->fn, func_type(emitter->fn, scores[part])));
    Value greatest = across_all_lanes(emitter, OP_UMAX, OP_REDUCE_UMAX, entered);
    Value wanted = emitter_splat(emitter, greatest);
    for (uint32_t part = 0; part < emitter->factor.interleave; part++)
        winner->winning_lanes[part] = build_binary(builder, OP_AND, winner->winning_lanes[part],
                                                   build_compare(builder, ICMP_EQ, scores[part], wanted));
    return greatest;
}

static void carried_out(Emitter *emitter, const Value *phis, Value *values)
{
    for (uint32_t part = 0; part < emitter->factor.interleave; part++)
        values[part] = emitter_carried_out(emitter, phis[part]);
}

/* A lane holds a NaN only if all do, and then none has won. */
static Value best_key(Emitter *emitter, const Contest *contest, const Value *keys)
{
    bool is_least = contest->beats & IF_LESS;
    if (!(contest->beats & PREDICATE_INTEGER)) {
        Value best = keys[0];
        for (uint32_t part = 1; part < emitter->factor.interleave; part++)
            best = build_select(&emitter->builder,
                                build_compare(&emitter->builder, is_least ? FCMP_OLT : FCMP_OGT, keys[part], best),
                                keys[part], best);
        best = build_op(&emitter->builder, is_least ? OP_REDUCE_FMIN : OP_REDUCE_FMAX,
                        type_element(func_type(emitter->fn, best)), FLAG_NNAN | FLAG_NSZ, best, 0, 0);
        return build_unary(&emitter->builder, OP_FREEZE, best);
    }
    if (predicate_is_signed(contest->beats))
        return across_all_lanes(emitter, is_least ? OP_SMIN : OP_SMAX, is_least ? OP_REDUCE_SMIN : OP_REDUCE_SMAX,
                                keys);
    return across_all_lanes(emitter, is_least ? OP_UMIN : OP_UMAX, is_least ? OP_REDUCE_UMIN : OP_REDUCE_UMAX, keys);
}

/* Leaves one winning lane in all the parts, and returns its place in the round. */
static Value break_tie(Emitter *emitter, Winner *winner)
{
    int64_t flip = first_wins_ties(&winner->contest) ? -1 : 0;
    Value numbers[MAX_INTERLEAVE] = {0};
    for (uint32_t part = 0; part < emitter->factor.interleave; part++)
        numbers[part] =
            emitter_sequence(emitter, winner->note_type, ((int64_t)part * emitter->factor.width) ^ flip, flip | 1);
    Value lane = build_binary_int(&emitter->builder, OP_XOR, keep_greatest(emitter, winner, numbers), flip);
    return build_resize(&emitter->builder, emitter->plan->index_type, lane, false);
}

/* The same where a note may be too narrow to number the lanes. */
static Value break_tie_of_scalable(Emitter *emitter, Winner *winner)
{
    Builder *builder = &emitter->builder;
    Type type = emitter->plan->index_type;
    bool first_wins = first_wins_ties(&winner->contest);
    uint32_t count = emitter->factor.interleave;
    Value lanes = emitter_lanes(emitter, type, 1), place = 0;
    for (uint32_t i = 0; i < count; i++) {
        Value mask = winner->winning_lanes[first_wins ? count - 1 - i : i];
        Value own = build_op(builder, OP_FIRST_LANE, type, 0, first_wins ? mask : emitter_reverse(emitter, mask), 0, 0);
        Value later = place ? build_binary(builder, OP_ADD, place, lanes) : 0;
        place = later ? build_select(builder, build_compare(builder, ICMP_ULT, own, lanes), own, later) : own;
    }
    if (!first_wins) {
        Value complement = build_not(builder, place);
        place = build_binary(builder, OP_ADD, emitter_lanes(emitter, type, count), complement);
    }
    return place;
}

static void decide(Emitter *emitter, Winner *winner)
{
    Builder *builder = &emitter->builder;
    const Contest *contest = &winner->contest;
    Type index_type = emitter->plan->index_type;
    Value values[MAX_INTERLEAVE] = {0}, best = 0;
    if (contest->candidate) {
        carried_out(emitter, contest->members->phi->carried, values);
        best = emitter_splat(emitter, winner->best = best_key(emitter, contest, values));
    }
    for (uint32_t part = 0; part < emitter->factor.interleave; part++)
        winner->winning_lanes[part] =
            best ? build_compare(builder, contest->beats & PREDICATE_INTEGER ? ICMP_EQ : FCMP_OEQ, values[part], best)
                 : emitter_constant_mask(emitter, true);
    carried_out(emitter, winner->notes, values);
    Value round = keep_greatest(emitter, winner, values);
    winner->has_winner = build_compare(builder, ICMP_NE, round, constant_zero(emitter->fn, winner->note_type));

    winner->place = emitter->plan->is_scalable ? break_tie_of_scalable(emitter, winner) : break_tie(emitter, winner);
    round = first_wins_ties(contest) ? build_not(builder, round) : build_binary_int(builder, OP_ADD, round, -1);
    Value round_size = emitter_lanes(emitter, index_type, emitter->factor.interleave);
    round = build_binary(builder, OP_MUL, build_resize(builder, index_type, round, false), round_size);
    winner->iteration =
        build_binary(builder, OP_ADD, build_binary(builder, OP_ADD, emitter->first_index, round), winner->place);
    winner->decided_in = emitter->after;
}

static Value winning_value(Emitter *emitter, const Winner *winner, const Step *step)
{
    Builder *builder = &emitter->builder;
    Value values[MAX_INTERLEAVE] = {0};
    carried_out(emitter, step->carried, values);
    Value lanes = values[0], lane = winner->place;
    for (uint32_t part = 1; part < emitter->factor.interleave; part++) {
        Value start = emitter_lanes(emitter, emitter->plan->index_type, part);
        Value is_later = build_compare(builder, ICMP_UGE, winner->place, start);
        if (emitter->plan->is_scalable) {
            lanes = build_select(builder, is_later, values[part], lanes);
            lane = build_select(builder, is_later, build_binary(builder, OP_SUB, winner->place, start), lane);
        } else {
            lanes = build_select(builder, winner->winning_lanes[part], values[part], lanes);
        }
    }
    if (!emitter->plan->is_scalable)
        lane = build_binary_int(builder, OP_AND, lane, emitter->factor.width - 1);
    return build_op(builder, OP_EXTRACT_LANE, step_type(emitter->plan, step), 0, lanes, lane, 0);
}

static Value finish(Emitter *emitter, Step *step)
{
    Winner *winner = step->state;
    const Plan *plan = emitter->plan;
    uint32_t number = member_number(step);
    if (winner->decided_in != emitter->after)
        decide(emitter, winner);
    if (!number && winner->contest.beats & PREDICATE_INTEGER)
        return winner->best;
    Value won = winner->contest.members[number].chosen;
    if (has_lanes(plan, step))
        won = winning_value(emitter, winner, step);
    else if (plan_step(plan, won))
        won = emitter_recurrence_at(emitter, plan_step(plan, won)->recurrence, winner->iteration);
    return build_select(&emitter->builder, winner->has_winner, won, winner->starts[number]);
}

const Shape winner_shape = {recognize, emit, NO_LAST_ROUND, begin, advance, finish, .gives_up = gives_up};
