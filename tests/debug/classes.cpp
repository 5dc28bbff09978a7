// At -O0 gdb shows the types of C++, and calls its methods. The same holds after a round trip through `weft opt`.
// DEFINE: %{debug} = llvm-dwarfdump --verify --quiet %t.o && %link %t.o -lstdc++ -o %t && \
// DEFINE:   %S/Inputs/debug %s %t | FileCheck %s
// RUN: clang++ -g -O0 -fPIC -c -emit-llvm %s -o %t.bc
// RUN: %weft -O0 %t.bc -o %t.o && %{debug}
// clang-format off
// Text and bitcode hold the same, and nothing that weft uses is lost when it writes either.
// RUN: llvm-dis %t.bc -o %t.ll && %weft -O0 %t.ll -o %t.text.o && cmp %t.o %t.text.o
// RUN: llvm-dwarfdump --diff %t.o | sed '1d; /DW_AT_location\|DW_AT_frame_base/d' | sort > %t.expected
// RUN: %weft opt %t.ll | %weft llc -O0 -relocation-model=pic -filetype=obj -o %t.o
// RUN: llvm-dwarfdump --diff %t.o | sed '1d; /DW_AT_location\|DW_AT_frame_base/d' | sort | diff %t.expected -
// RUN: %weft opt -S %t.bc | llc -O0 -relocation-model=pic -filetype=obj -o %t.o && %{debug}

namespace outer {
inline namespace version {
enum class Mode : unsigned long { Off, Huge = 0xffffffffffffffff };
int counter = 12;
} // namespace version
namespace {
thread_local int per_thread = 31;
}

struct Base {
    virtual ~Base() {}
    virtual int weight() const { return 1; }
    int base = 7;
};
struct Left : virtual Base { int left = 8; };
struct Right : virtual Base { int right = 9; };

class Both : public Left, Right {
public:
    static constexpr int negative = -3;
    static constexpr double half = 0.5;
    static long shared;
    int weight() const override;
    int add(int &target, int &&amount) { return target += amount + secret; }

private:
    int secret = 100;
};
long Both::shared = 55;

int Both::weight() const
{
    return secret + per_thread;
}

template <typename T, int Count, typename... Rest> struct Array {
    T items[Count];
    T last() const { return items[Count - 1]; }
};

struct Owner {
    int value;
    Owner(int value) : value(value) {}
    Owner(const Owner &other) : value(other.value + 1) {}
};
} // namespace outer

namespace alias = outer;
using outer::Array;

static int take(outer::Owner owner)
{
    return owner.value;
}

int main()
{
    using namespace outer;
    Both both;
    Base &base = static_cast<Left &>(both);
    Array<short, 3, char, bool> array = {{4, 5, 6}};
    Mode mode = Mode::Huge;
    int Left::*member = &Left::left;
    decltype(nullptr) nothing = nullptr;
    int total = array.last() + Both::negative + (int)Both::half + (nothing != nullptr);
    auto lambda = [&total, mode](int step) {
        return total += step + (int)mode;
    };
    both.add(total, base.weight());
    lambda(2);
    Owner owner(20);
    try {
        throw take(owner);
    } catch (int thrown) {
        return thrown + both.*member != 29;
    }
}

// GDB: break outer::Both::weight
// GDB: continue
// CHECK: outer::Both::weight (this=) at classes.cpp:46
// GDB: print *this
// CHECK: = {<outer::Left> = {<outer::Base> = {{.*}} base = 7{{.*}} left = 8{{.*}} <outer::Right> = {{.*}} right = 9{{.*}}negative = -3, static half = 0.5, static shared = 55, {{.*}}secret = 100
// GDB: print shared
// CHECK: = 55
// GDB: sharedlibrary libc.so
// GDB: print 'outer::(anonymous namespace)::per_thread'
// CHECK: = 31
// GDB: delete
// GDB: break 80
// GDB: continue
// CHECK: main::$_0::operator()
// GDB: print *this
// CHECK: = {total = {{.*}}, mode = outer::version::Mode::Huge}
// GDB: print total + 0
// CHECK: = 234
// GDB: up
// GDB: print array
// CHECK: = {items = {4, 5, 6}}
// GDB: ptype array
// CHECK: struct outer::Array<short, 3, char, bool> [with T = short] {
// GDB: print array.last()
// CHECK: = 6
// GDB: print base.weight()
// CHECK: = 131
// GDB: print member
// CHECK: = &outer::Left::left
// GDB: print outer::version::counter + alias::version::counter
// CHECK: = 24
// GDB: ptype both
// CHECK: class outer::Both : public outer::Left, private outer::Right {
// CHECK: private:
// CHECK-NEXT: int secret;
// CHECK: int add(int &, int &&);
// GDB: break take
// GDB: break 88
// GDB: continue
// GDB: print owner
// CHECK: = {value = 21}
// GDB: continue
// GDB: print thrown
// CHECK: = 21
