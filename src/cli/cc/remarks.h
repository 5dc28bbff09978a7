/* cli/cc/remarks.h: prints the library's remarks as clang does, each with its line of the source. */
#pragma once
#include "cli/words.h"

typedef struct RemarkStyle {
    bool has_colors, shows_source;
} RemarkStyle;

/* Starts as all zero, but for the style. */
typedef struct RemarkPrinter {
    RemarkStyle style;
    Words paths;
    Words *lines; /* Of each path. */
} RemarkPrinter;

/* A WeftLogger. What is no remark is printed as it is. */
void print_remarks(void *printer, const char *text, size_t length);
void remark_printer_free(RemarkPrinter *printer);
