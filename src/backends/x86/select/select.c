/* backends/x86/select/select.c: hands each instruction to the part that selects it, and settles what the frame needs.
 */
#include "backends/x86/marks.h"
#include "backends/x86/select/rounding.h"
#include "machine/select/assembly.h"

static unsigned class_of(Type type)
{
    return x86_class_of(type);
}

/* A function that cannot trust its callers aligns its stack as for a variable that needs more than the ABI promises. */
static uint32_t least_stack_alignment(const Func *fn)
{
    uint32_t promised = fn->module->requests.stack_alignment;
    bool realigns = fn->properties.stack_alignment || global_requests(fn->global)->realigns_stack ||
                    (promised && promised < X86_STACK_ALIGNMENT);
    if (fn->signature->attributes & FUNCTION_NAKED)
        return X86_STACK_ALIGNMENT;
    return MAX(MAX(fn->properties.stack_alignment, promised), realigns ? 2 * X86_STACK_ALIGNMENT : X86_STACK_ALIGNMENT);
}

static void begin_function(Selector *selector)
{
    const Func *fn = selector->fn;
    X86Selection *selection = NEW(selector->function->arena, X86Selection);
    selector->function->target_data = selection;
    selection->facts.stack_alignment = least_stack_alignment(fn);
    x86_prepare_arguments(selector);
}

static void select_bitcast(Selector *selector, Value v)
{
    const Inst *inst = &selector->insts[v];
    Value operand = inst->args[0];
    Reg result = select_register(selector, v);
    bool is_wide = x86_type_size(inst->type) == 8;
    if (select_may_absorb_load(selector, operand)) {
        X86Memory memory = x86_address(selector, selector->insts[operand].args[0]);
        x86_emit_load(selector, inst->type, result, &memory);
    } else if (x86_is_integer(inst->type)) {
        EMIT(selector, is_wide ? X86_MOVQ_OUT : X86_MOVD_OUT, 16, result, {select_register(selector, operand)});
    } else {
        EMIT(selector, is_wide ? X86_MOVQ : X86_MOVD, 16, result, {select_register(selector, operand)});
    }
}

static void select_freeze(Selector *selector, Value v)
{
    Reg result = select_register(selector, v), source = select_register(selector, selector->insts[v].args[0]);
    const VirtualRegister *info = machine_register(selector->function, source);
    if (info->recipe && info->recipe->opcode == MACHINE_UNDEFINED)
        source = info->reg_class == X86_CLASS_INTEGER ? x86_integer_constant(selector, 0)
                                                      : x86_zero_vector(selector, info->reg_class);
    if (selector->insts[v].type == TYPE_I1)
        EMIT(selector, X86_AND_I, 4, result, {source}, .immediate = 1);
    else
        select_copy(selector, result, source);
}

static void emit_indirect_jump(Selector *selector, X86Source target)
{
    MachineInst *jump = EMIT(selector, X86_JUMP_INDIRECT, 0, 0, {target.reg}, &target.memory);
    jump->flags |= MACHINE_IS_BRANCH;
    jump->successor = NO_SUCCESSOR;
    /* A table cannot be written to, so its targets need no marks. */
    if (selector->fn->module->requests.marks_branches && selector->insts[selector->root].op == OP_SWITCH)
        jump->variant = X86_UNTRACKED;
}

static void select_switch(Selector *selector, const Inst *inst)
{
    X86Memory address = {.address = {.kind = ADDRESS_JUMP_TABLE, .item = select_jump_table(selector)}};
    Reg table = x86_temporary(selector, X86_CLASS_INTEGER);
    machine_register(selector->function, table)->recipe =
        x86_build(selector, X86_LEA, 8, &(X86Operands){.result = table, .memory = &address});
    X86Memory entry = {
        {.kind = ADDRESS_PLAIN, .scale_log2 = 2}, table, .index = select_register(selector, inst->args[0])};
    Reg distance = COMPUTE_INTEGER(selector, X86_MOVSX32, 8, .memory = &entry);
    emit_indirect_jump(selector, (X86Source){.reg = COMPUTE_INTEGER(selector, X86_ADD, 8, 0, {distance, table})});
}

static void select_cycle_counter(Selector *selector, Value v)
{
    Reg low = x86_temporary(selector, X86_CLASS_INTEGER), high = x86_temporary(selector, X86_CLASS_INTEGER);
    MachineInst *read = EMIT(selector, X86_RDTSC, 0, .extra = 2);
    add_operand(read, ROLE_DEF, low, RAX);
    add_operand(read, ROLE_DEF, high, RDX);
    high = COMPUTE_INTEGER(selector, X86_SHL_I, 8, 0, {high}, .immediate = 32);
    EMIT(selector, X86_OR, 8, select_register(selector, v), {low, high});
}

static void select_arithmetic(Selector *selector, Value v)
{
    const Inst *inst = &selector->insts[v];
    Type from = selector->insts[inst_operands(selector->fn, inst)[0]].type;
    if (inst->op >= OP_FIRST_TARGET && inst->type == TYPE_I1)
        x86_select_conditional(selector, v);
    else if (x86_has(selector, X86_FEATURE_AVX512) && x86_select_with_mask(selector, v))
        return;
    else if (inst->op >= OP_FIRST_TARGET)
        x86_select_row(selector, v);
    else if (type_is_vector(from) || (type_is_vector(inst->type) && inst->op != OP_SELECT))
        x86_select_vector(selector, v);
    else if (inst->op == OP_ICMP || inst->op == OP_FCMP || inst->op == OP_SELECT)
        x86_select_conditional(selector, v);
    else if (from == TYPE_F80 || inst->type == TYPE_F80)
        x86_select_x87(selector, v);
    else if (type_is_float(from) || type_is_float(inst->type))
        x86_select_float(selector, v);
    else
        x86_select_integer(selector, v);
}

static void select_instruction(Selector *selector, Value v)
{
    const Inst *inst = &selector->insts[v];
    switch (inst->op) {
    case OP_LOAD:
    case OP_STORE:
    case OP_RMW:
    case OP_CMPXCHG:
    case OP_FENCE:
    case OP_LOAD_LOW:
    case OP_STORE_LOW:
    case OP_CMPXCHG_PAIR:
    case OP_PREFETCH: x86_select_memory(selector, v); break;
    case OP_CALL:
    case OP_INVOKE:
        if (selector->insts[func_operand(selector->fn, v, 0)].op == OP_INLINE_ASM)
            x86_select_assembly(selector);
        else
            x86_select_call(selector, v);
        break;
    case OP_ASSEMBLY_JUMP: select_assembly_jump(selector, X86_INLINE_ASSEMBLY); break;
    case OP_RETURN: x86_select_return(selector, v); break;
    case OP_BRANCH: x86_select_conditional(selector, v); break;
    case OP_SWITCH: select_switch(selector, inst); break;
    case OP_INDIRECT_JUMP: emit_indirect_jump(selector, x86_source(selector, inst->args[0], 8, false)); break;
    case OP_BITCAST: select_bitcast(selector, v); break;
    case OP_FREEZE: select_freeze(selector, v); break;
    case OP_THREAD_ADDRESS:
    case OP_THREAD_POINTER: x86_select_thread_address(selector, v); break;
    case OP_DYNAMIC_ALLOCA:
    case OP_VA_START:
    case OP_VA_COPY:
    case OP_VA_ARG:
    case OP_STACK_SAVE:
    case OP_STACK_RESTORE:
    case OP_FRAME_ADDRESS:
    case OP_RETURN_ADDRESS:
    case OP_RETURN_ADDRESS_SLOT: x86_select_stack(selector, v); break;
    case OP_LANDING_PAD: select_landing_pad(selector, RAX, RDX); break;
    case OP_EH_TYPE_ID:
        EMIT(selector, X86_MOV_I, 4, select_register(selector, v), .immediate = select_exception_type_id(selector));
        break;
    case OP_PINNED: select_pinned(selector, v); break;
    case OP_GET_ROUNDING:
    case OP_SET_ROUNDING: x86_select_rounding(selector, v); break;
    case OP_CYCLE_COUNTER: select_cycle_counter(selector, v); break;
    case OP_TRAP: EMIT(selector, X86_UD2, 0, 0); break;
    case OP_DEBUG_TRAP: EMIT(selector, X86_INT3, 0, 0); break;
    case OP_LIFETIME_START:
    case OP_LIFETIME_END:
    case OP_UNREACHABLE: break;
    default: select_arithmetic(selector, v); break;
    }
}

/* The unwinder needs a frame pointer while a loop probes the stack. */
static bool needs_probe_loop(const MachineFunction *function)
{
    uint64_t size = function->outgoing_size;
    for (uint32_t i = 0; function->fn->properties.probes_stack && i < function->slots.count; i++)
        size += function->slots.items[i].size;
    return function->fn->properties.probes_stack && size > X86_UNROLLED_PROBE_LIMIT;
}

/* Allocation takes longer with more registers, so only a function that has vectors or masks gets AVX-512's. */
static void choose_registers(Selector *selector)
{
    MachineFunction *function = selector->function;
    for (uint32_t i = 0; i < function->registers.count; i++) {
        if (function->registers.items[i].reg_class >= X86_CLASS_XMM) {
            function->target = x86_selection_of(selector)->needs_first_vectors ? &x86_mixed_machine : &x86_evex_machine;
            return;
        }
    }
}

/* With so many wide values some will be spilled, and a slot that crosses a cache line is worse than the loss of rbp. */
static void align_for_wide_spills(Selector *selector)
{
    enum { MANY_WIDE_VALUES = 400 };
    const MachineFunction *function = selector->function;
    X86Selection *selection = x86_selection_of(selector);
    if (function->registers.count < MANY_WIDE_VALUES || !x86_has(selector, X86_FEATURE_AVX) ||
        selection->facts.moves_stack_pointer || selection->demanded_registers & X86_BIT(RBP) ||
        !(function->callee_saved.words[0] & X86_BIT(RBP)))
        return;
    uint32_t counts[X86_CLASS_COUNT] = {0};
    for (uint32_t i = 0; i < function->registers.count; i++)
        counts[function->registers.items[i].reg_class]++;
    if (counts[X86_CLASS_YMM] + counts[X86_CLASS_ZMM] >= MANY_WIDE_VALUES)
        selection->facts.stack_alignment = MAX(selection->facts.stack_alignment, counts[X86_CLASS_ZMM] ? 64U : 32U);
}

/* Code such as a kernel's must leave those registers alone, and weft has no other place for floats. */
static void refuse_vector_registers(const Func *fn)
{
    for (Value v = 1; v < fn->inst_count; v++) {
        const Inst *inst = &fn->insts[v];
        if (inst->uses && (inst->type == TYPE_F32 || inst->type == TYPE_F64 || type_is_vector(inst->type)))
            func_fail(fn, 0, "floats and vectors need SSE2, which is turned off");
    }
}

static void end_function(Selector *selector)
{
    MachineFunction *function = selector->function;
    X86Selection *selection = x86_selection_of(selector);
    X86Function *facts = &selection->facts;
    if (!x86_has(selector, X86_FEATURE_SSE2))
        refuse_vector_registers(selector->fn);
    x86_receive_arguments(selector);
    x86_define_distant_globals(selector);
    x86_finish_dynamic_allocas(function);
    if (x86_has(selector, X86_FEATURE_AVX512))
        choose_registers(selector);
    if (selector->optimizes) {
        x86_reuse_flags(function, selection->has_flag_results);
        align_for_wide_spills(selector);
    }

    facts->has_frame_pointer |= select_wants_frame_pointer(selector) || facts->moves_stack_pointer ||
                                facts->stack_alignment > X86_STACK_ALIGNMENT || needs_probe_loop(function);
    if (selector->fn->signature->attributes & FUNCTION_NAKED)
        facts->has_frame_pointer = false;
    uint64_t frame_registers =
        (facts->has_frame_pointer ? X86_BIT(RBP) : 0) | (x86_has_base_pointer(facts) ? X86_BIT(RBX) : 0);
    if (frame_registers & selection->demanded_registers)
        func_fail(selector->fn, 0, "an instruction needs %s, which holds this function's frame",
                  frame_registers & selection->demanded_registers & X86_BIT(RBP) ? "rbp" : "rbx");
    function->reserved.words[0] = frame_registers | X86_BIT(RSP);
}

const SelectionHooks x86_selection = {.prepare = x86_hide_false_marks,
                                      .class_of = class_of,
                                      .same_register = select_renamed_operand,
                                      .recipe = x86_recipe,
                                      .begin_function = begin_function,
                                      .select = select_instruction,
                                      .end_function = end_function};
