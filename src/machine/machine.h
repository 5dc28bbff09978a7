/* machine/machine.h: machine IR, between selection and encoding.
 *
 * Selection leaves it in SSA form: each virtual register has one definition, which dominates its uses, and what the
 * hardware demands of registers is written on the operands. The allocator makes every operand physical, removes the
 * phis, and adds only MACHINE_COPY, MACHINE_SPILL, MACHINE_RELOAD and copies of recipes. It may put these between any
 * two instructions, so none of them may change the condition flags. Everything lives in MachineFunction.arena. */
#pragma once
#include "target/target.h"

typedef uint32_t Reg; /* 0 is none; then come the target's physical registers, then the virtual ones. */

enum { FIRST_VIRTUAL_REG = 128 };

static inline bool reg_is_virtual(Reg reg)
{
    return reg >= FIRST_VIRTUAL_REG;
}

typedef struct RegSet {
    uint64_t words[FIRST_VIRTUAL_REG / 64]; /* A bit set. */
} RegSet;

typedef struct RegClass {
    const uint8_t *order; /* The registers to choose from, caller-saved first; at most 64. */
    uint8_t count;
    uint8_t span;             /* A value takes this many consecutive registers: 1, or 2 for a pair. */
    uint8_t part_class;       /* The class of one of those: itself if the span is 1. */
    uint16_t size, alignment; /* Of a spill slot. A copy, spill or reload moves that much. */
    /* Where a call may preserve only part of a register: a made-up physical register that stands for the rest. No value
     * of the class stays in any register across an instruction that clobbers it. 0 for none. */
    uint8_t upper_part;
} RegClass;

typedef enum OperandRole {
    ROLE_USE,
    ROLE_DEF,       /* May share a register with a use. */
    ROLE_EARLY_DEF, /* May not. Also for temporaries. */
} OperandRole;

typedef enum OperandFlag {
    /* A use that arrives in the register of the definition `tied_to`. Neither is fixed. */
    OPERAND_TIED = 1 << 0,
    /* A use, at most one, of an instruction that has no address. The allocator may remove the operand, closing the gap,
     * and give the instruction the address of the spill slot instead. */
    OPERAND_MAY_BE_MEMORY = 1 << 1,
    /* A fixed use whose value, if it lives on, would best stay in that register. */
    OPERAND_MAY_STAY = 1 << 2,
} OperandFlag;

typedef struct MachineOperand {
    Reg reg; /* The allocator ignores one that is physical already: only use that for reserved registers. */
    uint8_t role;
    uint8_t fixed; /* The physical register that it must be in, or 0. To destroy a fixed use, clobber it too. */
    uint8_t flags;
    uint8_t tied_to;
} MachineOperand;

typedef enum AddressKind {
    ADDRESS_NONE,
    ADDRESS_PLAIN,      /* Registers and displacement alone. */
    ADDRESS_SLOT,       /* In frame slot `item`. No base: the finished frame decides that. */
    ADDRESS_OUTGOING,   /* In the stack arguments of the next call. No base. */
    ADDRESS_GLOBAL,     /* `global`, reached as `modifier` says. Also the target of a direct call. */
    ADDRESS_POOL,       /* Constant `item` of the pool. */
    ADDRESS_JUMP_TABLE, /* Jump table `item`. */
} AddressKind;

typedef struct MachineAddress {
    uint8_t kind;
    uint8_t base, index; /* One more than the index of the operand that holds each; 0 if there is none. */
    uint8_t scale_log2 : 3;
    uint8_t modifier : 5; /* The target's own: through the GOT, a segment, a TLS model. */
    int32_t displacement;
    union {
        const Global *global;
        uint32_t item;
    };
} MachineAddress;

typedef enum MachineOpcode {
    /* These three have a RegClass in `variant`. Before allocation only the copy occurs; its two registers may be of
     * different classes over the same physical registers, and `variant` is then the smaller. */
    MACHINE_COPY,   /* (def, use) */
    MACHINE_SPILL,  /* (use), to its address */
    MACHINE_RELOAD, /* (def), from its address */
    /* First in the entry block or a landing pad: its fixed definitions are what arrives in registers. Emits nothing. */
    MACHINE_RECEIVE,
    MACHINE_UNDEFINED,  /* (def): the recipe of a value that may be anything. Emits nothing. */
    MACHINE_FRAME_NOTE, /* Tells the unwinder about the instruction before it; see machine/emit.h. */
    MACHINE_FIRST_TARGET_OPCODE,
} MachineOpcode;

typedef enum MachineFlag {
    MACHINE_IS_CALL = 1 << 0,
    MACHINE_MAY_UNWIND = 1 << 1,
    MACHINE_IS_INVOKE = 1 << 2, /* The last call of its block: it unwinds to the block's successor 1. */
    /* Branches come last in their block and define nothing. One goes to `successor`, to any successor if that is
     * NO_SUCCESSOR, or out of the function if it is also an exit. */
    MACHINE_IS_BRANCH = 1 << 3,
    MACHINE_IS_EXIT = 1 << 4,     /* A return or a tail call. */
    MACHINE_COMMUTES = 1 << 5,    /* Its tied use and the next operand may be exchanged, with MachineTarget.commuted. */
    MACHINE_NEEDS_FRAME = 1 << 6, /* Must run after the prologue, although its operands do not show that. */
    MACHINE_IS_UNIQUE = 1 << 7,   /* Must not be duplicated: inline assembly, say. */
    MACHINE_WAS_COMMUTED = 1 << 8, /* From the allocator. */
    MACHINE_FIRST_TARGET_FLAG = 1 << 9,
} MachineFlag;

enum { NO_SUCCESSOR = UINT16_MAX };

typedef struct MachineInst {
    struct MachineInst *next, *previous;
    uint16_t opcode, flags;
    uint16_t successor;
    uint8_t size;    /* The target's own: the operand size in bytes. */
    uint8_t variant; /* The target's own: a condition, say. */
    uint32_t operand_count;
    uint32_t position; /* The allocator's own, and later machine/variables.h's. */
    union {
        int64_t immediate;
        const void *data;
    };
    MachineAddress address;
    const RegSet *clobbers; /* Destroyed after the uses are read; null for none. Only fixed definitions may be there. */
    const Location *location;
    MachineOperand operands[];
} MachineInst;

typedef struct MachineEdge {
    Block block;     /* At the other end. */
    uint32_t index;  /* Of the other end, among that block's predecessors or successors. */
    float frequency; /* At both ends. */
} MachineEdge;

typedef struct MachinePhi {
    Reg result;
    Reg *arguments; /* By predecessor; of the result's class, or recipes. */
} MachinePhi;

typedef struct MachineBlock {
    MachineInst *first, *last;
    VECTOR(MachineEdge) predecessors, successors;
    VECTOR(MachinePhi) phis;
    /* The successor that control reaches if no branch is taken, or NO_SUCCESSOR. There are no unconditional jumps in
     * machine IR: emission adds them where the layout needs them. */
    uint32_t falls_to;
    float frequency;     /* The entry's is 1. */
    uint32_t loop;       /* The innermost, in MachineFunction.loops; 0 for none. */
    Block dominator;     /* The immediate one, from selection; 0 at -O0. */
    const Global *label; /* Such a block has one predecessor at most. */
    bool is_landing_pad; /* Starts with MACHINE_RECEIVE. A block that splits an unwind edge becomes one too. */
    bool is_aligned;     /* From layout: it starts a hot loop. */
    Value clauses;       /* If it has an invoke, after allocation: the LANDING_PAD that it unwinds to. */
} MachineBlock;

typedef struct MachineLoop {
    Block header;
    Block dominator; /* The header's immediate dominator. */
    uint32_t parent;
    uint32_t block_count;
} MachineLoop;

typedef struct VirtualRegister {
    /* For a constant: an instruction in no block, whose only operand defines this register. The register may then be
     * used anywhere, as any operand; the allocator places copies of the recipe, out of loops where that pays. */
    const MachineInst *recipe;
    uint8_t reg_class;
} VirtualRegister;

typedef enum SlotKind {
    SLOT_LOCAL,
    SLOT_SPILL,
    SLOT_INCOMING,
    SLOT_GUARD,
    SLOT_SCALABLE /* Placed by the target. */,
} SlotKind;

typedef struct FrameSlot {
    uint64_t size;
    int64_t offset; /* Given for SLOT_INCOMING, from the first stack argument; frame layout sets the others. */
    uint32_t alignment;
    uint8_t kind;
    bool is_kept;     /* It gets a place although no instruction's `address` names it. */
    uint8_t exposure; /* To overruns, if the frame has a guard. The most exposed lie nearest to that. */
} FrameSlot;

typedef struct PoolConstant {
    const void *bytes; /* Interned in the module. */
    uint32_t size, alignment;
} PoolConstant;

typedef struct JumpTable {
    Block block; /* Whose successors the entries number. */
    uint32_t count;
    uint32_t *entries;
} JumpTable;

typedef struct MachineFunction {
    Func *fn;
    const PassContext *context;
    const MachineTarget *target;
    Arena *arena;
    VECTOR(MachineBlock) blocks; /* Block 0 is unused. They start with the numbers of the IR's blocks. */
    /* The blocks that exist. Selection gives a reverse postorder; the allocator appends; layout rearranges. */
    IndexVector order;
    VECTOR(MachineLoop) loops;         /* Loop 0 is unused. May be empty at -O0. */
    VECTOR(VirtualRegister) registers; /* From FIRST_VIRTUAL_REG. */
    VECTOR(FrameSlot) slots;
    VECTOR(PoolConstant) pool;
    VECTOR(JumpTable) jump_tables;
    VECTOR(const Global *) exception_types; /* See machine_exception_type_id. */
    RegSet reserved;                        /* From selection: never to be allocated, such as a frame pointer. */
    RegSet callee_saved;                    /* From selection: by this function's convention. */
    RegSet written;         /* From the allocator: all that it hands out, and all that is fixed or clobbered. */
    uint32_t outgoing_size; /* The most stack argument bytes of any call. */
    uint64_t frame_size;    /* From planning the frame: without the return address and dynamic allocas. */
    uint32_t patch_offset;  /* In bytes, of the no-ops at the entry. */
    bool has_calls, calls_returns_twice, has_assembly_jumps;
    struct VariablePlaces *variables; /* Null if it declares none: see machine/variables.h. */
    void *target_data;
} MachineFunction;

typedef struct SelectionHooks SelectionHooks; /* In machine/select/select.h. */
typedef struct FrameHooks FrameHooks;         /* Both are in machine/emit.h. */
typedef struct Emission Emission;

/* In the unit of a Price. */
typedef struct Timing {
    float throughput, latency;
} Timing;

/* How the CPU runs an instruction, in the same unit. */
typedef struct Execution {
    Timing timing;
    PipeTimes pipes;
    float slack; /* The operand `accumulator` is needed so much later than the others. */
    uint32_t accumulator;
    Reg base;        /* A physical register that it reads, and that need not be an operand; or 0. */
    bool moves_base; /* In one cycle. */
    bool reads_flags, writes_flags;
} Execution;

struct MachineTarget {
    const RegClass *classes;
    uint32_t register_count; /* One more than the last physical register. */
    /* Told after two operands were exchanged, to invert a condition for instance. May be null. */
    void (*commuted)(MachineInst *inst);
    Execution (*execution)(const Target *target, const MachineInst *inst); /* Of one of the target's own opcodes. */
    /* Whether a recipe takes several instructions, so that blocks had better share it. May be null. */
    bool (*is_costly)(const MachineInst *recipe);
    const SelectionHooks *selection;
    const FrameHooks *frame;
    const Emission *emission;
};

static inline MachineBlock *machine_block(const MachineFunction *function, Block b)
{
    return &function->blocks.items[b];
}

static inline VirtualRegister *machine_register(const MachineFunction *function, Reg reg)
{
    return &function->registers.items[reg - FIRST_VIRTUAL_REG];
}

Reg machine_new_register(MachineFunction *function, unsigned reg_class);
uint32_t machine_new_slot(MachineFunction *function, SlotKind kind, uint64_t size, uint32_t alignment);
/* Zeroed, and in no block. */
MachineInst *machine_new_inst(MachineFunction *function, unsigned opcode, uint32_t operand_count);
MachineInst *machine_copy_inst(MachineFunction *function, const MachineInst *inst);
/* Before `before`, or at the end if that is null. */
void machine_insert(MachineBlock *block, MachineInst *before, MachineInst *inst);
void machine_remove(MachineBlock *block, MachineInst *inst);
/* The first of the block's closing branches, or null. */
MachineInst *machine_first_branch(const MachineBlock *block);

/* Not yet in `order`. Moves the array of blocks. */
Block machine_new_block(MachineFunction *function);
void machine_add_edge(MachineFunction *function, Block from, Block to, float frequency);
/* Puts a new block on the edge, and last in `order`. The edge's indices at both old blocks stay the same. */
Block machine_split_edge(MachineFunction *function, Block from, uint32_t successor_index);
