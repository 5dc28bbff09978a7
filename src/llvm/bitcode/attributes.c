/* llvm/bitcode/attributes.c: decodes attribute groups, each for one place in a signature, and lists of them. */
#include "llvm/bitcode/decoder.h"

ValueRange decode_range(const Record *record, uint32_t *index, uint64_t width)
{
    uint64_t first = record_field(record, (*index)++);
    if (width <= 64) {
        uint64_t second = record_field(record, (*index)++), mask = low_mask((unsigned)width);
        return (ValueRange){decode_signed(first) & mask, decode_signed(second) & mask};
    }
    uint64_t word_count = (first & UINT32_MAX) + (first >> 32); /* Of the two bounds. */
    if (word_count > record->count - *index)
        fail_corrupt("a record is too short");
    *index += (uint32_t)word_count;
    return (ValueRange){0};
}

static const char *take_string(Decoder *decoder, const Record *record, uint32_t *index)
{
    uint32_t first = *index;
    while (record_field(record, (*index)++))
        continue;
    return record_text(&decoder->importer->temporary, record, first, *index - 1 - first).bytes;
}

/* Returns the index of the next. */
static uint32_t decode_attribute(Decoder *decoder, const Record *record, uint32_t index, AttributeSet *set)
{
    uint64_t form = record->fields[index++];
    if (form == ATTRIBUTE_IS_KEY || form == ATTRIBUTE_IS_KEY_AND_VALUE) {
        const char *key = take_string(decoder, record, &index);
        const char *value = form == ATTRIBUTE_IS_KEY ? "" : take_string(decoder, record, &index);
        add_string_attribute(decoder->importer->module, set, key, value, 0);
        return index;
    }
    uint64_t code = record_field(record, index++),
             value = form == ATTRIBUTE_IS_FLAG ? 0 : record_field(record, index++);
    if ((code == ATTRIBUTE_BYVAL || code == ATTRIBUTE_SRET || code == ATTRIBUTE_ELEMENTTYPE) &&
        form != ATTRIBUTE_IS_TYPE)
        import_fail(decoder->importer, "the attribute '%s' lacks its type: weft reads the bitcode of LLVM 14 to 22",
                    attribute_infos[code].name);
    if (form == ATTRIBUTE_IS_TYPE) {
        value = any_type_at(decoder, value);
        if (code == ATTRIBUTE_BYVAL || code == ATTRIBUTE_SRET)
            require_sized(decoder->importer, (Type)value);
        else if (!type_has_values((Type)value))
            value = TYPE_VOID;
    } else if (form == ATTRIBUTE_IS_RANGE) {
        ValueRange range = decode_range(record, &index, value);
        if (code == ATTRIBUTE_RANGE)
            set->parameter.range = range;
    } else if (form == ATTRIBUTE_IS_RANGE_LIST) {
        for (uint64_t width = record_field(record, index++); value; value--)
            decode_range(record, &index, width);
    } else if (form != ATTRIBUTE_IS_FLAG && form != ATTRIBUTE_IS_NUMBER) {
        fail_corrupt("an attribute has an unknown form");
    }
    add_attribute(set, code, value, 0);
    return index;
}

void decode_attribute_groups(Decoder *decoder, BlockExtent extent)
{
    Importer *importer = decoder->importer;
    BlockCursor cursor = open_block(&decoder->stream, extent, &importer->temporary);
    for (const Record *record; (record = next_record(&cursor));) {
        if (record->code != GROUP_CODE_ENTRY)
            fail_unknown_record(decoder, "attribute", record);
        AttributeGroup group = {.place = (uint32_t)record_field(record, 1)};
        for (uint32_t index = 2; index < record->count;)
            index = decode_attribute(decoder, record, index, &group.set);
        VECTOR_PUSH(importer->arena, decoder->attribute_groups, group);
        *int_map_slot(importer->arena, &decoder->attribute_group_indices, (uint32_t)record->fields[0]) =
            decoder->attribute_groups.count;
    }
}

void decode_attribute_lists(Decoder *decoder, BlockExtent extent)
{
    Importer *importer = decoder->importer;
    BlockCursor cursor = open_block(&decoder->stream, extent, &importer->temporary);
    for (const Record *record; (record = next_record(&cursor));) {
        if (record->code != LIST_CODE_ENTRY)
            fail_unknown_record(decoder, "attribute", record);
        IndexVector list = {NEW_UNINITIALIZED(importer->arena, uint32_t, record->count), record->count, record->count};
        for (uint32_t i = 0; i < record->count; i++) {
            uint64_t group = int_map_get(&decoder->attribute_group_indices, (uint32_t)record->fields[i]);
            if (!group)
                fail_corrupt("use of an undefined attribute group");
            list.items[i] = (uint32_t)group - 1;
        }
        VECTOR_PUSH(importer->arena, decoder->attribute_lists, list);
    }
}

AttributeSet apply_attributes(const Decoder *decoder, uint64_t id, Signature *signature)
{
    if (id > decoder->attribute_lists.count)
        fail_corrupt("use of an undefined attribute list");
    IndexVector list = id ? decoder->attribute_lists.items[id - 1] : (IndexVector){0};
    AttributeSet function = {0};
    for (uint32_t i = 0; i < list.count; i++) {
        const AttributeGroup *group = &decoder->attribute_groups.items[list.items[i]];
        if (group->place == FUNCTION_PLACE) {
            function = group->set;
        } else if (group->place <= signature->count) {
            Parameter *parameter = group->place ? &signature->params[group->place - 1] : &signature->result;
            Type type = parameter->type;
            *parameter = group->set.parameter;
            parameter->type = type;
        }
    }
    apply_function_attributes(signature, &function);
    return function;
}
