/* lower/constant_queries.c: answers each `__builtin_constant_p` that is left, and removes the code that this rules out.
 *
 * Such code need not be valid: it may have assembly whose operand must be a constant, or call what does not exist. */
#include "lower/legalizer.h"

/* The constant that all operands are; or 0. */
static Value constant_of_phi(const Func *fn, Value phi)
{
    Value first = fn->insts[phi].count ? func_operand(fn, phi, 0) : 0;
    for (uint32_t i = 1; i < fn->insts[phi].count; i++) {
        if (func_operand(fn, phi, i) != first)
            return 0;
    }
    return first && value_is_number(fn, first) ? first : 0;
}

static void fold_terminator(Func *fn, Block b)
{
    Value last = block_terminator(fn, b);
    Op op = func_op(fn, last);
    if ((op != OP_BRANCH && op != OP_SWITCH) || !value_is_number(fn, func_operand(fn, last, 0)))
        return;
    Value condition = func_operand(fn, last, 0);
    uint32_t taken = op == OP_BRANCH && value_is_zero(fn, condition);
    for (uint32_t i = 1; op == OP_SWITCH && i < fn->insts[last].count; i++)
        taken = func_operand(fn, last, i) == condition ? i : taken;
    cfg_keep_only_edge(fn, b, taken);
}

static void fold_block(Func *fn, Block b)
{
    FOR_EACH_INST(fn, b, v) {
        Builder builder = {.fn = fn, .block = b, .before = v};
        Op op = func_op(fn, v);
        Value result = op == OP_IS_CONSTANT ? constant_bits(fn, TYPE_I1, value_is_number(fn, fn->insts[v].args[0]))
                       : op == OP_PHI       ? constant_of_phi(fn, v)
                                            : fold_constants(&builder, v);
        if (result)
            func_replace(fn, v, result);
    }
    fold_terminator(fn, b);
}

void answer_constant_queries(Func *fn, Arena *scratch)
{
    Block *order;
    for (uint32_t i = 0, count = cfg_reverse_postorder(fn, scratch, &order); i < count; i++) {
        Block b = order[i];
        if (b == ENTRY_BLOCK || fn->blocks[b].predecessor_count)
            fold_block(fn, b);
        else /* So that the phis after it lose its operands before they are looked at. */
            cfg_end_with_unreachable(fn, block_terminator(fn, b));
    }
    cfg_delete_unreachable_blocks(fn, scratch);
    func_forget_users(fn);
}
