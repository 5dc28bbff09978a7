// At -O0 gdb stops at source lines, steps, and shows the parameters, locals and globals of C.
// ALSO-ON: aarch64
// DEFINE: %{debug} = llvm-dwarfdump --verify --quiet %t.o && %link -Wl,--gc-sections %t.o -o %t && \
// DEFINE:   %S/Inputs/debug %s %t %run | FileCheck %s
// RUN: %clang -g -O0 -fPIC -S -emit-llvm %s -o %t.ll
// RUN: %weft -O0 %t.ll -o %t.o && %{debug}
// RUN: llvm-dwarfdump %t.o | FileCheck %s --check-prefix=FIVE
// FIVE: version = 0x0005
// clang-format off
// Through assembly text, from the calls of llvm.dbg.declare in LLVM 14's bitcode, as DWARF 4.
// RUN: %if target-x86-64 %{ clang-14 -gdwarf-4 -O0 -c -emit-llvm %s -o %t.bc && %weft -O0 -S %t.bc -o %t.s && \
// RUN:   %assemble %t.s -o %t.o && %{debug} && llvm-dwarfdump %t.o | FileCheck %s --check-prefix=FOUR %}
// FOUR: version = 0x0004

typedef unsigned short Count;
enum Colour { RED = -2, GREEN, BLUE = 70000 };
struct Point { int x, y; };
struct Shape {
    const char *name;
    struct Point corners[2];
    enum Colour colour;
    unsigned wide : 3;
    int narrow : 5;
    union { float real; unsigned bits; };
    volatile Count count;
    struct Shape *next;
    int (*measure)(const struct Shape *, ...);
};
typedef float Lanes __attribute__((vector_size(16)));

struct Point origin = {3, -4};
static const double scale = 2.5;
int shadowed = 1;

static int area(const struct Shape *shape, int factor)
{
    static int calls = 40;
    int width = shape->corners[1].x - shape->corners[0].x;
    int height = shape->corners[1].y - shape->corners[0].y;
    calls++;
    return width * height * factor; // area ends
}

static struct Shape grown(struct Shape shape, char a, long b, long c, long d, long e, long f, long g, long h, short last)
{
    struct Shape result = shape;
    result.corners[1].x += (int)(a + b + c + d + e + f + g + h) + last;
    return result;
}

static void stop(const void *anything) { (void)anything; }

static int odd_frame(int length)
{
    _Alignas(128) int aligned = 77;
    int squares[length];
    for (int i = 0; i < length; i++)
        squares[i] = i * i;
    stop(&aligned);
    return squares[2];
}

static inline __attribute__((always_inline)) int twice(int operand)
{
    int sum = operand + operand;
    stop(&sum);
    return sum;
}

int never_called(int ignored) { return ignored; }

int main(void)
{
    struct Shape box = {"box", {{1, 2}, {4, 6}}, RED, 5, -9, {1.5f}, 65535, 0, 0};
    Lanes lanes = {1, 2, 3, 4};
    int total = area(&box, 2);
    for (int i = 0; i < 9; i++) {
        int shadowed = i * 10;
        if (i == 2)
            break; // leaves the loop
        total += shadowed;
    }
    box = grown(box, 'a', 1, 2, 3, 4, 5, 6, 7, -8);
    total += odd_frame(4);
    total += twice(21);
again:
    if (total++ < 0)
        goto again;
    return total * scale * lanes[0] < 0;
}

// GDB: break area
// GDB: continue
// CHECK: area (shape=, factor=2) at variables.c:38
// GDB: print *shape
// CHECK: = {name = "box", corners = {{[{][{]}}x = 1, y = 2}, {x = 4, y = 6{{[}][}]}}, colour = RED, wide = 5, narrow = -9, {real = 1.5, bits = 1069547520}, count = 65535, next = , measure = }
// GDB: next
// CHECK: 39 int height
// GDB: next
// CHECK-NEXT: 40 calls++
// GDB: next
// CHECK-NEXT: 41 return
// GDB: info locals
// CHECK-DAG: calls = 41
// CHECK-DAG: width = 3
// CHECK-DAG: height = 4
// GDB: finish
// CHECK: main () at variables.c:76
// CHECK: Value returned is $2 = 24
// GDB: ptype box
// CHECK: const char *name;
// CHECK-NEXT: struct Point corners[2];
// CHECK-NEXT: enum Colour colour;
// CHECK-NEXT: unsigned int wide : 3;
// CHECK: volatile Count count;
// CHECK: int (*measure)(const struct Shape *, ...);
// GDB: printf "%d %d %d %g %d\n", origin.y, shadowed, BLUE, scale, sizeof box
// CHECK: -4 1 70000 2.5 56
// GDB: print lanes
// CHECK: = {1, 2, 3, 4}

// GDB: break 80
// GDB: continue
// CHECK: main () at variables.c:80
// GDB: printf "%d %d %d\n", i, shadowed, total
// CHECK: 2 20 34
// GDB: next
// CHECK-NEXT: 83 box = grown
// GDB: step
// CHECK-NEXT: grown (shape=..., a=97 'a', b=1, c=2, d=3, e=4, f=5, g=6, h=7, last=-8) at variables.c:46
// GDB: print shape.corners[1]
// CHECK: = {x = 4, y = 6}
// GDB: next
// GDB: next
// GDB: print result.corners[1]
// CHECK: = {x = 121, y = 6}

// GDB: break stop
// GDB: continue
// GDB: up
// CHECK: odd_frame (length=4) at variables.c:59
// GDB: print aligned
// CHECK: = 77
// GDB: print squares
// CHECK: = {0, 1, 4, 9}

// GDB: continue
// GDB: backtrace
// CHECK: #0 stop
// CHECK-NEXT: #1 {{.*}}twice (operand=21) at variables.c:66
// CHECK-NEXT: #2 {{.*}}main () at variables.c:85
// GDB: up
// GDB: print sum
// CHECK: = 42
// GDB: break main:again
// GDB: continue
// CHECK: main () at variables.c:87
