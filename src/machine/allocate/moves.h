/* machine/allocate/moves.h: where values are, and the code that moves several of them at once. */
#pragma once
#include "base/bits.h"
#include "machine/machine.h"

typedef Uint128 RegMask;

static inline RegMask mask_of_span(Reg first, unsigned span)
{
    return (RegMask)low_mask(span) << first;
}

static inline RegMask mask_of_set(const RegSet *set)
{
    return set ? (RegMask)set->words[1] << 64 | set->words[0] : 0;
}

static inline RegSet set_of_mask(RegMask mask)
{
    return (RegSet){{(uint64_t)mask, (uint64_t)(mask >> 64)}};
}

/* Removes the lowest register, and returns it. */
static inline Reg mask_take(RegMask *mask)
{
    Reg reg = (uint64_t)*mask ? trailing_zeros((uint64_t)*mask) : 64 + trailing_zeros((uint64_t)(*mask >> 64));
    *mask &= *mask - 1;
    return reg;
}

static inline const RegClass *class_of_register(const MachineFunction *function, Reg reg)
{
    return &function->target->classes[machine_register(function, reg)->reg_class];
}

/* A physical register, a spill slot, or, as a source only, a virtual register that has a recipe. 0 is nowhere. */
typedef uint32_t Place;

#define FIRST_SLOT_PLACE 0x80000000U

static inline bool place_is_register(Place place)
{
    return place - 1 < FIRST_VIRTUAL_REG - 1;
}

static inline bool place_is_slot(Place place)
{
    return place >= FIRST_SLOT_PLACE;
}

static inline MachineAddress address_of_place(Place slot)
{
    return (MachineAddress){.kind = ADDRESS_SLOT, .item = slot - FIRST_SLOT_PLACE};
}

/* `inst` may be null. */
_Noreturn void fail_for_lack_of_registers(const MachineFunction *function, const MachineInst *inst);

Place new_spill_slot(MachineFunction *function, unsigned reg_class);
/* Makes an OPERAND_MAY_BE_MEMORY read the slot. */
void fold_slot_into(MachineInst *inst, uint32_t operand_index, Place slot);

typedef struct Move {
    Place to, from;
    uint32_t reg_class;
    uint32_t waits_for; /* The mover's own. */
} Move;

/* A point between two instructions; the block's end if `before` is null. */
typedef struct MovePoint {
    Block block;
    MachineInst *before;
} MovePoint;

typedef struct SlotTraffic {
    Move *writer;
    uint32_t readers;
} SlotTraffic;

/* Collects moves that are to happen at once. Starts as all zeros but for the function. */
typedef struct Mover {
    MachineFunction *function;
    VECTOR(Move) moves;
    VECTOR(Move) temporaries;    /* Slots, in `to`. */
    VECTOR(SlotTraffic) traffic; /* By slot. All zeros between two uses. */
    uint32_t classes_in_use;     /* A bit set, made on demand. */
} Mover;

static inline void mover_add(Mover *mover, Place to, Place from, unsigned reg_class)
{
    if (to != from)
        VECTOR_PUSH(mover->function->arena, mover->moves, (Move){to, from, reg_class, 0});
}

/* Whether mover_emit could make use of spare registers. */
bool mover_wants_spares(const Mover *mover);

/* Emits and forgets the moves. It may destroy registers in `spare` that none of them names, and needs none. */
void mover_emit(Mover *mover, MovePoint point, RegMask spare);
/* One move, at least one end of which is a register. */
void emit_move(MachineFunction *function, MovePoint point, Place to, Place from, unsigned reg_class);

/* A point that control passes on this edge alone. May split the edge, and so move the array of blocks. */
MovePoint point_on_edge(MachineFunction *function, Block from, uint32_t successor_index);
/* The registers that are in use on arrival, before the block's MACHINE_RECEIVE. */
RegMask arriving_registers(const MachineBlock *block);
