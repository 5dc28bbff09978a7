/* llvm/bitcode/body.c: decodes the block of one function, and keeps track of its numbered values. */
#include "llvm/bitcode/decoder.h"
#include "llvm/import/directx.h"

typedef struct Body {
    Decoder *decoder;
    Symbol *function;
    bool is_in_block;
    Value first_of_instruction; /* The first value that the last instruction added to the draft. */
    const Location *location;
    BlockExtent names;
} Body;

Value first_use_of_value(Decoder *decoder, uint32_t number, Type type)
{
    Importer *importer = decoder->importer;
    if (number < decoder->first_local)
        return draft_constant(importer, number);
    if (number < next_value_number(decoder))
        return decoder->locals.items[number - decoder->first_local] = draft_constant(importer, number);
    if (type == TYPE_VOID)
        fail_corrupt("use of an undefined value");
    uint64_t *placeholder = int_map_slot(&importer->temporary, &decoder->placeholders, number);
    if (!*placeholder) {
        *placeholder = draft_placeholder(importer, type);
        decoder->placeholder_count++;
    }
    return (Value)*placeholder;
}

static void define_value(Decoder *decoder, Value value)
{
    Importer *importer = decoder->importer;
    Value placeholder =
        decoder->placeholder_count ? (Value)int_map_get(&decoder->placeholders, next_value_number(decoder)) : 0;
    if (placeholder) {
        if (draft_type(importer, placeholder) != draft_type(importer, value))
            fail_corrupt("a value is used with the wrong type");
        draft_define(importer, placeholder, value);
        decoder->placeholder_count--;
    }
    VECTOR_PUSH(importer->arena, decoder->locals, value);
}

/* Label i is block i + 1. */
static void declare_blocks(Body *body, const BlockCursor *cursor, uint64_t count)
{
    Importer *importer = body->decoder->importer;
    if (importer->draft.labels.count || !count ||
        count > (cursor->end - cursor->position) / cursor->abbreviation_width || count > INT32_MAX)
        fail_corrupt("a function has an invalid number of blocks");
    for (uint32_t i = 0; i < count; i++)
        VECTOR_PUSH(importer->arena, importer->draft.labels, ENTRY_BLOCK + i);
}

static void add_instruction(Body *body)
{
    Decoder *decoder = body->decoder;
    Importer *importer = decoder->importer;
    const Draft *draft = &importer->draft;
    if (!body->is_in_block && draft_begin_block(importer) > draft->labels.count)
        fail_corrupt("an instruction is in no block");
    Value first = body->first_of_instruction = draft->body.count, result = decode_instruction(decoder);
    if (result)
        define_value(decoder, result);
    Value last = draft->body.count > first ? draft->body.count - 1 : 0;
    VECTOR_PUSH(importer->arena, decoder->instructions, last);
    body->is_in_block = !last || !op_has(draft->body.items[last].op, TRAIT_TERMINATOR);
}

/* [line, column, scope, inlined at], for the instruction before it. */
static void decode_location(Body *body, const Record *record)
{
    Importer *importer = body->decoder->importer;
    if (!body->first_of_instruction)
        fail_corrupt("a source location has no instruction");
    if (record->code == BODY_CODE_LOCATION) {
        uint32_t inlined_at = (uint32_t)record_field(record, 3);
        const uint64_t *fields = record->fields;
        body->location =
            import_location_fields(importer, (uint32_t)fields[0], (uint32_t)fields[1], (uint32_t)fields[2], inlined_at);
    }
    draft_set_location(importer, body->first_of_instruction, body->location);
}

/* [tag, typed values...] */
static void decode_bundle(Decoder *decoder, const Record *record)
{
    if (!imports_for_directx(decoder->importer) || record_field(record, 0) + 1 != decoder->convergence_tag) {
        decoder->has_bundles = true;
        return;
    }
    uint32_t local = decoder->locals.count - (uint32_t)record_field(record, 1);
    decoder->token = local < decoder->locals.count ? decoder->locals.items[local] : 0;
}

static void decode_record(Body *body, const BlockCursor *cursor, const Record *record)
{
    if (record->code == BODY_CODE_LOCATION || record->code == BODY_CODE_SAME_LOCATION)
        decode_location(body, record);
    else if (record->code == BODY_CODE_BLOCK_COUNT)
        declare_blocks(body, cursor, record_field(record, 0));
    else if (record->code == BODY_CODE_OPERAND_BUNDLE)
        decode_bundle(body->decoder, record);
    else if (record->code >= BODY_CODE_FIRST_DEBUG_RECORD && record->code <= BODY_CODE_LAST_DEBUG_RECORD)
        decode_debug_record(body->decoder, record);
    else if (record->code != BODY_CODE_BLOCK_ADDRESS_USERS)
        add_instruction(body);
}

static void decode_local_constants(Decoder *decoder, BlockExtent extent)
{
    Importer *importer = decoder->importer;
    if (decoder->instructions.count)
        fail_corrupt("a function has constants after its first instruction");
    while (importer->constants.count < next_value_number(decoder))
        add_constant(importer, (Constant){.kind = CONSTANT_NONE});
    decode_constants(decoder, extent, &importer->temporary);
    while (next_value_number(decoder) < importer->constants.count)
        VECTOR_PUSH(importer->arena, decoder->locals, 0);
}

static void decode_inner_block(Body *body, BlockExtent extent)
{
    Decoder *decoder = body->decoder;
    switch (extent.id) {
    case BLOCK_CONSTANTS: decode_local_constants(decoder, extent); break;
    case BLOCK_METADATA: decode_metadata(decoder, extent, &decoder->importer->temporary); break;
    case BLOCK_ATTACHMENTS: decode_attachments(decoder, extent, body->function); break;
    case BLOCK_VALUE_NAMES: body->names = extent; break;
    default: break;
    }
}

/* Null if it is taken: as text, the two would be one. */
static const char *take_name(Decoder *decoder, const Record *record, StringMap *taken, Func *fn)
{
    const char *name = record_rest(&fn->arena, record, 1).bytes;
    return string_map_slot(&decoder->importer->temporary, taken, name, strlen(name))->number++ ? NULL : name;
}

/* [number, characters...]. An instruction that vanished must not rename the older value that stands for it. */
static void keep_names(Decoder *decoder, BlockExtent extent, Func *fn)
{
    make_room_for_names(fn);
    Value newest = 0;
    for (uint32_t i = 0; i < decoder->locals.count; i++) {
        Value *v = &decoder->locals.items[i];
        if (*v > newest && !(*v & DRAFT_LEAF))
            newest = *v;
        else
            *v = 0;
    }
    BlockCursor cursor = open_block(&decoder->stream, extent, &decoder->importer->temporary);
    StringMap taken = {0};
    for (const Record *record; (record = next_record(&cursor));) {
        uint64_t number = record_field(record, 0), local = number - decoder->first_local;
        if (record->code == NAME_CODE_BLOCK && number < fn->read_block_count - ENTRY_BLOCK)
            fn->block_names[number + ENTRY_BLOCK] = take_name(decoder, record, &taken, fn);
        else if (record->code == NAME_CODE_VALUE && local < decoder->locals.count && decoder->locals.items[local])
            fn->value_names[decoder->locals.items[local]] = take_name(decoder, record, &taken, fn);
    }
}

static Value value_of_local(const void *decoder, uint32_t number)
{
    const Decoder *self = decoder;
    return number - self->first_local < self->locals.count ? self->locals.items[number - self->first_local] : 0;
}

void decode_body(Decoder *decoder, BlockExtent extent, Symbol *function)
{
    Importer *importer = decoder->importer;
    uint32_t metadata_count = importer->metadata.count;
    decoder->first_local = importer->constants.count;
    decoder->locals.count = decoder->instructions.count = 0;
    decoder->placeholders = (IntMap){0};
    decoder->token = 0;
    draft_begin(importer, function);
    for (uint32_t i = 0; i < function->global->signature->count; i++)
        define_value(decoder, func_param(i));

    Body body = {.decoder = decoder, .function = function};
    BlockCursor cursor = open_block(&decoder->stream, extent, &importer->temporary);
    for (EntryKind kind; (kind = next_entry(&cursor)) != ENTRY_END;) {
        if (kind == ENTRY_RECORD)
            decode_record(&body, &cursor, &decoder->stream.record);
        else
            decode_inner_block(&body, cursor.inner);
    }
    if (body.is_in_block || !decoder->instructions.count || draft_block(importer) != importer->draft.labels.count)
        fail_corrupt("a function ends before its last block does");
    if (decoder->placeholder_count)
        fail_corrupt("use of an undefined value");

    resolve_declarations(importer, value_of_local, decoder);
    Func *fn = draft_finish(importer);
    if (importer->options->keep_names && body.names.end)
        keep_names(decoder, body.names, fn);
    importer->constants.count = decoder->first_local;
    importer->metadata.count = metadata_count;
}
