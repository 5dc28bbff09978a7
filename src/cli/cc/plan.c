/* cli/cc/plan.c: translates the flags of `clang -cc1`. Nearly all of them are the front end's business, or reach weft
 * in the IR as attributes and module flags. Here are those that clang hands to LLVM directly. */
#include "cli/cc/plan.h"

#include "cli/cc/patterns.h"
#include "cli/heap.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* What stands for the flag's '*', or else the flag's value, is appended to the option. */
typedef struct Translation {
    const char *flag, *option;
} Translation;

static const Translation translations[] = {
    {"-Og", "-O=1"},
    {"-Ofast", "-O=3"},
    {"-O*", "-O="},
    {"-triple", "-mtriple="},
    {"-target-cpu", "-mcpu="},
    {"-target-feature", "-default-mattr="},
    {"-mrelocation-model", "-relocation-model="},
    {"-mcmodel=*", "-code-model="},
    {"-ffunction-sections", "-function-sections"},
    {"-fdata-sections", "-data-sections"},
    {"-fno-unique-section-names", "-unique-section-names=false"},
    {"-fno-zero-initialized-in-bss", "-nozero-initialized-in-bss"},
    {"-vectorize-loops", "-vectorize-loops"},
    {"-vectorize-slp", "-vectorize-slp"},
    {"-fno-unroll-loops", "-disable-loop-unrolling"},
    {"-fno-unroll-loops", "-interleave-loops=false"},
    {"-fveclib=libmvec", "-vector-library=LIBMVEC"},
    {"-discard-value-names", "-discard-value-names"},
    {"-ftime-report", "-time-passes"},
    {"-Rpass", "-pass-remarks=.*"},
    {"-Rpass=*", "-pass-remarks="},
    {"-Rno-pass", "-pass-remarks="},
    {"-Rpass-missed", "-pass-remarks-missed=.*"},
    {"-Rpass-missed=*", "-pass-remarks-missed="},
    {"-Rno-pass-missed", "-pass-remarks-missed="},
    {"-Rpass-analysis", "-pass-remarks-analysis=.*"},
    {"-Rpass-analysis=*", "-pass-remarks-analysis="},
    {"-Rno-pass-analysis", "-pass-remarks-analysis="},
    {"-fno-diagnostics-show-option", "-diagnostics-show-option=false"},
    {"-opt-record-passes", "-pass-remarks-filter="},
};

/* `what` is in the user's terms, which the driver has replaced. */
typedef struct Refusal {
    const char *flag, *what;
} Refusal;

static const Refusal refusals[] = {
    {"-fprofile-instrument=*", "profile instrumentation (-fprofile-generate, -fprofile-instr-generate)"},
    {"-fprofile-arcs", "coverage (--coverage, -fprofile-arcs, -ftest-coverage)"},
    {"-ftest-coverage", "coverage (--coverage, -fprofile-arcs, -ftest-coverage)"},
    {"-coverage-notes-file*", "coverage (--coverage, -fprofile-arcs, -ftest-coverage)"},
    {"-coverage-data-file*", "coverage (--coverage, -fprofile-arcs, -ftest-coverage)"},
    {"-fsanitize-coverage-*", "-fsanitize-coverage"},
    {"-fexperimental-sanitize-metadata=*", "-fexperimental-sanitize-metadata"},
    {"-fmemory-profile", "-fmemory-profile"},
    {"-fmemory-profile=*", "-fmemory-profile"},
    {"-fxray-instrument", "-fxray-instrument"},
    {"-fpass-plugin=*", "-fpass-plugin"},
    {"-fthinlto-index=*", "-fthinlto-index"},
    {"-fembed-bitcode=all", "-fembed-bitcode"},
    {"-fembed-bitcode=bitcode", "-fembed-bitcode"},
    {"-fembed-bitcode=marker", "-fembed-bitcode-marker"},
    {"-fjmc", "-fjmc"},
    {"-femulated-tls", "-femulated-tls"},
    {"-exception-model=sjlj", "-fsjlj-exceptions"},
    {"-stack-usage-file", "-fstack-usage"},
    {"-fstack-size-section", "-fstack-size-section"},
    {"-fbasic-block-address-map", "-fbasic-block-address-map"},
    {"-fexperimental-call-graph-section", "-fexperimental-call-graph-section"},
    {"-mtls-size=32", "-mtls-size=32"},
    {"-mtls-size=48", "-mtls-size=48"},
};

/* clang-format off */
static const char *const flags_with_values[] = {
    "-o", "-x", "-D", "-U", "-I", "-MT", "-mllvm", "-triple", "-target-cpu", "-target-feature", "-aux-target-feature",
    "-mrelocation-model", "-main-file-name", "-dumpdir", "-dependency-file", "-dwarf-debug-flags",
    "-record-command-line", "-opt-record-file", "-opt-record-format", "-opt-record-passes", "--defsym", NULL};

static const char *const other_actions[] = {
    "-E", "-Eonly", "-fsyntax-only", "-analyze", "-ast-dump*", "-ast-list", "-ast-print", "-dump-tokens",
    "-dump-raw-tokens", "-emit-pch", "-emit-module*", "-emit-header-*", "-emit-reduced-module-interface",
    "-emit-html", "-emit-llvm-only", "-plugin", NULL};

/* The front end writes these checks itself, or they live in a library alone. */
static const char *const front_end_sanitizers[] = {
    "alignment", "array-bounds", "bool", "builtin", "enum", "float-*", "function", "implicit-*", "integer-divide-by-zero",
    "leak", "nonnull-attribute", "null", "nullability-*", "objc-cast", "object-size", "pointer-overflow", "return",
    "returns-nonnull-attribute", "scudo", "shift-*", "signed-integer-overflow", "unreachable", "unsigned-*",
    "vla-bound", "vptr", NULL};

/* The driver adds these itself, and they change nothing that a program can see. */
static const char *const idle_llvm_options[] = {
    "-treat-scalable-fixed-error-as-warning", "-machine-sink-split=0", "-x86-align-branch*",
    "-x86-branches-within-32B-boundaries", "-x86-pad-max-prefix-size=*", "-aarch64-enable-global-merge=*",
    "-enable-constraint-elimination*", "-enable-machine-outliner*", "-generate-arange-section", "-generate-type-units",
    "-crash-diagnostics-dir=*", "-sample-profile-use-profi", NULL};
/* clang-format on */

/* Steps through a job's flags, from place 1. The value is empty for a flag without one. */
static bool next_flag(const Words *job, size_t *place, const char **flag, const char **value)
{
    if (*place >= job->count)
        return false;
    *flag = job->items[(*place)++];
    *value = *place < job->count && match_any(*flag, flags_with_values) ? job->items[(*place)++] : "";
    return true;
}

static void note_action(Plan *plan, const char *flag, size_t place)
{
    static const char *const actions[] = {
        [WEFT_OBJECT] = "-emit-obj",
        [WEFT_ASSEMBLY] = "-S",
        [WEFT_LLVM_TEXT] = "-emit-llvm",
        [WEFT_LLVM_BITCODE] = "-emit-llvm-bc",
    };
    for (WeftFormat format = WEFT_OBJECT; format <= WEFT_LLVM_BITCODE; format++) {
        if (match(flag, actions[format])) {
            plan->action = place;
            plan->destination.format = format;
        }
    }
    if (match_any(flag, other_actions))
        plan->action = 0;
}

Plan plan_begin(const Words *job)
{
    Plan plan = {.optimizes = true, .remark_style.shows_source = true};
    if (job->count < 2 || !match(job->items[1], "-cc1"))
        return plan;
    const char *flag, *value;
    for (size_t place = 1; next_flag(job, &place, &flag, &value);) {
        note_action(&plan, flag, place - 1);
        if (match(flag, "-o")) {
            plan.destination.path = value;
        } else if (match(flag, "-x") && place < job->count) {
            plan.reads_ir = match(value, "ir");
            plan.source = job->items[place];
        } else if (match(flag, "-opt-record-file")) {
            plan.destination.remarks_path = value;
        }
        plan.optimizes &= !match_any(flag, PATTERNS("-disable-llvm-passes", "-disable-llvm-optzns"));
        plan.has_defsyms |= match(flag, "--defsym") != NULL;
        plan.remark_style.has_colors |= match(flag, "-fcolor-diagnostics") != NULL;
        plan.remark_style.shows_source &= !match(flag, "-fno-caret-diagnostics");
    }
    return plan;
}

bool plan_needs_weft(const Plan *plan)
{
    WeftFormat format = plan->destination.format;
    return plan->action && plan->source && (plan->optimizes || format == WEFT_OBJECT || format == WEFT_ASSEMBLY);
}

static bool refuse(const char *what, const char *value)
{
    (void)fprintf(stderr, "weft: error: %s%s is not supported: it needs LLVM's passes or code generator\n", what,
                  value);
    return false;
}

static bool check_sanitizers(const char *list)
{
    while (*list) {
        char name[64];
        int length = (int)strcspn(list, ",");
        (void)snprintf(name, sizeof name, "%.*s", length, list);
        if (!match_any(name, front_end_sanitizers))
            return refuse("-fsanitize=", name);
        list += length + (list[length] == ',');
    }
    return true;
}

static bool check_flag(const char *flag, const char *value)
{
    for (size_t i = 0; i < sizeof refusals / sizeof *refusals; i++) {
        if (match(flag, refusals[i].flag))
            return refuse(refusals[i].what, "");
    }
    if (match(flag, "-opt-record-format") && !match(value, "yaml"))
        return refuse("-fsave-optimization-record=", value);
    if (match(flag, "-fveclib=*") && !match_any(flag, PATTERNS("-fveclib=libmvec", "-fveclib=none")))
        return refuse(flag, "");
    const char *sanitizers = match(flag, "-fsanitize=*");
    return !sanitizers || check_sanitizers(sanitizers);
}

static void translate(Plan *plan, const char *flag, const char *value)
{
    for (size_t i = 0; i < sizeof translations / sizeof *translations; i++) {
        const char *rest = match(flag, translations[i].flag);
        if (!rest)
            continue;
        words_add_joined(&plan->options, translations[i].option, rest, value);
        if (has_prefix(flag, "-O"))
            return;
    }
}

static void translate_llvm_option(Plan *plan, const char *option)
{
    /* The syntax matters only to text: inline assembly names its own dialect in the IR. */
    bool is_unseen = match(option, "-x86-asm-syntax=*") && plan->destination.format != WEFT_ASSEMBLY;
    if (!is_unseen && !match_any(option, idle_llvm_options))
        words_add(&plan->options, option);
}

bool plan_choose_options(Plan *plan, const Words *job, const Words *mllvm_options)
{
    static const char *const defaults[] = {"-O=0", "-relocation-model=pic", "-vectorize-loops=false",
                                           "-vectorize-slp=false", "-diagnostics-show-option"};
    for (size_t i = 0; i < sizeof defaults / sizeof *defaults; i++)
        words_add(&plan->options, defaults[i]);
    const char *flag, *value;
    for (size_t place = 1; next_flag(job, &place, &flag, &value);) {
        if (!check_flag(flag, value))
            return false;
        if (match(flag, "-mllvm"))
            translate_llvm_option(plan, value);
        translate(plan, flag, value);
    }
    for (size_t i = 0; i < mllvm_options->count; i++)
        translate_llvm_option(plan, mllvm_options->items[i]);
    return true;
}

/* Features add up. Of other options, the last holds. */
static bool is_overridden(const Words *options, size_t place)
{
    const char *option = options->items[place];
    size_t length = strcspn(option, "=");
    for (size_t i = place + 1; i < options->count && !has_prefix(option, "-default-mattr="); i++) {
        if (strncmp(options->items[i], option, length) == 0 && strcspn(options->items[i], "=") == length)
            return true;
    }
    return false;
}

void plan_describe(const Plan *plan, const char *ir_path, Words *command)
{
    const Destination *destination = &plan->destination;
    words_add(command, "weft");
    if (!plan->optimizes)
        words_add(command, "llc");
    for (size_t i = 0; i < plan->options.count; i++) {
        const char *level = match(plan->options.items[i], "-O=*");
        if (!is_overridden(&plan->options, i))
            words_add_joined(command, level ? "-O" : "", level ? level : plan->options.items[i], "");
    }
    if (destination->remarks_path)
        words_add_joined(command, "-pass-remarks-output=", destination->remarks_path, "");
    if (destination->format == WEFT_LLVM_TEXT || destination->format == WEFT_LLVM_BITCODE)
        words_add(command, "-emit-llvm");
    bool is_text = destination->format == WEFT_LLVM_TEXT || destination->format == WEFT_ASSEMBLY;
    words_add(command, is_text ? "-S" : "-filetype=obj");
    words_add(command, "-o");
    words_add(command, destination->path);
    words_add(command, ir_path);
}

static bool set_option(WeftContext *context, const char *option)
{
    option += strspn(option, "-");
    size_t length = strcspn(option, "=");
    char *name = memcpy(resize_array(NULL, length + 1, 1), option, length);
    name[length] = 0;
    bool succeeded = pass_option(context, name, option[length] ? option + length + 1 : NULL);
    free(name);
    return succeeded;
}

static bool compile(const Plan *plan, WeftContext *context, const char *ir_path)
{
    const char *name = match(plan->source, "-") ? "<stdin>" : plan->source;
    prepare_heap(ir_path);
    Bytes ir;
    if (!read_file(ir_path, &ir)) {
        free(ir.data);
        return false;
    }
    WeftModule *module;
    WeftStatus status = weft_module_read(context, name, ir.data, ir.size, &module);
    free(ir.data);
    if (!status && plan->optimizes)
        status = weft_module_optimize(module);
    bool succeeded = false;
    if (status)
        report_failure(context, status);
    else if (plan->has_defsyms && plan->destination.format == WEFT_OBJECT && weft_module_needs_assembler(module))
        refuse_call("-Wa,--defsym reaches the inline assembly of '", name, "' only with -fno-integrated-as");
    else
        succeeded = write_module(context, module, name, &plan->destination) == STATUS_SUCCESS;
    weft_module_destroy(module);
    return succeeded;
}

bool plan_carry_out(const Plan *plan, const char *ir_path)
{
    WeftContext *context = weft_context_create();
    if (!context)
        return refuse_call("out of memory", "", "");
    RemarkPrinter printer = {.style = plan->remark_style};
    weft_set_logger(context, print_remarks, &printer);
    bool succeeded = !plan->destination.remarks_path || pass_option(context, "keep-remarks", NULL);
    for (size_t i = 0; i < plan->options.count && succeeded; i++)
        succeeded = set_option(context, plan->options.items[i]);
    succeeded = succeeded && compile(plan, context, ir_path);
    weft_context_destroy(context);
    remark_printer_free(&printer);
    return succeeded;
}
