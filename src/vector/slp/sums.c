/* vector/slp/sums.c: adds up narrow terms without widening each, by the operations for dot products. */
#include "vector/slp/emit.h"

static bool is_extension(const Func *fn, Value v)
{
    const Inst *inst = &fn->insts[v];
    return (inst->op == OP_ZEXT || inst->op == OP_SEXT) && type_width(func_type(fn, inst->args[0])) > 1;
}

static Value unextended(const Func *fn, Value v)
{
    return is_extension(fn, v) ? fn->insts[v].args[0] : v;
}

static bool are_extended_alike(const Func *fn, const Value *pair)
{
    return is_extension(fn, pair[0]) && func_op(fn, pair[0]) == func_op(fn, pair[1]) &&
           func_type(fn, unextended(fn, pair[0])) == func_type(fn, unextended(fn, pair[1]));
}

/* |a - b| is the greater less the lesser, which fits the lanes that they had before they were extended. */
static Value narrow_absolute_difference(Builder *builder, Value terms)
{
    const Func *fn = builder->fn;
    const Inst absolute = fn->insts[unextended(fn, terms)];
    if (absolute.op != OP_ABS)
        return terms;
    Value operand = absolute.args[0];
    const Inst difference = fn->insts[func_op(fn, operand) == OP_SEXT ? unextended(fn, operand) : operand];
    if (difference.op != OP_SUB || !are_extended_alike(fn, difference.args))
        return terms;
    Value first = unextended(fn, difference.args[0]), second = unextended(fn, difference.args[1]);
    if (2 * type_width(func_type(fn, first)) > type_width(difference.type))
        return terms;
    bool is_signed = func_op(fn, difference.args[0]) == OP_SEXT;
    Value greater = build_binary(builder, is_signed ? OP_SMAX : OP_UMAX, first, second);
    Value lesser = build_binary(builder, is_signed ? OP_SMIN : OP_UMIN, first, second);
    return build_cast(builder, OP_ZEXT, func_type(fn, terms), build_binary(builder, OP_SUB, greater, lesser));
}

Value emit_partial_sums(Builder *builder, Value terms)
{
    Func *fn = builder->fn;
    terms = narrow_absolute_difference(builder, terms);
    const Inst inst = fn->insts[terms];
    bool is_product = inst.op == OP_MUL && is_extension(fn, inst.args[0]) && is_extension(fn, inst.args[1]);
    Type narrow = func_type(fn, unextended(fn, is_product ? inst.args[0] : terms));
    uint32_t bits = type_lanes(narrow) * type_width(narrow), width = type_width(inst.type);
    if (narrow == inst.type || !type_is_lane(type_element(narrow)) || bits < SHORTEST_REGISTER_BITS ||
        (is_product && narrow != func_type(fn, unextended(fn, inst.args[1]))))
        return terms;
    /* The builder finds the narrow factors. */
    Type totals = type_with_lanes(inst.type, bits / width);
    Value ones = constant_int(fn, inst.type, 1);
    return build_op(builder, OP_UDOT, totals, 0, constant_zero(fn, totals), terms, ones);
}
