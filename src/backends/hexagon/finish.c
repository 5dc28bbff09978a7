/* backends/hexagon/finish.c: spells out copies, spills and pseudo-instructions, and gives slots their addresses. */
#include "backends/hexagon/function.h"

MachineInst *hex_put(HexWriter *writer, unsigned row, const Reg *registers, int64_t immediates)
{
    const HexRow *facts = &hex_rows[row];
    MachineInst *inst = machine_new_inst(writer->function, row, facts->register_count);
    inst->immediate = immediates;
    inst->location = writer->before ? writer->before->location : NULL;
    inst->position = writer->before ? writer->before->position : 0;
    for (unsigned i = 0; i < facts->register_count; i++)
        inst->operands[i] =
            (MachineOperand){.reg = registers[i], .role = i < facts->result_count ? ROLE_DEF : ROLE_USE};
    machine_insert(writer->block, writer->before, inst);
    return inst;
}

static void put_copy(HexWriter *writer, HexClass reg_class, Reg to, Reg from)
{
    if (to == from)
        return;
    switch (reg_class) {
    case HEX_CLASS_RR: HEX_PUT(writer, A2_COMBINEW, 0, to, from + 1, from); break;
    case HEX_CLASS_P: HEX_PUT(writer, C2_OR, 0, to, from, from); break;
    case HEX_CLASS_V: HEX_PUT(writer, V6_VASSIGN, 0, to, from); break;
    case HEX_CLASS_VV: HEX_PUT(writer, V6_VCOMBINE, 0, to, from + 1, from); break;
    case HEX_CLASS_Q: HEX_PUT(writer, V6_PRED_OR, 0, to, from, from); break;
    default: HEX_PUT(writer, A2_TFR, 0, to, from);
    }
}

/* Its base is the first input that is a word. */
static void resolve_access(HexWriter *writer, MachineInst *inst)
{
    const HexRow *row = &hex_rows[inst->opcode];
    int32_t offset = hex_immediate(inst, 0);
    Reg base = hex_frame_base(writer->function, &inst->address, &offset);
    inst->address = (MachineAddress){0};
    if (!row->immediates[0].is_extendable && !hex_row_takes(inst->opcode, offset)) {
        HexWriter ahead = {writer->function, writer->block, inst};
        HEX_PUT(&ahead, A2_ADDI, hex_immediates(offset, 0), HEX_SCRATCH, base);
        base = HEX_SCRATCH;
        offset = 0;
    }
    unsigned index = row->result_count;
    while (row->registers[index].reg_class != HEX_CLASS_R)
        index++;
    inst->operands[index].reg = base;
    inst->immediate = hex_immediates(offset, hex_immediate(inst, 1));
}

static void put_slot_access(HexWriter *writer, const MachineInst *move, HexClass reg_class, Reg reg, int32_t offset)
{
    static const uint16_t rows[][2] = {[HEX_CLASS_R] = {HEX_STORE_W, HEX_LOAD_W},
                                       [HEX_CLASS_LOW_R] = {HEX_STORE_W, HEX_LOAD_W},
                                       [HEX_CLASS_RR] = {HEX_STORE_D, HEX_LOAD_D},
                                       [HEX_CLASS_V] = {HEX_STORE_V, HEX_LOAD_V}};
    bool loads = move->opcode == MACHINE_RELOAD;
    MachineInst *inst = hex_put(writer, rows[reg_class][loads], (Reg[HEX_MAX_REGISTERS]){reg, reg}, offset);
    inst->address = move->address;
    hex_set_origins(inst, HEX_FROM_SPILL);
    resolve_access(writer, inst);
}

/* Predicates reach memory through a scratch register. */
static void put_spill_or_reload(HexWriter *writer, const MachineInst *move)
{
    Reg reg = move->operands[0].reg;
    bool loads = move->opcode == MACHINE_RELOAD;
    if (move->variant == HEX_CLASS_VV) {
        put_slot_access(writer, move, HEX_CLASS_V, reg, 0);
        put_slot_access(writer, move, HEX_CLASS_V, reg + 1, HEX_VECTOR_SIZE);
    } else if (move->variant == HEX_CLASS_P) {
        if (!loads)
            HEX_PUT(writer, C2_TFRPR, 0, HEX_SCRATCH, reg);
        put_slot_access(writer, move, HEX_CLASS_R, HEX_SCRATCH, 0);
        if (loads)
            HEX_PUT(writer, C2_TFRRP, 0, reg, HEX_SCRATCH);
    } else if (move->variant == HEX_CLASS_Q) {
        if (loads)
            put_slot_access(writer, move, HEX_CLASS_V, HEX_VECTOR_SCRATCH, 0);
        HEX_PUT(writer, A2_TFRSI, UINT32_MAX, HEX_SCRATCH);
        if (loads) {
            HEX_PUT(writer, V6_VANDVRT, 0, reg, HEX_VECTOR_SCRATCH, HEX_SCRATCH);
            return;
        }
        HEX_PUT(writer, V6_VANDQRT, 0, HEX_VECTOR_SCRATCH, reg, HEX_SCRATCH);
        put_slot_access(writer, move, HEX_CLASS_V, HEX_VECTOR_SCRATCH, 0);
    } else {
        put_slot_access(writer, move, move->variant, reg, 0);
    }
}

static void put_address(HexWriter *writer, Reg to, MachineAddress address, int32_t offset)
{
    const MachineFunction *function = writer->function;
    if (address.kind < ADDRESS_GLOBAL) {
        Reg base = hex_frame_base(function, &address, &offset);
        HEX_PUT(writer, A2_ADDI, hex_immediates(offset, 0), to, base);
    } else if (address.modifier == HEX_THROUGH_GOT) {
        const Global *table = module_declare_variable(function->fn->module, "_GLOBAL_OFFSET_TABLE_");
        HEX_PUT(writer, ADD_PC, 0, to)->address = (MachineAddress){.kind = ADDRESS_GLOBAL, .global = table};
        HEX_PUT(writer, LOAD_W, 0, to, to)->address = address;
        if (offset)
            HEX_PUT(writer, A2_ADDI, hex_immediates(offset, 0), to, to);
    } else {
        unsigned row = function->context->target->relocation_model == RELOCATION_STATIC ? HEX_A2_TFRSI : HEX_ADD_PC;
        hex_put(writer, row, (Reg[HEX_MAX_REGISTERS]){to}, hex_immediates(offset, 0))->address = address;
    }
}

static void put_long_constant(HexWriter *writer, Reg to, int32_t low, int32_t high)
{
    if (fits_signed(low, 8)) {
        HEX_PUT(writer, A2_COMBINEII, hex_immediates(high, low), to);
    } else if (fits_signed(high, 8)) {
        HEX_PUT(writer, COMBINE_WIDE_LOW, hex_immediates(high, low), to);
    } else {
        HEX_PUT(writer, A2_TFRSI, hex_immediates(low, 0), to);
        HEX_PUT(writer, A2_TFRSI, hex_immediates(high, 0), to + 1);
    }
}

static void put_splat(HexWriter *writer, Reg to, int32_t word)
{
    if (!word) {
        HEX_PUT(writer, V6_VXOR, 0, to, to, to);
        return;
    }
    bool repeats = !fits_signed(word, 16) && (uint32_t)word >> 16 == (word & UINT16_MAX);
    HEX_PUT(writer, A2_TFRSI, hex_immediates(repeats ? sign_extend((uint32_t)word, 16) : word, 0), HEX_SCRATCH);
    hex_put(writer, repeats ? HEX_V6_LVSPLATH : HEX_V6_LVSPLATW, (Reg[HEX_MAX_REGISTERS]){to, HEX_SCRATCH}, 0);
}

static void put_vector_choice(HexWriter *writer, const MachineOperand *operands)
{
    for (unsigned arm = 0; arm < 2; arm++) {
        if (operands[2 + arm].reg != operands[0].reg)
            HEX_PUT(writer, V6_VASSIGN_IF, 0, operands[0].reg, operands[1].reg, operands[2 + arm].reg)->flags =
                arm ? HEX_IS_NEGATED : 0;
    }
}

static void put_conditional_sum(HexWriter *writer, const MachineInst *inst)
{
    const MachineOperand *operands = inst->operands;
    bool has_register = inst->opcode == HEX_ADD_WHEN;
    Reg registers[HEX_MAX_REGISTERS] = {operands[0].reg, operands[2].reg, operands[0].reg,
                                        has_register ? operands[3].reg : 0};
    hex_put(writer, has_register ? HEX_A2_ADD_IF : HEX_A2_ADDI_IF, registers, inst->immediate)->flags =
        inst->flags & HEX_IS_NEGATED;
}

/* Returns whether it has been replaced. */
static bool spell_out(HexWriter *writer, const MachineInst *inst)
{
    Reg to = inst->operand_count ? inst->operands[0].reg : 0;
    switch (inst->opcode) {
    case MACHINE_COPY: put_copy(writer, inst->variant, to, inst->operands[1].reg); break;
    case MACHINE_SPILL:
    case MACHINE_RELOAD: put_spill_or_reload(writer, inst); break;
    case HEX_A2_TFR:
    case HEX_V6_VASSIGN: return to == inst->operands[1].reg;
    case HEX_A2_COMBINEW:
    case HEX_V6_VCOMBINE: return to == inst->operands[2].reg && to + 1 == inst->operands[1].reg;
    case HEX_ADDRESS: put_address(writer, to, inst->address, hex_immediate(inst, 0)); break;
    case HEX_LONG_CONSTANT: put_long_constant(writer, to, hex_immediate(inst, 0), hex_immediate(inst, 1)); break;
    case HEX_PREDICATE_CONSTANT:
        hex_put(writer, inst->immediate ? HEX_C2_CMPEQ : HEX_C2_CMPGT, (Reg[HEX_MAX_REGISTERS]){to, HEX_FP, HEX_FP}, 0);
        break;
    case HEX_MASK_CONSTANT:
        hex_put(writer, inst->immediate ? HEX_V6_VEQW : HEX_V6_VGTW,
                (Reg[HEX_MAX_REGISTERS]){to, HEX_VECTOR_SCRATCH, HEX_VECTOR_SCRATCH}, 0);
        break;
    case HEX_SPLAT_CONSTANT: put_splat(writer, to, hex_immediate(inst, 0)); break;
    case HEX_ZERO_PAIR: HEX_PUT(writer, V6_VSUBW_DV, 0, to, to, to); break;
    case HEX_POOL_CONSTANT:
        put_address(writer, HEX_SCRATCH, inst->address, 0);
        hex_set_origins(HEX_PUT(writer, LOAD_V, 0, to, HEX_SCRATCH), HEX_FROM_POOL);
        break;
    case HEX_ADD_HIGH_PRODUCT:
        HEX_PUT(writer, M2_MACI, 0, to + 1, to + 1, inst->operands[2].reg, inst->operands[3].reg);
        break;
    case HEX_ADD_WHEN:
    case HEX_ADDI_WHEN: put_conditional_sum(writer, inst); break;
    case HEX_SELECT_V: put_vector_choice(writer, inst->operands); break;
    default: return false;
    }
    return true;
}

void hex_finish(MachineFunction *function)
{
    for (uint32_t i = 0; i < function->order.count; i++) {
        MachineBlock *block = machine_block(function, function->order.items[i]);
        for (MachineInst *inst = block->first, *next; inst; inst = next) {
            next = inst->next;
            for (MachineOperand *operand = inst->operands; operand < inst->operands + inst->operand_count; operand++) {
                operand->reg += (operand->flags & HEX_HIGH_HALF) != 0;
                operand->flags &= (uint8_t) ~(HEX_LOW_HALF | HEX_HIGH_HALF);
            }
            HexWriter writer = {function, block, inst};
            if (spell_out(&writer, inst))
                machine_remove(block, inst);
            else if (inst->address.kind == ADDRESS_SLOT || inst->address.kind == ADDRESS_OUTGOING)
                resolve_access(&writer, inst);
        }
    }
    hex_reshape_blocks(function);
}
