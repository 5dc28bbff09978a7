/* object/object.c: the sections and symbols of an object, and the contents of one that is to become ELF. */
#include "object/elf_file.h"
#include "object/text.h"

Object *object_create(Arena *arena, const ObjectFormat *format, const char *source_name, bool is_text)
{
    Object *object = NEW(arena, Object);
    *object = (Object){arena, format, source_name, is_text, .text.arena = arena};
    if (is_text)
        text_begin(object);
    object_switch_to(object,
                     &(SectionTraits){.name = ".text", .type = SHT_PROGBITS, .flags = SHF_ALLOC | SHF_EXECINSTR});
    return object;
}

Buffer object_finish(Object *object)
{
    /* Without this section the linker would make the stack executable. */
    object_switch_to(object, &(SectionTraits){.name = ".note.GNU-stack", .type = SHT_PROGBITS});
    if (!object->is_text)
        return elf_file_write(object);
    text_declare_undefined_symbols(object);
    return object->text;
}

Symbol *object_new_symbol(Object *object, const char *prefix, const char *name)
{
    Symbol *symbol = NEW(object->arena, Symbol);
    symbol->prefix = prefix;
    symbol->name = name;
    VECTOR_PUSH(object->arena, object->symbols, symbol);
    return symbol;
}

static Section *find_section(Object *object, const SectionTraits *traits, const Symbol *owner)
{
    uint64_t key =
        hash_mix(hash_bytes(traits->name, strlen(traits->name)), (uintptr_t)traits->group + (uintptr_t)owner) >> 1;
    uint64_t *newest = int_map_slot(object->arena, &object->section_numbers, key);
    bool name_is_taken = false;
    for (uint32_t number = (uint32_t)*newest; number; number = object->sections.items[number - 1]->next_with_hash) {
        Section *section = object->sections.items[number - 1];
        const SectionTraits *known = &section->traits;
        if (known->group != traits->group || section->owner != owner || strcmp(known->name, traits->name))
            continue;
        if (known->type == traits->type && known->flags == traits->flags && known->entry_size == traits->entry_size)
            return section;
        name_is_taken = true;
    }

    Section *section = NEW(object->arena, Section);
    section->traits = *traits;
    section->owner = owner;
    section->contents.arena = object->arena;
    section->alignment = 1;
    section->symbol = (Symbol){.name = "", .type = STT_SECTION, .is_defined = true, .section = section};
    section->next_with_hash = (uint32_t)*newest;
    VECTOR_PUSH(object->arena, object->sections, section);
    *newest = object->sections.count;
    if (name_is_taken || owner || traits->flags & SHF_GNU_RETAIN)
        section->unique_number = object->sections.count;
    Group *group = traits->group;
    if (group && !group->members.count)
        VECTOR_PUSH(object->arena, object->groups, group);
    if (group)
        VECTOR_PUSH(object->arena, group->members, section);
    return section;
}

void object_switch_to(Object *object, const SectionTraits *traits)
{
    object_switch_to_own(object, traits, NULL);
}

void object_switch_to_own(Object *object, const SectionTraits *traits, const Symbol *owner)
{
    Section *section = find_section(object, traits, owner);
    if (object->is_text && section != object->current)
        text_switch_to(object, section);
    object->current = section;
}

void object_align(Object *object, uint32_t alignment)
{
    Section *section = object->current;
    if (alignment <= 1)
        return;
    if (object->is_text) {
        text_align(object, alignment);
        return;
    }
    section->alignment = MAX(section->alignment, alignment);
    uint64_t padding = align_up(section->contents.size, alignment) - section->contents.size;
    if (section->traits.flags & SHF_EXECINSTR)
        buffer_fill(&section->contents, object->format->code_filler, padding);
    else
        object_zeros(object, padding);
}

void object_define(Object *object, Symbol *symbol)
{
    symbol->is_defined = true;
    symbol->section = object->current;
    symbol->value = object->current->contents.size;
    if (object->is_text)
        text_define(object, symbol);
}

void object_end(Object *object, Symbol *symbol)
{
    if (object->is_text)
        text_end(object, symbol);
    else
        symbol->size = object->current->contents.size - symbol->value;
}

void object_define_alias(Object *object, Symbol *symbol, Symbol *target, int64_t offset, uint64_t size)
{
    symbol->is_defined = true;
    symbol->section = target->section;
    symbol->value = target->value + (uint64_t)offset;
    symbol->size = size;
    if (object->is_text)
        text_define_alias(object, symbol, target, offset);
}

void object_define_common(Object *object, Symbol *symbol, uint64_t size, uint32_t alignment)
{
    symbol->is_defined = true;
    symbol->value = alignment;
    symbol->size = size;
    if (object->is_text)
        text_define_common(object, symbol);
}

void object_bytes(Object *object, const void *bytes, uint64_t size)
{
    if (object->is_text)
        text_bytes(object, bytes, size);
    else
        buffer_append(&object->current->contents, bytes, size);
}

void object_zeros(Object *object, uint64_t size)
{
    if (object->is_text)
        text_zeros(object, size);
    else if (object->current->traits.type == SHT_NOBITS)
        object->current->contents.size += size;
    else
        buffer_fill(&object->current->contents, 0, size);
}

void object_integer(Object *object, uint64_t value, unsigned size)
{
    if (object->is_text)
        text_value(object, size, NULL, NULL, (int64_t)value);
    else
        buffer_integer(&object->current->contents, value, size);
}

void object_reference(Object *object, unsigned size, Symbol *target, Symbol *minus, int64_t addend)
{
    target->is_used = true;
    if (object->is_text) {
        text_value(object, size, target, minus, addend);
        return;
    }
    Buffer *contents = &object->current->contents;
    object_relocate(object, &(Relocation){contents->size, target, minus, addend, .data_size = (uint8_t)size,
                                          .is_plain = target->binding == STB_LOCAL});
    buffer_integer(contents, 0, size);
}

void object_distance(Object *object, Symbol *target)
{
    if (object->is_text) {
        target->is_used = true;
        text_value(object, 4, target, &(Symbol){.prefix = ".", .name = ""}, 0);
    } else {
        object_reference(object, 4, target, &object->current->symbol, -(int64_t)object->current->contents.size);
    }
}

void object_code(Object *object, const void *bytes, size_t size)
{
    buffer_append(object->is_text ? &object->text : &object->current->contents, bytes, size);
}

void object_relocate(Object *object, const Relocation *relocation)
{
    VECTOR_PUSH(object->arena, object->current->relocations, *relocation);
}
