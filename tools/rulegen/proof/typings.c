/* rulegen/proof/typings.c: the types that a pattern can have, from a few widths and shapes. */
#include "query.h"

#include <stdlib.h>

Op term_op(const Query *query, const Term *term)
{
    return (Op)(operation_info(&(Translation){query->arena, .rule = query->rule}, term) - op_infos);
}

Type literal_type(const char *word)
{
    char *rest;
    unsigned long number = *word ? strtoul(word + 1, &rest, 10) : 0;
    if (!number)
        return same_text(word, "ptr") ? TYPE_PTR : same_text(word, "bf16") ? TYPE_BF16 : 0;
    if (*word == 'v')
        return literal_type(rest) ? type_vector(literal_type(rest), (uint32_t)number) : 0;
    return *rest ? 0 : *word == 'i' ? type_int((uint32_t)number) : *word == 'f' ? SCALAR_TYPE(KIND_FLOAT, number) : 0;
}

const char *type_name(const Query *query, Type type)
{
    const char *kind = type_is_int(type) ? "i" : type_kind(type) == KIND_BFLOAT ? "bf" : "f";
    const char *lane = type_is_pointer(type) ? "ptr" : SMT("%s%u", kind, type_width(type));
    return type_is_vector(type) ? SMT("v%u%s", type_lanes(type), lane) : lane;
}

static bool cast_fits(const Query *query, Op op, Type to, Type from)
{
    unsigned to_width = width_of(query, to), from_width = width_of(query, from);
    bool are_ints = type_is_int(to) && type_is_int(from), are_floats = type_is_float(to) && type_is_float(from);
    if (op == OP_BITCAST) /* SMT-LIB does not say which bits a NaN has. */
        return are_ints && to_width * type_lanes(to) == from_width * type_lanes(from);
    if (type_mask(to) != type_mask(from))
        return false;
    switch (op) {
    case OP_TRUNC: return are_ints && to_width < from_width;
    case OP_ZEXT:
    case OP_SEXT: return are_ints && to_width > from_width;
    case OP_FPTRUNC: return are_floats && to_width < from_width;
    case OP_FPEXT: return are_floats && to_width > from_width;
    case OP_FPTOUI:
    case OP_FPTOSI: return type_is_int(to) && type_is_float(from);
    case OP_UITOFP:
    case OP_SITOFP: return type_is_float(to) && type_is_int(from);
    case OP_PTRTOINT: return type_is_int(to) && type_is_pointer(from);
    case OP_INTTOPTR: return type_is_pointer(to) && type_is_int(from);
    case OP_ADDRSPACECAST: return type_is_pointer(to) && type_is_pointer(from);
    default: UNMODELLED(op_infos[op].name);
    }
}

static bool own_typing_fits(const Query *query, const Term *term, Type result, uint32_t index, Type operand)
{
    Type as_wide = type_with_element(result, type_int(width_of(query, result)));
    switch (term_op(query, term)) {
    case OP_SELECT: /* After legalization a mask may have lanes as wide as those that it chooses. */
        return index ? operand == result
                     : operand == TYPE_I1 || operand == type_mask(result) ||
                           (operand == as_wide && type_is_vector(result) && same_text(query->rule->phase, "tidy"));
    case OP_PTRADD:
    case OP_PTRMASK: return type_is_pointer(result) && operand == (index ? as_wide : result);
    case OP_SPLAT: return type_is_vector(result) && operand == type_element(result);
    case OP_EXTRACT: return result == (same_text(term->payload->word, "0") ? operand : type_mask(operand));
    case OP_MOVE_MASK: return result == TYPE_I32 && type_is_vector(operand) && type_is_int(operand);
    case OP_NARROW:
        return type_is_int(result) && type_lanes(result) == MOST_LANES &&
               operand == type_vector(type_int(2 * type_width(result)), MOST_LANES / 2);
    default: UNMODELLED(term->word);
    }
}

bool operand_fits(const Query *query, const Term *term, Type result, uint32_t index, Type operand, Type first)
{
    Op op = term_op(query, term);
    bool is_like_first = !index || operand == first;
    switch ((OpTyping)op_infos[op].typing) {
    case TYPING_SAME: return operand == result && (op != OP_VECTOR_REVERSE || type_is_vector(result));
    case TYPING_OVERFLOW:
    case TYPING_INT:
        return operand == result && type_is_int(result) && (op != OP_BSWAP || type_width(result) % 16 == 0);
    case TYPING_FLOAT: return operand == result && type_is_float(result);
    case TYPING_COMPARE:
        return is_like_first && result == type_mask(operand) && type_is_float(operand) == (op == OP_FCMP);
    case TYPING_THREE_WAY:
        return is_like_first && type_is_int(operand) && type_is_int(result) && type_width(result) > 1 &&
               type_mask(result) == type_mask(operand);
    case TYPING_CAST: return cast_fits(query, op, result, operand);
    case TYPING_REDUCE: return type_is_vector(operand) && type_is_int(operand) && type_element(operand) == result;
    default: return own_typing_fits(query, term, result, index, operand);
    }
}

static const char *value_name(const Term *term)
{
    if (term->kind == TERM_CONSTANT && !is_number_literal(term->number) && !term->number->is_call)
        return term->number->word;
    return term->kind == TERM_NAME && !same_text(term->word, "_") ? term->word : term->label;
}

static bool is_listed(const TypeList *list, Type type)
{
    for (uint32_t i = 0; i < list->types.count; i++) {
        if (literal_type(list->types.items[i]) == (list->is_of_lanes ? type_element(type) : type))
            return true;
    }
    return false;
}

static bool annotation_fits(const Query *query, const Expression *annotation, Type type)
{
    if (annotation->is_call)
        UNMODELLED(annotation->word);
    for (uint32_t i = 0; i < query->rule->type_lists.count; i++) {
        const TypeList *list = &query->rule->type_lists.items[i];
        if (same_text(list->variable, annotation->word) && !is_listed(list, type))
            return false;
    }
    return !literal_type(annotation->word) || literal_type(annotation->word) == type;
}

/* As rule_support.h matches it. */
static bool constant_fits(const Expression *number, Type type)
{
    if (is_float_literal(number))
        return type_is_float(type);
    if (!is_number_literal(number))
        return type_is_small_int(type);
    return same_text(number->word, "0") || type_is_int(type);
}

static bool term_fits(const Query *query, const TypedTerm *typed)
{
    const Term *term = typed->term;
    const TypedTerm *parent = typed->parent;
    if ((term->type && !annotation_fits(query, term->type, typed->type)) ||
        (term->kind == TERM_CONSTANT && !constant_fits(term->number, typed->type)))
        return false;
    for (const TypedTerm *earlier = query->terms.items; earlier < typed; earlier++) {
        const char *name = value_name(term), *earlier_name = value_name(earlier->term);
        if (earlier->type != typed->type &&
            ((name && earlier_name && same_text(name, earlier_name)) ||
             (term->type && earlier->term->type && same_text(term->type->word, earlier->term->type->word))))
            return false;
    }
    return !parent || operand_fits(query, parent->term, parent->type, typed->index, typed->type, parent[1].type);
}

static bool mentions(const Expression *expression, const char *word)
{
    bool found = same_text(expression->word, word);
    for (uint32_t i = 0; i < expression->arguments.count; i++)
        found |= mentions(expression->arguments.items[i], word);
    return found;
}

/* For any other, vectors are only tried at the smallest level: they add nothing but the rules of typing. */
static bool is_about_vectors(const Query *query)
{
    bool found = false;
    for (uint32_t i = 0; i < query->rule->conditions.count; i++)
        found |= mentions(query->rule->conditions.items[i], "is_vector");
    for (uint32_t i = 0; i < query->terms.count; i++) {
        const Term *term = query->terms.items[i].term;
        Op op = term->kind == TERM_OPERATION ? term_op(query, term) : OP_EXTRACT;
        found |= !op_has(op, TRAIT_LANEWISE) && op != OP_EXTRACT && op_infos[op].typing != TYPING_OVERFLOW;
    }
    return found;
}

/* One that a smaller level has had is left out. */
static bool belongs_to_level(const Query *query)
{
    bool belongs = query->level == SMALLEST_LEVEL;
    for (uint32_t i = 0; i < query->terms.count; i++)
        belongs |= width_of(query, query->terms.items[i].type) > query->level / 2;
    return belongs;
}

typedef VECTOR(Type) Types;

static void choose_from(Query *query, uint32_t place, const Types *candidates, void (*visit)(Query *query))
{
    if (place == query->terms.count) {
        if (belongs_to_level(query))
            visit(query);
        return;
    }
    for (uint32_t i = 0; i < candidates->count; i++) {
        query->terms.items[place].type = candidates->items[i];
        if (term_fits(query, &query->terms.items[place]))
            choose_from(query, place + 1, candidates, visit);
    }
}

void for_each_typing(Query *query, void (*visit)(Query *query))
{
    /* Neighbouring and odd widths are where a bound on a width would be wrong. */
    static const char *const smallest[] = {"i1", "i2", "i3", "i4", "i7", "i8", "f32", "f64", "ptr", NULL};
    static const char *const others[] = {"i1",  "i8",   "i16", "i24", "i32", "i64", "i128",
                                         "f16", "bf16", "f32", "f64", "ptr", NULL};
    bool is_smallest = query->level == SMALLEST_LEVEL, is_vectorial = is_about_vectors(query);
    Types candidates = {0};
    for (const char *const *name = is_smallest ? smallest : others; *name; name++) {
        Type type = literal_type(*name);
        if (!is_smallest && type_width(type) > query->level)
            continue;
        VECTOR_PUSH(query->arena, candidates, type);
        bool gets_lanes =
            is_vectorial || (is_smallest && type != type_int(2) && type != type_int(7) && type != type_int(8));
        if (gets_lanes)
            VECTOR_PUSH(query->arena, candidates, type_vector(type, 2));
        if (same_text(query->rule->pattern->word, "narrow"))
            VECTOR_PUSH(query->arena, candidates, type_vector(type, MOST_LANES));
    }
    choose_from(query, 0, &candidates, visit);
}
