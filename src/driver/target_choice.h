/* driver/target_choice.h: what -march, -mcpu and -mattr may say. */
#pragma once
#include "driver/compilation.h"

/* Fails as a wrong call unless -march may have that value. */
void check_architecture(const char *name);
/* The triple as -march changes it. */
const char *triple_with_architecture(Compilation *compilation, const char *triple);
/* Before IR is written: "native" means nothing to LLVM, and something else on another machine. */
void spell_out_native_cpu(Compilation *compilation);
/* Once the back end is known. Answers "help", refuses an unknown CPU, and warns of misspelled features. */
void check_cpu_and_features(Compilation *compilation, const char *triple);
