/* machine/frame/share_slots.c: merges allocas whose lifetimes never overlap.
 *
 * An alloca may be alive wherever some path has started its lifetime and not ended it. Two conflict if one starts while
 * the other may be alive. One that is seen to be accessed outside its lifetime keeps a slot of its own. */
#include "analysis/address.h"
#include "ir/cfg.h"
#include "ir/effects.h"
#include "machine/frame/frame.h"

#include <stdlib.h>

enum { MAX_CANDIDATES = 2048, MAX_STATE_WORDS = 1 << 20, MAX_SWEEPS = 12 };

typedef enum EventKind { EVENT_START, EVENT_END, EVENT_ACCESS } EventKind;

typedef struct Event {
    Value inst;
    uint16_t candidate, kind;
} Event;

typedef struct Candidate {
    Value alloca;
    uint32_t size;
    bool is_excluded;
    uint8_t exposure;    /* An array must keep its place next to the guard. */
    uint64_t *conflicts; /* Once it leads a group: those of all members. */
    uint64_t *members;
} Candidate;

typedef struct Sharing {
    Func *fn;
    Arena *arena;
    VECTOR(Candidate) candidates;
    uint16_t *numbers; /* By value: one more than its index among the candidates. */
    uint32_t words;    /* In a set of candidates. */
    Block *order;
    uint32_t block_count;
    VECTOR(Event) events;
    uint32_t *first_event;    /* By position in `order`. */
    uint64_t *alive_at_start; /* By block. */
} Sharing;

static void add_event(Sharing *sharing, Value v, Value object, EventKind kind)
{
    if (sharing->numbers[object])
        VECTOR_PUSH(sharing->arena, sharing->events, (Event){v, sharing->numbers[object] - 1, (uint16_t)kind});
}

/* Returns false if the markers cannot be relied on. */
static bool add_events_of(Sharing *sharing, Value v)
{
    const Func *fn = sharing->fn;
    const Inst *inst = &fn->insts[v];
    if (inst->op == OP_LIFETIME_START || inst->op == OP_LIFETIME_END) {
        add_event(sharing, v, inst->args[0], inst->op == OP_LIFETIME_START ? EVENT_START : EVENT_END);
        return func_op(fn, inst->args[0]) == OP_ALLOCA || op_is_constant(func_op(fn, inst->args[0]));
    }
    if (op_is_call(inst->op) && inst->signature->attributes & FUNCTION_RETURNS_TWICE)
        return false;
    if (inst->op < OP_FIRST_TARGET && !inst_may_read(inst) && !inst_may_write(inst))
        return true;
    const Value *operands = inst_operands(fn, inst);
    for (uint32_t i = 0; i < inst->count; i++) {
        if (type_is_pointer(func_type(fn, operands[i])))
            add_event(sharing, v, address_object(fn, operands[i]), EVENT_ACCESS);
    }
    return true;
}

static bool find_events(Sharing *sharing)
{
    sharing->first_event = NEW_UNINITIALIZED(sharing->arena, uint32_t, sharing->block_count + 1);
    for (uint32_t i = 0; i < sharing->block_count; i++) {
        sharing->first_event[i] = sharing->events.count;
        FOR_EACH_INST(sharing->fn, sharing->order[i], v) {
            if (!add_events_of(sharing, v))
                return false;
        }
    }
    sharing->first_event[sharing->block_count] = sharing->events.count;
    return true;
}

static void add_all(uint64_t *to, const uint64_t *from, uint32_t words)
{
    for (uint32_t i = 0; i < words; i++)
        to[i] |= from[i];
}

/* Leaves in `alive` what may be alive at the end of the block at `position`. */
static void walk_block(Sharing *sharing, uint32_t position, uint64_t *alive, bool finds_conflicts)
{
    memcpy(alive, &sharing->alive_at_start[(size_t)sharing->order[position] * sharing->words],
           sharing->words * sizeof *alive);
    for (uint32_t i = sharing->first_event[position]; i < sharing->first_event[position + 1]; i++) {
        const Event *event = &sharing->events.items[i];
        Candidate *candidate = &sharing->candidates.items[event->candidate];
        if (event->kind == EVENT_END) {
            bitset_remove(alive, event->candidate);
        } else if (event->kind == EVENT_START) {
            bitset_add(alive, event->candidate);
            if (finds_conflicts) {
                add_all(candidate->conflicts, alive, sharing->words);
                bitset_add(candidate->members, event->candidate);
            }
        } else if (finds_conflicts && !bitset_has(alive, event->candidate)) {
            candidate->is_excluded = true;
        }
    }
}

static bool find_conflicts(Sharing *sharing)
{
    const Func *fn = sharing->fn;
    uint32_t words = sharing->words;
    sharing->alive_at_start = NEW_ARRAY(sharing->arena, uint64_t, (size_t)fn->block_count * words);
    uint64_t *alive = NEW_UNINITIALIZED(sharing->arena, uint64_t, words);
    bool *is_settled = NEW_ARRAY(sharing->arena, bool, fn->block_count), any_changed = true;
    for (unsigned sweep = 0; any_changed; sweep++) {
        if (sweep == MAX_SWEEPS)
            return false;
        any_changed = false;
        for (uint32_t i = 0; i < sharing->block_count; i++) {
            Block b = sharing->order[i];
            if (is_settled[b])
                continue;
            is_settled[b] = any_changed = true;
            walk_block(sharing, i, alive, false);
            for (uint32_t k = 0; k < fn->blocks[b].successor_count; k++) {
                Block successor = block_successor(fn, b, k);
                uint64_t *there = &sharing->alive_at_start[(size_t)successor * words];
                for (uint32_t word = 0; word < words; word++)
                    is_settled[successor] &= !(alive[word] & ~there[word]);
                add_all(there, alive, words);
            }
        }
    }
    for (uint32_t i = 0; i < sharing->candidates.count; i++) {
        sharing->candidates.items[i].conflicts = NEW_ARRAY(sharing->arena, uint64_t, 2 * words);
        sharing->candidates.items[i].members = sharing->candidates.items[i].conflicts + words;
    }
    for (uint32_t i = 0; i < sharing->block_count; i++)
        walk_block(sharing, i, alive, true);
    return true;
}

static bool may_share(const Candidate *first, const Candidate *second, uint32_t words)
{
    for (uint32_t i = 0; i < words; i++) {
        if ((first->conflicts[i] & second->members[i]) | (second->conflicts[i] & first->members[i]))
            return false;
    }
    return first->exposure == second->exposure;
}

static int compare_largest_first(const void *left, const void *right)
{
    const Candidate *first = left, *second = right;
    if (first->size != second->size)
        return first->size > second->size ? -1 : 1;
    return first->alloca < second->alloca ? -1 : 1;
}

static void merge_candidates(Sharing *sharing)
{
    Func *fn = sharing->fn;
    Candidate *candidates = sharing->candidates.items;
    qsort(candidates, sharing->candidates.count, sizeof *candidates, compare_largest_first);
    Value *replacements = NULL;
    uint32_t leader_count = 0;
    for (uint32_t i = 0; i < sharing->candidates.count; i++) {
        Candidate candidate = candidates[i];
        /* One whose lifetime never starts is alive throughout. */
        if (candidate.is_excluded || !bitset_has(candidate.members, sharing->numbers[candidate.alloca] - 1U))
            continue;
        Candidate *leader = candidates;
        while (leader < candidates + leader_count && !may_share(leader, &candidate, sharing->words))
            leader++;
        if (leader == candidates + leader_count) {
            candidates[leader_count++] = candidate;
            continue;
        }
        add_all(leader->conflicts, candidate.conflicts, sharing->words);
        add_all(leader->members, candidate.members, sharing->words);
        fn->insts[leader->alloca].detail = MAX(fn->insts[leader->alloca].detail, fn->insts[candidate.alloca].detail);
        if (fn->blocks[ENTRY_BLOCK].first != leader->alloca)
            func_move_before(fn, leader->alloca, fn->blocks[ENTRY_BLOCK].first);
        if (!replacements)
            replacements = NEW_ARRAY(sharing->arena, Value, fn->inst_count);
        replacements[candidate.alloca] = leader->alloca;
        func_delete(fn, candidate.alloca);
    }
    if (!replacements)
        return;
    for (uint32_t i = 0; i < sharing->events.count; i++) {
        if (sharing->events.items[i].kind != EVENT_ACCESS)
            func_delete(fn, sharing->events.items[i].inst);
    }
    func_replace_all(fn, replacements, fn->inst_count);
}

void share_stack_slots(Func *fn, Arena *scratch)
{
    Sharing sharing = {.fn = fn, .arena = scratch};
    uint32_t limit = MIN(MAX_CANDIDATES, MAX_STATE_WORDS / fn->block_count * 64);
    FOR_EACH_INST(fn, ENTRY_BLOCK, v) {
        if (func_op(fn, v) == OP_ALLOCA && sharing.candidates.count < limit)
            VECTOR_PUSH(scratch, sharing.candidates,
                        (Candidate){.alloca = v,
                                    .size = fn->insts[v].slot.size,
                                    .exposure = (uint8_t)declared_exposure(fn, &fn->insts[v])});
    }
    if (sharing.candidates.count < 2)
        return;
    sharing.words = bitset_words(sharing.candidates.count);
    sharing.numbers = NEW_ARRAY(scratch, uint16_t, fn->inst_count);
    for (uint32_t i = 0; i < sharing.candidates.count; i++)
        sharing.numbers[sharing.candidates.items[i].alloca] = (uint16_t)(i + 1);
    sharing.block_count = cfg_reverse_postorder(fn, scratch, &sharing.order);
    if (find_events(&sharing) && find_conflicts(&sharing))
        merge_candidates(&sharing);
}
