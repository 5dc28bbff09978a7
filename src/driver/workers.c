/* driver/workers.c: gives each function a thread and a context, and each pass its scratch memory. */
#include "driver/workers.h"

#include "base/activity.h"
#include "driver/observe.h"
#include "driver/remarks.h"
#include "ir/cfg.h"

static bool selects_same_target(const FuncProperties *first, const FuncProperties *second)
{
    return first->cpu == second->cpu && first->features == second->features && first->tune_cpu == second->tune_cpu &&
           first->prefer_vector_width == second->prefer_vector_width &&
           first->min_legal_vector_width == second->min_legal_vector_width;
}

static CachedTarget *target_for(Worker *worker, const Func *fn)
{
    enum { MOST_CACHED_TARGETS = 64 };
    for (uint32_t i = 0; i < worker->targets.count; i++) {
        if (selects_same_target(&worker->targets.items[i]->key, &fn->properties))
            return worker->targets.items[i];
    }
    const Compilation *compilation = worker->compilation;
    if (fn->properties.cpu && *fn->properties.cpu && !compilation->backend->knows_cpu(fn->properties.cpu))
        func_fail(fn, 0, "unknown CPU '%s'", fn->properties.cpu);
    CachedTarget *cached = NEW(&worker->arena, CachedTarget);
    cached->key = fn->properties;
    cached->target.triple = fn->module->triple;
    cached->target.relocation_model = compilation->options.relocation_model;
    compilation->backend->describe_target(&cached->target, &fn->properties);
    if (cached->target.unsupported)
        func_fail(fn, 0, "%s", cached->target.unsupported);
    if (worker->targets.count == MOST_CACHED_TARGETS)
        worker->targets.count = 0;
    VECTOR_PUSH(&worker->arena, worker->targets, cached);
    return cached;
}

static void take_function(Worker *worker, Func *fn)
{
    const Options *options = &worker->compilation->options;
    uint32_t attributes = fn->signature->attributes;
    bool is_optimized =
        !(attributes & (FUNCTION_OPTNONE | FUNCTION_NAKED)) && observe_allows_function(worker->compilation, fn);
    CachedTarget *cached = target_for(worker, fn);
    worker->fn = fn;
    graph_cache_forget(&worker->graph);
    worker->context = (PassContext){
        .target = &cached->target,
        .scratch = &worker->scratch,
        .worker_arena = &worker->arena,
        .price_cache = &cached->prices,
        .graph = &worker->graph,
        .level = is_optimized ? options->level : LEVEL_O0,
        .for_size = attributes & (FUNCTION_OPTSIZE | FUNCTION_MINSIZE),
        .verify_allocation = options->verify_allocation,
        .uses_vector_library = options->vector_library == LIBMVEC,
        .forces_histograms = options->forces_histograms,
        .forced_vector_width = options->forced_vector_width,
        .forced_interleave = options->forced_interleave,
        .scalable_choice = (uint8_t)options->scalable_choice,
        .vectorizes_on_request = !options->vectorizes_loops,
        .interleaves_on_request = !options->interleaves_loops,
        .unrolls_on_request = options->disables_unrolling,
        .forces_slp = options->forces_slp,
        .report_remark = options_want_remarks(options) ? remarks_log : NULL,
        .remark_listener = worker,
    };
}

FunctionList defined_functions(Compilation *compilation)
{
    const Module *module = compilation->module;
    FunctionList list = {NEW_UNINITIALIZED(&compilation->arena, Global *, module->globals.count), 0};
    for (uint32_t i = 0; i < module->globals.count; i++) {
        if (module->globals.items[i]->body)
            list.items[list.count++] = module->globals.items[i];
    }
    return list;
}

typedef struct Sweep {
    Compilation *compilation;
    FunctionList functions;
    FunctionJob *job;
    void *argument;
    Report *reports; /* By task; null unless the options ask for any. */
} Sweep;

typedef struct Assignment {
    const Sweep *sweep;
    const Task *task;
    Worker *worker;
} Assignment;

static void do_job(void *argument)
{
    const Assignment *assignment = argument;
    Worker *worker = assignment->worker;
    ArenaMark mark = arena_mark(&worker->scratch);
    const Global *function = assignment->sweep->functions.items[assignment->task->number];
    *activity_of_thread() = (Activity){.function = function->name};
    take_function(worker, function->body);
    if (assignment->sweep->reports) {
        worker->report = &assignment->sweep->reports[assignment->task->number];
        *worker->report = (Report){{.arena = &worker->arena}, {.arena = &worker->arena}};
    }
    if (!worker->compilation->has_only_reachable_blocks && worker->fn->block_count > ENTRY_BLOCK + 1)
        cfg_delete_unreachable_blocks(worker->fn, &worker->scratch);
    assignment->sweep->job(worker, assignment->task, assignment->sweep->argument);
    arena_release(&worker->scratch, mark);
    worker->fn = NULL;
}

static void run_task(void *context, const Task *task)
{
    const Sweep *sweep = context;
    Worker *worker = &sweep->compilation->workers[task->thread];
    Failure failure;
    if (run_trapped(do_job, &(Assignment){sweep, task, worker}, &failure))
        return;
    module_recover(sweep->compilation->module);
    fail_with(&failure);
}

void run_on_functions(Compilation *compilation, FunctionList functions, FunctionJob *job, void *argument)
{
    const Options *options = &compilation->options;
    bool has_reports = compilation->module->may_warn || options_want_remarks(options) ||
                       list_has_stage(options->passes, STAGE_print_costs);
    Sweep sweep = {compilation, functions, job, argument,
                   has_reports ? NEW_ARRAY(&compilation->arena, Report, functions.count) : NULL};
    module_begin_shared(compilation->module);
    run_tasks(&(TaskSet){functions.count, run_task, &sweep}, compilation->worker_count);
    module_end_shared(compilation->module);
    compilation->has_only_reachable_blocks = true;
    for (uint32_t i = 0; has_reports && i < functions.count; i++) {
        observe_log(compilation, &sweep.reports[i].lines);
        buffer_append(&compilation->remarks, sweep.reports[i].records.bytes, sweep.reports[i].records.size);
    }
}

PassRun pass_begin_required(Worker *worker, Stage stage)
{
    PassRun run = {stage, STAGE_COUNT, arena_mark(&worker->scratch)};
    activity_of_thread()->stage = stage_name(stage);
    if (worker->compilation->is_observed) {
        observe_before_pass(worker, stage, worker->fn);
        run.outer = stage_enter(worker->compilation, stage);
    }
    return run;
}

bool pass_begin(Worker *worker, Stage stage, PassRun *run)
{
    if (worker->compilation->is_observed && !observe_allows_pass(worker->compilation, stage, worker->fn))
        return false;
    *run = pass_begin_required(worker, stage);
    return true;
}

bool pass_end(Worker *worker, const PassRun *run, bool changed)
{
    arena_release(&worker->scratch, run->mark);
    if (worker->compilation->is_observed) {
        stage_resume(worker->compilation, run->outer);
        observe_after_pass(worker, run->stage, worker->fn, changed);
    }
    activity_of_thread()->stage = NULL;
    return changed;
}

bool run_function_pass(Worker *worker, Stage stage)
{
    PassRun run;
    return pass_begin(worker, stage, &run) &&
           pass_end(worker, &run, stage_function_pass(stage)(worker->fn, &worker->context));
}
