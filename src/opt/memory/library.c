/* opt/memory/library.c: the table of library functions, and the promises that it adds to their declarations. */
#include "opt/memory/library.h"
#include "opt/passes.h"

#include <stdlib.h>

/* A prototype has one letter for the result, then one for each parameter:
 *   v void   i int   z size_t   l any integer   f any float   . the ellipsis
 *   p a pointer of which nothing is known       n a result that points to fresh memory
 *   r only read   w only written   m both, and none of these three is kept
 *   R only read, but the result may point into it   D written, and returned   A read too, and returned */
#define PLAIN FUNCTION_NOUNWIND | FUNCTION_WILLRETURN | FUNCTION_NOFREE | FUNCTION_NOSYNC
#define READS_ARGUMENTS PLAIN, NO_MEMORY & ~NO_ARGUMENT_READS
#define USES_ARGUMENTS PLAIN, NO_MEMORY & ~(NO_ARGUMENT_READS | NO_ARGUMENT_WRITES)
#define READS_ONLY PLAIN, NO_WRITES
#define COMPUTES PLAIN, NO_MEMORY
#define SETS_ERRNO PLAIN, NO_MEMORY & ~NO_OTHER_WRITES
#define PARSES PLAIN, 0
#define DOES_IO FUNCTION_NOUNWIND | FUNCTION_NOFREE, 0
#define USES_HEAP FUNCTION_NOUNWIND | FUNCTION_WILLRETURN, NO_OTHER_READS | NO_OTHER_WRITES
#define MAY_ABORT FUNCTION_NOUNWIND | FUNCTION_NOFREE, 0
#define ANYTHING 0, 0
#define ROW(name, prototype, behaviour)                                                                                \
    {                                                                                                                  \
        name, prototype, behaviour, ROLE_NONE, 0                                                                       \
    }
#define KNOWN(name, prototype, behaviour, role)                                                                        \
    {                                                                                                                  \
        name, prototype, behaviour, ROLE_##role, 0                                                                     \
    }
#define EXACT(name, prototype, behaviour, op)                                                                          \
    {                                                                                                                  \
        name, prototype, behaviour, ROLE_OPCODE, OP_##op                                                               \
    }
#define CHECKED(name, prototype, op)                                                                                   \
    {                                                                                                                  \
        name, prototype, MAY_ABORT, ROLE_CHECKED, OP_##op                                                              \
    }
#define MATH(name, prototype, op)                                                                                      \
    {                                                                                                                  \
        name, prototype, SETS_ERRNO, ROLE_ERRNO_OPCODE, OP_##op                                                        \
    }

/* In the order of strcmp. */
static const LibraryFunction library[] = {
    KNOWN("_ZdaPv", "vp", ANYTHING, FREE),
    KNOWN("_ZdaPvm", "vpz", ANYTHING, FREE),
    KNOWN("_ZdlPv", "vp", ANYTHING, FREE),
    KNOWN("_ZdlPvm", "vpz", ANYTHING, FREE),
    KNOWN("_Znam", "pz", ANYTHING, ALLOCATE),
    KNOWN("_Znwm", "pz", ANYTHING, ALLOCATE),
    CHECKED("__memcpy_chk", "pDrzz", MEMCPY),
    CHECKED("__memmove_chk", "pDrzz", MEMMOVE),
    CHECKED("__memset_chk", "pDizz", MEMSET),
    KNOWN("__strcpy_chk", "pDrz", MAY_ABORT, CHECKED_STRCPY),
    EXACT("abs", "ll", COMPUTES, ABS),
    MATH("acos", "ff", ACOS),
    MATH("acosf", "ff", ACOS),
    KNOWN("aligned_alloc", "nzz", USES_HEAP, ALLOCATE),
    MATH("asin", "ff", ASIN),
    MATH("asinf", "ff", ASIN),
    MATH("atan", "ff", ATAN),
    MATH("atan2", "fff", ATAN2),
    MATH("atan2f", "fff", ATAN2),
    MATH("atanf", "ff", ATAN),
    ROW("atof", "fr", READS_ONLY),
    ROW("atoi", "ir", READS_ONLY),
    ROW("atol", "lr", READS_ONLY),
    KNOWN("bcmp", "irrz", READS_ARGUMENTS, BCMP),
    KNOWN("calloc", "nzz", USES_HEAP, ALLOCATE_ZEROED),
    ROW("cbrt", "ff", SETS_ERRNO),
    EXACT("ceil", "ff", COMPUTES, CEIL),
    EXACT("ceilf", "ff", COMPUTES, CEIL),
    EXACT("copysign", "fff", COMPUTES, COPYSIGN),
    EXACT("copysignf", "fff", COMPUTES, COPYSIGN),
    MATH("cos", "ff", COS),
    MATH("cosf", "ff", COS),
    MATH("cosh", "ff", COSH),
    MATH("coshf", "ff", COSH),
    MATH("exp", "ff", EXP),
    MATH("exp2", "ff", EXP2),
    MATH("exp2f", "ff", EXP2),
    MATH("expf", "ff", EXP),
    ROW("expm1", "ff", SETS_ERRNO),
    EXACT("fabs", "ff", COMPUTES, FABS),
    EXACT("fabsf", "ff", COMPUTES, FABS),
    ROW("fflush", "im", DOES_IO),
    ROW("fgetc", "im", DOES_IO),
    EXACT("floor", "ff", COMPUTES, FLOOR),
    EXACT("floorf", "ff", COMPUTES, FLOOR),
    EXACT("fmax", "fff", COMPUTES, MAXNUM),
    EXACT("fmaxf", "fff", COMPUTES, MAXNUM),
    EXACT("fmin", "fff", COMPUTES, MINNUM),
    EXACT("fminf", "fff", COMPUTES, MINNUM),
    MATH("fmod", "fff", FREM),
    MATH("fmodf", "fff", FREM),
    ROW("fopen", "prr", DOES_IO),
    ROW("fprintf", "imr.", DOES_IO),
    ROW("fputc", "iim", DOES_IO),
    ROW("fputs", "irm", DOES_IO),
    ROW("fread", "zmzzm", DOES_IO),
    KNOWN("free", "vm", USES_HEAP, FREE),
    ROW("frexp", "ffw", USES_ARGUMENTS),
    ROW("fseek", "imli", DOES_IO),
    ROW("ftell", "lm", DOES_IO),
    ROW("fwrite", "zrzzm", DOES_IO),
    ROW("getenv", "pr", READS_ONLY),
    ROW("hypot", "fff", SETS_ERRNO),
    EXACT("labs", "ll", COMPUTES, ABS),
    ROW("ldexp", "ffi", SETS_ERRNO),
    ROW("ldexpf", "ffi", SETS_ERRNO),
    EXACT("llabs", "ll", COMPUTES, ABS),
    MATH("log", "ff", LOG),
    MATH("log10", "ff", LOG10),
    MATH("log10f", "ff", LOG10),
    ROW("log1p", "ff", SETS_ERRNO),
    MATH("log2", "ff", LOG2),
    MATH("log2f", "ff", LOG2),
    MATH("logf", "ff", LOG),
    KNOWN("malloc", "nz", USES_HEAP, ALLOCATE),
    KNOWN("memchr", "pRiz", READS_ARGUMENTS, MEMCHR),
    KNOWN("memcmp", "irrz", READS_ARGUMENTS, MEMCMP),
    EXACT("memcpy", "pDrz", USES_ARGUMENTS, MEMCPY),
    EXACT("memmove", "pDrz", USES_ARGUMENTS, MEMMOVE),
    ROW("memrchr", "pRiz", READS_ARGUMENTS),
    EXACT("memset", "pDiz", USES_ARGUMENTS, MEMSET),
    ROW("modf", "ffw", USES_ARGUMENTS),
    EXACT("nearbyint", "ff", COMPUTES, NEARBYINT),
    EXACT("nearbyintf", "ff", COMPUTES, NEARBYINT),
    MATH("pow", "fff", POW),
    MATH("powf", "fff", POW),
    ROW("printf", "ir.", DOES_IO),
    ROW("putchar", "ii", DOES_IO),
    ROW("puts", "ir", DOES_IO),
    ROW("realloc", "nmz", USES_HEAP),
    EXACT("rint", "ff", COMPUTES, RINT),
    EXACT("rintf", "ff", COMPUTES, RINT),
    EXACT("round", "ff", COMPUTES, ROUND),
    EXACT("roundf", "ff", COMPUTES, ROUND),
    MATH("sin", "ff", SIN),
    MATH("sinf", "ff", SIN),
    MATH("sinh", "ff", SINH),
    MATH("sinhf", "ff", SINH),
    ROW("snprintf", "iwzr.", DOES_IO),
    ROW("sprintf", "iwr.", DOES_IO),
    MATH("sqrt", "ff", SQRT),
    MATH("sqrtf", "ff", SQRT),
    ROW("sscanf", "irr.", DOES_IO),
    ROW("strcasecmp", "irr", READS_ONLY),
    ROW("strcat", "pAr", USES_ARGUMENTS),
    KNOWN("strchr", "pRi", READS_ARGUMENTS, STRCHR),
    KNOWN("strcmp", "irr", READS_ARGUMENTS, STRCMP),
    ROW("strcoll", "irr", READS_ONLY),
    KNOWN("strcpy", "pDr", USES_ARGUMENTS, STRCPY),
    ROW("strcspn", "zrr", READS_ARGUMENTS),
    ROW("strdup", "nr", USES_HEAP),
    KNOWN("strlen", "zr", READS_ARGUMENTS, STRLEN),
    ROW("strncasecmp", "irrz", READS_ONLY),
    ROW("strncat", "pArz", USES_ARGUMENTS),
    KNOWN("strncmp", "irrz", READS_ARGUMENTS, STRNCMP),
    ROW("strncpy", "pDrz", USES_ARGUMENTS),
    ROW("strndup", "nrz", USES_HEAP),
    ROW("strnlen", "zrz", READS_ARGUMENTS),
    ROW("strpbrk", "pRr", READS_ARGUMENTS),
    ROW("strrchr", "pRi", READS_ARGUMENTS),
    ROW("strspn", "zrr", READS_ARGUMENTS),
    ROW("strstr", "pRr", READS_ARGUMENTS),
    ROW("strtod", "fRm", PARSES),
    ROW("strtof", "fRm", PARSES),
    ROW("strtol", "lRmi", PARSES),
    ROW("strtoll", "lRmi", PARSES),
    ROW("strtoul", "lRmi", PARSES),
    ROW("strtoull", "lRmi", PARSES),
    MATH("tan", "ff", TAN),
    MATH("tanf", "ff", TAN),
    MATH("tanh", "ff", TANH),
    MATH("tanhf", "ff", TANH),
    EXACT("trunc", "ff", COMPUTES, FTRUNC),
    EXACT("truncf", "ff", COMPUTES, FTRUNC),
    ROW("vfprintf", "imrp", DOES_IO),
    ROW("vsnprintf", "imzrp", DOES_IO),
};

static bool type_fits_letter(const Module *module, Type type, char letter)
{
    switch (letter) {
    case 'v': return type == TYPE_VOID;
    case 'i': return type == TYPE_I32;
    case 'z': return type == type_int(module->layout.pointer_bits);
    case 'l': return type_is_int(type) && !type_is_vector(type);
    case 'f': return type == TYPE_F32 || type == TYPE_F64;
    default: return type == TYPE_PTR;
    }
}

static bool signature_fits(const Module *module, const Signature *signature, const char *prototype)
{
    if (signature->convention != CONVENTION_C || !type_fits_letter(module, signature->result.type, *prototype))
        return false;
    const char *letter = prototype + 1;
    for (uint32_t i = 0; i < signature->fixed_count; i++, letter++) {
        Type type = signature->params[i].type;
        if (!*letter || *letter == '.' || !type_fits_letter(module, type, *letter) ||
            (*letter == *prototype && type != signature->result.type))
            return false;
    }
    return *letter == (signature->variadic ? '.' : '\0');
}

static int compare_name(const void *name, const void *function)
{
    return strcmp(name, ((const LibraryFunction *)function)->name);
}

static const LibraryFunction *find_function(const Module *module, const Global *global, const Signature *signature)
{
    if (global->kind != GLOBAL_FUNCTION || global->linkage != LINKAGE_EXTERNAL ||
        (signature->attributes & (FUNCTION_NOBUILTIN | FUNCTION_BUILTIN)) == FUNCTION_NOBUILTIN)
        return NULL;
    const LibraryFunction *function = bsearch(global->name, library, COUNT_OF(library), sizeof *library, compare_name);
    return function && signature_fits(module, signature, function->prototype) ? function : NULL;
}

const LibraryFunction *library_function_called(const Func *fn, Value v)
{
    const Global *callee = op_is_call(func_op(fn, v)) ? func_callee(fn, v) : NULL;
    if (!callee || callee == fn->global || fn->signature->attributes & FUNCTION_NO_BUILTINS)
        return NULL;
    return find_function(fn->module, callee, fn->insts[v].signature);
}

bool call_allocates(const Func *fn, Value v)
{
    const Inst *inst = &fn->insts[v];
    if (!op_is_call(inst->op) || !(inst->signature->result.attributes & PARAM_NOALIAS))
        return false;
    if (inst->signature->attributes & FUNCTION_ALLOCATES)
        return true;
    const LibraryFunction *function = library_function_called(fn, v);
    return function && (function->role == ROLE_ALLOCATE || function->role == ROLE_ALLOCATE_ZEROED);
}

Value call_freed_pointer(const Func *fn, Value v)
{
    const Inst *inst = &fn->insts[v];
    if (inst->op != OP_CALL || inst->type != TYPE_VOID || !inst->signature->count)
        return 0;
    if (inst->signature->attributes & FUNCTION_FREES && inst->signature->params[0].attributes & PARAM_ALLOCATED_POINTER)
        return func_operand(fn, v, 1);
    const LibraryFunction *function = library_function_called(fn, v);
    return function && function->role == ROLE_FREE ? func_operand(fn, v, 1) : 0;
}

static uint32_t letter_attributes(char letter)
{
    switch (letter) {
    case 'n': return PARAM_NOALIAS;
    case 'r': return PARAM_NOCAPTURE | PARAM_NO_WRITE;
    case 'w': return PARAM_NOCAPTURE | PARAM_NO_READ;
    case 'm': return PARAM_NOCAPTURE;
    case 'R': return PARAM_NO_WRITE;
    case 'D': return PARAM_RETURNED | PARAM_NO_READ;
    case 'A': return PARAM_RETURNED;
    default: return 0;
    }
}

static bool annotate_declaration(Module *module, Global *global, Arena *scratch)
{
    if (global->kind != GLOBAL_FUNCTION || global->body || global->signature->attributes & FUNCTION_NO_BUILTINS)
        return false;
    const LibraryFunction *function = find_function(module, global, global->signature);
    if (!function)
        return false;
    Signature *signature = signature_copy(scratch, global->signature);
    signature->attributes |= function->attributes;
    signature->memory |= function->memory;
    signature->result.attributes |= letter_attributes(function->prototype[0]);
    for (uint32_t i = 0; i < signature->fixed_count; i++)
        signature->params[i].attributes |= letter_attributes(function->prototype[i + 1]);
    global->signature = module_intern_signature(module, signature);
    return true;
}

static void annotate_calls(Func *fn, const uint64_t *annotated)
{
    for (Value v = 1; v < fn->inst_count; v++) {
        Inst *inst = &fn->insts[v];
        const Global *callee = op_is_call(inst->op) ? func_callee(fn, v) : NULL;
        if (callee && bitset_has(annotated, callee->index))
            inst->signature = signature_with_callee_facts(fn->module, inst->signature, callee->signature);
    }
}

void annotate_library_functions(Module *module, Arena *scratch)
{
    uint64_t *annotated = bitset_new(scratch, module->globals.count);
    bool any = false;
    for (uint32_t i = 0; i < module->globals.count; i++) {
        if (annotate_declaration(module, module->globals.items[i], scratch)) {
            bitset_add(annotated, i);
            any = true;
        }
    }
    for (uint32_t i = 0; any && i < module->globals.count; i++) {
        if (module->globals.items[i]->body)
            annotate_calls(module->globals.items[i]->body, annotated);
    }
}
