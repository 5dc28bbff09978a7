// Outer loops are vectorized around their inner ones, and give the scalar results for every size and overlap.
// ALSO-ON: aarch64 aarch64-sve2
// RUN: %check_passes O2 %s --flags="-force-vector-width=4 -disable-passes=loop-interchange"
// RUN: %check_run %s --levels=2
// RUN: clang -O2 -gline-tables-only -Xclang -disable-llvm-passes -S -emit-llvm %s -o %t.ll
// RUN: %weft opt -S -O2 -force-vector-width=4 -disable-passes=loop-interchange -pass-remarks=loop-vectorize \
// RUN:     -disable-output %t.ll 2>&1 | FileCheck %s
#include <stdio.h>

#define SEPARATE __attribute__((noinline))

SEPARATE void smooth_columns(float *out, const float *in, int rows, int columns, int pitch)
{
    // CHECK: nests.c:[[#@LINE+1]]:{{.*}} vectorized outer loop
    for (int column = 0; column < columns; column++) {
        float state = 1;
        for (int row = 0; row < rows; row++)
            out[row * pitch + column] = state = state * 0.5F + in[row * pitch + column];
    }
}

SEPARATE void add_row_above(float *grid, long rows, long columns, long pitch)
{
    // CHECK: nests.c:[[#@LINE+1]]:{{.*}} vectorized outer loop
    for (long column = 0; column < columns; column++) {
        for (long row = 1; row < rows; row++)
            grid[row * pitch + column] += grid[(row - 1) * pitch + column] * 0.25F;
    }
}

SEPARATE void convolve(float *out, const float *in, const float *weights, int n, int size)
{
    // CHECK: nests.c:[[#@LINE+1]]:{{.*}} vectorized outer loop
    for (int x = 0; x < n; x++) {
        float sum = 0;
        for (int i = 0; i < size; i++) {
            for (int j = 0; j < size; j++)
                sum += in[i * 16 + x + j] * weights[i * size + j];
        }
        out[x] = sum;
    }
}

SEPARATE int escape_times(float *restrict out, const float *in, int n, int limit)
{
    int total = 0;
    // CHECK: nests.c:[[#@LINE+1]]:{{.*}} vectorized outer loop
    for (int i = 0; i < n; i++) {
        float z = in[i];
        int steps = 0;
        for (; steps < limit && z < 40; steps++)
            z = z * 1.5F + in[i];
        out[i] = z;
        total += steps;
    }
    return total;
}

// Which way the inner loop was left is known only inside it.
SEPARATE int count_columns_with(const unsigned char *grid, long rows, long columns, int wanted)
{
    int count = 0;
    // CHECK: nests.c:[[#@LINE+1]]:{{.*}} vectorized outer loop
    for (long column = 0; column < columns; column++) {
        int has_it = 0;
        for (long row = 0; row < rows; row++) {
            if (grid[row * columns + column] == wanted) {
                has_it = 1;
                break;
            }
        }
        count += has_it;
    }
    return count;
}

// Each column reads the one before it, so the nest must keep its order.
SEPARATE void add_diagonal(float *grid, long rows, long columns)
{
    // CHECK-NOT: nests.c:[[#@LINE+1]]:{{.*}} vectorized outer loop
    for (long column = 1; column < columns; column++) {
        for (long row = 0; row < rows; row++)
            grid[row * 64 + column] += grid[(row + 1) * 64 + column - 1];
    }
}

enum { LENGTH = 1024 };
static float first[LENGTH], second[LENGTH];

static void show(int result)
{
    double hash = 0;
    for (int i = 0; i < LENGTH; i++) {
        hash += first[i] * (i + 1.0) - second[i] * (i + 0.5);
        first[i] = (float)(i * 41 % 97) / 8;
        second[i] = (float)(i * 13 % 59) / 4;
    }
    printf("%d %a\n", result, hash);
}

int main(void)
{
    for (int n = 0; n < 40; n += 1 + n / 10) {
        for (int rows = 0; rows < 4; rows++) {
            for (int pitch = -2; pitch <= 40; pitch += pitch < 5 ? 1 : 35) {
                smooth_columns(second + 200, first + 200, rows, n, pitch);
                smooth_columns(first + 400, first + 400 + pitch, rows, n, pitch);
                add_row_above(second + 500, rows, n, pitch);
                show(0);
            }
            convolve(second, first, first + 500, n, rows);
            convolve(first + 20, first, second, n, rows);
            add_diagonal(second + 300, rows, n);
            show(count_columns_with((unsigned char *)first + 2, rows, n, 0x40));
            show(escape_times(second + 700, first + 700, n, rows * 3));
        }
    }
}
