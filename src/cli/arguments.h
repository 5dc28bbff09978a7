/* cli/arguments.h: reads a command line in LLVM's style. */
#pragma once
#include "cli/request.h"

/* Gives the library its own options, and reports a wrong call. The request points into the arguments, which it changes,
 * and which a null must follow. Free it in any case. */
bool parse_arguments(char **next, char **end, Tool tool, WeftContext *context, Request *request);
void request_free(Request *request);
