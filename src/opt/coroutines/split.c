/* opt/coroutines/split.c: makes three functions of each coroutine.
 *
 * The ramp is the original, and returns at the first suspension. NAME.resume is a copy that starts by jumping to the
 * suspension that the frame names. NAME.destroy marks the frame and goes on to NAME.resume. */
#include "opt/coroutines/split.h"

#include "ir/verify.h"
#include "opt/coroutines/coroutine.h"
#include "opt/passes.h"

enum { DESTROY_BIT = 1, STATE_ALIGN_LOG2 = 2 };

static IndexVector find_intrinsics(const Func *fn, Arena *arena)
{
    IndexVector calls = {0};
    FOR_EACH_BLOCK(fn, b) {
        FOR_EACH_INST(fn, b, v) {
            if (coroutine_intrinsic(fn, v) != CORO_NONE)
                VECTOR_PUSH(arena, calls, v);
        }
    }
    return calls;
}

static void start_block_at(Func *fn, Value v)
{
    Block b = fn->insts[v].block, rest = cfg_split_block(fn, v);
    Builder builder = builder_at_end(fn, b);
    build_jump(&builder, rest);
}

/* `v` stays as a place to come back to, but no longer keeps its operands alive. */
static void turn_into_copy(Func *fn, Value v, Value of)
{
    func_rewrite(fn, v, &(Inst){.op = OP_FREEZE, .type = func_type(fn, of), .count = 1}, &of);
}

/* (token, whether it is the final one) */
static void add_suspension(Coroutine *coroutine, Value call)
{
    Func *fn = coroutine->fn;
    Suspension suspension = {func_operand(fn, call, 1), call, !value_is_zero(fn, func_operand(fn, call, 2))};
    Block b = fn->insts[call].block;
    start_block_at(fn, call);
    if (coroutine_intrinsic(fn, suspension.save) != CORO_SAVE)
        suspension.save = block_terminator(fn, b);
    turn_into_copy(fn, call, constant_int(fn, func_type(fn, call), -1));
    VECTOR_PUSH(coroutine->arena, coroutine->suspensions, suspension);
}

/* llvm.coro.begin takes (id, memory), and llvm.coro.id (alignment, promise, ...). */
static void find_frame(Coroutine *coroutine, IndexVector calls)
{
    Func *fn = coroutine->fn;
    uint32_t count = 0;
    for (uint32_t i = 0; i < calls.count; i++) {
        if (coroutine_intrinsic(fn, calls.items[i]) == CORO_BEGIN)
            coroutine->begin = calls.items[i], count++;
    }
    Value id = count == 1 ? func_operand(fn, coroutine->begin, 1) : 0;
    if (!id || coroutine_intrinsic(fn, id) != CORO_ID)
        func_fail(fn, calls.items[0], "a coroutine needs one llvm.coro.begin, of an llvm.coro.id");
    uint32_t alignment = (uint32_t)fn->insts[func_operand(fn, id, 1)].bits;
    coroutine->frame_alignment = alignment ? 1U << trailing_zeros(alignment) : promise_offset(fn->module, 1);
    Value promise = func_operand(fn, id, 2);
    while (func_op(fn, promise) == OP_BITCAST)
        promise = func_operand(fn, promise, 0);
    if (func_op(fn, promise) != OP_ALLOCA && !value_is_zero(fn, promise))
        func_fail(fn, id, "a coroutine's promise must be an alloca");
    coroutine->promise = value_is_zero(fn, promise) ? 0 : promise;
    func_replace(fn, id, constant_zero(fn, func_type(fn, id)));
    turn_into_copy(fn, coroutine->begin, func_operand(fn, coroutine->begin, 2));
    start_block_at(fn, fn->insts[coroutine->begin].next);
}

static void survey(Coroutine *coroutine, IndexVector calls)
{
    Func *fn = coroutine->fn;
    find_frame(coroutine, calls);
    for (uint32_t i = 0; i < calls.count; i++) {
        Value v = calls.items[i];
        switch (coroutine_intrinsic(fn, v)) {
        case CORO_ID: func_fail(fn, v, "a coroutine has only one llvm.coro.id");
        case CORO_ALLOC: func_replace(fn, v, constant_int(fn, TYPE_I1, 1)); break;
        case CORO_ALIGN: func_replace(fn, v, constant_int(fn, func_type(fn, v), coroutine->frame_alignment)); break;
        case CORO_FRAME: func_replace(fn, v, coroutine->begin); break;
        case CORO_FREE: func_replace(fn, v, func_operand(fn, v, 2)); break;
        case CORO_SUSPEND: add_suspension(coroutine, v); break;
        case CORO_SIZE: VECTOR_PUSH(coroutine->arena, coroutine->size_queries, v); break;
        case CORO_END:
            start_block_at(fn, v);
            VECTOR_PUSH(coroutine->arena, coroutine->ends, v);
            break;
        default: break;
        }
    }
}

static void store_state(Builder *builder, const Coroutine *coroutine, uint32_t suspension)
{
    Value address = build_offset(builder, coroutine->begin, coroutine->state_offset, 0);
    build_store(builder, address, constant_int(builder->fn, TYPE_I32, 2 * (int64_t)suspension), STATE_ALIGN_LOG2, NULL);
}

/* Destroying the coroutine will go on from its final suspension. */
static void mark_as_done(const Coroutine *coroutine, Value before)
{
    Builder builder = builder_before(coroutine->fn, before);
    build_store(&builder, coroutine->begin, constant_zero(coroutine->fn, TYPE_PTR), 0, NULL);
    for (uint32_t i = 0; i < coroutine->suspensions.count; i++) {
        if (coroutine->suspensions.items[i].is_final)
            store_state(&builder, coroutine, i);
    }
}

/* What the ramp and its copy do alike. */
static void maintain_frame(const Coroutine *coroutine, Global *resume, Global *destroy)
{
    Func *fn = coroutine->fn;
    Builder builder = builder_before(fn, fn->insts[coroutine->begin].next);
    build_store(&builder, coroutine->begin, constant_global(fn, resume, 0), 0, NULL);
    Value second = build_offset(&builder, coroutine->begin, (int64_t)layout_size(fn->module, TYPE_PTR), 0);
    build_store(&builder, second, constant_global(fn, destroy, 0), 0, NULL);
    for (uint32_t i = 0; i < coroutine->size_queries.count; i++) {
        Value query = coroutine->size_queries.items[i];
        func_replace(fn, query, constant_int(fn, func_type(fn, query), coroutine->frame_size));
    }
    for (uint32_t i = 0; i < coroutine->suspensions.count; i++) {
        const Suspension *suspension = &coroutine->suspensions.items[i];
        builder = builder_before(fn, suspension->save);
        if (suspension->is_final)
            mark_as_done(coroutine, suspension->save);
        else
            store_state(&builder, coroutine, i);
    }
    for (uint32_t i = 0; i < coroutine->ends.count; i++) {
        if (end_unwinds(fn, coroutine->ends.items[i]))
            mark_as_done(coroutine, coroutine->ends.items[i]);
    }
}

/* Returns the copy of each value. Block b becomes b + 1, and only the allocas go to the new entry. */
static Value *copy_body(Func *to, const Func *from, Arena *arena)
{
    Value *copies = NEW_ARRAY(arena, Value, from->inst_count);
    for (Block b = ENTRY_BLOCK; b < from->block_count; b++)
        cfg_add_block(to);
    FOR_EACH_BLOCK(from, b) {
        to->blocks[b + 1].loop_hints = from->blocks[b].loop_hints;
        for (uint32_t i = 0; i < from->blocks[b].successor_count; i++) {
            cfg_add_edge(to, b + 1, block_successor(from, b, i) + 1);
            to->blocks[b + 1].successors[i].weight = from->blocks[b].successors[i].weight;
        }
    }
    FOR_EACH_BLOCK(from, b) {
        FOR_EACH_INST(from, b, v) {
            const Inst *inst = &from->insts[v];
            Builder builder = builder_at_end(to, inst->op == OP_ALLOCA ? ENTRY_BLOCK : b + 1);
            builder.location = func_location(from, v);
            copies[v] = build_unfolded(&builder, inst, NEW_ARRAY(arena, Value, inst->count));
        }
    }
    FOR_EACH_BLOCK(from, b) {
        FOR_EACH_INST(from, b, v) {
            for (uint32_t i = 0; i < from->insts[v].count; i++) {
                Value operand = func_operand(from, v, i);
                const Inst *inst = &from->insts[operand];
                if (!copies[operand])
                    copies[operand] =
                        inst->op == OP_PARAM ? constant_poison(to, inst->type) : constant_import(to, inst);
                uint32_t index = i;
                if (func_op(from, v) == OP_PHI) { /* The copy has its predecessors in another order. */
                    Edge edge = from->blocks[b].predecessors[i];
                    index = to->blocks[edge.block + 1].successors[edge.index].index;
                }
                func_set_operand(to, copies[v], index, copies[operand]);
            }
        }
    }
    return copies;
}

static void return_instead_of(Func *fn, Value v)
{
    Block b = fn->insts[v].block;
    cfg_end_with_unreachable(fn, v);
    func_rewrite(fn, block_terminator(fn, b), &(Inst){.op = OP_RETURN, .type = TYPE_VOID}, NULL);
}

/* A coroutine that suspends by resuming another must not stay on the stack: any number may follow. */
static void transfer_by_tail_call(Func *fn, Block suspending)
{
    Value call = fn->insts[block_terminator(fn, suspending)].previous;
    while (call && op_has(func_op(fn, call), TRAIT_HINT))
        call = fn->insts[call].previous;
    if (!call || func_op(fn, call) != OP_CALL || fn->insts[call].signature != resume_signature(fn->module, 0))
        return;
    fn->insts[call].detail = TAIL_MUST;
    return_instead_of(fn, fn->insts[call].next);
}

/* Successor i + 1 of the entry is the way back to suspension i. */
static void build_dispatch(const Coroutine *coroutine, Func *resume, const Value *copies)
{
    uint32_t count = coroutine->suspensions.count;
    Builder builder = builder_at_end(resume, ENTRY_BLOCK);
    Value address = build_offset(&builder, func_param(0), coroutine->state_offset, 0);
    Value state = build_load(&builder, TYPE_I32, address, STATE_ALIGN_LOG2, NULL);
    Value is_destroyed = build_binary_int(&builder, OP_AND, state, DESTROY_BIT);
    Value *operands = NEW_ARRAY(coroutine->arena, Value, count + 1);
    operands[0] = build_binary_int(&builder, OP_LSHR, state, 1);
    for (uint32_t i = 0; i < count; i++)
        operands[i + 1] = constant_int(resume, TYPE_I32, i);
    build_unfolded(&builder, &(Inst){.op = OP_SWITCH, .type = TYPE_VOID, .count = count + 1}, operands);
    for (uint32_t i = 0; i <= count; i++)
        cfg_add_edge(resume, ENTRY_BLOCK, cfg_add_block(resume));
    builder_move_to_end(&builder, block_successor(resume, ENTRY_BLOCK, 0));
    build_unreachable(&builder);

    for (uint32_t i = 0; i < count; i++) {
        Value result = copies[coroutine->suspensions.items[i].result];
        Block rest = resume->insts[result].block, suspending = block_predecessor(resume, rest, 0);
        builder_move_to_end(&builder, block_successor(resume, ENTRY_BLOCK, i + 1));
        Value action = build_resize(&builder, func_type(resume, result), is_destroyed, false);
        build_jump(&builder, rest);
        Value phi = build_phi(resume, rest, func_type(resume, result));
        func_set_operand(resume, phi, 0, func_operand(resume, result, 0));
        func_set_operand(resume, phi, 1, action);
        func_replace(resume, result, phi);
        transfer_by_tail_call(resume, suspending);
    }
}

static void reload_kept_values(const Coroutine *coroutine, Func *resume, const Value *copies)
{
    for (uint32_t i = 0; i < coroutine->kept_values.count; i++) {
        const KeptValue *kept = &coroutine->kept_values.items[i];
        for (uint32_t j = 0; j < kept->suspensions.count; j++) {
            Block way_back = block_successor(resume, ENTRY_BLOCK, kept->suspensions.items[j] + 1);
            Builder builder = builder_before(resume, block_terminator(resume, way_back));
            Value address = build_offset(&builder, func_param(0), kept->offset, 0);
            build_store(&builder, copies[kept->local], build_load(&builder, kept->type, address, 0, NULL), 0, NULL);
        }
    }
}

/* Answers and removes the intrinsics that are left, in the ramp or in its copy. */
static void finish_part(Func *fn, bool is_ramp, Arena *arena)
{
    IndexVector calls = find_intrinsics(fn, arena);
    for (uint32_t i = 0; i < calls.count; i++) {
        Value v = calls.items[i];
        CoroutineIntrinsic intrinsic = coroutine_intrinsic(fn, v);
        if (intrinsic == CORO_END && !is_ramp && !end_unwinds(fn, v))
            return_instead_of(fn, v);
        else if (func_type(fn, v) == TYPE_I1)
            func_replace(fn, v, constant_int(fn, TYPE_I1, is_ramp == (intrinsic == CORO_IS_IN_RAMP)));
        else if (intrinsic == CORO_SAVE)
            func_replace(fn, v, constant_zero(fn, func_type(fn, v)));
        else if (intrinsic == CORO_END)
            func_delete(fn, v);
    }
    cfg_delete_unreachable_blocks(fn, arena);
    func_compact(fn, arena);
}

static void build_resume(const Coroutine *coroutine, Func *resume)
{
    const Value *copies = copy_body(resume, coroutine->fn, coroutine->arena);
    func_replace_uses(resume, copies[coroutine->begin], func_param(0));
    for (uint32_t i = 0; i < coroutine->fn->declarations.count; i++)
        VECTOR_PUSH(&resume->arena, resume->declarations, coroutine->fn->declarations.items[i]);
    build_dispatch(coroutine, resume, copies);
    reload_kept_values(coroutine, resume, copies);
    FOR_EACH_BLOCK(resume, b) {
        Value exit = block_terminator(resume, b);
        if (func_op(resume, exit) == OP_RETURN && resume->insts[exit].count)
            return_instead_of(resume, exit);
    }
    finish_part(resume, false, coroutine->arena);
}

static void build_destroy(const Coroutine *coroutine, Func *destroy, Global *resume)
{
    Builder builder = builder_at_end(destroy, ENTRY_BLOCK);
    Value frame = func_param(0), address = build_offset(&builder, frame, coroutine->state_offset, 0);
    Value state = build_load(&builder, TYPE_I32, address, STATE_ALIGN_LOG2, NULL);
    build_store(&builder, address, build_binary_int(&builder, OP_OR, state, DESTROY_BIT), STATE_ALIGN_LOG2, NULL);
    build_call(&builder, resume->signature, constant_global(destroy, resume, 0), &frame);
    build_op(&builder, OP_RETURN, TYPE_VOID, 0, 0, 0, 0);
}

static void require_fixed_frame(const Func *fn)
{
    FOR_EACH_BLOCK(fn, b) {
        FOR_EACH_INST(fn, b, v) {
            if (func_op(fn, v) == OP_DYNAMIC_ALLOCA || fn->blocks[b].label)
                func_fail(fn, v, "a coroutine cannot have an alloca of a run-time size, or take a label's address");
        }
    }
}

/* The frame keeps pointers past the return, and whoever resumes the coroutine may use them meanwhile. */
static void drop_parameter_promises(Func *fn, Arena *arena)
{
    Signature *signature = signature_copy(arena, fn->signature);
    for (uint32_t i = 0; i < signature->count; i++)
        signature->params[i].attributes &= ~(uint32_t)PARAM_NOALIAS;
    fn->signature = fn->global->signature = module_intern_signature(fn->module, signature);
}

static void split(Func *fn, const PassContext *context)
{
    Arena *arena = context->scratch;
    cfg_delete_unreachable_blocks(fn, arena);
    for (uint32_t i = 0; i < fn->declarations.count; i++) /* Its variables move to registers and to the frame. */
        fn->declarations.items[i].address = fn->declarations.items[i].block = 0;
    replace_allocas(fn, context); /* Clean-ups keep the exception in allocas, and read it after freeing the frame. */
    IndexVector calls = find_intrinsics(fn, arena);
    if (!calls.count)
        return;
    require_fixed_frame(fn);
    drop_parameter_promises(fn, arena);
    Coroutine coroutine = {.fn = fn, .arena = arena};
    survey(&coroutine, calls);
    build_coroutine_frame(&coroutine);
    Func *resume = add_frame_function(fn, "resume"), *destroy = add_frame_function(fn, "destroy");
    maintain_frame(&coroutine, resume->global, destroy->global);
    verify_function(fn, VERIFY_INPUT, arena); /* An intrinsic that needs the frame may have come before it. */
    build_resume(&coroutine, resume);
    build_destroy(&coroutine, destroy, resume->global);
    finish_part(fn, true, arena);
}

void split_coroutines(Module *module, const PassContext *context)
{
    for (uint32_t i = 0; i < module->globals.count; i++) {
        Global *global = module->globals.items[i];
        Func *fn = global->body;
        global->is_removed |= global->is_coroutine_intrinsic;
        if (!fn)
            continue;
        ArenaMark mark = arena_mark(context->scratch);
        lower_handle_operations(fn);
        if (find_intrinsics(fn, context->scratch).count)
            split(fn, context);
        FOR_EACH_INST(fn, ENTRY_BLOCK, v) {
            if (func_op(fn, v) == OP_ALLOCA)
                fn->insts[v].flags = 0;
        }
        func_forget_users(fn);
        arena_release(context->scratch, mark);
    }
}
