/* driver/builder/instructions.c: records the instructions that do not end a block, and finds their types. The importer
 * and the verifier check the rest. */
#include "driver/builder/code.h"

/* With the first `count` handles as its operands. */
static Node with_operands(WeftBuilder *builder, const Order *order, Op op, uint32_t count)
{
    Node node = builder_begin_instruction(builder, op, TYPE_VOID);
    for (uint32_t i = 0; i < count; i++)
        builder_add_operand(builder, &node, order->handles[i]);
    return node;
}

static void add_listed_operands(WeftBuilder *builder, Node *node, const Order *order)
{
    for (uint32_t i = 0, count = builder_count(order, order->list); i < count; i++)
        builder_add_operand(builder, node, order->list[i]);
}

static Type operand_type(WeftBuilder *builder, const Node *node, uint32_t index)
{
    return node_at(builder, node->operands.items[index])->type;
}

static WeftValue append_typed(WeftBuilder *builder, Node *node, Type type)
{
    node->type = type;
    return builder_append(builder, node);
}

static Op checked_op(const Order *order, WeftOp first, WeftOp last)
{
    static const uint16_t ops[] = {[WEFT_ADD] = OP_ADD,
                                   OP_SUB,
                                   OP_MUL,
                                   OP_UDIV,
                                   OP_SDIV,
                                   OP_UREM,
                                   OP_SREM,
                                   OP_SHL,
                                   OP_LSHR,
                                   OP_ASHR,
                                   OP_AND,
                                   OP_OR,
                                   OP_XOR,
                                   OP_FADD,
                                   OP_FSUB,
                                   OP_FMUL,
                                   OP_FDIV,
                                   OP_FREM,
                                   [WEFT_FNEG] = OP_FNEG,
                                   OP_FREEZE,
                                   OP_TRUNC,
                                   OP_ZEXT,
                                   OP_SEXT,
                                   OP_FPTRUNC,
                                   OP_FPEXT,
                                   OP_FPTOUI,
                                   OP_FPTOSI,
                                   OP_UITOFP,
                                   OP_SITOFP,
                                   OP_PTRTOINT,
                                   OP_INTTOPTR,
                                   OP_BITCAST,
                                   OP_ADDRSPACECAST};
    if (order->op < first || order->op > last)
        fail_at(0, "the operation %u is not one of its own", order->op);
    return ops[order->op] ? ops[order->op] : order->op < WEFT_FOEQ ? OP_ICMP : OP_FCMP;
}

static uint32_t build_unary(WeftBuilder *builder, const Order *order)
{
    Node node = with_operands(builder, order, checked_op(order, WEFT_FNEG, WEFT_FREEZE), 1);
    return append_typed(builder, &node, operand_type(builder, &node, 0));
}

WeftValue weft_build_unary(WeftBuilder *builder, WeftOp op, WeftValue operand)
{
    return TRY(build_unary, .op = op, .handles = {operand});
}

static uint32_t build_binary(WeftBuilder *builder, const Order *order)
{
    static const uint8_t integer_predicates[] = {ICMP_EQ,  ICMP_NE,  ICMP_UGT, ICMP_UGE, ICMP_ULT,
                                                 ICMP_ULE, ICMP_SGT, ICMP_SGE, ICMP_SLT, ICMP_SLE};
    Node node = with_operands(builder, order, checked_op(order, WEFT_ADD, WEFT_FUNE), 2);
    Type type = operand_type(builder, &node, 0);
    builder_require_type(builder, operand_type(builder, &node, 1), type);
    if (order->op < WEFT_EQ)
        return append_typed(builder, &node, type);
    node.predicate =
        node.op == OP_ICMP ? integer_predicates[order->op - WEFT_EQ] : (uint8_t)(FCMP_OEQ + order->op - WEFT_FOEQ);
    return append_typed(builder, &node, type_is_vector(type) ? type_mask(type) : TYPE_I1);
}

WeftValue weft_build_binary(WeftBuilder *builder, WeftOp op, WeftValue left, WeftValue right)
{
    return TRY(build_binary, .op = op, .handles = {left, right});
}

static uint32_t build_cast(WeftBuilder *builder, const Order *order)
{
    Node node = with_operands(builder, order, checked_op(order, WEFT_TRUNC, WEFT_ADDRSPACECAST), 1);
    return append_typed(builder, &node, builder_value_type(builder, order->type));
}

WeftValue weft_build_cast(WeftBuilder *builder, WeftOp op, WeftValue operand, WeftType type)
{
    return TRY(build_cast, .type = type, .op = op, .handles = {operand});
}

static uint32_t build_select(WeftBuilder *builder, const Order *order)
{
    Node node = with_operands(builder, order, OP_SELECT, 3);
    return append_typed(builder, &node, operand_type(builder, &node, 1));
}

WeftValue weft_build_select(WeftBuilder *builder, WeftValue condition, WeftValue if_true, WeftValue if_false)
{
    return TRY(build_select, .handles = {condition, if_true, if_false});
}

/* The index is the last operand. That of a member becomes the node's one target. */
static uint32_t build_part(WeftBuilder *builder, const Order *order)
{
    bool inserts = order->op == OP_INSERT;
    Node node = with_operands(builder, order, order->op, inserts ? 3 : 2);
    Type whole = operand_type(builder, &node, 0);
    if (type_is_vector(whole)) {
        node.op = inserts ? OP_INSERT_LANE : OP_EXTRACT_LANE;
        return append_typed(builder, &node, inserts ? whole : type_element(whole));
    }
    const Node *index = node_at(builder, VECTOR_POP(node.operands));
    const Constant *number = index->kind == NODE_CONSTANT ? constant_at(builder->importer, index->constant) : NULL;
    if (!number || number->kind != CONSTANT_NUMBER || !type_is_int(number->type) || number->bits > UINT32_MAX)
        fail_at(0, "the index of a member must be a constant integer");
    Type member = checked_member(builder->importer, whole, number->bits);
    VECTOR_PUSH(&builder->arena, node.targets, (uint32_t)number->bits);
    return append_typed(builder, &node, inserts ? whole : member);
}

WeftValue weft_build_extract(WeftBuilder *builder, WeftValue whole, WeftValue index)
{
    return TRY(build_part, .op = OP_EXTRACT, .handles = {whole, index});
}

WeftValue weft_build_insert(WeftBuilder *builder, WeftValue whole, WeftValue part, WeftValue index)
{
    return TRY(build_part, .op = OP_INSERT, .handles = {whole, part, index});
}

static uint32_t build_shuffle(WeftBuilder *builder, const Order *order)
{
    Node node = with_operands(builder, order, OP_SHUFFLE, 2);
    Type type = operand_type(builder, &node, 0);
    const int *lanes = order->bytes;
    builder_require_type(builder, operand_type(builder, &node, 1), type);
    for (uint32_t i = 0; i < builder_count(order, lanes); i++) {
        if (!type_is_vector(type) || lanes[i] < -1 || lanes[i] >= 2 * (int)type_lanes(type))
            fail_at(0, "two values of the type '%s' have no lane %d", describe_type(builder->importer, type), lanes[i]);
        VECTOR_PUSH(&builder->arena, node.targets, (uint32_t)lanes[i]);
    }
    return append_typed(builder, &node, import_vector_type(builder->importer, type_element(type), order->count, false));
}

WeftValue weft_build_shuffle(WeftBuilder *builder, WeftValue first, WeftValue second, const int *lanes, size_t count)
{
    return TRY(build_shuffle, .handles = {first, second}, .bytes = lanes, .count = count);
}

static uint32_t build_alloca(WeftBuilder *builder, const Order *order)
{
    Node node = with_operands(builder, order, OP_ALLOCA, order->handles[0] != 0);
    node.given_type = builder_value_type(builder, order->type);
    node.type = type_pointer(builder->importer->module->layout.alloca_address_space);
    return order->handles[0]
               ? builder_append(builder, &node)
               : builder_put_at_head(builder, &node, node_at(builder, node.owner)->callable->blocks.items[0]);
}

WeftValue weft_build_alloca(WeftBuilder *builder, WeftType type, WeftValue count)
{
    return TRY(build_alloca, .type = type, .handles = {count});
}

static uint32_t build_address(WeftBuilder *builder, const Order *order)
{
    Node node = with_operands(builder, order, OP_PTRADD, 1);
    node.given_type = builder_value_type(builder, order->type);
    add_listed_operands(builder, &node, order);
    Type type = operand_type(builder, &node, 0);
    for (uint32_t i = 1; i < node.operands.count && type_is_pointer(type); i++) {
        if (type_is_vector(operand_type(builder, &node, i)))
            type = type_with_element(operand_type(builder, &node, i), type_element(type));
    }
    return append_typed(builder, &node, type);
}

WeftValue weft_build_address(WeftBuilder *builder, WeftType type, WeftValue base, const WeftValue *indices,
                             size_t count)
{
    return TRY(build_address, .type = type, .handles = {base}, .list = indices, .count = count);
}

static uint8_t atomic_operation(const char *name)
{
    for (unsigned operation = 0; name && operation < COUNT_OF(rmw_operation_names); operation++) {
        if (!strcmp(name, rmw_operation_names[operation]))
            return (uint8_t)operation;
    }
    fail_at(0, "unknown atomic operation '%s'", name ? name : "");
}

static uint32_t build_access(WeftBuilder *builder, const Order *order)
{
    Op op = order->op;
    Node node = with_operands(builder, order, op, (uint32_t)order->count);
    node.ordering = op == OP_LOAD || op == OP_STORE ? ORDERING_NONE : ORDERING_SEQ_CST;
    node.rmw_operation = op == OP_RMW ? atomic_operation(order->text) : 0;
    return append_typed(builder, &node,
                        op == OP_LOAD  ? builder_value_type(builder, order->type)
                        : op == OP_RMW ? operand_type(builder, &node, 1)
                        : op == OP_CMPXCHG
                            ? type_pair(builder->importer->module, operand_type(builder, &node, 1), TYPE_I1)
                            : TYPE_VOID);
}

WeftValue weft_build_load(WeftBuilder *builder, WeftType type, WeftValue address)
{
    return TRY(build_access, .type = type, .op = OP_LOAD, .handles = {address}, .count = 1);
}

WeftValue weft_build_store(WeftBuilder *builder, WeftValue value, WeftValue address)
{
    return TRY(build_access, .op = OP_STORE, .handles = {address, value}, .count = 2);
}

WeftValue weft_build_atomic(WeftBuilder *builder, const char *operation, WeftValue address, WeftValue value)
{
    return TRY(build_access, .op = OP_RMW, .handles = {address, value}, .count = 2, .text = operation);
}

WeftValue weft_build_cmpxchg(WeftBuilder *builder, WeftValue address, WeftValue expected, WeftValue replacement)
{
    return TRY(build_access, .op = OP_CMPXCHG, .handles = {address, expected, replacement}, .count = 3);
}

WeftValue weft_build_fence(WeftBuilder *builder)
{
    return TRY(build_access, .op = OP_FENCE);
}

static uint32_t build_call(WeftBuilder *builder, const Order *order)
{
    Node node = with_operands(builder, order, OP_CALL, 1);
    const Node *callee = node_at(builder, node.operands.items[0]);
    bool follows_callee = callee->kind == NODE_FUNCTION && (!order->type || order->type == callee->given_type);
    const Signature *type = builder_type(builder, follows_callee ? callee->given_type : order->type)->signature;
    if (!type)
        fail_at(0, "%u is not the type of a function", order->type);
    add_listed_operands(builder, &node, order);
    if (type->variadic ? order->count < type->count : order->count != type->count)
        fail_at(0, "the function takes %s%u arguments, not %u", type->variadic ? "at least " : "", type->count,
                (unsigned)order->count);
    node.callable = NEW(&builder->arena, Callable);
    node.callable->follows_callee = follows_callee;
    Signature *signature = node.callable->signature = signature_new(&builder->arena, (uint32_t)order->count);
    signature->result.type = type->result.type;
    signature->variadic = type->variadic;
    signature->fixed_count = type->count;
    for (uint32_t i = 0; i < signature->count; i++) {
        signature->params[i].type = operand_type(builder, &node, i + 1);
        if (i < type->count)
            builder_require_type(builder, signature->params[i].type, type->params[i].type);
    }
    return append_typed(builder, &node, type->result.type);
}

WeftValue weft_build_call(WeftBuilder *builder, WeftType type, WeftValue callee, const WeftValue *arguments,
                          size_t count)
{
    return TRY(build_call, .type = type, .handles = {callee}, .list = arguments, .count = count);
}

/* The personality is its first operand. */
static uint32_t build_landing_pad(WeftBuilder *builder, const Order *order)
{
    Node node = with_operands(builder, order, OP_LANDING_PAD, 1);
    if (node_at(builder, node.operands.items[0])->kind != NODE_FUNCTION)
        fail_at(0, "a personality must be a function");
    add_listed_operands(builder, &node, order);
    return append_typed(builder, &node, type_pair(builder->importer->module, TYPE_PTR, TYPE_I32));
}

WeftValue weft_build_landing_pad(WeftBuilder *builder, WeftValue personality, const WeftValue *caught, size_t count)
{
    return TRY(build_landing_pad, .handles = {personality}, .list = caught, .count = count);
}
