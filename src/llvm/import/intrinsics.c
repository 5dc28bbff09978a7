/* llvm/import/intrinsics.c: finds LLVM's target-independent intrinsics by name, and translates calls of them. */
#include "ir/constant.h"
#include "llvm/import/assembly.h"
#include "llvm/import/debug.h"
#include "llvm/import/directx.h"
#include "llvm/import/instructions.h"
#include "llvm/import/intrinsic_calls.h"
#include "llvm/import/metadata.h"

/* Symbol.intrinsic is an opcode, or one of these. */
enum {
    DROPPED = OP_COUNT,
    FIRST_ARGUMENT,
    ALWAYS_TRUE,
    INLINE_MEMCPY,
    INLINE_MEMSET,
    SCOPE_DECLARATION,
    VARIABLE_DECLARATION,
    LABEL_DECLARATION,
    EXPECT_WITH_PROBABILITY,
    CHECK_TRAP,
    LOAD_RELATIVE,
    TO_HALF_BITS,
    FROM_HALF_BITS,
    INTERLEAVE,
    DEINTERLEAVE,
    SPLICE,
    SPLICE_LEFT,
    SPLICE_RIGHT,
    FIRST_ACTIVE_INDEX,
    LAST_ACTIVE_LANE,
    PARTIAL_SUM,
    PARTIAL_FLOAT_SUM,
    MATCH,
    OUTER_TOKEN,
    LOOP_TOKEN,
    READ_REGISTER,
    WRITE_REGISTER,
    TESTED_ADD,
    TESTED_SUB,
    TESTED_AND,
    TESTED_OR,
    TESTED_XOR,
};

static const struct {
    const char *name;
    uint16_t intrinsic;
} other_spellings[] = {
    {"llvm.dbg.declare", VARIABLE_DECLARATION},
    {"llvm.dbg.value", DROPPED},
    {"llvm.dbg.addr", DROPPED},
    {"llvm.dbg.assign", DROPPED},
    {"llvm.dbg.label", LABEL_DECLARATION},
    {"llvm.invariant.start", DROPPED},
    {"llvm.invariant.end", DROPPED},
    {"llvm.sideeffect", DROPPED},
    {"llvm.donothing", DROPPED},
    {"llvm.fake.use", DROPPED},
    {"llvm.pseudoprobe", DROPPED},
    {"llvm.var.annotation", DROPPED},
    {"llvm.codeview.annotation", DROPPED},
    {"llvm.annotation", FIRST_ARGUMENT},
    {"llvm.ptr.annotation", FIRST_ARGUMENT},
    {"llvm.launder.invariant.group", FIRST_ARGUMENT},
    {"llvm.strip.invariant.group", FIRST_ARGUMENT},
    {"llvm.ssa.copy", FIRST_ARGUMENT},
    {"llvm.arithmetic.fence", OP_FREEZE}, /* No rule reassociates through a freeze. */
    {"llvm.allow.runtime.check", ALWAYS_TRUE},
    {"llvm.allow.ubsan.check", ALWAYS_TRUE},
    {"llvm.experimental.widenable.condition", ALWAYS_TRUE},
    {"llvm.memcpy.inline", INLINE_MEMCPY},
    {"llvm.memset.inline", INLINE_MEMSET},
    {"llvm.experimental.noalias.scope.decl", SCOPE_DECLARATION},
    {"llvm.expect.with.probability", EXPECT_WITH_PROBABILITY},
    {"llvm.ubsantrap", CHECK_TRAP},
    {"llvm.load.relative", LOAD_RELATIVE},
    {"llvm.convert.to.fp16", TO_HALF_BITS},
    {"llvm.convert.from.fp16", FROM_HALF_BITS},
    {"llvm.read_register", READ_REGISTER},
    {"llvm.read_volatile_register", READ_REGISTER},
    {"llvm.write_register", WRITE_REGISTER},
    {"llvm.flt.rounds", OP_GET_ROUNDING},
    {"llvm.llrint", OP_LRINT},
    {"llvm.llround", OP_LROUND},
    {"llvm.vector.interleave2", INTERLEAVE},
    {"llvm.vector.deinterleave2", DEINTERLEAVE},
    {"llvm.vector.interleave3", INTERLEAVE},
    {"llvm.vector.deinterleave3", DEINTERLEAVE},
    {"llvm.vector.interleave4", INTERLEAVE},
    {"llvm.vector.deinterleave4", DEINTERLEAVE},
    {"llvm.vector.interleave5", INTERLEAVE},
    {"llvm.vector.deinterleave5", DEINTERLEAVE},
    {"llvm.vector.interleave6", INTERLEAVE},
    {"llvm.vector.deinterleave6", DEINTERLEAVE},
    {"llvm.vector.interleave7", INTERLEAVE},
    {"llvm.vector.deinterleave7", DEINTERLEAVE},
    {"llvm.vector.interleave8", INTERLEAVE},
    {"llvm.vector.deinterleave8", DEINTERLEAVE},
    {"llvm.vector.splice", SPLICE},
    {"llvm.vector.splice.left", SPLICE_LEFT},
    {"llvm.vector.splice.right", SPLICE_RIGHT},
    {"llvm.experimental.vector.interleave2", INTERLEAVE},
    {"llvm.experimental.vector.deinterleave2", DEINTERLEAVE},
    {"llvm.experimental.vector.splice", SPLICE},
    {"llvm.experimental.vector.extract", OP_EXTRACT_SUBVECTOR},
    {"llvm.experimental.vector.insert", OP_INSERT_SUBVECTOR},
    {"llvm.experimental.vector.reverse", OP_VECTOR_REVERSE},
    {"llvm.experimental.stepvector", OP_STEP_VECTOR},
    {"llvm.vector.partial.reduce.add", PARTIAL_SUM},
    {"llvm.experimental.vector.partial.reduce.add", PARTIAL_SUM},
    {"llvm.vector.partial.reduce.fadd", PARTIAL_FLOAT_SUM},
    {"llvm.experimental.vector.match", MATCH},
    {"llvm.experimental.cttz.elts", FIRST_ACTIVE_INDEX},
    {"llvm.experimental.vector.extract.last.active", LAST_ACTIVE_LANE},
    {"llvm.experimental.convergence.entry", OUTER_TOKEN},
    {"llvm.experimental.convergence.anchor", OUTER_TOKEN},
    {"llvm.experimental.convergence.loop", LOOP_TOKEN},
    /* LLVM's code generator leaves these in a module that it has compiled, which Numba then hands out. */
    {"llvm.x86.atomic.add.cc", TESTED_ADD},
    {"llvm.x86.atomic.sub.cc", TESTED_SUB},
    {"llvm.x86.atomic.and.cc", TESTED_AND},
    {"llvm.x86.atomic.or.cc", TESTED_OR},
    {"llvm.x86.atomic.xor.cc", TESTED_XOR},
};

/* Whether the part of a name that starts here spells a type, as in p0, i64, v4f32, nxv2i1 or sl_i32i1s. */
static bool is_type_suffix(const char *part, size_t length)
{
    static const char *const prefixes[] = {"p", "i", "f", "v", "a", "bf", "nxv"};
    for (size_t i = 0; i < COUNT_OF(prefixes); i++) {
        size_t size = strlen(prefixes[i]);
        if (length > size && memcmp(part, prefixes[i], size) == 0 && part[size] >= '0' && part[size] <= '9')
            return true;
    }
    return length > 3 && (memcmp(part, "sl_", 3) == 0 || memcmp(part, "s_", 2) == 0);
}

static void add_spelling(Importer *importer, const char *name, uint16_t intrinsic)
{
    string_map_slot(importer->arena, &importer->intrinsic_names, name, strlen(name))->number = intrinsic;
}

uint16_t find_intrinsic(Importer *importer, Text name)
{
    if (!importer->intrinsic_names.count) {
        for (unsigned op = 0; op < OP_COUNT; op++) {
            if (strncmp(op_infos[op].spelling, "llvm.", 5) == 0)
                add_spelling(importer, op_infos[op].spelling, (uint16_t)op);
        }
        for (size_t i = 0; i < COUNT_OF(other_spellings); i++)
            add_spelling(importer, other_spellings[i].name, other_spellings[i].intrinsic);
    }
    if (name.length > strlen(CONSTRAINED_PREFIX) && !memcmp(name.bytes, CONSTRAINED_PREFIX, strlen(CONSTRAINED_PREFIX)))
        return OP_STRICT;
    size_t length = 0;
    while (length < name.length &&
           !(name.bytes[length] == '.' && is_type_suffix(name.bytes + length + 1, name.length - length - 1)))
        length++;
    const StringMapEntry *entry = string_map_find(&importer->intrinsic_names, name.bytes, length);
    return entry ? (uint16_t)entry->number : 0;
}

static uint64_t pointer_alignment(const Call *call, uint32_t index)
{
    return MAX(call->signature->params[index].alignment, 1);
}

/* Until LLVM 6 the alignment was an argument before the last. */
static Value import_block_operation(Importer *importer, const Call *call, Op op, bool is_inline)
{
    bool is_old = call->signature->count == 5;
    const Value *arguments = arguments_of(importer, call, 4 + is_old);
    uint64_t alignment = MIN(pointer_alignment(call, 0), pointer_alignment(call, op == OP_MEMSET ? 0 : 1));
    if (is_old && immediate(importer, call, arguments[3]))
        alignment = immediate(importer, call, arguments[3]);
    unsigned flags = immediate(importer, call, arguments[3 + is_old]) ? FLAG_VOLATILE : 0;
    Value v = import_access(importer, op, TYPE_VOID, flags, alignment, arguments[0], arguments[1], arguments[2]);
    if (is_inline)
        draft_inst(importer, v)->access = module_intern_access(importer->module, &(Access){.facts = ACCESS_NEVER_CALL});
    return v;
}

/* Until LLVM 21 the alignment was an argument after the address; since then it is the address's attribute. */
static Value import_masked(Importer *importer, const Call *call, Op op)
{
    bool is_store = op_has(op, TRAIT_WRITES);
    bool is_old = call->signature->count == 4 && op != OP_EXPAND_LOAD && op != OP_COMPRESS_STORE;
    const Value *arguments = arguments_of(importer, call, 3 + is_old);
    uint64_t alignment =
        is_old ? immediate(importer, call, arguments[is_store + 1]) : pointer_alignment(call, is_store);
    Type data = is_store ? draft_type(importer, arguments[0]) : call->signature->result.type;
    require(importer, call, type_is_vector(data));
    if (!alignment)
        alignment = layout_alignment(importer->module, type_element(data));
    if (is_store)
        return import_access(importer, op, TYPE_VOID, 0, alignment, arguments[1], arguments[0], arguments[2 + is_old]);
    return import_access(importer, op, data, 0, alignment, arguments[0], arguments[1 + is_old], arguments[2 + is_old]);
}

static Value import_histogram(Importer *importer, const Call *call, Op op)
{
    const Value *arguments = arguments_of(importer, call, 3);
    Type addresses = draft_type(importer, arguments[0]), bucket = draft_type(importer, arguments[1]);
    require(importer, call, type_is_vector(addresses) && type_is_int(bucket) && !type_is_vector(bucket));
    Value values = draft_add(importer, OP_SPLAT, type_with_element(addresses, bucket), 0, arguments[1], 0, 0);
    return import_access(importer, op, TYPE_VOID, 0, layout_alignment(importer->module, bucket), arguments[0], values,
                         arguments[2]);
}

/* Until LLVM 21 a size came first. */
static Value import_lifetime(Importer *importer, const Call *call, Op op)
{
    bool is_old = call->signature->count == 2;
    Value address = arguments_of(importer, call, 1 + is_old)[is_old];
    Op source = draft_inst(importer, address)->op;
    if (source == OP_POISON || source == OP_UNDEF)
        return 0;
    importer->draft.has_doubtful_lifetimes |= source != OP_ALLOCA;
    return draft_add(importer, op, TYPE_VOID, 0, address, 0, 0);
}

static Value import_relative_load(Importer *importer, const Call *call)
{
    const Value *arguments = arguments_of(importer, call, 2);
    Value entry = import_address(importer, TYPE_I8, arguments, 2, 0);
    Value offset = import_access(importer, OP_LOAD, TYPE_I32, 0, 4, entry, 0, 0);
    return import_address(importer, TYPE_I8, (Value[]){arguments[0], offset}, 2, 0);
}

/* An atomicrmw, and one of x86's conditions on the value that it stores. */
static Value import_tested_update(Importer *importer, const Call *call, uint16_t operation, Op op)
{
    static const uint8_t predicates[] = {[4] = ICMP_EQ, [5] = ICMP_NE, [8] = ICMP_SLT, [9] = ICMP_SGE};
    const Value *arguments = arguments_of(importer, call, 3);
    uint64_t condition = immediate(importer, call, arguments[2]);
    Type type = draft_type(importer, arguments[1]);
    require(importer, call,
            condition < COUNT_OF(predicates) && predicates[condition] && type_is_int(type) && !type_is_vector(type));
    Value old = import_access(importer, OP_RMW, type, 0, 0, arguments[0], arguments[1], 0);
    make_atomic(importer, old, &(Access){.rmw_operation = operation, .ordering = ORDERING_SEQ_CST});
    Value stored = draft_add(importer, op, type, 0, old, arguments[1], 0);
    Value holds = import_compare(importer, predicates[condition], 0, stored, draft_int(importer, type, 0));
    return import_resize(importer, holds, TYPE_I8, OP_ZEXT);
}

/* An operation whose last argument is its payload. */
static Value import_with_payload(Importer *importer, const Call *call, Op op)
{
    uint32_t count = (uint32_t)op_infos[op].operand_count;
    const Value *arguments = arguments_of(importer, call, count + 1);
    uint64_t payload = immediate(importer, call, arguments[count]);
    Value v = draft_add_list(importer, op, call->signature->result.type, 0, arguments, count);
    draft_inst(importer, v)->bits = payload;
    return v;
}

static Value import_token(Importer *importer, const Call *call, bool starts_iteration)
{
    if (!imports_for_directx(importer))
        reject(importer, call, "unknown or unsupported intrinsic");
    if (call->token)
        note_convergence(importer, 0, call->token);
    return draft_leaf(importer, OP_CONST, type_handle(importer->module, "token"),
                      starts_iteration ? draft_block(importer) : 0);
}

static Value translate(Importer *importer, const Call *call)
{
    unsigned intrinsic = call->intrinsic->intrinsic;
    Type type = call->signature->result.type;
    const Value *arguments;
    switch (intrinsic) {
    case 0: reject(importer, call, "unknown or unsupported intrinsic");
    case OP_LIFETIME_START:
    case OP_LIFETIME_END: return import_lifetime(importer, call, intrinsic);
    case OP_STRICT: return import_strict(importer, call);
    case OP_MEMCPY:
    case OP_MEMMOVE:
    case OP_MEMSET: return import_block_operation(importer, call, intrinsic, false);
    case INLINE_MEMCPY: return import_block_operation(importer, call, OP_MEMCPY, true);
    case INLINE_MEMSET: return import_block_operation(importer, call, OP_MEMSET, true);
    case OP_MASKED_LOAD:
    case OP_MASKED_STORE:
    case OP_GATHER:
    case OP_SCATTER:
    case OP_EXPAND_LOAD:
    case OP_COMPRESS_STORE: return import_masked(importer, call, intrinsic);
    case OP_HISTOGRAM_ADD:
    case OP_HISTOGRAM_UADD_SAT:
    case OP_HISTOGRAM_UMAX:
    case OP_HISTOGRAM_UMIN: return import_histogram(importer, call, intrinsic);
    case OP_ABS:
    case OP_CTLZ:
    case OP_CTTZ: {
        if (intrinsic != OP_ABS && call->signature->count == 1) /* As before LLVM 3.1, and still from GHC. */
            return draft_add(importer, intrinsic, type, 0, arguments_of(importer, call, 1)[0], 0, 0);
        arguments = arguments_of(importer, call, 2);
        unsigned flag = intrinsic == OP_ABS ? FLAG_NSW : FLAG_ZERO_POISON;
        return draft_add(importer, intrinsic, type, immediate(importer, call, arguments[1]) ? flag : 0, arguments[0], 0,
                         0);
    }
    case OP_IS_FPCLASS:
    case OP_EXTRACT_SUBVECTOR:
    case OP_INSERT_SUBVECTOR: return import_with_payload(importer, call, intrinsic);
    case OP_THREAD_ADDRESS: { /* Naming the variable has already wrapped it, for the sake of older input. */
        const Inst *wrapped = draft_inst(importer, arguments_of(importer, call, 1)[0]);
        require(importer, call, wrapped->op == OP_THREAD_ADDRESS);
        return draft_add(importer, OP_THREAD_ADDRESS, type, 0, wrapped->args[0], 0, 0);
    }
    case DROPPED: return type == TYPE_VOID ? 0 : draft_leaf(importer, OP_CONST, type, 0);
    case VARIABLE_DECLARATION:
        import_variable_declaration(importer, call->metadata[0], call->metadata[1], call->metadata[2], 0);
        return 0;
    case LABEL_DECLARATION: import_label_declaration(importer, call->metadata[0], 0); return 0;
    case FIRST_ARGUMENT: require(importer, call, call->signature->count > 0); return call->operands[1];
    case ALWAYS_TRUE: return draft_int(importer, TYPE_I1, 1);
    case SCOPE_DECLARATION: {
        Value v = draft_add(importer, OP_SCOPE_BEGIN, TYPE_VOID, 0, 0, 0, 0);
        attach_metadata(importer, v, ATTACHMENT_SCOPE_DECLARATION, call->metadata[0]);
        return v;
    }
    case EXPECT_WITH_PROBABILITY:
        arguments = arguments_of(importer, call, 3);
        if (float_bits_to_double(TYPE_F64, immediate(importer, call, arguments[2])) < 0.9)
            return arguments[0];
        return draft_add(importer, OP_EXPECT, type, 0, arguments[0], arguments[1], 0);
    case CHECK_TRAP: return draft_add(importer, OP_TRAP, TYPE_VOID, 0, 0, 0, 0);
    case FIRST_ACTIVE_INDEX: return import_first_active_index(importer, call);
    case LAST_ACTIVE_LANE: return import_last_active_lane(importer, call);
    case OUTER_TOKEN:
    case LOOP_TOKEN: return import_token(importer, call, intrinsic == LOOP_TOKEN);
    case READ_REGISTER: return import_register_read(importer, call);
    case WRITE_REGISTER: return import_register_write(importer, call);
    case MATCH: return import_match(importer, call);
    case PARTIAL_FLOAT_SUM: return import_partial_float_sum(importer, call);
    case PARTIAL_SUM: {
        arguments = arguments_of(importer, call, 2);
        Type terms = draft_type(importer, arguments[1]);
        require(importer, call, type_is_vector(terms) && type_is_int(terms) && type_width(terms) == type_width(type));
        return draft_add(importer, OP_UDOT, type, 0, arguments[0], arguments[1], draft_int(importer, terms, 1));
    }
    case LOAD_RELATIVE: return import_relative_load(importer, call);
    case TESTED_ADD: return import_tested_update(importer, call, RMW_ADD, OP_ADD);
    case TESTED_SUB: return import_tested_update(importer, call, RMW_SUB, OP_SUB);
    case TESTED_AND: return import_tested_update(importer, call, RMW_AND, OP_AND);
    case TESTED_OR: return import_tested_update(importer, call, RMW_OR, OP_OR);
    case TESTED_XOR: return import_tested_update(importer, call, RMW_XOR, OP_XOR);
    case TO_HALF_BITS: {
        Value half = draft_add(importer, OP_FPTRUNC, TYPE_F16, 0, arguments_of(importer, call, 1)[0], 0, 0);
        return draft_add(importer, OP_BITCAST, type, 0, half, 0, 0);
    }
    case FROM_HALF_BITS: {
        Value half = draft_add(importer, OP_BITCAST, TYPE_F16, 0, arguments_of(importer, call, 1)[0], 0, 0);
        return draft_add(importer, OP_FPEXT, type, 0, half, 0, 0);
    }
    case INTERLEAVE: return import_interleave(importer, call);
    case DEINTERLEAVE: return import_deinterleave(importer, call);
    case SPLICE:
    case SPLICE_LEFT:
    case SPLICE_RIGHT: return import_splice(importer, call, intrinsic == SPLICE_RIGHT);
    default: {
        uint32_t count = (uint32_t)op_infos[intrinsic].operand_count;
        unsigned flags = intrinsic == OP_FREEZE ? 0 : call->flags;
        return draft_add_list(importer, intrinsic, type, flags, arguments_of(importer, call, count), count);
    }
    }
}

Value import_intrinsic(Importer *importer, const Call *call)
{
    if (call->is_invoke)
        reject(importer, call, "invoke is not supported for");
    if (call->has_bundles && call->intrinsic->intrinsic != OP_ASSUME)
        reject(importer, call, "operand bundles are not supported on");
    Value v = translate(importer, call);
    Type type = v ? draft_type(importer, v) : TYPE_VOID;
    require(importer, call, type == call->signature->result.type);
    return type == TYPE_VOID ? 0 : v;
}
