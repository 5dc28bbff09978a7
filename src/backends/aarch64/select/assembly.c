/* backends/aarch64/select/assembly.c: the constraints of inline assembly. */
#include "machine/select/assembly.h"

#include "backends/aarch64/encode.h"
#include "backends/aarch64/features.h"
#include "backends/aarch64/sve/selection.h"

#include <stdlib.h>

static Reg fixed_register(const Constraint *constraint)
{
    const char *name = constraint->name;
    if (!name || !*name)
        return 0;
    if (!strcmp(name, "fp") || !strcmp(name, "lr") || !strcmp(name, "sp") || !strcmp(name, "wsp"))
        return *name == 'f' ? X29 : *name == 'l' ? X30 : A64_SP;
    const char *digits = name + (strncmp(name, "pn", 2) ? 1 : 2);
    char *end;
    unsigned long number = strtoul(digits, &end, 10);
    if (end == digits || *end || number > 31)
        return 0;
    if (*name == 'p')
        return number < 16 ? P0 + (Reg)number : 0;
    return strchr("wxr", *name) && number < 31 ? X0 + (Reg)number : strchr("bhsdqvz", *name) ? V0 + (Reg)number : 0;
}

static AssemblyRegisters among(unsigned reg_class, Reg first, unsigned count, unsigned step)
{
    AssemblyRegisters registers = {reg_class, .is_whole = reg_class != A64_CLASS_INTEGER};
    for (Reg reg = first; reg < first + count; reg += step)
        bitset_add(registers.few.words, reg);
    return registers;
}

/* Pairs start at an even register, as `casp` needs. */
static AssemblyRegisters integer_registers_for(const Selector *selector, const Constraint *constraint, Reg fixed)
{
    unsigned step = 1 + constraint->is_pair;
    if (fixed) {
        bool is_valid = !constraint->is_pair || fixed < X30;
        return (AssemblyRegisters){is_valid ? A64_CLASS_INTEGER : ASSEMBLY_REFUSED, fixed,
                                   .high = constraint->is_pair ? fixed + 1 : 0};
    }
    AssemblyRegisters registers = among(A64_CLASS_INTEGER, X0, constraint->is_pair ? 16 : 0, step);
    if (!strpbrk(constraint->letters, "rgpX"))
        registers = among(A64_CLASS_INTEGER, constraint_has_word(constraint, "Uci") ? X8 : X8 + 4, 4, step);
    uint64_t reserved = selector->features >> A64_RESERVED_FEATURES, allowed = registers.few.words[0];
    registers.few.words[0] &= ~reserved & ~(constraint->is_pair ? reserved >> 1 : 0);
    if (allowed && !registers.few.words[0])
        registers.reg_class = ASSEMBLY_REFUSED;
    return registers;
}

static AssemblyRegisters vector_registers_for(const Constraint *constraint, Reg fixed)
{
    unsigned reg_class = a64_class_of(constraint->type);
    if (reg_class == A64_CLASS_INTEGER)
        reg_class = constraint->is_pair ? A64_CLASS_VECTOR : A64_CLASS_FLOAT;
    unsigned count = fixed || strpbrk(constraint->letters, "wX") ? 0 : strchr(constraint->letters, 'x') ? 16 : 8;
    AssemblyRegisters registers = among(reg_class, V0, count, 1);
    registers.fixed = fixed;
    return registers;
}

/* Predicates are allocated among p0 to p7. */
static AssemblyRegisters predicate_registers_for(const Constraint *constraint, Reg fixed)
{
    if (fixed >= P0 || (!fixed && (constraint_has_word(constraint, "Upa") || constraint_has_word(constraint, "Upl") ||
                                   strchr(constraint->letters, 'X'))))
        return (AssemblyRegisters){A64_CLASS_GOVERNING, .fixed = fixed};
    return among(!fixed && constraint_has_word(constraint, "Uph") ? A64_CLASS_GOVERNING : ASSEMBLY_REFUSED, P0 + 8, 8,
                 1);
}

static AssemblyRegisters registers_for(const Selector *selector, const Constraint *constraint)
{
    Reg fixed = fixed_register(constraint);
    Type type = constraint->type;
    if (constraint->name && !fixed)
        return (AssemblyRegisters){.reg_class = ASSEMBLY_REFUSED};
    if (a64_class_of(type) == A64_CLASS_GOVERNING)
        return predicate_registers_for(constraint, fixed);
    bool allows_integer = fixed ? fixed < V0 || fixed == A64_SP
                                : strpbrk(constraint->letters, "rgpX") || constraint_has_word(constraint, "Uci") ||
                                      constraint_has_word(constraint, "Ucj");
    bool allows_vector = fixed ? fixed >= V0 && fixed < A64_SP : strpbrk(constraint->letters, "wxyX") != NULL;
    allows_integer &= !type_is_scalable(type) && a64_type_size(type) <= 8;
    if (allows_vector && !(allows_integer && a64_is_integer(type)))
        return vector_registers_for(constraint, fixed);
    return allows_integer ? integer_registers_for(selector, constraint, fixed)
                          : (AssemblyRegisters){.reg_class = ASSEMBLY_REFUSED};
}

static unsigned flag_condition(const char *name)
{
    name = !strcmp(name, "cs") ? "hs" : !strcmp(name, "cc") ? "lo" : name;
    for (unsigned condition = 0; condition <= A64_LE; condition++) {
        if (!strcmp(name, a64_condition_name(condition)))
            return condition;
    }
    return ASSEMBLY_REFUSED;
}

static bool is_text_constant(const Selector *selector, const Constraint *constraint)
{
    const char *letters = constraint->letters;
    AssemblyConstant constant;
    if (!assembly_constant(selector->fn, constraint->argument, &constant))
        return false;
    if (constant.symbol)
        return !strchr(letters, 'r') && strpbrk(letters, "isSX");
    uint64_t bits = (uint64_t)constant.number;
    if (!a64_is_integer(constraint->type))
        return strchr(letters, 'Y') && !bits;
    return strpbrk(letters, "inX") || (strpbrk(letters, "zZ") && !bits) ||
           (strchr(letters, 'I') && a64_fits_add(bits & low_mask(8 * a64_type_size(constraint->type)))) ||
           (strchr(letters, 'J') && a64_fits_add(-bits)) ||
           (strchr(letters, 'K') && fits_signed(constant.number, 33) && a64_is_pattern(bits, 4)) ||
           (strchr(letters, 'L') && a64_is_pattern(bits, 8)) ||
           (strchr(letters, 'M') && fits_signed(constant.number, 33) && a64_constant_cost((uint32_t)bits) == 1) ||
           (strchr(letters, 'N') && a64_constant_cost(bits) == 1);
}

static void emit_move(Selector *selector, Type type, Reg to, Reg from)
{
    unsigned to_class = machine_register(selector->function, to)->reg_class;
    if (from == A64_SP)
        EMIT(selector, A64_ADD_I, 8, to, {from});
    else if (to_class != A64_CLASS_GOVERNING)
        EMIT(selector, to_class == A64_CLASS_INTEGER ? A64_FMOV_OUT : A64_FMOV_IN, a64_working_size(type), to, {from});
    else if (container_size(type) > 1)
        EMIT(selector, A64_P_AND, 1, to, {a64_all_lanes(selector, container_size(type)), from, from});
    else
        select_copy(selector, to, from);
}

static void emit_load(Selector *selector, Type type, Reg result, const AssemblyMemory *memory)
{
    a64_emit_load(selector, a64_type_size(type), result,
                  a64_register_address(memory->base, memory->address.displacement));
}

static void emit_store(Selector *selector, Type type, Reg value, const AssemblyMemory *memory)
{
    a64_emit_store(selector, a64_type_size(type), value,
                   a64_register_address(memory->base, memory->address.displacement));
}

static Reg emit_address(Selector *selector, const AssemblyMemory *slot)
{
    return a64_address_constant(selector, A64_ADDRESS, slot->address);
}

/* Operands in memory are bare registers, as with LLVM: code that uses "m" for an exclusive access counts on that. */
void a64_select_assembly(Selector *selector)
{
    A64Selection *selection = a64_selection_of(selector);
    if (!selection->facts.has_assembly)
        selection->has_dynamic_stack = select_finds_dynamic_stack(selector);
    selection->facts.has_assembly = true;
    const AssemblyHooks hooks = {.opcode = A64_ASSEMBLY,
                                 .integer_class = A64_CLASS_INTEGER,
                                 .stack_pointer = A64_SP,
                                 .borrowed = A64_BIT(A64_SCRATCH) | A64_BIT(X29) | A64_BIT(X30) |
                                             (selection->has_dynamic_stack ? A64_BIT(A64_BASE_POINTER) : 0) |
                                             selector->features >> A64_RESERVED_FEATURES,
                                 .first_foreign = A64_REGISTER_COUNT,
                                 .memory_letters = "moQV<>gX",
                                 .memory_word = "Ump",
                                 .call_clobbers = a64_call_clobbers(selector, CONVENTION_C),
                                 .fixed_register = fixed_register,
                                 .registers_for = registers_for,
                                 .flag_condition = flag_condition,
                                 .is_text_constant = is_text_constant,
                                 .size_of = a64_type_size,
                                 .emit_address = emit_address,
                                 .emit_set = a64_emit_set,
                                 .emit_move = emit_move,
                                 .emit_load = emit_load,
                                 .emit_store = emit_store};
    select_assembly(selector, &hooks);
}
