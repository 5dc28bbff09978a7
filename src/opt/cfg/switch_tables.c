/* opt/cfg/switch_tables.c: replaces a switch that only chooses constants by arithmetic, a bit mask or a table.
 *
 * Runs late, since a table hides from jump threading and ranges which value comes from which case. */
#include "ir/effects.h"
#include "opt/cfg/edges.h"
#include "opt/passes.h"

enum { MIN_CASES = 3, MIN_DENSITY_PERCENT = 40, MAX_RESULTS = 4, MAX_TABLE_SIZE = 1 << 16 };

typedef enum TableKind { TABLE_LINEAR, TABLE_BITS, TABLE_SAME, TABLE_MEMORY } TableKind;

/* What one phi gets for each index. */
typedef struct Table {
    Value phi;
    Value *entries; /* 0 where any value will do. */
    Value filler;   /* One of the entries. */
    TableKind kind;
    uint64_t start, step; /* Of a linear table. */
} Table;

typedef struct Lookup {
    Func *fn;
    const PassContext *context;
    Block block, join;
    int64_t first_case;
    uint32_t size;
    uint64_t case_mask; /* If not 0, the indices that are not left to the default. */
    uint32_t table_count;
    Table tables[MAX_RESULTS];
} Lookup;

/* The edge by which a successor of the switch arrives somewhere without doing anything. */
static Edge arrival(const Func *fn, Block b, uint32_t successor_index)
{
    Edge edge = fn->blocks[b].successors[successor_index];
    return block_is_only(fn, edge.block, OP_JUMP) ? fn->blocks[edge.block].successors[0] : edge;
}

static bool can_be_entry(const Func *fn, Value v)
{
    const Inst *inst = &fn->insts[v];
    if (inst->op == OP_GLOBAL)
        return inst->type == TYPE_PTR && inst->global->tls_model == TLS_NONE && !inst->global->is_only_named;
    return (inst->op == OP_CONST || value_is_undefined(fn, v)) && !type_is_vector(inst->type) &&
           type_kind(inst->type) < KIND_STRUCT && layout_bits(fn->module, inst->type) <= 64;
}

/* Returns false unless the edge gives every phi of the join a constant, or what the first case gives it. */
static bool gives_entries(const Lookup *lookup, uint32_t successor_index)
{
    const Func *fn = lookup->fn;
    Edge edge = arrival(fn, lookup->block, successor_index);
    for (uint32_t i = 0; i < lookup->table_count && edge.block == lookup->join; i++) {
        const Table *table = &lookup->tables[i];
        Value v = func_operand(fn, table->phi, edge.index);
        if (can_be_entry(fn, table->filler) ? !can_be_entry(fn, v) : v != table->filler)
            return false;
    }
    return edge.block == lookup->join;
}

static void set_entries(Lookup *lookup, uint32_t index, uint32_t successor_index)
{
    const Func *fn = lookup->fn;
    Edge edge = arrival(fn, lookup->block, successor_index);
    for (uint32_t i = 0; i < lookup->table_count; i++) {
        Value v = func_operand(fn, lookup->tables[i].phi, edge.index);
        lookup->tables[i].entries[index] = value_is_undefined(fn, v) ? 0 : v;
    }
}

static bool is_linear(const Lookup *lookup, Table *table)
{
    const Func *fn = lookup->fn;
    if (!type_is_small_int(func_type(fn, table->phi)) || !table->entries[0] || !table->entries[1])
        return false;
    table->start = fn->insts[table->entries[0]].bits;
    table->step = fn->insts[table->entries[1]].bits - table->start;
    uint64_t mask = low_mask(type_width(func_type(fn, table->phi)));
    for (uint32_t i = 0; i < lookup->size; i++) {
        if (table->entries[i] && fn->insts[table->entries[i]].bits != ((table->start + i * table->step) & mask))
            return false;
    }
    return true;
}

static TableKind choose_kind(const Lookup *lookup, Table *table)
{
    bool is_same = true;
    for (uint32_t i = 0; i < lookup->size; i++)
        is_same &= !table->entries[i] || table->entries[i] == table->filler;
    if (is_same)
        return TABLE_SAME;
    if (is_linear(lookup, table))
        return TABLE_LINEAR;
    Type type = func_type(lookup->fn, table->phi);
    bool fits = type_is_int(type) && type_width(type) * lookup->size <= MIN(lookup->context->target->register_bits, 64);
    return fits ? TABLE_BITS : TABLE_MEMORY;
}

static int64_t case_value(const Func *fn, Block b, uint32_t successor_index)
{
    int64_t value;
    value_as_signed(fn, func_operand(fn, block_terminator(fn, b), successor_index), &value);
    return value;
}

static bool find_extent(Lookup *lookup)
{
    const Func *fn = lookup->fn;
    uint32_t case_count = fn->blocks[lookup->block].successor_count - 1;
    int64_t last_case = INT64_MIN;
    lookup->first_case = INT64_MAX;
    for (uint32_t i = 1; i <= case_count; i++) {
        if (!gives_entries(lookup, i))
            return false;
        lookup->first_case = MIN(lookup->first_case, case_value(fn, lookup->block, i));
        last_case = MAX(last_case, case_value(fn, lookup->block, i));
    }
    uint64_t span = (uint64_t)last_case - (uint64_t)lookup->first_case;
    lookup->size = (uint32_t)span + 1;
    return span < MAX_TABLE_SIZE;
}

static bool plan_lookup(Lookup *lookup)
{
    const Func *fn = lookup->fn;
    Block b = lookup->block;
    uint32_t case_count = fn->blocks[b].successor_count - 1;
    Edge first = arrival(fn, b, 1);
    lookup->join = first.block;
    FOR_EACH_PHI(fn, lookup->join, phi) {
        if (lookup->table_count == MAX_RESULTS)
            return false;
        lookup->tables[lookup->table_count++] = (Table){.phi = phi, .filler = func_operand(fn, phi, first.index)};
    }
    if (!lookup->table_count || !find_extent(lookup))
        return false;
    bool is_dense = case_count * 100 >= lookup->size * MIN_DENSITY_PERCENT;
    if (!is_dense && lookup->size > 64)
        return false;
    for (uint32_t i = 0; i < lookup->table_count; i++)
        lookup->tables[i].entries = NEW_ARRAY(lookup->context->scratch, Value, lookup->size);

    bool needs_mask = false;
    if (gives_entries(lookup, 0)) {
        for (uint32_t index = 0; index < lookup->size; index++)
            set_entries(lookup, index, 0);
    } else {
        needs_mask = case_count < lookup->size && !block_is_only(fn, block_successor(fn, b, 0), OP_UNREACHABLE);
    }
    if (needs_mask && (lookup->size > 64 || case_count == MIN_CASES))
        return false;
    for (uint32_t i = 1; i <= case_count; i++) {
        uint32_t index = (uint32_t)((uint64_t)case_value(fn, b, i) - (uint64_t)lookup->first_case);
        set_entries(lookup, index, i);
        lookup->case_mask |= needs_mask ? (uint64_t)1 << index : 0;
    }
    for (uint32_t i = 0; i < lookup->table_count; i++) {
        lookup->tables[i].kind = choose_kind(lookup, &lookup->tables[i]);
        if (lookup->tables[i].kind == TABLE_MEMORY &&
            (!is_dense || lookup->context->target->forbids_lookup_tables || fn->properties.forbids_jump_tables))
            return false;
    }
    return true;
}

/* Field number `index`, as wide as `type`, of a number with `count` of them. */
static Value build_bit_field(Builder *builder, uint64_t bits, uint32_t count, Type type, Value index)
{
    Type whole = count * type_width(type) <= 32 ? TYPE_I32 : TYPE_I64;
    Value shift = build_binary_int(builder, OP_MUL, build_resize(builder, whole, index, false), type_width(type));
    return build_resize(builder, type, build_binary(builder, OP_LSHR, constant_bits(builder->fn, whole, bits), shift),
                        false);
}

static Value build_memory_lookup(const Lookup *lookup, const Table *table, Builder *builder, Value index)
{
    Func *fn = lookup->fn;
    Type type = func_type(fn, table->phi), stored = type;
    if (type_is_int(type))
        stored = type_int(MAX(8, 1U << log2_ceiling(type_width(type))));
    uint32_t stride = (uint32_t)layout_size(fn->module, stored);
    Initializer contents = {.size = (uint64_t)stride * lookup->size};
    contents.bytes = NEW_ARRAY(lookup->context->scratch, uint8_t, contents.size);
    contents.references = NEW_ARRAY(lookup->context->scratch, DataReference, lookup->size);
    for (uint32_t i = 0; i < lookup->size; i++) {
        const Inst *entry = &fn->insts[table->entries[i]];
        uint64_t offset = (uint64_t)i * stride;
        if (entry->op == OP_GLOBAL)
            contents.references[contents.reference_count++] =
                (DataReference){offset, entry->global, NULL, inst_global_offset(entry), stride, false};
        else if (entry->op == OP_CONST)
            memcpy(contents.bytes + offset, &entry->bits, stride);
    }
    Global *global = module_add_constant(fn, type_array(fn->module, stored, lookup->size), stride, &contents);
    Value base = constant_global(fn, global, 0);
    Value wide_index = build_resize(builder, layout_index_type(fn->module, func_type(fn, base)), index, false);
    Value address = build_ptradd(builder, base, wide_index, stride, FLAG_INBOUNDS | FLAG_NSW | FLAG_NUW);
    return build_cast(builder, OP_TRUNC, type, build_load(builder, stored, address, log2_floor(stride), NULL));
}

static Value build_lookup(const Lookup *lookup, const Table *table, Builder *builder, Value index)
{
    Func *fn = lookup->fn;
    Type type = func_type(fn, table->phi);
    if (table->kind == TABLE_SAME)
        return table->filler;
    if (table->kind == TABLE_MEMORY)
        return build_memory_lookup(lookup, table, builder, index);
    if (table->kind == TABLE_LINEAR) {
        Value scaled =
            build_binary_int(builder, OP_MUL, build_resize(builder, type, index, false), (int64_t)table->step);
        return build_binary_int(builder, OP_ADD, scaled, (int64_t)table->start);
    }
    uint64_t bits = 0;
    for (uint32_t i = 0; i < lookup->size; i++)
        bits |= table->entries[i] ? fn->insts[table->entries[i]].bits << i * type_width(type) : 0;
    return build_bit_field(builder, bits, lookup->size, type, index);
}

static void build_guard(Builder *builder, Value condition, Block otherwise)
{
    Block next = cfg_add_block(builder->fn);
    build_branch(builder, condition, next, otherwise);
    builder_move_to_end(builder, next);
}

static void replace_switch(const Lookup *lookup)
{
    Func *fn = lookup->fn;
    Block b = lookup->block;
    Builder builder = builder_before(fn, block_terminator(fn, b));
    Value index = build_binary_int(&builder, OP_SUB, func_operand(fn, builder.before, 0), lookup->first_case);
    Block otherwise = edge_target_without_phis(fn, b, 0);
    cfg_remove_terminator(fn, b);
    builder_move_to_end(&builder, b);
    if (!block_is_only(fn, otherwise, OP_UNREACHABLE)) {
        Value last = constant_bits(fn, func_type(fn, index), lookup->size - 1);
        build_guard(&builder, build_compare(&builder, ICMP_ULE, index, last), otherwise);
    }
    if (lookup->case_mask)
        build_guard(&builder, build_bit_field(&builder, lookup->case_mask, lookup->size, TYPE_I1, index), otherwise);
    Value results[MAX_RESULTS];
    for (uint32_t i = 0; i < lookup->table_count; i++)
        results[i] = build_lookup(lookup, &lookup->tables[i], &builder, index);
    uint32_t operand = build_jump(&builder, lookup->join);
    for (uint32_t i = 0; i < lookup->table_count; i++)
        func_set_operand(fn, lookup->tables[i].phi, operand, results[i]);
}

bool build_switch_tables(Func *fn, const PassContext *context)
{
    bool changed = false;
    FOR_EACH_BLOCK(fn, b) {
        if (fn->blocks[b].successor_count <= MIN_CASES || !block_ends_with(fn, b, OP_SWITCH) ||
            !type_is_small_int(func_type(fn, func_operand(fn, block_terminator(fn, b), 0))))
            continue;
        Lookup lookup = {.fn = fn, .context = context, .block = b};
        if (plan_lookup(&lookup)) {
            replace_switch(&lookup);
            changed = true;
        }
    }
    if (changed)
        simplify_cfg_fully(fn, context);
    return changed;
}
