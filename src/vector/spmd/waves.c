/* vector/spmd/waves.c: the operations across a wave or a quad. Only active lanes take part. */
#include "shader/threads.h"
#include "vector/spmd/widener.h"

#include <math.h>

enum { BALLOT_WORDS = 4, WORD_BITS = 32, QUAD_LANES = 4 };

static Value identity_of(Func *fn, Op step, Type type)
{
    switch (step) {
    case OP_FADD: return constant_float(fn, type, 0);
    case OP_FMUL: return constant_float(fn, type, 1);
    case OP_MINNUM:
    case OP_MAXNUM: return constant_float(fn, type, NAN);
    case OP_MUL: return constant_int(fn, type, 1);
    case OP_AND:
    case OP_UMIN: return constant_int(fn, type, -1);
    case OP_SMIN: return constant_bits(fn, type, sign_bit(type_width(type)) - 1);
    case OP_SMAX: return constant_bits(fn, type, sign_bit(type_width(type)));
    default: return constant_zero(fn, type);
    }
}

Value wave_reduce(Widener *self, Op step, Value vector)
{
    Func *fn = self->builder.fn;
    Type element = type_element(func_type(fn, vector));
    if (step != OP_FADD && step != OP_FMUL)
        return build_op(&self->builder, reduction_with_step(step), element, 0, vector, 0, 0);
    /* In halves, spelt out so that every host rounds alike. */
    for (uint32_t half = self->lanes / 2; half > 1; half /= 2) {
        Value low = build_subvector(&self->builder, vector, 0, half);
        vector = build_binary(&self->builder, step, low, build_subvector(&self->builder, vector, half, half));
    }
    Value first = build_extract_lane(&self->builder, vector, 0);
    return build_binary(&self->builder, step, first, build_extract_lane(&self->builder, vector, 1));
}

static Value active_or_identity(Widener *self, Op step, Value vector)
{
    Func *fn = self->builder.fn;
    return build_select(&self->builder, self->mask, vector, identity_of(fn, step, func_type(fn, vector)));
}

Value wave_total(Widener *self, Op step, Value vector)
{
    return wave_reduce(self, step, active_or_identity(self, step, vector));
}

static Value shift_up(Widener *self, Op step, Value vector, uint32_t distance)
{
    int32_t picks[GREATEST_WAVE_SIZE];
    for (uint32_t lane = 0; lane < self->lanes; lane++)
        picks[lane] = (int32_t)(self->lanes + lane - distance);
    Value filler = identity_of(self->builder.fn, step, func_type(self->builder.fn, vector));
    return build_shuffle(&self->builder, filler, vector, picks, self->lanes);
}

Value wave_prefix(Widener *self, Op step, Value vector)
{
    vector = shift_up(self, step, active_or_identity(self, step, vector), 1);
    for (uint32_t distance = 1; distance < self->lanes; distance *= 2)
        vector = build_binary(&self->builder, step, vector, shift_up(self, step, vector, distance));
    return vector;
}

static Value as_bits(Widener *self, Value vector)
{
    return build_reinterpret(&self->builder, wide_type(self, type_int(type_width(func_type(self->builder.fn, vector)))),
                             vector);
}

static Value are_equal(Widener *self, Value vector, Value scalar)
{
    bool is_float = type_is_float(func_type(self->builder.fn, vector));
    return build_compare(&self->builder, is_float ? FCMP_OEQ : ICMP_EQ, vector, wave_splat(self, scalar));
}

static Value ballot(Widener *self, Value call, Value votes)
{
    Builder *builder = &self->builder;
    Value bits = wave_bits(self, wave_both(self, self->mask, votes)), words[BALLOT_WORDS];
    for (uint32_t i = 0; i < BALLOT_WORDS; i++)
        words[i] = i * WORD_BITS < self->lanes
                       ? build_resize(builder, TYPE_I32,
                                      build_binary_int(builder, OP_LSHR, bits, (int64_t)i * WORD_BITS), false)
                       : constant_zero(builder->fn, TYPE_I32);
    return build_aggregate(builder, func_type(self->thread, call), words);
}

static Value read_lanes(Widener *self, Value vector, Value numbers)
{
    Builder *builder = &self->builder;
    Func *fn = builder->fn;
    Type type = func_type(fn, vector), stored = type_element(type) == TYPE_I1 ? wide_type(self, TYPE_I32) : type;
    Value slot = wave_spill(self, build_cast(builder, OP_SEXT, stored, vector));
    numbers = build_binary_int(builder, OP_AND, build_unary(builder, OP_FREEZE, numbers), self->lanes - 1);
    Value addresses = build_checked_address(builder, wave_splat(self, slot), numbers, type_width(stored) / 8);
    Inst shape = {.op = OP_GATHER, .type = stored, .count = 3, .detail = 1, .access = &plain_access};
    Value result = build_inst(builder, &shape, (Value[]){addresses, self->mask, constant_zero(fn, stored)});
    return build_cast(builder, OP_TRUNC, type, result);
}

static Value read_in_quad(Widener *self, Value call, Value vector)
{
    const Func *thread = self->thread;
    Builder *builder = &self->builder;
    Value which = shader_argument(thread, call, 1);
    if (!value_is_number(thread, which)) {
        Value corners = build_binary_int(builder, OP_AND, wave_sequence(self, TYPE_I32, 1), -QUAD_LANES);
        Value places = build_binary_int(builder, OP_AND, vector_of(self, which), QUAD_LANES - 1);
        return read_lanes(self, vector, build_binary(builder, OP_OR, corners, places));
    }
    int32_t picks[GREATEST_WAVE_SIZE], number = (int32_t)(thread->insts[which].bits % QUAD_LANES);
    for (int32_t lane = 0; lane < (int32_t)self->lanes; lane++)
        picks[lane] = shader_op_of(thread, call) == SHADER_QUAD_READ_LANE ? lane / QUAD_LANES * QUAD_LANES + number
                                                                          : lane ^ (number + 1) % QUAD_LANES;
    return build_shuffle(builder, vector, 0, picks, self->lanes);
}

static Value match(Widener *self, Value vector)
{
    Builder *builder = &self->builder;
    Func *fn = builder->fn;
    Type type = wide_type(self, TYPE_I32);
    Value zero = constant_zero(fn, type), words[BALLOT_WORDS] = {zero, zero, zero, zero};
    vector = as_bits(self, vector);
    for (uint32_t lane = 0; lane < self->lanes; lane++) {
        Value equals = are_equal(self, vector, build_extract_lane(builder, vector, lane));
        Value peers = wave_both(self, build_extract_lane(builder, self->mask, lane), equals);
        Value bit = build_select(builder, peers, constant_bits(fn, type, 1U << lane % WORD_BITS), zero);
        words[lane / WORD_BITS] = build_binary(builder, OP_OR, words[lane / WORD_BITS], bit);
    }
    return build_aggregate(builder, type_struct(fn->module, (Type[]){type, type, type, type}, BALLOT_WORDS, false),
                           words);
}

/* Over the earlier lanes that each lane's own four words name. */
static Value prefix_in_partitions(Widener *self, Value call, Op step, Value vector)
{
    Builder *builder = &self->builder;
    Func *fn = builder->fn;
    Type words = wide_type(self, TYPE_I32);
    Value total = identity_of(fn, step, func_type(fn, vector));
    vector = active_or_identity(self, step, vector);
    for (uint32_t lane = 0; lane + 1 < self->lanes; lane++) {
        Value word = vector_of(self, shader_argument(self->thread, call, 1 + lane / WORD_BITS));
        Value bit = build_binary(builder, OP_AND, word, constant_bits(fn, words, 1U << lane % WORD_BITS));
        Value chosen = constant_int(fn, words, lane);
        Value is_later = build_compare(builder, ICMP_UGT, wave_sequence(self, TYPE_I32, 1), chosen);
        Value counts = wave_both(self, is_later, build_compare(builder, ICMP_NE, bit, constant_zero(fn, words)));
        Value added = build_binary(builder, step, total, wave_splat(self, build_extract_lane(builder, vector, lane)));
        total = build_select(builder, counts, added, total);
    }
    return total;
}

static bool has_coherent_resources(const Shader *shader)
{
    for (uint32_t i = 0; i < shader->resources.count; i++) {
        if (shader->resources.items[i].is_used && shader->resources.items[i].is_globally_coherent)
            return true;
    }
    return false;
}

/* Only other groups run on other CPU threads. A call is left for split_at_barriers. */
static Value widen_barrier(Widener *self, Value call)
{
    Builder *builder = &self->builder;
    Module *module = builder->fn->module;
    Value mode = scalar_of(self, shader_argument(self->thread, call, 0));
    uint64_t bits = builder->fn->insts[mode].bits;
    if (bits & BARRIER_ORDERS_DEVICE && has_coherent_resources(module->shader)) {
        const Access *access = module_intern_access(module, &(Access){.ordering = ORDERING_SEQ_CST});
        build_unfolded(builder, &(Inst){.op = OP_FENCE, .flags = FLAG_ATOMIC, .access = access}, NULL);
    }
    if (bits & BARRIER_SYNCS_GROUP && shader_thread_count(module->shader) > self->lanes)
        build_shader_op(builder, SHADER_BARRIER, TYPE_VOID, &mode);
    return mode;
}

static Value across_lanes(Widener *self, Value call, Value x)
{
    const Func *thread = self->thread;
    Builder *builder = &self->builder;
    Type counts = wide_type(self, TYPE_I32);
    switch (shader_op_of(thread, call)) {
    case SHADER_ANY_TRUE: return wave_total(self, OP_OR, x);
    case SHADER_ALL_TRUE: return wave_total(self, OP_AND, x);
    case SHADER_ALL_EQUAL:
        return wave_total(self, OP_AND, are_equal(self, x, wave_extract(self, x, wave_first_lane(self))));
    case SHADER_BALLOT: return ballot(self, call, x);
    case SHADER_READ_FIRST_LANE: return wave_extract(self, x, wave_first_lane(self));
    case SHADER_READ_LANE: {
        Value which = shader_argument(thread, call, 1);
        return is_uniform(&self->uniformity, which)
                   ? wave_extract(self, x, build_binary_int(builder, OP_AND, scalar_of(self, which), self->lanes - 1))
                   : read_lanes(self, x, vector_of(self, which));
    }
    case SHADER_WAVE_TOTAL:
    case SHADER_WAVE_BITS: return wave_total(self, wave_combination(thread, call), x);
    case SHADER_WAVE_PREFIX: return wave_prefix(self, wave_combination(thread, call), x);
    case SHADER_QUAD_READ_LANE:
    case SHADER_QUAD_READ_ACROSS: return read_in_quad(self, call, x);
    case SHADER_COUNT_LANES:
        return build_resize(builder, TYPE_I32,
                            build_unary(builder, OP_CTPOP, wave_bits(self, wave_both(self, self->mask, x))), false);
    case SHADER_COUNT_EARLIER_LANES: return wave_prefix(self, OP_ADD, build_cast(builder, OP_ZEXT, counts, x));
    case SHADER_MATCH: return match(self, x);
    case SHADER_MULTI_PREFIX: return prefix_in_partitions(self, call, wave_combination(thread, call), x);
    case SHADER_MULTI_PREFIX_COUNT:
        return prefix_in_partitions(self, call, OP_ADD, build_cast(builder, OP_ZEXT, counts, x));
    default: UNREACHABLE();
    }
}

void widen_wave_operation(Widener *self, Value v)
{
    Builder *builder = &self->builder;
    ShaderOp op = shader_op_of(self->thread, v);
    if (op == SHADER_BARRIER) {
        self->copies[v] = widen_barrier(self, v);
    } else if (op == SHADER_OPAQUE_TRUE) {
        self->copies[v] = constant_bits(builder->fn, TYPE_I1, 1);
    } else if (op == SHADER_IS_FIRST_LANE) {
        Value first = wave_first_lane(self);
        self->copies[v] = are_equal(self, wave_sequence(self, TYPE_I32, 1), first);
    } else { /* Some of them read lanes that are not active. */
        self->copies[v] = across_lanes(
            self, v, build_unary(builder, OP_FREEZE, vector_of(self, shader_argument(self->thread, v, 0))));
    }
}
