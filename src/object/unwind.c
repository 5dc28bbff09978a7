/* object/unwind.c: call frame information, as .cfi directives or as the entries of .eh_frame. */
#include "object/unwind.h"

#include "object/dwarf.h"
#include "object/text.h"

/* DW_CFA_*. The last three carry a small operand in their low six bits. */
enum {
    FRAME_ADVANCE_8 = 0x02,
    FRAME_ADVANCE_16 = 0x03,
    FRAME_ADVANCE_32 = 0x04,
    FRAME_RESTORE_EXTENDED = 0x06,
    FRAME_DEFINE = 0x0c,
    FRAME_DEFINE_OFFSET = 0x0e,
    FRAME_SAVE_EXTENDED = 0x11,
    FRAME_TOGGLE_SIGNING = 0x2d,
    FRAME_ADVANCE = 0x40,
    FRAME_SAVE = 0x80,
    FRAME_RESTORE = 0xc0,
};

enum { SMALL_OPERAND_LIMIT = 64, OFFSET_UNIT = -4 };

void unwind_print_step(Buffer *out, UnwindStep step)
{
    static const char *const directives[] = {[UNWIND_SET_FRAME] = "\t.cfi_def_cfa ",
                                             [UNWIND_SET_FRAME_OFFSET] = "\t.cfi_def_cfa_offset ",
                                             [UNWIND_SAVE] = "\t.cfi_offset ",
                                             [UNWIND_RESTORE] = "\t.cfi_restore "};
    if (step.action == UNWIND_TOGGLE_SIGNING) {
        buffer_text(out, "\t.cfi_negate_ra_state\n");
        return;
    }
    buffer_text(out, directives[step.action]);
    if (step.action != UNWIND_SET_FRAME_OFFSET)
        buffer_decimal(out, step.dwarf_register);
    if (step.action == UNWIND_SET_FRAME || step.action == UNWIND_SAVE)
        buffer_text(out, ", ");
    if (step.action != UNWIND_RESTORE)
        buffer_decimal(out, step.offset);
    buffer_byte(out, '\n');
}

void unwind_encode_step(Buffer *out, UnwindStep step, uint32_t advance)
{
    if (advance >= SMALL_OPERAND_LIMIT) {
        unsigned size = advance <= UINT8_MAX ? 1 : advance <= UINT16_MAX ? 2 : 4;
        buffer_byte(out, size == 1 ? FRAME_ADVANCE_8 : size == 2 ? FRAME_ADVANCE_16 : FRAME_ADVANCE_32);
        buffer_integer(out, advance, size);
    } else if (advance) {
        buffer_byte(out, FRAME_ADVANCE | advance);
    }

    bool is_small = step.dwarf_register < SMALL_OPERAND_LIMIT;
    ASSERT(step.action != UNWIND_SAVE || step.offset % OFFSET_UNIT == 0);
    if (step.action == UNWIND_TOGGLE_SIGNING) {
        buffer_byte(out, FRAME_TOGGLE_SIGNING);
    } else if (step.action == UNWIND_SET_FRAME_OFFSET) {
        buffer_byte(out, FRAME_DEFINE_OFFSET);
        dwarf_unsigned(out, (uint64_t)step.offset);
    } else if (step.action == UNWIND_SET_FRAME) {
        buffer_byte(out, FRAME_DEFINE);
        dwarf_unsigned(out, step.dwarf_register);
        dwarf_unsigned(out, (uint64_t)step.offset);
    } else if (step.action == UNWIND_SAVE && is_small && step.offset < 0) {
        buffer_byte(out, FRAME_SAVE | step.dwarf_register);
        dwarf_unsigned(out, (uint64_t)(step.offset / OFFSET_UNIT));
    } else if (step.action == UNWIND_SAVE) {
        buffer_byte(out, FRAME_SAVE_EXTENDED);
        dwarf_unsigned(out, step.dwarf_register);
        dwarf_signed(out, step.offset / OFFSET_UNIT);
    } else if (is_small) {
        buffer_byte(out, FRAME_RESTORE | step.dwarf_register);
    } else {
        buffer_byte(out, FRAME_RESTORE_EXTENDED);
        dwarf_unsigned(out, step.dwarf_register);
    }
}

static void print_pointer(Buffer *out, const char *directive, unsigned encoding, const Symbol *symbol)
{
    buffer_format(out, "\t%s %u, ", directive, encoding);
    text_symbol(out, symbol);
    buffer_byte(out, '\n');
}

static const SectionTraits debug_frame_section = {.name = ".debug_frame", .type = SHT_PROGBITS};

void unwind_only_for_debuggers(UnwindTable *table)
{
    if (table->object->is_text) {
        buffer_text(&table->object->text, "\t.cfi_sections .debug_frame\n");
        return;
    }
    object_switch_to(table->object, &debug_frame_section);
    table->debug_start = &table->object->current->symbol;
}

void unwind_begin_function(UnwindTable *table, const UnwindEntry *entry)
{
    if (!table->object->is_text)
        return;
    Buffer *out = &table->object->text;
    buffer_text(out, entry->signs_with_b_key ? "\t.cfi_startproc\n\t.cfi_b_key_frame\n" : "\t.cfi_startproc\n");
    if (entry->personality) {
        print_pointer(out, ".cfi_personality", POINTER_INDIRECT_DISTANCE_32, entry->personality);
        print_pointer(out, ".cfi_lsda", POINTER_DISTANCE_32, entry->exception_table);
    }
}

/* Pads the record that starts at `start` with no-ops, and fills in its length. */
static void close_record(Object *object, size_t start)
{
    Buffer *out = &object->current->contents;
    object_align(object, object->format->pointer_size);
    uint32_t length = (uint32_t)(out->size - start - 4);
    memcpy(out->bytes + start, &length, sizeof length);
}

static void write_units_and_return_address(Buffer *out, const ObjectFormat *format)
{
    dwarf_unsigned(out, 1); /* The unit of advances. */
    dwarf_signed(out, OFFSET_UNIT);
    buffer_byte(out, format->return_address);
}

static void write_first_steps(Buffer *out, const ObjectFormat *format)
{
    unwind_encode_step(out, (UnwindStep){UNWIND_SET_FRAME, format->stack_pointer, format->pushed_by_call}, 0);
    if (format->pushed_by_call)
        unwind_encode_step(out, (UnwindStep){UNWIND_SAVE, format->return_address, -format->pushed_by_call}, 0);
}

static void write_common_entry(Object *object, Symbol *personality, bool signs_with_b_key)
{
    const ObjectFormat *format = object->format;
    const char *augmentation = personality ? (signs_with_b_key ? "zPLRB" : "zPLR") : signs_with_b_key ? "zRB" : "zR";
    Buffer *out = &object->current->contents;
    size_t start = out->size;
    buffer_integer(out, 0, 8); /* The length, and the mark of a common entry. */
    buffer_byte(out, 1);       /* The version. */
    buffer_append(out, augmentation, strlen(augmentation) + 1);
    write_units_and_return_address(out, format);
    dwarf_unsigned(out, personality ? 7 : 1); /* The size of what the augmentation adds. */
    if (personality) {
        buffer_byte(out, POINTER_INDIRECT_DISTANCE_32);
        object_distance(object, personality);
        buffer_byte(out, POINTER_DISTANCE_32);
    }
    buffer_byte(out, POINTER_DISTANCE_32);
    write_first_steps(out, format);
    close_record(object, start);
}

/* .debug_frame has no augmentations, and its pointers are plain. */
static void write_debug_entry(const UnwindTable *table, const UnwindEntry *entry)
{
    Object *object = table->object;
    object_switch_to(object, &debug_frame_section);
    Buffer *out = &object->current->contents;
    if (!out->size) {
        buffer_integer(out, (uint64_t)UINT32_MAX << 32, 8); /* The length, and the mark of a common entry. */
        buffer_integer(out, 1, 2);                          /* The version, and an empty augmentation. */
        write_units_and_return_address(out, object->format);
        write_first_steps(out, object->format);
        close_record(object, 0);
    }
    size_t start = out->size;
    buffer_integer(out, 0, 4);
    object_reference(object, 4, table->debug_start, NULL, 0);
    object_reference(object, object->format->pointer_size, entry->start, NULL, 0);
    buffer_integer(out, entry->code_size, object->format->pointer_size);
    buffer_append(out, entry->program, entry->program_size);
    close_record(object, start);
}

void unwind_end_function(UnwindTable *table, const UnwindEntry *entry)
{
    Object *object = table->object;
    if (object->is_text) {
        buffer_text(&object->text, "\t.cfi_endproc\n");
        return;
    }
    if (table->debug_start) {
        write_debug_entry(table, entry);
        return;
    }
    object_switch_to(
        object, &(SectionTraits){.name = ".eh_frame", .type = object->format->unwind_section_type, .flags = SHF_ALLOC});
    Buffer *out = &object->current->contents;
    uint64_t *common =
        int_map_slot(object->arena, &table->common_entries, (uintptr_t)entry->personality | entry->signs_with_b_key);
    if (!*common) {
        *common = out->size + 1;
        write_common_entry(object, entry->personality, entry->signs_with_b_key);
    }
    size_t start = out->size;
    buffer_integer(out, 0, 4);
    buffer_integer(out, out->size - (*common - 1), 4);
    object_distance(object, entry->start);
    buffer_integer(out, entry->code_size, 4);
    dwarf_unsigned(out, entry->personality ? 4 : 0);
    if (entry->personality)
        object_distance(object, entry->exception_table);
    buffer_append(out, entry->program, entry->program_size);
    close_record(object, start);
}
