/* cli/files.c: input and output files. */
#include "cli/files.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

bool report_system_error(const char *path, const char *action)
{
    (void)fprintf(stderr, "%s: error: %s: %s\n", path, action, strerror(errno));
    return false;
}

static bool read_all(int descriptor, Bytes *contents)
{
    struct stat status;
    size_t capacity = fstat(descriptor, &status) == 0 && status.st_size > 0 ? (size_t)status.st_size + 1 : 1 << 16;
    for (;; capacity *= 2) {
        char *grown = realloc(contents->data, capacity);
        if (!grown)
            return false;
        contents->data = grown;
        while (contents->size < capacity) {
            ssize_t count = read(descriptor, contents->data + contents->size, capacity - contents->size);
            if (count <= 0)
                return count == 0;
            contents->size += (size_t)count;
        }
        if (contents->size >= UINT_MAX)
            return true; /* Already more than the library takes, and it will say so. */
    }
}

bool read_file(const char *path, Bytes *contents)
{
    *contents = (Bytes){0};
    bool is_standard = strcmp(path, "-") == 0;
    int descriptor = is_standard ? STDIN_FILENO : open(path, O_RDONLY);
    bool succeeded = (descriptor >= 0 && read_all(descriptor, contents)) ||
                     report_system_error(is_standard ? "<stdin>" : path, "cannot read the file");
    if (descriptor >= 0 && !is_standard)
        close(descriptor);
    return succeeded;
}

bool write_all(int descriptor, const void *data, size_t size)
{
    for (size_t done = 0; done < size;) {
        ssize_t count = write(descriptor, (const char *)data + done, size - done);
        if (count < 0)
            return false;
        done += (size_t)count;
    }
    return true;
}

static bool write_and_close(int descriptor, const void *data, size_t size)
{
    if (descriptor < 0)
        return false;
    bool is_written = write_all(descriptor, data, size);
    return close(descriptor) == 0 && is_written;
}

/* Finds the name that a chain of links ends in, which need not exist. Returns false if the chain is too long, or if it
 * passes through /proc, whose links stand for open files rather than names. */
static bool follow_links(const char *path, char target[PATH_MAX])
{
    enum { MAX_LINKS = 40 }; /* As in Linux. */
    if (snprintf(target, PATH_MAX, "%s", path) >= PATH_MAX)
        return false;
    struct stat status, in_proc;
    for (int count = 0; lstat(target, &status) == 0 && S_ISLNK(status.st_mode); count++) {
        char next[PATH_MAX];
        ssize_t length = readlink(target, next, sizeof next);
        if (length <= 0 || count == MAX_LINKS ||
            (lstat("/proc/self", &in_proc) == 0 && in_proc.st_dev == status.st_dev))
            return false;
        const char *slash = *next == '/' ? NULL : strrchr(target, '/');
        size_t kept = slash ? (size_t)(slash + 1 - target) : 0;
        if (kept + (size_t)length >= PATH_MAX)
            return false;
        memcpy(target + kept, next, (size_t)length);
        target[kept + (size_t)length] = 0;
    }
    return true;
}

/* A device, a pipe or an open file, as behind /dev/stdout, must stay what it is. */
static bool find_replaceable_file(const char *path, char target[PATH_MAX])
{
    struct stat status;
    return strcmp(path, "-") != 0 && (stat(path, &status) || S_ISREG(status.st_mode)) && follow_links(path, target);
}

static bool write_stream(const OutputFile *file)
{
    if (strcmp(file->path, "-") == 0)
        return write_all(STDOUT_FILENO, file->data, file->size) ||
               report_system_error("<stdout>", "cannot write the output");
    return write_and_close(open(file->path, O_WRONLY | O_TRUNC), file->data, file->size) ||
           report_system_error(file->path, "cannot write the output");
}

/* A finished file beside the one that it will replace. */
typedef struct Replacement {
    const OutputFile *file;
    char target[PATH_MAX], temporary[PATH_MAX + 16];
    bool is_created;
} Replacement;

static bool prepare_replacement(Replacement *replacement)
{
    const char *path = replacement->target;
    mode_t mask = umask(0), mode = 0666 & ~mask;
    umask(mask);
    struct stat older;
    if (stat(path, &older) == 0) {
        if (access(path, W_OK))
            return false;
        mode = older.st_mode & 0777;
    } else if (errno == ENAMETOOLONG) {
        return false;
    }
    const char *slash = strrchr(path, '/');
    (void)snprintf(replacement->temporary, sizeof replacement->temporary, "%.*s.weft-XXXXXX",
                   slash ? (int)(slash + 1 - path) : 0, path);
    int descriptor = mkstemp(replacement->temporary);
    if (descriptor < 0)
        return false;
    replacement->is_created = true;
    (void)fchmod(descriptor, mode); /* Some file systems have no modes. */
    return write_and_close(descriptor, replacement->file->data, replacement->file->size);
}

/* An interrupt waits until the temporary files are gone. */
static bool replace_files(Replacement *replacements, size_t count)
{
    sigset_t all, before;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &before);
    bool succeeded = true;
    for (Replacement *each = replacements; each < replacements + count && succeeded; each++)
        succeeded = prepare_replacement(each) || report_system_error(each->file->path, "cannot write the output");
    for (Replacement *each = replacements; each < replacements + count && each->is_created; each++) {
        if (succeeded && rename(each->temporary, each->target))
            succeeded = report_system_error(each->file->path, "cannot write the output");
        if (!succeeded)
            unlink(each->temporary);
    }
    sigprocmask(SIG_SETMASK, &before, NULL);
    return succeeded;
}

bool write_files(const OutputFile *files, size_t count)
{
    Replacement *replacements = calloc(count + 1, sizeof *replacements);
    size_t replaced_count = 0;
    bool succeeded = replacements || report_system_error("weft", "cannot write the output");
    for (size_t i = 0; i < count && replacements && succeeded; i++) {
        if (find_replaceable_file(files[i].path, replacements[replaced_count].target))
            replacements[replaced_count++].file = &files[i];
        else
            succeeded = write_stream(&files[i]);
    }
    succeeded = succeeded && replace_files(replacements, replaced_count);
    free(replacements);
    return succeeded;
}

bool write_file(const char *path, const void *data, size_t size)
{
    return write_files(&(OutputFile){path, data, size}, 1);
}
