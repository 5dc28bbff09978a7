/* ir/attributes.c: making and combining signatures and accesses. */
#include "ir/module.h"

#include <assert.h>

static_assert(sizeof(Parameter) == 40 && sizeof(Signature) == 64 && sizeof(Access) == 56, "no padding");

const Access plain_access = {0};
const CodeRequests no_requests = {0};

static size_t signature_size(uint32_t count)
{
    return sizeof(Signature) + count * sizeof(Parameter);
}

const Signature *module_intern_signature(Module *module, const Signature *signature)
{
    return module_intern(module, signature, signature_size(signature->count));
}

const Access *module_intern_access(Module *module, const Access *access)
{
    if (memcmp(access, &plain_access, sizeof *access) == 0)
        return &plain_access;
    return module_intern(module, access, sizeof *access);
}

Signature *signature_new(Arena *arena, uint32_t count)
{
    Signature *signature = arena_zeroed(arena, signature_size(count));
    signature->fixed_count = signature->count = count;
    return signature;
}

Signature *signature_copy(Arena *arena, const Signature *signature)
{
    return arena_copy(arena, signature, signature_size(signature->count));
}

enum { PARAMETERS_ON_STACK = 24 };

typedef union SignatureRoom {
    Signature signature;
    char bytes[sizeof(Signature) + PARAMETERS_ON_STACK * sizeof(Parameter)];
} SignatureRoom;

static Signature *draft_signature(Module *module, SignatureRoom *room, uint32_t count)
{
    if (count > PARAMETERS_ON_STACK)
        return module_allocate(module, signature_size(count));
    return memset(room, 0, signature_size(count));
}

const Signature *signature_simple(Module *module, Type result, const Type *params, uint32_t count, uint32_t attributes)
{
    SignatureRoom room;
    Signature *signature = draft_signature(module, &room, count);
    signature->attributes = attributes;
    signature->fixed_count = signature->count = count;
    signature->result.type = result;
    for (uint32_t i = 0; i < count; i++)
        signature->params[i].type = params[i];
    return module_intern_signature(module, signature);
}

bool signature_matches(const Signature *call, const Signature *callee)
{
    if (call->result.type != callee->result.type || call->variadic != callee->variadic ||
        call->fixed_count != callee->fixed_count || call->convention != callee->convention)
        return false;
    for (uint32_t i = 0; i < call->fixed_count; i++) {
        if (call->params[i].type != callee->params[i].type)
            return false;
    }
    return true;
}

static void add_parameter_facts(Parameter *parameter, const Parameter *facts)
{
    const uint32_t extension = PARAM_ZEROEXT | PARAM_SIGNEXT;
    parameter->attributes |= parameter->attributes & extension ? facts->attributes & ~extension : facts->attributes;
    if (parameter->attributes & PARAM_NO_WRITE)
        parameter->attributes &= ~(uint32_t)PARAM_WRITABLE;
    if (!parameter->pointee)
        parameter->pointee = facts->pointee;
    if (!parameter->alignment || !(parameter->attributes & PARAM_BYVAL))
        parameter->alignment = MAX(parameter->alignment, facts->alignment);
    parameter->dereferenceable = MAX(parameter->dereferenceable, facts->dereferenceable);
    if (parameter->range.low == parameter->range.high)
        parameter->range = facts->range;
}

const Signature *signature_with_callee_facts(Module *module, const Signature *call, const Signature *callee)
{
    if (call == callee || !signature_matches(call, callee))
        return call;
    /* These describe the callee's body, or its inlining, and would mean something else on a call. */
    const uint32_t body_only = FUNCTION_ALWAYSINLINE | FUNCTION_NOINLINE | FUNCTION_INLINEHINT | FUNCTION_OPTNONE |
                               FUNCTION_OPTSIZE | FUNCTION_MINSIZE | FUNCTION_NO_BUILTINS | FUNCTION_UWTABLE |
                               FUNCTION_NAKED | FUNCTION_NOREDZONE | FUNCTION_NULL_IS_VALID | FUNCTION_MUSTPROGRESS |
                               FUNCTION_NOIMPLICITFLOAT | FUNCTION_STRICTFP;
    SignatureRoom room;
    size_t size = signature_size(call->count);
    Signature *merged = memcpy(draft_signature(module, &room, call->count), call, size);
    merged->attributes |= callee->attributes & ~body_only;
    /* The rounding mode and the exception flags count as hidden memory, whatever the callee was compiled to assume. */
    merged->memory |=
        callee->memory & (call->attributes & FUNCTION_STRICTFP ? ~(NO_HIDDEN_READS | NO_HIDDEN_WRITES) : ~0);
    add_parameter_facts(&merged->result, &callee->result);
    for (uint32_t i = 0; i < call->fixed_count; i++)
        add_parameter_facts(&merged->params[i], &callee->params[i]);
    return memcmp(merged, call, size) == 0 ? call : module_intern_signature(module, merged);
}

const Access *access_intersect(Module *module, const Access *first, const Access *second)
{
    if (first == second)
        return first;
    Access both = *first;
    if (first->tbaa != second->tbaa)
        both.tbaa = NULL;
    both.inside_scopes &= second->inside_scopes;
    both.outside_scopes &= second->outside_scopes;
    both.facts &= second->facts;
    if (first->range.low != second->range.low || first->range.high != second->range.high)
        both.range = (ValueRange){0};
    return memcmp(&both, first, sizeof both) == 0 ? first : module_intern_access(module, &both);
}
