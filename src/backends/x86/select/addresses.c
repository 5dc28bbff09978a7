/* backends/x86/select/addresses.c: addressing modes, and how globals, frame slots and thread-locals are reached. */
#include "backends/x86/select/selector.h"

/* The small code model keeps this much room at each end of the 2 GB around the code. */
enum { SYMBOL_OFFSET_LIMIT = 1 << 24, SLOT_OFFSET_LIMIT = 1 << 28 };

uint32_t x86_slot_of(Selector *selector, Value v)
{
    const Inst *inst = &selector->insts[v];
    SelectedValue *value = &selector->values[v];
    if (inst->op == OP_ALLOCA && !value->note) {
        X86Function *facts = x86_function(selector->function);
        value->note = select_slot(selector, v) + 1; /* It refuses an alignment that the shift cannot hold. */
        facts->stack_alignment = MAX(facts->stack_alignment, 1U << inst->detail);
    }
    return inst->op == OP_ALLOCA || inst->op == OP_PARAM ? value->note : 0;
}

static bool is_near(int64_t offset, int64_t limit)
{
    return offset > -limit && offset < limit;
}

static X86Memory symbol_address(const Global *global, unsigned modifier, int64_t offset)
{
    return (X86Memory){
        .address = {.kind = ADDRESS_GLOBAL, .modifier = modifier, .displacement = (int32_t)offset, .global = global}};
}

/* x86 scales by 1, 2, 4 or 8. Any other factor is multiplied out first. */
static void set_index(Selector *selector, X86Memory *memory, const AddressParts *parts)
{
    if (!parts->index)
        return;
    unsigned shift = MIN(trailing_zeros((uint64_t)parts->stride), 3);
    int64_t factor = parts->stride >> shift;
    memory->index = select_register(selector, parts->index);
    if (factor > 9 || (factor > 1 && !is_power_of_two((uint64_t)factor - 1)) || factor == 2) {
        factor = parts->stride;
        shift = 0;
    }
    memory->address.scale_log2 = shift;
    if (factor != 1) {
        Reg product = x86_temporary(selector, X86_CLASS_INTEGER);
        x86_emit_multiply(selector, 8, product, memory->index, factor);
        memory->index = product;
    }
}

X86Memory x86_address_from_parts(Selector *selector, const AddressParts *parts)
{
    const Inst *base = &selector->insts[parts->base];
    X86Memory memory = x86_register_address(0, (int32_t)parts->offset);
    int64_t value;
    uint32_t slot = x86_slot_of(selector, parts->base);
    if (slot && is_near(parts->offset, SLOT_OFFSET_LIMIT)) {
        memory = x86_address_at(x86_slot_address(slot - 1), (int32_t)parts->offset);
    } else if (base->op == OP_GLOBAL && !parts->index && global_is_reached_directly(base->global) &&
               is_near(inst_global_offset(base), SYMBOL_OFFSET_LIMIT / 2) &&
               is_near(parts->offset, SYMBOL_OFFSET_LIMIT / 2)) {
        memory = symbol_address(base->global, X86_RELATIVE, inst_global_offset(base) + parts->offset);
    } else if (x86_immediate(selector, parts->base, &value) && fits_signed(value + parts->offset, 32)) {
        memory.address.displacement = (int32_t)(value + parts->offset);
    } else {
        memory.base = select_register(selector, parts->base);
    }
    set_index(selector, &memory, parts);
    return memory;
}

static bool is_local_exec_address(const Selector *selector, const AddressParts *parts)
{
    const Inst *base = &selector->insts[parts->base];
    if (base->op != OP_THREAD_ADDRESS || !is_near(parts->offset, SYMBOL_OFFSET_LIMIT) ||
        global_requests(selector->fn->global)->forbids_segment_offsets)
        return false;
    const Inst *variable = &selector->insts[base->args[0]];
    return variable->op == OP_GLOBAL && !inst_global_offset(variable) &&
           select_thread_model(selector, variable->global) == TLS_LOCAL_EXEC;
}

X86Memory x86_address(Selector *selector, Value pointer)
{
    AddressParts parts = select_address_parts(selector, pointer);
    unsigned space = type_address_space(selector->insts[pointer].type);
    if (space == X86_ADDRESS_SPACE_FS || space == X86_ADDRESS_SPACE_GS) {
        int64_t value;
        X86Memory memory = !parts.offset && x86_immediate(selector, parts.base, &value)
                               ? x86_register_address(0, (int32_t)value)
                               : x86_register_address(select_register(selector, parts.base), (int32_t)parts.offset);
        memory.address.modifier = space == X86_ADDRESS_SPACE_FS ? X86_FS : X86_GS;
        set_index(selector, &memory, &parts);
        return memory;
    }
    if (is_local_exec_address(selector, &parts)) {
        const Inst *variable = &selector->insts[selector->insts[parts.base].args[0]];
        X86Memory memory = symbol_address(variable->global, X86_FS_THREAD_OFFSET, parts.offset);
        set_index(selector, &memory, &parts);
        return memory;
    }
    return x86_address_from_parts(selector, &parts);
}

X86Memory x86_address_with_room(Selector *selector, Value pointer)
{
    X86Memory memory = x86_address(selector, pointer);
    if (memory.address.displacement < SLOT_OFFSET_LIMIT)
        return memory;
    X86Memory whole = x86_register_address(select_register(selector, pointer), 0);
    whole.address.modifier = memory.address.modifier;
    return whole;
}

X86Memory x86_pool_address(Selector *selector, const void *bytes, uint32_t size)
{
    return (X86Memory){.address = {.kind = ADDRESS_POOL, .item = select_pool_item(selector, bytes, size, size)}};
}

X86Memory x86_scratch_address(Selector *selector)
{
    X86Selection *selection = x86_selection_of(selector);
    if (!selection->scratch_slot)
        selection->scratch_slot = machine_new_slot(selector->function, SLOT_LOCAL, 32, 16) + 1;
    return x86_slot_address(selection->scratch_slot - 1);
}

void x86_select_thread_address(Selector *selector, Value v)
{
    const X86Memory self = {.address = {.kind = ADDRESS_PLAIN, .modifier = X86_FS}};
    Reg result = select_register(selector, v);
    if (selector->insts[v].op == OP_THREAD_POINTER) {
        EMIT(selector, X86_MOV, 8, result, .memory = &self);
        return;
    }
    const Inst *variable = select_thread_variable(selector, v);
    unsigned model = select_thread_model(selector, variable->global);
    int64_t offset = inst_global_offset(variable);
    Reg address = offset ? x86_temporary(selector, X86_CLASS_INTEGER) : result;
    if (model == TLS_LOCAL_EXEC) {
        X86Memory memory = symbol_address(variable->global, X86_THREAD_OFFSET, 0);
        memory.base = COMPUTE_INTEGER(selector, X86_MOV, 8, .memory = &self);
        EMIT(selector, X86_LEA, 8, address, .memory = &memory);
    } else if (model == TLS_INITIAL_EXEC) {
        X86Memory memory = symbol_address(variable->global, X86_GOT_THREAD_OFFSET, 0);
        Reg distance = COMPUTE_INTEGER(selector, X86_MOV, 8, .memory = &memory);
        EMIT(selector, X86_ADD, 8, address, {distance}, &self);
    } else {
        X86Memory memory = symbol_address(variable->global, X86_TLS_GENERAL, 0);
        MachineInst *call = EMIT(selector, X86_TLS_CALL, 0, .memory = &memory, .extra = 1);
        add_operand(call, ROLE_DEF, address, RAX);
        call->flags |= MACHINE_IS_CALL;
        call->clobbers = x86_call_clobbers(selector, CONVENTION_C);
        selector->function->has_calls = true;
    }
    if (offset)
        EMIT(selector, X86_ADD, 8, result, {address, x86_integer_constant(selector, (uint64_t)offset)});
}
