/* object/debug/units.c: sorts functions into their compile units, and writes one unit after another.
 *
 * A unit refers to no other. A type, or a function that was inlined from another unit, is described in each that needs
 * it. */
#include "object/debug/writer.h"

static Unit *unit_for(DebugWriter *writer, const DebugNode *node)
{
    Arena *arena = writer->object->arena;
    uint64_t *known = int_map_slot(arena, &writer->units_by_node, (uintptr_t)node);
    if (!*known) {
        Unit *unit = NEW(arena, Unit);
        *unit = (Unit){
            writer, arena, node, .attributes.bytes.arena = arena, .shape.arena = arena, .expression.arena = arena};
        unit->files = writer->object->is_text ? &writer->text_files : NEW(arena, FileTable);
        VECTOR_PUSH(arena, writer->units, unit);
        *known = (uintptr_t)unit;
    }
    return address_in(*known);
}

DebugWriter *debug_writer_create(ModuleObject *output)
{
    const DebugInfo *info = output->module->debug;
    if (!info && !output->module->wants_line_tables)
        return NULL;
    Object *object = output->object;
    DebugWriter *writer = NEW(object->arena, DebugWriter);
    *writer = (DebugWriter){output,
                            object,
                            info,
                            .version = info && info->version && info->version < 5 ? 4 : 5,
                            .pointer_size = object->format->pointer_size,
                            .scopes.arena = object->arena,
                            .is_statement = true};
    for (uint32_t i = 0; info && i < info->units.count; i++) {
        if (debug_number(info->units.items[i], FIELD_EMISSION) != EMITS_NOTHING)
            unit_for(writer, info->units.items[i]);
    }
    return writer;
}

void debug_write_code(DebugWriter *writer, const DescribedCode *code, Symbol *start, const uint8_t *bytes)
{
    Function function = {code, debug_scope_node(&writer->scopes, code->source)->function, start, NULL, NULL};
    Unit *unit = unit_for(writer, debug_node(function.subprogram, FIELD_UNIT));
    if (writer->object->is_text)
        write_text_with_lines(unit, &function, bytes);
    else
        object_code(writer->object, bytes, code->rows[code->row_count].offset);
    VECTOR_PUSH(unit->arena, unit->functions, function);
}

/* Of the globals that hold a variable, one that is emitted wins. */
static void note_global(DebugWriter *writer, const DebugGlobal *held)
{
    const DebugNode *variable = debug_node(held->node, FIELD_ENTITY);
    uint64_t *known = int_map_slot(writer->object->arena, &writer->globals, (uintptr_t)variable);
    if (!*known || (held->global && !held->global->is_removed))
        *known = (uintptr_t)held;
}

static void request_entries(Unit *unit)
{
    const DebugNode *globals = debug_list(unit->node, FIELD_GLOBALS);
    for (uint32_t i = 0; i < globals->count; i++) {
        const DebugNode *node = globals->values[i].node, *variable = debug_node(node, FIELD_ENTITY);
        if (debug_text(variable, FIELD_NAME)) { /* A string literal has none. */
            note_global(unit->writer, arena_copy(unit->arena, &(DebugGlobal){NULL, node}, sizeof(DebugGlobal)));
            entry_for(unit, variable);
        }
    }
    static const DebugField fields[] = {FIELD_ENUMS, FIELD_RETAINED, FIELD_IMPORTS};
    for (size_t i = 0; i < COUNT_OF(fields); i++) {
        const DebugNode *list = debug_list(unit->node, fields[i]);
        for (uint32_t k = 0; k < list->count; k++)
            entry_for(unit, list->values[k].node);
    }
}

static void describe_unit(Unit *unit)
{
    DebugWriter *writer = unit->writer;
    const DebugNode *file = debug_node(unit->node, FIELD_FILE);
    file_number(unit, file);
    entry_begin(unit, unit->root, DW_TAG_compile_unit);
    put_text(unit, DW_AT_producer, debug_text(unit->node, FIELD_PRODUCER));
    put_number(unit, DW_AT_language, debug_number(unit->node, FIELD_LANGUAGE));
    put_text(unit, DW_AT_name, debug_text(file, FIELD_NAME));
    put_text(unit, DW_AT_comp_dir, debug_text(file, FIELD_DIRECTORY));
    put_section_offset(unit, DW_AT_stmt_list, &writer->lines, writer->lines.bytes.size);
    if (unit->functions.count) {
        buffer_integer(&put_attribute(unit, DW_AT_low_pc, DW_FORM_addr)->bytes, 0, writer->pointer_size);
        put_section_offset(unit, DW_AT_ranges, &writer->ranges, range_list_begin(writer, &writer->ranges));
        for (uint32_t i = 0; i < unit->functions.count; i++)
            range_list_add(writer, &writer->ranges, &unit->functions.items[i], 0,
                           unit->functions.items[i].code->row_count, false);
        range_list_end(writer, &writer->ranges);
    }
    entry_end(unit);
}

/* elfutils, and so perf, finds the unit of an address only here. */
static void write_address_ranges(const Unit *unit)
{
    enum { VERSION = 2, HEADER_SIZE = 12 };
    DebugWriter *writer = unit->writer;
    Stream *out = &writer->address_ranges;
    size_t start = stream_begin_length(out), pair_size = (size_t)2 * writer->pointer_size;
    buffer_integer(&out->bytes, VERSION, 2);
    stream_reference(out, 4, writer->info_stream.start, NULL, (int64_t)writer->info_stream.bytes.size);
    buffer_integer(&out->bytes, writer->pointer_size, 2); /* And no segments. */
    buffer_fill(&out->bytes, 0, align_up(HEADER_SIZE, pair_size) - HEADER_SIZE);
    for (uint32_t i = 0; i < unit->functions.count; i++) {
        const Function *function = &unit->functions.items[i];
        stream_address(writer, out, function, 0);
        stream_distance(out, writer->pointer_size, function, 0, function->code->row_count);
    }
    buffer_fill(&out->bytes, 0, pair_size);
    stream_end_length(out, start);
}

static void write_unit(Unit *unit)
{
    unit->root = entry_new(unit);
    describe_unit(unit);
    for (uint32_t i = 0; i < unit->functions.count; i++)
        find_scopes(unit, &unit->functions.items[i]);
    for (uint32_t i = 0; i < unit->functions.count; i++)
        describe_function(unit, &unit->functions.items[i]);
    describe_queued_nodes(unit);
    write_address_ranges(unit);
    write_unit_entries(unit);
    if (!unit->writer->object->is_text)
        write_line_table(unit);
}

void debug_writer_finish(DebugWriter *writer)
{
    for (uint32_t i = 0; writer->info && i < writer->info->globals.count; i++)
        note_global(writer, &writer->info->globals.items[i]);
    bool has_streams = false;
    for (uint32_t i = 0; i < writer->units.count; i++) {
        Unit *unit = writer->units.items[i];
        request_entries(unit);
        if (!unit->functions.count && !unit->queued.count)
            continue;
        if (!has_streams)
            streams_create(writer);
        has_streams = true;
        write_unit(unit);
    }
    if (has_streams)
        streams_write(writer);
}
