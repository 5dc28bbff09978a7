/* llvm/import/requests.c: what changes the meaning or the protection of code is kept here, or refused. */
#include "llvm/import/requests.h"

#include "llvm/request_names.h"

#include <stdlib.h>

enum { MOST_NO_OPS = 65535, LEAST_PROBE_SIZE = 4096 };
/* The value of a flag for AArch64 says whether each function's attributes repeat it. */
enum { FLAG_IS_INHERITED = 1, FLAG_IS_REPEATED = 2 };

/* SME's modes and state, "aarch64_*", are among them because calls would have to switch those. */
static const char *const refused_attributes[] = {"split-stack",
                                                 "no_caller_saved_registers",
                                                 "no_callee_saved_registers",
                                                 "use-soft-float",
                                                 "aarch64_*",
                                                 "interrupt",
                                                 "patchable-function",
                                                 "function-instrument",
                                                 "xray-instruction-threshold",
                                                 "trap-func-name",
                                                 "ptrauth-*",
                                                 "branch-protection-pauth-lr",
                                                 "aarch64-jump-table-hardening",
                                                 NULL};
static const char *const refused_flags[] = {"kcfi",      "Cross-DSO CFI",          "branch-protection-pauth-lr",
                                            "ptrauth-*", "aarch64-elf-pauthabi-*", NULL};

/* A name in the list that ends in '*' stands for all that start so. */
static bool is_listed(const char *const *names, Text key)
{
    for (; *names; names++) {
        size_t stem = strcspn(*names, "*");
        if (((*names)[stem] ? key.length >= stem : key.length == stem) && memcmp(*names, key.bytes, stem) == 0)
            return true;
    }
    return false;
}

static const RequestName *find_request(const RequestName *names, Text key)
{
    while (names->name && !text_is(key, names->name))
        names++;
    return names->name ? names : NULL;
}

/* 0 if it is none of them. */
static uint32_t find_choice(const RequestName *name, Text value)
{
    for (uint32_t i = 0; name->choices[i]; i++) {
        if (text_is(value, name->choices[i]))
            return i + 1;
    }
    return 0;
}

static bool parse_value(const RequestName *name, const char *value, uint32_t *result)
{
    if (name->form == FORM_OF_CHOICE)
        return (*result = find_choice(name, (Text){value, strlen(value)}));
    if (name->form != FORM_OF_NUMBER) {
        *result = (name->form == FORM_OF_WISH ? WISH_NO : 0) + (strcmp(value, "false") != 0);
        return !*value || strcmp(value, "true") == 0 || strcmp(value, "false") == 0;
    }
    char *end;
    unsigned long long number = strtoull(value, &end, 10);
    *result = (uint32_t)MIN(number, UINT32_MAX - name->bias) + name->bias;
    return *value >= '0' && *value <= '9' && !*end;
}

static void check_probe_size(uint32_t biased_size, Position position)
{
    if (biased_size && biased_size - 1 < LEAST_PROBE_SIZE)
        fail_at(position, "a \"stack-probe-size\" of less than %d is not supported", LEAST_PROBE_SIZE);
}

void add_requesting_attribute(Module *module, AttributeSet *set, const char *key, const char *value, Position position)
{
    bool is_off = strcmp(value, "false") == 0 || strcmp(value, "xray-never") == 0;
    if (!is_off && is_listed(refused_attributes, (Text){key, strlen(key)}))
        fail_at(position, "the attribute \"%s\" is not supported", key);
    const RequestName *name = find_request(attribute_requests, (Text){key, strlen(key)});
    if (!name)
        return;
    CodeRequests requests = set->requests ? *set->requests : no_requests;
    if (name->form == FORM_OF_TEXT)
        *request_text(&requests, name) = module_intern_string(module, value);
    else if (!parse_value(name, value, request_number(&requests, name)))
        fail_at(position, "\"%s\" is not a valid value for the attribute \"%s\"", value, key);
    else if (*request_number(&requests, name) == name->usual)
        return;
    if (MAX(requests.entry_no_ops, requests.prefix_no_ops) > MOST_NO_OPS)
        fail_at(position, "\"%s\" may be at most %d", key, MOST_NO_OPS);
    check_probe_size(requests.probe_size, position);
    module->has_diagnosed_calls |= requests.call_error || requests.call_warning;
    module->may_warn |= requests.call_warning || requests.frame_size_limit;
    set->requests = module_intern(module, &requests, sizeof requests);
}

static void copy_request(void *to, const void *from, const RequestName *name)
{
    if (name->form == FORM_OF_TEXT)
        *request_text(to, name) = *request_text(from, name);
    else
        *request_number(to, name) = *request_number(from, name);
}

/* 0 if it is not given. Texts are interned. */
static uintptr_t request_identity(const void *requests, const RequestName *name)
{
    return name->form == FORM_OF_TEXT ? (uintptr_t)*request_text(requests, name) : *request_number(requests, name);
}

const CodeRequests *merge_requests(Module *module, const CodeRequests *first, const CodeRequests *second)
{
    if (!first || !second)
        return first ? first : second;
    CodeRequests merged = *first;
    for (const RequestName *name = attribute_requests; name->name; name++) {
        if (request_identity(second, name))
            copy_request(&merged, second, name);
    }
    return module_intern(module, &merged, sizeof merged);
}

void describe_requests(Module *module, Symbol *symbol, const AttributeSet *set)
{
    symbol->description.requests = set->requests;
    if (set->sanitizers) {
        CodeRequests requests = *global_requests(&symbol->description);
        requests.sanitizers = set->sanitizers;
        symbol->description.requests = module_intern(module, &requests, sizeof requests);
    }
    symbol->properties.forbids_jump_tables = global_requests(&symbol->description)->forbids_jump_tables;
}

/* Module flags and other metadata. */

static const char *intern_text(Importer *importer, Text text)
{
    if (memchr(text.bytes, 0, text.length))
        import_fail(importer, "this metadata string cannot hold a zero byte");
    return module_intern(importer->module, text.bytes, text.length);
}

static void import_flag(Importer *importer, Text key, const Metadata *value)
{
    ModuleRequests *flags = &importer->flags;
    uint64_t number = metadata_integer(value);
    if (number && is_listed(refused_flags, key))
        import_fail(importer, "the module flag \"%.*s\" is not supported", (int)key.length, key.bytes);
    const RequestName *name = find_request(flag_requests, key);
    if (!name)
        return;
    bool is_valid = value->kind == (name->form == FORM_OF_NUMBER ? METADATA_INTEGER : METADATA_STRING);
    if (name->form == FORM_OF_TEXT)
        *request_text(flags, name) = intern_text(importer, metadata_string(value));
    else if (name->form == FORM_OF_CHOICE)
        is_valid = (*request_number(flags, name) = find_choice(name, metadata_string(value)));
    else
        *request_number(flags, name) = (uint32_t)MIN(number, UINT32_MAX - (name->bias == 1)) + name->bias;
    if (!is_valid || flags->code_model > CODE_MODEL_LARGE ||
        (flags->stack_alignment && (!is_power_of_two(flags->stack_alignment) || flags->stack_alignment > 1U << 30)))
        import_fail(importer, "the module flag \"%s\" has an invalid value", name->name);
    check_probe_size(flags->probe_size, importer->position);
}

static void add_producer(Importer *importer, Text text)
{
    enum { MOST_PRODUCERS = 64 };
    Module *module = importer->module;
    const char *producer = intern_text(importer, text);
    for (uint32_t i = 0; i < module->producers.count; i++) {
        if (module->producers.items[i] == producer)
            return;
    }
    if (*producer && module->producers.count < MOST_PRODUCERS)
        VECTOR_PUSH(&module->arena, module->producers, producer);
}

void import_requesting_metadata(Importer *importer, Text name, const uint32_t *nodes, uint32_t count)
{
    if (count && text_is(name, "llvm.dependent-libraries"))
        import_fail(importer, "'!llvm.dependent-libraries' is not supported: name the libraries to the linker");
    for (uint32_t i = 0; text_is(name, "llvm.ident") && i < count; i++)
        add_producer(importer, metadata_string(metadata_operand(importer, metadata_at(importer, nodes[i]), 0)));
    for (uint32_t i = 0; text_is(name, "llvm.module.flags") && i < count; i++) {
        const Metadata *flag = metadata_at(importer, nodes[i]);
        import_flag(importer, metadata_string(metadata_operand(importer, flag, 1)),
                    metadata_operand(importer, flag, 2));
    }
}

/* -fsanitize=function: before an indirect call, the caller reads a mark and a hash of the type just below its target.
 */
static void add_type_signature(Importer *importer, Global *function, const Metadata *node)
{
    Module *module = importer->module;
    if (function->prefix || global_requests(function)->prefix_no_ops)
        import_fail(importer, "a function with '!func_sanitize' can have nothing else before its entry");
    uint32_t words[] = {(uint32_t)metadata_integer(metadata_operand(importer, node, 0)),
                        (uint32_t)metadata_integer(metadata_operand(importer, node, 1))};
    Initializer contents = {.size = sizeof words, .bytes = arena_copy(&module->arena, words, sizeof words)};
    Global data = {.name = function->name,
                   .kind = GLOBAL_VARIABLE,
                   .value_type = type_array(module, TYPE_I32, COUNT_OF(words)),
                   .initializer = arena_copy(&module->arena, &contents, sizeof contents)};
    function->prefix = arena_copy(&module->arena, &data, sizeof data);
}

void attach_request(Importer *importer, Symbol *function, AttachmentKind kind, uint32_t node)
{
    Global *global = function->global;
    if (kind == ATTACHMENT_TYPE_SIGNATURE) {
        add_type_signature(importer, global, metadata_at(importer, node));
    } else if (kind == ATTACHMENT_SECTION_PREFIX) {
        CodeRequests requests = *global_requests(global);
        requests.section_prefix =
            intern_text(importer, metadata_string(metadata_operand(importer, metadata_at(importer, node), 1)));
        global->requests = module_intern(importer->module, &requests, sizeof requests);
    }
}

/* Sanitizers. Their attributes stay on a function that has been instrumented; the runtime's start-up tells that. */

static const struct {
    uint8_t attribute_code;
    const char *start_up;
} sanitizers[] = {{30, "__asan_init"},   {31, "__tsan_init"}, {32, "__msan_init"},
                  {55, "__hwasan_init"}, {93, "__nsan_init"}, {96, "__rtsan_ensure_initialized"},
                  {101, "__tysan_init"}};

uint8_t sanitizer_bit(uint64_t attribute_code)
{
    for (unsigned i = 0; i < COUNT_OF(sanitizers); i++) {
        if (sanitizers[i].attribute_code == attribute_code)
            return (uint8_t)(1U << i);
    }
    return 0;
}

static void require_instrumentation(Importer *importer, const Symbol *function, unsigned sanitizer)
{
    for (uint32_t i = 0; i < importer->symbols.count; i++) {
        if (text_is(importer->symbols.items[i].name, sanitizers[sanitizer].start_up))
            return;
    }
    fail_at(function->description.position,
            "'@%s' has the attribute '%s', but weft does not instrument code: let clang or opt do that first",
            function->global->name, attribute_infos[sanitizers[sanitizer].attribute_code].name);
}

/* The end. */

static void inherit_flags(Importer *importer, Func *fn)
{
    const ModuleRequests *flags = &importer->flags;
    CodeRequests requests = *global_requests(fn->global);
    /* The object's note speaks for a library's code too. */
    bool joins_marked_code = !flags->marks_targets && importer->module->requests.marks_targets;
    if (!requests.marks_targets && (flags->marks_targets == FLAG_IS_INHERITED || joins_marked_code))
        requests.marks_targets = WISH_YES;
    if (!requests.guards_control_stack && flags->guards_control_stack == FLAG_IS_INHERITED)
        requests.guards_control_stack = WISH_YES;
    if (!requests.signing_scope && flags->signs_returns == FLAG_IS_INHERITED)
        requests.signing_scope = flags->signs_leaves ? SIGNS_ALL : SIGNS_NON_LEAF;
    if (!requests.signing_key && requests.signing_scope > SIGNS_NONE)
        requests.signing_key = flags->signs_with_b_key == FLAG_IS_INHERITED ? KEY_B : KEY_A;
    if (memcmp(&requests, global_requests(fn->global), sizeof requests) != 0)
        fn->global->requests = module_intern(importer->module, &requests, sizeof requests);
    fn->properties.probes_stack |= flags->stack_prober != NULL;
}

/* What is linked in cannot vouch for the module's own code, so it adds no marks. A whole module that lacks one takes
 * it away, as with llvm-link. */
static void add_library_flags(Importer *importer)
{
    ModuleRequests *own = &importer->module->requests;
    for (const RequestName *name = flag_requests; name->name; name++) {
        uintptr_t present = request_identity(own, name), added = request_identity(&importer->flags, name);
        if (present && added && present != added && name->merge == MERGE_ERROR)
            fail_at(0, "the module flag \"%s\" has another value in the module that this is linked into", name->name);
        if (name->merge == MERGE_MIN ? added < present && importer->options->link->takes_all : !present)
            copy_request(own, &importer->flags, name);
    }
}

void finish_requests(Importer *importer)
{
    ModuleRequests *flags = &importer->flags;
    bool may_inherit = flags->marks_targets || flags->guards_control_stack || flags->signs_returns ||
                       flags->stack_prober || importer->module->requests.marks_targets;
    unsigned checked = 0;
    for (uint32_t i = 0; i < importer->symbols.count; i++) {
        const Symbol *symbol = &importer->symbols.items[i];
        if (!symbol->is_definition || !symbol->global || !symbol->global->body)
            continue;
        unsigned asked = global_requests(symbol->global)->sanitizers;
        for (unsigned left = asked & ~checked; left; left &= left - 1)
            require_instrumentation(importer, symbol, trailing_zeros(left));
        checked |= asked;
        if (may_inherit)
            inherit_flags(importer, symbol->global->body);
    }
    uint32_t *const repeated[] = {&flags->marks_targets, &flags->guards_control_stack, &flags->signs_returns,
                                  &flags->signs_leaves, &flags->signs_with_b_key};
    for (size_t i = 0; i < COUNT_OF(repeated); i++)
        *repeated[i] = *repeated[i] ? FLAG_IS_REPEATED : 0;
    if (importer->options->link)
        add_library_flags(importer);
    else
        importer->module->requests = *flags;
}
