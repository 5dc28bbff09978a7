/* object/elf_file.c: settles relocations, numbers sections and symbols, and writes the ELF file.
 *
 * The sections are, in order: none, the groups, each section followed by its relocations, the symbols, their section
 * indices if any is too large for a symbol, and one string table for all names. */
#include "object/elf_file.h"

typedef struct SectionHeader {
    uint32_t name, type, flags, link, info, alignment, entry_size;
    uint64_t offset, size;
} SectionHeader;

typedef struct ElfFile {
    Object *object;
    unsigned word; /* Bytes in an address. */
    Buffer out, strings, headers;
    StringMap section_names; /* To the offset of the name with ".rela" before it. */
    VECTOR(Symbol *) symbols;
    uint32_t first_global, symbol_table_index;
    bool uses_gnu_extensions;
} ElfFile;

#define RELOCATIONS_PREFIX ".rela"

/* Chooses the type of a relocation in data. Returns false if the value is known now, and so has been written. */
static bool settle_data(const ObjectFormat *format, Section *section, Relocation *relocation)
{
    const Symbol *target = relocation->target, *minus = relocation->minus;
    unsigned size = relocation->data_size;
    if (minus && target->section && target->section == minus->section && target->binding != STB_WEAK &&
        !(target->section->traits.flags & SHF_MERGE)) {
        uint64_t value = target->value + (uint64_t)relocation->addend - minus->value;
        memcpy(section->contents.bytes + relocation->offset, &value, size);
        return false;
    }
    if (minus && minus->section != section)
        fail_at(minus->position, "the distance from '%s' to '%s' cannot be written in an object file", minus->name,
                target->name);
    if (minus)
        relocation->addend += (int64_t)(relocation->offset - minus->value);
    relocation->type = (minus ? format->relative_relocations : format->absolute_relocations)[log2_floor(size)];
    if (!relocation->type)
        fail_at(target->position, "this target has no relocation for the address of '%s' in %u bytes", target->name,
                size);
    return true;
}

/* In a mergeable section the linker finds an item by its symbol, and an addend may point outside it. */
static bool section_may_stand_for(const Symbol *symbol)
{
    return symbol->section && !(symbol->section->traits.flags & (SHF_MERGE | SHF_TLS)) &&
           symbol->type != STT_GNU_IFUNC && (symbol->binding == STB_LOCAL || symbol->has_local_alias);
}

static void settle_relocations(const ObjectFormat *format, Section *section)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < section->relocations.count; i++) {
        Relocation relocation = section->relocations.items[i];
        if (relocation.data_size && !settle_data(format, section, &relocation))
            continue;
        if (relocation.is_plain && section_may_stand_for(relocation.target)) {
            relocation.addend += (int64_t)relocation.target->value;
            relocation.target = &relocation.target->section->symbol;
        }
        relocation.target->is_used = true;
        section->relocations.items[kept++] = relocation;
    }
    section->relocations.count = kept;
}

static void number_sections(ElfFile *file)
{
    Object *object = file->object;
    uint32_t next = 1;
    for (uint32_t i = 0; i < object->groups.count; i++)
        object->groups.items[i]->index = next++;
    for (uint32_t i = 0; i < object->sections.count; i++) {
        Section *section = object->sections.items[i];
        section->index = next;
        next += section->relocations.count ? 2 : 1;
        file->uses_gnu_extensions |= (section->traits.flags & SHF_GNU_RETAIN) != 0;
    }
    file->symbol_table_index = next;
}

static bool is_written(const Symbol *symbol)
{
    return symbol->is_used || (symbol->is_defined && !symbol->prefix);
}

static void add_symbol(ElfFile *file, Symbol *symbol)
{
    symbol->index = file->symbols.count;
    file->uses_gnu_extensions |= symbol->type == STT_GNU_IFUNC;
    VECTOR_PUSH(file->object->arena, file->symbols, symbol);
}

/* A symbol that only has a name, and stands in section number `index`. */
static Symbol *add_naming_symbol(ElfFile *file, const char *name, unsigned type, uint32_t index)
{
    Symbol *symbol = NEW(file->object->arena, Symbol);
    *symbol = (Symbol){.name = name, .type = (uint8_t)type, .section = NEW(file->object->arena, Section)};
    symbol->section->index = index;
    add_symbol(file, symbol);
    return symbol;
}

static void number_symbols(ElfFile *file)
{
    Object *object = file->object;
    add_naming_symbol(file, "", STT_NOTYPE, SHN_UNDEF);
    if (*object->source_name)
        add_naming_symbol(file, object->source_name, STT_FILE, SHN_ABS);
    for (uint32_t i = 0; i < object->sections.count; i++) {
        if (object->sections.items[i]->symbol.is_used)
            add_symbol(file, &object->sections.items[i]->symbol);
    }
    for (uint32_t i = 0; i < object->groups.count; i++) {
        Group *group = object->groups.items[i];
        if (!group->namesake || group->namesake->prefix || !is_written(group->namesake))
            group->namesake = add_naming_symbol(file, group->name, STT_NOTYPE, group->index);
    }
    for (int wants_global = 0; wants_global < 2; wants_global++) {
        file->first_global = file->symbols.count;
        for (uint32_t i = 0; i < object->symbols.count; i++) {
            Symbol *symbol = object->symbols.items[i];
            if ((symbol->binding != STB_LOCAL) != wants_global || !is_written(symbol))
                continue;
            if (!wants_global && !symbol->is_defined)
                fail_internal("the local symbol '%s' is used but not defined", symbol->name);
            add_symbol(file, symbol);
        }
    }
}

static uint32_t add_string(ElfFile *file, const char *prefix, const char *text)
{
    if (!prefix && !*text)
        return 0;
    uint32_t offset = (uint32_t)file->strings.size;
    buffer_text(&file->strings, prefix ? prefix : "");
    buffer_append(&file->strings, text, strlen(text) + 1);
    return offset;
}

static uint32_t relocations_name(ElfFile *file, const char *name)
{
    StringMapEntry *entry = string_map_slot(file->object->arena, &file->section_names, name, strlen(name));
    if (!entry->number)
        entry->number = add_string(file, RELOCATIONS_PREFIX, name);
    return (uint32_t)entry->number;
}

static uint32_t section_name(ElfFile *file, const char *name)
{
    return relocations_name(file, name) + (uint32_t)strlen(RELOCATIONS_PREFIX);
}

static uint64_t align_file(ElfFile *file, uint64_t alignment)
{
    buffer_fill(&file->out, 0, align_up(file->out.size, alignment) - file->out.size);
    return file->out.size;
}

/* A size of 0 stands for all that was written since the offset. */
static void add_header(ElfFile *file, SectionHeader header)
{
    Buffer *out = &file->headers;
    buffer_integer(out, header.name, 4);
    buffer_integer(out, header.type, 4);
    buffer_integer(out, header.flags, file->word);
    buffer_integer(out, 0, file->word);
    buffer_integer(out, header.offset, file->word);
    buffer_integer(out, header.size || !header.type ? header.size : file->out.size - header.offset, file->word);
    buffer_integer(out, header.link, 4);
    buffer_integer(out, header.info, 4);
    buffer_integer(out, header.alignment, file->word);
    buffer_integer(out, header.entry_size, file->word);
}

static void write_group(ElfFile *file, const Group *group)
{
    uint64_t offset = align_file(file, 4);
    buffer_integer(&file->out, group->keeps_duplicates ? 0 : GRP_COMDAT, 4);
    for (uint32_t i = 0; i < group->members.count; i++) {
        const Section *member = group->members.items[i];
        buffer_integer(&file->out, member->index, 4);
        if (member->relocations.count)
            buffer_integer(&file->out, member->index + 1, 4);
    }
    add_header(file, (SectionHeader){section_name(file, ".group"), SHT_GROUP, 0, file->symbol_table_index,
                                     group->namesake->index, 4, 4, offset, 0});
}

static void write_section(ElfFile *file, const Section *section)
{
    const SectionTraits *traits = &section->traits;
    unsigned word = file->word;
    uint32_t group_flag = traits->group ? SHF_GROUP : 0, name = relocations_name(file, traits->name);
    uint32_t link = traits->flags & SHF_LINK_ORDER ? section->owner->section->index : 0;
    uint64_t offset = align_file(file, MIN(section->alignment, 16));
    if (traits->type != SHT_NOBITS)
        buffer_append(&file->out, section->contents.bytes, section->contents.size);
    add_header(file,
               (SectionHeader){name + (uint32_t)strlen(RELOCATIONS_PREFIX), traits->type, traits->flags | group_flag,
                               link, 0, section->alignment, traits->entry_size, offset, section->contents.size});
    if (!section->relocations.count)
        return;
    offset = align_file(file, word);
    for (uint32_t i = 0; i < section->relocations.count; i++) {
        const Relocation *relocation = &section->relocations.items[i];
        uint64_t symbol = relocation->target->index;
        buffer_integer(&file->out, relocation->offset, word);
        buffer_integer(&file->out, symbol << (word == 8 ? 32 : 8) | relocation->type, word);
        buffer_integer(&file->out, (uint64_t)relocation->addend, word);
    }
    add_header(file, (SectionHeader){name, SHT_RELA, SHF_INFO_LINK | group_flag, file->symbol_table_index,
                                     section->index, word, 3 * word, offset, 0});
}

/* 0 unless the symbol's section has an index that is too large for the symbol itself. */
static uint32_t extended_index(const Symbol *symbol)
{
    return symbol->section && symbol->type != STT_FILE && symbol->section->index >= SHN_LORESERVE
               ? symbol->section->index
               : 0;
}

static void write_symbol(ElfFile *file, const Symbol *symbol)
{
    uint32_t name = add_string(file, symbol->prefix, symbol->name);
    uint32_t index = symbol->section ? symbol->section->index : symbol->is_defined ? SHN_COMMON : SHN_UNDEF;
    uint16_t short_index = (uint16_t)(extended_index(symbol) ? SHN_XINDEX : index);
    uint8_t info = (uint8_t)(symbol->binding << 4 | symbol->type);
    uint8_t other = symbol->visibility | (symbol->is_variant ? file->object->format->variant_flag : 0);
    Elf64_Sym wide = {name, info, other, short_index, symbol->value, symbol->size};
    Elf32_Sym narrow = {name, (uint32_t)symbol->value, (uint32_t)symbol->size, info, other, short_index};
    if (file->word == 8)
        buffer_append(&file->out, &wide, sizeof wide);
    else
        buffer_append(&file->out, &narrow, sizeof narrow);
}

static void write_symbols(ElfFile *file, uint32_t strings_index)
{
    uint64_t offset = align_file(file, file->word);
    for (uint32_t i = 0; i < file->symbols.count; i++)
        write_symbol(file, file->symbols.items[i]);
    add_header(file, (SectionHeader){section_name(file, ".symtab"), SHT_SYMTAB, 0, strings_index, file->first_global,
                                     file->word, file->word == 8 ? sizeof(Elf64_Sym) : sizeof(Elf32_Sym), offset, 0});
    if (strings_index == file->symbol_table_index + 1)
        return;
    offset = file->out.size;
    for (uint32_t i = 0; i < file->symbols.count; i++)
        buffer_integer(&file->out, extended_index(file->symbols.items[i]), 4);
    add_header(file, (SectionHeader){section_name(file, ".symtab_shndx"), SHT_SYMTAB_SHNDX, 0, file->symbol_table_index,
                                     0, 4, 4, offset, 0});
}

static size_t file_header_size(const ElfFile *file)
{
    return file->word == 8 ? sizeof(Elf64_Ehdr) : sizeof(Elf32_Ehdr);
}

static void write_file_header(ElfFile *file, uint64_t headers_offset, uint32_t strings_index)
{
    const ObjectFormat *format = file->object->format;
    uint8_t identity[EI_NIDENT] = {ELFMAG0,
                                   ELFMAG1,
                                   ELFMAG2,
                                   ELFMAG3,
                                   file->word == 8 ? ELFCLASS64 : ELFCLASS32,
                                   ELFDATA2LSB,
                                   EV_CURRENT,
                                   file->uses_gnu_extensions ? ELFOSABI_GNU : ELFOSABI_NONE};
    Buffer header = {.arena = file->object->arena};
    buffer_append(&header, identity, sizeof identity);
    buffer_integer(&header, ET_REL, 2);
    buffer_integer(&header, format->machine, 2);
    buffer_integer(&header, EV_CURRENT, 4);
    buffer_fill(&header, 0, (size_t)2 * file->word); /* No entry point, and no program headers. */
    buffer_integer(&header, headers_offset, file->word);
    buffer_integer(&header, format->flags, 4);
    buffer_integer(&header, file_header_size(file), 2);
    buffer_integer(&header, 0, 4);
    buffer_integer(&header, file->word == 8 ? sizeof(Elf64_Shdr) : sizeof(Elf32_Shdr), 2);
    buffer_integer(&header, strings_index + 1 < SHN_LORESERVE ? strings_index + 1 : 0, 2);
    buffer_integer(&header, strings_index < SHN_LORESERVE ? strings_index : SHN_XINDEX, 2);
    memcpy(file->out.bytes, header.bytes, header.size);
}

/* Growing a buffer leaves its old memory behind, so the large ones start at about their final size. */
static void reserve_room(ElfFile *file)
{
    const Object *object = file->object;
    size_t names = 1024, headers = (file->symbol_table_index + 4) * sizeof(Elf64_Shdr), size = 0;
    for (uint32_t i = 0; i < file->symbols.count; i++)
        names += strlen(file->symbols.items[i]->name) + 8;
    for (uint32_t i = 0; i < object->sections.count; i++) {
        const Section *section = object->sections.items[i];
        size += section->traits.type == SHT_NOBITS ? 0 : section->contents.size;
        size += section->relocations.count * sizeof(Elf64_Rela) + 40;
    }
    buffer_reserve(&file->strings, names);
    buffer_reserve(&file->headers, headers);
    buffer_reserve(&file->out, size + names + headers + file->symbols.count * sizeof(Elf64_Sym));
}

Buffer elf_file_write(Object *object)
{
    ElfFile file = {.object = object, .word = object->format->pointer_size};
    file.out.arena = file.strings.arena = file.headers.arena = object->arena;
    /* From here on only the relocations that remain count as uses. */
    for (uint32_t i = 0; i < object->symbols.count; i++)
        object->symbols.items[i]->is_used = false;
    for (uint32_t i = 0; i < object->sections.count; i++)
        settle_relocations(object->format, object->sections.items[i]);
    number_sections(&file);
    number_symbols(&file);
    reserve_room(&file);
    uint32_t strings_index = file.symbol_table_index + (file.symbol_table_index > SHN_LORESERVE ? 2 : 1);

    buffer_fill(&file.out, 0, file_header_size(&file));
    buffer_byte(&file.strings, 0);
    /* Numbers that are too large for the file's header go in the first section's. */
    add_header(&file, (SectionHeader){.size = strings_index + 1 < SHN_LORESERVE ? 0 : strings_index + 1,
                                      .link = strings_index < SHN_LORESERVE ? 0 : strings_index});
    for (uint32_t i = 0; i < object->groups.count; i++)
        write_group(&file, object->groups.items[i]);
    for (uint32_t i = 0; i < object->sections.count; i++)
        write_section(&file, object->sections.items[i]);
    write_symbols(&file, strings_index);

    SectionHeader strings = {section_name(&file, ".strtab"), SHT_STRTAB, .alignment = 1, .offset = file.out.size};
    buffer_append(&file.out, file.strings.bytes, file.strings.size);
    add_header(&file, strings);
    write_file_header(&file, align_file(&file, file.word), strings_index);
    buffer_append(&file.out, file.headers.bytes, file.headers.size);
    return file.out;
}
