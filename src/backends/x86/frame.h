/* backends/x86/frame.h: the steps between register allocation and block layout. */
#pragma once
#include "backends/x86/function.h"
#include "machine/emit.h"

extern const FrameHooks x86_frame;

/* Turns an address in the frame into one from a register. */
void x86_resolve_frame_address(const MachineFunction *function, MachineAddress *address);
/* Makes such an address one from rbp if that can be, so that it outlasts a push. */
void x86_prefer_frame_pointer(const MachineFunction *function, MachineAddress *address);
/* FrameHooks.finish. */
void x86_finish(MachineFunction *function);
