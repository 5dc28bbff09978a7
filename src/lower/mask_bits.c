/* lower/mask_bits.c: rearranging masks on a target with mask registers, where a mask is a row of bits whatever lanes
 * carry it for now. */
#include "lower/legalizer.h"

enum { MAX_RUNS = 2 };

static Value build_on_masks(Legalizer *self, Op op, Type type, Value first, Value second, uint32_t bits)
{
    Inst shape = {.op = op, .type = type, .count = second ? 2 : 1, .bits = bits};
    return build_inst(&self->builder, &shape, (Value[]){first, second});
}

/* A legal carrier of any type that starts with these lanes. */
static Value register_with(Legalizer *self, Value carrier, uint32_t first, uint32_t count)
{
    uint32_t part_lanes = type_lanes(split_type(self, type_of(self, carrier)).part);
    if (first % part_lanes + count <= part_lanes) {
        Value part = part_of(self, carrier, first / part_lanes);
        return first % part_lanes
                   ? build_on_masks(self, OP_SLICE_MASK, type_of(self, part), part, 0, first % part_lanes)
                   : part;
    }
    uint32_t half = 1U << (log2_ceiling(count) - 1);
    Value low = register_with(self, carrier, first, half),
          high = register_with(self, carrier, first + half, count - half);
    return build_on_masks(self, OP_JOIN_MASKS, split_type(self, type_vector(TYPE_I8, 2 * half)).part, low, high, half);
}

Value regroup_mask(Legalizer *self, Value carrier, uint32_t first, Type type)
{
    Split split = split_type(self, type);
    uint32_t part_lanes = type_lanes(split.part);
    Value *parts = new_values(self, split.count);
    for (uint32_t i = 0, at = 0; i < split.count; i++, at += part_lanes) {
        parts[i] = register_with(self, carrier, first + at, MIN(part_lanes, type_lanes(type) - at));
        if (type_of(self, parts[i]) != split.part)
            parts[i] = build_on_masks(self, OP_SLICE_MASK, split.part, parts[i], 0, 0);
    }
    return from_parts(self, type, parts);
}

/* Lanes that stand side by side both in the operands of a shuffle and in its result. */
typedef struct Run {
    uint32_t from, to, count;
} Run;

/* Leaves out the lanes that are zero or poison. Returns more than MAX_RUNS if there are more. */
static uint32_t find_runs(const Legalizer *self, const Inst *inst, Run *runs)
{
    uint32_t source_lanes = type_lanes(type_of(self, inst->args[0])), count = 0;
    for (uint32_t i = 0; i < type_lanes(inst->type); i++) {
        uint32_t from = (uint32_t)inst->mask[i];
        if (inst->mask[i] < 0 || value_is_zero(self->fn, inst->args[from / source_lanes]))
            continue;
        Run *last = &runs[count ? count - 1 : 0];
        if (count && from != source_lanes && last->to + last->count == i && last->from + last->count == from)
            last->count++;
        else if (count++ < MAX_RUNS)
            runs[count - 1] = (Run){from, i, 1};
        else
            break;
    }
    return count;
}

Value shuffle_mask_bits(Legalizer *self, const Inst *inst)
{
    Run runs[MAX_RUNS] = {0};
    uint32_t count = find_runs(self, inst, runs), lanes = type_lanes(inst->type);
    uint32_t source_lanes = type_lanes(type_of(self, inst->args[0]));
    if (count == 1 && runs->count == lanes && runs->from % source_lanes % lanes == 0) {
        Value carrier = carrier_of(self, inst->args[runs->from / source_lanes]);
        Type type = type_with_lanes(type_of(self, carrier), lanes);
        return from_carrier(self, inst->type, regroup_mask(self, carrier, runs->from % source_lanes, type));
    }
    if (count > MAX_RUNS || MAX(lanes, source_lanes) > self->word_bits)
        return 0;
    Value bits = integer(self, self->word, 0);
    for (const Run *run = runs; run < runs + count; run++) {
        Value moved = resize(self, self->word, mask_to_integer(self, inst->args[run->from / source_lanes]), false);
        moved = binary_int(self, OP_LSHR, moved, run->from % source_lanes);
        if (run->from % source_lanes + run->count < source_lanes)
            moved = binary_int(self, OP_AND, moved, (int64_t)low_mask(run->count));
        bits = binary(self, OP_OR, bits, binary_int(self, OP_SHL, moved, run->to));
    }
    return integer_to_mask(self, inst->type, bits);
}

Value leading_lanes_mask(Legalizer *self, Type type, Value count)
{
    count = resize(self, self->word, count, false);
    Value bits = binary_int(self, OP_ADD, binary(self, OP_SHL, integer(self, self->word, 1), count), -1);
    if (type_lanes(type) == self->word_bits) {
        Value all = integer(self, self->word, -1);
        bits = choose(self, compare_int(self, ICMP_EQ, count, self->word_bits), all, bits);
    }
    return integer_to_mask(self, type, bits);
}
