/* backends/x86/assembly_frame.c: inline assembly and the frame. A statement that names rbp or rbx, while that holds the
 * frame, runs between a push and a pop of it. */
#include "backends/x86/assembly.h"
#include "backends/x86/frame.h"
#include "machine/assembly_edges.h"
#include "machine/inline_assembly.h"

/* Two pushes keep the stack aligned. Returns false if none is needed. */
static bool find_pushed(const MachineFunction *function, const MachineInst *statement, Reg pushed[2])
{
    uint64_t lent = statement->clobbers->words[0] & function->reserved.words[0] & (X86_BIT(RBP) | X86_BIT(RBX));
    pushed[0] = lent & X86_BIT(RBP) ? RBP : RBX;
    pushed[1] = lent & X86_BIT(RBX) ? RBX : RBP;
    return lent;
}

static void put(MachineFunction *function, MachineBlock *block, MachineInst *before, unsigned opcode, Reg first,
                Reg second)
{
    machine_insert(block, before, x86_new_inst(function, opcode, second ? 8 : 0, first, second, 0));
}

static void enter(MachineFunction *function, MachineBlock *block, MachineInst *before, const MachineInst *statement)
{
    Assembly *assembly = (Assembly *)statement->data;
    Reg pushed[2];
    bool pushes = find_pushed(function, statement, pushed);
    if (pushes && statement->flags & MACHINE_MAY_UNWIND)
        func_fail(function->fn, assembly->call,
                  "inline assembly that unwinds cannot use a register that holds the frame");
    for (unsigned i = 0; pushes && i < 2; i++)
        put(function, block, before, X86_PUSH, pushed[i], 0);
    for (AssemblyOperand *operand = assembly->operands; operand != assembly->operands + assembly->count; operand++) {
        if (operand->borrowed && operand->borrowed < XMM0 && operand->constraint->kind == CONSTRAINT_INPUT)
            put(function, block, before, X86_MOV, operand->borrowed, statement->operands[operand->operand].reg);
        if (operand->address.kind != ADDRESS_SLOT)
            continue;
        x86_resolve_frame_address(function, &operand->address);
        if (!pushes)
            x86_prefer_frame_pointer(function, &operand->address);
        else if (operand->address.modifier == X86_FROM_RSP)
            operand->address.displacement += 16;
    }
}

static void leave(MachineFunction *function, MachineBlock *block, MachineInst *before, const MachineInst *statement)
{
    const Assembly *assembly = statement->data;
    for (const AssemblyOperand *operand = assembly->operands; operand != assembly->operands + assembly->count;
         operand++) {
        if (operand->borrowed && operand->borrowed < XMM0 && operand->constraint->kind == CONSTRAINT_OUTPUT)
            put(function, block, before, X86_MOV, statement->operands[operand->operand].reg, operand->borrowed);
    }
    Reg pushed[2];
    for (unsigned i = find_pushed(function, statement, pushed) ? 2 : 0; i--;)
        put(function, block, before, X86_POP, pushed[i], 0);
}

void x86_finish_assembly(MachineFunction *function)
{
    surround_assembly(function, X86_INLINE_ASSEMBLY, enter, leave);
}
