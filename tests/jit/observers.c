// gdb sees the functions of a JIT while they are there, and perf's map names them. The library is the shared one.
// RUN: %host_cc %s -L%build -lweft -Wl,-rpath,%build -o %t
// RUN: gdb -nx -batch -ex 'set breakpoint pending on' -ex 'break inner' -ex 'break removed' -ex run -ex backtrace \
// RUN:   -ex continue -ex 'info functions ^inner$' -ex kill %t | FileCheck %s
// CHECK: Breakpoint 1, {{.*}}inner () at query.sql:12
// CHECK: #1 {{.*}} in outer () at query.sql:34
// CHECK: #2 {{.*}} in main ()
// CHECK: Breakpoint 2, {{.*}}removed ()
// CHECK-NOT: {{inner(\(|$)}}
// RUN: env WEFT_PERF_MAP=1 %t | FileCheck %s --check-prefix=MAP
// MAP: outer is at [[ADDRESS:[0-9a-f]+]]
// MAP-DAG: {{^}}[[ADDRESS]] {{[0-9a-f]+}} outer{{$}}
// MAP-DAG: {{^[0-9a-f]+ [0-9a-f]+}} inner{{$}}
// MAP-DAG: {{^[0-9a-f]+ [0-9a-f]+}} two?lines{{$}}
// RUN: %t | FileCheck %s --check-prefix=QUIET
// QUIET: there is no map
#include <weft/weft.h>

#include <stdio.h>
#include <unistd.h>

static WeftValue define(WeftBuilder *builder, const char *name, unsigned line, WeftValue callee)
{
    WeftValue function = weft_add_function(builder, name, weft_type_function(builder, WEFT_I32, NULL, 0, 0));
    weft_set_block(builder, weft_add_block(builder, function));
    weft_set_location(builder, "query.sql", line, 1);
    WeftValue one = weft_const_int(builder, WEFT_I32, 1);
    WeftValue earlier = callee ? weft_build_call(builder, 0, callee, NULL, 0) : one;
    weft_build_return(builder, weft_build_binary(builder, WEFT_ADD, earlier, one));
    return weft_add_keyword(builder, weft_add_keyword(builder, function, "noinline"), "weak");
}

__attribute__((noinline)) void removed(void)
{
    char path[40];
    (void)snprintf(path, sizeof path, "/tmp/perf-%d.map", getpid());
    FILE *map = fopen(path, "r");
    for (int letter; map && (letter = getc(map)) != EOF;)
        putchar(letter);
    puts(map && !fclose(map) && !unlink(path) ? "" : "there is no map");
}

int main(void)
{
    WeftContext *context = weft_context_create();
    WeftJit *jit = weft_jit_create(context);
    WeftBuilder *builder = weft_builder_create(context, "query");
    define(builder, "outer", 34, define(builder, "inner", 12, 0));
    define(builder, "two\nlines", 56, 0);
    WeftModule *module;
    void *outer;
    if (weft_builder_finish(builder, &module) || weft_jit_add(jit, module, NULL) ||
        weft_jit_lookup(jit, "outer", &outer) || ((int (*)(void))outer)() != 3)
        return 1;
    printf("outer is at %lx\n", (unsigned long)outer);
    weft_module_destroy(module);
    weft_jit_destroy(jit);
    weft_context_destroy(context);
    removed();
    return 0;
}
