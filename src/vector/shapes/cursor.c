/* vector/shapes/cursor.c: an index or pointer that moves on only in some iterations, as in `if (c) out[k++] = x`.
 *
 * Stores through it are compressed, and loads expanded. A store may also run in every iteration, as in
 * `out[k] = x; k += c`: then all but the last are either kept or overwritten, and the last is left to the scalar loop.
 *
 * Without an instruction for it, it is much quicker to store whole vectors whose later lanes are rubbish. Those go to a
 * buffer, and what counts is copied out after each run of the vector loop. */
#include "analysis/address.h"
#include "ir/known_bits.h"
#include "vector/frame/exits.h"
#include "vector/shapes/chain.h"
#include "vector/shapes/choices.h"
#include "vector/shapes/shapes.h"

enum { MAX_CURSOR_ACCESSES = 4, BUFFER_SIZE = 2048, MAX_BUFFERED_INTERLEAVE = 2 };

typedef struct CursorAccess {
    Step *step;
    AddressParts address;
    Value buffer; /* Made at the first need. */
    bool is_buffered;
} CursorAccess;

/* An exit that is not taken while the cursor is short of a limit, as from a bounds check. */
typedef struct CursorBound {
    Edge exit;
    Value test, limit;
    unsigned stays; /* The predicate, with the cursor on the left. */
} CursorBound;

typedef struct Cursor {
    const Chain *chain;
    Choices choices;
    Value condition; /* The 0 or 1 that `choices.chosen` adds; none if it adds a constant. */
    int64_t pace;    /* By how much it moves. */
    CursorAccess accesses[MAX_CURSOR_ACCESSES];
    uint32_t access_count;
    CursorBound bounds[MAX_CURSOR_ACCESSES];
    uint32_t bound_count;
    Value start, moves; /* Before the vector loop, and since then, before the part. */
} Cursor;

static const Shape cursor_access_shape;

static bool match_move(Plan *plan, Cursor *cursor)
{
    const Func *fn = plan->fn;
    Value phi = cursor->chain->phi->value;
    const Inst *move = &fn->insts[cursor->choices.chosen];
    if ((move->op != OP_ADD && move->op != OP_PTRADD) || (move->args[0] != phi && move->args[1] != phi))
        return false;
    Value amount = move->args[move->args[0] == phi];
    const Inst *extension = &fn->insts[amount];
    if (extension->op == OP_ZEXT && func_type(fn, extension->args[0]) == TYPE_I1) {
        cursor->condition = extension->args[0];
        cursor->pace = 1;
    } else if (plan_step(plan, amount) && (known_bits(fn, amount).zeros | 1) == low_mask(type_width(extension->type))) {
        cursor->condition = amount;
        cursor->pace = 1;
    } else if (!value_as_signed(fn, amount, &cursor->pace) || cursor->pace <= 0 || cursor->pace > 8) {
        return false;
    }
    cursor->pace *= move->op == OP_PTRADD ? move->stride : 1;
    return true;
}

/* A narrow index must not wrap before it is extended. */
static bool index_stays_in_range(Plan *plan, const Cursor *cursor, const AddressTerm *term)
{
    bool is_signed = term->extension == EXTENSION_SIGNED;
    if (term->extension == EXTENSION_NONE ||
        plan->fn->insts[cursor->choices.chosen].flags & (is_signed ? FLAG_NSW : FLAG_NUW))
        return true;
    Induction *induction = plan->induction;
    const Linear *start = induction_invariant(induction, loop_entry_value(plan->fn, plan->loop, term->index));
    induction->may_assume = true;
    bool is_assumed = start && induction_assume(induction, (Assumption){start, cursor->pace, is_signed, true});
    induction->may_assume = false;
    return is_assumed;
}

/* Where the access would go if the cursor moved in every iteration; or null if it is not side by side. */
static const Recurrence *fastest_recurrence(Plan *plan, const Cursor *cursor, CursorAccess *access)
{
    Func *fn = plan->fn;
    Induction *induction = plan->induction;
    LinearPool *pool = &induction->pool;
    Value phi = cursor->chain->phi->value, entry = loop_entry_value(fn, plan->loop, phi);
    AddressParts *parts = &access->address;
    *parts = address_parts(fn, step_inst(plan, access->step)->args[0]);
    parts->base = parts->global ? constant_global(fn, parts->global, 0) : parts->base;
    const Linear *start = induction_invariant(induction, parts->base == phi ? entry : parts->base);
    int64_t stride = parts->base == phi ? cursor->pace : 0;
    uint32_t width = type_width(plan->index_type);
    for (const AddressTerm *term = parts->terms; term < parts->terms + parts->term_count; term++) {
        if (term->index == phi && !index_stays_in_range(plan, cursor, term))
            return NULL;
        stride += term->index == phi ? cursor->pace * term->scale : 0;
        const Linear *index = induction_invariant(induction, term->index == phi ? entry : term->index);
        if (!index || (term->index != phi && plan_step(plan, term->index)))
            return NULL;
        start = linear_add_scaled(
            pool, start, induction_resize(induction, index, width, term->extension != EXTENSION_UNSIGNED), term->scale);
    }
    Recurrence fastest = {linear_offset(pool, start, parts->offset), linear_constant(pool, width, stride)};
    return fastest.start && stride == step_size(plan, access->step) &&
                   (parts->base == phi || !plan_step(plan, parts->base))
               ? arena_copy(plan->scratch, &fastest, sizeof fastest)
               : NULL;
}

static void find_bounds(const Plan *plan, Cursor *cursor)
{
    const Func *fn = plan->fn;
    for (uint32_t i = 0; i < plan->early_exits.count && cursor->bound_count < MAX_CURSOR_ACCESSES; i++) {
        Edge exit = plan->early_exits.items[i];
        Value terminator = block_terminator(fn, exit.block), test = func_operand(fn, terminator, 0);
        const Inst *compare = &fn->insts[test];
        if (func_op(fn, terminator) != OP_BRANCH || compare->op != OP_ICMP || compare->uses != 1)
            continue;
        bool is_right = !plan_step(plan, compare->args[0]);
        unsigned stays = exit.index ? compare->detail : predicate_inverse(compare->detail);
        stays = is_right ? predicate_swapped(stays) : stays;
        if (stays & IF_LESS && !plan_step(plan, compare->args[!is_right]) &&
            step_set_has(plan, cursor->chain->members, plan_step(plan, compare->args[is_right])))
            cursor->bounds[cursor->bound_count++] = (CursorBound){exit, test, compare->args[!is_right], stays};
    }
}

static bool is_bound_test(const Cursor *cursor, Value v)
{
    for (uint32_t i = 0; i < cursor->bound_count; i++) {
        if (cursor->bounds[i].test == v)
            return true;
    }
    return false;
}

/* Whether an iteration that has begun is sure to reach the latch, if the cursor is short of its bounds. */
static bool reaches_latch(const Plan *plan, const Cursor *cursor)
{
    for (uint32_t i = 0; i < plan->counts->exit_count; i++) {
        Block from = plan->counts->exits[i].edge.from;
        if (from != plan->loop->latch &&
            !is_bound_test(cursor, func_operand(plan->fn, block_terminator(plan->fn, from), 0)))
            return false;
    }
    return true;
}

/* Nothing but the addresses of the accesses may need the cursor's lanes. */
static bool find_accesses(Plan *plan, Cursor *cursor)
{
    const Func *fn = plan->fn;
    StepSet addresses = step_set_new(plan);
    step_set_add(plan, addresses, cursor->chain->phi);
    FOR_EACH_STEP(plan, step) {
        const Inst *inst = step_inst(plan, step);
        for (uint32_t i = 0; step != cursor->chain->phi && !is_bound_test(cursor, step->value) && i < inst->count;
             i++) {
            if (!step_set_has(plan, addresses, plan_step(plan, func_operand(fn, step->value, i))))
                continue;
            if (!step_is_access(plan, step))
                step_set_add(plan, addresses, step);
            else if (i || step->level->parent || step->shape || cursor->access_count == MAX_CURSOR_ACCESSES)
                return false;
            else
                cursor->accesses[cursor->access_count++] = (CursorAccess){.step = step};
        }
    }
    FOR_EACH_STEP(plan, step) {
        if (!step_set_has(plan, addresses, step))
            continue;
        if (step->is_live_out && step->value != cursor->chain->next)
            return false;
        UseList uses = func_users(plan->fn, step->value, plan->scratch);
        for (uint32_t i = 0; i < uses.count; i++) {
            const Step *user = plan_step(plan, uses.items[i].user);
            if (user ? user != cursor->chain->phi && step_is_carried(plan, user)
                     : !sweep_is_invariant(plan->sweep, plan->loop, uses.items[i].user))
                return false;
        }
    }
    return cursor->access_count;
}

static void claim_access(Plan *plan, Cursor *cursor, CursorAccess *access, const Recurrence *fastest)
{
    Step *step = access->step;
    uint32_t least_bits = plan->sweep->context->target->least_compressed_bits;
    step->shape = &cursor_access_shape;
    step->state = cursor;
    step->recurrence = fastest;
    step->is_lagging = true;
    access->is_buffered = step_inst(plan, step)->op == OP_STORE && !plan->is_scalable &&
                          (!least_bits || step_size(plan, step) * 8 < least_bits);
    if (!access->is_buffered)
        return;
    plan->max_iterations = MIN(plan->max_iterations, BUFFER_SIZE / (uint64_t)step_size(plan, step));
    plan->max_interleave = MIN(plan->max_interleave, MAX_BUFFERED_INTERLEAVE);
    plan->wants_tails = false;
}

static bool recognize(Plan *plan, Step *step)
{
    Cursor match = {.chain = chain_of(plan, step)};
    if (!match.chain || match.chain->kind->op != OP_ADD || !choices_match(plan, step, &match.choices) ||
        !match_move(plan, &match))
        return false;
    find_bounds(plan, &match);
    if (!find_accesses(plan, &match))
        return false;
    Truths truths = {.plan = plan};
    TruthTable moves = choices_truth(&truths, &match.choices);
    if (match.condition)
        moves &= func_type(plan->fn, match.condition) == TYPE_I1
                     ? truth_of_value(&truths, match.condition)
                     : truth_of_atom(&truths, (TruthAtom){0, match.condition, 0});
    const Recurrence *fastest[MAX_CURSOR_ACCESSES];
    bool overwrites = false;
    for (uint32_t i = 0; i < match.access_count; i++) {
        const Inst *inst = step_inst(plan, match.accesses[i].step);
        TruthTable runs = truth_of_block(&truths, inst->block);
        overwrites |= runs != moves;
        if (runs != moves && (runs != ALWAYS_TRUE || inst->op != OP_STORE || !reaches_latch(plan, &match)))
            return false;
        if (!(fastest[i] = fastest_recurrence(plan, &match, &match.accesses[i])))
            return false;
    }
    if (truths.has_failed || !chain_make_terms_early(plan, match.chain))
        return false;
    Cursor *cursor = step->state = arena_copy(plan->scratch, &match, sizeof match);
    for (uint32_t i = 0; i < cursor->access_count; i++)
        claim_access(plan, cursor, &cursor->accesses[i], fastest[i]);
    plan->max_interleave = cursor->bound_count ? 1 : plan->max_interleave;
    for (uint32_t i = 0; i < cursor->bound_count; i++)
        plan_take_over_exit(plan, cursor->bounds[i].exit);
    plan->may_finish &= !overwrites;
    return true;
}

static void begin(Emitter *emitter, Step *step, Value start)
{
    Cursor *cursor = step->state;
    cursor->start = start;
    cursor->moves = step->carried[0] = emitter_carry(emitter, constant_zero(emitter->fn, emitter->plan->index_type));
}

static Value moved_by(Emitter *emitter, const Cursor *cursor, Value moves)
{
    Type type = func_type(emitter->fn, cursor->start);
    Value pace = constant_int(emitter->fn, type_is_pointer(type) ? emitter->plan->index_type : type, cursor->pace);
    return build_recurrence_at(&emitter->builder, cursor->start, pace, moves);
}

static Value as_integer(Emitter *emitter, Value v)
{
    bool is_pointer = type_is_pointer(func_type(emitter->fn, v));
    return is_pointer ? build_cast(&emitter->builder, OP_PTRTOINT, emitter->plan->index_type, v) : v;
}

/* If the cursor could reach a bound, within the part or in the iteration after it. */
static Value gives_up(Emitter *emitter, Step *step)
{
    Builder *builder = &emitter->builder;
    const Cursor *cursor = step->state;
    Value is_near = constant_zero(emitter->fn, TYPE_I1);
    for (const CursorBound *bound = cursor->bounds; bound < cursor->bounds + cursor->bound_count; bound++) {
        Value at = as_integer(emitter, moved_by(emitter, cursor, cursor->moves)),
              limit = as_integer(emitter, bound->limit);
        Value room = build_resize(builder, TYPE_I64, build_binary(builder, OP_SUB, limit, at), false);
        Value reach = build_binary_int(builder, OP_ADD, emitter_lanes(emitter, TYPE_I64, cursor->pace), cursor->pace);
        is_near = build_binary(builder, OP_OR, is_near, build_compare(builder, ICMP_ULE, room, reach));
        is_near =
            build_binary(builder, OP_OR, is_near, build_compare(builder, predicate_inverse(bound->stays), at, limit));
    }
    return is_near;
}

static Value moving_lanes(Emitter *emitter, const Cursor *cursor)
{
    Value mask = choices_mask(emitter, &cursor->choices);
    if (cursor->condition) {
        Value lanes = emitter_vector(emitter, cursor->condition);
        Value zero = constant_zero(emitter->fn, func_type(emitter->fn, lanes));
        mask = emitter_both(emitter, mask, build_compare(&emitter->builder, ICMP_NE, lanes, zero));
    }
    return emitter->new_lanes ? emitter_both(emitter, emitter->new_lanes, mask) : mask;
}

/* Where the access goes first in this run of the vector loop. */
static Value first_address(Emitter *emitter, const Cursor *cursor, const CursorAccess *access)
{
    Builder *builder = &emitter->builder;
    const AddressParts *parts = &access->address;
    Value phi = cursor->chain->phi->value, address = parts->base == phi ? cursor->start : parts->base;
    for (const AddressTerm *term = parts->terms; term < parts->terms + parts->term_count; term++) {
        Value index = build_resize(builder, emitter->plan->index_type, term->index == phi ? cursor->start : term->index,
                                   term->extension != EXTENSION_UNSIGNED);
        address = build_ptradd(builder, address, build_binary_int(builder, OP_MUL, index, term->scale), 1, 0);
    }
    return build_offset(builder, address, parts->offset, 0);
}

static Value emit_access(Emitter *emitter, Step *step)
{
    enum { BUFFER_ALIGN_LOG2 = 4 };
    Builder *builder = &emitter->builder;
    Cursor *cursor = step->state;
    CursorAccess *access = cursor->accesses;
    while (access->step != step)
        access++;
    Inst inst = *step_inst(emitter->plan, step);
    Type type = emitter_type(emitter, step_type(emitter->plan, step));
    int64_t size = step_size(emitter->plan, step);
    if (access->is_buffered && !access->buffer)
        access->buffer = build_alloca(builder, BUFFER_SIZE, BUFFER_ALIGN_LOG2);
    Value mask = moving_lanes(emitter, cursor);
    Value address = access->is_buffered ? access->buffer : first_address(emitter, cursor, access);
    address = build_ptradd(builder, address, cursor->moves, size, 0);
    if (inst.op == OP_LOAD)
        return emitter_access(emitter, step, OP_EXPAND_LOAD, type,
                              (Value[]){address, mask, constant_poison(emitter->fn, type)});
    Value operands[] = {address, emitter_vector(emitter, inst.args[1]), mask};
    if (access->is_buffered)
        build_inst(builder,
                   &(Inst){.op = OP_COMPRESS_STORE, .flags = FLAG_HAS_SLACK, .count = 3, .access = &plain_access},
                   operands);
    else
        emitter_access(emitter, step, OP_COMPRESS_STORE, TYPE_VOID, operands);
    return 0;
}

static void advance(Emitter *emitter, Step *step)
{
    Builder *builder = &emitter->builder;
    Cursor *cursor = step->state;
    /* Another phi may yet ask for a load. */
    for (uint32_t i = 0; i < cursor->access_count; i++)
        emitter_vector(emitter, cursor->accesses[i].step->value);
    cursor->moves =
        build_binary(builder, OP_ADD, cursor->moves, emitter_count_lanes(emitter, moving_lanes(emitter, cursor)));
    emitter_carry_on(emitter, step->carried[0], cursor->moves);
}

static Value finish(Emitter *emitter, Step *step)
{
    Builder *builder = &emitter->builder;
    const Cursor *cursor = step->state;
    Value moves = emitter_carried_out(emitter, step->carried[0]);
    for (const CursorAccess *access = cursor->accesses; access < cursor->accesses + cursor->access_count; access++) {
        if (access->is_buffered) {
            Value length = build_binary_int(builder, OP_MUL, moves, step_size(emitter->plan, access->step));
            build_block_operation(builder, OP_MEMCPY, first_address(emitter, cursor, access), access->buffer, length,
                                  0);
        }
    }
    return moved_by(emitter, cursor, moves);
}

static const Shape cursor_access_shape = {.emit = emit_access, .last_rounds = MASKED_ROUND};
/* Nothing asks for the lanes of the phi. */
const Shape cursor_shape = {recognize, NULL, MASKED_ROUND, begin, advance, .finish = finish, .gives_up = gives_up};
