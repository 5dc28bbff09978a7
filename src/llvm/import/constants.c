/* llvm/import/constants.c: evaluates constants, and makes them values of the function being read. */
#include "llvm/import/constants.h"

#include "ir/constant.h"
#include "llvm/import/instructions.h"

/* Bitcode shares subexpressions, so a walk needs a limit on its steps as well as on its depth. */
enum { MAX_EVALUATION_STEPS = 4 * MAX_NESTING };

const Constant *constant_at(Importer *importer, uint64_t id)
{
    if (id >= importer->constants.count || importer->constants.items[id].kind == CONSTANT_NONE)
        import_fail(importer, "expected a constant");
    return &importer->constants.items[id];
}

Constant constant_element(Importer *importer, const Constant *whole, uint64_t index)
{
    Type type =
        type_is_vector(whole->type) ? type_element(whole->type) : type_member(importer->module, whole->type, index);
    Constant element = *whole;
    element.type = type;
    element.draft_serial = 0;
    switch (whole->kind) {
    case CONSTANT_NUMBER:
    case CONSTANT_WORDS:
    case CONSTANT_UNDEF:
    case CONSTANT_POISON: return element;
    case CONSTANT_DATA:
        element.kind = CONSTANT_NUMBER;
        element.bits = 0;
        memcpy(&element.bits, whole->bytes + index * (type_width(type) / 8), type_width(type) / 8);
        return element;
    case CONSTANT_AGGREGATE:
    case CONSTANT_SPLAT:
        element = *constant_at(importer, whole->operands[whole->kind == CONSTANT_SPLAT ? 0 : index]);
        if (element.type != type)
            import_fail(importer, "an element has the type '%s' where '%s' is needed",
                        describe_type(importer, element.type), describe_type(importer, type));
        return element;
    default: import_fail(importer, "this constant expression is not supported here");
    }
}

typedef struct Evaluation {
    Importer *importer;
    uint32_t steps, depth;
} Evaluation;

static bool evaluate(Evaluation *evaluation, const Constant *constant, SymbolicValue *result);

static bool is_number(const SymbolicValue *value)
{
    return !value->target && !value->minus;
}

static bool evaluate_operand(Evaluation *evaluation, const Constant *constant, uint32_t index, SymbolicValue *result)
{
    if (++evaluation->depth > MAX_NESTING)
        import_fail(evaluation->importer, "constants are nested more than %d deep", MAX_NESTING);
    bool is_known = evaluate(evaluation, constant_at(evaluation->importer, constant->operands[index]), result);
    evaluation->depth--;
    return is_known;
}

static bool evaluate_address(Evaluation *evaluation, const Constant *constant, SymbolicValue *result)
{
    Importer *importer = evaluation->importer;
    Type type = constant->indexed_type;
    if (constant_at(importer, constant->operands[0])->type != constant->type || !type_is_pointer(constant->type) ||
        !evaluate_operand(evaluation, constant, 0, result))
        return false;
    for (uint32_t i = 1; i < constant->count; i++) {
        SymbolicValue index;
        if (!type_is_int(constant_at(importer, constant->operands[i])->type) ||
            !evaluate_operand(evaluation, constant, i, &index) || !is_number(&index))
            return false;
        if (i > 1 && type_kind(type) == KIND_STRUCT) {
            Type member = checked_member(importer, type, index.addend);
            result->addend += type_member_offset(importer->module, type, index.addend);
            type = member;
            continue;
        }
        type = i > 1 ? indexed_element(importer, type) : type;
        if (type_is_scalable(type))
            return false;
        require_sized(importer, type);
        result->addend += index.addend * layout_size(importer->module, type);
    }
    return true;
}

static bool evaluate_cast(Evaluation *evaluation, const Constant *constant, SymbolicValue *result)
{
    const Module *module = evaluation->importer->module;
    Type from = constant_at(evaluation->importer, constant->operands[0])->type, to = constant->type;
    bool is_valid = constant->op == OP_BITCAST ? from == to
                                               : type_is_pointer(from) == (constant->op == OP_PTRTOINT) &&
                                                     type_is_pointer(to) == (constant->op == OP_INTTOPTR);
    if (!is_valid || !evaluate_operand(evaluation, constant, 0, result))
        return false;
    uint32_t width = layout_lane_bits(module, from);
    if (layout_lane_bits(module, to) <= width)
        return true;
    result->addend &= constant->op == OP_SEXT ? UINT64_MAX : low_mask(width);
    return is_number(result);
}

/* Only between a global's own space and the generic one. */
static bool evaluate_space_cast(Evaluation *evaluation, const Constant *constant, SymbolicValue *result)
{
    Type from = constant_at(evaluation->importer, constant->operands[0])->type, to = constant->type;
    if (from == to || !evaluate_operand(evaluation, constant, 0, result) || !result->target || result->minus)
        return false;
    Type own = type_pointer(result->target->address_space);
    result->is_generic = !result->is_generic;
    return result->is_generic ? from == own && to == TYPE_PTR : from == TYPE_PTR && to == own;
}

static bool evaluate_arithmetic(Evaluation *evaluation, const Constant *constant, SymbolicValue *result)
{
    SymbolicValue right;
    if (!evaluate_operand(evaluation, constant, 0, result) || !evaluate_operand(evaluation, constant, 1, &right))
        return false;
    if (constant->op == OP_MUL) {
        result->addend *= right.addend;
        return is_number(result) && is_number(&right);
    }
    if (constant->op == OP_SUB)
        right = (SymbolicValue){right.minus, right.target, -right.addend, right.is_generic};
    result->is_generic |= right.is_generic;
    if (result->is_generic && (result->minus || right.minus))
        return false;
    if ((result->target && right.target) || (result->minus && right.minus))
        return false;
    result->target = result->target ? result->target : right.target;
    result->minus = result->minus ? result->minus : right.minus;
    result->addend += right.addend;
    if (result->target == result->minus)
        result->target = result->minus = NULL;
    return true;
}

static bool evaluate_operation(Evaluation *evaluation, const Constant *constant, SymbolicValue *result)
{
    switch (constant->op) {
    case OP_PTRADD: return evaluate_address(evaluation, constant, result);
    case OP_ADD:
    case OP_SUB:
    case OP_MUL: return evaluate_arithmetic(evaluation, constant, result);
    case OP_TRUNC:
    case OP_ZEXT:
    case OP_SEXT:
    case OP_PTRTOINT:
    case OP_INTTOPTR:
    case OP_BITCAST: return evaluate_cast(evaluation, constant, result);
    case OP_ADDRSPACECAST: return evaluate_space_cast(evaluation, constant, result);
    default: return false;
    }
}

static Global *symbol_global(Importer *importer, const Constant *constant)
{
    const Symbol *symbol = use_symbol(importer, constant->bits);
    if (symbol->is_intrinsic)
        import_fail(importer, "the intrinsic '%.*s' can only be called", (int)symbol->name.length, symbol->name.bytes);
    return symbol->global;
}

/* The addend comes back sign-extended from the constant's width. */
static bool evaluate(Evaluation *evaluation, const Constant *constant, SymbolicValue *result)
{
    Importer *importer = evaluation->importer;
    Type type = constant->type;
    *result = (SymbolicValue){0};
    if (++evaluation->steps > MAX_EVALUATION_STEPS || type_is_vector(type) ||
        !(type_is_pointer(type) || type_is_small_int(type)))
        return false;
    switch (constant->kind) {
    case CONSTANT_NUMBER: result->addend = constant->bits; break;
    case CONSTANT_SYMBOL: result->target = symbol_global(importer, constant); return true;
    case CONSTANT_SAME: return evaluate_operand(evaluation, constant, 0, result);
    case CONSTANT_BLOCK_ADDRESS: {
        const Constant *function = constant_at(importer, constant->count);
        if (function->kind != CONSTANT_SYMBOL)
            return false;
        result->target = import_block_address(importer, symbol_global(importer, function), *constant->name);
        return true;
    }
    case CONSTANT_OPERATION:
        if (!evaluate_operation(evaluation, constant, result))
            return false;
        break;
    default: return false;
    }
    result->addend = (uint64_t)sign_extend(result->addend, layout_lane_bits(importer->module, type));
    return true;
}

bool evaluate_constant(Importer *importer, const Constant *constant, SymbolicValue *result)
{
    return evaluate(&(Evaluation){.importer = importer}, constant, result);
}

Global *constant_target(Importer *importer, uint64_t id, int64_t *offset)
{
    SymbolicValue value;
    if (!evaluate_constant(importer, constant_at(importer, id), &value) || !value.target || value.minus ||
        value.is_generic || (value.addend && !offset))
        import_fail(importer, "expected the address of a global");
    if (offset)
        *offset = (int64_t)value.addend;
    return value.target;
}

static Value draft_nested(Importer *importer, uint64_t id, unsigned depth);
static Value draft_tree(Importer *importer, const Constant *constant, unsigned depth);

/* 0 if a lane is not a plain number. */
static Value draft_numeric_vector(Importer *importer, const Constant *vector)
{
    uint32_t lanes = type_lanes(vector->type), lane_words = constant_lane_words(vector->type), defined_count = 0;
    uint64_t *words = NEW_ARRAY(&importer->temporary, uint64_t, (size_t)lanes * lane_words);
    bool is_splat = lane_words == 1, is_poison = true;
    for (uint32_t i = 0; i < lanes; i++) {
        Constant lane = constant_element(importer, vector, i);
        if (lane.kind == CONSTANT_NUMBER)
            words[i * lane_words] = lane.bits;
        else if (lane.kind == CONSTANT_WORDS)
            memcpy(&words[i * lane_words], lane.words, lane_words * sizeof *words);
        else if (lane.kind != CONSTANT_UNDEF && lane.kind != CONSTANT_POISON)
            return 0;
        defined_count += lane.kind == CONSTANT_NUMBER || lane.kind == CONSTANT_WORDS;
        is_poison &= lane.kind == CONSTANT_POISON;
        is_splat &= words[i] == words[0];
    }
    if (!defined_count)
        return draft_leaf(importer, is_poison ? OP_POISON : OP_UNDEF, vector->type, 0);
    if (is_splat)
        return draft_leaf(importer, OP_CONST, vector->type, words[0]);
    return type_is_scalable(vector->type) ? 0 : draft_words(importer, vector->type, words);
}

static Value draft_composite(Importer *importer, const Constant *constant, unsigned depth)
{
    Type type = constant->type;
    bool is_vector = type_is_vector(type), is_all_zero = true;
    Value result = is_vector ? draft_numeric_vector(importer, constant) : 0;
    if (result)
        return result;
    uint64_t count = type_is_scalable(type) ? 1
                     : is_vector            ? type_lanes(type)
                                            : type_aggregate(importer->module, type)->count;
    uint32_t base = importer->stack.count;
    for (uint64_t i = 0; i < count; i++) {
        Constant element = constant_element(importer, constant, i);
        Value v = constant->kind == CONSTANT_AGGREGATE ? draft_nested(importer, constant->operands[i], depth + 1)
                                                       : draft_tree(importer, &element, depth + 1);
        is_all_zero &= draft_inst(importer, v)->op == OP_CONST && !draft_inst(importer, v)->bits;
        push_operand(importer, v);
    }
    importer->stack.count = base;
    if (is_all_zero)
        return draft_leaf(importer, OP_CONST, type, 0);
    Op op = type_is_scalable(type) ? OP_SPLAT : is_vector ? OP_BUILD_VECTOR : OP_AGGREGATE;
    return draft_add_list(importer, op, type, 0, importer->stack.items + base, (uint32_t)count);
}

static Value draft_operation(Importer *importer, const Constant *constant, unsigned depth)
{
    Op op = constant->op;
    Value *operands = NEW_ARRAY(&importer->temporary, Value, constant->count + INLINE_OPERANDS);
    for (uint32_t i = 0; i < (op == OP_SHUFFLE ? 2 : constant->count); i++)
        operands[i] = draft_nested(importer, constant->operands[i], depth + 1);
    if (op == OP_PTRADD)
        return import_address(importer, constant->indexed_type, operands, constant->count, constant->flags);
    if (op == OP_SHUFFLE)
        return import_shuffle(importer, operands[0], operands[1], constant->operands[2]);
    if (op == OP_ICMP || op == OP_FCMP)
        return import_compare(importer, constant->predicate, 0, operands[0], operands[1]);
    if (op_infos[op].typing == TYPING_CAST)
        return import_cast(importer, op, constant->type, constant->flags, operands[0]);
    if (op_has(op, TRAIT_MAY_TRAP)) { /* It will run on entry, wherever it is used. */
        const Inst *divisor = draft_inst(importer, operands[1]);
        if (divisor->op != OP_CONST || !divisor->bits || divisor->bits == low_mask(type_width(divisor->type)))
            import_fail(importer, "a constant expression that may trap is not supported");
    }
    return draft_add_list(importer, op, constant->type, constant->flags, operands, constant->count);
}

static Value draft_tree(Importer *importer, const Constant *constant, unsigned depth)
{
    Type type = constant->type;
    if (depth > MAX_NESTING)
        import_fail(importer, "constants are nested more than %d deep", MAX_NESTING);
    switch (constant->kind) {
    case CONSTANT_NUMBER: return draft_leaf(importer, OP_CONST, type, constant->bits);
    case CONSTANT_UNDEF: return draft_leaf(importer, OP_UNDEF, type, 0);
    case CONSTANT_POISON: return draft_leaf(importer, OP_POISON, type, 0);
    case CONSTANT_SYMBOL: return draft_global(importer, symbol_global(importer, constant), 0);
    case CONSTANT_ASSEMBLY: import_fail(importer, "inline assembly can only be called");
    case CONSTANT_WORDS:
        return type_is_vector(type) ? draft_composite(importer, constant, depth)
                                    : draft_words(importer, type, constant->words);
    case CONSTANT_DATA:
    case CONSTANT_AGGREGATE:
    case CONSTANT_SPLAT: return draft_composite(importer, constant, depth);
    default: break;
    }
    SymbolicValue value;
    if (evaluate_constant(importer, constant, &value) && !value.minus && !value.is_generic) {
        if (!value.target)
            return draft_leaf(importer, OP_CONST, type,
                              value.addend & low_mask(layout_lane_bits(importer->module, type)));
        if (type == type_pointer(value.target->address_space))
            return draft_global(importer, value.target, (int64_t)value.addend);
    }
    if (constant->kind != CONSTANT_OPERATION)
        import_fail(importer, "expected the address of a function");
    Value result = draft_operation(importer, constant, depth);
    if (draft_type(importer, result) != type)
        import_fail(importer, "a constant expression has the type '%s' where '%s' is needed",
                    describe_type(importer, draft_type(importer, result)), describe_type(importer, type));
    return result;
}

static Value draft_nested(Importer *importer, uint64_t id, unsigned depth)
{
    const Constant *constant = constant_at(importer, id);
    if (constant->draft_serial != importer->draft.serial) {
        importer->constants.items[id].drafted = draft_tree(importer, constant, depth);
        importer->constants.items[id].draft_serial = importer->draft.serial;
    }
    return constant->drafted;
}

Value draft_constant(Importer *importer, uint64_t id)
{
    importer->draft.in_constant = true;
    Value value = draft_nested(importer, id, 0);
    importer->draft.in_constant = false;
    return value;
}
