/* backends/aarch64/sve/frame.c: where scalable registers are spilled and saved.
 *
 * That area lies straight below the frame record, so x29 reaches it in multiples of a register's length, and all else
 * in the frame stays at a constant distance from x29 or the stack pointer. Its offsets count the lengths of predicates.
 */
#include "backends/aarch64/sve/sve.h"

enum { PREDICATES_IN_VECTOR = 8, MAX_LENGTHS = 32, MAX_REGISTERS = 256 };

static bool is_saved(const MachineFunction *function, Reg reg)
{
    if (!a64_function(function)->saves_scalable_registers)
        return false;
    if (reg >= P0)
        return reg >= P0 + 4 && bitset_has(function->written.words, reg);
    return reg >= V8 && reg < V16 + 8 &&
           (bitset_has(function->written.words, reg) || bitset_has(function->written.words, A64_SCALABLE_PARTS));
}

#define FOR_EACH_SAVED(function, reg)                                                                                  \
    for (Reg reg = V8; reg < P0 + 16; reg = reg == V0 + 31 ? P0 : reg + 1)                                             \
        if (is_saved(function, reg))

/* Takes room at the bottom of the area. */
static int64_t reserve(int64_t *depth, bool is_vector)
{
    *depth = is_vector ? (int64_t)align_up((uint64_t)*depth, PREDICATES_IN_VECTOR) + PREDICATES_IN_VECTOR : *depth + 1;
    return -*depth;
}

void a64_plan_scalable_area(MachineFunction *function)
{
    int64_t depth = 0;
    FOR_EACH_SAVED(function, reg)
    reserve(&depth, reg < P0);
    for (unsigned is_vector = 0; is_vector < 2; is_vector++) {
        uint64_t size = function->target->classes[is_vector ? A64_CLASS_SCALABLE : A64_CLASS_PREDICATE].size;
        for (FrameSlot *slot = function->slots.items; slot != function->slots.items + function->slots.count; slot++) {
            if (slot->kind == SLOT_SPILL && slot->size == size)
                *slot = (FrameSlot){size, reserve(&depth, is_vector), slot->alignment, .kind = SLOT_SCALABLE};
        }
    }
    A64Function *facts = a64_function(function);
    facts->scalable_size = (int32_t)(align_up((uint64_t)depth, PREDICATES_IN_VECTOR) / PREDICATES_IN_VECTOR);
    if (!depth)
        return;
    facts->has_frame_pointer = true;
    bitset_add(function->reserved.words, X29);
}

static void put_lengths_below(A64Writer *writer, Reg result, Reg base, int64_t count)
{
    for (; count; count -= MIN(count, MAX_LENGTHS), base = result)
        a64_put(writer, A64_ADDVL, 8, result, base, 0)->immediate = -MIN(count, MAX_LENGTHS);
}

static void put_transfer(A64Writer *writer, Reg reg, int64_t offset, bool loads)
{
    int64_t unit = reg < P0 ? PREDICATES_IN_VECTOR : 1,
            lengths = -offset / unit > MAX_REGISTERS ? -offset / PREDICATES_IN_VECTOR : 0;
    put_lengths_below(writer, A64_SCRATCH, X29, lengths);
    unsigned row = reg < P0 ? (loads ? A64_Z_LDR : A64_Z_STR) : (loads ? A64_P_LDR : A64_P_STR);
    a64_put(writer, row, 1, reg, lengths ? A64_SCRATCH : X29, 0)->immediate =
        (offset + lengths * PREDICATES_IN_VECTOR) / unit;
}

static void transfer_saved(A64Writer *writer, bool loads)
{
    int64_t depth = 0;
    FOR_EACH_SAVED(writer->function, reg)
    put_transfer(writer, reg, reserve(&depth, reg < P0), loads);
}

void a64_enter_scalable_area(A64Writer *writer)
{
    bool probes = writer->function->fn->properties.probes_stack;
    put_lengths_below(writer, probes ? A64_SCRATCH : A64_SP, A64_SP, a64_function(writer->function)->scalable_size);
    if (probes)
        a64_put(writer, A64_PROBE, 8, A64_SCRATCH, 0, 0);
    transfer_saved(writer, false);
}

void a64_restore_scalable_registers(A64Writer *writer)
{
    transfer_saved(writer, true);
}

bool a64_expand_scalable(A64Writer *writer, const MachineInst *inst)
{
    Reg reg = inst->operand_count ? inst->operands[0].reg : 0;
    if (inst->opcode == A64_Z_CONSTANT) {
        a64_put_constant(writer, A64_SCRATCH, (uint64_t)inst->immediate & low_mask(8U * inst->size));
        a64_put(writer, A64_Z_DUP, inst->size, reg, A64_SCRATCH, 0);
        return true;
    }
    if (inst->opcode > MACHINE_RELOAD)
        return false;
    if (inst->opcode == MACHINE_COPY) {
        if (inst->variant >= A64_CLASS_SCALABLE && reg != inst->operands[1].reg)
            a64_put(writer, reg < P0 ? A64_Z_MOV : A64_P_MOV, 1, reg, inst->operands[1].reg, 0);
        return inst->variant >= A64_CLASS_SCALABLE;
    }
    /* A narrower value may share the slot of a scalable one. */
    const FrameSlot *slot = &writer->function->slots.items[inst->address.item];
    if (slot->kind == SLOT_SCALABLE)
        put_transfer(writer, reg, slot->offset, inst->opcode == MACHINE_RELOAD);
    return slot->kind == SLOT_SCALABLE;
}
