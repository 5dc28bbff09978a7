/* backends/nvptx/print/printer.h: what the files that write legal IR as PTX share.
 *
 * Each value has a register of its own, or one for each member or lane. Registers have no type but their size. Casts
 * that keep the bits, and extracts, have no code: their users name the source. */
#pragma once
#include "backends/nvptx/opcodes.h"
#include "ir/cfg.h"
#include "ir/constant.h"
#include "target/address_spaces.h"
#include "target/text.h"

typedef enum PtxClass { PTX_PREDICATE, PTX_16, PTX_32, PTX_64, PTX_CLASS_COUNT } PtxClass;

/* The text from this offset on comes from that line. */
typedef struct PtxLine {
    size_t offset;
    const Location *location;
} PtxLine;

struct PrintedFunction {
    Buffer text;
    VECTOR(const Global *) references;
    VECTOR(PtxLine) lines;
};

typedef struct PtxValue {
    const char *name;     /* Of its register, once it has one. */
    const char **parts;   /* The same for a struct or a vector. */
    Value source;         /* Of a renaming: the value at the start of its chain. */
    Value base;           /* Of a pointer: what an address may name instead, if anything... */
    uint64_t base_offset; /* ...with this offset. */
    uint32_t folded_uses; /* Those that an address takes in. */
    uint32_t offset;      /* Of an alloca, in the frame. */
    Value extension;      /* That a load does as well. */
    bool is_in_parameter; /* An address in a byval parameter that is read where it is. */
} PtxValue;

typedef struct PtxPrinter {
    Func *fn;
    const PassContext *context;
    uint64_t features;
    Arena *scratch, *arena;
    Buffer body;
    PrintedFunction *result;
    PtxValue *values;
    Block *order; /* Reverse postorder. */
    uint32_t block_count;
    Value current;
    const char *pair_type; /* While an operation on pairs is printed. */
    uint32_t register_counts[PTX_CLASS_COUNT], label_count;
    uint32_t frame_size, frame_alignment;
} PtxPrinter;

/* operands.c */

PtxClass ptx_class_of(const PtxPrinter *printer, Type type);
const char *ptx_new_register(PtxPrinter *printer, PtxClass reg_class);
/* The register that an instruction defines, or that of one member or lane. */
const char *ptx_result(PtxPrinter *printer, Value v);
const char *ptx_result_part(PtxPrinter *printer, Value v, uint32_t index);
/* A register or an immediate. These two may write instructions that set a register up. */
const char *ptx_operand(PtxPrinter *printer, Value v);
const char *ptx_operand_in_register(PtxPrinter *printer, Value v);
/* Whether its users name its source. */
bool ptx_is_renaming(const PtxPrinter *printer, Value v);
void ptx_plan_renamings(PtxPrinter *printer);
/* Such as ".s32", for the kind 's', 'u', 'b' or 'f'. */
const char *ptx_type(const PtxPrinter *printer, char kind, Type type);
/* Writes one instruction, with its indent and semicolon. */
void ptx_put_line(PtxPrinter *printer, const char *text);
#define ptx_line(printer, ...) ptx_put_line(printer, arena_format((printer)->scratch, __VA_ARGS__))
/* Writes the current instruction as `text`, in which these stand for:
 *
 *     $d  $0 to $9    its result and its operands. Of a call, $0 is the first argument
 *     #s #u #b #f     its type as signed, unsigned, bits or a float; in capitals, the type of $0
 *     #r  #z          .rn unless it may be contracted; .ftz if the function flushes denormals and has an f32 here
 *     #n              .NaN and .abs, as its payload says */
void ptx_print(PtxPrinter *printer, const char *text);
/* A located error unless the target has that architecture and version. */
void ptx_require(const PtxPrinter *printer, const char *what, unsigned sm, unsigned version);

/* operations.c */
void ptx_print_operation(PtxPrinter *printer);

/* memory.c */

typedef struct PtxAddress {
    unsigned space;
    const char *base;
    int64_t offset;
} PtxAddress;

/* Such as ".global", or nothing for the generic space. */
const char *ptx_space(const PtxPrinter *printer, unsigned space);
/* With constant offsets taken in, and the space of a variable or an alloca that it names. */
PtxAddress ptx_address(PtxPrinter *printer, Value pointer);
/* The same, for an instruction that writes there. */
PtxAddress ptx_written_address(PtxPrinter *printer, Value pointer);
/* In brackets. */
const char *ptx_address_text(const PtxPrinter *printer, PtxAddress address);
/* The address of a variable or an alloca, in a new register. */
const char *ptx_object_address(PtxPrinter *printer, Value object);
/* Returns an offset from %frame. */
uint32_t ptx_reserve_frame(PtxPrinter *printer, uint64_t size, uint32_t alignment);
/* Finds what addresses and loads take in. */
void ptx_plan_accesses(PtxPrinter *printer);

/* Bytes in memory, and the low ones of a register. They go in pieces if they are not aligned. */
typedef struct PtxTransfer {
    PtxAddress address;
    uint32_t size, alignment;
    PtxClass reg_class;
    const char *qualifier; /* Such as ".volatile"; may be null. */
} PtxTransfer;

void ptx_load(PtxPrinter *printer, PtxTransfer transfer, const char *reg);
void ptx_store(PtxPrinter *printer, PtxTransfer transfer, const char *reg);
void ptx_copy(PtxPrinter *printer, PtxAddress to, PtxAddress from, uint64_t size, uint32_t alignment);
/* Returns false if the current instruction has nothing to do with memory. */
bool ptx_print_memory(PtxPrinter *printer);

/* atomics.c */
void ptx_print_atomic(PtxPrinter *printer);

/* parameters.c */

/* From `.func` or `.entry` to the end of the parameters. */
void ptx_print_prototype(Buffer *out, Module *module, const Signature *signature, const char *name);
void ptx_receive_parameters(PtxPrinter *printer);
void ptx_print_return(PtxPrinter *printer);
void ptx_print_call(PtxPrinter *printer);
/* For VA_START, VA_COPY and VA_ARG. */
void ptx_print_variadic(PtxPrinter *printer);

/* assembly.c */
void ptx_print_assembly(PtxPrinter *printer);

/* symbols.c */
const char *ptx_symbol(Module *module, const Global *global, Arena *arena);
/* What an alias stands for. Adds to `offset`. */
const Global *ptx_resolve_alias(const Global *global, int64_t *offset);
/* Such as ".visible ", or nothing. */
const char *ptx_linkage(const Global *global);
/* The symbol, which the module then declares. */
const char *ptx_reference(PtxPrinter *printer, const Global *global);

/* function.c and module.c: see TextTarget. */
PrintedFunction *ptx_print_function(Func *fn, const PassContext *context, Arena *arena);
Buffer ptx_print_module(Module *module, const Target *target, PrintedFunction *const *functions, uint32_t count,
                        Arena *arena);
