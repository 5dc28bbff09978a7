// AArch64's rarer constraints. tests/backends/aarch64/inline_assembly.c has the usual ones.
// ONLY-ON: aarch64-n1
// RUN: %check_run %s -S "--cflags=-ffixed-x18 -DRESERVES_X18" --expected %S/Inputs/aarch64_operands.expected
#include "../run/Inputs/report.h"

#include <arm_acle.h>

typedef unsigned __int128 Wide;
typedef short Short __attribute__((vector_size(8)));

#ifdef RESERVES_X18
register uint64_t platform __asm__("x18");
#else
extern uint64_t platform; // For the linter, which reserves no register.
#endif
static long table[4] = {1, 2, 3, 4};

static void show_wide(Wide value)
{
    printf("%lx %lx\n", (uint64_t)(value >> 64), (uint64_t)value);
}

NOINLINE static void pairs(uint64_t one)
{
    _Alignas(16) Wide cell = (Wide)one << 64 | 2, expected = cell, next = (Wide)3 << 64 | 4 * one;
    __asm__ volatile("casp %0, %H0, %2, %H2, %1" : "+r"(expected), "+Q"(cell) : "r"(next));
    show_wide(expected);
    show_wide(cell);
    __asm__("ext %0.16b, %0.16b, %0.16b, 8" : "+w"(cell));
    show_wide(cell);
}

NOINLINE static void short_values(uint64_t one)
{
    Short lanes = {1, 2, 3, (short)(4 * one)};
    _Float16 half = (_Float16)(int)one;
    __asm__("add %0.4h, %0.4h, %0.4h" : "+w"(lanes));
    __asm__("ror %0, %0, 16" : "+r"(lanes));
    __asm__("fadd %h0, %h0, %h0" : "+w"(half));
    __asm__("mul %0.4h, %0.4h, %1.h[1]" : "+w"(lanes) : "x"(lanes));
    printf("%d %d %d %d %g\n", lanes[0], lanes[1], lanes[2], lanes[3], (double)half);
}

NOINLINE static void few_registers(uint64_t one)
{
    uint64_t low, high;
    __asm__(".ifnc %2, x8\n\t.err\n\t.endif\n\t.ifnc %3, x12\n\t.err\n\t.endif\n\tadd %0, %2, %3\n\tsub %1, %3, %2"
            : "=&r"(low), "=r"(high)
            : "Uci"(one), "Ucj"(5 * one));
    printf("%lu %lu\n", low, high);
}

NOINLINE static void constants(void)
{
    long *address, value;
    __asm__("adrp %0, %1\n\tadd %0, %0, :lo12:%1" : "=r"(address) : "S"(&table[2]));
    __asm__("add %0, %x1, %2\n\tand %w0, %w0, %3\n\tsub %0, %0, %n4"
            : "=r"(value)
            : "r"(*address), "I"(4096), "K"(0xfffffffe), "J"(-5));
    __asm__("str %x1, %0" : "=m"(table[0]) : "rZ"(0));
    printf("%ld %ld\n", value, table[0]);
}

NOINLINE static uint64_t read_platform(void)
{
    return platform;
}

NOINLINE static void named_registers(uint64_t one)
{
    platform = 77 * one;
    uint64_t control = __arm_rsr64("fpcr");
    __arm_wsr64("3:3:4:4:0", control | 1 << 22);
    printf("%lu %lx\n", read_platform(), __arm_rsr64("FPCR") ^ control);
    __arm_wsr64("fpcr", control);
}

int main(void)
{
    pairs(edges[1]);
    short_values(edges[1]);
    few_registers(edges[1]);
    constants();
    named_registers(edges[1]);
    return 0;
}
