// Prints "42 1 0": what the JIT computes with the host's own simplify and arena_free, and two facts about a NaN that
// weft folds wrongly if it has been built with its parent's -ffast-math.
#include "include/base/arena.h"

#include <weft/weft.h>

#include <cstdio>

extern "C" int simplify(int number)
{
    return number + 1;
}

extern "C" int arena_free(int number)
{
    return number * 2;
}

static const char text[] = R"(
declare i32 @simplify(i32)
declare i32 @arena_free(i32)
define void @compute(ptr %results) {
  %a = call i32 @simplify(i32 20)
  %b = call i32 @arena_free(i32 %a)
  %nan = fdiv double 0.0, 0.0
  %is_unordered = fcmp uno double %nan, 1.0
  %is_equal = fcmp oeq double %nan, %nan
  %c = zext i1 %is_unordered to i32
  %d = zext i1 %is_equal to i32
  %second = getelementptr i32, ptr %results, i32 1
  %third = getelementptr i32, ptr %results, i32 2
  store i32 %b, ptr %results
  store i32 %c, ptr %second
  store i32 %d, ptr %third
  ret void
})";

int main()
{
    WeftContext *context = weft_context_create();
    WeftJit *jit = weft_jit_create(context);
    WeftModule *module = nullptr;
    void *compute;
    if (weft_module_read(context, "host.ll", text, sizeof text - 1, &module) ||
        weft_jit_define(jit, "simplify", reinterpret_cast<void *>(simplify)) ||
        weft_jit_define(jit, "arena_free", reinterpret_cast<void *>(arena_free)) ||
        weft_jit_add(jit, module, nullptr) || weft_jit_lookup(jit, "compute", &compute)) {
        std::fputs(weft_error(context), stderr);
        return 1;
    }
    int results[3];
    reinterpret_cast<void (*)(int *)>(compute)(results);
    std::printf("%d %d %d\n", results[0], results[1], results[2]);
    weft_module_destroy(module);
    weft_jit_destroy(jit);
    weft_context_destroy(context);
}
