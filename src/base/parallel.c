/* base/parallel.c: the pool of threads. A task waits only for one that has started, so there is no deadlock. */
#include "base/parallel.h"

#include "base/activity.h"
#include "base/bits.h"

#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>

enum { STACK_SIZE = 8 << 20 }; /* As for a main thread; some C libraries give the others far less. */
enum { HANDLER_STACK_SIZE = 64 * 1024 };

struct TaskPool {
    const TaskSet *tasks;
    pthread_mutex_t lock;
    pthread_cond_t progress;
    atomic_bool *is_done;
    uint32_t next, first_failed; /* The latter is the task count while none has. */
    Failure failure;
    Activity activity; /* The caller's. */
};

typedef struct PoolThread {
    pthread_t handle;
    Task task;
} PoolThread;

static void run_one(void *argument)
{
    const Task *task = argument;
    task->pool->tasks->run(task->pool->tasks->context, task);
}

static void *take_tasks(void *argument)
{
    Task *task = argument;
    TaskPool *pool = task->pool;
    pthread_mutex_lock(&pool->lock);
    while (pool->next < pool->first_failed) {
        task->number = pool->next++;
        pthread_mutex_unlock(&pool->lock);
        Failure failure;
        bool succeeded = run_trapped(run_one, task, &failure);
        pthread_mutex_lock(&pool->lock);
        if (succeeded) {
            atomic_store(&pool->is_done[task->number], true);
        } else if (task->number < pool->first_failed) {
            pool->first_failed = task->number;
            pool->failure = failure;
        }
        pthread_cond_broadcast(&pool->progress);
    }
    pthread_mutex_unlock(&pool->lock);
    return NULL;
}

void task_wait_for(const Task *task, uint32_t earlier)
{
    ASSERT(earlier < task->number);
    TaskPool *pool = task->pool;
    if (!pool || atomic_load(&pool->is_done[earlier]))
        return;
    pthread_mutex_lock(&pool->lock);
    while (!atomic_load(&pool->is_done[earlier]) && pool->first_failed > task->number)
        pthread_cond_wait(&pool->progress, &pool->lock);
    pthread_mutex_unlock(&pool->lock);
    if (!atomic_load(&pool->is_done[earlier]))
        fail_internal("an earlier task failed"); /* Never reported: the earlier failure is. */
}

/* A host's signal handler can report that a thread's stack has overflowed only if the thread has another for it. */
static void *start_thread(void *argument)
{
    char handler_stack[HANDLER_STACK_SIZE];
    stack_t before;
    bool has_changed = sigaltstack(&(stack_t){.ss_sp = handler_stack, .ss_size = sizeof handler_stack}, &before) == 0;
    *activity_of_thread() = ((const Task *)argument)->pool->activity;
    take_tasks(argument);
    if (has_changed)
        sigaltstack(&before, NULL);
    return NULL;
}

static void run_on_threads(TaskPool *pool, uint32_t thread_count)
{
    PoolThread threads[MAX_THREADS];
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_SIZE);
    uint32_t started = 1;
    for (; started < thread_count; started++) {
        threads[started].task = (Task){.thread = started, .pool = pool};
        if (pthread_create(&threads[started].handle, &attributes, start_thread, &threads[started].task))
            break;
    }
    pthread_attr_destroy(&attributes);
    take_tasks(&(Task){.pool = pool});
    for (uint32_t i = 1; i < started; i++)
        pthread_join(threads[i].handle, NULL);
}

void run_tasks(const TaskSet *tasks, uint32_t thread_count)
{
    ASSERT(thread_count <= MAX_THREADS);
    thread_count = MIN(thread_count, tasks->count);
    if (thread_count <= 1) {
        for (Task task = {0}; task.number < tasks->count; task.number++)
            tasks->run(tasks->context, &task);
        return;
    }
    TaskPool pool = {.tasks = tasks, .first_failed = tasks->count, .activity = *activity_of_thread()};
    pool.is_done = calloc(tasks->count, sizeof *pool.is_done);
    if (!pool.is_done)
        fail_out_of_memory();
    pthread_mutex_init(&pool.lock, NULL);
    pthread_cond_init(&pool.progress, NULL);
    run_on_threads(&pool, thread_count);
    pthread_cond_destroy(&pool.progress);
    pthread_mutex_destroy(&pool.lock);
    free((void *)pool.is_done);
    if (pool.first_failed < tasks->count)
        fail_with(&pool.failure);
}
