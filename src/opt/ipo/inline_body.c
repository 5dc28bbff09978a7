/* opt/ipo/inline_body.c: copies a callee through the folding builder in reverse postorder, and so copies only the
 * blocks that the arguments leave reachable. */
#include "opt/ipo/inline_body.h"

#include "ir/builder.h"
#include "ir/effects.h"
#include "opt/ipo/inline_metadata.h"

/* Stands for a phi until the edges that close its cycle exist. A fold can conclude nothing from it. */
#define OP_PENDING_PHI OP_CYCLE_COUNTER

enum { LONG_BLOCK = 256 };

typedef struct Return {
    Block block; /* Left open. */
    Value value;
    const Location *location;
} Return;

/* The part of a landing pad after its landingpad, which an inlined `resume` jumps to. */
struct ResumePoint {
    Block block;
    IndexVector phis; /* One for each phi of the pad, then one for the exception. */
};

typedef struct Copier {
    InlineTarget *target;
    Func *fn;
    const Func *callee;
    Arena *scratch;
    Builder builder;
    Value call;
    bool is_must_tail, prunes;
    Block pad;         /* Where the call unwinds to; 0 unless it is an invoke. */
    uint32_t pad_edge; /* The call's own, among the pad's predecessors. */
    ResumePoint *resume_point;
    InlinedScopes scopes;
    InlinedLocations locations;
    /* By the callee's values and blocks. */
    Value *values;
    Block *blocks;
    uint32_t **original_edges; /* For each edge into the copy of a block with phis, the edge that it copies. */
    IndexVector pending_phis, unmarked_slots, operands;
    VECTOR(Return) returns;
} Copier;

/* Values. */

static Value copy_of(Copier *copier, Value v)
{
    if (!copier->values[v])
        copier->values[v] = constant_import(copier->fn, &copier->callee->insts[v]);
    return copier->values[v];
}

static const Value *copy_operands(Copier *copier, const Inst *inst)
{
    const Value *operands = inst_operands(copier->callee, inst);
    VECTOR_RESERVE(copier->scratch, copier->operands, inst->count + 1U);
    for (uint32_t i = 0; i < inst->count; i++)
        copier->operands.items[i] = copy_of(copier, operands[i]);
    return copier->operands.items;
}

static void add_marker(Builder *builder, Op op, Value slot)
{
    build_unfolded(builder, &(Inst){.op = (uint16_t)op, .count = 1}, &slot);
}

static Value add_slot(Copier *copier, const Inst *shape)
{
    Func *fn = copier->fn;
    Value slot = func_add(fn, shape, NULL);
    func_place(fn, slot, ENTRY_BLOCK, fn->blocks[ENTRY_BLOCK].first);
    return slot;
}

static void begin_lifetime(Copier *copier, Value slot)
{
    if (!copier->target->is_optimizing || copier->is_must_tail)
        return;
    add_marker(&copier->builder, OP_LIFETIME_START, slot);
    VECTOR_PUSH(copier->scratch, copier->unmarked_slots, slot);
}

static void copy_slots(Copier *copier)
{
    const Func *callee = copier->callee;
    bool *is_marked = NEW_ARRAY(copier->scratch, bool, callee->inst_count);
    for (Value v = 1; v < callee->inst_count; v++) {
        if (func_op(callee, v) == OP_LIFETIME_START || func_op(callee, v) == OP_LIFETIME_END)
            is_marked[callee->insts[v].args[0]] = true;
    }
    FOR_EACH_INST(callee, ENTRY_BLOCK, v) {
        if (func_op(callee, v) != OP_ALLOCA)
            continue;
        copier->values[v] = add_slot(copier, &callee->insts[v]);
        if (!is_marked[v])
            begin_lifetime(copier, copier->values[v]);
    }
}

static Value copy_by_value(Copier *copier, const Parameter *param, Value argument)
{
    Module *module = copier->fn->module;
    uint64_t size = layout_size(module, param->pointee);
    unsigned align_log2 = log2_floor(MAX(param->alignment, layout_alignment(module, param->pointee)));
    Inst shape = {.op = OP_ALLOCA, .type = param->type, .detail = align_log2 & 0xff};
    shape.slot.size = (uint32_t)size;
    shape.slot.type = param->pointee;
    Value slot = add_slot(copier, &shape);
    begin_lifetime(copier, slot);
    Value length = constant_bits(copier->fn, layout_index_type(module, param->type), size);
    build_block_operation(&copier->builder, OP_MEMCPY, slot, argument, length, 0);
    return slot;
}

static void bind_parameters(Copier *copier)
{
    const Signature *signature = copier->callee->signature;
    for (uint32_t i = 0; i < signature->count; i++) {
        Value argument = func_operand(copier->fn, copier->call, i + 1);
        if (signature->params[i].attributes & PARAM_BYVAL)
            argument = copy_by_value(copier, &signature->params[i], argument);
        copier->values[func_param(i)] = argument;
    }
}

/* Unwinding. */

static void add_unwind_edge(Copier *copier)
{
    Func *fn = copier->fn;
    uint32_t index = cfg_add_edge(fn, copier->builder.block, copier->pad);
    FOR_EACH_PHI(fn, copier->pad, phi)
        func_set_operand(fn, phi, index, func_operand(fn, phi, copier->pad_edge));
}

static ResumePoint *split_pad(Copier *copier)
{
    Func *fn = copier->fn;
    Arena *arena = copier->target->arena;
    Value landing = block_first_non_phi(fn, copier->pad);
    ResumePoint *point = NEW(arena, ResumePoint);
    point->block = cfg_split_block(fn, fn->insts[landing].next);
    Builder builder = {.fn = fn, .block = copier->pad, .location = func_location(fn, landing)};
    build_jump(&builder, point->block);
    for (Value v = fn->blocks[copier->pad].first; v != block_terminator(fn, copier->pad); v = fn->insts[v].next) {
        Value merged = build_phi(fn, point->block, func_type(fn, v));
        func_replace_uses(fn, v, merged);
        func_set_operand(fn, merged, 0, v);
        VECTOR_PUSH(arena, point->phis, merged);
    }
    return point;
}

/* Before anything is copied, since it changes which values the code after the pad sees. */
static void find_resume_point(Copier *copier)
{
    InlineTarget *target = copier->target;
    uint64_t *number = int_map_slot(target->arena, &target->resume_point_numbers, copier->pad);
    if (!*number) {
        VECTOR_PUSH(target->arena, target->resume_points, split_pad(copier));
        *number = target->resume_points.count;
    }
    copier->resume_point = target->resume_points.items[*number - 1];
}

static void forward_resume(Copier *copier, Value exception)
{
    Func *fn = copier->fn;
    const Value *merged = copier->resume_point->phis.items;
    uint32_t index = build_jump(&copier->builder, copier->resume_point->block);
    FOR_EACH_PHI(fn, copier->pad, phi)
        func_set_operand(fn, *merged++, index, func_operand(fn, phi, copier->pad_edge));
    if (func_type(fn, exception) != func_type(fn, *merged))
        exception = constant_poison(fn, func_type(fn, *merged));
    func_set_operand(fn, *merged, index, exception);
}

static void add_outer_clauses(Copier *copier, Value landing)
{
    Func *fn = copier->fn;
    Value outer = block_first_non_phi(fn, copier->pad);
    if (landing_pad_stops_everything(fn, landing))
        return;
    for (uint32_t i = 0; i < fn->insts[outer].count; i++)
        func_append_operand(fn, landing, func_operand(fn, outer, i));
    fn->insts[landing].detail |= fn->insts[outer].detail;
}

/* Instructions. */

static bool is_improved(const Copier *copier, Value original, Value copy)
{
    const Func *fn = copier->fn;
    for (uint32_t i = 0; i < fn->insts[copy].count; i++) {
        Op now = func_op(fn, func_operand(fn, copy, i));
        if ((op_is_constant(now) || now == OP_ALLOCA) &&
            now != func_op(copier->callee, func_operand(copier->callee, original, i)))
            return true;
    }
    return false;
}

static Value copy_call(Copier *copier, Value v)
{
    Inst shape = copier->callee->insts[v];
    if (shape.detail == TAIL_MAY || (shape.detail == TAIL_MUST && !copier->is_must_tail))
        shape.detail = TAIL_NONE; /* It may now reach the caller's allocas. */
    bool becomes_invoke = shape.op == OP_CALL && copier->pad && inst_may_unwind(&shape);
    const Value *operands = copy_operands(copier, &copier->callee->insts[v]);
    if (func_op(copier->fn, operands[0]) == OP_INLINE_ASM && !copier->fn->insts[operands[0]].assembly->may_unwind)
        becomes_invoke = false;
    if (becomes_invoke) {
        shape.op = OP_INVOKE;
        shape.detail = TAIL_NONE;
    }
    Value copy = build_unfolded(&copier->builder, &shape, operands);
    if (is_improved(copier, v, copy))
        VECTOR_PUSH(copier->target->arena, copier->target->improved_calls, copy);
    if (becomes_invoke) {
        Block next = cfg_add_block(copier->fn);
        cfg_add_edge(copier->fn, copier->builder.block, next);
        add_unwind_edge(copier);
        builder_move_to_end(&copier->builder, next);
    }
    return copy;
}

static void copy_instruction(Copier *copier, Value v)
{
    const Inst *inst = &copier->callee->insts[v];
    if (inst->op == OP_ALLOCA)
        return;
    if (inst->op == OP_CALL) {
        copier->values[v] = copy_call(copier, v);
        return;
    }
    Inst shape = *inst;
    if (op_has(inst->op, TRAIT_ACCESS))
        shape.access = inlined_access(&copier->scopes, inst);
    if (inst->op == OP_SCOPE_BEGIN) {
        shape.bits = inlined_own_scopes(&copier->scopes, inst->bits);
        if (!shape.bits)
            return;
    }
    copier->values[v] = build_inst(&copier->builder, &shape, copy_operands(copier, inst));
    if (inst->op == OP_LANDING_PAD && copier->pad)
        add_outer_clauses(copier, copier->values[v]);
}

/* Blocks. */

static const Value *incoming_values(Copier *copier, Value phi)
{
    Block b = copier->callee->insts[phi].block;
    uint32_t count = copier->fn->blocks[copier->blocks[b]].predecessor_count;
    VECTOR_RESERVE(copier->scratch, copier->operands, count);
    for (uint32_t i = 0; i < count; i++)
        copier->operands.items[i] = copy_of(copier, func_operand(copier->callee, phi, copier->original_edges[b][i]));
    return copier->operands.items;
}

static Value merge_values(Builder *builder, const Inst *phi, const Value *values, uint32_t count)
{
    uint32_t same = 1;
    while (same < count && values[same] == values[0])
        same++;
    if (same == count)
        return values[0];
    return build_unfolded(
        builder, &(Inst){.op = OP_PHI, .flags = phi->flags, .type = phi->type, .count = count & MAX_OPERANDS}, values);
}

static void copy_phis(Copier *copier, Block b)
{
    const Func *callee = copier->callee;
    bool closes_cycle = false;
    for (uint32_t i = 0; i < callee->blocks[b].predecessor_count; i++)
        closes_cycle |= block_predecessor(callee, b, i) >= b;
    FOR_EACH_PHI(callee, b, phi) {
        const Inst *inst = &callee->insts[phi];
        if (closes_cycle) {
            copier->values[phi] =
                build_unfolded(&copier->builder, &(Inst){.op = OP_PENDING_PHI, .type = inst->type}, NULL);
            VECTOR_PUSH(copier->scratch, copier->pending_phis, phi);
        } else {
            uint32_t count = copier->fn->blocks[copier->blocks[b]].predecessor_count;
            copier->values[phi] = merge_values(&copier->builder, inst, incoming_values(copier, phi), count);
        }
    }
}

static void complete_pending_phis(Copier *copier)
{
    for (uint32_t i = 0; i < copier->pending_phis.count; i++) {
        Value phi = copier->pending_phis.items[i];
        Inst shape = copier->callee->insts[phi];
        shape.count = copier->fn->blocks[copier->blocks[shape.block]].predecessor_count & MAX_OPERANDS;
        func_rewrite(copier->fn, copier->values[phi], &shape, incoming_values(copier, phi));
    }
}

static void copy_edge(Copier *copier, Edge edge, uint32_t weight)
{
    Func *fn = copier->fn;
    const BlockInfo *original = &copier->callee->blocks[edge.block];
    if (!copier->blocks[edge.block]) {
        Block copy = copier->blocks[edge.block] = cfg_add_block(fn);
        fn->blocks[copy].loop_hints = original->loop_hints;
        if (func_op(copier->callee, original->first) == OP_PHI)
            copier->original_edges[edge.block] =
                NEW_UNINITIALIZED(copier->scratch, uint32_t, original->predecessor_count);
    }
    Block from = copier->builder.block;
    uint32_t index = cfg_add_edge(fn, from, copier->blocks[edge.block]);
    fn->blocks[from].successors[fn->blocks[from].successor_count - 1].weight = weight;
    if (copier->original_edges[edge.block])
        copier->original_edges[edge.block][index] = edge.index;
}

/* The successor that a terminator is sure to take; UINT32_MAX if there is none. */
static uint32_t known_successor(const Copier *copier, const Inst *inst, const Value *operands)
{
    if (inst->op == OP_JUMP)
        return 0;
    if (!copier->prunes || (inst->op != OP_BRANCH && inst->op != OP_SWITCH) ||
        !value_is_number(copier->fn, operands[0]))
        return UINT32_MAX;
    for (uint32_t i = 1; i < inst->count; i++) {
        if (operands[i] == operands[0])
            return i;
    }
    return inst->op == OP_BRANCH && value_is_zero(copier->fn, operands[0]);
}

static void copy_jump(Copier *copier, Edge edge)
{
    const BlockInfo *target = &copier->callee->blocks[edge.block];
    if (target->predecessor_count == 1 && func_op(copier->callee, target->first) != OP_PHI) {
        copier->blocks[edge.block] = copier->builder.block; /* It goes on in the same block. */
        return;
    }
    build_unfolded(&copier->builder, &(Inst){.op = OP_JUMP}, NULL);
    copy_edge(copier, edge, 0);
}

static void copy_terminator(Copier *copier, Block b)
{
    const BlockInfo *block = &copier->callee->blocks[b];
    const Inst *inst = &copier->callee->insts[block->last];
    const Value *operands = copy_operands(copier, inst);
    uint32_t taken = known_successor(copier, inst, operands);
    if (taken != UINT32_MAX) {
        copy_jump(copier, block->successors[taken]);
    } else if (inst->op == OP_RETURN && !copier->is_must_tail) {
        VECTOR_PUSH(copier->scratch, copier->returns,
                    (Return){copier->builder.block, inst->count ? operands[0] : 0, copier->builder.location});
    } else if (inst->op == OP_RESUME && copier->pad) {
        forward_resume(copier, operands[0]);
    } else {
        copier->values[block->last] =
            inst->op == OP_INVOKE ? copy_call(copier, block->last) : build_unfolded(&copier->builder, inst, operands);
        for (uint32_t i = 0; i < block->successor_count; i++)
            copy_edge(copier, block->successors[i], block->successors[i].weight);
    }
}

static void copy_blocks(Copier *copier)
{
    const Func *callee = copier->callee;
    copier->blocks[ENTRY_BLOCK] = copier->builder.block;
    for (Block b = ENTRY_BLOCK; b < callee->block_count; b++) {
        if (!copier->blocks[b])
            continue;
        copier->builder.block = copier->blocks[b];
        if (copier->original_edges[b])
            copy_phis(copier, b);
        for (Value v = block_first_non_phi(callee, b); v; v = callee->insts[v].next) {
            if (callee->locations)
                copier->builder.location = inlined_location(&copier->locations, callee->locations[v]);
            if (callee->insts[v].next)
                copy_instruction(copier, v);
            else
                copy_terminator(copier, b);
        }
    }
    complete_pending_phis(copier);
}

static void copy_declarations(Copier *copier)
{
    const Func *callee = copier->callee;
    if (!copier->locations.site || copier->target->is_optimizing)
        return;
    for (uint32_t i = 0; i < callee->declarations.count; i++) {
        DebugDeclaration declaration = callee->declarations.items[i];
        declaration.location = inlined_location(&copier->locations, declaration.location);
        declaration.address = copier->values[declaration.address];
        declaration.block = 0; /* Its code may now start in the middle of one. */
        VECTOR_PUSH(&copier->fn->arena, copier->fn->declarations, declaration);
    }
}

/* The call. */

static void hoist_allocas(Func *fn)
{
    Value first_other = fn->blocks[ENTRY_BLOCK].first;
    while (func_op(fn, first_other) == OP_ALLOCA)
        first_other = fn->insts[first_other].next;
    for (Value v = first_other, next; v; v = next) {
        next = fn->insts[v].next;
        if (func_op(fn, v) == OP_ALLOCA)
            func_move_before(fn, v, first_other);
    }
}

/* Splitting costs as much as the rest of the block, so a long one is cut up once and for all. */
static void cut_up_long_block(Func *fn, Value call)
{
    Block b = fn->insts[call].block;
    uint32_t length = 0;
    for (Value v = block_terminator(fn, b), previous; v != call; v = previous) {
        previous = fn->insts[v].previous;
        if (++length % LONG_BLOCK == 0) {
            Builder builder = {.fn = fn, .block = b, .location = func_location(fn, v)};
            build_jump(&builder, cfg_split_block(fn, v));
        }
    }
}

/* Moves the call to the start of a block of its own, and has the builder go on where it stood. */
static void open_block(Copier *copier)
{
    Func *fn = copier->fn;
    Block head = fn->insts[copier->call].block;
    cut_up_long_block(fn, copier->call);
    cfg_split_block(fn, copier->call);
    builder_move_to_end(&copier->builder, head);
}

/* Leads the returns to the call, which begins its block, and gives the value that they return. */
static Value join_returns(Copier *copier)
{
    Func *fn = copier->fn;
    Block tail = fn->insts[copier->call].block;
    Type type = func_type(fn, copier->call);
    uint32_t count = copier->returns.count;
    VECTOR_RESERVE(copier->scratch, copier->operands, count);
    for (uint32_t i = 0; i < count; i++) {
        const Return *way = &copier->returns.items[i];
        build_jump(&(Builder){.fn = fn, .block = way->block, .location = way->location}, tail);
        copier->operands.items[i] = way->value;
    }
    builder_move_before(&copier->builder, copier->call);
    if (type == TYPE_VOID)
        return 0;
    return count ? merge_values(&copier->builder, &(Inst){.type = type}, copier->operands.items, count)
                 : constant_poison(fn, type);
}

static void merge_properties(Func *fn, const Func *callee, const FunctionSummary *summary, Arena *scratch)
{
    FuncProperties *own = &fn->properties;
    const FuncProperties *added = &callee->properties;
    if (summary->traits & BODY_HAS_LANDING_PAD)
        own->personality = added->personality;
    own->forbids_jump_tables |= added->forbids_jump_tables;
    own->probes_stack |= added->probes_stack;
    own->stack_protector = own->stack_protector ? MAX(own->stack_protector, added->stack_protector) : 0;
    own->min_legal_vector_width = own->min_legal_vector_width && added->min_legal_vector_width
                                      ? MAX(own->min_legal_vector_width, added->min_legal_vector_width)
                                      : 0;

    uint32_t inner = callee->signature->attributes;
    uint32_t attributes = fn->signature->attributes | (inner & (FUNCTION_NULL_IS_VALID | FUNCTION_NOIMPLICITFLOAT));
    if (summary->traits & BODY_HAS_CYCLE && !(inner & (FUNCTION_MUSTPROGRESS | FUNCTION_WILLRETURN)))
        attributes &= ~(uint32_t)FUNCTION_MUSTPROGRESS;
    if (attributes != fn->signature->attributes) {
        Signature *signature = signature_copy(scratch, fn->signature);
        signature->attributes = attributes;
        fn->signature = module_intern_signature(fn->module, signature);
    }
}

static void prepare_unwinding(Copier *copier, const FunctionSummary *summary)
{
    Func *fn = copier->fn;
    Edge edge = fn->blocks[fn->insts[copier->call].block].successors[1];
    copier->pad = edge.block;
    copier->pad_edge = edge.index;
    if (summary->traits & BODY_HAS_LANDING_PAD)
        find_resume_point(copier);
}

static void begin_scopes(Copier *copier, const FunctionSummary *summary)
{
    copier->scopes = inlined_scopes_begin(copier->fn, copier->call, copier->callee, summary, copier->scratch);
    uint64_t new_scopes = scopes_of_parameters(&copier->scopes, copier->scopes.parameters);
    if (new_scopes)
        build_unfolded(&copier->builder, &(Inst){.op = OP_SCOPE_BEGIN, .bits = new_scopes}, NULL);
}

static void remove_call(Copier *copier, Value result, Value saved_stack)
{
    Func *fn = copier->fn;
    Value call = copier->call;
    for (uint32_t i = 0; i < copier->unmarked_slots.count; i++)
        add_marker(&copier->builder, OP_LIFETIME_END, copier->unmarked_slots.items[i]);
    if (saved_stack)
        add_marker(&copier->builder, OP_STACK_RESTORE, saved_stack);
    if (copier->pad)
        cfg_keep_only_edge(fn, fn->insts[call].block, 0);
    if (fn->insts[call].uses)
        func_replace_uses(fn, call, result);
    func_delete(fn, call);
}

void inline_body(InlineTarget *target, Value call, const Func *callee, const FunctionSummary *summary)
{
    Func *fn = target->fn;
    Arena *scratch = target->scratch;
    ArenaMark mark = arena_mark(scratch);
    if (!target->is_prepared)
        hoist_allocas(fn);
    target->is_prepared = true;
    target->improved_calls.count = 0;
    func_reserve(fn, callee->inst_count + 2, callee->block_count);
    merge_properties(fn, callee, summary, scratch);

    Copier copier = {.target = target, .fn = fn, .callee = callee, .scratch = scratch, .call = call};
    copier.is_must_tail = fn->insts[call].detail == TAIL_MUST;
    /* In an irreducible cycle, a block that no earlier one leads to may still be reached from a later one. */
    copier.prunes = !(summary->traits & BODY_HAS_IRREDUCIBLE_CYCLE);
    copier.locations = (InlinedLocations){.module = fn->module, .scratch = scratch, .site = func_location(fn, call)};
    copier.values = NEW_ARRAY(scratch, Value, callee->inst_count);
    copier.blocks = NEW_ARRAY(scratch, Block, callee->block_count);
    copier.original_edges = NEW_ARRAY(scratch, uint32_t *, callee->block_count);
    if (func_op(fn, call) == OP_INVOKE)
        prepare_unwinding(&copier, summary);

    bool is_straight = callee->block_count == ENTRY_BLOCK + 1 && !copier.pad && !copier.is_must_tail &&
                       func_op(callee, block_terminator(callee, ENTRY_BLOCK)) == OP_RETURN;
    copier.builder = builder_before(fn, call);
    copier.builder.fold = target->is_optimizing ? fold_simplify : fold_constants;
    if (!is_straight)
        open_block(&copier);
    bind_parameters(&copier);
    if (summary->traits & BODY_HAS_ALLOCA)
        copy_slots(&copier);
    begin_scopes(&copier, summary);
    Value saved_stack = 0;
    if (summary->traits & BODY_HAS_DYNAMIC_ALLOCA)
        saved_stack = build_unfolded(&copier.builder, &(Inst){.op = OP_STACK_SAVE, .type = TYPE_PTR}, NULL);
    copy_blocks(&copier);
    copy_declarations(&copier);
    remove_call(&copier, is_straight ? copier.returns.items[0].value : join_returns(&copier), saved_stack);
    arena_release(scratch, mark);
}
