/* backends/dxil/writer.h: what the files that write LLVM 3.7's bitcode share.
 *
 * Types, constants and metadata get their numbers as they are first asked for, each in a stream of its own, and the
 * streams are joined at the end. Values are numbered: variables, functions, constants, instructions. */
#pragma once
#include "backends/dxil/dxil.h"
#include "llvm/bitcode/bitstream_writer.h"

typedef struct Writer {
    Func *fn;
    Module *module;
    const Shader *shader;
    Arena *scratch;
    BitstreamWriter types, constants, metadata, instructions, attachments;
    StringMap type_records;
    IntMap type_ids, metadata_ids; /* One more than the id. */
    uint32_t type_count, value_count, metadata_count;
    uint32_t constant_type;                /* One more than that of the last constant. */
    IndexVector value_ids;                 /* By Value: one more than the id. */
    uint32_t *global_ids, *function_types; /* By Global.index. */
    uint32_t precise_node;                 /* 0 unless the shader is precise. */
    uint32_t *loop_nodes;                  /* By header; 0 if there is nothing to say. */
} Writer;

/* tables.c */
uint32_t dxil_type(Writer *self, Type type);
uint32_t dxil_pointer_type(Writer *self, uint32_t pointee, uint32_t address_space);
uint32_t dxil_function_type(Writer *self, const Signature *signature);
/* Of a number, undef, or an AGGREGATE of numbers. All must be asked for before the instructions are written. */
uint32_t dxil_constant(Writer *self, Value constant);
uint32_t dxil_undefined_pointer(Writer *self, uint32_t pointer_type);
uint32_t dxil_initializer(Writer *self, const Global *variable);

/* metadata.c */
enum { ATTACHMENT_PRECISE = 16, ATTACHMENT_LOOP };
void dxil_write_metadata(Writer *self, uint64_t flags);

/* instructions.c */
void dxil_write_instructions(Writer *self);
