/* cli/process.h: other programs, and the folder for temporary files. Neither outlasts a signal that ends weft. */
#pragma once
#include "cli/words.h"

#include <limits.h>

typedef struct ScratchPath {
    char text[PATH_MAX + NAME_MAX];
} ScratchPath;

/* Makes the folder, unless it is in use already. Prints an error if it returns false. */
bool scratch_acquire(void);
/* Follows each success of that. The last removes the folder and its files. */
void scratch_release(void);
const char *scratch_folder(void);
ScratchPath scratch_path(const char *name);

/* A signal handler: ends the running program, removes the folder, and lets the signal end weft. */
void end_by_signal(int number);
/* Only if the signal has the handler `old`. So one that the caller ignores, as nohup does, stays ignored. */
void replace_handler(int number, void (*old)(int), void (*with)(int));

typedef struct Launch {
    const Words *command;
    const Words *environment; /* NAME=VALUE, in addition to weft's own. This and the rest may be null. */
    const char *input_path;   /* The file that is its standard input. */
    const char *error_path;   /* The file that takes its standard error. */
    const char *output_path;  /* What it writes. It is removed if the program is cut short. */
} Launch;

/* Needs the scratch folder. Returns the exit status; or -1, having said why the program did not start or finish. */
int run_program(const Launch *launch);
/* Returns only if that cannot be done, as when the command is too long to do without a response file. */
void become_program(const Words *command);
/* To standard error, as clang does: for -### with all words in quotes, and for -v with only those that need them. */
void print_command(const Words *command, bool quotes_all);
