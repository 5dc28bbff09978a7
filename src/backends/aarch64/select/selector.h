/* backends/aarch64/select/selector.h: what the parts of AArch64's instruction selection share.
 *
 * An i1 is 0 or 1 in all 64 bits. Other narrow integers are worked on in w registers. */
#pragma once
#include "backends/aarch64/function.h"
#include "base/map.h"
#include "machine/select/select.h"

extern const SelectionHooks a64_selection;

enum { A64_ARGUMENT_COUNT = 8, A64_MAX_RESULTS = 3 * A64_ARGUMENT_COUNT };

typedef struct A64Argument {
    Reg reg;               /* 0 if it is on the stack. */
    uint32_t offset, size; /* There. */
} A64Argument;

typedef struct A64Arguments {
    A64Argument *items;
    uint32_t integer_count, vector_count, stack_size;
} A64Arguments;

/* MachineFunction.target_data. */
typedef struct A64Selection {
    A64Function facts; /* First, for the later steps. */
    A64Arguments parameters;
    uint32_t saved_arguments_slot; /* For va_start: one more than its number, or 0. */
    Reg forwarded_arguments;       /* The first of the registers that receive variadic arguments, or 0. */
    Reg all_lanes[4];              /* SVE's true predicates, by the logarithm of a lane's size; 0 until needed. */
    uint64_t demanded_registers;
    bool has_lists;
    bool has_dynamic_stack;           /* Known early, once there is inline assembly. */
    IntMap vector_constants;          /* From their interned bytes to their registers. */
    IntMap numbers, pages;            /* The registers of constants that the IR does not have. */
    VECTOR(MachineInst *) unfinished; /* Those of dynamic allocas, which need the size of the outgoing arguments. */
} A64Selection;

static inline A64Selection *a64_selection_of(const Selector *selector)
{
    return selector->function->target_data;
}

static inline unsigned a64_lane_size(Type type)
{
    return type_is_pointer(type) ? 8 : (type_width(type) + 7) / 8;
}

static inline unsigned a64_type_size(Type type)
{
    return a64_lane_size(type) * (type_is_vector(type) ? type_lanes(type) : 1);
}

/* Of the register in which an integer is worked on. */
static inline unsigned a64_working_size(Type type)
{
    return MAX(a64_type_size(type), 4);
}

static inline bool a64_is_integer(Type type)
{
    return !type_is_vector(type) && !type_is_float(type);
}

static inline unsigned a64_class_of(Type type)
{
    if (type_is_scalable(type))
        return type_element(type) == TYPE_I1 ? A64_CLASS_GOVERNING : A64_CLASS_SCALABLE;
    return a64_is_integer(type) ? A64_CLASS_INTEGER : a64_type_size(type) == 16 ? A64_CLASS_VECTOR : A64_CLASS_FLOAT;
}

static inline Reg a64_temporary(Selector *selector, unsigned reg_class)
{
    return machine_new_register(selector->function, reg_class);
}

/* build.c */

typedef struct A64Memory {
    MachineAddress address;
    Reg base, index;
    uint8_t extension; /* Of the index. */
    Value pointer;     /* If it is known, and worth asking about when accesses are gathered into pairs. */
} A64Memory;

typedef struct A64Operands {
    Reg result;  /* The first, of a list. */
    Reg uses[7]; /* In the row's order. */
    const A64Memory *memory;
    int64_t immediate;
    unsigned variant;
    uint32_t extra; /* Room for more operands. */
} A64Operands;

/* In no block. */
MachineInst *a64_build(Selector *selector, unsigned opcode, unsigned size, const A64Operands *operands);
/* Makes a new register for the result, and returns that. */
Reg a64_compute(Selector *selector, unsigned reg_class, unsigned opcode, unsigned size, A64Operands *operands);

#define BUILD(selector, opcode, size, ...) a64_build(selector, opcode, size, &(A64Operands){.result = __VA_ARGS__})
#define EMIT(selector, opcode, size, ...) select_emit(selector, BUILD(selector, opcode, size, __VA_ARGS__))
#define COMPUTE(selector, reg_class, opcode, size, ...)                                                                \
    a64_compute(selector, reg_class, opcode, size, &(A64Operands){.result = 0, __VA_ARGS__})
#define COMPUTE_INTEGER(selector, opcode, size, ...) COMPUTE(selector, A64_CLASS_INTEGER, opcode, size, __VA_ARGS__)

/* The second operand of an arithmetic or logical instruction. */
typedef enum A64Form { A64_SHIFTED, A64_IMMEDIATE, A64_EXTENDED } A64Form;

typedef struct A64Source {
    A64Form form;
    Value value; /* Of which a register is needed; 0 for an immediate. */
    unsigned variant;
    int64_t immediate;
} A64Source;

/* Takes in a shift, and if `may_extend` an extension, where that is free. It asks for no register yet. */
A64Source a64_source(const Selector *selector, Value v, bool may_extend);

static inline bool a64_source_is_plain(A64Source source)
{
    return source.form == A64_SHIFTED && !source.immediate;
}

/* `opcode` is one of the rows from A64_ADD to A64_CMP, or a logical one for a source that is shifted. */
MachineInst *a64_emit_with_source(Selector *selector, unsigned opcode, unsigned size, Reg result, Reg first,
                                  A64Source source);
/* For a place where register 31 is the zero register. */
Reg a64_register_or_zero(Selector *selector, Value v);
/* An integer constant, sign-extended. */
bool a64_immediate(const Selector *selector, Value v, int64_t *value);
void a64_emit_addition(Selector *selector, unsigned size, Reg result, Reg base, int64_t offset);

/* rows.c: an instruction of the IR whose opcode is a row. */
void a64_select_row(Selector *selector, Value v);
/* For a row with A64_TRAIT_NARROWS: puts its lanes above those of `lower`. */
void a64_emit_upper_row(Selector *selector, Value v, Reg result, Reg lower);
/* lists.c: fixes the registers of every list. */
void a64_place_lists(MachineFunction *function);
/* list_steps.c */
void a64_chain_list_addresses(MachineFunction *function);

/* constants.c */
MachineInst *a64_recipe(Selector *selector, Value v, Reg reg);
Reg a64_integer_constant(Selector *selector, uint64_t value);
Reg a64_vector_constant(Selector *selector, const uint8_t *bytes);
/* A register whose recipe is an A64_ADDRESS or an A64_ADRP. */
Reg a64_address_constant(Selector *selector, unsigned opcode, MachineAddress address);

/* addresses.c */
/* One more than the slot of an ALLOCA or a byval parameter; 0 for any other value. */
uint32_t a64_slot_of(Selector *selector, Value v);
/* For an access of that size. */
A64Memory a64_address(Selector *selector, Value pointer, unsigned size);
A64Memory a64_indexed_address(Selector *selector, Reg base, Value index, unsigned scale);
void a64_select_pointer_sum(Selector *selector, Value v);
void a64_select_thread_address(Selector *selector, Value v);

static inline A64Memory a64_slot_address(uint32_t slot, int32_t offset)
{
    return (A64Memory){.address = {.kind = ADDRESS_SLOT, .item = slot, .displacement = offset}};
}

static inline A64Memory a64_register_address(Reg base, int32_t offset)
{
    return (A64Memory){.address = {.kind = ADDRESS_PLAIN, .displacement = offset}, .base = base};
}

/* memory.c and atomics.c. Narrow integers are loaded with zeros above. */
MachineInst *a64_emit_load(Selector *selector, unsigned size, Reg result, A64Memory memory);
MachineInst *a64_emit_store(Selector *selector, unsigned size, Reg value, A64Memory memory);
void a64_select_memory(Selector *selector, Value v);
bool a64_supports_update(uint64_t features, unsigned operation);
void a64_select_atomic(Selector *selector, Value v);

/* integers.c and bit_fields.c */
void a64_select_integer(Selector *selector, Value v);
/* addend + product, or addend - product. */
void a64_emit_product(Selector *selector, Reg result, Value product, Reg addend, bool subtracts);
/* Shifts, extensions and truncations. */
void a64_select_bit_field(Selector *selector, Value v);
/* For an AND and an OR. Each returns false, having emitted nothing, unless it moves a field. */
bool a64_select_field_extraction(Selector *selector, Value v);
bool a64_select_field_insertion(Selector *selector, Value v);
/* For a shift of that size, which takes it modulo the width. */
Reg a64_amount_register(Selector *selector, Value amount, unsigned size);
/* An integer of under 32 bits, in a register that holds it extended to 32. */
Reg a64_extended_register(Selector *selector, Value v, bool is_signed);

/* choices.c, conditions.c and flags.c */
/* Returns false, having emitted nothing, unless it is a branch, a select or made of comparisons. */
bool a64_select_conditional(Selector *selector, Value v);
void a64_emit_set(Selector *selector, Reg result, unsigned condition);
/* Whether a user of this i1 would compare for itself. */
bool a64_is_test(const Selector *selector, Value v);
/* Sets the flags, and returns the condition under which the i1 is true. */
unsigned a64_emit_test(Selector *selector, Value v);
/* Whether the i1 can join a test that has set the flags, by || or by &&; and that, which returns the new condition. */
bool a64_may_join_test(const Selector *selector, Value v, bool is_or);
unsigned a64_join_test(Selector *selector, Value v, unsigned earlier, bool is_or);
/* For an i1: a branch that is taken if it is true. */
MachineInst *a64_emit_branch(Selector *selector, Value condition);
bool a64_chains_comparisons(const Func *fn, const Junction *junction);
void a64_reuse_flags(MachineFunction *function);

/* floats.c, vectors.c and shuffles.c */
void a64_select_float(Selector *selector, Value v);
/* Returns false, having emitted nothing, unless it is or may become a fused multiply-add. */
bool a64_select_fused(Selector *selector, Value v);
void a64_select_vector(Selector *selector, Value v);
/* For a SELECT by a mask, or an A64_V_BSL: overwrites whichever operand is no longer needed. */
void a64_select_blend(Selector *selector, Value v);
/* One of the six rows that have a form for one lane. `addend` is 0 unless it accumulates. */
void a64_emit_vector_product(Selector *selector, unsigned row, Value v, Value addend, Value left, Value right);
void a64_select_shuffle(Selector *selector, Value v);

/* lanes.c */
typedef struct A64Lane {
    Value source;
    unsigned number;
} A64Lane;

/* Whether all lanes of a vector, which have that size, are one that is in a vector register already. */
bool a64_is_spread_lane(const Selector *selector, Value v, unsigned size, A64Lane *lane);
/* Splats, insertions, extractions and reductions. */
void a64_select_lane(Selector *selector, Value v);
/* For a STORE or an extension. Returns false, having emitted nothing, unless it takes a lane. */
bool a64_select_lane_user(Selector *selector, Value v);

/* convention.c and calls.c */
A64Arguments a64_place_arguments(const Selector *selector, const Signature *signature);
bool a64_place_results(const Type *parts, uint32_t count, Reg *registers);
/* The second word of what any call but one by SVE's convention destroys. */
#define A64_SCALABLE_STATE (A64_BIT(A64_SCALABLE_PARTS % 64) | (uint64_t)0xffff << P0 % 64)
const RegSet *a64_call_clobbers(const Selector *selector, unsigned convention);
void a64_prepare_arguments(Selector *selector);
void a64_receive_arguments(Selector *selector);
void a64_select_call(Selector *selector, Value v);
void a64_select_return(Selector *selector, Value v);

/* stack.c and assembly.c */
enum { A64_SAVED_INTEGERS_SIZE = 8 * A64_ARGUMENT_COUNT, A64_SAVED_VECTORS_SIZE = 16 * A64_ARGUMENT_COUNT };
void a64_select_stack(Selector *selector, Value v);
void a64_finish_dynamic_allocas(MachineFunction *function);
void a64_select_assembly(Selector *selector);
