/* driver/builder/types.c: the builder's types. */
#include "driver/builder/builder.h"

static WeftType number_of(WeftBuilder *builder, Type type, const Signature *signature)
{
    /* A signature is aligned, so the two kinds of key differ in their lowest bit. */
    uint64_t key = signature ? (uintptr_t)signature : (uint64_t)type << 1 | 1;
    uint64_t *number = int_map_slot(&builder->arena, &builder->type_numbers, key);
    if (!*number) {
        VECTOR_PUSH(&builder->arena, builder->types, (BuiltType){type, signature});
        *number = builder->types.count - 1;
    }
    return (WeftType)*number;
}

void builder_add_usual_types(WeftBuilder *builder)
{
    static const Type usual[] = {
        [WEFT_VOID] = TYPE_VOID,  [WEFT_PTR] = TYPE_PTR,     [WEFT_I1] = TYPE_I1,     [WEFT_I8] = TYPE_I8,
        [WEFT_I16] = TYPE_I16,    [WEFT_I32] = TYPE_I32,     [WEFT_I64] = TYPE_I64,   [WEFT_I128] = TYPE_I128,
        [WEFT_HALF] = TYPE_F16,   [WEFT_BFLOAT] = TYPE_BF16, [WEFT_FLOAT] = TYPE_F32, [WEFT_DOUBLE] = TYPE_F64,
        [WEFT_FP128] = TYPE_F128, [WEFT_X86_FP80] = TYPE_F80};
    VECTOR_PUSH(&builder->arena, builder->types, (BuiltType){0});
    for (size_t i = WEFT_VOID; i < COUNT_OF(usual); i++)
        number_of(builder, usual[i], NULL);
}

Type builder_value_type(WeftBuilder *builder, WeftType type)
{
    Type found = builder_type(builder, type)->type;
    if (!type_has_values(found))
        fail_at(0, "no value has the type '%s'", describe_type(builder->importer, found));
    return found;
}

void builder_require_type(WeftBuilder *builder, Type found, Type needed)
{
    if (found != needed)
        fail_at(0, "a value has the type '%s' where '%s' is needed", describe_type(builder->importer, found),
                describe_type(builder->importer, needed));
}

static uint32_t make_int(WeftBuilder *builder, const Order *order)
{
    return number_of(builder, import_int_type(builder->importer, order->number), NULL);
}

WeftType weft_type_int(WeftBuilder *builder, unsigned bits)
{
    return TRY(make_int, .number = bits);
}

static uint32_t make_pointer(WeftBuilder *builder, const Order *order)
{
    return number_of(builder, import_pointer_type(builder->importer, order->number), NULL);
}

WeftType weft_type_pointer(WeftBuilder *builder, unsigned address_space)
{
    return TRY(make_pointer, .number = address_space);
}

static uint32_t make_vector(WeftBuilder *builder, const Order *order)
{
    Type element = builder_value_type(builder, order->type);
    return number_of(builder, import_vector_type(builder->importer, element, order->number, false), NULL);
}

WeftType weft_type_vector(WeftBuilder *builder, WeftType element, unsigned lanes)
{
    return TRY(make_vector, .type = element, .number = lanes);
}

static uint32_t make_array(WeftBuilder *builder, const Order *order)
{
    Type element = builder_value_type(builder, order->type);
    return number_of(builder, import_array_type(builder->importer, element, order->number), NULL);
}

WeftType weft_type_array(WeftBuilder *builder, WeftType element, uint64_t count)
{
    return TRY(make_array, .type = element, .number = count);
}

static const Type *listed_types(WeftBuilder *builder, const Order *order)
{
    release_temporaries(builder->importer);
    Type *types = NEW_UNINITIALIZED(&builder->importer->temporary, Type, builder_count(order, order->list));
    for (size_t i = 0; i < order->count; i++)
        types[i] = builder_value_type(builder, order->list[i]);
    return types;
}

static uint32_t make_struct(WeftBuilder *builder, const Order *order)
{
    const Type *members = listed_types(builder, order);
    return number_of(builder, import_struct_type(builder->importer, members, (uint32_t)order->count, order->number),
                     NULL);
}

WeftType weft_type_struct(WeftBuilder *builder, const WeftType *members, size_t count, int is_packed)
{
    return TRY(make_struct, .list = members, .count = count, .number = is_packed != 0);
}

static uint32_t make_function(WeftBuilder *builder, const Order *order)
{
    const Type *parameters = listed_types(builder, order);
    Signature *signature = signature_new(&builder->importer->temporary, (uint32_t)order->count);
    signature->result.type = order->type == WEFT_VOID ? TYPE_VOID : builder_value_type(builder, order->type);
    signature->variadic = order->number;
    for (uint32_t i = 0; i < signature->count; i++)
        signature->params[i].type = parameters[i];
    return number_of(builder, PSEUDO_TYPE_FUNCTION, module_intern_signature(builder->importer->module, signature));
}

WeftType weft_type_function(WeftBuilder *builder, WeftType result, const WeftType *parameters, size_t count,
                            int is_variadic)
{
    return TRY(make_function, .type = result, .list = parameters, .count = count, .number = is_variadic != 0);
}

static uint32_t find_type_of(WeftBuilder *builder, const Order *order)
{
    return number_of(builder, node_at(builder, builder_value(builder, order->handles[0]))->type, NULL);
}

WeftType weft_type_of(WeftBuilder *builder, WeftValue value)
{
    return TRY(find_type_of, .handles = {value});
}
