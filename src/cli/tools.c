/* cli/tools.c: carries out a request: reads, links, optimizes and writes, or else runs. */
#include "cli/tools.h"

#include "cli/arguments.h"
#include "cli/heap.h"
#include "cli/input.h"
#include "cli/launch.h"
#include "cli/output.h"
#include "cli/run.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static bool is_for(const WeftModule *module, const char *architecture)
{
    return strncmp(weft_module_triple(module), architecture, strlen(architecture)) == 0;
}

/* llc writes beside its input, and the main job into the current folder, as cc does. */
static const char *output_path(const Request *request, const WeftModule *module, char *room, size_t size)
{
    const char *input = request->inputs.items[0];
    if (request->output)
        return request->output;
    if (request->format == WEFT_LLVM_TEXT || request->format == WEFT_LLVM_BITCODE || strcmp(input, "-") == 0)
        return "-";
    const char *slash = strrchr(input, '/');
    const char *stem = slash && request->tool == TOOL_COMPILE ? slash + 1 : input;
    const char *dot = strrchr(stem, '.');
    bool is_known = dot && (strcmp(dot, ".ll") == 0 || strcmp(dot, ".bc") == 0 || strcmp(dot, ".hlsl") == 0);
    size_t length = is_known ? (size_t)(dot - stem) : strlen(stem);
    const char *object = is_for(module, "nvptx") ? "ptx" : is_for(module, "dxil") ? "dxil" : "o";
    (void)snprintf(room, size, "%.*s.%s", (int)length, stem, request->format == WEFT_OBJECT ? object : "s");
    return room;
}

static bool would_garble_terminal(const Request *request, const WeftModule *module, const char *path)
{
    bool is_binary =
        request->format == WEFT_LLVM_BITCODE || (request->format == WEFT_OBJECT && !is_for(module, "nvptx"));
    return is_binary && !request->forces_output && strcmp(path, "-") == 0 && isatty(STDOUT_FILENO);
}

static ExitStatus write_output(const Request *request, WeftContext *context, WeftModule *module)
{
    char room[PATH_MAX + 8];
    const char *path = request->discards_output ? NULL : output_path(request, module, room, sizeof room);
    if (path && would_garble_terminal(request, module, path)) {
        (void)fputs("weft: warning: not writing binary output to a terminal; give -S for text, -o for a file, or -f\n",
                    stderr);
        path = NULL;
    }
    return write_module(context, module, input_name(request->inputs.items[0]),
                        &(Destination){request->format, path, .remarks_path = request->remarks});
}

static ExitStatus transform(const Request *request, WeftContext *context, WeftModule *module)
{
    ExitStatus result = STATUS_SUCCESS;
    for (size_t i = 1; i < request->inputs.count && result == STATUS_SUCCESS; i++)
        result = link_file(context, module, request->inputs.items[i], WEFT_LINK_ALL);
    for (size_t i = 0; i < request->libraries.count && result == STATUS_SUCCESS; i++)
        result = link_file(context, module, request->libraries.items[i], WEFT_LINK_NEEDED);
    if (result != STATUS_SUCCESS)
        return result;
    WeftStatus status = request->optimizes ? weft_module_optimize(module) : WEFT_OK;
    return status ? report_failure(context, status) : write_output(request, context, module);
}

/* The library answers "help" as soon as it knows the target. As in LLVM, only the flags say what that is. */
static ExitStatus list_names(WeftContext *context)
{
    WeftModule *module;
    WeftStatus status = weft_module_read(context, "weft", "", 0, &module);
    weft_module_destroy(module);
    return status ? report_failure(context, status) : STATUS_SUCCESS;
}

static ExitStatus carry_out(const Request *request, WeftContext *context)
{
    if (request->is_answered)
        return STATUS_SUCCESS;
    if (request->asks_for_names)
        return list_names(context);
    if (request->tool & (TOOL_LLI | TOOL_RUN) && !request->runs_shader)
        return launch_program(request, context);
    prepare_heap(request->inputs.items[0]);
    WeftModule *module;
    ExitStatus result = read_module(context, request->inputs.items[0], &module);
    if (result == STATUS_SUCCESS)
        result = request->runs_shader ? run_shader(request, context, module) : transform(request, context, module);
    weft_module_destroy(module);
    return result;
}

ExitStatus run_tool(char **next, char **end, Tool tool, WeftContext *context)
{
    Request request;
    ExitStatus status =
        parse_arguments(next, end, tool, context, &request) ? carry_out(&request, context) : STATUS_BAD_CALL;
    request_free(&request);
    return status;
}
