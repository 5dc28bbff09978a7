/* llvm/import/importer.c: errors, the target, and types. */
#include "llvm/import/importer.h"

#include "base/buffer.h"
#include "ir/target_types.h"

#include <stdarg.h>
#include <stdio.h>

void import_fail(const Importer *importer, const char *format, ...)
{
    char cause[400];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    const Symbol *function = importer->draft.symbol;
    if (!importer->position && function)
        fail_at(0, "in function '%.80s': %s", function->global->name, cause);
    fail_at(importer->position, "%s", cause);
}

static const char *describe_scalar(Importer *importer, Type type)
{
    unsigned width = type_width(type);
    switch ((unsigned)type_kind(type)) {
    case KIND_VOID: return "void";
    case KIND_INT: return arena_format(importer->arena, "i%u", width);
    case KIND_POINTER: return width ? arena_format(importer->arena, "ptr addrspace(%u)", width) : "ptr";
    case KIND_FLOAT:
        return width == 16   ? "half"
               : width == 32 ? "float"
               : width == 64 ? "double"
               : width == 80 ? "x86_fp80"
                             : "fp128";
    case KIND_BFLOAT: return "bfloat";
    case KIND_STRUCT: return "{...}";
    case KIND_ARRAY: return "[...]";
    case KIND_HANDLE: return type_aggregate(importer->module, type)->name;
    case PSEUDO_TYPE_LABEL: return "label";
    case PSEUDO_TYPE_METADATA: return "metadata";
    default: return "function";
    }
}

const char *describe_type(Importer *importer, Type type)
{
    if (type_is_vector(type))
        return arena_format(importer->arena, "<%s%u x %s>", type_is_scalable(type) ? "vscale x " : "", type_lanes(type),
                            describe_scalar(importer, type_element(type)));
    if (!type_is_aggregate(type))
        return describe_scalar(importer, type);
    const AggregateType *aggregate = type_aggregate(importer->module, type);
    Buffer text = {.arena = importer->arena};
    bool is_array = type_kind(type) == KIND_ARRAY;
    if (is_array)
        buffer_format(&text, "[%llu x ", (unsigned long long)aggregate->count);
    else
        buffer_text(&text, "{");
    for (uint64_t i = 0; i < (is_array ? 1 : MIN(aggregate->count, 8)); i++) {
        Type member = aggregate->members[i];
        buffer_text(&text, i ? ", " : "");
        buffer_text(&text,
                    type_is_vector(member) ? describe_type(importer, member) : describe_scalar(importer, member));
    }
    buffer_text(&text, is_array ? "]" : aggregate->count > 8 ? ", ...}" : "}");
    buffer_byte(&text, 0);
    return (const char *)text.bytes;
}

typedef struct LayoutChoice {
    const ReadOptions *options;
    const char *triple, *layout;
} LayoutChoice;

static void choose_layout(void *argument)
{
    LayoutChoice *choice = argument;
    const char *chosen = choice->options->choose_layout(choice->options->context, choice->triple, choice->layout);
    if (!*choice->layout && chosen)
        choice->layout = chosen;
}

void import_target(Importer *importer, const char *triple, Position triple_position, const char *layout)
{
    Module *module = importer->module;
    LayoutChoice choice = {importer->options, module_intern_string(module, triple), layout};
    if (!importer->options->link)
        module->triple = choice.triple;
    Failure failure;
    if (importer->options->choose_layout && !run_trapped(choose_layout, &choice, &failure)) {
        if (failure.kind == FAILURE_INPUT && !failure.position)
            failure.position = triple_position;
        fail_with(&failure);
    }
    layout = choice.layout;
    if (layout[0] == 'E' || strstr(layout, "-E"))
        import_fail(importer, "big-endian data layouts are not supported");
    DataLayout parsed;
    const char *problem = layout_parse(&parsed, module_intern_string(module, layout));
    if (problem)
        import_fail(importer, "invalid data layout: %s", problem);
    if (!importer->options->link)
        module->layout = parsed;
    else if (parsed.pointer_bits != module->layout.pointer_bits)
        import_fail(importer, "the pointers of this data layout are not those of the module");
}

void import_module_assembly(Importer *importer, const char *text)
{
    Module *module = importer->module;
    size_t length = strlen(text);
    if (length)
        module->assembly = arena_format(&module->arena, "%s%s%s", module->assembly ? module->assembly : "", text,
                                        text[length - 1] == '\n' ? "" : "\n");
}

Type import_int_type(Importer *importer, uint64_t width)
{
    if (width < 1 || width > MAX_INT_WIDTH)
        import_fail(importer, "an integer type must have 1 to %d bits", MAX_INT_WIDTH);
    return type_int((uint32_t)width);
}

Type import_pointer_type(Importer *importer, uint64_t address_space)
{
    if (address_space > MAX_ADDRESS_SPACE)
        import_fail(importer, "address spaces above %d are not supported", MAX_ADDRESS_SPACE);
    return type_pointer((uint32_t)address_space);
}

Type import_vector_type(Importer *importer, Type element, uint64_t lanes, bool is_scalable)
{
    if (element == TYPE_VOID || type_kind(element) >= KIND_STRUCT || type_is_vector(element))
        import_fail(importer, "invalid vector element type '%s'", describe_type(importer, element));
    if (lanes < 1 || lanes > MAX_LANES)
        import_fail(importer, "a vector must have 1 to %d elements", MAX_LANES);
    return type_vector(element, (uint32_t)lanes) | (is_scalable ? TYPE_SCALABLE_BIT : 0);
}

/* The rest of weft walks types recursively, and names let a short text describe a huge tree. So both are limited. */
static void add_member(Importer *importer, TypeExtent *extent, Type member)
{
    enum { MAX_FIELDS = 1 << 22 };
    if (!type_has_values(member))
        import_fail(importer, "invalid member type '%s'", describe_type(importer, member));
    bool is_known = type_kind(member) >= KIND_STRUCT && member >> 4 < importer->type_extents.count;
    TypeExtent inner = is_known ? importer->type_extents.items[member >> 4] : (TypeExtent){0};
    extent->depth = MAX(extent->depth, inner.depth + 1);
    extent->fields += inner.fields + 1;
    if (extent->depth > MAX_NESTING)
        import_fail(importer, "types are nested more than %d deep", MAX_NESTING);
    if (extent->fields > MAX_FIELDS)
        import_fail(importer, "a type may have at most %d fields, at all depths", MAX_FIELDS);
}

static Type with_extent(Importer *importer, Type aggregate, TypeExtent extent)
{
    while (importer->type_extents.count <= aggregate >> 4)
        VECTOR_PUSH(importer->arena, importer->type_extents, (TypeExtent){.depth = 1});
    importer->type_extents.items[aggregate >> 4] = extent;
    return aggregate;
}

Type import_array_type(Importer *importer, Type element, uint64_t count)
{
    TypeExtent extent = {.depth = 1};
    add_member(importer, &extent, element);
    return with_extent(importer, type_array(importer->module, element, count), extent);
}

Type import_struct_type(Importer *importer, const Type *members, uint32_t count, bool is_packed)
{
    TypeExtent extent = {.depth = 1};
    for (uint32_t i = 0; i < count; i++)
        add_member(importer, &extent, members[i]);
    return with_extent(importer, type_struct(importer->module, members, count, is_packed), extent);
}

Type import_opaque_type(Importer *importer)
{
    return type_handle(importer->module, "%opaque");
}

static Type import_directx_type(Importer *importer, const char *name, Type held, const uint32_t *numbers,
                                uint32_t count)
{
    uint32_t *parameters = NEW_UNINITIALIZED(&importer->temporary, uint32_t, count + 1);
    parameters[0] = held;
    for (uint32_t i = 0; i < count; i++)
        parameters[i + 1] = numbers[i];
    TypeExtent extent = {.depth = 1};
    if (held)
        add_member(importer, &extent, held);
    return with_extent(importer, type_target(importer->module, name, parameters, count + 1), extent);
}

Type import_target_type(Importer *importer, const char *name, const Type *types, uint32_t type_count,
                        const uint32_t *numbers, uint32_t number_count)
{
    if (strpbrk(name, "\"\\"))
        import_fail(importer, "invalid name of a target type");
    if (strncmp(name, "dx.", strlen("dx.")) == 0 && type_count <= 1)
        return import_directx_type(importer, name, type_count ? types[0] : TYPE_VOID, numbers, number_count);
    Buffer text = {.arena = importer->arena};
    buffer_format(&text, "target(\"%s\"", name);
    for (uint32_t i = 0; i < type_count; i++) {
        if (type_kind(types[i]) >= KIND_STRUCT)
            import_fail(importer, "a target type may only have scalar and vector parameters");
        buffer_format(&text, ", %s", describe_type(importer, types[i]));
    }
    for (uint32_t i = 0; i < number_count; i++)
        buffer_format(&text, ", %u", numbers[i]);
    buffer_append(&text, ")", 2);
    return type_handle(importer->module, module_intern_string(importer->module, (const char *)text.bytes));
}

void require_sized(Importer *importer, Type type)
{
    if (type == TYPE_VOID || type_kind(type) > KIND_HANDLE ||
        (type_kind(type) >= KIND_STRUCT && !type_aggregate(importer->module, type)->is_sized))
        import_fail(importer, "the type '%s' has no size", describe_type(importer, type));
}
