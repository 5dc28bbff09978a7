/* cli/replacement.c: writes a file without a name, and gives it one only just before it is renamed. */
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): for O_TMPFILE. */
#include "cli/replacement.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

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

bool replacement_begin(Replacement *replacement, const OutputFile *file)
{
    replacement->file = file;
    replacement->temporary[0] = 0;
    replacement->unnamed = -1;
    struct stat status;
    return strcmp(file->path, "-") != 0 && (stat(file->path, &status) || S_ISREG(status.st_mode)) &&
           follow_links(file->path, replacement->target);
}

/* Gives `path`, which has the size of Replacement.temporary, the target's folder. Returns its end. */
static char *start_in_folder(char *path, const char *target)
{
    const char *slash = strrchr(target, '/');
    return mempcpy(path, target, slash ? (size_t)(slash + 1 - target) : 0);
}

static bool fill(const Replacement *replacement, int descriptor)
{
    (void)fchmod(descriptor, replacement->mode); /* Some file systems have no modes. */
    return write_all(descriptor, replacement->file->data, replacement->file->size);
}

bool replacement_prepare(Replacement *replacement, bool may_stay_open)
{
    mode_t mask = umask(0);
    umask(mask);
    replacement->mode = 0666 & ~mask;
    struct stat older;
    if (stat(replacement->target, &older) == 0) {
        if (access(replacement->target, W_OK))
            return false;
        replacement->mode = older.st_mode & 0777;
    } else if (errno == ENAMETOOLONG) {
        return false;
    }
    char folder[sizeof replacement->temporary];
    stpcpy(start_in_folder(folder, replacement->target), ".");
    replacement->unnamed = may_stay_open ? open(folder, O_TMPFILE | O_WRONLY, replacement->mode) : -1;
    return replacement->unnamed < 0 || fill(replacement, replacement->unnamed);
}

bool replacement_stage(Replacement *replacement)
{
    char *name = start_in_folder(replacement->temporary, replacement->target), open_file[32];
    (void)snprintf(name, 32, ".weft-%d-%d", (int)getpid(), replacement->unnamed);
    (void)snprintf(open_file, sizeof open_file, "/proc/self/fd/%d", replacement->unnamed);
    if (replacement->unnamed >= 0 && !linkat(AT_FDCWD, open_file, AT_FDCWD, replacement->temporary, AT_SYMLINK_FOLLOW))
        return true;
    stpcpy(name, ".weft-XXXXXX");
    int descriptor = mkstemp(replacement->temporary);
    if (descriptor < 0) {
        replacement->temporary[0] = 0;
        return false;
    }
    bool is_written = fill(replacement, descriptor);
    return close(descriptor) == 0 && is_written;
}

bool replacement_commit(Replacement *replacement)
{
    if (rename(replacement->temporary, replacement->target))
        return false;
    replacement->temporary[0] = 0;
    return true;
}

void replacement_end(const Replacement *replacement)
{
    if (replacement->unnamed >= 0)
        close(replacement->unnamed);
    if (replacement->temporary[0])
        unlink(replacement->temporary);
}
