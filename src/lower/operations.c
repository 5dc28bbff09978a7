/* lower/operations.c: decides whether an operation on legal types may stay, and who spells it out if not. */
#include "lower/legalizer.h"

Folder rules_expand;

static bool is_division(unsigned op)
{
    return op >= OP_UDIV && op <= OP_SREM;
}

/* Of the operand that Lowering.supports is told about. */
static Type telling_operand_type(const Legalizer *self, const Inst *inst)
{
    uint32_t index = op_has(inst->op, TRAIT_ACCESS) || inst->op == OP_REDUCE_FADD || inst->op == OP_REDUCE_FMUL;
    return index < inst->count ? type_of(self, inst_operands(self->fn, inst)[index]) : inst->type;
}

bool target_accepts(const Legalizer *self, const Inst *inst)
{
    return self->lowering->supports(self->context->target, inst, telling_operand_type(self, inst));
}

static bool is_worth_multiplying(const Legalizer *self, const Inst *division)
{
    const Inst *divisor = &self->fn->insts[division->args[1]];
    if (divisor->op != OP_CONST || !divisor->bits || self->lowering->is_for_driver)
        return false;
    return is_power_of_two(divisor->bits) ||
           (self->context->level > LEVEL_O0 && !(self->fn->signature->attributes & FUNCTION_MINSIZE));
}

static bool is_half_of(Type half, Type whole, uint64_t first_lane)
{
    return type_lanes(half) * 2 == type_lanes(whole) && first_lane % type_lanes(half) == 0;
}

static bool is_lane_number(const Legalizer *self, Value index, Type vector)
{
    const Inst *inst = &self->fn->insts[index];
    return inst->op == OP_CONST && inst->type == TYPE_I32 && inst->bits < type_lanes(vector);
}

/* With no branches to save, single accesses are as fast as the gathers of CPUs that lack mask registers. */
static bool is_worth_one_access(const Legalizer *self, const Inst *inst)
{
    IndexedAccess access = indexed_access(self->fn, inst);
    return (has_mask_registers(self) || !value_is_constant(self->fn, access.mask)) && is_power_of_two(access.stride) &&
           access.stride <= 8;
}

/* What lowering.h says of an instruction's form, before the target has its say. */
typedef enum Standing { ALWAYS_LEGAL, UP_TO_TARGET, NEVER_LEGAL } Standing;

static Standing legal_if(bool condition)
{
    return condition ? ALWAYS_LEGAL : NEVER_LEGAL;
}

static Standing vector_standing(const Legalizer *self, const Inst *inst, Type operand)
{
    Type type = inst->type;
    switch (inst->op) {
    case OP_AND:
    case OP_OR:
    case OP_XOR:
    case OP_FREEZE:
    case OP_BITS_TO_MASK:
    case OP_SLICE_MASK:
    case OP_JOIN_MASKS:
    case OP_LOAD_LOW:
    case OP_STORE_LOW: return ALWAYS_LEGAL;
    case OP_BITCAST: return legal_if(type_is_vector(type) && type_is_vector(operand) && type != operand);
    case OP_EXTRACT_LANE: return is_lane_number(self, inst->args[1], operand) ? UP_TO_TARGET : NEVER_LEGAL;
    case OP_INSERT_LANE: return is_lane_number(self, inst->args[2], operand) ? UP_TO_TARGET : NEVER_LEGAL;
    case OP_EXTRACT_SUBVECTOR: return legal_if(is_half_of(type, operand, inst->bits));
    case OP_INSERT_SUBVECTOR: return legal_if(is_half_of(type_of(self, inst->args[1]), type, inst->bits));
    case OP_SHUFFLE: return type == operand ? UP_TO_TARGET : NEVER_LEGAL;
    case OP_INDEXED_LOAD:
    case OP_INDEXED_STORE: return is_worth_one_access(self, inst) ? UP_TO_TARGET : NEVER_LEGAL;
    case OP_UDOT:
    case OP_SDOT:
    case OP_USDOT: {
        Type narrow = type_of(self, inst->args[1]);
        bool has_same_size = type_lanes(narrow) * type_width(narrow) == type_lanes(type) * type_width(type);
        return has_same_size && narrow != type ? UP_TO_TARGET : NEVER_LEGAL;
    }
    case OP_VECTOR_REVERSE:
    case OP_STEP_VECTOR: return NEVER_LEGAL;
    default: break;
    }
    bool converts_lanes = op_infos[inst->op].typing == TYPING_CAST && op_has(inst->op, TRAIT_LANEWISE);
    bool changes_width = converts_lanes && type_width(type) != type_width(operand);
    return changes_width || type_is_aggregate(type) ? NEVER_LEGAL : UP_TO_TARGET;
}

static Standing scalar_standing(const Legalizer *self, const Inst *inst, Type operand)
{
    Type type = inst->type;
    switch (inst->op) {
    case OP_TRUNC:
    case OP_ZEXT:
    case OP_SEXT:
    case OP_FREEZE:
    case OP_PTRADD: return ALWAYS_LEGAL;
    case OP_AND:
    case OP_OR:
    case OP_XOR: return type == TYPE_I1 || type_width(type) >= 32 ? ALWAYS_LEGAL : UP_TO_TARGET;
    case OP_SELECT: return type == TYPE_I1 ? ALWAYS_LEGAL : UP_TO_TARGET;
    case OP_BITCAST: return legal_if(type != operand);
    case OP_PTRTOINT: return legal_if(type == layout_index_type(self->fn->module, operand));
    case OP_INTTOPTR: return legal_if(operand == layout_index_type(self->fn->module, type));
    case OP_FCMP: return inst->detail == FCMP_FALSE || inst->detail == FCMP_TRUE ? NEVER_LEGAL : UP_TO_TARGET;
    case OP_ICMP: return operand == TYPE_I1 ? NEVER_LEGAL : UP_TO_TARGET;
    default: return type == TYPE_I1 || operand == TYPE_I1 ? NEVER_LEGAL : UP_TO_TARGET;
    }
}

static Standing standing_of(const Legalizer *self, const Inst *inst)
{
    switch (inst->op) {
    case OP_PHI:
    case OP_EXTRACT:
    case OP_FENCE:
    case OP_THREAD_ADDRESS:
    case OP_THREAD_POINTER:
    case OP_ALLOCA:
    case OP_DYNAMIC_ALLOCA:
    case OP_LIFETIME_START:
    case OP_LIFETIME_END:
    case OP_PREFETCH: return ALWAYS_LEGAL;
    case OP_LOAD: return legal_if(inst->type != TYPE_I1);
    case OP_STORE: return legal_if(type_of(self, inst->args[1]) != TYPE_I1);
    case OP_VA_ARG: return legal_if(inst->type != TYPE_I1);
    case OP_MEMCPY:
    case OP_MEMMOVE:
    case OP_MEMSET:
    case OP_ASSUME:
    case OP_SCOPE_BEGIN:
    case OP_EXPECT:
    case OP_IS_CONSTANT:
    case OP_OBJECT_SIZE:
    case OP_STRICT:
    case OP_VA_END: return NEVER_LEGAL;
    case OP_GET_ROUNDING:
    case OP_SET_ROUNDING: return legal_if(self->lowering->has_float_environment);
    default: break;
    }
    if (inst->op >= OP_CALL)
        return ALWAYS_LEGAL;
    Type operand = telling_operand_type(self, inst);
    if (!is_legal_type(self, operand) || (is_division(inst->op) && is_worth_multiplying(self, inst)))
        return NEVER_LEGAL;
    if (type_is_vector(inst->type) || type_is_vector(operand))
        return vector_standing(self, inst, operand);
    return scalar_standing(self, inst, operand);
}

bool is_legal_operation(const Legalizer *self, const Inst *inst)
{
    if (inst->flags & FLAG_ATOMIC)
        return inst->op == OP_FENCE;
    Standing standing = standing_of(self, inst);
    if (standing != UP_TO_TARGET)
        return standing == ALWAYS_LEGAL;
    for (uint32_t i = 1; i < inst->count; i++)
        if (!is_legal_type(self, type_of(self, inst_operands(self->fn, inst)[i])))
            return false;
    return target_accepts(self, inst);
}

Value expand_operation(Legalizer *self, Value v)
{
    const Inst inst = self->fn->insts[v];
    Value result = rules_expand(&self->builder, v);
    if (result)
        return result;
    Type operand = telling_operand_type(self, &inst);
    if (type_is_short_float(operand) || type_is_short_float(inst.type))
        return type_is_vector(operand) && !op_has(inst.op, TRAIT_LANEWISE) ? unroll_lanes(self, &inst)
                                                                           : lower_short_float(self, &inst);
    if (op_infos[inst.op].typing == TYPING_CAST)
        result = expand_conversion(self, &inst);
    else if (type_is_float(operand))
        result = expand_float_operation(self, &inst);
    else if (type_is_int(operand))
        result = expand_integer_operation(self, &inst);
    if (!result && type_is_vector(operand))
        result = call_vector_library(self, &inst);
    if (result)
        return result;
    return type_is_vector(operand) ? unroll_lanes(self, &inst) : expand_to_library_call(self, &inst);
}

/* For an operation that has the legal form. */
static Value expand_refused(Legalizer *self, const Inst *inst)
{
    Type operand = telling_operand_type(self, inst);
    if (inst->op == OP_SELECT)
        return expand_select(self, inst);
    if (type_is_vector(inst->type) || type_is_vector(operand))
        return expand_vector_operation(self, inst);
    if (type_is_int(operand) && type_width(operand) < 32)
        return promote_operation(self, inst, 32);
    return inst->op == OP_ICMP || inst->op == OP_FCMP ? expand_comparison(self, inst) : 0;
}

static Value give_legal_form(Legalizer *self, const Inst *inst)
{
    Type operand = telling_operand_type(self, inst);
    if (is_division(inst->op) && inst->type != TYPE_I1)
        return expand_division_by_constant(self, inst);
    if (type_is_vector(inst->type) || type_is_vector(operand))
        return lower_vector(self, inst);
    if (inst->op == OP_PTRTOINT || inst->op == OP_INTTOPTR)
        return lower_address_conversion(self, inst);
    return lower_boolean(self, inst);
}

Value lower_operation(Legalizer *self, Value v)
{
    const Inst inst = self->fn->insts[v];
    Standing standing = standing_of(self, &inst);
    if (standing == ALWAYS_LEGAL || (standing == UP_TO_TARGET && target_accepts(self, &inst)))
        return 0;
    if (standing == UP_TO_TARGET && op_has(inst.op, TRAIT_LANEWISE) && inst.op != OP_SELECT &&
        (lacks_short_arithmetic(self, inst.type) || lacks_short_arithmetic(self, type_of(self, inst.args[0]))))
        return lower_short_float(self, &inst);
    Value result = standing == UP_TO_TARGET && self->lowering->lower ? self->lowering->lower(&self->builder, v) : 0;
    if (result)
        return result == v ? 0 : result;
    result = standing == UP_TO_TARGET ? expand_refused(self, &inst) : give_legal_form(self, &inst);
    return result ? result : expand_operation(self, v);
}
