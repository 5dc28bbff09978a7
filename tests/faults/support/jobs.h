/* Small jobs that between them call every public function. */
#pragma once
#include "weft/weft.h"

#include <stdbool.h>

typedef struct Job Job;

typedef struct Run {
    const Job *job;
    WeftContext *context;
    uint64_t digest; /* Of all that the job has made or been told. */
} Run;

struct Job {
    const char *name;
    /* Stops at the first call that fails, and leaves nothing but the context. */
    WeftStatus (*work)(Run *run);
    const char *input; /* In Inputs. */
    WeftFormat format;
    const char *options[12]; /* Names and values in turn. */
};

extern const Job jobs[];
extern const size_t job_count;

/* Sets the logger and the includer. */
void attach_callbacks(Run *run);
/* For a call that may simply be made again: true, once, if it has failed for want of the memory that was refused. */
bool may_repeat(const Run *run, WeftStatus status);
