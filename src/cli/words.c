/* cli/words.c: splits text into words, and expands response files. */
#include "cli/words.h"

#include "cli/files.h"
#include "cli/report.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static void add_bytes(Words *words, const char *bytes, size_t length)
{
    if (words->count + 2 > words->capacity) {
        words->capacity = 2 * words->capacity + 16;
        words->items = (char **)resize_array((void *)words->items, words->capacity, sizeof *words->items);
    }
    char *copy = memcpy(resize_array(NULL, length + 1, 1), bytes, length);
    copy[length] = 0;
    words->items[words->count++] = copy;
    words->items[words->count] = NULL;
}

void words_add(Words *words, const char *word)
{
    add_bytes(words, word, strlen(word));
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

void words_free(Words *words)
{
    for (size_t i = 0; i < words->count; i++)
        free(words->items[i]);
    free((void *)words->items);
    *words = (Words){0};
}

char *words_join(const Words *words, char separator)
{
    size_t size = 1;
    for (size_t i = 0; i < words->count; i++)
        size += strlen(words->items[i]) + 1;
    char *text = resize_array(NULL, size, 1), *end = text;
    for (size_t i = 0; i < words->count; i++) {
        if (i)
            *end++ = separator;
        end = stpcpy(end, words->items[i]);
    }
    *end = 0;
    return text;
}

static char take_character(const char **next, const char *end, bool has_crlf)
{
    if (has_crlf && end - *next >= 2 && memcmp(*next, "\r\n", 2) == 0)
        ++*next;
    return *(*next)++;
}

void words_add_quoted(Words *words, const char *text, size_t size, bool has_crlf)
{
    const char *next = text, *end = text + size;
    if (size >= 3 && memcmp(text, "\xef\xbb\xbf", 3) == 0)
        next += 3;
    char *word = resize_array(NULL, size, 1), quote = 0;
    size_t length = 0;
    bool is_in_word = false;
    while (next < end) {
        char character = take_character(&next, end, has_crlf);
        if (!quote && strchr(" \t\r\n\f\v", character)) {
            if (is_in_word)
                add_bytes(words, word, length);
            is_in_word = false;
            length = 0;
            continue;
        }
        is_in_word = true;
        if (character == '\\' && next < end)
            word[length++] = take_character(&next, end, has_crlf);
        else if (quote && character == quote)
            quote = 0;
        else if (!quote && (character == '"' || character == '\''))
            quote = character;
        else
            word[length++] = character;
    }
    if (is_in_word)
        add_bytes(words, word, length);
    free(word);
}

typedef struct OpenFile {
    struct stat status;
    const struct OpenFile *outer;
} OpenFile;

/* Files that name each other twice would otherwise take exponential time. gcc has the same limit. */
enum { MAX_RESPONSE_FILES = 2000 };

static bool expand(Words *words, const char *argument, const OpenFile *outer, unsigned *file_count)
{
    OpenFile file = {.outer = outer};
    const char *path = strcmp(argument, "@-") == 0 ? "./-" : argument + 1;
    if (*argument != '@' || stat(path, &file.status)) {
        words_add(words, argument);
        return true;
    }
    for (; outer; outer = outer->outer) {
        if (outer->status.st_dev == file.status.st_dev && outer->status.st_ino == file.status.st_ino)
            return refuse_call("the response file '", path, "' includes itself");
    }
    if (++*file_count > MAX_RESPONSE_FILES)
        return refuse_call("more than 2000 response files, at '", path, "'");
    Bytes text;
    Words inner = {0};
    bool succeeded = read_file(path, &text) && (!memchr(text.data, 0, text.size) ||
                                                refuse_call("the response file '", path, "' is not UTF-8 text"));
    if (succeeded)
        words_add_quoted(&inner, text.data, text.size, true);
    free(text.data);
    for (size_t i = 0; i < inner.count && succeeded; i++)
        succeeded = expand(words, inner.items[i], &file, file_count);
    words_free(&inner);
    return succeeded;
}

bool words_add_expanded(Words *words, char *const *next, char *const *end)
{
    for (unsigned file_count = 0; next < end; next++) {
        if (!expand(words, *next, NULL, &file_count))
            return false;
    }
    return true;
}
