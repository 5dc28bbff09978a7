/* driver/builder/blocks.c: the builder's blocks, and the instructions that join them. */
#include "driver/builder/code.h"

static uint32_t add_block(WeftBuilder *builder, const Order *order)
{
    uint32_t function = builder_value(builder, order->handles[0]);
    if (node_at(builder, function)->kind != NODE_FUNCTION)
        fail_at(0, "only a function has blocks");
    IndexVector *blocks = &node_at(builder, function)->callable->blocks;
    node_symbol(builder, function)->is_definition = true;
    VECTOR_PUSH(&builder->arena, builder->blocks, (BuiltBlock){.function = function, .number = blocks->count});
    VECTOR_PUSH(&builder->arena, *blocks, builder->blocks.count - 1);
    return BLOCK_TAG + builder->blocks.count - 1;
}

WeftBlock weft_add_block(WeftBuilder *builder, WeftValue function)
{
    return TRY(add_block, .handles = {function});
}

static uint32_t set_block(WeftBuilder *builder, const Order *order)
{
    builder->block = builder_block(builder, order->handles[0]);
    return 0;
}

void weft_set_block(WeftBuilder *builder, WeftBlock block)
{
    TRY(set_block, .handles = {block});
}

WeftBlock weft_current_block(const WeftBuilder *builder)
{
    return builder && !builder->has_failed && builder->block ? BLOCK_TAG + builder->block : 0;
}

static uint32_t set_location(WeftBuilder *builder, const Order *order)
{
    builder->file = order->text ? module_intern_string(builder->importer->module, order->text) : NULL;
    builder->line = order->handles[0];
    builder->column = order->handles[1];
    return 0;
}

void weft_set_location(WeftBuilder *builder, const char *file, unsigned line, unsigned column)
{
    TRY(set_location, .text = file, .handles = {line, column});
}

/* A function begins where the first of its instructions that has a location does. */
static const Location *current_location(WeftBuilder *builder, uint32_t function)
{
    Module *module = builder->importer->module;
    FuncProperties *properties = &node_at(builder, function)->callable->attributes.properties;
    const SourceScope *scope = properties->source;
    if (!scope || scope->file != builder->file) {
        const char *none = module_intern_string(module, "");
        SourceScope new_scope = {module_intern_string(module, node_symbol(builder, function)->name.bytes), none,
                                 builder->file, none, .line = scope ? scope->line : builder->line};
        scope = module_intern(module, &new_scope, sizeof new_scope);
        properties->source = properties->source ? properties->source : scope;
        module->has_locations = module->wants_line_tables = true;
    }
    Location location = {.scope = scope, .line = builder->line, .column = builder->column};
    return module_intern(module, &location, sizeof location);
}

Node builder_begin_instruction(WeftBuilder *builder, Op op, Type type)
{
    if (!builder->block)
        fail_at(0, "weft_set_block must come first");
    uint32_t function = builder->blocks.items[builder->block].function;
    return (Node){NODE_INSTRUCTION,  .op = (uint16_t)op,
                  .type = type,      .index = builder->block,
                  .owner = function, .location = builder->file ? current_location(builder, function) : NULL};
}

Type builder_add_operand(WeftBuilder *builder, Node *instruction, WeftValue value)
{
    uint32_t number = builder_value(builder, value);
    const Node *operand = node_at(builder, number);
    if (operand->owner && operand->owner != instruction->owner)
        fail_at(0, "an operand belongs to another function");
    if (operand->type == TYPE_VOID)
        fail_at(0, "an operand is from %s, and has no result", operand->maker);
    VECTOR_PUSH(&builder->arena, instruction->operands, number);
    return operand->type;
}

static void add_target(WeftBuilder *builder, Node *instruction, WeftBlock target)
{
    uint32_t block = builder_block(builder, target);
    if (builder->blocks.items[block].function != instruction->owner)
        fail_at(0, "a block belongs to another function");
    VECTOR_PUSH(&builder->arena, instruction->targets, block);
}

static WeftValue add_to_list(WeftBuilder *builder, NodeList *list, const Node *instruction)
{
    uint32_t number = builder_add_node(builder, *instruction);
    *(list->last ? &node_at(builder, list->last)->next : &list->first) = number;
    list->last = number;
    return VALUE_TAG + number;
}

WeftValue builder_append(WeftBuilder *builder, const Node *instruction)
{
    BuiltBlock *block = &builder->blocks.items[instruction->index];
    if (block->is_ended)
        fail_at(0, "the block has ended already");
    block->is_ended = op_has(instruction->op, TRAIT_TERMINATOR);
    return add_to_list(builder, &block->body, instruction);
}

WeftValue builder_put_at_head(WeftBuilder *builder, Node *instruction, uint32_t block)
{
    instruction->index = block;
    return add_to_list(builder, &builder->blocks.items[block].head, instruction);
}

static uint32_t build_phi(WeftBuilder *builder, const Order *order)
{
    Node phi = builder_begin_instruction(builder, OP_PHI, builder_value_type(builder, order->type));
    return builder_put_at_head(builder, &phi, builder->block);
}

WeftValue weft_build_phi(WeftBuilder *builder, WeftType type)
{
    return TRY(build_phi, .type = type);
}

static uint32_t add_incoming(WeftBuilder *builder, const Order *order)
{
    Node *phi = node_at(builder, builder_value(builder, order->handles[0]));
    if (phi->op != OP_PHI)
        fail_at(0, "only a phi has incoming values");
    builder_require_type(builder, builder_add_operand(builder, phi, order->handles[1]), phi->type);
    add_target(builder, phi, order->handles[2]);
    return 0;
}

void weft_add_incoming(WeftBuilder *builder, WeftValue phi, WeftValue value, WeftBlock from)
{
    TRY(add_incoming, .handles = {phi, value, from});
}

static uint32_t set_unwind(WeftBuilder *builder, const Order *order)
{
    uint32_t number = builder_value(builder, order->handles[0]);
    Node *call = node_at(builder, number);
    if (call->op != OP_CALL || builder->blocks.items[call->index].body.last != number)
        fail_at(0, "only a call that is the last of its block can unwind to another");
    add_target(builder, call, order->handles[1]);
    add_target(builder, call, order->handles[2]);
    call->op = OP_INVOKE;
    builder->blocks.items[call->index].is_ended = true;
    return 0;
}

void weft_set_unwind(WeftBuilder *builder, WeftValue call, WeftBlock normal, WeftBlock unwind)
{
    TRY(set_unwind, .handles = {call, normal, unwind});
}

static uint32_t build_terminator(WeftBuilder *builder, const Order *order)
{
    Op op = order->op;
    Node end = builder_begin_instruction(builder, op, TYPE_VOID);
    bool has_operand = op == OP_RETURN ? order->handles[0] : op != OP_JUMP && op != OP_UNREACHABLE;
    Type type = has_operand ? builder_add_operand(builder, &end, order->handles[0]) : TYPE_VOID;
    if (op == OP_RETURN)
        builder_require_type(builder, type, node_at(builder, end.owner)->callable->signature->result.type);
    if (op == OP_JUMP || op == OP_BRANCH || op == OP_SWITCH)
        add_target(builder, &end, order->handles[1]);
    if (op == OP_BRANCH)
        add_target(builder, &end, order->handles[2]);
    for (uint32_t i = 0; i < builder_count(order, order->second_list ? order->list : NULL); i++) {
        builder_require_type(builder, builder_add_operand(builder, &end, order->list[i]), type);
        add_target(builder, &end, order->second_list[i]);
    }
    return builder_append(builder, &end);
}

void weft_build_jump(WeftBuilder *builder, WeftBlock target)
{
    TRY(build_terminator, .op = OP_JUMP, .handles = {0, target});
}

void weft_build_branch(WeftBuilder *builder, WeftValue condition, WeftBlock if_true, WeftBlock if_false)
{
    TRY(build_terminator, .op = OP_BRANCH, .handles = {condition, if_true, if_false});
}

void weft_build_switch(WeftBuilder *builder, WeftValue value, WeftBlock otherwise, const WeftValue *cases,
                       const WeftBlock *targets, size_t count)
{
    TRY(build_terminator, .op = OP_SWITCH, .handles = {value, otherwise}, .list = cases, .second_list = targets,
        .count = count);
}

void weft_build_return(WeftBuilder *builder, WeftValue value)
{
    TRY(build_terminator, .op = OP_RETURN, .handles = {value});
}

void weft_build_resume(WeftBuilder *builder, WeftValue exception)
{
    TRY(build_terminator, .op = OP_RESUME, .handles = {exception});
}

void weft_build_unreachable(WeftBuilder *builder)
{
    TRY(build_terminator, .op = OP_UNREACHABLE);
}
