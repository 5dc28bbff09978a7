/* backends/x86/vector/folders.c: the combine and select folders, which are the rules and what rules cannot say. */
#include "backends/x86/vector/vector.h"

Folder rules_tidy, rules_x86_combine, rules_x86_select;

static Value choose_fixed_lanes(Builder *builder, const Inst *inst)
{
    const Inst *condition = &builder->fn->insts[inst->args[0]];
    if (condition->op != OP_CONST_DATA)
        return 0;
    int32_t mask[X86_MAX_VECTOR_SIZE], count = (int32_t)type_lanes(inst->type);
    for (int32_t i = 0; i < count; i++)
        mask[i] = condition->words[i] ? i : i + count;
    return build_shuffle(builder, inst->args[1], inst->args[2], mask, (uint32_t)count);
}

Value x86_combine(Builder *builder, Value v)
{
    const Inst *inst = &builder->fn->insts[v];
    Value result = 0;
    switch (inst->op) {
    case OP_ZEXT_LOW:
    case OP_SEXT_LOW:
    case OP_FPEXT_LOW:
    case OP_SITOFP_LOW:
    case OP_EXTRACT_LANE:
    case OP_EXTRACT_SUBVECTOR: result = lowering_narrow_load(builder, v); break;
    case OP_SELECT:
        result = choose_fixed_lanes(builder, inst);
        if (!result && x86_is_mask(func_type(builder->fn, inst->args[0])))
            result = x86_order_choice(builder, v);
        break;
    case OP_BITS_TO_MASK: result = x86_combine_bits_to_mask(builder, v); break;
    default: break;
    }
    result = result ? result : rules_tidy(builder, v);
    return result ? result : rules_x86_combine(builder, v);
}

static Value select_splat(Builder *builder, const Inst *inst)
{
    Type type = inst->type, block = type_with_lanes(type, X86_BLOCK_SIZE * 8 / type_width(type));
    if (builder->features & X86_FEATURE_AVX512 && type_is_int(type) && func_op(builder->fn, inst->args[0]) != OP_LOAD)
        return x86_build_row(builder, X86_VPBROADCASTB_IN + log2_floor(type_width(type) / 8), type, inst->args[0], 0, 0,
                             0);
    Value lane = constant_zero(builder->fn, TYPE_I32);
    Value first = build_op(builder, OP_INSERT_LANE, block, 0, constant_poison(builder->fn, block), inst->args[0], lane);
    if (builder->features & X86_FEATURE_AVX2)
        return x86_build_row(builder, X86_VPBROADCASTB + log2_floor(type_width(type) / 8), type, first, 0, 0, 0);
    Value spread = build_shuffle(builder, first, 0, (int32_t[X86_BLOCK_SIZE]){0}, type_lanes(block));
    return type == block ? spread : lowering_join(builder, spread, spread);
}

/* Bytes of a vector cannot be replaced one at a time before SSE4.1, and floats only by shuffling. */
static Value insert_by_shuffling(Builder *builder, const Inst *inst)
{
    Func *fn = builder->fn;
    uint64_t lane = fn->insts[inst->args[2]].bits;
    if (!lane && value_is_undefined(fn, inst->args[0]))
        return 0;
    Value zero = constant_zero(fn, TYPE_I32);
    Value first =
        build_op(builder, OP_INSERT_LANE, inst->type, 0, constant_poison(fn, inst->type), inst->args[1], zero);
    int32_t mask[X86_BLOCK_SIZE], count = (int32_t)type_lanes(inst->type);
    for (int32_t i = 0; i < count; i++)
        mask[i] = i == (int32_t)lane ? count : i;
    return build_shuffle(builder, inst->args[0], first, mask, (uint32_t)count);
}

static Value select_gather(Builder *builder, const Inst *inst)
{
    static const uint16_t rows[2][2] = {{X86_VPGATHERDD, X86_VPGATHERDQ}, {X86_VPGATHERQD, X86_VPGATHERQQ}};
    Func *fn = builder->fn;
    IndexedAccess access = indexed_access(fn, inst);
    unsigned row = rows[type_width(func_type(fn, access.indices)) == 64][type_width(inst->type) == 64];
    /* The instruction waits for what its destination held before. */
    Value otherwise = value_is_undefined(fn, access.data) ? constant_zero(fn, inst->type) : access.data;
    Inst shape = {
        .op = (uint16_t)x86_op_of_row(row), .type = inst->type, .count = 4, .bits = log2_floor(access.stride)};
    return build_inst(builder, &shape, (Value[]){otherwise, access.base, access.indices, access.mask});
}

Value x86_select(Builder *builder, Value v)
{
    const Inst *inst = &builder->fn->insts[v];
    Value result = 0;
    bool has_avx512 = builder->features & X86_FEATURE_AVX512;
    if (has_avx512 && inst->op == OP_ICMP && inst->type == TYPE_I1)
        result = x86_select_mask_test(builder, v);
    if (!type_is_vector(inst->type))
        return result ? result : rules_x86_select(builder, v);
    if (x86_is_mask(inst->type))
        return 0;
    if (has_avx512 && inst->op >= OP_AND && inst->op <= OP_XOR && (result = x86_select_ternary_logic(builder, v)))
        return result;
    switch (inst->op) {
    case OP_SHUFFLE: return x86_select_shuffle(builder, v);
    case OP_NARROW: return x86_select_narrow(builder, v);
    case OP_SPLAT: return select_splat(builder, inst);
    case OP_INDEXED_LOAD: return has_avx512 ? 0 : select_gather(builder, inst);
    case OP_INSERT_LANE:
        result = rules_x86_select(builder, v);
        return result ? result : insert_by_shuffling(builder, inst);
    case OP_AND:
    case OP_XOR:
    case OP_LSHR:
    case OP_BITCAST: result = fold_constants(builder, v); break;
    default: break;
    }
    return result ? result : rules_x86_select(builder, v);
}
