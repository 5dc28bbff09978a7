/* cli/cc/clang.c: the search for clang, and the parser of its lists of jobs. */
#include "cli/cc/clang.h"

#include "cli/cc/patterns.h"
#include "cli/files.h"
#include "cli/report.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Those whose IR weft reads. */
enum { OLDEST_CLANG = 14, NEWEST_CLANG = 22 };

static bool is_program(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode) && access(path, X_OK) == 0;
}

/* ccache and distcc put links to themselves on the path, under the names of compilers. They have seen this job. */
static bool is_impostor(const char *path)
{
    char resolved[PATH_MAX];
    return realpath(path, resolved) &&
           match_any(strrchr(resolved, '/') + 1, PATTERNS("ccache", "sccache", "distcc", "icecc", "weft"));
}

static bool search_path(Words *command, const char *name)
{
    const char *folder = getenv("PATH");
    for (folder = folder ? folder : "/usr/bin:/bin";; folder++) {
        int length = (int)strcspn(folder, ":");
        char path[PATH_MAX];
        (void)snprintf(path, sizeof path, "%.*s/%s", length ? length : 1, length ? folder : ".", name);
        if (is_program(path) && !is_impostor(path)) {
            words_add(command, path);
            return true;
        }
        folder += length;
        if (!*folder)
            return false;
    }
}

bool find_clang(Words *command)
{
    const char *chosen = getenv("WEFT_CLANG");
    if (chosen && strchr(chosen, '/') && is_program(chosen) && !is_impostor(chosen)) {
        words_add(command, chosen);
        return true;
    }
    if (chosen && *chosen)
        return (!strchr(chosen, '/') && search_path(command, chosen)) ||
               refuse_call("WEFT_CLANG is '", chosen, "', but there is no such clang");
    for (int version = NEWEST_CLANG; version >= OLDEST_CLANG; version--) {
        char name[sizeof "clang-2147483647"];
        (void)snprintf(name, sizeof name, "clang-%d", version);
        if (search_path(command, name))
            return true;
    }
    if (search_path(command, "clang"))
        return true;
    (void)fprintf(stderr,
                  "weft: error: C and C++ need clang's front end, and no clang is on the PATH. Install one of the "
                  "versions %d to %d, or set WEFT_CLANG to its path\n",
                  OLDEST_CLANG, NEWEST_CLANG);
    return false;
}

/* A word of a job may hold a line break. */
static char *end_of_job(char *next, const char *end)
{
    for (bool is_quoted = false; next < end && (is_quoted || *next != '\n'); next++) {
        if (*next == '\\' && next + 1 < end)
            next++;
        else if (*next == '"')
            is_quoted = !is_quoted;
    }
    return next;
}

/* As in "clang: error: ...", perhaps with colours. */
static bool is_error(const char *line)
{
    const char *error = strstr(line, "error: "), *warning = strstr(line, "warning: ");
    return error && (!warning || error < warning) && !is_banner_line(line);
}

JobList job_list_read(const char *path)
{
    JobList list = {0};
    Bytes text = {0};
    list.has_error = access(path, F_OK) == 0 && !read_file(path, &text);
    text.data = resize_array(text.data, text.size + 1, 1);
    text.data[text.size] = 0;
    for (char *line = text.data, *end = line + text.size, *line_end; line < end; line = line_end + 1) {
        if (has_prefix(line, " \"")) {
            line_end = end_of_job(line, end);
            list.jobs = resize_array(list.jobs, list.count + 1, sizeof *list.jobs);
            list.jobs[list.count] = (Words){0};
            words_add_quoted(&list.jobs[list.count++], line, (size_t)(line_end - line), false);
            continue;
        }
        line_end = line + strcspn(line, "\n");
        *line_end = 0;
        list.has_error |= is_error(line);
        if (!match(line, " (in-process)"))
            words_add(&list.lines, line);
    }
    free(text.data);
    return list;
}

void job_list_free(JobList *list)
{
    for (size_t i = 0; i < list->count; i++)
        words_free(&list->jobs[i]);
    free(list->jobs);
    words_free(&list->lines);
}

bool is_banner_line(const char *line)
{
    return strstr(line, "clang version ") ||
           match_any(line, PATTERNS("Target: *", "Thread model: *", "InstalledDir: *", "Build config: *",
                                    "Configuration file: *", "System configuration file directory: *",
                                    "User configuration file directory: *"));
}

const char *job_value(const Words *job, const char *flag)
{
    for (size_t i = job->count; i > 2; i--) {
        if (match(job->items[i - 2], flag))
            return job->items[i - 1];
    }
    return NULL;
}

const char *job_output(const Words *job)
{
    return job_value(job, "-o");
}
