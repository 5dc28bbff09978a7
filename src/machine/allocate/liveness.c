/* machine/allocate/liveness.c: numbers the instructions, notes what they demand, and finds where each value lives. */
#include "machine/allocate/occupancy.h"

static const float LEAST_FREQUENCY = 1e-9F, GREATEST_FREQUENCY = 1e12F;

enum { MEAN_LIVE_LIMIT = 250, FREE_LIVE_POSITIONS = 4 << 20 };
enum { VISITS_PER_BLOCK = 32, FREE_VISITS = 4 << 20 }; /* Walking through blocks is what takes the time. */

typedef struct Scan {
    Allocator *allocator;
    CallTally tally;
    uint32_t position;
    float frequency;
} Scan;

static void add_affinity(Allocator *allocator, Reg value, Reg other, float frequency)
{
    VECTOR_PUSH(allocator->arena, allocator->affinities, (Affinity){value, other, frequency, 0});
}

/* Returns 0 for a constant without a definition. A phi's argument always has its definition by now. */
static uint32_t add_use(Scan *scan, Reg reg, UseKind kind, uint32_t position)
{
    Allocator *allocator = scan->allocator;
    LiveValue *value = live_value(allocator, reg);
    if (!value->start) {
        ASSERT(has_recipe(allocator, reg));
        return 0;
    }
    uint32_t index = allocator->uses.count;
    VECTOR_PUSH(allocator->arena, allocator->uses, (ValueUse){.position = position, .kind = kind});
    *(value->last_use ? &allocator->uses.items[value->last_use].next : &value->first_use) = index;
    value->last_use = index;
    value->frequency += kind == USE_PHI ? 0 : scan->frequency;
    return index;
}

static LiveValue *define(Scan *scan, Reg reg, uint32_t start)
{
    LiveValue *value = live_value(scan->allocator, reg);
    value->start = start;
    value->bundle = reg;
    VECTOR_PUSH(scan->allocator->arena, scan->allocator->defined, reg);
    return value;
}

static void scan_fixed(Scan *scan, const MachineInst *inst, const MachineOperand *operand)
{
    Allocator *allocator = scan->allocator;
    RegMask registers = mask_of_span(operand->fixed, class_of_register(allocator->function, operand->reg)->span);
    uint32_t position = scan->position, from = operand->role == ROLE_DEF ? position + AT_WRITE : position;
    if (inst->opcode == MACHINE_RECEIVE)
        from = allocator->block_starts[scan->tally.rank];
    occupancy_reserve(allocator, registers, from, position + (operand->role == ROLE_USE ? AT_WRITE : AT_AFTER));
    allocator->written |= registers;
    if (operand->role != ROLE_USE) {
        LiveValue *value = define(scan, operand->reg, position + AT_AFTER);
        value->frequency = scan->frequency;
        value->arrives_in = operand->fixed;
    } else if (!add_use(scan, operand->reg, USE_MOVED, position)) {
        return;
    } else if (operand->flags & OPERAND_MAY_STAY) {
        VECTOR_LAST(allocator->uses).may_stay_in = operand->fixed;
        allocator->has_staying_uses = true;
    }
    add_affinity(allocator, operand->reg, operand->fixed, scan->frequency);
}

static void scan_copy(Scan *scan, const MachineInst *inst)
{
    Reg result = inst->operands[0].reg, source = inst->operands[1].reg;
    define(scan, result, scan->position)->frequency = scan->frequency;
    if (add_use(scan, source, USE_MOVED, scan->position))
        add_affinity(scan->allocator, result, source, scan->frequency);
}

static void scan_instruction(Scan *scan, MachineInst *inst)
{
    Allocator *allocator = scan->allocator;
    uint32_t first_tie = allocator->ties.count;
    if (inst->clobbers) {
        /* A convention also names the registers that this function's machine lacks. */
        RegMask known = ~(RegMask)0 >> (FIRST_VIRTUAL_REG - allocator->register_count);
        /* Inline assembly may destroy them before it has read its operands. */
        uint32_t from = scan->position + (inst->flags & MACHINE_IS_UNIQUE ? AT_READ : AT_WRITE);
        occupancy_reserve(allocator, mask_of_set(inst->clobbers) & known, from, scan->position + AT_AFTER);
        allocator->written |= mask_of_set(inst->clobbers);
    }
    FOR_EACH_OPERAND(inst, operand) {
        if (!reg_is_virtual(operand->reg))
            continue;
        if (operand->fixed) {
            scan_fixed(scan, inst, operand);
        } else if (operand->role != ROLE_USE) {
            LiveValue *value = define(scan, operand->reg, scan->position + (operand->role == ROLE_DEF));
            value->is_written_to_register = !has_recipe(allocator, operand->reg);
            value->frequency = value->is_written_to_register ? scan->frequency : 0;
        } else {
            /* Coalescing decides which of two operands is tied, and makes that use USE_MOVED. */
            uint32_t use =
                add_use(scan, operand->reg,
                        operand->flags & OPERAND_MAY_BE_MEMORY ? USE_REGISTER_OR_SLOT : USE_REGISTER, scan->position);
            uint32_t index = (uint32_t)(operand - inst->operands);
            if (operand->flags & OPERAND_TIED)
                VECTOR_PUSH(allocator->arena, allocator->ties, (Tie){inst, index, use, 0});
            else if (inst->flags & MACHINE_COMMUTES && allocator->ties.count == first_tie + 1 &&
                     VECTOR_LAST(allocator->ties).operand + 1 == index)
                VECTOR_LAST(allocator->ties).commuted_use = use;
        }
    }
    for (uint32_t i = first_tie; i < allocator->ties.count; i++)
        live_value(allocator, inst->operands[inst->operands[allocator->ties.items[i].operand].tied_to].reg)->start =
            scan->position;
}

static void advance(Scan *scan)
{
    scan->position += POSITION_STEP;
    scan->allocator->steps[scan->position / POSITION_STEP] = scan->tally;
}

static void scan_phi_arguments(Scan *scan, const MachineBlock *block)
{
    for (const MachineEdge *edge = block->successors.items; edge != block->successors.items + block->successors.count;
         edge++) {
        const MachineBlock *successor = machine_block(scan->allocator->function, edge->block);
        for (uint32_t i = 0; i < successor->phis.count; i++) {
            const MachinePhi *phi = &successor->phis.items[i];
            if (add_use(scan, phi->arguments[edge->index], USE_PHI, scan->position + POSITION_STEP - 1))
                add_affinity(scan->allocator, phi->result, phi->arguments[edge->index], edge->frequency);
        }
    }
}

static void scan_block(Scan *scan, uint32_t rank)
{
    Allocator *allocator = scan->allocator;
    const MachineBlock *block = block_of_rank(allocator, rank);
    scan->tally.rank = allocator->ranks[allocator->function->order.items[rank]] = rank;
    scan->frequency = allocator->frequencies[rank] = MIN(MAX(block->frequency, LEAST_FREQUENCY), GREATEST_FREQUENCY);
    advance(scan);
    allocator->block_starts[rank] = scan->position;
    for (uint32_t i = 0; i < block->phis.count; i++)
        define(scan, block->phis.items[i].result, scan->position)->is_carried = true;
    for (MachineInst *inst = block->first; inst; inst = inst->next) {
        if (inst->flags & MACHINE_IS_CALL) {
            scan->tally.count++;
            scan->tally.frequency += scan->frequency;
        }
        if (!inst->previous || !(inst->previous->flags & MACHINE_IS_BRANCH))
            advance(scan);
        inst->position = scan->position;
        if (inst->opcode == MACHINE_COPY && reg_is_virtual(inst->operands[0].reg) &&
            reg_is_virtual(inst->operands[1].reg))
            scan_copy(scan, inst);
        else
            scan_instruction(scan, inst);
    }
    scan_phi_arguments(scan, block);
}

/* Sets of blocks by rank. They are empty between two values. */
typedef struct LiveBlocks {
    uint64_t *entered, *left;
    IndexVector pending;
    uint32_t last_rank;
    int64_t visits_left;
} LiveBlocks;

static void enter_block(const Allocator *allocator, LiveBlocks *live, uint32_t rank)
{
    if (bitset_has(live->entered, rank))
        return;
    bitset_add(live->entered, rank);
    live->visits_left--;
    live->last_rank = MAX(live->last_rank, rank);
    VECTOR_PUSH(allocator->arena, live->pending, rank);
}

/* Walks back from the uses to the definition, whose block counts as entered. */
static void find_live_blocks(const Allocator *allocator, LiveBlocks *live, const LiveValue *value)
{
    live->last_rank = rank_at(allocator, value->start);
    bitset_add(live->entered, live->last_rank);
    for (uint32_t i = value->first_use; i; i = allocator->uses.items[i].next)
        enter_block(allocator, live, rank_at(allocator, allocator->uses.items[i].position));
    while (live->pending.count) {
        const MachineBlock *block = block_of_rank(allocator, VECTOR_POP(live->pending));
        for (uint32_t i = 0; i < block->predecessors.count; i++) {
            uint32_t rank = allocator->ranks[block->predecessors.items[i].block];
            bitset_add(live->left, rank);
            enter_block(allocator, live, rank);
        }
    }
}

/* Adds the value's life in one block, which has the uses from `use` on. Returns the first of a later block. */
static uint32_t add_segment(Allocator *allocator, Reg reg, uint32_t rank, bool leaves_block, uint32_t use)
{
    LiveValue *value = live_value(allocator, reg);
    uint32_t from = MAX(value->start, allocator->block_starts[rank]), end = allocator->block_starts[rank + 1];
    if (!value->last_segment || allocator->segments.items[value->last_segment].to != from) {
        *(value->last_segment ? &allocator->segments.items[value->last_segment].next : &value->first_segment) =
            allocator->segments.count;
        value->last_segment = allocator->segments.count;
        VECTOR_PUSH(allocator->arena, allocator->segments, (Segment){.from = from, .value = reg, .first_use = use});
    }
    uint32_t to = from / POSITION_STEP * POSITION_STEP + AT_AFTER + (from % POSITION_STEP == AT_AFTER);
    for (ValueUse *uses = allocator->uses.items; use && uses[use].position < end; use = uses[use].next) {
        uses[use].segment = value->last_segment;
        to = MAX(to, use_end(&uses[use]));
    }
    allocator->segments.items[value->last_segment].to = leaves_block ? end : to;
    return use;
}

static void build_segments(Allocator *allocator, LiveBlocks *live, Reg reg)
{
    const LiveValue *value = live_value(allocator, reg);
    uint32_t home = rank_at(allocator, value->start), use = value->first_use;
    if (!use || allocator->uses.items[value->last_use].position < allocator->block_starts[home + 1]) {
        add_segment(allocator, reg, home, false, use);
        return;
    }
    find_live_blocks(allocator, live, value);
    for (uint32_t word = home / 64; word <= live->last_rank / 64; word++) {
        for (uint64_t bits = live->entered[word]; bits; bits &= bits - 1) {
            uint32_t rank = word * 64 + trailing_zeros(bits);
            use = add_segment(allocator, reg, rank, bitset_has(live->left, rank), use);
        }
        live->entered[word] = live->left[word] = 0;
    }
}

bool compute_liveness(Allocator *allocator, uint32_t instruction_count)
{
    const MachineFunction *function = allocator->function;
    Arena *arena = allocator->arena;
    uint32_t block_count = allocator->block_count = function->order.count, value_count = function->registers.count;
    uint32_t step_count = instruction_count + block_count + 2;
    allocator->ranks = NEW_UNINITIALIZED(arena, uint32_t, function->blocks.count);
    allocator->block_starts = NEW_UNINITIALIZED(arena, uint32_t, block_count + 1);
    allocator->frequencies = NEW_UNINITIALIZED(arena, float, block_count);
    allocator->steps = NEW_UNINITIALIZED(arena, CallTally, step_count);
    allocator->steps[0] = (CallTally){0};
    allocator->values = NEW_ARRAY(arena, LiveValue, value_count);
    VECTOR_RESERVE(arena, allocator->defined, value_count);
    VECTOR_RESERVE(arena, allocator->uses, instruction_count * 3 / 2 + 1);
    VECTOR_RESERVE(arena, allocator->segments, value_count * 3 / 2 + 1);
    VECTOR_RESERVE(arena, allocator->affinities, instruction_count);
    VECTOR_PUSH(arena, allocator->uses, (ValueUse){0});
    VECTOR_PUSH(arena, allocator->segments, (Segment){0});
    occupancy_begin(allocator, step_count * POSITION_STEP);

    Scan scan = {.allocator = allocator};
    for (uint32_t rank = 0; rank < block_count; rank++)
        scan_block(&scan, rank);
    scan.tally.rank = block_count;
    advance(&scan);
    allocator->block_starts[block_count] = scan.position;

    LiveBlocks live = {.entered = bitset_new(arena, block_count), .left = bitset_new(arena, block_count)};
    live.visits_left = FREE_VISITS + (int64_t)block_count * VISITS_PER_BLOCK;
    int64_t room = (int64_t)scan.position * MEAN_LIVE_LIMIT + FREE_LIVE_POSITIONS;
    for (uint32_t i = 0; i < allocator->defined.count && room > 0; i++) {
        Reg reg = allocator->defined.items[i];
        build_segments(allocator, &live, reg);
        FOR_EACH_SEGMENT(allocator, live_value(allocator, reg)->first_segment, segment)
            room -= segment->to - segment->from;
        if (live.visits_left < 0)
            return false;
    }
    return room > 0;
}
