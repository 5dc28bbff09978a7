// At -O0, gdb steps through the same lines as in llc's code, and sees the same variables at each.
// DEFINE: %{steps} = %link %t.o -o %t && %S/Inputs/debug %s %t | grep -v "No arguments" | uniq
// RUN: %clang -g -O0 -fPIC -fstack-protector-strong -c -emit-llvm %s -o %t.bc
// RUN: %weft -O0 %t.bc -o %t.o && %{steps} > %t.weft
// RUN: llc -O0 -relocation-model=pic -filetype=obj %t.bc -o %t.o && %{steps} > %t.llc
// RUN: diff %t.llc %t.weft && FileCheck %s < %t.weft
// CHECK: return total - 1;
// clang-format off
// GDB: break main
// GDB: continue
// GDB: while !is_done
// GDB:   step
// GDB:   info args
// GDB:   output trace
// GDB: end

int is_done, trace;

static int classify(int number, double weight)
{
    switch (number) {
    case 0:
        return 1;
    case 1:
    case 2:
        trace++;
        break;
    case 3:
        trace += 2;
    default:
        trace *= 3;
    }
    return weight > 1 && number
               ? 2
               : 3;
}

static long factorial(long number)
{
    if (number <= 1)
        return 1;
    else
        return number * factorial(number - 1);
}

static void nothing(void)
{
}

int main(void)
{
    int total = 0;
    char buffer[16] = "abc";
    for (int i = 0;
         i < 5;
         i++) {
        if (i == 4)
            continue;
        total += classify(i,
                          i * 0.75);
    }
    while (total < 0 ||
           buffer[trace & 3]) {
        trace++;
    }
    do { nothing();
        if (++trace % 2)
            goto out;
    } while (1);
out:
    total += (int)factorial(3);
    is_done = 1;
    return total - 1;
}
