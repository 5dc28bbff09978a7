/* backends/aarch64/lowering.c: the types and operations that AArch64 has. */
#include "backends/aarch64/lowering.h"

#include "backends/aarch64/neon/neon.h"
#include "backends/aarch64/sve/sve.h"

static bool has_type(const Target *target, Type type)
{
    bool is_lane = (type_is_int(type) || type_is_float(type)) && type_width(type) >= 8 && type_width(type) <= 64;
    if (type_is_scalable(type))
        return is_lane && type_lanes(type) > 1 && type_width(type) * type_lanes(type) <= 128;
    if (type_is_vector(type))
        return is_lane && type_width(type) * type_lanes(type) == 128 && target->features & A64_FEATURE_NEON;
    return is_lane || type_is_pointer(type) || type == TYPE_F128;
}

static bool supports_float(const Target *target, const Inst *shape, Type operand)
{
    if (shape->type == TYPE_F128 || operand == TYPE_F128)
        return shape->op == OP_SELECT;
    switch (shape->op) {
    case OP_SELECT:
    case OP_FCMP:
    case OP_FMA:
    case OP_FMULADD: return true;
    case OP_COPYSIGN: return type_width(operand) >= 32 && target->features & A64_FEATURE_NEON;
    case OP_FPEXT:
    case OP_FPTRUNC: return type_is_float(shape->type) && type_is_float(operand);
    case OP_SITOFP:
    case OP_UITOFP: return type_width(operand) >= 32;
    case OP_FPTOSI:
    case OP_FPTOUI:
    case OP_FPTOSI_SAT:
    case OP_FPTOUI_SAT:
    case OP_LRINT:
    case OP_LROUND: return type_width(shape->type) >= 32;
    default: return a64_rows_doing[0][shape->op];
    }
}

static bool supports(const Target *target, const Inst *shape, Type operand)
{
    if (type_is_scalable(shape->type) || type_is_scalable(operand))
        return a64_sve_supports(target, shape, operand);
    if (shape->op == OP_VSCALE || shape->op == OP_CLEAR_FAULTS)
        return target->usual_vscale;
    if ((type_is_short_float(shape->type) || type_is_short_float(operand)) &&
        !a64_allows_short_float(target->features, shape, operand))
        return false;
    if (type_is_vector(shape->type) || type_is_vector(operand))
        return !(shape->flags & FLAG_ATOMIC) && neon_supports(target, shape, operand);
    if (type_is_float(shape->type) || type_is_float(operand))
        return !(shape->flags & FLAG_ATOMIC) && supports_float(target, shape, operand);
    unsigned size = a64_type_size(operand);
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
    case OP_ADDRSPACECAST:
    case OP_LOAD:
    case OP_STORE:
    case OP_CMPXCHG:
    case OP_CMPXCHG_PAIR: return true;
    case OP_SMUL_OVERFLOW:
    case OP_UMUL_OVERFLOW: return size == 4;
    case OP_LOAD_PAIR:
    case OP_STORE_PAIR: return target->features & A64_FEATURE_LSE2 || !(target->features & A64_FEATURE_LSE);
    case OP_BSWAP: return size >= 2;
    case OP_SADD_OVERFLOW:
    case OP_UADD_OVERFLOW:
    case OP_SSUB_OVERFLOW:
    case OP_USUB_OVERFLOW:
    case OP_ADD_CARRY:
    case OP_SUB_BORROW:
    case OP_UDIV:
    case OP_SDIV:
    case OP_ABS:
    case OP_CTLZ:
    case OP_CTTZ:
    case OP_BITREVERSE:
    case OP_SMUL_HIGH:
    case OP_UMUL_HIGH: return size >= 4;
    case OP_CTPOP: return size >= 4 && target->features & A64_FEATURE_NEON;
    case OP_RMW: return a64_supports_update(target->features, shape->access->rmw_operation);
    default: return false;
    }
}

static Value lower(Builder *builder, Value v)
{
    const Inst *inst = &builder->fn->insts[v];
    if (neon_is_register(inst->type))
        return neon_lower(builder, v);
    bool is_funnel = (inst->op == OP_FSHL || inst->op == OP_FSHR) && (inst->type == TYPE_I32 || inst->type == TYPE_I64);
    return is_funnel && (inst->args[0] == inst->args[1] || func_op(builder->fn, inst->args[2]) == OP_CONST) ? v : 0;
}

static Value add_neighbours(Builder *builder, Value vector)
{
    return a64_build_row(builder, A64_V_FADDP, func_type(builder->fn, vector), vector, vector, 0, 0);
}

static bool results_fit_registers(const Target *target, const Type *parts, uint32_t count)
{
    (void)target;
    Reg registers[A64_MAX_RESULTS];
    return a64_place_results(parts, count, registers);
}

const Lowering a64_lowering = {.has_type = has_type,
                               .supports = supports,
                               .lower = lower,
                               .lower_intrinsic = a64_lower_intrinsic,
                               .combine = neon_combine,
                               .select = neon_select,
                               .access_fields = neon_access_fields,
                               .add_neighbours = add_neighbours,
                               .results_fit_registers = results_fit_registers,
                               .extended_argument_bits = 32,
                               .extended_result_bits = 32,
                               .passes_short_vectors = true,
                               .passes_clean_booleans = true,
                               .inline_access_count = 16,
                               .counts_bits_slowly = true,
                               .has_full_assembly = true,
                               .has_float_environment = true,
                               .has_jump_tables = true};
