/* machine/emission/entries.h: what lies around a function's entry: prefix data, room for patches, and prologue data. */
#pragma once
#include "machine/emission/compiled.h"
#include "object/globals.h"

/* Writes all that comes before the function's own code, and returns its symbol. */
Symbol *define_function(ModuleObject *output, const Emission *emission, const CompiledFunction *function);
/* Lists the function's room for patches, if it has any. `start` is where its own code starts. May switch sections. */
void record_patch_room(ModuleObject *output, const Emission *emission, const CompiledFunction *function, Symbol *start);
