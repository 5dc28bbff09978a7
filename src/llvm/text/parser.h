/* llvm/text/parser.h: the state and the grammar of the text reader.
 *
 * Text may use a type, global, attribute group or metadata node before it defines it. So a first sweep only finds where
 * each top-level entity starts, and they are then parsed in the order in which they depend on each other. */
#pragma once
#include "llvm/import/attributes.h"
#include "llvm/import/constants.h"
#include "llvm/import/debug.h"
#include "llvm/import/instructions.h"
#include "llvm/text/words.h"

/* Part of the text. */
typedef struct Span {
    const char *start, *end;
} Span;

typedef struct NamedType {
    Span definition;
    Type type; /* TYPE_VOID until it is parsed. */
    bool is_being_parsed;
} NamedType;

typedef struct FunctionType {
    Type result;
    const Type *params;
    uint32_t count;
    bool variadic;
} FunctionType;

/* A local name: a value or a label. */
typedef struct Local {
    Name name;
    Position first_use; /* Nonzero while it is used but not defined. */
    Value value;
    uint32_t label; /* Plus one. */
    bool is_copy;   /* Its instruction vanished, and `value` has a name of its own. */
} Local;

/* What is left of a symbol when its declaration is parsed. */
typedef struct SymbolText {
    Span rest;
    const Name *parameter_names;
    uint32_t last_block_address; /* Of its own blocks, plus one; they are chained by Parser.earlier_block_addresses. */
} SymbolText;

typedef struct Parser {
    Scanner scanner;
    Importer *importer;
    unsigned depth;

    NameTable type_names, symbol_names; /* Indices plus one. */
    VECTOR(NamedType) named_types;
    bool in_type_definition, is_skimming_type;
    FunctionType function_type; /* The last one parsed. */
    VECTOR(SymbolText) symbol_texts;
    IntMap attribute_groups; /* Indices plus one. */
    VECTOR(AttributeSet) attribute_sets;
    StringMap comdats;
    IntMap metadata_out_of_order;
    IndexVector metadata_numbers; /* Of the nodes from 1 on. */
    IndexVector earlier_block_addresses;

    /* Of the function being parsed. */
    VECTOR(Local) locals;
    IndexVector numbered_locals; /* Indices plus one. */
    NameTable other_locals;
    uint32_t next_number, dense_number_limit;
    Signature *signature; /* Under construction. */
    uint32_t signature_capacity;
} Parser;

static inline void enter_nesting(Parser *parser)
{
    if (++parser->depth > MAX_NESTING)
        fail_at(here(&parser->scanner), "nested more than %d deep", MAX_NESTING);
}

/* Errors of the importer will point at the cursor. */
static inline void mark_position(Parser *parser)
{
    parser->importer->position = here(&parser->scanner);
}

/* Fails unless all up to `end` has been parsed. */
void expect_end(Parser *parser, const char *end);

/* The variables and aliases of a library that have been referred to. */
void parse_needed_data(Parser *parser);

/* types.c. The first may give void or a pseudo-type. */
Type parse_any_type(Parser *parser);
Type parse_type(Parser *parser);
/* `addrspace(N)`, or 0 if that is not next. */
uint32_t parse_address_space(Parser *parser);
Type resolve_named_type(Parser *parser, uint32_t index);

/* constants.c. These give ids in Importer.constants. */
uint32_t parse_constant(Parser *parser, Type type);
uint32_t parse_typed_constant(Parser *parser);
/* The index of the symbol whose name is next. */
uint32_t parse_symbol(Parser *parser);

/* signatures.c */
void parse_parameter_attributes(Parser *parser, Parameter *parameter);
void parse_function_attributes(Parser *parser, AttributeSet *set, bool in_group);
/* Starts Parser.signature with the convention and the attributes of the result. */
void begin_signature(Parser *parser);
Parameter *add_parameter(Parser *parser, Type type);

/* metadata.c. Nodes are ids in Importer.metadata. */
void define_metadata(Parser *parser, uint32_t number, Position position);
void load_text_metadata(Importer *importer, uint32_t id);
uint32_t parse_metadata(Parser *parser);
/* Without its `!`. */
uint32_t parse_metadata_string(Parser *parser);
void parse_named_metadata(Parser *parser);
Text scan_metadata_name(Scanner *scanner);
/* `!kind !node` */
AttachmentKind parse_attachment(Parser *parser, uint32_t *node);

/* debug.c. The first starts after the `!`, the second at the `#`. */
Metadata parse_debug_node(Parser *parser, bool is_distinct);
void parse_debug_record(Parser *parser);

/* globals.c */
void parse_variable_declaration(Parser *parser, const char *end);
void parse_function_declaration(Parser *parser, const char *end);
/* Adds its comdat and alignment to its description, ahead of parse_symbol_rest. */
void preview_placement(Parser *parser, uint32_t index);
/* All of a symbol after its declaration, but for a function's body. */
void parse_symbol_rest(Parser *parser, uint32_t index);

/* body.c */
void parse_body(Parser *parser, uint32_t symbol_index);
Value parse_value(Parser *parser, Type type);
/* Its index in Parser.locals, which is no use of it. */
uint32_t local_number(Parser *parser, Name name);
/* `%name`, as an index into Draft.labels. */
uint32_t parse_label(Parser *parser);

static inline Value parse_typed_value(Parser *parser)
{
    return parse_value(parser, parse_type(parser));
}

/* instructions.c. Returns the result, or 0. */
Value parse_instruction(Parser *parser);
/* calls.c. The cursor is on the first word. */
/* `op` is OP_CALL, OP_INVOKE, or OP_ASSEMBLY_JUMP for callbr. */
Value parse_call(Parser *parser, Op op);
/* `label %name`, as the next successor. */
void parse_successor(Parser *parser);
