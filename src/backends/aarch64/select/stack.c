/* backends/aarch64/select/stack.c: variadic arguments, dynamic allocas, and questions about the frame. */
#include "backends/aarch64/select/selector.h"

/* The ABI's va_list. */
enum { VA_STACK = 0, VA_INTEGERS_END = 8, VA_VECTORS_END = 16, VA_OFFSETS = 24, VA_LIST_SIZE = 32 };

static void store_address(Selector *selector, Reg list, int32_t field, A64Memory memory)
{
    a64_emit_store(selector, 8, a64_address_constant(selector, A64_ADDRESS, memory.address),
                   a64_register_address(list, field));
}

static void select_va_start(Selector *selector, Reg list)
{
    enum { SAVED_SIZE = A64_SAVED_INTEGERS_SIZE + A64_SAVED_VECTORS_SIZE };
    A64Selection *selection = a64_selection_of(selector);
    const A64Arguments *named = &selection->parameters;
    if (!selector->fn->signature->variadic)
        func_fail(selector->fn, selector->root, "llvm.va_start in a function that is not variadic");
    if (!selection->saved_arguments_slot)
        selection->saved_arguments_slot = machine_new_slot(selector->function, SLOT_LOCAL, SAVED_SIZE, 16) + 1;
    uint32_t slot = selection->saved_arguments_slot - 1;
    store_address(selector, list, VA_STACK, a64_slot_address(select_incoming_slot(selector, named->stack_size, 8), 0));
    store_address(selector, list, VA_INTEGERS_END, a64_slot_address(slot, A64_SAVED_INTEGERS_SIZE));
    store_address(selector, list, VA_VECTORS_END, a64_slot_address(slot, SAVED_SIZE));
    uint32_t integers = 8 * named->integer_count - A64_SAVED_INTEGERS_SIZE;
    uint32_t vectors = 16 * named->vector_count - A64_SAVED_VECTORS_SIZE;
    a64_emit_store(selector, 8, a64_integer_constant(selector, (uint64_t)vectors << 32 | integers),
                   a64_register_address(list, VA_OFFSETS));
}

static Reg load_word(Selector *selector, Reg list, int32_t field)
{
    Reg word = a64_temporary(selector, A64_CLASS_INTEGER);
    a64_emit_load(selector, 8, word, a64_register_address(list, field));
    return word;
}

static Reg plus(Selector *selector, Reg base, int64_t offset)
{
    return COMPUTE_INTEGER(selector, A64_ADD_I, 8, {base}, .immediate = offset);
}

static Reg aligned_to_16(Selector *selector, Reg value)
{
    return COMPUTE_INTEGER(selector, A64_AND_I, 8, {plus(selector, value, 15)}, .immediate = -16);
}

/* The argument was in a register if the offset has not passed zero after it. */
static void select_va_arg(Selector *selector, Value v, Reg list)
{
    const Inst *inst = &selector->insts[v];
    bool is_integer = a64_is_integer(inst->type), starts_pair = inst->detail;
    unsigned size = a64_type_size(inst->type);
    A64Memory field = a64_register_address(list, VA_OFFSETS + (is_integer ? 0 : 4));
    Reg offset = COMPUTE_INTEGER(selector, A64_LDRSW, 8, .memory = &field), stack = load_word(selector, list, VA_STACK);
    offset = starts_pair ? aligned_to_16(selector, offset) : offset;
    Reg on_stack = starts_pair || size > 8 ? aligned_to_16(selector, stack) : stack;
    Reg after_stack = plus(selector, on_stack, MAX(size, 8)), next_offset = plus(selector, offset, is_integer ? 8 : 16);
    Reg end = load_word(selector, list, is_integer ? VA_INTEGERS_END : VA_VECTORS_END);
    Reg saved = COMPUTE_INTEGER(selector, A64_ADD, 8, .uses = {end, offset});
    EMIT(selector, A64_CMP_I, 8, 0, {next_offset});
    Reg place = COMPUTE_INTEGER(selector, A64_CSEL, 8, {saved, on_stack}, .variant = A64_LE);
    stack = COMPUTE_INTEGER(selector, A64_CSEL, 8, {stack, after_stack}, .variant = A64_LE);
    offset = COMPUTE_INTEGER(selector, A64_CSEL, 8, {next_offset, A64_ZERO}, .variant = A64_LE);
    a64_emit_store(selector, 8, stack, a64_register_address(list, VA_STACK));
    a64_emit_store(selector, 4, offset, field);
    a64_emit_load(selector, size, select_register(selector, v), a64_register_address(place, 0));
}

static void select_va_copy(Selector *selector, Reg to, Reg from)
{
    for (int32_t offset = 0; offset < VA_LIST_SIZE; offset += 8)
        a64_emit_store(selector, 8, load_word(selector, from, offset), a64_register_address(to, offset));
}

/* `base` plus or minus the room for the stack arguments of calls, which stays at the bottom of the stack. */
static Reg past_outgoing_arguments(Selector *selector, Reg base, int32_t direction)
{
    A64Memory memory = a64_register_address(base, direction);
    Reg result = a64_temporary(selector, A64_CLASS_INTEGER);
    VECTOR_PUSH(selector->function->arena, a64_selection_of(selector)->unfinished,
                EMIT(selector, A64_ADDRESS, 8, result, .memory = &memory));
    return result;
}

static void select_dynamic_alloca(Selector *selector, Value v)
{
    const Inst *inst = &selector->insts[v];
    int32_t alignment = select_alloca_alignment(selector, v);
    Reg top = past_outgoing_arguments(selector, A64_SP, 1), result = select_register(selector, v);
    Reg start = COMPUTE_INTEGER(selector, A64_SUB, 8, .uses = {top, select_register(selector, inst->args[0])});
    EMIT(selector, A64_AND_I, 8, result, {start}, .immediate = -MAX(alignment, A64_STACK_ALIGNMENT));
    Reg bottom = past_outgoing_arguments(selector, result, -1);
    if (selector->fn->properties.probes_stack)
        EMIT(selector, A64_PROBE, 8, 0, {bottom})->flags |= MACHINE_NEEDS_FRAME;
    else
        EMIT(selector, A64_ADD_I, 8, A64_SP, {bottom});
}

void a64_finish_dynamic_allocas(MachineFunction *function)
{
    const A64Selection *selection = function->target_data;
    function->outgoing_size = (uint32_t)align_up(function->outgoing_size, A64_STACK_ALIGNMENT);
    for (uint32_t i = 0; i < selection->unfinished.count; i++)
        selection->unfinished.items[i]->address.displacement *= (int32_t)function->outgoing_size;
}

/* Follows the chain of frame records. */
static Reg frame_at_depth(Selector *selector, uint64_t depth)
{
    a64_function(selector->function)->has_frame_pointer = true;
    Reg frame = X29;
    while (depth--) {
        Reg outer = a64_temporary(selector, A64_CLASS_INTEGER);
        a64_emit_load(selector, 8, outer, a64_register_address(frame, 0));
        frame = outer;
    }
    return frame;
}

/* A caller may have signed its return address even if this function does not. */
static void select_return_address(Selector *selector, Value v)
{
    uint64_t depth = select_frame_depth(selector);
    A64Memory record = a64_register_address(frame_at_depth(selector, depth), 8);
    bool may_be_signed = depth || global_requests(selector->fn->global)->signing_scope > SIGNS_NONE;
    Reg result = select_register(selector, v),
        saved = may_be_signed ? a64_temporary(selector, A64_CLASS_INTEGER) : result;
    a64_emit_load(selector, 8, saved, record);
    if (may_be_signed)
        EMIT(selector, A64_STRIP, 8, result, {saved})->flags |= MACHINE_NEEDS_FRAME;
}

void a64_select_stack(Selector *selector, Value v)
{
    const Inst *inst = &selector->insts[v];
    A64Function *facts = a64_function(selector->function);
    switch (inst->op) {
    case OP_VA_START: select_va_start(selector, select_register(selector, inst->args[0])); break;
    case OP_VA_ARG: select_va_arg(selector, v, select_register(selector, inst->args[0])); break;
    case OP_VA_COPY: {
        Reg to = select_register(selector, inst->args[0]);
        select_va_copy(selector, to, select_register(selector, inst->args[1]));
        break;
    }
    case OP_DYNAMIC_ALLOCA:
        facts->moves_stack_pointer = true;
        select_dynamic_alloca(selector, v);
        break;
    case OP_STACK_SAVE: EMIT(selector, A64_ADD_I, 8, select_register(selector, v), {A64_SP}); break;
    case OP_STACK_RESTORE:
        facts->moves_stack_pointer = true;
        EMIT(selector, A64_ADD_I, 8, A64_SP, {select_register(selector, inst->args[0])});
        break;
    case OP_FRAME_ADDRESS:
        EMIT(selector, A64_MOV, 8, select_register(selector, v),
             {frame_at_depth(selector, select_frame_depth(selector))});
        break;
    case OP_RETURN_ADDRESS: select_return_address(selector, v); break;
    default:
        EMIT(selector, A64_ADD_I, 8, select_register(selector, v), {frame_at_depth(selector, 0)}, .immediate = 8);
        break;
    }
}
