/* machine/marks.h: what the back ends share when they harden a function. See docs/code-generation.md. */
#pragma once
#include "machine/machine.h"

static inline const CodeRequests *machine_requests(const MachineFunction *function)
{
    return global_requests(function->fn->global);
}

/* From the base that the module's flags name, for FrameHooks.stack_guard_address. */
static inline int32_t stack_guard_offset(const Module *module, int32_t usual)
{
    return module->requests.guard_offset ? (int32_t)(module->requests.guard_offset ^ 1U << 31) : usual;
}

/* The variable that holds the secret, if one does. */
Value stack_guard_variable(Func *fn);

/* After layout. A bit set of the blocks that the unwinder or an indirect jump may go to. Jumps for which `is_untracked`
 * holds, if that is not null, do not count. */
uint64_t *find_indirect_targets(const MachineFunction *function, bool (*is_untracked)(const MachineInst *jump));

typedef struct ZeroingRules {
    RegSet existing, integers, arguments;
    /* Inserts the instruction before a return. The flags are dead there. */
    void (*zero)(MachineFunction *function, MachineBlock *block, Reg reg);
    unsigned return_opcode;
} ZeroingRules;

/* After the epilogues are written: obeys CodeRequests.zeroed_registers, which asks for some. */
void zero_registers_at_returns(MachineFunction *function, const ZeroingRules *rules);
