/* machine/variables.c: follows the addresses of variables through allocated code. */
#include "machine/variables.h"

typedef struct Definition {
    const MachineInst *inst;
    uint32_t index;
} Definition;

static void note_definitions(Definition *definitions, const MachineInst *inst)
{
    for (uint32_t i = 0, index = 0; i < inst->operand_count; i++) {
        if (inst->operands[i].role == ROLE_USE)
            continue;
        if (reg_is_virtual(inst->operands[i].reg))
            definitions[inst->operands[i].reg - FIRST_VIRTUAL_REG] = (Definition){inst, index};
        index++;
    }
}

void find_variable_definitions(MachineFunction *function)
{
    Definition *definitions = NEW_ARRAY(function->arena, Definition, function->registers.count);
    for (uint32_t i = 0; i < function->order.count; i++) {
        for (const MachineInst *inst = machine_block(function, function->order.items[i])->first; inst;
             inst = inst->next)
            note_definitions(definitions, inst);
    }
    for (uint32_t i = 0; i < function->fn->declarations.count; i++) {
        VariablePlace *place = &function->variables->places[i];
        Definition found = reg_is_virtual(place->reg) ? definitions[place->reg - FIRST_VIRTUAL_REG] : (Definition){0};
        place->definer = found.inst;
        place->definition = found.index;
    }
}

static Reg defined_register(const VariablePlace *place)
{
    const MachineOperand *operand = place->definer->operands;
    for (uint32_t skipped = 0; operand->role == ROLE_USE || skipped++ < place->definition;)
        operand++;
    return operand->reg;
}

/* An operand may name the first register of a pair. */
static bool may_overwrite(const MachineFunction *function, const MachineInst *inst, Reg reg)
{
    bool has_pairs = function->context->target->register_bits < 64;
    for (uint32_t i = 0; i < inst->operand_count; i++) {
        Reg first = inst->operands[i].reg;
        if (inst->operands[i].role != ROLE_USE && (first == reg || (has_pairs && first + 1 == reg)))
            return true;
    }
    return inst->clobbers && bitset_has(inst->clobbers->words, reg);
}

static bool is_move_from(const MachineInst *inst, unsigned opcode, Reg reg)
{
    return inst->opcode == opcode && inst->operands[opcode == MACHINE_COPY].reg == reg;
}

/* A slot that nothing later writes holds the address wherever its definition dominates. */
static Stay stay_in_slot(const MachineInst *spill, const uint32_t *last_spills)
{
    Stay stay = {spill->position + 1, UINT32_MAX, 0, spill->address.item};
    if (last_spills[stay.slot] == spill->position)
        return stay;
    const MachineInst *inst = spill;
    while (inst->next && (inst == spill || inst->opcode != MACHINE_SPILL || inst->address.item != stay.slot))
        inst = inst->next;
    stay.last = inst->position;
    return stay;
}

/* Nothing stays in a register past the end of its block. While a call runs, it has already clobbered its registers. */
static void follow(const MachineFunction *function, VariablePlace *place, const uint32_t *last_spills)
{
    Stay stay = {.first = place->definer->position + 1, .reg = defined_register(place)};
    Reg copy = 0;
    for (const MachineInst *inst = place->definer->next; inst; inst = inst->next) {
        stay.last = inst->position;
        if (is_move_from(inst, MACHINE_SPILL, stay.reg) || is_move_from(inst, MACHINE_SPILL, copy)) {
            VECTOR_PUSH(function->arena, place->stays, stay);
            stay = stay_in_slot(inst, last_spills);
            break;
        }
        if (is_move_from(inst, MACHINE_COPY, stay.reg)) {
            copy = inst->operands[0].reg;
            continue;
        }
        copy = copy && may_overwrite(function, inst, copy) ? 0 : copy;
        if (!may_overwrite(function, inst, stay.reg))
            continue;
        stay.last -= (inst->flags & MACHINE_IS_CALL) != 0;
        if (!copy || copy == stay.reg)
            break;
        VECTOR_PUSH(function->arena, place->stays, stay);
        stay = (Stay){.first = stay.last + 1, .reg = copy};
        copy = 0;
    }
    VECTOR_PUSH(function->arena, place->stays, stay);
}

void follow_variables(MachineFunction *function)
{
    /* The frame has room only for the slots that are addressed. */
    bool *is_addressed = NEW_ARRAY(function->arena, bool, function->slots.count);
    uint32_t *last_spills = NEW_ARRAY(function->arena, uint32_t, function->slots.count), position = 0;
    for (uint32_t i = 0; i < function->order.count; i++) {
        for (MachineInst *inst = machine_block(function, function->order.items[i])->first; inst; inst = inst->next) {
            inst->position = ++position;
            if (inst->address.kind == ADDRESS_SLOT)
                is_addressed[inst->address.item] = true;
            if (inst->opcode == MACHINE_SPILL)
                last_spills[inst->address.item] = position;
        }
    }
    for (uint32_t i = 0; i < function->fn->declarations.count; i++) {
        VariablePlace *place = &function->variables->places[i];
        const FrameSlot *slot = place->slot ? &function->slots.items[place->slot - 1] : NULL;
        if (slot && (slot->kind == SLOT_SCALABLE || (slot->kind != SLOT_INCOMING && !is_addressed[place->slot - 1])))
            place->slot = 0;
        if (place->definer)
            follow(function, place, last_spills);
        function->variables->has_stays |= place->stays.count > 0;
    }
}
