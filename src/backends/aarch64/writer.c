/* backends/aarch64/writer.c: instructions and short sequences on physical registers. None changes the flags. */
#include "backends/aarch64/encode.h"
#include "backends/aarch64/function.h"

MachineInst *a64_put(A64Writer *writer, unsigned opcode, unsigned size, Reg first, Reg second, Reg third)
{
    const Reg registers[] = {first, second, third};
    MachineInst *inst = machine_new_inst(writer->function, opcode, (first != 0) + (second != 0) + (third != 0));
    inst->size = (uint8_t)size;
    inst->location = writer->before ? writer->before->location : NULL;
    inst->position = writer->before ? writer->before->position : 0;
    for (uint32_t i = 0; i < inst->operand_count; i++) {
        inst->operands[i].reg = registers[i];
        inst->operands[i].role = a64_rows[opcode].operands[i].is_definition ? ROLE_DEF : ROLE_USE;
    }
    machine_insert(writer->block, writer->before, inst);
    return inst;
}

void a64_put_skip(A64Writer *writer, unsigned opcode, Reg tested, unsigned condition, int64_t count)
{
    MachineInst *branch = a64_put(writer, opcode, 4, tested, 0, 0);
    branch->variant = (uint8_t)condition;
    branch->immediate = 4 * count;
}

static unsigned halfword(uint64_t value, unsigned number)
{
    return value >> 16 * number & 0xffff;
}

/* A first instruction, which leaves `start`; a MOVK for each halfword that differs; and maybe a copy to the upper word.
 */
typedef struct ConstantPlan {
    uint64_t start;
    unsigned opcode, size, cost;
    bool repeats;
} ConstantPlan;

static ConstantPlan plan_constant(uint64_t value)
{
    unsigned size = value >> 32 ? 8 : 4, count = size / 2, zeros = 0, ones = 0;
    for (unsigned i = 0; i < count; i++) {
        zeros += halfword(value, i) == 0;
        ones += halfword(value, i) == 0xffff;
    }
    ConstantPlan plan = {ones > zeros ? low_mask(8 * size) : 0, ones > zeros ? A64_MOVN : A64_MOVZ, size,
                         MAX(count - MAX(zeros, ones), 1), false};
    plan.start ^= (value ^ plan.start) & (uint64_t)0xffff << (trailing_zeros(value ^ plan.start) & 48);
    if (plan.cost > 1 && a64_is_pattern(value, size))
        return (ConstantPlan){value, A64_ORR_I, size, 1, false};
    for (unsigned i = 0; i < 4 && plan.cost > 2; i++) {
        uint64_t patched = value ^ (uint64_t)(halfword(value, i) ^ halfword(value, i ^ 2)) << 16 * i;
        if (a64_is_pattern(patched, 8))
            return (ConstantPlan){patched, A64_ORR_I, 8, 2, false};
    }
    if (plan.cost == 4 && value >> 32 == (uint32_t)value)
        return (ConstantPlan){halfword(value, 0), A64_MOVZ, 4, 3, true};
    return plan;
}

unsigned a64_constant_cost(uint64_t value)
{
    return value >> 16 ? plan_constant(value).cost : 1;
}

static void put_halfword(A64Writer *writer, unsigned opcode, unsigned size, Reg result, uint64_t value, unsigned number)
{
    MachineInst *move = a64_put(writer, opcode, size, result, 0, 0);
    move->immediate = halfword(value, number);
    move->variant = (uint8_t)number;
}

void a64_put_constant(A64Writer *writer, Reg result, uint64_t value)
{
    ConstantPlan plan = value >> 16 ? plan_constant(value) : (ConstantPlan){value, A64_MOVZ, 4, 1, false};
    uint64_t bits = plan.opcode == A64_MOVN ? ~plan.start & low_mask(8 * plan.size) : plan.start;
    if (plan.opcode == A64_ORR_I)
        a64_put(writer, A64_ORR_I, plan.size, result, A64_ZERO, 0)->immediate = (int64_t)bits;
    else
        put_halfword(writer, plan.opcode, plan.size, result, bits, trailing_zeros(bits) / 16 % 4);
    for (unsigned i = 0; i < plan.size / 2; i++) {
        if (halfword(value, i) != halfword(plan.start, i))
            put_halfword(writer, A64_MOVK, plan.size, result, value, i);
    }
    if (plan.repeats)
        a64_put(writer, A64_ORR, 8, result, result, result)->immediate = 32;
}

void a64_put_addition(A64Writer *writer, Reg result, Reg base, int64_t offset)
{
    uint64_t distance = offset < 0 ? -(uint64_t)offset : (uint64_t)offset;
    if (distance >> 24) {
        a64_put_constant(writer, A64_SCRATCH, distance);
        a64_put(writer, offset < 0 ? A64_SUB_E : A64_ADD_E, 8, result, base, A64_SCRATCH)->variant = A64_UXTX;
        return;
    }
    unsigned opcode = offset < 0 ? A64_SUB_I : A64_ADD_I;
    if (distance >> 12) {
        a64_put(writer, opcode, 8, result, base, 0)->immediate = (int64_t)(distance >> 12 << 12);
        base = result;
    }
    if (distance % 4096 || base != result)
        a64_put(writer, opcode, 8, result, base, 0)->immediate = (int64_t)(distance % 4096);
}
