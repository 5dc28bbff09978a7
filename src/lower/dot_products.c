/* lower/dot_products.c: UDOT, SDOT and USDOT. In their legal form all three operands are registers of one size. */
#include "ir/effects.h"
#include "lower/legalizer.h"

enum { LEAST_NARROW_SUM_BITS = 128 };

static Value dot(Legalizer *self, unsigned op, Value totals, Value first, Value second)
{
    return build_op(&self->builder, op, type_of(self, totals), 0, totals, first, second);
}

static uint32_t bits_of(Type type)
{
    return type_lanes(type) * type_width(type);
}

/* `terms` has the same lanes, but may have a multiple of them. */
static Value add_slices(Legalizer *self, Value totals, Value terms)
{
    uint32_t lanes = type_lanes(type_of(self, totals));
    while (type_lanes(type_of(self, terms)) % (2 * lanes) == 0) {
        uint32_t half = type_lanes(type_of(self, terms)) / 2;
        Value low = slice_lanes(self, terms, 0, half, 0);
        terms = binary(self, OP_ADD, low, slice_lanes(self, terms, half, half, 0));
    }
    for (uint32_t first = 0; first < type_lanes(type_of(self, terms)); first += lanes)
        totals = binary(self, OP_ADD, totals, slice_lanes(self, terms, first, lanes, 0));
    return totals;
}

static Value multiply_extended(Legalizer *self, const Inst *inst)
{
    Type wide = with_width(type_of(self, inst->args[1]), type_width(inst->type));
    Value first = resize(self, wide, inst->args[1], inst->op == OP_SDOT);
    Value second = resize(self, wide, inst->args[2], inst->op != OP_UDOT);
    return add_slices(self, inst->args[0], binary(self, OP_MUL, first, second));
}

static bool is_plain_vector(const Legalizer *self, Type type)
{
    return !is_scalarized(self, type) && !needs_carrier(self, type) && is_power_of_two(type_lanes(type));
}

Value lower_dot_product(Legalizer *self, const Inst *inst)
{
    Type narrow = type_of(self, inst->args[1]);
    if (!is_plain_vector(self, inst->type) || !is_plain_vector(self, narrow) ||
        type_width(narrow) == type_width(inst->type))
        return multiply_extended(self, inst);
    Split split = split_type(self, narrow);
    Type sums = type_vector(type_element(inst->type), bits_of(split.part) / type_width(inst->type));
    Value first = inst->args[1], second = inst->args[2], totals = inst->args[0];
    if (type_lanes(narrow) < type_lanes(split.part)) {
        first = slice_lanes(self, first, 0, type_lanes(split.part), integer(self, narrow, 0));
        second = func_op(self->fn, second) == OP_CONST
                     ? constant_bits(self->fn, split.part, self->fn->insts[second].bits)
                     : unary(self, OP_FREEZE, part_of(self, second, 0));
    }
    /* One addition to the totals keeps a loop's carried chain short. */
    bool goes_straight_in = sums == inst->type && split.count == 1;
    Value sum = goes_straight_in ? totals : integer(self, sums, 0);
    for (uint32_t i = 0; i < split.count; i++) {
        Value second_part = part_of(self, second, i);
        sum = dot(self, inst->op, sum, part_of(self, first, i), second_part);
    }
    if (goes_straight_in)
        return sum;
    uint32_t lanes = MAX(type_lanes(sums), type_lanes(inst->type));
    /* With registers so long, most lanes may be spare. No product is added to a later lane than its own. */
    if (self->lowering->moves_any_low_bytes)
        lanes = MIN(lanes, type_lanes(narrow));
    return add_slices(self, totals, slice_lanes(self, sum, 0, lanes, integer(self, sums, 0)));
}

/* The even or the odd lanes, extended where they lie. */
static Value every_other_lane(Legalizer *self, Value vector, bool is_odd, bool is_signed)
{
    Type type = type_of(self, vector);
    uint32_t width = type_width(type);
    Value pairs = cast(self, OP_BITCAST, type_vector(type_int(2 * width), type_lanes(type) / 2), vector);
    if (!is_odd && !is_signed)
        return binary_int(self, OP_AND, pairs, (int64_t)low_mask(width));
    return binary_int(self, is_signed ? OP_ASHR : OP_LSHR, is_odd ? pairs : binary_int(self, OP_SHL, pairs, width),
                      width);
}

Value expand_dot_product(Legalizer *self, const Inst *inst)
{
    uint32_t width = type_width(type_of(self, inst->args[1]));
    /* Few targets have a signed shift of 64 bits. */
    if (width == 32 && inst->op != OP_UDOT)
        return multiply_extended(self, inst);
    /* A register's worth cannot overflow lanes of four times the width, nor a plain sum lanes of twice. */
    uint64_t factor;
    bool only_sums = value_as_unsigned(self->fn, inst->args[2], &factor) && factor == 1;
    if (type_width(inst->type) == 64 && (width == 8 || (width == 16 && only_sums))) {
        Type halves = type_vector(TYPE_I32, 2 * type_lanes(inst->type));
        Value sums = dot(self, inst->op, integer(self, halves, 0), inst->args[1], inst->args[2]);
        return dot(self, inst->op == OP_UDOT ? OP_UDOT : OP_SDOT, inst->args[0], sums, integer(self, halves, 1));
    }
    Value sum = integer(self, inst->type, 0);
    for (uint32_t is_odd = 0; is_odd < 2; is_odd++) {
        Value first = every_other_lane(self, inst->args[1], is_odd, inst->op == OP_SDOT);
        Value second = every_other_lane(self, inst->args[2], is_odd, inst->op != OP_UDOT);
        /* Either kind of lane now reads rightly as signed. */
        sum = dot(self, inst->op == OP_UDOT && width == 16 ? OP_UDOT : OP_SDOT, sum, first, second);
    }
    return binary(self, OP_ADD, inst->args[0], sum);
}

bool may_be_narrow_sum(const Legalizer *self, const Inst *sum)
{
    const Inst *terms = &self->fn->insts[sum->args[0]];
    const Inst *factor = terms->op == OP_MUL ? &self->fn->insts[terms->args[0]] : terms;
    if ((factor->op != OP_ZEXT && factor->op != OP_SEXT) || terms->uses != 1 || type_is_scalable(terms->type))
        return false;
    Type narrow = type_of(self, factor->args[0]);
    return is_power_of_two(type_width(terms->type)) && type_width(terms->type) <= 64 && type_width(narrow) >= 8 &&
           is_power_of_two(bits_of(narrow)) && bits_of(narrow) >= LEAST_NARROW_SUM_BITS;
}

void recognize_narrow_sums(Legalizer *self)
{
    Func *fn = self->fn;
    for (Value v = 1, end = fn->inst_count; v < end; v++) {
        if (func_op(fn, v) != OP_REDUCE_ADD || !may_be_narrow_sum(self, &fn->insts[v]))
            continue;
        Builder builder = builder_before(fn, v);
        Value terms = func_operand(fn, v, 0);
        Type type = type_with_lanes(type_of(self, terms), LEAST_NARROW_SUM_BITS / type_width(type_of(self, terms)));
        Value ones = integer(self, type_of(self, terms), 1);
        Value totals = build_op(&builder, OP_UDOT, type, 0, constant_zero(fn, type), terms, ones);
        if (op_is_dot_product(func_op(fn, totals)) && func_operand(fn, totals, 1) != terms)
            func_set_operand(fn, v, 0, totals);
    }
    func_delete_dead_code(fn, self->scratch);
}
