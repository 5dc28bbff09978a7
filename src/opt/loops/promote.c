/* opt/loops/promote.c: store promotion. The place is loaded once before the loop and stored once at each exit. */
#include "ir/debug.h"
#include "ir/effects.h"
#include "ir/ssa_repair.h"
#include "opt/loops/copy.h"
#include "opt/loops/licm.h"

enum { MAX_ACCESSES = 256, MAX_PROMOTIONS = 16, MAX_EXIT_BLOCKS = 16, MAX_DISTANCE_FROM_LOOP = 32 };

/* The loads and stores of one type at one address. */
typedef struct Place {
    Value address;
    Type type;
    IndexVector members;
    const Access *access; /* What holds for all of them. */
    unsigned align_log2;
    bool has_load, is_sure_to_be_reached, is_sure_to_be_stored, is_stored_before_exits;
} Place;

typedef struct Promoter {
    LoopSweep *sweep;
    Func *fn;
    const Loop *loop;
    LoopAccesses *accesses;
    const IntMap *sure_accesses;
    IndexVector candidates; /* Plain loads and stores at invariant addresses; 0 once tried. */
    IndexVector exit_blocks;
} Promoter;

static Type accessed_type(const Func *fn, Value v)
{
    return func_type(fn, func_op(fn, v) == OP_STORE ? func_operand(fn, v, 1) : v);
}

static void add_candidates(Promoter *promoter, const IndexVector *list, Op op)
{
    const Func *fn = promoter->fn;
    for (uint32_t i = 0; i < list->count && promoter->candidates.count < MAX_ACCESSES; i++) {
        Value v = list->items[i];
        const Inst *inst = &fn->insts[v];
        if (inst->op == op && !(inst->flags & FLAGS_ORDERED) &&
            !sweep_is_invariant(promoter->sweep, promoter->loop, v) &&
            is_at_hand(promoter->sweep, promoter->loop, inst->args[0]) && !type_is_scalable(accessed_type(fn, v)))
            VECTOR_PUSH(promoter->sweep->scratch, promoter->candidates, v);
    }
}

static bool dominates_exits(const Promoter *promoter, Block b)
{
    for (uint32_t i = 0; i < promoter->exit_blocks.count; i++) {
        if (!sweep_dominates(promoter->sweep, b, promoter->exit_blocks.items[i]))
            return false;
    }
    return true;
}

static bool is_same_address(const Func *fn, Value first, Value second)
{
    int64_t first_offset = 0, second_offset = 0;
    return first == second ||
           (address_strip_offset(fn, first, &first_offset) == address_strip_offset(fn, second, &second_offset) &&
            first_offset == second_offset);
}

static Place gather_place(Promoter *promoter, uint32_t first)
{
    Func *fn = promoter->fn;
    Value store = promoter->candidates.items[first];
    Place place = {func_operand(fn, store, 0), accessed_type(fn, store), .access = fn->insts[store].access,
                   .align_log2 = fn->insts[store].detail};
    for (uint32_t i = first; i < promoter->candidates.count; i++) {
        Value v = promoter->candidates.items[i];
        const Inst *inst = &fn->insts[v];
        if (!v || accessed_type(fn, v) != place.type || !is_same_address(fn, inst->args[0], place.address))
            continue;
        promoter->candidates.items[i] = 0;
        VECTOR_PUSH(promoter->sweep->scratch, place.members, v);
        if (inst->access != place.access)
            place.access = access_intersect(fn->module, place.access, inst->access);
        place.align_log2 = MIN(place.align_log2, inst->detail);
        bool is_sure = int_map_get(promoter->sure_accesses, v);
        place.is_sure_to_be_reached |= is_sure;
        place.has_load |= inst->op == OP_LOAD;
        place.is_sure_to_be_stored |= inst->op == OP_STORE && is_sure;
        place.is_stored_before_exits |= inst->op == OP_STORE && dominates_exits(promoter, inst->block);
    }
    return place;
}

/* Whether a store to it comes shortly before the loop, with nothing between that could hand it to another thread. */
static bool is_stored_on_entry(const Promoter *promoter, const Place *place)
{
    const Func *fn = promoter->fn;
    Value v = block_terminator(fn, promoter->loop->preheader);
    for (unsigned distance = 0; v && distance < MAX_DISTANCE_FROM_LOOP; distance++, v = inst_sure_to_precede(fn, v)) {
        const Inst *inst = &fn->insts[v];
        bool is_plain_store = inst->op == OP_STORE && !(inst->flags & FLAGS_ORDERED);
        if (is_plain_store && accessed_type(fn, v) == place->type && inst->detail >= place->align_log2 &&
            is_same_address(fn, inst->args[0], place->address))
            return true;
        if (!is_plain_store && (inst_may_write(inst) || inst->op == OP_LIFETIME_END))
            return false;
    }
    return false;
}

static bool may_promote(Promoter *promoter, const Place *place)
{
    Func *fn = promoter->fn;
    LoopAccesses *accesses = promoter->accesses;
    MemoryLocation location =
        location_at(fn, place->address, layout_store_size(fn->module, place->type), place->access);
    /* A store must not appear on a path that had none, where another thread could see it. */
    bool is_stored = place->is_sure_to_be_stored || is_stored_on_entry(promoter, place);
    if (!is_stored && !place->is_stored_before_exits && !alias_object_is_private(accesses->alias, location.object))
        return false;
    if ((place->has_load || !place->is_stored_before_exits) && !place->is_sure_to_be_reached && !is_stored &&
        !address_is_dereferenceable(fn, place->address, location.size, place->align_log2))
        return false;
    if (accesses->may_unwind && !alias_object_is_dead_on_unwind(accesses->alias, location.object))
        return false;
    return !loop_may_touch(accesses, &location, EFFECT_BOTH, place->members.items, place->members.count);
}

/* Defines the variable in each block that stores, and notes for each load what an earlier store in its block wrote. */
static void follow_stores(Promoter *promoter, const Place *place, SsaRepair *repair, IntMap *loaded)
{
    const Func *fn = promoter->fn;
    Arena *scratch = promoter->sweep->scratch;
    IntMap is_member = {0}, is_followed = {0};
    for (uint32_t i = 0; i < place->members.count; i++)
        *int_map_slot(scratch, &is_member, place->members.items[i]) = true;
    for (uint32_t i = 0; i < place->members.count; i++) {
        Block b = fn->insts[place->members.items[i]].block;
        if (func_op(fn, place->members.items[i]) != OP_STORE || (*int_map_slot(scratch, &is_followed, b))++)
            continue;
        Value held = 0;
        FOR_EACH_INST(fn, b, v) {
            if (func_op(fn, v) == OP_STORE && int_map_get(&is_member, v))
                held = func_operand(fn, v, 1);
            else if (func_op(fn, v) == OP_LOAD && int_map_get(&is_member, v))
                *int_map_slot(scratch, loaded, v) = held;
        }
        ssa_repair_define(repair, b, held);
    }
}

static void promote(Promoter *promoter, const Place *place)
{
    Func *fn = promoter->fn;
    LoopSweep *sweep = promoter->sweep;
    Access shared = {.tbaa = place->access->tbaa,
                     .inside_scopes = place->access->inside_scopes & ~promoter->accesses->own_scopes,
                     .outside_scopes = place->access->outside_scopes & ~promoter->accesses->own_scopes};
    const Access *access = module_intern_access(fn->module, &shared);
    Builder builder = builder_in_preheader(fn, promoter->loop);
    builder.fold = NULL;
    if (!sweep_is_invariant(sweep, promoter->loop, place->address))
        func_hoist_before(fn, place->address, builder.before);

    SsaRepair *repair = loop_sweep_repair(sweep);
    ssa_repair_begin(repair, place->type);
    bool needs_first = place->has_load || !place->is_stored_before_exits;
    ssa_repair_define(repair, promoter->loop->preheader,
                      needs_first ? build_load(&builder, place->type, place->address, place->align_log2, access)
                                  : constant_poison(fn, place->type));
    IntMap loaded = {0};
    follow_stores(promoter, place, repair, &loaded);
    for (uint32_t i = 0; i < promoter->exit_blocks.count; i++) {
        Block b = promoter->exit_blocks.items[i];
        Value last = ssa_repair_value_at_start(repair, b);
        builder_move_before(&builder, block_first_insertion_point(fn, b));
        build_store(&builder, place->address, last, place->align_log2, access);
    }

    /* One load may stand for another, so each first becomes the user of its value, which replacing keeps up to date. */
    for (uint32_t i = 0; i < place->members.count; i++) {
        Value v = place->members.items[i];
        if (func_op(fn, v) == OP_LOAD) {
            Value held = (Value)int_map_get(&loaded, v);
            held = held ? held : ssa_repair_value_at_start(repair, fn->insts[v].block);
            func_rewrite(fn, v, &(Inst){.op = OP_FREEZE, .type = place->type, .count = 1}, &held);
        }
    }
    for (uint32_t i = 0; i < place->members.count; i++) {
        Value v = place->members.items[i];
        if (func_op(fn, v) == OP_STORE)
            func_delete(fn, v);
        else
            func_replace(fn, v, func_operand(fn, v, 0));
    }
    sweep->changed = true;
}

void promote_stores(LoopSweep *sweep, LoopAccesses *accesses, const IntMap *sure_accesses)
{
    Promoter promoter = {sweep, sweep->fn, accesses->loop, accesses, .sure_accesses = sure_accesses};
    add_candidates(&promoter, &accesses->writers, OP_STORE);
    uint32_t store_count = promoter.candidates.count;
    if (!store_count || !loop_dedicated_exit_blocks(sweep, promoter.loop, &promoter.exit_blocks) ||
        !promoter.exit_blocks.count || promoter.exit_blocks.count > MAX_EXIT_BLOCKS)
        return;
    add_candidates(&promoter, &accesses->readers, OP_LOAD);
    for (uint32_t i = 0, promoted = 0; i < store_count && promoted < MAX_PROMOTIONS; i++) {
        if (!promoter.candidates.items[i])
            continue;
        Place place = gather_place(&promoter, i);
        if (may_promote(&promoter, &place)) {
            promote(&promoter, &place);
            promoted++;
        }
    }
}
