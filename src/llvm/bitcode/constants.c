/* llvm/bitcode/constants.c: decodes a block of constants. Operands may refer forward, and are checked where they are
 * followed; the shape of each constant is checked here. */
#include "llvm/bitcode/decoder.h"

#include "ir/constant.h"

/* One record, with the type in force. */
typedef struct TypedRecord {
    Decoder *decoder;
    Arena *arena;
    const Record *record;
    Type type;
} TypedRecord;

static void require_fit(bool fits)
{
    if (!fits)
        fail_corrupt("a constant does not fit its type");
}

static uint32_t value_number(const Record *record, size_t index)
{
    uint64_t number = record_field(record, index);
    return (uint32_t)MIN(number, UINT32_MAX);
}

/* `words` has room for one lane. */
static Constant number_from_words(Type type, uint64_t *words)
{
    uint32_t count = constant_lane_words(type);
    words[count - 1] &= low_mask(type_width(type) - 64 * (count - 1));
    for (uint32_t i = 1; i < count; i++) {
        if (words[i])
            return (Constant){.kind = CONSTANT_WORDS, .type = type, .words = words};
    }
    return (Constant){.kind = CONSTANT_NUMBER, .type = type, .bits = words[0]};
}

static Constant decode_integer(const TypedRecord *source)
{
    const Record *record = source->record;
    Type type = source->type;
    require_fit(type_is_int(type) && type_is_small_int(type) == (record->code == CONSTANT_CODE_INTEGER));
    if (record->code == CONSTANT_CODE_INTEGER)
        return number_from_words(type, (uint64_t[]){decode_signed(record_field(record, 0))});
    require_fit(record->count <= constant_lane_words(type));
    uint64_t *words = NEW_ARRAY(source->arena, uint64_t, constant_lane_words(type));
    for (uint32_t i = 0; i < record->count; i++)
        words[i] = decode_signed(record->fields[i]);
    return number_from_words(type, words);
}

static Constant decode_float(const TypedRecord *source)
{
    Type type = source->type;
    uint64_t first = record_field(source->record, 0);
    require_fit(type_is_float(type));
    if (type_width(type) <= 64)
        return number_from_words(type, &first);
    uint64_t second = record_field(source->record, 1), words[] = {first, second};
    if (type_width(type) == 80) { /* The high 64 bits come first. */
        words[0] = first << 16 | (second & UINT16_MAX);
        words[1] = first >> 48;
    }
    return number_from_words(type, arena_copy(source->arena, words, sizeof words));
}

static uint64_t element_count(const TypedRecord *source)
{
    Type type = source->type;
    require_fit(type_is_aggregate(type) || (type_is_vector(type) && !type_is_scalable(type)));
    return type_is_vector(type) ? type_lanes(type) : type_aggregate(source->decoder->importer->module, type)->count;
}

static Constant decode_data(const TypedRecord *source)
{
    const Module *module = source->decoder->importer->module;
    const Record *record = source->record;
    Type type = source->type;
    uint64_t count = element_count(source);
    require_fit(type_kind(type) != KIND_STRUCT && count &&
                count == record->count + (record->code == CONSTANT_CODE_TERMINATED_STRING));
    Type element = type_is_vector(type) ? type_element(type) : type_member(module, type, 0);
    uint32_t width = type_width(element);
    require_fit((type_is_int(element) || type_is_float(element)) && !type_is_vector(element) &&
                is_power_of_two(width) && width >= 8 && width <= 64);
    if (!type_is_vector(type) && layout_size(module, element) != width / 8)
        import_fail(source->decoder->importer, "a data layout that pads '%s' is not supported",
                    describe_type(source->decoder->importer, element));
    uint8_t *bytes = arena_zeroed(source->arena, count * (width / 8) + sizeof(uint64_t));
    for (size_t i = 0; i < record->count; i++) {
        uint64_t value = record->fields[i] & low_mask(width);
        memcpy(bytes + i * (width / 8), &value, sizeof value);
    }
    return (Constant){.kind = CONSTANT_DATA, .type = type, .bytes = bytes};
}

/* With the operands in fields `first`, `first + step` and so on. */
static Constant with_operands(const TypedRecord *source, ConstantKind kind, uint32_t first, uint32_t step,
                              uint32_t count)
{
    uint32_t *operands = NEW_UNINITIALIZED(source->arena, uint32_t, count);
    for (uint32_t i = 0; i < count; i++)
        operands[i] = value_number(source->record, first + (size_t)i * step);
    return (Constant){.kind = kind, .type = source->type, .count = count, .operands = operands};
}

static Constant operation(const TypedRecord *source, Op op, uint32_t first, uint32_t step, uint32_t count)
{
    Constant constant = with_operands(source, CONSTANT_OPERATION, first, step, count);
    constant.op = op;
    return constant;
}

/* [indexed type, flags?, range?, (type, value)...] */
static Constant decode_address(const TypedRecord *source)
{
    const Record *record = source->record;
    uint32_t index = 1;
    unsigned flags = record->code == CONSTANT_CODE_INBOUNDS_ADDRESS ? FLAG_INBOUNDS : 0;
    if (record->code == CONSTANT_CODE_ADDRESS_WITH_RANGE_INDEX)
        flags = record_field(record, index++) & 1 ? FLAG_INBOUNDS : 0;
    else if (record->code == CONSTANT_CODE_ADDRESS || record->code == CONSTANT_CODE_ADDRESS_WITH_RANGE)
        flags = decode_flags(OP_PTRADD, record_field(record, index++));
    if (record->code == CONSTANT_CODE_ADDRESS_WITH_RANGE) {
        uint64_t width = record_field(record, index++);
        decode_range(record, &index, width);
    }
    if (record->count <= index || (record->count - index) % 2)
        fail_corrupt("a constant getelementptr has invalid operands");
    Constant constant = operation(source, OP_PTRADD, index + 1, 2, (record->count - index) / 2);
    constant.flags = (uint16_t)flags;
    constant.indexed_type = type_at(source->decoder, record->fields[0]);
    return constant;
}

static Constant decode_expression(const TypedRecord *source)
{
    const Record *record = source->record;
    Constant constant;
    switch (record->code) {
    case CONSTANT_CODE_CAST: return operation(source, decode_cast_op(record_field(record, 0)), 2, 1, 1);
    case CONSTANT_CODE_UNARY: return operation(source, OP_FNEG, 1, 1, 1);
    case CONSTANT_CODE_SELECT: return operation(source, OP_SELECT, 0, 1, 3);
    case CONSTANT_CODE_EXTRACT_LANE: return operation(source, OP_EXTRACT_LANE, 1, 2, 2);
    case CONSTANT_CODE_SHUFFLE: return operation(source, OP_SHUFFLE, 0, 1, 3);
    case CONSTANT_CODE_RESIZING_SHUFFLE: return operation(source, OP_SHUFFLE, 1, 1, 3);
    case CONSTANT_CODE_INSERT_LANE: {
        uint32_t operands[] = {value_number(record, 0), value_number(record, 1), value_number(record, 3)};
        return (Constant){.kind = CONSTANT_OPERATION,
                          .op = OP_INSERT_LANE,
                          .type = source->type,
                          .count = COUNT_OF(operands),
                          .operands = arena_copy(source->arena, operands, sizeof operands)};
    }
    case CONSTANT_CODE_BINARY:
        constant = operation(source, decode_binary_op(record_field(record, 0), source->type), 1, 1, 2);
        constant.flags = (uint16_t)decode_flags(constant.op, optional_field(record, 3));
        return constant;
    case CONSTANT_CODE_COMPARE:
        constant = operation(source, OP_ICMP, 1, 1, 2);
        constant.predicate = (uint8_t)decode_predicate(record_field(record, 3));
        constant.op = constant.predicate & PREDICATE_INTEGER ? OP_ICMP : OP_FCMP;
        return constant;
    case CONSTANT_CODE_PLAIN_ADDRESS:
    case CONSTANT_CODE_INBOUNDS_ADDRESS:
    case CONSTANT_CODE_ADDRESS_WITH_RANGE_INDEX:
    case CONSTANT_CODE_ADDRESS_WITH_RANGE:
    case CONSTANT_CODE_ADDRESS: return decode_address(source);
    default: fail_unknown_record(source->decoder, "constant", record);
    }
}

/* [function type, function, block]. The block is known by the bytes of its number. */
static Constant decode_block_address(const TypedRecord *source)
{
    uint32_t block = value_number(source->record, 2);
    Text *name = NEW(source->arena, Text);
    *name = (Text){arena_copy(source->arena, &block, sizeof block), sizeof block};
    return (Constant){
        .kind = CONSTANT_BLOCK_ADDRESS, .type = source->type, .count = value_number(source->record, 1), .name = name};
}

/* [function type, flags, length, text..., length, constraints...]. The old form lacks the type. */
static Constant decode_assembly(const TypedRecord *source)
{
    Module *module = source->decoder->importer->module;
    const Record *record = source->record;
    size_t first = record->code == CONSTANT_CODE_ASSEMBLY;
    uint64_t flags = record_field(record, first);
    Text text = record_text(source->arena, record, first + 2, record_field(record, first + 1));
    size_t next = first + 2 + text.length;
    Text constraints = record_text(source->arena, record, next + 1, record_field(record, next));
    InlineAssembly assembly = {.text = module_intern_string(module, text.bytes),
                               .constraints = module_intern_string(module, constraints.bytes),
                               .has_side_effects = flags & 1,
                               .aligns_stack = flags >> 1 & 1,
                               .is_intel_syntax = flags >> 2 & 1,
                               .may_unwind = flags >> 3 & 1};
    return (Constant){
        .kind = CONSTANT_ASSEMBLY, .type = TYPE_PTR, .assembly = module_intern(module, &assembly, sizeof assembly)};
}

static Constant decode_constant(const TypedRecord *source)
{
    const Record *record = source->record;
    switch (record->code) {
    case CONSTANT_CODE_NULL: return (Constant){.kind = CONSTANT_NUMBER, .type = source->type};
    case CONSTANT_CODE_UNDEF: return (Constant){.kind = CONSTANT_UNDEF, .type = source->type};
    case CONSTANT_CODE_POISON: return (Constant){.kind = CONSTANT_POISON, .type = source->type};
    case CONSTANT_CODE_INTEGER:
    case CONSTANT_CODE_WIDE_INTEGER: return decode_integer(source);
    case CONSTANT_CODE_FLOAT: return decode_float(source);
    case CONSTANT_CODE_STRING:
    case CONSTANT_CODE_TERMINATED_STRING:
    case CONSTANT_CODE_DATA: return decode_data(source);
    case CONSTANT_CODE_AGGREGATE:
        require_fit(element_count(source) == record->count);
        return with_operands(source, CONSTANT_AGGREGATE, 0, 1, record->count);
    case CONSTANT_CODE_DSO_LOCAL_EQUIVALENT:
    case CONSTANT_CODE_NO_CFI: return with_operands(source, CONSTANT_SAME, 1, 1, 1);
    case CONSTANT_CODE_BLOCK_ADDRESS: return decode_block_address(source);
    case CONSTANT_CODE_UNTYPED_ASSEMBLY:
    case CONSTANT_CODE_ASSEMBLY: return decode_assembly(source);
    default: return decode_expression(source);
    }
}

void decode_constants(Decoder *decoder, BlockExtent extent, Arena *arena)
{
    BlockCursor cursor = open_block(&decoder->stream, extent, &decoder->importer->temporary);
    TypedRecord source = {.decoder = decoder, .arena = arena, .type = TYPE_I32};
    while ((source.record = next_record(&cursor))) {
        if (source.record->code == CONSTANT_CODE_SET_TYPE)
            source.type = type_at(decoder, record_field(source.record, 0));
        else
            add_constant(decoder->importer, decode_constant(&source));
    }
}
