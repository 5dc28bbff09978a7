/* cli/crash.c: says where weft crashed and cleans up. The signal then ends the process, so a core is still dumped. */
#include "cli/crash.h"

#include "base/activity.h"
#include "cli/files.h"
#include "cli/process.h"

#include <signal.h>
#include <stdatomic.h>
#include <string.h>
#include <unistd.h>

static const struct {
    int number;
    const char *name;
} crashes[] = {{SIGSEGV, "SIGSEGV"}, {SIGBUS, "SIGBUS"},   {SIGILL, "SIGILL"},
               {SIGFPE, "SIGFPE"},   {SIGTRAP, "SIGTRAP"}, {SIGABRT, "SIGABRT"}};

enum { CRASH_COUNT = sizeof crashes / sizeof *crashes, HANDLER_STACK_SIZE = 64 * 1024 };

static void report_crash(int number)
{
    static atomic_flag is_reported = ATOMIC_FLAG_INIT;
    while (atomic_flag_test_and_set(&is_reported))
        pause(); /* Another thread is about to end the process. */
    char text[ACTIVITY_TEXT_SIZE + sizeof REPORTING_ADVICE + 80];
    char *end = stpcpy(text, "weft: error: a fault in weft itself: ");
    activity_describe(end);
    end = stpcpy(end + strlen(end), "crashed with ");
    for (size_t i = 0; i < CRASH_COUNT; i++)
        end = stpcpy(end, crashes[i].number == number ? crashes[i].name : "");
    end = stpcpy(end, "\n" REPORTING_ADVICE);
    write_all(STDERR_FILENO, text, (size_t)(end - text));
    end_by_signal(number);
}

void report_crashes(void)
{
    static char handler_stack[HANDLER_STACK_SIZE]; /* The usual one may have overflowed. */
    stack_t stack;
    if (sigaltstack(NULL, &stack) == 0 && stack.ss_flags & SS_DISABLE)
        sigaltstack(&(stack_t){.ss_sp = handler_stack, .ss_size = sizeof handler_stack}, NULL);
    for (size_t i = 0; i < CRASH_COUNT; i++)
        replace_handler(crashes[i].number, SIG_DFL, report_crash);
}

void stop_reporting_crashes(void)
{
    for (size_t i = 0; i < CRASH_COUNT; i++)
        replace_handler(crashes[i].number, report_crash, SIG_DFL);
    /* Rust's runtime, for one, makes a stack of its own only if there is none. */
    sigaltstack(&(stack_t){.ss_flags = SS_DISABLE, .ss_size = HANDLER_STACK_SIZE}, NULL);
}
