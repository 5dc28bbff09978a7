/* llvm/assemble/types.c: types. Each comes after its members in the table, and an entry's text is its name. */
#include "llvm/assemble/assembler.h"

static TypeId intern_type(Assembler *assembler, unsigned code, uint32_t base)
{
    return intern_entry(assembler, &assembler->types, code, base, (Text){0});
}

static TypeId type_with_number(Assembler *assembler, unsigned code, uint32_t number, TypeId *cache)
{
    if (cache && *cache)
        return *cache - 1;
    push_field(assembler, number);
    TypeId type = intern_type(assembler, code, assembler->stack.count - 1);
    if (cache)
        *cache = type + 1;
    return type;
}

TypeId pointer_type_id(Assembler *assembler, uint32_t address_space)
{
    return type_with_number(assembler, TYPE_CODE_POINTER, address_space,
                            address_space ? NULL : &assembler->plain_pointer);
}

TypeId int_type_id(Assembler *assembler, uint32_t width)
{
    return type_with_number(assembler, TYPE_CODE_INTEGER, width,
                            width < COUNT_OF(assembler->int_types) ? &assembler->int_types[width] : NULL);
}

uint32_t scan_address_space(Scanner *scanner)
{
    if (!accept_word(scanner, "addrspace"))
        return 0;
    expect_character(scanner, '(');
    uint32_t space = scan_unsigned32(scanner);
    expect_character(scanner, ')');
    return space;
}

/* `{ ... }` or `<{ ... }>` */
static void push_members(Assembler *assembler)
{
    Scanner *scanner = &assembler->scanner;
    bool is_packed = accept_character(scanner, '<');
    push_field(assembler, is_packed);
    expect_character(scanner, '{');
    for (; !accept_character(scanner, '}'); accept_character(scanner, ','))
        push_field(assembler, assemble_type(assembler));
    if (is_packed)
        expect_character(scanner, '>');
}

static TypeId assemble_sequence(Assembler *assembler)
{
    Scanner *scanner = &assembler->scanner;
    uint32_t base = assembler->stack.count;
    bool is_vector = *scanner->cursor++ == '<', is_scalable = accept_word(scanner, "vscale x");
    push_field(assembler, scan_unsigned(scanner));
    expect_character(scanner, 'x');
    push_field(assembler, assemble_type(assembler));
    expect_character(scanner, is_vector ? '>' : ']');
    if (is_scalable)
        push_field(assembler, true);
    return intern_type(assembler, is_vector ? TYPE_CODE_VECTOR : TYPE_CODE_ARRAY, base);
}

static TypeId assemble_named_type(Assembler *assembler)
{
    Scanner *scanner = &assembler->scanner;
    Text name = scan_name(scanner).text;
    const StringMapEntry *known = string_map_find(&assembler->type_ids, name.bytes, name.length);
    if (known)
        return (TypeId)known->number - 1;
    const StringMapEntry *definition = string_map_find(&assembler->type_definitions, name.bytes, name.length);
    if (!definition)
        fail_expected(scanner, "a type that is defined");
    const char *resume = scanner->cursor;
    uint32_t base = assembler->stack.count;
    scanner->cursor = definition->pointer;
    bool is_opaque = accept_word(scanner, "opaque");
    if (is_opaque)
        push_field(assembler, 0);
    else
        push_members(assembler);
    scanner->cursor = resume;
    TypeId type =
        add_entry(assembler, &assembler->types, is_opaque ? TYPE_CODE_OPAQUE : TYPE_CODE_NAMED_STRUCT, base, name);
    string_map_slot(assembler->arena, &assembler->type_ids, name.bytes, name.length)->number = type + 1;
    return type;
}

/* [count of types, types..., numbers...] */
static TypeId assemble_target_type(Assembler *assembler)
{
    Scanner *scanner = &assembler->scanner;
    uint32_t base = assembler->stack.count;
    push_field(assembler, 0);
    expect_character(scanner, '(');
    Text name = scan_string(scanner);
    while (accept_character(scanner, ',')) {
        bool is_type = !character_is(*scanner->cursor, CHARACTER_DIGIT);
        push_field(assembler, is_type ? assemble_type(assembler) : scan_unsigned(scanner));
        assembler->stack.items[base] += is_type;
    }
    expect_character(scanner, ')');
    return intern_entry(assembler, &assembler->types, TYPE_CODE_TARGET, base, name);
}

static TypeId assemble_other_type(Assembler *assembler)
{
    static const char *const words[] = {
        [TYPE_CODE_VOID] = "void",         [TYPE_CODE_FLOAT] = "float",       [TYPE_CODE_DOUBLE] = "double",
        [TYPE_CODE_HALF] = "half",         [TYPE_CODE_X86_FP80] = "x86_fp80", [TYPE_CODE_FP128] = "fp128",
        [TYPE_CODE_METADATA] = "metadata", [TYPE_CODE_TOKEN] = "token",       [TYPE_CODE_BFLOAT] = "bfloat",
        [TYPE_CODE_TARGET] = "target"};
    Scanner *scanner = &assembler->scanner;
    const char *next = scanner->cursor;
    uint32_t base = assembler->stack.count;
    if (*next == '%')
        return assemble_named_type(assembler);
    if (next[*next == '<'] == '{') {
        push_members(assembler);
        return intern_type(assembler, TYPE_CODE_LITERAL_STRUCT, base);
    }
    if (*next == '[' || *next == '<')
        return assemble_sequence(assembler);
    int code = ACCEPT_ONE_OF(scanner, words);
    if (code < 0)
        fail_expected(scanner, "a type");
    return code == TYPE_CODE_TARGET ? assemble_target_type(assembler) : intern_type(assembler, (unsigned)code, base);
}

/* [variadic, result, parameters...] */
static TypeId assemble_function_type(Assembler *assembler, TypeId result)
{
    Scanner *scanner = &assembler->scanner;
    uint32_t base = assembler->stack.count;
    push_field(assembler, false);
    push_field(assembler, result);
    for (; !accept_character(scanner, ')'); accept_character(scanner, ',')) {
        if (accept_word(scanner, "..."))
            assembler->stack.items[base] = true;
        else
            push_field(assembler, assemble_type(assembler));
    }
    return intern_type(assembler, TYPE_CODE_FUNCTION, base);
}

TypeId assemble_type(Assembler *assembler)
{
    Scanner *scanner = &assembler->scanner;
    TypeId type;
    if (accept_word(scanner, "ptr")) {
        type = pointer_type_id(assembler, *scanner->cursor == 'a' ? scan_address_space(scanner) : 0);
    } else if (*scanner->cursor == 'i') {
        scanner->cursor++;
        type = int_type_id(assembler, (uint32_t)scan_unsigned(scanner));
    } else {
        type = assemble_other_type(assembler);
    }
    return accept_character(scanner, '(') ? assemble_function_type(assembler, type) : type;
}

Type number_type(const Assembler *assembler, TypeId type)
{
    const Entry *entry = type_entry(assembler, type);
    switch (entry->code) {
    case TYPE_CODE_INTEGER: return type_int((uint32_t)entry->fields[0]);
    case TYPE_CODE_HALF: return TYPE_F16;
    case TYPE_CODE_BFLOAT: return TYPE_BF16;
    case TYPE_CODE_FLOAT: return TYPE_F32;
    case TYPE_CODE_DOUBLE: return TYPE_F64;
    case TYPE_CODE_X86_FP80: return TYPE_F80;
    case TYPE_CODE_FP128: return TYPE_F128;
    default: return TYPE_VOID;
    }
}

void write_types(const Assembler *assembler, BitstreamWriter *out)
{
    size_t start = bitstream_begin_block(out, BLOCK_TYPES, false);
    RECORD(out, TYPE_CODE_ENTRY_COUNT, assembler->types.entries.count);
    for (TypeId type = 0; type < assembler->types.entries.count; type++) {
        const Entry *entry = type_entry(assembler, type);
        if (entry->length)
            bitstream_entry(out, NULL, &(Entry){TYPE_CODE_NAME, .text = entry->text, .length = entry->length});
        bitstream_record(out, entry->code, entry->fields, entry->count);
    }
    bitstream_end_block(out, start);
}
