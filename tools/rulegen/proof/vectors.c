/* rulegen/proof/vectors.c: the operations whose poison is not simply that of the same lane of each operand. */
#include "query.h"

/* A wide lane of a mask is all ones or all zeros. */
static const char *is_on(Query *query, const Meaning *mask, unsigned index)
{
    const Lane *lane = &mask->lanes[index];
    unsigned width = type_width(mask->type);
    const char *truth = SMT("(= %s %s)", lane->value, literal(query, width, -1));
    if (width > 1)
        forbid(query, SMT("(not (or %s %s (= %s (_ bv0 %u))))", lane->is_poison, truth, lane->value, width));
    return truth;
}

static void model_select(Query *query, const Operation *operation, unsigned index)
{
    const Meaning *condition = operation->operands[0];
    unsigned place = type_is_vector(condition->type) ? index : 0;
    const char *truth = is_on(query, condition, place);
    const Lane *yes = &operation->operands[1]->lanes[index], *no = &operation->operands[2]->lanes[index];
    operation->result->lanes[index] =
        (Lane){.value = SMT("(ite %s %s %s)", truth, yes->value, no->value),
               .is_poison = SMT("(or %s (ite %s %s %s))", condition->lanes[place].is_poison, truth, yes->is_poison,
                                no->is_poison)};
    if (type_is_float(operation->result->type))
        model_float_lane(query, operation, index);
}

static Lane model_bitcast(const Query *query, const Meaning *from, unsigned low, unsigned width)
{
    unsigned unit = type_width(from->type);
    Lane lane = {.value = from->lanes[0].value, .is_poison = "false"};
    for (unsigned i = 1; i < type_lanes(from->type); i++)
        lane.value = SMT("(concat %s %s)", from->lanes[i].value, lane.value);
    for (unsigned i = low / unit; i * unit < low + width; i++)
        poison_if(query, &lane, "true", from->lanes[i].is_poison);
    lane.value = SMT("((_ extract %u %u) %s)", low + width - 1, low, lane.value);
    return lane;
}

static Lane model_narrow(Query *query, const Operation *operation, unsigned index)
{
    unsigned half = type_lanes(operation->operands[0]->type);
    Meaning result = *operation->result, operand = *operation->operands[index / half];
    operand.lanes[0] = operand.lanes[index % half];
    result.lanes[0] = (Lane){.is_poison = operand.lanes[0].is_poison};
    model_integer_lane(query, &(Operation){OP_TRUNC, &result, .operands = {&operand}}, 0);
    return result.lanes[0];
}

static Lane model_reduction(Query *query, const Operation *operation)
{
    const Meaning *vector = operation->operands[0];
    Lane total = {.value = literal(query, type_width(operation->result->type), 0), .is_poison = "false"};
    for (unsigned i = 0; i < type_lanes(vector->type); i++) {
        const char *term = operation->op == OP_REDUCE_ADD
                               ? vector->lanes[i].value
                               : SMT("(ite %s (_ bv%u 32) (_ bv0 32))", is_on(query, vector, i), 1U << i);
        total.value = SMT("(bvadd %s %s)", total.value, term);
        poison_if(query, &total, "true", vector->lanes[i].is_poison);
    }
    return total;
}

bool model_vector(Query *query, const Operation *operation)
{
    Meaning *result = operation->result;
    const Meaning *first = operation->operands[0];
    unsigned count = type_lanes(result->type), width = width_of(query, result->type);
    for (unsigned i = 0; i < count; i++) {
        Lane *lane = &result->lanes[i];
        switch (operation->op) {
        case OP_SELECT: model_select(query, operation, i); break;
        case OP_SPLAT: *lane = first->lanes[0]; break;
        case OP_VECTOR_REVERSE: *lane = first->lanes[count - 1 - i]; break;
        case OP_BITCAST: *lane = model_bitcast(query, first, i * width, width); break;
        case OP_NARROW: *lane = model_narrow(query, operation, i); break;
        case OP_REDUCE_ADD:
        case OP_MOVE_MASK: *lane = model_reduction(query, operation); break;
        case OP_EXTRACT:
            if (!first->lanes[i].overflow)
                return false;
            *lane =
                (Lane){.value = same_text(operation->payload, "0") ? first->lanes[i].value : first->lanes[i].overflow,
                       .is_poison = first->lanes[i].is_poison};
            break;
        default: return false;
        }
    }
    return true;
}
