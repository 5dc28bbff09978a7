/* backends/hexagon/hvx/lanes/mask_bits.c: turns masks into scalars. No instruction does that for a Q register. */
#include "backends/hexagon/hvx/lanes/moving.h"

Value hvx_count_mask_bytes(Builder *builder, Value mask)
{
    Value last_word = word_constant(builder, BYTES - 4);
    return hvx_extract_bytes(builder, VECTOR_ROW(builder, V6_VPREFIXQW, mask), last_word, 4);
}

/* The running total is zero in the bytes before it. */
Value hvx_select_first_lane(Builder *builder, Value v)
{
    Value mask = func_operand(builder->fn, v, 0), totals = VECTOR_ROW(builder, V6_VPREFIXQB, mask);
    Value count =
        hvx_count_mask_bytes(builder, VECTOR_ROW(builder, V6_VEQB, totals, constant_zero(builder->fn, HEX_WORDS_TYPE)));
    unsigned size = lane_size_of(func_type(builder->fn, mask));
    return size == 1 ? count : build_binary_int(builder, OP_LSHR, count, log2_floor(size));
}

/* Each lane keeps its own bit of a byte, and sums of neighbours are packed until eight lanes share one. */
static Value pack_bits(Builder *builder, Value mask)
{
    unsigned size = lane_size_of(func_type(builder->fn, mask));
    uint8_t weights[BYTES] = {0};
    for (unsigned k = 0; k < BYTES; k += size)
        weights[k] = (uint8_t)(1U << k / size % 8);
    Value bits = VECTOR_ROW(builder, V6_VANDVQV, mask, constant_from_bytes(builder->fn, HEX_WORDS_TYPE, weights));
    Value ones = word_constant(builder, 0x01010101);
    unsigned group = 8 * size;
    for (; group >= 4; group /= 4, size /= 4) {
        bits = size < 4 ? VECTOR_ROW(builder, V6_VRMPYUB, bits, ones) : bits;
        bits = VECTOR_ROW(builder, V6_VDEALB4W, bits, bits);
    }
    if (group == 1)
        return bits;
    bits = VECTOR_ROW(builder, V6_VDMPYBUS, bits, ones);
    return VECTOR_ROW(builder, V6_VPACKEB, bits, bits);
}

Value hvx_select_move_mask(Builder *builder, Value v)
{
    const Inst inst = builder->fn->insts[v];
    unsigned size = MIN(type_lanes(func_type(builder->fn, inst.args[0])) / 8, 8);
    Value bits = build_cast(builder, OP_BITCAST, vector_with_lane_size(size), pack_bits(builder, inst.args[0]));
    return build_resize(builder, inst.type, build_extract_lane(builder, bits, (uint32_t)inst.bits / 64), false);
}
