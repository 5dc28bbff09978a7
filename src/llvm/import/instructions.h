/* llvm/import/instructions.h: LLVM's instructions whose weft form differs. Each function adds to the draft and returns
 * the result, which may be an older value. They check what translation needs or hides; the verifier checks the rest. */
#pragma once
#include "llvm/import/draft.h"

extern const char *const rmw_operation_names[RMW_FMINIMUM + 1];

/* The InstFlags that LLVM lets this instruction carry. */
unsigned allowed_flags(Op op);
Type checked_member(Importer *importer, Type aggregate, uint64_t index);
/* What an index steps over in an array or a vector. */
Type indexed_element(Importer *importer, Type type);
unsigned checked_log2_alignment(Importer *importer, uint64_t bytes);

/* getelementptr, with the base and then the indices as operands. */
Value import_address(Importer *importer, Type indexed_type, const Value *operands, uint32_t count, unsigned flags);
Value import_cast(Importer *importer, Op op, Type type, unsigned flags, Value operand);
/* Truncates an integer, extends it with `extension`, or leaves it. */
Value import_resize(Importer *importer, Value v, Type type, Op extension);
Value import_compare(Importer *importer, unsigned predicate, unsigned flags, Value left, Value right);
Value import_extract_lane(Importer *importer, Value vector, Value index);
/* The mask is the id of a constant. */
Value import_shuffle(Importer *importer, Value first, Value second, uint64_t mask);
Value import_lane_shuffle(Importer *importer, Value first, Value second, const int32_t *mask, uint32_t lanes);
Value import_extract(Importer *importer, Value aggregate, const uint32_t *indices, uint32_t count);
Value import_insert(Importer *importer, Value aggregate, Value member, const uint32_t *indices, uint32_t count);

/* Below, an alignment is in bytes, and 0 stands for the default. `count` may be 0 for one element. */
Value import_alloca(Importer *importer, Type type, Value count, uint64_t alignment, uint64_t address_space);
/* An operation with a plain Access. */
Value import_access(Importer *importer, Op op, Type type, unsigned flags, uint64_t alignment, Value first, Value second,
                    Value third);
/* Gives such an operation the atomic part of its Access. */
void make_atomic(Importer *importer, Value v, const Access *atomic);

/* Pushes the operands that stand for a clause of a landing pad. */
void push_landing_clause(Importer *importer, Value clause, bool is_filter);

typedef struct Call {
    const Signature *signature;          /* Interned, unless the callee is one of LLVM's own intrinsics. */
    const Symbol *intrinsic;             /* If the callee is one. */
    Value *operands;                     /* The callee, 0 for an intrinsic; then the arguments, 0 for metadata. */
    uint32_t metadata[3], last_metadata; /* The first metadata arguments, and the last. */
    uint32_t metadata_count;
    Value token; /* Of its "convergencectrl" bundle, for DirectX; otherwise 0. */
    unsigned flags;
    TailKind tail;
    bool is_invoke, has_bundles; /* Any other bundles. */
} Call;

static inline void add_metadata_argument(Call *call, uint32_t node)
{
    if (call->metadata_count < COUNT_OF(call->metadata))
        call->metadata[call->metadata_count++] = node;
    call->last_metadata = node;
}

/* 0 if there is no result. */
Value import_call(Importer *importer, const Call *call);

/* Symbol.intrinsic for this name. */
uint16_t find_intrinsic(Importer *importer, Text name);
/* For import_call. */
Value import_intrinsic(Importer *importer, const Call *call);
