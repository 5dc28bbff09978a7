/* driver/directx.c: the passes that LLVM has for DirectX, and the steps from clang's output to a shader. */
#include "driver/directx.h"

#include "analysis/call_graph.h"
#include "backends/dxil/lower_operations.h"
#include "driver/module_passes.h"
#include "driver/observe.h"
#include "driver/shaders.h"
#include "ir/effects.h"
#include "lower/scalarize.h"
#include "shader/import/import.h"
#include "target/triple.h"

#include <stdlib.h>

enum { MOST_ERRORS = 20, MOST_CLEANUPS = 16, MOST_INLINED_INSTRUCTIONS = 1 << 22, NO_MODEL = -1 };

/* The n of "shadermodel6.n", or else of "dxilv1.n". */
static int model_in_triple(const char *triple)
{
    static const char *const prefixes[] = {"-shadermodel6.", "dxilv1."};
    for (size_t i = 0; i < COUNT_OF(prefixes); i++) {
        const char *found = strstr(triple, prefixes[i]), *number = found ? found + strlen(prefixes[i]) : NULL;
        if (number)
            return *number == 'x' ? LAST_SHADER_MODEL : (int)MIN(strtoul(number, NULL, 10), UINT8_MAX);
    }
    return NO_MODEL;
}

static bool names_directx_pass(const Options *options)
{
    return list_has_stage(options->passes, STAGE_expand_intrinsics) ||
           list_has_stage(options->passes, STAGE_lower_to_operations);
}

const char *note_triples(Compilation *compilation, const char *own, const char *given)
{
    const char *chosen = *given ? given : own;
    if (!*chosen && names_directx_pass(&compilation->options))
        chosen = "dxil-ms-dx";
    compilation->notes.is_for_directx = triple_is_for_directx(own) || triple_is_for_directx(chosen);
    int model = model_in_triple(chosen);
    compilation->shader_model = (uint32_t)MAX(model == NO_MODEL ? model_in_triple(own) : model, 0);
    return chosen;
}

/* Func.positions would not outlast inlining, nor reach the lanes of a vector. */
static void locate_instructions(Func *fn)
{
    if (!fn->positions)
        return;
    fn->locations = NEW_ARRAY(&fn->arena, const Location *, fn->inst_capacity);
    Location *locations = module_allocate(fn->module, fn->read_inst_count * sizeof(Location));
    for (Value v = 1; v < fn->read_inst_count; v++) {
        locations[v].position = fn->positions[v];
        fn->locations[v] = &locations[v];
    }
}

static void refuse_intrinsics(const Func *fn)
{
    for (Value v = 1; v < fn->inst_count; v++) {
        if (shader_intrinsic_of(fn, v))
            func_fail(fn, v, "'%s' is only supported for DirectX, or in a compute shader", func_callee(fn, v)->name);
    }
}

void accept_directx_module(Compilation *compilation)
{
    Module *module = compilation->module;
    bool is_for_dxil = triple_is_for_directx(module->triple);
    bool keeps_intrinsics = is_for_dxil || compilation->notes.entries.count;
    bool needs_locations = keeps_intrinsics && !module->has_locations && compilation->source.text;
    FunctionList functions = defined_functions(compilation);
    for (uint32_t i = 0; i < functions.count; i++) {
        Func *fn = functions.items[i]->body;
        check_shader_intrinsics(fn);
        if (needs_locations)
            locate_instructions(fn);
        if (!keeps_intrinsics)
            refuse_intrinsics(fn);
    }
    module->has_locations |= needs_locations;
    if (!is_for_dxil) {
        compilation->notes.has_root_signatures = false; /* Only a container would hold it. */
        import_shader(compilation);
        compilation->notes = (ShaderNotes){0};
    }
}

/* The passes. */

typedef struct Lowerer {
    Func *fn;
    const ResourceTable *resources;
    Arena *scratch;
} Lowerer;

static void lower_function(void *argument)
{
    const Lowerer *self = argument;
    if (!self->resources) {
        expand_intrinsics(self->fn);
        return;
    }
#ifdef WEFT_WITHOUT_DXIL
    fail_usage("dxil-op-lower needs the back end dxil: this weft was built with only: %s", WEFT_ONLY_BACKENDS);
#else
    dxil_lower_intrinsics(self->fn, self->resources, self->scratch);
#endif
}

/* As llc does, it goes on to the other functions after an error. All errors but the last go to the log. */
static void lower_each_function(Compilation *compilation, const ResourceTable *resources, Arena *scratch)
{
    FunctionList functions = defined_functions(compilation);
    Failure last = {0}, failure;
    uint32_t error_count = 0;
    for (uint32_t i = 0; i < functions.count && error_count < MOST_ERRORS; i++) {
        if (run_trapped(lower_function, &(Lowerer){functions.items[i]->body, resources, scratch}, &failure))
            continue;
        if (failure.kind != FAILURE_INPUT)
            fail_with(&failure);
        if (error_count++) {
            char *text = NEW_UNINITIALIZED(scratch, char, DIAGNOSTIC_SIZE);
            source_describe(text, &compilation->source, last.position, "error", last.message);
            observe_log(compilation, &(Buffer){.bytes = (uint8_t *)text, .size = strlen(text)});
        }
        last = failure;
    }
    if (error_count)
        fail_with(&last);
}

bool run_directx_pass(Compilation *compilation, Stage stage)
{
    Module *module = compilation->module;
    Worker *worker = &compilation->workers[0];
    if (!compilation->notes.is_for_directx)
        fail_usage("%s needs LLVM IR and a triple for DirectX, such as dxil-pc-shadermodel6.3-library",
                   stage_name(stage));
    PassRun run;
    if (!pass_begin(worker, stage, &run))
        return false;
    if (stage == STAGE_expand_intrinsics) {
        lower_each_function(compilation, NULL, &worker->scratch);
    } else {
        /* A shader without an entry holds the model and the resources meanwhile. */
        module->shader = module_allocate(module, sizeof(Shader));
        module->shader->model = compilation->shader_model;
        ResourceTable resources = collect_resources(module, &worker->scratch);
        lower_each_function(compilation, &resources, &worker->scratch);
        module->shader = NULL;
    }
    return pass_end(worker, &run, true);
}

static void remove_uncalled_intrinsics(Module *module, Arena *arena)
{
    bool *is_named = NEW_ARRAY(arena, bool, module->globals.count);
    for (uint32_t i = 0; i < module->globals.count; i++) {
        const Global *global = module->globals.items[i];
        for (Value v = 1; global->body && v < global->body->inst_count; v++) {
            const Inst *inst = &global->body->insts[v];
            if (inst->op == OP_GLOBAL && inst->uses)
                is_named[inst->global->index] = true;
        }
    }
    for (uint32_t i = 0; i < module->globals.count; i++) {
        Global *global = module->globals.items[i];
        if (global->is_shader_operation || find_shader_intrinsic(global->name))
            global->is_removed = !is_named[i];
    }
}

void remove_unused_intrinsics(Compilation *compilation)
{
    if (names_directx_pass(&compilation->options))
        remove_uncalled_intrinsics(compilation->module, &compilation->arena);
}

static void run_required(Worker *worker, Stage stage)
{
    PassRun run = pass_begin_required(worker, stage);
    pass_end(worker, &run, stage_function_pass(stage)(worker->fn, &worker->context));
}

static void scalarize_function(Worker *worker, const Task *task, void *argument)
{
    (void)task, (void)argument;
    run_required(worker, STAGE_scalarize);
}

void lower_library(Compilation *compilation)
{
    run_directx_pass(compilation, STAGE_expand_intrinsics);
    run_on_functions(compilation, defined_functions(compilation), scalarize_function, NULL);
    run_directx_pass(compilation, STAGE_lower_to_operations);
    remove_uncalled_intrinsics(compilation->module, &compilation->arena);
}

/* The shader. */

static void prepare_for_inlining(Worker *worker, const Task *task, void *argument)
{
    (void)task, (void)argument;
    PassRun run = pass_begin_required(worker, STAGE_import_shader);
    expand_intrinsics(worker->fn);
    scalarize(worker->fn, &worker->context);
    lower_intrinsics(worker->fn, &worker->scratch);
    prepare_function(worker->fn, &worker->scratch);
    pass_end(worker, &run, true);
}

/* Calls that double at each level would take for ever. */
static void check_size_after_inlining(const Module *module, Arena *scratch)
{
    CallGraph graph = call_graph_build(module, false, scratch);
    uint32_t *sizes = NEW_ARRAY(scratch, uint32_t, graph.node_count), total = 0;
    for (uint32_t i = 0; i < graph.function_count; i++) {
        const Func *fn = graph.order[i]->body;
        uint32_t size = 0;
        FOR_EACH_BLOCK(fn, b) {
            FOR_EACH_INST(fn, b, v) {
                const Global *callee = op_is_call(func_op(fn, v)) ? func_callee(fn, v) : NULL;
                size += 1 + (callee ? sizes[callee->index] : 0);
                if (total + size > MOST_INLINED_INSTRUCTIONS)
                    func_fail(fn, v, "the shader is too large, once its calls are inlined");
            }
        }
        total += sizes[fn->global->index] = size;
    }
}

/* Each round frees the variables whose addresses the last has taken out of memory. clang builds arrays of resources in
 * loops. */
static void promote_variables(Worker *worker)
{
    run_required(worker, STAGE_split_aggregates);
    for (uint32_t round = 0; round < MOST_CLEANUPS; round++) {
        bool changed = RUN(worker, replace_allocas);
        RUN(worker, simplify);
        changed |= RUN(worker, simplify_cfg);
        if (!changed && ask_to_free_pointers(worker->fn, &worker->scratch)) {
            RUN(worker, rotate_loops);
            changed = RUN(worker, unroll_loops_fully);
            RUN(worker, simplify);
        }
        if (!changed)
            break;
    }
}

static void import_entry(Worker *worker, const Task *task, void *argument)
{
    (void)task, (void)argument;
    const Compilation *compilation = worker->compilation;
    Func *entry = worker->fn;
    if (entry->global != entry->module->shader->entry)
        return;
    worker->context.target = &any_gpu;
    worker->context.level = LEVEL_O1;
    PassRun run = pass_begin_required(worker, STAGE_import_shader);
    localize_variables(entry, &compilation->notes, &worker->scratch);
    pass_end(worker, &run, true);
    promote_variables(worker);

    run = pass_begin_required(worker, STAGE_import_shader);
    scalarize(entry, &worker->context);
    expand_copies(entry);
    lower_accesses(entry, &compilation->notes, compilation->backend->data_layout, &worker->scratch);
    scalarize(entry, &worker->context);
    func_delete_dead_code(entry, &worker->scratch);
    pass_end(worker, &run, true);
}

void import_shader(Compilation *compilation)
{
    Module *module = compilation->module;
    Arena *scratch = &compilation->workers[0].scratch;
    if (!compilation->notes.entries.count)
        return;
    Stage outer = stage_enter(compilation, STAGE_import_shader);
    begin_shader(module, &compilation->notes, compilation->options.hlsl.entry, compilation->shader_model);
    apply_convergence_tokens(module, &compilation->notes, scratch);
    RUN_ON_MODULE(compilation, remove_dead_globals);
    run_on_functions(compilation, defined_functions(compilation), prepare_for_inlining, NULL);
    check_size_after_inlining(module, scratch);
    RUN_ON_MODULE(compilation, inline_required_calls);
    RUN_ON_MODULE(compilation, remove_dead_globals);
    run_on_functions(compilation, defined_functions(compilation), import_entry, NULL);
    finish_shader(module->shader->entry->body, scratch);
    compilation->notes = (ShaderNotes){0};
    stage_resume(compilation, outer);
}
