/* vector/frame/inner_loops.c: the order of a part's stores, and the loops inside it.
 *
 * An inner loop goes on while any lane does. If lanes may leave at different times it carries a mask of those that are
 * still active, and what each has left with. */
#include "ir/debug.h"
#include "ir/effects.h"
#include "vector/frame/emitter.h"
#include "vector/frame/flow.h"

enum { FROM_OUTSIDE, FROM_BODY };

Level *emitter_move_to(Emitter *emitter, Level *level)
{
    Level *old = emitter->level;
    if (level != old) {
        emitter->level = level;
        builder_move_before(&emitter->builder, level->position);
    }
    return old;
}

Block emitter_cut(Emitter *emitter)
{
    Level *level = emitter->level;
    Block first = emitter->builder.block, second = cfg_split_block(emitter->fn, level->position);
    VECTOR_PUSH(emitter->plan->scratch, level->blocks, second);
    builder_move_to_end(&emitter->builder, first);
    return second;
}

/* Blocks are numbered as they are made, so all in front of a level have lower numbers than its first. */
void emitter_hoist_invariants(Emitter *emitter, const Level *level, Value before)
{
    Func *fn = emitter->fn;
    for (uint32_t position = 0; position < level->blocks.count; position++) {
        FOR_EACH_INST(fn, level->blocks.items[position], v) {
            bool is_invariant = value_is_speculatable(fn, v);
            for (uint32_t i = 0; is_invariant && i < fn->insts[v].count; i++)
                is_invariant = fn->insts[func_operand(fn, v, i)].block < level->blocks.items[0];
            if (is_invariant)
                func_hoist_before(fn, v, before);
        }
    }
}

static Value new_phi(Emitter *emitter, const Level *level, Value start)
{
    Value phi = build_phi(emitter->fn, level->blocks.items[0], func_type(emitter->fn, start));
    func_set_operand(emitter->fn, phi, FROM_OUTSIDE, start);
    return phi;
}

static Value in_form_of(Emitter *emitter, const Step *step, Value v)
{
    return step->is_uniform ? emitter_scalar(emitter, v) : emitter_vector(emitter, v);
}

Value emitter_inner_phi(Emitter *emitter, Step *step)
{
    Level *level = emitter_move_to(emitter, step->level->parent);
    Value start = in_form_of(emitter, step, loop_entry_value(emitter->fn, level->loop, step->value));
    emitter_move_to(emitter, level);
    VECTOR_PUSH(emitter->plan->scratch, emitter->inner_phis, step);
    return step->carried[0] = new_phi(emitter, level, start);
}

/* Their next values may ask for more phis, of this loop or of one around it. */
static void complete_phis(Emitter *emitter, const Level *level)
{
    for (uint32_t i = 0; i < emitter->inner_phis.count; i++) {
        const Step *step = emitter->inner_phis.items[i];
        if (step->level == level)
            func_set_operand(emitter->fn, step->carried[0], FROM_BODY,
                             in_form_of(emitter, step, loop_next_value(emitter->fn, level->loop, step->value)));
    }
}

static void emit_exit_phi(Emitter *emitter, const Level *level, Step *step)
{
    Func *fn = emitter->fn;
    uint32_t count = step_inst(emitter->plan, step)->count;
    Value *vectors = NEW_UNINITIALIZED(emitter->plan->scratch, Value, count);
    for (uint32_t i = 0; i < count; i++)
        vectors[i] = emitter_vector(emitter, func_operand(fn, step->value, i));
    step->wide = emitter_blend(emitter, level->exit, vectors);
    step->scalar = step->is_uniform ? emitter_scalar(emitter, func_operand(fn, step->value, 0)) : 0;
    step->is_emitted = true;
    if (level->is_divergent) {
        Value kept = new_phi(emitter, level, constant_poison(fn, func_type(fn, step->wide)));
        step->wide = build_select(&emitter->builder, level->active, step->wide, kept);
        func_set_operand(fn, kept, FROM_BODY, step->wide);
    }
}

static Value emit_repeat_test(Emitter *emitter, const Level *level)
{
    Func *fn = emitter->fn;
    Edge back = fn->blocks[level->loop->header].predecessors[loop_latch_index(fn, level->loop)];
    if (level->is_divergent) {
        Value repeating = emitter_edge_mask(emitter, back);
        func_set_operand(fn, level->active, FROM_BODY, repeating);
        return emitter_any(emitter, repeating);
    }
    Value condition = emitter_scalar(emitter, func_operand(fn, block_terminator(fn, back.block), 0));
    return back.index ? build_not(&emitter->builder, condition) : condition;
}

static void emit_inner_loop(Emitter *emitter, Level *level)
{
    Func *fn = emitter->fn;
    Builder *builder = &emitter->builder;
    Level *parent = level->parent;
    Value entering = emitter_block_mask(emitter, level->loop->preheader), parent_position = parent->position;
    if (level->is_divergent && emitter->last_round == MASKED_ROUND)
        entering = emitter_both(emitter, emitter->new_lanes, entering);
    Block rest = emitter_cut(emitter), front = builder->block, body = cfg_add_block(fn);
    build_jump(builder, body);
    parent->position = block_terminator(fn, front);
    builder_move_to_end(builder, body);
    build_branch(builder, 0, body, rest);
    fn->blocks[body].loop_hints.flags = LOOP_IS_VECTORIZED;
    level->position = block_terminator(fn, body);
    level->blocks = (IndexVector){0};
    VECTOR_PUSH(emitter->plan->scratch, level->blocks, body);
    level->active = level->is_divergent ? new_phi(emitter, level, entering) : entering;
    level->counter = new_phi(emitter, level, constant_zero(fn, emitter->plan->index_type));
    emitter_move_to(emitter, level);

    emit_effects(emitter, level);
    FOR_EACH_PHI(fn, level->exit, phi)
        emit_exit_phi(emitter, level, plan_step(emitter->plan, phi));
    func_set_operand(fn, level->position, 0, emit_repeat_test(emitter, level));
    complete_phis(emitter, level);
    func_set_operand(fn, level->counter, FROM_BODY,
                     build_binary_flags(builder, OP_ADD, FLAG_NUW | FLAG_NSW, level->counter,
                                        constant_int(fn, emitter->plan->index_type, 1)));

    emitter_hoist_invariants(emitter, level, parent->position);
    level->position = 0;
    parent->position = parent_position;
    emitter_move_to(emitter, parent);
}

/* A load waits until it is wanted, which keeps registers free, but not past a store. */
static void emit_store(Emitter *emitter, const Step *store)
{
    Plan *plan = emitter->plan;
    FOR_EACH_STEP(plan, step) {
        if (step->place == store)
            emitter_vector(emitter, step_inst(plan, step)->args[1]);
    }
    FOR_EACH_STEP(plan, step) {
        if (step->place < store && step_inst(plan, step)->op == OP_LOAD && step->level->position)
            emitter_vector(emitter, step->value);
    }
    emitter_vector(emitter, store->value);
}

void emit_effects(Emitter *emitter, Level *level)
{
    Plan *plan = emitter->plan;
    const Level *last_inner = NULL;
    FOR_EACH_STEP(plan, step) {
        Level *inner = step->level;
        while (inner->depth > level->depth + 1)
            inner = inner->parent;
        if (inner->parent == level && inner != last_inner) {
            emit_inner_loop(emitter, inner);
            last_inner = inner;
        } else if (step->level == level && step_inst(plan, step)->op == OP_STORE && step->place == step) {
            emit_store(emitter, step);
        }
    }
}
