/* machine/allocate/coalesce.c: joins values into bundles, where that saves a move and their lives do not overlap. The
 * moves that are left become hints. */
#include "machine/allocate/allocator.h"

/* Joining walks both lists of segments, so it is rationed: more tightly once they outgrow the cache. */
enum { EFFORT_PER_SEGMENT = 256, AMPLE_EFFORT = 8 << 20, LATER_EFFORT_PER_SEGMENT = 16, FREQUENCY_BANDS = 32 };

static bool dies_at(const Allocator *allocator, uint32_t use)
{
    const ValueUse *facts = &allocator->uses.items[use];
    return use && allocator->segments.items[facts->segment].to == facts->position + AT_WRITE;
}

static void commute_if_better(const Allocator *allocator, Tie *tie)
{
    MachineOperand *tied = &tie->inst->operands[tie->operand];
    if (!tie->use || !dies_at(allocator, tie->commuted_use))
        return;
    if (dies_at(allocator, tie->use) &&
        (live_value(allocator, tied[0].reg)->is_carried || !live_value(allocator, tied[1].reg)->is_carried))
        return;
    SWAP(tied[0].reg, tied[1].reg);
    allocator->uses.items[tie->use].kind = allocator->uses.items[tie->commuted_use].kind;
    tie->use = tie->commuted_use;
    tie->inst->flags |= MACHINE_WAS_COMMUTED;
    if (allocator->function->target->commuted)
        allocator->function->target->commuted(tie->inst);
}

/* Ends a dying value before the instruction, unless another operand needs it apart from the result. */
static void hand_over(const Allocator *allocator, const Tie *tie)
{
    MachineInst *inst = tie->inst;
    const MachineOperand *tied = &inst->operands[tie->operand], *result = &inst->operands[tied->tied_to];
    FOR_EACH_OPERAND(inst, operand) {
        if (operand->reg != tied->reg || operand->fixed || operand->flags & OPERAND_TIED)
            continue;
        if (result->role == ROLE_EARLY_DEF || class_of_register(allocator->function, result->reg)->size <
                                                  class_of_register(allocator->function, tied->reg)->size)
            return;
        operand->reg = result->reg;
    }
    allocator->segments.items[allocator->uses.items[tie->use].segment].to = inst->position;
}

static void settle_tie(Allocator *allocator, Tie *tie)
{
    commute_if_better(allocator, tie);
    if (!tie->use)
        return;
    const MachineOperand *tied = &tie->inst->operands[tie->operand];
    Reg result = tie->inst->operands[tied->tied_to].reg;
    allocator->uses.items[tie->use].kind = USE_MOVED;
    if (!dies_at(allocator, tie->use))
        return;
    hand_over(allocator, tie);
    live_value(allocator, result)->is_carried = live_value(allocator, tied->reg)->is_carried;
    VECTOR_PUSH(allocator->arena, allocator->affinities,
                (Affinity){result, tied->reg, frequency_at(allocator, tie->inst->position), 0});
}

static Reg find_bundle(const Allocator *allocator, Reg reg)
{
    for (LiveValue *value; (value = live_value(allocator, reg))->bundle != reg; reg = value->bundle)
        value->bundle = live_value(allocator, value->bundle)->bundle;
    return reg;
}

static bool overlap(const Segment *segments, uint32_t first, uint32_t second, int64_t *effort)
{
    for (; first && second; --*effort) {
        if (segments[first].to <= segments[second].from)
            first = segments[first].next;
        else if (segments[second].to <= segments[first].from)
            second = segments[second].next;
        else
            return true;
    }
    return false;
}

static void interleave(Segment *segments, uint32_t *link, uint32_t other)
{
    for (; *link; link = &segments[*link].next) {
        if (segments[other].from < segments[*link].from)
            SWAP(*link, other);
    }
    *link = other;
}

/* The bundle that starts first stands for both. */
static void try_to_join(const Allocator *allocator, Reg first, Reg second, int64_t *effort)
{
    const MachineFunction *function = allocator->function;
    if (first == second ||
        machine_register(function, first)->reg_class != machine_register(function, second)->reg_class ||
        has_recipe(allocator, first) || has_recipe(allocator, second))
        return;
    if (live_value(allocator, second)->start < live_value(allocator, first)->start)
        SWAP(first, second);
    LiveValue *early = live_value(allocator, first), *late = live_value(allocator, second);
    Segment *segments = allocator->segments.items;
    if (segments[early->last_segment].to <= late->start)
        segments[early->last_segment].next = late->first_segment;
    else if (*effort > 0 && !overlap(segments, early->first_segment, late->first_segment, effort))
        interleave(segments, &early->first_segment, late->first_segment);
    else
        return;
    if (segments[early->last_segment].to < segments[late->last_segment].to)
        early->last_segment = late->last_segment;
    early->frequency += late->frequency;
    late->bundle = first;
}

/* Hotter ones get a lower band. */
static unsigned band_of(float frequency)
{
    return FREQUENCY_BANDS - 1 - log2_floor((uint64_t)MIN(frequency * 256, 0x1p31F));
}

static void join_hottest_first(const Allocator *allocator)
{
    uint32_t firsts[FREQUENCY_BANDS] = {0};
    Affinity *affinities = allocator->affinities.items;
    for (uint32_t i = allocator->affinities.count; i--;) {
        if (!reg_is_virtual(affinities[i].other))
            continue;
        uint32_t *first = &firsts[band_of(affinities[i].frequency)];
        affinities[i].next = *first;
        *first = i + 1;
    }
    int64_t count = allocator->segments.count;
    int64_t effort = MIN(count * EFFORT_PER_SEGMENT, AMPLE_EFFORT + count * LATER_EFFORT_PER_SEGMENT);
    for (unsigned band = 0; band < FREQUENCY_BANDS; band++) {
        for (uint32_t i = firsts[band]; i; i = affinities[i - 1].next)
            try_to_join(allocator, find_bundle(allocator, affinities[i - 1].value),
                        find_bundle(allocator, affinities[i - 1].other), &effort);
    }
}

static void add_hint(Allocator *allocator, Reg bundle, Reg other, float frequency)
{
    LiveValue *value = live_value(allocator, bundle);
    VECTOR_PUSH(allocator->arena, allocator->affinities, (Affinity){bundle, other, frequency, value->first_hint});
    value->first_hint = allocator->affinities.count - 1;
}

void coalesce(Allocator *allocator)
{
    for (uint32_t i = 0; i < allocator->ties.count; i++)
        settle_tie(allocator, &allocator->ties.items[i]);
    join_hottest_first(allocator);
    for (uint32_t i = 0; i < allocator->defined.count; i++)
        live_value(allocator, allocator->defined.items[i])->bundle =
            find_bundle(allocator, allocator->defined.items[i]);
    for (uint32_t i = 0, count = allocator->affinities.count; i < count; i++) {
        Affinity affinity = allocator->affinities.items[i];
        Reg bundle = live_value(allocator, affinity.value)->bundle;
        Reg other = reg_is_virtual(affinity.other) ? live_value(allocator, affinity.other)->bundle : affinity.other;
        if (bundle == other)
            continue;
        add_hint(allocator, bundle, other, affinity.frequency);
        if (!reg_is_virtual(other))
            continue;
        add_hint(allocator, other, bundle, affinity.frequency);
        live_value(allocator, bundle)->frequency += affinity.frequency;
        live_value(allocator, other)->frequency += affinity.frequency;
    }
}
