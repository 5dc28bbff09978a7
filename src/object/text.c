/* object/text.c: the directives of assembly text. */
#include "object/text.h"

enum { BYTES_PER_LINE = 64, LEAST_ZERO_RUN = 16 };

void text_symbol(Buffer *out, const Symbol *symbol)
{
    text_name(out, symbol->prefix, symbol->name, symbol->position);
}

void text_string(Buffer *out, const uint8_t *bytes, size_t size)
{
    uint8_t *start = buffer_reserve(out, size * 4 + 2), *at = start;
    *at++ = '"';
    for (size_t i = 0; i < size; i++) {
        uint8_t byte = bytes[i];
        if (byte >= ' ' && byte <= '~' && byte != '"' && byte != '\\') {
            *at++ = byte;
            continue;
        }
        *at++ = '\\';
        for (int shift = 6; shift >= 0; shift -= 3)
            *at++ = (uint8_t)('0' + (byte >> shift & 7));
    }
    *at++ = '"';
    out->size += (size_t)(at - start);
}

void text_begin(Object *object)
{
    if (object->format->first_lines)
        buffer_text(&object->text, object->format->first_lines);
    if (!*object->source_name)
        return;
    buffer_text(&object->text, "\t.file\t");
    text_string(&object->text, (const uint8_t *)object->source_name, strlen(object->source_name));
    buffer_byte(&object->text, '\n');
}

static const char *section_type_name(uint32_t type)
{
    switch (type) {
    case SHT_NOBITS: return "nobits";
    case SHT_NOTE: return "note";
    case SHT_INIT_ARRAY: return "init_array";
    case SHT_FINI_ARRAY: return "fini_array";
    case SHT_PREINIT_ARRAY: return "preinit_array";
    default: return "progbits";
    }
}

void text_switch_to(Object *object, const Section *section)
{
    static const struct {
        uint32_t flag;
        char letter;
    } letters[] = {{SHF_ALLOC, 'a'},   {SHF_WRITE, 'w'}, {SHF_EXECINSTR, 'x'},  {SHF_MERGE, 'M'},
                   {SHF_STRINGS, 'S'}, {SHF_TLS, 'T'},   {SHF_GNU_RETAIN, 'R'}, {SHF_LINK_ORDER, 'o'}};
    Buffer *out = &object->text;
    const SectionTraits *traits = &section->traits;
    buffer_text(out, "\t.section\t");
    text_section_name(out, traits->name);
    buffer_text(out, ",\"");
    for (size_t i = 0; i < COUNT_OF(letters); i++) {
        if (traits->flags & letters[i].flag)
            buffer_byte(out, (uint8_t)letters[i].letter);
    }
    buffer_text(out, traits->flags & object->format->large_data_flag ? "l" : "");
    buffer_text(out, traits->group ? "G\",@" : "\",@");
    buffer_text(out, section_type_name(traits->type));
    if (traits->flags & SHF_MERGE)
        buffer_format(out, ",%u", traits->entry_size);
    if (traits->flags & SHF_LINK_ORDER) {
        buffer_byte(out, ',');
        text_symbol(out, section->owner);
    }
    if (traits->group) {
        buffer_byte(out, ',');
        text_section_name(out, traits->group->name);
        buffer_text(out, traits->group->keeps_duplicates ? "" : ",comdat");
    }
    if (section->unique_number)
        buffer_format(out, ",unique,%u", section->unique_number);
    buffer_byte(out, '\n');
}

void text_align(Object *object, uint32_t alignment)
{
    buffer_text(&object->text, "\t.p2align\t");
    buffer_decimal(&object->text, log2_floor(alignment));
    buffer_byte(&object->text, '\n');
}

static void write_directive(Buffer *out, const char *directive, const Symbol *symbol, const char *rest)
{
    buffer_text(out, directive);
    text_symbol(out, symbol);
    buffer_text(out, rest);
}

static void write_visibility(Object *object, const Symbol *symbol)
{
    Buffer *out = &object->text;
    if (symbol->is_variant)
        write_directive(out, object->format->variant_directive, symbol, "\n");
    if (symbol->visibility != STV_DEFAULT)
        write_directive(out, symbol->visibility == STV_HIDDEN ? "\t.hidden\t" : "\t.protected\t", symbol, "\n");
}

static void write_attributes(Object *object, const Symbol *symbol)
{
    Buffer *out = &object->text;
    if (symbol->binding != STB_LOCAL)
        write_directive(out, symbol->binding == STB_WEAK ? "\t.weak\t" : "\t.globl\t", symbol, "\n");
    write_visibility(object, symbol);
    if (symbol->type == STT_GNU_IFUNC)
        write_directive(out, "\t.type\t", symbol, ",@gnu_indirect_function\n");
    else if (symbol->type != STT_NOTYPE && !symbol->prefix)
        write_directive(out, "\t.type\t", symbol, symbol->type == STT_FUNC ? ",@function\n" : ",@object\n");
}

static void write_sum(Buffer *out, const Symbol *symbol, const Symbol *minus, int64_t addend)
{
    if (symbol)
        text_symbol(out, symbol);
    if (minus)
        write_directive(out, "-", minus, "");
    if (symbol && addend > 0)
        buffer_byte(out, '+');
    if (!symbol || addend)
        buffer_decimal(out, addend);
    buffer_byte(out, '\n');
}

static Symbol local_alias(const Symbol *symbol)
{
    return (Symbol){.name = symbol->name, .prefix = LOCAL_ALIAS_PREFIX, .position = symbol->position};
}

void text_define(Object *object, const Symbol *symbol)
{
    write_attributes(object, symbol);
    write_directive(&object->text, "", symbol, ":\n");
    Symbol alias = local_alias(symbol);
    if (symbol->has_local_alias)
        write_directive(&object->text, "", &alias, ":\n");
}

void text_end(Object *object, const Symbol *symbol)
{
    if (symbol->prefix)
        return;
    write_directive(&object->text, "\t.size\t", symbol, ", .-");
    write_sum(&object->text, symbol, NULL, 0);
}

void text_define_alias(Object *object, const Symbol *symbol, const Symbol *target, int64_t offset)
{
    Buffer *out = &object->text;
    write_attributes(object, symbol);
    write_directive(out, "\t.set\t", symbol, ", ");
    write_sum(out, target, NULL, offset);
    if (symbol->size && !symbol->prefix) {
        write_directive(out, "\t.size\t", symbol, ", ");
        write_sum(out, NULL, NULL, (int64_t)symbol->size);
    }
    Symbol alias = local_alias(symbol);
    if (symbol->has_local_alias) {
        write_directive(out, "\t.set\t", &alias, ", ");
        write_sum(out, target, NULL, offset);
    }
}

void text_define_common(Object *object, const Symbol *symbol)
{
    write_visibility(object, symbol);
    write_directive(&object->text, "\t.comm\t", symbol, ",");
    buffer_format(&object->text, "%llu,%llu\n", (unsigned long long)symbol->size, (unsigned long long)symbol->value);
}

void text_bytes(Object *object, const uint8_t *bytes, uint64_t size)
{
    while (size) {
        uint64_t length = 0;
        while (length < size && !bytes[length])
            length++;
        if (length >= LEAST_ZERO_RUN || length == size) {
            text_zeros(object, length);
        } else {
            length = MIN(size, BYTES_PER_LINE);
            buffer_text(&object->text, "\t.ascii\t");
            text_string(&object->text, bytes, length);
            buffer_byte(&object->text, '\n');
        }
        bytes += length;
        size -= length;
    }
}

void text_zeros(Object *object, uint64_t size)
{
    if (!size)
        return;
    buffer_text(&object->text, "\t.zero\t");
    write_sum(&object->text, NULL, NULL, (int64_t)size);
}

void text_value(Object *object, unsigned size, const Symbol *target, const Symbol *minus, int64_t addend)
{
    static const char *const directives[] = {"\t.byte\t", "\t.short\t", "\t.long\t", "\t.quad\t"};
    buffer_text(&object->text, directives[log2_floor(size)]);
    write_sum(&object->text, target, minus, addend);
}

void text_producer(Object *object, const char *producer)
{
    buffer_text(&object->text, "\t.ident\t");
    text_string(&object->text, (const uint8_t *)producer, strlen(producer));
    buffer_byte(&object->text, '\n');
}

void text_declare_undefined_symbols(Object *object)
{
    for (uint32_t i = 0; i < object->symbols.count; i++) {
        const Symbol *symbol = object->symbols.items[i];
        if (symbol->is_defined || !symbol->is_used)
            continue;
        if (symbol->binding == STB_WEAK)
            write_directive(&object->text, "\t.weak\t", symbol, "\n");
        write_visibility(object, symbol);
        Symbol alias = local_alias(symbol);
        if (symbol->has_local_alias) {
            write_directive(&object->text, "\t.set\t", &alias, ", ");
            write_sum(&object->text, symbol, NULL, 0);
        }
    }
}
