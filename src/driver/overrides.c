/* driver/overrides.c: restates -frame-pointer, -fp-contract and the like in the IR, so that no pass need know them. */
#include "driver/overrides.h"

#include "ir/builder.h"

static void forbid_builtins(Module *module, Global *global, Arena *scratch)
{
    Signature *signature = signature_copy(scratch, global->signature);
    signature->attributes |= FUNCTION_NO_BUILTINS;
    global->signature = module_intern_signature(module, signature);
}

static void forget_access_types(Func *fn)
{
    for (Value v = 1; v < fn->inst_count; v++) {
        Inst *inst = &fn->insts[v];
        if (!inst->block || !op_has(inst->op, TRAIT_ACCESS) || !inst->access->tbaa)
            continue;
        Access access = *inst->access;
        access.tbaa = NULL;
        inst->access = module_intern_access(fn->module, &access);
    }
}

void override_function(Func *fn, const Options *options, Arena *scratch)
{
    /* In the order of the option's choices. A reserved register may as well hold the frame's address. */
    static const uint8_t frame_pointers[] = {FRAME_POINTER_NONE, FRAME_POINTER_NON_LEAF, FRAME_POINTER_ALL,
                                             FRAME_POINTER_NON_LEAF, FRAME_POINTER_ALL};
    if (fn->properties.frame_pointer == FRAME_POINTER_NONE)
        fn->properties.frame_pointer = frame_pointers[options->frame_pointer];
    if (options->disables_builtins) {
        forbid_builtins(fn->module, fn->global, scratch);
        fn->signature = fn->global->signature;
    }
    if (!options->uses_access_types)
        forget_access_types(fn);
}

void override_declarations(Module *module, const Options *options, Arena *scratch)
{
    for (uint32_t i = 0; options->disables_builtins && i < module->globals.count; i++) {
        Global *global = module->globals.items[i];
        if (global->kind == GLOBAL_FUNCTION && !global->body && strncmp(global->name, "llvm.", strlen("llvm.")) != 0)
            forbid_builtins(module, global, scratch);
    }
}

static void split_multiply_add(Func *fn, Value v)
{
    Inst inst = fn->insts[v];
    unsigned flags = inst.flags & ~FLAG_CONTRACT;
    Builder builder = builder_before(fn, v);
    builder.fold = NULL;
    Value product = build_binary_flags(&builder, OP_FMUL, flags, inst.args[0], inst.args[1]);
    func_replace(fn, v, build_binary_flags(&builder, OP_FADD, flags, product, inst.args[2]));
}

static bool is_lone_product(const Func *fn, Value v, Block block)
{
    return func_op(fn, v) == OP_FMUL && fn->insts[v].uses == 1 && fn->insts[v].block == block;
}

/* Of scalars, which not every back end fuses on the strength of flags alone. */
static void join_multiply_add(Func *fn, Value v)
{
    Inst sum = fn->insts[v];
    unsigned at = is_lone_product(fn, sum.args[0], sum.block) ? 0 : 1;
    if ((sum.type != TYPE_F32 && sum.type != TYPE_F64) || !is_lone_product(fn, sum.args[at], sum.block))
        return;
    Inst product = fn->insts[sum.args[at]];
    Builder builder = builder_before(fn, v);
    builder.fold = fold_constants;
    Value operands[] = {product.args[0], product.args[1], sum.args[!at]};
    if (sum.op == OP_FSUB)
        operands[at ? 0 : 2] = build_unary(&builder, OP_FNEG, operands[at ? 0 : 2]);
    func_rewrite(fn, v, &(Inst){.op = OP_FMULADD, .flags = sum.flags & product.flags, .type = sum.type, .count = 3},
                 operands);
    func_delete(fn, sum.args[at]);
}

void override_contraction(Func *fn, const Options *options)
{
    bool fuses = options->contraction == CONTRACT_FAST;
    if (options->contraction == CONTRACT_AS_WRITTEN || (fuses && fn->signature->attributes & FUNCTION_STRICTFP))
        return;
    FOR_EACH_BLOCK(fn, b) {
        FOR_EACH_INST(fn, b, v) {
            Inst *inst = &fn->insts[v];
            if (inst->op == OP_FMUL || inst->op == OP_FADD || inst->op == OP_FSUB)
                inst->flags = (uint16_t)(fuses ? inst->flags | FLAG_CONTRACT : inst->flags & ~FLAG_CONTRACT);
            if (fuses && (inst->op == OP_FADD || inst->op == OP_FSUB))
                join_multiply_add(fn, v);
            else if (inst->op == OP_FMULADD && !fuses)
                split_multiply_add(fn, v);
        }
    }
}
