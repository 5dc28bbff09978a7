/* The jobs whose allocations allocation_test.c fails. */
#include "jobs.h"

#include "base/map.h"
#include "base/vector.h"

#include <stdio.h>
#include <stdlib.h>

#define LIST(...) (const uint32_t[]){__VA_ARGS__}, sizeof((uint32_t[]){__VA_ARGS__}) / sizeof(uint32_t)
#define INPUTS "tests/faults/Inputs/"

static void note(Run *run, const void *bytes, size_t size)
{
    run->digest = hash_mix(run->digest, hash_bytes(bytes, size));
}

static void note_log(void *run, const char *text, size_t length)
{
    note(run, text, length);
}

/* The bytes last until the second call after this. */
static int load(void *user, const char *path, const void **bytes, size_t *size)
{
    static char contents[2][16384];
    static unsigned turn;
    (void)user;
    FILE *file = fopen(path, "rb");
    if (!file)
        return 0;
    *bytes = contents[++turn % 2];
    *size = fread(contents[turn % 2], 1, sizeof contents[0], file);
    (void)fclose(file);
    return 1;
}

void attach_callbacks(Run *run)
{
    weft_set_logger(run->context, note_log, run);
    weft_set_includer(run->context, load, NULL);
}

static WeftStatus read_input(Run *run, WeftModule **module)
{
    char path[100];
    const void *bytes = NULL;
    size_t size = 1;
    (void)snprintf(path, sizeof path, INPUTS "%s", run->job->input);
    load(NULL, path, &bytes, &size);
    return weft_module_read(run->context, path, bytes, size, module);
}

static WeftStatus emit(Run *run, WeftModule *module, WeftFormat format)
{
    const void *bytes;
    size_t size;
    WeftStatus status = weft_module_emit(module, format, &bytes, &size);
    if (!status)
        note(run, bytes, size);
    return status;
}

/* Destroys the module. */
static WeftStatus finish(Run *run, WeftModule *module, WeftStatus status)
{
    status = status ? status : weft_module_optimize(module);
    if (!status && run->job->format == WEFT_OBJECT && weft_module_needs_assembler(module))
        status = WEFT_BAD_INPUT;
    status = status ? status : emit(run, module, run->job->format);
    size_t size;
    const char *remarks = weft_module_remarks(module, &size);
    note(run, remarks, size);
    note(run, weft_module_triple(module), strlen(weft_module_triple(module)));
    weft_module_destroy(module);
    return status;
}

static WeftStatus compile(Run *run)
{
    WeftModule *module;
    WeftStatus status = read_input(run, &module);
    return finish(run, module, status);
}

static WeftStatus refuse(Run *run)
{
    WeftStatus status = compile(run);
    return status == WEFT_BAD_INPUT ? WEFT_OK : status ? status : WEFT_BAD_CALL;
}

static WeftStatus link_bitcode(Run *run)
{
    static const char user[] = "declare i32 @choose(i32)\ndefine i32 @user(i32 %x) {\n"
                               "  %y = call i32 @choose(i32 %x)\n  ret i32 %y\n}";
    static const char other[] = "@other = global i32 1\ndefine weak i32 @user(i32 %x) {\n  ret i32 0\n}";
    WeftModule *library, *module = NULL, *copy = NULL;
    const void *bytes;
    size_t size;
    WeftStatus status = read_input(run, &library);
    status = status ? status : weft_module_emit(library, WEFT_LLVM_BITCODE, &bytes, &size);
    status = status ? status : weft_module_read(run->context, "copy.bc", bytes, size, &copy);
    status = status ? status : weft_module_read(run->context, "user.ll", user, sizeof user - 1, &module);
    status = status ? status : weft_module_link(module, "other.ll", other, sizeof other - 1, WEFT_LINK_ALL);
    status = status ? status : weft_module_link(module, "library.bc", bytes, size, WEFT_LINK_NEEDED);
    weft_module_destroy(copy);
    weft_module_destroy(library);
    return finish(run, module, status);
}

static WeftStatus dispatch(Run *run)
{
    uint32_t numbers[16] = {3, 1, 4, 1, 5, 9, 2, 6, 5, 3, 5, 8, 9, 7, 9, 3};
    WeftModule *module;
    WeftStatus status = read_input(run, &module);
    status = status ? status : weft_module_bind(module, "u0", numbers, sizeof numbers);
    status = status ? status : weft_module_dispatch(module, 2, 1, 1);
    weft_module_destroy(module);
    note(run, numbers, sizeof numbers);
    return status;
}

static void build_exceptions(WeftBuilder *b, WeftValue callee)
{
    WeftType nothing = weft_type_function(b, WEFT_VOID, NULL, 0, 0);
    WeftValue function = weft_add_function(b, "catcher", nothing), one = weft_const_int(b, WEFT_I32, 1);
    WeftBlock entry = weft_add_block(b, function), normal = weft_add_block(b, function);
    WeftBlock unwind = weft_add_block(b, function);
    weft_set_block(b, entry);
    weft_set_unwind(b, weft_build_call(b, 0, callee, LIST(one)), normal, unwind);
    weft_set_block(b, normal);
    weft_build_unreachable(b);
    weft_set_block(b, unwind);
    weft_build_resume(b, weft_build_landing_pad(b, weft_add_function(b, "personality", nothing), NULL, 0));
}

static WeftValue build_values(WeftBuilder *b, WeftValue x)
{
    WeftValue one = weft_const_int(b, WEFT_I32, 1), text = weft_const_bytes(b, "ab", 2);
    WeftType pair = weft_type_vector(b, weft_type_int(b, 32), 2);
    WeftType record = weft_type_struct(b, LIST(WEFT_I32, weft_type_array(b, WEFT_I8, 2)), 0);
    WeftValue variable = weft_add_keyword(b, weft_add_variable(b, "variable", record), "align 8");
    weft_set_initializer(b, variable, weft_const_aggregate(b, record, LIST(one, text)));
    WeftValue slot = weft_build_alloca(b, weft_type_pointer(b, 0), 0);
    weft_build_store(b, weft_build_address(b, WEFT_I32, variable, LIST(x)), slot);
    WeftValue old = weft_build_atomic(b, "add", weft_build_load(b, WEFT_PTR, slot), one);
    weft_build_cmpxchg(b, variable, old, x);
    weft_build_fence(b);
    WeftValue vector = weft_build_insert(b, weft_const_poison(b, pair), old, one);
    WeftValue lane = weft_build_extract(b, weft_build_shuffle(b, vector, vector, (const int[]){1, 1}, 2), one);
    WeftValue negated = weft_build_unary(b, WEFT_FNEG, weft_const_float(b, WEFT_FLOAT, 2.5));
    WeftValue whole = weft_build_cast(b, WEFT_FPTOSI, negated, weft_type_of(b, x));
    return weft_build_select(b, weft_build_binary(b, WEFT_SLT, x, one), lane, whole);
}

static WeftStatus build(Run *run)
{
    weft_builder_destroy(weft_builder_create(run->context, "abandoned"));
    WeftBuilder *b = weft_builder_create(run->context, "built");
    WeftValue function = weft_add_function(b, "built", weft_type_function(b, WEFT_I32, LIST(WEFT_I32), 0));
    WeftBlock entry = weft_add_block(b, function), middle = weft_add_block(b, function);
    WeftBlock other = weft_add_block(b, function), end = weft_add_block(b, function);
    weft_set_block(b, entry);
    weft_set_location(b, "built.c", 1, 1);
    WeftValue x = weft_parameter(b, function, 0), y = build_values(b, x), zero = weft_const_int(b, WEFT_I32, 0);
    weft_build_switch(b, x, middle, &zero, &other, 1);
    weft_set_block(b, middle);
    weft_build_branch(b, weft_build_binary(b, WEFT_EQ, x, y), other, end);
    weft_set_block(b, other);
    weft_build_jump(b, end);
    WeftBlock last = weft_current_block(b);
    weft_set_block(b, end);
    WeftValue phi = weft_build_phi(b, WEFT_I32);
    weft_add_incoming(b, phi, x, middle);
    weft_add_incoming(b, phi, y, last);
    weft_build_return(b, phi);
    build_exceptions(b, function);
    WeftModule *module;
    WeftStatus status = weft_builder_finish(b, &module);
    return finish(run, module, status);
}

#define REPEATED(status, call)                                                                                         \
    for (bool is_due = !(status); is_due; is_due = may_repeat(run, status))                                            \
    (status) = (call)

static WeftStatus add_text(Run *run, WeftJit *jit, const char *text, bool as_object, WeftCode **code)
{
    WeftModule *module;
    const void *bytes;
    size_t size;
    WeftStatus status = weft_module_read(run->context, "text.ll", text, strlen(text), &module);
    if (!status && as_object) {
        status = weft_module_emit(module, WEFT_OBJECT, &bytes, &size);
        status = status ? status : weft_jit_add_object(jit, bytes, size, code);
    } else if (!status) {
        status = weft_jit_add(jit, module, code);
    }
    weft_module_destroy(module);
    return status;
}

static void *allocate_section(void *used, const char *section, size_t size, size_t alignment)
{
    static _Alignas(64) char room[4096];
    (void)section, (void)alignment;
    char *memory = room + *(size_t *)used;
    *(size_t *)used += (size + 63) / 64 * 64;
    return memory;
}

/* The JIT itself must stay usable, so the call that failed is made again. */
static WeftStatus run_in_jit(Run *run)
{
    static const char callee[] =
        "@count = global i32 0\n@own = thread_local global i32 1\n@host = external global i32\n"
        "@llvm.global_ctors = appending global [1 x {i32, ptr, ptr}] [{i32, ptr, ptr} {i32 1, ptr @start, ptr null}]\n"
        "@llvm.global_dtors = appending global [1 x {i32, ptr, ptr}] [{i32, ptr, ptr} {i32 1, ptr @start, ptr null}]\n"
        "define void @start() {\n  %h = load i32, ptr @host\n  atomicrmw add ptr @count, i32 %h monotonic\n"
        "  ret void\n}\ndefine i32 @callee() {\n  %c = load i32, ptr @count\n  ret i32 %c\n}";
    static const char caller[] = "declare i32 @callee()\ndefine i32 @caller() {\n  %c = call i32 @callee()\n"
                                 "  ret i32 %c\n}";
    static int host = 42;
    WeftJit *jit = weft_jit_create(run->context);
    WeftCode *code = NULL;
    void *address = NULL;
    WeftStatus status = jit ? WEFT_OK : WEFT_OUT_OF_MEMORY;
    REPEATED(status, weft_jit_define(jit, "host", &host));
    REPEATED(status, add_text(run, jit, callee, false, &code));
    REPEATED(status, add_text(run, jit, caller, true, NULL));
    REPEATED(status, weft_jit_lookup(jit, "caller", &address));
    if (!status) {
        weft_jit_remove(jit, code);
        int (*function)(void);
        memcpy((void *)&function, (const void *)&address, sizeof function);
        status = function() == host ? WEFT_OK : WEFT_INTERNAL_ERROR;
    }
    size_t used = 0;
    weft_jit_set_allocator(jit, allocate_section, &used);
    REPEATED(status, add_text(run, jit, "@kept = global i32 7", false, NULL));
    REPEATED(status, weft_jit_lookup(jit, "kept", &address));
    if (!status)
        note(run, address, sizeof(int));
    weft_jit_destroy(jit);
    return status;
}

#define X86 "mtriple", "x86_64-linux-gnu"
#define HEXAGON "mtriple", "hexagon-unknown-linux-musl", "mcpu", "hexagonv66", "mattr", "+hvxv66,+hvx-length128b"

const Job jobs[] = {
    {"x86-64", compile, "mixed.ll", WEFT_OBJECT, {X86, "mcpu", "x86-64-v3", "verify-regalloc", "true"}},
    {"x86-64 at -O0, as text", compile, "mixed.ll", WEFT_ASSEMBLY, {X86, "O", "0", "function-sections", "true"}},
    {"two threads", compile, "mixed.ll", WEFT_OBJECT, {X86, "j", "2", "pass-remarks", ".", "keep-remarks", "true"}},
    {"AArch64", compile, "mixed.ll", WEFT_ASSEMBLY, {"mtriple", "aarch64-linux-gnu", "mattr", "+sve"}},
    {"Hexagon", compile, "mixed.ll", WEFT_OBJECT, {HEXAGON}},
    {"PTX", compile, "mixed.ll", WEFT_OBJECT, {"mtriple", "nvptx64-nvidia-cuda"}},
    {"costs", compile, "mixed.ll", WEFT_LLVM_TEXT, {"passes", "sroa,print<cost-model>", "verify-each", "true"}},
    {"bitcode and linking", link_bitcode, "mixed.ll", WEFT_LLVM_BITCODE, {"O", "1", "print-after", "sroa"}},
    {"a coroutine", compile, "coroutine.ll", WEFT_OBJECT, {X86}},
    {"DXIL", compile, "shader.hlsl", WEFT_OBJECT, {"profile", "cs_6_0"}},
    {"a listing of DXIL", compile, "shader.hlsl", WEFT_ASSEMBLY, {"profile", "cs_6_6", "O", "0"}},
    {"a shader as PTX", compile, "shader.hlsl", WEFT_OBJECT, {"mtriple", "nvptx64-nvidia-cuda"}},
    {"a dispatch", dispatch, "shader.hlsl", WEFT_OBJECT, {"mtriple", "native", "j", "2"}},
    {"a faulty shader", refuse, "faulty.hlsl", WEFT_OBJECT, {"profile", "cs_6_0"}},
    {"the builder", build, NULL, WEFT_OBJECT, {"O", "1"}},
    {"the JIT", run_in_jit, NULL, WEFT_OBJECT, {"jit", "true"}},
};
const size_t job_count = COUNT_OF(jobs);
