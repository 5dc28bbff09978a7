// _FORTIFY_SOURCE catches an overflow wherever the size can be known, and costs nothing where it cannot overflow.
// RUN: %clang -O2 -Xclang -disable-llvm-passes -D_FORTIFY_SOURCE=3 -w -emit-llvm -c %s -o %t.bc
// RUN: %weft -verify-each %t.bc -o %t.o && %link %t.o -o %t && %run %t 2> /dev/null | FileCheck %s
// RUN: %weft -S %t.bc -o - | FileCheck %s --check-prefix=CODE
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define NOINLINE __attribute__((noinline))
#define SIZES(p)                                                                                                       \
    (long)__builtin_object_size(p, 0), (long)__builtin_object_size(p, 2), (long)__builtin_dynamic_object_size(p, 0)
#define SHOW(name, p) printf(name ": %ld %ld %ld\n", SIZES(p))

static sigjmp_buf recovery;
static char source[100], global[24];
static _Thread_local char per_thread[12];
static volatile int three = 3;

static NOINLINE __attribute__((alloc_size(1, 2))) void *table(size_t count, size_t size)
{
    return calloc(count, size);
}

// The first factor is a constant that the optimizer may take out of the parameters.
static NOINLINE __attribute__((alloc_size(1, 2))) void *rows(size_t count, size_t size)
{
    return calloc(count, size);
}

static void show_inlined(const char *name, char *p)
{
    printf("%s: %ld %ld %ld\n", name, SIZES(p));
}

static NOINLINE void show_sizes(int n, char *unknown)
{
    char small[8], large[32], variable[n * 10], *either = n ? small + 1 : large, *heap = malloc(40), *grown = malloc(n);
    char *cursor = large, *made = table(5, 7), *sized = table(n, 9), *past = small + 9, *own = per_thread + 2;
    SHOW("either", either);         // CHECK: either: 32 7 7
    SHOW("heap", heap + 4);         // CHECK: heap: 36 36 36
    SHOW("grown", grown);           // CHECK: grown: -1 0 3
    SHOW("variable", variable + n); // CHECK: variable: -1 0 27
    SHOW("made", made);             // CHECK: made: 35 35 35
    SHOW("sized", sized);           // CHECK: sized: -1 0 27
    SHOW("past", past);             // CHECK: past: 0 0 0
    SHOW("own", own);               // CHECK: own: 10 10 10
    SHOW("unknown", unknown);       // CHECK: unknown: -1 0 -1
    while (cursor - large < three)
        SHOW("cursor", cursor), cursor += 2; // CHECK: cursor: -1 0 32
    // CHECK: cursor: -1 0 30
    show_inlined("inlined", global + 4); // CHECK: inlined: 20 20 20
    char *first = rows(4, n), *second = rows(4, n + 1);
    printf("rows: %d\n",
           __builtin_dynamic_object_size(first, 0) >= 12 && __builtin_dynamic_object_size(second, 0) >= 16);
    // CHECK: rows: 1
}

static void recover(int signal)
{
    siglongjmp(recovery, 1);
}

static NOINLINE void overflow(int which, size_t length)
{
    char local[16], *heap = malloc(three + 13), *target = three ? local : global;
    switch (which) {
    case 0: memcpy(local, source, length); break;
    case 1: memset(heap, 1, length); break;
    case 2: memmove(target, source, length); break;
    case 3: snprintf(global + 8, length, "%d", three); break;
    case 4: strcpy(local, length > 16 ? "seventeen bytes!" : "sixteen bytes!!"); break;
    }
    __asm__ volatile("" : : "r"(local), "r"(heap) : "memory");
}

// CODE-LABEL: {{^}}load_word:
// CODE-NOT: _chk
// CODE: .size load_word
int load_word(const char *from, char *to)
{
    int word;
    memcpy(&word, from, sizeof word);
    memset(to, 0, 8);
    return word;
}

int main(int count, char **words)
{
    show_sizes(three, words[0]);
    signal(SIGABRT, recover);
    for (volatile int i = 0; i < 10; i++) {
        if (!sigsetjmp(recovery, 1))
            overflow(i / 2, 16 + i % 2), printf("fits ");
        else
            printf("caught ");
    }
    // CHECK: fits caught fits caught fits caught fits caught fits caught
    puts("");
}
