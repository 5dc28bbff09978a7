/* shader/import/prepare.c: makes clang's functions and static variables something that the passes can take apart. */
#include "ir/target_types.h"
#include "shader/check.h"
#include "shader/import/import.h"
#include "shader/import/intrinsic_calls.h"

typedef struct Retyper {
    Module *module;
    Arena *scratch;
    IntMap known;
} Retyper;

/* With pointers for handles, and the same layout. Recurses as deep as the type is nested, which has a limit. */
static Type retype(Retyper *self, Type type)
{
    Module *module = self->module;
    if (type_is_target(module, type))
        return layout_size(module, type) * 8 == module->layout.pointer_bits && layout_alignment(module, type) > 1
                   ? TYPE_PTR
                   : type;
    if (!type_is_aggregate(type))
        return type;
    Type result = (Type)int_map_get(&self->known, type);
    if (result)
        return result;
    const AggregateType *aggregate = type_aggregate(module, type);
    if (type_kind(type) == KIND_ARRAY) {
        result = type_array(module, retype(self, aggregate->members[0]), aggregate->count);
    } else if (aggregate->name) {
        result = type;
    } else {
        Type *members = NEW_UNINITIALIZED(self->scratch, Type, aggregate->count);
        for (uint64_t i = 0; i < aggregate->count; i++)
            members[i] = retype(self, aggregate->members[i]);
        result = type_struct(module, members, (uint32_t)aggregate->count, aggregate->is_packed);
    }
    *int_map_slot(self->scratch, &self->known, type) = result;
    return result;
}

static Parameter plain_parameter(Retyper *self, const Parameter *old)
{
    bool is_copied = old->attributes & PARAM_BYVAL;
    return (Parameter){retype(self, old->type), is_copied ? PARAM_BYVAL : 0, is_copied ? retype(self, old->pointee) : 0,
                       .alignment = is_copied ? old->alignment : 0};
}

static const Signature *plain_signature(Retyper *self, const Signature *old, ShaderIntrinsic intrinsic)
{
    Signature *signature = signature_copy(self->scratch, old);
    signature->result = plain_parameter(self, &old->result);
    for (uint32_t i = 0; i < old->count; i++)
        signature->params[i] = plain_parameter(self, &old->params[i]);
    bool only_names = intrinsic && shader_intrinsic_infos[intrinsic].op == NOT_A_SHADER_OP;
    signature->memory = only_names ? NO_MEMORY : 0;
    signature->attributes = FUNCTION_NOUNWIND | (only_names ? FUNCTION_WILLRETURN : FUNCTION_CONVERGENT);
    signature->attributes |= intrinsic ? 0 : FUNCTION_ALWAYSINLINE;
    return module_intern_signature(self->module, signature);
}

/* What HLSL defines otherwise than LLVM does, or has an operation for. */
static void adopt_arithmetic(Func *fn, Value v)
{
    const Inst inst = fn->insts[v];
    Builder builder = literal_builder_before(fn, v);
    if (inst.op == OP_FPTOUI || inst.op == OP_FPTOSI) {
        fn->insts[v].op = inst.op == OP_FPTOUI ? OP_FPTOUI_SAT : OP_FPTOSI_SAT;
    } else if (inst.op == OP_FMULADD) {
        func_replace(fn, v, build_checked_operation(&builder, SHADER_FMAD, inst.type, inst.args));
    } else if (inst.op == OP_UADD_OVERFLOW && func_type(fn, inst.args[0]) == TYPE_I32) {
        Value call = build_shader_op(&builder, SHADER_ADD_CARRY, TYPE_I32, inst.args);
        Value members[] = {build_extract(&builder, call, 0), 0};
        members[1] = build_extract(&builder, call, 1);
        func_replace(fn, v, build_aggregate(&builder, inst.type, members));
    }
}

static void prepare_instruction(Retyper *self, Func *fn, Value v)
{
    for (uint32_t i = 0; i < fn->insts[v].count; i++) {
        Value operand = func_operand(fn, v, i);
        Type type = func_type(fn, operand);
        if (value_is_constant(fn, operand) && retype(self, type) != type)
            func_set_operand(fn, v, i, constant_undef(fn, retype(self, type)));
    }
    ShaderIntrinsic intrinsic = shader_intrinsic_of(fn, v);
    Inst *inst = &fn->insts[v];
    inst->type = retype(self, inst->type);
    inst->flags &= inst->op == OP_RMW || inst->op == OP_CMPXCHG ? FLAG_ATOMIC : 0;
    if (inst->op == OP_CALL && shader_op_of(fn, v) == NOT_A_SHADER_OP) {
        inst->signature = plain_signature(self, inst->signature, intrinsic);
        inst->detail = TAIL_NONE;
    } else if (inst->op == OP_ALLOCA) {
        inst->slot.type = retype(self, inst->slot.type);
    } else if (op_has(inst->op, TRAIT_ACCESS) && !inst->flags && inst->op != OP_FENCE) {
        inst->access = &plain_access;
    } else if (op_has(inst->op, TRAIT_HINT)) {
        func_delete(fn, v);
    } else {
        adopt_arithmetic(fn, v);
    }
}

void prepare_function(Func *fn, Arena *scratch)
{
    Retyper self = {fn->module, scratch, {0}};
    fn->global->signature = fn->signature = plain_signature(&self, fn->signature, NOT_A_SHADER_INTRINSIC);
    for (uint32_t i = 0; i < fn->signature->count; i++)
        fn->insts[func_param(i)].type = fn->signature->params[i].type;
    FOR_EACH_BLOCK(fn, b) {
        FOR_EACH_INST(fn, b, v)
            prepare_instruction(&self, fn, v);
    }
}

static Value make_local_copy(Retyper *self, Func *fn, Global *variable, Value start)
{
    const Initializer *contents = variable->initializer;
    if (contents->size > INT32_MAX)
        fail_at(variable->position, "'%s' is too large for a shader", variable->name);
    Builder builder = literal_builder_before(fn, start);
    Value local = build_alloca(&builder, (uint32_t)contents->size, log2_floor(variable->alignment));
    fn->insts[local].slot.type = retype(self, variable->value_type);
    bool is_blank = !contents->bytes && !contents->reference_count;
    variable->is_constant = true;
    Value length = constant_bits(fn, TYPE_I32, contents->size);
    build_block_operation(&builder, is_blank ? OP_MEMSET : OP_MEMCPY, local,
                          is_blank ? constant_zero(fn, TYPE_I8) : constant_global(fn, variable, 0), length,
                          fn->insts[local].detail);
    return local;
}

static void check_call(const Func *fn, Value v)
{
    if (!op_is_call(func_op(fn, v)) || shader_op_of(fn, v) != NOT_A_SHADER_OP || shader_intrinsic_of(fn, v))
        return;
    const Global *callee = func_callee(fn, v);
    if (!callee)
        func_fail(fn, v, "a shader cannot call through a pointer");
    func_fail(fn, v,
              callee->body ? "'%s' is recursive, or cannot be inlined for another reason" : "'%s' is not defined",
              callee->name);
}

void localize_variables(Func *entry, const ShaderNotes *notes, Arena *scratch)
{
    Module *module = entry->module;
    Retyper self = {module, scratch, {0}};
    bool *stays = NEW_ARRAY(scratch, bool, module->globals.count);
    Value *locals = NEW_ARRAY(scratch, Value, module->globals.count), start = entry->blocks[ENTRY_BLOCK].first;
    /* The store to it is all that ties the members of a cbuffer to their resource. */
    for (uint32_t i = 0; i < notes->buffers.count; i++) {
        if (notes->buffers.items[i].variables[0])
            stays[notes->buffers.items[i].variables[0]->index] = true;
    }
    for (Value v = 1, end = entry->inst_count; v < end; v++) {
        check_call(entry, v);
        for (uint32_t i = 0; i < entry->insts[v].count; i++) {
            const Inst operand = entry->insts[func_operand(entry, v, i)];
            Global *variable = operand.op == OP_GLOBAL ? operand.global : NULL;
            if (!variable || !variable->initializer || variable->address_space || stays[variable->index] ||
                (variable->is_constant && !locals[variable->index]))
                continue;
            if (!locals[variable->index])
                locals[variable->index] = make_local_copy(&self, entry, variable, start);
            Builder builder = literal_builder_before(entry, start);
            func_set_operand(entry, v, i,
                             build_offset(&builder, locals[variable->index], inst_global_offset(&operand), 0));
        }
    }
}

bool ask_to_free_pointers(Func *entry, Arena *scratch)
{
    IndexVector sources = {0};
    bool is_any_kept = false;
    for (Value v = 1; v < entry->inst_count; v++) {
        const Inst *inst = &entry->insts[v];
        bool is_kept = inst->op == OP_STORE && type_is_pointer(func_type(entry, inst->args[1])) &&
                       func_op(entry, inst->args[0]) != OP_GLOBAL;
        if (is_kept || (type_is_pointer(inst->type) && (inst->op == OP_LOAD || inst->op == OP_PHI)))
            VECTOR_PUSH(scratch, sources, inst->op == OP_PHI ? v : inst->args[0]);
        is_any_kept |= is_kept;
    }
    if (is_any_kept)
        shader_ask_to_unroll(entry, sources, scratch);
    return is_any_kept;
}
