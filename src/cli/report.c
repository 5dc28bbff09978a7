/* cli/report.c: errors on standard error. */
#include "cli/report.h"

#include <stdio.h>
#include <stdlib.h>

bool refuse_call(const char *before, const char *subject, const char *after)
{
    (void)fprintf(stderr, "weft: error: %s%s%s\n", before, subject, after);
    return false;
}

ExitStatus report_failure(const WeftContext *context, WeftStatus status)
{
    (void)fputs(weft_error(context), stderr);
    return status == WEFT_BAD_CALL ? STATUS_BAD_CALL : STATUS_BAD_INPUT;
}

bool pass_option(WeftContext *context, const char *name, const char *value)
{
    WeftStatus status = weft_set_option(context, name, value);
    if (status)
        report_failure(context, status);
    return !status;
}

void log_to_stderr(void *user, const char *text, size_t length)
{
    (void)user;
    (void)fwrite(text, 1, length, stderr);
}

void *resize_array(void *items, size_t count, size_t item_size)
{
    void *resized = realloc(items, count ? count * item_size : 1);
    if (!resized) {
        refuse_call("out of memory", "", "");
        exit(STATUS_BAD_INPUT);
    }
    return resized;
}
