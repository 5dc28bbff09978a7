/* lower/vector_memory.c: loads and stores of illegal vectors. Neither touches a byte beyond the vector's own. */
#include "lower/legalizer.h"

static uint32_t bytes_of(Type type)
{
    return type_lanes(type) * type_width(type) / 8;
}

/* The same register, in integer lanes of `size` bytes. */
static Value in_lanes_of(Legalizer *self, Value vector, uint32_t size)
{
    return cast(self, OP_BITCAST, type_vector(type_int(8 * size), bytes_of(type_of(self, vector)) / size), vector);
}

static uint32_t leading_piece_size(const Legalizer *self, uint32_t bytes)
{
    return MIN(1U << log2_floor(bytes), self->word_bits / 8);
}

/* Two loads that overlap, where there would be three or more. */
static Value load_both_ends(Legalizer *self, const Inst *whole, Type bytes_type, uint64_t offset, uint32_t bytes)
{
    uint32_t size = leading_piece_size(self, bytes), lanes = type_lanes(bytes_type);
    Value ends[2];
    for (uint32_t i = 0, at = 0; i < 2; i++, at = bytes - size) {
        Inst shape = piece_shape(whole, OP_LOAD_LOW, bytes_type, offset + at);
        Value length = integer(self, TYPE_I32, size);
        ends[i] = rebuild(self, &shape, bytes_type, offset_by(self, whole->args[0], offset + at), length, 0);
    }
    int32_t *mask = new_mask(self, lanes);
    for (uint32_t i = 0; i < bytes; i++)
        mask[i] = (int32_t)(i < size ? i : lanes + i + size - bytes);
    return build_shuffle(&self->builder, ends[0], ends[1], mask, lanes);
}

static Value load_low(Legalizer *self, const Inst *whole, Type type, uint64_t offset, uint32_t size)
{
    Inst shape = piece_shape(whole, OP_LOAD_LOW, type, offset);
    Value length = integer(self, TYPE_I32, size);
    return rebuild(self, &shape, type, offset_by(self, whole->args[0], offset), length, 0);
}

static void store_low(Legalizer *self, const Inst *whole, Value vector, uint64_t offset, uint32_t size)
{
    Inst shape = piece_shape(whole, OP_STORE_LOW, TYPE_VOID, offset);
    Value length = integer(self, TYPE_I32, size);
    rebuild(self, &shape, TYPE_VOID, offset_by(self, whole->args[0], offset), vector, length);
}

static Value load_low_bytes(Legalizer *self, const Inst *whole, Type type, uint64_t offset, uint32_t bytes)
{
    Type half = type_with_lanes(type, type_lanes(type) / 2);
    uint32_t half_bytes = bytes_of(type) / 2;
    if (bytes == bytes_of(type))
        return load_piece(self, whole, type, offset);
    if (self->lowering->moves_any_low_bytes)
        return load_low(self, whole, type, offset, bytes);
    if (is_legal_type(self, half)) {
        Value low = load_low_bytes(self, whole, half, offset, MIN(bytes, half_bytes));
        return lowering_join(
            &self->builder, low,
            bytes > half_bytes ? load_low_bytes(self, whole, half, offset + half_bytes, bytes - half_bytes) : 0);
    }
    Type bytes_type = type_vector(TYPE_I8, bytes_of(type));
    if (count_ones(bytes) > 2 && bytes < self->word_bits / 4 &&
        target_supports(self, OP_PERMUTE, bytes_type, bytes_type))
        return cast(self, OP_BITCAST, type, load_both_ends(self, whole, bytes_type, offset, bytes));
    if (count_ones(bytes) > 1 && offset >= bytes_of(type) && bytes_of(type) * 8 == self->least_vector_bits) {
        uint32_t early = bytes_of(type) - bytes;
        Value last = load_piece(self, whole, type, offset - early);
        return slice_lanes(self, last, early * 8 / type_width(type), type_lanes(type), 0);
    }
    Value result = constant_poison(self->fn, type);
    for (uint32_t at = 0, size; at < bytes; at += size) {
        size = leading_piece_size(self, bytes - at);
        if (!at && size >= 4) {
            result = load_low(self, whole, type, offset, size);
        } else {
            Value piece = load_piece(self, whole, type_int(8 * size), offset + at);
            result = with_lane(self, in_lanes_of(self, result, size), piece, at / size);
        }
    }
    return cast(self, OP_BITCAST, type, result);
}

static void store_low_bytes(Legalizer *self, const Inst *whole, Value vector, uint64_t offset, uint32_t bytes)
{
    Type type = type_of(self, vector);
    uint32_t half_lanes = type_lanes(type) / 2, half_bytes = bytes_of(type) / 2;
    if (bytes == bytes_of(type)) {
        store_piece(self, whole, vector, offset);
        return;
    }
    if (self->lowering->moves_any_low_bytes) {
        store_low(self, whole, vector, offset, bytes);
        return;
    }
    if (is_legal_type(self, type_with_lanes(type, half_lanes))) {
        for (uint32_t i = 0, at = 0; at < bytes; i++, at += half_bytes)
            store_low_bytes(self, whole, slice_lanes(self, vector, i * half_lanes, half_lanes, 0), offset + at,
                            MIN(bytes - at, half_bytes));
        return;
    }
    for (uint32_t at = 0, size; at < bytes; at += size) {
        size = leading_piece_size(self, bytes - at);
        if (!at && size >= 4)
            store_low(self, whole, vector, offset, size);
        else
            store_piece(self, whole, lane_of(self, in_lanes_of(self, vector, size), at / size), offset + at);
    }
}

static Value access_as(Legalizer *self, const Inst *inst, Type type, Value stored)
{
    if (inst->op == OP_LOAD)
        return load_piece(self, inst, type, 0);
    store_piece(self, inst, stored, 0);
    return done(self);
}

static Value access_each_lane(Legalizer *self, const Inst *inst, Type type, uint32_t lane_bytes)
{
    Value *lanes = new_values(self, type_lanes(type));
    for (uint32_t i = 0; i < type_lanes(type); i++) {
        if (inst->op == OP_LOAD)
            lanes[i] = load_piece(self, inst, type_element(type), (uint64_t)i * lane_bytes);
        else
            store_piece(self, inst, lane_of(self, inst->args[1], i), (uint64_t)i * lane_bytes);
    }
    return inst->op == OP_LOAD ? build_vector(&self->builder, type, lanes) : done(self);
}

/* A part of a register that may lie across two aligned ones takes more work than a whole one. */
static bool is_better_overlapped(const Legalizer *self, const Inst *inst, uint32_t size)
{
    return self->lowering->moves_any_low_bytes && !(inst->flags & FLAG_VOLATILE) && inst->detail < log2_ceiling(size);
}

/* Accesses the register's worth that ends with the vector. A load gives the vector's last part. */
static Value access_last_register(Legalizer *self, const Inst *inst, Type type, Type part)
{
    uint32_t lanes = type_lanes(part), offset = bytes_of(type) - bytes_of(part);
    if (inst->op == OP_LOAD)
        return slice_lanes(self, load_piece(self, inst, part, offset), lanes - type_lanes(type) % lanes, lanes, 0);
    store_piece(self, inst, slice_lanes(self, inst->args[1], type_lanes(type) - lanes, lanes, 0), offset);
    return 0;
}

static Value access_each_part(Legalizer *self, const Inst *inst, Type type)
{
    if (inst->op == OP_STORE && store_fields(self, inst))
        return done(self);
    Split split = split_type(self, type);
    Value *parts = new_values(self, split.count);
    for (uint32_t i = 0, offset = 0; i < split.count; i++, offset += bytes_of(split.part)) {
        uint32_t bytes = MIN(bytes_of(split.part), bytes_of(type) - offset);
        if (i && bytes < bytes_of(split.part) && is_better_overlapped(self, inst, bytes))
            parts[i] = access_last_register(self, inst, type, split.part);
        else if (inst->op == OP_LOAD)
            parts[i] = load_low_bytes(self, inst, split.part, offset, bytes);
        else
            store_low_bytes(self, inst, part_of(self, inst->args[1], i), offset, bytes);
    }
    if (inst->op != OP_LOAD)
        return done(self);
    Value result = from_parts(self, type, parts);
    if (split.count > 1)
        note_wide_load(self, inst, result, parts[0]);
    return result;
}

Value lower_vector_access(Legalizer *self, const Inst *inst)
{
    bool loads = inst->op == OP_LOAD;
    Value stored = inst->args[1];
    Type type = loads ? inst->type : type_of(self, stored), carrier = carrier_type(self, type);
    uint32_t width = layout_lane_bits(self->fn->module, type);
    if (width % 8) {
        Type bits = integer_type(self, width * type_lanes(type));
        Value result = access_as(self, inst, bits, loads ? 0 : cast(self, OP_BITCAST, bits, stored));
        return loads ? cast(self, OP_BITCAST, type, result) : result;
    }
    if (is_scalarized(self, type) || type_width(carrier) != width)
        return access_each_lane(self, inst, type, width / 8);
    if (carrier == type)
        return access_each_part(self, inst, type);
    Value result = access_as(self, inst, carrier, loads ? 0 : carrier_of(self, stored));
    return loads ? from_carrier(self, type, result) : result;
}
