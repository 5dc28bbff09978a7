/* cli/output.h: from a module to its output, by way of the system's assembler if it needs that. Failures are printed.
 */
#pragma once
#include "cli/files.h"
#include "cli/report.h"

typedef struct Emitted {
    const void *data; /* Lasts as long as the module and `assembled` do. */
    size_t size;
    Bytes assembled; /* Free its data in any case. */
} Emitted;

/* `name` is the input's, for diagnostics. */
ExitStatus emit_module(WeftContext *context, WeftModule *module, const char *name, WeftFormat format, Emitted *emitted);

typedef struct Destination {
    WeftFormat format;
    const char *path;            /* "-" is standard output. With null, code is made and thrown away. */
    const char *remarks_path;    /* Null for none. It needs the option "keep-remarks". */
    const OutputFile *companion; /* Written together with them; may be null. */
} Destination;

/* No file is written unless all has gone well. */
ExitStatus write_module(WeftContext *context, WeftModule *module, const char *name, const Destination *destination);
/* Reads, optimizes and writes, with the context's options. */
ExitStatus compile_bytes(WeftContext *context, const char *name, const void *bytes, size_t size,
                         const Destination *destination);
