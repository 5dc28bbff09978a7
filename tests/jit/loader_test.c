/* The loading of single objects that weft compiles for this machine. */
#include "session.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

static Session load_source(const char *source)
{
    Session session = begin_session();
    require(&session, weft_set_option(session.context, "passes", "verify"));
    add(&session, source);
    require(&session, weft_jit_lookup(session.jit, NULL, NULL));
    return session;
}

static const char data_source[] =
    "@byte = dso_local global i8 1\n@half = dso_local global i16 20\n@word = dso_local global i32 300\n"
    "@long = global i64 4000\n@pair = dso_local global <2 x i64> <i64 50000, i64 600000>\n"
    "@merged = common global i64 0, align 64\n@zeros = global [100000 x i8] zeroinitializer, align 262144\n"
    "@table = constant [2 x ptr] [ptr @long, ptr getelementptr (i8, ptr @pair, i64 8)]\n"
    "@distance = constant i32 trunc (i64 sub (i64 ptrtoint (ptr @word to i64), i64 ptrtoint (ptr @distance to i64)) "
    "to i32)\n"
    "@far = constant i64 sub (i64 ptrtoint (ptr @sum to i64), i64 ptrtoint (ptr @far to i64))\n"
    "@secret = internal global i64 7000000\n"
    "define i64 @sum(i64 %x) {\n"
    "  %a = load i8, ptr @byte\n  %b = load i16, ptr @half\n  %c = load i32, ptr @word\n  %d = load i64, ptr @long\n"
    "  %v = load volatile <2 x i64>, ptr @pair\n  %e = call i64 @llvm.vector.reduce.add.v2i64(<2 x i64> %v)\n"
    "  %f = load volatile i64, ptr @secret\n  %g = load i64, ptr @merged\n  store i64 %x, ptr @merged\n"
    "  %wa = zext i8 %a to i64\n  %wb = zext i16 %b to i64\n  %wc = zext i32 %c to i64\n"
    "  %s1 = add i64 %wa, %wb\n  %s2 = add i64 %s1, %wc\n  %s3 = add i64 %s2, %d\n  %s4 = add i64 %s3, %e\n"
    "  %s5 = add i64 %s4, %f\n  %s6 = add i64 %s5, %g\n  ret i64 %s6\n}\n";

static void relocates_data_of_each_width(void **state)
{
    (void)state;
    Session load = load_source(data_source), other = load_source(data_source);
    assert_int_equal(call(&load, "sum", 80000000), 7654321);
    assert_int_equal(call(&load, "sum", 0), 87654321);
    assert_int_equal(call(&other, "sum", 0), 7654321);
    int64_t **table = symbol(&load, "table");
    assert_int_equal(*table[0] + *table[1], 604000);
    char *distance = symbol(&load, "distance"), *far = symbol(&load, "far");
    assert_ptr_equal(distance + *(int32_t *)distance, symbol(&load, "word"));
    assert_ptr_equal(far + *(int64_t *)far, symbol(&load, "sum"));
    char *zeros = symbol(&load, "zeros");
    assert_int_equal((uintptr_t)zeros % 262144, 0);
    assert_int_equal(zeros[0] | zeros[99999], 0);
    assert_int_equal((uintptr_t)symbol(&load, "merged") % 64, 0);
    assert_null(symbol(&load, "secret"));
    assert_null(symbol(&load, "absent"));
    end_session(&load);
    end_session(&other);
}

static void protects_and_frees_its_pages(void **state)
{
    (void)state;
    Session load = load_source(data_source);
    void *code = symbol(&load, "sum");
    assert_string_equal(protections(code), "r-x");
#ifndef IS_EMULATED /* qemu lists the constants with the code. */
    assert_string_equal(protections(symbol(&load, "distance")), "r--");
    assert_string_equal(protections(symbol(&load, "table")), "r--");
#endif
    assert_string_equal(protections(symbol(&load, "long")), "rw-");
    assert_string_equal(protections(symbol(&load, "merged")), "rw-");
    end_session(&load);
    assert_string_equal(protections(code), "");
}

static void links_to_the_process(void **state)
{
    (void)state;
    Session load = load_source(
        "@stderr = external global ptr\n@missing = extern_weak global i8\n@found = global ptr @atol\n"
        "declare i64 @atol(ptr)\ndeclare extern_weak void @missing_function()\n"
        "define i64 @parse(i64 %x) {\n  %p = inttoptr i64 %x to ptr\n  %n = call i64 @atol(ptr %p)\n"
        "  %r = add i64 %n, 1\n  ret i64 %r\n}\n"
        "define i64 @jump(ptr %p) {\n  %n = tail call i64 @atol(ptr %p)\n  ret i64 %n\n}\n"
        "define ptr @stream() {\n  %s = load ptr, ptr @stderr\n  ret ptr %s\n}\n"
        "define ptr @weak() {\n  %is = icmp ne ptr @missing_function, null\n  br i1 %is, label %yes, label %no\n"
        "yes:\n  call void @missing_function()\n  ret ptr @found\nno:\n  ret ptr @missing\n}\n"
        "define i64 @divide(i64 %x) {\n  %w = sext i64 %x to i128\n  %q = sdiv i128 -110680464442257309696, %w\n"
        "  %r = trunc i128 %q to i64\n  ret i64 %r\n}\n");
    assert_int_equal(call(&load, "parse", (intptr_t) "41"), 42);
    assert_int_equal(call(&load, "jump", (intptr_t) "41"), 41);
    assert_int_equal(call(&load, "stream", 0), (intptr_t)stderr);
    assert_int_equal(call(&load, "weak", 0), 0);
    assert_int_equal((*(long (**)(const char *))symbol(&load, "found"))("5"), 5);
    assert_int_equal(call(&load, "divide", (int64_t)1 << 62), -24);
    assert_null(symbol(&load, "atol"));
    end_session(&load);
}

/* So many variables lie between the code and the rest of the process that no direct call gets there. */
static void calls_through_stubs(void **state)
{
    (void)state;
    Session load = load_source("@filler = global [2200000000 x i8] zeroinitializer\ndeclare i64 @labs(i64) nobuiltin\n"
                               "define i64 @twice(i64 %x) {\n  %n = call i64 @labs(i64 %x)\n  %m = mul i64 %n, -2\n"
                               "  %r = tail call i64 @labs(i64 %m)\n  ret i64 %r\n}\n");
    assert_int_equal(call(&load, "twice", -21), 42);
    end_session(&load);
}

static void resolves_ifuncs(void **state)
{
    (void)state;
    Session load = load_source("@negate = ifunc i64 (i64), ptr @choose\n@pointer = global ptr @negate\n"
                               "define internal i64 @chosen(i64 %x) {\n  %r = sub i64 0, %x\n  ret i64 %r\n}\n"
                               "define internal ptr @choose() {\n  ret ptr @chosen\n}\n"
                               "define ptr @address() {\n  ret ptr @negate\n}\n"
                               "define i64 @user(i64 %x) {\n  %r = call i64 @negate(i64 %x)\n  ret i64 %r\n}\n");
    assert_int_equal(call(&load, "negate", 3), -3);
    assert_int_equal(call(&load, "user", 4), -4);
    assert_int_equal(call(&load, "address", 0), (intptr_t)symbol(&load, "negate"));
    assert_ptr_equal(*(void **)symbol(&load, "pointer"), symbol(&load, "negate"));
    end_session(&load);
}

#define NOTE(digit) "define internal void @f" #digit "() {\n  call void @note(i64 " #digit ")\n  ret void\n}\n"
#define ENTRY(priority, name) "{i32, ptr, ptr} {i32 " #priority ", ptr @" #name ", ptr null}"

static void runs_constructors_and_destructors_in_order(void **state)
{
    (void)state;
    /* clang-format off */
    Session load = load_source(
        "@own = global i64 0\n@log = global ptr @own\n@__dso_handle = external hidden global i8\n"
        "@llvm.global_ctors = appending global [4 x {i32, ptr, ptr}] ["
        ENTRY(65535, f3) ", " ENTRY(1000, f2) ", " ENTRY(65535, enrol) ", " ENTRY(200, f1) "]\n"
        "@llvm.global_dtors = appending global [3 x {i32, ptr, ptr}] ["
        ENTRY(200, f7) ", " ENTRY(65535, f6) ", " ENTRY(65535, f5) "]\n"
        "declare i32 @__cxa_atexit(ptr, ptr, ptr)\n"
        "define internal void @enrol() {\n  call i32 @__cxa_atexit(ptr @f4, ptr null, ptr @__dso_handle)\n  ret void\n}\n"
        "define internal void @note(i64 %digit) {\n  %p = load ptr, ptr @log\n  %old = load i64, ptr %p\n"
        "  %shifted = mul i64 %old, 10\n  %new = add i64 %shifted, %digit\n  store i64 %new, ptr %p\n  ret void\n}\n"
        NOTE(1) NOTE(2) NOTE(3) NOTE(4) NOTE(5) NOTE(6) NOTE(7));
    /* clang-format on */
    int64_t digits = *(int64_t *)symbol(&load, "own");
    assert_int_equal(digits, 123);
    *(int64_t **)symbol(&load, "log") = &digits;
    end_session(&load);
    assert_int_equal(digits, 1234567);
}

static void exceptions_unwind_through_it(void **state)
{
    (void)state;
    assert_non_null(dlopen("libstdc++.so.6", RTLD_NOW | RTLD_GLOBAL));
    for (int round = 0; round < 2; round++) { /* The second would find any tables that the first left behind. */
        Session load = load_source(
            "@_ZTIl = external constant ptr\ndeclare i32 @__gxx_personality_v0(...)\n"
            "declare ptr @__cxa_allocate_exception(i64)\ndeclare void @__cxa_throw(ptr, ptr, ptr)\n"
            "declare ptr @__cxa_begin_catch(ptr)\ndeclare void @__cxa_end_catch()\n"
            "define void @throws(i64 %x) {\n  %p = call ptr @__cxa_allocate_exception(i64 8)\n  store i64 %x, ptr %p\n"
            "  call void @__cxa_throw(ptr %p, ptr @_ZTIl, ptr null)\n  unreachable\n}\n"
            "define i64 @catches(i64 %x) personality ptr @__gxx_personality_v0 {\n"
            "  invoke void @throws(i64 %x) to label %returned unwind label %caught\nreturned:\n  ret i64 0\n"
            "caught:\n  %pad = landingpad {ptr, i32} catch ptr @_ZTIl\n  %e = extractvalue {ptr, i32} %pad, 0\n"
            "  %p = call ptr @__cxa_begin_catch(ptr %e)\n  %n = load i64, ptr %p\n  call void @__cxa_end_catch()\n"
            "  %r = add i64 %n, %x\n  ret i64 %r\n}\n");
        assert_int_equal(call(&load, "catches", 21), 42);
        end_session(&load);
    }
}

static void loads_more_sections_than_a_symbol_can_name(void **state)
{
    (void)state;
    enum { COUNT = 66000 };
    char *source = malloc((size_t)COUNT * 64), *end = source;
    for (int i = 0; i < COUNT; i++)
        end += sprintf(end, "@v%d = global i32 %d, section \"s%d\"\n", i, i, i);
    Session load = load_source(source);
    assert_int_equal(*(int32_t *)symbol(&load, "v65999"), 65999);
    end_session(&load);
    free(source);
}

static void assert_refused(const char *source, const char *option, const char *value, const char *cause)
{
    Session load = begin_session();
    WeftModule *module = NULL;
    const void *bytes;
    size_t size;
    require(&load, weft_set_option(load.context, option, value));
    require(&load, weft_module_read(load.context, "test.ll", source, strlen(source), &module));
    require(&load, weft_module_emit(module, WEFT_OBJECT, &bytes, &size));
    WeftStatus status = weft_jit_add_object(load.jit, bytes, size, NULL);
    assert_fails(&load, status ? status : weft_jit_lookup(load.jit, NULL, NULL), cause);
    weft_module_destroy(module);
    end_session(&load);
}

static void refuses_what_it_cannot_load(void **state)
{
    (void)state;
    assert_refused("declare void @nowhere()\n@p = global ptr @nowhere", "O", "2", "'nowhere', which neither");
    assert_refused("@each = thread_local global i32 0", "O", "2", "'each' is thread-local");
    assert_refused("@v = global i8 0\n@p = global i32 ptrtoint (ptr @v to i32)", "O", "2", "not position-independent");
    /* Wherever the object lands, the code or the last variable is far from the rest of the process. */
    assert_refused("@filler = global [9000000000 x i8] zeroinitializer\n@stdin = external dso_local global ptr\n"
                   "@last = global i32 trunc (i64 sub (i64 ptrtoint (ptr @stdin to i64), "
                   "i64 ptrtoint (ptr @last to i64)) to i32)\n"
                   "define ptr @f() {\n  ret ptr @stdin\n}",
                   "O", "2", "'stdin' is out of the reach");
    assert_refused("", "mtriple", "nvptx64-nvidia-cuda", "not an object for this machine");
#ifdef __x86_64__
    assert_refused("", "mtriple", "aarch64-linux-gnu", "not an object for this machine");
#else
    assert_refused("", "mtriple", "x86_64-linux-gnu", "not an object for this machine");
#endif
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(relocates_data_of_each_width),
        cmocka_unit_test(protects_and_frees_its_pages),
        cmocka_unit_test(links_to_the_process),
        cmocka_unit_test(calls_through_stubs),
        cmocka_unit_test(resolves_ifuncs),
        cmocka_unit_test(runs_constructors_and_destructors_in_order),
        cmocka_unit_test(exceptions_unwind_through_it),
        cmocka_unit_test(loads_more_sections_than_a_symbol_can_name),
        cmocka_unit_test(refuses_what_it_cannot_load),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
