/* driver/observe.c: timing, printing, verifying and bisecting. Whatever logs or counts runs on a single thread. */
#include "driver/observe.h"

#include "base/activity.h"
#include "base/harmless.h"
#include "ir/verify.h"
#include "llvm/print.h"

#include <inttypes.h>
#include <stdlib.h>
#include <time.h>

void observe_log(const Compilation *compilation, const Buffer *text)
{
    if (compilation->log && text->size)
        compilation->log(compilation->log_user, (const char *)text->bytes, text->size);
}

/* Timing. */

static uint64_t nanoseconds_on(clockid_t clock)
{
    struct timespec time;
    clock_gettime(clock, &time);
    return (uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_nsec;
}

Stopwatch stopwatch_start(void)
{
    return (Stopwatch){nanoseconds_on(CLOCK_MONOTONIC), nanoseconds_on(CLOCK_PROCESS_CPUTIME_ID)};
}

void observe_dispatch(Compilation *compilation, Stopwatch start, uint32_t thread_count)
{
    if (!compilation->options.time_passes)
        return;
    Stopwatch end = stopwatch_start();
    Buffer line = {.arena = &compilation->arena};
    buffer_format(&line, "dispatch with -j%u: %" PRIu64 " us elapsed, %" PRIu64 " us of CPU time\n", thread_count,
                  (end.elapsed - start.elapsed) / 1000, (end.cpu - start.cpu) / 1000);
    observe_log(compilation, &line);
}

void stage_resume(Compilation *compilation, Stage outer)
{
    activity_of_thread()->stage = NULL;
    if (!compilation->options.time_passes)
        return;
    Observations *seen = &compilation->observations;
    uint64_t now = nanoseconds_on(CLOCK_THREAD_CPUTIME_ID);
    if (seen->running != STAGE_COUNT)
        seen->nanoseconds[seen->running] += now - seen->running_since;
    seen->running = outer;
    seen->running_since = now;
}

Stage stage_enter(Compilation *compilation, Stage stage)
{
    activity_of_thread()->stage = stage_name(stage);
    if (!compilation->options.time_passes)
        return STAGE_COUNT;
    Stage outer = compilation->observations.running;
    compilation->observations.runs[stage]++;
    stage_resume(compilation, stage);
    return outer;
}

void stage_charge(Compilation *compilation, Stage stage)
{
    if (!compilation->options.time_passes)
        return;
    compilation->observations.running = stage;
    compilation->observations.runs[stage]++;
    stage_resume(compilation, STAGE_COUNT);
}

static void format_time(Buffer *out, uint64_t nanoseconds, uint64_t total)
{
    buffer_format(out, "%8" PRIu64 ".%" PRIu64 " %4" PRIu64, nanoseconds / 1000000, nanoseconds / 100000 % 10,
                  nanoseconds * 100 / MAX(total, 1));
}

static void report_times(const Observations *seen, Buffer *out)
{
    uint64_t total = 0;
    for (Stage stage = 0; stage < STAGE_COUNT; stage++)
        total += seen->nanoseconds[stage];
    buffer_text(out, "    CPU ms    %     runs  changed  stage\n");
    for (Stage stage = 0; stage < STAGE_COUNT; stage++) {
        if (!seen->runs[stage])
            continue;
        format_time(out, seen->nanoseconds[stage], total);
        buffer_format(out, " %8" PRIu64 " %8" PRIu64 "  %s\n", seen->runs[stage], seen->changes[stage],
                      stage_name(stage));
    }
    format_time(out, total, total);
    buffer_format(out, "%20stotal\n", "");
}

/* Bisecting. */

/* Names the last thing that a limit lets through, which is the culprit when one less is right. */
static bool is_within_limit(Compilation *compilation, uint64_t number, uint32_t limit, const char *what,
                            const char *name, const Func *fn)
{
    if (number == limit && limit != NO_LIMIT) {
        Buffer line = {.arena = &compilation->arena};
        buffer_format(&line, "bisect: %s %u is %s", what, limit, name);
        if (fn && fn->global)
            buffer_format(&line, " in %s", fn->global->name);
        make_harmless(line.bytes, line.size);
        buffer_byte(&line, '\n');
        observe_log(compilation, &line);
    }
    return number <= limit || limit == NO_LIMIT;
}

bool observe_allows_function(Compilation *compilation, const Func *fn)
{
    uint32_t limit = compilation->options.function_limit;
    if (limit == NO_LIMIT)
        return true;
    Observations *seen = &compilation->observations;
    uint64_t *number = int_map_slot(&compilation->arena, &seen->function_numbers, fn->global->index);
    if (*number)
        return *number <= limit;
    *number = ++seen->function_count;
    return is_within_limit(compilation, *number, limit, "function", fn->global->name, NULL);
}

bool observe_allows_pass(Compilation *compilation, Stage stage, const Func *fn)
{
    const Options *options = &compilation->options;
    if (list_has_stage(options->disabled_passes, stage))
        return false;
    return options->pass_limit == NO_LIMIT || is_within_limit(compilation, ++compilation->observations.pass_count,
                                                              options->pass_limit, "pass", stage_name(stage), fn);
}

static void count_rule(Compilation *compilation, const char *rule)
{
    Observations *seen = &compilation->observations;
    StringMapEntry *entry = string_map_slot(&compilation->arena, &seen->rule_indices, rule, strlen(rule));
    if (!entry->number) {
        VECTOR_PUSH(&compilation->arena, seen->rule_counts, (RuleCount){rule, 0});
        entry->number = seen->rule_counts.count;
    }
    seen->rule_counts.items[entry->number - 1].count++;
}

static bool allows_rule(void *context, const Func *fn, const char *rule)
{
    Compilation *compilation = context;
    const Options *options = &compilation->options;
    if (list_has(options->disabled_rules, rule))
        return false;
    if (options->rule_limit != NO_LIMIT &&
        !is_within_limit(compilation, ++compilation->observations.rule_count, options->rule_limit, "rule", rule, fn))
        return false;
    if (options->count_rules)
        count_rule(compilation, rule);
    return true;
}

static int compare_rule_counts(const void *left, const void *right)
{
    const RuleCount *first = left, *second = right;
    if (first->count != second->count)
        return first->count > second->count ? -1 : 1;
    return strcmp(first->rule, second->rule);
}

static void report_total(Buffer *out, const char *what, uint32_t limit, uint64_t total)
{
    if (limit != NO_LIMIT)
        buffer_format(out, "bisect: %" PRIu64 " %s in all\n", total, what);
}

void observe_report(Compilation *compilation)
{
    Observations *seen = &compilation->observations;
    const Options *options = &compilation->options;
    Buffer out = {.arena = &compilation->arena};
    if (options->time_passes)
        report_times(seen, &out);
    if (seen->rule_counts.count)
        qsort(seen->rule_counts.items, seen->rule_counts.count, sizeof(RuleCount), compare_rule_counts);
    for (uint32_t i = 0; i < seen->rule_counts.count; i++)
        buffer_format(&out, "%10" PRIu64 "  %s\n", seen->rule_counts.items[i].count, seen->rule_counts.items[i].rule);
    report_total(&out, "functions", options->function_limit, seen->function_count);
    report_total(&out, "passes", options->pass_limit, seen->pass_count);
    report_total(&out, "rules", options->rule_limit, seen->rule_count);
    observe_log(compilation, &out);
}

void observe_begin(Compilation *compilation)
{
    const Options *options = &compilation->options;
    compilation->observations.running = STAGE_COUNT;
    compilation->is_observed = options_observe_passes(options) || options->verify_each || options->disabled_passes;
    if (options->disabled_rules || options->count_rules || options->rule_limit != NO_LIMIT) {
        compilation->module->rule_gate = allows_rule;
        compilation->module->rule_gate_context = compilation;
    }
}

/* Printing and verifying. */

static bool is_printed(const Options *options, const Func *fn)
{
    return !fn || !options->printed_functions || list_has(options->printed_functions, fn->global->name);
}

static void dump(Worker *worker, const char *when, Stage stage, const Func *fn)
{
    Compilation *compilation = worker->compilation;
    const Module *module = compilation->module;
    ArenaMark mark = arena_mark(&worker->scratch);
    arena_release(&compilation->output_arena, (ArenaMark){0});
    Buffer out = {.arena = &compilation->output_arena};
    buffer_format(&out, "; *** IR Dump %s %s on %s ***\n", when, stage_name(stage), fn ? fn->global->name : "[module]");
    make_harmless(out.bytes, out.size - 1);
    if (fn)
        llvm_dump_function(&out, fn, compilation->backend->op_name, &worker->scratch);
    else if (!compilation->options.printed_functions)
        llvm_print_module(&out, module, NULL, &worker->scratch);
    for (uint32_t i = 0; !fn && compilation->options.printed_functions && i < module->globals.count; i++) {
        const Func *body = module->globals.items[i]->body;
        if (body && is_printed(&compilation->options, body))
            llvm_dump_function(&out, body, compilation->backend->op_name, &worker->scratch);
    }
    observe_log(compilation, &out);
    arena_release(&worker->scratch, mark);
}

void observe_before_pass(Worker *worker, Stage stage, const Func *fn)
{
    const Options *options = &worker->compilation->options;
    if ((options->print_before_all || list_has_stage(options->print_before, stage)) && is_printed(options, fn))
        dump(worker, "Before", stage, fn);
}

bool observe_prints_after(const Compilation *compilation, Stage stage, const Func *fn)
{
    const Options *options = &compilation->options;
    return (options->print_after_all || list_has_stage(options->print_after, stage)) && is_printed(options, fn);
}

typedef struct Checked {
    Worker *worker;
    const Func *fn;
    Verification mode;
} Checked;

static void check(void *argument)
{
    const Checked *checked = argument;
    if (checked->fn)
        verify_function(checked->fn, checked->mode, &checked->worker->scratch);
    else
        verify_module(checked->worker->compilation->module, checked->mode, &checked->worker->scratch);
}

void observe_after_pass(Worker *worker, Stage stage, const Func *fn, bool changed)
{
    Compilation *compilation = worker->compilation;
    const Options *options = &compilation->options;
    activity_of_thread()->stage = stage_name(stage);
    if (options->time_passes)
        compilation->observations.changes[stage] += changed;
    if (observe_prints_after(compilation, stage, fn) || (changed && options->print_changed && is_printed(options, fn)))
        dump(worker, "After", stage, fn);
    if (!options->verify_each)
        return;
    Failure failure;
    Checked checked = {worker, fn, stage_is_pass(stage) ? VERIFY_THOROUGH : VERIFY_LOWERED};
    if (run_trapped(check, &checked, &failure))
        return;
    if (failure.kind == FAILURE_INPUT)
        fail_internal("%s", failure.message); /* The input itself had passed. */
    fail_with(&failure);
}
