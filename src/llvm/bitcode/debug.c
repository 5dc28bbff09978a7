/* llvm/bitcode/debug.c: decodes debug nodes and debug records. */
#include "llvm/bitcode/decoder.h"
#include "llvm/debug_schema.h"

/* The first field of a record has bits of its own after this one. */
enum { IS_DISTINCT = 1 };

static bool has_nodes_for_sizes(DebugKind kind, uint64_t marks)
{
    return marks & (kind == DEBUG_COMPOSITE_TYPE ? 4 : 2);
}

/* [is wide, is unsigned and distinct; width; name; words...]. False if the value takes more than 64 bits. */
static bool decode_enumerator(const Record *record, DebugFields *fields)
{
    enum { IS_UNSIGNED = 2, IS_WIDE = 4, FIRST_WORD = 3 };
    uint64_t marks = record->fields[0], width = marks & IS_WIDE ? optional_field(record, 1) : 64;
    uint64_t value = decode_signed(optional_field(record, marks & IS_WIDE ? FIRST_WORD : 1));
    bool is_signed = !(marks & IS_UNSIGNED);
    if (is_signed && width && width < 64)
        value = (uint64_t)sign_extend(value, (unsigned)width);
    debug_set(fields, FIELD_NUMBER, (DebugValue){value});
    debug_set(fields, FIELD_IS_UNSIGNED, (DebugValue){!is_signed});
    uint64_t upper_word = decode_signed(optional_field(record, FIRST_WORD + 1));
    return width <= 64 || (width <= 128 && upper_word == (is_signed && (int64_t)value < 0 ? UINT64_MAX : 0));
}

static Metadata decode_fields(const Importer *importer, const Record *record, DebugKind kind, Arena *arena)
{
    const NodeSchema *schema = &debug_schemas[kind];
    uint64_t marks = record_field(record, 0);
    DebugFields fields;
    fields.present = 0;
    for (const FieldSchema *field = schema->fields; field != schema->fields + schema->field_count; field++) {
        uint64_t number = field->place ? optional_field(record, field->place) : 0;
        if (field->form == FORM_SIZE && number && has_nodes_for_sizes(kind, marks)) {
            /* Constants come before all nodes. */
            if (number >= importer->metadata.count || importer->metadata.items[number].kind != METADATA_INTEGER)
                return (Metadata){.kind = METADATA_OTHER};
            number = importer->metadata.items[number].number;
        }
        if (number || field->is_required)
            debug_set(&fields, field->field, (DebugValue){field->form == FORM_SIZE ? number : (uint32_t)number});
    }
    if (kind == DEBUG_NAMESPACE)
        debug_set(&fields, FIELD_EXPORTS_SYMBOLS, (DebugValue){marks >> 1 & 1});
    if (kind == DEBUG_ENUMERATOR && !decode_enumerator(record, &fields))
        return (Metadata){.kind = METADATA_OTHER};
    return metadata_from_fields(arena, kind, marks & IS_DISTINCT, &fields);
}

static Metadata decode_expression(const Record *record, Arena *arena)
{
    DebugNode *expression = debug_new_list(arena, DEBUG_EXPRESSION, record->count ? record->count - 1 : 0);
    for (uint32_t i = 0; i < expression->count; i++)
        expression->values[i].number = record->fields[i + 1];
    return metadata_from_expression(expression);
}

Metadata decode_debug_node(const Importer *importer, const Record *record, Arena *arena)
{
    for (DebugKind kind = DEBUG_EXPRESSION; kind < DEBUG_KIND_COUNT; kind++) {
        if (debug_schemas[kind].code == record->code && debug_schemas[kind].name)
            return kind == DEBUG_EXPRESSION ? decode_expression(record, arena)
                                            : decode_fields(importer, record, kind, arena);
    }
    return (Metadata){.kind = METADATA_OTHER};
}

static uint32_t node_at(const Record *record, size_t index)
{
    return (uint32_t)record_field(record, index) + 1;
}

/* [location, variable, expression, address] or [location, label], for the instruction before it. */
void decode_debug_record(Decoder *decoder, const Record *record)
{
    if (record->code == BODY_CODE_DEBUG_DECLARE)
        import_variable_declaration(decoder->importer, node_at(record, 3), node_at(record, 1), node_at(record, 2),
                                    node_at(record, 0));
    else if (record->code == BODY_CODE_DEBUG_LABEL)
        import_label_declaration(decoder->importer, node_at(record, 1), node_at(record, 0));
}
