/* driver/builder/replay.c: hands the recorded globals and instructions to the importer. */
#include "driver/builder/builder.h"
#include "llvm/import/requests.h"

static Value drafted(WeftBuilder *builder, uint32_t number)
{
    Node *node = node_at(builder, number);
    if (node->kind <= NODE_VARIABLE)
        return draft_constant(builder->importer, node->constant);
    if (!node->drafted)
        node->drafted = draft_placeholder(builder->importer, node->type);
    return node->drafted;
}

static void take_attributes(Callable *callable)
{
    apply_function_attributes(callable->signature, &callable->attributes);
}

static void take_abi(Parameter *argument, const Parameter *parameter)
{
    argument->attributes |= parameter->attributes & PARAM_ABI;
    if (parameter->pointee) {
        argument->pointee = parameter->pointee;
        argument->alignment = parameter->alignment;
    }
}

static Value replay_call(WeftBuilder *builder, const Node *node, Value *operands)
{
    Importer *importer = builder->importer;
    Signature *signature = node->callable->signature;
    const Node *callee = node_at(builder, node->operands.items[0]);
    take_attributes(node->callable);
    if (node->callable->follows_callee) {
        const Signature *own = callee->callable->signature;
        signature->convention = own->convention;
        take_abi(&signature->result, &own->result);
        for (uint32_t i = 0; i < own->count; i++)
            take_abi(&signature->params[i], &own->params[i]);
    }
    Call call = {module_intern_signature(importer->module, signature), .operands = operands, .flags = node->flags,
                 .tail = node->op == OP_CALL ? node->callable->tail : TAIL_NONE, .is_invoke = node->op == OP_INVOKE};
    call.intrinsic = operands[0] ? NULL : node_symbol(builder, node->operands.items[0]);
    return import_call(importer, &call);
}

static Value replay_access(Importer *importer, const Node *node, const Value *operands)
{
    Value v = import_access(importer, node->op, node->type, node->flags, node->op == OP_FENCE ? 1 : node->alignment,
                            operands[0], operands[1], operands[2]);
    Access access = {.facts = node->facts, .rmw_operation = node->rmw_operation, .ordering = node->ordering};
    if (node->op == OP_CMPXCHG) /* A failure only reads. */
        access.failure_ordering = node->ordering == ORDERING_RELEASE   ? ORDERING_MONOTONIC
                                  : node->ordering == ORDERING_ACQ_REL ? ORDERING_ACQUIRE
                                                                       : node->ordering;
    if (node->ordering)
        make_atomic(importer, v, &access);
    else if (node->facts)
        draft_inst(importer, v)->access = module_intern_access(importer->module, &access);
    return v;
}

static Value replay_landing_pad(WeftBuilder *builder, const Node *node, const Value *operands)
{
    Importer *importer = builder->importer;
    Global *personality = node_symbol(builder, node->operands.items[0])->global;
    FuncProperties *properties = &importer->draft.symbol->properties;
    if (properties->personality && properties->personality != personality)
        import_fail(importer, "a function has only one personality");
    properties->personality = personality;
    for (uint32_t i = 1; i < node->operands.count; i++)
        push_landing_clause(importer, operands[i], false);
    Value v = draft_add_list(importer, OP_LANDING_PAD, node->type, 0, importer->stack.items, importer->stack.count);
    importer->stack.count = 0;
    draft_inst(importer, v)->detail = true; /* A cleanup. */
    return v;
}

static Value replay_phi(WeftBuilder *builder, const Node *node, const Value *operands)
{
    uint32_t count = node->operands.count;
    uint32_t *incoming = NEW_UNINITIALIZED(&builder->importer->temporary, uint32_t, 2 * (size_t)count);
    for (size_t i = 0; i < count; i++) {
        incoming[2 * i] = operands[i];
        incoming[2 * i + 1] = builder->blocks.items[node->targets.items[i]].number;
    }
    return draft_add_phi(builder->importer, node->type, node->flags, incoming, count);
}

static Value translate(WeftBuilder *builder, const Node *node, Value *operands)
{
    Importer *importer = builder->importer;
    const IndexVector *numbers = &node->targets;
    switch (node->op) {
    case OP_CALL:
    case OP_INVOKE: return replay_call(builder, node, operands);
    case OP_LOAD:
    case OP_STORE:
    case OP_RMW:
    case OP_CMPXCHG:
    case OP_FENCE: return replay_access(importer, node, operands);
    case OP_LANDING_PAD: return replay_landing_pad(builder, node, operands);
    case OP_PHI: return replay_phi(builder, node, operands);
    case OP_ICMP:
    case OP_FCMP: return import_compare(importer, node->predicate, node->flags, operands[0], operands[1]);
    case OP_BITCAST: return import_cast(importer, OP_BITCAST, node->type, 0, operands[0]);
    case OP_EXTRACT: return import_extract(importer, operands[0], numbers->items, 1);
    case OP_INSERT: return import_insert(importer, operands[0], operands[1], numbers->items, 1);
    case OP_SHUFFLE:
        return import_lane_shuffle(importer, operands[0], operands[1], (const int32_t *)numbers->items, numbers->count);
    case OP_ALLOCA:
        return import_alloca(importer, node->given_type, operands[0], node->alignment, type_address_space(node->type));
    case OP_PTRADD: return import_address(importer, node->given_type, operands, node->operands.count, node->flags);
    default: return draft_add_list(importer, node->op, node->type, node->flags, operands, node->operands.count);
    }
}

static bool calls_intrinsic(WeftBuilder *builder, const Node *node)
{
    uint32_t callee = op_is_call(node->op) ? node->operands.items[0] : 0;
    return callee && node_at(builder, callee)->kind == NODE_FUNCTION && node_symbol(builder, callee)->is_intrinsic;
}

static void replay_instruction(WeftBuilder *builder, uint32_t number)
{
    Importer *importer = builder->importer;
    Node *node = node_at(builder, number);
    importer->position = number;
    Value *operands = NEW_ARRAY(&importer->temporary, Value, (size_t)node->operands.count + INLINE_OPERANDS);
    for (uint32_t i = calls_intrinsic(builder, node); i < node->operands.count; i++)
        operands[i] = drafted(builder, node->operands.items[i]);
    Value first = importer->draft.body.count, result = translate(builder, node, operands);
    if (node->drafted)
        draft_define(importer, node->drafted, result);
    node->drafted = result;
    if (node->location)
        draft_set_location(importer, first, node->location);
    for (uint32_t i = 0; op_has(node->op, TRAIT_TERMINATOR) && i < node->targets.count; i++)
        draft_add_successor(importer, builder->blocks.items[node->targets.items[i]].number);
}

static void replay_function(WeftBuilder *builder, uint32_t function)
{
    Importer *importer = builder->importer;
    const IndexVector *blocks = &node_at(builder, function)->callable->blocks;
    draft_begin(importer, node_symbol(builder, function));
    for (uint32_t i = 0; i < blocks->count; i++) {
        const BuiltBlock *block = &builder->blocks.items[blocks->items[i]];
        if (!block->is_ended)
            fail_at(function, "its block %u does not end in a jump, a return or the like", i);
        VECTOR_PUSH(importer->arena, importer->draft.labels, draft_begin_block(importer));
        for (uint32_t number = block->head.first; number; number = node_at(builder, number)->next)
            replay_instruction(builder, number);
        for (uint32_t number = block->body.first; number; number = node_at(builder, number)->next)
            replay_instruction(builder, number);
    }
    draft_finish(importer);
}

void builder_replay(WeftBuilder *builder)
{
    Importer *importer = builder->importer;
    for (uint32_t number = 1; number < builder->nodes.count; number++) {
        const Node *node = node_at(builder, number);
        if (node->kind != NODE_FUNCTION)
            continue;
        take_attributes(node->callable);
        node_symbol(builder, number)->properties = node->callable->attributes.properties;
        node_symbol(builder, number)->entry = node->callable->attributes.entry;
        describe_requests(builder->importer->module, node_symbol(builder, number), &node->callable->attributes);
    }
    declare_symbols(importer);
    for (uint32_t number = 1; number < builder->nodes.count; number++) {
        const Node *node = node_at(builder, number);
        if ((node->kind != NODE_FUNCTION && node->kind != NODE_VARIABLE) ||
            !node_symbol(builder, number)->is_definition)
            continue;
        importer->position = number;
        if (node->kind == NODE_FUNCTION)
            replay_function(builder, number);
        else
            import_initializer(importer, node_symbol(builder, number)->global, node->next);
        release_temporaries(importer);
    }
}
