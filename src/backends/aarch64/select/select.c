/* backends/aarch64/select/select.c: hands each instruction to the part that selects it, and settles what the frame
 * needs. */
#include "backends/aarch64/sve/sve.h"
#include "machine/select/assembly.h"

static unsigned class_of(Type type)
{
    return a64_class_of(type);
}

/* Beyond what holds on any target. A lane that has one user is extended as it is moved. */
static bool leaves_zeros_above(const Selector *selector, Value v)
{
    const Inst *inst = &selector->insts[v];
    if (inst->op == OP_EXTRACT_LANE)
        return inst->uses > 1 && !type_is_scalable(selector->insts[inst->args[0]].type);
    return inst->op == OP_BSWAP && inst->type == TYPE_I16 && select_is_zero_extended(selector, inst->args[0]);
}

static Value same_register(const Selector *selector, Value v)
{
    const Inst *inst = &selector->insts[v];
    if (type_is_scalable(inst->type))
        return a64_scalable_same_register(selector, v);
    if (inst->op == OP_ZEXT && selector->insts[inst->args[0]].type == TYPE_I1)
        return inst->args[0];
    if (inst->op == OP_TRUNC && inst->type == TYPE_I1 && !select_is_zero_extended(selector, inst->args[0]))
        return 0;
    if (inst->op == OP_ZEXT && leaves_zeros_above(selector, inst->args[0]))
        return inst->args[0];
    return select_renamed_operand(selector, v);
}

static void begin_function(Selector *selector)
{
    A64Selection *selection = NEW(selector->function->arena, A64Selection);
    selector->function->target_data = selection;
    selection->facts.stack_alignment = MAX(A64_STACK_ALIGNMENT, selector->fn->properties.stack_alignment);
    a64_prepare_arguments(selector);
}

static void select_bitcast(Selector *selector, Value v)
{
    const Inst *inst = &selector->insts[v];
    Value operand = inst->args[0];
    Reg result = select_register(selector, v);
    unsigned size = a64_type_size(inst->type);
    if (select_may_absorb_load(selector, operand))
        a64_emit_load(selector, size, result, a64_address(selector, selector->insts[operand].args[0], size));
    else
        EMIT(selector, a64_is_integer(inst->type) ? A64_FMOV_OUT : A64_FMOV_IN, MAX(size, 4), result,
             {select_register(selector, operand)});
}

static void select_freeze(Selector *selector, Value v)
{
    Reg result = select_register(selector, v), source = select_register(selector, selector->insts[v].args[0]);
    const VirtualRegister *info = machine_register(selector->function, source);
    if (info->recipe && info->recipe->opcode == MACHINE_UNDEFINED)
        EMIT(selector, info->reg_class == A64_CLASS_INTEGER ? A64_CONSTANT : A64_V_ZEROS, 8, result);
    else if (selector->insts[v].type == TYPE_I1)
        EMIT(selector, A64_AND_I, 4, result, {source}, .immediate = 1);
    else
        select_copy(selector, result, source);
}

static void emit_indirect_jump(Selector *selector, Reg target)
{
    MachineInst *jump = EMIT(selector, A64_BR, 8, 0, {target});
    jump->flags |= MACHINE_IS_BRANCH;
    jump->successor = NO_SUCCESSOR;
}

static void select_switch(Selector *selector, const Inst *inst)
{
    Reg table = a64_address_constant(selector, A64_ADDRESS,
                                     (MachineAddress){.kind = ADDRESS_JUMP_TABLE, .item = select_jump_table(selector)});
    A64Memory entry = a64_indexed_address(selector, table, inst->args[0], 4);
    Reg distance = COMPUTE_INTEGER(selector, A64_LDRSW, 8, .memory = &entry);
    emit_indirect_jump(selector, COMPUTE_INTEGER(selector, A64_ADD, 8, .uses = {table, distance}));
}

/* The control register numbers the modes from nearest, and LLVM in the same order from the last, zero. */
static void select_rounding(Selector *selector, Value v)
{
    enum { MODE_SHIFT = 22, MODE_MASK = 3 << MODE_SHIFT };
    Reg control = COMPUTE_INTEGER(selector, A64_GET_FPCR, 8, .extra = 0),
        shift = a64_integer_constant(selector, MODE_SHIFT);
    if (selector->insts[v].op == OP_GET_ROUNDING) {
        Reg mode = COMPUTE_INTEGER(selector, A64_LSR, 8, .uses = {control, shift});
        mode = COMPUTE_INTEGER(selector, A64_ADD_I, 4, {mode}, .immediate = 1);
        EMIT(selector, A64_AND_I, 4, select_register(selector, v), {mode}, .immediate = 3);
        return;
    }
    Reg mode = COMPUTE_INTEGER(selector, A64_SUB_I, 4, {select_register(selector, selector->insts[v].args[0])},
                               .immediate = 1);
    mode = COMPUTE_INTEGER(selector, A64_LSL, 8, .uses = {mode, shift});
    mode = COMPUTE_INTEGER(selector, A64_AND_I, 8, {mode}, .immediate = MODE_MASK);
    control = COMPUTE_INTEGER(selector, A64_AND_I, 8, {control}, .immediate = ~(int64_t)MODE_MASK);
    EMIT(selector, A64_SET_FPCR, 8, 0, {COMPUTE_INTEGER(selector, A64_ORR, 8, .uses = {control, mode})});
}

static void select_arithmetic(Selector *selector, Value v)
{
    const Inst *inst = &selector->insts[v];
    Type from = selector->insts[inst->args[0]].type;
    if (type_is_vector(from) || (type_is_vector(inst->type) && inst->op != OP_SELECT))
        a64_select_vector(selector, v);
    else if (a64_select_conditional(selector, v))
        return;
    else if (type_is_float(from) || type_is_float(inst->type))
        a64_select_float(selector, v);
    else
        a64_select_integer(selector, v);
}

static void select_instruction(Selector *selector, Value v)
{
    enum { TRAP_CODE = 1, DEBUG_TRAP_CODE = 0xf000 };
    const Inst *inst = &selector->insts[v];
    if (selector->features & A64_FEATURE_SVE && a64_select_scalable(selector, v))
        return;
    if ((inst->op == OP_STORE || inst->op == OP_ZEXT || inst->op == OP_SEXT) && a64_select_lane_user(selector, v))
        return;
    switch (inst->op) {
    case OP_LOAD:
    case OP_STORE:
    case OP_LOAD_LOW:
    case OP_STORE_LOW:
    case OP_PREFETCH: a64_select_memory(selector, v); break;
    case OP_RMW:
    case OP_CMPXCHG:
    case OP_LOAD_PAIR:
    case OP_STORE_PAIR:
    case OP_CMPXCHG_PAIR:
    case OP_FENCE: a64_select_atomic(selector, v); break;
    case OP_CALL:
    case OP_INVOKE:
        if (selector->insts[func_operand(selector->fn, v, 0)].op == OP_INLINE_ASM)
            a64_select_assembly(selector);
        else
            a64_select_call(selector, v);
        break;
    case OP_ASSEMBLY_JUMP: select_assembly_jump(selector, A64_ASSEMBLY); break;
    case OP_RETURN: a64_select_return(selector, v); break;
    case OP_SWITCH: select_switch(selector, inst); break;
    case OP_INDIRECT_JUMP: emit_indirect_jump(selector, select_register(selector, inst->args[0])); break;
    case OP_BITCAST: select_bitcast(selector, v); break;
    case OP_FREEZE: select_freeze(selector, v); break;
    case OP_THREAD_ADDRESS:
    case OP_THREAD_POINTER: a64_select_thread_address(selector, v); break;
    case OP_DYNAMIC_ALLOCA:
    case OP_VA_START:
    case OP_VA_COPY:
    case OP_VA_ARG:
    case OP_STACK_SAVE:
    case OP_STACK_RESTORE:
    case OP_FRAME_ADDRESS:
    case OP_RETURN_ADDRESS:
    case OP_RETURN_ADDRESS_SLOT: a64_select_stack(selector, v); break;
    case OP_LANDING_PAD: select_landing_pad(selector, X0, X0 + 1); break;
    case OP_EH_TYPE_ID:
        EMIT(selector, A64_CONSTANT, 8, select_register(selector, v), .immediate = select_exception_type_id(selector));
        break;
    case OP_PINNED: select_pinned(selector, v); break;
    case OP_GET_ROUNDING:
    case OP_SET_ROUNDING: select_rounding(selector, v); break;
    case OP_CYCLE_COUNTER: EMIT(selector, A64_COUNTER, 8, select_register(selector, v)); break;
    case OP_TRAP: EMIT(selector, A64_BRK, 0, 0, .immediate = TRAP_CODE); break;
    case OP_DEBUG_TRAP: EMIT(selector, A64_BRK, 0, 0, .immediate = DEBUG_TRAP_CODE); break;
    case OP_LIFETIME_START:
    case OP_LIFETIME_END:
    case OP_UNREACHABLE: break;
    default: (inst->op >= OP_FIRST_TARGET ? a64_select_row : select_arithmetic)(selector, v); break;
    }
}

/* The unwinder needs a frame pointer while a loop probes the stack. */
static bool needs_probe_loop(const MachineFunction *function)
{
    enum { UNROLLED_PROBE_LIMIT = 3 * A64_PAGE_SIZE };
    uint64_t size = function->outgoing_size;
    for (uint32_t i = 0; function->fn->properties.probes_stack && i < function->slots.count; i++)
        size += function->slots.items[i].size;
    return function->fn->properties.probes_stack && size > UNROLLED_PROBE_LIMIT;
}

static void end_function(Selector *selector)
{
    MachineFunction *function = selector->function;
    A64Selection *selection = a64_selection_of(selector);
    A64Function *facts = &selection->facts;
    a64_receive_arguments(selector);
    a64_finish_dynamic_allocas(function);
    if (selector->features & A64_FEATURE_SVE)
        a64_polish_predicates(function);
    if (selection->has_lists && selector->optimizes)
        a64_chain_list_addresses(function);
    if (selection->has_lists)
        a64_place_lists(function);
    if (selector->optimizes) {
        a64_reuse_flags(function);
        a64_gather_pairs(function);
    }

    facts->has_frame_pointer |= select_wants_frame_pointer(selector) || facts->moves_stack_pointer ||
                                facts->stack_alignment > A64_STACK_ALIGNMENT || needs_probe_loop(function);
    if (selector->fn->signature->attributes & FUNCTION_NAKED)
        facts->has_frame_pointer = false;
    uint64_t frame_registers =
        (facts->has_frame_pointer ? A64_BIT(X29) : 0) | (facts->moves_stack_pointer ? A64_BIT(A64_BASE_POINTER) : 0);
    if (frame_registers & selection->demanded_registers)
        func_fail(selector->fn, 0, "an instruction needs x%u, which holds this function's frame",
                  a64_register_number(trailing_zeros(frame_registers & selection->demanded_registers)));
    function->reserved.words[0] = frame_registers | selector->features >> A64_RESERVED_FEATURES;
    function->reserved.words[1] = A64_BIT(A64_SP % 64);
}

const SelectionHooks a64_selection = {.class_of = class_of,
                                      .same_register = same_register,
                                      .recipe = a64_recipe,
                                      .chains_comparisons = a64_chains_comparisons,
                                      .begin_function = begin_function,
                                      .select = select_instruction,
                                      .end_function = end_function};
