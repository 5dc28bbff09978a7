/* machine/inline_assembly.h: LLVM's syntax for the constraints and the text of inline assembly, for any target. */
#pragma once
#include "machine/emit.h"

typedef enum ConstraintKind {
    CONSTRAINT_INPUT,
    CONSTRAINT_OUTPUT,
    CONSTRAINT_LABEL,
    CONSTRAINT_CLOBBER
} ConstraintKind;

typedef struct Constraint {
    uint8_t kind;
    bool is_early, is_indirect;
    bool is_pair;        /* An integer in two parts. The upper one is `high`, or the next result. */
    int32_t tied_to;     /* The output that an input shares its place with, or -1. */
    const char *text;    /* As it was written. */
    const char *letters; /* The codes of one letter. */
    const char *words;   /* The longer ones: see constraint_has_word. */
    const char *name;    /* What stood in braces, in lower case; or null. */
    Value argument;      /* Of an input or an indirect output. */
    Value high;
    Type type;       /* Of the result or the argument, or of one part; for an indirect one, of what it points to. */
    uint32_t result; /* Which of the call's results a direct output is. For a label, its exit. */
} Constraint;

typedef VECTOR(Constraint) Constraints;

typedef enum AssemblyPlace {
    ASSEMBLY_IN_REGISTER,
    ASSEMBLY_IN_MEMORY,
    ASSEMBLY_IN_TEXT,
    ASSEMBLY_IN_FLAGS,
    ASSEMBLY_ON_STACK, /* Of registers, as the x87's. */
    ASSEMBLY_AT_LABEL,
} AssemblyPlace;

typedef struct AssemblyOperand {
    const Constraint *constraint;
    uint8_t place;
    uint8_t size;
    /* The instruction's operand that is the register, or a pair's lower one. In flags, the target's condition. On the
     * stack, the distance from its top. */
    uint8_t operand;
    /* A register that the allocator cannot hand out. The text names it, and the operand carries the value there. */
    uint8_t borrowed;
    MachineAddress address; /* In memory. */
} AssemblyOperand;

/* MachineInst.data of a statement. */
typedef struct Assembly {
    Value call;
    uint32_t count;
    AssemblyOperand operands[];
} Assembly;

static inline const InlineAssembly *assembly_of(const Func *fn, Value call)
{
    return fn->insts[func_operand(fn, call, 0)].assembly;
}

static inline const InlineAssembly *assembly_source(const MachineFunction *function, const MachineInst *statement)
{
    return assembly_of(function->fn, ((const Assembly *)statement->data)->call);
}

/* The register that the text names. */
static inline Reg assembly_register(const MachineInst *statement, const AssemblyOperand *operand)
{
    return operand->borrowed ? operand->borrowed : statement->operands[operand->operand].reg;
}

/* Constraints. */

/* In order, so that constraint n is the text's operand n. Fails if they do not fit the call. Each allows what any of
 * its alternatives does. */
Constraints assembly_constraints(const Func *fn, Value call, Arena *arena);
/* The same for one alternative, which holds for all operands together. */
Constraints assembly_alternative(const Func *fn, Value call, uint32_t alternative, Arena *arena);
uint32_t assembly_alternative_count(const Func *fn, Value call);
/* For a code such as "Yz" or "Upl". */
bool constraint_has_word(const Constraint *constraint, const char *word);
_Noreturn void assembly_refuse(const Func *fn, Value call, const Constraint *constraint);

/* Text. */

/* What an assembler can work out. */
typedef struct AssemblyConstant {
    const Global *symbol; /* Null for a number. */
    int64_t number;
} AssemblyConstant;

bool assembly_constant(const Func *fn, Value v, AssemblyConstant *constant);
/* An integer or an address, without the target's prefix. */
void assembly_print_constant(Emitter *emitter, Buffer *out, Value v, bool negates);
const char *assembly_label_name(Emitter *emitter, const AssemblyOperand *label);

/* Appends operand `index`, changed as the letter `modifier` says if that is not 0. Returns false if it cannot. */
typedef bool OperandPrinter(void *context, Buffer *out, uint32_t index, char modifier);

/* Appends the text with its operands filled in. Takes the first of any $(..$|..$) choices, or
 * the second for Intel syntax. */
void assembly_expand(const Func *fn, Value call, Buffer *out, OperandPrinter *print, void *context);
/* The same as whole lines, between markers that make the assembler's messages name the statement. */
void assembly_print_lines(Emitter *emitter, const MachineInst *statement, OperandPrinter *print, void *context);
