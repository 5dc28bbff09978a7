/* llvm/text/globals.c: parses variables, aliases and the heads of functions. */
#include "llvm/import/requests.h"
#include "llvm/text/parser.h"

bool parse_linkage(Scanner *scanner, Global *global)
{
    static const char *const linkages[] = {
        [LINKAGE_EXTERNAL] = "external",   [LINKAGE_PRIVATE] = "private",
        [LINKAGE_INTERNAL] = "internal",   [LINKAGE_AVAILABLE_EXTERNALLY] = "available_externally",
        [LINKAGE_LINKONCE] = "linkonce",   [LINKAGE_LINKONCE_ODR] = "linkonce_odr",
        [LINKAGE_WEAK] = "weak",           [LINKAGE_WEAK_ODR] = "weak_odr",
        [LINKAGE_COMMON] = "common",       [LINKAGE_EXTERN_WEAK] = "extern_weak",
        [LINKAGE_APPENDING] = "appending",
    };
    static const char *const visibilities[] = {
        [VISIBILITY_DEFAULT] = "default", [VISIBILITY_HIDDEN] = "hidden", [VISIBILITY_PROTECTED] = "protected"};
    int linkage = ACCEPT_ONE_OF(scanner, linkages);
    global->linkage = (uint8_t)MAX(linkage, 0);
    global->is_dso_local = !accept_word(scanner, "dso_preemptable") && accept_word(scanner, "dso_local");
    int visibility = ACCEPT_ONE_OF(scanner, visibilities);
    global->visibility = (uint8_t)MAX(visibility, 0);
    if (!accept_word(scanner, "dllimport"))
        accept_word(scanner, "dllexport");
    return linkage == LINKAGE_EXTERNAL || linkage == LINKAGE_EXTERN_WEAK;
}

TlsModel parse_tls_model(Scanner *scanner)
{
    static const char *const models[] = {
        [TLS_LOCAL_DYNAMIC] = "localdynamic", [TLS_INITIAL_EXEC] = "initialexec", [TLS_LOCAL_EXEC] = "localexec"};
    if (!accept_word(scanner, "thread_local"))
        return TLS_NONE;
    if (!accept_character(scanner, '('))
        return TLS_GENERAL_DYNAMIC;
    int model = ACCEPT_ONE_OF(scanner, models);
    if (model < 0)
        fail_expected(scanner, "localdynamic, initialexec or localexec");
    expect_character(scanner, ')');
    return (TlsModel)model;
}

UnnamedAddress parse_unnamed_address(Scanner *scanner)
{
    if (accept_word(scanner, "unnamed_addr"))
        return ADDRESS_UNNAMED;
    return accept_word(scanner, "local_unnamed_addr") ? ADDRESS_LOCALLY_UNNAMED : ADDRESS_MATTERS;
}

static void add_symbol(Parser *parser, Name name, Symbol *symbol, SymbolText text)
{
    Importer *importer = parser->importer;
    uint64_t *index = name_slot(importer->arena, &parser->symbol_names, name);
    if (*index)
        fail_at(symbol->description.position, "redefinition of '@%s'", describe_name(&parser->scanner, name));
    symbol->name = name.text;
    VECTOR_PUSH(importer->arena, importer->symbols, *symbol);
    VECTOR_PUSH(importer->arena, parser->symbol_texts, text);
    *index = importer->symbols.count;
}

static const Signature *signature_of_function_type(Parser *parser)
{
    const FunctionType *type = &parser->function_type;
    Signature *signature = signature_new(parser->importer->arena, type->count);
    signature->result.type = type->result;
    signature->variadic = type->variadic;
    for (uint32_t i = 0; i < type->count; i++)
        signature->params[i].type = type->params[i];
    return signature;
}

/* The operand of an alias or ifunc, up to its value. A cast or getelementptr may come without a type. */
static Type parse_aliasee_type(Parser *parser)
{
    return peek_keyword(&parser->scanner)->op ? TYPE_PTR : parse_type(parser);
}

void parse_variable_declaration(Parser *parser, const char *end)
{
    Scanner *scanner = &parser->scanner;
    Symbol symbol = {.description = {.kind = GLOBAL_VARIABLE, .position = here(scanner)}};
    Global *global = &symbol.description;
    Name name = scan_name(scanner);
    expect_character(scanner, '=');
    symbol.is_definition = !parse_linkage(scanner, global);
    global->tls_model = parse_tls_model(scanner);
    global->unnamed_address = parse_unnamed_address(scanner);
    if (at_word(scanner, "alias") || at_word(scanner, "ifunc")) {
        global->kind = *scan_word(scanner).bytes == 'a' ? GLOBAL_ALIAS : GLOBAL_IFUNC;
        symbol.is_definition = true;
        Type type = parse_any_type(parser);
        if (type == PSEUDO_TYPE_FUNCTION)
            global->signature = signature_of_function_type(parser);
        else if (global->kind == GLOBAL_ALIAS && type_has_values(type))
            global->value_type = type;
        else
            import_fail(parser->importer, "invalid type for an alias or ifunc");
        expect_character(scanner, ',');
        Type pointer = parse_aliasee_type(parser);
        if (type_element(pointer) != pointer || !type_is_pointer(pointer))
            import_fail(parser->importer, "an alias or ifunc must name a pointer");
        global->address_space = type_address_space(pointer);
    } else {
        global->address_space = parse_address_space(parser);
        global->is_externally_initialized = accept_word(scanner, "externally_initialized");
        global->is_constant = accept_word(scanner, "constant");
        if (!global->is_constant && !accept_word(scanner, "global"))
            fail_expected(scanner, "'global' or 'constant'");
        global->value_type = parse_type(parser);
    }
    add_symbol(parser, name, &symbol, (SymbolText){.rest = {scanner->cursor, end}});
}

/* A parameter without a name gets the number UINT32_MAX. */
static const Name *parse_parameters(Parser *parser)
{
    Scanner *scanner = &parser->scanner;
    Importer *importer = parser->importer;
    VECTOR(Name) names = {0};
    expect_character(scanner, '(');
    if (*scanner->cursor != ')') {
        do {
            parser->signature->variadic = accept_word(scanner, "...");
            if (parser->signature->variadic)
                break;
            parse_parameter_attributes(parser, add_parameter(parser, parse_any_type(parser)));
            VECTOR_PUSH(&importer->temporary, names,
                        *scanner->cursor == '%' ? scan_name(scanner) : (Name){.number = UINT32_MAX});
        } while (accept_character(scanner, ','));
    }
    expect_character(scanner, ')');
    return arena_copy(importer->arena, names.items, names.count * sizeof(Name));
}

void parse_function_declaration(Parser *parser, const char *end)
{
    Scanner *scanner = &parser->scanner;
    Symbol symbol = {.description.kind = GLOBAL_FUNCTION, .is_definition = text_is(scan_word(scanner), "define")};
    Global *global = &symbol.description;
    while (!symbol.is_definition && *scanner->cursor == '!') {
        scan_metadata_name(scanner);
        expect_character(scanner, '!');
        skip_item(scanner);
    }
    parse_linkage(scanner, global);
    begin_signature(parser);
    parser->signature->result.type = parse_any_type(parser);
    global->position = here(scanner);
    if (*scanner->cursor != '@')
        fail_expected(scanner, "the name of a function");
    Name name = scan_name(scanner);
    const Name *parameter_names = parse_parameters(parser);
    global->unnamed_address = parse_unnamed_address(scanner);
    global->address_space = parse_address_space(parser);
    AttributeSet attributes = {0};
    parse_function_attributes(parser, &attributes, false);
    apply_function_attributes(parser->signature, &attributes);
    global->signature = signature_copy(parser->importer->arena, parser->signature);
    global->alignment = attributes.parameter.alignment;
    symbol.properties = attributes.properties;
    symbol.entry = attributes.entry;
    describe_requests(parser->importer->module, &symbol, &attributes);
    add_symbol(parser, name, &symbol, (SymbolText){.rest = {scanner->cursor, end}, .parameter_names = parameter_names});
}

static Comdat *parse_comdat_use(Parser *parser, const Symbol *symbol)
{
    Scanner *scanner = &parser->scanner;
    Position position = here(scanner);
    Name name = {.text = symbol->name};
    if (accept_character(scanner, '(')) {
        if (*scanner->cursor != '$')
            fail_expected(scanner, "the name of a comdat");
        name = scan_name(scanner);
        expect_character(scanner, ')');
    }
    const StringMapEntry *entry =
        name.text.bytes ? string_map_find(&parser->comdats, name.text.bytes, name.text.length) : NULL;
    if (!entry)
        fail_at(position, "use of undefined comdat '$%s'", describe_name(scanner, name));
    return entry->pointer;
}

CodeModel parse_code_model(Scanner *scanner)
{
    static const char *const names[] = {"", "tiny", "small", "kernel", "medium", "large"};
    Position position = here(scanner);
    Text name = scan_string(scanner);
    for (unsigned model = CODE_MODEL_TINY; model < COUNT_OF(names); model++) {
        if (text_is(name, names[model]))
            return (CodeModel)model;
    }
    fail_at(position, "unknown code model");
}

/* What functions and variables have in common. */
static bool accept_placement(Parser *parser, const Symbol *symbol, Global *global)
{
    Scanner *scanner = &parser->scanner;
    Importer *importer = parser->importer;
    if (accept_word(scanner, "align")) {
        unsigned align_log2 = checked_log2_alignment(importer, scan_unsigned(scanner));
        global->alignment = 1U << MIN(align_log2, 31);
    } else if (accept_word(scanner, "comdat")) {
        global->comdat = parse_comdat_use(parser, symbol);
    } else if (accept_word(scanner, "section")) {
        const char *section = scan_terminated_string(scanner);
        global->section = *section ? module_intern_string(importer->module, section) : NULL;
    } else if (accept_word(scanner, "code_model")) {
        global->code_model = (uint8_t)parse_code_model(scanner);
    } else if (accept_word(scanner, "partition")) {
        scan_string(scanner);
    } else {
        return false;
    }
    return true;
}

void preview_placement(Parser *parser, uint32_t index)
{
    Scanner *scanner = &parser->scanner;
    Symbol *symbol = &parser->importer->symbols.items[index];
    Span rest = parser->symbol_texts.items[index].rest;
    scanner->cursor = rest.start;
    mark_position(parser);
    if (symbol->description.kind != GLOBAL_VARIABLE) {
        while (accept_placement(parser, symbol, &symbol->description))
            continue;
        return;
    }
    while (scanner->cursor < rest.end) {
        if (!accept_character(scanner, ',') || !accept_placement(parser, symbol, &symbol->description))
            skip_item(scanner);
    }
}

/* A declaration may have such data too, which says nothing. */
static const Global *parse_function_data(Parser *parser, const Symbol *symbol, const Global *present)
{
    uint64_t constant = parse_typed_constant(parser);
    return symbol->is_definition ? import_function_data(parser->importer, symbol->global, constant) : present;
}

static void parse_function_rest(Parser *parser, Symbol *symbol, SymbolText *text, Global *global)
{
    Scanner *scanner = &parser->scanner;
    while (accept_placement(parser, symbol, global))
        continue;
    if (at_word(scanner, "gc"))
        fail_at(here(scanner), "garbage collectors are not supported");
    if (accept_word(scanner, "prefix"))
        global->prefix = parse_function_data(parser, symbol, global->prefix);
    if (accept_word(scanner, "prologue"))
        global->prologue = parse_function_data(parser, symbol, global->prologue);
    if (accept_word(scanner, "personality"))
        symbol->properties.personality = constant_target(parser->importer, parse_typed_constant(parser), NULL);
    while (symbol->is_definition && *scanner->cursor == '!') {
        uint32_t node;
        AttachmentKind kind = parse_attachment(parser, &node);
        attach_request(parser->importer, symbol, kind, node);
        if (kind == ATTACHMENT_DEBUG)
            symbol->properties.source = import_source_function(parser->importer, symbol, node);
    }
    text->rest.start = scanner->cursor;
    if (!symbol->is_definition)
        expect_end(parser, text->rest.end);
}

void parse_symbol_rest(Parser *parser, uint32_t index)
{
    static const char *const sanitizer_words[] = {"no_sanitize_address", "no_sanitize_hwaddress",
                                                  "sanitize_address_dyninit", "sanitize_memtag"};
    Scanner *scanner = &parser->scanner;
    Importer *importer = parser->importer;
    Symbol *symbol = &importer->symbols.items[index];
    SymbolText *text = &parser->symbol_texts.items[index];
    Global *global = symbol->global ? symbol->global : &symbol->description;
    GlobalKind kind = symbol->description.kind;
    scanner->cursor = text->rest.start;
    mark_position(parser);
    if (kind == GLOBAL_FUNCTION) {
        parse_function_rest(parser, symbol, text, global);
        return;
    }
    if (kind != GLOBAL_VARIABLE)
        global->target = constant_target(importer, parse_constant(parser, type_pointer(global->address_space)),
                                         kind == GLOBAL_ALIAS ? &global->target_offset : NULL);
    else if (symbol->is_definition)
        import_initializer(importer, global, parse_constant(parser, global->value_type));
    while (accept_character(scanner, ',')) {
        uint32_t node;
        if (*scanner->cursor == '!') {
            if (parse_attachment(parser, &node) == ATTACHMENT_DEBUG)
                VECTOR_PUSH(importer->arena, symbol->debug_nodes, node);
        } else if (!accept_placement(parser, symbol, global) && ACCEPT_ONE_OF(scanner, sanitizer_words) < 0) {
            fail_expected(scanner, "a property of a global");
        }
    }
    AttributeSet attributes = {0};
    parse_function_attributes(parser, &attributes, false);
    global->requests = attributes.requests ? attributes.requests : global->requests;
    expect_end(parser, text->rest.end);
}
