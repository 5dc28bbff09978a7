/* backends/x86/select/memory.c: loads, stores, arithmetic in memory, and atomics. */
#include "backends/x86/select/selector.h"

/* Narrow integers are always zero-extended, which select_is_zero_extended relies on. */
void x86_emit_load(Selector *selector, Type type, Reg result, const X86Memory *memory)
{
    unsigned size = x86_type_size(type);
    if (x86_is_integer(type)) {
        unsigned opcode = size == 1 ? X86_MOVZX8 : size == 2 ? X86_MOVZX16 : X86_MOV;
        EMIT(selector, opcode, MAX(size, 4), result, .memory = memory);
    } else if (type == TYPE_F80) {
        X86Memory exponent = x86_address_at(*memory, 8);
        Reg significand = COMPUTE(selector, X86_CLASS_XMM, X86_MOVQ_LOW, 16, .memory = memory);
        EMIT(selector, X86_PINSRW, 16, result, {significand}, &exponent, .immediate = 4);
    } else {
        unsigned opcode = size == 4 ? X86_MOVSS_LOAD : size == 8 ? X86_MOVSD_LOAD : X86_MOVUPS;
        EMIT(selector, opcode, MAX(size, 16), result, .memory = memory);
    }
}

void x86_emit_store(Selector *selector, Type type, Reg value, const X86Memory *memory)
{
    unsigned size = x86_type_size(type);
    if (x86_is_integer(type)) {
        EMIT(selector, X86_STORE, size, 0, {value}, memory);
    } else if (type == TYPE_F80) {
        X86Memory exponent = x86_address_at(*memory, 8);
        EMIT(selector, X86_MOVSD_STORE, 16, 0, {value}, memory);
        EMIT(selector, X86_STORE, 2, 0, {COMPUTE_INTEGER(selector, X86_PEXTRW, 16, 0, {value}, .immediate = 4)},
             &exponent);
    } else {
        unsigned opcode = size == 4 ? X86_MOVSS_STORE : size == 8 ? X86_MOVSD_STORE : X86_MOVUPS_STORE;
        EMIT(selector, opcode, MAX(size, 16), 0, {value}, memory);
    }
}

void x86_emit_store_value(Selector *selector, Value value, const X86Memory *memory)
{
    const Inst *inst = &selector->insts[value];
    if (inst->op == OP_BITCAST && !type_is_vector(inst->type))
        inst = &selector->insts[value = inst->args[0]];
    unsigned size = x86_type_size(inst->type);
    if (inst->op == OP_CONST && size <= 8 && fits_signed(sign_extend(inst->bits, size * 8), 32))
        EMIT(selector, X86_MOV_MI, size, .memory = memory, .immediate = sign_extend(inst->bits, size * 8));
    else
        x86_emit_store(selector, inst->type, select_register(selector, value), memory);
}

static bool is_load_from(const Selector *selector, Value v, Value store)
{
    return selector->insts[v].args[0] == selector->insts[store].args[0] && select_may_move_load(selector, v, store);
}

static MachineInst *emit_in_place(Selector *selector, unsigned op, Value address, Value operand)
{
    unsigned size = x86_value_size(selector, operand), opcode = x86_immediate_row(op);
    X86Memory memory = x86_address(selector, address);
    int64_t value;
    if (x86_immediate(selector, operand, &value))
        return EMIT(selector, opcode, size, .memory = &memory, .immediate = value);
    return EMIT(selector, opcode - 1, size, 0, {select_register(selector, operand)}, &memory);
}

bool x86_select_in_place(Selector *selector, Value store, uint32_t uses)
{
    Value address = selector->insts[store].args[0];
    const Inst *inst = &selector->insts[selector->insts[store].args[1]];
    if (inst->uses != uses || !x86_is_integer(inst->type) || selector->insts[store].flags & FLAGS_ORDERED)
        return false;
    int64_t amount;
    switch (inst->op) {
    case OP_PTRADD:
        if (!x86_immediate(selector, inst->args[1], &amount) || !fits_signed(inst->stride, 32) ||
            !fits_signed(amount * inst->stride, 32) || !is_load_from(selector, inst->args[0], store))
            return false;
        X86Memory memory = x86_address(selector, address);
        EMIT(selector, X86_ADD_I, 8, .memory = &memory, .immediate = amount * inst->stride);
        return true;
    case OP_ADD:
    case OP_SUB:
    case OP_AND:
    case OP_OR:
    case OP_XOR:
        for (unsigned i = 0; i < (inst->op == OP_SUB ? 1U : 2U); i++) {
            if (is_load_from(selector, inst->args[i], store)) {
                emit_in_place(selector, inst->op, address, inst->args[!i]);
                return true;
            }
        }
        return false;
    default: return false;
    }
}

static void select_store(Selector *selector, Value v)
{
    const Inst *inst = &selector->insts[v];
    Value address = inst->args[0], value = inst->args[1];
    const Inst *stored = &selector->insts[value];
    if (x86_select_in_place(selector, v, 1))
        return;
    X86Memory memory = x86_address_with_room(selector, address);
    unsigned size = x86_type_size(stored->type);
    bool is_nontemporal = inst->access->facts & ACCESS_NONTEMPORAL && !(inst->flags & FLAG_ATOMIC);
    if (inst->access->ordering == ORDERING_SEQ_CST)
        COMPUTE_INTEGER(selector, X86_XCHG, size, 0, {select_register(selector, value)}, &memory);
    else if (is_nontemporal && type_is_vector(stored->type) && (uint64_t)1 << inst->detail >= size)
        EMIT(selector, X86_MOVNTPS, size, 0, {select_register(selector, value)}, &memory);
    else if (is_nontemporal && x86_is_integer(stored->type) && size >= 4)
        EMIT(selector, X86_MOVNTI, size, 0, {select_register(selector, value)}, &memory);
    else if (x86_has(selector, X86_FEATURE_MOVBE) && size <= 8 && select_may_absorb(selector, value, OP_BSWAP))
        EMIT(selector, X86_MOVBE_STORE, size, 0, {select_register(selector, stored->args[0])}, &memory);
    else
        x86_emit_store_value(selector, value, &memory);
}

static void select_atomic_update(Selector *selector, Value v)
{
    static const uint16_t ops[] = {
        [RMW_ADD] = OP_ADD, [RMW_SUB] = OP_SUB, [RMW_AND] = OP_AND, [RMW_OR] = OP_OR, [RMW_XOR] = OP_XOR};
    const Inst *inst = &selector->insts[v];
    unsigned operation = inst->access->rmw_operation, size = x86_type_size(inst->type);
    if (operation != RMW_XCHG && !selector->values[v].reg) {
        emit_in_place(selector, ops[operation], inst->args[0], inst->args[1])->flags |= X86_LOCKED;
        return;
    }
    Reg operand = select_register(selector, inst->args[1]);
    if (operation == RMW_SUB)
        operand = COMPUTE_INTEGER(selector, X86_NEG, MAX(size, 4), 0, {operand});
    X86Memory memory = x86_address(selector, inst->args[0]);
    MachineInst *update = EMIT(selector, operation == RMW_XCHG ? X86_XCHG : X86_XADD, size,
                               select_register(selector, v), {operand}, &memory);
    update->flags |= operation == RMW_XCHG ? 0 : X86_LOCKED;
}

static void select_compare_exchange(Selector *selector, Value v)
{
    const Inst *inst = &selector->insts[v];
    const Value *operands = inst_operands(selector->fn, inst);
    Reg results = select_register(selector, v);
    X86Memory memory = x86_address(selector, operands[0]);
    MachineInst *exchange;
    if (inst->op == OP_CMPXCHG) {
        exchange = EMIT(selector, X86_CMPXCHG, x86_value_size(selector, operands[1]), 0,
                        {select_register(selector, operands[2])}, &memory, .extra = 2);
        add_operand(exchange, ROLE_USE, select_register(selector, operands[1]), RAX);
        add_operand(exchange, ROLE_DEF, results++, RAX);
    } else {
        static const uint8_t registers[] = {RAX, RDX, RBX, RCX};
        x86_selection_of(selector)->demanded_registers |= X86_BIT(RBX);
        exchange = EMIT(selector, X86_CMPXCHG16B, 0, .memory = &memory, .extra = 6);
        for (unsigned i = 0; i < COUNT_OF(registers); i++)
            add_operand(exchange, ROLE_USE, select_register(selector, operands[i + 1]), registers[i]);
        add_operand(exchange, ROLE_DEF, results++, RAX);
        add_operand(exchange, ROLE_DEF, results++, RDX);
    }
    exchange->flags |= X86_LOCKED;
    EMIT(selector, X86_SET, 0, results, .condition = X86_IF_EQUAL);
    x86_selection_of(selector)->has_flag_results = true;
}

static void select_prefetch(Selector *selector, const Inst *inst)
{
    static const uint16_t by_locality[] = {X86_PREFETCHNTA, X86_PREFETCHT2, X86_PREFETCHT1, X86_PREFETCHT0};
    const Value *operands = inst_operands(selector->fn, inst);
    bool is_data = selector->insts[operands[3]].bits;
    if (!is_data)
        return;
    bool writes = selector->insts[operands[1]].bits && x86_has(selector, X86_FEATURE_PRFCHW);
    X86Memory memory = x86_address(selector, operands[0]);
    EMIT(selector, writes ? X86_PREFETCHW : by_locality[selector->insts[operands[2]].bits & 3], 0, .memory = &memory);
}

/* Ordinary x86 accesses are already ordered, except for a store before a load. */
static void select_fence(Selector *selector, const Access *access)
{
    if (access->ordering != ORDERING_SEQ_CST || (access->sync_scope && !strcmp(access->sync_scope, "singlethread")))
        return;
    X86Memory top = {.address = {.kind = ADDRESS_PLAIN, .modifier = X86_FROM_RSP}};
    EMIT(selector, X86_OR_I, 4, .memory = &top)->flags |= X86_LOCKED;
}

void x86_select_memory(Selector *selector, Value v)
{
    const Inst *inst = &selector->insts[v];
    X86Memory memory;
    switch (inst->op) {
    case OP_LOAD:
        memory = x86_address_with_room(selector, inst->args[0]);
        x86_emit_load(selector, inst->type, select_register(selector, v), &memory);
        break;
    case OP_LOAD_LOW:
        memory = x86_address(selector, inst->args[0]);
        EMIT(selector, selector->insts[inst->args[1]].bits == 4 ? X86_MOVD : X86_MOVQ_LOW, 16,
             select_register(selector, v), .memory = &memory);
        break;
    case OP_STORE_LOW:
        memory = x86_address(selector, inst->args[0]);
        x86_emit_store(selector, selector->insts[inst->args[2]].bits == 4 ? TYPE_F32 : TYPE_F64,
                       select_register(selector, inst->args[1]), &memory);
        break;
    case OP_STORE: select_store(selector, v); break;
    case OP_RMW: select_atomic_update(selector, v); break;
    case OP_PREFETCH: select_prefetch(selector, inst); break;
    case OP_FENCE: select_fence(selector, inst->access); break;
    default: select_compare_exchange(selector, v); break;
    }
}
