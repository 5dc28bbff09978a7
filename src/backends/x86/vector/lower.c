/* backends/x86/vector/lower.c: x86's own ways with the vector operations that it lacks. See also rules/lower.rules. */
#include "backends/x86/vector/vector.h"

Folder rules_x86_lower;

static Value on_halves(Builder *builder, const Inst *inst)
{
    Inst shape = *inst;
    shape.type = x86_half_type(inst->type);
    Value halves[2];
    for (unsigned half = 0; half < 2; half++) {
        Value operands[INLINE_OPERANDS] = {0};
        for (unsigned i = 0; i < inst->count; i++)
            operands[i] = inst->op == OP_NARROW ? lowering_half(builder, inst->args[half], i)
                                                : lowering_half(builder, inst->args[i], half);
        halves[half] = build_inst(builder, &shape, operands);
    }
    return lowering_join(builder, halves[0], halves[1]);
}

static Value move_mask_of_halves(Builder *builder, Value mask)
{
    Value bits[2];
    for (unsigned half = 0; half < 2; half++)
        bits[half] = build_op(builder, OP_MOVE_MASK, TYPE_I32, 0, lowering_half(builder, mask, half), 0, 0);
    return build_binary(builder, OP_OR, bits[0], build_binary_int(builder, OP_SHL, bits[1], X86_BLOCK_SIZE));
}

/* The select rules take these. */
static bool is_uniform_shift(const Func *fn, const Inst *inst)
{
    unsigned width = type_width(inst->type), amount = func_op(fn, inst->args[1]);
    if (amount == OP_CONST)
        return width >= 16 && fn->insts[inst->args[1]].bits < width;
    return amount == OP_SPLAT && width >= 16 && (width < 64 || inst->op != OP_ASHR);
}

/* The instruction leaves zeros where the mask is off. */
static Value lower_masked_load(Builder *builder, Value v)
{
    Inst inst = builder->fn->insts[v];
    Value otherwise = inst.args[2];
    if (!(builder->features & X86_FEATURE_AVX) || type_width(inst.type) < 32)
        return 0;
    if (value_is_zero(builder->fn, otherwise) || value_is_undefined(builder->fn, otherwise))
        return v;
    Value loaded =
        build_inst(builder, &inst, (Value[]){inst.args[0], inst.args[1], constant_zero(builder->fn, inst.type)});
    return build_select(builder, inst.args[1], loaded, otherwise);
}

/* Gives a vector that starts with these lanes. Interleaving keeps the chain short, and SSE2 has nothing else. */
static Value interleave_scalars(Builder *builder, Type type, const Value *lanes, unsigned count)
{
    Func *fn = builder->fn;
    Value nothing = constant_poison(fn, type);
    if (count == 1 && value_is_number(fn, lanes[0]))
        return build_splat(builder, type, lanes[0]);
    if (count == 1)
        return value_is_undefined(fn, lanes[0]) ? nothing : build_insert_lane(builder, nothing, lanes[0], 0);
    Value low = interleave_scalars(builder, type, lanes, count / 2);
    Value high = interleave_scalars(builder, type, lanes + count / 2, count / 2);
    int32_t mask[4];
    for (unsigned i = 0; i < type_lanes(type); i++)
        mask[i] = i >= count ? -1 : (int32_t)(i < count / 2 ? i : type_lanes(type) + i - count / 2);
    return build_shuffle(builder, low, high, mask, type_lanes(type));
}

static Value pair_up_bytes(Builder *builder, Type type, const Value *lanes)
{
    Value words[X86_BLOCK_SIZE / 2];
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        Value bytes[2];
        for (unsigned j = 0; j < 2; j++) {
            Value lane = lanes[2 * i + j];
            bytes[j] = value_is_undefined(builder->fn, lane) ? constant_zero(builder->fn, TYPE_I16)
                                                             : build_cast(builder, OP_ZEXT, TYPE_I16, lane);
        }
        words[i] = build_binary(builder, OP_OR, bytes[0], build_binary_int(builder, OP_SHL, bytes[1], 8));
    }
    return build_cast(builder, OP_BITCAST, type, build_vector(builder, x86_recut(type, 16), words));
}

static Value lower_build_vector(Builder *builder, const Inst *inst)
{
    bool inserts_any_lane = builder->features & X86_FEATURE_SSE4_1;
    if (x86_vector_size(inst->type) != X86_BLOCK_SIZE || inserts_any_lane || type_width(inst->type) == 16)
        return 0;
    Value lanes[X86_BLOCK_SIZE];
    memcpy(lanes, inst_operands(builder->fn, inst), inst->count * sizeof *lanes);
    return type_width(inst->type) == 8 ? pair_up_bytes(builder, inst->type, lanes)
                                       : interleave_scalars(builder, inst->type, lanes, inst->count);
}

static bool has_funnel_shift(uint64_t features, const Inst *inst)
{
    unsigned width = type_width(inst->type);
    return (features & X86_FEATURE_AVX512VBMI2 && width >= 16) ||
           (features & X86_FEATURE_AVX512 && width >= 32 && inst->args[0] == inst->args[1]);
}

/* Before SSSE3 only words can be shuffled. */
static Value rotate_by_bytes(Builder *builder, Value v)
{
    uint64_t amount;
    bool moves_words = value_as_unsigned(builder->fn, func_operand(builder->fn, v, 2), &amount) && amount % 16 == 0;
    return moves_words || builder->features & X86_FEATURE_SSSE3 ? lowering_rotate_by_bytes(builder, v) : 0;
}

/* Looks each half of each byte up in a table of 16. The rules add the bytes of wider lanes. */
static Value count_ones_of_bytes(Builder *builder, const Inst *inst)
{
    if (type_width(inst->type) != 8 || !(builder->features & X86_FEATURE_SSSE3))
        return 0;
    uint8_t counts[X86_MAX_VECTOR_SIZE];
    for (unsigned i = 0; i < sizeof counts; i++)
        counts[i] = (uint8_t)count_ones(i % 16);
    Value table = constant_from_bytes(builder->fn, inst->type, counts);
    Value low = build_binary_int(builder, OP_AND, inst->args[0], 15);
    Value high = build_binary_int(builder, OP_LSHR, inst->args[0], 4);
    low = x86_build_row(builder, X86_PSHUFB, inst->type, table, low, 0, 0);
    return build_binary(builder, OP_ADD, low, x86_build_row(builder, X86_PSHUFB, inst->type, table, high, 0, 0));
}

Value x86_lower_vector(Builder *builder, Value v)
{
    const Func *fn = builder->fn;
    const Inst inst = fn->insts[v];
    if (!(builder->features & X86_FEATURE_SSE2)) /* No half would ever be small enough. */
        func_fail(fn, 0, "floats and vectors need SSE2, which is turned off");
    if (type_is_int(inst.type) &&
        (op_has(inst.op, TRAIT_LANEWISE) || inst.op == OP_NARROW || op_is_dot_product(inst.op)) &&
        !x86_has_integer_form(builder->features, inst.type))
        return on_halves(builder, &inst);
    Value result = 0;
    switch (inst.op) {
    case OP_SHL:
    case OP_LSHR:
    case OP_ASHR: result = is_uniform_shift(fn, &inst) ? v : 0; break;
    case OP_FSHL:
    case OP_FSHR: return has_funnel_shift(builder->features, &inst) ? v : rotate_by_bytes(builder, v);
    case OP_CTPOP: result = count_ones_of_bytes(builder, &inst); break;
    case OP_UDOT:
    case OP_SDOT:
    case OP_USDOT: return x86_lower_dot_product(builder, v);
    case OP_MASKED_LOAD: return lower_masked_load(builder, v);
    case OP_BUILD_VECTOR: return lower_build_vector(builder, &inst);
    case OP_MOVE_MASK:
        return type_width(func_type(fn, inst.args[0])) == 8 ? move_mask_of_halves(builder, inst.args[0]) : 0;
    default: break;
    }
    return result ? result : rules_x86_lower(builder, v);
}
