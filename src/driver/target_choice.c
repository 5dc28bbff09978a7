/* driver/target_choice.c: checks the options that name a machine, and lists or suggests what they could have been. */
#include "driver/target_choice.h"

#include "base/nearest.h"
#include "driver/observe.h"
#include "target/features.h"

static const struct {
    const char *names;
    const char *triple; /* Whole for a GPU, which has no use for the rest of another. */
} architectures[] = {
    {"x86-64 x86_64", "x86_64"},        {"aarch64 arm64", "aarch64"}, {"hexagon", "hexagon"},
    {"nvptx64", "nvptx64-nvidia-cuda"}, {"dxil", "dxil-ms-dx"},
};

static const char *find_architecture(const char *name)
{
    Nearest nearest = {.word = name, .length = strlen(name)};
    for (size_t i = 0; i < COUNT_OF(architectures); i++) {
        if (names_include(architectures[i].names, name, strlen(name)))
            return architectures[i].triple;
        nearest_consider(&nearest, architectures[i].names);
    }
    const Backend *host = backend_for_triple(host_triple());
    if (host && host->knows_cpu(name))
        fail_usage("-march takes an architecture, not a CPU; did you mean '-mcpu=%s'?", name);
    fail_usage("-march takes x86-64, aarch64, hexagon, nvptx64 or dxil, not '%s'%s", name, nearest_hint(&nearest, ""));
}

void check_architecture(const char *name)
{
    find_architecture(name);
}

const char *triple_with_architecture(Compilation *compilation, const char *triple)
{
    const char *wanted = find_architecture(compilation->options.architecture);
    if (backend_for_triple(triple) && backend_for_triple(triple) == backend_for_triple(wanted))
        return triple;
    return strchr(wanted, '-') ? wanted
                               : arena_format(&compilation->arena, "%s%s", wanted, triple + strcspn(triple, "-"));
}

typedef struct Names {
    const char *cpus, *features;
} Names;

static Names known_names(Compilation *compilation)
{
    Buffer cpus = {.arena = &compilation->arena}, features = {.arena = &compilation->arena};
    if (compilation->backend->list_names)
        compilation->backend->list_names(&cpus, &features);
    buffer_byte(&cpus, 0);
    buffer_byte(&features, 0);
    return (Names){(const char *)cpus.bytes, (const char *)features.bytes};
}

static void list_section(Buffer *out, const char *title, const char *names)
{
    buffer_format(out, "Available %s for this target:\n\n", title);
    for (size_t length; *names; names += length + 1) {
        length = strcspn(names, " ");
        if (names[length - 1] != '*')
            buffer_format(out, "  %.*s\n", (int)length, names);
    }
    buffer_byte(out, '\n');
}

static void log_names(Compilation *compilation)
{
    Names names = known_names(compilation);
    Buffer text = {.arena = &compilation->arena};
    list_section(&text, "CPUs", names.cpus);
    list_section(&text, "features", names.features);
    buffer_text(&text, "-mattr=+a,-b turns a on and b off. LLVM's other features are accepted, and not used.\n");
    observe_log(compilation, &text);
}

/* Only a warning, as in LLVM. A name that is like none of ours is taken for one that weft has no use for. */
static void check_features(Compilation *compilation)
{
    const char *known = known_names(compilation).features, *lookalikes = compilation->backend->lookalike_features;
    const char *list = compilation->options.features, *name;
    for (size_t length; list_next(&list, &name, &length);) {
        size_t sign = length && (*name == '+' || *name == '-');
        Nearest nearest = {.word = name + sign, .length = length - sign};
        if (names_include(known, nearest.word, nearest.length) ||
            (lookalikes && names_include(lookalikes, nearest.word, nearest.length)))
            continue;
        nearest_consider(&nearest, known);
        Buffer line = {.arena = &compilation->arena};
        if (nearest.best)
            buffer_format(&line, "weft: warning: ignoring the unknown feature '%.*s'%s\n", (int)length, name,
                          nearest_hint(&nearest, *name == '-' ? "-" : "+"));
        observe_log(compilation, &line);
    }
}

void check_cpu_and_features(Compilation *compilation, const char *triple)
{
    Options *options = &compilation->options;
    bool asks_for_cpus = options->cpu && strcmp(options->cpu, "help") == 0;
    if (asks_for_cpus || list_has(options->features, "help"))
        log_names(compilation);
    if (asks_for_cpus)
        options->cpu = NULL;
    if (options->cpu && !compilation->backend->knows_cpu(options->cpu)) {
        Nearest nearest = {.word = options->cpu, .length = strlen(options->cpu)};
        nearest_consider(&nearest, known_names(compilation).cpus);
        fail_usage("unknown CPU '%s' for %s%s", options->cpu, triple, nearest_hint(&nearest, ""));
    }
    if (options->features && compilation->log)
        check_features(compilation);
}

void spell_out_native_cpu(Compilation *compilation)
{
    Module *module = compilation->module;
    Buffer host = {.arena = &compilation->arena};
    const char *baseline = NULL;
    for (uint32_t i = 0; i < module->globals.count && compilation->backend->spell_native; i++) {
        FuncProperties *own = module->globals.items[i]->body ? &module->globals.items[i]->body->properties : NULL;
        if (!own || !own->cpu || strcmp(own->cpu, "native") != 0)
            continue;
        baseline = baseline ? baseline : compilation->backend->spell_native(&host);
        size_t host_size = host.size;
        buffer_text(&host, own->features ? own->features : "");
        own->features = module_intern(module, host.bytes, host.size - (host.size == host_size));
        own->cpu = module_intern_string(module, baseline);
        host.size = host_size;
    }
}
