/* backends/hexagon/hvx/lanes/extraction.c: reads lanes. vextract has a packet to itself, so a lane is rather taken from
 * the memory or the scalars that its vector was made of. */
#include "backends/hexagon/hvx/lanes/moving.h"
#include "ir/effects.h"

enum { MAX_STEPS = 8, MAX_OPERATION_DEPTH = 3, SEARCH_LIMIT = 32, MAX_LOADS = 6 };

typedef struct Field {
    Value vector;
    unsigned offset, size;
} Field;

/* Whether the field lies whole in an operand of the shuffle. Then it moves there. */
static bool pass_shuffle(const Inst *shuffle, Field *field)
{
    unsigned size = lane_size_of(shuffle->type), lane = field->offset / size;
    int32_t first = shuffle->mask[lane];
    for (unsigned i = 1; i < field->size / size; i++) {
        if (shuffle->mask[lane + i] != first + (int32_t)i)
            return false;
    }
    unsigned offset = (unsigned)first * size + field->offset % size;
    if (first < 0 || offset % field->size)
        return false;
    *field = (Field){shuffle->args[offset / BYTES], offset % BYTES, field->size};
    return true;
}

/* Goes back through what only moves the field, or leaves it alone. */
static Field origin_of(const Func *fn, Field field)
{
    for (unsigned step = 0;; step++) {
        field.vector = before_bitcasts(fn, field.vector);
        const Inst *inst = &fn->insts[field.vector];
        unsigned size = lane_size_of(inst->type), larger = MAX(size, field.size);
        if (step == MAX_STEPS)
            return field;
        if (inst->op == OP_INSERT_LANE && lane_number_of(fn, inst) * size / larger != field.offset / larger)
            field.vector = inst->args[0];
        else if (inst->op != OP_SHUFFLE || !pass_shuffle(inst, &field))
            return field;
    }
}

static bool is_unchanged_since(const Builder *builder, Value load)
{
    const Func *fn = builder->fn;
    Value v = fn->insts[builder->before].previous;
    for (unsigned i = 0; v && v != load && i < SEARCH_LIMIT && !inst_may_write(&fn->insts[v]); i++)
        v = fn->insts[v].previous;
    return v == load;
}

static Value load_again(Builder *builder, Field field)
{
    Func *fn = builder->fn;
    const Inst load = fn->insts[field.vector];
    uint64_t size = load.op == OP_LOAD ? BYTES : fn->insts[load.args[1]].bits;
    if (load.flags & FLAGS_ORDERED || field.offset + field.size > size || load.uses > MAX_LOADS)
        return 0;
    Builder there = *builder;
    if (!is_unchanged_since(builder, field.vector))
        builder_move_before(&there, field.vector);
    return build_load(&there, type_int(8 * field.size), build_offset(&there, load.args[0], field.offset, 0),
                      alignment_at_offset(load.detail, field.offset), NULL);
}

static Value part_of_scalar(Builder *builder, Value scalar, unsigned offset, unsigned size)
{
    if (offset) {
        Type wide = type_int(MAX(type_width(func_type(builder->fn, scalar)), 32));
        scalar = build_binary_int(builder, OP_LSHR, build_resize(builder, wide, scalar, false), 8 * (int64_t)offset);
    }
    return build_cast(builder, OP_TRUNC, type_int(8 * size), scalar);
}

/* For lanes of 1, 2, 4 and 8 bytes in a pair of words. */
static const uint16_t rows_on_pairs[][4] = {
    [OP_ADD] = {HEX_A2_VADDUB, HEX_A2_VADDH, HEX_A2_VADDW, HEX_A2_ADDP},
    [OP_SUB] = {HEX_A2_VSUBUB, HEX_A2_VSUBH, HEX_A2_VSUBW, HEX_A2_SUBP},
    [OP_AND] = {HEX_A2_ANDP, HEX_A2_ANDP, HEX_A2_ANDP, HEX_A2_ANDP},
    [OP_OR] = {HEX_A2_ORP, HEX_A2_ORP, HEX_A2_ORP, HEX_A2_ORP},
    [OP_XOR] = {HEX_A2_XORP, HEX_A2_XORP, HEX_A2_XORP, HEX_A2_XORP},
};

static Value scalar_at(Builder *builder, Field field, unsigned depth);

/* A tiny vector need not visit a vector register for one simple step. */
static Value compute_in_pair(Builder *builder, Field field, unsigned depth)
{
    const Inst inst = builder->fn->insts[field.vector];
    unsigned size = lane_size_of(inst.type), row = rows_on_pairs[inst.op][log2_floor(size)];
    if (!row || inst.uses > 1 || size > field.size || depth == MAX_OPERATION_DEPTH)
        return 0;
    Value operands[2];
    for (unsigned i = 0; i < 2; i++) {
        field.vector = inst.args[i];
        if (!(operands[i] = scalar_at(builder, origin_of(builder->fn, field), depth + 1)))
            return 0;
        if (field.size < 8)
            operands[i] = HEX_BUILD(builder, A4_COMBINEIR, TYPE_I64, operands[i]);
    }
    return part_of_scalar(builder, hex_build_row(builder, row, TYPE_I64, operands, 0), 0, field.size);
}

static Value scalar_at(Builder *builder, Field field, unsigned depth)
{
    Func *fn = builder->fn;
    const Inst inst = fn->insts[field.vector];
    unsigned size = lane_size_of(inst.type);
    if (op_is_constant(inst.op)) {
        uint8_t bytes[BYTES] = {0};
        if (value_is_number(fn, field.vector))
            constant_to_bytes(fn, field.vector, bytes);
        return constant_from_bytes(fn, type_int(8 * field.size), bytes + field.offset);
    }
    if (inst.op == OP_LOAD || inst.op == OP_LOAD_LOW)
        return load_again(builder, field);
    if (inst.op < COUNT_OF(rows_on_pairs) && inst.count == 2)
        return compute_in_pair(builder, field, depth);
    bool has_lanes = inst.op == OP_SPLAT || inst.op == OP_BUILD_VECTOR;
    if (size >= field.size) {
        unsigned lane = field.offset / size;
        if (inst.op == OP_INSERT_LANE && lane_number_of(fn, &inst) == lane)
            return part_of_scalar(builder, inst.args[1], field.offset % size, field.size);
        Value scalar = has_lanes ? func_operand(fn, field.vector, lane % inst.count) : 0;
        return scalar ? part_of_scalar(builder, scalar, field.offset % size, field.size) : 0;
    }
    if (!has_lanes)
        return 0;
    Value lanes[8] = {0};
    for (unsigned i = 0; i < field.size / size; i++) {
        lanes[i] = func_operand(fn, field.vector, (field.offset / size + i) % inst.count);
        if (func_op(fn, lanes[i]) == OP_EXTRACT_LANE)
            return 0;
    }
    Value low = hvx_pack_word(builder, lanes, size, 0);
    return field.size == 8 ? HEX_BUILD(builder, A2_COMBINEW, TYPE_I64, hvx_pack_word(builder, lanes, size, 1), low)
                           : build_cast(builder, OP_TRUNC, type_int(8 * field.size), low);
}

Value hvx_find_scalar(Builder *builder, Value vector, unsigned offset, unsigned size)
{
    return scalar_at(builder, origin_of(builder->fn, (Field){vector, offset, size}), 0);
}

Value hvx_select_extraction(Builder *builder, Value v)
{
    Func *fn = builder->fn;
    const Inst inst = fn->insts[v];
    unsigned size = lane_size_of(inst.type);
    Field field = origin_of(fn, (Field){inst.args[0], lane_number_of(fn, &inst) * size, size});
    Value scalar = scalar_at(builder, field, 0);
    if (scalar || field.vector == before_bitcasts(fn, inst.args[0]))
        return scalar;
    Value vector = build_cast(builder, OP_BITCAST, func_type(fn, inst.args[0]), field.vector);
    return build_unfolded(builder, &inst, (Value[]){vector, word_constant(builder, field.offset / size)});
}

Value hvx_lane_of_word(Builder *builder, Value word, unsigned offset, unsigned size)
{
    if (!offset)
        return build_cast(builder, OP_TRUNC, type_int(8 * size), word);
    word = hex_build_row(builder, HEX_S2_EXTRACTU, TYPE_I32, &word,
                         hex_immediates(8 * (int64_t)size, 8 * (int64_t)offset));
    return build_op(builder, OP_TRUNC, type_int(8 * size), FLAG_NUW, word, 0, 0);
}

Value hvx_extract_bytes(Builder *builder, Value vector, Value offset, unsigned size)
{
    uint64_t known;
    bool is_known = value_as_unsigned(builder->fn, offset, &known);
    if (!is_known && size < 4) {
        Value start = word_constant(builder, 0);
        return hvx_extract_bytes(builder, VECTOR_ROW(builder, V6_VROR, vector, offset), start, size);
    }
    Value word = HEX_BUILD(builder, V6_EXTRACTW, TYPE_I32, vector, offset);
    if (size == 8) {
        offset = is_known ? word_constant(builder, (int64_t)known + 4) : build_binary_int(builder, OP_ADD, offset, 4);
        return HEX_BUILD(builder, A2_COMBINEW, TYPE_I64, hvx_extract_bytes(builder, vector, offset, 4), word);
    }
    return hvx_lane_of_word(builder, word, known % 4, size);
}

Value hvx_extract_variable_lane(Builder *builder, Value vector, Value index)
{
    unsigned size = lane_size_of(func_type(builder->fn, vector));
    return hvx_extract_bytes(builder, vector, build_binary_int(builder, OP_SHL, index, log2_floor(size)), size);
}
