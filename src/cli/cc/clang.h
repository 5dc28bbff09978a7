/* cli/cc/clang.h: finding clang, and reading what its driver says about the programs that it runs. */
#pragma once
#include "cli/words.h"

/* Adds its path. Prints an error if it returns false. */
bool find_clang(Words *command);

typedef struct JobList {
    Words *jobs; /* Each is a command. */
    size_t count;
    Words lines;    /* All else that the driver said, without line ends. */
    bool has_error; /* Among the lines. Older drivers exit with 0 after -### whatever they found. */
} JobList;

/* Reads the output of -###, or the log of CC_PRINT_OPTIONS. Without the file, the list is empty. */
JobList job_list_read(const char *path);
void job_list_free(JobList *list);
/* Whether the line is of the kind that -### and -v start with, rather than a diagnostic. */
bool is_banner_line(const char *line);
/* The word after the last such flag; or null. */
const char *job_value(const Words *job, const char *flag);
/* Null if it has no -o. */
const char *job_output(const Words *job);
