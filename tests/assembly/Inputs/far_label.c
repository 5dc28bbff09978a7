void slow(void);

void far(long value)
{
    if (value > 100)
        __asm__ volatile(".space 40000");
    __asm__ goto("tbz %0, 3, %l1" : : "r"(value) : : there);
    __asm__ volatile(".rept 10000\n\tnop\n\t.endr");
    return;
there:
    slow();
}
