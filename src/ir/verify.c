/* ir/verify.c: checks the structure of functions and globals. Typing is in verify_types.c. */
#include "ir/verify.h"

#include "base/activity.h"
#include "ir/cfg.h"
#include "ir/dominators.h"

typedef struct Verifier {
    const Func *fn;
    Verification mode;
    Arena *scratch;
    Dominators tree; /* Left empty for a function of one block. */
    bool *is_passed; /* By value: the walk has gone past it. */
} Verifier;

static void require(const Func *fn, Value v, bool condition, const char *cause)
{
    if (!condition)
        func_fail(fn, v, "%s", cause);
}

/* Links, use counts and edges, which the editing functions keep and only a faulty pass can break. */

static void check_edges(const Func *fn, Block b)
{
    const BlockInfo *block = &fn->blocks[b];
    for (uint32_t i = 0; i < block->successor_count; i++) {
        Edge edge = block->successors[i];
        if (edge.block >= fn->block_count || !fn->blocks[edge.block].first)
            func_fail(fn, block->last, "block %u goes to block %u, which is deleted or empty", b, edge.block);
        const BlockInfo *target = &fn->blocks[edge.block];
        if (edge.index >= target->predecessor_count || target->predecessors[edge.index].block != b ||
            target->predecessors[edge.index].index != i)
            func_fail(fn, block->last, "successor %u of block %u has no matching predecessor", i, b);
    }
    for (uint32_t i = 0; i < block->predecessor_count; i++) {
        Edge edge = block->predecessors[i];
        if (edge.block >= fn->block_count || !fn->blocks[edge.block].first)
            func_fail(fn, block->first, "block %u comes from block %u, which is deleted or empty", b, edge.block);
        const BlockInfo *source = &fn->blocks[edge.block];
        if (edge.index >= source->successor_count || source->successors[edge.index].block != b ||
            source->successors[edge.index].index != i)
            func_fail(fn, block->first, "predecessor %u of block %u has no matching successor", i, b);
    }
}

static void check_links(const Func *fn, Block b, bool *is_placed, uint32_t *uses)
{
    Value previous = 0;
    for (Value v = fn->blocks[b].first; v; previous = v, v = fn->insts[v].next) {
        if (v >= fn->inst_count || is_placed[v] || fn->insts[v].block != b || fn->insts[v].previous != previous)
            func_fail(fn, 0, "the links of value %u in block %u are broken", v, b);
        is_placed[v] = true;
        const Inst *inst = &fn->insts[v];
        if (inst->op <= OP_INLINE_ASM)
            func_fail(fn, v, "value %u, a %s, stands in block %u", v, op_infos[inst->op].name, b);
        const Value *operands = inst_operands(fn, inst);
        for (uint32_t i = 0; i < inst->count; i++) {
            if (!operands[i] || operands[i] >= fn->inst_count)
                func_fail(fn, v, "operand %u of value %u is not set", i, v);
            uses[operands[i]]++;
        }
    }
    if (fn->blocks[b].last != previous)
        func_fail(fn, previous, "block %u does not know its last instruction", b);
}

static void check_bookkeeping(const Func *fn, Arena *scratch)
{
    bool *is_placed = NEW_ARRAY(scratch, bool, fn->inst_count);
    uint32_t *uses = NEW_ARRAY(scratch, uint32_t, fn->inst_count);
    FOR_EACH_BLOCK(fn, b) {
        check_links(fn, b, is_placed, uses);
        check_edges(fn, b);
    }
    for (Value v = 1; v < fn->inst_count; v++) {
        const Inst *inst = &fn->insts[v];
        bool is_leaf = inst->op >= OP_PARAM && inst->op <= OP_INLINE_ASM;
        if (uses[v] && !is_leaf && !is_placed[v])
            func_fail(fn, v, "value %u is used, but is deleted or in no block", v);
        if ((is_leaf || is_placed[v]) && inst->uses != uses[v])
            func_fail(fn, v, "value %u has %u uses, but counts %u", v, uses[v], inst->uses);
        if (inst->op == OP_GLOBAL && uses[v] && inst->global->is_removed)
            func_fail(fn, v, "@%s is used, but was removed", inst->global->name);
    }
}

/* Dominance. */

static bool is_reachable(const Verifier *verifier, Block b)
{
    return b == ENTRY_BLOCK || block_is_reachable(&verifier->tree, b);
}

/* Whether an instruction has run whenever the end of the reachable block `b` is reached. */
static bool reaches_end_of(const Verifier *verifier, const Inst *definition, Block b)
{
    Block home = definition->block;
    if (definition->op == OP_INVOKE)
        home = block_successor(verifier->fn, home, 0);
    return home == b || home == ENTRY_BLOCK || block_dominates(&verifier->tree, home, b);
}

_Noreturn static void fail_dominance(const Func *fn, Value user, Value operand)
{
    const char *name = fn->value_names && operand < fn->read_inst_count ? fn->value_names[operand] : NULL;
    if (name)
        func_fail(fn, user, "the definition of '%%%s' does not dominate this use", name);
    func_fail(fn, user, "the definition of an operand does not dominate this use");
}

static void check_operands_dominate(const Verifier *verifier, Value v, Block b)
{
    const Func *fn = verifier->fn;
    const Inst *inst = &fn->insts[v];
    const Value *operands = inst_operands(fn, inst);
    for (uint32_t i = 0; i < inst->count; i++) {
        const Inst *definition = &fn->insts[operands[i]];
        if (!definition->block)
            continue;
        if (definition->block == b ? !verifier->is_passed[operands[i]] : !reaches_end_of(verifier, definition, b))
            fail_dominance(fn, v, operands[i]);
    }
}

/* For each edge into `b`, the index of the first edge from the same block. Null if that is always itself. */
static const uint32_t *find_parallel_edges(const Verifier *verifier, Block b, uint32_t *first_edge_from)
{
    const BlockInfo *block = &verifier->fn->blocks[b];
    uint32_t *firsts = NULL;
    for (uint32_t i = block->predecessor_count; i--;)
        first_edge_from[block->predecessors[i].block] = i;
    for (uint32_t i = 0; i < block->predecessor_count && !firsts; i++) {
        if (first_edge_from[block->predecessors[i].block] != i)
            firsts = NEW_UNINITIALIZED(verifier->scratch, uint32_t, block->predecessor_count);
    }
    for (uint32_t i = 0; firsts && i < block->predecessor_count; i++)
        firsts[i] = first_edge_from[block->predecessors[i].block];
    return firsts;
}

static void check_phi(const Verifier *verifier, Value v, Block b, const uint32_t *parallel_edges)
{
    const Func *fn = verifier->fn;
    const Inst *phi = &fn->insts[v];
    const Value *operands = inst_operands(fn, phi);
    require(fn, v, phi->count == fn->blocks[b].predecessor_count, "a phi needs one value for each predecessor");
    for (uint32_t i = 0; i < phi->count; i++) {
        const Inst *definition = &fn->insts[operands[i]];
        Block from = block_predecessor(fn, b, i);
        if (definition->block && is_reachable(verifier, from) && !reaches_end_of(verifier, definition, from))
            fail_dominance(fn, v, operands[i]);
        require(fn, v, !parallel_edges || operands[i] == operands[parallel_edges[i]],
                "a phi has different values for the same predecessor");
    }
}

/* Blocks. */

static void check_distinct_cases(const Verifier *verifier, Value v)
{
    const Func *fn = verifier->fn;
    const Inst *inst = &fn->insts[v];
    const Value *operands = inst_operands(fn, inst);
    for (uint32_t i = 1; i < inst->count; i++) {
        require(fn, v, !verifier->is_passed[operands[i]], "a switch has the same case twice");
        verifier->is_passed[operands[i]] = true;
    }
    for (uint32_t i = 1; i < inst->count; i++)
        verifier->is_passed[operands[i]] = false;
}

static void check_terminator(const Verifier *verifier, Block b)
{
    const Func *fn = verifier->fn;
    const BlockInfo *block = &fn->blocks[b];
    Value v = block->last;
    uint32_t expected = 0;
    switch (func_op(fn, v)) {
    case OP_JUMP: expected = 1; break;
    case OP_BRANCH:
    case OP_INVOKE: expected = 2; break;
    case OP_SWITCH: expected = verifier->mode == VERIFY_LOWERED ? block->successor_count : fn->insts[v].count; break;
    case OP_ASSEMBLY_JUMP:
    case OP_INDIRECT_JUMP: expected = block->successor_count; break;
    case OP_RETURN:
    case OP_RESUME:
    case OP_UNREACHABLE: break;
    default: func_fail(fn, v, "a block must end with a terminator");
    }
    require(fn, v, block->successor_count == expected, "a terminator has the wrong number of successors");
    if (func_op(fn, v) == OP_INVOKE) {
        const BlockInfo *normal = &fn->blocks[block_successor(fn, b, 0)];
        require(fn, v, block_is_landing_pad(fn, block_successor(fn, b, 1)), "an invoke must unwind to a landingpad");
        require(fn, v, normal->predecessor_count == 1 && func_op(fn, normal->first) != OP_PHI,
                "the block after an invoke must have no phis and no other predecessor");
    }
}

static void check_landing_pad(const Func *fn, Value v, Block b)
{
    require(fn, v, fn->properties.personality, "a landingpad needs a function with a personality");
    require(fn, v, b != ENTRY_BLOCK && v == block_first_non_phi(fn, b),
            "a landingpad must come first after the phis of its block");
    for (uint32_t i = 0; i < fn->blocks[b].predecessor_count; i++) {
        Edge edge = fn->blocks[b].predecessors[i];
        require(fn, v, func_op(fn, block_terminator(fn, edge.block)) == OP_INVOKE && edge.index == 1,
                "only unwind edges may reach a landingpad");
    }
}

static void check_must_tail(const Func *fn, Value call)
{
    Value next = fn->insts[call].next;
    require(fn, call, func_op(fn, next) == OP_RETURN, "a musttail call must be followed by ret");
    Value result = fn->insts[next].count ? func_operand(fn, next, 0) : call;
    require(fn, call, result == call || func_op(fn, result) == OP_UNDEF || func_op(fn, result) == OP_POISON,
            "the result of a musttail call must be returned");
}

static void check_block(const Verifier *verifier, Block b, uint32_t *first_edge_from)
{
    const Func *fn = verifier->fn;
    Value v = fn->blocks[b].first;
    if (func_op(fn, v) == OP_PHI) {
        const uint32_t *parallel_edges = find_parallel_edges(verifier, b, first_edge_from);
        for (; func_op(fn, v) == OP_PHI; v = fn->insts[v].next) {
            verify_types(fn, v, verifier->mode);
            check_phi(verifier, v, b, parallel_edges);
            verifier->is_passed[v] = true;
        }
    }
    for (bool checks_dominance = is_reachable(verifier, b); v; v = fn->insts[v].next) {
        const Inst *inst = &fn->insts[v];
        verify_types(fn, v, verifier->mode);
        if (checks_dominance)
            check_operands_dominate(verifier, v, b);
        verifier->is_passed[v] = true;
        require(fn, v, !inst->next || !op_has(inst->op, TRAIT_TERMINATOR), "a terminator must end its block");
        switch (inst->op) {
        case OP_PHI: func_fail(fn, v, "phis must come first in their block");
        case OP_LANDING_PAD: check_landing_pad(fn, v, b); break;
        case OP_SWITCH:
            if (verifier->mode != VERIFY_LOWERED)
                check_distinct_cases(verifier, v);
            break;
        case OP_ALLOCA: require(fn, v, b == ENTRY_BLOCK, "a fixed alloca must be in the entry block"); break;
        case OP_RESUME: require(fn, v, fn->properties.personality, "resume needs a function with a personality"); break;
        case OP_CALL:
            if (inst->detail == TAIL_MUST && verifier->mode != VERIFY_LOWERED)
                check_must_tail(fn, v);
            break;
        default: break;
        }
    }
}

static void check_function(const Func *fn, Verification mode, bool allows_unreachable_blocks, Arena *scratch)
{
    Activity *activity = activity_of_thread(), outer = *activity;
    activity->function = fn->global ? fn->global->name : outer.function;
    ArenaMark mark = arena_mark(scratch);
    Verifier verifier = {fn, mode, scratch, .is_passed = NEW_ARRAY(scratch, bool, fn->inst_count)};
    const BlockInfo *entry = &fn->blocks[ENTRY_BLOCK];
    require(fn, 0, entry->first, "the entry block is empty");
    if (mode != VERIFY_INPUT)
        check_bookkeeping(fn, scratch);
    else
        verify_parameters(fn);
    if (entry->predecessor_count)
        func_fail(fn, block_terminator(fn, entry->predecessors[0].block), "nothing may branch to the entry block");
    FOR_EACH_BLOCK(fn, b)
        check_terminator(&verifier, b);
    if (fn->block_count > ENTRY_BLOCK + 1)
        verifier.tree = dominators_compute(fn, scratch);
    uint32_t *first_edge_from = NEW_UNINITIALIZED(scratch, uint32_t, fn->block_count);
    FOR_EACH_BLOCK(fn, b) {
        if (!allows_unreachable_blocks && !is_reachable(&verifier, b))
            func_fail(fn, fn->blocks[b].first, "block %u is unreachable", b);
        check_block(&verifier, b, first_edge_from);
    }
    arena_release(scratch, mark);
    *activity = outer;
}

void verify_function(const Func *fn, Verification mode, Arena *scratch)
{
    check_function(fn, mode, mode != VERIFY_THOROUGH, scratch);
}

/* Globals. */

static void require_of_global(const Global *global, bool condition, const char *cause)
{
    if (!condition)
        fail_at(global->position, "'@%s' %s", global->name, cause);
}

static void check_alias(const Global *alias)
{
    enum { MAX_CHAIN = 1000 }; /* Each alias is followed to its end. */
    const Global *target = alias, *halfway = alias;
    for (uint32_t steps = 0; target->kind == GLOBAL_ALIAS; steps++) {
        target = target->target;
        require_of_global(alias, target && !global_is_declaration(target), "must be an alias of a definition");
        require_of_global(alias, target->address_space == alias->address_space, "must be in its target's space");
        require_of_global(alias, target != halfway, "is part of a cycle of aliases");
        if (steps == MAX_CHAIN)
            fail_at(alias->position, "aliases are nested more than %d deep", MAX_CHAIN);
        if (steps % 2)
            halfway = halfway->target;
    }
}

static void check_global(const Global *global)
{
    if (global->kind == GLOBAL_ALIAS)
        check_alias(global);
    if (global->kind == GLOBAL_IFUNC)
        require_of_global(global, global->target && !global_is_declaration(global->target), "needs a defined resolver");
    if (global->kind == GLOBAL_LABEL)
        require_of_global(global, global->target && global->target->body, "is a label in no defined function");
    else if (global_is_declaration(global))
        require_of_global(global, global->linkage == LINKAGE_EXTERNAL || global->linkage == LINKAGE_EXTERN_WEAK,
                          "is only declared, so its linkage must be external");
    else
        require_of_global(global, global->linkage != LINKAGE_EXTERN_WEAK, "is defined, so it cannot be extern_weak");
    if (global->linkage == LINKAGE_APPENDING)
        require_of_global(global, global->kind == GLOBAL_VARIABLE && type_kind(global->value_type) == KIND_ARRAY,
                          "must be an array to have appending linkage");
    if (global->linkage == LINKAGE_COMMON)
        require_of_global(global, global->kind == GLOBAL_VARIABLE && !global->is_constant,
                          "must be a writable variable to have common linkage");
    require_of_global(global, !global->alignment || is_power_of_two(global->alignment),
                      "has an alignment that is not a power of two");
    const Initializer *contents = global->initializer;
    for (uint32_t i = 0; contents && i < contents->reference_count; i++) {
        const DataReference *reference = &contents->references[i];
        require_of_global(global, reference->offset + reference->size <= contents->size,
                          "holds an address past its end");
        require_of_global(global, !reference->target->is_removed, "refers to a global that was removed");
    }
}

void verify_global(const Global *global, Verification mode, Arena *scratch)
{
    if (global->is_removed)
        return;
    check_global(global);
    if (global->body)
        check_function(global->body, mode, true, scratch);
}

void verify_module(const Module *module, Verification mode, Arena *scratch)
{
    for (uint32_t i = 0; i < module->globals.count; i++)
        verify_global(module->globals.items[i], mode, scratch);
}
