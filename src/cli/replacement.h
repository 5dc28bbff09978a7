/* cli/replacement.h: a new file that takes the place of an older one at a stroke. On failure these set errno. */
#pragma once
#include "cli/files.h"

#include <limits.h>
#include <sys/types.h>

typedef struct Replacement {
    const OutputFile *file;
    char target[PATH_MAX], temporary[PATH_MAX + 32]; /* The latter is empty while there is no such file. */
    mode_t mode;
    int unnamed; /* The descriptor of a finished file that vanishes however weft ends; or -1. */
} Replacement;

/* False for a device, a pipe or an open file, as behind /dev/stdout, which must stay what it is. Otherwise the
 * steps below follow in order, and the last one in any case. */
bool replacement_begin(Replacement *replacement, const OutputFile *file);
/* Leaves nothing to be seen. Writes only with `may_stay_open`, and where the file system has unnamed files. */
bool replacement_prepare(Replacement *replacement, bool may_stay_open);
/* Puts the finished file beside its target. */
bool replacement_stage(Replacement *replacement);
bool replacement_commit(Replacement *replacement);
void replacement_end(const Replacement *replacement);
