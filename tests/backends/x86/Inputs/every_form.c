/* Writes every form of every row of the x86 table three times: as text in either syntax, and as the bytes that weft encodes. */
#include "backends/x86/print.h"

#include <stdio.h>

typedef struct Shape {
    uint8_t kind, modifier, base, index, scale_log2;
    int32_t displacement;
} Shape;

static const Shape shapes[] = {
    {ADDRESS_NONE, 0, 0, 0, 0, 0},
    {ADDRESS_PLAIN, 0, RAX, 0, 0, 0},
    {ADDRESS_PLAIN, 0, RSP, 0, 0, 0},
    {ADDRESS_PLAIN, 0, RBP, 0, 0, 0},
    {ADDRESS_PLAIN, 0, R12, 0, 0, 127},
    {ADDRESS_PLAIN, 0, R13, 0, 0, 0},
    {ADDRESS_PLAIN, 0, R9, 0, 0, 128},
    {ADDRESS_PLAIN, 0, R13, R12, 1, 0},
    {ADDRESS_PLAIN, 0, RSP, RBP, 3, -128},
    {ADDRESS_PLAIN, 0, RDX, R15, 0, -129},
    {ADDRESS_PLAIN, 0, RBX, RDI, 0, 64},
    {ADDRESS_PLAIN, 0, RBX, 0, 0, -8192},
    {ADDRESS_PLAIN, 0, 0, RSI, 2, 8},
    {ADDRESS_PLAIN, X86_FS, 0, 0, 0, 40},
    {ADDRESS_PLAIN, X86_GS, RDI, 0, 0, 0},
    {ADDRESS_PLAIN, X86_FROM_RSP, 0, RCX, 2, 24},
    {ADDRESS_PLAIN, X86_FROM_RBP, 0, 0, 0, -4000},
    {ADDRESS_GLOBAL, X86_RELATIVE, 0, 0, 0, 0},
};
static const uint8_t register_sets[][4] = {{1, 2, 3, 5}, {6, 7, 5, 3}, {9, 2, 14, 3}, {3, 13, 7, 12}, {15, 8, 12, 10}};
static const int64_t immediates[] = {1, 127, -128, 0x12345, -0x76543210};

static FILE *text, *intel, *bytes;
static Arena arena;

static void write_line(FILE *file, const MachineInst *inst, void (*print)(Buffer *, const MachineInst *, const char *))
{
    Buffer line = {.arena = &arena};
    print(&line, inst, "symbol");
    /* The prefix keeps llvm-mc from exchanging operands for a shorter form. */
    fprintf(file, "%s%.*s\n", line.bytes[0] == 'v' && !x86_is_evex(inst) ? "{vex3} " : "", (int)line.size, line.bytes);
}

static void write_all(const MachineInst *inst)
{
    write_line(text, inst, x86_print);
    write_line(intel, inst, x86_print_intel);
    uint8_t code[X86_CODE_ROOM];
    X86Encoding encoding = x86_encode(inst, code);
    for (unsigned i = 0; i < encoding.size; i++)
        fprintf(bytes, "%s%u", i ? "," : ".byte ", code[i]);
    fputc('\n', bytes);
}

static uint8_t add_operand(MachineInst *inst, Reg reg)
{
    inst->operands[inst->operand_count++] = (MachineOperand){.reg = reg};
    return (uint8_t)inst->operand_count;
}

static Reg register_of_kind(unsigned kind, unsigned number, bool is_high)
{
    if (kind == X86_KIND_K)
        return K0 + number % 8;
    return kind < X86_KIND_V ? RAX + number : (is_high ? XMM16 : XMM0) + number;
}

/* Takes turns with all that only EVEX can say. */
static void decorate(MachineInst *inst, unsigned turn)
{
    const X86Row *row = &x86_rows[inst->opcode];
    bool has_address = inst->address.kind != ADDRESS_NONE, needs_mask = row->traits & X86_TRAIT_NEEDS_MASK;
    if (needs_mask || (row->mask_lane_bits && turn % 3)) {
        bool may_clear = !needs_mask && row->operands[0].is_definition && row->operands[0].kind != X86_KIND_K;
        inst->flags |= X86_MASKED | (may_clear && turn % 3 == 2 ? X86_ZEROING : 0);
        add_operand(inst, K0 + 1 + turn % 7);
    }
    if (has_address && row->traits & X86_TRAIT_BROADCASTS && turn % 4 < 2)
        inst->flags |= X86_BROADCAST;
    if (!has_address && row->traits & (X86_TRAIT_ROUNDS | X86_TRAIT_SAE) && 2 * inst->size > row->sizes && turn < 4)
        inst->variant = X86_TO_NEAREST + turn;
}

/* Returns whether the row can have an address of that shape, or none. A bit of `high` moves an operand up by 16. */
static bool fill(MachineInst *inst, const Shape *shape, unsigned variation, unsigned high)
{
    const X86Row *row = &x86_rows[inst->opcode];
    bool has_address = shape->kind != ADDRESS_NONE, fits = !has_address;
    Reg index = shape->index;
    for (const X86RowOperand *operand = row->operands; operand < row->operands + row->operand_count; operand++) {
        unsigned kind = operand->kind;
        if (kind == X86_KIND_TARGET) {
            fits = shape->kind == ADDRESS_GLOBAL && shape->modifier == X86_RELATIVE;
        } else if (x86_kind_has_vector_index(kind)) {
            fits = index;
            index = register_of_kind(kind, variation % 2 ? 4 : 11, high & 8);
        } else if (operand->allows_memory) {
            fits = has_address || kind != X86_KIND_M;
        } else if (kind == X86_KIND_I64) {
            inst->immediate *= 0x10001000;
        }
        if (!x86_operand_is_present(operand, has_address))
            continue;
        bool is_tied = !x86_is_vex(inst) && operand == &row->operands[1] &&
                       (operand->place == X86_PLACE_VVVV || operand[-1].place == X86_PLACE_VVVV);
        Reg reg =
            register_of_kind(kind, register_sets[variation][inst->operand_count], high >> inst->operand_count & 1);
        add_operand(inst, is_tied                 ? inst->operands[0].reg
                          : kind == X86_KIND_CL   ? RCX
                          : kind == X86_KIND_XMM0 ? XMM0
                                                  : reg);
    }
    inst->address = (MachineAddress){.kind = shape->kind,
                                     .modifier = shape->modifier,
                                     .scale_log2 = shape->scale_log2,
                                     .displacement = shape->displacement};
    inst->address.base = shape->base ? add_operand(inst, shape->base) : 0;
    inst->address.index = index ? add_operand(inst, index) : 0;
    return fits && !(inst->opcode == X86_LEA && (shape->modifier == X86_FS || shape->modifier == X86_GS));
}

static unsigned write_form(unsigned opcode, unsigned size, unsigned flags, bool is_evex)
{
    unsigned count = 0;
    MachineFunction function = {.arena = &arena};
    for (size_t shape = 0; shape < COUNT_OF(shapes); shape++) {
        for (unsigned variation = 0; variation < COUNT_OF(register_sets); variation++) {
            /* The first two shapes meet every set of registers, and each of the others meets one. */
            if (shape > 1 && variation != shape % COUNT_OF(register_sets))
                continue;
            MachineInst *inst = machine_new_inst(&function, opcode, X86_MAX_ROW_OPERANDS + 3);
            *inst = (MachineInst){.opcode = (uint16_t)opcode,
                                  .flags = (uint16_t)flags,
                                  .size = (uint8_t)size,
                                  .variant = x86_rows[opcode].traits & X86_TRAIT_CONDITIONAL ? count % 16 : 0,
                                  .immediate = immediates[variation]};
            if (fill(inst, &shapes[shape], variation, is_evex ? count * 7 + 1 : 0)) {
                if (is_evex)
                    decorate(inst, count);
                write_all(inst);
                count++;
            }
        }
    }
    return count;
}

int main(int argument_count, char **arguments)
{
    if (argument_count != 4 || !(text = fopen(arguments[1], "w")) || !(bytes = fopen(arguments[2], "w")) ||
        !(intel = fopen(arguments[3], "w")))
        return 2;
    fputs(".intel_syntax noprefix\n", intel);
    for (unsigned opcode = MACHINE_FIRST_TARGET_OPCODE; opcode < X86_OPCODE_COUNT; opcode++) {
        const X86Row *row = &x86_rows[opcode];
        if (row->traits & X86_TRAIT_PSEUDO)
            continue;
        unsigned count = row->sizes ? 0 : write_form(opcode, 0, opcode == X86_CMPXCHG16B ? X86_LOCKED : 0, false);
        for (unsigned size = 1; size <= 64; size *= 2) {
            if (!(row->sizes & size))
                continue;
            if (!(row->traits & X86_TRAIT_ALWAYS_EVEX) && (size < 32 || !(row->traits & X86_TRAIT_SSE_OR_VEX)))
                count += write_form(opcode, size, 0, false);
            if (row->traits & X86_TRAIT_SSE_OR_VEX)
                count += write_form(opcode, size, X86_USES_VEX, false);
            if (row->traits & X86_TRAIT_HAS_EVEX)
                count += write_form(opcode, size, X86_USES_VEX, true);
        }
        if (!count) {
            fprintf(stderr, "no form of %s was written\n", row->mnemonic);
            return 1;
        }
    }
    arena_free(&arena);
    return fclose(text) || fclose(intel) || fclose(bytes);
}
