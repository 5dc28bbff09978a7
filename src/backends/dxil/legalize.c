/* backends/dxil/legalize.c: takes a settled shader to what the validator allows, in its own IR. */
#include "backends/dxil/dxil.h"
#include "backends/dxil/lower_operations.h"
#include "ir/effects.h"
#include "shader/arithmetic.h"

#include <math.h>

void dxil_fail_unsupported(const Func *fn, Value v)
{
    const Global *callee = func_op(fn, v) == OP_CALL ? func_callee(fn, v) : NULL;
    func_fail(fn, v, "DXIL has no operation for this '%s'", callee ? callee->name : op_infos[func_op(fn, v)].spelling);
}

/* As in DXC, the condition is that a constant is zero, which drivers know not to fold. */
static Value build_opaque_truth(Func *fn)
{
    Module *module = fn->module;
    const char *name = "dx.break.cond";
    Global *constant = module_declare_variable(module, name);
    if (constant->value_type || constant->kind != GLOBAL_VARIABLE)
        fail_at(constant->position, "the name '%s' is reserved", name);
    constant->linkage = LINKAGE_INTERNAL;
    constant->is_constant = true;
    constant->value_type = TYPE_I32;
    constant->initializer = module_allocate(module, sizeof(Initializer));
    Value start = fn->blocks[ENTRY_BLOCK].first;
    while (func_op(fn, start) == OP_ALLOCA)
        start = fn->insts[start].next;
    Builder builder = builder_before(fn, start);
    builder.fold = NULL;
    Value loaded = build_load(&builder, TYPE_I32, constant_global(fn, constant, 0), 2, NULL);
    return build_compare(&builder, ICMP_EQ, loaded, constant_zero(fn, TYPE_I32));
}

/* For a subject of several words: switches on the number of the case that it equals. */
static void number_cases(Builder *builder, Value v)
{
    Func *fn = builder->fn;
    Value chosen = constant_zero(fn, TYPE_I32);
    for (uint32_t i = 1; i < fn->insts[v].count; i++) {
        Value number = constant_bits(fn, TYPE_I32, i);
        Value is_case = build_compare(builder, ICMP_EQ, func_operand(fn, v, 0), func_operand(fn, v, i));
        chosen = build_select(builder, is_case, number, chosen);
        func_set_operand(fn, v, i, number);
    }
    func_set_operand(fn, v, 0, chosen);
}

static void widen_switch(Func *fn, Value v)
{
    uint32_t width = type_width(func_type(fn, func_operand(fn, v, 0)));
    Builder builder = builder_before(fn, v);
    builder.fold = fold_constants;
    if (width > 64) {
        number_cases(&builder, v);
        return;
    }
    for (uint32_t i = 0; i < fn->insts[v].count; i++)
        func_set_operand(fn, v, i,
                         build_resize(&builder, width > 32 ? TYPE_I64 : TYPE_I32, func_operand(fn, v, i), false));
}

static bool is_status(const Func *fn, Value v)
{
    enum { STATUS = 4 };
    ShaderOp op = func_op(fn, v) == OP_EXTRACT ? shader_op_of(fn, func_operand(fn, v, 0)) : NOT_A_SHADER_OP;
    return op != NOT_A_SHADER_OP && shader_op_infos[op].types[0] == 'R' && fn->insts[v].bits == STATUS;
}

/* A status may only be checked straight from its load. One that is kept or copied first is checked there and then. */
static void check_status_early(Func *fn, Value status, Arena *scratch)
{
    UseList uses = func_users(fn, status, scratch);
    Builder builder = builder_before(fn, fn->insts[status].next);
    Value checked = 0;
    for (uint32_t i = 0; i < uses.count; i++) {
        if (shader_op_of(fn, uses.items[i].user) == SHADER_IS_FULLY_MAPPED)
            continue;
        if (!checked)
            checked = build_cast(&builder, OP_ZEXT, TYPE_I32,
                                 build_shader_op(&builder, SHADER_IS_FULLY_MAPPED, TYPE_I32, &status));
        func_set_operand(fn, uses.items[i].user, uses.items[i].index, checked);
    }
}

static void prepare_instructions(Func *fn, Arena *scratch)
{
    Value truth = 0;
    for (Value v = 1, end = fn->inst_count; v < end; v++) {
        ShaderOp op = shader_op_of(fn, v);
        if (op_has(func_op(fn, v), TRAIT_HINT)) {
            func_delete(fn, v);
        } else if (func_op(fn, v) == OP_SWITCH) {
            widen_switch(fn, v);
        } else if (op == SHADER_OPAQUE_TRUE) {
            truth = truth ? truth : build_opaque_truth(fn);
            func_replace(fn, v, truth);
        } else if (op >= SHADER_IS_NAN && op <= SHADER_IS_NORMAL && shader_overload_of(fn, v) == TYPE_F16) {
            /* The validator allows these from model 6.9 on. */
            Builder builder = builder_before(fn, v);
            func_replace(fn, v, build_shader_arithmetic(&builder, op, TYPE_F16, (Value[]){shader_argument(fn, v, 0)}));
        } else if (shader_op_takes_handle(op)) {
            dxil_lower_resource_access(fn, v, scratch);
        }
    }
}

static bool is_infinite(const Func *fn, Value v)
{
    return value_is_number(fn, v) && isinf(float_bits_to_double(func_type(fn, v), fn->insts[v].bits));
}

/* The validator forbids a constant index that is out of bounds. Unrolling makes them in code that never runs, so only
 * before the first branch are they an error. Later, a load gives zero and a store is dropped. */
static void drop_if_stray(Func *fn, Value access, Value index, uint64_t length, const char *what, Arena *scratch)
{
    uint64_t number;
    if (!value_as_unsigned(fn, index, &number) || number < length)
        return;
    if (fn->insts[access].block == ENTRY_BLOCK)
        func_fail(fn, access, "%s %d is out of bounds: there are %u", what, (int32_t)number, (uint32_t)length);
    Type type = func_type(fn, access);
    if (type_is_aggregate(type))
        dxil_zero_members(fn, access, ~0U, scratch);
    if (type != TYPE_VOID)
        func_replace_uses(fn, access, constant_zero(fn, type));
    func_delete(fn, access);
}

static void finish_access(Func *fn, Value access, Arena *scratch)
{
    const Inst *address = &fn->insts[func_operand(fn, access, 0)];
    uint64_t length = type_aggregate(fn->module, dxil_array_type(fn, address->args[0]))->count;
    drop_if_stray(fn, access, address->args[1], length, "element", scratch);
}

/* Returns the result of a call that the validator would refuse for its argument, or 0. */
static Value finish_call(Func *fn, Value call, Arena *scratch)
{
    ShaderOp op = shader_op_of(fn, call);
    if (op == NOT_A_SHADER_OP)
        dxil_fail_unsupported(fn, call);
    if (op == SHADER_CBUFFER_LOAD) {
        uint64_t row_count = align_up(shader_resource_of(fn, shader_argument(fn, call, 0))->stride, 16) / 16;
        drop_if_stray(fn, call, shader_argument(fn, call, 1), row_count, "cbuffer row", scratch);
        return 0;
    }
    if (op == SHADER_IS_FULLY_MAPPED && !is_status(fn, shader_argument(fn, call, 0))) {
        Builder builder = builder_before(fn, call);
        builder.fold = fold_constants;
        return build_compare(&builder, ICMP_NE, shader_argument(fn, call, 0), constant_zero(fn, TYPE_I32));
    }
    bool forbids_infinity = op == SHADER_ASIN || op == SHADER_ACOS || op == SHADER_LOG2 ||
                            shader_op_infos[op].effects == SHADER_EFFECTS_QUAD;
    if (!forbids_infinity || !is_infinite(fn, shader_argument(fn, call, 0)))
        return 0;
    Type type = func_type(fn, call);
    Value infinity = constant_float(fn, type, INFINITY);
    return op == SHADER_LOG2 && shader_argument(fn, call, 0) == infinity ? infinity : constant_float(fn, type, NAN);
}

static void define_operands(Func *fn, Value v)
{
    if (func_op(fn, v) == OP_PHI || shader_op_takes_handle(shader_op_of(fn, v)))
        return;
    for (uint32_t i = 0; i < fn->insts[v].count; i++) {
        Value operand = func_operand(fn, v, i);
        if (value_is_undefined(fn, operand))
            func_set_operand(fn, v, i, constant_zero(fn, func_type(fn, operand)));
    }
}

static bool is_finite_or_unknown(const Func *fn, Value v)
{
    return !value_is_number(fn, v) || isfinite(float_bits_to_double(func_type(fn, v), fn->insts[v].bits));
}

/* A driver that is told that there are no NaNs or infinities would fold away the tests for them. */
static bool is_fast(const Func *fn, const Inst *inst)
{
    bool compares_numbers = inst->op == OP_FCMP && inst->detail != FCMP_ORD && inst->detail != FCMP_UNO;
    if (fn->module->shader->is_precise || !(compares_numbers || (inst->op >= OP_FADD && inst->op <= OP_FREM)))
        return false;
    return is_finite_or_unknown(fn, inst->args[0]) && is_finite_or_unknown(fn, inst->args[1]);
}

/* Returns what replaces it, or 0. */
static Value finish_instruction(Func *fn, Value v, Arena *scratch)
{
    define_operands(fn, v);
    Inst *inst = &fn->insts[v];
    inst->flags = is_fast(fn, inst) ? FLAGS_FAST_MATH : inst->flags & FLAG_ATOMIC;
    switch (inst->op) {
    case OP_FREEZE: return inst->args[0];
    case OP_CALL: return finish_call(fn, v, scratch);
    case OP_LOAD:
    case OP_STORE:
    case OP_RMW:
    case OP_CMPXCHG: finish_access(fn, v, scratch); break;
    /* Direct3D's conversions saturate, and its divisions by zero give all ones. */
    case OP_FPTOUI_SAT: inst->op = OP_FPTOUI; break;
    case OP_FPTOSI_SAT: inst->op = OP_FPTOSI; break;
    case OP_UDIV:
    case OP_SDIV:
    case OP_UREM:
    case OP_SREM: return value_is_zero(fn, inst->args[1]) ? constant_int(fn, inst->type, -1) : 0;
    case OP_UNREACHABLE: inst->op = OP_RETURN; break;
    case OP_EXTRACT:
        if (is_status(fn, v))
            check_status_early(fn, v, scratch);
        break;
    default: break;
    }
    return 0;
}

static void finish_instructions(Func *fn, Arena *scratch)
{
    Block *order;
    uint32_t count = cfg_reverse_postorder(fn, scratch, &order);
    for (uint32_t i = 0; i < count; i++) {
        FOR_EACH_INST(fn, order[i], v) {
            Value replacement = finish_instruction(fn, v, scratch);
            if (replacement)
                func_replace(fn, v, replacement);
        }
    }
}

/* The other rules of the validator hold on every target, and are in shader/check.c. */
static void check_counters(const Func *fn, Arena *scratch)
{
    const Shader *shader = fn->module->shader;
    uint8_t *steps = NEW_ARRAY(scratch, uint8_t, shader->resources.count);
    for (Value v = 1; v < fn->inst_count; v++) {
        if (shader_op_of(fn, v) != SHADER_UPDATE_COUNTER)
            continue;
        const Resource *resource = shader_resource_of(fn, shader_argument(fn, v, 0));
        uint8_t *earlier = &steps[resource - shader->resources.items], step = (uint8_t)shader_immediate(fn, v, 1);
        if (*earlier && *earlier != step)
            func_fail(fn, v, "before shader model 6.6, the counter of '%s' may go up or down, but not both",
                      resource->name);
        *earlier = step;
    }
}

bool dxil_legalize(Func *fn, const PassContext *context)
{
    Arena *scratch = context->scratch;
    if (fn->module->shader->model < 6)
        check_counters(fn, scratch);
    prepare_instructions(fn, scratch);
    dxil_lower_memory(fn, scratch);
    dxil_lower_arithmetic(fn, context);
    dxil_lower_operations(fn, scratch);
    finish_instructions(fn, scratch);
    func_delete_dead_code(fn, scratch);
    return true;
}
