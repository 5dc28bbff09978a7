/* lower/aggregates.c: operations on structs and arrays become operations on their members. */
#include "ir/members.h"
#include "lower/legalizer.h"

enum { MAX_MEMBERS = 1 << 17 };

void check_aggregate_size(const Legalizer *self, Value v, Type type)
{
    if (count_members(self->fn->module, type, MAX_MEMBERS) > MAX_MEMBERS)
        func_fail(self->fn, v, "an aggregate value may have at most %d members, at all depths", MAX_MEMBERS);
}

uint32_t member_count(const Legalizer *self, Type aggregate)
{
    return (uint32_t)type_aggregate(self->fn->module, aggregate)->count;
}

Value member_of(Legalizer *self, Value aggregate, uint32_t index)
{
    Func *fn = self->fn;
    Type type = type_member(fn->module, func_type(fn, aggregate), index);
    switch (func_op(fn, aggregate)) {
    case OP_AGGREGATE: return func_operand(fn, aggregate, index);
    case OP_CONST: return constant_zero(fn, type);
    case OP_UNDEF: return constant_undef(fn, type);
    case OP_POISON: return constant_poison(fn, type);
    default: return extract(self, aggregate, index);
    }
}

static Value lower_member(Legalizer *self, const Inst *inst, uint32_t index)
{
    const Module *module = self->fn->module;
    switch (inst->op) {
    case OP_AGGREGATE: return inst_operands(self->fn, inst)[index];
    case OP_INSERT: return index == inst->bits ? inst->args[1] : member_of(self, inst->args[0], index);
    case OP_FREEZE: return unary(self, OP_FREEZE, member_of(self, inst->args[0], index));
    case OP_SELECT: {
        Value if_false = member_of(self, inst->args[2], index);
        return choose(self, inst->args[0], member_of(self, inst->args[1], index), if_false);
    }
    case OP_LOAD:
        return load_piece(self, inst, type_member(module, inst->type, index),
                          type_member_offset(module, inst->type, index));
    default: fail_unsupported(self, inst);
    }
}

static Value lower_members(Legalizer *self, const Inst *inst)
{
    if (inst->op == OP_STORE) {
        Type type = type_of(self, inst->args[1]);
        for (uint32_t i = 0, count = member_count(self, type); i < count; i++) {
            Value member = member_of(self, inst->args[1], i);
            if (!value_is_undefined(self->fn, member) || inst->flags & FLAG_VOLATILE)
                store_piece(self, inst, member, type_member_offset(self->fn->module, type, i));
        }
        return done(self);
    }
    if (!type_is_aggregate(inst->type))
        fail_unsupported(self, inst);
    uint32_t count = member_count(self, inst->type);
    Value *members = new_values(self, count);
    for (uint32_t i = 0; i < count; i++)
        members[i] = lower_member(self, inst, i);
    return bundle(self, inst->type, members, count);
}

Value lower_aggregate(Legalizer *self, const Inst *inst)
{
    self->builder.depth--; /* Going down a type always ends, so it does not count as folding. */
    Value result = lower_members(self, inst);
    self->builder.depth++;
    return result;
}
