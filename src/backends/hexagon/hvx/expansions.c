/* backends/hexagon/hvx/expansions.c: lanewise operations that HVX lacks, where it has a better way than the
 * legalizer's. Those that need no pair or table are in rules/. */
#include "backends/hexagon/hvx/hvx.h"
#include "backends/hexagon/hvx/lanes.h"
#include "backends/hexagon/hvx/long_lanes.h"
#include "backends/hexagon/hvx/multiply.h"

Folder rules_hvx_lower;

static Value shift_bytes_by_scalar(Builder *builder, Value v, Value amount)
{
    const Inst inst = builder->fn->insts[v];
    if (inst.op == OP_LSHR)
        return v;
    if (inst.op == OP_SHL || rule_is_number(builder->fn, amount, 7))
        return 0;
    if (rule_is_number(builder->fn, amount, 1))
        return HEX_BUILD(builder, V6_VAVGB, inst.type, inst.args[0], constant_zero(builder->fn, inst.type));
    HvxPair wide = HVX_PAIR_ROW(builder, HEX_V6_VSB, hvx_lanes_of(16), inst.args[0]);
    return HEX_BUILD(builder, V6_VASRHBSAT, inst.type, wide.high, wide.low, amount);
}

static Value count_ones_of_bytes(Builder *builder, const Inst *inst)
{
    HvxPair wide = HVX_PAIR_ROW(builder, HEX_V6_VZB, hvx_lanes_of(16), inst->args[0]);
    Value even = build_unary(builder, OP_CTPOP, wide.low);
    return HEX_BUILD(builder, V6_VSHUFFEB, inst->type, build_unary(builder, OP_CTPOP, wide.high), even);
}

/* Looks each half of a byte up. The first 32 entries of a table are its even bytes. */
static Value reverse_bits(Builder *builder, const Inst *inst)
{
    Type bytes = hvx_lanes_of(8);
    Value lanes = type_width(inst->type) > 8 ? build_unary(builder, OP_BSWAP, inst->args[0]) : inst->args[0], halves[2];
    lanes = build_cast(builder, OP_BITCAST, bytes, lanes);
    for (unsigned is_high = 0; is_high < 2; is_high++) {
        uint8_t table[HEX_VECTOR_SIZE] = {0};
        for (size_t i = 0; i < 16; i++)
            table[2 * i] = (uint8_t)((i << 3 & 8) | (i << 1 & 4) | (i >> 1 & 2) | i >> 3) << (is_high ? 0 : 4);
        Value indices = build_binary_int(builder, is_high ? OP_LSHR : OP_AND, lanes, is_high ? 4 : 15);
        halves[is_high] =
            HEX_BUILD(builder, V6_VLUTVVBI, bytes, indices, constant_from_bytes(builder->fn, bytes, table));
    }
    return build_cast(builder, OP_BITCAST, inst->type, build_binary(builder, OP_OR, halves[0], halves[1]));
}

/* A dot product gathers narrow lanes into words at once, which saves one or two rotations. */
static Value sum_narrow_lanes(Builder *builder, const Inst *inst)
{
    Func *fn = builder->fn;
    Value ones = constant_int(fn, func_type(fn, inst->args[0]), 1);
    Value words = build_op(builder, OP_SDOT, HEX_WORDS_TYPE, 0, constant_zero(fn, HEX_WORDS_TYPE), inst->args[0], ones);
    return build_resize(builder, inst->type, build_op(builder, OP_REDUCE_ADD, TYPE_I32, 0, words, 0, 0), false);
}

/* The least number of a lane that is on is the count of those whose running total is still zero. */
static Value find_first_lane(Builder *builder, const Inst *inst)
{
    Func *fn = builder->fn;
    const Inst choice = fn->insts[inst->args[0]];
    uint32_t lanes = type_lanes(choice.type);
    if (choice.op != OP_SELECT || !type_is_vector(func_type(fn, choice.args[0])) ||
        func_op(fn, choice.args[1]) != OP_CONST_DATA || !rule_is_number(fn, choice.args[2], lanes))
        return 0;
    for (uint32_t lane = 0; lane < lanes; lane++) {
        if (constant_word(&fn->insts[choice.args[1]], lane, 0) != lane)
            return 0;
    }
    Type bytes = hvx_lanes_of(8);
    Value totals = HEX_BUILD(builder, V6_VPREFIXQB, bytes, choice.args[0]);
    Value count = hvx_count_mask_bytes(builder, HEX_BUILD(builder, V6_VEQB, bytes, totals, constant_zero(fn, bytes)));
    return build_resize(builder, inst->type, build_binary_int(builder, OP_LSHR, count, hvx_column(choice.type)), false);
}

/* Words have only a signed minimum and maximum. */
static Value reduce_unsigned_words(Builder *builder, const Inst *inst)
{
    Value biased = build_binary_int(builder, OP_XOR, inst->args[0], INT32_MIN);
    Op op = inst->op == OP_REDUCE_UMIN ? OP_REDUCE_SMIN : OP_REDUCE_SMAX;
    return build_binary_int(builder, OP_XOR, build_op(builder, op, inst->type, 0, biased, 0, 0), INT32_MIN);
}

static Value lower_special(Builder *builder, Value v)
{
    const Inst inst = builder->fn->insts[v];
    uint32_t width = type_width(inst.type);
    switch (inst.op) {
    case OP_MUL:
    case OP_SMUL_HIGH:
    case OP_UMUL_HIGH:
    case OP_UDOT:
    case OP_SDOT:
    case OP_USDOT: return hvx_lower_product(builder, &inst);
    case OP_CTPOP: return width == 8 ? count_ones_of_bytes(builder, &inst) : 0;
    case OP_BITREVERSE: return reverse_bits(builder, &inst);
    case OP_REDUCE_UMIN:
    case OP_REDUCE_UMAX: {
        Value first = inst.op == OP_REDUCE_UMIN ? find_first_lane(builder, &inst) : 0;
        return first || width != 32 ? first : reduce_unsigned_words(builder, &inst);
    }
    case OP_REDUCE_ADD: return width < 32 ? sum_narrow_lanes(builder, &inst) : 0;
    default: return 0;
    }
}

Value hvx_lower(Builder *builder, Value v)
{
    const Inst inst = builder->fn->insts[v];
    bool shifts_bytes = inst.op >= OP_SHL && inst.op <= OP_ASHR && type_width(inst.type) == 8;
    Value amount = shifts_bytes ? hvx_uniform_lane(builder->fn, inst.args[1]) : 0;
    if (amount)
        return shift_bytes_by_scalar(builder, v, amount);
    Value result = rules_hvx_lower(builder, v);
    result = result ? result : hvx_lower_long_lanes(builder, v);
    return result ? result : lower_special(builder, v);
}
