// A long loop of wide vectors has its spill slots aligned, and loads most of its many constants where it uses them.
// REQUIRES: host-x86-64-v3
// RUN: %check_run %s -mcpu=x86-64-v3
// RUN: %clang -O2 -march=x86-64-v3 -Xclang -disable-llvm-passes -emit-llvm -c %s -o - | %weft -S - | FileCheck %s
// CHECK-LABEL: mix:
// CHECK: andq $-32, %rsp
// CHECK: {{ymm[0-9]+, -?[0-9]*\(%rsp\)}}
#include <stdio.h>

typedef unsigned Lanes __attribute__((vector_size(32)));
enum { LIVE = 24 };

#define STEP(i) state[(i) % LIVE] = (state[(i) % LIVE] ^ state[((i) + 7) % LIVE] >> 3) * (2654435761U + 2 * (i));
#define FOUR(i) STEP(i) STEP(i + 1) STEP(i + 2) STEP(i + 3)
#define TWENTY(i) FOUR(i) FOUR(i + 4) FOUR(i + 8) FOUR(i + 12) FOUR(i + 16)

__attribute__((noinline)) void mix(Lanes *restrict state, int rounds)
{
    while (rounds--) {
        TWENTY(0) TWENTY(20) TWENTY(40) TWENTY(60) TWENTY(80) TWENTY(100)
    }
}

int main(int count, char **arguments)
{
    static Lanes state[LIVE];
    for (int i = 0; i < 8 * LIVE; i++)
        state[i / 8][i % 8] = (unsigned)i * 977;
    mix(state, count + 4);
    for (int i = 0; i < LIVE; i++)
        printf("%08x\n", state[i][i % 8]);
    return 0;
}
