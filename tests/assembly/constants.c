// Operands that are constants only after inlining, and statements that __builtin_constant_p rules out.
// RUN: %check_run %s -S --levels=0,2,llc
#include "../run/Inputs/report.h"

#define ADD(value, constraint, term) __asm__("addq %1, %0" : "+r"(value) : constraint(term) : "cc")

void does_not_exist(void);

static inline long add(long value, long term)
{
    if (__builtin_constant_p(term) && term > 1000)
        does_not_exist();
    if (__builtin_constant_p(term) && (term == 3 || __builtin_constant_p(value)))
        ADD(value, "I", term);
    else
        ADD(value, "r", term);
    return value;
}

int main(void)
{
    long value = (long)edges[4];
    SHOW(add(value, 3) + 100 * add(value, value * 1000));
    return 0;
}
