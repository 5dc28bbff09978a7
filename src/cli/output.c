/* cli/output.c: emits a module, and writes that and its remarks. */
#include "cli/output.h"

#include "cli/assembler.h"

#include <stdlib.h>

ExitStatus emit_module(WeftContext *context, WeftModule *module, const char *name, WeftFormat format, Emitted *emitted)
{
    *emitted = (Emitted){0};
    bool needs_assembler = format == WEFT_OBJECT && weft_module_needs_assembler(module);
    WeftStatus status =
        weft_module_emit(module, needs_assembler ? WEFT_ASSEMBLY : format, &emitted->data, &emitted->size);
    if (status)
        return report_failure(context, status);
    if (!needs_assembler)
        return STATUS_SUCCESS;
    if (!assemble(name, weft_module_triple(module), emitted->data, emitted->size, &emitted->assembled))
        return STATUS_BAD_INPUT;
    emitted->data = emitted->assembled.data;
    emitted->size = emitted->assembled.size;
    return STATUS_SUCCESS;
}

ExitStatus write_module(WeftContext *context, WeftModule *module, const char *name, const Destination *destination)
{
    WeftFormat format = destination->format;
    if (!destination->path && format == WEFT_OBJECT && weft_module_needs_assembler(module))
        format = WEFT_ASSEMBLY;
    bool is_code = format == WEFT_OBJECT || format == WEFT_ASSEMBLY;
    Emitted emitted = {0};
    ExitStatus status =
        destination->path || is_code ? emit_module(context, module, name, format, &emitted) : STATUS_SUCCESS;
    OutputFile files[3];
    size_t count = 0, length;
    const char *remarks = weft_module_remarks(module, &length);
    if (destination->remarks_path)
        files[count++] = (OutputFile){destination->remarks_path, remarks, length};
    if (destination->companion)
        files[count++] = *destination->companion;
    if (destination->path)
        files[count++] = (OutputFile){destination->path, emitted.data, emitted.size};
    if (status == STATUS_SUCCESS && !write_files(files, count))
        status = STATUS_BAD_INPUT;
    free(emitted.assembled.data);
    return status;
}

ExitStatus compile_bytes(WeftContext *context, const char *name, const void *bytes, size_t size,
                         const Destination *destination)
{
    WeftModule *module;
    WeftStatus status = weft_module_read(context, name, bytes, size, &module);
    if (!status)
        status = weft_module_optimize(module);
    ExitStatus result = status ? report_failure(context, status) : write_module(context, module, name, destination);
    weft_module_destroy(module);
    return result;
}
