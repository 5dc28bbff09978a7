/* base/failure.c: the stack of traps, and what each thread is working on. */
#include "base/failure.h"

#include "base/activity.h"
#include "base/harmless.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct Trap {
    jmp_buf resume;
    Failure *failure;
    Activity activity;
    struct Trap *outer;
} Trap;

/* Part of the thread's call stack, not shared state: they are null between calls into the library. */
static _Thread_local Trap *innermost_trap;
static _Thread_local Activity activity;

Activity *activity_of_thread(void)
{
    return &activity;
}

static char *add_name(char *end, const char *before, const char *name, size_t most)
{
    end = stpcpy(end, before);
    for (size_t i = 0; i < most && name[i]; i++)
        *end++ = harmless((uint8_t)name[i]);
    return stpcpy(end, "'");
}

void activity_describe(char text[ACTIVITY_TEXT_SIZE])
{
    enum { LONGEST_STAGE = 40, LONGEST_FUNCTION = 170 };
    char *end = text;
    if (activity.stage)
        end = add_name(end, "in the pass '", activity.stage, LONGEST_STAGE);
    if (activity.function)
        end = add_name(end, end == text ? "on the function '" : ", on the function '", activity.function,
                       LONGEST_FUNCTION);
    stpcpy(end, end == text ? "" : ": ");
}

static void leave(const Trap *trap)
{
    innermost_trap = trap->outer;
    activity = trap->activity;
}

bool run_trapped(void (*work)(void *), void *argument, Failure *failure)
{
    Trap trap = {.failure = failure, .activity = activity, .outer = innermost_trap};
    innermost_trap = &trap;
    if (setjmp(trap.resume)) {
        leave(&trap);
        return false;
    }
    work(argument);
    leave(&trap);
    return true;
}

void fail_with(const Failure *failure)
{
    if (!innermost_trap)
        abort(); /* Every entry to the library sets a trap. */
    if (innermost_trap->failure != failure)
        *innermost_trap->failure = *failure;
    longjmp(innermost_trap->resume, 1);
}

#define FAIL_FORMATTED(failure_kind, where)                                                                            \
    Failure failure = {.kind = (failure_kind), .position = (where)};                                                   \
    va_list arguments;                                                                                                 \
    va_start(arguments, format);                                                                                       \
    (void)vsnprintf(failure.message, sizeof failure.message, format, arguments);                                       \
    va_end(arguments);                                                                                                 \
    fail_with(&failure)

void fail_at(Position position, const char *format, ...)
{
    FAIL_FORMATTED(FAILURE_INPUT, position);
}

void fail_usage(const char *format, ...)
{
    FAIL_FORMATTED(FAILURE_USAGE, 0);
}

void fail_internal(const char *format, ...)
{
    Failure failure = {.kind = FAILURE_INTERNAL};
    activity_describe(failure.message);
    size_t length = strlen(failure.message);
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(failure.message + length, sizeof failure.message - length, format, arguments);
    va_end(arguments);
    fail_with(&failure);
}

void fail_out_of_memory(void)
{
    fail_with(&(Failure){.kind = FAILURE_OUT_OF_MEMORY, .message = "out of memory"});
}
