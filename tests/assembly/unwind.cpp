// A statement that calls what may throw, with and without a handler in its own function.
// ALSO-ON: aarch64
// RUN: %check_run %s -S
#include <stdio.h>

extern "C" __attribute__((used, visibility("hidden"))) long may_throw(long value)
{
    if (value & 1)
        throw value;
    return value * 2;
}

#ifdef __x86_64__
#define CALL(result, value)                                                                                            \
    register long argument __asm__("rdi") = value;                                                                     \
    __asm__ volatile("call may_throw"                                                                                  \
                     : "=a"(result), "+r"(argument)                                                                    \
                     :                                                                                                 \
                     : "rcx", "rdx", "rsi", "r8", "r9", "r10", "r11", "memory", "cc", "unwind")
#else
#define CALL(result, value)                                                                                            \
    register long argument __asm__("x0") = value;                                                                      \
    __asm__ volatile("bl may_throw" : "+r"(argument) : : "x1", "x2", "x8", "x9", "x30", "memory", "cc", "unwind");     \
    result = argument
#endif

struct Noisy {
    long number;
    ~Noisy()
    {
        printf("leaving %ld\n", number);
    }
};

__attribute__((noinline)) static long cleans_up(long value, double other)
{
    Noisy noisy{value * 3 + (long)other};
    long result;
    CALL(result, value);
    return result;
}

__attribute__((noinline)) static long catches(long value)
{
    long result, kept = value * 7;
    try {
        CALL(result, value + 1);
    } catch (long thrown) {
        return kept + thrown + cleans_up(value, 1.5);
    }
    return result + cleans_up(value, 2.5);
}

int main(int count, char **)
{
    for (long i = count; i < 5; i++) {
        try {
            printf("%ld\n", catches(i));
        } catch (long thrown) {
            printf("caught %ld\n", thrown);
        }
    }
    return 0;
}
