/* backends/aarch64/select/choices.c: the selects, booleans and branches that read comparisons. */
#include "backends/aarch64/select/selector.h"

/* The row that makes `*v` from another value, which is left there; 0 stands for zero. */
static unsigned selecting_row(const Selector *selector, Value *v)
{
    const Inst *inst = &selector->insts[*v];
    int64_t value;
    bool is_wide = a64_type_size(inst->type) >= 4;
    if (inst->op == OP_CONST && (inst->bits == 1 || (is_wide && value_is_all_ones(selector->fn, *v)))) {
        *v = 0;
        return inst->bits == 1 ? A64_CSINC : A64_CSINV;
    }
    if (!is_wide || !select_may_absorb(selector, *v, inst->op) || inst->count != 2)
        return A64_CSEL;
    bool has_immediate = a64_immediate(selector, inst->args[1], &value);
    unsigned row = inst->op == OP_ADD && has_immediate && value == 1                  ? A64_CSINC
                   : inst->op == OP_XOR && has_immediate && value == -1               ? A64_CSINV
                   : inst->op == OP_SUB && value_is_zero(selector->fn, inst->args[0]) ? A64_CSNEG
                                                                                      : A64_CSEL;
    *v = row == A64_CSEL ? *v : inst->args[row == A64_CSNEG];
    return row;
}

/* The row that makes one constant from another, which then needs no register of its own. */
static unsigned relating_row(const Selector *selector, Value from, Value to)
{
    const Inst *start = &selector->insts[from], *end = &selector->insts[to];
    if (start->op != OP_CONST || end->op != OP_CONST || !start->bits || !type_is_int(start->type))
        return A64_CSEL;
    uint64_t mask = low_mask(8 * a64_working_size(start->type));
    return end->bits == start->bits + 1         ? A64_CSINC
           : end->bits == (~start->bits & mask) ? A64_CSINV
           : end->bits == (-start->bits & mask) ? A64_CSNEG
                                                : A64_CSEL;
}

static void select_integer_choice(Selector *selector, Reg result, const Inst *inst, unsigned condition)
{
    Value first = inst->args[1], second = inst->args[2];
    unsigned row = selecting_row(selector, &second);
    if (row == A64_CSEL && (row = selecting_row(selector, &first)) != A64_CSEL) {
        SWAP(first, second);
        condition ^= 1;
    }
    for (unsigned i = 0; i < 2 && row == A64_CSEL; i++) {
        SWAP(first, second);
        condition ^= 1;
        row = relating_row(selector, first, second);
        second = row == A64_CSEL ? second : first;
    }
    Reg kept = a64_register_or_zero(selector, first);
    EMIT(selector, row, a64_working_size(inst->type), result,
         {kept, second ? a64_register_or_zero(selector, second) : A64_ZERO}, .variant = condition);
}

/* A value or zero, by a sign: the sign is spread, and masks the value. */
static bool select_by_sign(Selector *selector, Value v)
{
    const Inst *inst = &selector->insts[v], *test = &selector->insts[inst->args[0]];
    int64_t bound;
    bool is_zero_if_true = value_is_zero(selector->fn, inst->args[1]);
    if ((inst->type != TYPE_I32 && inst->type != TYPE_I64) || !select_may_absorb(selector, inst->args[0], OP_ICMP) ||
        (!is_zero_if_true && !value_is_zero(selector->fn, inst->args[2])) ||
        selector->insts[test->args[0]].type != inst->type || !a64_immediate(selector, test->args[1], &bound) ||
        (test->detail != ICMP_SLT && test->detail != ICMP_SGT))
        return false;
    Value kept = inst->args[1 + is_zero_if_true];
    int64_t at_sign = test->detail == ICMP_SGT ? -1 : 0;
    if (bound != at_sign && (bound != at_sign + 1 || kept != test->args[0]))
        return false;
    Reg source = select_register(selector, kept);
    a64_emit_with_source(selector, (test->detail == ICMP_SLT) != is_zero_if_true ? A64_AND : A64_BIC,
                         a64_type_size(inst->type), select_register(selector, v), source,
                         (A64Source){A64_SHIFTED, test->args[0], A64_SHIFT_SIGNED, type_width(inst->type) - 1});
    return true;
}

/* An arm that chooses again, between the other arm and something else, adds to the test instead. */
static unsigned emit_merged_test(Selector *selector, Inst *choice)
{
    unsigned condition = a64_emit_test(selector, choice->args[0]);
    for (unsigned arm = 1; arm <= 2; arm++) {
        const Inst *inner = &selector->insts[choice->args[arm]];
        if (select_may_absorb(selector, choice->args[arm], OP_SELECT) &&
            inner->args[3 - arm] == choice->args[3 - arm] && selector->insts[inner->args[0]].type == TYPE_I1 &&
            a64_may_join_test(selector, inner->args[0], arm == 2)) {
            condition = a64_join_test(selector, inner->args[0], condition, arm == 2);
            choice->args[arm] = inner->args[arm];
            arm = 0;
        }
    }
    return condition;
}

static void select_choice(Selector *selector, Value v)
{
    Inst choice = selector->insts[v], *inst = &choice;
    unsigned condition = emit_merged_test(selector, inst);
    Reg result = select_register(selector, v);
    if (a64_is_integer(inst->type)) {
        select_integer_choice(selector, result, inst, condition);
        return;
    }
    Reg if_true = select_register(selector, inst->args[1]), if_false = select_register(selector, inst->args[2]);
    if (a64_type_size(inst->type) <= 8) {
        EMIT(selector, A64_FCSEL, MAX(a64_type_size(inst->type), 4), result, {if_true, if_false}, .variant = condition);
        return;
    }
    Reg mask = COMPUTE_INTEGER(selector, A64_CSINV, 4, {A64_ZERO, A64_ZERO}, .variant = condition ^ 1);
    EMIT(selector, A64_V_BSL, 1, result,
         {COMPUTE(selector, A64_CLASS_VECTOR, A64_V_DUP, 4, .uses = {mask}), if_true, if_false});
}

bool a64_select_conditional(Selector *selector, Value v)
{
    const Inst *inst = &selector->insts[v];
    if (inst->op == OP_BRANCH) {
        a64_emit_branch(selector, inst->args[0])->flags |= MACHINE_IS_BRANCH;
        machine_block(selector->function, selector->block)->falls_to = 1;
    } else if (inst->type == TYPE_I1 && a64_is_test(selector, v)) {
        unsigned condition = a64_emit_test(selector, v);
        a64_emit_set(selector, select_register(selector, v), condition);
    } else if (inst->op != OP_SELECT) {
        return false;
    } else if (!select_by_sign(selector, v)) {
        select_choice(selector, v);
    }
    return true;
}
