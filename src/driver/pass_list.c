/* driver/pass_list.c: reads a pipeline in LLVM's syntax, and finds weft's nearest to each of LLVM 14 to 22's passes. */
#include "driver/pass_list.h"

#include "base/buffer.h"
#include "target/features.h"

/* weft knows what each pass runs on, and runs none to a fixed point, so these only group. */
static const char adaptors[] = "module cgscc function loop loop-mssa devirt repeat coro-cond extra-vector-passes "
                               "extra-simple-loop-unswitch-passes";

/* weft has one pipeline, which suits code before linking and after it. */
static const char whole_pipelines[] = "default lto lto-pre-link thinlto thinlto-pre-link";

static const struct {
    const char *names, *passes;
} replacements[] = {
    {"instcombine instsimplify early-cse early-cse-memssa gvn newgvn dce adce bdce die constprop loop-instsimplify",
     "simplify"},
    {"aggressive-instcombine", "merge-bytes,simplify"},
    {"mem2reg scalarrepl", "sroa"},
    {"deadargelim", "argpromotion"},
    {"ipsccp", "constant-arguments,sccp"},
    {"ipconstprop", "constant-arguments"},
    {"constraint-elimination", "correlated-propagation"},
    {"nary-reassociate", "reassociate"},
    {"flatten-cfg flattencfg unreachableblockelim", "simplifycfg"},
    {"dfa-jump-threading", "jump-threading"},
    {"loop-unswitch", "simple-loop-unswitch"},
    {"lnicm", "licm"},
    {"functionattrs rpo-function-attrs prune-eh attributor attributor-cgscc attributor-light attributor-light-cgscc",
     "function-attrs"},
    {"module-inline inliner-wrapper inliner-wrapper-no-mandatory-first scc-oz-module-inliner", "inline"},
    {"function-simplification", "sroa,simplify,simplifycfg,jump-threading,correlated-propagation,loop-rotate,licm,"
                                "indvars,loop-deletion,load-pre,dse,simplify,simplifycfg-full"},
};

/* Leaving these out changes no result. */
static const char needless[] =
    /* Analyses, which weft computes when it needs them. */
    "require invalidate aa basic-aa basicaa tbaa scoped-noalias-aa scoped-noalias scev-aa globals-aa "
    "recompute-globalsaa "
    "domtree postdomtree loops scalar-evolution memdep memoryssa basiccg block-freq branch-prob lazy-value-info "
    "lazy-block-freq lazy-branch-prob demanded-bits loop-accesses phi-values opt-remark-emitter targetlibinfo tti "
    "assumption-cache-tracker profile-summary-info lcssa-verification barrier no-op-* "
    "extra-vector-passes extra-simple-loop-unswitch-passes "
    /* Done while reading or while generating code, or about input that is refused. */
    "coro-early coro-split coro-cleanup name-anon-globals canonicalize-aliases lower-expect lower-constant-intrinsics "
    "forceattrs annotation2metadata annotation-remarks transform-warning inject-tli-mappings replace-with-veclib "
    "memprof-remove-attributes alloc-token expand-variadics lowertypetests cross-dso-cfi ee-instrument cg-profile "
    "strip-dead-prototypes strip-dead-debug-info strip-dead-cg-profile redundant-dbg-inst-elim add-discriminators "
    "codegenprepare loop-simplify lcssa "
    /* Optimizations that weft lacks, or does within other passes. */
    "alignment-from-assumptions assume-simplify called-value-propagation callsite-splitting chr constmerge consthoist "
    "coro-elide coro-annotation-elide drop-unnecessary-assumes float2int function-specialization global-merge "
    "globalsplit guard-widening gvn-hoist gvn-sink hotcoldsplit irce iroutliner jump-table-to-switch "
    "libcalls-shrinkwrap load-store-vectorizer loop-bound-split loop-data-prefetch loop-distribute loop-flatten "
    "loop-fusion loop-idiom-vectorize loop-predication loop-reroll loop-simplifycfg loop-sink loop-unroll-and-jam "
    "loop-versioning loop-versioning-licm mergefunc mergeicmps mldst-motion move-auto-init norecurse-lto-inference "
    "openmp-opt openmp-opt-cgscc partial-inliner partially-inline-libcalls pgo-icall-prom pgo-memop-opt "
    "rel-lookup-table-converter slsr speculative-execution typepromotion vector-combine wholeprogramdevirt";

/* Nor does leaving these out, but whoever names one wants IR of a certain form, and is warned. */
static const char reshaping[] = "instnamer metarenamer normalize mergereturn break-crit-edges lower-switch lowerswitch "
                                "reg2mem structurizecfg fix-irreducible unify-loop-exits scalarize-masked-mem-intrin "
                                "expand-reductions loop-extract";

/* They change what the program does, or what it holds, or are there to print. */
static const char refused[] =
    "asan asan-module hwasan msan tsan tsan-module dfsan nsan rtsan tysan memprof memprof-module memprof-use sancov "
    "sancov-module sanmd-module bounds-checking safe-stack stack-protector kcfi cfguard insert-gcov-profiling "
    "instrprof "
    "pgo-instr-gen pgo-instr-use sample-profile pseudo-probe debugify check-debugify lower-invoke lowerinvoke "
    "lower-atomic loweratomic atomic-expand lower-emutls lower-global-dtors lower-ifunc lower-matrix-intrinsics "
    "place-safepoints rewrite-statepoints-for-gc rewrite-symbols function-import embed-bitcode fatlto-pre-link strip "
    "strip-nondebug strip-debug-declare strip-nonlinetable-debuginfo objc-arc* lint aa-eval instcount helloworld print "
    "dot-* view-*";

typedef struct Span {
    const char *text;
    size_t length;
} Span;

typedef struct Reader {
    const char *whole, *next;
    Options options;
    Buffer passes, skipped, preserved;
} Reader;

static bool is_among(Span span, const char *names)
{
    return names_include(names, span.text, span.length);
}

static void add_to_list(Buffer *list, Span item)
{
    buffer_text(list, list->size ? "," : "");
    buffer_append(list, item.text, item.length);
}

static void add_passes(Reader *reader, const char *passes)
{
    add_to_list(&reader->passes, (Span){passes, strlen(passes)});
}

/* Parameters have semicolons between them. */
static bool next_parameter(Span *rest, Span *parameter)
{
    const char *end = memchr(rest->text, ';', rest->length);
    *parameter = (Span){rest->text, end ? (size_t)(end - rest->text) : rest->length};
    size_t taken = parameter->length + (end != NULL);
    *rest = (Span){rest->text + taken, rest->length - taken};
    return taken != 0;
}

static bool has_parameter(Span parameters, const char *name)
{
    for (Span parameter; next_parameter(&parameters, &parameter);) {
        if (is_among(parameter, name))
            return true;
    }
    return false;
}

static bool has_whole_pipeline(const Reader *reader)
{
    return reader->options.passes != NULL;
}

/* Several in one list all run at the highest of their levels. */
static void add_whole_pipeline(Reader *reader, Span name, Span level)
{
    Options *options = &reader->options;
    OptimizationLevel earlier = has_whole_pipeline(reader) ? options->level : LEVEL_O0;
    if (level.length != 2 || level.text[0] != 'O' || !options_set_level(options, level.text[1]))
        fail_usage("the pipeline '%.*s' takes one of <O0>, <O1>, <O2>, <O3>, <Os> and <Oz>", (int)name.length,
                   name.text);
    options->level = MAX(options->level, earlier);
    options->passes = "";
    add_passes(reader, stage_name(STAGE_default_pipeline));
}

static void preserve_globals(Reader *reader, Span parameters)
{
    static const char key[] = "preserve-gv=";
    for (Span parameter; next_parameter(&parameters, &parameter);) {
        if (!is_among(parameter, "preserve-gv=*"))
            fail_usage("the pass 'internalize' takes <preserve-gv=NAME>, not '%.*s'", (int)parameter.length,
                       parameter.text);
        add_to_list(&reader->preserved, (Span){parameter.text + strlen(key), parameter.length - strlen(key)});
    }
}

static const char *replacement_of(Span name)
{
    for (size_t i = 0; i < COUNT_OF(replacements); i++) {
        if (is_among(name, replacements[i].names))
            return replacements[i].passes;
    }
    Stage stage = stage_find(name.text, name.length);
    return stage != STAGE_COUNT && stage_is_pass(stage) ? stage_name(stage) : NULL;
}

/* Parameters that only tune a pass are skipped. */
static void add_pass(Reader *reader, Span name, Span parameters, Span whole)
{
    if (is_among(name, "internalize"))
        preserve_globals(reader, parameters);
    const char *replacement = replacement_of(whole);
    if (is_among(name, whole_pipelines)) {
        add_whole_pipeline(reader, name, parameters);
    } else if (is_among(name, "scalarizer") && has_parameter(parameters, "load-store")) {
        add_passes(reader, stage_name(STAGE_scalarize_with_memory));
    } else if (is_among(name, "inline") && has_parameter(parameters, "only-mandatory")) {
        add_passes(reader, stage_name(STAGE_inline_required_calls));
    } else if (replacement || (replacement = replacement_of(name))) {
        add_passes(reader, replacement);
    } else if (is_among(name, reshaping)) {
        add_to_list(&reader->skipped, name);
    } else if (is_among(name, refused)) {
        fail_usage("the pass '%.*s' is not supported", (int)whole.length, whole.text);
    } else if (!is_among(name, needless)) {
        Nearest nearest = {.word = name.text, .length = name.length};
        pass_list_suggest(&nearest);
        nearest_consider(&nearest, whole_pipelines);
        fail_usage("unknown pass '%.*s'%s", (int)name.length, name.text, nearest_hint(&nearest, ""));
    }
}

static _Noreturn void refuse_syntax(const Reader *reader, const char *expected)
{
    fail_usage("expected %s at character %zu of the pipeline '%.300s'", expected,
               (size_t)(reader->next - reader->whole) + 1, reader->whole);
}

static Span read_parameters(Reader *reader)
{
    if (*reader->next != '<')
        return (Span){"", 0};
    const char *start = ++reader->next;
    for (uint32_t depth = 1; depth; reader->next++) {
        if (!*reader->next)
            refuse_syntax(reader, "'>'");
        depth += *reader->next == '<';
        depth -= *reader->next == '>';
    }
    return (Span){start, (size_t)(reader->next - 1 - start)};
}

/* Returns whether it opens a group. */
static bool read_element(Reader *reader)
{
    Span name = {reader->next, strcspn(reader->next, ",()<>")};
    if (!name.length)
        refuse_syntax(reader, "a pass");
    reader->next += name.length;
    Span parameters = read_parameters(reader);
    if (*reader->next != '(') {
        add_pass(reader, name, parameters, (Span){name.text, (size_t)(reader->next - name.text)});
        return false;
    }
    if (!is_among(name, adaptors)) {
        Nearest nearest = {.word = name.text, .length = name.length};
        nearest_consider(&nearest, adaptors);
        fail_usage("'%.*s' cannot hold passes%s", (int)name.length, name.text, nearest_hint(&nearest, ""));
    }
    reader->next++;
    return true;
}

static void read_pipeline(Reader *reader)
{
    for (size_t depth = 0;;) {
        if (read_element(reader)) {
            depth++;
            if (*reader->next != ')')
                continue;
        }
        for (; depth && *reader->next == ')'; depth--)
            reader->next++;
        if (!depth && !*reader->next)
            return;
        if (*reader->next != ',')
            refuse_syntax(reader, depth ? "',' or ')'" : "','");
        reader->next++;
    }
}

static const char *finished_list(Buffer *list)
{
    if (!list->size)
        return NULL;
    buffer_byte(list, 0);
    return (const char *)list->bytes;
}

void pass_list_set(Options *options, Arena *arena, const char *pipeline)
{
    Reader reader = {pipeline, pipeline, *options, {.arena = arena}, {.arena = arena}, {.arena = arena}};
    reader.options.passes = NULL;
    if (*pipeline)
        read_pipeline(&reader);
    const char *passes = finished_list(&reader.passes);
    *options = reader.options;
    options->passes = !passes ? "" : strcmp(passes, "default") == 0 ? NULL : passes;
    options->skipped_passes = finished_list(&reader.skipped);
    options->preserved_globals = finished_list(&reader.preserved);
}

void pass_list_refuse_as_option(const char *name)
{
    Span span = {name, strlen(name)};
    if (replacement_of(span) || is_among(span, needless) || is_among(span, reshaping))
        fail_usage("-%s is a pass: use weft opt", name);
    if (is_among(span, refused))
        fail_usage("the pass '%s' is not supported", name);
}

void pass_list_suggest(Nearest *nearest)
{
    for (size_t i = 0; i < COUNT_OF(replacements); i++)
        nearest_consider(nearest, replacements[i].names);
    for (Stage stage = 0; stage < STAGE_COUNT; stage++)
        nearest_consider(nearest, stage_is_pass(stage) ? stage_name(stage) : "");
    nearest_consider(nearest, needless);
    nearest_consider(nearest, reshaping);
}

Stage pass_list_find_stage(const char *name, size_t length)
{
    Stage stage = stage_find(name, length);
    const char *replacement = stage == STAGE_COUNT ? replacement_of((Span){name, length}) : NULL;
    return replacement ? stage_find(replacement, strcspn(replacement, ",")) : stage;
}
