/* llvm/bitcode/instructions.c: decodes one instruction. An operand is its distance back from the next value's number;
 * where it is "typed", a type follows if it refers forward. */
#include "llvm/bitcode/decoder.h"
#include "llvm/import/assembly.h"

enum { CONVENTION_MASK = 0x3ff };

static inline uint32_t fields_left(const Decoder *decoder)
{
    return decoder->stream.record.count - decoder->next_field;
}

static inline uint64_t take(Decoder *decoder)
{
    return record_field(&decoder->stream.record, decoder->next_field++);
}

static inline uint64_t take_optional(Decoder *decoder)
{
    return fields_left(decoder) ? take(decoder) : 0;
}

static inline Type take_type(Decoder *decoder)
{
    return type_at(decoder, take(decoder));
}

static inline unsigned take_flags(Decoder *decoder, Op op)
{
    return fields_left(decoder) ? decode_flags(op, take(decoder)) : 0;
}

static inline uint32_t take_number(Decoder *decoder)
{
    return next_value_number(decoder) - (uint32_t)take(decoder);
}

/* `type` may be void if it is not known. */
static inline Value numbered_value(Decoder *decoder, uint32_t number, Type type)
{
    uint32_t local = number - decoder->first_local;
    Value v = local < decoder->locals.count ? decoder->locals.items[local] : 0;
    if (!v)
        v = first_use_of_value(decoder, number, type);
    if (type != TYPE_VOID && draft_type(decoder->importer, v) != type)
        fail_corrupt("a value is used with the wrong type");
    return v;
}

static inline Value take_value(Decoder *decoder, Type type)
{
    return numbered_value(decoder, take_number(decoder), type);
}

static inline Value typed_value(Decoder *decoder, uint32_t number)
{
    return numbered_value(decoder, number, number < next_value_number(decoder) ? TYPE_VOID : take_type(decoder));
}

static inline Value take_typed_value(Decoder *decoder)
{
    return typed_value(decoder, take_number(decoder));
}

static uint32_t take_label(Decoder *decoder)
{
    uint64_t label = take(decoder);
    if (label >= decoder->importer->draft.labels.count)
        fail_corrupt("use of an undefined block");
    return (uint32_t)label;
}

static void take_successor(Decoder *decoder)
{
    draft_add_successor(decoder->importer, take_label(decoder));
}

static uint8_t take_ordering(Decoder *decoder)
{
    uint64_t ordering = take(decoder);
    if (ordering == ORDERING_NONE || ordering > ORDERING_SEQ_CST)
        fail_corrupt("invalid atomic ordering");
    return (uint8_t)ordering;
}

/* [ordering, scope] */
static void take_atomicity(Decoder *decoder, Access *access)
{
    access->ordering = take_ordering(decoder);
    uint64_t scope = take(decoder);
    if (scope >= decoder->sync_scopes.count)
        fail_corrupt("use of an undefined synchronization scope");
    access->sync_scope = decoder->sync_scopes.items[scope];
}

/* [typed address, type or typed value, alignment, volatile, atomicity?] */
static inline Value decode_load_or_store(Decoder *decoder, Op op, bool is_atomic)
{
    Value address = take_typed_value(decoder), stored = op == OP_STORE ? take_typed_value(decoder) : 0;
    Type type = op == OP_LOAD ? take_type(decoder) : TYPE_VOID;
    uint64_t alignment = decode_alignment(take(decoder));
    Value v =
        import_access(decoder->importer, op, type, take(decoder) ? FLAG_VOLATILE : 0, alignment, address, stored, 0);
    if (is_atomic) {
        Access atomic = {0};
        take_atomicity(decoder, &atomic);
        make_atomic(decoder->importer, v, &atomic);
    }
    return op == OP_LOAD ? v : 0;
}

/* [typed address, typed value, operation, volatile, atomicity, alignment], or
 * [typed address, typed expected, replacement, volatile, atomicity, failure ordering, weak, alignment] */
static Value decode_atomic_update(Decoder *decoder, Op op)
{
    Importer *importer = decoder->importer;
    Value address = take_typed_value(decoder), value = take_typed_value(decoder);
    Type type = draft_type(importer, value);
    Value replacement = op == OP_CMPXCHG ? take_value(decoder, type) : 0;
    uint64_t operation = op == OP_RMW ? take(decoder) : 0;
    if (operation > RMW_FMINIMUM)
        import_fail(importer, "this operation of atomicrmw is not supported");
    unsigned flags = take(decoder) ? FLAG_VOLATILE : 0;
    Access atomic = {.rmw_operation = (uint16_t)operation};
    take_atomicity(decoder, &atomic);
    if (op == OP_CMPXCHG) {
        atomic.failure_ordering = take_ordering(decoder);
        take(decoder);
        type = type_pair(importer->module, type, TYPE_I1);
    }
    Value v =
        import_access(importer, op, type, flags, decode_alignment(take_optional(decoder)), address, value, replacement);
    make_atomic(importer, v, &atomic);
    return v;
}

static void decode_fence(Decoder *decoder)
{
    Access atomic = {0};
    take_atomicity(decoder, &atomic);
    make_atomic(decoder->importer, import_access(decoder->importer, OP_FENCE, TYPE_VOID, 0, 1, 0, 0, 0), &atomic);
}

/* [type, type of the count, absolute count, alignment and flags, address space?] */
static Value decode_alloca(Decoder *decoder)
{
    Importer *importer = decoder->importer;
    Type type = take_type(decoder), count_type = take_type(decoder);
    Value count = numbered_value(decoder, (uint32_t)take(decoder), count_type);
    uint64_t packed = take(decoder), alignment = decode_alignment((packed & 31) | (packed >> 8 & 7) << 5);
    if (packed & (ALLOCA_INALLOCA | ALLOCA_SWIFTERROR))
        import_fail(importer, "inalloca and swifterror are not supported");
    return import_alloca(importer, type, count, alignment,
                         fields_left(decoder) ? take(decoder) : importer->module->layout.alloca_address_space);
}

/* The functions below leave their operands on the stack, which is empty between instructions. */

/* [flags, indexed type, typed operands...] */
static Value decode_address(Decoder *decoder)
{
    Importer *importer = decoder->importer;
    unsigned flags = decode_flags(OP_PTRADD, take(decoder));
    Type type = take_type(decoder);
    do
        push_operand(importer, take_typed_value(decoder));
    while (fields_left(decoder));
    return import_address(importer, type, importer->stack.items, importer->stack.count, flags);
}

static Value decode_member_access(Decoder *decoder, Op op)
{
    Importer *importer = decoder->importer;
    Value aggregate = take_typed_value(decoder), member = op == OP_INSERT ? take_typed_value(decoder) : 0;
    while (fields_left(decoder))
        push_operand(importer, (uint32_t)take(decoder));
    return member ? import_insert(importer, aggregate, member, importer->stack.items, importer->stack.count)
                  : import_extract(importer, aggregate, importer->stack.items, importer->stack.count);
}

/* [type, (signed distance, block)..., flags?] */
static Value decode_phi(Decoder *decoder)
{
    Importer *importer = decoder->importer;
    Type type = take_type(decoder);
    while (fields_left(decoder) >= 2) {
        uint32_t number = next_value_number(decoder) - (uint32_t)decode_signed(take(decoder));
        push_operand(importer, numbered_value(decoder, number, type));
        push_operand(importer, take_label(decoder));
    }
    return draft_add_phi(importer, type, take_flags(decoder, OP_PHI), importer->stack.items, importer->stack.count / 2);
}

/* [type, cleanup, count, (is filter, typed clause)...] */
static Value decode_landing_pad(Decoder *decoder)
{
    Importer *importer = decoder->importer;
    Type type = take_type(decoder);
    bool is_cleanup = take(decoder);
    for (uint64_t count = take(decoder); count; count--) {
        bool is_filter = take(decoder);
        push_landing_clause(importer, take_typed_value(decoder), is_filter);
    }
    Value v = draft_add_list(importer, OP_LANDING_PAD, type, 0, importer->stack.items, importer->stack.count);
    draft_inst(importer, v)->detail = is_cleanup;
    return v;
}

/* [type, condition, default, (absolute case, block)...] or [type, address, blocks...] */
static void decode_multiway_branch(Decoder *decoder, Op op)
{
    Importer *importer = decoder->importer;
    Type type = take_type(decoder);
    push_operand(importer, take_value(decoder, type));
    if (op == OP_SWITCH)
        take_successor(decoder);
    while (fields_left(decoder)) {
        if (op == OP_SWITCH)
            push_operand(importer, numbered_value(decoder, (uint32_t)take(decoder), type));
        take_successor(decoder);
    }
    draft_add_list(importer, op, TYPE_VOID, 0, importer->stack.items, importer->stack.count);
}

/* [block] or [block, block, condition] */
static void decode_branch(Decoder *decoder)
{
    take_successor(decoder);
    if (!fields_left(decoder)) {
        draft_add(decoder->importer, OP_JUMP, TYPE_VOID, 0, 0, 0, 0);
        return;
    }
    take_successor(decoder);
    draft_add(decoder->importer, OP_BRANCH, TYPE_VOID, 0, take_value(decoder, TYPE_I1), 0, 0);
}

/* What makes up the signature of a call, besides its variadic arguments. */
typedef struct CallShape {
    uint64_t attributes, type, convention;
} CallShape;

/* The callee and arguments are on the stack. */
static const Signature *build_call_signature(Decoder *decoder, CallShape shape, const Signature *type)
{
    Importer *importer = decoder->importer;
    Signature *signature = signature_new(&importer->temporary, importer->stack.count - 1);
    memcpy(signature, type, sizeof *type + type->count * sizeof(Parameter));
    signature->count = importer->stack.count - 1;
    for (uint32_t i = type->count; i < signature->count; i++)
        signature->params[i].type = draft_type(importer, importer->stack.items[i + 1]);
    signature->convention = checked_convention(shape.convention, 0);
    apply_attributes(decoder, shape.attributes, signature);
    return module_intern_signature(importer->module, signature);
}

static const Signature *call_signature(Decoder *decoder, CallShape shape, const Signature *type)
{
    enum { KEY_PART_BITS = 26 };
    Importer *importer = decoder->importer;
    if (type->variadic || (shape.attributes | shape.type) >> KEY_PART_BITS)
        return build_call_signature(decoder, shape, type);
    uint64_t key = (shape.convention << KEY_PART_BITS | shape.attributes) << KEY_PART_BITS | shape.type;
    uint64_t *index = int_map_slot(importer->arena, &decoder->call_signature_indices, key);
    if (!*index) {
        VECTOR_PUSH(importer->arena, decoder->call_signatures, build_call_signature(decoder, shape, type));
        *index = decoder->call_signatures.count;
    }
    return decoder->call_signatures.items[*index - 1];
}

static Value callee_value(Decoder *decoder, uint32_t number)
{
    Importer *importer = decoder->importer;
    const Constant *constant = number < importer->constants.count ? &importer->constants.items[number] : NULL;
    if (!constant || constant->kind != CONSTANT_ASSEMBLY)
        return typed_value(decoder, number);
    return draft_leaf(importer, OP_INLINE_ASM, TYPE_PTR, (Inst){.assembly = constant->assembly}.bits);
}

static void take_callee_and_arguments(Decoder *decoder, Call *call, const Signature *type)
{
    Importer *importer = decoder->importer;
    uint32_t callee = take_number(decoder);
    if (callee < importer->symbols.count && use_symbol(importer, callee)->is_intrinsic)
        call->intrinsic = &importer->symbols.items[callee];
    push_operand(importer, call->intrinsic ? 0 : callee_value(decoder, callee));
    for (uint32_t i = 0; i < type->count; i++) {
        if (type->params[i].type != PSEUDO_TYPE_METADATA) {
            push_operand(importer, take_value(decoder, type->params[i].type));
            continue;
        }
        uint32_t node = take_number(decoder) + 1;
        add_metadata_argument(call, node);
        push_operand(importer, 0);
    }
    while (type->variadic && fields_left(decoder))
        push_operand(importer, take_typed_value(decoder));
    if (fields_left(decoder))
        fail_corrupt("a call has too many arguments");
}

/* [attributes, convention and markers, flags?, function type, typed callee, arguments..., typed variadic arguments...];
 * an invoke has its two blocks in place of the flags. */
static Value decode_call(Decoder *decoder, bool is_invoke)
{
    Importer *importer = decoder->importer;
    Call call = {.is_invoke = is_invoke, .has_bundles = decoder->has_bundles, .token = decoder->token};
    CallShape shape = {.attributes = take(decoder)};
    uint64_t markers = take(decoder);
    decoder->has_bundles = false;
    decoder->token = 0;
    shape.convention = (is_invoke ? markers : markers >> 1) & CONVENTION_MASK;
    if (is_invoke) {
        take_successor(decoder);
        take_successor(decoder);
    } else {
        call.tail = markers & CALL_MUST_TAIL  ? TAIL_MUST
                    : markers & CALL_NO_TAIL  ? TAIL_NEVER
                    : markers & CALL_MAY_TAIL ? TAIL_MAY
                                              : TAIL_NONE;
        call.flags = markers & CALL_HAS_FLAGS ? decode_flags(OP_CALL, take(decoder)) : 0;
    }
    shape.type = take(decoder);
    const Signature *type = function_type_at(decoder, shape.type);
    take_callee_and_arguments(decoder, &call, type);
    call.operands = importer->stack.items;
    call.signature = call_signature(decoder, shape, type);
    return import_call(importer, &call);
}

/* [attributes, convention, block, label count, labels..., function type, typed callee, arguments...] */
static Value decode_assembly_jump(Decoder *decoder)
{
    Call call = {.has_bundles = decoder->has_bundles};
    CallShape shape = {.attributes = take(decoder)};
    shape.convention = take(decoder) >> 1 & CONVENTION_MASK;
    take_successor(decoder);
    uint64_t label_count = take(decoder);
    for (uint64_t i = 0; i < label_count; i++)
        take_successor(decoder);
    shape.type = take(decoder);
    const Signature *type = function_type_at(decoder, shape.type);
    take_callee_and_arguments(decoder, &call, type);
    call.operands = decoder->importer->stack.items;
    call.signature = call_signature(decoder, shape, type);
    return import_assembly_jump(decoder->importer, &call, (uint32_t)label_count);
}

static void decode_return(Decoder *decoder)
{
    Importer *importer = decoder->importer;
    Value v = fields_left(decoder) ? take_typed_value(decoder) : 0;
    if ((v ? draft_type(importer, v) : TYPE_VOID) != importer->draft.symbol->global->signature->result.type)
        fail_corrupt("a function returns the wrong type");
    draft_add(importer, OP_RETURN, TYPE_VOID, 0, v, 0, 0);
}

/* Those that start with a typed value. */
static Value decode_operation(Decoder *decoder, uint32_t code)
{
    Importer *importer = decoder->importer;
    Value first = take_typed_value(decoder);
    Type type = draft_type(importer, first);
    switch (code) {
    case BODY_CODE_CAST: {
        Type result = take_type(decoder);
        Op op = decode_cast_op(take(decoder));
        return import_cast(importer, op, result, take_flags(decoder, op), first);
    }
    case BODY_CODE_UNARY:
        if (take(decoder))
            fail_corrupt("invalid unary operation");
        return draft_add(importer, OP_FNEG, type, take_flags(decoder, OP_FNEG), first, 0, 0);
    case BODY_CODE_FREEZE: return draft_add(importer, OP_FREEZE, type, 0, first, 0, 0);
    case BODY_CODE_EXTRACT_LANE: return import_extract_lane(importer, first, take_typed_value(decoder));
    default: break;
    }
    Value second = take_value(decoder, code == BODY_CODE_INSERT_LANE ? type_element(type) : type);
    switch (code) {
    case BODY_CODE_BINARY: {
        Op op = decode_binary_op(take(decoder), type);
        return draft_add(importer, op, type, take_flags(decoder, op), first, second, 0);
    }
    case BODY_CODE_COMPARE: {
        unsigned predicate = decode_predicate(take(decoder));
        return import_compare(importer, predicate,
                              take_flags(decoder, predicate & PREDICATE_INTEGER ? OP_ICMP : OP_FCMP), first, second);
    }
    case BODY_CODE_SELECT: {
        Value condition = take_typed_value(decoder);
        return draft_add(importer, OP_SELECT, type, take_flags(decoder, OP_SELECT), condition, first, second);
    }
    case BODY_CODE_INSERT_LANE:
        return draft_add(importer, OP_INSERT_LANE, type, 0, first, second, take_typed_value(decoder));
    default: return import_shuffle(importer, first, second, take_number(decoder));
    }
}

/* [type of the list, list, type] */
static Value decode_va_arg(Decoder *decoder)
{
    Type list_type = take_type(decoder);
    Value list = take_value(decoder, list_type);
    return draft_add(decoder->importer, OP_VA_ARG, take_type(decoder), 0, list, 0, 0);
}

Value decode_instruction(Decoder *decoder)
{
    Importer *importer = decoder->importer;
    uint32_t code = decoder->stream.record.code;
    decoder->next_field = importer->stack.count = 0;
    switch (code) {
    case BODY_CODE_LOAD:
    case BODY_CODE_ATOMIC_LOAD: return decode_load_or_store(decoder, OP_LOAD, code == BODY_CODE_ATOMIC_LOAD);
    case BODY_CODE_STORE:
    case BODY_CODE_ATOMIC_STORE: return decode_load_or_store(decoder, OP_STORE, code == BODY_CODE_ATOMIC_STORE);
    case BODY_CODE_CALL:
    case BODY_CODE_INVOKE: return decode_call(decoder, code == BODY_CODE_INVOKE);
    case BODY_CODE_ADDRESS: return decode_address(decoder);
    case BODY_CODE_ALLOCA: return decode_alloca(decoder);
    case BODY_CODE_PHI: return decode_phi(decoder);
    case BODY_CODE_EXTRACT: return decode_member_access(decoder, OP_EXTRACT);
    case BODY_CODE_INSERT: return decode_member_access(decoder, OP_INSERT);
    case BODY_CODE_LANDING_PAD: return decode_landing_pad(decoder);
    case BODY_CODE_RMW: return decode_atomic_update(decoder, OP_RMW);
    case BODY_CODE_CMPXCHG: return decode_atomic_update(decoder, OP_CMPXCHG);
    case BODY_CODE_VA_ARG: return decode_va_arg(decoder);
    case BODY_CODE_BINARY:
    case BODY_CODE_CAST:
    case BODY_CODE_COMPARE:
    case BODY_CODE_SELECT:
    case BODY_CODE_UNARY:
    case BODY_CODE_FREEZE:
    case BODY_CODE_EXTRACT_LANE:
    case BODY_CODE_INSERT_LANE:
    case BODY_CODE_SHUFFLE: return decode_operation(decoder, code);
    case BODY_CODE_FENCE: decode_fence(decoder); break;
    case BODY_CODE_BRANCH: decode_branch(decoder); break;
    case BODY_CODE_SWITCH: decode_multiway_branch(decoder, OP_SWITCH); break;
    case BODY_CODE_INDIRECT_JUMP: decode_multiway_branch(decoder, OP_INDIRECT_JUMP); break;
    case BODY_CODE_RETURN: decode_return(decoder); break;
    case BODY_CODE_RESUME: draft_add(importer, OP_RESUME, TYPE_VOID, 0, take_typed_value(decoder), 0, 0); break;
    case BODY_CODE_UNREACHABLE: draft_add(importer, OP_UNREACHABLE, TYPE_VOID, 0, 0, 0, 0); break;
    case BODY_CODE_CALL_BRANCH: return decode_assembly_jump(decoder);
    default:
        if (code >= BODY_CODE_FIRST_FUNCLET && code <= BODY_CODE_LAST_FUNCLET)
            import_fail(importer, "funclet exception handling is not supported");
        fail_unknown_record(decoder, "instruction", &decoder->stream.record);
    }
    return 0;
}
