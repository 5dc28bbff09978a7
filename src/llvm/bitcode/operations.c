/* llvm/bitcode/operations.c: bitcode's numbers for opcodes, predicates, flags, alignments and linkages. */
#include "llvm/bitcode/operations.h"

#include "llvm/bitcode/bitstream.h"
#include "llvm/import/instructions.h"

enum { FIRST_INTEGER_PREDICATE = 32, BINARY_OP_COUNT = 13 };

/* By their numbers: those on integers, then those on floats. */
static const uint16_t binary_ops[2 * BINARY_OP_COUNT] = {OP_ADD,  OP_SUB,  OP_MUL,  OP_UDIV, OP_SDIV, OP_UREM, OP_SREM,
                                                         OP_SHL,  OP_LSHR, OP_ASHR, OP_AND,  OP_OR,   OP_XOR,  OP_FADD,
                                                         OP_FSUB, OP_FMUL, 0,       OP_FDIV, 0,       OP_FREM};
static const uint16_t casts[] = {OP_TRUNC,    OP_ZEXT,    OP_SEXT,          OP_FPTOUI,  OP_FPTOSI,
                                 OP_UITOFP,   OP_SITOFP,  OP_FPTRUNC,       OP_FPEXT,   OP_PTRTOINT,
                                 OP_INTTOPTR, OP_BITCAST, OP_ADDRSPACECAST, OP_PTRTOINT /* ptrtoaddr */};
static const uint16_t integer_predicates[] = {ICMP_EQ,  ICMP_NE,  ICMP_UGT, ICMP_UGE, ICMP_ULT,
                                              ICMP_ULE, ICMP_SGT, ICMP_SGE, ICMP_SLT, ICMP_SLE};
static const uint8_t linkage_codes[] = {
    [LINKAGE_EXTERNAL] = 0,
    [LINKAGE_APPENDING] = 2,
    [LINKAGE_INTERNAL] = 3,
    [LINKAGE_EXTERN_WEAK] = 7,
    [LINKAGE_COMMON] = 8,
    [LINKAGE_PRIVATE] = 9,
    [LINKAGE_AVAILABLE_EXTERNALLY] = 12,
    [LINKAGE_WEAK] = 16,
    [LINKAGE_WEAK_ODR] = 17,
    [LINKAGE_LINKONCE] = 18,
    [LINKAGE_LINKONCE_ODR] = 19,
};

static unsigned index_of(unsigned item, const uint16_t *items, size_t count)
{
    for (unsigned i = 0; i < count; i++) {
        if (items[i] == item)
            return i;
    }
    UNREACHABLE();
}

Op decode_binary_op(uint64_t code, Type type)
{
    Op op = code < BINARY_OP_COUNT ? binary_ops[code + (type_is_float(type) ? BINARY_OP_COUNT : 0)] : 0;
    if (!op)
        fail_corrupt("invalid binary operation");
    return op;
}

unsigned encode_binary_op(Op op)
{
    return index_of(op, binary_ops, COUNT_OF(binary_ops)) % BINARY_OP_COUNT;
}

Op decode_cast_op(uint64_t code)
{
    if (code >= COUNT_OF(casts))
        fail_corrupt("invalid conversion");
    return casts[code];
}

unsigned encode_cast_op(Op op)
{
    return index_of(op, casts, COUNT_OF(casts));
}

unsigned decode_predicate(uint64_t code)
{
    if (code <= FCMP_TRUE)
        return (unsigned)code;
    if (code - FIRST_INTEGER_PREDICATE >= COUNT_OF(integer_predicates))
        fail_corrupt("invalid comparison");
    return integer_predicates[code - FIRST_INTEGER_PREDICATE];
}

unsigned encode_predicate(unsigned predicate)
{
    if (predicate <= FCMP_TRUE)
        return predicate;
    return FIRST_INTEGER_PREDICATE + index_of(predicate, integer_predicates, COUNT_OF(integer_predicates));
}

unsigned decode_flags(Op op, uint64_t bits)
{
    if (!bits)
        return 0;
    switch (op) {
    case OP_ADD:
    case OP_SUB:
    case OP_MUL:
    case OP_SHL:
    case OP_TRUNC: return (bits & 1 ? FLAG_NUW : 0) | (bits & 2 ? FLAG_NSW : 0);
    case OP_PTRADD: return (bits & 1 ? FLAG_INBOUNDS : 0) | (bits & 2 ? FLAG_NSW : 0) | (bits & 4 ? FLAG_NUW : 0);
    default: break;
    }
    unsigned allowed = allowed_flags(op);
    if (bits & 1) /* The operation's only flag, or the old `fast`. */
        return allowed;
    static_assert(FLAGS_FAST_MATH == 0x7f * FLAG_NNAN, "the fast-math flags are in bitcode's order");
    return (unsigned)(bits >> 1 & 0x7f) * FLAG_NNAN & allowed;
}

unsigned encode_flags(Op op, unsigned flags)
{
    if (op == OP_PTRADD)
        return (flags & FLAG_INBOUNDS ? 3 : 0) | (flags & FLAG_NSW ? 2 : 0) | (flags & FLAG_NUW ? 4 : 0);
    if (flags & FLAGS_FAST_MATH)
        return (flags & FLAGS_FAST_MATH) / FLAG_NNAN << 1;
    return (flags & FLAG_NSW ? 2 : 0) | (flags & ~(unsigned)FLAG_NSW ? 1 : 0);
}

uint64_t decode_alignment(uint64_t field)
{
    if (field > 33)
        fail_corrupt("invalid alignment");
    return (uint64_t)1 << field >> 1;
}

unsigned encode_alignment(uint64_t bytes)
{
    return bytes ? trailing_zeros(bytes) + 1 : 0;
}

Linkage decode_linkage(uint64_t code)
{
    for (unsigned linkage = 0; linkage < COUNT_OF(linkage_codes); linkage++) {
        if (linkage_codes[linkage] == code)
            return linkage;
    }
    fail_corrupt("invalid linkage");
}

unsigned encode_linkage(Linkage linkage)
{
    return linkage_codes[linkage];
}
