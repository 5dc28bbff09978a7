/* backends/aarch64/polish.c: the last peepholes, with the blocks in their final order. Also finds the branches that an
 * assembler could not make reach. */
#include "backends/aarch64/marks.h"
#include "machine/layout/graph.h"
#include "machine/layout/layout.h"

/* Integer registers with equal tags hold equal values. A small constant's tag is made from it. */
typedef struct Contents {
    uint32_t tags[V0];
} Contents;

enum { FIRST_FRESH_TAG = 1 << 18 };

static void forget_contents(Contents *contents, uint32_t *fresh)
{
    for (Reg reg = 0; reg < V0; reg++)
        contents->tags[reg] = ++*fresh;
}

static void drop_idle_moves(MachineBlock *block, Contents *contents, uint32_t *fresh)
{
    uint32_t *tags = contents->tags;
    for (MachineInst *inst = block->first; inst; inst = inst->next) {
        const MachineOperand *operand = inst->operands;
        if (inst->opcode == A64_MOVZ || (inst->opcode == A64_MOV && inst->size == 8 && operand[1].reg < V0)) {
            uint32_t tag =
                inst->opcode == A64_MOV ? tags[operand[1].reg] : inst->variant << 16 | (uint32_t)inst->immediate;
            if (tags[operand->reg] == tag)
                machine_remove(block, inst);
            tags[operand->reg] = tag;
        } else if (inst->clobbers || inst->opcode == A64_BLR ||
                   (inst->flags & (A64_PRE_INDEX | A64_POST_INDEX) && a64_base_register(inst) != A64_SP)) {
            forget_contents(contents, fresh);
        } else {
            for (; operand != inst->operands + inst->operand_count; operand++) {
                if (operand->role != ROLE_USE && operand->reg < V0)
                    tags[operand->reg] = ++*fresh;
            }
        }
    }
}

static void polish_blocks(MachineFunction *function)
{
    const Contents **at_ends = NEW_ARRAY(function->arena, const Contents *, function->blocks.count);
    uint32_t fresh = FIRST_FRESH_TAG;
    for (uint32_t i = 0; i < function->order.count; i++) {
        Block b = function->order.items[i];
        MachineBlock *block = machine_block(function, b);
        const Contents *inherited =
            block->predecessors.count == 1 && !block->is_landing_pad ? at_ends[block->predecessors.items->block] : NULL;
        Contents contents;
        if (inherited)
            contents = *inherited;
        else
            forget_contents(&contents, &fresh);
        drop_idle_moves(block, &contents, &fresh);
        if (block->successors.count)
            at_ends[b] = arena_copy(function->arena, &contents, sizeof contents);
        a64_join_pairs(&(A64Writer){function, block, NULL});
        a64_absorb_steps(block);
    }
}

static bool repeats(const MachineInst *inst, const MachineInst *earlier)
{
    return inst->opcode == earlier->opcode && a64_compares_alike(inst, earlier);
}

/* At most, in bytes. */
static int64_t size_bound(const MachineFunction *function, const MachineInst *inst)
{
    if (inst->opcode == A64_ASSEMBLY)
        return a64_assembly_size_bound(function, inst);
    return inst->flags & MACHINE_IS_BRANCH ? 8 : 4;
}

enum { CLOSE = 1 << 15, NEAR = 1 << 20 };

static bool may_miss_label(const MachineFunction *function, const MachineBlock *block, const MachineInst *statement,
                           const int64_t *starts, int64_t position)
{
    int64_t reach = (a64_assembly_tests_bits(function, statement) ? CLOSE : NEAR) - size_bound(function, statement);
    for (uint32_t i = 1; i < block->successors.count; i++) {
        int64_t distance = starts[block->successors.items[i].block] - position;
        if (MAX(distance, -distance) >= reach)
            return true;
    }
    return false;
}

static void mark_far_branches(const MachineFunction *function)
{
    int64_t *starts = NEW_UNINITIALIZED(function->arena, int64_t, function->blocks.count), position = 0;
    for (unsigned round = 0; round < 2 && (!round || position >= CLOSE); round++) {
        position = 0;
        for (uint32_t i = 0; i < function->order.count; i++) {
            const MachineBlock *block = machine_block(function, function->order.items[i]);
            starts[function->order.items[i]] = position += block->is_aligned ? a64_emission.loop_alignment : 0;
            for (MachineInst *inst = block->first; inst; inst = inst->next) {
                unsigned kind = a64_last_kind(inst->opcode);
                if (round && kind > A64_KIND_TARGET && inst->flags & MACHINE_IS_BRANCH) {
                    int64_t distance = starts[block->successors.items[inst->successor].block] - position;
                    if (MAX(distance, -distance) >= (kind == A64_KIND_CLOSE_TARGET ? CLOSE : NEAR))
                        inst->flags |= A64_IS_FAR;
                }
                if (round && inst->opcode == A64_ASSEMBLY && inst->flags & MACHINE_IS_BRANCH &&
                    may_miss_label(function, block, inst, starts, position))
                    inst->flags |= A64_IS_FAR;
                position += inst_emits_code(inst) ? size_bound(function, inst) : 0;
            }
        }
    }
}

void a64_polish(MachineFunction *function)
{
    if (function->context->level != LEVEL_O0)
        polish_blocks(function);
    drop_repeated_comparisons(function, repeats);
    a64_add_marks(function);
    mark_far_branches(function);
}
