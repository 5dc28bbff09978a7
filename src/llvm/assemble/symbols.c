/* llvm/assemble/symbols.c: comdats, variables, aliases and the heads of functions. Their records start with the offset
 * and size of a name in the string table; bitcode/symbols.c names the other fields. */
#include "llvm/assemble/assembler.h"

/* Each is 0 if it is not given. Sections, comdats and values count from 1. */
typedef struct Placement {
    uint32_t alignment, section, comdat, prefix, prologue, personality;
} Placement;

static size_t add_to_string_table(Assembler *assembler, Text name)
{
    buffer_append(&assembler->string_table, name.bytes, name.length);
    return assembler->string_table.size - name.length;
}

#define SYMBOL_RECORD(assembler, code, name, ...)                                                                      \
    RECORD(&(assembler)->symbol_records, code, add_to_string_table(assembler, name), (name).length, __VA_ARGS__)

static uint32_t find_name(const Assembler *assembler, const StringMap *ids, Text name)
{
    const StringMapEntry *entry = string_map_find(ids, name.bytes, name.length);
    if (!entry)
        fail_expected(&assembler->scanner, "a name that is defined");
    return (uint32_t)entry->number;
}

ValueId assemble_symbol_name(Assembler *assembler)
{
    return find_name(assembler, &assembler->symbol_ids, scan_name(&assembler->scanner).text) - 1;
}

void assemble_comdat(Assembler *assembler)
{
    Scanner *scanner = &assembler->scanner;
    Text name = scan_name(scanner).text;
    StringMapEntry *entry = string_map_slot(assembler->arena, &assembler->comdat_ids, name.bytes, name.length);
    entry->number = assembler->comdat_ids.count;
    expect_character(scanner, '=');
    expect_word(scanner, "comdat");
    bool is_any = accept_word(scanner, "any");
    if (!is_any)
        expect_word(scanner, "nodeduplicate");
    SYMBOL_RECORD(assembler, MODULE_CODE_COMDAT, name, is_any ? SELECT_ANY : SELECT_NO_DEDUPLICATION);
}

static bool accept_placement(Assembler *assembler, Text name, Placement *placement)
{
    Scanner *scanner = &assembler->scanner;
    if (accept_word(scanner, "align")) {
        placement->alignment = encode_alignment(scan_unsigned(scanner));
    } else if (accept_word(scanner, "section")) {
        placement->section = 1 + intern_entry(assembler, &assembler->sections, MODULE_CODE_SECTION,
                                              assembler->stack.count, scan_string(scanner));
    } else if (accept_word(scanner, "comdat")) {
        if (accept_character(scanner, '(')) {
            name = scan_name(scanner).text;
            expect_character(scanner, ')');
        }
        placement->comdat = find_name(assembler, &assembler->comdat_ids, name);
    } else if (accept_word(scanner, "prefix")) {
        placement->prefix = assemble_typed_constant(assembler).value + 1;
    } else if (accept_word(scanner, "prologue")) {
        placement->prologue = assemble_typed_constant(assembler).value + 1;
    } else if (accept_word(scanner, "personality")) {
        placement->personality = assemble_typed_constant(assembler).value + 1;
    } else {
        return false;
    }
    return true;
}

static void assemble_global_attachment(Assembler *assembler, uint32_t index)
{
    uint32_t kind = assemble_attachment_kind(assembler);
    VECTOR_PUSH(assembler->arena, assembler->global_attachments,
                (GlobalAttachment){index, kind, assemble_metadata(assembler)});
}

static void assemble_indirect_symbol(Assembler *assembler, Text name, const Global *global)
{
    Scanner *scanner = &assembler->scanner;
    bool is_alias = text_is(scan_word(scanner), "alias");
    TypeId type = assemble_type(assembler);
    expect_character(scanner, ',');
    Operand target = peek_keyword(scanner)->op ? assemble_expression(assembler) : assemble_typed_constant(assembler);
    uint64_t space = type_entry(assembler, target.type)->fields[0], linkage = encode_linkage(global->linkage);
    if (is_alias)
        SYMBOL_RECORD(assembler, MODULE_CODE_ALIAS, name, type, space, target.value, linkage, global->visibility, 0,
                      global->tls_model, global->unnamed_address, global->is_dso_local);
    else
        SYMBOL_RECORD(assembler, MODULE_CODE_IFUNC, name, type, space, target.value, linkage, global->visibility,
                      global->is_dso_local);
}

static void assemble_data_symbol(Assembler *assembler, uint32_t index)
{
    enum { HAS_VALUE_TYPE = 2 };
    Scanner *scanner = &assembler->scanner;
    Text name = scan_name(scanner).text;
    Global global = {0};
    expect_character(scanner, '=');
    bool is_declaration = parse_linkage(scanner, &global);
    global.tls_model = parse_tls_model(scanner);
    global.unnamed_address = parse_unnamed_address(scanner);
    if (at_word(scanner, "alias") || at_word(scanner, "ifunc")) {
        assemble_indirect_symbol(assembler, name, &global);
        return;
    }
    uint32_t space = scan_address_space(scanner);
    global.is_externally_initialized = accept_word(scanner, "externally_initialized");
    global.is_constant = accept_word(scanner, "constant");
    if (!global.is_constant)
        expect_word(scanner, "global");
    TypeId type = assemble_type(assembler);
    uint32_t initializer = is_declaration ? 0 : assemble_constant(assembler, type) + 1;
    Placement placement = {0};
    while (accept_character(scanner, ',')) {
        if (*scanner->cursor == '!')
            assemble_global_attachment(assembler, index);
        else if (accept_word(scanner, "code_model"))
            global.code_model = (uint8_t)parse_code_model(scanner);
        else if (!accept_placement(assembler, name, &placement))
            fail_expected(scanner, "a property of a variable");
    }
    assemble_attributes(assembler, FUNCTION_PLACE);
    uint32_t attributes = end_attribute_list(assembler);
    pointer_type_id(assembler, space); /* LLVM looks it up. */
    SYMBOL_RECORD(assembler, MODULE_CODE_VARIABLE, name, type, space << 2 | HAS_VALUE_TYPE | global.is_constant,
                  initializer, encode_linkage(global.linkage), placement.alignment, placement.section,
                  global.visibility, global.tls_model, global.unnamed_address, global.is_externally_initialized, 0,
                  placement.comdat, attributes, global.is_dso_local, 0, 0, 0, global.code_model);
}

/* From the result's attributes to the closing bracket. */
static TypeId assemble_prototype(Assembler *assembler, SymbolText *symbol)
{
    Scanner *scanner = &assembler->scanner;
    uint32_t base = assembler->stack.count;
    assemble_attributes(assembler, 0);
    push_field(assembler, false);
    push_field(assembler, assemble_type(assembler));
    scan_name(scanner);
    expect_character(scanner, '(');
    for (uint32_t place = 1; !accept_character(scanner, ')'); place++, accept_character(scanner, ',')) {
        if (accept_word(scanner, "...")) {
            assembler->stack.items[base] = true;
            continue;
        }
        push_field(assembler, assemble_type(assembler));
        assemble_attributes(assembler, place);
        if (*scanner->cursor == '%') {
            VECTOR_PUSH(assembler->arena, symbol->parameters, scanner->cursor);
            scan_name(scanner);
        }
    }
    return intern_entry(assembler, &assembler->types, TYPE_CODE_FUNCTION, base, (Text){0});
}

static void assemble_function_head(Assembler *assembler, uint32_t index)
{
    Scanner *scanner = &assembler->scanner;
    SymbolText *symbol = &assembler->symbols.items[index];
    bool is_declaration = text_is(scan_word(scanner), "declare");
    while (*scanner->cursor == '!')
        assemble_global_attachment(assembler, index);
    Global global = {0};
    parse_linkage(scanner, &global);
    unsigned convention = parse_convention(scanner);
    TypeId type = assemble_prototype(assembler, symbol);
    global.unnamed_address = parse_unnamed_address(scanner);
    uint32_t space = scan_address_space(scanner);
    assemble_attributes(assembler, FUNCTION_PLACE);
    uint32_t attributes = end_attribute_list(assembler);
    Placement placement = {0};
    while (accept_placement(assembler, symbol->name, &placement))
        continue;
    symbol->rest = is_declaration ? NULL : scanner->cursor;
    pointer_type_id(assembler, space); /* LLVM looks it up. */
    SYMBOL_RECORD(assembler, MODULE_CODE_FUNCTION, symbol->name, type, convention, is_declaration,
                  encode_linkage(global.linkage), attributes, placement.alignment, placement.section, global.visibility,
                  0, global.unnamed_address, placement.prologue, 0, placement.comdat, placement.prefix,
                  placement.personality, global.is_dso_local, space);
}

void assemble_symbol(Assembler *assembler, uint32_t index)
{
    const SymbolText *symbol = &assembler->symbols.items[index];
    assembler->scanner.cursor = symbol->start;
    if (*symbol->start == '@')
        assemble_data_symbol(assembler, index);
    else
        assemble_function_head(assembler, index);
    if (!symbol->rest)
        expect_new_line(&assembler->scanner);
}
