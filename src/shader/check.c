/* shader/check.c: what Microsoft's validator refuses is refused on every target, so that a shader which runs on the CPU
 * also loads on a GPU. */
#include "shader/check.h"

#include "shader/accesses.h"

enum { MAX_STRIDE = 2048, MAX_CBUFFER_SIZE = 65536, MAX_TYPED_BITS = 128, LEAST_OFFSET = -8, GREATEST_OFFSET = 7 };

static bool has_floats(const Resource *resource)
{
    return resource->component >= COMPONENT_F16 && resource->component != COMPONENT_F64;
}

static void check_resource(const Shader *shader, const Resource *resource)
{
    Position at = resource->position;
    const char *name = resource->name;
    bool is_wide = resource->component == COMPONENT_I64 || resource->component == COMPONENT_U64 ||
                   resource->component == COMPONENT_F64;
    if (resource->kind == STRUCTURED_BUFFER && resource->stride > MAX_STRIDE)
        fail_at(at, "the elements of '%s' have %u bytes, and the limit is %d", name, resource->stride, MAX_STRIDE);
    if (resource->kind == STRUCTURED_BUFFER && resource->stride % 4 && !shader->has_native_16_bit_types)
        fail_at(at, "the elements of '%s' have %u bytes, which is no multiple of 4", name, resource->stride);
    if (resource->kind == CONSTANT_BUFFER && resource->stride > MAX_CBUFFER_SIZE)
        fail_at(at, "'%s' has %u bytes, and the limit is %d", name, resource->stride, MAX_CBUFFER_SIZE);
    if (resource_is_typed(resource) && resource->component_count * (is_wide ? 64 : 32) > MAX_TYPED_BITS)
        fail_at(at, "the elements of '%s' must fit in four 32-bit components", name);
    if (resource->has_counter && resource->is_globally_coherent)
        fail_at(at, "'%s' has a counter, so it cannot be globallycoherent", name);
    bool is_multisampled = resource->kind == TEXTURE_2D_MULTISAMPLED || resource->kind == TEXTURE_2D_MULTISAMPLED_ARRAY;
    if (resource->resource_class == RESOURCE_UAV && is_multisampled)
        fail_at(at, "writable multisampled textures need shader model 6.7, which is not supported");
}

/* Only those of a gather may vary. */
static uint32_t constant_offset_count(ShaderOp op)
{
    return op == SHADER_GATHER || op == SHADER_GATHER_COMPARE ? 0 : access_shape_of(op)->offset_slots;
}

void shader_ask_to_unroll(Func *entry, IndexVector pending, Arena *scratch)
{
    uint64_t *is_seen = bitset_new(scratch, entry->inst_count);
    while (pending.count) {
        Value v = VECTOR_POP(pending);
        const Inst *inst = &entry->insts[v];
        if (bitset_has(is_seen, v))
            continue;
        bitset_add(is_seen, v);
        if (inst->op == OP_PHI)
            entry->blocks[inst->block].loop_hints.flags |= LOOP_UNROLL_FULLY;
        for (uint32_t i = 0; i < inst->count; i++)
            VECTOR_PUSH(scratch, pending, inst_operands(entry, inst)[i]);
    }
}

void shader_ask_for_constants(Func *entry, Arena *scratch)
{
    IndexVector pending = {0};
    for (Value v = 1; v < entry->inst_count; v++) {
        ShaderOp op = shader_op_of(entry, v);
        if (op == SHADER_CREATE_HANDLE)
            VECTOR_PUSH(scratch, pending, shader_argument(entry, v, HANDLE_RESOURCE));
        for (uint32_t i = 0; i < constant_offset_count(op); i++)
            VECTOR_PUSH(scratch, pending, shader_argument(entry, v, access_shape_of(op)->first_offset + i));
    }
    shader_ask_to_unroll(entry, pending, scratch);
}

static void check_offsets(const Func *fn, Value call, ShaderOp op)
{
    for (uint32_t i = 0; i < constant_offset_count(op); i++) {
        Value offset = shader_argument(fn, call, access_shape_of(op)->first_offset + i);
        int64_t number;
        if (value_is_undefined(fn, offset))
            continue;
        if (!value_as_signed(fn, offset, &number))
            func_fail(fn, call, "a texture offset must be a constant, or become one when loops are unrolled");
        if (number < LEAST_OFFSET || number > GREATEST_OFFSET)
            func_fail(fn, call, "texture offset %d is not between %d and %d", (int)number, LEAST_OFFSET,
                      GREATEST_OFFSET);
    }
}

static void check_sampling(const Func *fn, Value call, ShaderOp op, const Resource *texture)
{
    enum { BIAS = 9 };
    const Resource *sampler = shader_resource_of(fn, shader_argument(fn, call, 1));
    bool compares = op == SHADER_SAMPLE_COMPARE || op == SHADER_SAMPLE_COMPARE_ZERO || op == SHADER_GATHER_COMPARE;
    if (sampler->kind != SAMPLER || sampler->is_comparison != compares)
        func_fail(fn, call, "this needs a %s, which '%s' is not", compares ? "SamplerComparisonState" : "SamplerState",
                  sampler->name);
    if (op >= SHADER_SAMPLE && op <= SHADER_SAMPLE_COMPARE_ZERO && !has_floats(texture))
        func_fail(fn, call, "'%s' cannot be sampled, since it does not hold floats", texture->name);
    if (op == SHADER_SAMPLE_BIAS && value_is_number(fn, shader_argument(fn, call, BIAS))) {
        double bias = float_bits_to_double(TYPE_F32, shader_immediate(fn, call, BIAS));
        if (bias < -16 || bias > 15.99F)
            func_fail(fn, call, "the bias must be between -16 and 15.99");
    }
}

static void check_access(const Func *fn, Value call, ShaderOp op)
{
    const Resource *resource = shader_resource_of(fn, shader_argument(fn, call, 0));
    const AccessShape *shape = access_shape_of(op);
    if (!(shape->kinds >> resource->kind & shape->classes >> resource->resource_class & 1))
        func_fail(fn, call, "'%s' is a %s%s, which has no operation %s", resource->name,
                  resource->resource_class == RESOURCE_UAV ? "RW" : "", resource_kind_name(resource),
                  shader_op_infos[op].class_name);
    check_offsets(fn, call, op);
    if (shader_op_infos[op].types[2] == 'H')
        check_sampling(fn, call, op, resource);
}

static void check_model(const Func *fn, Value v, uint32_t least, const char *what)
{
    if (fn->module->shader->model < least)
        func_fail(fn, v, "%s needs shader model 6.%u", what, least);
}

static void check_quads(const Func *fn, Value call)
{
    const uint32_t *threads = fn->module->shader->threads;
    if (threads[1] * threads[2] == 1 ? threads[0] % 4 : (threads[0] | threads[1]) % 2)
        func_fail(
            fn, call,
            "derivatives need whole quads, so numthreads must be (4n, 1, 1) or have an even x and y, not (%u, %u, %u)",
            threads[0], threads[1], threads[2]);
}

static void check_operation(const Func *fn, Value call, ShaderOp op)
{
    const ShaderOpInfo *info = &shader_op_infos[op];
    bool takes_derivatives = info->effects == SHADER_EFFECTS_QUAD || info->effects == SHADER_EFFECTS_READS_QUAD;
    if (op != SHADER_RAW_BUFFER_LOAD && op != SHADER_RAW_BUFFER_STORE)
        check_model(fn, call, info->least_model,
                    takes_derivatives ? "a derivative in a compute shader" : info->class_name);
    if (takes_derivatives)
        check_quads(fn, call);
    for (uint32_t i = 1; info->types[i]; i++) {
        if (info->types[i] == 'c' && !value_is_number(fn, shader_argument(fn, call, i - 1)))
            func_fail(fn, call, "argument %u of %s must be a constant", i, info->class_name);
    }
    if (op >= SHADER_THREAD_ID && op <= SHADER_THREAD_ID_IN_GROUP &&
        (func_op(fn, shader_argument(fn, call, 0)) != OP_CONST || shader_immediate(fn, call, 0) > 2))
        func_fail(fn, call, "the axis of %s must be 0, 1 or 2", info->class_name);
    if (shader_op_takes_handle(op))
        check_access(fn, call, op);
}

static bool is_wide_atomic(const Func *fn, Value v, ShaderOp op)
{
    if (func_op(fn, v) == OP_RMW || func_op(fn, v) == OP_CMPXCHG)
        return type_width(func_type(fn, func_operand(fn, v, 1))) == 64;
    return (op == SHADER_ATOMIC || op == SHADER_COMPARE_EXCHANGE) && func_type(fn, v) == TYPE_I64;
}

static void check_shared_size(const Func *fn, Arena *scratch)
{
    const Module *module = fn->module;
    uint64_t *is_used = bitset_new(scratch, module->globals.count), total = 0;
    for (const Inst *inst = fn->insts + 1; inst < fn->insts + fn->inst_count; inst++) {
        if (inst->op == OP_GLOBAL && inst->uses && inst->global->address_space == SHARED_ADDRESS_SPACE)
            bitset_add(is_used, inst->global->index);
    }
    const Global *first_too_many = NULL;
    for (uint32_t i = 0; i < module->globals.count; i++) {
        total += bitset_has(is_used, i) ? layout_size(module, module->globals.items[i]->value_type) : 0;
        if (total > MAX_SHARED_BYTES && !first_too_many)
            first_too_many = module->globals.items[i];
    }
    if (first_too_many)
        fail_at(first_too_many->position, "the shader uses %llu bytes of groupshared memory, and the limit is %d",
                (unsigned long long)total, MAX_SHARED_BYTES);
}

static void check_exits(const Func *fn, Arena *scratch)
{
    uint64_t *may_end = bitset_new(scratch, fn->block_count);
    IndexVector pending = {0};
    FOR_EACH_BLOCK(fn, b) {
        if (!fn->blocks[b].successor_count)
            VECTOR_PUSH(scratch, pending, b);
    }
    while (pending.count) {
        Block b = VECTOR_POP(pending);
        for (uint32_t i = 0; !bitset_has(may_end, b) && i < fn->blocks[b].predecessor_count; i++)
            VECTOR_PUSH(scratch, pending, block_predecessor(fn, b, i));
        bitset_add(may_end, b);
    }
    Block *order;
    for (uint32_t i = cfg_reverse_postorder(fn, scratch, &order); i--;) {
        if (!bitset_has(may_end, order[i]))
            func_fail(fn, block_terminator(fn, order[i]), "this loop never ends");
    }
}

void shader_check(const Func *entry, Arena *scratch)
{
    const Shader *shader = entry->module->shader;
    for (Value v = 1; v < entry->inst_count; v++) {
        ShaderOp op = shader_op_of(entry, v);
        if (op != NOT_A_SHADER_OP)
            check_operation(entry, v, op);
        if (is_wide_atomic(entry, v, op))
            check_model(entry, v, 6, "a 64-bit atomic operation");
    }
    for (uint32_t i = 0; i < shader->resources.count; i++) {
        if (shader->resources.items[i].is_used)
            check_resource(shader, &shader->resources.items[i]);
    }
    check_shared_size(entry, scratch);
    check_exits(entry, scratch);
}
