/* vector/frame/emitter.c: the vector loop's counter, its parts and its ways out. */
#include "vector/frame/emitter.h"
#include "ir/value_table.h"
#include "opt/loops/detour.h"
#include "vector/frame/exits.h"

enum { FROM_OUTSIDE, FROM_BODY };
enum { FROM_LATCH, FROM_STOP };

Value emitter_splat(Emitter *emitter, Value scalar)
{
    return build_splat(&emitter->builder, emitter_type(emitter, func_type(emitter->fn, scalar)), scalar);
}

Value emitter_sequence(Emitter *emitter, Type element, int64_t first, int64_t step)
{
    if (emitter->plan->is_scalable) {
        Builder *builder = &emitter->builder;
        Value lanes = build_op(builder, OP_STEP_VECTOR, emitter_type(emitter, element), 0, 0, 0, 0);
        return build_binary_int(builder, OP_ADD, build_binary_int(builder, OP_MUL, lanes, step), first);
    }
    uint64_t numbers[MAX_WIDTH];
    for (uint32_t lane = 0; lane < emitter->factor.width; lane++)
        numbers[lane] = (uint64_t)(first + step * lane);
    return constant_words(emitter->fn, emitter_type(emitter, element), numbers);
}

Value emitter_later_lanes(Emitter *emitter, Type element)
{
    Value count = emitter_splat(emitter, emitter_lanes(emitter, element, 1));
    return build_binary(&emitter->builder, OP_SUB, count, emitter_sequence(emitter, element, 1, 1));
}

Value emitter_reverse(Emitter *emitter, Value vector)
{
    if (emitter->plan->is_scalable)
        return build_unary(&emitter->builder, OP_VECTOR_REVERSE, vector);
    uint32_t width = emitter->factor.width;
    int32_t reversed[MAX_WIDTH];
    for (uint32_t lane = 0; lane < width; lane++)
        reversed[lane] = (int32_t)(width - 1 - lane);
    return build_shuffle(&emitter->builder, vector, 0, reversed, width);
}

Value emitter_last_lane(Emitter *emitter, Value vector)
{
    Builder *builder = &emitter->builder;
    Type type = emitter->plan->index_type;
    if (!emitter->plan->is_scalable && emitter->last_round != MASKED_ROUND)
        return build_extract_lane(builder, vector, emitter->factor.width - 1);
    Value count = emitter_lanes(emitter, type, 1);
    if (emitter->new_lanes) {
        /* After a stop, the vector is that of the round before. */
        Value done = build_binary(builder, OP_SUB, emitter->end_index, emitter->index);
        count = emitter->plan->may_stop
                    ? build_select(builder, build_compare(builder, ICMP_EQ, done, constant_zero(emitter->fn, type)),
                                   count, done)
                    : done;
    }
    return build_op(builder, OP_EXTRACT_LANE, type_element(func_type(emitter->fn, vector)), 0, vector,
                    build_binary_int(builder, OP_ADD, count, -1), 0);
}

static void emit_step(Emitter *emitter, Step *step)
{
    if (step->is_emitted)
        return;
    const Location *outer = emitter->builder.location;
    Level *asker = emitter_move_to(emitter, step->level);
    emitter->builder.location = func_location(emitter->fn, step->value);
    step->wide = step->shape->emit(emitter, step);
    step->is_emitted = true;
    emitter_move_to(emitter, asker);
    emitter->builder.location = outer;
}

Value emitter_vector(Emitter *emitter, Value v)
{
    Step *step = plan_step(emitter->plan, v);
    if (!step)
        return emitter_splat(emitter, v);
    emit_step(emitter, step);
    return step->wide;
}

Value emitter_scalar(Emitter *emitter, Value v)
{
    Step *step = plan_step(emitter->plan, v);
    if (!step)
        return v;
    ASSERT(step->is_uniform);
    emit_step(emitter, step);
    return step->scalar;
}

Value emitter_expand(Emitter *emitter, const Linear *sum)
{
    Arena *scratch = emitter->plan->scratch;
    uint64_t *expansion = int_map_slot(scratch, &emitter->expansions, (uintptr_t)sum);
    if (!*expansion)
        *expansion = linear_expand(&emitter->outside, sum);
    return (Value)*expansion;
}

Value emitter_recurrence_at(Emitter *emitter, const Recurrence *recurrence, Value index)
{
    Value start = emitter_expand(emitter, recurrence->start);
    return build_recurrence_at(&emitter->builder, start, emitter_expand(emitter, recurrence->step), index);
}

Value emitter_carry(Emitter *emitter, Value start)
{
    Value phi = build_phi(emitter->fn, emitter->body, func_type(emitter->fn, start));
    func_set_operand(emitter->fn, phi, FROM_OUTSIDE, start);
    VECTOR_PUSH(emitter->plan->scratch, emitter->carried, phi);
    return phi;
}

void emitter_carry_on(Emitter *emitter, Value phi, Value next)
{
    func_set_operand(emitter->fn, phi, FROM_BODY, next);
}

Value emitter_carried_out(Emitter *emitter, Value phi)
{
    Func *fn = emitter->fn;
    Value next = func_operand(fn, phi, FROM_BODY);
    if (!emitter->plan->may_stop)
        return next;
    Value either = build_phi(fn, emitter->after, func_type(fn, phi));
    func_set_operand(fn, either, FROM_LATCH, next);
    func_set_operand(fn, either, FROM_STOP, phi);
    return either;
}

bool step_needs_last_lane(const Plan *plan, const Step *step)
{
    if (!plan->may_finish || !step->is_live_out || step_is_counter(plan, step))
        return false;
    for (const Step *phi = plan->steps; step_is_carried(plan, phi); phi++) {
        if (step_next_value(plan, phi) == step->value)
            return false;
    }
    return true;
}

/* Why a round stops. */
typedef struct Stop {
    Value lanes, as_whole;
} Stop;

/* The lanes after the first may be poison, since the scalar loop would not get there. */
static void add_reason(Emitter *emitter, Stop *stop, Value reason)
{
    Value *known = type_is_vector(func_type(emitter->fn, reason)) ? &stop->lanes : &stop->as_whole;
    *known = build_binary(&emitter->builder, OP_OR, *known, build_unary(&emitter->builder, OP_FREEZE, reason));
}

static void add_reasons(Emitter *emitter, Stop *stop)
{
    Plan *plan = emitter->plan;
    for (uint32_t i = 0; i < plan->early_exits.count; i++)
        add_reason(emitter, stop, emitter_edge_mask(emitter, plan->early_exits.items[i]));
    FOR_EACH_STEP(plan, step) {
        Value refused = step->shape->gives_up ? step->shape->gives_up(emitter, step) : 0;
        if (refused)
            add_reason(emitter, stop, refused);
    }
}

static Value loaded_bytes(Emitter *emitter)
{
    return build_op(&emitter->builder, OP_LOADED_BYTES, plan_vector_type(emitter->plan, TYPE_I1, MAX_SCALABLE_WIDTH), 0,
                    0, 0, 0);
}

/* Lanes that a load has given up on hold anything. */
static Value find_stopping_lane(Emitter *emitter, Stop stop)
{
    Builder *builder = &emitter->builder;
    Value lane = emitter_first_lane(emitter, stop.lanes);
    if (!emitter->plan->has_faulting_loads)
        return lane;
    Value loaded = build_binary_int(builder, OP_UDIV, emitter_count_lanes(emitter, loaded_bytes(emitter)),
                                    MAX_SCALABLE_WIDTH / emitter->factor.width);
    return build_binary(builder, OP_UMIN, lane, loaded);
}

static void stop_if(Emitter *emitter, Value condition, Block *stopped)
{
    Builder *builder = &emitter->builder;
    Block rest = emitter_cut(emitter);
    *stopped = *stopped ? *stopped : cfg_add_block(emitter->fn);
    build_branch(builder, condition, *stopped, rest);
    set_likelihood(emitter->fn, builder->block, 0, RARELY);
    builder_move_before(builder, emitter->level->position);
}

/* Returns the first iteration that is then left undone. */
static Value stop_if_any(Emitter *emitter, Stop stop, bool finds_lane)
{
    Builder *builder = &emitter->builder;
    Block stopped = 0;
    if (emitter->last_round == MASKED_ROUND)
        stop.lanes = emitter_both(emitter, emitter->new_lanes, stop.lanes);
    stop_if(emitter, build_binary(builder, OP_OR, emitter_any(emitter, stop.lanes), stop.as_whole), &stopped);
    if (emitter->plan->has_faulting_loads)
        stop_if(emitter, build_not(builder, build_op(builder, OP_REDUCE_AND, TYPE_I1, 0, loaded_bytes(emitter), 0, 0)),
                &stopped);

    /* What is built there is not at hand in the rest of the round. */
    ValueTable *numbering = builder->numbering;
    builder->numbering = NULL;
    builder_move_to_end(builder, stopped);
    Value undone =
        finds_lane ? build_binary(builder, OP_ADD, emitter->index, find_stopping_lane(emitter, stop)) : emitter->index;
    build_jump(builder, emitter->after);
    builder->numbering = numbering;
    builder_move_before(builder, emitter->level->position);
    return undone;
}

static void begin_part(Emitter *emitter)
{
    Plan *plan = emitter->plan;
    emitter->masks = NEW_ARRAY(plan->scratch, Value, plan->loop->block_count);
    FOR_EACH_STEP(plan, step) {
        step->is_emitted = false;
        step->wide = step->scalar = 0;
    }
}

static void end_part(Emitter *emitter)
{
    Plan *plan = emitter->plan;
    emit_effects(emitter, plan->levels);
    FOR_EACH_STEP(plan, step) {
        if (step_needs_last_lane(plan, step))
            emit_step(emitter, step);
    }
    for (Step *phi = plan->steps; step_is_carried(plan, phi); phi++) {
        if (phi->shape->advance)
            phi->shape->advance(emitter, phi);
    }
}

/* Returns the first iteration that a stop leaves undone, if it can stop. */
static Value emit_round(Emitter *emitter, bool finds_lane)
{
    Stop stop = {emitter_constant_mask(emitter, false), constant_zero(emitter->fn, TYPE_I1)};
    Value undone = 0;
    for (; emitter->part < emitter->factor.interleave; emitter->part++) {
        begin_part(emitter);
        if (emitter->plan->may_stop) {
            add_reasons(emitter, &stop);
            if (emitter->part + 1 == emitter->factor.interleave)
                undone = stop_if_any(emitter, stop, finds_lane);
        }
        end_part(emitter);
    }
    return undone;
}

static void place_last_round(Emitter *emitter, Stage stage)
{
    Builder *builder = &emitter->builder;
    Type narrow = type_int(plan_narrowest_access_bits(emitter->plan));
    Value left = build_binary(builder, OP_SUB, stage.end_index, stage.first_index);
    /* This changes nothing, but shows the legalizer that the first lane is on and the last is not. */
    if (stage.last_round == MASKED_ROUND && plan_is_for_packets(emitter->plan)) {
        narrow = emitter->plan->index_type;
        left = build_binary_int(builder, OP_UMAX, build_binary_int(builder, OP_AND, left, stage.factor.width - 1), 1);
    }
    emitter->left = left;
    left = build_resize(builder, narrow, left, false);
    if (stage.last_round == MASKED_ROUND) {
        emitter->new_lanes = build_op(builder, OP_ACTIVE_LANE_MASK, emitter_type(emitter, TYPE_I1), 0,
                                      constant_zero(emitter->fn, narrow), left, 0);
        return;
    }
    emitter->first_index = build_binary_int(builder, OP_ADD, stage.end_index, -factor_stride(stage.factor));
    Value countdown = emitter_sequence(emitter, narrow, stage.factor.width - 1, -1);
    emitter->new_lanes = build_compare(builder, ICMP_SGT, emitter_splat(emitter, left), countdown);
}

static Value lanes_before(Emitter *emitter, Builder *builder, Value index, Value end)
{
    return build_op(builder, OP_ACTIVE_LANE_MASK, emitter_type(emitter, TYPE_I1), 0, index, end, 0);
}

/* Sets the first iteration that the loop leaves undone, unless it stops. */
static Value build_repeat_test(Emitter *emitter, Stage stage, Value next_index)
{
    Builder *builder = &emitter->builder;
    if (!emitter->plan->is_scalable)
        return stage.last_round ? constant_zero(emitter->fn, TYPE_I1)
                                : build_compare(builder, ICMP_NE, next_index, stage.end_index);
    if (stage.last_round) {
        Value next_lanes = lanes_before(emitter, builder, next_index, stage.end_index);
        emitter_carry_on(emitter, emitter->new_lanes, next_lanes);
        return build_extract_lane(builder, next_lanes, 0);
    }
    emitter->end_index = next_index;
    Value stride = emitter_lanes(emitter, emitter->plan->index_type, stage.factor.interleave);
    return build_compare(builder, ICMP_ULE, next_index, build_binary(builder, OP_SUB, stage.end_index, stride));
}

static void make_blocks(Emitter *emitter)
{
    Func *fn = emitter->fn;
    Builder *builder = &emitter->builder;
    Block from = builder->block;
    emitter->after = cfg_add_block(fn);
    emitter->body = cfg_add_block(fn);
    build_jump(builder, emitter->body);
    builder_move_to_end(builder, emitter->body);
    build_branch(builder, 0, emitter->body, emitter->after);
    fn->blocks[emitter->body].loop_hints.flags = LOOP_IS_VECTORIZED | LOOP_MUST_PROGRESS;
    if (plan_overlaps_rounds(emitter->plan) && emitter->factor.interleave == 1)
        fn->blocks[emitter->body].loop_hints.flags |= LOOP_IS_PARALLEL;
    Level *level = emitter->level = emitter->plan->levels;
    level->position = block_terminator(fn, emitter->body);
    level->active = emitter_constant_mask(emitter, true);
    level->blocks = (IndexVector){0};
    VECTOR_PUSH(emitter->plan->scratch, level->blocks, emitter->body);
    builder_move_before(builder, level->position);
    emitter->outside = builder_before(fn, block_terminator(fn, from));
}

/* A last round of fixed vectors is a loop too, which never repeats. */
void emit_vector_loop(Emitter *emitter, Plan *plan, Stage stage, Block from, const Value *states)
{
    Func *fn = plan->fn;
    *emitter = (Emitter){plan,
                         fn,
                         stage.factor,
                         stage.last_round,
                         builder_at_end(fn, from),
                         .first_index = stage.first_index,
                         .end_index = stage.end_index,
                         .is_aligned = stage.is_aligned};
    Builder *builder = &emitter->builder;
    builder->location = func_location(fn, block_terminator(fn, plan->loop->latch));
    if (stage.last_round && !plan->is_scalable)
        place_last_round(emitter, stage);
    make_blocks(emitter);
    ValueTable numbering = value_table_create(plan->scratch, NULL, plan->step_count * stage.factor.interleave * 2);
    builder->numbering = emitter->outside.numbering = &numbering;

    emitter->index = build_phi(fn, emitter->body, plan->index_type);
    func_set_operand(fn, emitter->index, FROM_OUTSIDE, emitter->first_index);
    if (stage.last_round && plan->is_scalable)
        emitter->new_lanes =
            emitter_carry(emitter, lanes_before(emitter, &emitter->outside, stage.first_index, stage.end_index));
    if (plan->has_faulting_loads)
        build_op(&emitter->outside, OP_CLEAR_FAULTS, TYPE_VOID, 0, 0, 0, 0);
    FOR_EACH_STEP(plan, step)
        memset(step->carried, 0, sizeof step->carried);
    for (Step *phi = plan->steps; step_is_carried(plan, phi); phi++) {
        if (phi->shape->begin)
            phi->shape->begin(emitter, phi, states[phi - plan->steps]);
    }
    Value undone = emit_round(emitter, stage.finds_lane);
    emitter_move_addresses(emitter);
    Value stride = emitter_lanes(emitter, plan->index_type, stage.factor.interleave);
    Value next_index = build_binary_flags(builder, OP_ADD, FLAG_NUW, emitter->index, stride);
    emitter_carry_on(emitter, emitter->index, next_index);
    func_set_operand(fn, plan->levels->position, 0, build_repeat_test(emitter, stage, next_index));
    emitter->latch = builder->block;
    emitter_hoist_invariants(emitter, plan->levels, emitter->outside.before);
    builder->numbering = emitter->outside.numbering = NULL;

    builder_move_to_end(builder, emitter->after);
    if (plan->may_stop) {
        Value reached = emitter->end_index;
        emitter->end_index = build_phi(fn, emitter->after, plan->index_type);
        func_set_operand(fn, emitter->end_index, FROM_LATCH, reached);
        func_set_operand(fn, emitter->end_index, FROM_STOP, undone);
    }
}
