// The pragmas of clang and OpenMP, as three versions of clang write them.
// RUN: %check_run %s --cflags=-fopenmp-simd --levels=1,2,s
// RUN: for clang in clang-14 clang-19 clang; do \
// RUN:   $clang -O2 -fopenmp-simd -gline-tables-only -Xclang -disable-llvm-passes -c -emit-llvm %s -o %t.bc && \
// RUN:   %weft opt -S -O2 -pass-remarks=loop-vec -pass-remarks-analysis=loop-vec %t.bc -o %t.ll 2>&1 | FileCheck %s || exit 1; \
// RUN: done
// RUN: FileCheck %s --check-prefix=CODE < %t.ll
// RUN: %weft opt -O1 -pass-remarks=loop-vec %t.bc -disable-output 2>&1 | FileCheck %s --check-prefix=O1
#include <stdio.h>

#define KERNEL __attribute__((noinline))

// O1: hints.c:[[#@LINE+5]]:{{.*}} vectorized loop (vectorization width: 16, interleaved count: 2)
KERNEL void factors(int *a, int n)
{
    // CHECK-DAG: hints.c:[[#@LINE+2]]:{{.*}} vectorized loop (vectorization width: 16, interleaved count: 2)
#pragma clang loop vectorize_width(16) interleave_count(2)
    for (int i = 0; i < n; i++)
        a[i] += i;
    // O1-NOT: hints.c:[[#@LINE+2]]:
    // CHECK-DAG: hints.c:[[#@LINE+1]]:{{.*}} vectorized loop
    for (int i = 0; i < n; i++)
        a[i] ^= i;
}

KERNEL void whatever_the_price(long *a, int n)
{
    // CHECK-DAG: hints.c:[[#@LINE+2]]:{{.*}} vectorized loop
#pragma clang loop vectorize(enable) distribute(enable)
    for (int i = 0; i < n; i++)
        a[i] = 1000 / (a[i] | 1);
    // CHECK-DAG: hints.c:[[#@LINE+1]]:{{.*}} vector code would be no faster
    for (int i = 0; i < n; i++)
        a[i] = 999 / (a[i] | 1);
}

// CODE-LABEL: @only_interleaved(
// CODE-COUNT-5: store i32
KERNEL void only_interleaved(int *a, int n)
{
    // CHECK-DAG: hints.c:[[#@LINE+2]]:{{.*}} it is marked not to be
#pragma clang loop vectorize(disable) interleave_count(4)
    for (int i = 0; i < n; i++)
        a[i] = a[i] & 1 ? a[i] / (i + 1) : 3;
}

// CODE-LABEL: @masked_tail(
// CODE-NOT: store i32
// CODE: @llvm.masked.store.v4i32
// CODE-NOT: store i32
// CODE: {{^}}}
KERNEL int masked_tail(int *restrict a, const int *b, int n)
{
    int sum = 0;
    // CHECK-DAG: hints.c:[[#@LINE+2]]:{{.*}} vectorized loop
#pragma clang loop vectorize_predicate(enable) vectorize_width(4) interleave_count(2)
    for (int i = 0; i < n; i++)
        sum += a[i] += b[i];
    return sum;
}

KERNEL void permuted(int *a, const int *places, int n)
{
    // CHECK-DAG: hints.c:[[#@LINE+2]]:{{.*}} vectorized loop
#pragma clang loop vectorize(assume_safety)
    for (int i = 0; i < n; i++)
        a[places[i]] = a[places[i]] * 3 + i;
        // CHECK-DAG: hints.c:[[#@LINE+3]]:{{.*}} a store may overlap another access
#pragma clang loop vectorize(enable)
    for (int i = 0; i < n; i++)
        a[places[i] / 4] = a[places[i] / 4] * 3 + i;
}

// Accesses of one iteration may still meet, so none may be done twice.
// CODE-LABEL: @unchecked(
// CODE-NOT: ptrtoint
// CODE: {{^}}}
KERNEL void unchecked(int *a, const int *b, int n)
{
    // CHECK-DAG: hints.c:[[#@LINE+1]]:{{.*}} vectorized loop
#pragma omp simd
    for (int i = 0; i < n; i++)
        a[i] = b[i] + 1;
}

// With safelen, iterations further apart may depend on each other.
KERNEL void limited(int *a, int distance, int n)
{
    // CHECK-DAG: hints.c:[[#@LINE+1]]:{{.*}} vectorized loop (vectorization width: 4,
#pragma omp simd safelen(4)
    for (int i = distance; i < n; i++)
        a[i] += a[i - distance];
}

// clang vouches for the accesses to `row` too, although all iterations share its memory.
KERNEL void private_array(int *a, int n)
{
    int row[4];
#pragma omp simd private(row)
    for (int i = 0; i < n; i++) {
        row[0] = row[1] = row[2] = row[3] = i;
        row[a[i] & 3] = 7;
        a[i] = row[a[i] >> 2 & 3];
    }
}

// The pragma is about the inner loop alone.
KERNEL void inner_only(int (*rows)[32], int (*others)[32], int n)
{
    // CHECK-DAG: hints.c:[[#@LINE+1]]:{{.*}} a pragma asks for a loop inside it
    for (int column = 1; column < 32; column++) {
#pragma omp simd
        for (int i = 0; i < n; i++)
            rows[i][column] += others[i][column - 1];
    }
}

KERNEL float reduction(const int *a, int n)
{
    float sum = 0;
    // CHECK-DAG: hints.c:[[#@LINE+1]]:{{.*}} vectorized loop (vectorization width: 8,
#pragma omp simd reduction(+ : sum) simdlen(8)
    for (int i = 0; i < n; i++)
        sum += (float)(a[i] & 255);
    return sum;
}

static unsigned hash;

static void note(const void *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++)
        hash = hash * 31 + ((const unsigned char *)bytes)[i];
}

int main(void)
{
    enum { COUNT = 71 };
    for (int n = 0; n <= COUNT; n++) {
        int a[COUNT], b[COUNT], places[COUNT], rows[COUNT][32] = {0};
        long longs[COUNT];
        for (int i = 0; i < COUNT; i++) {
            longs[i] = rows[i][0] = a[i] = i * 37 % 101;
            places[i] = b[i] = i * 29 % COUNT;
        }
        factors(a, n);
        whatever_the_price(longs, n);
        int sum = masked_tail(a, b, n);
        permuted(a, places, n);
        unchecked(b, a, n);
        unchecked(a, a, n);
        limited(a, 4 + n % 3, n);
        note(a, sizeof a);
        only_interleaved(b, n);
        private_array(a, n);
        inner_only(rows, rows, n);
        note(a, sizeof a), note(b, sizeof b), note(longs, sizeof longs), note(rows, sizeof rows);
        printf("%d %d %g %x\n", n, sum, reduction(a, n), hash);
    }
}
