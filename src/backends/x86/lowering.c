/* backends/x86/lowering.c: the types and the scalar operations that x86 has. */
#include "backends/x86/lowering.h"

#include "backends/x86/select/selector.h"

static bool has_type(const Target *target, Type type)
{
    Type element = type_element(type);
    bool is_lane = element == TYPE_F32 || element == TYPE_F64 ||
                   (type_is_int(type) && type_width(type) >= 8 && type_width(type) <= 64);
    if (!type_is_vector(type))
        return is_lane || type_is_pointer(type) || type == TYPE_F80 || type == TYPE_F128;
    uint32_t bits = type_width(type) * type_lanes(type);
    return is_lane && bits >= 128 && bits <= target->widest_vector_bits;
}

static bool supports_float(const Target *target, const Inst *shape, Type operand)
{
    Type type = type_is_float(shape->type) ? shape->type : operand;
    if (shape->op == OP_SELECT)
        return true;
    if (shape->type == TYPE_F128 || operand == TYPE_F128)
        return false;
    switch (shape->op) {
    case OP_FADD:
    case OP_FSUB:
    case OP_FMUL:
    case OP_FDIV:
    case OP_FNEG:
    case OP_FABS:
    case OP_SQRT:
    case OP_FCMP: return true;
    case OP_FPEXT:
    case OP_FPTRUNC: return type_is_float(shape->type) && type_is_float(operand);
    case OP_SITOFP: return type_width(operand) >= 32;
    case OP_UITOFP: return type != TYPE_F80 && operand == TYPE_I64 && target->features & X86_FEATURE_AVX512;
    case OP_FPTOUI: return type != TYPE_F80 && shape->type == TYPE_I64 && target->features & X86_FEATURE_AVX512;
    case OP_FPTOSI:
    case OP_LRINT: return type_width(shape->type) >= 32;
    case OP_COPYSIGN: return type != TYPE_F80;
    case OP_FMA:
    case OP_FMULADD: return type != TYPE_F80 && target->features & X86_FEATURE_FMA;
    case OP_FLOOR:
    case OP_CEIL:
    case OP_FTRUNC:
    case OP_RINT:
    case OP_NEARBYINT:
    case OP_ROUNDEVEN: return type != TYPE_F80 && target->features & X86_FEATURE_SSE4_1;
    default: return false;
    }
}

static bool supports_update(const Inst *shape)
{
    switch (shape->access->rmw_operation) {
    case RMW_XCHG:
    case RMW_ADD:
    case RMW_SUB: return true;
    case RMW_AND:
    case RMW_OR:
    case RMW_XOR: return !shape->uses;
    default: return false;
    }
}

static bool supports(const Target *target, const Inst *shape, Type operand)
{
    if (type_is_vector(shape->type) || type_is_vector(operand))
        return !(shape->flags & FLAG_ATOMIC) && x86_supports_vector(target, shape, operand);
    if (type_is_float(shape->type) || type_is_float(operand))
        return supports_float(target, shape, operand);
    unsigned size = x86_type_size(operand);
    switch (shape->op) {
    case OP_ADD:
    case OP_SUB:
    case OP_MUL:
    case OP_SHL:
    case OP_LSHR:
    case OP_ASHR:
    case OP_AND:
    case OP_OR:
    case OP_XOR:
    case OP_ICMP:
    case OP_SELECT:
    case OP_SADD_OVERFLOW:
    case OP_UADD_OVERFLOW:
    case OP_SSUB_OVERFLOW:
    case OP_USUB_OVERFLOW:
    case OP_ADD_CARRY:
    case OP_SUB_BORROW:
    case OP_ADDRSPACECAST:
    case OP_LOAD:
    case OP_STORE:
    case OP_CMPXCHG: return true;
    case OP_BSWAP:
    case OP_SMUL_OVERFLOW: return size >= 2;
    case OP_UDIV:
    case OP_SDIV:
    case OP_UREM:
    case OP_SREM:
    case OP_ABS:
    case OP_CTLZ:
    case OP_CTTZ:
    case OP_FSHL:
    case OP_FSHR:
    case OP_UMUL_OVERFLOW:
    case OP_SMUL_HIGH:
    case OP_UMUL_HIGH: return size >= 4;
    case OP_CTPOP: return size >= 4 && target->features & X86_FEATURE_POPCNT;
    case OP_RMW: return supports_update(shape);
    case OP_CMPXCHG_PAIR: return target->features & X86_FEATURE_CX16;
    default: return false;
    }
}

static Value lower(Builder *builder, Value v)
{
    const Inst *inst = &builder->fn->insts[v];
    if (type_is_vector(inst->type) || (inst->count == 1 && type_is_vector(func_type(builder->fn, inst->args[0]))))
        return x86_lower_vector(builder, v);
    bool is_rotation = (inst->op == OP_FSHL || inst->op == OP_FSHR) && inst->args[0] == inst->args[1];
    return is_rotation && (inst->type == TYPE_I8 || inst->type == TYPE_I16) ? v : 0;
}

static bool results_fit_registers(const Target *target, const Type *parts, uint32_t count)
{
    (void)target;
    Reg registers[X86_MAX_RESULTS];
    return x86_place_results(parts, count, registers);
}

const Lowering x86_lowering = {.has_type = has_type,
                               .supports = supports,
                               .lower = lower,
                               .lower_intrinsic = x86_lower_intrinsic,
                               .combine = x86_combine,
                               .select = x86_select,
                               .results_fit_registers = results_fit_registers,
                               .extended_argument_bits = 32,
                               .extended_result_bits = 8,
                               .inline_access_count = 8,
                               .has_full_assembly = true,
                               .has_float_environment = true,
                               .has_jump_tables = true};
