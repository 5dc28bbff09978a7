/* Fails the library's allocations, one at a time. The call must say so, nothing may leak, and the context must then give
 * the bytes of an undisturbed run. By default it takes a sample of the arenas' allocations, and all of the others.
 *
 *     faults_allocation_test [SAMPLES_PER_JOB | all]
 */
#include "support/heap.h"
#include "support/jobs.h"

#include <limits.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

static long samples = 50;
static Shortage shortage;
static long error_count;

#define REQUIRE(condition, run)                                                                                        \
    if (!(condition))                                                                                                  \
    fail_msg("%s, at request %ld (rare %d, lasting %d): %s\n%s", (run)->job->name, shortage.first, shortage.is_rare,   \
             shortage.lasts, #condition, weft_error((run)->context))

bool may_repeat(const Run *run, WeftStatus status)
{
    if (!status)
        return false;
    REQUIRE(status == WEFT_OUT_OF_MEMORY && heap_has_refused(), run);
    REQUIRE(strstr(weft_error(run->context), "error: out of memory\n"), run);
    heap_plan((Shortage){0});
    error_count++;
    return true;
}

/* Returns the digest. */
static uint64_t carry_out(const Job *job, Shortage planned, long *requests)
{
    long held = heap_held();
    heap_plan(shortage = planned);
    Run run = {.job = job};
    do
        run.context = weft_context_create();
    while (may_repeat(&run, run.context ? WEFT_OK : WEFT_OUT_OF_MEMORY));
    attach_callbacks(&run);
    for (const char *const *option = job->options; *option; option += 2) {
        while (may_repeat(&run, weft_set_option(run.context, option[0], option[1])))
            continue;
    }
    do
        run.digest = 0;
    while (may_repeat(&run, job->work(&run)));
    *requests = heap_requests();
    weft_context_destroy(run.context);
    run.context = NULL;
    REQUIRE(heap_held() == held, &run);
    return run.digest;
}

static void sweep(const Job *job, bool is_rare)
{
    long count, ignored;
    uint64_t expected = carry_out(job, (Shortage){.is_rare = is_rare}, &count);
    long step = is_rare ? 1 : count / samples + 1, trials = 0;
    error_count = 0;
    for (long number = 1 + step / 2; number <= count; number += step, trials++) {
        for (int lasts = 0; lasts <= (trials % 8 == 7); lasts++) {
            uint64_t digest = carry_out(job, (Shortage){number, lasts, is_rare}, &ignored);
            REQUIRE(digest == expected, &(Run){.job = job});
        }
    }
    /* The library does without a few things, such as a second thread. */
    assert_true(error_count > (is_rare ? 1 : trials / 2));
    if (!is_rare)
        print_message("%ld of %ld allocations\n", trials, count);
}

static void survives(void **job)
{
    sweep(*job, true);
    sweep(*job, false);
}

int main(int count, char **arguments)
{
    if (count > 1)
        samples = strtol(arguments[1], NULL, 10) > 0 ? strtol(arguments[1], NULL, 10) : LONG_MAX;
    struct CMUnitTest tests[job_count];
    for (size_t i = 0; i < job_count; i++)
        tests[i] = (struct CMUnitTest){jobs[i].name, survives, .initial_state = (void *)&jobs[i]};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
