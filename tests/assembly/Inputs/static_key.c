void slow(void);

static inline int is_on(void)
{
    __asm__ goto("jnz %l0" : : : : on);
    return 0;
on:
    return 1;
}

void user(void)
{
    if (is_on())
        slow();
}

int both(void *const **address)
{
    static void *const labels[] = {&&there};
    *address = labels;
    __asm__ goto("jmp %l0" : : : : there);
    return 0;
there:
    return 1;
}
