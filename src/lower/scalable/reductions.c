/* lower/scalable/reductions.c: what combines the lanes of a scalable vector, into one or into fewer. */
#include "lower/scalable/scalable.h"

/* From the last part to the first. Each count stands if it is short of its part's lanes. */
static Value find_first_lane(Legalizer *self, const Inst *inst, Split split)
{
    Value lanes = times_vscale(self, type_lanes(split.part)), first = 0;
    for (uint32_t i = split.count; i--;) {
        Value own = rebuild(self, inst, TYPE_I64, part_of(self, inst->args[0], i), 0, 0);
        Value later = first ? binary(self, OP_ADD, first, lanes) : 0;
        first = later ? choose(self, compare(self, ICMP_ULT, own, lanes), own, later) : own;
    }
    return first;
}

static Value count_lanes(Legalizer *self, Value mask)
{
    return build_op(&self->builder, OP_COUNT_LANES, TYPE_I64, 0, mask, 0, 0);
}

static Value reduce_mask(Legalizer *self, const Inst *inst, Split split)
{
    Value mask = inst->args[0];
    if (inst->op == OP_FIRST_LANE)
        return split.count > 1 ? find_first_lane(self, inst, split) : 0;
    Op step = inst->op == OP_COUNT_LANES ? OP_ADD : reduction_step(inst->op);
    if (inst->op != OP_COUNT_LANES && (step == OP_ADD || step == OP_XOR))
        return cast(self, OP_TRUNC, TYPE_I1, count_lanes(self, mask));
    step = step == OP_ADD ? step : step == OP_OR || step == OP_UMAX || step == OP_SMIN ? OP_OR : OP_AND;

    bool is_joined = func_op(self->fn, mask) == OP_JOIN;
    uint32_t lanes = type_lanes(split.part) >> is_joined, count = split.count << is_joined;
    if (count == 1 && (step == OP_ADD || inst->op == reduction_with_step(step)))
        return 0;
    Value total = 0;
    for (uint32_t i = 0; i < count; i++) {
        Value piece = piece_of(self, mask, i * lanes, lanes);
        piece = step == OP_ADD ? count_lanes(self, piece) : piece;
        total = total ? binary(self, step, total, piece) : piece;
    }
    return step == OP_ADD ? total : build_op(&self->builder, reduction_with_step(step), TYPE_I1, 0, total, 0, 0);
}

static Value reduce_by_loop(Legalizer *self, const Inst *inst, Value start, Value vector)
{
    InlineLoop loop = begin_lane_loop(self, &start, 1);
    Value total = build_binary_flags(&self->builder, reduction_step(inst->op), inst->flags, loop.variables[1],
                                     lane_at(self, vector, loop.variables[0]));
    end_lane_loop(self, &loop, type_of(self, vector), &total);
    return total;
}

/* What changes nothing, for the first step of a loop. */
static Value neutral_start(Legalizer *self, const Inst *inst)
{
    Op step = reduction_step(inst->op);
    return step == OP_ADD || step == OP_XOR || step == OP_MUL ? integer(self, inst->type, step == OP_MUL)
                                                              : lane_of(self, inst->args[0], 0);
}

Value lower_scalable_reduction(Legalizer *self, const Inst *inst)
{
    bool has_start = inst->count == 2;
    Value vector = inst->args[has_start], start = has_start ? inst->args[0] : 0;
    Type type = type_of(self, vector);
    if (needs_carrier(self, type))
        return reduce_by_loop(self, inst, has_start ? start : neutral_start(self, inst), vector);
    Split split = split_type(self, type);
    if (type_is_mask(type))
        return reduce_mask(self, inst, split);
    if (split.count == 1)
        return target_accepts(self, inst)
                   ? 0
                   : reduce_by_loop(self, inst, has_start ? start : neutral_start(self, inst), vector);
    bool is_in_order = has_start && !(inst->flags & FLAG_REASSOC);
    vector = part_of(self, vector, 0);
    for (uint32_t i = 1; i < split.count; i++) {
        Value part = part_of(self, inst->args[has_start], i);
        start = is_in_order ? rebuild(self, inst, inst->type, start, vector, 0) : start;
        vector = is_in_order ? part
                             : build_binary_flags(&self->builder, reduction_step(inst->op), inst->flags, vector, part);
    }
    return rebuild(self, inst, inst->type, has_start ? start : vector, vector, 0);
}

/* Dot products. */

static Value dot(Legalizer *self, unsigned op, Value totals, Value first, Value second)
{
    return build_op(&self->builder, op, type_of(self, totals), 0, totals, first, second);
}

static Value add_pieces(Legalizer *self, Value totals, Value terms)
{
    uint32_t lanes = type_lanes(type_of(self, totals));
    Value sum = piece_of(self, terms, 0, lanes);
    for (uint32_t first = lanes; first < type_lanes(type_of(self, terms)); first += lanes)
        sum = binary(self, OP_ADD, sum, piece_of(self, terms, first, lanes));
    return binary(self, OP_ADD, totals, sum);
}

/* As a signed number, a ^ sign is less by half the range. The rest is added in two quarters, which are positive. */
static Value dot_with_mixed_signs(Legalizer *self, const Inst *inst, Type narrow)
{
    uint64_t sign = sign_bit(type_width(narrow));
    Value second = inst->args[2], quarter = integer(self, narrow, (int64_t)(sign / 2));
    Value totals = dot(self, OP_SDOT, inst->args[0], second, quarter);
    totals = dot(self, OP_SDOT, totals, second, quarter);
    return dot(self, OP_SDOT, totals, binary_int(self, OP_XOR, inst->args[1], (int64_t)sign), second);
}

/* In the legal form all three operands fill a register. */
Value lower_scalable_dot_product(Legalizer *self, const Inst *inst)
{
    Type type = inst->type, narrow = type_of(self, inst->args[1]);
    Value totals = inst->args[0], first = inst->args[1], second = inst->args[2];
    uint32_t width = type_width(narrow), total_width = type_width(type);
    bool is_plain = !needs_carrier(self, type) && !needs_carrier(self, narrow) && width >= 8 && width < total_width &&
                    is_legal_type(self, type) && container_bits(self, type_lanes(type)) == total_width;
    uint32_t lanes = is_plain ? part_lanes(self, narrow) : 0;
    if (is_plain && lanes < type_lanes(narrow)) {
        for (uint32_t start = 0; start < type_lanes(narrow); start += lanes) {
            Value piece = piece_of(self, first, start, lanes);
            totals = dot(self, inst->op, totals, piece, piece_of(self, second, start, lanes));
        }
        return totals;
    }
    uint32_t container = is_plain ? container_bits(self, lanes) : total_width;
    if (is_plain && container == width) {
        if (target_supports(self, inst->op, type, narrow))
            return 0;
        if (inst->op == OP_USDOT && target_supports(self, OP_SDOT, type, narrow))
            return dot_with_mixed_signs(self, inst, narrow);
        if (total_width == 8 * width) {
            Type halves = type_with_lanes(with_width(type, total_width / 2), 2 * type_lanes(type));
            Value sums = dot(self, inst->op, integer(self, halves, 0), first, second);
            return dot(self, inst->op == OP_UDOT ? OP_UDOT : OP_SDOT, totals, sums, integer(self, halves, 1));
        }
        container = 2 * width;
    }
    first = resize(self, with_width(narrow, container), first, inst->op == OP_SDOT);
    second = resize(self, with_width(narrow, container), second, inst->op != OP_UDOT);
    return container < total_width ? dot(self, inst->op == OP_UDOT ? OP_UDOT : OP_SDOT, totals, first, second)
                                   : add_pieces(self, totals, binary(self, OP_MUL, first, second));
}
