// x86's constraints and modifiers for integers, vectors and memory.
// The reference is gcc's build, since LLVM refuses a few of these.
// RUN: gcc -O1 %s -o %t && %t > %t.expected
// RUN: %check_run %s -S --expected %t.expected
#include "../run/Inputs/report.h"

#include <asm/prctl.h>
#include <stdbool.h>
#include <sys/syscall.h>
#include <unistd.h>

#ifdef __clang__
#define SYMBOL "Ws"
#else
#define SYMBOL "i"
#endif

typedef unsigned __int128 Wide;
typedef int Short __attribute__((vector_size(8)));
typedef char Tiny __attribute__((vector_size(4)));
typedef long long Mmx __attribute__((vector_size(8)));
typedef int Whole __attribute__((vector_size(16)));

static long table[8] = {1, 2, 3, 4, 5, 6, 7, 8};
static _Thread_local long own_cell = 9;

static void show_wide(Wide value)
{
    printf("%016lx%016lx\n", (uint64_t)(value >> 64), (uint64_t)value);
}

NOINLINE static void odd_types(uint64_t a, uint64_t b)
{
    struct {
        short low, high;
    } halves = {(short)a, (short)b};
    __asm__("roll $16, %0" : "+r"(halves) : : "cc");
    bool truth = a & 1;
    __asm__("xorb $1, %0" : "+q"(truth) : : "cc");
    float number = (float)(a & 255);
    __asm__("btcl $31, %0" : "+r"(number) : : "cc");
    double other = (double)(b & 255);
    __asm__("btcq $63, %0" : "+r"(other) : : "cc");
    printf("%d %d %d %g %g\n", halves.low, halves.high, truth, number, other);

    Short pair = {(int)a, (int)b};
    __asm__("rolq $32, %0" : "+r"(pair) : : "cc");
    __asm__("paddd %0, %0" : "+x"(pair));
    Tiny bytes = {1, 2, (char)a, (char)b};
    __asm__("bswap %0" : "+r"(bytes));
    Whole lanes = {1, 2, 3, (int)a};
    __asm__("pslld %1, %0" : "+x"(lanes) : "x"((int)(b | 0xff00000000) & 3));
    __asm__("paddd %%xmm0, %0" : "+&x"(lanes) : "Yz"(lanes));
    printf("%d %d %d %d %d %d\n", pair[0], pair[1], bytes[0], bytes[3], lanes[0], lanes[3]);

    Wide wide = (Wide)a << 64 | b;
    __asm__("pshufd $0x4e, %0, %0" : "+x"(wide));
    __asm__("" : "+r"(wide));
    show_wide(wide);
}

NOINLINE static void mmx(uint64_t a, uint64_t b)
{
    Mmx sum = {(long long)a}, other = {(long long)b};
    __asm__ volatile("pcmpeqb %%mm0, %%mm0\n\tpaddb %1, %0\n\tpaddb %%mm0, %0" : "+y"(sum) : "y"(other) : "mm0");
    volatile long long result = sum[0];
    __asm__ volatile("emms" ::: "memory");
    SHOW(result);
}

NOINLINE static void few_registers(uint64_t value)
{
    uint16_t swapped = (uint16_t)value, sum;
    __asm__("xchgb %b0, %h0" : "+Q"(swapped));
    __asm__("addb %h2, %b1\n\taddb %h3, %b1\n\taddb %h4, %b1\n\tmovw %w1, %w0"
            : "=Q"(sum)
            : "0"(swapped), "Q"(value >> 8), "Q"(value >> 16), "Q"(value >> 24)
            : "cc");
    uint32_t high;
    __asm__("movzbl %h1, %0" : "=R"(high) : "Q"(value));
    printf("%x %x %x\n", swapped, sum, high);
}

// No alternative has two operands in memory.
NOINLINE static void alternatives(long *cell, long value)
{
    long copy;
    __asm__("addq %1, %0" : "+r,m"(*cell) : "m,r"(table[2]) : "cc");
    __asm__("addq %1, %0" : "+m,r"(*cell) : "i,r"(value) : "cc");
    __asm__("movq %1, %0" : "=r,m"(copy) : "g,ri"(*cell));
    __asm__("addq %1, %0" : "+g"(copy) : "re"(0x123456789) : "cc");
    SHOW(copy);
}

NOINLINE static void constants(void)
{
    long value = 1;
    __asm__("shlq %1, %0\n\torq %2, %0\n\taddq %3, %0\n\tandl %4, %k0\n\taddq $%n5, %0\n\tleaq %c6(%0), %0"
            : "+r"(value)
            : "J"(33), "K"(-128), "N"(200), "L"(0xffff), "n"(7), "O"(127)
            : "cc");
    SHOW(value);
    long *second, *third, fourth;
    __asm__("leaq %c1(%%rip), %0" : "=r"(second) : "i"(&table[1]));
    __asm__("leaq %p1(%%rip), %0" : "=r"(third) : SYMBOL(&table[2]));
    __asm__("movq %a1, %0" : "=r"(fourth) : "p"(second + 2), "m"(table));
    printf("%ld %ld %ld\n", *second, *third, fourth);
    __asm__("jmp %=f\n\tud2\n%=:" : :);
}

NOINLINE static void memory(long *cells, long index)
{
    long local[2] = {10, 20}, sum;
    __asm__("movq %1, %0\n\taddq %H1, %0\n\taddq %2, %0\n\taddq %3, %0\n\taddq %4, %0\n\taddq %P5(%%rip), %0"
            : "=&r"(sum)
            : "o"(local), "m"(cells[index + 1]), "m"(table[3]), "m"(own_cell), "m"(table[4])
            : "cc");
    SHOW(sum);
    syscall(SYS_arch_prctl, ARCH_SET_GS, table);
    __asm__("addq %1, %0" : "+r"(sum) : "m"(((long __seg_gs *)0)[index]) : "cc");
    SHOW(sum);
}

#define EVERY_REGISTER "rax", "rbx", "rcx", "rdx", "rsi", "r8", "r9", "r10", "r11", "r12", "r13", "r14", "r15"

// As in big-number code: operands in memory cost no register.
NOINLINE static void crowded(long seed)
{
    long a = seed, b = seed * 3, c = seed * 5, d = seed * 7, e = 0;
    __asm__ volatile("movq %1, %%rax\n\tmovq %2, %%rbx\n\tmovq %3, %%r15\n\taddq %4, %%rax\n\taddq %5, %%rbx\n\t"
                     "imulq %%rbx, %%rax\n\taddq %%r15, %%rax\n\taddq %6, %%rax\n\taddq %7, %%rax\n\tmovq %%rax, %0"
                     : "=m"(e)
                     : "m"(a), "m"(b), "m"(c), "m"(d), "m"(table[5]), "rm"(seed + 1), "g"(seed + 2)
                     : "cc", EVERY_REGISTER);
    SHOW(e + a + seed);
}

NOINLINE static void intel_syntax(long value)
{
    __asm__(".intel_syntax noprefix\n\tadd rax, 5\n\t.att_syntax" : "+a"(value) : : "cc");
    __asm__("{addq $3, %0|add %0, 4}" : "+r"(value) : : "cc");
    SHOW(value);
}

int main(void)
{
    for (unsigned i = 17; i < 21; i += 3) {
        long cell = (long)i;
        odd_types(edges[i], edges[37 - i]);
        mmx(edges[i], edges[37 - i]);
        few_registers(edges[i]);
        alternatives(&cell, (long)edges[4]);
        crowded((long)edges[4] + cell);
        intel_syntax(cell);
    }
    constants();
    memory(table, (long)edges[2]);
    return 0;
}
