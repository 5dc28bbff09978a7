/* cli/input.c: hands files to the library. */
#include "cli/input.h"

#include "cli/files.h"
#include "cli/tool_flags.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const char *input_name(const char *path)
{
    return strcmp(path, "-") == 0 ? "<stdin>" : path;
}

static void point_sources_to_cc(const char *path)
{
    const char *dot = strrchr(path, '.');
    bool is_c = dot && is_one_of(dot, ".c .i"), is_cxx = dot && is_one_of(dot, ".cc .cpp .cxx .c++ .C .ii");
    if (is_c || is_cxx)
        (void)fprintf(stderr, "weft: note: this command reads LLVM IR; to compile %s\n",
                      is_c ? "C, use 'weft cc'" : "C++, use 'weft c++'");
}

ExitStatus read_module(WeftContext *context, const char *path, WeftModule **module)
{
    *module = NULL;
    Bytes input;
    bool is_read = read_file(path, &input);
    WeftStatus status = is_read ? weft_module_read(context, input_name(path), input.data, input.size, module) : WEFT_OK;
    free(input.data);
    if (!status)
        return is_read ? STATUS_SUCCESS : STATUS_BAD_INPUT;
    ExitStatus result = report_failure(context, status);
    point_sources_to_cc(path);
    return result;
}

ExitStatus link_file(WeftContext *context, WeftModule *module, const char *path, WeftLinking linking)
{
    Bytes input;
    bool is_read = read_file(path, &input);
    WeftStatus status = is_read ? weft_module_link(module, input_name(path), input.data, input.size, linking) : WEFT_OK;
    free(input.data);
    return !is_read ? STATUS_BAD_INPUT : status ? report_failure(context, status) : STATUS_SUCCESS;
}
