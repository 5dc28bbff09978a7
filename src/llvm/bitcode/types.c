/* llvm/bitcode/types.c: decodes the type table. With typed pointers an entry may hold a later struct by value, so all
 * records are read before any is translated. */
#include "llvm/bitcode/decoder.h"

typedef struct PendingType {
    Record record;
    const char *name;
    bool is_translated;
} PendingType;

typedef struct TypeTable {
    Decoder *decoder;
    VECTOR(PendingType) pending;
    unsigned depth;
} TypeTable;

static Type resolve_type(TypeTable *table, uint64_t id);

static Type *resolve_types(TypeTable *table, const Record *record, uint32_t first, uint32_t count)
{
    Type *types = NEW_UNINITIALIZED(&table->decoder->importer->temporary, Type, count);
    for (uint32_t i = 0; i < count; i++)
        types[i] = resolve_type(table, record->fields[first + i]);
    return types;
}

/* [variadic, result, parameters...] */
static const Signature *translate_function_type(TypeTable *table, const Record *record)
{
    Type result = resolve_type(table, record_field(record, 1));
    if (result != TYPE_VOID && !type_has_values(result))
        fail_corrupt("a function has an invalid result type");
    Signature *signature = signature_new(table->decoder->importer->arena, record->count - 2);
    signature->variadic = record->fields[0];
    signature->result.type = result;
    for (uint32_t i = 0; i < signature->count; i++) {
        Type type = signature->params[i].type = resolve_type(table, record->fields[2 + i]);
        if (type != PSEUDO_TYPE_METADATA && !type_has_values(type))
            fail_corrupt("a function has an invalid parameter type");
    }
    return signature;
}

/* [count of types, types..., numbers...] */
static Type translate_target_type(TypeTable *table, const Record *record, const char *name)
{
    Importer *importer = table->decoder->importer;
    if (record_field(record, 0) >= record->count)
        fail_corrupt("a record is too short");
    uint32_t type_count = (uint32_t)record->fields[0], number_count = record->count - 1 - type_count;
    uint32_t *numbers = NEW_UNINITIALIZED(&importer->temporary, uint32_t, number_count);
    for (uint32_t i = 0; i < number_count; i++)
        numbers[i] = (uint32_t)record->fields[1 + type_count + i];
    return import_target_type(importer, name, resolve_types(table, record, 1, type_count), type_count, numbers,
                              number_count);
}

static Type translate_type(TypeTable *table, const PendingType *pending)
{
    Importer *importer = table->decoder->importer;
    const Record *record = &pending->record;
    switch (record->code) {
    case TYPE_CODE_VOID: return TYPE_VOID;
    case TYPE_CODE_HALF: return TYPE_F16;
    case TYPE_CODE_BFLOAT: return TYPE_BF16;
    case TYPE_CODE_FLOAT: return TYPE_F32;
    case TYPE_CODE_DOUBLE: return TYPE_F64;
    case TYPE_CODE_X86_FP80: return TYPE_F80;
    case TYPE_CODE_FP128: return TYPE_F128;
    case TYPE_CODE_X86_MMX: return type_vector(TYPE_I64, 1);
    case TYPE_CODE_LABEL: return PSEUDO_TYPE_LABEL;
    case TYPE_CODE_METADATA: return PSEUDO_TYPE_METADATA;
    case TYPE_CODE_TOKEN: return type_handle(importer->module, "token");
    case TYPE_CODE_OPAQUE: return import_opaque_type(importer);
    case TYPE_CODE_TARGET: return translate_target_type(table, record, pending->name);
    case TYPE_CODE_INTEGER: return import_int_type(importer, record_field(record, 0));
    case TYPE_CODE_POINTER: return import_pointer_type(importer, record_field(record, 0));
    case TYPE_CODE_TYPED_POINTER: return import_pointer_type(importer, optional_field(record, 1));
    case TYPE_CODE_ARRAY: {
        Type element = resolve_type(table, record_field(record, 1));
        return import_array_type(importer, element, record->fields[0]);
    }
    case TYPE_CODE_VECTOR: {
        Type element = resolve_type(table, record_field(record, 1));
        return import_vector_type(importer, element, record->fields[0], optional_field(record, 2));
    }
    case TYPE_CODE_LITERAL_STRUCT:
    case TYPE_CODE_NAMED_STRUCT: {
        bool is_packed = record_field(record, 0);
        return import_struct_type(importer, resolve_types(table, record, 1, record->count - 1), record->count - 1,
                                  is_packed);
    }
    case TYPE_CODE_PPC_FP128:
    case TYPE_CODE_X86_AMX: import_fail(importer, "the types ppc_fp128 and x86_amx are not supported");
    default: fail_unknown_record(table->decoder, "type", record);
    }
}

/* A type that holds itself runs into the limit on depth. */
static Type resolve_type(TypeTable *table, uint64_t id)
{
    Decoder *decoder = table->decoder;
    Type known = any_type_at(decoder, id);
    PendingType *pending = &table->pending.items[id];
    if (pending->is_translated)
        return known;
    if (++table->depth > MAX_NESTING)
        import_fail(decoder->importer, "types are nested more than %d deep", MAX_NESTING);
    TypeEntry *entry = &decoder->types.items[id];
    if (pending->record.code == TYPE_CODE_FUNCTION)
        *entry = (TypeEntry){PSEUDO_TYPE_FUNCTION, translate_function_type(table, &pending->record)};
    else
        entry->type = translate_type(table, pending);
    table->depth--;
    pending->is_translated = true;
    return entry->type;
}

void decode_types(Decoder *decoder, BlockExtent extent)
{
    Importer *importer = decoder->importer;
    Arena *temporary = &importer->temporary;
    TypeTable table = {.decoder = decoder};
    BlockCursor cursor = open_block(&decoder->stream, extent, temporary);
    const char *name = "";
    if (decoder->types.count)
        fail_corrupt("there are two type tables");
    for (const Record *record; (record = next_record(&cursor));) {
        if (record->code == TYPE_CODE_NAME)
            name = record_rest(temporary, record, 0).bytes;
        else if (record->code != TYPE_CODE_ENTRY_COUNT)
            VECTOR_PUSH(temporary, table.pending,
                        (PendingType){.record = copy_record(temporary, record), .name = name});
    }
    decoder->types.items = NEW_ARRAY(importer->arena, TypeEntry, table.pending.count);
    decoder->types.count = decoder->types.capacity = table.pending.count;
    for (uint32_t i = 0; i < table.pending.count; i++)
        resolve_type(&table, i);
}

const Signature *function_type_at(const Decoder *decoder, uint64_t id)
{
    if (any_type_at(decoder, id) != PSEUDO_TYPE_FUNCTION)
        fail_corrupt("expected a function type");
    return decoder->types.items[id].signature;
}
