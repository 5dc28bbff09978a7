/* driver/remarks.c: selects remarks by the name of their pass, and words them as diagnostics or as YAML. */
#include "driver/remarks.h"

#include "base/harmless.h"
#include "driver/compilation.h"
#include "driver/yaml.h"

#include <regex.h>

void remarks_check_pattern(const char *option, const char *pattern)
{
    regex_t compiled;
    int error = regcomp(&compiled, pattern, REG_EXTENDED | REG_NOSUB);
    if (error == REG_ESPACE)
        fail_out_of_memory();
    if (error)
        fail_usage("-%s takes a regular expression, not '%s'", option, pattern);
    regfree(&compiled);
}

static bool matches(const char *pattern, const char *text)
{
    regex_t compiled;
    if (regcomp(&compiled, pattern, REG_EXTENDED | REG_NOSUB))
        fail_out_of_memory();
    bool is_found = !regexec(&compiled, text, 0, NULL, 0);
    regfree(&compiled);
    return is_found;
}

static void write_line(const Worker *worker, const Remark *about)
{
    Buffer *out = &worker->report->lines;
    size_t start = out->size;
    const Location *location = about->location;
    if (location)
        buffer_format(out, "%s:%u:%u: remark: ", location->scope->file, location->line, location->column);
    else
        buffer_format(out, "%s: remark: in function '%s': ", worker->compilation->source.name,
                      worker->fn->global->name);
    for (uint32_t i = 0; i < about->argument_count; i++)
        buffer_text(out, about->arguments[i].text);
    static const char *const clang_flags[REMARK_KIND_COUNT] = {"-Rpass", "-Rpass-missed", "-Rpass-analysis"};
    if (worker->compilation->options.shows_remark_option)
        buffer_format(out, " [%s=%s]", clang_flags[about->kind], about->pass);
    make_harmless(out->bytes + start, out->size - start);
    buffer_byte(out, '\n');
}

static void write_field(Buffer *out, const char *indent, const char *key, const char *value)
{
    enum { KEY_COLUMNS = 15 };
    buffer_format(out, "%s%s: ", indent, key);
    buffer_fill(out, ' ', KEY_COLUMNS - MIN(strlen(key), KEY_COLUMNS));
    yaml_write_string(out, value);
    buffer_byte(out, '\n');
}

static void write_record(const Worker *worker, const Remark *about)
{
    static const char *const tags[REMARK_KIND_COUNT] = {"Passed", "Missed", "Analysis"};
    Buffer *out = &worker->report->records;
    buffer_format(out, "--- !%s\n", tags[about->kind]);
    write_field(out, "", "Pass", about->pass);
    write_field(out, "", "Name", about->name);
    if (about->location) {
        buffer_text(out, "DebugLoc:        { File: ");
        yaml_write_string(out, about->location->scope->file);
        buffer_format(out, ", Line: %u, Column: %u }\n", about->location->line, about->location->column);
    }
    const char *function = worker->fn->global->name;
    write_field(out, "", "Function", function + (*function == '\1')); /* That byte only says not to mangle it. */
    buffer_text(out, "Args:\n");
    for (uint32_t i = 0; i < about->argument_count; i++)
        write_field(out, "  - ", about->arguments[i].key, about->arguments[i].text);
    buffer_text(out, "...\n");
}

void remarks_log(void *listener, const Remark *about)
{
    const Worker *worker = listener;
    const Options *options = &worker->compilation->options;
    const char *pattern = options->remark_patterns[about->kind];
    if (pattern && matches(pattern, about->pass))
        write_line(worker, about);
    if (options->keeps_remarks && (!options->remark_filter || matches(options->remark_filter, about->pass)))
        write_record(worker, about);
}
