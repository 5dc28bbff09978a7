/* ir/compact.c: copies what is left of a function into fresh, dense arrays. */
#include "ir/cfg.h"
#include "ir/func_private.h"

typedef struct Renumbering {
    Block *order, *new_block;
    Value *new_value;
    uint32_t block_count, value_count, extra_count, edge_count;
} Renumbering;

static Renumbering renumber(const Func *fn, Arena *scratch, Block *order, uint32_t reachable_count)
{
    Renumbering plan = {.order = order, .block_count = reachable_count + 1};
    plan.value_count = func_param(fn->signature->count);
    plan.new_block = NEW_ARRAY(scratch, Block, fn->block_count);
    plan.new_value = NEW_UNINITIALIZED(scratch, Value, fn->inst_count);
    plan.new_value[0] = 0;
    for (Value v = 1; v < fn->inst_count; v++) {
        const Inst *inst = &fn->insts[v];
        /* A parameter that was added later moves to its place. */
        if (inst->op == OP_PARAM)
            plan.new_value[v] = func_param((uint32_t)inst->bits);
        else
            plan.new_value[v] = op_is_constant(inst->op) && inst->uses ? plan.value_count++ : 0;
    }
    for (uint32_t i = 0; i < reachable_count; i++) {
        const BlockInfo *block = &fn->blocks[order[i]];
        plan.new_block[order[i]] = i + 1;
        plan.edge_count += block->predecessor_count + block->successor_count;
        for (Value v = block->first; v; v = fn->insts[v].next) {
            plan.new_value[v] = plan.value_count++;
            if (fn->insts[v].count > INLINE_OPERANDS)
                plan.extra_count += fn->insts[v].count;
        }
    }
    return plan;
}

static Edge *copy_edges(const Renumbering *plan, Edge **room, const Edge *edges, uint32_t count)
{
    Edge *copy = *room;
    for (uint32_t i = 0; i < count; i++)
        copy[i] = (Edge){plan->new_block[edges[i].block], edges[i].index, edges[i].weight};
    *room += count;
    return copy;
}

static void copy_blocks(Func *fn, const Func *old, const Renumbering *plan)
{
    Edge *room = NEW_UNINITIALIZED(&fn->arena, Edge, plan->edge_count);
    fn->blocks[0] = (BlockInfo){0};
    for (Block b = ENTRY_BLOCK; b < plan->block_count; b++) {
        BlockInfo *block = &fn->blocks[b];
        *block = old->blocks[plan->order[b - 1]];
        block->first = plan->new_value[block->first];
        block->last = plan->new_value[block->last];
        block->predecessors = copy_edges(plan, &room, block->predecessors, block->predecessor_count);
        block->successors = copy_edges(plan, &room, block->successors, block->successor_count);
        block->predecessor_capacity = block->predecessor_count;
        block->successor_capacity = block->successor_count;
    }
    fn->block_count = plan->block_count;
}

static void copy_values(Func *fn, const Func *old, const Renumbering *plan)
{
    const Value *new_value = plan->new_value;
    fn->insts[0] = (Inst){0};
    for (Value v = 1; v < old->inst_count; v++) {
        if (!new_value[v])
            continue;
        const Inst *source = &old->insts[v];
        Inst *inst = &fn->insts[new_value[v]];
        *inst = *source;
        if (old->locations)
            fn->locations[new_value[v]] = old->locations[v];
        if (!source->block)
            continue;
        inst->block = plan->new_block[source->block];
        inst->next = new_value[source->next];
        inst->previous = new_value[source->previous];
        uint32_t count = source->count;
        if (count > INLINE_OPERANDS) {
            inst->args[0] = fn->extra.count;
            inst->args[1] = count;
            fn->extra.count += count;
        }
        const Value *operands = inst_operands(old, source);
        Value *copies = inst_writable_operands(fn, inst);
        for (uint32_t i = 0; i < count; i++)
            copies[i] = new_value[operands[i]];
    }
    fn->inst_count = plan->value_count;
}

static void copy_declarations(Func *fn, const Func *old, const Renumbering *plan)
{
    fn->declarations.items = NEW_UNINITIALIZED(&fn->arena, DebugDeclaration, old->declarations.count);
    fn->declarations.capacity = old->declarations.count;
    for (uint32_t i = 0; i < old->declarations.count; i++) {
        DebugDeclaration declaration = old->declarations.items[i];
        declaration.address = plan->new_value[declaration.address];
        declaration.block = plan->new_block[declaration.block];
        VECTOR_PUSH(&fn->arena, fn->declarations, declaration);
    }
}

void func_compact(Func *fn, Arena *scratch)
{
    ArenaMark mark = arena_mark(scratch);
    Block *order;
    uint32_t reachable_count = cfg_reverse_postorder(fn, scratch, &order);
    cfg_delete_all_blocks_but(fn, scratch, order, reachable_count);
    Renumbering plan = renumber(fn, scratch, order, reachable_count);

    /* One chunk holds it all, with some room to grow. Nothing can fail after this. */
    size_t values = plan.value_count + plan.value_count / 4 + 4, blocks = plan.block_count + plan.block_count / 4 + 1;
    Arena arena = {0};
    arena_reserve(&arena, values * (sizeof(Inst) + (fn->module->has_locations ? sizeof(Location *) : 0)) +
                              blocks * sizeof(BlockInfo) + plan.edge_count * sizeof(Edge) +
                              plan.extra_count * sizeof(Value) + fn->declarations.count * sizeof(DebugDeclaration) +
                              64);
    Func old = *fn;
    *fn = (Func){
        .module = old.module,
        .global = old.global,
        .signature = old.signature,
        .properties = old.properties,
        .arena = arena,
    };
    func_grow_insts(fn, values);
    func_grow_blocks(fn, blocks);
    fn->extra.items = NEW_UNINITIALIZED(&fn->arena, Value, plan.extra_count);
    fn->extra.capacity = plan.extra_count;
    copy_blocks(fn, &old, &plan);
    copy_values(fn, &old, &plan);
    copy_declarations(fn, &old, &plan);
    arena_free(&old.arena);
    arena_release(scratch, mark);
}
