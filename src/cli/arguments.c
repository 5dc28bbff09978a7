/* cli/arguments.c: LLVM's spellings of the options, with one dash or two. */
#include "cli/arguments.h"

#include "cli/files.h"
#include "cli/help.h"
#include "cli/run.h"
#include "cli/shader_flags.h"
#include "cli/tool_flags.h"

#include <stdlib.h>

typedef struct Parser {
    char **next, **end;
    WeftContext *context;
    Request *request;
    const char *file_type, *level, *passes;
    Words flagged_passes;   /* Those named in the old way, as by -mem2reg. */
    size_t passes_by_level; /* How many of them came before -O. */
    bool wants_text, wants_llvm, strips_debug, names_triple, names_cpu;
} Parser;

static bool equal(const char *first, const char *second)
{
    return strcmp(first, second) == 0;
}

static bool ends_with(const char *text, const char *end)
{
    return strlen(text) >= strlen(end) && equal(text + strlen(text) - strlen(end), end);
}

static bool apply_switch(Parser *parser, const char *name, bool is_on)
{
    Request *request = parser->request;
    if (equal(name, "S"))
        parser->wants_text = is_on;
    else if (equal(name, "f"))
        request->forces_output = is_on;
    else if (equal(name, "emit-llvm"))
        parser->wants_llvm = is_on;
    else if (equal(name, "strip-debug"))
        parser->strips_debug = is_on;
    else if (equal(name, "disable-output"))
        request->discards_output = is_on;
    else if (is_on && equal(name, "version"))
        print_version(request->tool);
    else if (is_on)
        print_help(request->tool);
    request->is_answered = is_on && (*name == 'h' || equal(name, "version"));
    return true;
}

static bool refuse_value(const char *name, const char *value, const char *choices, const char *verb)
{
    (void)fprintf(stderr, "weft: error: -%s %s ", name, verb);
    for (const char *at = choices; *at; at++)
        (void)fputs(*at != ' ' ? (char[]){*at, 0} : strchr(at + 1, ' ') ? ", " : " or ", stderr);
    Nearest nearest = {.word = value, .length = strlen(value)};
    nearest_consider(&nearest, choices);
    (void)fprintf(stderr, ", not '%s'%s\n", value, nearest_hint(&nearest, ""));
    return false;
}

static bool preserve_listed_globals(Parser *parser, const char *path)
{
    Bytes text;
    Words names = {0};
    bool succeeded = read_file(path, &text);
    if (succeeded)
        words_add_quoted(&names, text.data, text.size, true);
    char *list = words_join(&names, ',');
    succeeded = succeeded && pass_option(parser->context, "internalize-public-api-list", list);
    free(list);
    free(text.data);
    words_free(&names);
    return succeeded;
}

static bool apply_name(Parser *parser, const char *name, char *value)
{
    Request *request = parser->request;
    Launch *launch = &request->launch;
    if (!*value || (equal(name, "link") && equal(value, "-")))
        return refuse_call("-", name, equal(name, "entry-function") ? " needs a name" : " needs a file name");
    if (equal(name, "o"))
        request->output = value;
    else if (equal(name, "link"))
        words_add(&request->libraries, value);
    else if (equal(name, "entry-function"))
        launch->entry = value;
    else if (equal(name, "fake-argv0"))
        launch->name = value;
    else if (equal(name, "extra-module"))
        words_add(&launch->modules, value);
    else if (equal(name, "extra-object"))
        words_add(&launch->objects, value);
    else if (is_one_of(name, "load dlopen"))
        words_add(&launch->shared_libraries, value);
    else if (equal(name, "internalize-public-api-file"))
        return preserve_listed_globals(parser, value);
    else
        request->remarks = value;
    return value != request->remarks || pass_option(parser->context, "keep-remarks", NULL);
}

static bool apply_value(Parser *parser, const char *name, char *value)
{
    Request *request = parser->request;
    if (equal(name, "groups"))
        return parse_groups(value, request);
    if (equal(name, "bind"))
        return add_binding(value, request);
    if (equal(name, "filetype")) {
        parser->file_type = request->tool == TOOL_OPT ? NULL : value; /* LLVM's opt takes it too, to no effect. */
        return is_one_of(value, "asm obj null") || refuse_value(name, value, "asm obj null", "takes");
    }
    if (is_one_of(name, "passes p")) {
        parser->passes = value;
        return pass_option(parser->context, "passes", value);
    }
    if (!is_one_of(name, "O mtriple mcpu mattr wave-size"))
        return apply_name(parser, name, value);
    if (equal(name, "O")) {
        parser->level = value;
        parser->passes_by_level = parser->flagged_passes.count;
    }
    parser->names_triple |= equal(name, "mtriple");
    parser->names_cpu |= equal(name, "mcpu");
    request->asks_for_names |= is_one_of(name, "mcpu mattr") && equal(value, "help");
    return pass_option(parser->context, name, value);
}

static bool refuse_for_tool(const char *name, const ToolFlag *flag, Tool tool)
{
    if (equal(name, "passes") && tool == TOOL_LLC)
        return refuse_call("weft llc runs no passes: use weft opt", "", "");
    (void)fprintf(stderr, "weft: error: -%s is %s for %s\n", name, flag->tools & TOOL_RUN ? "only" : "not",
                  tool_name(flag->tools & TOOL_RUN ? TOOL_RUN : tool));
    return false;
}

static bool apply_flag(Parser *parser, const ToolFlag *flag, const char *name, char *value)
{
    if (!(flag->tools & parser->request->tool))
        return refuse_for_tool(name, flag, parser->request->tool);
    if (flag->takes_value && !value && parser->next == parser->end)
        return refuse_call("-", name, " needs a value");
    if (flag->takes_value && !value)
        value = *parser->next++;
    bool is_on = flag->takes_value || !value || !*value || is_one_of(value, "true True TRUE 1");
    if (!is_on && !is_one_of(value, "false False FALSE 0") && flag->treatment != TREATED_WITH_WARNING)
        return refuse_value(name, value, "true false", "takes");
    const char *meaning = flag->takes_value ? value : is_on ? "true" : "false";
    bool is_listed = is_one_of(meaning, flag->values);
    switch (flag->treatment) {
    case TREATED_BY_LIBRARY:
        return (flag->values && !is_on) ||
               pass_option(parser->context, flag->option ? flag->option : name, flag->values ? flag->values : meaning);
    case TREATED_WITH_WARNING:
        if (is_on)
            (void)fprintf(stderr, "weft: warning: -%s has no effect\n", name);
        return true;
    case TREATED_AS_REFUSED:
        if (flag->values && flag->takes_value)
            return is_listed || refuse_value(name, value, flag->values, "is supported only as");
        return is_listed || refuse_call("-", name, is_on ? " is not supported" : "=false is not supported");
    default:
        if (flag->values && !is_listed)
            return refuse_value(name, meaning, flag->values, "takes");
        return flag->treatment == TREATED_AS_NEEDLESS ||
               (flag->takes_value ? apply_value(parser, name, value) : apply_switch(parser, name, is_on));
    }
}

/* Where the table has nothing near, the library may, among its options and passes. */
static bool apply_unlisted(Parser *parser, const char *name, const char *value)
{
    Tool tool = parser->request->tool;
    if (tool == TOOL_OPT && !value && *name && !strpbrk(name, ",(") &&
        !weft_set_option(parser->context, "passes", name)) {
        words_add(&parser->flagged_passes, name);
        return true;
    }
    WeftStatus status = weft_set_option(parser->context, name, value);
    if (!status)
        return true;
    Nearest nearest = {.word = name, .length = strlen(name)};
    suggest_tool_flags(&nearest, tool);
    const char *error = weft_error(parser->context);
    bool has_hint = strchr(error, '?');
    if (nearest.best && strstr(error, "unknown option") && (!has_hint || nearest.best_distance <= 1))
        (void)fprintf(stderr, "weft: error: unknown option '-%s'%s\n", name, nearest_hint(&nearest, "-"));
    else
        report_failure(parser->context, status);
    return false;
}

static bool parse_option(Parser *parser, char *argument)
{
    Tool tool = parser->request->tool;
    char *name = argument + (argument[1] == '-' ? 2 : 1), *equals = strchr(name, '=');
    Flag shader_flag;
    FlagMatch match =
        tool == TOOL_LLI ? FLAG_UNKNOWN : read_flag(shader_flags, name, &parser->next, parser->end, &shader_flag);
    if (match != FLAG_UNKNOWN)
        return match == FLAG_READ &&
               (!shader_flag.option || pass_option(parser->context, shader_flag.option, shader_flag.value));
    if (!equals && name[0] == 'O' && name[1])
        return apply_value(parser, "O", name + 1);
    if (!equals && name[0] == 'j' && name[1] >= '0' && name[1] <= '9')
        return pass_option(parser->context, "j", name + 1);
    if (equals)
        *equals = 0;
    const ToolFlag *flag = find_tool_flag(name, tool);
    char *value = equals ? equals + 1 : NULL;
    return flag ? apply_flag(parser, flag, name, value) : apply_unlisted(parser, name, value);
}

/* With -passes, -O only sets the level of those. Among the old flags it is a step like any other. */
static bool settle_passes(Parser *parser)
{
    Request *request = parser->request;
    const Words *flagged = &parser->flagged_passes;
    if (request->tool == TOOL_OPT)
        request->optimizes = parser->level || parser->passes || flagged->count || parser->strips_debug;
    if (request->tool == TOOL_OPT && !request->optimizes) /* Only at that level are variables kept for debuggers. */
        return pass_option(parser->context, "O", "0");
    if (!flagged->count && !parser->strips_debug)
        return true;
    const char *level = parser->level ? parser->level : request->tool == TOOL_COMPILE ? "2" : NULL;
    Words steps = {0};
    if (parser->strips_debug)
        words_add(&steps, "strip-debug");
    if (parser->passes && *parser->passes)
        words_add(&steps, parser->passes);
    for (size_t i = 0; i <= flagged->count; i++) {
        char whole[sizeof "default<O2>"];
        if (level && !parser->passes && i == parser->passes_by_level &&
            snprintf(whole, sizeof whole, "default<O%c>", *level) > 0)
            words_add(&steps, whole);
        if (i < flagged->count)
            words_add(&steps, flagged->items[i]);
    }
    char *pipeline = words_join(&steps, ',');
    bool succeeded = pass_option(parser->context, "passes", pipeline);
    free(pipeline);
    words_free(&steps);
    return succeeded;
}

static void choose_format(const Parser *parser)
{
    Request *request = parser->request;
    bool is_assembly =
        parser->file_type ? equal(parser->file_type, "asm") : parser->wants_text || request->tool == TOOL_LLC;
    request->format = is_assembly ? WEFT_ASSEMBLY : WEFT_OBJECT;
    if (request->tool == TOOL_OPT)
        request->format = parser->wants_text ? WEFT_LLVM_TEXT : WEFT_LLVM_BITCODE;
    if (parser->wants_llvm) {
        bool is_bitcode = !parser->wants_text && request->output && ends_with(request->output, ".bc");
        request->format = is_bitcode ? WEFT_LLVM_BITCODE : WEFT_LLVM_TEXT;
    }
    request->discards_output |= parser->file_type && equal(parser->file_type, "null");
}

/* All that follows a program belongs to it, but a shader's flags may follow the shader. */
static bool add_input(Parser *parser, char **first, char **input)
{
    Request *request = parser->request;
    if (request->inputs.count && !(request->tool & (TOOL_COMPILE | TOOL_OPT)))
        return refuse_call("more than one input file: '", *input, "'");
    words_add(&request->inputs, *input);
    request->runs_shader = request->tool == TOOL_RUN && is_shader_call(first, input);
    if (request->tool & (TOOL_LLI | TOOL_RUN) && !request->runs_shader) {
        request->launch.arguments = input;
        request->launch.argument_count = (int)(parser->end - input);
        parser->next = parser->end;
    }
    return true;
}

static bool set_defaults(const Parser *parser)
{
    Tool tool = parser->request->tool;
    /* LLVM's lli runs no pass at all, and then misses the functions that libstdc++ has only inline. */
    if (tool == TOOL_LLI && !pass_option(parser->context, "passes", "always-inline"))
        return false;
    if (tool & (TOOL_LLI | TOOL_RUN))
        return use_all_cores(parser->context);
    return tool != TOOL_LLC || pass_option(parser->context, "relocation-model", "static");
}

static bool aim_at_host(const Parser *parser)
{
    return (parser->names_triple || pass_option(parser->context, "mtriple", "native")) &&
           (parser->names_cpu || pass_option(parser->context, "mcpu", "native"));
}

static bool parse(Parser *parser)
{
    Request *request = parser->request;
    char **first = parser->next;
    for (bool takes_options = true; parser->next < parser->end;) {
        char **argument = parser->next++;
        bool is_option = takes_options && (*argument)[0] == '-' && (*argument)[1];
        if (is_option && equal(*argument, "--"))
            takes_options = false;
        else if (!(is_option ? parse_option(parser, *argument) : add_input(parser, first, argument)))
            return false;
        if (request->is_answered)
            return true;
    }
    if (!request->inputs.count && request->tool & (TOOL_COMPILE | TOOL_RUN) && !request->asks_for_names)
        return refuse_call("no input file; see weft --help", "", "");
    if (!request->inputs.count) {
        words_add(&request->inputs, "-");
        request->launch.arguments = request->inputs.items;
        request->launch.argument_count = 1;
    }
    choose_format(parser);
    return settle_passes(parser) && (!request->runs_shader || aim_at_host(parser));
}

bool parse_arguments(char **next, char **end, Tool tool, WeftContext *context, Request *request)
{
    *request = (Request){.tool = tool,
                         .optimizes = tool != TOOL_LLC,
                         .bindings = resize_array(NULL, (size_t)(end - next), sizeof *request->bindings),
                         .groups = {1, 1, 1},
                         .launch.entry = "main"};
    Parser parser = {.next = next, .end = end, .context = context, .request = request};
    bool succeeded = set_defaults(&parser) && parse(&parser);
    words_free(&parser.flagged_passes);
    return succeeded;
}

void request_free(Request *request)
{
    words_free(&request->inputs);
    words_free(&request->libraries);
    words_free(&request->launch.modules);
    words_free(&request->launch.objects);
    words_free(&request->launch.shared_libraries);
    free(request->bindings);
}
