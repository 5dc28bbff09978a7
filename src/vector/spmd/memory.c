/* vector/spmd/memory.c: loads and stores, by the shape of their addresses.
 *
 * The accesses of a block that go through the fields of consecutive records are done together, as whole vectors. */
#include "ir/effects.h"
#include "vector/spmd/widener.h"

enum { MAX_FIELDS = 8, MAX_FIELD_DISTANCE = 48 };

Value strip_offsets(const Func *fn, Value address, int64_t *offset)
{
    int64_t index;
    for (*offset = 0; func_op(fn, address) == OP_PTRADD && value_as_signed(fn, func_operand(fn, address, 1), &index);
         address = func_operand(fn, address, 0))
        *offset += index * fn->insts[address].stride;
    return address;
}

static Value indexed_addresses(Widener *self, Value base, Value indices, int64_t stride)
{
    Builder *builder = &self->builder;
    Type type = wide_type(self, layout_index_type(self->thread->module, TYPE_PTR));
    Value steps = build_resize(builder, type, indices, true);
    return build_ptradd(builder, wave_splat(self, base), steps, stride, 0);
}

/* Every object has less than 2 GiB, so the offset of an active lane fits 32 bits, in which gathers are fastest. */
LaneAddresses split_addresses(Widener *self, Value address)
{
    const Func *thread = self->thread;
    Builder *builder = &self->builder;
    LaneShape shape = lane_shape(&self->uniformity, address);
    if (!shape.varies)
        return (LaneAddresses){scalar_of(self, address), wave_sequence(self, TYPE_I32, shape.stride), 1};
    int64_t offset, scale = 8;
    Value first = strip_offsets(thread, address, &offset), base = first;
    for (; func_op(thread, base) == OP_PTRADD && !is_uniform(&self->uniformity, base);
         base = func_operand(thread, base, 0))
        scale = MIN(scale, (int64_t)1 << trailing_zeros((uint64_t)thread->insts[base].stride));
    if (!is_uniform(&self->uniformity, base))
        return (LaneAddresses){0};
    Value indices = constant_zero(builder->fn, wide_type(self, TYPE_I32));
    for (Value step = first; step != base; step = func_operand(thread, step, 0)) {
        Value index = func_operand(thread, step, 1);
        if (func_op(thread, index) == OP_ZEXT && func_type(thread, func_operand(thread, index, 0)) == TYPE_I32)
            index = func_operand(thread, index, 0);
        Value term = build_resize(builder, wide_type(self, TYPE_I32), vector_of(self, index), true);
        indices = build_binary(builder, OP_ADD, indices,
                               build_binary_int(builder, OP_MUL, term, thread->insts[step].stride / scale));
    }
    return (LaneAddresses){build_offset(builder, scalar_of(self, base), offset, 0), indices, scale};
}

Value addresses_of(Widener *self, Value address)
{
    LaneAddresses split = split_addresses(self, address);
    return split.base ? indexed_addresses(self, split.base, split.indices, split.stride) : vector_of(self, address);
}

static Value build_like(Widener *self, Value v, Op op, Type type, const Value *operands)
{
    Inst shape = self->thread->insts[v];
    shape.op = op;
    shape.type = type;
    shape.count = op_infos[op].operand_count & 3;
    return build_unfolded(&self->builder, &shape, operands);
}

static Type accessed_type(const Func *fn, Value v)
{
    return func_type(fn, func_op(fn, v) == OP_LOAD ? v : func_operand(fn, v, 1));
}

/* At consecutive places from one address, or at a vector of them. */
static Value access_masked(Widener *self, Value v, Value address)
{
    const Inst *inst = &self->thread->insts[v];
    bool is_consecutive = !type_is_vector(func_type(self->builder.fn, address));
    if (inst->op == OP_STORE)
        return build_like(self, v, is_consecutive ? OP_MASKED_STORE : OP_SCATTER, TYPE_VOID,
                          (Value[]){address, vector_of(self, inst->args[1]), self->mask});
    Type type = wide_type(self, inst->type);
    return build_like(self, v, is_consecutive ? OP_MASKED_LOAD : OP_GATHER, type,
                      (Value[]){address, self->mask, constant_zero(self->builder.fn, type)});
}

/* Of stores by several threads to one place, any one may win. */
static Value access_once(Widener *self, Value v)
{
    const Inst *inst = &self->thread->insts[v];
    Value operands[INLINE_OPERANDS] = {scalar_of(self, inst->args[0])};
    if (inst->op == OP_STORE && is_uniform(&self->uniformity, inst->args[1])) {
        operands[1] = scalar_of(self, inst->args[1]);
    } else if (inst->op == OP_STORE) {
        Value lanes = vector_of(self, inst->args[1]);
        operands[1] = wave_extract(self, lanes, wave_first_lane(self));
    }
    return build_like(self, v, inst->op, inst->type, operands);
}

/* Records. */

typedef struct Record {
    Value fields[MAX_FIELDS]; /* The accesses; 0 for a gap. */
    uint32_t field_count, access_count;
    Value first;          /* One of them, whose address has been copied... */
    int64_t first_offset; /* ...and how far into the record that is. */
    Type lane;
} Record;

/* The accesses from `v` on: loads up to a write, or stores up to any other access. */
static Record find_record(const Widener *self, Value v, uint32_t field_count)
{
    const Func *fn = self->thread;
    bool loads = func_op(fn, v) == OP_LOAD;
    int64_t size = (int64_t)layout_size(fn->module, accessed_type(fn, v)), own, offset, low = 0, high = 0;
    Value base = strip_offsets(fn, func_operand(fn, v, 0), &own), window[2 * MAX_FIELDS] = {[MAX_FIELDS] = v};
    Record record = {.field_count = field_count, .access_count = 1, .first = v, .lane = type_int((uint32_t)size * 8)};
    Value other = fn->insts[v].next;
    for (uint32_t steps = 0; other && steps < MAX_FIELD_DISTANCE; steps++, other = fn->insts[other].next) {
        const Inst *inst = &fn->insts[other];
        bool is_field = inst->op == func_op(fn, v) && !self->copies[other] &&
                        strip_offsets(fn, inst->args[0], &offset) == base && (offset - own) % size == 0 &&
                        (int64_t)layout_size(fn->module, accessed_type(fn, other)) == size;
        int64_t field = is_field ? (offset - own) / size : 0;
        if (is_field && MAX(high, field) - MIN(low, field) < field_count && !window[MAX_FIELDS + field]) {
            window[MAX_FIELDS + field] = other;
            record.access_count++;
            low = MIN(low, field);
            high = MAX(high, field);
        } else if (inst_may_write(inst) || (!loads && inst_may_read(inst))) {
            break;
        }
    }
    memcpy(record.fields, window + MAX_FIELDS + low, field_count * sizeof(Value));
    record.first_offset = -low * size;
    return record;
}

static Value start_of_records(Widener *self, const Record *record)
{
    return build_offset(&self->builder, scalar_of(self, func_operand(self->thread, record->first, 0)),
                        -record->first_offset, 0);
}

static void load_records(Widener *self, const Record *record, Value *results)
{
    Builder *builder = &self->builder;
    uint32_t count = record->field_count;
    Value all = build_like(self, record->first, OP_LOAD, type_vector(record->lane, self->lanes * count),
                           (Value[INLINE_OPERANDS]){start_of_records(self, record)});
    for (uint32_t field = 0; field < count; field++) {
        int32_t picks[GREATEST_WAVE_SIZE];
        for (uint32_t lane = 0; lane < self->lanes; lane++)
            picks[lane] = (int32_t)(lane * count + field);
        results[field] = build_reinterpret(builder, wide_type(self, func_type(self->thread, record->fields[field])),
                                           build_shuffle(builder, all, 0, picks, self->lanes));
    }
}

static void store_records(Widener *self, const Record *record)
{
    Builder *builder = &self->builder;
    uint32_t count = record->field_count, padded = 1U << log2_ceiling(count), length = self->lanes;
    int32_t picks[GREATEST_WAVE_SIZE * MAX_FIELDS];
    for (uint32_t i = 0; i < self->lanes * padded; i++)
        picks[i] = (int32_t)i;
    Value parts[MAX_FIELDS] = {0};
    for (uint32_t field = 0; field < padded; field++)
        parts[field] = field < count
                           ? build_reinterpret(builder, wide_type(self, record->lane),
                                               vector_of(self, func_operand(self->thread, record->fields[field], 1)))
                           : constant_poison(builder->fn, wide_type(self, record->lane));
    for (; padded > 2; padded /= 2, length *= 2) {
        for (size_t i = 0; i < padded / 2; i++)
            parts[i] = build_shuffle(builder, parts[2 * i], parts[2 * i + 1], picks, length * 2);
    }
    for (uint32_t i = 0; i < self->lanes * count; i++)
        picks[i] = (int32_t)(i % count * self->lanes + i / count);
    Value all = count == 1 ? parts[0] : build_shuffle(builder, parts[0], parts[1], picks, self->lanes * count);
    build_like(self, record->first, OP_STORE, TYPE_VOID, (Value[INLINE_OPERANDS]){start_of_records(self, record), all});
}

/* Whole vectors if every lane is active, as is usual; otherwise field by field. */
static void access_records(Widener *self, const Record *record)
{
    Builder *builder = &self->builder;
    Func *fn = builder->fn;
    bool loads = func_op(self->thread, record->first) == OP_LOAD;
    Value is_full = wave_reduce(self, OP_AND, self->mask), whole[MAX_FIELDS] = {0}, masked[MAX_FIELDS] = {0};
    Block test = builder->block, full = cfg_add_block(fn), partial = cfg_add_block(fn), after = cfg_add_block(fn);
    build_branch(builder, is_full, full, partial);
    fn->blocks[test].successors[0].weight = 15;
    fn->blocks[test].successors[1].weight = 1;
    builder_move_to_end(builder, full);
    if (loads)
        load_records(self, record, whole);
    else
        store_records(self, record);
    build_jump(builder, after);
    builder_move_to_end(builder, partial);
    int64_t size = type_width(record->lane) / 8;
    for (uint32_t field = 0; field < record->field_count; field++) {
        Value address = build_offset(builder, start_of_records(self, record), field * size, 0);
        if (record->field_count > 1)
            address = indexed_addresses(self, address, wave_sequence(self, TYPE_I32, record->field_count), size);
        masked[field] = access_masked(self, record->fields[field], address);
    }
    build_jump(builder, after);
    builder_move_to_end(builder, after);
    for (uint32_t field = 0; field < record->field_count; field++) {
        Value *copy = &self->copies[record->fields[field]];
        *copy = loads ? build_phi(fn, after, func_type(fn, whole[field])) : masked[field];
        for (uint32_t i = 0; loads && i < 2; i++)
            func_set_operand(fn, *copy, i, i ? masked[field] : whole[field]);
    }
}

/* What later stores of the record take is computed first. It does not read memory, and its operands come before. */
static void compute_stored_fields(Widener *self, const Record *record)
{
    const Func *thread = self->thread;
    for (Value v = record->first, left = record->access_count - 1; left;) {
        v = thread->insts[v].next;
        if (func_op(thread, v) == OP_STORE)
            left--;
        else if (!self->copies[v] && !op_has(func_op(thread, v), TRAIT_HINT))
            widen_arithmetic(self, v);
    }
}

void widen_load_or_store(Widener *self, Value v)
{
    const Func *thread = self->thread;
    Value address = func_operand(thread, v, 0);
    if (is_uniform(&self->uniformity, address)) {
        self->copies[v] = access_once(self, v);
        return;
    }
    int64_t stride = lane_shape(&self->uniformity, address).stride;
    int64_t size = (int64_t)layout_size(thread->module, accessed_type(thread, v));
    /* AVX2 loads under a mask as fast as without. */
    bool has_cheap_masks = self->target->has_mask_registers ||
                           (func_op(thread, v) == OP_LOAD && size >= 4 && self->target->widest_vector_bits > 128);
    if (stride == size && has_cheap_masks) {
        self->copies[v] = access_masked(self, v, scalar_of(self, address));
        return;
    }
    Record record = {.field_count = 1};
    if (stride > 0 && stride % size == 0 && stride / size <= MAX_FIELDS)
        record = find_record(self, v, (uint32_t)(stride / size));
    if (record.access_count < record.field_count) {
        if (!widen_scattered_words(self, v))
            self->copies[v] = access_masked(self, v, addresses_of(self, address));
        return;
    }
    if (func_op(thread, v) == OP_STORE)
        compute_stored_fields(self, &record);
    access_records(self, &record);
}
