/* machine/emit.h: what a back end's frame code, encoder and assembly printer give to, and get from, shared emission.
 *
 * codegen_function runs these steps; the starred ones are the target's:
 *
 *     share the allocas' slots, select_instructions*, allocate_registers,
 *     FrameHooks.plan*, shrink-wrap, write_prologue* and write_epilogue*, FrameHooks.finish*,
 *     remove empty blocks, duplicate tails, order the blocks, new_jump* and invert_branch*, Emission.polish*,
 *     encode* or print* each instruction, relax branches.
 *
 * The shared code writes labels, alignment, pools, jump tables, unwind tables and exception tables. A jump table has
 * signed 32-bit entries, each the distance from the table's start to the block. */
#pragma once
#include "base/buffer.h"
#include "machine/machine.h"
#include "object/format.h"

/* The frame. */

struct Builder;

struct FrameHooks {
    /* Decides what to save and where everything goes, with frame_lay_out_slots, and leaves the instructions alone.
     * Returns whether the prologue may be left out of the paths that do not need it. An instruction needs it if it is a
     * call that returns, has ADDRESS_SLOT or ADDRESS_OUTGOING, touches a reserved or callee-saved register, or has
     * MACHINE_NEEDS_FRAME. Returning false is always right, and needed where a register class has pairs. */
    bool (*plan)(MachineFunction *function);
    /* Each inserts before `before` (null: at the end), and may be called several times. Neither may add blocks or
     * destroy a register that is not callee-saved, unless `plan` returned false: then the prologue is written once, at
     * the start of the entry block. Condition flags are dead at both. An epilogue's `before` has MACHINE_IS_EXIT. */
    void (*write_prologue)(MachineFunction *function, Block block, MachineInst *before);
    void (*write_epilogue)(MachineFunction *function, Block block, MachineInst *before);
    /* Turns slots into real addresses. Also the place to expand copies, spills and pseudo-instructions. */
    void (*finish)(MachineFunction *function);
    /* Where the stack protector's secret is. */
    Value (*stack_guard_address)(struct Builder *builder);
    /* For debuggers: the register from which the finished frame's body reaches a slot, and DWARF's number for it or for
     * any other register that can hold a pointer. */
    Reg (*locate_slot)(const MachineFunction *function, uint32_t slot, int32_t *offset);
    unsigned (*dwarf_register)(Reg reg);
};

typedef struct SlotArea {
    uint64_t end;       /* One past the last byte used; `start` if there are no slots. Not rounded. */
    uint32_t alignment; /* The greatest of any slot; at least 1. */
} SlotArea;

/* Gives each local and spill slot that some instruction addresses an `offset` of `start` or more, upward from a base
 * that must have the resulting alignment. The busiest come first, where displacements are short, and the
 * stack protector's guard last. */
SlotArea frame_lay_out_slots(MachineFunction *function, uint64_t start);

typedef enum FrameNote {
    FRAME_ADDRESS_IS, /* The frame address is now the register plus the offset. */
    FRAME_SAVED_AT,   /* The caller's value of the register is now at the frame address plus the (negative) offset. */
    FRAME_RESTORED,   /* It is back in the register. Not needed in an epilogue, unless its slot is then overwritten. */
    FRAME_SIGNING_TOGGLED, /* The return address has been signed, or authenticated. */
} FrameNote;

/* A MACHINE_FRAME_NOTE, to be inserted after the instruction that makes it true. Notes follow control flow: emission
 * restates the frame wherever the order of the blocks needs that. All paths into a block must agree. */
MachineInst *machine_new_frame_note(MachineFunction *function, FrameNote note, unsigned dwarf_register, int64_t offset);

/* For selecting OP_EH_TYPE_ID: the positive number that a landing pad receives for this type. Null is the catch-all. */
uint32_t machine_exception_type_id(MachineFunction *function, const Global *type);

/* Instructions. */

typedef struct Emitter {
    Buffer out; /* The back end appends code or text here. */
    MachineFunction *function;
    Block block;
} Emitter;

/* One way to encode an instruction that holds the distance from its own first byte to a block. */
typedef struct BranchForm {
    uint32_t size;
    int32_t least_distance, greatest_distance;
} BranchForm;

struct Emission {
    const ObjectFormat *format;
    uint8_t instruction_alignment, function_alignment, loop_alignment; /* In bytes. */

    /* An unconditional MACHINE_IS_BRANCH, in no block. The caller sets its `successor`. */
    MachineInst *(*new_jump)(MachineFunction *function);
    /* Negates the condition of a block's last branch, or returns false if it cannot. */
    bool (*invert_branch)(MachineInst *branch);
    /* Runs when the order of blocks and all jumps are final: for peepholes, or forming packets. May be null. */
    void (*polish)(MachineFunction *function);

    /* Both get every instruction but MACHINE_RECEIVE, MACHINE_UNDEFINED and MACHINE_FRAME_NOTE, and may write any
     * number of machine instructions for it. `print` writes whole lines: a tab, the text, a newline. */
    void (*encode)(Emitter *emitter, const MachineInst *inst);
    void (*print)(Emitter *emitter, const MachineInst *inst);
    /* Null but on x86. It is called between the two directives below, which enclose the body of each function. */
    void (*print_intel)(Emitter *emitter, const MachineInst *inst);
#define INTEL_SYNTAX "\t.intel_syntax noprefix\n"
#define ATT_SYNTAX "\t.att_syntax\n"
    /* Writes exactly forms[form].size bytes, for an instruction that was given to emit_branch. */
    void (*encode_branch)(uint8_t *code, const MachineInst *inst, unsigned form, int32_t distance);
    /* Fills `size` bytes with instructions that do nothing. */
    void (*encode_padding)(uint8_t *code, uint32_t size);

    /* For machine/print.h. The first is asked only about the target's own opcodes. */
    const char *(*opcode_name)(unsigned opcode);
    const char *(*register_name)(Reg reg);
};

/* Where a branch of the block being emitted goes, if it has a `successor`. */
static inline Block emit_branch_target(const Emitter *emitter, const MachineInst *branch)
{
    return machine_block(emitter->function, emitter->block)->successors.items[branch->successor].block;
}

/* For `encode`. Asks for an ELF relocation of `type` at `offset` in Emitter.out, against the global, pool constant or
 * jump table of `address`. Its addend is the displacement plus `addend`. Modifier 0 must mean the plain address. */
void emit_fixup(Emitter *emitter, size_t offset, uint32_t type, const MachineAddress *address, int64_t addend);
/* For `encode`, in place of appending bytes: the first of the forms that reaches `target` is written later by
 * encode_branch. They rise in size and reach, and must outlive the call. */
void emit_branch(Emitter *emitter, const MachineInst *inst, Block target, const BranchForm *forms, unsigned form_count);

/* For `print`: names, quoted where needed, that last until the function is done. The first is without the displacement,
 * and is null for an address that has no symbol. */
const char *emit_symbol_name(Emitter *emitter, const MachineAddress *address);
const char *emit_block_name(Emitter *emitter, Block block);

/* Whether inline assembly holds only white space and comments. If not, `encode` must fail: see codegen_needs_assembler.
 */
bool assembly_is_blank(const char *text, const ObjectFormat *format);
