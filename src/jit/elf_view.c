/* jit/elf_view.c: finds and checks the tables of an object. One that a host has stored may come back damaged. */
#include "jit/elf_view.h"

#include "base/bits.h"

static void require(bool holds, const char *part)
{
    if (!holds)
        fail_at(0, "the object is damaged: see its %s", part);
}

static bool lies_within(const ElfView *elf, uint64_t offset, uint64_t size)
{
    return offset <= elf->size && size <= elf->size - offset;
}

static void find_sections(ElfView *elf, const Elf64_Ehdr *header)
{
    require(header->e_shentsize == sizeof(Elf64_Shdr) && header->e_shoff % 8 == 0 &&
                lies_within(elf, header->e_shoff, sizeof(Elf64_Shdr)),
            "header");
    elf->sections = (Elf64_Shdr *)(elf->bytes + header->e_shoff);
    elf->section_count = header->e_shnum ? header->e_shnum : (uint32_t)elf->sections->sh_size;
    require(lies_within(elf, header->e_shoff, (uint64_t)elf->section_count * sizeof(Elf64_Shdr)) &&
                !elf->sections->sh_type && !elf->sections->sh_flags,
            "header");
    for (uint32_t i = 1; i < elf->section_count; i++) {
        const Elf64_Shdr *section = &elf->sections[i];
        uint32_t type = section->sh_type;
        uint64_t unit = type == SHT_SYMTAB || type == SHT_RELA ? 8 : type == SHT_SYMTAB_SHNDX ? 4 : 1;
        require((type == SHT_NOBITS || lies_within(elf, section->sh_offset, section->sh_size)) &&
                    section->sh_offset % unit == 0 && is_power_of_two(MAX(section->sh_addralign, 1)) &&
                    type != SHT_REL && (type != SHT_RELA || section->sh_info < elf->section_count),
                "sections");
    }
}

static const Elf64_Shdr *string_table(const ElfView *elf, uint32_t index)
{
    require(index && index < elf->section_count, "names");
    const Elf64_Shdr *table = &elf->sections[index];
    require(table->sh_type == SHT_STRTAB && table->sh_size && !elf->bytes[table->sh_offset + table->sh_size - 1],
            "names");
    return table;
}

static void find_symbols(ElfView *elf, const Elf64_Shdr *table, const Elf64_Shdr *indices)
{
    const Elf64_Shdr *names = string_table(elf, table->sh_link);
    elf->symbols = (const Elf64_Sym *)(elf->bytes + table->sh_offset);
    elf->symbol_count = (uint32_t)(table->sh_size / sizeof(Elf64_Sym));
    elf->symbol_names = (const char *)elf->bytes + names->sh_offset;
    if (indices && indices->sh_size / sizeof(uint32_t) >= elf->symbol_count)
        elf->extended_indices = (const uint32_t *)(elf->bytes + indices->sh_offset);
    for (uint32_t i = 0; i < elf->symbol_count; i++) {
        const Elf64_Sym *symbol = &elf->symbols[i];
        require(symbol->st_name < names->sh_size && (symbol->st_shndx != SHN_XINDEX || elf->extended_indices) &&
                    elf_section_of(elf, i) < elf->section_count &&
                    (symbol->st_shndx != SHN_COMMON || is_power_of_two(symbol->st_value)),
                "symbols");
    }
}

ElfView elf_view(uint8_t *bytes, size_t size)
{
    ElfView elf = {.bytes = bytes, .size = size, .machine = jit_host_machine()};
    const Elf64_Ehdr *header = (const Elf64_Ehdr *)bytes;
    if (!elf.machine || size < sizeof *header || memcmp(header->e_ident, ELFMAG, SELFMAG) != 0 ||
        header->e_ident[EI_CLASS] != ELFCLASS64 || header->e_type != ET_REL ||
        header->e_machine != elf.machine->elf_machine)
        fail_at(0, "this is not an object for this machine, so it cannot run here");
    find_sections(&elf, header);
    const Elf64_Shdr *symbols = NULL, *indices = NULL;
    const Elf64_Shdr *names =
        string_table(&elf, header->e_shstrndx == SHN_XINDEX ? elf.sections->sh_link : header->e_shstrndx);
    elf.section_names = (const char *)bytes + names->sh_offset;
    for (uint32_t i = 0; i < elf.section_count; i++) {
        const Elf64_Shdr *section = &elf.sections[i];
        require(section->sh_name < names->sh_size, "names");
        symbols = section->sh_type == SHT_SYMTAB ? section : symbols;
        indices = section->sh_type == SHT_SYMTAB_SHNDX ? section : indices;
    }
    if (symbols)
        find_symbols(&elf, symbols, indices);
    return elf;
}

const char *elf_symbol_name(const ElfView *elf, uint32_t symbol)
{
    const Elf64_Sym *entry = &elf->symbols[symbol];
    return ELF64_ST_TYPE(entry->st_info) == STT_SECTION ? elf_section_name(elf, elf_section_of(elf, symbol))
                                                        : elf->symbol_names + entry->st_name;
}

const char *elf_source_name(const ElfView *elf)
{
    for (uint32_t i = 1; i < elf->symbol_count; i++) {
        if (ELF64_ST_TYPE(elf->symbols[i].st_info) == STT_FILE && *elf_symbol_name(elf, i))
            return elf_symbol_name(elf, i);
    }
    return "a module";
}
