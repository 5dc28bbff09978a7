/* backends/x86/select/convention.c: where the calling conventions put arguments and results, and what they preserve. */
#include "backends/x86/select/selector.h"

enum { VECTOR_ARGUMENT_COUNT = 8, STACK_ARGUMENT_LIMIT = 1 << 28 };

#define VECTOR_REGISTERS (X86_BIT(X86_REGISTER_COUNT) - X86_BIT(XMM0)) /* With the masks. */
#define SCRATCH_REGISTERS                                                                                              \
    (X86_BIT(RAX) | X86_BIT(RCX) | X86_BIT(RDX) | X86_BIT(RSI) | X86_BIT(RDI) | X86_BIT(R8) | X86_BIT(R9) |            \
     X86_BIT(R10) | X86_BIT(R11))

typedef struct ConventionRules {
    const uint8_t *integer_arguments;
    uint32_t integer_count;
    RegSet clobbers;
    uint32_t unused_vector_count; /* At either end of xmm0 to xmm7. */
} ConventionRules;

const uint8_t x86_integer_arguments[6] = {RDI, RSI, RDX, RCX, R8, R9};

static const ConventionRules *rules_of(const Selector *selector, unsigned convention)
{
    static const uint8_t preserve_none_arguments[] = {R12, R13, R14, R15, RDI, RSI, RDX, RCX, R8, R9, R11, RAX};
    static const ConventionRules system_v = {x86_integer_arguments, 6, {{SCRATCH_REGISTERS | VECTOR_REGISTERS}}, 0};
    static const ConventionRules preserve_most = {x86_integer_arguments, 6, {{X86_BIT(R11) | VECTOR_REGISTERS}}, 0};
    static const ConventionRules preserve_none = {
        preserve_none_arguments,
        COUNT_OF(preserve_none_arguments),
        {{SCRATCH_REGISTERS | X86_BIT(RBX) | (uint64_t)15 << R12 | VECTOR_REGISTERS}},
        0};
    static const uint8_t ghc_arguments[] = {R13, RBP, R12, RBX, R14, RSI, RDI, R8, R9, R15};
    static const ConventionRules ghc = {
        ghc_arguments,
        COUNT_OF(ghc_arguments),
        {{SCRATCH_REGISTERS | X86_BIT(RBX) | X86_BIT(RBP) | (uint64_t)15 << R12 | VECTOR_REGISTERS}},
        1};
    switch (convention) {
    case CONVENTION_C:
    case CONVENTION_FAST:
    case CONVENTION_COLD:
    case CONVENTION_TAIL:
    case CONVENTION_X86_64_SYSV: return &system_v;
    case CONVENTION_PRESERVE_MOST: return &preserve_most;
    case CONVENTION_PRESERVE_NONE: return &preserve_none;
    case CONVENTION_GHC: return &ghc;
    default: func_fail(selector->fn, selector->root, "calling convention %u is not supported on x86-64", convention);
    }
}

const RegSet *x86_call_clobbers(const Selector *selector, unsigned convention)
{
    return &rules_of(selector, convention)->clobbers;
}

static void place_on_stack(const Selector *selector, X86Arguments *arguments, X86Argument *place, uint64_t size,
                           uint32_t alignment)
{
    alignment = MAX(alignment, 8);
    uint64_t offset = align_up(arguments->stack_size, alignment);
    if (size > STACK_ARGUMENT_LIMIT || offset > STACK_ARGUMENT_LIMIT)
        func_fail(selector->fn, selector->root, "the arguments take more than 256 MB of stack");
    *place = (X86Argument){.offset = (uint32_t)offset, .size = (uint32_t)size, .alignment = alignment};
    arguments->stack_size = (uint32_t)align_up(offset + MAX(size, 8), 8);
    arguments->stack_alignment = MAX(arguments->stack_alignment, alignment);
}

/* An i128 is never split between a register and the stack. */
static bool starts_pair(const Parameter *parameter)
{
    const uint32_t parts = PARAM_HAS_NEXT_PART | PARAM_IS_LATER_PART;
    return (parameter->attributes & parts) == PARAM_HAS_NEXT_PART && !(parameter[1].attributes & PARAM_HAS_NEXT_PART);
}

X86Arguments x86_place_arguments(const Selector *selector, const Signature *signature)
{
    const Module *module = selector->fn->module;
    const ConventionRules *rules = rules_of(selector, signature->convention);
    X86Arguments arguments = {.items = NEW_UNINITIALIZED(selector->function->arena, X86Argument, signature->count)};
    for (uint32_t i = 0; i < signature->count; i++) {
        const Parameter *parameter = &signature->params[i];
        X86Argument *place = &arguments.items[i];
        unsigned size = x86_type_size(parameter->type);
        *place = (X86Argument){.size = size};
        if (parameter->attributes & PARAM_BYVAL) {
            uint32_t alignment =
                parameter->alignment ? parameter->alignment : layout_alignment(module, parameter->pointee);
            place_on_stack(selector, &arguments, place, layout_size(module, parameter->pointee), alignment);
        } else if (parameter->attributes & PARAM_NEST) {
            place->reg = R10;
        } else if (!x86_is_integer(parameter->type)) {
            if (parameter->type != TYPE_F80 &&
                arguments.vector_count < VECTOR_ARGUMENT_COUNT - 2 * rules->unused_vector_count &&
                (size <= 16 || !signature->variadic))
                place->reg = XMM0 + rules->unused_vector_count + arguments.vector_count++;
            else
                place_on_stack(selector, &arguments, place, 1U << log2_ceiling(size), 1U << log2_ceiling(size));
        } else if (starts_pair(parameter) && arguments.integer_count + 2 > rules->integer_count) {
            place_on_stack(selector, &arguments, place, 8, 16);
            place_on_stack(selector, &arguments, &arguments.items[++i], 8, 8);
        } else if (arguments.integer_count < rules->integer_count) {
            place->reg = rules->integer_arguments[arguments.integer_count++];
        } else {
            place_on_stack(selector, &arguments, place, 8, 8);
        }
    }
    if (signature->convention == CONVENTION_GHC && (arguments.stack_size || signature->variadic))
        func_fail(selector->fn, selector->root, "the arguments of a ghccc function must fit its registers");
    return arguments;
}

bool x86_place_results(const Type *parts, uint32_t count, Reg *registers)
{
    static const uint8_t integers[] = {RAX, RDX, RCX};
    uint32_t integer_count = 0, vector_count = 0, x87_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (x86_is_integer(parts[i])) {
            if (integer_count == COUNT_OF(integers))
                return false;
            registers[i] = integers[integer_count++];
        } else if (parts[i] == TYPE_F80) {
            if (x87_count++ == 2)
                return false;
            registers[i] = X86_ST0;
        } else {
            if (vector_count >= (type_is_vector(parts[i]) ? 4U : 2U))
                return false;
            registers[i] = XMM0 + vector_count++;
        }
    }
    return true;
}
