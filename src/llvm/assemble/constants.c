/* llvm/assemble/constants.c: constants. An entry's first field is its type. */
#include "ir/constant.h"
#include "llvm/assemble/assembler.h"

static uint32_t begin_constant(Assembler *assembler, TypeId type)
{
    push_field(assembler, type);
    return assembler->stack.count - 1;
}

static ValueId end_with_text(Assembler *assembler, unsigned code, uint32_t base, Text text)
{
    Body *body = &assembler->body;
    uint32_t first = assembler->symbols.count;
    if (!body->symbol)
        return first + intern_entry(assembler, &assembler->constants, code, base, text);
    first += assembler->constants.entries.count + body->symbol->parameters.count;
    return first + intern_entry(assembler, &body->constants, code, base, text);
}

static ValueId end_constant(Assembler *assembler, unsigned code, uint32_t base)
{
    return end_with_text(assembler, code, base, (Text){0});
}

static ValueId plain_constant(Assembler *assembler, unsigned code, TypeId type)
{
    return end_constant(assembler, code, begin_constant(assembler, type));
}

ValueId int_constant(Assembler *assembler, TypeId type, int64_t value)
{
    uint32_t base = begin_constant(assembler, type);
    if (value)
        push_field(assembler, bitstream_signed(value));
    return end_constant(assembler, value ? CONSTANT_CODE_INTEGER : CONSTANT_CODE_NULL, base);
}

static bool at_number(const Scanner *scanner)
{
    const char *next = scanner->cursor;
    return character_is(*next, CHARACTER_DIGIT) || *next == '-' || memcmp(next, "u0x", 3) == 0;
}

static Constant scan_number(Assembler *assembler, Type type)
{
    Scanner *scanner = &assembler->scanner;
    if (!type)
        fail_expected(scanner, "a constant that is no number");
    return (type_is_int(type) ? scan_integer_literal : scan_float_literal)(scanner, type, &assembler->body.arena);
}

/* If `type` is a vector, it is in every lane. */
static ValueId assemble_number(Assembler *assembler, TypeId type, Type lane)
{
    Scanner *scanner = &assembler->scanner;
    if (lane == TYPE_I1 && !at_number(scanner))
        return int_constant(assembler, type, -(int64_t)text_is(scan_word(scanner), "true"));
    Constant number = scan_number(assembler, lane);
    if (type_is_small_int(lane))
        return int_constant(assembler, type, sign_extend(number.bits, type_width(lane)));
    const uint64_t *words = number.kind == CONSTANT_WORDS ? number.words : &number.bits;
    uint32_t base = begin_constant(assembler, type);
    if (lane == TYPE_F80) { /* The high 64 bits come first. */
        push_field(assembler, words[1] << 48 | words[0] >> 16);
        push_field(assembler, words[0] & UINT16_MAX);
    }
    for (uint32_t i = 0; lane != TYPE_F80 && i < constant_lane_words(lane); i++)
        push_field(assembler, type_is_int(lane) ? bitstream_signed((int64_t)words[i]) : words[i]);
    return end_constant(assembler, type_is_int(lane) ? CONSTANT_CODE_WIDE_INTEGER : CONSTANT_CODE_FLOAT, base);
}

/* Pushes the elements themselves, and leaves the closing bracket. False unless all are numbers of whole bytes. */
static bool push_data(Assembler *assembler, const Entry *type)
{
    Scanner *scanner = &assembler->scanner;
    bool is_sequence = type->code == TYPE_CODE_ARRAY || type->code == TYPE_CODE_VECTOR;
    Type element = is_sequence ? number_type(assembler, (TypeId)type->fields[1]) : TYPE_VOID;
    if (!element || type_width(element) < 8 || type_width(element) > 64 || !is_power_of_two(type_width(element)))
        return false;
    do {
        scan_word(scanner);
        if (!at_number(scanner))
            return false;
        push_field(assembler, scan_number(assembler, element).bits);
    } while (accept_character(scanner, ','));
    return true;
}

static ValueId assemble_aggregate(Assembler *assembler, TypeId type)
{
    Scanner *scanner = &assembler->scanner;
    uint32_t base = begin_constant(assembler, type);
    bool is_packed = *scanner->cursor == '<' && type_entry(assembler, type)->code != TYPE_CODE_VECTOR;
    scanner->cursor += is_packed;
    char closing = *scanner->cursor == '{' ? '}' : *scanner->cursor == '[' ? ']' : '>';
    advance_to(scanner, scanner->cursor + 1);
    const char *first = scanner->cursor;
    unsigned code = CONSTANT_CODE_DATA;
    if (!push_data(assembler, type_entry(assembler, type))) {
        assembler->stack.count = base + 1;
        for (scanner->cursor = first; *scanner->cursor != closing; accept_character(scanner, ','))
            push_field(assembler, assemble_typed_constant(assembler).value);
        code = assembler->stack.count > base + 1 ? CONSTANT_CODE_AGGREGATE : CONSTANT_CODE_NULL;
    }
    expect_character(scanner, closing);
    if (is_packed)
        expect_character(scanner, '>');
    return end_constant(assembler, code, base);
}

/* How LLVM says that every lane of a scalable vector is `lane`. */
static ValueId shuffled_splat(Assembler *assembler, TypeId type, ValueId lane)
{
    TypeId i32 = int_type_id(assembler, 32), i64 = int_type_id(assembler, 64);
    ValueId poison = plain_constant(assembler, CONSTANT_CODE_POISON, type);
    uint32_t base = begin_constant(assembler, type);
    const uint64_t inserted[] = {poison, lane, i64, int_constant(assembler, i64, 0)};
    for (size_t i = 0; i < COUNT_OF(inserted); i++)
        push_field(assembler, inserted[i]);
    ValueId one_lane = end_constant(assembler, CONSTANT_CODE_INSERT_LANE, base);
    push_field(assembler, type_entry(assembler, type)->fields[0]);
    push_field(assembler, i32);
    push_field(assembler, true);
    TypeId mask = intern_entry(assembler, &assembler->types, TYPE_CODE_VECTOR, base, (Text){0});
    begin_constant(assembler, type);
    push_field(assembler, one_lane);
    push_field(assembler, poison);
    push_field(assembler, plain_constant(assembler, CONSTANT_CODE_NULL, mask));
    return end_constant(assembler, CONSTANT_CODE_SHUFFLE, base);
}

static ValueId assemble_splat(Assembler *assembler, TypeId type)
{
    TypeId element = assemble_type(assembler);
    if (number_type(assembler, element))
        return assemble_number(assembler, type, number_type(assembler, element));
    ValueId lane = assemble_constant(assembler, element);
    const Entry *vector = type_entry(assembler, type);
    if (vector->count > 2)
        return shuffled_splat(assembler, type, lane);
    uint32_t base = begin_constant(assembler, type);
    for (uint64_t i = 0; i < vector->fields[0]; i++)
        push_field(assembler, lane);
    return end_constant(assembler, CONSTANT_CODE_AGGREGATE, base);
}

static void list_blocks(Assembler *assembler, SymbolText *function)
{
    Scanner *scanner = &assembler->scanner;
    const char *resume = scanner->cursor, *line = strchr(function->start, '\n') + 1;
    for (uint32_t count = *line == ' '; *line != '}'; line = strchr(line, '\n') + 1) {
        scanner->cursor = line;
        if (*line != ' ' && *line != '\n')
            *name_slot(assembler->arena, &function->blocks, scan_label(scanner)) = count++;
    }
    scanner->cursor = resume;
}

/* A reader that loads one function at a time must know which others to load with it. */
static void note_address_user(Assembler *assembler, SymbolText *function)
{
    const SymbolText *user = assembler->body.symbol;
    if (!user || user == function)
        return;
    FieldVector *users = &function->address_users;
    uint64_t index = (uint64_t)(user - assembler->symbols.items);
    if (users->count && VECTOR_LAST(*users) >= index)
        return;
    VECTOR_PUSH(assembler->arena, *users, index);
    assembler->has_late_address_user |= user > function;
}

/* [type of the function's address, function, block] */
static ValueId assemble_block_address(Assembler *assembler, TypeId type)
{
    Scanner *scanner = &assembler->scanner;
    ValueId owner = assemble_symbol_name(assembler);
    SymbolText *function = &assembler->symbols.items[owner];
    if (!function->blocks.by_text.count)
        list_blocks(assembler, function);
    note_address_user(assembler, function);
    expect_character(scanner, ',');
    uint32_t base = begin_constant(assembler, type);
    push_field(assembler, type);
    push_field(assembler, owner);
    push_field(assembler, *name_slot(assembler->arena, &function->blocks, scan_name(scanner)));
    return end_constant(assembler, CONSTANT_CODE_BLOCK_ADDRESS, base);
}

static TypeId push_typed_constant(Assembler *assembler)
{
    Operand operand = assemble_typed_constant(assembler);
    push_field(assembler, operand.type);
    push_field(assembler, operand.value);
    return operand.type;
}

Operand assemble_expression(Assembler *assembler)
{
    Scanner *scanner = &assembler->scanner;
    const Keyword *keyword = peek_keyword(scanner);
    Op op = keyword->op;
    if (op != OP_PTRADD && op != OP_ADD && op != OP_SUB && op_infos[op].typing != TYPING_CAST)
        fail_expected(scanner, "a constant");
    take_keyword(scanner, keyword);
    expect_character(scanner, '(');
    uint32_t base = begin_constant(assembler, 0);
    unsigned code;
    TypeId type;
    if (op == OP_PTRADD) { /* [indexed type, flags, (type, value)...] */
        code = CONSTANT_CODE_ADDRESS;
        push_field(assembler, assemble_type(assembler));
        push_field(assembler, 0);
        expect_character(scanner, ',');
        type = push_typed_constant(assembler);
        while (accept_character(scanner, ','))
            push_typed_constant(assembler);
    } else if (op_infos[op].typing == TYPING_CAST) {
        code = CONSTANT_CODE_CAST;
        push_field(assembler, encode_cast_op(op));
        push_typed_constant(assembler);
        expect_word(scanner, "to");
        type = assemble_type(assembler);
    } else {
        code = CONSTANT_CODE_BINARY;
        push_field(assembler, encode_binary_op(op));
        Operand left = assemble_typed_constant(assembler);
        type = left.type;
        push_field(assembler, left.value);
        expect_character(scanner, ',');
        push_field(assembler, assemble_typed_constant(assembler).value);
    }
    expect_character(scanner, ')');
    assembler->stack.items[base] = type;
    return (Operand){type, end_constant(assembler, code, base)};
}

ValueId assemble_constant(Assembler *assembler, TypeId type)
{
    Scanner *scanner = &assembler->scanner;
    const char *next = scanner->cursor;
    if (at_number(scanner) || at_word(scanner, "true") || at_word(scanner, "false"))
        return assemble_number(assembler, type, number_type(assembler, type));
    if (*next == '@')
        return assemble_symbol_name(assembler);
    if (accept_word(scanner, "null") || accept_word(scanner, "zeroinitializer") || accept_word(scanner, "none"))
        return plain_constant(assembler, CONSTANT_CODE_NULL, type);
    if (accept_word(scanner, "poison"))
        return plain_constant(assembler, CONSTANT_CODE_POISON, type);
    if (accept_word(scanner, "undef"))
        return plain_constant(assembler, CONSTANT_CODE_UNDEF, type);
    if (*next == '[' || *next == '{' || *next == '<')
        return assemble_aggregate(assembler, type);
    if (*next == 'c' && next[1] == '"') {
        scanner->cursor++;
        return end_with_text(assembler, CONSTANT_CODE_STRING, begin_constant(assembler, type), scan_string(scanner));
    }
    bool is_splat = accept_word(scanner, "splat");
    if (!is_splat && !accept_word(scanner, "blockaddress"))
        return assemble_expression(assembler).value;
    expect_character(scanner, '(');
    ValueId value = is_splat ? assemble_splat(assembler, type) : assemble_block_address(assembler, type);
    expect_character(scanner, ')');
    return value;
}

Operand assemble_typed_constant(Assembler *assembler)
{
    TypeId type = assemble_type(assembler);
    return (Operand){type, assemble_constant(assembler, type)};
}

/* [function type, flags, length, text..., length, constraints...] */
ValueId assemble_inline_assembly(Assembler *assembler, TypeId function_type)
{
    static const char *const flag_words[] = {"sideeffect", "alignstack", "inteldialect", "unwind"};
    Scanner *scanner = &assembler->scanner;
    uint32_t base = begin_constant(assembler, pointer_type_id(assembler, 0));
    unsigned flags = 0;
    for (int bit; (bit = ACCEPT_ONE_OF(scanner, flag_words)) >= 0;)
        flags |= 1U << bit;
    push_field(assembler, function_type);
    push_field(assembler, flags);
    do {
        Text text = scan_string(scanner);
        push_field(assembler, text.length);
        push_characters(assembler, text);
    } while (accept_character(scanner, ','));
    return end_constant(assembler, CONSTANT_CODE_ASSEMBLY, base);
}

void write_constants(BitstreamWriter *out, const Table *constants)
{
    if (!constants->entries.count)
        return;
    const Shape *shapes = shapes_of(BLOCK_CONSTANTS);
    size_t start = bitstream_begin_block(out, BLOCK_CONSTANTS, false);
    for (uint32_t i = 0; i < constants->entries.count; i++) {
        Entry entry = constants->entries.items[i];
        if (!i || entry.fields[0] != constants->entries.items[i - 1].fields[0])
            bitstream_entry(out, shapes, &(Entry){CONSTANT_CODE_SET_TYPE, 1, .fields = entry.fields});
        entry.fields++;
        entry.count--;
        bitstream_entry(out, shapes, &entry);
    }
    bitstream_end_block(out, start);
}
