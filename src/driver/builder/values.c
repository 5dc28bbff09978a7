/* driver/builder/values.c: the builder's constants, globals and parameters. */
#include "driver/builder/builder.h"
#include "driver/modes.h"
#include "ir/constant.h"

static WeftValue add_constant_node(WeftBuilder *builder, Constant constant)
{
    uint32_t id = add_constant(builder->importer, constant);
    return VALUE_TAG + builder_add_node(builder, (Node){NODE_CONSTANT, .type = constant.type, .constant = id});
}

static uint32_t make_int(WeftBuilder *builder, const Order *order)
{
    Type type = builder_value_type(builder, order->type);
    if (order->number && !type_is_int(type) && !type_is_pointer(type))
        fail_at(0, "only 0 is a number of the type '%s'", describe_type(builder->importer, type));
    uint32_t width = order->number ? layout_lane_bits(builder->importer->module, type) : 0;
    if (width <= 64 || (int64_t)order->number >= 0)
        return add_constant_node(builder,
                                 (Constant){CONSTANT_NUMBER, .type = type, .bits = order->number & low_mask(width)});
    uint64_t *words = NEW_UNINITIALIZED(&builder->arena, uint64_t, constant_lane_words(type));
    for (uint32_t i = 0; i < constant_lane_words(type); i++)
        words[i] = i ? low_mask(width - 64 * i) : order->number;
    return add_constant_node(builder, (Constant){CONSTANT_WORDS, .type = type, .words = words});
}

WeftValue weft_const_int(WeftBuilder *builder, WeftType type, int64_t number)
{
    return TRY(make_int, .type = type, .number = (uint64_t)number);
}

static uint32_t make_float(WeftBuilder *builder, const Order *order)
{
    Type type = builder_value_type(builder, order->type), lane = type_element(type);
    if (!type_is_float(type))
        fail_at(0, "'%s' is not a floating-point type", describe_type(builder->importer, type));
    if (type_width(type) <= 64)
        return add_constant_node(
            builder, (Constant){CONSTANT_NUMBER, .type = type, .bits = float_bits_from_double(lane, order->real)});
    Module *module = builder->importer->module;
    if (!builder->numbers.module)
        func_initialize(&builder->numbers, module, NULL, signature_simple(module, TYPE_VOID, NULL, 0, 0));
    Value v = constant_float(&builder->numbers, lane, order->real);
    const Inst *number = &builder->numbers.insts[v];
    uint64_t words[] = {constant_word(number, 0, 0), constant_word(number, 0, 1)};
    return add_constant_node(builder, words[1] ? (Constant){CONSTANT_WORDS, .type = type,
                                                            .words = arena_copy(&builder->arena, words, sizeof words)}
                                               : (Constant){CONSTANT_NUMBER, .type = type, .bits = words[0]});
}

WeftValue weft_const_float(WeftBuilder *builder, WeftType type, double number)
{
    HostModes modes = modes_reset();
    WeftValue value = TRY(make_float, .type = type, .real = number);
    modes_restore(&modes);
    return value;
}

static uint32_t make_poison(WeftBuilder *builder, const Order *order)
{
    return add_constant_node(builder, (Constant){CONSTANT_POISON, .type = builder_value_type(builder, order->type)});
}

WeftValue weft_const_poison(WeftBuilder *builder, WeftType type)
{
    return TRY(make_poison, .type = type);
}

static uint32_t make_bytes(WeftBuilder *builder, const Order *order)
{
    if (order->count >= INT32_MAX || (order->count && !order->bytes))
        fail_at(0, "the bytes are null, or 2 GiB or more");
    Type type = import_array_type(builder->importer, TYPE_I8, order->count);
    return add_constant_node(builder, (Constant){CONSTANT_DATA, .type = type,
                                                 .bytes = arena_copy(&builder->arena, order->bytes, order->count)});
}

WeftValue weft_const_bytes(WeftBuilder *builder, const void *bytes, size_t size)
{
    return TRY(make_bytes, .bytes = bytes, .count = size);
}

static uint32_t constant_of_type(WeftBuilder *builder, WeftValue value, Type type)
{
    const Node *node = node_at(builder, builder_value(builder, value));
    if (node->kind > NODE_VARIABLE)
        fail_at(0, "expected a constant, a function or a variable");
    builder_require_type(builder, node->type, type);
    return node->constant;
}

static uint32_t make_aggregate(WeftBuilder *builder, const Order *order)
{
    const Module *module = builder->importer->module;
    Type type = builder_value_type(builder, order->type);
    uint32_t count = builder_count(order, order->list);
    if (type_is_aggregate(type) ? type_aggregate(module, type)->count != count
                                : !type_is_vector(type) || type_lanes(type) != count)
        fail_at(0, "the type '%s' does not have %u elements", describe_type(builder->importer, type), count);
    uint32_t *operands = NEW_UNINITIALIZED(&builder->arena, uint32_t, count);
    for (uint32_t i = 0; i < count; i++)
        operands[i] = constant_of_type(builder, order->list[i],
                                       type_is_vector(type) ? type_element(type) : type_member(module, type, i));
    return add_constant_node(builder,
                             (Constant){CONSTANT_AGGREGATE, .type = type, .count = count, .operands = operands});
}

WeftValue weft_const_aggregate(WeftBuilder *builder, WeftType type, const WeftValue *elements, size_t count)
{
    return TRY(make_aggregate, .type = type, .list = elements, .count = count);
}

static uint32_t add_global(WeftBuilder *builder, const Order *order)
{
    Importer *importer = builder->importer;
    BuiltType type = *builder_type(builder, order->type);
    bool is_function = order->op == NODE_FUNCTION;
    if (is_function && !type.signature)
        fail_at(0, "'%s' is not the type of a function", describe_type(importer, type.type));
    Text name = {order->text ? order->text : "", order->text ? strlen(order->text) : 0};
    const StringMapEntry *present = string_map_find(&builder->globals, name.bytes, name.length);
    if (present) {
        const Node *node = node_at(builder, (uint32_t)present->number);
        if (node->kind != order->op || node->given_type != order->type)
            fail_at(0, "'%s' has been added with another type", name.bytes);
        return VALUE_TAG + (uint32_t)present->number;
    }
    name.bytes = arena_string(&builder->arena, name.bytes, name.length);
    Symbol symbol = {name, .description = {.kind = is_function ? GLOBAL_FUNCTION : GLOBAL_VARIABLE,
                                           .position = builder->nodes.count}};
    symbol.description.linkage = name.length ? LINKAGE_EXTERNAL : LINKAGE_PRIVATE;
    Node node = {(uint8_t)order->op, .type = TYPE_PTR, .given_type = order->type, .index = importer->symbols.count};
    node.constant = add_constant(importer, (Constant){CONSTANT_SYMBOL, .type = TYPE_PTR, .bits = node.index});
    if (is_function) {
        node.callable = NEW(&builder->arena, Callable);
        symbol.description.signature = node.callable->signature = signature_copy(&builder->arena, type.signature);
    } else {
        symbol.description.value_type = builder_value_type(builder, order->type);
    }
    VECTOR_PUSH(importer->arena, importer->symbols, symbol);
    uint32_t number = builder_add_node(builder, node);
    if (name.length)
        string_map_slot(&builder->arena, &builder->globals, name.bytes, name.length)->number = number;
    return VALUE_TAG + number;
}

WeftValue weft_add_function(WeftBuilder *builder, const char *name, WeftType type)
{
    return TRY(add_global, .type = type, .op = NODE_FUNCTION, .text = name);
}

WeftValue weft_add_variable(WeftBuilder *builder, const char *name, WeftType type)
{
    return TRY(add_global, .type = type, .op = NODE_VARIABLE, .text = name);
}

static uint32_t set_initializer(WeftBuilder *builder, const Order *order)
{
    uint32_t variable = builder_value(builder, order->handles[0]);
    if (node_at(builder, variable)->kind != NODE_VARIABLE)
        fail_at(0, "only a variable has an initializer");
    Symbol *symbol = node_symbol(builder, variable);
    node_at(builder, variable)->next = constant_of_type(builder, order->handles[1], symbol->description.value_type);
    symbol->is_definition = true;
    return 0;
}

void weft_set_initializer(WeftBuilder *builder, WeftValue variable, WeftValue constant)
{
    TRY(set_initializer, .handles = {variable, constant});
}

static uint32_t find_parameter(WeftBuilder *builder, const Order *order)
{
    uint32_t owner = builder_value(builder, order->handles[0]);
    Callable *callable = node_at(builder, owner)->callable;
    if (!callable || order->number >= callable->signature->count)
        fail_at(0, "there is no parameter %u", (unsigned)order->number);
    if (!callable->first_parameter) {
        callable->first_parameter = builder->nodes.count;
        for (uint32_t i = 0; i < callable->signature->count; i++)
            builder_add_node(builder, (Node){NODE_PARAMETER, .type = callable->signature->params[i].type, .index = i,
                                             .owner = owner, .drafted = func_param(i)});
    }
    return VALUE_TAG + callable->first_parameter + (uint32_t)order->number;
}

WeftValue weft_parameter(WeftBuilder *builder, WeftValue function, unsigned index)
{
    return TRY(find_parameter, .handles = {function}, .number = index);
}
