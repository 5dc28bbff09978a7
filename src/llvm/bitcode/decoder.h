/* llvm/bitcode/decoder.h: the state of the bitcode reader, and the decoders of its blocks.
 *
 * Bitcode numbers its values in one sequence: symbols, the module's constants, then in each function its parameters,
 * constants and results. Up to the results, that number is also the index into Importer.constants. */
#pragma once
#include "llvm/bitcode/bitstream.h"
#include "llvm/bitcode/codes.h"
#include "llvm/bitcode/operations.h"
#include "llvm/import/attributes.h"
#include "llvm/import/constants.h"
#include "llvm/import/debug.h"
#include "llvm/import/instructions.h"

typedef struct TypeEntry {
    Type type;
    const Signature *signature; /* Of a function type: the types alone. */
} TypeEntry;

typedef struct AttributeGroup {
    uint32_t place; /* 0 for the result, then the parameters; UINT32_MAX for the function. */
    AttributeSet set;
} AttributeGroup;

typedef struct Decoder {
    Importer *importer;
    Bitstream stream;
    Text string_table;
    VECTOR(TypeEntry) types;
    VECTOR(AttributeGroup) attribute_groups;
    IntMap attribute_group_indices; /* Plus one. */
    VECTOR(IndexVector) attribute_lists;
    VECTOR(const Signature *) call_signatures;
    IntMap call_signature_indices; /* Plus one. */
    VECTOR(const char *) sections;
    VECTOR(const char *) sync_scopes;
    VECTOR(Comdat *) comdats;
    VECTOR(uint8_t) attachment_kinds;
    uint64_t convergence_tag; /* Of the "convergencectrl" bundle, plus one. */

    /* Of the function being read. */
    uint32_t first_local;       /* The number of its first parameter. */
    VECTOR(Value) locals;       /* 0 for a constant that nothing has used. */
    IntMap placeholders;        /* By number. */
    uint32_t placeholder_count; /* Still undefined. */
    IndexVector instructions;   /* The last value that each added to the draft, or 0. */
    uint32_t next_field;        /* Of the instruction's record. */
    bool has_bundles;           /* For the next call, as in Call. */
    Value token;
} Decoder;

/* read_bitcode.c */
_Noreturn void fail_unknown_record(Decoder *decoder, const char *block, const Record *record);
/* One that lasts, without its blob. */
Record copy_record(Arena *arena, const Record *record);
/* Fields as characters, followed by a zero. */
Text record_text(Arena *arena, const Record *record, size_t first, size_t count);

static inline Text record_rest(Arena *arena, const Record *record, size_t first)
{
    return record_text(arena, record, first, record->count - MIN(first, record->count));
}

/* types.c */
void decode_types(Decoder *decoder, BlockExtent extent);
const Signature *function_type_at(const Decoder *decoder, uint64_t id);

/* May be void or a pseudo-type. */
static inline Type any_type_at(const Decoder *decoder, uint64_t id)
{
    if (id >= decoder->types.count)
        fail_corrupt("use of an undefined type");
    return decoder->types.items[id].type;
}

static inline Type type_at(const Decoder *decoder, uint64_t id)
{
    Type type = any_type_at(decoder, id);
    if (!type_has_values(type))
        fail_corrupt("a value has an invalid type");
    return type;
}

/* attributes.c */
void decode_attribute_groups(Decoder *decoder, BlockExtent extent);
void decode_attribute_lists(Decoder *decoder, BlockExtent extent);
/* Adds list `id` (0 for none) to a signature that has only its types, and returns what it says of the function. */
AttributeSet apply_attributes(const Decoder *decoder, uint64_t id, Signature *signature);
/* The range of `width`-bit integers at field `*index`, which moves past it. */
ValueRange decode_range(const Record *record, uint32_t *index, uint64_t width);

/* symbols.c. A symbol's operands are constants, which come after all symbols. */
void decode_symbol(Decoder *decoder, GlobalKind kind, const Record *record);
void decode_symbol_operands(Decoder *decoder, uint32_t index, const Record *record);
void decode_comdat(Decoder *decoder, const Record *record, bool is_old);

/* constants.c and metadata.c. `arena` holds what the new entries point to. */
void decode_constants(Decoder *decoder, BlockExtent extent, Arena *arena);
void decode_metadata(Decoder *decoder, BlockExtent extent, Arena *arena);
void decode_metadata_kinds(Decoder *decoder, BlockExtent extent);
void decode_attachments(Decoder *decoder, BlockExtent extent, Symbol *function);

/* debug.c */
Metadata decode_debug_node(const Importer *importer, const Record *record, Arena *arena);
void decode_debug_record(Decoder *decoder, const Record *record);

/* body.c */
void decode_body(Decoder *decoder, BlockExtent extent, Symbol *function);
/* A value that the function has not used yet. One that is defined later must come with its type. */
Value first_use_of_value(Decoder *decoder, uint32_t number, Type type);

static inline uint32_t next_value_number(const Decoder *decoder)
{
    return decoder->first_local + decoder->locals.count;
}

/* instructions.c. Decodes Bitstream.record, and returns the result or 0. */
Value decode_instruction(Decoder *decoder);
