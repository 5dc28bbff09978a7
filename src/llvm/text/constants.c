/* llvm/text/constants.c: parses constants and constant expressions. */
#include "llvm/text/parser.h"

uint32_t parse_symbol(Parser *parser)
{
    Scanner *scanner = &parser->scanner;
    Position position = here(scanner);
    if (*scanner->cursor != '@')
        fail_expected(scanner, "the name of a global");
    Name name = scan_name(scanner);
    uint64_t index = *name_slot(parser->importer->arena, &parser->symbol_names, name);
    if (!index)
        fail_at(position, "use of undefined value '@%s'", describe_name(scanner, name));
    return (uint32_t)index - 1;
}

static Constant parse_symbol_constant(Parser *parser)
{
    uint32_t index = parse_symbol(parser);
    Type type = type_pointer(parser->importer->symbols.items[index].description.address_space);
    return (Constant){.kind = CONSTANT_SYMBOL, .type = type, .bits = index};
}

unsigned parse_flags(Scanner *scanner, unsigned allowed)
{
    unsigned flags = 0;
    while (allowed && *scanner->cursor != 'p' && !character_is(scanner->cursor[1], CHARACTER_DIGIT)) { /* No type. */
        const Keyword *keyword = peek_keyword(scanner);
        if (!(keyword->flags & allowed))
            break;
        flags |= keyword->flags;
        take_keyword(scanner, keyword);
    }
    return flags;
}

unsigned parse_predicate(Scanner *scanner, Op op)
{
    const Keyword *keyword = peek_keyword(scanner);
    unsigned predicate = op == OP_ICMP ? keyword->int_predicate : keyword->float_predicate;
    if (!predicate)
        fail_expected(scanner, "a comparison predicate");
    take_keyword(scanner, keyword);
    return predicate - 1;
}

/* Moves the operands above `base` from the stack to the constant. */
static void take_operands(Importer *importer, Constant *constant, uint32_t base)
{
    constant->count = importer->stack.count - base;
    constant->operands =
        arena_copy(&importer->temporary, importer->stack.items + base, constant->count * sizeof(uint32_t));
    importer->stack.count = base;
}

static Constant parse_elements(Parser *parser, Type type)
{
    Scanner *scanner = &parser->scanner;
    Importer *importer = parser->importer;
    const AggregateType *aggregate = type_is_aggregate(type) ? type_aggregate(importer->module, type) : NULL;
    bool is_struct = type_kind(type) == KIND_STRUCT, has_angles = !aggregate || (is_struct && aggregate->is_packed);
    Position position = here(scanner);
    if (has_angles)
        expect_character(scanner, '<');
    if (aggregate)
        expect_character(scanner, is_struct ? '{' : '[');
    uint64_t count = aggregate ? aggregate->count : type_lanes(type);
    uint32_t base = importer->stack.count;
    for (uint64_t i = 0; i < count; i++) {
        if (i && !accept_character(scanner, ','))
            fail_at(position, "the type '%s' needs %llu elements", describe_type(importer, type),
                    (unsigned long long)count);
        Position element_position = here(scanner);
        Type element = aggregate ? aggregate->members[is_struct ? i : 0] : type_element(type);
        if (parse_type(parser) != element)
            fail_at(element_position, "expected an element of the type '%s'", describe_type(importer, element));
        push_operand(importer, parse_constant(parser, element));
    }
    if (aggregate)
        expect_character(scanner, is_struct ? '}' : ']');
    if (has_angles)
        expect_character(scanner, '>');
    Constant constant = {.kind = CONSTANT_AGGREGATE, .type = type};
    take_operands(importer, &constant, base);
    return constant;
}

static Constant parse_string_constant(Parser *parser)
{
    parser->scanner.cursor++;
    Text text = scan_string(&parser->scanner);
    Type type = import_array_type(parser->importer, TYPE_I8, text.length);
    return (Constant){.kind = CONSTANT_DATA, .type = type, .bytes = (const uint8_t *)text.bytes};
}

static Constant parse_splat(Parser *parser, Type type)
{
    Constant constant = {.kind = CONSTANT_SPLAT, .type = type};
    expect_character(&parser->scanner, '(');
    push_operand(parser->importer, parse_typed_constant(parser));
    take_operands(parser->importer, &constant, parser->importer->stack.count - 1);
    expect_character(&parser->scanner, ')');
    return constant;
}

/* The block is known by the bytes of its Name: a number is marked by a zero byte, which no name may start with. */
static Constant parse_block_address(Parser *parser)
{
    Scanner *scanner = &parser->scanner;
    Importer *importer = parser->importer;
    expect_character(scanner, '(');
    Constant function = parse_symbol_constant(parser);
    expect_character(scanner, ',');
    if (*scanner->cursor != '%')
        fail_expected(scanner, "the name of a block");
    Name *block = NEW(&importer->temporary, Name);
    *block = scan_name(scanner);
    if (!block->text.bytes) {
        char *marked = arena_zeroed(&importer->temporary, 1 + sizeof block->number);
        memcpy(marked + 1, &block->number, sizeof block->number);
        block->text = (Text){marked, 1 + sizeof block->number};
    }
    expect_character(scanner, ')');
    Constant address = {.kind = CONSTANT_BLOCK_ADDRESS,
                        .type = function.type,
                        .count = add_constant(importer, function),
                        .name = &block->text};
    SymbolicValue value;
    evaluate_constant(importer, &address, &value);
    if (parser->earlier_block_addresses.count < importer->block_addresses.count) {
        SymbolText *owner = &parser->symbol_texts.items[function.bits];
        if (!importer->symbols.items[function.bits].is_definition || value.target->target->body)
            import_fail(importer, "blockaddress must name this function or one that is defined later");
        VECTOR_PUSH(importer->arena, parser->earlier_block_addresses, owner->last_block_address);
        owner->last_block_address = importer->block_addresses.count;
    }
    return address;
}

static Constant parse_expression(Parser *parser, const Keyword *keyword, Type type)
{
    Scanner *scanner = &parser->scanner;
    Importer *importer = parser->importer;
    Op op = keyword->op;
    Constant constant = {.kind = CONSTANT_OPERATION, .op = op, .type = type};
    take_keyword(scanner, keyword);
    constant.flags = (uint16_t)parse_flags(scanner, allowed_flags(op));
    if (op == OP_ICMP || op == OP_FCMP)
        constant.predicate = (uint8_t)parse_predicate(scanner, op);
    if (op == OP_PTRADD && accept_word(scanner, "inrange"))
        skip_item(scanner);
    expect_character(scanner, '(');
    uint32_t base = importer->stack.count;
    if (op == OP_PTRADD) {
        constant.indexed_type = parse_type(parser);
        while (accept_character(scanner, ',')) {
            accept_word(scanner, "inrange");
            push_operand(importer, parse_typed_constant(parser));
        }
        if (importer->stack.count == base)
            fail_expected(scanner, "','");
    }
    for (int i = 0; op != OP_PTRADD && i < op_infos[op].operand_count + (op == OP_SHUFFLE); i++) {
        if (i)
            expect_character(scanner, ',');
        push_operand(importer, parse_typed_constant(parser));
    }
    if (op_infos[op].typing == TYPING_CAST) {
        expect_word(scanner, "to");
        constant.type = parse_type(parser);
    }
    expect_character(scanner, ')');
    take_operands(importer, &constant, base);
    return constant;
}

static Constant parse_constant_word(Parser *parser, Type type)
{
    Scanner *scanner = &parser->scanner;
    Constant zero = {.kind = CONSTANT_NUMBER, .type = type};
    if ((type_is_pointer(type) && !type_is_vector(type) && accept_word(scanner, "null")) ||
        accept_word(scanner, "zeroinitializer") || (type == TYPE_I1 && accept_word(scanner, "false")) ||
        (type_kind(type) == KIND_HANDLE && accept_word(scanner, "none")))
        return zero;
    if (type == TYPE_I1 && accept_word(scanner, "true"))
        return (Constant){.kind = CONSTANT_NUMBER, .type = type, .bits = 1};
    if (accept_word(scanner, "undef"))
        return (Constant){.kind = CONSTANT_UNDEF, .type = type};
    if (accept_word(scanner, "poison"))
        return (Constant){.kind = CONSTANT_POISON, .type = type};
    if (type_is_vector(type) && accept_word(scanner, "splat"))
        return parse_splat(parser, type);
    if (accept_word(scanner, "blockaddress"))
        return parse_block_address(parser);
    if (accept_word(scanner, "dso_local_equivalent") || accept_word(scanner, "no_cfi"))
        return parse_symbol_constant(parser);
    const Keyword *keyword = peek_keyword(scanner);
    if (!op_has(keyword->op, TRAIT_NUMBERED) || keyword->op == OP_EXTRACT || keyword->op == OP_INSERT)
        fail_expected(scanner,
                      arena_format(scanner->arena, "a value of the type '%s'", describe_type(parser->importer, type)));
    return parse_expression(parser, keyword, type);
}

static Constant parse_float(Parser *parser, Type type)
{
    if (!float_literal_fits(&parser->scanner, type))
        fail_at(here(&parser->scanner), "the floating-point constant does not have the type '%s'",
                describe_type(parser->importer, type));
    return scan_float_literal(&parser->scanner, type, &parser->importer->temporary);
}

uint32_t parse_constant(Parser *parser, Type type)
{
    Scanner *scanner = &parser->scanner;
    Importer *importer = parser->importer;
    Position position = here(scanner);
    const char *next = scanner->cursor;
    bool is_number =
        character_is(*next, CHARACTER_DIGIT) || *next == '-' || *next == '+' || memcmp(next, "u0x", 3) == 0;
    Constant constant;
    enter_nesting(parser);
    if (is_number && type_is_int(type) && !type_is_vector(type))
        constant = scan_integer_literal(scanner, type, &importer->temporary);
    else if ((is_number || memcmp(next, "f0x", 3) == 0) && type_is_float(type) && !type_is_vector(type))
        constant = parse_float(parser, type);
    else if (*next == '@')
        constant = parse_symbol_constant(parser);
    else if (*next == 'c' && next[1] == '"')
        constant = parse_string_constant(parser);
    else if ((*next == '[' || *next == '{' || *next == '<') &&
             (type_is_aggregate(type) || (type_is_vector(type) && !type_is_scalable(type))))
        constant = parse_elements(parser, type);
    else
        constant = parse_constant_word(parser, type);
    parser->depth--;
    if (constant.type != type)
        fail_at(position, "the constant has the type '%s' but is used as '%s'", describe_type(importer, constant.type),
                describe_type(importer, type));
    return add_constant(importer, constant);
}

uint32_t parse_typed_constant(Parser *parser)
{
    return parse_constant(parser, parse_type(parser));
}
