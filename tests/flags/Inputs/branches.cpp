// Every way to reach code indirectly: pointers, virtual calls, tables, labels, longjmp, exceptions and tail calls.
#include <setjmp.h>
#define NOINLINE __attribute__((noinline))

namespace
{
volatile int one = 1, cleanups;
jmp_buf resumption;

struct Shape {
    virtual int corners() = 0;
};
struct Square : Shape {
    int corners() override
    {
        return 4;
    }
};
struct Cleanup {
    ~Cleanup()
    {
        cleanups = cleanups + 1;
    }
};

NOINLINE int only_called(int x)
{
    return x * one + 1;
}
int pointed_to(int x)
{
    return x + 2;
}
int (*volatile pointer)(int) = pointed_to;
NOINLINE int tail_call(int x)
{
    return pointer(x);
}
NOINLINE int corners_of(Shape *volatile shape)
{
    return shape->corners();
}

NOINLINE int by_table(int x)
{
    switch (x) {
    case 0: return only_called(5) + 1;
    case 1: return tail_call(7) * 3;
    case 2: one = 1; [[fallthrough]];
    case 3: return one + 9;
    case 4: return only_called(x) - 8;
    case 5: return tail_call(x) ^ 2;
    default: return 0;
    }
}

NOINLINE int by_labels(const char *program)
{
    static void *const labels[] = {&&stop, &&add, &&twice};
    int total = 0;
    goto *labels[*program++];
add:
    total += one;
    goto *labels[*program++];
twice:
    total *= 2;
    goto *labels[*program++];
stop:
    return total;
}

NOINLINE void jump_back()
{
    longjmp(resumption, 7);
}
NOINLINE int by_longjmp()
{
    if (setjmp(resumption))
        return 7;
    jump_back();
    return 0;
}

// The early return needs no frame, so the return address is signed on only one path.
NOINLINE int thrower(int x)
{
    if (!x)
        return 1;
    Cleanup cleanup;
    throw x;
}
NOINLINE int by_exception(int x)
{
    try {
        return thrower(x);
    } catch (int thrown) {
        return thrown + cleanups;
    }
}

NOINLINE void *return_address()
{
    return __builtin_return_address(0);
}
NOINLINE int is_near_caller()
{
    return (unsigned long)((char *)return_address() - (char *)is_near_caller) < 200;
}
} // namespace

extern "C" unsigned long spells_mark(unsigned x)
{
    return (x ^ 0xfa1e0ff3) + 0x11fa1e0ff322 * one;
}

extern "C" int exercise()
{
    Square square;
    int total = corners_of(&square) + by_labels("\1\2\1\2") + by_longjmp() + by_exception(0) + by_exception(30);
    for (int i = 0; i < 7 * one; i++)
        total += by_table(i);
    return total + 1000 * (is_near_caller() + (spells_mark(one) == 0x11fb182e0314));
}
