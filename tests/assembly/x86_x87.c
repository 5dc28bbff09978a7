// The x87 stack, as C libraries use it. Each runs often enough that a register left on the stack would overflow it.
// RUN: gcc -O1 %s -o %t && %t > %t.expected
// RUN: %check_run %s -S --expected %t.expected
#include "../run/Inputs/report.h"

static long double root(long double x)
{
    __asm__("fsqrt" : "+t"(x));
    return x;
}

static double angle(double y, double x)
{
    double result;
    __asm__("fpatan" : "=t"(result) : "0"(x), "u"(y) : "st(1)");
    return result;
}

static long double sine_and_cosine(long double x)
{
    long double sine, cosine;
    __asm__("fsincos" : "=t"(cosine), "=u"(sine) : "0"(x));
    return sine + 3 * cosine;
}

// The divisor stays on the stack.
static long double rest(long double x, long double y)
{
    unsigned short status;
    do // NOLINT(bugprone-infinite-loop): the statement sets the status.
        __asm__("fprem\n\tfnstsw %%ax" : "+t"(x), "=a"(status) : "u"(y));
    while (status & 0x400);
    return x;
}

static long nearest(long double x)
{
    long result;
    __asm__ volatile("fistpll %0" : "=m"(result) : "t"(x) : "st");
    return result;
}

static float anywhere(float x, double y, long double z)
{
    __asm__("fadd %1, %0\n\tfmul %2, %0" : "+&t"(x) : "f"(y), "f"(z));
    return x;
}

static long double from_nothing(const double *factor)
{
    long double result;
    __asm__("fldpi\n\tfld1\n\tfaddp\n\tfmull %1" : "=t"(result) : "m"(*factor) : "st(1)");
    return result;
}

static int is_above(long double x, long double y)
{
    int result;
    __asm__("fucomi %2, %1" : "=@cca"(result) : "t"(x), "u"(y));
    return result;
}

// gcc and LLVM both leave the input on the stack where this jumps.
static int is_negative(long double x)
{
#ifndef __clang__
    return x < 0;
#endif
    __asm__ goto("fldz\n\tfucomip %%st(1), %%st\n\tja %l[yes]" : : "t"(x) : "cc" : yes);
    return 0;
yes:
    return 1;
}

int main(void)
{
    for (int i = 0; i < 10; i++) {
        long double x = (long double)edges[1] * i + 0.25L;
        double factor = i;
        printf("%.15Lg %.15g %.15Lg %.15Lg %ld %g %.15Lg %d\n", root(x), angle((double)x, 3), sine_and_cosine(x),
               rest(x * 100, 7), nearest(x * 3), anywhere((float)x, 2, x), from_nothing(&factor), is_above(x, 4));
        SHOW(is_negative(x - 5));
    }
    return 0;
}
