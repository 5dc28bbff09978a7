/* llvm/assemble/attributes.c: groups of attributes, each for one place in a signature, and lists of groups. */
#include "llvm/import/attributes.h"
#include "llvm/assemble/assembler.h"

static void push_string_attribute(Assembler *assembler)
{
    Scanner *scanner = &assembler->scanner;
    Text key = scan_string(scanner), value = accept_character(scanner, '=') ? scan_string(scanner) : (Text){0};
    push_field(assembler, value.length ? ATTRIBUTE_IS_KEY_AND_VALUE : ATTRIBUTE_IS_KEY);
    push_characters(assembler, key);
    push_field(assembler, 0);
    push_characters(assembler, value);
    if (value.length)
        push_field(assembler, 0);
}

/* [width, low, high] */
static void push_range(Assembler *assembler)
{
    Scanner *scanner = &assembler->scanner;
    Type type = number_type(assembler, assemble_type(assembler));
    if (!type_is_small_int(type))
        fail_expected(scanner, "a range of at most 64 bits");
    push_field(assembler, type_width(type));
    do {
        uint64_t bound = scan_integer_literal(scanner, type, assembler->arena).bits;
        push_field(assembler, bitstream_signed(sign_extend(bound, type_width(type))));
    } while (accept_character(scanner, ','));
}

/* What stands in an attribute's brackets. */
static AttributeForm push_argument(Assembler *assembler, unsigned code)
{
    enum { MEMORY_VERSION = 1 };
    Scanner *scanner = &assembler->scanner;
    switch (code) {
    case ATTRIBUTE_RANGE: push_range(assembler); return ATTRIBUTE_IS_RANGE;
    case ATTRIBUTE_BYVAL:
    case ATTRIBUTE_SRET:
    case ATTRIBUTE_ELEMENTTYPE: push_field(assembler, assemble_type(assembler)); return ATTRIBUTE_IS_TYPE;
    case ATTRIBUTE_MEMORY:
        push_field(assembler, parse_memory_effects(scanner) | (uint64_t)MEMORY_VERSION << MEMORY_VERSION_SHIFT);
        break;
    case ATTRIBUTE_CAPTURES: push_field(assembler, parse_captures(scanner)); break;
    case ATTRIBUTE_ALLOCKIND: push_field(assembler, parse_allocation_kind(scanner)); break;
    case ATTRIBUTE_ALLOCSIZE: push_field(assembler, parse_allocation_size(scanner)); break;
    case ATTRIBUTE_ALIGNSTACK:
    case ATTRIBUTE_DEREFERENCEABLE: push_field(assembler, scan_unsigned(scanner)); break;
    default: fail_expected(scanner, "an attribute without brackets");
    }
    return ATTRIBUTE_IS_NUMBER;
}

/* [form, code, value?] */
static void push_attribute(Assembler *assembler, unsigned code)
{
    Scanner *scanner = &assembler->scanner;
    uint32_t form = assembler->stack.count;
    push_field(assembler, code == ATTRIBUTE_ALIGN ? ATTRIBUTE_IS_NUMBER : ATTRIBUTE_IS_FLAG);
    push_field(assembler, code);
    if (code == ATTRIBUTE_ALIGN) {
        push_field(assembler, scan_unsigned(scanner));
    } else if (accept_character(scanner, '(')) {
        AttributeForm found = push_argument(assembler, code);
        assembler->stack.items[form] = found;
        expect_character(scanner, ')');
    }
}

static void push_attributes(Assembler *assembler, uint32_t place)
{
    Scanner *scanner = &assembler->scanner;
    for (;;) {
        const char *next = scanner->cursor;
        const Keyword *keyword = *next >= 'a' ? peek_keyword(scanner) : &(Keyword){0};
        /* A function's own alignment is no attribute. */
        if (keyword->attribute && (keyword->attribute != ATTRIBUTE_ALIGN || place != FUNCTION_PLACE)) {
            take_keyword(scanner, keyword);
            push_attribute(assembler, keyword->attribute);
        } else if (*next == '"') {
            push_string_attribute(assembler);
        } else if (*next == '#' && character_is(next[1], CHARACTER_DIGIT)) {
            uint32_t group = scan_name(scanner).number;
            const char *resume = scanner->cursor;
            scanner->cursor = assembler->group_texts.items[group];
            push_attributes(assembler, place);
            expect_character(scanner, '}');
            scanner->cursor = resume;
        } else {
            return;
        }
    }
}

void assemble_attributes(Assembler *assembler, uint32_t place)
{
    uint32_t base = assembler->stack.count;
    push_field(assembler, place);
    push_attributes(assembler, place);
    if (assembler->stack.count == base + 1)
        assembler->stack.count = base;
    else
        VECTOR_PUSH(assembler->arena, assembler->groups,
                    1 + intern_entry(assembler, &assembler->attribute_groups, GROUP_CODE_ENTRY, base, (Text){0}));
}

uint32_t end_attribute_list(Assembler *assembler)
{
    uint32_t base = assembler->stack.count, count = assembler->groups.count;
    for (uint32_t i = 0; i < count; i++)
        push_field(assembler, assembler->groups.items[i]);
    assembler->groups.count = 0;
    return count ? 1 + intern_entry(assembler, &assembler->attribute_lists, LIST_CODE_ENTRY, base, (Text){0}) : 0;
}

void write_attributes(const Assembler *assembler, BitstreamWriter *out)
{
    size_t start = bitstream_begin_block(out, BLOCK_ATTRIBUTE_GROUPS, false);
    for (uint32_t i = 0; i < assembler->attribute_groups.entries.count; i++) {
        const Entry *group = &assembler->attribute_groups.entries.items[i];
        bitstream_begin_record(out, group->code, 1 + group->count);
        bitstream_operand(out, i + 1);
        for (uint32_t k = 0; k < group->count; k++)
            bitstream_operand(out, group->fields[k]);
    }
    bitstream_end_block(out, start);
    start = bitstream_begin_block(out, BLOCK_ATTRIBUTE_LISTS, false);
    write_entries(out, &assembler->attribute_lists);
    bitstream_end_block(out, start);
}
