/* driver/api.c: the public functions on contexts and modules. Each sets a trap, and turns what lands in it into a
 * status and a diagnostic. */
#include "driver/api.h"

#include "base/activity.h"
#include "driver/modes.h"
#include "driver/observe.h"
#include "driver/option_texts.h"

#include <stdio.h>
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
    size_t length = strlen(context->error);
    if (failure->kind == FAILURE_INTERNAL)
        (void)snprintf(context->error + length, sizeof context->error - length, "%s", REPORTING_ADVICE);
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

void *api_out_of_memory(WeftContext *context)
{
    if (context)
        keep_diagnostic(context, &(Failure){.kind = FAILURE_OUT_OF_MEMORY, .message = "out of memory"}, NULL);
    return NULL;
}

void api_require_bytes(const void *bytes, size_t size)
{
    if (size && !bytes)
        fail_usage("the bytes are null");
}

static WeftStatus attempt(void (*work)(void *), Call *call)
{
    if (!call->context)
        return WEFT_OUT_OF_MEMORY;
    Failure failure;
    HostModes modes = modes_reset();
    bool is_done = run_trapped(work, call, &failure);
    modes_restore(&modes);
    return is_done ? WEFT_OK : api_report(call->context, call->module, &failure);
}

/* For a null module, the diagnostic remains that of the call that did not make it. */
static WeftStatus attempt_on(WeftModule *module, void (*work)(void *), Call *call)
{
    if (!module)
        return WEFT_BAD_CALL;
    call->context = module->context;
    call->module = module;
    return attempt(work, call);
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
    arena_free(&context->next_arena);
    free(context->errors);
    free(context);
}

/* Leaves at least as much room as it copies, so that setting an option has a constant cost on average. */
static void drop_old_texts(WeftContext *context)
{
    enum { LEAST_ROOM = 256 };
    Options options = context->options;
    arena_reserve(&context->next_arena, options_copy_texts(&options, &context->next_arena) + LEAST_ROOM);
    context->options = options;
    SWAP(context->arena, context->next_arena);
    arena_free(&context->next_arena);
    context->end_of_room = context->arena.end;
}

static void set_option(void *argument)
{
    Call *call = argument;
    if (!call->name)
        fail_usage("an option needs a name");
    if (call->context->arena.end != call->context->end_of_room)
        drop_old_texts(call->context);
    options_set(&call->context->options, &call->context->arena, call->name, call->value);
}

WeftStatus weft_set_option(WeftContext *context, const char *name, const char *value)
{
    return attempt(set_option, &(Call){context, .name = name, .value = value});
}

void weft_set_logger(WeftContext *context, WeftLogger *logger, void *user)
{
    if (!context)
        return;
    context->logger = logger;
    context->logger_user = user;
}

void weft_set_includer(WeftContext *context, WeftIncluder *includer, void *user)
{
    if (!context)
        return;
    context->options.hlsl.includer = includer;
    context->options.hlsl.includer_user = user;
}

const char *weft_error(const WeftContext *context)
{
    if (!context)
        return "weft: error: out of memory\n";
    return context->errors ? context->errors : context->error;
}

void api_new_module(WeftContext *context, WeftModule **result)
{
    WeftModule *module = *result = calloc(1, sizeof *module);
    if (!module)
        fail_out_of_memory();
    module->context = context;
    module->compilation.options = context->options;
    module->compilation.log = context->logger;
    module->compilation.log_user = context->logger_user;
    options_copy_texts(&module->compilation.options, &module->compilation.arena);
}

static void read_module(void *argument)
{
    Call *call = argument;
    api_require_bytes(call->bytes, call->size);
    api_new_module(call->context, &call->module);
    compilation_read(&call->module->compilation, call->name ? call->name : "module", call->bytes, call->size);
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
    api_require_bytes(call->bytes, call->size);
    compilation_link(&call->module->compilation, call->name ? call->name : "module", call->bytes, call->size,
                     call->linking == WEFT_LINK_ALL);
}

WeftStatus weft_module_link(WeftModule *module, const char *name, const void *bytes, size_t size, WeftLinking linking)
{
    return attempt_on(module, link_input, &(Call){.name = name, .bytes = bytes, .size = size, .linking = linking});
}

static void optimize(void *argument)
{
    Call *call = argument;
    call->module->is_optimized = true;
    compilation_optimize(api_unspent(call->module));
}

WeftStatus weft_module_optimize(WeftModule *module)
{
    return attempt_on(module, optimize, &(Call){0});
}

const char *weft_module_remarks(const WeftModule *module, size_t *size)
{
    *size = module ? module->compilation.remarks.size : 0;
    return *size ? (const char *)module->compilation.remarks.bytes : "";
}

const char *weft_module_triple(const WeftModule *module)
{
    return module ? module->compilation.module->triple : "";
}

typedef struct Question {
    const Compilation *compilation;
    bool answer;
} Question;

static void ask_about_assembler(void *argument)
{
    Question *question = argument;
    question->answer = compilation_needs_assembler(question->compilation);
}

int weft_module_needs_assembler(const WeftModule *module)
{
    if (!module || module->is_spent)
        return 0;
    Question question = {&module->compilation, false};
    Failure ignored; /* Emitting asks again, and reports it. */
    run_trapped(ask_about_assembler, &question, &ignored);
    return question.answer;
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
    Call call = {.format = format};
    WeftStatus status = attempt_on(module, emit, &call);
    *bytes = call.bytes;
    *size = call.size;
    return status;
}

static void bind(void *argument)
{
    Call *call = argument;
    Compilation *compilation = api_unspent(call->module);
    if (!call->name)
        fail_usage("a binding needs a description");
    api_require_bytes(call->memory, call->size);
    VECTOR_PUSH(&compilation->arena, compilation->bindings,
                binding_parse(&compilation->arena, call->name, call->memory, call->size));
}

WeftStatus weft_module_bind(WeftModule *module, const char *description, void *bytes, size_t size)
{
    return attempt_on(module, bind, &(Call){.name = description, .memory = bytes, .size = size});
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
    return attempt_on(module, dispatch, &(Call){.groups = {x, y, z}});
}
