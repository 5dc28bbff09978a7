/* backends/hexagon/invariants.c: moves out of loops what lowering has made of invariant vectors, such as the scalar
 * operand of a multiplier, a rearranged table or a rotated mask. */
#include "analysis/graph_cache.h"
#include "backends/hexagon/lowering.h"
#include "backends/hexagon/opcodes.h"
#include "ir/debug.h"
#include "ir/effects.h"
#include "opt/loops/sweep.h"

enum { MAX_DEPTH = 8, MOST_HOISTED = 12 }; /* Each takes a register for the whole loop. */

typedef struct Hoister {
    Func *fn;
    LoopForest forest;
    const Loop *loop;
} Hoister;

static bool is_outside(const Hoister *hoister, Value v)
{
    return loop_is_invariant(hoister->fn, &hoister->forest, hoister->loop, v);
}

static bool may_leave(const Hoister *hoister, Value v, unsigned depth)
{
    const Inst *inst = &hoister->fn->insts[v];
    if (is_outside(hoister, v))
        return true;
    bool is_pure = inst->op >= OP_FIRST_TARGET ? inst->op < OP_FIRST_TARGET_EFFECT
                                               : op_has(inst->op, TRAIT_NUMBERED) && !op_has(inst->op, TRAIT_MAY_TRAP);
    for (uint32_t i = 0; is_pure && i < inst->count; i++)
        is_pure = depth < MAX_DEPTH && may_leave(hoister, func_operand(hoister->fn, v, i), depth + 1);
    return is_pure;
}

static void hoist(const Hoister *hoister, Value v)
{
    Func *fn = hoister->fn;
    if (is_outside(hoister, v))
        return;
    for (uint32_t i = 0; i < fn->insts[v].count; i++)
        hoist(hoister, func_operand(fn, v, i));
    func_hoist_before(fn, v, block_terminator(fn, hoister->loop->preheader));
}

/* Others are left to the optimizer, or are in the loop for selection to absorb. */
static bool uses_vectors(const Func *fn, const Inst *inst)
{
    unsigned row = hex_row_of_op(inst->op);
    return row ? hex_rows[row].type >= HEX_TYPE_VA
               : inst->op == OP_STORE && type_is_vector(func_type(fn, inst->args[1]));
}

static void hoist_operands(const Hoister *hoister)
{
    Func *fn = hoister->fn;
    uint32_t hoisted = 0;
    FOR_EACH_LOOP_INST(fn, hoister->loop, v) {
        const Inst *inst = &fn->insts[v];
        if (!uses_vectors(fn, inst) || may_leave(hoister, v, 0))
            continue;
        for (uint32_t i = 0; i < inst->count && hoisted < MOST_HOISTED; i++) {
            Value operand = func_operand(fn, v, i);
            /* There are only four predicates, and an offset may be free. */
            bool is_worth_register = func_type(fn, operand) != TYPE_I1 && func_op(fn, operand) != OP_PTRADD;
            if (is_worth_register && !is_outside(hoister, operand) && may_leave(hoister, operand, 0)) {
                hoist(hoister, operand);
                hoisted++;
            }
        }
    }
}

void hex_hoist_invariants(Func *fn, const PassContext *context)
{
    /* A fragment that is only priced must leave the cache to the function that it comes from. */
    if (context->level == LEVEL_O0 || fn->block_count <= ENTRY_BLOCK + 2 || fn->global->body != fn)
        return;
    Hoister hoister = {fn, .forest = cached_loops(context->graph, fn)};
    for (uint32_t i = hoister.forest.loop_count; i--;) {
        hoister.loop = &hoister.forest.loops[i];
        if (hoister.loop->preheader && hoister.loop->height <= 1 && !loop_has_call(fn, hoister.loop))
            hoist_operands(&hoister);
    }
}
