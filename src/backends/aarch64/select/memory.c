/* backends/aarch64/select/memory.c: loads, stores and prefetches. */
#include "backends/aarch64/select/selector.h"

static bool is_integer_register(const Selector *selector, Reg reg)
{
    return !reg_is_virtual(reg) || machine_register(selector->function, reg)->reg_class == A64_CLASS_INTEGER;
}

MachineInst *a64_emit_load(Selector *selector, unsigned size, Reg result, A64Memory memory)
{
    unsigned opcode = (is_integer_register(selector, result) ? A64_LDRB : A64_LDR_B) + log2_floor(size);
    return EMIT(selector, opcode, size, result, .memory = &memory);
}

MachineInst *a64_emit_store(Selector *selector, unsigned size, Reg value, A64Memory memory)
{
    unsigned opcode = (is_integer_register(selector, value) ? A64_STRB : A64_STR_B) + log2_floor(size);
    return EMIT(selector, opcode, size, 0, {value}, .memory = &memory);
}

static void select_prefetch(Selector *selector, const Inst *inst)
{
    enum { STREAMING = 1, INSTRUCTIONS = 8, FOR_STORE = 16 };
    const Value *operands = inst_operands(selector->fn, inst);
    uint64_t locality = selector->insts[operands[2]].bits & 3;
    uint64_t purpose = !selector->insts[operands[3]].bits  ? INSTRUCTIONS
                       : selector->insts[operands[1]].bits ? FOR_STORE
                                                           : 0;
    EMIT(selector, A64_PRFM, 8, 0, {select_register(selector, operands[0])},
         .immediate = (int64_t)(purpose | (locality ? 2 * (3 - locality) : STREAMING)));
}

static MachineInst *select_store(Selector *selector, const Inst *inst)
{
    Value value = inst->args[1];
    if (selector->insts[value].op == OP_BITCAST && !type_is_vector(selector->insts[value].type))
        value = selector->insts[value].args[0];
    unsigned size = inst->op == OP_STORE_LOW ? (unsigned)selector->insts[inst->args[2]].bits
                                             : a64_type_size(selector->insts[value].type);
    const Inst *number = &selector->insts[value];
    bool is_quick_integer = number->op == OP_CONST && type_is_float(number->type) && !type_is_vector(number->type) &&
                            size <= 8 && number->bits && a64_constant_cost(number->bits) <= 2;
    Reg stored = is_quick_integer ? a64_integer_constant(selector, number->bits)
                 : size <= 8      ? a64_register_or_zero(selector, value)
                                  : select_register(selector, value);
    return a64_emit_store(selector, size, stored, a64_address(selector, inst->args[0], size));
}

void a64_select_memory(Selector *selector, Value v)
{
    const Inst *inst = &selector->insts[v];
    MachineInst *access;
    if (inst->op == OP_PREFETCH) {
        select_prefetch(selector, inst);
        return;
    }
    if (inst->access->ordering > ORDERING_MONOTONIC) {
        a64_select_atomic(selector, v);
        return;
    }
    if (inst->op == OP_LOAD || inst->op == OP_LOAD_LOW) {
        unsigned size = inst->op == OP_LOAD ? a64_type_size(inst->type) : (unsigned)selector->insts[inst->args[1]].bits;
        A64Memory address = a64_address(selector, inst->args[0], size);
        access = a64_emit_load(selector, size, select_register(selector, v), address);
    } else {
        access = select_store(selector, inst);
    }
    access->flags |= inst->flags & FLAGS_ORDERED ? A64_IS_VOLATILE : 0;
}
