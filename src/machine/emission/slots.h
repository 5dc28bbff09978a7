/* machine/emission/slots.h: words of the object's own data that hold addresses, for code that cannot use the GOT. */
#pragma once
#include "machine/emit.h"

#define SLOT_PREFIX ".Lslot."

/* For text: the label of a word that holds the address of the global. */
const char *emit_slot_name(Emitter *emitter, const MachineAddress *address);
