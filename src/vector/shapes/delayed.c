/* vector/shapes/delayed.c: a phi that only hands on what the previous iteration computed, as in `previous = a[i]`.
 *
 * Its lanes are those of that value moved up by one, with the last lane of the previous part in front. */
#include "vector/frame/flow.h"
#include "vector/shapes/shapes.h"

typedef struct Delay {
    Value latest; /* The source's lanes in the last part that is complete. */
} Delay;

static bool recognize(Plan *plan, Step *step)
{
    if (!step_is_carried(plan, step))
        return false;
    StepSet inputs = step_set_new(plan);
    plan_add_inputs(plan, inputs, step_next_value(plan, step));
    if (step_set_has(plan, inputs, step) || !plan_make_early(plan, inputs))
        return false;
    step->state = NEW(plan->scratch, Delay);
    return true;
}

static Value source_lanes(Emitter *emitter, const Step *step)
{
    return emitter_vector(emitter, step_next_value(emitter->plan, step));
}

static void begin(Emitter *emitter, Step *step, Value start)
{
    Delay *delay = step->state;
    delay->latest = step->carried[0] = emitter_carry(emitter, emitter_splat(emitter, start));
}

static Value emit(Emitter *emitter, Step *step)
{
    const Delay *delay = step->state;
    if (emitter->plan->is_scalable) {
        Value one = constant_int(emitter->fn, TYPE_I64, 1);
        return build_op(&emitter->builder, OP_SLIDE, func_type(emitter->fn, delay->latest), 0, delay->latest,
                        source_lanes(emitter, step), one);
    }
    uint32_t width = emitter->factor.width;
    int32_t mask[MAX_WIDTH];
    for (uint32_t lane = 0; lane < width; lane++)
        mask[lane] = (int32_t)(width - 1 + lane);
    return build_shuffle(&emitter->builder, delay->latest, source_lanes(emitter, step), mask, width);
}

static void advance(Emitter *emitter, Step *step)
{
    Delay *delay = step->state;
    emitter_vector(emitter, step->value); /* While `latest` is still right for it. */
    delay->latest = source_lanes(emitter, step);
    if (emitter->part + 1 == emitter->factor.interleave)
        emitter_carry_on(emitter, step->carried[0], delay->latest);
}

static Value finish(Emitter *emitter, Step *step)
{
    return emitter_last_lane(emitter, emitter_carried_out(emitter, step->carried[0]));
}

const Shape delayed_shape = {recognize, emit, NO_LAST_ROUND, begin, advance, .finish = finish};
