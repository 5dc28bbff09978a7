/* lower/compression.c: COMPRESS_STORE and EXPAND_LOAD without an instruction for them, and without branches.
 *
 * Up to eight lanes at a time, the mask's bits choose a row of a table, and that says how to permute the register. */
#include "lower/legalizer.h"

enum { MAX_TABLE_LANES = 8 };

/* A row has a byte for each unit of `lanes` lanes. The target permutes `units`. */
typedef struct Permutation {
    Type units;
    uint32_t lanes, units_per_lane;
    bool expands;
} Permutation;

typedef struct PermutationTable {
    Permutation permutation;
    Value address;
    struct PermutationTable *next;
} PermutationTable;

static uint32_t row_size(Permutation permutation)
{
    return permutation.lanes * permutation.units_per_lane;
}

static Value new_table(Legalizer *self, Permutation permutation)
{
    uint32_t size = row_size(permutation), per_lane = permutation.units_per_lane;
    Initializer contents = {.size = (uint64_t)(size + self->lowering->counts_bits_slowly) << permutation.lanes};
    contents.bytes = NEW_ARRAY(self->scratch, uint8_t, contents.size);
    for (uint32_t bits = 0; bits < 1U << permutation.lanes; bits++) {
        if (self->lowering->counts_bits_slowly)
            contents.bytes[(size << permutation.lanes) + bits] = (uint8_t)count_ones(bits);
        for (uint32_t rest = bits, packed = 0; rest; rest &= rest - 1) {
            for (uint32_t spread = trailing_zeros(rest) * per_lane, end = packed + per_lane; packed < end;
                 packed++, spread++)
                contents.bytes[bits * size + (permutation.expands ? spread : packed)] =
                    (uint8_t)(permutation.expands ? packed : spread);
        }
    }
    Type type = type_array(self->fn->module, TYPE_I8, contents.size);
    return constant_global(self->fn, module_add_constant(self->fn, type, size, &contents), 0);
}

static Value table_address(Legalizer *self, Permutation permutation)
{
    /* A fragment that is only priced must leave nothing in the module. */
    if (self->fn->global->body != self->fn)
        return constant_undef(self->fn, TYPE_PTR);
    PermutationTable *table = self->permutation_tables;
    while (table && (table->permutation.lanes != permutation.lanes ||
                     table->permutation.units_per_lane != permutation.units_per_lane ||
                     table->permutation.expands != permutation.expands))
        table = table->next;
    if (!table) {
        table = NEW(self->scratch, PermutationTable);
        *table = (PermutationTable){permutation, new_table(self, permutation), self->permutation_tables};
        self->permutation_tables = table;
    }
    return table->address;
}

/* The largest register that the target permutes. An expansion may shift it, but only by whole units. */
static bool find_permutation(const Legalizer *self, const Inst *inst, Type type, Permutation *permutation)
{
    bool expands = inst->op == OP_EXPAND_LOAD;
    uint32_t width = type_width(type), lanes = MIN(type_lanes(type), MAX_TABLE_LANES);
    for (uint32_t bits = self->most_vector_bits; bits >= self->least_vector_bits && lanes >= 4; bits /= 2) {
        for (uint32_t unit = 8; unit <= width && (bits <= lanes * width || bits == self->least_vector_bits);
             unit *= 4) {
            Type units = type_vector(type_int(unit), bits / unit);
            *permutation = (Permutation){units, MIN(lanes, bits / width), width / unit, expands};
            if ((!expands || (self->context->target->page_size && unit <= 8U << inst->detail)) &&
                row_size(*permutation) <= 16 && target_supports(self, OP_PERMUTE, units, units))
                return true;
        }
    }
    return false;
}

static Value row_for(Legalizer *self, Permutation permutation, Value bits)
{
    uint32_t size = row_size(permutation);
    Value address = build_ptradd(&self->builder, table_address(self, permutation), bits, size, 0);
    Value row = build_load(&self->builder, type_vector(TYPE_I8, size), address, log2_floor(size), NULL);
    return part_of(self, resize(self, type_with_lanes(permutation.units, size), row, false), 0);
}

/* The counts follow the rows. */
static Value count_for(Legalizer *self, Permutation permutation, Value bits)
{
    if (!self->lowering->counts_bits_slowly)
        return unary(self, OP_CTPOP, bits);
    Value counts =
        offset_by(self, table_address(self, permutation), (uint64_t)row_size(permutation) << permutation.lanes);
    Value count = build_load(&self->builder, TYPE_I8, build_ptradd(&self->builder, counts, bits, 1, 0), 0, NULL);
    return cast(self, OP_ZEXT, type_of(self, bits), count);
}

/* A whole register's worth of memory that holds the `size` bytes at `address`, and lies in no other page than they do.
 * Sets `skipped` to the number of bytes before them. */
static Value load_around(Legalizer *self, Permutation permutation, Value address, Value size, Value *skipped)
{
    Type type = type_of(self, size);
    int64_t register_size = (int64_t)layout_store_size(self->fn->module, permutation.units);
    Value table = table_address(self, permutation);
    address = choose(self, compare_int(self, ICMP_EQ, size, 0), table, address);
    Value first = cast(self, OP_PTRTOINT, type, address);
    Value last = binary_int(self, OP_ADD, binary(self, OP_ADD, first, size), -1);
    last = choose(self, compare_int(self, ICMP_EQ, size, 0), first, last);
    Value page_end = binary_int(self, OP_OR, last, self->context->target->page_size - 1);
    Value latest = binary_int(self, OP_ADD, page_end, 1 - register_size);
    Value start = binary(self, OP_UMIN, first, latest);
    *skipped = binary(self, OP_SUB, first, start);
    return build_load(&self->builder, permutation.units, cast(self, OP_INTTOPTR, TYPE_PTR, start), 0, NULL);
}

static Value expand_piece(Legalizer *self, Permutation permutation, Value address, Value bits, Value size)
{
    Value skipped, loaded = load_around(self, permutation, address, size, &skipped);
    skipped = binary_int(self, OP_LSHR, skipped, log2_floor(type_width(permutation.units) / 8));
    skipped =
        build_splat(&self->builder, permutation.units, resize(self, type_element(permutation.units), skipped, false));
    return binary(self, OP_PERMUTE, loaded, binary(self, OP_ADD, row_for(self, permutation, bits), skipped));
}

static void store_compressed(Legalizer *self, const Inst *inst, Value address, Value lanes, Value count)
{
    Type type = type_of(self, lanes);
    Inst shape = {.op = OP_MASKED_STORE, .count = 3, .access = &plain_access};
    if (inst->flags & FLAG_HAS_SLACK) {
        build_store(&self->builder, address, lanes, 0, NULL);
        return;
    }
    count = build_splat(&self->builder, type, resize(self, type_element(type), count, false));
    build_inst(&self->builder, &shape,
               (Value[]){address, lanes, compare(self, ICMP_SGT, count, lane_numbers(self, type))});
}

/* `data` is what is stored, or has the type that is loaded. */
static Value access_by_table(Legalizer *self, const Inst *inst, Permutation permutation, Value data, Value all_bits)
{
    Type type = type_of(self, data), piece = type_with_lanes(type, permutation.lanes);
    Type part = split_type(self, piece).part;
    uint32_t piece_count = type_lanes(type) / permutation.lanes, lane_size = type_width(type) / 8;
    Value address = inst->args[0], *pieces = new_values(self, piece_count);
    for (uint32_t i = 0, first = 0; i < piece_count; i++, first += permutation.lanes) {
        Value bits = resize(self, address_integer(self), binary_int(self, OP_LSHR, all_bits, first), false);
        bits = i + 1 < piece_count ? binary_int(self, OP_AND, bits, (int64_t)low_mask(permutation.lanes)) : bits;
        Value count = count_for(self, permutation, bits);
        if (permutation.expands) {
            Value size = binary_int(self, OP_SHL, count, log2_floor(lane_size));
            pieces[i] = cast(self, OP_BITCAST, part, expand_piece(self, permutation, address, bits, size));
        } else {
            Value lanes = part_of(self, slice_lanes(self, data, first, permutation.lanes, 0), 0);
            Value sources = row_for(self, permutation, bits);
            lanes = binary(self, OP_PERMUTE, cast(self, OP_BITCAST, permutation.units, lanes), sources);
            lanes = cast(self, OP_BITCAST, part, lanes);
            store_compressed(self, inst, address, from_parts(self, piece, &lanes), count);
        }
        address = build_ptradd(&self->builder, address, count, lane_size, 0);
    }
    return permutation.expands ? join_pieces(self, type, pieces, permutation.lanes) : 0;
}

/* Lanes go through the stack, where those that are off have somewhere harmless to point. */
static Value access_each_lane(Legalizer *self, const Inst *inst, Value data, Value mask)
{
    Builder *builder = &self->builder;
    Type type = type_of(self, data), element = type_element(type);
    uint64_t lane_size = type_width(type) / 8, size = lane_size * type_lanes(type);
    bool expands = inst->op == OP_EXPAND_LOAD;
    Value memory = temporary_memory(self, 2 * size, 4), address = inst->args[0];
    Value *lanes = new_values(self, type_lanes(type));
    build_store(builder, memory, cast(self, OP_ZEXT, type, mask), 4, NULL);
    if (!expands)
        build_store(builder, offset_by(self, memory, size), data, 0, NULL);
    for (uint32_t lane = 0; lane < type_lanes(type); lane++) {
        Value is_on = build_load(builder, TYPE_I8, offset_by(self, memory, lane * lane_size), 0, NULL);
        is_on = cast(self, OP_ZEXT, address_integer(self), is_on);
        Value place = inst->flags & FLAG_HAS_SLACK
                          ? address
                          : choose(self, compare_int(self, ICMP_NE, is_on, 0), address, memory);
        lanes[lane] =
            build_load(builder, element, expands ? place : offset_by(self, memory, size + lane * lane_size), 0, NULL);
        if (!expands)
            build_store(builder, place, lanes[lane], 0, NULL);
        address = build_ptradd(builder, address, is_on, (int64_t)lane_size, 0);
    }
    return expands ? build_vector(builder, type, lanes) : 0;
}

Value lower_compact_access(Legalizer *self, const Inst *inst, Value data, Value mask)
{
    Type type = type_of(self, data);
    if (!is_power_of_two(type_lanes(type)) || type_lanes(type) > self->word_bits || is_scalarized(self, type) ||
        value_is_constant(self->fn, mask) || type_of(self, inst->args[0]) != TYPE_PTR ||
        type_width(carrier_type(self, type)) != layout_lane_bits(self->fn->module, type) || inst->flags & FLAG_VOLATILE)
        return 0;
    Type carrier = carrier_type(self, type);
    Value integers = as_integer(self, carrier_of(self, data)), loaded;
    mask = from_carrier(self, type_mask(type), carrier_of(self, mask));
    Permutation permutation;
    if (find_permutation(self, inst, carrier, &permutation) &&
        (permutation.expands || inst->flags & FLAG_HAS_SLACK ||
         target_supports(self, OP_MASKED_STORE, TYPE_VOID, split_type(self, carrier).part))) {
        Value bits = resize(self, self->word, mask_to_integer(self, mask), false);
        loaded = access_by_table(self, inst, permutation, integers, bits);
    } else {
        loaded = access_each_lane(self, inst, integers, mask);
    }
    if (!loaded)
        return done(self);
    loaded = from_carrier(self, type, cast(self, OP_BITCAST, carrier, loaded));
    return value_is_undefined(self->fn, data) ? loaded : choose(self, mask, loaded, data);
}
