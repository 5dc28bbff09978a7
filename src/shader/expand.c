/* shader/expand.c: checks each access, picks the view for each handle, and spells arithmetic out. */
#include "shader/expand.h"

#include "ir/effects.h"
#include "shader/arithmetic.h"
#include "shader/arrays.h"

enum { FROM_TEST, FROM_GUARDED };

Guard guard_begin(Builder *builder, Value condition)
{
    Func *fn = builder->fn;
    if (value_is_all_ones(fn, condition))
        return (Guard){0};
    Guard guard = {builder->before};
    Block test = builder->block, rest = cfg_split_block(fn, guard.rest), body = cfg_add_block(fn);
    builder_move_to_end(builder, test);
    build_branch(builder, condition, body, rest);
    builder_move_to_end(builder, body);
    build_jump(builder, rest);
    builder_move_before(builder, block_terminator(fn, body));
    return guard;
}

void guard_end(Builder *builder, Guard guard, Value *values, uint32_t count)
{
    Func *fn = builder->fn;
    if (!guard.rest)
        return;
    builder_move_before(builder, guard.rest);
    for (uint32_t i = 0; i < count; i++) {
        if (!values[i])
            continue;
        Value phi = build_phi(fn, builder->block, func_type(fn, values[i]));
        func_set_operand(fn, phi, FROM_TEST, constant_zero(fn, func_type(fn, phi)));
        func_set_operand(fn, phi, FROM_GUARDED, values[i]);
        values[i] = phi;
    }
}

Value build_checked_address(Builder *builder, Value base, Value index, int64_t stride)
{
    Type type = layout_index_type(builder->fn->module, func_type(builder->fn, base));
    index = type == TYPE_I32 ? index : build_op(builder, OP_ZEXT, type, FLAG_NNEG, index, 0, 0);
    return build_ptradd(builder, base, index, stride, 0);
}

Value view_address(Builder *builder, const View *view, Value index, int64_t stride)
{
    return build_checked_address(builder, view->base, index, stride);
}

static void replace_results(Func *fn, Value v, Value *results, Arena *scratch)
{
    Type type = func_type(fn, v);
    bool is_struct = type_kind(type) == KIND_STRUCT;
    for (uint32_t i = 0; type && i < (is_struct ? type_aggregate(fn->module, type)->count : 1); i++)
        results[i] = results[i] ? results[i] : constant_zero(fn, is_struct ? type_member(fn->module, type, i) : type);
    if (is_struct)
        shader_replace_members(fn, v, results, scratch);
    else if (type)
        func_replace(fn, v, results[0]);
    else
        func_delete(fn, v);
}

/* The shader's own memory. */

static void check_array_access(Builder *builder, Value v, const Expansion *expansion)
{
    Func *fn = builder->fn;
    ArrayElement element = find_array_element(builder, v);
    uint32_t size = (uint32_t)layout_size(fn->module, element.type);
    Guard guard = guard_begin(
        builder, build_compare(builder, ICMP_ULT, element.index, constant_int(fn, TYPE_I32, element.length)));
    Inst shape = fn->insts[v];
    const Inst *array = &fn->insts[element.array];
    shape.args[0] = array->op == OP_GLOBAL && array->global->is_constant
                        ? build_checked_address(builder, element.array, element.index, size)
                        : expansion->place_element(expansion->context, builder, element.array, element.index, size);
    shape.detail = log2_floor(size) & 0xff;
    Value results[2] = {build_unfolded(builder, &shape, shape.args)};
    if (shape.op == OP_CMPXCHG) {
        results[1] = build_extract(builder, results[0], 1);
        results[0] = build_extract(builder, results[0], 0);
    }
    guard_end(builder, guard, results, shape.type ? 2 : 0);
    replace_results(fn, v, results, expansion->scratch);
}

/* Resources. */

typedef struct Choices {
    const View *first;
    uint32_t count;
    Value element; /* 0 if there is no choice to make. */
} Choices;

static Choices choices_for(const Func *fn, Value handle, const Expansion *expansion)
{
    const Resource *resource = shader_resource_of(fn, handle);
    uint64_t element = 0;
    Value index = shader_argument(fn, handle, HANDLE_ELEMENT);
    bool is_known = value_as_unsigned(fn, index, &element);
    Choices choices = {.element = is_known ? 0 : index};
    for (const View *view = expansion->views; view < expansion->views + expansion->view_count; view++) {
        if (view->resource == resource && (!is_known || view->element == element) && !choices.count++)
            choices.first = view;
    }
    if (!choices.count)
        fail_at(resource->position, "element %u of '%s' is used, but nothing is bound to %c%u of space %u",
                (uint32_t)element, resource->name, resource_class_letter(resource->resource_class),
                resource->first_register + (uint32_t)element, resource->space);
    return choices;
}

static Value is_chosen(Builder *builder, Choices choices, const View *view)
{
    Func *fn = builder->fn;
    return choices.element ? build_compare(builder, ICMP_EQ, choices.element, constant_int(fn, TYPE_I32, view->element))
                           : constant_bits(fn, TYPE_I1, 1);
}

static uint32_t wanted_results(Func *fn, Value call, Arena *scratch)
{
    if (type_kind(func_type(fn, call)) != KIND_STRUCT)
        return fn->insts[call].uses != 0;
    uint32_t wanted = 0;
    UseList uses = func_users(fn, call, scratch);
    for (uint32_t i = 0; i < uses.count; i++)
        wanted |= 1U << fn->insts[uses.items[i].user].bits;
    return wanted;
}

static void access_if(ResourceAccess access, Value condition, Value *results)
{
    Guard guard = guard_begin(access.builder, condition);
    uint8_t kind = access.view->resource->kind;
    if (kind == RAW_BUFFER || kind == STRUCTURED_BUFFER || kind == CONSTANT_BUFFER)
        expand_buffer_access(&access);
    else
        expand_typed_access(&access);
    guard_end(access.builder, guard, access.results, MAX_RESULT_MEMBERS);
    for (uint32_t i = 0; i < MAX_RESULT_MEMBERS; i++) {
        if (access.results[i])
            results[i] =
                results[i] ? build_select(access.builder, condition, access.results[i], results[i]) : access.results[i];
    }
}

/* An element that nothing is bound to reads as zeros, as a null descriptor does. */
static void access_resource(Builder *builder, Value call, const Expansion *expansion)
{
    Func *fn = builder->fn;
    Choices views = choices_for(fn, shader_argument(fn, call, 0), expansion), samplers = {.count = 1};
    if (shader_op_infos[shader_op_of(fn, call)].types[2] == 'H')
        samplers = choices_for(fn, shader_argument(fn, call, 1), expansion);
    ResourceAccess access = {builder, call, .wanted = wanted_results(fn, call, expansion->scratch)};
    Value results[MAX_RESULT_MEMBERS] = {0};
    for (uint32_t i = 0; i < views.count * samplers.count; i++) {
        access.view = views.first + i / samplers.count;
        access.sampler = samplers.first ? samplers.first + i % samplers.count : NULL;
        Value has_view = is_chosen(builder, views, access.view);
        access_if(access, build_binary(builder, OP_AND, has_view, is_chosen(builder, samplers, access.sampler)),
                  results);
    }
    replace_results(fn, call, results, expansion->scratch);
}

/* Arithmetic. */

static Value read_quad_lane(Builder *builder, Value x, Value lane)
{
    return build_shader_op(builder, SHADER_QUAD_READ_LANE, func_type(builder->fn, x), (Value[]){x, lane});
}

static Value build_derivative(Builder *builder, ShaderOp op, Value x)
{
    Func *fn = builder->fn;
    uint32_t axis = op == SHADER_COARSE_DERIVATIVE_Y || op == SHADER_FINE_DERIVATIVE_Y;
    if (op == SHADER_COARSE_DERIVATIVE_X || op == SHADER_COARSE_DERIVATIVE_Y) {
        Value corner = read_quad_lane(builder, x, constant_zero(fn, TYPE_I32));
        return build_binary(builder, OP_FSUB, read_quad_lane(builder, x, constant_int(fn, TYPE_I32, 1 + axis)), corner);
    }
    Value other = build_shader_op(builder, SHADER_QUAD_READ_ACROSS, func_type(fn, x),
                                  (Value[]){x, constant_int(fn, TYPE_I8, axis)});
    Value side =
        build_binary_int(builder, OP_AND, build_shader_op(builder, SHADER_LANE_INDEX, TYPE_VOID, NULL), 1 + axis);
    Value is_first = build_compare(builder, ICMP_EQ, side, constant_zero(fn, TYPE_I32));
    Value forward = build_binary(builder, OP_FSUB, other, x);
    return build_select(builder, is_first, forward, build_binary(builder, OP_FSUB, x, other));
}

static Value expand_operation(Builder *builder, Value call)
{
    Func *fn = builder->fn;
    ShaderOp op = shader_op_of(fn, call);
    if (op == SHADER_IS_FULLY_MAPPED || op == SHADER_IS_HELPER_LANE)
        return constant_bits(fn, TYPE_I1, op == SHADER_IS_FULLY_MAPPED);
    if (op != NOT_A_SHADER_OP && shader_op_infos[op].effects == SHADER_EFFECTS_QUAD)
        return build_derivative(builder, op, shader_argument(fn, call, 0));
    if (!shader_op_is_arithmetic(op))
        return 0;
    Value arguments[MAX_SHADER_ARGUMENTS] = {0};
    for (uint32_t i = 0; i + 2 < fn->insts[call].count; i++)
        arguments[i] = shader_argument(fn, call, i);
    return build_shader_arithmetic(builder, op, shader_overload_of(fn, call), arguments);
}

/* Direct3D gives all ones for a divisor of zero. The least integer over -1 wraps. */
static Value divide_safely(Builder *builder, Inst inst)
{
    Func *fn = builder->fn;
    Value one = constant_int(fn, inst.type, 1), all_ones = constant_int(fn, inst.type, -1);
    Value is_zero = build_compare(builder, ICMP_EQ, inst.args[1], constant_zero(fn, inst.type)), traps = is_zero;
    if (inst.op == OP_SDIV || inst.op == OP_SREM) {
        Value least = constant_bits(fn, inst.type, sign_bit(type_width(inst.type)));
        Value is_least = build_compare(builder, ICMP_EQ, inst.args[0], least);
        Value wraps = build_binary(builder, OP_AND, is_least, build_compare(builder, ICMP_EQ, inst.args[1], all_ones));
        traps = build_binary(builder, OP_OR, is_zero, wraps);
    }
    Value result = build_binary(builder, inst.op, inst.args[0], build_select(builder, traps, one, inst.args[1]));
    return build_select(builder, is_zero, all_ones, result);
}

static Value flush_denormal(Builder *builder, Value x)
{
    Func *fn = builder->fn;
    Value least_normal = constant_float(fn, TYPE_F32, 0x1p-126);
    Value is_tiny = build_compare(builder, FCMP_OLT, build_unary(builder, OP_FABS, x), least_normal);
    return build_select(builder, is_tiny, build_binary(builder, OP_COPYSIGN, constant_zero(fn, TYPE_F32), x), x);
}

static Value flush_denormals(Builder *builder, Value v)
{
    Inst inst = builder->fn->insts[v];
    bool computes = op_infos[inst.op].typing == TYPING_FLOAT && inst.op != OP_FNEG && inst.op != OP_FABS;
    if ((!computes && inst.op != OP_FCMP) || func_type(builder->fn, inst.args[0]) != TYPE_F32)
        return 0;
    for (uint32_t i = 0; i < inst.count; i++)
        inst.args[i] = flush_denormal(builder, inst.args[i]);
    Value result = build_inst(builder, &inst, inst.args);
    return computes ? flush_denormal(builder, result) : result;
}

static Value expand_instruction(Builder *builder, Value v)
{
    const Inst inst = builder->fn->insts[v];
    if (op_has(inst.op, TRAIT_MAY_TRAP))
        return value_is_speculatable(builder->fn, v) ? 0 : divide_safely(builder, inst);
    if (inst.op < OP_SIN || inst.op > OP_LOG2 || inst.type == TYPE_F64)
        return 0;
    Value result = build_elementary_function(builder, inst.op, build_cast(builder, OP_FPEXT, TYPE_F32, inst.args[0]));
    return result ? build_cast(builder, OP_FPTRUNC, inst.type, result) : 0;
}

static void replace_each(Func *fn, Folder *replacement_for)
{
    for (Value v = 1, end = fn->inst_count; v < end; v++) {
        if (!fn->insts[v].block)
            continue;
        Builder builder = builder_before(fn, v);
        builder.fold = fold_constants; /* Others might bring back what has been replaced. */
        Value replacement = replacement_for(&builder, v);
        if (replacement)
            func_replace(fn, v, replacement);
    }
}

void expand_shader(Func *fn, const Expansion *expansion)
{
    /* Backward, so that splitting a block moves only a few instructions. */
    for (Value v = fn->inst_count; --v;) {
        if (!fn->insts[v].block)
            continue;
        Builder builder = builder_before(fn, v);
        if (op_has(func_op(fn, v), TRAIT_ACCESS))
            check_array_access(&builder, v, expansion);
        else if (shader_op_takes_handle(shader_op_of(fn, v)))
            access_resource(&builder, v, expansion);
    }
    replace_each(fn, expand_operation);
    if (fn->module->shader->denormals == DENORMALS_FLUSHED)
        replace_each(fn, flush_denormals);
    replace_each(fn, expand_instruction);
    func_forget_users(fn);
    func_delete_dead_code(fn, expansion->scratch);
}
