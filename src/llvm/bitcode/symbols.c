/* llvm/bitcode/symbols.c: decodes variables, functions, aliases and comdats. Their records start with the offset and
 * size of a name in the string table; the enums below number the fields from there. */
#include "llvm/bitcode/decoder.h"
#include "llvm/import/requests.h"

enum {
    VARIABLE_TYPE = 2,
    VARIABLE_FLAGS, /* constant, explicit type, then the address space */
    VARIABLE_INITIALIZER,
    VARIABLE_LINKAGE,
    VARIABLE_ALIGNMENT,
    VARIABLE_SECTION,
    VARIABLE_VISIBILITY,
    VARIABLE_TLS_MODEL,
    VARIABLE_UNNAMED_ADDRESS,
    VARIABLE_EXTERNALLY_INITIALIZED,
    VARIABLE_DLL_STORAGE,
    VARIABLE_COMDAT,
    VARIABLE_ATTRIBUTES,
    VARIABLE_DSO_LOCAL,
    VARIABLE_CODE_MODEL = VARIABLE_DSO_LOCAL + 4,
};

enum {
    HEAD_TYPE = 2,
    HEAD_CONVENTION,
    HEAD_IS_DECLARATION,
    HEAD_LINKAGE,
    HEAD_ATTRIBUTES,
    HEAD_ALIGNMENT,
    HEAD_SECTION,
    HEAD_VISIBILITY,
    HEAD_COLLECTOR,
    HEAD_UNNAMED_ADDRESS,
    HEAD_PROLOGUE,
    HEAD_DLL_STORAGE,
    HEAD_COMDAT,
    HEAD_PREFIX,
    HEAD_PERSONALITY,
    HEAD_DSO_LOCAL,
    HEAD_ADDRESS_SPACE,
};

enum {
    ALIAS_TYPE = 2,
    ALIAS_ADDRESS_SPACE,
    ALIAS_TARGET,
    ALIAS_LINKAGE,
    ALIAS_VISIBILITY,
    ALIAS_DLL_STORAGE,
    ALIAS_TLS_MODEL,
    ALIAS_UNNAMED_ADDRESS,
    ALIAS_DSO_LOCAL,
    IFUNC_DSO_LOCAL = ALIAS_VISIBILITY + 1,
};

enum { COMDAT_SELECTION = 2 };

static Text decode_name(const Decoder *decoder, const Record *record)
{
    uint64_t offset = record_field(record, 0), size = record_field(record, 1);
    if (offset > decoder->string_table.length || size > decoder->string_table.length - offset)
        fail_corrupt("a name lies outside the string table");
    return (Text){decoder->string_table.bytes + offset, size};
}

/* For the enums that have bitcode's numbers. */
static uint8_t field_up_to(const Record *record, uint32_t index, uint8_t last)
{
    if (optional_field(record, index) > last)
        fail_corrupt("a global has an invalid property");
    return (uint8_t)optional_field(record, index);
}

static uint32_t decode_address_space(Decoder *decoder, uint64_t field)
{
    return type_address_space(import_pointer_type(decoder->importer, field));
}

/* Sections and comdats count from 1. */
static void decode_placement(const Decoder *decoder, Global *global, uint64_t alignment, uint64_t section,
                             uint64_t comdat)
{
    if (section > decoder->sections.count || comdat > decoder->comdats.count)
        fail_corrupt("use of an undefined section or comdat");
    alignment = decode_alignment(alignment);
    global->alignment = (uint32_t)MIN(alignment, (uint64_t)1 << 31);
    global->section = section ? decoder->sections.items[section - 1] : NULL;
    global->comdat = comdat ? decoder->comdats.items[comdat - 1] : NULL;
}

static void decode_variable(Decoder *decoder, const Record *record, Symbol *symbol)
{
    Global *global = &symbol->description;
    uint64_t flags = record_field(record, VARIABLE_FLAGS);
    if (!(flags & 2))
        fail_corrupt("a variable lacks its type");
    symbol->is_definition = record_field(record, VARIABLE_INITIALIZER);
    global->value_type = type_at(decoder, record->fields[VARIABLE_TYPE]);
    global->is_constant = flags & 1;
    global->address_space = decode_address_space(decoder, flags >> 2);
    global->linkage = decode_linkage(record_field(record, VARIABLE_LINKAGE));
    global->visibility = field_up_to(record, VARIABLE_VISIBILITY, VISIBILITY_PROTECTED);
    global->tls_model = field_up_to(record, VARIABLE_TLS_MODEL, TLS_LOCAL_EXEC);
    global->unnamed_address = field_up_to(record, VARIABLE_UNNAMED_ADDRESS, ADDRESS_LOCALLY_UNNAMED);
    global->is_externally_initialized = optional_field(record, VARIABLE_EXTERNALLY_INITIALIZED);
    global->is_dso_local = optional_field(record, VARIABLE_DSO_LOCAL);
    global->code_model = field_up_to(record, VARIABLE_CODE_MODEL, CODE_MODEL_LARGE);
    if (optional_field(record, VARIABLE_ATTRIBUTES))
        global->requests = apply_attributes(decoder, record->fields[VARIABLE_ATTRIBUTES], &(Signature){0}).requests;
    decode_placement(decoder, global, record_field(record, VARIABLE_ALIGNMENT), record_field(record, VARIABLE_SECTION),
                     optional_field(record, VARIABLE_COMDAT));
}

static void decode_function_head(Decoder *decoder, const Record *record, Symbol *symbol)
{
    Global *global = &symbol->description;
    record_field(record, HEAD_PREFIX); /* So all up to that are there. */
    if (record->fields[HEAD_COLLECTOR])
        import_fail(decoder->importer, "garbage collectors are not supported");
    const uint64_t *fields = record->fields;
    Signature *signature = signature_copy(decoder->importer->arena, function_type_at(decoder, fields[HEAD_TYPE]));
    signature->convention = checked_convention(fields[HEAD_CONVENTION], 0);
    AttributeSet attributes = apply_attributes(decoder, fields[HEAD_ATTRIBUTES], signature);
    symbol->properties = attributes.properties;
    symbol->entry = attributes.entry;
    describe_requests(decoder->importer->module, symbol, &attributes);
    symbol->is_definition = !fields[HEAD_IS_DECLARATION];
    global->signature = signature;
    global->linkage = decode_linkage(fields[HEAD_LINKAGE]);
    global->visibility = field_up_to(record, HEAD_VISIBILITY, VISIBILITY_PROTECTED);
    global->unnamed_address = field_up_to(record, HEAD_UNNAMED_ADDRESS, ADDRESS_LOCALLY_UNNAMED);
    global->is_dso_local = optional_field(record, HEAD_DSO_LOCAL);
    global->address_space = decode_address_space(decoder, optional_field(record, HEAD_ADDRESS_SPACE));
    decode_placement(decoder, global, fields[HEAD_ALIGNMENT], fields[HEAD_SECTION], fields[HEAD_COMDAT]);
}

static void decode_alias_or_ifunc(Decoder *decoder, const Record *record, Symbol *symbol)
{
    Global *global = &symbol->description;
    symbol->is_definition = true;
    global->linkage = decode_linkage(record_field(record, ALIAS_LINKAGE));
    global->visibility = field_up_to(record, ALIAS_VISIBILITY, VISIBILITY_PROTECTED);
    global->address_space = decode_address_space(decoder, record->fields[ALIAS_ADDRESS_SPACE]);
    uint64_t type = record->fields[ALIAS_TYPE];
    if (global->kind == GLOBAL_IFUNC || any_type_at(decoder, type) == PSEUDO_TYPE_FUNCTION)
        global->signature = function_type_at(decoder, type);
    else
        global->value_type = type_at(decoder, type);
    global->is_dso_local = optional_field(record, global->kind == GLOBAL_IFUNC ? IFUNC_DSO_LOCAL : ALIAS_DSO_LOCAL);
    if (global->kind == GLOBAL_ALIAS) {
        global->tls_model = field_up_to(record, ALIAS_TLS_MODEL, TLS_LOCAL_EXEC);
        global->unnamed_address = field_up_to(record, ALIAS_UNNAMED_ADDRESS, ADDRESS_LOCALLY_UNNAMED);
    }
}

void decode_symbol(Decoder *decoder, GlobalKind kind, const Record *record)
{
    Importer *importer = decoder->importer;
    Symbol symbol = {.name = decode_name(decoder, record), .description.kind = kind};
    if (kind == GLOBAL_VARIABLE)
        decode_variable(decoder, record, &symbol);
    else if (kind == GLOBAL_FUNCTION)
        decode_function_head(decoder, record, &symbol);
    else
        decode_alias_or_ifunc(decoder, record, &symbol);
    add_constant(importer, (Constant){.kind = CONSTANT_SYMBOL,
                                      .type = type_pointer(symbol.description.address_space),
                                      .bits = importer->symbols.count});
    VECTOR_PUSH(importer->arena, importer->symbols, symbol);
}

void decode_symbol_operands(Decoder *decoder, uint32_t index, const Record *record)
{
    Importer *importer = decoder->importer;
    Symbol *symbol = &importer->symbols.items[index];
    Global *global = symbol->global;
    if (!symbol->is_definition)
        return;
    switch (symbol->description.kind) {
    case GLOBAL_VARIABLE: import_initializer(importer, global, record->fields[VARIABLE_INITIALIZER] - 1); break;
    case GLOBAL_FUNCTION:
        if (record->fields[HEAD_PREFIX])
            global->prefix = import_function_data(importer, global, record->fields[HEAD_PREFIX] - 1);
        if (record->fields[HEAD_PROLOGUE])
            global->prologue = import_function_data(importer, global, record->fields[HEAD_PROLOGUE] - 1);
        if (optional_field(record, HEAD_PERSONALITY))
            symbol->properties.personality = constant_target(importer, record->fields[HEAD_PERSONALITY] - 1, NULL);
        break;
    case GLOBAL_ALIAS:
        global->target = constant_target(importer, record->fields[ALIAS_TARGET], &global->target_offset);
        break;
    default: global->target = constant_target(importer, record->fields[ALIAS_TARGET], NULL); break;
    }
}

/* An old one is [selection, length, characters...]. */
void decode_comdat(Decoder *decoder, const Record *record, bool is_old)
{
    Importer *importer = decoder->importer;
    uint64_t selection = record_field(record, is_old ? 0 : COMDAT_SELECTION);
    if (selection != SELECT_ANY && selection != SELECT_NO_DEDUPLICATION)
        import_fail(importer, "a comdat must be 'any' or 'nodeduplicate'");
    Text name =
        is_old ? record_text(&importer->temporary, record, 2, record_field(record, 1)) : decode_name(decoder, record);
    VECTOR_PUSH(importer->arena, decoder->comdats, import_comdat(importer, name, selection == SELECT_NO_DEDUPLICATION));
}
