/* llvm/import/initializer.c: turns a constant into the bytes and references of a variable. */
#include "ir/constant.h"
#include "llvm/import/constants.h"

/* Of an initializer that is not all zero. */
#define MAX_INITIALIZER_SIZE ((uint64_t)1 << 31)

typedef struct Image {
    Importer *importer;
    Initializer *initializer;
    VECTOR(DataReference) references;
} Image;

static void require_moderate_size(const Image *image)
{
    if (image->initializer->size > MAX_INITIALIZER_SIZE)
        import_fail(image->importer, "an initializer of more than 2 GiB must be zeroinitializer");
}

static void write_bytes(Image *image, uint64_t offset, const void *source, uint64_t size)
{
    const uint8_t *bytes = source;
    Initializer *initializer = image->initializer;
    if (!initializer->bytes) {
        uint64_t zero_count = 0;
        while (zero_count < size && !bytes[zero_count])
            zero_count++;
        if (zero_count == size)
            return;
        initializer->bytes = module_allocate(image->importer->module, initializer->size);
    }
    memcpy(initializer->bytes + offset, bytes, size);
}

/* Lanes that are not whole bytes lie one after another as bits. */
static void write_packed_vector(Image *image, uint64_t offset, const Constant *vector)
{
    Importer *importer = image->importer;
    uint32_t width = type_width(vector->type);
    uint64_t size = layout_store_size(importer->module, vector->type);
    uint8_t *bytes = NEW_ARRAY(&importer->temporary, uint8_t, size);
    for (uint32_t i = 0; i < type_lanes(vector->type); i++) {
        Constant lane = constant_element(importer, vector, i);
        if (lane.kind == CONSTANT_UNDEF || lane.kind == CONSTANT_POISON)
            continue;
        if (lane.kind != CONSTANT_NUMBER && lane.kind != CONSTANT_WORDS)
            import_fail(importer, "this constant expression is not supported in an initializer");
        for (uint32_t bit = 0; bit < width; bit++) {
            bool is_set = lane.kind == CONSTANT_WORDS ? bitset_has(lane.words, bit) : bit < 64 && lane.bits >> bit & 1;
            bytes[(i * width + bit) / 8] |= (uint8_t)(is_set << (i * width + bit) % 8);
        }
    }
    write_bytes(image, offset, bytes, size);
}

static void write_scalar(Image *image, uint64_t offset, const Constant *constant)
{
    Importer *importer = image->importer;
    uint32_t width = layout_lane_bits(importer->module, constant->type), size = (width + 7) / 8;
    SymbolicValue value;
    if (constant->kind == CONSTANT_NUMBER) {
        write_bytes(image, offset, &constant->bits, MIN(size, 8));
    } else if (constant->kind == CONSTANT_WORDS) {
        write_bytes(image, offset, constant->words, size);
    } else if (!evaluate_constant(importer, constant, &value) || (value.minus && !value.target) ||
               (value.target && (width < 8 || !is_power_of_two(width)))) {
        import_fail(importer, "this constant expression is not supported in an initializer");
    } else if (value.target) {
        VECTOR_PUSH(&importer->temporary, image->references,
                    (DataReference){offset, value.target, value.minus, (int64_t)value.addend, size, value.is_generic});
    } else {
        value.addend &= low_mask(width);
        write_bytes(image, offset, &value.addend, size);
    }
}

/* Recurses as deep as the type is nested, which has a limit. */
static void write_constant(Image *image, uint64_t offset, const Constant *constant)
{
    const Module *module = image->importer->module;
    Type type = constant->type;
    if (constant->kind == CONSTANT_UNDEF || constant->kind == CONSTANT_POISON ||
        (constant->kind == CONSTANT_NUMBER && !constant->bits))
        return;
    require_moderate_size(image);
    if (constant->kind == CONSTANT_DATA) {
        write_bytes(image, offset, constant->bytes, layout_store_size(module, type));
    } else if (type_is_aggregate(type)) {
        const AggregateType *aggregate = type_aggregate(module, type);
        for (uint64_t i = 0; aggregate->size && i < aggregate->count; i++) {
            Constant member = constant_element(image->importer, constant, i);
            write_constant(image, offset + type_member_offset(module, type, i), &member);
        }
    } else if (!type_is_vector(type)) {
        write_scalar(image, offset, constant);
    } else if (layout_lane_bits(module, type) % 8) {
        write_packed_vector(image, offset, constant);
    } else {
        for (uint32_t i = 0; i < type_lanes(type); i++) {
            Constant lane = constant_element(image->importer, constant, i);
            write_constant(image, offset + (uint64_t)i * (layout_lane_bits(module, type) / 8), &lane);
        }
    }
}

void import_initializer(Importer *importer, Global *variable, uint64_t id)
{
    Module *module = importer->module;
    const Constant *constant = constant_at(importer, id);
    if (constant->type != variable->value_type)
        import_fail(importer, "the initializer of '@%s' does not have its type", variable->name);
    require_sized(importer, constant->type);
    Image image = {.importer = importer, .initializer = module_allocate(module, sizeof(Initializer))};
    image.initializer->size = layout_size(module, constant->type);
    write_constant(&image, 0, constant);
    image.initializer->reference_count = image.references.count;
    if (image.references.count)
        image.initializer->references =
            arena_copy(&module->arena, image.references.items, image.references.count * sizeof(DataReference));
    variable->initializer = image.initializer;
}

const Global *import_function_data(Importer *importer, const Global *function, uint64_t id)
{
    Global *data = module_allocate(importer->module, sizeof *data);
    *data = (Global){.name = function->name,
                     .position = function->position,
                     .kind = GLOBAL_VARIABLE,
                     .value_type = constant_at(importer, id)->type};
    import_initializer(importer, data, id);
    require_moderate_size(&(Image){.importer = importer, .initializer = data->initializer});
    return data;
}
