/* llvm/assemble.h: LLVM 22 bitcode, made from the printer's text. So one translation serves both of LLVM's formats. */
#pragma once
#include "base/buffer.h"

/* `text` is from llvm_print_module, and gets some padding. Whatever in it has no encoding here is an internal error.
 * Without `keeps_names`, values and blocks have none. `scratch` must not be the arena of `out`. */
void llvm_assemble(Buffer *out, Buffer *text, bool keeps_names, Arena *scratch);
