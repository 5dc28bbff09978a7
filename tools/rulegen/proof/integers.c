/* rulegen/proof/integers.c: LLVM's meaning of the operations on integers and pointers, one lane at a time. */
#include "query.h"

const char *integers_compare(const Query *query, const char *predicate, const char *left, const char *right)
{
    const char *is_less = SMT("(ite %s (bvslt %s %s) (bvult %s %s))",
                              bit_is_set(query, predicate, trailing_zeros(PREDICATE_SIGNED)), left, right, left, right);
    return SMT("(ite (= %s %s) %s (ite %s %s %s))", left, right, bit_is_set(query, predicate, trailing_zeros(IF_EQUAL)),
               is_less, bit_is_set(query, predicate, trailing_zeros(IF_LESS)),
               bit_is_set(query, predicate, trailing_zeros(IF_GREATER)));
}

const char *is_valid_predicate(const Query *query, Op op, const char *predicate)
{
    const char *truth = "(or";
    for (unsigned number = 0; number <= ICMP_SLE; number++) {
        if (predicate_name(number) && (op == OP_ICMP) == ((number & PREDICATE_INTEGER) != 0))
            truth = SMT("%s (= %s (_ bv%u 64))", truth, predicate, number);
    }
    return SMT("%s)", truth);
}

const char *counted_bits(const Query *query, Op op, const char *bits, unsigned width)
{
    const char *count = literal(query, width, op == OP_CTPOP ? 0 : width);
    for (unsigned i = width; i--;) {
        const char *is_set = bit_is_set(query, bits, op == OP_CTLZ ? width - 1 - i : i);
        count = op == OP_CTPOP ? SMT("(bvadd %s (ite %s (_ bv1 %u) (_ bv0 %u)))", count, is_set, width, width)
                               : SMT("(ite %s %s %s)", is_set, literal(query, width, i), count);
    }
    return count;
}

static const char *at_double_width(const Query *query, const char *function, const char *left, const char *right,
                                   unsigned width, bool is_signed)
{
    return SMT("(%s %s %s)", function, resized(query, left, width, 2 * width, is_signed),
               resized(query, right, width, 2 * width, is_signed));
}

static const char *overflows(const Query *query, const char *function, const char *left, const char *right,
                             unsigned width, bool is_signed)
{
    return SMT("(distinct %s %s)", at_double_width(query, function, left, right, width, is_signed),
               resized(query, SMT("(%s %s %s)", function, left, right), width, 2 * width, is_signed));
}

const char *product_overflows(const Query *query, const char *left, const char *right, unsigned width, bool is_signed)
{
    return overflows(query, "bvmul", left, right, width, is_signed);
}

static const char *as_bit(const Query *query, const char *truth)
{
    return SMT("(ite %s #b1 #b0)", truth);
}

static const char *least_signed(const Query *query, unsigned width)
{
    return SMT("(bvshl (_ bv1 %u) %s)", width, literal(query, width, width - 1));
}

/* The operands of one lane. */
typedef struct Inputs {
    const char *a, *b, *c;
    unsigned width; /* Of a. */
} Inputs;

typedef enum Family {
    NO_FAMILY,
    WRAPPING,
    REPORTING,
    SATURATING,
    DIVIDING,
    SHIFTING,
    SATURATING_SHIFT,
    CHOOSING
} Family;

static const struct {
    Family family;
    const char *function;
    bool is_signed;
} families[OP_COUNT] = {
    [OP_ADD] = {WRAPPING, "bvadd", false},
    [OP_SUB] = {WRAPPING, "bvsub", false},
    [OP_MUL] = {WRAPPING, "bvmul", false},
    [OP_SADD_OVERFLOW] = {REPORTING, "bvadd", true},
    [OP_UADD_OVERFLOW] = {REPORTING, "bvadd", false},
    [OP_SSUB_OVERFLOW] = {REPORTING, "bvsub", true},
    [OP_USUB_OVERFLOW] = {REPORTING, "bvsub", false},
    [OP_SMUL_OVERFLOW] = {REPORTING, "bvmul", true},
    [OP_UMUL_OVERFLOW] = {REPORTING, "bvmul", false},
    [OP_SADD_SAT] = {SATURATING, "bvadd", true},
    [OP_UADD_SAT] = {SATURATING, "bvadd", false},
    [OP_SSUB_SAT] = {SATURATING, "bvsub", true},
    [OP_USUB_SAT] = {SATURATING, "bvsub", false},
    [OP_UDIV] = {DIVIDING, "bvudiv", false},
    [OP_SDIV] = {DIVIDING, "bvsdiv", true},
    [OP_UREM] = {DIVIDING, "bvurem", false},
    [OP_SREM] = {DIVIDING, "bvsrem", true},
    [OP_SHL] = {SHIFTING, "bvshl", false},
    [OP_LSHR] = {SHIFTING, "bvlshr", false},
    [OP_ASHR] = {SHIFTING, "bvashr", true},
    [OP_SSHL_SAT] = {SATURATING_SHIFT, "bvshl", true},
    [OP_USHL_SAT] = {SATURATING_SHIFT, "bvshl", false},
    [OP_SMIN] = {CHOOSING, "bvslt", true},
    [OP_SMAX] = {CHOOSING, "bvsgt", true},
    [OP_UMIN] = {CHOOSING, "bvult", false},
    [OP_UMAX] = {CHOOSING, "bvugt", false},
};

static const char *loses_bits(const Query *query, const Inputs *in, const char *shifted, const char *back)
{
    return SMT("(distinct %s (%s %s %s))", in->a, back, shifted, in->b);
}

/* Whatever overflows a signed operation does so on the side of its first operand. */
static const char *saturated(const Query *query, Op op, const Inputs *in)
{
    if (!families[op].is_signed)
        return literal(query, in->width, op == OP_USUB_SAT ? 0 : -1);
    const char *least = least_signed(query, in->width);
    return SMT("(ite %s %s (bvnot %s))", bit_is_set(query, in->a, in->width - 1), least, least);
}

static void model_division(Query *query, const Operation *operation, const Inputs *in, unsigned index)
{
    bool is_signed = families[operation->op].is_signed;
    const char *zero = literal(query, in->width, 0);
    forbid(query, SMT("(or %s (= %s %s))", operation->operands[1]->lanes[index].is_poison, in->b, zero));
    if (is_signed)
        forbid(query, SMT("(and (= %s %s) (or %s (= %s %s)))", in->b, literal(query, in->width, -1),
                          operation->operands[0]->lanes[index].is_poison, in->a, least_signed(query, in->width)));
    if (operation->op == OP_UDIV || operation->op == OP_SDIV)
        poison_if(query, &operation->result->lanes[index], flag_of(operation->result, FLAG_EXACT),
                  SMT("(distinct (%s %s %s) %s)", is_signed ? "bvsrem" : "bvurem", in->a, in->b, zero));
}

static const char *model_family(Query *query, const Operation *operation, const Inputs *in, unsigned index)
{
    Op op = operation->op;
    Lane *lane = &operation->result->lanes[index];
    const char *function = families[op].function, *plain = SMT("(%s %s %s)", function, in->a, in->b);
    const char *nsw = flag_of(operation->result, FLAG_NSW), *nuw = flag_of(operation->result, FLAG_NUW);
    bool is_signed = families[op].is_signed;
    if (families[op].family == SHIFTING || families[op].family == SATURATING_SHIFT)
        poison_if(query, lane, "true", SMT("(bvugt %s %s)", in->b, literal(query, in->width, in->width - 1)));
    switch (families[op].family) {
    case WRAPPING:
        poison_if(query, lane, nsw, overflows(query, function, in->a, in->b, in->width, true));
        poison_if(query, lane, nuw, overflows(query, function, in->a, in->b, in->width, false));
        return plain;
    case REPORTING:
        lane->overflow = as_bit(query, overflows(query, function, in->a, in->b, in->width, is_signed));
        return plain;
    case SATURATING:
        return SMT("(ite %s %s %s)", overflows(query, function, in->a, in->b, in->width, is_signed),
                   saturated(query, op, in), plain);
    case DIVIDING: model_division(query, operation, in, index); return plain;
    case SHIFTING:
        if (op != OP_SHL) {
            poison_if(query, lane, flag_of(operation->result, FLAG_EXACT), loses_bits(query, in, plain, "bvshl"));
            return plain;
        }
        poison_if(query, lane, nsw, loses_bits(query, in, plain, "bvashr"));
        poison_if(query, lane, nuw, loses_bits(query, in, plain, "bvlshr"));
        return plain;
    case SATURATING_SHIFT:
        return SMT("(ite %s %s %s)", loses_bits(query, in, plain, is_signed ? "bvashr" : "bvlshr"),
                   saturated(query, op, in), plain);
    default: return SMT("(ite %s %s %s)", plain, in->a, in->b);
    }
}

static const char *reversed(const Query *query, const Inputs *in, unsigned unit)
{
    const char *value = SMT("((_ extract %u 0) %s)", unit - 1, in->a);
    for (unsigned low = unit; low < in->width; low += unit)
        value = SMT("(concat %s ((_ extract %u %u) %s))", value, low + unit - 1, low, in->a);
    return value;
}

static const char *funnel(const Query *query, const Inputs *in, bool is_left)
{
    unsigned width = in->width;
    const char *amount =
        SMT("(bvurem %s %s)", resized(query, in->c, width, 2 * width, false), literal(query, 2 * width, width));
    return SMT("((_ extract %u %u) (%s (concat %s %s) %s))", is_left ? 2 * width - 1 : width - 1, is_left ? width : 0,
               is_left ? "bvshl" : "bvlshr", in->a, in->b, amount);
}

/* A stride is a true number, however few bits a pointer has; but no object of the pattern fills half of memory. */
static const char *model_address(Query *query, const Operation *operation, const Inputs *in, Lane *lane)
{
    Meaning *result = operation->result;
    unsigned width = in->width;
    const char *stride = resized(query, operation->payload, 64, width, false), *zero = literal(query, width, 0);
    const char *is_large = SMT("(bvuge %s %s)", operation->payload, literal(query, 64, (int64_t)sign_bit(width)));
    forbid(query, SMT("(or (bvsle %s (_ bv0 64)) %s)", operation->payload, query->is_in_result ? "false" : is_large));
    forbid(query, SMT("(and %s (not %s))", flag_of(result, FLAG_INBOUNDS), flag_of(result, FLAG_NSW)));
    const char *offset = define(query, sort_of(query, result->type), SMT("(bvmul %s %s)", in->b, stride));
    const char *sum = SMT("(bvadd %s %s)", in->a, offset), *moves = SMT("(distinct %s %s)", in->b, zero);
    const char *least_fits = SMT("(and (= %s %s) (= %s %s))", operation->payload,
                                 literal(query, 64, (int64_t)sign_bit(width)), in->b, literal(query, width, -1));
    poison_if(query, lane, flag_of(result, FLAG_NSW),
              SMT("(or (ite %s (and %s (not %s)) %s) (distinct (bvult %s %s) %s))", is_large, moves, least_fits,
                  product_overflows(query, in->b, stride, width, true), sum, in->a,
                  bit_is_set(query, offset, width - 1)));
    poison_if(query, lane, flag_of(result, FLAG_NUW),
              SMT("(or (and %s %s) %s (bvult %s %s))", is_large, moves,
                  product_overflows(query, in->b, stride, width, false), sum, in->a));
    result->start = operation->operands[0]->start;
    result->end = operation->operands[0]->end;
    poison_if(query, lane, flag_of(result, FLAG_INBOUNDS),
              SMT("(and %s (or (bvult %s %s) (bvult %s %s) (bvugt %s %s) (bvugt %s %s)))", moves, in->a, result->start,
                  sum, result->start, in->a, result->end, sum, result->end));
    return sum;
}

static const char *model_resize(const Query *query, const Operation *operation, const Inputs *in, Lane *lane)
{
    unsigned width = width_of(query, operation->result->type);
    const char *value = resized(query, in->a, in->width, width, operation->op == OP_SEXT);
    if (operation->op == OP_ZEXT)
        poison_if(query, lane, flag_of(operation->result, FLAG_NNEG), bit_is_set(query, in->a, in->width - 1));
    for (int is_signed = 0; is_signed < 2 && operation->op == OP_TRUNC; is_signed++)
        poison_if(query, lane, flag_of(operation->result, is_signed ? FLAG_NSW : FLAG_NUW),
                  SMT("(distinct %s %s)", in->a, resized(query, value, width, in->width, is_signed)));
    return value;
}

static const char *model_other(Query *query, const Operation *operation, const Inputs *in, Lane *lane)
{
    const Meaning *result = operation->result;
    Op op = operation->op;
    unsigned width = in->width, result_width = width_of(query, result->type);
    const char *a = in->a, *b = in->b;
    switch (op) {
    case OP_AND:
    case OP_PTRMASK: return SMT("(bvand %s %s)", a, b);
    case OP_XOR: return SMT("(bvxor %s %s)", a, b);
    case OP_OR:
        poison_if(query, lane, flag_of(result, FLAG_DISJOINT), SMT("(distinct (bvand %s %s) (_ bv0 %u))", a, b, width));
        return SMT("(bvor %s %s)", a, b);
    case OP_ABS:
        poison_if(query, lane, flag_of(result, FLAG_NSW), SMT("(= %s %s)", a, least_signed(query, width)));
        return SMT("(ite %s (bvneg %s) %s)", bit_is_set(query, a, width - 1), a, a);
    case OP_CTLZ:
    case OP_CTTZ:
        poison_if(query, lane, flag_of(result, FLAG_ZERO_POISON), SMT("(= %s (_ bv0 %u))", a, width));
        return counted_bits(query, op, a, width);
    case OP_CTPOP: return counted_bits(query, op, a, width);
    case OP_BSWAP:
    case OP_BITREVERSE: return reversed(query, in, op == OP_BSWAP ? 8 : 1);
    case OP_FSHL:
    case OP_FSHR: return funnel(query, in, op == OP_FSHL);
    case OP_SMUL_HIGH:
    case OP_UMUL_HIGH:
        return SMT("((_ extract %u %u) %s)", 2 * width - 1, width,
                   at_double_width(query, "bvmul", a, b, width, op == OP_SMUL_HIGH));
    case OP_UAVG_ROUND:
        return SMT("((_ extract %u 1) (bvadd %s (_ bv1 %u)))", width,
                   at_double_width(query, "bvadd", a, b, width, false), 2 * width);
    case OP_SCMP:
    case OP_UCMP:
        return SMT("(ite (= %s %s) (_ bv0 %u) (ite (%s %s %s) %s (_ bv1 %u)))", a, b, result_width,
                   op == OP_SCMP ? "bvslt" : "bvult", a, b, literal(query, result_width, -1), result_width);
    case OP_ICMP:
        poison_if(query, lane, flag_of(result, FLAG_SAMESIGN),
                  bit_is_set(query, SMT("(bvxor %s %s)", a, b), width - 1));
        return as_bit(query, integers_compare(query, operation->predicate, a, b));
    case OP_PTRADD: return model_address(query, operation, in, lane);
    case OP_TRUNC:
    case OP_ZEXT:
    case OP_SEXT:
    case OP_PTRTOINT:
    case OP_INTTOPTR:
    case OP_ADDRSPACECAST: return model_resize(query, operation, in, lane);
    default: return NULL;
    }
}

bool model_integer_lane(Query *query, const Operation *operation, unsigned index)
{
    const Meaning *const *operands = operation->operands;
    Inputs in = {operands[0]->lanes[index].value, operands[1] ? operands[1]->lanes[index].value : NULL,
                 operands[2] ? operands[2]->lanes[index].value : NULL, width_of(query, operands[0]->type)};
    Lane *lane = &operation->result->lanes[index];
    lane->value = families[operation->op].family ? model_family(query, operation, &in, index)
                                                 : model_other(query, operation, &in, lane);
    return lane->value;
}
