/* backends/aarch64/emit.c: relocations, jumps between blocks and padding, as bytes and as text. */
#include "backends/aarch64/encode.h"
#include "backends/aarch64/marks.h"
#include "machine/emission/slots.h"

#include <elf.h>

static bool has_variant_convention(const Module *module, const Signature *signature)
{
    return signature->convention == CONVENTION_AARCH64_VECTOR ||
           a64_convention(module, signature) == CONVENTION_AARCH64_SVE;
}

static const ObjectFormat format = {
    .machine = EM_AARCH64,
    .pointer_size = 8,
    .absolute_relocations = {0, R_AARCH64_ABS16, R_AARCH64_ABS32, R_AARCH64_ABS64},
    .relative_relocations = {0, R_AARCH64_PREL16, R_AARCH64_PREL32, R_AARCH64_PREL64},
    .code_symbol = "$x",
    .first_lines = A64_ARCHITECTURE_LINE,
    .comment_start = "//",
    .feature_property = GNU_PROPERTY_AARCH64_FEATURE_1_AND,
    .feature_bits = a64_feature_bits,
    .has_variant_convention = has_variant_convention,
    .variant_flag = STO_AARCH64_VARIANT_PCS,
    .variant_directive = "\t.variant_pcs\t",
    .unwind_section_type = SHT_PROGBITS,
    .stack_pointer = 31,
    .return_address = 30,
};

/* The second form of a conditional branch is its opposite, over a jump. */
static const BranchForm jump_forms[] = {{4, -(1 << 27), (1 << 27) - 4}};
static const BranchForm near_forms[] = {{4, -(1 << 20), (1 << 20) - 4}, {8, -(1 << 27) + 4, 1 << 27}};
static const BranchForm close_forms[] = {{4, -(1 << 15), (1 << 15) - 4}, {8, -(1 << 27) + 4, 1 << 27}};

static bool goes_to_block(const MachineInst *inst)
{
    return inst->flags & MACHINE_IS_BRANCH && inst->successor != NO_SUCCESSOR;
}

static MachineInst *new_jump(MachineFunction *function)
{
    MachineInst *jump = machine_new_inst(function, A64_B, 0);
    jump->flags = MACHINE_IS_BRANCH;
    return jump;
}

static bool invert_branch(MachineInst *branch)
{
    switch (branch->opcode) {
    case A64_B_IF: branch->variant ^= 1; return true;
    case A64_CBZ:
    case A64_TBZ: branch->opcode++; return true;
    case A64_CBNZ:
    case A64_TBNZ: branch->opcode--; return true;
    default: return false;
    }
}

static void encode_branch(uint8_t *code, const MachineInst *inst, unsigned form, int32_t distance)
{
    uint32_t words[] = {a64_encode(inst, form ? 8 : distance),
                        a64_encode(&(MachineInst){.opcode = A64_B}, distance - 4)};
    if (form)
        words[0] ^= inst->opcode == A64_B_IF ? 1 : a64_rows[A64_CBZ].encoding ^ a64_rows[A64_CBNZ].encoding;
    memcpy(code, words, 4 * ((size_t)form + 1));
}

static void encode_padding(uint8_t *code, uint32_t size)
{
    for (uint32_t i = 0; i < size; i += 4)
        memcpy(code + i, &a64_rows[A64_NOP].encoding, 4);
}

static uint32_t relocation_type(const MachineInst *inst)
{
    static const uint16_t pages[] = {R_AARCH64_ADR_PREL_PG_HI21, R_AARCH64_ADR_GOT_PAGE, 0,
                                     R_AARCH64_TLSIE_ADR_GOTTPREL_PAGE21, R_AARCH64_TLSDESC_ADR_PAGE21};
    static const uint16_t sums[] = {R_AARCH64_ADD_ABS_LO12_NC, 0, R_AARCH64_TLSLE_ADD_TPREL_LO12_NC, 0,
                                    R_AARCH64_TLSDESC_ADD_LO12};
    static const uint16_t entries[] = {0, R_AARCH64_LD64_GOT_LO12_NC, 0, R_AARCH64_TLSIE_LD64_GOTTPREL_LO12_NC,
                                       R_AARCH64_TLSDESC_LD64_LO12};
    static const uint16_t accesses[] = {R_AARCH64_LDST8_ABS_LO12_NC, R_AARCH64_LDST16_ABS_LO12_NC,
                                        R_AARCH64_LDST32_ABS_LO12_NC, R_AARCH64_LDST64_ABS_LO12_NC,
                                        R_AARCH64_LDST128_ABS_LO12_NC};
    unsigned modifier = inst->address.modifier;
    switch (inst->opcode) {
    case A64_B: return R_AARCH64_JUMP26;
    case A64_BL: return R_AARCH64_CALL26;
    case A64_BLR: return R_AARCH64_TLSDESC_CALL;
    case A64_ADRP: return pages[modifier];
    case A64_ADD_LOW: return sums[modifier];
    case A64_ADD_HIGH: return R_AARCH64_TLSLE_ADD_TPREL_HI12;
    default: return modifier ? entries[modifier] : accesses[log2_floor(a64_rows[inst->opcode].sizes)];
    }
}

static void encode(Emitter *emitter, const MachineInst *inst)
{
    unsigned kind = a64_last_kind(inst->opcode);
    if (goes_to_block(inst)) {
        emit_branch(emitter, inst, emit_branch_target(emitter, inst),
                    kind == A64_KIND_TARGET        ? jump_forms
                    : kind == A64_KIND_NEAR_TARGET ? near_forms
                                                   : close_forms,
                    kind == A64_KIND_TARGET ? 1 : 2);
    } else if (inst->opcode != A64_ASSEMBLY) { /* Which is blank, or this would be text. */
        if (inst->address.kind >= ADDRESS_GLOBAL)
            emit_fixup(emitter, emitter->out.size, relocation_type(inst), &inst->address, 0);
        buffer_integer(&emitter->out, a64_encode(inst, inst->immediate), 4);
    }
}

static void print_line(Buffer *out, const MachineInst *inst, const char *symbol)
{
    buffer_byte(out, '\t');
    a64_print(out, inst, symbol);
    buffer_byte(out, '\n');
}

static void print(Emitter *emitter, const MachineInst *inst)
{
    Buffer *out = &emitter->out;
    if (inst->opcode == A64_ASSEMBLY) {
        a64_print_assembly(emitter, inst);
        return;
    }
    /* GNU as turns a local symbol into its section plus an offset, which GNU ld leaves out of the GOT's entry. */
    if (inst->address.kind == ADDRESS_GLOBAL && inst->address.modifier == A64_GOT &&
        global_is_local(inst->address.global) && inst->address.global->kind != GLOBAL_IFUNC) {
        MachineInst *direct = machine_copy_inst(emitter->function, inst);
        direct->address.modifier = 0;
        print_line(out, direct, emit_slot_name(emitter, &direct->address));
        return;
    }
    const char *symbol = goes_to_block(inst) ? emit_block_name(emitter, emit_branch_target(emitter, inst))
                                             : emit_symbol_name(emitter, &inst->address);
    if (inst->flags & A64_IS_FAR) {
        MachineInst *opposite = machine_copy_inst(emitter->function, inst);
        invert_branch(opposite);
        opposite->immediate = 8;
        print_line(out, opposite, NULL);
        inst = new_jump(emitter->function);
    } else if (inst->opcode == A64_BLR && symbol) {
        buffer_format(out, "\t.tlsdesccall\t%s\n", symbol);
    }
    print_line(out, inst, symbol);
}

static const char *opcode_name(unsigned opcode)
{
    return a64_rows[opcode].mnemonic;
}

#define TEN(prefix)                                                                                                    \
    prefix "0", prefix "1", prefix "2", prefix "3", prefix "4", prefix "5", prefix "6", prefix "7", prefix "8",        \
        prefix "9"

static const char *register_name(Reg reg)
{
    static const char names[][4] = {"",        TEN("x"), TEN("x1"), TEN("x2"), "x30", TEN("v"), TEN("v1"),
                                    TEN("v2"), "v30",    "v31",     "sp",      "xzr", "hi",     "top",
                                    TEN("p"),  "p10",    "p11",     "p12",     "p13", "p14",    "p15"};
    return names[reg];
}

const Emission a64_emission = {
    .format = &format,
    .instruction_alignment = 4,
    .function_alignment = 4,
    .loop_alignment = 4,
    .new_jump = new_jump,
    .invert_branch = invert_branch,
    .polish = a64_polish,
    .encode = encode,
    .print = print,
    .encode_branch = encode_branch,
    .encode_padding = encode_padding,
    .opcode_name = opcode_name,
    .register_name = register_name,
};
