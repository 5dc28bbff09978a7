/* opt/simplify.c: offers every instruction to the folding builder in dominator order, numbering values on the way, and
 * follows the branches that this decides.
 *
 * Leaves no dead code and no unreachable blocks, and merges no blocks. There is no fixed point: a fact that crosses a
 * back edge waits for the next run, except that a loop's phi which turns out to be constant earns a second sweep. */
#include "ir/builder.h"
#include "ir/effects.h"
#include "ir/forwarding.h"
#include "ir/value_table.h"
#include "opt/cfg/edges.h"
#include "opt/memory/memory_sweep.h"
#include "opt/memory/object_sizes.h"
#include "opt/passes.h"

enum { MAX_ASSUMPTION_DISTANCE = 24 };

typedef struct Sweep {
    Func *fn;
    Dominators tree;
    ValueTable numbering;
    Builder builder;
    Forwarding forwarding;
    MemorySweep memory;
    /* By condition, then by outcome: a block throughout whose subtree a branch has established that outcome. */
    Block (*established)[2];
    uint32_t established_count;
    bool changed, removed_edges, moved_assumption;
} Sweep;

static void replace(Sweep *sweep, Value old, Value with)
{
    forwarding_replace(&sweep->forwarding, old, with);
    sweep->changed = true;
}

/* Edges from blocks that it dominates do not count. Dead blocks earlier in the order have lost their edges. */
static bool is_entered(const Sweep *sweep, Block b)
{
    const Func *fn = sweep->fn;
    if (b == ENTRY_BLOCK)
        return true;
    if (!fn->blocks[sweep->tree.parent[b]].first)
        return false;
    for (uint32_t i = 0; i < fn->blocks[b].predecessor_count; i++) {
        if (!block_dominates(&sweep->tree, b, block_predecessor(fn, b, i)))
            return true;
    }
    return false;
}

static void note_branch_into(Sweep *sweep, Block b)
{
    const Func *fn = sweep->fn;
    if (fn->blocks[b].predecessor_count != 1)
        return;
    Edge edge = fn->blocks[b].predecessors[0];
    const Inst *branch = &fn->insts[block_terminator(fn, edge.block)];
    if (branch->op == OP_BRANCH && branch->args[0] < sweep->established_count && edge.block == sweep->tree.parent[b])
        sweep->established[branch->args[0]][edge.index == 0] = b;
}

static void use_established_outcome(Sweep *sweep, Value v, uint32_t index, Value condition)
{
    for (unsigned outcome = 0; outcome < 2; outcome++) {
        if (block_dominates(&sweep->tree, sweep->established[condition][outcome], sweep->fn->insts[v].block)) {
            func_set_operand(sweep->fn, v, index, constant_bits(sweep->fn, TYPE_I1, outcome));
            sweep->changed = true;
        }
    }
}

static void update_operands(Sweep *sweep, Value v)
{
    Func *fn = sweep->fn;
    for (uint32_t i = 0, count = fn->insts[v].count; i < count; i++) {
        Value operand = func_operand(fn, v, i);
        if (func_op(fn, operand) == OP_FORWARD) {
            forwarding_resolve_operands(fn, v);
            operand = func_operand(fn, v, i);
        }
        if (func_type(fn, operand) == TYPE_I1 && fn->insts[operand].uses > 1 && operand < sweep->established_count)
            use_established_outcome(sweep, v, i, operand);
    }
}

/* The one value that a phi can have, or 0. */
static Value only_incoming_value(const Sweep *sweep, Value phi)
{
    Func *fn = sweep->fn;
    const Inst *inst = &fn->insts[phi];
    const Value *operands = inst_operands(fn, inst);
    Value only = 0, undefined = 0;
    for (uint32_t i = 0; i < inst->count; i++) {
        Value operand = operands[i];
        if (operand == phi || operand == only)
            continue;
        if (value_is_undefined(fn, operand))
            undefined = func_op(fn, undefined) == OP_UNDEF ? undefined : operand;
        else if (only)
            return 0;
        else
            only = operand;
    }
    if (!only)
        return undefined;
    Block home = fn->insts[only].block;
    if (home && sweep->tree.number[home] >= sweep->tree.number[inst->block])
        return 0;
    if (!undefined)
        return only;
    bool is_available = !home || (block_dominates(&sweep->tree, home, inst->block) && func_op(fn, only) != OP_INVOKE);
    return is_available && (func_op(fn, undefined) == OP_POISON || value_is_well_defined(fn, only)) ? only : 0;
}

/* Copying blocks leaves phis of equal instructions. One more copy replaces them all, and an address is no longer
 * hidden. */
static Value common_incoming_instruction(Sweep *sweep, Value phi)
{
    Func *fn = sweep->fn;
    const Inst *inst = &fn->insts[phi];
    const Value *operands = inst_operands(fn, inst);
    Inst shape = fn->insts[operands[0]];
    if (!op_has(shape.op, TRAIT_LANEWISE) || shape.op == OP_FREEZE)
        return 0;
    bool is_offset = shape.op == OP_PTRADD && value_is_constant(fn, shape.args[1]);
    for (uint32_t i = 0; i < inst->count; i++) {
        const Inst *other = &fn->insts[operands[i]];
        if (other->op != shape.op || other->bits != shape.bits || other->detail != shape.detail ||
            (other->uses > 1 && !is_offset) || memcmp(other->args, shape.args, sizeof shape.args) != 0 ||
            sweep->tree.number[other->block] >= sweep->tree.number[inst->block])
            return 0;
        shape.flags &= other->flags;
    }
    builder_move_before(&sweep->builder, block_first_insertion_point(fn, inst->block));
    return build_unfolded(&sweep->builder, &shape, shape.args);
}

/* Later code relies on the assumption now; the next sweep finds it above all the code that it holds for. */
static void visit_assumption(Sweep *sweep, Value assume)
{
    Func *fn = sweep->fn;
    Block b = fn->insts[assume].block;
    Value condition = func_operand(fn, assume, 0), negated = negated_condition(fn, condition);
    Value tested = negated ? negated : condition;
    if (tested < sweep->established_count && !value_is_constant(fn, tested))
        sweep->established[tested][!negated] = b;
    if (fn->insts[tested].block != b || fn->insts[tested].uses == 1 || func_op(fn, tested) == OP_PHI)
        return;
    Value v = fn->insts[assume].previous;
    for (unsigned steps = 0; v != tested; steps++, v = fn->insts[v].previous) {
        if (steps == MAX_ASSUMPTION_DISTANCE || !inst_always_continues(&fn->insts[v]))
            return;
    }
    Value next = fn->insts[tested].next;
    if (next == assume || (next == condition && fn->insts[next].next == assume))
        return;
    sweep->moved_assumption = true;
    func_move_before(fn, assume, next);
    if (negated)
        func_move_before(fn, condition, assume);
}

static bool has_no_effect(const Func *fn, const Inst *inst)
{
    if (inst->flags & FLAGS_ORDERED)
        return false;
    switch (inst->op) {
    case OP_STORE: return value_is_undefined(fn, inst->args[1]);
    case OP_MEMSET: return value_is_zero(fn, inst->args[2]) || value_is_undefined(fn, inst->args[1]);
    case OP_MEMCPY:
    case OP_MEMMOVE: return value_is_zero(fn, inst->args[2]) || inst->args[0] == inst->args[1];
    case OP_ASSUME: return value_is_all_ones(fn, inst->args[0]);
    case OP_LIFETIME_START:
    case OP_LIFETIME_END: return value_is_constant(fn, inst->args[0]);
    default: return inst_is_removable(inst);
    }
}

static void visit_instruction(Sweep *sweep, Value v)
{
    Func *fn = sweep->fn;
    const Inst *inst = &fn->insts[v];
    if (!inst->uses && has_no_effect(fn, inst)) {
        func_delete(fn, v);
        sweep->changed = true;
        return;
    }
    if (func_op(fn, v) == OP_ASSUME) {
        visit_assumption(sweep, v);
        return;
    }
    sweep->builder.before = v;
    sweep->builder.location = func_location(fn, v);
    Value better = fold_simplify(&sweep->builder, v);
    if (!better && op_has(func_op(fn, v), TRAIT_READS | TRAIT_WRITES))
        better = memory_sweep_visit(&sweep->memory, &sweep->builder, v);
    else if (!better && func_op(fn, v) == OP_OBJECT_SIZE)
        better = exact_object_size(fn, v);
    if (!better && inst_is_numbered(&fn->insts[v]))
        better = value_table_find_or_add(&sweep->numbering, fn, v);
    if (better == v) {
        func_delete(fn, v);
        sweep->changed = true;
    } else if (better) {
        replace(sweep, v, better);
    }
}

static void visit_terminator(Sweep *sweep, Block b)
{
    Func *fn = sweep->fn;
    const Inst *inst = &fn->insts[block_terminator(fn, b)];
    if (inst->op == OP_INVOKE)
        touched_words_pass_call(&sweep->memory.touched, inst);
    if (inst->op != OP_BRANCH && inst->op != OP_SWITCH)
        return;
    const Value *operands = inst_operands(fn, inst);
    if (!value_is_constant(fn, operands[0]))
        return;
    uint32_t taken = inst->op == OP_BRANCH && !fn->insts[operands[0]].bits;
    for (uint32_t i = 1; i < inst->count; i++) {
        if (operands[i] == operands[0])
            taken = i;
    }
    cfg_keep_only_edge(fn, b, taken);
    sweep->changed = sweep->removed_edges = true;
}

static void visit_block(Sweep *sweep, Block b)
{
    Func *fn = sweep->fn;
    sweep->builder.block = b;
    note_branch_into(sweep, b);
    touched_words_enter(&sweep->memory.touched, b);
    FOR_EACH_PHI(fn, b, phi) {
        forwarding_resolve_operands(fn, phi);
        Value same = only_incoming_value(sweep, phi);
        if (!same)
            same = common_incoming_instruction(sweep, phi);
        if (same)
            replace(sweep, phi, same);
    }
    for (Value v = block_first_non_phi(fn, b), next; v; v = next) {
        next = fn->insts[v].next;
        update_operands(sweep, v);
        if (next)
            visit_instruction(sweep, v);
    }
    visit_terminator(sweep, b);
}

static bool has_trivial_phi(const Sweep *sweep)
{
    FOR_EACH_BLOCK(sweep->fn, b) {
        FOR_EACH_PHI(sweep->fn, b, phi) {
            if (only_incoming_value(sweep, phi))
                return true;
        }
    }
    return false;
}

/* Returns whether another sweep is worth while. */
static bool sweep_once(Func *fn, const PassContext *context, bool *changed)
{
    Arena *scratch = context->scratch;
    Sweep sweep = {
        .fn = fn, .tree = cached_dominators(context->graph, fn), .forwarding = forwarding_begin(fn, scratch)};
    *changed |= cfg_delete_all_blocks_but(fn, scratch, sweep.tree.order, sweep.tree.reachable_count);
    sweep.numbering = value_table_create(scratch, &sweep.tree, fn->inst_count / 2);
    sweep.builder = (Builder){.fn = fn, .fold = fold_simplify, .numbering = &sweep.numbering};
    sweep.memory = memory_sweep_begin(fn, &sweep.tree, scratch);
    sweep.established_count = fn->inst_count + fn->inst_count / 4;
    sweep.established = arena_zeroed(scratch, sweep.established_count * sizeof *sweep.established);

    for (uint32_t i = 0; i < sweep.tree.reachable_count; i++) {
        Block b = sweep.tree.order[i];
        if (!sweep.removed_edges || is_entered(&sweep, b))
            visit_block(&sweep, b);
        else
            cfg_delete_block(fn, b);
    }
    forwarding_finish(&sweep.forwarding);
    if (sweep.removed_edges)
        cfg_delete_unreachable_blocks(fn, scratch); /* Irreducible cycles. */
    *changed |= func_delete_dead_code(fn, scratch) || sweep.changed;
    return sweep.moved_assumption || (sweep.changed && has_trivial_phi(&sweep));
}

bool simplify(Func *fn, const PassContext *context)
{
    bool changed = false;
    if (sweep_once(fn, context, &changed))
        sweep_once(fn, context, &changed);
    return changed;
}
