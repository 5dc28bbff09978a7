/* llvm/import/assembly.h: `asm goto`, and the intrinsics that name a register. */
#pragma once
#include "llvm/import/instructions.h"

/* A callbr, whose successors the reader adds: first the block that it falls to, then its labels. Ends the block, and
 * returns the statement's outputs, or 0. */
Value import_assembly_jump(Importer *importer, const Call *call, uint32_t label_count);
/* Once the module is read. */
void drop_labels_of_assembly(Importer *importer);

Value import_register_read(Importer *importer, const Call *call);
Value import_register_write(Importer *importer, const Call *call);
