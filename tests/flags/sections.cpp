// With a section for each function and variable, the linker drops all that is dead, and what is left still works.
// ALSO-ON: aarch64
// RUN: %clang -O2 -Xclang -disable-llvm-passes -fpatchable-function-entry=2 -emit-llvm -c %s -o %t.bc
// RUN: %weft -function-sections -data-sections %t.bc -o %t.o
// RUN: llvm-readelf -SW %t.o | FileCheck %s --check-prefix=NAMES
// RUN: %link %t.o -lstdc++ -Wl,--gc-sections -o %t && %run %t | FileCheck %s
// RUN: llvm-nm %t | FileCheck %s --check-prefix=KEPT --implicit-check-not=dead_ --implicit-check-not=DeadError
// RUN: %weft -function-sections -data-sections -unique-section-names=false -S %t.bc -o %t.s && %assemble %t.s -o %t.o
// RUN: llvm-readelf -SW %t.o | not grep -E "live_|dead_"
// RUN: %link %t.o -lstdc++ -Wl,--gc-sections -o %t && %run %t | FileCheck %s
// RUN: llvm-nm %t | FileCheck %s --check-prefix=KEPT --implicit-check-not=dead_ --implicit-check-not=DeadError
// CHECK: 12 caught 5 6 7
// KEPT: retained
#define NOINLINE __attribute__((noinline))
extern "C" {
int printf(const char *, ...);

// NAMES-DAG: .bss.live_zero NOBITS
// NAMES-DAG: .data.live_data PROGBITS
// NAMES-DAG: .tdata.live_thread PROGBITS {{.*}} WAT
// NAMES-DAG: .rodata.dead_constant PROGBITS
// NAMES-DAG: .data.rel.ro.dead_pointer PROGBITS
// NAMES-DAG: .rodata.str1.1 PROGBITS {{.*}} AMS
int live_zero, live_data = 5, dead_zero, dead_data = 1;
thread_local int live_thread = 6, dead_thread;
extern const int dead_constant[] = {1, 2, 3};
extern int *const dead_pointer = &dead_data;
// NAMES-DAG: .data.retained PROGBITS {{.*}} WAR
__attribute__((used, retain)) int retained = 1;

#pragma clang section bss = "own_zeros" data = "own_data" text = "own_text"
// NAMES-DAG: own_zeros NOBITS
// NAMES-DAG: own_data PROGBITS {{.*}} WA
// NAMES-DAG: own_text PROGBITS {{.*}} AX
int placed_zero, placed_data = 7;
NOINLINE int placed()
{
    return placed_zero + placed_data;
}
#pragma clang section bss = "" data = "" text = ""

struct DeadError {
    int code;
};
// NAMES-DAG: .text.unlikely.live_cold PROGBITS
// NAMES-DAG: .text.hot.dead_hot PROGBITS
NOINLINE __attribute__((cold)) int live_cold(int x)
{
    throw x;
}
NOINLINE __attribute__((hot)) int dead_hot()
{
    return dead_zero + dead_thread;
}

#define SWITCH(x, call)                                                                                                \
    switch (x) {                                                                                                       \
    case 0: return live_data + 7;                                                                                      \
    case 1: return printf("one\n");                                                                                    \
    case 2: return call;                                                                                               \
    case 3: return live_zero++;                                                                                        \
    case 4: return live_data--;                                                                                        \
    }                                                                                                                  \
    return 0
}

// NAMES-DAG: .rodata._Z10live_tablei PROGBITS {{.*}} AG
inline NOINLINE int live_table(int x)
{
    SWITCH(x, live_cold(x));
}
int dead_table(int x)
{
    SWITCH(x, dead_hot());
}

// NAMES-DAG: .gcc_except_table._Z12dead_catcherv PROGBITS
int dead_catcher()
{
    try {
        return live_cold(1);
    } catch (DeadError) {
        return dead_hot();
    }
}

// NAMES-DAG: __patchable_function_entries PROGBITS {{.*}} WAL
int main()
{
    printf("%d ", live_table(live_zero));
    try {
        live_table(live_zero + 2);
    } catch (int) {
        printf("caught %d %d %d\n", live_data, live_thread, placed());
    }
}
