/* rulegen/proof/floats.c: LLVM's meaning of the operations on floats, one lane at a time. All NaNs are one. */
#include "query.h"

#include <stdlib.h>

const char *float_format(const Query *query, Type type)
{
    /* The small ones keep what rules know of the two: the second has over twice the precision and the range. */
    if (query->level == SMALLEST_LEVEL)
        return type_width(type) == 64 ? "6 10" : "4 4";
    return type_kind(type) == KIND_BFLOAT ? "8 8"
           : type_width(type) == 16       ? "5 11"
           : type_width(type) == 32       ? "8 24"
                                          : "11 53";
}

const char *float_literal(const Query *query, Type type, const char *decimal)
{
    const char *magnitude = decimal + (*decimal == '-');
    if (strchr(decimal, 'p'))
        UNMODELLED(decimal);
    if (!query->is_over_reals)
        magnitude = SMT("((_ to_fp %s) RNE %s)", float_format(query, type), magnitude);
    return *decimal == '-' ? SMT("(%s %s)", query->is_over_reals ? "-" : "fp.neg", magnitude) : magnitude;
}

static const char *floats_compare(const Query *query, const char *predicate, const char *a, const char *b)
{
    return SMT("(ite (ite (fp.eq %s %s) %s (ite (fp.lt %s %s) %s (ite (fp.gt %s %s) %s %s))) #b1 #b0)", a, b,
               bit_is_set(query, predicate, trailing_zeros(IF_EQUAL)), a, b,
               bit_is_set(query, predicate, trailing_zeros(IF_LESS)), a, b,
               bit_is_set(query, predicate, trailing_zeros(IF_GREATER)),
               bit_is_set(query, predicate, trailing_zeros(IF_UNORDERED)));
}

/* Takes -0 for less than +0. */
static const char *model_extreme(const Query *query, Op op, const char *a, const char *b, Lane *lane)
{
    bool is_least = op == OP_MINNUM || op == OP_MINIMUM || op == OP_MINIMUMNUM;
    bool keeps_nan = op == OP_MINIMUM || op == OP_MAXIMUM;
    if (op == OP_MINNUM || op == OP_MAXNUM)
        lane->zero_free = SMT("(and (fp.eq %s %s) (distinct %s %s))", a, b, a, b);
    const char *takes_a = SMT("(ite (fp.eq %s %s) (fp.is%s %s) (fp.%s %s %s))", a, b,
                              is_least ? "Negative" : "Positive", a, is_least ? "lt" : "gt", a, b);
    return SMT("(ite (fp.isNaN %s) %s (ite (fp.isNaN %s) %s (ite %s %s %s)))", a, keeps_nan ? a : b, b,
               keeps_nan ? b : a, takes_a, a, b);
}

/* Z3 4.8 has no fp.roundToIntegral for small formats. From 2^(precision - 1) on every float is whole, so a sum with
 * that rounds as asked. */
static const char *rounded(const Query *query, Type type, const char *mode, const char *a)
{
    unsigned long precision = strtoul(strchr(float_format(query, type), ' '), NULL, 10);
    const char *limit = float_literal(query, type, SMT("%llu.0", 1ULL << (precision - 1)));
    return SMT("(let ((m (ite (fp.isNegative %s) (fp.neg %s) %s))) (let ((r (fp.abs (fp.sub RNE (fp.add %s %s m) m)))) "
               "(ite (fp.lt (fp.abs %s) %s) (ite (fp.isNegative %s) (fp.neg r) r) %s)))",
               a, limit, limit, mode, a, a, limit, a, a);
}

static const char *model_to_integer(const Query *query, const Operation *operation, const char *a, Lane *lane)
{
    unsigned width = type_width(operation->result->type);
    bool is_signed = operation->op == OP_FPTOSI;
    const char *format = float_format(query, operation->operands[0]->type);
    const char *whole = rounded(query, operation->operands[0]->type, "RTZ", a);
    const char *limit = SMT("((_ to_fp_unsigned %s) RNE (bvshl (_ bv1 %u) (_ bv%u %u)))", format, width + 1,
                            width - is_signed, width + 1);
    const char *least = is_signed ? SMT("(fp.neg %s)", limit) : SMT("(_ -zero %s)", format);
    poison_if(query, lane, "true",
              SMT("(or (fp.isInfinite %s) (not (and (fp.geq %s %s) (fp.lt %s %s))))", a, whole, least, whole, limit));
    return resized(query, SMT("((_ fp.to_sbv %u) RTZ %s)", width + 8, a), width + 8, width,
                   false); /* Z3 needs some bits. */
}

static const char *model_real(const Query *query, Op op, const char *a, const char *b)
{
    const char *symbol = op == OP_FADD ? "+" : op == OP_FSUB ? "-" : op == OP_FMUL ? "*" : op == OP_FDIV ? "/" : NULL;
    return symbol ? SMT("(%s %s %s)", symbol, a, b) : NULL;
}

static const char *model_float(Query *query, const Operation *operation, const char *const *inputs, Lane *lane)
{
    const char *a = inputs[0], *b = inputs[1], *format = float_format(query, operation->result->type);
    switch (operation->op) {
    case OP_FADD: return SMT("(fp.add RNE %s %s)", a, b);
    case OP_FSUB: return SMT("(fp.sub RNE %s %s)", a, b);
    case OP_FMUL: return SMT("(fp.mul RNE %s %s)", a, b);
    case OP_FDIV: return SMT("(fp.div RNE %s %s)", a, b);
    case OP_FNEG: return SMT("(fp.neg %s)", a);
    case OP_FABS: return SMT("(fp.abs %s)", a);
    case OP_SQRT: return SMT("(fp.sqrt RNE %s)", a);
    case OP_FLOOR: return rounded(query, operation->result->type, "RTN", a);
    case OP_CEIL: return rounded(query, operation->result->type, "RTP", a);
    case OP_CANONICALIZE: return a;
    case OP_FMULADD: /* The pattern's may round twice, and so does here. In a result it would have to be either. */
        return query->is_in_result ? NULL : SMT("(fp.add RNE (fp.mul RNE %s %s) %s)", a, b, inputs[2]);
    case OP_MINNUM:
    case OP_MAXNUM:
    case OP_MINIMUM:
    case OP_MAXIMUM:
    case OP_MINIMUMNUM:
    case OP_MAXIMUMNUM: return model_extreme(query, operation->op, a, b, lane);
    case OP_FCMP: return floats_compare(query, operation->predicate, a, b);
    case OP_FPEXT:
    case OP_FPTRUNC:
    case OP_SITOFP:
        return SMT("((_ to_fp %s) RNE %s)", format, operation->op == OP_SITOFP ? SMT("((_ sign_extend 2) %s)", a) : a);
    case OP_UITOFP:
        poison_if(query, lane, flag_of(operation->result, FLAG_NNEG),
                  bit_is_set(query, a, type_width(operation->operands[0]->type) - 1));
        return SMT("((_ to_fp %s) RNE ((_ zero_extend 2) %s))", format, a);
    case OP_FPTOSI:
    case OP_FPTOUI: return model_to_integer(query, operation, a, lane);
    case OP_SELECT: return lane->value;
    default: return NULL;
    }
}

static void poison_by_flags(const Query *query, const Meaning *result, Lane *lane, const char *value)
{
    poison_if(query, lane, flag_of(result, FLAG_NNAN), SMT("(fp.isNaN %s)", value));
    poison_if(query, lane, flag_of(result, FLAG_NINF), SMT("(fp.isInfinite %s)", value));
}

/* For a select, the lane has been chosen already. */
bool model_float_lane(Query *query, const Operation *operation, unsigned index)
{
    Meaning *result = operation->result;
    Lane *lane = &result->lanes[index];
    const char *inputs[3] = {0};
    for (unsigned i = 0; i < 3 && operation->operands[i]; i++)
        inputs[i] = operation->operands[i]->lanes[index].value;
    if (query->is_over_reals)
        return (lane->value = model_real(query, operation->op, inputs[0], inputs[1]));
    const char *value = model_float(query, operation, inputs, lane);
    if (!value)
        return false;
    lane->value = value = define(query, sort_of(query, result->type), value);
    for (unsigned i = 0; i < 3 && inputs[i] && operation->op != OP_SELECT; i++) {
        if (type_is_float(operation->operands[i]->type))
            poison_by_flags(query, result, lane, inputs[i]);
    }
    if (!type_is_float(result->type))
        return true;
    poison_by_flags(query, result, lane, value);
    /* Where a zero's sign is free, the pattern takes the exact one, and the result may take either. */
    lane->zero_free = SMT("(or %s %s)", flag_of(result, FLAG_NSZ), lane->zero_free ? lane->zero_free : "false");
    if (query->is_in_result)
        lane->value = SMT("(ite (and %s (fp.isZero %s) %s) (fp.neg %s) %s)", lane->zero_free, value,
                          declare(query, "Bool"), value, value);
    return true;
}
