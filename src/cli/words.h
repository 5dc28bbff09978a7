/* cli/words.h: lists of words, such as command lines, and the response files that stand for them. */
#pragma once
#include <stdbool.h>
#include <stddef.h>

/* Starts as all zero. It owns its words, and a null follows the last once there is one. */
typedef struct Words {
    char **items;
    size_t count, capacity;
} Words;

void words_add(Words *words, const char *word);
void words_add_all(Words *words, const Words *others);
/* Adds the three as one word. */
void words_add_joined(Words *words, const char *first, const char *second, const char *third);
void words_free(Words *words);
/* From malloc. */
char *words_join(const Words *words, char separator);
/* Adds the words of a text, quoted as for GNU's tools. It may have a byte-order mark. With `has_crlf`, CRLF is one
 * line end, also within a word. */
void words_add_quoted(Words *words, const char *text, size_t size, bool has_crlf);
/* Adds the arguments, with the words of FILE in place of each @FILE, in those too. As in gcc and LLVM, paths are
 * relative to the current folder, and one that names no file stays as it is. Prints an error if it returns false. */
bool words_add_expanded(Words *words, char *const *next, char *const *end);
