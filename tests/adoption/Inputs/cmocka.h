/* As much of cmocka as the JIT's tests use, for a cross build: Debian has no cross package of it. */
#pragma once
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct CMUnitTest {
    const char *name;
    void (*test)(void **);
    int (*set_up)(void **), (*tear_down)(void **);
};

#define cmocka_unit_test_setup_teardown(test, set_up, tear_down) ((struct CMUnitTest){#test, test, set_up, tear_down})
#define cmocka_unit_test(test) cmocka_unit_test_setup_teardown(test, NULL, NULL)
#define cmocka_run_group_tests(tests, set_up, tear_down) run_tests(tests, sizeof(tests) / sizeof(tests)[0])

#define fail_msg(...) ((void)fprintf(stderr, __VA_ARGS__), exit(1))
#define assert_true(holds) ((holds) ? (void)0 : fail_msg("%s:%d: not true: %s\n", __FILE__, __LINE__, #holds))
#define assert_null(pointer) assert_true(!(pointer))
#define assert_non_null(pointer) assert_true(pointer)
#define assert_int_equal(left, right) assert_true((uintmax_t)(left) == (uintmax_t)(right))
#define assert_int_not_equal(left, right) assert_true((uintmax_t)(left) != (uintmax_t)(right))
#define assert_in_range(value, least, most) assert_true((value) >= (least) && (value) <= (most))
#define assert_ptr_equal(left, right) assert_true((const void *)(left) == (const void *)(right))
#define assert_string_equal(left, right) assert_true(strcmp(left, right) == 0)
#define assert_string_not_equal(left, right) assert_true(strcmp(left, right) != 0)

static inline int run_tests(const struct CMUnitTest *tests, size_t count)
{
    for (const struct CMUnitTest *test = tests; test < tests + count; test++) {
        assert_true(!test->set_up || !test->set_up(NULL));
        test->test(NULL);
        assert_true(!test->tear_down || !test->tear_down(NULL));
        printf("passed: %s\n", test->name);
    }
    return 0;
}
