/* llvm/read.h: reads LLVM IR, as text or bitcode, of versions 14 to 22. docs/input.md says what is kept and refused. */
#pragma once
#include "ir/module.h"
#include "llvm/import/options.h"

/* Whether errors in this input come without a Position. */
bool llvm_is_bitcode(const uint8_t *bytes, size_t size);

/* Fills a new module, or links into an older one, which then still needs the verifier. bytes[size] is 0 and 16 more
 * bytes are readable. Bad input fails through fail_at. The module keeps no pointer into `bytes` or `scratch`. */
void llvm_read(Module *module, const uint8_t *bytes, size_t size, const ReadOptions *options, Arena *scratch);

/* For another source of LLVM's instructions: what comes before and after a reader. Free Importer.temporary too. */
Importer *llvm_begin_import(Module *module, const ReadOptions *options, Arena *arena);
void llvm_end_import(Importer *importer);

/* For LinkOptions.add_needs: the signature of a function that the library exports; otherwise null. */
const Signature *llvm_library_function(const Importer *library, const char *name);
