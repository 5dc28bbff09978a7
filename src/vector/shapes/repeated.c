/* vector/shapes/repeated.c: `a[i / 2]`, as for subsampled colours or packed bits. Fewer elements are loaded than there
 * are lanes, and a shuffle repeats each. It needs every part to start at a multiple of the width. */
#include "analysis/address.h"
#include "vector/shapes/shapes.h"

enum { MAX_SHIFT = 3 };

typedef struct Repetition {
    Op op;
    uint32_t shift;
} Repetition;

/* Whether it is the iteration's number, shifted. */
static bool match_index(const Plan *plan, Value index, Repetition *repetition)
{
    const Inst *inst = &plan->fn->insts[index];
    uint64_t shift;
    int64_t stride;
    if ((inst->op != OP_LSHR && inst->op != OP_ASHR) || !value_as_unsigned(plan->fn, inst->args[1], &shift))
        return false;
    const Step *counter = plan_step(plan, inst->args[0]);
    *repetition = (Repetition){inst->op, (uint32_t)shift};
    return shift <= MAX_SHIFT && counter && step_is_counter(plan, counter) && step_stride(counter, &stride) &&
           stride == 1 && linear_is_zero(counter->recurrence->start);
}

/* Where it goes in the first iteration; null if it is no such access. */
static const Linear *find_start(Plan *plan, const Step *step, Repetition *repetition)
{
    Func *fn = plan->fn;
    Induction *induction = plan->induction;
    AddressParts parts = address_parts(fn, step_inst(plan, step)->args[0]);
    Value base = parts.global ? constant_global(fn, parts.global, 0) : parts.base;
    const Linear *start = plan_step(plan, base) ? NULL : induction_invariant(induction, base);
    uint32_t moving_count = 0;
    for (const AddressTerm *term = parts.terms; start && term < parts.terms + parts.term_count; term++) {
        const Inst *sum = &fn->insts[term->index];
        Value fixed = term->index;
        if (term->extension != EXTENSION_NONE || sum->type != plan->index_type)
            return NULL;
        if (plan_step(plan, term->index)) {
            bool is_second = sum->op == OP_ADD && !plan_step(plan, sum->args[0]);
            fixed = sum->op == OP_ADD ? sum->args[!is_second] : constant_zero(fn, sum->type);
            if (moving_count++ || term->scale != step_size(plan, step) || plan_step(plan, fixed) ||
                !match_index(plan, sum->op == OP_ADD ? sum->args[is_second] : term->index, repetition))
                return NULL;
        }
        start = linear_add_scaled(&induction->pool, start, induction_invariant(induction, fixed), term->scale);
    }
    return start && moving_count ? linear_offset(&induction->pool, start, parts.offset) : NULL;
}

static bool recognize(Plan *plan, Step *step)
{
    if (!plan_is_for_packets(plan) || step_inst(plan, step)->op != OP_LOAD || step->recurrence || step->is_predicated ||
        plan->may_stop || plan->loop->height)
        return false;
    Repetition repetition;
    Recurrence fastest = {.start = find_start(plan, step, &repetition)};
    if (!fastest.start)
        return false;
    fastest.step = linear_constant(&plan->induction->pool, type_width(plan->index_type), step_size(plan, step));
    step->recurrence = arena_copy(plan->scratch, &fastest, sizeof fastest);
    step->is_lagging = plan->needs_whole_rounds = true;
    step->state = arena_copy(plan->scratch, &repetition, sizeof repetition);
    return true;
}

static Value emit(Emitter *emitter, Step *step)
{
    Builder *builder = &emitter->builder;
    const Repetition *repetition = step->state;
    uint32_t width = emitter->factor.width, shift = repetition->shift, count = MAX(width >> shift, 1);
    Value first = build_binary_int(builder, OP_ADD, emitter->index, (int64_t)emitter->part * width);
    Value operands[INLINE_OPERANDS] = {
        emitter_recurrence_at(emitter, step->recurrence, build_binary_int(builder, repetition->op, first, shift))};
    Type type = type_vector(step_type(emitter->plan, step), count);
    if (emitter->last_round) {
        Value left = build_binary_int(builder, OP_ADD, emitter->left, (int64_t)low_mask(shift));
        Value active_count = build_binary_int(builder, OP_LSHR, left, shift);
        operands[1] = build_op(builder, OP_ACTIVE_LANE_MASK, type_vector(TYPE_I1, count), 0,
                               constant_zero(emitter->fn, emitter->plan->index_type), active_count, 0);
        operands[2] = constant_poison(emitter->fn, type);
    }
    int32_t sources[MAX_WIDTH];
    for (uint32_t lane = 0; lane < width; lane++)
        sources[lane] = (int32_t)(lane >> shift);
    Value elements = emitter_access(emitter, step, emitter->last_round ? OP_MASKED_LOAD : OP_LOAD, type, operands);
    return build_shuffle(builder, elements, 0, sources, width);
}

const Shape repeated_shape = {.recognize = recognize, .emit = emit, .last_rounds = MASKED_ROUND};
