/* machine/layout/repeats.c: finds code that repeats in neighbouring blocks, once registers are allocated. */
#include "ir/debug.h"
#include "machine/layout/graph.h"
#include "machine/layout/layout.h"

enum { TWIN_LENGTH_LIMIT = 4, TWIN_CANDIDATES = 8 };

static bool may_have_twin(const MachineBlock *block)
{
    if (block->successors.count != 1 || block->falls_to != 0 || !block->first || block->is_landing_pad)
        return false;
    unsigned length = 0;
    for (const MachineInst *inst = block->first; inst; inst = inst->next) {
        if (++length > TWIN_LENGTH_LIMIT || !inst_emits_code(inst) ||
            inst->flags & (MACHINE_IS_BRANCH | MACHINE_IS_UNIQUE | MACHINE_IS_CALL))
            return false;
    }
    return true;
}

static bool is_same_address(const MachineAddress *first, const MachineAddress *second)
{
    return first->kind == second->kind && first->base == second->base && first->index == second->index &&
           first->scale_log2 == second->scale_log2 && first->modifier == second->modifier &&
           first->displacement == second->displacement &&
           (first->kind == ADDRESS_GLOBAL ? first->global == second->global : first->item == second->item);
}

static bool is_same_code(const MachineInst *first, const MachineInst *second)
{
    for (; first && second; first = first->next, second = second->next) {
        if (first->opcode != second->opcode || first->flags != second->flags || first->size != second->size ||
            first->variant != second->variant || first->immediate != second->immediate ||
            first->operand_count != second->operand_count || !is_same_address(&first->address, &second->address))
            return false;
        for (uint32_t i = 0; i < first->operand_count; i++) {
            if (first->operands[i].reg != second->operands[i].reg)
                return false;
        }
    }
    return first == second;
}

static void merge_predecessors(const MachineFunction *function, const MachineBlock *join)
{
    Block kept[TWIN_CANDIDATES];
    unsigned count = 0;
    for (uint32_t i = 0; i < join->predecessors.count; i++) {
        Block b = join->predecessors.items[i].block;
        MachineBlock *block = machine_block(function, b);
        if (b == ENTRY_BLOCK || block == join || !may_have_twin(block))
            continue;
        unsigned twin = 0;
        while (twin < count && (block->loop != machine_block(function, kept[twin])->loop ||
                                !is_same_code(block->first, machine_block(function, kept[twin])->first)))
            twin++;
        if (twin < count) {
            MachineBlock *other = machine_block(function, kept[twin]);
            other->successors.items->frequency = other->frequency += block->frequency;
            for (MachineInst *inst = other->first, *same = block->first; inst; inst = inst->next, same = same->next)
                inst->location = location_merge(function->fn->module, inst->location, same->location);
            block->first = block->last = NULL;
            block->successors.items->block = kept[twin];
        } else if (count < TWIN_CANDIDATES) {
            kept[count++] = b;
        }
    }
}

void merge_twin_blocks(MachineFunction *function)
{
    for (uint32_t i = 0; i < function->order.count; i++) {
        const MachineBlock *join = machine_block(function, function->order.items[i]);
        if (join->predecessors.count > 1)
            merge_predecessors(function, join);
    }
}

void drop_repeated_comparisons(MachineFunction *function,
                               bool (*repeats)(const MachineInst *inst, const MachineInst *earlier))
{
    if (function->context->level == LEVEL_O0 || function->order.count < 3)
        return;
    /* By block: what last ran before its branches. */
    const MachineInst **tests = NEW_ARRAY(function->arena, const MachineInst *, function->blocks.count);
    for (uint32_t i = 0; i < function->order.count; i++) {
        Block b = function->order.items[i];
        MachineBlock *block = machine_block(function, b);
        const MachineInst *inherited = block->predecessors.count == 1 ? tests[block->predecessors.items->block] : NULL;
        if (inherited && block->first && repeats(block->first, inherited))
            machine_remove(block, block->first);
        const MachineInst *branch = machine_first_branch(block);
        if (branch && !(branch->flags & MACHINE_IS_UNIQUE))
            tests[b] = branch->previous ? branch->previous : inherited;
    }
}
