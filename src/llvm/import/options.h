/* llvm/import/options.h: what the caller of a reader may choose. */
#pragma once
#include "base/buffer.h"
#include "base/source.h"
#include "llvm/shader_notes.h"

typedef struct Importer Importer;
typedef VECTOR(Global *) GlobalList;

/* What linking keeps from one input to the next. It starts as zeros, and grows in the module's arena. */
typedef struct LinkHistory {
    GlobalList exported; /* The internal globals that libraries have exported, to which later ones may still refer. */
    GlobalList linked;   /* All that the last input has added or replaced. */
    StringMap lists;
    Buffer assembly;
    bool has_marked_preemptible;
} LinkHistory;

/* The input goes into a module that is not new. */
typedef struct LinkOptions {
    bool takes_all; /* Otherwise it is a library, and gives only the definitions that the module needs. */
    /* The input, after the earlier ones. Its origin is the position of all its globals if it is bitcode. */
    const Source *source;
    LinkHistory *history;
    /* Called before anything of a library is linked, so it may add declarations to the module. */
    void (*add_needs)(void *context, const Importer *library);
} LinkOptions;

typedef struct ReadOptions {
    bool keep_names; /* Fill Func.value_names and block_names. */
    void *context;   /* For the callbacks, each of which may be null. */
    /* Called once, before any type is laid out. `triple` and `layout` are empty if the module gives none. Returns the
     * layout to use in place of an empty one, or null for LLVM's default. It may fail, and may set Module.triple. */
    const char *(*choose_layout)(void *context, const char *triple, const char *layout);
    /* Global.target_intrinsic for a function with this full name, such as "llvm.x86.sse2.pause"; 0 if it is unknown. */
    uint32_t (*find_target_intrinsic)(void *context, const char *name);
    const LinkOptions *link; /* Null for a new module. With it, choose_layout only checks. */
    ShaderNotes *notes;      /* May be null. */
} ReadOptions;
