/* machine/emission/describe.c: the rows of a function's line table, and the places of its variables and labels.
 *
 * An instruction without a location belongs to the one before it. At the start of a block, where that may be unrelated,
 * it belongs to the block's first location, or to line 0. The prologue is on the line that opens the function's body.
 */
#include "machine/emission/describe.h"

#include "ir/debug.h"
#include "machine/variables.h"

typedef struct MarkedRow {
    Mark mark;
    uint32_t flags;
    uint32_t position; /* Of its instruction, if variables are followed. */
    const Location *location;
} MarkedRow;

struct Describer {
    const MachineFunction *function;
    VECTOR(MarkedRow) rows;
    const Location *opening, *nowhere;
    const Location *waiting;   /* Of the packet so far, or for the start of the block. */
    const Location *statement; /* The last that had a line. */
    uint32_t *block_rows;
    Block block;
    bool is_in_prologue, starts_block, is_jumped_to, has_own_location;
};

static const Location *location_of(const MachineInst *inst)
{
    return inst->location && inst->location->scope ? inst->location : NULL;
}

Describer *describer_create(const MachineFunction *function)
{
    const SourceScope *source = function->fn->properties.source;
    Module *module = function->fn->module;
    if (!debug_describes(module, source))
        return NULL;
    uint64_t line = debug_number(source->node, FIELD_SCOPE_LINE);
    Location opening = {.scope = source, .line = (uint32_t)(line ? line : source->line)}, nowhere = {.scope = source};
    Describer *describer = NEW(function->arena, Describer);
    *describer = (Describer){.function = function,
                             .opening = module_intern(module, &opening, sizeof opening),
                             .nowhere = module_intern(module, &nowhere, sizeof nowhere),
                             .block_rows = NEW_UNINITIALIZED(function->arena, uint32_t, function->blocks.count),
                             .is_in_prologue = true};
    memset(describer->block_rows, 0xff, function->blocks.count * sizeof(uint32_t));
    return describer;
}

void describe_block(Describer *describer, Block b)
{
    const MachineBlock *block = machine_block(describer->function, b);
    describer->block_rows[b] = describer->rows.count;
    describer->starts_block = true;
    if (b == ENTRY_BLOCK) {
        describer->waiting = describer->opening;
    } else {
        describer->is_jumped_to |=
            block->predecessors.count != 1 || block->predecessors.items->block != describer->block;
        const MachineInst *inst = block->first;
        while (inst && !location_of(inst))
            inst = inst->next;
        describer->waiting = inst ? inst->location : describer->is_jumped_to ? describer->nowhere : NULL;
    }
    describer->block = b;
}

static bool is_same_line(const Location *first, const Location *second)
{
    return second && first->line == second->line && first->scope->file == second->scope->file;
}

/* A line is a statement where it begins, and wherever a jump enters it. */
static unsigned line_flags(Describer *describer, const Location *location, const Location *previous)
{
    unsigned flags = 0;
    if (location->line && describer->is_in_prologue && describer->has_own_location) {
        describer->is_in_prologue = false;
        flags = ROW_ENDS_PROLOGUE | ROW_IS_STATEMENT;
    }
    if (location->line && (describer->is_jumped_to || !is_same_line(location, describer->statement) ||
                           location->inlined_at != describer->statement->inlined_at))
        flags |= ROW_IS_STATEMENT;
    if (location->line)
        describer->statement = location;
    bool has_line =
        flags || !is_same_line(location, previous) || (location->line && location->column != previous->column);
    return flags | (has_line ? ROW_HAS_LINE : 0);
}

void describe_instruction(Describer *describer, const MachineInst *inst, Mark before, Mark after)
{
    const MachineFunction *function = describer->function;
    if (location_of(inst) && (!describer->has_own_location || inst->flags & MACHINE_IS_CALL)) {
        describer->waiting = inst->location;
        describer->has_own_location = true;
    }
    if (before.offset == after.offset && before.gaps_before == after.gaps_before)
        return;
    const Location *previous = describer->rows.count ? VECTOR_LAST(describer->rows).location : NULL;
    const Location *location = describer->waiting ? describer->waiting : previous ? previous : describer->opening;
    unsigned flags = line_flags(describer, location, previous);
    if (!previous || location->scope != previous->scope || location->inlined_at != previous->inlined_at)
        flags |= ROW_IS_BOUNDARY;
    if (flags || (function->variables && (describer->starts_block || function->variables->has_stays))) {
        uint32_t position = previous ? MAX(inst->position, VECTOR_LAST(describer->rows).position) : inst->position;
        VECTOR_PUSH(function->arena, describer->rows, (MarkedRow){before, flags, position, location});
    }
    describer->waiting = NULL;
    describer->starts_block = describer->is_jumped_to = describer->has_own_location = false;
}

/* Variables and labels. */

static uint32_t first_row_after(const Describer *describer, uint32_t position)
{
    uint32_t low = 0, high = describer->rows.count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (describer->rows.items[middle].position > position)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

static void point_at_slot(const MachineFunction *function, uint32_t slot, PointerSpan *span)
{
    const FrameHooks *hooks = function->target->frame;
    span->dwarf_register = (uint8_t)hooks->dwarf_register(hooks->locate_slot(function, slot, &span->offset));
}

static void place_variable(const Describer *describer, const VariablePlace *place, PlacedDeclaration *placed,
                           CodeRow *rows, Arena *arena)
{
    const MachineFunction *function = describer->function;
    PointerSpan *spans = NEW_ARRAY(arena, PointerSpan, MAX(place->stays.count, 1));
    placed->spans = spans;
    if (place->slot) {
        spans->end_row = describer->rows.count;
        point_at_slot(function, place->slot - 1, &spans[placed->span_count++]);
        return;
    }
    for (uint32_t i = 0; i < place->stays.count; i++) {
        const Stay *stay = &place->stays.items[i];
        PointerSpan span = {first_row_after(describer, stay->first - 1), first_row_after(describer, stay->last),
                            .is_stored = !stay->reg};
        if (stay->reg)
            span.dwarf_register = (uint8_t)function->target->frame->dwarf_register(stay->reg);
        else
            point_at_slot(function, stay->slot, &span);
        if (span.first_row >= span.end_row || span.dwarf_register > 31)
            continue;
        rows[span.first_row].flags |= ROW_IS_BOUNDARY;
        rows[span.end_row].flags |= ROW_IS_BOUNDARY;
        spans[placed->span_count++] = span;
    }
}

static void place_declarations(const Describer *describer, DescribedCode *code, CodeRow *rows, Arena *arena)
{
    const MachineFunction *function = describer->function;
    PlacedDeclaration *placed = NEW_ARRAY(arena, PlacedDeclaration, function->fn->declarations.count);
    code->declarations = placed;
    code->declaration_count = function->fn->declarations.count;
    for (uint32_t i = 0; i < code->declaration_count; i++, placed++) {
        placed->declaration = function->fn->declarations.items[i];
        placed->row = describer->block_rows[placed->declaration.block];
        if (placed->row < code->row_count)
            rows[placed->row].flags |= ROW_IS_BOUNDARY;
        else
            placed->row = UINT32_MAX;
        place_variable(describer, &function->variables->places[i], placed, rows, arena);
    }
}

const DescribedCode *describer_finish(Describer *describer, const Gap *gaps, uint32_t code_size, Arena *arena)
{
    const MachineFunction *function = describer->function;
    if (!describer->rows.count)
        VECTOR_PUSH(function->arena, describer->rows,
                    (MarkedRow){.flags = ROW_HAS_LINE | ROW_IS_STATEMENT, .location = describer->opening});
    uint32_t count = describer->rows.count;
    CodeRow *rows = NEW_UNINITIALIZED(arena, CodeRow, count + 1);
    for (uint32_t i = 0; i < count; i++) {
        const MarkedRow *row = &describer->rows.items[i];
        rows[i] = (CodeRow){!i ? 0 : gaps ? mark_offset(gaps, row->mark) : row->mark.offset, row->flags, row->location};
    }
    rows[count] = (CodeRow){code_size, ROW_IS_BOUNDARY, NULL};
    DescribedCode *code = NEW(arena, DescribedCode);
    *code = (DescribedCode){.source = function->fn->properties.source, .rows = rows, .row_count = count};
    if (function->variables)
        place_declarations(describer, code, rows, arena);
    return code;
}
