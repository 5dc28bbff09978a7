/* cli/run.h: the form of `weft run` that dispatches a shader on files. */
#pragma once
#include "cli/request.h"

/* Whether a command line is about a shader, given its first argument and its input. A null ends it. */
bool is_shader_call(char **first, char **input);

/* These report a wrong call. */
bool use_all_cores(WeftContext *context);
bool parse_groups(const char *text, Request *request);
bool add_binding(char *text, Request *request);

ExitStatus run_shader(const Request *request, WeftContext *context, WeftModule *module);
