/* driver/for_jit.h: what the option "jit" does to a module. */
#pragma once
#include "driver/compilation.h"

/* Turns the option on. Functions that name no CPU get this one. Fails if the module is for another machine. */
void aim_at_this_process(Compilation *compilation);
/* Comes after optimization, and before code generation. */
void prepare_for_jit(Compilation *compilation);
