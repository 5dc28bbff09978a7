/* backends/aarch64/marks.c: adds the instructions that hardened and traceable builds ask for. */
#include "backends/aarch64/marks.h"

#include "machine/layout/graph.h"
#include "machine/marks.h"

enum { PROPERTY_BTI = 1, PROPERTY_PAC = 2, PROPERTY_GCS = 4 };
enum { XPACLRI = 7, PACIASP = 25, PACIBSP = 27, AUTIASP = 29, AUTIBSP = 31, BTI_CALL = 34, BTI_JUMP = 36 };

uint32_t a64_feature_bits(const Module *module)
{
    const ModuleRequests *requests = &module->requests;
    return (requests->marks_targets ? PROPERTY_BTI : 0) | (requests->signs_returns ? PROPERTY_PAC : 0) |
           (requests->guards_control_stack ? PROPERTY_GCS : 0);
}

static void put_hint(A64Writer *writer, unsigned number)
{
    a64_put(writer, A64_HINT, 0, 0, 0, 0)->immediate = number;
}

/* The operand tells later peepholes that x30 changes. */
static void put_hint_on_link(A64Writer *writer, unsigned number)
{
    MachineInst *hint = a64_put(writer, A64_HINT, 0, X30, 0, 0);
    hint->operands[0].role = ROLE_DEF;
    hint->immediate = number;
}

void a64_put_signing(A64Writer *writer, bool authenticates)
{
    MachineFunction *function = writer->function;
    const CodeRequests *requests = machine_requests(function);
    bool is_exposed = a64_function(function)->saved & A64_BIT(X30);
    if (requests->signing_scope < (is_exposed ? SIGNS_NON_LEAF : SIGNS_ALL) ||
        function->fn->signature->attributes & FUNCTION_NAKED)
        return;
    bool has_b_key = requests->signing_key == KEY_B;
    put_hint_on_link(writer, authenticates ? (has_b_key ? AUTIBSP : AUTIASP) : has_b_key ? PACIBSP : PACIASP);
    machine_insert(writer->block, writer->before, machine_new_frame_note(function, FRAME_SIGNING_TOGGLED, 0, 0));
}

void a64_put_strip(A64Writer *writer, const MachineInst *strip)
{
    a64_put(writer, A64_MOV, 8, X30, strip->operands[1].reg, 0);
    put_hint_on_link(writer, XPACLRI);
    a64_put(writer, A64_MOV, 8, strip->operands[0].reg, X30, 0);
}

static void zero(MachineFunction *function, MachineBlock *block, Reg reg)
{
    A64Writer writer = {function, block, block->last};
    if (reg < V0)
        a64_put_constant(&writer, reg, 0);
    else
        a64_put(&writer, reg < P0 ? A64_V_ZEROS : A64_P_FALSE, reg < P0 ? 8 : 1, reg, 0, 0);
}

static void add_range(RegSet *set, Reg first, Reg end)
{
    for (Reg reg = first; reg < end; reg++)
        bitset_add(set->words, reg);
}

void a64_zero_registers(MachineFunction *function)
{
    if (machine_requests(function)->zeroed_registers < ZEROES_ALL)
        return;
    uint64_t features = function->context->target->features;
    bool keeps_scalable = a64_function(function)->saves_scalable_registers;
    ZeroingRules rules = {.zero = zero, .return_opcode = A64_RET};
    add_range(&rules.existing, X0, X29);
    if (features & A64_FEATURE_NEON) {
        add_range(&rules.existing, V0, V16);
        add_range(&rules.existing, keeps_scalable ? V16 + 8 : V16, V0 + 32);
    }
    if (features & A64_FEATURE_SVE)
        add_range(&rules.existing, P0, P0 + (keeps_scalable ? 4 : 16));
    add_range(&rules.integers, X0, V0);
    add_range(&rules.arguments, X0, X8 + 1);
    add_range(&rules.arguments, V0, V8);
    add_range(&rules.arguments, P0, P0 + 4);
    zero_registers_at_returns(function, &rules);
}

static void mark_blocks(MachineFunction *function)
{
    const uint64_t *targets = find_indirect_targets(function, NULL);
    for (uint32_t i = 0; i < function->order.count; i++) {
        MachineBlock *block = machine_block(function, function->order.items[i]);
        if (bitset_has(targets, function->order.items[i]))
            put_hint(&(A64Writer){function, block, block->first}, BTI_JUMP);
        for (MachineInst *inst = block->first; inst && function->calls_returns_twice; inst = inst->next) {
            if ((inst->opcode == A64_BL || inst->opcode == A64_BLR) && inst->variant == A64_RETURNS_TWICE)
                put_hint(&(A64Writer){function, block, inst->next}, BTI_JUMP);
        }
    }
}

/* A call may land on the instruction that signs. */
static bool starts_by_signing(const MachineBlock *entry)
{
    const MachineInst *inst = entry->first;
    while (inst && !inst_emits_code(inst))
        inst = inst->next;
    return inst && inst->opcode == A64_HINT && (inst->immediate == PACIASP || inst->immediate == PACIBSP);
}

/* Even a local function is marked, because a linker may reach it through a veneer. */
void a64_add_marks(MachineFunction *function)
{
    const CodeRequests *requests = machine_requests(function);
    MachineBlock *entry = machine_block(function, ENTRY_BLOCK);
    A64Writer writer = {function, entry, entry->first};
    if (requests->calls_fentry)
        func_fail(function->fn, 0, "this target does not support \"fentry-call\"");
    if (requests->marks_targets == WISH_YES) {
        mark_blocks(function);
        if (requests->entry_no_ops || !starts_by_signing(entry)) {
            put_hint(&writer, BTI_CALL);
            function->patch_offset = 4;
        }
    }
    for (uint32_t i = 0; i < requests->entry_no_ops; i++)
        a64_put(&writer, A64_NOP, 0, 0, 0, 0);
}
