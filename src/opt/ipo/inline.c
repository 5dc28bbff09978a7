/* opt/ipo/inline.c: chooses the calls to inline into one function, whose callees are already optimized. */
#include "analysis/frequency.h"
#include "ir/constant.h"
#include "ir/effects.h"
#include "opt/ipo/inline_body.h"
#include "opt/ipo/inline_cost.h"

enum {
    USUAL_THRESHOLD = 225,
    O3_THRESHOLD = 250,
    HINTED_THRESHOLD = 325,
    HOT_THRESHOLD = 525,
    COLD_THRESHOLD = 45,
    SIZE_THRESHOLD = 50,
    LEAST_SIZE_THRESHOLD = 5,
    ONLY_CALL_BONUS = 15000,
    /* There a call hides the spaces of its pointers, and keeps what they point to out of registers. */
    GPU_THRESHOLD_FACTOR = 11,
    /* Each link of a chain of only calls copies all those below it, so such a chain is cut. */
    MAX_BIG_BODY_DEPTH = 16,
    /* Beyond this many values a caller takes only what makes it no bigger. */
    HUGE_CALLER = 40000,
    /* Of the calls that inlining has uncovered, within each other. */
    MAX_DEPTH = 6,
    /* A recursive caller pays for its frame at every level. */
    MAX_FRAME_IN_RECURSION = 1024,
    /* In values. Past these, `alwaysinline` is only a hint: calls that double at each level would never end. */
    MAX_REQUIRED_BODY = 50000,
    MAX_REQUIRED_CALLER = 2000000,
    MAX_REQUIRED_COPYING = 4000000,
};
#define COLD_FREQUENCY 0.02F
#define HOT_FREQUENCY 60.0F

typedef struct Site {
    Value call;
    uint32_t depth;
    float frequency;
} Site;

typedef struct Inliner {
    Turn *turn;
    Func *fn;
    InlineTarget target;
    VECTOR(Site) stack;
    bool changed, has_inlined;
} Inliner;

static bool is_required(const Inst *call, const Func *callee)
{
    uint32_t site = call->signature->attributes;
    return (site | callee->signature->attributes) & FUNCTION_ALWAYSINLINE && !(site & FUNCTION_NOINLINE);
}

/* A shader can have no calls, and its size has been checked. */
static bool afford_required_call(const Inliner *inliner, const Func *callee, const FunctionSummary *summary)
{
    const Func *fn = inliner->fn;
    FunctionSummary *own = turn_summary(inliner->turn);
    /* Its callers inherit a refusal, or the growth would start again from here. */
    uint64_t copying = callee->inst_count > MAX_REQUIRED_BODY ? MAX_REQUIRED_COPYING : summary->copying;
    own->copying = MAX(own->copying, copying + callee->inst_count);
    return fn->module->shader || (copying < MAX_REQUIRED_COPYING && fn->inst_count < MAX_REQUIRED_CALLER);
}

static bool is_possible(const Func *fn, const Inst *call, const Func *callee, const FunctionSummary *summary)
{
    const Global *personality = fn->properties.personality;
    if (!summary->is_summarized || summary->traits & BODY_NEVER_INLINED ||
        callee->signature->attributes & FUNCTION_NAKED || !signature_matches(call->signature, callee->signature))
        return false;
    if (summary->traits & BODY_HAS_LANDING_PAD && personality && personality != callee->properties.personality)
        return false;
    for (uint32_t i = 0; i < callee->signature->count; i++) {
        const Parameter *param = &callee->signature->params[i];
        if (param->attributes & PARAM_BYVAL &&
            (call->detail == TAIL_MUST || layout_size(fn->module, param->pointee) > UINT32_MAX))
            return false;
    }
    return true;
}

/* Whether the callee's code would be less well protected in the caller. */
static bool loses_protection(const Func *fn, const Func *callee)
{
    const CodeRequests *own = global_requests(fn->global), *asked = global_requests(callee->global);
    return asked->signing_scope > MAX(own->signing_scope, SIGNS_NONE) ||
           (asked->zeroed_registers >= ZEROES_ALL && asked->zeroed_registers != own->zeroed_registers &&
            own->zeroed_registers != ZEROES_ALL);
}

static bool is_compatible(const Inliner *inliner, const Inst *call, const Func *callee, const FunctionSummary *summary)
{
    const uint32_t must_be_shared = FUNCTION_NO_BUILTINS | FUNCTION_NULL_IS_VALID;
    const Func *fn = inliner->fn;
    uint32_t attributes = callee->signature->attributes;
    uint64_t features = inliner->turn->context->target->features;
    if ((attributes | call->signature->attributes) & FUNCTION_NOINLINE || attributes & FUNCTION_OPTNONE ||
        attributes & must_be_shared & ~fn->signature->attributes || global_is_interposable(callee->global))
        return false;
    /* Plain operations on floats could drift to where a strict caller has another rounding mode. */
    if (callee->properties.flushes_denormals != fn->properties.flushes_denormals ||
        (attributes ^ fn->signature->attributes) & FUNCTION_STRICTFP || loses_protection(fn, callee))
        return false;
    if (summary->features & ~features || (summary->features != features && summary->traits & BODY_PASSES_WIDE_VECTORS))
        return false;
    if (summary->traits & (BODY_HAS_DYNAMIC_ALLOCA | BODY_IS_NOT_DUPLICABLE | BODY_HAS_MUST_TAIL_CALL))
        return false;
    return summary->frame_size <= MAX_FRAME_IN_RECURSION ||
           !inliner->turn->walk->graph.nodes[fn->global->index].is_recursive;
}

static bool leads_to_unreachable(const Func *fn, Value call)
{
    Block b = fn->insts[call].block;
    if (func_op(fn, call) == OP_INVOKE)
        b = block_successor(fn, b, 0);
    return func_op(fn, block_terminator(fn, b)) == OP_UNREACHABLE;
}

static int32_t threshold_of(const Inliner *inliner, const Site *site, const Func *callee)
{
    const Func *fn = inliner->fn;
    uint32_t attributes = callee->signature->attributes | fn->insts[site->call].signature->attributes;
    uint32_t given = inliner->turn->walk->inline_threshold;
    bool is_o3 = inliner->turn->context->level == LEVEL_O3;
    if (leads_to_unreachable(fn, site->call))
        return 0;
    if (given != UINT32_MAX)
        return (int32_t)given;
    if (fn->signature->attributes & FUNCTION_MINSIZE)
        return LEAST_SIZE_THRESHOLD;
    if (attributes & FUNCTION_COLD || site->frequency < COLD_FREQUENCY)
        return COLD_THRESHOLD;
    if (fn->signature->attributes & FUNCTION_OPTSIZE)
        return attributes & FUNCTION_INLINEHINT ? USUAL_THRESHOLD : SIZE_THRESHOLD;
    if (is_o3 && site->frequency >= HOT_FREQUENCY)
        return HOT_THRESHOLD;
    if (attributes & (FUNCTION_INLINEHINT | FUNCTION_HOT))
        return HINTED_THRESHOLD;
    return is_o3 ? O3_THRESHOLD : USUAL_THRESHOLD;
}

/* Later, other passes may have copied the call. */
static bool is_only_call(const Inliner *inliner, const Site *site, const FunctionSummary *summary)
{
    return summary->only_caller == inliner->fn && !site->depth && inliner->turn->inlining_rounds == 1;
}

static bool is_worthwhile(Inliner *inliner, const Site *site, const Func *callee, const FunctionSummary *summary)
{
    int32_t threshold = threshold_of(inliner, site, callee);
    if (inliner->turn->context->target->runs_threads_in_lockstep && inliner->turn->walk->inline_threshold == UINT32_MAX)
        threshold *= GPU_THRESHOLD_FACTOR;
    int32_t straight_bonus = threshold > COLD_THRESHOLD ? threshold / 2 : 0;
    if (summary->traits & BODY_USES_VECTORS)
        threshold += straight_bonus * 3 / 2;
    if (is_only_call(inliner, site, summary) && summary->big_body_depth < MAX_BIG_BODY_DEPTH)
        threshold += ONLY_CALL_BONUS;
    if (inliner->fn->inst_count > HUGE_CALLER)
        threshold = straight_bonus = 0;
    return inlining_costs_less(inliner->fn, site->call, callee, summary, threshold, straight_bonus,
                               inliner->target.scratch);
}

static void stop_unwinding(Inliner *inliner, Value call)
{
    Func *fn = inliner->fn;
    if (func_op(fn, call) != OP_INVOKE || inst_may_unwind(&fn->insts[call]))
        return;
    cfg_keep_only_edge(fn, fn->insts[call].block, 0);
    inliner->changed = true;
}

static void add_callee_facts(Inliner *inliner, Value call, const Global *callee, const FunctionSummary *summary)
{
    Func *fn = inliner->fn;
    const Signature *old = fn->insts[call].signature, *facts = summary ? callee->body->signature : callee->signature;
    if (!facts || !signature_matches(old, facts))
        return;
    fn->insts[call].signature = signature_with_callee_facts(fn->module, old, facts);
    if (summary && old->attributes & ~facts->attributes & FUNCTION_CONVERGENT) {
        Signature *independent = signature_copy(inliner->target.arena, fn->insts[call].signature);
        independent->attributes &= ~(uint32_t)FUNCTION_CONVERGENT;
        fn->insts[call].signature = module_intern_signature(fn->module, independent);
    }
    inliner->changed |= fn->insts[call].signature != old;
    stop_unwinding(inliner, call);
}

static void use_known_result(Inliner *inliner, Value call, const Func *callee, const FunctionSummary *summary)
{
    Func *fn = inliner->fn;
    const Inst *inst = &fn->insts[call];
    if (!inst->uses || inst->detail == TAIL_MUST || !signature_matches(inst->signature, callee->signature))
        return;
    Value result = summary->constant_result ? constant_import(fn, &callee->insts[summary->constant_result]) : 0;
    for (uint32_t i = 0; !result && i < callee->signature->count; i++) {
        const Parameter *param = &callee->signature->params[i];
        if (param->attributes & PARAM_RETURNED && param->type == callee->signature->result.type)
            result = func_operand(fn, call, i + 1);
    }
    if (result)
        func_replace_uses(fn, call, result);
    inliner->changed |= result != 0;
}

static void take_body(Inliner *inliner, const Site *site, Func *callee, const FunctionSummary *summary)
{
    inline_body(&inliner->target, site->call, callee, summary);
    inliner->changed = inliner->has_inlined = true;
    FunctionSummary *own = turn_summary(inliner->turn);
    if (summary->cost > HOT_THRESHOLD)
        own->big_body_depth = MAX(own->big_body_depth, summary->big_body_depth + 1);
    if (is_only_call(inliner, site, summary))
        func_release(callee);
    for (uint32_t i = inliner->target.improved_calls.count; i-- && site->depth < MAX_DEPTH;) {
        Site inner = {inliner->target.improved_calls.items[i], site->depth + 1, site->frequency};
        VECTOR_PUSH(inliner->target.arena, inliner->stack, inner);
    }
}

static void visit(Inliner *inliner, const Site *site)
{
    Func *fn = inliner->fn;
    const Global *callee = func_callee(fn, site->call);
    if (!callee)
        return;
    const FunctionSummary *summary = turn_finished_callee(inliner->turn, callee);
    bool is_optimizing = inliner->target.is_optimizing;
    if (!summary) {
        if (is_optimizing && site->depth + inliner->turn->inlining_rounds > 1 && !callee->body)
            add_callee_facts(inliner, site->call, callee, NULL);
        return;
    }
    Func *body = callee->body;
    const Inst *call = &fn->insts[site->call];
    if (!inliner->turn->only_adds_facts && is_possible(fn, call, body, summary) &&
        ((is_required(call, body) && afford_required_call(inliner, body, summary)) ||
         (is_optimizing && is_compatible(inliner, call, body, summary) &&
          is_worthwhile(inliner, site, body, summary)))) {
        if (func_op(fn, site->call) == OP_INVOKE &&
            (call->signature->attributes | body->signature->attributes) & FUNCTION_NOUNWIND)
            cfg_keep_only_edge(fn, call->block, 0);
        take_body(inliner, site, body, summary);
    } else if (is_optimizing) {
        add_callee_facts(inliner, site->call, callee, summary);
        use_known_result(inliner, site->call, body, summary);
    }
}

/* Small callees are inlined however cold the call is, and big ones never. */
static bool needs_frequencies(const Inliner *inliner)
{
    for (uint32_t i = 0; i < inliner->stack.count; i++) {
        const Global *callee = func_callee(inliner->fn, inliner->stack.items[i].call);
        const FunctionSummary *summary = callee ? turn_finished_callee(inliner->turn, callee) : NULL;
        if (summary && summary->cost > COLD_THRESHOLD + CALL_PENALTY && summary->only_caller != inliner->fn)
            return true;
    }
    return false;
}

static void measure_frequencies(Inliner *inliner)
{
    const Func *fn = inliner->fn;
    Arena *scratch = inliner->target.arena;
    ArenaMark mark = arena_mark(scratch);
    Dominators tree = dominators_compute(fn, scratch);
    LoopForest forest = loops_compute(fn, &tree, scratch);
    Frequencies frequencies = frequencies_compute(fn, &forest, scratch);
    for (uint32_t i = 0; i < inliner->stack.count; i++)
        inliner->stack.items[i].frequency = frequencies.of_block[fn->insts[inliner->stack.items[i].call].block];
    arena_release(scratch, mark);
}

static uint32_t count_indirect_calls(const Func *fn)
{
    uint32_t count = 0;
    for (Value v = 1; v < fn->inst_count; v++)
        count += op_is_call(func_op(fn, v)) && !value_is_constant(fn, func_operand(fn, v, 0));
    return count;
}

static bool asks_for_inlining(const Func *fn, Value call)
{
    const Global *callee = func_callee(fn, call);
    return callee && callee->body &&
           (callee->signature->attributes | fn->insts[call].signature->attributes) & FUNCTION_ALWAYSINLINE;
}

static bool run_inliner(Turn *turn, bool is_optimizing)
{
    Func *fn = turn->fn;
    Arena *arena = turn->context->scratch;
    Inliner inliner = {.turn = turn, .fn = fn};
    inliner.target = (InlineTarget){.fn = fn, .arena = arena, .scratch = turn->second_scratch};
    inliner.target.is_optimizing = is_optimizing;
    turn->inlining_rounds++;
    for (Value v = fn->inst_count; --v;) {
        if (op_is_call(func_op(fn, v)) && (is_optimizing || asks_for_inlining(fn, v)))
            VECTOR_PUSH(arena, inliner.stack, (Site){v, 0, 1});
    }
    if (is_optimizing && fn->block_count > ENTRY_BLOCK + 1 && needs_frequencies(&inliner))
        measure_frequencies(&inliner);
    while (inliner.stack.count) {
        Site site = VECTOR_POP(inliner.stack);
        visit(&inliner, &site);
    }
    if (!inliner.changed)
        return false;
    func_forget_users(fn);
    cfg_delete_unreachable_blocks(fn, arena);
    turn->has_inlined |= inliner.has_inlined;
    return true;
}

bool inline_calls(Turn *turn)
{
    bool changed = run_inliner(turn, turn->context->level != LEVEL_O0);
    turn->indirect_call_count = count_indirect_calls(turn->fn);
    return changed;
}

bool inline_required_calls(Turn *turn)
{
    return run_inliner(turn, false);
}

bool has_new_direct_calls(const Turn *turn)
{
    return turn->indirect_call_count && count_indirect_calls(turn->fn) < turn->indirect_call_count;
}

bool module_requires_inlining(const Module *module)
{
    for (uint32_t i = 0; i < module->globals.count; i++) {
        const Func *fn = module->globals.items[i]->body;
        for (Value v = 1; fn && v < fn->inst_count; v++) {
            if (op_is_call(func_op(fn, v)) && asks_for_inlining(fn, v))
                return true;
        }
    }
    return false;
}
