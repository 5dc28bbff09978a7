// AVX-512's mask registers, and the vector registers from 16 on.
// RUN: clang --target=x86_64-linux-gnu -march=x86-64-v4 -O1 -emit-llvm -c %s -o %t.bc
// RUN: %weft -O0 -verify-regalloc -S %t.bc -o - | llvm-mc -triple=x86_64 | FileCheck %s
// RUN: %weft -O2 -verify-regalloc -S %t.bc -o - | llvm-mc -triple=x86_64 | FileCheck %s
// RUN: %if runs-x86-64-v4 %{ %check_run %s -S -mcpu=x86-64-v4 %}
#include "../run/Inputs/report.h"

typedef int Lanes __attribute__((vector_size(64)));

// CHECK-LABEL: masked:
// CHECK:       vpaddd %zmm{{[0-9]+}}, %zmm{{[0-9]|1[0-5]}}, %zmm{{[0-9]+}} {%k{{[3-7]}}}
// CHECK:       vpcmpeqd {{.*}}, [[RESULT:%k[1-7]]]
// CHECK:       kmovq [[RESULT]], %r
NOINLINE unsigned short masked(Lanes *lanes, unsigned short mask)
{
    Lanes sum = *lanes;
    __asm__("kxorw %%k1, %%k1, %%k1\n\tvpaddd %1, %2, %0%{%3%}"
            : "+v"(sum)
            : "v"(*lanes), "x"(*lanes), "Yk"(mask)
            : "k1", "k2", "zmm16");
    __asm__("vpcmpeqd %1, %2, %0" : "=k"(mask) : "v"(sum), "v"(*lanes));
    return mask;
}

// CHECK-LABEL: named:
// CHECK:       vaddsd %xmm20, %xmm20, %xmm20
// CHECK:       knotw %k0, %k0
NOINLINE double named(double value, unsigned short bits)
{
    register double high __asm__("xmm20") = value;
    register unsigned short zeroth __asm__("k0") = bits;
    __asm__("vaddsd %0, %0, %0\n\tknotw %1, %1" : "+v"(high), "+k"(zeroth));
    return high + zeroth;
}

int main(void)
{
    Lanes lanes = {1, 2, 3, 4, 0, 6, 7, 8, 9};
    printf("%x %g\n", masked(&lanes, 0x135), named(1.5, 0xff00));
    return 0;
}
