// asm goto: outputs on every edge, shared labels, loops, inlining and tables of patch sites.
// ALSO-ON: aarch64
// RUN: %check_run %s -S
// RUN: %if target-x86-64 %{ %check_passes O2 %s %}
#include "../run/Inputs/report.h"

#ifdef __x86_64__
#define JUMP_IF_ZERO(value, label) "testq " value ", " value "\n\tjz " label "\n\t"
#define JUMP_IF_BIT(value, bit, label) "btq $" bit ", " value "\n\tjc " label "\n\t"
#define JUMP(label) "jmp " label "\n\t"
#define SET(result, value) "movq $" value ", " result "\n\t"
#define INCREMENT(value) "incq " value "\n\t"
#define COMPARE(left, right) "cmpq " right ", " left "\n\t"
#define JUMP_IF_EQUAL(label) "je " label "\n\t"
#define BELOW "=@ccb"
#define DESTROY "movq $-1, %%rbx\n\tmovq $-1, %%r12\n\tmovq $-1, %%r13\n\t"
#define DESTROYED "rbx", "r12", "r13", "rax", "rcx", "rdx", "rsi", "r8", "r9", "r10", "r11"
#else
#define JUMP_IF_ZERO(value, label) "cbz " value ", " label "\n\t"
#define JUMP_IF_BIT(value, bit, label) "tbnz " value ", " bit ", " label "\n\t"
#define JUMP(label) "b " label "\n\t"
#define SET(result, value) "mov " result ", " value "\n\t"
#define INCREMENT(value) "add " value ", " value ", 1\n\t"
#define COMPARE(left, right) "cmp " left ", " right "\n\t"
#define JUMP_IF_EQUAL(label) "b.eq " label "\n\t"
#define BELOW "=@cclo"
#define DESTROY "mov x19, -1\n\tmov x20, -1\n\tmov x21, -1\n\tmov x30, -1\n\t"
#define DESTROYED "x19", "x20", "x21", "x30", "x0", "x1", "x8", "x9"
#endif

static inline int is_zero(uint64_t value)
{
    __asm__ goto(JUMP_IF_ZERO("%0", "%l[zero]") : : "r"(value) : "cc" : zero);
    return 0;
zero:
    return 1;
}

NOINLINE static long outputs_on_each_edge(uint64_t value)
{
    long first, second = 10;
    __asm__ goto(SET("%0", "1") JUMP_IF_BIT("%2", "0", "%l[odd]") SET("%0", "2") INCREMENT("%1")
                     JUMP_IF_BIT("%2", "1", "%l[two]") SET("%0", "3") INCREMENT("%1")
                 : "=&r"(first), "+&r"(second)
                 : "r"(value)
                 : "cc"
                 : odd, two);
    return first * 100 + second;
odd:
    return first * 1000 + second;
two:
    return first * 10000 - second;
}

NOINLINE static long label_is_also_next(uint64_t value)
{
    long result = 5;
    if (value & 4)
        goto next;
    __asm__ goto(INCREMENT("%0") JUMP_IF_BIT("%1", "0", "%l[next]") INCREMENT("%0") JUMP_IF_BIT("%1", "1", "%l[next]")
                     INCREMENT("%0")
                 : "+&r"(result)
                 : "r"(value)
                 : "cc"
                 : next);
next:
    return result;
}

NOINLINE static long jumps_back(uint64_t limit)
{
    uint64_t count = 0, sum = 0;
again:
    sum += count * count;
    __asm__ goto(INCREMENT("%0") COMPARE("%0", "%1") JUMP_IF_EQUAL("%l[done]") JUMP("%l[again]")
                 : "+&r"(count)
                 : "r"(limit)
                 : "cc"
                 : again, done);
    __builtin_unreachable();
done:
    return (long)(sum + count);
}

NOINLINE static long in_unrolled_loop(const volatile uint64_t *values)
{
    long zeros = 0, others = 0;
#pragma unroll
    for (int i = 0; i < 6; i++) {
        if (is_zero(values[i] & 2))
            mix((uint64_t)(zeros += i));
        else
            others += 3;
    }
    return zeros * 100 + others + is_zero(values[0]) + 2 * is_zero(values[1]);
}

NOINLINE static uint64_t under_pressure(uint64_t a, uint64_t b)
{
    uint64_t c = a * b, d = a ^ b, e = a + b, f = a - b, g = c * d, h = e * f, result;
    __asm__ goto(DESTROY SET("%0", "7") JUMP_IF_BIT("%1", "0", "%l[odd]") SET("%0", "9")
                 : "=&r"(result)
                 : "r"(a)
                 : "cc", DESTROYED
                 : odd);
    return a + b * c + d * e + f * g + h * result;
odd:
    mix(g);
    return (a ^ c) * (b + d) * (e - f) * (h + result);
}

NOINLINE static int flags_after_jump(uint64_t left, uint64_t right)
{
    int is_below;
    __asm__ goto(COMPARE("%1", "%2") JUMP_IF_EQUAL("%l[equal]") : BELOW(is_below) : "r"(left), "r"(right) : : equal);
    return is_below;
equal:
    return 2;
}

// As a kernel's static keys: the statement does nothing, and a table says where it would jump.
typedef struct Site {
    int32_t code, target;
    int64_t key;
} Site;
extern const Site __start_sites[], __stop_sites[];

static inline __attribute__((always_inline)) int key_is_on(const long key)
{
    __asm__ goto(
        "1: nop\n\t.pushsection sites, \"a\"\n\t.balign 8\n\t.long 1b - ., %l[on] - .\n\t.quad %c0\n\t.popsection"
        :
        : "i"(77)
        :
        : on);
    return 0;
on:
    return (int)key;
}

NOINLINE static void patch_sites(void)
{
    if (key_is_on(1))
        puts("wrong");
    int is_right = __stop_sites - __start_sites >= 1;
    for (const Site *site = __start_sites; site != __stop_sites; site++)
        is_right &= site->key == 77 && site->code + 4 != site->target + 8 && site->code != site->target + 4;
    SHOW(is_right);
}

int main(void)
{
    for (unsigned i = 0; i < 8; i++) {
        uint64_t value = edges[0] + i;
        printf("%ld %ld %ld %ld %d\n", outputs_on_each_edge(value), label_is_also_next(value), jumps_back(value + 1),
               in_unrolled_loop(edges + i), flags_after_jump(value, 3));
        mix(under_pressure(edges[17] + i, edges[20]));
    }
    report("asm goto", "under pressure");
    patch_sites();
    return 0;
}
