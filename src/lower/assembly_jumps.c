/* lower/assembly_jumps.c: gives each `asm goto` its edges back.
 *
 * Until here it is a call, and its exit a number like any other. Now its block ends with an ASSEMBLY_JUMP, which has a
 * new block for each exit. Where the exit only decides the next branch, these go straight to that branch's targets.
 * Otherwise they meet again, and a phi gives the number. */
#include "lower/legalizer.h"

enum { MOVED_LIMIT = 8, FALL_THROUGH_WEIGHT = 16 };

/* The results are read in the statement's block, and `exit` stands for the last of them everywhere else. */
static void redirect_results(Func *fn, Value call, Value exit, Arena *scratch)
{
    if (!type_is_aggregate(func_type(fn, call))) {
        func_replace_uses(fn, call, exit);
        return;
    }
    UseList users = func_users(fn, call, scratch);
    Builder builder = {.fn = fn, .block = fn->insts[call].block, .location = func_location(fn, call)};
    Value outputs = build_extract(&builder, call, 0), both = 0;
    for (uint32_t i = 0; i < users.count; i++) {
        Use use = users.items[i];
        if (func_op(fn, use.user) == OP_EXTRACT) {
            func_replace(fn, use.user, fn->insts[use.user].bits ? exit : outputs);
            continue;
        }
        if (!both) {
            builder_move_before(&builder, fn->insts[exit].next);
            both = build_aggregate(&builder, func_type(fn, call), (Value[]){outputs, exit});
        }
        func_set_operand(fn, use.user, use.index, both);
    }
}

/* The comparison of `exit` with a number that the branch tests, or `exit` itself for a switch on it; otherwise 0. */
static Value find_decision(const Func *fn, Value exit)
{
    const Inst *last = &fn->insts[block_terminator(fn, fn->insts[exit].block)];
    if (fn->insts[exit].uses != 1 || (last->op != OP_SWITCH && last->op != OP_BRANCH))
        return 0;
    Value decision = inst_operands(fn, last)[0];
    const Inst *test = &fn->insts[decision];
    if (last->op == OP_SWITCH)
        return decision == exit ? exit : 0;
    bool is_test = test->op == OP_ICMP && test->args[0] == exit && func_op(fn, test->args[1]) == OP_CONST;
    return is_test && test->uses == 1 ? decision : 0;
}

/* Short, and sure to be legalized without new blocks. */
static bool is_simple(const Legalizer *self, const Inst *inst)
{
    switch (inst->op) {
    case OP_ADD:
    case OP_SUB:
    case OP_AND:
    case OP_OR:
    case OP_XOR:
    case OP_SHL:
    case OP_LSHR:
    case OP_ASHR:
    case OP_ZEXT:
    case OP_SEXT:
    case OP_TRUNC:
    case OP_ICMP:
    case OP_PTRADD: return !type_is_vector(inst->type) && is_legal_type(self, type_of(self, inst->args[0]));
    default: return false;
    }
}

/* What else stands before that branch goes to the statement's block, and so is later copied to each edge. */
static bool move_others_up(const Legalizer *self, Value exit, Value decision, Block home)
{
    Func *fn = self->fn;
    Block rest = fn->insts[exit].block;
    Value last = block_terminator(fn, rest);
    uint32_t count = 0;
    FOR_EACH_INST(fn, rest, v) {
        Op op = func_op(fn, v);
        bool is_free = v == exit || v == decision || v == last || op == OP_EXTRACT || op == OP_LIFETIME_END;
        if (!is_free && (++count > MOVED_LIMIT || !is_simple(self, &fn->insts[v])))
            return false;
    }
    FOR_EACH_INST(fn, rest, v) {
        if (v == exit || v == decision || v == last)
            continue;
        func_unlink(fn, v);
        func_place(fn, v, home, 0);
    }
    return true;
}

/* By exit, the index of the successor that the branch at the end of `rest` takes. */
static uint32_t *decide(const Func *fn, Block rest, Value decision, uint32_t count, Arena *scratch)
{
    uint32_t *choices = NEW_ARRAY(scratch, uint32_t, count);
    const Inst *last = &fn->insts[block_terminator(fn, rest)], *test = &fn->insts[decision];
    for (uint32_t i = 0; last->op == OP_BRANCH && i < count; i++)
        choices[i] = !predicate_holds(test->detail, i, fn->insts[test->args[1]].bits, 32);
    for (uint32_t i = 1; last->op == OP_SWITCH && i < last->count; i++) {
        uint64_t value = fn->insts[inst_operands(fn, last)[i]].bits;
        if (value < count)
            choices[value] = i;
    }
    return choices;
}

static bool has_weights(const BlockInfo *block)
{
    for (uint32_t i = 0; i < block->successor_count; i++) {
        if (block->successors[i].weight)
            return true;
    }
    return false;
}

static void expose(const Legalizer *self, Value call)
{
    Func *fn = self->fn;
    Arena *scratch = self->scratch;
    uint32_t count = fn->insts[func_operand(fn, call, 0)].assembly->label_count + 1;
    Block home = fn->insts[call].block, rest = cfg_split_block(fn, fn->insts[call].next);
    Value exit = build_phi(fn, rest, TYPE_I32);
    redirect_results(fn, call, exit, scratch);
    Value decision = find_decision(fn, exit);
    const uint32_t *choices =
        decision && move_others_up(self, exit, decision, home) ? decide(fn, rest, decision, count, scratch) : NULL;
    bool is_weighted = choices && has_weights(&fn->blocks[rest]);

    Builder builder = {.fn = fn, .block = home, .location = func_location(fn, call)};
    Value number = type_is_aggregate(func_type(fn, call)) ? build_extract(&builder, call, 1) : call;
    build_unfolded(&builder, &(Inst){.op = OP_ASSEMBLY_JUMP, .count = 1}, &number);
    for (uint32_t i = 0; i < count; i++) {
        Block way = cfg_add_block(fn);
        cfg_add_edge(fn, home, way);
        Edge model = choices ? fn->blocks[rest].successors[choices[i]] : (Edge){.block = rest};
        fn->blocks[home].successors[i].weight = is_weighted ? model.weight : i ? 1 : FALL_THROUGH_WEIGHT;
        builder_move_to_end(&builder, way);
        uint32_t index = build_jump(&builder, model.block);
        FOR_EACH_PHI(fn, model.block, phi) {
            Value incoming = choices ? func_operand(fn, phi, model.index) : constant_int(fn, TYPE_I32, i);
            func_set_operand(fn, phi, index, incoming);
        }
    }
    if (choices)
        cfg_delete_block(fn, rest);
}

void expose_assembly_jumps(Legalizer *self)
{
    Func *fn = self->fn;
    /* Backward, so that cutting a long block moves each instruction once. */
    for (Value v = fn->inst_count; --v;) {
        const Inst *callee = func_op(fn, v) == OP_CALL ? &fn->insts[func_operand(fn, v, 0)] : NULL;
        if (!callee || callee->op != OP_INLINE_ASM || !callee->assembly->label_count)
            continue;
        if (!self->lowering->has_full_assembly)
            func_fail(fn, v, "this target does not support 'asm goto'");
        expose(self, v);
    }
    cfg_delete_unreachable_blocks(fn, self->scratch);
    func_forget_users(fn);
}
