/* readers/fuzz/harness.h: takes one case through the public API, and judges what comes back.
 *
 * A case is a line of settings, such as ";! reader=text machine=aarch64 O=2 emit=object", and then the input.
 * docs/testing.md lists the settings. */
#pragma once
#include "base/buffer.h"

typedef struct Span {
    const char *bytes;
    size_t size;
} Span;

typedef struct Case {
    Span settings, body;
} Case;

typedef enum Outcome { OUTCOME_UNREAD, OUTCOME_REFUSED, OUTCOME_COMPILED, OUTCOME_FAULT, OUTCOME_COUNT } Outcome;

typedef struct Verdict {
    Outcome outcome;
    char message[400]; /* One line; empty if the case compiled. */
} Verdict;

#define SETTINGS_MARK ";!"
#define SECOND_MODULE_MARK "\n;! second module\n"

/* False if the bytes do not start with settings. */
bool split_case(const void *bytes, size_t size, Case *result);
/* Such as "reader=hlsl". */
bool has_setting(const Case *input, const char *setting);
/* Takes the first word off `text`; empty at its end. */
Span take_word(Span *text);
/* The same for a line, which comes without its newline. */
Span take_line(Span *text);
/* Null if `text` does not hold it. */
const char *find_text(Span text, const char *sought);

Verdict try_case(const Case *input);

/* Makes a module of LLVM text around the statement that `description` gives; see wrap_assembly.c. */
void wrap_assembly(Buffer *module, Span description);

static inline bool spans_are_equal(Span first, Span second)
{
    return first.size == second.size &&
           (!first.size || (*first.bytes == *second.bytes && !memcmp(first.bytes, second.bytes, first.size)));
}

static inline bool span_is(Span span, const char *text)
{
    return spans_are_equal(span, (Span){text, strlen(text)});
}

static inline Span span_between(const char *start, const char *end)
{
    return (Span){start, (size_t)(end - start)};
}

static inline const char *span_end(Span span)
{
    return span.bytes + span.size;
}

static inline Span span_of(const Buffer *buffer)
{
    return (Span){buffer->size ? (const char *)buffer->bytes : "", buffer->size};
}

static inline void append_span(Buffer *buffer, Span span)
{
    buffer_append(buffer, span.bytes, span.size);
}
