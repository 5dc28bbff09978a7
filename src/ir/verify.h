/* ir/verify.h: checks that IR is well formed. A fault is a located error, as from func_fail. */
#pragma once
#include "ir/func.h"

typedef enum Verification {
    VERIFY_INPUT,    /* What a reader's input can get wrong: types, dominance, phis, landing pads. */
    VERIFY_THOROUGH, /* Also what a pass can get wrong: links, use counts, edges, unreachable blocks. */
    VERIFY_LOWERED,  /* The same for legalized code, with its target opcodes, wide masks and split results. */
} Verification;

void verify_function(const Func *fn, Verification mode, Arena *scratch);
/* These check globals and their bodies. Unreachable blocks are allowed in any mode. */
void verify_global(const Global *global, Verification mode, Arena *scratch);
void verify_module(const Module *module, Verification mode, Arena *scratch);

/* The part of verify_function that looks at one instruction's types. Its operands must exist. */
void verify_types(const Func *fn, Value v, Verification mode);
/* The part that looks at the attributes of its own parameters. */
void verify_parameters(const Func *fn);
