/* machine/allocate/quick.c: allocates one block at a time, forward. Nothing stays in a register between blocks: a value
 * that leaves its block is stored where it is defined. */
#include "machine/allocate/quick.h"

#include "machine/allocate/moves.h"

typedef struct QuickValue {
    Block home;
    uint32_t uses_left;
    Place slot; /* Holds the value if it is not 0. */
    uint8_t reg;
    bool leaves_block;
} QuickValue;

typedef struct QuickAllocator {
    MachineFunction *function;
    QuickValue *values;
    Reg holders[FIRST_VIRTUAL_REG];
    RegMask occupied, reserved, callee_saved, written;
    const MachineInst *inst; /* Being allocated. */
    MovePoint point;
    Mover mover;
    VECTOR(Move) free_slots; /* In `to`. */
    IndexVector dead_values; /* Their slots become free after the instruction. */
} QuickAllocator;

static QuickValue *value_of(const QuickAllocator *quick, Reg reg)
{
    return &quick->values[reg - FIRST_VIRTUAL_REG];
}

static unsigned class_of(const QuickAllocator *quick, Reg reg)
{
    return machine_register(quick->function, reg)->reg_class;
}

static RegMask registers_for(const QuickAllocator *quick, Reg reg, Reg first)
{
    return mask_of_span(first, class_of_register(quick->function, reg)->span);
}

static Place place_of(const QuickAllocator *quick, Reg reg)
{
    const QuickValue *value = value_of(quick, reg);
    return value->reg ? value->reg : value->slot ? value->slot : reg;
}

static void find_uses(const QuickAllocator *quick, Block b)
{
    const MachineBlock *block = machine_block(quick->function, b);
    for (const MachinePhi *phi = block->phis.items; phi != block->phis.items + block->phis.count; phi++) {
        value_of(quick, phi->result)->slot = new_spill_slot(quick->function, class_of(quick, phi->result));
        value_of(quick, phi->result)->leaves_block = true;
        for (uint32_t i = 0; i < block->predecessors.count; i++)
            value_of(quick, phi->arguments[i])->leaves_block = true;
    }
    for (const MachineInst *inst = block->first; inst; inst = inst->next) {
        for (const MachineOperand *operand = inst->operands; operand != inst->operands + inst->operand_count;
             operand++) {
            if (!reg_is_virtual(operand->reg))
                continue;
            QuickValue *value = value_of(quick, operand->reg);
            if (operand->role != ROLE_USE) {
                value->home = b;
            } else {
                value->uses_left++;
                value->leaves_block |= value->home != b;
            }
        }
    }
}

static void hold(QuickAllocator *quick, Reg reg, Reg physical)
{
    RegMask taken = registers_for(quick, reg, physical);
    quick->occupied |= taken;
    quick->written |= taken;
    value_of(quick, reg)->reg = (uint8_t)physical;
    for (unsigned i = class_of_register(quick->function, reg)->span; i--;)
        quick->holders[physical + i] = reg;
}

static void forget(QuickAllocator *quick, Reg reg)
{
    QuickValue *value = value_of(quick, reg);
    if (value->reg)
        quick->occupied &= ~registers_for(quick, reg, value->reg);
    value->reg = 0;
}

static bool is_saved(const QuickAllocator *quick, Reg reg)
{
    return value_of(quick, reg)->slot || machine_register(quick->function, reg)->recipe;
}

static void save(QuickAllocator *quick, Reg reg)
{
    if (is_saved(quick, reg))
        return;
    QuickValue *value = value_of(quick, reg);
    unsigned reg_class = class_of(quick, reg);
    for (uint32_t i = value->leaves_block ? 0 : quick->free_slots.count; i-- && !value->slot;) {
        Move *candidate = &quick->free_slots.items[i];
        if (candidate->reg_class == reg_class) {
            value->slot = candidate->to;
            *candidate = VECTOR_POP(quick->free_slots);
        }
    }
    if (!value->slot)
        value->slot = new_spill_slot(quick->function, reg_class);
    emit_move(quick->function, quick->point, value->slot, value->reg, reg_class);
}

static void vacate(QuickAllocator *quick, RegMask registers)
{
    while ((registers &= quick->occupied)) {
        Reg holder = quick->holders[mask_take(&registers)];
        save(quick, holder);
        forget(quick, holder);
    }
}

/* Empties a register for `reg`: at best one that costs neither a store nor a place in the prologue. */
static Reg choose(QuickAllocator *quick, Reg reg, RegMask avoided)
{
    const RegClass *facts = class_of_register(quick->function, reg);
    Reg best = 0;
    unsigned least_cost = UINT32_MAX;
    avoided |= quick->reserved;
    for (unsigned i = 0; i < facts->count; i++) {
        Reg candidate = facts->order[i];
        RegMask wanted = mask_of_span(candidate, facts->span);
        if (wanted & avoided)
            continue;
        RegMask held = wanted & quick->occupied;
        if (!held && !(wanted & quick->callee_saved & ~quick->written))
            return candidate;
        unsigned cost = !held ? 2 : is_saved(quick, quick->holders[mask_take(&held)]) ? 1 : 3;
        if (cost < least_cost) {
            least_cost = cost;
            best = candidate;
        }
    }
    if (!best)
        fail_for_lack_of_registers(quick->function, quick->inst);
    vacate(quick, mask_of_span(best, facts->span));
    return best;
}

static void count_use(QuickAllocator *quick, Reg reg)
{
    QuickValue *value = value_of(quick, reg);
    if (!--value->uses_left)
        VECTOR_PUSH(quick->function->arena, quick->dead_values, reg);
}

/* Empties the registers that the instruction names, and fills those that it reads. */
static void place_fixed_uses(QuickAllocator *quick, MachineInst *inst, RegMask named)
{
    for (MachineOperand *operand = inst->operands; operand != inst->operands + inst->operand_count; operand++) {
        if (operand->fixed && operand->role == ROLE_USE && reg_is_virtual(operand->reg)) {
            mover_add(&quick->mover, operand->fixed, place_of(quick, operand->reg), class_of(quick, operand->reg));
            count_use(quick, operand->reg);
            operand->reg = operand->fixed;
        }
    }
    for (uint32_t i = 0; i < quick->dead_values.count; i++)
        forget(quick, quick->dead_values.items[i]);
    vacate(quick, named);
    for (RegMask left = inst->clobbers ? quick->occupied : 0; left;) {
        Reg physical = mask_take(&left),
            part = class_of_register(quick->function, quick->holders[physical])->upper_part;
        vacate(quick, part && bitset_has(inst->clobbers->words, part) ? mask_of_span(physical, 1) : 0);
    }
    quick->written |= named;
    if (quick->mover.moves.count)
        mover_emit(&quick->mover, quick->point, ~(named | quick->occupied));
}

/* Leaves the operands virtual. Returns their registers. */
static RegMask load_uses(QuickAllocator *quick, MachineInst *inst, RegMask named)
{
    RegMask read = 0;
    for (uint32_t i = 0; i < inst->operand_count; i++) {
        Reg reg = inst->operands[i].reg;
        if (inst->operands[i].role != ROLE_USE || !reg_is_virtual(reg))
            continue;
        const QuickValue *value = value_of(quick, reg);
        count_use(quick, reg);
        if (!value->reg && value->slot && inst->operands[i].flags & OPERAND_MAY_BE_MEMORY) {
            fold_slot_into(inst, i--, value->slot);
            continue;
        }
        if (!value->reg) {
            Reg physical = choose(quick, reg, named | read);
            emit_move(quick->function, quick->point, physical, place_of(quick, reg), class_of(quick, reg));
            hold(quick, reg, physical);
        }
        read |= registers_for(quick, reg, value->reg);
    }
    return read;
}

/* Makes the uses physical. Returns the registers of the tied ones, which nothing then holds. */
static RegMask settle_uses(QuickAllocator *quick, MachineInst *inst, RegMask in_use)
{
    MachineOperand *end = inst->operands + inst->operand_count;
    RegMask tied = 0, untied = 0;
    for (MachineOperand *operand = inst->operands; operand != end; operand++) {
        if (operand->role == ROLE_USE && reg_is_virtual(operand->reg) && !(operand->flags & OPERAND_TIED)) {
            operand->reg = value_of(quick, operand->reg)->reg;
            untied |= mask_of_span(operand->reg, 1);
        }
    }
    for (MachineOperand *operand = inst->operands; operand != end; operand++) {
        if (!(operand->flags & OPERAND_TIED))
            continue;
        Reg reg = operand->reg, physical = value_of(quick, reg)->reg;
        RegMask own = registers_for(quick, reg, physical);
        if (own & tied || (own & untied && inst->operands[operand->tied_to].role == ROLE_EARLY_DEF) ||
            (value_of(quick, reg)->uses_left && !is_saved(quick, reg))) {
            Reg copy = choose(quick, reg, in_use | tied);
            emit_move(quick->function, quick->point, copy, physical, class_of(quick, reg));
            physical = copy;
        }
        operand->reg = inst->operands[operand->tied_to].fixed = (uint8_t)physical;
        tied |= registers_for(quick, reg, physical);
    }
    for (RegMask left = tied; (left &= quick->occupied);)
        forget(quick, quick->holders[mask_take(&left)]);
    return tied;
}

static void place_definitions(QuickAllocator *quick, MachineInst *inst, RegMask taken, RegMask read)
{
    MachineOperand *end = inst->operands + inst->operand_count;
    for (MachineOperand *operand = inst->operands; operand != end; operand++) {
        Reg reg = operand->reg;
        if (operand->role == ROLE_USE || !reg_is_virtual(reg))
            continue;
        Reg physical = operand->fixed;
        if (!physical)
            physical = choose(quick, reg, operand->role == ROLE_EARLY_DEF ? taken | read : taken);
        taken |= registers_for(quick, reg, physical);
        hold(quick, reg, physical);
    }
    quick->point.before = inst->next;
    for (MachineOperand *operand = inst->operands; operand != end; operand++) {
        Reg reg = operand->reg;
        if (operand->role == ROLE_USE || !reg_is_virtual(reg))
            continue;
        operand->reg = value_of(quick, reg)->reg;
        /* Inline assembly may name a register that other instructions cannot. */
        const RegClass *facts = class_of_register(quick->function, reg);
        bool must_leave = inst->flags & MACHINE_IS_UNIQUE && !memchr(facts->order, (int)operand->reg, facts->count);
        if (value_of(quick, reg)->leaves_block || (must_leave && value_of(quick, reg)->uses_left))
            save(quick, reg);
        if (!value_of(quick, reg)->uses_left || must_leave)
            forget(quick, reg);
    }
}

static void allocate_instruction(QuickAllocator *quick, MachineInst *inst)
{
    quick->inst = inst;
    bool is_branch = inst->flags & MACHINE_IS_BRANCH;
    quick->point.before = is_branch ? machine_first_branch(machine_block(quick->function, quick->point.block)) : inst;
    RegMask named = mask_of_set(inst->clobbers);
    for (const MachineOperand *operand = inst->operands; operand != inst->operands + inst->operand_count; operand++) {
        if (operand->fixed && reg_is_virtual(operand->reg))
            named |= registers_for(quick, operand->reg, operand->fixed);
    }
    if (named)
        place_fixed_uses(quick, inst, named);
    RegMask read = load_uses(quick, inst, named);
    RegMask tied = settle_uses(quick, inst, named | read);
    for (uint32_t i = 0; i < quick->dead_values.count; i++)
        forget(quick, quick->dead_values.items[i]);
    place_definitions(quick, inst, named | tied, read);
    while (quick->dead_values.count) {
        Reg reg = VECTOR_POP(quick->dead_values);
        const QuickValue *value = value_of(quick, reg);
        if (value->slot && !value->leaves_block && !quick->function->calls_returns_twice)
            VECTOR_PUSH(quick->function->arena, quick->free_slots, (Move){value->slot, 0, class_of(quick, reg), 0});
    }
}

static void allocate_block(QuickAllocator *quick, Block b)
{
    quick->point.block = b;
    for (MachineInst *inst = machine_block(quick->function, b)->first, *next; inst; inst = next) {
        next = inst->next;
        allocate_instruction(quick, inst);
    }
    while (quick->occupied) {
        RegMask left = quick->occupied;
        forget(quick, quick->holders[mask_take(&left)]);
    }
}

static void move_phis(QuickAllocator *quick, Block b)
{
    MachineFunction *function = quick->function;
    MachineBlock block = *machine_block(function, b);
    RegMask spare = ~arriving_registers(&block);
    for (uint32_t i = 0; block.phis.count && i < block.predecessors.count; i++) {
        for (const MachinePhi *phi = block.phis.items; phi != block.phis.items + block.phis.count; phi++)
            mover_add(&quick->mover, place_of(quick, phi->result), place_of(quick, phi->arguments[i]),
                      class_of(quick, phi->result));
        MachineEdge edge = block.predecessors.items[i];
        if (quick->mover.moves.count)
            mover_emit(&quick->mover, point_on_edge(function, edge.block, edge.index), spare);
    }
    machine_block(function, b)->phis.count = 0;
}

void allocate_quickly(MachineFunction *function)
{
    QuickAllocator quick = {.function = function,
                            .values = NEW_ARRAY(function->arena, QuickValue, function->registers.count),
                            .reserved = mask_of_set(&function->reserved),
                            .callee_saved = mask_of_set(&function->callee_saved),
                            .mover.function = function};
    uint32_t count = function->order.count;
    for (uint32_t i = 0; i < count; i++)
        find_uses(&quick, function->order.items[i]);
    for (uint32_t i = 0; i < count; i++)
        allocate_block(&quick, function->order.items[i]);
    function->written = set_of_mask(quick.written | mask_of_set(&function->written));
    for (uint32_t i = 0; i < count; i++)
        move_phis(&quick, function->order.items[i]);
}
