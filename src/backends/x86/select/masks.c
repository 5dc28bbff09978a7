/* backends/x86/select/masks.c: AVX-512's mask registers: making masks, moving their bits, and obeying them.
 *
 * The bits above a mask's lanes hold anything. A select is done by masking the instruction that gives its operand,
 * wherever that one takes a mask of the same lanes. */
#include "backends/x86/select/selector.h"
#include "backends/x86/vector/vector.h"

/* `first_row` is for bytes, and is followed by those for wider lanes. */
static unsigned row_for_lanes(unsigned first_row, Type type)
{
    return first_row + log2_floor(type_width(type) / 8);
}

/* `merged` gives the lanes that are off; if it is 0, the row or X86_ZEROING does. */
static void add_mask(MachineInst *inst, Reg mask, Reg merged)
{
    for (uint32_t i = 0; i < inst->operand_count; i++)
        inst->operands[i].flags &= (uint8_t)~OPERAND_MAY_BE_MEMORY;
    if (merged) {
        add_operand(inst, ROLE_USE, merged, 0);
        inst->operands[inst->operand_count - 1].flags = OPERAND_TIED;
    }
    add_operand(inst, ROLE_USE, mask, 0);
    inst->flags = (inst->flags & ~MACHINE_COMMUTES) | X86_MASKED;
}

static bool may_be_zero(const Selector *selector, Value v)
{
    return value_is_zero(selector->fn, v) || value_is_undefined(selector->fn, v);
}

static void mask_result(Selector *selector, MachineInst *inst, Value mask, Value otherwise)
{
    bool clears = may_be_zero(selector, otherwise);
    Reg kept = clears ? 0 : select_register(selector, otherwise);
    add_mask(inst, select_register(selector, mask), kept);
    inst->flags |= clears ? X86_ZEROING : 0;
}

/* Computes `v` here, if it is likely to be one instruction that nothing else needs. Returns that, or null. */
static MachineInst *absorb_instruction(Selector *selector, Value v)
{
    while (select_may_absorb(selector, v, OP_BITCAST))
        v = selector->insts[v].args[0];
    const Inst *inst = &selector->insts[v];
    if (inst->uses != 1 || inst->block != selector->block || !x86_may_take_mask(selector->fn, inst))
        return NULL;
    Reg result = select_register(selector, v);
    selector->hooks->select(selector, v);
    selector->values[v].is_defined = true;
    MachineInst *last =
        selector->before ? selector->before->previous : machine_block(selector->function, selector->block)->last;
    bool is_free = x86_rows[last->opcode].mask_lane_bits && !(last->flags & X86_MASKED);
    return is_free && last->operands[0].reg == result ? last : NULL;
}

/* Comparisons. */

static void select_comparison(Selector *selector, const Inst *inst, Reg result)
{
    static const uint8_t controls[] = {[IF_EQUAL] = 0,
                                       [IF_LESS] = 1,
                                       [IF_LESS | IF_EQUAL] = 2,
                                       [IF_LESS | IF_GREATER] = 4,
                                       [IF_GREATER | IF_EQUAL] = 5,
                                       [IF_GREATER] = 6};
    Value left = inst->args[0], right = inst->args[1];
    Type type = selector->insts[left].type;
    unsigned size = x86_type_size(type), predicate = inst->detail;
    if (predicate == ICMP_SLT && value_is_zero(selector->fn, right)) {
        EMIT(selector, row_for_lanes(X86_VPMOVB2M, type), size, result, {select_register(selector, left)});
        return;
    }
    if (predicate_is_equality(predicate) && value_is_zero(selector->fn, right) &&
        !x86_may_be_memory(selector, left, size, false)) {
        const Value *factors = select_may_absorb(selector, left, OP_AND) ? selector->insts[left].args : NULL;
        x86_emit_binary(selector, row_for_lanes(predicate == ICMP_EQ ? X86_VPTESTNMB : X86_VPTESTMB, type), size,
                        result, factors ? factors[0] : left, factors ? factors[1] : left);
        return;
    }
    if (x86_may_be_memory(selector, left, size, false)) {
        SWAP(left, right);
        predicate = predicate_swapped(predicate);
    }
    bool is_float = inst->op == OP_FCMP;
    unsigned row = is_float ? X86_VCMPPS_MASK + (type_width(type) == 64)
                            : row_for_lanes(predicate_is_unsigned(predicate) ? X86_VPCMPUB : X86_VPCMPB, type);
    X86Source source = x86_row_source(selector, &x86_rows[row], right, size);
    EMIT(selector, row, size, result, {x86_operand_register(selector, left), source.reg}, &source.memory,
         .immediate = is_float ? x86_comparison_control(predicate) : controls[predicate & 7]);
}

/* Masks as bits. */

static bool is_inversion(const Selector *selector, Value v)
{
    return selector->insts[v].op == OP_XOR && value_is_all_ones(selector->fn, selector->insts[v].args[1]);
}

static void select_logic(Selector *selector, Value v, Reg result)
{
    const Inst *inst = &selector->insts[v];
    if (is_inversion(selector, v)) {
        EMIT(selector, X86_KNOTQ, 0, result, {select_register(selector, inst->args[0])});
        return;
    }
    for (unsigned i = 2; inst->op == OP_AND && i--;) {
        Value own = inst->args[i], other = inst->args[!i];
        /* The other mask must be there before the comparison, which goes last. */
        MachineInst *comparison = absorb_instruction(selector, own);
        if (comparison) {
            comparison->operands[0].reg = result;
            add_mask(comparison, select_register(selector, other), 0);
            return;
        }
        if (is_inversion(selector, own)) {
            EMIT(selector, X86_KANDNQ, 0, result,
                 {select_register(selector, selector->insts[own].args[0]), select_register(selector, other)});
            return;
        }
    }
    EMIT(selector, X86_KANDQ + inst->op - OP_AND, 0, result,
         {select_register(selector, inst->args[0]), select_register(selector, inst->args[1])});
}

static Reg shift_mask(Selector *selector, unsigned row, Reg mask, uint64_t amount)
{
    return COMPUTE(selector, X86_CLASS_MASK, row, 0, 0, {mask}, .immediate = (int64_t)amount);
}

static void select_join(Selector *selector, const Inst *inst, Reg result)
{
    Reg low = select_register(selector, inst->args[0]), high = select_register(selector, inst->args[1]);
    if (inst->bits >= 8) {
        EMIT(selector, X86_KUNPCKBW + log2_floor(inst->bits / 8), 0, result, {high, low});
        return;
    }
    if (x86_mask_extent(selector->fn, inst->args[0]) > inst->bits)
        low = shift_mask(selector, X86_KSHIFTRQ, shift_mask(selector, X86_KSHIFTLQ, low, 64 - inst->bits),
                         64 - inst->bits);
    EMIT(selector, X86_KORQ, 0, result, {low, shift_mask(selector, X86_KSHIFTLQ, high, inst->bits)});
}

static void select_move_to_integer(Selector *selector, Value mask, Reg result)
{
    uint32_t lanes = type_lanes(selector->insts[mask].type);
    unsigned row = X86_KMOVB_OUT + log2_floor(MAX(lanes / 8, 1));
    Reg source = select_register(selector, mask);
    if (lanes >= 8 || x86_mask_extent(selector->fn, mask) <= lanes)
        EMIT(selector, row, 0, result, {source});
    else
        EMIT(selector, X86_AND_I, 4, result, {COMPUTE_INTEGER(selector, row, 0, 0, {source})},
             .immediate = (int64_t)low_mask(lanes));
}

/* Selects. */

/* The table's rows for logic mask dwords. */
static unsigned with_qword_lanes(unsigned row)
{
    if (row >= X86_PAND && row <= X86_PXOR)
        return X86_VPANDQ + row - X86_PAND;
    return row >= X86_ANDPS && row <= X86_XORPS ? X86_VPANDQ + row - X86_ANDPS : row;
}

static bool try_masking(Selector *selector, MachineInst *inst, const Inst *select)
{
    unsigned width = type_width(select->type), opcode = width == 64 ? with_qword_lanes(inst->opcode) : inst->opcode;
    const X86Row *row = &x86_rows[opcode];
    unsigned kind = row->operands[0].kind, size = x86_type_size(select->type);
    if (row->mask_lane_bits != width || (opcode != inst->opcode && inst->flags & X86_BROADCAST) ||
        inst->size != (kind == X86_KIND_V   ? size
                       : kind == X86_KIND_H ? 2 * size
                                            : 0))
        return false;
    if (row->operands[1].kind != X86_KIND_TIED || may_be_zero(selector, select->args[2])) {
        mask_result(selector, inst, select->args[0], select->args[2]);
    } else if (inst->operands[1].reg == select_register(selector, select->args[2])) {
        add_mask(inst, select_register(selector, select->args[0]), 0);
    } else {
        return false;
    }
    inst->opcode = (uint16_t)opcode;
    return true;
}

static void select_choice(Selector *selector, const Inst *inst, Reg result)
{
    MachineInst *absorbed = absorb_instruction(selector, inst->args[1]);
    if (absorbed && try_masking(selector, absorbed, inst)) {
        absorbed->operands[0].reg = result;
        return;
    }
    unsigned size = x86_type_size(inst->type);
    bool clears = may_be_zero(selector, inst->args[2]);
    unsigned row = row_for_lanes(clears ? X86_VMOVDQU8 : X86_VPBLENDMB, inst->type);
    X86Source source = x86_row_source(selector, &x86_rows[row], inst->args[1], size);
    if (clears) {
        mask_result(selector, EMIT(selector, row, size, result, {source.reg}, &source.memory), inst->args[0],
                    inst->args[2]);
    } else {
        Reg mask_register = select_register(selector, inst->args[0]);
        add_mask(EMIT(selector, row, size, result, {x86_operand_register(selector, inst->args[2]), source.reg},
                      &source.memory),
                 mask_register, 0);
    }
}

/* Accesses. */

/* Both destroy their mask, and a gather's result may not be the register of its indices. */
static void select_indexed_access(Selector *selector, Value v)
{
    const Inst *inst = &selector->insts[v];
    IndexedAccess access = indexed_access(selector->fn, inst);
    Type data = selector->insts[access.data].type, indices = selector->insts[access.indices].type;
    bool loads = inst->op == OP_INDEXED_LOAD;
    unsigned row =
        (loads ? X86_VPGATHERDD_MASK : X86_VPSCATTERDD) + (type_width(indices) == 64) * 2 + (type_width(data) == 64);
    X86Memory memory =
        x86_register_address(value_is_zero(selector->fn, access.base) ? 0 : select_register(selector, access.base), 0);
    memory.index = select_register(selector, access.indices);
    memory.address.scale_log2 = log2_floor(access.stride) & 3;
    /* The instruction waits for what its destination held before. */
    Reg source = loads && may_be_zero(selector, access.data) ? x86_zero_vector(selector, x86_class_of(data))
                                                             : select_register(selector, access.data);
    MachineInst *emitted = EMIT(selector, row, MAX(x86_type_size(data), x86_type_size(indices)),
                                loads ? select_register(selector, v) : 0, {source}, &memory);
    if (loads)
        emitted->operands[0].role = ROLE_EARLY_DEF;
    add_operand(emitted, ROLE_EARLY_DEF, x86_temporary(selector, X86_CLASS_MASK), 0);
    add_mask(emitted, select_register(selector, access.mask), 0);
    MachineOperand *mask = &emitted->operands[emitted->operand_count - 1];
    mask->flags = OPERAND_TIED;
    mask->tied_to = (uint8_t)(emitted->operand_count - 2);
}

static void select_masked_store(Selector *selector, const Inst *inst)
{
    Type type = selector->insts[inst->args[1]].type;
    X86Memory memory = x86_address(selector, inst->args[0]);
    Reg mask_register = select_register(selector, inst->args[2]);
    add_mask(EMIT(selector, row_for_lanes(X86_VMOVDQU8_STORE, type), x86_type_size(type), 0,
                  {select_register(selector, inst->args[1])}, &memory),
             mask_register, 0);
}

bool x86_select_with_mask(Selector *selector, Value v)
{
    const Inst *inst = &selector->insts[v];
    const Value *operands = inst_operands(selector->fn, inst);
    bool has_mask = x86_is_mask(inst->type);
    for (uint32_t i = 0; i < MIN(inst->count, 3U); i++)
        has_mask |= x86_is_mask(selector->insts[operands[i]].type);
    if (!has_mask)
        return false;
    Reg result = inst->type ? select_register(selector, v) : 0;
    unsigned size = x86_type_size(inst->type);
    switch (inst->op) {
    case OP_ICMP:
    case OP_FCMP: select_comparison(selector, inst, result); break;
    case OP_AND:
    case OP_OR:
    case OP_XOR: select_logic(selector, v, result); break;
    case OP_SELECT: select_choice(selector, inst, result); break;
    case OP_JOIN_MASKS: select_join(selector, inst, result); break;
    case OP_MOVE_MASK: select_move_to_integer(selector, operands[0], result); break;
    case OP_BITS_TO_MASK: EMIT(selector, X86_KMOVQ_IN, 0, result, {select_register(selector, operands[0])}); break;
    case OP_SLICE_MASK:
        EMIT(selector, X86_KSHIFTRQ, 0, result, {select_register(selector, operands[0])},
             .immediate = (int64_t)inst->bits);
        break;
    case OP_SEXT:
        EMIT(selector, row_for_lanes(X86_VPMOVM2B, inst->type), size, result, {select_register(selector, operands[0])});
        break;
    case OP_COMPRESS:
    case OP_EXPAND: {
        unsigned row = row_for_lanes(inst->op == OP_COMPRESS ? X86_VPCOMPRESSB : X86_VPEXPANDB, inst->type);
        /* With zeroing, AMD's CPUs wait for the old value of the destination. */
        mask_result(selector, EMIT(selector, row, size, result, {select_register(selector, operands[0])}), operands[1],
                    operands[value_is_undefined(selector->fn, operands[2]) ? 0 : 2]);
        break;
    }
    case OP_MASKED_LOAD: {
        X86Memory memory = x86_address(selector, operands[0]);
        mask_result(selector, EMIT(selector, row_for_lanes(X86_VMOVDQU8, inst->type), size, result, .memory = &memory),
                    operands[1], operands[2]);
        break;
    }
    case OP_MASKED_STORE: select_masked_store(selector, inst); break;
    case OP_INDEXED_LOAD:
    case OP_INDEXED_STORE: select_indexed_access(selector, v); break;
    default: { /* A blend from the shuffler, whose third operand is its mask. */
        Reg mask_register = select_register(selector, operands[2]);
        add_mask(EMIT(selector, x86_row_of_op(inst->op), size, result,
                      {x86_operand_register(selector, operands[0]), x86_operand_register(selector, operands[1])}),
                 mask_register, 0);
        break;
    }
    }
    return true;
}
