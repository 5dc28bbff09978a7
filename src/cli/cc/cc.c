/* cli/cc/cc.c: answers questions about the compiler, and sends everything else on its route. */
#include "cli/cc/cc.h"

#include "cli/cc/clang.h"
#include "cli/cc/jobs.h"
#include "cli/cc/patterns.h"
#include "cli/files.h"
#include "cli/process.h"

#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

static const char help[] =
    "weft cc and weft c++ take clang's options, which follow. clang parses, and weft optimizes and generates code.\n"
    "  $WEFT_CLANG      the clang to use; by default the newest on the PATH\n"
    "  -mllvm OPTION    gives weft one of its own options, which `weft --help` lists\n"
    "  --fingerprint    prints a text that changes whenever weft or clang does, for ccache's compiler_check\n\n";

static bool print_fingerprint(const char *name, const char *path)
{
    struct stat status;
    if (stat(path, &status))
        return report_system_error(path, "cannot examine the program");
    return printf("%s: %lld bytes, modified at %lld.%09ld\n", name, (long long)status.st_size,
                  (long long)status.st_mtim.tv_sec, status.st_mtim.tv_nsec) > 0;
}

static bool follow_route(const Words *clang, const Invocation *invocation)
{
    if (invocation->asks_for_fingerprint)
        return print_fingerprint("weft", "/proc/self/exe") && print_fingerprint(clang->items[0], clang->items[0]);
    if (invocation->asks_for_help)
        (void)fputs(help, stdout);
    Words command = {0};
    words_add_all(&command, clang);
    words_add_all(&command, &invocation->arguments);
    if (invocation->route == ROUTE_CLANG && !invocation->asks_for_version)
        become_program(&command);
    bool succeeded = scratch_acquire();
    if (succeeded) {
        switch (invocation->route) {
        case ROUTE_CLANG: succeeded = run_program(&(Launch){.command = &command}) == 0; break;
        case ROUTE_ONE_OBJECT: succeeded = compile_one_object(clang, invocation); break;
        case ROUTE_JOBS: succeeded = run_jobs(clang, invocation); break;
        }
        scratch_release();
    }
    words_free(&command);
    return succeeded;
}

/* As in aarch64-linux-gnu-cc and aarch64-linux-gnu-weft-c++. */
static void add_target_in_name(Words *clang, const char *path)
{
    const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path;
    if (!strstr(name, "-linux-"))
        return;
    words_add_joined(clang, "--target=", name, "");
    char *system = strstr(clang->items[clang->count - 1], "-linux-"), *brand = strstr(system, "-weft-");
    *(brand ? brand : strstr(system, "-c")) = 0;
}

static ExitStatus drive(char **next, char **end, bool is_cxx)
{
    Words clang = {0};
    if (!find_clang(&clang))
        return STATUS_BAD_INPUT;
    if (is_cxx)
        words_add(&clang, "--driver-mode=g++");
    add_target_in_name(&clang, next[-1]);
    Invocation invocation = invocation_scan(next, end);
    bool succeeded = follow_route(&clang, &invocation);
    /* It comes last, since build systems take the first number for the version of the language's compiler. */
    if (succeeded && invocation.asks_for_version)
        (void)printf("Optimizer and code generator: weft %s\n", weft_version());
    invocation_free(&invocation);
    words_free(&clang);
    return succeeded ? STATUS_SUCCESS : STATUS_BAD_INPUT;
}

ExitStatus run_cc(char **next, char **end, WeftContext *context)
{
    (void)context;
    return drive(next, end, false);
}

ExitStatus run_cxx(char **next, char **end, WeftContext *context)
{
    (void)context;
    return drive(next, end, true);
}
