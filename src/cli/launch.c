/* cli/launch.c: gives a program's modules to the JIT, and calls its entry as the C library would. */
#include "cli/launch.h"

#include "cli/crash.h"
#include "cli/input.h"
#include "cli/output.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

extern char **environ;

typedef int Entry(int count, char **arguments, char **environment);

/* By way of an object, so that the system's assembler can step in. */
static ExitStatus add_module(WeftContext *context, WeftJit *jit, const char *path)
{
    WeftModule *module;
    ExitStatus result = read_module(context, path, &module);
    WeftStatus status = result == STATUS_SUCCESS ? weft_module_optimize(module) : WEFT_OK;
    Emitted object = {0};
    if (result == STATUS_SUCCESS && !status)
        result = emit_module(context, module, input_name(path), WEFT_OBJECT, &object);
    if (result == STATUS_SUCCESS && !status)
        status = weft_jit_add_object(jit, object.data, object.size, NULL);
    free(object.assembled.data);
    weft_module_destroy(module);
    return status ? report_failure(context, status) : result;
}

static ExitStatus add_object(WeftContext *context, WeftJit *jit, const char *path)
{
    Bytes object;
    bool is_read = read_file(path, &object);
    WeftStatus status = is_read ? weft_jit_add_object(jit, object.data, object.size, NULL) : WEFT_OK;
    free(object.data);
    return !is_read ? STATUS_BAD_INPUT : status ? report_failure(context, status) : STATUS_SUCCESS;
}

static ExitStatus load_all(const Request *request, WeftContext *context, WeftJit *jit)
{
    const Launch *launch = &request->launch;
    for (size_t i = 0; i < launch->shared_libraries.count; i++) {
        if (!dlopen(launch->shared_libraries.items[i], RTLD_LAZY | RTLD_GLOBAL)) {
            refuse_call("cannot load a shared library: ", dlerror(), "");
            return STATUS_BAD_INPUT;
        }
    }
    ExitStatus result = add_module(context, jit, request->inputs.items[0]);
    for (size_t i = 0; i < launch->modules.count && result == STATUS_SUCCESS; i++)
        result = add_module(context, jit, launch->modules.items[i]);
    for (size_t i = 0; i < launch->objects.count && result == STATUS_SUCCESS; i++)
        result = add_object(context, jit, launch->objects.items[i]);
    return result;
}

/* Nothing is freed: exit handlers, other threads and the buffers of streams may use the program to the very end. */
static _Noreturn void call_entry(const Launch *launch, WeftJit *jit, void *address)
{
    static WeftJit *volatile running; /* So that a leak checker still reaches it. */
    running = jit;
    (void)running;
    Entry *entry;
    memcpy((void *)&entry, (const void *)&address, sizeof entry);
    static Words arguments;
    for (int i = 0; i < launch->argument_count; i++)
        words_add(&arguments, !i && launch->name ? launch->name : launch->arguments[i]);
    exit(entry(launch->argument_count, arguments.items, environ));
}

ExitStatus launch_program(const Request *request, WeftContext *context)
{
    if (!pass_option(context, "jit", NULL))
        return STATUS_BAD_CALL;
    WeftJit *jit = weft_jit_create(context);
    if (!jit) {
        refuse_call("out of memory", "", "");
        return STATUS_BAD_INPUT;
    }
    ExitStatus result = load_all(request, context, jit);
    if (result == STATUS_SUCCESS) {
        stop_reporting_crashes();
        void *entry;
        WeftStatus status = weft_jit_lookup(jit, NULL, &entry);
        if (!status)
            status = weft_jit_lookup(jit, request->launch.entry, &entry);
        if (!status)
            call_entry(&request->launch, jit, entry);
        report_failure(context, status);
        result = STATUS_BAD_INPUT;
    }
    weft_jit_destroy(jit);
    return result;
}
