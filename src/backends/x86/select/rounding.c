/* backends/x86/select/rounding.c: the rounding mode, which SSE and the x87 each keep in a control register.
 *
 * Both number the modes nearest, down, up, zero; LLVM numbers them zero, nearest, up, down. A constant of two bits for
 * each mode translates. */
#include "backends/x86/select/rounding.h"

enum { SSE_MODE_SHIFT = 13, X87_MODE_SHIFT = 10, MODES_FOR_LLVM = 0x2d, MODES_FROM_LLVM = 0x63 };

static Reg with_immediate(Selector *selector, unsigned opcode, Reg operand, int64_t immediate)
{
    return COMPUTE_INTEGER(selector, opcode, 4, 0, {operand}, .immediate = immediate);
}

static Reg translate(Selector *selector, uint64_t table, Reg mode)
{
    Reg place = with_immediate(selector, X86_SHL_I, with_immediate(selector, X86_AND_I, mode, 3), 1);
    Reg shifted = COMPUTE_INTEGER(selector, X86_SHR, 4, 0, {x86_integer_constant(selector, table), place});
    return with_immediate(selector, X86_AND_I, shifted, 3);
}

static Reg read_control(Selector *selector, unsigned opcode)
{
    X86Memory scratch = x86_scratch_address(selector);
    EMIT(selector, opcode, 0, .memory = &scratch);
    return COMPUTE_INTEGER(selector, X86_MOV, 4, .memory = &scratch);
}

static void write_mode(Selector *selector, unsigned reader, unsigned writer, unsigned shift, Reg mode)
{
    X86Memory scratch = x86_scratch_address(selector);
    Reg rest = with_immediate(selector, X86_AND_I, read_control(selector, reader), ~(3 << shift));
    Reg control = COMPUTE_INTEGER(selector, X86_OR, 4, 0, {rest, with_immediate(selector, X86_SHL_I, mode, shift)});
    EMIT(selector, X86_STORE, 4, 0, {control}, &scratch);
    EMIT(selector, writer, 0, .memory = &scratch);
}

void x86_select_rounding(Selector *selector, Value v)
{
    if (selector->insts[v].op == OP_GET_ROUNDING) {
        Reg mode = with_immediate(selector, X86_SHR_I, read_control(selector, X86_FNSTCW), X87_MODE_SHIFT);
        mode = translate(selector, MODES_FOR_LLVM, mode);
        select_copy(selector, select_register(selector, v), mode);
        return;
    }
    Reg mode = translate(selector, MODES_FROM_LLVM, select_register(selector, selector->insts[v].args[0]));
    write_mode(selector, X86_FNSTCW, X86_FLDCW, X87_MODE_SHIFT, mode);
    write_mode(selector, X86_STMXCSR, X86_LDMXCSR, SSE_MODE_SHIFT, mode);
}
