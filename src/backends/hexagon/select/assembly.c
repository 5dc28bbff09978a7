/* backends/hexagon/select/assembly.c: the constraints of inline assembly. */
#include "machine/select/assembly.h"

#include "backends/hexagon/select/selector.h"

#include <stdlib.h>

static bool names_pair(const Constraint *constraint)
{
    return constraint->name && strchr(constraint->name, ':');
}

/* Of a pair, the even one. */
static Reg fixed_register(const Constraint *constraint)
{
    static const char banks[] = "rvpq";
    static const Reg firsts[] = {HEX_R0, HEX_V0, HEX_P0, HEX_Q0, HEX_M0};
    const char *name = constraint->name, *bank = name && *name ? strchr(banks, *name) : NULL;
    if (name && (!strcmp(name, "sp") || !strcmp(name, "fp") || !strcmp(name, "lr")))
        return *name == 's' ? HEX_SP : *name == 'f' ? HEX_FP : HEX_LR;
    if (!bank)
        return 0;
    const char *digits = names_pair(constraint) ? strchr(name, ':') + 1 : name + 1;
    char *end;
    unsigned long number = strtoul(digits, &end, 10);
    const Reg *first = &firsts[bank - banks];
    return end != digits && !*end && number < first[1] - first[0] ? *first + (Reg)number : 0;
}

static unsigned register_class(const Constraint *constraint, Reg fixed)
{
    HexClass own = hex_class_of(constraint->type);
    if (own != HEX_CLASS_R && own != HEX_CLASS_RR && own != HEX_CLASS_V)
        return ASSEMBLY_REFUSED;
    bool is_allowed = strpbrk(constraint->letters, own == HEX_CLASS_V ? "vX" : "rgpX");
    if (fixed && own == HEX_CLASS_V)
        is_allowed = fixed >= HEX_V0 && fixed < HEX_VECTOR_SCRATCH;
    else if (fixed && own == HEX_CLASS_RR)
        is_allowed = fixed < HEX_SCRATCH && hex_register_number(fixed) % 2 == 0;
    else if (fixed)
        is_allowed = (fixed < HEX_SCRATCH || fixed == HEX_SP) && !names_pair(constraint);
    return is_allowed ? own : ASSEMBLY_REFUSED;
}

static AssemblyRegisters registers_for(const Selector *selector, const Constraint *constraint)
{
    (void)selector;
    Reg fixed = fixed_register(constraint);
    return (AssemblyRegisters){.reg_class = register_class(constraint, fixed), .fixed = fixed};
}

static unsigned flag_condition(const char *name)
{
    (void)name;
    return ASSEMBLY_REFUSED;
}

static bool is_text_constant(const Selector *selector, const Constraint *constraint)
{
    const Inst *inst = &selector->insts[constraint->argument];
    if (inst->op == OP_GLOBAL)
        return !strchr(constraint->letters, 'r') && strpbrk(constraint->letters, "isX");
    return inst->op == OP_CONST && !type_is_vector(inst->type) && strpbrk(constraint->letters, "inX");
}

static unsigned size_of(Type type)
{
    return type_is_pointer(type) ? 4 : type_is_aggregate(type) ? 0 : (type_width(type) * type_lanes(type) + 7) / 8;
}

/* An operand keeps its class, so only the stack pointer is ever moved. */
static void emit_move(Selector *selector, Type type, Reg to, Reg from)
{
    (void)type;
    EMIT(selector, A2_TFR, to, 0, from);
}

static void emit_load(Selector *selector, Type type, Reg result, const AssemblyMemory *memory)
{
    hex_emit_load(selector, size_of(type), result, (HexMemory){.base = memory->base});
}

static void emit_store(Selector *selector, Type type, Reg value, const AssemblyMemory *memory)
{
    hex_emit_store(selector, size_of(type), value, (HexMemory){.base = memory->base});
}

static Reg emit_address(Selector *selector, const AssemblyMemory *memory)
{
    return hex_address_constant(selector, memory->address, 0);
}

/* What the shared code cannot place. */
static void refuse_rare_constraints(const Selector *selector)
{
    Constraints constraints = assembly_constraints(selector->fn, selector->root, selector->function->arena);
    if (selector->insts[selector->root].op == OP_INVOKE)
        func_fail(selector->fn, selector->root, "inline assembly that unwinds is not supported");
    for (const Constraint *next = constraints.items; next != constraints.items + constraints.count; next++) {
        bool is_clobber = next->kind == CONSTRAINT_CLOBBER;
        if (is_clobber && names_pair(next))
            func_fail(selector->fn, selector->root, "a clobber must name each register of '%s' by itself", next->name);
        if (!is_clobber && !next->is_indirect && type_is_vector(next->type) && strpbrk(next->letters, "mo"))
            assembly_refuse(selector->fn, selector->root, next);
    }
}

void hex_select_assembly(Selector *selector)
{
    static const AssemblyHooks hooks = {.opcode = HEX_ASSEMBLY,
                                        .integer_class = HEX_CLASS_R,
                                        .stack_pointer = HEX_SP,
                                        .first_foreign = FIRST_VIRTUAL_REG,
                                        .memory_letters = "mo",
                                        .fixed_register = fixed_register,
                                        .registers_for = registers_for,
                                        .flag_condition = flag_condition,
                                        .is_text_constant = is_text_constant,
                                        .size_of = size_of,
                                        .emit_move = emit_move,
                                        .emit_load = emit_load,
                                        .emit_store = emit_store,
                                        .emit_address = emit_address};
    refuse_rare_constraints(selector);
    RegSet named = select_assembly(selector, &hooks);
    HexSelection *selection = hex_selection_of(selector);
    selection->names_base_pointer |= bitset_has(named.words, HEX_BASE_POINTER);
    selection->facts.wants_frame |= bitset_has(named.words, HEX_LR);
    /* Which reserves it, and so keeps the operands out of it. */
    selection->uses_masks |= bitset_has(named.words, HEX_VECTOR_SCRATCH);
}
