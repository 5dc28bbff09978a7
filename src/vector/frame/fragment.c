/* vector/frame/fragment.c: builds the function that Target.price takes. */
#include "vector/frame/fragment.h"
#include "ir/builder.h"
#include "ir/effects.h"

typedef struct Fragment {
    const Func *source;
    const PassContext *context;
    const IndexVector *values, *results;
    IntMap copies;
    IndexVector spread; /* The operands from elsewhere that are made again, from their parameters. */
    Func fn;
    Price price;
} Fragment;

/* A target may have a cheaper way with an operand that it sees to be a narrow scalar, extended and spread. */
static bool is_spread_extension(const Func *fn, Value v)
{
    Op outer = func_op(fn, v);
    if (outer != OP_SPLAT && outer != OP_ZEXT && outer != OP_SEXT)
        return false;
    Op inner = func_op(fn, func_operand(fn, v, 0));
    return outer == OP_SPLAT ? inner == OP_ZEXT || inner == OP_SEXT : inner == OP_SPLAT;
}

/* There, many instructions take a scalar operand, and dividing by one is far cheaper than by a vector. */
static bool is_better_as_scalar(const Fragment *fragment, Value v)
{
    return func_op(fragment->source, v) == OP_SPLAT && fragment->context->target->issues_packets;
}

/* The parameters stand for the operands from elsewhere. */
static const Signature *find_parameters(Fragment *fragment)
{
    const Func *source = fragment->source;
    Arena *scratch = fragment->context->scratch;
    IntMap is_inside = {0};
    IndexVector types = {0};
    for (uint32_t i = 0; i < fragment->values->count; i++) {
        Value v = fragment->values->items[i];
        for (uint32_t j = 0; j < source->insts[v].count; j++) {
            Value operand = func_operand(source, v, j);
            if (value_is_constant(source, operand) || int_map_get(&is_inside, operand) ||
                int_map_get(&fragment->copies, operand))
                continue;
            *int_map_slot(scratch, &fragment->copies, operand) = func_param(types.count);
            if (is_spread_extension(source, operand)) {
                VECTOR_PUSH(scratch, fragment->spread, operand);
                operand = func_operand(source, func_operand(source, operand, 0), 0);
            } else if (is_better_as_scalar(fragment, operand)) {
                VECTOR_PUSH(scratch, fragment->spread, operand);
                operand = func_operand(source, operand, 0);
            }
            VECTOR_PUSH(scratch, types, func_type(source, operand));
        }
        *int_map_slot(scratch, &is_inside, v) = true;
    }
    Signature *signature = signature_new(scratch, types.count);
    signature->attributes = source->signature->attributes;
    for (uint32_t i = 0; i < types.count; i++)
        signature->params[i].type = types.items[i];
    return signature;
}

static Value copy_of(Fragment *fragment, Value v)
{
    return value_is_constant(fragment->source, v) ? constant_import(&fragment->fn, &fragment->source->insts[v])
                                                  : (Value)int_map_get(&fragment->copies, v);
}

static void build_set_up(Fragment *fragment, Builder *builder)
{
    const Func *source = fragment->source;
    for (uint32_t i = 0; i < fragment->spread.count; i++) {
        Value v = fragment->spread.items[i];
        Value inner = copy_of(fragment, v);
        if (is_spread_extension(source, v))
            inner = build_unfolded(builder, &source->insts[func_operand(source, v, 0)], &inner);
        *int_map_slot(fragment->context->scratch, &fragment->copies, v) =
            build_unfolded(builder, &source->insts[v], &inner);
    }
    Block body = cfg_add_block(&fragment->fn);
    build_jump(builder, body);
    builder_move_to_end(builder, body);
}

static void build_and_price(void *argument)
{
    Fragment *fragment = argument;
    const Func *source = fragment->source;
    Arena *scratch = fragment->context->scratch;
    func_initialize(&fragment->fn, source->module, source->global, find_parameters(fragment));
    fragment->fn.properties = source->properties;
    fragment->fn.properties.stack_protector = PROTECTS_NOTHING;
    Builder builder = builder_at_end(&fragment->fn, ENTRY_BLOCK);
    if (fragment->spread.count)
        build_set_up(fragment, &builder);
    IndexVector operands = {0};
    for (uint32_t i = 0; i < fragment->values->count; i++) {
        Value v = fragment->values->items[i];
        operands.count = 0;
        for (uint32_t j = 0; j < source->insts[v].count; j++)
            VECTOR_PUSH(scratch, operands, copy_of(fragment, func_operand(source, v, j)));
        Inst shape = source->insts[v];
        if (op_is_call(shape.op)) {
            shape.op = OP_CALL;
            shape.detail = TAIL_NONE;
        }
        *int_map_slot(scratch, &fragment->copies, v) = build_unfolded(&builder, &shape, operands.items);
    }
    operands.count = 0;
    for (uint32_t i = 0; i < fragment->results->count; i++) {
        Value result = (Value)int_map_get(&fragment->copies, fragment->results->items[i]);
        if (result)
            VECTOR_PUSH(scratch, operands, result);
    }
    build_unfolded(&builder, &(Inst){.op = OP_RETURN, .count = operands.count & MAX_OPERANDS}, operands.items);
    func_delete_dead_code(&fragment->fn, scratch);
    fragment->price = fragment->context->target->price(&fragment->fn, fragment->context);
}

Price price_instructions(const Func *fn, const PassContext *context, const IndexVector *values,
                         const IndexVector *results)
{
    if (!values->count)
        return (Price){0};
    /* The fragment's arena belongs to no module, so it must be freed here even after a failure. */
    ArenaMark mark = arena_mark(context->scratch);
    Fragment fragment = {fn, context, values, .results = results};
    Failure failure;
    bool is_priced = run_trapped(build_and_price, &fragment, &failure);
    func_release(&fragment.fn);
    if (!is_priced)
        fail_with(&failure);
    arena_release(context->scratch, mark);
    return fragment.price;
}
