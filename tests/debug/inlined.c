// Optimized code has lines and inlined frames. Its variables show as optimized out, and never as a global of their name.
// ALSO-ON: aarch64
// DEFINE: %{debug} = llvm-dwarfdump --verify --quiet %t.o && %link %t.o -o %t && %S/Inputs/debug %s %t %run | FileCheck %s
// RUN: %clang -g -O2 -fPIC -Xclang -disable-llvm-passes -c -emit-llvm %s -o %t.bc
// RUN: %weft -O2 %t.bc -o %t.o && %{debug}
// clang-format off
// The tools of binutils and of LLVM, on the address of the call, after a round trip and from assembly text.
// RUN: %weft opt -O2 %t.bc | %weft llc -relocation-model=pic -o %t.s && %assemble %t.s -o %t.o && %link %t.o -o %t
// RUN: llvm-dwarfdump --verify --quiet %t
// RUN: llvm-objdump -d --disassemble-symbols=outer %t | sed -n 's/^ *\([0-9a-f]*\):.*<leaf>$/0x\1/p' > %t.address
// RUN: llvm-symbolizer -e %t < %t.address | FileCheck %s --check-prefix=FRAMES
// RUN: %if target-x86-64 %{ addr2line -i -f -e %t < %t.address | FileCheck %s --check-prefix=FRAMES %}
// RUN: %weft opt -O2 -S %t.bc | llc -relocation-model=pic -filetype=obj -o %t.o && llvm-dwarfdump --verify --quiet %t.o
// FRAMES: inner
// FRAMES-NEXT: inlined.c:38
// FRAMES-NEXT: middle
// FRAMES-NEXT: inlined.c:46
// FRAMES-NEXT: outer
// FRAMES-NEXT: inlined.c:50
// RUN: %weft -O2 -dwarf-version=4 %t.bc -o %t.o && llvm-dwarfdump --verify --quiet %t.o && llvm-dwarfdump %t.o | grep 'version = 0x0004'
// Without unwind tables, a debugger gets its own.
// RUN: %if target-x86-64 %{ %clang -g -O2 -fPIC -fno-asynchronous-unwind-tables -Xclang -disable-llvm-passes -c \
// RUN:   -emit-llvm %s -o %t.bc && %weft -O2 %t.bc -o %t.o && %{debug} && \
// RUN:   llvm-readelf -S %t.o | FileCheck %s --check-prefix=SECTIONS --implicit-check-not=.eh_frame %}
// SECTIONS: .debug_frame

struct Totals { long calls; double sum; } totals = {0, 0.5};
static const int folded = -17;
volatile int value = 1000;

__attribute__((noinline)) int leaf(int number)
{
    return totals.calls += number;
}

static int inner(int value)
{
    return leaf(value * 3) + folded;
}

static int middle(int count)
{
    int sum = 0;
#pragma clang loop unroll(disable)
    for (int i = 0; i < count; i++)
        sum += inner(i + 1);
    return sum;
}

__attribute__((noinline)) int outer(int count) { return middle(count) * 7; }

int main(void)
{
    return outer(value) == 0;
}

// GDB: break inlined.c:33
// GDB: continue
// GDB: continue
// GDB: backtrace
// CHECK: #0 leaf (number=<optimized out>) at inlined.c:33
// CHECK-NEXT: #1 {{.*}}inner (value=<optimized out>) at inlined.c:38
// CHECK-NEXT: #2 {{.*}}middle (count=<optimized out>) at inlined.c:46
// CHECK-NEXT: #3 {{.*}}outer (count=<optimized out>) at inlined.c:50
// CHECK-NEXT: #4 {{.*}}main () at inlined.c:54
// GDB: print totals
// CHECK-NEXT: = {calls = 3, sum = 0.5}
// GDB: print folded
// CHECK-NEXT: = -17
// GDB: finish
// CHECK: Value returned is $3 = 9
// GDB: delete
// GDB: break inner
// GDB: continue
// CHECK: inner (value=<optimized out>) at inlined.c:38
// GDB: print value
// CHECK: = <optimized out>
