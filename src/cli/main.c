/* cli/main.c: the `weft` program, a client of the public API. */
#include "cli/arguments.h"
#include "cli/assembler.h"
#include "cli/dxc.h"
#include "cli/files.h"
#include "cli/heap.h"
#include "cli/includes.h"
#include "cli/run.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void log_to_stderr(void *user, const char *text, size_t length)
{
    (void)user;
    (void)fwrite(text, 1, length, stderr);
}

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

/* Only once all else has gone well. */
static ExitStatus write_results(const Request *request, const WeftModule *module, const void *bytes, size_t size)
{
    size_t length;
    const char *remarks = weft_module_remarks(module, &length);
    char room[PATH_MAX + 8];
    bool succeeded =
        (!request->remarks || write_file(request->remarks, remarks, length)) &&
        (request->discards_output || write_file(output_path(request, module, room, sizeof room), bytes, size));
    return succeeded ? STATUS_SUCCESS : STATUS_BAD_INPUT;
}

static ExitStatus emit(const Request *request, WeftContext *context, WeftModule *module)
{
    if (request->discards_output && request->format == WEFT_LLVM_TEXT)
        return write_results(request, module, NULL, 0);
    bool needs_assembler = request->format == WEFT_OBJECT && weft_module_needs_assembler(module);
    const void *bytes;
    size_t size;
    WeftStatus status = weft_module_emit(module, needs_assembler ? WEFT_ASSEMBLY : request->format, &bytes, &size);
    if (status)
        return report_failure(context, status);
    if (request->discards_output || !needs_assembler)
        return write_results(request, module, bytes, size);
    Bytes object = {0};
    ExitStatus result = assemble(input_name(request), weft_module_triple(module), bytes, size, &object)
                            ? write_results(request, module, object.data, object.size)
                            : STATUS_BAD_INPUT;
    free(object.data);
    return result;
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

static ExitStatus run_tool(int count, char **arguments, WeftContext *context)
{
    Request request;
    ExitStatus status = parse_arguments(count, arguments, context, &request);
    if (status == STATUS_SUCCESS && !request.is_answered)
        status = compile(&request, context);
    free((void *)request.libraries);
    free(request.bindings);
    return status;
}

int main(int count, char **arguments)
{
    WeftContext *context = weft_context_create();
    if (!context) {
        (void)fputs("weft: error: out of memory\n", stderr);
        return STATUS_BAD_INPUT;
    }
    weft_set_logger(context, log_to_stderr, NULL);
    Bytes included = {0};
    weft_set_includer(context, read_included_file, &included);
    bool is_dxc = count > 1 && strcmp(arguments[1], "dxc") == 0;
    ExitStatus status =
        is_dxc ? run_dxc(arguments + 2, arguments + count, context) : run_tool(count, arguments, context);
    free(included.data);
    weft_context_destroy(context);
    return (int)status;
}
