/* backends/aarch64/function.h: the register classes, and what the steps after allocation share. */
#pragma once
#include "backends/aarch64/rows.h"
#include "machine/emit.h"

/* An fp128 is kept as a vector. The size of a scalable class is the greatest that it can have. */
typedef enum A64Class {
    A64_CLASS_INTEGER,
    A64_CLASS_FLOAT,
    A64_CLASS_VECTOR,
    A64_CLASS_SCALABLE,
    A64_CLASS_PREDICATE,
    A64_CLASS_GOVERNING, /* p0 to p7 */
    A64_CLASS_COUNT,
} A64Class;

extern const MachineTarget a64_machine;
extern const FrameHooks a64_frame;
extern const Emission a64_emission;

enum { A64_STACK_ALIGNMENT = 16, A64_PAGE_SIZE = 4096, A64_BASE_POINTER = X19 };

/* MachineFunction.target_data. */
typedef struct A64Function {
    uint32_t stack_alignment; /* Above A64_STACK_ALIGNMENT, the prologue aligns the stack pointer. */
    bool has_frame_pointer;
    bool moves_stack_pointer; /* After the prologue. The base pointer then holds the frame's bottom. */
    bool saves_whole_vectors, saves_scalable_registers, has_assembly;
    /* From planning the frame. */
    uint64_t saved;
    int32_t saved_size, reserved_size;
    int32_t slots_start;   /* A small frame has its slots above the saved registers, and within `saved_size`. */
    int32_t scalable_size; /* In vectors. */
} A64Function;

static inline A64Function *a64_function(const MachineFunction *function)
{
    return function->target_data;
}

/* Adds instructions on physical registers before one place: writer.c. */
typedef struct A64Writer {
    MachineFunction *function;
    MachineBlock *block;
    MachineInst *before;
} A64Writer;

/* The registers are in the row's order, and end at the first 0. */
MachineInst *a64_put(A64Writer *writer, unsigned opcode, unsigned size, Reg first, Reg second, Reg third);
/* A branch to the instruction that many further on. */
void a64_put_skip(A64Writer *writer, unsigned opcode, Reg tested, unsigned condition, int64_t count);
void a64_put_constant(A64Writer *writer, Reg result, uint64_t value);
unsigned a64_constant_cost(uint64_t value); /* In instructions. */
/* Either may be the stack pointer. It may use the scratch register, unless that is the base. */
void a64_put_addition(A64Writer *writer, Reg result, Reg base, int64_t offset);

static inline MachineAddress a64_address_from(Reg base, int32_t displacement)
{
    return (MachineAddress){
        .kind = ADDRESS_PLAIN, .modifier = a64_register_number(base) & 31, .displacement = displacement};
}

/* How far a row of atomics.table is from the relaxed one. */
enum { A64_ACQUIRES = 1, A64_RELEASES = 2 };

/* exclusives.c. The operands are the old value, temporaries, the address and the other values, as there are any; the
 * ordering is in `variant`, and an RmwOperation in `immediate`. An exchange leaves A64_EQ for success. */
void a64_put_exclusive_loop(A64Writer *writer, const MachineInst *inst);
/* The convention that a function really has, which its scalable arguments or results may change. */
unsigned a64_convention(const Module *module, const Signature *signature);

/* frame.c: a slot or an outgoing argument becomes a plain address. */
void a64_resolve_frame_address(const MachineFunction *function, MachineAddress *address);
/* finish.c and polish.c */
void a64_finish(MachineFunction *function);
void a64_polish(MachineFunction *function);
/* pairs.c. Before allocation, accesses that can become a pair are brought together; after it, they are joined, and take
 * in additions to their bases. */
void a64_gather_pairs(MachineFunction *function);
void a64_join_pairs(A64Writer *writer);
void a64_absorb_steps(MachineBlock *block);
/* assembly.c */
void a64_finish_assembly(MachineFunction *function);
/* In bytes, as far as its text shows: macros are not expanded. */
int64_t a64_assembly_size_bound(const MachineFunction *function, const MachineInst *statement);
/* Whether it may have a branch on a bit, which has the shortest reach. */
bool a64_assembly_tests_bits(const MachineFunction *function, const MachineInst *statement);
void a64_print_assembly(Emitter *emitter, const MachineInst *inst);
/* timings.c */
Execution a64_execution(const Target *target, const MachineInst *inst);
