/* cli/cc/detour.c: takes another program's output from the scratch folder. */
#include "cli/cc/detour.h"

#include <stdlib.h>
#include <unistd.h>

Detour detour_for(const char *path, const char *name)
{
    return (Detour){path, .stopover = scratch_path(name)};
}

bool detour_collect(Detour *detour)
{
    if (!detour->path || access(detour->stopover.text, F_OK))
        return true;
    bool is_read = read_file(detour->stopover.text, &detour->contents);
    detour->file = (OutputFile){detour->path, detour->contents.data, detour->contents.size};
    return is_read;
}

const OutputFile *detour_file(const Detour *detour)
{
    return detour->file.path ? &detour->file : NULL;
}

void detour_end(const Detour *detour)
{
    if (detour->path)
        unlink(detour->stopover.text);
    free(detour->contents.data);
}
