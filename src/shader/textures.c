/* shader/textures.c: loads, stores, atomics and sizes of typed buffers and textures. */
#include "shader/textures.h"

#include "shader/accesses.h"
#include "shader/formulas.h"

enum { ROW_WORDS = 4, LEVEL_OR_SAMPLE = 1 };

static Type result_type(const ResourceAccess *access)
{
    return shader_overload_of(access->builder->fn, access->call);
}

Value access_argument(const ResourceAccess *access, uint32_t index)
{
    Func *fn = access->builder->fn;
    Value argument = shader_argument(fn, access->call, index);
    return value_is_undefined(fn, argument) ? constant_zero(fn, func_type(fn, argument)) : argument;
}

void set_channel_result(ResourceAccess *access, uint32_t index, Value value)
{
    Builder *builder = access->builder;
    Type type = result_type(access);
    value = build_reinterpret(builder, type_is_float(type) ? TYPE_F32 : TYPE_I32, value);
    access->results[index] = build_cast(builder, type_is_float(type) ? OP_FPTRUNC : OP_TRUNC, type, value);
}

Level find_level(Builder *builder, const TextureLayout *layout, Value level_number)
{
    level_number = build_binary_int(builder, OP_UMIN, level_number, layout->levels - 1);
    Level level = {.start = integer(builder, 0)};
    for (uint32_t i = 0; i < 3; i++) {
        level.sizes[i] = integer(builder, layout->sizes[i]);
        if (layout->sizes[i] > 1)
            level.sizes[i] =
                build_binary_int(builder, OP_SMAX, build_binary(builder, OP_LSHR, level.sizes[i], level_number), 1);
    }
    for (uint32_t i = 1; i < layout->levels; i++) {
        Value is_reached = compare(builder, ICMP_SGE, level_number, i);
        level.start = build_select(builder, is_reached, integer(builder, layout->level_starts[i]), level.start);
    }
    return level;
}

Value texel_index(Builder *builder, const TextureLayout *layout, const Level *level, Value layer,
                  const Value *coordinates)
{
    Value index = add(builder, multiply(builder, coordinates[2], level->sizes[1]), coordinates[1]);
    index = times(builder, multiply(builder, index, level->sizes[0]), layout->samples);
    Value start = add(builder, times(builder, layer, layout->level_starts[layout->levels]), level->start);
    index = add(builder, index, start);
    return add(builder, index, times(builder, coordinates[0], layout->samples));
}

static Format format_of(const ResourceAccess *access)
{
    const View *view = access->view;
    return view->binding ? view->binding->layout->format
                         : format_of_element(access->builder->fn->module->shader, view->resource);
}

static Value count_units(Builder *builder, const View *view, uint32_t size)
{
    return build_binary_int(builder, OP_UDIV, view->size, size);
}

typedef struct Place {
    Value index, is_inside;
} Place;

static void require_below(Builder *builder, Place *place, Value x, Value bound)
{
    place->is_inside = build_binary(builder, OP_AND, place->is_inside, build_compare(builder, ICMP_ULT, x, bound));
}

static Place find_place(const ResourceAccess *access)
{
    Builder *builder = access->builder;
    ShaderOp op = shader_op_of(builder->fn, access->call);
    const AccessShape *shape = access_shape_of(op);
    uint32_t first = shape->first_coordinate;
    const View *view = access->view;
    ResourceKind kind = view->resource->kind;
    Place place = {access_argument(access, first), constant_int(builder->fn, TYPE_I1, 1)};
    if (kind == TYPED_BUFFER) {
        require_below(builder, &place, place.index, count_units(builder, view, format_of(access).size));
        return place;
    }
    const TextureLayout *layout = view->binding->layout;
    Value zero = integer(builder, 0), level_number = zero, sample = zero, layer = zero;
    if (op == SHADER_TEXTURE_LOAD) {
        bool names_sample = texture_is_multisampled(kind);
        Value which = *(names_sample ? &sample : &level_number) = access_argument(access, LEVEL_OR_SAMPLE);
        require_below(builder, &place, which, integer(builder, names_sample ? layout->samples : layout->levels));
    }
    Level level = find_level(builder, layout, level_number);
    Value coordinates[3] = {zero, zero, zero};
    uint32_t axes = texture_axes(kind);
    for (uint32_t i = 0; i < axes; i++) {
        Value offset = shape->offset_slots ? access_argument(access, shape->first_offset + i) : zero;
        coordinates[i] = add(builder, access_argument(access, first + i), offset);
        require_below(builder, &place, coordinates[i], level.sizes[i]);
    }
    if (texture_is_array(kind)) {
        Value layer_count = integer(builder, layout->layers);
        layer = access_argument(access, first + axes);
        require_below(builder, &place, layer, layer_count);
    }
    place.index = add(builder, texel_index(builder, layout, &level, layer, coordinates), sample);
    return place;
}

/* Out of bounds the bits are zero, so a missing alpha is still 1. */
static void load(ResourceAccess *access, Place place)
{
    Builder *builder = access->builder;
    Format format = format_of(access);
    Guard guard = guard_begin(builder, place.is_inside);
    Texel texel =
        load_texel(builder, &format, view_address(builder, access->view, place.index, format.size), access->wanted);
    guard_end(builder, guard, texel.words, COUNT_OF(texel.words));
    for (uint32_t i = 0; i < CHANNEL_COUNT; i++) {
        if (access->wanted >> i & 1)
            set_channel_result(access, i, decode_channel(builder, &format, &texel, i));
    }
}

static void store(ResourceAccess *access, Place place)
{
    Builder *builder = access->builder;
    const AccessShape *shape = access_shape_of(shader_op_of(builder->fn, access->call));
    Format format = format_of(access);
    Value values[CHANNEL_COUNT];
    for (uint32_t i = 0; i < CHANNEL_COUNT; i++) {
        Value value = access_argument(access, shape->first_coordinate + shape->coordinate_slots + i);
        value = is_float(builder, value) ? build_cast(builder, OP_FPEXT, TYPE_F32, value)
                                         : build_resize(builder, TYPE_I32, value, format.numbers == NUMBER_SINT);
        values[i] = build_reinterpret(builder, format_has_integers(&format) ? TYPE_I32 : TYPE_F32, value);
    }
    Texel texel = encode_texel(builder, &format, values);
    Guard guard = guard_begin(builder, place.is_inside);
    store_texel(builder, &format, view_address(builder, access->view, place.index, format.size), &texel);
    guard_end(builder, guard, NULL, 0);
}

static void update(ResourceAccess *access, Place place)
{
    Builder *builder = access->builder;
    Format format = format_of(access);
    uint32_t bits = type_width(result_type(access));
    if (format.size * 8U != bits || format.channels[0].bits != 32)
        func_fail(builder->fn, access->call, "an atomic operation on '%s' needs the format %s",
                  access->view->resource->name, bits == 32 ? "r32_uint or r32_sint" : "r32g32_uint");
    Guard guard = guard_begin(builder, place.is_inside);
    Value address = view_address(builder, access->view, place.index, format.size);
    access->results[0] = build_shader_atomic(builder, access->call, address);
    guard_end(builder, guard, access->results, 1);
}

/* The last row of a tbuffer may be short. */
static void load_row(ResourceAccess *access)
{
    Builder *builder = access->builder;
    Value row = access_argument(access, 1), words = count_units(builder, access->view, 4);
    for (uint32_t i = 0; i < ROW_WORDS; i++) {
        if (!(access->wanted >> i & 1))
            continue;
        Value rows = build_binary_int(builder, OP_UDIV, plus(builder, words, ROW_WORDS - 1 - i), ROW_WORDS);
        Guard guard = guard_begin(builder, build_compare(builder, ICMP_ULT, row, rows));
        Value index = plus(builder, times(builder, row, ROW_WORDS), i);
        Value word = build_load(builder, TYPE_I32, view_address(builder, access->view, index, 4), 2, NULL);
        guard_end(builder, guard, &word, 1);
        set_channel_result(access, i, word);
    }
}

/* A level that does not exist has no size, and no layers. */
static void find_dimensions(ResourceAccess *access)
{
    Builder *builder = access->builder;
    ResourceKind kind = access->view->resource->kind;
    if (!kind_is_texture(kind)) {
        access->results[0] = count_units(builder, access->view, format_of(access).size);
        return;
    }
    const TextureLayout *layout = access->view->binding->layout;
    Value level_number = access_argument(access, 1), exists = compare(builder, ICMP_ULT, level_number, layout->levels);
    Level level = find_level(builder, layout, level_number);
    uint32_t axes = texture_axes(kind), layers = layout->layers / (texture_is_cube(kind) ? CUBE_FACES : 1);
    for (uint32_t i = 0; i < axes + texture_is_array(kind); i++) {
        Value size = i < axes ? level.sizes[i] : integer(builder, layers);
        access->results[i] = build_select(builder, exists, size, integer(builder, 0));
    }
    access->results[3] = integer(builder, texture_is_multisampled(kind) ? layout->samples : layout->levels);
}

/* Direct3D's standard patterns, in sixteenths of a texel from its centre. That of n samples starts at row n. */
static void find_sample_position(ResourceAccess *access)
{
    static const int8_t positions[2 * MAX_SAMPLES][2] = {
        {0, 0},   {0, 0},  {4, 4},   {-4, -4}, {-2, -6}, {6, -2}, {-6, 2},  {2, 6},  {1, -3}, {-1, 3},  {5, 1},
        {-3, -5}, {-5, 5}, {-7, -1}, {3, 7},   {7, -7},  {1, 1},  {-1, -3}, {-3, 2}, {4, -1}, {-5, -2}, {2, 5},
        {5, 3},   {3, -5}, {-2, 6},  {0, -7},  {-4, -6}, {-6, 4}, {-8, 0},  {7, -4}, {6, 7},  {-7, -8}};
    Builder *builder = access->builder;
    uint32_t samples = access->view->binding->layout->samples;
    Value *results = access->results;
    results[0] = results[1] = number(builder, 0);
    for (uint32_t i = 0; i < samples; i++) {
        Value is_it = compare(builder, ICMP_EQ, access_argument(access, 1), i);
        for (uint32_t axis = 0; axis < 2; axis++)
            results[axis] =
                build_select(builder, is_it, number(builder, positions[samples + i][axis] / 16.0), results[axis]);
    }
}

void expand_typed_access(ResourceAccess *access)
{
    const Func *fn = access->builder->fn;
    const Resource *resource = access->view->resource;
    if (kind_is_texture(resource->kind) && !access->view->binding)
        func_fail(fn, access->call, "textures such as '%s' are not supported on this target, which has only buffers",
                  resource->name);
    switch (shader_op_of(fn, access->call)) {
    case SHADER_BUFFER_LOAD:
    case SHADER_TEXTURE_LOAD:
        if (resource->kind == TEXTURE_BUFFER)
            load_row(access);
        else
            load(access, find_place(access));
        break;
    case SHADER_BUFFER_STORE:
    case SHADER_TEXTURE_STORE: store(access, find_place(access)); break;
    case SHADER_ATOMIC:
    case SHADER_COMPARE_EXCHANGE: update(access, find_place(access)); break;
    case SHADER_DIMENSIONS: find_dimensions(access); break;
    case SHADER_SAMPLE_POSITION: find_sample_position(access); break;
    default: expand_sampling(access);
    }
}
