/* llvm/bitcode/bitstream_writer.h: writes LLVM's bitstream, for bitcode and for DXIL. */
#pragma once
#include "base/buffer.h"
#include "base/vector.h"

/* Start one as `BitstreamWriter stream = {.words.arena = arena}`. */
typedef struct BitstreamWriter {
    Buffer words;
    uint64_t pending; /* Bits that do not yet fill a word. */
    unsigned pending_count;
    bool has_shapes; /* Its blocks then have room for MAX_SHAPES abbreviations. */
} BitstreamWriter;

/* `count` is at most 32. */
void bitstream_bits(BitstreamWriter *stream, uint32_t bits, unsigned count);
/* In as many chunks of `width` bits as it needs. */
void bitstream_number(BitstreamWriter *stream, uint64_t value, unsigned width);

static inline void bitstream_operand(BitstreamWriter *stream, uint64_t value)
{
    bitstream_number(stream, value, 6);
}

/* The sign goes to the lowest bit. */
static inline uint64_t bitstream_signed(int64_t value)
{
    return value < 0 ? -(uint64_t)value << 1 | 1 : (uint64_t)value << 1;
}

/* So many operands must follow. */
void bitstream_begin_record(BitstreamWriter *stream, unsigned code, size_t count);
void bitstream_record(BitstreamWriter *stream, unsigned code, const uint64_t *operands, size_t count);
#define RECORD(stream, code, ...)                                                                                      \
    bitstream_record(stream, code, (const uint64_t[]){__VA_ARGS__}, sizeof((const uint64_t[]){__VA_ARGS__}) / 8)
void bitstream_characters(BitstreamWriter *stream, const char *text);
void bitstream_text_record(BitstreamWriter *stream, unsigned code, const char *text);
void bitstream_named_record(BitstreamWriter *stream, unsigned code, uint32_t number, const char *name);

/* A record's numbers, and the bytes that follow them. */
typedef struct Entry {
    uint32_t code, count;
    const uint64_t *fields;
    const char *text;
    size_t length;
} Entry;

typedef enum ShapeEnd { ENDS_THERE, ENDS_IN_NUMBERS, ENDS_IN_BYTES, ENDS_IN_PLAIN_NAME, ENDS_IN_BLOB } ShapeEnd;
enum { MAX_SHAPES = 12 };

/* An abbreviation. Any number fits any of its fields, which only guess how many bits will do. */
typedef struct Shape {
    uint8_t code, count, widths[5], end;
} Shape;

/* Up to the first with the code 0. */
typedef Shape Shapes[MAX_SHAPES + 1];

void bitstream_define_shapes(BitstreamWriter *stream, const Shape *shapes);
/* In the first of its block's shapes that fits, if any does. `shapes` may be null. */
void bitstream_entry(BitstreamWriter *stream, const Shape *shapes, const Entry *entry);

/* Returns what bitstream_end_block needs. */
size_t bitstream_begin_block(BitstreamWriter *stream, unsigned id, bool is_outermost);
void bitstream_end_block(BitstreamWriter *stream, size_t start);
/* Records that were written apart; if `part` holds blocks, `stream` must be at the end of one. */
void bitstream_append(BitstreamWriter *stream, const BitstreamWriter *part);
/* The same, as a block of their own. */
void bitstream_append_block(BitstreamWriter *stream, unsigned id, const BitstreamWriter *part);
