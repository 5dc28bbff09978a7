// A fused multiply-add of halves rounds once. Short factors often give a tie, which a tiny addend decides.
// ALSO-ON: aarch64
// RUN: %check_run %s --host-reference | FileCheck %s
// RUN: %if host-x86-64-v3 %{ %check_run %s -mcpu=x86-64-v3 --levels=2 | FileCheck %s %}
// CHECK: {{^[0-9a-f]+ [1-9][0-9]+$}}
#include <stdio.h>

typedef _Float16 Halves __attribute__((vector_size(16)));
typedef unsigned short Bits __attribute__((vector_size(16)));

__attribute__((noinline)) static Halves fused(Halves x, Halves y, Halves z)
{
    return __builtin_elementwise_fma(x, y, z);
}

int main(void)
{
    unsigned state = 1, hash = 0, rounded_twice = 0;
    for (int round = 0; round < 4000; round++) {
        Bits terms[3];
        for (int i = 0; i < 24; i++) {
            state = state * 1664525 + 1013904223;
            terms[i / 8][i % 8] = state >> 16 & (round % 2 ? 0xffff : i < 16 ? 0xfff0 : 0x81ff);
        }
        Halves x = (Halves)terms[0], y = (Halves)terms[1], z = (Halves)terms[2], sum = fused(x, y, z);
        for (int i = 0; i < 8; i++) {
            int is_number = !__builtin_isnan((float)sum[i]);
            hash = hash * 31 + (is_number ? ((Bits)sum)[i] : 1);
            rounded_twice += is_number && sum[i] != (_Float16)((float)x[i] * (float)y[i] + (float)z[i]);
        }
    }
    printf("%x %u\n", hash, rounded_twice);
    return 0;
}
