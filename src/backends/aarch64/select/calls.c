/* backends/aarch64/select/calls.c: arguments coming in, calls, tail calls and returns. */
#include "backends/aarch64/marks.h"
#include "backends/aarch64/sve/sve.h"

enum { BYVAL_LIMIT = 1 << 16 };
/* The registers that may hold variadic arguments: those for integers, those for vectors, and x8 for a result. */
enum { VARIADIC_REGISTER_COUNT = 2 * A64_ARGUMENT_COUNT + 1 };

/* Returns their number. */
static uint32_t place_results(const Selector *selector, const Type *type, Reg *places)
{
    uint32_t count;
    const Type *types = select_result_types(selector, type, &count);
    if (!a64_place_results(types, count, places))
        UNREACHABLE();
    return count;
}

static A64Memory incoming_address(Selector *selector, const A64Argument *place)
{
    return a64_slot_address(select_incoming_slot(selector, place->offset, place->size), 0);
}

static const RegSet *clobbers_of(const Selector *selector, const Signature *signature)
{
    bool may_be_scalable = selector->features & A64_FEATURE_SVE;
    return a64_call_clobbers(selector,
                             may_be_scalable ? a64_convention(selector->fn->module, signature) : signature->convention);
}

void a64_prepare_arguments(Selector *selector)
{
    A64Selection *selection = a64_selection_of(selector);
    const Signature *signature = selector->fn->signature;
    selection->parameters = a64_place_arguments(selector, signature);
    if (!(selector->features & A64_FEATURE_FP)) /* No variadic argument is in a vector register then. */
        selection->parameters.vector_count = A64_ARGUMENT_COUNT;
    for (uint32_t i = 0; i < signature->count; i++) {
        if (signature->params[i].attributes & PARAM_BYVAL)
            selector->values[func_param(i)].note =
                (incoming_address(selector, &selection->parameters.items[i]).address.item + 1) & 0x3fffffff;
    }
    if (signature->convention == CONVENTION_GHC)
        selection->demanded_registers |= A64_BIT(A64_BASE_POINTER);
    const RegSet *clobbers = clobbers_of(selector, signature);
    selector->function->callee_saved.words[0] = (~clobbers->words[0] & ~A64_BIT(0)) | A64_BIT(X30);
    A64Function *facts = &selection->facts;
    facts->saves_scalable_registers = !bitset_has(clobbers->words, A64_SCALABLE_PARTS);
    facts->saves_whole_vectors = !bitset_has(clobbers->words, A64_UPPER_HALVES) && !facts->saves_scalable_registers;
    if (facts->saves_scalable_registers && !(selector->features & A64_FEATURE_SVE))
        func_fail(selector->fn, 0, "this calling convention needs SVE");
    if (facts->saves_scalable_registers)
        selector->function->callee_saved.words[0] &= A64_BIT(V16) - 1;
}

/* 0 if a named parameter has it. */
static Reg variadic_register(const Signature *signature, const A64Arguments *named, unsigned i)
{
    if (i < A64_ARGUMENT_COUNT)
        return i < named->integer_count ? 0 : X0 + i;
    i -= A64_ARGUMENT_COUNT;
    if (i < A64_ARGUMENT_COUNT)
        return i < named->vector_count ? 0 : V0 + i;
    for (uint32_t j = 0; j < signature->count; j++) {
        if (named->items[j].reg == X8)
            return 0;
    }
    return X8;
}

static Reg variadic_arguments(Selector *selector)
{
    A64Selection *selection = a64_selection_of(selector);
    if (!selection->forwarded_arguments) {
        selection->forwarded_arguments = FIRST_VIRTUAL_REG + selector->function->registers.count;
        for (unsigned i = 0; i < VARIADIC_REGISTER_COUNT; i++)
            a64_temporary(selector, i / A64_ARGUMENT_COUNT == 1 ? A64_CLASS_VECTOR : A64_CLASS_INTEGER);
    }
    return selection->forwarded_arguments;
}

static void receive_variadic_arguments(Selector *selector, MachineInst *receive)
{
    const A64Selection *selection = a64_selection_of(selector);
    Reg first = variadic_arguments(selector);
    for (unsigned i = 0; i < VARIADIC_REGISTER_COUNT; i++) {
        Reg place = variadic_register(selector->fn->signature, &selection->parameters, i);
        if (place)
            add_operand(receive, ROLE_DEF, first + i, place);
        if (!place || place == X8 || !selection->saved_arguments_slot)
            continue;
        int32_t offset = (int32_t)(place < V0 ? 8 * i : A64_SAVED_INTEGERS_SIZE + 16 * (place - V0));
        a64_emit_store(selector, place < V0 ? 8 : 16, first + i,
                       a64_slot_address(selection->saved_arguments_slot - 1, offset));
    }
}

void a64_receive_arguments(Selector *selector)
{
    const A64Selection *selection = a64_selection_of(selector);
    const Signature *signature = selector->fn->signature;
    uint32_t capacity = signature->count + (signature->variadic ? VARIADIC_REGISTER_COUNT : 0);
    MachineInst *receive = select_emit(selector, select_new_inst(selector, MACHINE_RECEIVE, capacity));
    if (selection->saved_arguments_slot || selection->forwarded_arguments)
        receive_variadic_arguments(selector, receive);
    for (uint32_t i = 0; i < signature->count; i++) {
        const SelectedValue *value = &selector->values[func_param(i)];
        const A64Argument *place = &selection->parameters.items[i];
        if (!value->reg || value->is_defined)
            continue;
        if (place->reg)
            add_operand(receive, ROLE_DEF, a64_from_other_code(selector, signature->params[i].type, value->reg),
                        place->reg);
        else
            a64_emit_load(selector, place->size, value->reg, incoming_address(selector, place));
    }
}

static void copy_byval(Selector *selector, A64Memory to, A64Memory from, uint32_t size)
{
    if (size > BYVAL_LIMIT)
        func_fail(selector->fn, selector->root, "a byval argument may have at most 64 KB on AArch64");
    for (uint32_t step; size; size -= step) {
        step = 1U << log2_floor(MIN(size, 16));
        Reg piece = a64_temporary(selector, step == 16 ? A64_CLASS_VECTOR : A64_CLASS_INTEGER);
        a64_emit_load(selector, step, piece, from);
        a64_emit_store(selector, step, piece, to);
        from.address.displacement += (int32_t)step;
        to.address.displacement += (int32_t)step;
    }
}

/* A tail call overwrites this function's own stack arguments. Most were loaded on entry; byval ones are put aside. */
static void store_arguments(Selector *selector, Value call, const A64Arguments *arguments, bool is_tail)
{
    const Signature *signature = selector->insts[call].signature;
    const Value *values = inst_operands(selector->fn, &selector->insts[call]) + 1;
    A64Memory *sources = NEW_ARRAY(selector->function->arena, A64Memory, signature->count);
    for (uint32_t i = 0; i < signature->count; i++) {
        if (!(signature->params[i].attributes & PARAM_BYVAL))
            continue;
        sources[i] = a64_register_address(select_register(selector, values[i]), 0);
        if (is_tail) {
            uint32_t size = arguments->items[i].size;
            A64Memory copy = a64_slot_address(machine_new_slot(selector->function, SLOT_LOCAL, size, 16), 0);
            copy_byval(selector, copy, sources[i], size);
            sources[i] = copy;
        }
    }
    for (uint32_t i = 0; i < signature->count; i++) {
        const A64Argument *place = &arguments->items[i];
        if (place->reg || value_is_undefined(selector->fn, values[i]))
            continue;
        A64Memory memory = {.address = {.kind = ADDRESS_OUTGOING, .displacement = (int32_t)place->offset}};
        if (is_tail)
            memory = incoming_address(selector, place);
        if (signature->params[i].attributes & PARAM_BYVAL)
            copy_byval(selector, memory, sources[i], place->size);
        else
            a64_emit_store(selector, place->size, select_register(selector, values[i]), memory);
    }
}

static MachineInst *emit_call(Selector *selector, Value call, const A64Arguments *arguments, bool is_tail,
                              uint32_t result_count)
{
    const Inst *inst = &selector->insts[call];
    const Value *operands = inst_operands(selector->fn, inst);
    if (arguments->stack_size)
        store_arguments(selector, call, arguments, is_tail);
    const Global *global = select_calls_through_got(selector, call) ? NULL : func_callee(selector->fn, call);
    bool forwards = inst->signature->variadic && inst->detail == TAIL_MUST && selector->fn->signature->variadic;
    uint32_t extra = inst->signature->count + result_count + (forwards ? VARIADIC_REGISTER_COUNT : 0);
    A64Memory callee = {.address = {.kind = ADDRESS_GLOBAL, .global = global}};
    MachineInst *transfer = global ? EMIT(selector, is_tail ? A64_B : A64_BL, 8, 0, .memory = &callee, .extra = extra)
                                   : EMIT(selector, is_tail ? A64_BR : A64_BLR, 8, 0,
                                          {select_register(selector, operands[0])}, .extra = extra);
    if (is_tail && !global)
        transfer->operands[0].fixed = X16; /* Neither an argument nor restored by the epilogue. */
    for (uint32_t i = 0; i < inst->signature->count; i++) {
        if (arguments->items[i].reg && !value_is_undefined(selector->fn, operands[i + 1]))
            add_operand(transfer, ROLE_USE, select_register(selector, operands[i + 1]), arguments->items[i].reg);
    }
    for (unsigned i = 0; forwards && i < VARIADIC_REGISTER_COUNT; i++) {
        Reg place = variadic_register(inst->signature, arguments, i);
        if (place)
            add_operand(transfer, ROLE_USE, variadic_arguments(selector) + i, place);
    }
    return transfer;
}

void a64_select_call(Selector *selector, Value v)
{
    const Inst *inst = &selector->insts[v];
    A64Arguments arguments = a64_place_arguments(selector, inst->signature);
    Reg places[A64_MAX_RESULTS];
    uint32_t count = place_results(selector, &inst->type, places);
    MachineInst *call = emit_call(selector, v, &arguments, false, count);
    call->clobbers = clobbers_of(selector, inst->signature);
    call->variant = inst->signature->attributes & FUNCTION_RETURNS_TWICE ? A64_RETURNS_TWICE : 0;
    if (inst->signature->convention == CONVENTION_PRESERVE_NONE || inst->signature->convention == CONVENTION_GHC)
        a64_selection_of(selector)->demanded_registers |= A64_BIT(A64_BASE_POINTER);
    else if (inst->op == OP_INVOKE) /* The unwinder restores only what the usual convention preserves. */
        call->clobbers = a64_call_clobbers(selector, CONVENTION_C);
    select_note_call(selector, call, arguments.stack_size);
    const Type *types = select_result_types(selector, &inst->type, &count);
    for (uint32_t i = 0; selector->values[v].reg && i < count; i++)
        add_operand(call, ROLE_DEF, a64_from_other_code(selector, types[i], selector->values[v].reg + i), places[i]);
}

static bool may_become_jump(const Selector *selector, Value call, const A64Arguments *arguments)
{
    const Signature *own = selector->fn->signature, *signature = selector->insts[call].signature;
    const Global *callee = func_callee(selector->fn, call);
    if (selector->insts[call].detail == TAIL_MUST || own->convention == CONVENTION_TAIL)
        return arguments->stack_size <= a64_selection_of(selector)->parameters.stack_size &&
               (selector->insts[call].detail == TAIL_MUST || signature->convention == CONVENTION_TAIL);
    /* The linker turns a branch to a missing weak function into nothing. */
    return !arguments->stack_size && !selector->calls_returns_twice &&
           (!callee || callee->linkage != LINKAGE_EXTERN_WEAK) &&
           clobbers_of(selector, own) == clobbers_of(selector, signature);
}

void a64_select_return(Selector *selector, Value v)
{
    Value call = select_tail_call(selector);
    A64Arguments arguments = call ? a64_place_arguments(selector, selector->insts[call].signature) : (A64Arguments){0};
    if (call && may_become_jump(selector, call, &arguments)) {
        selector->root = call;
        select_mark_exit(emit_call(selector, call, &arguments, true, 0));
        selector->values[call].is_defined = true;
        return;
    }
    const Value *values = inst_operands(selector->fn, &selector->insts[v]);
    Reg places[A64_MAX_RESULTS];
    uint32_t count = place_results(selector, &selector->fn->signature->result.type, places);
    MachineInst *exit = select_mark_exit(EMIT(selector, A64_RET, 8, 0, .extra = count));
    for (uint32_t i = 0; i < count; i++) {
        if (!value_is_undefined(selector->fn, values[i]))
            add_operand(exit, ROLE_USE, select_register(selector, values[i]), places[i]);
    }
}
