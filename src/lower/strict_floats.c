/* lower/strict_floats.c: a STRICT operation becomes a plain one between pins, so that it is neither folded nor moved.
 *
 * The usual expansions assume rounding to nearest and raise stray exceptions, so the few that matter have their own
 * here, and the rest are left to the C library. */
#include "lower/legalizer.h"

#include <math.h>

static Value pin(Legalizer *self, Value v)
{
    Type type = type_of(self, v);
    if (type_is_int(type) && type_width(type) < 32)
        return resize(self, type, pin(self, resize(self, TYPE_I32, v, false)), false);
    if (is_legal_type(self, type) && !type_is_short_float(type))
        return build_op(&self->builder, OP_PINNED, type, 0, v, 0, 0);
    Value address = temporary_memory(self, layout_size(self->fn->module, type), 0);
    Inst store = {.op = OP_STORE, .flags = FLAG_VOLATILE, .count = 2, .access = &plain_access};
    Inst load = {.op = OP_LOAD, .flags = FLAG_VOLATILE, .type = type, .count = 1, .access = &plain_access};
    build_inst(&self->builder, &store, (Value[]){address, v});
    return build_inst(&self->builder, &load, &address);
}

/* The pin keeps it from becoming part of a choice, which some targets make with a comparison that signals. */
static Value compare_quietly(Legalizer *self, unsigned predicate, Value left, Value right)
{
    return pin(self, compare(self, predicate, left, right));
}

/* Converting a NaN is invalid, and converting zero raises nothing. */
static void signal_if_unordered(Legalizer *self, Value left, Value right)
{
    Value is_unordered = compare_quietly(self, FCMP_UNO, left, right), zero = constant_float(self->fn, TYPE_F64, 0);
    Value operand = choose(self, is_unordered, constant_float(self->fn, TYPE_F64, NAN), zero);
    pin(self, cast(self, OP_FPTOSI, TYPE_I32, pin(self, operand)));
}

/* Where it could be rounded, a number with its top bit set is halved first, and the bit that drops out stays sticky.
 * Either way the last addition is exact. */
static Value from_unsigned_word(Legalizer *self, Type type, Value word)
{
    Value is_large = compare_int(self, ICMP_SLT, word, 0);
    if (type_width(type) > 64) {
        Value converted = cast(self, OP_SITOFP, type, word), zero = constant_float(self->fn, type, 0);
        return binary(self, OP_FADD, converted,
                      pin(self, choose(self, is_large, constant_float(self->fn, type, 0x1p64), zero)));
    }
    Value sticky = binary_int(self, OP_AND, word, 1),
          half = binary(self, OP_OR, binary_int(self, OP_LSHR, word, 1), sticky);
    Value converted = cast(self, OP_SITOFP, type, pin(self, choose(self, is_large, half, word)));
    Value addend = choose(self, is_large, converted, constant_float(self->fn, type, 0));
    return binary(self, OP_FADD, converted, pin(self, addend));
}

static Value to_unsigned_word(Legalizer *self, Value number)
{
    Type type = type_of(self, number);
    Value limit = constant_float(self->fn, type, 0x1p63), is_large = compare_quietly(self, FCMP_OGE, number, limit);
    Value excess = pin(self, choose(self, is_large, limit, constant_float(self->fn, type, 0)));
    Value low = cast(self, OP_FPTOSI, TYPE_I64, binary(self, OP_FSUB, number, excess));
    return binary(self, OP_XOR, low, binary_int(self, OP_SHL, resize(self, TYPE_I64, is_large, false), 63));
}

/* 0 where the plain operation is right. */
static Value expand_strictly(Legalizer *self, const Inst *inst)
{
    Value first = inst->args[0], second = inst->args[1];
    Type source = type_of(self, first);
    switch (inst->op) {
    case OP_UITOFP:
        if (type_width(source) < 64)
            return cast(self, OP_SITOFP, inst->type, pin(self, resize(self, TYPE_I64, first, false)));
        return source == TYPE_I64 ? from_unsigned_word(self, inst->type, first) : 0;
    case OP_FPTOUI:
        if (type_width(inst->type) < 64)
            return resize(self, inst->type, pin(self, cast(self, OP_FPTOSI, TYPE_I64, first)), false);
        return inst->type == TYPE_I64 && source != TYPE_F128 ? to_unsigned_word(self, first) : 0;
    case OP_MINNUM:
    case OP_MAXNUM: {
        Value wins = compare_quietly(self, inst->op == OP_MINNUM ? FCMP_OLT : FCMP_OGT, first, second);
        return choose(self, binary(self, OP_OR, wins, compare_quietly(self, FCMP_UNO, second, second)), first, second);
    }
    default:
        return is_library_operation(inst->op) && !type_is_short_float(source) ? expand_to_library_call(self, inst) : 0;
    }
}

static Value lower_scalar(Legalizer *self, Inst inst)
{
    uint64_t flags = inst.bits;
    inst.op = flags & STRICT_OPCODE;
    inst.bits = 0;
    for (uint32_t i = 0; i < inst.count; i++)
        inst.args[i] = pin(self, inst.args[i]);
    if ((flags & (STRICT_SIGNALS | STRICT_IGNORES_EXCEPTIONS)) == STRICT_SIGNALS)
        signal_if_unordered(self, inst.args[0], inst.args[1]);
    Type source = type_of(self, inst.args[0]);
    bool is_native = inst.op != OP_FCMP && is_legal_type(self, source) && is_legal_type(self, inst.type) &&
                     target_supports(self, (Op)inst.op, inst.type, source);
    Value result = is_native ? 0 : expand_strictly(self, &inst);
    return pin(self, result ? result : build_inst(&self->builder, &inst, inst.args));
}

Value lower_strict(Legalizer *self, const Inst *inst)
{
    if (!self->lowering->has_float_environment)
        func_fail(self->fn, self->current, "this target does not support constrained floating point or rounding modes");
    if (inst->op != OP_STRICT)
        return 0;
    if (!type_is_vector(inst->type))
        return lower_scalar(self, *inst);
    Value *lanes = new_values(self, type_lanes(inst->type));
    for (uint32_t lane = 0; lane < type_lanes(inst->type); lane++) {
        Inst scalar = *inst;
        scalar.type = type_element(inst->type);
        for (uint32_t i = 0; i < inst->count; i++) {
            if (type_is_vector(type_of(self, inst->args[i])))
                scalar.args[i] = lane_of(self, inst->args[i], lane);
        }
        lanes[lane] = lower_scalar(self, scalar);
    }
    return build_vector(&self->builder, inst->type, lanes);
}
