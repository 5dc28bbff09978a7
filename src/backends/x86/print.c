/* backends/x86/print.c: AT&T assembly text from a row of the instruction table. */
#include "backends/x86/print.h"
#include "object/text_names.h"

#define NUMBERED(prefix, suffix)                                                                                       \
    prefix "8" suffix, prefix "9" suffix, prefix "10" suffix, prefix "11" suffix, prefix "12" suffix,                  \
        prefix "13" suffix, prefix "14" suffix, prefix "15" suffix
#define EIGHT(prefix) prefix "0", prefix "1", prefix "2", prefix "3", prefix "4", prefix "5", prefix "6", prefix "7"
#define TEN(prefix) EIGHT(prefix), prefix "8", prefix "9"
#define VECTORS(prefix) TEN(prefix), TEN(prefix "1"), TEN(prefix "2"), prefix "30", prefix "31"

const char *x86_register_name(Reg reg, unsigned size)
{
    static const char integers[4][16][5] = {
        {"al", "cl", "dl", "bl", "spl", "bpl", "sil", "dil", NUMBERED("r", "b")},
        {"ax", "cx", "dx", "bx", "sp", "bp", "si", "di", NUMBERED("r", "w")},
        {"eax", "ecx", "edx", "ebx", "esp", "ebp", "esi", "edi", NUMBERED("r", "d")},
        {"rax", "rcx", "rdx", "rbx", "rsp", "rbp", "rsi", "rdi", NUMBERED("r", "")},
    };
    static const char vectors[3][32][6] = {{VECTORS("xmm")}, {VECTORS("ymm")}, {VECTORS("zmm")}};
    static const char masks[8][3] = {EIGHT("k")};
    ASSERT(reg >= RAX && reg <= K7 && (reg >= XMM0 || size <= 8));
    if (reg >= K0)
        return masks[reg - K0];
    return reg >= XMM0 ? vectors[size / 32][reg - XMM0] : integers[log2_floor(size)][reg - RAX];
}

const char *x86_condition_name(unsigned condition)
{
    static const char names[16][3] = {"o", "no", "b", "ae", "e", "ne", "be", "a",
                                      "s", "ns", "p", "np", "l", "ge", "le", "g"};
    return names[condition];
}

static void print_register(Buffer *out, Reg reg, unsigned size)
{
    buffer_byte(out, '%');
    buffer_text(out, x86_register_name(reg, size));
}

const char *x86_symbol_suffix(const MachineAddress *address)
{
    static const char *const suffixes[X86_FROM_RBX + 1] = {
        [X86_GOT] = "@GOTPCREL",           [X86_THREAD_OFFSET] = "@tpoff",
        [X86_FS_THREAD_OFFSET] = "@tpoff", [X86_GOT_THREAD_OFFSET] = "@gottpoff",
        [X86_TLS_GENERAL] = "@tlsgd",
    };
    return suffixes[address->modifier] ? suffixes[address->modifier] : "";
}

const char *x86_address_segment(const MachineAddress *address)
{
    unsigned modifier = address->modifier;
    return modifier == X86_GS ? "gs" : modifier == X86_FS || modifier == X86_FS_THREAD_OFFSET ? "fs" : "";
}

void x86_print_address(Buffer *out, const MachineInst *inst, const MachineAddress *address, const char *symbol,
                       unsigned index_size)
{
    Reg base = x86_address_base(inst, address);
    if (*x86_address_segment(address))
        buffer_format(out, "%%%s:", x86_address_segment(address));
    if (address->kind >= ADDRESS_GLOBAL) {
        buffer_text(out, symbol);
        buffer_text(out, x86_symbol_suffix(address));
        buffer_text(out, address->displacement > 0 ? "+" : "");
    }
    if (address->displacement || (address->kind < ADDRESS_GLOBAL && !base && !address->index))
        buffer_decimal(out, address->displacement);
    if (x86_address_is_from_rip(address))
        buffer_text(out, "(%rip)");
    if (!base && !address->index)
        return;
    buffer_byte(out, '(');
    if (base)
        print_register(out, base, 8);
    if (address->index) {
        buffer_byte(out, ',');
        print_register(out, inst->operands[address->index - 1].reg, index_size);
        buffer_byte(out, ',');
        buffer_decimal(out, 1 << address->scale_log2);
    }
    buffer_byte(out, ')');
}

void x86_print_mnemonic(Buffer *out, const MachineInst *inst, bool has_size)
{
    const X86Row *row = &x86_rows[inst->opcode];
    if (inst->flags & X86_LOCKED)
        buffer_text(out, "lock ");
    if (row->evex_mnemonic && x86_is_evex(inst)) {
        buffer_text(out, row->evex_mnemonic);
        return;
    }
    if (row->traits & X86_TRAIT_SSE_OR_VEX && x86_is_vex(inst))
        buffer_byte(out, 'v');
    for (const char *at = row->mnemonic; *at; at++) {
        if (*at == '?')
            buffer_text(out, x86_condition_name(inst->variant));
        else if (*at != '*')
            buffer_byte(out, (uint8_t)*at);
        else if (has_size &&
                 (inst->size <= 8 || (x86_is_vex(inst) && inst->address.kind != ADDRESS_NONE && inst->size < 64)))
            buffer_byte(out, (uint8_t) "bwlqxy"[log2_floor(inst->size)]);
    }
}

int64_t x86_printed_immediate(const MachineInst *inst, unsigned kind)
{
    return kind == X86_KIND_I8 ? inst->immediate & 0xff : sign_extend((uint64_t)inst->immediate, inst->size * 8U);
}

const char *x86_rounding_prefix(const MachineInst *inst)
{
    static const char *const roundings[] = {"rn-", "rd-", "ru-", "rz-"};
    return x86_rows[inst->opcode].traits & X86_TRAIT_ROUNDS ? roundings[x86_rounding(inst) & 3] : "";
}

bool x86_operand_is_printed(const MachineInst *inst, const X86RowOperand *operand)
{
    return operand->kind != X86_KIND_TIED && (operand->place != X86_PLACE_VVVV || x86_is_vex(inst));
}

static void print_trailing(Buffer *out, const MachineInst *inst, unsigned kind, const char *symbol)
{
    if (kind == X86_KIND_TARGET) {
        buffer_text(out, symbol);
        buffer_text(out, text_hides_suffix(symbol) ? "" : "@PLT"); /* Both assemblers assume it for a call. */
        return;
    }
    buffer_byte(out, '$');
    buffer_decimal(out, x86_printed_immediate(inst, kind));
}

/* What follows an operand in braces. The first of the row, which is printed last, has the mask. */
static void print_decorations(Buffer *out, const MachineInst *inst, const X86RowOperand *operand)
{
    const X86Row *row = &x86_rows[inst->opcode];
    if (inst->flags & X86_BROADCAST && operand->allows_memory)
        buffer_format(out, "{1to%u}", x86_memory_size(row, operand, inst->size) / x86_broadcast_size(row));
    if (inst->flags & X86_MASKED && operand == row->operands)
        buffer_format(out, " {%%%s}%s", x86_register_name(inst->operands[inst->operand_count - 1].reg, 8),
                      inst->flags & X86_ZEROING ? " {z}" : "");
}

void x86_print(Buffer *out, const MachineInst *inst, const char *symbol)
{
    const X86Row *row = &x86_rows[inst->opcode];
    bool has_address = inst->address.kind != ADDRESS_NONE;
    Reg registers[X86_MAX_ROW_OPERANDS];
    for (unsigned i = 0, next = 0; i < row->operand_count; i++)
        registers[i] = x86_operand_is_present(&row->operands[i], has_address) ? inst->operands[next++].reg : 0;

    x86_print_mnemonic(out, inst, true);
    unsigned rounding = x86_rounding(inst);
    const char *separator = row->traits & X86_TRAIT_STARRED ? "\t*" : "\t";
    for (unsigned i = row->operand_count; i--;) {
        const X86RowOperand *operand = &row->operands[i];
        if (!x86_operand_is_printed(inst, operand))
            continue;
        buffer_text(out, separator);
        separator = ", ";
        if (rounding && operand->place != X86_PLACE_TRAILING && operand->kind != X86_KIND_R) {
            buffer_format(out, "{%ssae}, ", x86_rounding_prefix(inst));
            rounding = 0;
        }
        unsigned size = x86_kind_size(operand->kind, inst->size);
        if (operand->place == X86_PLACE_TRAILING)
            print_trailing(out, inst, operand->kind, symbol);
        else if (registers[i])
            print_register(out, registers[i], size);
        else
            x86_print_address(out, inst, &inst->address, symbol, x86_kind_has_vector_index(operand->kind) ? size : 8);
        print_decorations(out, inst, operand);
    }
}
