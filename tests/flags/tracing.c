// Profilers' hooks are called with the right addresses, and the room for patches is where its table says.
// ALSO-ON: aarch64
// RUN: %clang -O2 -Xclang -disable-llvm-passes -finstrument-functions -emit-llvm -c %s -o %t.bc
// RUN: %weft opt -O2 %t.bc | %weft llc -relocation-model=pic -filetype=obj -o %t.o && %link %t.o -o %t
// RUN: %run %t | FileCheck %s --check-prefixes=CHECK,HOOKS
// RUN: %clang -O2 -Xclang -disable-llvm-passes -pg -emit-llvm -c %s -o %t.bc \
// RUN:   %if target-aarch64 %{ -mbranch-protection=standard %} %else %{ -fcf-protection %}
// RUN: %weft -S %t.bc -o %t.s && %assemble %t.s -o %t.o && %link %t.o -o %t
// RUN: %run %t | FileCheck %s --check-prefixes=CHECK,COUNTS
// HOOKS: >outer >inner <inner <outer
// COUNTS: counted
// CHECK-NOT: counted
// CHECK: room before: 1, after: 1, listed: 2
#include <stdio.h>
#include <string.h>

#define QUIET __attribute__((no_instrument_function))
#ifdef __aarch64__
#define NO_OP "\x1f\x20\x03\xd5"
#define COUNTER _mcount
#else
#define NO_OP "\x90"
#define COUNTER mcount
#endif
enum { SIZE = sizeof NO_OP - 1 };

static inline int inner(int x)
{
    return x + 1;
}

__attribute__((noinline)) int outer(int x)
{
    return inner(x) * 2;
}

QUIET static void note(char mark, void *function, void *caller)
{
    printf("%c%s%s ", mark, function == outer ? "outer" : "inner", caller ? "" : "?");
}

QUIET void __cyg_profile_func_enter(void *function, void *caller)
{
    note('>', function, caller);
}

QUIET void __cyg_profile_func_exit(void *function, void *caller)
{
    note('<', function, caller);
}

QUIET void COUNTER(void)
{
    printf("counted ");
}

QUIET __attribute__((patchable_function_entry(5, 2))) int room_before(void)
{
    return 1;
}

QUIET __attribute__((patchable_function_entry(3))) int room_after(void)
{
    return 2;
}

extern char *const __start___patchable_function_entries[], *const __stop___patchable_function_entries[];

QUIET int main(int count, char **words)
{
    char *const *list = __start___patchable_function_entries;
    int status = outer(count) - 4;
    printf("\nroom before: %d, after: %d, listed: %d\n",
           list[0] == (char *)room_before - 2 * SIZE && !memcmp(list[0], NO_OP NO_OP, 2 * SIZE),
           (size_t)(list[1] - (char *)room_after) <= 4 && !memcmp(list[1], NO_OP NO_OP NO_OP, 3 * SIZE),
           (int)(__stop___patchable_function_entries - list));
    return status;
}
