/* driver/builder/code.h: recording instructions. These fail to the trap. */
#pragma once
#include "driver/builder/builder.h"

/* An instruction for the current block, with no operands yet. */
Node builder_begin_instruction(WeftBuilder *builder, Op op, Type type);
/* Returns the operand's type. */
Type builder_add_operand(WeftBuilder *builder, Node *instruction, WeftValue value);
WeftValue builder_append(WeftBuilder *builder, const Node *instruction);
/* Puts it before the other instructions of that block, which may have ended. */
WeftValue builder_put_at_head(WeftBuilder *builder, Node *instruction, uint32_t block);
