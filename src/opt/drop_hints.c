/* opt/drop_hints.c: once inlining is over, nothing more will be learnt. The questions that are still open get the
 * cautious answer, and assumptions go, since the code that only they use keeps blocks and values alive. */
#include "ir/constant.h"
#include "opt/memory/object_sizes.h"
#include "opt/passes.h"

bool drop_hints(Func *fn, const PassContext *context)
{
    IntMap extents = {0};
    bool changed = false;
    for (Value v = 1; v < fn->inst_count; v++) {
        const Inst *inst = &fn->insts[v];
        switch (inst->op) {
        case OP_ASSUME: func_delete(fn, v); break;
        case OP_IS_CONSTANT: func_replace(fn, v, constant_zero(fn, TYPE_I1)); break;
        case OP_OBJECT_SIZE: func_replace(fn, v, compute_object_size(fn, v, &extents, context->scratch)); break;
        case OP_SELECT:
            if (func_op(fn, inst->args[1]) != OP_UNDEF && func_op(fn, inst->args[2]) != OP_UNDEF)
                continue;
            /* Until now the select could still turn into its arm, without a freeze. */
            func_rewrite(fn, v, &(Inst){.op = OP_FREEZE, .type = inst->type, .count = 1},
                         &inst->args[func_op(fn, inst->args[1]) == OP_UNDEF ? 2 : 1]);
            break;
        default: continue;
        }
        changed = true;
    }
    return changed;
}
