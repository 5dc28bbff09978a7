/* driver/overrides.h: the options that overrule what the input says. */
#pragma once
#include "driver/options.h"

/* As soon as a function has been read. */
void override_function(Func *fn, const Options *options, Arena *scratch);
/* As soon as a module or a library has been read. */
void override_declarations(Module *module, const Options *options, Arena *scratch);
/* Just before code is generated, since -fp-contract leaves the IR that `opt` writes alone. */
void override_contraction(Func *fn, const Options *options);
