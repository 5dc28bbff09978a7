/* lower/block_operations.c: memcpy, memmove and memset become a few loads and stores, a call, or a loop. */
#include "ir/known_bits.h"
#include "lower/legalizer.h"

typedef struct Piece {
    uint32_t offset, size;
    Value value;
} Piece;

static uint32_t widest_access(const Legalizer *self)
{
    uint32_t vector_bits = MIN(self->most_vector_bits, target_streaming_bits(self->context->target));
    bool avoids_vectors = self->fn->signature->attributes & FUNCTION_NOIMPLICITFLOAT;
    return (avoids_vectors ? self->word_bits : MAX(vector_bits, self->word_bits)) / 8;
}

static uint32_t widest_aligned_access(const Legalizer *self, const Inst *inst)
{
    return 1U << MIN(inst->detail, log2_floor(self->word_bits / 8));
}

static Type piece_type(const Legalizer *self, uint32_t size)
{
    return size * 8 <= self->word_bits ? type_int(size * 8) : type_vector(TYPE_I8, size);
}

/* The last piece may overlap the one before. Returns their number, or one more than `limit`. */
static uint32_t plan_pieces(const Legalizer *self, const Inst *inst, uint64_t length, Piece *pieces, uint32_t limit)
{
    bool must_align = self->context->target->forbids_misaligned_accesses;
    uint32_t widest = must_align ? widest_aligned_access(self, inst) : widest_access(self), count = 0;
    for (uint64_t offset = 0; offset < length; count++) {
        if (count == limit)
            return limit + 1;
        uint64_t rest = MIN(length - offset, widest);
        uint32_t size = 1U << log2_ceiling(rest);
        if (size > length || must_align || inst->flags & FLAG_VOLATILE)
            size = 1U << log2_floor(rest);
        while (!is_legal_type(self, piece_type(self, size)))
            size /= 2;
        pieces[count] = (Piece){(uint32_t)MIN(offset, length - size), size, 0};
        offset += size;
    }
    return count;
}

/* The same with whole vectors, which need no alignment, or a part of one. Leaves `pieces` alone if it fails. */
static uint32_t plan_vector_pieces(const Legalizer *self, const Inst *inst, uint64_t length, Piece *pieces,
                                   uint32_t limit)
{
    uint32_t widest = widest_access(self), count = 0;
    if (widest * 8 <= self->word_bits || length * 8 <= self->word_bits || length > (uint64_t)limit * widest ||
        inst->flags & FLAG_VOLATILE)
        return limit + 1;
    uint32_t size = (uint32_t)MIN(length, widest);
    for (uint64_t offset = 0; offset < length; offset += size)
        pieces[count++] = (Piece){(uint32_t)MIN(offset, length - size), size, 0};
    return count;
}

static Value repeated_byte(Legalizer *self, Value byte, Type type)
{
    if (type_is_vector(type))
        return build_splat(&self->builder, type, byte);
    Value word = binary_int(self, OP_MUL, cast(self, OP_ZEXT, self->word, byte), (int64_t)(UINT64_MAX / 255));
    return type == TYPE_I8 ? byte : cast(self, OP_TRUNC, type, word);
}

static void move_pieces(Legalizer *self, const Inst *inst, Piece *pieces, uint32_t count)
{
    Inst source = *inst;
    source.args[0] = inst->args[1];
    /* A move reads everything first. A copy reads a few pieces ahead, so that loads need not wait for stores. */
    uint32_t batch = inst->op == OP_MEMMOVE ? count : 4;
    for (uint32_t first = 0; first < count; first += batch) {
        uint32_t end = MIN(count, first + batch);
        for (uint32_t i = first; i < end; i++) {
            Type type = piece_type(self, pieces[i].size);
            pieces[i].value = inst->op == OP_MEMSET ? repeated_byte(self, inst->args[1], type)
                                                    : load_piece(self, &source, type, pieces[i].offset);
        }
        for (uint32_t i = first; i < end; i++)
            store_piece(self, inst, pieces[i].value, pieces[i].offset);
    }
}

/* The most bytes that one access can move, and that divide the length. */
static uint32_t step_of_loop(const Legalizer *self, const Inst *inst, Value length)
{
    uint32_t size = 1U << MIN(trailing_zeros(~known_bits(self->fn, length).zeros), 31);
    if (self->context->target->forbids_misaligned_accesses)
        return MIN(size, widest_aligned_access(self, inst));
    size = MIN(size, widest_access(self));
    while (size > 1 && !is_legal_type(self, piece_type(self, size)))
        size /= 2;
    return size;
}

/* From the end if the source lies below the destination. */
static void move_in_loop(Legalizer *self, const Inst *inst, Value length)
{
    uint32_t size = step_of_loop(self, inst, length);
    Value piece = inst->args[1];
    if (inst->op == OP_MEMSET && size > 1)
        piece = repeated_byte(self, piece, piece_type(self, size));
    Value zero = integer(self, type_of(self, length), 0), rest = open_region(self);
    Block join = begin_if(self, compare(self, ICMP_NE, length, zero));
    InlineLoop loop = begin_loop(self, &zero, 1);
    Value index = loop.variables[0], next = binary_int(self, OP_ADD, index, size);
    if (inst->op == OP_MEMMOVE) {
        Value from_end = binary(self, OP_SUB, length, next);
        Value to = inst->args[0], from = inst->args[1];
        if (type_of(self, to) != type_of(self, from)) {
            to = cast(self, OP_ADDRSPACECAST, TYPE_PTR, to);
            from = cast(self, OP_ADDRSPACECAST, TYPE_PTR, from);
        }
        index = choose(self, compare(self, ICMP_ULT, from, to), from_end, index);
    }
    Inst access = *inst;
    access.detail = MIN(inst->detail, log2_floor(size)) & 0xff;
    if (inst->op != OP_MEMSET) {
        access.args[0] = build_ptradd(&self->builder, inst->args[1], index, 1, 0);
        piece = load_piece(self, &access, piece_type(self, size), 0);
    }
    access.args[0] = build_ptradd(&self->builder, inst->args[0], index, 1, 0);
    store_piece(self, &access, piece, 0);
    end_loop(self, &loop, &next, compare(self, ICMP_NE, next, length));
    end_if(self, join, 0, 0);
    close_region(self, rest);
}

Value lower_block_operation(Legalizer *self, const Inst *inst)
{
    enum { MAX_PIECES = 64 };
    bool avoids_call = inst->access->facts & ACCESS_NEVER_CALL || self->context->target->forbids_library_calls;
    uint64_t known_length;
    if (value_as_unsigned(self->fn, inst->args[2], &known_length)) {
        Piece pieces[MAX_PIECES];
        uint32_t limit = self->lowering->inline_access_count;
        limit = avoids_call ? MAX_PIECES : MIN(self->context->for_size ? limit / 2 : limit, MAX_PIECES);
        uint32_t count = plan_pieces(self, inst, known_length, pieces, limit);
        if (count > MIN(limit, self->lowering->inline_access_count) && self->lowering->moves_any_low_bytes) {
            uint32_t vector_count = plan_vector_pieces(self, inst, known_length, pieces, limit);
            count = MIN(count, vector_count);
        }
        if (count <= limit) {
            move_pieces(self, inst, pieces, count);
            return done(self);
        }
    }
    Value arguments[] = {inst->args[0], inst->args[1], resize(self, address_integer(self), inst->args[2], false)};
    if (avoids_call) {
        move_in_loop(self, inst, arguments[2]);
        return done(self);
    }
    if (inst->op == OP_MEMSET)
        arguments[1] = cast(self, OP_ZEXT, TYPE_I32, arguments[1]);
    const char *name = inst->op == OP_MEMSET ? "memset" : inst->op == OP_MEMCPY ? "memcpy" : "memmove";
    call_library(self, name, TYPE_PTR, arguments, 3, 0);
    return done(self);
}
