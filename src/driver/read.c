/* driver/read.c: reads the input and its libraries, settles its target, and applies the options that amount to
 * attributes. */
#include "llvm/read.h"
#include "driver/directx.h"
#include "driver/for_jit.h"
#include "driver/inheritance.h"
#include "driver/observe.h"
#include "driver/overrides.h"
#include "driver/requests.h"
#include "driver/target_choice.h"
#include "hlsl/read.h"
#include "ir/verify.h"
#include "lower/lowering.h"
#include "opt/coroutines/split.h"
#include "opt/gpu/libdevice.h"
#include "shader/intrinsics.h"

enum { READER_PADDING = 17 };

static const char *choose_layout(void *context, const char *triple, const char *layout)
{
    Compilation *compilation = context;
    const Options *options = &compilation->options;
    (void)layout;
    const char *given = options->triple ? options->triple : "";
    if (options->architecture)
        given = triple_with_architecture(compilation, *given ? given : *triple ? triple : host_triple());
    given = note_triples(compilation, triple, given);
    const char *chosen = *given ? given : host_triple();
    compilation->backend = require_backend(chosen);
    check_cpu_and_features(compilation, chosen);
    compilation->module->triple = module_intern_string(compilation->module, chosen);
    return compilation->backend->data_layout;
}

static uint32_t find_target_intrinsic(void *context, const char *name)
{
    const Compilation *compilation = context;
    return compilation->notes.is_for_directx ? find_shader_intrinsic(name) : compilation->backend->find_intrinsic(name);
}

/* As in LLVM, a function's own CPU wins over -mcpu, and -mattr goes after its own features. */
static void apply_options(Func *fn, const Options *options, Arena *scratch)
{
    Module *module = fn->module;
    FuncProperties *properties = &fn->properties;
    if (options->cpu && !properties->cpu)
        properties->cpu = module_intern_string(module, options->cpu);
    if (options->default_features && !properties->features)
        properties->features = module_intern_string(module, options->default_features);
    if (options->features) {
        const char *own = properties->features ? properties->features : "";
        properties->features =
            module_intern_string(module, arena_format(scratch, "%s%s%s", own, *own ? "," : "", options->features));
    }
    if (options->size_attributes && !(fn->signature->attributes & FUNCTION_OPTNONE)) {
        Signature *signature = signature_copy(scratch, fn->signature);
        signature->attributes |= options->size_attributes;
        fn->global->signature = fn->signature = module_intern_signature(module, signature);
    }
}

static Target describe(const Compilation *compilation, const char *cpu, const char *features)
{
    Target target = {.triple = compilation->module->triple};
    compilation->backend->describe_target(&target, &(FuncProperties){.cpu = cpu, .features = features});
    return target;
}

/* The options win, and what they leave open goes to the function that asks for most. */
static void settle_one_target(Compilation *compilation)
{
    Options *options = &compilation->options;
    const char *cpu = options->cpu, *features = NULL;
    for (unsigned round = 0; round < 2; round++) {
        for (uint32_t i = 0; i < compilation->module->globals.count; i++) {
            Func *fn = compilation->module->globals.items[i]->body;
            FuncProperties *own = fn ? &fn->properties : &(FuncProperties){0};
            if (!round && !options->cpu && own->cpu && *own->cpu && own->cpu != cpu) {
                if (!compilation->backend->knows_cpu(own->cpu))
                    func_fail(fn, 0, "unknown CPU '%s'; choose another with -mcpu", own->cpu);
                cpu = describe(compilation, own->cpu, NULL).features >= describe(compilation, cpu, NULL).features
                          ? own->cpu
                          : cpu;
            } else if (round) {
                Target asked = describe(compilation, cpu, own->features);
                if (!asked.unsupported && asked.features > describe(compilation, cpu, features).features)
                    features = own->features;
                own->cpu = own->features = NULL;
            }
        }
    }
    options->cpu = cpu;
    options->features =
        arena_format(&compilation->arena, "%s%s%s", features ? features : "", features && options->features ? "," : "",
                     options->features ? options->features : "");
    options->features = *options->features ? options->features : NULL;
    const char *unsupported = describe(compilation, cpu, options->features).unsupported;
    if (unsupported)
        fail_usage("%s", unsupported);
}

static const uint8_t *keep_source(Compilation *compilation, const void *bytes, size_t size)
{
    if (size >= UINT32_MAX - compilation->source.origin)
        fail_at(0, "the input must be smaller than 4 GiB");
    uint8_t *copy = arena_allocate(&compilation->source_arena, size + READER_PADDING);
    if (size)
        memcpy(copy, bytes, size);
    memset(copy + size, 0, READER_PADDING);
    if (!llvm_is_bitcode(copy, size)) {
        compilation->source.text = copy;
        compilation->source.size = size;
    }
    return copy;
}

static void create_workers(Compilation *compilation)
{
    uint32_t count = options_observe_passes(&compilation->options) ? 1 : compilation->options.thread_count;
    compilation->workers = NEW_ARRAY(&compilation->arena, Worker, count);
    compilation->worker_count = count;
    for (uint32_t i = 0; i < count; i++)
        compilation->workers[i].compilation = compilation;
}

/* The steps that walk the whole module. Each may be repeated. */
static void settle_module(Compilation *compilation, Arena *scratch)
{
    Module *module = compilation->module;
    if (module->has_coroutines) {
        stage_enter(compilation, STAGE_split_coroutines);
        split_coroutines(module, &(PassContext){.scratch = scratch, .graph = &compilation->workers[0].graph});
        graph_cache_forget(&compilation->workers[0].graph);
    }
    if (compilation->notes.is_for_directx)
        accept_directx_module(compilation);
    else if (compilation->backend->adopt_intrinsics)
        compilation->backend->adopt_intrinsics(module, scratch);
    override_declarations(module, &compilation->options, scratch);
    arena_release(scratch, (ArenaMark){0});
}

static void settle_functions(Compilation *compilation, Global *const *globals, uint32_t count, Arena *scratch)
{
    for (uint32_t i = 0; i < count; i++) {
        Func *fn = globals[i]->body;
        if (!fn)
            continue;
        if (compilation->backend->has_one_target_a_module)
            fn->properties.cpu = fn->properties.features = NULL;
        apply_options(fn, &compilation->options, scratch);
        override_function(fn, &compilation->options, scratch);
        settle_requests(fn, &compilation->options);
    }
    arena_release(scratch, (ArenaMark){0});
}

static bool is_hlsl(const Options *options, const char *name)
{
    const char *dot = strrchr(name, '.');
    return options->hlsl.profile || (dot && strcmp(dot, ".hlsl") == 0);
}

static void read_hlsl(Compilation *compilation, const void *bytes, size_t size, Arena *scratch)
{
    Module *module = compilation->module;
    layout_parse(&module->layout, choose_layout(compilation, "dxil-ms-dx", ""));
    Buffer diagnostics = {.arena = &compilation->arena};
    HlslInput input = {&compilation->options.hlsl, compilation->source.name, bytes, size,
                       &compilation->source_arena, .scratch = scratch};
    if (input.options->only_preprocesses) {
        compilation->preprocessed.arena = &compilation->arena;
        input.preprocessed = &compilation->preprocessed;
    }
    const Source *last;
    bool is_read = hlsl_read(module, &input, &last, &diagnostics);
    compilation->source = *last;
    if (!is_read) {
        compilation->errors = diagnostics;
        fail_at(0, "the shader has errors");
    }
    if (diagnostics.size && compilation->log)
        compilation->log(compilation->log_user, (const char *)diagnostics.bytes, diagnostics.size);
}

static bool optimizes_nothing(const Options *options)
{
    const char *list = options->passes, *name;
    for (size_t length; list_next(&list, &name, &length);) {
        Stage stage = stage_find(name, length);
        if (stage == STAGE_default_pipeline ? options->level != LEVEL_O0 : stage != STAGE_verify)
            return false;
    }
    return options->passes || options->level == LEVEL_O0;
}

ReadOptions compilation_begin(Compilation *compilation, const char *name)
{
    compilation->source.name = arena_string(&compilation->arena, name, strlen(name));
    compilation->source.origin = 1;
    compilation->remarks.arena = &compilation->arena;
    if (compilation->options.triple)
        require_backend(compilation->options.triple); /* Later, the reader would blame the module's own triple. */
    create_workers(compilation);
    compilation->module = module_create();
    compilation->module->keeps_variables = optimizes_nothing(&compilation->options);
    observe_begin(compilation);
    return (ReadOptions){!compilation->options.discard_value_names, compilation, choose_layout, find_target_intrinsic,
                         .notes = &compilation->notes};
}

void compilation_accept(Compilation *compilation)
{
    Stage outer = stage_enter(compilation, STAGE_verify_input);
    Module *module = compilation->module;
    Arena *scratch = &compilation->workers[0].scratch;
    verify_module(module, VERIFY_INPUT, scratch);
    settle_module(compilation, scratch);
    if (compilation->backend->has_one_target_a_module)
        settle_one_target(compilation);
    settle_functions(compilation, module->globals.items, module->globals.count, scratch);
    if (compilation->options.is_for_jit)
        aim_at_this_process(compilation);
    stage_resume(compilation, outer);
}

void compilation_read(Compilation *compilation, const char *name, const void *bytes, size_t size)
{
    ReadOptions options = compilation_begin(compilation, name);
    Arena *scratch = &compilation->workers[0].scratch;
    Stage outer = stage_enter(compilation, STAGE_read);
    if (is_hlsl(&compilation->options, name))
        read_hlsl(compilation, bytes, size, scratch);
    else
        llvm_read(compilation->module, keep_source(compilation, bytes, size), size, &options, scratch);
    arena_free(scratch);
    if (!compilation->source.text)
        arena_free(&compilation->source_arena);
    stage_resume(compilation, outer);
    compilation_accept(compilation);
}

static const char *check_library_triple(void *context, const char *triple, const char *layout)
{
    const Compilation *compilation = context;
    (void)layout;
    if (*triple && backend_for_triple(triple) != compilation->backend)
        fail_at(0, "code for '%s' cannot be linked into a module for '%s'", triple, compilation->module->triple);
    return compilation->module->layout.text;
}

static const Signature *find_in_library(const void *library, const char *name)
{
    return llvm_library_function(library, name);
}

static void add_needs(void *context, const Importer *library)
{
    Compilation *compilation = context;
    Target target = describe(compilation, compilation->options.cpu, compilation->options.features);
    if (target.runs_threads_in_lockstep)
        call_device_maths(compilation->module,
                          &(MathsLibrary){find_in_library, library, target.lowering->supports, &target},
                          &compilation->workers[0].scratch);
}

typedef struct Library {
    Compilation *compilation;
    const void *bytes;
    size_t size;
    bool takes_all;
} Library;

static void read_library(void *argument)
{
    const Library *library = argument;
    Compilation *compilation = library->compilation;
    LinkOptions link = {library->takes_all, &compilation->source, &compilation->linking, add_needs};
    ReadOptions options = {!compilation->options.discard_value_names,
                           compilation,
                           check_library_triple,
                           find_target_intrinsic,
                           &link,
                           NULL};
    if (library->takes_all && (compilation->module->shader || compilation->notes.is_for_directx))
        fail_at(0, "only libraries can be linked into a shader or a module for DirectX");
    ArenaMark mark = arena_mark(&compilation->source_arena);
    llvm_read(compilation->module, keep_source(compilation, library->bytes, library->size), library->size, &options,
              &compilation->workers[0].scratch);
    if (!compilation->source.text)
        arena_release(&compilation->source_arena, mark);
}

/* For the functions that were read before any input had debug information. */
static void make_room_for_locations(const Module *module)
{
    for (uint32_t i = 0; i < module->globals.count; i++) {
        Func *fn = module->globals.items[i]->body;
        if (fn && !fn->locations)
            fn->locations = NEW_ARRAY(&fn->arena, const Location *, fn->inst_capacity);
    }
}

/* A list that has been joined to another has no address. */
static void refuse_uses_of_lists(const Func *fn)
{
    for (Value v = 1; fn && v < fn->inst_count; v++) {
        const Inst *inst = &fn->insts[v];
        if (inst->op == OP_GLOBAL && inst->uses && inst->global->is_removed &&
            inst->global->linkage == LINKAGE_APPENDING)
            func_fail(fn, 0, "code cannot refer to a global with appending linkage once it is linked");
    }
}

void compilation_link(Compilation *compilation, const char *name, const void *bytes, size_t size, bool takes_all)
{
    if (!takes_all)
        compilation_end_linking(compilation);
    Module *module = compilation->module;
    Arena *scratch = &compilation->workers[0].scratch;
    Stage outer = stage_enter(compilation, STAGE_link);
    const Source *earlier = arena_copy(&compilation->arena, &compilation->source, sizeof(Source));
    compilation->source = (Source){.name = arena_string(&compilation->arena, name, strlen(name)),
                                   .origin = earlier->origin + (Position)earlier->size + 1,
                                   .earlier = earlier};
    bool had_locations = module->has_locations;
    Failure failure;
    if (!run_trapped(read_library, &(Library){compilation, bytes, size, takes_all}, &failure)) {
        if (!failure.position) { /* It is about this file, but no line of it. */
            failure.position = compilation->source.origin;
            compilation->source.text = NULL;
        }
        fail_with(&failure);
    }
    arena_release(scratch, (ArenaMark){0});
    if (module->has_locations && !had_locations)
        make_room_for_locations(module);
    const GlobalList *linked = &compilation->linking.linked;
    stage_enter(compilation, STAGE_verify_input);
    for (uint32_t i = 0; i < linked->count; i++) {
        verify_global(linked->items[i], VERIFY_INPUT, scratch);
        refuse_uses_of_lists(linked->items[i]->body);
    }
    if (!takes_all)
        inherit_from_callers(compilation, linked, scratch);
    settle_functions(compilation, linked->items, linked->count, scratch);
    stage_resume(compilation, outer);
    compilation->awaits_end_of_linking = true;
    if (!takes_all)
        compilation_end_linking(compilation);
}

void compilation_end_linking(Compilation *compilation)
{
    if (!compilation->awaits_end_of_linking)
        return;
    compilation->awaits_end_of_linking = false;
    Stage outer = stage_enter(compilation, STAGE_verify_input);
    settle_module(compilation, &compilation->workers[0].scratch);
    stage_resume(compilation, outer);
}
