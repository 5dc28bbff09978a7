/* machine/frame/frame.h: the shared parts of making a function's frame. */
#pragma once
#include "machine/machine.h"

/* Before selection. Merges allocas whose lifetimes never overlap. */
void share_stack_slots(Func *fn, Arena *scratch);

/* For FrameSlot.exposure. */
typedef enum Exposure { EXPOSURE_NONE, EXPOSURE_ADDRESS_TAKEN, EXPOSURE_SMALL_ARRAY, EXPOSURE_LARGE_ARRAY } Exposure;

/* All zero for a function without a guard. */
typedef struct Protection {
    Value guard;              /* Its ALLOCA. */
    const uint8_t *exposures; /* By value, for the others. */
    uint32_t value_count;
} Protection;

/* By its type alone, for the function's kind of stack protector. */
Exposure declared_exposure(const Func *fn, const Inst *alloca);
/* Next, if the function asks for a stack protector and needs one, adds it. */
Protection protect_stack(Func *fn, const PassContext *context);

/* After allocation. Runs the target's FrameHooks, and keeps the prologue off the paths that can do without. */
void build_frame(MachineFunction *function);
