/* machine/select/assembly.c: brings the operands of inline assembly to their places, and its outputs back. */
#include "ir/cfg.h"
#include "machine/select/assembly_plan.h"

enum { LEAST_SLOT_SIZE = 16 };

typedef struct Statement {
    Selector *selector;
    const AssemblyHooks *hooks;
    AssemblyPlan plan;
    MachineInst *inst;
    Assembly *assembly;
    AssemblyMemory *memories; /* By operand: where one is, or where an indirect output goes. */
    bool has_stack_operands;
} Statement;

static Reg temporary(const Statement *statement, unsigned reg_class)
{
    return machine_new_register(statement->selector->function, reg_class);
}

static unsigned own_class(const Statement *statement, Type type)
{
    return statement->selector->hooks->class_of(type);
}

/* Memory. */

static AssemblyMemory in_register(Reg address)
{
    return (AssemblyMemory){.address.kind = ADDRESS_PLAIN, .base = address};
}

static AssemblyMemory memory_at(const Statement *statement, Value pointer)
{
    if (!statement->hooks->address)
        return in_register(select_register(statement->selector, pointer));
    return statement->hooks->address(statement->selector, pointer, !statement->plan.is_tight);
}

static AssemblyMemory new_slot(const Statement *statement, uint32_t size)
{
    uint32_t slot =
        machine_new_slot(statement->selector->function, SLOT_LOCAL, align_up(size, LEAST_SLOT_SIZE), LEAST_SLOT_SIZE);
    AssemblyMemory memory = {.address = {.kind = ADDRESS_SLOT, .item = slot}};
    return statement->hooks->address ? memory
                                     : in_register(statement->hooks->emit_address(statement->selector, &memory));
}

static AssemblyMemory upper_part(const Statement *statement, AssemblyMemory memory, Type part)
{
    memory.address.displacement += (int32_t)statement->hooks->size_of(part);
    return memory;
}

static Reg load(const Statement *statement, Type type, AssemblyMemory memory)
{
    Reg value = temporary(statement, own_class(statement, type));
    statement->hooks->emit_load(statement->selector, type, value, &memory);
    return value;
}

/* In its own class. */
static Reg input_value(const Statement *statement, const Constraint *input)
{
    return input->is_indirect ? load(statement, input->type, memory_at(statement, input->argument))
                              : select_register(statement->selector, input->argument);
}

static void store_input(const Statement *statement, const Constraint *input, AssemblyMemory memory)
{
    Selector *selector = statement->selector;
    statement->hooks->emit_store(selector, input->type, input_value(statement, input), &memory);
    if (input->is_pair) {
        memory = upper_part(statement, memory, input->type);
        statement->hooks->emit_store(selector, input->type, select_register(selector, input->high), &memory);
    }
}

/* The statement may destroy the register through which the frame is reached. */
static bool may_name_slot(const Statement *statement, uint32_t slot)
{
    bool is_far = statement->selector->function->slots.items[slot].kind == SLOT_INCOMING;
    return !(statement->plan.named.words[0] & (is_far ? statement->hooks->far_bases : statement->hooks->local_bases));
}

/* Returns one more than the operand's index, or 0 for no register. */
static uint8_t add_address_register(MachineInst *inst, Reg reg)
{
    if (!reg)
        return 0;
    add_operand(inst, ROLE_USE, reg, 0);
    return (uint8_t)inst->operand_count;
}

static void place_in_memory(const Statement *statement, uint32_t index)
{
    const Constraint *constraint = &statement->plan.constraints.items[index];
    /* "+m" is two operands, which need not take two registers. */
    for (uint32_t i = 0; constraint->is_indirect && i < index; i++) {
        const AssemblyOperand *earlier = &statement->assembly->operands[i];
        if (earlier->place == ASSEMBLY_IN_MEMORY && earlier->constraint->is_indirect &&
            earlier->constraint->tied_to < 0 && earlier->constraint->argument == constraint->argument) {
            statement->assembly->operands[index].address = earlier->address;
            statement->memories[index] = statement->memories[i];
            return;
        }
    }
    AssemblyMemory memory;
    if (constraint->is_indirect || statement->plan.operands[index].is_address) {
        memory = memory_at(statement, constraint->argument);
    } else {
        memory = new_slot(statement, statement->hooks->size_of(constraint->type));
        store_input(statement, constraint, memory);
    }
    if (memory.address.kind == ADDRESS_SLOT && !may_name_slot(statement, memory.address.item))
        memory = in_register(statement->hooks->emit_address(statement->selector, &memory));
    if (memory.address.kind == ADDRESS_SLOT)
        statement->selector->function->slots.items[memory.address.item].is_kept = true;
    statement->memories[index] = memory;
    memory.address.base = add_address_register(statement->inst, memory.base);
    memory.address.index = add_address_register(statement->inst, memory.index);
    statement->assembly->operands[index].address = memory.address;
}

/* Registers. */

static bool is_borrowed(const AssemblyHooks *hooks, Reg reg)
{
    return reg >= hooks->first_foreign || (reg < 64 && hooks->borrowed >> reg & 1);
}

/* The type as which a pair fills one register. */
static Type whole_type(const Constraint *pair)
{
    return type_vector(pair->type, 2);
}

static Reg input_register(const Statement *statement, const Constraint *input, const AssemblyRegisters *registers)
{
    if (input->is_pair && registers->is_whole) {
        AssemblyMemory memory = new_slot(statement, statement->hooks->size_of(whole_type(input)));
        store_input(statement, input, memory);
        return load(statement, whole_type(input), memory);
    }
    Reg value = input_value(statement, input);
    if (classes_share_registers(statement->selector->function->target, own_class(statement, input->type),
                                registers->reg_class))
        return value;
    Reg moved = temporary(statement, registers->reg_class);
    statement->hooks->emit_move(statement->selector, input->type, moved, value);
    return moved;
}

/* An early output gives way to an input that the statement itself puts in the same register. */
static void add_use(MachineInst *inst, Reg reg, Reg fixed)
{
    for (uint32_t i = 0; fixed && i < inst->operand_count; i++) {
        MachineOperand *other = &inst->operands[i];
        if (other->fixed == fixed && other->role == ROLE_EARLY_DEF)
            other->role = ROLE_DEF;
    }
    add_operand(inst, ROLE_USE, reg, fixed);
}

static void add_tied_use(MachineInst *inst, Reg reg, uint8_t definition)
{
    if (inst->operands[definition].fixed)
        add_use(inst, reg, inst->operands[definition].fixed);
    else
        inst->operands[inst->operand_count++] = (MachineOperand){reg, .flags = OPERAND_TIED, .tied_to = definition};
}

static bool takes_two_registers(const Statement *statement, uint32_t index)
{
    return statement->plan.constraints.items[index].is_pair && !statement->plan.operands[index].registers.is_whole;
}

static void place_tied(const Statement *statement, uint32_t index)
{
    const Constraint *input = &statement->plan.constraints.items[index];
    const AssemblyOperand *output = &statement->assembly->operands[input->tied_to];
    AssemblyOperand *operand = &statement->assembly->operands[index];
    *operand =
        (AssemblyOperand){input, output->place, operand->size, output->operand, output->borrowed, output->address};
    if (output->place == ASSEMBLY_IN_MEMORY && !(input->is_indirect && input->argument == output->constraint->argument))
        store_input(statement, input, statement->memories[input->tied_to]);
    if (output->place != ASSEMBLY_IN_REGISTER || !reg_is_virtual(statement->inst->operands[output->operand].reg))
        return;
    add_tied_use(statement->inst, input_register(statement, input, &statement->plan.operands[index].registers),
                 output->operand);
    if (takes_two_registers(statement, index))
        add_tied_use(statement->inst, select_register(statement->selector, input->high), output->operand + 1);
}

static Reg result_register(const Statement *statement, const Constraint *output)
{
    return select_register(statement->selector, statement->selector->root) + output->result;
}

/* Whether the statement can write the result's own register. A scalable mask may need its spare bits cleared. */
static bool writes_result(const Statement *statement, const Constraint *output, const AssemblyRegisters *registers)
{
    return !output->is_indirect && !(output->is_pair && registers->is_whole) &&
           registers->reg_class == own_class(statement, output->type) &&
           !(type_is_scalable(output->type) && type_element(output->type) == TYPE_I1);
}

static void place_in_register(const Statement *statement, uint32_t index)
{
    const Constraint *constraint = &statement->plan.constraints.items[index];
    const AssemblyRegisters *registers = &statement->plan.operands[index].registers;
    MachineInst *inst = statement->inst;
    Reg fixed = registers->fixed;
    if (fixed == statement->hooks->stack_pointer) {
        add_operand(inst, ROLE_USE, fixed, 0);
        return;
    }
    if (fixed && is_borrowed(statement->hooks, fixed)) {
        statement->assembly->operands[index].borrowed = (uint8_t)fixed;
        fixed = 0;
    }
    bool takes_two = takes_two_registers(statement, index);
    if (takes_two && registers->fixed && (!fixed || is_borrowed(statement->hooks, registers->high)))
        assembly_refuse(statement->selector->fn, statement->selector->root, constraint);
    if (constraint->kind == CONSTRAINT_INPUT) {
        add_use(inst, input_register(statement, constraint, registers), fixed);
        if (takes_two)
            add_use(inst, select_register(statement->selector, constraint->high), registers->high);
        return;
    }
    if (constraint->is_indirect)
        statement->memories[index] = memory_at(statement, constraint->argument);
    OperandRole role = constraint->is_early ? ROLE_EARLY_DEF : ROLE_DEF;
    Reg reg = writes_result(statement, constraint, registers) ? result_register(statement, constraint)
                                                              : temporary(statement, registers->reg_class);
    add_operand(inst, role, reg, fixed);
    if (takes_two)
        add_operand(inst, role, reg + 1, registers->high);
}

static void place_operand(Statement *statement, uint32_t index)
{
    const Constraint *constraint = &statement->plan.constraints.items[index];
    AssemblyOperand *operand = &statement->assembly->operands[index];
    bool is_whole = constraint->is_pair && statement->plan.operands[index].registers.is_whole;
    Type type = is_whole ? whole_type(constraint) : constraint->type;
    *operand = (AssemblyOperand){constraint, (uint8_t)statement->plan.operands[index].place,
                                 (uint8_t)(type ? statement->hooks->size_of(type) : 0),
                                 .operand = (uint8_t)statement->inst->operand_count};
    statement->has_stack_operands |= operand->place == ASSEMBLY_ON_STACK;
    if (constraint->tied_to >= 0)
        place_tied(statement, index);
    else if (operand->place == ASSEMBLY_IN_FLAGS)
        operand->operand = (uint8_t)statement->hooks->flag_condition(constraint->name + 3);
    else if (operand->place == ASSEMBLY_IN_MEMORY)
        place_in_memory(statement, index);
    else if (operand->place == ASSEMBLY_IN_REGISTER)
        place_in_register(statement, index);
}

/* After the statement. */

static void take_register_output(const Statement *statement, uint32_t index)
{
    Selector *selector = statement->selector;
    const AssemblyHooks *hooks = statement->hooks;
    const Constraint *output = &statement->plan.constraints.items[index];
    const AssemblyRegisters *registers = &statement->plan.operands[index].registers;
    Reg reg = statement->inst->operands[statement->assembly->operands[index].operand].reg;
    if (output->is_pair && registers->is_whole) {
        AssemblyMemory memory = new_slot(statement, hooks->size_of(whole_type(output)));
        hooks->emit_store(selector, whole_type(output), reg, &memory);
        hooks->emit_load(selector, output->type, result_register(statement, output), &memory);
        memory = upper_part(statement, memory, output->type);
        hooks->emit_load(selector, output->type, result_register(statement, output) + 1, &memory);
        return;
    }
    unsigned own = own_class(statement, output->type);
    Reg result = !output->is_indirect                                 ? result_register(statement, output)
                 : reg_is_virtual(reg) && own == registers->reg_class ? reg
                                                                      : temporary(statement, own);
    if (result != reg)
        hooks->emit_move(selector, output->type, result, reg);
    if (output->is_indirect)
        hooks->emit_store(selector, output->type, result, &statement->memories[index]);
}

/* The flags come first, since moving the others may change them. */
static void take_outputs(const Statement *statement)
{
    const Assembly *assembly = statement->assembly;
    for (const AssemblyOperand *operand = assembly->operands; operand != assembly->operands + assembly->count;
         operand++) {
        if (operand->place == ASSEMBLY_IN_FLAGS)
            statement->hooks->emit_set(statement->selector, result_register(statement, operand->constraint),
                                       operand->operand);
    }
    if (statement->has_stack_operands)
        statement->hooks->empty_stack(statement->selector, assembly, &statement->plan.clobbered);
    for (uint32_t i = 0; i < assembly->count; i++) {
        if (assembly->operands[i].constraint->kind == CONSTRAINT_OUTPUT &&
            assembly->operands[i].place == ASSEMBLY_IN_REGISTER)
            take_register_output(statement, i);
    }
}

/* The allocator keeps all but fixed operands out of these. */
static const RegSet *find_clobbers(const Statement *statement, bool is_invoke)
{
    const AssemblyHooks *hooks = statement->hooks;
    RegSet *clobbers = NEW(statement->selector->function->arena, RegSet);
    for (Reg reg = 1; reg < hooks->first_foreign; reg++) {
        bool is_lost = bitset_has(statement->plan.clobbered.words, reg) ||
                       (bitset_has(statement->plan.named.words, reg) && is_borrowed(hooks, reg)) ||
                       (is_invoke && bitset_has(hooks->call_clobbers->words, reg));
        if (is_lost && reg != hooks->stack_pointer)
            bitset_add(clobbers->words, reg);
    }
    return clobbers;
}

RegSet select_assembly(Selector *selector, const AssemblyHooks *hooks)
{
    MachineFunction *function = selector->function;
    const InlineAssembly *source = assembly_of(selector->fn, selector->root);
    bool is_invoke = selector->insts[selector->root].op == OP_INVOKE;
    Statement statement = {selector, hooks, .plan = plan_assembly(selector, hooks)};
    uint32_t count = statement.plan.count;
    statement.assembly = arena_zeroed(function->arena, sizeof(Assembly) + count * sizeof(AssemblyOperand));
    *statement.assembly = (Assembly){selector->root, count};
    statement.memories = NEW_ARRAY(function->arena, AssemblyMemory, count);
    statement.inst = select_new_inst(selector, hooks->opcode, 2 * count);
    statement.inst->data = statement.assembly;
    statement.inst->flags = MACHINE_IS_UNIQUE | MACHINE_NEEDS_FRAME;
    statement.inst->clobbers = find_clobbers(&statement, is_invoke);
    if (hooks->call_clobbers && (is_invoke || source->may_unwind)) {
        statement.inst->flags |= MACHINE_MAY_UNWIND | (is_invoke ? MACHINE_IS_INVOKE : 0);
        function->has_calls = true;
    }
    for (uint32_t i = 0; i < count; i++)
        place_operand(&statement, i);
    if (statement.has_stack_operands)
        hooks->fill_stack(selector, statement.assembly, &statement.plan.clobbered);
    select_emit(selector, statement.inst);

    /* Nothing may follow an invoke in its block. */
    Selector after = *selector;
    if (is_invoke) {
        after.block = block_successor(selector->fn, selector->block, 0);
        after.before = machine_block(function, after.block)->first;
        statement.selector = &after;
    }
    take_outputs(&statement);
    return statement.plan.named;
}

void select_assembly_jump(Selector *selector, unsigned opcode)
{
    MachineInst *branch = select_emit(selector, select_new_inst(selector, opcode, 0));
    branch->flags = MACHINE_IS_BRANCH;
    branch->successor = NO_SUCCESSOR;
    selector->function->has_assembly_jumps = true;
}

bool select_finds_dynamic_stack(const Selector *selector)
{
    for (Value v = 1; v < selector->fn->inst_count; v++) {
        if (selector->insts[v].op == OP_DYNAMIC_ALLOCA || selector->insts[v].op == OP_STACK_RESTORE)
            return true;
    }
    return false;
}
