/* cli/help.c: each tool's help, made of the sections that concern it, and the banner that build systems read. */
#include "cli/help.h"

#include <stdio.h>

enum { RUNNERS = TOOL_LLI | TOOL_RUN, OPTIMIZERS = TOOL_COMPILE | TOOL_OPT, WRITERS = OPTIMIZERS | TOOL_LLC };

static const struct {
    unsigned tools;
    const char *text;
} sections[] = {
    {TOOL_COMPILE,
     "usage: weft [options] FILE... [-o OUT]   optimize LLVM IR (.ll or .bc) and compile it to an object\n"
     "       weft opt [options] [FILE]         only optimize, as LLVM's opt\n"
     "       weft llc [options] [FILE]         only compile, as LLVM's llc\n"
     "       weft lli [options] [FILE [ARGS]]  compile and run, as LLVM's lli\n"
     "       weft run [options] FILE [ARGS]    optimize and run a program, or a compute shader\n"
     "       weft cc, weft c++                 compile C and C++, with clang as the front end\n"
     "       weft dxc [options] FILE           compile HLSL to DXIL\n"
     "Each has its own --help. Several files are linked into one module.\n"},
    {TOOL_OPT, "usage: opt [options] [FILE] [-o OUT]\n"
               "weft as LLVM's opt: runs the passes that are asked for, and writes bitcode or text.\n"},
    {TOOL_LLC, "usage: llc [options] [FILE] [-o OUT]\n"
               "weft as LLVM's llc: compiles IR to assembly or an object, by default beside FILE.\n"},
    {TOOL_LLI, "usage: lli [options] [FILE [ARGS]]\n"
               "weft as LLVM's lli: compiles IR as it stands, and runs its main function with ARGS.\n"},
    {TOOL_RUN, "usage: weft run [options] FILE [ARGS]    optimize LLVM IR, and run its main function with ARGS\n"
               "       weft run [options] SHADER         dispatch a compute shader on the CPU\n"},
    {WRITERS | RUNNERS, "A file may be -, for standard input or output. @FILE stands for the words in FILE.\n\n"},

    {TOOL_COMPILE | TOOL_RUN, "  -O0 -O1 -O2 -O3 -Os -Oz      the optimization level (-O2)\n"},
    {TOOL_OPT, "  -O0 -O1 -O2 -O3 -Os -Oz      run the whole pipeline of that level\n"},
    {TOOL_LLC | TOOL_LLI, "  -O0 -O1 -O2 -O3              the effort of the code generator (-O2)\n"},
    {TOOL_COMPILE, "  -S, -emit-llvm               write assembly, or optimized IR: text, unless OUT ends in .bc\n"},
    {TOOL_OPT, "  -S                           write text in place of bitcode\n"},
    {TOOL_COMPILE | TOOL_LLC, "  -filetype=asm|obj|null       the kind of output\n"
                              "  -x86-asm-syntax=att|intel    the syntax of assembly\n"},
    {WRITERS,
     "  -o OUT                       the output\n"
     "  -f                           write binary output even to a terminal\n"
     "  -disable-output              write nothing\n"
     "  --link FILE                  take what is needed from this library, such as libdevice; may be repeated\n"},
    {RUNNERS, "  -entry-function=NAME         call this in place of main\n"
              "  -fake-argv0=NAME             the program's own name\n"
              "  -extra-module=FILE -extra-object=FILE\n"
              "                               more code for the program; each may be repeated\n"
              "  -load=FILE -dlopen=FILE      a shared library for it\n"
              "  -perf-map                    tell perf the names of its functions\n"},
    {WRITERS | RUNNERS, "  -jN                          use N threads; the code is the same\n"
                        "\n"
                        "  -mtriple=T -march=A          the target, or only its architecture\n"
                        "  -mcpu=C -mattr=+a,-b         a function's own CPU wins over -mcpu; either may be 'help'\n"
                        "  -frame-pointer=none|non-leaf|all\n"
                        "  -fp-contract=on|off|fast     when a multiplication and an addition are fused\n"},
    {TOOL_COMPILE | TOOL_LLC, "  -function-sections -data-sections -code-model=M -disable-tail-calls -stackrealign\n"},
    {TOOL_COMPILE, "  -relocation-model=pic|static (pic)\n"},
    {TOOL_LLC, "  -relocation-model=pic|static (static)\n"},

    {OPTIMIZERS, "\n"
                 "  -passes=PIPELINE, -p         only these passes, as in 'function(sroa,instcombine),default<O2>'\n"},
    {TOOL_OPT, "  -mem2reg -globalopt ...      any pass, in the old way; they run in the order given\n"},
    {OPTIMIZERS, "  -strip-debug                 first drop all debug information\n"
                 "  -internalize-public-api-list=a,b -internalize-public-api-file=FILE\n"
                 "                               what the pass internalize leaves visible\n"
                 "  -passes='print<cost-model>' -cost-kind=throughput|latency|code-size|size-latency|all\n"},
    {OPTIMIZERS | TOOL_RUN,
     "  -vectorize-loops=false -interleave-loops=false -vectorize-slp=false -disable-loop-unrolling\n"
     "  -enable-tbaa=false -disable-simplify-libcalls\n"
     "  -inline-threshold=N -force-vector-width=N -force-vector-interleave=N\n"
     "  -force-slp-vectorization     vectorize straight-line code whatever the price\n"
     "  -scalable-vectorization=WHEN auto, off or on: whether loops use SVE\n"
     "  -vector-library=LIBMVEC      call glibc's vector maths functions\n"
     "  -enable-histogram-loop-vectorization\n"
     "  -pass-remarks=REGEX -pass-remarks-missed=REGEX -pass-remarks-analysis=REGEX\n"},
    {OPTIMIZERS,
     "  -pass-remarks-output=FILE    write all remarks as YAML, or those that -pass-remarks-filter=REGEX matches\n"
     "  -discard-value-names         drop the names of values and blocks\n"},

    {TOOL_COMPILE | TOOL_RUN,
     "\n"
     "  -T cs_6_N -E NAME -D NAME[=VALUE] -I FOLDER -HV 2018|2021|202x -enable-16bit-types\n"
     "                               for an HLSL FILE: these, and the other input options of weft dxc\n"},
    {TOOL_RUN, "  --groups X,Y,Z               how many groups (1,1,1)\n"
               "  --bind u0=FILE               a register's contents; a UAV's file is rewritten. Also t1,space2=FILE,\n"
               "                               u0,counter=FILE, t0,64x64,r8g8b8a8_unorm=FILE and s0=linear,clamp\n"
               "  --wave-size N                the lanes of a wave\n"},

    {WRITERS | RUNNERS,
     "\n"
     "  -verify-each -verify-regalloc\n"
     "                               check the result of every pass, or of the register allocator\n"
     "  -print-before=a,b -print-after=a,b -print-after-all -print-changed -filter-print-funcs=f,g\n"
     "  -time-passes -count-rules    report the time of each pass, or how often each rule fired\n"
     "  -disable-passes=a,b -disable-rules=r,s\n"
     "  -function-bisect-limit=N -opt-bisect-limit=N -rule-bisect-limit=N\n"
     "                               optimize only the first N functions, pass runs or rule firings\n"
     "  -help -version\n"
     "\n"
     "LLVM's common flags for tuning and checking are accepted. One that would change the meaning of the code, and "
     "that\n"
     "weft does not obey, is an error.\n"},
};

const char *tool_name(Tool tool)
{
    switch (tool) {
    case TOOL_OPT: return "weft opt";
    case TOOL_LLC: return "weft llc";
    case TOOL_LLI: return "weft lli";
    case TOOL_RUN: return "weft run";
    default: return "weft";
    }
}

void print_help(Tool tool)
{
    for (size_t i = 0; i < sizeof sections / sizeof *sections; i++)
        (void)fputs(sections[i].tools & tool ? sections[i].text : "", stdout);
}

/* Null if weft was built without that back end. */
static WeftModule *empty_module(WeftContext *context, const char *architecture)
{
    WeftModule *module = NULL;
    if (context && !weft_set_option(context, "march", architecture))
        (void)weft_module_read(context, "", "", 0, &module);
    return module;
}

static void print_targets(WeftContext *context)
{
    static const char *const targets[][2] = {
        {"aarch64", "AArch64 (little endian)"},    {"arm64", "ARM64 (little endian)"},
        {"dxil", "DirectX Intermediate Language"}, {"hexagon", "Hexagon"},
        {"nvptx64", "NVIDIA PTX 64-bit"},          {"x86-64", "64-bit X86"}};
    (void)puts("\n  Registered Targets:");
    for (size_t i = 0; i < sizeof targets / sizeof *targets; i++) {
        WeftModule *module = empty_module(context, targets[i][0]);
        if (module)
            (void)printf("    %-7s - %s\n", targets[i][0], targets[i][1]);
        weft_module_destroy(module);
    }
}

/* Clients take the first number for the version of the IR to write, so it is that of the LLVM that weft follows. */
void print_version(Tool tool)
{
    if (tool & (TOOL_COMPILE | TOOL_RUN)) {
        (void)printf("weft %s\n", weft_version());
        return;
    }
    (void)printf("weft LLVM version 22.1.8\n  This is weft %s, which reads and writes that version's IR.\n",
                 weft_version());
    WeftContext *context = weft_context_create();
    WeftModule *module = empty_module(context, "");
    if (module)
        (void)printf("  Default target: %s\n  Host CPU: native\n", weft_module_triple(module));
    weft_module_destroy(module);
    if (tool == TOOL_LLC)
        print_targets(context);
    weft_context_destroy(context);
}
