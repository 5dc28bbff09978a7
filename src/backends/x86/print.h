/* backends/x86/print.h: Intel's syntax, and what it shares with AT&T's. */
#pragma once
#include "backends/x86/encode.h"

/* As x86_print. */
void x86_print_intel(Buffer *out, const MachineInst *inst, const char *symbol);
/* That syntax has no way to mark a symbol that is spelled like a register or an operator. */
bool x86_intel_can_name(const char *symbol);

void x86_print_mnemonic(Buffer *out, const MachineInst *inst, bool has_size);
bool x86_operand_is_printed(const MachineInst *inst, const X86RowOperand *operand);
int64_t x86_printed_immediate(const MachineInst *inst, unsigned kind);
/* Such as "@tpoff", "fs" and "rn-"; or empty. */
const char *x86_symbol_suffix(const MachineAddress *address);
const char *x86_address_segment(const MachineAddress *address);
const char *x86_rounding_prefix(const MachineInst *inst);
