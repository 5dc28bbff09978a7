/* A client of ORC, written against LLVM's own headers. It must pass with LLVM's library as well as with weft's. */
#define _DEFAULT_SOURCE
#include <llvm-c/Analysis.h>
#include <llvm-c/Core.h>
#include <llvm-c/Disassembler.h>
#include <llvm-c/IRReader.h>
#include <llvm-c/LLJIT.h>
#include <llvm-c/OrcEE.h>
#include <llvm-c/Transforms/PassBuilder.h>

#include <pthread.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include <cmocka.h>

#pragma GCC diagnostic ignored "-Wdeprecated-declarations" /* Dr.Jit uses the global context. */

enum { SECTION_SIZE = 1 << 16, MOST_SECTIONS = 8, THREADS = 4 };

static const char twice[] = "define i32 @twice(i32 %x) {\n"
                            "  %slot = alloca i32\n"
                            "  store i32 %x, ptr %slot\n"
                            "  %y = load i32, ptr %slot\n"
                            "  %sum = add i32 %x, %y\n"
                            "  ret i32 %sum\n"
                            "}\n";
static const char caller[] = "declare i32 @twice(i32)\n"
                             "define i32 @caller(i32 %x) {\n"
                             "  %y = call i32 @twice(i32 %x)\n"
                             "  %sum = add i32 %y, 1\n"
                             "  ret i32 %sum\n"
                             "}\n";
static const char counter[] = "@total = dso_local global i32 5\n"
                              "@steps = private constant [4 x i32] [i32 1, i32 10, i32 100, i32 1000]\n"
                              "define i32 @count(i32 %i) nounwind {\n"
                              "  %place = getelementptr i32, ptr @steps, i32 %i\n"
                              "  %step = load i32, ptr %place\n"
                              "  %old = load i32, ptr @total\n"
                              "  %new = add i32 %old, %step\n"
                              "  store i32 %new, ptr @total\n"
                              "  ret i32 %new\n"
                              "}\n";
static const char absolute[] = "declare i32 @abs(i32) nobuiltin\n"
                               "define i32 @distance(i32 %x) {\n"
                               "  %y = call i32 @abs(i32 %x)\n"
                               "  ret i32 %y\n"
                               "}\n";

static void succeeds(LLVMErrorRef error)
{
    if (error)
        fail_msg("%s", LLVMGetErrorMessage(error));
}

static void fails_naming(LLVMErrorRef error, const char *word)
{
    assert_non_null(error);
    char *message = LLVMGetErrorMessage(error);
    if (!strstr(message, word))
        fail_msg("no '%s' in '%s'", word, message);
    LLVMDisposeErrorMessage(message);
}

static LLVMModuleRef parse(LLVMContextRef context, const char *text)
{
    char *copy = strdup(text), *message = NULL;
    LLVMModuleRef module;
    if (LLVMParseIRInContext(context, LLVMCreateMemoryBufferWithMemoryRange(copy, strlen(copy), "test", 1), &module,
                             &message))
        fail_msg("%s", message);
    assert_null(message);
    memset(copy, '?', strlen(copy));
    free(copy);
    return module;
}

static LLVMOrcThreadSafeModuleRef load(const char *text)
{
    LLVMContextRef context = LLVMContextCreate();
    LLVMOrcThreadSafeContextRef shared = LLVMOrcCreateNewThreadSafeContextFromLLVMContext(context);
    LLVMOrcThreadSafeModuleRef module = LLVMOrcCreateNewThreadSafeModule(parse(context, text), shared);
    LLVMOrcDisposeThreadSafeContext(shared);
    return module;
}

static LLVMErrorRef add(LLVMOrcLLJITRef jit, const char *text)
{
    return LLVMOrcLLJITAddLLVMIRModule(jit, LLVMOrcLLJITGetMainJITDylib(jit), load(text));
}

/* That check would read what lies before the function. */
#ifdef __clang__
__attribute__((no_sanitize("function")))
#endif
static int
call(LLVMOrcLLJITRef jit, const char *name, int argument)
{
    LLVMOrcExecutorAddress address;
    succeeds(LLVMOrcLLJITLookup(jit, &address, name));
    return ((int (*)(int))(uintptr_t)address)(argument);
}

static void is_undefined(LLVMOrcLLJITRef jit, const char *name)
{
    LLVMOrcExecutorAddress address = 1;
    fails_naming(LLVMOrcLLJITLookup(jit, &address, name), name);
    assert_int_equal(address, 0);
}

static LLVMOrcLLJITRef create_jit(LLVMOrcLLJITBuilderRef builder)
{
    LLVMOrcLLJITRef jit;
    succeeds(LLVMOrcCreateLLJIT(&jit, builder));
    return jit;
}

static LLVMTargetMachineRef create_machine(const char *cpu, const char *features, LLVMCodeGenOptLevel level)
{
    char *triple = LLVMGetDefaultTargetTriple();
    LLVMTargetRef target;
    assert_false(LLVMGetTargetFromTriple(triple, &target, NULL));
    LLVMTargetMachineRef machine =
        LLVMCreateTargetMachine(target, triple, cpu, features, level, LLVMRelocPIC, LLVMCodeModelSmall);
    LLVMDisposeMessage(triple);
    return machine;
}

static LLVMOrcLLJITBuilderRef builder_for(LLVMTargetMachineRef machine)
{
    LLVMOrcLLJITBuilderRef builder = LLVMOrcCreateLLJITBuilder();
    LLVMOrcLLJITBuilderSetJITTargetMachineBuilder(builder,
                                                  LLVMOrcJITTargetMachineBuilderCreateFromTargetMachine(machine));
    return builder;
}

static int prints(LLVMModuleRef module, const char *word)
{
    char *text = LLVMPrintModuleToString(module);
    int is_found = strstr(text, word) != NULL;
    LLVMDisposeMessage(text);
    return is_found;
}

static void describes_the_host(void **state)
{
    (void)state;
    unsigned major = 0;
    LLVMGetVersion(&major, NULL, NULL);
    assert_int_equal(major, 22);
    char *features = LLVMGetHostCPUFeatures(), *message = NULL;
#ifdef __x86_64__
    assert_non_null(strstr(features, __builtin_cpu_supports("avx2") ? "+avx2" : "-avx2"));
    assert_non_null(strstr(features, __builtin_cpu_supports("avx512vl") ? "+avx512vl" : "-avx512vl"));
#else
    assert_non_null(strstr(features, "+neon"));
#endif
    LLVMDisposeMessage(features);
    LLVMTargetRef target;
    assert_true(LLVMGetTargetFromTriple("abacus-unknown-linux", &target, &message));
    assert_non_null(strstr(message, "abacus"));
    LLVMDisposeMessage(message);
    fails_naming(LLVMCreateStringError("mine"), "mine");
}

static void parses_and_verifies(void **state)
{
    (void)state;
    LLVMContextRef context = LLVMContextCreate();
    static const char broken[] = "define i32 @f() {\n  ret i32 %missing\n}\n";
    LLVMMemoryBufferRef buffer = LLVMCreateMemoryBufferWithMemoryRangeCopy(broken, strlen(broken), "broken.ll");
    LLVMModuleRef module;
    char *message;
    assert_true(LLVMParseIRInContext2(context, buffer, &module, &message));
    assert_null(module);
    assert_non_null(strstr(message, "broken.ll:2:"));
    LLVMDisposeMessage(message);
    assert_true(LLVMParseIRInContext(context, buffer, &module, NULL));

    parse(context, counter); /* The context disposes of these two. */
    module = parse(context, twice);
    parse(context, "");
    assert_false(LLVMVerifyModule(module, LLVMReturnStatusAction, &message));
    assert_string_equal(message, "");
    LLVMDisposeMessage(message);
    LLVMDisposeModule(module);
    LLVMContextDispose(context);
}

static void runs_passes_in_turn(void **state)
{
    (void)state;
    LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
    LLVMPassBuilderOptionsSetVerifyEach(options, 1);
    char text[1024];
    snprintf(text, sizeof text, "%s%s", twice, strchr(caller, '\n'));
    for (int round = 0; round < 2; round++) { /* In the second, weft has read the module for the last pipeline. */
        LLVMModuleRef module = parse(LLVMGetGlobalContext(), text);
        assert_true(prints(module, "%slot = alloca"));
        assert_false(prints(module, "target-cpu"));
        fails_naming(LLVMRunPasses(module, "polish", NULL, options), "polish");
        succeeds(LLVMRunPasses(module, "sroa", NULL, options));
        fails_naming(LLVMRunPasses(module, "polish", NULL, options), "polish");
        assert_false(prints(module, "alloca"));
        assert_true(prints(module, "call i32"));
        succeeds(LLVMRunPasses(module, "default<O2>", NULL, options));
        assert_false(prints(module, "call i32"));
        LLVMDisposeModule(module);
    }
    LLVMDisposePassBuilderOptions(options);
}

static void obeys_the_options_of_passes(void **state)
{
    (void)state;
    static const char loop[] = "define void @f(ptr %p, i64 %n) {\nentry:\n  br label %loop\nloop:\n"
                               "  %i = phi i64 [0, %entry], [%next, %loop]\n  %at = getelementptr i32, ptr %p, i64 %i\n"
                               "  %x = load i32, ptr %at\n  %y = xor i32 %x, 77\n  store i32 %y, ptr %at\n"
                               "  %next = add i64 %i, 1\n  %more = icmp ult i64 %next, %n\n"
                               "  br i1 %more, label %loop, label %end\nend:\n  ret void\n}\n";
    LLVMTargetMachineRef machine = create_machine("", "", LLVMCodeGenLevelDefault);
    LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
    LLVMPassBuilderOptionsSetLoopUnrolling(options, 0);
    LLVMPassBuilderOptionsSetSLPVectorization(options, 0);
    for (int round = 0; round < 4; round++) {
        int vectorizes = round % 3 == 0;
        LLVMModuleRef module = parse(LLVMGetGlobalContext(), loop);
        LLVMPassBuilderOptionsSetLoopVectorization(options, vectorizes);
        succeeds(LLVMRunPasses(module, "default<O2>", machine, options));
#ifdef WITH_LLVM
        vectorizes = 1; /* There, naming a level overrides the option. */
#endif
        assert_int_equal(prints(module, "<4 x i32>"), vectorizes);
        LLVMDisposeModule(module);
    }
    LLVMDisposePassBuilderOptions(options);
    LLVMDisposeTargetMachine(machine);
}

static LLVMErrorRef optimize(void *machine, LLVMModuleRef module)
{
    LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
    LLVMErrorRef error = LLVMRunPasses(module, "default<O2>", machine, options);
    LLVMDisposePassBuilderOptions(options);
    return error;
}

static void links_modules_and_the_process(void **state)
{
    (void)state;
    LLVMOrcLLJITRef jit = create_jit(builder_for(create_machine("", "", LLVMCodeGenLevelNone)));
    assert_non_null(strstr(LLVMOrcLLJITGetTripleString(jit), "linux"));
    assert_int_equal(LLVMOrcLLJITGetGlobalPrefix(jit), 0);
    LLVMOrcThreadSafeModuleRef module = load(caller);
    succeeds(LLVMOrcThreadSafeModuleWithModuleDo(module, optimize, NULL));
    succeeds(LLVMOrcLLJITAddLLVMIRModule(jit, LLVMOrcLLJITGetMainJITDylib(jit), module));
    succeeds(add(jit, twice));
    succeeds(add(jit, absolute));
    assert_int_equal(call(jit, "caller", 20), 41);
    assert_int_equal(call(jit, "distance", -3), 3);
    fails_naming(add(jit, twice), "twice");
    is_undefined(jit, "nothing");
    is_undefined(jit, "abs");
    succeeds(LLVMOrcJITDylibClear(LLVMOrcLLJITGetMainJITDylib(jit)));
    is_undefined(jit, "twice");
    succeeds(add(jit, twice));
    assert_int_equal(call(jit, "twice", 4), 8);
    LLVMOrcDisposeThreadSafeModule(load(counter));
    succeeds(LLVMOrcDisposeLLJIT(jit));
}

static int thrice(int x)
{
    return 3 * x;
}

static LLVMOrcMaterializationUnitRef thrice_as_twice(LLVMOrcLLJITRef jit)
{
    LLVMJITSymbolFlags flags = {LLVMJITSymbolGenericFlagsExported | LLVMJITSymbolGenericFlagsCallable, 0};
    LLVMOrcCSymbolMapPair symbols[] = {{LLVMOrcLLJITMangleAndIntern(jit, "other"), {1234, flags}},
                                       {LLVMOrcLLJITMangleAndIntern(jit, "twice"), {(uintptr_t)thrice, flags}}};
    return LLVMOrcAbsoluteSymbols(symbols, 2);
}

static void takes_the_hosts_symbols(void **state)
{
    (void)state;
    LLVMOrcLLJITRef jit = create_jit(NULL);
    LLVMOrcJITDylibRef dylib = LLVMOrcLLJITGetMainJITDylib(jit);
    succeeds(LLVMOrcJITDylibDefine(dylib, thrice_as_twice(jit)));
    LLVMOrcMaterializationUnitRef again = thrice_as_twice(jit);
    LLVMErrorRef error = LLVMOrcJITDylibDefine(dylib, again);
    assert_non_null(error);
    LLVMConsumeError(error);
    LLVMOrcDisposeMaterializationUnit(again);
    succeeds(add(jit, caller));
    assert_int_equal(call(jit, "caller", 10), 31);
    succeeds(LLVMOrcJITDylibClear(dylib));
    is_undefined(jit, "twice");
    succeeds(LLVMOrcDisposeLLJIT(jit));
}

static LLVMOrcObjectLayerRef create_plain_layer(void *user, LLVMOrcExecutionSessionRef session, const char *triple)
{
    (void)user, (void)triple;
    return LLVMOrcCreateRTDyldObjectLinkingLayerWithSectionMemoryManager(session);
}

static void trackers_remove_their_own(void **state)
{
    (void)state;
    LLVMOrcJITTargetMachineBuilderRef host;
    succeeds(LLVMOrcJITTargetMachineBuilderDetectHost(&host));
    LLVMOrcLLJITBuilderRef builder = LLVMOrcCreateLLJITBuilder();
    LLVMOrcLLJITBuilderSetJITTargetMachineBuilder(builder, host);
    LLVMOrcLLJITBuilderSetObjectLinkingLayerCreator(builder, create_plain_layer, NULL);
    LLVMOrcLLJITRef jit = create_jit(builder);
    LLVMOrcJITDylibRef dylib = LLVMOrcLLJITGetMainJITDylib(jit);
    LLVMOrcResourceTrackerRef removed = LLVMOrcJITDylibCreateResourceTracker(dylib);
    LLVMOrcResourceTrackerRef released = LLVMOrcJITDylibCreateResourceTracker(dylib);
    succeeds(LLVMOrcLLJITAddLLVMIRModuleWithRT(jit, removed, load(twice)));
    succeeds(LLVMOrcLLJITAddLLVMIRModuleWithRT(jit, released, load(counter)));
    assert_int_equal(call(jit, "twice", 2), 4);
    LLVMOrcReleaseResourceTracker(released);
    succeeds(LLVMOrcResourceTrackerRemove(removed));
    LLVMOrcReleaseResourceTracker(removed);
    is_undefined(jit, "twice");
    assert_int_equal(call(jit, "count", 2), 105);
    succeeds(LLVMOrcDisposeLLJIT(jit));
}

typedef struct Memory {
    uint8_t *sections;
    int protections[MOST_SECTIONS], count;
    struct Manager *manager;
} Memory;

typedef struct Manager {
    int created, finalized, destroyed, terminated, offset_tables, refuses;
} Manager;

static void *create_memory(void *argument)
{
    Memory *memory = calloc(1, sizeof *memory);
    memory->sections =
        mmap(NULL, MOST_SECTIONS * SECTION_SIZE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    memset(memory->sections, 0xcc, MOST_SECTIONS * SECTION_SIZE);
    memory->manager = argument;
    memory->manager->created++;
    return memory;
}

static uint8_t *allocate(Memory *memory, uintptr_t size, int protection)
{
    assert_true(size <= SECTION_SIZE && memory->count < MOST_SECTIONS);
    memory->protections[memory->count] = protection;
    return memory->sections + SECTION_SIZE * memory->count++;
}

static uint8_t *allocate_code(void *memory, uintptr_t size, unsigned alignment, unsigned number, const char *name)
{
    (void)alignment, (void)number, (void)name;
    return allocate(memory, size, PROT_READ | PROT_EXEC);
}

static uint8_t *allocate_data(void *memory, uintptr_t size, unsigned alignment, unsigned number, const char *name,
                              LLVMBool is_read_only)
{
    (void)alignment, (void)number;
    ((Memory *)memory)->manager->offset_tables += strcmp(name, ".got") == 0;
    return allocate(memory, size, is_read_only ? PROT_READ : PROT_READ | PROT_WRITE);
}

static LLVMBool finalize(void *argument, char **message)
{
    Memory *memory = argument;
    if (memory->manager->refuses) {
        *message = strdup("refused");
        return 1;
    }
    __builtin___clear_cache((char *)memory->sections, (char *)memory->sections + MOST_SECTIONS * SECTION_SIZE);
    for (int i = 0; i < memory->count; i++)
        assert_int_equal(mprotect(memory->sections + SECTION_SIZE * i, SECTION_SIZE, memory->protections[i]), 0);
    memory->manager->finalized++;
    return 0;
}

static void destroy_memory(void *argument)
{
    Memory *memory = argument;
    memory->manager->destroyed++;
    munmap(memory->sections, MOST_SECTIONS * SECTION_SIZE);
    free(memory);
}

static void terminate(void *manager)
{
    ((Manager *)manager)->terminated++;
}

static LLVMOrcObjectLayerRef create_layer(void *manager, LLVMOrcExecutionSessionRef session, const char *triple)
{
    (void)triple;
    return LLVMOrcCreateRTDyldObjectLinkingLayerWithMCJITMemoryManagerLikeCallbacks(
        session, manager, create_memory, terminate, allocate_code, allocate_data, finalize, destroy_memory);
}

static void uses_the_clients_memory(void **state)
{
    (void)state;
    Manager manager = {0};
    LLVMOrcLLJITBuilderRef builder = builder_for(create_machine("", "", LLVMCodeGenLevelAggressive));
    LLVMOrcLLJITBuilderSetObjectLinkingLayerCreator(builder, create_layer, &manager);
    LLVMOrcLLJITRef jit = create_jit(builder);
    succeeds(add(jit, counter));
    succeeds(add(jit, caller));
    succeeds(add(jit, twice));
    assert_int_equal(manager.created, 0);
    assert_int_equal(call(jit, "count", 1), 15);
    assert_int_equal(call(jit, "count", 3), 1015);
    assert_true(manager.created == 1 && manager.finalized == 1 && manager.offset_tables == 0);
    assert_int_equal(call(jit, "caller", 1), 3);
    assert_true(manager.created == 3 && manager.finalized == 3 && manager.destroyed == 0);
    succeeds(LLVMOrcJITDylibClear(LLVMOrcLLJITGetMainJITDylib(jit)));
    assert_int_equal(manager.destroyed, 3);

    manager.offset_tables = 0;
    succeeds(add(jit, absolute));
    assert_int_equal(call(jit, "distance", -8), 8);
#ifdef __x86_64__
    assert_int_equal(manager.offset_tables, 1); /* By this Dr.Jit knows that code cannot be kept on disk. */
#endif

    manager.refuses = 1;
    succeeds(add(jit, twice));
    for (int attempt = 0; attempt < 2; attempt++) {
        LLVMOrcExecutorAddress address;
        LLVMErrorRef error = LLVMOrcLLJITLookup(jit, &address, "twice");
        assert_non_null(error);
        LLVMConsumeError(error);
    }
    assert_int_equal(manager.terminated, 0);
    succeeds(LLVMOrcDisposeLLJIT(jit));
    assert_true(manager.destroyed == manager.created && manager.terminated == 1);
}

typedef struct Job {
    LLVMOrcLLJITRef jit;
    int number, sum;
} Job;

static void *compile_several(void *argument)
{
    Job *job = argument;
    for (int i = 0; i < 5; i++) {
        char name[32], text[256];
        snprintf(name, sizeof name, "f%d_%d", job->number, i);
        snprintf(text, sizeof text, "define i32 @%s(i32 %%x) {\n  %%y = mul i32 %%x, %d\n  ret i32 %%y\n}", name, i);
        LLVMCantFail(add(job->jit, text));
        job->sum += call(job->jit, name, job->number);
    }
    return NULL;
}

/* By default, LLVM's compiles on one thread at a time. */
static void serves_threads(void **state)
{
    (void)state;
    LLVMOrcLLJITRef jit = create_jit(NULL);
    Job jobs[THREADS];
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++) {
#ifdef WITH_LLVM
        jobs[i] = (Job){create_jit(NULL), i, 0};
#else
        jobs[i] = (Job){jit, i, 0};
#endif
        pthread_create(&threads[i], NULL, compile_several, &jobs[i]);
    }
    for (int i = 0; i < THREADS; i++) {
        pthread_join(threads[i], NULL);
        assert_int_equal(jobs[i].sum, 10 * i);
        if (jobs[i].jit != jit)
            succeeds(LLVMOrcDisposeLLJIT(jobs[i].jit));
    }
    succeeds(LLVMOrcDisposeLLJIT(jit));
}

#ifndef WITH_LLVM
static void says_what_it_lacks(void **state)
{
    (void)state;
    char *triple = LLVMGetDefaultTargetTriple(), text[8];
    assert_null(LLVMCreateDisasm(triple, NULL, 0, NULL, NULL));
    assert_int_equal(LLVMDisasmInstruction(NULL, (uint8_t[]){0xc3}, 1, 0, text, sizeof text), 0);
    LLVMDisposeMessage(triple);

    static const char unsound[] = "define i32 @f() {\n  %x = add i32 %x, 1\n  ret i32 %x\n}\n";
    LLVMModuleRef module;
    assert_true(LLVMParseIRInContext(LLVMGetGlobalContext(),
                                     LLVMCreateMemoryBufferWithMemoryRange(unsound, strlen(unsound), "unsound", 0),
                                     &module, NULL));

    LLVMOrcLLJITRef jit = create_jit(builder_for(create_machine("abacus", "", LLVMCodeGenLevelDefault)));
    fails_naming(add(jit, twice), "abacus");
    succeeds(LLVMOrcDisposeLLJIT(jit));
    jit = create_jit(NULL);
    LLVMErrorRef error = add(jit, "target triple = \"hexagon-unknown-elf\"\ndefine void @f() {\n  ret void\n}");
    assert_non_null(error);
    LLVMConsumeError(error);
    succeeds(LLVMOrcDisposeLLJIT(jit));
}
#endif

int main(void)
{
    if (LLVMInitializeNativeTarget() || LLVMInitializeNativeAsmPrinter() || LLVMInitializeNativeAsmParser())
        return 1;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(describes_the_host),
        cmocka_unit_test(parses_and_verifies),
        cmocka_unit_test(runs_passes_in_turn),
        cmocka_unit_test(obeys_the_options_of_passes),
        cmocka_unit_test(links_modules_and_the_process),
        cmocka_unit_test(takes_the_hosts_symbols),
        cmocka_unit_test(trackers_remove_their_own),
        cmocka_unit_test(uses_the_clients_memory),
        cmocka_unit_test(serves_threads),
#ifndef WITH_LLVM
        cmocka_unit_test(says_what_it_lacks),
#endif
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
