/* opt/memory/available.c: a breadth-first search over the ends of blocks, which restates the address at each phi and
 * follows copies back to their sources. Values are built only once every path has succeeded. */
#include "opt/memory/available.h"
#include "ir/effects.h"
#include "ir/forwarding.h"
#include "opt/memory/between.h"
#include "opt/memory/bytes.h"
#include "opt/memory/library.h"

enum { MAX_STEPS = 1500, MAX_STEPS_IF_HUGE = 200, STEPS_PER_QUERY = 8 };

/* Scanning one block. */

typedef enum Outcome { OUTCOME_PASSED, OUTCOME_FOUND, OUTCOME_FAILED } Outcome;

static bool is_inside(const MemoryLocation *location, const MemoryLocation *outer, int64_t *offset)
{
    return location_has_size(outer) && address_distance(&outer->parts, &location->parts, offset) && *offset >= 0 &&
           (uint64_t)*offset + location->size <= outer->size;
}

static Type type_accessed(const Func *fn, Value access)
{
    const Inst *inst = &fn->insts[access];
    return inst->op == OP_LOAD ? inst->type : func_type(fn, inst->args[1]);
}

/* A LOAD or a STORE. */
static bool provides(const Search *search, Value v, const MemoryLocation *location, Source *source)
{
    const Func *fn = search->fn;
    Value object = address_object(fn, fn->insts[v].args[0]);
    if (object != location->object && !(location->parts.global && func_op(fn, object) == OP_GLOBAL))
        return false;
    MemoryLocation accessed = location_of(fn, v);
    int64_t offset;
    if (!is_inside(location, &accessed, &offset) || !type_has_bytes(type_accessed(fn, v)) ||
        accessed.size > MAX_VALUE_BYTES)
        return false;
    *source = (Source){v, (uint32_t)offset};
    return true;
}

static Outcome found_constant(Value constant, Source *source)
{
    *source = (Source){constant, 0};
    return constant ? OUTCOME_FOUND : OUTCOME_FAILED;
}

static Outcome pass_block_operation(Search *search, Value v, MemoryLocation *location, Source *source)
{
    Func *fn = search->fn;
    MemoryLocation written = location_of(fn, v);
    int64_t offset;
    if (!is_inside(location, &written, &offset))
        return OUTCOME_FAILED;
    if (func_op(fn, v) == OP_MEMSET) {
        *source = (Source){v, 0};
        return OUTCOME_FOUND;
    }
    MemoryLocation original = location_of_source(fn, v);
    original.parts.offset = (int64_t)((uint64_t)original.parts.offset + (uint64_t)offset);
    original.size = location->size;
    *location = original;
    const Global *global = original.parts.global;
    if (global && global->is_constant && global_has_definite_initializer(global) && !original.parts.term_count)
        return found_constant(constant_from_initializer(fn, search->type, global->initializer, original.parts.offset),
                              source);
    return OUTCOME_PASSED;
}

/* `v` makes the object, or starts its life. */
static Outcome fresh_contents(Search *search, Value v, Source *source)
{
    Func *fn = search->fn;
    if (search->is_constant)
        return OUTCOME_FAILED; /* Its writers have been passed over. */
    if (func_op(fn, v) == OP_ALLOCA || func_op(fn, v) == OP_LIFETIME_START)
        return found_constant(constant_undef(fn, search->type), source);
    const LibraryFunction *function = library_function_called(fn, v);
    bool is_zeroed = function && function->role == ROLE_ALLOCATE_ZEROED;
    return found_constant(is_zeroed ? constant_zero(fn, search->type) : 0, source);
}

static Outcome pass_writer(Search *search, Value v, bool is_usable, MemoryLocation *location, Source *source)
{
    const Inst *inst = &search->fn->insts[v];
    if (inst->op == OP_LIFETIME_START && inst->args[0] == location->object)
        return fresh_contents(search, v, source);
    search->steps += STEPS_PER_QUERY;
    if (search->is_constant || !alias_may_write(&search->analysis, v, location))
        return OUTCOME_PASSED;
    if (!is_usable || inst->flags & FLAGS_ORDERED)
        return OUTCOME_FAILED;
    if (inst->op == OP_STORE)
        return provides(search, v, location, source) ? OUTCOME_FOUND : OUTCOME_FAILED;
    if (inst->op == OP_MEMSET || inst->op == OP_MEMCPY || inst->op == OP_MEMMOVE)
        return pass_block_operation(search, v, location, source);
    return OUTCOME_FAILED;
}

static Outcome scan_upwards(Search *search, Value v, bool is_usable, MemoryLocation *location, Source *source)
{
    const Func *fn = search->fn;
    for (; v; v = fn->insts[v].previous) {
        const Inst *inst = &fn->insts[v];
        if (++search->steps > MAX_STEPS)
            return OUTCOME_FAILED;
        if (v == search->access) {
            /* Round a loop, and back at the load. */
            bool is_same = provides(search, v, location, source) && inst->op == OP_LOAD;
            if (is_same || !search->follows_steps)
                return is_same ? OUTCOME_FOUND : OUTCOME_FAILED;
            continue;
        }
        if (v == location->object && inst->op != OP_PHI)
            return fresh_contents(search, v, source);
        if (inst->op == OP_LOAD && !(inst->flags & FLAGS_ORDERED)) {
            if (is_usable && provides(search, v, location, source))
                return OUTCOME_FOUND;
        } else if (op_concerns_memory(inst->op)) {
            Outcome outcome = pass_writer(search, v, is_usable, location, source);
            if (outcome != OUTCOME_PASSED)
                return outcome;
        } else if (inst->op == OP_SCOPE_BEGIN) {
            search->analysis.ignored_scopes |= inst->bits & (location->inside_scopes | location->outside_scopes);
        }
    }
    return OUTCOME_PASSED;
}

/* Going from block to block. */

/* 0 if there is none. */
static uint32_t stop_index(const Search *search, Block b)
{
    uint32_t index = search->stop_count - 1;
    while (index && search->blocks[index] != b)
        index--;
    return index;
}

static bool is_same_location(const MemoryLocation *first, const MemoryLocation *second)
{
    int64_t distance;
    return address_distance(&first->parts, &second->parts, &distance) && !distance && first->tbaa == second->tbaa &&
           first->inside_scopes == second->inside_scopes && first->outside_scopes == second->outside_scopes;
}

static bool queue_predecessor(Search *search, Block b, uint32_t edge, const MemoryLocation *location)
{
    const Func *fn = search->fn;
    if (search->stop_count == MAX_SEARCHED_BLOCKS)
        return false;
    Stop *stop = &search->stops[search->stop_count];
    stop->location = *location;
    if (address_depends_on_block(fn, &location->parts, b)) {
        if (!address_translate(fn, &location->parts, b, edge, &stop->location.parts) ||
            (!search->follows_steps && address_depends_on_block(fn, &stop->location.parts, b)))
            return false;
        stop->location.address = stop->location.parts.base;
        stop->location.object = address_object(fn, stop->location.address);
    }
    Block from = block_predecessor(fn, b, edge);
    uint32_t known = stop_index(search, from);
    if (known)
        return is_same_location(&search->stops[known].location, &stop->location);
    stop->source.inst = stop->value = 0;
    search->blocks[search->stop_count++] = from;
    return true;
}

static bool queue_predecessors(Search *search, Block b, const MemoryLocation *location)
{
    uint32_t count = search->fn->blocks[b].predecessor_count;
    if (!count || count >= MAX_SEARCHED_BLOCKS || (count > 1 && search->stays_on_one_path))
        return false;
    for (uint32_t edge = 0; edge < count; edge++) {
        if (!queue_predecessor(search, b, edge, location))
            return false;
    }
    return true;
}

static Outcome scan_next_stop(Search *search, MemoryLocation *location)
{
    const Func *fn = search->fn;
    const Dominators *order = search->sweep_order;
    uint32_t index = search->scanned_count++;
    Block b = search->blocks[index];
    Stop *stop = &search->stops[index];
    *location = stop->location;
    if (!index)
        return scan_upwards(search, fn->insts[search->access].previous, true, location, &stop->source);
    bool is_usable = !order || order->number[b] < order->number[search->blocks[0]];
    return scan_upwards(search, block_terminator(fn, b), is_usable, location, &stop->source);
}

static bool scan_queued_stops(Search *search)
{
    while (search->scanned_count < search->stop_count) {
        Block b = search->blocks[search->scanned_count];
        MemoryLocation location;
        Outcome outcome = scan_next_stop(search, &location);
        if (outcome == OUTCOME_FAILED || (outcome == OUTCOME_PASSED && !queue_predecessors(search, b, &location)))
            return false;
    }
    return true;
}

Search *search_create(Func *fn, Arena *arena)
{
    Search *search = NEW_UNINITIALIZED(arena, Search, 1);
    search->fn = fn;
    search->analysis = alias_analysis(fn, arena);
    search->sweep_order = NULL;
    search->stays_on_one_path = search->follows_steps = false;
    return search;
}

static bool begin(Search *search, Value access, const MemoryLocation *location)
{
    const Func *fn = search->fn;
    search->access = access;
    search->type = type_accessed(fn, access);
    search->is_constant = location_is_constant(fn, location);
    search->steps = fn->inst_count > HUGE_FUNCTION ? MAX_STEPS - MAX_STEPS_IF_HUGE : 0;
    search->scanned_count = 0;
    search->stop_count = 1;
    search->blocks[0] = fn->insts[access].block;
    search->stops[0] = (Stop){.location = *location};
    return type_has_bytes(search->type) && location->size <= MAX_VALUE_BYTES;
}

bool search_all_paths(Search *search, Value access, const MemoryLocation *location)
{
    /* A scope that begins on one path must be ignored in the blocks above it, which may have been scanned already. */
    for (uint64_t ignored = search->analysis.ignored_scopes = 0;; ignored = search->analysis.ignored_scopes) {
        if (!begin(search, access, location) || !scan_queued_stops(search))
            return false;
        if (search->analysis.ignored_scopes == ignored || search->stop_count <= 2)
            return true;
    }
}

static bool search_edges(Search *search, Value load, const MemoryLocation *location, uint32_t *lacking)
{
    MemoryLocation above;
    if (!begin(search, load, location) || scan_next_stop(search, &above) != OUTCOME_PASSED ||
        !is_same_location(&above, location))
        return false;
    Block b = search->blocks[0];
    *lacking = UINT32_MAX;
    for (uint32_t edge = 0; edge < search->fn->blocks[b].predecessor_count; edge++) {
        uint32_t kept = search->stop_count;
        if (queue_predecessor(search, b, edge, location) && scan_queued_stops(search))
            continue;
        if (*lacking != UINT32_MAX)
            return false;
        *lacking = edge;
        search->stop_count = search->scanned_count = kept;
    }
    return search->stop_count > 1 && search->stop_count < MAX_SEARCHED_BLOCKS;
}

bool search_all_paths_but_one(Search *search, Value load, const MemoryLocation *location, uint32_t *lacking)
{
    for (uint64_t ignored = search->analysis.ignored_scopes = 0;; ignored = search->analysis.ignored_scopes) {
        if (!search_edges(search, load, location, lacking))
            return false;
        if (search->analysis.ignored_scopes == ignored)
            return *lacking == UINT32_MAX ||
                   !stop_index(search, block_predecessor(search->fn, search->blocks[0], *lacking));
    }
}

void search_add_load(Search *search, Value load)
{
    search->blocks[search->stop_count] = search->fn->insts[load].block;
    search->stops[search->stop_count++] = (Stop){.source = {load, 0}};
}

/* Building the value. */

/* The earlier load must not be poison where the later one was not. */
static void weaken_promises(const Search *search, Value load)
{
    Func *fn = search->fn;
    const Access *old = fn->insts[load].access;
    if (old->facts & ACCESS_NOUNDEF || (!(old->facts & ACCESS_NONNULL) && old->range.low == old->range.high) ||
        (old == fn->insts[search->access].access && func_type(fn, load) == search->type))
        return;
    Access access = *old;
    access.facts &= ~(uint32_t)ACCESS_NONNULL;
    access.range = (ValueRange){0};
    fn->insts[load].access = module_intern_access(fn->module, &access);
}

static Value build_from_source(const Search *search, Builder *builder, Source source)
{
    const Func *fn = search->fn;
    Value operand = fn->insts[source.inst].args[1];
    switch (func_op(fn, source.inst)) {
    case OP_LOAD:
        weaken_promises(search, source.inst);
        return build_bytes_extract(builder, source.inst, source.offset, search->type);
    case OP_STORE: return build_bytes_extract(builder, forwarding_resolve(fn, operand), source.offset, search->type);
    case OP_MEMSET: return build_bytes_fill(builder, forwarding_resolve(fn, operand), search->type);
    default: return source.inst;
    }
}

/* None if there are several. */
static Source only_source(const Search *search)
{
    Source only = {0};
    for (const Stop *stop = search->stops; stop < search->stops + search->stop_count; stop++) {
        if (!stop->source.inst || stop->source.inst == search->access)
            continue;
        if (only.inst && (only.inst != stop->source.inst || only.offset != stop->source.offset))
            return (Source){0};
        only = stop->source;
    }
    return only;
}

bool search_found_value(const Search *search, Value v)
{
    const Func *fn = search->fn;
    Source source = only_source(search);
    const Inst *inst = &fn->insts[source.inst];
    /* A store also gives memory a type. */
    if (inst->op == OP_STORE && inst->access->tbaa && inst->access->tbaa != fn->insts[search->access].access->tbaa)
        return false;
    if (inst->op == OP_MEMSET)
        return value_is_zero(fn, v) && value_is_zero(fn, inst->args[1]);
    return (inst->op == OP_STORE ? inst->args[1] : source.inst) == v;
}

/* The one value other than itself that a new phi has, or an older phi with its operands; otherwise 0. */
static Value equivalent_of_phi(const Func *fn, Value phi)
{
    const Inst *inst = &fn->insts[phi];
    const Value *operands = inst_operands(fn, inst);
    Value only = 0;
    for (uint32_t i = 0; i < inst->count && only != phi; i++) {
        if (operands[i] != phi && operands[i] != only)
            only = only ? phi : operands[i];
    }
    if (only != phi)
        return only;
    for (Value other = inst->next; func_op(fn, other) == OP_PHI; other = fn->insts[other].next) {
        uint32_t same = 0;
        while (same < inst->count && func_operand(fn, other, same) == (operands[same] == phi ? other : operands[same]))
            same++;
        if (same == inst->count)
            return other;
    }
    return 0;
}

/* Its only users are newer phis. */
static void withdraw_phi(Search *search, Value phi, Value with)
{
    Func *fn = search->fn;
    func_delete(fn, phi);
    for (Value v = phi; v < fn->inst_count && fn->insts[phi].uses; v++) {
        for (uint32_t i = 0; i < fn->insts[v].count; i++) {
            if (func_operand(fn, v, i) == phi)
                func_set_operand(fn, v, i, with);
        }
    }
    for (uint32_t i = 0; i < search->stop_count; i++) {
        if (search->stops[i].value == phi)
            search->stops[i].value = with;
    }
}

static Value value_at_stop(Search *search, uint32_t index, unsigned depth)
{
    Func *fn = search->fn;
    Stop *stop = &search->stops[index];
    Block b = search->blocks[index];
    if (stop->value)
        return stop->value;
    if (depth > 4 * MAX_SEARCHED_BLOCKS)
        return constant_poison(fn, search->type); /* A cycle that nothing enters. */
    if (stop->source.inst == search->access) {
        stop->value = value_at_stop(search, 0, depth + 1);
    } else if (stop->source.inst) {
        Builder builder = builder_before(fn, block_terminator(fn, b));
        stop->value = build_from_source(search, &builder, stop->source);
    } else if (fn->blocks[b].predecessor_count == 1) {
        stop->value = value_at_stop(search, stop_index(search, block_predecessor(fn, b, 0)), depth + 1);
    } else {
        Value phi = stop->value = build_phi(fn, b, search->type);
        for (uint32_t i = 0; i < fn->blocks[b].predecessor_count; i++)
            func_set_operand(fn, phi, i, value_at_stop(search, stop_index(search, block_predecessor(fn, b, i)), 0));
        Value equivalent = equivalent_of_phi(fn, phi);
        if (equivalent)
            withdraw_phi(search, phi, equivalent);
    }
    return stop->value;
}

Value search_build_value(Search *search, Builder *builder)
{
    Source only = only_source(search);
    return only.inst ? build_from_source(search, builder, only) : value_at_stop(search, 0, 0);
}
