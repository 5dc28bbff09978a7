/* Uses the inline assembly of Debian's headers. What it prints must not depend on the compiler. */
#define CK_USE_CC_BUILTINS 0
#include <ck_pr.h>
#include <ck_spinlock.h>
#include <cpuid.h>
#include <stdio.h>
#include <sys/io.h>
#include <sys/sdt.h>
#include <urcu/arch.h>
#include <urcu/uatomic.h>
#include <valgrind/memcheck.h>
#include <x86intrin.h>

/* Only compiled, since it needs privileges. */
unsigned use_ports(unsigned short port, void *buffer, unsigned long count)
{
    outb(1, 0x80);
    outw_p(2, port);
    insl(port, buffer, count);
    outsb(port, buffer, count);
    return inb(0x60) + inl(port);
}

static long triple(long thread, long value)
{
    (void)thread;
    return 3 * value;
}

static void concurrency_kit(unsigned seed)
{
    _Alignas(16) uint64_t pair[2] = {seed, 2}, expected[2] = {seed, 2}, next[2] = {7, 8}, found[2];
    uint8_t byte = (uint8_t)seed;
    unsigned word = seed, old;
    double number = 1.5;
    bool is_zero;
    ck_spinlock_ticket_t lock = CK_SPINLOCK_TICKET_INITIALIZER;
    ck_spinlock_ticket_lock(&lock);
    printf("%d", ck_pr_cas_64_2(pair, expected, next));
    printf(" %d", ck_pr_cas_64_2_value(pair, expected, next, found));
    ck_pr_load_64_2(pair, expected);
    printf(" %d", ck_pr_faa_8(&byte, 200));
    printf(" %d", ck_pr_bts_uint(&word, 9));
    printf(" %d", ck_pr_cas_uint_value(&word, 1, 2, &old));
    ck_pr_dec_8_zero(&byte, &is_zero);
    ck_pr_store_double(&number, ck_pr_load_double(&number) + ck_pr_fas_double(&(double){2}, 3));
    ck_spinlock_ticket_unlock(&lock);
    printf(" %lu %lu %d %u %u %d %g\n", found[0], expected[1], byte, word, old, is_zero, number);
}

static void userspace_rcu(long seed)
{
    long wide = seed;
    short narrow = (short)seed;
    uatomic_add(&wide, 1L << 40);
    uatomic_inc(&narrow);
    uatomic_or(&narrow, 64);
    cmm_smp_mb();
    printf("%ld", uatomic_cmpxchg(&wide, seed, 3));
    printf(" %d", uatomic_xchg(&narrow, 5));
    printf(" %ld\n", uatomic_add_return(&wide, 9));
}

int main(int count, char **words)
{
    unsigned leaves = 0, vendor[4] = {0};
    __get_cpuid(0, &leaves, &vendor[0], &vendor[2], &vendor[1]);
    printf("%s %u\n", (char *)vendor, __get_cpuid_max(0x80000000, NULL));
    concurrency_kit((unsigned)count);
    userspace_rcu(count);
    STAP_PROBE4(weft, start, count, words, (short)5, leaves);
    (void)VALGRIND_MAKE_MEM_DEFINED(vendor, sizeof vendor);
    printf("%u %ld\n", RUNNING_ON_VALGRIND, (long)VALGRIND_NON_SIMD_CALL1(triple, 14));
    return 0;
}
