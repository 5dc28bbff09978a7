/* backends/nvptx/print/module.c: the file around the functions. Everything must be declared before it is named. */
#include "backends/nvptx/print/printer.h"
#include "object/text.h"

typedef enum Progress { UNUSED, WANTED, STARTED, DECLARED } Progress;

typedef struct Writer {
    Module *module;
    uint64_t features;
    Buffer out;
    uint8_t *progress; /* By Global.index. */
} Writer;

static const char *symbol(Writer *writer, const Global *global)
{
    return ptx_symbol(writer->module, global, writer->out.arena);
}

static bool is_defined(const Global *global)
{
    return !global_is_declaration(global) && global->linkage != LINKAGE_AVAILABLE_EXTERNALLY;
}

static uint32_t reference_count(const Global *global)
{
    return global->initializer && is_defined(global) ? global->initializer->reference_count : 0;
}

static const Global *referent(const Global *variable, uint32_t index)
{
    int64_t offset = 0;
    return ptx_resolve_alias(variable->initializer->references[index].target, &offset);
}

/* Variables. */

static void print_reference(Writer *writer, const Global *variable, const DataReference *reference)
{
    int64_t offset = reference->addend;
    const Global *target = ptx_resolve_alias(reference->target, &offset);
    bool is_variable = target->kind == GLOBAL_VARIABLE;
    if (reference->minus ||
        (is_variable ? target->address_space == SPACE_SHARED : target->kind != GLOBAL_FUNCTION || offset))
        fail_at(variable->position, "PTX cannot hold that address of '%s' in the initializer of '%s'", target->name,
                variable->name);
    buffer_format(&writer->out, is_variable && (reference->is_generic || !target->address_space) ? "generic(%s)" : "%s",
                  symbol(writer, target));
    if (offset)
        buffer_format(&writer->out, "+%lld", (long long)offset);
}

static bool is_made_of_words(const Global *variable)
{
    for (uint32_t i = 0; i < reference_count(variable); i++) {
        const DataReference *reference = &variable->initializer->references[i];
        if (reference->offset % 8 || reference->size != 8)
            return false;
    }
    return reference_count(variable);
}

/* The zeros at the end are left out. */
static uint64_t initialized_size(const Global *variable)
{
    const Initializer *contents = variable->initializer;
    uint64_t size = is_defined(variable) && contents->bytes ? contents->size : 0;
    while (size && !contents->bytes[size - 1])
        size--;
    const DataReference *last = reference_count(variable) ? &contents->references[contents->reference_count - 1] : NULL;
    return last ? MAX(size, last->offset + last->size) : size;
}

static void print_initializer(Writer *writer, const Global *variable, uint32_t unit)
{
    const Initializer *contents = variable->initializer;
    Buffer *out = &writer->out;
    if (unit == 1 && contents->reference_count && ptx_version(writer->features) < 71)
        fail_at(variable->position, "the misaligned address in '%s' needs PTX 7.1 (-mattr=+ptx71), or later",
                variable->name);
    uint32_t next = 0;
    for (uint64_t offset = 0, end = initialized_size(variable); offset < end; offset += unit) {
        buffer_text(out, !offset ? " = {" : offset / unit % 32 ? ", " : ",\n\t");
        const DataReference *reference = next < contents->reference_count ? &contents->references[next] : NULL;
        if (!reference || offset < reference->offset) {
            uint64_t bits = 0;
            if (contents->bytes)
                memcpy(&bits, contents->bytes + offset, MIN(unit, contents->size - offset));
            buffer_decimal(out, (int64_t)bits);
            continue;
        }
        if (unit == 1)
            buffer_format(out, "0x%llX(", 0xffULL << 8 * (offset - reference->offset));
        print_reference(writer, variable, reference);
        buffer_text(out, unit == 1 ? ")" : "");
        next += offset + unit == reference->offset + reference->size;
    }
    buffer_byte(out, '}');
}

static const char *space_of(const Global *variable)
{
    if (variable->tls_model)
        fail_at(variable->position, "PTX has no thread-local variables, such as '%s'", variable->name);
    switch (variable->address_space) {
    case SPACE_GENERIC:
    case SPACE_GLOBAL: return ".global";
    case SPACE_CONSTANT: return ".const";
    case SPACE_SHARED:
        if (initialized_size(variable))
            fail_at(variable->position, "the shared variable '%s' cannot have an initializer", variable->name);
        return ".shared";
    default: fail_at(variable->position, "the address space of '%s' cannot hold a variable", variable->name);
    }
}

static void print_variable(Writer *writer, const Global *variable, bool is_forward)
{
    uint32_t unit = is_made_of_words(variable) ? 8 : 1;
    bool is_sized = variable->alignment != 0;
    uint64_t size = variable->initializer ? variable->initializer->size
                    : is_sized            ? layout_size(writer->module, variable->value_type)
                                          : 0;
    buffer_format(&writer->out, "%s%s .align %u %s %s[", is_forward ? ".extern " : ptx_linkage(variable),
                  space_of(variable), MAX(variable->alignment, unit),
                  unit == 8                   ? ".u64"
                  : reference_count(variable) ? ".u8"
                                              : ".b8",
                  symbol(writer, variable));
    if (size || is_defined(variable))
        buffer_decimal(&writer->out, (int64_t)MAX((size + unit - 1) / unit, 1));
    buffer_byte(&writer->out, ']');
    if (!is_forward && initialized_size(variable))
        print_initializer(writer, variable, unit);
    buffer_text(&writer->out, ";\n");
}

typedef struct Visit {
    const Global *variable;
    uint32_t next;
} Visit;

/* After those that its initializer names. */
static void print_in_order(Writer *writer, const Global *root)
{
    VECTOR(Visit) stack = {0};
    VECTOR_PUSH(writer->out.arena, stack, ((Visit){root, 0}));
    writer->progress[root->index] = STARTED;
    while (stack.count) {
        Visit *top = &stack.items[stack.count - 1];
        if (top->next == reference_count(top->variable)) {
            print_variable(writer, top->variable, false);
            writer->progress[top->variable->index] = DECLARED;
            stack.count--;
            continue;
        }
        const Global *named = referent(top->variable, top->next++);
        uint8_t *progress = &writer->progress[named->index];
        if (named->kind != GLOBAL_VARIABLE || *progress == DECLARED)
            continue;
        if (*progress == STARTED && global_is_local(named))
            fail_at(named->position, "in PTX, the initializer of the private '%s' cannot lead back to it", named->name);
        if (*progress == STARTED)
            print_variable(writer, named, true);
        else
            VECTOR_PUSH(writer->out.arena, stack, ((Visit){named, 0}));
        *progress = *progress == STARTED ? DECLARED : STARTED;
    }
}

/* The file. */

static void check_layout(const Module *module)
{
    for (unsigned space = SPACE_GLOBAL; space <= SPACE_LOCAL; space++) {
        if (layout_lane_bits(module, type_pointer(space)) != 64)
            fail_at(0, "the short pointers of the data layout '%s' are not supported", module->layout.text);
    }
}

static void find_wanted(Writer *writer, const Global *global)
{
    if (global->linkage == LINKAGE_APPENDING) {
        if (strstr(global->name, "tors") && reference_count(global))
            fail_at(global->position, "PTX has no constructors or destructors of globals");
        return;
    }
    if (global->kind == GLOBAL_IFUNC)
        fail_at(global->position, "PTX has no ifuncs");
    if (is_defined(global) &&
        (global->kind == GLOBAL_VARIABLE || (global->kind == GLOBAL_ALIAS && !global_is_discardable(global))))
        writer->progress[global->index] = WANTED;
    for (uint32_t i = 0; i < reference_count(global); i++)
        writer->progress[referent(global, i)->index] = WANTED;
}

static void print_declaration(Writer *writer, const Global *global)
{
    int64_t offset = 0;
    const Global *function = ptx_resolve_alias(global, &offset);
    if (global != function && (offset || !function->body || global->linkage != LINKAGE_EXTERNAL ||
                               function->signature->convention == CONVENTION_PTX_KERNEL))
        fail_at(global->position, "in PTX, the alias '%s' must be a strong one of a device function", global->name);
    buffer_text(&writer->out, ptx_linkage(global));
    ptx_print_prototype(&writer->out, writer->module, function->signature, symbol(writer, global));
    buffer_text(&writer->out, ";\n");
}

static void print_wanted(Writer *writer, GlobalKind kind, void (*print)(Writer *, const Global *))
{
    for (uint32_t i = 0; i < writer->module->globals.count; i++) {
        const Global *global = writer->module->globals.items[i];
        if (writer->progress[i] == WANTED && global->kind == kind)
            print(writer, global);
    }
}

static void print_alias(Writer *writer, const Global *alias)
{
    int64_t offset = 0;
    buffer_format(&writer->out, ".alias %s, %s;\n", symbol(writer, alias),
                  symbol(writer, ptx_resolve_alias(alias, &offset)));
}

/* The files that `.loc` names by number. */
typedef struct SourceFiles {
    StringMap numbers;
    Buffer directives;
} SourceFiles;

static uint32_t file_number(SourceFiles *files, const SourceScope *scope)
{
    Arena *arena = files->directives.arena;
    bool is_whole = *scope->file == '/' || !*scope->directory;
    const char *path = is_whole ? scope->file : arena_format(arena, "%s/%s", scope->directory, scope->file);
    StringMapEntry *entry = string_map_slot(arena, &files->numbers, path, strlen(path));
    if (!entry->number) {
        entry->number = files->numbers.count;
        buffer_format(&files->directives, ".file %u ", files->numbers.count);
        text_string(&files->directives, (const uint8_t *)path, strlen(path));
        buffer_byte(&files->directives, '\n');
    }
    return (uint32_t)entry->number;
}

static void print_with_lines(Buffer *out, const PrintedFunction *function, SourceFiles *files)
{
    size_t written = 0;
    const SourceScope *scope = NULL;
    for (uint32_t i = 0, file = 0; i < function->lines.count; i++) {
        PtxLine line = function->lines.items[i];
        if (line.location->scope != scope)
            file = file_number(files, scope = line.location->scope);
        buffer_append(out, function->text.bytes + written, line.offset - written);
        buffer_format(out, "\t.loc %u %u %u\n", file, line.location->line, line.location->column);
        written = line.offset;
    }
    buffer_append(out, function->text.bytes + written, function->text.size - written);
}

Buffer ptx_print_module(Module *module, const Target *target, PrintedFunction *const *functions, uint32_t count,
                        Arena *arena)
{
    check_layout(module);
    Writer writer = {module, target->features, {.arena = arena}, NEW_ARRAY(arena, uint8_t, module->globals.count)};
    for (uint32_t i = 0; i < module->globals.count; i++) {
        if (!module->globals.items[i]->is_removed)
            find_wanted(&writer, module->globals.items[i]);
    }
    for (uint32_t i = 0; i < count; i++) {
        for (uint32_t j = 0; functions[i] && j < functions[i]->references.count; j++)
            writer.progress[functions[i]->references.items[j]->index] = WANTED;
    }
    unsigned version = ptx_version(target->features);
    buffer_format(&writer.out, ".version %u.%u\n.target %s\n.address_size 64\n\n", version / 10, version % 10,
                  target->cpu);
    if (module->assembly)
        buffer_format(&writer.out, "%s\n", module->assembly);
    print_wanted(&writer, GLOBAL_FUNCTION, print_declaration);
    print_wanted(&writer, GLOBAL_ALIAS, print_declaration);
    print_wanted(&writer, GLOBAL_VARIABLE, print_in_order);
    SourceFiles files = {.directives.arena = arena};
    for (uint32_t i = 0; i < count; i++) {
        if (functions[i])
            print_with_lines(&writer.out, functions[i], &files);
    }
    buffer_append(&writer.out, files.directives.bytes, files.directives.size);
    print_wanted(&writer, GLOBAL_ALIAS, print_alias);
    return writer.out;
}
