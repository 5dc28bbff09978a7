/* opt/loops/licm.c: moves invariant work out of loops: up to the preheader, or down to an exit if only that needs it.
 *
 * Inner loops go first, so a value climbs one level at a time. What is hoisted takes a register for the whole loop, so
 * in a loop that is large or has calls, only the blocks that run often give up their work. */
#include "opt/loops/licm.h"
#include "ir/debug.h"
#include "ir/effects.h"
#include "opt/loops/copy.h"
#include "opt/passes.h"

enum { SMALL_LOOP_BLOCKS = 8 };

/* The least share of the iterations in which a block must run. */
#define LEAST_SHARE 0.1F
#define LEAST_SHARE_ACROSS_CALLS 0.3F

typedef struct Hoister {
    LoopSweep *sweep;
    Func *fn;
    const Loop *loop;
    AliasAnalysis *alias;
    LoopAccesses *accesses; /* Null until needed. */
    bool has_call;
    bool is_on_track;     /* Nothing so far, in the loop's order, can keep control from getting to the latch. */
    IntMap sure_accesses; /* As for promote_stores. */
} Hoister;

static LoopAccesses *accesses_of(Hoister *hoister)
{
    if (!hoister->accesses)
        hoister->accesses = loop_accesses(hoister->sweep, hoister->loop, hoister->alias);
    return hoister->accesses;
}

static bool has_invariant_operands(const Hoister *hoister, const Inst *inst)
{
    const Value *operands = inst_operands(hoister->fn, inst);
    for (uint32_t i = 0; i < inst->count; i++) {
        if (!is_at_hand(hoister->sweep, hoister->loop, operands[i]))
            return false;
    }
    return true;
}

static void move_to_preheader(Hoister *hoister, Value v)
{
    Func *fn = hoister->fn;
    Value end = block_terminator(fn, hoister->loop->preheader);
    for (uint32_t i = 0; i < fn->insts[v].count; i++) {
        if (!sweep_is_invariant(hoister->sweep, hoister->loop, func_operand(fn, v, i)))
            func_hoist_before(fn, func_operand(fn, v, i), end);
    }
    func_hoist_before(fn, v, end);
    hoister->sweep->changed = true;
}

static bool prepare_to_hoist_load(Hoister *hoister, Value v, bool is_sure)
{
    Func *fn = hoister->fn;
    const Inst *load = &fn->insts[v];
    if (load->flags & FLAGS_ORDERED || type_is_scalable(load->type))
        return false;
    MemoryLocation location = location_of(fn, v);
    if (!is_sure && !address_is_safe_to_load(fn, load->args[0], location.size, load->detail,
                                             block_terminator(fn, hoister->loop->preheader)))
        return false;
    LoopAccesses *accesses = accesses_of(hoister);
    if (!location_is_constant(fn, &location) && loop_may_touch(accesses, &location, EFFECT_WRITE, NULL, 0))
        return false;
    inst_drop_scopes(fn, v, accesses->own_scopes);
    if (!is_sure && load->access->facts & (ACCESS_NOUNDEF | ACCESS_INVARIANT)) {
        Access access = *load->access;
        access.facts &= ~(uint32_t)(ACCESS_NOUNDEF | ACCESS_INVARIANT);
        fn->insts[v].access = module_intern_access(fn->module, &access);
    }
    return true;
}

static bool may_hoist_call(Hoister *hoister, Value v, bool is_sure)
{
    const Inst *call = &hoister->fn->insts[v];
    return inst_is_removable(call) && inst_may_be_duplicated(call) && call->detail != TAIL_MUST &&
           func_op(hoister->fn, func_operand(hoister->fn, v, 0)) != OP_INLINE_ASM &&
           (is_sure || value_is_speculatable(hoister->fn, v)) &&
           (!inst_may_read(call) || !loop_may_write_call_input(accesses_of(hoister), v));
}

static bool runs_often_enough(Hoister *hoister, Block b)
{
    const Loop *loop = hoister->loop;
    if (b == loop->header || (loop->block_count <= SMALL_LOOP_BLOCKS && !hoister->has_call))
        return true;
    float least = hoister->has_call ? LEAST_SHARE_ACROSS_CALLS : LEAST_SHARE;
    return sweep_frequency(hoister->sweep, b) >= least * sweep_frequency(hoister->sweep, loop->header);
}

static bool prepare_to_hoist(Hoister *hoister, Value v, bool is_sure)
{
    switch (func_op(hoister->fn, v)) {
    case OP_LOAD: return prepare_to_hoist_load(hoister, v, is_sure);
    case OP_CALL: return may_hoist_call(hoister, v, is_sure);
    default: return is_sure || value_is_speculatable(hoister->fn, v);
    }
}

static void hoist_from_block(Hoister *hoister, Block b)
{
    Func *fn = hoister->fn;
    bool is_sure = hoister->is_on_track && runs_in_every_iteration(hoister->sweep, hoister->loop, b);
    FOR_EACH_INST(fn, b, v) {
        const Inst *inst = &fn->insts[v];
        bool is_pure = op_has(inst->op, TRAIT_NUMBERED);
        if (is_sure && (inst->op == OP_LOAD || inst->op == OP_STORE) &&
            is_at_hand(hoister->sweep, hoister->loop, inst->args[0]))
            *int_map_slot(hoister->sweep->scratch, &hoister->sure_accesses, v) = true;
        if ((is_pure || inst->op == OP_LOAD || inst->op == OP_CALL) && has_invariant_operands(hoister, inst) &&
            !(hoister->has_call && is_offset_of_invariant(hoister->sweep, hoister->loop, v)) &&
            runs_often_enough(hoister, b) && prepare_to_hoist(hoister, v, is_sure))
            move_to_preheader(hoister, v);
        else if (!is_pure && !inst_always_continues(inst))
            is_sure = hoister->is_on_track = false;
    }
}

void hoist_from_header(LoopSweep *sweep, const Loop *loop, AliasAnalysis *alias)
{
    Hoister hoister = {sweep, sweep->fn, loop, alias, .has_call = true, .is_on_track = true};
    hoist_from_block(&hoister, loop->header);
}

static bool block_leaves_loop(const LoopSweep *sweep, const Loop *loop, Block b)
{
    for (uint32_t i = 0; i < sweep->fn->blocks[b].successor_count; i++) {
        if (!sweep_contains(sweep, loop, block_successor(sweep->fn, b, i)))
            return true;
    }
    return false;
}

static void hoist(Hoister *hoister)
{
    const LoopSweep *sweep = hoister->sweep;
    const Loop *loop = hoister->loop;
    for (uint32_t i = 0; i < loop->block_count; i++) {
        Block b = loop->blocks[i];
        const Loop *inner = block_loop(&sweep->forest, b);
        if (inner == loop)
            hoist_from_block(hoister, b);
        else if (hoister->is_on_track && inner->header == b && inner->parent == loop)
            hoister->is_on_track = loop_always_continues(hoister->fn, inner) && loop_must_end(hoister->fn, inner);
        if (hoister->is_on_track && (loop->has_irreducible_cycle || block_leaves_loop(sweep, loop, b)))
            hoister->is_on_track = false;
    }
}

/* The one exit block through which all uses of `v` are reached; or 0. */
static Block exit_before_all_uses(LoopSweep *sweep, Value v, const IndexVector *exit_blocks)
{
    UseList uses = func_users(sweep->fn, v, sweep->scratch);
    for (uint32_t i = 0; i < exit_blocks->count; i++) {
        uint32_t reached = 0;
        while (reached < uses.count &&
               sweep_dominates(sweep, exit_blocks->items[i], use_block(sweep->fn, uses.items[reached])))
            reached++;
        if (reached == uses.count)
            return exit_blocks->items[i];
    }
    return 0;
}

static void sink_to_exits(LoopSweep *sweep, const Loop *loop)
{
    enum { MAX_EXIT_BLOCKS = 8 };
    Func *fn = sweep->fn;
    IndexVector pending = loop_live_outs(sweep, loop), exit_blocks;
    if (!pending.count || !loop_dedicated_exit_blocks(sweep, loop, &exit_blocks) || exit_blocks.count > MAX_EXIT_BLOCKS)
        return;
    uint32_t *inside_uses = sweep->inside_uses.items;
    while (pending.count) {
        Value v = VECTOR_POP(pending);
        if (inside_uses[v] || sweep_is_invariant(sweep, loop, v) || !op_has(func_op(fn, v), TRAIT_NUMBERED))
            continue;
        Block exit = exit_before_all_uses(sweep, v, &exit_blocks);
        if (!exit)
            continue;
        func_move_before(fn, v, block_first_insertion_point(fn, exit));
        sweep->changed = true;
        for (uint32_t i = 0; i < fn->insts[v].count; i++) {
            Value operand = func_operand(fn, v, i);
            if (!sweep_is_invariant(sweep, loop, operand) && --inside_uses[operand] == 0)
                VECTOR_PUSH(sweep->scratch, pending, operand);
        }
    }
}

bool move_loop_invariants(Func *fn, const PassContext *context)
{
    LoopSweep sweep;
    if (!loop_sweep_begin(&sweep, fn, context))
        return false;
    AliasAnalysis alias = alias_analysis(fn, context->scratch);
    FOR_EACH_LOOP(&sweep, loop) {
        Hoister hoister = {
            &sweep, fn, loop, &alias, .has_call = loop_loses_registers(&sweep, loop), .is_on_track = true};
        hoist(&hoister);
        promote_stores(&sweep, accesses_of(&hoister), &hoister.sure_accesses);
        sink_to_exits(&sweep, loop);
    }
    return sweep.changed;
}
