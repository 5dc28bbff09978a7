/* target/triple.h: questions about a target triple. Lists of names have spaces between them. */
#pragma once
#include <stdbool.h>

/* Whether one of the words is anywhere in it. */
bool triple_mentions(const char *triple, const char *words);
/* Whether it starts with one of the architectures, and its system has ELF objects. */
bool triple_is_elf_for(const char *triple, const char *architectures);
/* Whether it starts with "dxil", which may have a version, as in "dxilv1.3". */
bool triple_is_for_directx(const char *triple);
