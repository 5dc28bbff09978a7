/* driver/options.c: the names of the options, and the values that each takes. */
#include "driver/options.h"

#include "base/buffer.h"
#include "base/parallel.h"
#include "driver/backends.h"
#include "driver/option_texts.h"
#include "driver/pass_list.h"
#include "driver/remarks.h"
#include "driver/target_choice.h"

#include <stdlib.h>

typedef enum OptionKind { SWITCH, TEXT, PATTERN, LIST, REPEATED, STAGE_LIST, NUMBER, CHOICE } OptionKind;

typedef struct OptionRow {
    const char *name;
    OptionKind kind;
    size_t offset;
    uint32_t least, greatest;
    const char *choices; /* A list; the field gets the place in it. */
} OptionRow;

#define FIELD(name) .offset = offsetof(Options, name)

static const OptionRow option_rows[] = {
    {"mtriple", TEXT, FIELD(triple)},
    {"march", TEXT, FIELD(architecture)},
    {"mcpu", TEXT, FIELD(cpu)},
    {"mattr", LIST, FIELD(features)},
    {"default-mattr", LIST, FIELD(default_features)},
    {"function-sections", SWITCH, FIELD(sections.splits_functions)},
    {"data-sections", SWITCH, FIELD(sections.splits_data)},
    {"unique-section-names", SWITCH, FIELD(sections.has_unique_names)},
    {"nozero-initialized-in-bss", SWITCH, FIELD(sections.stores_zeros)},
    {"code-model", CHOICE, FIELD(code_model), .choices = "default,tiny,small,kernel,medium,large"},
    {"disable-tail-calls", SWITCH, FIELD(forbids_tail_calls)},
    {"stackrealign", SWITCH, FIELD(realigns_stack)},
    {"j", NUMBER, FIELD(thread_count), 1, MAX_THREADS},
    {"dwarf-version", NUMBER, FIELD(dwarf_version), 4, 5},
    {"wave-size", NUMBER, FIELD(wave_size), 4, 128},
    {"force-vector-width", NUMBER, FIELD(forced_vector_width), 0, 256},
    {"force-vector-interleave", NUMBER, FIELD(forced_interleave), 0, 16},
    {"enable-histogram-loop-vectorization", SWITCH, FIELD(forces_histograms)},
    {"force-slp-vectorization", SWITCH, FIELD(forces_slp)},
    {"vectorize-loops", SWITCH, FIELD(vectorizes_loops)},
    {"interleave-loops", SWITCH, FIELD(interleaves_loops)},
    {"vectorize-slp", SWITCH, FIELD(vectorizes_straight_lines)},
    {"disable-loop-unrolling", SWITCH, FIELD(disables_unrolling)},
    {"frame-pointer", CHOICE, FIELD(frame_pointer), .choices = "none,non-leaf,all,non-leaf-no-reserve,reserved"},
    {"x86-asm-syntax", CHOICE, FIELD(assembly_syntax), .choices = "att,intel"},
    {"fp-contract", CHOICE, FIELD(contraction), .choices = "on,off,fast"},
    {"disable-simplify-libcalls", SWITCH, FIELD(disables_builtins)},
    {"enable-tbaa", SWITCH, FIELD(uses_access_types)},
    {"internalize-public-api-list", LIST, FIELD(public_globals)},
    {"inline-threshold", NUMBER, FIELD(inline_threshold), 0, 1000000},
    {"scalable-vectorization", CHOICE, FIELD(scalable_choice), .choices = "auto,off,on,preferred"},
    {"vector-library", CHOICE, FIELD(vector_library), .choices = "none,LIBMVEC"},
    {"jit", SWITCH, FIELD(is_for_jit)},
    {"perf-map", SWITCH, FIELD(writes_perf_map)},
    {"discard-value-names", SWITCH, FIELD(discard_value_names)},
    {"pass-remarks", PATTERN, FIELD(remark_patterns[REMARK_PASSED])},
    {"pass-remarks-missed", PATTERN, FIELD(remark_patterns[REMARK_MISSED])},
    {"pass-remarks-analysis", PATTERN, FIELD(remark_patterns[REMARK_ANALYSIS])},
    {"pass-remarks-filter", PATTERN, FIELD(remark_filter)},
    {"keep-remarks", SWITCH, FIELD(keeps_remarks)},
    {"diagnostics-show-option", SWITCH, FIELD(shows_remark_option)},
    {"cost-kind", CHOICE, FIELD(cost_kind), .choices = "throughput,latency,code-size,size-latency,all"},
    {"profile", TEXT, FIELD(hlsl.profile)},
    {"entry", TEXT, FIELD(hlsl.entry)},
    {"define", REPEATED, FIELD(hlsl.definitions)},
    {"include-path", REPEATED, FIELD(hlsl.include_paths)},
    {"rootsig-define", TEXT, FIELD(hlsl.root_signature_macro)},
    {"force-rootsig-ver", CHOICE, FIELD(hlsl.root_signature_version), .choices = "rootsig_1_1,rootsig_1_0"},
    {"preprocess-only", SWITCH, FIELD(hlsl.only_preprocesses)},
    {"strip-rootsig", SWITCH, FIELD(hlsl.strips_root_signature)},
    {"hlsl-version", CHOICE, FIELD(hlsl.version), .choices = "2016,2017,2018,2021,202x"},
    {"enable-16bit-types", SWITCH, FIELD(hlsl.has_16_bit_types)},
    {"row-major", SWITCH, FIELD(hlsl.is_row_major)},
    {"ieee-strict", SWITCH, FIELD(hlsl.is_ieee_strict)},
    {"denorm", CHOICE, FIELD(hlsl.denormals), .choices = "any,preserve,ftz"},
    {"no-warnings", SWITCH, FIELD(hlsl.hides_warnings)},
    {"warnings-as-errors", SWITCH, FIELD(hlsl.fails_on_warnings)},
    {"verify-each", SWITCH, FIELD(verify_each)},
    {"verify-regalloc", SWITCH, FIELD(verify_allocation)},
    {"time-passes", SWITCH, FIELD(time_passes)},
    {"print-before", STAGE_LIST, FIELD(print_before)},
    {"print-after", STAGE_LIST, FIELD(print_after)},
    {"print-before-all", SWITCH, FIELD(print_before_all)},
    {"print-after-all", SWITCH, FIELD(print_after_all)},
    {"print-changed", SWITCH, FIELD(print_changed)},
    {"filter-print-funcs", LIST, FIELD(printed_functions)},
    {"disable-passes", STAGE_LIST, FIELD(disabled_passes)},
    {"disable-rules", LIST, FIELD(disabled_rules)},
    {"count-rules", SWITCH, FIELD(count_rules)},
    {"function-bisect-limit", NUMBER, FIELD(function_limit), 0, INT32_MAX},
    {"opt-bisect-limit", NUMBER, FIELD(pass_limit), 0, INT32_MAX},
    {"rule-bisect-limit", NUMBER, FIELD(rule_limit), 0, INT32_MAX},
};

Options options_default(void)
{
    return (Options){
        .level = LEVEL_O2,
        .sections.has_unique_names = true,
        .thread_count = 1,
        .uses_access_types = true,
        .vectorizes_loops = true,
        .interleaves_loops = true,
        .vectorizes_straight_lines = true,
        .inline_threshold = NO_LIMIT,
        .hlsl.version = HLSL_2021,
        .function_limit = NO_LIMIT,
        .pass_limit = NO_LIMIT,
        .rule_limit = NO_LIMIT,
    };
}

bool options_want_remarks(const Options *options)
{
    const char *const *patterns = options->remark_patterns;
    return patterns[REMARK_PASSED] || patterns[REMARK_MISSED] || patterns[REMARK_ANALYSIS] || options->keeps_remarks;
}

bool options_observe_passes(const Options *options)
{
    return options->time_passes || options->print_before_all || options->print_after_all || options->print_changed ||
           options->count_rules || options->print_before || options->print_after ||
           options->function_limit != NO_LIMIT || options->pass_limit != NO_LIMIT || options->rule_limit != NO_LIMIT;
}

bool list_next(const char **list, const char **item, size_t *length)
{
    if (!*list || !**list)
        return false;
    *item = *list;
    *length = strcspn(*item, ",");
    *list += *length + ((*item)[*length] == ',');
    return true;
}

static bool list_has_span(const char *list, const char *item, size_t item_length)
{
    const char *entry;
    for (size_t length; list_next(&list, &entry, &length);) {
        if (length == item_length && memcmp(entry, item, length) == 0)
            return true;
    }
    return false;
}

bool list_has(const char *list, const char *item)
{
    return list_has_span(list, item, strlen(item));
}

bool options_set_level(Options *options, char level)
{
    static const char levels[] = "0123sz";
    const char *found = level ? strchr(levels, level) : NULL;
    if (!found)
        return false;
    bool is_for_size = *found == 's' || *found == 'z';
    options->level = is_for_size ? LEVEL_O2 : (OptimizationLevel)(found - levels);
    options->size_attributes = (is_for_size ? FUNCTION_OPTSIZE : 0) | (*found == 'z' ? FUNCTION_MINSIZE : 0);
    return true;
}

static void check_stages(const char *list)
{
    const char *name;
    for (size_t length; list_next(&list, &name, &length);) {
        if (pass_list_find_stage(name, length) != STAGE_COUNT)
            continue;
        Nearest nearest = {.word = name, .length = length};
        for (Stage stage = 0; stage < STAGE_COUNT; stage++)
            nearest_consider(&nearest, stage_name(stage));
        fail_usage("unknown pass '%.*s'%s", (int)length, name, nearest_hint(&nearest, ""));
    }
}

bool list_has_stage(const char *list, Stage stage)
{
    const char *name;
    for (size_t length; list_next(&list, &name, &length);) {
        if (pass_list_find_stage(name, length) == stage)
            return true;
    }
    return false;
}

static const char *hint(Nearest *nearest, const char *value, const char *choices)
{
    *nearest = (Nearest){.word = value, .length = strlen(value)};
    nearest_consider(nearest, choices);
    return nearest_hint(nearest, "");
}

static uint32_t parse_number(const OptionRow *row, const char *value)
{
    char *end;
    unsigned long long number = strtoull(value, &end, 10);
    if (*value < '0' || *value > '9' || *end || number < row->least || number > row->greatest)
        fail_usage("-%s takes a number from %u to %u, not '%s'", row->name, row->least, row->greatest, value);
    return (uint32_t)number;
}

static uint32_t parse_choice(const OptionRow *row, const char *value)
{
    const char *list = row->choices, *choice;
    uint32_t place = 0;
    for (size_t length; list_next(&list, &choice, &length); place++) {
        if (strncmp(choice, value, length) == 0 && !value[length])
            return place;
    }
    fail_usage("-%s takes one of %s, not '%s'%s", row->name, row->choices, value,
               hint(&(Nearest){0}, value, row->choices));
}

static bool parse_switch(const char *name, const char *value)
{
    if (value && !list_has("true,false,1,0", value))
        fail_usage("-%s takes true or false, not '%s'", name, value);
    return !value || list_has("true,1", value);
}

static const char *required(const char *name, const char *value)
{
    if (!value)
        fail_usage("-%s needs a value", name);
    return value;
}

/* An item that comes again moves to the end, so that a list does not grow by being given again. */
static const char *joined_lists(Arena *arena, const char *earlier, const char *later)
{
    Buffer joined = {.arena = arena};
    buffer_reserve(&joined, strlen(earlier) + strlen(later) + 2);
    const char *item;
    for (size_t length; list_next(&earlier, &item, &length);) {
        if (!list_has_span(later, item, length)) {
            buffer_append(&joined, item, length);
            buffer_byte(&joined, ',');
        }
    }
    buffer_append(&joined, later, strlen(later) + 1);
    return (const char *)joined.bytes;
}

static void set_field(Options *options, Arena *arena, const OptionRow *row, const char *value)
{
    void *field = (char *)options + row->offset;
    if (row->kind == SWITCH) {
        *(bool *)field = parse_switch(row->name, value);
        return;
    }
    value = required(row->name, value);
    if (row->kind == NUMBER || row->kind == CHOICE) {
        *(uint32_t *)field = row->kind == NUMBER ? parse_number(row, value) : parse_choice(row, value);
        return;
    }
    if (row->kind == REPEATED) {
        const TextList **list = (const TextList **)field;
        *list = *value ? arena_copy(arena, &(TextList){arena_string(arena, value, strlen(value)), *list}, sizeof **list)
                       : NULL;
        return;
    }
    if (row->kind == STAGE_LIST)
        check_stages(value);
    if (row->kind == PATTERN)
        remarks_check_pattern(row->name, value);
    const char **text = (const char **)field;
    if (!*value)
        *text = NULL;
    else if ((row->kind == LIST || row->kind == STAGE_LIST) && *text)
        *text = joined_lists(arena, *text, value);
    else
        *text = arena_string(arena, value, strlen(value));
}

static size_t copy_text(const char **text, Arena *arena)
{
    size_t size = *text ? strlen(*text) + 1 : 0;
    *text = size ? arena_copy(arena, *text, size) : NULL;
    return size;
}

size_t options_copy_texts(Options *options, Arena *arena)
{
    size_t size = copy_text(&options->passes, arena);
    size += copy_text(&options->skipped_passes, arena);
    size += copy_text(&options->preserved_globals, arena);
    for (const OptionRow *row = option_rows; row < option_rows + COUNT_OF(option_rows); row++) {
        void *field = (char *)options + row->offset;
        if (row->kind == REPEATED) {
            for (const TextList **link = (const TextList **)field; *link;) {
                TextList *copy = arena_copy(arena, *link, sizeof *copy);
                size += sizeof *copy + copy_text(&copy->text, arena);
                *link = copy;
                link = &copy->earlier;
            }
        } else if (row->kind != SWITCH && row->kind != NUMBER && row->kind != CHOICE) {
            size += copy_text((const char **)field, arena);
        }
    }
    return size;
}

static _Noreturn void refuse_name(const char *name, const char *value)
{
    if (!value)
        pass_list_refuse_as_option(name);
    Nearest nearest = {.word = name, .length = strlen(name)};
    nearest_consider(&nearest, "passes,relocation-model");
    for (size_t i = 0; i < COUNT_OF(option_rows); i++)
        nearest_consider(&nearest, option_rows[i].name);
    if (!value)
        pass_list_suggest(&nearest);
    fail_usage("unknown option '-%s'%s", name, nearest_hint(&nearest, "-"));
}

void options_set(Options *options, Arena *arena, const char *name, const char *value)
{
    if (strcmp(name, "mtriple") == 0 && value && strcmp(value, "native") == 0)
        value = host_triple();
    if (strcmp(name, "march") == 0 && value && *value)
        check_architecture(value);
    for (size_t i = 0; i < COUNT_OF(option_rows); i++) {
        if (strcmp(name, option_rows[i].name) == 0) {
            set_field(options, arena, &option_rows[i], value);
            return;
        }
    }
    if (strcmp(name, "O") == 0) {
        if (strlen(required(name, value)) != 1 || !options_set_level(options, *value))
            fail_usage("unknown optimization level '-O%s'", value);
    } else if (strcmp(name, "passes") == 0) {
        pass_list_set(options, arena, required(name, value));
    } else if (strcmp(name, "relocation-model") == 0) {
        static const char models[] = "pic,static,dynamic-no-pic"; /* The last is Darwin's; PIC does for it. */
        if (!list_has(models, required(name, value)))
            fail_usage("-relocation-model takes pic or static, not '%s'%s", value, hint(&(Nearest){0}, value, models));
        options->relocation_model = strcmp(value, "static") == 0 ? RELOCATION_STATIC : RELOCATION_PIC;
    } else if (strcmp(name, "hexagon-small-data-threshold") == 0) {
        if (strcmp(required(name, value), "0") != 0)
            fail_usage("-%s takes only 0, since small data is not supported", name);
    } else {
        refuse_name(name, value);
    }
}
