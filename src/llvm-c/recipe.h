/* llvm-c/recipe.h: a module as its source and the passes that have been run on it.
 *
 * LLVM's clients name the machine and the passes after they have parsed a module, but weft wants its options before.
 * So a module is read with the options that the last one in the process turned out to need, and is made again from its
 * source if they are not the right ones. Only the time depends on that guess. */
#pragma once
#include "llvm-c/machines.h"

typedef struct LLVMOpaquePassBuilderOptions {
    bool unrolls_loops, vectorizes_loops, vectorizes_straight_lines, verifies_each;
} PassOptions;

typedef struct Recipe Recipe;

/* Copies the name and the bytes. On failure `*result` is null. */
LLVMErrorRef recipe_create(const char *name, const void *bytes, size_t size, Recipe **result);
void recipe_destroy(Recipe *recipe);

/* A failure leaves the module as it was. */
LLVMErrorRef recipe_run_passes(Recipe *recipe, const Machine *machine, const char *passes, PassOptions options);
/* The bytes last until the next call on the recipe. The text does not end in a zero. */
LLVMErrorRef recipe_print(Recipe *recipe, const void **text, size_t *size);
/* Afterwards the recipe can only be destroyed. */
LLVMErrorRef recipe_compile(Recipe *recipe, const Machine *machine, const void **object, size_t *size);
