/* machine/variables.h: finds where the addresses of a function's declared variables are, without touching its code.
 *
 * Most are slots of the frame. The others, such as an array of run-time size or a parameter that came by reference, are
 * ordinary values. Those are followed through the moves that the allocator has made, for as long as they last. */
#pragma once
#include "machine/machine.h"

/* In the instructions whose `position` is from `first` to `last`, an address is in a register or in a spill slot. */
typedef struct Stay {
    uint32_t first, last;
    Reg reg; /* 0 for the slot. */
    uint32_t slot;
} Stay;

typedef struct VariablePlace {
    uint32_t slot; /* One more than the slot that the address is of; 0 for none. */
    VECTOR(Stay) stays;

    /* Until the registers are allocated. */
    Reg reg;
    const MachineInst *definer;
    uint32_t definition; /* Counts the definer's operands that are no uses. */
} VariablePlace;

typedef struct VariablePlaces {
    VariablePlace *places; /* By declaration. */
    bool has_stays;
} VariablePlaces;

/* After selection, which has set the `slot` or the `reg` of each place. */
void find_variable_definitions(MachineFunction *function);
/* After allocation. Numbers the instructions from 1: one that is made for another then takes its
 * position, and none may be moved. */
void follow_variables(MachineFunction *function);
