/* object/debug/entries.c: the tree of a unit's entries, their attributes, and .debug_info and .debug_abbrev.
 *
 * An entry's attributes are encoded as they are added. Only its offset, and whether it has children, wait for the end.
 */
#include "object/debug/writer.h"

enum { UNIT_COMPILE = 1, LONGEST_INLINE_STRING = 3 };

typedef struct Shape {
    const uint8_t *attributes;
    uint32_t size, tag;
    uint32_t abbreviations[2]; /* Without and with children; 0 until it is needed. */
} Shape;

Entry *entry_new(Unit *unit)
{
    return NEW(unit->arena, Entry);
}

void entry_adopt(Entry *parent, Entry *child)
{
    child->parent = parent;
    *(parent->last_child ? &parent->last_child->next : &parent->first_child) = child;
    parent->last_child = child;
}

void entry_begin(Unit *unit, Entry *entry, unsigned tag)
{
    ASSERT(!unit->entry);
    unit->entry = entry;
    entry->is_described = true;
    entry->start = (uint32_t)unit->attributes.bytes.size;
    entry->first_reference = unit->attributes.references.count;
    unit->shape.size = 0;
    buffer_integer(&unit->shape, tag, 2);
}

Entry *entry_begin_child(Unit *unit, Entry *parent, unsigned tag)
{
    Entry *entry = entry_new(unit);
    entry_adopt(parent, entry);
    entry_begin(unit, entry, tag);
    return entry;
}

void entry_end(Unit *unit)
{
    DebugWriter *writer = unit->writer;
    const Buffer *shape = &unit->shape;
    StringMapEntry *known = string_map_slot(unit->arena, &writer->shapes, (const char *)shape->bytes, shape->size);
    if (!known->number) {
        const uint8_t *kept = arena_copy(unit->arena, shape->bytes, shape->size);
        VECTOR_PUSH(unit->arena, writer->shape_list,
                    (Shape){kept + 2, (uint32_t)shape->size - 2, (uint32_t)(kept[0] | kept[1] << 8), {0}});
        known->key = (const char *)kept;
        known->number = writer->shape_list.count;
    }
    unit->entry->shape = (uint32_t)known->number - 1;
    unit->entry->end = (uint32_t)unit->attributes.bytes.size;
    unit->entry->end_reference = unit->attributes.references.count;
    unit->entry = NULL;
}

/* Attributes. */

Stream *put_attribute(Unit *unit, unsigned name, unsigned form)
{
    dwarf_unsigned(&unit->shape, name);
    buffer_byte(&unit->shape, form);
    return &unit->attributes;
}

/* Readers extend the fixed forms by the sign of the type, so those never have their top bit set. */
void put_number(Unit *unit, unsigned name, uint64_t number)
{
    if (number <= INT8_MAX)
        buffer_byte(&put_attribute(unit, name, DW_FORM_data1)->bytes, (unsigned)number);
    else if (number <= INT16_MAX)
        buffer_integer(&put_attribute(unit, name, DW_FORM_data2)->bytes, number, 2);
    else
        put_constant(unit, name, number, false);
}

void put_constant(Unit *unit, unsigned name, uint64_t number, bool is_signed)
{
    if (is_signed)
        dwarf_signed(&put_attribute(unit, name, DW_FORM_sdata)->bytes, (int64_t)number);
    else
        dwarf_unsigned(&put_attribute(unit, name, DW_FORM_udata)->bytes, number);
}

void put_section_offset(Unit *unit, unsigned name, const Stream *section, size_t offset)
{
    stream_reference(put_attribute(unit, name, DW_FORM_sec_offset), 4, section->start, NULL, (int64_t)offset);
}

void put_expression(Unit *unit, unsigned name)
{
    Buffer *out = &put_attribute(unit, name, DW_FORM_exprloc)->bytes;
    dwarf_unsigned(out, unit->expression.size);
    buffer_append(out, unit->expression.bytes, unit->expression.size);
    unit->expression.size = 0;
}

void put_nonzero(Unit *unit, unsigned name, uint64_t number)
{
    if (number)
        put_number(unit, name, number);
}

void put_flag(Unit *unit, unsigned name, bool is_set)
{
    if (is_set)
        put_attribute(unit, name, DW_FORM_flag_present);
}

void put_text(Unit *unit, unsigned name, const char *text)
{
    size_t length = 0;
    while (text && text[length] && length <= LONGEST_INLINE_STRING)
        length++;
    if (length > LONGEST_INLINE_STRING)
        stream_string_offset(unit->writer, put_attribute(unit, name, DW_FORM_strp), text);
    else if (length)
        buffer_append(&put_attribute(unit, name, DW_FORM_string)->bytes, text, length + 1);
}

void put_reference(Unit *unit, unsigned name, const Entry *entry)
{
    if (!entry)
        return;
    stream_reference(put_attribute(unit, name, DW_FORM_ref4), 4, NULL, NULL, 0);
    VECTOR_LAST(unit->attributes.references).entry = entry;
}

/* Writing. */

static uint32_t abbreviation_for(DebugWriter *writer, const Entry *entry)
{
    Shape *shape = &writer->shape_list.items[entry->shape];
    bool has_children = entry->first_child;
    if (!shape->abbreviations[has_children]) {
        Buffer *out = &writer->abbreviations.bytes;
        dwarf_unsigned(out, shape->abbreviations[has_children] = ++writer->abbreviation_count);
        dwarf_unsigned(out, shape->tag);
        buffer_byte(out, has_children);
        buffer_append(out, shape->attributes, shape->size);
        buffer_fill(out, 0, 2);
    }
    return shape->abbreviations[has_children];
}

/* Leaves each of its references with its offset in the section. */
static void write_entry(Unit *unit, Entry *entry, size_t unit_start)
{
    Stream *out = &unit->writer->info_stream;
    entry->offset = (uint32_t)(out->bytes.size - unit_start);
    dwarf_unsigned(&out->bytes, abbreviation_for(unit->writer, entry));
    for (uint32_t i = entry->first_reference; i < entry->end_reference; i++) {
        Reference *reference = &unit->attributes.references.items[i];
        reference->offset += (uint32_t)out->bytes.size - entry->start;
        if (reference->target)
            VECTOR_PUSH(unit->arena, out->references, *reference);
    }
    buffer_append(&out->bytes, unit->attributes.bytes.bytes + entry->start, entry->end - entry->start);
}

static size_t write_header(DebugWriter *writer)
{
    Stream *out = &writer->info_stream;
    size_t start = stream_begin_length(out);
    buffer_integer(&out->bytes, writer->version, 2);
    if (writer->version >= 5)
        buffer_append(&out->bytes, (uint8_t[]){UNIT_COMPILE, (uint8_t)writer->pointer_size}, 2);
    stream_reference(out, 4, writer->abbreviations.start, NULL, 0);
    if (writer->version < 5)
        buffer_byte(&out->bytes, writer->pointer_size);
    return start;
}

void write_unit_entries(Unit *unit)
{
    Stream *out = &unit->writer->info_stream;
    size_t start = write_header(unit->writer);
    for (Entry *entry = unit->root; entry;) {
        write_entry(unit, entry, start);
        if (entry->first_child) {
            entry = entry->first_child;
            continue;
        }
        for (; !entry->next && entry->parent; entry = entry->parent)
            buffer_byte(&out->bytes, 0);
        entry = entry->next;
    }
    stream_end_length(out, start);
    for (uint32_t i = 0; i < unit->attributes.references.count; i++) {
        const Reference *reference = &unit->attributes.references.items[i];
        if (reference->target)
            continue;
        ASSERT(reference->entry->offset);
        memcpy(out->bytes.bytes + reference->offset, &reference->entry->offset, 4);
    }
}
