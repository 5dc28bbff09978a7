// Assembly outside functions: what it defines, what it uses, and the state that it leaves.
// ALSO-ON: aarch64
// RUN: %check_run %s -S --levels=2
// RUN: %clang -O2 -fPIC -emit-llvm -c %s -o %t.bc && %weft %machine -O2 -S %t.bc -o %t.s && %assemble %t.s -o %t.o
// RUN: llvm-nm %t.o | FileCheck %s
// CHECK-DAG: T versioned@VERSION_1
// CHECK-DAG: t only_assembly_calls_this
// CHECK-DAG: W weak_alias
#include "../run/Inputs/report.h"

__attribute__((used)) static long only_assembly_calls_this(long value)
{
    return value * 3;
}

__attribute__((used)) static long only_assembly_names_this = 41;

long old_version(long value)
{
    return value + 1;
}

__asm__(".symver old_version, versioned@VERSION_1");
__asm__(".weak weak_alias\n.set weak_alias, old_version");
__asm__(".globl bounce\n.hidden bounce\n.type bounce, %function\nbounce:\n"
#ifdef __x86_64__
        ".intel_syntax noprefix\n.Ltmp0: inc rdi\n.L1: jmp only_assembly_calls_this\n"
#else
        ".Ltmp0: add x0, x0, 1\n.L1: b only_assembly_calls_this\n"
#endif
        ".data\n.balign 8\n.globl pointer\n.hidden pointer\npointer: .quad only_assembly_names_this\n"
        ".section .note.left_behind, \"\", %note");

long bounce(long value), weak_alias(long value);
extern long *pointer;

int main(void)
{
    SHOW(bounce(4) + *pointer + weak_alias(100));
    return 0;
}
