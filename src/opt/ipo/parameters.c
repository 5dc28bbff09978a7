/* opt/ipo/parameters.c: changes what is passed to a function all of whose callers are known.
 *
 * The function rewrites itself, and leaves a note in its summary. Each caller follows that in its own, later, turn. */
#include "analysis/address.h"
#include "analysis/spaces.h"
#include "ir/builder.h"
#include "ir/effects.h"
#include "opt/ipo/bottom_up.h"

enum { MAX_PROMOTED_PARTS = 3, MAX_PROMOTED_LOADS = 16, MAX_PARAMETERS_AFTER_PROMOTION = 6 };

/* Constant arguments. */

static Value common_constant(Func *fn, const CallGraphNode *node, uint32_t index)
{
    Value common = 0;
    for (uint32_t i = 0; i < node->sites.count; i++) {
        const Func *caller = node->sites.items[i].caller;
        Value argument = func_operand(caller, node->sites.items[i].call, index + 1);
        if (caller == fn && argument == func_param(index))
            continue;
        if (!value_is_constant(caller, argument))
            return 0;
        Inst constant = caller->insts[argument];
        Value own = constant_import(fn, &constant);
        if (common && own != common)
            return 0;
        common = own;
    }
    return common;
}

bool propagate_constant_arguments(const BottomUp *walk)
{
    bool changed = false;
    for (uint32_t rank = walk->graph.function_count; rank--;) {
        const Global *function = walk->graph.order[rank];
        Func *fn = function->body;
        if (!call_graph_knows_all_callers(&walk->graph, function) || !function_is_exact(fn))
            continue;
        for (uint32_t i = 0; i < fn->signature->count; i++) {
            if (!fn->insts[func_param(i)].uses || fn->signature->params[i].attributes & PARAM_BYVAL)
                continue;
            Value constant = common_constant(fn, &walk->graph.nodes[function->index], i);
            if (!constant)
                continue;
            func_replace_uses(fn, func_param(i), constant);
            changed = walk->summaries[function->index].has_new_constants = true;
        }
        func_forget_users(fn);
    }
    return changed;
}

/* Promotion. */

typedef struct Part {
    Type type;
    ParameterSource source;
    bool is_safe; /* To load at the call. */
    Value parameter;
} Part;

typedef struct Promotion {
    Part parts[MAX_PROMOTED_PARTS];
    Value loads[MAX_PROMOTED_LOADS];
    uint8_t part_of_load[MAX_PROMOTED_LOADS];
    uint32_t part_count, load_count;
} Promotion;

typedef struct Rewrite {
    Func *fn;
    Arena *scratch;
    /* By value: in the entry block, with nothing before it that writes or that may not come back. */
    const uint64_t *comes_first;
    Signature *signature;
    ParameterSource *sources;
} Rewrite;

static const uint64_t *find_first_instructions(const Func *fn, Arena *scratch)
{
    uint64_t *set = bitset_new(scratch, fn->inst_count);
    FOR_EACH_INST(fn, ENTRY_BLOCK, v) {
        if (inst_may_write(&fn->insts[v]) || !inst_always_continues(&fn->insts[v]))
            break;
        bitset_add(set, v);
    }
    return set;
}

static bool add_load(const Rewrite *rewrite, Promotion *promotion, uint32_t index, Value load, int64_t offset)
{
    const Func *fn = rewrite->fn;
    const Inst *inst = &fn->insts[load];
    const Parameter *param = &fn->signature->params[index];
    if (inst->op != OP_LOAD || inst->flags & FLAGS_ORDERED || promotion->load_count == MAX_PROMOTED_LOADS ||
        type_is_aggregate(inst->type) || type_is_vector(inst->type))
        return false;
    bool comes_first = bitset_has(rewrite->comes_first, load);
    /* Other threads of a GPU may write behind noalias. */
    uint32_t unchanging = func_is_for_gpu(fn) ? PARAM_BYVAL : PARAM_NOALIAS | PARAM_BYVAL;
    if (!comes_first && !(param->attributes & unchanging) && (fn->signature->memory & NO_WRITES) != NO_WRITES)
        return false;

    uint32_t number = 0;
    while (number < promotion->part_count &&
           (promotion->parts[number].source.offset != offset || promotion->parts[number].type != inst->type))
        number++;
    if (number == MAX_PROMOTED_PARTS)
        return false;
    Part *part = &promotion->parts[number];
    if (number == promotion->part_count) {
        uint64_t size = layout_store_size(fn->module, inst->type);
        *part = (Part){.type = inst->type, .source = {index, true, 0, offset, &plain_access}};
        part->is_safe = address_is_dereferenceable(fn, inst->args[0], size, 0);
        promotion->part_count++;
    }
    if (comes_first) {
        Access access = *inst->access;
        access.inside_scopes = access.outside_scopes = 0;
        part->source.access = module_intern_access(fn->module, &access);
        part->source.align_log2 = param->attributes & PARAM_BYVAL ? 0 : (uint8_t)inst->detail;
        part->is_safe = true;
    }
    promotion->part_of_load[promotion->load_count] = (uint8_t)number;
    promotion->loads[promotion->load_count++] = load;
    return true;
}

static bool add_loads_through(const Rewrite *rewrite, Promotion *promotion, uint32_t index, Value pointer,
                              int64_t offset)
{
    Func *fn = rewrite->fn;
    if (fn->insts[pointer].uses > MAX_PROMOTED_LOADS)
        return false;
    UseList users = func_users(fn, pointer, rewrite->scratch);
    for (uint32_t i = 0; i < users.count; i++) {
        Value user = users.items[i].user;
        int64_t step;
        bool is_step = func_op(fn, user) == OP_PTRADD && pointer == func_param(index) &&
                       address_strip_offset(fn, user, &step) == pointer;
        if (is_step ? !add_loads_through(rewrite, promotion, index, user, step)
                    : !add_load(rewrite, promotion, index, user, offset))
            return false;
    }
    return true;
}

static bool plan_promotion(const Rewrite *rewrite, uint32_t index, Promotion *promotion)
{
    const Signature *signature = rewrite->fn->signature;
    const Parameter *param = &signature->params[index];
    if (param->type != TYPE_PTR || param->attributes & PARAM_ABI & ~(uint32_t)PARAM_BYVAL ||
        !(param->attributes & (PARAM_NO_WRITE | PARAM_BYVAL)))
        return false;
    *promotion = (Promotion){0};
    if (!add_loads_through(rewrite, promotion, index, func_param(index), 0))
        return false;
    for (uint32_t i = 0; i < promotion->part_count; i++) {
        if (!promotion->parts[i].is_safe)
            return false;
    }
    uint32_t total = rewrite->signature->count + promotion->part_count + (signature->count - index - 1);
    return promotion->part_count == 1 || (promotion->part_count && total <= MAX_PARAMETERS_AFTER_PROMOTION);
}

static uint32_t add_parameter(Rewrite *rewrite, Parameter param, ParameterSource source)
{
    uint32_t number = rewrite->signature->count++;
    rewrite->signature->params[number] = param;
    rewrite->sources[number] = source;
    return number;
}

static void promote(Rewrite *rewrite, uint32_t index, Promotion *promotion)
{
    Func *fn = rewrite->fn;
    for (uint32_t i = 0; i < promotion->part_count; i++) {
        Part *part = &promotion->parts[i];
        uint32_t number = add_parameter(rewrite, (Parameter){.type = part->type}, part->source);
        part->parameter = func_add(fn, &(Inst){.op = OP_PARAM, .type = part->type, .bits = number}, NULL);
    }
    for (uint32_t i = 0; i < promotion->load_count; i++)
        func_replace(fn, promotion->loads[i], promotion->parts[promotion->part_of_load[i]].parameter);
    UseList steps = func_users(fn, func_param(index), rewrite->scratch);
    for (uint32_t i = 0; i < steps.count; i++)
        func_delete(fn, steps.items[i].user);
}

static void drop_result(Rewrite *rewrite)
{
    Func *fn = rewrite->fn;
    FOR_EACH_BLOCK(fn, b) {
        if (func_op(fn, block_terminator(fn, b)) == OP_RETURN)
            func_rewrite(fn, block_terminator(fn, b), &(Inst){.op = OP_RETURN}, NULL);
    }
    func_delete_dead_code(fn, rewrite->scratch);
    rewrite->signature->result = (Parameter){0};
}

bool rewrite_parameters(Turn *turn)
{
    Func *fn = turn->fn;
    FunctionSummary *summary = turn_summary(turn);
    const Signature *old = fn->signature;
    if (!summary->may_change_signature || !function_is_exact(fn) || func_has_must_tail_call(fn) ||
        old->convention == CONVENTION_GHC) /* It has only so many registers, and no stack. */
        return false;
    Arena *scratch = turn->context->scratch;
    uint32_t room = old->count * MAX_PROMOTED_PARTS + 1;
    Rewrite rewrite = {fn, scratch, find_first_instructions(fn, scratch), signature_new(scratch, room),
                       NEW_ARRAY(scratch, ParameterSource, room)};
    Signature *signature = memcpy(rewrite.signature, old, sizeof *old);
    signature->count = 0;

    bool changed = summary->has_unused_result;
    if (changed)
        drop_result(&rewrite);
    uint32_t *new_numbers = NEW_UNINITIALIZED(scratch, uint32_t, old->count);
    for (uint32_t i = 0; i < old->count; i++) {
        Promotion promotion;
        if (fn->insts[func_param(i)].uses && plan_promotion(&rewrite, i, &promotion))
            promote(&rewrite, i, &promotion);
        Parameter param = old->params[i];
        if (summary->has_unused_result)
            param.attributes &= ~(uint32_t)PARAM_RETURNED;
        bool is_kept = fn->insts[func_param(i)].uses || param.attributes & PARAM_ABI & (PARAM_NEST | PARAM_SRET);
        new_numbers[i] = is_kept ? add_parameter(&rewrite, param, (ParameterSource){.argument = i}) : UINT32_MAX;
        changed |= !is_kept;
        if (is_kept && param.attributes & PARAM_SRET && new_numbers[i] > 1)
            signature->params[new_numbers[i]].attributes &= ~(uint32_t)PARAM_SRET;
    }
    if (!changed)
        return false;

    for (uint32_t i = 0; i < old->count; i++) {
        fn->insts[func_param(i)].bits = new_numbers[i];
        if (new_numbers[i] == UINT32_MAX)
            fn->insts[func_param(i)].op = OP_DELETED;
    }
    signature->fixed_count = signature->count;
    fn->signature = module_intern_signature(fn->module, signature);
    size_t size = signature->count * sizeof(ParameterSource);
    summary->new_parameters = memcpy(module_allocate(fn->module, size), rewrite.sources, size);
    func_compact(fn, scratch);
    return true;
}

/* The callers' side. */

static void rewrite_call(Turn *turn, Value call, const Func *callee, const ParameterSource *sources)
{
    Func *fn = turn->fn;
    Arena *scratch = turn->context->scratch;
    const Signature *old = fn->insts[call].signature;
    Signature *bare = signature_new(scratch, callee->signature->count);
    bare->attributes = old->attributes;
    bare->convention = old->convention;
    bare->result.type = callee->signature->result.type;

    Builder builder = builder_before(fn, call);
    Value *operands = NEW_UNINITIALIZED(scratch, Value, bare->count + 1);
    operands[0] = func_operand(fn, call, 0);
    for (uint32_t i = 0; i < bare->count; i++) {
        const ParameterSource *source = &sources[i];
        Value argument = func_operand(fn, call, source->argument + 1);
        bare->params[i].type = callee->signature->params[i].type;
        if (source->is_loaded)
            argument = build_load(&builder, bare->params[i].type, build_offset(&builder, argument, source->offset, 0),
                                  source->align_log2, source->access);
        operands[i + 1] = argument;
    }
    Inst shape = fn->insts[call];
    shape.type = bare->result.type;
    shape.count = (bare->count + 1) & MAX_OPERANDS;
    shape.flags = type_is_float(shape.type) ? shape.flags : 0;
    shape.signature =
        signature_with_callee_facts(fn->module, module_intern_signature(fn->module, bare), callee->signature);
    func_rewrite(fn, call, &shape, operands);
}

bool update_rewritten_calls(Turn *turn)
{
    Func *fn = turn->fn;
    bool changed = false;
    for (Value v = 1, count = fn->inst_count; v < count; v++) {
        const Global *callee = op_is_call(func_op(fn, v)) ? func_callee(fn, v) : NULL;
        const FunctionSummary *summary = callee ? turn_finished_callee(turn, callee) : NULL;
        if (summary && summary->new_parameters) {
            rewrite_call(turn, v, callee->body, summary->new_parameters);
            changed = true;
        }
    }
    return changed;
}
