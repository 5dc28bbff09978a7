// Copies, overlapping moves and fills of each small length, and the inline forms that may not become calls.
// ALSO-ON: aarch64
// RUN: %check_run %s
#include <stdio.h>

static unsigned char memory[4096];
static volatile unsigned char filler = 0x9d;

static void reset(void)
{
    for (unsigned i = 0; i < sizeof memory; i++)
        memory[i] = (unsigned char)(i * 7 + i / 256);
}

__attribute__((noinline)) static void report(const char *name, int length)
{
    unsigned hash = 0;
    for (unsigned i = 0; i < sizeof memory; i++)
        hash = hash * 31 + memory[i];
    printf("%s %d %08x\n", name, length, hash);
    reset();
}

#define TRY(operation, second, length)                                                                                 \
    __builtin_##operation(memory + 9, second, length);                                                                 \
    report(#operation, length);

#define TRY_ALL(length)                                                                                                \
    TRY(memcpy, memory + 2048, length)                                                                                 \
    TRY(memmove, memory + 6, length)                                                                                   \
    TRY(memmove, memory + 12, length)                                                                                  \
    TRY(memset, filler, length)                                                                                        \
    TRY(memset, 0xa5, length)

#define FOR_EACH_LENGTH(X) X(0) X(1) X(3) X(4) X(7) X(8) X(13) X(16) X(19) X(24) X(31) X(33) X(47) X(128) X(129) X(300)

int main(void)
{
    reset();
    FOR_EACH_LENGTH(TRY_ALL)
    TRY(memcpy_inline, memory + 2048, 700)
    TRY(memcpy_inline, memory + 2048, 2001)
    TRY(memset_inline, filler, 3001)
    TRY(memcpy_inline, memory + 2048, 2016)
    TRY(memcpy_inline, memory + 2047, 2004)
    TRY(memset_inline, filler, 3072)
    TRY(memset_inline, filler, 3002)
    return 0;
}
