/* opt/cfg/cleanup.c: the control-flow clean-up: its worklist, and the steps for phis, jumps and branches.
 *
 * Accepts unreachable blocks and leaves none. A loop keeps its header, and a block that gathers the edges into one. */
#include "opt/cfg/cleanup.h"

#include "ir/effects.h"

enum {
    MAX_ROUNDS = 4,
    MAX_REVISITED_NEIGHBOURS = 8,
    DUPLICATE_PHI_WINDOW = 32,
    MAX_EDGES_SEARCHED = 512,
    MAX_FORWARDED_OPERANDS = 4096,
    MAX_FORWARDED_SHADER_EDGES = 16,
    MAX_EAGER_PHI_OPERANDS = 32,
};

static BlockState *state_of(Cleanup *cleanup, Block b)
{
    while (cleanup->states.count <= b)
        VECTOR_PUSH(cleanup->scratch, cleanup->states, (BlockState){0});
    return &cleanup->states.items[b];
}

void cleanup_revisit(Cleanup *cleanup, Block b)
{
    BlockState *state = state_of(cleanup, b);
    if (state->is_queued)
        return;
    state->is_queued = true;
    VECTOR_PUSH(cleanup->scratch, cleanup->worklist, b);
}

void cleanup_revisit_predecessors(Cleanup *cleanup, Block b)
{
    const BlockInfo *info = &cleanup->fn->blocks[b];
    for (uint32_t i = 0; i < MIN(info->predecessor_count, MAX_REVISITED_NEIGHBOURS); i++)
        cleanup_revisit(cleanup, info->predecessors[i].block);
}

void cleanup_will_lose_edges(Cleanup *cleanup, Block b)
{
    const BlockInfo *info = &cleanup->fn->blocks[b];
    for (uint32_t i = 0; i < info->successor_count; i++)
        cleanup_revisit(cleanup, info->successors[i].block);
    cleanup->changed = cleanup->removed_edges = true;
}

void cleanup_keep_only_edge(Cleanup *cleanup, Block b, uint32_t successor_index)
{
    Func *fn = cleanup->fn;
    Value condition = func_operand(fn, block_terminator(fn, b), 0);
    cleanup_will_lose_edges(cleanup, b);
    cfg_keep_only_edge(fn, b, successor_index);
    func_delete_if_dead(fn, condition);
}

void cleanup_end_with_unreachable(Cleanup *cleanup, Value first_dead)
{
    Block b = cleanup->fn->insts[first_dead].block;
    cleanup_will_lose_edges(cleanup, b);
    cfg_end_with_unreachable(cleanup->fn, first_dead);
    cleanup_revisit(cleanup, b);
}

/* The one value that the phi can have; 0 if there are several. */
static Value only_incoming_value(Func *fn, Value phi)
{
    const Inst *inst = &fn->insts[phi];
    const Value *operands = inst_operands(fn, inst);
    Value only = 0, undefined = 0;
    for (uint32_t i = 0; i < inst->count; i++) {
        Value operand = operands[i];
        if (operand == phi || operand == only)
            continue;
        if (value_is_undefined(fn, operand)) {
            undefined = undefined && func_op(fn, operand) == OP_POISON ? undefined : operand;
            continue;
        }
        if (only)
            return 0;
        only = operand;
    }
    if (!only)
        return undefined ? undefined : constant_poison(fn, inst->type);
    /* Any other value might not dominate the phi, or be poison where the phi was only undef. */
    return !undefined || value_is_constant(fn, only) ? only : 0;
}

static uint64_t hash_phi(const Func *fn, Value phi)
{
    const Inst *inst = &fn->insts[phi];
    const Value *operands = inst_operands(fn, inst);
    uint64_t hash = 0;
    for (uint32_t i = 0; i < MIN(inst->count, MAX_EAGER_PHI_OPERANDS); i++)
        hash = hash * 0x9e3779b1U + (operands[i] == phi ? 0 : operands[i]);
    return hash;
}

static bool phis_are_equal(const Func *fn, Value first, Value second)
{
    for (uint32_t i = 0; i < fn->insts[first].count; i++) {
        Value left = func_operand(fn, first, i), right = func_operand(fn, second, i);
        if (left != right && (left != first || right != second))
            return false;
    }
    return fn->insts[first].flags == fn->insts[second].flags;
}

static void replace_phi(Cleanup *cleanup, Value phi, Value with)
{
    Func *fn = cleanup->fn;
    UseList users = func_users(fn, phi, cleanup->scratch);
    for (uint32_t i = 0; i < users.count; i++) {
        const Inst *user = &fn->insts[users.items[i].user];
        if (user->op == OP_PHI || op_has(user->op, TRAIT_TERMINATOR))
            cleanup_revisit(cleanup, user->block);
    }
    func_replace(fn, phi, with);
}

static void simplify_phis(Cleanup *cleanup, Block b)
{
    Func *fn = cleanup->fn;
    struct {
        uint64_t hash;
        Value phi;
    } kept[DUPLICATE_PHI_WINDOW];
    uint32_t kept_count = 0;
    FOR_EACH_PHI(fn, b, phi) {
        if (!fn->insts[phi].uses) {
            func_delete(fn, phi);
            cleanup->changed = true;
            continue;
        }
        Value same = only_incoming_value(fn, phi);
        uint64_t hash = same ? 0 : hash_phi(fn, phi);
        for (uint32_t i = 0; !same && i < MIN(kept_count, DUPLICATE_PHI_WINDOW); i++) {
            if (kept[i].hash == hash && phis_are_equal(fn, kept[i].phi, phi))
                same = kept[i].phi;
        }
        if (same) {
            replace_phi(cleanup, phi, same);
            cleanup->changed = true;
        } else {
            kept[kept_count % DUPLICATE_PHI_WINDOW].hash = hash;
            kept[kept_count++ % DUPLICATE_PHI_WINDOW].phi = phi;
        }
    }
}

static bool merge_with_successor(Cleanup *cleanup, Block b)
{
    Func *fn = cleanup->fn;
    Block next = block_successor(fn, b, 0);
    if (next == b || fn->blocks[next].predecessor_count != 1 || fn->blocks[next].label)
        return false;
    simplify_phis(cleanup, next);
    cfg_merge_with_successor(fn, b);
    return true;
}

/* Whether the phis of `b` feed only those of its successor, along its one edge. */
static bool phis_only_pass_through(const Func *fn, Block b, Edge exit)
{
    uint32_t uses = 0, target_phis = 0;
    FOR_EACH_PHI(fn, b, phi)
        uses += fn->insts[phi].uses;
    FOR_EACH_PHI(fn, exit.block, phi) {
        uses -= fn->insts[func_operand(fn, phi, exit.index)].block == b;
        target_phis++;
    }
    /* Divergent branches nest deeply, and each join would hand on the edges of all that are inside it. */
    if (fn->module->shader && fn->blocks[b].predecessor_count > MAX_FORWARDED_SHADER_EDGES)
        return false;
    return !uses && (uint64_t)target_phis * fn->blocks[b].predecessor_count <= MAX_FORWARDED_OPERANDS;
}

/* Two edges between the same blocks must carry the same values. */
static bool forwarding_conflicts(const Func *fn, Block b, uint32_t predecessor_index, Edge exit)
{
    if (!block_has_phis(fn, exit.block))
        return false;
    const BlockInfo *from = &fn->blocks[block_predecessor(fn, b, predecessor_index)];
    for (uint32_t i = 0; i < from->successor_count; i++) {
        if (i == MAX_EDGES_SEARCHED)
            return true;
        if (from->successors[i].block != exit.block)
            continue;
        FOR_EACH_PHI(fn, exit.block, phi) {
            Value forwarded = value_from_predecessor(fn, func_operand(fn, phi, exit.index), b, predecessor_index);
            if (forwarded != func_operand(fn, phi, from->successors[i].index))
                return true;
        }
        break;
    }
    return false;
}

/* Sends the predecessors of a block of phis and a jump straight to its target. */
static bool bypass_empty_block(Cleanup *cleanup, Block b)
{
    Func *fn = cleanup->fn;
    Value before_jump = fn->insts[block_terminator(fn, b)].previous;
    if (b == ENTRY_BLOCK || (before_jump && func_op(fn, before_jump) != OP_PHI))
        return false;
    Edge exit = fn->blocks[b].successors[0];
    if (exit.block == b || cleanup_is_loop_header(cleanup, b) ||
        (cleanup_is_loop_header(cleanup, exit.block) && fn->blocks[b].predecessor_count > 1) ||
        !phis_only_pass_through(fn, b, exit))
        return false;

    bool moved = false;
    IndexVector values = {0};
    for (uint32_t i = fn->blocks[b].predecessor_count; i--;) {
        if (!incoming_edge_can_move(fn, b, i) || forwarding_conflicts(fn, b, i, exit))
            continue;
        values.count = 0;
        FOR_EACH_PHI(fn, exit.block, phi)
            VECTOR_PUSH(cleanup->scratch, values, value_from_predecessor(fn, func_operand(fn, phi, exit.index), b, i));
        Edge entry = fn->blocks[b].predecessors[i];
        uint32_t index = cfg_redirect_edge(fn, entry.block, entry.index, exit.block), next_value = 0;
        FOR_EACH_PHI(fn, exit.block, phi)
            func_set_operand(fn, phi, index, values.items[next_value++]);
        if (fn->blocks[entry.block].successor_count <= MAX_REVISITED_NEIGHBOURS)
            cleanup_revisit(cleanup, entry.block);
        moved = true;
    }
    return moved;
}

static bool simplify_branch(Cleanup *cleanup, Block b)
{
    Func *fn = cleanup->fn;
    Value branch = block_terminator(fn, b), condition = func_operand(fn, branch, 0);
    if (func_op(fn, condition) == OP_CONST || value_is_undefined(fn, condition) ||
        block_successor(fn, b, 0) == block_successor(fn, b, 1)) {
        cleanup_keep_only_edge(cleanup, b, value_is_zero(fn, condition));
        return true;
    }
    Value positive = negated_condition(fn, condition);
    /* In a cycle that has been cut off, a value may be its own operand. */
    if (positive && !negated_condition(fn, positive)) {
        func_set_operand(fn, branch, 0, positive);
        cfg_swap_successors(fn, b, 0, 1);
        func_delete_if_dead(fn, condition);
        return true;
    }
    if (cleanup->forms_selects &&
        (merge_tests_into_switch(cleanup, b) || hoist_common_code(cleanup, b) || convert_branch_to_selects(cleanup, b)))
        return true;
    return merge_branch_into_predecessor(cleanup, b);
}

static bool simplify_indirect_jump(Cleanup *cleanup, Block b)
{
    Func *fn = cleanup->fn;
    const Inst *address = &fn->insts[func_operand(fn, block_terminator(fn, b), 0)];
    if (address->op != OP_GLOBAL || inst_global_offset(address))
        return false;
    for (uint32_t i = 0; i < fn->blocks[b].successor_count; i++) {
        if (fn->blocks[block_successor(fn, b, i)].label == address->global) {
            cleanup_keep_only_edge(cleanup, b, i);
            return true;
        }
    }
    return false;
}

static bool simplify_terminator(Cleanup *cleanup, Block b)
{
    /* A shader cannot choose between addresses, resources or opcodes. */
    bool may_sink = cleanup->forms_selects && !cleanup->fn->module->shader;
    switch (func_op(cleanup->fn, block_terminator(cleanup->fn, b))) {
    case OP_JUMP:
        return merge_with_successor(cleanup, b) || bypass_empty_block(cleanup, b) ||
               (may_sink && sink_common_code(cleanup, block_successor(cleanup->fn, b, 0)));
    case OP_BRANCH: return simplify_branch(cleanup, b);
    case OP_SWITCH:
        return simplify_switch(cleanup, b) || (cleanup->forms_selects && merge_tests_into_switch(cleanup, b));
    case OP_INDIRECT_JUMP: return simplify_indirect_jump(cleanup, b);
    case OP_INVOKE: return simplify_invoke(cleanup, b);
    case OP_UNREACHABLE: return simplify_unreachable(cleanup, b);
    default: return false;
    }
}

static bool is_orphan(const Func *fn, Block b)
{
    return b != ENTRY_BLOCK && !fn->blocks[b].predecessor_count;
}

void cleanup_cut_off_orphan(Cleanup *cleanup, Block b)
{
    Func *fn = cleanup->fn;
    cleanup_will_lose_edges(cleanup, b);
    if (block_ends_with(fn, b, OP_UNREACHABLE))
        return;
    Value terminator = block_terminator(fn, b);
    if (fn->insts[terminator].uses)
        func_replace_uses(fn, terminator, constant_poison(fn, func_type(fn, terminator)));
    Builder builder = builder_before(fn, terminator);
    cfg_remove_terminator(fn, b);
    builder_move_to_end(&builder, b);
    build_unreachable(&builder);
}

static void visit_block(Cleanup *cleanup, Block b)
{
    Func *fn = cleanup->fn;
    bool changed = false;
    if (!is_orphan(fn, b))
        simplify_phis(cleanup, b);
    while (!is_orphan(fn, b) && simplify_terminator(cleanup, b))
        changed = true;
    if (is_orphan(fn, b)) {
        cleanup_cut_off_orphan(cleanup, b);
        return;
    }
    cleanup->changed |= changed;
    /* The steps of a predecessor look at this block, and it may have just lost an edge. */
    Block only = block_only_predecessor(fn, b);
    if (!only)
        return;
    /* Unless they can merge, the jumps of a cycle that has been cut off would queue each other for ever. */
    bool may_merge = block_ends_with(fn, only, OP_JUMP) && only != b && !fn->blocks[b].label;
    if (may_merge || (changed && fn->blocks[only].successor_count <= MAX_REVISITED_NEIGHBOURS))
        cleanup_revisit(cleanup, only);
}

static void drain_worklist(Cleanup *cleanup)
{
    while (cleanup->worklist.count) {
        Block b = VECTOR_POP(cleanup->worklist);
        cleanup->states.items[b].is_queued = false;
        if (cleanup->fn->blocks[b].first)
            visit_block(cleanup, b);
    }
}

/* Deletes what was cut off, and queues the blocks that dead cycles led to, and the switches. */
static void sweep(Cleanup *cleanup)
{
    Func *fn = cleanup->fn;
    uint32_t *edge_counts = NEW_UNINITIALIZED(cleanup->scratch, uint32_t, fn->block_count);
    FOR_EACH_BLOCK(fn, b)
        edge_counts[b] = fn->blocks[b].predecessor_count;
    cfg_delete_unreachable_blocks(fn, cleanup->scratch);
    cleanup->removed_edges = false;
    FOR_EACH_BLOCK(fn, b) {
        if (edge_counts[b] != fn->blocks[b].predecessor_count || block_ends_with(fn, b, OP_SWITCH))
            cleanup_revisit(cleanup, b);
    }
}

static void queue_all_blocks(Cleanup *cleanup)
{
    Func *fn = cleanup->fn;
    Block *order;
    uint32_t count = cfg_reverse_postorder(fn, cleanup->scratch, &order), present = 0;
    FOR_EACH_BLOCK(fn, b)
        present++;
    if (present != count)
        cleanup->changed |= cfg_delete_unreachable_blocks(fn, cleanup->scratch);
    const bool *is_header = find_cycle_headers(fn, order, count, cleanup->scratch);
    cleanup->states.items = NEW_ARRAY(cleanup->scratch, BlockState, fn->block_count);
    cleanup->states.count = cleanup->states.capacity = fn->block_count;
    VECTOR_RESERVE(cleanup->scratch, cleanup->worklist, count);
    while (count--) {
        cleanup->states.items[order[count]] = (BlockState){true, is_header[order[count]]};
        cleanup->worklist.items[cleanup->worklist.count++] = order[count];
    }
}

static bool clean_up(Func *fn, const PassContext *context, bool forms_selects)
{
    Cleanup cleanup = {.fn = fn, .context = context, .scratch = context->scratch, .forms_selects = forms_selects};
    if (fn->block_count > ENTRY_BLOCK + 1)
        queue_all_blocks(&cleanup);
    cut_after_dead_ends(&cleanup);
    drain_worklist(&cleanup);
    if (fn->block_count > ENTRY_BLOCK + 2)
        merge_equal_blocks(&cleanup);
    for (unsigned round = 0; round < MAX_ROUNDS; round++) {
        drain_worklist(&cleanup);
        if (!cleanup.removed_edges)
            break;
        sweep(&cleanup);
    }
    return cleanup.changed;
}

bool simplify_cfg(Func *fn, const PassContext *context)
{
    return clean_up(fn, context, false);
}

bool simplify_cfg_fully(Func *fn, const PassContext *context)
{
    return clean_up(fn, context, true);
}
