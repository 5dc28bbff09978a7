/* llvm/assemble/instructions.c: the record of one instruction. bitcode/instructions.c says what the fields are. */
#include "llvm/import/instructions.h"
#include "llvm/assemble/assembler.h"

static Operand next_operand(Assembler *assembler)
{
    expect_character(&assembler->scanner, ',');
    return assemble_operand(assembler);
}

static void add_value(Assembler *assembler, Operand operand)
{
    add_field(assembler, AS_DISTANCE, operand.value);
}

static void add_flags(Assembler *assembler, Op op, unsigned flags)
{
    if (flags)
        add_number(assembler, encode_flags(op, flags));
}

static ValueId scan_successor(Assembler *assembler)
{
    if (!accept_word(&assembler->scanner, "label"))
        fail_expected(&assembler->scanner, "'label'");
    return assemble_value(assembler, 0);
}

static void add_next_successor(Assembler *assembler)
{
    expect_character(&assembler->scanner, ',');
    add_field(assembler, AS_NUMBER, scan_successor(assembler));
}

/* Memory. */

static uint32_t scan_alignment(Scanner *scanner)
{
    return accept_word(scanner, ", align") ? encode_alignment(scan_unsigned(scanner)) : 0;
}

typedef struct Atomicity {
    uint32_t ordering, scope;
} Atomicity;

uint32_t sync_scope_id(Assembler *assembler, Text name)
{
    return intern_entry(assembler, &assembler->sync_scopes, SYNC_SCOPE_CODE_NAME, assembler->stack.count, name);
}

static Atomicity scan_atomicity(Assembler *assembler)
{
    Scanner *scanner = &assembler->scanner;
    Text scope = {0};
    if (accept_word(scanner, "syncscope")) {
        expect_character(scanner, '(');
        scope = scan_string(scanner);
        expect_character(scanner, ')');
    }
    return (Atomicity){parse_ordering(scanner), sync_scope_id(assembler, scope)};
}

static void add_atomicity(Assembler *assembler, Atomicity atomicity)
{
    add_number(assembler, atomicity.ordering);
    add_number(assembler, atomicity.scope);
}

static void assemble_load_or_store(Assembler *assembler, Op op, unsigned flags)
{
    bool is_atomic = flags & FLAG_ATOMIC;
    if (op == OP_LOAD) {
        TypeId type = assemble_type(assembler);
        begin_record(assembler, is_atomic ? BODY_CODE_ATOMIC_LOAD : BODY_CODE_LOAD);
        add_operand(assembler, next_operand(assembler));
        add_number(assembler, type);
    } else {
        Operand stored = assemble_operand(assembler);
        begin_record(assembler, is_atomic ? BODY_CODE_ATOMIC_STORE : BODY_CODE_STORE);
        add_operand(assembler, next_operand(assembler));
        add_operand(assembler, stored);
    }
    Atomicity atomicity = is_atomic ? scan_atomicity(assembler) : (Atomicity){0};
    add_number(assembler, scan_alignment(&assembler->scanner));
    add_number(assembler, (flags & FLAG_VOLATILE) != 0);
    if (is_atomic)
        add_atomicity(assembler, atomicity);
}

static void assemble_atomic_update(Assembler *assembler, Op op)
{
    Scanner *scanner = &assembler->scanner;
    bool is_volatile = accept_word(scanner, "volatile");
    uint32_t operation = op == OP_RMW ? parse_rmw_operation(scanner) : 0;
    begin_record(assembler, op == OP_RMW ? BODY_CODE_RMW : BODY_CODE_CMPXCHG);
    add_operand(assembler, assemble_operand(assembler));
    add_operand(assembler, next_operand(assembler));
    if (op == OP_RMW)
        add_number(assembler, operation);
    else
        add_value(assembler, next_operand(assembler));
    add_number(assembler, is_volatile);
    add_atomicity(assembler, scan_atomicity(assembler));
    if (op == OP_CMPXCHG) {
        add_number(assembler, parse_ordering(scanner));
        add_number(assembler, false); /* It is not weak. */
    }
    add_number(assembler, scan_alignment(scanner));
}

static void assemble_alloca(Assembler *assembler)
{
    Scanner *scanner = &assembler->scanner;
    begin_record(assembler, BODY_CODE_ALLOCA);
    add_number(assembler, assemble_type(assembler));
    Operand count = {.type = int_type_id(assembler, 32)};
    if (memcmp(scanner->cursor, ", i", 3) == 0)
        count = next_operand(assembler);
    else
        count.value = int_constant(assembler, count.type, 1);
    add_number(assembler, count.type);
    add_field(assembler, AS_NUMBER, count.value);
    uint32_t alignment = scan_alignment(scanner);
    add_number(assembler, (alignment & 31) | ALLOCA_HAS_TYPE | alignment >> 5 << 8);
    uint32_t space = accept_operand_comma(scanner) ? scan_address_space(scanner) : 0;
    add_number(assembler, space);
    pointer_type_id(assembler, space); /* LLVM looks it up. */
}

static void assemble_address(Assembler *assembler, unsigned flags)
{
    begin_record(assembler, BODY_CODE_ADDRESS);
    add_number(assembler, encode_flags(OP_PTRADD, flags));
    add_number(assembler, assemble_type(assembler));
    while (accept_operand_comma(&assembler->scanner))
        add_operand(assembler, assemble_operand(assembler));
}

/* Calls. */

/* `(...)`, into Body.arguments. */
static void scan_arguments(Assembler *assembler)
{
    Scanner *scanner = &assembler->scanner;
    Body *body = &assembler->body;
    body->arguments.count = 0;
    expect_character(scanner, '(');
    for (; !accept_character(scanner, ')'); accept_character(scanner, ',')) {
        if (*scanner->cursor == '.' && accept_word(scanner, "..."))
            continue;
        TypeId type = assemble_type(assembler);
        assemble_attributes(assembler, body->arguments.count + 1);
        bool is_metadata = type_entry(assembler, type)->code == TYPE_CODE_METADATA;
        ValueId value =
            is_metadata ? node_number(assembler, assemble_metadata(assembler)) : assemble_value(assembler, type);
        VECTOR_PUSH(assembler->arena, body->arguments, (Operand){type, value});
    }
}

static TypeId type_of_call(Assembler *assembler, TypeId written)
{
    if (type_entry(assembler, written)->code == TYPE_CODE_FUNCTION)
        return written;
    uint32_t base = assembler->stack.count;
    push_field(assembler, false);
    push_field(assembler, written);
    for (uint32_t i = 0; i < assembler->body.arguments.count; i++)
        push_field(assembler, assembler->body.arguments.items[i].type);
    return intern_entry(assembler, &assembler->types, TYPE_CODE_FUNCTION, base, (Text){0});
}

/* `to label %a unwind label %b`, or `to label %a [label %b, ...]` */
static void add_destinations(Assembler *assembler)
{
    Scanner *scanner = &assembler->scanner;
    expect_word(scanner, "to");
    add_field(assembler, AS_NUMBER, scan_successor(assembler));
    if (accept_word(scanner, "unwind")) {
        add_field(assembler, AS_NUMBER, scan_successor(assembler));
        return;
    }
    uint32_t count = assembler->body.code.count;
    add_number(assembler, 0);
    for (expect_character(scanner, '['); !accept_character(scanner, ']'); accept_character(scanner, ',')) {
        add_field(assembler, AS_NUMBER, scan_successor(assembler));
        assembler->body.code.items[count]++;
    }
}

static void assemble_call(Assembler *assembler, unsigned code, uint32_t markers)
{
    Scanner *scanner = &assembler->scanner;
    unsigned flags = parse_flags(scanner, FLAGS_FAST_MATH), convention = parse_convention(scanner);
    assemble_attributes(assembler, 0);
    Operand callee = {.type = pointer_type_id(assembler, scan_address_space(scanner))};
    TypeId type = assemble_type(assembler);
    const char *assembly = accept_word(scanner, "asm") ? scanner->cursor : NULL;
    while (assembly && *scanner->cursor != '(') /* Its record needs the type, which needs the arguments. */
        skip_item(scanner);
    if (!assembly)
        callee.value = assemble_value(assembler, callee.type);
    scan_arguments(assembler);
    type = type_of_call(assembler, type);
    if (assembly) {
        SWAP(scanner->cursor, assembly);
        callee.value = assemble_inline_assembly(assembler, type);
        scanner->cursor = assembly;
    }
    assemble_attributes(assembler, FUNCTION_PLACE);

    begin_record(assembler, code);
    add_number(assembler, end_attribute_list(assembler));
    add_number(assembler, code == BODY_CODE_INVOKE
                              ? convention | INVOKE_HAS_TYPE
                              : convention << 1 | markers | CALL_HAS_TYPE | (flags ? CALL_HAS_FLAGS : 0));
    add_flags(assembler, OP_CALL, flags);
    if (code != BODY_CODE_CALL)
        add_destinations(assembler);
    add_number(assembler, type);
    add_operand(assembler, callee);
    for (uint32_t i = 0, fixed = type_entry(assembler, type)->count - 2; i < assembler->body.arguments.count; i++)
        (i < fixed ? add_value : add_operand)(assembler, assembler->body.arguments.items[i]);
}

/* False if no call is next. */
static bool accept_call(Assembler *assembler)
{
    static const char *const words[] = {"call", "invoke", "callbr", "tail", "musttail", "notail"};
    static const struct {
        uint32_t code, markers;
    } kinds[] = {{BODY_CODE_CALL, 0},
                 {BODY_CODE_INVOKE, 0},
                 {BODY_CODE_CALL_BRANCH, 0},
                 {BODY_CODE_CALL, CALL_MAY_TAIL},
                 {BODY_CODE_CALL, CALL_MAY_TAIL | CALL_MUST_TAIL},
                 {BODY_CODE_CALL, CALL_NO_TAIL}};
    int kind = ACCEPT_ONE_OF(&assembler->scanner, words);
    if (kind < 0)
        return false;
    if (kinds[kind].markers)
        expect_word(&assembler->scanner, "call");
    assemble_call(assembler, kinds[kind].code, kinds[kind].markers);
    return true;
}

/* Control flow. */

static void assemble_phi(Assembler *assembler, unsigned flags)
{
    Scanner *scanner = &assembler->scanner;
    TypeId type = assemble_type(assembler);
    begin_record(assembler, BODY_CODE_PHI);
    add_number(assembler, type);
    for (; accept_character(scanner, '['); accept_operand_comma(scanner)) {
        add_field(assembler, AS_SIGNED_DISTANCE, assemble_value(assembler, type));
        expect_character(scanner, ',');
        add_field(assembler, AS_NUMBER, assemble_value(assembler, 0));
        expect_character(scanner, ']');
    }
    add_flags(assembler, OP_PHI, flags);
}

static void assemble_landing_pad(Assembler *assembler)
{
    Scanner *scanner = &assembler->scanner;
    begin_record(assembler, BODY_CODE_LANDING_PAD);
    add_number(assembler, assemble_type(assembler));
    add_number(assembler, accept_word(scanner, "cleanup"));
    uint32_t count = assembler->body.code.count;
    add_number(assembler, 0);
    while (at_word(scanner, "catch") || at_word(scanner, "filter")) {
        add_number(assembler, text_is(scan_word(scanner), "filter"));
        add_operand(assembler, assemble_operand(assembler));
        assembler->body.code.items[count]++;
    }
}

static void assemble_branch(Assembler *assembler)
{
    begin_record(assembler, BODY_CODE_BRANCH);
    if (*assembler->scanner.cursor == 'l') {
        add_field(assembler, AS_NUMBER, scan_successor(assembler));
        return;
    }
    Operand condition = assemble_operand(assembler);
    add_next_successor(assembler);
    add_next_successor(assembler);
    add_value(assembler, condition);
}

static void assemble_multiway_branch(Assembler *assembler, Op op)
{
    Scanner *scanner = &assembler->scanner;
    Operand operand = assemble_operand(assembler);
    begin_record(assembler, op == OP_SWITCH ? BODY_CODE_SWITCH : BODY_CODE_INDIRECT_JUMP);
    add_number(assembler, operand.type);
    add_value(assembler, operand);
    if (op == OP_SWITCH)
        add_next_successor(assembler);
    else
        expect_character(scanner, ',');
    for (expect_character(scanner, '['); !accept_character(scanner, ']'); accept_character(scanner, ',')) {
        if (op == OP_SWITCH) {
            add_field(assembler, AS_NUMBER, assemble_operand(assembler).value);
            expect_character(scanner, ',');
        }
        add_field(assembler, AS_NUMBER, scan_successor(assembler));
    }
}

/* Operations. */

/* Each of its operands has its type, except for the second if `second_is_bare`. Any indices follow them. */
static void assemble_plain(Assembler *assembler, unsigned code, bool second_is_bare)
{
    Scanner *scanner = &assembler->scanner;
    uint32_t count = 0;
    begin_record(assembler, code);
    do {
        if (character_is(*scanner->cursor, CHARACTER_DIGIT))
            add_number(assembler, scan_unsigned32(scanner));
        else
            (++count == 2 && second_is_bare ? add_value : add_operand)(assembler, assemble_operand(assembler));
    } while (accept_operand_comma(scanner));
}

static void assemble_select(Assembler *assembler)
{
    Operand condition = assemble_operand(assembler);
    begin_record(assembler, BODY_CODE_SELECT);
    add_operand(assembler, next_operand(assembler));
    add_value(assembler, next_operand(assembler));
    add_operand(assembler, condition);
}

static void assemble_va_arg(Assembler *assembler)
{
    Operand list = assemble_operand(assembler);
    begin_record(assembler, BODY_CODE_VA_ARG);
    add_number(assembler, list.type);
    add_value(assembler, list);
    expect_character(&assembler->scanner, ',');
    add_number(assembler, assemble_type(assembler));
}

/* A cast, a comparison or a binary operation. */
static void assemble_arithmetic(Assembler *assembler, Op op)
{
    Scanner *scanner = &assembler->scanner;
    bool is_cast = op_infos[op].typing == TYPING_CAST, compares = op == OP_ICMP || op == OP_FCMP;
    unsigned operation = is_cast    ? encode_cast_op(op)
                         : compares ? encode_predicate(parse_predicate(scanner, op))
                                    : encode_binary_op(op);
    Operand first = assemble_operand(assembler);
    begin_record(assembler, is_cast ? BODY_CODE_CAST : compares ? BODY_CODE_COMPARE : BODY_CODE_BINARY);
    add_operand(assembler, first);
    if (is_cast) {
        expect_word(scanner, "to");
        add_number(assembler, assemble_type(assembler));
    } else {
        expect_character(scanner, ',');
        add_field(assembler, AS_DISTANCE, assemble_value(assembler, first.type));
    }
    add_number(assembler, operation);
}

void assemble_instruction(Assembler *assembler)
{
    Scanner *scanner = &assembler->scanner;
    const Keyword *keyword = peek_keyword(scanner);
    Op op = keyword->op;
    if (!op || op_is_call(op) || op == OP_ASSEMBLY_JUMP) {
        if (!accept_call(assembler))
            fail_expected(scanner, "an instruction");
        return;
    }
    take_keyword(scanner, keyword);
    unsigned flags = op == OP_RMW || op == OP_CMPXCHG ? 0 : parse_flags(scanner, allowed_flags(op));
    switch (op) {
    case OP_LOAD:
    case OP_STORE: assemble_load_or_store(assembler, op, flags); return;
    case OP_PTRADD: assemble_address(assembler, flags); return;
    case OP_PHI: assemble_phi(assembler, flags); return;
    case OP_RMW:
    case OP_CMPXCHG: assemble_atomic_update(assembler, op); break;
    case OP_FENCE:
        begin_record(assembler, BODY_CODE_FENCE);
        add_atomicity(assembler, scan_atomicity(assembler));
        break;
    case OP_ALLOCA: assemble_alloca(assembler); break;
    case OP_LANDING_PAD: assemble_landing_pad(assembler); break;
    case OP_JUMP: assemble_branch(assembler); break;
    case OP_SWITCH:
    case OP_INDIRECT_JUMP: assemble_multiway_branch(assembler, op); break;
    case OP_UNREACHABLE: begin_record(assembler, BODY_CODE_UNREACHABLE); break;
    case OP_RETURN:
        if (accept_word(scanner, "void"))
            begin_record(assembler, BODY_CODE_RETURN);
        else
            assemble_plain(assembler, BODY_CODE_RETURN, false);
        break;
    case OP_RESUME: assemble_plain(assembler, BODY_CODE_RESUME, false); break;
    case OP_FREEZE: assemble_plain(assembler, BODY_CODE_FREEZE, false); break;
    case OP_FNEG:
        assemble_plain(assembler, BODY_CODE_UNARY, false);
        add_number(assembler, 0);
        break;
    case OP_EXTRACT: assemble_plain(assembler, BODY_CODE_EXTRACT, false); break;
    case OP_INSERT: assemble_plain(assembler, BODY_CODE_INSERT, false); break;
    case OP_EXTRACT_LANE: assemble_plain(assembler, BODY_CODE_EXTRACT_LANE, false); break;
    case OP_INSERT_LANE: assemble_plain(assembler, BODY_CODE_INSERT_LANE, true); break;
    case OP_SHUFFLE: assemble_plain(assembler, BODY_CODE_SHUFFLE, true); break;
    case OP_SELECT: assemble_select(assembler); break;
    case OP_VA_ARG: assemble_va_arg(assembler); break;
    default: assemble_arithmetic(assembler, op); break;
    }
    add_flags(assembler, op, flags);
}
