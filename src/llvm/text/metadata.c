/* llvm/text/metadata.c: parses metadata. A numbered node is parsed when it is first needed. */
#include "llvm/text/parser.h"

/* Nodes are usually numbered 0, 1, 2..., and then need no map. */
static uint32_t find_node(const Parser *parser, uint32_t number)
{
    if (number < parser->metadata_numbers.count && parser->metadata_numbers.items[number] == number)
        return number + 1;
    return (uint32_t)int_map_get(&parser->metadata_out_of_order, number);
}

void define_metadata(Parser *parser, uint32_t number, Position position)
{
    Importer *importer = parser->importer;
    if (find_node(parser, number))
        fail_at(position, "redefinition of '!%u'", number);
    uint32_t id = add_metadata(importer, (Metadata){.kind = METADATA_PENDING, .number = here(&parser->scanner)});
    VECTOR_PUSH(importer->arena, parser->metadata_numbers, number);
    if (id != number + 1)
        *int_map_slot(importer->arena, &parser->metadata_out_of_order, number) = id;
}

uint32_t parse_metadata_string(Parser *parser)
{
    Text text = scan_string(&parser->scanner);
    return add_metadata(parser->importer,
                        (Metadata){.kind = METADATA_STRING, .count = (uint32_t)text.length, .characters = text.bytes});
}

static Metadata parse_tuple(Parser *parser)
{
    Scanner *scanner = &parser->scanner;
    Importer *importer = parser->importer;
    uint32_t base = importer->stack.count;
    expect_character(scanner, '{');
    if (*scanner->cursor != '}') {
        do
            push_operand(importer, parse_metadata(parser));
        while (accept_character(scanner, ','));
    }
    expect_character(scanner, '}');
    uint32_t count = importer->stack.count - base;
    importer->stack.count = base;
    return (Metadata){.kind = METADATA_TUPLE,
                      .count = count,
                      .operands = arena_copy(importer->arena, importer->stack.items + base, count * sizeof(uint32_t))};
}

/* After the `!`. */
static Metadata parse_node(Parser *parser, bool is_distinct)
{
    return *parser->scanner.cursor == '{' ? parse_tuple(parser) : parse_debug_node(parser, is_distinct);
}

/* Only numbers and globals matter, and a local value may be one that is never defined. */
static uint32_t parse_value_as_metadata(Parser *parser)
{
    Importer *importer = parser->importer;
    Type type = parse_type(parser);
    if (*parser->scanner.cursor == '%') {
        Name name = scan_name(&parser->scanner);
        if (!keeps_declarations(importer))
            return 0;
        return add_metadata(importer, (Metadata){.kind = METADATA_LOCAL, .number = local_number(parser, name)});
    }
    uint32_t constant_count = importer->constants.count;
    Metadata node = metadata_from_constant(importer, parse_constant(parser, type));
    importer->constants.count = constant_count;
    return node.kind == METADATA_OTHER ? 0 : add_metadata(importer, node);
}

uint32_t parse_metadata(Parser *parser)
{
    Scanner *scanner = &parser->scanner;
    Position position = here(scanner);
    if (*scanner->cursor != '!' && accept_word(scanner, "null"))
        return 0;
    bool is_distinct = accept_word(scanner, "distinct");
    if (!accept_character(scanner, '!'))
        return parse_value_as_metadata(parser);
    if (character_is(*scanner->cursor, CHARACTER_DIGIT)) {
        uint32_t number = scan_unsigned32(scanner), id = find_node(parser, number);
        if (!id)
            fail_at(position, "use of undefined metadata '!%u'", number);
        return id;
    }
    if (*scanner->cursor == '"')
        return parse_metadata_string(parser);
    enter_nesting(parser);
    Metadata node = parse_node(parser, is_distinct);
    parser->depth--;
    return node.kind == METADATA_OTHER ? 0 : add_metadata(parser->importer, node);
}

void load_text_metadata(Importer *importer, uint32_t id)
{
    Parser *parser = importer->reader;
    Scanner *scanner = &parser->scanner;
    const char *resume = scanner->cursor;
    scanner->cursor = place_of(scanner, importer->metadata.items[id].number);
    bool is_distinct = accept_word(scanner, "distinct");
    expect_character(scanner, '!');
    Metadata node = parse_node(parser, is_distinct);
    importer->metadata.items[id] = node;
    scanner->cursor = resume;
}

void parse_named_metadata(Parser *parser)
{
    Scanner *scanner = &parser->scanner;
    Text name = scan_metadata_name(scanner);
    expect_character(scanner, '=');
    expect_character(scanner, '!');
    Metadata nodes = parse_tuple(parser);
    import_named_metadata(parser->importer, name, nodes.operands, nodes.count);
}

Text scan_metadata_name(Scanner *scanner)
{
    if (*scanner->cursor != '!')
        fail_expected(scanner, "metadata");
    const char *first = scanner->cursor + 1, *end = end_of_name(first);
    while (*end == '\\')
        end = end_of_name(end + 1);
    advance_to(scanner, end);
    return (Text){first, (size_t)(end - first)};
}

AttachmentKind parse_attachment(Parser *parser, uint32_t *node)
{
    Scanner *scanner = &parser->scanner;
    AttachmentKind kind =
        accept_word(scanner, "!tbaa") ? ATTACHMENT_TBAA : find_attachment_kind(scan_metadata_name(scanner));
    if (*scanner->cursor != '!')
        fail_expected(scanner, "a metadata node");
    *node = parse_metadata(parser);
    return kind;
}
