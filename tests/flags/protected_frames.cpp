// Buffers lie between the other variables and the guard, which is checked on every way out.
// ALSO-ON: aarch64
// RUN: %clang -O2 -Xclang -disable-llvm-passes -fstack-protector-strong -emit-llvm -S %s -o %t.ll
// RUN: %weft %t.ll -o %t.o && %link %t.o -lstdc++ -o %t && %run %t | FileCheck %s --check-prefixes=CHECK,OPTIMIZED
// RUN: %if target-x86-64 %{ %weft -O0 %t.ll -o %t.o && %link %t.o -lstdc++ -o %t && %run %t O0 | FileCheck %s %}
// CHECK: in order: 1
// CHECK-NEXT: inlined: intact caught
// CHECK-NEXT: tail call: intact caught
// CHECK-NEXT: throwing: intact caught
// CHECK-NEXT: unwinding: intact caught
// OPTIMIZED-NEXT: variable: intact caught
#include <setjmp.h>
#define NOINLINE __attribute__((noinline))
extern "C" int printf(const char *, ...);

static jmp_buf recovery;
static volatile int excess, sixteen = 16;

extern "C" void __stack_chk_fail()
{
    longjmp(recovery, 1);
}

static NOINLINE void fill(char *buffer)
{
    for (int i = 0; i < sixteen + excess; i++)
        ((volatile char *)buffer)[i] = 0x55;
}

NOINLINE bool are_in_order(void *volatile number, void *volatile small, void *volatile large)
{
    return number < small && small < large;
}

static NOINLINE bool is_laid_out()
{
    char large[16], small[4];
    long number;
    return are_in_order(&number, small, large);
}

static inline void helper()
{
    char buffer[16];
    fill(buffer);
}
static NOINLINE void inlined()
{
    helper();
}
static NOINLINE void reset()
{
    sixteen = 16;
}
static NOINLINE void tail_call()
{
    helper();
    [[clang::musttail]] return reset();
}
static NOINLINE void variable()
{
    char buffer[sixteen];
    fill(buffer);
}
static NOINLINE void throwing()
{
    helper();
    throw 1;
}
static NOINLINE void unwinding()
{
    struct Filler {
        ~Filler()
        {
            helper();
        }
    } filler;
    if (sixteen)
        throw 1;
}

// For the overrun to end in.
static NOINLINE void call_with_room(void (*function)())
{
    volatile char room[256];
    function();
    room[sixteen] = 0;
}

static NOINLINE void attempt(const char *name, void (*function)())
{
    printf("%s:", name);
    for (excess = 0; excess <= 48; excess = excess + 48) {
        if (setjmp(recovery)) {
            printf(" caught");
            continue;
        }
        try {
            call_with_room(function);
        } catch (int) {
        }
        printf(" intact");
    }
    printf("\n");
}

int main(int count, char **)
{
    printf("in order: %d\n", is_laid_out());
    attempt("inlined", inlined);
    attempt("tail call", tail_call);
    attempt("throwing", throwing);
    attempt("unwinding", unwinding);
    if (count == 1) // Unoptimized code keeps the stack pointer in the frame, where the overrun comes first.
        attempt("variable", variable);
}
