/* analysis/alias.c: the alias queries. Accesses to one object are told apart by their offsets; others by what their
 * objects are, by their scopes and by their types. */
#include "analysis/alias.h"
#include "analysis/spaces.h"
#include "analysis/tbaa.h"
#include "ir/constant.h"
#include "ir/effects.h"
#include "ir/known_bits.h"

enum { MAX_OBJECTS = 6, MAX_MERGES = 8, MAX_MERGE_WIDTH = 8 };

/* Locations. */

/* All but the parts, which only a comparison within one object needs. */
static void outline_location(const Func *fn, Value address, uint64_t size, const Access *access,
                             MemoryLocation *location)
{
    location->address = address;
    location->object = address_object(fn, address);
    location->size = size;
    location->tbaa = access->tbaa;
    location->inside_scopes = access->inside_scopes;
    location->outside_scopes = access->outside_scopes;
    location->is_invariant = access->facts & ACCESS_INVARIANT;
    location->size_is_bound = false;
    location->parts.base = 0;
}

static uint64_t size_of_type(const Func *fn, Type type)
{
    return type_is_scalable(type) ? SIZE_UNKNOWN : layout_store_size(fn->module, type);
}

static void outline_access(const Func *fn, const Inst *inst, uint32_t address_index, MemoryLocation *location)
{
    uint64_t size;
    switch (inst->op) {
    case OP_LOAD:
    case OP_MASKED_LOAD:
    case OP_EXPAND_LOAD: size = size_of_type(fn, inst->type); break;
    case OP_LOAD_AHEAD:
    case OP_MEMCPY:
    case OP_MEMMOVE:
    case OP_MEMSET:
        if (!value_as_unsigned(fn, inst->args[2], &size) || size > INT64_MAX)
            size = SIZE_UNKNOWN;
        break;
    default: size = op_is_scattered(inst->op) ? SIZE_WHOLE_OBJECT : size_of_type(fn, func_type(fn, inst->args[1]));
    }
    outline_location(fn, inst->args[address_index], size, inst->access, location);
    location->size_is_bound = inst->op >= OP_MASKED_LOAD && inst->op <= OP_HISTOGRAM_XOR;
}

MemoryLocation location_at(const Func *fn, Value address, uint64_t size, const Access *access)
{
    MemoryLocation location;
    outline_location(fn, address, size, access ? access : &plain_access, &location);
    location.parts = address_parts(fn, address);
    return location;
}

static MemoryLocation location_of_operand(const Func *fn, Value v, uint32_t index)
{
    MemoryLocation location;
    outline_access(fn, &fn->insts[v], index, &location);
    location.parts = address_parts(fn, location.address);
    return location;
}

MemoryLocation location_of(const Func *fn, Value v)
{
    return location_of_operand(fn, v, 0);
}

MemoryLocation location_of_source(const Func *fn, Value v)
{
    return location_of_operand(fn, v, 1);
}

/* Objects. */

typedef struct ObjectSet {
    uint32_t count;
    Value objects[MAX_OBJECTS];
} ObjectSet;

/* A cast keeps the object, but offsets are not compared across it. */
static bool is_merge(const Func *fn, Value v)
{
    return func_op(fn, v) == OP_PHI || func_op(fn, v) == OP_SELECT || func_op(fn, v) == OP_ADDRSPACECAST;
}

/* False if there is no room. */
static bool add_once(Value *values, uint32_t *count, uint32_t capacity, Value v)
{
    for (uint32_t i = 0; i < *count; i++) {
        if (values[i] == v)
            return true;
    }
    if (*count == capacity)
        return false;
    values[(*count)++] = v;
    return true;
}

static bool collect_merged_objects(const Func *fn, Value object, ObjectSet *set)
{
    set->count = 0;
    Value merges[MAX_MERGES];
    merges[0] = object;
    uint32_t merge_count = 1;
    for (uint32_t next = 0; next < merge_count; next++) {
        const Inst *merge = &fn->insts[merges[next]];
        if (merge->count > MAX_MERGE_WIDTH)
            return false;
        for (uint32_t i = merge->op == OP_SELECT; i < merge->count; i++) {
            Value source = address_object(fn, inst_operands(fn, merge)[i]);
            if (!source || !(is_merge(fn, source) ? add_once(merges, &merge_count, MAX_MERGES, source)
                                                  : add_once(set->objects, &set->count, MAX_OBJECTS, source)))
                return false;
        }
    }
    return true;
}

/* What a value, perhaps a phi or select, may point into. False if that is too much to list. */
static inline bool collect_objects(const Func *fn, Value object, ObjectSet *set)
{
    set->objects[0] = object;
    set->count = 1;
    return !is_merge(fn, object) || collect_merged_objects(fn, object, set);
}

/* All such arrays start at one address. */
static bool is_dynamic_shared_array(const Func *fn, Value object)
{
    const Inst *inst = &fn->insts[object];
    return inst->op == OP_GLOBAL && inst->global->address_space == SPACE_SHARED && !inst->global->initializer;
}

static bool is_same_object(const Func *fn, Value first, Value second)
{
    const Inst *left = &fn->insts[first], *right = &fn->insts[second];
    return first == second || (left->op == OP_GLOBAL && right->op == OP_GLOBAL && left->global == right->global);
}

static bool object_has_escaped_at(AliasAnalysis *analysis, Value object, Value v)
{
    if (!object_is_local(analysis->fn, object))
        return true;
    if (!analysis->escapes.moment)
        analysis->escapes = escapes_compute(analysis->fn, analysis->arena);
    return has_escaped_at(&analysis->escapes, object, v);
}

bool alias_object_escapes(AliasAnalysis *analysis, Value object)
{
    return object_has_escaped_at(analysis, object, 0);
}

/* On a GPU, noalias says nothing of the other threads, which are handed the same pointer. */
static bool is_open_to_other_threads(const Func *fn, Value object)
{
    return func_op(fn, object) == OP_PARAM && func_is_for_gpu(fn) &&
           !(fn->signature->params[fn->insts[object].bits].attributes & PARAM_BYVAL);
}

static bool is_shared_at(AliasAnalysis *analysis, Value object, Value v)
{
    ObjectSet set;
    if (!collect_objects(analysis->fn, object, &set))
        return true;
    for (uint32_t i = 0; i < set.count; i++) {
        if (object_has_escaped_at(analysis, set.objects[i], v) ||
            is_open_to_other_threads(analysis->fn, set.objects[i]))
            return true;
    }
    return false;
}

bool alias_object_is_shared(AliasAnalysis *analysis, Value object)
{
    return is_shared_at(analysis, object, 0);
}

static uint32_t parameter_attributes(const Func *fn, Value object)
{
    return func_op(fn, object) == OP_PARAM ? fn->signature->params[fn->insts[object].bits].attributes : 0;
}

bool alias_object_is_dead_on_unwind(AliasAnalysis *analysis, Value object)
{
    const Func *fn = analysis->fn;
    if (func_op(fn, object) == OP_PARAM)
        return parameter_attributes(fn, object) & (PARAM_BYVAL | PARAM_DEAD_ON_UNWIND);
    return func_op(fn, object) == OP_ALLOCA || func_op(fn, object) == OP_DYNAMIC_ALLOCA ||
           !alias_object_escapes(analysis, object);
}

bool alias_object_is_private(AliasAnalysis *analysis, Value object)
{
    const Func *fn = analysis->fn;
    if (func_op(fn, object) == OP_PARAM && !(parameter_attributes(fn, object) & (PARAM_BYVAL | PARAM_WRITABLE)))
        return false;
    return !alias_object_escapes(analysis, object);
}

static bool object_is_constant(const Func *fn, Value object)
{
    if (func_op(fn, object) == OP_GLOBAL)
        return fn->insts[object].global->is_constant;
    /* Until a barrier in this function, other threads may be writing in its caller. */
    if (fn->signature->attributes & FUNCTION_CONVERGENT && !func_is_kernel(fn))
        return false;
    const uint32_t untouched = PARAM_NOALIAS | PARAM_NO_WRITE;
    return (parameter_attributes(fn, object) & untouched) == untouched;
}

bool location_is_constant(const Func *fn, const MemoryLocation *location)
{
    if (location->is_invariant)
        return true;
    ObjectSet set;
    if (func_op(fn, location->object) == OP_LOAD || !collect_objects(fn, location->object, &set))
        return false;
    for (uint32_t i = 0; i < set.count; i++) {
        if (!object_is_constant(fn, set.objects[i]))
            return false;
    }
    return true;
}

/* Whether `other`, which is not `object`, cannot point into it. */
static bool cannot_point_into(AliasAnalysis *analysis, Value other, Value object)
{
    const Func *fn = analysis->fn;
    bool is_only_named = func_op(fn, object) == OP_GLOBAL && fn->insts[object].global->is_only_named;
    switch (func_op(fn, other)) {
    case OP_UNDEF:
    case OP_POISON: return true;
    case OP_PARAM: return is_only_named || object_is_local(fn, object);
    case OP_GLOBAL:
    case OP_INTTOPTR:
    case OP_CONST: return !alias_object_escapes(analysis, object);
    case OP_LOAD:
    case OP_CALL:
    case OP_INVOKE:
    case OP_EXTRACT: return is_only_named || !object_has_escaped_at(analysis, object, other);
    default: return false;
    }
}

/* How far into its object the address must be, as a field's is. */
static uint64_t least_depth(const Func *fn, const MemoryLocation *location)
{
    const Inst *step = &fn->insts[location->address];
    int64_t index;
    bool is_field = step->op == OP_PTRADD && step->flags & FLAG_INBOUNDS && location->parts.base != location->address &&
                    value_as_signed(fn, step->args[1], &index) && index > 0 && index <= INT32_MAX &&
                    step->stride <= INT32_MAX;
    return is_field ? (uint64_t)(index * step->stride) : 0;
}

/* Whether the access would not fit in the object. */
static bool is_too_large_for(const Func *fn, const MemoryLocation *location, Value object)
{
    uint64_t size;
    return location_has_size(location) && !location->size_is_bound && object_size(fn, object, &size) &&
           location->size + least_depth(fn, location) > size;
}

static bool are_in_different_memories(const Func *fn, Value first, Value second)
{
    uint32_t one = type_address_space(func_type(fn, first)), other = type_address_space(func_type(fn, second));
    return one != other && space_is_memory(one) && space_is_memory(other) && func_is_for_gpu(fn);
}

/* A kernel's parameters come from the host, which cannot name shared memory. */
static bool is_beyond_parameter(const Func *fn, Value object, Value other)
{
    return func_op(fn, other) == OP_PARAM && func_type(fn, other) == TYPE_PTR && func_is_kernel(fn) &&
           func_type(fn, object) == type_pointer(SPACE_SHARED);
}

static bool objects_are_apart(AliasAnalysis *analysis, const MemoryLocation *first, const MemoryLocation *second)
{
    const Func *fn = analysis->fn;
    if (are_in_different_memories(fn, first->object, second->object))
        return true;
    ObjectSet lefts, rights;
    if (!collect_objects(fn, first->object, &lefts) || !collect_objects(fn, second->object, &rights))
        return false;
    for (uint32_t i = 0; i < lefts.count; i++) {
        for (uint32_t j = 0; j < rights.count; j++) {
            Value left = lefts.objects[i], right = rights.objects[j];
            if (is_same_object(fn, left, right) ||
                (is_dynamic_shared_array(fn, left) && is_dynamic_shared_array(fn, right)))
                return false;
            if (is_beyond_parameter(fn, left, right) || is_beyond_parameter(fn, right, left))
                continue;
            if (!(object_is_identified(fn, left) && object_is_identified(fn, right)) &&
                !cannot_point_into(analysis, left, right) && !cannot_point_into(analysis, right, left) &&
                !is_too_large_for(fn, first, right) && !is_too_large_for(fn, second, left))
                return false;
        }
    }
    return true;
}

/* Offsets within one object. */

static bool is_same_for_both(const AliasAnalysis *analysis, Value v)
{
    const Inst *inst = &analysis->fn->insts[v];
    if (!analysis->across_iterations || !inst->block || inst->block == ENTRY_BLOCK)
        return true;
    return analysis->is_invariant && analysis->is_invariant(analysis->context, v);
}

/* The second address minus the first. */
typedef struct Difference {
    int64_t offset;
    uint32_t term_count;
    bool may_wrap;
    AddressTerm terms[2 * MAX_ADDRESS_TERMS];
} Difference;

static void subtract_addresses(const AliasAnalysis *analysis, const AddressParts *first, const AddressParts *second,
                               Difference *difference)
{
    difference->offset = (int64_t)((uint64_t)second->offset - (uint64_t)first->offset);
    difference->may_wrap = first->may_wrap || second->may_wrap;
    uint32_t count = second->term_count;
    memcpy(difference->terms, second->terms, count * sizeof(AddressTerm));
    for (const AddressTerm *term = first->terms; term < first->terms + first->term_count; term++) {
        uint32_t i = 0;
        while (i < count &&
               (difference->terms[i].index != term->index || difference->terms[i].extension != term->extension ||
                !is_same_for_both(analysis, term->index)))
            i++;
        if (i == count)
            difference->terms[count++] = (AddressTerm){term->index, term->extension, 0};
        difference->terms[i].scale = (int64_t)((uint64_t)difference->terms[i].scale - (uint64_t)term->scale);
        if (!difference->terms[i].scale)
            difference->terms[i] = difference->terms[--count];
    }
    difference->term_count = count;
}

static uint64_t greatest_common_divisor(uint64_t first, uint64_t second)
{
    while (second) {
        first %= second;
        SWAP(first, second);
    }
    return first;
}

/* As two fields of any two elements of an array are. */
static bool strides_keep_apart(const Difference *difference, uint64_t first_size, uint64_t second_size)
{
    uint64_t period = 0;
    for (uint32_t i = 0; i < difference->term_count; i++) {
        int64_t scale = difference->terms[i].scale;
        period = greatest_common_divisor(scale < 0 ? -(uint64_t)scale : (uint64_t)scale, period);
    }
    if (difference->may_wrap)
        period &= -period;
    if (!period || period > INT32_MAX)
        return false;
    uint64_t phase = (uint64_t)(difference->offset % (int64_t)period + (int64_t)period) % period;
    return phase >= first_size && period - phase >= second_size;
}

static bool ranges_keep_apart(const Func *fn, const Difference *difference, uint64_t first_size, uint64_t second_size)
{
    Int128 least = difference->offset, greatest = difference->offset;
    for (const AddressTerm *term = difference->terms; term < difference->terms + difference->term_count; term++) {
        unsigned width = type_width(func_type(fn, term->index));
        KnownBits bits = known_bits(fn, term->index);
        uint64_t highest = ~bits.zeros & low_mask(width);
        if (highest > INT32_MAX || (term->extension != EXTENSION_UNSIGNED && highest & sign_bit(width)))
            return false;
        least += (Int128)term->scale * (term->scale < 0 ? highest : bits.ones);
        greatest += (Int128)term->scale * (term->scale < 0 ? bits.ones : highest);
    }
    return least > INT32_MIN && greatest < INT32_MAX && (least >= first_size || -greatest >= second_size);
}

/* Whether the first is at a fixed place that ends before the second can start. */
static bool ends_before(const AddressParts *first, uint64_t first_size, const AddressParts *second)
{
    return !first->term_count && (Int128)first->offset + first_size <= second->least_offset;
}

static AliasResult compare_offsets(const AliasAnalysis *analysis, const MemoryLocation *first,
                                   const MemoryLocation *second)
{
    if (first->size == SIZE_WHOLE_OBJECT || second->size == SIZE_WHOLE_OBJECT)
        return ALIAS_MAY;
    AddressParts computed;
    const AddressParts *left = &first->parts, *right = &second->parts;
    if (!left->base) {
        computed = address_parts(analysis->fn, first->address);
        left = &computed;
    }
    if (!address_same_base(left, right) || !is_same_for_both(analysis, left->base))
        return ALIAS_MAY;
    Difference difference;
    subtract_addresses(analysis, left, right, &difference);
    if (!difference.term_count) {
        if (!difference.offset)
            return ALIAS_MUST;
        uint64_t gap = difference.offset > 0 ? (uint64_t)difference.offset : -(uint64_t)difference.offset;
        if (gap >= (difference.offset > 0 ? first : second)->size)
            return ALIAS_NO;
        return location_has_size(first) && location_has_size(second) ? ALIAS_PARTIAL : ALIAS_MAY;
    }
    bool is_apart = ends_before(left, first->size, right) || ends_before(right, second->size, left) ||
                    strides_keep_apart(&difference, first->size, second->size) ||
                    ranges_keep_apart(analysis->fn, &difference, first->size, second->size);
    return is_apart ? ALIAS_NO : ALIAS_MAY;
}

/* The first may be only an outline. */
AliasResult alias(AliasAnalysis *analysis, const MemoryLocation *first, const MemoryLocation *second)
{
    if (!first->size || !second->size)
        return ALIAS_NO;
    if (is_same_object(analysis->fn, first->object, second->object)) {
        AliasResult result = compare_offsets(analysis, first, second);
        if (result != ALIAS_MAY)
            return result;
    } else if (objects_are_apart(analysis, first, second)) {
        return ALIAS_NO;
    }
    uint64_t separating =
        (first->inside_scopes & second->outside_scopes) | (first->outside_scopes & second->inside_scopes);
    return separating & ~analysis->ignored_scopes || tbaa_tags_are_apart(first->tbaa, second->tbaa) ? ALIAS_NO
                                                                                                    : ALIAS_MAY;
}

/* Effects. */

static bool access_may_touch(AliasAnalysis *analysis, const Inst *inst, uint32_t index, const MemoryLocation *location)
{
    MemoryLocation touched;
    outline_access(analysis->fn, inst, index, &touched);
    return alias(analysis, &touched, location) != ALIAS_NO;
}

static bool may_share_object(AliasAnalysis *analysis, Value pointer, const MemoryLocation *location)
{
    MemoryLocation touched;
    outline_location(analysis->fn, pointer, SIZE_WHOLE_OBJECT, &plain_access, &touched);
    return !value_is_zero(analysis->fn, pointer) && alias(analysis, &touched, location) != ALIAS_NO;
}

static unsigned effects_without(unsigned promises, unsigned no_reads, unsigned no_writes)
{
    return (promises & no_reads ? 0 : EFFECT_READ) | (promises & no_writes ? 0 : EFFECT_WRITE);
}

unsigned call_argument_effects(const Signature *signature, uint32_t index)
{
    const Parameter *parameter = &signature->params[index];
    if (!type_is_pointer(parameter->type))
        return 0;
    if (parameter->attributes & PARAM_BYVAL)
        return EFFECT_READ;
    return effects_without(signature->memory, NO_ARGUMENT_READS, NO_ARGUMENT_WRITES) &
           effects_without(parameter->attributes, PARAM_NO_READ, PARAM_NO_WRITE);
}

static unsigned call_effects(AliasAnalysis *analysis, Value call, const MemoryLocation *location, unsigned wanted)
{
    const Inst *inst = &analysis->fn->insts[call];
    const Signature *signature = inst->signature;
    if (location->object == call && inst_may_write(inst))
        return wanted;
    unsigned effects = wanted & effects_without(signature->memory, NO_OTHER_READS, NO_OTHER_WRITES);
    if (effects && !is_shared_at(analysis, location->object, call))
        effects = 0;
    const Value *arguments = inst_operands(analysis->fn, inst) + 1;
    for (uint32_t i = 0; i < signature->count && effects != wanted; i++) {
        unsigned added = call_argument_effects(signature, i) & wanted & ~effects;
        if (added && may_share_object(analysis, arguments[i], location))
            effects |= added;
    }
    return effects;
}

static unsigned access_effects(AliasAnalysis *analysis, Value v, const MemoryLocation *location, unsigned wanted)
{
    const Inst *inst = &analysis->fn->insts[v];
    if (inst->flags & FLAG_ATOMIC && inst->access->ordering > ORDERING_MONOTONIC &&
        is_shared_at(analysis, location->object, v))
        return wanted;
    if (inst->op == OP_MEMCPY || inst->op == OP_MEMMOVE) {
        unsigned effects = 0;
        if (wanted & EFFECT_WRITE && access_may_touch(analysis, inst, 0, location))
            effects |= EFFECT_WRITE;
        if (wanted & EFFECT_READ && access_may_touch(analysis, inst, 1, location))
            effects |= EFFECT_READ;
        return effects;
    }
    wanted &= (inst_may_read(inst) ? EFFECT_READ : 0) | (inst_may_write(inst) ? EFFECT_WRITE : 0);
    return wanted && access_may_touch(analysis, inst, 0, location) ? wanted : 0;
}

static unsigned instruction_effects(AliasAnalysis *analysis, Value v, const MemoryLocation *location, unsigned wanted)
{
    const Inst *inst = &analysis->fn->insts[v];
    switch (inst->op) {
    case OP_CALL:
    case OP_INVOKE: return call_effects(analysis, v, location, wanted);
    case OP_LIFETIME_START:
    case OP_LIFETIME_END: {
        Value object = address_object(analysis->fn, inst->args[0]);
        bool is_marked = object == location->object || may_share_object(analysis, object, location);
        return is_marked ? wanted & EFFECT_WRITE : 0;
    }
    case OP_VA_START:
    case OP_VA_END:
    case OP_VA_COPY:
        return may_share_object(analysis, inst->args[0], location) ||
                       (inst->op == OP_VA_COPY && may_share_object(analysis, inst->args[1], location))
                   ? wanted
                   : 0;
    case OP_DYNAMIC_ALLOCA: return location->object == v ? wanted & EFFECT_WRITE : 0;
    case OP_STRICT:
    case OP_STACK_SAVE:
    case OP_LANDING_PAD: return 0;
    case OP_STACK_RESTORE: return func_op(analysis->fn, location->object) == OP_ALLOCA ? 0 : wanted & EFFECT_WRITE;
    case OP_FENCE:
    case OP_TRAP:
    case OP_RESUME:
    case OP_CYCLE_COUNTER: return alias_object_is_shared(analysis, location->object) ? wanted : 0;
    default:
        if (op_has(inst->op, TRAIT_ACCESS))
            return access_effects(analysis, v, location, wanted);
        return op_has(inst->op, TRAIT_READS | TRAIT_WRITES) ? wanted : 0;
    }
}

unsigned alias_effects(AliasAnalysis *analysis, Value v, const MemoryLocation *location, unsigned wanted)
{
    unsigned effects = instruction_effects(analysis, v, location, wanted);
    if (effects & EFFECT_WRITE && location_is_constant(analysis->fn, location))
        effects &= ~(unsigned)EFFECT_WRITE;
    return effects;
}

bool alias_may_write_call_input(AliasAnalysis *analysis, Value v, Value call)
{
    const Func *fn = analysis->fn;
    const Inst *writer = &fn->insts[v];
    bool is_marker = writer->op == OP_LIFETIME_START || writer->op == OP_LIFETIME_END;
    if (!inst_may_write(writer) && !is_marker)
        return false;
    if (is_marker || (op_has(writer->op, TRAIT_ACCESS) && !(writer->flags & FLAGS_ORDERED) && writer->count)) {
        MemoryLocation written =
            is_marker ? location_at(fn, writer->args[0], SIZE_WHOLE_OBJECT, NULL) : location_of(fn, v);
        return alias_may_read(analysis, call, &written);
    }
    const Signature *signature = fn->insts[call].signature;
    if (!(signature->memory & NO_OTHER_READS) || !(signature->memory & NO_HIDDEN_READS))
        return true;
    for (uint32_t i = 0; i < signature->count; i++) {
        if (!(call_argument_effects(signature, i) & EFFECT_READ))
            continue;
        MemoryLocation input = location_at(fn, func_operand(fn, call, i + 1), SIZE_WHOLE_OBJECT, NULL);
        if (alias_may_write(analysis, v, &input))
            return true;
    }
    return false;
}
