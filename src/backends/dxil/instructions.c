/* backends/dxil/instructions.c: the records of the entry's body. Its blocks are in reverse postorder, so only phis
 * refer forward. */
#include "backends/dxil/writer.h"

enum {
    CODE_BLOCK_COUNT = 1,
    CODE_BINARY,
    CODE_CAST,
    CODE_RETURN = 10,
    CODE_BRANCH,
    CODE_SWITCH,
    CODE_PHI = 16,
    CODE_ALLOCA = 19,
    CODE_LOAD,
    CODE_EXTRACT = 26,
    CODE_COMPARE = 28,
    CODE_SELECT,
    CODE_CALL = 34,
    CODE_RMW = 38,
    CODE_ELEMENT_ADDRESS = 43,
    CODE_STORE,
    CODE_CMPXCHG = 46,
    CODE_ATTACHMENT = 11,
};

enum { FAST_MATH = 31, SEQUENTIALLY_CONSISTENT = 6, ALL_THREADS = 1, ALLOCA_HAS_TYPE = 64, CALL_HAS_TYPE = 1 << 15 };

/* One more than LLVM's numbers. */
static const uint8_t operations[OP_COUNT] = {
    [OP_ADD] = 1,    [OP_FADD] = 1,    [OP_SUB] = 2,   [OP_FSUB] = 2,     [OP_MUL] = 3,    [OP_FMUL] = 3,
    [OP_UDIV] = 4,   [OP_SDIV] = 5,    [OP_FDIV] = 5,  [OP_UREM] = 6,     [OP_SREM] = 7,   [OP_FREM] = 7,
    [OP_SHL] = 8,    [OP_LSHR] = 9,    [OP_ASHR] = 10, [OP_AND] = 11,     [OP_OR] = 12,    [OP_XOR] = 13,
    [OP_TRUNC] = 1,  [OP_ZEXT] = 2,    [OP_SEXT] = 3,  [OP_FPTOUI] = 4,   [OP_FPTOSI] = 5, [OP_UITOFP] = 6,
    [OP_SITOFP] = 7, [OP_FPTRUNC] = 8, [OP_FPEXT] = 9, [OP_BITCAST] = 12,
};

static uint32_t absolute(const Writer *self, Value v)
{
    const Inst *inst = &self->fn->insts[v];
    return inst->op == OP_GLOBAL ? self->global_ids[inst->global->index] : self->value_ids.items[v] - 1;
}

static uint32_t relative(const Writer *self, Value v)
{
    return self->value_count - absolute(self, v);
}

static uint32_t successor(const Writer *self, const Inst *inst, uint32_t index)
{
    return block_successor(self->fn, inst->block, index) - ENTRY_BLOCK;
}

static uint32_t alignment_field(Type element)
{
    return 1 + log2_floor(type_width(element) / 8);
}

static uint32_t predicate_number(unsigned predicate)
{
    enum { EQUAL = 32, UNEQUAL, GREATER, SIGNED_STEP = 4 };
    if (!(predicate & PREDICATE_INTEGER))
        return predicate;
    if (predicate_is_equality(predicate))
        return predicate == ICMP_EQ ? EQUAL : UNEQUAL;
    return GREATER + (predicate & 7) - IF_GREATER + (predicate_is_signed(predicate) ? SIGNED_STEP : 0);
}

static void write_binary(Writer *self, const Inst *inst, unsigned code, uint32_t operation)
{
    uint64_t operands[] = {relative(self, inst->args[0]), relative(self, inst->args[1]), operation, FAST_MATH};
    bitstream_record(&self->instructions, code, operands, inst->flags & FLAGS_FAST_MATH ? 4 : 3);
}

static void write_call(Writer *self, const Inst *inst)
{
    BitstreamWriter *out = &self->instructions;
    const Value *operands = inst_operands(self->fn, inst);
    bitstream_begin_record(out, CODE_CALL, 3 + (size_t)inst->count);
    bitstream_operand(out, 0);
    bitstream_operand(out, CALL_HAS_TYPE);
    bitstream_operand(out, self->function_types[self->fn->insts[operands[0]].global->index]);
    for (uint32_t i = 0; i < inst->count; i++)
        bitstream_operand(out, relative(self, operands[i]));
}

static void write_phi(Writer *self, const Inst *inst)
{
    BitstreamWriter *out = &self->instructions;
    bitstream_begin_record(out, CODE_PHI, 1 + 2 * (size_t)inst->count);
    bitstream_operand(out, dxil_type(self, inst->type));
    for (uint32_t i = 0; i < inst->count; i++) {
        bitstream_operand(out, bitstream_signed((int32_t)relative(self, inst_operands(self->fn, inst)[i])));
        bitstream_operand(out, block_predecessor(self->fn, inst->block, i) - ENTRY_BLOCK);
    }
}

static void write_switch(Writer *self, const Inst *inst)
{
    BitstreamWriter *out = &self->instructions;
    const Value *operands = inst_operands(self->fn, inst);
    bitstream_begin_record(out, CODE_SWITCH, 1 + 2 * (size_t)inst->count);
    bitstream_operand(out, dxil_type(self, func_type(self->fn, operands[0])));
    for (uint32_t i = 0; i < inst->count; i++) {
        bitstream_operand(out, i ? absolute(self, operands[i]) : relative(self, operands[0]));
        bitstream_operand(out, successor(self, inst, i));
    }
}

static void write_memory(Writer *self, const Inst *inst)
{
    Func *fn = self->fn;
    BitstreamWriter *out = &self->instructions;
    const Value *args = inst->args;
    switch (inst->op) {
    case OP_ALLOCA:
        RECORD(out, CODE_ALLOCA, dxil_type(self, inst->slot.type), dxil_type(self, TYPE_I32),
               absolute(self, constant_int(fn, TYPE_I32, 1)),
               ALLOCA_HAS_TYPE + alignment_field(type_member(self->module, inst->slot.type, 0)));
        break;
    case OP_PTRADD:
        /* Without `inbounds`, Direct3D says what an access outside groupshared memory does. */
        RECORD(out, CODE_ELEMENT_ADDRESS, inst->type == TYPE_PTR, dxil_type(self, dxil_array_type(fn, args[0])),
               relative(self, args[0]), relative(self, constant_zero(fn, TYPE_I32)), relative(self, args[1]));
        break;
    case OP_LOAD:
        RECORD(out, CODE_LOAD, relative(self, args[0]), dxil_type(self, inst->type), alignment_field(inst->type), 0);
        break;
    case OP_STORE:
        RECORD(out, CODE_STORE, relative(self, args[0]), relative(self, args[1]),
               alignment_field(func_type(fn, args[1])), 0);
        break;
    case OP_RMW:
        RECORD(out, CODE_RMW, relative(self, args[0]), relative(self, args[1]), inst->access->rmw_operation, 0,
               SEQUENTIALLY_CONSISTENT, ALL_THREADS);
        break;
    case OP_CMPXCHG:
        RECORD(out, CODE_CMPXCHG, relative(self, args[0]), relative(self, args[1]), relative(self, args[2]), 0,
               SEQUENTIALLY_CONSISTENT, ALL_THREADS, SEQUENTIALLY_CONSISTENT, 0);
        break;
    default: dxil_fail_unsupported(fn, (Value)(inst - fn->insts));
    }
}

/* LLVM's own reader makes the type of each result, but others look it up. */
static void declare_result_type(Writer *self, const Inst *inst)
{
    if (inst->op == OP_ALLOCA)
        dxil_pointer_type(self, dxil_type(self, inst->slot.type), 0);
    else if (inst->op == OP_PTRADD)
        dxil_pointer_type(self, dxil_type(self, type_member(self->module, dxil_array_type(self->fn, inst->args[0]), 0)),
                          type_address_space(inst->type));
    else
        dxil_type(self, inst->type);
}

static void write_instruction(Writer *self, const Inst *inst)
{
    BitstreamWriter *out = &self->instructions;
    const Value *args = inst->args;
    switch (inst->op) {
    case OP_CALL: write_call(self, inst); break;
    case OP_PHI: write_phi(self, inst); break;
    case OP_SWITCH: write_switch(self, inst); break;
    case OP_ICMP:
    case OP_FCMP: write_binary(self, inst, CODE_COMPARE, predicate_number(inst->detail)); break;
    case OP_SELECT:
        RECORD(out, CODE_SELECT, relative(self, args[1]), relative(self, args[2]), relative(self, args[0]));
        break;
    case OP_EXTRACT: RECORD(out, CODE_EXTRACT, relative(self, args[0]), inst->bits); break;
    case OP_JUMP: RECORD(out, CODE_BRANCH, successor(self, inst, 0)); break;
    case OP_BRANCH:
        RECORD(out, CODE_BRANCH, successor(self, inst, 0), successor(self, inst, 1), relative(self, args[0]));
        break;
    case OP_RETURN: bitstream_begin_record(out, CODE_RETURN, 0); break;
    default:
        if (!operations[inst->op])
            write_memory(self, inst);
        else if (inst->count == 2)
            write_binary(self, inst, CODE_BINARY, operations[inst->op] - 1U);
        else
            RECORD(out, CODE_CAST, relative(self, args[0]), dxil_type(self, inst->type), operations[inst->op] - 1U);
    }
}

static void attach_metadata(Writer *self, const Inst *inst, uint32_t index)
{
    if (inst->op == OP_CALL && self->precise_node && type_is_float(inst->type))
        RECORD(&self->attachments, CODE_ATTACHMENT, index, ATTACHMENT_PRECISE, self->precise_node - 1);
    for (uint32_t i = 0; !inst->next && i < self->fn->blocks[inst->block].successor_count; i++) {
        Block header = block_successor(self->fn, inst->block, i);
        if (header <= inst->block && self->loop_nodes[header]) {
            RECORD(&self->attachments, CODE_ATTACHMENT, index, ATTACHMENT_LOOP, self->loop_nodes[header] - 1);
            return;
        }
    }
}

static bool is_instruction(const Inst *inst)
{
    return inst->block && inst->op != OP_AGGREGATE;
}

static void number_values(Writer *self)
{
    Func *fn = self->fn;
    dxil_constant(self, constant_zero(fn, TYPE_I32));
    dxil_constant(self, constant_int(fn, TYPE_I32, 1));
    while (self->value_ids.count < fn->inst_count)
        VECTOR_PUSH(self->scratch, self->value_ids, 0);
    for (Value v = 1; v < fn->inst_count; v++) {
        const Inst *inst = &fn->insts[v];
        if (inst->uses && !is_instruction(inst) && inst->op != OP_GLOBAL)
            dxil_constant(self, v);
    }
    uint32_t count = self->value_count;
    for (Value v = 1; v < fn->inst_count; v++) {
        if (is_instruction(&fn->insts[v]) && func_type(fn, v) != TYPE_VOID)
            self->value_ids.items[v] = ++count;
    }
}

void dxil_write_instructions(Writer *self)
{
    const Func *fn = self->fn;
    number_values(self);
    RECORD(&self->instructions, CODE_BLOCK_COUNT, fn->block_count - ENTRY_BLOCK);
    uint32_t index = 0;
    for (const Inst *inst = fn->insts + 1; inst < fn->insts + fn->inst_count; inst++) {
        if (!is_instruction(inst))
            continue;
        declare_result_type(self, inst);
        write_instruction(self, inst);
        attach_metadata(self, inst, index++);
        self->value_count += inst->type != TYPE_VOID;
    }
}
