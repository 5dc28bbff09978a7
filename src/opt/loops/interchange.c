/* opt/loops/interchange.c: makes a nest that walks down columns walk along rows, which suits caches and vectors.
 *
 * The graph stays as it is. The two loops exchange their counters and their trip counts, and all that stood in front of
 * the inner loop moves into it. A copy of the nest is kept for when a check fails. */
#include "ir/effects.h"
#include "opt/loops/copy.h"
#include "opt/loops/detour.h"
#include "opt/loops/nest.h"
#include "opt/passes.h"
#include "target/remarks.h"

#define PASS_NAME "loop-interchange"

enum { NEAR_BYTES = 16, FAR_BYTES = 64, MAX_NEST_SIZE = 400 };
/* Shorter rows do not repay a run of the inner loop. The vectorizer keeps a few more in registers, if it knows that. */
enum { SHORTEST_ROW = 8, SHORTEST_KNOWN_ROW = 32 };

static bool is_within(const Linear *step, int64_t bytes)
{
    int64_t constant;
    return linear_as_constant(step, &constant) && constant >= -bytes && constant <= bytes;
}

static bool is_profitable(const Nest *nest)
{
    int balance = 0;
    for (const NestAccess *access = nest->accesses.items; access != nest->accesses.items + nest->accesses.count;
         access++) {
        if (!access->start)
            continue;
        balance += is_within(access->outer_step, NEAR_BYTES) && !is_within(access->inner_step, FAR_BYTES - 1);
        balance -= is_within(access->inner_step, NEAR_BYTES) && !is_within(access->outer_step, NEAR_BYTES);
    }
    return balance > 0 && induction_counts(nest->induction)->whole.maximum >= SHORTEST_KNOWN_ROW - 1;
}

static bool has_pragma(const Func *fn, const Loop *loop)
{
    LoopHints hints = fn->blocks[loop->header].loop_hints;
    return hints.flags & ~LOOP_MUST_PROGRESS || hints.vector_width || hints.interleave_count || hints.unroll_count;
}

static Value needs_original(const Nest *nest, const NestChecks *checks, Builder *builder)
{
    Func *fn = builder->fn;
    Value count = linear_expand(builder, nest->outer_count);
    Value is_needed = build_compare(builder, ICMP_ULT, count, constant_int(fn, func_type(fn, count), SHORTEST_ROW - 1));
    is_needed = build_unary(builder, OP_FREEZE, is_needed);
    for (const Edge *guard = nest->guards.items; guard != nest->guards.items + nest->guards.count; guard++) {
        Value condition = build_unary(builder, OP_FREEZE, func_operand(fn, block_terminator(fn, guard->block), 0));
        is_needed = build_binary(builder, OP_OR, is_needed, guard->index ? condition : build_not(builder, condition));
    }
    return build_binary(builder, OP_OR, is_needed, nest_fails_checks(nest, checks, builder));
}

static void keep_original(const Nest *nest, Value is_needed)
{
    LoopSweep *sweep = nest->sweep;
    LoopCopy copy = loop_copy(sweep, nest->outer);
    sweep->fn->blocks[copy.header].loop_hints.flags |= LOOP_IS_VECTORIZED; /* It would fail the same checks. */
    Value *entry_values;
    Builder builder = detour_begin(sweep, nest->outer, &entry_values);
    detour_leave_if(&builder, is_needed, RARELY, copy.header, entry_values);
    detour_jump(&builder, nest->outer->header, entry_values);
}

/* A new phi of the loop, which `increment` moves by `amount`. */
static Value add_counter(Func *fn, const Loop *loop, Value start, const Inst *increment, Value amount)
{
    Value phi = build_phi(fn, loop->header, increment->type);
    Builder builder = builder_before(fn, block_terminator(fn, loop->latch));
    func_set_operand(fn, phi, loop_entry_index(fn, loop), start);
    func_set_operand(fn, phi, loop_latch_index(fn, loop), build_unfolded(&builder, increment, (Value[]){phi, amount}));
    return phi;
}

/* Returns what stands for the counter now that it moves with another loop. `builder` is in the inner loop. */
static Value move_counter(const Nest *nest, Builder *builder, Value phi, const Loop *from, const Loop *to)
{
    Func *fn = builder->fn;
    Value start = loop_entry_value(fn, from, phi);
    Inst increment = fn->insts[loop_next_value(fn, from, phi)];
    Value amount = increment.args[increment.args[0] == phi];
    if (sweep_is_invariant(nest->sweep, nest->outer, start))
        return add_counter(fn, to, start, &increment, amount);
    Type type = func_type(fn, amount);
    Value moved = add_counter(fn, to, constant_zero(fn, type), &(Inst){.op = OP_ADD, .type = type, .count = 2}, amount);
    increment.flags = 0;
    return build_unfolded(builder, &increment, (Value[]){start, moved});
}

static void set_count(Func *fn, const Loop *loop, Value back_edges)
{
    Type type = func_type(fn, back_edges);
    Value one = constant_int(fn, type, 1);
    Value counter =
        add_counter(fn, loop, constant_zero(fn, type), &(Inst){.op = OP_ADD, .type = type, .count = 2}, one);
    Value branch = block_terminator(fn, loop->latch);
    Builder builder = builder_before(fn, branch);
    unsigned predicate = block_successor(fn, loop->latch, 0) == loop->header ? ICMP_NE : ICMP_EQ;
    func_set_operand(fn, branch, 0, build_compare(&builder, predicate, counter, back_edges));
    fn->blocks[loop->latch].successors[0].weight = fn->blocks[loop->latch].successors[1].weight = 0;
}

static void exchange(const Nest *nest, Value outer_count, Value inner_count)
{
    Func *fn = nest->sweep->fn;
    for (const Edge *guard = nest->guards.items; guard != nest->guards.items + nest->guards.count; guard++)
        cfg_keep_only_edge(fn, guard->block, guard->index);
    Builder builder = builder_before(fn, block_first_non_phi(fn, nest->inner->header));
    for (uint32_t i = 0; i < nest->lead_in.count; i++) {
        FOR_EACH_INST(fn, nest->lead_in.items[i], v) {
            if (func_op(fn, v) != OP_PHI && v != block_terminator(fn, nest->lead_in.items[i]))
                func_move_before(fn, v, builder.before);
        }
    }
    for (uint32_t i = 0; i < nest->inner_counters.count; i++) {
        Value phi = nest->inner_counters.items[i];
        func_replace(fn, phi, move_counter(nest, &builder, phi, nest->inner, nest->outer));
    }
    for (uint32_t i = 0; i < nest->outer_counters.count; i++) {
        Value phi = nest->outer_counters.items[i];
        func_replace(fn, phi, move_counter(nest, &builder, phi, nest->outer, nest->inner));
    }
    set_count(fn, nest->outer, inner_count);
    set_count(fn, nest->inner, outer_count);
    for (uint32_t i = 0; i < nest->totals.count; i++)
        fn->insts[nest->totals.items[i]].flags &= (uint16_t)~FLAGS_POISON;
}

static bool interchange(LoopSweep *sweep, const Loop *outer)
{
    Func *fn = sweep->fn;
    Nest nest;
    if (outer->height != 1 || has_pragma(fn, outer) || has_pragma(fn, outer + 1) || !nest_match(&nest, sweep, outer) ||
        !is_profitable(&nest) || loop_size_estimate(fn, outer) > MAX_NEST_SIZE || !loop_may_be_copied(fn, outer))
        return false;
    NestChecks checks = {0};
    Value culprit = nest_find_checks(&nest, &checks);
    if (culprit) {
        const Location *location = func_location(fn, culprit);
        remark(sweep->context,
               (Remark){REMARK_MISSED, PASS_NAME, "Dependence",
                        .location = location ? location : loop_location(fn, outer)},
               "loops not interchanged: they walk down columns, but the other order might change what an access finds; "
               "write the results to another array, and declare it restrict");
        return false;
    }
    if (!loop_close(sweep, outer))
        return false;
    Builder builder = builder_in_preheader(fn, outer);
    Value outer_count = linear_expand(&builder, nest.outer_count),
          inner_count = linear_expand(&builder, nest.inner_count);
    Value is_needed = needs_original(&nest, &checks, &builder);
    sweep->changed = true;
    if (value_is_all_ones(fn, is_needed))
        return false;
    remark(sweep->context,
           (Remark){REMARK_PASSED, PASS_NAME, "Interchanged", .location = loop_location(fn, nest.inner)},
           "loop interchanged with the one around it, to walk along rows");
    if (!value_is_zero(fn, is_needed))
        keep_original(&nest, is_needed);
    exchange(&nest, outer_count, inner_count);
    loop_sweep_disturb(sweep, nest.inner);
    return true;
}

bool interchange_loops(Func *fn, const PassContext *context)
{
    LoopSweep sweep;
    if (context->for_size || context->level < LEVEL_O2 || !loop_sweep_begin(&sweep, fn, context))
        return false;
    bool changed = false;
    FOR_EACH_LOOP(&sweep, loop)
        changed |= interchange(&sweep, loop);
    if (changed) {
        cfg_delete_unreachable_blocks(fn, context->scratch);
        func_delete_dead_code(fn, context->scratch);
    }
    return sweep.changed;
}
