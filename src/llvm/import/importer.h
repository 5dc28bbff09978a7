/* llvm/import/importer.h: the state that the text and bitcode readers share, with its types and symbols.
 *
 * A reader only decodes. It describes symbols, constants and metadata in the neutral forms here, and hands over each
 * instruction with LLVM's operands; the files of this folder check them and translate them to weft's forms. */
#pragma once
#include "ir/func.h"
#include "llvm/import/options.h"

/* Of types, constants and metadata. */
enum { MAX_NESTING = 1000 };

/* Of a type as it would be spelled without names. An array has one field. */
typedef struct TypeExtent {
    uint32_t depth, fields;
} TypeExtent;

/* LLVM types that no weft value has. They never leave a reader. */
enum { PSEUDO_TYPE_LABEL = 8, PSEUDO_TYPE_METADATA, PSEUDO_TYPE_FUNCTION };

static inline bool type_has_values(Type type)
{
    return type != TYPE_VOID && type_kind(type) <= KIND_HANDLE;
}

typedef struct Text {
    const char *bytes;
    size_t length;
} Text;

static inline bool text_is(Text text, const char *word)
{
    return text.length == strlen(word) && memcmp(text.bytes, word, text.length) == 0;
}

/* A global as the input declares it. */
typedef struct Symbol {
    Text name; /* Empty if it has none. */
    Global description;
    bool is_definition;
    FuncProperties properties;
    EntryAttributes entry;
    IndexVector debug_nodes; /* What `!dbg` attaches to a variable. */
    /* Set by declare_symbol. An intrinsic has a global only if it is a back end's. */
    Global *global;
    bool is_declared, is_intrinsic;
    uint16_t intrinsic; /* See intrinsics.c; 0 if it is unknown or a back end's. */
} Symbol;

/* The address of a block, which the reader ties to it later. */
typedef struct BlockAddress {
    Global *label;
    Text block; /* In the reader's own terms. */
} BlockAddress;

typedef struct Constant Constant;
typedef struct Metadata Metadata;

typedef struct DraftBlock {
    Value first;
    uint32_t first_edge;
} DraftBlock;

typedef struct DraftEdge {
    uint32_t label, weight;
} DraftEdge;

/* A metadata attachment that is interpreted when its function is complete. */
typedef struct LateAttachment {
    Value value;
    uint32_t kind, node;
} LateAttachment;

enum { LEAF_CACHE_SIZE = 1024, SIGNATURE_CACHE_SIZE = 256 };

/* The function being read; see draft.h. Its arrays serve one function after another. */
typedef struct Draft {
    Symbol *symbol;
    uint32_t serial; /* Counts functions from 1. */
    VECTOR(Inst) body;
    VECTOR(Inst) leaves;
    VECTOR(Position) positions;
    VECTOR(const Location *) locations; /* May be shorter than `body`. */
    IndexVector extra;
    VECTOR(DraftBlock) blocks;
    VECTOR(DraftEdge) edges;
    IndexVector labels; /* The block of each label that edges and phis name. */
    VECTOR(LateAttachment) late_attachments;
    VECTOR(DebugDeclaration) declarations;
    uint32_t invoke_count;
    bool in_constant; /* Instructions go to the start of the entry block, if anything uses them. */
    bool has_doubtful_lifetimes;
    uint32_t leaf_cache[LEAF_CACHE_SIZE];
} Draft;

struct Importer {
    Module *module;
    const ReadOptions *options;
    Arena *arena;      /* Lasts as long as the reader. */
    Arena temporary;   /* Released after each function and initializer. */
    Position position; /* Of what is being translated. */
    VECTOR(Symbol) symbols;
    VECTOR(Constant) constants;
    VECTOR(Metadata) metadata;
    void (*load_metadata)(Importer *importer, uint32_t id); /* Decodes a METADATA_PENDING node. */
    void *reader;                                           /* For that. */
    VECTOR(BlockAddress) block_addresses;
    ModuleRequests flags; /* Of this input. */
    IndexVector stack;    /* Operands being collected. Whoever pushes also pops. */
    Draft draft;
    struct DebugImport *debug; /* Private to debug.c. */

    /* For linking; see link.h. These hold indices into `symbols`. */
    StringMap exports;
    IndexVector linked, unread_functions, unread_data;
    IntMap losers; /* Plus one, by the index of the global that each has given way to. */

    IndexVector buffer_nodes;        /* Of !hlsl.cbs. */
    VECTOR(TypeExtent) type_extents; /* By the index of an aggregate. */
    StringMap intrinsic_names, block_address_keys;
    struct {
        const Signature *call, *callee, *merged;
    } signature_cache[SIGNATURE_CACHE_SIZE];
};

/* An error at the current position. For bitcode, which has none, it names the function. */
_Noreturn void import_fail(const Importer *importer, const char *format, ...) PRINTF_LIKE(2);
/* For messages. */
const char *describe_type(Importer *importer, Type type);

static inline void push_operand(Importer *importer, uint32_t operand)
{
    VECTOR_PUSH(importer->arena, importer->stack, operand);
}

static inline void release_temporaries(Importer *importer)
{
    arena_release(&importer->temporary, (ArenaMark){0});
}

/* Comes before any type is made. The current position is the layout's. */
void import_target(Importer *importer, const char *triple, Position triple_position, const char *layout);
Comdat *import_comdat(Importer *importer, Text name, bool keeps_duplicates);
void import_module_assembly(Importer *importer, const char *text);

/* These check their arguments and weft's limits. */
Type import_int_type(Importer *importer, uint64_t width);
Type import_pointer_type(Importer *importer, uint64_t address_space);
Type import_vector_type(Importer *importer, Type element, uint64_t lanes, bool is_scalable);
Type import_array_type(Importer *importer, Type element, uint64_t count);
Type import_struct_type(Importer *importer, const Type *members, uint32_t count, bool is_packed);
Type import_opaque_type(Importer *importer);
/* target("name", types..., numbers...) */
Type import_target_type(Importer *importer, const char *name, const Type *types, uint32_t type_count,
                        const uint32_t *numbers, uint32_t number_count);
void require_sized(Importer *importer, Type type);

/* Adds all of Importer.symbols to the module, in an order that is the same for text and bitcode. Not for a library. */
void declare_symbols(Importer *importer);
void declare_symbol(Importer *importer, Symbol *symbol);

/* For a symbol that code or data refers to. That is when a library's is declared. */
static inline const Symbol *use_symbol(Importer *importer, uint64_t index)
{
    Symbol *symbol = &importer->symbols.items[index];
    if (!symbol->is_declared) {
        Position position = importer->position;
        declare_symbol(importer, symbol);
        importer->position = position;
    }
    return symbol;
}

/* The name that it has in the module, if that is free. */
Text symbol_name(const Symbol *symbol);
/* Gives `global` all that the symbol says of it, but for its name and contents. */
void describe_global(Importer *importer, Symbol *symbol, Global *global);
/* Its name is `stem` and a number from `number` on. */
Global *add_with_fresh_name(Importer *importer, GlobalKind kind, const char *stem, uint32_t number);
/* The prefix data or prologue data of a function, from Importer.constants[id]. */
const Global *import_function_data(Importer *importer, const Global *function, uint64_t id);
/* The same label for the same function and block. */
Global *import_block_address(Importer *importer, Global *function, Text block);
