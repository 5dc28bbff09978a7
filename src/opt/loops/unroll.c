/* opt/loops/unroll.c: replaces a short loop by copies of its body, and lets a small one do several iterations a round.
 *
 * The copies are made as they are and chained; their exit tests become constants, and the next clean-up does the rest.
 */
#include "analysis/address.h"
#include "opt/loops/detour.h"
#include "opt/loops/unrolled.h"
#include "opt/passes.h"

enum {
    MAX_ROUNDS = 3,
    MAX_GPU_ROUNDS = 8,
    MAX_TRIPS = 64,
    MAX_BOUNDED_TRIPS = 8,
    MAX_REQUESTED_TRIPS = 1024,
    /* Of all the copies together, without what folds away. */
    FULL_SIZE = 120,
    FULL_SIZE_AT_O3 = 300,
    REQUESTED_SIZE = 16384,
    MAX_GPU_FUNCTION_SIZE = 200000,
    GROWTH_PER_FUNCTION = 20, /* Times the limit for one loop. */
    PARTIAL_SIZE = 32,
    PARTIAL_SIZE_AT_O3 = 48,
    MAX_PARTIAL_FACTOR = 4,
    PARTIAL_BLOCKS_AT_O3 = 3, /* One `if`. */
    LEAST_VECTOR_TRIPS = 8,
    LEAST_PARTIAL_TRIPS = 12,
};

static bool asks_for_unrolling(LoopHints hints)
{
    return !(hints.flags & LOOP_NO_UNROLL) && (hints.flags & (LOOP_UNROLL | LOOP_UNROLL_FULLY) || hints.unroll_count);
}

/* With no remainder, the threads that reach a convergent call together in one iteration still do in its copy. */
static bool may_unroll_without_remainder(const Func *fn, const Loop *loop)
{
    FOR_EACH_LOOP_INST(fn, loop, v) {
        const Inst *inst = &fn->insts[v];
        if (fn->blocks[inst->block].label || inst->op == OP_INDIRECT_JUMP ||
            (op_is_call(inst->op) && inst->signature->attributes & FUNCTION_NODUPLICATE))
            return false;
    }
    return true;
}

/* Full unrolling. */

typedef struct Forecast {
    uint32_t size;             /* Of one copy, once the counters are constants. */
    bool opens_local_or_table; /* The counters index an alloca or a constant, which may then go. */
    bool streams_through_memory;
} Forecast;

static bool folds_in_each_copy(LoopSweep *sweep, const Loop *loop, const IntMap *folded, Value v, Forecast *forecast)
{
    const Func *fn = sweep->fn;
    const Inst *inst = &fn->insts[v];
    if (inst->op == OP_PHI)
        return inst->block == loop->header && value_is_constant(fn, loop_entry_value(fn, loop, v)) &&
               fn->insts[loop_next_value(fn, loop, v)].count == 2 &&
               func_operand(fn, loop_next_value(fn, loop, v), 0) == v &&
               value_is_constant(fn, func_operand(fn, loop_next_value(fn, loop, v), 1));
    if (inst->op == OP_LOAD || inst->op == OP_STORE) {
        const Inst *object = &fn->insts[address_object(fn, inst->args[0])];
        bool is_table = object->op == OP_GLOBAL && object->global->is_constant && object->global->initializer;
        bool opens = int_map_get(folded, inst->args[0]) && (object->op == OP_ALLOCA || is_table);
        forecast->opens_local_or_table |= opens;
        forecast->streams_through_memory |= !opens && !sweep_is_invariant(sweep, loop, inst->args[0]);
        return opens && is_table;
    }
    if (!op_has(inst->op, TRAIT_NUMBERED) && inst->op != OP_BRANCH && inst->op != OP_SWITCH)
        return false;
    const Value *operands = inst_operands(fn, inst);
    for (uint32_t i = 0; i < inst->count; i++) {
        bool is_base = inst->op == OP_PTRADD && i == 0 && sweep_is_invariant(sweep, loop, operands[i]);
        if (!is_base && !value_is_constant(fn, operands[i]) && !int_map_get(folded, operands[i]))
            return false;
    }
    return true;
}

static Forecast forecast_copy(LoopSweep *sweep, const Loop *loop)
{
    Forecast forecast = {0};
    IntMap folded = {0};
    FOR_EACH_LOOP_INST(sweep->fn, loop, v) {
        if (folds_in_each_copy(sweep, loop, &folded, v, &forecast))
            *int_map_slot(sweep->scratch, &folded, v) = true;
        else
            forecast.size += inst_size_estimate(sweep->fn, v);
    }
    return forecast;
}

static bool has_constant_count(const CountedExit *exit)
{
    return !exit->count.exact->term_count || !exit->count.maximum;
}

/* The exit that ends the loop at the latest after a constant number of iterations. */
static const CountedExit *last_exit(const LoopCounts *counts, bool may_leave_sooner)
{
    for (const CountedExit *exit = counts->exits; exit < counts->exits + counts->exit_count; exit++) {
        if (exit->count.exact && exit->count.maximum == counts->whole.maximum &&
            (has_constant_count(exit) || may_leave_sooner))
            return exit;
    }
    return NULL;
}

typedef struct Unroller {
    LoopSweep sweep;
    uint32_t size_limit, budget;
    bool awaits_vectorizer;
} Unroller;

static bool is_worth_unrolling_fully(Unroller *unroller, const Loop *loop, const LoopCounts *counts)
{
    LoopSweep *sweep = &unroller->sweep;
    LoopHints hints = sweep->fn->blocks[loop->header].loop_hints;
    uint32_t trips = (uint32_t)counts->whole.maximum + 1;
    if (trips == 1)
        return true;
    if (hints.flags & LOOP_NO_UNROLL || (hints.unroll_count && hints.unroll_count < trips) ||
        (sweep->context->unrolls_on_request && !asks_for_unrolling(hints)))
        return false;
    Forecast forecast = forecast_copy(sweep, loop);
    uint32_t whole_size = loop_size_estimate(sweep->fn, loop);
    /* Each copy of an outer loop repeats the requests of its inner ones. */
    if (sweep->context->target->runs_threads_in_lockstep && sweep->fn->inst_count > MAX_GPU_FUNCTION_SIZE)
        return false;
    if (asks_for_unrolling(hints))
        return (uint64_t)whole_size * trips <= REQUESTED_SIZE;
    uint64_t size = (uint64_t)forecast.size * trips;
    if (trips > MAX_TRIPS || (uint64_t)whole_size * trips > unroller->budget)
        return false;
    if (size > whole_size) {
        bool has_call = loop_has_call(sweep->fn, loop);
        if (unroller->awaits_vectorizer && trips >= LEAST_VECTOR_TRIPS && counts->exit_count == 1 && !has_call &&
            forecast.streams_through_memory && !forecast.opens_local_or_table)
            return false;
        uint32_t limit = unroller->size_limit;
        if (size > (forecast.opens_local_or_table ? limit * 2 : has_call ? limit / 4 : limit))
            return false;
    }
    unroller->budget -= whole_size * trips;
    return true;
}

static bool unroll_fully(Unroller *unroller, const Loop *loop, const LoopCounts *counts)
{
    LoopSweep *sweep = &unroller->sweep;
    /* As when the threads of a block stride over a tile. */
    bool may_leave_sooner = sweep->context->target->runs_threads_in_lockstep &&
                            counts->whole.maximum < MAX_BOUNDED_TRIPS &&
                            asks_for_unrolling(sweep->fn->blocks[loop->header].loop_hints);
    const CountedExit *exit = last_exit(counts, may_leave_sooner);
    if (!exit || exit->count.maximum >= MAX_REQUESTED_TRIPS || block_loop(&sweep->forest, exit->edge.from) != loop ||
        loop->has_irreducible_cycle || !is_worth_unrolling_fully(unroller, loop, counts))
        return false;
    uint32_t trips = (uint32_t)exit->count.maximum + 1;
    if (trips > 1) {
        if (!may_unroll_without_remainder(sweep->fn, loop) || !loop_close(sweep, loop))
            return false;
        loop_drop_own_scopes(sweep->fn, loop);
    }
    LoopCopy *copies = NEW_UNINITIALIZED(sweep->scratch, LoopCopy, trips);
    copies[0] = (LoopCopy){loop, loop->header, loop->latch, loop->blocks};
    for (uint32_t i = 1; i < trips; i++)
        copies[i] = loop_copy(sweep, loop);
    for (uint32_t i = has_constant_count(exit) ? 0 : trips - 1; i < trips; i++)
        decide_exit(sweep, &copies[i], exit->edge, i + 1 == trips);
    chain_copies(sweep, copies, trips);
    sweep->fn->blocks[loop->header].loop_hints = (LoopHints){0};
    loop_sweep_disturb(sweep, loop);
    return true;
}

/* Partial unrolling. */

static bool is_slowed_by_division(const Func *fn, const Loop *loop)
{
    FOR_EACH_LOOP_INST(fn, loop, v) {
        Op op = func_op(fn, v);
        if (op == OP_FDIV || op == OP_FREM || op == OP_SQRT || fn->insts[v].flags & FLAGS_ORDERED ||
            (op_has(op, TRAIT_MAY_TRAP) && !value_is_number(fn, func_operand(fn, v, 1))))
            return true;
    }
    return false;
}

/* Each copy of such an access would want a register of its own. */
static bool has_variable_stride(Induction *induction)
{
    const Func *fn = induction->fn;
    FOR_EACH_LOOP_INST(fn, induction->loop, v) {
        bool is_access = func_op(fn, v) == OP_LOAD || func_op(fn, v) == OP_STORE;
        const Recurrence *address = is_access ? induction_recurrence(induction, func_operand(fn, v, 0)) : NULL;
        if (address && address->step->term_count)
            return true;
    }
    return false;
}

/* Two fit a packet. Adding to a word in memory is one. */
static uint32_t count_accesses(const Func *fn, const Loop *loop)
{
    uint32_t count = 0;
    FOR_EACH_LOOP_INST(fn, loop, v) {
        const Inst *inst = &fn->insts[v], *sum = &fn->insts[inst->op == OP_STORE ? inst->args[1] : 0];
        bool updates = false;
        for (uint32_t i = 0; sum->op == OP_ADD && sum->type == TYPE_I32 && i < 2; i++)
            updates |= func_op(fn, sum->args[i]) == OP_LOAD && func_operand(fn, sum->args[i], 0) == inst->args[0];
        count += inst->op == OP_LOAD || (inst->op == OP_STORE && !updates);
    }
    return count;
}

/* A power of two; 1 to leave the loop alone. */
static uint32_t partial_factor(LoopSweep *sweep, const Loop *loop, Induction *induction)
{
    const LoopCounts *counts = induction_counts(induction);
    const Func *fn = sweep->fn;
    const PassContext *context = sweep->context;
    LoopHints hints = fn->blocks[loop->header].loop_hints;
    if (loop->height || hints.flags & (LOOP_NO_UNROLL | LOOP_NO_RUNTIME_UNROLL | LOOP_IS_VECTORIZED) ||
        !counts->whole.exact || counts->exits[0].edge.from != loop->latch)
        return 1;
    uint32_t size = MAX(loop_size_estimate(fn, loop), 1);
    if (!hints.unroll_count && hints.interleave_count > 1)
        hints.unroll_count = hints.interleave_count; /* It has stayed scalar. */
    if (hints.unroll_count)
        return 1U << log2_floor(MIN(MIN(hints.unroll_count, MAX_TRIPS), REQUESTED_SIZE / size));
    if (context->unrolls_on_request && !(hints.flags & LOOP_UNROLL))
        return 1;
    uint32_t most_blocks = context->level >= LEVEL_O3 ? PARTIAL_BLOCKS_AT_O3 : 1;
    /* A GPU's own compiler unrolls the others. */
    if (context->target->runs_threads_in_lockstep)
        return hints.flags & LOOP_UNROLL && size * MAX_PARTIAL_FACTOR <= FULL_SIZE_AT_O3 ? MAX_PARTIAL_FACTOR : 1;
    if (context->for_size || context->level < LEVEL_O2 || loop->block_count > most_blocks || counts->exit_count > 1 ||
        counts->whole.maximum < LEAST_PARTIAL_TRIPS || loop_has_call(fn, loop) || is_slowed_by_division(fn, loop) ||
        has_variable_stride(induction))
        return 1;
    uint32_t room = context->level >= LEVEL_O3 ? PARTIAL_SIZE_AT_O3 : PARTIAL_SIZE;
    /* Its iterations will be overlapped anyway, so a second copy only helps to fill the packets. */
    if (context->target->issues_packets && loop->block_count == 1)
        return 2 * size <= room && count_accesses(fn, loop) % 2 ? 2 : 1;
    return 1U << log2_floor(MIN(room / size, MAX_PARTIAL_FACTOR));
}

static void unroll_partly(LoopSweep *sweep, const Loop *loop, Induction *induction)
{
    Func *fn = sweep->fn;
    const LoopCounts *counts = induction_counts(induction);
    bool is_gpu = sweep->context->target->runs_threads_in_lockstep;
    uint32_t factor = partial_factor(sweep, loop, induction), width = fn->module->layout.pointer_bits;
    if (is_gpu && factor > 1 && counts->whole.maximum < UINT32_MAX)
        width = 32;
    const Linear *trip_count = factor > 1 ? induction_trip_count(induction, width) : NULL;
    if (!trip_count || counts->whole.exact->width > width)
        return;
    bool is_exact = is_gpu && !trip_count->term_count && trip_count->constant % factor == 0;
    if (!(is_exact ? may_unroll_without_remainder(fn, loop)
                   : loop_always_continues(fn, loop) && loop_may_be_copied(fn, loop)) ||
        !loop_close(sweep, loop))
        return;
    UnrolledLoop unrolled = unrolled_loop_begin(sweep, loop, counts->exits[0].edge, factor);
    while (unrolled.count < factor)
        unrolled_loop_add_copy(&unrolled);
    Value *entry_values;
    Builder builder = detour_begin(sweep, loop, &entry_values);
    Value trips = linear_expand(&builder, trip_count);
    Value is_short = build_compare(&builder, ICMP_ULT, trips, constant_int(fn, type_int(width), factor));
    detour_leave_if(&builder, is_short, SOMETIMES, loop->header, entry_values);
    unrolled_loop_run(&unrolled, &builder, trips, entry_values);
    unrolled_loop_finish(&unrolled, &builder);
    fn->blocks[loop->header].loop_hints.flags |= LOOP_NO_UNROLL;
    set_likelihood(fn, loop->latch, unrolled.exit.successor_index, HALF_THE_TIME);
}

static bool unroll(Func *fn, const PassContext *context, bool is_late)
{
    Unroller unroller = {.awaits_vectorizer = !is_late && context->target->vector_bits && context->level >= LEVEL_O2 &&
                                              !context->vectorizes_on_request};
    LoopSweep *sweep = &unroller.sweep;
    if (!loop_sweep_begin(sweep, fn, context))
        return false;
    unroller.budget = FULL_SIZE * GROWTH_PER_FUNCTION;
    if (!context->for_size && context->level >= LEVEL_O2)
        unroller.size_limit = context->level >= LEVEL_O3 ? FULL_SIZE_AT_O3 : FULL_SIZE;
    /* There an index that stays variable keeps an array out of registers, so requests are followed through any nest. */
    bool is_gpu = context->target->runs_threads_in_lockstep;
    for (uint32_t round = 1;; round++) {
        bool has_opened_nest = false;
        FOR_EACH_LOOP(sweep, loop) {
            if (loop->height && !(is_gpu && asks_for_unrolling(fn->blocks[loop->header].loop_hints)))
                continue;
            Induction *induction = sweep_induction(sweep, loop);
            if (unroll_fully(&unroller, loop, induction_counts(induction)))
                has_opened_nest |= loop->height || (loop->parent && (is_gpu || loop->parent->height == 1));
            else if (is_late)
                unroll_partly(sweep, loop, induction);
        }
        if (!has_opened_nest || round == (is_gpu ? MAX_GPU_ROUNDS : MAX_ROUNDS) || !loop_sweep_tidy(sweep))
            return sweep->changed;
    }
}

bool unroll_loops_fully(Func *fn, const PassContext *context)
{
    return unroll(fn, context, false);
}

bool unroll_loops(Func *fn, const PassContext *context)
{
    return unroll(fn, context, true);
}
