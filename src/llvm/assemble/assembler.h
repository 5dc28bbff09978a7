/* llvm/assemble/assembler.h: what the parts of the assembler share.
 *
 * It takes only what the printer writes, and relies on its layout: entities and labels start their lines, instructions
 * are indented, and every result has a name. So it checks little and never needs the type of a result. Types,
 * attributes, constants and metadata are records in tables, and are known by their indices there. */
#pragma once
#include "llvm/bitcode/bitstream_writer.h"
#include "llvm/bitcode/codes.h"
#include "llvm/bitcode/operations.h"
#include "llvm/text/words.h"

typedef VECTOR(uint64_t) FieldVector;

typedef struct Table {
    Arena *arena;
    StringMap indices; /* Plus one. */
    VECTOR(Entry) entries;
} Table;

typedef uint32_t TypeId;
/* A value's number in the bitcode, or LOCAL_VALUE and an index into Body.locals. */
typedef uint32_t ValueId;
#define LOCAL_VALUE ((uint32_t)1 << 31)
/* 0 for null. An odd one is twice the number that the text gives it, plus one; an even one is twice its index in
 * Assembler.nodes, plus two. Those of Body.nodes count on from there. */
typedef uint32_t NodeId;

typedef struct Operand {
    TypeId type;
    ValueId value;
} Operand;

typedef struct NumberedNode {
    uint32_t index; /* In Assembler.nodes. */
    bool is_referred_to;
} NumberedNode;

typedef struct SymbolText {
    Text name;
    const char *start;
    const char *rest;                /* Of a function's definition: where its attachments and body start. */
    VECTOR(const char *) parameters; /* Likewise: where their names are. */
    NameTable blocks;                /* Their numbers, once one's address is taken. */
    FieldVector address_users;       /* The other functions that take such addresses. */
} SymbolText;

typedef struct GlobalAttachment {
    uint32_t symbol, kind;
    NodeId node;
} GlobalAttachment;

typedef enum LocalKind { LOCAL_UNDEFINED, LOCAL_PARAMETER, LOCAL_RESULT, LOCAL_BLOCK } LocalKind;

typedef struct Local {
    Text name;
    LocalKind kind;
    uint32_t number; /* Among its kind. */
    uint32_t slot;   /* In Body.slots, if it has one. */
} Local;

/* The function being assembled. Its results are numbered after its constants, so its records wait until the end. */
typedef struct Body {
    Arena arena; /* Released after each function. The vectors are not in it. */
    SymbolText *symbol;
    Table constants, nodes;
    VECTOR(Local) locals;
    NameTable names;   /* Indices of locals, plus one. */
    IndexVector slots; /* Those of the printer's made-up names, by their numbers. Stale ones are not cleared. */
    FieldVector code;  /* Each record is a header and its fields; see body.c. */
    uint32_t header;   /* Of the last one. */
    VECTOR(Operand) arguments;
    BitstreamWriter attachments;
    uint32_t instruction_count, result_count, block_count;
    NodeId location;
} Body;

typedef struct Assembler {
    Scanner scanner;
    Arena *arena;
    bool keeps_names;
    FieldVector stack; /* The fields of entries that are being made. */

    Table types, attribute_groups, attribute_lists, sections, sync_scopes, kinds, constants, nodes;
    TypeId plain_pointer, int_types[65];        /* Plus one. */
    StringMap type_definitions;                 /* Their text, by name. */
    StringMap type_ids, symbol_ids, comdat_ids; /* Plus one. */
    VECTOR(const char *) group_texts;
    IndexVector groups; /* Of the attribute list that is being made. */

    VECTOR(SymbolText) symbols;
    Buffer string_table;
    BitstreamWriter symbol_records;
    bool has_late_address_user; /* A function names a block of an earlier one. */

    VECTOR(NumberedNode) numbered_nodes;
    uint32_t *node_numbers; /* In the bitcode, plus one, by index; 0 for a location that only instructions have. */
    uint32_t node_count;
    VECTOR(GlobalAttachment) global_attachments;

    Body body;
} Assembler;

/* tables.c. An entry's fields are taken off the stack, from `base` on. */
static inline void push_field(Assembler *assembler, uint64_t field)
{
    VECTOR_PUSH(assembler->arena, assembler->stack, field);
}

void push_characters(Assembler *assembler, Text text);
uint32_t add_entry(Assembler *assembler, Table *table, unsigned code, uint32_t base, Text text);
/* The same, unless the table has an equal one. */
uint32_t intern_entry(Assembler *assembler, Table *table, unsigned code, uint32_t base, Text text);
/* Fails unless a line has just been read to its end. */
void expect_new_line(const Scanner *scanner);
const Shape *shapes_of(BlockId block);
void write_block_info(BitstreamWriter *out);
void write_entries(BitstreamWriter *out, const Table *table);

/* types.c */
TypeId assemble_type(Assembler *assembler);
TypeId pointer_type_id(Assembler *assembler, uint32_t address_space);
TypeId int_type_id(Assembler *assembler, uint32_t width);
/* `addrspace(N)`, or 0 if that is not next. */
uint32_t scan_address_space(Scanner *scanner);
/* TYPE_VOID unless it is an integer or a float. */
Type number_type(const Assembler *assembler, TypeId type);
void write_types(const Assembler *assembler, BitstreamWriter *out);

static inline const Entry *type_entry(const Assembler *assembler, TypeId type)
{
    return &assembler->types.entries.items[type];
}

/* constants.c. They belong to the function that is being assembled, if there is one. */
ValueId assemble_constant(Assembler *assembler, TypeId type);
Operand assemble_typed_constant(Assembler *assembler);
/* An expression that stands without its type. */
Operand assemble_expression(Assembler *assembler);
ValueId assemble_inline_assembly(Assembler *assembler, TypeId function_type);
ValueId int_constant(Assembler *assembler, TypeId type, int64_t value);
void write_constants(BitstreamWriter *out, const Table *constants);

/* attributes.c. The first adds those of one place, if any are next, to the list that the second ends. */
void assemble_attributes(Assembler *assembler, uint32_t place);
/* 0 if it is empty. */
uint32_t end_attribute_list(Assembler *assembler);
void write_attributes(const Assembler *assembler, BitstreamWriter *out);

/* metadata.c. A node's first field has a bit for each of the others that is a NodeId. */
NodeId assemble_metadata(Assembler *assembler);
NodeId string_node(Assembler *assembler, Text text);
NodeId value_node(Assembler *assembler, Operand operand);
/* `!N = ...` */
void assemble_numbered_node(Assembler *assembler);
/* `!kind` */
uint32_t assemble_attachment_kind(Assembler *assembler);
/* Comes when the module has all its nodes, and before those below. */
void number_nodes(Assembler *assembler);
/* From 0. */
uint32_t node_number(Assembler *assembler, NodeId node);
const Entry *node_entry(const Assembler *assembler, NodeId node);
/* `named` has the text of each `!name = ...`. */
void write_module_metadata(Assembler *assembler, BitstreamWriter *out, const char *const *named, uint32_t count);
void write_function_metadata(Assembler *assembler, BitstreamWriter *out);

/* The fields of a location's entry. */
enum { LOCATION_FIELD_LINE = 2, LOCATION_FIELD_COLUMN, LOCATION_FIELD_SCOPE, LOCATION_FIELD_INLINED_AT };

/* debug_nodes.c: pushes the fields of the `DIName(...)` that is next, and returns its record's code. */
unsigned assemble_debug_node(Assembler *assembler, bool is_distinct);

/* symbols.c */
void assemble_comdat(Assembler *assembler);
/* All but the body of a function. */
void assemble_symbol(Assembler *assembler, uint32_t index);
/* `@name` */
ValueId assemble_symbol_name(Assembler *assembler);

/* body.c. The add_* functions extend the record that was begun last. */
void assemble_body(Assembler *assembler, SymbolText *symbol, BitstreamWriter *out);
ValueId assemble_value(Assembler *assembler, TypeId type);
Operand assemble_operand(Assembler *assembler);
/* Once the function has been read. */
uint32_t value_number(const Assembler *assembler, ValueId value);

/* How a field is made of the ValueId in its lower half. */
typedef enum FieldKind { AS_IT_IS, AS_DISTANCE, AS_SIGNED_DISTANCE, AS_NUMBER } FieldKind;

void begin_record(Assembler *assembler, unsigned code);
/* With its type if it is defined later. */
void add_operand(Assembler *assembler, Operand operand);

static inline void add_field(Assembler *assembler, FieldKind kind, uint32_t field)
{
    VECTOR_PUSH(assembler->arena, assembler->body.code, (uint64_t)kind << 32 | field);
}

static inline void add_number(Assembler *assembler, uint32_t number)
{
    add_field(assembler, AS_IT_IS, number);
}

/* instructions.c: from its opcode up to its attachments. */
void assemble_instruction(Assembler *assembler);
uint32_t sync_scope_id(Assembler *assembler, Text name);
