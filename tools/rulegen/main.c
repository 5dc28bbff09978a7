/* rulegen/main.c: `rulegen OUTPUT.c FILE.rules...` compiles rules to C. `rulegen OUTPUT.smt2 FILE.rules...` writes the
 * queries that prove them. */
#include "proof/query.h"

typedef struct Job {
    Arena arena, scratch;
    int argument_count;
    char **arguments;
} Job;

static void generate(void *argument)
{
    Job *job = argument;
    if (job->argument_count < 3)
        fail_usage("usage: rulegen OUTPUT.c|OUTPUT.smt2 FILE.rules...");
    RuleVector rules = {0};
    for (int i = 2; i < job->argument_count; i++)
        parse_rule_file(&job->arena, job->arguments[i], &rules);
    Buffer code = {.arena = &job->arena};
    write_matchers(&job->arena, &rules, &code); /* The queries rely on its checks. */
    const char *dot = strrchr(job->arguments[1], '.');
    bool proves = dot && same_text(dot, ".smt2");
    code.size = proves ? 0 : code.size;
    for (uint32_t i = 0; proves && i < rules.count; i++) {
        write_queries(&job->scratch, rules.items[i], &code);
        arena_release(&job->scratch, (ArenaMark){0});
    }
    FILE *file = fopen(job->arguments[1], "wb");
    bool is_written = file && fwrite(code.bytes, 1, code.size, file) == code.size;
    if (!file || fclose(file) != 0 || !is_written)
        fail_at(0, "%s: error: cannot write it", job->arguments[1]);
}

int main(int argument_count, char **arguments)
{
    Job job = {.argument_count = argument_count, .arguments = arguments};
    Failure failure;
    bool succeeded = run_trapped(generate, &job, &failure);
    if (!succeeded)
        (void)fprintf(stderr, "%s\n", failure.message);
    arena_free(&job.scratch);
    arena_free(&job.arena);
    return !succeeded;
}
