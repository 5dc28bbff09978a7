/* llvm-c/machines.h: target machines. The host's is the only target, as in an LLVM that was built for no other. */
#pragma once
#include "llvm-c/messages.h"

/* A JIT's builder of machines is one of these too. Code is always position-independent, and reaches any address. */
typedef struct LLVMOpaqueTargetMachine {
    char *triple, *cpu, *features;
    LLVMCodeGenOptLevel level;
} Machine;

Machine *machine_of_host(void);
Machine *machine_copy(const Machine *machine);
bool machines_have_same_instructions(const Machine *first, const Machine *second);
/* Null if the triple is for this kind of machine. */
LLVMErrorRef check_triple(const char *triple);
