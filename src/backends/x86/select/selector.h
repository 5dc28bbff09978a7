/* backends/x86/select/selector.h: what the parts of x86 instruction selection share.
 *
 * An i1 is the low byte of its register. The condition flags never outlive the code of one root, until
 * x86_reuse_flags. */
#pragma once
#include "backends/x86/function.h"
#include "machine/select/select.h"

extern const SelectionHooks x86_selection;

typedef struct X86Memory {
    MachineAddress address; /* ADDRESS_NONE if the operand is a register after all. */
    Reg base, index;
    bool is_broadcast;
} X86Memory;

/* The operands of a row. */
typedef struct X86Operands {
    Reg result;
    Reg uses[3];             /* In the row's order, without one that is in memory. */
    const X86Memory *memory; /* May be null. */
    int64_t immediate;
    uint8_t condition;
    uint32_t extra;   /* Room for this many operands that the row does not name. */
    bool is_complete; /* Naming this one tells compilers that those left out are meant to be zero. */
} X86Operands;

#define X86_OPERANDS(...) (&(X86Operands){__VA_ARGS__, .is_complete = true})

/* For an r/m operand: one of the two. */
typedef struct X86Source {
    Reg reg;
    X86Memory memory;
} X86Source;

typedef struct X86Argument {
    Reg reg; /* Physical; 0 if it is on the stack. */
    uint32_t offset, size, alignment;
} X86Argument;

typedef struct X86Arguments {
    X86Argument *items;
    uint32_t stack_size, stack_alignment, integer_count, vector_count;
} X86Arguments;

typedef struct X86Selection {
    X86Function facts; /* First, since this is MachineFunction.target_data. */
    X86Arguments parameters;
    bool has_flag_results;
    bool has_dynamic_stack;                      /* Known early, once there is inline assembly. */
    bool needs_first_vectors;                    /* An instruction cannot name the vector registers from 16 on. */
    uint32_t scratch_slot, saved_arguments_slot; /* One more than each; 0 until it is needed. */
    Reg forwarded_arguments;                     /* For musttail in a variadic function: see calls.c. */
    VECTOR(MachineInst *) unfinished;            /* Parts of dynamic allocas that depend on all the calls. */
    IndexVector distant_globals;
    uint64_t demanded_registers; /* Those of rbx and rbp that an instruction insists on. */
} X86Selection;

static inline X86Selection *x86_selection_of(const Selector *selector)
{
    return selector->function->target_data;
}

static inline bool x86_has(const Selector *selector, uint64_t feature)
{
    return selector->features & feature;
}

/* Bytes in a value of a legal type. */
static inline unsigned x86_type_size(Type type)
{
    return type_is_pointer(type) ? 8 : (type_width(type) + 7) / 8 * type_lanes(type);
}

static inline unsigned x86_value_size(const Selector *selector, Value v)
{
    return x86_type_size(selector->insts[v].type);
}

static inline bool x86_is_integer(Type type)
{
    return !type_is_float(type) && !type_is_vector(type);
}

static inline unsigned x86_class_of(Type type)
{
    if (x86_is_integer(type))
        return X86_CLASS_INTEGER;
    if (x86_is_mask(type))
        return X86_CLASS_MASK;
    unsigned size = x86_type_size(type);
    return size <= 8 ? X86_CLASS_FLOAT : size <= 16 ? X86_CLASS_XMM : size <= 32 ? X86_CLASS_YMM : X86_CLASS_ZMM;
}

static inline Reg x86_temporary(Selector *selector, unsigned reg_class)
{
    return machine_new_register(selector->function, reg_class);
}

/* build.c */
MachineInst *x86_build(Selector *selector, unsigned opcode, unsigned size, const X86Operands *operands);
MachineInst *x86_emit(Selector *selector, unsigned opcode, unsigned size, const X86Operands *operands);
/* The same into a new register, which it returns. */
Reg x86_compute(Selector *selector, unsigned reg_class, unsigned opcode, unsigned size, X86Operands *operands);
#define EMIT(selector, opcode, size, ...) x86_emit(selector, opcode, size, X86_OPERANDS(__VA_ARGS__))
#define COMPUTE(selector, reg_class, opcode, size, ...)                                                                \
    x86_compute(selector, reg_class, opcode, size, X86_OPERANDS(__VA_ARGS__))
#define COMPUTE_INTEGER(selector, opcode, size, ...) COMPUTE(selector, X86_CLASS_INTEGER, opcode, size, __VA_ARGS__)
void x86_set_address(MachineInst *inst, const X86Memory *memory);
/* Whether it is a constant that an instruction of its size can hold, and then its value. */
bool x86_immediate(const Selector *selector, Value v, int64_t *value);
/* `v` for an operand that would read `size` bytes of memory: a load or constant is absorbed if that is safe. */
X86Source x86_source(Selector *selector, Value v, unsigned size, bool needs_alignment);
/* The same for the /m operand of a row, which may also read one lane for all. */
X86Source x86_row_source(Selector *selector, const X86Row *row, Value v, unsigned size);
bool x86_may_be_memory(const Selector *selector, Value v, unsigned size, bool needs_alignment);
/* result = left OP right, for a row of the form `d a b/m`. Commutes if that lets it absorb a load. */
void x86_emit_binary(Selector *selector, unsigned opcode, unsigned size, Reg result, Value left, Value right);
bool x86_needs_alignment(const Selector *selector, const X86Row *row, unsigned memory_size);
/* A register that begins with `v`, and may be wider or narrower than its type. */
Reg x86_operand_register(Selector *selector, Value v);

/* rows.c */
/* Selects an instruction whose operands are those of the row. */
void x86_select_as_row(Selector *selector, Value v, unsigned opcode, int64_t immediate);
void x86_select_row(Selector *selector, Value v);
/* For a row that is an i1: sets the flags, and returns its `detail`, the condition under which it is true. */
unsigned x86_emit_row_test(Selector *selector, Value v);

/* addresses.c. An address may take instructions that change the flags. */
X86Memory x86_address(Selector *selector, Value pointer);
X86Memory x86_address_from_parts(Selector *selector, const AddressParts *parts);
/* For x86_address_at, which may add up to 64. */
X86Memory x86_address_with_room(Selector *selector, Value pointer);
X86Memory x86_pool_address(Selector *selector, const void *bytes, uint32_t size);
/* 32 bytes that the root may use as it likes. */
X86Memory x86_scratch_address(Selector *selector);
/* One more than the slot of an ALLOCA or a byval parameter; otherwise 0. */
uint32_t x86_slot_of(Selector *selector, Value v);
void x86_select_thread_address(Selector *selector, Value v);

static inline X86Memory x86_address_at(X86Memory memory, int32_t offset)
{
    memory.address.displacement += offset;
    return memory;
}

static inline X86Memory x86_register_address(Reg base, int32_t offset)
{
    return (X86Memory){.address = {.kind = ADDRESS_PLAIN, .displacement = offset}, .base = base};
}

static inline X86Memory x86_slot_address(uint32_t slot)
{
    return (X86Memory){.address = {.kind = ADDRESS_SLOT, .item = slot}};
}

/* constants.c */
MachineInst *x86_recipe(Selector *selector, Value v, Reg reg);
/* On entry: the addresses that have no recipe, being more than 2 GB from their symbol. */
void x86_define_distant_globals(Selector *selector);
Reg x86_integer_constant(Selector *selector, uint64_t value);
Reg x86_zero_vector(Selector *selector, unsigned reg_class);
X86Memory x86_constant_address(Selector *selector, Value constant, unsigned least_size);

/* memory.c */
void x86_emit_load(Selector *selector, Type type, Reg result, const X86Memory *memory);
void x86_emit_store(Selector *selector, Type type, Reg value, const X86Memory *memory);
void x86_emit_store_value(Selector *selector, Value value, const X86Memory *memory);
/* Selects a store as arithmetic in memory, if it is of a value that has this many uses. That sets the flags. */
bool x86_select_in_place(Selector *selector, Value store, uint32_t uses);
void x86_select_memory(Selector *selector, Value v);

/* extensions.c */
/* Keeps the low `size` bytes. */
void x86_emit_zero_extension(Selector *selector, Reg result, Value operand, unsigned size);
/* To `size` bytes. */
void x86_emit_sign_extension(Selector *selector, Reg result, Value operand, unsigned size);

/* integers.c */
void x86_emit_multiply(Selector *selector, unsigned size, Reg result, Reg operand, int64_t factor);
void x86_select_integer(Selector *selector, Value v);
/* The row of the form `d/m a i` for ADD, SUB, AND, OR or XOR; the one before it is `d/m a b`, then `d a b/m`. */
unsigned x86_immediate_row(unsigned op);

/* conditions.c. After a float comparison, these two take two tests. The lowest bit still inverts. */
enum { X86_IF_ORDERED_EQUAL = 16, X86_IF_UNORDERED_OR_UNEQUAL };
/* Sets the flags, and returns the condition under which the i1 is true. */
unsigned x86_emit_test(Selector *selector, Value condition);
/* The same for a comparison that only the root needs, and that can give X86_IF_BELOW or X86_IF_ABOVE_EQUAL. */
bool x86_may_test_by_carry(const Selector *selector, Value condition);
unsigned x86_emit_carry_test(Selector *selector, Value condition);
void x86_select_conditional(Selector *selector, Value v);

/* flags.c: drops comparisons whose outcome the flags hold already. */
void x86_reuse_flags(MachineFunction *function, bool has_flag_results);

/* floats.c */
void x86_select_float(Selector *selector, Value v);
/* An FMA of scalars or vectors, by the family of rows that starts with that VFMADD132. */
void x86_select_fused(Selector *selector, Value v, unsigned first_row);
/* The immediate of ROUNDSS and its kin. */
int64_t x86_rounding_control(unsigned op);
/* Returns whether it has done a SELECT of scalar floats without the flags. */
bool x86_select_float_choice(Selector *selector, Value v);

/* x87.c */
void x86_push_x87(Selector *selector, Value v);
void x86_pop_x87(Selector *selector, Reg result);
void x86_pop_x87_as(Selector *selector, Type type, Reg result);
void x86_select_x87(Selector *selector, Value v);

/* convention.c */
enum { X86_MAX_RESULTS = 12, X86_ST0 = X86_REGISTER_COUNT };
X86Arguments x86_place_arguments(const Selector *selector, const Signature *signature);
/* Gives each part its register, or X86_ST0 for the x87 stack. Returns whether there are enough. */
bool x86_place_results(const Type *parts, uint32_t count, Reg *registers);
const RegSet *x86_call_clobbers(const Selector *selector, unsigned convention);
extern const uint8_t x86_integer_arguments[6];

/* calls.c */
void x86_prepare_arguments(Selector *selector);
void x86_receive_arguments(Selector *selector);
void x86_select_call(Selector *selector, Value v);
void x86_select_return(Selector *selector, Value v);

/* stack.c: variadic arguments, dynamic allocas and questions about the frame. */
void x86_select_stack(Selector *selector, Value v);
void x86_finish_dynamic_allocas(MachineFunction *function);

/* assembly.c */
void x86_select_assembly(Selector *selector);

/* vectors.c: operations on vectors that the rules have not turned into rows. */
void x86_select_vector(Selector *selector, Value v);
/* The immediate of CMPPS. */
int64_t x86_comparison_control(unsigned predicate);

/* masks.c: selects an instruction if it gives or takes a value in a mask register, and returns whether it does. */
bool x86_select_with_mask(Selector *selector, Value v);
