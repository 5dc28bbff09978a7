/* Times the way from IR text to a callable pointer, in weft's JIT and in LLVM's LLJIT, and watches weft's memory. */
#include <weft/weft.h>

#include <llvm-c/Core.h>
#include <llvm-c/IRReader.h>
#include <llvm-c/LLJIT.h>
#include <llvm-c/Support.h>
#include <llvm-c/Target.h>
#include <llvm-c/Transforms/PassBuilder.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { WARM_UP = 10, RUNS = 100, ROWS = 1003, FIRST_CYCLES = 1000, MOST_TEXT = 1 << 16 };

typedef int64_t Kernel(const int32_t *, const int32_t *, int32_t *, int64_t);

/* Both compilers keep their JIT and their context from one module to the next. */
static WeftContext *weft;
static WeftJit *weft_jit;
static LLVMOrcLLJITRef llvm_jit;
static LLVMTargetMachineRef machine;
static LLVMContextRef llvm;
static LLVMOrcThreadSafeContextRef shared_llvm;

static char text[MOST_TEXT];
static size_t length;

_Noreturn static void stop(const char *message)
{
    (void)fprintf(stderr, "latency: %s\n", message);
    exit(1);
}

static void check(LLVMErrorRef error)
{
    if (error)
        stop(LLVMGetErrorMessage(error));
}

static double microseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e6 + (double)now.tv_nsec / 1e3;
}

static uint64_t checksum(Kernel *kernel)
{
    static int32_t columns[3][ROWS];
    uint32_t state = 1;
    for (int i = 0; i < 3 * ROWS; i++)
        columns[i % 3][i / 3] = (int32_t)((state = state * 1664525 + 1013904223) >> 22);
    uint64_t sum = (uint64_t)kernel(columns[0], columns[1], columns[2], ROWS);
    for (int i = 0; i < ROWS; i++)
        sum = sum * 31 + (uint32_t)columns[2][i];
    return sum;
}

/* Both return the time until the pointer is there. Running and freeing the code are not timed. */
static double time_weft(uint64_t *result)
{
    WeftModule *module;
    WeftCode *code;
    void *address;
    double start = microseconds();
    if (weft_module_read(weft, "kernel.ll", text, length, &module) || weft_jit_add(weft_jit, module, &code) ||
        weft_jit_lookup(weft_jit, "kernel", &address))
        stop(weft_error(weft));
    weft_module_destroy(module);
    double time = microseconds() - start;
    *result = checksum((Kernel *)address);
    weft_jit_remove(weft_jit, code);
    return time;
}

static double time_llvm(uint64_t *result)
{
    LLVMModuleRef module;
    LLVMOrcExecutorAddress address;
    char *message;
    LLVMOrcResourceTrackerRef tracker = LLVMOrcJITDylibCreateResourceTracker(LLVMOrcLLJITGetMainJITDylib(llvm_jit));
    LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
    LLVMMemoryBufferRef buffer = LLVMCreateMemoryBufferWithMemoryRange(text, length, "kernel.ll", 1);
    double start = microseconds();
    if (LLVMParseIRInContext2(llvm, buffer, &module, &message))
        stop(message);
    LLVMSetTarget(module, LLVMOrcLLJITGetTripleString(llvm_jit));
    LLVMSetDataLayout(module, LLVMOrcLLJITGetDataLayoutStr(llvm_jit));
    check(LLVMRunPasses(module, "default<O2>", machine, options));
    check(LLVMOrcLLJITAddLLVMIRModuleWithRT(llvm_jit, tracker, LLVMOrcCreateNewThreadSafeModule(module, shared_llvm)));
    check(LLVMOrcLLJITLookup(llvm_jit, &address, "kernel"));
    double time = microseconds() - start;
    *result = checksum((Kernel *)address);
    check(LLVMOrcResourceTrackerRemove(tracker));
    LLVMOrcReleaseResourceTracker(tracker);
    LLVMDisposePassBuilderOptions(options);
    LLVMDisposeMemoryBuffer(buffer);
    return time;
}

static int compare_times(const void *first, const void *second)
{
    return (*(const double *)first > *(const double *)second) - (*(const double *)first < *(const double *)second);
}

static double median(double (*compile)(uint64_t *), uint64_t *result)
{
    double times[WARM_UP + RUNS];
    for (int i = 0; i < WARM_UP + RUNS; i++)
        times[i] = compile(result);
    qsort(times + WARM_UP, RUNS, sizeof *times, compare_times);
    return times[WARM_UP + RUNS / 2];
}

static void start_both(void)
{
    weft = weft_context_create();
    weft_jit = weft ? weft_jit_create(weft) : NULL;
    if (!weft_jit || LLVMInitializeNativeTarget() || LLVMInitializeNativeAsmPrinter())
        stop("cannot start");
    check(LLVMOrcCreateLLJIT(&llvm_jit, NULL));
    const char *triple = LLVMOrcLLJITGetTripleString(llvm_jit);
    LLVMTargetRef target;
    char *message;
    if (LLVMGetTargetFromTriple(triple, &target, &message))
        stop(message);
    machine = LLVMCreateTargetMachine(target, triple, LLVMGetHostCPUName(), LLVMGetHostCPUFeatures(),
                                      LLVMCodeGenLevelDefault, LLVMRelocPIC, LLVMCodeModelDefault);
    llvm = LLVMContextCreate();
    shared_llvm = LLVMOrcCreateNewThreadSafeContextFromLLVMContext(llvm);
}

static void read_text(const char *path)
{
    FILE *file = fopen(path, "rb");
    length = file ? fread(text, 1, sizeof text, file) : 0;
    if (!length || length == sizeof text || fclose(file))
        stop("cannot read a loop");
    text[length] = 0;
}

static long resident_kib(void)
{
    FILE *file = fopen("/proc/self/statm", "r");
    long pages;
    if (!file || fscanf(file, "%*s %ld", &pages) != 1 || fclose(file))
        stop("cannot read the resident size");
    return pages * (sysconf(_SC_PAGESIZE) / 1024);
}

static void watch_memory(long cycles)
{
    uint64_t result;
    long early = 0;
    for (long i = 1; i <= cycles; i++) {
        time_weft(&result);
        if (i == FIRST_CYCLES / 2 || i == FIRST_CYCLES) /* Asking for the first time takes memory too. */
            early = resident_kib();
    }
    printf("resident memory: %ld KiB after %d cycles of adding and freeing, %ld KiB after %ld\n", early, FIRST_CYCLES,
           resident_kib(), cycles);
}

int main(int count, char **arguments)
{
    if (count < 3)
        stop("usage: latency CYCLES LOOP.ll...");
    start_both();
    double logarithms = 0;
    printf("%-24s %10s %10s %8s\n", "median of 100", "weft, us", "LLJIT, us", "ratio");
    for (int i = 2; i < count; i++) {
        uint64_t ours, theirs;
        read_text(arguments[i]);
        double our_time = median(time_weft, &ours), their_time = median(time_llvm, &theirs);
        if (ours != theirs)
            stop("the results differ");
        printf("%-24s %10.1f %10.1f %7.1fx\n", arguments[i], our_time, their_time, their_time / our_time);
        logarithms += log(their_time / our_time);
    }
    printf("%-46s %7.1fx\n", "geometric mean", exp(logarithms / (count - 2)));
    long cycles = strtol(arguments[1], NULL, 10);
    if (cycles >= FIRST_CYCLES)
        watch_memory(cycles);
    return 0;
}
