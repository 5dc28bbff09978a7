/* llvm/import/intrinsic_calls.h: what the files that translate calls of intrinsics share. */
#pragma once
#include "llvm/import/instructions.h"

static inline _Noreturn void reject(Importer *importer, const Call *call, const char *problem)
{
    import_fail(importer, "%s '%.*s'", problem, (int)call->intrinsic->name.length, call->intrinsic->name.bytes);
}

static inline void require(Importer *importer, const Call *call, bool is_valid)
{
    if (!is_valid)
        reject(importer, call, "wrong arguments or result for");
}

/* The arguments, which must be that many values. */
static inline const Value *arguments_of(Importer *importer, const Call *call, uint32_t count)
{
    require(importer, call, call->signature->count == count);
    for (uint32_t i = 1; i <= count; i++)
        require(importer, call, call->operands[i] != 0);
    return call->operands + 1;
}

static inline uint64_t immediate(Importer *importer, const Call *call, Value argument)
{
    const Inst *inst = draft_inst(importer, argument);
    if (inst->op != OP_CONST)
        reject(importer, call, "expected a constant argument for");
    return inst->bits;
}

/* lane_intrinsics.c */
Value import_interleave(Importer *importer, const Call *call);
Value import_deinterleave(Importer *importer, const Call *call);
Value import_splice(Importer *importer, const Call *call, bool counts_from_end);
Value import_first_active_index(Importer *importer, const Call *call);
Value import_last_active_lane(Importer *importer, const Call *call);
Value import_match(Importer *importer, const Call *call);
Value import_partial_float_sum(Importer *importer, const Call *call);

/* strict_floats.c */
#define CONSTRAINED_PREFIX "llvm.experimental.constrained."
Value import_strict(Importer *importer, const Call *call);
