/* cli/main.c: the `weft` program, a client of the public API. */
#include "cli/arguments.h"
#include "cli/cc/cc.h"
#include "cli/dxc.h"
#include "cli/files.h"
#include "cli/heap.h"
#include "cli/includes.h"
#include "cli/output.h"
#include "cli/run.h"
#include "cli/words.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *input_name(const Request *request)
{
    return strcmp(request->input, "-") == 0 ? "<stdin>" : request->input;
}

/* llc writes beside its input, and the main job into the current folder, as cc does. */
static const char *output_path(const Request *request, const WeftModule *module, char *room, size_t size)
{
    if (request->output)
        return request->output;
    if (request->format == WEFT_LLVM_TEXT || strcmp(request->input, "-") == 0)
        return "-";
    const char *slash = strrchr(request->input, '/');
    const char *stem = slash && request->tool == TOOL_COMPILE ? slash + 1 : request->input;
    const char *dot = strrchr(stem, '.');
    bool is_known = dot && (strcmp(dot, ".ll") == 0 || strcmp(dot, ".bc") == 0 || strcmp(dot, ".hlsl") == 0);
    size_t length = is_known ? (size_t)(dot - stem) : strlen(stem);
    const char *triple = weft_module_triple(module);
    const char *object = strstr(triple, "nvptx") == triple ? "ptx" : strstr(triple, "dxil") == triple ? "dxil" : "o";
    (void)snprintf(room, size, "%.*s.%s", (int)length, stem, request->format == WEFT_OBJECT ? object : "s");
    return room;
}

static ExitStatus emit(const Request *request, WeftContext *context, WeftModule *module)
{
    char room[PATH_MAX + 8];
    const char *path = request->discards_output ? NULL : output_path(request, module, room, sizeof room);
    return write_module(context, module, input_name(request), &(Destination){request->format, path, request->remarks});
}

static ExitStatus transform(const Request *request, WeftContext *context, WeftModule *module)
{
    WeftStatus status = WEFT_OK;
    for (size_t i = 0; i < request->library_count && !status; i++) {
        Bytes library;
        bool is_read = read_file(request->libraries[i], &library);
        if (is_read)
            status = weft_module_link(module, request->libraries[i], library.data, library.size, WEFT_LINK_NEEDED);
        free(library.data);
        if (!is_read)
            return STATUS_BAD_INPUT;
    }
    if (!status && request->optimizes)
        status = weft_module_optimize(module);
    return status ? report_failure(context, status) : emit(request, context, module);
}

static ExitStatus compile(const Request *request, WeftContext *context)
{
    prepare_heap(request->input);
    Bytes input;
    if (!read_file(request->input, &input)) {
        free(input.data);
        return STATUS_BAD_INPUT;
    }
    WeftModule *module;
    WeftStatus status = weft_module_read(context, input_name(request), input.data, input.size, &module);
    free(input.data);
    ExitStatus result = status                      ? report_failure(context, status)
                        : request->tool == TOOL_RUN ? run_shader(request, context, module)
                                                    : transform(request, context, module);
    weft_module_destroy(module);
    return result;
}

static ExitStatus run_tool(char **next, char **end, Tool tool, WeftContext *context)
{
    Request request;
    ExitStatus status = parse_arguments(next, end, tool, context, &request);
    if (status == STATUS_SUCCESS && !request.is_answered)
        status = compile(&request, context);
    free((void *)request.libraries);
    free(request.bindings);
    return status;
}

typedef struct Command {
    const char *name;
    ExitStatus (*run)(char **next, char **end, WeftContext *context); /* Null for a tool. */
    Tool tool;
} Command;

static const Command commands[] = {
    {"opt", .tool = TOOL_OPT},
    {"llc", .tool = TOOL_LLC},
    {"run", .tool = TOOL_RUN},
    {"dxc", .run = run_dxc},
    {"cc", .run = run_cc},
    {"c++", .run = run_cxx},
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

int main(int count, char **arguments)
{
    Words words = {0};
    words_add(&words, count ? arguments[0] : "weft");
    ExitStatus status = STATUS_BAD_CALL;
    if (words_add_expanded(&words, arguments + 1, arguments + count)) {
        char **next = words.items + 1, **end = words.items + words.count;
        const Command *command = command_in_name(words.items[0]);
        if (!command && next < end && (command = find_command(*next, strlen(*next))))
            next++;
        status = run_command(command ? command : &(Command){.tool = TOOL_COMPILE}, next, end);
    }
    words_free(&words);
    return (int)status;
}
