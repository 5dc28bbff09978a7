/* machine/frame/protect.c: the stack protector. A secret is copied to the top of the frame on entry, and the program
 * ends if it has changed by the time that the function leaves. Which functions get one, and which variables lie nearest
 * to it, follows LLVM's language reference. */
#include "analysis/address.h"
#include "ir/builder.h"
#include "machine/emit.h"
#include "machine/frame/frame.h"

enum { INTACT_WEIGHT = 1 << 20, MAX_TYPES_SEARCHED = 256, USUAL_BUFFER_SIZE = 8 };

static Exposure array_exposure(const Func *fn, uint64_t size, bool holds_bytes)
{
    uint32_t given = global_requests(fn->global)->least_buffer_size;
    bool is_large = size >= (given ? given - 1 : USUAL_BUFFER_SIZE);
    if (fn->properties.stack_protector == PROTECTS_BUFFERS)
        return is_large && holds_bytes ? EXPOSURE_LARGE_ARRAY : EXPOSURE_NONE;
    return is_large ? EXPOSURE_LARGE_ARRAY : EXPOSURE_SMALL_ARRAY;
}

/* A type that is too intricate to search is taken to hold a buffer. */
static Exposure type_exposure(const Func *fn, Type type, uint32_t *budget)
{
    const Module *module = fn->module;
    if (type_kind(type) == KIND_ARRAY)
        return array_exposure(fn, layout_size(module, type), type_member(module, type, 0) == TYPE_I8);
    if (type_kind(type) != KIND_STRUCT)
        return EXPOSURE_NONE;
    if (!*budget)
        return EXPOSURE_LARGE_ARRAY;
    --*budget;
    Exposure greatest = EXPOSURE_NONE;
    for (uint64_t i = 0; i < type_aggregate(module, type)->count && greatest != EXPOSURE_LARGE_ARRAY; i++) {
        Exposure member = type_exposure(fn, type_member(module, type, i), budget);
        greatest = MAX(greatest, member);
    }
    return greatest;
}

Exposure declared_exposure(const Func *fn, const Inst *alloca)
{
    if (!fn->properties.stack_protector)
        return EXPOSURE_NONE;
    if (alloca->slot.type == TYPE_VOID) /* A piece of something, which may have been an array. */
        return array_exposure(fn, alloca->slot.size, true);
    return type_exposure(fn, alloca->slot.type, &(uint32_t){MAX_TYPES_SEARCHED});
}

/* Whether this use of an address, `offset` bytes into an alloca, can reach nothing outside that. */
static bool is_harmless(const Func *fn, const Inst *user, uint32_t operand, const Inst *alloca, int64_t offset)
{
    if (user->op == OP_LIFETIME_START || user->op == OP_LIFETIME_END)
        return true;
    if (user->op == OP_PTRADD)
        return func_op(fn, user->args[1]) == OP_CONST;
    if ((user->op != OP_LOAD && user->op != OP_STORE && user->op != OP_RMW && user->op != OP_CMPXCHG) || operand)
        return false;
    Type type = user->op == OP_LOAD ? user->type : func_type(fn, user->args[1]);
    return !type_is_scalable(type) && offset >= 0 &&
           (uint64_t)offset + layout_store_size(fn->module, type) <= alloca->slot.size;
}

/* Returns whether the function needs a guard. */
static bool find_exposures(const Func *fn, uint8_t *exposures)
{
    bool is_strong = fn->properties.stack_protector != PROTECTS_BUFFERS;
    bool is_needed = fn->properties.stack_protector == PROTECTS_ALWAYS;
    for (Value v = 1; v < fn->inst_count; v++) {
        const Inst *user = &fn->insts[v];
        if (!user->block)
            continue;
        is_needed |= user->op == OP_DYNAMIC_ALLOCA;
        if (user->op == OP_ALLOCA && user->uses && user->slot.type != TYPE_VOID && !exposures[v])
            is_needed |= (exposures[v] = declared_exposure(fn, user)) != EXPOSURE_NONE;
        for (uint32_t i = 0; i < user->count; i++) {
            if (!type_is_pointer(func_type(fn, inst_operands(fn, user)[i])))
                continue;
            int64_t offset;
            Value base = address_strip_offset(fn, inst_operands(fn, user)[i], &offset);
            const Inst *alloca = &fn->insts[base];
            if (alloca->op != OP_ALLOCA || exposures[base] || is_harmless(fn, user, i, alloca, offset))
                continue;
            Exposure declared = declared_exposure(fn, alloca);
            exposures[base] = declared ? declared : is_strong ? EXPOSURE_ADDRESS_TAKEN : EXPOSURE_NONE;
            is_needed |= exposures[base] != EXPOSURE_NONE;
        }
    }
    return is_needed;
}

static Value load_volatile(Builder *builder, Type type, Value address)
{
    Inst shape = {.op = OP_LOAD, .flags = FLAG_VOLATILE, .type = type, .count = 1, .access = &plain_access};
    return build_unfolded(builder, &shape, &address);
}

/* Where control leaves the function from this block: at a return, at a call that may take its place and so cannot touch
 * the frame, or at one that only throws. 0 if it does not. */
static Value first_of_exit(const Func *fn, Block b)
{
    Value last = block_terminator(fn, b), v = last;
    if (func_op(fn, last) != OP_INVOKE) {
        for (v = fn->insts[last].previous; op_has(func_op(fn, v), TRAIT_NUMBERED | TRAIT_HINT);)
            v = fn->insts[v].previous;
    }
    const Inst *call = &fn->insts[v];
    if (func_op(fn, last) == OP_RETURN)
        return call->op == OP_CALL && (call->detail == TAIL_MUST || call->detail == TAIL_MAY) ? v : last;
    bool only_throws = op_is_call(call->op) &&
                       (call->signature->attributes & (FUNCTION_NORETURN | FUNCTION_NOUNWIND)) == FUNCTION_NORETURN;
    return only_throws ? v : 0;
}

/* The secret's address is made anew each time, so that it never waits in the frame, where an overrun could change it.
 */
static Value load_secret(Builder *builder, const Target *target)
{
    return load_volatile(builder, type_int(target->register_bits),
                         target->machine->frame->stack_guard_address(builder));
}

static void check_at_exits(Func *fn, const Target *target, Value guard)
{
    Builder builder = {.fn = fn};
    Block failure = 0;
    for (Block b = ENTRY_BLOCK, count = fn->block_count; b < count; b++) {
        Value first = fn->blocks[b].first ? first_of_exit(fn, b) : 0;
        if (!first)
            continue;
        builder.location = func_location(fn, first);
        if (!failure) {
            builder_move_to_end(&builder, failure = cfg_add_block(fn));
            build_library_call(&builder, "__stack_chk_fail", TYPE_VOID, NULL, 0);
            build_unreachable(&builder);
        }
        Block exit = cfg_split_block(fn, first);
        builder_move_to_end(&builder, b);
        Value expected = load_secret(&builder, target), found = load_volatile(&builder, func_type(fn, expected), guard);
        build_branch(&builder, build_compare(&builder, ICMP_EQ, expected, found), exit, failure);
        fn->blocks[b].successors[0].weight = INTACT_WEIGHT;
    }
}

Protection protect_stack(Func *fn, const PassContext *context)
{
    if (!fn->properties.stack_protector || fn->signature->attributes & FUNCTION_NAKED)
        return (Protection){0};
    uint8_t *exposures = NEW_ARRAY(context->scratch, uint8_t, fn->inst_count);
    Protection protection = {.exposures = exposures, .value_count = fn->inst_count};
    if (!find_exposures(fn, exposures))
        return (Protection){0};
    uint32_t size = context->target->register_bits / 8;
    Builder builder = {.fn = fn, .block = ENTRY_BLOCK, .before = fn->blocks[ENTRY_BLOCK].first};
    protection.guard = build_alloca(&builder, size, log2_floor(size));
    build_unfolded(&builder, &(Inst){.op = OP_STORE, .flags = FLAG_VOLATILE, .count = 2, .access = &plain_access},
                   (Value[]){protection.guard, load_secret(&builder, context->target)});
    check_at_exits(fn, context->target, protection.guard);
    return protection;
}
