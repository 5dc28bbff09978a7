/* opt/cfg/common_code.c: keeps one copy of code that both arms of a branch start or end with, and of equal dead ends.
 */
#include "ir/debug.h"
#include "ir/effects.h"
#include "opt/cfg/cleanup.h"

enum { MAX_MERGED_BLOCK_SIZE = 8 };

/* Whether one instruction can stand for both, given the same operands. */
static bool are_same_operation(const Inst *first, const Inst *second)
{
    if (first->op != second->op || first->type != second->type || first->count != second->count ||
        first->op == OP_PHI || first->op == OP_DYNAMIC_ALLOCA || !inst_may_be_duplicated(first))
        return false;
    if (op_has(first->op, TRAIT_ACCESS) && first->bits != second->bits)
        return (first->op == OP_LOAD || first->op == OP_STORE) && !((first->flags | second->flags) & FLAGS_ORDERED);
    return first->bits == second->bits && first->detail == second->detail &&
           !((first->flags ^ second->flags) & FLAGS_ORDERED);
}

static bool can_move(const Inst *inst)
{
    return !op_has(inst->op, TRAIT_TERMINATOR) && inst->op != OP_LANDING_PAD &&
           !(inst->op == OP_CALL && inst->detail == TAIL_MUST);
}

/* Weakens `kept` so that it also stands for `dropped`. */
static void intersect_facts(Func *fn, Value kept, Value dropped)
{
    Inst *inst = &fn->insts[kept];
    const Inst *other = &fn->insts[dropped];
    inst->flags &= other->flags;
    if (fn->locations)
        fn->locations[kept] = location_merge(fn->module, fn->locations[kept], fn->locations[dropped]);
    if (op_has(inst->op, TRAIT_ACCESS) && inst->access != other->access) {
        inst->access = access_intersect(fn->module, inst->access, other->access);
        inst->detail = MIN(inst->detail, other->detail);
    }
}

/* Returns how many operands differ, and the index of the last that does. */
static uint32_t count_differences(const Func *fn, Value first, Value second, uint32_t *index)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < fn->insts[first].count; i++) {
        if (func_operand(fn, first, i) != func_operand(fn, second, i)) {
            *index = i;
            count++;
        }
    }
    return count;
}

bool hoist_common_code(Cleanup *cleanup, Block b)
{
    Func *fn = cleanup->fn;
    Block left = block_successor(fn, b, 0), right = block_successor(fn, b, 1);
    if (fn->blocks[left].predecessor_count != 1 || fn->blocks[right].predecessor_count != 1 || left == b || right == b)
        return false;
    for (bool hoisted = false;; hoisted = true) {
        Value kept = fn->blocks[left].first, dropped = fn->blocks[right].first;
        uint32_t index;
        if (!are_same_operation(&fn->insts[kept], &fn->insts[dropped]) || !can_move(&fn->insts[kept]) ||
            count_differences(fn, kept, dropped, &index))
            return hoisted;
        intersect_facts(fn, kept, dropped);
        func_move_before(fn, kept, block_terminator(fn, b));
        func_replace(fn, dropped, kept);
        cleanup_revisit(cleanup, left);
        cleanup_revisit(cleanup, right);
    }
}

/* A phi in place of an address or a constant operand would hide more than sinking saves. */
static bool may_differ_in_operand(const Func *fn, Value first, Value second, uint32_t index)
{
    const Inst *inst = &fn->insts[first];
    if (inst->op == OP_STORE)
        return index == 1 && func_type(fn, inst->args[1]) == func_type(fn, func_operand(fn, second, 1));
    Value left = func_operand(fn, first, index), right = func_operand(fn, second, index);
    return op_has(inst->op, TRAIT_LANEWISE) && inst->op != OP_PTRADD && func_type(fn, left) == func_type(fn, right) &&
           !value_is_constant(fn, left) && !value_is_constant(fn, right);
}

static bool sink_last_instructions(Func *fn, Block join)
{
    Value last[2], result = 0;
    for (unsigned i = 0; i < 2; i++)
        last[i] = fn->insts[block_terminator(fn, block_predecessor(fn, join, i))].previous;
    if (!last[0] || !last[1])
        return false;
    const Inst *first = &fn->insts[last[0]], *second = &fn->insts[last[1]];
    if (!are_same_operation(first, second) || !can_move(first) || first->uses != second->uses || first->uses > 1)
        return false;
    uint32_t index = 0, differences = count_differences(fn, last[0], last[1], &index);
    if (differences > 1 || (differences && !may_differ_in_operand(fn, last[0], last[1], index)))
        return false;
    if (first->uses) {
        result = func_only_user(fn, last[0]);
        if (func_op(fn, result) != OP_PHI || fn->insts[result].block != join || func_operand(fn, result, 1) != last[1])
            return false;
    }

    intersect_facts(fn, last[0], last[1]);
    if (differences) {
        Value phi = build_phi(fn, join, func_type(fn, func_operand(fn, last[0], index)));
        for (unsigned i = 0; i < 2; i++)
            func_set_operand(fn, phi, i, func_operand(fn, last[i], index));
        func_set_operand(fn, last[0], index, phi);
    }
    func_move_before(fn, last[0], block_first_non_phi(fn, join));
    if (result)
        func_replace(fn, result, last[0]);
    func_delete(fn, last[1]);
    return true;
}

bool sink_common_code(Cleanup *cleanup, Block b)
{
    Func *fn = cleanup->fn;
    if (fn->blocks[b].predecessor_count != 2 || cleanup_is_loop_header(cleanup, b))
        return false;
    for (unsigned i = 0; i < 2; i++) {
        Block arm = block_predecessor(fn, b, i);
        if (arm == b || !block_ends_with(fn, arm, OP_JUMP) || !fn->blocks[arm].predecessor_count)
            return false;
    }
    bool sunk = false;
    while (sink_last_instructions(fn, b))
        sunk = true;
    if (sunk) {
        cleanup_revisit(cleanup, b);
        cleanup_revisit_predecessors(cleanup, b);
    }
    return sunk;
}

/* A small block whose values are named by their place in it, so that two blocks can be compared. */
typedef struct SmallBlock {
    Block block;
    uint32_t count;
    Value values[MAX_MERGED_BLOCK_SIZE];
} SmallBlock;

static bool read_small_block(const Func *fn, Block b, SmallBlock *small)
{
    small->block = b;
    small->count = 0;
    FOR_EACH_INST(fn, b, v) {
        if (small->count == MAX_MERGED_BLOCK_SIZE)
            return false;
        small->values[small->count++] = v;
    }
    return true;
}

static uint64_t name_in_block(const Func *fn, const SmallBlock *small, Value v)
{
    if (fn->insts[v].block != small->block)
        return v;
    uint64_t place = 0;
    while (small->values[place] != v)
        place++;
    return (place + 1) << 32;
}

static uint64_t hash_small_block(const Func *fn, const SmallBlock *small)
{
    const BlockInfo *info = &fn->blocks[small->block];
    uint64_t hash = info->successor_count ? info->successors[0].block : 0;
    for (uint32_t i = 0; i < small->count; i++) {
        const Inst *inst = &fn->insts[small->values[i]];
        hash = hash_mix(hash, inst->op);
        for (uint32_t k = 0; k < inst->count; k++)
            hash = hash_mix(hash, name_in_block(fn, small, inst_operands(fn, inst)[k]));
    }
    if (info->successor_count) {
        FOR_EACH_PHI(fn, info->successors[0].block, phi)
            hash = hash_mix(hash, name_in_block(fn, small, func_operand(fn, phi, info->successors[0].index)));
    }
    return hash >> 1;
}

static bool small_blocks_are_equal(const Func *fn, const SmallBlock *first, const SmallBlock *second)
{
    if (first->count != second->count)
        return false;
    for (uint32_t i = 0; i < first->count; i++) {
        Value left = first->values[i], right = second->values[i];
        if (!are_same_operation(&fn->insts[left], &fn->insts[right]))
            return false;
        for (uint32_t k = 0; k < fn->insts[left].count; k++) {
            if (name_in_block(fn, first, func_operand(fn, left, k)) !=
                name_in_block(fn, second, func_operand(fn, right, k)))
                return false;
        }
    }
    if (!fn->blocks[first->block].successor_count)
        return true;
    Edge left = fn->blocks[first->block].successors[0], right = fn->blocks[second->block].successors[0];
    if (left.block != right.block)
        return false;
    FOR_EACH_PHI(fn, left.block, phi) {
        if (name_in_block(fn, first, func_operand(fn, phi, left.index)) !=
            name_in_block(fn, second, func_operand(fn, phi, right.index)))
            return false;
    }
    return true;
}

/* In a cycle, a block that jumps to a join may still dominate it. */
static bool values_stay_local(const Func *fn, const SmallBlock *small)
{
    if (!fn->blocks[small->block].successor_count)
        return true;
    uint32_t uses = 0;
    for (uint32_t i = 0; i < small->count; i++) {
        const Inst *inst = &fn->insts[small->values[i]];
        uses += inst->uses;
        for (uint32_t k = 0; k < inst->count; k++)
            uses -= fn->insts[inst_operands(fn, inst)[k]].block == small->block;
    }
    Edge exit = fn->blocks[small->block].successors[0];
    FOR_EACH_PHI(fn, exit.block, phi)
        uses -= fn->insts[func_operand(fn, phi, exit.index)].block == small->block;
    return !uses;
}

/* Exits of the function, and landing pads that end in a jump. */
static bool is_merge_candidate(const Func *fn, Block b)
{
    const BlockInfo *info = &fn->blocks[b];
    if (info->successor_count > 1 || !info->predecessor_count || info->label)
        return false;
    if (func_op(fn, info->first) == OP_LANDING_PAD)
        return !info->successor_count || block_ends_with(fn, b, OP_JUMP);
    return !info->successor_count && !block_has_phis(fn, b) && incoming_edge_can_move(fn, b, 0);
}

void merge_equal_blocks(Cleanup *cleanup)
{
    Func *fn = cleanup->fn;
    IntMap by_hash = {0};
    FOR_EACH_BLOCK(fn, b) {
        SmallBlock dropped, kept;
        if (!is_merge_candidate(fn, b) || !read_small_block(fn, b, &dropped) || !values_stay_local(fn, &dropped))
            continue;
        uint64_t *earlier = int_map_slot(cleanup->scratch, &by_hash, hash_small_block(fn, &dropped));
        if (!*earlier) {
            *earlier = b;
            continue;
        }
        if (!read_small_block(fn, (Block)*earlier, &kept) || !small_blocks_are_equal(fn, &kept, &dropped))
            continue;
        for (uint32_t i = 0; i < kept.count; i++)
            intersect_facts(fn, kept.values[i], dropped.values[i]);
        cleanup_revisit_predecessors(cleanup, b);
        cleanup_revisit(cleanup, b);
        while (fn->blocks[b].predecessor_count) {
            Edge entry = fn->blocks[b].predecessors[fn->blocks[b].predecessor_count - 1];
            cfg_redirect_edge(fn, entry.block, entry.index, kept.block);
        }
    }
}
