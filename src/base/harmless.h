/* base/harmless.h: input must not reach a terminal as control codes, nor start a line of its own in a report. */
#pragma once
#include <stddef.h>
#include <stdint.h>

static inline char harmless(uint8_t byte)
{
    return (char)((byte < ' ' && byte != '\t') || byte == 0x7f ? '?' : byte);
}

static inline void make_harmless(void *text, size_t length)
{
    for (char *at = text; length; length--, at++)
        *at = harmless((uint8_t)*at);
}
