/* machine/emission/frame_state.c: follows the frame notes along the control flow. */
#include "machine/emission/frame_state.h"

MachineInst *machine_new_frame_note(MachineFunction *function, FrameNote note, unsigned dwarf_register, int64_t offset)
{
    MachineInst *inst = machine_new_inst(function, MACHINE_FRAME_NOTE, 0);
    inst->variant = (uint8_t)note;
    inst->size = (uint8_t)dwarf_register;
    inst->immediate = offset;
    return inst;
}

static const SavedRegister *find_saved(const SavedRegister *list, unsigned dwarf_register)
{
    while (list && list->dwarf_register != dwarf_register)
        list = list->next;
    return list;
}

static const SavedRegister *with_saved(Arena *arena, const SavedRegister *list, unsigned dwarf_register, int64_t offset)
{
    return arena_copy(arena, &(SavedRegister){list, offset, (uint8_t)dwarf_register}, sizeof(SavedRegister));
}

FrameState frame_state_after(Arena *arena, FrameState state, const MachineInst *note)
{
    if (note->variant == FRAME_ADDRESS_IS) {
        state.dwarf_register = note->size;
        state.offset = note->immediate;
        return state;
    }
    if (note->variant == FRAME_SIGNING_TOGGLED) {
        state.is_signed = !state.is_signed;
        return state;
    }
    const SavedRegister *old = find_saved(state.saved, note->size);
    if (old) {
        const SavedRegister *rest = old->next;
        for (const SavedRegister *saved = state.saved; saved != old; saved = saved->next)
            rest = with_saved(arena, rest, saved->dwarf_register, saved->offset);
        state.saved = rest;
    }
    if (note->variant == FRAME_SAVED_AT)
        state.saved = with_saved(arena, state.saved, note->size, note->immediate);
    return state;
}

FrameState *frame_states_compute(const MachineFunction *function)
{
    const ObjectFormat *format = function->target->emission->format;
    FrameState *states = NEW_ARRAY(function->arena, FrameState, function->blocks.count);
    Block *stack = NEW_UNINITIALIZED(function->arena, Block, function->blocks.count);
    uint32_t depth = 0;
    states[ENTRY_BLOCK] = (FrameState){NULL, format->pushed_by_call, format->stack_pointer, .is_known = true};
    stack[depth++] = ENTRY_BLOCK;
    while (depth) {
        Block b = stack[--depth];
        const MachineBlock *block = machine_block(function, b);
        FrameState state = states[b];
        for (const MachineInst *inst = block->first; inst && block->successors.count; inst = inst->next) {
            if (inst->opcode == MACHINE_FRAME_NOTE)
                state = frame_state_after(function->arena, state, inst);
        }
        for (uint32_t i = 0; i < block->successors.count; i++) {
            Block successor = block->successors.items[i].block;
            if (!states[successor].is_known) {
                states[successor] = state;
                stack[depth++] = successor;
            }
            ASSERT(states[successor].offset == state.offset &&
                   states[successor].dwarf_register == state.dwarf_register);
        }
    }
    return states;
}

void frame_state_difference(Arena *arena, UnwindSteps *steps, const FrameState *from, const FrameState *to)
{
    if (from->is_signed != to->is_signed)
        VECTOR_PUSH(arena, *steps, (UnwindStep){.action = UNWIND_TOGGLE_SIGNING});
    if (from->dwarf_register != to->dwarf_register)
        VECTOR_PUSH(arena, *steps, (UnwindStep){UNWIND_SET_FRAME, to->dwarf_register, to->offset});
    else if (from->offset != to->offset)
        VECTOR_PUSH(arena, *steps, (UnwindStep){UNWIND_SET_FRAME_OFFSET, to->dwarf_register, to->offset});
    for (const SavedRegister *saved = to->saved; saved && saved != from->saved; saved = saved->next) {
        const SavedRegister *before = find_saved(from->saved, saved->dwarf_register);
        if (!before || before->offset != saved->offset)
            VECTOR_PUSH(arena, *steps, (UnwindStep){UNWIND_SAVE, saved->dwarf_register, saved->offset});
    }
    if (to->saved == from->saved || (to->saved && to->saved->next == from->saved))
        return;
    for (const SavedRegister *saved = from->saved; saved; saved = saved->next) {
        if (!find_saved(to->saved, saved->dwarf_register))
            VECTOR_PUSH(arena, *steps, (UnwindStep){UNWIND_RESTORE, saved->dwarf_register, 0});
    }
}
