/* backends/x86/select/x87.c: x86_fp80. A value lives in a vector register, and visits the x87 stack through memory for
 * each operation: slow, but the type is rare and the allocator need know nothing of that stack. */
#include "backends/x86/select/selector.h"

enum { X87_ROUND_TOWARD_ZERO = 0xc00 };

/* Of any type that converts to x86_fp80. */
void x86_push_x87(Selector *selector, Value v)
{
    Type type = selector->insts[v].type;
    X86Memory scratch = x86_scratch_address(selector);
    Reg reg = select_register(selector, v);
    if (type == TYPE_I32) {
        reg = COMPUTE_INTEGER(selector, X86_MOVSX32, 8, 0, {reg});
        type = TYPE_I64;
    }
    x86_emit_store(selector, type == TYPE_F80 ? TYPE_F128 : type, reg, &scratch);
    unsigned opcode = type == TYPE_F80   ? X86_FLD80
                      : type == TYPE_F64 ? X86_FLD64
                      : type == TYPE_F32 ? X86_FLD32
                                         : X86_FILD64;
    EMIT(selector, opcode, 0, .memory = &scratch);
}

void x86_pop_x87_as(Selector *selector, Type type, Reg result)
{
    X86Memory scratch = x86_scratch_address(selector);
    EMIT(selector, type == TYPE_F80 ? X86_FSTP80 : type == TYPE_F64 ? X86_FSTP64 : X86_FSTP32, 0, .memory = &scratch);
    x86_emit_load(selector, type, result, &scratch);
}

void x86_pop_x87(Selector *selector, Reg result)
{
    x86_pop_x87_as(selector, TYPE_F80, result);
}

static void pop_integer(Selector *selector, const Inst *inst, Reg result)
{
    X86Memory scratch = x86_scratch_address(selector);
    X86Memory old_control = x86_address_at(scratch, 8), new_control = x86_address_at(scratch, 12);
    if (inst->op == OP_FPTOSI) {
        EMIT(selector, X86_FNSTCW, 0, .memory = &old_control);
        Reg control = COMPUTE_INTEGER(selector, X86_MOVZX16, 4, .memory = &old_control);
        control = COMPUTE_INTEGER(selector, X86_OR_I, 4, 0, {control}, .immediate = X87_ROUND_TOWARD_ZERO);
        EMIT(selector, X86_STORE, 2, 0, {control}, &new_control);
        EMIT(selector, X86_FLDCW, 0, .memory = &new_control);
    }
    EMIT(selector, X86_FISTP64, 0, .memory = &scratch);
    if (inst->op == OP_FPTOSI)
        EMIT(selector, X86_FLDCW, 0, .memory = &old_control);
    x86_emit_load(selector, inst->type, result, &scratch);
}

void x86_select_x87(Selector *selector, Value v)
{
    static const uint16_t rows[] = {
        [OP_FADD] = X86_FADDP, [OP_FSUB] = X86_FSUBP, [OP_FMUL] = X86_FMULP, [OP_FDIV] = X86_FDIVP,
        [OP_FNEG] = X86_FCHS,  [OP_FABS] = X86_FABS,  [OP_SQRT] = X86_FSQRT};
    const Inst *inst = &selector->insts[v];
    Reg result = select_register(selector, v);
    for (uint32_t i = 0; i < inst->count; i++)
        x86_push_x87(selector, inst->args[i]);
    if (inst->op < COUNT_OF(rows))
        EMIT(selector, rows[inst->op], 0, 0);
    if (type_is_int(inst->type))
        pop_integer(selector, inst, result);
    else
        x86_pop_x87_as(selector, inst->type, result);
}
