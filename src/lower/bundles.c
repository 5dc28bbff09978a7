/* lower/bundles.c: how each illegal type is held in legal ones. */
#include "lower/legalizer.h"

bool is_uncommon_legal_type(const Legalizer *self, Type type)
{
    if (type_kind(type) >= KIND_STRUCT || !is_power_of_two(type_lanes(type)))
        return false;
    if (type_is_scalable(type))
        return is_legal_scalable_type(self, type);
    if (type_is_int(type) && (type_width(type) < 8 || !is_power_of_two(type_width(type))))
        return false;
    return !(type_is_vector(type) && type_is_pointer(type)) && self->lowering->has_type(self->context->target, type);
}

void check_growth(const Legalizer *self)
{
    enum { OPERANDS_PER_VALUE = 16 };
    if (self->fn->inst_count + self->fn->extra.count / OPERANDS_PER_VALUE > self->most_values)
        func_fail(self->fn, self->current, "the function is too large, once its values are split to fit the target");
}

Type integer_type(const Legalizer *self, uint32_t width)
{
    if (width > MAX_INT_WIDTH)
        func_fail(self->fn, self->current, "this needs an integer of %u bits, and the limit is %d", width,
                  MAX_INT_WIDTH);
    return type_int(width);
}

static Type carrier_element(const Legalizer *self, Type type)
{
    Type element = type_element(type);
    uint32_t width = layout_lane_bits(self->fn->module, element);
    if (type_is_pointer(type))
        return type_is_vector(type) ? type_int(width) : type;
    if (type_is_float(type) && (width > 16 || is_legal_type(self, element)))
        return element;
    if (width > self->word_bits)
        return integer_type(self, (uint32_t)align_up(width, self->word_bits));
    Type rounded = type_int(MAX(8, 1U << log2_ceiling(width)));
    return is_legal_type(self, rounded) ? rounded : TYPE_I32;
}

bool is_scalarized(const Legalizer *self, Type vector)
{
    if (type_is_scalable(vector))
        return false;
    Type element = carrier_element(self, vector);
    uint32_t lanes = self->most_vector_bits / type_width(element);
    return type_lanes(vector) == 1 || lanes < 2 || !is_legal_type(self, type_vector(element, lanes));
}

Type carrier_type(const Legalizer *self, Type type)
{
    if (is_legal_type(self, type) || (type_is_vector(type) && is_scalarized(self, type)))
        return type;
    if (!type_is_mask(type))
        return type_with_element(type, carrier_element(self, type));
    if (type_is_scalable(type))
        return type;
    uint32_t filling = self->least_vector_bits >> log2_ceiling(type_lanes(type));
    return with_width(type, self->wanted_mask_bits ? self->wanted_mask_bits
                                                   : MAX(8, MIN(filling, self->context->target->register_bits)));
}

bool needs_carrier(const Legalizer *self, Type type)
{
    return carrier_type(self, type) != type;
}

Split split_type(const Legalizer *self, Type type)
{
    uint32_t lanes = type_lanes(type), width = type_width(type);
    if (is_legal_type(self, type))
        return (Split){type, 1};
    if (!type_is_vector(type))
        return (Split){self->word, (width + self->word_bits - 1) / self->word_bits};
    if (type_is_scalable(type))
        return split_scalable_type(self, type);
    if (is_scalarized(self, type))
        return (Split){type_element(type), lanes};
    uint32_t bits = MAX(self->least_vector_bits, MIN(width << log2_ceiling(lanes), self->most_vector_bits));
    return (Split){type_with_lanes(type, bits / width), (lanes * width + bits - 1) / bits};
}

Value *new_values(Legalizer *self, uint32_t count)
{
    return NEW_ARRAY(self->scratch, Value, count);
}

Value bundle(Legalizer *self, Type type, const Value *contents, uint32_t count)
{
    check_growth(self);
    Value v = func_add(self->fn, &(Inst){.op = OP_AGGREGATE, .type = type, .count = count & MAX_OPERANDS}, contents);
    VECTOR_PUSH(self->scratch, self->bundles, v);
    return v;
}

Value bundle_pair(Legalizer *self, Type type, Value first, Value second)
{
    return bundle(self, type, (Value[]){first, second}, 2);
}

Value constant_carrier(Legalizer *self, Value v, Type type)
{
    Func *fn = self->fn;
    const Inst constant = fn->insts[v];
    bool is_mask = type_is_mask(constant.type);
    if (value_is_undefined(fn, v))
        return is_mask ? constant_zero(fn, type) : constant_undef(fn, type);
    if (constant.op == OP_CONST)
        return constant_bits(fn, type, is_mask ? -constant.bits : constant.bits);
    uint32_t words_per_lane = constant_lane_words(type), lanes = type_lanes(type);
    uint64_t *words = NEW_UNINITIALIZED(self->scratch, uint64_t, lanes * words_per_lane);
    for (uint32_t i = 0; i < lanes * words_per_lane; i++) {
        uint64_t word = constant_word(&constant, i / words_per_lane, i % words_per_lane);
        words[i] = is_mask ? -word : word;
    }
    return constant_words(fn, type, words);
}

Value carrier_of(Legalizer *self, Value v)
{
    Type type = carrier_type(self, type_of(self, v));
    if (type == type_of(self, v))
        return v;
    return value_is_constant(self->fn, v) ? constant_carrier(self, v, type) : func_operand(self->fn, v, 0);
}

Value from_carrier(Legalizer *self, Type type, Value carrier)
{
    return type_of(self, carrier) == type ? carrier : bundle(self, type, &carrier, 1);
}

static Value constant_part(Legalizer *self, Value v, uint32_t index)
{
    Func *fn = self->fn;
    const Inst constant = fn->insts[v];
    Type part = split_type(self, constant.type).part;
    if (value_is_undefined(fn, v))
        return constant.op == OP_POISON ? constant_poison(fn, part) : constant_undef(fn, part);
    if (!type_is_vector(constant.type)) {
        uint32_t bit = index * self->word_bits;
        return constant_bits(fn, part, constant_word(&constant, 0, bit / 64) >> bit % 64);
    }
    if (!type_is_vector(part))
        return constant_lane(fn, v, index);
    if (constant.op == OP_CONST)
        return constant_bits(fn, part, constant.bits);
    /* Spare lanes repeat the last, which keeps a splat one. */
    uint32_t lanes = type_lanes(part);
    uint64_t *words = NEW_UNINITIALIZED(self->scratch, uint64_t, lanes);
    for (uint32_t i = 0; i < lanes; i++)
        words[i] = constant_word(&constant, MIN(index * lanes + i, type_lanes(constant.type) - 1), 0);
    return constant_words(fn, part, words);
}

Value part_of(Legalizer *self, Value v, uint32_t index)
{
    if (func_op(self->fn, v) == OP_AGGREGATE)
        return func_operand(self->fn, v, index);
    return is_legal_type(self, type_of(self, v)) ? v : constant_part(self, v, index);
}

Value *parts_of(Legalizer *self, Value v)
{
    uint32_t count = split_type(self, type_of(self, v)).count;
    Value *parts = new_values(self, count);
    for (uint32_t i = 0; i < count; i++)
        parts[i] = part_of(self, v, i);
    return parts;
}

Value from_parts(Legalizer *self, Type type, const Value *parts)
{
    return is_legal_type(self, type) ? parts[0] : bundle(self, type, parts, split_type(self, type).count);
}

Value begin_phi(Legalizer *self, Block block, Type type)
{
    if (is_legal_type(self, type))
        return build_phi(self->fn, block, type);
    bool is_aggregate = type_is_aggregate(type);
    if (!is_aggregate && needs_carrier(self, type))
        return from_carrier(self, type, begin_phi(self, block, carrier_type(self, type)));
    Split split = is_aggregate ? (Split){.count = member_count(self, type)} : split_type(self, type);
    Value *phis = new_values(self, split.count);
    for (uint32_t i = 0; i < split.count; i++)
        phis[i] = begin_phi(self, block, is_aggregate ? type_member(self->fn->module, type, i) : split.part);
    return bundle(self, type, phis, split.count);
}

static void set_phi_contents(Legalizer *self, Value phi, uint32_t index, Value operand)
{
    Func *fn = self->fn;
    Type type = type_of(self, phi);
    if (func_op(fn, phi) == OP_PHI) {
        func_set_operand(fn, phi, index, operand);
        return;
    }
    for (uint32_t i = 0; i < fn->insts[phi].count; i++) {
        Value inner = func_operand(fn, phi, i), incoming;
        if (type_is_aggregate(type))
            incoming = member_of(self, operand, i);
        else if (!needs_carrier(self, type))
            incoming = part_of(self, operand, i);
        else if (type_is_mask(type))
            incoming = mask_lanes(self, operand, type_width(type_of(self, inner)));
        else
            incoming = carrier_of(self, operand);
        set_phi_contents(self, inner, index, incoming);
    }
}

void set_phi_operand(Legalizer *self, Value phi, Block block, uint32_t index, Value operand)
{
    Builder saved = self->builder;
    builder_move_before(&self->builder, block_terminator(self->fn, block_predecessor(self->fn, block, index)));
    set_phi_contents(self, phi, index, operand);
    self->builder = saved;
}
