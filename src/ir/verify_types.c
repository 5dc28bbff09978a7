/* ir/verify_types.c: the typing rule of every opcode. */
#include "ir/constant.h"
#include "ir/verify.h"

typedef struct Typing {
    const Func *fn;
    const Inst *inst;
    const Value *operands;
    Type result, first, second, third; /* TYPE_VOID for an operand that is not there. */
    bool is_lowered;
} Typing;

/* Each check returns null, or what the instruction lacks. */
#define NEEDS(condition, cause)                                                                                        \
    do {                                                                                                               \
        if (!(condition))                                                                                              \
            return cause;                                                                                              \
    } while (0)

static bool is_scalar_int(Type type)
{
    return type_is_int(type) && !type_is_vector(type);
}

static bool is_scalar_pointer(Type type)
{
    return type_is_pointer(type) && !type_is_vector(type);
}

static bool is_fixed_vector(Type type)
{
    return type_is_vector(type) && !type_is_scalable(type);
}

static bool is_scalar_or_vector(Type type)
{
    return type != TYPE_VOID && type_kind(type) < KIND_STRUCT;
}

static bool have_same_shape(Type first, Type second)
{
    return is_scalar_or_vector(first) && is_scalar_or_vector(second) && type_mask(first) == type_mask(second);
}

static Type operand_type(const Typing *typing, uint32_t index)
{
    return func_type(typing->fn, typing->operands[index]);
}

static bool operands_have_type(const Typing *typing, Type type)
{
    for (uint32_t i = 0; i < typing->inst->count; i++) {
        if (operand_type(typing, i) != type)
            return false;
    }
    return true;
}

static bool operands_are_constants_from(const Typing *typing, uint32_t start, Type type)
{
    for (uint32_t i = start; i < typing->inst->count; i++) {
        if (operand_type(typing, i) != type || !value_is_number(typing->fn, typing->operands[i]))
            return false;
    }
    return true;
}

/* Legalization gives masks and conditions the lane width that the target wants. */
static bool is_mask_for(const Typing *typing, Type mask, Type data)
{
    if (typing->is_lowered)
        return type_is_int(mask);
    return is_scalar_or_vector(data) && mask == type_mask(data);
}

static bool is_condition(const Typing *typing, Type type)
{
    return is_mask_for(typing, type, TYPE_I1);
}

/* TYPE_VOID unless `pair` is a struct of two members. */
static Type pair_member(const Typing *typing, Type pair, uint32_t index)
{
    const Module *module = typing->fn->module;
    bool is_pair = type_kind(pair) == KIND_STRUCT && type_aggregate(module, pair)->count == 2;
    return is_pair ? type_member(module, pair, index) : TYPE_VOID;
}

static bool can_be_in_memory(const Typing *typing, Type type)
{
    return type_is_aggregate(type) ? type_aggregate(typing->fn->module, type)->is_sized : type != TYPE_VOID;
}

static bool is_valid_bitcast(const Module *module, Type from, Type to)
{
    if (!is_scalar_or_vector(from) || !is_scalar_or_vector(to) || type_is_scalable(from) != type_is_scalable(to))
        return false;
    if (type_is_pointer(from) || type_is_pointer(to))
        return type_element(from) == type_element(to) && type_lanes(from) == type_lanes(to);
    return layout_bits(module, from) == layout_bits(module, to);
}

static const char *check_cast(const Typing *typing)
{
    Type from = typing->first, to = typing->result;
    if (typing->inst->op == OP_BITCAST) {
        NEEDS(is_valid_bitcast(typing->fn->module, from, to), "needs types of one size, both pointers or neither");
        return NULL;
    }
    NEEDS(have_same_shape(from, to), "needs two scalars, or two vectors of the same length");
    bool integers = type_is_int(from) && type_is_int(to), floats = type_is_float(from) && type_is_float(to);
    switch (typing->inst->op) {
    case OP_TRUNC: NEEDS(integers && type_width(to) < type_width(from), "must make an integer narrower"); break;
    case OP_ZEXT:
    case OP_SEXT: NEEDS(integers && type_width(to) > type_width(from), "must make an integer wider"); break;
    case OP_FPTRUNC: NEEDS(floats && type_width(to) < type_width(from), "must make a float narrower"); break;
    case OP_FPEXT: NEEDS(floats && type_width(to) > type_width(from), "must make a float wider"); break;
    case OP_UITOFP:
    case OP_SITOFP: NEEDS(type_is_int(from) && type_is_float(to), "must turn an integer into a float"); break;
    case OP_PTRTOINT: NEEDS(type_is_pointer(from) && type_is_int(to), "must turn a pointer into an integer"); break;
    case OP_INTTOPTR: NEEDS(type_is_int(from) && type_is_pointer(to), "must turn an integer into a pointer"); break;
    case OP_ADDRSPACECAST:
        NEEDS(type_is_pointer(from) && type_is_pointer(to) && from != to, "must change a pointer's address space");
        break;
    default: NEEDS(type_is_float(from) && type_is_int(to), "must turn a float into an integer");
    }
    return NULL;
}

static const char *check_compare(const Typing *typing)
{
    bool is_integer = typing->inst->op == OP_ICMP;
    unsigned predicate = typing->inst->detail;
    NEEDS(typing->first == typing->second, "needs operands of one type");
    if (is_integer)
        NEEDS(type_is_int(typing->first) || type_is_pointer(typing->first), "needs integers or pointers");
    else
        NEEDS(type_is_float(typing->first), "needs floating-point operands");
    NEEDS(predicate_name(predicate) && is_integer == (predicate > FCMP_TRUE), "has an invalid predicate");
    NEEDS(is_mask_for(typing, typing->result, typing->first), "must give one i1 for each lane");
    return NULL;
}

static const char *check_reduction(const Typing *typing)
{
    Type vector = operand_type(typing, typing->inst->count - 1U);
    NEEDS(type_is_vector(vector) && type_element(vector) == typing->result, "needs a vector of its result type");
    NEEDS(typing->inst->count == 1 || typing->first == typing->result, "needs a start value of its result type");
    if (typing->inst->op >= OP_REDUCE_FMIN)
        NEEDS(type_is_float(vector), "needs a floating-point vector");
    else
        NEEDS(type_is_int(vector), "needs an integer vector");
    return NULL;
}

static const char *check_float_function(const Typing *typing)
{
    Type x = typing->first, result = typing->result;
    NEEDS(type_is_float(x), "needs a floating-point operand");
    switch (typing->inst->op) {
    case OP_POWI: NEEDS(result == x && is_scalar_int(typing->second), "needs a scalar integer exponent"); break;
    case OP_LDEXP:
        NEEDS(result == x && type_is_int(typing->second) && have_same_shape(x, typing->second),
              "needs an integer exponent for each lane");
        break;
    case OP_FREXP: {
        Type exponent = pair_member(typing, result, 1);
        NEEDS(pair_member(typing, result, 0) == x && type_is_int(exponent) && have_same_shape(x, exponent),
              "must give a fraction and an integer exponent");
        break;
    }
    case OP_IS_FPCLASS: NEEDS(is_mask_for(typing, result, x), "must give one i1 for each lane"); break;
    default:
        NEEDS(pair_member(typing, result, 0) == x && pair_member(typing, result, 1) == x,
              "must give two values of its operand's type");
    }
    return NULL;
}

static const char *check_subvector(const Typing *typing, Type whole, Type part)
{
    NEEDS(type_is_vector(whole) && type_is_vector(part) && type_element(whole) == type_element(part),
          "needs vectors of one element type");
    NEEDS(type_is_scalable(whole) || !type_is_scalable(part), "cannot fit a scalable vector in a fixed one");
    uint64_t start = typing->inst->bits;
    NEEDS(!type_is_scalable(whole) || start % type_lanes(part) == 0, "must start at a multiple of the part's lanes");
    NEEDS(type_is_scalable(whole) != type_is_scalable(part) ||
              (start < type_lanes(whole) && start + type_lanes(part) <= type_lanes(whole)),
          "reaches past the end of the vector");
    return NULL;
}

static const char *check_vector_operation(const Typing *typing)
{
    const Inst *inst = typing->inst;
    Type result = typing->result, first = typing->first, element = type_element(result);
    switch (inst->op) {
    case OP_SPLAT: NEEDS(type_is_vector(result) && first == element, "needs a scalar of the element type"); break;
    case OP_BUILD_VECTOR:
        NEEDS(is_fixed_vector(result) && inst->count == type_lanes(result) && operands_have_type(typing, element),
              "needs one scalar of the element type for each lane");
        break;
    case OP_EXTRACT_LANE:
        NEEDS(type_is_vector(first) && type_element(first) == result && is_scalar_int(typing->second),
              "needs a vector and an integer index");
        break;
    case OP_INSERT_LANE:
        NEEDS(type_is_vector(result) && first == result && typing->second == element && is_scalar_int(typing->third),
              "needs a vector, a scalar of its element type and an integer index");
        break;
    case OP_SHUFFLE:
        NEEDS(is_fixed_vector(result) && is_fixed_vector(first) && first == typing->second &&
                  type_element(first) == element,
              "needs two fixed vectors of one type");
        for (uint32_t i = 0; i < type_lanes(result); i++)
            NEEDS(inst->mask[i] >= -1 && inst->mask[i] < 2 * (int32_t)type_lanes(first), "has a lane out of range");
        break;
    case OP_EXTRACT_SUBVECTOR: return check_subvector(typing, first, result);
    case OP_INSERT_SUBVECTOR:
        NEEDS(first == result, "must give the type of its first operand");
        return check_subvector(typing, first, typing->second);
    case OP_UDOT:
    case OP_SDOT:
    case OP_USDOT: {
        Type narrow = typing->second;
        NEEDS(type_is_vector(result) && type_is_int(result) && first == result && type_is_vector(narrow) &&
                  type_is_int(narrow) && typing->third == narrow && type_width(narrow) <= type_width(result) &&
                  type_is_scalable(narrow) == type_is_scalable(result) && type_lanes(narrow) % type_lanes(result) == 0,
              "needs a vector of integer totals, and terms with a multiple of its lanes");
        break;
    }
    case OP_STEP_VECTOR: NEEDS(type_is_vector(result) && type_is_int(result), "must give an integer vector"); break;
    default:
        NEEDS(is_scalar_int(first) && first == typing->second && type_is_vector(result) &&
                  is_mask_for(typing, result, result),
              "must make a mask from two integers of one type");
    }
    return NULL;
}

static bool is_scalable_mask(Type type)
{
    return type_is_scalable(type) && type_element(type) == TYPE_I1;
}

/* How many of `field` make a `whole`; 0 if no number that LLVM has does. */
static uint32_t count_fields(Type whole, Type field)
{
    enum { MAX_FIELDS = 8 };
    uint32_t count = type_lanes(whole) / type_lanes(field);
    bool fits = type_is_scalable(field) && whole == type_with_lanes(field, count * type_lanes(field));
    return fits && count >= 2 && count <= MAX_FIELDS ? count : 0;
}

static const char *check_scalable_operation(const Typing *typing)
{
    const Inst *inst = typing->inst;
    Type result = typing->result, first = typing->first;
    switch (inst->op) {
    case OP_SLIDE:
        NEEDS(type_is_scalable(result) && first == result && typing->second == result && typing->third == TYPE_I64,
              "needs two scalable vectors of its type, and a count");
        break;
    case OP_INTERLEAVE:
        NEEDS(inst->count && count_fields(result, first) == inst->count && operands_have_type(typing, first),
              "needs scalable vectors that add up to its result");
        break;
    case OP_DEINTERLEAVE: NEEDS(inst->bits < count_fields(first, result), "must give one field of a vector"); break;
    case OP_LOAD_FIRST_FAULT:
    case OP_LOAD_NO_FAULT:
        NEEDS(is_scalable_mask(first) && is_scalar_or_vector(result) && first == type_mask(result) &&
                  is_scalar_pointer(typing->second),
              "needs a mask for its scalable result, and a pointer");
        break;
    case OP_LOADED_BYTES:
        NEEDS(is_scalable_mask(result) && type_lanes(result) == 16, "must give a mask of bytes");
        break;
    default: NEEDS(is_scalable_mask(first) && result == TYPE_I64, "needs a scalable mask, and gives an i64");
    }
    return NULL;
}

static bool operands_are_members(const Typing *typing, Type aggregate)
{
    const Module *module = typing->fn->module;
    if (!type_is_aggregate(aggregate) || type_aggregate(module, aggregate)->count != typing->inst->count)
        return false;
    for (uint32_t i = 0; i < typing->inst->count; i++) {
        if (operand_type(typing, i) != type_member(module, aggregate, i))
            return false;
    }
    return true;
}

static const char *check_member(const Typing *typing, Type member)
{
    const Module *module = typing->fn->module;
    NEEDS(type_is_aggregate(typing->first), "needs a struct or an array");
    NEEDS(typing->inst->bits < type_aggregate(module, typing->first)->count, "has an index out of range");
    NEEDS(type_member(module, typing->first, typing->inst->bits) == member, "disagrees with the member's type");
    return NULL;
}

static const char *check_atomic(const Typing *typing, Type value)
{
    const Access *access = typing->inst->access;
    unsigned op = typing->inst->op, ordering = access->ordering;
    NEEDS(is_scalar_or_vector(value), "cannot be atomic on an aggregate");
    NEEDS(!type_is_scalable(value), "cannot be atomic on a scalable vector");
    uint64_t bits = layout_bits(typing->fn->module, value);
    NEEDS(bits >= 8 && is_power_of_two(bits), "can be atomic only on a power of two of bytes");
    if (op == OP_LOAD || op == OP_STORE) {
        NEEDS(ordering != ORDERING_ACQ_REL && ordering != (op == OP_LOAD ? ORDERING_RELEASE : ORDERING_ACQUIRE),
              "cannot have this ordering");
        return NULL;
    }
    NEEDS(ordering >= ORDERING_MONOTONIC, "must be at least monotonic");
    if (op == OP_CMPXCHG) {
        unsigned failure = access->failure_ordering;
        NEEDS(is_scalar_int(value) || is_scalar_pointer(value), "needs an integer or a pointer");
        NEEDS(failure == ORDERING_MONOTONIC || failure == ORDERING_ACQUIRE || failure == ORDERING_SEQ_CST,
              "cannot have this failure ordering");
        return NULL;
    }
    unsigned operation = access->rmw_operation;
    NEEDS(operation <= RMW_FMINIMUM, "has an unknown operation");
    if ((operation >= RMW_FADD && operation <= RMW_FMIN) || operation >= RMW_FMAXIMUM)
        NEEDS(type_is_float(value), "needs a floating-point operand");
    else
        NEEDS(operation == RMW_XCHG || is_scalar_int(value), "needs an integer operand");
    return NULL;
}

static const char *check_masked(const Typing *typing, Type data, Type mask)
{
    NEEDS(type_is_vector(data) && is_mask_for(typing, mask, data), "needs a vector, and a mask of the same length");
    if (op_is_scattered(typing->inst->op))
        NEEDS(type_is_pointer(typing->first) && have_same_shape(typing->first, data), "needs a pointer for each lane");
    else
        NEEDS(is_scalar_pointer(typing->first), "needs a pointer as its address");
    return NULL;
}

static const char *check_access(const Typing *typing)
{
    const Inst *inst = typing->inst;
    Type result = typing->result, second = typing->second, third = typing->third;
    NEEDS(inst->access, "has no description of its access");
    NEEDS(!inst->access->ordering == !(inst->flags & FLAG_ATOMIC), "must be atomic exactly when it has an ordering");
    if (op_is_histogram(inst->op)) {
        NEEDS(type_is_int(second) && !result, "needs integer buckets, and gives no value");
        return check_masked(typing, second, third);
    }
    switch (inst->op) {
    case OP_FENCE: NEEDS(inst->access->ordering >= ORDERING_ACQUIRE, "must acquire or release"); return NULL;
    case OP_MASKED_LOAD:
    case OP_GATHER:
    case OP_EXPAND_LOAD:
        NEEDS(third == result, "needs a pass-through value of its result type");
        return check_masked(typing, result, second);
    case OP_MASKED_STORE:
    case OP_SCATTER:
    case OP_COMPRESS_STORE: return check_masked(typing, second, third);
    default: NEEDS(is_scalar_pointer(typing->first), "needs a pointer as its address");
    }
    switch (inst->op) {
    case OP_LOAD:
    case OP_LOAD_AHEAD:
    case OP_STORE: {
        Type value = inst->op == OP_STORE ? second : result;
        NEEDS(can_be_in_memory(typing, value), "needs a type with a size");
        return inst->flags & FLAG_ATOMIC ? check_atomic(typing, value) : NULL;
    }
    case OP_RMW: NEEDS(result == second, "must give its operand's type"); return check_atomic(typing, second);
    case OP_CMPXCHG:
        NEEDS(second == third && pair_member(typing, result, 0) == second &&
                  is_condition(typing, pair_member(typing, result, 1)),
              "needs an old and a new value of one type");
        return check_atomic(typing, second);
    case OP_MEMSET: NEEDS(second == TYPE_I8 && is_scalar_int(third), "needs an i8 and an integer length"); return NULL;
    default: NEEDS(is_scalar_pointer(second) && is_scalar_int(third), "needs two pointers and a length"); return NULL;
    }
}

/* A target has one register for sret and one for nest. */
static const char *check_parameters(const Typing *typing, const Signature *signature)
{
    uint32_t seen = 0;
    for (const Parameter *param = signature->params; param < signature->params + signature->count; param++) {
        NEEDS(!(param->attributes & PARAM_BYVAL) ||
                  (is_scalar_pointer(param->type) && can_be_in_memory(typing, param->pointee)),
              "needs a pointer to a type with a size for byval");
        if (typing->is_lowered || !(param->attributes & (PARAM_SRET | PARAM_NEST)))
            continue;
        NEEDS(!(param->attributes & PARAM_SRET) || is_scalar_pointer(param->type), "needs a pointer for sret");
        NEEDS(!(param->attributes & seen), "can have only one sret and one nest");
        seen |= param->attributes & (PARAM_SRET | PARAM_NEST);
    }
    return NULL;
}

void verify_parameters(const Func *fn)
{
    const char *lack = check_parameters(&(Typing){.fn = fn}, fn->signature);
    if (lack)
        func_fail(fn, 0, "the function %s", lack);
}

static const char *check_call(const Typing *typing)
{
    const Signature *signature = typing->inst->signature;
    NEEDS(typing->inst->count && is_scalar_pointer(typing->first), "needs a pointer as its callee");
    NEEDS(signature && signature->count == typing->inst->count - 1U, "has the wrong number of arguments");
    NEEDS(signature->result.type == typing->result, "must give its signature's result type");
    for (uint32_t i = 0; i < signature->count; i++)
        NEEDS(operand_type(typing, i + 1) == signature->params[i].type, "has an argument of the wrong type");
    return check_parameters(typing, signature);
}

static const char *check_clauses(const Typing *typing)
{
    const Inst *inst = typing->inst;
    NEEDS(inst->count || inst->detail, "needs a clause or 'cleanup'");
    for (uint32_t i = 0; i < inst->count; i++) {
        const Inst *clause = &typing->fn->insts[typing->operands[i]];
        bool is_filter = clause->op == OP_CONST && clause->type == TYPE_I32 && clause->bits < inst->count - i;
        NEEDS(is_filter || (op_is_constant(clause->op) && is_scalar_pointer(clause->type)),
              "needs constant pointers in its clauses");
    }
    return NULL;
}

static const char *check_return(const Typing *typing)
{
    Type expected = typing->fn->signature->result.type;
    if (typing->is_lowered && operands_are_members(typing, expected))
        return NULL;
    NEEDS(typing->inst->count <= 1 && typing->first == expected, "does not match the function's result type");
    return NULL;
}

static const char *check_typing(const Typing *typing, const OpInfo *info);

static const char *check_strict(const Typing *typing)
{
    Inst plain = *typing->inst;
    Typing inner = *typing;
    plain.op = plain.bits & STRICT_OPCODE;
    inner.inst = &plain;
    NEEDS(plain.op >= OP_FADD && plain.op <= OP_LROUND, "needs an operation on floats");
    return check_typing(&inner, &op_infos[plain.op]);
}

static const char *check_own_rule(const Typing *typing)
{
    const Inst *inst = typing->inst;
    Type result = typing->result, first = typing->first, second = typing->second;
    switch (inst->op) {
    case OP_CALL:
    case OP_INVOKE: return check_call(typing);
    case OP_POWI:
    case OP_LDEXP:
    case OP_FREXP:
    case OP_MODF:
    case OP_SINCOS:
    case OP_IS_FPCLASS: return check_float_function(typing);
    case OP_SPLAT:
    case OP_BUILD_VECTOR:
    case OP_EXTRACT_LANE:
    case OP_INSERT_LANE:
    case OP_SHUFFLE:
    case OP_EXTRACT_SUBVECTOR:
    case OP_INSERT_SUBVECTOR:
    case OP_UDOT:
    case OP_SDOT:
    case OP_USDOT:
    case OP_STEP_VECTOR:
    case OP_ACTIVE_LANE_MASK: return check_vector_operation(typing);
    case OP_SLIDE:
    case OP_INTERLEAVE:
    case OP_DEINTERLEAVE:
    case OP_FIRST_LANE:
    case OP_COUNT_LANES:
    case OP_LOAD_FIRST_FAULT:
    case OP_LOAD_NO_FAULT:
    case OP_LOADED_BYTES: return check_scalable_operation(typing);
    case OP_SELECT:
        NEEDS(second == result && typing->third == result, "needs two choices of one type");
        NEEDS(is_condition(typing, first) || is_mask_for(typing, first, result), "needs an i1, or one for each lane");
        break;
    case OP_AGGREGATE: NEEDS(operands_are_members(typing, result), "needs one operand for each member"); break;
    case OP_EXTRACT: return check_member(typing, result);
    case OP_INSERT: NEEDS(first == result, "must give its aggregate's type"); return check_member(typing, second);
    case OP_PTRADD:
    case OP_PTRMASK:
        NEEDS(type_is_pointer(result) && first == result, "needs a pointer");
        NEEDS(second == layout_index_type(typing->fn->module, result), "needs an integer as wide as the pointer");
        NEEDS(inst->op == OP_PTRMASK || inst->stride >= 1, "needs a stride of at least 1");
        break;
    case OP_THREAD_POINTER:
    case OP_ALLOCA:
    case OP_STACK_SAVE:
    case OP_RETURN_ADDRESS_SLOT: NEEDS(is_scalar_pointer(result), "must give a pointer"); break;
    case OP_DYNAMIC_ALLOCA: NEEDS(is_scalar_pointer(result) && is_scalar_int(first), "needs an integer size"); break;
    case OP_LIFETIME_START:
    case OP_LIFETIME_END:
    case OP_VA_START:
    case OP_VA_END:
    case OP_STACK_RESTORE: NEEDS(is_scalar_pointer(first) && !result, "needs a pointer, and gives nothing"); break;
    case OP_VA_COPY: NEEDS(is_scalar_pointer(first) && first == second && !result, "needs two pointers"); break;
    case OP_VA_ARG: NEEDS(is_scalar_pointer(first) && result, "needs a pointer, and gives a value"); break;
    case OP_ASSUME:
    case OP_BRANCH: NEEDS(is_condition(typing, first) && !result, "needs an i1 condition"); break;
    case OP_PREFETCH:
        NEEDS(is_scalar_pointer(first) && operands_are_constants_from(typing, 1, TYPE_I32),
              "needs a pointer and three constants");
        break;
    case OP_IS_CONSTANT: NEEDS(result == TYPE_I1, "must give an i1"); break;
    case OP_OBJECT_SIZE:
        NEEDS(is_scalar_int(result) && is_scalar_pointer(first) && operands_are_constants_from(typing, 1, TYPE_I1),
              "needs a pointer and three constants");
        break;
    case OP_FRAME_ADDRESS:
    case OP_RETURN_ADDRESS:
        NEEDS(is_scalar_pointer(result) && operands_are_constants_from(typing, 0, TYPE_I32), "needs a constant depth");
        break;
    case OP_VSCALE:
    case OP_CYCLE_COUNTER: NEEDS(is_scalar_int(result), "must give an integer"); break;
    case OP_GET_ROUNDING: NEEDS(result == TYPE_I32, "must give an i32"); break;
    case OP_SET_ROUNDING: NEEDS(first == TYPE_I32 && !result, "needs an i32, and gives nothing"); break;
    case OP_STRICT: return check_strict(typing);
    case OP_LANDING_PAD: return check_clauses(typing);
    case OP_EH_TYPE_ID: NEEDS(result == TYPE_I32 && is_scalar_pointer(first), "turns a pointer into an i32"); break;
    case OP_SWITCH:
        NEEDS(is_scalar_int(first) && operands_are_constants_from(typing, 1, first),
              "needs an integer, and constant cases of its type");
        break;
    case OP_INDIRECT_JUMP: NEEDS(is_scalar_pointer(first), "needs a pointer"); break;
    case OP_RETURN: return check_return(typing);
    default: NEEDS(!result, "gives no value");
    }
    return NULL;
}

static const char *check_typing(const Typing *typing, const OpInfo *info)
{
    Type result = typing->result, first = typing->first;
    NEEDS(info->operand_count == VARIADIC || info->operand_count == (int)typing->inst->count,
          "has the wrong number of operands");
    switch ((OpTyping)info->typing) {
    case TYPING_OWN: return info->traits & TRAIT_ACCESS ? check_access(typing) : check_own_rule(typing);
    case TYPING_SAME:
        NEEDS(result && operands_have_type(typing, result), "needs operands of its result type");
        NEEDS(typing->inst->op != OP_VECTOR_REVERSE || type_is_vector(result), "needs a vector");
        NEEDS(typing->inst->op != OP_THREAD_ADDRESS || is_scalar_pointer(result), "needs a pointer");
        break;
    case TYPING_INT:
        NEEDS(type_is_int(result) && operands_have_type(typing, result), "needs integer operands of one type");
        NEEDS(typing->inst->op != OP_BSWAP || type_width(result) % 16 == 0, "needs an even number of bytes");
        break;
    case TYPING_FLOAT:
        NEEDS(type_is_float(result) && operands_have_type(typing, result), "needs floating-point operands of one type");
        break;
    case TYPING_COMPARE: return check_compare(typing);
    case TYPING_THREE_WAY:
        NEEDS(type_is_int(first) && first == typing->second, "needs integer operands of one type");
        NEEDS(type_is_int(result) && type_width(result) > 1 && have_same_shape(first, result),
              "must give at least two bits for each lane");
        break;
    case TYPING_OVERFLOW:
        NEEDS(type_is_int(first) && first == typing->second, "needs integer operands of one type");
        NEEDS(pair_member(typing, result, 0) == first && is_mask_for(typing, pair_member(typing, result, 1), first),
              "must give a value and an overflow flag");
        break;
    case TYPING_CAST: return check_cast(typing);
    case TYPING_REDUCE: return check_reduction(typing);
    }
    return NULL;
}

void verify_types(const Func *fn, Value v, Verification mode)
{
    const Inst *inst = &fn->insts[v];
    if (inst->op >= OP_COUNT) {
        if (mode == VERIFY_INPUT || inst->op < OP_FIRST_TARGET)
            func_fail(fn, v, "unknown opcode %u", inst->op);
        return;
    }
    if (mode == VERIFY_LOWERED && inst->op >= OP_ADD_CARRY && inst->op <= OP_CMPXCHG_PAIR)
        return; /* The legalizer checks its own operations. */
    Typing typing = {fn, inst, inst_operands(fn, inst), inst->type, .is_lowered = mode == VERIFY_LOWERED};
    typing.first = inst->count > 0 ? operand_type(&typing, 0) : TYPE_VOID;
    typing.second = inst->count > 1 ? operand_type(&typing, 1) : TYPE_VOID;
    typing.third = inst->count > 2 ? operand_type(&typing, 2) : TYPE_VOID;
    const OpInfo *info = &op_infos[inst->op];
    const char *lack = check_typing(&typing, info);
    if (!lack)
        return;
    if (mode == VERIFY_INPUT)
        func_fail(fn, v, "'%s' %s", *info->spelling ? info->spelling : info->name, lack);
    func_fail(fn, v, "value %u, a %s, %s", v, info->name, lack);
}
