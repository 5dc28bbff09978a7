/* machine/select/select.h: instruction selection, from legal IR to machine IR, for any target.
 *
 * Blocks and instructions are visited backward, users before what they use. An instruction without effects is selected
 * only if a user has asked for its register, so a user absorbs an operand simply by not asking. */
#pragma once
#include "ir/constant.h"
#include "machine/machine.h"

typedef struct SelectedValue {
    Reg reg;             /* 0 until it is asked for. The members of a struct have consecutive registers. */
    uint32_t note : 30;  /* The target's own. */
    bool is_defined : 1; /* Its register needs no code where the value stands. */
    bool is_carried : 1; /* A phi takes it around a loop. */
} SelectedValue;

typedef struct Selector {
    Func *fn;
    const Inst *insts;
    MachineFunction *function;
    const SelectionHooks *hooks;
    uint64_t features;
    bool optimizes;
    bool frame_may_escape, calls_returns_twice; /* For tail calls. The second is known only if it optimizes. */
    SelectedValue *values;
    const struct Protection *protection; /* See machine/frame/frame.h. */
    Block block;
    Value root;          /* What is being selected; 0 for the arguments. */
    MachineInst *before; /* Its code goes before this. */
} Selector;

/* left && right, or left || right. */
typedef struct Junction {
    Value left, right;
    bool is_or;
} Junction;

struct SelectionHooks {
    FunctionPass *prepare; /* The target's own last changes to the IR, at every level. May be null. */
    unsigned (*class_of)(Type type);
    /* An operand whose register also holds `v`, or 0. */
    Value (*same_register)(const Selector *selector, Value v);
    /* For a constant, a parameter or an ALLOCA: the recipe that defines `reg`. If it is null, end_function must. */
    MachineInst *(*recipe)(Selector *selector, Value v, Reg reg);
    /* Whether a branch on both had better stay one branch. May be null. */
    bool (*chains_comparisons)(const Func *fn, const Junction *junction);
    void (*begin_function)(Selector *selector);
    /* Emits selector->root, which is no phi or jump. */
    void (*select)(Selector *selector, Value v);
    /* Called last, at the top of the entry block. */
    void (*end_function)(Selector *selector);
};

/* The function has been legalized. The result lives in the context's scratch arena. */
MachineFunction *select_instructions(Func *fn, const PassContext *context);

/* Its first step above -O0: reshapes the IR for a machine that has condition flags and two-address instructions. */
void select_prepare(Func *fn, const Target *target);

bool select_as_junction(const Func *fn, Value v, Junction *junction);

/* For `same_register`: the operand of a conversion that needs no code. */
Value select_renamed_operand(const Selector *selector, Value v);
/* Whether the bits of its register above an integer are zero. */
bool select_is_zero_extended(const Selector *selector, Value v);
MachineInst *select_undefined_recipe(Selector *selector, Reg reg);

Reg select_new_register_for(Selector *selector, Value v);

/* The register of a value, which will now be computed. Emits nothing. */
static inline Reg select_register(Selector *selector, Value v)
{
    Reg reg = selector->values[v].reg;
    return reg ? reg : select_new_register_for(selector, v);
}

/* Appends to the root's code. */
MachineInst *select_emit(Selector *selector, MachineInst *inst);
void select_copy(Selector *selector, Reg to, Reg from);
void select_pinned(Selector *selector, Value v);
/* Removes those of these instructions whose one result, their first operand, nothing reads. */
void select_remove_unused(MachineFunction *function, bool (*is_removable)(const MachineInst *inst));
/* Of an ALLOCA or a DYNAMIC_ALLOCA. Fails if no frame could have it. */
int32_t select_alloca_alignment(const Selector *selector, Value alloca);
/* A new frame slot for an ALLOCA. */
uint32_t select_slot(Selector *selector, Value alloca);
/* A constant of the function's pool. The bytes are copied. */
uint32_t select_pool_item(Selector *selector, const void *bytes, uint32_t size, uint32_t alignment);
/* The jump table of the root, a SWITCH. */
uint32_t select_jump_table(Selector *selector);

/* An instruction with room for `capacity` operands, and none yet. */
static inline MachineInst *select_new_inst(Selector *selector, unsigned opcode, uint32_t capacity)
{
    MachineInst *inst = arena_allocate(selector->function->arena, sizeof *inst + capacity * sizeof(MachineOperand));
    *inst = (MachineInst){.opcode = (uint16_t)opcode};
    return inst;
}

static inline void add_operand(MachineInst *inst, OperandRole role, Reg reg, Reg fixed)
{
    inst->operands[inst->operand_count++] = (MachineOperand){.reg = reg, .role = role, .fixed = (uint8_t)fixed};
}

/* Calls, exceptions, frames and thread-local variables. Those that name no value are about the root. */

/* Otherwise its address must come from the GOT. */
bool global_is_reached_directly(const Global *global);
/* Whether a direct call must load its target from the GOT, to stay clear of the PLT. */
bool select_calls_through_got(const Selector *selector, Value call);
/* The OP_GLOBAL of a THREAD_ADDRESS, and the best TlsModel for it. */
const Inst *select_thread_variable(const Selector *selector, Value v);
unsigned select_thread_model(const Selector *selector, const Global *global);
/* The members of a struct, or else the type itself unless it is void. */
const Type *select_result_types(const Selector *selector, const Type *type, uint32_t *count);
/* `offset` is from the first stack argument. */
uint32_t select_incoming_slot(Selector *selector, int64_t offset, uint32_t size);
/* For a call that returns here. */
void select_note_call(Selector *selector, MachineInst *call, uint32_t stack_size);
void select_landing_pad(Selector *selector, Reg exception, Reg type_id);
uint32_t select_exception_type_id(Selector *selector);
uint64_t select_frame_depth(const Selector *selector);
/* By its attributes, once all calls are selected. */
bool select_wants_frame_pointer(const Selector *selector);

/* For a return or a tail call. */
static inline MachineInst *select_mark_exit(MachineInst *inst)
{
    inst->flags |= MACHINE_IS_BRANCH | MACHINE_IS_EXIT;
    inst->successor = NO_SUCCESSOR;
    return inst;
}

/* What may be absorbed. */

/* Whether computing `v` at the root runs it no more often than where it stands. */
static inline bool select_is_near(const Selector *selector, Value v)
{
    const MachineBlock *blocks = selector->function->blocks.items;
    Block home = selector->insts[v].block;
    return home == selector->block || (selector->optimizes && blocks[home].loop == blocks[selector->block].loop);
}

/* Whether `v` is an `op` that its one user may as well compute. */
static inline bool select_may_absorb(const Selector *selector, Value v, unsigned op)
{
    return selector->insts[v].op == op && selector->insts[v].uses == 1 && select_is_near(selector, v);
}

/* Whether `v` is a plain load with one user, and would read the same at `user`, which is in the root's block. */
bool select_may_move_load(const Selector *selector, Value v, Value user);

static inline bool select_may_absorb_load(const Selector *selector, Value v)
{
    return selector->insts[v].op == OP_LOAD && select_may_move_load(selector, v, selector->root);
}

/* A store of this value that could as well come just before the root; or 0. */
Value select_store_before(const Selector *selector, Value stored);
/* For a root that is a RETURN: the call before it, if that may or must take its place; otherwise 0. */
Value select_tail_call(const Selector *selector);
/* An `op` on the root's two operands, shortly before it in its block; or 0. */
Value select_earlier_partner(const Selector *selector, unsigned op);

/* base + index * stride + offset. Either value may be 0. */
typedef struct AddressParts {
    Value base, index;
    int64_t stride; /* One of the target's scales, unless nothing else needs the product. */
    int64_t offset; /* Within the target's bounds. */
} AddressParts;

/* Takes apart a pointer, or a sum of integers, as far as that pays. The root itself is always taken apart. */
AddressParts select_address_parts(const Selector *selector, Value v);
