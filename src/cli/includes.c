/* cli/includes.c: finds included files as Windows would, since most HLSL is written there. */
#include "cli/includes.h"

#include "cli/report.h"

#include <dirent.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

/* `name` is the last part of `path`. Of several matches it takes the least, whatever the order of the folder. */
static bool correct_name(char *path, char *name)
{
    char folder[PATH_MAX] = ".";
    if (name > path)
        *stpncpy(folder, path, (size_t)(name - path)) = 0;
    DIR *entries = opendir(folder);
    if (!entries)
        return false;
    bool is_found = false;
    for (const struct dirent *entry; (entry = readdir(entries));) {
        if (strcasecmp(entry->d_name, name) == 0 && (!is_found || strcmp(entry->d_name, name) < 0)) {
            memcpy(name, entry->d_name, strlen(name));
            is_found = true;
        }
    }
    closedir(entries);
    return is_found;
}

static bool correct_case(char *path)
{
    for (char *name = path + strspn(path, "/"); *name; name += strspn(name, "/")) {
        char *end = name + strcspn(name, "/"), separator = *end;
        *end = 0;
        if (access(path, F_OK) != 0 && !correct_name(path, name))
            return false;
        *end = separator;
        name = end;
    }
    return true;
}

int read_included_file(void *user, const char *path, const void **bytes, size_t *size)
{
    Bytes *contents = user;
    char corrected[PATH_MAX];
    struct stat status;
    if (strlen(path) + 2 >= sizeof corrected)
        return 0;
    stpcpy(stpcpy(corrected, strcmp(path, "-") == 0 ? "./" : ""), path);
    bool exists = stat(corrected, &status) == 0 || (correct_case(corrected) && stat(corrected, &status) == 0);
    free(contents->data);
    *contents = (Bytes){0};
    if (!exists || !S_ISREG(status.st_mode))
        return 0;
    if (!read_file(corrected, contents))
        exit(STATUS_BAD_INPUT); /* The library would go on to another file of that name. Nothing is written yet. */
    *bytes = contents->data;
    *size = contents->size;
    return 1;
}
