/* shader/sampling.c: the operations that have a sampler: where they look, and at which level of detail. */
#include "shader/filtering.h"
#include "shader/formulas.h"

/* Among the arguments. */
enum { FIRST_COORDINATE = 2, FIRST_OFFSET = 6, GATHERED_CHANNEL = 8, FIRST_EXTRA = 9, LEVEL_IS_CLAMPED = 5 };
enum { LEVEL_FRACTION_BITS = 12, OFFSET_BITS = 6 };

typedef struct Sampling {
    ResourceAccess *access;
    Builder *builder;
    ShaderOp op;
    Lookup lookup;
    Value point[3]; /* As the shader gave it. */
    uint32_t point_size;
    Value seen[3]; /* A cube's direction, from its face. */
} Sampling;

/* Frozen, since a clamp of an undefined value bounds nothing. */
static Value float_argument(const Sampling *self, uint32_t index)
{
    Value argument = build_cast(self->builder, OP_FPEXT, TYPE_F32, access_argument(self->access, index));
    return build_unary(self->builder, OP_FREEZE, argument);
}

static bool gathers(const Sampling *self)
{
    return self->op == SHADER_GATHER || self->op == SHADER_GATHER_COMPARE;
}

static void read_point(Sampling *self)
{
    Builder *builder = self->builder;
    Lookup *lookup = &self->lookup;
    for (uint32_t i = 0; i < self->point_size; i++)
        lookup->coordinates[i] = self->point[i] = float_argument(self, FIRST_COORDINATE + i);
    if (!lookup->is_cube)
        return;
    lookup->face = cube_face_of(builder, self->point);
    cube_turn_to_face(builder, lookup->face, self->point, self->seen);
    for (uint32_t i = 0; i < 2; i++)
        lookup->coordinates[i] = plus(builder, times(builder, divide(builder, self->seen[i], self->seen[2]), 0.5), 0.5);
}

static void read_layer_and_offsets(Sampling *self)
{
    Builder *builder = self->builder;
    Lookup *lookup = &self->lookup;
    lookup->layer = integer(builder, 0);
    if (texture_is_array(lookup->view->resource->kind)) {
        uint32_t faces = lookup->is_cube ? CUBE_FACES : 1, last = lookup->layout->layers / faces - 1;
        Value layer = clamp(builder, float_argument(self, FIRST_COORDINATE + self->point_size), 0, last);
        lookup->layer = times(builder, to_nearest_integer(builder, layer), faces);
    }
    for (uint32_t i = 0; i < lookup->axes; i++) {
        Value offset = lookup->is_cube ? integer(builder, 0) : access_argument(self->access, FIRST_OFFSET + i);
        offset = build_binary_int(builder, OP_SHL, build_unary(builder, OP_FREEZE, offset), 32 - OFFSET_BITS);
        lookup->offsets[i] = build_binary_int(builder, OP_ASHR, offset, 32 - OFFSET_BITS);
    }
}

/* How the lookup's coordinates change from one thread to the next, in x for direction 0 and y for 1. */
static void find_gradient(const Sampling *self, uint32_t direction, Value *gradient)
{
    Builder *builder = self->builder;
    ShaderOp derivative = direction ? SHADER_COARSE_DERIVATIVE_Y : SHADER_COARSE_DERIVATIVE_X;
    for (uint32_t i = 0; i < self->point_size; i++)
        gradient[i] = self->op == SHADER_SAMPLE_GRADIENT
                          ? float_argument(self, FIRST_EXTRA + 3 * direction + i)
                          : build_shader_op(builder, derivative, TYPE_F32, &self->point[i]);
    if (!self->lookup.is_cube)
        return;
    Value turned[3];
    cube_turn_to_face(builder, self->lookup.face, gradient, turned);
    for (uint32_t i = 0; i < 2; i++) {
        Value drift = multiply(builder, divide(builder, self->seen[i], self->seen[2]), turned[2]);
        gradient[i] = times(builder, divide(builder, subtract(builder, turned[i], drift), self->seen[2]), 0.5);
    }
}

/* The part of the texture that a thread covers. */
typedef struct Coverage {
    Value detail;  /* Before the bias and the clamps. */
    Value taps;    /* A whole float; 0 unless the filter is anisotropic. */
    Value axis[2]; /* Along which those are spread. */
} Coverage;

static bool is_anisotropic(const Lookup *lookup)
{
    return lookup->state->anisotropy > 1 && lookup->axes == 2 && !lookup->is_cube;
}

/* The gradients are taken for the axes of the ellipse, as Direct3D allows and as hardware does. */
static Coverage find_coverage(const Sampling *self)
{
    Builder *builder = self->builder;
    const Lookup *lookup = &self->lookup;
    Value gradients[2][3] = {{0}}, texels[2][3] = {{0}}, squares[2] = {0};
    for (uint32_t direction = 0; direction < 2; direction++) {
        find_gradient(self, direction, gradients[direction]);
        for (uint32_t i = 0; i < lookup->axes; i++) {
            Value step = texels[direction][i] = times(builder, gradients[direction][i], lookup->layout->sizes[i]);
            step = multiply(builder, step, step);
            squares[direction] = i ? add(builder, squares[direction], step) : step;
        }
    }
    Value is_x_longer = build_compare(builder, FCMP_OGT, squares[0], squares[1]);
    Value square = build_select(builder, is_x_longer, squares[0], squares[1]);
    Coverage coverage = {0};
    if (is_anisotropic(lookup)) {
        Value area = multiply(builder, texels[0][0], texels[1][1]);
        area = build_unary(builder, OP_FABS, subtract(builder, area, multiply(builder, texels[0][1], texels[1][0])));
        Value ratio = clamp(builder, divide(builder, square, area), 1, lookup->state->anisotropy);
        /* Taps need be no closer than a texel, and a rounding error must not add one. */
        Value taps = at_most(builder, build_unary(builder, OP_SQRT, square), ratio);
        Value one = number(builder, 1);
        taps = at_least(builder, plus(builder, taps, -0x1p-8), one);
        coverage.taps = build_unary(builder, OP_CEIL, taps);
        square = divide(builder, square, multiply(builder, ratio, ratio));
        for (uint32_t i = 0; i < 2; i++)
            coverage.axis[i] = build_select(builder, is_x_longer, gradients[0][i], gradients[1][i]);
    }
    coverage.detail = times(builder, build_unary(builder, OP_LOG2, square), 0.5);
    return coverage;
}

static Coverage choose_coverage(const Sampling *self)
{
    const Lookup *lookup = &self->lookup;
    const bool *is_linear = lookup->state->is_linear;
    bool matters = lookup->layout->levels > 1 || is_linear[FILTER_MINIFY] != is_linear[FILTER_MAGNIFY];
    if (self->op == SHADER_SAMPLE_LEVEL && matters)
        return (Coverage){.detail = float_argument(self, FIRST_EXTRA)};
    if (self->op == SHADER_SAMPLE_LEVEL || self->op == SHADER_SAMPLE_COMPARE_ZERO ||
        (!matters && !is_anisotropic(lookup)))
        return (Coverage){.detail = number(self->builder, 0)};
    return find_coverage(self);
}

static Value add_bias(const Sampling *self, Value detail)
{
    float bias = self->lookup.state->bias;
    detail = bias != 0 ? plus(self->builder, detail, bias) : detail;
    return self->op == SHADER_SAMPLE_BIAS ? add(self->builder, detail, float_argument(self, FIRST_EXTRA)) : detail;
}

/* By the sampler, whose least level wins, and by the last argument of the operations that have derivatives. */
static Value clamp_detail(const Sampling *self, Value detail)
{
    Builder *builder = self->builder;
    const SamplerState *state = self->lookup.state;
    detail = at_most(builder, detail, number(builder, state->greatest_level));
    detail = at_least(builder, detail, number(builder, state->least_level));
    if (self->op == SHADER_SAMPLE_LEVEL || self->op == SHADER_SAMPLE_COMPARE_ZERO || self->op == SHADER_LEVEL_OF_DETAIL)
        return detail;
    uint32_t last = (uint32_t)strlen(shader_op_infos[self->op].types) - 2;
    return at_least(builder, float_argument(self, last), detail);
}

/* `level` is in fixed point, and within the texture's levels. */
static Color filter_levels(const Lookup *lookup, Value level)
{
    enum { ONE = 1 << LEVEL_FRACTION_BITS };
    Builder *builder = lookup->builder;
    bool blends = lookup->state->is_linear[FILTER_MIP];
    Value first = build_binary_int(builder, OP_LSHR, plus(builder, level, blends ? 0 : ONE >> 1), LEVEL_FRACTION_BITS);
    Color color = filter_level(lookup, first);
    Value fraction = build_binary_int(builder, OP_AND, level, ONE - 1);
    if (!blends || value_is_zero(builder->fn, fraction))
        return color;
    Guard guard = guard_begin(builder, compare(builder, ICMP_NE, fraction, 0));
    Color next = filter_level(lookup, plus(builder, first, 1));
    guard_end(builder, guard, next.channels, CHANNEL_COUNT);
    return blend_colors(lookup, &color, &next, times(builder, to_float(builder, fraction), 1.0 / ONE));
}

static Value start_phi(Builder *builder, Value initial)
{
    Value phi = build_phi(builder->fn, builder->block, func_type(builder->fn, initial));
    func_set_operand(builder->fn, phi, 0, initial);
    return phi;
}

/* A loop over evenly spaced taps, which keeps their running mean. */
static Color filter_along_axis(Lookup lookup, Value level, const Coverage *coverage)
{
    Builder *builder = lookup.builder;
    Func *fn = builder->fn;
    Value rest = builder->before, zero = number(builder, 0);
    Block start = builder->block, exit = cfg_split_block(fn, rest), loop = cfg_add_block(fn);
    builder_move_to_end(builder, start);
    build_jump(builder, loop);
    builder_move_to_end(builder, loop);
    /* Guards split the block before an instruction, so there must be one. */
    build_unreachable(builder);
    builder_move_before(builder, block_terminator(fn, loop));

    Value done = start_phi(builder, zero), is_first = compare(builder, FCMP_OEQ, done, 0);
    Value along = plus(builder, divide(builder, plus(builder, done, 0.5), coverage->taps), -0.5);
    for (uint32_t i = 0; i < 2; i++) {
        Value step = zero_if_nan(builder, multiply(builder, coverage->axis[i], along));
        lookup.coordinates[i] = add(builder, lookup.coordinates[i], step);
    }
    Color earlier = {0};
    for (uint32_t i = 0; i < CHANNEL_COUNT; i++)
        earlier.channels[i] = lookup.channels >> i & 1 ? start_phi(builder, zero) : 0;
    Color tap = filter_levels(&lookup, level);
    Value count = plus(builder, done, 1);
    Color mean = blend_colors(&lookup, &earlier, &tap, divide(builder, number(builder, 1), count));
    for (uint32_t i = 0; i < CHANNEL_COUNT; i++)
        mean.channels[i] = tap.channels[i] ? build_select(builder, is_first, tap.channels[i], mean.channels[i]) : 0;
    Value goes_on = build_compare(builder, FCMP_OLT, count, coverage->taps);

    Block latch = builder->block;
    cfg_remove_terminator(fn, latch);
    builder_move_to_end(builder, latch);
    build_branch(builder, goes_on, loop, exit);
    func_set_operand(fn, done, 1, count);
    for (uint32_t i = 0; i < CHANNEL_COUNT; i++) {
        if (earlier.channels[i])
            func_set_operand(fn, earlier.channels[i], 1, mean.channels[i]);
    }
    builder_move_before(builder, rest);
    return mean;
}

static Value within_levels(const Sampling *self, Value detail)
{
    uint32_t levels = self->lookup.layout->levels;
    return levels > 1 ? clamp(self->builder, detail, 0, levels - 1) : number(self->builder, 0);
}

static Color sample(Sampling *self)
{
    Builder *builder = self->builder;
    Lookup *lookup = &self->lookup;
    Coverage coverage = choose_coverage(self);
    Value detail = clamp_detail(self, add_bias(self, coverage.detail)), filters[2];
    for (FilterUse use = FILTER_MINIFY; use <= FILTER_MAGNIFY; use++)
        filters[use] = constant_int(builder->fn, TYPE_I1, lookup->state->is_linear[use]);
    lookup->is_linear =
        build_select(builder, compare(builder, FCMP_OGT, detail, 0), filters[FILTER_MINIFY], filters[FILTER_MAGNIFY]);
    Value level = to_nearest_integer(builder, times(builder, within_levels(self, detail), 1 << LEVEL_FRACTION_BITS));
    Color color = coverage.taps ? filter_along_axis(*lookup, level, &coverage) : filter_levels(lookup, level);
    color = finish_color(lookup, color);
    for (uint32_t i = 1; lookup->reference && i < CHANNEL_COUNT; i++)
        color.channels[i] = color.channels[0];
    return color;
}

static Color gather(Sampling *self)
{
    const Func *fn = self->builder->fn;
    uint64_t channel;
    if (!value_as_unsigned(fn, access_argument(self->access, GATHERED_CHANNEL), &channel) || channel >= CHANNEL_COUNT)
        func_fail(fn, self->access->call, "a gather's channel must be a constant from 0 to 3");
    self->lookup.channels = 1U << channel;
    self->lookup.is_linear = constant_int(self->builder->fn, TYPE_I1, 1);
    return gather_texels(&self->lookup, (uint32_t)channel);
}

void expand_sampling(ResourceAccess *access)
{
    Builder *builder = access->builder;
    ResourceKind kind = access->view->resource->kind;
    Sampling self = {.access = access, .builder = builder, .op = shader_op_of(builder->fn, access->call)};
    self.lookup = (Lookup){.builder = builder,
                           .view = access->view,
                           .layout = access->view->binding->layout,
                           .state = access->sampler->binding->sampler,
                           .axes = texture_axes(kind),
                           .channels = access->wanted & ALL_CHANNELS,
                           .is_cube = texture_is_cube(kind)};
    self.point_size = self.lookup.axes + self.lookup.is_cube;
    read_point(&self);
    if (self.op == SHADER_LEVEL_OF_DETAIL) {
        Value detail = add_bias(&self, find_coverage(&self).detail);
        Value clamped = within_levels(&self, clamp_detail(&self, detail));
        access->results[0] = build_select(builder, access_argument(access, LEVEL_IS_CLAMPED), clamped, detail);
        return;
    }
    read_layer_and_offsets(&self);
    if (self.op == SHADER_SAMPLE_COMPARE || self.op == SHADER_SAMPLE_COMPARE_ZERO || self.op == SHADER_GATHER_COMPARE) {
        self.lookup.reference = float_argument(&self, FIRST_EXTRA);
        self.lookup.channels = 1;
    }
    if (format_has_integers(&self.lookup.layout->format) && self.op != SHADER_GATHER)
        func_fail(builder->fn, access->call, "the integers of '%s' cannot be filtered or compared",
                  access->view->resource->name);
    Color color = gathers(&self) ? gather(&self) : sample(&self);
    for (uint32_t i = 0; i < CHANNEL_COUNT; i++) {
        if (access->wanted >> i & 1)
            set_channel_result(access, i, color.channels[i]);
    }
}
