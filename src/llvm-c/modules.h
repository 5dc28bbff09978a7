/* llvm-c/modules.h: LLVM's modules, and what owns them. */
#pragma once
#include "llvm-c/recipe.h"

struct LLVMOpaqueModule {
    Recipe *recipe;
    LLVMModuleRef next, *link; /* In the list of its context, until a thread-safe module takes it. */
};

struct LLVMOrcOpaqueThreadSafeModule {
    LLVMModuleRef module;
    LLVMOrcThreadSafeContextRef shared;
};
