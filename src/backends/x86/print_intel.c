/* backends/x86/print_intel.c: assembly text in Intel's syntax, as GNU as and LLVM read it. */
#include "backends/x86/print.h"
#include "target/features.h"

/* Where it takes more than leaving out AT&T's letter for the size. */
static const struct {
    const char *mnemonic;
    uint8_t memory_size;
} spellings[X86_OPCODE_COUNT] = {
    [X86_MOVZX8] = {.mnemonic = "movzx"},
    [X86_MOVZX16] = {.mnemonic = "movzx"},
    [X86_MOVSX8] = {.mnemonic = "movsx"},
    [X86_MOVSX16] = {.mnemonic = "movsx"},
    [X86_MOVSX32] = {.mnemonic = "movsxd"},
    [X86_PUSH] = {.mnemonic = "push"},
    [X86_POP] = {.mnemonic = "pop"},
    [X86_CDQ] = {.mnemonic = "cdq"},
    [X86_CQO] = {.mnemonic = "cqo"},
    [X86_CALL] = {.mnemonic = "call"},
    [X86_CALL_INDIRECT] = {.mnemonic = "call"},
    [X86_JUMP_INDIRECT] = {.mnemonic = "jmp"},
    [X86_RET] = {.mnemonic = "ret"},
    [X86_CRC32Q] = {.mnemonic = "crc32"},
    [X86_FLD32] = {"fld", 4},
    [X86_FLD64] = {"fld", 8},
    [X86_FLD80] = {"fld", 10},
    [X86_FILD64] = {"fild", 8},
    [X86_FSTP32] = {"fstp", 4},
    [X86_FSTP64] = {"fstp", 8},
    [X86_FSTP80] = {"fstp", 10},
    [X86_FISTP64] = {"fistp", 8},
    [X86_FPOP] = {.mnemonic = "fstp\tst(0)"},
    [X86_FADDP] = {.mnemonic = "faddp\tst(1), st"},
    [X86_FMULP] = {.mnemonic = "fmulp\tst(1), st"},
    [X86_FSUBP] = {.mnemonic = "fsubp\tst(1), st"},
    [X86_FDIVP] = {.mnemonic = "fdivp\tst(1), st"},
    [X86_FUCOMIP] = {.mnemonic = "fucomip\tst, st(1)"},
};

bool x86_intel_can_name(const char *symbol)
{
    static const char reserved[] =
        "al cl dl bl ah ch dh bh spl bpl sil dil axl cxl dxl bxl ax cx dx bx sp bp si di eax ecx edx ebx esp ebp esi "
        "edi "
        "rax rcx rdx rbx rsp rbp rsi rdi ip eip rip eiz riz cs ds es fs gs ss st ssp df flags eflags rflags dirflag "
        "fpcw fpsr fpsw mxcsr fs_base gs_base flat byte word dword fword qword mmword tbyte xword oword xmmword "
        "ymmword "
        "zmmword float double long near far short ptr bcst offset length lengthof size sizeof type and or xor not mod "
        "shl shr eq ne lt le gt ge";
    static const char numbered[] = "r k mm xmm ymm zmm tmm cr dr db tr bnd st fp";
    char name[sizeof "lengthof"];
    size_t length = strlen(symbol);
    if (strpbrk(symbol, "\"$"))
        return false;
    if (length >= sizeof name)
        return true;
    for (size_t i = 0; i <= length; i++)
        name[i] = (char)(symbol[i] >= 'A' && symbol[i] <= 'Z' ? symbol[i] | ' ' : symbol[i]);
    size_t stem = strcspn(name, "0123456789");
    return !names_include(reserved, name, length) && !(stem < length && names_include(numbered, name, stem));
}

/* 0 where the mnemonic alone says it, or nothing is accessed. */
static unsigned memory_size(const MachineInst *inst, const X86RowOperand *operand)
{
    const X86Row *row = &x86_rows[inst->opcode];
    if (inst->flags & X86_BROADCAST)
        return x86_broadcast_size(row);
    if (spellings[inst->opcode].memory_size)
        return spellings[inst->opcode].memory_size;
    if (inst->opcode == X86_LEA || x86_kind_has_vector_index(operand->kind) ||
        (operand->kind == X86_KIND_M && !row->sizes && !row->memory_size))
        return 0;
    return x86_memory_size(row, operand, inst->size);
}

static void print_address(Buffer *out, const MachineInst *inst, const X86RowOperand *operand, const char *symbol)
{
    static const char *const sizes[] = {"byte", "word", "dword", "qword", "xmmword", "ymmword", "zmmword"};
    const MachineAddress *address = &inst->address;
    unsigned size = memory_size(inst, operand);
    if (size)
        buffer_format(out, "%s ptr ", size == 10 ? "tbyte" : sizes[log2_floor(size)]);
    const char *segment = x86_address_segment(address), *plus = "";
    buffer_format(out, "%s%s[", segment, *segment ? ":" : "");
    Reg base = x86_address_base(inst, address);
    if (base || x86_address_is_from_rip(address)) {
        buffer_text(out, base ? x86_register_name(base, 8) : "rip");
        plus = " + ";
    }
    if (address->index) {
        buffer_text(out, plus);
        if (address->scale_log2 || !base)
            buffer_format(out, "%u*", 1U << address->scale_log2);
        unsigned index_size = x86_kind_has_vector_index(operand->kind) ? x86_kind_size(operand->kind, inst->size) : 8;
        buffer_text(out, x86_register_name(inst->operands[address->index - 1].reg, index_size));
        plus = " + ";
    }
    if (address->kind >= ADDRESS_GLOBAL) {
        buffer_format(out, "%s%s%s", plus, symbol, x86_symbol_suffix(address));
        plus = " + ";
    }
    int64_t displacement = address->displacement;
    if (displacement || !*plus) {
        buffer_text(out, *plus && displacement < 0 ? " - " : plus);
        buffer_decimal(out, *plus && displacement < 0 ? -displacement : displacement);
    }
    buffer_byte(out, ']');
    if (inst->flags & X86_BROADCAST)
        buffer_format(out, "{1to%u}", x86_memory_size(&x86_rows[inst->opcode], operand, inst->size) / size);
}

static bool takes_rounding(const X86RowOperand *operand)
{
    return operand->place != X86_PLACE_TRAILING && operand->kind != X86_KIND_R;
}

void x86_print_intel(Buffer *out, const MachineInst *inst, const char *symbol)
{
    const X86Row *row = &x86_rows[inst->opcode];
    if (spellings[inst->opcode].mnemonic)
        buffer_text(out, spellings[inst->opcode].mnemonic);
    else
        x86_print_mnemonic(out, inst, false);
    const X86RowOperand *end = row->operands + row->operand_count, *rounded = NULL;
    for (const X86RowOperand *operand = row->operands; operand < end && x86_rounding(inst); operand++)
        rounded = takes_rounding(operand) ? operand : rounded;
    const char *separator = "\t";
    const MachineOperand *next = inst->operands;
    for (const X86RowOperand *operand = row->operands; operand < end; operand++) {
        Reg reg = x86_operand_is_present(operand, inst->address.kind != ADDRESS_NONE) ? next++->reg : 0;
        if (!x86_operand_is_printed(inst, operand))
            continue;
        buffer_text(out, separator);
        separator = ", ";
        if (operand->kind == X86_KIND_TARGET)
            buffer_format(out, "%s@PLT", symbol);
        else if (operand->place == X86_PLACE_TRAILING)
            buffer_decimal(out, x86_printed_immediate(inst, operand->kind));
        else if (reg)
            buffer_text(out, x86_register_name(reg, x86_kind_size(operand->kind, inst->size)));
        else
            print_address(out, inst, operand, symbol);
        if (inst->flags & X86_MASKED && operand == row->operands)
            buffer_format(out, " {%s}%s", x86_register_name(inst->operands[inst->operand_count - 1].reg, 8),
                          inst->flags & X86_ZEROING ? " {z}" : "");
        if (operand == rounded)
            buffer_format(out, ", {%ssae}", x86_rounding_prefix(inst));
    }
}
