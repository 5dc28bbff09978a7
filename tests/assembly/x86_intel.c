// Intel's syntax, in which clang marks each statement.
// RUN: %check_run %s -S --cflags=-masm=intel
#include "../run/Inputs/report.h"

static long table[4] = {1, 2, 3, 4};

NOINLINE static long sum(const long *cells, long index)
{
    long local = 100, result;
    __asm__("mov %0, %1\n\tadd %0, %2\n\tadd %0, %3\n\tadd %0, %4\n\t{subq $1, %0|add %0, %5}"
            : "=&r"(result)
            : "m"(local), "m"(cells[index - 1]), "m"(table[3]), "i"(-20), "r"(index)
            : "cc");
    __asm__ goto("cmp %0, 0\n\tjg %l1" : : "r"(result) : "cc" : positive);
    return 0;
positive:
    return result;
}

int main(void)
{
    SHOW(sum(table, (long)edges[2]));
    return 0;
}
