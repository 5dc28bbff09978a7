/* cli/cc/jobs.c: runs the front end, weft, the assembler and the linker. clang's driver names their flags and files. */
#include "cli/cc/jobs.h"

#include "cli/cc/clang.h"
#include "cli/cc/detour.h"
#include "cli/cc/patterns.h"
#include "cli/cc/plan.h"
#include "cli/process.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define DEPENDENCY_FLAG "-dependency-file"

static void show(const Invocation *invocation, const Words *command)
{
    if (invocation->is_verbose || invocation->is_dry_run)
        print_command(command, invocation->is_dry_run);
}

static bool run_job(const Invocation *invocation, const Words *job)
{
    show(invocation, job);
    if (invocation->is_dry_run)
        return true;
    int status = run_program(&(Launch){job, .output_path = job_output(job)});
    bool is_clang = job->count > 1 && has_prefix(job->items[1], "-cc1");
    if (status > 0 && !is_clang)
        (void)fprintf(stderr, "weft: error: '%s' failed with exit status %d (-v shows the command)\n", job->items[0],
                      status);
    return status == 0;
}

static bool is_assembler(const Words *job)
{
    const char *slash = strrchr(job->items[0], '/'), *name = slash ? slash + 1 : job->items[0];
    const char *dash = strrchr(name, '-');
    return match(dash ? dash + 1 : name, "as") || (job->count > 1 && match(job->items[1], "-cc1as"));
}

/* A linker may put its output's name into the output, so that keeps its name. */
static bool run_without_weft(const Invocation *invocation, const Words *job)
{
    if (invocation->is_dry_run || !is_assembler(job))
        return run_job(invocation, job);
    Detour object = detour_for(job_output(job), "assembled.o");
    Words command = {0};
    for (size_t i = 0; i < job->count; i++)
        words_add(&command, job->items[i] == object.path ? object.stopover.text : job->items[i]);
    bool succeeded = run_job(invocation, &command) && detour_collect(&object) &&
                     (!detour_file(&object) || write_files(detour_file(&object), 1));
    words_free(&command);
    detour_end(&object);
    return succeeded;
}

static bool run_front_end(const Invocation *invocation, const Words *job, const Plan *plan, const char *ir_path,
                          Detour *dependencies)
{
    Words command = {0};
    for (size_t i = 0; i < job->count; i++) {
        if (i == plan->action) {
            words_add(&command, "-emit-llvm-bc");
            words_add(&command, "-disable-llvm-passes");
        } else if (job->items[i] == dependencies->path) {
            words_add(&command, dependencies->stopover.text);
        } else {
            words_add(&command, job->items[i] == plan->destination.path ? ir_path : job->items[i]);
        }
    }
    bool succeeded = run_job(invocation, &command) && detour_collect(dependencies);
    words_free(&command);
    return succeeded;
}

static bool run_weft(const Invocation *invocation, const Plan *plan, const char *ir_path)
{
    Words description = {0};
    plan_describe(plan, ir_path, &description);
    show(invocation, &description);
    words_free(&description);
    return invocation->is_dry_run || plan_carry_out(plan, ir_path);
}

static bool carry_out(const Invocation *invocation, const Words *job)
{
    Plan plan = plan_begin(job);
    if (!plan_needs_weft(&plan))
        return run_without_weft(invocation, job);
    ScratchPath bitcode = scratch_path("front-end.bc");
    Detour dependencies = detour_for(invocation->is_dry_run ? NULL : job_value(job, DEPENDENCY_FLAG), "front-end.d");
    bool succeeded = plan_choose_options(&plan, job, &invocation->mllvm_options) &&
                     (plan.reads_ir || run_front_end(invocation, job, &plan, bitcode.text, &dependencies));
    plan.destination.companion = detour_file(&dependencies);
    succeeded = succeeded && run_weft(invocation, &plan, plan.reads_ir ? plan.source : bitcode.text);
    unlink(bitcode.text);
    detour_end(&dependencies);
    words_free(&plan.options);
    return succeeded;
}

static bool mentions_any(const Words *job, const Words *paths)
{
    for (size_t i = 0; i < paths->count; i++) {
        for (size_t j = 1; j < job->count; j++) {
            if (strcmp(job->items[j], paths->items[i]) == 0 && job->items[j] != job_output(job))
                return true;
        }
    }
    return false;
}

/* After a failure, the jobs that do not need its output still run. */
static bool carry_out_all(const Invocation *invocation, const JobList *list)
{
    bool succeeded = true;
    Words missing = {0};
    for (const Words *job = list->jobs; job < list->jobs + list->count; job++) {
        if (!mentions_any(job, &missing) && carry_out(invocation, job))
            continue;
        succeeded = false;
        if (job_output(job))
            words_add(&missing, job_output(job));
    }
    words_free(&missing);
    return succeeded;
}

/* clang would decide so itself, if its standard error were not a file. */
static bool terminal_has_colors(void)
{
    const char *terminal = getenv("TERM"), *objection = getenv("NO_COLOR");
    return isatty(STDERR_FILENO) && terminal && !match(terminal, "dumb") && !(objection && *objection);
}

/* The driver writes none under -###. */
static bool write_database(const Words *clang, const Invocation *invocation)
{
    Words command = {0};
    words_add_all(&command, clang);
    words_add(&command, "-fdriver-only");
    words_add_all(&command, &invocation->arguments);
    bool succeeded = run_program(&(Launch){.command = &command}) == 0;
    words_free(&command);
    return succeeded;
}

/* The driver's warnings quote its arguments, among its jobs. */
static bool check_arguments(const Words *arguments)
{
    for (size_t i = 0; i < arguments->count; i++) {
        if (strstr(arguments->items[i], "\n \""))
            return refuse_call("an argument has a line that starts with a space and a quote, ",
                               "which could not be told from one of clang's commands", "");
    }
    return true;
}

bool run_jobs(const Words *clang, const Invocation *invocation)
{
    if (!check_arguments(&invocation->arguments))
        return false;
    Words command = {0}, environment = {0};
    words_add_all(&command, clang);
    words_add(&command, "-###");
    if (terminal_has_colors())
        words_add(&command, "-fcolor-diagnostics");
    words_add_all(&command, &invocation->arguments);
    words_add_joined(&environment, "TMPDIR=", scratch_folder(), "");
    ScratchPath log = scratch_path("jobs");
    int status = run_program(&(Launch){&command, &environment, .error_path = log.text});
    words_free(&command);
    words_free(&environment);

    JobList list = job_list_read(log.text);
    bool has_banner = false;
    for (size_t i = 0; i < list.lines.count; i++) {
        const char *line = list.lines.items[i];
        has_banner |= has_prefix(line, "InstalledDir: ");
        if (invocation->is_verbose || invocation->is_dry_run || !is_banner_line(line))
            (void)fprintf(stderr, "%s\n", line);
    }
    bool succeeded = status == 0 && !list.has_error;
    /* To a question, such as -dumpmachine, it has printed only the answer. */
    if (succeeded && list.lines.count && !has_banner)
        succeeded = refuse_call("'", clang->items[0], "' is not clang");
    if (succeeded && invocation->writes_database && !invocation->is_dry_run)
        succeeded = write_database(clang, invocation);
    succeeded = succeeded && (!list.count || carry_out_all(invocation, &list));
    job_list_free(&list);
    return succeeded;
}

static void add_with_extension(Words *words, const char *path, const char *extension)
{
    Words stem = {0};
    words_add(&stem, path);
    char *dot = strrchr(stem.items[0], '.');
    if (dot && !strchr(dot, '/'))
        *dot = 0;
    words_add_joined(words, stem.items[0], extension, "");
    words_free(&stem);
}

/* Of two values for -MF, -o or the front end's flags, the later holds. */
static Words front_end_command(const Words *clang, const Invocation *invocation, const char *object,
                               const char *ir_path, const char *dependency_path)
{
    static const char *const to_bitcode[] = {"-Xclang", "-emit-llvm-bc", "-Xclang", "-disable-llvm-passes", "-o"};
    Words command = {0};
    words_add_all(&command, clang);
    if (invocation->writes_dependencies) {
        words_add(&command, "-MF");
        add_with_extension(&command, object, ".d");
    }
    if (invocation->writes_dependencies && !invocation->names_dependency_target) {
        words_add(&command, "-MQ");
        words_add(&command, object);
    }
    words_add_all(&command, &invocation->arguments);
    if (invocation->writes_dependencies) {
        const char *const detour[] = {"-Xclang", DEPENDENCY_FLAG, "-Xclang", dependency_path};
        for (size_t i = 0; i < sizeof detour / sizeof *detour; i++)
            words_add(&command, detour[i]);
    }
    for (size_t i = 0; i < sizeof to_bitcode / sizeof *to_bitcode; i++)
        words_add(&command, to_bitcode[i]);
    words_add(&command, ir_path);
    return command;
}

/* A configuration file of clang's may hold any option. Then the log may show more jobs, or the temporary name in more
 * places. */
static bool is_as_foreseen(const JobList *log, const char *dependency_path)
{
    if (log->count != 1)
        return false;
    const Words *job = log->jobs;
    const char *output = job_output(job);
    bool makes_object = false;
    for (size_t i = 0; i < job->count; i++) {
        makes_object |= match(job->items[i], "-emit-obj") != NULL;
        if (job->items[i] != output && strcmp(job->items[i], dependency_path) != 0 &&
            strstr(job->items[i], scratch_folder()))
            return false;
    }
    return makes_object;
}

/* The driver's own choice, which comes before the detour. */
static const char *wanted_dependency_path(const Words *job)
{
    Words before = *job;
    while (before.count && !match(before.items[--before.count], DEPENDENCY_FLAG))
        continue;
    return job_value(&before, DEPENDENCY_FLAG);
}

static bool finish_object(const Invocation *invocation, const Words *job, const char *object, const char *ir_path,
                          Detour *dependencies)
{
    dependencies->path = invocation->writes_dependencies ? wanted_dependency_path(job) : NULL;
    bool succeeded = detour_collect(dependencies);
    Plan plan = plan_begin(job);
    plan.destination.format = WEFT_OBJECT;
    plan.destination.path = object;
    plan.destination.companion = detour_file(dependencies);
    plan.optimizes = true;
    succeeded =
        succeeded && plan_choose_options(&plan, job, &invocation->mllvm_options) && plan_carry_out(&plan, ir_path);
    detour_end(dependencies);
    words_free(&plan.options);
    return succeeded;
}

bool compile_one_object(const Words *clang, const Invocation *invocation)
{
    Words names = {0}, environment = {0};
    const char *slash = strrchr(invocation->source, '/');
    add_with_extension(&names, slash ? slash + 1 : invocation->source, ".o");
    const char *object = invocation->output ? invocation->output : names.items[0];
    ScratchPath bitcode = scratch_path("front-end.bc"), log_path = scratch_path("jobs");
    Detour dependencies = detour_for(NULL, "front-end.d");
    Words command = front_end_command(clang, invocation, object, bitcode.text, dependencies.stopover.text);
    words_add(&environment, "CC_PRINT_OPTIONS=1");
    words_add_joined(&environment, "CC_PRINT_OPTIONS_FILE=", log_path.text, "");
    bool succeeded = run_program(&(Launch){&command, .environment = &environment}) == 0;

    JobList log = job_list_read(log_path.text);
    if (is_as_foreseen(&log, dependencies.stopover.text))
        succeeded = succeeded && finish_object(invocation, log.jobs, object, bitcode.text, &dependencies);
    else if (succeeded || log.count)
        succeeded = run_jobs(clang, invocation);
    job_list_free(&log);
    words_free(&command);
    words_free(&environment);
    words_free(&names);
    return succeeded;
}
