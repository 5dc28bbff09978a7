// Intel's syntax assembles to the same code as AT&T's, even with names that it reserves. table.test has every row.
// RUN: clang --target=x86_64-linux-gnu -O2 -g -fPIC -fcf-protection -fstack-protector-all -Xclang -disable-llvm-passes \
// RUN:   -emit-llvm -c %s -o %t.bc
// RUN: for assembler in x86_64-linux-gnu-as "llvm-mc -triple=x86_64 -filetype=obj"; do for syntax in att intel; do \
// RUN:   %weft -S -x86-asm-syntax=$syntax %t.bc -o %t.s && $assembler %t.s -o %t.o && llvm-objdump -dr %t.o > %t.$syntax || exit 1; \
// RUN:   done; diff %t.att %t.intel || exit 1; done
// RUN: FileCheck %s < %t.s

extern int rax, Offset, r10d, st, cost$, (*Near)(void);
__attribute__((visibility("hidden"))) extern int table[8], xmm17;
extern _Thread_local int general;
__attribute__((tls_model("local-exec"))) _Thread_local int own[4];
__attribute__((tls_model("initial-exec"))) extern _Thread_local int initial;
int shl(int), plain(int);

// CHECK-LABEL: byte:
// CHECK: .intel_syntax noprefix
// CHECK: qword ptr fs:[40]
// CHECK: call plain@PLT
// CHECK: dword ptr [rip + table + 12]
int byte(int at)
{
    int sum = plain(at);
    sum += table[3] + rax + Offset + r10d + st + cost$ + xmm17 + general + own[2] + own[at] + initial + Near();
    __asm__("addl $1, %0" : "+r"(sum));
    switch (at) {
    case 0: return shl(1);
    case 1: return plain(2) + 1;
    case 2: return shl(sum) * 3;
    case 3: return table[at - 2];
    case 4: return Near();
    default: return sum;
    }
}

int (*const handlers[])(int) = {byte, shl};

double choose(int which, double first, long double second)
{
    double other = (double)((second - 1.5) / second);
    return which ? first : other;
}
