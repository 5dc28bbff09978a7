/* jit/elf_view.h: the tables of a relocatable ELF object for the host. */
#pragma once
#include "jit/relocations.h"

#include <elf.h>
#include <stddef.h>

typedef struct ElfView {
    uint8_t *bytes;
    size_t size;
    const JitMachine *machine;
    Elf64_Shdr *sections;
    const Elf64_Sym *symbols;
    const uint32_t *extended_indices;
    const char *section_names, *symbol_names;
    uint32_t section_count, symbol_count;
} ElfView;

/* `bytes` is aligned to 8. Fails unless the tables, and the names and sections that they refer to, lie within it. */
ElfView elf_view(uint8_t *bytes, size_t size);

static inline const char *elf_section_name(const ElfView *elf, uint32_t section)
{
    return elf->section_names + elf->sections[section].sh_name;
}

/* 0 for one that is undefined, absolute or common. */
static inline uint32_t elf_section_of(const ElfView *elf, uint32_t symbol)
{
    uint32_t index = elf->symbols[symbol].st_shndx;
    return index == SHN_XINDEX ? elf->extended_indices[symbol] : index < SHN_LORESERVE ? index : 0;
}

const char *elf_symbol_name(const ElfView *elf, uint32_t symbol);
/* For messages. */
const char *elf_source_name(const ElfView *elf);
