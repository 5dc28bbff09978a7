/* rulegen/proof/terms.c: the small pieces of SMT-LIB that all models use. */
#include "query.h"

unsigned width_of(const Query *query, Type type)
{
    return type_is_pointer(type) ? MIN(query->level, 64) : type_width(type);
}

const char *sort_of(const Query *query, Type type)
{
    if (!type_is_float(type))
        return SMT("(_ BitVec %u)", width_of(query, type));
    return query->is_over_reals ? "Real" : SMT("(_ FloatingPoint %s)", float_format(query, type));
}

const char *declare(Query *query, const char *sort)
{
    const char *symbol = SMT("t%u", query->symbol_count++);
    buffer_format(query->out, "(declare-const %s %s)\n", symbol, sort);
    return symbol;
}

const char *define(Query *query, const char *sort, const char *term)
{
    if (*term != '(')
        return term;
    const char *symbol = SMT("t%u", query->symbol_count++);
    buffer_format(query->out, "(define-fun %s () %s %s)\n", symbol, sort, term);
    return symbol;
}

void assume(Query *query, const char *truth)
{
    query->applies = SMT("%s %s", query->applies, truth);
}

void forbid(Query *query, const char *truth)
{
    if (query->is_in_result)
        query->fails = SMT("%s %s", query->fails, truth);
    else
        assume(query, SMT("(not %s)", truth));
}

const char *resized(const Query *query, const char *bits, unsigned from, unsigned to, bool is_signed)
{
    if (to == from)
        return bits;
    return to < from ? SMT("((_ extract %u 0) %s)", to - 1, bits)
                     : SMT("((_ %s_extend %u) %s)", is_signed ? "sign" : "zero", to - from, bits);
}

const char *literal(const Query *query, unsigned width, int64_t number)
{
    unsigned low = MIN(width, 64);
    return resized(query, SMT("(_ bv%llu %u)", (unsigned long long)((uint64_t)number & low_mask(low)), low), low, width,
                   true);
}

const char *bit_is_set(const Query *query, const char *bits, unsigned index)
{
    return SMT("(= ((_ extract %u %u) %s) #b1)", index, index, bits);
}

const char *flag_of(const Meaning *meaning, unsigned flag)
{
    const char *truth = meaning->flags[trailing_zeros(flag)];
    return truth ? truth : "false";
}

void poison_if(const Query *query, Lane *lane, const char *flag, const char *truth)
{
    if (!same_text(flag, "false"))
        lane->is_poison = SMT("(or %s (and %s %s))", lane->is_poison, flag, truth);
}

const Name *find_name(const Query *query, const char *name)
{
    for (uint32_t i = 0; i < query->names.count; i++) {
        if (same_text(query->names.items[i].name, name))
            return &query->names.items[i];
    }
    return NULL;
}
