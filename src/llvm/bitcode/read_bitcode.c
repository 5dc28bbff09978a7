/* llvm/bitcode/read_bitcode.c: finds the module in a file, and decodes its parts in the order in which they need each
 * other. That is not the file's order: the data layout follows the types, and the string table the module. */
#include "llvm/bitcode/read_bitcode.h"

#include "base/buffer.h"
#include "llvm/bitcode/decoder.h"
#include "llvm/import/directx.h"
#include "llvm/import/link.h"

typedef struct SymbolRecord {
    GlobalKind kind;
    Record record;
} SymbolRecord;

typedef struct Outline {
    uint64_t version;
    const char *triple, *layout;
    VECTOR(SymbolRecord) symbols;
    VECTOR(BlockExtent) blocks;
} Outline;

typedef struct WrapperHeader {
    uint32_t magic, version, offset, size, cpu;
} WrapperHeader;

static bool has_plain_magic(const uint8_t *bytes, size_t size)
{
    return size >= 4 && memcmp(bytes, "BC\xc0\xde", 4) == 0;
}

bool has_bitcode_magic(const uint8_t *bytes, size_t size)
{
    return has_plain_magic(bytes, size) || (size >= 4 && memcmp(bytes, "\xde\xc0\x17\x0b", 4) == 0);
}

void fail_unknown_record(Decoder *decoder, const char *block, const Record *record)
{
    import_fail(decoder->importer, "unsupported %s record %u: weft reads the bitcode of LLVM 14 to 22", block,
                record->code);
}

Record copy_record(Arena *arena, const Record *record)
{
    return (Record){.code = record->code,
                    .count = record->count,
                    .fields = arena_copy(arena, record->fields, record->count * sizeof *record->fields)};
}

Text record_text(Arena *arena, const Record *record, size_t first, size_t count)
{
    if (first > record->count || count > record->count - first)
        fail_corrupt("a record is too short");
    char *bytes = arena_allocate(arena, count + 1);
    for (size_t i = 0; i < count; i++)
        bytes[i] = (char)record->fields[first + i];
    bytes[count] = 0;
    return (Text){bytes, count};
}

static void unwrap(Bitstream *stream)
{
    WrapperHeader header;
    if (stream->size < sizeof header)
        fail_at(0, "truncated bitcode: the wrapper is incomplete");
    memcpy(&header, stream->bytes, sizeof header);
    if ((uint64_t)header.offset + header.size > stream->size)
        fail_at(0, "truncated bitcode: the file is shorter than its wrapper says");
    stream->bytes += header.offset;
    stream->size = header.size;
    if (!has_plain_magic(stream->bytes, stream->size))
        fail_corrupt("the wrapper holds no bitcode");
}

static void check_epoch(Decoder *decoder, BlockExtent extent)
{
    BlockCursor cursor = open_block(&decoder->stream, extent, &decoder->importer->temporary);
    for (const Record *record; (record = next_record(&cursor));) {
        if (record->code == IDENTIFICATION_CODE_EPOCH && record_field(record, 0))
            fail_at(0, "unsupported bitcode epoch: weft reads the bitcode of LLVM 14 to 22");
    }
}

static void decode_string_table(Decoder *decoder, BlockExtent extent)
{
    BlockCursor cursor = open_block(&decoder->stream, extent, &decoder->importer->temporary);
    const Record *record = next_record(&cursor);
    if (!record || !record->blob)
        fail_corrupt("the string table is empty");
    decoder->string_table = (Text){(const char *)record->blob, record->blob_size};
}

static BlockExtent find_module(Decoder *decoder)
{
    BlockExtent module = {0};
    BlockCursor cursor = bitstream_open(&decoder->stream);
    while (next_outer_block(&cursor)) {
        if (cursor.inner.id == BLOCK_IDENTIFICATION)
            check_epoch(decoder, cursor.inner);
        else if (cursor.inner.id == BLOCK_STRING_TABLE)
            decode_string_table(decoder, cursor.inner);
        else if (cursor.inner.id == BLOCK_MODULE && module.end)
            fail_at(0, "bitcode with several modules is not supported");
        else if (cursor.inner.id == BLOCK_MODULE)
            module = cursor.inner;
    }
    if (!module.end)
        fail_at(0, "truncated bitcode: there is no module");
    return module;
}

static const char *take_name(Decoder *decoder, const Record *record)
{
    Importer *importer = decoder->importer;
    return module_intern_string(importer->module, record_rest(&importer->temporary, record, 0).bytes);
}

static const char *take_name_or_null(Decoder *decoder, const Record *record)
{
    const char *name = take_name(decoder, record);
    return *name ? name : NULL;
}

/* In today's layout, which starts with the place of the name in the string table. */
static Record copy_symbol_record(Arena *arena, const Outline *outline, const Record *record)
{
    enum { NAME_FIELDS = 2 };
    if (outline->version == MODULE_VERSION)
        return copy_record(arena, record);
    Record copy = {.code = record->code, .count = record->count + NAME_FIELDS};
    copy.fields = NEW_ARRAY(arena, uint64_t, copy.count);
    for (uint32_t i = 0; i < record->count; i++)
        copy.fields[NAME_FIELDS + i] = record->fields[i];
    return copy;
}

static void require_known_version(const Decoder *decoder, const Outline *outline)
{
    if (outline->version != MODULE_VERSION && outline->version != OLD_MODULE_VERSION)
        fail_at(0, "unsupported module version: weft reads the bitcode of LLVM 14 to 22");
    if (outline->version == MODULE_VERSION && !decoder->string_table.bytes)
        fail_at(0, "truncated bitcode: there is no string table");
}

static void outline_record(Decoder *decoder, Outline *outline, const Record *record)
{
    Importer *importer = decoder->importer;
    GlobalKind kind;
    switch (record->code) {
    case MODULE_CODE_VERSION:
        outline->version = record_field(record, 0);
        require_known_version(decoder, outline);
        return;
    case MODULE_CODE_OLD_ALIAS: fail_unknown_record(decoder, "module", record);
    case MODULE_CODE_TRIPLE: outline->triple = take_name(decoder, record); return;
    case MODULE_CODE_DATA_LAYOUT: outline->layout = take_name(decoder, record); return;
    case MODULE_CODE_SOURCE_NAME: importer->module->source_name = take_name(decoder, record); return;
    case MODULE_CODE_ASSEMBLY:
        import_module_assembly(importer, record_rest(&importer->temporary, record, 0).bytes);
        return;
    case MODULE_CODE_SECTION:
        VECTOR_PUSH(importer->arena, decoder->sections, take_name_or_null(decoder, record));
        return;
    case MODULE_CODE_COMDAT: decode_comdat(decoder, record, outline->version == OLD_MODULE_VERSION); return;
    case MODULE_CODE_VARIABLE: kind = GLOBAL_VARIABLE; break;
    case MODULE_CODE_FUNCTION: kind = GLOBAL_FUNCTION; break;
    case MODULE_CODE_ALIAS: kind = GLOBAL_ALIAS; break;
    case MODULE_CODE_IFUNC: kind = GLOBAL_IFUNC; break;
    default: return;
    }
    VECTOR_PUSH(importer->arena, outline->symbols,
                (SymbolRecord){kind, copy_symbol_record(importer->arena, outline, record)});
}

static Outline outline_module(Decoder *decoder, BlockExtent module)
{
    Outline outline = {.triple = "", .layout = ""};
    BlockCursor cursor = open_block(&decoder->stream, module, decoder->importer->arena);
    for (EntryKind kind; (kind = next_entry(&cursor)) != ENTRY_END;) {
        if (kind == ENTRY_RECORD)
            outline_record(decoder, &outline, &decoder->stream.record);
        else if (cursor.inner.id == BLOCK_INFO_ID)
            read_block_info(&decoder->stream, cursor.inner);
        else
            VECTOR_PUSH(decoder->importer->arena, outline.blocks, cursor.inner);
    }
    require_known_version(decoder, &outline);
    return outline;
}

/* Before LLVM 5, names came after the bodies: [symbol, characters...], with an offset between them for a definition. */
static void make_string_table(Decoder *decoder, const Outline *outline)
{
    Buffer table = {.arena = decoder->importer->arena};
    buffer_byte(&table, 0);
    for (uint32_t i = 0; i < outline->blocks.count; i++) {
        if (outline->blocks.items[i].id != BLOCK_VALUE_NAMES)
            continue;
        BlockCursor cursor = open_block(&decoder->stream, outline->blocks.items[i], &decoder->importer->temporary);
        for (const Record *record; (record = next_record(&cursor));) {
            if (record->code != NAME_CODE_VALUE && record->code != NAME_CODE_FUNCTION)
                continue;
            if (record_field(record, 0) >= outline->symbols.count)
                fail_corrupt("a name belongs to no global");
            Text name = record_rest(&decoder->importer->temporary, record, record->code == NAME_CODE_VALUE ? 1 : 2);
            uint64_t *fields = outline->symbols.items[record->fields[0]].record.fields;
            fields[0] = table.size;
            fields[1] = name.length;
            buffer_append(&table, name.bytes, name.length);
        }
    }
    decoder->string_table = (Text){(const char *)table.bytes, table.size};
}

/* Before LLVM 5 there were only these, and no block that lists them. */
static void add_fixed_sync_scopes(Decoder *decoder)
{
    Importer *importer = decoder->importer;
    VECTOR_PUSH(importer->arena, decoder->sync_scopes, module_intern_string(importer->module, "singlethread"));
    VECTOR_PUSH(importer->arena, decoder->sync_scopes, NULL);
}

static void decode_sync_scopes(Decoder *decoder, BlockExtent extent)
{
    BlockCursor cursor = open_block(&decoder->stream, extent, &decoder->importer->temporary);
    for (const Record *record; (record = next_record(&cursor));)
        VECTOR_PUSH(decoder->importer->arena, decoder->sync_scopes, take_name_or_null(decoder, record));
}

static void decode_bundle_tags(Decoder *decoder, BlockExtent extent)
{
    Arena *arena = &decoder->importer->temporary;
    BlockCursor cursor = open_block(&decoder->stream, extent, arena);
    uint64_t count = 0;
    for (const Record *record; (record = next_record(&cursor));) {
        count++;
        if (text_is(record_rest(arena, record, 0), "convergencectrl"))
            decoder->convergence_tag = count;
    }
}

static void decode_module_constants(Decoder *decoder, BlockExtent extent)
{
    decode_constants(decoder, extent, decoder->importer->arena);
}

static void decode_module_metadata(Decoder *decoder, BlockExtent extent)
{
    decode_metadata(decoder, extent, decoder->importer->arena);
}

static void decode_blocks(Decoder *decoder, const Outline *outline, BlockId id, void (*decode)(Decoder *, BlockExtent))
{
    for (uint32_t i = 0; i < outline->blocks.count; i++) {
        if (outline->blocks.items[i].id == id)
            decode(decoder, outline->blocks.items[i]);
    }
    release_temporaries(decoder->importer);
}

/* By symbol. They come in the order of their definitions. */
static const BlockExtent **find_bodies(const Importer *importer, const Outline *outline)
{
    const BlockExtent **bodies = NEW_ARRAY(importer->arena, const BlockExtent *, importer->symbols.count);
    uint32_t next = 0;
    for (uint32_t i = 0; i < importer->symbols.count; i++) {
        const Symbol *symbol = &importer->symbols.items[i];
        if (symbol->description.kind != GLOBAL_FUNCTION || !symbol->is_definition)
            continue;
        while (next < outline->blocks.count && outline->blocks.items[next].id != BLOCK_FUNCTION)
            next++;
        if (next == outline->blocks.count)
            fail_corrupt("a function lacks its body");
        bodies[i] = &outline->blocks.items[next++];
    }
    while (next < outline->blocks.count) {
        if (outline->blocks.items[next++].id == BLOCK_FUNCTION)
            fail_corrupt("a body lacks its function");
    }
    return bodies;
}

static void decode_definition(Decoder *decoder, const Outline *outline, uint32_t index, const BlockExtent *body)
{
    Importer *importer = decoder->importer;
    decode_symbol_operands(decoder, index, &outline->symbols.items[index].record);
    if (body)
        decode_body(decoder, *body, &importer->symbols.items[index]);
    release_temporaries(importer);
}

static void decode_definitions(Decoder *decoder, const Outline *outline)
{
    Importer *importer = decoder->importer;
    const BlockExtent **bodies = find_bodies(importer, outline);
    if (importer->options->link) {
        link_begin(importer);
        while (importer->unread_data.count || importer->unread_functions.count || link_lost_aliasees(importer)) {
            IndexVector *unread = importer->unread_data.count ? &importer->unread_data : &importer->unread_functions;
            uint32_t index = VECTOR_POP(*unread);
            decode_definition(decoder, outline, index, bodies[index]);
        }
        return;
    }
    for (uint32_t i = 0; i < importer->symbols.count; i++) {
        if (!bodies[i])
            decode_definition(decoder, outline, i, NULL);
    }
    for (uint32_t i = 0; i < importer->symbols.count; i++) {
        if (bodies[i])
            decode_definition(decoder, outline, i, bodies[i]);
    }
}

static void attach_block_addresses(const Importer *importer)
{
    for (uint32_t i = 0; i < importer->block_addresses.count; i++) {
        BlockAddress address = importer->block_addresses.items[i];
        Func *fn = address.label->target->body;
        uint32_t number;
        memcpy(&number, address.block.bytes, sizeof number);
        if (!fn || !number || number >= fn->read_block_count - ENTRY_BLOCK)
            fail_corrupt("blockaddress names an invalid block");
        fn->blocks[number + ENTRY_BLOCK].label = address.label;
    }
}

void read_bitcode(Importer *importer, const uint8_t *bytes, size_t size)
{
    Decoder *decoder = NEW(importer->arena, Decoder);
    decoder->importer = importer;
    decoder->stream = (Bitstream){.bytes = bytes, .size = size, .arena = importer->arena};
    if (!has_plain_magic(bytes, size))
        unwrap(&decoder->stream);
    Outline outline = outline_module(decoder, find_module(decoder));
    import_target(importer, outline.triple, 0, outline.layout);
    decode_blocks(decoder, &outline, BLOCK_TYPES, decode_types);
    decode_blocks(decoder, &outline, BLOCK_ATTRIBUTE_GROUPS, decode_attribute_groups);
    decode_blocks(decoder, &outline, BLOCK_ATTRIBUTE_LISTS, decode_attribute_lists);
    decode_blocks(decoder, &outline, BLOCK_METADATA_KINDS, decode_metadata_kinds);
    decode_blocks(decoder, &outline, BLOCK_SYNC_SCOPES, decode_sync_scopes);
    if (imports_for_directx(importer))
        decode_blocks(decoder, &outline, BLOCK_BUNDLE_TAGS, decode_bundle_tags);
    if (outline.version == OLD_MODULE_VERSION) {
        make_string_table(decoder, &outline);
        add_fixed_sync_scopes(decoder);
    }

    VECTOR_RESERVE(importer->arena, importer->symbols, outline.symbols.count);
    for (uint32_t i = 0; i < outline.symbols.count; i++)
        decode_symbol(decoder, outline.symbols.items[i].kind, &outline.symbols.items[i].record);
    if (!importer->options->link)
        declare_symbols(importer);
    decode_blocks(decoder, &outline, BLOCK_CONSTANTS, decode_module_constants);
    decode_blocks(decoder, &outline, BLOCK_METADATA, decode_module_metadata);
    decode_definitions(decoder, &outline);
    attach_block_addresses(importer);
}
