/* The linker sends the library's calls here (--wrap), which also works under a sanitizer. The arenas are the real ones,
 * built so that each of their allocations is a call of malloc. */
#define CHUNK_FOR_EACH_ALLOCATION 1
#include "base/arena.c" /* NOLINT(bugprone-suspicious-include) */

#include "heap.h"

#include <errno.h>
#include <pthread.h>
#include <regex.h>
#include <stdatomic.h>
#include <sys/mman.h>

static Shortage plan;
static atomic_long requests, held;

void heap_plan(Shortage shortage)
{
    plan = shortage;
    requests = 0;
}

long heap_requests(void)
{
    return requests;
}

bool heap_has_refused(void)
{
    return plan.first && requests >= plan.first;
}

long heap_held(void)
{
    return held;
}

static bool grants(bool is_rare)
{
    if (plan.is_rare && !is_rare)
        return !(plan.lasts && heap_has_refused());
    long number = ++requests;
    bool fails = plan.first && (plan.lasts ? number >= plan.first : number == plan.first);
    if (fails)
        errno = ENOMEM;
    return !fails;
}

static void *hold(void *block)
{
    held += block != NULL;
    return block;
}

#define WRAP(Result, name, ...)                                                                                        \
    Result __real_##name(__VA_ARGS__);                                                                                 \
    Result __wrap_##name(__VA_ARGS__);                                                                                 \
    Result __wrap_##name(__VA_ARGS__)

WRAP(void *, malloc, size_t size)
{
    return grants(false) ? hold(__real_malloc(size)) : NULL;
}

WRAP(void *, calloc, size_t count, size_t size)
{
    return grants(true) ? hold(__real_calloc(count, size)) : NULL;
}

WRAP(char *, strndup, const char *text, size_t length)
{
    return grants(true) ? hold(__real_strndup(text, length)) : NULL;
}

WRAP(void, free, void *block)
{
    held -= block != NULL;
    __real_free(block);
}

WRAP(void *, mmap, void *place, size_t size, int protection, int flags, int file, off_t offset)
{
    return grants(true) ? hold(__real_mmap(place, size, protection, flags, file, offset)) : MAP_FAILED;
}

WRAP(int, munmap, void *place, size_t size)
{
    held--;
    return __real_munmap(place, size);
}

WRAP(int, mprotect, void *place, size_t size, int protection)
{
    return grants(true) ? __real_mprotect(place, size, protection) : -1;
}

WRAP(int, pthread_create, pthread_t *thread, const pthread_attr_t *attributes, void *(*run)(void *), void *argument)
{
    return grants(true) ? __real_pthread_create(thread, attributes, run, argument) : EAGAIN;
}

WRAP(int, regcomp, regex_t *compiled, const char *pattern, int flags)
{
    int error = grants(false) ? __real_regcomp(compiled, pattern, flags) : REG_ESPACE;
    held += !error;
    return error;
}

WRAP(void, regfree, regex_t *compiled)
{
    held--;
    __real_regfree(compiled);
}
