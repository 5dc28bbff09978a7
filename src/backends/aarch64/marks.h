/* backends/aarch64/marks.h: branch target identification, signed return addresses, room for patches, and the clearing
 * of registers. All that protects is in the space of hints, which older CPUs pass over. */
#pragma once
#include "backends/aarch64/function.h"

/* The `variant` of a call. */
enum { A64_RETURNS_TWICE = 1 };

/* Of GNU_PROPERTY_AARCH64_FEATURE_1_AND. */
uint32_t a64_feature_bits(const Module *module);
/* At the start of a prologue, or the end of an epilogue. Does nothing unless the function signs. */
void a64_put_signing(A64Writer *writer, bool authenticates);
/* Spells out an A64_STRIP, which takes the signature off an address. The function has saved x30. */
void a64_put_strip(A64Writer *writer, const MachineInst *strip);
/* Once pseudo-instructions are spelled out, since those use the scratch register. */
void a64_zero_registers(MachineFunction *function);
/* After the last peephole. */
void a64_add_marks(MachineFunction *function);
