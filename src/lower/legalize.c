/* lower/legalize.c: finds what a target lacks, replaces it in one walk, and applies the target's own folders.
 *
 * A function that needs nothing costs one pass over its array of instructions. See legalizer.h for the method. */
#include "ir/effects.h"
#include "lower/legalizer.h"
#include "opt/memory/object_sizes.h"

/* How far a function may grow here. A value takes about a kilobyte by the time that it is code. */
enum { SPARE_VALUES = 1500000, GROWTH_PER_VALUE = 64 };

const PassContext *lowering_context(const Builder *builder)
{
    return ((const Legalizer *)builder->context)->context;
}

static bool gives_several_results(unsigned op)
{
    return op_is_call(op) || op == OP_LANDING_PAD || op == OP_CMPXCHG || op == OP_CMPXCHG_PAIR || op == OP_LOAD_PAIR ||
           op == OP_ADD_CARRY || op == OP_SUB_BORROW || op == OP_LOAD_FIELDS || op >= OP_FIRST_TARGET ||
           (op >= OP_SADD_OVERFLOW && op <= OP_UMUL_OVERFLOW) || (op >= OP_FREXP && op <= OP_SINCOS);
}

/* What is illegal about an instruction's types, in the order in which it is dealt with. */
typedef enum Obstacle { NO_OBSTACLE, WIDE_INTEGER, ODD_INTEGER, SHORT_FLOAT, VECTOR_SHAPE, AGGREGATE } Obstacle;

static Obstacle obstacle_of(const Legalizer *self, Type type)
{
    if (is_legal_type(self, type))
        return NO_OBSTACLE;
    if (type_is_aggregate(type))
        return AGGREGATE;
    if (type_is_vector(type))
        return VECTOR_SHAPE;
    if (type_is_short_float(type))
        return SHORT_FLOAT;
    if (!type_is_int(type))
        func_fail(self->fn, self->current, "this target does not support the type of this value");
    return needs_carrier(self, type) ? ODD_INTEGER : WIDE_INTEGER;
}

static Obstacle greatest_obstacle(const Legalizer *self, const Inst *inst)
{
    Obstacle greatest = gives_several_results(inst->op) ? NO_OBSTACLE : obstacle_of(self, inst->type);
    const Value *operands = inst_operands(self->fn, inst);
    bool has_vector = type_is_vector(inst->type), has_short_float = type_is_short_float(inst->type);
    for (uint32_t i = 0; i < inst->count; i++) {
        Type type = type_of(self, operands[i]);
        Obstacle obstacle = obstacle_of(self, type);
        greatest = MAX(greatest, obstacle);
        has_vector |= type_is_vector(type);
        has_short_float |= type_is_short_float(type);
    }
    if (!greatest || greatest >= VECTOR_SHAPE)
        return greatest;
    return has_vector ? VECTOR_SHAPE : has_short_float ? SHORT_FLOAT : greatest;
}

static bool is_left_to_driver(const Legalizer *self, const Inst *inst)
{
    return self->lowering->is_for_driver && (inst->op == OP_CALL || inst->op == OP_SWITCH);
}

static Value lower_instruction(Legalizer *self, Value v)
{
    const Inst inst = self->fn->insts[v];
    switch (inst.op) {
    case OP_CALL:
    case OP_INVOKE: return is_left_to_driver(self, &inst) ? 0 : lower_call(self, v);
    case OP_EXTRACT:
        return func_op(self->fn, inst.args[0]) == OP_AGGREGATE || value_is_constant(self->fn, inst.args[0])
                   ? member_of(self, inst.args[0], (uint32_t)inst.bits)
                   : 0;
    case OP_LANDING_PAD: return 0;
    case OP_EXPECT: return inst.args[0];
    case OP_LOAD_AHEAD: return build_load(&self->builder, inst.type, inst.args[0], inst.detail, inst.access);
    case OP_OBJECT_SIZE: return bound_object_size(self->fn, v);
    case OP_GET_ROUNDING:
    case OP_SET_ROUNDING:
    case OP_STRICT: return lower_strict(self, &inst);
    case OP_ASSUME:
    case OP_SCOPE_BEGIN:
    case OP_VA_END: return done(self);
    case OP_MEMCPY:
    case OP_MEMMOVE:
    case OP_MEMSET: return lower_block_operation(self, &inst);
    case OP_INDEXED_UPDATE: return lower_histogram(self, &inst);
    case OP_VSCALE: return lower_vscale(self, &inst);
    default: break;
    }
    if (inst.op >= OP_COUNT || op_has(inst.op, TRAIT_TERMINATOR))
        return 0;
    if (inst.flags & FLAG_ATOMIC)
        return lower_atomic(self, v);
    Value result = fold_identities(self, v);
    if (result)
        return result;
    if (is_scalable_code(self->fn, &inst))
        return lower_scalable(self, v);
    switch (greatest_obstacle(self, &inst)) {
    case NO_OBSTACLE: return lower_operation(self, v);
    case WIDE_INTEGER: result = lower_wide_integer(self, &inst); break;
    case ODD_INTEGER: result = lower_odd_integer(self, &inst); break;
    case SHORT_FLOAT: result = lower_short_float(self, &inst); break;
    case VECTOR_SHAPE: result = lower_vector(self, &inst); break;
    case AGGREGATE: result = lower_aggregate(self, &inst); break;
    }
    return result ? result : expand_operation(self, v);
}

/* No value numbering follows legalization, and expansions repeat each other: a quotient and its remainder, a mask and
 * its users. So the last results of pure instructions are remembered, each for the rest of its block. */
enum { RECENT_RESULT_COUNT = 64, KEY_SIZE = offsetof(Inst, uses) };

typedef struct RecentResult {
    char key[KEY_SIZE];
    Block block;
    Value result;
} RecentResult;

static Value fold_legalize(Builder *builder, Value v)
{
    Legalizer *self = builder->context;
    const Inst inst = self->fn->insts[v];
    check_growth(self);
    if (!op_has(inst.op, TRAIT_NUMBERED) || inst.count > INLINE_OPERANDS)
        return lower_instruction(self, v);
    uint64_t operands = ((uint64_t)inst.args[0] << 32 | inst.args[1]) + ((uint64_t)inst.args[2] << 16);
    /* The payload may be an address, which must not decide what is forgotten. */
    uint64_t hash = hash_mix(operands, ((uint64_t)inst.type << 24 | (uint64_t)inst.op << 8 | inst.detail) * 0x10001);
    RecentResult *recent = &self->recent_results[hash % RECENT_RESULT_COUNT];
    if (recent->block == builder->block && memcmp(recent->key, &inst, KEY_SIZE) == 0)
        return recent->result;
    Value result = lower_instruction(self, v);
    memcpy(recent->key, &inst, KEY_SIZE);
    recent->block = builder->block;
    recent->result = result ? result : v;
    return result;
}

typedef struct Work {
    uint64_t *marked; /* Instructions to look at, besides those whose operands get replaced. */
    uint32_t value_count;
    bool has_illegal_constants; /* Then all are looked at. */
    bool has_any, has_illegal_signature, has_masks, has_indirect_jumps, has_vectors, has_scattered_accesses;
    bool has_lane_inserts, has_variable_extracts, has_sums, has_fields, has_scalable_vectors;
    bool has_constant_queries, has_assembly_jumps, has_aggregates;
} Work;

/* Nothing converts what the unwinder hands over. */
static void check_landing_pad(const Legalizer *self, const Inst *pad)
{
    const AggregateType *pair =
        type_kind(pad->type) == KIND_STRUCT ? type_aggregate(self->fn->module, pad->type) : NULL;
    for (uint64_t i = 0; pad->uses && i < (pair ? pair->count : 1); i++) {
        Type type = pair ? pair->members[i] : pad->type;
        if (i > 1 || type_is_aggregate(type) || type_is_vector(type) || !is_legal_type(self, type))
            func_fail(self->fn, (Value)(pad - self->fn->insts), "a landing pad receives only a pointer and an integer");
    }
}

static bool needs_work(const Legalizer *self, const Inst *inst, Work *work)
{
    switch (inst->op) {
    case OP_DELETED:
    case OP_GLOBAL:
    case OP_ASSEMBLY_JUMP:
    case OP_JUMP:
    case OP_BRANCH:
    case OP_ALLOCA: return false;
    case OP_LANDING_PAD: check_landing_pad(self, inst); return false;
    case OP_INLINE_ASM: work->has_assembly_jumps |= inst->assembly->label_count != 0; return false;
    case OP_IS_CONSTANT: return work->has_constant_queries = true;
    case OP_INDIRECT_JUMP: work->has_indirect_jumps = true; return false;
    case OP_INSERT_LANE: work->has_lane_inserts = true; break;
    case OP_EXTRACT_LANE: work->has_variable_extracts |= !value_is_constant(self->fn, inst->args[1]); break;
    case OP_REDUCE_ADD: work->has_sums |= may_be_narrow_sum(self, inst); break;
    case OP_INTERLEAVE:
    case OP_DEINTERLEAVE: return work->has_fields = true;
    case OP_VSCALE:
    case OP_LOAD_AHEAD:
    case OP_RESUME: return true;
    case OP_SWITCH: return !is_left_to_driver(self, inst);
    case OP_RETURN:
        return work->has_illegal_signature || type_is_aggregate(self->fn->signature->result.type) ||
               (inst->count && self->fn->signature->result.type == TYPE_VOID);
    case OP_STORE:
        if (type_is_aggregate(type_of(self, inst->args[1])))
            return true;
        break;
    case OP_CALL:
    case OP_INVOKE: {
        const Inst *callee = &self->fn->insts[operand_of(self, inst, 0)];
        return !is_left_to_driver(self, inst) && ((callee->op == OP_GLOBAL && callee->global->target_intrinsic) ||
                                                  !signature_is_legal(self, inst->signature));
    }
    default: break;
    }
    if (op_is_scattered(inst->op))
        return work->has_scattered_accesses = true;
    if (inst->op == OP_INDEXED_UPDATE)
        return true;
    if (is_legal_type(self, inst->type))
        return inst->block && !is_legal_operation(self, inst);
    work->has_masks |= type_is_mask(inst->type);
    work->has_illegal_constants |= op_is_constant(inst->op) && inst->uses;
    return inst->block || inst->uses;
}

static Work find_work(const Legalizer *self)
{
    const Func *fn = self->fn;
    Work work = {.marked = bitset_new(self->scratch, fn->inst_count), .value_count = fn->inst_count};
    work.has_any = work.has_illegal_signature = !signature_is_legal(self, fn->signature);
    check_aggregate_size(self, 0, fn->signature->result.type);
    for (Value v = 1; v < fn->inst_count; v++) {
        if (type_is_aggregate(fn->insts[v].type) &&
            (fn->insts[v].block || fn->insts[v].uses || fn->insts[v].op == OP_PARAM))
            check_aggregate_size(self, v, fn->insts[v].type);
        work.has_vectors |= type_is_vector(fn->insts[v].type);
        work.has_aggregates |= type_is_aggregate(fn->insts[v].type);
        work.has_scalable_vectors |= type_is_scalable(fn->insts[v].type) && fn->insts[v].op != OP_DELETED;
        if (needs_work(self, &fn->insts[v], &work)) {
            bitset_add(work.marked, v);
            work.has_any = true;
        }
    }
    work.has_any |= work.has_scalable_vectors;
    return work;
}

typedef struct Walk {
    Work work;
    const Signature *original_signature;
    Value *replacements; /* Of the input's values; what replaces one is final. */
    uint8_t *mask_widths;
    IndexVector phis, replaced;
} Walk;

static Value replacement_of(const Walk *walk, Value v)
{
    return v < walk->work.value_count && walk->replacements[v] ? walk->replacements[v] : v;
}

/* Returns whether any changed. */
static bool update_operands(Legalizer *self, const Walk *walk, Value v)
{
    Func *fn = self->fn;
    bool changed = false;
    for (uint32_t i = 0; i < fn->insts[v].count; i++) {
        Value old = func_operand(fn, v, i), replacement = replacement_of(walk, old);
        if (replacement != old) {
            func_set_operand(fn, v, i, replacement);
            changed = true;
        }
    }
    return changed;
}

static void visit(Legalizer *self, Walk *walk, Value v)
{
    Func *fn = self->fn;
    Op op = func_op(fn, v);
    bool is_due = walk->work.has_illegal_constants || bitset_has(walk->work.marked, v) ||
                  (walk->work.has_scalable_vectors && is_scalable_code(fn, &fn->insts[v]));
    if (op == OP_PHI)
        VECTOR_PUSH(self->scratch, walk->phis, v);
    else
        is_due |= update_operands(self, walk, v);
    if (!is_due || is_left_to_driver(self, &fn->insts[v]))
        return;
    self->current = v;
    self->wanted_mask_bits = walk->mask_widths ? walk->mask_widths[v] : 0;
    builder_move_before(&self->builder, v);
    Value result = 0;
    if (op == OP_SWITCH)
        lower_switch(self, v);
    else if (op == OP_RETURN)
        lower_return(self, v, walk->original_signature);
    else if (op == OP_RESUME)
        lower_resume(self, v);
    else if (op != OP_PHI)
        result = fold_legalize(&self->builder, v);
    else if (obstacle_of(self, func_type(fn, v)))
        result = begin_phi(self, fn->insts[v].block, func_type(fn, v));
    if (result) {
        walk->replacements[v] = result;
        VECTOR_PUSH(self->scratch, walk->replaced, v);
    }
}

static void finish_phi(Legalizer *self, const Walk *walk, Value phi)
{
    Func *fn = self->fn;
    self->current = phi;
    if (!walk->replacements[phi]) {
        update_operands(self, walk, phi);
        return;
    }
    for (uint32_t i = 0; i < fn->insts[phi].count; i++)
        set_phi_operand(self, walk->replacements[phi], fn->insts[phi].block, i,
                        replacement_of(walk, func_operand(fn, phi, i)));
}

static void find_legal_sizes(Legalizer *self)
{
    for (uint32_t bits = 32; bits <= 4096; bits *= 2) {
        if (!is_legal_type(self, type_vector(TYPE_I8, bits / 8)))
            continue;
        self->most_vector_bits = bits;
        if (!self->least_vector_bits)
            self->least_vector_bits = bits;
    }
}

static void replace_illegal_instructions(Legalizer *self, Work work)
{
    Func *fn = self->fn;
    find_legal_sizes(self);
    self->recent_results = NEW_ARRAY(self->scratch, RecentResult, RECENT_RESULT_COUNT);
    Walk walk = {.work = work, .original_signature = fn->signature};
    walk.replacements = NEW_ARRAY(self->scratch, Value, work.value_count);
    walk.mask_widths = work.has_masks ? choose_mask_widths(self) : NULL;
    Block *order;
    uint32_t block_count = cfg_reverse_postorder(fn, self->scratch, &order);
    bool has_new_parameters = lower_parameters(self, walk.replacements);
    /* An expansion may move the rest of a block to a new one, where the links still lead. */
    for (uint32_t i = 0; i < block_count; i++)
        for (Value v = fn->blocks[order[i]].first, next; v; v = next) {
            bool is_last = op_has(func_op(fn, v), TRAIT_TERMINATOR);
            if (v < work.value_count)
                visit(self, &walk, v);
            next = is_last ? 0 : fn->insts[v].next;
        }
    for (uint32_t i = 0; i < walk.phis.count; i++)
        finish_phi(self, &walk, walk.phis.items[i]);

    for (uint32_t i = 0; i < fn->declarations.count; i++)
        fn->declarations.items[i].address = replacement_of(&walk, fn->declarations.items[i].address);
    for (uint32_t i = 0; i < walk.replaced.count; i++)
        func_delete(fn, walk.replaced.items[i]);
    for (uint32_t i = 0; i < self->bundles.count; i++)
        func_delete(fn, self->bundles.items[i]);
    if (self->may_have_unreachable_blocks)
        cfg_delete_unreachable_blocks(fn, self->scratch);
    if (self->bundles.count)
        func_delete_dead_code(fn, self->scratch);
    if (has_new_parameters)
        func_compact(fn, self->scratch);
}

/* Whatever stays has legal types, and reads only what stays. */
static void check_result(const Legalizer *self)
{
#ifndef NDEBUG
    const Func *fn = self->fn;
    for (Value v = 1; v < fn->inst_count; v++) {
        const Inst *inst = &fn->insts[v];
        if (!inst->block || is_left_to_driver(self, inst))
            continue;
        ASSERT(is_legal_type(self, inst->type) || gives_several_results(inst->op));
        for (uint32_t i = 0; i < inst->count; i++) {
            const Inst *operand = &fn->insts[operand_of(self, inst, i)];
            ASSERT(operand->block || operand->op == OP_PARAM || op_is_constant(operand->op));
            ASSERT(is_legal_type(self, operand->type) || (inst->op == OP_EXTRACT && operand->block));
        }
    }
#endif
    (void)self;
}

/* Users come before what they use, so a pattern sees its inner operations unchanged, and those that it covers are dead
 * by the time that they are reached. */
static void apply_backward(Legalizer *self, Folder *folder, const Block *order, uint32_t block_count)
{
    Func *fn = self->fn;
    self->builder.fold = folder;
    for (uint32_t i = block_count; i--;) {
        FOR_EACH_INST_BACKWARD(fn, order[i], v) {
            const Inst *inst = &fn->insts[v];
            if (!inst->uses && inst_is_removable(inst)) {
                func_delete(fn, v);
                continue;
            }
            if (!folder || inst->op == OP_PHI || op_has(inst->op, TRAIT_TERMINATOR))
                continue;
            Value first_new = fn->inst_count;
            builder_move_before(&self->builder, v);
            Value result = folder(&self->builder, v);
            if (!result || result == v)
                continue;
            /* Taking the new instruction's place needs no user lists. */
            Inst made = fn->insts[result];
            if (result >= first_new && made.next == v && !made.uses && made.count <= INLINE_OPERANDS) {
                func_rewrite(fn, v, &made, made.args);
                func_delete(fn, result);
            } else if (fn->insts[v].uses) {
                func_replace(fn, v, result);
            } else {
                func_delete(fn, v);
            }
        }
    }
}

/* Those inside aggregates show only when these have been taken apart. */
static bool has_vectors(const Func *fn)
{
    for (Value v = 1; v < fn->inst_count; v++) {
        if (type_is_vector(fn->insts[v].type))
            return true;
    }
    return false;
}

bool legalize(Func *fn, const PassContext *context)
{
    const Target *target = context->target;
    Legalizer self = {.fn = fn, .context = context, .lowering = target->lowering, .scratch = context->scratch};
    self.builder = (Builder){.fn = fn, .fold = fold_legalize, .features = target->features, .context = &self};
    self.word_bits = MAX(target->register_bits, target->lowering->widest_integer_bits);
    self.word = type_int(self.word_bits);
    self.most_values = SPARE_VALUES + (uint64_t)GROWTH_PER_VALUE * (fn->inst_count + fn->extra.count);
    func_forget_users(fn);

    Work work = find_work(&self);
    if (work.has_constant_queries) {
        answer_constant_queries(fn, self.scratch);
        work = find_work(&self);
    }
    if (work.has_assembly_jumps) {
        expose_assembly_jumps(&self);
        work = find_work(&self);
    }
    if (work.has_variable_extracts && self.lowering->moves_lanes_slowly && context->level > LEVEL_O0) {
        recognize_variable_permutes(&self);
        work = find_work(&self);
    }
    if (work.has_lane_inserts && context->level > LEVEL_O0) {
        recognize_built_vectors(&self);
        work = find_work(&self);
    }
    if (work.has_sums && context->level > LEVEL_O0) {
        recognize_narrow_sums(&self);
        work = find_work(&self);
    }
    if (work.has_masks && target->vector_bits && self.lowering->count_mask_bytes && context->level > LEVEL_O0) {
        recognize_mask_counts(&self);
        work = find_work(&self);
    }
    if (work.has_fields && target->usual_vscale) {
        recognize_field_accesses(&self);
        work = find_work(&self);
    }
    if (work.has_scattered_accesses) {
        index_scattered_accesses(&self);
        work = find_work(&self);
    }
    if (work.has_vectors && self.lowering->prepare_vectors && context->level > LEVEL_O0) {
        self.lowering->prepare_vectors(fn, context);
        work = find_work(&self);
    }
    if (work.has_any)
        replace_illegal_instructions(&self, work);
    if (work.has_indirect_jumps)
        merge_indirect_jumps(fn, self.scratch);
    check_result(&self);
    Block *order;
    uint32_t block_count = cfg_reverse_postorder(fn, self.scratch, &order);
    if (target->has_mask_registers && (work.has_vectors || (work.has_aggregates && has_vectors(fn))))
        move_masks_to_registers(fn, order, block_count, self.scratch);
    if (self.lowering->combine && context->level > LEVEL_O0)
        apply_backward(&self, self.lowering->combine, order, block_count);
    apply_backward(&self, self.lowering->select, order, block_count);
    if (work.has_vectors && context->level > LEVEL_O0)
        tidy_vector_code(fn, order, block_count, self.scratch);
    return true;
}
