/* backends/x86/select/conditions.c: comparisons, and the branches, selects and booleans that read their flags. */
#include "backends/x86/select/selector.h"

static unsigned integer_condition(unsigned predicate)
{
    static const uint8_t conditions[2][7] = {
        {0, X86_IF_EQUAL, X86_IF_ABOVE, X86_IF_ABOVE_EQUAL, X86_IF_BELOW, X86_IF_BELOW_EQUAL, X86_IF_NOT_EQUAL},
        {0, 0, X86_IF_GREATER, X86_IF_GREATER_EQUAL, X86_IF_LESS, X86_IF_LESS_EQUAL, 0}};
    return conditions[predicate_is_signed(predicate)][predicate & 7];
}

/* A comparison that is repeated for each of several users leaves its loads alone. */
static X86Source compared(Selector *selector, Value v, unsigned size, bool is_only_copy)
{
    return is_only_copy ? x86_source(selector, v, size, false) : (X86Source){.reg = select_register(selector, v)};
}

/* Returns the condition under which none of the bits is set. */
static unsigned emit_mask_test(Selector *selector, Value v, uint64_t mask, bool is_only_copy)
{
    unsigned size = mask <= UINT8_MAX ? 1 : mask <= UINT32_MAX ? 4 : 8, byte = trailing_zeros(mask) / 8 % 8;
    if (is_only_copy && mask >> byte * 8 <= UINT8_MAX && selector->insts[v].op == OP_LOAD &&
        select_may_absorb_load(selector, v)) {
        X86Memory memory = x86_address_at(x86_address_with_room(selector, selector->insts[v].args[0]), (int32_t)byte);
        EMIT(selector, X86_TEST_I, 1, .memory = &memory, .immediate = (int64_t)(mask >> byte * 8));
        return X86_IF_EQUAL;
    }
    X86Source source = compared(selector, v, size, is_only_copy);
    if (size < 8 || fits_signed((int64_t)mask, 32)) {
        EMIT(selector, X86_TEST_I, size, 0, {source.reg}, &source.memory, .immediate = (int64_t)mask);
    } else if (is_power_of_two(mask)) {
        EMIT(selector, X86_BT_I, 8, 0, {source.reg}, &source.memory, .immediate = log2_floor(mask));
        return X86_IF_ABOVE_EQUAL;
    } else {
        Reg bits = x86_integer_constant(selector, mask);
        EMIT(selector, X86_TEST, 8, 0, {source.reg ? source.reg : bits, bits}, &source.memory);
    }
    return X86_IF_EQUAL;
}

static unsigned emit_bit_test(Selector *selector, Value bits, Value index)
{
    EMIT(selector, X86_BT, MAX(x86_value_size(selector, bits), 4), 0,
         {select_register(selector, bits), select_register(selector, index)});
    return X86_IF_ABOVE_EQUAL;
}

/* Returns the condition under which the lowest bit is clear. */
static unsigned emit_low_bit_test(Selector *selector, Value v, bool is_only_copy)
{
    const Inst *inst = &selector->insts[v];
    uint64_t count;
    if (!select_may_absorb(selector, v, OP_LSHR))
        return emit_mask_test(selector, v, 1, is_only_copy);
    if (value_as_unsigned(selector->fn, inst->args[1], &count))
        return emit_mask_test(selector, inst->args[0], 1ULL << count % type_width(inst->type), is_only_copy);
    return emit_bit_test(selector, inst->args[0], inst->args[1]);
}

/* Returns the condition under which the AND is zero. */
static unsigned emit_and_test(Selector *selector, const Inst *inst, bool is_only_copy)
{
    Value left = inst->args[0], right = inst->args[1];
    unsigned size = x86_type_size(inst->type);
    uint64_t mask;
    if (value_as_unsigned(selector->fn, right, &mask))
        return mask == 1 ? emit_low_bit_test(selector, left, is_only_copy)
                         : emit_mask_test(selector, left, mask, is_only_copy);
    for (unsigned i = 0; i < 2; i++) {
        const Inst *shift = &selector->insts[inst->args[i]];
        if (select_may_absorb(selector, inst->args[i], OP_SHL) &&
            value_as_unsigned(selector->fn, shift->args[0], &mask) && mask == 1)
            return emit_bit_test(selector, inst->args[!i], shift->args[1]);
    }
    if (x86_may_be_memory(selector, right, size, false))
        SWAP(left, right);
    X86Source source = compared(selector, left, size, is_only_copy);
    Reg other = select_register(selector, right);
    EMIT(selector, X86_TEST, size, 0, {source.reg ? source.reg : other, other}, &source.memory);
    return X86_IF_EQUAL;
}

/* Arithmetic in memory says whether its result is zero or negative. */
static bool tests_while_storing(Selector *selector, unsigned predicate, Value v)
{
    if (selector->insts[v].uses != 2 || selector->insts[selector->root].op != OP_BRANCH ||
        !(predicate_is_equality(predicate) || predicate == ICMP_SLT || predicate == ICMP_SGE))
        return false;
    Value store = select_store_before(selector, v);
    return store && (selector->values[store].is_defined = x86_select_in_place(selector, store, 2));
}

static unsigned zero_condition(unsigned predicate)
{
    return predicate == ICMP_SLT ? X86_IF_SIGN : predicate == ICMP_SGE ? X86_IF_NO_SIGN : integer_condition(predicate);
}

static unsigned emit_constant_compare(Selector *selector, unsigned predicate, Value left, int64_t value,
                                      bool is_only_copy)
{
    unsigned size = x86_value_size(selector, left);
    if ((value == -1 && (predicate == ICMP_SGT || predicate == ICMP_SLE)) ||
        (value == 1 && (predicate == ICMP_SLT || predicate == ICMP_SGE))) {
        predicate ^= IF_EQUAL;
        value = 0;
    }
    if (!value && predicate_is_equality(predicate) && select_may_absorb(selector, left, OP_AND))
        return emit_and_test(selector, &selector->insts[left], is_only_copy) ^ (predicate == ICMP_NE);
    if (!value && is_only_copy && tests_while_storing(selector, predicate, left))
        return zero_condition(predicate);
    X86Source source = compared(selector, left, size, is_only_copy);
    if (value || !source.reg) {
        /* A 16-bit immediate stalls the decoder. */
        if (size == 2 && source.reg && !fits_signed(value, 8) && !predicate_is_signed(predicate) &&
            select_is_zero_extended(selector, left))
            EMIT(selector, X86_CMP_I, 4, 0, {source.reg}, .immediate = value & UINT16_MAX);
        else
            EMIT(selector, X86_CMP_I, size, 0, {source.reg}, &source.memory, .immediate = value);
        return integer_condition(predicate);
    }
    /* This becomes a `test` after allocation, unless the register is spilled. */
    EMIT(selector, X86_CMP_I, size, 0, {source.reg});
    return zero_condition(predicate);
}

static unsigned emit_integer_compare(Selector *selector, const Inst *inst, bool is_only_copy)
{
    Value left = inst->args[0], right = inst->args[1];
    unsigned predicate = inst->detail, size = x86_value_size(selector, left);
    int64_t value;
    if (!x86_immediate(selector, right, &value) &&
        (x86_immediate(selector, left, &value) || (is_only_copy && x86_may_be_memory(selector, left, size, false)))) {
        SWAP(left, right);
        predicate = predicate_swapped(predicate);
    }
    if (x86_immediate(selector, right, &value))
        return emit_constant_compare(selector, predicate, left, value, is_only_copy);
    X86Source source = compared(selector, right, size, is_only_copy);
    EMIT(selector, X86_CMP, size, 0, {select_register(selector, left), source.reg}, &source.memory);
    return integer_condition(predicate);
}

/* An unordered comparison sets the zero, parity and carry flags, so it looks like both "equal" and "below". */
static unsigned emit_float_compare(Selector *selector, const Inst *inst, bool is_only_copy)
{
    static const uint8_t conditions[] = {[FCMP_OEQ] = X86_IF_ORDERED_EQUAL, [FCMP_OGT] = X86_IF_ABOVE,
                                         [FCMP_OGE] = X86_IF_ABOVE_EQUAL,   [FCMP_ONE] = X86_IF_NOT_EQUAL,
                                         [FCMP_ORD] = X86_IF_NO_PARITY,     [FCMP_UNO] = X86_IF_PARITY,
                                         [FCMP_UEQ] = X86_IF_EQUAL,         [FCMP_ULT] = X86_IF_BELOW,
                                         [FCMP_ULE] = X86_IF_BELOW_EQUAL,   [FCMP_UNE] = X86_IF_UNORDERED_OR_UNEQUAL};
    Value left = inst->args[0], right = inst->args[1];
    unsigned predicate = inst->detail;
    if (inst->flags & FLAG_NNAN && (predicate == FCMP_OEQ || predicate == FCMP_UNE))
        predicate ^= IF_UNORDERED;
    if (predicate == FCMP_OLT || predicate == FCMP_OLE || predicate == FCMP_UGT || predicate == FCMP_UGE) {
        SWAP(left, right);
        predicate = predicate_swapped(predicate);
    }
    if ((predicate == FCMP_ORD || predicate == FCMP_UNO) && value_is_zero(selector->fn, right))
        right = left;
    Type type = selector->insts[left].type;
    if (type == TYPE_F80) {
        x86_push_x87(selector, right);
        x86_push_x87(selector, left);
        EMIT(selector, X86_FUCOMIP, 0, 0);
        EMIT(selector, X86_FPOP, 0, 0);
    } else {
        X86Source source = compared(selector, right, x86_type_size(type), is_only_copy && left != right);
        EMIT(selector, type == TYPE_F32 ? X86_UCOMISS : X86_UCOMISD, 16, 0,
             {select_register(selector, left), source.reg}, &source.memory);
    }
    return conditions[predicate];
}

static unsigned emit_compare(Selector *selector, const Inst *inst, bool is_only_copy)
{
    return inst->op == OP_ICMP ? emit_integer_compare(selector, inst, is_only_copy)
                               : emit_float_compare(selector, inst, is_only_copy);
}

unsigned x86_emit_test(Selector *selector, Value condition)
{
    const Inst *inst = &selector->insts[condition];
    unsigned inverts = 0;
    bool is_only_copy = inst->uses == 1;
    while (inst->op == OP_XOR && value_is_all_ones(selector->fn, inst->args[1])) {
        inst = &selector->insts[condition = inst->args[0]];
        is_only_copy &= inst->uses == 1;
        inverts ^= 1;
    }
    /* Comparing again is as cheap as testing a boolean, but far from the comparison it would keep more alive. */
    if ((inst->op == OP_ICMP || inst->op == OP_FCMP) &&
        (inst->block == selector->block ||
         (selector->optimizes && inst->op == OP_ICMP &&
          (select_is_near(selector, condition) || value_is_constant(selector->fn, inst->args[1])))))
        return emit_compare(selector, inst, is_only_copy) ^ inverts;
    if (inst->op >= OP_FIRST_TARGET && inst->block == selector->block)
        return x86_emit_row_test(selector, condition) ^ inverts;
    if (inst->op == OP_TRUNC)
        return emit_low_bit_test(selector, inst->args[0], is_only_copy) ^ 1 ^ inverts;
    if (is_only_copy && select_may_absorb(selector, condition, OP_AND))
        EMIT(selector, X86_TEST, 1, 0,
             {select_register(selector, inst->args[0]), select_register(selector, inst->args[1])});
    else
        EMIT(selector, X86_CMP_I, 1, 0, {select_register(selector, condition)});
    return X86_IF_NOT_EQUAL ^ inverts;
}

bool x86_may_test_by_carry(const Selector *selector, Value condition)
{
    const Inst *inst = &selector->insts[condition];
    int64_t value;
    if (!select_may_absorb(selector, condition, OP_ICMP) || predicate_is_signed(inst->detail))
        return false;
    if (!x86_immediate(selector, inst->args[1], &value))
        return predicate_is_unsigned(inst->detail);
    return predicate_is_equality(inst->detail) ? !value : value >= 0 && value < INT8_MAX;
}

unsigned x86_emit_carry_test(Selector *selector, Value condition)
{
    const Inst *inst = &selector->insts[condition];
    Value left = inst->args[0], right = inst->args[1];
    unsigned size = x86_value_size(selector, left), predicate = inst->detail;
    predicate = predicate == ICMP_EQ ? ICMP_ULE : predicate == ICMP_NE ? ICMP_UGT : predicate;
    bool is_reversed = predicate == ICMP_UGT || predicate == ICMP_ULE;
    int64_t value;
    if (x86_immediate(selector, right, &value)) {
        X86Source source = x86_source(selector, left, size, false);
        EMIT(selector, X86_CMP_I, size, 0, {source.reg}, &source.memory, .immediate = value + is_reversed);
        return predicate & IF_LESS ? X86_IF_BELOW : X86_IF_ABOVE_EQUAL;
    }
    if (is_reversed)
        SWAP(left, right);
    X86Source source = x86_source(selector, right, size, false);
    EMIT(selector, X86_CMP, size, 0, {select_register(selector, left), source.reg}, &source.memory);
    return predicate & IF_EQUAL ? X86_IF_ABOVE_EQUAL : X86_IF_BELOW;
}

static void emit_boolean(Selector *selector, Value v, unsigned condition)
{
    Reg result = select_register(selector, v);
    if (condition < X86_IF_ORDERED_EQUAL) {
        EMIT(selector, X86_SET, 0, result, .condition = (uint8_t)condition);
        return;
    }
    bool is_equal = condition == X86_IF_ORDERED_EQUAL;
    Reg first = COMPUTE_INTEGER(selector, X86_SET, 0, .condition = X86_IF_NOT_EQUAL ^ is_equal);
    Reg second = COMPUTE_INTEGER(selector, X86_SET, 0, .condition = X86_IF_PARITY ^ is_equal);
    EMIT(selector, is_equal ? X86_AND : X86_OR, 1, result, {first, second});
}

static void emit_branch(Selector *selector, unsigned condition, unsigned successor)
{
    MachineInst *branch = EMIT(selector, X86_BRANCH, 0, .condition = (uint8_t)condition);
    branch->flags |= MACHINE_IS_BRANCH;
    branch->successor = (uint16_t)successor;
}

static void select_branch(Selector *selector, const Inst *inst)
{
    unsigned condition = x86_emit_test(selector, inst->args[0]), taken = condition == X86_IF_ORDERED_EQUAL;
    if (condition >= X86_IF_ORDERED_EQUAL) {
        emit_branch(selector, X86_IF_NOT_EQUAL, taken);
        condition = X86_IF_PARITY;
    }
    emit_branch(selector, condition, taken);
    machine_block(selector->function, selector->block)->falls_to = !taken;
}

static void select_choice(Selector *selector, Value v)
{
    const Inst *inst = &selector->insts[v];
    if (x86_select_float_choice(selector, v))
        return;
    Reg chosen = select_register(selector, inst->args[1]), otherwise = select_register(selector, inst->args[2]);
    unsigned condition = x86_emit_test(selector, inst->args[0]), reg_class = x86_class_of(inst->type);
    unsigned opcode = reg_class == X86_CLASS_INTEGER ? X86_CMOV : X86_CMOV_VECTOR;
    unsigned size =
        reg_class == X86_CLASS_INTEGER ? MAX(x86_type_size(inst->type), 4) : MAX(x86_type_size(inst->type), 16);
    if (condition == X86_IF_ORDERED_EQUAL)
        SWAP(chosen, otherwise);
    if (condition >= X86_IF_ORDERED_EQUAL) {
        otherwise = COMPUTE(selector, reg_class, opcode, size, 0, {otherwise, chosen}, .condition = X86_IF_NOT_EQUAL);
        condition = X86_IF_PARITY;
    }
    EMIT(selector, opcode, size, select_register(selector, v), {otherwise, chosen}, .condition = (uint8_t)condition);
}

void x86_select_conditional(Selector *selector, Value v)
{
    const Inst *inst = &selector->insts[v];
    if (inst->op == OP_BRANCH)
        select_branch(selector, inst);
    else if (inst->op == OP_SELECT)
        select_choice(selector, v);
    else if (inst->op >= OP_FIRST_TARGET)
        emit_boolean(selector, v, x86_emit_row_test(selector, v));
    else
        emit_boolean(selector, v, emit_compare(selector, inst, inst->uses == 1));
}
