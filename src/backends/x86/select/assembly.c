/* backends/x86/select/assembly.c: the constraints of inline assembly. */
#include "machine/select/assembly.h"

#include "backends/x86/assembly.h"
#include "backends/x86/encode.h"
#include "backends/x86/select/selector.h"

/* Of the form prefix, digit from 0 to 7, suffix. */
static Reg one_of_eight(const char *name, const char *prefix, const char *suffix, Reg first)
{
    size_t length = strlen(prefix);
    bool matches = !strncmp(name, prefix, length) && name[length] >= '0' && name[length] <= '7' &&
                   !strcmp(name + length + 1, suffix);
    return matches ? first + (Reg)(name[length] - '0') : 0;
}

static bool is_high_byte(const char *name)
{
    return *name && strchr("acdb", *name) && !strcmp(name + 1, "h");
}

static Reg named_register(const char *name)
{
    static const char *const no_registers[] = {"dirflag", "fpsr", "flags", "memory", "cc"};
    static const char high_bytes[] = "acdb";
    for (size_t i = 0; i < COUNT_OF(no_registers); i++) {
        if (!strcmp(name, no_registers[i]))
            return 0;
    }
    for (Reg reg = RAX; reg <= K7; reg++) {
        for (unsigned size = reg < XMM0 ? 1 : 16; size <= (reg < XMM0 ? 8U : 64U); size *= 2) {
            if (!strcmp(name, x86_register_name(reg, size)))
                return reg;
        }
    }
    if (is_high_byte(name))
        return RAX + (Reg)(strchr(high_bytes, *name) - high_bytes);
    return !strcmp(name, "st")
               ? X86_FIRST_X87
               : one_of_eight(name, "st(", ")", X86_FIRST_X87) | one_of_eight(name, "mm", "", X86_FIRST_MMX);
}

static Reg fixed_register(const Constraint *constraint)
{
    static const char letters[] = "abcdSDAtu";
    static const uint8_t registers[] = {RAX, RBX, RCX, RDX, RSI, RDI, RAX, X86_FIRST_X87, X86_FIRST_X87 + 1};
    if (constraint->name)
        return named_register(constraint->name);
    if (constraint_has_word(constraint, "Yz") || constraint_has_word(constraint, "Y0"))
        return XMM0;
    const char *letter = strpbrk(constraint->letters, letters);
    return letter ? registers[strchr(letters, *letter) - letters] : 0;
}

static unsigned flag_condition(const char *name)
{
    unsigned inverts = *name == 'n';
    name += inverts;
    name = !strcmp(name, "z") ? "e" : !strcmp(name, "c") ? "b" : name;
    for (unsigned condition = 0; condition <= X86_IF_GREATER; condition++) {
        if (!strcmp(name, x86_condition_name(condition)))
            return condition ^ inverts;
    }
    return ASSEMBLY_REFUSED;
}

static bool is_text_constant(const Selector *selector, const Constraint *constraint)
{
    static const struct {
        char letter;
        int64_t least, greatest;
    } ranges[] = {{'I', 0, 31},
                  {'J', 0, 63},
                  {'K', INT8_MIN, INT8_MAX},
                  {'L', UINT8_MAX, UINT8_MAX},
                  {'L', UINT16_MAX, UINT16_MAX},
                  {'L', UINT32_MAX, UINT32_MAX},
                  {'M', 0, 3},
                  {'N', 0, 255},
                  {'O', 0, 127},
                  {'e', INT32_MIN, INT32_MAX},
                  {'Z', 0, UINT32_MAX}};
    const char *letters = constraint->letters;
    bool has_other_place = strpbrk(letters, "rqQRlgm") || fixed_register(constraint);
    AssemblyConstant constant;
    if (!assembly_constant(selector->fn, constraint->argument, &constant))
        return false;
    if (!x86_is_integer(constraint->type))
        return strpbrk(letters, "EF") && !has_other_place;
    if (constant.symbol)
        return !has_other_place && (strpbrk(letters, "isX") || constraint_has_word(constraint, "Ws"));
    int64_t as_unsigned = (int64_t)((uint64_t)constant.number & low_mask(8 * x86_type_size(constraint->type)));
    for (size_t i = 0; i < COUNT_OF(ranges); i++) {
        int64_t tested = ranges[i].least < 0 ? constant.number : as_unsigned;
        if (strchr(letters, ranges[i].letter) && tested >= ranges[i].least && tested <= ranges[i].greatest)
            return true;
    }
    return strpbrk(letters, "ingX") && (!has_other_place || fits_signed(constant.number, 32));
}

/* Registers. */

typedef enum Bank { NO_BANK, INTEGER_BANK, VECTOR_BANK, MASK_BANK, X87_BANK, MMX_BANK } Bank;

static Bank bank_of(Reg reg)
{
    return reg < XMM0            ? INTEGER_BANK
           : reg < K0            ? VECTOR_BANK
           : reg <= K7           ? MASK_BANK
           : reg < X86_FIRST_MMX ? X87_BANK
                                 : MMX_BANK;
}

static bool allows_bank(const Constraint *constraint, Bank bank)
{
    static const struct {
        const char *letters, *words[3];
    } codes[] = {[INTEGER_BANK] = {"rqQRlgX", {"jr", "jR"}},
                 [VECTOR_BANK] = {"xvX", {"Yi", "Yt", "Y2"}},
                 [MASK_BANK] = {"k", {"Yk"}},
                 [X87_BANK] = {"f", {NULL}},
                 [MMX_BANK] = {"y", {"Ym"}}};
    for (size_t i = 0; i < COUNT_OF(codes[bank].words) && codes[bank].words[i]; i++) {
        if (constraint_has_word(constraint, codes[bank].words[i]))
            return true;
    }
    return strpbrk(constraint->letters, codes[bank].letters);
}

static bool fits_bank(const Selector *selector, const Constraint *constraint, Bank bank)
{
    Type type = constraint->type;
    unsigned size = x86_type_size(type);
    bool is_word = size <= 8 && !constraint->is_pair;
    switch (bank) {
    case INTEGER_BANK: return size <= 8;
    case VECTOR_BANK: return type != TYPE_F80;
    case MASK_BANK: return is_word && x86_is_integer(type) && x86_has(selector, X86_FEATURE_AVX512);
    case X87_BANK: return type == TYPE_F32 || type == TYPE_F64 || type == TYPE_F80;
    case MMX_BANK:
        /* Its outputs are moved by the statement's own text. */
        return is_word &&
               !(constraint->kind == CONSTRAINT_OUTPUT && assembly_of(selector->fn, selector->root)->label_count);
    default: return false;
    }
}

static Bank choose_bank(const Selector *selector, const Constraint *constraint, Reg fixed)
{
    if (fixed)
        return fits_bank(selector, constraint, bank_of(fixed)) ? bank_of(fixed) : NO_BANK;
    if (!x86_is_integer(constraint->type) && allows_bank(constraint, VECTOR_BANK) && constraint->type != TYPE_F80)
        return VECTOR_BANK;
    for (Bank bank = INTEGER_BANK; bank <= MMX_BANK; bank++) {
        if (allows_bank(constraint, bank) && fits_bank(selector, constraint, bank))
            return bank;
    }
    return NO_BANK;
}

static void add_range(RegSet *set, Reg first, unsigned count)
{
    for (Reg reg = first; reg < first + count; reg++)
        bitset_add(set->words, reg);
}

/* "Q" wants a register that has a high byte, and "R" one that needs no prefix. */
static AssemblyRegisters integer_registers_for(const Constraint *constraint, Reg fixed)
{
    AssemblyRegisters registers = {X86_CLASS_INTEGER, .fixed = fixed};
    if (fixed && constraint->is_pair && strchr(constraint->letters, 'A') && fixed == RAX)
        registers.high = RDX;
    else if ((fixed && constraint->is_pair) || (constraint->name && is_high_byte(constraint->name)))
        registers.reg_class = ASSEMBLY_REFUSED;
    if (fixed || strpbrk(constraint->letters, "rqlgX") || !strpbrk(constraint->letters, "QR"))
        return registers;
    add_range(&registers.few, RAX, constraint->is_pair ? 3 : 4);
    if (strchr(constraint->letters, 'R'))
        add_range(&registers.few, RSI, constraint->is_pair ? 1 : 2);
    return registers;
}

/* Only 512-bit values are ever allocated a register from 16 on, which "x" forbids. */
static AssemblyRegisters vector_registers_for(const Selector *selector, const Constraint *constraint, Reg fixed)
{
    AssemblyRegisters registers = {x86_class_of(constraint->type), .fixed = fixed, .is_whole = true};
    if (registers.reg_class == X86_CLASS_INTEGER)
        registers.reg_class = constraint->is_pair ? X86_CLASS_XMM : X86_CLASS_FLOAT;
    if (fixed >= XMM16 && !x86_has(selector, X86_FEATURE_AVX512))
        registers.reg_class = ASSEMBLY_REFUSED;
    if (!fixed && registers.reg_class == X86_CLASS_ZMM && !strpbrk(constraint->letters, "vX"))
        add_range(&registers.few, XMM0, 16);
    return registers;
}

static AssemblyRegisters registers_for(const Selector *selector, const Constraint *constraint)
{
    Reg fixed = fixed_register(constraint);
    AssemblyRegisters registers = {ASSEMBLY_REFUSED, .fixed = fixed};
    switch (constraint->name && !fixed ? NO_BANK : choose_bank(selector, constraint, fixed)) {
    case INTEGER_BANK: return integer_registers_for(constraint, fixed);
    case VECTOR_BANK: return vector_registers_for(selector, constraint, fixed);
    case MASK_BANK: registers.reg_class = X86_CLASS_MASK; break;
    case X87_BANK: registers.reg_class = ASSEMBLY_STACK_CLASS; break;
    case MMX_BANK:
        registers.reg_class = X86_CLASS_FLOAT;
        add_range(&registers.few, X86_FIRST_MMX, 8);
        break;
    case NO_BANK: break;
    }
    return registers;
}

/* Code. */

static void emit_move(Selector *selector, Type type, Reg to, Reg from)
{
    unsigned to_class = machine_register(selector->function, to)->reg_class, size = x86_type_size(type);
    if (from == RSP)
        EMIT(selector, X86_MOV, 8, to, {RSP});
    else if (to_class == X86_CLASS_MASK)
        EMIT(selector, X86_KMOVQ_IN, 0, to, {from});
    else if (machine_register(selector->function, from)->reg_class == X86_CLASS_MASK)
        EMIT(selector, X86_KMOVQ_OUT, 0, to, {from});
    else if (to_class == X86_CLASS_INTEGER)
        EMIT(selector, size == 8 ? X86_MOVQ_OUT : X86_MOVD_OUT, 16, to, {from});
    else
        EMIT(selector, size == 8 ? X86_MOVQ : X86_MOVD, 16, to, {from});
}

static void emit_set(Selector *selector, Reg result, unsigned condition)
{
    EMIT(selector, X86_MOVZX8, 4, result, {COMPUTE_INTEGER(selector, X86_SET, 0, .condition = condition)});
}

static X86Memory as_x86_memory(const AssemblyMemory *memory)
{
    return (X86Memory){memory->address, memory->base, .index = memory->index};
}

static void emit_load(Selector *selector, Type type, Reg result, const AssemblyMemory *memory)
{
    X86Memory source = as_x86_memory(memory);
    x86_emit_load(selector, type, result, &source);
}

static void emit_store(Selector *selector, Type type, Reg value, const AssemblyMemory *memory)
{
    X86Memory destination = as_x86_memory(memory);
    x86_emit_store(selector, type, value, &destination);
}

static Reg emit_address(Selector *selector, const AssemblyMemory *slot)
{
    X86Memory memory = as_x86_memory(slot);
    return COMPUTE_INTEGER(selector, X86_LEA, 8, .memory = &memory);
}

/* Without an index, neighbours still share their base. */
static AssemblyMemory address(Selector *selector, Value pointer, bool may_have_index)
{
    if (may_have_index || !select_address_parts(selector, pointer).index) {
        X86Memory memory = x86_address_with_room(selector, pointer);
        return (AssemblyMemory){memory.address, memory.base, memory.index};
    }
    const Inst *step = &selector->insts[pointer];
    unsigned space = type_address_space(step->type);
    int64_t count;
    bool has_offset = step->op == OP_PTRADD && x86_immediate(selector, step->args[1], &count) &&
                      fits_signed(step->stride, 16) && fits_signed(count * step->stride, 24);
    X86Memory memory = x86_register_address(select_register(selector, has_offset ? step->args[0] : pointer),
                                            has_offset ? (int32_t)(count * step->stride) : 0);
    memory.address.modifier = space == X86_ADDRESS_SPACE_FS ? X86_FS : space == X86_ADDRESS_SPACE_GS ? X86_GS : 0;
    return (AssemblyMemory){memory.address, .base = memory.base};
}

/* The x87 stack. By gcc's rules a statement pops the inputs whose registers it writes or clobbers, and then pushes its
 * outputs. The other inputs stay below those. */

typedef struct StackUse {
    unsigned inputs, outputs, popped; /* A bit for each distance from the top. */
    unsigned free_count;              /* Of inputs that may be anywhere. */
} StackUse;

static Reg stack_register_of(const Assembly *assembly, const Constraint *constraint)
{
    return fixed_register(constraint->tied_to >= 0 ? assembly->operands[constraint->tied_to].constraint : constraint);
}

static StackUse find_stack_use(const Selector *selector, const Assembly *assembly, const RegSet *clobbered)
{
    StackUse use = {0};
    for (const AssemblyOperand *operand = assembly->operands; operand != assembly->operands + assembly->count;
         operand++) {
        if (operand->place != ASSEMBLY_ON_STACK)
            continue;
        Reg reg = stack_register_of(assembly, operand->constraint);
        bool is_input = operand->constraint->kind == CONSTRAINT_INPUT;
        if (!reg && !is_input)
            assembly_refuse(selector->fn, selector->root, operand->constraint);
        if (reg)
            *(is_input ? &use.inputs : &use.outputs) |= 1U << (reg - X86_FIRST_X87);
        use.free_count += !reg;
    }
    for (unsigned i = 0; i < 8; i++)
        use.popped |=
            use.inputs & (use.outputs | (unsigned)bitset_has(clobbered->words, X86_FIRST_X87 + i) << i) & 1U << i;
    if (use.inputs & (use.inputs + 1) || use.outputs & (use.outputs + 1) || use.popped & (use.popped + 1))
        func_fail(selector->fn, selector->root,
                  "the x87 inputs, the popped inputs and the outputs of inline assembly must each start at the top");
    if (count_ones(use.inputs) + use.free_count > 8)
        func_fail(selector->fn, selector->root, "inline assembly may have at most 8 inputs on the x87 stack");
    return use;
}

static void fill_stack(Selector *selector, Assembly *assembly, const RegSet *clobbered)
{
    unsigned count = count_ones(find_stack_use(selector, assembly, clobbered).inputs);
    Value inputs[8] = {0};
    for (AssemblyOperand *operand = assembly->operands; operand != assembly->operands + assembly->count; operand++) {
        if (operand->place != ASSEMBLY_ON_STACK)
            continue;
        Reg reg = stack_register_of(assembly, operand->constraint);
        operand->operand = (uint8_t)(reg ? reg - X86_FIRST_X87 : count++);
        if (operand->constraint->kind == CONSTRAINT_INPUT)
            inputs[operand->operand] = operand->constraint->argument;
    }
    while (count--)
        x86_push_x87(selector, inputs[count]);
}

static void empty_stack(Selector *selector, const Assembly *assembly, const RegSet *clobbered)
{
    StackUse use = find_stack_use(selector, assembly, clobbered);
    for (unsigned distance = 0; distance < count_ones(use.outputs); distance++) {
        const AssemblyOperand *output = assembly->operands;
        while (output->place != ASSEMBLY_ON_STACK || output->operand != distance)
            output++;
        x86_pop_x87_as(selector, output->constraint->type,
                       select_register(selector, selector->root) + output->constraint->result);
    }
    for (unsigned left = count_ones(use.inputs & ~use.popped) + use.free_count; left; left--)
        EMIT(selector, X86_FPOP, 0, 0);
}

static bool may_use_stack(const InlineAssembly *source, const RegSet *named)
{
    return bitset_has(named->words, RBP) || strstr(source->text, "push") || strstr(source->text, "call") ||
           strstr(source->text, "sp");
}

void x86_select_assembly(Selector *selector)
{
    X86Selection *selection = x86_selection_of(selector);
    if (!selection->facts.has_assembly)
        selection->has_dynamic_stack = select_finds_dynamic_stack(selector);
    selection->facts.has_assembly = selection->needs_first_vectors = true;
    uint64_t frame_registers = X86_BIT(RBP) | (selection->has_dynamic_stack ? X86_BIT(RBX) : 0);
    const AssemblyHooks hooks = {.opcode = X86_INLINE_ASSEMBLY,
                                 .integer_class = X86_CLASS_INTEGER,
                                 .stack_pointer = RSP,
                                 .borrowed = frame_registers,
                                 .first_foreign = X86_FIRST_X87,
                                 .integer_registers = (X86_BIT(XMM0) - X86_BIT(RAX)) & ~X86_BIT(RSP) & ~frame_registers,
                                 .local_bases = selection->has_dynamic_stack ? frame_registers : 0,
                                 .far_bases = X86_BIT(RBP),
                                 .memory_letters = "moV<>gX",
                                 .address_letter = 'p',
                                 .call_clobbers = x86_call_clobbers(selector, CONVENTION_C),
                                 .fixed_register = fixed_register,
                                 .registers_for = registers_for,
                                 .flag_condition = flag_condition,
                                 .is_text_constant = is_text_constant,
                                 .size_of = x86_type_size,
                                 .address = address,
                                 .emit_address = emit_address,
                                 .emit_set = emit_set,
                                 .emit_move = emit_move,
                                 .emit_load = emit_load,
                                 .emit_store = emit_store,
                                 .fill_stack = fill_stack,
                                 .empty_stack = empty_stack};
    RegSet named = select_assembly(selector, &hooks);
    const InlineAssembly *source = assembly_of(selector->fn, selector->root);
    selector->function->has_calls |= source->aligns_stack || bitset_has(named.words, RSP);
    selection->facts.forbids_red_zone |= may_use_stack(source, &named);
    /* A function gets the registers from 16 on only if it has a vector. */
    if (named.words[0] & (X86_BIT(K0) - X86_BIT(XMM16)))
        x86_temporary(selector, X86_CLASS_XMM);
}
