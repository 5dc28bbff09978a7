/* llvm/printer.h: what the parts of the printer share. Functions that return text allocate it in Printer.arena. */
#pragma once
#include "llvm/print.h"

typedef struct Printer {
    const Module *module;
    Arena *arena; /* For what lasts as long as the printer. */
    Buffer *out;  /* Where the print_* functions write. */
    bool is_dump;
    TargetOpNamer *name_target_op;
    const ShaderNotes *notes; /* See llvm_print_module. */

    /* Gathered on the way, and printed before or after the rest. */
    IntMap type_numbers;
    VECTOR(Type) named_types;
    StringMap declared_intrinsics, node_numbers, group_numbers;
    Buffer declarations, groups, metadata;
    IntMap record_nodes; /* From an interned record's address to one more than its node. */
    IntMap label_blocks; /* From a label's index to its block, and its function's `underscores` above that. */
    uint32_t node_count;
    struct DebugPrinter *debug; /* Private to print_debug.c. */

    /* The function being printed. */
    const Func *fn;
    uint32_t underscores; /* In made-up names, to keep them apart from the given ones. */
    uint32_t temporary_count;
    uint32_t *value_numbers, *block_numbers; /* Null, or one more than the number that stands for a name. */
    Value *last_assembly_jumps;              /* By block; null if the function has none. */
    uint32_t scope_nodes[64];                /* One more than the node; 0 if there is none yet. */
} Printer;

static inline void print_text(Printer *printer, const char *text)
{
    buffer_text(printer->out, text);
}

/* For the frequent cases, since formatting is slow. */
static inline void print_number_between(Printer *printer, const char *before, uint64_t number, const char *after)
{
    print_text(printer, before);
    if (number > INT64_MAX)
        buffer_format(printer->out, "%llu", (unsigned long long)number);
    else
        buffer_decimal(printer->out, (int64_t)number);
    print_text(printer, after);
}

#define PRINT_FORMAT(printer, ...) buffer_format((printer)->out, __VA_ARGS__)

/* print_value.c */
void print_string(Buffer *out, const void *bytes, size_t length);
void print_name(Printer *printer, const char *sigil, const char *name);
void print_type(Printer *printer, Type type);
void print_type_definitions(Printer *printer);
void print_scalar(Printer *printer, Type type, const uint64_t *words, uint32_t word_count);
void print_address(Printer *printer, const Global *global, int64_t offset);
/* Null if it has none, or only a number. */
const char *given_name(const char *const *names, uint32_t count, uint32_t index);
uint32_t count_needed_underscores(const Func *fn);
/* "%v3" for the letter 'v' and the number 3. */
void print_made_up_name(Printer *printer, char letter, uint32_t number);
void print_bare_made_up_name(Printer *printer, char letter, uint32_t number);
void print_block_name(Printer *printer, const char *sigil, Block b);
/* An AGGREGATE of numbers that a target knows by its type's name. It is spelled out where it is used. */
bool is_named_constant(const Func *fn, const Inst *inst);
void print_value(Printer *printer, Value v);
void print_typed_value(Printer *printer, Value v);

/* print_initializer.c: the variable's type and contents. */
void print_initializer(Printer *printer, const Global *variable);

/* print_attributes.c. Each attribute has a space before it. What `implied` says too is left out; it may be null. */
void print_convention(Printer *printer, const Signature *signature);
void print_parameter_attributes(Printer *printer, const Signature *owner, const Parameter *param,
                                const Parameter *implied);
void print_function_attributes(Printer *printer, const Signature *signature, const Signature *implied, bool is_call);
/* Nothing if `value` is null. */
void print_string_attribute(Printer *printer, const char *key, const char *value);
/* `properties` is null for a variable or a declaration. */
void print_requests(Printer *printer, const Global *global, const FuncProperties *properties);
void print_function_properties(Printer *printer, const FuncProperties *properties);
void print_function_type(Printer *printer, const Signature *signature);

/* print_like_llvm.c */
void number_the_unnamed(Printer *printer);
/* Replaces the attributes that have been printed from `start` on by the number of their group. */
void group_attributes(Printer *printer, size_t start);
void print_entry_attributes(Printer *printer, const Global *function);
void print_constant_buffers(Printer *printer);

/* print_debug.c. The first comes before the function's body. */
void print_subprogram_attachment(Printer *printer);
void print_declarations_before(Printer *printer, Value v);
void print_location_attachment(Printer *printer, Value v);
void print_variable_attachments(Printer *printer, const Global *variable);
/* Adds to the list of module flags too. */
void print_debug_units(Printer *printer, Buffer *flags);
/* Last: adds all that the others have referred to, to Printer.metadata. */
void print_debug_nodes(Printer *printer);

/* print_metadata.c. Attachments begin with a comma. */
void print_section_prefix_attachment(Printer *printer, const Global *function);
void print_access_attachments(Printer *printer, const Inst *inst);
void print_weights_attachment(Printer *printer, Block b);
void print_loop_attachment(Printer *printer, LoopHints hints);
uint32_t scope_list_node(Printer *printer, uint64_t scopes);
/* Nothing if `value` is 0. */
void add_module_flag(Printer *printer, Buffer *list, unsigned behaviour, const char *name, unsigned value);
void print_module_metadata(Printer *printer);

/* print_instruction.c: one or more lines, the last without its attachments and its end. False if there is none. */
bool print_instruction(Printer *printer, Value v);
/* " nuw nsw" and the like, as far as LLVM allows them on this instruction. */
void print_flags(Printer *printer, const Inst *inst);
/* The indent, and "%name = " if it has a result. */
void print_result(Printer *printer, Value v);
/* The same for a value that has no counterpart in the function. Returns its number. */
uint32_t begin_temporary(Printer *printer);
/* All that follows the word "call". */
void print_call_operands(Printer *printer, Value v, const Inst *inst);

/* print_assembly.c: `asm goto`, which cuts the block that it is in. */
void find_assembly_jumps(Printer *printer);
bool is_assembly_jump(const Func *fn, Value v);
void print_assembly_jump(Printer *printer, Value v);
/* The last of the pieces, for a phi. */
void print_name_of_block_end(Printer *printer, const char *sigil, Block b);

/* print_intrinsic.c: the same for an opcode that LLVM has as an intrinsic. */
bool print_intrinsic(Printer *printer, Value v);

typedef struct IntrinsicArgument {
    Type type;
    Value value;        /* If 0, it is... */
    uint32_t temporary; /* ...this, or else... */
    uint64_t immediate;
    uint64_t alignment; /* 0 for none. */
} IntrinsicArgument;

typedef struct ArgumentList {
    IntrinsicArgument items[8];
    uint32_t count;
} ArgumentList;

/* What follows "call". The name ends in the mangled `overloads`, up to the first that is void. */
void print_intrinsic_call(Printer *printer, const char *name, Type result, const Type *overloads,
                          const ArgumentList *arguments);
const char *mangled_name(Printer *printer, const char *name, Type type);
/* True the first time that it is asked about a name. */
bool needs_declaration(Printer *printer, const char *name, size_t length);
/* print_scalable.c: the opcodes for scalable vectors that LLVM spells otherwise, or not at all. */
void print_scalable_operation(Printer *printer, Value v);
/* False, with nothing printed, unless it is an access whose intrinsic llc 22 gets wrong. */
bool print_scalable_access(Printer *printer, Value v);

/* print_strict.c */
void print_strict_operation(Printer *printer, Value v);

/* print_histogram.c: as print_instruction. */
bool print_histogram(Printer *printer, Value v);
/* "call T @name.T.U", for an intrinsic that takes a T and a U and gives a T. */
void print_intrinsic_callee(Printer *printer, const char *name, Type first, Type second);
