// Statements that take or destroy the registers that hold the frame, in every kind of frame. LLVM gets some of these
// wrong, so the program checks itself.
// ALSO-ON: aarch64
// RUN: %check_run %s -S --expected %S/Inputs/frames.expected
#include "../run/Inputs/report.h"

#ifdef __x86_64__
#define FRAME "rbp"
#define BASE "rbx"
#define SCRATCH "r11"
#define STACK "rsp"
#define ADD_TO_EACH "addq %3, %0\n\taddq %3, %1\n\taddq %3, %2"
#define DESTROY_AND_COPY "movq $-1, %%rbp\n\tmovq $-1, %%rbx\n\tmovq %1, %%r11\n\tmovq %%r11, %0"
#define DESTROY_AND_JUMP "movq $-1, %%rbp\n\tmovq $-1, %%rbx\n\tbtq $0, %0\n\tjc %l1"
#define ADD_AND_RETURN "leaq (%rdi,%rsi), %rax\n\tret"
#else
#define FRAME "x29"
#define BASE "x19"
#define SCRATCH "x17"
#define STACK "sp"
#define ADD_TO_EACH "ldr x9, %3\n\tadd %0, %0, x9\n\tadd %1, %1, x9\n\tadd %2, %2, x9"
#define DESTROY_AND_COPY "mov x29, -1\n\tmov x19, -1\n\tldr x17, %1\n\tstr x17, %0"
#define DESTROY_AND_JUMP "mov x29, -1\n\tmov x19, -1\n\ttbnz %0, 0, %l1"
#define ADD_AND_RETURN "add x0, x0, x1\n\tret"
#endif

register unsigned long stack_pointer __asm__(STACK);

typedef struct Big {
    long words[5];
} Big;

NOINLINE static void escape(void *address)
{
    __asm__ volatile("" : : "r"(address) : "memory");
}

#define STATEMENTS(local, far)                                                                                         \
    register long frame __asm__(FRAME) = 100, base __asm__(BASE) = 200, scratch __asm__(SCRATCH) = 300;                \
    __asm__(ADD_TO_EACH : "+&r"(frame), "+&r"(base), "+&r"(scratch) : "m"(local) : "cc", OTHER);                       \
    long sum = frame + base + scratch, copy;                                                                           \
    __asm__(DESTROY_AND_COPY : "=m"(copy) : "m"(far) : FRAME, BASE, SCRATCH);                                          \
    __asm__ goto(DESTROY_AND_JUMP : : "r"(count) : "cc", FRAME, BASE : odd);                                           \
    return sum + copy + local;                                                                                         \
    odd:                                                                                                               \
    return -(sum + copy + local)

#ifdef __x86_64__
#define OTHER "r9"
#else
#define OTHER "x9"
#endif

NOINLINE long plain(long count, Big big)
{
    long local = count;
    STATEMENTS(local, big.words[4]);
}

NOINLINE long aligned(long count, Big big)
{
    _Alignas(64) long local = count;
    escape(&local);
    STATEMENTS(local, big.words[4]);
}

NOINLINE long dynamic(long count, Big big)
{
    long local = count;
    escape(__builtin_alloca((size_t)count * 8));
    STATEMENTS(local, big.words[4]);
}

NOINLINE long aligned_and_dynamic(long count, Big big)
{
    _Alignas(64) long local = count;
    escape(&local);
    escape(__builtin_alloca((size_t)count * 8));
    STATEMENTS(local, big.words[4]);
}

__attribute__((naked)) static long naked_sum(long left, long right)
{
    __asm__(ADD_AND_RETURN);
}

NOINLINE static int stack_pointer_is_near(void)
{
    char local;
    escape(&local);
    __asm__ volatile("" : "+r"(stack_pointer));
    return (unsigned long)&local - stack_pointer < 256;
}

int main(void)
{
    Big big = {{0, 0, 0, 0, 5000}};
    for (long count = (long)edges[2]; count < 4; count++)
        printf("%ld %ld %ld %ld\n", plain(count, big), aligned(count, big), dynamic(count, big),
               aligned_and_dynamic(count, big));
    printf("%ld %d\n", naked_sum(30, 12), stack_pointer_is_near());
    return 0;
}
