/* llvm/bitcode/bitstream_writer.c: records, their abbreviations, and blocks. */
#include "llvm/bitcode/bitstream_writer.h"

enum { END_BLOCK = 0, ENTER_BLOCK = 1, DEFINE_ABBREVIATION = 2, PLAIN_RECORD = 3, FIRST_ABBREVIATION = 4 };
enum { OUTERMOST_ID_WIDTH = 2 };
enum { FIXED = 1, VARIABLE = 2, ARRAY = 3, CHAR6 = 4, BLOB = 5 };

static unsigned id_width(const BitstreamWriter *stream)
{
    return stream->has_shapes ? 4 : 3;
}

/* The end of a stream, which has room for all that will be written. */
typedef struct BitCursor {
    uint8_t *next;
    uint64_t pending;
    unsigned pending_count;
} BitCursor;

static inline BitCursor take_cursor(BitstreamWriter *stream, size_t number_count)
{
    enum { LONGEST_NUMBER = 16 }; /* In bytes, in chunks of two bits. */
    return (BitCursor){buffer_reserve(&stream->words, (number_count + 1) * LONGEST_NUMBER), stream->pending,
                       stream->pending_count};
}

static inline void return_cursor(BitstreamWriter *stream, BitCursor cursor)
{
    stream->words.size = (size_t)(cursor.next - stream->words.bytes);
    stream->pending = cursor.pending;
    stream->pending_count = cursor.pending_count;
}

/* It has no branch: whether a word is full is hard to predict. */
static inline void cursor_bits(BitCursor *cursor, uint32_t bits, unsigned count)
{
    cursor->pending |= (uint64_t)bits << cursor->pending_count;
    memcpy(cursor->next, &cursor->pending, 4);
    unsigned total = cursor->pending_count + count, full = total & 32;
    cursor->next += full / 8;
    cursor->pending >>= full;
    cursor->pending_count = total & 31;
}

/* In as many chunks of `width` bits as it needs. */
static inline void cursor_number(BitCursor *cursor, uint64_t value, unsigned width)
{
    uint32_t more = 1U << (width - 1);
    for (; value >= more; value >>= width - 1)
        cursor_bits(cursor, ((uint32_t)value & (more - 1)) | more, width);
    cursor_bits(cursor, (uint32_t)value, width);
}

void bitstream_bits(BitstreamWriter *stream, uint32_t bits, unsigned count)
{
    BitCursor cursor = take_cursor(stream, 1);
    cursor_bits(&cursor, bits, count);
    return_cursor(stream, cursor);
}

void bitstream_number(BitstreamWriter *stream, uint64_t value, unsigned width)
{
    BitCursor cursor = take_cursor(stream, 1);
    cursor_number(&cursor, value, width);
    return_cursor(stream, cursor);
}

void bitstream_begin_record(BitstreamWriter *stream, unsigned code, size_t count)
{
    bitstream_bits(stream, PLAIN_RECORD, id_width(stream));
    bitstream_operand(stream, code);
    bitstream_operand(stream, count);
}

void bitstream_record(BitstreamWriter *stream, unsigned code, const uint64_t *operands, size_t count)
{
    bitstream_begin_record(stream, code, count);
    for (size_t i = 0; i < count; i++)
        bitstream_operand(stream, operands[i]);
}

void bitstream_characters(BitstreamWriter *stream, const char *text)
{
    for (; *text; text++)
        bitstream_operand(stream, (uint8_t)*text);
}

void bitstream_text_record(BitstreamWriter *stream, unsigned code, const char *text)
{
    bitstream_begin_record(stream, code, strlen(text));
    bitstream_characters(stream, text);
}

void bitstream_named_record(BitstreamWriter *stream, unsigned code, uint32_t number, const char *name)
{
    bitstream_begin_record(stream, code, 1 + strlen(name));
    bitstream_operand(stream, number);
    bitstream_characters(stream, name);
}

static void fill_word(BitstreamWriter *stream)
{
    bitstream_bits(stream, 0, -stream->pending_count & 31);
}

/* `width` is 0 for an encoding that has none. */
static void define_field(BitstreamWriter *stream, unsigned encoding, unsigned width)
{
    bitstream_bits(stream, encoding << 1, 4);
    if (width)
        bitstream_number(stream, width, 5);
}

void bitstream_define_shapes(BitstreamWriter *stream, const Shape *shapes)
{
    for (const Shape *shape = shapes; shape->code; shape++) {
        bool has_array = shape->end != ENDS_THERE && shape->end != ENDS_IN_BLOB;
        bitstream_bits(stream, DEFINE_ABBREVIATION, id_width(stream));
        bitstream_number(stream, 1U + shape->count + (shape->end != ENDS_THERE) + has_array, 5);
        bitstream_bits(stream, 1, 1); /* The code is a literal. */
        bitstream_number(stream, shape->code, 8);
        for (unsigned i = 0; i < shape->count; i++)
            define_field(stream, VARIABLE, shape->widths[i]);
        if (shape->end != ENDS_THERE)
            define_field(stream, has_array ? ARRAY : BLOB, 0);
        if (shape->end == ENDS_IN_NUMBERS)
            define_field(stream, VARIABLE, 6);
        else if (shape->end == ENDS_IN_BYTES)
            define_field(stream, FIXED, 8);
        else if (shape->end == ENDS_IN_PLAIN_NAME)
            define_field(stream, CHAR6, 0);
    }
}

/* clang-format off */
/* Plus one; 0 for a character that six bits cannot hold. */
static const uint8_t in_six_bits[256] = {
    ['a'] = 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26,
    ['A'] = 27, 28, 29, 30, 31, 32, 33, 34, 35, 36, 37, 38, 39, 40, 41, 42, 43, 44, 45, 46, 47, 48, 49, 50, 51, 52,
    ['0'] = 53, 54, 55, 56, 57, 58, 59, 60, 61, 62, ['.'] = 63, ['_'] = 64,
};
/* clang-format on */

static bool fits(const Shape *shape, const Entry *entry)
{
    if (shape->end == ENDS_IN_NUMBERS)
        return entry->count >= shape->count && !entry->length;
    for (size_t i = 0; shape->end == ENDS_IN_PLAIN_NAME && i < entry->length; i++) {
        if (!in_six_bits[(uint8_t)entry->text[i]])
            return false;
    }
    return entry->count == shape->count && (shape->end != ENDS_THERE || !entry->length);
}

/* All but a blob. */
static void write_in_shape(BitstreamWriter *stream, unsigned id, const Shape *shape, const Entry *entry)
{
    BitCursor cursor = take_cursor(stream, 2 + (size_t)entry->count + entry->length / 8);
    cursor_bits(&cursor, id, id_width(stream));
    for (unsigned i = 0; i < shape->count; i++)
        cursor_number(&cursor, entry->fields[i], shape->widths[i]);
    if (shape->end != ENDS_THERE)
        cursor_number(&cursor, entry->count - shape->count + entry->length, 6);
    for (size_t i = shape->count; i < entry->count; i++)
        cursor_number(&cursor, entry->fields[i], 6);
    for (size_t i = 0; shape->end == ENDS_IN_PLAIN_NAME && i < entry->length; i++)
        cursor_bits(&cursor, in_six_bits[(uint8_t)entry->text[i]] - 1U, 6);
    for (size_t i = 0; shape->end == ENDS_IN_BYTES && i < entry->length; i++)
        cursor_bits(&cursor, (uint8_t)entry->text[i], 8);
    return_cursor(stream, cursor);
}

void bitstream_entry(BitstreamWriter *stream, const Shape *shapes, const Entry *entry)
{
    for (const Shape *shape = shapes; shape && shape->code; shape++) {
        if (shape->code != entry->code || !fits(shape, entry))
            continue;
        write_in_shape(stream, FIRST_ABBREVIATION + (unsigned)(shape - shapes), shape, entry);
        if (shape->end == ENDS_IN_BLOB) {
            fill_word(stream);
            buffer_append(&stream->words, entry->text, entry->length);
            buffer_fill(&stream->words, 0, -entry->length & 3);
        }
        return;
    }
    bitstream_begin_record(stream, entry->code, entry->count + entry->length);
    for (size_t i = 0; i < entry->count; i++)
        bitstream_operand(stream, entry->fields[i]);
    for (size_t i = 0; i < entry->length; i++)
        bitstream_operand(stream, (uint8_t)entry->text[i]);
}

size_t bitstream_begin_block(BitstreamWriter *stream, unsigned id, bool is_outermost)
{
    bitstream_bits(stream, ENTER_BLOCK, is_outermost ? OUTERMOST_ID_WIDTH : id_width(stream));
    bitstream_bits(stream, id, 8);
    bitstream_bits(stream, id_width(stream), 4);
    fill_word(stream);
    bitstream_bits(stream, 0, 32);
    return stream->words.size;
}

void bitstream_end_block(BitstreamWriter *stream, size_t start)
{
    bitstream_bits(stream, END_BLOCK, id_width(stream));
    fill_word(stream);
    uint32_t length = (uint32_t)((stream->words.size - start) / 4);
    memcpy(stream->words.bytes + start - 4, &length, 4);
}

void bitstream_append(BitstreamWriter *stream, const BitstreamWriter *part)
{
    if (!stream->pending_count)
        buffer_append(&stream->words, part->words.bytes, part->words.size);
    for (size_t i = 0; stream->pending_count && i < part->words.size; i += 4) {
        uint32_t word;
        memcpy(&word, part->words.bytes + i, 4);
        bitstream_bits(stream, word, 32);
    }
    bitstream_bits(stream, (uint32_t)part->pending, part->pending_count);
}

void bitstream_append_block(BitstreamWriter *stream, unsigned id, const BitstreamWriter *part)
{
    size_t start = bitstream_begin_block(stream, id, false);
    bitstream_append(stream, part);
    bitstream_end_block(stream, start);
}
