/* llvm/text/debug.c: parses debug nodes and debug records. */
#include "llvm/debug_schema.h"
#include "llvm/text/parser.h"

static void skip_to_next_field(Scanner *scanner)
{
    while (*scanner->cursor != ',' && *scanner->cursor != ')' && scanner->cursor != scanner->end)
        skip_item(scanner);
}

static bool at_number(const Scanner *scanner)
{
    return character_is(scanner->cursor[*scanner->cursor == '-'], CHARACTER_DIGIT);
}

/* False if it takes more than 64 bits. */
static bool scan_wide_number(Scanner *scanner, uint64_t *number)
{
    if (!at_number(scanner))
        fail_expected(scanner, "a number");
    bool is_negative = *scanner->cursor == '-', fits = true;
    const char *next = scanner->cursor + is_negative;
    for (*number = 0; character_is(*next, CHARACTER_DIGIT); next++)
        fits &= !__builtin_mul_overflow(*number, 10, number) && !__builtin_add_overflow(*number, *next - '0', number);
    advance_to(scanner, next);
    fits &= !is_negative || *number <= sign_bit(64);
    *number = is_negative ? -*number : *number;
    return fits;
}

static uint64_t scan_words(Scanner *scanner, FieldForm form)
{
    uint64_t number = 0;
    do {
        if (at_number(scanner)) {
            number |= (uint32_t)scan_unsigned(scanner); /* As in bitcode. */
            continue;
        }
        Text word = scan_word(scanner);
        if (!word.length)
            fail_expected(scanner, "a word or a number");
        number |= debug_word_number(form, word.bytes, word.length);
    } while (accept_character(scanner, '|'));
    return number;
}

/* An address is dropped unread, since naming a library's function would link it. */
static uint32_t parse_value_field(Parser *parser)
{
    Scanner *scanner = &parser->scanner;
    if (*scanner->cursor == '!' || *scanner->cursor == 'n')
        return parse_metadata(parser);
    const char *start = scanner->cursor;
    Type type = parse_type(parser);
    if ((type_is_int(type) || type_is_float(type)) && (at_number(scanner) || type == TYPE_I1)) {
        scanner->cursor = start;
        return parse_metadata(parser);
    }
    skip_to_next_field(scanner);
    return 0;
}

/* False if the node cannot be kept. */
static bool parse_field(Parser *parser, FieldForm form, uint64_t *number)
{
    Scanner *scanner = &parser->scanner;
    if (form == FORM_BOUND && at_number(scanner)) {
        Metadata bound = {.kind = METADATA_INTEGER, .type = TYPE_I64};
        *number = scan_wide_number(scanner, &bound.number) ? add_metadata(parser->importer, bound) : 0;
        return true;
    }
    switch (form) {
    case FORM_NODE:
    case FORM_BOUND: *number = parse_metadata(parser); return true;
    case FORM_VALUE: *number = parse_value_field(parser); return true;
    case FORM_TEXT: *number = parse_metadata_string(parser); return true;
    case FORM_NUMBER: *number = (uint32_t)scan_unsigned(scanner); return true;
    case FORM_SIGNED: return scan_wide_number(scanner, number);
    case FORM_SIZE:
        if (at_number(scanner)) {
            *number = scan_unsigned(scanner);
            return true;
        }
        *number = 0;
        skip_to_next_field(scanner);
        return false;
    case FORM_BOOLEAN:
        *number = accept_word(scanner, "true");
        if (!*number && !accept_word(scanner, "false"))
            fail_expected(scanner, "'true' or 'false'");
        return true;
    default: *number = scan_words(scanner, form); return true;
    }
}

/* Starts at `*next`, where the field is if they come in LLVM's order. */
static const FieldSchema *find_field(const NodeSchema *schema, Text name, unsigned *next)
{
    for (unsigned tries = schema->field_count; tries; tries--) {
        const FieldSchema *field = &schema->fields[*next];
        *next = *next + 1 == schema->field_count ? 0 : *next + 1;
        if (field->length == name.length && memcmp(field->name, name.bytes, name.length) == 0)
            return field;
    }
    return NULL;
}

static Metadata parse_fields(Parser *parser, DebugKind kind, bool is_distinct)
{
    Scanner *scanner = &parser->scanner;
    DebugFields fields;
    fields.present = 0;
    bool is_kept = true;
    for (unsigned next = 0, count = 0; !accept_character(scanner, ')'); count++) {
        if (count)
            expect_character(scanner, ',');
        const FieldSchema *field = find_field(&debug_schemas[kind], scan_word(scanner), &next);
        expect_character(scanner, ':');
        if (!field) {
            skip_to_next_field(scanner);
            continue;
        }
        DebugValue value;
        is_kept &= parse_field(parser, field->form, &value.number);
        debug_set(&fields, field->field, value);
    }
    return is_kept ? metadata_from_fields(parser->importer->arena, kind, is_distinct, &fields)
                   : (Metadata){.kind = METADATA_OTHER};
}

static Metadata parse_expression(Parser *parser)
{
    Scanner *scanner = &parser->scanner;
    Arena *arena = parser->importer->arena;
    VECTOR(DebugValue) values = {0};
    bool is_kept = true;
    while (!accept_character(scanner, ')')) {
        if (values.count)
            expect_character(scanner, ',');
        DebugValue value;
        if (at_number(scanner)) {
            is_kept &= scan_wide_number(scanner, &value.number);
        } else {
            Text word = scan_word(scanner);
            is_kept &= (value.number = debug_operator_number(word.bytes, word.length)) != 0;
        }
        VECTOR_PUSH(arena, values, value);
    }
    DebugNode *expression = debug_new_list(arena, DEBUG_EXPRESSION, values.count);
    for (uint32_t i = 0; i < values.count; i++)
        expression->values[i] = values.items[i];
    return is_kept ? metadata_from_expression(expression) : (Metadata){.kind = METADATA_OTHER};
}

static Metadata parse_location(Parser *parser)
{
    Scanner *scanner = &parser->scanner;
    uint32_t *operands = NEW_ARRAY(parser->importer->arena, uint32_t, LOCATION_FIELD_COUNT);
    do {
        LocationField field = accept_word(scanner, "line")        ? LOCATION_LINE
                              : accept_word(scanner, "column")    ? LOCATION_COLUMN
                              : accept_word(scanner, "scope")     ? LOCATION_SCOPE
                              : accept_word(scanner, "inlinedAt") ? LOCATION_INLINED_AT
                                                                  : LOCATION_FIELD_COUNT;
        if (field == LOCATION_FIELD_COUNT) {
            skip_to_next_field(scanner);
            continue;
        }
        expect_character(scanner, ':');
        operands[field] = field < LOCATION_SCOPE ? (uint32_t)scan_unsigned(scanner) : parse_metadata(parser);
    } while (accept_character(scanner, ','));
    expect_character(scanner, ')');
    return (Metadata){.kind = METADATA_LOCATION, .count = LOCATION_FIELD_COUNT, .operands = operands};
}

Metadata parse_debug_node(Parser *parser, bool is_distinct)
{
    Scanner *scanner = &parser->scanner;
    Text name = scan_word(scanner);
    if (!name.length || *scanner->cursor != '(')
        fail_expected(scanner, "a metadata node");
    if (text_is(name, "DILocation")) {
        expect_character(scanner, '(');
        return parse_location(parser);
    }
    for (DebugKind kind = DEBUG_EXPRESSION; kind < DEBUG_KIND_COUNT; kind++) {
        const char *known = debug_schemas[kind].name;
        if (known && name.length > 2 && known[2] == name.bytes[2] && text_is(name, known)) {
            expect_character(scanner, '(');
            return kind == DEBUG_EXPRESSION ? parse_expression(parser) : parse_fields(parser, kind, is_distinct);
        }
    }
    skip_item(scanner);
    return (Metadata){.kind = METADATA_OTHER};
}

void parse_debug_record(Parser *parser)
{
    Scanner *scanner = &parser->scanner;
    Importer *importer = parser->importer;
    scanner->cursor++;
    Text name = scan_word(scanner);
    if (*scanner->cursor != '(')
        fail_expected(scanner, "'('");
    unsigned count = !keeps_declarations(importer)  ? 0
                     : text_is(name, "dbg_declare") ? 4
                     : text_is(name, "dbg_label")   ? 2
                                                    : 0;
    if (!count) {
        skip_item(scanner);
        return;
    }
    uint32_t nodes[4];
    for (unsigned i = 0; i < count; i++) {
        expect_character(scanner, i ? ',' : '(');
        nodes[i] = parse_metadata(parser);
    }
    expect_character(scanner, ')');
    if (count == 4)
        import_variable_declaration(importer, nodes[0], nodes[1], nodes[2], nodes[3]);
    else
        import_label_declaration(importer, nodes[0], nodes[1]);
}
