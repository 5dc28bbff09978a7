/* llvm/bitcode/operations.h: bitcode's numbers for opcodes, predicates, flags, alignments and linkages, both ways. */
#pragma once
#include "ir/func.h"

Op decode_binary_op(uint64_t code, Type type);
unsigned encode_binary_op(Op op);
Op decode_cast_op(uint64_t code);
unsigned encode_cast_op(Op op);
unsigned decode_predicate(uint64_t code);
unsigned encode_predicate(unsigned predicate);
unsigned decode_flags(Op op, uint64_t bits);
unsigned encode_flags(Op op, unsigned flags);
/* In bytes; 0 if it is not given. */
uint64_t decode_alignment(uint64_t field);
unsigned encode_alignment(uint64_t bytes);
Linkage decode_linkage(uint64_t code);
unsigned encode_linkage(Linkage linkage);
