/* opt/loops/sweep.c: puts loops into canonical form, and closes them. */
#include "opt/loops/sweep.h"
#include "analysis/frequency.h"
#include "ir/ssa_repair.h"
#include "opt/passes.h"

/* A visit costs as much as the loop is long, so this bounds how often a pass looks at one instruction. */
enum { MAX_WORKABLE_HEIGHT = 12 };
/* A visit leaves kilobytes behind, and may multiply the code. */
enum { MAX_WORKABLE_LOOPS = 10000 };

typedef VECTOR(Edge) Edges;

static Value phi_operand_on_edge(const Func *fn, Value phi, Edge predecessor)
{
    return func_operand(fn, phi, fn->blocks[predecessor.block].successors[predecessor.index].index);
}

Block split_predecessors(Func *fn, Block to, const Edge *edges, uint32_t count, Arena *scratch)
{
    /* The operands are noted first, since redirecting an edge drops them. */
    IndexVector incoming = {0};
    FOR_EACH_PHI(fn, to, phi) {
        for (uint32_t i = 0; i < count; i++)
            VECTOR_PUSH(scratch, incoming, phi_operand_on_edge(fn, phi, edges[i]));
    }
    Block middle = cfg_add_block(fn);
    Builder builder = builder_at_end(fn, middle);
    builder.location = func_location(fn, block_terminator(fn, edges[0].block));
    for (uint32_t i = 0; i < count; i++)
        cfg_redirect_edge(fn, edges[i].block, edges[i].index, middle);
    uint32_t index = build_jump(&builder, to);

    const Value *operands = incoming.items;
    FOR_EACH_PHI(fn, to, phi) {
        uint32_t alike = 1;
        while (alike < count && operands[alike] == operands[0])
            alike++;
        Value merged = alike == count ? operands[0] : build_phi(fn, middle, func_type(fn, phi));
        for (uint32_t i = 0; alike < count && i < count; i++)
            func_set_operand(fn, merged, i, operands[i]);
        func_set_operand(fn, phi, index, merged);
        operands += count;
    }
    return middle;
}

typedef struct Canonicalizer {
    Func *fn;
    const LoopForest *forest;
    Arena *scratch;
    Edges *leaving;      /* By loop: its edges to the block at hand. */
    IndexVector groups;  /* The loops that have any. */
    IndexVector origins; /* For each new block, an old one that leads to it. */
    Edges edges;
} Canonicalizer;

static void lead_through_new_block(Canonicalizer *state, Block to, const Edges *edges)
{
    for (uint32_t i = 0; i < edges->count; i++) {
        if (!cfg_can_split_edge(state->fn, edges->items[i].block, edges->items[i].index))
            return;
    }
    split_predecessors(state->fn, to, edges->items, edges->count, state->scratch);
    VECTOR_PUSH(state->scratch, state->origins, edges->items[0].block);
}

static void dedicate_exits_to(Canonicalizer *state, Block b)
{
    const Func *fn = state->fn;
    uint32_t predecessor_count = fn->blocks[b].predecessor_count;
    for (uint32_t i = 0; i < predecessor_count; i++) {
        Edge edge = fn->blocks[b].predecessors[i];
        const Loop *left = block_loop(state->forest, edge.block);
        if (!left || loop_contains(state->forest, left, b))
            continue;
        if (!state->leaving[left->index].count)
            VECTOR_PUSH(state->scratch, state->groups, left->index);
        VECTOR_PUSH(state->scratch, state->leaving[left->index], edge);
    }
    while (state->groups.count) {
        Edges *edges = &state->leaving[VECTOR_POP(state->groups)];
        if (edges->count < predecessor_count)
            lead_through_new_block(state, b, edges);
        edges->count = 0;
    }
}

static void merge_header_edges(Canonicalizer *state, const Loop *loop, bool back_edges)
{
    const Func *fn = state->fn;
    const LoopForest *forest = state->forest;
    const BlockInfo *header = &fn->blocks[loop->header];
    state->edges.count = 0;
    for (uint32_t i = 0; i < header->predecessor_count; i++) {
        Block origin = header->predecessors[i].block;
        while (origin >= forest->block_count)
            origin = state->origins.items[origin - forest->block_count];
        if (loop_contains(forest, loop, origin) == back_edges)
            VECTOR_PUSH(state->scratch, state->edges, header->predecessors[i]);
    }
    Op only_terminator = func_op(fn, block_terminator(fn, state->edges.items[0].block));
    if (state->edges.count > 1 || (only_terminator != OP_JUMP && !(back_edges && only_terminator == OP_BRANCH)))
        lead_through_new_block(state, loop->header, &state->edges);
}

static bool canonicalize(Func *fn, const LoopForest *forest, Arena *scratch)
{
    Canonicalizer state = {fn, forest, scratch, .leaving = NEW_ARRAY(scratch, Edges, forest->loop_count)};
    for (uint32_t i = 0; i < forest->reachable_count; i++) {
        Block b = forest->order[i];
        if (fn->blocks[b].predecessor_count < 2)
            continue;
        dedicate_exits_to(&state, b);
        if (block_is_loop_header(forest, b)) {
            merge_header_edges(&state, block_loop(forest, b), false);
            merge_header_edges(&state, block_loop(forest, b), true);
        }
    }
    return state.origins.count;
}

static void analyze(LoopSweep *sweep)
{
    sweep->dominators = cached_dominators(sweep->context->graph, sweep->fn);
    sweep->forest = cached_loops(sweep->context->graph, sweep->fn);
}

bool loop_sweep_restart(LoopSweep *sweep)
{
    analyze(sweep);
    if (sweep->forest.loop_count && canonicalize(sweep->fn, &sweep->forest, sweep->scratch)) {
        sweep->changed = true;
        analyze(sweep);
    }
    sweep->frequencies = NULL;
    sweep->is_disturbed = NEW_ARRAY(sweep->scratch, bool, sweep->forest.loop_count);
    return sweep->forest.loop_count;
}

bool loop_sweep_begin(LoopSweep *sweep, Func *fn, const PassContext *context)
{
    *sweep = (LoopSweep){.fn = fn, .context = context, .scratch = context->scratch};
    return cached_has_cycle(context->graph, fn, context->scratch) && loop_sweep_restart(sweep);
}

bool loop_sweep_tidy(LoopSweep *sweep)
{
    simplify(sweep->fn, sweep->context);
    simplify_cfg(sweep->fn, sweep->context);
    return loop_sweep_restart(sweep);
}

void loop_sweep_disturb(LoopSweep *sweep, const Loop *loop)
{
    sweep->changed = true;
    for (; loop && !sweep->is_disturbed[loop->index]; loop = loop->parent)
        sweep->is_disturbed[loop->index] = true;
}

bool loop_is_workable(const LoopSweep *sweep, const Loop *loop)
{
    return loop->preheader && loop->latch && !sweep->is_disturbed[loop->index] && loop->height <= MAX_WORKABLE_HEIGHT &&
           loop->index < MAX_WORKABLE_LOOPS;
}

float sweep_frequency(LoopSweep *sweep, Block b)
{
    if (!sweep->frequencies)
        sweep->frequencies = frequencies_compute(sweep->fn, &sweep->forest, sweep->scratch).of_block;
    return sweep->frequencies[b];
}

static bool has_call(const Func *fn, const Loop *loop, bool ignores_intrinsics)
{
    FOR_EACH_LOOP_INST(fn, loop, v) {
        Op op = func_op(fn, v);
        if (ignores_intrinsics && op == OP_CALL && func_callee(fn, v) && func_callee(fn, v)->target_intrinsic)
            continue;
        if (op_is_call(op) ||
            ((op == OP_MEMCPY || op == OP_MEMMOVE || op == OP_MEMSET) && !value_is_number(fn, func_operand(fn, v, 2))))
            return true;
    }
    return false;
}

bool loop_has_call(const Func *fn, const Loop *loop)
{
    return has_call(fn, loop, false);
}

bool loop_loses_registers(const LoopSweep *sweep, const Loop *loop)
{
    return has_call(sweep->fn, loop, sweep->context->target->hardware_loop_levels);
}

void fold_single_entry_phis(Func *fn, Block b)
{
    FOR_EACH_PHI(fn, b, phi)
        func_replace(fn, phi, func_operand(fn, phi, 0));
}

SsaRepair *loop_sweep_repair(LoopSweep *sweep)
{
    if (!sweep->repair) {
        sweep->repair = NEW(sweep->scratch, SsaRepair);
        *sweep->repair = ssa_repair_create(sweep->fn, sweep->scratch);
    }
    return sweep->repair;
}

bool loop_dedicated_exit_blocks(const LoopSweep *sweep, const Loop *loop, IndexVector *blocks)
{
    const Func *fn = sweep->fn;
    LoopExits exits = loop_exits(fn, &sweep->forest, loop, sweep->scratch);
    uint32_t edge_count = 0;
    *blocks = (IndexVector){0};
    for (uint32_t i = 0; i < exits.count; i++) {
        LoopExit edge = exits.items[i];
        if (func_op(fn, block_terminator(fn, edge.from)) == OP_INVOKE && edge.successor_index == 0)
            return false;
        if (fn->blocks[edge.from].successors[edge.successor_index].index == 0) {
            VECTOR_PUSH(sweep->scratch, *blocks, edge.to);
            edge_count += fn->blocks[edge.to].predecessor_count;
            for (uint32_t j = 0; j < fn->blocks[edge.to].predecessor_count; j++) {
                if (!sweep_contains(sweep, loop, block_predecessor(fn, edge.to, j)))
                    return false;
            }
        }
    }
    return edge_count == exits.count;
}

IndexVector loop_live_outs(LoopSweep *sweep, const Loop *loop)
{
    const Func *fn = sweep->fn;
    VECTOR_RESERVE(sweep->scratch, sweep->inside_uses, fn->inst_count);
    uint32_t *inside_uses = sweep->inside_uses.items;
    FOR_EACH_LOOP_INST(fn, loop, v)
        inside_uses[v] = 0;
    FOR_EACH_LOOP_INST(fn, loop, v) {
        const Value *operands = inst_operands(fn, &fn->insts[v]);
        for (uint32_t i = 0; i < fn->insts[v].count; i++)
            inside_uses[operands[i]]++;
    }
    IndexVector live_outs = {0};
    FOR_EACH_LOOP_INST(fn, loop, v) {
        if (inside_uses[v] < fn->insts[v].uses)
            VECTOR_PUSH(sweep->scratch, live_outs, v);
    }
    return live_outs;
}

void loop_replace_outside_uses(LoopSweep *sweep, const Loop *loop, Value v, Value with)
{
    UseList uses = func_users(sweep->fn, v, sweep->scratch);
    for (const Use *use = uses.items; use < uses.items + uses.count; use++) {
        if (sweep_is_invariant(sweep, loop, use->user))
            func_set_operand(sweep->fn, use->user, use->index, with);
    }
    sweep->changed = true;
}

static bool reaches_every_predecessor(const LoopSweep *sweep, Value v, Block b)
{
    const Func *fn = sweep->fn;
    for (uint32_t i = 0; i < fn->blocks[b].predecessor_count; i++) {
        Block from = block_predecessor(fn, b, i);
        if (!block_dominates(&sweep->dominators, fn->insts[v].block, from) || block_terminator(fn, from) == v)
            return false;
    }
    return true;
}

static Value add_exit_phi(Func *fn, Block b, Value v)
{
    Value phi = build_phi(fn, b, func_type(fn, v));
    for (uint32_t i = 0; i < fn->blocks[b].predecessor_count; i++)
        func_set_operand(fn, phi, i, v);
    return phi;
}

static void close_value(LoopSweep *sweep, Value v, UseList uses, const IndexVector *exit_blocks)
{
    Func *fn = sweep->fn;
    SsaRepair *repair = loop_sweep_repair(sweep);
    ssa_repair_begin(repair, func_type(fn, v));
    IndexVector phis = {0};
    for (uint32_t i = 0; i < exit_blocks->count; i++) {
        Block b = exit_blocks->items[i];
        if (reaches_every_predecessor(sweep, v, b)) {
            VECTOR_PUSH(sweep->scratch, phis, add_exit_phi(fn, b, v));
            ssa_repair_define(repair, b, VECTOR_LAST(phis));
        }
    }
    /* Only exit blocks hold definitions, each at its start, so a block's value at its end is right for all its users.
     */
    for (uint32_t i = 0; i < uses.count; i++) {
        Use use = uses.items[i];
        Value closed = phis.count == 1 ? phis.items[0] : ssa_repair_value_at_end(repair, use_block(fn, use));
        func_set_operand(fn, use.user, use.index, closed);
    }
    for (uint32_t i = 0; i < phis.count; i++) {
        if (!fn->insts[phis.items[i]].uses)
            func_delete(fn, phis.items[i]);
    }
}

bool loop_close(LoopSweep *sweep, const Loop *loop)
{
    Func *fn = sweep->fn;
    IndexVector exit_blocks;
    if (!loop_dedicated_exit_blocks(sweep, loop, &exit_blocks))
        return false;
    IndexVector live_outs = loop_live_outs(sweep, loop);
    for (uint32_t position = 0; position < live_outs.count; position++) {
        Value v = live_outs.items[position];
        UseList uses = func_users(fn, v, sweep->scratch);
        uint32_t outside = 0;
        for (uint32_t i = 0; i < uses.count; i++) {
            if (!sweep_contains(sweep, loop, use_block(fn, uses.items[i])))
                uses.items[outside++] = uses.items[i];
        }
        if (outside) {
            close_value(sweep, v, (UseList){uses.items, outside}, &exit_blocks);
            sweep->changed = true;
        }
    }
    return true;
}

Value loop_chosen_value(const Func *fn, const Loop *loop, Value phi)
{
    Value next = loop_next_value(fn, loop, phi);
    const Inst *inst = &fn->insts[next];
    if (inst->op != OP_SELECT && (inst->op != OP_PHI || inst->count != 2 || inst->block == loop->header))
        return 0;
    const Value *options = inst->args + (inst->op == OP_SELECT);
    return options[0] == phi ? options[1] : options[1] == phi ? options[0] : 0;
}
