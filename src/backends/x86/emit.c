/* backends/x86/emit.c: relocations, jumps between blocks, padding and pseudo-instructions, as bytes and as text. */
#include "backends/x86/emit.h"

#include "backends/x86/assembly.h"
#include "backends/x86/encode.h"
#include "backends/x86/marks.h"
#include "backends/x86/print.h"
#include "object/text_names.h"

#include <elf.h>

enum {
    DWARF_RSP = 7,
    DWARF_RETURN_ADDRESS = 16,
    LONGEST_NO_OP = 10,
    NO_TRACK_PREFIX = 0x3e,
    LARGE_SECTION = 0x10000000
};

static const ObjectFormat format = {
    .machine = EM_X86_64,
    .pointer_size = 8,
    .absolute_relocations = {R_X86_64_8, R_X86_64_16, R_X86_64_32, R_X86_64_64},
    .relative_relocations = {R_X86_64_PC8, R_X86_64_PC16, R_X86_64_PC32, R_X86_64_PC64},
    .code_filler = 0xcc,
    .comment_start = "#",
    .feature_property = GNU_PROPERTY_X86_FEATURE_1_AND,
    .feature_bits = x86_feature_bits,
    .large_data_flag = LARGE_SECTION,
    .unwind_section_type = SHT_X86_64_UNWIND,
    .stack_pointer = DWARF_RSP,
    .return_address = DWARF_RETURN_ADDRESS,
    .thread_offset_relocation = R_X86_64_DTPOFF64,
    .thread_offset_suffix = "@dtpoff",
    .pushed_by_call = 8,
};

/* Jumps between blocks. */

/* A displacement counts from the end of its instruction. */
static const BranchForm jump_forms[] = {{2, INT8_MIN + 2, INT8_MAX + 2}, {5, INT32_MIN + 5, INT32_MAX}};
static const BranchForm branch_forms[] = {{2, INT8_MIN + 2, INT8_MAX + 2}, {6, INT32_MIN + 6, INT32_MAX}};

static bool goes_to_block(const MachineInst *inst)
{
    return inst->opcode == X86_BRANCH || (inst->opcode == X86_JUMP && inst->address.kind == ADDRESS_NONE);
}

static MachineInst *new_jump(MachineFunction *function)
{
    MachineInst *jump = machine_new_inst(function, X86_JUMP, 0);
    jump->flags = MACHINE_IS_BRANCH;
    return jump;
}

static bool invert_branch(MachineInst *branch)
{
    if (branch->opcode != X86_BRANCH)
        return false;
    branch->variant ^= 1;
    return true;
}

static void encode_branch(uint8_t *code, const MachineInst *inst, unsigned form, int32_t distance)
{
    bool is_jump = inst->opcode == X86_JUMP;
    int32_t displacement = distance - (int32_t)(is_jump ? jump_forms : branch_forms)[form].size;
    if (!form) {
        code[0] = is_jump ? 0xeb : 0x70 | inst->variant;
        code[1] = (uint8_t)displacement;
        return;
    }
    if (!is_jump)
        *code++ = 0x0f;
    *code++ = is_jump ? 0xe9 : 0x80 | inst->variant;
    memcpy(code, &displacement, sizeof displacement);
}

static void encode_padding(uint8_t *code, uint32_t size)
{
    static const uint8_t no_ops[LONGEST_NO_OP][LONGEST_NO_OP] = {
        {0x90},
        {0x66, 0x90},
        {0x0f, 0x1f},
        {0x0f, 0x1f, 0x40},
        {0x0f, 0x1f, 0x44},
        {0x66, 0x0f, 0x1f, 0x44},
        {0x0f, 0x1f, 0x80},
        {0x0f, 0x1f, 0x84},
        {0x66, 0x0f, 0x1f, 0x84},
        {0x66, 0x2e, 0x0f, 0x1f, 0x84},
    };
    while (size) {
        uint32_t length = MIN(size, LONGEST_NO_OP);
        memcpy(code, no_ops[length - 1], length);
        code += length;
        size -= length;
    }
}

/* Thread-local variables. The linker rewrites this sequence, and so needs exactly these bytes. */

static MachineAddress tls_resolver(const Emitter *emitter)
{
    Module *module = emitter->function->fn->module;
    const Signature *signature = signature_simple(module, TYPE_PTR, &(Type){TYPE_PTR}, 1, FUNCTION_NOUNWIND);
    return (MachineAddress){ADDRESS_GLOBAL, .modifier = module->requests.calls_through_got ? X86_GOT : X86_RELATIVE,
                            .global = module_declare_function(module, "__tls_get_addr", signature)};
}

static void encode_tls_call(Emitter *emitter, const MachineInst *inst)
{
    MachineAddress resolver = tls_resolver(emitter);
    buffer_text(&emitter->out, "\x66\x48\x8d\x3d");
    emit_fixup(emitter, emitter->out.size, R_X86_64_TLSGD, &inst->address, -4);
    buffer_integer(&emitter->out, 0, 4);
    buffer_text(&emitter->out, resolver.modifier ? "\x66\x48\xff\x15" : "\x66\x66\x48\xe8");
    emit_fixup(emitter, emitter->out.size, resolver.modifier ? R_X86_64_GOTPCRELX : R_X86_64_PLT32, &resolver, -4);
    buffer_integer(&emitter->out, 0, 4);
}

static const char *operand_name(Emitter *emitter, const MachineAddress *address)
{
    const char *name = emit_symbol_name(emitter, address);
    if (address->kind == ADDRESS_GLOBAL && *x86_symbol_suffix(address))
        text_require_room_for_suffix(name, address->global->position);
    return name;
}

static void print_tls_call(Emitter *emitter, const MachineInst *inst)
{
    MachineAddress resolver = tls_resolver(emitter);
    const char *variable = operand_name(emitter, &inst->address), *callee = emit_symbol_name(emitter, &resolver);
    buffer_format(&emitter->out, "\t.byte\t0x66\n\tleaq\t%s@tlsgd(%%rip), %%rdi\n", variable);
    if (resolver.modifier)
        buffer_format(&emitter->out, "\t.byte\t0x66, 0x48\n\tcallq\t*%s@GOTPCREL(%%rip)\n", callee);
    else
        buffer_format(&emitter->out, "\t.byte\t0x66, 0x66, 0x48\n\tcallq\t%s@PLT\n", callee);
}

/* Instructions. */

static uint32_t relocation_type(const MachineInst *inst, X86Encoding encoding)
{
    if (inst->opcode == X86_CALL || inst->opcode == X86_JUMP)
        return R_X86_64_PLT32;
    switch (inst->address.modifier) {
    case X86_RELATIVE: return R_X86_64_PC32;
    case X86_THREAD_OFFSET:
    case X86_FS_THREAD_OFFSET: return R_X86_64_TPOFF32;
    case X86_GOT_THREAD_OFFSET: return R_X86_64_GOTTPOFF;
    case X86_GOT:
        /* The X forms let the linker rewrite the instruction, which it can do only for a few. */
        if (inst->opcode == X86_CALL_INDIRECT || inst->opcode == X86_JUMP_INDIRECT)
            return R_X86_64_GOTPCRELX;
        return x86_rows[inst->opcode].opcode == 0x8b && !x86_rows[inst->opcode].map && encoding.has_rex
                   ? R_X86_64_REX_GOTPCRELX
                   : R_X86_64_GOTPCREL;
    default: UNREACHABLE();
    }
}

static void encode_row(Emitter *emitter, const MachineInst *inst)
{
    Buffer *out = &emitter->out;
    if (x86_is_untracked(inst))
        buffer_byte(out, NO_TRACK_PREFIX);
    X86Encoding encoding = x86_encode(inst, buffer_reserve(out, X86_CODE_ROOM));
    if (encoding.symbol_offset) {
        int64_t addend = x86_address_is_from_rip(&inst->address) ? encoding.symbol_offset - encoding.size : 0;
        emit_fixup(emitter, out->size + encoding.symbol_offset, relocation_type(inst, encoding), &inst->address,
                   addend);
    }
    out->size += encoding.size;
}

/* Pseudo-instructions that hold a short jump of their own: back over all of `steps`, or else forward over them. */
typedef struct Sequence {
    MachineInst *steps[3];
    unsigned count, condition;
    bool loops;
} Sequence;

static bool is_sequence(const MachineInst *inst)
{
    return inst->opcode == X86_CMOV_VECTOR || inst->opcode == X86_PROBE_STACK;
}

static Sequence sequence_of(MachineFunction *function, const MachineInst *inst)
{
    Reg first = inst->operands[0].reg;
    if (inst->opcode == X86_CMOV_VECTOR) {
        MachineInst *move = x86_new_inst(function, X86_MOVAPS, inst->size, first, inst->operands[2].reg, 0);
        return (Sequence){{move}, 1, inst->variant ^ 1, false};
    }
    MachineInst *touch = x86_new_inst(function, X86_OR_I, 4, 0, 0, 0);
    touch->address = (MachineAddress){.kind = ADDRESS_PLAIN, .modifier = X86_FROM_RSP};
    MachineInst *descend = x86_new_inst(function, X86_SUB_I, 8, RSP, RSP, 0);
    descend->immediate = X86_PAGE_SIZE;
    return (Sequence){{touch, descend, x86_new_inst(function, X86_CMP, 8, RSP, first, 0)}, 3, X86_IF_ABOVE_EQUAL, true};
}

static void encode_sequence(Emitter *emitter, const MachineInst *inst)
{
    Sequence sequence = sequence_of(emitter->function, inst);
    const MachineInst branch = {.opcode = X86_BRANCH, .variant = (uint8_t)sequence.condition};
    Buffer *out = &emitter->out;
    size_t start = out->size;
    buffer_fill(out, 0, sequence.loops ? 0 : branch_forms[0].size);
    for (unsigned i = 0; i < sequence.count; i++)
        encode_row(emitter, sequence.steps[i]);
    int32_t length = (int32_t)(out->size - start);
    buffer_fill(out, 0, sequence.loops ? branch_forms[0].size : 0);
    encode_branch(out->bytes + start + (sequence.loops ? length : 0), &branch, 0, sequence.loops ? -length : length);
}

typedef void RowPrinter(Buffer *out, const MachineInst *inst, const char *symbol);

/* The label is a number that inline assembly is unlikely to use. */
static void print_sequence(Emitter *emitter, const MachineInst *inst, RowPrinter *print_row)
{
    Sequence sequence = sequence_of(emitter->function, inst);
    const char *condition = x86_condition_name(sequence.condition);
    Buffer *out = &emitter->out;
    buffer_format(out, sequence.loops ? "8664:\n" : "\tj%s\t8664f\n", condition);
    for (unsigned i = 0; i < sequence.count; i++) {
        buffer_byte(out, '\t');
        print_row(out, sequence.steps[i], NULL);
        buffer_byte(out, '\n');
    }
    buffer_format(out, sequence.loops ? "\tj%s\t8664b\n" : "8664:\n", condition);
}

static void encode(Emitter *emitter, const MachineInst *inst)
{
    if (goes_to_block(inst))
        emit_branch(emitter, inst, emit_branch_target(emitter, inst),
                    inst->opcode == X86_JUMP ? jump_forms : branch_forms, 2);
    else if (inst->opcode == X86_TLS_CALL)
        encode_tls_call(emitter, inst);
    else if (is_sequence(inst))
        encode_sequence(emitter, inst);
    else if (inst->opcode != X86_INLINE_ASSEMBLY) /* Which is blank, or this would be text. */
        encode_row(emitter, inst);
}

static void print_with(Emitter *emitter, const MachineInst *inst, RowPrinter *print_row)
{
    Buffer *out = &emitter->out;
    if (inst->opcode == X86_TLS_CALL) {
        print_tls_call(emitter, inst);
        return;
    }
    if (is_sequence(inst)) {
        print_sequence(emitter, inst, print_row);
        return;
    }
    if (inst->opcode == X86_INLINE_ASSEMBLY) {
        x86_print_assembly(emitter, inst);
        return;
    }
    buffer_byte(out, '\t');
    if (goes_to_block(inst)) {
        buffer_byte(out, 'j');
        buffer_text(out, inst->opcode == X86_JUMP ? "mp" : x86_condition_name(inst->variant));
        buffer_byte(out, '\t');
        buffer_text(out, emit_block_name(emitter, emit_branch_target(emitter, inst)));
    } else {
        buffer_text(out, x86_is_untracked(inst) ? "notrack " : "");
        print_row(out, inst, operand_name(emitter, &inst->address));
    }
    buffer_byte(out, '\n');
}

static void print(Emitter *emitter, const MachineInst *inst)
{
    print_with(emitter, inst, x86_print);
}

static void print_intel(Emitter *emitter, const MachineInst *inst)
{
    bool fits = inst->opcode != X86_TLS_CALL && inst->opcode != X86_INLINE_ASSEMBLY &&
                (inst->address.kind != ADDRESS_GLOBAL || x86_intel_can_name(emit_symbol_name(emitter, &inst->address)));
    buffer_text(&emitter->out, fits ? "" : ATT_SYNTAX);
    print_with(emitter, inst, fits ? x86_print_intel : x86_print);
    buffer_text(&emitter->out, fits ? "" : INTEL_SYNTAX);
}

static const char *opcode_name(unsigned opcode)
{
    const char *mnemonic = x86_rows[opcode].mnemonic;
    return opcode == X86_BRANCH ? "branch" : mnemonic ? mnemonic : "pseudo";
}

static const char *register_name(Reg reg)
{
    return x86_register_name(reg, 8);
}

const Emission x86_emission = {
    .format = &format,
    .instruction_alignment = 1,
    .function_alignment = 16,
    .loop_alignment = 16,
    .new_jump = new_jump,
    .invert_branch = invert_branch,
    .polish = x86_polish,
    .encode = encode,
    .print = print,
    .print_intel = print_intel,
    .encode_branch = encode_branch,
    .encode_padding = encode_padding,
    .opcode_name = opcode_name,
    .register_name = register_name,
};
