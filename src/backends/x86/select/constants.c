/* backends/x86/select/constants.c: the recipes of constants. None changes the flags. */
#include "backends/x86/select/selector.h"

#define RECIPE(selector, opcode, size, ...) x86_build(selector, opcode, size, X86_OPERANDS(__VA_ARGS__))

static MachineInst *integer_recipe(Selector *selector, Reg reg, uint64_t value)
{
    unsigned opcode = value <= UINT32_MAX ? X86_MOV_I : fits_signed((int64_t)value, 32) ? X86_MOV_MI : X86_MOVABS;
    return RECIPE(selector, opcode, opcode == X86_MOV_I ? 4 : 8, reg, .immediate = (int64_t)value);
}

Reg x86_integer_constant(Selector *selector, uint64_t value)
{
    Reg reg = x86_temporary(selector, X86_CLASS_INTEGER);
    machine_register(selector->function, reg)->recipe = integer_recipe(selector, reg, value);
    return reg;
}

Reg x86_zero_vector(Selector *selector, unsigned reg_class)
{
    Reg reg = x86_temporary(selector, reg_class);
    machine_register(selector->function, reg)->recipe = RECIPE(selector, X86_ZERO_VECTOR, 16, reg);
    return reg;
}

X86Memory x86_constant_address(Selector *selector, Value constant, unsigned least_size)
{
    uint8_t bytes[64] = {0};
    constant_to_bytes(selector->fn, constant, bytes);
    return x86_pool_address(selector, bytes, 1U << log2_ceiling(MAX(x86_value_size(selector, constant), least_size)));
}

/* GNU ld takes a relative reference from code for a call, and would give this file another address of such a function
 * than the library has. */
static bool may_be_in_library(const Global *global)
{
    return global->kind == GLOBAL_FUNCTION && global->visibility == VISIBILITY_DEFAULT &&
           (!global->body || global->linkage == LINKAGE_AVAILABLE_EXTERNALLY);
}

static MachineInst *global_recipe(Selector *selector, Value v, Reg reg)
{
    const Inst *inst = &selector->insts[v];
    int64_t offset = inst_global_offset(inst);
    X86Memory memory = {.address = {.kind = ADDRESS_GLOBAL, .global = inst->global}};
    bool is_direct = global_is_reached_directly(inst->global) && !may_be_in_library(inst->global);
    if (is_direct && fits_signed(offset, 24)) {
        memory.address.displacement = (int32_t)offset;
        return RECIPE(selector, X86_LEA, 8, reg, .memory = &memory);
    }
    memory.address.modifier = X86_GOT;
    if (!offset)
        return RECIPE(selector, X86_MOV, 8, reg, .memory = &memory);
    /* The pool cannot hold an address, and a recipe has no second register. */
    if (fits_signed(offset, 32))
        return RECIPE(selector, X86_GOT_PLUS_OFFSET, 8, reg, .memory = &memory, .immediate = offset);
    VECTOR_PUSH(selector->function->arena, x86_selection_of(selector)->distant_globals, v);
    return NULL;
}

void x86_define_distant_globals(Selector *selector)
{
    const X86Selection *selection = x86_selection_of(selector);
    for (uint32_t i = 0; i < selection->distant_globals.count; i++) {
        Value v = selection->distant_globals.items[i];
        const Inst *inst = &selector->insts[v];
        X86Memory memory = {.address = {.kind = ADDRESS_GLOBAL, .modifier = X86_GOT, .global = inst->global}};
        EMIT(selector, X86_ADD, 8, select_register(selector, v),
             {COMPUTE_INTEGER(selector, X86_MOV, 8, .memory = &memory),
              x86_integer_constant(selector, (uint64_t)inst_global_offset(inst))});
    }
}

static MachineInst *mask_recipe(Selector *selector, Value v, Reg reg)
{
    const Inst *inst = &selector->insts[v];
    if (inst->op == OP_CONST)
        return RECIPE(selector, inst->bits ? X86_ONES_MASK : X86_ZERO_MASK, 0, reg);
    uint64_t bits = 0;
    for (uint32_t i = 0; i < type_lanes(inst->type); i++)
        bits |= constant_word(inst, i, 0) << i;
    X86Memory memory = x86_pool_address(selector, &bits, sizeof bits);
    return RECIPE(selector, X86_KMOVQ, 0, reg, .memory = &memory);
}

static MachineInst *vector_recipe(Selector *selector, Value v, Reg reg)
{
    const Inst *inst = &selector->insts[v];
    unsigned size = x86_value_size(selector, v), width = type_width(inst->type);
    if (x86_is_mask(inst->type))
        return mask_recipe(selector, v, reg);
    if (value_is_zero(selector->fn, v))
        return RECIPE(selector, X86_ZERO_VECTOR, 16, reg);
    if (type_is_int(selector->insts[v].type) && value_is_all_ones(selector->fn, v) &&
        (size == 16 || x86_has(selector, X86_FEATURE_AVX2)))
        return RECIPE(selector, X86_ONES_VECTOR, size, reg);
    if (size == 64 && inst->op == OP_CONST) {
        uint64_t word = inst->bits * (UINT64_MAX / low_mask(width));
        X86Memory lane = x86_pool_address(selector, &word, sizeof word);
        return RECIPE(selector, X86_VPBROADCASTQ, size, reg, .memory = &lane);
    }
    X86Memory memory = x86_constant_address(selector, v, 0);
    unsigned opcode = size == 4 ? X86_MOVSS_LOAD : size == 8 ? X86_MOVSD_LOAD : X86_MOVAPS;
    return RECIPE(selector, opcode, MAX(size, 16), reg, .memory = &memory);
}

MachineInst *x86_recipe(Selector *selector, Value v, Reg reg)
{
    const Inst *inst = &selector->insts[v];
    uint32_t slot = x86_slot_of(selector, v);
    if (slot) {
        X86Memory memory = x86_slot_address(slot - 1);
        return RECIPE(selector, X86_LEA, 8, reg, .memory = &memory);
    }
    if (inst->op == OP_PARAM)
        return NULL;
    if (inst->op == OP_GLOBAL)
        return global_recipe(selector, v, reg);
    if (value_is_undefined(selector->fn, v))
        return inst->type == TYPE_I1 ? integer_recipe(selector, reg, 0) : select_undefined_recipe(selector, reg);
    return x86_is_integer(inst->type) ? integer_recipe(selector, reg, inst->bits) : vector_recipe(selector, v, reg);
}
