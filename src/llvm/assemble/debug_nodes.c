/* llvm/assemble/debug_nodes.c: locations, and the nodes of llvm/debug_schema.h. Their records are the simplest that
 * LLVM 22 reads, with sizes as plain numbers. */
#include "llvm/assemble/assembler.h"
#include "llvm/debug_schema.h"

/* The first field of a record says `distinct` in its lowest bit. The next bit is a field's, for some kinds. */
enum { HEADER_FLAG = 2 };
enum {
    ENUMERATOR_WIDTH = 1,
    ENUMERATOR_VALUE = 3,
    UNIT_SPLITS_INLINING = 16,
    UNIT_NAME_TABLES = 18,
    NO_NAME_TABLES = 2
};

/* The length of each record, and the bits of its first field that give its version. */
static const struct {
    uint8_t length, version;
} records[DEBUG_KIND_COUNT] = {
    [DEBUG_EXPRESSION] = {1, 6},        [DEBUG_UNIT] = {20, 0},           [DEBUG_FILE] = {5, 0},
    [DEBUG_BASIC_TYPE] = {6, 0},        [DEBUG_DERIVED_TYPE] = {12, 0},   [DEBUG_COMPOSITE_TYPE] = {17, 2},
    [DEBUG_SUBROUTINE_TYPE] = {4, 2},   [DEBUG_SUBRANGE] = {5, 4},        [DEBUG_ENUMERATOR] = {4, 4},
    [DEBUG_SUBPROGRAM] = {18, 6},       [DEBUG_BLOCK] = {5, 0},           [DEBUG_BLOCK_FILE] = {4, 0},
    [DEBUG_NAMESPACE] = {3, 0},         [DEBUG_MODULE] = {9, 0},          [DEBUG_IMPORT] = {7, 0},
    [DEBUG_TYPE_PARAMETER] = {4, 0},    [DEBUG_VALUE_PARAMETER] = {6, 0}, [DEBUG_GLOBAL_VARIABLE] = {12, 4},
    [DEBUG_GLOBAL_EXPRESSION] = {3, 0}, [DEBUG_LOCAL_VARIABLE] = {9, 2},  [DEBUG_LABEL] = {5, 0},
};

static void push_location(Assembler *assembler, bool is_distinct)
{
    Scanner *scanner = &assembler->scanner;
    push_field(assembler, 1 << (LOCATION_FIELD_SCOPE - 1) | 1 << (LOCATION_FIELD_INLINED_AT - 1));
    push_field(assembler, is_distinct);
    push_field(assembler, accept_word(scanner, "line:") ? scan_unsigned(scanner) : 0);
    push_field(assembler, accept_word(scanner, ", column:") ? scan_unsigned(scanner) : 0);
    push_field(assembler, accept_word(scanner, ", scope:") ? assemble_metadata(assembler) : 0);
    push_field(assembler, accept_word(scanner, ", inlinedAt:") ? assemble_metadata(assembler) : 0);
}

/* A NodeId if the form is at most FORM_TEXT. */
static uint64_t assemble_field(Assembler *assembler, FieldForm form)
{
    Scanner *scanner = &assembler->scanner;
    bool is_number = character_is(*scanner->cursor, CHARACTER_DIGIT) || *scanner->cursor == '-';
    if (is_number) {
        uint64_t number = scan_integer_literal(scanner, TYPE_I64, assembler->arena).bits;
        if (form != FORM_BOUND)
            return number;
        TypeId type = int_type_id(assembler, 64);
        return value_node(assembler, (Operand){type, int_constant(assembler, type, (int64_t)number)});
    }
    if (form <= FORM_VALUE)
        return assemble_metadata(assembler);
    if (form == FORM_TEXT) {
        Text text = scan_string(scanner);
        return text.length ? string_node(assembler, text) : 0;
    }
    Text word = scan_word(scanner);
    return form == FORM_BOOLEAN ? text_is(word, "true") : debug_word_number(form, word.bytes, word.length);
}

/* They come in the schema's order. The record starts at `base` on the stack. */
static void assemble_fields(Assembler *assembler, DebugKind kind, uint32_t base)
{
    Scanner *scanner = &assembler->scanner;
    const NodeSchema *schema = &debug_schemas[kind];
    for (const FieldSchema *field = schema->fields; field != schema->fields + schema->field_count; field++) {
        if (strncmp(scanner->cursor, field->name, field->length) != 0 || scanner->cursor[field->length] != ':')
            continue;
        advance_to(scanner, scanner->cursor + field->length + 1);
        uint64_t value = assemble_field(assembler, field->form), *record = assembler->stack.items + base;
        if (field->form == FORM_SIGNED)
            record[ENUMERATOR_VALUE] = bitstream_signed((int64_t)value);
        else if (field->field == FIELD_IS_UNSIGNED || field->field == FIELD_EXPORTS_SYMBOLS)
            record[0] |= value ? HEADER_FLAG : 0;
        else if (field->place && field->place < records[kind].length)
            record[field->place] = value;
        else
            fail_expected(scanner, "a field that has a place in the record");
        record[-1] |= (uint64_t)(field->form <= FORM_TEXT) << field->place;
        accept_character(scanner, ',');
    }
}

static unsigned push_node(Assembler *assembler, Text name, bool is_distinct)
{
    Scanner *scanner = &assembler->scanner;
    DebugKind kind = 0;
    while (!records[kind].length || !text_is(name, debug_schemas[kind].name)) {
        if (++kind == DEBUG_KIND_COUNT)
            fail_expected(scanner, "the fields of a known node");
    }
    push_field(assembler, 0);
    uint32_t base = assembler->stack.count;
    for (uint32_t i = 0; i < records[kind].length; i++)
        push_field(assembler, i ? 0 : records[kind].version | is_distinct);
    for (; kind == DEBUG_EXPRESSION && *scanner->cursor != ')'; accept_character(scanner, ','))
        push_field(assembler, scan_unsigned(scanner));
    if (kind != DEBUG_EXPRESSION)
        assemble_fields(assembler, kind, base);
    uint64_t *record = assembler->stack.items + base;
    if (kind == DEBUG_ENUMERATOR)
        record[ENUMERATOR_WIDTH] = 64;
    if (kind == DEBUG_UNIT) {
        record[UNIT_SPLITS_INLINING] = true;
        record[UNIT_NAME_TABLES] = accept_word(scanner, "nameTableKind: None") ? NO_NAME_TABLES : 0;
    }
    return debug_schemas[kind].code;
}

unsigned assemble_debug_node(Assembler *assembler, bool is_distinct)
{
    Scanner *scanner = &assembler->scanner;
    Text name = scan_word(scanner);
    unsigned code = METADATA_CODE_LOCATION;
    expect_character(scanner, '(');
    if (text_is(name, "DILocation"))
        push_location(assembler, is_distinct);
    else
        code = push_node(assembler, name, is_distinct);
    expect_character(scanner, ')');
    return code;
}
