/* machine/allocate/moves.c: puts parallel moves in an order, and emits them. */
#include "machine/allocate/moves.h"

#include "machine/inline_assembly.h"

void fail_for_lack_of_registers(const MachineFunction *function, const MachineInst *inst)
{
    bool is_assembly = inst && inst->flags & MACHINE_IS_UNIQUE && inst->clobbers;
    func_fail(function->fn, is_assembly ? ((const Assembly *)inst->data)->call : 0,
              "%s needs more registers than there are", is_assembly ? "this inline assembly" : "an instruction");
}

Place new_spill_slot(MachineFunction *function, unsigned reg_class)
{
    const RegClass *facts = &function->target->classes[reg_class];
    return FIRST_SLOT_PLACE + machine_new_slot(function, SLOT_SPILL, facts->size, facts->alignment);
}

void fold_slot_into(MachineInst *inst, uint32_t operand_index, Place slot)
{
    inst->operand_count--;
    for (uint32_t i = operand_index; i < inst->operand_count; i++)
        inst->operands[i] = inst->operands[i + 1];
    inst->address = address_of_place(slot);
}

static bool is_undefined(const MachineFunction *function, Place place)
{
    return reg_is_virtual(place) && !place_is_slot(place) &&
           machine_register(function, place)->recipe->opcode == MACHINE_UNDEFINED;
}

void emit_move(MachineFunction *function, MovePoint point, Place to, Place from, unsigned reg_class)
{
    MachineInst *inst;
    if (place_is_slot(to) || place_is_slot(from)) {
        bool stores = place_is_slot(to);
        inst = machine_new_inst(function, stores ? MACHINE_SPILL : MACHINE_RELOAD, 1);
        inst->operands[0] = (MachineOperand){.reg = stores ? from : to, .role = stores ? ROLE_USE : ROLE_DEF};
        inst->address = address_of_place(stores ? to : from);
        inst->variant = (uint8_t)reg_class;
    } else if (place_is_register(from)) {
        inst = machine_new_inst(function, MACHINE_COPY, 2);
        inst->operands[0] = (MachineOperand){.reg = to, .role = ROLE_DEF};
        inst->operands[1].reg = from;
        inst->variant = (uint8_t)reg_class;
    } else if (is_undefined(function, from)) {
        return;
    } else {
        inst = machine_copy_inst(function, machine_register(function, from)->recipe);
        inst->operands[0].reg = to;
    }
    inst->location = point.before ? point.before->location : NULL;
    machine_insert(machine_block(function, point.block), point.before, inst);
}

typedef struct Sequence {
    Mover *mover;
    const RegClass *classes;
    MovePoint point;
    RegMask spare;
} Sequence;

static RegMask registers_at(const Sequence *sequence, Place place, unsigned reg_class)
{
    return place_is_register(place) ? mask_of_span(place, sequence->classes[reg_class].span) : 0;
}

static bool overwrites(const Sequence *sequence, const Move *writer, const Move *reader)
{
    if (writer->to == reader->from)
        return true;
    return sequence->classes[writer->reg_class].span + sequence->classes[reader->reg_class].span > 2 &&
           registers_at(sequence, writer->to, writer->reg_class) &
               registers_at(sequence, reader->from, reader->reg_class);
}

/* 0 if there is none that the prologue need not save for this alone. */
static Reg spare_register(const Sequence *sequence, unsigned reg_class)
{
    MachineFunction *function = sequence->mover->function;
    RegMask written = mask_of_set(&function->written);
    RegMask usable = sequence->spare & (written | ~mask_of_set(&function->callee_saved));
    const RegClass *facts = &sequence->classes[reg_class];
    for (unsigned i = 0; i < facts->count; i++) {
        RegMask wanted = mask_of_span(facts->order[i], facts->span);
        if ((usable & wanted) == wanted) {
            function->written = set_of_mask(written | wanted);
            return facts->order[i];
        }
    }
    return 0;
}

static Move *take_temporary(Mover *mover, unsigned reg_class)
{
    uint32_t i = 0;
    while (i < mover->temporaries.count &&
           (mover->temporaries.items[i].waits_for || mover->temporaries.items[i].reg_class != reg_class))
        i++;
    if (i == mover->temporaries.count)
        VECTOR_PUSH(mover->function->arena, mover->temporaries,
                    (Move){.to = new_spill_slot(mover->function, reg_class), .reg_class = reg_class});
    mover->temporaries.items[i].waits_for = 1;
    return &mover->temporaries.items[i];
}

/* The class that saves all that this function can have in the registers of `reg_class`. */
static unsigned widest_alias(Mover *mover, unsigned reg_class)
{
    const MachineFunction *function = mover->function;
    const RegClass *classes = function->target->classes;
    for (uint32_t i = mover->classes_in_use ? 0 : function->registers.count; i--;)
        mover->classes_in_use |= 1U << function->registers.items[i].reg_class;
    for (uint32_t left = mover->classes_in_use; left; left &= left - 1) {
        const RegClass *other = &classes[trailing_zeros(left)];
        if (other->order[0] == classes[reg_class].order[0] && other->span == classes[reg_class].span &&
            other->size > classes[reg_class].size)
            reg_class = trailing_zeros(left);
    }
    return reg_class;
}

static void emit_any_move(const Sequence *sequence, Place to, Place from, unsigned reg_class)
{
    MachineFunction *function = sequence->mover->function;
    if (place_is_register(to) || place_is_register(from)) {
        emit_move(function, sequence->point, to, from, reg_class);
        return;
    }
    if (is_undefined(function, from))
        return;
    Reg through = spare_register(sequence, reg_class);
    Move *saved = NULL;
    if (!through) {
        const uint8_t *candidate = sequence->classes[reg_class].order;
        while (registers_at(sequence, *candidate, reg_class) & mask_of_set(&function->reserved))
            candidate++;
        through = *candidate;
        function->written = set_of_mask(mask_of_set(&function->written) | registers_at(sequence, through, reg_class));
        saved = take_temporary(sequence->mover, widest_alias(sequence->mover, reg_class));
        emit_move(function, sequence->point, saved->to, through, saved->reg_class);
    }
    emit_move(function, sequence->point, through, from, reg_class);
    emit_move(function, sequence->point, to, through, reg_class);
    if (saved) {
        emit_move(function, sequence->point, through, saved->to, saved->reg_class);
        saved->waits_for = 0;
    }
}

static void release_source(const Sequence *sequence, const Move *reader)
{
    const Mover *mover = sequence->mover;
    for (Move *move = mover->moves.items; move != mover->moves.items + mover->moves.count; move++)
        move->waits_for -= move != reader && overwrites(sequence, move, reader);
}

/* Every move waits: sets aside a source that the first is waiting for. */
static void break_cycle(Sequence *sequence)
{
    Move *first = sequence->mover->moves.items, *reader = first + 1;
    while (!overwrites(sequence, first, reader))
        reader++;
    Place aside = spare_register(sequence, reader->reg_class);
    if (aside)
        sequence->spare &= ~registers_at(sequence, aside, reader->reg_class);
    else
        aside = take_temporary(sequence->mover, reader->reg_class)->to;
    emit_any_move(sequence, aside, reader->from, reader->reg_class);
    release_source(sequence, reader);
    reader->from = aside;
}

bool mover_wants_spares(const Mover *mover)
{
    const Move *moves = mover->moves.items;
    RegMask read = 0, written = 0;
    for (const Move *move = moves; move != moves + mover->moves.count; move++) {
        if (place_is_register(move->to) && place_is_register(move->from)) {
            read |= mask_of_span(move->from, 1);
            written |= mask_of_span(move->to, 1);
        } else if (!place_is_register(move->to) && !place_is_register(move->from)) {
            return true;
        }
    }
    /* A cycle writes at least two registers that it reads. */
    RegMask both = read & written;
    return both & (both - 1);
}

static SlotTraffic *traffic_of(Mover *mover, Place slot)
{
    while (mover->traffic.count <= slot - FIRST_SLOT_PLACE)
        VECTOR_PUSH(mover->function->arena, mover->traffic, (SlotTraffic){0});
    return &mover->traffic.items[slot - FIRST_SLOT_PLACE];
}

/* Emits the moves to slots that wait for no move to a register and for no cycle, in linear time. */
static void emit_chains_of_stores(Sequence *sequence)
{
    Mover *mover = sequence->mover;
    Move *moves = mover->moves.items, *end = moves + mover->moves.count;
    for (Move *move = moves; move != end; move++) {
        if (place_is_slot(move->from))
            traffic_of(mover, move->from)->readers++;
        if (place_is_slot(move->to))
            traffic_of(mover, move->to)->writer = move;
    }
    for (Move *first = moves; first != end; first++) {
        for (Move *move = first; move && place_is_slot(move->to) && !traffic_of(mover, move->to)->readers;) {
            emit_any_move(sequence, move->to, move->from, move->reg_class);
            traffic_of(mover, move->to)->writer = NULL;
            move->to = 0;
            if (!place_is_slot(move->from))
                break;
            traffic_of(mover, move->from)->readers--;
            move = traffic_of(mover, move->from)->writer;
        }
    }
    mover->moves.count = 0;
    for (const Move *move = moves; move != end; move++) {
        if (place_is_slot(move->from))
            traffic_of(mover, move->from)->readers = 0;
        if (place_is_slot(move->to))
            traffic_of(mover, move->to)->writer = NULL;
        if (move->to)
            moves[mover->moves.count++] = *move;
    }
}

void mover_emit(Mover *mover, MovePoint point, RegMask spare)
{
    enum { FEW_MOVES = 8 };
    Sequence sequence = {mover, mover->function->target->classes, point, spare};
    sequence.spare &= ~mask_of_set(&mover->function->reserved);
    Move *moves = mover->moves.items;
    for (const Move *move = moves; spare && move != moves + mover->moves.count; move++)
        sequence.spare &= ~(registers_at(&sequence, move->to, move->reg_class) |
                            registers_at(&sequence, move->from, move->reg_class));
    if (mover->moves.count > FEW_MOVES)
        emit_chains_of_stores(&sequence);
    for (Move *move = moves; move != moves + mover->moves.count; move++) {
        for (const Move *other = moves; other != moves + mover->moves.count; other++)
            move->waits_for += other != move && overwrites(&sequence, move, other);
    }
    while (mover->moves.count) {
        Move *move = moves, *end = moves + mover->moves.count;
        while (move != end && move->waits_for)
            move++;
        if (move == end) {
            break_cycle(&sequence);
            continue;
        }
        emit_any_move(&sequence, move->to, move->from, move->reg_class);
        release_source(&sequence, move);
        memmove(move, move + 1, (size_t)(end - move - 1) * sizeof *move);
        mover->moves.count--;
    }
    for (uint32_t i = 0; i < mover->temporaries.count; i++)
        mover->temporaries.items[i].waits_for = 0;
}

MovePoint point_on_edge(MachineFunction *function, Block from, uint32_t successor_index)
{
    const MachineBlock *source = machine_block(function, from);
    if (source->successors.count == 1 && !machine_first_branch(source))
        return (MovePoint){from, NULL};
    Block to = source->successors.items[successor_index].block;
    if (machine_block(function, to)->predecessors.count == 1)
        return (MovePoint){to, machine_block(function, to)->first};
    return (MovePoint){machine_split_edge(function, from, successor_index), NULL};
}

RegMask arriving_registers(const MachineBlock *block)
{
    const MachineInst *inst = block->is_landing_pad ? block->first : NULL;
    while (inst && inst->opcode != MACHINE_RECEIVE)
        inst = inst->next;
    RegMask mask = 0;
    for (uint32_t i = 0; inst && i < inst->operand_count; i++)
        mask |= mask_of_span(inst->operands[i].fixed, 1);
    return mask;
}
