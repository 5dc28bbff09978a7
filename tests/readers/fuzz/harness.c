/* readers/fuzz/harness.c: reads a case, links, optimizes and emits it, and reads again what weft wrote for LLVM. */
#include "harness.h"

#include "base/vector.h"

#include <ctype.h>
#include <stdio.h>
#include <weft/weft.h>

typedef struct Machine {
    const char *name, *triple, *cpu, *features;
} Machine;

static const Machine machines[] = {
    {"x86-64", "x86_64-linux-gnu", NULL, NULL},
    {"x86-64-v3", "x86_64-linux-gnu", "x86-64-v3", NULL},
    {"icelake", "x86_64-linux-gnu", "icelake-server", NULL},
    {"aarch64", "aarch64-linux-gnu", NULL, NULL},
    {"aarch64-sve2", "aarch64-linux-gnu", "neoverse-n2", NULL},
    {"hexagon", "hexagon-unknown-linux-musl", "hexagonv66", "+hvxv66,+hvx-length128b"},
    {"nvptx", "nvptx64-nvidia-cuda", "sm_90", NULL},
    {"dxil", "dxil-pc-shadermodel6.6-compute", NULL, NULL},
    {"host", "native", NULL, NULL},
};

typedef struct Trial {
    const Case *input;
    WeftContext *context;
    WeftModule *module;
    Arena arena;
    Verdict verdict;
} Trial;

static void conclude(Trial *trial, Outcome outcome, const char *remark)
{
    const char *error = weft_error(trial->context);
    trial->verdict.outcome = outcome;
    (void)snprintf(trial->verdict.message, sizeof trial->verdict.message, "%s%.*s", remark, (int)strcspn(error, "\n"),
                   error);
}

/* Whether a column comes before the first error. */
static bool is_located(const char *error)
{
    const char *word = strstr(error, ": error: ");
    return word && word > error && isdigit((unsigned char)word[-1]);
}

/* These are about the whole input, or about the settings. */
static bool needs_no_place(const char *error)
{
    static const char *const causes[] = {"only a compute shader", "pointers of the data layout",
                                         "the entry function",    "only libraries can be linked",
                                         "cannot bind",           "the profile '",
                                         "added to a JIT"};
    for (size_t i = 0; i < COUNT_OF(causes); i++) {
        if (strstr(error, causes[i]))
            return true;
    }
    return false;
}

static bool succeeds(Trial *trial, WeftStatus status)
{
    const char *error = weft_error(trial->context);
    if (status == WEFT_OK)
        return true;
    if (status == WEFT_INTERNAL_ERROR || status == WEFT_OUT_OF_MEMORY)
        conclude(trial, OUTCOME_FAULT, "");
    else if (status == WEFT_BAD_INPUT && !has_setting(trial->input, "reader=bitcode") && !is_located(error) &&
             !needs_no_place(error))
        conclude(trial, OUTCOME_FAULT, "no location: ");
    else
        conclude(trial, trial->module ? OUTCOME_REFUSED : OUTCOME_UNREAD, "");
    return false;
}

static bool choose_machine(Trial *trial, const char *name)
{
    WeftContext *context = trial->context;
    for (const Machine *machine = machines; machine < machines + COUNT_OF(machines); machine++) {
        if (strcmp(machine->name, name) == 0)
            return succeeds(trial, weft_set_option(context, "mtriple", machine->triple)) &&
                   (!machine->cpu || succeeds(trial, weft_set_option(context, "mcpu", machine->cpu))) &&
                   (!machine->features || succeeds(trial, weft_set_option(context, "mattr", machine->features)));
    }
    return true; /* The module's own, then. */
}

/* A setting that the harness does not know is one of weft's options. */
static bool apply_settings(Trial *trial)
{
    Span rest = trial->input->settings;
    for (Span word; (word = take_word(&rest)).size;) {
        char *name = arena_string(&trial->arena, word.bytes, word.size), *value = strchr(name, '=');
        if (value)
            *value++ = 0;
        if (!strcmp(name, "reader") || !strcmp(name, "emit") || !strcmp(name, "link"))
            continue;
        if (value && !strcmp(name, "machine") ? !choose_machine(trial, value)
                                              : !succeeds(trial, weft_set_option(trial->context, name, value)))
            return false;
    }
    return true;
}

static int include_file(void *user, const char *path, const void **bytes, size_t *size)
{
    (void)user;
    *bytes = "#pragma once\n#define INCLUDED __LINE__\nstatic const int included = INCLUDED;\n";
    *size = strlen(*bytes);
    return strstr(path, ".h") != NULL;
}

static bool read_first(Trial *trial, const char *name, Span body)
{
    return succeeds(trial, weft_module_read(trial->context, name, body.bytes, body.size, &trial->module));
}

/* A lone module is linked into an empty one. */
static bool read_and_link(Trial *trial, Span body)
{
    const char *mark = find_text(body, SECOND_MODULE_MARK);
    if (!mark && !has_setting(trial->input, "link=all"))
        return read_first(trial, "input", body);
    Span second = mark ? span_between(mark + strlen(SECOND_MODULE_MARK), span_end(body)) : body;
    WeftLinking linking = has_setting(trial->input, "link=needed") ? WEFT_LINK_NEEDED : WEFT_LINK_ALL;
    return read_first(trial, "input", span_between(body.bytes, mark ? mark : body.bytes)) &&
           succeeds(trial, weft_module_link(trial->module, "second", second.bytes, second.size, linking));
}

static bool read_input(Trial *trial)
{
    if (has_setting(trial->input, "reader=hlsl"))
        return read_first(trial, "input.hlsl", trial->input->body);
    if (!has_setting(trial->input, "reader=assembly"))
        return read_and_link(trial, trial->input->body);
    Buffer module = {.arena = &trial->arena};
    wrap_assembly(&module, trial->input->body);
    return read_first(trial, "input", span_of(&module));
}

/* Compiles a shader for this CPU, with a buffer for each register that it names, and runs no group of it. */
static bool dispatch(Trial *trial)
{
    static char memory[3 * 5 * 7 * 64];
    Span rest = trial->input->body;
    for (const char *found; (found = find_text(rest, "register("));) {
        rest = span_between(found + strlen("register("), span_end(rest));
        const char *end = find_text(rest, ")");
        const char *name = arena_string(&trial->arena, rest.bytes, end ? (size_t)(end - rest.bytes) : 0);
        if (!succeeds(trial, weft_module_bind(trial->module, name, memory, sizeof memory)))
            return false;
    }
    return succeeds(trial, weft_module_dispatch(trial->module, 0, 0, 0));
}

static bool survives_round_trip(Trial *trial, WeftFormat format)
{
    const void *bytes;
    size_t size;
    if (!succeeds(trial, weft_module_emit(trial->module, format, &bytes, &size)))
        return false;
    if (has_setting(trial->input, "reader=hlsl")) /* Its operations are not intrinsics that weft reads. */
        return true;
    WeftModule *again;
    WeftStatus status = weft_module_read(trial->context, "written", bytes, size, &again);
    weft_module_destroy(again);
    if (status)
        conclude(trial, OUTCOME_FAULT, "its own output: ");
    return !status;
}

static bool emit(Trial *trial)
{
    const Case *input = trial->input;
    if (has_setting(input, "emit=text") || has_setting(input, "emit=bitcode"))
        return survives_round_trip(trial, has_setting(input, "emit=text") ? WEFT_LLVM_TEXT : WEFT_LLVM_BITCODE);
    if (has_setting(input, "reader=hlsl") && has_setting(input, "machine=host"))
        return dispatch(trial);
    const void *bytes;
    size_t size;
    bool is_text = has_setting(input, "emit=assembly") || weft_module_needs_assembler(trial->module);
    return succeeds(trial, weft_module_emit(trial->module, is_text ? WEFT_ASSEMBLY : WEFT_OBJECT, &bytes, &size));
}

Verdict try_case(const Case *input)
{
    Trial trial = {input, weft_context_create(), .verdict.outcome = OUTCOME_COMPILED};
    weft_set_includer(trial.context, include_file, NULL);
    if (apply_settings(&trial) && read_input(&trial) && succeeds(&trial, weft_module_optimize(trial.module)))
        emit(&trial);
    weft_module_destroy(trial.module);
    weft_context_destroy(trial.context);
    arena_free(&trial.arena);
    return trial.verdict;
}
