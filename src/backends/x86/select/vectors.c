/* backends/x86/select/vectors.c: operations on vectors that the rules have not turned into rows: those that a row says
 * it does, and those that only look at a register in another way. */
#include "backends/x86/select/selector.h"
#include "backends/x86/vector/vector.h"

int64_t x86_comparison_control(unsigned predicate)
{
    static const uint8_t comparisons[] = {
        [FCMP_OEQ] = 0x00, [FCMP_OLT] = 0x01, [FCMP_OLE] = 0x02, [FCMP_UNO] = 0x03, [FCMP_UNE] = 0x04,
        [FCMP_UGE] = 0x05, [FCMP_UGT] = 0x06, [FCMP_ORD] = 0x07, [FCMP_UEQ] = 0x08, [FCMP_ULT] = 0x09,
        [FCMP_ULE] = 0x0a, [FCMP_ONE] = 0x0c, [FCMP_OGE] = 0x0d, [FCMP_OGT] = 0x0e};
    return comparisons[predicate];
}

static int64_t immediate_of(const Inst *inst)
{
    if (inst->op == OP_FCMP)
        return x86_comparison_control(inst->detail);
    return x86_rounding_control(inst->op == OP_FPTRUNC_LOW ? OP_RINT : inst->op);
}

static bool holds_floats(const Selector *selector, Value v)
{
    const Inst *inst = &selector->insts[v];
    return (inst->op == OP_BITCAST || inst->op == OP_FCMP) && type_is_float(selector->insts[inst->args[0]].type);
}

static unsigned logic_row(const Selector *selector, const Inst *inst)
{
    static const uint16_t rows[2][3] = {{X86_PAND, X86_POR, X86_PXOR}, {X86_ANDPS, X86_ORPS, X86_XORPS}};
    bool is_float = !x86_has_integer_form(selector->features, inst->type) || holds_floats(selector, inst->args[0]) ||
                    holds_floats(selector, inst->args[1]);
    return rows[is_float][inst->op - OP_AND];
}

static void select_first_lane(Selector *selector, Value v, Value scalar)
{
    Reg result = select_register(selector, v);
    unsigned size = x86_value_size(selector, scalar);
    if (type_is_float(selector->insts[scalar].type)) {
        select_copy(selector, result, select_register(selector, scalar));
        return;
    }
    X86Source source = x86_source(selector, scalar, MAX(size, 4), false);
    EMIT(selector,
         size < 8     ? X86_MOVD
         : source.reg ? X86_MOVQ
                      : X86_MOVQ_LOW,
         16, result, {source.reg}, &source.memory);
}

void x86_select_vector(Selector *selector, Value v)
{
    const Inst *inst = &selector->insts[v];
    unsigned row = 0;
    switch (inst->op) {
    case OP_AND:
    case OP_OR:
    case OP_XOR: row = logic_row(selector, inst); break;
    case OP_INSERT_LANE: select_first_lane(selector, v, inst->args[1]); return;
    case OP_INSERT_SUBVECTOR:
    case OP_EXTRACT_SUBVECTOR:
    case OP_EXTRACT_LANE: {
        Reg source = x86_operand_register(selector, inst->args[inst->op == OP_INSERT_SUBVECTOR]);
        select_copy(selector, select_register(selector, v), source);
    }
        return;
    default: row = x86_vector_row(inst, selector->insts[inst->args[0]].type); break;
    }
    ASSERT(row);
    if (inst->op == OP_FMA || inst->op == OP_FMULADD)
        x86_select_fused(selector, v, row);
    else
        x86_select_as_row(selector, v, row, immediate_of(inst));
}
