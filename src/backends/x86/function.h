/* backends/x86/function.h: the register classes, and what selection leaves for the steps after allocation. */
#pragma once
#include "backends/x86/rows.h"

/* An x86_fp80 or fp128 is kept in a vector register. */
typedef enum X86Class {
    X86_CLASS_INTEGER,
    X86_CLASS_FLOAT,
    X86_CLASS_XMM,
    X86_CLASS_YMM,
    X86_CLASS_ZMM,
    X86_CLASS_MASK,
    X86_CLASS_COUNT
} X86Class;

/* Selection starts with the first, which has 16 vector registers, and may end by changing to one with AVX-512's. The
 * third keeps all but 512-bit values in the first 16, for a function that has an instruction without an EVEX form. */
extern const MachineTarget x86_machine, x86_evex_machine, x86_mixed_machine;

enum { X86_STACK_ALIGNMENT = 16, X86_PAGE_SIZE = 4096, X86_UNROLLED_PROBE_LIMIT = 8 * X86_PAGE_SIZE };

enum { X86_ADDRESS_SPACE_GS = 256, X86_ADDRESS_SPACE_FS = 257 };

#define X86_BIT(reg) ((uint64_t)1 << (reg))

/* MachineFunction.target_data. */
typedef struct X86Function {
    uint32_t stack_alignment; /* Above X86_STACK_ALIGNMENT, the prologue aligns the stack pointer. */
    bool has_frame_pointer;
    bool moves_stack_pointer; /* After the prologue. With an aligned stack, rbx then holds the frame's bottom. */
    bool has_assembly, forbids_red_zone;
    /* From planning the frame. */
    uint64_t pushed;       /* The callee-saved registers, but for a frame pointer. */
    int32_t reserved_size; /* What the prologue then subtracts from the stack pointer. */
    int32_t red_zone_size; /* How far below the stack pointer the frame's bottom is. */
} X86Function;

static inline X86Function *x86_function(const MachineFunction *function)
{
    return function->target_data;
}

static inline bool x86_has_base_pointer(const X86Function *facts)
{
    return facts->moves_stack_pointer && facts->stack_alignment > X86_STACK_ALIGNMENT;
}

/* An instruction on physical registers, which are in the row's order and end at the first 0. */
MachineInst *x86_new_inst(MachineFunction *function, unsigned opcode, unsigned size, Reg first, Reg second, Reg third);

/* Generic opcodes have an empty row. */
static inline bool x86_writes_flags(const MachineInst *inst)
{
    return x86_rows[inst->opcode].traits & X86_TRAIT_FLAGS;
}

static inline bool x86_reads_flags(const MachineInst *inst)
{
    return x86_rows[inst->opcode].traits & X86_TRAIT_READS_FLAGS;
}
