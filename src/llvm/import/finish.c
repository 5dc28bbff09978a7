/* llvm/import/finish.c: copies the draft into a Func: links, edges, phi operands, constants and use counts. */
#include "base/activity.h"
#include "ir/cfg.h"
#include "ir/constant.h"
#include "llvm/import/draft.h"
#include "llvm/import/metadata.h"

/* What the phi being copied says about one block. */
typedef struct Incoming {
    Block predecessor_of;
    Value phi, value;
} Incoming;

typedef struct Finisher {
    Importer *importer;
    Draft *draft;
    Func *fn;
    Value first_of_body;
    Value *leaf_values;
    StringMap constant_instructions;
    Incoming *incoming; /* By block. */
    Position *positions;
    Value user; /* The instruction of the body being copied. */
} Finisher;

static _Noreturn void fail_on(Finisher *finisher, Value v, const char *cause)
{
    finisher->importer->position = finisher->draft->positions.items[v];
    import_fail(finisher->importer, "%s", cause);
}

static Value copy_leaf(Finisher *finisher, Value leaf);

static inline Value final_value(Finisher *finisher, Value v)
{
    if (!(v & DRAFT_LEAF))
        return v;
    Value *known = &finisher->leaf_values[v - DRAFT_LEAF];
    return *known ? *known : (*known = copy_leaf(finisher, v));
}

/* Equal ones are shared, because bitcode shares them and text does not. Recurses as deep as the constant is nested. */
static Value copy_constant_instruction(Finisher *finisher, const Inst *inst)
{
    Arena *temporary = &finisher->importer->temporary;
    size_t size = sizeof(Inst) + inst->count * sizeof(Value);
    Inst *key = arena_zeroed(temporary, size);
    Value *operands = (Value *)(key + 1);
    memcpy(key, inst, offsetof(Inst, uses));
    memset(key->args, 0, sizeof key->args);
    for (uint32_t i = 0; i < inst->count; i++)
        operands[i] = final_value(finisher, draft_operands(finisher->importer, inst)[i]);
    StringMapEntry *entry = string_map_slot(temporary, &finisher->constant_instructions, (const char *)key, size);
    if (!entry->number) {
        entry->number = func_add(finisher->fn, key, operands);
        func_place(finisher->fn, (Value)entry->number, ENTRY_BLOCK, finisher->first_of_body);
        if (finisher->positions)
            finisher->positions[entry->number] = finisher->positions[finisher->user];
    }
    return (Value)entry->number;
}

static Value copy_leaf(Finisher *finisher, Value leaf)
{
    const Inst *inst = draft_inst(finisher->importer, leaf);
    if (inst->op == OP_FORWARD)
        return final_value(finisher, draft_resolve(finisher->importer, leaf));
    if (inst->op == OP_CONST_DATA)
        return constant_words(finisher->fn, inst->type, inst->words);
    return op_is_constant(inst->op) ? constant_import(finisher->fn, inst) : copy_constant_instruction(finisher, inst);
}

/* With room for every leaf, so that the instructions do not move from here on. */
static Func *create_function(Importer *importer)
{
    const Draft *draft = &importer->draft;
    FuncRoom room = {draft->body.count + draft->leaves.count + draft->invoke_count,
                     draft->blocks.count + draft->invoke_count, 64};
    room.other_bytes += importer->position ? room.values * sizeof(Position) : 0;
    room.other_bytes += ((size_t)draft->edges.count + draft->invoke_count) * 2 * sizeof(Edge);
    room.other_bytes += draft->extra.count * sizeof(Value);
    room.other_bytes += (16 + (size_t)draft->leaves.count * 8) * sizeof(Value); /* The table of constants. */
    Func *fn = func_create_with_room(importer->module, draft->symbol->global, room);
    fn->properties = draft->symbol->properties;
    VECTOR_RESERVE(&fn->arena, fn->extra, draft->extra.count);
    return fn;
}

static void copy_blocks(Finisher *finisher)
{
    const Draft *draft = finisher->draft;
    Func *fn = finisher->fn;
    Value first = fn->inst_count;
    memcpy(fn->insts + first, draft->body.items + first, (draft->body.count - first) * sizeof(Inst));
    fn->inst_count = draft->body.count;
    fn->block_count = draft->blocks.count;
    Edge *edges = NEW_UNINITIALIZED(&fn->arena, Edge, 2 * (size_t)draft->edges.count);
    for (Block b = ENTRY_BLOCK; b < fn->block_count; b++) {
        DraftBlock block = draft->blocks.items[b];
        DraftBlock next =
            b + 1 < fn->block_count ? draft->blocks.items[b + 1] : (DraftBlock){draft->body.count, draft->edges.count};
        uint32_t count = next.first_edge - block.first_edge;
        fn->blocks[b] = (BlockInfo){.first = block.first,
                                    .last = next.first - 1,
                                    .successor_count = count,
                                    .successor_capacity = count,
                                    .successors = edges + block.first_edge};
        for (Value v = block.first; v < next.first; v++) {
            fn->insts[v].previous = v - 1;
            fn->insts[v].next = v + 1;
        }
        fn->insts[block.first].previous = fn->insts[next.first - 1].next = 0;
    }
    for (uint32_t i = 0; i < draft->edges.count; i++) {
        Block target = draft->labels.items[draft->edges.items[i].label];
        edges[i] = (Edge){target, fn->blocks[target].predecessor_count++, draft->edges.items[i].weight};
    }
    edges += draft->edges.count;
    for (Block b = ENTRY_BLOCK; b < fn->block_count; b++) {
        fn->blocks[b].predecessors = edges;
        edges += fn->blocks[b].predecessor_capacity = fn->blocks[b].predecessor_count;
    }
    for (Block b = ENTRY_BLOCK; b < fn->block_count; b++) {
        for (uint32_t i = 0; i < fn->blocks[b].successor_count; i++) {
            Edge edge = fn->blocks[b].successors[i];
            if (edge.block == ENTRY_BLOCK)
                fail_on(finisher, fn->blocks[b].last, "the entry block cannot be the target of a branch");
            fn->blocks[edge.block].predecessors[edge.index] = (Edge){b, i, 0};
        }
    }
}

/* Where the operands of a copied instruction go. */
static Value *operand_room(Func *fn, Inst *inst)
{
    uint32_t count = inst->count;
    memset(inst->args, 0, sizeof inst->args);
    if (count <= INLINE_OPERANDS)
        return inst->args;
    inst->args[0] = fn->extra.count;
    inst->args[1] = count;
    fn->extra.count += count; /* Reserved: the draft has at least as many. */
    return fn->extra.items + inst->args[0];
}

static void copy_phi(Finisher *finisher, Value v)
{
    Func *fn = finisher->fn;
    Inst *phi = &fn->insts[v];
    const BlockInfo *block = &fn->blocks[phi->block];
    const uint32_t *pairs = finisher->draft->extra.items + phi->args[0];
    if (phi->count != block->predecessor_count)
        fail_on(finisher, v, "a phi must have one value for each predecessor of its block");
    if (!finisher->incoming)
        finisher->incoming = NEW_ARRAY(&finisher->importer->temporary, Incoming, fn->block_count);
    for (uint32_t i = 0; i < phi->count; i++)
        finisher->incoming[block->predecessors[i].block].predecessor_of = phi->block;
    for (size_t i = 0; i < phi->count; i++) {
        Incoming *incoming = &finisher->incoming[finisher->draft->labels.items[pairs[2 * i + 1]]];
        Value value = final_value(finisher, pairs[2 * i]);
        if (incoming->predecessor_of != phi->block)
            fail_on(finisher, v, "a phi names a block that is not a predecessor");
        if (incoming->phi == v && incoming->value != value)
            fail_on(finisher, v, "a phi has different values for one predecessor");
        incoming->phi = v;
        incoming->value = value;
    }
    Value *operands = operand_room(fn, phi);
    for (uint32_t i = 0; i < phi->count; i++) {
        const Incoming *incoming = &finisher->incoming[block->predecessors[i].block];
        if (incoming->phi != v)
            fail_on(finisher, v, "a phi must have one value for each predecessor of its block");
        fn->insts[operands[i] = incoming->value].uses++;
    }
}

static void copy_operands(Finisher *finisher)
{
    Inst *insts = finisher->fn->insts;
    for (Value v = finisher->first_of_body, end = finisher->draft->body.count; v < end; v++) {
        Inst *inst = &insts[v];
        finisher->user = v;
        if (inst->op == OP_PHI) {
            copy_phi(finisher, v);
            continue;
        }
        uint32_t count = inst->count;
        const Value *drafted = draft_operands(finisher->importer, inst);
        Value *operands = count <= INLINE_OPERANDS ? inst->args : operand_room(finisher->fn, inst);
        for (uint32_t i = 0; i < count; i++)
            insts[operands[i] = final_value(finisher, drafted[i])].uses++;
    }
}

static void split_normal_edges(Func *fn)
{
    for (Block b = ENTRY_BLOCK, end = fn->block_count; b < end; b++) {
        if (func_op(fn, block_terminator(fn, b)) != OP_INVOKE)
            continue;
        const BlockInfo *normal = &fn->blocks[block_successor(fn, b, 0)];
        if (normal->predecessor_count > 1 || func_op(fn, normal->first) == OP_PHI)
            cfg_split_edge(fn, b, 0);
    }
}

static bool is_lifetime_marker(const Inst *inst)
{
    return inst->op == OP_LIFETIME_START || inst->op == OP_LIFETIME_END;
}

/* Older LLVM allows a marker on any pointer. It may be any alloca's, and half of its markers would be worse than none.
 */
static void drop_doubtful_lifetimes(Func *fn)
{
    bool is_doubtful = false;
    for (Value v = 1; v < fn->inst_count && !is_doubtful; v++) {
        Op source = is_lifetime_marker(&fn->insts[v]) ? func_op(fn, fn->insts[v].args[0]) : OP_ALLOCA;
        is_doubtful = source != OP_ALLOCA && source != OP_DYNAMIC_ALLOCA;
    }
    for (Value v = 1; v < fn->inst_count && is_doubtful; v++) {
        if (is_lifetime_marker(&fn->insts[v]))
            func_delete(fn, v);
    }
}

Func *draft_finish(Importer *importer)
{
    Draft *draft = &importer->draft;
    Func *fn = create_function(importer);
    Finisher finisher = {.importer = importer,
                         .draft = draft,
                         .fn = fn,
                         .first_of_body = fn->inst_count,
                         .leaf_values = NEW_ARRAY(&importer->temporary, Value, draft->leaves.count)};
    if (importer->position) {
        fn->positions = finisher.positions = NEW_ARRAY(&fn->arena, Position, draft->body.count + draft->leaves.count);
        memcpy(finisher.positions, draft->positions.items, draft->body.count * sizeof(Position));
    }
    if (fn->locations && draft->locations.count)
        memcpy((void *)fn->locations, (const void *)draft->locations.items,
               draft->locations.count * sizeof(Location *));
    for (uint32_t i = 0; i < draft->declarations.count; i++)
        VECTOR_PUSH(&fn->arena, fn->declarations, draft->declarations.items[i]);
    copy_blocks(&finisher);
    copy_operands(&finisher);
    fn->read_inst_count = fn->inst_count;
    fn->read_block_count = fn->block_count;
    if (draft->late_attachments.count) {
        apply_loop_hints(importer, fn);
        apply_alias_scopes(importer, fn);
    }
    if (draft->invoke_count)
        split_normal_edges(fn);
    if (draft->has_doubtful_lifetimes)
        drop_doubtful_lifetimes(fn);
    draft->symbol = NULL;
    activity_of_thread()->function = NULL;
    return fn;
}

void make_room_for_names(Func *fn)
{
    fn->value_names = NEW_ARRAY(&fn->arena, const char *, fn->read_inst_count);
    fn->block_names = NEW_ARRAY(&fn->arena, const char *, fn->read_block_count);
}
