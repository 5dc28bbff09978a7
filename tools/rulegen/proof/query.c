/* rulegen/proof/query.c: gives a pattern and a result their meanings, and asks whether the second refines the first. */
#include "query.h"

#include <stdlib.h>

enum { LICENCES = FLAG_ARCP | FLAG_CONTRACT | FLAG_AFN | FLAG_REASSOC };

/* Those that a matched instruction may have. */
static unsigned possible_flags(Op op, Type type)
{
    switch (op) {
    case OP_ADD:
    case OP_SUB:
    case OP_MUL:
    case OP_SHL:
    case OP_TRUNC:
    case OP_NARROW: return FLAG_NSW | FLAG_NUW;
    case OP_UDIV:
    case OP_SDIV:
    case OP_LSHR:
    case OP_ASHR:
    case OP_CTLZ:
    case OP_CTTZ: return FLAG_EXACT;
    case OP_ABS: return FLAG_NSW;
    case OP_OR: return FLAG_DISJOINT;
    case OP_ZEXT:
    case OP_UITOFP: return FLAG_NNEG;
    case OP_ICMP: return FLAG_SAMESIGN;
    case OP_PTRADD: return FLAG_INBOUNDS | FLAG_NSW | FLAG_NUW;
    case OP_FCMP: return FLAGS_FAST_MATH;
    default: return type_is_float(type) && op != OP_SITOFP && op_has(op, TRAIT_LANEWISE) ? FLAGS_FAST_MATH : 0;
    }
}

static Meaning *new_meaning(Query *query, Type type, const char *value, const char *is_poison)
{
    Meaning *meaning = NEW(query->arena, Meaning);
    meaning->type = type;
    for (unsigned i = 0; i < type_lanes(type); i++)
        meaning->lanes[i] = (Lane){.value = value, .is_poison = is_poison};
    if (type_is_pointer(type)) {
        meaning->start = declare(query, sort_of(query, type));
        meaning->end = declare(query, sort_of(query, type));
    }
    return meaning;
}

static const Meaning *add_name(Query *query, const char *name, const Meaning *meaning, const char *number)
{
    if (name && !same_text(name, "_")) {
        VECTOR_PUSH(query->arena, query->names, (Name){name, meaning, number, .type = 0});
        buffer_format(query->out, "; %s: %s\n", name, meaning ? meaning->lanes[0].value : number);
    }
    return meaning;
}

static void model_operation(Query *query, const Term *term, Operation *operation)
{
    Meaning *result = operation->result;
    if (operation->predicate)
        forbid(query, SMT("(not %s)", is_valid_predicate(query, operation->op, operation->predicate)));
    bool is_done = model_vector(query, operation);
    for (unsigned i = 0; i < type_lanes(result->type); i++) {
        Lane *lane = &result->lanes[i];
        for (unsigned k = 0; !is_done && k < term->operands.count; k++)
            poison_if(query, lane, "true", operation->operands[k]->lanes[i].is_poison);
        if (!is_done && !model_integer_lane(query, operation, i) && !model_float_lane(query, operation, i))
            UNMODELLED(term->word);
        lane->value = define(query, sort_of(query, result->type), lane->value);
        lane->is_poison = define(query, "Bool", lane->is_poison);
    }
}

/* The pattern. */

static const char *match_number(Query *query, const Expression *expression)
{
    if (expression->is_call || is_number_literal(expression) || find_name(query, expression->word))
        return evaluate_number(query, expression);
    const char *number = declare(query, "(_ BitVec 64)");
    add_name(query, expression->word, NULL, number);
    return number;
}

static const Meaning *match_constant(Query *query, const Expression *number, Type type)
{
    unsigned width = width_of(query, type);
    if (type_is_float(type))
        return new_meaning(query, type, float_literal(query, type, is_float_literal(number) ? number->word : "0.0"),
                           "false");
    if (is_number_literal(number)) {
        int64_t value = (int64_t)strtoull(number->word, NULL, 0);
        bool matches =
            value >= 0 ? (uint64_t)value <= low_mask(width) : value == -1 || (width <= 64 && fits_signed(value, width));
        assume(query, matches ? "true" : "false");
        return new_meaning(query, type, literal(query, width, value), "false");
    }
    const Name *known = number->is_call ? NULL : find_name(query, number->word);
    if (number->is_call || (known && !known->meaning))
        UNMODELLED(number->word);
    if (known)
        return known->meaning;
    const char *bits = declare(query, sort_of(query, type));
    return add_name(query, number->word, new_meaning(query, type, bits, "false"),
                    resized(query, bits, width, 64, false));
}

static const Meaning *match_value(Query *query, const char *name, Type type)
{
    if (find_name(query, name))
        return find_name(query, name)->meaning;
    if (same_text(name, "undef"))
        UNMODELLED(name);
    bool is_in_register = same_text(query->rule->phase, "tidy"); /* After legalization nothing spreads poison. */
    Meaning *meaning = new_meaning(query, type, NULL, "true");
    for (unsigned i = 0; i < type_lanes(type); i++) {
        meaning->lanes[i].value = declare(query, sort_of(query, type));
        meaning->lanes[i].is_poison = same_text(name, "poison") ? "true"
                                      : is_in_register          ? "false"
                                                                : declare(query, "Bool");
    }
    return add_name(query, name, meaning, NULL);
}

static const Meaning *match(Query *query, const TypedTerm **next);

static const Meaning *match_operation(Query *query, const TypedTerm *typed, const TypedTerm **next)
{
    const Term *term = typed->term;
    Operation operation = {term_op(query, term), .result = new_meaning(query, typed->type, NULL, "false")};
    unsigned required = 0;
    for (uint32_t i = 0; i < term->flags.count; i++)
        required |= same_text(term->flags.items[i], "either") ? 0 : flag_named(query, term->flags.items[i]);
    unsigned possible = possible_flags(operation.op, typed->type);
    assume(query, required & ~possible ? "false" : "true");
    for (unsigned i = 0; i < FLAG_COUNT; i++)
        operation.result->flags[i] = required >> i & 1 ? "true" : possible >> i & 1 ? declare(query, "Bool") : NULL;
    VECTOR_PUSH(query->arena, query->operations, operation.result);
    if (term->predicate)
        operation.predicate =
            *term->predicate->word < 'a' ? match_number(query, term->predicate) : evaluate_predicate(query, term);
    if (operation.op == OP_EXTRACT)
        operation.payload = term->payload->word;
    else if (term->payload || operation.op == OP_PTRADD)
        operation.payload = match_number(query, term->payload ? term->payload : &(Expression){.word = "_"});
    for (uint32_t i = 0; i < term->operands.count; i++)
        operation.operands[i] = match(query, next);
    model_operation(query, term, &operation);
    return operation.result;
}

static const Meaning *match(Query *query, const TypedTerm **next)
{
    const TypedTerm *typed = (*next)++;
    const Term *term = typed->term;
    if (term->type && !evaluate_type(query, term->type))
        VECTOR_PUSH(query->arena, query->names, (Name){term->type->word, .type = typed->type});
    if (term->label && find_name(query, term->label))
        UNMODELLED(term->label);
    const Meaning *meaning = term->kind == TERM_OPERATION  ? match_operation(query, typed, next)
                             : term->kind == TERM_CONSTANT ? match_constant(query, term->number, typed->type)
                                                           : match_value(query, term->word, typed->type);
    return add_name(query, term->label, meaning, NULL);
}

/* The result. Its types are found as result.c finds them. */

static const char *shared_flag(const Query *query, unsigned flag, const char *junction)
{
    const char *truth = SMT("(%s", junction);
    for (uint32_t i = 0; i < query->operations.count; i++)
        truth = SMT("%s %s", truth, flag_of(query->operations.items[i], flag));
    return SMT("%s)", truth);
}

static void set_flags(Query *query, const Term *term, Meaning *result)
{
    for (uint32_t i = 0; i < term->flags.count; i++) {
        const char *word = term->flags.items[i], *dot = strchr(word, '.');
        bool keeps = !strncmp(word, "keep", strlen("keep")), shares = !strncmp(word, "shared", strlen("shared"));
        unsigned flags = dot               ? flag_named(query, dot + 1)
                         : keeps || shares ? (1U << FLAG_COUNT) - 1
                                           : flag_named(query, word);
        for (unsigned flag = 1; flag <= flags; flag <<= 1) {
            const char *truth = keeps    ? flag_of(query->operations.items[0], flag)
                                : shares ? shared_flag(query, flag, "and")
                                         : "true";
            if (!(flags & flag) || same_text(truth, "false"))
                continue;
            result->flags[trailing_zeros(flag)] = SMT("(or %s %s)", flag_of(result, flag), truth);
            if (flag & LICENCES) /* These make no poison, but must come from somewhere. */
                forbid(query, SMT("(and %s (not %s))", truth, shared_flag(query, flag, "or")));
        }
    }
}

static const Meaning *build(Query *query, const Term *term, Type type);

static const Meaning *build_constant(Query *query, const Expression *number, Type type)
{
    const Name *name = number->is_call ? NULL : find_name(query, number->word);
    if (!type)
        return name->meaning;
    if (is_float_literal(number))
        return new_meaning(query, type, float_literal(query, type, number->word), "false");
    const char *bits = evaluate_number(query, number);
    if (!type_is_float(type))
        return new_meaning(query, type, resized(query, bits, 64, width_of(query, type), !name), "false");
    forbid(query, SMT("(distinct %s (_ bv0 64))", bits));
    return new_meaning(query, type, float_literal(query, type, "0.0"), "false");
}

static Type default_operand_type(const Query *query, Op op, Type type)
{
    return op == OP_PTRADD  ? type_with_element(type, type_int(width_of(query, type)))
           : op == OP_SPLAT ? type_element(type)
                            : 0;
}

/* Gives the type of the result, if it was open. */
static Type build_operands(Query *query, const Term *term, Type type, Operation *operation)
{
    const Translation translation = {query->arena, .rule = query->rule};
    SharedType shared = shared_type(&translation, term);
    Type operand_type = shared.includes_result ? type : 0;
    for (int round = 0; round < 2; round++) {
        for (uint32_t i = 0; i < term->operands.count; i++) {
            const Term *operand = term->operands.items[i];
            bool is_shared = i >= shared.first && i < shared.end, is_typed = has_own_type(&translation, operand);
            Type expected = is_shared           ? operand_type
                            : is_typed || !type ? 0
                                                : default_operand_type(query, operation->op, type);
            if (operation->operands[i] || (is_shared && !expected && !is_typed && round == 0))
                continue;
            operation->operands[i] = build(query, operand, expected);
            operand_type = is_shared && !operand_type ? operation->operands[i]->type : operand_type;
            type = shared.includes_result ? operand_type : type;
        }
    }
    Type first = operation->operands[0]->type;
    OpTyping typing = op_infos[operation->op].typing;
    bool gives_mask = typing == TYPING_COMPARE || (operation->op == OP_EXTRACT && !same_text(term->payload->word, "0"));
    return type ? type : gives_mask ? type_mask(first) : typing == TYPING_REDUCE ? type_element(first) : first;
}

static const Meaning *invalid(Query *query, Type type)
{
    forbid(query, "true");
    return new_meaning(query, type, declare(query, sort_of(query, type)), "true");
}

static const Meaning *build_operation(Query *query, const Term *term, Type type)
{
    Term resize = *term;
    Operation operation = {0};
    if (is_resize(term)) {
        const Meaning *operand = operation.operands[0] = build(query, term->operands.items[0], 0);
        if (operand->type == type)
            return operand;
        resize.word = type_width(type) < type_width(operand->type) ? "trunc"
                      : strchr(term->word, 'g')                    ? "sext"
                                                                   : "zext";
        operation.op = term_op(query, term = &resize);
    } else {
        operation.op = term_op(query, term);
        type = build_operands(query, term, type, &operation);
    }
    if (operation.op == OP_BITCAST && operation.operands[0]->type == type)
        return operation.operands[0];
    for (uint32_t i = 0; i < term->operands.count; i++) {
        if (!operand_fits(query, term, type, i, operation.operands[i]->type, operation.operands[0]->type))
            return invalid(query, type);
    }
    operation.result = new_meaning(query, type, NULL, "false");
    set_flags(query, term, operation.result);
    operation.predicate = term->predicate ? evaluate_predicate(query, term) : NULL;
    operation.payload = operation.op == OP_EXTRACT ? term->payload->word
                        : term->payload            ? evaluate_number(query, term->payload)
                                                   : literal(query, 64, 1);
    model_operation(query, term, &operation);
    return operation.result;
}

static const Meaning *build(Query *query, const Term *term, Type type)
{
    type = term->type ? evaluate_type(query, term->type) : type;
    if (term->kind == TERM_NAME && same_text(term->word, "undef"))
        UNMODELLED(term->word);
    const Meaning *meaning = term->kind == TERM_OPERATION      ? build_operation(query, term, type)
                             : term->kind == TERM_CONSTANT     ? build_constant(query, term->number, type)
                             : same_text(term->word, "poison") ? match_value(query, "poison", type)
                                                               : find_name(query, term->word)->meaning;
    return add_name(query, term->label, meaning, NULL);
}

static void require_refinement(Query *query, const Meaning *before, const Meaning *after)
{
    if (before->type != after->type) {
        forbid(query, "true");
        return;
    }
    for (unsigned i = 0; i < type_lanes(before->type); i++) {
        const Lane *old = &before->lanes[i], *fresh = &after->lanes[i];
        const char *is_same = SMT("(= %s %s)", old->value, fresh->value);
        if (old->zero_free)
            is_same = SMT("(or %s (and %s (fp.eq %s %s)))", is_same, old->zero_free, old->value, fresh->value);
        forbid(query, SMT("(and (not %s) (or %s (not %s)))", old->is_poison, fresh->is_poison, is_same));
    }
}

static void write_query(Query *query)
{
    const Rule *rule = query->rule;
    query->names.count = query->operations.count = query->symbol_count = 0;
    query->is_in_result = false;
    query->applies = "true";
    query->fails = "false";
    buffer_format(query->out, "; query at %s:", query->is_over_reals ? "reals" : SMT("%u", query->level));
    for (uint32_t i = 0; i < query->terms.count; i++)
        buffer_format(query->out, " %s", type_name(query, query->terms.items[i].type));
    buffer_byte(query->out, '\n');
    const TypedTerm *next = query->terms.items;
    const Meaning *root = add_name(query, "root", match(query, &next), NULL);
    for (uint32_t i = 0; i < rule->conditions.count; i++)
        assume(query, evaluate_truth(query, rule->conditions.items[i]));
    query->is_in_result = true;
    require_refinement(query, root, build(query, rule->result, root->type));
    /* Z3 does not find by itself that it should take the arms of a choice in turn, and compares circuits instead. */
    bool splits = type_is_float(root->type) && same_text(rule->pattern->word, "select");
    buffer_format(query->out, "(assert (and %s))\n(assert (or %s))\n(check-sat%s)\n(reset)\n", query->applies,
                  query->fails, splits ? "-using (then simplify blast-term-ite simplify qffp)" : "");
}

static void list_terms(Query *query, const Term *term, const TypedTerm *parent, uint32_t index)
{
    if (query->terms.count == query->terms.capacity)
        RULE_ERROR(query->rule, "the pattern of '%s' is too large", query->rule->name);
    TypedTerm *typed = &query->terms.items[query->terms.count++];
    *typed = (TypedTerm){term, parent, index, 0};
    for (uint32_t i = 0; i < term->flags.count; i++)
        query->is_over_reals |= same_text(term->flags.items[i], "reassoc") || same_text(term->flags.items[i], "arcp");
    for (uint32_t i = 0; i < term->operands.count; i++)
        list_terms(query, term->operands.items[i], typed, i);
}

static void write_levels(void *argument)
{
    enum { MOST_TERMS = 64 };
    Query *query = argument;
    VECTOR_RESERVE(query->arena, query->terms, MOST_TERMS);
    list_terms(query, query->rule->pattern, NULL, 0);
    for (query->level = SMALLEST_LEVEL; query->level <= (query->is_over_reals ? SMALLEST_LEVEL : 128);
         query->level *= 2)
        for_each_typing(query, write_query);
}

void write_queries(Arena *arena, const Rule *rule, Buffer *out)
{
    buffer_format(out, "; rule %s %s at %s:%d\n", rule->phase, rule->name, rule->file, rule->line);
    size_t start = out->size;
    Failure failure;
    if (run_trapped(write_levels, &(Query){arena, rule, .out = out}, &failure))
        return;
    if (failure.kind != FAILURE_USAGE)
        fail_with(&failure);
    out->size = start;
    buffer_format(out, "; unmodelled: %s\n", failure.message);
}
