/* opt/correlated_propagation.c: one sweep in dominator order with the ranges and relations that hold at each point.
 *
 * Decides comparisons, branches and switch cases, replaces values that must be constant, adds wrap flags, and picks the
 * unsigned or narrower form of an operation where that gives the same result. */
#include "analysis/conditions.h"
#include "ir/builder.h"
#include "ir/dominators.h"
#include "ir/known_bits.h"
#include "opt/passes.h"

enum { SMALLEST_PAGE = 4096, MAX_WEB_PHIS = 12 };

typedef struct Propagation {
    Func *fn;
    const PassContext *context;
    Dominators tree;
    Conditions known;
    uint32_t *phi_slot; /* By phi: one more than its index in `incoming`, once a live edge has reached it. */
    VECTOR(Range) incoming;
    bool *is_live; /* By block. */
    bool changed;
} Propagation;

static unsigned width_of(const Propagation *state, Value v)
{
    return conditions_width(state->fn, func_type(state->fn, v));
}

static Range range_of(Propagation *state, Value v)
{
    return conditions_range(&state->known, v);
}

/* Pointers that compare equal may differ in what they can reach, so only null stands in for one. */
static Value constant_for(Propagation *state, Type type, Range range)
{
    if (!range_is_single(range) || (type == TYPE_PTR && range.least))
        return 0;
    return constant_bits(state->fn, type, range.least);
}

static void replace(Propagation *state, Value v, Value with)
{
    func_replace(state->fn, v, with);
    state->changed = true;
}

static void add_flags(Propagation *state, Value v, unsigned flags)
{
    state->changed |= (flags & ~state->fn->insts[v].flags) != 0;
    state->fn->insts[v].flags |= (uint16_t)flags;
}

static void change_op(Propagation *state, Value v, Op op)
{
    state->fn->insts[v].op = op;
    state->changed = true;
}

static unsigned provable_wrap_flags(Propagation *state, unsigned op, Value left, Value right)
{
    unsigned flags = range_wrap_flags(op, range_of(state, left), range_of(state, right), width_of(state, left));
    if (op == OP_SUB && !(flags & FLAG_NUW) && conditions_imply(&state->known, ICMP_UGE, left, right))
        flags |= FLAG_NUW;
    return flags;
}

static void improve_overflow_test(Propagation *state, Value v, Op op, unsigned flag)
{
    Func *fn = state->fn;
    Value left = fn->insts[v].args[0], right = fn->insts[v].args[1];
    if (!width_of(state, left) || !(provable_wrap_flags(state, op, left, right) & flag))
        return;
    Builder builder = builder_before(fn, v);
    Value members[2] = {build_binary_flags(&builder, op, flag, left, right), constant_zero(fn, TYPE_I1)};
    func_rewrite(fn, v, &(Inst){.op = OP_AGGREGATE, .type = func_type(fn, v), .count = 2}, members);
    state->changed = true;
}

static Value improve_division(Propagation *state, Value v)
{
    Func *fn = state->fn;
    Inst inst = fn->insts[v];
    Range dividend = range_of(state, inst.args[0]), divisor = range_of(state, inst.args[1]);
    bool is_remainder = inst.op == OP_UREM || inst.op == OP_SREM;
    Op op = is_remainder ? OP_UREM : OP_UDIV;
    if (inst.op != op) {
        if (!range_is_nonnegative(dividend) || !range_is_nonnegative(divisor))
            return 0;
        change_op(state, v, op);
    }
    if (conditions_imply(&state->known, ICMP_ULT, inst.args[0], inst.args[1]))
        return is_remainder ? inst.args[0] : constant_zero(fn, inst.type);
    if (type_width(inst.type) <= 32 || dividend.greatest > UINT32_MAX || divisor.greatest > UINT32_MAX)
        return 0;
    Builder builder = builder_before(fn, v);
    Value narrow_right = build_resize(&builder, TYPE_I32, inst.args[1], false);
    Value narrow = build_binary_flags(&builder, op, inst.flags, build_resize(&builder, TYPE_I32, inst.args[0], false),
                                      narrow_right);
    return build_resize(&builder, inst.type, narrow, false);
}

static Value choose_extreme(Propagation *state, const Inst *inst, unsigned first_wins)
{
    if (conditions_imply(&state->known, first_wins, inst->args[0], inst->args[1]))
        return inst->args[0];
    return conditions_imply(&state->known, first_wins, inst->args[1], inst->args[0]) ? inst->args[1] : 0;
}

static void improve_conversion(Propagation *state, Value v)
{
    const Inst *inst = &state->fn->insts[v];
    Range source = range_of(state, inst->args[0]);
    if (inst->op == OP_TRUNC) {
        Range full = range_full(type_width(inst->type));
        bool fits_as_signed =
            source.signed_least >= full.signed_least && source.signed_greatest <= full.signed_greatest;
        add_flags(state, v, (source.greatest <= full.greatest ? FLAG_NUW : 0) | (fits_as_signed ? FLAG_NSW : 0));
    } else if (range_is_nonnegative(source)) {
        if (inst->op == OP_SEXT)
            change_op(state, v, OP_ZEXT);
        add_flags(state, v, FLAG_NNEG);
    }
}

/* Whether nothing but null-free pointers, and steps within their objects, flow into a web of phis. Such a web is what
 * an iterator becomes when nested loops advance it. */
static bool web_excludes_null(const Func *fn, Value phi)
{
    Value web[MAX_WEB_PHIS] = {phi};
    uint32_t count = 1;
    for (uint32_t next = 0; next < count; next++) {
        for (uint32_t i = 0; i < fn->insts[web[next]].count; i++) {
            Value source = func_operand(fn, web[next], i);
            if (func_op(fn, source) != OP_PHI && known_nonzero(fn, source))
                continue;
            if (func_op(fn, source) == OP_PTRADD && fn->insts[source].flags & FLAG_INBOUNDS)
                source = fn->insts[source].args[0];
            uint32_t place = 0;
            while (place < count && web[place] != source)
                place++;
            if (place == MAX_WEB_PHIS || func_op(fn, source) != OP_PHI || fn->insts[source].count > MAX_WEB_PHIS)
                return false;
            web[place] = source;
            count += place == count;
        }
    }
    return true;
}

static Value decide_null_test(Func *fn, const Inst *test)
{
    Value pointer = test->args[0];
    if (func_op(fn, pointer) != OP_PHI || func_type(fn, pointer) != TYPE_PTR || !value_is_zero(fn, test->args[1]) ||
        !predicate_is_equality(test->detail) || fn->signature->attributes & FUNCTION_NULL_IS_VALID ||
        fn->insts[pointer].count > MAX_WEB_PHIS || !web_excludes_null(fn, pointer))
        return 0;
    return constant_bits(fn, TYPE_I1, test->detail == ICMP_NE);
}

/* Edits `v` in place, or returns a value to replace it. Its first operand has a width. */
static Value improve(Propagation *state, Value v)
{
    Func *fn = state->fn;
    const Inst *inst = &fn->insts[v];
    Value left = inst->args[0], right = inst->args[1];
    uint64_t mask;
    switch (inst->op) {
    case OP_ADD:
    case OP_SUB:
    case OP_MUL:
    case OP_SHL:
        if (~inst->flags & (FLAG_NUW | FLAG_NSW))
            add_flags(state, v, provable_wrap_flags(state, inst->op, left, right));
        break;
    case OP_UADD_OVERFLOW: improve_overflow_test(state, v, OP_ADD, FLAG_NUW); break;
    case OP_SADD_OVERFLOW: improve_overflow_test(state, v, OP_ADD, FLAG_NSW); break;
    case OP_USUB_OVERFLOW: improve_overflow_test(state, v, OP_SUB, FLAG_NUW); break;
    case OP_SSUB_OVERFLOW: improve_overflow_test(state, v, OP_SUB, FLAG_NSW); break;
    case OP_UMUL_OVERFLOW: improve_overflow_test(state, v, OP_MUL, FLAG_NUW); break;
    case OP_SMUL_OVERFLOW: improve_overflow_test(state, v, OP_MUL, FLAG_NSW); break;
    case OP_UADD_SAT:
    case OP_USUB_SAT: {
        Op op = inst->op == OP_UADD_SAT ? OP_ADD : OP_SUB;
        if (provable_wrap_flags(state, op, left, right) & FLAG_NUW) {
            change_op(state, v, op);
            add_flags(state, v, FLAG_NUW);
        }
        break;
    }
    case OP_UDIV:
    case OP_UREM:
    case OP_SDIV:
    case OP_SREM: return improve_division(state, v);
    case OP_ASHR:
        if (range_is_nonnegative(range_of(state, left)))
            change_op(state, v, OP_LSHR);
        break;
    case OP_AND:
        if (value_as_unsigned(fn, right, &mask) && !(mask & (mask + 1)) && range_of(state, left).greatest <= mask)
            return left;
        break;
    case OP_ABS: return range_is_nonnegative(range_of(state, left)) ? left : 0;
    case OP_CTLZ:
    case OP_CTTZ: add_flags(state, v, range_of(state, left).least ? FLAG_ZERO_POISON : 0); break;
    case OP_UMIN: return choose_extreme(state, inst, ICMP_ULE);
    case OP_UMAX: return choose_extreme(state, inst, ICMP_UGE);
    case OP_SMIN: return choose_extreme(state, inst, ICMP_SLE);
    case OP_SMAX: return choose_extreme(state, inst, ICMP_SGE);
    case OP_TRUNC:
    case OP_ZEXT:
    case OP_SEXT:
    case OP_UITOFP: improve_conversion(state, v); break;
    case OP_ICMP: return decide_null_test(fn, inst);
    case OP_SELECT: return func_op(fn, left) == OP_CONST ? inst->args[value_is_zero(fn, left) ? 2 : 1] : 0;
    default: break;
    }
    return 0;
}

/* What is known here to stand for the value: a constant, or an arm of a select. Otherwise 0. */
static Value known_substitute(Propagation *state, Value v)
{
    const Inst *inst = &state->fn->insts[v];
    if (op_is_constant(inst->op))
        return 0;
    Value constant = conditions_mention(&state->known, v) ? constant_for(state, inst->type, range_of(state, v)) : 0;
    if (constant || inst->op != OP_SELECT || !conditions_mention(&state->known, inst->args[0]))
        return constant;
    Range condition = range_of(state, inst->args[0]);
    return range_is_single(condition) ? inst->args[condition.least ? 1 : 2] : 0;
}

static void substitute_operands(Propagation *state, Value v)
{
    Func *fn = state->fn;
    for (uint32_t i = 0, count = fn->insts[v].count; i < count; i++) {
        for (Value better; (better = known_substitute(state, func_operand(fn, v, i))); state->changed = true)
            func_set_operand(fn, v, i, better);
    }
}

static void learn_from_access(Propagation *state, const Inst *access)
{
    const Func *fn = state->fn;
    Value address = access->args[0];
    if (access->flags & FLAG_VOLATILE || func_type(fn, address) != TYPE_PTR ||
        fn->signature->attributes & FUNCTION_NULL_IS_VALID)
        return;
    /* No object is based on null, whether or not the step claims to stay in bounds. */
    const Inst *step = &fn->insts[address];
    if (step->op == OP_PTRADD &&
        (step->flags & FLAG_INBOUNDS || (step->stride == 1 && func_op(fn, step->args[1]) == OP_CONST &&
                                         fn->insts[step->args[1]].bits < SMALLEST_PAGE)))
        address = step->args[0];
    if (fn->insts[address].uses < 2 || value_is_constant(fn, address) ||
        (conditions_mention(&state->known, address) && range_of(state, address).least))
        return;
    unsigned width = width_of(state, address);
    conditions_set_range(&state->known, address, range_wrapping(1, low_mask(width), width));
}

static void visit_instruction(Propagation *state, Value v)
{
    Func *fn = state->fn;
    if (func_op(fn, v) == OP_ASSUME) {
        conditions_assume(&state->known, fn->insts[v].args[0], true);
        return;
    }
    substitute_operands(state, v);
    const Inst *inst = &fn->insts[v];
    if (inst->op == OP_LOAD || inst->op == OP_STORE)
        learn_from_access(state, inst);
    if (!op_has(inst->op, TRAIT_NUMBERED) || inst->op == OP_PTRADD)
        return;
    bool has_scalar_operand = inst->count && inst->count <= INLINE_OPERANDS && width_of(state, inst->args[0]);
    Value better = has_scalar_operand ? improve(state, v) : 0;
    if (!better && width_of(state, v)) {
        Range range = conditions_evaluate(&state->known, v);
        inst = &fn->insts[v];
        if (inst->op == OP_SUB && inst->flags & FLAG_NUW && !range.least && range.greatest &&
            conditions_imply(&state->known, ICMP_NE, inst->args[0], inst->args[1]))
            range = range_satisfying(ICMP_NE, range, range_single(0, width_of(state, v)), width_of(state, v));
        better = constant_for(state, func_type(fn, v), range);
        if (!better)
            conditions_set_range(&state->known, v, range);
    }
    if (better)
        replace(state, v, better);
}

static bool is_back_edge(const Propagation *state, Block from, Block to)
{
    return state->tree.number[from] >= state->tree.number[to];
}

/* The constant that `next` adds to the phi; 0 if it is something else. */
static int64_t step_of(const Func *fn, Value phi, Value next)
{
    int64_t step;
    const Inst *inst = &fn->insts[next];
    return inst->op == OP_ADD && inst->args[0] == phi && value_as_signed(fn, inst->args[1], &step) ? step : 0;
}

static bool is_from_before_loop(const Propagation *state, Value v, Block header)
{
    Block home = state->fn->insts[v].block;
    return !home || (home != header && block_dominates(&state->tree, home, header));
}

/* Whether `next` adds an amount that cannot be negative to the phi, without signed overflow. */
static bool never_steps_down(Propagation *state, Value phi, Value next)
{
    const Inst *sum = &state->fn->insts[next];
    if (sum->op != OP_ADD || !(sum->flags & FLAG_NSW) || (sum->args[0] != phi && sum->args[1] != phi))
        return false;
    Value amount = sum->args[sum->args[0] == phi];
    return is_from_before_loop(state, amount, state->fn->insts[phi].block) &&
           range_is_nonnegative(range_of(state, amount));
}

/* Whether `b` ends in a test of `v` against a value from before the loop, and which relation holds on the edge `stay`.
 */
static bool match_loop_test(const Propagation *state, Block header, Edge stay, Value v, unsigned *predicate,
                            Value *bound)
{
    const Func *fn = state->fn;
    const Inst *branch = &fn->insts[block_terminator(fn, stay.block)];
    if (branch->op != OP_BRANCH || func_op(fn, branch->args[0]) != OP_ICMP)
        return false;
    const Inst *test = &fn->insts[branch->args[0]];
    *predicate = stay.index ? predicate_inverse(test->detail) : test->detail;
    *bound = test->args[test->args[0] == v];
    if (test->args[0] != v)
        *predicate = predicate_swapped(*predicate);
    return (test->args[0] == v || test->args[1] == v) && is_from_before_loop(state, *bound, header);
}

/* The edge by which the header goes on into the loop, if that is the only way to the latch; otherwise block 0. */
static Edge header_stay_edge(const Propagation *state, Block header, Block latch)
{
    const Func *fn = state->fn;
    for (uint32_t i = 0; i < MIN(fn->blocks[header].successor_count, 2); i++) {
        Block next = block_successor(fn, header, i);
        if (block_only_predecessor(fn, next) && block_dominates(&state->tree, next, latch))
            return (Edge){.block = header, .index = i};
    }
    return (Edge){0};
}

/* Proves relations for a phi of a loop with one entry and one back edge: true at the start, and kept by each step. */
static void learn_induction(Propagation *state, Value phi, uint32_t entry_index)
{
    Func *fn = state->fn;
    Conditions *known = &state->known;
    Block header = fn->insts[phi].block;
    Edge back = fn->blocks[header].predecessors[!entry_index];
    Value start = func_operand(fn, phi, entry_index), next = func_operand(fn, phi, !entry_index), bound;
    int64_t step = step_of(fn, phi, next);
    unsigned predicate, flags = fn->insts[next].flags;
    if (value_is_undefined(fn, start))
        return;
    if (!step && never_steps_down(state, phi, next))
        conditions_assume_comparison(known, ICMP_SGE, phi, start);
    unsigned towards = step > 0 ? ICMP_ULT : ICMP_UGT;
    bool stays_ordered = false; /* It moves one way in the unsigned order. */
    if (match_loop_test(state, header, back, next, &predicate, &bound)) {
        bool counts = (step == 1 || step == -1) && predicate == ICMP_NE;
        predicate = counts ? towards : predicate;
        if (conditions_imply(known, predicate, start, bound)) {
            conditions_assume_comparison(known, predicate, phi, bound);
            stays_ordered = (step == 1 || step == -1) && predicate == towards;
        }
    }
    Edge stay = step == 1 || step == -1 ? header_stay_edge(state, header, back.block) : (Edge){0};
    if (stay.block && match_loop_test(state, header, stay, phi, &predicate, &bound)) {
        if ((predicate == ICMP_NE || predicate == towards) &&
            conditions_imply(known, towards | IF_EQUAL, start, bound)) {
            conditions_assume_comparison(known, towards | IF_EQUAL, phi, bound);
            stays_ordered = true;
        }
        stays_ordered |= predicate == towards;
        flags |= predicate == (towards | PREDICATE_SIGNED) ? FLAG_NSW : 0;
    }
    if (stays_ordered || (step > 0 && flags & FLAG_NUW))
        conditions_assume_comparison(known, predicate_inverse(towards), phi, start);
    if (step && flags & FLAG_NSW)
        conditions_assume_comparison(known, predicate_inverse(towards) | PREDICATE_SIGNED, phi, start);
}

/* What an operand that comes round a loop can be, whatever the loop has done. */
static Range range_from_back_edge(Propagation *state, Value phi, Value operand)
{
    const Func *fn = state->fn;
    unsigned width = width_of(state, phi);
    if (operand == phi)
        return range_empty();
    /* A step within an object gives null only if the phi was null already. */
    const Inst *step = &fn->insts[operand];
    if (step->op == OP_PTRADD && step->args[0] == phi && step->flags & FLAG_INBOUNDS &&
        !(fn->signature->attributes & FUNCTION_NULL_IS_VALID))
        return range_wrapping(1, low_mask(width), width);
    return func_op(fn, operand) == OP_CONST ? range_of(state, operand) : range_full(width);
}

static void visit_phi(Propagation *state, Value phi, bool has_back_edges, int32_t entry_index)
{
    Func *fn = state->fn;
    Block b = fn->insts[phi].block;
    if (!width_of(state, phi) || !state->phi_slot[phi])
        return;
    Range range = state->incoming.items[state->phi_slot[phi] - 1];
    for (uint32_t i = 0; has_back_edges && i < fn->insts[phi].count; i++) {
        if (is_back_edge(state, block_predecessor(fn, b, i), b))
            range = range_union(range, range_from_back_edge(state, phi, func_operand(fn, phi, i)));
    }
    Value constant = constant_for(state, func_type(fn, phi), range);
    if (constant) {
        replace(state, phi, constant);
        return;
    }
    conditions_set_range(&state->known, phi, range);
    if (entry_index >= 0 && fn->insts[phi].count == 2)
        learn_induction(state, phi, (uint32_t)entry_index);
}

/* Returns whether the block can be reached. */
static bool enter_block(Propagation *state, Block b)
{
    Func *fn = state->fn;
    const BlockInfo *info = &fn->blocks[b];
    uint32_t forward_count = 0, entry_index = 0;
    bool is_irreducible = false;
    for (uint32_t i = 0; i < info->predecessor_count; i++) {
        if (!is_back_edge(state, info->predecessors[i].block, b)) {
            forward_count++;
            entry_index = i;
        } else if (!block_dominates(&state->tree, b, info->predecessors[i].block)) {
            is_irreducible = true;
        }
    }
    if (!state->is_live[b] && !is_irreducible)
        return false;
    bool has_one_entry = forward_count == 1 && !is_irreducible;
    if (has_one_entry)
        conditions_assume_edge(&state->known, info->predecessors[entry_index].block,
                               info->predecessors[entry_index].index);
    bool has_back_edges = forward_count != info->predecessor_count;
    FOR_EACH_PHI(fn, b, phi)
        visit_phi(state, phi, has_back_edges, has_one_entry && has_back_edges ? (int32_t)entry_index : -1);
    return true;
}

/* Whether knowing one condition may make it simpler. */
static bool is_conditional(const Func *fn, Value v)
{
    const Inst *inst = &fn->insts[v], *step = &fn->insts[inst->op == OP_ADD && inst->uses == 1 ? inst->args[1] : 0];
    return inst->op == OP_SELECT || inst->type == TYPE_I1 ||
           ((step->op == OP_ZEXT || step->op == OP_SEXT) && func_type(fn, step->args[0]) == TYPE_I1);
}

/* A simpler form of such a value, for the edge out of `b` that has been assumed; else the value itself. */
static Value settle_on_edge(Propagation *state, Value v, Block b)
{
    Func *fn = state->fn;
    const Inst inst = fn->insts[v];
    Value constant = known_substitute(state, v);
    if (constant)
        return constant;
    if (inst.op == OP_ADD)
        constant = constant_for(state, inst.type, conditions_evaluate(&state->known, inst.args[1]));
    Builder builder = builder_before(fn, block_terminator(fn, b));
    return constant ? build_binary_flags(&builder, OP_ADD, inst.flags, inst.args[0], constant) : v;
}

static bool carries_conditional_value(const Func *fn, Edge edge)
{
    FOR_EACH_PHI(fn, edge.block, phi) {
        if (is_conditional(fn, func_operand(fn, phi, edge.index)))
            return true;
    }
    return false;
}

/* The phi's other operand, if the branch along this edge has shown the two to be equal integers; else its own. */
static Value equal_other_operand(const Func *fn, Value phi, Block b, uint32_t successor_index)
{
    const Inst *inst = &fn->insts[phi], *branch = &fn->insts[block_terminator(fn, b)];
    uint32_t index = fn->blocks[b].successors[successor_index].index;
    const Inst *test = &fn->insts[branch->op == OP_BRANCH ? branch->args[0] : 0];
    if (inst->count != 2 || test->op != OP_ICMP || test->detail != (successor_index ? ICMP_NE : ICMP_EQ) ||
        type_is_pointer(inst->type))
        return func_operand(fn, phi, index);
    bool are_equal = (test->args[0] == inst->args[0] && test->args[1] == inst->args[1]) ||
                     (test->args[0] == inst->args[1] && test->args[1] == inst->args[0]);
    return inst->args[index ^ are_equal];
}

static void pass_values_along_edge(Propagation *state, Block b, uint32_t successor_index)
{
    Func *fn = state->fn;
    const BlockInfo *info = &fn->blocks[b];
    Edge edge = info->successors[successor_index];
    state->is_live[edge.block] = true;
    bool goes_back = is_back_edge(state, b, edge.block);
    if (func_op(fn, fn->blocks[edge.block].first) != OP_PHI || (goes_back && !carries_conditional_value(fn, edge)))
        return;
    /* Two edges between the same blocks must carry the same values. */
    bool is_only_edge = info->successor_count == 1 ||
                        (info->successor_count == 2 && info->successors[0].block != info->successors[1].block);
    ConditionMark mark = conditions_mark(&state->known);
    conditions_assume_edge(&state->known, b, successor_index);
    FOR_EACH_PHI(fn, edge.block, phi) {
        if (!width_of(state, phi))
            continue;
        Value operand = equal_other_operand(fn, phi, b, successor_index);
        state->changed |= operand != func_operand(fn, phi, edge.index);
        func_set_operand(fn, phi, edge.index, operand);
        if (is_only_edge && fn->insts[operand].block && is_conditional(fn, operand)) {
            Value settled = settle_on_edge(state, operand, b);
            func_set_operand(fn, phi, edge.index, settled);
            state->changed |= settled != operand;
        }
        if (goes_back)
            continue;
        Range range = range_of(state, operand);
        if (!state->phi_slot[phi]) {
            VECTOR_PUSH(state->context->scratch, state->incoming, range);
            state->phi_slot[phi] = state->incoming.count;
        }
        Range *all = &state->incoming.items[state->phi_slot[phi] - 1];
        *all = range_union(*all, range);
    }
    conditions_restore(&state->known, mark);
}

/* Edges stay until the sweep is over, since the dominator tree is in use: a dead case is only noted. */
static void leave_block(Propagation *state, Block b, IndexVector *dead_edges)
{
    Func *fn = state->fn;
    Value terminator = block_terminator(fn, b);
    uint32_t count = fn->blocks[b].successor_count, live_cases = 0;
    Op op = func_op(fn, terminator);
    Value selector = op == OP_BRANCH || op == OP_SWITCH ? func_operand(fn, terminator, 0) : 0;
    unsigned width = selector ? width_of(state, selector) : 0;
    Range range = width ? range_of(state, selector) : range_empty();
    for (uint32_t i = count; i--;) {
        bool is_live = true;
        if (op == OP_BRANCH) {
            is_live = range_contains(range, !i, 1);
        } else if (width && i) {
            is_live =
                conditions_compare(&state->known, ICMP_EQ, selector, func_operand(fn, terminator, i)) != TRUTH_FALSE;
            live_cases += is_live;
        } else if (width && live_cases) {
            uint64_t signed_span = (uint64_t)range.signed_greatest - (uint64_t)range.signed_least;
            is_live = live_cases <= MIN(range.greatest - range.least, signed_span) ||
                      func_op(fn, fn->blocks[block_successor(fn, b, 0)].first) == OP_UNREACHABLE;
        }
        if (is_live) {
            pass_values_along_edge(state, b, i);
        } else {
            VECTOR_PUSH(state->context->scratch, *dead_edges, b);
            VECTOR_PUSH(state->context->scratch, *dead_edges, i);
        }
    }
}

/* The edges of one block come from its last to its first, so removing one does not move the next. */
static void remove_dead_edges(Func *fn, const IndexVector *dead_edges, Arena *scratch)
{
    for (uint32_t i = 0; i < dead_edges->count; i += 2) {
        Block b = dead_edges->items[i];
        uint32_t index = dead_edges->items[i + 1];
        if (func_op(fn, block_terminator(fn, b)) == OP_BRANCH) {
            cfg_keep_only_edge(fn, b, !index);
        } else if (index) {
            cfg_remove_edge(fn, b, index);
        } else {
            Builder builder = builder_at_end(fn, cfg_add_block(fn));
            build_unreachable(&builder);
            cfg_redirect_edge(fn, b, 0, builder.block);
        }
    }
    cfg_delete_unreachable_blocks(fn, scratch);
}

bool propagate_correlated_values(Func *fn, const PassContext *context)
{
    Arena *scratch = context->scratch;
    Propagation state = {.fn = fn, .context = context};
    state.tree = cached_dominators(context->graph, fn);
    state.known = conditions_create(fn, scratch);
    state.phi_slot = NEW_ARRAY(scratch, uint32_t, fn->inst_count);
    state.is_live = NEW_ARRAY(scratch, bool, fn->block_count);
    state.is_live[ENTRY_BLOCK] = true;
    ConditionMark *marks = NEW_UNINITIALIZED(scratch, ConditionMark, fn->block_count); /* At the end of each block. */
    marks[0] = conditions_mark(&state.known);
    IndexVector dead_edges = {0};
    for (uint32_t i = 0; i < state.tree.reachable_count; i++) {
        Block b = state.tree.order[i];
        conditions_restore(&state.known, marks[state.tree.parent[b]]);
        if (enter_block(&state, b)) {
            FOR_EACH_INST(fn, b, v) {
                if (func_op(fn, v) != OP_PHI)
                    visit_instruction(&state, v);
            }
            leave_block(&state, b, &dead_edges);
        }
        marks[b] = conditions_mark(&state.known);
    }
    if (dead_edges.count)
        remove_dead_edges(fn, &dead_edges, scratch);
    return state.changed || dead_edges.count;
}
