/* llvm/print_attributes.c: signatures and their attributes as text. */
#include "llvm/printer.h"

#include "llvm/launch_bounds.h"
#include "llvm/request_names.h"

#include <inttypes.h>

typedef struct AttributeName {
    uint32_t bit;
    const char *text;
} AttributeName;

static void print_named_bits(Printer *printer, uint32_t bits, const AttributeName *names, size_t count)
{
    for (size_t i = 0; bits && i < count; i++) {
        if (bits & names[i].bit) {
            print_text(printer, " ");
            print_text(printer, names[i].text);
        }
    }
}

void print_convention(Printer *printer, const Signature *signature)
{
    if (signature->convention == CONVENTION_FAST)
        print_text(printer, " fastcc");
    else if (signature->convention == CONVENTION_COLD)
        print_text(printer, " coldcc");
    else if (signature->convention == CONVENTION_PTX_KERNEL)
        print_text(printer, " ptx_kernel");
    else if (signature->convention == CONVENTION_PTX_DEVICE)
        print_text(printer, " ptx_device");
    else if (signature->convention != CONVENTION_C)
        PRINT_FORMAT(printer, " cc %u", signature->convention);
}

void print_parameter_attributes(Printer *printer, const Signature *owner, const Parameter *param,
                                const Parameter *implied)
{
    static const AttributeName names[] = {
        {PARAM_INREG, "inreg"},
        {PARAM_NEST, "nest"},
        {PARAM_NOALIAS, "noalias"},
        {PARAM_NOUNDEF, "noundef"},
        {PARAM_NONNULL, "nonnull"},
        {PARAM_ZEROEXT, "zeroext"},
        {PARAM_SIGNEXT, "signext"},
        {PARAM_RETURNED, "returned"},
        {PARAM_WRITABLE, "writable"},
        {PARAM_DEAD_ON_UNWIND, "dead_on_unwind"},
        {PARAM_DEAD_ON_RETURN, "dead_on_return"},
        {PARAM_ALLOCATED_POINTER, "allocptr"},
        {PARAM_GRID_CONSTANT, "\"nvvm.grid_constant\""},
    };
    static const Parameter nothing = {0};
    if (!implied)
        implied = &nothing;
    uint32_t attributes = param->attributes & ~(implied->attributes & ~(uint32_t)PARAM_ABI);
    if (param->attributes & PARAM_NO_WRITE || owner->memory & NO_ARGUMENT_WRITES)
        attributes &= ~(uint32_t)PARAM_WRITABLE; /* LLVM rejects the pair. */
    print_named_bits(printer, attributes, names, COUNT_OF(names));
    if (attributes & PARAM_NO_WRITE)
        print_text(printer, attributes & PARAM_NO_READ ? " readnone" : " readonly");
    else if (attributes & PARAM_NO_READ)
        print_text(printer, " writeonly");
    if (attributes & (PARAM_NOCAPTURE | PARAM_CAPTURES_ADDRESS_ONLY))
        print_text(printer, param->attributes & PARAM_NOCAPTURE ? " captures(none)" : " captures(address)");
    if (param->pointee) {
        print_text(printer, attributes & PARAM_BYVAL  ? " byval("
                            : attributes & PARAM_SRET ? " sret("
                                                      : " elementtype(");
        print_type(printer, param->pointee);
        print_text(printer, ")");
    }
    if (param->alignment > implied->alignment || (param->alignment && attributes & PARAM_BYVAL))
        PRINT_FORMAT(printer, " align %u", param->alignment);
    if (attributes & (PARAM_STACK_ALIGNED_8 | PARAM_STACK_ALIGNED_16))
        print_text(printer, attributes & PARAM_STACK_ALIGNED_16 ? " alignstack(16)" : " alignstack(8)");
    if (param->dereferenceable > implied->dereferenceable)
        PRINT_FORMAT(printer, " dereferenceable(%" PRIu64 ")", param->dereferenceable);
    ValueRange range = param->range;
    /* The readers do not compare a range's type with its parameter's. */
    bool fits = type_is_small_int(param->type) && (range.low | range.high) <= low_mask(type_width(param->type));
    if (fits && range.low != range.high && (range.low != implied->range.low || range.high != implied->range.high)) {
        uint32_t width = type_width(param->type);
        PRINT_FORMAT(printer, " range(i%u %" PRId64 ", %" PRId64 ")", width, sign_extend(range.low, width),
                     sign_extend(range.high, width));
    }
}

static void print_memory_promises(Printer *printer, unsigned memory)
{
    static const char *const allowed[] = {"readwrite", "write", "read", "none"};
    unsigned argument = memory & 3, hidden = memory >> 2 & 3, other = memory >> 4 & 3;
    bool shows_other = other != 3 || memory == NO_MEMORY;
    PRINT_FORMAT(printer, " memory(%s", shows_other ? allowed[other] : "");
    if (argument != other)
        PRINT_FORMAT(printer, "%sargmem: %s", shows_other ? ", " : "", allowed[argument]);
    if (hidden != other)
        PRINT_FORMAT(printer, "%sinaccessiblemem: %s", shows_other || argument != other ? ", " : "", allowed[hidden]);
    print_text(printer, ")");
}

/* Nothing if a parameter that it named has gone. */
static void print_allocated_size(Printer *printer, const Signature *signature)
{
    uint32_t size = 0, count = 0;
    for (uint32_t i = 0; i < signature->count; i++) {
        size = signature->params[i].attributes & PARAM_ALLOCATED_SIZE ? i + 1 : size;
        count = signature->params[i].attributes & PARAM_ALLOCATED_COUNT ? i + 1 : count;
    }
    if (size && count)
        PRINT_FORMAT(printer, " allocsize(%u,%u)", size - 1, count - 1);
    else if (size && !(signature->result.attributes & PARAM_ALLOCATED_COUNT))
        PRINT_FORMAT(printer, " allocsize(%u)", size - 1);
}

void print_function_attributes(Printer *printer, const Signature *signature, const Signature *implied, bool is_call)
{
    static const AttributeName names[] = {
        {FUNCTION_ALWAYSINLINE, "alwaysinline"},
        {FUNCTION_BUILTIN, "builtin"},
        {FUNCTION_COLD, "cold"},
        {FUNCTION_CONVERGENT, "convergent"},
        {FUNCTION_HOT, "hot"},
        {FUNCTION_INLINEHINT, "inlinehint"},
        {FUNCTION_MINSIZE, "minsize"},
        {FUNCTION_MUSTPROGRESS, "mustprogress"},
        {FUNCTION_NAKED, "naked"},
        {FUNCTION_NOBUILTIN, "nobuiltin"},
        {FUNCTION_NOCF_CHECK, "nocf_check"},
        {FUNCTION_NODUPLICATE, "noduplicate"},
        {FUNCTION_NOFREE, "nofree"},
        {FUNCTION_NOIMPLICITFLOAT, "noimplicitfloat"},
        {FUNCTION_NOINLINE, "noinline"},
        {FUNCTION_NONLAZYBIND, "nonlazybind"},
        {FUNCTION_NORECURSE, "norecurse"},
        {FUNCTION_NOREDZONE, "noredzone"},
        {FUNCTION_NORETURN, "noreturn"},
        {FUNCTION_NOSYNC, "nosync"},
        {FUNCTION_NOUNWIND, "nounwind"},
        {FUNCTION_NULL_IS_VALID, "null_pointer_is_valid"},
        {FUNCTION_OPTNONE, "optnone"},
        {FUNCTION_OPTSIZE, "optsize"},
        {FUNCTION_RETURNS_TWICE, "returns_twice"},
        {FUNCTION_SPECULATABLE, "speculatable"},
        {FUNCTION_STRICTFP, "strictfp"},
        {FUNCTION_WILLRETURN, "willreturn"},
        {FUNCTION_UWTABLE, "uwtable"},
        {FUNCTION_ALLOCATES, "allockind(\"alloc\")"},
        {FUNCTION_FREES, "allockind(\"free\")"},
        {FUNCTION_NO_BUILTINS, "\"no-builtins\""},
    };
    uint32_t attributes = signature->attributes & ~(implied ? implied->attributes : 0);
    attributes &= ~(uint32_t)(is_call ? FUNCTION_SPECULATABLE | FUNCTION_OPTNONE : FUNCTION_BUILTIN);
    if (attributes & FUNCTION_NOINLINE)
        attributes &= ~(uint32_t)FUNCTION_ALWAYSINLINE;
    if (attributes & FUNCTION_HOT)
        attributes &= ~(uint32_t)FUNCTION_COLD;
    print_named_bits(printer, attributes, names, COUNT_OF(names));
    if (signature->result.attributes & ~(implied ? implied->result.attributes : 0) & PARAM_ALLOCATED_SIZE)
        print_allocated_size(printer, signature);
    if (signature->memory & ~(implied ? implied->memory : 0))
        print_memory_promises(printer, signature->memory);
}

void print_string_attribute(Printer *printer, const char *key, const char *value)
{
    if (!value)
        return;
    PRINT_FORMAT(printer, " \"%s\"=", key);
    print_string(printer->out, value, strlen(value));
}

static void print_launch_bounds(Printer *printer, const LaunchBounds *bounds)
{
    for (size_t i = 0; bounds && i < COUNT_OF(bound_names); i++) {
        const uint32_t *numbers = (const uint32_t *)((const char *)bounds + bound_names[i].offset);
        if (!numbers[0])
            continue;
        PRINT_FORMAT(printer, " \"nvvm.%s\"=\"%u", bound_names[i].attribute, numbers[0]);
        for (uint32_t dimension = 1; dimension < bound_names[i].dimension_count && numbers[dimension]; dimension++)
            PRINT_FORMAT(printer, ",%u", numbers[dimension]);
        print_text(printer, "\"");
    }
}

void print_requests(Printer *printer, const Global *global, const FuncProperties *properties)
{
    CodeRequests requests = *global_requests(global);
    requests.forbids_jump_tables |= properties && properties->forbids_jump_tables;
    for (const RequestName *name = attribute_requests; name->name; name++) {
        if (name->form == FORM_OF_TEXT) {
            print_string_attribute(printer, name->name, *request_text(&requests, name));
            continue;
        }
        uint32_t number = *request_number(&requests, name);
        if (number && name->form == FORM_OF_NUMBER)
            PRINT_FORMAT(printer, " \"%s\"=\"%u\"", name->name, number - name->bias);
        else if (number && name->form != FORM_OF_WISH)
            print_string_attribute(printer, name->name, name->choices ? name->choices[number - 1] : "true");
        else if (number == WISH_YES)
            PRINT_FORMAT(printer, " \"%s\"", name->name);
    }
}

void print_function_properties(Printer *printer, const FuncProperties *properties)
{
    static const char *const protectors[] = {"", " ssp", " sspstrong", " sspreq"};
    static const char *const frame_pointers[] = {NULL, "non-leaf", "all"};
    print_text(printer, protectors[properties->stack_protector]);
    if (properties->stack_alignment)
        PRINT_FORMAT(printer, " alignstack(%u)", properties->stack_alignment);
    if (properties->flushes_denormals)
        print_string_attribute(printer, "denormal-fp-math-f32", "preserve-sign,preserve-sign");
    print_string_attribute(printer, "frame-pointer", frame_pointers[properties->frame_pointer]);
    if (properties->min_legal_vector_width)
        PRINT_FORMAT(printer, " \"min-legal-vector-width\"=\"%u\"", properties->min_legal_vector_width);
    print_launch_bounds(printer, properties->launch_bounds);
    if (properties->prefer_vector_width)
        PRINT_FORMAT(printer, " \"prefer-vector-width\"=\"%u\"", properties->prefer_vector_width);
    print_string_attribute(printer, "probe-stack", properties->probes_stack ? "inline-asm" : NULL);
    print_string_attribute(printer, "target-cpu", properties->cpu);
    print_string_attribute(printer, "target-features", properties->features);
    print_string_attribute(printer, "tune-cpu", properties->tune_cpu);
}

void print_function_type(Printer *printer, const Signature *signature)
{
    print_type(printer, signature->result.type);
    print_text(printer, " (");
    for (uint32_t i = 0; i < signature->fixed_count; i++) {
        print_text(printer, i ? ", " : "");
        print_type(printer, signature->params[i].type);
    }
    if (signature->variadic)
        print_text(printer, signature->fixed_count ? ", ..." : "...");
    print_text(printer, ")");
}
