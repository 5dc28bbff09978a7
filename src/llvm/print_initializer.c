/* llvm/print_initializer.c: turns a picture of memory back into a constant. It has the variable's own type if that
 * accounts for every byte and reference, and is otherwise a packed struct of byte strings and references. */
#include "ir/constant.h"
#include "llvm/printer.h"

#include <inttypes.h>

enum { DEEPEST_TYPE = 32, LANE_WORDS = (MAX_INT_WIDTH + 63) / 64 };

typedef struct Picture {
    Printer *printer;
    const Initializer *contents;
    uint32_t next_reference;
    uint64_t done; /* The bytes before this offset are accounted for. */
} Picture;

static const DataReference *reference_before(const Picture *picture, uint64_t end)
{
    if (picture->next_reference == picture->contents->reference_count)
        return NULL;
    const DataReference *reference = &picture->contents->references[picture->next_reference];
    return reference->offset < end ? reference : NULL;
}

static bool is_blank(const Picture *picture, uint64_t start, uint64_t end)
{
    for (uint64_t i = start; picture->contents->bytes && i < end; i++) {
        if (picture->contents->bytes[i])
            return false;
    }
    return !reference_before(picture, end);
}

static Type pointer_type(const DataReference *reference)
{
    return reference->is_generic ? TYPE_PTR : type_pointer(reference->target->address_space);
}

static void print_pointer(Printer *printer, const DataReference *reference)
{
    if (reference->is_generic)
        PRINT_FORMAT(printer, "addrspacecast (ptr addrspace(%u) ", reference->target->address_space);
    print_address(printer, reference->target, reference->addend);
    print_text(printer, reference->is_generic ? " to ptr)" : "");
}

static void print_address_as_integer(Printer *printer, const DataReference *reference, uint32_t bits)
{
    print_text(printer, "ptrtoint (");
    print_type(printer, pointer_type(reference));
    print_text(printer, " ");
    print_pointer(printer, reference);
    PRINT_FORMAT(printer, " to i%u)", bits);
}

static Type natural_type(const Module *module, const DataReference *reference)
{
    Type pointer = pointer_type(reference);
    bool is_pointer = !reference->minus && reference->size * 8 == layout_lane_bits(module, pointer);
    return is_pointer ? pointer : type_int(reference->size * 8);
}

/* `type` is its natural type, or an integer of its size. */
static void print_reference(Printer *printer, Type type, const DataReference *reference)
{
    if (type_is_pointer(type)) {
        print_pointer(printer, reference);
    } else if (!reference->minus) {
        print_address_as_integer(printer, reference, type_width(type));
    } else {
        DataReference subtracted = {.target = reference->minus};
        /* A widened address is no constant. */
        uint32_t bits = MAX(type_width(type), MIN(layout_lane_bits(printer->module, pointer_type(reference)),
                                                  layout_lane_bits(printer->module, pointer_type(&subtracted))));
        if (type_width(type) < bits)
            PRINT_FORMAT(printer, "trunc (i%u ", bits);
        PRINT_FORMAT(printer, "sub (i%u ", bits);
        print_address_as_integer(printer, reference, bits);
        PRINT_FORMAT(printer, ", i%u ", bits);
        print_address_as_integer(printer, &subtracted, bits);
        print_text(printer, ")");
        if (type_width(type) < bits)
            PRINT_FORMAT(printer, " to i%u)", type_width(type));
    }
}

static bool print_scalar_at(Picture *picture, Type type, uint64_t offset)
{
    const Module *module = picture->printer->module;
    uint64_t size = layout_store_size(module, type);
    if (!is_blank(picture, picture->done, offset))
        return false;
    picture->done = offset + size;
    const DataReference *reference = reference_before(picture, offset + size);
    if (reference) {
        if (reference->offset != offset ||
            (type != natural_type(module, reference) && type != type_int(reference->size * 8)))
            return false;
        print_reference(picture->printer, type, reference);
        picture->next_reference++;
        return true;
    }
    uint64_t words[LANE_WORDS];
    uint32_t word_count = constant_lane_words(type), bits = layout_lane_bits(module, type);
    memset(words, 0, word_count * sizeof *words);
    if (picture->contents->bytes)
        memcpy(words, picture->contents->bytes + offset, size);
    print_scalar(picture->printer, type, words, word_count);
    return bits % 64 == 0 || !(words[word_count - 1] >> bits % 64);
}

static void print_bytes(const Picture *picture, uint64_t offset, uint64_t size)
{
    print_text(picture->printer, "c");
    print_string(picture->printer->out, picture->contents->bytes + offset, size);
}

static bool print_typed_at(Picture *picture, Type type, uint64_t offset, uint32_t depth);

static bool print_parts_at(Picture *picture, Type type, uint64_t offset, uint32_t depth)
{
    const Module *module = picture->printer->module;
    const AggregateType *aggregate = type_is_vector(type) ? NULL : type_aggregate(module, type);
    bool is_struct = type_kind(type) == KIND_STRUCT;
    if (!aggregate && layout_lane_bits(module, type) % 8)
        return false;
    print_text(picture->printer, !aggregate ? "<" : !is_struct ? "[" : aggregate->is_packed ? "<{ " : "{ ");
    for (uint64_t i = 0; i < (aggregate ? aggregate->count : type_lanes(type)); i++) {
        Type part = aggregate ? type_member(module, type, i) : type_element(type);
        uint64_t place = aggregate ? type_member_offset(module, type, i) : i * layout_store_size(module, part);
        print_text(picture->printer, i ? ", " : "");
        if (!print_typed_at(picture, part, offset + place, depth + 1))
            return false;
    }
    print_text(picture->printer, !aggregate ? ">" : !is_struct ? "]" : aggregate->is_packed ? " }>" : " }");
    return true;
}

static bool print_typed_at(Picture *picture, Type type, uint64_t offset, uint32_t depth)
{
    const Module *module = picture->printer->module;
    print_type(picture->printer, type);
    print_text(picture->printer, " ");
    if (type_kind(type) < KIND_STRUCT && !type_is_vector(type))
        return print_scalar_at(picture, type, offset);
    uint64_t size = layout_size(module, type);
    if (is_blank(picture, picture->done, offset + size)) {
        print_text(picture->printer, type_kind(type) == KIND_HANDLE ? "poison" : "zeroinitializer");
        picture->done = offset + size;
        return true;
    }
    if (type_kind(type) == KIND_ARRAY && type_member(module, type, 0) == TYPE_I8 &&
        !reference_before(picture, offset + size) && is_blank(picture, picture->done, offset)) {
        print_bytes(picture, offset, size);
        picture->done = offset + size;
        return true;
    }
    return depth < DEEPEST_TYPE && type_kind(type) != KIND_HANDLE && print_parts_at(picture, type, offset, depth);
}

static void print_pieces(Printer *printer, const Initializer *contents, bool with_values)
{
    Picture picture = {printer, contents, 0, 0};
    print_text(printer, "<{ ");
    while (picture.done < contents->size) {
        const DataReference *reference = reference_before(&picture, contents->size);
        uint64_t start = picture.done, end = reference ? reference->offset : contents->size;
        print_text(printer, start ? ", " : "");
        if (start < end) {
            PRINT_FORMAT(printer, "[%" PRIu64 " x i8]%s", end - start, with_values ? " " : "");
            if (with_values && is_blank(&picture, start, end))
                print_text(printer, "zeroinitializer");
            else if (with_values)
                print_bytes(&picture, start, end - start);
            picture.done = end;
            continue;
        }
        Type type = natural_type(printer->module, reference);
        print_type(printer, type);
        if (with_values) {
            print_text(printer, " ");
            print_reference(printer, type, reference);
        }
        picture.done += reference->size;
        picture.next_reference++;
    }
    print_text(printer, " }>");
}

void print_initializer(Printer *printer, const Global *variable)
{
    const Initializer *contents = variable->initializer;
    Picture picture = {printer, contents, 0, 0};
    size_t start = printer->out->size;
    Type type = variable->value_type;
    if (type && layout_size(printer->module, type) == contents->size && print_typed_at(&picture, type, 0, 0) &&
        is_blank(&picture, picture.done, contents->size))
        return;
    printer->out->size = start;
    print_pieces(printer, contents, false);
    print_text(printer, " ");
    print_pieces(printer, contents, true);
}
