/* backends/aarch64/select/convention.c: where the AAPCS64 puts arguments and results, and what a call preserves. */
#include "backends/aarch64/select/selector.h"

enum { STACK_ARGUMENT_LIMIT = 1 << 28 };

#define BITS_FROM(first, count) ((A64_BIT(count) - 1) << (first))
#define ALWAYS_CLOBBERED (BITS_FROM(X0, 9) | BITS_FROM(X16, 3) | A64_BIT(X30) | BITS_FROM(V0, 8))
#define TEMPORARIES BITS_FROM(X8 + 1, 7)

enum { PREDICATE_ARGUMENT_COUNT = 4 };

unsigned a64_convention(const Module *module, const Signature *signature)
{
    bool is_scalable = type_holds_scalable(module, signature->result.type);
    for (uint32_t i = 0; i < signature->count; i++)
        is_scalable |= type_holds_scalable(module, signature->params[i].type);
    bool is_plain = signature->convention == CONVENTION_C || signature->convention == CONVENTION_FAST;
    return is_scalable && is_plain ? CONVENTION_AARCH64_SVE : signature->convention;
}

const RegSet *a64_call_clobbers(const Selector *selector, unsigned convention)
{
    static const RegSet usual = {
        {ALWAYS_CLOBBERED | TEMPORARIES | BITS_FROM(V16, 16), A64_BIT(A64_UPPER_HALVES % 64) | A64_SCALABLE_STATE}};
    static const RegSet preserve_most = {
        {ALWAYS_CLOBBERED | BITS_FROM(V16, 16), A64_BIT(A64_UPPER_HALVES % 64) | A64_SCALABLE_STATE}};
    static const RegSet preserve_all = {{ALWAYS_CLOBBERED, A64_SCALABLE_STATE}};
    static const RegSet vector = {{ALWAYS_CLOBBERED | TEMPORARIES | BITS_FROM(V16 + 8, 8), A64_SCALABLE_STATE}};
    static const RegSet scalable = {{ALWAYS_CLOBBERED | TEMPORARIES | BITS_FROM(V16 + 8, 8), BITS_FROM(P0 % 64, 4)}};
    static const RegSet preserve_none = {
        {~A64_BIT(X29) & ~A64_BIT(0), A64_BIT(A64_UPPER_HALVES % 64) | A64_SCALABLE_STATE}};
    switch (convention) {
    case CONVENTION_C:
    case CONVENTION_FAST:
    case CONVENTION_COLD:
    case CONVENTION_TAIL: return &usual;
    case CONVENTION_PRESERVE_MOST: return &preserve_most;
    case CONVENTION_GHC:
    case CONVENTION_PRESERVE_NONE: return &preserve_none;
    case CONVENTION_PRESERVE_ALL: return &preserve_all;
    case CONVENTION_AARCH64_VECTOR: return &vector;
    case CONVENTION_AARCH64_SVE: return &scalable;
    default: func_fail(selector->fn, selector->root, "calling convention %u is not supported on AArch64", convention);
    }
}

typedef struct Placer {
    const Selector *selector;
    const Signature *signature;
    A64Arguments arguments;
    uint32_t predicate_count;
    uint32_t extra_count; /* The registers of preserve_none that are taken, besides x0 to x7. */
    uint32_t ghc_counts[4];
} Placer;

static uint32_t reserve_stack(Placer *placer, uint64_t size, uint32_t alignment)
{
    uint64_t offset = align_up(placer->arguments.stack_size, MIN(MAX(alignment, 8), A64_STACK_ALIGNMENT));
    if (size > STACK_ARGUMENT_LIMIT || offset > STACK_ARGUMENT_LIMIT)
        func_fail(placer->selector->fn, placer->selector->root, "the arguments take more than 256 MB of stack");
    placer->arguments.stack_size = (uint32_t)align_up(offset + size, 8);
    return (uint32_t)offset;
}

/* As it was before legalization. */
static Type source_type(const Parameter *part)
{
    return part->pointee && !(part->attributes & PARAM_SRET) ? part->pointee : part->type;
}

/* A short vector or a half may be carried in a wider type, but takes only its own bytes of the stack. */
static uint32_t size_of_part(const Parameter *part)
{
    Type source = source_type(part);
    if (type_is_vector(part->type))
        return a64_lane_size(source) << log2_ceiling(type_lanes(source)) <= 8 ? 8 : 16;
    return part->type == TYPE_F32 && type_width(source) == 16 ? 2 : a64_type_size(part->type);
}

/* The parts of a homogeneous array, which are all in registers or all on the stack; otherwise 0. */
static uint32_t count_array(const Signature *signature, uint32_t first)
{
    const Parameter *parts = signature->params + first;
    if (parts->attributes & PARAM_CONTINUES_ARRAY || (a64_is_integer(parts->type) && size_of_part(parts) < 8))
        return 0;
    uint32_t count = 1;
    for (; first + count < signature->count && parts[count].attributes & PARAM_CONTINUES_ARRAY; count++) {
        Type source = source_type(&parts[count]), wanted = source_type(parts);
        if (source != wanted && !(a64_is_integer(source) && a64_is_integer(wanted) && a64_type_size(source) == 8 &&
                                  a64_type_size(wanted) == 8))
            return 0;
    }
    return count > 1 || parts->attributes & (PARAM_STACK_ALIGNED_8 | PARAM_STACK_ALIGNED_16) ? count : 0;
}

/* If they do not all fit, no later argument gets a register of that bank either. */
static void place_together(Placer *placer, uint32_t first, uint32_t count, uint32_t alignment, bool is_even)
{
    const Parameter *part = &placer->signature->params[first];
    bool is_integer = a64_is_integer(part->type);
    uint32_t *used = is_integer ? &placer->arguments.integer_count : &placer->arguments.vector_count;
    uint32_t size = size_of_part(part), start = (uint32_t)align_up(*used, is_even ? 2 : 1);
    bool fits = start + count <= A64_ARGUMENT_COUNT;
    uint32_t offset = fits ? 0 : reserve_stack(placer, (uint64_t)size * count, alignment);
    for (uint32_t i = 0; i < count; i++)
        placer->arguments.items[first + i] =
            (A64Argument){fits ? (is_integer ? X0 : V0) + start + i : 0, offset + i * size, size};
    *used = fits ? start + count : A64_ARGUMENT_COUNT;
}

/* It puts words in x20 to x28, then in x0 to x7, and then in these. Returns 0 where the usual rules apply. */
static Reg preserve_none_register(Placer *placer, const Parameter *part)
{
    enum { HIGH_COUNT = 9 };
    static const uint8_t last[] = {X0 + 10, X0 + 11, X0 + 12, X0 + 13, X0 + 14, X0 + 9, X0 + 15};
    Type source = source_type(part);
    bool is_narrow =
        (source == TYPE_I1 || source == TYPE_I8 || source == TYPE_I16) && !(part->attributes & PARAM_IS_MEMBER);
    if (placer->signature->convention != CONVENTION_PRESERVE_NONE || placer->signature->variadic ||
        !a64_is_integer(part->type) || is_narrow)
        return 0;
    if (placer->extra_count < HIGH_COUNT)
        return X19 + 1 + placer->extra_count++;
    if (placer->arguments.integer_count < A64_ARGUMENT_COUNT)
        return X0 + placer->arguments.integer_count++;
    return placer->extra_count < HIGH_COUNT + COUNT_OF(last) ? last[placer->extra_count++ - HIGH_COUNT] : 0;
}

/* Words, floats, doubles and vectors each have a few registers of their own, and nothing goes on the stack. */
static Reg ghc_register(Placer *placer, const Parameter *part)
{
    static const uint8_t firsts[] = {X19, V8, V8 + 4, V0 + 4}, counts[] = {10, 4, 4, 2};
    unsigned size = size_of_part(part), bank = a64_is_integer(part->type) ? 0 : size <= 4 ? 1 : size == 8 ? 2 : 3;
    if (placer->ghc_counts[bank] == counts[bank] || placer->signature->variadic || part->attributes & PARAM_BYVAL ||
        type_is_scalable(part->type))
        func_fail(placer->selector->fn, placer->selector->root,
                  "the arguments of a ghccc function must fit its registers");
    return firsts[bank] + placer->ghc_counts[bank]++;
}

static Reg scalable_register(Placer *placer, uint32_t index)
{
    bool is_predicate = type_element(placer->signature->params[index].type) == TYPE_I1;
    uint32_t *used = is_predicate ? &placer->predicate_count : &placer->arguments.vector_count;
    if (*used == (is_predicate ? PREDICATE_ARGUMENT_COUNT : A64_ARGUMENT_COUNT) ||
        (placer->signature->variadic && index >= placer->signature->fixed_count))
        func_fail(placer->selector->fn, placer->selector->root,
                  "scalable arguments must be named and fit z0 to z7 and p0 to p3; pass the others by pointer");
    return (is_predicate ? P0 : V0) + (*used)++;
}

static uint32_t array_alignment(const Module *module, const Parameter *part)
{
    if (part->attributes & (PARAM_STACK_ALIGNED_8 | PARAM_STACK_ALIGNED_16))
        return part->attributes & PARAM_STACK_ALIGNED_16 ? 16 : 8;
    return layout_alignment(module, source_type(part));
}

A64Arguments a64_place_arguments(const Selector *selector, const Signature *signature)
{
    const Module *module = selector->fn->module;
    Placer placer = {selector, signature,
                     .arguments.items = NEW_ARRAY(selector->function->arena, A64Argument, signature->count)};
    for (uint32_t i = 0, count; i < signature->count; i += MAX(count, 1)) {
        const Parameter *part = &signature->params[i];
        A64Argument *place = &placer.arguments.items[i];
        count = 0;
        if (signature->convention == CONVENTION_GHC) {
            *place = (A64Argument){ghc_register(&placer, part), 0, size_of_part(part)};
        } else if (part->attributes & PARAM_BYVAL) {
            uint64_t size = layout_size(module, part->pointee);
            uint32_t alignment = part->alignment ? part->alignment : layout_alignment(module, part->pointee);
            *place = (A64Argument){0, reserve_stack(&placer, size, alignment), (uint32_t)size};
        } else if (type_is_scalable(part->type)) {
            place->reg = scalable_register(&placer, i);
        } else if ((place->reg = preserve_none_register(&placer, part))) {
            place->size = size_of_part(part);
        } else if (part->attributes & (PARAM_SRET | PARAM_NEST)) {
            place->reg = part->attributes & PARAM_SRET ? X8 : X8 + 7;
        } else if ((count = count_array(signature, i))) {
            place_together(&placer, i, count, array_alignment(module, part), false);
        } else {
            /* An integer of several words starts at an even one. */
            bool is_split = (part->attributes & (PARAM_HAS_NEXT_PART | PARAM_IS_LATER_PART)) == PARAM_HAS_NEXT_PART;
            place_together(&placer, i, 1, is_split ? 16 : size_of_part(part), is_split);
        }
    }
    return placer.arguments;
}

bool a64_place_results(const Type *parts, uint32_t count, Reg *registers)
{
    static const uint8_t firsts[] = {V0, X0, P0},
                         counts[] = {A64_ARGUMENT_COUNT, A64_ARGUMENT_COUNT, PREDICATE_ARGUMENT_COUNT};
    uint32_t used[COUNT_OF(firsts)] = {0};
    for (uint32_t i = 0; i < count; i++) {
        unsigned bank = a64_class_of(parts[i]) == A64_CLASS_GOVERNING ? 2 : a64_is_integer(parts[i]);
        if (used[bank] == counts[bank])
            return false;
        registers[i] = firsts[bank] + used[bank]++;
    }
    return true;
}
