/* ir/debug.h: the source program as a debugger sees it: a graph of nodes that mirror LLVM's debug metadata.
 *
 * Nodes are made while a module is read, and never change afterwards. A node stores only the fields that it has, and
 * any other reads as null or 0, as does every field of a null node. So a node of the wrong kind does no harm. The graph
 * has cycles, but no chain of scopes does. */
#pragma once
#include "ir/dwarf_codes.h"
#include "ir/func.h"

typedef enum DebugKind {
    DEBUG_LIST = 1,   /* `count` nodes, which may be null. */
    DEBUG_EXPRESSION, /* `count` numbers: known operators, each with its operands. */
    DEBUG_TEXT,       /* FIELD_NAME */
    DEBUG_CONSTANT,   /* The low 64 bits of a scalar: FIELD_NUMBER and FIELD_SCALAR_TYPE. */
    DEBUG_UNIT,
    DEBUG_FILE,
    DEBUG_BASIC_TYPE,
    DEBUG_DERIVED_TYPE,
    DEBUG_COMPOSITE_TYPE,
    DEBUG_SUBROUTINE_TYPE,
    DEBUG_SUBRANGE,
    DEBUG_ENUMERATOR,
    DEBUG_SUBPROGRAM,
    DEBUG_BLOCK,
    DEBUG_BLOCK_FILE, /* No scope of its own: the part of one that another file holds. */
    DEBUG_NAMESPACE,
    DEBUG_MODULE,
    DEBUG_IMPORT,
    DEBUG_TYPE_PARAMETER,
    DEBUG_VALUE_PARAMETER,
    DEBUG_GLOBAL_VARIABLE,
    DEBUG_GLOBAL_EXPRESSION,
    DEBUG_LOCAL_VARIABLE,
    DEBUG_LABEL,
    DEBUG_KIND_COUNT,
} DebugKind;

/* llvm/debug_schema.c says which kind has which, and what LLVM calls it there. */
typedef enum DebugField {
    /* Nodes. */
    FIELD_SCOPE,
    FIELD_FILE,
    FIELD_TYPE,
    FIELD_ELEMENTS,
    FIELD_TEMPLATE_PARAMETERS,
    FIELD_DECLARATION,
    FIELD_CONTAINING_TYPE,
    FIELD_UNIT,
    FIELD_VALUE,
    FIELD_DISCRIMINANT,
    FIELD_COUNT,
    FIELD_LOWER_BOUND,
    FIELD_UPPER_BOUND,
    FIELD_ENTITY,
    FIELD_EXPRESSION,
    FIELD_ENUMS,
    FIELD_RETAINED,
    FIELD_GLOBALS,
    FIELD_IMPORTS,
    /* Interned strings. */
    FIELD_NAME,
    FIELD_LINKAGE_NAME,
    FIELD_IDENTIFIER,
    FIELD_DIRECTORY,
    FIELD_CHECKSUM,
    FIELD_PRODUCER,
    /* Numbers. Sizes and offsets are in bits. */
    FIELD_TAG,
    FIELD_LINE,
    FIELD_COLUMN,
    FIELD_SIZE,
    FIELD_ALIGNMENT,
    FIELD_OFFSET,
    FIELD_FLAGS,
    FIELD_SUBPROGRAM_FLAGS,
    FIELD_ENCODING,
    FIELD_LANGUAGE,
    FIELD_EMISSION,
    FIELD_CHECKSUM_KIND,
    FIELD_SCOPE_LINE,
    FIELD_VIRTUAL_INDEX,
    FIELD_CONVENTION,
    FIELD_NUMBER, /* Of a constant, an enumerator, a parameter or a block. */
    FIELD_SCALAR_TYPE,
    FIELD_IS_LOCAL,
    FIELD_IS_DEFINITION,
    FIELD_IS_OPTIMIZED,
    FIELD_IS_UNSIGNED,
    FIELD_IS_DEFAULT,
    FIELD_EXPORTS_SYMBOLS,
    FIELD_LIMIT,
} DebugField;
static_assert(FIELD_LIMIT <= 64, "DebugNode.fields has a bit for each");

/* LLVM's numbers. */
enum { EMITS_NOTHING, EMITS_EVERYTHING, EMITS_LINE_TABLES, EMITS_DIRECTIVES };
enum { CHECKSUM_MD5 = 1 };

typedef union DebugValue {
    uint64_t number;
    const char *text;
    const DebugNode *node;
} DebugValue;

struct DebugNode {
    uint8_t kind;
    bool is_distinct;
    uint8_t detail, visit; /* The importer's own. */
    uint32_t count;        /* Of values. */
    uint64_t fields;       /* A bit for each that it has. Their values come in this order. */
    /* Of a subprogram or a block: the subprogram. Of any other node: that of its scope, if that is one of these. */
    const DebugNode *function;
    DebugValue values[];
};

/* A variable of the module, and the DEBUG_GLOBAL_EXPRESSION that it holds. */
typedef struct DebugGlobal {
    const Global *global;
    const DebugNode *node;
} DebugGlobal;

typedef struct DebugInfo {
    VECTOR(const DebugNode *) units;
    VECTOR(DebugGlobal) globals;
    unsigned version; /* Of DWARF; 0 if the module does not say. */
    bool has_file_without_md5;
} DebugInfo;

/* Module.debug, which is made if there is none. */
DebugInfo *module_debug_info(Module *module);

static inline DebugKind debug_kind(const DebugNode *node)
{
    return node ? node->kind : 0;
}

static inline DebugValue debug_value(const DebugNode *node, DebugField field)
{
    return node && node->fields >> field & 1 ? node->values[count_ones(node->fields & low_mask(field))]
                                             : (DebugValue){0};
}

static inline uint64_t debug_number(const DebugNode *node, DebugField field)
{
    return debug_value(node, field).number;
}

static inline const char *debug_text(const DebugNode *node, DebugField field)
{
    return debug_value(node, field).text;
}

static inline const DebugNode *debug_node(const DebugNode *node, DebugField field)
{
    return debug_value(node, field).node;
}

/* An empty one if the field holds no list. */
const DebugNode *debug_list(const DebugNode *node, DebugField field);

static inline bool debug_is_local_scope(const DebugNode *node)
{
    return debug_kind(node) >= DEBUG_SUBPROGRAM && debug_kind(node) <= DEBUG_BLOCK_FILE && node->function;
}

/* The fields of a node that is being made. Values that were never set need not be cleared. */
typedef struct DebugFields {
    uint64_t present;
    DebugValue values[FIELD_LIMIT];
} DebugFields;

static inline void debug_set(DebugFields *fields, DebugField field, DebugValue value)
{
    fields->present |= (uint64_t)1 << field;
    fields->values[field] = value;
}

/* With room for `count` values, which are not cleared. */
DebugNode *debug_new_list(Arena *arena, DebugKind kind, uint32_t count);
DebugNode *debug_new_node(Arena *arena, DebugKind kind, const DebugFields *fields);
/* Fills `fields` from a node. */
void debug_get_fields(const DebugNode *node, DebugFields *fields);

/* -1 for an operator that weft does not know. */
int debug_operand_count(uint64_t code);
/* The 32 hexadecimal digits of a file's MD5 sum, or null. */
const char *debug_file_md5(const DebugNode *file);

/* Makes nodes for the scopes that come from no metadata. Start one as `DebugScopes scopes = {.arena = arena}`. */
typedef struct DebugScopes {
    Arena *arena;
    const DebugNode *unit; /* Null until the first is made. */
    IntMap nodes;
    StringMap functions;
} DebugScopes;

/* A subprogram or a block of one. */
const DebugNode *debug_scope_node(DebugScopes *scopes, const SourceScope *scope);

/* Whether a debugger should be told about the function, and about the lines of this scope. */
bool debug_describes(const Module *module, const SourceScope *scope);

/* Any thread. Where an instruction is that stands for two: in the innermost function that has both, and on line 0
 * unless they share one there. */
const Location *location_merge(Module *module, const Location *first, const Location *second);

/* Moves an instruction to where it runs at other times than its line does. It takes the line of `before`, lest a
 * breakpoint on its own stop there; but a call keeps its own, for backtraces. */
void func_hoist_before(Func *fn, Value v, Value before);

/* Leaves the module as if it had been read without debug information. */
void module_strip_debug(Module *module);
