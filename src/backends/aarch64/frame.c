/* backends/aarch64/frame.c: the layout of a frame, its prologue and its epilogues.
 *
 * From the top: stack arguments, the saved registers with x29 and x30 lowest, scalable registers, padding, slots, and
 * the stack arguments of calls. Dynamic allocas go between the last two. A small, plain frame has its slots above the
 * saved registers instead, so that the first store and the last load make and drop all of it. */
#include "backends/aarch64/marks.h"
#include "backends/aarch64/opcodes.h"
#include "backends/aarch64/sve/sve.h"
#include "ir/builder.h"
#include "machine/marks.h"

#include <strings.h>

enum { FRAME_SIZE_LIMIT = INT32_MAX - (1 << 29), DWARF_V0 = 64, MAX_SAVES = 64, SMALL_FRAME = 496 };
/* With stack probes, so much may lie between the last access and the stack pointer at a call. */
enum { UNPROBED_LIMIT = 1024 };

/* One or two registers of one bank. */
typedef struct Save {
    Reg first, second;
    int32_t offset, size;
} Save;

/* The first has offset 0, and one more gives the end. Returns their number. */
static unsigned list_saves(const A64Function *facts, Save *saves)
{
    const uint64_t record = A64_BIT(X29) | A64_BIT(X30);
    unsigned count = 0;
    int32_t offset = 0;
    for (uint64_t saved = facts->saved, group = (saved & record) == record ? record : saved; saved; group = saved) {
        Save save = {trailing_zeros(group), .size = trailing_zeros(group) >= V0 && facts->saves_whole_vectors ? 16 : 8};
        Reg next = trailing_zeros(group & (group - 1));
        save.second = next < 64 && (next < V0) == (save.first < V0) ? next : 0;
        save.offset = (int32_t)align_up(offset, save.size);
        saved &= ~(A64_BIT(save.first) | A64_BIT(save.second));
        offset = save.offset + (save.second ? 2 : 1) * save.size;
        saves[count++] = save;
    }
    saves[count].offset = offset;
    return count;
}

static bool plan(MachineFunction *function)
{
    A64Function *facts = a64_function(function);
    if (function->fn->signature->attributes & FUNCTION_NAKED)
        return false;
    if (function->context->target->usual_vscale)
        a64_plan_scalable_area(function);
    facts->saved = (function->written.words[0] | function->reserved.words[0]) & function->callee_saved.words[0];
    facts->saved &= ~(function->context->target->features >> A64_RESERVED_FEATURES);
    facts->saved |= function->has_calls || facts->has_frame_pointer ? A64_BIT(X30) : 0;
    if (facts->saves_whole_vectors && bitset_has(function->written.words, A64_UPPER_HALVES))
        facts->saved |= A64_BIT(V16) - A64_BIT(V8);
    Save saves[MAX_SAVES];
    facts->saved_size = (int32_t)align_up(saves[list_saves(facts, saves)].offset, A64_STACK_ALIGNMENT);
    SlotArea area = frame_lay_out_slots(function, function->outgoing_size);
    if (area.end > FRAME_SIZE_LIMIT)
        func_fail(function->fn, 0, "the stack frame takes more than 1.5 GB");
    facts->reserved_size = (int32_t)align_up(area.end, A64_STACK_ALIGNMENT);
    if (facts->saved && !function->outgoing_size && !facts->moves_stack_pointer && !facts->scalable_size &&
        facts->stack_alignment == A64_STACK_ALIGNMENT && facts->saved_size + facts->reserved_size <= SMALL_FRAME) {
        facts->slots_start = facts->saved_size;
        facts->saved_size += facts->reserved_size;
        facts->reserved_size = 0;
    }
    function->frame_size = (uint64_t)facts->saved_size + (uint64_t)facts->reserved_size;
    return function->fn->properties.frame_pointer != FRAME_POINTER_ALL &&
           machine_requests(function)->signing_scope != SIGNS_ALL && !facts->saves_scalable_registers &&
           !function->calls_returns_twice;
}

static unsigned dwarf_register(Reg reg)
{
    return a64_register_number(reg) + (reg >= V0 && reg < A64_SP ? DWARF_V0 : 0);
}

static void note(A64Writer *writer, FrameNote kind, Reg reg, int64_t offset)
{
    machine_insert(writer->block, writer->before,
                   machine_new_frame_note(writer->function, kind, dwarf_register(reg), offset));
}

/* Between two depths below the frame address, which the unwinder must find after each instruction. */
static void move_stack_pointer(A64Writer *writer, int32_t from, int32_t to)
{
    int32_t rest = (to - from) % A64_PAGE_SIZE;
    const int32_t depths[] = {from, to - rest, to};
    for (unsigned i = 1; i < COUNT_OF(depths); i++) {
        if (depths[i] == depths[i - 1])
            continue;
        a64_put_addition(writer, A64_SP, A64_SP, depths[i - 1] - depths[i]);
        note(writer, FRAME_ADDRESS_IS, A64_SP, depths[i]);
    }
}

/* The first also moves the stack pointer. */
static void transfer(A64Writer *writer, Save save, bool loads)
{
    static const uint16_t opcodes[2][3][2] = {{{A64_STR_X, A64_STP_X}, {A64_STR_D, A64_STP_D}, {A64_STR_Q, A64_STP_Q}},
                                              {{A64_LDR_X, A64_LDP_X}, {A64_LDR_D, A64_LDP_D}, {A64_LDR_Q, A64_LDP_Q}}};
    int32_t size = save.offset ? 0 : a64_function(writer->function)->saved_size;
    bool is_indexed = size && (save.second ? a64_fits_pair(size, (unsigned)save.size) : fits_signed(size, 9));
    if (!loads && !is_indexed)
        move_stack_pointer(writer, 0, size);
    else if (size && !is_indexed) /* The frame pointer is about to be lost. */
        note(writer, FRAME_ADDRESS_IS, A64_SP, size);
    MachineInst *inst = a64_put(writer, opcodes[loads][save.first >= V0 ? save.size / 8 : 0][save.second != 0], 8,
                                save.first, save.second, 0);
    inst->address = a64_address_from(A64_SP, !is_indexed ? save.offset : loads ? size : -size);
    inst->flags = A64_IS_VOLATILE | (!is_indexed ? 0 : loads ? A64_POST_INDEX : A64_PRE_INDEX);
    if (is_indexed)
        note(writer, FRAME_ADDRESS_IS, A64_SP, loads ? 0 : size);
    else if (loads)
        move_stack_pointer(writer, size, 0);
}

static void reserve_space(A64Writer *writer)
{
    const A64Function *facts = a64_function(writer->function);
    if (!facts->has_frame_pointer) {
        int32_t depth = facts->saved_size, bottom = depth + facts->reserved_size;
        while (writer->function->fn->properties.probes_stack && bottom - depth > UNPROBED_LIMIT) {
            int32_t next = MIN(bottom, depth + A64_PAGE_SIZE - UNPROBED_LIMIT);
            move_stack_pointer(writer, depth, next);
            MachineInst *touch = a64_put(writer, A64_LDR_X, 8, A64_ZERO, 0, 0);
            touch->address = a64_address_from(A64_SP, 0);
            touch->flags = A64_IS_VOLATILE;
            depth = next;
        }
        move_stack_pointer(writer, depth, bottom);
        return;
    }
    bool aligns = facts->stack_alignment > A64_STACK_ALIGNMENT;
    bool probes = writer->function->fn->properties.probes_stack &&
                  (facts->reserved_size + (int64_t)facts->stack_alignment > UNPROBED_LIMIT ||
                   (facts->moves_stack_pointer && (facts->reserved_size || aligns)));
    a64_put_addition(writer, aligns || probes ? A64_SCRATCH : A64_SP, A64_SP, -facts->reserved_size);
    if (aligns)
        a64_put(writer, A64_AND_I, 8, probes ? A64_SCRATCH : A64_SP, A64_SCRATCH, 0)->immediate =
            -(int64_t)facts->stack_alignment;
    if (probes)
        a64_put(writer, A64_PROBE, 8, A64_SCRATCH, 0, 0);
    if (facts->moves_stack_pointer)
        a64_put_addition(writer, A64_BASE_POINTER, A64_SP, 0);
}

static void write_prologue(MachineFunction *function, Block block, MachineInst *before)
{
    const A64Function *facts = a64_function(function);
    A64Writer writer = {function, machine_block(function, block), before};
    Save saves[MAX_SAVES];
    unsigned count = list_saves(facts, saves);
    a64_put_signing(&writer, false);
    for (const Save *save = saves; save != saves + count; save++) {
        transfer(&writer, *save, false);
        note(&writer, FRAME_SAVED_AT, save->first, save->offset - facts->saved_size);
        if (save->second)
            note(&writer, FRAME_SAVED_AT, save->second, save->offset + save->size - facts->saved_size);
    }
    if (facts->has_frame_pointer) {
        a64_put_addition(&writer, X29, A64_SP, 0);
        note(&writer, FRAME_ADDRESS_IS, X29, facts->saved_size);
    }
    if (facts->scalable_size)
        a64_enter_scalable_area(&writer);
    reserve_space(&writer);
}

/* There is no red zone, so a signal may overwrite the saved registers as soon as the stack pointer has passed them. */
static void write_epilogue(MachineFunction *function, Block block, MachineInst *before)
{
    const A64Function *facts = a64_function(function);
    A64Writer writer = {function, machine_block(function, block), before};
    a64_restore_scalable_registers(&writer);
    if (facts->has_frame_pointer && (facts->reserved_size || facts->scalable_size || facts->moves_stack_pointer ||
                                     facts->stack_alignment > A64_STACK_ALIGNMENT)) {
        a64_put_addition(&writer, A64_SP, X29, 0);
    } else {
        move_stack_pointer(&writer, facts->saved_size + facts->reserved_size, facts->saved_size);
    }
    Save saves[MAX_SAVES];
    for (unsigned i = list_saves(facts, saves); i--;) {
        /* The low parts of scalable registers were saved a second time only for the unwinder. */
        if (!facts->saves_scalable_registers || saves[i].first < V0)
            transfer(&writer, saves[i], true);
    }
    for (uint64_t left = facts->saved; left; left &= left - 1)
        note(&writer, FRAME_RESTORED, trailing_zeros(left), 0);
    a64_put_signing(&writer, true);
}

void a64_resolve_frame_address(const MachineFunction *function, MachineAddress *address)
{
    const A64Function *facts = a64_function(function);
    const FrameSlot *slot = address->kind == ADDRESS_SLOT ? &function->slots.items[address->item] : NULL;
    int32_t offset = address->displacement + (slot ? (int32_t)slot->offset : 0);
    if (!slot || slot->kind != SLOT_INCOMING)
        *address = a64_address_from(slot && facts->moves_stack_pointer ? A64_BASE_POINTER : A64_SP,
                                    offset + facts->slots_start);
    else if (facts->has_frame_pointer)
        *address = a64_address_from(X29, offset + facts->saved_size);
    else
        *address = a64_address_from(A64_SP, offset + facts->saved_size + facts->reserved_size);
}

static Reg locate_slot(const MachineFunction *function, uint32_t slot, int32_t *offset)
{
    MachineAddress address = {.kind = ADDRESS_SLOT, .item = slot};
    a64_resolve_frame_address(function, &address);
    *offset = address.displacement;
    return address.modifier == 31 ? A64_SP : X0 + address.modifier;
}

static Value stack_guard_address(Builder *builder)
{
    Func *fn = builder->fn;
    const ModuleRequests *requests = &fn->module->requests;
    if (!requests->guard_place || requests->guard_place == GUARD_GLOBAL)
        return stack_guard_variable(fn);
    const char *name = requests->guard_register ? requests->guard_register : "";
    bool is_thread = strcasecmp(name, "tpidr_el0") == 0;
    if (requests->guard_place != GUARD_BY_SYSTEM_REGISTER || (!is_thread && strcasecmp(name, "sp_el0") != 0))
        func_fail(fn, 0, "on AArch64 the stack protector's guard must be global, or reached from sp_el0 or tpidr_el0");
    Value base = build_op(builder, is_thread ? OP_THREAD_POINTER : a64_op_of_row(A64_USER_STACK), TYPE_PTR, 0, 0, 0, 0);
    return build_offset(builder, base, stack_guard_offset(fn->module, 0), 0);
}

const FrameHooks a64_frame = {.plan = plan,
                              .write_prologue = write_prologue,
                              .write_epilogue = write_epilogue,
                              .finish = a64_finish,
                              .stack_guard_address = stack_guard_address,
                              .locate_slot = locate_slot,
                              .dwarf_register = dwarf_register};
