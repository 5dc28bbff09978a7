/* llvm/bitcode/metadata.c: decodes metadata and its attachments. Bitcode's node N is Importer.metadata[N + 1], which is
 * also how most records refer to it. */
#include "llvm/bitcode/decoder.h"
#include "llvm/import/requests.h"

/* The kinds that weft reads are among LLVM's fixed ones, which come first. */
enum { KIND_NUMBER_LIMIT = 256 };

/* [count, offset of the characters], and a blob that starts with the lengths. */
static void decode_strings(Importer *importer, const Record *record)
{
    uint64_t count = record_field(record, 0), start = record_field(record, 1), offset = start, position = 0;
    if (!record->blob || start > record->blob_size)
        fail_corrupt("invalid metadata strings");
    while (count--) {
        uint64_t length = read_blob_number(record->blob, start, &position, 6);
        if (length > record->blob_size - offset)
            fail_corrupt("invalid metadata strings");
        add_metadata(importer, (Metadata){.kind = METADATA_STRING,
                                          .count = (uint32_t)length,
                                          .characters = (const char *)record->blob + offset});
        offset += length;
    }
}

static uint32_t *node_list(Arena *arena, const Record *record, uint32_t bias)
{
    uint32_t *nodes = NEW_UNINITIALIZED(arena, uint32_t, record->count);
    for (uint32_t i = 0; i < record->count; i++)
        nodes[i] = (uint32_t)record->fields[i] + bias;
    return nodes;
}

/* [is distinct, line, column, scope, inlined at] */
static Metadata decode_location(const Record *record, Arena *arena)
{
    uint32_t *operands = NEW_UNINITIALIZED(arena, uint32_t, LOCATION_FIELD_COUNT);
    for (unsigned i = 0; i < LOCATION_FIELD_COUNT; i++)
        operands[i] = (uint32_t)record_field(record, i + 1);
    operands[LOCATION_SCOPE]++; /* It cannot be null, so it counts from 0. */
    return (Metadata){.kind = METADATA_LOCATION, .count = LOCATION_FIELD_COUNT, .operands = operands};
}

static Metadata decode_value(const Importer *importer, uint64_t number)
{
    Metadata node = metadata_from_constant(importer, number);
    bool is_local = node.kind == METADATA_OTHER && importer->draft.symbol;
    return is_local ? (Metadata){.kind = METADATA_LOCAL, .number = number} : node;
}

/* [symbol, (kind, node)...] */
static void decode_global_attachments(const Decoder *decoder, const Record *record)
{
    Importer *importer = decoder->importer;
    for (uint32_t i = 1; i + 1 < record->count && record->fields[0] < importer->symbols.count; i += 2) {
        uint64_t kind = record->fields[i];
        Symbol *symbol = &importer->symbols.items[record->fields[0]];
        if (kind < decoder->attachment_kinds.count && decoder->attachment_kinds.items[kind] == ATTACHMENT_DEBUG)
            VECTOR_PUSH(importer->arena, symbol->debug_nodes, (uint32_t)record->fields[i + 1] + 1);
    }
}

static Metadata decode_node(const Importer *importer, const Record *record, Arena *arena)
{
    switch (record->code) {
    case METADATA_CODE_VALUE: return decode_value(importer, record_field(record, 1));
    case METADATA_CODE_OLD_STRING:
        return (Metadata){
            .kind = METADATA_STRING, .count = record->count, .characters = record_rest(arena, record, 0).bytes};
    case METADATA_CODE_TUPLE:
    case METADATA_CODE_DISTINCT_TUPLE:
        return (Metadata){.kind = METADATA_TUPLE, .count = record->count, .operands = node_list(arena, record, 0)};
    case METADATA_CODE_LOCATION: return decode_location(record, arena);
    default: return decode_debug_node(importer, record, arena);
    }
}

void decode_metadata(Decoder *decoder, BlockExtent extent, Arena *arena)
{
    Importer *importer = decoder->importer;
    BlockCursor cursor = open_block(&decoder->stream, extent, &importer->temporary);
    Text name = {"", 0};
    for (const Record *record; (record = next_record(&cursor));) {
        switch (record->code) {
        case METADATA_CODE_STRINGS: decode_strings(importer, record); break;
        case METADATA_CODE_NAME: name = record_rest(&importer->temporary, record, 0); break;
        case METADATA_CODE_NAMED_NODES:
            if (importer->draft.symbol)
                fail_corrupt("a function has named metadata");
            import_named_metadata(importer, name, node_list(&importer->temporary, record, 1), record->count);
            break;
        case METADATA_CODE_GLOBAL_ATTACHMENT: decode_global_attachments(decoder, record); break;
        case METADATA_CODE_KIND:
        case METADATA_CODE_INDEX_OFFSET:
        case METADATA_CODE_INDEX: break;
        default: add_metadata(importer, decode_node(importer, record, arena)); break;
        }
    }
}

void decode_metadata_kinds(Decoder *decoder, BlockExtent extent)
{
    Importer *importer = decoder->importer;
    BlockCursor cursor = open_block(&decoder->stream, extent, &importer->temporary);
    for (const Record *record; (record = next_record(&cursor));) {
        if (record->code != METADATA_CODE_KIND || record_field(record, 0) >= KIND_NUMBER_LIMIT)
            continue;
        while (decoder->attachment_kinds.count <= record->fields[0])
            VECTOR_PUSH(importer->arena, decoder->attachment_kinds, ATTACHMENT_IGNORED);
        decoder->attachment_kinds.items[record->fields[0]] =
            find_attachment_kind(record_rest(&importer->temporary, record, 1));
    }
}

/* [instruction, (kind, node)...], or the pairs alone for the function itself. */
void decode_attachments(Decoder *decoder, BlockExtent extent, Symbol *function)
{
    Importer *importer = decoder->importer;
    BlockCursor cursor = open_block(&decoder->stream, extent, &importer->temporary);
    for (const Record *record; (record = next_record(&cursor));) {
        if (record->code != METADATA_CODE_ATTACHMENT)
            continue;
        bool has_instruction = record->count % 2;
        if (has_instruction && record->fields[0] >= decoder->instructions.count)
            fail_corrupt("metadata is attached to an undefined instruction");
        Value v = has_instruction ? decoder->instructions.items[record->fields[0]] : 0;
        for (uint32_t i = has_instruction; i < record->count; i += 2) {
            uint64_t number = record->fields[i];
            AttachmentKind kind =
                number < decoder->attachment_kinds.count ? decoder->attachment_kinds.items[number] : ATTACHMENT_IGNORED;
            uint32_t node = (uint32_t)record->fields[i + 1] + 1;
            if (v)
                attach_metadata(importer, v, kind, node);
            else if (!has_instruction && kind == ATTACHMENT_DEBUG)
                function->properties.source = import_source_function(importer, function, node);
            else if (!has_instruction)
                attach_request(importer, function, kind, node);
        }
    }
}
