/* opt/memory/split_aggregates.c: loads, stores, phis, selects and freezes of small structs and arrays become one for
 * each member, so that the other passes see only scalars and vectors. Each turns into an AGGREGATE in place, which the
 * simplifier then folds into its EXTRACTs. A big one that is only cleared or copied becomes a block operation. */
#include "ir/builder.h"
#include "ir/members.h"
#include "opt/memory/library.h"
#include "opt/passes.h"

enum { MAX_MEMBERS = 64, MIN_BLOCK_BYTES = 4096 };

/* The aggregate type that `v` moves, if it may be moved in pieces. */
static Type type_moved(const Func *fn, Value v)
{
    const Inst *inst = &fn->insts[v];
    Type type = inst->op == OP_STORE ? func_type(fn, inst->args[1]) : inst->type;
    if (!type_is_aggregate(type) || inst->flags & FLAGS_ORDERED)
        return TYPE_VOID;
    bool moves = inst->op == OP_LOAD || inst->op == OP_STORE || inst->op == OP_PHI || inst->op == OP_SELECT ||
                 inst->op == OP_FREEZE;
    return moves && type_aggregate(fn->module, type)->is_sized ? type : TYPE_VOID;
}

static Value member_phi(Func *fn, Value phi, uint32_t index, Value *by_predecessor)
{
    Block b = fn->insts[phi].block;
    Value member = build_phi(fn, b, type_member(fn->module, func_type(fn, phi), index));
    uint32_t count = fn->blocks[b].predecessor_count;
    for (uint32_t i = 0; i < count; i++)
        by_predecessor[block_predecessor(fn, b, i)] = 0;
    for (uint32_t i = 0; i < count; i++) {
        Block from = block_predecessor(fn, b, i);
        Builder builder = builder_before(fn, block_terminator(fn, from));
        if (!by_predecessor[from])
            by_predecessor[from] = build_extract(&builder, func_operand(fn, phi, i), index);
        func_set_operand(fn, member, i, by_predecessor[from]);
    }
    return member;
}

static Value member_instruction(Func *fn, Value v, Type type, uint32_t index)
{
    Builder builder = builder_before(fn, v);
    Inst shape = fn->insts[v];
    Value operands[INLINE_OPERANDS] = {0};
    for (uint32_t i = 0; i < shape.count; i++)
        operands[i] =
            func_type(fn, shape.args[i]) == type ? build_extract(&builder, shape.args[i], index) : shape.args[i];
    if (op_has(shape.op, TRAIT_ACCESS)) {
        int64_t offset = (int64_t)type_member_offset(fn->module, type, index);
        operands[0] = build_offset(&builder, operands[0], offset, FLAG_INBOUNDS | FLAG_NSW | FLAG_NUW);
        shape.detail = alignment_at_offset(shape.detail, offset) & 0xff;
        if (shape.access->tbaa) {
            Access access = *shape.access;
            access.tbaa = NULL;
            shape.access = module_intern_access(fn->module, &access);
        }
    }
    if (shape.op != OP_STORE)
        shape.type = type_member(fn->module, type, index);
    shape.flags = 0;
    return build_inst(&builder, &shape, operands);
}

static void split(Func *fn, Value v, Type type, Value *by_predecessor)
{
    Op op = func_op(fn, v);
    uint32_t count = (uint32_t)type_aggregate(fn->module, type)->count;
    Value members[MAX_MEMBERS];
    for (uint32_t i = 0; i < count; i++)
        members[i] = op == OP_PHI ? member_phi(fn, v, i, by_predecessor) : member_instruction(fn, v, type, i);
    if (op == OP_STORE) {
        func_delete(fn, v);
        return;
    }
    if (op == OP_PHI)
        func_move_before(fn, v, block_first_insertion_point(fn, fn->insts[v].block));
    func_rewrite(fn, v, &(Inst){.op = OP_AGGREGATE, .type = type, .count = count & MAX_OPERANDS}, members);
}

static bool store_as_block(Func *fn, Value store, Type type)
{
    const Inst inst = fn->insts[store], stored = fn->insts[inst.args[1]];
    bool is_copy = stored.op == OP_LOAD && stored.next == store && stored.uses == 1 && !(stored.flags & FLAGS_ORDERED);
    uint64_t size = layout_size(fn->module, type);
    if ((!is_copy && stored.op != OP_CONST) || size < MIN_BLOCK_BYTES || size > INT32_MAX)
        return false;
    Builder builder = builder_before(fn, store);
    Value source = is_copy ? stored.args[0] : constant_zero(fn, TYPE_I8);
    Value length = constant_bits(fn, layout_index_type(fn->module, TYPE_PTR), size);
    build_block_operation(&builder, is_copy ? OP_MEMMOVE : OP_MEMSET, inst.args[0], source, length,
                          is_copy ? MIN(inst.detail, stored.detail) : inst.detail);
    func_delete(fn, store);
    if (is_copy)
        func_delete(fn, inst.args[1]);
    return true;
}

bool split_aggregates(Func *fn, const PassContext *context)
{
    Value *by_predecessor = NULL;
    bool changed = false;
    /* Members that are aggregates themselves get higher indices, so their turn comes too. */
    for (Value v = 1; v < fn->inst_count; v++) {
        Type type = type_moved(fn, v);
        if (!type)
            continue;
        if (count_members(fn->module, type, MAX_MEMBERS) > MAX_MEMBERS) {
            changed |= func_op(fn, v) == OP_STORE && store_as_block(fn, v, type);
            continue;
        }
        if (!by_predecessor)
            by_predecessor = NEW_ARRAY(context->scratch, Value, fn->block_count);
        split(fn, v, type, by_predecessor);
    }
    return changed || by_predecessor;
}
