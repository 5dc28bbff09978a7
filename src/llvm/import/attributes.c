/* llvm/import/attributes.c: the table of LLVM's attributes. One that neither it nor the code below uses is dropped. */
#include "llvm/import/attributes.h"

#include "llvm/import/directx.h"
#include "llvm/import/kernels.h"
#include "llvm/import/requests.h"

#include <stdlib.h>

#define NAMED(name)                                                                                                    \
    {                                                                                                                  \
        name, 0, 0, 0, false                                                                                           \
    }
#define REFUSED(name)                                                                                                  \
    {                                                                                                                  \
        name, 0, 0, 0, true                                                                                            \
    }
#define PARAMETER(name, bits)                                                                                          \
    {                                                                                                                  \
        name, bits, 0, 0, false                                                                                        \
    }
#define FUNCTION(name, bits)                                                                                           \
    {                                                                                                                  \
        name, 0, bits, 0, false                                                                                        \
    }
#define MEMORY(name, parameter_bits, promise)                                                                          \
    {                                                                                                                  \
        name, parameter_bits, 0, promise, false                                                                        \
    }

enum { NO_ARGUMENTS = NO_ARGUMENT_READS | NO_ARGUMENT_WRITES, NO_HIDDEN = NO_HIDDEN_READS | NO_HIDDEN_WRITES };
enum { NO_OTHER = NO_OTHER_READS | NO_OTHER_WRITES };

const AttributeInfo attribute_infos[ATTRIBUTE_CODE_COUNT] = {
    [1] = NAMED("align"),
    [2] = FUNCTION("alwaysinline", FUNCTION_ALWAYSINLINE),
    [3] = PARAMETER("byval", PARAM_BYVAL),
    [4] = FUNCTION("inlinehint", FUNCTION_INLINEHINT),
    [5] = PARAMETER("inreg", PARAM_INREG),
    [6] = FUNCTION("minsize", FUNCTION_MINSIZE),
    [7] = FUNCTION("naked", FUNCTION_NAKED),
    [8] = PARAMETER("nest", PARAM_NEST),
    [9] = PARAMETER("noalias", PARAM_NOALIAS),
    [10] = FUNCTION("nobuiltin", FUNCTION_NOBUILTIN),
    [11] = PARAMETER("nocapture", PARAM_NOCAPTURE),
    [12] = FUNCTION("noduplicate", FUNCTION_NODUPLICATE),
    [13] = FUNCTION("noimplicitfloat", FUNCTION_NOIMPLICITFLOAT),
    [14] = FUNCTION("noinline", FUNCTION_NOINLINE),
    [15] = FUNCTION("nonlazybind", FUNCTION_NONLAZYBIND),
    [16] = FUNCTION("noredzone", FUNCTION_NOREDZONE),
    [17] = FUNCTION("noreturn", FUNCTION_NORETURN),
    [18] = FUNCTION("nounwind", FUNCTION_NOUNWIND),
    [19] = FUNCTION("optsize", FUNCTION_OPTSIZE),
    [20] = MEMORY("readnone", PARAM_NO_READ | PARAM_NO_WRITE, NO_MEMORY),
    [21] = MEMORY("readonly", PARAM_NO_WRITE, NO_WRITES),
    [22] = PARAMETER("returned", PARAM_RETURNED),
    [23] = FUNCTION("returns_twice", FUNCTION_RETURNS_TWICE),
    [24] = PARAMETER("signext", PARAM_SIGNEXT),
    [25] = NAMED("alignstack"),
    [26] = NAMED("ssp"),
    [27] = NAMED("sspreq"),
    [28] = NAMED("sspstrong"),
    [29] = PARAMETER("sret", PARAM_SRET),
    [30] = NAMED("sanitize_address"),
    [31] = NAMED("sanitize_thread"),
    [32] = NAMED("sanitize_memory"),
    [33] = FUNCTION("uwtable", FUNCTION_UWTABLE),
    [34] = PARAMETER("zeroext", PARAM_ZEROEXT),
    [35] = FUNCTION("builtin", FUNCTION_BUILTIN),
    [36] = FUNCTION("cold", FUNCTION_COLD),
    [37] = FUNCTION("optnone", FUNCTION_OPTNONE),
    [38] = REFUSED("inalloca"),
    [39] = PARAMETER("nonnull", PARAM_NONNULL),
    [40] = NAMED("jumptable"),
    [41] = NAMED("dereferenceable"),
    [42] = NAMED("dereferenceable_or_null"),
    [43] = FUNCTION("convergent", FUNCTION_CONVERGENT),
    [44] = REFUSED("safestack"),
    [45] = MEMORY("argmemonly", 0, NO_HIDDEN | NO_OTHER),
    [46] = REFUSED("swiftself"),
    [47] = REFUSED("swifterror"),
    [48] = FUNCTION("norecurse", FUNCTION_NORECURSE),
    [49] = MEMORY("inaccessiblememonly", 0, NO_ARGUMENTS | NO_OTHER),
    [50] = MEMORY("inaccessiblemem_or_argmemonly", 0, NO_OTHER),
    [51] = NAMED("allocsize"),
    [52] = MEMORY("writeonly", PARAM_NO_READ, NO_READS),
    [53] = FUNCTION("speculatable", FUNCTION_SPECULATABLE),
    [54] = FUNCTION("strictfp", FUNCTION_STRICTFP),
    [55] = NAMED("sanitize_hwaddress"),
    [56] = FUNCTION("nocf_check", FUNCTION_NOCF_CHECK),
    [57] = NAMED("optforfuzzing"),
    [58] = REFUSED("shadowcallstack"),
    [59] = REFUSED("speculative_load_hardening"),
    [60] = NAMED("immarg"),
    [61] = FUNCTION("willreturn", FUNCTION_WILLRETURN),
    [62] = FUNCTION("nofree", FUNCTION_NOFREE),
    [63] = FUNCTION("nosync", FUNCTION_NOSYNC),
    [64] = REFUSED("sanitize_memtag"),
    [65] = REFUSED("preallocated"),
    [66] = NAMED("nomerge"),
    [67] = FUNCTION("null_pointer_is_valid", FUNCTION_NULL_IS_VALID),
    [68] = PARAMETER("noundef", PARAM_NOUNDEF),
    [69] = NAMED("byref"),
    [70] = FUNCTION("mustprogress", FUNCTION_MUSTPROGRESS),
    [71] = NAMED("nocallback"),
    [72] = FUNCTION("hot", FUNCTION_HOT),
    [73] = NAMED("noprofile"),
    [74] = NAMED("vscale_range"),
    [75] = REFUSED("swiftasync"),
    [76] = NAMED("nosanitize_coverage"),
    [77] = NAMED("elementtype"),
    [78] = NAMED("disable_sanitizer_instrumentation"),
    [79] = NAMED("nosanitize_bounds"),
    [80] = NAMED("allocalign"),
    [81] = PARAMETER("allocptr", PARAM_ALLOCATED_POINTER),
    [82] = NAMED("allockind"),
    [83] = NAMED("presplitcoroutine"),
    [84] = REFUSED("fn_ret_thunk_extern"),
    [85] = NAMED("skipprofile"),
    [86] = NAMED("memory"),
    [87] = NAMED("nofpclass"),
    [88] = NAMED("optdebug"),
    [89] = PARAMETER("writable", PARAM_WRITABLE),
    [90] = NAMED("coro_only_destroy_when_complete"),
    [91] = PARAMETER("dead_on_unwind", PARAM_DEAD_ON_UNWIND),
    [92] = NAMED("range"),
    [93] = NAMED("sanitize_numerical_stability"),
    [94] = NAMED("initializes"),
    [95] = NAMED("hybrid_patchable"),
    [96] = NAMED("sanitize_realtime"),
    [97] = NAMED("sanitize_realtime_blocking"),
    [98] = NAMED("coro_elide_safe"),
    [99] = NAMED("noext"),
    [100] = NAMED("nodivergencesource"),
    [101] = NAMED("sanitize_type"),
    [102] = NAMED("captures"),
    [103] = NAMED("dead_on_return"),
    [104] = REFUSED("sanitize_alloc_token"),
    [105] = NAMED("nocreateundeforpoison"),
};

static uint32_t checked_alignment(uint64_t bytes, Position position)
{
    if (!is_power_of_two(bytes))
        fail_at(position, "alignment is not a power of two");
    return (uint32_t)MIN(bytes, (uint64_t)1 << 31);
}

void add_parameter_attribute(Parameter *parameter, uint64_t code, uint64_t value, Position position)
{
    if (code >= ATTRIBUTE_CODE_COUNT)
        return;
    const AttributeInfo *info = &attribute_infos[code];
    if (info->is_refused)
        fail_at(position, "the attribute '%s' is not supported", info->name);
    if (code == ATTRIBUTE_BYVAL && type_is_scalable((Type)value))
        fail_at(position, "a scalable vector cannot be passed byval");
    parameter->attributes |= info->parameter;
    switch (code) {
    case ATTRIBUTE_ALIGN: parameter->alignment = checked_alignment(value, position); break;
    case ATTRIBUTE_ALIGNSTACK:
        parameter->attributes |= value > 8 ? PARAM_STACK_ALIGNED_16 : PARAM_STACK_ALIGNED_8;
        break;
    case ATTRIBUTE_DEREFERENCEABLE: parameter->dereferenceable = value; break;
    case ATTRIBUTE_BYVAL:
    case ATTRIBUTE_SRET:
    case ATTRIBUTE_ELEMENTTYPE: parameter->pointee = (Type)value; break;
    case ATTRIBUTE_DEAD_ON_RETURN: parameter->attributes |= value ? 0 : PARAM_DEAD_ON_RETURN; break;
    case ATTRIBUTE_CAPTURES:
        if (!(value & CAPTURES_PROVENANCE))
            parameter->attributes |= value ? PARAM_CAPTURES_ADDRESS_ONLY : PARAM_NOCAPTURE;
        break;
    default: break;
    }
}

/* Each location has a read bit and a write bit, as in MemoryPromise. Those after the first two all count as "other". */
static uint8_t promise_from_effects(uint64_t effects)
{
    uint64_t other = 0;
    for (unsigned shift = MEMORY_OTHER_SHIFT; shift < MEMORY_VERSION_SHIFT; shift += 2)
        other |= effects >> shift & 3;
    return (uint8_t)(~((effects & low_mask(MEMORY_OTHER_SHIFT)) | other << MEMORY_OTHER_SHIFT) & NO_MEMORY);
}

void add_attribute(AttributeSet *set, uint64_t code, uint64_t value, Position position)
{
    if (code >= ATTRIBUTE_CODE_COUNT)
        return;
    add_parameter_attribute(&set->parameter, code, value, position);
    set->function |= attribute_infos[code].function;
    set->memory |= attribute_infos[code].memory;
    FuncProperties *properties = &set->properties;
    switch (code) {
    case ATTRIBUTE_MEMORY: set->memory |= promise_from_effects(value); break;
    case ATTRIBUTE_ALIGNSTACK: properties->stack_alignment = checked_alignment(value, position); break;
    case ATTRIBUTE_SSP: properties->stack_protector = MAX(properties->stack_protector, PROTECTS_BUFFERS); break;
    case ATTRIBUTE_SSPSTRONG: properties->stack_protector = MAX(properties->stack_protector, PROTECTS_STRONGLY); break;
    case ATTRIBUTE_SSPREQ: properties->stack_protector = PROTECTS_ALWAYS; break;
    case ATTRIBUTE_ALLOCKIND:
        set->function |= value & ALLOCKIND_ALLOC ? FUNCTION_ALLOCATES : 0;
        set->function |= value & ALLOCKIND_FREE ? FUNCTION_FREES : 0;
        break;
    case ATTRIBUTE_ALLOCSIZE: /* The low half is all ones if there is no count. */
        set->size_parameter = (uint32_t)(value >> 32) + 1;
        set->count_parameter = (uint32_t)value + 1;
        break;
    default: set->sanitizers |= sanitizer_bit(code); break;
    }
}

static bool starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

void add_string_attribute(Module *module, AttributeSet *set, const char *key, const char *value, Position position)
{
    FuncProperties *properties = &set->properties;
    if (strcmp(key, "target-cpu") == 0) {
        properties->cpu = module_intern_string(module, value);
    } else if (strcmp(key, "target-features") == 0) {
        properties->features = module_intern_string(module, value);
    } else if (strcmp(key, "tune-cpu") == 0) {
        properties->tune_cpu = module_intern_string(module, value);
    } else if (strcmp(key, "frame-pointer") == 0) {
        if (strcmp(value, "none") != 0)
            properties->frame_pointer = starts_with(value, "non-leaf") ? FRAME_POINTER_NON_LEAF : FRAME_POINTER_ALL;
    } else if (strcmp(key, "probe-stack") == 0) {
        properties->probes_stack = true;
    } else if (strcmp(key, "prefer-vector-width") == 0) {
        properties->prefer_vector_width = (uint32_t)strtoul(value, NULL, 10);
    } else if (strcmp(key, "min-legal-vector-width") == 0) {
        properties->min_legal_vector_width = MAX((uint32_t)strtoul(value, NULL, 10), 1);
    } else if (strcmp(key, "denormal-fp-math-f32") == 0) {
        properties->flushes_denormals = starts_with(value, "preserve-sign");
        set->has_f32_denormal_mode = true;
    } else if (strcmp(key, "denormal-fp-math") == 0) { /* Elsewhere it describes a control register. */
        if (!set->has_f32_denormal_mode && starts_with(module->triple, "nvptx"))
            properties->flushes_denormals = starts_with(value, "preserve-sign");
    } else if (starts_with(key, "nvvm.")) {
        add_kernel_attribute(module, set, key + strlen("nvvm."), value, position);
    } else if (starts_with(key, "hlsl.")) {
        add_entry_attribute(module, &set->entry, key, value);
    } else if (starts_with(key, "no-builtin")) {
        set->function |= FUNCTION_NO_BUILTINS;
    } else {
        add_requesting_attribute(module, set, key, value, position);
    }
}

static bool is_size_parameter(const Signature *signature, uint32_t number)
{
    Type type = number && number <= signature->count ? signature->params[number - 1].type : TYPE_VOID;
    return type_is_int(type) && !type_is_vector(type);
}

void apply_function_attributes(Signature *signature, const AttributeSet *set)
{
    signature->attributes = set->function;
    signature->memory = set->memory;
    if (!is_size_parameter(signature, set->size_parameter) ||
        (set->count_parameter && !is_size_parameter(signature, set->count_parameter)))
        return;
    signature->params[set->size_parameter - 1].attributes |= PARAM_ALLOCATED_SIZE;
    signature->result.attributes |= PARAM_ALLOCATED_SIZE | (set->count_parameter ? PARAM_ALLOCATED_COUNT : 0);
    if (set->count_parameter)
        signature->params[set->count_parameter - 1].attributes |= PARAM_ALLOCATED_COUNT;
}

void merge_function_attributes(Module *module, AttributeSet *into, const AttributeSet *from)
{
    FuncProperties *properties = &into->properties;
    const FuncProperties *added = &from->properties;
    into->parameter.alignment = MAX(into->parameter.alignment, from->parameter.alignment);
    into->function |= from->function;
    into->memory |= from->memory;
    into->sanitizers |= from->sanitizers;
    into->requests = merge_requests(module, into->requests, from->requests);
    if (from->size_parameter) {
        into->size_parameter = from->size_parameter;
        into->count_parameter = from->count_parameter;
    }
    into->entry.stage = from->entry.stage ? from->entry.stage : into->entry.stage;
    into->entry.threads = from->entry.threads ? from->entry.threads : into->entry.threads;
    into->entry.wave_size = from->entry.wave_size ? from->entry.wave_size : into->entry.wave_size;
    properties->cpu = added->cpu ? added->cpu : properties->cpu;
    properties->features = added->features ? added->features : properties->features;
    properties->tune_cpu = added->tune_cpu ? added->tune_cpu : properties->tune_cpu;
    properties->frame_pointer = MAX(properties->frame_pointer, added->frame_pointer);
    properties->launch_bounds = added->launch_bounds ? added->launch_bounds : properties->launch_bounds;
    if (from->has_f32_denormal_mode || (added->flushes_denormals && !into->has_f32_denormal_mode))
        properties->flushes_denormals = added->flushes_denormals;
    into->has_f32_denormal_mode |= from->has_f32_denormal_mode;
    properties->probes_stack |= added->probes_stack;
    properties->stack_protector = MAX(properties->stack_protector, added->stack_protector);
    properties->stack_alignment = MAX(properties->stack_alignment, added->stack_alignment);
    properties->prefer_vector_width = MAX(properties->prefer_vector_width, added->prefer_vector_width);
    properties->min_legal_vector_width = MAX(properties->min_legal_vector_width, added->min_legal_vector_width);
}

uint16_t checked_convention(uint64_t number, Position position)
{
    switch (number) {
    case CONVENTION_C:
    case CONVENTION_FAST:
    case CONVENTION_COLD:
    case CONVENTION_GHC:
    case CONVENTION_PRESERVE_MOST:
    case CONVENTION_PRESERVE_ALL:
    case CONVENTION_TAIL:
    case CONVENTION_PRESERVE_NONE:
    case CONVENTION_PTX_KERNEL:
    case CONVENTION_PTX_DEVICE:
    case CONVENTION_AARCH64_VECTOR:
    case CONVENTION_AARCH64_SVE:
    case CONVENTION_X86_64_SYSV: return (uint16_t)number;
    default: fail_at(position, "calling convention %llu is not supported", (unsigned long long)number);
    }
}
