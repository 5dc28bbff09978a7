/* cli/arguments.h: what a command line asks for. */
#pragma once
#include "cli/report.h"

typedef enum Tool { TOOL_COMPILE, TOOL_OPT, TOOL_LLC, TOOL_RUN } Tool;

typedef struct FileBinding {
    const char *description;
    const char *path; /* Null for a sampler. */
} FileBinding;

typedef struct Request {
    Tool tool;
    const char *input;      /* "-" for standard input. */
    const char *output;     /* Null for the tool's default. */
    const char *remarks;    /* The file for them; null for none. */
    const char **libraries; /* In their order. From malloc. */
    size_t library_count;
    FileBinding *bindings; /* From malloc. */
    size_t binding_count;
    unsigned groups[3];
    WeftFormat format;
    bool optimizes, discards_output;
    bool is_answered; /* By --help or --version. */
} Request;

/* Gives the library its own options, and reports a wrong call. Free the request's arrays in any case. */
ExitStatus parse_arguments(char **next, char **end, Tool tool, WeftContext *context, Request *request);
