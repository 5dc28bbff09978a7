// Each operation, in each rounding mode, gives the result and raises the exceptions that it does in LLVM's build.
// ALSO-ON: aarch64
// RUN: %check_run %s --cflags="-ffp-model=strict -fno-math-errno" --ldflags=-lm --levels=0,2 > %t.out
// RUN: FileCheck %s < %t.out
// CHECK: third of 1: 0x1.5555555555555p-2 0x1.5555555555555p-2 0x1.5555555555556p-2 0x1.5555555555555p-2
// CHECK: FLT_ROUNDS: 1 3 2 0
// CHECK: set: 1 1 1 1
#include "../run/Inputs/report.h"
#include <fenv.h>
#include <float.h>
#include <math.h>

static const int modes[] = {FE_TONEAREST, FE_DOWNWARD, FE_UPWARD, FE_TOWARDZERO};
static const volatile double numbers[] = {0, -0.0, 0.1, -2.5, 3, 0x1p63, 0x1.8p63, 1e300, 1e-320, INFINITY, NAN};
typedef double Pair __attribute__((vector_size(16)));

static void mix_float(long double value)
{
    double high = value, low = isfinite(high) ? value - high : 0;
    uint64_t bits[2] = {1, 1};
    if (value == value)
        memcpy(bits, (double[]){high, low}, sizeof bits);
    mix(bits[0]);
    mix(bits[1]);
}

// clang-format off
#define OPERATIONS(X) \
    X(add, a + b) \
    X(subtract, (float)a - (float)b) \
    X(multiply, a * b) \
    X(divide, (long double)a / b) \
    X(root, sqrt(a)) \
    X(fused, fma(a, b, a)) \
    X(constants, 1.0 / 3.0 + 0x1p-60) \
    X(identities, (a + 0.0) * 1.0 - 0.0) \
    X(less, a < b) \
    X(equal, a == b) \
    X(quiet, isless(a, b) ? a : b) \
    X(choice, a < b ? a : b) \
    X(from_signed, (float)(int64_t)n) \
    X(from_unsigned, (double)n) \
    X(from_word, (float)(uint32_t)n) \
    X(from_wide, (double)((__int128)n << 7 | 1)) \
    X(to_signed, fabs(a) < 1e9 ? (int)a : 0) \
    X(to_unsigned, a >= 0 && a < 0x1p64 ? (uint64_t)a : 0) \
    X(to_word, a >= 0 && a < 4e9 ? (uint32_t)a : 0) \
    X(rounded, rint(a)) \
    X(nearby, nearbyintf(a)) \
    X(floored, floor(a)) \
    X(to_long, fabs(a) < 1e9 ? lrint(a) : 0) \
    X(least, fmin(a, b)) \
    X(unused, ((void)(a / b), 0)) \
    X(lanes, ((Pair){a, b} / (Pair){b, 3})[1])
// clang-format on

#define DEFINE(name, expression)                                                                                       \
    static NOINLINE long double name(double a, double b, uint64_t n)                                                   \
    {                                                                                                                  \
        return expression;                                                                                             \
    }
OPERATIONS(DEFINE)

static NOINLINE void check(const char *name, long double (*operation)(double, double, uint64_t))
{
    for (unsigned mode = 0; mode < COUNT(modes); mode++) {
        for (unsigned i = 0; i < COUNT(numbers) * COUNT(numbers); i++) {
            fesetround(modes[mode]);
            feclearexcept(FE_ALL_EXCEPT);
            long double result =
                operation(numbers[i / COUNT(numbers)], numbers[i % COUNT(numbers)], edges[i % COUNT(edges)]);
            mix(fetestexcept(FE_ALL_EXCEPT));
            fesetround(FE_TONEAREST);
            mix_float(result);
        }
    }
    report("strict", name);
}

static NOINLINE void print_thirds(double one)
{
    double thirds[4];
    int rounds[4];
    for (unsigned mode = 0; mode < COUNT(modes); mode++) {
        fesetround(modes[mode]);
        thirds[mode] = one / 3;
        rounds[mode] = FLT_ROUNDS;
    }
    fesetround(FE_TONEAREST);
    printf("third of 1: %a %a %a %a\nFLT_ROUNDS: %d %d %d %d\nset:", thirds[0], thirds[1], thirds[2], thirds[3],
           rounds[0], rounds[1], rounds[2], rounds[3]);
    for (unsigned mode = COUNT(modes); mode--;) {
        __builtin_set_flt_rounds(rounds[mode]);
        printf(" %d", fegetround() == modes[mode] && one / 3 == thirds[mode]);
    }
    puts("");
}

int main(void)
{
    print_thirds(1);
#define CHECK(name, expression) check(#name, name);
    OPERATIONS(CHECK)
}
