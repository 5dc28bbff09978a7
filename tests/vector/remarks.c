// Each refusal names its cause, its line, and after a semicolon what would lift it.
// RUN: clang -O2 -gline-tables-only -Xclang -disable-llvm-passes -S -emit-llvm %s -o %t.ll
// RUN: %weft opt -S -O2 -force-vector-width=4 -pass-remarks=loop-vectorize -pass-remarks-analysis='loop-.*' \
// RUN:     -disable-output %t.ll 2>&1 | FileCheck %s --implicit-check-not=remark:
// RUN: %weft opt -O2 -pass-remarks-analysis=loop-vectorize -disable-output %t.ll 2>&1 | not grep -v '; [^ ]'
// RUN: %weft opt -O2 -pass-remarks-missed=vector -disable-output %t.ll 2>&1 | FileCheck %s --check-prefix=MISSED
// RUN: %weft opt -O2 -pass-remarks-missed=inline -disable-output %t.ll 2>&1 | count 0
// RUN: not %weft opt -pass-remarks='(' -disable-output %t.ll 2>&1 | FileCheck %s --check-prefix=PATTERN
// MISSED: remark: loop not vectorized{{$}}
// PATTERN: error: -pass-remarks takes a regular expression, not '('

void plain(int *values, int n)
{
    // CHECK: remarks.c:[[#@LINE+1]]:{{.*}} remark: vectorized loop (vectorization width: 4, interleaved count:
    for (int i = 0; i < n; i++)
        values[i] += i;
}

int elsewhere(int);

void calls(int *values, int n)
{
    // CHECK: remarks.c:[[#@LINE+2]]:{{.*}} remark: loop not vectorized: it calls elsewhere, which has no vector form; let it
    for (int i = 0; i < n; i++)
        values[i] = elsewhere(i);
}

float in_order(const float *values, int n)
{
    float sum = 0;
    // CHECK: remarks.c:[[#@LINE+2]]:{{.*}} remark: loop not vectorized: a floating-point total must be formed in order
    for (int i = 0; i < n; i++)
        sum += values[i];
    return sum;
}

void too_close(int *values, int n)
{
    // CHECK: remarks.c:[[#@LINE+2]]:{{.*}} remark: loop not vectorized: {{an iteration uses memory|a value depends}}
    for (int i = 0; i < n; i++)
        values[i + 1] = values[i] / 3;
}

void unknown_places(int *counts, const int *keys, int n)
{
    // CHECK: remarks.c:[[#@LINE+2]]:{{.*}} remark: loop not vectorized: a store may overlap another access
    for (int i = 0; i < n; i++)
        counts[keys[i]] = i;
}

void unknown_end(int *values)
{
    // CHECK: remarks.c:[[#@LINE+1]]:{{.*}} remark: loop not vectorized: its exit depends on a load that could fault
    for (; *values; values += 100)
        *values += 1;
}

void is_volatile(volatile int *values, int n)
{
    // CHECK: remarks.c:[[#@LINE+2]]:{{.*}} remark: loop not vectorized: it has a volatile or atomic access
    for (int i = 0; i < n; i++)
        values[i] = i;
}

void disabled(int *values, int n)
{
#pragma clang loop vectorize(disable)
    // CHECK: remarks.c:[[#@LINE+1]]:{{.*}} remark: loop not vectorized: it is marked not to be
    for (int i = 0; i < n; i++)
        values[i] += i;
}
