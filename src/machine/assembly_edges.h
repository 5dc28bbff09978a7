/* machine/assembly_edges.h: the ways out of inline assembly, once registers are allocated.
 *
 * For the allocator an `asm goto` is an ordinary instruction, and a branch without operands or code ends its block. So
 * its outputs are simply there on every edge. */
#pragma once
#include "machine/machine.h"

/* Makes each such statement the branch. All that stood between the two is copied to a new block on each edge. */
void finish_assembly_jumps(MachineFunction *function);

/* Inserts before `before`, or at the end if that is null. */
typedef void AssemblyCompanion(MachineFunction *function, MachineBlock *block, MachineInst *before,
                               const MachineInst *statement);

/* For FrameHooks.finish: has code put straight before each statement, and straight after it on each way out. */
void surround_assembly(MachineFunction *function, unsigned opcode, AssemblyCompanion *enter, AssemblyCompanion *leave);
