/* cli/main.c: the `weft` program, a client of the public API. */
#include "base/nearest.h"
#include "cli/cc/cc.h"
#include "cli/crash.h"
#include "cli/dxc.h"
#include "cli/files.h"
#include "cli/includes.h"
#include "cli/tools.h"

#include <stdlib.h>
#include <unistd.h>

typedef struct Command {
    const char *name;
    ExitStatus (*run)(char **next, char **end, WeftContext *context); /* Null for a tool. */
    Tool tool;
} Command;

static const Command commands[] = {
    {"opt", .tool = TOOL_OPT}, {"llc", .tool = TOOL_LLC}, {"lli", .tool = TOOL_LLI}, {"run", .tool = TOOL_RUN},
    {"dxc", .run = run_dxc},   {"cc", .run = run_cc},     {"c++", .run = run_cxx},
};

static const Command *find_command(const char *name, size_t length)
{
    for (size_t i = 0; i < sizeof commands / sizeof *commands; i++) {
        if (strncmp(commands[i].name, name, length) == 0 && !commands[i].name[length])
            return &commands[i];
    }
    return NULL;
}

/* Such as llc, llc-22, llc22, weft-llc and aarch64-linux-gnu-llc-22.1. */
static const Command *command_in_name(const char *path)
{
    const char *end = path + strlen(path);
    while (end > path && strchr("0123456789.-", end[-1]))
        end--;
    const char *start = end;
    while (start > path && start[-1] != '-' && start[-1] != '/')
        start--;
    return find_command(start, (size_t)(end - start));
}

static ExitStatus run_command(const Command *command, char **next, char **end)
{
    WeftContext *context = weft_context_create();
    if (!context) {
        refuse_call("out of memory", "", "");
        return STATUS_BAD_INPUT;
    }
    weft_set_logger(context, log_to_stderr, NULL);
    Bytes included = {0};
    weft_set_includer(context, read_included_file, &included);
    ExitStatus status = command->run ? command->run(next, end, context) : run_tool(next, end, command->tool, context);
    free(included.data);
    weft_context_destroy(context);
    return status;
}

/* A word that names a file is one, however like a command it is. */
static bool check_first_word(const char *word)
{
    if (*word == '-' || strpbrk(word, "./") || access(word, F_OK) == 0)
        return true;
    Nearest nearest = {.word = word, .length = strlen(word)};
    for (size_t i = 0; i < sizeof commands / sizeof *commands; i++)
        nearest_consider(&nearest, commands[i].name);
    bool is_flag = strcmp(word, "help") == 0 || strcmp(word, "version") == 0;
    if (is_flag)
        nearest_consider(&nearest, word);
    if (nearest.best)
        (void)fprintf(stderr, "weft: error: unknown command '%s'%s\n", word,
                      nearest_hint(&nearest, is_flag ? "--" : ""));
    return !nearest.best;
}

static ExitStatus run_words(const Command *named, char **next, char **end)
{
    if (named)
        return run_command(named, next, end);
    const Command *command = next < end ? find_command(*next, strlen(*next)) : NULL;
    if (command)
        return run_command(command, next + 1, end);
    if (next < end && !check_first_word(*next))
        return STATUS_BAD_CALL;
    return run_command(&(Command){.tool = TOOL_COMPILE}, next, end);
}

int main(int count, char **arguments)
{
    if (!count)
        return STATUS_BAD_CALL;
    report_crashes();
    const Command *named = command_in_name(arguments[0]);
    Words words = {0};
    words_add(&words, arguments[0]);
    ExitStatus status = words_add_expanded(&words, arguments + 1, arguments + count)
                            ? run_words(named, words.items + 1, words.items + words.count)
                            : STATUS_BAD_CALL;
    words_free(&words);
    if (fflush(stdout) || ferror(stdout)) {
        report_system_error("<stdout>", "cannot write the output");
        status = STATUS_BAD_INPUT;
    }
    /* LLVM's tools have one status for every fault. */
    bool poses_as_llvm = named && named->tool & (TOOL_OPT | TOOL_LLC | TOOL_LLI);
    return (int)(poses_as_llvm && status == STATUS_BAD_CALL ? STATUS_BAD_INPUT : status);
}
