/* cli/run.c: binds files to a shader's registers, dispatches it, and writes back those that it may have changed. */
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): for sched_getaffinity. */
#include "cli/run.h"

#include "cli/files.h"
#include "cli/tool_flags.h"

#include <ctype.h>
#include <limits.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct Memory {
    dev_t device;
    ino_t inode;
    Bytes contents;
} Memory;

/* Each array has room for all the bindings. */
typedef struct Session {
    WeftContext *context;
    WeftModule *module;
    Memory *memories;
    OutputFile *outputs;
    size_t memory_count, output_count;
} Session;

static bool has_shader_flag(char **next, char **end)
{
    for (; next != end && *next; next++) {
        char name[sizeof "wave-size" + 1];
        const char *start = *next + strspn(*next, "-");
        (void)snprintf(name, sizeof name, "%.*s", (int)strcspn(start, "="), start);
        if (start != *next && (*name == 'T' || is_one_of(name, "groups bind wave-size")))
            return true;
    }
    return false;
}

/* Only a regular file can be read twice. */
static bool is_program(const char *path)
{
    struct stat status;
    if (strcmp(path, "-") == 0 || stat(path, &status) || !S_ISREG(status.st_mode) || access(path, R_OK))
        return false;
    Bytes input = {0};
    WeftContext *context = weft_context_create();
    WeftModule *module = NULL;
    bool result = context && read_file(path, &input) &&
                  !weft_module_read(context, path, input.data, input.size, &module) &&
                  strncmp(weft_module_triple(module), "dxil", strlen("dxil")) != 0;
    weft_module_destroy(module);
    weft_context_destroy(context);
    free(input.data);
    return result;
}

/* A program may have flags of its own that look like a shader's, and only then does it take a look at the file. */
bool is_shader_call(char **first, char **input)
{
    const char *dot = strrchr(*input, '.');
    return (dot && strcmp(dot, ".hlsl") == 0) || has_shader_flag(first, input) ||
           (has_shader_flag(input + 1, NULL) && !is_program(*input));
}

bool use_all_cores(WeftContext *context)
{
    enum { MAX_THREADS = 256 };
    cpu_set_t allowed; /* It is too small only on a machine with more cores than that. */
    int cores = sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : MAX_THREADS;
    char threads[16];
    (void)snprintf(threads, sizeof threads, "%d", cores < MAX_THREADS ? cores : MAX_THREADS);
    return pass_option(context, "j", threads);
}

bool parse_groups(const char *text, Request *request)
{
    request->groups[1] = request->groups[2] = 1;
    const char *next = text;
    for (int axis = 0; axis < 3 && isdigit((unsigned char)*next); axis++) {
        char *end;
        unsigned long long count = strtoull(next, &end, 10);
        request->groups[axis] = count < UINT_MAX ? (unsigned)count : UINT_MAX; /* The library knows the limit. */
        if (!*end)
            return true;
        if (*end != ',')
            break;
        next = end + 1;
    }
    return refuse_call("--groups takes X or X,Y or X,Y,Z, not '", text, "'");
}

bool add_binding(char *text, Request *request)
{
    char *equals = strchr(text, '=');
    bool is_sampler = tolower((unsigned char)*text) == 's';
    if (equals ? equals == text || !equals[1] : !is_sampler)
        return refuse_call("--bind takes REGISTER=FILE or SAMPLER=STATE, not '", text, "'");
    if (equals)
        *equals = is_sampler ? ',' : 0;
    request->bindings[request->binding_count++] = (FileBinding){text, is_sampler ? NULL : equals + 1};
    return true;
}

static bool refuse_file(const char *path, const char *cause)
{
    (void)fprintf(stderr, "%s: error: %s\n", path, cause);
    return false;
}

/* One file is one memory, under however many names. A UAV that could not be written back is refused at once. */
static bool load(Session *session, const char *path, bool is_written, Bytes *contents)
{
    struct stat status;
    if (stat(path, &status))
        return report_system_error(path, "cannot read the file");
    if (is_written && !S_ISREG(status.st_mode))
        return refuse_file(path, "a UAV must be bound to a regular file");
    if (is_written && access(path, W_OK))
        return report_system_error(path, "cannot write the file");
    Memory *memory = session->memories, *end = memory + session->memory_count;
    while (memory < end && (memory->device != status.st_dev || memory->inode != status.st_ino))
        memory++;
    if (memory == end) {
        *memory = (Memory){.device = status.st_dev, .inode = status.st_ino};
        session->memory_count++;
        if (!read_file(path, &memory->contents))
            return false;
    }
    *contents = memory->contents;
    return true;
}

static ExitStatus bind_file(Session *session, FileBinding binding)
{
    bool is_written = tolower((unsigned char)*binding.description) == 'u';
    const char *path = binding.path && strcmp(binding.path, "-") == 0 ? "./-" : binding.path;
    Bytes contents = {0};
    if (path && !load(session, path, is_written, &contents))
        return STATUS_BAD_INPUT;
    if (is_written)
        session->outputs[session->output_count++] = (OutputFile){path, contents.data, contents.size};
    WeftStatus status = weft_module_bind(session->module, binding.description, contents.data, contents.size);
    return status ? report_failure(session->context, status) : STATUS_SUCCESS;
}

static ExitStatus dispatch(Session *session, const Request *request)
{
    for (size_t i = 0; i < request->binding_count; i++) {
        ExitStatus result = bind_file(session, request->bindings[i]);
        if (result != STATUS_SUCCESS)
            return result;
    }
    WeftStatus status =
        weft_module_dispatch(session->module, request->groups[0], request->groups[1], request->groups[2]);
    if (status)
        return report_failure(session->context, status);
    return write_files(session->outputs, session->output_count) ? STATUS_SUCCESS : STATUS_BAD_INPUT;
}

ExitStatus run_shader(const Request *request, WeftContext *context, WeftModule *module)
{
    Session session = {context, module, .memories = calloc(request->binding_count + 1, sizeof(Memory)),
                       .outputs = calloc(request->binding_count + 1, sizeof(OutputFile))};
    ExitStatus result = STATUS_BAD_INPUT;
    if (session.memories && session.outputs)
        result = dispatch(&session, request);
    else
        refuse_call("out of memory", "", "");
    for (size_t i = 0; i < session.memory_count; i++)
        free(session.memories[i].contents.data);
    free(session.memories);
    free(session.outputs);
    return result;
}
