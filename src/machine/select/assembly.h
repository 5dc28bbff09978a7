/* machine/select/assembly.h: selects inline assembly, for any target that describes its constraints. */
#pragma once
#include "machine/inline_assembly.h"
#include "machine/select/select.h"

/* In place of a class. */
enum { ASSEMBLY_STACK_CLASS = UINT8_MAX - 1, ASSEMBLY_REFUSED };

/* Those that a constraint allows for its operand. */
typedef struct AssemblyRegisters {
    unsigned reg_class;
    Reg fixed;     /* The only one; or 0. */
    Reg high;      /* With that, for the upper part of a pair. */
    RegSet few;    /* Unless it is empty, one of these. The upper part of a pair goes in the next register. */
    bool is_whole; /* A pair fills one register of the class. */
} AssemblyRegisters;

/* The address does not name the registers yet. */
typedef struct AssemblyMemory {
    MachineAddress address;
    Reg base, index;
} AssemblyMemory;

typedef struct AssemblyHooks {
    uint16_t opcode;
    uint8_t integer_class;
    Reg stack_pointer;
    /* Operands in these registers are AssemblyOperand.borrowed, as are those from `first_foreign` on, of which the
     * allocator knows nothing. */
    uint64_t borrowed;
    Reg first_foreign;
    uint64_t integer_registers;      /* That are sure to be allocated. Needed only with `address`. */
    uint64_t local_bases, far_bases; /* Through which the frame's slots, and the arguments above it, may be reached. */
    const char *memory_letters;
    const char *memory_word;     /* May be null. */
    char address_letter;         /* For a pointer that is written as memory; or 0. */
    const RegSet *call_clobbers; /* What unwinding destroys. */

    /* The one register that it names; or 0. */
    Reg (*fixed_register)(const Constraint *constraint);
    AssemblyRegisters (*registers_for)(const Selector *selector, const Constraint *constraint);
    /* May give ASSEMBLY_REFUSED. A condition's name is what follows "@cc". */
    unsigned (*flag_condition)(const char *name);
    /* Asked about direct inputs. */
    bool (*is_text_constant)(const Selector *selector, const Constraint *constraint);
    unsigned (*size_of)(Type type);

    /* If it is null, an operand in memory is always a bare register. */
    AssemblyMemory (*address)(Selector *selector, Value pointer, bool may_have_index);
    Reg (*emit_address)(Selector *selector, const AssemblyMemory *slot);
    void (*emit_set)(Selector *selector, Reg result, unsigned condition);
    /* Between banks, from the stack pointer, or to a scalable mask from what the statement has left. */
    void (*emit_move)(Selector *selector, Type type, Reg to, Reg from);
    /* The registers are of the type's own class. */
    void (*emit_load)(Selector *selector, Type type, Reg result, const AssemblyMemory *memory);
    void (*emit_store)(Selector *selector, Type type, Reg value, const AssemblyMemory *memory);
    /* For the operands of ASSEMBLY_STACK_CLASS. The first also sets their distances. */
    void (*fill_stack)(Selector *selector, Assembly *assembly, const RegSet *clobbered);
    void (*empty_stack)(Selector *selector, const Assembly *assembly, const RegSet *clobbered);
} AssemblyHooks;

/* Emits the root, a call or an invoke of inline assembly. Returns the registers that it names or clobbers. */
RegSet select_assembly(Selector *selector, const AssemblyHooks *hooks);
/* The root is an ASSEMBLY_JUMP. See machine/assembly_edges.h. */
void select_assembly_jump(Selector *selector, unsigned opcode);
/* Whether the function moves the stack pointer after its prologue. Searches all of it. */
bool select_finds_dynamic_stack(const Selector *selector);
