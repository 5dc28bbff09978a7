/* cli/assembler.c: gives text to the assembler, and takes the object, through temporary files. */
#include "cli/assembler.h"

#include "cli/process.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>

/* A cross assembler has its architecture in its name. */
static void name_assembler(char *name, size_t room, const char *triple)
{
    triple = !strncmp(triple, "arm64", 5) ? "aarch64" : !strncmp(triple, "amd64", 5) ? "x86_64" : triple;
    int length = (int)strcspn(triple, "-");
    struct utsname host;
    if (uname(&host) == 0 && !strncmp(host.machine, triple, (size_t)length))
        (void)snprintf(name, room, "as");
    else
        (void)snprintf(name, room, "%.*s-linux-gnu-as", length, triple);
}

static bool run_assembler(const char *input_name, const char *triple, const char *text_path, const char *object_path)
{
    char usual[NAME_MAX];
    name_assembler(usual, sizeof usual, triple);
    const char *chosen = getenv("WEFT_AS"), *name = chosen && *chosen ? chosen : usual;
    Words command = {0};
    words_add(&command, name);
    words_add(&command, "-o");
    words_add(&command, object_path);
    int status = run_program(&(Launch){&command, .input_path = text_path});
    words_free(&command);
    if (status < 0)
        (void)fprintf(stderr, "%s: error: cannot run the assembler '%s' for the module's inline assembly\n", input_name,
                      name);
    else if (status)
        (void)fprintf(stderr, "%s: error: the assembler '%s' rejected the module's assembly\n", input_name, name);
    return status == 0;
}

bool assemble(const char *input_name, const char *triple, const void *text, size_t size, Bytes *object)
{
    if (!scratch_acquire())
        return false;
    ScratchPath text_path = scratch_path("module.s"), object_path = scratch_path("module.o");
    bool succeeded = write_file(text_path.text, text, size) &&
                     run_assembler(input_name, triple, text_path.text, object_path.text) &&
                     read_file(object_path.text, object);
    scratch_release();
    return succeeded;
}
