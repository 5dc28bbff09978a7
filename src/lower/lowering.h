/* lower/lowering.h: what a back end tells the legalizer, and what it gets back.
 *
 * After legalize() every value has a type that Lowering.has_type accepts, and every instruction is a row of the
 * target's table, one that Lowering.supports accepted, one that Lowering.lower kept, or one of those that are never
 * asked about:
 *
 *     PHI, FREEZE, EXTRACT, BITCAST (no pointers; scalar to scalar, or vector to vector), scalar TRUNC, ZEXT and SEXT,
 *     LOAD and STORE that are not atomic, FENCE, scalar PTRADD, PTRTOINT and INTTOPTR (at the pointer's width),
 *     THREAD_ADDRESS, THREAD_POINTER, ALLOCA, DYNAMIC_ALLOCA, LIFETIME_START, LIFETIME_END, PREFETCH, CALL and all that
 *     follows it in ops.def except VA_END and RESUME. Their operands may be any constant of a legal type.
 *
 * Scalars. The bits of a register above an i8 or i16 mean nothing. An i1 is always exactly 0 or 1. It is made only by
 * ICMP, FCMP, EXTRACT (of a flag), TRUNC (which must clear the other bits, unless FLAG_NUW), AND, OR, XOR, SELECT, PHI,
 * FREEZE and constants, and is read only by those five, ZEXT, SEXT, BRANCH and as a carry. FCMP is never always true or
 * false. A 16-bit float that the target lacks is carried as an i16. A float type may be legal although no arithmetic on
 * it is supported: that becomes library calls, or is done in f32 if the type has 16 bits.
 *
 * Vectors. No lane is a pointer or an i1. A mask is an integer vector whose lanes are all ones or all zeros: ICMP and
 * FCMP give one of their operands' shape, and SELECT and the masked accesses take one of their data's shape. (SELECT
 * may also have a scalar condition.) Spare lanes hold anything, but are off in the mask of an access and are never
 * divided by. TRUNC, ZEXT, SEXT, FPTRUNC and FPEXT become NARROW and the *_LOW operations of ops.def, and other
 * conversions keep the lane width. A SHUFFLE's operands have its own type. EXTRACT_SUBVECTOR and INSERT_SUBVECTOR move
 * an aligned half of a vector. Lane indices are constants in range, of type i32. GATHER and SCATTER become INDEXED_LOAD
 * and INDEXED_STORE, whose indices have 32 bits or a pointer's, and whose stride is 1, 2, 4 or 8. Reductions,
 * STEP_VECTOR, VECTOR_REVERSE and ACTIVE_LANE_MASK are spelled out, but see REDUCE_* under Lowering.supports.
 * A MOVE_MASK of over 64 lanes gives those from number `bits` on. The operands of UDOT, SDOT and USDOT have the size of
 * their result, and a and b narrower lanes.
 *
 * Masks. With Target.has_mask_registers, a mask is instead a vector of i1, with as many lanes as a legal vector and at
 * most 64. It is made by ICMP, FCMP, BITS_TO_MASK, SLICE_MASK, JOIN_MASKS, AND, OR, XOR, PHI, FREEZE and constants
 * other than undef, and read by those, SELECT, SEXT, MOVE_MASK, COMPRESS, EXPAND and the masked accesses. That holds
 * only from Lowering.combine on: the hooks before it see masks as lanes, whatever the target.
 *
 * Scalable vectors. One with fewer lanes than fill a register is legal too: each lane has an equal share of the
 * register, and is in its low bits. Masks are vectors of i1, and casts keep their lanes. EXTRACT_SUBVECTOR takes a
 * half, or a whole fixed vector from the start, and INSERT_SUBVECTOR only puts such a one into poison. Lane indices are
 * any i64, but of a mask only lane 0 is read. Lanes that are off in a load or in COMPRESS are zero. A stride is 1 or
 * the size of an element. What moves lanes, makes or reduces masks, or accesses memory is not asked about, unless the
 * hardware may lack it: RUNNING_COUNT, COMPRESS and the dot products.
 *
 * Aggregates. Only calls, LANDING_PAD, the overflow and carry operations, CMPXCHG and *_PAIR have a struct type.
 * It is flat, its members are legal, and only EXTRACT, which may stand in any block, reads it.
 *
 * Calls. Func.signature and those of calls list legal parts, in order, none of them an i1; a Global's is left alone.
 * Several results are a flat struct, and RETURN has an operand for each. Results that do not fit registers go through a
 * new first parameter with PARAM_SRET. Parts of one integer come low first, with PARAM_HAS_NEXT_PART and
 * PARAM_IS_LATER_PART. The parts of a scalar or vector that is not legal have its type in `pointee`, and those of an
 * aggregate PARAM_IS_MEMBER. Extension for zeroext and signext has been done. An illegal 16-bit float travels in the
 * low bits of an f32. Inline assembly keeps one part for each operand and result, or two for an i128. The first VA_ARG
 * of an integer of several words has a `detail` of 1.
 *
 * Jumps. A SWITCH is a jump table. It has two operands: an index as wide as a pointer, which is in range, and the
 * constant number of entries. Its successors are distinct, and entry i goes to successor number mask[i]; see below.
 * There is at most one INDIRECT_JUMP, and each of its targets has no other predecessor and no phis. */
#pragma once
#include "ir/builder.h"
#include "target/target.h"

/* Records of so many fields, which lie at `address`. Each field fills the first lanes of a vector. */
typedef struct FieldAccess {
    Value address;
    Type type; /* Legal. */
    uint32_t field_count, record_count;
    const Value *stored; /* Null for a load, which gives a struct. */
} FieldAccess;

struct Lowering {
    /* For scalars, and vectors other than scalable masks. Only integer widths from 8 and lane counts that are powers of
     * two are asked about. i8 up to Target.register_bits must be legal. If one vector of a size is, so are those of i8
     * to i64 lanes. */
    bool (*has_type)(const Target *target, Type type);

    /* Whether the selector takes an instruction with the op, type, flags, detail and access of `shape`, whatever its
     * operands are. `operand` is the type of the first operand that is not an address; for SELECT, of the condition;
     * for a reduction, of the vector.
     * All types are legal. Before an INDEXED_STORE is made, it is asked about with the type of its data. For an RMW,
     * shape->uses is 0 if the old value is not needed.
     *
     * Anything may be refused but: scalar ADD, SUB, MUL, AND, OR, XOR, shifts, ICMP, SELECT and signed conversions on
     * integers of 32 bits and more; the logic of i1; vector AND, OR, XOR, the subvector operations, EXTRACT_LANE and
     * INSERT_LANE on the smallest vectors, and 4- and 8-byte LOAD_LOW and STORE_LOW; and atomic LOAD, STORE and CMPXCHG
     * on integers and pointers. Narrow integers are promoted, missing predicates made from others, and the rest
     * expanded, unrolled lane by lane or left to the library. A REDUCE_* is asked about for one whole register, before
     * shuffles are used. */
    bool (*supports)(const Target *target, const Inst *shape, Type operand);

    /* Tried on each instruction of legal types that `supports` refused, before any generic expansion; may be null.
     * Returns 0 to leave it to those, `v` itself to keep it after all (a shift by a splat, say), or a replacement.
     * Whatever it builds is legalized in turn, so it may use any type and operation, <4 x i1> included, as well as
     * table rows on legal types. For an instruction without a value, any other nonzero result says that it is done. */
    Folder *lower;
    /* The same for a CALL of a function with Global.target_intrinsic, whatever its types; 0 reports it as unsupported.
     */
    Folder *lower_intrinsic;
    /* Each is applied to every instruction, users before what they use, and may be null. What they build must be legal
     * already, and is folded by the same folder. `combine` is skipped at -O0. */
    Folder *combine, *select;
    /* Builds the one row that does it; 0 if there is none. May be null. */
    Value (*access_fields)(Builder *builder, const FieldAccess *access);
    /* A legal vector of floats whose lane i, in the lower half, is the sum of lanes 2i and 2i + 1. May be null. */
    Value (*add_neighbours)(Builder *builder, Value vector);
    /* For a legal vector: the lane at an index as wide as a pointer, which must not trap if that is out of range; and,
     * as an i32, how many bytes of a mask are on. Each may be null. */
    Value (*extract_variable_lane)(Builder *builder, Value vector, Value index);
    Value (*count_mask_bytes)(Builder *builder, Value mask);

    /* Gives a struct of two legal vectors: the bytes or halfwords of one, extended to twice their width. May be null.
     */
    Value (*extend_register)(Builder *builder, Value vector, bool is_signed);
    /* Rewrites a function with vectors while they still have any type. It may use table rows. Skipped at -O0, or null.
     */
    void (*prepare_vectors)(Func *fn, const PassContext *context);

    /* Whether these legal parts can all be returned in registers. */
    bool (*results_fit_registers)(const Target *target, const Type *parts, uint32_t count);
    /* What the target calls a function of libgcc or libm. May be null. */
    const char *(*library_name)(const char *name, Arena *arena);
    uint8_t widest_integer_bits; /* If pairs of registers make that more than Target.register_bits; otherwise 0. */
    uint8_t extended_argument_bits, extended_result_bits; /* The least width after zeroext or signext. */
    /* Whether LLVM has vectors of 64 bits here. Narrow lanes then grow only to that size, and a lone one is an f64. */
    bool passes_short_vectors;
    /* Vectors of under half a register, and all vectors on a CPU with none, go packed in words and their pairs. */
    bool passes_vectors_in_words;
    bool passes_clean_booleans;  /* An i1 is extended to a byte even without zeroext. */
    uint8_t inline_access_count; /* A block operation that needs more stores than this is a call. */
    bool has_jump_tables;
    bool has_float_environment; /* It selects PINNED, GET_ROUNDING and SET_ROUNDING. */
    bool has_full_assembly;     /* `asm goto`, and operands that take several registers. */
    /* Another compiler picks the instructions, so division by constants stays as it is. So do switches and calls,
     * whatever their types. Integers of under 32 bits need not be legal. */
    bool is_for_driver;
    bool counts_bits_slowly;  /* A CTPOP of scalars takes longer than a load. */
    bool moves_any_low_bytes; /* LOAD_LOW and STORE_LOW take every size. */
    bool moves_lanes_slowly;  /* One lane costs about as much as all at once, so none is moved behind a branch. */
    bool has_full_nans;       /* Arithmetic gives a NaN whose low bits are set. */
};

/* Runs just before selection, at every level. Ends by applying `combine` and `select` and deleting dead code. The
 * function has no unreachable blocks, before or after. If its result is void, as in a fragment to be priced, its RETURN
 * may still have operands: these become their registers, whatever the calling convention. */
FunctionPass legalize;

/* For the four folders above, whose builders also have the target's `features`. */
const PassContext *lowering_context(const Builder *builder);

/* Half 0 or 1 of a legal vector, and a vector from its halves, of which `high` may be 0 for poison. */
Value lowering_half(Builder *builder, Value vector, uint32_t which);
Value lowering_join(Builder *builder, Value low, Value high);
/* For `combine`: makes an EXTRACT_LANE, EXTRACT_SUBVECTOR or widening *_LOW of part of a load read just that part. */
Folder lowering_narrow_load;

/* For `lower`: an FSHL or FSHR as a shuffle, if it rotates by whole bytes. */
Folder lowering_rotate_by_bytes;

/* The one way into a block that is a loop; otherwise 0. */
Block entry_of_lone_loop(const Func *fn, Block b);

static inline bool type_is_short_float(Type type)
{
    return type_is_float(type) && type_width(type) == 16;
}

/* Whether its result or an operand is a scalable vector. */
static inline bool is_scalable_code(const Func *fn, const Inst *inst)
{
    const Value *operands = inst_operands(fn, inst);
    for (uint32_t i = 0; i < inst->count; i++) {
        if (type_is_scalable(func_type(fn, operands[i])))
            return true;
    }
    return type_is_scalable(inst->type);
}

typedef struct IndexedAccess {
    Value base, indices, mask, data;
    uint64_t stride;
} IndexedAccess;

static inline IndexedAccess indexed_access(const Func *fn, const Inst *inst)
{
    const Value *operands = inst_operands(fn, inst);
    return (IndexedAccess){operands[0], operands[1], operands[2], operands[3], fn->insts[operands[4]].bits};
}

static inline uint32_t jump_table_size(const Func *fn, Value jump)
{
    return (uint32_t)fn->insts[func_operand(fn, jump, 1)].bits;
}
