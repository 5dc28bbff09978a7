/* rulegen/result.c: a result as calls of the builder. Types flow down from the root, and sideways between operands. */
#include "translate.h"

static const char *const ROOT_TYPE = "func_type(fn, root)";

bool is_resize(const Term *term)
{
    return same_text(term->word, "resize_zero") || same_text(term->word, "resize_sign");
}

SharedType shared_type(const Translation *translation, const Term *term)
{
    const OpInfo *info = is_resize(term) ? NULL : operation_info(translation, term);
    uint32_t count = term->operands.count;
    if (!info)
        return (SharedType){0};
    switch (info - op_infos) {
    case OP_SELECT: return (SharedType){1, 3, true};
    case OP_PTRADD:
    case OP_PTRMASK:
    case OP_POWI:
    case OP_LDEXP:
    case OP_INSERT_LANE:
    case OP_INSERT_SUBVECTOR: return (SharedType){0, 1, true};
    default: break;
    }
    if (info->typing == TYPING_SAME || info->typing == TYPING_INT || info->typing == TYPING_FLOAT)
        return (SharedType){0, count, true};
    if (info->typing == TYPING_COMPARE || info->typing == TYPING_THREE_WAY || info->typing == TYPING_OVERFLOW)
        return (SharedType){0, count, false};
    return (SharedType){0};
}

/* C for the type that follows from operands of these names, or null. */
static const char *derived_type(const Translation *translation, const Term *term, const char *const *operands)
{
    const OpInfo *info = is_resize(term) ? NULL : operation_info(translation, term);
    if (!info || !term->operands.count)
        return NULL;
    const char *first = FORMAT(translation, "func_type(fn, %s)", operands[0]);
    if (info->typing == TYPING_COMPARE || info == &op_infos[OP_IS_FPCLASS])
        return FORMAT(translation, "type_mask(%s)", first);
    if (info->typing == TYPING_OVERFLOW)
        return FORMAT(translation, "type_pair(fn->module, %s, type_mask(%s))", first, first);
    if (info->typing == TYPING_REDUCE || info == &op_infos[OP_EXTRACT_LANE])
        return FORMAT(translation, "type_element(%s)", first);
    if (info == &op_infos[OP_EXTRACT] && term->payload)
        return FORMAT(translation, "type_member(fn->module, %s, %s)", first,
                      expression_code(translation, term->payload));
    return NULL;
}

bool has_own_type(const Translation *translation, const Term *term)
{
    if (term->type)
        return true;
    if (term->kind != TERM_OPERATION)
        return term->kind == TERM_NAME && !same_text(term->word, "undef") && !same_text(term->word, "poison");
    SharedType shared = shared_type(translation, term);
    for (uint32_t i = shared.first; i < shared.end && shared.includes_result; i++) {
        if (has_own_type(translation, term->operands.items[i]))
            return true;
    }
    return derived_type(translation, term, (const char *[]){""});
}

static const char *shared_flags(const Translation *translation, const char *code)
{
    for (uint32_t i = 0; i < translation->operations.count; i++)
        code = FORMAT(translation, "(%s & %s->flags)", code, translation->operations.items[i]);
    return code;
}

static const char *flags_code(const Translation *translation, const Term *term)
{
    const char *code = "0";
    for (uint32_t i = 0; i < term->flags.count; i++) {
        const char *flag = upper_case(translation->arena, term->flags.items[i]);
        if (same_text(flag, "KEEP"))
            code = FORMAT(translation, "%s | inst0->flags", code);
        else if (same_text(flag, "SHARED"))
            code = FORMAT(translation, "%s | %s", code, shared_flags(translation, "~0U"));
        else if (strncmp(flag, "SHARED.", 7) == 0)
            code = FORMAT(translation, "%s | %s", code,
                          shared_flags(translation, FORMAT(translation, "FLAG_%s", flag + 7)));
        else if (strncmp(flag, "KEEP.", 5) == 0)
            code = FORMAT(translation, "%s | (inst0->flags & FLAG_%s)", code, flag + 5);
        else
            code = FORMAT(translation, "%s | FLAG_%s", code, flag);
    }
    return code;
}

static const char *predicate_code(const Translation *translation, const Term *term)
{
    if (!term->predicate)
        return "0";
    const char *literal =
        term->predicate->is_call ? NULL : predicate_literal(translation, term->word, term->predicate->word);
    return literal ? literal : expression_code(translation, term->predicate);
}

static const char *known_type(const Translation *translation, const Term *term, const char *type)
{
    if (!type)
        RULE_ERROR(translation->rule, "the type of '%s' is open", term->word ? term->word : term->number->word);
    return type;
}

/* What an operand outside the shared type is taken to be if it does not say. */
static const char *default_operand_type(const Translation *translation, const Term *term, uint32_t index,
                                        const char *type)
{
    if (is_resize(term))
        return NULL;
    const OpInfo *info = operation_info(translation, term);
    if (!info)
        return term->operands.items[index]->kind == TERM_OPERATION ? ROOT_TYPE : type;
    if (info == &op_infos[OP_PTRADD] && type)
        return FORMAT(translation, "layout_index_type(fn->module, %s)", type);
    if ((info == &op_infos[OP_SPLAT] || (info == &op_infos[OP_INSERT_LANE] && index == 1)) && type)
        return FORMAT(translation, "type_element(%s)", type);
    if ((info == &op_infos[OP_EXTRACT_LANE] || info == &op_infos[OP_INSERT_LANE]) && index)
        return "type_int(fn->module->layout.pointer_bits)";
    return NULL;
}

static const char *write_term(Translation *translation, const Term *term, const char *type);

/* Operands with types of their own are built first, so that a label is defined before a sibling uses it. */
static const char *operation_code(Translation *translation, const Term *term, const char *type)
{
    const char *operands[] = {"0", "0", "0"};
    bool is_built[] = {false, false, false};
    if (term->operands.count > COUNT_OF(operands))
        RULE_ERROR(translation->rule, "'%s' has too many operands", term->word);
    if (!type && !is_resize(term) && !operation_info(translation, term))
        type = ROOT_TYPE;
    SharedType shared = shared_type(translation, term);
    const char *operand_type = shared.includes_result ? type : NULL;
    for (int round = 0; round < 2; round++) {
        for (uint32_t i = 0; i < term->operands.count; i++) {
            const Term *operand = term->operands.items[i];
            bool is_shared = i >= shared.first && i < shared.end, is_typed = has_own_type(translation, operand);
            const char *expected = is_shared  ? operand_type
                                   : is_typed ? NULL
                                              : default_operand_type(translation, term, i, type);
            if (is_built[i] || (is_shared && !expected && !is_typed && round == 0))
                continue;
            operands[i] = write_term(translation, operand, expected);
            is_built[i] = true;
            if (is_shared && !operand_type)
                operand_type = FORMAT(translation, "func_type(fn, %s)", operands[i]);
            if (shared.includes_result)
                type = operand_type;
        }
    }
    type = known_type(translation, term, type ? type : derived_type(translation, term, operands));
    if (is_resize(term))
        return FORMAT(translation, "build_resize(builder, %s, %s, %d)", type, operands[0],
                      same_text(term->word, "resize_sign"));
    const char *payload = term->payload                     ? expression_code(translation, term->payload)
                          : same_text(term->word, "ptradd") ? "1"
                                                            : "0";
    return FORMAT(translation, "rule_build(builder, (RuleShape){%s, %s, %s, %s, %s}, %s, %s, %s)",
                  opcode_code(translation, term), flags_code(translation, term), predicate_code(translation, term),
                  type, payload, operands[0], operands[1], operands[2]);
}

static const char *constant_code(const Translation *translation, const Term *term, const char *type)
{
    const Expression *number = term->number;
    const Binding *binding = number->is_call ? NULL : find_binding(translation, number->word);
    if (!type && binding && binding->value)
        return binding->value;
    type = known_type(translation, term, type);
    if (is_float_literal(number))
        return FORMAT(translation, "constant_float(fn, %s, %s)", type, number->word);
    /* A matched constant is zero-extended, however wide its new type. */
    return FORMAT(translation, binding ? "constant_bits(fn, %s, %s)" : "constant_int(fn, %s, (int64_t)%s)", type,
                  expression_code(translation, number));
}

static const char *name_code(const Translation *translation, const Term *term, const char *type)
{
    if (same_text(term->word, "undef") || same_text(term->word, "poison"))
        return FORMAT(translation, "constant_%s(fn, %s)", term->word, known_type(translation, term, type));
    const Binding *binding = find_binding(translation, term->word);
    if (!binding || !binding->value || same_text(term->word, "root"))
        RULE_ERROR(translation->rule, "'%s' is not a value that a result may use", term->word);
    return binding->value;
}

static const char *write_term(Translation *translation, const Term *term, const char *type)
{
    if (term->type)
        type = expression_code(translation, term->type);
    const char *code = term->kind == TERM_OPERATION  ? operation_code(translation, term, type)
                       : term->kind == TERM_CONSTANT ? constant_code(translation, term, type)
                                                     : name_code(translation, term, type);
    const char *value = FORMAT(translation, "value%u", translation->temporary_count++);
    buffer_format(translation->out, "    const Value %s = %s;\n", value, code);
    if (term->label)
        bind(translation, term->label, value, value);
    return value;
}

const char *write_result(Translation *translation)
{
    const Rule *rule = translation->rule;
    bool folds_further = same_text(rule->phase, "simplify") && rule->result->kind == TERM_OPERATION;
    uint32_t discounted = folds_further ? translation->dying.count : 0;
    for (uint32_t i = 0; i < discounted; i++)
        buffer_format(translation->out, "    rule_adjust_uses(fn, %s, -1);\n", translation->dying.items[i]);
    const char *result = write_term(translation, rule->result, ROOT_TYPE);
    for (uint32_t i = 0; i < discounted; i++)
        buffer_format(translation->out, "    rule_adjust_uses(fn, %s, 1);\n", translation->dying.items[i]);
    return result;
}
