/* shader/arithmetic.c: what DXIL's arithmetic means. Nothing is fused, so every host gives the same bits. */
#include "shader/arithmetic.h"

#include <math.h>

static const struct {
    ShaderOp shader_op;
    Op op;
} equivalents[] = {
    {SHADER_FABS, OP_FABS},   {SHADER_COS, OP_COS},         {SHADER_SIN, OP_SIN},
    {SHADER_TAN, OP_TAN},     {SHADER_ACOS, OP_ACOS},       {SHADER_ASIN, OP_ASIN},
    {SHADER_ATAN, OP_ATAN},   {SHADER_COSH, OP_COSH},       {SHADER_SINH, OP_SINH},
    {SHADER_TANH, OP_TANH},   {SHADER_EXP2, OP_EXP2},       {SHADER_LOG2, OP_LOG2},
    {SHADER_SQRT, OP_SQRT},   {SHADER_ROUND, OP_ROUNDEVEN}, {SHADER_FLOOR, OP_FLOOR},
    {SHADER_CEIL, OP_CEIL},   {SHADER_TRUNC, OP_FTRUNC},    {SHADER_REVERSE_BITS, OP_BITREVERSE},
    {SHADER_FMAX, OP_MAXNUM}, {SHADER_FMIN, OP_MINNUM},     {SHADER_SMAX, OP_SMAX},
    {SHADER_SMIN, OP_SMIN},   {SHADER_UMAX, OP_UMAX},       {SHADER_UMIN, OP_UMIN},
    {SHADER_FMA, OP_FMA},
};

ShaderOp shader_op_doing(Op op)
{
    for (size_t i = 0; i < COUNT_OF(equivalents); i++) {
        if (equivalents[i].op == op)
            return equivalents[i].shader_op;
    }
    return NOT_A_SHADER_OP;
}

Op op_doing(ShaderOp op)
{
    for (size_t i = 0; i < COUNT_OF(equivalents); i++) {
        if (equivalents[i].shader_op == op)
            return equivalents[i].op;
    }
    return OP_DELETED;
}

bool shader_op_is_arithmetic(ShaderOp op)
{
    return op != NOT_A_SHADER_OP && shader_op_infos[op].effects == SHADER_EFFECTS_PURE &&
           (op < SHADER_THREAD_ID || op > SHADER_INDEX_IN_GROUP) && op != SHADER_LANE_COUNT &&
           shader_op_infos[op].types[0] != 'H';
}

static Value compare_float(Builder *builder, unsigned predicate, Value left, double right)
{
    return build_compare(builder, predicate, left, constant_float(builder->fn, func_type(builder->fn, left), right));
}

static Value classify(Builder *builder, ShaderOp op, Type type, Value x)
{
    Value magnitude = build_unary(builder, OP_FABS, x);
    if (op != SHADER_IS_NORMAL)
        return compare_float(builder, op == SHADER_IS_INF ? FCMP_OEQ : FCMP_OLT, magnitude, INFINITY);
    Value is_large_enough = compare_float(builder, FCMP_OGE, magnitude, type == TYPE_F16 ? 0x1p-14 : 0x1p-126);
    return build_binary(builder, OP_AND, compare_float(builder, FCMP_OLT, magnitude, INFINITY), is_large_enough);
}

static Value find_bit(Builder *builder, Op count, Value x)
{
    Func *fn = builder->fn;
    Value counted = build_resize(builder, TYPE_I32, build_unary(builder, count, x), false);
    Value none = constant_int(fn, TYPE_I32, -1);
    return build_select(builder, build_compare(builder, ICMP_EQ, x, constant_zero(fn, func_type(fn, x))), none,
                        counted);
}

static Value byte_of(Builder *builder, Value word, uint32_t index, bool is_signed)
{
    if (!is_signed)
        return build_binary_int(builder, OP_AND, build_binary_int(builder, OP_LSHR, word, (int64_t)index * 8), 0xff);
    return build_binary_int(builder, OP_ASHR, build_binary_int(builder, OP_SHL, word, 24 - (int64_t)index * 8), 24);
}

static Value dot_bytes(Builder *builder, const Value *arguments, bool is_signed)
{
    Value total = arguments[0];
    for (uint32_t i = 0; i < 4; i++) {
        Value left = byte_of(builder, arguments[1], i, is_signed), right = byte_of(builder, arguments[2], i, is_signed);
        total = build_binary(builder, OP_ADD, total, build_binary(builder, OP_MUL, left, right));
    }
    return total;
}

/* A reference byte of zero is left out. */
static Value masked_differences(Builder *builder, const Value *arguments)
{
    Value total = arguments[2], zero = constant_zero(builder->fn, TYPE_I32);
    for (uint32_t i = 0; i < 4; i++) {
        Value reference = byte_of(builder, arguments[0], i, false), source = byte_of(builder, arguments[1], i, false);
        Value distance = build_unary(builder, OP_ABS, build_binary(builder, OP_SUB, reference, source));
        Value is_masked = build_compare(builder, ICMP_EQ, reference, zero);
        total = build_binary(builder, OP_ADD, total, build_select(builder, is_masked, zero, distance));
    }
    return total;
}

static Value dot_floats(Builder *builder, Type type, const Value *arguments, uint32_t count)
{
    Value total = 0;
    for (uint32_t i = 0; i < count; i++) {
        Value left = build_cast(builder, OP_FPEXT, type, arguments[i]);
        Value product = build_binary(builder, OP_FMUL, left, build_cast(builder, OP_FPEXT, type, arguments[count + i]));
        total = total ? build_binary(builder, OP_FADD, total, product) : product;
    }
    return total;
}

static Value pack_bytes(Builder *builder, const Value *arguments)
{
    enum { TRUNCATES, CLAMPS_UNSIGNED };
    uint64_t mode = builder->fn->insts[arguments[0]].bits;
    Value word = constant_zero(builder->fn, TYPE_I32);
    for (uint32_t i = 0; i < 4; i++) {
        Value byte = build_resize(builder, TYPE_I32, arguments[i + 1], true);
        int64_t least = mode == CLAMPS_UNSIGNED ? 0 : INT8_MIN;
        if (mode != TRUNCATES)
            byte = build_binary_int(builder, OP_SMIN, build_binary_int(builder, OP_SMAX, byte, least), least + 0xff);
        byte = build_binary_int(builder, OP_SHL, byte_of(builder, byte, 0, false), (int64_t)i * 8);
        word = build_binary(builder, OP_OR, word, byte);
    }
    return word;
}

static Value build_members(Builder *builder, ShaderOp op, Type overload, const Value *arguments)
{
    Value x = arguments[0], members[4];
    if (op == SHADER_SPLIT_DOUBLE) {
        Value bits = build_reinterpret(builder, TYPE_I64, x);
        members[0] = build_resize(builder, TYPE_I32, bits, false);
        members[1] = build_resize(builder, TYPE_I32, build_binary_int(builder, OP_LSHR, bits, 32), false);
    } else if (op == SHADER_UNPACK_BYTES) {
        for (uint32_t i = 0; i < 4; i++)
            members[i] =
                build_resize(builder, overload, byte_of(builder, arguments[1], i, builder->fn->insts[x].bits), false);
    } else if (op == SHADER_ADD_CARRY) {
        members[0] = build_binary(builder, OP_ADD, x, arguments[1]);
        members[1] = build_compare(builder, ICMP_ULT, members[0], x);
    } else if (op == SHADER_SUB_BORROW) {
        members[0] = build_binary(builder, OP_SUB, x, arguments[1]);
        members[1] = build_compare(builder, ICMP_ULT, x, arguments[1]);
    } else {
        members[0] = build_binary(builder, op == SHADER_SMUL_WIDE ? OP_SMUL_HIGH : OP_UMUL_HIGH, x, arguments[1]);
        members[1] = build_binary(builder, OP_MUL, x, arguments[1]);
    }
    return build_aggregate(builder, shader_type(builder->fn->module, shader_op_infos[op].types[0], overload), members);
}

/* Direct3D rounds toward zero: where the nearest half is further out, this steps back, from infinity too. */
static Value truncate_to_half(Builder *builder, Value x)
{
    Value nearest = build_cast(builder, OP_FPTRUNC, TYPE_F16, x);
    Value magnitude = build_unary(builder, OP_FABS, build_cast(builder, OP_FPEXT, TYPE_F32, nearest));
    Value is_further = build_compare(builder, FCMP_OGT, magnitude, build_unary(builder, OP_FABS, x));
    Value correction = build_resize(builder, TYPE_I32, is_further, false);
    return build_binary(builder, OP_SUB,
                        build_resize(builder, TYPE_I32, build_reinterpret(builder, TYPE_I16, nearest), false),
                        correction);
}

static Value make_double(Builder *builder, Value low, Value high)
{
    high = build_binary_int(builder, OP_SHL, build_resize(builder, TYPE_I64, high, false), 32);
    return build_reinterpret(builder, TYPE_F64,
                             build_binary(builder, OP_OR, high, build_resize(builder, TYPE_I64, low, false)));
}

/* NaN gives 0. */
static Value saturate(Builder *builder, Type type, Value x)
{
    Value zero = constant_zero(builder->fn, type);
    x = build_select(builder, compare_float(builder, FCMP_OGT, x, 0), x, zero);
    Value one = constant_float(builder->fn, type, 1);
    return build_select(builder, compare_float(builder, FCMP_OLT, x, 1), x, one);
}

Value build_shader_arithmetic(Builder *builder, ShaderOp op, Type overload, const Value *arguments)
{
    Value x = arguments[0];
    Op same = op_doing(op);
    if (same)
        return build_inst(builder, &(Inst){.op = same, .type = overload, .count = op_infos[same].operand_count & 3},
                          arguments);
    switch (op) {
    case SHADER_SATURATE: return saturate(builder, overload, x);
    case SHADER_IS_NAN: return build_compare(builder, FCMP_UNO, x, x);
    case SHADER_IS_INF:
    case SHADER_IS_FINITE:
    case SHADER_IS_NORMAL: return classify(builder, op, overload, x);
    case SHADER_FRAC: return build_binary(builder, OP_FSUB, x, build_unary(builder, OP_FLOOR, x));
    case SHADER_RSQRT: {
        Value root = build_unary(builder, OP_SQRT, x);
        return build_binary(builder, OP_FDIV, constant_float(builder->fn, overload, 1), root);
    }
    case SHADER_COUNT_BITS: return build_resize(builder, TYPE_I32, build_unary(builder, OP_CTPOP, x), false);
    case SHADER_FIRST_BIT_LOW: return find_bit(builder, OP_CTTZ, x);
    case SHADER_FIRST_BIT_HIGH: return find_bit(builder, OP_CTLZ, x);
    case SHADER_FIRST_BIT_SIGNED_HIGH:
        return find_bit(
            builder, OP_CTLZ,
            build_binary(builder, OP_XOR, x, build_binary_int(builder, OP_ASHR, x, type_width(overload) - 1)));
    case SHADER_FMAD:
        return build_binary(builder, OP_FADD, build_binary(builder, OP_FMUL, x, arguments[1]), arguments[2]);
    case SHADER_SMAD:
    case SHADER_UMAD:
        return build_binary(builder, OP_ADD, build_binary(builder, OP_MUL, x, arguments[1]), arguments[2]);
    case SHADER_MASKED_SAD: return masked_differences(builder, arguments);
    case SHADER_DOT2:
    case SHADER_DOT3:
    case SHADER_DOT4: return dot_floats(builder, overload, arguments, op - SHADER_DOT2 + 2);
    case SHADER_DOT2_ADD_HALF:
        return build_binary(builder, OP_FADD, dot_floats(builder, overload, arguments + 1, 2), x);
    case SHADER_DOT4_ADD_I8:
    case SHADER_DOT4_ADD_U8: return dot_bytes(builder, arguments, op == SHADER_DOT4_ADD_I8);
    case SHADER_MAKE_DOUBLE: return make_double(builder, x, arguments[1]);
    case SHADER_F32_TO_F16: return truncate_to_half(builder, x);
    case SHADER_F16_TO_F32:
        return build_cast(builder, OP_FPEXT, TYPE_F32,
                          build_reinterpret(builder, TYPE_F16, build_resize(builder, TYPE_I16, x, false)));
    case SHADER_PACK_BYTES: return pack_bytes(builder, arguments);
    default: return build_members(builder, op, overload, arguments);
    }
}

bool fold_shader_arithmetic(Func *fn)
{
    bool changed = false;
    for (Value v = 1, end = fn->inst_count; v < end; v++) {
        ShaderOp op = shader_op_of(fn, v);
        bool are_numbers = shader_op_is_arithmetic(op);
        Value arguments[MAX_SHADER_ARGUMENTS] = {0};
        for (uint32_t i = 0; are_numbers && i + 2 < fn->insts[v].count; i++)
            are_numbers = value_is_number(fn, arguments[i] = shader_argument(fn, v, i));
        if (are_numbers) {
            Builder builder = builder_before(fn, v);
            func_replace(fn, v, build_shader_arithmetic(&builder, op, shader_overload_of(fn, v), arguments));
            changed = true;
        }
    }
    return changed;
}
