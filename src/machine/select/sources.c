/* machine/select/sources.c: the locations of absorbed instructions, and the slots and registers of variables. */
#include "machine/select/sources.h"

#include "machine/variables.h"

static bool is_absorbed(const Selector *selector, Value v)
{
    return selector->insts[v].block == selector->block && !selector->values[v].reg && func_location(selector->fn, v);
}

/* A load may fault, and then its inlined frames should be in the backtrace. */
static void locate_inlined_load(const Selector *selector, Value user)
{
    const Inst *inst = &selector->insts[user];
    const Location *own = func_location(selector->fn, user), *inner = NULL;
    for (uint32_t i = 0; i < inst->count && inst->count <= INLINE_OPERANDS; i++) {
        if (selector->insts[inst->args[i]].op == OP_LOAD && is_absorbed(selector, inst->args[i]))
            inner = func_location(selector->fn, inst->args[i]);
    }
    if (!inner || !inner->inlined_at || (own && own->inlined_at == inner->inlined_at))
        return;
    MachineInst *code = machine_block(selector->function, selector->block)->first;
    for (; code != selector->before; code = code->next) {
        if (code->address.kind && !(code->flags & (MACHINE_IS_CALL | MACHINE_IS_BRANCH)))
            code->location = inner;
    }
}

/* A comparison keeps its own line, or a condition that spans lines could take no breakpoint. */
void locate_absorbed_operands(const Selector *selector)
{
    Value user = selector->root, test = selector->insts[user].args[0];
    if (selector->insts[user].op == OP_BRANCH && is_absorbed(selector, test) &&
        (selector->insts[test].op == OP_ICMP || selector->insts[test].op == OP_FCMP)) {
        MachineInst *code = machine_block(selector->function, selector->block)->first;
        for (; code && !(code->flags & MACHINE_IS_BRANCH); code = code->next)
            code->location = func_location(selector->fn, test);
        user = test;
    }
    locate_inlined_load(selector, user);
}

/* Every back end keeps the slot of an alloca or of a byval parameter in its note. */
void place_variables(const Selector *selector)
{
    MachineFunction *function = selector->function;
    const Func *fn = selector->fn;
    VariablePlace *places = NEW_ARRAY(function->arena, VariablePlace, fn->declarations.count);
    for (uint32_t i = 0; i < fn->declarations.count; i++) {
        Value v = fn->declarations.items[i].address;
        if (func_op(fn, v) == OP_ALLOCA || func_op(fn, v) == OP_PARAM)
            places[i].slot = selector->values[v].note;
        if (!places[i].slot && func_op(fn, v) != OP_DELETED)
            places[i].reg = selector->values[v].reg;
    }
    function->variables = NEW(function->arena, VariablePlaces);
    function->variables->places = places;
    find_variable_definitions(function);
}
