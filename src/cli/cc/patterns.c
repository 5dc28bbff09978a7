/* cli/cc/patterns.c: matches words. */
#include "cli/cc/patterns.h"

#include <string.h>

bool has_prefix(const char *word, const char *prefix)
{
    return strncmp(word, prefix, strlen(prefix)) == 0;
}

const char *match(const char *word, const char *pattern)
{
    for (; *pattern != '*'; word++, pattern++) {
        if (*word != *pattern)
            return NULL;
        if (!*word)
            break;
    }
    return word;
}

const char *match_any(const char *word, const char *const *patterns)
{
    const char *rest = NULL;
    for (; *patterns && !rest; patterns++)
        rest = match(word, *patterns);
    return rest;
}
