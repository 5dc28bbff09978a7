/* What hosts do to the library: run for long, call it from its own code, change the thread's modes, and pass null. */
#include "session.h"

#include <fenv.h>
#include <malloc.h>
#include <pthread.h>
#include <stdlib.h>

#define STRUCTOR(list, function)                                                                                       \
    "@llvm.global_" #list " = appending global [1 x {i32, ptr, ptr}] [{i32, ptr, ptr} {i32 65535, ptr @" #function     \
    ", ptr null}]\n"
/* Calls the host's `hook`, and then `inner` of another module. */
#define HOOKED(list)                                                                                                   \
    STRUCTOR(list, run)                                                                                                \
    "declare void @hook()\ndeclare i64 @inner()\ndefine void @run() {\n  call void @hook()\n"                          \
    "  call i64 @inner()\n  ret void\n}\n"
#define INNER "define i64 @inner() {\n  ret i64 1\n}\n"
/* The variable is 7 once the constructor has run. */
#define LATE                                                                                                           \
    STRUCTOR(ctors, set)                                                                                               \
    "@late = global i64 0\ndefine internal void @set() {\n  %a = load volatile i64, ptr @late\n"                       \
    "  %b = add i64 %a, 7\n  store i64 %b, ptr @late\n  ret void\n}\n"

static Session hooked;
static WeftCode *victims[2];
static int64_t seen;

static void begin_hooked(void (*hook)(void))
{
    hooked = begin_session();
    require(&hooked, weft_jit_define(hooked.jit, "hook", (void *)hook));
    victims[0] = victims[1] = NULL;
    seen = 0;
}

static void read_late(void)
{
    seen = *(int64_t *)symbol(&hooked, "late");
}

static void a_lookup_from_a_constructor_gives_constructed_code(void **state)
{
    (void)state;
    begin_hooked(read_late);
    add(&hooked, INNER);
    add(&hooked, HOOKED(ctors));
    add(&hooked, LATE);
    require(&hooked, weft_jit_lookup(hooked.jit, NULL, NULL));
    assert_int_equal(seen, 7);
    assert_int_equal(*(int64_t *)symbol(&hooked, "late"), 7);
    end_session(&hooked);
}

static void remove_victims(void)
{
    weft_jit_remove(hooked.jit, victims[0]);
    weft_jit_remove(hooked.jit, victims[1]);
    seen = symbol(&hooked, "inner") ? -1 : 1;
}

static void constructors_and_destructors_may_remove_code(void **state)
{
    (void)state;
    begin_hooked(remove_victims);
    victims[0] = add(&hooked, INNER);
    victims[1] = add(&hooked, HOOKED(ctors));
    add(&hooked, LATE);
    void *inner = symbol(&hooked, "inner");
    require(&hooked, weft_jit_lookup(hooked.jit, NULL, NULL));
    assert_int_equal(seen, 1);
    assert_string_equal(protections(inner), "");
    assert_int_equal(*(int64_t *)symbol(&hooked, "late"), 7);
    end_session(&hooked);

    for (int destroys = 0; destroys < 2; destroys++) {
        begin_hooked(remove_victims);
        victims[0] = add(&hooked, INNER);
        WeftCode *owner = add(&hooked, HOOKED(dtors));
        assert_non_null(symbol(&hooked, "run"));
        inner = symbol(&hooked, "inner");
        if (!destroys) {
            weft_jit_remove(hooked.jit, owner);
            assert_string_equal(protections(inner), "");
        }
        end_session(&hooked);
        assert_int_equal(seen, 1);
    }
}

static void a_destructor_may_link_code_while_the_jit_ends(void **state)
{
    (void)state;
    begin_hooked(read_late);
    add(&hooked, INNER);
    add(&hooked, LATE);
    add(&hooked, HOOKED(dtors));
    void *run = symbol(&hooked, "run"), *inner = symbol(&hooked, "inner");
    end_session(&hooked);
    assert_int_equal(seen, 7);
    assert_string_equal(protections(run), "");
    assert_string_equal(protections(inner), "");
}

/* As C++ modules do, with the inline functions of their headers. */
static void modules_that_share_a_name_do_not_keep_each_other(void **state)
{
    (void)state;
    enum { COUNT = 20 };
    Session session = begin_session();
    WeftCode *earlier = NULL;
    void *earlier_address = NULL;
    for (int i = 0; i < COUNT; i++) {
        char text[100], name[10];
        (void)snprintf(name, sizeof name, "v%d", i);
        (void)snprintf(text, sizeof text, "@count = linkonce_odr global i64 0\n@%s = global ptr @count", name);
        WeftCode *code = add(&session, text);
        int64_t **address = (int64_t **)symbol(&session, name);
        weft_jit_remove(session.jit, earlier);
        assert_int_equal((**address)++, i);
        assert_string_equal(protections(earlier_address), i == 1 ? "rw-" : ""); /* The first has the variable. */
        earlier = code;
        earlier_address = (void *)address;
    }
    end_session(&session);
}

static void a_common_variable_is_never_too_small(void **state)
{
    (void)state;
    Session session = begin_session();
    add(&session, "@table = common global [10 x i8] zeroinitializer");
    add(&session, "@table = common global [5 x i8] zeroinitializer\n@less = global ptr @table");
    add(&session, "@table = common global [9000 x i8] zeroinitializer\n@more = global ptr @table");
    assert_non_null(symbol(&session, "less"));
    assert_fails(&session, weft_jit_lookup(session.jit, "more", NULL), "9000 bytes");
    end_session(&session);
}

static int64_t (*swap_own)(int64_t);

static void read_own(void *unused)
{
    (void)unused;
    seen = swap_own(0);
}

static void *write_own(void *key)
{
    swap_own(42);
    pthread_setspecific(*(pthread_key_t *)key, key);
    return NULL;
}

static void thread_variables_outlast_the_destructors_of_keys(void **state)
{
    (void)state;
    Session session = begin_session();
    add(&session, "@own = thread_local global i64 1\ndefine i64 @swap(i64 %x) {\n  %old = load i64, ptr @own\n"
                  "  store i64 %x, ptr @own\n  ret i64 %old\n}\n");
    swap_own = (int64_t(*)(int64_t))symbol(&session, "swap");
    pthread_key_t key;
    pthread_t thread;
    assert_int_equal(pthread_key_create(&key, read_own), 0);
    assert_int_equal(pthread_create(&thread, NULL, write_own, &key), 0);
    pthread_join(thread, NULL);
    assert_int_equal(seen, 42);
    pthread_key_delete(key);
    end_session(&session);
}

static void results_do_not_follow_the_rounding_mode(void **state)
{
    (void)state;
    Session session = begin_session();
    assert_int_equal(fesetround(FE_DOWNWARD), 0);
    (void)feclearexcept(FE_ALL_EXCEPT);
    add(&session, "@read = global double 0.1\n"
                  "define i64 @folded() {\n  %q = fdiv double 1.0, 10.0\n  %r = bitcast double %q to i64\n"
                  "  ret i64 %r\n}\n");
    WeftBuilder *builder = weft_builder_create(session.context, NULL);
    weft_set_initializer(builder, weft_add_variable(builder, "built", WEFT_FLOAT),
                         weft_const_float(builder, WEFT_FLOAT, 0x1.999999999999ap-4));
    WeftModule *module;
    require(&session, weft_builder_finish(builder, &module));
    require(&session, weft_jit_add(session.jit, module, NULL));
    weft_module_destroy(module);
    int mode = fegetround(), flags = fetestexcept(FE_ALL_EXCEPT);
    assert_int_equal(fesetround(FE_TONEAREST), 0);
    assert_int_equal(*(uint64_t *)symbol(&session, "read"), 0x3fb999999999999a);
    assert_int_equal(call(&session, "folded", 0), 0x3fb999999999999a);
    assert_int_equal(*(uint32_t *)symbol(&session, "built"), 0x3dcccccd);
    assert_int_equal(mode, FE_DOWNWARD);
    assert_int_equal(flags, 0);
    end_session(&session);
}

static WeftModule *preprocessed(const Session *session)
{
    WeftModule *module;
    require(session, weft_module_read(session->context, "a.hlsl", "A B", 3, &module));
    return module;
}

static void assert_emits(const Session *session, WeftModule *module, const char *expected)
{
    const void *bytes;
    size_t size;
    require(session, weft_module_emit(module, WEFT_LLVM_TEXT, &bytes, &size));
    char *text = strndup(bytes, size);
    if (!strstr(text, expected))
        fail_msg("expected \"%s\" in %s", expected, text);
    free(text);
    weft_module_destroy(module);
}

static void options_may_be_set_for_each_module(void **state)
{
    (void)state;
    Session session = begin_session();
    const char *source = "define void @f() {\n  ret void\n}\n@kept = global i8 0\n@other = global i8 1";
    WeftModule *early;
    require(&session, weft_set_option(session.context, "passes", "internalize"));
    require(&session, weft_set_option(session.context, "internalize-public-api-list", "kept"));
    require(&session, weft_module_read(session.context, "a.ll", source, strlen(source), &early));
    require(&session, weft_set_option(session.context, "include-path", "here"));
    size_t bytes = mallinfo2().uordblks;
    for (int i = 0; i < 3000; i++) {
        char text[40];
        (void)snprintf(text, sizeof text, "A=%d", i);
        require(&session, weft_set_option(session.context, "entry", text) ||
                              weft_set_option(session.context, "internalize-public-api-list", "other,f") ||
                              weft_set_option(session.context, "passes", "sroa,instcombine") ||
                              weft_set_option(session.context, "define", "") ||
                              weft_set_option(session.context, "define", text));
    }
    assert_true(mallinfo2().uordblks < bytes + 32768);
    require(&session, weft_module_optimize(early));
    assert_emits(&session, early, "@kept = global i8 0, align 1\n@other = internal global");
    require(&session, weft_set_option(session.context, "preprocess-only", NULL));
    assert_emits(&session, preprocessed(&session), "2999 B");
    require(&session, weft_set_option(session.context, "define", ""));
    assert_emits(&session, preprocessed(&session), "A B");
    end_session(&session);
}

static void null_is_a_status(void **state)
{
    (void)state;
    Session session = begin_session();
    WeftModule *module;
    const void *bytes;
    size_t size;
    assert_fails(&session, weft_set_option(session.context, NULL, "1"), "needs a name");
    assert_fails(&session, weft_module_read(session.context, "a.ll", NULL, 1, &module), "null");
    assert_int_equal(weft_module_link(module, "b.ll", "", 0, WEFT_LINK_ALL), WEFT_BAD_CALL);
    assert_int_equal(weft_module_optimize(module), WEFT_BAD_CALL);
    assert_int_equal(weft_module_emit(module, WEFT_OBJECT, &bytes, &size), WEFT_BAD_CALL);
    assert_int_equal(weft_module_bind(module, "u0", NULL, 0), WEFT_BAD_CALL);
    assert_int_equal(weft_module_dispatch(module, 1, 1, 1), WEFT_BAD_CALL);
    assert_int_equal(weft_jit_add(session.jit, module, NULL), WEFT_BAD_CALL);
    assert_fails(&session, WEFT_BAD_CALL, "the bytes are null"); /* The first cause is kept. */
    assert_int_equal(weft_jit_add_object(session.jit, NULL, 100, NULL), WEFT_BAD_CALL);
    assert_int_equal(weft_jit_lookup(NULL, "f", NULL), WEFT_OUT_OF_MEMORY);
    require(&session, weft_module_read(session.context, NULL, NULL, 0, &module));
    require(&session, weft_module_link(module, NULL, NULL, 0, WEFT_LINK_ALL));
    assert_fails(&session, weft_module_bind(module, NULL, NULL, 0), "description");
    weft_module_destroy(module);
    end_session(&session);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_lookup_from_a_constructor_gives_constructed_code),
        cmocka_unit_test(constructors_and_destructors_may_remove_code),
        cmocka_unit_test(a_destructor_may_link_code_while_the_jit_ends),
        cmocka_unit_test(modules_that_share_a_name_do_not_keep_each_other),
        cmocka_unit_test(a_common_variable_is_never_too_small),
        cmocka_unit_test(thread_variables_outlast_the_destructors_of_keys),
        cmocka_unit_test(results_do_not_follow_the_rounding_mode),
        cmocka_unit_test(options_may_be_set_for_each_module),
        cmocka_unit_test(null_is_a_status),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
