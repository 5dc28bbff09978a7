/* ir/module.h: a module and its globals.
 *
 * While threads work on separate functions they may call the functions marked "any thread", and read what no one is
 * changing. They must not walk Module.globals. */
#pragma once
#include "base/map.h"
#include "base/vector.h"
#include "ir/attributes.h"
#include "ir/layout.h"
#include "ir/requests.h"

#include <pthread.h>

typedef struct Func Func;
typedef struct Global Global;

typedef enum GlobalKind {
    GLOBAL_FUNCTION,
    GLOBAL_VARIABLE,
    GLOBAL_ALIAS,
    GLOBAL_IFUNC,
    GLOBAL_LABEL, /* The address of the block of `target` whose BlockInfo.label this is. */
} GlobalKind;

typedef enum Linkage {
    LINKAGE_EXTERNAL,
    LINKAGE_PRIVATE,
    LINKAGE_INTERNAL,
    LINKAGE_AVAILABLE_EXTERNALLY,
    LINKAGE_LINKONCE,
    LINKAGE_LINKONCE_ODR,
    LINKAGE_WEAK,
    LINKAGE_WEAK_ODR,
    LINKAGE_COMMON,
    LINKAGE_EXTERN_WEAK,
    LINKAGE_APPENDING, /* llvm.used, llvm.global_ctors and the like: ordinary variables until they are emitted. */
} Linkage;

typedef enum Visibility { VISIBILITY_DEFAULT, VISIBILITY_HIDDEN, VISIBILITY_PROTECTED } Visibility;
typedef enum TlsModel { TLS_NONE, TLS_GENERAL_DYNAMIC, TLS_LOCAL_DYNAMIC, TLS_INITIAL_EXEC, TLS_LOCAL_EXEC } TlsModel;
typedef enum UnnamedAddress { ADDRESS_MATTERS, ADDRESS_UNNAMED, ADDRESS_LOCALLY_UNNAMED } UnnamedAddress;
typedef enum FramePointer { FRAME_POINTER_NONE, FRAME_POINTER_NON_LEAF, FRAME_POINTER_ALL } FramePointer;

typedef struct Comdat {
    const char *name;
    uint32_t index;
    bool keeps_duplicates; /* nodeduplicate; otherwise `any`. */
} Comdat;

/* `size` bytes at `offset` hold target + addend - minus, where `minus` may be null. */
typedef struct DataReference {
    uint64_t offset;
    Global *target, *minus;
    int64_t addend;
    uint32_t size;
    bool is_generic; /* The address has been cast from the target's own space to space 0. */
} DataReference;

/* An initializer is a picture of memory. Undefined bytes, and those under a reference, are zero. */
typedef struct Initializer {
    uint64_t size;
    uint8_t *bytes;            /* Null if all are zero. */
    DataReference *references; /* By rising offset. */
    uint32_t reference_count;
} Initializer;

struct Global {
    const char *name; /* Unique in the module. Readers name the unnamed. */
    uint32_t index;   /* In Module.globals. */
    Position position;
    uint8_t kind, linkage, visibility, tls_model, unnamed_address;
    bool is_dso_local;
    bool is_preemptible; /* The dynamic linker may replace it, and the module asks that this be respected. */
    bool is_constant;
    bool is_externally_initialized;
    bool is_only_named;          /* No parameter, result or memory holds an address in it. */
    bool is_coroutine_intrinsic; /* llvm.coro.*: called like any function until coroutines are split. */
    bool is_shader_operation;    /* dx.op.*: see shader/operations.h. */
    bool is_only_called;         /* Known only during code generation, and only if branches are marked. */
    bool is_removed;             /* Nothing refers to it, and it is not emitted. */
    uint8_t code_model;          /* A CodeModel, of a variable. */
    uint32_t alignment;          /* In bytes. Given for every sized variable; 0 leaves a function's to the target. */
    uint32_t address_space;
    const char *section;
    Comdat *comdat;
    const CodeRequests *requests; /* Null if there are none: see global_requests. */

    Type value_type;          /* Of a variable or an alias of one. */
    Initializer *initializer; /* Null for a declaration. */

    const Signature *signature; /* Of a function, an ifunc or an alias of a function. */
    Func *body;                 /* Null for a declaration. */
    uint32_t target_intrinsic;  /* Nonzero for an llvm.<target>.* function: the back end's number for it. */

    /* Data before a function's entry, and at it. Each is null, or a variable that is no member of the module. */
    const Global *prefix, *prologue;

    Global *target; /* The aliasee, the resolver, or a label's function. */
    int64_t target_offset;
};

/* Called before a rule fires, for counting and bisecting. Returning false holds the rule back. */
typedef bool RuleGate(void *context, const Func *fn, const char *rule);

enum { AGGREGATE_PAGE_SIZE = 1024, AGGREGATE_PAGE_COUNT = 4096 };

struct Module {
    Arena arena; /* Use module_allocate instead while threads run. */
    const char *source_name;
    const char *triple;   /* Empty if not given. */
    const char *assembly; /* Module-level; null if there is none. */
    DataLayout layout;
    uint8_t pic_level, pie_level;
    ModuleRequests requests;
    VECTOR(const char *) producers; /* llvm.ident; interned. */
    bool has_diagnosed_calls;       /* Some global has a call_error or a call_warning. */
    bool may_warn;                  /* Code generation may. */
    bool has_semantic_interposition;
    bool reflects_flushing, reflects_precise_roots; /* The flags nvvm-reflect-ftz and nvvm-reflect-prec-sqrt. */
    bool has_locations;
    bool wants_line_tables;  /* Also for the locations that come from no metadata. */
    bool keeps_variables;    /* Nothing will be optimized. Set before reading. */
    struct DebugInfo *debug; /* Null if no debug metadata was read: see ir/debug.h. */
    bool has_coroutines;     /* As it was read. */
    struct Shader *shader;   /* Null unless it is one: see shader/shader.h. */
    VECTOR(Global *) globals;
    VECTOR(Comdat *) comdats;
    RuleGate *rule_gate;
    void *rule_gate_context;

    /* Private to src/ir. */
    pthread_mutex_t lock;
    bool is_shared;
    uint32_t unshared_global_count;
    StringMap global_names, comdat_names, interned, aggregate_keys;
    uint32_t aggregate_count;
    AggregateType *aggregate_pages[AGGREGATE_PAGE_COUNT]; /* Pages never move, so reading needs no lock. */
};

/* With LLVM's default data layout. */
Module *module_create(void);
void module_destroy(Module *module);

/* These bracket a phase in which functions are worked on separately, at any thread count. The end puts the globals
 * added meanwhile in the order of their names, so that timing leaves no trace. */
void module_begin_shared(Module *module);
void module_end_shared(Module *module);
/* A thread that has failed in such a phase calls this, in case it held the lock. */
void module_recover(Module *module);

/* Any thread. Zeroed. */
void *module_allocate(Module *module, size_t size);
/* Any thread. The module's one copy of these bytes, aligned to 8 and followed by a zero byte. */
const void *module_intern(Module *module, const void *bytes, size_t size);
const char *module_intern_string(Module *module, const char *text);
const Signature *module_intern_signature(Module *module, const Signature *signature);
const Access *module_intern_access(Module *module, const Access *access);

/* Any thread. Null if there is none. */
Global *module_find_global(Module *module, const char *name, size_t length);
/* Any thread. An external declaration; null if the name is taken. The name is copied. */
Global *module_add_global(Module *module, GlobalKind kind, const char *name, size_t length);
/* Any thread. The global of that name, declared as a function with `signature` if there is none. */
Global *module_declare_function(Module *module, const char *name, const Signature *signature);
Global *module_declare_variable(Module *module, const char *name);
/* Any thread. The same for a function that, if it is new, has is_shader_operation. */
Global *module_declare_shader_operation(Module *module, const char *name, const Signature *signature);
/* Any thread. A new private constant, with a copy of `contents`, named after `owner`. */
Global *module_add_constant(Func *owner, Type type, uint32_t alignment, const Initializer *contents);
/* Finds or adds it. */
Comdat *module_comdat(Module *module, const char *name, size_t length);

/* A zeroed signature with room for `count` parameters, all fixed; or a copy. Edit it, then intern it. */
Signature *signature_new(Arena *arena, uint32_t count);
Signature *signature_copy(Arena *arena, const Signature *signature);
/* Any thread. Interned, with the C convention and no attributes but `attributes`. */
const Signature *signature_simple(Module *module, Type result, const Type *params, uint32_t count, uint32_t attributes);
/* Whether a call with `call` passes what a function with `callee` expects. */
bool signature_matches(const Signature *call, const Signature *callee);
/* Any thread. `call` with the promises of `callee` added; `call` itself unless they match. */
const Signature *signature_with_callee_facts(Module *module, const Signature *call, const Signature *callee);
/* Any thread. What holds for an access that stands for both. They have the same ordering. */
const Access *access_intersect(Module *module, const Access *first, const Access *second);

static inline const CodeRequests *global_requests(const Global *global)
{
    return global->requests ? global->requests : &no_requests;
}

static inline bool global_is_local(const Global *global)
{
    return global->linkage == LINKAGE_PRIVATE || global->linkage == LINKAGE_INTERNAL;
}

static inline bool global_is_declaration(const Global *global)
{
    return !global->body && !global->initializer && !global->target;
}

/* Whether the linker may put a definition that behaves differently in its place. */
static inline bool global_is_interposable(const Global *global)
{
    return global->linkage == LINKAGE_LINKONCE || global->linkage == LINKAGE_WEAK ||
           global->linkage == LINKAGE_COMMON || global->linkage == LINKAGE_EXTERN_WEAK || global->is_preemptible;
}

/* Whether the definition may go when nothing here refers to it. */
static inline bool global_is_discardable(const Global *global)
{
    return global_is_local(global) || global->linkage == LINKAGE_AVAILABLE_EXTERNALLY ||
           global->linkage == LINKAGE_LINKONCE || global->linkage == LINKAGE_LINKONCE_ODR;
}

/* Whether the initializer is what the variable holds when the program starts. */
static inline bool global_has_definite_initializer(const Global *global)
{
    return global->initializer && !global_is_interposable(global) && !global->is_externally_initialized;
}
