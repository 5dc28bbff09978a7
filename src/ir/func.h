/* ir/func.h: a function in SSA form, and the edits to its instructions.
 *
 * Values and blocks keep their indices until func_compact. Adding a value or a block may move its array: a pointer
 * taken earlier still reads the old copy, but must not be written through. Change operands only with the functions
 * here, which keep use counts and user lists exact. */
#pragma once
#include "ir/module.h"
#include "ir/op.h"

#include <assert.h>

typedef uint32_t Value; /* Index into Func.insts; 0 means none. */
typedef uint32_t Block; /* Index into Func.blocks; 0 means none. */

enum { ENTRY_BLOCK = 1, INLINE_OPERANDS = 3, MAX_OPERANDS = (1 << 24) - 1 };

typedef struct Inst {
    /* What it computes. Every pointer here is interned in the module, so this half can be copied between functions. */
    uint16_t op;
    uint16_t flags;
    Type type;
    Value args[INLINE_OPERANDS]; /* The operands, unused ones 0; or, if there are more, a slice of Func.extra. */
    uint32_t count : 24;         /* Of operands. */
    uint32_t detail : 8;         /* A predicate, log2 of an alignment, or as ops.def says. */
    union {
        uint64_t bits;
        int64_t stride;
        const uint64_t *words;
        Global *global;
        const InlineAssembly *assembly;
        const int32_t *mask;
        const Access *access;
        const Signature *signature;
        struct {
            uint32_t size;
            Type type; /* As declared; TYPE_VOID for plain bytes. */
        } slot;
    };
    /* Where it stands. */
    uint32_t uses;
    Block block; /* 0 for parameters and constants. */
    Value next, previous;
} Inst;
static_assert(sizeof(Inst) == 48, "four instructions to three cache lines");

/* One end of an edge. Two blocks may be joined by several edges; a phi then has the same operand for each. */
typedef struct Edge {
    Block block;     /* At the other end. */
    uint32_t index;  /* Of the other end, among that block's predecessors or successors. */
    uint32_t weight; /* Successors only: relative to the others. If all are 0, nothing is known. */
} Edge;

typedef struct BlockInfo {
    Value first, last; /* Phis, then the rest, then one terminator. Both are 0 in a deleted block. */
    uint32_t predecessor_count, successor_count;
    Edge *predecessors, *successors;
    uint32_t predecessor_capacity, successor_capacity;
    Global *label;        /* Set if its address is taken. Such a block is not copied, or merged into another. */
    LoopHints loop_hints; /* For the loop that it heads. */
} BlockInfo;

/* What a function has besides its code and signature. */
typedef struct FuncProperties {
    Global *personality;
    const char *cpu, *features, *tune_cpu; /* Interned; null if not given. */
    const SourceScope *source;
    const LaunchBounds *launch_bounds; /* Interned; null if none is given. */
    bool flushes_denormals;            /* Operations on f32 may take them for zero. */
    uint8_t frame_pointer;
    bool probes_stack;
    bool forbids_jump_tables; /* It asks for that, or a function that was inlined did. */
    bool is_postponed;        /* The pipeline has not optimized it yet, expecting to inline it. */
    uint8_t stack_protector;  /* A StackProtector. */
    uint8_t scope_count;      /* Alias scopes in use. */
    uint32_t stack_alignment; /* alignstack; 0 if not given. */
    uint32_t prefer_vector_width, min_legal_vector_width; /* 0 if not given; then any width may be needed. */
    uint32_t constant_count;                              /* Numbers the results of module_add_constant. */
} FuncProperties;

/* A variable or a label of the source. It is no use of its address, which may be deleted under it. */
typedef struct DebugDeclaration {
    const DebugNode *entity, *expression;
    const Location *location;
    Value address; /* Of a variable, before its expression is applied; 0 if it has none. */
    Block block;   /* Of a label. */
} DebugDeclaration;

struct Func {
    Module *module;
    Global *global;
    const Signature *signature; /* The body's own. Starts as the global's; legalization rewrites only this one. */
    FuncProperties properties;
    Inst *insts;                           /* Parameter i is value i + 1. */
    BlockInfo *blocks;                     /* The entry has no predecessors. */
    uint32_t inst_count, block_count;      /* The sizes for side tables: one more than the last index. */
    const Location **locations;            /* By value, null where unknown; null unless Module.has_locations. */
    VECTOR(DebugDeclaration) declarations; /* Only a function that is never optimized has any. */
    /* From a text reader, for the values and blocks that it made; each may be null. Dropped by func_compact. */
    const Position *positions;
    const char **value_names, **block_names;
    uint32_t read_inst_count, read_block_count;
    Arena arena;          /* Lasts until func_compact. */
    bool graph_is_cached; /* Cleared by every edit to blocks and edges. See analysis/graph_cache.h. */

    /* Private to src/ir. */
    uint32_t inst_capacity, block_capacity;
    VECTOR(Value) extra;
    Value *constants;
    uint32_t constant_count, constant_capacity;
    uint32_t *first_use; /* Null until user lists are asked for. */
    VECTOR(struct UseLink) use_links;
};

/* The inst_count and block_count that a function will reach, and what else it will take from its arena. */
typedef struct FuncRoom {
    uint32_t values, blocks;
    size_t other_bytes;
} FuncRoom;

/* Gives `global`, which has its signature, a body with parameters and an empty entry block. */
Func *func_create(Module *module, Global *global);
Func *func_create_with_room(Module *module, Global *global, FuncRoom room);
/* The same in the caller's memory, attached to nothing, for pricing and the like. Free it with func_release. */
void func_initialize(Func *fn, Module *module, Global *global, const Signature *signature);
void func_release(Func *fn);
/* Frees the body, which leaves a declaration. */
void func_discard(Global *global);
/* Makes room for this many more values and blocks. */
void func_reserve(Func *fn, uint32_t values, uint32_t blocks);
/* Renumbers blocks in reverse postorder and values in that order, and drops all that is deleted, unreachable or an
 * unused constant. Each parameter goes to the place of its number, which is how a pass changes their list. */
void func_compact(Func *fn, Arena *scratch);

#define FOR_EACH_BLOCK(fn, b)                                                                                          \
    for (Block b = ENTRY_BLOCK; b < (fn)->block_count; b++)                                                            \
        if ((fn)->blocks[b].first)

/* The body may delete or move `v`, and add instructions before it; it must leave the following one in place. */
#define FOR_EACH_INST(fn, b, v)                                                                                        \
    for (Value v = (fn)->blocks[b].first, v##_next_; v && (v##_next_ = (fn)->insts[v].next, true); v = v##_next_)

#define FOR_EACH_INST_BACKWARD(fn, b, v)                                                                               \
    for (Value v = (fn)->blocks[b].last, v##_next_; v && (v##_next_ = (fn)->insts[v].previous, true); v = v##_next_)

#define FOR_EACH_PHI(fn, b, v)                                                                                         \
    for (Value v = (fn)->blocks[b].first, v##_next_;                                                                   \
         (fn)->insts[v].op == OP_PHI && (v##_next_ = (fn)->insts[v].next, true); v = v##_next_)

/* Reading. */

static inline const Value *inst_operands(const Func *fn, const Inst *inst)
{
    return inst->count <= INLINE_OPERANDS ? inst->args : fn->extra.items + inst->args[0];
}

static inline Value func_operand(const Func *fn, Value v, uint32_t index)
{
    return inst_operands(fn, &fn->insts[v])[index];
}

static inline Op func_op(const Func *fn, Value v)
{
    return (Op)fn->insts[v].op;
}

static inline Type func_type(const Func *fn, Value v)
{
    return fn->insts[v].type;
}

static inline Value func_param(uint32_t index)
{
    return index + 1;
}

static inline const Location *func_location(const Func *fn, Value v)
{
    return fn->locations ? fn->locations[v] : NULL;
}

static inline int64_t inst_global_offset(const Inst *inst)
{
    return (int64_t)((uint64_t)inst->args[1] << 32 | inst->args[0]);
}

/* The global that a call names directly; otherwise null. */
static inline Global *func_callee(const Func *fn, Value call)
{
    const Inst *callee = &fn->insts[func_operand(fn, call, 0)];
    return callee->op == OP_GLOBAL && !inst_global_offset(callee) ? callee->global : NULL;
}

/* A located error about `v`, or about the whole function if `v` is 0. */
_Noreturn void func_fail(const Func *fn, Value v, const char *format, ...) PRINTF_LIKE(3);

/* Editing. These never fold; see ir/builder.h for that. */

/* A new instruction, in no block yet, with the op, flags, type, count, detail and payload of `shape`. An operand may be
 * 0, to be set later. */
Value func_add(Func *fn, const Inst *shape, const Value *operands);
/* Puts an instruction that is in no block before `before`, or at the end of `block` if that is 0. */
void func_place(Func *fn, Value v, Block block, Value before);
void func_unlink(Func *fn, Value v);
/* Unlinks it, and places it before `before`. */
void func_move_before(Func *fn, Value v, Value before);
/* Unlinks it and drops its operands. Its users must go or be changed too. Leaves a terminator's edges alone. */
void func_delete(Func *fn, Value v);

void func_set_operand(Func *fn, Value v, uint32_t index, Value operand);
void func_append_operand(Func *fn, Value v, Value operand);
/* The last operand takes its place. */
void func_remove_operand(Func *fn, Value v, uint32_t index);
/* Turns `v` into another instruction in the same place, with the same users. */
void func_rewrite(Func *fn, Value v, const Inst *shape, const Value *operands);

/* Users. The first call sweeps the function once; from then on edits keep the lists, until func_compact. */

typedef struct Use {
    Value user;
    uint32_t index; /* Of the operand. */
} Use;

typedef struct UseList {
    Use *items;
    uint32_t count;
} UseList;

/* A snapshot, so edits while walking it are safe. Not for constants. */
UseList func_users(Func *fn, Value v, Arena *arena);
/* The user of a value, not a constant, that has exactly one use. */
Value func_only_user(Func *fn, Value v);
/* Makes every user of `old`, which is not a constant, use `with`. Does not delete `old`. */
void func_replace_uses(Func *fn, Value old, Value with);
/* The same, then deletes `old`. */
void func_replace(Func *fn, Value old, Value with);
/* Stops keeping user lists, which makes edits cheaper. */
void func_forget_users(Func *fn);
/* In one sweep and without user lists: every operand v < `count` becomes replacements[v], followed along chains,
 * unless that is 0. The replaced values may have been deleted already. */
void func_replace_all(Func *fn, Value *replacements, uint32_t count);

/* The block at whose end a phi's operand is used, or else the user's own. */
static inline Block use_block(const Func *fn, Use use)
{
    const Inst *user = &fn->insts[use.user];
    return user->op == OP_PHI ? fn->blocks[user->block].predecessors[use.index].block : user->block;
}
