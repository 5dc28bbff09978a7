/* jit/thread_destructors.c: keeps a list for each thread, and asks the C library for one call at the thread's end. */
#include "jit/thread_destructors.h"

#include "jit/process.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/queue.h>

typedef struct Destructor {
    void (*function)(void *);
    void *object;
    uint64_t handle;
    struct Destructor *earlier;
} Destructor;

typedef struct Thread {
    Destructor *latest;
    LIST_ENTRY(Thread) among_threads;
} Thread;

static const char registrar_name[] = "__cxa_thread_atexit_impl";

/* They stand in for the C library's own lists, and so belong to the process. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static LIST_HEAD(, Thread) threads;
static _Thread_local Thread *this_thread;

bool thread_destructors_replace(const char *name)
{
    return (!strcmp(name, "__cxa_thread_atexit") || !strcmp(name, registrar_name)) && process_symbol(registrar_name);
}

/* Steps to the next with this handle, or to the null at the end. */
static Destructor **find(Destructor **link, uint64_t handle)
{
    while (*link && (*link)->handle != handle)
        link = &(*link)->earlier;
    return link;
}

/* With no handle, any. A destructor may add others. */
static bool run_latest(const uint64_t *handle)
{
    pthread_mutex_lock(&lock);
    Destructor **link = handle ? find(&this_thread->latest, *handle) : &this_thread->latest, *found = *link;
    if (found)
        *link = found->earlier;
    pthread_mutex_unlock(&lock);
    if (!found)
        return false;
    found->function(found->object);
    free(found);
    return true;
}

static void end_thread(void *unused)
{
    (void)unused;
    while (run_latest(NULL))
        continue;
    pthread_mutex_lock(&lock);
    LIST_REMOVE(this_thread, among_threads);
    pthread_mutex_unlock(&lock);
    free(this_thread);
    this_thread = NULL;
}

static bool begin_thread(void)
{
    typedef int Registrar(void (*destructor)(void *), void *object, void *within_library);
    this_thread = calloc(1, sizeof *this_thread);
    if (!this_thread || ((Registrar *)process_symbol(registrar_name))(end_thread, NULL, &threads)) {
        free(this_thread);
        this_thread = NULL;
        return false;
    }
    pthread_mutex_lock(&lock);
    LIST_INSERT_HEAD(&threads, this_thread, among_threads);
    pthread_mutex_unlock(&lock);
    return true;
}

int thread_destructors_add(void (*destructor)(void *), void *object, void *handle)
{
    Destructor *added = this_thread || begin_thread() ? malloc(sizeof *added) : NULL;
    if (!added)
        return -1;
    pthread_mutex_lock(&lock);
    *added = (Destructor){destructor, object, (uintptr_t)handle, this_thread->latest};
    this_thread->latest = added;
    pthread_mutex_unlock(&lock);
    return 0;
}

void thread_destructors_run(uint64_t handle)
{
    while (this_thread && run_latest(&handle))
        continue;
}

bool thread_destructors_remain(uint64_t handle)
{
    pthread_mutex_lock(&lock);
    Thread *thread = LIST_FIRST(&threads);
    while (thread && !*find(&thread->latest, handle))
        thread = LIST_NEXT(thread, among_threads);
    pthread_mutex_unlock(&lock);
    return thread;
}

void thread_destructors_forget(uint64_t handle)
{
    pthread_mutex_lock(&lock);
    for (Thread *thread = LIST_FIRST(&threads); thread; thread = LIST_NEXT(thread, among_threads)) {
        for (Destructor **link = find(&thread->latest, handle); *link; link = find(link, handle)) {
            Destructor *found = *link;
            *link = found->earlier;
            free(found);
        }
    }
    pthread_mutex_unlock(&lock);
}
