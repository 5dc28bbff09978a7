/* cli/cc/invocation.c: sorts a command line into a route. The lists need not be complete: an option that they lack,
 * or its value taken for a file, leads to ROUTE_JOBS, which is right for any command and only starts more slowly. */
#include "cli/cc/invocation.h"

#include "cli/cc/patterns.h"

#include <string.h>

/* clang-format off */
static const char *const takes_next_word[] = {
    "-o", "-x", "-D", "-U", "-I", "-B", "-L", "-l", "-T", "-e", "-u", "-z", "-MF", "-MJ", "-MQ", "-MT", "-idirafter",
    "-imacros", "-include", "-include-pch", "-iprefix", "-iquote", "-isysroot", "-isystem", "-iwithprefix",
    "-iwithprefixbefore", "-mllvm", "-rpath", "-target", "--for-linker", "--output", "--param", "--sysroot",
    "-Xclang", "-Xclangas", "-Xlinker", "-Xassembler", "-Xpreprocessor", "-Xanalyzer", "-Xarch_*", "-Xcuda-*",
    "-Xopenmp-target*", "-Xoffload-*", NULL};

/* Objects are always native code, and hold their own debug information. */
static const char *const without_effect[] = {
    "-flto", "-flto=*", "-flto-*", "-ffat-lto-objects", "-fno-fat-lto-objects", "-fsplit-lto-unit", "-funified-lto",
    "-fwhole-program-vtables", "-fvirtual-function-elimination", "-gsplit-dwarf", "-gsplit-dwarf=*", NULL};

static const char *const plain_options[] = {
    "-c", "-o", "-D*", "-U*", "-I*", "-i*", "-W*", "-w", "-O*", "-g*", "-m*", "-f*", "-R*", "-B*", "-L*", "-l*", "-MD",
    "-MMD", "-MP", "-MF*", "-MQ*", "-MT*", "-std*", "--std=*", "-ansi", "-pedantic*", "-pthread", "-pipe", "-nostd*",
    "-no-canonical-prefixes", "-Qunused-arguments", "-target", "--target=*", "--sysroot*", "--gcc-*", "--param*", NULL};

/* These add jobs, or derive something from the name of the output. */
static const char *const involved_options[] = {
    "-fno-integrated-*", "-fembed-bitcode*", "-fopenmp-targets=*", "-fdriver-only", "-fsave-optimization-record*",
    "-foptimization-record-*", "-ftime-trace*", "-fmodule-output*", "-fstack-usage", "-fprofile-arcs",
    "-ftest-coverage", "-frecord-*", "-grecord-*", NULL};
/* clang-format on */

typedef struct Scan {
    Invocation invocation;
    size_t input_count;
    bool stops_before_code, stops_at_object, may_have_source, is_involved;
} Scan;

static const char *extension_of(const char *path)
{
    const char *dot = strrchr(path, '.');
    return dot ? dot : "";
}

static bool is_versioned_library(const char *path)
{
    const char *version = strstr(path, ".so.");
    return version && !version[strlen(".so.") + strspn(version + strlen(".so."), "0123456789.")];
}

static void scan_input(Scan *scan, const char *path)
{
    const char *extension = extension_of(path);
    scan->input_count++;
    scan->invocation.source = path;
    scan->may_have_source |=
        !match_any(extension, PATTERNS(".o", ".lo", ".a", ".so", ".s", ".S")) && !is_versioned_library(path);
    scan->is_involved |= !match_any(extension, PATTERNS(".c", ".i", ".cc", ".cpp", ".cxx", ".c++", ".C", ".ii"));
}

/* clang's driver takes -Wp,-MD,FILE for -MD -MF FILE, and hands anything else to the front end. */
static void scan_preprocessor_options(Scan *scan, const char *list)
{
    const char *file = match_any(list, PATTERNS("-MD,*", "-MMD,*"));
    if (file && !strchr(file, ','))
        scan->invocation.writes_dependencies = true;
    else
        scan->is_involved |= !match_any(list, PATTERNS("-D*", "-U*")) || strstr(list, ",-M");
}

static bool is_plain(const char *option, const char *value)
{
    if (value && strcmp(option, "-Xclang") == 0) /* As CMake uses a precompiled header. */
        return *value != '-' || match_any(value, PATTERNS("-include", "-include-pch", "-fno-pch-timestamp"));
    return match_any(option, plain_options) && !match_any(option, involved_options);
}

static void scan_option(Scan *scan, const char *option, const char *value)
{
    Invocation *invocation = &scan->invocation;
    scan->is_involved |= !is_plain(option, value);
    if (match(option, "-o"))
        invocation->output = value;
    else if (match(option, "-c"))
        scan->stops_at_object = true;
    else if (match_any(option, PATTERNS("-E", "-M", "-MM", "-fsyntax-only")))
        scan->stops_before_code = true;
    else if (match_any(option, PATTERNS("-x*", "--language*")))
        scan->may_have_source = true;
    else if (match_any(option, PATTERNS("-MD", "-MMD")))
        invocation->writes_dependencies = true;
    else if (match_any(option, PATTERNS("-MT*", "-MQ*")))
        invocation->names_dependency_target = true;
    else if (has_prefix(option, "-Wp,"))
        scan_preprocessor_options(scan, option + strlen("-Wp,"));
    else if (match_any(option, PATTERNS("-v", "--verbose")))
        invocation->is_verbose = true;
    else if (has_prefix(option, "-MJ"))
        invocation->writes_database = true;
    else if (match(option, "-###"))
        invocation->is_dry_run = true;
    else if (match(option, "--version"))
        invocation->asks_for_version = true;
    else if (match_any(option, PATTERNS("--help", "-help")))
        invocation->asks_for_help = true;
    else if (match(option, "--fingerprint"))
        invocation->asks_for_fingerprint = true;
}

/* All that follows "--" is a file. */
static void scan_operands(Scan *scan, char **next, char **end)
{
    scan->is_involved = true;
    words_add(&scan->invocation.arguments, "--");
    for (; next < end; next++) {
        scan_input(scan, *next);
        words_add(&scan->invocation.arguments, *next);
    }
}

static Route choose_route(const Scan *scan)
{
    const char *output = scan->invocation.output;
    if (scan->stops_before_code || !scan->may_have_source || !scan->input_count)
        return ROUTE_CLANG;
    bool is_one_object = scan->stops_at_object && scan->input_count == 1 && (!output || (*output && *output != '-'));
    return is_one_object && !scan->is_involved ? ROUTE_ONE_OBJECT : ROUTE_JOBS;
}

Invocation invocation_scan(char **next, char **end)
{
    Scan scan = {0};
    while (next < end) {
        const char *word = *next++;
        if (match(word, "--")) {
            scan_operands(&scan, next, end);
            break;
        }
        bool wants_value = match_any(word, takes_next_word) != NULL;
        const char *value = wants_value && next < end ? *next++ : NULL;
        const char *for_weft = match(word, "-mllvm") ? value : match(word, "-mllvm=*");
        if (for_weft)
            words_add(&scan.invocation.mllvm_options, for_weft);
        if (for_weft || match_any(word, without_effect))
            continue;
        scan.is_involved |= wants_value && !value;
        if (*word == '-' && word[1])
            scan_option(&scan, word, value);
        else if (*word)
            scan_input(&scan, word);
        words_add(&scan.invocation.arguments, word);
        if (value)
            words_add(&scan.invocation.arguments, value);
    }
    scan.invocation.route = choose_route(&scan);
    return scan.invocation;
}

void invocation_free(Invocation *invocation)
{
    words_free(&invocation->arguments);
    words_free(&invocation->mllvm_options);
}
