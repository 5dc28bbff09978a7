/* cli/report.h: how the program reports a fault, and the status that it then exits with. */
#pragma once
#include "weft/weft.h"

#include <stdbool.h>

typedef enum ExitStatus { STATUS_SUCCESS, STATUS_BAD_INPUT, STATUS_BAD_CALL } ExitStatus;

/* Prints the three as one error. Returns false. */
bool refuse_call(const char *before, const char *subject, const char *after);
/* Prints the library's last error. */
ExitStatus report_failure(const WeftContext *context, WeftStatus status);
/* Sets an option of the library, or reports why not. */
bool pass_option(WeftContext *context, const char *name, const char *value);
/* A WeftLogger. */
void log_to_stderr(void *user, const char *text, size_t length);
/* As realloc for so many items, but exits with a message if memory runs out. For small things. */
void *resize_array(void *items, size_t count, size_t item_size);
