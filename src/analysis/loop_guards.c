/* analysis/loop_guards.c: what holds on entry to a loop, from the branches above it and from the ranges of values. */
#include "analysis/induction.h"
#include "ir/known_bits.h"

enum { MAX_GUARD_BLOCKS = 24, MAX_CONDITION_DEPTH = 2, MAX_RANGE_DEPTH = 2, MAX_FACTOR_BITS = 40 };

static void add_condition(Induction *induction, Value condition, bool holds, uint32_t depth)
{
    const Func *fn = induction->fn;
    const Inst *inst = &fn->insts[condition];
    if (inst->op == OP_ICMP && induction->guard_count < MAX_GUARDS) {
        unsigned predicate = holds ? inst->detail : predicate_inverse(inst->detail);
        Type type = func_type(fn, inst->args[0]);
        if (type_is_small_int(type) || type_is_pointer(type))
            induction->guards[induction->guard_count++] = (LoopGuard){predicate, inst->args[0], inst->args[1]};
        return;
    }
    Value second = 0;
    if (inst->op == (holds ? OP_AND : OP_OR) || (inst->op == OP_SELECT && holds && value_is_zero(fn, inst->args[2])))
        second = inst->args[1];
    else if (inst->op == OP_SELECT && !holds && value_is_all_ones(fn, inst->args[1]))
        second = inst->args[2];
    if (second && depth < MAX_CONDITION_DEPTH) {
        add_condition(induction, inst->args[0], holds, depth + 1);
        add_condition(induction, second, holds, depth + 1);
    }
}

static void collect_guards(Induction *induction)
{
    if (induction->has_guards)
        return;
    induction->has_guards = true;
    const Func *fn = induction->fn;
    Block b = induction->loop->preheader;
    for (uint32_t i = 0; b && i < MAX_GUARD_BLOCKS; i++) {
        Block above = block_only_predecessor(fn, b);
        if (!above) {
            b = b < induction->dominators->block_count ? induction->dominators->parent[b] : 0;
            continue;
        }
        const Inst *terminator = &fn->insts[block_terminator(fn, above)];
        if (terminator->op == OP_BRANCH)
            add_condition(induction, terminator->args[0], block_successor(fn, above, 0) == b, 0);
        b = above;
    }
}

/* Ranges. */

static Interval intersect(Interval first, Interval second)
{
    Interval both = {MAX(first.least, second.least), MIN(first.greatest, second.greatest)};
    return both.least <= both.greatest ? both : first;
}

/* What to add, as a multiple of 2^width, to bring the least value into the signed or unsigned range. */
static Int128 shift_into_range(Interval interval, uint32_t width, bool is_signed)
{
    Int128 above = interval.least - interval_of_width(width, is_signed).least;
    return (above & low_mask(width)) - above;
}

/* The values modulo 2^width. */
static Interval wrapped(Interval interval, uint32_t width, bool is_signed)
{
    Int128 shift = shift_into_range(interval, width, is_signed);
    interval = (Interval){interval.least + shift, interval.greatest + shift};
    return interval_fits(interval, width, is_signed) ? interval : interval_of_width(width, is_signed);
}

static Interval extreme_range(Op op, Interval left, Interval right)
{
    if (op == OP_SMIN || op == OP_UMIN)
        return (Interval){MIN(left.least, right.least), MIN(left.greatest, right.greatest)};
    return (Interval){MAX(left.least, right.least), MAX(left.greatest, right.greatest)};
}

static bool op_is_signed_extreme(Op op)
{
    return op == OP_SMIN || op == OP_SMAX;
}

static Interval value_range(const Func *fn, Value v, uint32_t width, bool is_signed, uint32_t depth);

/* The counter of a loop further out stays on one side of its start. */
static Interval counter_range(const Func *fn, Value phi, uint32_t width, bool is_signed, uint32_t depth)
{
    Interval whole = interval_of_width(width, is_signed);
    for (uint32_t i = 0; i < 2; i++) {
        const Inst *next = &fn->insts[func_operand(fn, phi, i)];
        int64_t step;
        if (next->op != OP_ADD || next->args[0] != phi || !(next->flags & (is_signed ? FLAG_NSW : FLAG_NUW)) ||
            !value_as_signed(fn, next->args[1], &step))
            continue;
        Interval start = value_range(fn, func_operand(fn, phi, !i), width, is_signed, depth + 1);
        return is_signed && step < 0 ? (Interval){whole.least, start.greatest}
                                     : (Interval){start.least, whole.greatest};
    }
    return whole;
}

static Interval value_range(const Func *fn, Value v, uint32_t width, bool is_signed, uint32_t depth)
{
    const Inst *inst = &fn->insts[v];
    if (inst->op == OP_CONST)
        return wrapped((Interval){inst->bits, inst->bits}, width, is_signed);
    if (type_is_pointer(inst->type))
        return interval_of_width(width, is_signed);
    KnownBits known = known_bits(fn, v);
    uint64_t open_sign = is_signed ? sign_bit(width) & ~known.zeros & ~known.ones : 0;
    Interval range = {(Int128)known.ones - open_sign, ~known.zeros & ~open_sign & low_mask(width)};
    range = wrapped(range, width, is_signed);
    if (depth == MAX_RANGE_DEPTH)
        return range;

    Op op = inst->op;
    Interval own = range;
    if (op == OP_SMIN || op == OP_SMAX || op == OP_UMIN || op == OP_UMAX)
        own = extreme_range(op, value_range(fn, inst->args[0], width, op_is_signed_extreme(op), depth + 1),
                            value_range(fn, inst->args[1], width, op_is_signed_extreme(op), depth + 1));
    else if (op == OP_PHI && inst->count == 2)
        own = counter_range(fn, v, width, is_signed, depth);
    else if (op == OP_UREM)
        own = (Interval){0, MAX(value_range(fn, inst->args[1], width, false, depth + 1).greatest, 1) - 1};
    else if (op == OP_SEXT || op == OP_ASHR)
        own = interval_of_width(width - known_sign_bits(fn, v) + 1, true);
    return intersect(range, wrapped(own, width, is_signed));
}

static Interval narrowed_by_guard(Interval range, unsigned predicate, Interval other)
{
    if (predicate == ICMP_NE) {
        if (other.least == other.greatest && range.least < range.greatest)
            return (Interval){range.least + (range.least == other.least),
                              range.greatest - (range.greatest == other.least)};
        return range;
    }
    int gap = !(predicate & IF_EQUAL);
    return intersect(range, (Interval){predicate & IF_LESS ? range.least : other.least + gap,
                                       predicate & IF_GREATER ? range.greatest : other.greatest - gap});
}

static void guarded_value_ranges(Induction *induction, Value v, uint32_t width, Interval ranges[2])
{
    const Func *fn = induction->fn;
    ranges[false] = value_range(fn, v, width, false, 0);
    ranges[true] = value_range(fn, v, width, true, 0);
    collect_guards(induction);
    for (uint32_t i = induction->guard_count; i--;) {
        LoopGuard guard = induction->guards[i];
        if (guard.right == v)
            guard = (LoopGuard){predicate_swapped(guard.predicate), v, guard.left};
        if (guard.left != v)
            continue;
        for (int is_signed = 0; is_signed < 2; is_signed++) {
            if (!predicate_is_equality(guard.predicate) && predicate_is_signed(guard.predicate) != is_signed)
                continue;
            Interval other = value_range(fn, guard.right, width, is_signed, 1);
            ranges[is_signed] = narrowed_by_guard(ranges[is_signed], guard.predicate, other);
            ranges[!is_signed] = intersect(ranges[!is_signed], wrapped(ranges[is_signed], width, !is_signed));
        }
    }
}

static Interval compound_range(Induction *induction, const Atom *atom, bool is_signed)
{
    if (atom->op == OP_ADD)
        return induction_range(induction, atom->left, is_signed);
    if (atom->op == OP_MUL)
        return interval_of_width(atom->width, is_signed);
    Interval left = induction_range(induction, atom->left, op_is_signed_extreme(atom->op));
    Interval right = induction_range(induction, atom->right, op_is_signed_extreme(atom->op));
    Interval range = atom->op == OP_UDIV ? (Interval){left.least / right.least, left.greatest / right.least}
                                         : extreme_range(atom->op, left, right);
    return wrapped(range, atom->width, is_signed);
}

static Interval atom_range(Induction *induction, Atom *atom, bool is_signed)
{
    if (!atom->has_bounds) {
        Interval ranges[2];
        if (atom->op == OP_FORWARD)
            guarded_value_ranges(induction, atom->value, atom->width, ranges);
        for (int i = 0; i < 2; i++) {
            if (atom->op != OP_FORWARD)
                ranges[i] = compound_range(induction, atom, i);
            atom->bounds[i] = (Bounds){(uint64_t)ranges[i].least, (uint64_t)ranges[i].greatest};
        }
        atom->has_bounds = true;
    }
    Bounds bounds = atom->bounds[is_signed];
    return is_signed ? (Interval){(int64_t)bounds.least, (int64_t)bounds.greatest}
                     : (Interval){bounds.least, bounds.greatest};
}

/* An atom that is not extended may be read either way, so take the way that says more. */
static bool reads_as_signed(Induction *induction, const Linear *sum, const Term *term, bool preferred)
{
    if (term->atom->width < sum->width)
        return term->is_signed;
    Interval own = atom_range(induction, term->atom, preferred), other = atom_range(induction, term->atom, !preferred);
    return other.greatest - other.least < own.greatest - own.least ? !preferred : preferred;
}

/* Of the sum taken in unbounded integers. */
static bool exact_range(Induction *induction, const Linear *sum, bool is_signed, Interval *range)
{
    *range = (Interval){sum->constant, sum->constant};
    for (uint32_t i = 0; i < sum->term_count; i++) {
        const Term *term = &sum->terms[i];
        if (!fits_signed(term->factor, MAX_FACTOR_BITS))
            return false;
        Interval atom = atom_range(induction, term->atom, reads_as_signed(induction, sum, term, is_signed));
        range->least += term->factor * (term->factor > 0 ? atom.least : atom.greatest);
        range->greatest += term->factor * (term->factor > 0 ? atom.greatest : atom.least);
    }
    return !sum->base;
}

Interval induction_range(Induction *induction, const Linear *sum, bool is_signed)
{
    Interval range;
    if (!exact_range(induction, sum, is_signed, &range))
        return interval_of_width(sum->width, is_signed);
    return wrapped(range, sum->width, is_signed);
}

const Linear *induction_resize(Induction *induction, const Linear *sum, uint32_t width, bool is_signed)
{
    LinearPool *pool = &induction->pool;
    if (!sum || width <= sum->width)
        return linear_truncate(pool, sum, width);
    Interval range;
    if (!exact_range(induction, sum, is_signed, &range))
        return linear_extend(pool, sum, width, is_signed);
    Int128 shift = shift_into_range(range, sum->width, is_signed);
    if (!interval_fits((Interval){range.least + shift, range.greatest + shift}, sum->width, is_signed))
        return linear_extend(pool, sum, width, is_signed);

    const Linear *wide = linear_constant(pool, width, (int64_t)(sum->constant + shift));
    for (uint32_t i = 0; i < sum->term_count; i++) {
        Term term = sum->terms[i];
        term.is_signed =
            reads_as_signed(induction, sum, &term, is_signed) && atom_range(induction, term.atom, true).least < 0;
        wide = linear_add(pool, wide, linear_from_term(pool, width, term));
    }
    return wide;
}

/* Proofs. */

/* lesser + gap <= greater, without wrapping. */
typedef struct Order {
    const Linear *lesser, *greater;
    int gap;
    bool is_signed;
} Order;

static Order order_of(unsigned predicate, const Linear *left, const Linear *right)
{
    if (predicate & IF_GREATER)
        SWAP(left, right);
    return (Order){left, right, !(predicate & IF_EQUAL), predicate_is_signed(predicate)};
}

static bool offset_fits(Induction *induction, const Linear *sum, int64_t offset, bool is_signed)
{
    Interval range = induction_range(induction, sum, is_signed);
    return interval_fits((Interval){range.least + offset, range.greatest + offset}, sum->width, is_signed);
}

static bool order_implies(Induction *induction, Order known, Order goal)
{
    int64_t raised, lowered;
    if (!linear_distance(goal.lesser, known.lesser, &raised) ||
        !linear_distance(known.greater, goal.greater, &lowered) || lowered == INT64_MIN ||
        (Int128)known.gap - raised - lowered < goal.gap)
        return false;
    if (known.is_signed != goal.is_signed &&
        induction_range(induction, known.is_signed ? known.lesser : known.greater, true).least < 0)
        return false;
    return ((raised >= 0 && raised <= known.gap) || offset_fits(induction, known.lesser, raised, goal.is_signed)) &&
           ((lowered >= 0 && lowered <= known.gap) || offset_fits(induction, known.greater, -lowered, goal.is_signed));
}

static const Linear *guard_operand(Induction *induction, Value v, uint32_t width, bool is_signed)
{
    uint32_t own_width = layout_lane_bits(induction->fn->module, func_type(induction->fn, v));
    if (own_width == width)
        return linear_as_integer(&induction->pool, induction_invariant(induction, v));
    if (own_width > width || type_is_pointer(func_type(induction->fn, v)))
        return NULL;
    const Recurrence *wide = induction_extended(induction, v, width, is_signed);
    return wide ? wide->start : NULL;
}

/* A maximum is no less than its operands, and a minimum no greater. */
static bool order_follows_from_extreme(Induction *induction, Order goal, bool is_maximum)
{
    const Linear *side = is_maximum ? goal.greater : goal.lesser;
    Op op = is_maximum ? (goal.is_signed ? OP_SMAX : OP_UMAX) : (goal.is_signed ? OP_SMIN : OP_UMIN);
    if (side->term_count != 1 || side->terms[0].atom->op != op || side->terms[0].atom->width != side->width)
        return false;
    Atom *atom = side->terms[0].atom;
    const Linear *extreme = linear_from_term(&induction->pool, side->width, (Term){atom, 1, false});
    for (int i = 0; i < 2; i++) {
        const Linear *operand = i ? atom->left : atom->right;
        Order known = {is_maximum ? operand : extreme, is_maximum ? extreme : operand, 0, goal.is_signed};
        if (order_implies(induction, known, goal))
            return true;
    }
    return false;
}

static bool proves_order(Induction *induction, Order goal)
{
    if (induction_range(induction, goal.lesser, goal.is_signed).greatest + goal.gap <=
        induction_range(induction, goal.greater, goal.is_signed).least)
        return true;
    if (!goal.lesser->term_count && !goal.greater->term_count)
        return false;
    if (order_implies(induction, (Order){goal.lesser, goal.lesser, 0, goal.is_signed}, goal) ||
        order_follows_from_extreme(induction, goal, true) || order_follows_from_extreme(induction, goal, false))
        return true;
    collect_guards(induction);
    for (uint32_t i = 0; i < induction->guard_count; i++) {
        LoopGuard guard = induction->guards[i];
        if (predicate_is_equality(guard.predicate))
            continue;
        bool is_signed = predicate_is_signed(guard.predicate);
        const Linear *left = guard_operand(induction, guard.left, goal.lesser->width, is_signed);
        const Linear *right = guard_operand(induction, guard.right, goal.lesser->width, is_signed);
        if (order_implies(induction, order_of(guard.predicate, left, right), goal))
            return true;
    }
    return false;
}

static bool proves_unequal(Induction *induction, const Linear *left, const Linear *right)
{
    LinearPool *pool = &induction->pool;
    const Linear *difference = linear_subtract(pool, left, right);
    if (difference && induction_range(induction, difference, false).least > 0)
        return true;
    collect_guards(induction);
    for (uint32_t i = 0; i < induction->guard_count; i++) {
        LoopGuard guard = induction->guards[i];
        if (guard.predicate & IF_EQUAL)
            continue;
        bool is_signed = predicate_is_signed(guard.predicate);
        const Linear *limit = guard_operand(induction, guard.right, left->width, is_signed);
        const Linear *known =
            linear_subtract(pool, guard_operand(induction, guard.left, left->width, is_signed), limit);
        if (linear_equal(known, difference) || linear_is_zero(linear_add(pool, known, difference)))
            return true;
    }
    return false;
}

bool induction_proves(Induction *induction, unsigned predicate, const Linear *left, const Linear *right)
{
    left = linear_as_integer(&induction->pool, left);
    right = linear_as_integer(&induction->pool, right);
    if (!left || !right)
        return false;
    if (linear_equal(left, right))
        return predicate & IF_EQUAL;
    if (predicate_is_equality(predicate))
        return predicate == ICMP_NE && proves_unequal(induction, left, right);
    return proves_order(induction, order_of(predicate, left, right));
}
