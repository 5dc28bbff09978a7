/* llvm/text/read_text.c: finds the top-level entities, and parses them in the order in which they need each other. */
#include "llvm/text/read_text.h"

#include "base/buffer.h"
#include "llvm/import/link.h"
#include "llvm/text/parser.h"

typedef enum EntityKind {
    ENTITY_NONE,
    ENTITY_SETTING, /* target, source_filename or module asm */
    ENTITY_COMDAT,
    ENTITY_TYPE,
    ENTITY_ATTRIBUTES,
    ENTITY_VARIABLE,
    ENTITY_FUNCTION,
    ENTITY_NAMED_METADATA,
    ENTITY_METADATA,
    ENTITY_IGNORED, /* A summary entry or the order of a use list. */
} EntityKind;

typedef struct Entity {
    EntityKind kind;
    Span text;
} Entity;

typedef struct Outline {
    VECTOR(Entity) entities; /* Without numbered metadata. */
    const char *triple, *layout;
    Position triple_position, layout_position;
    Buffer assembly;
} Outline;

void expect_end(Parser *parser, const char *end)
{
    if (parser->scanner.cursor != end)
        fail_expected(&parser->scanner, "a top-level entity");
}

/* What starts at the cursor. If it is none, some of what is there has been passed. */
static EntityKind scan_entity_start(Scanner *scanner)
{
    char sigil = *scanner->cursor;
    if (sigil == '@' || sigil == '%' || sigil == '$' || sigil == '^') {
        scan_name(scanner);
        if (!accept_character(scanner, '='))
            return ENTITY_NONE;
        if (sigil == '%')
            return accept_word(scanner, "type") ? ENTITY_TYPE : ENTITY_NONE;
        return sigil == '@' ? ENTITY_VARIABLE : sigil == '$' ? ENTITY_COMDAT : ENTITY_IGNORED;
    }
    if (sigil == '!') {
        Text name = scan_metadata_name(scanner);
        if (!name.length || !accept_character(scanner, '='))
            return ENTITY_NONE;
        return character_is(name.bytes[0], CHARACTER_DIGIT) ? ENTITY_METADATA : ENTITY_NAMED_METADATA;
    }
    if (accept_word(scanner, "define") || accept_word(scanner, "declare"))
        return *scanner->cursor == ':' ? ENTITY_NONE : ENTITY_FUNCTION;
    if (accept_word(scanner, "attributes"))
        return *scanner->cursor == '#' ? ENTITY_ATTRIBUTES : ENTITY_NONE;
    if (accept_word(scanner, "target") || accept_word(scanner, "module") || accept_word(scanner, "source_filename"))
        return *scanner->cursor == '(' || *scanner->cursor == ':' ? ENTITY_NONE : ENTITY_SETTING;
    if (accept_word(scanner, "uselistorder") || accept_word(scanner, "uselistorder_bb"))
        return ENTITY_IGNORED;
    skip_item(scanner);
    return ENTITY_NONE;
}

/* The cursor is after the `=`. Passes the node, so that what follows it must be another entity. */
static void outline_metadata(Parser *parser, const char *start)
{
    Scanner *scanner = &parser->scanner;
    const char *node = scanner->cursor;
    scanner->cursor = start + 1;
    uint32_t number = scan_unsigned32(scanner);
    scanner->cursor = node;
    define_metadata(parser, number, position_of(scanner, start));
    accept_word(scanner, "distinct");
    expect_character(scanner, '!');
    if (*scanner->cursor != '{' && (!scan_word(scanner).length || *scanner->cursor != '('))
        fail_expected(scanner, "a metadata node");
    Position opening = here(scanner);
    bool was_balanced = !scanner->has_unbalanced_brackets;
    skip_item(scanner);
    if (was_balanced && scanner->has_unbalanced_brackets)
        fail_at(opening, "this bracket is never closed");
}

static void find_entities(Parser *parser, Outline *outline)
{
    Scanner *scanner = &parser->scanner;
    bool is_inside = false;
    while (scanner->cursor < scanner->end) {
        const char *start = scanner->cursor;
        EntityKind kind = scan_entity_start(scanner);
        if (kind == ENTITY_NONE && !is_inside && !scanner->has_unbalanced_brackets)
            fail_at(position_of(scanner, start), "expected a top-level entity");
        if (kind == ENTITY_NONE)
            continue;
        if (is_inside)
            VECTOR_LAST(outline->entities).text.end = start;
        is_inside = kind != ENTITY_METADATA;
        if (is_inside)
            VECTOR_PUSH(scanner->arena, outline->entities, (Entity){kind, {start, scanner->end}});
        else
            outline_metadata(parser, start);
    }
}

static void parse_setting(Parser *parser, Outline *outline)
{
    Scanner *scanner = &parser->scanner;
    if (accept_word(scanner, "source_filename")) {
        expect_character(scanner, '=');
        Module *module = parser->importer->module;
        module->source_name = module_intern_string(module, scan_terminated_string(scanner));
    } else if (accept_word(scanner, "module")) {
        expect_word(scanner, "asm");
        Text line = scan_string(scanner);
        buffer_append(&outline->assembly, line.bytes, line.length);
        if (outline->assembly.size && outline->assembly.bytes[outline->assembly.size - 1] != '\n')
            buffer_byte(&outline->assembly, '\n');
    } else {
        expect_word(scanner, "target");
        bool is_triple = accept_word(scanner, "triple");
        if (!is_triple)
            expect_word(scanner, "datalayout");
        expect_character(scanner, '=');
        *(is_triple ? &outline->triple_position : &outline->layout_position) = here(scanner);
        *(is_triple ? &outline->triple : &outline->layout) = scan_terminated_string(scanner);
    }
}

static void parse_comdat(Parser *parser)
{
    Scanner *scanner = &parser->scanner;
    Position position = here(scanner);
    Text name = scan_name(scanner).text;
    if (!name.bytes)
        fail_at(position, "a comdat must have a name");
    StringMapEntry *entry = string_map_slot(scanner->arena, &parser->comdats, name.bytes, name.length);
    if (entry->pointer)
        fail_at(position, "redefinition of a comdat");
    expect_character(scanner, '=');
    expect_word(scanner, "comdat");
    bool keeps_duplicates = accept_word(scanner, "nodeduplicate");
    if (!keeps_duplicates && !accept_word(scanner, "any"))
        fail_expected(scanner, "'any' or 'nodeduplicate'");
    entry->pointer = import_comdat(parser->importer, name, keeps_duplicates);
}

static void add_named_type(Parser *parser, const char *end)
{
    Scanner *scanner = &parser->scanner;
    Position position = here(scanner);
    Name name = scan_name(scanner);
    uint64_t *index = name_slot(scanner->arena, &parser->type_names, name);
    if (*index)
        fail_at(position, "redefinition of the type '%%%s'", describe_name(scanner, name));
    expect_character(scanner, '=');
    expect_word(scanner, "type");
    VECTOR_PUSH(scanner->arena, parser->named_types, (NamedType){.definition = {scanner->cursor, end}});
    *index = parser->named_types.count;
}

static void parse_attribute_group(Parser *parser)
{
    Scanner *scanner = &parser->scanner;
    expect_word(scanner, "attributes");
    expect_character(scanner, '#');
    uint64_t *index = int_map_slot(scanner->arena, &parser->attribute_groups, scan_unsigned32(scanner));
    if (!*index) {
        VECTOR_PUSH(scanner->arena, parser->attribute_sets, (AttributeSet){0});
        *index = parser->attribute_sets.count;
    }
    expect_character(scanner, '=');
    expect_character(scanner, '{');
    parse_function_attributes(parser, &parser->attribute_sets.items[*index - 1], true);
    if (!accept_character(scanner, '}'))
        fail_expected(scanner, "an attribute or '}'");
}

static void release_constants(Importer *importer)
{
    importer->constants.count = 0;
    release_temporaries(importer);
}

/* `kinds` has a bit for each. */
static void parse_entities(Parser *parser, Outline *outline, unsigned kinds)
{
    for (uint32_t i = 0; i < outline->entities.count; i++) {
        const Entity *entity = &outline->entities.items[i];
        if (!(kinds >> entity->kind & 1))
            continue;
        parser->scanner.cursor = entity->text.start;
        mark_position(parser);
        switch (entity->kind) {
        case ENTITY_TYPE: add_named_type(parser, entity->text.end); continue;
        case ENTITY_VARIABLE: parse_variable_declaration(parser, entity->text.end); continue;
        case ENTITY_FUNCTION:
            parse_function_declaration(parser, entity->text.end);
            release_constants(parser->importer);
            continue;
        case ENTITY_SETTING: parse_setting(parser, outline); break;
        case ENTITY_COMDAT: parse_comdat(parser); break;
        case ENTITY_ATTRIBUTES: parse_attribute_group(parser); break;
        default: parse_named_metadata(parser); break;
        }
        expect_end(parser, entity->text.end);
    }
}

/* Finds the faults in tuples that nothing has needed. */
static void check_metadata(Parser *parser)
{
    Importer *importer = parser->importer;
    for (uint32_t id = 1; id <= parser->metadata_numbers.count; id++) {
        const Metadata *node = &importer->metadata.items[id];
        if (node->kind == METADATA_PENDING && memcmp(place_of(&parser->scanner, node->number), "!{", 2) == 0) {
            importer->position = (Position)node->number;
            metadata_at(importer, id);
        }
    }
}

void parse_needed_data(Parser *parser)
{
    while (parser->importer->unread_data.count)
        parse_symbol_rest(parser, VECTOR_POP(parser->importer->unread_data));
}

static void parse_needed_definitions(Parser *parser)
{
    Importer *importer = parser->importer;
    for (uint32_t i = 0; importer->options->link->takes_all && i < importer->symbols.count; i++)
        preview_placement(parser, i);
    link_begin(importer);
    do {
        for (parse_needed_data(parser); importer->unread_functions.count; parse_needed_data(parser)) {
            uint32_t index = VECTOR_POP(importer->unread_functions);
            parse_symbol_rest(parser, index);
            if (importer->symbols.items[index].is_definition)
                parse_body(parser, index);
            release_constants(importer);
        }
    } while (link_lost_aliasees(importer));
}

void read_text(Importer *importer, const char *text, size_t size)
{
    Parser *parser = NEW(importer->arena, Parser);
    Outline outline = {.triple = "", .layout = "", .assembly.arena = importer->arena};
    parser->importer = importer;
    importer->reader = parser;
    importer->load_metadata = load_text_metadata;
    const LinkOptions *link = importer->options->link;
    scanner_initialize(&parser->scanner, text, size, link ? link->source->origin : 1, importer->arena);
    find_entities(parser, &outline);

    parse_entities(parser, &outline, 1 << ENTITY_SETTING | 1 << ENTITY_COMDAT | 1 << ENTITY_TYPE);
    importer->position = outline.layout_position;
    import_target(importer, outline.triple, outline.triple_position, outline.layout);
    buffer_byte(&outline.assembly, 0);
    import_module_assembly(importer, (const char *)outline.assembly.bytes);
    for (uint32_t i = 0; i < parser->named_types.count; i++) {
        importer->position = position_of(&parser->scanner, parser->named_types.items[i].definition.start);
        resolve_named_type(parser, i);
    }
    parse_entities(parser, &outline, 1 << ENTITY_ATTRIBUTES);
    parse_entities(parser, &outline, 1 << ENTITY_VARIABLE | 1 << ENTITY_FUNCTION);
    if (!link)
        declare_symbols(importer);
    parse_entities(parser, &outline, 1 << ENTITY_NAMED_METADATA);
    if (link) {
        parse_needed_definitions(parser);
        return;
    }

    uint32_t symbol_count = importer->symbols.count;
    for (uint32_t i = 0; i < symbol_count; i++) {
        parse_symbol_rest(parser, i);
        release_constants(importer);
    }
    for (uint32_t i = 0; i < symbol_count; i++) {
        const Symbol *symbol = &importer->symbols.items[i];
        if (symbol->description.kind == GLOBAL_FUNCTION && symbol->is_definition) {
            parse_body(parser, i);
            release_constants(importer);
        }
    }
    check_metadata(parser);
}
