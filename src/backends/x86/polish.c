/* backends/x86/polish.c: with the blocks in their final order, drops a comparison that starts a block and repeats the
 * one that chose the way there. */
#include "backends/x86/emit.h"
#include "backends/x86/marks.h"
#include "machine/layout/layout.h"

static bool is_comparison(const MachineInst *inst)
{
    return inst->opcode == X86_CMP || inst->opcode == X86_CMP_I || inst->opcode == X86_TEST ||
           inst->opcode == X86_UCOMISS || inst->opcode == X86_UCOMISD;
}

/* An operand in memory counts only if it is in the frame, where spilled values are. */
static bool repeats(const MachineInst *inst, const MachineInst *earlier)
{
    const MachineAddress *address = &inst->address;
    if (inst->opcode != earlier->opcode || !is_comparison(inst) || inst->size != earlier->size ||
        inst->immediate != earlier->immediate || address->kind != earlier->address.kind)
        return false;
    if (address->kind &&
        (address->modifier != X86_FROM_RSP || earlier->address.modifier != X86_FROM_RSP || address->index ||
         earlier->address.index || address->displacement != earlier->address.displacement))
        return false;
    for (uint32_t i = 0; i < inst->operand_count; i++) {
        if (inst->operands[i].reg != earlier->operands[i].reg)
            return false;
    }
    return true;
}

void x86_polish(MachineFunction *function)
{
    drop_repeated_comparisons(function, repeats);
    x86_add_marks(function);
}
