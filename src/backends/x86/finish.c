/* backends/x86/finish.c: after allocation, spells out copies, spills and recipes, and picks shorter forms where the
 * registers and the flags allow. */
#include "backends/x86/assembly.h"
#include "backends/x86/frame.h"
#include "backends/x86/marks.h"

typedef struct Finisher {
    MachineFunction *function;
    MachineBlock *block;
    bool flags_are_live; /* After the instruction at hand. */
    bool has_wide_vectors;
} Finisher;

static MachineInst *replace(Finisher *finisher, MachineInst *old, unsigned opcode, unsigned size, Reg first, Reg second,
                            Reg third)
{
    MachineInst *inst = x86_new_inst(finisher->function, opcode, size, first, second, third);
    inst->location = old->location;
    inst->position = old->position;
    machine_insert(finisher->block, old, inst);
    machine_remove(finisher->block, old);
    return inst;
}

static void spell_move(const Finisher *finisher, MachineInst *inst)
{
    static const uint16_t rows[][X86_CLASS_COUNT] = {
        [MACHINE_COPY] = {X86_MOV, X86_MOVAPS, X86_MOVAPS, X86_MOVAPS, X86_MOVAPS, X86_KMOVQ},
        [MACHINE_SPILL] = {X86_STORE, X86_MOVSD_STORE, X86_MOVAPS_STORE, X86_MOVUPS_STORE, X86_MOVUPS_STORE,
                           X86_KMOVQ_STORE},
        [MACHINE_RELOAD] = {X86_MOV, X86_MOVSD_LOAD, X86_MOVAPS, X86_MOVUPS, X86_MOVUPS, X86_KMOVQ}};
    static const uint8_t sizes[X86_CLASS_COUNT] = {8, 16, 16, 32, 64, 0};
    inst->opcode = rows[inst->opcode][inst->variant];
    inst->size = sizes[inst->variant];
    inst->variant = 0;
    inst->flags |= finisher->function->context->target->features & X86_FEATURE_AVX ? X86_USES_VEX : 0;
}

static MachineInst *new_lea(MachineFunction *function, unsigned size, Reg result, Reg base, Reg index, int64_t offset)
{
    MachineInst *lea = x86_new_inst(function, X86_LEA, size, result, base, index);
    lea->address =
        (MachineAddress){.kind = ADDRESS_PLAIN, .base = 2, .index = index ? 3 : 0, .displacement = (int32_t)offset};
    return lea;
}

static void spell_got_plus_offset(Finisher *finisher, MachineInst *inst)
{
    Reg reg = inst->operands[0].reg;
    machine_insert(finisher->block, inst->next, new_lea(finisher->function, 8, reg, reg, 0, inst->immediate));
    inst->opcode = X86_MOV;
}

/* The source of a copy to `reg` just before `inst`; or 0. */
static Reg copied_just_before(const MachineInst *inst, Reg reg)
{
    const MachineInst *copy = inst->previous;
    return copy && copy->opcode == MACHINE_COPY && copy->operands[0].reg == reg ? copy->operands[1].reg : 0;
}

/* A copy and an addition to it are one lea. */
static MachineInst *fuse_with_copy(Finisher *finisher, MachineInst *inst)
{
    Reg result = inst->operands[0].reg, source = copied_just_before(inst, result), index = 0;
    if (!source || inst->size < 4 || (inst->opcode == X86_SUB_I && inst->immediate == INT32_MIN))
        return inst;
    if (inst->opcode == X86_ADD)
        index = inst->operands[2].reg == result ? source : inst->operands[2].reg;
    int64_t offset = inst->opcode == X86_ADD_I ? inst->immediate : inst->opcode == X86_SUB_I ? -inst->immediate : 0;
    MachineInst *lea = new_lea(finisher->function, inst->size, result, source, index, offset);
    if (inst->opcode == X86_SHL_I) {
        lea->address = (MachineAddress){.kind = ADDRESS_PLAIN, .index = 2, .scale_log2 = (uint8_t)inst->immediate & 3U};
    }
    lea->location = inst->location;
    lea->position = inst->position;
    machine_remove(finisher->block, inst->previous);
    machine_insert(finisher->block, inst, lea);
    machine_remove(finisher->block, inst);
    return lea;
}

/* Whether nothing reads the carry that `inst` leaves. */
static bool carry_is_dead(const Finisher *finisher, const MachineInst *inst)
{
    for (inst = finisher->flags_are_live ? inst->next : NULL; inst; inst = inst->next) {
        unsigned pair = inst->variant & ~1U;
        if (x86_reads_flags(inst) && (x86_writes_flags(inst) || pair == X86_IF_BELOW || pair == X86_IF_BELOW_EQUAL))
            return false;
        if (x86_writes_flags(inst))
            break;
    }
    return true;
}

/* Clears `reg` ahead of the instruction before `reader`, if that sets the flags and does not touch `reg`. */
static bool clear_before_test(Finisher *finisher, const MachineInst *reader, Reg reg)
{
    MachineInst *test = reader->previous;
    if (!test || !x86_writes_flags(test) || x86_reads_flags(test) || test->clobbers)
        return false;
    for (uint32_t i = 0; i < test->operand_count; i++) {
        if (test->operands[i].reg == reg)
            return false;
    }
    machine_insert(finisher->block, test, x86_new_inst(finisher->function, X86_XOR, 4, reg, reg, reg));
    return true;
}

static bool extends_boolean_in_place(const MachineInst *extension)
{
    const MachineInst *set = extension->previous;
    Reg reg = extension->operands[0].reg;
    return set && set->opcode == X86_SET && set->operands[0].reg == reg && extension->operands[1].reg == reg;
}

/* With EVEX a comparison gives a mask instead. */
static MachineInst *spell_ones(Finisher *finisher, MachineInst *inst, Reg reg)
{
    if (!x86_is_evex(inst))
        return replace(finisher, inst, X86_PCMPEQD, inst->size, reg, reg, reg);
    MachineInst *logic = machine_new_inst(finisher->function, X86_VPTERNLOGD, 4);
    for (uint32_t i = 0; i < logic->operand_count; i++)
        logic->operands[i] = (MachineOperand){.reg = reg, .role = i ? ROLE_USE : ROLE_DEF};
    logic->size = inst->size;
    logic->immediate = UINT8_MAX;
    logic->location = inst->location;
    machine_insert(finisher->block, inst, logic);
    machine_remove(finisher->block, inst);
    return logic;
}

/* For an instruction without an address. Returns null if it is not needed. */
static MachineInst *shorten(Finisher *finisher, MachineInst *inst)
{
    Reg first = inst->operand_count ? inst->operands[0].reg : 0;
    switch (inst->opcode) {
    case X86_MOV_I:
        if (inst->immediate)
            return inst;
        if (finisher->flags_are_live)
            return clear_before_test(finisher, inst, first) ? NULL : inst;
        return replace(finisher, inst, X86_XOR, 4, first, first, first);
    case X86_MOVZX8:
        return extends_boolean_in_place(inst) && clear_before_test(finisher, inst->previous, first) ? NULL : inst;
    case X86_CMP_I: return inst->immediate ? inst : replace(finisher, inst, X86_TEST, inst->size, first, first, 0);
    case X86_SHL_I: return finisher->flags_are_live || inst->immediate > 3 ? inst : fuse_with_copy(finisher, inst);
    case X86_ADD:
    case X86_ADD_I:
    case X86_SUB_I: return finisher->flags_are_live ? inst : fuse_with_copy(finisher, inst);
    case X86_ZERO_VECTOR: return replace(finisher, inst, X86_XORPS, 16, first, first, first);
    case X86_ONES_VECTOR: return spell_ones(finisher, inst, first);
    case X86_ZERO_MASK: return replace(finisher, inst, X86_KXORQ, 0, first, K0, K0);
    case X86_ONES_MASK: return replace(finisher, inst, X86_KXNORQ, 0, first, K0, K0);
    default: return inst;
    }
}

static void finish_block(Finisher *finisher)
{
    finisher->flags_are_live = false;
    for (MachineInst *inst = finisher->block->last; inst; inst = inst->previous) {
        if (inst->opcode == MACHINE_COPY && inst->operands[0].reg == inst->operands[1].reg) {
            machine_remove(finisher->block, inst);
            continue;
        }
        if (inst->opcode <= MACHINE_RELOAD)
            spell_move(finisher, inst);
        if (inst->address.kind == ADDRESS_NONE) {
            MachineInst *shorter = shorten(finisher, inst);
            if (!shorter) {
                machine_remove(finisher->block, inst);
                continue;
            }
            inst = shorter;
        } else if (inst->address.kind == ADDRESS_SLOT || inst->address.kind == ADDRESS_OUTGOING) {
            x86_resolve_frame_address(finisher->function, &inst->address);
        } else if (inst->opcode == X86_GOT_PLUS_OFFSET) {
            spell_got_plus_offset(finisher, inst);
        }
        if (inst->opcode == X86_ADD_I && (inst->immediate == 1 || inst->immediate == -1) &&
            carry_is_dead(finisher, inst))
            inst->opcode = inst->immediate == 1 ? X86_INC : X86_DEC;
        finisher->flags_are_live = x86_reads_flags(inst) || (finisher->flags_are_live && !x86_writes_flags(inst));
        finisher->has_wide_vectors |= inst->size >= 32;
    }
}

/* SSE code cannot name the registers from 16 on, so those do not matter. */
static bool uses_upper_halves(const MachineInst *inst)
{
    for (uint32_t i = 0; inst->size >= 32 && i < inst->operand_count; i++) {
        if (inst->operands[i].reg >= XMM0 && inst->operands[i].reg <= XMM15)
            return true;
    }
    return false;
}

/* Returns whether the upper halves of the vector registers may be in use at the block's end. */
static bool clear_upper_halves_in(MachineFunction *function, MachineBlock *block, bool are_used, bool inserts)
{
    for (MachineInst *inst = block->first; inst; inst = inst->next) {
        are_used |= uses_upper_halves(inst);
        if (!(inst->flags & (MACHINE_IS_CALL | MACHINE_IS_EXIT)) || inst->flags & X86_PASSES_WIDE_VECTORS)
            continue;
        if (are_used && inserts)
            machine_insert(block, inst, x86_new_inst(function, X86_VZEROUPPER, 0, 0, 0, 0));
        are_used = false;
    }
    return are_used;
}

/* SSE code in other functions runs slowly until the upper halves are cleared. */
static void clear_upper_halves(MachineFunction *function)
{
    bool *starts_used = NEW_ARRAY(function->arena, bool, function->blocks.count);
    IndexVector pending = {0};
    for (uint32_t i = 0; i < function->order.count; i++)
        VECTOR_PUSH(function->arena, pending, function->order.items[i]);
    while (pending.count) {
        Block b = VECTOR_POP(pending);
        MachineBlock *block = machine_block(function, b);
        if (!clear_upper_halves_in(function, block, starts_used[b], false))
            continue;
        for (uint32_t i = 0; i < block->successors.count; i++) {
            Block successor = block->successors.items[i].block;
            if (!starts_used[successor])
                VECTOR_PUSH(function->arena, pending, successor);
            starts_used[successor] = true;
        }
    }
    for (uint32_t i = 0; i < function->order.count; i++) {
        Block b = function->order.items[i];
        clear_upper_halves_in(function, machine_block(function, b), starts_used[b], true);
    }
}

void x86_finish(MachineFunction *function)
{
    Finisher finisher = {.function = function};
    x86_zero_registers(function);
    for (uint32_t i = 0; i < function->order.count; i++) {
        finisher.block = machine_block(function, function->order.items[i]);
        finish_block(&finisher);
    }
    if (x86_function(function)->has_assembly)
        x86_finish_assembly(function);
    if (finisher.has_wide_vectors)
        clear_upper_halves(function);
}
