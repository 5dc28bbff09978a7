/* cli/cc/remarks.c: colours remarks, and quotes the source under them. */
#include "cli/cc/remarks.h"

#include "cli/cc/patterns.h"
#include "cli/report.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define MARK ": remark: "
#define BOLD "\033[1m"
#define BLUE "\033[0;1;34m"
#define GREEN "\033[0;1;32m"
#define PLAIN "\033[0m"

/* Of a file that cannot be read, as on the far side of distcc, there are none. */
static Words read_lines(const char *path)
{
    Words lines = {0};
    struct stat status;
    FILE *file = stat(path, &status) == 0 && S_ISREG(status.st_mode) ? fopen(path, "r") : NULL;
    if (!file)
        return lines;
    char *line = NULL;
    for (size_t room = 0; getline(&line, &room, file) > 0;) {
        line[strcspn(line, "\r\n")] = 0;
        words_add(&lines, line);
    }
    free(line);
    (void)fclose(file);
    return lines;
}

static const Words *lines_of(RemarkPrinter *printer, const char *path)
{
    size_t count = printer->paths.count;
    for (size_t i = 0; i < count; i++) {
        if (strcmp(printer->paths.items[i], path) == 0)
            return &printer->lines[i];
    }
    words_add(&printer->paths, path);
    printer->lines = resize_array(printer->lines, count + 1, sizeof *printer->lines);
    printer->lines[count] = read_lines(path);
    return &printer->lines[count];
}

/* The column counts bytes, from 1. Control characters become spaces. */
static void quote_line(const char *line, unsigned long number, unsigned long column, bool has_colors)
{
    enum { TAB_STOP = 8, LONGEST_LINE = 4096 };
    if (strnlen(line, LONGEST_LINE) == LONGEST_LINE)
        return;
    char shown[TAB_STOP * LONGEST_LINE];
    int length = 0, width = 0, caret = 0;
    for (size_t i = has_prefix(line, "\xef\xbb\xbf") ? 3 : 0; line[i]; i++) {
        unsigned char byte = (unsigned char)line[i];
        caret = i < column ? width : caret;
        int count = byte == '\t' ? TAB_STOP - width % TAB_STOP : 1;
        memset(shown + length, byte < ' ' ? ' ' : byte, (size_t)count);
        length += count;
        width += byte >> 6 == 2 ? 0 : count;
    }
    int margin = fprintf(stderr, " %4lu ", number);
    (void)fprintf(stderr, "| %.*s\n%*s| %*s%s\n", length, shown, margin, "", caret, "",
                  has_colors ? GREEN "^" PLAIN : "^");
}

/* Cuts ":NUMBER" off the end. Returns 0 if there is none. */
static unsigned long take_number(char *place)
{
    char *colon = strrchr(place, ':'), *end;
    if (!colon)
        return 0;
    *colon = 0;
    unsigned long number = strtoul(colon + 1, &end, 10);
    return *end ? 0 : number;
}

static void print_line(RemarkPrinter *printer, char *line)
{
    char *mark = strstr(line, MARK);
    if (!mark) {
        (void)fprintf(stderr, "%s\n", line);
        return;
    }
    *mark = 0;
    if (printer->style.has_colors)
        (void)fprintf(stderr, BOLD "%s: " BLUE "remark: " PLAIN BOLD "%s" PLAIN "\n", line, mark + strlen(MARK));
    else
        (void)fprintf(stderr, "%s" MARK "%s\n", line, mark + strlen(MARK));
    unsigned long column = take_number(line);
    unsigned long number = take_number(line);
    if (!number || !printer->style.shows_source)
        return;
    const Words *lines = lines_of(printer, line);
    if (number <= lines->count)
        quote_line(lines->items[number - 1], number, column, printer->style.has_colors);
}

void print_remarks(void *printer, const char *text, size_t length)
{
    char *copy = memcpy(resize_array(NULL, length + 1, 1), text, length);
    copy[length] = 0;
    for (char *line = copy, *end; line < copy + length; line = end + 1) {
        end = line + strcspn(line, "\n");
        *end = 0;
        print_line(printer, line);
    }
    free(copy);
}

void remark_printer_free(RemarkPrinter *printer)
{
    for (size_t i = 0; i < printer->paths.count; i++)
        words_free(&printer->lines[i]);
    free(printer->lines);
    words_free(&printer->paths);
}
