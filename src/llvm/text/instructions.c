/* llvm/text/instructions.c: parses one instruction, from its opcode up to its metadata. */
#include "llvm/text/parser.h"

bool accept_operand_comma(Scanner *scanner)
{
    const char *comma = scanner->cursor;
    if (!accept_character(scanner, ','))
        return false;
    if (*scanner->cursor != '!')
        return true;
    scanner->cursor = comma;
    return false;
}

static Value parse_next_operand(Parser *parser)
{
    expect_character(&parser->scanner, ',');
    return parse_typed_value(parser);
}

/* 0 if it is not given. */
static uint64_t parse_alignment(Parser *parser)
{
    Scanner *scanner = &parser->scanner;
    if (!accept_operand_comma(scanner))
        return 0;
    if (!accept_word(scanner, "align"))
        fail_expected(scanner, "'align'");
    return (uint64_t)1 << checked_log2_alignment(parser->importer, scan_unsigned(scanner));
}

uint8_t parse_ordering(Scanner *scanner)
{
    static const char *const words[] = {
        [ORDERING_UNORDERED] = "unordered", "monotonic", "acquire", "release", "acq_rel", "seq_cst"};
    int ordering = ACCEPT_ONE_OF(scanner, words);
    if (ordering < 0)
        fail_expected(scanner, "an atomic ordering");
    return (uint8_t)ordering;
}

static void parse_atomicity(Parser *parser, Access *access)
{
    Scanner *scanner = &parser->scanner;
    if (accept_word(scanner, "syncscope")) {
        expect_character(scanner, '(');
        const char *scope = scan_terminated_string(scanner);
        access->sync_scope = *scope ? module_intern_string(parser->importer->module, scope) : NULL;
        expect_character(scanner, ')');
    }
    access->ordering = parse_ordering(scanner);
}

static Value parse_load_or_store(Parser *parser, Op op, unsigned flags)
{
    Type type = parse_type(parser);
    Value stored = op == OP_STORE ? parse_value(parser, type) : 0, address = parse_next_operand(parser);
    Access atomic = {0};
    if (flags & FLAG_ATOMIC)
        parse_atomicity(parser, &atomic);
    Value v = import_access(parser->importer, op, stored ? TYPE_VOID : type, flags, parse_alignment(parser), address,
                            stored, 0);
    if (flags & FLAG_ATOMIC)
        make_atomic(parser->importer, v, &atomic);
    return stored ? 0 : v;
}

uint16_t parse_rmw_operation(Scanner *scanner)
{
    int operation = ACCEPT_ONE_OF(scanner, rmw_operation_names);
    if (operation < 0)
        fail_expected(scanner, "an operation of atomicrmw");
    return (uint16_t)operation;
}

static Value parse_atomic_update(Parser *parser, Op op)
{
    Scanner *scanner = &parser->scanner;
    Importer *importer = parser->importer;
    if (op == OP_CMPXCHG)
        accept_word(scanner, "weak");
    unsigned flags = parse_flags(scanner, FLAG_VOLATILE);
    Access atomic = {.rmw_operation = op == OP_RMW ? parse_rmw_operation(scanner) : 0};
    Value address = parse_typed_value(parser), value = parse_next_operand(parser);
    Value replacement = op == OP_CMPXCHG ? parse_next_operand(parser) : 0;
    parse_atomicity(parser, &atomic);
    Type type = draft_type(importer, value);
    if (op == OP_CMPXCHG) {
        atomic.failure_ordering = parse_ordering(scanner);
        type = type_pair(importer->module, type, TYPE_I1);
    }
    Value v = import_access(importer, op, type, flags, parse_alignment(parser), address, value, replacement);
    make_atomic(importer, v, &atomic);
    return v;
}

static void parse_fence(Parser *parser)
{
    Access atomic = {0};
    parse_atomicity(parser, &atomic);
    make_atomic(parser->importer, import_access(parser->importer, OP_FENCE, TYPE_VOID, 0, 1, 0, 0, 0), &atomic);
}

static Value parse_alloca(Parser *parser)
{
    Scanner *scanner = &parser->scanner;
    if (at_word(scanner, "inalloca") || at_word(scanner, "swifterror"))
        fail_at(here(scanner), "inalloca and swifterror are not supported");
    Type type = parse_type(parser);
    Value count = 0;
    uint64_t alignment = 0, address_space = parser->importer->module->layout.alloca_address_space;
    for (bool is_first = true; accept_operand_comma(scanner); is_first = false) {
        if (accept_word(scanner, "align"))
            alignment = (uint64_t)1 << checked_log2_alignment(parser->importer, scan_unsigned(scanner));
        else if (at_word(scanner, "addrspace"))
            address_space = parse_address_space(parser);
        else if (is_first)
            count = parse_typed_value(parser);
        else
            fail_expected(scanner, "'align' or 'addrspace'");
    }
    return import_alloca(parser->importer, type, count, alignment, address_space);
}

/* The functions below leave their operands on the stack, which is empty between instructions. */

static Value parse_address(Parser *parser, unsigned flags)
{
    Importer *importer = parser->importer;
    Type type = parse_type(parser);
    push_operand(importer, parse_next_operand(parser));
    while (accept_operand_comma(&parser->scanner))
        push_operand(importer, parse_typed_value(parser));
    return import_address(importer, type, importer->stack.items, importer->stack.count, flags);
}

static Value parse_member_access(Parser *parser, Op op)
{
    Importer *importer = parser->importer;
    Value aggregate = parse_typed_value(parser), member = op == OP_INSERT ? parse_next_operand(parser) : 0;
    while (accept_operand_comma(&parser->scanner))
        push_operand(importer, scan_unsigned32(&parser->scanner));
    return member ? import_insert(importer, aggregate, member, importer->stack.items, importer->stack.count)
                  : import_extract(importer, aggregate, importer->stack.items, importer->stack.count);
}

static Value parse_phi(Parser *parser, unsigned flags)
{
    Scanner *scanner = &parser->scanner;
    Importer *importer = parser->importer;
    Type type = parse_type(parser);
    for (bool has_more = *scanner->cursor == '['; has_more; has_more = accept_operand_comma(scanner)) {
        expect_character(scanner, '[');
        push_operand(importer, parse_value(parser, type));
        expect_character(scanner, ',');
        push_operand(importer, parse_label(parser));
        expect_character(scanner, ']');
    }
    return draft_add_phi(importer, type, flags, importer->stack.items, importer->stack.count / 2);
}

static Value parse_landing_pad(Parser *parser)
{
    Scanner *scanner = &parser->scanner;
    Importer *importer = parser->importer;
    Type type = parse_type(parser);
    bool is_cleanup = accept_word(scanner, "cleanup");
    while (at_word(scanner, "catch") || at_word(scanner, "filter")) {
        bool is_filter = *scan_word(scanner).bytes == 'f';
        push_landing_clause(importer, parse_typed_value(parser), is_filter);
    }
    Value v = draft_add_list(importer, OP_LANDING_PAD, type, 0, importer->stack.items, importer->stack.count);
    draft_inst(importer, v)->detail = is_cleanup;
    return v;
}

void parse_successor(Parser *parser)
{
    if (!accept_word(&parser->scanner, "label"))
        fail_expected(&parser->scanner, "'label'");
    draft_add_successor(parser->importer, parse_label(parser));
}

static void parse_next_successor(Parser *parser)
{
    expect_character(&parser->scanner, ',');
    parse_successor(parser);
}

static void parse_terminator(Parser *parser, Op op)
{
    Scanner *scanner = &parser->scanner;
    Importer *importer = parser->importer;
    if (op == OP_JUMP && at_word(scanner, "label")) {
        parse_successor(parser);
    } else if (op == OP_RETURN) {
        Type type = parse_any_type(parser);
        if (type != importer->draft.symbol->global->signature->result.type)
            import_fail(importer, "the function does not return '%s'", describe_type(importer, type));
        if (type != TYPE_VOID)
            push_operand(importer, parse_value(parser, type));
    } else if (op != OP_UNREACHABLE) {
        push_operand(importer, parse_typed_value(parser));
    }
    if (op == OP_JUMP && importer->stack.count) {
        op = OP_BRANCH;
        parse_next_successor(parser);
        parse_next_successor(parser);
    } else if (op == OP_SWITCH) {
        parse_next_successor(parser);
        expect_character(scanner, '[');
        while (!accept_character(scanner, ']')) {
            push_operand(importer, parse_typed_value(parser));
            parse_next_successor(parser);
        }
    } else if (op == OP_INDIRECT_JUMP) {
        expect_character(scanner, ',');
        expect_character(scanner, '[');
        for (bool has_more = *scanner->cursor != ']'; has_more; has_more = accept_character(scanner, ','))
            parse_successor(parser);
        expect_character(scanner, ']');
    }
    draft_add_list(importer, op, TYPE_VOID, 0, importer->stack.items, importer->stack.count);
}

/* Those that start with a typed value. */
static Value parse_operation(Parser *parser, Op op, unsigned flags)
{
    Scanner *scanner = &parser->scanner;
    Importer *importer = parser->importer;
    unsigned predicate = op == OP_ICMP || op == OP_FCMP ? parse_predicate(scanner, op) : 0;
    Type type = parse_type(parser);
    Value first = parse_value(parser, type), second;
    if (op_infos[op].typing == TYPING_CAST) {
        if (!accept_word(scanner, "to"))
            fail_expected(scanner, "'to'");
        return import_cast(importer, op, parse_type(parser), flags, first);
    }
    if (op == OP_FNEG || op == OP_FREEZE)
        return draft_add(importer, op, type, flags, first, 0, 0);
    expect_character(scanner, ',');
    switch (op) {
    case OP_ICMP:
    case OP_FCMP: return import_compare(importer, predicate, flags, first, parse_value(parser, type));
    case OP_VA_ARG: return draft_add(importer, op, parse_type(parser), 0, first, 0, 0);
    case OP_EXTRACT_LANE: return import_extract_lane(importer, first, parse_typed_value(parser));
    case OP_SELECT:
    case OP_INSERT_LANE: {
        second = parse_typed_value(parser);
        Value third = parse_next_operand(parser);
        return draft_add(importer, op, op == OP_SELECT ? draft_type(importer, second) : type, flags, first, second,
                         third);
    }
    case OP_SHUFFLE:
        second = parse_typed_value(parser);
        expect_character(scanner, ',');
        return import_shuffle(importer, first, second, parse_typed_constant(parser));
    default: return draft_add(importer, op, type, flags, first, parse_value(parser, type), 0);
    }
}

static _Noreturn void fail_unknown_instruction(Scanner *scanner)
{
    static const char *const unsupported[] = {"catchswitch", "catchpad", "catchret", "cleanuppad", "cleanupret"};
    Position position = here(scanner);
    int index = ACCEPT_ONE_OF(scanner, unsupported);
    if (index >= 0)
        fail_at(position, "the instruction '%s' is not supported", unsupported[index]);
    fail_expected(scanner,
                  *scanner->cursor == '}' || at_label(scanner) ? "a terminator instruction" : "an instruction");
}

Value parse_instruction(Parser *parser)
{
    Scanner *scanner = &parser->scanner;
    const Keyword *keyword = peek_keyword(scanner);
    Op op = keyword->op;
    parser->importer->stack.count = 0;
    if (!op)
        fail_unknown_instruction(scanner);
    if (op_is_call(op) || op == OP_ASSEMBLY_JUMP)
        return parse_call(parser, op);
    take_keyword(scanner, keyword);
    unsigned ignored = op == OP_UITOFP || op == OP_SITOFP ? FLAGS_FAST_MATH : 0; /* Since LLVM 23. */
    unsigned flags = parse_flags(scanner, allowed_flags(op) | ignored) & ~ignored;
    switch (op) {
    case OP_LOAD:
    case OP_STORE: return parse_load_or_store(parser, op, flags);
    case OP_ALLOCA: return parse_alloca(parser);
    case OP_PTRADD: return parse_address(parser, flags);
    case OP_PHI: return parse_phi(parser, flags);
    case OP_EXTRACT:
    case OP_INSERT: return parse_member_access(parser, op);
    case OP_LANDING_PAD: return parse_landing_pad(parser);
    case OP_RMW:
    case OP_CMPXCHG: return parse_atomic_update(parser, op);
    case OP_FENCE: parse_fence(parser); return 0;
    default: break;
    }
    if (!op_has(op, TRAIT_TERMINATOR))
        return parse_operation(parser, op, flags);
    parse_terminator(parser, op);
    return 0;
}
