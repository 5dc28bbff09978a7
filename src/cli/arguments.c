/* cli/arguments.c: LLVM's spellings of the options, with one dash or two. */
#include "cli/arguments.h"

#include "cli/run.h"
#include "cli/shader_flags.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char help[] =
    "usage: weft [options] FILE [-o OUT]      optimize LLVM IR (.ll or .bc) and compile it to an object\n"
    "       weft opt [options] [FILE]         only optimize; writes LLVM text\n"
    "       weft llc [options] [FILE]         only compile; writes assembly\n"
    "       weft dxc [options] FILE           compile HLSL to DXIL; see weft dxc --help\n"
    "       weft run [options] FILE           dispatch a compute shader on the CPU\n"
    "FILE and OUT may be -, for standard input and output.\n"
    "\n"
    "  -O0 -O1 -O2 -O3 -Os -Oz      the optimization level (-O2; none for opt)\n"
    "  -S, -emit-llvm               write assembly, or optimized LLVM text\n"
    "  -filetype=asm|obj|null       the kind of output\n"
    "  -disable-output              write nothing\n"
    "  --link FILE                  take what is needed from this library, such as libdevice; may be repeated\n"
    "  -mtriple=T -mcpu=C -mattr=+a,-b\n"
    "                               the target; a function's own CPU wins over -mcpu\n"
    "  -relocation-model=pic|static (pic; static for llc)\n"
    "  -jN                          use N threads; the output is the same\n"
    "  -passes=a,b                  run only these passes\n"
    "  -scalarizer -dxil-intrinsic-expansion -dxil-op-lower\n"
    "                               the same for these three, in the order given\n"
    "  -inline-threshold=N -force-vector-width=N -force-vector-interleave=N\n"
    "  -force-slp-vectorization     vectorize straight-line code whatever the price\n"
    "  -scalable-vectorization=WHEN auto, off or on: whether loops use SVE\n"
    "  -vector-library=LIBMVEC      call glibc's vector maths functions\n"
    "  -enable-histogram-loop-vectorization\n"
    "  -pass-remarks=REGEX -pass-remarks-missed=REGEX -pass-remarks-analysis=REGEX\n"
    "  -pass-remarks-output=FILE    write all remarks as YAML, or those that -pass-remarks-filter=REGEX matches\n"
    "  -passes='print<cost-model>' -cost-kind=throughput|latency|code-size|size-latency|all\n"
    "  -discard-value-names         drop the names of values and blocks\n"
    "\n"
    "  -T cs_6_N -E NAME -D NAME[=VALUE] -I FOLDER -HV 2018|2021|202x -enable-16bit-types\n"
    "                               for an HLSL FILE: these, and the other input options of weft dxc\n"
    "  --groups X,Y,Z               for weft run: how many groups (1,1,1)\n"
    "  --bind u0=FILE               a register's contents; a UAV's file is rewritten. Also t1,space2=FILE,\n"
    "                               u0,counter=FILE, t0,64x64,r8g8b8a8_unorm=FILE and s0=linear,clamp\n"
    "  --wave-size N                the lanes of a wave\n"
    "\n"
    "  -verify-each -verify-regalloc\n"
    "                               check the result of every pass, or of the register allocator\n"
    "  -print-before=a,b -print-after=a,b -print-after-all -print-changed -filter-print-funcs=f,g\n"
    "  -time-passes -count-rules    report the time of each pass, or how often each rule fired\n"
    "  -disable-passes=a,b -disable-rules=r,s\n"
    "  -function-bisect-limit=N -opt-bisect-limit=N -rule-bisect-limit=N\n"
    "                               optimize only the first N functions, pass runs or rule firings\n"
    "  -help -version\n";

typedef struct Parser {
    char **next, **end;
    WeftContext *context;
    Request *request;
    const char *file_type;
    bool wants_text, wants_llvm;
} Parser;

static bool equal(const char *first, const char *second)
{
    return strcmp(first, second) == 0;
}

static bool takes_next_argument(const char *name)
{
    static const char *const names[] = {"o",
                                        "j",
                                        "link",
                                        "mtriple",
                                        "mcpu",
                                        "mattr",
                                        "passes",
                                        "filetype",
                                        "relocation-model",
                                        "pass-remarks-output",
                                        "cost-kind",
                                        "scalable-vectorization",
                                        "vector-library",
                                        "groups",
                                        "bind",
                                        "wave-size"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        if (equal(name, names[i]))
            return true;
    }
    return false;
}

static bool suits_tool(const Parser *parser, const char *name)
{
    static const char *const for_output[] = {
        "o", "S", "filetype", "disable-output", "link", "passes", "pass-remarks-output", NULL};
    static const char *const for_running[] = {"groups", "bind", "wave-size", NULL};
    bool runs = parser->request->tool == TOOL_RUN;
    for (const char *const *other = runs ? for_output : for_running; *other; other++) {
        if (equal(name, *other))
            return refuse_call("-", name, runs ? " is not for weft run" : " is only for weft run");
    }
    return true;
}

static bool apply_switch(Parser *parser, const char *name)
{
    Request *request = parser->request;
    if (!suits_tool(parser, name))
        return false;
    if (equal(name, "S")) {
        parser->wants_text = true;
    } else if (equal(name, "emit-llvm") && request->tool == TOOL_COMPILE) {
        parser->wants_llvm = true;
    } else if (equal(name, "disable-output")) {
        request->discards_output = true;
    } else if (equal(name, "help") || equal(name, "h")) {
        request->is_answered = fputs(help, stdout) >= 0;
    } else if (equal(name, "version")) {
        request->is_answered = printf("weft %s\n", weft_version()) >= 0;
    } else if (equal(name, "scalarizer") || equal(name, "dxil-intrinsic-expansion") || equal(name, "dxil-op-lower")) {
        request->optimizes = true;
        return request->tool == TOOL_OPT ? pass_option(parser->context, name, NULL)
                                         : refuse_call("-", name, " is a pass: use weft opt");
    } else if (!equal(name, "c") || request->tool != TOOL_COMPILE) {
        return pass_option(parser->context, name, NULL);
    }
    return true;
}

static bool apply_value(Parser *parser, const char *name, char *value)
{
    Request *request = parser->request;
    if (!suits_tool(parser, name))
        return false;
    if (equal(name, "groups"))
        return parse_groups(value, request);
    if (equal(name, "bind"))
        return add_binding(value, request);
    if (equal(name, "o")) {
        request->output = value;
        return *value || refuse_call("-o needs a file name", "", "");
    }
    if (equal(name, "link")) {
        request->libraries[request->library_count++] = value;
        return (*value && !equal(value, "-")) || refuse_call("--link needs a file name", "", "");
    }
    if (equal(name, "pass-remarks-output")) {
        request->remarks = value;
        return *value ? pass_option(parser->context, "keep-remarks", NULL)
                      : refuse_call("-pass-remarks-output needs a file name", "", "");
    }
    if (equal(name, "pass-remarks-format"))
        return equal(value, "yaml") || refuse_call("-pass-remarks-format takes yaml, not '", value, "'");
    if (equal(name, "filetype") && request->tool != TOOL_OPT) {
        parser->file_type = value;
        return equal(value, "asm") || equal(value, "obj") || equal(value, "null") ||
               refuse_call("-filetype takes asm, obj or null, not '", value, "'");
    }
    if (equal(name, "passes") && request->tool == TOOL_LLC)
        return refuse_call("weft llc runs no passes: use weft opt", "", "");
    if (request->tool == TOOL_OPT && (equal(name, "O") || equal(name, "passes")))
        request->optimizes = true;
    return pass_option(parser->context, name, value);
}

static bool parse_option(Parser *parser, char *argument)
{
    char *name = argument + (argument[1] == '-' ? 2 : 1), *equals = strchr(name, '=');
    Flag flag;
    FlagMatch match = read_flag(shader_flags, name, &parser->next, parser->end, &flag);
    if (match != FLAG_UNKNOWN)
        return match == FLAG_READ && (!flag.option || pass_option(parser->context, flag.option, flag.value));
    if (equals) {
        *equals = 0;
        return apply_value(parser, name, equals + 1);
    }
    if (name[0] == 'O')
        return apply_value(parser, "O", name + 1);
    if (name[0] == 'j' && name[1] >= '0' && name[1] <= '9')
        return apply_value(parser, "j", name + 1);
    if (!takes_next_argument(name))
        return apply_switch(parser, name);
    return parser->next < parser->end ? apply_value(parser, name, *parser->next++)
                                      : refuse_call("-", name, " needs a value");
}

static void choose_format(const Parser *parser)
{
    Request *request = parser->request;
    bool is_assembly =
        parser->file_type ? equal(parser->file_type, "asm") : parser->wants_text || request->tool == TOOL_LLC;
    request->format = is_assembly ? WEFT_ASSEMBLY : WEFT_OBJECT;
    if (parser->wants_llvm || request->tool == TOOL_OPT)
        request->format = WEFT_LLVM_TEXT;
    request->discards_output |= parser->file_type && equal(parser->file_type, "null");
}

static bool parse(Parser *parser)
{
    Request *request = parser->request;
    if (request->tool == TOOL_RUN && !set_run_defaults(parser->context))
        return false;
    request->optimizes = request->tool == TOOL_COMPILE;
    if (request->tool == TOOL_LLC && !pass_option(parser->context, "relocation-model", "static"))
        return false;
    for (bool takes_options = true; parser->next < parser->end && !request->is_answered;) {
        char *argument = *parser->next++;
        if (takes_options && equal(argument, "--")) {
            takes_options = false;
        } else if (takes_options && argument[0] == '-' && argument[1]) {
            if (!parse_option(parser, argument))
                return false;
        } else if (request->input) {
            return refuse_call("more than one input file: '", argument, "'");
        } else {
            request->input = argument;
        }
    }
    if (!request->input && (request->tool == TOOL_COMPILE || request->tool == TOOL_RUN) && !request->is_answered)
        return refuse_call("no input file; see weft --help", "", "");
    if (!request->input)
        request->input = "-";
    choose_format(parser);
    return true;
}

ExitStatus parse_arguments(char **next, char **end, Tool tool, WeftContext *context, Request *request)
{
    size_t count = (size_t)(end - next);
    *request = (Request){.tool = tool,
                         .libraries = (const char **)calloc(count + 1, sizeof *request->libraries),
                         .bindings = calloc(count + 1, sizeof *request->bindings),
                         .groups = {1, 1, 1}};
    if (!request->libraries || !request->bindings) {
        refuse_call("out of memory", "", "");
        return STATUS_BAD_INPUT;
    }
    Parser parser = {.next = next, .end = end, .context = context, .request = request};
    return parse(&parser) ? STATUS_SUCCESS : STATUS_BAD_CALL;
}
