/* driver/api.c: the public functions on contexts and modules. Each sets a trap, and turns what lands in it into a
 * status and a diagnostic. */
#include "driver/api.h"

#include "driver/observe.h"

#include <stdlib.h>

/* The arguments and results of whichever call is in the trap. */
typedef struct Call {
    WeftContext *context;
    WeftModule *module;
    const char *name, *value;
    const void *bytes;
    void *memory;
    size_t size;
    uint32_t groups[3];
    WeftFormat format;
    WeftLinking linking;
} Call;

static void keep_diagnostic(WeftContext *context, const Failure *failure, const Compilation *compilation)
{
    source_describe(context->error, compilation && failure->kind != FAILURE_USAGE ? &compilation->source : NULL,
                    failure->position, failure->kind == FAILURE_INTERNAL ? "error: a fault in weft itself" : "error",
                    failure->message);
    free(context->errors);
    context->errors = compilation && compilation->errors.size
                          ? strndup((const char *)compilation->errors.bytes, compilation->errors.size)
                          : NULL;
}

WeftStatus api_report(WeftContext *context, WeftModule *module, const Failure *failure)
{
    keep_diagnostic(context, failure, module ? &module->compilation : NULL);
    if (module)
        module->is_spent = true;
    switch (failure->kind) {
    case FAILURE_INPUT: return WEFT_BAD_INPUT;
    case FAILURE_USAGE: return WEFT_BAD_CALL;
    case FAILURE_OUT_OF_MEMORY: return WEFT_OUT_OF_MEMORY;
    default: return WEFT_INTERNAL_ERROR;
    }
}

static WeftStatus attempt(void (*work)(void *), Call *call)
{
    Failure failure;
    return run_trapped(work, call, &failure) ? WEFT_OK : api_report(call->context, call->module, &failure);
}

const char *weft_version(void)
{
    return WEFT_VERSION_TEXT;
}

WeftContext *weft_context_create(void)
{
    WeftContext *context = calloc(1, sizeof *context);
    if (context)
        context->options = options_default();
    return context;
}

void weft_context_destroy(WeftContext *context)
{
    if (!context)
        return;
    arena_free(&context->arena);
    free(context->errors);
    free(context);
}

static void set_option(void *argument)
{
    Call *call = argument;
    options_set(&call->context->options, &call->context->arena, call->name, call->value);
}

WeftStatus weft_set_option(WeftContext *context, const char *name, const char *value)
{
    return attempt(set_option, &(Call){context, .name = name, .value = value});
}

void weft_set_logger(WeftContext *context, WeftLogger *logger, void *user)
{
    context->logger = logger;
    context->logger_user = user;
}

void weft_set_includer(WeftContext *context, WeftIncluder *includer, void *user)
{
    context->options.hlsl.includer = includer;
    context->options.hlsl.includer_user = user;
}

const char *weft_error(const WeftContext *context)
{
    return context->errors ? context->errors : context->error;
}

WeftModule *api_new_module(WeftContext *context)
{
    WeftModule *module = calloc(1, sizeof *module);
    if (!module)
        fail_out_of_memory();
    module->context = context;
    module->compilation.options = context->options;
    module->compilation.log = context->logger;
    module->compilation.log_user = context->logger_user;
    return module;
}

static void read_module(void *argument)
{
    Call *call = argument;
    call->module = api_new_module(call->context);
    compilation_read(&call->module->compilation, call->name, call->bytes, call->size);
}

WeftStatus weft_module_read(WeftContext *context, const char *name, const void *bytes, size_t size, WeftModule **module)
{
    Call call = {context, .name = name, .bytes = bytes, .size = size};
    WeftStatus status = attempt(read_module, &call);
    if (status)
        weft_module_destroy(call.module);
    *module = status ? NULL : call.module;
    return status;
}

static void report(void *compilation)
{
    observe_report(compilation);
}

void weft_module_destroy(WeftModule *module)
{
    if (!module)
        return;
    Compilation *compilation = &module->compilation;
    Failure ignored; /* Without the memory for a report, there is none. */
    run_trapped(report, compilation, &ignored);
    for (uint32_t i = 0; i < compilation->worker_count; i++) {
        arena_free(&compilation->workers[i].scratch);
        arena_free(&compilation->workers[i].second_scratch);
        arena_free(&compilation->workers[i].arena);
        arena_free(&compilation->workers[i].graph.arena);
    }
    module_destroy(compilation->module);
    arena_free(&compilation->output_arena);
    arena_free(&compilation->source_arena);
    arena_free(&compilation->walk_arena);
    arena_free(&compilation->arena);
    free(module);
}

static void require_unspent(const WeftModule *module)
{
    if (module->is_spent)
        fail_usage("the module is spent: it has failed, or has been compiled");
}

Compilation *api_unspent(WeftModule *module)
{
    require_unspent(module);
    compilation_end_linking(&module->compilation);
    return &module->compilation;
}

static void link_input(void *argument)
{
    Call *call = argument;
    require_unspent(call->module);
    if (call->linking != WEFT_LINK_ALL && call->linking != WEFT_LINK_NEEDED)
        fail_usage("unknown kind of linking %u", (unsigned)call->linking);
    if (call->module->is_optimized)
        fail_usage("modules and libraries are linked before the module is optimized");
    compilation_link(&call->module->compilation, call->name, call->bytes, call->size, call->linking == WEFT_LINK_ALL);
}

WeftStatus weft_module_link(WeftModule *module, const char *name, const void *bytes, size_t size, WeftLinking linking)
{
    return attempt(link_input,
                   &(Call){module->context, module, .name = name, .bytes = bytes, .size = size, .linking = linking});
}

static void optimize(void *argument)
{
    Call *call = argument;
    call->module->is_optimized = true;
    compilation_optimize(api_unspent(call->module));
}

WeftStatus weft_module_optimize(WeftModule *module)
{
    return attempt(optimize, &(Call){module->context, .module = module});
}

const char *weft_module_remarks(const WeftModule *module, size_t *size)
{
    const Buffer *remarks = &module->compilation.remarks;
    *size = remarks->size;
    return remarks->size ? (const char *)remarks->bytes : "";
}

const char *weft_module_triple(const WeftModule *module)
{
    return module->compilation.module->triple;
}

int weft_module_needs_assembler(const WeftModule *module)
{
    return !module->is_spent && compilation_needs_assembler(&module->compilation);
}

static void emit(void *argument)
{
    Call *call = argument;
    Compilation *compilation = &call->module->compilation;
    bool is_llvm = call->format == WEFT_LLVM_TEXT || call->format == WEFT_LLVM_BITCODE;
    if (!compilation->written_shader.size || is_llvm)
        api_unspent(call->module);
    if ((unsigned)call->format > WEFT_LLVM_BITCODE)
        fail_usage("unknown output format %u", (unsigned)call->format);
    call->module->is_spent = !is_llvm;
    Buffer output = compilation->preprocessed;
    if (!output.arena)
        output = is_llvm ? compilation_emit_llvm(compilation, call->format == WEFT_LLVM_BITCODE)
                         : compilation_emit_code(compilation, call->format == WEFT_ASSEMBLY);
    call->bytes = output.bytes;
    call->size = output.size;
}

WeftStatus weft_module_emit(WeftModule *module, WeftFormat format, const void **bytes, size_t *size)
{
    Call call = {module->context, module, .format = format};
    WeftStatus status = attempt(emit, &call);
    *bytes = call.bytes;
    *size = call.size;
    return status;
}

static void bind(void *argument)
{
    Call *call = argument;
    Compilation *compilation = api_unspent(call->module);
    VECTOR_PUSH(&compilation->arena, compilation->bindings,
                binding_parse(&compilation->arena, call->name, call->memory, call->size));
}

WeftStatus weft_module_bind(WeftModule *module, const char *description, void *bytes, size_t size)
{
    return attempt(bind, &(Call){module->context, module, .name = description, .memory = bytes, .size = size});
}

static void dispatch(void *argument)
{
    Call *call = argument;
    Compilation *compilation = api_unspent(call->module);
    call->module->is_spent = true;
    compilation_dispatch(compilation, call->groups);
}

WeftStatus weft_module_dispatch(WeftModule *module, unsigned x, unsigned y, unsigned z)
{
    return attempt(dispatch, &(Call){module->context, module, .groups = {x, y, z}});
}
