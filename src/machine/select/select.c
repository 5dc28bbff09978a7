/* machine/select/select.c: the walk over a function, its machine blocks and phis, and the registers of its values. */
#include "machine/select/select.h"

#include "analysis/frequency.h"
#include "ir/effects.h"
#include "lower/lowering.h"
#include "machine/frame/frame.h"
#include "machine/select/sources.h"

static Reg new_registers(Selector *selector, Type type)
{
    MachineFunction *function = selector->function;
    if (!type_is_aggregate(type))
        return machine_new_register(function, selector->hooks->class_of(type));
    const AggregateType *members = type_aggregate(selector->fn->module, type);
    Reg first = FIRST_VIRTUAL_REG + function->registers.count;
    for (uint64_t i = 0; i < members->count; i++)
        machine_new_register(function, selector->hooks->class_of(members->members[i]));
    return first;
}

static Reg own_register(Selector *selector, Value v)
{
    const Inst *inst = &selector->insts[v];
    SelectedValue *value = &selector->values[v];
    if (inst->op == OP_EXTRACT) {
        value->is_defined = true;
        return value->reg = select_register(selector, inst->args[0]) + (Reg)inst->bits;
    }
    Reg reg = value->reg = new_registers(selector, inst->type);
    if (!inst->block || inst->op == OP_ALLOCA) {
        const MachineInst *recipe = selector->hooks->recipe(selector, v, reg);
        machine_register(selector->function, reg)->recipe = recipe;
        value->is_defined = recipe;
    }
    return reg;
}

static bool is_rename(unsigned op)
{
    return op == OP_TRUNC || op == OP_BITCAST || op == OP_PTRTOINT || op == OP_INTTOPTR || op == OP_FREEZE;
}

Value select_renamed_operand(const Selector *selector, Value v)
{
    const Inst *inst = &selector->insts[v];
    switch (inst->op) {
    case OP_PTRTOINT:
    case OP_INTTOPTR:
    case OP_ADDRSPACECAST: return inst->args[0];
    case OP_TRUNC: return inst->type != TYPE_I1 || inst->flags & FLAG_NUW ? inst->args[0] : 0;
    case OP_ZEXT: return select_is_zero_extended(selector, inst->args[0]) ? inst->args[0] : 0;
    case OP_BITCAST: {
        unsigned (*class_of)(Type) = selector->hooks->class_of;
        return class_of(inst->type) == class_of(selector->insts[inst->args[0]].type) ? inst->args[0] : 0;
    }
    case OP_FREEZE: {
        /* An undefined register may differ from one use to the next. */
        unsigned op = selector->insts[inst->args[0]].op;
        return op_is_constant(op) || is_rename(op) ? 0 : inst->args[0];
    }
    default: return 0;
    }
}

MachineInst *select_undefined_recipe(Selector *selector, Reg reg)
{
    MachineInst *undefined = select_new_inst(selector, MACHINE_UNDEFINED, 1);
    add_operand(undefined, ROLE_DEF, reg, 0);
    return undefined;
}

Reg select_new_register_for(Selector *selector, Value v)
{
    SelectedValue *values = selector->values;
    Value source = v;
    for (Value next; !values[source].reg && (next = selector->hooks->same_register(selector, source));)
        source = next;
    Reg reg = values[source].reg ? values[source].reg : own_register(selector, source);
    for (; v != source; v = selector->hooks->same_register(selector, v)) {
        values[v].reg = reg;
        values[v].is_defined = true;
    }
    return reg;
}

MachineInst *select_emit(Selector *selector, MachineInst *inst)
{
    inst->location = func_location(selector->fn, selector->root);
    machine_insert(machine_block(selector->function, selector->block), selector->before, inst);
    return inst;
}

void select_remove_unused(MachineFunction *function, bool (*is_removable)(const MachineInst *inst))
{
    uint64_t *used = bitset_new(function->arena, FIRST_VIRTUAL_REG + function->registers.count);
    for (uint32_t i = 0; i < function->order.count; i++) {
        const MachineBlock *block = machine_block(function, function->order.items[i]);
        for (uint32_t phi = 0; phi < block->phis.count; phi++) {
            for (uint32_t edge = 0; edge < block->predecessors.count; edge++)
                bitset_add(used, block->phis.items[phi].arguments[edge]);
        }
    }
    for (uint32_t i = function->order.count; i--;) {
        MachineBlock *block = machine_block(function, function->order.items[i]);
        for (MachineInst *inst = block->last; inst; inst = inst->previous) {
            if (inst->operand_count && !bitset_has(used, inst->operands[0].reg) && is_removable(inst))
                machine_remove(block, inst);
            for (uint32_t operand = 0; operand < inst->operand_count; operand++)
                bitset_add(used, inst->operands[operand].reg);
        }
    }
}

void select_copy(Selector *selector, Reg to, Reg from)
{
    const MachineFunction *function = selector->function;
    unsigned first = machine_register(function, to)->reg_class, second = machine_register(function, from)->reg_class;
    const RegClass *classes = function->target->classes;
    MachineInst *copy = select_new_inst(selector, MACHINE_COPY, 2);
    copy->variant = (uint8_t)(classes[first].size <= classes[second].size ? first : second);
    add_operand(copy, ROLE_DEF, to, 0);
    add_operand(copy, ROLE_USE, from, 0);
    select_emit(selector, copy);
}

void select_pinned(Selector *selector, Value v)
{
    Reg result = select_register(selector, v);
    select_copy(selector, result, select_register(selector, selector->insts[v].args[0]));
}

int32_t select_alloca_alignment(const Selector *selector, Value alloca)
{
    if (selector->insts[alloca].detail > 30)
        func_fail(selector->fn, alloca, "an alloca may be aligned to at most 1 GiB");
    return 1 << selector->insts[alloca].detail;
}

uint32_t select_slot(Selector *selector, Value alloca)
{
    const Inst *inst = &selector->insts[alloca];
    const Protection *protection = selector->protection;
    uint32_t slot = machine_new_slot(selector->function, alloca == protection->guard ? SLOT_GUARD : SLOT_LOCAL,
                                     inst->slot.size, (uint32_t)select_alloca_alignment(selector, alloca));
    if (alloca < protection->value_count)
        selector->function->slots.items[slot].exposure = protection->exposures[alloca];
    return slot;
}

uint32_t select_pool_item(Selector *selector, const void *bytes, uint32_t size, uint32_t alignment)
{
    enum { SEARCH_LIMIT = 32 };
    MachineFunction *function = selector->function;
    for (uint32_t i = function->pool.count; i-- && function->pool.count - i <= SEARCH_LIMIT;) {
        const PoolConstant *item = &function->pool.items[i];
        if (item->size == size && item->alignment >= alignment && !memcmp(item->bytes, bytes, size))
            return i;
    }
    PoolConstant item = {module_intern(selector->fn->module, bytes, size), size, alignment};
    VECTOR_PUSH(function->arena, function->pool, item);
    return function->pool.count - 1;
}

uint32_t select_jump_table(Selector *selector)
{
    MachineFunction *function = selector->function;
    JumpTable table = {.block = selector->block, .count = jump_table_size(selector->fn, selector->root)};
    table.entries = arena_copy(function->arena, selector->insts[selector->root].mask, table.count * sizeof(uint32_t));
    VECTOR_PUSH(function->arena, function->jump_tables, table);
    return function->jump_tables.count - 1;
}

static void copy_edges(MachineFunction *function, Block b, const Frequencies *frequencies)
{
    const BlockInfo *info = &function->fn->blocks[b];
    MachineBlock *block = machine_block(function, b);
    MachineEdge *edges =
        NEW_UNINITIALIZED(function->arena, MachineEdge, info->predecessor_count + info->successor_count);
    block->predecessors.items = edges;
    block->predecessors.count = block->predecessors.capacity = info->predecessor_count;
    for (const Edge *edge = info->predecessors; edge != info->predecessors + info->predecessor_count; edge++) {
        float frequency = frequencies ? edge_frequency(frequencies, edge->block, edge->index) : 1;
        *edges++ = (MachineEdge){edge->block, edge->index, frequency};
    }
    block->successors.items = edges;
    block->successors.count = block->successors.capacity = info->successor_count;
    for (uint32_t i = 0; i < info->successor_count; i++) {
        float frequency = frequencies ? edge_frequency(frequencies, b, i) : 1;
        edges[i] = (MachineEdge){info->successors[i].block, info->successors[i].index, frequency};
    }
    block->frequency = frequencies ? frequencies->of_block[b] : 1;
    block->falls_to = NO_SUCCESSOR;
    block->label = info->label;
}

static void copy_loops(MachineFunction *function, const LoopForest *forest, const Dominators *dominators)
{
    VECTOR_PUSH(function->arena, function->loops, (MachineLoop){0});
    for (uint32_t i = 0; i < forest->loop_count; i++) {
        const Loop *loop = &forest->loops[i];
        MachineLoop copy = {.header = loop->header,
                            .dominator = dominators->parent[loop->header],
                            .parent = loop->parent ? loop->parent->index + 1 : 0,
                            .block_count = loop->block_count};
        VECTOR_PUSH(function->arena, function->loops, copy);
    }
    for (uint32_t i = 0; i < forest->reachable_count; i++) {
        const Loop *loop = forest->innermost[forest->order[i]];
        machine_block(function, forest->order[i])->loop = loop ? loop->index + 1 : 0;
        machine_block(function, forest->order[i])->dominator = dominators->parent[forest->order[i]];
    }
}

static void copy_control_flow(MachineFunction *function, bool optimizes)
{
    const Func *fn = function->fn;
    function->blocks.items = NEW_ARRAY(function->arena, MachineBlock, fn->block_count + 8);
    function->blocks.count = fn->block_count;
    function->blocks.capacity = fn->block_count + 8;
    Frequencies frequencies = {0};
    if (optimizes && fn->blocks[ENTRY_BLOCK].successor_count) {
        Dominators dominators = dominators_compute(fn, function->arena);
        LoopForest forest = loops_compute(fn, &dominators, function->arena);
        frequencies = frequencies_compute(fn, &forest, function->arena);
        function->order.items = forest.order;
        function->order.count = forest.reachable_count;
        copy_loops(function, &forest, &dominators);
    } else {
        function->order.count = cfg_reverse_postorder(fn, function->arena, &function->order.items);
    }
    function->order.capacity = function->order.count;
    for (uint32_t i = 0; i < function->order.count; i++)
        copy_edges(function, function->order.items[i], frequencies.of_block ? &frequencies : NULL);
}

/* Every phi is taken to be needed: what goes around a loop is selected before the phi's own users are known. */
static void make_phis(Selector *selector, Block b)
{
    const Func *fn = selector->fn;
    MachineFunction *function = selector->function;
    MachineBlock *block = machine_block(function, b);
    FOR_EACH_PHI(fn, b, v) {
        const Inst *inst = &fn->insts[v];
        const Value *operands = inst_operands(fn, inst);
        MachinePhi phi = {select_register(selector, v), NEW_UNINITIALIZED(function->arena, Reg, inst->count)};
        bool heads_loop = block->loop && function->loops.items[block->loop].header == b;
        for (uint32_t i = 0; i < inst->count; i++) {
            phi.arguments[i] = select_register(selector, operands[i]);
            if (heads_loop && machine_block(function, fn->insts[operands[i]].block)->loop >= block->loop)
                selector->values[operands[i]].is_carried = true;
        }
        VECTOR_PUSH(function->arena, block->phis, phi);
    }
}

static void select_block(Selector *selector, Block b)
{
    const Inst *insts = selector->insts;
    MachineBlock *block = machine_block(selector->function, b);
    selector->block = b;
    for (Value v = selector->fn->blocks[b].last; v && insts[v].op != OP_PHI; v = insts[v].previous) {
        const SelectedValue *value = &selector->values[v];
        if (value->is_defined || (!value->reg && inst_is_removable(&insts[v])))
            continue;
        if (insts[v].op == OP_JUMP || insts[v].op == OP_INVOKE || insts[v].op == OP_ASSEMBLY_JUMP)
            block->falls_to = 0;
        if (insts[v].op == OP_JUMP)
            continue;
        block->is_landing_pad |= insts[v].op == OP_LANDING_PAD;
        selector->root = v;
        selector->before = block->first;
        selector->hooks->select(selector, v);
        if (selector->fn->locations)
            locate_absorbed_operands(selector);
    }
}

static void find_obstacles_to_tail_calls(Selector *selector)
{
    const Func *fn = selector->fn;
    selector->frame_may_escape = fn->signature->variadic || !selector->optimizes;
    for (uint32_t i = 0; i < fn->signature->count; i++)
        selector->frame_may_escape |= (fn->signature->params[i].attributes & PARAM_BYVAL) != 0;
    for (const Inst *inst = fn->insts; selector->optimizes && inst < fn->insts + fn->inst_count; inst++) {
        selector->frame_may_escape |= inst->op == OP_ALLOCA || inst->op == OP_DYNAMIC_ALLOCA ||
                                      (inst->op >= OP_FRAME_ADDRESS && inst->op <= OP_RETURN_ADDRESS_SLOT);
        selector->calls_returns_twice |= op_is_call(inst->op) && inst->signature->attributes & FUNCTION_RETURNS_TWICE;
    }
}

MachineFunction *select_instructions(Func *fn, const PassContext *context)
{
    if (context->target->machine->selection->prepare)
        context->target->machine->selection->prepare(fn, context);
    Protection protection = protect_stack(fn, context);
    if (context->level != LEVEL_O0)
        select_prepare(fn, context->target);
    MachineFunction *function = NEW(context->scratch, MachineFunction);
    function->fn = fn;
    function->context = context;
    function->target = context->target->machine;
    function->arena = context->scratch;
    VECTOR_RESERVE(function->arena, function->registers, fn->inst_count);
    Selector selector = {.fn = fn,
                         .insts = fn->insts,
                         .function = function,
                         .protection = &protection,
                         .hooks = function->target->selection,
                         .features = context->target->features,
                         .optimizes = context->level != LEVEL_O0,
                         .values = NEW_ARRAY(function->arena, SelectedValue, fn->inst_count)};
    copy_control_flow(function, selector.optimizes);
    find_obstacles_to_tail_calls(&selector);
    selector.hooks->begin_function(&selector);
    for (uint32_t i = 0; i < function->order.count; i++)
        make_phis(&selector, function->order.items[i]);
    for (uint32_t i = function->order.count; i--;)
        select_block(&selector, function->order.items[i]);
    selector.root = 0;
    selector.before = machine_block(function, ENTRY_BLOCK)->first;
    selector.hooks->end_function(&selector);
    if (fn->declarations.count && !selector.optimizes)
        place_variables(&selector);
    return function;
}
