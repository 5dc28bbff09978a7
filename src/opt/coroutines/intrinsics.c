/* opt/coroutines/intrinsics.c: recognizes llvm.coro.*, and lowers those that only need a coroutine's handle. */
#include "opt/coroutines/coroutine.h"

#include <string.h>

/* The types are the result's and then the arguments': void, pointer, bool, integer, constant integer or token. */
static const struct {
    const char *name, *types;
    CoroutineIntrinsic intrinsic;
} spellings[] = {
    {"resume", "vp", CORO_RESUME},
    {"destroy", "vp", CORO_DESTROY},
    {"done", "bp", CORO_DONE},
    {"promise", "ppcc", CORO_PROMISE},
    {"noop", "p", CORO_NOOP},
    {"await.suspend.void", "vppp", CORO_AWAIT_VOID},
    {"await.suspend.bool", "bppp", CORO_AWAIT_BOOL},
    {"await.suspend.handle", "vppp", CORO_AWAIT_HANDLE},
    {"id", "tcppp", CORO_ID},
    {"alloc", "bt", CORO_ALLOC},
    {"size.i32", "i", CORO_SIZE},
    {"size.i64", "i", CORO_SIZE},
    {"align.i32", "i", CORO_ALIGN},
    {"align.i64", "i", CORO_ALIGN},
    {"begin", "ptp", CORO_BEGIN},
    {"frame", "p", CORO_FRAME},
    {"save", "tp", CORO_SAVE},
    {"suspend", "itc", CORO_SUSPEND},
    {"free", "ptp", CORO_FREE},
    {"end", "vpct", CORO_END},
    {"end", "bpct", CORO_END}, /* Until LLVM 21 the result said whether this is a resumed coroutine. */
    {"end", "bpc", CORO_END},
    {"is_in_ramp", "b", CORO_IS_IN_RAMP},
};

static bool fits_letter(const Inst *inst, char letter)
{
    switch (letter) {
    case 'v': return inst->type == TYPE_VOID;
    case 'p': return inst->type == TYPE_PTR;
    case 'b': return inst->type == TYPE_I1;
    case 't': return type_kind(inst->type) == KIND_HANDLE;
    default:
        return type_is_small_int(inst->type) && !type_is_vector(inst->type) && (letter == 'i' || inst->op == OP_CONST);
    }
}

static bool fits_types(const Func *fn, Value call, const char *types)
{
    bool fits = fn->insts[call].count == strlen(types) && fits_letter(&fn->insts[call], types[0]);
    for (uint32_t i = 1; fits && types[i]; i++)
        fits = fits_letter(&fn->insts[func_operand(fn, call, i)], types[i]);
    return fits;
}

CoroutineIntrinsic coroutine_intrinsic(const Func *fn, Value v)
{
    const Global *callee = func_op(fn, v) == OP_CALL || func_op(fn, v) == OP_INVOKE ? func_callee(fn, v) : NULL;
    if (!callee || !callee->is_coroutine_intrinsic)
        return CORO_NONE;
    const char *problem = "unknown or unsupported intrinsic";
    for (size_t i = 0; i < COUNT_OF(spellings); i++) {
        CoroutineIntrinsic intrinsic = spellings[i].intrinsic;
        if (strcmp(callee->name + strlen("llvm.coro."), spellings[i].name) != 0)
            continue;
        bool may_unwind = intrinsic <= CORO_DESTROY || (intrinsic >= CORO_AWAIT_VOID && intrinsic <= CORO_AWAIT_HANDLE);
        if (func_op(fn, v) == OP_INVOKE && !may_unwind)
            func_fail(fn, v, "invoke is not supported for '%s'", callee->name);
        if (fits_types(fn, v, spellings[i].types))
            return intrinsic;
        problem = "wrong arguments or result for";
    }
    func_fail(fn, v, "%s '%s'", problem, callee->name);
}

const Signature *resume_signature(Module *module, uint32_t attributes)
{
    Signature *signature =
        signature_copy(&module->arena, signature_simple(module, TYPE_VOID, (Type[]){TYPE_PTR}, 1, attributes));
    signature->convention = CONVENTION_FAST;
    return module_intern_signature(module, signature);
}

uint32_t promise_offset(const Module *module, uint32_t alignment)
{
    return (uint32_t)align_up(2 * layout_size(module, TYPE_PTR), alignment);
}

static Global *add_local_global(const Func *owner, GlobalKind kind, const char *suffix)
{
    Module *module = owner->module;
    Global *global = NULL;
    while (!global) {
        const char *name = arena_format(&module->arena, "%s.%s", owner->global->name, suffix);
        global = module_add_global(module, kind, name, strlen(name));
        if (!global)
            suffix = arena_format(&module->arena, "%s.1", suffix);
    }
    global->linkage = LINKAGE_INTERNAL;
    global->is_dso_local = true;
    global->position = owner->global->position;
    return global;
}

Func *add_frame_function(const Func *owner, const char *suffix)
{
    enum {
        INHERITED = FUNCTION_OPTNONE | FUNCTION_NOINLINE | FUNCTION_OPTSIZE | FUNCTION_MINSIZE | FUNCTION_UWTABLE |
                    FUNCTION_NO_BUILTINS | FUNCTION_NOREDZONE | FUNCTION_NULL_IS_VALID | FUNCTION_NOIMPLICITFLOAT |
                    FUNCTION_STRICTFP
    };
    Global *global = add_local_global(owner, GLOBAL_FUNCTION, suffix);
    global->signature = resume_signature(owner->module, owner->signature->attributes & INHERITED);
    Func *fn = func_create(owner->module, global);
    fn->properties = owner->properties;
    global->requests = owner->global->requests;
    return fn;
}

/* The frame of a coroutine that does nothing, and is never done. */
static Value noop_frame(Func *fn)
{
    Module *module = fn->module;
    Func *nothing = add_frame_function(fn, "noop");
    Builder builder = builder_at_end(nothing, ENTRY_BLOCK);
    build_op(&builder, OP_RETURN, TYPE_VOID, 0, 0, 0, 0);
    uint32_t size = (uint32_t)layout_size(module, TYPE_PTR);
    DataReference functions[] = {{.target = nothing->global, .size = size},
                                 {.offset = size, .target = nothing->global, .size = size}};
    Initializer contents = {.size = promise_offset(module, 1), .references = functions, .reference_count = 2};
    return constant_global(fn, module_add_constant(fn, type_pair(module, TYPE_PTR, TYPE_PTR), size, &contents), 0);
}

static Value load_function(Builder *builder, Value frame, CoroutineIntrinsic which)
{
    uint32_t size = (uint32_t)layout_size(builder->fn->module, TYPE_PTR);
    Value address = build_offset(builder, frame, which == CORO_DESTROY ? size : 0, 0);
    return build_load(builder, TYPE_PTR, address, log2_floor(size), NULL);
}

static void redirect_call(Func *fn, Value call, const Signature *signature, const Value *operands)
{
    Inst shape = {.op = func_op(fn, call), .type = signature->result.type, .count = signature->count + 1};
    shape.signature = signature;
    func_rewrite(fn, call, &shape, operands);
}

/* (awaiter, frame, wrapper): the front end's wrapper calls await_suspend. */
static void lower_await(Func *fn, Value call, CoroutineIntrinsic intrinsic)
{
    Type result = intrinsic == CORO_AWAIT_HANDLE ? TYPE_PTR : func_type(fn, call);
    Value operands[] = {func_operand(fn, call, 3), func_operand(fn, call, 1), func_operand(fn, call, 2)};
    redirect_call(fn, call, signature_simple(fn->module, result, (Type[]){TYPE_PTR, TYPE_PTR}, 2, 0), operands);
    if (intrinsic != CORO_AWAIT_HANDLE)
        return;
    Value next = fn->insts[call].next;
    Builder builder = builder_before(fn, next ? next : fn->blocks[block_successor(fn, fn->insts[call].block, 0)].first);
    build_call(&builder, resume_signature(fn->module, 0), load_function(&builder, call, CORO_RESUME), &call);
}

/* (address, alignment, whether the address is the promise's) */
static Value find_promise_or_frame(Builder *builder, Value call)
{
    Func *fn = builder->fn;
    uint32_t alignment = (uint32_t)fn->insts[func_operand(fn, call, 2)].bits;
    int64_t offset = promise_offset(fn->module, MAX(alignment, 1));
    bool is_backward = !value_is_zero(fn, func_operand(fn, call, 3));
    return build_offset(builder, func_operand(fn, call, 1), is_backward ? -offset : offset, 0);
}

void lower_handle_operations(Func *fn)
{
    FOR_EACH_BLOCK(fn, b) {
        FOR_EACH_INST(fn, b, v) {
            CoroutineIntrinsic intrinsic = coroutine_intrinsic(fn, v);
            if (intrinsic == CORO_NONE || intrinsic >= CORO_ID)
                continue;
            Builder builder = builder_before(fn, v);
            Value frame = intrinsic == CORO_NOOP ? 0 : func_operand(fn, v, 1);
            switch (intrinsic) {
            case CORO_RESUME:
            case CORO_DESTROY:
                redirect_call(fn, v, resume_signature(fn->module, 0),
                              (Value[]){load_function(&builder, frame, intrinsic), frame});
                break;
            case CORO_DONE: {
                Value resume = load_function(&builder, frame, CORO_RESUME);
                func_replace(fn, v, build_compare(&builder, ICMP_EQ, resume, constant_zero(fn, TYPE_PTR)));
                break;
            }
            case CORO_PROMISE: func_replace(fn, v, find_promise_or_frame(&builder, v)); break;
            case CORO_NOOP: func_replace(fn, v, noop_frame(fn)); break;
            default: lower_await(fn, v, intrinsic);
            }
        }
    }
}
