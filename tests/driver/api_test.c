/* The public API, as a program that embeds weft uses it. */
#include "weft/weft.h"

#include <pthread.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

static const char source[] = "target triple = \"x86_64-linux\"\n"
                             "define i32 @three() {\n  %sum = add i32 1, 2\n  ret i32 %sum\n}";

static void assert_emits_text(WeftModule *module, const char *part)
{
    const void *bytes;
    size_t size;
    assert_int_equal(weft_module_emit(module, WEFT_LLVM_TEXT, &bytes, &size), WEFT_OK);
    char *text = strndup(bytes, size);
    assert_non_null(strstr(text, part));
    free(text);
}

static void keeps_nothing_of_the_input_and_is_spent_by_code(void **state)
{
    (void)state;
    WeftContext *context = weft_context_create();
    WeftModule *module;
    char *unterminated = memcpy(malloc(sizeof source - 1), source, sizeof source - 1);
    assert_int_equal(weft_module_read(context, "three.ll", unterminated, sizeof source - 1, &module), WEFT_OK);
    free(unterminated);
    assert_emits_text(module, "add i32 1, 2");
    assert_int_equal(weft_module_optimize(module), WEFT_OK);
    assert_emits_text(module, "ret i32 3");

    const void *bytes;
    size_t size;
    assert_int_equal(weft_module_emit(module, WEFT_OBJECT, &bytes, &size), WEFT_OK);
    assert_memory_equal(bytes, "\177ELF", 4);
    assert_string_equal(weft_error(context), "");
    assert_int_equal(weft_module_optimize(module), WEFT_BAD_CALL);
    assert_non_null(strstr(weft_error(context), "spent"));
    weft_module_destroy(module);
    weft_context_destroy(context);
}

static void goes_on_after_failures(void **state)
{
    (void)state;
    WeftContext *context = weft_context_create();
    WeftModule *module;
    assert_int_equal(weft_set_option(context, "O", "9"), WEFT_BAD_CALL);
    assert_int_equal(weft_module_read(context, "cut.ll", source, sizeof source - 2, &module), WEFT_BAD_INPUT);
    assert_null(module);
    assert_memory_equal(weft_error(context), "cut.ll:5:1: error: ", 19);
    assert_int_equal(weft_module_read(context, "three.ll", source, sizeof source - 1, &module), WEFT_OK);
    weft_module_destroy(module);
    weft_context_destroy(context);
}

static void links_before_optimizing_only(void **state)
{
    (void)state;
    static const char user[] = "target triple = \"x86_64-linux\"\ndeclare i32 @three()\n"
                               "define i32 @user() {\n  %result = call i32 @three()\n  ret i32 %result\n}";
    WeftContext *context = weft_context_create();
    WeftModule *module;
    assert_int_equal(weft_module_read(context, "user.ll", user, sizeof user - 1, &module), WEFT_OK);
    assert_int_equal(weft_module_link(module, "three.ll", source, sizeof source - 1, WEFT_LINK_NEEDED), WEFT_OK);
    assert_emits_text(module, "define internal i32 @three()");
    assert_int_equal(weft_module_optimize(module), WEFT_OK);
    assert_emits_text(module, "ret i32 3");
    assert_int_equal(weft_module_link(module, "three.ll", source, sizeof source - 1, WEFT_LINK_NEEDED), WEFT_BAD_CALL);
    weft_module_destroy(module);
    weft_context_destroy(context);
}

static void links_bitcode_that_it_has_written(void **state)
{
    (void)state;
    static const char user[] = "target triple = \"x86_64-linux\"\n@user = global ptr @three\ndeclare i32 @three()";
    WeftContext *context = weft_context_create();
    WeftModule *three, *module;
    const void *bytes;
    size_t size;
    assert_int_equal(weft_module_read(context, "three.ll", source, sizeof source - 1, &three), WEFT_OK);
    assert_int_equal(weft_module_emit(three, WEFT_LLVM_BITCODE, &bytes, &size), WEFT_OK);
    assert_int_equal(weft_module_read(context, "user.ll", user, sizeof user - 1, &module), WEFT_OK);
    assert_int_equal(weft_module_link(module, "three.bc", bytes, size, WEFT_LINK_ALL), WEFT_OK);
    assert_emits_text(module, "define i32 @three()");
    assert_int_equal(weft_module_link(module, "again.bc", bytes, size, WEFT_LINK_ALL), WEFT_BAD_INPUT);
    assert_string_equal(weft_error(context), "again.bc: error: '@three' is already defined in three.bc\n");
    assert_emits_text(three, "%sum = add i32 1, 2");
    assert_int_equal(weft_module_link(three, "user.ll", user, sizeof user - 1, (WeftLinking)2), WEFT_BAD_CALL);
    weft_module_destroy(three);
    weft_module_destroy(module);
    weft_context_destroy(context);
}

static void options_apply_to_later_modules_only(void **state)
{
    (void)state;
    WeftContext *context = weft_context_create();
    WeftModule *before, *after;
    assert_int_equal(weft_module_read(context, "before.ll", source, sizeof source - 1, &before), WEFT_OK);
    assert_int_equal(weft_set_option(context, "O", "0"), WEFT_OK);
    assert_int_equal(weft_module_read(context, "after.ll", source, sizeof source - 1, &after), WEFT_OK);
    assert_int_equal(weft_module_optimize(before), WEFT_OK);
    assert_int_equal(weft_module_optimize(after), WEFT_OK);
    assert_emits_text(before, "ret i32 3");
    assert_emits_text(after, "add i32 1, 2");
    weft_module_destroy(before);
    weft_module_destroy(after);
    weft_context_destroy(context);
}

/* Adds up the sizes of the objects. */
static void *compile_repeatedly(void *total)
{
    WeftContext *context = weft_context_create();
    for (int i = 0; i < 50; i++) {
        WeftModule *module;
        const void *bytes;
        size_t size;
        if (!weft_module_read(context, "three.ll", source, sizeof source - 1, &module) &&
            !weft_module_optimize(module) && !weft_module_emit(module, WEFT_OBJECT, &bytes, &size))
            *(size_t *)total += size;
        weft_module_destroy(module);
    }
    weft_context_destroy(context);
    return NULL;
}

static void contexts_work_side_by_side(void **state)
{
    (void)state;
    size_t own = 0, other = 0;
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, compile_repeatedly, &other), 0);
    compile_repeatedly(&own);
    pthread_join(thread, NULL);
    assert_true(own > 0);
    assert_int_equal(own, other);
}

static void keeps_remarks_on_request(void **state)
{
    (void)state;
    static const char loop[] = "target triple = \"x86_64-linux\"\ndefine void @spin(ptr %p) {\n  br label %again\n"
                               "again:\n  store volatile i8 0, ptr %p\n  br label %again\n}";
    static const char start[] = "--- !Analysis\nPass:            loop-vectorize\n";
    WeftContext *context = weft_context_create();
    for (int keeps = 0; keeps < 2; keeps++) {
        WeftModule *module;
        const void *bytes;
        size_t size;
        assert_int_equal(weft_set_option(context, "keep-remarks", keeps ? "true" : "false"), WEFT_OK);
        assert_int_equal(weft_module_read(context, "spin.ll", loop, sizeof loop - 1, &module), WEFT_OK);
        assert_int_equal(weft_module_optimize(module), WEFT_OK);
        assert_int_equal(weft_module_emit(module, WEFT_OBJECT, &bytes, &size), WEFT_OK);
        const char *remarks = weft_module_remarks(module, &size);
        assert_true(keeps ? size > sizeof start && memcmp(remarks, start, sizeof start - 1) == 0 : size == 0);
        weft_module_destroy(module);
    }
    weft_context_destroy(context);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(keeps_nothing_of_the_input_and_is_spent_by_code),
        cmocka_unit_test(goes_on_after_failures),
        cmocka_unit_test(links_before_optimizing_only),
        cmocka_unit_test(links_bitcode_that_it_has_written),
        cmocka_unit_test(options_apply_to_later_modules_only),
        cmocka_unit_test(keeps_remarks_on_request),
        cmocka_unit_test(contexts_work_side_by_side),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
