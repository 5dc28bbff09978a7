/* backends/hexagon/frame.c: the layout of a frame, its prologue and its epilogues.
 *
 * From the top: stack arguments, r31 and r30, the saved pairs, padding, slots, and the stack arguments of calls.
 * Dynamic allocas go between the last two. A frame always has its pointer, since allocframe costs no more than moving
 * r29. */
#include "backends/hexagon/function.h"
#include "ir/builder.h"
#include "machine/marks.h"

enum { FRAME_SIZE_LIMIT = INT32_MAX - (1 << 29), RECORD_SIZE = 8, PAIR_SIZE = 8, EVEN_REGISTERS = 0x55555555 };

static bool plan(MachineFunction *function)
{
    HexFunction *facts = hex_function(function);
    if (function->fn->signature->attributes & FUNCTION_NAKED)
        return false;
    uint32_t saved =
        (uint32_t)(((function->written.words[0] | function->reserved.words[0]) & function->callee_saved.words[0]) >>
                   HEX_R0);
    facts->saved = (saved | saved >> 1) & EVEN_REGISTERS;
    SlotArea area = frame_lay_out_slots(function, function->outgoing_size);
    if (area.end > FRAME_SIZE_LIMIT)
        func_fail(function->fn, 0, "the stack frame takes more than 1.5 GB");
    facts->stack_alignment = MAX(facts->stack_alignment, area.alignment);
    facts->frame_size =
        (int32_t)(align_up(area.end, HEX_STACK_ALIGNMENT) + (uint64_t)PAIR_SIZE * count_ones(facts->saved));
    facts->has_frame = facts->frame_size || facts->wants_frame || function->has_calls;
    return false;
}

static void note(HexWriter *writer, FrameNote kind, Reg reg, int64_t offset)
{
    machine_insert(writer->block, writer->before,
                   machine_new_frame_note(writer->function, kind, hex_register_number(reg), offset));
}

static void transfer_saved(HexWriter *writer, bool loads)
{
    int64_t offset = 0;
    for (uint32_t left = hex_function(writer->function)->saved; left; left &= left - 1) {
        Reg pair = HEX_R0 + trailing_zeros(left);
        offset -= PAIR_SIZE;
        hex_set_origins(loads ? HEX_PUT(writer, LOAD_D, hex_immediates(offset, 0), pair, HEX_FP)
                              : HEX_PUT(writer, STORE_D, hex_immediates(offset, 0), HEX_FP, pair),
                        HEX_FROM_SPILL);
        for (unsigned half = 0; half < 2; half++)
            note(writer, loads ? FRAME_RESTORED : FRAME_SAVED_AT, pair + half,
                 offset - RECORD_SIZE + (int64_t)4 * half);
    }
}

static void write_prologue(MachineFunction *function, Block block, MachineInst *before)
{
    const HexFunction *facts = hex_function(function);
    HexWriter writer = {function, machine_block(function, block), before};
    if (!facts->has_frame)
        return;
    bool is_small = hex_row_takes(HEX_ALLOCFRAME, facts->frame_size);
    HEX_PUT(&writer, ALLOCFRAME, is_small ? facts->frame_size : 0, 0);
    note(&writer, FRAME_ADDRESS_IS, HEX_FP, RECORD_SIZE);
    note(&writer, FRAME_SAVED_AT, HEX_LR, -4);
    note(&writer, FRAME_SAVED_AT, HEX_FP, -RECORD_SIZE);
    if (!is_small)
        HEX_PUT(&writer, A2_ADDI, hex_immediates(-facts->frame_size, 0), HEX_SP, HEX_SP);
    if (facts->stack_alignment > HEX_STACK_ALIGNMENT)
        HEX_PUT(&writer, A2_ANDIR, hex_immediates(-(int64_t)facts->stack_alignment, 0), HEX_SP, HEX_SP);
    transfer_saved(&writer, false);
    if (facts->moves_stack_pointer)
        HEX_PUT(&writer, A2_TFR, 0, HEX_BASE_POINTER, HEX_SP);
}

static void write_epilogue(MachineFunction *function, Block block, MachineInst *before)
{
    HexWriter writer = {function, machine_block(function, block), before};
    if (!hex_function(function)->has_frame)
        return;
    transfer_saved(&writer, true);
    if (before->opcode == HEX_JUMP_REGISTER && before->operands[0].reg == HEX_LR) {
        before->opcode = HEX_DEALLOC_RETURN;
        return;
    }
    HEX_PUT(&writer, DEALLOCFRAME, 0, 0);
    note(&writer, FRAME_ADDRESS_IS, HEX_SP, 0);
    note(&writer, FRAME_RESTORED, HEX_LR, 0);
    note(&writer, FRAME_RESTORED, HEX_FP, 0);
}

Reg hex_frame_base(const MachineFunction *function, const MachineAddress *address, int32_t *offset)
{
    const HexFunction *facts = hex_function(function);
    *offset += address->displacement;
    if (address->kind == ADDRESS_OUTGOING)
        return HEX_SP;
    const FrameSlot *slot = &function->slots.items[address->item];
    *offset += (int32_t)slot->offset;
    if (slot->kind != SLOT_INCOMING)
        return facts->moves_stack_pointer ? HEX_BASE_POINTER : HEX_SP;
    *offset += facts->has_frame ? RECORD_SIZE : 0;
    return facts->has_frame ? HEX_FP : HEX_SP;
}

static Reg locate_slot(const MachineFunction *function, uint32_t slot, int32_t *offset)
{
    *offset = 0;
    return hex_frame_base(function, &(MachineAddress){.kind = ADDRESS_SLOT, .item = slot}, offset);
}

static Value stack_guard_address(Builder *builder)
{
    Func *fn = builder->fn;
    if (fn->module->requests.guard_place && fn->module->requests.guard_place != GUARD_GLOBAL)
        func_fail(fn, 0, "on Hexagon the stack protector's guard must be global");
    return stack_guard_variable(fn);
}

const FrameHooks hex_frame = {.plan = plan,
                              .write_prologue = write_prologue,
                              .write_epilogue = write_epilogue,
                              .finish = hex_finish,
                              .stack_guard_address = stack_guard_address,
                              .locate_slot = locate_slot,
                              .dwarf_register = hex_register_number};
