/* ir/debug.c: making and asking debug nodes, and what becomes of source locations. */
#include "ir/debug.h"

DebugInfo *module_debug_info(Module *module)
{
    return module->debug ? module->debug : (module->debug = module_allocate(module, sizeof(DebugInfo)));
}

const DebugNode *debug_list(const DebugNode *node, DebugField field)
{
    static const DebugNode empty = {.kind = DEBUG_LIST};
    const DebugNode *list = debug_node(node, field);
    return debug_kind(list) == DEBUG_LIST ? list : &empty;
}

DebugNode *debug_new_list(Arena *arena, DebugKind kind, uint32_t count)
{
    DebugNode *node = arena_allocate(arena, sizeof(DebugNode) + count * sizeof(DebugValue));
    *node = (DebugNode){.kind = (uint8_t)kind, .count = count};
    return node;
}

DebugNode *debug_new_node(Arena *arena, DebugKind kind, const DebugFields *fields)
{
    DebugNode *node = debug_new_list(arena, kind, count_ones(fields->present));
    DebugValue *next = node->values;
    for (uint64_t left = node->fields = fields->present; left; left &= left - 1)
        *next++ = fields->values[trailing_zeros(left)];
    return node;
}

void debug_get_fields(const DebugNode *node, DebugFields *fields)
{
    const DebugValue *next = node->values;
    for (uint64_t left = fields->present = node->fields; left; left &= left - 1)
        fields->values[trailing_zeros(left)] = *next++;
}

int debug_operand_count(uint64_t code)
{
#define ROW(name, number, operand_count) {number, operand_count},
    static const struct {
        uint16_t number, operand_count;
    } rows[] = {DWARF_OPERATORS(ROW)};
#undef ROW
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        if (rows[i].number == code)
            return rows[i].operand_count;
    }
    return code >= DW_OP_lit0 && code <= DW_OP_lit31 ? 0 : -1;
}

const char *debug_file_md5(const DebugNode *file)
{
    const char *digits = debug_text(file, FIELD_CHECKSUM);
    bool is_md5 = digits && debug_number(file, FIELD_CHECKSUM_KIND) == CHECKSUM_MD5 &&
                  strspn(digits, "0123456789abcdefABCDEF") == 32 && !digits[32];
    return is_md5 ? digits : NULL;
}

/* Scopes without metadata. */

static DebugValue new_file(DebugScopes *scopes, const SourceScope *scope)
{
    DebugFields fields = {0};
    debug_set(&fields, FIELD_NAME, (DebugValue){.text = scope->file});
    debug_set(&fields, FIELD_DIRECTORY, (DebugValue){.text = scope->directory});
    return (DebugValue){.node = debug_new_node(scopes->arena, DEBUG_FILE, &fields)};
}

static const DebugNode *new_unit(DebugScopes *scopes, DebugValue file)
{
    DebugFields fields = {0};
    debug_set(&fields, FIELD_FILE, file);
    debug_set(&fields, FIELD_LANGUAGE, (DebugValue){DW_LANG_C11});
    debug_set(&fields, FIELD_PRODUCER, (DebugValue){.text = "weft"});
    debug_set(&fields, FIELD_EMISSION, (DebugValue){EMITS_LINE_TABLES});
    DebugNode *unit = debug_new_node(scopes->arena, DEBUG_UNIT, &fields);
    unit->is_distinct = true;
    return unit;
}

static DebugNode *new_subprogram(DebugScopes *scopes, const SourceScope *scope)
{
    DebugValue file = new_file(scopes, scope);
    if (!scopes->unit)
        scopes->unit = new_unit(scopes, file);
    DebugFields fields = {0}, type = {0};
    debug_set(&type, FIELD_ELEMENTS, (DebugValue){.node = debug_new_list(scopes->arena, DEBUG_LIST, 0)});
    debug_set(&fields, FIELD_TYPE, (DebugValue){.node = debug_new_node(scopes->arena, DEBUG_SUBROUTINE_TYPE, &type)});
    debug_set(&fields, FIELD_NAME, (DebugValue){.text = scope->name});
    debug_set(&fields, FIELD_LINKAGE_NAME, (DebugValue){.text = *scope->linkage_name ? scope->linkage_name : NULL});
    debug_set(&fields, FIELD_SCOPE, file);
    debug_set(&fields, FIELD_FILE, file);
    debug_set(&fields, FIELD_LINE, (DebugValue){scope->line});
    debug_set(&fields, FIELD_SCOPE_LINE, (DebugValue){scope->line});
    debug_set(&fields, FIELD_SUBPROGRAM_FLAGS, (DebugValue){DISPFlagDefinition});
    debug_set(&fields, FIELD_UNIT, (DebugValue){.node = scopes->unit});
    DebugNode *subprogram = debug_new_node(scopes->arena, DEBUG_SUBPROGRAM, &fields);
    subprogram->is_distinct = true;
    subprogram->function = subprogram;
    return subprogram;
}

static const DebugNode *new_scope(DebugScopes *scopes, const SourceScope *scope)
{
    SourceScope key = {.name = scope->name, .linkage_name = scope->linkage_name, .line = scope->line};
    StringMapEntry *entry =
        string_map_slot(scopes->arena, &scopes->functions, arena_copy(scopes->arena, &key, sizeof key), sizeof key);
    if (!entry->pointer)
        return entry->pointer = new_subprogram(scopes, scope);
    DebugFields fields = {0};
    debug_set(&fields, FIELD_SCOPE, (DebugValue){.node = entry->pointer});
    debug_set(&fields, FIELD_FILE, new_file(scopes, scope));
    DebugNode *part = debug_new_node(scopes->arena, DEBUG_BLOCK_FILE, &fields);
    part->function = entry->pointer;
    return part;
}

const DebugNode *debug_scope_node(DebugScopes *scopes, const SourceScope *scope)
{
    if (scope->node)
        return scope->node;
    uint64_t *known = int_map_slot(scopes->arena, &scopes->nodes, (uintptr_t)scope);
    if (!*known)
        *known = (uintptr_t)new_scope(scopes, scope);
    return (DebugValue){*known}.node;
}

bool debug_describes(const Module *module, const SourceScope *scope)
{
    if (!scope || !scope->node)
        return scope && module->wants_line_tables;
    const DebugNode *unit = debug_node(scope->node->function, FIELD_UNIT);
    return debug_kind(unit) == DEBUG_UNIT && debug_number(unit, FIELD_EMISSION) != EMITS_NOTHING;
}

/* Locations. */

static unsigned inlining_depth(const Location *location)
{
    unsigned depth = 0;
    for (; location->inlined_at; location = location->inlined_at)
        depth++;
    return depth;
}

static bool are_in_one_call(const Location *first, const Location *second)
{
    return first->inlined_at == second->inlined_at && first->scope->name == second->scope->name &&
           first->scope->linkage_name == second->scope->linkage_name;
}

const Location *location_merge(Module *module, const Location *first, const Location *second)
{
    if (first == second || !first || !second || !first->scope || !second->scope)
        return first;
    unsigned depth = inlining_depth(first), other_depth = inlining_depth(second);
    for (; depth > other_depth; depth--)
        first = first->inlined_at;
    for (; other_depth > depth; other_depth--)
        second = second->inlined_at;
    for (; first->inlined_at && !are_in_one_call(first, second); second = second->inlined_at)
        first = first->inlined_at;
    Location merged = *first;
    if (first->line != second->line || first->scope->file != second->scope->file)
        merged.line = 0;
    if (!merged.line || first->column != second->column)
        merged.column = 0;
    return module_intern(module, &merged, sizeof merged);
}

void func_hoist_before(Func *fn, Value v, Value before)
{
    func_move_before(fn, v, before);
    if (fn->locations && !op_is_call(func_op(fn, v)))
        fn->locations[v] = fn->locations[before];
}

void module_strip_debug(Module *module)
{
    module->debug = NULL;
    module->has_locations = module->wants_line_tables = false;
    for (uint32_t i = 0; i < module->globals.count; i++) {
        Func *fn = module->globals.items[i]->body;
        if (!fn)
            continue;
        fn->properties.source = NULL;
        fn->locations = NULL;
        fn->declarations.count = 0;
    }
}
