/* machine/select/absorb.c: which loads, address arithmetic and calls may become part of another instruction. */
#include "ir/cfg.h"
#include "ir/effects.h"
#include "machine/select/select.h"

enum { LOAD_DISTANCE_LIMIT = 24, PARTNER_DISTANCE_LIMIT = 8, ADDRESS_DEPTH_LIMIT = 8 };

bool select_may_move_load(const Selector *selector, Value v, Value user)
{
    const Inst *insts = selector->insts;
    if ((insts[v].op != OP_LOAD && insts[v].op != OP_LOAD_LOW) || insts[v].uses != 1 ||
        insts[v].block != selector->block || insts[v].flags & FLAGS_ORDERED)
        return false;
    for (unsigned distance = 0; distance < LOAD_DISTANCE_LIMIT; distance++) {
        v = insts[v].next;
        if (v == user)
            return true;
        /* After either marker, another object may have the same place in the frame. */
        if (!v || inst_may_write(&insts[v]) || op_is_call(insts[v].op) || insts[v].op == OP_LIFETIME_END ||
            insts[v].op == OP_LIFETIME_START)
            return false;
    }
    return false;
}

Value select_store_before(const Selector *selector, Value stored)
{
    const Inst *insts = selector->insts;
    Value v = insts[selector->root].previous;
    for (unsigned distance = 0; distance < PARTNER_DISTANCE_LIMIT && op_has(insts[v].op, TRAIT_NUMBERED); distance++)
        v = insts[v].previous;
    return insts[v].op == OP_STORE && insts[v].args[1] == stored ? v : 0;
}

static bool returns_results_of(const Selector *selector, const Inst *exit, Value call)
{
    const Value *results = inst_operands(selector->fn, exit);
    for (uint32_t i = 0; i < exit->count; i++) {
        const Inst *result = &selector->insts[results[i]];
        if (exit->count == 1 && results[i] == call)
            return true;
        if (result->op != OP_EXTRACT || result->args[0] != call || result->bits != i ||
            selector->insts[call].type != selector->fn->signature->result.type)
            return false;
    }
    return true;
}

Value select_tail_call(const Selector *selector)
{
    const Inst *insts = selector->insts, *exit = &insts[selector->root];
    Value call = exit->previous;
    while (op_has(insts[call].op, TRAIT_NUMBERED) || insts[call].op == OP_LIFETIME_END)
        call = insts[call].previous;
    if (insts[call].op != OP_CALL || insts[func_operand(selector->fn, call, 0)].op == OP_INLINE_ASM)
        return 0;
    if (insts[call].detail == TAIL_MUST)
        return call;
    bool is_allowed =
        insts[call].detail == TAIL_MAY || (insts[call].detail == TAIL_NONE && !selector->frame_may_escape);
    is_allowed &= !(insts[call].signature->attributes & FUNCTION_RETURNS_TWICE);
    if (is_allowed && insts[call].signature->convention == CONVENTION_GHC) /* Its programs do nothing but jump. */
        return returns_results_of(selector, exit, call) ? call : 0;
    is_allowed &= !global_requests(selector->fn->global)->forbids_tail_calls;
    is_allowed &= selector->optimizes || insts[call].signature->convention == CONVENTION_TAIL;
    return is_allowed && returns_results_of(selector, exit, call) ? call : 0;
}

Value select_earlier_partner(const Selector *selector, unsigned op)
{
    const Inst *insts = selector->insts, *root = &insts[selector->root];
    Value v = root->previous;
    for (unsigned distance = 0; v && distance < PARTNER_DISTANCE_LIMIT; distance++, v = insts[v].previous) {
        if (insts[v].op == op && insts[v].args[0] == root->args[0] && insts[v].args[1] == root->args[1])
            return v;
    }
    return 0;
}

static bool is_scale(const Selector *selector, int64_t stride)
{
    uint32_t scales = selector->function->context->target->address_scales;
    return is_power_of_two((uint64_t)stride) && stride < 32 && scales >> log2_floor((uint64_t)stride) & 1;
}

static bool is_sum(const Inst *inst)
{
    return inst->op == OP_ADD || (inst->op == OP_OR && inst->flags & FLAG_DISJOINT);
}

static bool add_offset(const Selector *selector, AddressParts *parts, Value term, int64_t stride)
{
    const Target *target = selector->function->context->target;
    int64_t value;
    if (!value_as_signed(selector->fn, term, &value) || (parts->index && !target->has_index_with_offset))
        return false;
    int64_t sum = (int64_t)((uint64_t)parts->offset + (uint64_t)value * (uint64_t)stride);
    if (sum < target->least_address_offset || sum > target->greatest_address_offset)
        return false;
    parts->offset = sum;
    return true;
}

/* The factor of an index that is a shift or product by a constant; otherwise 0. */
static int64_t scaling_factor(const Selector *selector, Value v)
{
    const Inst *inst = &selector->insts[v];
    uint64_t amount;
    if (inst->op != OP_SHL || !value_as_unsigned(selector->fn, inst->args[1], &amount) || amount > 4)
        return 0;
    return select_is_near(selector, v) && (inst->uses == 1 || !selector->values[v].reg) ? 1 << amount : 0;
}

static void take_index_apart(const Selector *selector, AddressParts *parts)
{
    for (unsigned depth = 0; depth < ADDRESS_DEPTH_LIMIT && is_scale(selector, parts->stride); depth++) {
        const Inst *inst = &selector->insts[parts->index];
        int64_t factor = scaling_factor(selector, parts->index);
        if (factor && is_scale(selector, parts->stride * factor))
            parts->stride *= factor;
        else if (!is_sum(inst) || selector->values[parts->index].is_carried ||
                 (inst->uses > 1 && selector->values[parts->index].reg) ||
                 !add_offset(selector, parts, inst->args[1], parts->stride))
            return;
        parts->index = inst->args[0];
    }
}

/* Absorbing a sum keeps both its terms alive up to here, which only pays if the sum itself then needs no register. */
static bool should_absorb_index(const Selector *selector, Value v, bool is_only_user, int64_t stride)
{
    const Inst *inst = &selector->insts[v];
    if (selector->values[v].reg || !select_is_near(selector, v))
        return false;
    if (is_only_user)
        return true;
    /* As in a load, a test, and a store to the same place. */
    bool is_one_step_on = inst->uses == 2 && block_only_predecessor(selector->fn, selector->block) == inst->block;
    return is_scale(selector, stride) &&
           (inst->block == selector->block || is_one_step_on || selector->insts[inst->args[0]].op == OP_ALLOCA);
}

AddressParts select_address_parts(const Selector *selector, Value v)
{
    const Target *target = selector->function->context->target;
    AddressParts parts = {.base = v};
    bool is_only_user = true, is_arithmetic = v == selector->root;
    for (unsigned depth = 0; depth < ADDRESS_DEPTH_LIMIT; depth++) {
        const Inst *inst = &selector->insts[parts.base];
        bool is_root = parts.base == selector->root;
        is_only_user &= is_root || inst->uses == 1;
        if (inst->op == OP_INTTOPTR || inst->op == OP_PTRTOINT) {
            parts.base = inst->args[0];
            continue;
        }
        if ((inst->op != OP_PTRADD && !is_sum(inst)) || (!is_root && selector->values[parts.base].is_carried) ||
            (is_arithmetic && inst->op != OP_PTRADD && !is_only_user))
            break;
        int64_t stride = inst->op == OP_PTRADD ? inst->stride : 1;
        if (add_offset(selector, &parts, inst->args[1], stride)) {
            parts.base = inst->args[0];
            continue;
        }
        if (parts.index || (parts.offset && !target->has_index_with_offset) || (is_arithmetic && !is_only_user) ||
            (!is_root && !should_absorb_index(selector, parts.base, is_only_user, stride)))
            break;
        bool swaps = inst->op != OP_PTRADD && scaling_factor(selector, inst->args[0]);
        parts.base = inst->args[swaps];
        parts.index = inst->args[!swaps];
        parts.stride = stride;
        take_index_apart(selector, &parts);
    }
    return parts;
}
