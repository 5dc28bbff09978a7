/* cli/request.h: what a command line in LLVM's style asks for. */
#pragma once
#include "cli/report.h"
#include "cli/words.h"

/* Each is a bit, so that they make sets. */
typedef enum Tool { TOOL_COMPILE = 1, TOOL_OPT = 2, TOOL_LLC = 4, TOOL_LLI = 8, TOOL_RUN = 16 } Tool;

typedef struct FileBinding {
    const char *description;
    const char *path; /* Null for a sampler. */
} FileBinding;

/* Of a program that is to be run. */
typedef struct Launch {
    const char *entry;
    const char *name; /* Null unless it stands for the first argument. */
    char **arguments;
    int argument_count;
    Words modules, objects, shared_libraries;
} Launch;

typedef struct Request {
    Tool tool;
    Words inputs;        /* At least one. "-" is standard input. */
    Words libraries;     /* In their order. */
    const char *output;  /* Null for the tool's default. */
    const char *remarks; /* The file for them; null for none. */
    WeftFormat format;
    bool optimizes, discards_output, forces_output;
    bool is_answered;    /* By --help or --version. */
    bool asks_for_names; /* Of CPUs and features. */

    bool runs_shader;
    FileBinding *bindings; /* From malloc. */
    size_t binding_count;
    unsigned groups[3];
    Launch launch;
} Request;
