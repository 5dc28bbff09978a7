/* lower/scalable/lanes.c: makes scalable vectors from scalars, and reads and writes single lanes. */
#include "lower/scalable/scalable.h"

static Value lower_splat(Legalizer *self, const Inst *inst, Split split)
{
    if (split.count == 1)
        return type_is_mask(inst->type) ? first_lanes(self, inst->type, cast(self, OP_SEXT, TYPE_I64, inst->args[0]))
                                        : 0;
    Value *parts = new_values(self, split.count);
    for (uint32_t i = 0; i < split.count; i++)
        parts[i] = i ? parts[0] : build_splat(&self->builder, split.part, inst->args[0]);
    return from_parts(self, inst->type, parts);
}

static Value lower_step_vector(Legalizer *self, const Inst *inst, Split split)
{
    if (type_is_mask(inst->type))
        fail_unsupported(self, inst);
    if (split.count == 1)
        return 0;
    Value *parts = new_values(self, split.count);
    Value step =
        build_splat(&self->builder, split.part, build_lane_count(&self->builder, type_element(split.part), split.part));
    for (uint32_t i = 0; i < split.count; i++)
        parts[i] = i ? binary(self, OP_ADD, parts[i - 1], step) : rebuild(self, inst, split.part, 0, 0, 0);
    return from_parts(self, inst->type, parts);
}

static Value lower_active_lanes(Legalizer *self, const Inst *inst, Split split)
{
    Value start = inst->args[0], end = inst->args[1];
    if (type_width(type_of(self, start)) > 64)
        fail_unsupported(self, inst);
    if (split.count == 1 && type_of(self, start) == TYPE_I64)
        return 0;
    start = resize(self, TYPE_I64, start, false);
    end = resize(self, TYPE_I64, end, false);
    Value *parts = new_values(self, split.count);
    for (uint32_t i = 0; i < split.count; i++) {
        Value sooner =
            i ? binary(self, OP_USUB_SAT, end, times_vscale(self, (int64_t)i * type_lanes(split.part))) : end;
        parts[i] = rebuild(self, inst, split.part, start, sooner, 0);
    }
    return from_parts(self, inst->type, parts);
}

static Value lower_extraction(Legalizer *self, const Inst *inst, Split split)
{
    Value vector = inst->args[0], index = resize(self, TYPE_I64, inst->args[1], false);
    uint32_t lanes = type_lanes(split.part);
    uint64_t number;
    bool is_in_first = value_as_unsigned(self->fn, index, &number) && number < lanes;
    if (type_is_mask(split.part) && !value_is_zero(self->fn, index)) {
        Type wide = with_width(type_of(self, vector), container_bits(self, lanes));
        return cast(self, OP_TRUNC, TYPE_I1, lane_at(self, cast(self, OP_ZEXT, wide, vector), index));
    }
    Value first = part_of(self, vector, 0);
    if (first == vector && index == inst->args[1])
        return 0;
    Value lane = lane_at(self, first, index);
    for (uint32_t i = 1; i < split.count && !is_in_first; i++) {
        Value start = times_vscale(self, (int64_t)i * lanes);
        Value within_part = binary(self, OP_SUB, index, start);
        Value later = lane_at(self, part_of(self, vector, i), within_part);
        lane = choose(self, compare(self, ICMP_UGE, index, start), later, lane);
    }
    return lane;
}

static Value lower_insertion(Legalizer *self, const Inst *inst)
{
    Value everywhere = build_splat(&self->builder, inst->type, inst->args[1]);
    if (value_is_undefined(self->fn, inst->args[0]))
        return everywhere;
    Value index = resize(self, TYPE_I64, inst->args[2], false);
    Value mask = first_lanes(self, inst->type, binary_int(self, OP_ADD, index, 1));
    if (!value_is_zero(self->fn, index))
        mask = binary(self, OP_XOR, mask, first_lanes(self, inst->type, index));
    return choose(self, mask, everywhere, inst->args[0]);
}

Value lower_scalable_lanes(Legalizer *self, const Inst *inst)
{
    Split split = split_type(self, inst->op == OP_EXTRACT_LANE ? type_of(self, inst->args[0]) : inst->type);
    switch (inst->op) {
    case OP_SPLAT: return lower_splat(self, inst, split);
    case OP_STEP_VECTOR: return lower_step_vector(self, inst, split);
    case OP_ACTIVE_LANE_MASK: return lower_active_lanes(self, inst, split);
    case OP_EXTRACT_LANE: return lower_extraction(self, inst, split);
    default: return lower_insertion(self, inst);
    }
}
