/* cli/input.c: hands files to the library. */
#include "cli/input.h"

#include "cli/files.h"

#include <stdlib.h>
#include <string.h>

const char *input_name(const char *path)
{
    return strcmp(path, "-") == 0 ? "<stdin>" : path;
}

ExitStatus read_module(WeftContext *context, const char *path, WeftModule **module)
{
    *module = NULL;
    Bytes input;
    bool is_read = read_file(path, &input);
    WeftStatus status = is_read ? weft_module_read(context, input_name(path), input.data, input.size, module) : WEFT_OK;
    free(input.data);
    return !is_read ? STATUS_BAD_INPUT : status ? report_failure(context, status) : STATUS_SUCCESS;
}

ExitStatus link_file(WeftContext *context, WeftModule *module, const char *path, WeftLinking linking)
{
    Bytes input;
    bool is_read = read_file(path, &input);
    WeftStatus status = is_read ? weft_module_link(module, input_name(path), input.data, input.size, linking) : WEFT_OK;
    free(input.data);
    return !is_read ? STATUS_BAD_INPUT : status ? report_failure(context, status) : STATUS_SUCCESS;
}
