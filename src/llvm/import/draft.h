/* llvm/import/draft.h: builds a function in reusable arrays, then copies it into a Func of exactly its size.
 *
 * Parameters and the instructions of the body have their final numbers from the start. Everything else is a leaf:
 * a constant, an instruction made from a constant expression, or a placeholder for a value that is defined later. A
 * leaf reaches the Func only if the body uses it. */
#pragma once
#include "llvm/import/importer.h"

#define DRAFT_LEAF ((Value)1 << 31)

/* Valid until the next value is added. */
static inline Inst *draft_inst(Importer *importer, Value v)
{
    return v & DRAFT_LEAF ? &importer->draft.leaves.items[v - DRAFT_LEAF] : &importer->draft.body.items[v];
}

static inline Type draft_type(Importer *importer, Value v)
{
    return draft_inst(importer, v)->type;
}

static inline const Value *draft_operands(const Importer *importer, const Inst *inst)
{
    return inst->count <= INLINE_OPERANDS ? inst->args : importer->draft.extra.items + inst->args[0];
}

/* The block being filled. */
static inline Block draft_block(const Importer *importer)
{
    return importer->draft.blocks.count - 1;
}

/* Adds the parameters, but no block. */
void draft_begin(Importer *importer, Symbol *symbol);
Block draft_begin_block(Importer *importer);
/* To the current block. `label` is an index into Draft.labels. */
void draft_add_successor(Importer *importer, uint32_t label);
/* Every block must have its terminator, every label its block and every placeholder its value. */
Func *draft_finish(Importer *importer);
/* For the values and blocks of a finished function. */
void make_room_for_names(Func *fn);

/* Unused operands are 0. */
Value draft_add(Importer *importer, Op op, Type type, unsigned flags, Value first, Value second, Value third);
Value draft_add_list(Importer *importer, Op op, Type type, unsigned flags, const Value *operands, uint32_t count);
/* `incoming` holds a value and a label for each of `count` edges. */
Value draft_add_phi(Importer *importer, Type type, unsigned flags, const uint32_t *incoming, uint32_t count);
/* For the instructions from `first` to the newest; if there are none, for a declaration that lacks one. */
void draft_set_location(Importer *importer, Value first, const Location *location);

/* A constant whose op needs no more than the payload `bits`. */
Value draft_leaf(Importer *importer, Op op, Type type, uint64_t bits);
/* Sign-extended to any width, in every lane. */
Value draft_int(Importer *importer, Type type, int64_t value);
/* `words` is as for constant_words, and lasts until the function is finished. */
Value draft_words(Importer *importer, Type type, const uint64_t *words);
Value draft_global(Importer *importer, Global *global, int64_t offset);

Value draft_placeholder(Importer *importer, Type type);
/* The caller has compared their types. */
void draft_define(Importer *importer, Value placeholder, Value value);
/* What a placeholder stands for, as far as that is known; any other value is itself. */
Value draft_resolve(Importer *importer, Value v);
