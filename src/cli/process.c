/* cli/process.c: starts programs without a shell, and cleans up after them. */
#include "cli/process.h"

#include "cli/files.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ;

/* What the signal handler must undo. It changes only while signals are blocked. */
static struct {
    char folder[PATH_MAX];
    DIR *entries; /* Opened beforehand, since a handler must not allocate. */
    unsigned user_count;
    pid_t sweeper;
    int lifeline; /* The writing end of the pipe that the sweeper waits on. */
    pid_t child;
    const char *child_output;
} pending;

static sigset_t block_signals(void)
{
    sigset_t all, before;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &before);
    return before;
}

static void remove_regular_file(const char *path)
{
    struct stat status;
    if (path && strcmp(path, "-") != 0 && lstat(path, &status) == 0 && S_ISREG(status.st_mode))
        unlink(path);
}

static void remove_folder(void)
{
    rewinddir(pending.entries);
    for (const struct dirent *entry; (entry = readdir(pending.entries));)
        unlinkat(dirfd(pending.entries), entry->d_name, 0);
    rmdir(pending.folder);
}

/* SIGKILL cannot be handled. So a process outside weft's group waits until weft and its children have all ended, which
 * closes the pipe, and then removes the folder. weft can do without it. */
static void start_sweeper(void)
{
    int ends[2];
    if (pipe(ends))
        return;
    pending.sweeper = fork();
    if (!pending.sweeper) {
        close(ends[1]);
        for (char ignored; read(ends[0], &ignored, 1) > 0;)
            continue;
        remove_folder();
        _exit(0);
    }
    close(ends[0]);
    pending.lifeline = ends[1];
    if (pending.sweeper > 0)
        setpgid(pending.sweeper, pending.sweeper);
}

static void give_up_folder(void)
{
    remove_folder();
    if (pending.sweeper > 0) {
        kill(pending.sweeper, SIGKILL);
        waitpid(pending.sweeper, NULL, 0);
    }
    if (pending.sweeper)
        close(pending.lifeline);
    pending.sweeper = 0;
}

void end_by_signal(int number)
{
    if (pending.child) {
        kill(pending.child, SIGTERM);
        waitpid(pending.child, NULL, 0);
        remove_regular_file(pending.child_output);
    }
    if (pending.user_count)
        give_up_folder();
    (void)signal(number, SIG_DFL);
    (void)raise(number);
}

void replace_handler(int number, void (*old)(int), void (*with)(int))
{
    struct sigaction action = {.sa_handler = with, .sa_flags = SA_ONSTACK}, before;
    sigfillset(&action.sa_mask);
    if (sigaction(number, NULL, &before) == 0 && before.sa_handler == old)
        sigaction(number, &action, NULL);
}

static void replace_handlers(void (*old)(int), void (*with)(int))
{
    static const int fatal[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGPIPE, SIGALRM, SIGXCPU, SIGXFSZ};
    for (size_t i = 0; i < sizeof fatal / sizeof *fatal; i++)
        replace_handler(fatal[i], old, with);
}

static bool make_folder(void)
{
    const char *parent = getenv("TMPDIR");
    parent = parent && *parent ? parent : P_tmpdir;
    (void)snprintf(pending.folder, sizeof pending.folder, "%s/weft-XXXXXX", parent);
    pending.entries = mkdtemp(pending.folder) ? opendir(pending.folder) : NULL;
    if (!pending.entries)
        return report_system_error(parent, "cannot make a temporary folder");
    replace_handlers(SIG_DFL, end_by_signal);
    (void)signal(SIGCHLD, SIG_DFL); /* Or there would be no status to wait for. */
    start_sweeper();
    return true;
}

bool scratch_acquire(void)
{
    sigset_t before = block_signals();
    bool succeeded = pending.user_count || make_folder();
    pending.user_count += succeeded;
    sigprocmask(SIG_SETMASK, &before, NULL);
    return succeeded;
}

void scratch_release(void)
{
    sigset_t before = block_signals();
    if (--pending.user_count == 0) {
        give_up_folder();
        closedir(pending.entries);
        replace_handlers(end_by_signal, SIG_DFL);
    }
    sigprocmask(SIG_SETMASK, &before, NULL);
}

const char *scratch_folder(void)
{
    return pending.folder;
}

ScratchPath scratch_path(const char *name)
{
    ScratchPath path;
    (void)snprintf(path.text, sizeof path.text, "%s/%s", pending.folder, name);
    return path;
}

static void write_word(FILE *out, const char *word, bool is_quoted)
{
    if (!is_quoted && !strpbrk(word, " \"\\$")) {
        (void)fprintf(out, " %s", word);
        return;
    }
    (void)fputs(" \"", out);
    while (*word) {
        size_t length = strcspn(word, "\"\\$");
        (void)fwrite(word, 1, length, out);
        word += length;
        if (*word)
            (void)fprintf(out, "\\%c", *word++);
    }
    (void)fputc('"', out);
}

void print_command(const Words *command, bool quotes_all)
{
    for (size_t i = 0; i < command->count; i++)
        write_word(stderr, command->items[i], quotes_all || i == 0);
    (void)fputc('\n', stderr);
}

static Words environment_with(const Words *additions)
{
    Words environment = {0};
    words_add_all(&environment, additions);
    for (char **each = environ; *each; each++) {
        bool is_replaced = false;
        for (size_t i = 0; i < additions->count; i++)
            is_replaced |= strncmp(*each, additions->items[i], strcspn(additions->items[i], "=") + 1) == 0;
        if (!is_replaced)
            words_add(&environment, *each);
    }
    return environment;
}

/* Returns an error number. */
static int start(const Launch *launch, char **arguments)
{
    Words environment = launch->environment ? environment_with(launch->environment) : (Words){0};
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    if (launch->input_path)
        posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, launch->input_path, O_RDONLY, 0);
    if (launch->error_path)
        posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, launch->error_path, O_WRONLY | O_CREAT | O_TRUNC,
                                         S_IRUSR | S_IWUSR);
    sigset_t before = block_signals();
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &before);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
    pid_t child;
    int error = posix_spawnp(&child, arguments[0], &actions, &attributes, arguments,
                             environment.items ? environment.items : environ);
    pending.child = error ? 0 : child;
    pending.child_output = launch->output_path;
    sigprocmask(SIG_SETMASK, &before, NULL);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    words_free(&environment);
    return error;
}

/* clang, the assemblers and the linkers all read these. */
static int start_with_response_file(const Launch *launch)
{
    const Words *command = launch->command;
    ScratchPath path = scratch_path("arguments");
    FILE *file = fopen(path.text, "w");
    if (!file)
        return errno;
    for (size_t i = 1; i < command->count; i++)
        write_word(file, command->items[i], true);
    if (fclose(file))
        return errno;
    Words short_command = {0};
    words_add(&short_command, command->items[0]);
    words_add_joined(&short_command, "@", path.text, "");
    int error = start(launch, short_command.items);
    words_free(&short_command);
    return error;
}

/* The child is reaped only with signals blocked, so the handler never sees a number that may have been reused. */
static int wait_for_child(void)
{
    siginfo_t ignored;
    waitid(P_PID, (id_t)pending.child, &ignored, WEXITED | WNOWAIT);
    sigset_t before = block_signals();
    int status = -1;
    waitpid(pending.child, &status, 0);
    pending.child = 0;
    if (!WIFEXITED(status))
        remove_regular_file(pending.child_output);
    sigprocmask(SIG_SETMASK, &before, NULL);
    return status;
}

int run_program(const Launch *launch)
{
    const char *name = launch->command->items[0];
    (void)fflush(stdout);
    int error = start(launch, launch->command->items);
    if (error == E2BIG)
        error = start_with_response_file(launch);
    if (error) {
        (void)fprintf(stderr, "weft: error: cannot run '%s': %s\n", name, strerror(error));
        return -1;
    }
    int status = wait_for_child();
    if (WIFEXITED(status))
        return WEXITSTATUS(status);
    (void)fprintf(stderr, "weft: error: '%s' was ended by a signal: %s\n", name, strsignal(WTERMSIG(status)));
    return -1;
}

void become_program(const Words *command)
{
    (void)fflush(stdout);
    execvp(command->items[0], command->items);
}
