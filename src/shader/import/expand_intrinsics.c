/* shader/import/expand_intrinsics.c: the intrinsics that DXIL lacks, by HLSL's definitions of them.
 *
 * No statement builds two instructions in an order that C leaves open, since that order is the output's. */
#include "shader/import/float_classes.h"
#include "shader/import/intrinsic_calls.h"

static const double PI = 3.14159265358979323846, LN_2 = 0.693147180559945309417, LN_10 = 2.30258509299404568402;

enum { MAX_MATRIX_SIDE = 4 };

static Value float_like(const Builder *builder, Value x, double value)
{
    return constant_float(builder->fn, func_type(builder->fn, x), value);
}

static Value zero_like(const Builder *builder, Value x)
{
    return constant_zero(builder->fn, func_type(builder->fn, x));
}

static Value call(Builder *builder, ShaderIntrinsic intrinsic, const Value *arguments)
{
    Global *callee = declare_shader_intrinsic(builder->fn, intrinsic, func_type(builder->fn, arguments[0]));
    return build_call(builder, callee->signature, constant_global(builder->fn, callee, 0), arguments);
}

static Value spread(Builder *builder, Value scalar, Type type)
{
    return func_type(builder->fn, scalar) == type ? scalar : build_splat(builder, type, scalar);
}

static Value power(Builder *builder, Value base, Value exponent)
{
    return build_unary(builder, OP_EXP2, build_binary(builder, OP_FMUL, build_unary(builder, OP_LOG2, base), exponent));
}

static Value arc_tangent(Builder *builder, unsigned flags, Value y, Value x)
{
    Type type = func_type(builder->fn, x);
    Value angle = build_op(builder, OP_ATAN, type, flags, build_binary_flags(builder, OP_FDIV, flags, y, x), 0, 0);
    Value turned_left = build_binary_flags(builder, OP_FADD, flags, angle, float_like(builder, x, PI));
    Value turned_right = build_binary_flags(builder, OP_FSUB, flags, angle, float_like(builder, x, PI));
    Value is_left = build_compare(builder, FCMP_OLT, x, zero_like(builder, x));
    Value is_upright = build_compare(builder, FCMP_OEQ, x, zero_like(builder, x));
    Value is_above = build_compare(builder, FCMP_OGE, y, zero_like(builder, x));
    Value is_below = build_compare(builder, FCMP_OLT, y, zero_like(builder, x));
    const Value cases[][3] = {{is_left, is_above, turned_left},
                              {is_left, is_below, turned_right},
                              {is_upright, is_below, float_like(builder, x, -PI / 2)},
                              {is_upright, is_above, float_like(builder, x, PI / 2)}};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        angle = build_select(builder, build_binary(builder, OP_AND, cases[i][0], cases[i][1]), cases[i][2], angle);
    return angle;
}

/* The other half moves in two steps, so that neither is by the whole width. */
static Value funnel_shift(Builder *builder, const Inst *inst)
{
    uint32_t width = type_width(inst->type);
    if (width == 1 || !is_power_of_two(width))
        return 0;
    Value count = build_binary_int(builder, OP_AND, inst->args[2], width - 1);
    Value rest = build_binary_int(builder, OP_AND, build_not(builder, inst->args[2]), width - 1);
    bool is_left = inst->op == OP_FSHL;
    Value high = is_left ? inst->args[0] : build_binary_int(builder, OP_SHL, inst->args[0], 1);
    high = build_binary(builder, OP_SHL, high, is_left ? count : rest);
    Value low = is_left ? build_binary_int(builder, OP_LSHR, inst->args[1], 1) : inst->args[1];
    return build_binary(builder, OP_OR, high, build_binary(builder, OP_LSHR, low, is_left ? rest : count));
}

/* `start` may be 0. */
static Value combine_lanes(Builder *builder, Op step, Value vector, Value start)
{
    Value total = build_lane(builder, vector, TYPE_I64, 0);
    if (start)
        total = build_binary(builder, step, total, start);
    for (uint32_t lane = 1; lane < type_lanes(func_type(builder->fn, vector)); lane++)
        total = build_binary(builder, step, total, build_lane(builder, vector, TYPE_I64, lane));
    return total;
}

static Value expand_reduction(Builder *builder, const Inst *inst)
{
    Value vector = inst->args[inst->count - 1];
    if (type_is_scalable(func_type(builder->fn, vector)))
        return 0;
    /* HLSL does not keep the sign of a zero sum. */
    bool has_start = inst->count == 2 && !(inst->op == OP_REDUCE_FADD && value_is_zero(builder->fn, inst->args[0]));
    return combine_lanes(builder, reduction_step(inst->op), vector, has_start ? inst->args[0] : 0);
}

static Value expand_opcode(Builder *builder, const Inst *inst)
{
    Value x = inst->args[0], y = inst->args[1];
    switch (inst->op) {
    case OP_ABS: return build_binary(builder, OP_SMAX, x, build_binary(builder, OP_SUB, zero_like(builder, x), x));
    case OP_EXP:
    case OP_EXP10:
        y = float_like(builder, x, inst->op == OP_EXP ? 1 / LN_2 : LN_10 / LN_2);
        return build_unary(builder, OP_EXP2, build_binary(builder, OP_FMUL, y, x));
    case OP_LDEXP:
        return build_binary(builder, OP_FMUL, x,
                            build_unary(builder, OP_EXP2, build_cast(builder, OP_SITOFP, inst->type, y)));
    case OP_LOG:
    case OP_LOG10: {
        Value binary_logarithm = build_unary(builder, OP_LOG2, x);
        return build_binary(builder, OP_FMUL,
                            float_like(builder, x, inst->op == OP_LOG ? LN_2 : (float)LN_2 / (float)LN_10),
                            binary_logarithm);
    }
    case OP_POW: return power(builder, x, y);
    case OP_POWI:
        return power(builder, x,
                     spread(builder, build_cast(builder, OP_SITOFP, type_element(inst->type), y), inst->type));
    case OP_ATAN2: return arc_tangent(builder, inst->flags, x, y);
    case OP_FSHL:
    case OP_FSHR: return funnel_shift(builder, inst);
    case OP_IS_FPCLASS: return expand_class_test(builder, x, (unsigned)inst->bits);
    case OP_USUB_SAT: {
        Value borrows = build_compare(builder, ICMP_ULT, x, y);
        Value difference = build_binary(builder, OP_SUB, x, y);
        return build_select(builder, borrows, zero_like(builder, x), difference);
    }
    default: return op_infos[inst->op].typing == TYPING_REDUCE ? expand_reduction(builder, inst) : 0;
    }
}

/* Of `count` terms. `terms` holds one factor of each, then the others. */
static Value sum_of_products(Builder *builder, const Value *terms, uint32_t count)
{
    Type type = func_type(builder->fn, terms[0]);
    if (type_is_float(type) && type != TYPE_F64 && count > 1)
        return call(builder, INTRINSIC_DOT2 + count - 2, terms);
    Value sum = build_binary(builder, type_is_int(type) ? OP_MUL : OP_FMUL, terms[0], terms[count]);
    for (uint32_t i = 1; i < count; i++)
        sum = type_is_int(type) ? call(builder, INTRINSIC_SMAD, (Value[]){terms[i], terms[count + i], sum})
                                : build_op(builder, OP_FMULADD, type, 0, terms[i], terms[count + i], sum);
    return sum;
}

static Value float_dot(Builder *builder, Value left, Value right)
{
    uint32_t count = type_lanes(func_type(builder->fn, left));
    if (count > MAX_MATRIX_SIDE)
        fail_to_lower(builder->fn, builder->before, "Invalid dot product input vector: length is outside 2-4");
    Value terms[2 * MAX_MATRIX_SIDE] = {0};
    for (uint32_t i = 0; i < 2 * count; i++)
        terms[i] = build_lane(builder, i < count ? left : right, TYPE_I32, i % count);
    return sum_of_products(builder, terms, count);
}

static Value integer_dot(Builder *builder, ShaderIntrinsic step, Value left, Value right)
{
    Value sum = 0;
    for (uint32_t lane = 0; lane < type_lanes(func_type(builder->fn, left)); lane++) {
        Value x = build_lane(builder, left, TYPE_I64, lane), y = build_lane(builder, right, TYPE_I64, lane);
        sum = sum ? call(builder, step, (Value[]){x, y, sum}) : build_binary(builder, OP_MUL, x, y);
    }
    return sum;
}

static Value cross(Builder *builder, Type type, const Value *vectors)
{
    if (type_lanes(type) != 3)
        fail_to_lower(builder->fn, builder->before, "return vector must have exactly 3 elements");
    Value lanes[2][3], result[3];
    for (uint32_t i = 0; i < 6; i++)
        lanes[i / 3][i % 3] = build_lane(builder, vectors[i / 3], TYPE_I64, i % 3);
    for (uint32_t i = 0; i < 3; i++) {
        uint32_t next = (i + 1) % 3, last = (i + 2) % 3;
        Value product = build_binary(builder, OP_FMUL, lanes[0][next], lanes[1][last]);
        result[i] =
            build_binary(builder, OP_FSUB, product, build_binary(builder, OP_FMUL, lanes[0][last], lanes[1][next]));
    }
    return build_vector(builder, type, result);
}

/* A scalar becomes its sign. */
static Value normalize(Builder *builder, Type type, Value x)
{
    if (type_lanes(type) == 1)
        return build_binary(builder, OP_FDIV, x, build_unary(builder, OP_FABS, x));
    Value scale = call(builder, INTRINSIC_RSQRT, (Value[]){float_dot(builder, x, x)});
    return build_binary(builder, OP_FMUL, x, build_splat(builder, type, scale));
}

static Value sign(Builder *builder, Type type, Value x)
{
    unsigned less = type_is_int(func_type(builder->fn, x)) ? ICMP_SLT : FCMP_OLT;
    Value is_positive = build_compare(builder, less, zero_like(builder, x), x);
    Value is_negative = build_compare(builder, less, x, zero_like(builder, x));
    Value one_if_positive = build_cast(builder, OP_ZEXT, type, is_positive);
    return build_binary(builder, OP_SUB, one_if_positive, build_cast(builder, OP_ZEXT, type, is_negative));
}

static uint32_t matrix_side(const Builder *builder, Value side)
{
    uint64_t length;
    if (!value_as_unsigned(builder->fn, side, &length) || !length || length > MAX_MATRIX_SIDE)
        fail_to_lower(builder->fn, builder->before, "a matrix must have 1 to %d rows and columns", MAX_MATRIX_SIDE);
    return (uint32_t)length;
}

static void require_matrix(const Builder *builder, Value matrix, Type like, uint32_t size)
{
    if (func_type(builder->fn, matrix) != type_vector(type_element(like), size))
        fail_to_lower(builder->fn, builder->before, "a matrix does not have the size that its intrinsic gives");
}

/* Matrices hold column after column. */
static Value multiply_matrices(Builder *builder, Type type, const Value *arguments)
{
    uint32_t rows = matrix_side(builder, arguments[2]), inner = matrix_side(builder, arguments[3]);
    uint32_t columns = matrix_side(builder, arguments[4]);
    Value lanes[3][MAX_MATRIX_SIDE * MAX_MATRIX_SIDE] = {{0}};
    require_matrix(builder, builder->before, type, rows * columns);
    for (uint32_t side = 0; side < 2; side++) {
        uint32_t size = inner * (side ? columns : rows);
        require_matrix(builder, arguments[side], type, size);
        for (uint32_t i = 0; i < size; i++)
            lanes[side][i] = build_lane(builder, arguments[side], TYPE_I64, i);
    }
    for (uint32_t i = 0; i < rows * columns; i++) {
        Value terms[2 * MAX_MATRIX_SIDE] = {0};
        for (uint32_t k = 0; k < inner; k++) {
            terms[k] = lanes[0][k * rows + i % rows];
            terms[inner + k] = lanes[1][i / rows * inner + k];
        }
        lanes[2][i] = sum_of_products(builder, terms, inner);
    }
    return build_vector(builder, type, lanes[2]);
}

static Value transpose(Builder *builder, Type type, const Value *arguments)
{
    uint32_t rows = matrix_side(builder, arguments[1]), columns = matrix_side(builder, arguments[2]);
    require_matrix(builder, arguments[0], type, rows * columns);
    int32_t mask[MAX_MATRIX_SIDE * MAX_MATRIX_SIDE] = {0};
    for (uint32_t i = 0; i < rows * columns; i++)
        mask[i] = (int32_t)(i % columns * rows + i / columns);
    return build_shuffle(builder, arguments[0], 0, mask, rows * columns);
}

static Value update_atomically(Builder *builder, RmwOperation operation, Type type, const Value *arguments)
{
    if (func_type(builder->fn, arguments[1]) != type || (type != TYPE_I32 && type != TYPE_I64))
        fail_to_lower(builder->fn, builder->before, "an interlocked operation needs an i32 or an i64");
    Inst shape = {.op = OP_RMW, .flags = FLAG_ATOMIC, .type = type, .count = 2, .detail = type == TYPE_I32 ? 2 : 3};
    shape.access =
        module_intern_access(builder->fn->module, &(Access){.rmw_operation = operation, .ordering = ORDERING_SEQ_CST});
    return build_inst(builder, &shape, arguments);
}

static Value clamp(Builder *builder, Op maximum, Op minimum, const Value *arguments)
{
    return build_binary(builder, minimum, build_binary(builder, maximum, arguments[0], arguments[1]), arguments[2]);
}

static Value expand_call(Builder *builder, ShaderIntrinsic intrinsic, Type type, const Value *arguments)
{
    Value x = arguments[0], y = arguments[1];
    switch (intrinsic) {
    case INTRINSIC_ALL:
    case INTRINSIC_ANY:
        x = build_compare(builder, type_is_int(func_type(builder->fn, x)) ? ICMP_NE : FCMP_UNE, x,
                          zero_like(builder, x));
        return combine_lanes(builder, intrinsic == INTRINSIC_ALL ? OP_AND : OP_OR, x, 0);
    case INTRINSIC_SIGN: return sign(builder, type, x);
    case INTRINSIC_SCLAMP: return clamp(builder, OP_SMAX, OP_SMIN, arguments);
    case INTRINSIC_UCLAMP: return clamp(builder, OP_UMAX, OP_UMIN, arguments);
    case INTRINSIC_FCLAMP: return clamp(builder, OP_MAXNUM, OP_MINNUM, arguments);
    case INTRINSIC_SDOT: return integer_dot(builder, INTRINSIC_SMAD, x, y);
    case INTRINSIC_UDOT: return integer_dot(builder, INTRINSIC_UMAD, x, y);
    case INTRINSIC_FDOT: return float_dot(builder, x, y);
    case INTRINSIC_CROSS: return cross(builder, type, arguments);
    case INTRINSIC_DEGREES: return build_binary(builder, OP_FMUL, x, float_like(builder, x, 180 / PI));
    case INTRINSIC_RADIANS: return build_binary(builder, OP_FMUL, x, float_like(builder, x, PI / 180));
    case INTRINSIC_LERP:
        return build_binary(builder, OP_FADD, x,
                            build_binary(builder, OP_FMUL, arguments[2], build_binary(builder, OP_FSUB, y, x)));
    case INTRINSIC_NORMALIZE: return normalize(builder, type, x);
    case INTRINSIC_STEP: {
        Value one = float_like(builder, x, 1);
        Value zero = zero_like(builder, x);
        return build_select(builder, build_compare(builder, FCMP_OLT, y, x), zero, one);
    }
    case INTRINSIC_IS_INF: return expand_class_test(builder, x, CLASSES_INFINITE);
    case INTRINSIC_IS_NAN: return expand_class_test(builder, x, CLASSES_NAN);
    case INTRINSIC_MATRIX_PRODUCT: return multiply_matrices(builder, type, arguments);
    case INTRINSIC_MATRIX_TRANSPOSE: return transpose(builder, type, arguments);
    case INTRINSIC_ATOMIC_ADD: return update_atomically(builder, RMW_ADD, type, arguments);
    case INTRINSIC_ATOMIC_OR: return update_atomically(builder, RMW_OR, type, arguments);
    default: return 0;
    }
}

void expand_intrinsics(Func *fn)
{
    FOR_EACH_BLOCK(fn, b) {
        FOR_EACH_INST(fn, b, v) {
            const Inst inst = fn->insts[v];
            ShaderIntrinsic intrinsic = shader_intrinsic_of(fn, v);
            Builder builder = literal_builder_before(fn, v);
            Value arguments[MAX_SHADER_ARGUMENTS] = {0};
            for (uint32_t i = 1; intrinsic && i < inst.count; i++)
                arguments[i - 1] = func_operand(fn, v, i);
            Value result =
                intrinsic ? expand_call(&builder, intrinsic, inst.type, arguments) : expand_opcode(&builder, &inst);
            if (result)
                func_replace(fn, v, result);
            else if (inst.op == OP_ASSUME)
                func_delete(fn, v);
        }
    }
}
