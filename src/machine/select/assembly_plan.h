/* machine/select/assembly_plan.h: where the operands of inline assembly go, decided before any code is emitted. */
#pragma once
#include "machine/select/assembly.h"

typedef struct OperandPlan {
    AssemblyPlace place;         /* A tied input has its output's, and its registers. */
    AssemblyRegisters registers; /* With `few` settled. */
    int32_t tied_input;          /* Of an output; or -1. */
    bool is_address;             /* In memory: the argument is the address, and not what lies there. */
} OperandPlan;

typedef struct AssemblyPlan {
    Constraints constraints;
    OperandPlan *operands;
    uint32_t count; /* Of the constraints that are not clobbers. */
    RegSet clobbered;
    RegSet named;  /* Those, and the fixed registers. */
    bool is_tight; /* Integer registers may run out. */
} AssemblyPlan;

static inline bool classes_share_registers(const MachineTarget *target, unsigned first, unsigned second)
{
    const RegClass *classes = target->classes;
    return memchr(classes[first].order, classes[second].order[0], classes[first].count) ||
           memchr(classes[second].order, classes[first].order[0], classes[second].count);
}

/* For the root. Fails if no alternative can be met. */
AssemblyPlan plan_assembly(const Selector *selector, const AssemblyHooks *hooks);
