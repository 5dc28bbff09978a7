/* shader/filtering.c: addressing and filtering, as in section 7.18 of the Direct3D 11.3 functional specification.
 *
 * Every coordinate ends in bounds, whatever float it came from, so no load needs a guard. */
#include "shader/filtering.h"

#include "shader/formulas.h"

enum { MAX_TAPS = 8 };

/* Positions are rounded to fixed point, which puts them exactly on a texel's centre or edge in spite of the shader's
 * rounding errors. Direct3D asks for at least 8 bits after the point; small textures can afford more. */
static unsigned fraction_bits(const Lookup *self, uint32_t axis)
{
    return 20 - MIN(log2_ceiling(self->layout->sizes[axis]), 12);
}

static AddressMode mode_of(const Lookup *self, uint32_t axis)
{
    return self->is_cube ? ADDRESS_CLAMP : self->state->address_modes[axis];
}

static bool has_border(const Lookup *self)
{
    bool has = false;
    for (uint32_t i = 0; i < self->axes; i++)
        has |= mode_of(self, i) == ADDRESS_BORDER;
    return has;
}

/* Unorm and snorm are filtered as whole numbers, and divided once. */
static uint32_t delayed_divisor(const Lookup *self, uint32_t channel)
{
    return self->reference || has_border(self) ? 0 : channel_divisor(&self->layout->format, channel);
}

/* The two texels that a filter reads on one axis. A point filter needs only the first. */
typedef struct Span {
    Value texels[2];
    Value is_border[2]; /* 0 if the mode has none. */
    Value weight;       /* Of the second. */
    /* Unless this is 0, the two are adjacent, so that their loads share an address. Where it is true the position is on
     * the last centre, and the second must stand for both. */
    Value is_at_end;
} Span;

/* From the texture's edge, in fixed point. */
static Value find_position(const Lookup *self, uint32_t axis, Value size)
{
    Builder *builder = self->builder;
    AddressMode mode = mode_of(self, axis);
    unsigned bits = fraction_bits(self, axis);
    Value x = self->coordinates[axis], scale = to_float(builder, build_binary_int(builder, OP_SHL, size, bits));
    if (mode == ADDRESS_WRAP || mode == ADDRESS_MIRROR) {
        double period = mode == ADDRESS_WRAP ? 1 : 2;
        Value start = times(builder, build_unary(builder, OP_FLOOR, times(builder, x, 1 / period)), period);
        x = subtract(builder, x, start);
        x = multiply(builder, at_least(builder, x, number(builder, 0)), scale);
    } else if (self->is_cube) {
        x = multiply(builder, clamp(builder, x, 0, 1), scale);
    } else {
        x = clamp(builder, multiply(builder, zero_if_nan(builder, x), scale), -0x1p30, 0x1p30);
    }
    x = to_nearest_integer(builder, x);
    return add(builder, x, build_binary_int(builder, OP_SHL, self->offsets[axis], bits));
}

/* The same, but between the centres of the outer texels, which is all that clamping does to a filter's result. */
static Value find_clamped_position(const Lookup *self, uint32_t axis, Value size)
{
    Builder *builder = self->builder;
    unsigned bits = fraction_bits(self, axis);
    Value end = build_binary_int(builder, OP_SHL, size, bits), x = self->coordinates[axis];
    Value shift = build_binary_int(builder, OP_SHL, self->offsets[axis], bits);
    Value least = subtract(builder, integer(builder, 1 << (bits - 1)), shift);
    Value greatest = subtract(builder, plus(builder, end, -(1 << (bits - 1))), shift);
    if (!value_is_zero(builder->fn, shift))
        x = zero_if_nan(builder, x);
    x = multiply(builder, x, to_float(builder, end));
    x = at_least(builder, x, to_float(builder, least));
    x = at_most(builder, x, to_float(builder, greatest));
    return add(builder, to_nearest_integer(builder, x), shift);
}

/* Without an offset, the texel is from -1 to the period. */
static Value wrap(const Lookup *self, uint32_t axis, Value texel, Value period)
{
    Builder *builder = self->builder;
    if (is_power_of_two(self->layout->sizes[axis]))
        return build_binary(builder, OP_AND, texel, plus(builder, period, -1));
    if (value_is_zero(builder->fn, self->offsets[axis])) {
        Value wrapped = subtract(builder, texel, period);
        texel = build_select(builder, build_compare(builder, ICMP_SLT, texel, period), texel, wrapped);
    } else {
        texel = build_binary(builder, OP_SREM, texel, period);
    }
    return build_binary(builder, OP_UMIN, texel, add(builder, texel, period));
}

static Value address_texel(const Lookup *self, uint32_t axis, Value texel, Value size)
{
    Builder *builder = self->builder;
    Value last = plus(builder, size, -1);
    switch (mode_of(self, axis)) {
    case ADDRESS_WRAP: return wrap(self, axis, texel, size);
    case ADDRESS_MIRROR:
        texel = wrap(self, axis, texel, times(builder, size, 2));
        return build_binary(builder, OP_SMIN, texel, subtract(builder, add(builder, size, last), texel));
    case ADDRESS_MIRROR_ONCE:
        texel = build_binary(builder, OP_XOR, texel, build_binary_int(builder, OP_ASHR, texel, 31));
        return build_binary(builder, OP_SMIN, texel, last);
    case ADDRESS_BORDER: return build_binary(builder, OP_UMIN, texel, last);
    default: return build_binary(builder, OP_SMIN, build_binary_int(builder, OP_SMAX, texel, 0), last);
    }
}

static Span find_span(const Lookup *self, uint32_t axis, Value size, bool gathers)
{
    Builder *builder = self->builder;
    unsigned bits = fraction_bits(self, axis);
    bool is_clamped = mode_of(self, axis) == ADDRESS_CLAMP && !self->is_cube && !gathers;
    Value position = is_clamped ? find_clamped_position(self, axis, size) : find_position(self, axis, size);
    /* A point filter is a linear one from the nearest centre. */
    Value last = plus(builder, size, -1), nearest = build_binary_int(builder, OP_AND, position, -(1 << bits));
    if (self->is_cube)
        nearest = build_binary(builder, OP_SMIN, nearest, build_binary_int(builder, OP_SHL, last, bits));
    position = build_select(builder, self->is_linear, plus(builder, position, -(1 << (bits - 1))), nearest);

    Span span = {.texels = {build_binary_int(builder, OP_ASHR, position, bits)}};
    Value fraction = build_binary_int(builder, OP_AND, position, (1 << bits) - 1);
    span.weight = times(builder, to_float(builder, fraction), 1.0 / (1 << bits));
    uint64_t known;
    if (is_clamped && !value_is_zero(builder->fn, self->is_linear) && value_as_unsigned(builder->fn, last, &known) &&
        known) {
        span.is_at_end = build_compare(builder, ICMP_EQ, span.texels[0], last);
        span.texels[0] = build_binary_int(builder, OP_SMIN, span.texels[0], (int64_t)known - 1);
    }
    span.texels[1] = plus(builder, span.texels[0], 1);
    if (is_clamped && !span.is_at_end)
        span.texels[1] = build_binary(builder, OP_SMIN, span.texels[1], last);
    for (uint32_t i = 0; i < 2 && !is_clamped && !self->is_cube; i++) {
        if (mode_of(self, axis) == ADDRESS_BORDER)
            span.is_border[i] = build_compare(builder, ICMP_UGE, span.texels[i], size);
        span.texels[i] = address_texel(self, axis, span.texels[i], size);
    }
    return span;
}

typedef struct Tap {
    Value index;
    Value is_border, is_corner; /* As i1s. */
} Tap;

/* Bit i of a tap's number says which texel it has on axis i. */
typedef struct Footprint {
    Span spans[3];
    Tap taps[MAX_TAPS];
    Texel texels[MAX_TAPS];
    uint32_t count;
} Footprint;

static Tap find_tap(const Lookup *self, const Level *level, const Footprint *footprint, uint32_t tap_number)
{
    Builder *builder = self->builder;
    Value zero = integer(builder, 0), coordinates[3] = {zero, zero, zero}, layer = self->layer;
    Tap tap = {0};
    tap.is_border = tap.is_corner = constant_zero(builder->fn, TYPE_I1);
    for (uint32_t i = 0; i < self->axes; i++) {
        const Span *span = &footprint->spans[i];
        coordinates[i] = span->texels[tap_number >> i & 1];
        if (span->is_border[0])
            tap.is_border = build_binary(builder, OP_OR, tap.is_border, span->is_border[tap_number >> i & 1]);
    }
    if (self->is_cube) {
        CubeFace face = self->face;
        if (footprint->count > 1)
            tap.is_corner = cube_cross_edge(builder, &face, coordinates, level->sizes[0]);
        layer = add(builder, layer, cube_face_number(builder, face));
    }
    tap.index = texel_index(builder, self->layout, level, layer, coordinates);
    return tap;
}

/* Each tap is read at a constant distance from the one that is first on every axis with adjacent texels. */
static void fetch_taps(const Lookup *self, const Level *level, Footprint *footprint)
{
    Builder *builder = self->builder;
    uint32_t row_length = footprint->spans[0].is_at_end ? 2 : 1;
    for (uint32_t tap = 0; tap < footprint->count; tap += row_length) {
        uint32_t first = tap;
        uint64_t distance = 0, pitch = 1, size;
        for (uint32_t axis = 0; axis < self->axes && value_as_unsigned(builder->fn, level->sizes[axis], &size);
             axis++) {
            if (footprint->spans[axis].is_at_end && tap >> axis & 1) {
                first -= 1U << axis;
                distance += pitch;
            }
            pitch *= size;
        }
        fetch_texels(builder, self->view, footprint->taps[first].index, (int64_t)distance, self->channels, row_length,
                     &footprint->texels[tap]);
    }
    for (uint32_t axis = 0; axis < self->axes; axis++) {
        Value is_at_end = footprint->spans[axis].is_at_end;
        for (uint32_t tap = 0; is_at_end && tap < footprint->count; tap++) {
            Value *words = footprint->texels[tap].words;
            for (uint32_t i = 0; i < CHANNEL_COUNT; i++) {
                if (words[i])
                    words[i] = build_select(builder, is_at_end, footprint->texels[tap | 1U << axis].words[i], words[i]);
            }
        }
    }
}

static void read_footprint(const Lookup *self, Value level_number, bool gathers, Footprint *footprint)
{
    Builder *builder = self->builder;
    Level level = find_level(builder, self->layout, level_number);
    footprint->count = value_is_zero(builder->fn, self->is_linear) ? 1 : 1U << self->axes;
    for (uint32_t i = 0; i < self->axes; i++)
        footprint->spans[i] = find_span(self, i, level.sizes[i], gathers);
    for (uint32_t i = 0; i < footprint->count; i++)
        footprint->taps[i] = find_tap(self, &level, footprint, i);
    fetch_taps(self, &level, footprint);
}

/* It is cut to the format's range. */
static Value border_value(const Lookup *self, uint32_t channel)
{
    const Format *format = &self->layout->format;
    double value = self->state->border[channel];
    if (format_has_integers(format))
        return integer(self->builder, (int64_t)MAX(MIN(value, INT32_MAX), INT32_MIN));
    if (format->numbers != NUMBER_FLOAT || format->channels[channel].bits < 16)
        value = MAX(value, format->numbers == NUMBER_SNORM ? -1 : 0);
    if (format->numbers != NUMBER_FLOAT && format->numbers != NUMBER_SHARED_EXPONENT)
        value = MIN(value, 1);
    return number(self->builder, value);
}

static Value read_tap(const Lookup *self, const Footprint *footprint, uint32_t tap_number, uint32_t channel)
{
    static const uint8_t predicates[] = {
        [COMPARISON_NONE] = FCMP_FALSE,    [COMPARISON_NEVER] = FCMP_FALSE,       [COMPARISON_LESS] = FCMP_OLT,
        [COMPARISON_EQUAL] = FCMP_OEQ,     [COMPARISON_LESS_EQUAL] = FCMP_OLE,    [COMPARISON_GREATER] = FCMP_OGT,
        [COMPARISON_NOT_EQUAL] = FCMP_UNE, [COMPARISON_GREATER_EQUAL] = FCMP_OGE, [COMPARISON_ALWAYS] = FCMP_TRUE};
    Builder *builder = self->builder;
    const Format *format = &self->layout->format;
    const Texel *texel = &footprint->texels[tap_number];
    if (delayed_divisor(self, channel))
        return decode_undivided(builder, format, texel, channel);
    Value value = decode_channel(builder, format, texel, channel);
    if (format->channels[channel].bits)
        value = build_select(builder, footprint->taps[tap_number].is_border, border_value(self, channel), value);
    if (!self->reference)
        return value;
    Value reference = quantize_channel(builder, format, self->reference, channel);
    Value passes = build_compare(builder, predicates[self->state->comparison], reference, value);
    return build_cast(builder, OP_UITOFP, TYPE_F32, passes);
}

/* Only three texels meet at a cube's corner. The fourth, which is opposite the only one on this face, is their mean. */
static void fill_corner(const Lookup *self, const Footprint *footprint, Value *values)
{
    Builder *builder = self->builder;
    Value zero = number(builder, 0), total = 0;
    for (uint32_t i = 0; i < 4; i++) {
        Value term = build_select(builder, footprint->taps[i].is_corner, zero, values[i]);
        total = total ? add(builder, total, term) : term;
    }
    Value mean = divide(builder, total, number(builder, 3));
    for (uint32_t i = 0; i < 4; i++)
        values[i] = build_select(builder, footprint->taps[i].is_corner, mean, values[i]);
}

static void read_taps(const Lookup *self, const Footprint *footprint, uint32_t channel, Value *values)
{
    for (uint32_t i = 0; i < footprint->count; i++)
        values[i] = read_tap(self, footprint, i, channel);
    if (self->is_cube && footprint->count > 1 && is_float(self->builder, values[0]))
        fill_corner(self, footprint, values);
}

/* Equal values must give themselves, and one without weight must not count, even if it is infinite. */
static Value blend(const Lookup *self, Value first, Value second, Value weight)
{
    Builder *builder = self->builder;
    FilterReduction reduction = self->state->reduction;
    if (first == second)
        return first;
    if (reduction == FILTER_AVERAGE && (self->layout->format.numbers != NUMBER_FLOAT || self->reference))
        return add(builder, first, multiply(builder, subtract(builder, second, first), weight));
    Value keeps_first = compare(builder, FCMP_OEQ, weight, 0), both;
    if (reduction == FILTER_AVERAGE) {
        keeps_first = build_binary(builder, OP_OR, keeps_first, build_compare(builder, FCMP_OEQ, first, second));
        both = multiply(builder, first, subtract(builder, number(builder, 1), weight));
        both = add(builder, both, multiply(builder, second, weight));
    } else {
        both = build_binary(builder, reduction == FILTER_MINIMUM ? OP_MINNUM : OP_MAXNUM, first, second);
    }
    return build_select(builder, keeps_first, first, both);
}

Color filter_level(const Lookup *lookup, Value level_number)
{
    Footprint footprint;
    read_footprint(lookup, level_number, false, &footprint);
    Color color = {0};
    for (uint32_t channel = 0; channel < CHANNEL_COUNT; channel++) {
        if (!(lookup->channels >> channel & 1))
            continue;
        Value values[MAX_TAPS] = {0};
        read_taps(lookup, &footprint, channel, values);
        for (uint32_t axis = 0, count = footprint.count / 2; count; axis++, count /= 2) {
            for (size_t i = 0; i < count; i++)
                values[i] = blend(lookup, values[2 * i], values[2 * i + 1], footprint.spans[axis].weight);
        }
        color.channels[channel] = values[0];
    }
    return color;
}

Color blend_colors(const Lookup *lookup, const Color *first, const Color *second, Value weight)
{
    Color color = {0};
    for (uint32_t i = 0; i < CHANNEL_COUNT; i++)
        color.channels[i] = blend(lookup, first->channels[i], second->channels[i], weight);
    return color;
}

static Value finish_channel(const Lookup *self, Value value, uint32_t channel)
{
    uint32_t divisor = delayed_divisor(self, channel);
    return value && divisor ? divide(self->builder, value, number(self->builder, divisor)) : value;
}

Color finish_color(const Lookup *lookup, Color color)
{
    for (uint32_t i = 0; i < CHANNEL_COUNT; i++)
        color.channels[i] = finish_channel(lookup, color.channels[i], i);
    return color;
}

Color gather_texels(const Lookup *lookup, uint32_t channel)
{
    static const uint8_t order[] = {2, 3, 1, 0};
    Footprint footprint;
    read_footprint(lookup, integer(lookup->builder, 0), true, &footprint);
    Value values[MAX_TAPS] = {0};
    read_taps(lookup, &footprint, channel, values);
    Color color;
    for (uint32_t i = 0; i < CHANNEL_COUNT; i++)
        color.channels[i] = finish_channel(lookup, values[order[i]], channel);
    return color;
}
