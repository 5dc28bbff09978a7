/* driver/dispatch.c: compiles a shader for what is bound to it, loads it, and runs its groups on the threads. */
#include "driver/module_passes.h"
#include "driver/observe.h"
#include "driver/shaders.h"
#include "jit/jit.h"
#include "vector/spmd/spmd.h"

enum { MAX_GROUPS = 65535, TASKS_PER_THREAD = 32 };

typedef struct Dispatch {
    Compilation *compilation;
    WavePlan plan;
    WaveFunction *run_wave;
    const uint32_t *groups;
    uint64_t group_count, groups_per_task;
    char **memories; /* By thread: that of a group, then those of its waves. */
    Jit jit;
} Dispatch;

/* Compiling. */

typedef VECTOR(View) Views;

static void add_views(Func *fn, const Resource *resource, const Bindings *bindings, Views *views, Arena *arena)
{
    for (const Binding *binding = bindings->items; binding < bindings->items + bindings->count; binding++) {
        uint32_t element = binding->register_number - resource->first_register;
        if (binding->resource_class != resource->resource_class || binding->space != resource->space ||
            binding->register_number < resource->first_register || (resource->count && element >= resource->count))
            continue;
        Value address = constant_bits(fn, TYPE_PTR, (uintptr_t)binding->bytes);
        if (!binding->is_counter)
            VECTOR_PUSH(arena, *views,
                        (View){resource, element, address, constant_bits(fn, TYPE_I32, binding->size), 0, binding});
        else if (views->count && VECTOR_LAST(*views).resource == resource && VECTOR_LAST(*views).element == element)
            VECTOR_LAST(*views).counter = address;
    }
}

static void expand_for_bindings(Worker *worker, Dispatch *dispatch)
{
    Compilation *compilation = worker->compilation;
    const Shader *shader = compilation->module->shader;
    PassRun run = pass_begin_required(worker, STAGE_expand_shader);
    Views views = {0};
    for (uint32_t i = 0; i < shader->resources.count; i++) {
        if (shader->resources.items[i].is_used)
            add_views(worker->fn, &shader->resources.items[i], &compilation->bindings, &views, &worker->scratch);
    }
    dispatch->plan = plan_waves(worker->fn, worker->context.target, compilation->options.wave_size);
    make_thread_function(worker->fn, views.items, views.count, &dispatch->plan, &worker->scratch);
    pass_end(worker, &run, true);
}

static void clean_up(Worker *worker)
{
    RUN(worker, simplify);
    RUN(worker, simplify_cfg);
}

static void compile_for_lanes(Worker *worker, const Task *task, void *argument)
{
    (void)task;
    Dispatch *dispatch = argument;
    const Target *target = worker->context.target;
    expand_for_bindings(worker, dispatch);
    /* A thread is still one of many, and a branch that is saved here is a mask. */
    worker->context.target = &any_gpu;
    clean_up(worker);
    RUN(worker, propagate_correlated_values);
    RUN(worker, move_loop_invariants);
    RUN(worker, simplify_cfg_fully);
    RUN(worker, simplify);
    compact_function(worker);
    worker->context.target = target;

    PassRun run = pass_begin_required(worker, STAGE_widen_threads);
    widen_threads(worker->fn, &worker->context, &dispatch->plan);
    pass_end(worker, &run, true);
    clean_up(worker);
    RUN(worker, simplify);
    run = pass_begin_required(worker, STAGE_split_at_barriers);
    split_at_barriers(worker->fn, &dispatch->plan, &worker->scratch);
    pass_end(worker, &run, true);
    RUN(worker, thread_jumps);
    RUN(worker, move_loop_invariants);
    clean_up(worker);
    compact_function(worker);
}

static void compile(Dispatch *dispatch)
{
    Compilation *compilation = dispatch->compilation;
    Module *module = compilation->module;
    Bindings *bindings = &compilation->bindings;
    optimize_shader(compilation);
    bindings_check(module->shader, bindings, &compilation->arena);
    run_on_functions(compilation, defined_functions(compilation), compile_for_lanes, dispatch);

    /* The names of the source must not hide those of the C library. */
    Global *wave = module_declare_function(module, "weft.dispatch", module->shader->entry->signature);
    SWAP(wave->body, module->shader->entry->body);
    wave->body->global = wave;
    module->shader->entry->is_removed = true;
    module->shader = NULL;
    compilation->options.relocation_model = RELOCATION_PIC;
    Buffer object = compilation_emit_code(compilation, false);
    jit_add(&dispatch->jit, object.bytes, object.size);
    void *address = jit_lookup(&dispatch->jit, wave->name);
    memcpy((void *)&dispatch->run_wave, (const void *)&address, sizeof address);
}

/* Running. */

/* Each wave in turn runs up to its next barrier. One that is done is not waited for. */
static void run_group(const Dispatch *dispatch, char *memory, const uint32_t group[3])
{
    const WavePlan *plan = &dispatch->plan;
    char *own = memory + plan->shared_size;
    uint64_t step = plan->has_barriers ? plan->own_size : 0;
    uint32_t points[MAX_GROUP_THREADS / LEAST_WAVE_SIZE], waiting = 0;
    for (uint32_t i = 0; i < plan->wave_count; i++)
        waiting |= points[i] = dispatch->run_wave(memory, own + i * step, group[0], group[1], group[2], i, 0);
    while (waiting) {
        waiting = 0;
        for (uint32_t i = 0; i < plan->wave_count; i++) {
            if (points[i])
                points[i] = dispatch->run_wave(memory, own + i * step, group[0], group[1], group[2], i, points[i]);
            waiting |= points[i];
        }
    }
}

static void run_groups(void *context, const Task *task)
{
    const Dispatch *dispatch = context;
    const uint32_t *limits = dispatch->groups;
    uint64_t first = task->number * dispatch->groups_per_task, row = first / limits[0];
    uint32_t group[3] = {(uint32_t)(first % limits[0]), (uint32_t)(row % limits[1]), (uint32_t)(row / limits[1])};
    for (uint64_t left = MIN(dispatch->groups_per_task, dispatch->group_count - first); left; left--) {
        run_group(dispatch, dispatch->memories[task->thread], group);
        for (uint32_t axis = 0; axis < 3 && ++group[axis] == limits[axis]; axis++)
            group[axis] = 0;
    }
}

static void run_all_groups(Dispatch *dispatch)
{
    Compilation *compilation = dispatch->compilation;
    const WavePlan *plan = &dispatch->plan;
    uint32_t thread_count = (uint32_t)MIN(compilation->options.thread_count, dispatch->group_count);
    dispatch->groups_per_task = MAX(dispatch->group_count / thread_count / TASKS_PER_THREAD, 1);
    dispatch->memories = NEW_UNINITIALIZED(&compilation->arena, char *, thread_count);
    size_t size = plan->shared_size + plan->own_size * (plan->has_barriers ? plan->wave_count : 1);
    for (uint32_t i = 0; i < thread_count; i++) {
        char *memory = arena_zeroed(&compilation->arena, size + (size_t)2 * WAVE_MEMORY_ALIGNMENT);
        dispatch->memories[i] = memory + -(uintptr_t)memory % WAVE_MEMORY_ALIGNMENT;
    }
    uint64_t task_count = (dispatch->group_count + dispatch->groups_per_task - 1) / dispatch->groups_per_task;
    Stage outer = stage_enter(compilation, STAGE_dispatch);
    Stopwatch start = stopwatch_start();
    run_tasks(&(TaskSet){(uint32_t)task_count, run_groups, dispatch}, thread_count);
    observe_dispatch(compilation, start, thread_count);
    stage_resume(compilation, outer);
}

static void compile_and_run(void *argument)
{
    Dispatch *dispatch = argument;
    compile(dispatch);
    if (dispatch->group_count)
        run_all_groups(dispatch);
}

static void check_cpu(const Compilation *compilation)
{
    Target asked = {.triple = compilation->module->triple}, host = asked;
    compilation->backend->describe_target(&asked, &compilation->module->shader->entry->body->properties);
    /* "native" does not report these, and no shader's code has them. */
    compilation->backend->describe_target(&host, &(FuncProperties){.cpu = "native", .features = "+sha,+prfchw,+lse2"});
    if (asked.features & ~host.features)
        fail_usage("-mcpu or -mattr asks for instructions that this machine does not have");
}

void compilation_dispatch(Compilation *compilation, const uint32_t groups[3])
{
    if (!compilation->module->shader)
        fail_usage("only a compute shader for the CPU can be dispatched");
    if (compilation->backend != backend_for_triple(host_triple()))
        fail_usage("a shader for %s cannot run here: its triple must be the host's", compilation->module->triple);
    check_cpu(compilation);
    if (MAX(groups[0], MAX(groups[1], groups[2])) > MAX_GROUPS)
        fail_usage("a dispatch has at most %d groups in each direction", MAX_GROUPS);
    Dispatch dispatch = {compilation, .groups = groups, .group_count = (uint64_t)groups[0] * groups[1] * groups[2]};
    dispatch.jit.tells_profiler = compilation->options.writes_perf_map;
    Failure failure;
    bool has_failed = !run_trapped(compile_and_run, &dispatch, &failure);
    jit_release(&dispatch.jit);
    if (has_failed)
        fail_with(&failure);
}
