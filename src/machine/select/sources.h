/* machine/select/sources.h: what selection does for debuggers. It changes no code. */
#pragma once
#include "machine/select/select.h"

/* After the root is selected, whose location its code has: gives some of that code those of the operands that it took
 * in.
 */
void locate_absorbed_operands(const Selector *selector);
/* At the end: starts MachineFunction.variables. */
void place_variables(const Selector *selector);
