/* machine/emission/frame_state.h: what the frame notes so far say, and the steps from one such state to another. */
#pragma once
#include "machine/emit.h"
#include "object/unwind.h"

typedef struct SavedRegister {
    const struct SavedRegister *next;
    int64_t offset;
    uint8_t dwarf_register;
} SavedRegister;

typedef struct FrameState {
    const SavedRegister *saved; /* States share the tails of their lists. */
    int64_t offset;
    uint8_t dwarf_register;
    bool is_known, is_signed;
} FrameState;

typedef VECTOR(UnwindStep) UnwindSteps;

/* By block: the state at its start. */
FrameState *frame_states_compute(const MachineFunction *function);
FrameState frame_state_after(Arena *arena, FrameState state, const MachineInst *note);
/* Appends to `steps`. */
void frame_state_difference(Arena *arena, UnwindSteps *steps, const FrameState *from, const FrameState *to);
