/* lower/legalizer.h: what the files of the legalizer share.
 *
 * Legalization is one folder. Whatever is built through it, of any type, comes back legal, so an expansion may use any
 * operation that is simpler than its own. A value of an illegal type is a constant or a bundle: an AGGREGATE of that
 * type, in no block, which holds
 *   - the members of a struct or an array;
 *   - one carrier, if the lanes are illegal: an i24 rides in an i32, a half in an i16, <4 x ptr> in <4 x i64>, and
 *     <4 x i1> in <4 x iN> for any N. The bits that a carrier has to spare hold anything; or else
 *   - parts: the words of a wide integer, or the registers of a vector, low first.
 * Only legal instructions reach a block, and the bundles are thrown away at the end.
 *
 * The lower_* and expand_* functions take a copy of an instruction and return its replacement, or 0 if they have none.
 */
#pragma once
#include "base/map.h"
#include "lower/lowering.h"

typedef struct Legalizer {
    Builder builder; /* First, so that a folder finds the rest. */
    Func *fn;
    const PassContext *context;
    const Lowering *lowering;
    Arena *scratch;
    Type word; /* The widest legal integer. */
    uint32_t word_bits;
    uint32_t least_vector_bits, most_vector_bits; /* Both 0 if no vector is legal. */

    Value current;             /* The input's instruction that is being replaced. */
    unsigned wanted_mask_bits; /* The lane width that the neighbours of its mask use, or 0. */
    IndexVector bundles;
    struct RecentResult *recent_results;
    struct PermutationTable *permutation_tables;
    struct Records *records;
    IntMap leading_counts; /* By the bundle of a counted_mask. */
    Value temporary;
    Value result_address;   /* The parameter through which the function's own results go, if any... */
    Value forwarded_result; /* ...and the last result that a `musttail` call has left there already. */
    bool may_have_unreachable_blocks;
    uint64_t most_values; /* That the function may grow to. */
} Legalizer;

/* Shorthands for building. */

static inline Type type_of(const Legalizer *self, Value v)
{
    return self->fn->insts[v].type;
}

static inline Value operand_of(const Legalizer *self, const Inst *inst, uint32_t index)
{
    return inst_operands(self->fn, inst)[index];
}

static inline Value integer(Legalizer *self, Type type, int64_t value)
{
    return constant_int(self->fn, type, value);
}

static inline Value unary(Legalizer *self, Op op, Value operand)
{
    return build_unary(&self->builder, op, operand);
}

static inline Value binary(Legalizer *self, Op op, Value left, Value right)
{
    return build_binary(&self->builder, op, left, right);
}

static inline Value binary_int(Legalizer *self, Op op, Value left, int64_t right)
{
    return build_binary_int(&self->builder, op, left, right);
}

static inline Value compare(Legalizer *self, unsigned predicate, Value left, Value right)
{
    return build_compare(&self->builder, predicate, left, right);
}

static inline Value compare_int(Legalizer *self, unsigned predicate, Value left, int64_t right)
{
    return compare(self, predicate, left, integer(self, type_of(self, left), right));
}

static inline Value choose(Legalizer *self, Value condition, Value if_true, Value if_false)
{
    return build_select(&self->builder, condition, if_true, if_false);
}

static inline Value cast(Legalizer *self, Op op, Type type, Value operand)
{
    return build_cast(&self->builder, op, type, operand);
}

static inline Value resize(Legalizer *self, Type type, Value operand, bool is_signed)
{
    return build_resize(&self->builder, type, operand, is_signed);
}

static inline Value extract(Legalizer *self, Value aggregate, uint32_t index)
{
    return build_extract(&self->builder, aggregate, index);
}

static inline Value lane_of(Legalizer *self, Value vector, uint32_t lane)
{
    Type element = type_element(type_of(self, vector));
    return build_op(&self->builder, OP_EXTRACT_LANE, element, 0, vector, integer(self, TYPE_I32, lane), 0);
}

static inline Value with_lane(Legalizer *self, Value vector, Value scalar, uint32_t lane)
{
    Value index = integer(self, TYPE_I32, lane);
    return build_op(&self->builder, OP_INSERT_LANE, type_of(self, vector), 0, vector, scalar, index);
}

static inline Value negate(Legalizer *self, Value operand)
{
    return binary(self, OP_SUB, integer(self, type_of(self, operand), 0), operand);
}

/* 0 or -1. */
static inline Value sign_of(Legalizer *self, Value operand)
{
    return binary_int(self, OP_ASHR, operand, type_width(type_of(self, operand)) - 1);
}

static inline Value offset_by(Legalizer *self, Value address, uint64_t bytes)
{
    return build_offset(&self->builder, address, (int64_t)bytes, 0);
}

static inline Type with_width(Type shape, uint32_t width)
{
    return type_with_element(shape, type_int(width));
}

/* The same bits as integers. */
static inline Value as_integer(Legalizer *self, Value floating)
{
    return cast(self, OP_BITCAST, with_width(type_of(self, floating), type_width(type_of(self, floating))), floating);
}

static inline Type address_integer(const Legalizer *self)
{
    return type_int(self->fn->module->layout.pointer_bits);
}

/* What an instruction without a value is replaced by, once its work has been built. */
static inline Value done(Legalizer *self)
{
    return constant_zero(self->fn, TYPE_I1);
}

static inline bool type_is_mask(Type type)
{
    return type_is_vector(type) && type_element(type) == TYPE_I1;
}

/* bundles.c */

typedef struct Split {
    Type part;
    uint32_t count;
} Split;

bool is_uncommon_legal_type(const Legalizer *self, Type type);

static inline bool is_legal_type(const Legalizer *self, Type type)
{
    return type == TYPE_VOID || type == TYPE_PTR || type == TYPE_I32 || type == TYPE_I1 || type == self->word ||
           is_uncommon_legal_type(self, type);
}

/* A located error if there is none so wide. */
void check_growth(const Legalizer *self);
Type integer_type(const Legalizer *self, uint32_t width);
/* Whether a vector's parts are its lanes. */
bool is_scalarized(const Legalizer *self, Type vector);
/* The type itself if it needs no carrier. A mask's is the one that suits the current instruction. */
Type carrier_type(const Legalizer *self, Type type);
bool needs_carrier(const Legalizer *self, Type type);
/* For a type that needs no carrier. A legal one is its own only part. */
Split split_type(const Legalizer *self, Type type);
Value bundle(Legalizer *self, Type type, const Value *contents, uint32_t count);
Value bundle_pair(Legalizer *self, Type type, Value first, Value second);
Value constant_carrier(Legalizer *self, Value v, Type type);
Value carrier_of(Legalizer *self, Value v);
Value from_carrier(Legalizer *self, Type type, Value carrier);
Value part_of(Legalizer *self, Value v, uint32_t index);
/* A copy that the caller may change. */
Value *parts_of(Legalizer *self, Value v);
Value from_parts(Legalizer *self, Type type, const Value *parts);
Value *new_values(Legalizer *self, uint32_t count);
/* A phi of any type. Operands are set once their blocks have ended. */
Value begin_phi(Legalizer *self, Block block, Type type);
void set_phi_operand(Legalizer *self, Value phi, Block block, uint32_t index, Value operand);

/* building.c */

/* The same operation, with its flags, on other types. */
Value rebuild(Legalizer *self, const Inst *inst, Type type, Value first, Value second, Value third);
/* An integer in every lane with the bits from `low` up to, but without, `high`. */
Value bit_range(Legalizer *self, Type type, uint32_t low, uint32_t high);
/* A load or store of a piece of what `whole` accesses, `offset` bytes in. */
Inst piece_shape(const Inst *whole, Op op, Type type, uint64_t offset);
Value load_piece(Legalizer *self, const Inst *whole, Type type, uint64_t offset);
void store_piece(Legalizer *self, const Inst *whole, Value value, uint64_t offset);
/* Stack memory, good until the next call of this function. */
Value temporary_memory(Legalizer *self, uint64_t size, unsigned align_log2);
Value bitcast_through_memory(Legalizer *self, Type type, Value operand);
/* For a shuffle; every lane is poison. */
int32_t *new_mask(Legalizer *self, uint32_t count);
bool target_supports(const Legalizer *self, Op op, Type type, Type operand);
_Noreturn void fail_unsupported(const Legalizer *self, const Inst *inst);

/* Control flow is built between these two, which cut the block at the builder's position and join it up again. */
Value open_region(Legalizer *self);
void close_region(Legalizer *self, Value rest);
/* Inside a region: goes on in a block that runs only if `condition` holds, and returns where the paths meet. */
Block begin_if(Legalizer *self, Value condition);
/* Goes on at `join`. Merges the two values, unless they are 0. */
Value end_if(Legalizer *self, Block join, Value if_true, Value if_false);
/* Merges two more, straight after. */
Value merge_paths(Legalizer *self, Value if_true, Value if_false);

/* A loop that runs at least once, with variables that go from `initial` to `next`. */
enum { MAX_LOOP_VARIABLES = 4 };
typedef struct InlineLoop {
    Value rest, variables[MAX_LOOP_VARIABLES];
    Block header;
    uint32_t count;
} InlineLoop;

InlineLoop begin_loop(Legalizer *self, const Value *initial, uint32_t count);
void end_loop(Legalizer *self, const InlineLoop *loop, const Value *next, Value repeats);

/* identities.c */
Value fold_identities(Legalizer *self, Value v);

/* aggregates.c */
Value member_of(Legalizer *self, Value aggregate, uint32_t index);
/* Refuses the type of `v` if it is too big to take apart. The others here rely on that. */
void check_aggregate_size(const Legalizer *self, Value v, Type type);
uint32_t member_count(const Legalizer *self, Type aggregate);
Value lower_aggregate(Legalizer *self, const Inst *inst);

/* calls.c */
bool signature_is_legal(const Legalizer *self, const Signature *signature);
/* Sets the replacements of the parameters. Returns whether the function must be compacted, to number the new ones. */
bool lower_parameters(Legalizer *self, Value *replacements);
Value lower_call(Legalizer *self, Value call);
void lower_return(Legalizer *self, Value v, const Signature *original);
void lower_resume(Legalizer *self, Value v);

/* promotion.c */
/* Computes an integer operation in wider lanes. */
Value promote_operation(Legalizer *self, const Inst *inst, uint32_t width);
Value extend_with_anything(Legalizer *self, Type type, Value operand);
/* Goes through an integer as wide as the pointer. */
Value lower_address_conversion(Legalizer *self, const Inst *inst);
Value lower_odd_integer(Legalizer *self, const Inst *inst);
Value lower_boolean(Legalizer *self, const Inst *inst);

/* wide_integers.c, wide_arithmetic.c and short_floats.c */
Value lower_wide_integer(Legalizer *self, const Inst *inst);
Value lower_integer_access(Legalizer *self, const Inst *inst);
Value lower_wide_multiply(Legalizer *self, const Inst *inst);
Value lower_wide_division(Legalizer *self, const Inst *inst);
Value lower_wide_conversion(Legalizer *self, const Inst *inst);
Value lower_short_float(Legalizer *self, const Inst *inst);
/* Whether it is a half or a bfloat that the target can at most move and convert. */
bool lacks_short_arithmetic(const Legalizer *self, Type type);
/* Rounds the f32 that came of basic arithmetic on such. */
Value round_short_result(Legalizer *self, Type type, Value result);

/* strict_floats.c */
Value lower_strict(Legalizer *self, const Inst *inst);

/* float_sums.c: 0 if the general way with reductions is as good. */
Value expand_float_sum(Legalizer *self, const Inst *inst);

/* vectors.c */
Value lower_vector(Legalizer *self, const Inst *inst);
Value unroll_lanes(Legalizer *self, const Inst *inst);
/* 0 unless -vector-library has the operation. */
Value call_vector_library(Legalizer *self, const Inst *inst);
/* A lanewise operation on vectors that need no carrier and are split alike. */
Value compute_by_parts(Legalizer *self, const Inst *inst, Type type, Value first, Value second, Value third);
Value lower_pointer_operation(Legalizer *self, const Inst *inst);
/* 0, 1, 2... */
Value lane_numbers(Legalizer *self, Type type);

/* mask_counts.c, for a target with Lowering.count_mask_bytes. The first turns what only counts or tests the bits of a
 * mask into COUNT_LANES, FIRST_LANE and reductions, which the second lowers. The target must support FIRST_LANE of a
 * legal mask, as an i32. */
void recognize_mask_counts(Legalizer *self);
Value count_mask(Legalizer *self, const Inst *inst);

/* lanes.c, bitcasts.c, reductions.c, vector_memory.c and masked_memory.c */
Value lower_lane_operation(Legalizer *self, const Inst *inst);
Value assemble_lane_by_lane(Legalizer *self, const Inst *inst);
Value access_lane_in_half(Legalizer *self, const Inst *inst);
Value lower_vector_bitcast(Legalizer *self, const Inst *inst);
Value expand_reduction(Legalizer *self, const Inst *inst);
Value lower_vector_access(Legalizer *self, const Inst *inst);
Value lower_masked_access(Legalizer *self, const Inst *inst);
Value access_lane_by_lane(Legalizer *self, const Inst *inst);
/* The first `count` lanes of a legal mask stay as they are, and the rest are off. */
Value without_spare_lanes(Legalizer *self, Value mask, uint32_t count);
/* An i1, which is a constant for the lanes that are spare or fixed. `bits` starts as 0, and is made when needed. */
Value lane_is_on(Legalizer *self, Value mask, uint32_t lane, Value *bits);
/* If the target moves lanes slowly: points the lanes that are off at spare memory, turns all on, and returns true. */
bool avoid_lane_branches(Legalizer *self, IndexedAccess *access, Type element, unsigned align_log2);
Value address_of_lane(Legalizer *self, Value base, Value indices, uint64_t stride, uint32_t lane);

/* lanes.c: LLVM spells a SPLAT or a BUILD_VECTOR as inserts and shuffles, and its IR may come here unsimplified. */
void recognize_built_vectors(Legalizer *self);

/* variable_permutes.c, for a target that moves lanes slowly. */
void recognize_variable_permutes(Legalizer *self);

/* gathers.c: turns each GATHER, SCATTER and histogram into an indexed access, before the addresses are split. */
void index_scattered_accesses(Legalizer *self);

/* table_lookups.c: what replaces such a GATHER, not yet legal; or 0. */
Value look_up_small_table(Legalizer *self, Value gather, IndexedAccess access);

/* histograms.c */
Value lower_histogram(Legalizer *self, const Inst *inst);

/* tidy.c: shares, hoists and orders the vector instructions that are left at the very end. */
void tidy_vector_code(Func *fn, const Block *order, uint32_t block_count, Arena *scratch);

/* compression.c: a COMPRESS_STORE or EXPAND_LOAD, or 0 if it is better done lane by lane. */
Value lower_compact_access(Legalizer *self, const Inst *inst, Value data, Value mask);

/* whole_loads.c: the same for a MASKED_LOAD. */
Value load_whole_registers(Legalizer *self, const Inst *inst);

/* scalable/: see scalable.h there. */
bool is_legal_scalable_type(const Legalizer *self, Type type);
Split split_scalable_type(const Legalizer *self, Type type);
Value lower_vscale(Legalizer *self, const Inst *inst);
/* 0 if it is legal. */
Value lower_scalable(Legalizer *self, Value v);
/* A lanewise operation, by a loop. */
Value loop_over_lanes(Legalizer *self, const Inst *inst);
Value lower_scalable_histogram(Legalizer *self, const Inst *inst);
void recognize_field_accesses(Legalizer *self);
/* A masked or indexed access of fixed vectors, in the first lanes of scalable ones; or 0. */
Value access_as_scalable(Legalizer *self, const Inst *inst);

/* dot_products.c. A REDUCE_ADD of extended lanes, or of their products, is a dot product too. */
bool may_be_narrow_sum(const Legalizer *self, const Inst *sum);
void recognize_narrow_sums(Legalizer *self);
Value lower_dot_product(Legalizer *self, const Inst *inst);
Value expand_dot_product(Legalizer *self, const Inst *inst);

/* vector_casts.c */
Value lower_vector_cast(Legalizer *self, const Inst *inst);
/* One of the *_LOW operations, on a whole vector. */
Value convert_by_parts(Legalizer *self, Op op, Type type, Value operand);
Value expand_low_conversion(Legalizer *self, const Inst *inst);
Value expand_narrow(Legalizer *self, const Inst *inst);

/* shuffles.c */

/* A lane of a legal vector; the vector is 0 if any lane will do. */
typedef struct Origin {
    Value vector;
    uint32_t lane;
} Origin;

/* A legal vector with these lanes. Changes `origins`. */
Value gather_lanes(Legalizer *self, Type type, Origin *origins);
Value lower_shuffle(Legalizer *self, const Inst *inst);
Value lower_rearrangement(Legalizer *self, const Inst *inst);
/* `count` lanes from `first` on; those past the end come from `filler`, a constant splat, or are poison if that is 0.
 */
Value slice_lanes(Legalizer *self, Value vector, uint32_t first, uint32_t count, Value filler);
/* A vector made of the first `piece_lanes` lanes of each of some legal vectors. */
Value join_pieces(Legalizer *self, Type type, const Value *pieces, uint32_t piece_lanes);
/* A legal vector with one half replaced, unless `half` is 0. */
Value with_half(Builder *builder, Value vector, Value half, uint32_t which);

/* fields.c */
void note_wide_load(Legalizer *self, const Inst *load, Value vector, Value first_part);
void trace_loaded_fields(Legalizer *self, const Inst *shuffle, Origin *origins);
void note_interleaving(Legalizer *self, const Inst *shuffle, const Origin *origins, Value vector);
/* False if the store is still to be done. */
bool store_fields(Legalizer *self, const Inst *store);

/* masks.c */
/* By value: the lane width that most of a mask's producers and users work in, or 0. */
uint8_t *choose_mask_widths(Legalizer *self);
/* The lane width in which to combine the masks among these operands. The last is one. */
uint32_t common_mask_width(Legalizer *self, const Value *operands, uint32_t count);
/* A carrier with lanes of that width. */
Value mask_lanes(Legalizer *self, Value mask, uint32_t width);
/* The first `count` lanes, an i32 that is not more than all. Each width of its carrier is made afresh, from the numbers
 * of bytes, so that the target can see how far an access reaches. */
Value counted_mask(Legalizer *self, Type type, Value count);
Value lower_mask_operation(Legalizer *self, const Inst *inst);
Value mask_to_integer(Legalizer *self, Value mask);
Value integer_to_mask(Legalizer *self, Type type, Value bits);
Value expand_move_mask(Legalizer *self, const Inst *inst);

/* mask_bits.c, for a target with mask registers. */
enum { MAX_MASK_LANES = 64 };

static inline bool has_mask_registers(const Legalizer *self)
{
    return self->context->target->has_mask_registers;
}

/* A carrier of `type`, with the lanes of another from `first` on. */
Value regroup_mask(Legalizer *self, Value carrier, uint32_t first, Type type);
/* 0 if the shuffle is better done on lanes. */
Value shuffle_mask_bits(Legalizer *self, const Inst *inst);
/* Of a mask that fits a word, the first `count` lanes, which are not more than all. */
Value leading_lanes_mask(Legalizer *self, Type type, Value count);

/* mask_registers.c */
void move_masks_to_registers(Func *fn, const Block *order, uint32_t block_count, Arena *scratch);

/* operations.c */
/* Whether an instruction of a legal type may stay as it is, without asking Lowering.lower. */
bool is_legal_operation(const Legalizer *self, const Inst *inst);
bool target_accepts(const Legalizer *self, const Inst *inst);
Value lower_operation(Legalizer *self, Value v);
/* Spells an operation of any type out in simpler ones. */
Value expand_operation(Legalizer *self, Value v);

/* integer_operations.c, division.c, comparisons.c, floats.c, conversions.c and vector_operations.c */
Value expand_integer_operation(Legalizer *self, const Inst *inst);
Value expand_division_by_constant(Legalizer *self, const Inst *inst);
Value expand_comparison(Legalizer *self, const Inst *inst);
Value expand_select(Legalizer *self, const Inst *inst);
Value expand_float_operation(Legalizer *self, const Inst *inst);
Value expand_conversion(Legalizer *self, const Inst *inst);
Value expand_vector_operation(Legalizer *self, const Inst *inst);

/* library.c */
bool is_library_operation(unsigned op);
Value call_library(Legalizer *self, const char *name, Type result, const Value *arguments, uint32_t count,
                   MemoryPromise memory);
Value expand_to_library_call(Legalizer *self, const Inst *inst);

/* constant_queries.c and assembly_jumps.c: these run before all else. */
void answer_constant_queries(Func *fn, Arena *scratch);
void expose_assembly_jumps(Legalizer *self);

/* atomics.c, block_operations.c, switches.c and indirect_jumps.c */
Value lower_atomic(Legalizer *self, Value v);
Value lower_block_operation(Legalizer *self, const Inst *inst);
void lower_switch(Legalizer *self, Value v);
void merge_indirect_jumps(Func *fn, Arena *scratch);
