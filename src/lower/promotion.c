/* lower/promotion.c: integer operations done in wider lanes: for odd widths, for i1, and for widths at which the target
 * lacks the operation. Scalars and vectors alike. */
#include "ir/known_bits.h"
#include "lower/legalizer.h"

Value extend_with_anything(Legalizer *self, Type type, Value operand)
{
    Type source = type_of(self, operand);
    if (type_is_mask(source))
        return cast(self, OP_SEXT, type, operand);
    operand = carrier_of(self, operand);
    const Inst *inst = &self->fn->insts[operand];
    if (inst->op == OP_TRUNC && type_of(self, inst->args[0]) == type)
        return inst->args[0];
    return resize(self, type, operand, false);
}

/* Makes the bits of `carrier` above `width` zeros, or copies of the sign. */
static Value clean_carrier(Legalizer *self, Value carrier, uint32_t width, bool is_signed)
{
    Func *fn = self->fn;
    Type type = type_of(self, carrier);
    uint32_t spare = type_width(type) - width;
    if (!spare)
        return carrier;
    if (!type_is_vector(type) && type_width(type) > self->word_bits) {
        Value *words = parts_of(self, carrier), *top = &words[width / self->word_bits];
        *top = clean_carrier(self, *top, width % self->word_bits, is_signed);
        return from_parts(self, type, words);
    }
    bool is_legal = is_legal_type(self, type);
    if (is_signed) {
        if (is_legal && known_sign_bits(fn, carrier) > spare)
            return carrier;
        return binary_int(self, OP_ASHR, binary_int(self, OP_SHL, carrier, spare), spare);
    }
    if (is_legal && (known_bits(fn, carrier).zeros | low_mask(width)) == low_mask(type_width(type)))
        return carrier;
    return binary(self, OP_AND, carrier, bit_range(self, type, 0, width));
}

static Value lower_resize(Legalizer *self, const Inst *inst)
{
    Value carrier = carrier_of(self, inst->args[0]);
    if (inst->op != OP_TRUNC)
        carrier = clean_carrier(self, carrier, type_width(type_of(self, inst->args[0])), inst->op == OP_SEXT);
    return from_carrier(self, inst->type, resize(self, carrier_type(self, inst->type), carrier, inst->op == OP_SEXT));
}

typedef enum Fill { FILL_ANYTHING, FILL_ZEROS, FILL_SIGN } Fill;

static Value widen(Legalizer *self, Type wide, Value operand, Fill fill)
{
    return fill == FILL_ANYTHING ? extend_with_anything(self, wide, operand)
                                 : resize(self, wide, operand, fill == FILL_SIGN);
}

static Value promote_binary(Legalizer *self, const Inst *inst, Op op, Type wide, Fill left, Fill right)
{
    Value first = widen(self, wide, inst->args[0], left);
    return binary(self, op, first, widen(self, wide, inst->args[1], right));
}

static Value promote_overflow(Legalizer *self, const Inst *inst, Op op, Type wide, bool is_signed)
{
    Type type = type_of(self, inst->args[0]);
    Fill fill = is_signed ? FILL_SIGN : FILL_ZEROS;
    Value exact, lost = 0;
    if (op == OP_MUL && type_width(wide) < 2 * type_width(type)) {
        Type pair = type_pair(self->fn->module, wide, type_mask(wide));
        Value left = widen(self, wide, inst->args[0], fill);
        Value product = rebuild(self, inst, pair, left, widen(self, wide, inst->args[1], fill), 0);
        exact = extract(self, product, 0);
        lost = extract(self, product, 1);
    } else {
        exact = promote_binary(self, inst, op, wide, fill, fill);
    }
    Value result = cast(self, OP_TRUNC, type, exact);
    Value differs = compare(self, ICMP_NE, widen(self, wide, result, fill), exact);
    return bundle_pair(self, inst->type, result, lost ? binary(self, OP_OR, lost, differs) : differs);
}

static Value promote_saturation(Legalizer *self, const Inst *inst, Op op, Type wide)
{
    uint32_t width = type_width(inst->type);
    Value exact = promote_binary(self, inst, op, wide, FILL_SIGN, FILL_SIGN);
    exact = binary(self, OP_SMIN, exact, bit_range(self, wide, 0, width - 1));
    return binary(self, OP_SMAX, exact, bit_range(self, wide, width - 1, type_width(wide)));
}

/* The result in the low bits of `wide`. */
static Value promote_value(Legalizer *self, const Inst *inst, Type wide)
{
    Op op = inst->op;
    Value first = inst->args[0];
    uint32_t width = type_width(inst->type), spare = type_width(wide) - width;
    switch (op) {
    case OP_ADD:
    case OP_SUB:
    case OP_MUL:
    case OP_AND:
    case OP_OR:
    case OP_XOR: return promote_binary(self, inst, op, wide, FILL_ANYTHING, FILL_ANYTHING);
    case OP_SHL: return promote_binary(self, inst, op, wide, FILL_ANYTHING, FILL_ZEROS);
    case OP_ASHR: return promote_binary(self, inst, op, wide, FILL_SIGN, FILL_ZEROS);
    case OP_LSHR:
    case OP_UDIV:
    case OP_UREM:
    case OP_UMIN:
    case OP_UMAX:
    case OP_USUB_SAT:
    case OP_UAVG_ROUND: return promote_binary(self, inst, op, wide, FILL_ZEROS, FILL_ZEROS);
    case OP_SDIV:
    case OP_SREM:
    case OP_SMIN:
    case OP_SMAX: return promote_binary(self, inst, op, wide, FILL_SIGN, FILL_SIGN);
    case OP_SADD_SAT: return promote_saturation(self, inst, OP_ADD, wide);
    case OP_SSUB_SAT: return promote_saturation(self, inst, OP_SUB, wide);
    case OP_UADD_SAT: {
        Value greatest = bit_range(self, wide, 0, width);
        return binary(self, OP_UMIN, promote_binary(self, inst, OP_ADD, wide, FILL_ZEROS, FILL_ZEROS), greatest);
    }
    case OP_ABS: return unary(self, op, widen(self, wide, first, FILL_SIGN));
    case OP_CTPOP: return unary(self, op, widen(self, wide, first, FILL_ZEROS));
    case OP_CTLZ:
        return binary_int(self, OP_SUB, rebuild(self, inst, wide, widen(self, wide, first, FILL_ZEROS), 0, 0), spare);
    case OP_CTTZ:
        first = widen(self, wide, first, FILL_ANYTHING);
        if (!(inst->flags & FLAG_ZERO_POISON))
            first = binary(self, OP_OR, first, bit_range(self, wide, width, width + 1));
        return build_op(&self->builder, op, wide, FLAG_ZERO_POISON, first, 0, 0);
    case OP_BSWAP:
    case OP_BITREVERSE:
        return binary_int(self, OP_LSHR, unary(self, op, widen(self, wide, first, FILL_ANYTHING)), spare);
    default: return 0;
    }
}

Value promote_operation(Legalizer *self, const Inst *inst, uint32_t width)
{
    Type wide = with_width(type_of(self, inst->args[0]), width);
    switch (inst->op) {
    case OP_ICMP: {
        Fill fill = predicate_is_signed(inst->detail) ? FILL_SIGN : FILL_ZEROS;
        Value left = widen(self, wide, inst->args[0], fill);
        return compare(self, inst->detail, left, widen(self, wide, inst->args[1], fill));
    }
    case OP_SADD_OVERFLOW: return promote_overflow(self, inst, OP_ADD, wide, true);
    case OP_UADD_OVERFLOW: return promote_overflow(self, inst, OP_ADD, wide, false);
    case OP_SSUB_OVERFLOW: return promote_overflow(self, inst, OP_SUB, wide, true);
    case OP_USUB_OVERFLOW: return promote_overflow(self, inst, OP_SUB, wide, false);
    case OP_SMUL_OVERFLOW: return promote_overflow(self, inst, OP_MUL, wide, true);
    case OP_UMUL_OVERFLOW: return promote_overflow(self, inst, OP_MUL, wide, false);
    case OP_SITOFP:
    case OP_UITOFP: return cast(self, inst->op, inst->type, resize(self, wide, inst->args[0], inst->op == OP_SITOFP));
    default: break;
    }
    Value result = op_infos[inst->op].typing == TYPING_INT ? promote_value(self, inst, wide) : 0;
    return result ? cast(self, OP_TRUNC, inst->type, result) : 0;
}

Value lower_address_conversion(Legalizer *self, const Inst *inst)
{
    const Module *module = self->fn->module;
    Value operand = inst->args[0];
    if (inst->op == OP_INTTOPTR)
        return cast(self, OP_INTTOPTR, inst->type, resize(self, layout_index_type(module, inst->type), operand, false));
    Value address = cast(self, OP_PTRTOINT, layout_index_type(module, type_of(self, operand)), operand);
    return resize(self, inst->type, address, false);
}

Value lower_odd_integer(Legalizer *self, const Inst *inst)
{
    Type carrier = carrier_type(self, type_is_aggregate(inst->type) ? TYPE_VOID : inst->type);
    Value first = inst->args[0], result;
    switch (inst->op) {
    case OP_TRUNC:
    case OP_ZEXT:
    case OP_SEXT: return lower_resize(self, inst);
    case OP_PTRTOINT:
    case OP_INTTOPTR: return lower_address_conversion(self, inst);
    case OP_LOAD:
    case OP_STORE: return lower_integer_access(self, inst);
    case OP_BITCAST: return bitcast_through_memory(self, inst->type, first);
    case OP_FREEZE: result = unary(self, OP_FREEZE, carrier_of(self, first)); break;
    case OP_SELECT: {
        Value if_false = carrier_of(self, inst->args[2]);
        result = choose(self, first, carrier_of(self, inst->args[1]), if_false);
        break;
    }
    case OP_FPTOSI:
    case OP_FPTOUI: /* The carrier has room for a sign. */ result = cast(self, OP_FPTOSI, carrier, first); break;
    case OP_VA_ARG: result = rebuild(self, inst, carrier, first, 0, 0); break;
    default:
        if (!inst->count || !type_is_int(type_of(self, first)) || op_infos[inst->op].typing == TYPING_THREE_WAY)
            return 0;
        return promote_operation(self, inst, type_width(carrier_type(self, type_of(self, first))));
    }
    return from_carrier(self, inst->type, result);
}

Value lower_boolean(Legalizer *self, const Inst *inst)
{
    Value first = inst->args[0], second = inst->args[1];
    switch (inst->op) {
    case OP_ADD:
    case OP_SUB: return binary(self, OP_XOR, first, second);
    case OP_MUL:
    case OP_UMIN:
    case OP_SMAX: return binary(self, OP_AND, first, second);
    case OP_UMAX:
    case OP_SMIN: return binary(self, OP_OR, first, second);
    case OP_LOAD:
    case OP_STORE: return lower_integer_access(self, inst);
    case OP_PTRTOINT:
    case OP_INTTOPTR: return lower_address_conversion(self, inst);
    case OP_FPTOSI:
    case OP_FPTOUI: return cast(self, OP_TRUNC, inst->type, cast(self, OP_FPTOSI, with_width(inst->type, 32), first));
    case OP_VA_ARG: return cast(self, OP_TRUNC, inst->type, rebuild(self, inst, TYPE_I32, first, 0, 0));
    case OP_ICMP:
        if (predicate_is_equality(inst->detail)) {
            Value differs = binary(self, OP_XOR, first, second);
            return inst->detail == ICMP_NE ? differs : build_not(&self->builder, differs);
        }
        break;
    default: break;
    }
    Type type = type_of(self, first);
    return type_element(type) == TYPE_I1 ? promote_operation(self, inst, type_is_vector(type) ? 8 : 32) : 0;
}
