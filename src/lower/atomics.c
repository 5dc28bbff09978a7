/* lower/atomics.c: atomic accesses that the target lacks become compare-and-exchange, or calls into libatomic. */
#include "analysis/address.h"
#include "lower/legalizer.h"
#include "target/address_spaces.h"

static Type accessed_type(const Legalizer *self, const Inst *inst)
{
    return inst->op == OP_LOAD ? inst->type : type_of(self, inst->args[1]);
}

static Value build_like(Legalizer *self, const Inst *inst, Op op, Type type, Access access, const Value *operands)
{
    Inst shape = {.op = op, .type = type, .flags = inst->flags & FLAGS_ORDERED, .detail = inst->detail};
    shape.count = op_infos[op].operand_count & 7;
    shape.access = module_intern_access(self->fn->module, &access);
    return build_inst(&self->builder, &shape, operands);
}

/* Only how it is ordered, for an access of another kind or type. */
static Access ordering_of(const Inst *inst, Op op)
{
    Access access = {.ordering = inst->access->ordering, .sync_scope = inst->access->sync_scope};
    if (op == inst->op) {
        access.failure_ordering = inst->access->failure_ordering;
        access.rmw_operation = inst->access->rmw_operation;
        return access;
    }
    access.ordering = MAX(access.ordering, ORDERING_MONOTONIC);
    if (op == OP_CMPXCHG)
        access.failure_ordering = access.ordering == ORDERING_RELEASE   ? ORDERING_MONOTONIC
                                  : access.ordering == ORDERING_ACQ_REL ? ORDERING_ACQUIRE
                                                                        : access.ordering;
    return access;
}

static Value compare_exchange(Legalizer *self, const Inst *inst, Value expected, Value desired)
{
    Type pair = type_pair(self->fn->module, type_of(self, expected), TYPE_I1);
    return build_like(self, inst, OP_CMPXCHG, pair, ordering_of(inst, OP_CMPXCHG),
                      (Value[]){inst->args[0], expected, desired});
}

static Value updated_value(Legalizer *self, RmwOperation operation, Value old, Value operand)
{
    static const uint16_t plain_ops[] = {
        [RMW_ADD] = OP_ADD,          [RMW_SUB] = OP_SUB,          [RMW_AND] = OP_AND,     [RMW_OR] = OP_OR,
        [RMW_XOR] = OP_XOR,          [RMW_MAX] = OP_SMAX,         [RMW_MIN] = OP_SMIN,    [RMW_UMAX] = OP_UMAX,
        [RMW_UMIN] = OP_UMIN,        [RMW_FADD] = OP_FADD,        [RMW_FSUB] = OP_FSUB,   [RMW_FMAX] = OP_MAXNUM,
        [RMW_FMAXIMUM] = OP_MAXIMUM, [RMW_FMINIMUM] = OP_MINIMUM, [RMW_FMIN] = OP_MINNUM, [RMW_USUB_SAT] = OP_USUB_SAT,
    };
    Value stepped;
    switch (operation) {
    case RMW_XCHG: return operand;
    case RMW_NAND: return build_not(&self->builder, binary(self, OP_AND, old, operand));
    case RMW_UINC_WRAP:
        stepped = binary_int(self, OP_ADD, old, 1);
        Value zero = integer(self, type_of(self, old), 0);
        return choose(self, compare(self, ICMP_UGE, old, operand), zero, stepped);
    case RMW_UDEC_WRAP: /* Zero steps down to the greatest number. */
        return binary(self, OP_UMIN, binary_int(self, OP_ADD, old, -1), operand);
    case RMW_USUB_COND:
        stepped = binary(self, OP_SUB, old, operand);
        return choose(self, compare(self, ICMP_UGE, old, operand), stepped, old);
    default: return binary(self, (Op)plain_ops[operation], old, operand);
    }
}

/* The first guess need not be read atomically: the exchange checks it. */
static Value update_in_loop(Legalizer *self, const Inst *inst, Type bits)
{
    Value guess = load_piece(self, inst, bits, 0);
    InlineLoop loop = begin_loop(self, &guess, 1);
    Value old = build_reinterpret(&self->builder, inst->type, loop.variables[0]);
    Value desired = updated_value(self, (RmwOperation)inst->access->rmw_operation, old, inst->args[1]);
    Value outcome = compare_exchange(self, inst, loop.variables[0], build_reinterpret(&self->builder, bits, desired));
    Value found = extract(self, outcome, 0);
    end_loop(self, &loop, &found, build_not(&self->builder, extract(self, outcome, 1)));
    return build_reinterpret(&self->builder, inst->type, found);
}

static Value access_as_integer(Legalizer *self, const Inst *inst, Type bits)
{
    Value operands[INLINE_OPERANDS] = {inst->args[0]};
    for (uint32_t i = 1; i < inst->count; i++)
        operands[i] = build_reinterpret(&self->builder, bits, inst->args[i]);
    if (inst->op == OP_CMPXCHG) {
        Value outcome = compare_exchange(self, inst, operands[1], operands[2]);
        Value found = build_reinterpret(&self->builder, accessed_type(self, inst), extract(self, outcome, 0));
        return bundle_pair(self, inst->type, found, extract(self, outcome, 1));
    }
    Type type = inst->op == OP_STORE ? TYPE_VOID : bits;
    Value result = build_like(self, inst, inst->op, type, ordering_of(inst, inst->op), operands);
    return inst->op == OP_STORE ? done(self) : build_reinterpret(&self->builder, inst->type, result);
}

static Type pair_outcome_type(const Legalizer *self)
{
    return type_struct(self->fn->module, (Type[]){self->word, self->word, TYPE_I1}, 3, false);
}

static bool has_pair_access(const Legalizer *self, const Inst *inst, Op op)
{
    Inst shape = {.op = op, .flags = inst->flags, .detail = inst->detail, .access = inst->access};
    return self->lowering->supports(self->context->target, &shape, self->word);
}

static Value access_pair(Legalizer *self, const Inst *inst, Type bits)
{
    if (inst->op == OP_LOAD && has_pair_access(self, inst, OP_LOAD_PAIR)) {
        Type halves = type_pair(self->fn->module, self->word, self->word);
        Value pair = build_like(self, inst, OP_LOAD_PAIR, halves, *inst->access, inst->args),
              low = extract(self, pair, 0);
        return bundle_pair(self, bits, low, extract(self, pair, 1));
    }
    if (inst->op == OP_STORE && has_pair_access(self, inst, OP_STORE_PAIR)) {
        Value low = part_of(self, inst->args[1], 0), high = part_of(self, inst->args[1], 1);
        build_like(self, inst, OP_STORE_PAIR, TYPE_VOID, *inst->access, (Value[]){inst->args[0], low, high});
        return done(self);
    }
    if (inst->op == OP_LOAD)
        return extract(self, compare_exchange(self, inst, integer(self, bits, 0), integer(self, bits, 0)), 0);
    if (inst->op == OP_STORE) {
        build_like(self, inst, OP_RMW, bits, ordering_of(inst, OP_RMW), inst->args);
        return done(self);
    }
    Value operands[5] = {inst->args[0]};
    for (uint32_t i = 0; i < 4; i++)
        operands[i + 1] = part_of(self, inst->args[1 + i / 2], i % 2);
    Value outcome = build_like(self, inst, OP_CMPXCHG_PAIR, pair_outcome_type(self), *inst->access, operands);
    Value low = extract(self, outcome, 0), found = bundle_pair(self, bits, low, extract(self, outcome, 1));
    return bundle_pair(self, inst->type, found, extract(self, outcome, 2));
}

/* C11's memory_order. */
static Value order_argument(Legalizer *self, Ordering ordering)
{
    return integer(self, TYPE_I32, ordering <= ORDERING_MONOTONIC ? 0 : ordering - ORDERING_ACQUIRE + 2);
}

/* These functions take any size and alignment, and pass values through memory. */
static Value access_through_library(Legalizer *self, const Inst *inst, Type bits)
{
    uint32_t size = type_width(bits) / 8, room = (uint32_t)align_up(size, 16), count = 2;
    Value buffer = temporary_memory(self, 2 * (uint64_t)room, 4);
    Value arguments[6] = {integer(self, address_integer(self), size), inst->args[0]};
    for (uint32_t i = 1; i < MAX(inst->count, 2U); i++) {
        arguments[count++] = offset_by(self, buffer, (uint64_t)(i - 1) * room);
        if (inst->op != OP_LOAD)
            build_store(&self->builder, arguments[count - 1], inst->args[i], 4, NULL);
    }
    arguments[count++] = order_argument(self, (Ordering)inst->access->ordering);
    if (inst->op != OP_CMPXCHG) {
        call_library(self, inst->op == OP_LOAD ? "__atomic_load" : "__atomic_store", TYPE_VOID, arguments, count, 0);
        return inst->op == OP_LOAD ? build_load(&self->builder, bits, buffer, 4, NULL) : done(self);
    }
    arguments[count++] = order_argument(self, (Ordering)inst->access->failure_ordering);
    Value succeeded = call_library(self, "__atomic_compare_exchange", TYPE_I1, arguments, count, 0);
    return bundle_pair(self, inst->type, build_load(&self->builder, bits, buffer, 4, NULL), succeeded);
}

static Value lower_update(Legalizer *self, Value v, Type bits, bool is_native)
{
    Inst inst = self->fn->insts[v];
    inst.uses |= v != self->current; /* One that has just been built has no users yet. */
    if (is_native && is_legal_type(self, inst.type)) {
        Value result = target_accepts(self, &inst) ? v : 0;
        if (!result && self->lowering->lower)
            result = self->lowering->lower(&self->builder, v);
        if (result)
            return result == v ? 0 : result;
    }
    if (is_native && inst.access->rmw_operation == RMW_XCHG && inst.type != bits)
        return access_as_integer(self, &inst, bits);
    if (!is_native || inst.access->rmw_operation != RMW_SUB)
        return update_in_loop(self, &inst, bits);
    Access access = ordering_of(&inst, OP_RMW);
    access.rmw_operation = RMW_ADD;
    return build_like(self, &inst, OP_RMW, bits, access, (Value[]){inst.args[0], negate(self, inst.args[1])});
}

static bool is_in_local_memory(const Legalizer *self, Value address)
{
    return self->context->target->runs_threads_in_lockstep &&
           (type_of(self, address) == type_pointer(SPACE_LOCAL) ||
            func_op(self->fn, address_object(self->fn, address)) == OP_ALLOCA);
}

/* No other thread can reach a GPU's local memory, which has no atomic instructions. */
static Value update_plainly(Legalizer *self, const Inst *inst, Type type)
{
    Value old = build_load(&self->builder, type, inst->args[0], inst->detail, NULL);
    Value is_expected = inst->op == OP_CMPXCHG ? compare(self, ICMP_EQ, old, inst->args[1]) : 0;
    Value updated = is_expected ? choose(self, is_expected, inst->args[2], old)
                                : updated_value(self, (RmwOperation)inst->access->rmw_operation, old, inst->args[1]);
    build_store(&self->builder, inst->args[0], updated, inst->detail, NULL);
    return is_expected ? bundle_pair(self, inst->type, old, is_expected) : old;
}

Value lower_atomic(Legalizer *self, Value v)
{
    const Inst inst = self->fn->insts[v];
    if (inst.op == OP_FENCE || (inst.op >= OP_LOAD_PAIR && inst.op <= OP_CMPXCHG_PAIR))
        return 0;
    Type type = accessed_type(self, &inst);
    uint64_t width = layout_bits(self->fn->module, type);
    if (width < 8 || !is_power_of_two(width) || width > MAX_INT_WIDTH)
        func_fail(self->fn, self->current, "the size of an atomic access must be a power of two of 1 to 1024 bytes");
    if ((inst.op == OP_RMW || inst.op == OP_CMPXCHG) && is_in_local_memory(self, inst.args[0]))
        return update_plainly(self, &inst, type);
    Type bits = type_int((uint32_t)width);
    bool is_aligned = inst.detail >= log2_floor(width / 8), is_native = is_aligned && width <= self->word_bits;
    if (inst.op == OP_RMW)
        return lower_update(self, v, bits, is_native);
    if (is_native && (type == bits || (type_is_pointer(type) && !type_is_vector(type))))
        return 0;
    if (type != bits)
        return access_as_integer(self, &inst, bits);
    if (is_aligned && width == 2 * (uint64_t)self->word_bits && has_pair_access(self, &inst, OP_CMPXCHG_PAIR))
        return access_pair(self, &inst, bits);
    return access_through_library(self, &inst, bits);
}
