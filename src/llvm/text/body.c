/* llvm/text/body.c: parses the blocks of a function, and keeps track of its local names. */
#include "llvm/text/parser.h"

/* Valid until the next call. */
static Local *find_local(Parser *parser, Name name)
{
    Importer *importer = parser->importer;
    uint32_t index, fresh = parser->locals.count + 1;
    if (!name.text.bytes && name.number < parser->dense_number_limit) {
        while (parser->numbered_locals.count <= name.number)
            VECTOR_PUSH(importer->arena, parser->numbered_locals, 0);
        uint32_t *slot = &parser->numbered_locals.items[name.number];
        index = *slot ? *slot : (*slot = fresh);
    } else {
        uint64_t *slot = name_slot(&importer->temporary, &parser->other_locals, name);
        index = (uint32_t)(*slot ? *slot : (*slot = fresh));
    }
    if (index == fresh)
        VECTOR_PUSH(importer->arena, parser->locals, (Local){.name = name});
    return &parser->locals.items[index - 1];
}

uint32_t local_number(Parser *parser, Name name)
{
    const Local *local = find_local(parser, name);
    return (uint32_t)(local - parser->locals.items);
}

static Value value_of_local(const void *parser, uint32_t number)
{
    const Parser *self = parser;
    return number < self->locals.count ? self->locals.items[number].value : 0;
}

static _Noreturn void fail_mismatch(Parser *parser, Position position, Name name, Type defined, Type used)
{
    fail_at(position, "'%%%s' is defined with the type '%s' but used as '%s'", describe_name(&parser->scanner, name),
            describe_type(parser->importer, defined), describe_type(parser->importer, used));
}

static Value parse_local_value(Parser *parser, Type type)
{
    Importer *importer = parser->importer;
    Position position = here(&parser->scanner);
    Local *local = find_local(parser, scan_name(&parser->scanner));
    if (local->value && draft_type(importer, local->value) == type)
        return local->value;
    if (local->value || local->label)
        fail_mismatch(parser, position, local->name,
                      local->label ? PSEUDO_TYPE_LABEL : draft_type(importer, local->value), type);
    local->first_use = position;
    return local->value = draft_placeholder(importer, type);
}

Value parse_value(Parser *parser, Type type)
{
    Scanner *scanner = &parser->scanner;
    int64_t small;
    if (*scanner->cursor == '%')
        return parse_local_value(parser, type);
    if (type_is_small_int(type) && !type_is_vector(type) && accept_small_integer(scanner, &small))
        return draft_int(parser->importer, type, small);
    uint32_t constant_count = parser->importer->constants.count;
    Value value = draft_constant(parser->importer, parse_constant(parser, type));
    parser->importer->constants.count = constant_count;
    return value;
}

static uint32_t label_of(Parser *parser, Local *local, Position position)
{
    Importer *importer = parser->importer;
    if (local->value)
        fail_mismatch(parser, position, local->name, draft_type(importer, local->value), PSEUDO_TYPE_LABEL);
    if (!local->label) {
        VECTOR_PUSH(importer->arena, importer->draft.labels, 0);
        local->label = importer->draft.labels.count;
        local->first_use = position;
    }
    return local->label - 1;
}

uint32_t parse_label(Parser *parser)
{
    Position position = here(&parser->scanner);
    if (*parser->scanner.cursor != '%')
        fail_expected(&parser->scanner, "the name of a block");
    return label_of(parser, find_local(parser, scan_name(&parser->scanner)), position);
}

static const Name no_name = {.number = UINT32_MAX};

/* What has no name gets the next number. */
static Local *local_to_define(Parser *parser, Name name, Position position)
{
    if (!name.text.bytes) {
        if (name.number == no_name.number)
            name.number = parser->next_number;
        parser->next_number = MAX(parser->next_number, name.number + 1);
    }
    Local *local = find_local(parser, name);
    if ((local->value || local->label) && !local->first_use)
        fail_at(position, "redefinition of '%%%s'", describe_name(&parser->scanner, name));
    return local;
}

static Local *define_value(Parser *parser, Name name, Value value, Position position)
{
    Importer *importer = parser->importer;
    Local *local = local_to_define(parser, name, position);
    if (local->first_use) {
        Type used = local->label ? PSEUDO_TYPE_LABEL : draft_type(importer, local->value);
        if (used != draft_type(importer, value))
            fail_mismatch(parser, local->first_use, local->name, draft_type(importer, value), used);
        draft_define(importer, local->value, value);
        local->first_use = 0;
    }
    local->value = value;
    return local;
}

static void begin_block(Parser *parser)
{
    Scanner *scanner = &parser->scanner;
    Position position = here(scanner);
    Local *local = local_to_define(parser, at_label(scanner) ? scan_label(scanner) : no_name, position);
    uint32_t label = label_of(parser, local, position);
    local->first_use = 0;
    parser->importer->draft.labels.items[label] = draft_begin_block(parser->importer);
}

static void parse_attachments(Parser *parser, Value first)
{
    Importer *importer = parser->importer;
    Value last = importer->draft.body.count - 1;
    while (accept_character(&parser->scanner, ',')) {
        uint32_t node;
        AttachmentKind kind = parse_attachment(parser, &node);
        if (kind == ATTACHMENT_DEBUG)
            draft_set_location(importer, first, import_location(importer, node));
        else if (last >= first)
            attach_metadata(importer, last, kind, node);
    }
}

/* Returns whether it ends the block. */
static bool parse_statement(Parser *parser)
{
    Scanner *scanner = &parser->scanner;
    Importer *importer = parser->importer;
    if (*scanner->cursor == '#' && memcmp(scanner->cursor, "#dbg_", 5) == 0) {
        parse_debug_record(parser);
        return false;
    }
    Position position = importer->position = here(scanner);
    bool has_name = *scanner->cursor == '%';
    Name name = has_name ? scan_name(scanner) : no_name;
    if (has_name)
        expect_character(scanner, '=');
    Value first = importer->draft.body.count, result = parse_instruction(parser);
    if (result)
        define_value(parser, name, result, position)->is_copy = result < first;
    else if (has_name)
        fail_at(position, "an instruction without a result cannot have a name");
    parse_attachments(parser, first);
    return importer->draft.body.count > first && op_has(VECTOR_LAST(importer->draft.body).op, TRAIT_TERMINATOR);
}

static void skip_use_list_orders(Scanner *scanner)
{
    while (at_word(scanner, "uselistorder") && !at_label(scanner)) {
        while (*scanner->cursor != ',' && scanner->cursor != scanner->end)
            skip_item(scanner);
        expect_character(scanner, ',');
        skip_item(scanner);
    }
}

static void attach_block_addresses(Parser *parser, Func *fn, const SymbolText *text)
{
    Importer *importer = parser->importer;
    for (uint32_t i = text->last_block_address; i; i = parser->earlier_block_addresses.items[i - 1]) {
        BlockAddress address = importer->block_addresses.items[i - 1];
        Name name = {.text = address.block};
        if (!address.block.bytes[0] && address.block.length == 1 + sizeof name.number) {
            name = (Name){0};
            memcpy(&name.number, address.block.bytes + 1, sizeof name.number);
        }
        uint32_t label = find_local(parser, name)->label;
        if (!label || importer->draft.labels.items[label - 1] == ENTRY_BLOCK)
            fail_at(address.label->position, "cannot take the address of '%%%s'",
                    describe_name(&parser->scanner, name));
        fn->blocks[importer->draft.labels.items[label - 1]].label = address.label;
    }
}

static void keep_names(Parser *parser, Func *fn)
{
    const Draft *draft = &parser->importer->draft;
    make_room_for_names(fn);
    for (uint32_t i = 0; i < parser->locals.count; i++) {
        const Local *local = &parser->locals.items[i];
        Text text = local->name.text;
        if (text.bytes && local->label)
            fn->block_names[draft->labels.items[local->label - 1]] = arena_string(&fn->arena, text.bytes, text.length);
        else if (text.bytes && local->value < draft->body.count && !local->is_copy)
            fn->value_names[local->value] = arena_string(&fn->arena, text.bytes, text.length);
    }
}

void parse_body(Parser *parser, uint32_t symbol_index)
{
    Scanner *scanner = &parser->scanner;
    Importer *importer = parser->importer;
    Symbol symbol = importer->symbols.items[symbol_index]; /* A copy, since calls may declare more. */
    SymbolText text = parser->symbol_texts.items[symbol_index];
    parser->locals.count = parser->numbered_locals.count = parser->next_number = 0;
    parser->other_locals = (NameTable){0};
    parser->dense_number_limit = (uint32_t)(text.rest.end - text.rest.start);
    importer->position = symbol.global->position;
    draft_begin(importer, &symbol);
    for (uint32_t i = 0; i < symbol.global->signature->count; i++)
        define_value(parser, text.parameter_names[i], func_param(i), importer->position);

    scanner->cursor = text.rest.start;
    expect_character(scanner, '{');
    do {
        begin_block(parser);
        while (!parse_statement(parser))
            continue;
        skip_use_list_orders(scanner);
    } while (!accept_character(scanner, '}'));
    expect_end(parser, text.rest.end);

    for (uint32_t i = 0; i < parser->locals.count; i++) {
        const Local *local = &parser->locals.items[i];
        if (local->first_use)
            fail_at(local->first_use, "use of undefined %s '%%%s'", local->label ? "label" : "value",
                    describe_name(scanner, local->name));
    }
    parse_needed_data(parser); /* It may hold the addresses of blocks. */
    resolve_declarations(importer, value_of_local, parser);
    Func *fn = draft_finish(importer);
    attach_block_addresses(parser, fn, &parser->symbol_texts.items[symbol_index]);
    if (importer->options->keep_names && parser->other_locals.by_text.count)
        keep_names(parser, fn);
}
