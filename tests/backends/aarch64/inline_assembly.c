// The everyday constraints and modifiers of inline assembly. Without -S, weft must find the assembler for the target.
// RUN: env -u WEFT_AS %check_run -mtriple=aarch64-linux-gnu %s
#include <stdint.h>
#include <stdio.h>

typedef int16_t Shorts __attribute__((vector_size(16)));
typedef int32_t TwoWords __attribute__((vector_size(8)));

static volatile uint64_t seed = 0x123456789abcdef0;
uint64_t global = 42;

static void integers(uint64_t value)
{
    uint64_t sum, zero = 0, address;
    uint32_t word = (uint32_t)value;
    __asm__("add %0, %1, %2\n\tsub %0, %0, %n3\n\teor %0, %0, %4"
            : "=&r"(sum)
            : "r"(value), "I"(4095), "J"(-7), "L"(0xff00ff00ff00ff00));
    __asm__("and %w0, %w0, %1\n\torr %w0, %w0, %w2" : "+r"(word) : "K"(0xfffffff0), "rZ"(0));
    __asm__("mov %w0, %1\n\tadd %0, %0, %x2" : "=&r"(zero) : "M"(0x12340000), "rz"(zero));
    __asm__("adrp %0, %1\n\tadd %0, %0, :lo12:%1" : "=r"(address) : "S"(&seed));
    printf("%lx %x %lx %d\n", sum, word, zero, address == (uint64_t)&seed);
    __asm__("mov %0, %1\n\tadd %0, %0, #%c2" : "=r"(sum) : "N"(0xffff1234ffffffff), "i"(9));
    printf("%lx\n", sum);
}

static void flags(uint64_t value)
{
    _Bool carries;
    int is_less;
    __asm__("adds %0, %0, %0, lsl #3" : "+r"(value), "=@cccs"(carries), "=@cclt"(is_less));
    if (is_less)
        printf("less ");
    printf("%lx %d\n", value, carries);
}

static void memory(uint64_t value)
{
    uint64_t local = value, loaded;
    __asm__("ldr %0, %1\n\tadd %0, %0, #1\n\tstr %0, %2" : "=&r"(loaded) : "m"(local), "m"(global) : "memory");
    __asm__("ldar %0, %1\n\tlsl %0, %0, #1\n\tstlr %0, %1" : "=&r"(loaded), "+Q"(local));
    __asm__("ldr %0, %a1\n\tprfm pldl1keep, %a1" : "=&r"(loaded) : "p"(&global) : "memory");
    printf("%lx %lx\n", local, loaded);
}

static void banks(uint64_t value)
{
    double real = (double)value;
    float single;
    Shorts lanes = {1, 2, 3, 4, 5, 6, 7, (int16_t)value};
    TwoWords words = {(int32_t)value, 7};
    __asm__("fsqrt %d0, %d0\n\tfcvt %s1, %d0" : "+w"(real), "=w"(single));
    __asm__("cnt %0.8b, %0.8b" : "+w"(value));
    __asm__("eor %0, %0, #0x8000000000000000" : "+r"(real));
    __asm__("mul %0.8h, %1.8h, %2.h[7]" : "=w"(lanes) : "x"(lanes + 1), "x"(lanes));
    __asm__("addp %0.2s, %0.2s, %0.2s" : "+w"(words));
    printf("%a %a %lx %d %d %d\n", real, single, value, lanes[0], lanes[7], words[1]);
}

static void named_registers(uint64_t value)
{
    enum { WRITE = 64 };
    (void)fflush(stdout);
    register long number __asm__("x8") = WRITE, result __asm__("x0") = 1, size __asm__("x2") = 8;
    register const char *text __asm__("x1") = "written\n";
    __asm__ volatile("svc #0" : "+r"(result) : "r"(number), "r"(text), "r"(size) : "memory", "cc");
    long written = result;
    __asm__ volatile("mov x19, #1\n\tmov x30, #2\n\tmov x17, #3\n\tmovi d9, #0" ::: "x19", "lr", "x17", "d9");
    printf("%ld %lx\n", written, value);
}

// What these choose must not hold for the code after them.
__asm__(".arch armv8-a+nofp");

double choose_architecture(double value)
{
    value *= value;
    __asm__ volatile(".arch armv8-a+nofp" : "+w"(value));
    return value * value;
}

int main(void)
{
    for (uint64_t i = 1; i < 4; i++) {
        integers(seed * i);
        flags(seed << i);
        memory(seed + i);
        banks(seed >> i);
        named_registers(seed - i);
    }
    return 0;
}
