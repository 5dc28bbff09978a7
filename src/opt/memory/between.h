/* opt/memory/between.h: bounded searches for what happens to memory on the way to an instruction. */
#pragma once
#include "analysis/alias.h"
#include "ir/dominators.h"

enum { MAX_BETWEEN = 96 };
enum { HUGE_FUNCTION = 200000 }; /* With more values than this, searches through memory give up sooner. */

/* The instructions that touch memory or mark a lifetime, on any path from one instruction to another. */
typedef struct Between {
    uint32_t count;
    uint64_t scopes_begun;
    Value insts[MAX_BETWEEN];
} Between;

static inline bool op_concerns_memory(unsigned op)
{
    return op_has(op, TRAIT_READS | TRAIT_WRITES) || op == OP_LIFETIME_START || op == OP_LIFETIME_END;
}

/* `from` dominates `to`. Neither is listed, unless `to` is in a cycle without `from`. False if the way is too long. */
bool list_between(const Func *fn, Value from, Value to, Between *between);
/* Whether any of them may have one of the effects. */
bool between_may_affect(AliasAnalysis *analysis, const Between *between, const MemoryLocation *location,
                        unsigned effects);
/* The last instruction to write the location on every path to `before`, or else its alloca; 0 if there is no such one
 * nearby. `between` gets what follows it. */
Value find_last_writer(AliasAnalysis *analysis, const Dominators *tree, const MemoryLocation *location, Value before,
                       Between *between);
