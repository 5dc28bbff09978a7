/* target/backend.h: what the driver knows of a back end. */
#pragma once
#include "base/buffer.h"
#include "target/target.h"

/* For a back end whose output is a shader, and can be nothing else. The first two change the settled entry. */
typedef struct ShaderFormat {
    FunctionPass *legalize;
    Buffer (*write)(Func *entry, Arena *arena, Arena *scratch);
    Buffer (*list)(const Func *entry, Buffer written, Arena *arena, Arena *scratch);
} ShaderFormat;

typedef struct Backend {
    bool (*accepts_triple)(const char *triple);
    const char *data_layout; /* For a module that gives none. */
    bool marks_code;         /* It obeys the CodeRequests that add instructions to a function. */
    bool (*knows_cpu)(const char *cpu);
    /* Adds the CPUs that it knows and the features that it uses, each with a space after it. May be null. */
    void (*list_names)(Buffer *cpus, Buffer *features);
    /* Those of LLVM's features that it does not use, and that are no misspellings of those that it does. May be null.
     */
    const char *lookalike_features;
    /* Returns the baseline CPU, and adds the features that make it the host's, as "+a,+b,". May be null. */
    const char *(*spell_native)(Buffer *features);
    /* Fills in all of a zeroed `target` but its triple and relocation model, which are set. Of `properties` it may read
     * the CPUs, the features and the vector widths; a null or unknown CPU is the baseline. */
    void (*describe_target)(Target *target, const FuncProperties *properties);
    /* Global.target_intrinsic for a full name such as "llvm.x86.sse2.pause"; 0 if it is unknown. */
    uint32_t (*find_intrinsic)(const char *name);
    /* Checks the calls of those in verified input, and may restate them for the optimizer. May be null. */
    void (*adopt_intrinsics)(Module *module, Arena *scratch);
    /* Turns a settled shader into a kernel, and the module into an ordinary one. May be null. */
    void (*adopt_shader)(Func *entry, Arena *scratch);
    const ShaderFormat *shader_format; /* May be null. */
    /* For dumps: the name of an opcode from OP_FIRST_TARGET on. */
    const char *(*op_name)(unsigned op);
    bool has_one_target_a_module; /* Its functions cannot have CPUs or features of their own. */
} Backend;
