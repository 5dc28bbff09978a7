/* machine/codegen.h: from legalized functions to an ELF object or assembly text, for a Target that has a `machine`. */
#pragma once
#include "base/buffer.h"
#include "target/target.h"

typedef struct MachineFunction MachineFunction;
typedef struct CompiledFunction CompiledFunction;

typedef struct CodegenOptions {
    bool writes_text, prefers_intel_syntax;
    bool has_inline_assembly; /* As codegen_needs_assembler said. */
    SectionOptions sections;
    /* Called after each step ("select", "allocate", "frame", "layout", "emit") to time it, or to print the function
     * with machine/print.h. May be null. */
    void (*after_step)(void *observer, const char *step, const MachineFunction *function);
    void *observer;
} CodegenOptions;

/* Whether the module has assembly of its own that is more than comments, so that only text can be written. Looks at the
 * bodies of all functions that are not removed: call it before any is compiled. */
bool codegen_needs_assembler(const Module *module, const Target *target);

/* Any thread. Works in context->scratch, and may change the body. The result lives in `arena` and refers only to the
 * module and its globals, so the body may be discarded. */
CompiledFunction *codegen_function(Func *fn, const PassContext *context, const CodegenOptions *options, Arena *arena);

/* Of its fixed frame, in bytes. */
uint64_t codegen_frame_size(const CompiledFunction *function);

/* After module_end_shared. The whole file, in `arena`: the functions in the order given (nulls are skipped), then every
 * variable, alias and ifunc that is neither removed nor available_externally. Any other function is undefined. */
Buffer codegen_module(const Module *module, const Target *target, const CodegenOptions *options,
                      CompiledFunction *const *functions, uint32_t count, Arena *arena);
