/* hlsl/lower/memory.c: a thread's and a group's memory. An array of structs is an array for each field. */
#include "hlsl/lower/lowerer.h"

enum { MAX_UNROLLED_CLEAR = 64, MAX_THREAD_ARRAY = 1 << 20 };

typedef struct Allocation {
    Lowerer *lowerer;
    const Variable *shared; /* Null for the other two kinds. */
    bool is_table;
    Slot *next;
} Allocation;

static Value add_shared(Allocation *allocation, Type type, uint32_t alignment)
{
    Lowerer *lowerer = allocation->lowerer;
    const Variable *variable = allocation->shared;
    Module *module = lowerer->fn->module;
    const char *name = arena_format(lowerer->arena, "%s.%u", variable->name->text, module->globals.count);
    Global *global = module_add_global(module, GLOBAL_VARIABLE, name, strlen(name));
    if (!global)
        hlsl_give_up(lowerer->unit, variable->position, "the name '%s' is taken", name);
    global->position = hlsl_file_position(lowerer->unit, variable->position);
    global->address_space = SHARED_ADDRESS_SPACE;
    global->value_type = type;
    global->alignment = alignment;
    return constant_global(lowerer->fn, global, 0);
}

static Value add_memory(Allocation *allocation, Type element, uint32_t length, bool is_array)
{
    Lowerer *lowerer = allocation->lowerer;
    Func *fn = lowerer->fn;
    Type type = is_array ? type_array(fn->module, element, length) : element;
    uint32_t alignment = type_width(element) / 8, size = alignment * length;
    if (allocation->shared)
        return add_shared(allocation, type, alignment);
    if (allocation->is_table) {
        Initializer contents = {.size = size, .bytes = arena_zeroed(lowerer->arena, size)};
        return constant_global(fn, module_add_constant(fn, type, alignment, &contents), 0);
    }
    if (size > MAX_THREAD_ARRAY)
        hlsl_give_up(lowerer->unit, lowerer->position, "a thread's array may take at most %d KiB",
                     MAX_THREAD_ARRAY >> 10);
    Value slot = build_alloca(&lowerer->builder, size, log2_floor(alignment));
    fn->insts[slot].slot.type = type;
    return slot;
}

static void add_slots(Allocation *allocation, const DataType *type, uint32_t length, bool is_array)
{
    if (type->form == FORM_ARRAY) {
        add_slots(allocation, type->element, length * type->length, true);
    } else if (type->form == FORM_STRUCT) {
        for (uint32_t i = 0; i < type->fields.count && type->slot_count; i++) {
            if (!type->fields.items[i]->first_bit)
                add_slots(allocation, type->fields.items[i]->type, length, is_array);
        }
    } else {
        Type element = is_numeric(type) ? stored_type_of(type->scalar) : TYPE_I32;
        bool is_one_array = is_numeric(type) && (is_array || (allocation->shared && type->slot_count > 1));
        Value base = is_one_array ? add_memory(allocation, element, length * type->slot_count, true) : 0;
        for (uint32_t i = 0; i < type->slot_count; i++)
            *allocation->next++ =
                is_one_array ? (Slot){base, element, i * length, length, true}
                             : (Slot){add_memory(allocation, element, length, is_array), element, 0, length, is_array};
    }
}

static Place allocate(Allocation allocation, const DataType *type)
{
    hlsl_charge(allocation.lowerer, type->slot_count);
    Slot *slots = allocation.next = NEW_UNINITIALIZED(allocation.lowerer->arena, Slot, type->slot_count);
    add_slots(&allocation, type, 1, false);
    return (Place){.kind = PLACE_MEMORY, .type = type, .slots = slots};
}

Place hlsl_allocate(Lowerer *lowerer, const DataType *type)
{
    return allocate((Allocation){.lowerer = lowerer}, type);
}

Place hlsl_allocate_shared(Lowerer *lowerer, const Variable *variable)
{
    return allocate((Allocation){.lowerer = lowerer, .shared = variable}, variable->type);
}

static Value slot_address(Lowerer *lowerer, const Slot *slot, Value index)
{
    Builder *builder = &lowerer->builder;
    int64_t size = type_width(slot->type) / 8, known = 0;
    if (!index || value_as_signed(lowerer->fn, index, &known))
        return build_offset(builder, slot->base, (slot->first + known) * size, 0);
    Type index_type = layout_index_type(lowerer->fn->module, func_type(lowerer->fn, slot->base));
    Value steps = build_resize(builder, index_type, index, true);
    return build_ptradd(builder, build_offset(builder, slot->base, slot->first * size, 0), steps, size, 0);
}

Value hlsl_address(Lowerer *lowerer, const Place *place, const DataType *whole, uint32_t component)
{
    const Slot *slot = &place->slots[component];
    if (!slot->is_array)
        return slot->base;
    Value index = hlsl_add_scaled(lowerer, place->index, place->row, whole->columns * slot->length);
    return slot_address(lowerer, slot, hlsl_add_scaled(lowerer, index, place->column, slot->length));
}

static void store_to_slot(Lowerer *lowerer, const Slot *slot, Value index, Value value)
{
    build_store(&lowerer->builder, slot_address(lowerer, slot, index), value, log2_floor(type_width(slot->type) / 8),
                NULL);
}

static void clear_slot(Lowerer *lowerer, const Slot *slot)
{
    Builder *builder = &lowerer->builder;
    Func *fn = lowerer->fn;
    Value zero = constant_zero(fn, slot->type);
    if (slot->length <= MAX_UNROLLED_CLEAR) {
        for (uint32_t i = 0; i < slot->length; i++)
            store_to_slot(lowerer, slot, word(lowerer, i), zero);
        hlsl_charge(lowerer, slot->length);
        return;
    }
    Block loop = 0, after = 0;
    hlsl_jump(lowerer, &loop);
    builder->block = loop;
    Value index = build_phi(fn, loop, TYPE_I32);
    func_set_operand(fn, index, 0, word(lowerer, 0));
    Value next = build_unfolded(builder, &(Inst){.op = OP_ADD, .type = TYPE_I32, .count = 2},
                                (Value[]){index, word(lowerer, 1)});
    after = cfg_add_block(fn);
    Builder folding = *builder;
    builder->fold = NULL; /* The phi is not whole yet. */
    store_to_slot(lowerer, slot, index, zero);
    build_branch(builder, build_compare(builder, ICMP_ULT, next, word(lowerer, slot->length)), loop, after);
    func_set_operand(fn, index, 1, next);
    *builder = folding;
    builder->block = after;
}

static void clear_slots(Lowerer *lowerer, const DataType *type, const Slot *slots, bool clears_arrays)
{
    if (type->form == FORM_ARRAY && clears_arrays) {
        clear_slots(lowerer, type->element, slots, true);
    } else if (type->form == FORM_STRUCT) {
        for (uint32_t i = 0; i < type->fields.count && type->slot_count; i++)
            clear_slots(lowerer, type->fields.items[i]->type, slots + type->fields.items[i]->first_slot, clears_arrays);
    } else if (type->form != FORM_ARRAY) {
        /* A resource stays undefined, so that one assignment anywhere settles which it is. */
        for (uint32_t i = type->form == FORM_OBJECT; i < type->slot_count; i++)
            clear_slot(lowerer, &slots[i]);
    }
}

void hlsl_clear(Lowerer *lowerer, const Place *place, bool clears_arrays)
{
    clear_slots(lowerer, place->type, place->slots, clears_arrays);
}

static void fill_table(const Func *fn, const DataType *type, const Slot *slots, uint32_t index, const Value *values)
{
    if (type->form == FORM_ARRAY) {
        for (uint32_t i = 0; i < type->length && type->leaf_count; i++)
            fill_table(fn, type->element, slots, index * type->length + i,
                       values + (size_t)i * type->element->leaf_count);
    } else if (type->form == FORM_STRUCT) {
        for (uint32_t i = 0; i < type->fields.count && type->leaf_count; i++) {
            const Field *field = type->fields.items[i];
            fill_table(fn, field->type, slots + field->first_slot, index, values + field->first_leaf);
        }
    } else {
        for (uint32_t i = 0; i < type->slot_count; i++) {
            size_t size = type_width(slots[i].type) / 8;
            uint8_t *bytes = fn->insts[slots[i].base].global->initializer->bytes;
            memcpy(bytes + (slots[i].first + index) * size, &fn->insts[values[i]].bits, size);
        }
    }
}

bool hlsl_are_numbers(const Lowerer *lowerer, const Value *values, uint32_t count)
{
    while (count && value_is_number(lowerer->fn, values[count - 1]))
        count--;
    return !count;
}

void hlsl_move_to_memory(Lowerer *lowerer, Place *place)
{
    const DataType *type = place->type;
    const Value *values = place->values;
    hlsl_charge(lowerer, type->leaf_count / 16);
    if (!hlsl_are_numbers(lowerer, values, type->leaf_count)) {
        *place = hlsl_allocate(lowerer, type);
        hlsl_store(lowerer, place, values);
        place->is_read_only = true;
        return;
    }
    StringMapEntry *entry =
        string_map_slot(lowerer->arena, &lowerer->tables, (const char *)values, type->leaf_count * sizeof *values);
    const Place *table = entry->pointer;
    if (table && is_same_type(table->type, type)) {
        *place = *table;
        return;
    }
    *place = allocate((Allocation){.lowerer = lowerer, .is_table = true}, type);
    fill_table(lowerer->fn, type, place->slots, 0, values);
    place->is_read_only = true;
    entry->pointer = arena_copy(lowerer->arena, place, sizeof *place);
}
