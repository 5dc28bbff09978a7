/* machine/frame/protect.c: the stack protector. A secret is copied to the top of the frame on entry, and the program
 * ends if it has changed by the time that the function leaves. */
#include "ir/builder.h"
#include "machine/emit.h"
#include "machine/frame/frame.h"

enum { LEAST_BUFFER_SIZE = 8, INTACT_WEIGHT = 1 << 20 };

static bool is_plain_use(const Inst *user, uint32_t operand)
{
    return user->op == OP_LIFETIME_START || user->op == OP_LIFETIME_END ||
           ((user->op == OP_LOAD || user->op == OP_STORE) && operand == 0);
}

/* Types say little about memory by now, so this protects more functions than LLVM does. */
static bool may_overrun_frame(const Func *fn)
{
    uint32_t least_size = fn->properties.stack_protector == PROTECTS_BUFFERS ? LEAST_BUFFER_SIZE : 0;
    FOR_EACH_BLOCK(fn, b) {
        FOR_EACH_INST(fn, b, v) {
            const Inst *user = &fn->insts[v];
            if (user->op == OP_DYNAMIC_ALLOCA)
                return true;
            for (uint32_t i = 0; i < user->count; i++) {
                const Inst *operand = &fn->insts[inst_operands(fn, user)[i]];
                if (operand->op == OP_ALLOCA && operand->slot.size >= least_size && !is_plain_use(user, i))
                    return true;
            }
        }
    }
    return false;
}

static Value load_volatile(Builder *builder, Type type, Value address)
{
    Inst shape = {.op = OP_LOAD, .flags = FLAG_VOLATILE, .type = type, .count = 1, .access = &plain_access};
    return build_unfolded(builder, &shape, &address);
}

/* The return, or the call that must take its place. */
static Value first_of_exit(const Func *fn, Value exit)
{
    Value v = fn->insts[exit].previous;
    while (op_has(func_op(fn, v), TRAIT_NUMBERED | TRAIT_HINT))
        v = fn->insts[v].previous;
    return func_op(fn, v) == OP_CALL && fn->insts[v].detail == TAIL_MUST ? v : exit;
}

Value protect_stack(Func *fn, const Target *target)
{
    if (!fn->properties.stack_protector || fn->signature->attributes & FUNCTION_NAKED ||
        (fn->properties.stack_protector != PROTECTS_ALWAYS && !may_overrun_frame(fn)))
        return 0;
    Type word = type_int(target->register_bits);
    Builder builder = {.fn = fn, .block = ENTRY_BLOCK, .before = fn->blocks[ENTRY_BLOCK].first};
    Value secret = target->machine->frame->stack_guard_address(&builder);
    Value guard = build_alloca(&builder, target->register_bits / 8, log2_floor(target->register_bits / 8));
    build_unfolded(&builder, &(Inst){.op = OP_STORE, .flags = FLAG_VOLATILE, .count = 2, .access = &plain_access},
                   (Value[]){guard, load_volatile(&builder, word, secret)});
    Block failure = 0;
    for (Block b = ENTRY_BLOCK, count = fn->block_count; b < count; b++) {
        if (func_op(fn, block_terminator(fn, b)) != OP_RETURN)
            continue;
        if (!failure) {
            builder_move_to_end(&builder, failure = cfg_add_block(fn));
            build_library_call(&builder, "__stack_chk_fail", TYPE_VOID, NULL, 0);
            build_unreachable(&builder);
        }
        Block exit = cfg_split_block(fn, first_of_exit(fn, block_terminator(fn, b)));
        builder_move_to_end(&builder, b);
        Value expected = load_volatile(&builder, word, secret), found = load_volatile(&builder, word, guard);
        build_branch(&builder, build_compare(&builder, ICMP_EQ, expected, found), exit, failure);
        fn->blocks[b].successors[0].weight = INTACT_WEIGHT;
    }
    return guard;
}
