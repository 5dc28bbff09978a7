/* opt/loops/strength.c: strength reduction. Gives an innermost loop as few counters as its addresses allow.
 *
 * Addresses that stay a constant apart form a stream. A stream is indexed by a counter that the loop needs anyway, if
 * the target can scale that; otherwise it shares a new index with other streams, or gets a pointer of its own. An exit
 * test that alone keeps a counter alive moves to another. Nothing here is folded: the forms are meant for selection. */
#include "ir/effects.h"
#include "ir/value_table.h"
#include "opt/loops/increments.h"
#include "opt/loops/offsets.h"
#include "opt/passes.h"

enum {
    MAX_DEPTH = 4,
    MAX_COUNTERS = 24,
    MAX_STREAMS = 24,
    SPARE_REGISTERS = 4,
    MAX_END_COST = 8,
    MAX_COUNTDOWN_COST = 3
};

typedef struct Counter {
    Value phi, next;
    Recurrence recurrence;
    bool is_needed;
    bool is_pinned;    /* Something besides addresses and the exit test uses `next`, which so cannot move. */
    bool walks_memory; /* It forms an address in every iteration. */
    bool has_defined_start;
} Counter;

typedef struct Stream {
    Recurrence address;
    uint32_t scales; /* That all its accesses have. */
    bool is_in_every_iteration;
    bool steps_itself; /* So a pointer of its own costs nothing. */
    Counter *counter;  /* Null to leave it alone. */
    int64_t scale;     /* 0 if the counter is itself the pointer. */
    Value base;        /* Without the constant `offset`. */
    int64_t offset;
} Stream;

typedef struct AddressUse {
    Value access;
    Stream *stream;
    int64_t offset;
} AddressUse;

typedef struct Reducer {
    LoopSweep *sweep;
    Func *fn;
    const Target *target;
    const Loop *loop;
    Induction *induction;
    Builder outside;
    ValueTable numbering; /* Within each block. */
    Counter counters[MAX_COUNTERS + MAX_STREAMS + 1];
    Stream streams[MAX_STREAMS];
    uint32_t counter_count, stream_count;
    VECTOR(AddressUse) uses;
    IntMap is_needed;
    IndexVector replaced, pending;
    const CountedExit *exit; /* Null unless the latch has a test that may be replaced. */
    Value test;
} Reducer;

#define FOR_EACH_COUNTER(reducer, counter)                                                                             \
    for (Counter *counter = (reducer)->counters; counter < (reducer)->counters + (reducer)->counter_count; counter++)
#define FOR_EACH_STREAM(reducer, stream)                                                                               \
    for (Stream *stream = (reducer)->streams; stream < (reducer)->streams + (reducer)->stream_count; stream++)

static const Recurrence *varying(Reducer *reducer, Value v)
{
    if (sweep_is_invariant(reducer->sweep, reducer->loop, v))
        return NULL;
    const Recurrence *recurrence = induction_recurrence(reducer->induction, v);
    return recurrence && !recurrence_is_invariant(recurrence) ? recurrence : NULL;
}

static bool offset_is_free(const Target *target, int64_t offset)
{
    return offset >= target->least_address_offset / 2 && offset <= target->greatest_address_offset / 2;
}

static Counter *add_counter(Reducer *reducer, Recurrence recurrence)
{
    Func *fn = reducer->fn;
    const Loop *loop = reducer->loop;
    Value start = linear_expand(&reducer->outside, recurrence.start);
    Value step = linear_expand(&reducer->outside, recurrence.step);
    Value phi = build_phi(fn, loop->header, func_type(fn, start));
    Builder inside = builder_before(fn, block_terminator(fn, loop->latch));
    inside.fold = NULL;
    Value next =
        recurrence.start->base ? build_ptradd(&inside, phi, step, 1, 0) : build_binary(&inside, OP_ADD, phi, step);
    func_set_operand(fn, phi, loop_entry_index(fn, loop), start);
    func_set_operand(fn, phi, loop_latch_index(fn, loop), next);
    reducer->sweep->changed = true;
    Counter *counter = &reducer->counters[reducer->counter_count++];
    *counter =
        (Counter){phi, next, recurrence, .is_needed = true, .has_defined_start = value_is_well_defined(fn, start)};
    return counter;
}

/* What the loop has. */

static void find_counters(Reducer *reducer)
{
    const Func *fn = reducer->fn;
    FOR_EACH_PHI(fn, reducer->loop->header, phi) {
        Value next = loop_next_value(fn, reducer->loop, phi);
        const Recurrence *recurrence = varying(reducer, phi);
        if (recurrence && reducer->counter_count < MAX_COUNTERS / 2)
            reducer->counters[reducer->counter_count++] =
                (Counter){phi, next, *recurrence,
                          .has_defined_start = value_is_well_defined(fn, loop_entry_value(fn, reducer->loop, phi))};
    }
}

static void find_exit_test(Reducer *reducer)
{
    const Func *fn = reducer->fn;
    const LoopCounts *counts = induction_counts(reducer->induction);
    for (const CountedExit *exit = counts->exits; exit < counts->exits + counts->exit_count; exit++) {
        Value test = fn->insts[block_terminator(fn, exit->edge.from)].args[0];
        if (exit->edge.from == reducer->loop->latch && exit->count.exact && func_op(fn, test) == OP_ICMP &&
            fn->insts[test].uses == 1 && !sweep_is_invariant(reducer->sweep, reducer->loop, test) &&
            linear_cost(exit->count.exact) <= MAX_END_COST) {
            reducer->exit = exit;
            reducer->test = test;
        }
    }
}

static bool join_stream(Reducer *reducer, Value access)
{
    const Func *fn = reducer->fn;
    const Recurrence *address =
        takes_address(func_op(fn, access)) ? varying(reducer, func_operand(fn, access, 0)) : NULL;
    if (!address || !address->start->base)
        return false;
    AddressModes modes = modes_of_access(reducer->sweep, access);
    int64_t offset = 0, step;
    Stream *stream = reducer->streams, *end = stream + reducer->stream_count;
    while (stream < end && !(linear_equal(stream->address.step, address->step) &&
                             linear_distance(address->start, stream->address.start, &offset) &&
                             offset_is_free(reducer->target, offset) && offset <= modes.greatest_offset))
        stream++;
    if (stream == end) {
        if (reducer->stream_count >= MAX_STREAMS ||
            reducer->stream_count + SPARE_REGISTERS >= reducer->target->register_count)
            return false;
        reducer->streams[reducer->stream_count++] = (Stream){.address = *address, .scales = modes.scales};
        offset = 0;
    }
    bool always_runs = func_op(fn, access) != OP_PREFETCH &&
                       runs_in_every_iteration(reducer->sweep, reducer->loop, fn->insts[access].block);
    stream->scales &= modes.scales;
    stream->is_in_every_iteration |= always_runs;
    stream->steps_itself |= always_runs && !offset && linear_as_constant(address->step, &step) &&
                            step < modes.step_limit && step > -modes.step_limit;
    VECTOR_PUSH(reducer->sweep->scratch, reducer->uses, (AddressUse){access, stream, offset});
    return true;
}

/* Adds to the pending values those that `v` is made from, the first one last. */
static void visit_needed(Reducer *reducer, Value v)
{
    const Func *fn = reducer->fn;
    Arena *scratch = reducer->sweep->scratch;
    if (!varying(reducer, v) || (*int_map_slot(scratch, &reducer->is_needed, v))++)
        return;
    FOR_EACH_COUNTER(reducer, counter) {
        counter->is_pinned |= counter->next == v;
        if (counter->phi == v) {
            counter->is_needed = true;
            if (func_op(fn, counter->next) == OP_PHI || fn->insts[counter->next].count == 1)
                VECTOR_PUSH(scratch, reducer->pending, counter->next);
            return;
        }
    }
    for (uint32_t i = fn->insts[v].count; i--;)
        VECTOR_PUSH(scratch, reducer->pending, func_operand(fn, v, i));
}

/* The analysis remembers its answers, so a chain of recurrences may be as long as the loop. */
static void mark_needed(Reducer *reducer, Value v)
{
    for (visit_needed(reducer, v); reducer->pending.count;)
        visit_needed(reducer, VECTOR_POP(reducer->pending));
}

static bool is_costly_product(const Reducer *reducer, Value v)
{
    const Inst *inst = &reducer->fn->insts[v];
    if (inst->op == OP_ADD && reducer->fn->insts[inst->args[0]].uses == 1 &&
        sweep_is_invariant(reducer->sweep, reducer->loop, inst->args[1]))
        inst = &reducer->fn->insts[inst->args[0]];
    return inst->op == OP_MUL && sweep_contains(reducer->sweep, reducer->loop, inst->block) &&
           runs_in_every_iteration(reducer->sweep, reducer->loop, inst->block);
}

/* A product that is wanted as a number becomes a counter; anything else keeps alive what it is made from. */
static void note_operand(Reducer *reducer, Value user, uint32_t index)
{
    Value v = func_operand(reducer->fn, user, index);
    const Recurrence *recurrence = varying(reducer, v);
    if (!recurrence)
        return;
    if (reducer->fn->insts[v].uses > 1 || !is_costly_product(reducer, v) ||
        reducer->counter_count >= MIN(MAX_COUNTERS, reducer->target->register_count / 3)) {
        mark_needed(reducer, v);
        return;
    }
    func_set_operand(reducer->fn, user, index, add_counter(reducer, *recurrence)->phi);
    VECTOR_PUSH(reducer->sweep->scratch, reducer->replaced, v);
}

static void find_uses(Reducer *reducer)
{
    const Func *fn = reducer->fn;
    Value first_new = fn->inst_count;
    FOR_EACH_LOOP_INST(fn, reducer->loop, v) {
        if (v >= first_new || v == reducer->test || varying(reducer, v))
            continue;
        for (uint32_t i = join_stream(reducer, v); i < fn->insts[v].count; i++)
            note_operand(reducer, v, i);
    }
}

/* Addresses. */

/* The scale that takes an index of this step along the stream; 0 if the target has none. */
static int64_t scale_for(Reducer *reducer, const Linear *step, const Stream *stream)
{
    for (uint32_t scales = stream->scales; scales; scales &= scales - 1) {
        int64_t scale = (int64_t)1 << trailing_zeros(scales);
        if (linear_equal(linear_scale(&reducer->induction->pool, step, scale), stream->address.step))
            return scale;
    }
    return 0;
}

static bool has_offsets(const Reducer *reducer, const Stream *stream)
{
    for (uint32_t i = 0; i < reducer->uses.count; i++) {
        if (reducer->uses.items[i].stream == stream && reducer->uses.items[i].offset)
            return true;
    }
    return false;
}

static bool can_index(Reducer *reducer, const Linear *step, const Stream *stream)
{
    return !stream->counter && scale_for(reducer, step, stream) &&
           (reducer->target->has_index_with_offset || !has_offsets(reducer, stream));
}

static void try_counter(Reducer *reducer, Counter *counter, Stream *stream)
{
    LinearPool *pool = &reducer->induction->pool;
    const Recurrence *own = &counter->recurrence;
    if (stream->counter)
        return;
    if (own->start->base) {
        if (!linear_equal(own->step, stream->address.step) ||
            !linear_distance(stream->address.start, own->start, &stream->offset) ||
            !offset_is_free(reducer->target, stream->offset))
            return;
    } else {
        if (!can_index(reducer, own->step, stream))
            return;
        int64_t scale = scale_for(reducer, own->step, stream);
        const Linear *base = linear_add_scaled(pool, stream->address.start, own->start, -scale);
        if (!base)
            return;
        bool keeps_offset = reducer->target->has_index_with_offset && offset_is_free(reducer->target, base->constant);
        stream->scale = scale;
        stream->offset = keeps_offset ? base->constant : 0;
        stream->base = linear_expand(&reducer->outside, linear_offset(pool, base, -stream->offset));
    }
    stream->counter = counter;
    counter->is_needed = true;
    counter->walks_memory |= stream->is_in_every_iteration;
}

static void offer_counter(Reducer *reducer, Counter *counter)
{
    FOR_EACH_STREAM(reducer, stream)
        try_counter(reducer, counter, stream);
}

static uint32_t count_indexable(Reducer *reducer, const Linear *step)
{
    uint32_t count = 0;
    FOR_EACH_STREAM(reducer, stream)
        count += !stream->steps_itself && can_index(reducer, step, stream);
    return count;
}

/* As a remainder is: it would not earn what new pointers cost to set up. */
static bool is_short(const Reducer *reducer)
{
    enum { FEW_TURNS = 8 };
    if (!reducer->exit)
        return true;
    const Edge *edges = reducer->fn->blocks[reducer->loop->latch].successors;
    uint32_t leaving = reducer->exit->edge.successor_index;
    return reducer->exit->count.maximum < FEW_TURNS || edges[!leaving].weight / FEW_TURNS < edges[leaving].weight;
}

static void serve_streams(Reducer *reducer)
{
    enum { FEW_BLOCKS = 4 };
    FOR_EACH_COUNTER(reducer, counter) {
        if (counter->is_needed)
            offer_counter(reducer, counter);
    }
    for (;;) {
        /* The index that serves most, and among equals one that exists. */
        Counter *best = NULL;
        const Linear *best_step = NULL;
        uint32_t most = 0;
        FOR_EACH_COUNTER(reducer, counter) {
            uint32_t count = counter->is_needed || counter->recurrence.start->base
                                 ? 0
                                 : count_indexable(reducer, counter->recurrence.step);
            if (count > most) {
                best = counter;
                most = count;
            }
        }
        FOR_EACH_STREAM(reducer, stream) {
            uint32_t count = stream->counter ? 0 : count_indexable(reducer, stream->address.step);
            if (count > MAX(most, 1)) {
                best_step = stream->address.step;
                most = count;
            }
        }
        if (best_step)
            best = add_counter(
                reducer, (Recurrence){linear_constant(&reducer->induction->pool, best_step->width, 0), best_step});
        if (!best)
            break;
        best->is_needed = true;
        offer_counter(reducer, best);
    }
    FOR_EACH_STREAM(reducer, stream) {
        FOR_EACH_COUNTER(reducer, counter) {
            if (counter->is_needed || counter->recurrence.start->base || !stream->steps_itself || is_short(reducer))
                try_counter(reducer, counter, stream);
        }
        if (!stream->counter && (stream->is_in_every_iteration || reducer->loop->block_count <= FEW_BLOCKS))
            try_counter(reducer, add_counter(reducer, stream->address), stream);
    }
}

static void rewrite_address(Reducer *reducer, const AddressUse *use)
{
    Func *fn = reducer->fn;
    const Stream *stream = use->stream;
    Value old = func_operand(fn, use->access, 0), moving = stream->counter->phi;
    int64_t offset = stream->offset + use->offset, step;
    /* Past an increment that has to stay, the phi would need a register of its own. */
    if (stream->counter->is_pinned && linear_as_constant(stream->address.step, &step) &&
        offset_is_free(reducer->target, step) && comes_after(reducer->sweep, use->access, stream->counter->next)) {
        moving = stream->counter->next;
        offset -= step;
    }
    /* The counter may have been poison where the address, which was made otherwise, was not. */
    for (Value v = stream->counter->next;
         v != stream->counter->phi && fn->insts[v].count == 2 && func_op(fn, v) != OP_PHI && varying(reducer, v);
         v = func_operand(fn, v, 0))
        fn->insts[v].flags &= ~FLAGS_POISON;
    Builder builder = builder_before(fn, use->access);
    builder.fold = NULL;
    builder.numbering = &reducer->numbering;
    Value address = stream->scale ? build_ptradd(&builder, stream->base, moving, stream->scale, 0) : moving;
    func_set_operand(fn, use->access, 0, build_offset(&builder, address, offset, 0));
    VECTOR_PUSH(reducer->sweep->scratch, reducer->replaced, old);
    reducer->sweep->changed = true;
}

/* The exit test. */

/* Whether it takes its last value only once. An address that is really used cannot go all the way round. */
static bool can_end_loop(Reducer *reducer, const Counter *counter)
{
    enum { MAX_STRIDE_BITS = 20 };
    int64_t step;
    if (!counter->is_needed || !is_increment_of(reducer->fn, counter->next, counter->phi) ||
        !linear_as_constant(counter->recurrence.step, &step) || !fits_signed(step, MAX_STRIDE_BITS) ||
        !(counter->has_defined_start || counter->walks_memory))
        return false;
    uint32_t unused_bits = trailing_zeros((uint64_t)step);
    return reducer->exit->count.maximum <= low_mask(counter->recurrence.step->width - unused_bits) ||
           (counter->walks_memory && induction_counts(reducer->induction)->exit_count == 1);
}

static bool reaches_idle_counter(Reducer *reducer, Value v, uint32_t depth)
{
    const Func *fn = reducer->fn;
    FOR_EACH_COUNTER(reducer, counter) {
        if (counter->phi == v)
            return !counter->is_needed;
    }
    for (uint32_t i = 0; depth && varying(reducer, v) && i < fn->insts[v].count; i++) {
        if (reaches_idle_counter(reducer, func_operand(fn, v, i), depth - 1))
            return true;
    }
    return false;
}

static void test_against(Reducer *reducer, const Counter *counter, const Linear *end)
{
    Func *fn = reducer->fn;
    Value branch = block_terminator(fn, reducer->loop->latch), bound = linear_expand(&reducer->outside, end);
    fn->insts[counter->next].flags &= ~FLAGS_POISON;
    Builder builder = builder_before(fn, branch);
    builder.fold = NULL;
    VECTOR_PUSH(reducer->sweep->scratch, reducer->replaced, reducer->test);
    reducer->test =
        build_compare(&builder, reducer->exit->edge.successor_index ? ICMP_NE : ICMP_EQ, counter->next, bound);
    func_set_operand(fn, branch, 0, reducer->test);
    reducer->sweep->changed = true;
}

static const Linear *end_value(Reducer *reducer, const Counter *counter)
{
    LinearPool *pool = &reducer->induction->pool;
    return linear_add(pool, recurrence_at(reducer->induction, &counter->recurrence, reducer->exit->count.exact),
                      counter->recurrence.step);
}

/* Whether the number of iterations, times `factor`, is below 2^32. No loop walks through all of memory. */
static bool trips_fit_word(Reducer *reducer, int64_t factor)
{
    FOR_EACH_COUNTER(reducer, counter) {
        int64_t step;
        if (counter->walks_memory && induction_counts(reducer->induction)->exit_count == 1 &&
            linear_as_constant(counter->recurrence.step, &step) && MAX(step, -step) >= factor)
            return true;
    }
    return reducer->exit->count.maximum < UINT32_MAX / (uint64_t)factor;
}

/* Null if it may not fit. (n - d) / d + 1 is n / d. */
static const Linear *trips_in_word(Reducer *reducer)
{
    LinearPool *pool = &reducer->induction->pool;
    const Linear *count = reducer->exit->count.exact;
    const Atom *atom = count->term_count == 1 && count->terms[0].factor == 1 ? count->terms[0].atom : NULL;
    int64_t divisor;
    if (atom && atom->op == OP_UDIV && atom->width == 32 && count->width == 32 && !count->constant &&
        linear_as_constant(atom->right, &divisor) && divisor > 0 && atom->is_exact && trips_fit_word(reducer, divisor))
        return linear_divide_exactly(pool, linear_offset(pool, atom->left, divisor), (uint64_t)divisor);
    return trips_fit_word(reducer, 1) ? linear_offset(pool, induction_resize(reducer->induction, count, 32, false), 1)
                                      : NULL;
}

static bool count_in_hardware(Reducer *reducer)
{
    Func *fn = reducer->fn;
    LinearPool *pool = &reducer->induction->pool;
    const Linear *trips = trips_in_word(reducer);
    if (!trips)
        return false;
    const Counter *counter = add_counter(reducer, (Recurrence){trips, linear_constant(pool, 32, -1)});
    Builder builder = builder_before(fn, counter->next);
    builder.fold = NULL;
    VECTOR_PUSH(reducer->sweep->scratch, reducer->replaced, reducer->test);
    func_set_operand(fn, block_terminator(fn, reducer->loop->latch), 0,
                     build_compare(&builder, reducer->exit->edge.successor_index ? ICMP_UGT : ICMP_ULE, counter->phi,
                                   constant_int(fn, TYPE_I32, 1)));
    return true;
}

static void replace_exit_test(Reducer *reducer)
{
    const Func *fn = reducer->fn;
    LinearPool *pool = &reducer->induction->pool;
    Value left = func_operand(fn, reducer->test, 0), right = func_operand(fn, reducer->test, 1);
    bool frees_counter =
        reaches_idle_counter(reducer, left, MAX_DEPTH) || reaches_idle_counter(reducer, right, MAX_DEPTH);
    bool tests_increment = false;
    FOR_EACH_COUNTER(reducer, counter)
        tests_increment |= counter->next == left || counter->next == right;
    if (tests_increment && !frees_counter)
        return;
    FOR_EACH_COUNTER(reducer, counter) {
        const Linear *end = can_end_loop(reducer, counter) ? end_value(reducer, counter) : NULL;
        if (end) {
            test_against(reducer, counter, end);
            return;
        }
    }
    /* Counting down to zero needs no bound, and often no comparison. */
    const Linear *trips = linear_offset(pool, reducer->exit->count.exact, 1);
    if (frees_counter && !value_is_zero(fn, right) && linear_cost(trips) <= MAX_COUNTDOWN_COST)
        test_against(reducer, add_counter(reducer, (Recurrence){trips, linear_constant(pool, trips->width, -1)}),
                     linear_constant(pool, trips->width, 0));
}

/* What is wanted only after the loop is worked out before it, if that frees a counter. */
static void settle_live_outs(Reducer *reducer)
{
    const Linear *count = induction_counts(reducer->induction)->whole.exact;
    IndexVector live_outs = loop_live_outs(reducer->sweep, reducer->loop);
    for (uint32_t i = 0; i < live_outs.count; i++) {
        Value v = live_outs.items[i];
        const Linear *last = count && varying(reducer, v) && reaches_idle_counter(reducer, v, MAX_DEPTH)
                                 ? recurrence_at(reducer->induction, varying(reducer, v), count)
                                 : NULL;
        if (last && linear_cost(last) <= MAX_END_COST)
            loop_replace_outside_uses(reducer->sweep, reducer->loop, v, linear_expand(&reducer->outside, last));
        else
            mark_needed(reducer, v);
    }
}

/* A counter that must stay had better serve as an index, before streams get pointers that step themselves. */
static void keep_live_outs(Reducer *reducer)
{
    IndexVector live_outs = loop_live_outs(reducer->sweep, reducer->loop);
    for (uint32_t i = 0; i < live_outs.count; i++)
        mark_needed(reducer, live_outs.items[i]);
}

static void reduce(LoopSweep *sweep, const Loop *loop)
{
    Func *fn = sweep->fn;
    Reducer reducer = {sweep, fn, sweep->context->target, loop, .induction = sweep_induction(sweep, loop)};
    reducer.outside = builder_in_preheader(fn, loop);
    reducer.induction->keeps_invariants_whole = true;
    find_counters(&reducer);
    if (!reducer.counter_count)
        return;
    reducer.numbering = value_table_create(sweep->scratch, NULL, MAX_STREAMS);
    reducer.outside.numbering = &reducer.numbering;
    FOR_EACH_INST(fn, loop->preheader, v) {
        if (op_has(func_op(fn, v), TRAIT_NUMBERED))
            value_table_find_or_add(&reducer.numbering, fn, v);
    }
    find_exit_test(&reducer);
    find_uses(&reducer);
    if (reducer.target->address_modes && !induction_counts(reducer.induction)->whole.exact)
        keep_live_outs(&reducer);
    serve_streams(&reducer);
    settle_live_outs(&reducer);
    for (const AddressUse *use = reducer.uses.items; use < reducer.uses.items + reducer.uses.count; use++) {
        if (use->stream->counter)
            rewrite_address(&reducer, use);
        else
            mark_needed(&reducer, func_operand(fn, use->access, 0));
    }
    if (reducer.exit && !(reducer.target->hardware_loop_levels && count_in_hardware(&reducer)))
        replace_exit_test(&reducer);
    for (uint32_t i = 0; i < reducer.replaced.count; i++)
        func_delete_if_dead(fn, reducer.replaced.items[i]);
}

static void count_outer_loop(LoopSweep *sweep, const Loop *loop)
{
    Reducer reducer = {sweep, sweep->fn, sweep->context->target, loop, .induction = sweep_induction(sweep, loop)};
    reducer.outside = builder_in_preheader(sweep->fn, loop);
    find_exit_test(&reducer);
    if (reducer.exit && block_loop(&sweep->forest, loop->latch) == loop)
        count_in_hardware(&reducer);
}

/* Such a loop comes from a vectorizer, with the addresses that its accesses take. */
static bool moves_by_vscale(const Func *fn, const Loop *loop)
{
    FOR_EACH_PHI(fn, loop->header, phi) {
        const Inst *next = &fn->insts[loop_next_value(fn, loop, phi)];
        for (uint32_t i = 0; next->op == OP_ADD && i < 2; i++) {
            const Inst *step = &fn->insts[next->args[i]];
            if ((step->op == OP_SHL || step->op == OP_MUL) && func_op(fn, step->args[0]) == OP_VSCALE)
                return true;
        }
    }
    return false;
}

bool reduce_loop_strength(Func *fn, const PassContext *context)
{
    LoopSweep sweep;
    if (!loop_sweep_begin(&sweep, fn, context))
        return false;
    /* Across a call, another register costs more than the arithmetic that it saves. */
    FOR_EACH_LOOP(&sweep, loop) {
        if (!loop->height && !loop->has_irreducible_cycle && !loop_loses_registers(&sweep, loop) &&
            !moves_by_vscale(fn, loop)) {
            reduce(&sweep, loop);
            hoist_offsets(&sweep, loop);
        } else if (loop->height && loop->height < context->target->hardware_loop_levels &&
                   !loop->has_irreducible_cycle && !loop_loses_registers(&sweep, loop)) {
            count_outer_loop(&sweep, loop);
        }
    }
    if (sweep.changed)
        func_delete_dead_code(fn, context->scratch);
    FOR_EACH_LOOP(&sweep, loop)
        place_increments(&sweep, loop);
    return sweep.changed;
}
