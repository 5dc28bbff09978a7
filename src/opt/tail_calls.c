/* opt/tail_calls.c: turns calls that a function makes last of all into jumps: back to its start if it calls itself, and
 * otherwise by marking the call for the back end. Both need a frame that the callee cannot reach. */
#include "analysis/escape.h"
#include "analysis/origins.h"
#include "ir/builder.h"
#include "ir/effects.h"
#include "opt/convergence.h"
#include "opt/passes.h"

typedef struct TailCall {
    Value call;
    Value accumulation; /* An ADD or MUL of the result that is returned in its place; 0 if there is none. */
} TailCall;

typedef VECTOR(TailCall) TailCalls;

static bool is_ignorable(const Inst *inst)
{
    return inst->op == OP_LIFETIME_END || inst->op == OP_ASSUME;
}

/* Whether the function returns once `b` ends, with nothing done on the way; then `result` is what it returns. */
static bool returns_after(const Func *fn, Block b, Value *result)
{
    const Inst *last = &fn->insts[block_terminator(fn, b)];
    Edge edge = {0};
    if (last->op == OP_JUMP) {
        edge = fn->blocks[b].successors[0];
        Value v = fn->blocks[edge.block].first;
        v = func_op(fn, v) == OP_PHI ? fn->insts[v].next : v;
        while (is_ignorable(&fn->insts[v]))
            v = fn->insts[v].next;
        last = &fn->insts[v];
    }
    /* A cycle of GHC's functions that never returns must not use up the stack either. */
    if (last->op != OP_RETURN && (last->op != OP_UNREACHABLE || fn->signature->convention != CONVENTION_GHC))
        return false;
    *result = last->count ? last->args[0] : 0;
    if (edge.block && func_op(fn, *result) == OP_PHI && fn->insts[*result].block == edge.block)
        *result = func_operand(fn, *result, edge.index);
    return true;
}

static Value previous_instruction(const Func *fn, Value v)
{
    do
        v = fn->insts[v].previous;
    while (is_ignorable(&fn->insts[v]));
    return v;
}

static bool find_tail_call(const Func *fn, Block b, TailCall *found)
{
    Value result, v = previous_instruction(fn, block_terminator(fn, b));
    const Inst *inst = &fn->insts[v];
    if ((inst->op != OP_CALL && inst->op != OP_ADD && inst->op != OP_MUL) || !returns_after(fn, b, &result))
        return false;
    *found = (TailCall){v, 0};
    if (inst->op != OP_CALL) {
        *found = (TailCall){previous_instruction(fn, v), v};
        if (result != v || inst->uses != 1 || (inst->args[0] != found->call && inst->args[1] != found->call))
            return false;
    }
    const Inst *call = &fn->insts[found->call];
    if (call->op != OP_CALL || call->detail == TAIL_NEVER || call->detail == TAIL_MUST ||
        func_op(fn, func_operand(fn, found->call, 0)) == OP_INLINE_ASM)
        return false;
    return result == v ? call->uses == 1 : !call->uses && (!result || value_is_undefined(fn, result));
}

/* What lies in the frame: allocas and by-value parameters. All origins if the frame must stay whatever is passed. */
static Origins frame_origins(const Func *fn)
{
    Origins frame = 0;
    for (uint32_t i = 0; i < fn->signature->count; i++) {
        if (fn->signature->params[i].attributes & PARAM_BYVAL)
            frame |= i < TRACKED_PARAMETERS ? 1U << i : ORIGIN_UNKNOWN;
    }
    for (Value v = 1; v < fn->inst_count; v++) {
        const Inst *inst = &fn->insts[v];
        if (inst->op == OP_ALLOCA)
            frame |= ORIGIN_FRAME;
        else if (inst->op == OP_DYNAMIC_ALLOCA || inst->op == OP_VA_START || inst->op == OP_FRAME_ADDRESS ||
                 inst->op == OP_RETURN_ADDRESS || inst->op == OP_RETURN_ADDRESS_SLOT ||
                 (op_is_call(inst->op) && inst->signature->attributes & FUNCTION_RETURNS_TWICE))
            return UINT32_MAX;
    }
    return frame;
}

static bool passes_any(const Func *fn, Value call, const PointerOrigins *origins, Origins frame)
{
    for (uint32_t i = 0; i < fn->insts[call].count; i++) {
        if (origins->of_value[func_operand(fn, call, i)] & frame)
            return true;
    }
    return false;
}

static bool is_self_call(const Func *fn, Value call)
{
    return func_callee(fn, call) == fn->global && signature_matches(fn->insts[call].signature, fn->signature);
}

static TailCalls find_tail_calls(const Func *fn, bool only_of_itself, Arena *scratch)
{
    TailCalls calls = {0};
    if (global_requests(fn->global)->forbids_tail_calls && fn->signature->convention != CONVENTION_GHC)
        return calls;
    FOR_EACH_BLOCK(fn, b) {
        TailCall found;
        if (find_tail_call(fn, b, &found) && (only_of_itself ? is_self_call(fn, found.call) : !found.accumulation))
            VECTOR_PUSH(scratch, calls, found);
    }
    Origins frame = calls.count ? frame_origins(fn) : 0;
    if (frame == UINT32_MAX || (only_of_itself && frame & ~(Origins)ORIGIN_FRAME))
        return (TailCalls){0};
    if (!frame)
        return calls;
    PointerOrigins origins = pointer_origins(fn, scratch);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < calls.count && !(origins.escaped & frame); i++) {
        if (!passes_any(fn, calls.items[i].call, &origins, frame))
            calls.items[kept++] = calls.items[i];
    }
    calls.count = kept;
    return calls;
}

/* Deletes what follows the call, leaving its block open. */
static void cut_after(Func *fn, Value call)
{
    Block b = fn->insts[call].block;
    cfg_remove_terminator(fn, b);
    while (fn->blocks[b].last != call)
        func_delete(fn, fn->blocks[b].last);
}

bool mark_tail_calls(Func *fn, const PassContext *context)
{
    TailCalls calls = find_tail_calls(fn, false, context->scratch);
    bool has_cut_edge = false;
    for (uint32_t i = 0; i < calls.count; i++) {
        Value call = calls.items[i].call;
        fn->insts[call].detail = TAIL_MAY;
        if (func_op(fn, fn->insts[call].next) == OP_RETURN)
            continue;
        Type type = fn->signature->result.type;
        Value result = !type ? 0 : fn->insts[call].uses ? call : constant_undef(fn, type);
        has_cut_edge |= fn->blocks[fn->insts[call].block].successor_count > 0;
        cut_after(fn, call);
        Builder builder = {.fn = fn, .block = fn->insts[call].block, .location = func_location(fn, call)};
        build_unfolded(&builder, &(Inst){.op = OP_RETURN, .count = result != 0}, &result);
    }
    if (has_cut_edge)
        cfg_delete_unreachable_blocks(fn, context->scratch);
    return calls.count > 0;
}

/* Recursion. */

typedef struct RecursionLoop {
    Block header;
    Value *parameters; /* The phi for each. */
    Value total;       /* The phi of what the calls so far would do to the result, with `op`; 0 if nothing. */
    Op op;
} RecursionLoop;

static RecursionLoop open_loop(Func *fn, Op op, Arena *scratch)
{
    Value first = fn->blocks[ENTRY_BLOCK].first;
    RecursionLoop loop = {cfg_split_block(fn, first), NEW_ARRAY(scratch, Value, fn->signature->count), 0, op};
    FOR_EACH_INST(fn, loop.header, v) {
        if (func_op(fn, v) == OP_ALLOCA) {
            func_unlink(fn, v);
            func_place(fn, v, ENTRY_BLOCK, 0);
        }
    }
    build_jump(&(Builder){.fn = fn, .block = ENTRY_BLOCK}, loop.header);
    for (uint32_t i = 0; i < fn->signature->count; i++) {
        loop.parameters[i] = build_phi(fn, loop.header, fn->signature->params[i].type);
        func_replace_uses(fn, func_param(i), loop.parameters[i]);
        func_set_operand(fn, loop.parameters[i], 0, func_param(i));
    }
    if (op) {
        loop.total = build_phi(fn, loop.header, fn->signature->result.type);
        func_set_operand(fn, loop.total, 0, constant_int(fn, fn->signature->result.type, op == OP_MUL));
    }
    return loop;
}

static void jump_back(Func *fn, const RecursionLoop *loop, TailCall site)
{
    Inst accumulation = fn->insts[site.accumulation];
    cut_after(fn, site.call);
    Builder builder = {.fn = fn, .block = fn->insts[site.call].block, .location = func_location(fn, site.call)};
    Value total = loop->total;
    if (site.accumulation)
        total = build_binary(&builder, loop->op, total, accumulation.args[accumulation.args[0] == site.call]);
    uint32_t index = build_jump(&builder, loop->header);
    for (uint32_t i = 0; i < fn->signature->count; i++)
        func_set_operand(fn, loop->parameters[i], index, func_operand(fn, site.call, i + 1));
    if (total)
        func_set_operand(fn, loop->total, index, total);
    func_delete(fn, site.call);
}

bool eliminate_tail_recursion(Func *fn, const PassContext *context)
{
    if (fn->signature->variadic || global_is_interposable(fn->global))
        return false;
    TailCalls calls = find_tail_calls(fn, true, context->scratch);
    /* Threads that end at different depths would meet after the loop. */
    if (!calls.count || func_has_must_tail_call(fn) || func_has_convergent_call(fn))
        return false;
    Op op = OP_DELETED;
    for (uint32_t i = 0; i < calls.count && !op; i++)
        op = func_op(fn, calls.items[i].accumulation);
    RecursionLoop loop = open_loop(fn, op, context->scratch);
    for (uint32_t i = 0; i < calls.count; i++) {
        if (!calls.items[i].accumulation || func_op(fn, calls.items[i].accumulation) == op)
            jump_back(fn, &loop, calls.items[i]);
    }
    cfg_delete_unreachable_blocks(fn, context->scratch);
    FOR_EACH_BLOCK(fn, b) {
        Value last = block_terminator(fn, b);
        if (!loop.total || func_op(fn, last) != OP_RETURN)
            continue;
        Builder builder = builder_before(fn, last);
        func_set_operand(fn, last, 0, build_binary(&builder, op, loop.total, func_operand(fn, last, 0)));
    }
    return true;
}
