/* driver/api_jit.c: the public functions of the JIT. */
#include "driver/api.h"
#include "driver/for_jit.h"
#include "driver/modes.h"
#include "jit/jit.h"

#include <stdlib.h>

struct WeftJit {
    WeftContext *context;
    Jit jit;
};

/* The arguments and results of whichever call is in the trap. */
typedef struct JitCall {
    WeftJit *jit;
    WeftModule *module;
    const char *name;
    const void *bytes;
    size_t size;
    void *address;
    Code *code;
} JitCall;

static WeftStatus attempt(void (*work)(void *), JitCall *call)
{
    if (!call->jit)
        return WEFT_OUT_OF_MEMORY;
    Failure failure;
    return run_trapped(work, call, &failure) ? WEFT_OK : api_report(call->jit->context, call->module, &failure);
}

WeftJit *weft_jit_create(WeftContext *context)
{
    WeftJit *jit = context ? calloc(1, sizeof *jit) : NULL;
    if (!jit)
        return api_out_of_memory(context);
    const char *setting = getenv("WEFT_PERF_MAP");
    jit->context = context;
    jit->jit.tells_profiler = context->options.writes_perf_map || (setting && !strcmp(setting, "1"));
    return jit;
}

void weft_jit_destroy(WeftJit *jit)
{
    if (jit)
        jit_release(&jit->jit);
    free(jit);
}

static void define(void *argument)
{
    const JitCall *call = argument;
    if (!call->name)
        fail_usage("a definition needs a name");
    jit_define(&call->jit->jit, call->name, call->address);
}

WeftStatus weft_jit_define(WeftJit *jit, const char *name, void *address)
{
    return attempt(define, &(JitCall){jit, .name = name, .address = address});
}

static void add(void *argument)
{
    JitCall *call = argument;
    if (call->module) {
        Compilation *compilation = api_unspent(call->module);
        call->module->is_spent = true;
        aim_at_this_process(compilation);
        if (!call->module->is_optimized)
            compilation_optimize(compilation);
        Buffer object = compilation_emit_code(compilation, false);
        call->bytes = object.bytes;
        call->size = object.size;
    }
    api_require_bytes(call->bytes, call->size);
    call->code = jit_add(&call->jit->jit, call->bytes, call->size);
}

static WeftStatus attempt_to_add(JitCall *call, WeftCode **code)
{
    HostModes modes = modes_reset();
    WeftStatus status = attempt(add, call);
    modes_restore(&modes);
    if (code)
        *code = (WeftCode *)call->code;
    return status;
}

WeftStatus weft_jit_add(WeftJit *jit, WeftModule *module, WeftCode **code)
{
    if (!module && code)
        *code = NULL;
    return module ? attempt_to_add(&(JitCall){jit, .module = module}, code) : WEFT_BAD_CALL;
}

WeftStatus weft_jit_add_object(WeftJit *jit, const void *bytes, size_t size, WeftCode **code)
{
    return attempt_to_add(&(JitCall){jit, .bytes = bytes, .size = size}, code);
}

static void look_up(void *argument)
{
    JitCall *call = argument;
    call->address = jit_lookup(&call->jit->jit, call->name);
}

WeftStatus weft_jit_lookup(WeftJit *jit, const char *name, void **address)
{
    JitCall call = {jit, .name = name};
    WeftStatus status = attempt(look_up, &call);
    if (address)
        *address = call.address;
    return status;
}

void weft_jit_remove(WeftJit *jit, WeftCode *code)
{
    if (code)
        jit_remove(&jit->jit, (Code *)code);
}

void weft_jit_set_allocator(WeftJit *jit, WeftAllocator *allocator, void *user)
{
    if (jit)
        jit->jit.allocator = (ImageAllocator){allocator, user};
}
