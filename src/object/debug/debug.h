/* object/debug/debug.h: writes DWARF, from a module's debug nodes and from what emission says of each function.
 *
 * The version is 5, or 4 if the module asks for less. In assembly text the assembler makes the line table, from .file
 * and .loc, and all else is data. */
#pragma once
#include "ir/func.h"
#include "object/globals.h"

typedef enum RowFlag {
    ROW_HAS_LINE = 1 << 0, /* It is in the line table. */
    ROW_IS_STATEMENT = 1 << 1,
    ROW_ENDS_PROLOGUE = 1 << 2,
    ROW_IS_BOUNDARY = 1 << 3, /* A scope, a span or a label starts or ends here. */
} RowFlag;

/* The code from here to the next row. */
typedef struct CodeRow {
    uint32_t offset; /* In the function's machine code or text. */
    uint32_t flags;
    const Location *location; /* It has a scope. */
} CodeRow;

/* From one row up to another, a pointer is a register plus an offset, or is stored at that address. */
typedef struct PointerSpan {
    uint32_t first_row, end_row;
    int32_t offset;
    uint8_t dwarf_register;
    bool is_stored;
} PointerSpan;

typedef struct PlacedDeclaration {
    DebugDeclaration declaration;
    const PointerSpan *spans; /* Of a variable's address, in order. */
    uint32_t span_count;
    uint32_t row; /* Of a label; UINT32_MAX if its block has gone. */
} PlacedDeclaration;

typedef struct DescribedCode {
    const SourceScope *source;
    const CodeRow *rows; /* The first has offset 0. One more, without a location, marks the end. */
    const PlacedDeclaration *declarations;
    uint32_t row_count, declaration_count;
} DescribedCode;

typedef struct DebugWriter DebugWriter;

/* Null if the module has nothing to describe. */
DebugWriter *debug_writer_create(ModuleObject *output);
/* In place of object_code. `start` is a local symbol that has just been defined. */
void debug_write_code(DebugWriter *writer, const DescribedCode *code, Symbol *start, const uint8_t *bytes);
/* After the module's data. */
void debug_writer_finish(DebugWriter *writer);
