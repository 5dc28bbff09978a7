/* backends/x86/frame.c: the layout of a frame, its prologue and its epilogues.
 *
 * From the top: stack arguments, the return address, rbp if it is a frame pointer, the other saved registers, padding,
 * slots, and the stack arguments of calls. Dynamic allocas go between the last two. */
#include "backends/x86/frame.h"

#include "ir/builder.h"
#include "machine/marks.h"

enum { RED_ZONE_SIZE = 128, THREAD_GUARD_OFFSET = 0x28, FRAME_SIZE_LIMIT = INT32_MAX - (1 << 29) };

typedef struct Writer {
    MachineFunction *function;
    MachineBlock *block;
    MachineInst *before;
    int64_t depth; /* From the frame address down to the stack pointer. */
} Writer;

MachineInst *x86_new_inst(MachineFunction *function, unsigned opcode, unsigned size, Reg first, Reg second, Reg third)
{
    const Reg registers[] = {first, second, third};
    MachineInst *inst = machine_new_inst(function, opcode, (first != 0) + (second != 0) + (third != 0));
    inst->size = (uint8_t)size;
    inst->flags = function->context->target->features & X86_FEATURE_AVX ? X86_USES_VEX : 0;
    for (uint32_t i = 0; i < inst->operand_count; i++) {
        inst->operands[i].reg = registers[i];
        inst->operands[i].role = x86_rows[opcode].operands[i].is_definition ? ROLE_DEF : ROLE_USE;
    }
    return inst;
}

static int32_t pushed_size(const X86Function *facts)
{
    return (int32_t)(8 * (1 + facts->has_frame_pointer + count_ones(facts->pushed)));
}

static bool probes_in_loop(const MachineFunction *function)
{
    const X86Function *facts = x86_function(function);
    bool aligns = facts->stack_alignment > X86_STACK_ALIGNMENT;
    return function->fn->properties.probes_stack && facts->has_frame_pointer &&
           (aligns || facts->reserved_size > X86_UNROLLED_PROBE_LIMIT) &&
           facts->reserved_size + (int64_t)facts->stack_alignment >= X86_PAGE_SIZE;
}

/* Where the frame is aligned anyway. */
static void align_wide_spills(MachineFunction *function, uint32_t stack_alignment)
{
    for (uint32_t i = 0; i < function->slots.count && stack_alignment > X86_STACK_ALIGNMENT; i++) {
        FrameSlot *slot = &function->slots.items[i];
        if (slot->kind == SLOT_SPILL && slot->size > X86_STACK_ALIGNMENT)
            slot->alignment = MIN((uint32_t)slot->size, stack_alignment);
    }
}

static bool plan(MachineFunction *function)
{
    X86Function *facts = x86_function(function);
    uint32_t attributes = function->fn->signature->attributes;
    if (attributes & FUNCTION_NAKED)
        return false;
    facts->pushed = (function->written.words[0] | function->reserved.words[0]) & function->callee_saved.words[0];
    facts->pushed &= facts->has_frame_pointer ? ~X86_BIT(RBP) : UINT64_MAX;
    align_wide_spills(function, facts->stack_alignment);
    SlotArea area = frame_lay_out_slots(function, function->outgoing_size);
    if (area.end > FRAME_SIZE_LIMIT)
        func_fail(function->fn, 0, "the stack frame takes more than 1.5 GB");
    bool is_fixed = !facts->moves_stack_pointer && facts->stack_alignment == X86_STACK_ALIGNMENT;
    uint64_t alignment = function->has_calls || !is_fixed || area.alignment > 8 ? X86_STACK_ALIGNMENT : 8;
    int32_t size = (int32_t)align_up(area.end + (uint64_t)pushed_size(facts), alignment) - pushed_size(facts);
    if (is_fixed && !function->has_calls && !facts->forbids_red_zone && !(attributes & FUNCTION_NOREDZONE) &&
        !(function->fn->properties.probes_stack && size >= X86_PAGE_SIZE))
        facts->red_zone_size = MIN(size, RED_ZONE_SIZE);
    facts->reserved_size = size - facts->red_zone_size;
    function->frame_size = (uint64_t)(size + pushed_size(facts) - 8);
    return function->fn->properties.frame_pointer != FRAME_POINTER_ALL && !function->calls_returns_twice &&
           !probes_in_loop(function);
}

static MachineInst *put(Writer *writer, unsigned opcode, unsigned size, Reg first, Reg second)
{
    MachineInst *inst = x86_new_inst(writer->function, opcode, size, first, second, 0);
    machine_insert(writer->block, writer->before, inst);
    return inst;
}

static unsigned dwarf_register(Reg reg)
{
    static const uint8_t dwarf_numbers[] = {
        [RAX] = 0, [RDX] = 1, [RCX] = 2, [RBX] = 3, [RSI] = 4, [RDI] = 5, [RBP] = 6, [RSP] = 7};
    return reg < R8 ? dwarf_numbers[reg] : reg - RAX;
}

static void note(Writer *writer, FrameNote kind, Reg reg, int64_t offset)
{
    machine_insert(writer->block, writer->before,
                   machine_new_frame_note(writer->function, kind, dwarf_register(reg), offset));
}

static void note_descent(Writer *writer, int64_t size)
{
    writer->depth += size;
    if (!x86_function(writer->function)->has_frame_pointer)
        note(writer, FRAME_ADDRESS_IS, RSP, writer->depth);
}

static void descend(Writer *writer, int32_t size)
{
    if (size == 8)
        put(writer, X86_PUSH, 0, RAX, 0);
    else
        put(writer, X86_SUB_I, 8, RSP, RSP)->immediate = size;
    note_descent(writer, size);
}

static MachineAddress address_from(unsigned base, int32_t displacement)
{
    return (MachineAddress){.kind = ADDRESS_PLAIN, .modifier = base, .displacement = displacement};
}

static void reserve_space(Writer *writer)
{
    const X86Function *facts = x86_function(writer->function);
    Reg bottom = probes_in_loop(writer->function) ? R11 : RSP;
    int32_t size = facts->reserved_size;
    if (bottom == R11) {
        put(writer, X86_LEA, 8, R11, 0)->address = address_from(X86_FROM_RSP, -size);
    } else {
        for (; writer->function->fn->properties.probes_stack && size >= X86_PAGE_SIZE; size -= X86_PAGE_SIZE) {
            descend(writer, X86_PAGE_SIZE);
            put(writer, X86_MOV_MI, 4, 0, 0)->address = address_from(X86_FROM_RSP, 0);
        }
        if (size)
            descend(writer, size);
    }
    if (facts->stack_alignment > X86_STACK_ALIGNMENT)
        put(writer, X86_AND_I, 8, bottom, bottom)->immediate = -(int64_t)facts->stack_alignment;
    if (bottom == R11) {
        put(writer, X86_PROBE_STACK, 0, R11, 0);
        put(writer, X86_MOV, 8, RSP, R11);
    }
}

static void write_prologue(MachineFunction *function, Block block, MachineInst *before)
{
    const X86Function *facts = x86_function(function);
    Writer writer = {function, machine_block(function, block), before, 8};
    if (facts->has_frame_pointer) {
        put(&writer, X86_PUSH, 0, RBP, 0);
        note(&writer, FRAME_ADDRESS_IS, RSP, writer.depth += 8);
        note(&writer, FRAME_SAVED_AT, RBP, -writer.depth);
        put(&writer, X86_MOV, 8, RBP, RSP);
        note(&writer, FRAME_ADDRESS_IS, RBP, writer.depth);
    }
    for (uint64_t left = facts->pushed; left; left &= ~X86_BIT(log2_floor(left))) {
        put(&writer, X86_PUSH, 0, log2_floor(left), 0);
        note_descent(&writer, 8);
        note(&writer, FRAME_SAVED_AT, log2_floor(left), -writer.depth);
    }
    reserve_space(&writer);
    if (x86_has_base_pointer(facts))
        put(&writer, X86_MOV, 8, RBX, RSP);
}

static void write_epilogue(MachineFunction *function, Block block, MachineInst *before)
{
    const X86Function *facts = x86_function(function);
    Writer writer = {function, machine_block(function, block), before, pushed_size(facts) + facts->reserved_size};
    if (facts->moves_stack_pointer || facts->stack_alignment > X86_STACK_ALIGNMENT) {
        put(&writer, X86_LEA, 8, RSP, 0)->address = address_from(X86_FROM_RBP, 16 - pushed_size(facts));
    } else if (facts->reserved_size) {
        put(&writer, X86_ADD_I, 8, RSP, RSP)->immediate = facts->reserved_size;
        note_descent(&writer, -facts->reserved_size);
    }
    for (uint64_t left = facts->pushed; left; left &= left - 1) {
        put(&writer, X86_POP, 0, trailing_zeros(left), 0);
        note_descent(&writer, -8);
    }
    if (facts->has_frame_pointer) {
        put(&writer, X86_POP, 0, RBP, 0);
        note(&writer, FRAME_ADDRESS_IS, RSP, 8);
    }
}

void x86_resolve_frame_address(const MachineFunction *function, MachineAddress *address)
{
    const X86Function *facts = x86_function(function);
    const FrameSlot *slot = address->kind == ADDRESS_SLOT ? &function->slots.items[address->item] : NULL;
    int32_t offset = slot ? (int32_t)slot->offset : 0, depth = pushed_size(facts) + facts->reserved_size;
    address->kind = ADDRESS_PLAIN;
    address->modifier = X86_FROM_RSP;
    if (slot && slot->kind == SLOT_INCOMING) {
        address->modifier = facts->has_frame_pointer ? X86_FROM_RBP : X86_FROM_RSP;
        offset += facts->has_frame_pointer ? 16 : depth;
    } else if (slot && x86_has_base_pointer(facts)) {
        address->modifier = X86_FROM_RBX;
    } else if (slot && facts->moves_stack_pointer) {
        address->modifier = X86_FROM_RBP;
        offset += 16 - depth;
    } else {
        offset -= facts->red_zone_size;
    }
    address->displacement += offset;
}

void x86_prefer_frame_pointer(const MachineFunction *function, MachineAddress *address)
{
    const X86Function *facts = x86_function(function);
    if (address->modifier != X86_FROM_RSP || !facts->has_frame_pointer || facts->stack_alignment > X86_STACK_ALIGNMENT)
        return;
    address->modifier = X86_FROM_RBP;
    address->displacement += 16 - pushed_size(facts) - facts->reserved_size;
}

static Reg locate_slot(const MachineFunction *function, uint32_t slot, int32_t *offset)
{
    MachineAddress address = {.kind = ADDRESS_SLOT, .item = slot};
    x86_resolve_frame_address(function, &address);
    x86_prefer_frame_pointer(function, &address);
    *offset = address.displacement;
    return address.modifier == X86_FROM_RSP ? RSP : address.modifier == X86_FROM_RBP ? RBP : RBX;
}

static Value stack_guard_address(Builder *builder)
{
    Func *fn = builder->fn;
    const ModuleRequests *requests = &fn->module->requests;
    if (requests->guard_place == GUARD_GLOBAL)
        return stack_guard_variable(fn);
    const char *segment = requests->guard_register;
    if (!segment || !*segment)
        segment = requests->code_model == CODE_MODEL_KERNEL ? "gs" : "fs";
    if (requests->guard_place == GUARD_BY_SYSTEM_REGISTER || (strcmp(segment, "fs") != 0 && strcmp(segment, "gs") != 0))
        func_fail(fn, 0, "on x86-64 the stack protector's guard must be global, or reached from fs or gs");
    Type pointer = type_pointer(*segment == 'f' ? X86_ADDRESS_SPACE_FS : X86_ADDRESS_SPACE_GS);
    if (requests->guard_symbol && *requests->guard_symbol)
        return build_cast(builder, OP_ADDRSPACECAST, pointer, stack_guard_variable(fn));
    return constant_bits(fn, pointer, (uint64_t)(int64_t)stack_guard_offset(fn->module, THREAD_GUARD_OFFSET));
}

const FrameHooks x86_frame = {.plan = plan,
                              .write_prologue = write_prologue,
                              .write_epilogue = write_epilogue,
                              .finish = x86_finish,
                              .stack_guard_address = stack_guard_address,
                              .locate_slot = locate_slot,
                              .dwarf_register = dwarf_register};
