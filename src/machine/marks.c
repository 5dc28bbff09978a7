/* machine/marks.c: finds the blocks that need a landing mark, and the registers to clear on the way out. */
#include "machine/marks.h"

#include "ir/constant.h"
#include "machine/layout/graph.h"

Value stack_guard_variable(Func *fn)
{
    const char *name = fn->module->requests.guard_symbol;
    return constant_global(fn, module_declare_variable(fn->module, name && *name ? name : "__stack_chk_guard"), 0);
}

uint64_t *find_indirect_targets(const MachineFunction *function, bool (*is_untracked)(const MachineInst *jump))
{
    uint64_t *targets = bitset_new(function->arena, function->blocks.count);
    for (uint32_t i = 0; i < function->order.count; i++) {
        const MachineBlock *block = machine_block(function, function->order.items[i]);
        if (block->clauses)
            bitset_add(targets, block->successors.items[1].block);
        if (!block_jumps_indirectly(block) || (is_untracked && is_untracked(block->last)))
            continue;
        for (uint32_t k = 0; k < block->successors.count; k++)
            bitset_add(targets, block->successors.items[k].block);
    }
    return targets;
}

static void add_operands(RegSet *set, const MachineInst *inst)
{
    for (uint32_t i = 0; i < inst->operand_count; i++)
        bitset_add(set->words, inst->operands[i].reg);
}

/* What a call destroys is the callee's to clear, but what inline assembly does is ours. */
static RegSet used_registers(const MachineFunction *function)
{
    RegSet used = {0};
    for (uint32_t i = 0; i < function->order.count; i++) {
        for (const MachineInst *inst = machine_block(function, function->order.items[i])->first; inst;
             inst = inst->next) {
            add_operands(&used, inst);
            for (size_t k = 0; inst->clobbers && !(inst->flags & MACHINE_IS_CALL) && k < COUNT_OF(used.words); k++)
                used.words[k] |= inst->clobbers->words[k];
        }
    }
    return used;
}

void zero_registers_at_returns(MachineFunction *function, const ZeroingRules *rules)
{
    unsigned limits = machine_requests(function)->zeroed_registers - ZEROES_ALL;
    RegSet wanted = limits & ZEROES_ONLY_USED ? used_registers(function) : rules->existing;
    for (size_t i = 0; i < COUNT_OF(wanted.words); i++) {
        wanted.words[i] &= rules->existing.words[i] & ~function->callee_saved.words[i] & ~function->reserved.words[i];
        wanted.words[i] &= limits & ZEROES_ONLY_INTEGERS ? rules->integers.words[i] : UINT64_MAX;
        wanted.words[i] &= limits & ZEROES_ONLY_ARGUMENTS ? rules->arguments.words[i] : UINT64_MAX;
    }
    for (uint32_t i = 0; i < function->order.count; i++) {
        MachineBlock *block = machine_block(function, function->order.items[i]);
        if (!block->last || block->last->opcode != rules->return_opcode)
            continue;
        RegSet results = {0};
        add_operands(&results, block->last);
        for (Reg reg = 1; reg < FIRST_VIRTUAL_REG; reg++) {
            if (bitset_has(wanted.words, reg) && !bitset_has(results.words, reg))
                rules->zero(function, block, reg);
        }
    }
}
