/* vector/slp/emit.c: the instructions for each kind of pack and seed. */
#include "vector/slp/emit.h"

static Type pack_type(const Pack *pack)
{
    return type_vector(pack->narrow.bits ? type_int(pack->narrow.bits) : pack->element, pack->count);
}

Value pack_vector_at(Builder *builder, const Pack *pack, uint32_t bits)
{
    if (bits == pack_bits(pack))
        return pack->vector;
    return build_resize(builder, type_vector(type_int(bits), pack->count), pack->vector, pack->narrow.extends_signed);
}

static Value emit_window(Graph *graph, Builder *builder, const Pack *pack)
{
    const Inst guide = graph->fn->insts[pack->window.guide];
    int64_t steps = pack->window.first_index - region_load_site(graph->region, pack->window.guide)->index;
    int64_t offset = steps * (type_width(pack->element) / 8);
    /* At an earlier place, the values that `builder` has numbered do not exist yet. */
    Builder at_place = pack->window.place == graph->anchor ? *builder : builder_before(graph->fn, pack->window.place);
    at_place.location = func_location(graph->fn, pack->window.guide);
    return build_load(&at_place, pack_type(pack), build_offset(&at_place, guide.args[0], offset, 0),
                      alignment_at_offset(guide.detail, offset), window_access(graph, pack));
}

static Value negate_lanes(Builder *builder, Value vector, uint32_t lanes)
{
    Type type = func_type(builder->fn, vector), bits = type_with_element(type, type_int(type_width(type)));
    uint64_t signs[MAX_PACK_LANES];
    for (uint32_t i = 0; i < type_lanes(type); i++)
        signs[i] = lanes >> i & 1 ? sign_bit(type_width(type)) : 0;
    Value sign_bits = constant_words(builder->fn, bits, signs);
    Value flipped = build_binary(builder, OP_XOR, build_cast(builder, OP_BITCAST, bits, vector), sign_bits);
    return build_cast(builder, OP_BITCAST, type, flipped);
}

static Value emit_operation(Builder *builder, const Pack *pack, unsigned op)
{
    Inst shape = pack->shape;
    Value operands[INLINE_OPERANDS];
    shape.op = (uint16_t)op;
    shape.type = pack_type(pack);
    if (op == OP_TRUNC ||
        ((op == OP_ZEXT || op == OP_SEXT) && pack_bits(pack) <= type_width(pack->operands[0]->element)))
        return pack_vector_at(builder, pack->operands[0], pack_bits(pack));
    for (uint32_t i = 0; i < shape.count; i++) {
        const Pack *operand = pack->operands[i];
        bool is_narrow = pack->narrow.bits && operand->element == pack->element;
        operands[i] =
            is_narrow ? pack_vector_at(builder, operand, pack->narrow.bits) : pack_whole_vector(builder, operand);
    }
    return build_inst(builder, &shape, operands);
}

static Value emit_alternation(Builder *builder, const Pack *pack)
{
    if (pack->shape.op == OP_FADD || pack->shape.op == OP_FSUB) {
        Value right = negate_lanes(builder, pack->operands[1]->vector, pack->other_lanes);
        return build_binary_flags(builder, pack->shape.op, pack->shape.flags, pack->operands[0]->vector, right);
    }
    int32_t mask[MAX_PACK_LANES];
    for (uint32_t i = 0; i < pack->count; i++)
        mask[i] = (int32_t)(pack->other_lanes >> i & 1 ? pack->count + i : i);
    Value first = emit_operation(builder, pack, pack->shape.op);
    return build_shuffle(builder, first, emit_operation(builder, pack, pack->other_op), mask, pack->count);
}

static Value emit_pack(Graph *graph, Builder *builder, const Pack *pack)
{
    if (pack->lanes && func_location(graph->fn, pack->lanes[0]))
        builder->location = func_location(graph->fn, pack->lanes[0]);
    switch (pack->kind) {
    case PACK_OPERATION: return emit_operation(builder, pack, pack->shape.op);
    case PACK_ALTERNATION: return emit_alternation(builder, pack);
    case PACK_NEGATION: return negate_lanes(builder, pack->operands[0]->vector, pack->other_lanes);
    case PACK_MIXTURE: return emit_mixture(builder, pack);
    case PACK_WINDOW: return emit_window(graph, builder, pack);
    case PACK_PHI: return build_phi(graph->fn, graph->region->block, pack_type(pack));
    default: return pack->vector;
    }
}

static void emit_store(Builder *builder, const Seed *seed, Value vector)
{
    const Func *fn = builder->fn;
    const Inst first = fn->insts[seed->members[0]];
    const Access *access = first.access;
    for (uint32_t i = 1; i < seed->count; i++)
        access = access_intersect(fn->module, access, fn->insts[seed->members[i]].access);
    builder->location = func_location(fn, seed->members[0]);
    build_store(builder, first.args[0], vector, first.detail, access);
}

static Value reduce_vector(Builder *builder, Op step, unsigned flags, Value vector)
{
    Type element = type_element(func_type(builder->fn, vector));
    Op op = reduction_with_step(step);
    if (step != OP_FADD && step != OP_FMUL)
        return build_op(builder, op, element, flags, vector, 0, 0);
    return build_op(builder, op, element, flags,
                    constant_float(builder->fn, element,
                                   step != OP_FADD    ? 1
                                   : flags & FLAG_NSZ ? 0.0
                                                      : -0.0),
                    vector, 0);
}

/* Vectors of one length are first combined with each other, as a balanced tree. */
static Value emit_reduction(Graph *graph, Builder *builder)
{
    const Reduction *reduction = &graph->proposal->reduction;
    Op step = func_op(graph->fn, reduction->root);
    Value *vectors = NEW_ARRAY(graph->scratch, Value, graph->proposal->seeds.count), total = 0;
    builder->location = func_location(graph->fn, reduction->root);
    Value *parts = NEW_ARRAY(graph->scratch, Value, graph->proposal->seeds.count);
    for (uint32_t i = 0; i < graph->proposal->seeds.count; i++) {
        Value terms = pack_whole_vector(builder, graph->roots[i]);
        parts[i] = step == OP_ADD ? emit_partial_sums(builder, terms) : terms;
    }
    for (uint32_t lanes = MAX_PACK_LANES; lanes > 1; lanes /= 2) {
        uint32_t count = 0;
        for (uint32_t i = 0; i < graph->proposal->seeds.count; i++) {
            if (type_lanes(func_type(graph->fn, parts[i])) == lanes)
                vectors[count++] = parts[i];
        }
        for (uint32_t distance = 1; distance < count; distance *= 2) {
            for (uint32_t i = 0; i + distance < count; i += 2 * distance)
                vectors[i] = build_binary_flags(builder, step, reduction->flags, vectors[i], vectors[i + distance]);
        }
        if (count) {
            Value part = reduce_vector(builder, step, reduction->flags, vectors[0]);
            total = total ? build_binary_flags(builder, step, reduction->flags, total, part) : part;
        }
    }
    for (uint32_t i = 0; i < reduction->skipped.count; i++)
        total = build_binary_flags(builder, step, reduction->flags, total, reduction->skipped.items[i]);
    return total;
}

Value emit_graph(Graph *graph, Builder *builder)
{
    const SeedVector *seeds = &graph->proposal->seeds;
    for (uint32_t i = 0; i < graph->packs.count; i++)
        graph->packs.items[i]->vector = emit_pack(graph, builder, graph->packs.items[i]);
    for (uint32_t i = 0; i < seeds->count; i++) {
        if (seeds->items[i].kind == SEED_STORES)
            emit_store(builder, &seeds->items[i], pack_whole_vector(builder, graph->roots[i]));
    }
    return graph->proposal->reduction.root ? emit_reduction(graph, builder) : 0;
}
