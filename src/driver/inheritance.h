/* driver/inheritance.h: gives a library's functions the target of those that use them. */
#pragma once
#include "driver/compilation.h"

/* `linked` is what the library has added. */
void inherit_from_callers(const Compilation *compilation, const GlobalList *linked, Arena *scratch);
