/* opt/ipo/globals.h: the passes over a module's globals. They run while no thread works on a function. */
#pragma once
#include "ir/func.h"

/* Returns whether it changed the module. */
typedef bool ModulePass(Module *module, Arena *scratch);

/* Removes what is discardable and cannot be reached from what is not. */
ModulePass remove_dead_globals;
/* The same, but keeps every definition other than those that existed only to be inlined. */
ModulePass remove_inlined_functions;
/* Turns available_externally definitions into declarations, once they have served. */
ModulePass drop_external_definitions;
/* Of the local variables whose addresses go nowhere: makes those that are never changed constant, and deletes the
 * stores to those that are never read. */
ModulePass find_constant_globals;
/* Makes every definition internal, but for those in llvm.used and those that match `patterns`: a list of the shell's
 * patterns, with commas between them. Returns whether it changed the module. */
bool internalize_globals(Module *module, const char *patterns, Arena *scratch);
