/* object/globals.c: chooses symbols and sections for globals, and writes variables, constructors and aliases. */
#include "object/globals.h"

enum { DEFAULT_PRIORITY = 65535 };
enum { CODE = SHF_ALLOC | SHF_EXECINSTR, READ_ONLY = SHF_ALLOC, WRITABLE = SHF_ALLOC | SHF_WRITE };

const char *global_symbol_prefix(const Global *global)
{
    return global->linkage == LINKAGE_PRIVATE ? ".L." : NULL;
}

bool global_has_local_alias(const Module *module, const Global *global)
{
    /* A shared library may not refer directly to a symbol that it exports. */
    return module->pic_level && !module->pie_level && global->is_dso_local && global->linkage == LINKAGE_EXTERNAL &&
           global->visibility == VISIBILITY_DEFAULT && !global->comdat && !global->tls_model &&
           global->kind != GLOBAL_IFUNC;
}

Symbol *module_object_symbol(ModuleObject *output, const Global *global)
{
    static const uint8_t visibilities[] = {
        [VISIBILITY_DEFAULT] = STV_DEFAULT, [VISIBILITY_HIDDEN] = STV_HIDDEN, [VISIBILITY_PROTECTED] = STV_PROTECTED};
    if (output->symbols[global->index])
        return output->symbols[global->index];
    Symbol *symbol = object_new_symbol(output->object, global_symbol_prefix(global), global->name);
    symbol->position = global->position;
    symbol->has_local_alias = global_has_local_alias(output->module, global);
    symbol->type = global->tls_model ? STT_TLS : STT_NOTYPE;
    const ObjectFormat *format = output->object->format;
    symbol->is_variant = global->signature && format->has_variant_convention &&
                         format->has_variant_convention(output->module, global->signature);
    if (!global_is_local(global)) {
        bool is_strong = global->linkage == LINKAGE_EXTERNAL || global->linkage == LINKAGE_AVAILABLE_EXTERNALLY;
        symbol->binding = is_strong ? STB_GLOBAL : STB_WEAK;
        symbol->visibility = visibilities[global->visibility];
    }
    return output->symbols[global->index] = symbol;
}

Group *module_object_group(ModuleObject *output, const Global *global)
{
    const Comdat *comdat = global->comdat;
    if (!comdat)
        return NULL;
    Group *group = &output->groups[comdat->index];
    if (!group->name) {
        const Global *namesake = strcmp(global->name, comdat->name)
                                     ? module_find_global((Module *)output->module, comdat->name, strlen(comdat->name))
                                     : global;
        *group = (Group){.name = comdat->name, .keeps_duplicates = comdat->keeps_duplicates};
        group->namesake = namesake ? module_object_symbol(output, namesake) : NULL;
    }
    return group;
}

/* Sections. */

static bool is_all_zero(const Initializer *contents)
{
    if (contents->reference_count)
        return false;
    for (uint64_t i = 0; contents->bytes && i < contents->size; i++) {
        if (contents->bytes[i])
            return false;
    }
    return true;
}

static bool needs_loader(const Initializer *contents)
{
    for (uint32_t i = 0; i < contents->reference_count; i++) {
        if (!contents->references[i].minus)
            return true;
    }
    return false;
}

/* The size of its characters if it is a string whose only zero is its last; otherwise 0. */
static uint32_t character_size(const Module *module, const Global *global)
{
    const Initializer *contents = global->initializer;
    if (type_kind(global->value_type) != KIND_ARRAY || !contents->bytes || !contents->size)
        return 0;
    Type element = type_member(module, global->value_type, 0);
    if (element != TYPE_I8 && element != TYPE_I16 && element != TYPE_I32)
        return 0;
    uint32_t size = type_width(element) / 8;
    for (uint64_t offset = 0; offset < contents->size; offset += size) {
        bool is_zero = true;
        for (uint32_t i = 0; i < size; i++)
            is_zero &= !contents->bytes[offset + i];
        if (is_zero)
            return offset + size == contents->size ? size : 0;
    }
    return 0;
}

SectionTraits section_for_constant(uint64_t size, uint32_t alignment)
{
    static const char *const names[] = {".rodata.cst4", ".rodata.cst8", ".rodata.cst16", ".rodata.cst32",
                                        ".rodata.cst64"};
    if (size < 4 || size > 64 || !is_power_of_two(size) || alignment > size)
        return (SectionTraits){".rodata", NULL, SHT_PROGBITS, READ_ONLY, 0};
    return (SectionTraits){names[log2_floor(size) - 2], NULL, SHT_PROGBITS, READ_ONLY | SHF_MERGE, (uint32_t)size};
}

static SectionTraits mergeable_section(ModuleObject *output, const Global *global)
{
    uint32_t size = character_size(output->module, global);
    if (!size || global->alignment < size)
        return section_for_constant(global->initializer->size, global->alignment);
    const char *name = global->alignment == 1
                           ? ".rodata.str1.1"
                           : arena_format(output->object->arena, ".rodata.str%u.%u", size, global->alignment);
    return (SectionTraits){name, NULL, SHT_PROGBITS, READ_ONLY | SHF_MERGE | SHF_STRINGS, size};
}

static bool has_name_or_prefix(const char *name, const char *known)
{
    size_t length = strlen(known);
    return !strncmp(name, known, length) && (!name[length] || name[length] == '.');
}

/* The sections whose names fix their kinds, for the linker and the assemblers alike. */
static const SectionTraits known_sections[] = {
    {".text", NULL, SHT_PROGBITS, CODE, 0},
    {".rodata", NULL, SHT_PROGBITS, READ_ONLY, 0},
    {".data.rel.ro", NULL, SHT_PROGBITS, WRITABLE, 0},
    {".data", NULL, SHT_PROGBITS, WRITABLE, 0},
    {".bss", NULL, SHT_NOBITS, WRITABLE, 0},
    {".tdata", NULL, SHT_PROGBITS, WRITABLE | SHF_TLS, 0},
    {".tbss", NULL, SHT_NOBITS, WRITABLE | SHF_TLS, 0},
    {".init_array", NULL, SHT_INIT_ARRAY, WRITABLE, 0},
    {".fini_array", NULL, SHT_FINI_ARRAY, WRITABLE, 0},
    {".preinit_array", NULL, SHT_PREINIT_ARRAY, WRITABLE, 0},
    {".note", NULL, SHT_NOTE, READ_ONLY, 0},
};
enum { TEXT, RODATA, RELOCATED_RODATA, DATA, BSS, THREAD_DATA, THREAD_BSS };

static SectionTraits usual_section(ModuleObject *output, const Global *global)
{
    if (global->kind == GLOBAL_FUNCTION)
        return known_sections[TEXT];
    const Initializer *contents = global->initializer;
    if (global->tls_model)
        return known_sections[is_all_zero(contents) ? THREAD_BSS : THREAD_DATA];
    if (!global->is_constant)
        return known_sections[is_all_zero(contents) ? BSS : DATA];
    if (needs_loader(contents))
        return known_sections[RELOCATED_RODATA];
    bool may_merge = global->unnamed_address == ADDRESS_UNNAMED && global_is_local(global) && !global->comdat &&
                     !global->section && !contents->reference_count && !output->is_retained[global->index];
    return may_merge ? mergeable_section(output, global) : known_sections[RODATA];
}

static SectionTraits section_of(ModuleObject *output, const Global *global)
{
    SectionTraits traits = usual_section(output, global);
    if (global->section) {
        bool fits_without_bytes =
            traits.type == SHT_NOBITS || (global->initializer && is_all_zero(global->initializer));
        traits.name = global->section;
        traits.type = SHT_PROGBITS;
        for (size_t i = 0; i < COUNT_OF(known_sections); i++) {
            const SectionTraits *known = &known_sections[i];
            if (!has_name_or_prefix(global->section, known->name))
                continue;
            traits.type = known->type;
            traits.flags |= known->flags;
            break;
        }
        if (traits.type == SHT_NOBITS && !fits_without_bytes)
            fail_at(global->position, "'%s' is in section '%s', which can only hold zeros", global->name, traits.name);
    }
    traits.flags |= output->is_retained[global->index] ? SHF_GNU_RETAIN : 0;
    traits.group = module_object_group(output, global);
    return traits;
}

Symbol *module_object_define(ModuleObject *output, const Global *global, uint32_t alignment)
{
    Symbol *symbol = module_object_symbol(output, global);
    SectionTraits traits = section_of(output, global);
    symbol->type = global->kind == GLOBAL_FUNCTION ? STT_FUNC : global->tls_model ? STT_TLS : STT_OBJECT;
    object_switch_to(output->object, &traits);
    object_align(output->object, alignment);
    object_define(output->object, symbol);
    return symbol;
}

/* Data. */

static void write_range(Object *object, const Initializer *contents, uint64_t start, uint64_t end)
{
    if (contents->bytes && object->current->traits.type != SHT_NOBITS)
        object_bytes(object, contents->bytes + start, end - start);
    else
        object_zeros(object, end - start);
}

static void write_variable(ModuleObject *output, const Global *global)
{
    Object *object = output->object;
    const Initializer *contents = global->initializer;
    if (global->linkage == LINKAGE_COMMON && !global->tls_model && !global->section) {
        Symbol *symbol = module_object_symbol(output, global);
        symbol->binding = STB_GLOBAL;
        symbol->type = STT_OBJECT;
        object_define_common(object, symbol, MAX(contents->size, 1), MAX(global->alignment, 1));
        return;
    }
    Symbol *symbol = module_object_define(output, global, global->alignment);
    uint64_t written = 0;
    for (uint32_t i = 0; i < contents->reference_count; i++) {
        const DataReference *reference = &contents->references[i];
        if (!is_power_of_two(reference->size) || reference->size > 8)
            fail_at(global->position, "'%s' holds an address in %u bytes", global->name, reference->size);
        write_range(object, contents, written, reference->offset);
        Symbol *target = module_object_symbol(output, reference->target);
        Symbol *minus = reference->minus ? module_object_symbol(output, reference->minus) : NULL;
        object_reference(object, reference->size, target, minus, reference->addend);
        written = reference->offset + reference->size;
    }
    write_range(object, contents, written, contents->size);
    object_end(object, symbol);
}

/* Each entry is {i32 priority, ptr function, ptr key}: the call is dropped with the key's definition. */
static void write_structors(ModuleObject *output, const Global *list, const char *section, uint32_t type)
{
    Object *object = output->object;
    const Initializer *contents = list->initializer;
    unsigned word = object->format->pointer_size;
    uint64_t stride = contents->size ? contents->size / type_aggregate(output->module, list->value_type)->count : 1;
    for (uint32_t i = 0; i < contents->reference_count; i++) {
        const DataReference *function = &contents->references[i];
        if (function->offset % stride != word)
            continue;
        bool has_key = i + 1 < contents->reference_count && function[1].offset == function->offset + word;
        const Global *key = has_key ? function[1].target : NULL;
        if (key && !module_object_symbol(output, key)->is_defined)
            continue;
        uint32_t priority = 0;
        if (contents->bytes)
            memcpy(&priority, contents->bytes + function->offset - word, sizeof priority);
        const char *name =
            priority >= DEFAULT_PRIORITY ? section : arena_format(object->arena, "%s.%05u", section, priority);
        object_switch_to(object,
                         &(SectionTraits){name, key ? module_object_group(output, key) : NULL, type, WRITABLE, 0});
        object_align(object, word);
        object_reference(object, word, module_object_symbol(output, function->target), NULL, function->addend);
    }
}

/* An alias or an ifunc: a second name for a place in some definition. */
static void write_alias(ModuleObject *output, const Global *global)
{
    const Module *module = output->module;
    const Global *base = global;
    int64_t offset = 0;
    bool is_ifunc = false;
    for (uint32_t steps = 0; base->kind == GLOBAL_ALIAS || base->kind == GLOBAL_IFUNC; base = base->target) {
        if (steps++ > module->globals.count)
            fail_at(global->position, "the alias '%s' leads back to itself", global->name);
        is_ifunc |= base->kind == GLOBAL_IFUNC;
        offset += base->target_offset;
    }
    Symbol *symbol = module_object_symbol(output, global), *target = module_object_symbol(output, base);
    if (!target->section)
        fail_at(global->position, "'%s' stands for '%s', which is not defined here", global->name, base->name);
    symbol->type = is_ifunc ? STT_GNU_IFUNC : target->type;
    uint64_t size = 0;
    if (base->kind == GLOBAL_FUNCTION)
        size = offset ? 0 : target->size;
    else if (global->value_type != TYPE_VOID && type_kind(global->value_type) != KIND_HANDLE)
        size = layout_size(module, global->value_type);
    object_define_alias(output->object, symbol, target, offset, size);
}

static const Global *find_list(const Module *module, const char *name)
{
    const Global *list = module_find_global((Module *)module, name, strlen(name));
    bool is_list = list && !list->is_removed && list->initializer && type_kind(list->value_type) == KIND_ARRAY;
    return is_list ? list : NULL;
}

ModuleObject module_object_begin(Object *object, const Module *module)
{
    ModuleObject output = {object, module, .symbols = NEW_ARRAY(object->arena, Symbol *, module->globals.count),
                           NEW_ARRAY(object->arena, Group, module->comdats.count),
                           NEW_ARRAY(object->arena, bool, module->globals.count)};
    const Global *used = find_list(module, "llvm.used");
    for (uint32_t i = 0; used && i < used->initializer->reference_count; i++)
        output.is_retained[used->initializer->references[i].target->index] = true;
    if (module->assembly && object->is_text) {
        buffer_text(&object->text, module->assembly);
        buffer_byte(&object->text, '\n');
        object->current = NULL; /* It may have switched sections, or undone the first lines. */
        if (object->format->first_lines)
            buffer_text(&object->text, object->format->first_lines);
    }
    return output;
}

static bool is_emitted(const Global *global)
{
    return !global->is_removed && global->linkage != LINKAGE_AVAILABLE_EXTERNALLY &&
           !(global->section && !strcmp(global->section, "llvm.metadata")) &&
           !(global->linkage == LINKAGE_APPENDING && !strncmp(global->name, "llvm.", strlen("llvm.")));
}

void module_object_write_data(ModuleObject *output)
{
    const Module *module = output->module;
    for (uint32_t i = 0; i < module->globals.count; i++) {
        const Global *global = module->globals.items[i];
        if (global->kind != GLOBAL_VARIABLE || !global->initializer || !is_emitted(global))
            continue;
        if (global->linkage == LINKAGE_APPENDING)
            fail_at(global->position, "'%s' has appending linkage, which an object file cannot express", global->name);
        write_variable(output, global);
    }
    for (uint32_t i = 0; i < module->globals.count; i++) {
        const Global *global = module->globals.items[i];
        if ((global->kind == GLOBAL_ALIAS || global->kind == GLOBAL_IFUNC) && is_emitted(global))
            write_alias(output, global);
    }
    const Global *constructors = find_list(module, "llvm.global_ctors");
    const Global *destructors = find_list(module, "llvm.global_dtors");
    if (constructors)
        write_structors(output, constructors, ".init_array", SHT_INIT_ARRAY);
    if (destructors)
        write_structors(output, destructors, ".fini_array", SHT_FINI_ARRAY);
}
