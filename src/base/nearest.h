/* base/nearest.h: finds the name that a wrong word was meant to be. It stands alone, so the program uses it too. */
#pragma once
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

enum { LONGEST_NEAR_NAME = 63 };

/* Start one as `Nearest nearest = {.word = word, .length = length}`. */
typedef struct Nearest {
    const char *word;
    size_t length;
    const char *best; /* Null while nothing is near. It does not end in a zero byte. */
    size_t best_length, best_distance;
    char hint[2 * LONGEST_NEAR_NAME];
} Nearest;

static inline bool letters_are_alike(char first, char second)
{
    char letters[2] = {first, second};
    for (int i = 0; i < 2; i++)
        letters[i] = (char)(letters[i] == '_'                        ? '-'
                            : letters[i] >= 'A' && letters[i] <= 'Z' ? letters[i] | ' '
                                                                     : letters[i]);
    return letters[0] == letters[1];
}

/* In letters added, dropped, changed, or exchanged with the next. The second is no longer than LONGEST_NEAR_NAME. */
static inline size_t spelling_distance(const char *first, size_t first_length, const char *second, size_t second_length)
{
    size_t rows[3][LONGEST_NEAR_NAME + 1] = {{0}};
    for (size_t i = 0; i <= first_length; i++) {
        size_t *row = rows[i % 3], *above = rows[(i + 2) % 3], *two_above = rows[(i + 1) % 3];
        for (size_t k = 0; k <= second_length; k++) {
            row[k] = i + k;
            if (!i || !k)
                continue;
            size_t changed = above[k - 1] + !letters_are_alike(first[i - 1], second[k - 1]);
            size_t shifted = (above[k] < row[k - 1] ? above[k] : row[k - 1]) + 1;
            row[k] = changed < shifted ? changed : shifted;
            if (i > 1 && k > 1 && first[i - 1] == second[k - 2] && first[i - 2] == second[k - 1] &&
                two_above[k - 2] + 1 < row[k])
                row[k] = two_above[k - 2] + 1;
        }
    }
    return rows[first_length % 3][second_length];
}

/* `names` have spaces or commas between them. The first of equally near ones wins. */
static inline void nearest_consider(Nearest *nearest, const char *names)
{
    size_t limit = nearest->length < 2 ? 0 : nearest->length < 6 ? 1 : nearest->length < 12 ? 2 : 3;
    for (size_t length; *names && nearest->length <= LONGEST_NEAR_NAME; names += length + (names[length] != 0)) {
        length = strcspn(names, " ,");
        if (!length || length > LONGEST_NEAR_NAME || names[length - 1] == '*')
            continue;
        size_t distance = spelling_distance(nearest->word, nearest->length, names, length);
        if (distance <= limit && distance < length && (!nearest->best || distance < nearest->best_distance)) {
            nearest->best = names;
            nearest->best_length = length;
            nearest->best_distance = distance;
        }
    }
}

/* The end of a message: "; did you mean 'PREFIXname'?", or nothing. */
static inline const char *nearest_hint(Nearest *nearest, const char *prefix)
{
    if (!nearest->best)
        return "";
    (void)snprintf(nearest->hint, sizeof nearest->hint, "; did you mean '%s%.*s'?", prefix, (int)nearest->best_length,
                   nearest->best);
    return nearest->hint;
}
