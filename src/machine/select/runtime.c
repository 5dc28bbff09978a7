/* machine/select/runtime.c: what calls, exceptions, frames and thread-local variables need on every target. */
#include "ir/effects.h"
#include "machine/emit.h"
#include "machine/select/select.h"

bool global_is_reached_directly(const Global *global)
{
    if (global->kind == GLOBAL_IFUNC || global->linkage == LINKAGE_EXTERN_WEAK ||
        (global->code_model == CODE_MODEL_LARGE && !global->tls_model))
        return false;
    return global->is_dso_local || global_is_local(global) || global->visibility != VISIBILITY_DEFAULT ||
           global->kind == GLOBAL_LABEL;
}

bool select_calls_through_got(const Selector *selector, Value call)
{
    const Global *callee = func_callee(selector->fn, call);
    if (!callee || global_is_reached_directly(callee))
        return false;
    /* The module's flag is for the calls that the compiler adds. */
    return selector->insts[call].signature->attributes & FUNCTION_NONLAZYBIND ||
           (selector->fn->module->requests.calls_through_got && global_is_declaration(callee));
}

unsigned select_thread_model(const Selector *selector, const Global *global)
{
    bool is_executable =
        selector->function->context->target->relocation_model == RELOCATION_STATIC || selector->fn->module->pie_level;
    unsigned possible = !is_executable                       ? TLS_GENERAL_DYNAMIC
                        : global_is_reached_directly(global) ? TLS_LOCAL_EXEC
                                                             : TLS_INITIAL_EXEC;
    return MAX(possible, global->tls_model);
}

const Inst *select_thread_variable(const Selector *selector, Value v)
{
    const Inst *variable = &selector->insts[selector->insts[v].args[0]];
    if (variable->op != OP_GLOBAL)
        func_fail(selector->fn, v, "llvm.threadlocal.address needs a thread-local variable");
    return variable;
}

const Type *select_result_types(const Selector *selector, const Type *type, uint32_t *count)
{
    const AggregateType *members = type_is_aggregate(*type) ? type_aggregate(selector->fn->module, *type) : NULL;
    *count = members ? (uint32_t)members->count : *type != TYPE_VOID;
    return members ? members->members : type;
}

uint32_t select_incoming_slot(Selector *selector, int64_t offset, uint32_t size)
{
    uint32_t slot = machine_new_slot(selector->function, SLOT_INCOMING, size, 1);
    selector->function->slots.items[slot].offset = offset;
    return slot;
}

void select_note_call(Selector *selector, MachineInst *call, uint32_t stack_size)
{
    MachineFunction *function = selector->function;
    const Inst *inst = &selector->insts[selector->root];
    if (inst->op == OP_CALL && inst->detail == TAIL_MUST)
        func_fail(selector->fn, selector->root, "this musttail call cannot be made a jump");
    call->flags |= MACHINE_IS_CALL | (inst_may_unwind(inst) ? MACHINE_MAY_UNWIND : 0);
    call->flags |= inst->op == OP_INVOKE ? MACHINE_IS_INVOKE | MACHINE_MAY_UNWIND : 0;
    function->outgoing_size = MAX(function->outgoing_size, stack_size);
    function->has_calls = true;
    function->calls_returns_twice |= (inst->signature->attributes & FUNCTION_RETURNS_TWICE) != 0;
}

void select_landing_pad(Selector *selector, Reg exception, Reg type_id)
{
    MachineInst *receive = select_emit(selector, select_new_inst(selector, MACHINE_RECEIVE, 2));
    uint32_t count;
    const Type *types = select_result_types(selector, &selector->insts[selector->root].type, &count);
    Reg first = selector->values[selector->root].reg;
    for (uint32_t i = 0; first && i < count; i++) {
        if (i > 1 || selector->hooks->class_of(types[i]) != selector->hooks->class_of(TYPE_PTR))
            func_fail(selector->fn, selector->root, "a landing pad receives only a pointer and an integer");
        add_operand(receive, ROLE_DEF, first + i, i ? type_id : exception);
    }
}

uint32_t select_exception_type_id(Selector *selector)
{
    const Inst *type = &selector->insts[selector->insts[selector->root].args[0]];
    return machine_exception_type_id(selector->function, type->op == OP_GLOBAL ? type->global : NULL);
}

uint64_t select_frame_depth(const Selector *selector)
{
    enum { DEPTH_LIMIT = 256 };
    uint64_t depth;
    if (!value_as_unsigned(selector->fn, selector->insts[selector->root].args[0], &depth) || depth > DEPTH_LIMIT)
        func_fail(selector->fn, selector->root, "the depth of a frame must be a constant of at most %d", DEPTH_LIMIT);
    return depth;
}

bool select_wants_frame_pointer(const Selector *selector)
{
    unsigned wish = selector->fn->properties.frame_pointer;
    if (selector->fn->signature->convention == CONVENTION_GHC) /* It may pass an argument in that register. */
        return false;
    return wish == FRAME_POINTER_ALL || (wish == FRAME_POINTER_NON_LEAF && selector->function->has_calls);
}
