/* vector/shapes/polynomial.c: `h = h * 31 + x`, as in string hashes, for any constant factor and modulo the type's
 * range.
 *
 * Each lane does the same with a term from every round, and the factor's power for a whole round. Afterwards it is
 * multiplied by the power for the lanes that follow it. */
#include "vector/shapes/shapes.h"

typedef struct Polynomial {
    uint64_t factor;
} Polynomial;

/* By step. */
typedef struct Coefficient {
    uint64_t value;
    bool is_dependent;
} Coefficient;

static Coefficient coefficient_of(const Plan *plan, const Coefficient *known, Value v)
{
    const Step *step = plan_step(plan, v);
    return step ? known[step - plan->steps] : (Coefficient){0};
}

/* Returns false if the step depends on the phi in another way than by a constant factor. */
static bool find_coefficient(const Plan *plan, Coefficient *known, const Step *step)
{
    const Inst *inst = step_inst(plan, step);
    Coefficient *own = &known[step - plan->steps];
    for (uint32_t i = 0; i < inst->count; i++)
        own->is_dependent |= coefficient_of(plan, known, func_operand(plan->fn, step->value, i)).is_dependent;
    if (!own->is_dependent || inst->count != 2 || step->level->parent)
        return !own->is_dependent;
    uint64_t left = coefficient_of(plan, known, inst->args[0]).value;
    uint64_t right = coefficient_of(plan, known, inst->args[1]).value, constant;
    bool has_constant = value_as_unsigned(plan->fn, inst->args[1], &constant);
    switch (inst->op) {
    case OP_ADD: own->value = left + right; return true;
    case OP_SUB: own->value = left - right; return true;
    case OP_MUL: own->value = left * constant; return has_constant;
    case OP_SHL: own->value = left << constant % 64; return has_constant;
    default: return false;
    }
}

static bool recognize(Plan *plan, Step *step)
{
    if (!step_is_carried(plan, step) || !type_is_int(step_type(plan, step)))
        return false;
    Coefficient *known = NEW_ARRAY(plan->scratch, Coefficient, plan->step_count);
    known[step - plan->steps] = (Coefficient){1, true};
    Value next = step_next_value(plan, step);
    FOR_EACH_STEP(plan, other) {
        if ((!step_is_carried(plan, other) && !find_coefficient(plan, known, other)) ||
            (known[other - plan->steps].is_dependent && other->is_live_out && other->value != next))
            return false;
    }
    /* What else could see the members is a branch, or another phi of a header. */
    FOR_EACH_LOOP_INST(plan->fn, plan->loop, v) {
        const Inst *inst = &plan->fn->insts[v];
        for (uint32_t i = 0; v != step->value && (inst->op == OP_PHI || inst->op == OP_SWITCH) && i < inst->count;
             i++) {
            if (coefficient_of(plan, known, func_operand(plan->fn, v, i)).is_dependent)
                return false;
        }
    }
    Coefficient factor = coefficient_of(plan, known, next);
    if (!factor.is_dependent || step_type(plan, step) == TYPE_I1)
        return false;
    FOR_EACH_STEP(plan, member) {
        member->is_hidden |= known[member - plan->steps].is_dependent;
        member->dropped_flags |= known[member - plan->steps].is_dependent ? FLAGS_POISON : 0;
    }
    plan->last_rounds = NO_LAST_ROUND;
    step->state = arena_copy(plan->scratch, &(Polynomial){factor.value}, sizeof(Polynomial));
    return true;
}

/* Of a scalar, or of each lane. The exponents are at most `greatest`, and constants fold. */
static Value raise_to(Builder *builder, uint64_t base, Value exponent, uint64_t greatest)
{
    Type type = func_type(builder->fn, exponent);
    Value power = constant_int(builder->fn, type, 1);
    for (uint64_t bit = 1; bit <= greatest; bit *= 2, base *= base) {
        Value zero = constant_zero(builder->fn, type);
        Value has_bit =
            build_compare(builder, ICMP_NE, build_binary_int(builder, OP_AND, exponent, (int64_t)bit), zero);
        power = build_select(builder, has_bit, build_binary_int(builder, OP_MUL, power, (int64_t)base), power);
    }
    return power;
}

/* For the iterations of so many parts, in every lane. */
static Value power_of_factor(Emitter *emitter, const Step *step, uint32_t parts)
{
    Type type = step_type(emitter->plan, step);
    uint64_t power = 1;
    for (uint32_t i = 0; i < parts * emitter->factor.width; i++)
        power *= ((const Polynomial *)step->state)->factor;
    Value vscale = plan_build_lanes(emitter->plan, &emitter->builder, type, 1);
    return emitter_splat(emitter, raise_to(&emitter->builder, power, vscale, MAX_VSCALE));
}

/* With these for the phi, the next value is the term alone. */
static Value zeros(Emitter *emitter, Step *step)
{
    return constant_zero(emitter->fn, emitter_type(emitter, step_type(emitter->plan, step)));
}

static void begin(Emitter *emitter, Step *step, Value start)
{
    Factor factor = emitter->factor;
    Value last_lane = build_binary_int(&emitter->builder, OP_ADD, emitter_lanes(emitter, TYPE_I64, 1), -1);
    Value empty = zeros(emitter, step);
    Value last = build_op(&emitter->builder, OP_INSERT_LANE, func_type(emitter->fn, empty), 0, empty, start, last_lane);
    for (uint32_t part = 0; part < factor.interleave; part++)
        step->carried[part] = emitter_carry(emitter, part + 1 == factor.interleave ? last : zeros(emitter, step));
}

static void advance(Emitter *emitter, Step *step)
{
    Value term = emitter_vector(emitter, step_next_value(emitter->plan, step)), before = step->carried[emitter->part];
    Value scaled =
        build_binary(&emitter->builder, OP_MUL, before, power_of_factor(emitter, step, emitter->factor.interleave));
    emitter_carry_on(emitter, before, build_binary(&emitter->builder, OP_ADD, scaled, term));
}

static Value finish(Emitter *emitter, Step *step)
{
    Builder *builder = &emitter->builder;
    Type type = step_type(emitter->plan, step);
    Value total = emitter_carried_out(emitter, step->carried[0]);
    for (uint32_t part = 1; part < emitter->factor.interleave; part++) {
        total = build_binary(builder, OP_MUL, total, power_of_factor(emitter, step, 1));
        total = build_binary(builder, OP_ADD, total, emitter_carried_out(emitter, step->carried[part]));
    }
    uint64_t lanes = (uint64_t)emitter->factor.width * (emitter->plan->is_scalable ? MAX_VSCALE : 1);
    Value powers =
        raise_to(builder, ((const Polynomial *)step->state)->factor, emitter_later_lanes(emitter, type), lanes - 1);
    return build_op(builder, OP_REDUCE_ADD, type, 0, build_binary(builder, OP_MUL, total, powers), 0, 0);
}

const Shape polynomial_shape = {recognize, zeros, NO_LAST_ROUND, begin, advance, .finish = finish};
