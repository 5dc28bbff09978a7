// Functions with several versions are resolved alike from a library, from a program of any kind, and by address.
// REQUIRES: host-x86-64
// RUN: %clang -O2 -Xclang -disable-llvm-passes -fPIC -fcf-protection -fno-plt -DLIBRARY -emit-llvm -c %s -o %t.library.bc
// RUN: %weft %t.library.bc -o %t.library.o && %link -shared %t.library.o -o %t.so
// RUN: %clang -O2 -Xclang -disable-llvm-passes -fno-pic -emit-llvm -c %s -o %t.bc
// RUN: %weft -relocation-model=static -S %t.bc -o %t.s && %assemble %t.s -o %t.o
// RUN: %link -no-pie %t.o %t.so -o %t && %t | FileCheck %s
// RUN: %link -static %t.o %t.library.o -o %t && %t | FileCheck %s
// CHECK: cloned 4950, chosen right, hidden 8 8, per thread 3, same address 1
int printf(const char *, ...);
int chosen(void), through_hidden(int), (*address_of_chosen(void))(void), count_calls(void);
extern int (*const hidden_pointer)(int);

#ifdef LIBRARY
__attribute__((target("default"))) static int version(void)
{
    return 0;
}
__attribute__((target("avx2"))) static int version(void)
{
    return 1;
}
static int call_version(void)
{
    return version();
}
static void *resolve_chosen(void)
{
    return call_version;
}
int chosen(void) __attribute__((ifunc("resolve_chosen")));

__attribute__((target_clones("default", "sse4.2"))) static int twice(int x)
{
    return 2 * x;
}
int (*const hidden_pointer)(int) = twice;
int through_hidden(int x)
{
    return twice(x);
}
int (*address_of_chosen(void))(void)
{
    return chosen;
}

_Thread_local int calls;
static _Thread_local int own_calls;
__attribute__((tls_model("initial-exec"))) _Thread_local int early_calls;
int count_calls(void)
{
    return ++calls + ++own_calls + ++early_calls;
}
#else
__attribute__((target_clones("avx2", "default"))) int sum(int count)
{
    int total = 0;
    for (int i = 0; i < count; i++)
        total += i;
    return total;
}

int main(void)
{
    int (*volatile pointer)(int) = sum;
    printf("cloned %d, chosen %s, hidden %d %d, per thread %d, same address %d\n", pointer(100),
           chosen() == !!__builtin_cpu_supports("avx2") ? "right" : "wrong", through_hidden(4), hidden_pointer(4),
           count_calls(), address_of_chosen() == chosen);
}
#endif
