// C++ objects end once, not while a module that shares them lives, and not after their code has gone.
// RUN: clang++ -O1 -S -emit-llvm -DNAME=first %S/Inputs/statics.cpp -o %t.first.ll
// RUN: clang++ -O1 -S -emit-llvm -DNAME=second -g %S/Inputs/statics.cpp -o %t.second.ll
// RUN: %host_cc %s -L%build -lweft -Wl,-rpath,%build -pthread -o %t
// RUN: %t %t.first.ll %t.second.ll | FileCheck %s --match-full-lines --implicit-check-not=of
#include <weft/weft.h>

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

enum { STATIC, SHARED_BY_THREAD, OWN };

static WeftContext *context;
static WeftJit *jit;
static pthread_barrier_t barrier;

static void require(WeftStatus status)
{
    if (status) {
        (void)fputs(weft_error(context), stderr);
        exit(1);
    }
}

static WeftCode *add(const char *path)
{
    static char text[1 << 16];
    FILE *file = fopen(path, "r");
    size_t size = fread(text, 1, sizeof text, file);
    (void)fclose(file);
    WeftModule *module;
    WeftCode *code;
    require(weft_module_read(context, path, text, size, &module));
    require(weft_jit_add(jit, module, &code));
    weft_module_destroy(module);
    return code;
}

static void use(const char *name, int which)
{
    void *address;
    require(weft_jit_lookup(jit, name, &address));
    ((void (*)(int))address)(which);
}

static void *use_own(void *outlives_the_code)
{
    use("first", OWN);
    for (int i = 0; outlives_the_code && i < 2; i++)
        pthread_barrier_wait(&barrier);
    return NULL;
}

int main(int count, char **paths)
{
    (void)count;
    context = weft_context_create();
    jit = weft_jit_create(context);

    // CHECK: has the static
    // CHECK-NEXT: has the static
    // CHECK-NEXT: end of the static
    // CHECK-NEXT: has the thread's
    // CHECK-NEXT: has the thread's
    // CHECK-NEXT: end of the thread's
    for (int which = STATIC; which <= SHARED_BY_THREAD; which++) {
        WeftCode *first = add(paths[1]), *second = add(paths[2]);
        use("second", which);
        weft_jit_remove(jit, second);
        use("first", which);
        weft_jit_remove(jit, first);
    }

    // CHECK-NEXT: has its own
    // CHECK-NEXT: end of its own
    pthread_t thread;
    add(paths[1]);
    pthread_create(&thread, NULL, use_own, NULL);
    pthread_join(thread, NULL);

    // CHECK-NEXT: has its own
    // CHECK-NEXT: has its own
    // CHECK-NEXT: end of its own
    // CHECK-NEXT: destroyed
    pthread_barrier_init(&barrier, NULL, 2);
    pthread_create(&thread, NULL, use_own, &barrier);
    pthread_barrier_wait(&barrier);
    use("first", OWN);
    weft_jit_destroy(jit);
    weft_context_destroy(context);
    puts("destroyed");
    pthread_barrier_wait(&barrier);
    pthread_join(thread, NULL);
    return 0;
}
