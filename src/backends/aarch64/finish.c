/* backends/aarch64/finish.c: once the frame is known, turns everything into instructions that can be encoded. */
#include "backends/aarch64/features.h"
#include "backends/aarch64/marks.h"
#include "backends/aarch64/sve/sve.h"

static void put_copy(A64Writer *writer, const MachineInst *copy)
{
    static const uint16_t opcodes[] = {A64_MOV, A64_FMOV, A64_V_MOV};
    if (copy->operands[0].reg != copy->operands[1].reg)
        a64_put(writer, opcodes[copy->variant], 8, copy->operands[0].reg, copy->operands[1].reg, 0);
}

static void put_symbol_access(A64Writer *writer, unsigned opcode, Reg reg, Reg page, MachineAddress address)
{
    a64_put(writer, A64_ADRP, 8, page, 0, 0)->address = address;
    address.base = opcode == A64_ADD_LOW ? 0 : 2;
    a64_put(writer, opcode, a64_rows[opcode].sizes, reg, page, 0)->address = address;
}

/* An offset from an entry of the GOT is in `immediate`. */
static void put_address(A64Writer *writer, const MachineInst *inst)
{
    Reg result = inst->operands[0].reg;
    if (inst->address.kind == ADDRESS_PLAIN) {
        a64_put_addition(writer, result, a64_base_register(inst), inst->address.displacement);
        return;
    }
    put_symbol_access(writer, inst->address.modifier ? A64_LDR_X : A64_ADD_LOW, result, result, inst->address);
    a64_put_addition(writer, result, result, inst->immediate);
}

/* The linker may rewrite this sequence, and so needs these registers. */
static void put_tls_call(A64Writer *writer, const MachineInst *inst)
{
    put_symbol_access(writer, A64_LDR_X, X0 + 1, X0, inst->address);
    a64_put(writer, A64_ADD_LOW, 8, X0, X0, 0)->address = inst->address;
    a64_put(writer, A64_BLR, 8, X0 + 1, 0, 0)->address = inst->address;
}

/* Takes the stack pointer down to `bottom`, and touches each page on the way. */
static void put_probe(A64Writer *writer, Reg bottom)
{
    a64_put_addition(writer, A64_SP, A64_SP, -A64_PAGE_SIZE);
    a64_put(writer, A64_CMP_E, 8, A64_SP, bottom, 0)->variant = A64_UXTX;
    a64_put_skip(writer, A64_B_IF, 0, A64_LS, 3);
    for (unsigned i = 0; i < 2; i++) {
        MachineInst *touch = a64_put(writer, A64_LDR_X, 8, A64_ZERO, 0, 0);
        touch->address = a64_address_from(A64_SP, 0);
        touch->flags = A64_IS_VOLATILE;
        if (i)
            break;
        a64_put_skip(writer, A64_B, 0, 0, -4);
        a64_put_addition(writer, A64_SP, bottom, 0);
    }
}

/* Returns false if it stays. */
static bool expand(A64Writer *writer, const MachineInst *inst)
{
    switch (inst->opcode) {
    case MACHINE_COPY: put_copy(writer, inst); break;
    case A64_CONSTANT: a64_put_constant(writer, inst->operands[0].reg, (uint64_t)inst->immediate); break;
    case A64_ADDRESS: put_address(writer, inst); break;
    case A64_POOL_LOAD:
        put_symbol_access(writer, A64_LDR_B + log2_floor(inst->size), inst->operands[0].reg, A64_SCRATCH,
                          inst->address);
        break;
    case A64_TLS_CALL: put_tls_call(writer, inst); break;
    case A64_UPDATE:
    case A64_EXCHANGE:
    case A64_READ_PAIR:
    case A64_WRITE_PAIR:
    case A64_EXCHANGE_PAIR: a64_put_exclusive_loop(writer, inst); break;
    case A64_STRIP: a64_put_strip(writer, inst); break;
    case A64_PROBE: put_probe(writer, inst->operands[0].reg); break;
    default: return false;
    }
    return true;
}

static void bring_within_reach(A64Writer *writer, MachineInst *inst)
{
    int32_t offset = inst->address.displacement, near = offset & 0xfff;
    unsigned size = a64_rows[inst->opcode].sizes;
    bool (*fits)(int64_t, unsigned) = a64_last_kind(inst->opcode) == A64_KIND_PAIR ? a64_fits_pair : a64_fits_offset;
    if (inst->address.kind != ADDRESS_PLAIN || fits(offset, size))
        return;
    near = fits(near, size) ? near : 0;
    a64_put_addition(writer, A64_SCRATCH, a64_base_register(inst), (int64_t)offset - near);
    inst->address = a64_address_from(A64_SCRATCH, near);
}

void a64_finish(MachineFunction *function)
{
    static const uint16_t spills[] = {A64_STR_X, A64_STR_D, A64_STR_Q}, reloads[] = {A64_LDR_X, A64_LDR_D, A64_LDR_Q};
    for (uint32_t i = 0; i < function->order.count; i++) {
        A64Writer writer = {function, machine_block(function, function->order.items[i]), NULL};
        for (MachineInst *inst = writer.block->first, *next; inst; inst = next) {
            next = inst->next;
            writer.before = inst;
            if (a64_expand_scalable(&writer, inst)) {
                machine_remove(writer.block, inst);
                continue;
            }
            if (inst->opcode == MACHINE_SPILL || inst->opcode == MACHINE_RELOAD)
                inst->opcode = (inst->opcode == MACHINE_SPILL ? spills : reloads)[inst->variant];
            if (inst->address.kind == ADDRESS_SLOT || inst->address.kind == ADDRESS_OUTGOING)
                a64_resolve_frame_address(function, &inst->address);
            if (expand(&writer, inst))
                machine_remove(writer.block, inst);
            else if (a64_last_kind(inst->opcode) == A64_KIND_MEMORY || a64_last_kind(inst->opcode) == A64_KIND_PAIR)
                bring_within_reach(&writer, inst);
        }
    }
    if (a64_function(function)->has_assembly)
        a64_finish_assembly(function);
    a64_zero_registers(function);
    a64_check_units(function);
}
