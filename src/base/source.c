/* base/source.c: finds the line and column of a position, and quotes the line. */
#include "base/source.h"

#include "base/bits.h"
#include "base/harmless.h"

#include <stdio.h>

enum { SHOWN_BEFORE = 160, SHOWN_AFTER = 80, SHOWN_SIZE = SHOWN_BEFORE + SHOWN_AFTER + 16, MESSAGE_SIZE = 1024 };

const Source *source_holding(const Source *last, Position position)
{
    while (last && last->earlier && position < last->origin)
        last = last->earlier;
    return last;
}

SourcePlace source_place(const Source *source, Position position)
{
    const uint8_t *limit = source->text + source->size;
    SourcePlace place = {source->name, 1, source->text,
                         source->text + MIN((size_t)position - source->origin, source->size), NULL};
    const LineMark *mark = source->marks;
    while (mark && mark->position > position)
        mark = mark->earlier;
    if (mark)
        place = (SourcePlace){mark->name, mark->line, source->text + (mark->position - source->origin), place.at, NULL};
    else if (place.at - place.start >= 3 && memcmp(place.start, "\xef\xbb\xbf", 3) == 0)
        place.start += 3;
    for (const uint8_t *newline; (newline = memchr(place.start, '\n', (size_t)(place.at - place.start)));) {
        place.start = newline + 1;
        place.line++;
    }
    place.end = place.at;
    while (place.end < limit && *place.end != '\n' && *place.end != '\r')
        place.end++;
    return place;
}

static bool continues_character(uint8_t byte)
{
    return (byte & 0xc0) == 0x80;
}

static void quote_line(const SourcePlace *place, char line[SHOWN_SIZE], char caret[SHOWN_SIZE])
{
    const uint8_t *first = place->at - MIN(place->at - place->start, SHOWN_BEFORE);
    const uint8_t *last = place->at + MIN(place->end - place->at, SHOWN_AFTER);
    if (first != place->start) {
        line = stpcpy(line, "...");
        caret = stpcpy(caret, "   ");
    }
    for (const uint8_t *byte = first; byte < last; byte++) {
        *line++ = harmless(*byte);
        if (byte < place->at && !continues_character(*byte))
            *caret++ = *byte == '\t' ? '\t' : ' ';
    }
    stpcpy(line, last == place->end ? "" : "...");
    stpcpy(caret, "^");
}

void source_describe(char text[DIAGNOSTIC_SIZE], const Source *last, Position position, const char *severity,
                     const char *message)
{
    char cause[MESSAGE_SIZE], *end = cause;
    for (; *message && end < cause + sizeof cause - 1; message++)
        *end++ = harmless((uint8_t)*message);
    *end = 0;
    const Source *source = source_holding(last, position);
    if (!source || !source->text || !position) {
        (void)snprintf(text, DIAGNOSTIC_SIZE, "%.4096s: %s: %s\n", source && source->name ? source->name : "weft",
                       severity, cause);
        make_harmless(text, strlen(text) - 1);
        return;
    }
    SourcePlace place = source_place(source, position);
    char line[SHOWN_SIZE], caret[SHOWN_SIZE];
    quote_line(&place, line, caret);
    (void)snprintf(text, DIAGNOSTIC_SIZE, "%.4096s:%zu:%zu: %s: %s\n%s\n%s\n", place.name, place.line,
                   (size_t)(place.at - place.start) + 1, severity, cause, line, caret);
    make_harmless(text, strnlen(place.name, 4096));
}
