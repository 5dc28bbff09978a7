/* lower/short_floats.c: half and bfloat, scalar or vector, computed in f32, and carried as i16 where they are illegal.
 * An f32 has over twice their precision, so rounding twice gives what rounding once would. */
#include "lower/legalizer.h"

bool lacks_short_arithmetic(const Legalizer *self, Type type)
{
    Type element = type_element(type);
    return type_is_short_float(type) &&
           (!is_legal_type(self, element) || !target_supports(self, OP_FADD, element, element));
}

/* A scalar that lives in a vector register is best worked on there, as the first of two lanes. */
static bool is_better_as_lane(const Legalizer *self, Type type)
{
    return !type_is_vector(type) && is_legal_type(self, type) && self->least_vector_bits;
}

static Value as_first_lane(Legalizer *self, Value scalar)
{
    return with_lane(self, constant_poison(self->fn, type_vector(type_of(self, scalar), 2)), scalar, 0);
}

static bool has_half_conversions(const Legalizer *self)
{
    uint32_t bits = self->least_vector_bits;
    return bits &&
           target_supports(self, OP_FPEXT_LOW, type_vector(TYPE_F32, bits / 32), type_vector(TYPE_I16, bits / 16));
}

/* Between the carrier of halves and f32. A scalar goes in the first lane. */
static Value convert_in_registers(Legalizer *self, Op op, Type type, Value operand)
{
    if (type_is_vector(type))
        return convert_by_parts(self, op, type, operand);
    Value vector = constant_zero(self->fn, type_vector(type_of(self, operand), 2));
    vector = with_lane(self, vector, operand, 0);
    return lane_of(self, convert_by_parts(self, op, type_vector(type, 2), vector), 0);
}

static Value lower_extension(Legalizer *self, const Inst *inst)
{
    Value operand = inst->args[0], result;
    Type single = type_with_element(inst->type, TYPE_F32);
    Type source = type_of(self, operand);
    if (is_legal_type(self, source) && !type_is_vector(source) && target_supports(self, OP_FPEXT, single, source)) {
        result = cast(self, OP_FPEXT, single, operand);
    } else if (is_better_as_lane(self, source)) {
        result = lane_of(self, cast(self, OP_FPEXT, type_vector(single, 2), as_first_lane(self, operand)), 0);
    } else if (type_kind(source) == KIND_BFLOAT) {
        result = cast(self, OP_ZEXT, with_width(single, 32), as_integer(self, operand));
        result = cast(self, OP_BITCAST, single, binary_int(self, OP_SHL, result, 16));
    } else if (has_half_conversions(self)) {
        result = convert_in_registers(self, OP_FPEXT_LOW, single, as_integer(self, operand));
    } else if (type_is_vector(single)) {
        return unroll_lanes(self, inst);
    } else {
        result = call_library(self, "__extendhfsf2", TYPE_F32, &operand, 1, NO_MEMORY);
    }
    return cast(self, OP_FPEXT, inst->type, result);
}

/* The bits of the f32 next to `operand` whose last bit is set, unless one is exact: rounding that again does no harm.
 */
static Value round_to_odd_single(Legalizer *self, Value operand)
{
    Type type = type_of(self, operand), single = type_with_element(type, TYPE_F32);
    Value nearest = cast(self, OP_FPTRUNC, single, operand), bits = as_integer(self, nearest);
    if (type == single)
        return bits;
    Value rounded = unary(self, OP_FABS, cast(self, OP_FPEXT, type, nearest)), exact = unary(self, OP_FABS, operand);
    Type bits_type = type_of(self, bits);
    bits = binary(self, OP_ADD, bits, cast(self, OP_SEXT, bits_type, compare(self, FCMP_OGT, rounded, exact)));
    return binary(self, OP_OR, bits, cast(self, OP_ZEXT, bits_type, compare(self, FCMP_ONE, rounded, exact)));
}

/* To the nearest, and a tie down if the upper half is even. That ruins a NaN with bits in its lower half. */
static Value round_upper_half(Legalizer *self, Value bits, bool may_ruin_nan)
{
    Type type = type_of(self, bits);
    Value sum;
    if (type_is_vector(type)) {
        /* This takes no constant where shifts can round. */
        Value is_even = compare_int(self, ICMP_SGE, binary_int(self, OP_SHL, bits, 15), 0);
        sum = binary_int(self, OP_ADD, binary(self, OP_ADD, bits, cast(self, OP_SEXT, type, is_even)), 0x8000);
    } else {
        Value is_odd = binary_int(self, OP_AND, binary_int(self, OP_LSHR, bits, 16), 1);
        sum = binary(self, OP_ADD, bits, binary_int(self, OP_ADD, is_odd, 0x7fff));
    }
    if (!may_ruin_nan) {
        Value is_nan = compare_int(self, ICMP_SGT, binary_int(self, OP_AND, bits, INT32_MAX), 0x7f800000);
        sum = choose(self, is_nan, binary_int(self, OP_OR, bits, 0x400000), sum);
    }
    return cast(self, OP_TRUNC, with_width(type, 16), binary_int(self, OP_LSHR, sum, 16));
}

static Value round_to_bfloat(Legalizer *self, Value single, bool may_ruin_nan)
{
    Type type = type_with_element(type_of(self, single), TYPE_BF16);
    if (!type_is_scalable(type) && is_legal_type(self, TYPE_BF16) &&
        target_supports(self, OP_FPTRUNC, TYPE_BF16, TYPE_F32))
        return type_is_vector(type) ? convert_by_parts(self, OP_FPTRUNC_LOW, type, single)
                                    : cast(self, OP_FPTRUNC, type, single);
    if (is_better_as_lane(self, type))
        return lane_of(self, round_to_bfloat(self, as_first_lane(self, single), may_ruin_nan), 0);
    return cast(self, OP_BITCAST, type, round_upper_half(self, as_integer(self, single), may_ruin_nan));
}

/* A NaN that most CPUs' arithmetic gives is an operand's or the default one, and neither has bits in its lower half. A
 * GPU's has them all. */
Value round_short_result(Legalizer *self, Type type, Value result)
{
    return type_kind(type) == KIND_BFLOAT
               ? round_to_bfloat(self, result,
                                 !self->context->target->runs_threads_in_lockstep && !self->lowering->has_full_nans)
               : cast(self, OP_FPTRUNC, type, result);
}

static Value lower_truncation(Legalizer *self, const Inst *inst)
{
    Value operand = inst->args[0], result;
    Type carrier = with_width(inst->type, 16), single = type_with_element(inst->type, TYPE_F32);
    if (type_kind(inst->type) == KIND_BFLOAT)
        return round_to_bfloat(self, cast(self, OP_BITCAST, single, round_to_odd_single(self, operand)),
                               inst->flags & FLAG_NNAN);
    if (has_half_conversions(self) && type_width(type_of(self, operand)) <= 64) {
        operand = cast(self, OP_BITCAST, single, round_to_odd_single(self, operand));
        result = convert_in_registers(self, OP_FPTRUNC_LOW, carrier, operand);
    } else {
        return type_is_vector(carrier) ? unroll_lanes(self, inst) : expand_to_library_call(self, inst);
    }
    return cast(self, OP_BITCAST, inst->type, result);
}

/* What an operation is computed in, so that only its last rounding counts. */
static Type working_type(const Legalizer *self, const Inst *inst)
{
    if ((inst->op != OP_SITOFP && inst->op != OP_UITOFP) || type_kind(inst->type) != KIND_BFLOAT)
        return TYPE_F32;
    uint32_t width = type_width(type_of(self, inst->args[0]));
    return width <= 24 ? TYPE_F32 : width <= 53 || !is_legal_type(self, TYPE_F128) ? TYPE_F64 : TYPE_F128;
}

static Value round_result(Legalizer *self, Type type, Value result)
{
    return cast(self, OP_FPTRUNC, type, result);
}

/* The product of halves is exact in f32, and that of bfloats in f64. The sum may not be, so it is rounded to odd, by
 * the sign of what it lost. */
static Value lower_fused(Legalizer *self, const Inst *inst)
{
    Type wide = type_with_element(inst->type, type_kind(inst->type) == KIND_BFLOAT ? TYPE_F64 : TYPE_F32);
    Value terms[INLINE_OPERANDS];
    for (uint32_t i = 0; i < INLINE_OPERANDS; i++)
        terms[i] = cast(self, OP_FPEXT, wide, inst->args[i]);
    Value product = binary(self, OP_FMUL, terms[0], terms[1]), sum = binary(self, OP_FADD, product, terms[2]);
    Value added = binary(self, OP_FSUB, sum, product);
    Value lost = binary(self, OP_FSUB, product, binary(self, OP_FSUB, sum, added));
    lost = binary(self, OP_FADD, lost, binary(self, OP_FSUB, terms[2], added));
    Value bits = as_integer(self, sum), opposed = binary(self, OP_XOR, bits, as_integer(self, lost));
    Value odd = binary_int(self, OP_OR, binary(self, OP_ADD, bits, sign_of(self, opposed)), 1);
    bits = choose(self, compare(self, FCMP_ONE, lost, constant_zero(self->fn, wide)), odd, bits);
    return round_result(self, inst->type, cast(self, OP_BITCAST, wide, bits));
}

static Value compute_wider(Legalizer *self, const Inst *inst)
{
    Module *module = self->fn->module;
    Type working = working_type(self, inst);
    Value operands[INLINE_OPERANDS] = {0};
    for (uint32_t i = 0; i < inst->count; i++) {
        Type type = type_of(self, inst->args[i]);
        operands[i] =
            cast(self, OP_FPEXT, type_is_short_float(type) ? type_with_element(type, working) : type, inst->args[i]);
    }
    if (!type_is_aggregate(inst->type)) {
        Type type = type_is_short_float(inst->type) ? type_with_element(inst->type, working) : inst->type;
        Value result = rebuild(self, inst, type, operands[0], operands[1], operands[2]);
        bool is_basic = inst->op == OP_FADD || inst->op == OP_FSUB || inst->op == OP_FMUL || inst->op == OP_FDIV;
        return is_basic ? round_short_result(self, inst->type, result) : round_result(self, inst->type, result);
    }
    Type first = type_member(module, inst->type, 0), second = type_member(module, inst->type, 1);
    Type wide = type_of(self, operands[0]);
    Value pair = rebuild(self, inst, type_pair(module, wide, second == first ? wide : second), operands[0], 0, 0);
    Value rounded = round_result(self, first, extract(self, pair, 0));
    return bundle_pair(self, inst->type, rounded, round_result(self, second, extract(self, pair, 1)));
}

/* Bytes go through integers as wide as a half, if the target converts those. */
static Value convert_integers(Legalizer *self, const Inst *inst)
{
    Value operand = inst->args[0];
    bool gives_floats = type_is_float(inst->type);
    Type integers = gives_floats ? type_of(self, operand) : inst->type;
    if (!type_is_vector(integers) || type_width(integers) >= 16 ||
        lacks_short_arithmetic(self, gives_floats ? inst->type : type_of(self, operand)))
        return compute_wider(self, inst);
    Type wider = with_width(integers, 16);
    return gives_floats ? cast(self, inst->op, inst->type, resize(self, wider, operand, inst->op == OP_SITOFP))
                        : cast(self, OP_TRUNC, integers, cast(self, inst->op, wider, operand));
}

Value lower_short_float(Legalizer *self, const Inst *inst)
{
    Value first = inst->args[0];
    switch (inst->op) {
    case OP_BITCAST: return from_carrier(self, inst->type, carrier_of(self, first));
    case OP_FREEZE: return from_carrier(self, inst->type, unary(self, OP_FREEZE, carrier_of(self, first)));
    case OP_SELECT: {
        Value if_false = carrier_of(self, inst->args[2]);
        return from_carrier(self, inst->type, choose(self, first, carrier_of(self, inst->args[1]), if_false));
    }
    case OP_LOAD: return from_carrier(self, inst->type, load_piece(self, inst, TYPE_I16, 0));
    case OP_STORE: store_piece(self, inst, carrier_of(self, inst->args[1]), 0); return done(self);
    case OP_FPEXT: return lower_extension(self, inst);
    case OP_FPTRUNC: return lower_truncation(self, inst);
    case OP_SITOFP:
    case OP_UITOFP:
    case OP_FPTOSI:
    case OP_FPTOUI: return convert_integers(self, inst);
    case OP_FNEG:
    case OP_FABS:
    case OP_COPYSIGN:
    case OP_IS_FPCLASS: return expand_float_operation(self, inst);
    case OP_FMA: return lower_fused(self, inst);
    case OP_FMULADD: return binary(self, OP_FADD, binary(self, OP_FMUL, first, inst->args[1]), inst->args[2]);
    case OP_VA_ARG: fail_unsupported(self, inst);
    default: return compute_wider(self, inst);
    }
}
