/* weft/weft.h: compiles LLVM IR and HLSL in memory. docs/library.md is the guide.
 *
 *     WeftContext *context = weft_context_create();
 *     WeftModule *module = NULL;
 *     const void *object;
 *     size_t size;
 *     if (weft_module_read(context, "prog.ll", text, length, &module) || weft_module_optimize(module) ||
 *         weft_module_emit(module, WEFT_OBJECT, &object, &size))
 *         fputs(weft_error(context), stderr);
 *
 * A context, with all that is made from it, belongs to one thread at a time; different contexts share nothing. The
 * library never prints and never exits, and no callback may throw or longjmp through it. A null object from a call that
 * has failed may be passed on: that call fails too. Later releases add to the enumerations only at their ends. */
#ifndef WEFT_WEFT_H
#define WEFT_WEFT_H
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif
#ifdef __GNUC__
#pragma GCC visibility push(default)
#endif

/* Contexts. */

typedef struct WeftContext WeftContext;

typedef enum WeftStatus {
    WEFT_OK = 0,
    WEFT_BAD_INPUT = 1, /* Malformed, or not supported. */
    WEFT_BAD_CALL = 2,  /* An unknown option, say, or a module that is spent. */
    WEFT_OUT_OF_MEMORY = 3,
    WEFT_INTERNAL_ERROR = 4,
} WeftStatus;

/* Such as "0.1.0". */
const char *weft_version(void);

/* Null if memory runs out. */
WeftContext *weft_context_create(void);
/* After its modules, builders and JITs. Like every function that destroys, it takes null too. */
void weft_context_destroy(WeftContext *context);

/* Sets an option for the modules that are begun from now on. Names and values are the command line's, as
 * docs/command-line.md lists them: ("O", "3"), ("mcpu", "x86-64-v3"), ("j", "4"). A null value turns a switch on.
 * An option that holds a list, such as "mattr", adds to it; an empty value clears it. */
WeftStatus weft_set_option(WeftContext *context, const char *name, const char *value);

/* Receives, in whole lines and on the calling thread, warnings, remarks and what options such as "time-passes" report.
 */
typedef void WeftLogger(void *user, const char *text, size_t length);
void weft_set_logger(WeftContext *context, WeftLogger *logger, void *user);

/* Supplies the files that HLSL includes: the library opens none. It is asked for each place where a file may be, in
 * turn, and returns 0 if there is none at `path`. The bytes must last until it is next called, or weft_module_read
 * returns. Without one, every #include is an error. */
typedef int WeftIncluder(void *user, const char *path, const void **bytes, size_t *size);
void weft_set_includer(WeftContext *context, WeftIncluder *includer, void *user);

/* The diagnostic of the last call that failed on this context or on what was made from it, ending in a newline; empty
 * if none has. Valid until the next such call. */
const char *weft_error(const WeftContext *context);

/* Modules. */

typedef struct WeftModule WeftModule;

typedef enum WeftLinking {
    WEFT_LINK_ALL = 0,    /* As llvm-link does. */
    WEFT_LINK_NEEDED = 1, /* Only the definitions that the module lacks and all that they need. They become internal. */
} WeftLinking;

typedef enum WeftFormat {
    WEFT_OBJECT = 0,   /* ELF, PTX text or a DXIL container, as the target wants. */
    WEFT_ASSEMBLY = 1, /* For a GPU, PTX text or a listing of the DXIL. */
    WEFT_LLVM_TEXT = 2,
    WEFT_LLVM_BITCODE = 3,
} WeftFormat;

/* Reads and verifies LLVM text or bitcode; or HLSL, if the option "profile" is set or `name` ends in ".hlsl". The name
 * is for diagnostics, and for finding included files. Keeps neither it nor `bytes`. On failure `*module` is null. */
WeftStatus weft_module_read(WeftContext *context, const char *name, const void *bytes, size_t size,
                            WeftModule **module);
void weft_module_destroy(WeftModule *module);

/* Adds another module, given as LLVM text or bitcode. It comes before weft_module_optimize. Keeps neither `name` nor
 * `bytes`. A failure spends the module: it can only be destroyed. */
WeftStatus weft_module_link(WeftModule *module, const char *name, const void *bytes, size_t size, WeftLinking linking);

/* Runs the pipeline of the option "O", or else the option "passes". A failure spends the module. */
WeftStatus weft_module_optimize(WeftModule *module);

/* With the option "keep-remarks": what the passes have remarked so far, in LLVM's YAML. The text does not end in a zero
 * byte, and is valid until the module is next optimized, emitted or destroyed. */
const char *weft_module_remarks(const WeftModule *module, size_t *size);

/* What the module is compiled for, such as "aarch64-unknown-linux-gnu". Valid until the module is destroyed. */
const char *weft_module_triple(const WeftModule *module);

/* Nonzero if the module holds assembly that weft does not encode. It then cannot become a WEFT_OBJECT: emit
 * WEFT_ASSEMBLY and give that to an assembler. */
int weft_module_needs_assembler(const WeftModule *module);

/* The bytes are valid until the module is emitted again or destroyed. Any format but LLVM's two spends the module, as
 * does a failure. A shader that has been emitted as DXIL can still give its container and its listing. */
WeftStatus weft_module_emit(WeftModule *module, WeftFormat format, const void **bytes, size_t *size);

/* Binds memory to a register of a compute shader. The description is as docs/hlsl.md says: "u0", "t1,space2",
 * "t0,64x64,r8g8b8a8_unorm", or, with no bytes, "s0,linear,clamp". The bytes must last until the dispatch returns, and
 * only those of UAVs are written. A failure spends the module. */
WeftStatus weft_module_bind(WeftModule *module, const char *description, void *bytes, size_t size);

/* Compiles a shader that was read with the host's triple for what is bound, and runs so many groups of it, on the
 * threads of the option "j". Spends the module. */
WeftStatus weft_module_dispatch(WeftModule *module, unsigned x, unsigned y, unsigned z);

/* The JIT. Its code may run on any thread, and at any time until it is removed. */

typedef struct WeftJit WeftJit;
typedef struct WeftCode WeftCode; /* One module's code and data. */

/* Null if memory runs out. */
WeftJit *weft_jit_create(WeftContext *context);
/* Removes all its code first. */
void weft_jit_destroy(WeftJit *jit);

/* Gives code a function or a variable of the host. Names that nothing in the JIT defines are sought in the process. */
WeftStatus weft_jit_define(WeftJit *jit, const char *name, void *address);

/* Optimizes the module, unless that has been done, and compiles it for this process. Spends it, and keeps nothing of
 * it. `code` may be null. What the module refers to need not exist until a lookup reaches the module. */
WeftStatus weft_jit_add(WeftJit *jit, WeftModule *module, WeftCode **code);
/* The same for an object that was emitted, or assembled, with the option "jit". Keeps a copy. */
WeftStatus weft_jit_add_object(WeftJit *jit, const void *bytes, size_t size, WeftCode **code);

/* Links the code that defines `name` and all that it needs, and runs their constructors, unless that has been done. A
 * null name does so for all code. After a failure, what was missing may be added and the lookup tried again. */
WeftStatus weft_jit_lookup(WeftJit *jit, const char *name, void **address);

/* Its names go at once. Its destructors run and its memory is freed as soon as no other code refers to it, or
 * shares a C++ object that it has constructed. */
void weft_jit_remove(WeftJit *jit, WeftCode *code);

/* For a host that keeps code in memory of its own. When code that is added from now on is linked, `allocator` is asked
 * for each part that it has: ".text", ".rodata", ".data", and ".got" for the addresses of what is outside it. The parts
 * must lie within 2 GB. It returns null if it has no memory. weft does not protect, free or run such code, nor tell an
 * unwinder or a debugger of it. */
typedef void *WeftAllocator(void *user, const char *section, size_t size, size_t alignment);
void weft_jit_set_allocator(WeftJit *jit, WeftAllocator *allocator, void *user);

/* The builder makes LLVM IR without text, and each instruction means what LLVM's does. Types, values and blocks are
 * numbers that belong to one builder, and 0 is none. After the first fault every function returns 0, and
 * weft_builder_finish reports it. Names and arrays are copied. */

typedef struct WeftBuilder WeftBuilder;
typedef uint32_t WeftType, WeftValue, WeftBlock;

/* Types that every builder has. */
enum { WEFT_VOID = 1, WEFT_PTR, WEFT_I1, WEFT_I8, WEFT_I16, WEFT_I32, WEFT_I64, WEFT_I128 };
enum { WEFT_HALF = 9, WEFT_BFLOAT, WEFT_FLOAT, WEFT_DOUBLE, WEFT_FP128, WEFT_X86_FP80 };

/* clang-format off */
typedef enum WeftOp {
    /* For weft_build_binary: arithmetic, then the predicates of icmp and of fcmp. */
    WEFT_ADD = 64, WEFT_SUB, WEFT_MUL, WEFT_UDIV, WEFT_SDIV, WEFT_UREM, WEFT_SREM, WEFT_SHL, WEFT_LSHR, WEFT_ASHR,
    WEFT_AND, WEFT_OR, WEFT_XOR, WEFT_FADD, WEFT_FSUB, WEFT_FMUL, WEFT_FDIV, WEFT_FREM,
    WEFT_EQ, WEFT_NE, WEFT_UGT, WEFT_UGE, WEFT_ULT, WEFT_ULE, WEFT_SGT, WEFT_SGE, WEFT_SLT, WEFT_SLE,
    WEFT_FOEQ, WEFT_FOGT, WEFT_FOGE, WEFT_FOLT, WEFT_FOLE, WEFT_FONE, WEFT_FORD,
    WEFT_FUNO, WEFT_FUEQ, WEFT_FUGT, WEFT_FUGE, WEFT_FULT, WEFT_FULE, WEFT_FUNE,
    /* For weft_build_unary. */
    WEFT_FNEG, WEFT_FREEZE,
    /* For weft_build_cast. */
    WEFT_TRUNC, WEFT_ZEXT, WEFT_SEXT, WEFT_FPTRUNC, WEFT_FPEXT, WEFT_FPTOUI, WEFT_FPTOSI, WEFT_UITOFP, WEFT_SITOFP,
    WEFT_PTRTOINT, WEFT_INTTOPTR, WEFT_BITCAST, WEFT_ADDRSPACECAST,
} WeftOp;
/* clang-format on */

/* Begins a module for the option "mtriple", or else for the host. Null if memory runs out. */
WeftBuilder *weft_builder_create(WeftContext *context, const char *name);
/* Verifies the module, and destroys the builder in any case. */
WeftStatus weft_builder_finish(WeftBuilder *builder, WeftModule **module);
/* For one that will not be finished. */
void weft_builder_destroy(WeftBuilder *builder);

WeftType weft_type_int(WeftBuilder *builder, unsigned bits);
WeftType weft_type_pointer(WeftBuilder *builder, unsigned address_space);
WeftType weft_type_vector(WeftBuilder *builder, WeftType element, unsigned lanes);
WeftType weft_type_array(WeftBuilder *builder, WeftType element, uint64_t count);
WeftType weft_type_struct(WeftBuilder *builder, const WeftType *members, size_t count, int is_packed);
WeftType weft_type_function(WeftBuilder *builder, WeftType result, const WeftType *parameters, size_t count,
                            int is_variadic);
/* Equal types have equal numbers. */
WeftType weft_type_of(WeftBuilder *builder, WeftValue value);

/* Truncated or sign-extended, and in every lane of a vector. For a pointer it is the address; 0 suits any type. */
WeftValue weft_const_int(WeftBuilder *builder, WeftType type, int64_t number);
WeftValue weft_const_float(WeftBuilder *builder, WeftType type, double number);
WeftValue weft_const_poison(WeftBuilder *builder, WeftType type);
/* An array of i8. */
WeftValue weft_const_bytes(WeftBuilder *builder, const void *bytes, size_t size);
/* A vector, an array or a struct, of constants, functions and variables. */
WeftValue weft_const_aggregate(WeftBuilder *builder, WeftType type, const WeftValue *elements, size_t count);

/* These give its address. It is external, and only declared until it gets a block or an initializer. An intrinsic is
 * declared by its name, such as "llvm.sqrt.f64". Adding a name again, with the same type, gives the same value. With no
 * name it is private. */
WeftValue weft_add_function(WeftBuilder *builder, const char *name, WeftType type);
WeftValue weft_add_variable(WeftBuilder *builder, const char *name, WeftType type);
void weft_set_initializer(WeftBuilder *builder, WeftValue variable, WeftValue constant);
/* Of a call, it is the argument's place, which takes keywords. */
WeftValue weft_parameter(WeftBuilder *builder, WeftValue function, unsigned index);

/* Adds one of LLVM's keywords to a function, a variable, a parameter or an instruction: "internal", "constant",
 * "noalias", "nsw", "fast", "acquire", "align 16", "zeroext". docs/library.md lists them. Returns `value`. */
WeftValue weft_add_keyword(WeftBuilder *builder, WeftValue value, const char *keyword);

/* A function starts at its first block. */
WeftBlock weft_add_block(WeftBuilder *builder, WeftValue function);
/* Instructions go to the end of this block from now on. */
void weft_set_block(WeftBuilder *builder, WeftBlock block);
WeftBlock weft_current_block(const WeftBuilder *builder);
/* Where in its source the instructions from now on come from, for debuggers and remarks. */
void weft_set_location(WeftBuilder *builder, const char *file, unsigned line, unsigned column);

WeftValue weft_build_unary(WeftBuilder *builder, WeftOp op, WeftValue operand);
WeftValue weft_build_binary(WeftBuilder *builder, WeftOp op, WeftValue left, WeftValue right);
WeftValue weft_build_cast(WeftBuilder *builder, WeftOp op, WeftValue operand, WeftType type);
WeftValue weft_build_select(WeftBuilder *builder, WeftValue condition, WeftValue if_true, WeftValue if_false);
/* Of a lane of a vector; or, with a constant index, of a member of an array or a struct. */
WeftValue weft_build_extract(WeftBuilder *builder, WeftValue whole, WeftValue index);
WeftValue weft_build_insert(WeftBuilder *builder, WeftValue whole, WeftValue part, WeftValue index);
/* A lane of -1 is poison. */
WeftValue weft_build_shuffle(WeftBuilder *builder, WeftValue first, WeftValue second, const int *lanes, size_t count);

/* With a `count` of 0 it is for one, and goes to the start of the function. */
WeftValue weft_build_alloca(WeftBuilder *builder, WeftType type, WeftValue count);
/* getelementptr */
WeftValue weft_build_address(WeftBuilder *builder, WeftType type, WeftValue base, const WeftValue *indices,
                             size_t count);
WeftValue weft_build_load(WeftBuilder *builder, WeftType type, WeftValue address);
WeftValue weft_build_store(WeftBuilder *builder, WeftValue value, WeftValue address);
/* These three are "seq_cst" unless a keyword says otherwise. The operation is atomicrmw's: "add", "xchg", "umax"... */
WeftValue weft_build_atomic(WeftBuilder *builder, const char *operation, WeftValue address, WeftValue value);
WeftValue weft_build_cmpxchg(WeftBuilder *builder, WeftValue address, WeftValue expected, WeftValue replacement);
WeftValue weft_build_fence(WeftBuilder *builder);

/* `type` is the function's. It may be 0 if the callee is from weft_add_function, whose keywords then hold here too. */
WeftValue weft_build_call(WeftBuilder *builder, WeftType type, WeftValue callee, const WeftValue *arguments,
                          size_t count);
/* Makes a call, the last instruction of its block, an invoke. */
void weft_set_unwind(WeftBuilder *builder, WeftValue call, WeftBlock normal, WeftBlock unwind);
/* Gives { ptr, i32 }. It is a cleanup, and has a catch clause for each of `caught`. */
WeftValue weft_build_landing_pad(WeftBuilder *builder, WeftValue personality, const WeftValue *caught, size_t count);

/* It goes before the block's other instructions. */
WeftValue weft_build_phi(WeftBuilder *builder, WeftType type);
void weft_add_incoming(WeftBuilder *builder, WeftValue phi, WeftValue value, WeftBlock from);

/* Each block ends in one of these, or in an invoke. */
void weft_build_jump(WeftBuilder *builder, WeftBlock target);
void weft_build_branch(WeftBuilder *builder, WeftValue condition, WeftBlock if_true, WeftBlock if_false);
void weft_build_switch(WeftBuilder *builder, WeftValue value, WeftBlock otherwise, const WeftValue *cases,
                       const WeftBlock *targets, size_t count);
/* `value` is 0 for none. */
void weft_build_return(WeftBuilder *builder, WeftValue value);
void weft_build_resume(WeftBuilder *builder, WeftValue exception);
void weft_build_unreachable(WeftBuilder *builder);

#ifdef __GNUC__
#pragma GCC visibility pop
#endif
#ifdef __cplusplus
}
#endif
#endif
