/* llvm/assemble/tables.c: tables of records, and the abbreviations of each block. */
#include "llvm/assemble/assembler.h"

void push_characters(Assembler *assembler, Text text)
{
    for (size_t i = 0; i < text.length; i++)
        push_field(assembler, (uint8_t)text.bytes[i]);
}

/* Leaves on the stack, past its end, all that tells the entry from others: its fields, a header and its text. */
static Text take_key(Assembler *assembler, unsigned code, uint32_t base, Text text)
{
    FieldVector *stack = &assembler->stack;
    uint32_t count = stack->count - base;
    push_field(assembler, (uint64_t)count << 32 | code);
    VECTOR_RESERVE(assembler->arena, *stack, stack->count + text.length / 8 + 1);
    if (text.length)
        memcpy(stack->items + stack->count, text.bytes, text.length);
    stack->count = base;
    return (Text){(const char *)(stack->items + base), ((size_t)count + 1) * 8 + text.length};
}

static const char *keep_entry(Table *table, unsigned code, Text key, size_t length)
{
    const char *copy = arena_copy(table->arena, key.bytes, key.length);
    VECTOR_PUSH(table->arena, table->entries,
                (Entry){code, (uint32_t)((key.length - length) / 8 - 1), (const uint64_t *)copy,
                        copy + key.length - length, length});
    return copy;
}

uint32_t add_entry(Assembler *assembler, Table *table, unsigned code, uint32_t base, Text text)
{
    keep_entry(table, code, take_key(assembler, code, base, text), text.length);
    return table->entries.count - 1;
}

uint32_t intern_entry(Assembler *assembler, Table *table, unsigned code, uint32_t base, Text text)
{
    Text key = take_key(assembler, code, base, text);
    StringMapEntry *slot = string_map_slot(table->arena, &table->indices, key.bytes, key.length);
    if (!slot->number) {
        slot->key = keep_entry(table, code, key, text.length);
        slot->number = table->entries.count;
    }
    return (uint32_t)slot->number - 1;
}

void expect_new_line(const Scanner *scanner)
{
    const char *before = scanner->cursor - 1;
    while (*before == ' ')
        before--;
    if (*before != '\n')
        fail_expected(scanner, "the end of the line");
}

static const Shapes shapes[] = {
    [BLOCK_CONSTANTS] = {{CONSTANT_CODE_SET_TYPE, 1, {5}, ENDS_THERE},
                         {CONSTANT_CODE_INTEGER, 1, {7}, ENDS_THERE},
                         {CONSTANT_CODE_NULL, 0, {0}, ENDS_THERE},
                         {CONSTANT_CODE_STRING, 0, {0}, ENDS_IN_BYTES}},
    [BLOCK_FUNCTION] = {{BODY_CODE_LOAD, 4, {6, 3, 4, 2}, ENDS_THERE},
                        {BODY_CODE_ADDRESS, 4, {4, 5, 6, 6}, ENDS_THERE},
                        {BODY_CODE_BRANCH, 3, {6, 6, 3}, ENDS_THERE},
                        {BODY_CODE_BRANCH, 1, {6}, ENDS_THERE},
                        {BODY_CODE_COMPARE, 3, {4, 6, 7}, ENDS_THERE},
                        {BODY_CODE_STORE, 4, {5, 6, 4, 2}, ENDS_THERE},
                        {BODY_CODE_CALL, 2, {6, 9}, ENDS_IN_NUMBERS},
                        {BODY_CODE_BINARY, 3, {4, 6, 5}, ENDS_THERE},
                        {BODY_CODE_BINARY, 4, {4, 6, 4, 3}, ENDS_THERE},
                        {BODY_CODE_CAST, 3, {4, 4, 4}, ENDS_THERE},
                        {BODY_CODE_LOCATION, 4, {8, 6, 8, 4}, ENDS_THERE},
                        {BODY_CODE_SAME_LOCATION, 0, {0}, ENDS_THERE}},
    [BLOCK_VALUE_NAMES] = {{NAME_CODE_VALUE, 1, {8}, ENDS_IN_PLAIN_NAME},
                           {NAME_CODE_BLOCK, 1, {6}, ENDS_IN_PLAIN_NAME}},
    [BLOCK_METADATA] = {{METADATA_CODE_OLD_STRING, 0, {0}, ENDS_IN_BYTES}},
    [BLOCK_ATTACHMENTS] = {{METADATA_CODE_ATTACHMENT, 3, {6, 2, 6}, ENDS_THERE}},
};

const Shape *shapes_of(BlockId block)
{
    return shapes[block];
}

void write_block_info(BitstreamWriter *out)
{
    enum { BLOCK_INFO = 0, INFO_CODE_BLOCK = 1 };
    size_t start = bitstream_begin_block(out, BLOCK_INFO, false);
    for (unsigned block = 0; block < COUNT_OF(shapes); block++) {
        if (shapes[block][0].code) {
            RECORD(out, INFO_CODE_BLOCK, block);
            bitstream_define_shapes(out, shapes[block]);
        }
    }
    bitstream_end_block(out, start);
}

void write_entries(BitstreamWriter *out, const Table *table)
{
    for (uint32_t i = 0; i < table->entries.count; i++)
        bitstream_entry(out, NULL, &table->entries.items[i]);
}
