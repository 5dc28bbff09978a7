/* llvm/import/instructions.c: translates addresses, aggregates, memory operations and calls. */
#include "llvm/import/instructions.h"

#include "llvm/import/constants.h"
#include "llvm/import/directx.h"

const char *const rmw_operation_names[] = {
    "xchg", "add",  "sub",  "and",  "nand",      "or",        "xor",       "max",      "min",      "umax",    "umin",
    "fadd", "fsub", "fmax", "fmin", "uinc_wrap", "udec_wrap", "usub_cond", "usub_sat", "fmaximum", "fminimum"};

unsigned allowed_flags(Op op)
{
    switch (op) {
    case OP_ADD:
    case OP_SUB:
    case OP_MUL:
    case OP_SHL:
    case OP_TRUNC: return FLAG_NSW | FLAG_NUW;
    case OP_UDIV:
    case OP_SDIV:
    case OP_LSHR:
    case OP_ASHR: return FLAG_EXACT;
    case OP_OR: return FLAG_DISJOINT;
    case OP_ZEXT:
    case OP_UITOFP: return FLAG_NNEG;
    case OP_ICMP: return FLAG_SAMESIGN;
    case OP_PTRADD: return FLAG_INBOUNDS | FLAG_NSW | FLAG_NUW;
    case OP_LOAD:
    case OP_STORE: return FLAGS_ORDERED;
    case OP_FCMP:
    case OP_FPTRUNC:
    case OP_FPEXT:
    case OP_CALL:
    case OP_PHI:
    case OP_SELECT: return FLAGS_FAST_MATH;
    default: return op_infos[op].typing == TYPING_FLOAT ? FLAGS_FAST_MATH : 0;
    }
}

Type checked_member(Importer *importer, Type aggregate, uint64_t index)
{
    if (!type_is_aggregate(aggregate) || index >= type_aggregate(importer->module, aggregate)->count)
        import_fail(importer, "the type '%s' has no member %lld", describe_type(importer, aggregate), (long long)index);
    return type_member(importer->module, aggregate, index);
}

Type indexed_element(Importer *importer, Type type)
{
    if (type_is_vector(type))
        return type_element(type);
    if (type_kind(type) != KIND_ARRAY)
        import_fail(importer, "getelementptr cannot index into '%s'", describe_type(importer, type));
    return type_member(importer->module, type, 0);
}

unsigned checked_log2_alignment(Importer *importer, uint64_t bytes)
{
    if (!is_power_of_two(bytes) || bytes > (uint64_t)1 << 32)
        import_fail(importer, "alignment is not a power of two up to 2^32");
    return trailing_zeros(bytes);
}

Value import_resize(Importer *importer, Value v, Type type, Op extension)
{
    Type from = draft_type(importer, v);
    if (from == type)
        return v;
    return draft_add(importer, type_width(from) < type_width(type) ? extension : OP_TRUNC, type, 0, v, 0, 0);
}

/* `v` in the shape of `shape`, if that is a vector. */
static Value spread(Importer *importer, Value v, Type shape)
{
    Type type = draft_type(importer, v);
    if (type_is_vector(type) || !type_is_vector(shape))
        return v;
    return draft_add(importer, OP_SPLAT, type_with_element(shape, type), 0, v, 0, 0);
}

enum { MAX_TUPLE_MEMBERS = 64 };

static Value times_vscale(Importer *importer, Value v)
{
    Type type = draft_type(importer, v);
    Value vscale = draft_add(importer, OP_VSCALE, type_element(type), 0, 0, 0, 0);
    return draft_add(importer, OP_MUL, type, 0, v, spread(importer, vscale, type), 0);
}

/* A struct or an array of one scalable type, as SVE's tuples are. */
static bool is_scalable_tuple(const Module *module, Type type)
{
    if (!type_is_aggregate(type))
        return false;
    const AggregateType *info = type_aggregate(module, type);
    for (uint64_t i = 1; i < info->count && type_kind(type) == KIND_STRUCT; i++) {
        if (info->members[i] != info->members[0])
            return false;
    }
    return info->count && info->count <= MAX_TUPLE_MEMBERS && type_is_scalable(info->members[0]);
}

/* Whether its size must be multiplied by vscale. Fails if it has none. */
static bool has_scalable_size(Importer *importer, Type type)
{
    if (type_is_scalable(type) || is_scalable_tuple(importer->module, type))
        return true;
    require_sized(importer, type);
    return false;
}

/* A getelementptr part of the way through its indices. */
typedef struct AddressChain {
    Importer *importer;
    Value address;
    Type index_type; /* Scalar. */
    unsigned flags;
    int64_t offset; /* Constant steps that are not added yet. */
    bool offset_wrapped;
} AddressChain;

static void add_step(AddressChain *chain, Value index, int64_t stride, unsigned flags)
{
    Importer *importer = chain->importer;
    Value base = spread(importer, chain->address, draft_type(importer, index));
    Type type = draft_type(importer, base);
    chain->address = draft_add(importer, OP_PTRADD, type, flags, base, spread(importer, index, type), 0);
    draft_inst(importer, chain->address)->stride = stride;
}

static void add_pending_offset(AddressChain *chain)
{
    Importer *importer = chain->importer;
    int64_t offset = sign_extend((uint64_t)chain->offset, type_width(chain->index_type));
    if (offset) {
        Type type = type_with_element(draft_type(importer, chain->address), chain->index_type);
        bool keeps_flags = !chain->offset_wrapped && offset == chain->offset;
        add_step(chain, draft_int(importer, type, offset), 1, keeps_flags ? chain->flags : 0);
    }
    chain->offset = 0;
    chain->offset_wrapped = false;
}

static void add_constant_step(AddressChain *chain, int64_t index, uint64_t stride)
{
    int64_t step;
    chain->offset_wrapped |= __builtin_mul_overflow(index, (int64_t)stride, &step);
    chain->offset_wrapped |= __builtin_add_overflow(chain->offset, step, &chain->offset);
}

static void add_element_step(AddressChain *chain, Value index, Type element)
{
    Importer *importer = chain->importer;
    bool is_scalable = has_scalable_size(importer, element);
    uint64_t stride = layout_size(importer->module, element);
    const Inst *inst = draft_inst(importer, index);
    if (!stride)
        return;
    if (inst->op == OP_CONST && type_width(inst->type) <= 64 && (!is_scalable || !inst->bits)) {
        add_constant_step(chain, sign_extend(inst->bits, type_width(inst->type)), stride);
        return;
    }
    Type type = type_with_element(inst->type, chain->index_type);
    add_pending_offset(chain);
    index = import_resize(importer, index, type, OP_SEXT);
    add_step(chain, is_scalable ? times_vscale(importer, index) : index, (int64_t)stride, chain->flags);
}

Value import_address(Importer *importer, Type indexed_type, const Value *operands, uint32_t count, unsigned flags)
{
    Type result = draft_type(importer, operands[0]), type = indexed_type;
    if (!type_is_pointer(result))
        import_fail(importer, "the base of getelementptr must be a pointer");
    AddressChain chain = {.importer = importer,
                          .address = operands[0],
                          .index_type = layout_index_type(importer->module, type_element(result)),
                          .flags = flags & FLAG_INBOUNDS ? flags | FLAG_NSW : flags};
    for (uint32_t i = 1; i < count; i++) {
        const Inst *index = draft_inst(importer, operands[i]);
        if (!type_is_int(index->type))
            import_fail(importer, "an index of getelementptr must be an integer");
        if (type_is_vector(index->type)) {
            if (type_is_vector(result) && type_mask(result) != type_mask(index->type))
                import_fail(importer, "the vectors of getelementptr differ in length");
            result = type_with_element(index->type, type_element(result));
        }
        if (i > 1 && type_kind(type) == KIND_STRUCT) {
            if (index->op != OP_CONST)
                import_fail(importer, "an index into a struct must be a constant");
            Type member = checked_member(importer, type, index->bits);
            require_sized(importer, type);
            add_constant_step(&chain, 1, type_member_offset(importer->module, type, index->bits));
            type = member;
        } else {
            type = i > 1 ? indexed_element(importer, type) : type;
            add_element_step(&chain, operands[i], type);
        }
    }
    add_pending_offset(&chain);
    return spread(importer, chain.address, result);
}

Value import_cast(Importer *importer, Op op, Type type, unsigned flags, Value operand)
{
    if (op == OP_BITCAST && type_is_pointer(type) && draft_type(importer, operand) == type)
        return operand;
    return draft_add(importer, op, type, flags, operand, 0, 0);
}

Value import_compare(Importer *importer, unsigned predicate, unsigned flags, Value left, Value right)
{
    Type type = draft_type(importer, left);
    if (type_kind(type) >= KIND_STRUCT)
        import_fail(importer, "values of the type '%s' cannot be compared", describe_type(importer, type));
    Value v =
        draft_add(importer, predicate & PREDICATE_INTEGER ? OP_ICMP : OP_FCMP, type_mask(type), flags, left, right, 0);
    draft_inst(importer, v)->detail = predicate;
    return v;
}

Value import_extract_lane(Importer *importer, Value vector, Value index)
{
    return draft_add(importer, OP_EXTRACT_LANE, type_element(draft_type(importer, vector)), 0, vector, index, 0);
}

Value import_lane_shuffle(Importer *importer, Value first, Value second, const int32_t *mask, uint32_t lanes)
{
    Type type = import_vector_type(importer, type_element(draft_type(importer, first)), lanes, false);
    Value v = draft_add(importer, OP_SHUFFLE, type, 0, first, second, 0);
    draft_inst(importer, v)->mask = module_intern(importer->module, mask, lanes * sizeof *mask);
    return v;
}

static Value shuffle_scalable(Importer *importer, Value vector, const Constant *mask)
{
    const Inst *source = draft_inst(importer, vector);
    Type type = type_with_element(mask->type, type_element(source->type));
    if (mask->kind == CONSTANT_UNDEF || mask->kind == CONSTANT_POISON)
        return draft_leaf(importer, OP_POISON, type, 0);
    if (mask->kind != CONSTANT_NUMBER || mask->bits)
        import_fail(importer, "the mask of a scalable shufflevector must be zeroinitializer");
    const Inst *lane = source->op == OP_INSERT_LANE ? draft_inst(importer, source->args[2]) : NULL;
    Value scalar = lane && lane->op == OP_CONST && !lane->bits
                       ? source->args[1]
                       : import_extract_lane(importer, vector, draft_int(importer, TYPE_I64, 0));
    return draft_add(importer, OP_SPLAT, type, 0, scalar, 0, 0);
}

Value import_shuffle(Importer *importer, Value first, Value second, uint64_t mask)
{
    const Constant *selector = constant_at(importer, mask);
    Type type = draft_type(importer, first);
    if (!type_is_vector(type) || draft_type(importer, second) != type || !type_is_vector(selector->type) ||
        type_element(selector->type) != TYPE_I32 || type_is_scalable(type) != type_is_scalable(selector->type))
        import_fail(importer, "shufflevector needs two vectors of one type and a vector of i32");
    if (type_is_scalable(type))
        return shuffle_scalable(importer, first, selector);
    uint32_t lane_count = type_lanes(selector->type);
    int32_t *lanes = NEW_UNINITIALIZED(&importer->temporary, int32_t, lane_count);
    for (uint32_t i = 0; i < lane_count; i++) {
        Constant lane = constant_element(importer, selector, i);
        if (lane.kind == CONSTANT_UNDEF || lane.kind == CONSTANT_POISON)
            lanes[i] = -1;
        else if (lane.kind == CONSTANT_NUMBER && lane.bits < 2 * (uint64_t)type_lanes(type))
            lanes[i] = (int32_t)lane.bits;
        else
            import_fail(importer, "element %u of the shufflevector mask is out of range", i);
    }
    return import_lane_shuffle(importer, first, second, lanes, lane_count);
}

Value import_extract(Importer *importer, Value aggregate, const uint32_t *indices, uint32_t count)
{
    if (!count)
        import_fail(importer, "expected the index of a member");
    for (uint32_t i = 0; i < count; i++) {
        Type member = checked_member(importer, draft_type(importer, aggregate), indices[i]);
        aggregate = draft_add(importer, OP_EXTRACT, member, 0, aggregate, 0, 0);
        draft_inst(importer, aggregate)->bits = indices[i];
    }
    return aggregate;
}

/* Recurses as deep as the type is nested, which has a limit. */
Value import_insert(Importer *importer, Value aggregate, Value member, const uint32_t *indices, uint32_t count)
{
    if (!count)
        import_fail(importer, "expected the index of a member");
    Type type = draft_type(importer, aggregate);
    checked_member(importer, type, indices[0]);
    if (count > 1)
        member =
            import_insert(importer, import_extract(importer, aggregate, indices, 1), member, indices + 1, count - 1);
    Value v = draft_add(importer, OP_INSERT, type, 0, aggregate, member, 0);
    draft_inst(importer, v)->bits = indices[0];
    return v;
}

Value import_alloca(Importer *importer, Type type, Value count, uint64_t alignment, uint64_t address_space)
{
    Module *module = importer->module;
    bool is_scalable = has_scalable_size(importer, type);
    Type pointer = import_pointer_type(importer, address_space);
    const Inst *given = count ? draft_inst(importer, count) : NULL;
    if (given && (!type_is_int(given->type) || type_is_vector(given->type)))
        import_fail(importer, "the element count of alloca must be an integer");
    uint64_t element_size = layout_size(module, type), elements = given ? given->bits : 1, size = 0;
    bool is_constant = (!given || given->op == OP_CONST) && !__builtin_mul_overflow(element_size, elements, &size);
    Value v;
    if (is_constant && size <= UINT32_MAX && !is_scalable && draft_block(importer) == ENTRY_BLOCK) {
        v = draft_add(importer, OP_ALLOCA, pointer, 0, 0, 0, 0);
        draft_inst(importer, v)->slot.size = (uint32_t)size;
        draft_inst(importer, v)->slot.type = elements == 1 ? type : import_array_type(importer, type, elements);
    } else {
        Type index_type = layout_index_type(module, pointer);
        Value bytes = is_constant ? draft_int(importer, index_type, (int64_t)size)
                                  : import_resize(importer, count, index_type, OP_ZEXT);
        if (!is_constant && element_size != 1)
            bytes = draft_add(importer, OP_MUL, index_type, 0, bytes,
                              draft_int(importer, index_type, (int64_t)element_size), 0);
        if (is_scalable)
            bytes = times_vscale(importer, bytes);
        v = draft_add(importer, OP_DYNAMIC_ALLOCA, pointer, 0, bytes, 0, 0);
    }
    draft_inst(importer, v)->detail =
        checked_log2_alignment(importer, alignment ? alignment : layout_alignment(module, type));
    return v;
}

/* A load, or a store if there is a value. */
static Value access_tuple(Importer *importer, Type tuple, unsigned flags, uint64_t alignment, Value address,
                          Value stored)
{
    Module *module = importer->module;
    Type member = type_member(module, tuple, 0);
    uint32_t count = (uint32_t)type_aggregate(module, tuple)->count;
    Value pieces[MAX_TUPLE_MEMBERS], last = 0;
    alignment = MIN(alignment, layout_alignment(module, member));
    for (uint32_t i = 0; i < count; i++) {
        Value place = import_address(importer, member, (Value[]){address, draft_int(importer, TYPE_I64, i)}, 2, 0);
        Value value = stored ? import_extract(importer, stored, &i, 1) : 0;
        pieces[i] = last = import_access(importer, stored ? OP_STORE : OP_LOAD, stored ? TYPE_VOID : member, flags,
                                         alignment, place, value, 0);
    }
    return stored ? last : draft_add_list(importer, OP_AGGREGATE, tuple, 0, pieces, count);
}

Value import_access(Importer *importer, Op op, Type type, unsigned flags, uint64_t alignment, Value first, Value second,
                    Value third)
{
    Type accessed = op == OP_LOAD || !second ? type : draft_type(importer, second);
    if (!alignment) {
        has_scalable_size(importer, accessed);
        alignment = op == OP_RMW || op == OP_CMPXCHG ? layout_store_size(importer->module, accessed)
                                                     : layout_alignment(importer->module, accessed);
    }
    if ((op == OP_LOAD || op == OP_STORE) && is_scalable_tuple(importer->module, accessed))
        return access_tuple(importer, accessed, flags, alignment, first, second);
    Value v = draft_add(importer, op, type, flags, first, second, third);
    Inst *inst = draft_inst(importer, v);
    inst->detail = checked_log2_alignment(importer, alignment);
    inst->access = &plain_access;
    return v;
}

void make_atomic(Importer *importer, Value v, const Access *atomic)
{
    Inst *inst = draft_inst(importer, v);
    if (inst->op == OP_AGGREGATE)
        import_fail(importer, "a load of a tuple cannot be atomic");
    inst->flags |= FLAG_ATOMIC;
    inst->access = module_intern_access(importer->module, atomic);
}

void push_landing_clause(Importer *importer, Value clause, bool is_filter)
{
    enum { MAX_FILTER_TYPES = 65535 };
    Inst value = *draft_inst(importer, clause);
    if (!is_filter) {
        if (!type_is_pointer(value.type))
            import_fail(importer, "a catch clause must be a pointer");
        push_operand(importer, clause);
        return;
    }
    uint64_t count =
        type_kind(value.type) == KIND_ARRAY ? type_aggregate(importer->module, value.type)->count : UINT64_MAX;
    if (count > MAX_FILTER_TYPES || (count && value.op != OP_CONST && value.op != OP_AGGREGATE))
        import_fail(importer, "a filter clause must be a constant array");
    push_operand(importer, draft_int(importer, TYPE_I32, (int64_t)count));
    for (uint32_t i = 0; i < count; i++)
        push_operand(importer, value.op == OP_CONST ? draft_leaf(importer, OP_CONST, TYPE_PTR, 0)
                                                    : draft_operands(importer, &value)[i]);
}

static const Signature *with_callee_facts(Importer *importer, const Signature *call, const Signature *callee)
{
    size_t index = hash_mix((uintptr_t)call * 3, (uintptr_t)callee) % SIGNATURE_CACHE_SIZE;
    __typeof__(importer->signature_cache[0]) *cached = &importer->signature_cache[index];
    if (cached->call != call || cached->callee != callee) {
        cached->call = call;
        cached->callee = callee;
        cached->merged = signature_with_callee_facts(importer->module, call, callee);
    }
    return cached->merged;
}

/* What one input says of a weak function need not hold for another's calls: a third may replace it. */
static bool has_lasting_facts(const Importer *importer, const Global *callee)
{
    const LinkOptions *link = importer->options->link;
    return callee->kind == GLOBAL_FUNCTION && !(link && link->takes_all && global_is_interposable(callee));
}

Value import_call(Importer *importer, const Call *call)
{
    const Symbol *intrinsic = call->intrinsic;
    const Signature *signature = call->signature;
    if (intrinsic && !intrinsic->global)
        return import_intrinsic(importer, call);
    if (call->has_bundles)
        import_fail(importer, "operand bundles are not supported");
    if (intrinsic)
        call->operands[0] = draft_global(importer, intrinsic->global, 0);
    for (uint32_t i = 1; i <= signature->count; i++) {
        if (!call->operands[i])
            import_fail(importer, "only intrinsics take metadata arguments");
    }
    const Inst *callee = draft_inst(importer, call->operands[0]);
    if (type_is_pointer(callee->type) && type_address_space(callee->type))
        import_fail(importer, "a call through a pointer in address space %u is not supported",
                    type_address_space(callee->type));
    if (callee->op == OP_GLOBAL && !inst_global_offset(callee) && has_lasting_facts(importer, callee->global))
        signature = with_callee_facts(importer, signature, callee->global->signature);
    Type result = signature->result.type;
    Value v = draft_add_list(importer, call->is_invoke ? OP_INVOKE : OP_CALL, result, call->flags, call->operands,
                             signature->count + 1);
    draft_inst(importer, v)->signature = signature;
    draft_inst(importer, v)->detail = call->tail;
    if (call->token)
        note_convergence(importer, v, call->token);
    importer->draft.invoke_count += call->is_invoke;
    return result == TYPE_VOID ? 0 : v;
}
