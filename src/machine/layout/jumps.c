/* machine/layout/jumps.c: avoids jumps by removing empty blocks and copying short ones, and adds those that remain. */
#include "machine/emit.h"
#include "machine/layout/graph.h"
#include "machine/layout/layout.h"

/* The most instructions that are copied to save one jump. */
enum { TAIL_LIMIT = 3, EXIT_TAIL_LIMIT = 10, DISPATCH_TAIL_LIMIT = 10, DISPATCH_SUCCESSOR_BUDGET = 1 << 17 };
#define LEAST_TAIL_FREQUENCY 0.1F

static bool is_empty(const MachineBlock *block)
{
    if (block->successors.count != 1 || block->falls_to != 0)
        return false;
    for (const MachineInst *inst = block->first; inst; inst = inst->next) {
        if (inst->opcode != MACHINE_RECEIVE && inst->opcode != MACHINE_UNDEFINED)
            return false;
    }
    return true;
}

/* The first block with code from `b` on; in a cycle of empty blocks, one of those. `destinations` caches the answers.
 */
static Block destination_of(const MachineFunction *function, Block *destinations, Block b)
{
    Block end = b;
    while (!destinations[end]) {
        destinations[end] = end;
        if (is_empty(machine_block(function, end)))
            end = block_falls_to(machine_block(function, end));
    }
    Block destination = destinations[end];
    for (; b != end; b = block_falls_to(machine_block(function, b)))
        destinations[b] = destination;
    return destination;
}

void remove_empty_blocks(MachineFunction *function)
{
    Block *destinations = NEW_ARRAY(function->arena, Block, function->blocks.count);
    for (uint32_t i = 0; i < function->order.count; i++) {
        MachineBlock *block = machine_block(function, function->order.items[i]);
        MachineEdge *successors = block->successors.items;
        for (uint32_t k = 0; k < block->successors.count; k++)
            successors[k].block = destination_of(function, destinations, successors[k].block);
        if (block->successors.count != 2 || successors[0].block != successors[1].block ||
            !block_conditional_branch(block))
            continue;
        while (block_conditional_branch(block))
            machine_remove(block, block->last);
        successors[0].frequency += successors[1].frequency;
        block->successors.count = 1;
        block->falls_to = 0;
    }
    graph_rebuild(function);
}

static bool may_copy(const MachineBlock *tail, uint32_t limit)
{
    for (const MachineInst *inst = tail->first; inst; inst = inst->next) {
        if (inst->flags & MACHINE_IS_UNIQUE || (inst->flags & MACHINE_IS_CALL && !(inst->flags & MACHINE_IS_EXIT)))
            return false;
        if (inst_emits_code(inst) && !limit--)
            return false;
    }
    return true;
}

/* How many instructions of `tail` are worth copying into `block`, which `next` follows. */
static uint32_t tail_limit(const MachineFunction *function, const MachineBlock *block, const MachineBlock *tail,
                           Block next)
{
    bool is_warm = !function->context->for_size && block->frequency >= LEAST_TAIL_FREQUENCY;
    /* Where instructions are whole words, an epilogue is big enough that a long one must be reached often. */
    if (block_is_exit(tail) && is_warm && function->target->emission->instruction_alignment > 1)
        return (uint32_t)MIN(block->frequency * EXIT_TAIL_LIMIT + 2, EXIT_TAIL_LIMIT);
    if (block_is_exit(tail))
        return is_warm ? EXIT_TAIL_LIMIT : 1;
    /* Each copy of an interpreter's dispatch is also predicted on its own. */
    if (block_jumps_indirectly(tail))
        return !function->context->for_size && tail->loop ? DISPATCH_TAIL_LIMIT : 0;
    if (!is_warm)
        return 0;
    const MachineInst *branch = block_conditional_branch(tail);
    if (!branch)
        return block_falls_to(tail) == next ? TAIL_LIMIT : 0;
    /* Without a successor to fall to, the jump is saved only when the branch is taken. */
    const MachineEdge *taken = &tail->successors.items[branch->successor];
    bool saves_jump = taken->block == next || block_falls_to(tail) == next || taken->frequency * 2 > tail->frequency;
    return saves_jump ? TAIL_LIMIT : 0;
}

void duplicate_tails(MachineFunction *function)
{
    bool changed = false;
    uint32_t successor_budget = DISPATCH_SUCCESSOR_BUDGET;
    for (uint32_t i = 0; i < function->order.count; i++) {
        Block b = function->order.items[i], next = i + 1 < function->order.count ? function->order.items[i + 1] : 0;
        MachineBlock *block = machine_block(function, b);
        Block target = block_falls_to(block);
        if (block->successors.count != 1 || !target || target == next || target == b || machine_first_branch(block))
            continue;
        MachineBlock *tail = machine_block(function, target);
        uint32_t limit = tail_limit(function, block, tail, next);
        if (!limit || tail->successors.count > successor_budget || !may_copy(tail, limit))
            continue;
        successor_budget -= tail->successors.count;
        for (const MachineInst *inst = tail->first; inst; inst = inst->next)
            machine_insert(block, NULL, machine_copy_inst(function, inst));
        graph_copy_successors(function, block, tail);
        changed = true;
    }
    if (changed)
        graph_rebuild(function);
}

/* So that a `break` or a `goto` can take a breakpoint. In optimized code a block may end otherwise than in the IR. */
static const Location *location_of_jump(const MachineFunction *function, Block b)
{
    const Func *fn = function->fn;
    const MachineBlock *block = machine_block(function, b);
    if (b >= fn->block_count && block->predecessors.count == 1) /* It splits an edge. */
        b = block->predecessors.items->block;
    return function->context->level == LEVEL_O0 && b < fn->block_count ? func_location(fn, fn->blocks[b].last) : NULL;
}

void add_jumps(MachineFunction *function)
{
    const Emission *emission = function->target->emission;
    for (uint32_t i = 0; i < function->order.count; i++) {
        Block next = i + 1 < function->order.count ? function->order.items[i + 1] : 0;
        MachineBlock *block = machine_block(function, function->order.items[i]);
        if (block->falls_to == NO_SUCCESSOR || block_falls_to(block) == next)
            continue;
        MachineInst *branch = block_conditional_branch(block);
        if (branch) {
            /* If neither successor is next, the likelier one gets the branch and the other the jump. */
            const MachineEdge *taken = &block->successors.items[branch->successor];
            bool inverts =
                taken->block == next || taken->frequency < block->successors.items[block->falls_to].frequency;
            if (inverts && emission->invert_branch(branch)) {
                uint32_t fallen_to = block->falls_to;
                block->falls_to = branch->successor;
                branch->successor = (uint16_t)fallen_to;
            }
            if (block_falls_to(block) == next)
                continue;
        }
        MachineInst *jump = emission->new_jump(function);
        jump->successor = (uint16_t)block->falls_to;
        jump->location = location_of_jump(function, function->order.items[i]);
        machine_insert(block, NULL, jump);
        block->falls_to = NO_SUCCESSOR;
    }
}
