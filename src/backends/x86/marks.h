/* backends/x86/marks.h: Intel's CET, room for patches, and the clearing of registers. */
#pragma once
#include "backends/x86/function.h"

/* The `variant` of a call or an indirect jump, if the module marks its branches. */
enum { X86_UNTRACKED = 1, X86_RETURNS_TWICE = 2 };

static inline bool x86_is_untracked(const MachineInst *inst)
{
    return (inst->opcode == X86_CALL_INDIRECT || inst->opcode == X86_JUMP_INDIRECT) && inst->variant & X86_UNTRACKED;
}

/* Of GNU_PROPERTY_X86_FEATURE_1_AND. */
uint32_t x86_feature_bits(const Module *module);
/* Before selection: no immediate may spell a mark, since a jump could then land inside its instruction. */
FunctionPass x86_hide_false_marks;
/* Before pseudo-instructions are spelled out. */
void x86_zero_registers(MachineFunction *function);
/* Last of all. */
void x86_add_marks(MachineFunction *function);
