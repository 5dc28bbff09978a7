/* object/debug/streams.c: the contents of DWARF's sections: addresses, strings and lists, and their way to the object.
 */
#include "object/debug/writer.h"
#include "object/text.h"

/* DW_RLE_*. For DW_LLE_*, the last two are one more. */
enum { LIST_END = 0, LIST_OFFSET_PAIR = 4, LIST_BASE_ADDRESS = 5, LIST_START_END = 6 };

typedef struct StringLabel {
    Symbol *symbol;
    uint32_t offset;
} StringLabel;

static const SectionTraits string_section = {".debug_str", NULL, SHT_PROGBITS, SHF_MERGE | SHF_STRINGS, 1};

void stream_reference(Stream *stream, unsigned size, Symbol *target, Symbol *minus, int64_t addend)
{
    VECTOR_PUSH(stream->bytes.arena, stream->references,
                (Reference){(uint32_t)stream->bytes.size, (uint8_t)size, false, target, {minus}, addend});
    buffer_integer(&stream->bytes, 0, size);
}

void stream_address(const DebugWriter *writer, Stream *stream, const Function *function, uint32_t row)
{
    if (function->labels)
        stream_reference(stream, writer->pointer_size, function->labels[row], NULL, 0);
    else
        stream_reference(stream, writer->pointer_size, function->start, NULL, function->code->rows[row].offset);
}

void stream_distance(Stream *stream, unsigned size, const Function *function, uint32_t first_row, uint32_t end_row)
{
    const CodeRow *rows = function->code->rows;
    if (function->labels)
        stream_reference(stream, size, function->labels[end_row], function->labels[first_row], 0);
    else
        buffer_integer(&stream->bytes, rows[end_row].offset - rows[first_row].offset, size);
}

size_t stream_begin_length(Stream *stream)
{
    buffer_integer(&stream->bytes, 0, 4);
    return stream->bytes.size - 4;
}

void stream_end_length(Stream *stream, size_t offset)
{
    uint32_t length = (uint32_t)(stream->bytes.size - offset - 4);
    memcpy(stream->bytes.bytes + offset, &length, sizeof length);
}

/* An assembler keeps `label + offset` as it is, which a linker that merges strings would take for part of the first. */
void stream_string_offset(DebugWriter *writer, Stream *stream, const char *text)
{
    Object *object = writer->object;
    uint64_t *place = int_map_slot(object->arena, &writer->string_places, (uintptr_t)text);
    if (!*place) {
        uint32_t offset = (uint32_t)writer->strings.bytes.size;
        buffer_append(&writer->strings.bytes, text, strlen(text) + 1);
        *place = offset + 1;
        if (object->is_text) {
            Symbol *label = object_new_symbol(object, ".Lstring", arena_format(object->arena, "%u", offset));
            VECTOR_PUSH(object->arena, writer->string_labels, (StringLabel){label, offset});
            *place = (uintptr_t)label;
        }
    }
    if (object->is_text)
        stream_reference(stream, 4, address_in(*place), NULL, 0);
    else
        stream_reference(stream, 4, writer->strings.start, NULL, (int64_t)*place - 1);
}

/* Lists. */

uint32_t range_list_begin(DebugWriter *writer, Stream *stream)
{
    if (writer->version >= 5 && !stream->bytes.size) {
        stream_begin_length(stream);
        buffer_integer(&stream->bytes, writer->version, 2);
        buffer_byte(&stream->bytes, writer->pointer_size);
        buffer_fill(&stream->bytes, 0, 5); /* No segments, and no table of offsets. */
    }
    return (uint32_t)stream->bytes.size;
}

/* In text the size of an offset would be the assembler's to choose, so there each range has two addresses. */
void range_list_add(DebugWriter *writer, Stream *stream, const Function *function, uint32_t first_row, uint32_t end_row,
                    bool continues_function)
{
    unsigned bias = stream == &writer->locations;
    if (writer->version < 5 || function->labels) {
        if (writer->version >= 5)
            buffer_byte(&stream->bytes, LIST_START_END + bias);
        stream_address(writer, stream, function, first_row);
        stream_address(writer, stream, function, end_row);
        return;
    }
    if (!continues_function) {
        buffer_byte(&stream->bytes, LIST_BASE_ADDRESS + bias);
        stream_address(writer, stream, function, 0);
    }
    buffer_byte(&stream->bytes, LIST_OFFSET_PAIR);
    dwarf_unsigned(&stream->bytes, function->code->rows[first_row].offset);
    dwarf_unsigned(&stream->bytes, function->code->rows[end_row].offset);
}

void range_list_end(const DebugWriter *writer, Stream *stream)
{
    buffer_fill(&stream->bytes, LIST_END, writer->version >= 5 ? 1 : 2 * writer->pointer_size);
    if (writer->version >= 5)
        stream_end_length(stream, 0);
}

/* Sections. */

static Stream new_stream(Object *object, const char *name)
{
    return (Stream){.bytes.arena = object->arena, .start = object_new_symbol(object, ".Lstart", name)};
}

void streams_create(DebugWriter *writer)
{
    Object *object = writer->object;
    bool is_old = writer->version < 5;
    writer->info_stream = new_stream(object, ".debug_info");
    writer->abbreviations = new_stream(object, ".debug_abbrev");
    writer->lines = new_stream(object, ".debug_line");
    writer->ranges = new_stream(object, is_old ? ".debug_ranges" : ".debug_rnglists");
    writer->locations = new_stream(object, is_old ? ".debug_loc" : ".debug_loclists");
    writer->address_ranges = new_stream(object, ".debug_aranges");
    writer->strings.bytes.arena = object->arena;
    if (!object->is_text) {
        object_switch_to(object, &string_section);
        writer->strings.start = &object->current->symbol;
    }
}

static void write_thread_offset(Object *object, const Reference *reference)
{
    const ObjectFormat *format = object->format;
    if (object->is_text) {
        buffer_text(&object->text, reference->size == 8 ? "\t.quad\t" : "\t.long\t");
        text_require_room_for_suffix(reference->target->name, reference->target->position);
        text_symbol(&object->text, reference->target);
        buffer_format(&object->text, "%s\n", format->thread_offset_suffix);
        return;
    }
    object_relocate(object, &(Relocation){.offset = object->current->contents.size,
                                          .target = reference->target,
                                          .type = format->thread_offset_relocation});
    object_zeros(object, reference->size);
}

static void write_stream(Object *object, const Stream *stream)
{
    object_switch_to(object, &(SectionTraits){.name = stream->start->name, .type = SHT_PROGBITS});
    object_define(object, stream->start);
    if (!stream->bytes.size)
        return;
    if (!object->is_text) {
        buffer_reserve(&object->current->contents, stream->bytes.size + 8);
        VECTOR_RESERVE(object->arena, object->current->relocations, stream->references.count);
    }
    size_t written = 0;
    for (uint32_t i = 0; i < stream->references.count; i++) {
        const Reference *reference = &stream->references.items[i];
        object_bytes(object, stream->bytes.bytes + written, reference->offset - written);
        if (reference->is_thread_offset)
            write_thread_offset(object, reference);
        else
            object_reference(object, reference->size, reference->target, reference->minus, reference->addend);
        written = reference->offset + reference->size;
    }
    object_bytes(object, stream->bytes.bytes + written, stream->bytes.size - written);
}

static void write_strings(const DebugWriter *writer)
{
    Object *object = writer->object;
    const Buffer *strings = &writer->strings.bytes;
    object_switch_to(object, &string_section);
    if (!object->is_text)
        object_bytes(object, strings->bytes, strings->size);
    for (uint32_t i = 0; i < writer->string_labels.count; i++) {
        const uint8_t *text = strings->bytes + writer->string_labels.items[i].offset;
        object_define(object, writer->string_labels.items[i].symbol);
        object_bytes(object, text, strlen((const char *)text) + 1);
    }
}

void streams_write(DebugWriter *writer)
{
    buffer_byte(&writer->abbreviations.bytes, 0);
    const Stream *streams[] = {&writer->info_stream, &writer->abbreviations, &writer->address_ranges,
                               &writer->ranges,      &writer->locations,     &writer->lines};
    for (size_t i = 0; i < COUNT_OF(streams); i++) {
        if (streams[i]->bytes.size > UINT32_MAX - 16 || writer->strings.bytes.size > UINT32_MAX - 16)
            fail_at(0, "a section of debug information would take 4 GiB");
        if (streams[i]->bytes.size || streams[i] == &writer->lines)
            write_stream(writer->object, streams[i]);
    }
    write_strings(writer);
}
