/* llvm/assemble/metadata.c: metadata. The nodes that the text numbers belong to the module, and so do their operands.
 * What a function spells out in place belongs to that function. */
#include "llvm/assemble/assembler.h"

#define ALL_ARE_NODES UINT64_MAX

static NodeId node_at(uint32_t index)
{
    return 2 * index + 2;
}

static uint32_t node_index(const Assembler *assembler, NodeId node)
{
    return node & 1 ? assembler->numbered_nodes.items[node / 2].index : node / 2 - 1;
}

const Entry *node_entry(const Assembler *assembler, NodeId node)
{
    uint32_t index = node_index(assembler, node), count = assembler->nodes.entries.count;
    return index < count ? &assembler->nodes.entries.items[index] : &assembler->body.nodes.entries.items[index - count];
}

static NodeId intern_node(Assembler *assembler, unsigned code, uint32_t base, Text text)
{
    if (!assembler->body.symbol)
        return node_at(intern_entry(assembler, &assembler->nodes, code, base, text));
    return node_at(assembler->nodes.entries.count + intern_entry(assembler, &assembler->body.nodes, code, base, text));
}

NodeId string_node(Assembler *assembler, Text text)
{
    push_field(assembler, 0);
    return intern_node(assembler, METADATA_CODE_OLD_STRING, assembler->stack.count - 1, text);
}

NodeId value_node(Assembler *assembler, Operand operand)
{
    uint32_t base = assembler->stack.count;
    push_field(assembler, 0);
    push_field(assembler, operand.type);
    push_field(assembler, operand.value);
    return intern_node(assembler, METADATA_CODE_VALUE, base, (Text){0});
}

/* After the `!`. Returns the code of its record. */
static unsigned push_node(Assembler *assembler, bool is_distinct)
{
    Scanner *scanner = &assembler->scanner;
    if (!accept_character(scanner, '{'))
        return assemble_debug_node(assembler, is_distinct);
    push_field(assembler, ALL_ARE_NODES);
    for (; !accept_character(scanner, '}'); accept_character(scanner, ','))
        push_field(assembler, assemble_metadata(assembler));
    return is_distinct ? METADATA_CODE_DISTINCT_TUPLE : METADATA_CODE_TUPLE;
}

static NumberedNode *numbered_node(Assembler *assembler, uint32_t number)
{
    while (assembler->numbered_nodes.count <= number)
        VECTOR_PUSH(assembler->arena, assembler->numbered_nodes, (NumberedNode){0});
    return &assembler->numbered_nodes.items[number];
}

NodeId assemble_metadata(Assembler *assembler)
{
    Scanner *scanner = &assembler->scanner;
    if (!accept_character(scanner, '!'))
        return accept_word(scanner, "null") ? 0 : value_node(assembler, assemble_operand(assembler));
    if (character_is(*scanner->cursor, CHARACTER_DIGIT)) {
        uint32_t number = scan_unsigned32(scanner);
        if (!assembler->body.symbol)
            numbered_node(assembler, number)->is_referred_to = true;
        return 2 * number + 1;
    }
    if (*scanner->cursor == '"')
        return string_node(assembler, scan_string(scanner));
    uint32_t base = assembler->stack.count;
    return intern_node(assembler, push_node(assembler, false), base, (Text){0});
}

void assemble_numbered_node(Assembler *assembler)
{
    Scanner *scanner = &assembler->scanner;
    uint32_t number = scan_name(scanner).number, base = assembler->stack.count;
    expect_character(scanner, '=');
    bool is_distinct = accept_word(scanner, "distinct");
    expect_character(scanner, '!');
    uint32_t index = add_entry(assembler, &assembler->nodes, push_node(assembler, is_distinct), base, (Text){0});
    numbered_node(assembler, number)->index = index;
}

uint32_t assemble_attachment_kind(Assembler *assembler)
{
    Text name = scan_name(&assembler->scanner).text;
    return intern_entry(assembler, &assembler->kinds, METADATA_CODE_KIND, assembler->stack.count, name);
}

void number_nodes(Assembler *assembler)
{
    const Table *nodes = &assembler->nodes;
    bool *is_left_out = NEW_ARRAY(assembler->arena, bool, nodes->entries.count);
    for (uint32_t i = 0; i < assembler->numbered_nodes.count; i++) {
        NumberedNode node = assembler->numbered_nodes.items[i];
        is_left_out[node.index] =
            !node.is_referred_to && nodes->entries.items[node.index].code == METADATA_CODE_LOCATION;
    }
    assembler->node_numbers = NEW_UNINITIALIZED(assembler->arena, uint32_t, nodes->entries.count);
    for (uint32_t i = 0; i < nodes->entries.count; i++)
        assembler->node_numbers[i] = is_left_out[i] ? 0 : ++assembler->node_count;
}

uint32_t node_number(Assembler *assembler, NodeId node)
{
    uint32_t index = node_index(assembler, node), count = assembler->nodes.entries.count;
    if (index >= count)
        return assembler->node_count + index - count;
    if (assembler->node_numbers[index])
        return assembler->node_numbers[index] - 1;
    const Entry *location = &assembler->nodes.entries.items[index]; /* The function gets a copy. */
    uint32_t base = assembler->stack.count;
    for (uint32_t i = 0; i < location->count; i++)
        push_field(assembler, location->fields[i]);
    return node_number(assembler, intern_node(assembler, location->code, base, (Text){0}));
}

static void write_node(Assembler *assembler, BitstreamWriter *out, Entry node)
{
    uint64_t are_nodes = node.fields[0];
    ASSERT(!assembler->stack.count);
    for (uint32_t i = 1; i < node.count; i++) {
        uint64_t field = node.fields[i];
        bool is_node = are_nodes >> MIN(i - 1, 63) & 1;
        push_field(assembler, is_node && field ? node_number(assembler, (NodeId)field) + 1 : field);
    }
    uint64_t *fields = assembler->stack.items;
    if (node.code == METADATA_CODE_VALUE)
        fields[1] = value_number(assembler, (ValueId)fields[1]);
    else if (node.code == METADATA_CODE_LOCATION)
        fields[LOCATION_FIELD_SCOPE - 1]--; /* It cannot be null, so it counts from 0. */
    node.fields = fields;
    node.count--;
    assembler->stack.count = 0;
    bitstream_entry(out, shapes_of(BLOCK_METADATA), &node);
}

static void write_named_nodes(Assembler *assembler, BitstreamWriter *out)
{
    Scanner *scanner = &assembler->scanner;
    Text name = scan_name(scanner).text;
    bitstream_entry(out, NULL, &(Entry){METADATA_CODE_NAME, .text = name.bytes, .length = name.length});
    expect_character(scanner, '=');
    expect_character(scanner, '!');
    expect_character(scanner, '{');
    for (; !accept_character(scanner, '}'); accept_character(scanner, ','))
        push_field(assembler, node_number(assembler, 2 * scan_name(scanner).number + 1));
    bitstream_record(out, METADATA_CODE_NAMED_NODES, assembler->stack.items, assembler->stack.count);
    assembler->stack.count = 0;
}

void write_module_metadata(Assembler *assembler, BitstreamWriter *out, const char *const *named, uint32_t count)
{
    size_t start = bitstream_begin_block(out, BLOCK_METADATA_KINDS, false);
    for (uint64_t i = 0; i < assembler->kinds.entries.count; i++) {
        const Entry *kind = &assembler->kinds.entries.items[i];
        bitstream_entry(out, NULL, &(Entry){kind->code, 1, &i, kind->text, kind->length});
    }
    bitstream_end_block(out, start);

    start = bitstream_begin_block(out, BLOCK_METADATA, false);
    for (uint32_t i = 0; i < assembler->nodes.entries.count; i++) {
        if (assembler->node_numbers[i])
            write_node(assembler, out, assembler->nodes.entries.items[i]);
    }
    for (uint32_t i = 0; i < count; i++) {
        assembler->scanner.cursor = named[i];
        write_named_nodes(assembler, out);
    }
    for (uint32_t i = 0; i < assembler->global_attachments.count; i++) {
        GlobalAttachment attachment = assembler->global_attachments.items[i];
        RECORD(out, METADATA_CODE_GLOBAL_ATTACHMENT, attachment.symbol, attachment.kind,
               node_number(assembler, attachment.node));
    }
    bitstream_end_block(out, start);
}

void write_function_metadata(Assembler *assembler, BitstreamWriter *out)
{
    const Table *nodes = &assembler->body.nodes;
    if (!nodes->entries.count)
        return;
    size_t start = bitstream_begin_block(out, BLOCK_METADATA, false);
    for (uint32_t i = 0; i < nodes->entries.count; i++)
        write_node(assembler, out, nodes->entries.items[i]);
    bitstream_end_block(out, start);
}
