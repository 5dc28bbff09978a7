/* object/debug/nodes.c: gives each node that is referred to its entry, in its scope; and describes those that are no
 * types. A queue takes the place of recursion. */
#include "object/debug/writer.h"

enum { INLINED = 1 };

static bool is_type(const DebugNode *node)
{
    return debug_kind(node) >= DEBUG_BASIC_TYPE && debug_kind(node) <= DEBUG_SUBROUTINE_TYPE;
}

static bool has_one_entry(const DebugNode *node)
{
    DebugKind kind = debug_kind(node);
    return is_type(node) || kind == DEBUG_SUBPROGRAM || kind == DEBUG_NAMESPACE || kind == DEBUG_MODULE ||
           kind == DEBUG_GLOBAL_VARIABLE || (kind == DEBUG_IMPORT && debug_node(node, FIELD_ENTITY));
}

Entry *entry_for(Unit *unit, const DebugNode *node)
{
    if (!has_one_entry(node))
        return NULL;
    uint64_t *known = int_map_slot(unit->arena, &unit->entries, (uintptr_t)node);
    if (!*known) {
        *known = (uintptr_t)entry_new(unit);
        VECTOR_PUSH(unit->arena, unit->queued, node);
    }
    return address_in(*known);
}

/* What a block declares, other than variables and labels, goes to its function. */
Entry *parent_for(Unit *unit, const DebugNode *node)
{
    const DebugNode *scope = debug_node(node, FIELD_SCOPE);
    if (node->kind == DEBUG_SUBPROGRAM && debug_node(node, FIELD_DECLARATION))
        return unit->root;
    Entry *parent = entry_for(unit, debug_is_local_scope(scope) ? scope->function : scope);
    return parent ? parent : unit->root;
}

void put_type(Unit *unit, unsigned name, const DebugNode *type)
{
    put_reference(unit, name, is_type(type) ? entry_for(unit, type) : NULL);
}

void put_source_line(Unit *unit, const DebugNode *node)
{
    if (!debug_number(node, FIELD_LINE))
        return;
    put_number(unit, DW_AT_decl_file, file_number(unit, debug_node(node, FIELD_FILE)));
    put_number(unit, DW_AT_decl_line, debug_number(node, FIELD_LINE));
}

/* Subprograms. */

static const DebugNode *result_type(const DebugNode *subprogram)
{
    const DebugNode *types = debug_list(debug_node(subprogram, FIELD_TYPE), FIELD_ELEMENTS);
    return types->count ? types->values[0].node : NULL;
}

static void add_virtuality(Unit *unit, const DebugNode *method, uint64_t virtuality)
{
    put_number(unit, DW_AT_virtuality, virtuality);
    buffer_byte(&unit->expression, DW_OP_constu);
    dwarf_unsigned(&unit->expression, debug_number(method, FIELD_VIRTUAL_INDEX));
    put_expression(unit, DW_AT_vtable_elem_location);
    put_type(unit, DW_AT_containing_type, debug_node(method, FIELD_CONTAINING_TYPE));
}

/* Says only what its declaration does not. */
static void add_specification(Unit *unit, const DebugNode *subprogram, const DebugNode *declaration)
{
    put_reference(unit, DW_AT_specification, entry_for(unit, declaration));
    if (debug_text(subprogram, FIELD_LINKAGE_NAME) != debug_text(declaration, FIELD_LINKAGE_NAME))
        put_text(unit, DW_AT_linkage_name, debug_text(subprogram, FIELD_LINKAGE_NAME));
    if (debug_number(subprogram, FIELD_LINE) != debug_number(declaration, FIELD_LINE) ||
        debug_node(subprogram, FIELD_FILE) != debug_node(declaration, FIELD_FILE))
        put_source_line(unit, subprogram);
    if (result_type(subprogram) != result_type(declaration))
        put_type(unit, DW_AT_type, result_type(subprogram));
}

void add_subprogram_attributes(Unit *unit, const DebugNode *subprogram)
{
    const DebugNode *declaration = debug_node(subprogram, FIELD_DECLARATION);
    if (debug_kind(declaration) == DEBUG_SUBPROGRAM && !debug_node(declaration, FIELD_DECLARATION)) {
        add_specification(unit, subprogram, declaration);
        return;
    }
    uint64_t flags = debug_number(subprogram, FIELD_SUBPROGRAM_FLAGS);
    put_text(unit, DW_AT_name, debug_text(subprogram, FIELD_NAME));
    put_text(unit, DW_AT_linkage_name, debug_text(subprogram, FIELD_LINKAGE_NAME));
    put_source_line(unit, subprogram);
    put_type(unit, DW_AT_type, result_type(subprogram));
    put_flag(unit, DW_AT_prototyped, debug_number(subprogram, FIELD_FLAGS) & DIFlagPrototyped);
    put_nonzero(unit, DW_AT_calling_convention, debug_number(debug_node(subprogram, FIELD_TYPE), FIELD_CONVENTION));
    put_flag(unit, DW_AT_declaration, !(flags & DISPFlagDefinition));
    put_flag(unit, DW_AT_external, !(flags & DISPFlagLocalToUnit));
    put_flag(unit, DW_AT_main_subprogram, flags & DISPFlagMainSubprogram);
    put_flag(unit, DW_AT_deleted, flags & DISPFlagDeleted);
    if (flags & (DISPFlagVirtual | DISPFlagPureVirtual)) /* The numbers are DWARF's. */
        add_virtuality(unit, subprogram, flags & (DISPFlagVirtual | DISPFlagPureVirtual));
    add_common_flags(unit, subprogram);
}

unsigned local_tag(const DebugNode *local)
{
    return local->kind == DEBUG_LABEL          ? DW_TAG_label
           : debug_number(local, FIELD_NUMBER) ? DW_TAG_formal_parameter
                                               : DW_TAG_variable;
}

void add_local_attributes(Unit *unit, const DebugNode *local)
{
    put_text(unit, DW_AT_name, debug_text(local, FIELD_NAME));
    put_source_line(unit, local);
    put_type(unit, DW_AT_type, debug_node(local, FIELD_TYPE));
    add_common_flags(unit, local);
}

void describe_signature(Unit *unit, Entry *entry, const DebugNode *subprogram, bool has_named_parameters)
{
    describe_parameter_types(unit, entry, debug_node(subprogram, FIELD_TYPE), has_named_parameters);
    describe_template_parameters(unit, entry, subprogram);
    const DebugNode *retained = debug_list(subprogram, FIELD_RETAINED);
    for (uint32_t i = 0; i < retained->count; i++)
        entry_for(unit, retained->values[i].node); /* Its imports and types. */
}

/* A declaration, or what the inlined copies of a definition share. If those have variables, they list their own. */
static void describe_subprogram(Unit *unit, Entry *entry, const DebugNode *subprogram)
{
    entry_begin(unit, entry, DW_TAG_subprogram);
    add_subprogram_attributes(unit, subprogram);
    if (debug_number(subprogram, FIELD_SUBPROGRAM_FLAGS) & DISPFlagDefinition)
        put_number(unit, DW_AT_inline, INLINED);
    entry_end(unit);
    bool leaves_variables = int_map_get(&unit->usage, (uintptr_t)subprogram) & HAS_DECLARATIONS;
    bool has_named_parameters = leaves_variables;
    const DebugNode *retained = debug_list(subprogram, FIELD_RETAINED);
    for (uint32_t i = 0; !leaves_variables && i < retained->count; i++) {
        const DebugNode *local = retained->values[i].node;
        if (debug_kind(local) != DEBUG_LOCAL_VARIABLE)
            continue;
        has_named_parameters |= local_tag(local) == DW_TAG_formal_parameter;
        entry_begin_child(unit, entry, local_tag(local));
        add_local_attributes(unit, local);
        entry_end(unit);
    }
    describe_signature(unit, entry, subprogram, has_named_parameters);
}

/* The rest. */

static void describe_global_variable(Unit *unit, Entry *entry, const DebugNode *variable)
{
    const DebugNode *member = debug_node(variable, FIELD_DECLARATION);
    entry_begin(unit, entry, DW_TAG_variable);
    if (debug_kind(member) == DEBUG_DERIVED_TYPE) {
        put_reference(unit, DW_AT_specification, entry_for(unit, member));
    } else {
        put_text(unit, DW_AT_name, debug_text(variable, FIELD_NAME));
        put_source_line(unit, variable);
        put_flag(unit, DW_AT_external, !debug_number(variable, FIELD_IS_LOCAL));
    }
    put_type(unit, DW_AT_type, debug_node(variable, FIELD_TYPE));
    put_text(unit, DW_AT_linkage_name, debug_text(variable, FIELD_LINKAGE_NAME));
    put_flag(unit, DW_AT_declaration, !debug_number(variable, FIELD_IS_DEFINITION));
    add_global_location(unit, variable);
    entry_end(unit);
    describe_template_parameters(unit, entry, variable);
}

static void describe_name(Unit *unit, Entry *entry, unsigned tag, const DebugNode *node)
{
    entry_begin(unit, entry, tag);
    put_text(unit, DW_AT_name, debug_text(node, FIELD_NAME));
    put_source_line(unit, node);
    put_flag(unit, DW_AT_export_symbols, debug_number(node, FIELD_EXPORTS_SYMBOLS));
    put_reference(unit, DW_AT_import, entry_for(unit, debug_node(node, FIELD_ENTITY)));
    entry_end(unit);
}

/* A class adopts its static members and methods in the order of their declarations, which debuggers show. */
static bool waits_for_class(Unit *unit, const DebugNode *node)
{
    const DebugNode *scope = debug_node(node, FIELD_SCOPE);
    return node->kind != DEBUG_COMPOSITE_TYPE && debug_kind(scope) == DEBUG_COMPOSITE_TYPE &&
           !entry_for(unit, scope)->is_described;
}

void describe_queued_nodes(Unit *unit)
{
    for (uint32_t i = 0; i < unit->queued.count; i++) {
        const DebugNode *node = unit->queued.items[i];
        Entry *entry = entry_for(unit, node);
        if (entry->is_described) /* A function's, which came with its code. */
            continue;
        if (!entry->parent && waits_for_class(unit, node)) {
            VECTOR_PUSH(unit->arena, unit->queued, node);
            continue;
        }
        if (!entry->parent)
            entry_adopt(parent_for(unit, node), entry);
        switch (node->kind) {
        case DEBUG_SUBPROGRAM: describe_subprogram(unit, entry, node); break;
        case DEBUG_GLOBAL_VARIABLE: describe_global_variable(unit, entry, node); break;
        case DEBUG_NAMESPACE: describe_name(unit, entry, DW_TAG_namespace, node); break;
        case DEBUG_MODULE: describe_name(unit, entry, DW_TAG_module, node); break;
        case DEBUG_IMPORT: describe_name(unit, entry, (unsigned)debug_number(node, FIELD_TAG), node); break;
        default: describe_type_node(unit, entry, node); break;
        }
    }
}
