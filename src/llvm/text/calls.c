/* llvm/text/calls.c: parses call, invoke and callbr. */
#include "llvm/import/assembly.h"
#include "llvm/import/directx.h"
#include "llvm/text/parser.h"

static Value parse_inline_assembly(Parser *parser)
{
    Scanner *scanner = &parser->scanner;
    Module *module = parser->importer->module;
    InlineAssembly assembly = {0};
    assembly.has_side_effects = accept_word(scanner, "sideeffect");
    assembly.aligns_stack = accept_word(scanner, "alignstack");
    assembly.is_intel_syntax = accept_word(scanner, "inteldialect");
    assembly.may_unwind = accept_word(scanner, "unwind");
    assembly.text = module_intern_string(module, scan_terminated_string(scanner));
    expect_character(scanner, ',');
    assembly.constraints = module_intern_string(module, scan_terminated_string(scanner));
    Inst leaf = {.assembly = module_intern(module, &assembly, sizeof assembly)};
    return draft_leaf(parser->importer, OP_INLINE_ASM, TYPE_PTR, leaf.bits);
}

/* Since LLVM 20 an intrinsic needs no declaration. It gets the types of its first call. */
static uint32_t declare_intrinsic(Parser *parser, Name name, Position position)
{
    Importer *importer = parser->importer;
    const Signature *call = parser->signature;
    if (name.text.length <= 5 || memcmp(name.text.bytes, "llvm.", 5) != 0)
        fail_at(position, "use of undefined value '@%s'", describe_name(&parser->scanner, name));
    Signature *signature = signature_new(importer->arena, call->count);
    signature->result.type = call->result.type;
    for (uint32_t i = 0; i < call->count; i++)
        signature->params[i].type = call->params[i].type;
    VECTOR_PUSH(importer->arena, importer->symbols,
                (Symbol){.name = name.text,
                         .description = {.kind = GLOBAL_FUNCTION, .position = position, .signature = signature}});
    VECTOR_PUSH(importer->arena, parser->symbol_texts, (SymbolText){0});
    declare_symbol(importer, &VECTOR_LAST(importer->symbols));
    return importer->symbols.count;
}

static void resolve_direct_callee(Parser *parser, Call *call, Name name, Position position)
{
    Importer *importer = parser->importer;
    uint64_t *index = name_slot(importer->arena, &parser->symbol_names, name);
    if (!*index)
        *index = declare_intrinsic(parser, name, position);
    const Symbol *symbol = use_symbol(importer, *index - 1);
    if (symbol->is_intrinsic)
        call->intrinsic = symbol;
    else
        call->operands[0] = draft_global(importer, symbol->global, 0);
}

static void parse_arguments(Parser *parser, Call *call)
{
    Scanner *scanner = &parser->scanner;
    expect_character(scanner, '(');
    if (accept_character(scanner, ')'))
        return;
    do {
        if (call->tail == TAIL_MUST && accept_word(scanner, "..."))
            break;
        if (accept_word(scanner, "metadata")) {
            uint32_t node = parse_metadata(parser);
            add_metadata_argument(call, node);
            add_parameter(parser, PSEUDO_TYPE_METADATA);
            push_operand(parser->importer, 0);
            continue;
        }
        Type type = parse_type(parser);
        parse_parameter_attributes(parser, add_parameter(parser, type));
        push_operand(parser->importer, parse_value(parser, type));
    } while (accept_character(scanner, ','));
    expect_character(scanner, ')');
}

static void apply_function_type(Parser *parser, const FunctionType *type)
{
    Signature *signature = parser->signature;
    bool matches = type->variadic ? signature->count >= type->count : signature->count == type->count;
    for (uint32_t i = 0; matches && i < type->count; i++)
        matches = signature->params[i].type == type->params[i];
    if (!matches)
        import_fail(parser->importer, "the arguments do not match the function type of the call");
    signature->result.type = type->result;
    signature->variadic = type->variadic;
    signature->fixed_count = type->count;
}

static TailKind parse_tail_kind(Scanner *scanner)
{
    static const char *const words[] = {
        [TAIL_NONE] = "call", [TAIL_MAY] = "tail", [TAIL_MUST] = "musttail", [TAIL_NEVER] = "notail"};
    TailKind kind = accept_word(scanner, "call") ? TAIL_NONE : (TailKind)ACCEPT_ONE_OF(scanner, words);
    if (kind != TAIL_NONE)
        expect_word(scanner, "call");
    return kind;
}

static void parse_bundles(Parser *parser, Call *call)
{
    Scanner *scanner = &parser->scanner;
    const char *start = scanner->cursor;
    expect_character(scanner, '[');
    if (imports_for_directx(parser->importer) && *scanner->cursor == '"' &&
        text_is(scan_string(scanner), "convergencectrl")) {
        expect_character(scanner, '(');
        call->token = parse_value(parser, parse_type(parser));
        expect_character(scanner, ')');
        if (accept_character(scanner, ']'))
            return;
    }
    call->has_bundles = true;
    scanner->cursor = start;
    skip_item(scanner);
}

/* Returns how many there are besides the block that it falls to. */
static uint32_t parse_assembly_labels(Parser *parser)
{
    Scanner *scanner = &parser->scanner;
    uint32_t count = 0;
    expect_word(scanner, "to");
    parse_successor(parser);
    expect_character(scanner, '[');
    for (bool has_more = *scanner->cursor != ']'; has_more; has_more = accept_character(scanner, ','), count++)
        parse_successor(parser);
    expect_character(scanner, ']');
    return count;
}

Value parse_call(Parser *parser, Op op)
{
    Scanner *scanner = &parser->scanner;
    Importer *importer = parser->importer;
    Call call = {.is_invoke = op == OP_INVOKE};
    if (op != OP_CALL)
        scan_word(scanner);
    else
        call.tail = parse_tail_kind(scanner);
    call.flags = parse_flags(scanner, op == OP_CALL ? FLAGS_FAST_MATH : 0);
    begin_signature(parser);
    Type callee_type = type_pointer(parse_address_space(parser)), written = parse_any_type(parser);
    FunctionType function_type = parser->function_type;

    uint32_t base = importer->stack.count;
    Position callee_position = here(scanner);
    bool is_direct = *scanner->cursor == '@';
    Name callee = is_direct ? scan_name(scanner) : (Name){0};
    push_operand(importer, is_direct                     ? 0
                           : accept_word(scanner, "asm") ? parse_inline_assembly(parser)
                                                         : parse_value(parser, callee_type));
    parse_arguments(parser, &call);
    Signature *signature = parser->signature;
    signature->result.type = written;
    if (written == PSEUDO_TYPE_FUNCTION)
        apply_function_type(parser, &function_type);
    if (signature->result.type != TYPE_VOID && !type_has_values(signature->result.type))
        import_fail(importer, "a call cannot return the type '%s'", describe_type(importer, signature->result.type));
    AttributeSet attributes = {0};
    parse_function_attributes(parser, &attributes, false);
    apply_function_attributes(signature, &attributes);
    if (*scanner->cursor == '[')
        parse_bundles(parser, &call);

    call.operands = importer->stack.items + base;
    if (is_direct)
        resolve_direct_callee(parser, &call, callee, callee_position);
    call.signature =
        call.intrinsic && !call.intrinsic->global ? signature : module_intern_signature(importer->module, signature);
    Value result = op == OP_ASSEMBLY_JUMP ? import_assembly_jump(importer, &call, parse_assembly_labels(parser))
                                          : import_call(importer, &call);
    importer->stack.count = base;
    if (call.is_invoke) {
        expect_word(scanner, "to");
        parse_successor(parser);
        expect_word(scanner, "unwind");
        parse_successor(parser);
    }
    return result;
}
