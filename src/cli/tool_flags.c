/* cli/tool_flags.c: the table of flags. One that it lacks is a pass, an option of the library, or an error. */
#include "cli/tool_flags.h"

enum {
    RUNNERS = TOOL_LLI | TOOL_RUN,
    WRITERS = TOOL_COMPILE | TOOL_OPT | TOOL_LLC,
    ALL = RUNNERS | WRITERS,
};

#define SWITCHES(how, for_tools, list, ...)                                                                            \
    {                                                                                                                  \
        list, TREATED_##how, false, for_tools, __VA_ARGS__                                                             \
    }
#define VALUED(how, for_tools, list, ...)                                                                              \
    {                                                                                                                  \
        list, TREATED_##how, true, for_tools, __VA_ARGS__                                                              \
    }
#define PLAIN .values = NULL

/* clang-format off */
static const ToolFlag flags[] = {
    SWITCHES(BY_PROGRAM, ALL, "help h help-hidden help-list help-list-hidden version", PLAIN),
    VALUED(BY_PROGRAM, ALL, "O mtriple mcpu mattr", PLAIN),
    SWITCHES(BY_PROGRAM, WRITERS, "S f disable-output", PLAIN),
    VALUED(BY_PROGRAM, WRITERS, "o filetype link pass-remarks-output", PLAIN),
    SWITCHES(BY_PROGRAM, TOOL_COMPILE, "emit-llvm", PLAIN),
    SWITCHES(BY_PROGRAM, TOOL_COMPILE | TOOL_OPT, "strip-debug", PLAIN),
    VALUED(BY_PROGRAM, TOOL_COMPILE | TOOL_OPT, "passes p internalize-public-api-file", PLAIN),
    VALUED(BY_PROGRAM, TOOL_RUN, "groups bind wave-size", PLAIN),
    VALUED(BY_PROGRAM, RUNNERS, "entry-function fake-argv0 extra-module extra-object load dlopen", PLAIN),

    /* The JIT places code and thread-local variables as it needs to, and always compiles all at once. */
    VALUED(AS_NEEDLESS, RUNNERS, "relocation-model code-model jit-linker lljit-platform compile-threads object-cache-dir",
           PLAIN),
    VALUED(AS_NEEDLESS, RUNNERS, "jit-kind", .values = "mcjit orc orc-lazy"),
    SWITCHES(AS_NEEDLESS, RUNNERS, "force-interpreter disable-lazy-compilation per-module-lazy enable-cache-manager "
             "disable-core-files emulated-tls", PLAIN),

    VALUED(BY_LIBRARY, ALL, "j march relocation-model code-model frame-pointer fp-contract inline-threshold force-vector-width "
           "force-vector-interleave scalable-vectorization vector-library cost-kind internalize-public-api-list "
           "dwarf-version "
           "pass-remarks pass-remarks-missed pass-remarks-analysis pass-remarks-filter print-before print-after "
           "filter-print-funcs disable-passes disable-rules function-bisect-limit opt-bisect-limit rule-bisect-limit "
           "x86-asm-syntax hexagon-small-data-threshold", PLAIN),
    SWITCHES(BY_LIBRARY, ALL, "vectorize-loops vectorize-slp interleave-loops disable-loop-unrolling enable-tbaa "
             "disable-simplify-libcalls discard-value-names verify-each verify-regalloc time-passes print-after-all "
             "print-before-all print-changed function-sections data-sections unique-section-names nozero-initialized-in-bss "
             "disable-tail-calls stackrealign", PLAIN),
    SWITCHES(BY_LIBRARY, ALL, "verify-machineinstrs", .option = "verify-regalloc"),
    SWITCHES(BY_LIBRARY, ALL, "disable-fp-elim", .option = "frame-pointer", .values = "all"),
    SWITCHES(BY_LIBRARY, ALL, "disable-lsr", .option = "disable-passes", .values = "loop-reduce"),
    SWITCHES(BY_LIBRARY, ALL, "disable-inlining", .option = "disable-passes", .values = "inline"),
    VALUED(BY_LIBRARY, ALL, "disable-builtin", .option = "disable-simplify-libcalls", .values = "true"),

    SWITCHES(AS_NEEDLESS, TOOL_COMPILE, "c", PLAIN),
    SWITCHES(AS_NEEDLESS, ALL,
             /* Checks of LLVM's own structures. weft always verifies its input. */
             "disable-verify disable-pipeline-verification verify-dom-info verify-loop-info verify-loop-lcssa verify-scev "
             "verify-memoryssa verify-region-info verify-coalescing verify-misched verify-analysis-invalidation "
             /* How LLVM goes about its work. */
             "enable-new-pm bugpoint-enable-legacy-pm fast-isel global-isel optimize-regalloc no-integrated-as "
             "disable-debug-info-type-map preserve-bc-uselistorder preserve-ll-uselistorder module-hash "
             "disable-symbolication "
             /* Liberties with floating point, which weft takes only from the IR. */
             "enable-unsafe-fp-math enable-no-infs-fp-math enable-no-nans-fp-math enable-no-signed-zeros-fp-math "
             "enable-no-trapping-fp-math enable-approx-func-fp-math "
             /* Optimizations. */
             "enable-misched enable-post-misched post-RA-scheduler disable-post-ra disable-machine-licm "
             "disable-machine-cse disable-machine-sink disable-branch-fold disable-tail-duplicate enable-tail-merge "
             "disable-block-placement disable-cgp enable-shrink-wrap enable-gvn-hoist enable-gvn-sink enable-newgvn "
             "enable-pre enable-load-pre enable-loopinterchange enable-loop-distribute enable-loop-flatten "
             "enable-unroll-and-jam enable-interleaved-mem-accesses enable-epilogue-vectorization unroll-runtime "
             "unroll-allow-partial vectorizer-maximize-bandwidth hot-cold-split split-machine-functions "
             "stack-symbol-ordering x86-use-vzeroupper x86-cmov-converter no-x86-call-frame-opt nvptx-sched4reg "
             /* The looks of text, and what only helps other tools. */
             "asm-verbose preserve-as-comments color dwarf-directory strict-dwarf debug-entry-values "
             "emit-call-site-info addrsig mc-relax-all no-warn no-deprecated-warn fatal-warnings "
             "pass-remarks-with-hotness", PLAIN),
    VALUED(AS_NEEDLESS, ALL, "aa-pipeline regalloc pre-RA-sched global-isel-abort codegen-opt-level threads "
           "unroll-threshold unroll-count unroll-max-count unroll-partial-threshold inlinehint-threshold "
           "inlinecold-threshold slp-threshold vectorizer-min-trip-count prefer-predicate-over-epilogue "
           "tail-dup-size align-loops debugger-tune binutils-version", PLAIN),
    VALUED(AS_NEEDLESS, ALL, "thread-model", .values = "posix single"),

    SWITCHES(WITH_WARNING, ALL, "stats debug debug-pass-manager print-module-scope time-trace polly "
             "module-summary thinlto-bc show-mc-encoding asm-show-inst stack-size-section", PLAIN),
    VALUED(WITH_WARNING, ALL, "debug-only debug-pass", PLAIN),

    VALUED(AS_REFUSED, ALL, "float-abi", .values = "default hard"),
    VALUED(AS_REFUSED, ALL, "exception-model", .values = "default dwarf"),
    VALUED(AS_REFUSED, ALL, "denormal-fp-math denormal-fp-math-f32", .values = "ieee"),
    VALUED(AS_REFUSED, ALL, "meabi", .values = "default gnu"),
    VALUED(AS_REFUSED, ALL, "target-abi", .values = "aapcs"),
    VALUED(AS_REFUSED, ALL, "stack-alignment", .values = "0 16"),
    VALUED(AS_REFUSED, ALL, "basic-block-sections", .values = "none"),
    VALUED(AS_REFUSED, ALL, "aarch64-neon-syntax", .values = "generic"),
    VALUED(AS_REFUSED, ALL, "pass-remarks-format", .values = "yaml"),
    VALUED(AS_REFUSED, ALL, "x", .values = "ir"),
    SWITCHES(AS_REFUSED, ALL, "opaque-pointers x86-relax-relocations relax-elf-relocations", .values = "true"),
    SWITCHES(AS_REFUSED, ALL, "tailcallopt emulated-tls enable-tlsdesc soft-float use-ctors trap-unreachable dwarf64 "
             "strip-named-metadata enable-debugify debugify-each remote-mcjit no-process-syms print-passes "
             "print-pipeline-passes", .values = "false"),
    VALUED(AS_REFUSED, ALL, "load load-pass-plugin data-layout force-attribute run-pass start-before start-after "
           "stop-before stop-after split-dwarf-file split-dwarf-output pgo-kind profile-file extra-archive "
           "thread-entry jd", PLAIN),
};
/* clang-format on */

bool is_one_of(const char *word, const char *names)
{
    for (size_t length; names && *names; names += length + (names[length] == ' ')) {
        length = strcspn(names, " ");
        if (strncmp(names, word, length) == 0 && !word[length])
            return true;
    }
    return false;
}

const ToolFlag *find_tool_flag(const char *name, Tool tool)
{
    const ToolFlag *for_another = NULL;
    for (const ToolFlag *flag = flags; flag < flags + sizeof flags / sizeof *flags; flag++) {
        if (!is_one_of(name, flag->names))
            continue;
        if (flag->tools & tool)
            return flag;
        for_another = flag;
    }
    return for_another;
}

void suggest_tool_flags(Nearest *nearest, Tool tool)
{
    nearest_consider(nearest, "O0 O1 O2 O3 Os Oz");
    for (size_t i = 0; i < sizeof flags / sizeof *flags; i++)
        nearest_consider(nearest, flags[i].tools & tool ? flags[i].names : "");
}
