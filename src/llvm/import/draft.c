/* llvm/import/draft.c: adding to the function being read. */
#include "llvm/import/draft.h"

#include "base/activity.h"

void draft_begin(Importer *importer, Symbol *symbol)
{
    Draft *draft = &importer->draft;
    draft->symbol = symbol;
    activity_of_thread()->function = symbol->global->name;
    draft->serial++;
    draft->body.count = draft->leaves.count = draft->positions.count = draft->locations.count = 0;
    draft->extra.count = draft->blocks.count = draft->edges.count = draft->labels.count = 0;
    draft->late_attachments.count = draft->declarations.count = draft->invoke_count = 0;
    draft->has_doubtful_lifetimes = false;
    VECTOR_PUSH(importer->arena, draft->blocks, (DraftBlock){0});
    draft_add(importer, OP_DELETED, TYPE_VOID, 0, 0, 0, 0);
    const Signature *signature = symbol->global->signature;
    for (uint32_t i = 0; i < signature->count; i++)
        draft_add(importer, OP_PARAM, signature->params[i].type, 0, 0, 0, 0);
}

Block draft_begin_block(Importer *importer)
{
    Draft *draft = &importer->draft;
    VECTOR_PUSH(importer->arena, draft->blocks, (DraftBlock){draft->body.count, draft->edges.count});
    return draft_block(importer);
}

void draft_add_successor(Importer *importer, uint32_t label)
{
    VECTOR_PUSH(importer->arena, importer->draft.edges, (DraftEdge){label, 0});
}

static Value add_leaf(Importer *importer, const Inst *leaf)
{
    VECTOR_PUSH(importer->arena, importer->draft.leaves, *leaf);
    return DRAFT_LEAF + importer->draft.leaves.count - 1;
}

Value draft_add(Importer *importer, Op op, Type type, unsigned flags, Value first, Value second, Value third)
{
    Draft *draft = &importer->draft;
    Value v;
    if (draft->in_constant) {
        v = add_leaf(importer, &(Inst){0});
    } else {
        VECTOR_RESERVE(importer->arena, draft->body, draft->body.count + 1);
        VECTOR_PUSH(importer->arena, draft->positions, importer->position);
        v = draft->body.count++;
    }
    *draft_inst(importer, v) = (Inst){.op = (uint16_t)op,
                                      .flags = (uint16_t)flags,
                                      .type = type,
                                      .args = {first, second, third},
                                      .count = third    ? 3
                                               : second ? 2
                                                        : first != 0,
                                      .block = draft_block(importer)};
    return v;
}

static uint32_t add_extra(Importer *importer, const uint32_t *items, uint32_t count)
{
    IndexVector *extra = &importer->draft.extra;
    if (count > MAX_OPERANDS)
        import_fail(importer, "an instruction has more than %d operands", MAX_OPERANDS);
    VECTOR_RESERVE(importer->arena, *extra, (size_t)extra->count + count + 1);
    if (count)
        memcpy(extra->items + extra->count, items, count * sizeof *items);
    extra->count += count;
    return extra->count - count;
}

Value draft_add_list(Importer *importer, Op op, Type type, unsigned flags, const Value *operands, uint32_t count)
{
    if (count <= INLINE_OPERANDS)
        return draft_add(importer, op, type, flags, count > 0 ? operands[0] : 0, count > 1 ? operands[1] : 0,
                         count > 2 ? operands[2] : 0);
    Value v = draft_add(importer, op, type, flags, add_extra(importer, operands, count), 0, 0);
    draft_inst(importer, v)->count = count;
    return v;
}

Value draft_add_phi(Importer *importer, Type type, unsigned flags, const uint32_t *incoming, uint32_t count)
{
    Value v = draft_add(importer, OP_PHI, type, flags, add_extra(importer, incoming, 2 * count), 0, 0);
    draft_inst(importer, v)->count = count;
    return v;
}

void draft_set_location(Importer *importer, Value first, const Location *location)
{
    Draft *draft = &importer->draft;
    if (first == draft->body.count && draft->declarations.count && !VECTOR_LAST(draft->declarations).location)
        VECTOR_LAST(draft->declarations).location = location;
    while (draft->locations.count < draft->body.count)
        VECTOR_PUSH(importer->arena, draft->locations, NULL);
    for (Value v = first; v < draft->body.count; v++)
        draft->locations.items[v] = location;
}

Value draft_leaf(Importer *importer, Op op, Type type, uint64_t bits)
{
    Draft *draft = &importer->draft;
    uint32_t *cached = &draft->leaf_cache[hash_mix((uint64_t)type << 32 | op, bits) % LEAF_CACHE_SIZE];
    if (*cached < draft->leaves.count) {
        const Inst *leaf = &draft->leaves.items[*cached];
        if (leaf->bits == bits && leaf->type == type && leaf->op == op && !inst_global_offset(leaf))
            return DRAFT_LEAF + *cached;
    }
    *cached = draft->leaves.count;
    return add_leaf(importer, &(Inst){.op = (uint16_t)op, .type = type, .bits = bits});
}

Value draft_int(Importer *importer, Type type, int64_t value)
{
    uint32_t width = type_width(type), word_count = (width + 63) / 64;
    if (width <= 64 || value >= 0)
        return draft_leaf(importer, OP_CONST, type, (uint64_t)value & low_mask(width));
    uint64_t *words = NEW_UNINITIALIZED(&importer->temporary, uint64_t, word_count);
    for (uint32_t i = 0; i < word_count; i++)
        words[i] = i ? UINT64_MAX : (uint64_t)value;
    Value scalar = draft_words(importer, type_element(type), words);
    return type_is_vector(type) ? draft_add(importer, OP_SPLAT, type, 0, scalar, 0, 0) : scalar;
}

Value draft_words(Importer *importer, Type type, const uint64_t *words)
{
    return add_leaf(importer, &(Inst){.op = OP_CONST_DATA, .type = type, .words = words});
}

Value draft_global(Importer *importer, Global *global, int64_t offset)
{
    Type type = type_pointer(global->address_space);
    if (offset && !global->tls_model) {
        Inst leaf = {.op = OP_GLOBAL, .type = type, .global = global};
        leaf.args[0] = (Value)offset;
        leaf.args[1] = (Value)((uint64_t)offset >> 32);
        return add_leaf(importer, &leaf);
    }
    Value address = draft_leaf(importer, OP_GLOBAL, type, (Inst){.global = global}.bits);
    if (!global->tls_model)
        return address;
    Draft *draft = &importer->draft;
    bool was_in_constant = draft->in_constant;
    draft->in_constant = true;
    address = draft_add(importer, OP_THREAD_ADDRESS, type, 0, address, 0, 0);
    if (offset) {
        Value index = draft_int(importer, layout_index_type(importer->module, type), offset);
        address = draft_add(importer, OP_PTRADD, type, 0, address, index, 0);
        draft_inst(importer, address)->stride = 1;
    }
    draft->in_constant = was_in_constant;
    return address;
}

Value draft_placeholder(Importer *importer, Type type)
{
    return add_leaf(importer, &(Inst){.op = OP_FORWARD, .type = type});
}

Value draft_resolve(Importer *importer, Value v)
{
    Value root = v;
    for (const Inst *inst; (inst = draft_inst(importer, root))->op == OP_FORWARD && inst->args[0];)
        root = inst->args[0];
    while (v != root) {
        Inst *placeholder = draft_inst(importer, v);
        v = placeholder->args[0];
        placeholder->args[0] = root;
    }
    return root;
}

void draft_define(Importer *importer, Value placeholder, Value value)
{
    value = draft_resolve(importer, value);
    if (value == placeholder) /* Unreachable code may define a value as a copy of itself. */
        value = draft_leaf(importer, OP_POISON, draft_type(importer, value), 0);
    draft_inst(importer, placeholder)->args[0] = value;
}
