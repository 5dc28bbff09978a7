/* cli/cc/text.c: patterns and joined words. */
#include "cli/cc/text.h"

#include "cli/report.h"

#include <stdio.h>
#include <stdlib.h>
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

void words_add_all(Words *words, const Words *others)
{
    for (size_t i = 0; i < others->count; i++)
        words_add(words, others->items[i]);
}

void words_add_joined(Words *words, const char *first, const char *second, const char *third)
{
    size_t size = strlen(first) + strlen(second) + strlen(third) + 1;
    char *joined = resize_array(NULL, size, 1);
    (void)snprintf(joined, size, "%s%s%s", first, second, third);
    words_add(words, joined);
    free(joined);
}
