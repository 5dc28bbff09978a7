/* llvm/assemble/body.c: a function's block: its local names, its attachments, and the records of its instructions. */
#include "llvm/assemble/assembler.h"

/* A header in Body.code has the record's code in its low byte, and the count of its fields in its upper half. */
enum { HEADER_CODE_MASK = 0xff, HEADER_HAS_RESULT = 1 << 8 };

/* Local names. */

static uint32_t add_local(Assembler *assembler, Text name, uint32_t slot)
{
    VECTOR_PUSH(assembler->arena, assembler->body.locals, (Local){name, LOCAL_UNDEFINED, 0, slot});
    return assembler->body.locals.count - 1;
}

/* Most names are the printer's own, such as v12, and these need no hashing. 0 for any other, as for one whose number
 * would make the slots outgrow the text. */
static uint32_t slot_of(const Scanner *scanner, const char *name, const char **end)
{
    uint32_t letter = *name == 'v' ? 1 : *name == 'b' ? 2 : *name == 't' ? 3 : 0, number = 0;
    const char *next = name + 1;
    if (!letter || *next == '0')
        return 0;
    for (; character_is(*next, CHARACTER_DIGIT) && next - name < 9; next++)
        number = number * 10 + (uint32_t)(*next - '0');
    *end = next;
    return character_is(*next, CHARACTER_NAME) || number > (scanner->end - scanner->start) / 16 ? 0
                                                                                                : 3 * number + letter;
}

static uint32_t local_by_name(Assembler *assembler, Name name)
{
    uint64_t *index = name_slot(&assembler->body.arena, &assembler->body.names, name);
    if (!*index)
        *index = add_local(assembler, name.text, 0) + 1;
    return (uint32_t)*index - 1;
}

/* The cursor is just before the name. */
static uint32_t scan_local(Assembler *assembler)
{
    Scanner *scanner = &assembler->scanner;
    Body *body = &assembler->body;
    const char *name = scanner->cursor + 1, *end;
    uint32_t slot = slot_of(scanner, name, &end);
    if (!slot)
        return local_by_name(assembler, scan_name(scanner));
    advance_to(scanner, end);
    while (body->slots.count <= slot)
        VECTOR_PUSH(assembler->arena, body->slots, 0);
    uint32_t *index = &body->slots.items[slot];
    if (*index >= body->locals.count || body->locals.items[*index].slot != slot)
        *index = add_local(assembler, (Text){name, (size_t)(end - name)}, slot);
    return *index;
}

static void define_local(Assembler *assembler, uint32_t index, LocalKind kind, uint32_t number)
{
    Local *local = &assembler->body.locals.items[index];
    if (local->kind)
        fail_expected(&assembler->scanner, "a name that is not taken");
    local->kind = kind;
    local->number = number;
}

ValueId assemble_value(Assembler *assembler, TypeId type)
{
    return *assembler->scanner.cursor == '%' ? LOCAL_VALUE | scan_local(assembler) : assemble_constant(assembler, type);
}

Operand assemble_operand(Assembler *assembler)
{
    TypeId type = assemble_type(assembler);
    return (Operand){type, assemble_value(assembler, type)};
}

static uint32_t first_parameter(const Assembler *assembler)
{
    return assembler->symbols.count + assembler->constants.entries.count;
}

static uint32_t first_result(const Assembler *assembler)
{
    const Body *body = &assembler->body;
    return first_parameter(assembler) + body->symbol->parameters.count + body->constants.entries.count;
}

uint32_t value_number(const Assembler *assembler, ValueId value)
{
    if (!(value & LOCAL_VALUE))
        return value;
    const Local *local = &assembler->body.locals.items[value & ~LOCAL_VALUE];
    switch (local->kind) {
    case LOCAL_RESULT: return first_result(assembler) + local->number;
    case LOCAL_PARAMETER: return first_parameter(assembler) + local->number;
    case LOCAL_BLOCK: return local->number;
    default: fail_at(0, "'%%%.*s' is never defined", (int)local->name.length, local->name.bytes);
    }
}

/* Records. */

static void end_record(Body *body)
{
    if (body->code.count)
        body->code.items[body->header] |= (uint64_t)(body->code.count - body->header - 1) << 32;
}

void begin_record(Assembler *assembler, unsigned code)
{
    Body *body = &assembler->body;
    end_record(body);
    body->header = body->code.count;
    VECTOR_PUSH(assembler->arena, body->code, code);
}

void add_operand(Assembler *assembler, Operand operand)
{
    add_field(assembler, AS_DISTANCE, operand.value);
    if (operand.value & LOCAL_VALUE && !assembler->body.locals.items[operand.value & ~LOCAL_VALUE].kind)
        add_number(assembler, operand.type);
}

static void write_code(Assembler *assembler, BitstreamWriter *out)
{
    Body *body = &assembler->body;
    const Shape *shapes = shapes_of(BLOCK_FUNCTION);
    uint32_t next_value = first_result(assembler);
    end_record(body);
    for (uint32_t at = 0; at < body->code.count;) {
        uint64_t header = body->code.items[at], *fields = body->code.items + at + 1;
        uint32_t count = (uint32_t)(header >> 32);
        for (uint32_t i = 0; i < count; i++) {
            FieldKind kind = (FieldKind)(fields[i] >> 32);
            if (kind == AS_IT_IS)
                continue;
            uint32_t number = value_number(assembler, (ValueId)fields[i]), distance = next_value - number;
            fields[i] = kind == AS_DISTANCE ? distance
                        : kind == AS_NUMBER ? number
                                            : bitstream_signed((int32_t)distance);
        }
        bitstream_entry(out, shapes, &(Entry){header & HEADER_CODE_MASK, count, .fields = fields});
        next_value += (header & HEADER_HAS_RESULT) != 0;
        at += 1 + count;
    }
}

/* Metadata. */

/* [line, column, scope, inlined at] */
static void add_location(Assembler *assembler, NodeId node)
{
    bool is_same = node == assembler->body.location;
    assembler->body.location = node;
    begin_record(assembler, is_same ? BODY_CODE_SAME_LOCATION : BODY_CODE_LOCATION);
    if (is_same)
        return;
    const Entry *location = node_entry(assembler, node);
    for (uint32_t i = LOCATION_FIELD_LINE; i <= LOCATION_FIELD_INLINED_AT; i++) {
        uint32_t field = (uint32_t)location->fields[i];
        bool is_node = i >= LOCATION_FIELD_SCOPE;
        add_number(assembler, is_node && field ? node_number(assembler, field) + 1 : field);
    }
}

static void push_attachment(Assembler *assembler)
{
    push_field(assembler, assemble_attachment_kind(assembler));
    push_field(assembler, node_number(assembler, assemble_metadata(assembler)));
}

/* [instruction, (kind, node)...], or the pairs alone for the function itself. */
static void take_attachments(Assembler *assembler)
{
    FieldVector *stack = &assembler->stack;
    if (stack->count > 1)
        bitstream_entry(&assembler->body.attachments, shapes_of(BLOCK_ATTACHMENTS),
                        &(Entry){METADATA_CODE_ATTACHMENT, stack->count, .fields = stack->items});
    stack->count = 0;
}

static void assemble_attachments(Assembler *assembler)
{
    Scanner *scanner = &assembler->scanner;
    push_field(assembler, assembler->body.instruction_count);
    while (accept_character(scanner, ',')) {
        if (accept_word(scanner, "!dbg"))
            add_location(assembler, assemble_metadata(assembler));
        else
            push_attachment(assembler);
    }
    take_attachments(assembler);
}

/* `#dbg_declare(value, variable, expression, location)` is [location, variable, expression, value], and
 * `#dbg_label(label, location)` is [location, label]. */
static void assemble_debug_record(Assembler *assembler)
{
    Scanner *scanner = &assembler->scanner;
    bool is_label = accept_word(scanner, "dbg_label");
    if (!is_label && !accept_word(scanner, "dbg_declare"))
        fail_expected(scanner, "a debug record");
    uint32_t nodes[4], count = is_label ? 2 : 4;
    for (uint32_t i = 0; i < count; i++) {
        expect_character(scanner, i ? ',' : '(');
        nodes[i] = node_number(assembler, assemble_metadata(assembler));
    }
    expect_character(scanner, ')');
    SWAP(nodes[0], nodes[count - 1]);
    begin_record(assembler, is_label ? BODY_CODE_DEBUG_LABEL : BODY_CODE_DEBUG_DECLARE);
    for (uint32_t i = 0; i < count; i++)
        add_number(assembler, nodes[i]);
}

/* The function. */

/* Debug records stand before their instruction in the text, and after it in bitcode. */
static void assemble_statement(Assembler *assembler)
{
    Scanner *scanner = &assembler->scanner;
    Body *body = &assembler->body;
    const char *records = scanner->cursor;
    while (*scanner->cursor == '#')
        advance_to(scanner, strchr(scanner->cursor, '\n'));
    bool has_result = *scanner->cursor == '%';
    uint32_t result = has_result ? scan_local(assembler) : 0;
    if (has_result)
        expect_character(scanner, '=');
    assemble_instruction(assembler);
    if (has_result) {
        body->code.items[body->header] |= HEADER_HAS_RESULT;
        define_local(assembler, result, LOCAL_RESULT, body->result_count++);
    }
    if (*scanner->cursor == ',')
        assemble_attachments(assembler);
    expect_new_line(scanner);
    body->instruction_count++;
    const char *resume = scanner->cursor;
    for (scanner->cursor = records; accept_character(scanner, '#');)
        assemble_debug_record(assembler);
    scanner->cursor = resume;
}

static void assemble_blocks(Assembler *assembler)
{
    Scanner *scanner = &assembler->scanner;
    Body *body = &assembler->body;
    while (*scanner->cursor == '!')
        push_attachment(assembler);
    take_attachments(assembler);
    expect_character(scanner, '{');
    if (scanner->cursor[-1] != '\n') { /* An entry without a label has the number after the parameters'. */
        uint32_t entry = local_by_name(assembler, (Name){.number = body->names.by_number.count});
        define_local(assembler, entry, LOCAL_BLOCK, body->block_count++);
    }
    while (*scanner->cursor != '}') {
        if (scanner->cursor[-1] != '\n') {
            assemble_statement(assembler);
            continue;
        }
        scanner->cursor--;
        define_local(assembler, scan_local(assembler), LOCAL_BLOCK, body->block_count++);
        expect_character(scanner, ':');
    }
}

static void write_names(const Assembler *assembler, BitstreamWriter *out)
{
    const Shape *shapes = shapes_of(BLOCK_VALUE_NAMES);
    size_t start = bitstream_begin_block(out, BLOCK_VALUE_NAMES, false);
    for (uint32_t i = 0; i < assembler->body.locals.count; i++) {
        const Local *local = &assembler->body.locals.items[i];
        uint64_t number = value_number(assembler, LOCAL_VALUE | i);
        if (local->name.length)
            bitstream_entry(out, shapes,
                            &(Entry){local->kind == LOCAL_BLOCK ? NAME_CODE_BLOCK : NAME_CODE_VALUE, 1, &number,
                                     local->name.bytes, local->name.length});
    }
    bitstream_end_block(out, start);
}

static void begin_body(Assembler *assembler, SymbolText *symbol)
{
    Body *body = &assembler->body;
    arena_release(&body->arena, (ArenaMark){0});
    body->symbol = symbol;
    body->constants = body->nodes = (Table){.arena = &body->arena};
    body->names = (NameTable){0};
    body->attachments = (BitstreamWriter){.words.arena = &body->arena, .has_shapes = true};
    body->locals.count = body->code.count = body->instruction_count = body->result_count = body->block_count =
        body->location = 0;
    for (uint32_t i = 0; i < symbol->parameters.count; i++) {
        assembler->scanner.cursor = symbol->parameters.items[i];
        define_local(assembler, scan_local(assembler), LOCAL_PARAMETER, i);
    }
    assembler->scanner.cursor = symbol->rest;
}

void assemble_body(Assembler *assembler, SymbolText *symbol, BitstreamWriter *out)
{
    Body *body = &assembler->body;
    begin_body(assembler, symbol);
    assemble_blocks(assembler);

    size_t start = bitstream_begin_block(out, BLOCK_FUNCTION, false);
    RECORD(out, BODY_CODE_BLOCK_COUNT, body->block_count);
    write_constants(out, &body->constants);
    write_function_metadata(assembler, out);
    write_code(assembler, out);
    if (symbol->address_users.count)
        bitstream_record(out, BODY_CODE_BLOCK_ADDRESS_USERS, symbol->address_users.items, symbol->address_users.count);
    if (assembler->keeps_names)
        write_names(assembler, out);
    if (body->attachments.words.size || body->attachments.pending_count)
        bitstream_append_block(out, BLOCK_ATTACHMENTS, &body->attachments);
    bitstream_end_block(out, start);
    body->symbol = NULL;
}
