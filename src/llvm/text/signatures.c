/* llvm/text/signatures.c: parses attributes and calling conventions. */
#include "llvm/text/parser.h"

uint64_t parse_memory_effects(Scanner *scanner)
{
    static const char *const accesses[] = {"none", "read", "write", "readwrite"};
    static const char *const locations[] = {"argmem",      "inaccessiblemem", "errnomem",  NULL /* The rest. */,
                                            "target_mem0", "target_mem1",     "target_mem"};
    enum { BOTH_TARGET_LOCATIONS = 6, TARGET_SHIFT = 8 };
    uint64_t effects = 0;
    do {
        int location = ACCEPT_ONE_OF(scanner, locations);
        if (location >= 0)
            expect_character(scanner, ':');
        int access = ACCEPT_ONE_OF(scanner, accesses);
        if (access < 0)
            fail_expected(scanner, "none, read, write or readwrite");
        if (location < 0) /* The default, for each location. */
            effects = (uint64_t)access * 0x555;
        else if (location == BOTH_TARGET_LOCATIONS)
            effects = (effects & ~((uint64_t)0xf << TARGET_SHIFT)) | (uint64_t)access * 5 << TARGET_SHIFT;
        else
            effects = (effects & ~((uint64_t)3 << 2 * location)) | (uint64_t)access << 2 * location;
    } while (accept_character(scanner, ','));
    return effects;
}

uint64_t parse_captures(Scanner *scanner)
{
    static const char *const words[] = {"none", "address", "address_is_null", "provenance", "read_provenance"};
    static const uint8_t components[] = {0, CAPTURES_ADDRESS, CAPTURES_ADDRESS, CAPTURES_PROVENANCE,
                                         CAPTURES_PROVENANCE};
    uint64_t captures = 0;
    do {
        if (accept_word(scanner, "ret"))
            expect_character(scanner, ':');
        int index = ACCEPT_ONE_OF(scanner, words);
        if (index < 0)
            fail_expected(scanner, "what is captured");
        captures |= components[index];
    } while (accept_character(scanner, ','));
    return captures;
}

uint64_t parse_allocation_kind(Scanner *scanner)
{
    uint64_t kind = 0;
    for (const char *next = scan_terminated_string(scanner); *next; next += *next == ',') {
        Text word = {next, strcspn(next, ",")};
        kind |= text_is(word, "alloc") ? ALLOCKIND_ALLOC : text_is(word, "free") ? ALLOCKIND_FREE : 0;
        next += word.length;
    }
    return kind;
}

uint64_t parse_allocation_size(Scanner *scanner)
{
    uint64_t size = scan_unsigned32(scanner);
    return size << 32 | (accept_character(scanner, ',') ? scan_unsigned32(scanner) : UINT32_MAX);
}

static ValueRange parse_range(Parser *parser)
{
    Position position = here(&parser->scanner);
    Type type = parse_type(parser);
    if (!type_is_int(type) || type_is_vector(type))
        fail_at(position, "a range must have an integer type");
    Constant low = scan_integer_literal(&parser->scanner, type, &parser->importer->temporary);
    expect_character(&parser->scanner, ',');
    Constant high = scan_integer_literal(&parser->scanner, type, &parser->importer->temporary);
    return type_is_small_int(type) ? (ValueRange){low.bits, high.bits} : (ValueRange){0};
}

/* As add_attribute takes it. A range goes straight to the parameter. */
static uint64_t parse_attribute_value(Parser *parser, unsigned code, Parameter *parameter)
{
    Scanner *scanner = &parser->scanner;
    if (*scanner->cursor != '(') {
        if (code == ATTRIBUTE_ALIGN || code == ATTRIBUTE_ALIGNSTACK) {
            accept_character(scanner, '=');
            return scan_unsigned(scanner);
        }
        if (code != ATTRIBUTE_MEMORY && code != ATTRIBUTE_CAPTURES && code != ATTRIBUTE_BYVAL &&
            code != ATTRIBUTE_ALLOCSIZE)
            return 0;
    }
    const char *opening = scanner->cursor;
    uint64_t value = 0;
    expect_character(scanner, '(');
    switch (code) {
    case ATTRIBUTE_ALIGN:
    case ATTRIBUTE_ALIGNSTACK:
    case ATTRIBUTE_DEAD_ON_RETURN:
    case ATTRIBUTE_DEREFERENCEABLE: value = scan_unsigned(scanner); break;
    case ATTRIBUTE_BYVAL:
    case ATTRIBUTE_SRET: require_sized(parser->importer, (Type)(value = parse_type(parser))); break;
    case ATTRIBUTE_ELEMENTTYPE: value = parse_type(parser); break;
    case ATTRIBUTE_ALLOCSIZE: value = parse_allocation_size(scanner); break;
    case ATTRIBUTE_MEMORY: value = parse_memory_effects(scanner); break;
    case ATTRIBUTE_CAPTURES: value = parse_captures(scanner); break;
    case ATTRIBUTE_ALLOCKIND: value = parse_allocation_kind(scanner); break;
    case ATTRIBUTE_RANGE: parameter->range = parse_range(parser); break;
    default:
        scanner->cursor = opening;
        skip_item(scanner);
        return 0;
    }
    expect_character(scanner, ')');
    return value;
}

static void parse_string_attribute(Parser *parser, AttributeSet *set)
{
    Scanner *scanner = &parser->scanner;
    Position position = here(scanner);
    const char *key = scan_terminated_string(scanner);
    const char *value = accept_character(scanner, '=') ? scan_terminated_string(scanner) : "";
    add_string_attribute(parser->importer->module, set, key, value, position);
}

void parse_parameter_attributes(Parser *parser, Parameter *parameter)
{
    Scanner *scanner = &parser->scanner;
    for (;;) {
        if (*scanner->cursor == '"') {
            AttributeSet set = {0};
            parse_string_attribute(parser, &set);
            parameter->attributes |= set.parameter.attributes;
            continue;
        }
        if (*scanner->cursor < 'a')
            return;
        const Keyword *keyword = peek_keyword(scanner);
        if (!keyword->attribute)
            return;
        Position position = here(scanner);
        take_keyword(scanner, keyword);
        add_parameter_attribute(parameter, keyword->attribute,
                                parse_attribute_value(parser, keyword->attribute, parameter), position);
    }
}

void parse_function_attributes(Parser *parser, AttributeSet *set, bool in_group)
{
    Scanner *scanner = &parser->scanner;
    while (*scanner->cursor != '%') {
        Position position = here(scanner);
        if (*scanner->cursor == '#' && character_is(scanner->cursor[1], CHARACTER_DIGIT) && !in_group) {
            scanner->cursor++;
            uint64_t group = int_map_get(&parser->attribute_groups, scan_unsigned32(scanner));
            if (group) /* LLVM takes an undefined group as empty. */
                merge_function_attributes(parser->importer->module, set, &parser->attribute_sets.items[group - 1]);
            continue;
        }
        const Keyword *keyword = peek_keyword(scanner);
        if (*scanner->cursor == '"' && !at_label(scanner)) {
            parse_string_attribute(parser, set);
        } else if (keyword->attribute && !at_label(scanner)) {
            take_keyword(scanner, keyword);
            add_attribute(set, keyword->attribute, parse_attribute_value(parser, keyword->attribute, &set->parameter),
                          position);
        } else {
            return;
        }
    }
}

uint16_t parse_convention(Scanner *scanner)
{
    static const char *const words[] = {"ccc",
                                        "fastcc",
                                        "coldcc",
                                        "ghccc",
                                        "preserve_mostcc",
                                        "preserve_allcc",
                                        "tailcc",
                                        "preserve_nonecc",
                                        "ptx_kernel",
                                        "ptx_device",
                                        "x86_64_sysvcc",
                                        "aarch64_vector_pcs",
                                        "aarch64_sve_vector_pcs"};
    static const uint8_t conventions[] = {CONVENTION_C,          CONVENTION_FAST,          CONVENTION_COLD,
                                          CONVENTION_GHC,        CONVENTION_PRESERVE_MOST, CONVENTION_PRESERVE_ALL,
                                          CONVENTION_TAIL,       CONVENTION_PRESERVE_NONE, CONVENTION_PTX_KERNEL,
                                          CONVENTION_PTX_DEVICE, CONVENTION_X86_64_SYSV,   CONVENTION_AARCH64_VECTOR,
                                          CONVENTION_AARCH64_SVE};
    const char *word = scanner->cursor, *end = end_of_name(word);
    Position position = here(scanner);
    if (memcmp(word, "cc", 2) == 0 && word[2] != 'c') {
        advance_to(scanner, word + 2);
        return checked_convention(scan_unsigned(scanner), position);
    }
    if (end - word < 3 ||
        (memcmp(end - 2, "cc", 2) != 0 && memcmp(end - 3, "pcs", 3) != 0 && memcmp(word, "ptx_", 4) != 0))
        return CONVENTION_C;
    int index = ACCEPT_ONE_OF(scanner, words);
    if (index < 0)
        fail_at(position, "the calling convention '%.*s' is not supported", (int)(end - word), word);
    return conventions[index];
}

void begin_signature(Parser *parser)
{
    if (!parser->signature)
        parser->signature = signature_new(parser->importer->arena, 0);
    memset(parser->signature, 0, sizeof(Signature));
    parser->signature->convention = parse_convention(&parser->scanner);
    parse_parameter_attributes(parser, &parser->signature->result);
}

Parameter *add_parameter(Parser *parser, Type type)
{
    uint32_t count = parser->signature->count;
    if (count == parser->signature_capacity) {
        parser->signature_capacity = 2 * count + 16;
        parser->signature =
            arena_grow(parser->importer->arena, parser->signature, sizeof(Signature) + count * sizeof(Parameter),
                       sizeof(Signature) + parser->signature_capacity * sizeof(Parameter));
    }
    parser->signature->fixed_count = ++parser->signature->count;
    parser->signature->params[count] = (Parameter){.type = type};
    return &parser->signature->params[count];
}
