/* object/sections.c: chooses the section of each function and variable. Its name tells linkers where to put it. */
#include "object/globals.h"
#include "object/text_names.h"

enum { CODE = SHF_ALLOC | SHF_EXECINSTR, READ_ONLY = SHF_ALLOC, WRITABLE = SHF_ALLOC | SHF_WRITE };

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
/* The table starts in the order of ContentKind, and goes on with these. */
enum { THREAD_DATA = CONTENT_KIND_COUNT, THREAD_ZEROS };

static unsigned content_of(const ModuleObject *output, const Global *global)
{
    if (global->kind == GLOBAL_FUNCTION)
        return CONTENT_CODE;
    if (global->is_constant && !global->tls_model)
        return needs_loader(global->initializer) ? CONTENT_RELOCATED : CONTENT_READ_ONLY;
    bool needs_bytes = output->options.stores_zeros || !is_all_zero(global->initializer);
    if (global->tls_model)
        return needs_bytes ? THREAD_DATA : THREAD_ZEROS;
    return needs_bytes ? CONTENT_DATA : CONTENT_ZEROS;
}

/* A section that the input names has the kind of its name, if that is known. */
static SectionTraits named_section(const Global *global, SectionTraits traits)
{
    for (size_t i = 0; i < COUNT_OF(known_sections); i++) {
        if (!has_name_or_prefix(traits.name, known_sections[i].name))
            continue;
        traits.type = known_sections[i].type;
        traits.flags |= known_sections[i].flags;
        break;
    }
    if (traits.type == SHT_NOBITS && !(global->initializer && is_all_zero(global->initializer)))
        fail_at(global->position, "'%s' is in section '%s', which can only hold zeros", global->name, traits.name);
    return traits;
}

static const char *temperature_of(const Global *function)
{
    uint32_t attributes = function->signature->attributes;
    const char *given = global_requests(function)->section_prefix;
    return given ? given : attributes & FUNCTION_HOT ? "hot" : attributes & FUNCTION_COLD ? "unlikely" : NULL;
}

static SectionTraits usual_section(ModuleObject *output, const Global *global, unsigned content)
{
    SectionTraits traits = known_sections[content];
    if (content == CONTENT_READ_ONLY && global->unnamed_address == ADDRESS_UNNAMED && global_is_local(global) &&
        !global->comdat && !global->initializer->reference_count && !output->is_retained[global->index])
        traits = mergeable_section(output, global);
    Object *object = output->object;
    if (content == CONTENT_CODE && temperature_of(global)) {
        /* The last dot tells it from the section of a function that is called "hot". */
        bool is_whole = !output->options.splits_functions || !output->options.has_unique_names;
        traits.name = arena_format(object->arena, ".text.%s%s", temperature_of(global), is_whole ? "." : "");
    } else if (global->code_model == CODE_MODEL_LARGE && global->initializer && !global->tls_model &&
               object->format->large_data_flag) {
        traits.name = arena_format(object->arena, ".l%s", traits.name + 1);
        traits.flags |= object->format->large_data_flag;
    }
    return traits;
}

static void enter_section(ModuleObject *output, const Global *global, SectionTraits traits, bool is_alone)
{
    const char *prefix = global_symbol_prefix(global);
    traits.group = module_object_group(output, global);
    if (is_alone && output->options.has_unique_names) {
        const char *name = output->object->is_text ? text_name_of_global(output->object->arena, global) : global->name;
        traits.name = arena_format(output->object->arena, "%s.%s%s", traits.name, prefix ? prefix : "", name);
    }
    if (output->object->is_text)
        text_require_section_name(traits.name, global->position);
    bool needs_number = is_alone && !output->options.has_unique_names;
    object_switch_to_own(output->object, &traits, needs_number ? module_object_symbol(output, global) : NULL);
}

void module_object_enter(ModuleObject *output, const Global *global)
{
    unsigned content = content_of(output, global);
    const char *pragma = content < CONTENT_KIND_COUNT ? global_requests(global)->sections[content] : NULL;
    SectionTraits traits = known_sections[content];
    bool is_alone = false;
    if (global->section || (pragma && *pragma)) {
        traits.name = global->section ? global->section : pragma;
        traits.type = global->section ? SHT_PROGBITS : traits.type;
        traits = named_section(global, traits);
    } else {
        /* The linker takes a mergeable section apart anyway. */
        traits = usual_section(output, global, content);
        is_alone = content == CONTENT_CODE ? output->options.splits_functions
                                           : output->options.splits_data && !(traits.flags & SHF_MERGE);
    }
    traits.flags |= output->is_retained[global->index] ? SHF_GNU_RETAIN : 0;
    enter_section(output, global, traits, is_alone);
}

void module_object_enter_table(ModuleObject *output, const Global *function, SectionTraits traits)
{
    enter_section(output, function, traits, output->options.splits_functions);
}
