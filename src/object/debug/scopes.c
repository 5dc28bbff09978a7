/* object/debug/scopes.c: the entries of a function's code: its inlined calls and blocks, with their ranges of addresses
 * and their variables. */
#include "object/debug/writer.h"

#include <stdlib.h>

typedef struct RowRange {
    uint32_t first, end;
} RowRange;

typedef struct Local {
    const DebugNode *node;
    VECTOR(const PlacedDeclaration *) declarations;
    uint32_t order;
} Local;

/* Part of the function itself if `call` is null; otherwise of the copy that was inlined there. */
typedef struct ScopeKey {
    const DebugNode *node;
    const void *call;
} ScopeKey;

typedef struct Scope {
    ScopeKey key;
    struct Scope *parent, *next; /* The list starts at the function's own, and has each after its parent. */
    uint32_t depth;
    VECTOR(RowRange) ranges;
    VECTOR(Local) locals;
    Entry *entry; /* Its own, or the one that takes its children. */
} Scope;

typedef struct Finder {
    Unit *unit;
    Function *function;
    Scope *last;
    StringMap scopes;
    StringMap locals; /* From a node and its scope to one more than its index there. */
    VECTOR(ScopeKey) missing;
} Finder;

/* Finding. */

static void note_usage(Unit *unit, const DebugNode *subprogram, unsigned usage)
{
    uint64_t *known = int_map_slot(unit->arena, &unit->usage, (uintptr_t)subprogram);
    *known |= usage | (*known & usage & IS_COMPILED ? IS_ABSTRACT : 0);
}

/* Blocks matter only where there are variables. */
static ScopeKey make_key(const Finder *finder, const DebugNode *node, const Location *call)
{
    if (!finder->function->code->declaration_count)
        node = node->function;
    while (node->kind == DEBUG_BLOCK_FILE)
        node = debug_node(node, FIELD_SCOPE);
    return (ScopeKey){node, call};
}

static ScopeKey key_of_location(const Finder *finder, const Location *location)
{
    if (!location->scope)
        return finder->function->scopes->key;
    return make_key(finder, debug_scope_node(&finder->unit->writer->scopes, location->scope), location->inlined_at);
}

static Scope *known_scope(const Finder *finder, ScopeKey key)
{
    if (!key.call && key.node->kind == DEBUG_SUBPROGRAM)
        return finder->function->scopes;
    const StringMapEntry *entry = string_map_find(&finder->scopes, (const char *)&key, sizeof key);
    return entry ? entry->pointer : NULL;
}

static Scope *find_scope(Finder *finder, ScopeKey key)
{
    Arena *arena = finder->unit->arena;
    Scope *scope;
    while (!(scope = known_scope(finder, key))) {
        VECTOR_PUSH(arena, finder->missing, key);
        key = key.node->kind == DEBUG_SUBPROGRAM ? key_of_location(finder, key.call)
                                                 : make_key(finder, debug_node(key.node, FIELD_SCOPE), key.call);
    }
    while (finder->missing.count) {
        Scope *inner = NEW(arena, Scope);
        *inner = (Scope){.key = VECTOR_POP(finder->missing), .parent = scope, .depth = scope->depth + 1};
        string_map_slot(arena, &finder->scopes, (const char *)&inner->key, sizeof inner->key)->pointer = inner;
        if (inner->key.node->kind == DEBUG_SUBPROGRAM)
            note_usage(finder->unit, inner->key.node, IS_ABSTRACT);
        scope = finder->last = finder->last->next = inner;
    }
    return scope;
}

/* Ends the ranges of the scopes that are left at a row, and starts those of the ones that are entered. */
static void change_scope(Arena *arena, Scope *from, Scope *to, uint32_t row)
{
    while (from != to) {
        if (from->depth >= to->depth) {
            VECTOR_LAST(from->ranges).end = row;
            from = from->parent;
        } else {
            VECTOR_PUSH(arena, to->ranges, (RowRange){row, row});
            to = to->parent;
        }
    }
}

static void find_ranges(Finder *finder)
{
    const DescribedCode *code = finder->function->code;
    Arena *arena = finder->unit->arena;
    Scope *root = finder->function->scopes, *current = root;
    VECTOR_PUSH(arena, root->ranges, (RowRange){0, code->row_count});
    for (uint32_t i = 0; i < code->row_count; i++) {
        if (!(code->rows[i].flags & ROW_IS_BOUNDARY))
            continue;
        Scope *scope = find_scope(finder, key_of_location(finder, code->rows[i].location));
        change_scope(arena, current, scope, i);
        current = scope;
    }
    change_scope(arena, current, root, code->row_count);
}

static Local *find_local(Finder *finder, Scope *scope, const DebugNode *node)
{
    Arena *arena = finder->unit->arena;
    const ScopeKey *key = arena_copy(arena, &(ScopeKey){node, scope}, sizeof *key);
    StringMapEntry *entry = string_map_slot(arena, &finder->locals, (const char *)key, sizeof *key);
    if (!entry->number) {
        VECTOR_PUSH(arena, scope->locals, (Local){.node = node, .order = scope->locals.count});
        entry->number = scope->locals.count;
    }
    return &scope->locals.items[entry->number - 1];
}

static Local *find_declared_local(Finder *finder, const DebugNode *node, const Location *call)
{
    const DebugNode *home = local_tag(node) == DW_TAG_formal_parameter ? node->function : debug_node(node, FIELD_SCOPE);
    return find_local(finder, find_scope(finder, make_key(finder, home, call)), node);
}

void find_scopes(Unit *unit, Function *function)
{
    function->scopes = NEW(unit->arena, Scope);
    function->scopes->key.node = function->subprogram;
    note_usage(unit, function->subprogram, IS_COMPILED);
    Finder finder = {.unit = unit, .function = function, .last = function->scopes};
    find_ranges(&finder);
    for (uint32_t i = 0; i < function->code->declaration_count; i++) {
        const PlacedDeclaration *placed = &function->code->declarations[i];
        Local *local =
            find_declared_local(&finder, placed->declaration.entity, placed->declaration.location->inlined_at);
        VECTOR_PUSH(unit->arena, local->declarations, placed);
        note_usage(unit, local->node->function, HAS_DECLARATIONS);
    }
    /* These have no place, but must hide any global of their name. */
    const DebugNode *retained = debug_list(function->subprogram, FIELD_RETAINED);
    for (uint32_t i = 0; i < retained->count; i++) {
        const DebugNode *node = retained->values[i].node;
        if (debug_kind(node) == DEBUG_LOCAL_VARIABLE && node->function == function->subprogram)
            find_declared_local(&finder, node, NULL);
    }
}

/* Describing. */

static void add_ranges(Unit *unit, const Function *function, const Scope *scope)
{
    DebugWriter *writer = unit->writer;
    const RowRange *ranges = scope->ranges.items;
    if (scope->ranges.count == 1) {
        stream_address(writer, put_attribute(unit, DW_AT_low_pc, DW_FORM_addr), function, ranges->first);
        stream_distance(put_attribute(unit, DW_AT_high_pc, DW_FORM_data4), 4, function, ranges->first, ranges->end);
        return;
    }
    put_section_offset(unit, DW_AT_ranges, &writer->ranges, range_list_begin(writer, &writer->ranges));
    for (uint32_t i = 0; i < scope->ranges.count; i++)
        range_list_add(writer, &writer->ranges, function, ranges[i].first, ranges[i].end, i > 0);
    range_list_end(writer, &writer->ranges);
}

static int compare_parameters_first(const void *left, const void *right)
{
    const Local *first = left, *second = right;
    uint64_t number = debug_number(first->node, FIELD_NUMBER) - 1, other = debug_number(second->node, FIELD_NUMBER) - 1;
    if (number != other)
        return number < other ? -1 : 1;
    return first->order < second->order ? -1 : 1;
}

static Entry *describe_local(Unit *unit, const Function *function, int frame, Entry *parent, const Local *local)
{
    Entry *entry = entry_begin_child(unit, parent, local_tag(local->node));
    add_local_attributes(unit, local->node);
    const PlacedDeclaration **declarations = local->declarations.items;
    if (local->node->kind == DEBUG_LABEL && declarations[0]->row != UINT32_MAX)
        stream_address(unit->writer, put_attribute(unit, DW_AT_low_pc, DW_FORM_addr), function, declarations[0]->row);
    else if (local->node->kind != DEBUG_LABEL && declarations)
        add_local_location(unit, function, frame, declarations, local->declarations.count);
    entry_end(unit);
    if (declarations) {
        uint64_t *known = int_map_slot(unit->arena, &unit->variables, (uintptr_t)local->node);
        *known = (uintptr_t)(*known ? unit->root : entry);
    }
    return entry;
}

/* Returns the entry of `this`, if there is one. */
static const Entry *describe_locals(Unit *unit, const Function *function, int frame, Scope *scope)
{
    const Entry *object_pointer = NULL;
    if (scope->locals.count > 1)
        qsort(scope->locals.items, scope->locals.count, sizeof(Local), compare_parameters_first);
    for (uint32_t i = 0; i < scope->locals.count; i++) {
        const Entry *entry = describe_local(unit, function, frame, scope->entry, &scope->locals.items[i]);
        if (debug_number(scope->locals.items[i].node, FIELD_FLAGS) & DIFlagObjectPointer)
            object_pointer = entry;
    }
    return object_pointer;
}

static void describe_inner_scope(Unit *unit, const Function *function, int frame, Scope *scope)
{
    bool is_call = scope->key.node->kind == DEBUG_SUBPROGRAM;
    scope->entry = scope->parent->entry;
    if (!scope->ranges.count || (!is_call && !scope->locals.count))
        return;
    scope->entry = entry_begin_child(unit, scope->entry, is_call ? DW_TAG_inlined_subroutine : DW_TAG_lexical_block);
    add_ranges(unit, function, scope);
    const Location *call = scope->key.call;
    if (is_call)
        put_reference(unit, DW_AT_abstract_origin, entry_for(unit, scope->key.node));
    if (is_call && call->scope) {
        put_number(unit, DW_AT_call_file, file_number(unit, location_file(unit->writer, call)));
        put_number(unit, DW_AT_call_line, call->line);
        put_nonzero(unit, DW_AT_call_column, call->column);
    }
    entry_end(unit);
    describe_locals(unit, function, frame, scope);
}

void describe_function(Unit *unit, const Function *function)
{
    Scope *root = function->scopes;
    const DebugNode *subprogram = function->subprogram;
    uint64_t usage = int_map_get(&unit->usage, (uintptr_t)subprogram);
    bool is_copy = usage & IS_ABSTRACT;
    if (is_copy && !(usage & HAS_DECLARATIONS)) /* It has those of its origin. */
        root->locals.count = 0;
    int frame = frame_register(function);
    root->entry = is_copy ? entry_new(unit) : entry_for(unit, subprogram);
    entry_adopt(is_copy ? unit->root : parent_for(unit, subprogram), root->entry);
    const Entry *object_pointer = describe_locals(unit, function, frame, root);

    entry_begin(unit, root->entry, DW_TAG_subprogram);
    add_ranges(unit, function, root);
    buffer_byte(&unit->expression, frame < 0 ? DW_OP_call_frame_cfa : DW_OP_reg0 + (unsigned)frame);
    put_expression(unit, DW_AT_frame_base);
    put_reference(unit, DW_AT_object_pointer, object_pointer);
    if (is_copy)
        put_reference(unit, DW_AT_abstract_origin, entry_for(unit, subprogram));
    else
        add_subprogram_attributes(unit, subprogram);
    entry_end(unit);
    if (!is_copy)
        describe_signature(unit, root->entry, subprogram,
                           root->locals.count && local_tag(root->locals.items->node) == DW_TAG_formal_parameter);
    for (Scope *scope = root->next; scope; scope = scope->next)
        describe_inner_scope(unit, function, frame, scope);
}
