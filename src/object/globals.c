/* object/globals.c: chooses symbols for globals, and writes variables, constructors and aliases. */
#include "object/globals.h"

#include "object/text.h"

enum { DEFAULT_PRIORITY = 65535 };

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
    Object *object = output->object;
    const char *name = object->is_text ? text_name_of_global(object->arena, global) : global->name;
    Symbol *symbol = object_new_symbol(object, global_symbol_prefix(global), name);
    symbol->position = global->position;
    symbol->has_local_alias = global_has_local_alias(output->module, global);
    symbol->type = global->tls_model ? STT_TLS : STT_NOTYPE;
    const ObjectFormat *format = object->format;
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
        if (output->object->is_text)
            text_require_section_name(comdat->name, global->position);
        group->namesake = namesake ? module_object_symbol(output, namesake) : NULL;
    }
    return group;
}

Symbol *module_object_define(ModuleObject *output, const Global *global, uint32_t alignment)
{
    Symbol *symbol = module_object_symbol(output, global);
    symbol->type = global->kind == GLOBAL_FUNCTION ? STT_FUNC : global->tls_model ? STT_TLS : STT_OBJECT;
    module_object_enter(output, global);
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

void module_object_write_contents(ModuleObject *output, const Global *variable)
{
    Object *object = output->object;
    const Initializer *contents = variable->initializer;
    uint64_t written = 0;
    for (uint32_t i = 0; i < contents->reference_count; i++) {
        const DataReference *reference = &contents->references[i];
        if (!is_power_of_two(reference->size) || reference->size > 8)
            fail_at(variable->position, "'%s' holds an address in %u bytes", variable->name, reference->size);
        write_range(object, contents, written, reference->offset);
        Symbol *target = module_object_symbol(output, reference->target);
        Symbol *minus = reference->minus ? module_object_symbol(output, reference->minus) : NULL;
        object_reference(object, reference->size, target, minus, reference->addend);
        written = reference->offset + reference->size;
    }
    write_range(object, contents, written, contents->size);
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
    module_object_write_contents(output, global);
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
        object_switch_to(object, &(SectionTraits){name, key ? module_object_group(output, key) : NULL, type,
                                                  SHF_ALLOC | SHF_WRITE, 0});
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
        if (strstr(module->assembly, ".intel_syntax") || strstr(module->assembly, "noprefix"))
            buffer_text(&object->text, "\t.att_syntax prefix\n");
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

/* The linker gives the program a feature only if every object's note has it. */
static void write_feature_note(Object *object, uint32_t bits)
{
    enum { PROPERTY_SIZE = 16 };
    object_switch_to(object, &(SectionTraits){".note.gnu.property", NULL, SHT_NOTE, SHF_ALLOC, 0});
    object_align(object, 8);
    object_integer(object, sizeof "GNU", 4);
    object_integer(object, PROPERTY_SIZE, 4);
    object_integer(object, NT_GNU_PROPERTY_TYPE_0, 4);
    object_bytes(object, "GNU", sizeof "GNU");
    object_integer(object, object->format->feature_property, 4);
    object_integer(object, sizeof bits, 4);
    object_integer(object, bits, 8); /* With its padding. */
}

static void write_notes(Object *object, const Module *module)
{
    uint32_t features = object->format->feature_bits ? object->format->feature_bits(module) : 0;
    if (features)
        write_feature_note(object, features);
    for (uint32_t i = 0; i < module->producers.count; i++) {
        if (object->is_text) {
            text_producer(object, module->producers.items[i]);
            continue;
        }
        object_switch_to(object, &(SectionTraits){".comment", NULL, SHT_PROGBITS, SHF_MERGE | SHF_STRINGS, 1});
        object_bytes(object, module->producers.items[i], strlen(module->producers.items[i]) + 1);
    }
}

/* No linker could find such a local variable. */
static void refuse_uses_of_notes(const ModuleObject *output)
{
    for (uint32_t i = 0; i < output->module->globals.count; i++) {
        const Global *global = output->module->globals.items[i];
        if (global->section && global_is_local(global) && global->kind == GLOBAL_VARIABLE && !global->is_removed &&
            !is_emitted(global) && output->symbols[i] && output->symbols[i]->is_used)
            fail_at(global->position, "'%s' is used, but what is in 'llvm.metadata' is not emitted", global->name);
    }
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
    write_notes(output->object, module);
    refuse_uses_of_notes(output);
}
