/* llvm-c/recipe.c: turns a source and its pipelines into a module of weft's, and remakes that when it has to. */
#include "llvm-c/recipe.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

typedef struct Pipeline {
    char *passes; /* Null for none. */
    PassOptions options;
} Pipeline;

/* What is set before a module is read. It owns all that it points to. */
typedef struct Settings {
    Machine *machine; /* Null for none, and then there are no passes. */
    Pipeline pipeline;
} Settings;

/* Each has a context of its own, so that modules can be compiled on different threads. */
typedef struct Draft {
    WeftContext *context;
    WeftModule *module;
    Settings settings;
} Draft;

struct Recipe {
    char *name;
    void *source;
    size_t size;
    Pipeline *pipelines;
    size_t pipeline_count;
    Machine *machine; /* That the last pipeline was run for. */
    Draft draft;      /* The source after all the pipelines; empty after a failure. */
};

static pthread_mutex_t guess_lock = PTHREAD_MUTEX_INITIALIZER;
static Settings guess;

static Pipeline pipeline_copy(Pipeline pipeline)
{
    return (Pipeline){pipeline.passes ? LLVMCreateMessage(pipeline.passes) : NULL, pipeline.options};
}

static Settings settings_copy(const Machine *machine, Pipeline pipeline)
{
    return (Settings){machine ? machine_copy(machine) : NULL, pipeline_copy(pipeline)};
}

static void settings_free(Settings *settings)
{
    LLVMDisposeTargetMachine(settings->machine);
    free(settings->pipeline.passes);
    *settings = (Settings){0};
}

static bool settings_are(const Settings *settings, const Machine *machine, Pipeline pipeline)
{
    const Pipeline *own = &settings->pipeline;
    if (!settings->machine || !machine)
        return settings->machine == machine;
    if (settings->machine->level != machine->level || !machines_have_same_instructions(settings->machine, machine))
        return false;
    if (!own->passes || !pipeline.passes)
        return own->passes == pipeline.passes;
    return !strcmp(own->passes, pipeline.passes) && !memcmp(&own->options, &pipeline.options, sizeof own->options);
}

static void replace_guess(Settings settings)
{
    pthread_mutex_lock(&guess_lock);
    settings_free(&guess);
    guess = settings;
    pthread_mutex_unlock(&guess_lock);
}

__attribute__((destructor)) static void forget_guess(void)
{
    replace_guess((Settings){0});
}

static const char *truth(bool value)
{
    return value ? "true" : "false";
}

static WeftStatus apply_settings(WeftContext *context, const Machine *machine, Pipeline pipeline)
{
    if (!machine)
        return WEFT_OK;
    const char *const options[][2] = {
        {"jit", "true"},
        {"discard-value-names", "true"},
        {"mcpu", machine->cpu},
        {"default-mattr", machine->features},
        {"O", machine->level == CODE_GENERATION_NONE && !pipeline.passes ? "0" : "2"},
        {"passes", pipeline.passes},
        {"disable-loop-unrolling", truth(!pipeline.options.unrolls_loops)},
        {"vectorize-loops", truth(pipeline.options.vectorizes_loops)},
        {"vectorize-slp", truth(pipeline.options.vectorizes_straight_lines)},
        {"verify-each", truth(pipeline.options.verifies_each)},
    };
    WeftStatus status = WEFT_OK;
    for (size_t i = 0; i < sizeof options / sizeof *options && options[i][1] && !status; i++)
        status = weft_set_option(context, options[i][0], options[i][1]);
    return status;
}

static void draft_free(Draft *draft)
{
    weft_module_destroy(draft->module);
    weft_context_destroy(draft->context);
    settings_free(&draft->settings);
    *draft = (Draft){0};
}

/* Frees the draft if the status is a failure. */
static LLVMErrorRef check(Draft *draft, WeftStatus status)
{
    LLVMErrorRef error = error_from_status(status, draft->context);
    if (error)
        draft_free(draft);
    return error;
}

/* Takes the settings. The bytes may belong to the draft that this one replaces. */
static LLVMErrorRef read_draft(Recipe *recipe, Settings settings, const void *bytes, size_t size)
{
    Draft draft = {require_memory(weft_context_create()), NULL, settings};
    WeftStatus status = apply_settings(draft.context, settings.machine, settings.pipeline);
    if (!status)
        status = weft_module_read(draft.context, recipe->name, bytes, size, &draft.module);
    draft_free(&recipe->draft);
    recipe->draft = draft;
    return check(&recipe->draft, status);
}

/* Leaves the source itself in the draft, ready for the pipeline. */
static LLVMErrorRef start(Recipe *recipe, bool is_untouched, const Machine *machine, Pipeline pipeline)
{
    if (is_untouched && recipe->draft.module && settings_are(&recipe->draft.settings, machine, pipeline))
        return NULL;
    LLVMErrorRef error = read_draft(recipe, settings_copy(machine, pipeline), recipe->source, recipe->size);
    if (!error && machine)
        replace_guess(settings_copy(machine, pipeline));
    return error;
}

static LLVMErrorRef optimize(Recipe *recipe)
{
    return check(&recipe->draft, weft_module_optimize(recipe->draft.module));
}

static LLVMErrorRef run_next_pipeline(Recipe *recipe, const Machine *machine, Pipeline pipeline)
{
    const void *text;
    size_t size;
    LLVMErrorRef error = check(&recipe->draft, weft_module_emit(recipe->draft.module, WEFT_LLVM_TEXT, &text, &size));
    if (!error)
        error = read_draft(recipe, settings_copy(machine, pipeline), text, size);
    return error ? error : optimize(recipe);
}

/* Passes write the machine's CPU on the functions, so for another machine they are all run again. */
static LLVMErrorRef catch_up(Recipe *recipe, const Machine *machine)
{
    if (!recipe->pipeline_count)
        return start(recipe, true, machine, (Pipeline){0});
    if (recipe->draft.module && machines_have_same_instructions(recipe->draft.settings.machine, machine))
        return NULL;
    LLVMErrorRef error = start(recipe, false, machine, recipe->pipelines[0]);
    if (!error)
        error = optimize(recipe);
    for (size_t i = 1; i < recipe->pipeline_count && !error; i++)
        error = run_next_pipeline(recipe, machine, recipe->pipelines[i]);
    return error;
}

LLVMErrorRef recipe_create(const char *name, const void *bytes, size_t size, Recipe **result)
{
    Recipe *recipe = allocate_zeroed(sizeof *recipe);
    /* weft would take another language for some names. */
    const char *dot = strrchr(name, '.');
    recipe->name = require_memory(strndup(name, dot && !strcmp(dot, ".hlsl") ? (size_t)(dot - name) : strlen(name)));
    recipe->source = copy_bytes(bytes, size);
    recipe->size = size;

    pthread_mutex_lock(&guess_lock);
    Settings settings = settings_copy(guess.machine, guess.pipeline);
    pthread_mutex_unlock(&guess_lock);
    bool has_guessed = settings.machine;
    LLVMErrorRef error = read_draft(recipe, settings, bytes, size);
    if (error && has_guessed) {
        LLVMConsumeError(error);
        error = read_draft(recipe, (Settings){0}, bytes, size);
    }
    if (error)
        recipe_destroy(recipe);
    *result = error ? NULL : recipe;
    return error;
}

void recipe_destroy(Recipe *recipe)
{
    draft_free(&recipe->draft);
    for (size_t i = 0; i < recipe->pipeline_count; i++)
        free(recipe->pipelines[i].passes);
    LLVMDisposeTargetMachine(recipe->machine);
    free(recipe->pipelines);
    free(recipe->source);
    free(recipe->name);
    free(recipe);
}

LLVMErrorRef recipe_run_passes(Recipe *recipe, const Machine *machine, const char *passes, PassOptions options)
{
    Pipeline pipeline = {LLVMCreateMessage(passes), options};
    LLVMErrorRef error = recipe->pipeline_count ? catch_up(recipe, machine) : start(recipe, true, machine, pipeline);
    if (!error)
        error = recipe->pipeline_count ? run_next_pipeline(recipe, machine, pipeline) : optimize(recipe);
    if (error) {
        free(pipeline.passes);
        return error;
    }
    recipe->pipelines = require_memory(realloc(recipe->pipelines, (recipe->pipeline_count + 1) * sizeof pipeline));
    recipe->pipelines[recipe->pipeline_count++] = pipeline;
    LLVMDisposeTargetMachine(recipe->machine);
    recipe->machine = machine_copy(machine);
    return NULL;
}

LLVMErrorRef recipe_print(Recipe *recipe, const void **text, size_t *size)
{
    LLVMErrorRef error = catch_up(recipe, recipe->machine);
    return error ? error : check(&recipe->draft, weft_module_emit(recipe->draft.module, WEFT_LLVM_TEXT, text, size));
}

LLVMErrorRef recipe_compile(Recipe *recipe, const Machine *machine, const void **object, size_t *size)
{
    LLVMErrorRef error = catch_up(recipe, machine);
    return error ? error : check(&recipe->draft, weft_module_emit(recipe->draft.module, WEFT_OBJECT, object, size));
}
