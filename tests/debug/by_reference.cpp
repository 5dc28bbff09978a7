// A variable whose address is an ordinary value is right at every instruction at which gdb shows it at all.
// clang 14 leaves the parameters that come by reference in their registers, as rustc does.
// ALSO-ON: aarch64
// RUN: clang-14 --target=%triple -g -O0 -fPIC -fno-exceptions -c -emit-llvm %s -o %t.bc
// RUN: %weft -O0 %t.bc -o %t.o && llvm-dwarfdump --verify --quiet %t.o && %link %t.o -o %t
// RUN: cp %S/Inputs/watch_numbers.py %t.py && %S/Inputs/debug %s %t %run | FileCheck %s

// GDB: break several
// GDB: continue
// GDB: python exec(open(gdb.current_progspace().filename + ".py").read())
// CHECK-NOT: wrong
// CHECK: shown: n1 n2 n3 n4 n5 n6 n7 n8 n9
// CHECK: after the last call: n1 {{.*}}n9

struct Number {
    int value;
    Number(int value) : value(value)
    {
    }
    Number(const Number &other) : value(other.value)
    {
    }
};

int is_done;

static int add(const Number &first, const Number &second)
{
    return first.value + second.value;
}

static int several(Number n1, Number n2, Number n3, Number n4, Number n5, Number n6, Number n7, Number n8, Number n9)
{
    int total = n2.value << n4.value;
    total += add(n3, n4);
    total /= n3.value;
    total += add(n6, n5) * add(n8, n7);
    total += add(total, n2);
    if (total > 0)
        total += add(n1, n9);
    is_done = 1;
    return total;
}

int main()
{
    return several(1, 2, 3, 4, 5, 6, 7, 8, 9) == 0;
}
