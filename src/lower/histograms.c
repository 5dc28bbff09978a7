/* lower/histograms.c: updates of buckets that several lanes may share.
 *
 * A target that can find equal lanes gives each lane the total of its bucket's values up to that lane. One gather, the
 * operation and one scatter then do it all, since the last lane to store a bucket wins. Others go lane by lane. */
#include "lower/legalizer.h"

typedef struct Update {
    const Inst *inst;
    IndexedAccess access; /* Its data is a scalar if all lanes have the same. */
    Op operation;
    Type bucket;
    uint32_t lanes;
} Update;

static void update_lanes(Legalizer *self, const Update *update)
{
    IndexedAccess access = update->access;
    avoid_lane_branches(self, &access, update->bucket, update->inst->detail);
    uint64_t size = layout_size(self->fn->module, update->bucket);
    bool is_masked = !value_is_constant(self->fn, access.mask);
    bool must_align = self->context->target->forbids_misaligned_accesses && self->lowering->moves_lanes_slowly;
    unsigned align_log2 = must_align ? MIN(update->inst->detail, trailing_zeros(size)) : 0;
    Value bits = 0, spare = is_masked ? temporary_memory(self, size * update->lanes, align_log2) : 0;
    for (uint32_t lane = 0; lane < update->lanes; lane++) {
        Value is_on = lane_is_on(self, access.mask, lane, &bits);
        if (value_is_zero(self->fn, is_on))
            continue;
        Inst whole = *update->inst;
        whole.args[0] = address_of_lane(self, access.base, access.indices, access.stride, lane);
        if (!value_is_number(self->fn, is_on)) {
            whole.args[0] = choose(self, is_on, whole.args[0], offset_by(self, spare, lane * size));
            whole.detail = align_log2 & 0xff;
        }
        Value value = type_is_vector(type_of(self, access.data)) ? lane_of(self, access.data, lane) : access.data;
        Value old = load_piece(self, &whole, update->bucket, 0);
        store_piece(self, &whole, binary(self, update->operation, old, value), 0);
    }
}

/* A lane that is off updates a spare bucket of its own, which costs less than a branch that is hard to guess. */
static void update_lane_by_lane(Legalizer *self, const Update *update)
{
    Value mask = update->access.mask;
    if (value_is_constant(self->fn, mask)) {
        update_lanes(self, update);
        return;
    }
    Value is_any_on = build_op(&self->builder, OP_REDUCE_OR, TYPE_I1, 0, mask, 0, 0), rest = open_region(self);
    Block join = begin_if(self, is_any_on);
    update_lanes(self, update);
    end_if(self, join, 0, 0);
    close_region(self, rest);
}

/* Totals. They are formed in lanes of type `work`, which may be wider than the buckets. */

/* The lanes that are on, before each lane, and at its address. */
static Value find_conflicts(Legalizer *self, const Update *update, Type work)
{
    IndexedAccess access = update->access;
    Value keys = resize(self, work, access.indices, true);
    if (type_width(type_of(self, access.indices)) == type_width(address_integer(self)))
        keys = binary_int(self, OP_MUL, keys, (int64_t)access.stride); /* Unequal indices may wrap to one address. */
    Value conflicts = unary(self, OP_CONFLICTS, keys);
    if (value_is_all_ones(self->fn, access.mask))
        return conflicts;
    Value bits = resize(self, type_element(work), cast(self, OP_BITCAST, type_int(update->lanes), access.mask), false);
    return binary(self, OP_AND, conflicts, build_splat(&self->builder, work, bits));
}

/* Each lane points to the nearest earlier one of its bucket. Every step takes that one's total and its pointer, and so
 * doubles what the lane covers. */
static Value total_along_links(Legalizer *self, Op operation, Value totals, Value conflicts)
{
    Type work = type_of(self, totals);
    Value leading_zeros = unary(self, OP_CTLZ, conflicts);
    Value links = binary(self, OP_SUB, integer(self, work, type_width(work) - 1), leading_zeros);
    for (uint32_t covered = 1; covered < type_lanes(work); covered *= 2) {
        Value has_link = compare_int(self, ICMP_SGT, links, -1);
        totals =
            choose(self, has_link, binary(self, operation, totals, binary(self, OP_PERMUTE, totals, links)), totals);
        links = choose(self, has_link, binary(self, OP_PERMUTE, links, links), links);
    }
    return totals;
}

static Value running_totals(Legalizer *self, const Update *update, Type work)
{
    Op operation = update->operation;
    Value values = update->access.data;
    Type type = with_width(work, type_width(update->bucket));
    bool is_uniform = !type_is_vector(type_of(self, values));
    if (is_uniform && operation != OP_ADD && operation != OP_UADD_SAT && operation != OP_XOR)
        return build_splat(&self->builder, type, values); /* Twice is the same as once. */
    bool is_signed = operation == OP_SMIN || operation == OP_SMAX;
    values = resize(self, is_uniform ? type_element(work) : work, values, is_signed);
    values = is_uniform ? build_splat(&self->builder, work, values) : values;
    /* Wider lanes cannot overflow, so they saturate once, at the end. */
    bool clamps = operation == OP_UADD_SAT && work != type;
    Value conflicts = find_conflicts(self, update, work), totals;
    if (is_uniform && (clamps || operation == OP_ADD))
        totals = binary(self, OP_MUL, binary_int(self, OP_ADD, unary(self, OP_CTPOP, conflicts), 1), values);
    else
        totals = total_along_links(self, clamps ? OP_ADD : operation, values, conflicts);
    if (clamps)
        totals = binary_int(self, OP_UMIN, totals, (int64_t)low_mask(type_width(type)));
    return resize(self, type, totals, false);
}

static void update_at_once(Legalizer *self, const Update *update, Type work)
{
    IndexedAccess access = update->access;
    Value totals = running_totals(self, update, work);
    Type type = type_of(self, totals);
    Value operands[] = {access.base, access.indices, access.mask, constant_poison(self->fn, type),
                        operand_of(self, update->inst, 4)};
    Inst gather = piece_shape(update->inst, OP_INDEXED_LOAD, type, 0);
    Inst scatter = piece_shape(update->inst, OP_INDEXED_STORE, TYPE_VOID, 0);
    operands[3] = binary(self, update->operation, build_inst(&self->builder, &gather, operands), totals);
    build_inst(&self->builder, &scatter, operands);
}

/* The type to find conflicts in, for as many lanes at a time as it has; void to go lane by lane. */
static Type choose_work_type(const Legalizer *self, const Update *update)
{
    uint32_t bits = type_width(update->bucket), size = bits / 8;
    uint32_t width = MAX(MAX(bits, type_width(type_of(self, update->access.indices))), 32);
    bool may_overlap_in_part = 1U << MIN(update->inst->detail, 8) < size && update->access.stride < size;
    if (bits < 8 || !is_power_of_two(bits) || width > 64 || !is_power_of_two(update->lanes) || may_overlap_in_part ||
        update->access.stride >> 32 || update->lanes * width < self->least_vector_bits || !self->most_vector_bits)
        return TYPE_VOID;
    /* With no branches to save, single updates are faster on every CPU that has been measured. */
    if (value_is_constant(self->fn, update->access.mask) && !self->context->forces_histograms)
        return TYPE_VOID;
    Type work = type_vector(type_int(width), MIN(update->lanes, self->most_vector_bits / width));
    return target_supports(self, OP_CONFLICTS, work, work) && target_supports(self, OP_PERMUTE, work, work) ? work
                                                                                                            : TYPE_VOID;
}

static Update slice_update(Legalizer *self, Update update, uint32_t first, uint32_t count)
{
    IndexedAccess *access = &update.access;
    access->indices = slice_lanes(self, access->indices, first, count, 0);
    access->mask = slice_lanes(self, access->mask, first, count, 0);
    if (type_is_vector(type_of(self, access->data)))
        access->data = slice_lanes(self, access->data, first, count, 0);
    update.lanes = count;
    return update;
}

Value lower_histogram(Legalizer *self, const Inst *inst)
{
    IndexedAccess access = indexed_access(self->fn, inst);
    if (type_is_scalable(type_of(self, access.indices)))
        return lower_scalable_histogram(self, inst);
    if (access_as_scalable(self, inst))
        return done(self);
    Update update = {inst, access, (Op)self->fn->insts[operand_of(self, inst, 5)].bits,
                     type_element(type_of(self, access.data)), type_lanes(type_of(self, access.indices))};
    Type work = choose_work_type(self, &update);
    if (!work)
        update_lane_by_lane(self, &update);
    for (uint32_t first = 0; work && first < update.lanes; first += type_lanes(work)) {
        Update slice = slice_update(self, update, first, type_lanes(work));
        update_at_once(self, &slice, work);
    }
    return done(self);
}
