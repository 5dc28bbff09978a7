/* machine/assembly_edges.c: moves what follows an `asm goto` to its edges. */
#include "machine/assembly_edges.h"

static void finish_jump(MachineFunction *function, Block b)
{
    MachineInst *branch = machine_block(function, b)->last, *statement = branch->previous;
    while (statement && statement->opcode != branch->opcode)
        statement = statement->previous;
    if (!statement)
        fail_internal("an 'asm goto' has lost its edges");
    for (uint32_t i = 0; i < machine_block(function, b)->successors.count; i++) {
        Block way = machine_split_edge(function, b, i);
        for (const MachineInst *inst = statement->next; inst != branch; inst = inst->next)
            machine_insert(machine_block(function, way), NULL, machine_copy_inst(function, inst));
    }
    MachineBlock *block = machine_block(function, b);
    while (block->last != statement)
        machine_remove(block, block->last);
    statement->flags |= MACHINE_IS_BRANCH;
    statement->successor = NO_SUCCESSOR;
}

/* Nothing else both falls through and may go to any successor. */
static bool ends_with_assembly_jump(const MachineBlock *block)
{
    return block->last && block->last->flags & MACHINE_IS_BRANCH && block->last->successor == NO_SUCCESSOR &&
           block->falls_to != NO_SUCCESSOR;
}

/* Each new block on the way that the statement falls goes straight after it, since -O0 keeps this order. */
void finish_assembly_jumps(MachineFunction *function)
{
    IndexVector order = {0};
    for (uint32_t i = 0, count = function->order.count; i < count; i++) {
        Block b = function->order.items[i];
        VECTOR_PUSH(function->arena, order, b);
        if (!ends_with_assembly_jump(machine_block(function, b)))
            continue;
        finish_jump(function, b);
        const MachineBlock *block = machine_block(function, b);
        for (uint32_t k = 0; k < block->successors.count; k++)
            VECTOR_PUSH(function->arena, order, block->successors.items[k].block);
    }
    function->order = order;
}

void surround_assembly(MachineFunction *function, unsigned opcode, AssemblyCompanion *enter, AssemblyCompanion *leave)
{
    for (uint32_t i = 0; i < function->order.count; i++) {
        MachineBlock *block = machine_block(function, function->order.items[i]);
        for (MachineInst *inst = block->first; inst; inst = inst->next) {
            if (inst->opcode != opcode)
                continue;
            enter(function, block, inst, inst);
            if (!(inst->flags & MACHINE_IS_BRANCH))
                leave(function, block, inst->next, inst);
            for (uint32_t k = 0; inst->flags & MACHINE_IS_BRANCH && k < block->successors.count; k++) {
                MachineBlock *way = machine_block(function, block->successors.items[k].block);
                leave(function, way, way->first, inst);
            }
        }
    }
}
