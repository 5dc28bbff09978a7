/* readers/fuzz/cases.c: cuts a case into its settings, lines and words. */
#include "harness.h"

Span take_line(Span *text)
{
    const char *end = span_end(*text), *newline = memchr(text->bytes, '\n', text->size);
    Span line = span_between(text->bytes, newline ? newline : end);
    *text = span_between(newline ? newline + 1 : end, end);
    return line;
}

Span take_word(Span *text)
{
    const char *start = text->bytes, *end = span_end(*text);
    while (start < end && *start == ' ')
        start++;
    const char *after = start;
    while (after < end && *after != ' ')
        after++;
    *text = span_between(after, end);
    return span_between(start, after);
}

const char *find_text(Span text, const char *sought)
{
    size_t length = strlen(sought);
    for (size_t i = 0; i + length <= text.size; i++) {
        if (spans_are_equal((Span){text.bytes + i, length}, (Span){sought, length}))
            return text.bytes + i;
    }
    return NULL;
}

bool split_case(const void *bytes, size_t size, Case *result)
{
    if (!size)
        return false;
    result->body = (Span){bytes, size};
    result->settings = take_line(&result->body);
    return span_is(take_word(&result->settings), SETTINGS_MARK);
}

bool has_setting(const Case *input, const char *setting)
{
    for (Span rest = input->settings; rest.size;) {
        if (span_is(take_word(&rest), setting))
            return true;
    }
    return false;
}
