/* backends/x86/assembly.h: inline assembly, from register allocation on. */
#pragma once
#include "backends/x86/rows.h"
#include "machine/emit.h"

/* Registers that only inline assembly has. */
enum { X86_FIRST_X87 = X86_REGISTER_COUNT, X86_FIRST_MMX = X86_FIRST_X87 + 8, X86_MMX_END = X86_FIRST_MMX + 8 };

/* Once the frame is known: resolves the operands that lie in it, and lends its registers to statements that want them.
 */
void x86_finish_assembly(MachineFunction *function);
void x86_print_assembly(Emitter *emitter, const MachineInst *inst);
