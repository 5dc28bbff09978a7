/* ir/attributes.h: what is known about calls, memory accesses, loops and source lines.
 *
 * These records are interned in the module and never change. To alter one, copy it, edit the copy and intern that. They
 * are compared as bytes, so they have no padding. */
#pragma once
#include "ir/type.h"

typedef enum ParameterAttribute {
    PARAM_ZEROEXT = 1 << 0,
    PARAM_SIGNEXT = 1 << 1,
    PARAM_BYVAL = 1 << 2,
    PARAM_SRET = 1 << 3,
    PARAM_INREG = 1 << 4,
    PARAM_NEST = 1 << 5,
    /* Set by legalization on the parts of one value: on each but the last, and on each but the first. */
    PARAM_HAS_NEXT_PART = 1 << 6,
    PARAM_IS_LATER_PART = 1 << 7,
    PARAM_NOALIAS = 1 << 8,
    PARAM_NOCAPTURE = 1 << 9,
    PARAM_NONNULL = 1 << 10,
    PARAM_NOUNDEF = 1 << 11,
    PARAM_NO_WRITE = 1 << 12, /* readonly; readnone sets both. */
    PARAM_NO_READ = 1 << 13,  /* writeonly */
    PARAM_RETURNED = 1 << 14,
    PARAM_WRITABLE = 1 << 15,
    PARAM_DEAD_ON_UNWIND = 1 << 16,
    PARAM_DEAD_ON_RETURN = 1 << 17,
    PARAM_ALLOCATED_POINTER = 1 << 18,     /* allocptr */
    PARAM_CAPTURES_ADDRESS_ONLY = 1 << 19, /* The callee may compare the address, but keeps no way to the memory. */
    PARAM_STACK_ALIGNED_8 = 1 << 20,       /* alignstack, of up to 8 bytes... */
    PARAM_STACK_ALIGNED_16 = 1 << 21,      /* ...or of more. */
    PARAM_IS_MEMBER = 1 << 22,             /* Set by legalization on the parts of an aggregate... */
    PARAM_CONTINUES_ARRAY = 1 << 23,       /* ...and on those of an array, but for the first. */
    PARAM_GRID_CONSTANT = 1 << 24,         /* All threads of a kernel see this byval argument at one address. */
    /* allocsize: the result points to so many bytes, or to the product of the two. The result has the same bits, so
     * that the loss of a parameter shows. */
    PARAM_ALLOCATED_SIZE = 1 << 29,
    PARAM_ALLOCATED_COUNT = 1 << 30,
    PARAM_ABI = ((1 << 8) - 1) | PARAM_STACK_ALIGNED_8 | PARAM_STACK_ALIGNED_16,
} ParameterAttribute;

/* [low, high), which may wrap, on integers of up to 64 bits. Equal bounds say nothing. */
typedef struct ValueRange {
    uint64_t low, high;
} ValueRange;

typedef struct Parameter {
    Type type;
    uint32_t attributes;
    Type pointee;       /* Of byval, sret or elementtype. */
    uint32_t alignment; /* In bytes; 0 if not given. */
    uint64_t dereferenceable;
    ValueRange range;
} Parameter;

typedef enum FunctionAttribute {
    FUNCTION_NOUNWIND = 1 << 0,
    FUNCTION_NORETURN = 1 << 1,
    FUNCTION_WILLRETURN = 1 << 2,
    FUNCTION_MUSTPROGRESS = 1 << 3,
    FUNCTION_NORECURSE = 1 << 4,
    FUNCTION_NOFREE = 1 << 5,
    FUNCTION_NOSYNC = 1 << 6,
    FUNCTION_SPECULATABLE = 1 << 7,
    FUNCTION_RETURNS_TWICE = 1 << 8,
    FUNCTION_CONVERGENT = 1 << 9,
    FUNCTION_NODUPLICATE = 1 << 10,
    FUNCTION_ALWAYSINLINE = 1 << 11,
    FUNCTION_NOINLINE = 1 << 12,
    FUNCTION_INLINEHINT = 1 << 13,
    FUNCTION_COLD = 1 << 14,
    FUNCTION_HOT = 1 << 15,
    FUNCTION_OPTNONE = 1 << 16,
    FUNCTION_OPTSIZE = 1 << 17,
    FUNCTION_MINSIZE = 1 << 18,
    FUNCTION_NOBUILTIN = 1 << 19,   /* This callee is not the library function of its name... */
    FUNCTION_BUILTIN = 1 << 20,     /* ...unless the call says so. */
    FUNCTION_NO_BUILTINS = 1 << 21, /* In this body, library functions are neither recognized nor introduced. */
    FUNCTION_UWTABLE = 1 << 22,
    FUNCTION_NAKED = 1 << 23,
    FUNCTION_NOREDZONE = 1 << 24,
    FUNCTION_NONLAZYBIND = 1 << 25,
    FUNCTION_NULL_IS_VALID = 1 << 26,
    FUNCTION_ALLOCATES = 1 << 27, /* allockind("alloc") */
    FUNCTION_FREES = 1 << 28,     /* allockind("free") */
    FUNCTION_NOIMPLICITFLOAT = 1 << 29,
    FUNCTION_STRICTFP = 1 << 30,
} FunctionAttribute;
#define FUNCTION_NOCF_CHECK (1U << 31) /* An enum cannot hold it. */

/* What a function is known not to do, so that 0 is the safe answer and facts combine with `|`. */
typedef enum MemoryPromise {
    NO_ARGUMENT_READS = 1 << 0,
    NO_ARGUMENT_WRITES = 1 << 1,
    NO_HIDDEN_READS = 1 << 2, /* inaccessiblemem */
    NO_HIDDEN_WRITES = 1 << 3,
    NO_OTHER_READS = 1 << 4, /* Everything else, errno included. */
    NO_OTHER_WRITES = 1 << 5,
    NO_READS = NO_ARGUMENT_READS | NO_HIDDEN_READS | NO_OTHER_READS,
    NO_WRITES = NO_ARGUMENT_WRITES | NO_HIDDEN_WRITES | NO_OTHER_WRITES,
    NO_MEMORY = NO_READS | NO_WRITES,
} MemoryPromise;

/* LLVM's numbers. */
typedef enum Convention {
    CONVENTION_C = 0,
    CONVENTION_FAST = 8,
    CONVENTION_COLD = 9,
    CONVENTION_GHC = 10,
    CONVENTION_PRESERVE_MOST = 14,
    CONVENTION_PRESERVE_ALL = 15,
    CONVENTION_TAIL = 18,
    CONVENTION_PRESERVE_NONE = 21,
    CONVENTION_PTX_KERNEL = 71,
    CONVENTION_PTX_DEVICE = 72,
    CONVENTION_X86_64_SYSV = 78,
    CONVENTION_AARCH64_VECTOR = 97,
    CONVENTION_AARCH64_SVE = 98,
} Convention;

typedef enum TailKind { TAIL_NONE, TAIL_MAY, TAIL_MUST, TAIL_NEVER } TailKind;

/* Of a function, or of one call. A direct call's signature repeats what the callee's declaration promises, so passes
 * ask the call alone, and never race with a thread that is working on the callee. */
typedef struct Signature {
    uint32_t attributes;
    uint16_t convention;
    uint8_t memory;
    bool variadic;
    uint32_t fixed_count;                /* Parameters before the ellipsis. */
    uint32_t count;                      /* In a call, also the arguments after it. */
    const struct Signature *unflattened; /* What legalization has made this one from; otherwise null. */
    Parameter result;
    Parameter params[];
} Signature;

typedef enum Ordering {
    ORDERING_NONE,
    ORDERING_UNORDERED,
    ORDERING_MONOTONIC,
    ORDERING_ACQUIRE,
    ORDERING_RELEASE,
    ORDERING_ACQ_REL,
    ORDERING_SEQ_CST,
} Ordering;

/* LLVM's numbers. */
typedef enum RmwOperation {
    RMW_XCHG,
    RMW_ADD,
    RMW_SUB,
    RMW_AND,
    RMW_NAND,
    RMW_OR,
    RMW_XOR,
    RMW_MAX,
    RMW_MIN,
    RMW_UMAX,
    RMW_UMIN,
    RMW_FADD,
    RMW_FSUB,
    RMW_FMAX,
    RMW_FMIN,
    RMW_UINC_WRAP,
    RMW_UDEC_WRAP,
    RMW_USUB_COND,
    RMW_USUB_SAT,
    RMW_FMAXIMUM,
    RMW_FMINIMUM,
} RmwOperation;

/* A node of LLVM's struct-path type tree. The one field of a scalar type is its parent; a root has none. */
typedef struct TbaaType {
    const char *name;
    uint32_t field_count;
    const struct TbaaField *fields; /* By rising offset. */
} TbaaType;

typedef struct TbaaField {
    const TbaaType *type;
    uint64_t offset;
} TbaaField;

typedef struct TbaaTag {
    const TbaaType *base, *accessed;
    uint64_t offset;
} TbaaTag;

typedef enum AccessFact {
    ACCESS_INVARIANT = 1 << 0,
    ACCESS_NONNULL = 1 << 1,
    ACCESS_NOUNDEF = 1 << 2,
    ACCESS_NONTEMPORAL = 1 << 3,
    ACCESS_NEVER_CALL = 1 << 4, /* llvm.memcpy.inline and llvm.memset.inline */
} AccessFact;

typedef struct Access {
    const TbaaTag *tbaa; /* Null if unknown. */
    /* A function has up to 64 alias scopes. Two accesses are apart if one is inside a scope and the other outside. */
    uint64_t inside_scopes, outside_scopes;
    ValueRange range;       /* Of the loaded value. */
    const char *sync_scope; /* Interned; null for the whole system. */
    uint32_t facts;
    uint16_t rmw_operation;
    uint8_t ordering, failure_ordering;
} Access;

extern const Access plain_access; /* All zero: what interning an all-zero Access gives. */

typedef struct InlineAssembly {
    const char *text, *constraints; /* Interned, in LLVM's syntax. */
    uint8_t has_side_effects, aligns_stack, is_intel_syntax, may_unwind;
    /* Of `asm goto`, which is an ordinary call with one more result, the exit: an i32 that is 0 if the statement fell
     * through, and n if it jumped to its nth label. With outputs of type T, the call's type is {T, i32}. */
    uint32_t label_count;
} InlineAssembly;

typedef enum LoopHint {
    LOOP_MUST_PROGRESS = 1 << 0,
    LOOP_NO_UNROLL = 1 << 1,
    LOOP_NO_RUNTIME_UNROLL = 1 << 2,
    LOOP_UNROLL = 1 << 3,
    LOOP_UNROLL_FULLY = 1 << 4,
    LOOP_NO_VECTORIZE = 1 << 5,
    LOOP_VECTORIZE = 1 << 6,
    LOOP_IS_VECTORIZED = 1 << 7,
    LOOP_MASK_TAIL = 1 << 8,
    LOOP_NO_MASKED_TAIL = 1 << 9,
    LOOP_SCALABLE = 1 << 10,
    LOOP_NOT_SCALABLE = 1 << 11,
    LOOP_IS_PARALLEL = 1 << 12, /* No iteration touches memory that another writes, local variables aside. */
} LoopHint;

/* Not interned. A count of 0 is not given. */
typedef struct LoopHints {
    uint16_t flags;
    uint8_t interleave_count, vector_width;
    uint32_t unroll_count;
} LoopHints;

static inline bool hints_ask_for_vectors(LoopHints hints)
{
    return hints.vector_width ? hints.vector_width > 1 : hints.flags & LOOP_VECTORIZE;
}

/* What a kernel promises of its launches, for x, y and z. A number that is not given is 0. */
typedef struct LaunchBounds {
    uint32_t most_threads[3], exact_threads[3], cluster_blocks[3];
    uint32_t least_resident_blocks, most_registers, most_cluster_blocks;
} LaunchBounds;

typedef struct DebugNode DebugNode; /* See ir/debug.h. */

/* A source function, or a block of one. The file is the block's, and the rest is the function's. */
typedef struct SourceScope {
    const char *name, *linkage_name, *file, *directory; /* Interned, never null. */
    uint64_t line;
    const DebugNode *node; /* Null unless it was read from metadata. */
} SourceScope;

typedef struct Location {
    const SourceScope *scope;
    const struct Location *inlined_at;
    uint32_t line, column;
    uint64_t position; /* In weft's own input, for errors; 0 if that is not the source. Then the rest may be 0. */
} Location;
