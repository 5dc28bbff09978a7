/* target/target.h: what the target-independent code may know about the machine that a function is compiled for. */
#pragma once
#include "ir/func.h"

typedef enum OptimizationLevel { LEVEL_O0, LEVEL_O1, LEVEL_O2, LEVEL_O3 } OptimizationLevel;
typedef enum ScalableChoice { SCALABLE_BY_PRICE, SCALABLE_OFF, SCALABLE_ON, SCALABLE_PREFERRED } ScalableChoice;
typedef enum RelocationModel { RELOCATION_PIC, RELOCATION_STATIC } RelocationModel;

enum { MAX_PIPE_GROUPS = 16 };

/* For how long code keeps each group of a CPU's pipes busy. The first group is the front end. */
typedef struct PipeTimes {
    float groups[MAX_PIPE_GROUPS];
} PipeTimes;

static inline void pipes_add(PipeTimes *sum, const PipeTimes *part, float share)
{
    for (unsigned i = 0; i < MAX_PIPE_GROUPS; i++)
        sum->groups[i] += part->groups[i] * share;
}

static inline float pipes_bottleneck(const PipeTimes *times)
{
    float longest = 0;
    for (unsigned i = 0; i < MAX_PIPE_GROUPS; i++)
        longest = MAX(longest, times->groups[i]);
    return longest;
}

typedef struct Pipelines {
    const char *cpu;
    const char *group_names[MAX_PIPE_GROUPS];
} Pipelines;

/* Times in one unit: what each of a long run of independent vector adds takes. */
typedef struct Price {
    float throughput; /* What the code adds to other code, of which nothing is known. */
    float latency;    /* Of its longest chain. */
    uint32_t instruction_count;
    PipeTimes pipes; /* Where all the code is known, as in a loop, the bottleneck of these is its throughput. */
} Price;

/* What the address of one access may be at no cost, where that depends on the access. */
typedef struct AddressModes {
    uint32_t scales; /* As Target.address_scales. */
    int64_t greatest_offset;
    int64_t step_limit; /* The access can move its own base, by less than this either way. */
} AddressModes;

/* Defined by the layers that use them. */
typedef struct GraphCache GraphCache;
typedef struct Lowering Lowering;
typedef struct MachineTarget MachineTarget;
typedef struct PassContext PassContext;
typedef struct Remark Remark;
typedef struct TextTarget TextTarget;

typedef struct Target {
    const char *triple, *cpu;
    uint64_t features; /* The back end's own bits. A callee's must be a subset of its caller's to be inlined. */
    RelocationModel relocation_model;

    uint32_t register_bits;         /* Of the widest native integer. */
    uint32_t vector_bits;           /* Of the widest vector worth using; 0 if there is none. The least, if scalable. */
    uint32_t streaming_vector_bits; /* If not 0, wider vectors do not speed up a loop that mostly moves data. */
    uint32_t widest_vector_bits;    /* Of the widest register that the function may use. */
    uint32_t usual_vscale;          /* What prices assume; 0 without scalable vectors, which come beside fixed ones. */
    bool has_mask_registers;        /* See lower/lowering.h. */
    /* How the Vector Function ABI calls the instruction sets for vectors of 128 bits, 256 and so on; may be null. */
    const char *vector_function_letters;
    /* Instructions issue in packets, in order, each of which is a cycle. Vectors have one size, and only integers. */
    bool issues_packets;
    bool has_paired_accesses;       /* One instruction loads or stores two neighbouring vectors. */
    bool adds_float_pairs;          /* A sum of float lanes takes one instruction for each halving. */
    bool has_cheap_masks;           /* A masked access of any lanes costs little more than a plain one. */
    uint32_t least_compressed_bits; /* The narrowest lanes that one instruction compresses; 0 if there is none. */
    uint32_t page_size;             /* If one byte of so many, aligned, can be read, then all can. 0 if not known. */
    uint32_t register_count, vector_register_count;
    /* An address may be base + index * scale + offset at no cost. Bit n of the mask allows a scale of 1 << n. */
    uint32_t address_scales;
    int64_t least_address_offset, greatest_address_offset;
    bool has_index_with_offset;                              /* Otherwise an address has one of the two. */
    AddressModes (*address_modes)(Op access, Type accessed); /* Null if the above hold for all, and none steps. */

    /* So many levels of loops cost nothing if they go round while a word is above 1, and take 1 from that. */
    uint32_t hardware_loop_levels;

    bool forbids_irreducible_flow, forbids_new_integer_types, forbids_library_calls, forbids_lookup_tables;
    bool forbids_misaligned_accesses; /* They are legal, but are taken apart. */
    bool runs_threads_in_lockstep;    /* A GPU, with the address spaces of target/address_spaces.h. */
    uint32_t architecture;            /* Of a GPU, as __CUDA_ARCH__ gives it. */

    const Lowering *lowering;
    const MachineTarget *machine; /* One of these two is null. */
    const TextTarget *text;
    /* What `fragment` costs: a function of one block, which is legalized, selected and so destroyed. Its parameters and
     * constants are free, and what it returns or stores is needed. It returns any number of values, wherever they are.
     * It may start with another block, which only sets operands up and is free too.
     */
    Price (*price)(Func *fragment, const PassContext *context);
    float price_of_cycle;       /* Of the clock, in the unit of prices. */
    const Pipelines *pipelines; /* Of the CPU that it is tuned for. If null, all is charged to the front end. */
    const char *unsupported;    /* A feature that is asked for and cannot be honoured; or null. */
} Target;

/* Of the widest vector worth using in code that mostly moves data, or that is scalar all around. */
static inline uint32_t target_streaming_bits(const Target *target)
{
    return target->streaming_vector_bits ? target->streaming_vector_bits : target->vector_bits;
}

/* Of the narrowest vector worth using. */
static inline uint32_t target_least_vector_bits(const Target *target)
{
    return target->issues_packets ? MAX(target->vector_bits, 128) : 128;
}

/* In elements, of a table that lanes can look up in registers. */
static inline uint32_t target_greatest_table_size(const Target *target)
{
    return target->issues_packets ? 2 * target->vector_bits / 8 : 64;
}

/* What a pass over one function is given. */
struct PassContext {
    const Target *target; /* For this function. */
    Arena *scratch;       /* Released by the caller after each pass. */
    Arena *worker_arena;  /* Lasts as long as this thread's work on the module: for caches. */
    IntMap *price_cache;  /* In worker_arena. */
    GraphCache *graph;    /* See analysis/graph_cache.h. */
    OptimizationLevel level;
    bool for_size;
    bool verify_allocation;
    bool uses_vector_library;                                   /* See target/vector_library.h. */
    bool forces_histograms;                                     /* Into their vector form, whatever the price. */
    uint8_t scalable_choice;                                    /* A ScalableChoice. */
    bool vectorizes_on_request, interleaves_on_request;         /* Only where a pragma or a forced factor asks. */
    bool unrolls_on_request;                                    /* Likewise. */
    bool forces_slp;                                            /* Whatever the price. */
    uint32_t forced_vector_width, forced_interleave;            /* 0 unless given. */
    void (*report_remark)(void *listener, const Remark *about); /* Null if no one listens. See target/remarks.h. */
    void *remark_listener;
};

/* Returns whether it changed the function. */
typedef bool FunctionPass(Func *fn, const PassContext *context);
