/* jit/thread_destructors.h: the destructors of thread-local objects in loaded code. The C library would call them
 * after the code has gone. A handle is that of an Image. */
#pragma once
#include <stdbool.h>
#include <stdint.h>

/* Whether thread_destructors_add stands for the function of this name. */
bool thread_destructors_replace(const char *name);
/* As __cxa_thread_atexit. Aborts if memory runs out, as that does. */
int thread_destructors_add(void (*destructor)(void *), void *object, void *handle);

/* Runs those of the calling thread. */
void thread_destructors_run(uint64_t handle);
/* These two are about all threads. */
bool thread_destructors_remain(uint64_t handle);
void thread_destructors_forget(uint64_t handle);
