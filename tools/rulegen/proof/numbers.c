/* rulegen/proof/numbers.c: the meaning of conditions and numbers, and of each word of src/ir/rule_words.h. */
#include "query.h"

#include <stdlib.h>

#define NUMBER_SORT "(_ BitVec 64)"

static const Expression *argument(const Query *query, const Expression *call, uint32_t index)
{
    if (index >= call->arguments.count)
        RULE_ERROR(query->rule, "'%s' has too few arguments", call->word);
    return call->arguments.items[index];
}

static const Meaning *value_argument(const Query *query, const Expression *call, uint32_t index)
{
    const Name *name = find_name(query, argument(query, call, index)->word);
    if (!name || !name->meaning)
        RULE_ERROR(query->rule, "'%s' needs a value", call->word);
    return name->meaning;
}

/* 0 if it is no type. */
Type evaluate_type(const Query *query, const Expression *expression)
{
    const char *word = expression->word;
    const Name *name = expression->is_call ? NULL : find_name(query, word);
    if (!expression->is_call)
        return !name ? literal_type(word) : name->meaning ? 0 : name->type;
    if (same_text(word, "type"))
        return value_argument(query, expression, 0)->type;
    Type type = expression->arguments.count == 1 ? evaluate_type(query, expression->arguments.items[0]) : 0;
    return same_text(word, "element")     ? type_element(type)
           : same_text(word, "mask_type") ? type_mask(type)
           : same_text(word, "int_lanes") ? type_with_element(type, type_int(width_of(query, type)))
                                          : 0;
}

static const char *number_from(const Query *query, uint64_t number)
{
    return literal(query, 64, (int64_t)number);
}

static const char *number_if(const Query *query, const char *truth)
{
    return SMT("(ite %s (_ bv1 64) (_ bv0 64))", truth);
}

const char *evaluate_truth(Query *query, const Expression *expression)
{
    return SMT("(distinct %s (_ bv0 64))", evaluate_number(query, expression));
}

unsigned flag_named(const Query *query, const char *name)
{
    static const char *const names[FLAG_COUNT] = {"nsw",      "nuw",      "exact", "disjoint", "nneg",
                                                  "samesign", "inbounds", "nnan",  "ninf",     "nsz",
                                                  "arcp",     "contract", "afn",   "reassoc"};
    _Static_assert(FLAG_REASSOC == 1 << (FLAG_COUNT - 1), "the names follow the bits");
    for (unsigned i = 0; i < FLAG_COUNT; i++) {
        if (same_text(name, names[i]))
            return 1U << i;
    }
    RULE_ERROR(query->rule, "'%s' is not a flag", name);
}

static const char *predicate_named(const Query *query, bool is_integer, const char *name)
{
    for (unsigned predicate = 0; predicate <= ICMP_SLE; predicate++) {
        if (predicate_name(predicate) && same_text(predicate_name(predicate), name) &&
            is_integer == ((predicate & PREDICATE_INTEGER) != 0))
            return number_from(query, predicate);
    }
    RULE_ERROR(query->rule, "'%s' is not a predicate", name);
}

const char *evaluate_predicate(Query *query, const Term *term)
{
    const Expression *predicate = term->predicate;
    if (predicate->is_call || *predicate->word < 'a')
        return evaluate_number(query, predicate);
    return predicate_named(query, same_text(term->word, "icmp"), predicate->word);
}

/* The words about one type. Null for any other. */
static const char *type_word(const Query *query, const char *word, Type type)
{
    unsigned width = width_of(query, type);
    const struct {
        const char *word;
        uint64_t number;
    } words[] = {{"width", width},
                 {"lanes", type_lanes(type)},
                 {"bits", (uint64_t)type_lanes(type) * width},
                 {"is_vector", type_is_vector(type)},
                 {"is_scalar", !type_is_vector(type)},
                 {"is_int", type_is_int(type)},
                 {"is_small_int", type_is_small_int(type)},
                 {"is_float", type_is_float(type)},
                 {"is_pointer", type_is_pointer(type)},
                 {"is_bool", type_element(type) == TYPE_I1},
                 {"all_ones", low_mask(type_width(type))},
                 {"sign_bit", sign_bit(type_width(type))},
                 {"signed_max", sign_bit(type_width(type)) - 1}};
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        if (same_text(word, words[i].word))
            return number_from(query, words[i].number);
    }
    return NULL;
}

/* The words about a type and numbers, of which they see only as many bits as the type has. */
static const char *typed_word(Query *query, const Expression *call, uint32_t type_place)
{
    unsigned width = MIN(type_width(evaluate_type(query, argument(query, call, type_place))), 64);
    const char *whole = evaluate_number(query, argument(query, call, type_place + 1));
    const char *left = resized(query, whole, 64, width, false), *extended = resized(query, left, width, 64, true);
    if (same_text(call->word, "wrap"))
        return resized(query, left, width, 64, false);
    if (same_text(call->word, "sign_extend"))
        return extended;
    if (same_text(call->word, "fits_signed"))
        return number_if(query, SMT("(= %s %s)", whole, extended));
    const char *right = resized(query, evaluate_number(query, argument(query, call, type_place + 2)), 64, width, false);
    if (same_text(call->word, "signed_sum_fits"))
        return number_if(
            query, SMT("(= (bvadd ((_ sign_extend 1) %s) ((_ sign_extend 1) %s)) ((_ sign_extend 1) (bvadd %s %s)))",
                       left, right, left, right));
    if (same_text(call->word, "signed_product_fits"))
        return number_if(query, SMT("(not %s)", product_overflows(query, left, right, width, true)));
    if (same_text(call->word, "holds"))
        return number_if(query, integers_compare(query, evaluate_number(query, argument(query, call, 0)), left, right));
    UNMODELLED(call->word);
}

/* What a claim says of one lane, given the analysis's answer. */
static const char *claim_on_lane(Query *query, const Expression *call, const Meaning *x, unsigned index,
                                 const char *answer)
{
    const char *word = call->word, *value = x->lanes[index].value, *is_poison = x->lanes[index].is_poison, *fact;
    unsigned width = width_of(query, x->type);
    if (same_text(word, "known_zeros"))
        return SMT("(or %s (= (bvand %s %s) (_ bv0 64)))", is_poison, resized(query, value, width, 64, false), answer);
    if (same_text(word, "sign_bits")) {
        const char *shift = resized(query, SMT("(bvsub %s (_ bv1 64))", answer), 64, width, false);
        return SMT("(bvuge %s (_ bv1 64)) (bvule %s (_ bv%u 64)) (or %s (= %s (bvashr (bvshl %s %s) %s)))", answer,
                   answer, width, is_poison, value, value, shift, shift);
    }
    if (same_text(word, "well_defined") || same_text(word, "is_number")) {
        is_poison = SMT("(not %s)", is_poison);
        return SMT("(or (= %s (_ bv0 64)) %s)", answer, is_poison);
    }
    if (same_text(word, "nonnegative")) {
        fact = SMT("(not %s)", bit_is_set(query, value, width - 1));
    } else if (same_text(word, "nonzero")) {
        fact = SMT("(distinct %s %s)", value, literal(query, width, 0));
    } else if (same_text(word, "always")) {
        const Lane *left = &value_argument(query, call, 1)->lanes[index];
        fact = integers_compare(query, evaluate_number(query, argument(query, call, 0)), left->value, value);
        is_poison = SMT("(or %s %s)", is_poison, left->is_poison);
    } else if (same_text(word, "never_nan")) {
        fact = SMT("(not (fp.isNaN %s))", value);
    } else if (same_text(word, "fits_float")) {
        fact = SMT("(= %s ((_ to_fp %s) RNE ((_ to_fp %s) RNE %s)))", value, float_format(query, x->type),
                   float_format(query, evaluate_type(query, argument(query, call, 0))), value);
    } else if (same_text(word, "has_normal_reciprocal") && query->is_over_reals) {
        fact = SMT("(distinct %s 0.0)", value);
    } else if (same_text(word, "has_exact_reciprocal")) {
        const char *one = float_literal(query, x->type, "1.0");
        fact = SMT("(and (fp.isNormal %s) (fp.isNormal (fp.div RTP %s %s)) (= (fp.div RTP %s %s) (fp.div RTN %s %s)))",
                   value, one, value, one, value, one, value);
    } else {
        fact = "true"; /* The rest are matters of profit. */
    }
    return SMT("(or (= %s (_ bv0 64)) %s %s)", answer, is_poison, fact);
}

static bool is_claim(const char *word)
{
    static const char *const words[] = {"known_zeros",
                                        "sign_bits",
                                        "well_defined",
                                        "is_number",
                                        "nonnegative",
                                        "nonzero",
                                        "always",
                                        "never_nan",
                                        "fits_float",
                                        "decided",
                                        "constant",
                                        "is_undefined",
                                        "has_normal_reciprocal",
                                        "has_exact_reciprocal"};
    bool found = false;
    for (size_t i = 0; i < COUNT_OF(words); i++)
        found |= same_text(word, words[i]);
    return found;
}

/* An analysis may give any answer that is true. */
static const char *claim(Query *query, const Expression *call)
{
    const Meaning *x = value_argument(query, call, call->arguments.count - 1);
    const char *answer = declare(query, NUMBER_SORT);
    for (unsigned i = 0; i < type_lanes(x->type); i++)
        assume(query, claim_on_lane(query, call, x, i, answer));
    return answer;
}

/* In a meaning, a, b and c are the arguments. A predicate's bits are as in ir/op.h. */
static const struct {
    const char *word;
    uint32_t count; /* Those of 0 take any, from the left. */
    bool is_truth;
    const char *meaning;
} formulas[] = {
    {"+", 0, false, "(bvadd a b)"},
    {"-", 2, false, "(bvsub a b)"},
    {"-", 1, false, "(bvneg a)"},
    {"*", 0, false, "(bvmul a b)"},
    {"&", 0, false, "(bvand a b)"},
    {"|", 0, false, "(bvor a b)"},
    {"^", 0, false, "(bvxor a b)"},
    {"~", 1, false, "(bvnot a)"},
    {"/", 2, false, "(bvudiv a b)"},
    {"%", 2, false, "(bvurem a b)"},
    {"<<", 2, false, "(bvshl a b)"},
    {">>", 2, false, "(bvlshr a b)"},
    {"==", 2, true, "(= a b)"},
    {"!=", 2, true, "(distinct a b)"},
    {"<", 2, true, "(bvult a b)"},
    {"<=", 2, true, "(bvule a b)"},
    {">", 2, true, "(bvugt a b)"},
    {">=", 2, true, "(bvuge a b)"},
    {"<s", 2, true, "(bvslt a b)"},
    {"<=s", 2, true, "(bvsle a b)"},
    {">s", 2, true, "(bvsgt a b)"},
    {">=s", 2, true, "(bvsge a b)"},
    {"and", 0, true, "(and (distinct a (_ bv0 64)) (distinct b (_ bv0 64)))"},
    {"or", 0, true, "(distinct (bvor a b) (_ bv0 64))"},
    {"not", 1, true, "(= a (_ bv0 64))"},
    {"if", 3, false, "(ite (= a (_ bv0 64)) c b)"},
    {"low_mask", 1, false, "(bvsub (bvshl (_ bv1 64) a) (_ bv1 64))"},
    {"power_of_two", 1, true, "(and (distinct a (_ bv0 64)) (= (bvand a (bvsub a (_ bv1 64))) (_ bv0 64)))"},
    {"just_below", 2, true, "(and (distinct a #x7fffffffffffffff) (= (bvadd a (_ bv1 64)) b))"},
    {"is_less", 1, true, "(= ((_ extract 2 1) a) #b10)"},
    {"is_equality", 1, true, "(or (= a (_ bv17 64)) (= a (_ bv22 64)))"},
    {"is_signed", 1, true, "(= ((_ extract 5 5) a) #b1)"},
    {"is_unsigned", 1, true, "(and (bvuge a (_ bv18 64)) (bvule a (_ bv21 64)))"},
    {"to_signed", 1, false, "(ite (or (= a (_ bv17 64)) (= a (_ bv22 64))) a (bvor a (_ bv32 64)))"},
    {"to_unsigned", 1, false, "(bvand a (bvnot (_ bv32 64)))"},
    {"inverse", 1, false, "(bvxor a (ite (= ((_ extract 4 4) a) #b1) (_ bv7 64) (_ bv15 64)))"},
    {"swapped", 1, false, "(concat ((_ extract 63 3) a) ((_ extract 1 1) a) ((_ extract 2 2) a) ((_ extract 0 0) a))"},
};
_Static_assert(ICMP_EQ == 17 && ICMP_NE == 22 && IF_LESS == 4 && PREDICATE_SIGNED == 32, "as the formulas have them");

static const char *apply_formula(Query *query, const Expression *call, const char *meaning, uint32_t count)
{
    const char *result = evaluate_number(query, argument(query, call, 0));
    for (uint32_t i = 1; !count && i < call->arguments.count; i++)
        result = SMT("(let ((a %s) (b %s)) %s)", result, evaluate_number(query, call->arguments.items[i]), meaning);
    if (!count)
        return result;
    const char *bindings = SMT("(a %s)", result);
    for (uint32_t i = 1; i < count; i++)
        bindings = SMT("%s (%c %s)", bindings, 'a' + i, evaluate_number(query, call->arguments.items[i]));
    return SMT("(let (%s) %s)", bindings, meaning);
}

/* Such a bound only says where a rule pays. Without it the rule claims more, and can be proved at few bits. */
static bool asks_for_wide_type(const Query *query, const Expression *call)
{
    return query->level == SMALLEST_LEVEL && same_text(call->word, ">=") &&
           same_text(argument(query, call, 0)->word, "width") && same_text(argument(query, call, 1)->word, "32");
}

static const char *evaluate_call(Query *query, const Expression *call)
{
    const char *word = call->word;
    if (asks_for_wide_type(query, call))
        return number_from(query, 1);
    for (size_t i = 0; i < COUNT_OF(formulas); i++) {
        if (same_text(word, formulas[i].word) && (!formulas[i].count || formulas[i].count == call->arguments.count))
            return apply_formula(query, call,
                                 formulas[i].is_truth ? number_if(query, formulas[i].meaning) : formulas[i].meaning,
                                 formulas[i].count);
    }
    if (is_claim(word))
        return claim(query, call);
    if (same_text(word, "has")) {
        const Meaning *x = value_argument(query, call, 1);
        return number_if(query, flag_of(x, flag_named(query, argument(query, call, 0)->word)));
    }
    if (same_text(word, "signed")) {
        const Meaning *constant = value_argument(query, call, 0);
        return resized(query, constant->lanes[0].value, type_width(constant->type), 64, true);
    }
    Type type = evaluate_type(query, argument(query, call, 0));
    if (type && type_word(query, word, type))
        return type_word(query, word, type);
    if (type || same_text(word, "holds"))
        return typed_word(query, call, !type);
    const char *number = evaluate_number(query, argument(query, call, 0));
    if (same_text(word, "log2"))
        return SMT("(bvsub (_ bv63 64) %s)",
                   counted_bits(query, OP_CTLZ, define(query, NUMBER_SORT, SMT("(bvor %s (_ bv1 64))", number)), 64));
    if (same_text(word, "trailing_zeros") || same_text(word, "count_ones"))
        return counted_bits(query, *word == 't' ? OP_CTTZ : OP_CTPOP, number, 64);
    UNMODELLED(word);
}

const char *evaluate_number(Query *query, const Expression *expression)
{
    const char *word = expression->word;
    if (is_number_literal(expression))
        return number_from(query, strtoull(word, NULL, 0));
    if (evaluate_type(query, expression))
        return number_from(query, evaluate_type(query, expression));
    if (expression->is_call)
        return define(query, NUMBER_SORT, evaluate_call(query, expression));
    if (!strncmp(word, "icmp.", 5) || !strncmp(word, "fcmp.", 5))
        return predicate_named(query, *word == 'i', word + 5);
    const Name *name = find_name(query, word);
    if (!name || !name->number)
        UNMODELLED(word);
    return name->number;
}
