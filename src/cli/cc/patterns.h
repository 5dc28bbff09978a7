/* cli/cc/patterns.h: matching the words of command lines. */
#pragma once
#include <stdbool.h>
#include <stddef.h>

bool has_prefix(const char *word, const char *prefix);
/* If `pattern` ends in '*', what stands for that in `word`; if the two are equal, the empty string; otherwise null. */
const char *match(const char *word, const char *pattern);
/* The same for the first that fits, of patterns with a null after the last. */
const char *match_any(const char *word, const char *const *patterns);
#define PATTERNS(...) ((const char *const[]){__VA_ARGS__, NULL})
