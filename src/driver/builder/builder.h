/* driver/builder/builder.h: the state of the public builder.
 *
 * A client builds in any order, and the importer wants whole functions. So the calls are recorded as nodes, and
 * replayed at the end: the builder is a third reader, beside those of text and bitcode. A node's number is the
 * Position of the faults that are found then. */
#pragma once
#include "driver/api.h"
#include "llvm/import/attributes.h"
#include "llvm/import/constants.h"
#include "llvm/import/instructions.h"

/* Types, values and blocks are all plain numbers. These bits tell them apart. */
#define VALUE_TAG ((uint32_t)1 << 30)
#define BLOCK_TAG ((uint32_t)1 << 31)

typedef struct BuiltType {
    Type type;                  /* PSEUDO_TYPE_FUNCTION if it has a signature. */
    const Signature *signature; /* Interned. */
} BuiltType;

typedef enum NodeKind { NODE_CONSTANT, NODE_FUNCTION, NODE_VARIABLE, NODE_PARAMETER, NODE_INSTRUCTION } NodeKind;

/* What only a function or a call has. */
typedef struct Callable {
    Signature *signature;
    AttributeSet attributes;
    uint32_t first_parameter; /* Their nodes follow each other. 0 until one is asked for. */
    bool follows_callee;      /* A call that takes its ABI from the function. */
    TailKind tail;
    IndexVector blocks;
} Callable;

typedef struct Node {
    uint8_t kind, predicate, ordering, rmw_operation;
    uint16_t op, flags;
    Type type;
    Type given_type;   /* What an alloca holds, or an address steps over. */
    uint32_t constant; /* In the importer, for a constant or a global. */
    uint32_t index;    /* A global's symbol, a parameter's place, or an instruction's block. */
    uint32_t owner;    /* The function of an instruction; the function or the call of a parameter. */
    uint32_t next;     /* In its list of instructions. Of a variable, the initializer. */
    uint32_t alignment, facts;
    IndexVector operands, targets; /* Nodes and blocks. A shuffle has its lanes for the latter. */
    Callable *callable;
    const Location *location;
    const char *maker; /* The public function. */
    Value drafted;     /* While it is replayed: its value, or a placeholder for that. */
} Node;

typedef struct NodeList {
    uint32_t first, last;
} NodeList;

typedef struct BuiltBlock {
    uint32_t function, number; /* The latter counts from 0 in its function. */
    NodeList head, body;       /* The former has the phis, or the allocas of an entry block. */
    bool is_ended;
} BuiltBlock;

struct WeftBuilder {
    WeftModule *module;
    WeftContext *context;
    Arena arena;
    ReadOptions options;
    Importer *importer;
    VECTOR(BuiltType) types;
    VECTOR(Node) nodes;
    VECTOR(BuiltBlock) blocks; /* All three leave out 0. */
    IntMap type_numbers;
    StringMap globals;
    Func numbers; /* Lends its table of constants to the conversion of wide floats. */
    uint32_t block;
    const char *file; /* Interned; null for no location. */
    uint32_t line, column;
    const char *caller; /* The public function that is running. */
    bool has_failed;
    Failure failure;
};

/* The arguments of a public function. */
typedef struct Order {
    WeftType type;
    uint32_t op;
    uint32_t handles[3];
    const uint32_t *list, *second_list;
    size_t count;
    uint64_t number;
    double real;
    const char *text;
    const void *bytes;
} Order;

typedef uint32_t Action(WeftBuilder *builder, const Order *order);

/* Runs it in a trap, unless the builder has failed. */
uint32_t builder_try(WeftBuilder *builder, const char *caller, Action *action, const Order *order);
#define TRY(action, ...) builder_try(builder, __func__, action, &(Order){__VA_ARGS__})

/* The functions below fail to the trap. */

void builder_add_usual_types(WeftBuilder *builder);
const BuiltType *builder_type(WeftBuilder *builder, WeftType type);
/* One that values can have. */
Type builder_value_type(WeftBuilder *builder, WeftType type);
void builder_require_type(WeftBuilder *builder, Type found, Type needed);
uint32_t builder_count(const Order *order, const void *items);

/* Both return the node's number. Pointers to nodes are valid until the next is added. */
uint32_t builder_add_node(WeftBuilder *builder, Node node);
uint32_t builder_value(WeftBuilder *builder, WeftValue value);
uint32_t builder_block(WeftBuilder *builder, WeftBlock block);

static inline Node *node_at(WeftBuilder *builder, uint32_t number)
{
    return &builder->nodes.items[number];
}

static inline Symbol *node_symbol(WeftBuilder *builder, uint32_t number)
{
    return &builder->importer->symbols.items[node_at(builder, number)->index];
}

/* Hands all that was recorded to the importer. */
void builder_replay(WeftBuilder *builder);
