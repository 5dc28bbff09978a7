/* backends/x86/select/calls.c: arguments coming in, calls, tail calls and returns. */
#include "backends/x86/marks.h"
#include "backends/x86/select/selector.h"
#include "ir/cfg.h"

enum { INLINE_COPY_LIMIT = 256, INTEGER_COUNT = COUNT_OF(x86_integer_arguments), VECTOR_COUNT = 8 };
/* The registers that may hold variadic arguments: those for integers, those for vectors, and the count in rax. */
enum { VARIADIC_REGISTER_COUNT = INTEGER_COUNT + VECTOR_COUNT + 1 };

typedef struct Results {
    const Type *types;
    uint32_t count;
    Reg places[X86_MAX_RESULTS];
} Results;

static Results place_results(const Selector *selector, const Type *type)
{
    Results results = {0};
    results.types = select_result_types(selector, type, &results.count);
    if (!x86_place_results(results.types, results.count, results.places))
        UNREACHABLE();
    return results;
}

/* 0 if a named parameter has it. */
static Reg variadic_register(const X86Arguments *named, unsigned i)
{
    if (i < INTEGER_COUNT)
        return i < named->integer_count ? 0 : x86_integer_arguments[i];
    i -= INTEGER_COUNT;
    return i == VECTOR_COUNT ? RAX : i < named->vector_count ? 0 : XMM0 + i;
}

static Reg variadic_arguments(Selector *selector)
{
    X86Selection *selection = x86_selection_of(selector);
    if (!selection->forwarded_arguments) {
        selection->forwarded_arguments = FIRST_VIRTUAL_REG + selector->function->registers.count;
        for (unsigned i = 0; i < VARIADIC_REGISTER_COUNT; i++)
            x86_temporary(selector, i - INTEGER_COUNT < VECTOR_COUNT ? X86_CLASS_XMM : X86_CLASS_INTEGER);
    }
    return selection->forwarded_arguments;
}

static X86Memory incoming_address(Selector *selector, const X86Argument *place)
{
    return x86_slot_address(select_incoming_slot(selector, place->offset, place->size));
}

void x86_prepare_arguments(Selector *selector)
{
    X86Selection *selection = x86_selection_of(selector);
    const Signature *signature = selector->fn->signature;
    selection->parameters = x86_place_arguments(selector, signature);
    for (uint32_t i = 0; i < signature->count; i++) {
        if (signature->params[i].attributes & PARAM_BYVAL)
            selector->values[func_param(i)].note =
                incoming_address(selector, &selection->parameters.items[i]).address.item + 1;
    }
    uint64_t unpreserved = x86_call_clobbers(selector, signature->convention)->words[0] | X86_BIT(RSP);
    Results results = place_results(selector, &signature->result.type);
    for (uint32_t i = 0; i < results.count; i++)
        unpreserved |= X86_BIT(results.places[i]);
    if (signature->convention == CONVENTION_GHC)
        selection->demanded_registers |= X86_BIT(RBX) | X86_BIT(RBP);
    selector->function->callee_saved.words[0] = ((uint64_t)0xffff << RAX) & ~unpreserved;
}

static void receive_variadic_arguments(Selector *selector, MachineInst *receive)
{
    X86Selection *selection = x86_selection_of(selector);
    Reg first = variadic_arguments(selector);
    for (unsigned i = 0; i < VARIADIC_REGISTER_COUNT; i++) {
        Reg place = variadic_register(&selection->parameters, i);
        if (!place)
            continue;
        add_operand(receive, ROLE_DEF, first + i, place);
        if (!selection->saved_arguments_slot || place == RAX || (place >= XMM0 && !x86_has(selector, X86_FEATURE_SSE2)))
            continue;
        int32_t offset = (int32_t)(place < XMM0 ? i * 8 : INTEGER_COUNT * 8 + (place - XMM0) * 16);
        X86Memory memory = x86_address_at(x86_slot_address(selection->saved_arguments_slot - 1), offset);
        x86_emit_store(selector, place < XMM0 ? TYPE_I64 : TYPE_F128, first + i, &memory);
    }
}

void x86_receive_arguments(Selector *selector)
{
    X86Selection *selection = x86_selection_of(selector);
    const Signature *signature = selector->fn->signature;
    uint32_t capacity = signature->count + (signature->variadic ? VARIADIC_REGISTER_COUNT : 0);
    MachineInst *receive = select_emit(selector, select_new_inst(selector, MACHINE_RECEIVE, capacity));
    if (selection->saved_arguments_slot || selection->forwarded_arguments)
        receive_variadic_arguments(selector, receive);
    for (uint32_t i = 0; i < signature->count; i++) {
        const SelectedValue *value = &selector->values[func_param(i)];
        const X86Argument *place = &selection->parameters.items[i];
        if (!value->reg || value->is_defined)
            continue;
        if (place->reg) {
            add_operand(receive, ROLE_DEF, value->reg, place->reg);
        } else {
            X86Memory memory = incoming_address(selector, place);
            x86_emit_load(selector, signature->params[i].type, value->reg, &memory);
        }
    }
}

static void emit_block_copy(Selector *selector, X86Memory to, X86Memory from, uint32_t size)
{
    if (size > INLINE_COPY_LIMIT) {
        static const RegSet clobbers = {{X86_BIT(RDI) | X86_BIT(RSI) | X86_BIT(RCX)}};
        Reg destination = COMPUTE_INTEGER(selector, X86_LEA, 8, .memory = &to);
        Reg source = COMPUTE_INTEGER(selector, X86_LEA, 8, .memory = &from);
        MachineInst *copy = EMIT(selector, X86_REP_MOVSB, 0, .extra = 3);
        add_operand(copy, ROLE_USE, destination, RDI);
        add_operand(copy, ROLE_USE, source, RSI);
        add_operand(copy, ROLE_USE, x86_integer_constant(selector, size), RCX);
        copy->clobbers = &clobbers;
        return;
    }
    for (uint32_t done = 0, step; done < size; done += step) {
        step = 1U << log2_floor(MIN(size - done, x86_has(selector, X86_FEATURE_SSE2) ? 16 : 8));
        Type type = step == 16 ? TYPE_F128 : type_int(step * 8);
        Reg piece = x86_temporary(selector, x86_class_of(type));
        X86Memory source = x86_address_at(from, (int32_t)done), destination = x86_address_at(to, (int32_t)done);
        x86_emit_load(selector, type, piece, &source);
        x86_emit_store(selector, type, piece, &destination);
    }
}

static X86Memory byval_source(Selector *selector, Value pointer)
{
    uint32_t slot = x86_slot_of(selector, pointer);
    return slot ? x86_slot_address(slot - 1) : x86_register_address(select_register(selector, pointer), 0);
}

/* A tail call overwrites this function's own stack arguments. Those in registers were loaded on entry, but a byval
 * argument may be copied from one, so all of these first go to a place of their own. */
static void store_arguments(Selector *selector, Value call, const X86Arguments *arguments, bool is_tail)
{
    const Signature *signature = selector->insts[call].signature;
    const Value *values = inst_operands(selector->fn, &selector->insts[call]) + 1;
    X86Memory *sources = NEW_ARRAY(selector->function->arena, X86Memory, signature->count);
    for (uint32_t i = 0; i < signature->count; i++) {
        if (!(signature->params[i].attributes & PARAM_BYVAL))
            continue;
        sources[i] = byval_source(selector, values[i]);
        if (is_tail) {
            uint32_t size = arguments->items[i].size;
            X86Memory copy = x86_slot_address(machine_new_slot(selector->function, SLOT_LOCAL, size, 8));
            emit_block_copy(selector, copy, sources[i], size);
            sources[i] = copy;
        }
    }
    for (uint32_t i = 0; i < signature->count; i++) {
        const X86Argument *place = &arguments->items[i];
        if (place->reg || value_is_undefined(selector->fn, values[i]))
            continue;
        X86Memory memory = {.address = {.kind = ADDRESS_OUTGOING, .displacement = (int32_t)place->offset}};
        if (is_tail)
            memory = incoming_address(selector, place);
        if (signature->params[i].attributes & PARAM_BYVAL)
            emit_block_copy(selector, memory, sources[i], place->size);
        else
            x86_emit_store_value(selector, values[i], &memory);
    }
}

/* The register that holds the target of an indirect tail call: neither an argument nor restored by the epilogue. */
static Reg tail_target_register(const Signature *signature)
{
    return signature->convention == CONVENTION_PRESERVE_NONE ? RBX : R11;
}

static MachineInst *emit_transfer(Selector *selector, Value call, bool is_tail, uint32_t extra)
{
    const Signature *signature = selector->insts[call].signature;
    Value callee = func_operand(selector->fn, call, 0);
    const Global *global = func_callee(selector->fn, call);
    unsigned opcode = is_tail ? X86_JUMP_INDIRECT : X86_CALL_INDIRECT;
    X86Source source = {.memory.address = {.kind = ADDRESS_GLOBAL, .global = global}};
    if (select_calls_through_got(selector, call))
        source.memory.address.modifier = X86_GOT;
    else if (global)
        opcode = is_tail ? X86_JUMP : X86_CALL;
    else
        source =
            is_tail ? (X86Source){.reg = select_register(selector, callee)} : x86_source(selector, callee, 8, false);
    MachineInst *transfer = EMIT(selector, opcode, 0, 0, {source.reg}, &source.memory, .extra = extra);
    if (is_tail && source.reg)
        transfer->operands[0] = (MachineOperand){.reg = source.reg, .fixed = (uint8_t)tail_target_register(signature)};
    if (selector->fn->module->requests.marks_branches)
        transfer->variant = (!global && signature->attributes & FUNCTION_NOCF_CHECK ? X86_UNTRACKED : 0) |
                            (signature->attributes & FUNCTION_RETURNS_TWICE ? X86_RETURNS_TWICE : 0);
    return transfer;
}

static MachineInst *emit_call(Selector *selector, Value call, const X86Arguments *arguments, bool is_tail,
                              uint32_t result_count)
{
    const Inst *inst = &selector->insts[call];
    const Signature *signature = inst->signature;
    const Value *values = inst_operands(selector->fn, inst) + 1;
    if (arguments->stack_size)
        store_arguments(selector, call, arguments, is_tail);
    uint32_t extra = signature->count + result_count + (signature->variadic ? VARIADIC_REGISTER_COUNT : 0);
    MachineInst *transfer = emit_transfer(selector, call, is_tail, extra);
    for (uint32_t i = 0; i < signature->count; i++) {
        const X86Argument *place = &arguments->items[i];
        if (place->reg && !value_is_undefined(selector->fn, values[i]))
            add_operand(transfer, ROLE_USE, select_register(selector, values[i]), place->reg);
        if (place->reg && place->size >= 32)
            transfer->flags |= X86_PASSES_WIDE_VECTORS;
    }
    if (signature->variadic && inst->detail == TAIL_MUST && selector->fn->signature->variadic) {
        for (unsigned i = 0; i < VARIADIC_REGISTER_COUNT; i++) {
            Reg place = variadic_register(arguments, i);
            if (place)
                add_operand(transfer, ROLE_USE, variadic_arguments(selector) + i, place);
        }
    } else if (signature->variadic) {
        add_operand(transfer, ROLE_USE, x86_integer_constant(selector, arguments->vector_count), RAX);
    }
    return transfer;
}

/* Nothing may follow an invoke in its block. */
static void receive_x87_results(Selector *selector, Value call, const Results *results)
{
    Selector after = *selector;
    if (selector->insts[call].op == OP_INVOKE) {
        after.block = block_successor(selector->fn, selector->block, 0);
        after.before = machine_block(selector->function, after.block)->first;
    }
    for (uint32_t i = 0; i < results->count; i++) {
        if (results->places[i] == X86_ST0)
            x86_pop_x87(&after, select_register(selector, call) + i);
    }
}

void x86_select_call(Selector *selector, Value v)
{
    const Inst *inst = &selector->insts[v];
    X86Arguments arguments = x86_place_arguments(selector, inst->signature);
    MachineFunction *function = selector->function;
    x86_function(function)->stack_alignment = MAX(x86_function(function)->stack_alignment, arguments.stack_alignment);
    Results results = place_results(selector, &inst->type);
    MachineInst *call = emit_call(selector, v, &arguments, false, results.count);
    call->clobbers = x86_call_clobbers(selector, inst->signature->convention);
    x86_selection_of(selector)->demanded_registers |= call->clobbers->words[0] & (X86_BIT(RBX) | X86_BIT(RBP));
    select_note_call(selector, call, arguments.stack_size);
    bool has_x87_results = false;
    for (uint32_t i = 0; i < results.count; i++) {
        if (results.places[i] == X86_ST0)
            has_x87_results = true;
        else if (selector->values[v].reg || !bitset_has(call->clobbers->words, results.places[i]))
            add_operand(call, ROLE_DEF, select_register(selector, v) + i, results.places[i]);
    }
    if (has_x87_results)
        receive_x87_results(selector, v, &results);
}

static Value struct_return_parameter(const Signature *signature)
{
    for (uint32_t i = 0; i < MIN(signature->count, 2); i++) {
        if (signature->params[i].attributes & PARAM_SRET)
            return func_param(i);
    }
    return 0;
}

static bool may_become_jump(const Selector *selector, Value call, const X86Arguments *arguments)
{
    const Signature *own = selector->fn->signature, *signature = selector->insts[call].signature;
    const X86Selection *selection = x86_selection_of(selector);
    if (selector->insts[call].detail == TAIL_MUST || own->convention == CONVENTION_TAIL)
        return arguments->stack_size <= selection->parameters.stack_size &&
               (selector->insts[call].detail == TAIL_MUST || signature->convention == CONVENTION_TAIL);
    if (arguments->stack_size || selector->calls_returns_twice ||
        x86_call_clobbers(selector, own->convention) != x86_call_clobbers(selector, signature->convention) ||
        own->convention == CONVENTION_PRESERVE_MOST)
        return false;
    /* Results on the x87 stack must be taken off it, and an sret pointer must come back in rax. */
    if (signature->result.type != own->result.type && signature->result.type != TYPE_VOID &&
        !x86_is_integer(signature->result.type))
        return false;
    if (type_is_aggregate(signature->result.type) && signature->result.type != own->result.type)
        return false;
    Value pointer = struct_return_parameter(own);
    return !pointer ||
           (struct_return_parameter(signature) == pointer && func_operand(selector->fn, call, pointer) == pointer);
}

static bool select_tail_jump(Selector *selector)
{
    Value call = select_tail_call(selector);
    if (!call)
        return false;
    X86Arguments arguments = x86_place_arguments(selector, selector->insts[call].signature);
    if (!may_become_jump(selector, call, &arguments))
        return false;
    selector->root = call;
    select_mark_exit(emit_call(selector, call, &arguments, true, 0));
    selector->values[call].is_defined = true;
    return true;
}

void x86_select_return(Selector *selector, Value v)
{
    if (select_tail_jump(selector))
        return;
    const Value *values = inst_operands(selector->fn, &selector->insts[v]);
    Results results = place_results(selector, &selector->fn->signature->result.type);
    for (uint32_t i = results.count; i--;) {
        if (results.places[i] == X86_ST0)
            x86_push_x87(selector, values[i]);
    }
    MachineInst *exit = select_mark_exit(EMIT(selector, X86_RET, 0, .extra = results.count + 1));
    for (uint32_t i = 0; i < results.count; i++) {
        if (results.places[i] != X86_ST0 && !value_is_undefined(selector->fn, values[i]))
            add_operand(exit, ROLE_USE, select_register(selector, values[i]), results.places[i]);
        if (x86_type_size(results.types[i]) >= 32)
            exit->flags |= X86_PASSES_WIDE_VECTORS;
    }
    Value pointer = struct_return_parameter(selector->fn->signature);
    if (pointer && !results.count)
        add_operand(exit, ROLE_USE, select_register(selector, pointer), RAX);
}
