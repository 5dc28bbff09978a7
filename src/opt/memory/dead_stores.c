/* opt/memory/dead_stores.c: deletes writes that nothing can read, and trims block operations to the part that is read.
 *
 * From each write, a bounded walk forwards carries the set of its bytes that are still there. A path ends when they
 * have all been overwritten, when the object dies, or when something may read them. */
#include "ir/builder.h"
#include "ir/effects.h"
#include "opt/memory/between.h"
#include "opt/memory/library.h"
#include "opt/passes.h"

enum { MAX_VISITS = 24, MAX_QUERIES = 100, MAX_QUERIES_IF_HUGE = 16, MAX_STEPS = 500, TRIM_ALIGNMENT = 8 };

/* One bit for each of up to 64 equal parts of the write. */
typedef uint64_t Parts;

typedef struct Visit {
    Block block;
    Parts live;
    uint64_t ignored_scopes;
} Visit;

typedef struct Walk {
    Func *fn;
    AliasAnalysis *analysis;
    MemoryLocation location;
    unsigned part_log2;
    Parts all, needed;
    bool has_met_end; /* So that a write before an endless loop stays. */
    unsigned queries, steps, visit_count;
    Visit visits[MAX_VISITS];
} Walk;

static bool is_plain_write(const Inst *inst)
{
    return (inst->op == OP_STORE || inst->op == OP_MEMSET || inst->op == OP_MEMCPY || inst->op == OP_MEMMOVE) &&
           !(inst->flags & FLAGS_ORDERED);
}

/* The parts that `other` covers wholly, or else touches at all. False if the two are no known distance apart. */
static bool find_overlap(const Walk *walk, const MemoryLocation *other, bool wholly, Parts *parts)
{
    int64_t distance;
    if (!location_has_size(&walk->location) || !location_has_size(other) ||
        !address_distance(&walk->location.parts, &other->parts, &distance))
        return false;
    Int128 size = walk->location.size, begin = MAX(distance, 0), end = MIN((Int128)distance + other->size, size);
    uint64_t slack = low_mask(walk->part_log2);
    *parts = 0;
    if (begin < end) {
        uint64_t first = ((uint64_t)begin + (wholly ? slack : 0)) >> walk->part_log2;
        uint64_t last = ((uint64_t)end + (wholly && end < size ? 0 : slack)) >> walk->part_log2;
        *parts = low_mask((unsigned)last) & ~low_mask((unsigned)first);
    }
    return true;
}

static Parts parts_read(Walk *walk, Value v)
{
    const Inst *inst = &walk->fn->insts[v];
    if (!alias_may_read(walk->analysis, v, &walk->location))
        return 0;
    if (inst->flags & FLAGS_ORDERED || (inst->op != OP_LOAD && inst->op != OP_MEMCPY && inst->op != OP_MEMMOVE))
        return walk->all;
    MemoryLocation read = inst->op == OP_LOAD ? location_of(walk->fn, v) : location_of_source(walk->fn, v);
    Parts parts;
    return find_overlap(walk, &read, false, &parts) ? parts : walk->all;
}

static Parts parts_overwritten(const Walk *walk, Value v)
{
    const Func *fn = walk->fn;
    Value object = address_object(fn, fn->insts[v].args[0]);
    if (object != walk->location.object && !(walk->location.parts.global && func_op(fn, object) == OP_GLOBAL))
        return 0;
    MemoryLocation written = location_of(fn, v);
    Parts parts;
    return find_overlap(walk, &written, true, &parts) ? parts : 0;
}

static bool dies_at_return(Walk *walk)
{
    const Func *fn = walk->fn;
    Value object = walk->location.object;
    if (func_op(fn, object) == OP_PARAM)
        return fn->signature->params[fn->insts[object].bits].attributes & (PARAM_BYVAL | PARAM_DEAD_ON_RETURN);
    return alias_object_is_dead_on_unwind(walk->analysis, object);
}

/* Returns the parts that are still there, and not yet known to be needed, after `v`. */
static Parts pass_instruction(Walk *walk, Value v, Parts live)
{
    const Func *fn = walk->fn;
    const Inst *inst = &fn->insts[v];
    Value object = walk->location.object;
    bool is_end = false;
    switch (inst->op) {
    case OP_SCOPE_BEGIN:
        walk->analysis->ignored_scopes |= inst->bits & (walk->location.inside_scopes | walk->location.outside_scopes);
        return live;
    case OP_LIFETIME_END: is_end = inst->args[0] == object; break;
    case OP_UNREACHABLE: is_end = true; break;
    case OP_RETURN:
    case OP_RESUME:
        is_end = inst->op == OP_RETURN ? dies_at_return(walk) : alias_object_is_dead_on_unwind(walk->analysis, object);
        walk->needed |= is_end ? 0 : live;
        break;
    default:
        if (inst->op == OP_CALL && inst->count > 1 && func_operand(fn, v, 1) == object && call_freed_pointer(fn, v)) {
            is_end = true;
        } else if (++walk->queries > MAX_QUERIES || (inst->op == OP_CALL && inst_may_unwind(inst) &&
                                                     !alias_object_is_dead_on_unwind(walk->analysis, object))) {
            walk->needed |= live;
        } else if (inst_may_read(inst)) {
            walk->needed |= live & parts_read(walk, v);
        }
        if (is_plain_write(inst)) {
            live &= ~parts_overwritten(walk, v);
            is_end = !(live & ~walk->needed);
        }
    }
    walk->has_met_end |= is_end;
    return is_end ? 0 : live & ~walk->needed;
}

static void queue_visit(Walk *walk, Block b, Parts live)
{
    for (const Visit *visit = walk->visits; visit < walk->visits + walk->visit_count; visit++) {
        if (visit->block == b && !(live & ~visit->live) && visit->ignored_scopes == walk->analysis->ignored_scopes)
            return;
    }
    /* Where the address is computed anew, the same values no longer mean the same bytes. */
    if (walk->visit_count == MAX_VISITS || address_depends_on_block(walk->fn, &walk->location.parts, b) ||
        walk->fn->insts[walk->location.object].block == b)
        walk->needed |= live;
    else
        walk->visits[walk->visit_count++] = (Visit){b, live, walk->analysis->ignored_scopes};
}

static void walk_block(Walk *walk, Block b, Value v, Parts live)
{
    const Func *fn = walk->fn;
    for (; v && live; v = fn->insts[v].next) {
        Op op = func_op(fn, v);
        if (++walk->steps > MAX_STEPS) {
            walk->needed |= live;
            return;
        }
        if (op_concerns_memory(op) || op == OP_SCOPE_BEGIN || op == OP_RETURN || op == OP_UNREACHABLE)
            live = pass_instruction(walk, v, live);
    }
    for (uint32_t i = 0; i < fn->blocks[b].successor_count && live & ~walk->needed; i++)
        queue_visit(walk, block_successor(fn, b, i), live);
}

static void find_needed_parts(Walk *walk, Value write)
{
    walk->location = location_of(walk->fn, write);
    uint64_t size = location_has_size(&walk->location) ? walk->location.size : 1;
    walk->part_log2 = size > 64 ? log2_ceiling(size) - 6 : 0;
    walk->all = low_mask((unsigned)((size + low_mask(walk->part_log2)) >> walk->part_log2));
    walk->needed = 0;
    walk->has_met_end = false;
    walk->queries = walk->fn->inst_count > HUGE_FUNCTION ? MAX_QUERIES - MAX_QUERIES_IF_HUGE : 0;
    walk->steps = walk->visit_count = 0;
    walk->analysis->ignored_scopes = 0;
    walk_block(walk, walk->fn->insts[write].block, walk->fn->insts[write].next, walk->all);
    for (unsigned i = 0; i < walk->visit_count && walk->needed != walk->all; i++) {
        Block b = walk->visits[i].block;
        walk_block(walk, b, walk->fn->blocks[b].first, walk->visits[i].live & ~walk->needed);
    }
    if (!walk->has_met_end && !walk->needed && size)
        walk->needed = walk->all;
}

/* Keeps whole words, which are cheaper than a few bytes less. */
static bool trim(const Walk *walk, Value v)
{
    Func *fn = walk->fn;
    uint64_t size = walk->location.size;
    uint64_t begin = ((uint64_t)trailing_zeros(walk->needed) << walk->part_log2) / TRIM_ALIGNMENT * TRIM_ALIGNMENT;
    uint64_t end = MIN(size, align_up((uint64_t)(log2_floor(walk->needed) + 1) << walk->part_log2, TRIM_ALIGNMENT));
    if (end - begin == size)
        return false;
    Builder builder = builder_before(fn, v);
    for (uint32_t i = 0; i < (func_op(fn, v) == OP_MEMSET ? 1U : 2U); i++)
        func_set_operand(fn, v, i,
                         build_offset(&builder, func_operand(fn, v, i), (int64_t)begin, FLAG_INBOUNDS | FLAG_NSW));
    func_set_operand(fn, v, 2, constant_bits(fn, func_type(fn, func_operand(fn, v, 2)), end - begin));
    fn->insts[v].detail = alignment_at_offset(fn->insts[v].detail, (int64_t)begin) & 0xff;
    return true;
}

bool eliminate_dead_stores(Func *fn, const PassContext *context)
{
    bool changed = delete_unread_objects(fn, context);
    AliasAnalysis analysis = alias_analysis(fn, context->scratch);
    Walk walk = {.fn = fn, .analysis = &analysis};
    /* Later writes first, since a dead copy keeps the writes to its source alive. */
    for (Block b = fn->block_count; --b;) {
        FOR_EACH_INST_BACKWARD(fn, b, v) {
            if (!is_plain_write(&fn->insts[v]))
                continue;
            find_needed_parts(&walk, v);
            if (!walk.needed) {
                func_delete(fn, v);
                changed = true;
            } else if (walk.needed != walk.all && func_op(fn, v) != OP_STORE) {
                changed |= trim(&walk, v);
            }
        }
    }
    return changed;
}
