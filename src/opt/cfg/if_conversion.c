/* opt/cfg/if_conversion.c: runs cheap conditional code unconditionally, so that branches become selects and logic. */
#include "ir/debug.h"
#include "ir/effects.h"
#include "opt/cfg/cleanup.h"

/* Costs count simple instructions. A mispredicted branch costs dozens, but most branches are predicted well. */
enum { SELECT_BUDGET = 6, MERGED_BRANCH_BUDGET = 3, TOO_COSTLY = 1000, MAX_SPECULATED = 12 };

static bool is_for_gpu(const Cleanup *cleanup)
{
    return cleanup->context->target->runs_threads_in_lockstep;
}

static unsigned speculation_cost(const Cleanup *cleanup, Value v)
{
    const Func *fn = cleanup->fn;
    const Inst *inst = &fn->insts[v];
    if (inst->op == OP_ASSUME)
        return 0;
    if (!value_is_speculatable(fn, v))
        return TOO_COSTLY;
    bool is_wide = type_is_int(inst->type) && type_width(inst->type) > cleanup->context->target->register_bits;
    switch (inst->op) {
    case OP_TRUNC:
    case OP_ZEXT:
    case OP_PTRTOINT:
    case OP_INTTOPTR:
    case OP_FREEZE:
    case OP_EXTRACT:
    case OP_INSERT:
    case OP_AGGREGATE: return 0;
    case OP_ADD:
    case OP_SUB:
    case OP_AND:
    case OP_OR:
    case OP_XOR:
    case OP_SHL:
    case OP_LSHR:
    case OP_ASHR:
    case OP_SEXT:
    case OP_BITCAST:
    case OP_PTRADD:
    case OP_ICMP:
    case OP_FCMP:
    case OP_SELECT:
    case OP_FNEG:
    case OP_FABS:
    case OP_SMIN:
    case OP_SMAX:
    case OP_UMIN:
    case OP_UMAX:
    case OP_BSWAP: return is_wide ? 2 : 1;
    case OP_MUL:
    case OP_ABS:
    case OP_CTLZ:
    case OP_CTTZ:
    case OP_FSHL:
    case OP_FSHR:
    case OP_UADD_SAT:
    case OP_USUB_SAT:
    case OP_UADD_OVERFLOW:
    case OP_SADD_OVERFLOW:
    case OP_UMUL_OVERFLOW:
    case OP_SCMP:
    case OP_UCMP: return is_wide ? TOO_COSTLY : 2;
    case OP_FADD:
    case OP_FSUB:
    case OP_FMUL: return type_element(inst->type) == TYPE_F32 || type_element(inst->type) == TYPE_F64 ? 2 : TOO_COSTLY;
    case OP_CALL: return is_for_gpu(cleanup) && inst->count == 1 ? 1 : TOO_COSTLY; /* It reads a special register. */
    default: return TOO_COSTLY;
    }
}

/* Of all but the terminator. */
static unsigned block_speculation_cost(const Cleanup *cleanup, Block b)
{
    const Func *fn = cleanup->fn;
    unsigned cost = 0, count = 0;
    for (Value v = fn->blocks[b].first; fn->insts[v].next && cost < TOO_COSTLY; v = fn->insts[v].next)
        cost += ++count > MAX_SPECULATED ? TOO_COSTLY : speculation_cost(cleanup, v);
    return cost;
}

static void speculate_block(Func *fn, Block b, Value before)
{
    FOR_EACH_INST(fn, b, v) {
        if (func_op(fn, v) == OP_ASSUME)
            func_delete(fn, v);
        else if (fn->insts[v].next)
            func_hoist_before(fn, v, before);
    }
}

/* One way from a branch to a join: directly, or through a block that nothing else reaches. */
typedef struct Arm {
    Block side; /* 0 if direct. */
    Edge join;
} Arm;

static Arm arm_through_side(const Func *fn, Block b, uint32_t successor_index)
{
    Edge edge = fn->blocks[b].successors[successor_index];
    const BlockInfo *side = &fn->blocks[edge.block];
    if (side->predecessor_count != 1 || side->label || !block_ends_with(fn, edge.block, OP_JUMP))
        return (Arm){0, edge};
    return (Arm){edge.block, side->successors[0]};
}

static unsigned select_cost(const Func *fn, Value phi, Value if_true, Value if_false)
{
    Type type = func_type(fn, phi);
    if (if_true == if_false || value_is_undefined(fn, if_true) || value_is_undefined(fn, if_false))
        return 0;
    if (type_kind(type) >= KIND_STRUCT || type == TYPE_F80 || type == TYPE_F128)
        return TOO_COSTLY;
    return type_is_float(type) || (type_is_int(type) && type_width(type) > 64) ? 2 : 1;
}

static unsigned arms_cost(const Cleanup *cleanup, const Arm arms[2])
{
    const Func *fn = cleanup->fn;
    if (arms[0].join.block != arms[1].join.block)
        return TOO_COSTLY;
    unsigned cost = 0;
    for (unsigned i = 0; i < 2; i++)
        cost += arms[i].side ? block_speculation_cost(cleanup, arms[i].side) : 0;
    FOR_EACH_PHI(fn, arms[0].join.block, phi) {
        if (cost > SELECT_BUDGET)
            break;
        Value if_true = func_operand(fn, phi, arms[0].join.index);
        cost += select_cost(fn, phi, if_true, func_operand(fn, phi, arms[1].join.index));
    }
    return cost;
}

static bool is_predictable(const Func *fn, Block b)
{
    return edge_is_almost_certain(fn, b, 0) || edge_is_almost_certain(fn, b, 1);
}

bool convert_branch_to_selects(Cleanup *cleanup, Block b)
{
    Func *fn = cleanup->fn;
    Arm arms[2] = {arm_through_side(fn, b, 0), arm_through_side(fn, b, 1)};
    unsigned cost = arms_cost(cleanup, arms);
    if (cost > SELECT_BUDGET || (cost > 1 && is_predictable(fn, b)))
        return false;
    Value branch = block_terminator(fn, b), condition = func_operand(fn, branch, 0);
    for (unsigned i = 0; i < 2; i++) {
        if (arms[i].side)
            speculate_block(fn, arms[i].side, branch);
    }
    Builder builder = builder_before(fn, branch);
    FOR_EACH_PHI(fn, arms[0].join.block, phi) {
        Value if_true = func_operand(fn, phi, arms[0].join.index), if_false = func_operand(fn, phi, arms[1].join.index);
        if (if_true == if_false)
            continue;
        unsigned flags = fn->insts[phi].flags & FLAGS_FAST_MATH;
        Value chosen = build_op(&builder, OP_SELECT, func_type(fn, phi), flags, condition, if_true, if_false);
        func_set_operand(fn, phi, arms[0].join.index, chosen);
    }
    cleanup_revisit(cleanup, arms[0].join.block);
    cleanup_keep_only_edge(cleanup, b, 0);
    if (arms[1].side)
        cleanup_cut_off_orphan(cleanup, arms[1].side);
    return true;
}

/* What a comparison is about, seen through a constant offset. */
static Value compared_value(const Func *fn, Value condition)
{
    if (func_op(fn, condition) != OP_ICMP && func_op(fn, condition) != OP_FCMP)
        return 0;
    Value left = func_operand(fn, condition, 0);
    const Inst *sum = &fn->insts[left];
    return sum->op == OP_ADD && value_is_constant(fn, sum->args[1]) ? sum->args[0] : left;
}

static void merge_weights(Func *fn, Block first, uint32_t first_common, Block second, uint32_t second_common)
{
    const Edge *outer = fn->blocks[first].successors;
    Edge *inner = fn->blocks[second].successors;
    double outer_total = (double)outer[0].weight + outer[1].weight;
    double inner_total = (double)inner[0].weight + inner[1].weight;
    if (outer_total == 0 && inner_total == 0)
        return;
    double passes_both = (outer_total > 0 ? outer[!first_common].weight / outer_total : 0.5) *
                         (inner_total > 0 ? inner[!second_common].weight / inner_total : 0.5);
    inner[!second_common].weight = 1 + (uint32_t)(passes_both * 1e6);
    inner[second_common].weight = 1 + (uint32_t)((1 - passes_both) * 1e6);
}

/* Two branches in a row that share a target become one. Two jumps are as quick as the logic that would replace them, so
 * this is done only if the conditions fold into one comparison, or if the branch can then become selects. The
 * former cannot wait for the fuller mode: jump threading would have parted the two ends of a range test by then. */
bool merge_branch_into_predecessor(Cleanup *cleanup, Block b)
{
    Func *fn = cleanup->fn;
    Block above = block_only_predecessor(fn, b);
    if (!above || above == b || fn->blocks[b].label || !block_ends_with(fn, above, OP_BRANCH))
        return false;
    uint32_t outer_common = !fn->blocks[b].predecessors[0].index;
    Edge shortcut = fn->blocks[above].successors[outer_common];
    uint32_t inner_common = block_successor(fn, b, 1) == shortcut.block;
    Edge common = fn->blocks[b].successors[inner_common];
    if (common.block != shortcut.block || !phis_agree(fn, common.block, common.index, shortcut.index))
        return false;
    Value branch = block_terminator(fn, b), inner = func_operand(fn, branch, 0);
    Value outer = func_operand(fn, block_terminator(fn, above), 0);
    bool tests_same_value = compared_value(fn, inner) && compared_value(fn, inner) == compared_value(fn, outer);
    unsigned cost = tests_same_value || cleanup->forms_selects ? block_speculation_cost(cleanup, b) : TOO_COSTLY;
    if (cost > MERGED_BRANCH_BUDGET)
        return false;
    Arm arms[2] = {{0, common}, arm_through_side(fn, b, !inner_common)};
    bool leads_to_selects = cleanup->forms_selects && cost + arms_cost(cleanup, arms) < SELECT_BUDGET &&
                            !is_predictable(fn, above) && !is_predictable(fn, b);
    /* A GPU's comparisons do the logic as well, and each branch must be met by a join. */
    leads_to_selects |= cleanup->forms_selects && is_for_gpu(cleanup);
    if (!leads_to_selects && !tests_same_value)
        return false;

    /* A select, because the inner condition may be poison where the outer branch skipped it. */
    Builder builder = builder_before(fn, branch);
    Value taken = constant_bits(fn, TYPE_I1, !inner_common);
    Value merged =
        outer_common ? build_select(&builder, outer, inner, taken) : build_select(&builder, outer, taken, inner);
    if (!leads_to_selects && !compared_value(fn, merged) && !value_is_constant(fn, merged)) {
        func_delete_if_dead(fn, merged);
        return false;
    }
    func_set_operand(fn, branch, 0, merged);
    func_delete_if_dead(fn, inner);
    merge_weights(fn, above, outer_common, b, inner_common);
    speculate_block(fn, b, block_terminator(fn, above));
    cleanup_keep_only_edge(cleanup, above, !outer_common);
    cleanup_revisit(cleanup, above);
    return true;
}
