/* cli/files.c: input and output files. */
#include "cli/files.h"

#include "cli/replacement.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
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
        if (count >= 0)
            done += (size_t)count;
        else if (errno != EAGAIN || poll(&(struct pollfd){descriptor, POLLOUT, 0}, 1, -1) < 0)
            return false; /* The caller may have left a pipe that does not block. */
    }
    return true;
}

/* Where it is added to a file, as after `>`, what did get written is taken back. */
static bool write_to_stream(int descriptor, const OutputFile *file)
{
    struct stat before;
    bool is_regular = fstat(descriptor, &before) == 0 && S_ISREG(before.st_mode);
    if (write_all(descriptor, file->data, file->size))
        return true;
    int error = errno;
    if (is_regular && ftruncate(descriptor, before.st_size) == 0)
        lseek(descriptor, before.st_size, SEEK_SET);
    errno = error;
    return false;
}

static bool refuse_output(const OutputFile *file)
{
    return report_system_error(strcmp(file->path, "-") == 0 ? "<stdout>" : file->path, "cannot write the output");
}

static bool write_in_place(const OutputFile *file)
{
    if (strcmp(file->path, "-") == 0)
        return write_to_stream(STDOUT_FILENO, file) || refuse_output(file);
    int descriptor = open(file->path, O_WRONLY | O_TRUNC);
    bool is_written = descriptor >= 0 && write_to_stream(descriptor, file);
    return (descriptor >= 0 && close(descriptor) == 0 && is_written) || refuse_output(file);
}

/* An interrupt waits until the temporary names are gone. */
static bool finish_replacements(Replacement *first, const Replacement *end, bool succeeded)
{
    sigset_t all, before;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &before);
    for (Replacement *each = first; each < end && succeeded; each++)
        succeeded = replacement_stage(each) || refuse_output(each->file);
    for (Replacement *each = first; each < end && succeeded; each++)
        succeeded = replacement_commit(each) || refuse_output(each->file);
    for (const Replacement *each = first; each < end; each++)
        replacement_end(each);
    sigprocmask(SIG_SETMASK, &before, NULL);
    return succeeded;
}

/* A stream cannot be taken back, so it waits for the files; and they stay unseen until it has taken all. */
static bool write_each(const OutputFile *files, size_t count, Replacement *replacements)
{
    enum { MOST_OPEN_FILES = 256 };
    Replacement *end = replacements;
    bool succeeded = true;
    for (size_t i = 0; i < count && succeeded; i++) {
        if (replacement_begin(end, &files[i]))
            succeeded = replacement_prepare(end++, i < MOST_OPEN_FILES) || refuse_output(&files[i]);
    }
    const Replacement *next = replacements;
    for (size_t i = 0; i < count && succeeded; i++) {
        if (next < end && next->file == &files[i])
            next++;
        else
            succeeded = write_in_place(&files[i]);
    }
    return finish_replacements(replacements, end, succeeded);
}

bool write_files(const OutputFile *files, size_t count)
{
    Replacement *replacements = calloc(count + 1, sizeof *replacements);
    if (!replacements)
        return report_system_error("weft", "cannot write the output");
    struct sigaction before; /* A limit on the size of files is then an error, as a full disk is. */
    sigaction(SIGXFSZ, &(struct sigaction){.sa_handler = SIG_IGN}, &before);
    bool succeeded = write_each(files, count, replacements);
    sigaction(SIGXFSZ, &before, NULL);
    free(replacements);
    return succeeded;
}

bool write_file(const char *path, const void *data, size_t size)
{
    return write_files(&(OutputFile){path, data, size}, 1);
}
