/* Several modules in one JIT: their order, their names, their removal and their threads. */
#include "session.h"

#include <malloc.h>
#include <pthread.h>
#include <stdlib.h>

#define RETURNS(name, number) "define i64 @" #name "(i64 %x) {\n  ret i64 " #number "\n}\n"
#define CALLS(name, callee)                                                                                            \
    "declare dso_local i64 @" #callee "(i64)\ndefine i64 @" #name "(i64 %x) {\n  %r = call i64 @" #callee              \
    "(i64 %x)\n  %s = add i64 %r, 1\n  ret i64 %s\n}\n"
#define PARITY(name, other, at_zero)                                                                                   \
    "declare i64 @" #other "(i64)\ndefine i64 @" #name "(i64 %x) {\n  %z = icmp eq i64 %x, 0\n"                        \
    "  br i1 %z, label %yes, label %no\nyes:\n  ret i64 " #at_zero "\nno:\n  %y = sub i64 %x, 1\n"                     \
    "  %r = call i64 @" #other "(i64 %y)\n  ret i64 %r\n}\n"
/* Its constructor notes the first digit, and its destructor the second. */
#define NOTES(first, second)                                                                                           \
    "declare void @note(i64)\n"                                                                                        \
    "@llvm.global_ctors = appending global [1 x {i32, ptr, ptr}] [{i32, ptr, ptr} {i32 65535, ptr @on, ptr null}]\n"   \
    "@llvm.global_dtors = appending global [1 x {i32, ptr, ptr}] [{i32, ptr, ptr} {i32 65535, ptr @off, ptr null}]\n"  \
    "define internal void @on() {\n  call void @note(i64 " #first ")\n  ret void\n}\n"                                 \
    "define internal void @off() {\n  call void @note(i64 " #second ")\n  ret void\n}\n"

static int64_t notes;

static void note(int64_t digit)
{
    notes = notes * 10 + digit;
}

static Session begin_noting(void)
{
    Session session = begin_session();
    require(&session, weft_jit_define(session.jit, "note", (void *)note));
    notes = 0;
    return session;
}

static int64_t triple(int64_t x)
{
    return 3 * x;
}

static void modules_come_in_any_order(void **state)
{
    (void)state;
    Session session = begin_session();
    add(&session, PARITY(even, odd, 1));
    void *address = &session;
    assert_fails(&session, weft_jit_lookup(session.jit, "even", &address), "test.ll refers to 'odd', which neither");
    assert_null(address);
    add(&session, PARITY(odd, even, 0));
    assert_int_equal(call(&session, "even", 10) * 10 + call(&session, "even", 7), 10);
    assert_fails(&session, weft_jit_lookup(session.jit, "puts", &address), "nothing in the JIT defines 'puts'");
    end_session(&session);
}

static void the_host_defines_names(void **state)
{
    (void)state;
    Session session = begin_session();
    int64_t first = 5, second = 6; /* The stack is far from the code. */
    const char *reader =
        "@v = external hidden global i64\ndefine i64 @read() {\n  %r = load i64, ptr @v\n  ret i64 %r\n}";
    require(&session, weft_jit_define(session.jit, "v", &first));
    require(&session, weft_jit_define(session.jit, "atol", (void *)triple));
    WeftCode *code = add(&session, reader);
    add(&session, CALLS(user, atol));
    assert_int_equal(call(&session, "read", 0), 5);
    assert_int_equal(call(&session, "user", 4), 13);
    weft_jit_remove(session.jit, code);
    require(&session, weft_jit_define(session.jit, "v", &second));
    add(&session, reader);
    assert_int_equal(call(&session, "read", 0), 6);
    assert_fails(&session, weft_jit_define(session.jit, "read", &first), "'read' is already defined, by test.ll");
    assert_fails(&session, try_adding(&session, RETURNS(new, 1) RETURNS(v, 2), &code), "already defined, by the host");
    assert_null(code);
    assert_null(symbol(&session, "new"));
    end_session(&session);
}

#define COUNTS(name)                                                                                                   \
    "@count = linkonce_odr dso_local global i64 0\ndefine i64 @" #name "(i64 %x) {\n  %old = load i64, ptr @count\n"   \
    "  %new = add i64 %old, %x\n  store i64 %new, ptr @count\n  ret i64 %new\n}\n"

static void weak_definitions_become_one(void **state)
{
    (void)state;
    Session session = begin_session();
    WeftCode *first = add(&session, COUNTS(a));
    add(&session, COUNTS(late));
    add(&session, COUNTS(b));
    assert_int_equal(call(&session, "b", 1), 1);
    assert_int_equal(call(&session, "a", 10), 11);
    weft_jit_remove(session.jit, first);
    assert_int_equal(call(&session, "late", 100), 111);
    assert_int_equal(*(int64_t *)symbol(&session, "count"), 111);

    add(&session, "define weak i64 @f(i64 %x) {\n  ret i64 1\n}\n"
                  "define i64 @g(i64 %x) {\n  %r = call i64 @f(i64 %x)\n  ret i64 %r\n}\n");
    add(&session, RETURNS(f, 2));
    assert_int_equal(call(&session, "g", 0), 2);
    end_session(&session);
}

static void removed_code_lasts_while_it_is_needed(void **state)
{
    (void)state;
    Session session = begin_noting();
    WeftCode *top = add(&session, CALLS(top, middle) NOTES(3, 4));
    WeftCode *middle = add(&session, CALLS(middle, base) NOTES(2, 5));
    WeftCode *base = add(&session, RETURNS(base, 10) NOTES(1, 6));
    weft_jit_remove(session.jit, add(&session, RETURNS(unused, 0) NOTES(9, 9)));
    assert_int_equal(call(&session, "top", 0), 12);
    void *old_base = symbol(&session, "base");
    weft_jit_remove(session.jit, base);
    weft_jit_remove(session.jit, middle);
    assert_null(symbol(&session, "base"));
    add(&session, RETURNS(base, 20));
    assert_int_equal(call(&session, "base", 0) + call(&session, "top", 0), 32);
    assert_int_equal(notes, 123);
    weft_jit_remove(session.jit, top);
    assert_int_equal(notes, 123456);
    assert_string_equal(protections(old_base), "");
    end_session(&session);
}

static void a_cycle_goes_when_all_of_it_is_removed(void **state)
{
    (void)state;
    Session session = begin_noting();
    WeftCode *even = add(&session, PARITY(even, odd, 1) NOTES(2, 5)),
             *odd = add(&session, PARITY(odd, even, 0) NOTES(1, 6));
    WeftCode *user = add(&session, CALLS(user, even) NOTES(3, 4));
    assert_int_equal(call(&session, "user", 6), 2);
    weft_jit_remove(session.jit, even);
    weft_jit_remove(session.jit, user);
    assert_int_equal(notes, 1234);
    assert_int_equal(call(&session, "odd", 5), 1);
    weft_jit_remove(session.jit, odd);
    assert_int_equal(notes, 123456);
    end_session(&session);
}

/* Against a model, in which a module lives while one that is not removed reaches it. */
static void random_graphs_are_freed_exactly(void **state)
{
    (void)state;
    enum { COUNT = 8 };
    unsigned seed = 1;
    for (int round = 0; round < 40; round++) {
        Session session = begin_session();
        WeftCode *codes[COUNT];
        void *addresses[COUNT];
        unsigned needs[COUNT], remaining = (1U << COUNT) - 1;
        char text[200];
        for (int i = 0; i < COUNT; i++) {
            int other = (i + 1 + rand_r(&seed) % (COUNT - 1)) % COUNT, next = (other + 1) % COUNT;
            bool has_two = next != i && rand_r(&seed) % 3 == 0;
            needs[i] = 1U << other | (unsigned)has_two << next;
            (void)snprintf(
                text, sizeof text,
                "@v%d = external global i8\n@v%d = external global i8\n@v%d = global [2 x ptr] [ptr @v%d, ptr @v%d]",
                other, has_two ? next : COUNT, i, other, has_two ? next : other);
            codes[i] = add(&session, text);
        }
        for (int i = 0; i < COUNT; i++)
            addresses[i] = symbol(&session, (char[]){'v', (char)('0' + i), 0});
        while (remaining) {
            int victim = rand_r(&seed) % COUNT;
            if (!(remaining >> victim & 1))
                continue;
            weft_jit_remove(session.jit, codes[victim]);
            unsigned live = remaining &= ~(1U << victim);
            for (int i = 0; i < COUNT * COUNT; i++)
                live |= live >> i % COUNT & 1 ? needs[i % COUNT] : 0;
            for (int i = 0; i < COUNT; i++) {
                if (addresses[i])
                    assert_string_equal(protections(addresses[i]), live >> i & 1 ? "rw-" : "");
                addresses[i] = live >> i & 1 ? addresses[i] : NULL; /* Something else may be mapped there later. */
            }
        }
        end_session(&session);
    }
}

static void atexit_belongs_to_the_module(void **state)
{
    (void)state;
    Session session = begin_noting();
    WeftCode *code =
        add(&session, NOTES(1, 3) "declare i32 @atexit(ptr)\n"
                                  "define internal void @last() {\n  call void @note(i64 2)\n  ret void\n}\n"
                                  "define i32 @enrol() {\n  %r = call i32 @atexit(ptr @last)\n  ret i32 %r\n}\n");
    assert_int_equal((int32_t)call(&session, "enrol", 0), 0);
    weft_jit_remove(session.jit, code);
    assert_int_equal(notes, 123);
    end_session(&session);
}

static void *bump_twice(void *function)
{
    ((int64_t(*)(int64_t))function)(1);
    return (void *)(intptr_t)((int64_t(*)(int64_t))function)(2);
}

static void each_thread_has_its_variables(void **state)
{
    (void)state;
    Session session = begin_session();
    add(&session, "@start = global i64 1000\n@flag = thread_local global i8 0\n"
                  "@pair = thread_local(localexec) global {i64, ptr} {i64 40, ptr @start}, align 256\n");
    add(&session,
        "@pair = external thread_local global {i64, ptr}\n@own = internal thread_local global i64 0\n"
        "define i64 @bump(i64 %x) {\n  %a = load i64, ptr @pair\n  %b = add i64 %a, %x\n  store i64 %b, ptr @pair\n"
        "  %p = load ptr, ptr getelementptr (i8, ptr @pair, i64 8)\n  %s = load i64, ptr %p\n"
        "  %o = load i64, ptr @own\n  %n = add i64 %o, 100\n  store i64 %n, ptr @own\n"
        "  %t = add i64 %b, %s\n  %r = add i64 %t, %n\n  ret i64 %r\n}\n"
        "define ptr @where() {\n  ret ptr @pair\n}\n");
    assert_int_equal(call(&session, "bump", 5), 1145);
    assert_int_equal(call(&session, "where", 0) % 256, 0);
    for (int i = 0; i < 2; i++) {
        pthread_t thread;
        void *result;
        assert_int_equal(pthread_create(&thread, NULL, bump_twice, symbol(&session, "bump")), 0);
        pthread_join(thread, &result);
        assert_int_equal((intptr_t)result, 1243);
    }
    assert_int_equal(call(&session, "bump", 5), 1250);
    add(&session, "@pair = external global i64\n@mistaken = global ptr @pair");
    assert_null(symbol(&session, "mistaken"));
    end_session(&session);
}

typedef struct Pool {
    _Alignas(4096) char bytes[4096];
    size_t used;
    char sections[64];
} Pool;

static void *allocate(void *user, const char *section, size_t size, size_t alignment)
{
    Pool *pool = user;
    size_t start = (pool->used + alignment - 1) / alignment * alignment, length = strlen(pool->sections);
    if (start + size > sizeof pool->bytes)
        return NULL;
    (void)snprintf(pool->sections + length, sizeof pool->sections - length, "%s", section);
    pool->used = start + size;
    return pool->bytes + start;
}

static void the_host_may_place_code(void **state)
{
    (void)state;
    static Pool pool;
    Session session = begin_session();
    weft_jit_set_allocator(session.jit, allocate, &pool);
    add(&session, "@k = constant i64 7\n@v = global i64 0\ndefine ptr @f() {\n  ret ptr @v\n}");
    assert_int_equal(pool.used, 0);
    assert_ptr_equal(symbol(&session, "f"), pool.bytes);
    assert_string_equal(pool.sections, ".text.rodata.data");
    assert_int_equal(*(int64_t *)symbol(&session, "k"), 7);
    pool.sections[0] = 0;
    add(&session, CALLS(user, atol));
    assert_non_null(symbol(&session, "user"));
    assert_string_equal(pool.sections, ".text.got");
    add(&session, "@large = global [5000 x i8] zeroinitializer");
    assert_int_equal(weft_jit_lookup(session.jit, "large", NULL), WEFT_OUT_OF_MEMORY);
    assert_fails(&session, try_adding(&session, NOTES(1, 2), NULL), "cannot have constructors");
    end_session(&session);
}

static void stored_objects_load_unless_damaged(void **state)
{
    (void)state;
    Session session = begin_session();
    const char *source = CALLS(user, labs);
    WeftModule *module;
    const void *bytes;
    size_t size;
    require(&session, weft_set_option(session.context, "jit", NULL));
    require(&session, weft_module_read(session.context, "test.ll", source, strlen(source), &module));
    require(&session, weft_module_emit(module, WEFT_OBJECT, &bytes, &size));
    unsigned char *copy = malloc(size);
    size_t refused = 0;
    for (size_t i = 0; i < size; i++) {
        WeftCode *code;
        assert_int_not_equal(weft_jit_add_object(session.jit, bytes, i, NULL), WEFT_OK);
        ((unsigned char *)memcpy(copy, bytes, size))[i] ^= 0xa0;
        refused += weft_jit_add_object(session.jit, copy, size, &code) != WEFT_OK;
        weft_jit_remove(session.jit, code);
    }
    assert_true(refused > 100);
    require(&session, weft_jit_add_object(session.jit, bytes, size, NULL));
    assert_fails(&session, weft_jit_add(session.jit, module, NULL), "spent");
    weft_module_destroy(module);
    assert_int_equal(call(&session, "user", -4), 5);
    assert_fails(&session, try_adding(&session, "target triple = \"hexagon-unknown-linux-musl\"", NULL), "hexagon");
    free(copy);
    end_session(&session);
}

static size_t count_mappings(void)
{
    FILE *maps = fopen("/proc/self/maps", "r");
    size_t count = 0;
    for (char letters[4]; fscanf(maps, "%*s %3s%*[^\n]", letters) == 1; count++)
        assert_string_not_equal(letters, "rwx");
    (void)fclose(maps);
    return count;
}

/* Each has a name of its own. Returns the number of wrong results. */
static void *add_and_remove(const Session *session, int first, int count)
{
    intptr_t wrong = 0;
    for (int i = first; i < first + count; i++) {
        char text[600], name[20];
        WeftCode *code;
        (void)snprintf(name, sizeof name, "f%d", i);
        (void)snprintf(
            text, sizeof text,
            "@t = thread_local global i64 %d\ndefine i64 @%s(i64 %%n) {\nentry:\n  br label %%loop\nloop:\n"
            "  %%i = phi i64 [0, %%entry], [%%j, %%loop]\n  %%a = load i64, ptr @t\n  %%b = xor i64 %%a, %%i\n"
            "  store i64 %%b, ptr @t\n  %%j = add i64 %%i, 1\n  %%c = icmp ult i64 %%j, %%n\n"
            "  br i1 %%c, label %%loop, label %%end\nend:\n  ret i64 %%b\n}\n",
            i, name);
        int64_t (*function)(int64_t) =
            try_adding(session, text, &code) ? NULL : (int64_t(*)(int64_t))symbol(session, name);
        wrong += !function || function(101) != (i ^ 100);
        weft_jit_remove(session->jit, function ? code : NULL);
    }
    return (void *)wrong;
}

/* bench/jit does the same 100,000 times. */
static void memory_stays_flat(void **state)
{
    (void)state;
    Session session = begin_session();
    assert_null(add_and_remove(&session, 0, 100));
    size_t mappings = count_mappings(), bytes = mallinfo2().uordblks;
    assert_null(add_and_remove(&session, 100, 1500));
    assert_true(mallinfo2().uordblks < bytes + 16384);
    assert_true(count_mappings() < mappings + 100); /* A sanitizer maps more as it goes. */
    end_session(&session);
}

static void *work_alone(void *unused)
{
    (void)unused;
    Session session = begin_session();
    void *wrong = add_and_remove(&session, 0, 40);
    end_session(&session);
    return wrong;
}

static void eight_threads_have_a_context_each(void **state)
{
    (void)state;
    pthread_t threads[8];
    for (int i = 0; i < 8; i++)
        assert_int_equal(pthread_create(&threads[i], NULL, work_alone, NULL), 0);
    for (int i = 0; i < 8; i++) {
        void *wrong;
        pthread_join(threads[i], &wrong);
        assert_null(wrong);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(modules_come_in_any_order),
        cmocka_unit_test(the_host_defines_names),
        cmocka_unit_test(weak_definitions_become_one),
        cmocka_unit_test(removed_code_lasts_while_it_is_needed),
        cmocka_unit_test(a_cycle_goes_when_all_of_it_is_removed),
        cmocka_unit_test(random_graphs_are_freed_exactly),
        cmocka_unit_test(atexit_belongs_to_the_module),
        cmocka_unit_test(each_thread_has_its_variables),
        cmocka_unit_test(the_host_may_place_code),
        cmocka_unit_test(stored_objects_load_unless_damaged),
        cmocka_unit_test(memory_stays_flat),
        cmocka_unit_test(eight_threads_have_a_context_each),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
