/* driver/emit.c: turns a module into LLVM text or bitcode, assembly or an object. */
#include "base/activity.h"
#include "base/harmless.h"
#include "driver/directx.h"
#include "driver/for_jit.h"
#include "driver/observe.h"
#include "driver/overrides.h"
#include "driver/pipeline.h"
#include "driver/requests.h"
#include "driver/shaders.h"
#include "driver/target_choice.h"
#include "ir/debug.h"
#include "lower/lowering.h"
#include "machine/codegen.h"
#include "machine/print.h"
#include "opt/hooks.h"
#include "shader/shader.h"
#include "target/text.h"
#include "llvm/assemble.h"
#include "llvm/print.h"

Buffer compilation_emit_llvm(Compilation *compilation, bool as_bitcode)
{
    Stage outer = stage_enter(compilation, STAGE_write);
    Arena *scratch = &compilation->workers[0].scratch;
    arena_free(&compilation->output_arena);
    Arena *text_arena = &compilation->workers[0].second_scratch;
    Buffer output = {.arena = &compilation->output_arena}, text = {.arena = text_arena};
    spell_out_native_cpu(compilation);
    /* These are checked by tests that were written for LLVM. */
    const char *passes = compilation->options.passes;
    bool follows_llvm = compilation->notes.is_for_directx || list_has_stage(passes, STAGE_scalarize) ||
                        list_has_stage(passes, STAGE_scalarize_with_memory);
    llvm_print_module(as_bitcode ? &text : &output, compilation->module, follows_llvm ? &compilation->notes : NULL,
                      scratch);
    if (as_bitcode) {
        arena_release(scratch, (ArenaMark){0});
        llvm_assemble(&output, &text, !compilation->options.discard_value_names, scratch);
        arena_free(text_arena);
    }
    arena_free(scratch);
    stage_resume(compilation, outer);
    return output;
}

typedef struct Generation {
    CodegenOptions options;
    CompiledFunction **functions;
    PrintedFunction **printed; /* Instead, for a TextTarget. */
} Generation;

static Target module_target(const Compilation *compilation)
{
    const Options *options = &compilation->options;
    Target target = {.triple = compilation->module->triple, .relocation_model = options->relocation_model};
    compilation->backend->describe_target(&target,
                                          &(FuncProperties){.cpu = options->cpu, .features = options->features});
    return target;
}

bool compilation_needs_assembler(const Compilation *compilation)
{
    Target target = module_target(compilation);
    return target.machine && codegen_needs_assembler(compilation->module, &target);
}

static void observe_step(void *observer, const char *step, const MachineFunction *function)
{
    Worker *worker = observer;
    Compilation *compilation = worker->compilation;
    Stage stage = stage_find(step, strlen(step));
    ASSERT(stage != STAGE_COUNT);
    stage_charge(compilation, stage);
    if (!observe_prints_after(compilation, stage, worker->fn))
        return;
    Buffer text = {.arena = &worker->scratch};
    buffer_format(&text, "; *** IR Dump After %s on %s ***\n", step, worker->fn->global->name);
    make_harmless(text.bytes, text.size - 1);
    machine_print_function(&text, function);
    observe_log(compilation, &text);
}

static void generate_function(Worker *worker, const Task *task, void *argument)
{
    const Generation *generation = argument;
    Func *fn = worker->fn;
    if (fn->global->linkage == LINKAGE_AVAILABLE_EXTERNALLY)
        return;
    override_contraction(fn, &worker->compilation->options);
    add_late_hooks(fn);
    prepare_for_code_generation(worker);
    if (fn->module->has_diagnosed_calls)
        diagnose_calls(worker);
    const TextTarget *text = worker->context.target->text;
    PassRun run = pass_begin_required(worker, STAGE_legalize);
    if (text)
        text->prepare(fn, &worker->context);
    pass_end(worker, &run, legalize(fn, &worker->context));

    CodegenOptions options = generation->options;
    if (worker->compilation->is_observed) {
        options.after_step = observe_step;
        options.observer = worker;
    }
    activity_of_thread()->stage = stage_name(text ? STAGE_emit : STAGE_select);
    if (text)
        generation->printed[task->number] = text->print_function(fn, &worker->context, &worker->arena);
    else
        generation->functions[task->number] = codegen_function(fn, &worker->context, &options, &worker->arena);
    if (!text)
        diagnose_frame(worker, generation->functions[task->number]);
    func_release(fn); /* Global.body stays, since other threads ask whether it is a definition. */
}

/* Other differences only move members and variables, which the module may do as it likes. */
static void check_layout(const Compilation *compilation)
{
    DataLayout expected;
    const DataLayout *layout = &compilation->module->layout;
    layout_parse(&expected, compilation->backend->data_layout);
    if (layout->pointer_bits != expected.pointer_bits || layout->alloca_address_space != expected.alloca_address_space)
        fail_at(0, "the pointers of the data layout '%s' are not those of %s", layout->text,
                compilation->module->triple);
}

static void generate_shader(Worker *worker, const Task *task, void *argument)
{
    (void)task, (void)argument;
    Compilation *compilation = worker->compilation;
    const ShaderFormat *format = compilation->backend->shader_format;
    PassRun run = pass_begin_required(worker, STAGE_legalize);
    pass_end(worker, &run, format->legalize(worker->fn, &worker->context));
    Stage outer = stage_enter(compilation, STAGE_write);
    compilation->written_shader = format->write(worker->fn, &worker->arena, &worker->scratch);
    stage_resume(compilation, outer);
}

static Buffer emit_shader(Compilation *compilation, bool as_listing)
{
    const Module *module = compilation->module;
    if (!module->shader && !as_listing)
        fail_at(0, "only a compute shader can be compiled for %s, and no function has \"hlsl.shader\"", module->triple);
    if (!module->shader) {
        lower_library(compilation);
        return compilation_emit_llvm(compilation, false);
    }
    if (!compilation->written_shader.size)
        run_on_functions(compilation, defined_functions(compilation), generate_shader, NULL);
    if (!as_listing)
        return compilation->written_shader;
    arena_free(&compilation->output_arena);
    return compilation->backend->shader_format->list(module->shader->entry->body, compilation->written_shader,
                                                     &compilation->output_arena, &compilation->workers[0].scratch);
}

Buffer compilation_emit_code(Compilation *compilation, bool as_assembly)
{
    import_shader(compilation);
    if (compilation->module->shader)
        optimize_shader(compilation);
    if (compilation->backend->shader_format)
        return emit_shader(compilation, as_assembly);
    check_layout(compilation);
    if (compilation->options.dwarf_version)
        module_debug_info(compilation->module)->version = compilation->options.dwarf_version;
    answer_reflection(compilation);
    if (compilation->options.is_for_jit)
        prepare_for_jit(compilation);
    bool needs_assembler = compilation_needs_assembler(compilation);
    if (!as_assembly && needs_assembler)
        fail_at(0, "the module's inline assembly needs an assembler: emit assembly text");
    prepare_requests(compilation);
    FunctionList functions = defined_functions(compilation);
    Generation generation = {{.writes_text = as_assembly,
                              .has_inline_assembly = needs_assembler,
                              .prefers_intel_syntax = compilation->options.assembly_syntax,
                              .sections = compilation->options.sections},
                             NEW_ARRAY(&compilation->arena, CompiledFunction *, functions.count),
                             NEW_ARRAY(&compilation->arena, PrintedFunction *, functions.count)};
    run_on_functions(compilation, functions, generate_function, &generation);

    Stage outer = stage_enter(compilation, STAGE_write);
    Target target = module_target(compilation);
    arena_free(&compilation->output_arena);
    Module *module = compilation->module;
    Arena *arena = &compilation->output_arena;
    Buffer file = target.text ? target.text->print_module(module, &target, generation.printed, functions.count, arena)
                              : codegen_module(module, &target, &generation.options, generation.functions,
                                               functions.count, arena);
    stage_resume(compilation, outer);
    return file;
}
