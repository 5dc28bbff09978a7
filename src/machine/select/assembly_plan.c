/* machine/select/assembly_plan.c: chooses an alternative of inline assembly's constraints, a place for each operand,
 * and the registers of those that allow only a few. */
#include "machine/select/assembly_plan.h"

#include "lower/lowering.h"

/* Of an alternative: roughly the instructions that its operands need. */
enum { MOVE_COST = 1, MEMORY_COST = 2, REFUSAL_COST = 1000 };

typedef struct Planner {
    const Selector *selector;
    const AssemblyHooks *hooks;
    AssemblyPlan plan;
    uint32_t cost;
    const Constraint *refused; /* The first. */
} Planner;

/* What a register would hold of an operand that is in memory; void if none could. */
static Type loaded_type(const Selector *selector, Type pointee)
{
    const Target *target = selector->function->context->target;
    if (pointee == TYPE_VOID || type_is_scalable(pointee))
        return TYPE_VOID;
    if (type_is_pointer(pointee) && !type_is_vector(pointee))
        return pointee;
    uint64_t size = layout_size(selector->fn->module, pointee);
    if (is_power_of_two(size) && size * 8 <= target->register_bits &&
        (!type_is_float(pointee) || size < 4 || type_is_vector(pointee)))
        return type_int((uint32_t)size * 8);
    bool is_plain = (type_is_int(pointee) || type_is_float(pointee)) && is_power_of_two(type_lanes(pointee)) &&
                    (type_is_float(pointee) || (is_power_of_two(type_width(pointee)) && type_width(pointee) >= 8));
    return is_plain && target->lowering->has_type(target, pointee) ? pointee : TYPE_VOID;
}

static bool allows_memory(const AssemblyHooks *hooks, const Constraint *constraint)
{
    bool has_code = strpbrk(constraint->letters, hooks->memory_letters) ||
                    (hooks->memory_word && constraint_has_word(constraint, hooks->memory_word));
    return has_code && constraint->argument && !type_is_scalable(constraint->type);
}

static bool is_flag_output(const Constraint *constraint)
{
    return constraint->name && !strncmp(constraint->name, "@cc", 3) && !constraint->argument;
}

static bool prefers_memory(const Planner *planner, const Constraint *constraint, const OperandPlan *operand)
{
    if (operand->registers.reg_class == ASSEMBLY_REFUSED)
        return true;
    if (constraint->is_indirect)
        return operand->tied_input < 0 || planner->plan.is_tight ||
               operand->registers.reg_class == ASSEMBLY_STACK_CLASS ||
               planner->plan.constraints.items[operand->tied_input].is_indirect;
    return planner->plan.is_tight && operand->registers.reg_class == planner->hooks->integer_class &&
           !operand->registers.fixed;
}

/* Whether the input can be put where the output is. */
static bool may_share_place(const Planner *planner, const Constraint *input, const Constraint *output,
                            const OperandPlan *planned)
{
    const AssemblyHooks *hooks = planner->hooks;
    if (planned->place == ASSEMBLY_IN_MEMORY && input->is_indirect && input->argument == output->argument)
        return true;
    if (input->type == TYPE_VOID || type_is_scalable(input->type) != type_is_scalable(output->type))
        return false;
    if (planned->place == ASSEMBLY_IN_MEMORY)
        return true;
    if (planned->registers.reg_class == ASSEMBLY_REFUSED || input->is_pair != output->is_pair ||
        (planned->place == ASSEMBLY_ON_STACK && input->is_indirect))
        return false;
    Constraint as_output = *output;
    as_output.type = input->type;
    unsigned own = hooks->registers_for(planner->selector, &as_output).reg_class, shared = planned->registers.reg_class;
    const MachineTarget *target = planner->selector->function->target;
    return own == shared ||
           (own < ASSEMBLY_STACK_CLASS && shared < ASSEMBLY_STACK_CLASS &&
            classes_share_registers(target, own, shared) && target->classes[own].span == target->classes[shared].span);
}

static uint32_t plan_tied(Planner *planner, const Constraint *input, OperandPlan *operand)
{
    *operand = planner->plan.operands[input->tied_to];
    operand->tied_input = -1;
    return may_share_place(planner, input, &planner->plan.constraints.items[input->tied_to], operand) ? 0
                                                                                                      : REFUSAL_COST;
}

/* Returns its cost. */
static uint32_t plan_operand(Planner *planner, const Constraint *constraint, OperandPlan *operand)
{
    const AssemblyHooks *hooks = planner->hooks;
    bool is_value = constraint->kind == CONSTRAINT_INPUT && !constraint->is_indirect;
    operand->registers = (AssemblyRegisters){.reg_class = ASSEMBLY_REFUSED};
    if (constraint->kind == CONSTRAINT_LABEL) {
        operand->place = ASSEMBLY_AT_LABEL;
        return 0;
    }
    if (constraint->tied_to >= 0)
        return plan_tied(planner, constraint, operand);
    if (is_flag_output(constraint)) {
        operand->place = ASSEMBLY_IN_FLAGS;
        bool is_integer = type_is_int(constraint->type) && !type_is_vector(constraint->type) && !constraint->is_pair;
        return is_integer && hooks->flag_condition(constraint->name + 3) != ASSEMBLY_REFUSED ? 0 : REFUSAL_COST;
    }
    if (is_value && !constraint->is_pair && hooks->is_text_constant(planner->selector, constraint)) {
        operand->place = ASSEMBLY_IN_TEXT;
        return 0;
    }
    AssemblyRegisters registers = operand->registers;
    if (constraint->type != TYPE_VOID)
        operand->registers = registers = hooks->registers_for(planner->selector, constraint);
    bool is_address = is_value && hooks->address_letter && strchr(constraint->letters, hooks->address_letter) &&
                      registers.reg_class == ASSEMBLY_REFUSED && !constraint->is_pair &&
                      (type_is_pointer(constraint->type) || constraint->type == TYPE_I64);
    if (is_address || (allows_memory(hooks, constraint) && prefers_memory(planner, constraint, operand))) {
        operand->place = ASSEMBLY_IN_MEMORY;
        operand->registers = (AssemblyRegisters){.reg_class = ASSEMBLY_REFUSED};
        operand->is_address = is_address;
        return is_value && !is_address ? MEMORY_COST : 0;
    }
    operand->place = registers.reg_class == ASSEMBLY_STACK_CLASS ? ASSEMBLY_ON_STACK : ASSEMBLY_IN_REGISTER;
    if (registers.reg_class == ASSEMBLY_REFUSED || (operand->place == ASSEMBLY_ON_STACK && constraint->is_indirect))
        return REFUSAL_COST;
    return constraint->is_indirect || (is_value && value_is_constant(planner->selector->fn, constraint->argument))
               ? MOVE_COST
               : 0;
}

static void plan_operands(Planner *planner)
{
    AssemblyPlan *plan = &planner->plan;
    planner->cost = 0;
    planner->refused = NULL;
    for (uint32_t i = 0; i < plan->count; i++) {
        uint32_t cost = plan_operand(planner, &plan->constraints.items[i], &plan->operands[i]);
        planner->cost += cost;
        if (cost == REFUSAL_COST && !planner->refused)
            planner->refused = &plan->constraints.items[i];
    }
}

/* Counts as if no two operands could share a register, and each address had an index. */
static bool may_run_out(const Planner *planner)
{
    const AssemblyPlan *plan = &planner->plan;
    uint32_t demand = 0;
    for (uint32_t i = 0; i < plan->count; i++) {
        const OperandPlan *operand = &plan->operands[i];
        const Constraint *constraint = &plan->constraints.items[i];
        if (constraint->tied_to >= 0)
            continue;
        if (operand->place == ASSEMBLY_IN_MEMORY)
            demand += func_op(planner->selector->fn, constraint->argument) == OP_ALLOCA ? 0 : 2;
        else if (operand->place == ASSEMBLY_IN_REGISTER &&
                 operand->registers.reg_class == planner->hooks->integer_class)
            demand += 1 + constraint->is_pair;
    }
    return demand > count_ones(planner->hooks->integer_registers & ~plan->clobbered.words[0]);
}

static Planner plan_alternative(const Selector *selector, const AssemblyHooks *hooks, uint32_t alternative)
{
    Arena *arena = selector->function->arena;
    Planner planner = {selector, hooks,
                       .plan.constraints = assembly_alternative(selector->fn, selector->root, alternative, arena)};
    AssemblyPlan *plan = &planner.plan;
    plan->operands = NEW_ARRAY(arena, OperandPlan, plan->constraints.count);
    for (uint32_t i = 0; i < plan->constraints.count; i++) {
        Constraint *constraint = &plan->constraints.items[i];
        plan->operands[i].tied_input = -1;
        if (constraint->tied_to >= 0)
            plan->operands[constraint->tied_to].tied_input = (int32_t)i;
        if (constraint->is_indirect)
            constraint->type = loaded_type(selector, constraint->type);
        if (constraint->kind != CONSTRAINT_CLOBBER)
            plan->count++;
        else if (hooks->fixed_register(constraint))
            bitset_add(plan->clobbered.words, hooks->fixed_register(constraint));
    }
    plan_operands(&planner);
    plan->is_tight = hooks->address && may_run_out(&planner);
    if (plan->is_tight)
        plan_operands(&planner);
    return planner;
}

/* Fixed registers. */

/* By register, the operand that is in it when the statement starts, and when it ends. */
typedef struct Holders {
    const Constraint *before[FIRST_VIRTUAL_REG], *after[FIRST_VIRTUAL_REG];
} Holders;

static bool is_held_before(const Constraint *constraint, const OperandPlan *operand)
{
    return constraint->kind == CONSTRAINT_INPUT || operand->tied_input >= 0;
}

static bool is_free_for(const Planner *planner, const Holders *holders, uint32_t index, Reg reg)
{
    const Constraint *constraint = &planner->plan.constraints.items[index], *writer = holders->after[reg];
    if (bitset_has(planner->plan.clobbered.words, reg))
        return false;
    if (constraint->kind == CONSTRAINT_INPUT)
        return !holders->before[reg] && !(writer && writer->is_early);
    return !writer &&
           !(holders->before[reg] && (constraint->is_early || planner->plan.operands[index].tied_input >= 0));
}

static void hold(Planner *planner, Holders *holders, uint32_t index, Reg reg)
{
    const Constraint *constraint = &planner->plan.constraints.items[index], *reader = holders->before[reg];
    bool reads = is_held_before(constraint, &planner->plan.operands[index]);
    bool writes = constraint->kind == CONSTRAINT_OUTPUT;
    bool is_same_value = reader && !writes && reader->argument == constraint->argument && !reader->is_pair &&
                         reader->kind == CONSTRAINT_INPUT;
    if (reg != planner->hooks->stack_pointer &&
        ((reads && reader && !is_same_value) || (writes && holders->after[reg])))
        func_fail(planner->selector->fn, planner->selector->root,
                  "two operands of this inline assembly need the same register, one of them by '%.100s'",
                  constraint->text);
    holders->before[reg] = reads ? constraint : reader;
    holders->after[reg] = writes ? constraint : holders->after[reg];
    bitset_add(planner->plan.named.words, reg);
}

static void hold_fixed(Planner *planner, Holders *holders, uint32_t index)
{
    const AssemblyRegisters *registers = &planner->plan.operands[index].registers;
    hold(planner, holders, index, registers->fixed);
    if (registers->high)
        hold(planner, holders, index, registers->high);
}

/* An input shares a register with an output only if it must. */
static void take_one_of_few(Planner *planner, Holders *holders, uint32_t index)
{
    AssemblyRegisters *registers = &planner->plan.operands[index].registers;
    bool is_pair = planner->plan.constraints.items[index].is_pair && !registers->is_whole;
    for (unsigned may_share = 0; may_share < 2; may_share++) {
        for (Reg reg = 1; reg + is_pair < FIRST_VIRTUAL_REG; reg++) {
            if (!bitset_has(registers->few.words, reg) || !is_free_for(planner, holders, index, reg) ||
                !is_free_for(planner, holders, index, reg + is_pair) ||
                (!may_share && bitset_has(planner->plan.named.words, reg)))
                continue;
            registers->fixed = reg;
            registers->high = is_pair ? reg + 1 : 0;
            hold_fixed(planner, holders, index);
            return;
        }
    }
    func_fail(planner->selector->fn, planner->selector->root,
              "no register is left for the inline assembly constraint '%.100s'",
              planner->plan.constraints.items[index].text);
}

static uint32_t count_registers(const RegSet *set)
{
    return count_ones(set->words[0]) + count_ones(set->words[1]);
}

/* Those with the least choice go first. */
static void settle_registers(Planner *planner)
{
    AssemblyPlan *plan = &planner->plan;
    Holders *holders = &(Holders){0};
    plan->named = plan->clobbered;
    for (uint32_t i = 0; i < plan->count; i++) {
        if (plan->operands[i].registers.fixed && plan->constraints.items[i].tied_to < 0)
            hold_fixed(planner, holders, i);
    }
    for (;;) {
        uint32_t next = 0, least = UINT32_MAX;
        for (uint32_t i = 0; i < plan->count; i++) {
            uint32_t choices = count_registers(&plan->operands[i].registers.few);
            if (choices && choices < least && !plan->operands[i].registers.fixed &&
                plan->constraints.items[i].tied_to < 0) {
                next = i;
                least = choices;
            }
        }
        if (least == UINT32_MAX)
            break;
        take_one_of_few(planner, holders, next);
    }
    for (uint32_t i = 0; i < plan->count; i++) {
        if (plan->constraints.items[i].tied_to >= 0)
            plan->operands[i].registers = plan->operands[plan->constraints.items[i].tied_to].registers;
    }
}

AssemblyPlan plan_assembly(const Selector *selector, const AssemblyHooks *hooks)
{
    Planner best = plan_alternative(selector, hooks, 0);
    for (uint32_t i = 1, count = assembly_alternative_count(selector->fn, selector->root); i < count; i++) {
        Planner other = plan_alternative(selector, hooks, i);
        if (other.cost < best.cost)
            best = other;
    }
    if (best.refused)
        assembly_refuse(selector->fn, selector->root, best.refused);
    settle_registers(&best);
    return best.plan;
}
