// Every function of libmvec, in loops and on vectors of many lengths, against libm's long double functions.
// REQUIRES: host-x86-64-v3
// RUN: clang -O2 -fno-math-errno -DKERNELS -Xclang -disable-llvm-passes -S -emit-llvm %s -o %t.ll
// RUN: clang -O0 -c %s -o %t.main.o
// RUN: for flags in -mattr= -mattr=+avx -mattr=+avx2 '-mattr=+avx2 -force-vector-width=2' -force-vector-width=16 -O0; do \
// RUN:   %weft -verify-each -vector-library=LIBMVEC $flags %t.ll -o %t.o && %link %t.o %t.main.o -lm -o %t && %t || exit 1; \
// RUN: done

// The price takes every loop, and the calls are in the IR, for LLVM to compile too.
// RUN: %weft opt -S -O2 -mattr=+avx2 -vector-library=LIBMVEC -pass-remarks-missed=. %t.ll -o %t.opt.ll 2>&1 | count 0
// RUN: grep -o 'call.*_ZGVdN.*(' %t.opt.ll | sort -u | count 52
// RUN: llc -O0 -relocation-model=pic -filetype=obj %t.opt.ll -o %t.o && %link %t.o %t.main.o -lm -o %t && %t
// RUN: %weft -S -mattr=+avx2 -vector-library=LIBMVEC %t.ll -o - | FileCheck %s
// CHECK-LABEL: lanes_float_3:
// CHECK: _ZGVbN4vv_powf
// CHECK-NOT: {{call|jmp}}
// CHECK-LABEL: lanes_float_4:
// CHECK-LABEL: lanes_float_11:
// CHECK: _ZGVdN8vv_powf
// CHECK: _ZGVbN4vv_powf
// CHECK-LABEL: lanes_double_8:
// CHECK-COUNT-2: _ZGVdN4vv_pow

// Nothing needs the library unless it is asked for, errno is not lost, and a remark says what is missing.
// RUN: %weft -mattr=+avx2 -pass-remarks-analysis=. %t.ll -o %t.o 2>&1 | FileCheck %s --check-prefix=NO-LIBRARY
// RUN: llvm-nm %t.o | not grep _ZGV
// NO-LIBRARY-DAG: it needs sin for each lane; -vector-library=LIBMVEC has a vector form
// NO-LIBRARY-DAG: it calls erff, which is scalar; -vector-library=LIBMVEC has a vector form
// RUN: for flag in -fmath-errno -fno-builtin; do \
// RUN:   clang -O2 $flag -DKERNELS -DONLY_LOOPS -Xclang -disable-llvm-passes -S -emit-llvm %s -o - \
// RUN:       | %weft - -vector-library=LIBMVEC -pass-remarks-analysis=. -o %t.o 2> %t$flag; \
// RUN:   llvm-nm %t.o | not grep '_ZGV.*_log' || exit 1; \
// RUN: done
// RUN: FileCheck %s --check-prefix=ERRNO < %t-fmath-errno
// ERRNO: it calls logf, which may set errno; compile with -fno-math-errno
// RUN: not %weft -vector-library=SVML %t.ll 2>&1 | FileCheck %s --check-prefix=WRONG
// WRONG: error: -vector-library takes one of none,LIBMVEC, not 'SVML'
#define _GNU_SOURCE
#include <float.h>
#include <math.h>
#include <stdio.h>

// clang-format off
#define FUNCTIONS(ONE, TWO) \
    ONE(acos) ONE(acosh) ONE(asin) ONE(asinh) ONE(atan) ONE(atanh) ONE(cbrt) ONE(cos) ONE(cosh) ONE(erf) ONE(erfc) \
    ONE(exp) ONE(exp10) ONE(exp2) ONE(expm1) ONE(log) ONE(log10) ONE(log1p) ONE(log2) ONE(sin) ONE(sinh) ONE(tan) \
    ONE(tanh) TWO(atan2) TWO(hypot) TWO(pow)
#define LENGTHS(DO) \
    DO(float, 1) DO(float, 2) DO(float, 3) DO(float, 4) DO(float, 8) DO(float, 11) DO(float, 16) DO(float, 37) \
    DO(double, 1) DO(double, 2) DO(double, 3) DO(double, 4) DO(double, 8) DO(double, 13)
// clang-format on
#define KERNEL(name, T) void name(T *restrict out, const T *x, const T *y, int n)

#ifdef KERNELS
// clang says that a call leaves errno alone only if it knows the function.
#define exp10(x) __builtin_exp10(x)
#define exp10f(x) __builtin_exp10f(x)
#define EACH(name, T, value)                                                                                           \
    KERNEL(name, T)                                                                                                    \
    {                                                                                                                  \
        for (int i = 0; i < n; i++)                                                                                    \
            out[i] = value;                                                                                            \
    }
#define ONE(function) EACH(float_##function, float, function##f(x[i])) EACH(double_##function, double, function(x[i]))
#define TWO(function)                                                                                                  \
    EACH(float_##function, float, function##f(x[i], y[i])) EACH(double_##function, double, function(x[i], y[i]))
FUNCTIONS(ONE, TWO)
EACH(mixed, float, x[i] > 0 ? erff(x[i]) * y[i] + cbrtf(y[0]) : sinf(y[i]))

#ifndef ONLY_LOOPS
#define ON_VECTORS(T, lanes)                                                                                           \
    KERNEL(lanes_##T##_##lanes, T)                                                                                     \
    {                                                                                                                  \
        T __attribute__((ext_vector_type(lanes))) first, second;                                                       \
        __builtin_memcpy(&first, x, lanes * sizeof(T));                                                                \
        __builtin_memcpy(&second, y, lanes * sizeof(T));                                                               \
        first = __builtin_elementwise_pow(first, second);                                                              \
        __builtin_memcpy(out, &first, lanes * sizeof(T));                                                              \
    }
LENGTHS(ON_VECTORS)
#endif

#else
enum { COUNT = 77 };
static int failures;

// glibc's bound for these functions is 4 units in the last place.
static void compare(const char *name, int i, long double got, long double expected, long double epsilon)
{
    if (got == expected || (isnan(got) && isnan(expected)) ||
        (isfinite(expected) && fabsl(got - expected) <= 4 * epsilon * fabsl(expected)))
        return;
    printf("%s: element %d is %Lg, not %Lg\n", name, i, got, expected);
    failures++;
}

#define RUN_KERNEL(name, T, n, expected)                                                                               \
    {                                                                                                                  \
        KERNEL(name, T);                                                                                               \
        T x[COUNT], y[COUNT], out[COUNT + 1];                                                                          \
        for (int i = 0; i < COUNT; i++) {                                                                              \
            x[i] = i == 20 ? NAN : i == 21 ? INFINITY : i == 22 ? 0 : (T)(i * 29 % COUNT + 1) / 16 - (i > 40) * 3;     \
            y[i] = (T)(i * 13 % COUNT + 1) / 32;                                                                       \
        }                                                                                                              \
        out[n] = 7;                                                                                                    \
        name(out, x, y, n);                                                                                            \
        for (int i = 0; i <= n; i++)                                                                                   \
            compare(#name, i, out[i], i < n ? expected : 7, sizeof(T) == 4 ? FLT_EPSILON : DBL_EPSILON);               \
    }
#define BOTH(function, expected)                                                                                       \
    RUN_KERNEL(float_##function, float, n, expected) RUN_KERNEL(double_##function, double, n, expected)
#define ONE(function) BOTH(function, function##l(x[i]))
#define TWO(function) BOTH(function, function##l(x[i], y[i]))
#define ON_VECTORS(T, lanes) RUN_KERNEL(lanes_##T##_##lanes, T, lanes, powl(x[i], y[i]))

int main(void)
{
    for (int n = 0; n <= COUNT; n += 7) {
        FUNCTIONS(ONE, TWO)
        RUN_KERNEL(mixed, float, n, (x[i] > 0 ? erfl(x[i]) * y[i] + cbrtl(y[0]) : sinl(y[i])))
    }
    LENGTHS(ON_VECTORS)
    return failures != 0;
}
#endif
