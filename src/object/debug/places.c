/* object/debug/places.c: where variables are. One whose place is in any doubt gets none, and shows as optimized out. */
#include "object/debug/writer.h"

#include <stdlib.h>

/* Part of a variable, in bits. A size of 0 stands for all of it. */
typedef struct Fragment {
    uint64_t offset, size;
} Fragment;

static uint32_t next_operator(const DebugNode *expression, uint32_t index)
{
    return index + 1 + (uint32_t)debug_operand_count(expression->values[index].number);
}

static Fragment fragment_of(const DebugNode *expression)
{
    for (uint32_t i = 0; expression && i < expression->count; i = next_operator(expression, i)) {
        if (expression->values[i].number == DW_OP_LLVM_fragment)
            return (Fragment){expression->values[i + 1].number, expression->values[i + 2].number};
    }
    return (Fragment){0};
}

void translate_expression(Unit *unit, const DebugNode *expression)
{
    Buffer *out = &unit->expression;
    for (uint32_t i = 0; i < expression->count; i = next_operator(expression, i)) {
        const DebugValue *operands = &expression->values[i + 1];
        unsigned code = (unsigned)expression->values[i].number;
        if (code == DW_OP_LLVM_fragment)
            return;
        buffer_byte(out, code);
        if (code == DW_OP_constu || code == DW_OP_plus_uconst || code == DW_OP_bregx)
            dwarf_unsigned(out, operands[0].number);
        if (code == DW_OP_consts || code == DW_OP_bregx)
            dwarf_signed(out, (int64_t)operands[code == DW_OP_bregx].number);
        if (code == DW_OP_deref_size)
            buffer_byte(out, operands[0].number & 0xff);
    }
}

/* Global variables. */

static void add_address(Unit *unit, const Global *global, Symbol *symbol, const DebugNode *expression)
{
    unsigned size = unit->writer->pointer_size;
    if (global->tls_model)
        buffer_byte(&unit->expression, DW_OP_form_tls_address);
    translate_expression(unit, expression);
    Stream *out = put_attribute(unit, DW_AT_location, DW_FORM_exprloc);
    dwarf_unsigned(&out->bytes, 1 + size + unit->expression.size);
    buffer_byte(&out->bytes, !global->tls_model ? DW_OP_addr : size == 8 ? DW_OP_const8u : DW_OP_const4u);
    stream_reference(out, size, symbol, NULL, 0);
    VECTOR_LAST(out->references).is_thread_offset = global->tls_model;
    buffer_append(&out->bytes, unit->expression.bytes, unit->expression.size);
    unit->expression.size = 0;
}

/* A constant that the optimizer has folded into all its uses. */
static void add_lost_value(Unit *unit, const Global *global, const DebugNode *type)
{
    const Initializer *contents = global->initializer;
    Type scalar = global->value_type;
    if (!global->is_constant || !contents || contents->reference_count || contents->size > 8 || !contents->size ||
        !(type_is_int(scalar) || type_is_float(scalar)) || type_is_vector(scalar))
        return;
    uint64_t bits = 0;
    if (contents->bytes)
        memcpy(&bits, contents->bytes, contents->size);
    add_typed_constant(unit, DW_AT_const_value, bits, 8 * (unsigned)contents->size, type);
}

static bool is_plain_constant(const DebugNode *expression)
{
    return debug_kind(expression) == DEBUG_EXPRESSION && expression->count == 3 &&
           (expression->values[0].number == DW_OP_constu || expression->values[0].number == DW_OP_consts) &&
           expression->values[2].number == DW_OP_stack_value;
}

void add_global_location(Unit *unit, const DebugNode *variable)
{
    const DebugWriter *writer = unit->writer;
    const DebugGlobal *held = address_in(int_map_get(&writer->globals, (uintptr_t)variable));
    if (!held)
        return;
    const DebugNode *expression = debug_node(held->node, FIELD_EXPRESSION), *type = debug_node(variable, FIELD_TYPE);
    if (is_plain_constant(expression)) {
        add_typed_constant(unit, DW_AT_const_value, expression->values[1].number, 64, type);
        return;
    }
    if (!held->global || fragment_of(expression).size)
        return;
    Symbol *symbol = writer->output->symbols[held->global->index];
    if (!symbol || !symbol->is_defined) {
        if (!expression->count)
            add_lost_value(unit, held->global, type);
    } else if (!held->global->tls_model || writer->object->format->thread_offset_relocation) {
        add_address(unit, held->global, symbol, expression);
    }
}

/* Local variables. */

static bool is_always_there(const Function *function, const PlacedDeclaration *placed)
{
    return placed->span_count == 1 && !placed->spans->first_row && placed->spans->end_row == function->code->row_count;
}

int frame_register(const Function *function)
{
    for (uint32_t i = 0; i < function->code->declaration_count; i++) {
        if (is_always_there(function, &function->code->declarations[i]))
            return function->code->declarations[i].spans->dwarf_register;
    }
    return -1;
}

static void translate_span(Unit *unit, int frame, const PointerSpan *span, const DebugNode *expression)
{
    Buffer *out = &unit->expression;
    ASSERT(span->dwarf_register < 32);
    buffer_byte(out, span->dwarf_register == frame ? DW_OP_fbreg : DW_OP_breg0 + span->dwarf_register);
    dwarf_signed(out, span->offset);
    if (span->is_stored)
        buffer_byte(out, DW_OP_deref);
    translate_expression(unit, expression);
}

static void add_location_list(Unit *unit, const Function *function, int frame, const PlacedDeclaration *placed)
{
    DebugWriter *writer = unit->writer;
    Stream *list = &writer->locations;
    put_section_offset(unit, DW_AT_location, list, range_list_begin(writer, list));
    for (uint32_t i = 0; i < placed->span_count; i++) {
        const PointerSpan *span = &placed->spans[i];
        range_list_add(writer, list, function, span->first_row, span->end_row, i > 0);
        translate_span(unit, frame, span, placed->declaration.expression);
        if (writer->version >= 5)
            dwarf_unsigned(&list->bytes, unit->expression.size);
        else
            buffer_integer(&list->bytes, unit->expression.size, 2);
        buffer_append(&list->bytes, unit->expression.bytes, unit->expression.size);
        unit->expression.size = 0;
    }
    range_list_end(writer, list);
}

static void end_piece(Unit *unit, uint64_t bits)
{
    buffer_byte(&unit->expression, DW_OP_piece);
    dwarf_unsigned(&unit->expression, bits / 8);
}

static int compare_fragments(const void *left, const void *right)
{
    const PlacedDeclaration *const *first = left, *const *second = right;
    uint64_t offset = fragment_of((*first)->declaration.expression).offset;
    uint64_t other = fragment_of((*second)->declaration.expression).offset;
    return offset < other ? -1 : offset > other;
}

static void add_pieces(Unit *unit, const Function *function, int frame, const PlacedDeclaration **pieces,
                       uint32_t count)
{
    qsort((void *)pieces, count, sizeof(const PlacedDeclaration *), compare_fragments);
    uint64_t end = 0;
    for (uint32_t i = 0; i < count; i++) {
        Fragment fragment = fragment_of(pieces[i]->declaration.expression);
        if (!fragment.size || fragment.offset < end || (fragment.offset | fragment.size) % 8) {
            unit->expression.size = 0;
            return;
        }
        if (fragment.offset > end)
            end_piece(unit, fragment.offset - end);
        if (is_always_there(function, pieces[i]))
            translate_span(unit, frame, pieces[i]->spans, pieces[i]->declaration.expression);
        end_piece(unit, fragment.size);
        end = fragment.offset + fragment.size;
    }
    put_expression(unit, DW_AT_location);
}

/* Two calls that were inlined at one line and column share a scope, but not their slots. */
void add_local_location(Unit *unit, const Function *function, int frame, const PlacedDeclaration **declarations,
                        uint32_t count)
{
    const PlacedDeclaration *first = declarations[0];
    if (fragment_of(first->declaration.expression).size) {
        add_pieces(unit, function, frame, declarations, count);
        return;
    }
    for (uint32_t i = 1; i < count; i++) {
        if (declarations[i]->declaration.address != first->declaration.address)
            return;
    }
    if (is_always_there(function, first)) {
        translate_span(unit, frame, first->spans, first->declaration.expression);
        put_expression(unit, DW_AT_location);
    } else if (first->span_count) {
        add_location_list(unit, function, frame, first);
    }
}
