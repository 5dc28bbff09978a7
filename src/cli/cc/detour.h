/* cli/cc/detour.h: a file that another program would write in place. It goes to the scratch folder first, so that it
 * too appears whole or not at all. */
#pragma once
#include "cli/files.h"
#include "cli/process.h"

typedef struct Detour {
    const char *path; /* Where it belongs; null if there is no such file. */
    ScratchPath stopover;
    Bytes contents;
    OutputFile file;
} Detour;

/* `name` is for the scratch folder. */
Detour detour_for(const char *path, const char *name);
/* Reads what the program has written, if anything. Prints an error if it returns false. */
bool detour_collect(Detour *detour);
/* Null if nothing was collected. */
const OutputFile *detour_file(const Detour *detour);
void detour_end(const Detour *detour);
