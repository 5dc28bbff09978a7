/* backends/x86/marks.c: adds the instructions that hardened and traceable builds ask for. */
#include "backends/x86/marks.h"

#include "ir/builder.h"
#include "machine/marks.h"

#include <elf.h>

enum { MARK_SIZE = 4, X87_REGISTER_COUNT = 8 };

uint32_t x86_feature_bits(const Module *module)
{
    return (module->requests.marks_branches ? GNU_PROPERTY_X86_FEATURE_1_IBT : 0) |
           (module->requests.has_shadow_stack ? GNU_PROPERTY_X86_FEATURE_1_SHSTK : 0);
}

/* The bytes of endbr64, or of endbr32. */
static bool spells_mark(uint64_t bits)
{
    for (; bits; bits >>= 8) {
        if (((uint32_t)bits & 0xfeffffff) == 0xfa1e0ff3)
            return true;
    }
    return false;
}

/* Nothing is folded after this, and the freeze keeps selection from doing so. */
static Value disguise(Func *fn, Value constant)
{
    const uint64_t each_byte = UINT64_MAX / 0xff;
    Type type = func_type(fn, constant);
    uint64_t bits = fn->insts[constant].bits, key = UINT64_MAX;
    while (spells_mark(bits ^ key))
        key -= each_byte;
    Builder builder = {.fn = fn, .block = ENTRY_BLOCK, .before = fn->blocks[ENTRY_BLOCK].first};
    Value hidden = build_unary(&builder, OP_FREEZE, constant_bits(fn, type, bits ^ key));
    return build_binary(&builder, OP_XOR, hidden, constant_bits(fn, type, key));
}

/* Otherwise some operand may have to be a constant. */
static bool takes_any_values(const Func *fn, Value v)
{
    unsigned op = func_op(fn, v);
    if (op_is_call(op))
        return func_op(fn, func_operand(fn, v, 0)) != OP_INLINE_ASM;
    return op <= OP_PTRADD || (op >= OP_STORE && op <= OP_CMPXCHG) || op == OP_ADD_CARRY || op == OP_SUB_BORROW ||
           op == OP_RETURN;
}

bool x86_hide_false_marks(Func *fn, const PassContext *context)
{
    if (!fn->module->requests.marks_branches)
        return false;
    Value *disguises = NULL;
    uint32_t count = fn->inst_count;
    for (Value v = 1; v < count; v++) {
        const Inst *inst = &fn->insts[v];
        if (inst->op != OP_CONST || !inst->uses || (inst->type != TYPE_I32 && inst->type != TYPE_I64) ||
            !spells_mark(inst->bits))
            continue;
        disguises = disguises ? disguises : NEW_ARRAY(context->scratch, Value, count);
        disguises[v] = disguise(fn, v);
    }
    for (Value v = 1; disguises && v < count; v++) {
        for (uint32_t i = 0; fn->insts[v].block && takes_any_values(fn, v) && i < fn->insts[v].count; i++) {
            if (disguises[func_operand(fn, v, i)])
                func_set_operand(fn, v, i, disguises[func_operand(fn, v, i)]);
        }
    }
    return disguises;
}

static MachineInst *put(MachineFunction *function, MachineBlock *block, MachineInst *before, unsigned opcode)
{
    MachineInst *inst = x86_new_inst(function, opcode, 0, 0, 0, 0);
    machine_insert(block, before, inst);
    return inst;
}

/* A result may be on the x87 stack, so this goes by how many places the signature leaves free. */
static void zero_x87_stack(MachineFunction *function, MachineBlock *block)
{
    Type result = function->fn->signature->result.type;
    uint64_t free_count = X87_REGISTER_COUNT - (result == TYPE_F80);
    for (uint64_t i = 0; type_is_aggregate(result) && i < type_aggregate(function->fn->module, result)->count; i++)
        free_count -= type_member(function->fn->module, result, i) == TYPE_F80;
    for (uint64_t i = 0; i < 2 * free_count; i++)
        put(function, block, block->last, i < free_count ? X86_FLDZ : X86_FPOP);
}

static void zero(MachineFunction *function, MachineBlock *block, Reg reg)
{
    unsigned opcode = reg < XMM0 ? X86_MOV_I : reg < K0 ? X86_ZERO_VECTOR : X86_ZERO_MASK;
    machine_insert(block, block->last, x86_new_inst(function, opcode, reg < XMM0 ? 4 : reg < K0 ? 16 : 0, reg, 0, 0));
}

static bool uses_x87(const MachineFunction *function)
{
    for (Value v = 1; v < function->fn->inst_count; v++) {
        if (func_type(function->fn, v) == TYPE_F80 && func_op(function->fn, v) != OP_DELETED)
            return true;
    }
    return false;
}

void x86_zero_registers(MachineFunction *function)
{
    unsigned asked = machine_requests(function)->zeroed_registers;
    if (asked < ZEROES_ALL)
        return;
    uint64_t features = function->context->target->features;
    Reg end = features & X86_FEATURE_AVX512 ? X86_REGISTER_COUNT : features & X86_FEATURE_SSE2 ? XMM16 : XMM0;
    uint64_t arguments = X86_BIT(RAX) | X86_BIT(RDI) | X86_BIT(RSI) | X86_BIT(RDX) | X86_BIT(RCX) | X86_BIT(R8) |
                         X86_BIT(R9) | (X86_BIT(XMM0 + 8) - X86_BIT(XMM0));
    ZeroingRules rules = {{{X86_BIT(end) - X86_BIT(RAX)}}, {{X86_BIT(XMM0) - 1}}, {{arguments}}, zero, X86_RET};
    zero_registers_at_returns(function, &rules);
    bool clears_x87 = asked == ZEROES_ALL || (asked == ZEROES_ALL + ZEROES_ONLY_USED && uses_x87(function));
    for (uint32_t i = 0; clears_x87 && i < function->order.count; i++) {
        MachineBlock *block = machine_block(function, function->order.items[i]);
        if (block->last && block->last->opcode == X86_RET)
            zero_x87_stack(function, block);
    }
}

static void mark_blocks(MachineFunction *function)
{
    const uint64_t *targets = find_indirect_targets(function, x86_is_untracked);
    for (uint32_t i = 0; i < function->order.count; i++) {
        MachineBlock *block = machine_block(function, function->order.items[i]);
        if (bitset_has(targets, function->order.items[i]))
            put(function, block, block->first, X86_ENDBR64);
        for (MachineInst *inst = block->first; inst && function->calls_returns_twice; inst = inst->next) {
            if ((inst->opcode == X86_CALL || inst->opcode == X86_CALL_INDIRECT) && inst->variant & X86_RETURNS_TWICE)
                put(function, block, inst->next, X86_ENDBR64);
        }
    }
}

void x86_add_marks(MachineFunction *function)
{
    const Func *fn = function->fn;
    const CodeRequests *requests = machine_requests(function);
    MachineBlock *entry = machine_block(function, ENTRY_BLOCK);
    MachineInst *first = entry->first;
    if (fn->module->requests.marks_branches) {
        mark_blocks(function);
        if (!fn->global->is_only_called && !(fn->signature->attributes & FUNCTION_NOCF_CHECK)) {
            put(function, entry, first, X86_ENDBR64);
            function->patch_offset = MARK_SIZE;
        }
    }
    for (uint32_t i = 0; i < requests->entry_no_ops; i++)
        put(function, entry, first, X86_NOP);
    if (requests->calls_fentry) {
        const Signature *signature = signature_simple(fn->module, TYPE_VOID, NULL, 0, FUNCTION_NOUNWIND);
        put(function, entry, first, X86_CALL)->address =
            (MachineAddress){ADDRESS_GLOBAL, .global = module_declare_function(fn->module, "__fentry__", signature)};
    }
}
