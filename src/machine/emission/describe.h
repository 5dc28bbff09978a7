/* machine/emission/describe.h: notes, while a function is emitted, what a debugger must be told about its code. */
#pragma once
#include "machine/emission/relax.h"
#include "object/debug/debug.h"

typedef struct Describer Describer;

/* Null if the function is not to be described. A mark is a place in the machine code, or an offset in the text. */
Describer *describer_create(const MachineFunction *function);
void describe_block(Describer *describer, Block b);
/* For each instruction that emits code, with the places before and after it. They are equal for all of a packet but its
 * last. */
void describe_instruction(Describer *describer, const MachineInst *inst, Mark before, Mark after);
/* `gaps` is null for text. The result lives in `arena`. */
const DescribedCode *describer_finish(Describer *describer, const Gap *gaps, uint32_t code_size, Arena *arena);
