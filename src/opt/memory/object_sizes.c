/* opt/memory/object_sizes.c: follows a pointer back to the objects that it may point into, and measures what is left of
 * them: as a constant, or by code that carries a size and an offset along beside the pointer. */
#include "opt/memory/object_sizes.h"

#include "analysis/address.h"
#include "opt/memory/library.h"

enum { QUERY_POINTER, QUERY_WANTS_LEAST, QUERY_NULL_IS_UNKNOWN, QUERY_MAY_COMPUTE };
enum { MAX_STEPS = 256 };

/* The size of a new object is the product of these. The second is 0 if there is only one, and both are if it is not
 * known. */
typedef struct Factors {
    Value size, count;
} Factors;

static Factors allocation_factors(const Func *fn, Value v)
{
    const Inst *inst = &fn->insts[v];
    if (inst->op == OP_DYNAMIC_ALLOCA)
        return (Factors){inst->args[0], 0};
    if (!op_is_call(inst->op))
        return (Factors){0};
    const Signature *signature = inst->signature;
    Factors factors = {0};
    for (uint32_t i = 0; signature->result.attributes & PARAM_ALLOCATED_SIZE && i < signature->count; i++) {
        if (signature->params[i].attributes & PARAM_ALLOCATED_SIZE)
            factors.size = func_operand(fn, v, i + 1);
        if (signature->params[i].attributes & PARAM_ALLOCATED_COUNT)
            factors.count = func_operand(fn, v, i + 1);
    }
    if (factors.size && !factors.count == !(signature->result.attributes & PARAM_ALLOCATED_COUNT))
        return factors;
    const LibraryFunction *function = library_function_called(fn, v);
    if (!function || (function->role != ROLE_ALLOCATE && function->role != ROLE_ALLOCATE_ZEROED))
        return (Factors){0};
    return (Factors){func_operand(fn, v, signature->count),
                     function->role == ROLE_ALLOCATE_ZEROED ? func_operand(fn, v, 1) : 0};
}

/* Of a phi or a select: the first operand that it may give. */
static uint32_t first_choice(const Inst *inst)
{
    return inst->op == OP_SELECT;
}

/* Constants. */

typedef enum Bound { BOUND_EXACT, BOUND_LEAST, BOUND_MOST } Bound;

/* The bytes of the object on each side of a pointer. One is negative if that is outside. */
typedef struct Room {
    int64_t before, after;
} Room;

typedef struct Measurement {
    const Func *fn;
    Bound bound;
    uint32_t steps;
} Measurement;

static bool advance(Room *room, int64_t offset)
{
    return !__builtin_add_overflow(room->before, offset, &room->before) &&
           !__builtin_sub_overflow(room->after, offset, &room->after);
}

static bool measure_object(const Func *fn, Value object, Room *room)
{
    uint64_t size, count = 1;
    Factors factors = allocation_factors(fn, object);
    if (!factors.size ? !object_size(fn, object, &size)
                      : !value_as_unsigned(fn, factors.size, &size) ||
                            (factors.count && !value_as_unsigned(fn, factors.count, &count)))
        return false;
    room->before = 0;
    return !__builtin_mul_overflow(size, count, &room->after) &&
           (func_op(fn, object) != OP_GLOBAL || advance(room, inst_global_offset(&fn->insts[object])));
}

static bool measure(Measurement *self, Value pointer, Room *room)
{
    const Func *fn = self->fn;
    const Inst *inst = &fn->insts[pointer];
    int64_t index, offset;
    if (++self->steps > MAX_STEPS)
        return false;
    if (inst->op == OP_FORWARD || inst->op == OP_THREAD_ADDRESS)
        return measure(self, inst->args[0], room);
    if (inst->op == OP_PTRADD)
        return value_as_signed(fn, inst->args[1], &index) && !__builtin_mul_overflow(index, inst->stride, &offset) &&
               measure(self, inst->args[0], room) && advance(room, offset);
    if (inst->op != OP_PHI && inst->op != OP_SELECT)
        return measure_object(fn, pointer, room);
    if (self->bound == BOUND_EXACT || !inst->count ||
        !measure(self, func_operand(fn, pointer, first_choice(inst)), room))
        return false;
    for (uint32_t i = first_choice(inst) + 1; i < inst->count; i++) {
        Room other;
        if (!measure(self, func_operand(fn, pointer, i), &other))
            return false;
        *room = self->bound == BOUND_LEAST ? (Room){MIN(room->before, other.before), MIN(room->after, other.after)}
                                           : (Room){MAX(room->before, other.before), MAX(room->after, other.after)};
    }
    return true;
}

static bool says(const Func *fn, Value query, uint32_t operand)
{
    return !value_is_zero(fn, func_operand(fn, query, operand));
}

static Value constant_size(Func *fn, Value query, Bound bound)
{
    Type type = func_type(fn, query);
    Value pointer = func_operand(fn, query, QUERY_POINTER);
    Room room = {0};
    bool is_empty = value_is_zero(fn, pointer) && !says(fn, query, QUERY_NULL_IS_UNKNOWN) &&
                    func_type(fn, pointer) == TYPE_PTR && !(fn->signature->attributes & FUNCTION_NULL_IS_VALID);
    if (!is_empty && !measure(&(Measurement){fn, bound, 0}, pointer, &room))
        return 0;
    int64_t size = room.before < 0 ? 0 : MAX(room.after, 0);
    return type_width(type) >= 64 || (uint64_t)size <= low_mask(type_width(type)) ? constant_int(fn, type, size) : 0;
}

Value exact_object_size(Func *fn, Value query)
{
    return constant_size(fn, query, BOUND_EXACT);
}

Value bound_object_size(Func *fn, Value query)
{
    bool wants_least = says(fn, query, QUERY_WANTS_LEAST);
    Value size = constant_size(fn, query, wants_least ? BOUND_LEAST : BOUND_MOST);
    return size ? size : constant_int(fn, func_type(fn, query), wants_least ? 0 : -1);
}

/* Code. */

typedef struct Extent {
    Value size, offset;
} Extent;

typedef struct Computation {
    Func *fn;
    Arena *scratch;
    IntMap *extents; /* By pointer: the two values in one word. */
    Type word;
} Computation;

/* Whether every object behind `pointer` has a size, within a bounded search. */
static bool has_extent(const Computation *self, Value pointer)
{
    const Func *fn = self->fn;
    Value found[MAX_STEPS] = {pointer};
    for (uint32_t next = 0, count = 1; next < count; next++) {
        Value v = found[next];
        const Inst *inst = &fn->insts[v];
        uint64_t size;
        bool is_step = inst->op == OP_PTRADD || inst->op == OP_THREAD_ADDRESS;
        if (int_map_get(self->extents, v) || allocation_factors(fn, v).size || object_size(fn, v, &size))
            continue;
        if (!is_step && inst->op != OP_PHI && inst->op != OP_SELECT)
            return false;
        for (uint32_t i = first_choice(inst); i < (is_step ? 1U : inst->count); i++) {
            uint32_t place = 0;
            while (place < count && found[place] != func_operand(fn, v, i))
                place++;
            if (place == MAX_STEPS)
                return false;
            found[place] = func_operand(fn, v, i);
            count += place == count;
        }
    }
    return true;
}

/* Phis are built before their operands, which the full simplifier must not see. */
static Builder builder_for(const Computation *self, Value before)
{
    Builder builder = builder_before(self->fn, before);
    builder.fold = fold_constants;
    return builder;
}

static Extent remember(const Computation *self, Value pointer, Extent extent)
{
    *int_map_slot(self->scratch, self->extents, pointer) = (uint64_t)extent.size << 32 | extent.offset;
    return extent;
}

static Extent extent_of(const Computation *self, Value pointer);

static Extent extent_of_phi(const Computation *self, Value phi)
{
    Func *fn = self->fn;
    Block block = fn->insts[phi].block;
    Value size = build_phi(fn, block, self->word), offset = build_phi(fn, block, self->word);
    remember(self, phi, (Extent){size, offset});
    for (uint32_t i = 0; i < fn->insts[phi].count; i++) {
        Extent incoming = extent_of(self, func_operand(fn, phi, i));
        func_set_operand(fn, size, i, incoming.size);
        func_set_operand(fn, offset, i, incoming.offset);
    }
    return (Extent){size, offset};
}

static Extent build_extent(const Computation *self, Value pointer)
{
    Func *fn = self->fn;
    const Inst inst = fn->insts[pointer];
    uint64_t bytes;
    if (object_size(fn, pointer, &bytes)) {
        Value size = constant_bits(fn, self->word, bytes);
        return (Extent){size, constant_int(fn, self->word, inst.op == OP_GLOBAL ? inst_global_offset(&inst) : 0)};
    }
    if (inst.op == OP_THREAD_ADDRESS)
        return extent_of(self, inst.args[0]);
    if (inst.op == OP_PHI)
        return extent_of_phi(self, pointer);
    Builder builder = builder_for(self, pointer);
    if (inst.op == OP_PTRADD) {
        Extent base = extent_of(self, inst.args[0]);
        Value step = build_binary_int(&builder, OP_MUL, inst.args[1], inst.stride);
        return (Extent){base.size, build_binary(&builder, OP_ADD, base.offset, step)};
    }
    if (inst.op == OP_SELECT) {
        Extent first = extent_of(self, inst.args[1]), second = extent_of(self, inst.args[2]);
        Value size = build_select(&builder, inst.args[0], first.size, second.size);
        return (Extent){size, build_select(&builder, inst.args[0], first.offset, second.offset)};
    }
    Factors factors = allocation_factors(fn, pointer);
    Value size = build_resize(&builder, self->word, factors.size, false);
    if (factors.count)
        size = build_binary(&builder, OP_MUL, size, build_resize(&builder, self->word, factors.count, false));
    return (Extent){size, constant_zero(fn, self->word)};
}

static Extent extent_of(const Computation *self, Value pointer)
{
    uint64_t known = int_map_get(self->extents, pointer);
    return known ? (Extent){(Value)(known >> 32), (Value)known} : remember(self, pointer, build_extent(self, pointer));
}

Value compute_object_size(Func *fn, Value query, IntMap *extents, Arena *scratch)
{
    Value pointer = func_operand(fn, query, QUERY_POINTER);
    Computation self = {fn, scratch, extents, layout_index_type(fn->module, func_type(fn, pointer))};
    if (!says(fn, query, QUERY_MAY_COMPUTE) || type_width(func_type(fn, query)) < type_width(self.word) ||
        !has_extent(&self, pointer))
        return bound_object_size(fn, query);
    Extent extent = extent_of(&self, pointer);
    Builder builder = builder_for(&self, query);
    /* A negative offset is a huge one, and leaves nothing too. */
    Value left = build_binary(&builder, OP_USUB_SAT, extent.size, extent.offset);
    return build_resize(&builder, func_type(fn, query), left, false);
}
