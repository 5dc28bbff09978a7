/* llvm/import/debug.c: copies debug nodes into the module as they are reached, and makes locations and declarations.
 *
 * Most of the metadata of C++ and Rust describes the insides of classes, which optimized code has no variables to use
 * with. So there a class is only outlined, as a declaration, until a global variable or a function at -O0 needs it. */
#include "llvm/import/debug.h"

#include "llvm/import/draft.h"

enum { DETAIL_NONE, DETAIL_OUTLINE, DETAIL_WHOLE };
enum { VISIT_NONE, VISIT_BEGUN, VISIT_DONE };

typedef struct Request {
    DebugNode *node;
    uint32_t id;
} Request;

typedef struct DebugImport {
    unsigned detail; /* What the function at hand wants. */
    VECTOR(Request) requests;
    VECTOR(DebugNode *) unvisited, path;
    IntMap scopes; /* From a node to its SourceScope. */
} DebugImport;

/* What the readers make. */

static bool is_present(const DebugFields *fields, DebugField field)
{
    return fields->present >> field & 1;
}

static void set_default(DebugFields *fields, DebugField field, uint64_t number)
{
    if (!is_present(fields, field))
        debug_set(fields, field, (DebugValue){number});
}

static bool take_boolean(DebugFields *fields, DebugField field)
{
    bool is_set = is_present(fields, field) && fields->values[field].number;
    fields->present &= ~((uint64_t)1 << field);
    return is_set;
}

static void gather_subprogram_flags(DebugFields *fields)
{
    set_default(fields, FIELD_IS_DEFINITION, true);
    uint64_t flags = is_present(fields, FIELD_NUMBER) ? fields->values[FIELD_NUMBER].number : 0;
    take_boolean(fields, FIELD_NUMBER);
    flags |= take_boolean(fields, FIELD_IS_LOCAL) ? DISPFlagLocalToUnit : 0;
    flags |= take_boolean(fields, FIELD_IS_DEFINITION) ? DISPFlagDefinition : 0;
    flags |= take_boolean(fields, FIELD_IS_OPTIMIZED) ? DISPFlagOptimized : 0;
    set_default(fields, FIELD_SUBPROGRAM_FLAGS, flags);
}

Metadata metadata_from_fields(Arena *arena, DebugKind kind, bool is_distinct, DebugFields *fields)
{
    switch (kind) {
    case DEBUG_UNIT:
        if (!is_present(fields, FIELD_LANGUAGE) || fields->values[FIELD_LANGUAGE].number - 1 >= UINT16_MAX)
            debug_set(fields, FIELD_LANGUAGE, (DebugValue){DW_LANG_C11});
        break;
    case DEBUG_BASIC_TYPE: set_default(fields, FIELD_TAG, DW_TAG_base_type); break;
    case DEBUG_VALUE_PARAMETER: set_default(fields, FIELD_TAG, DW_TAG_template_value_parameter); break;
    case DEBUG_GLOBAL_VARIABLE: set_default(fields, FIELD_IS_DEFINITION, true); break;
    case DEBUG_SUBPROGRAM: gather_subprogram_flags(fields); break;
    case DEBUG_COMPOSITE_TYPE:
        set_default(fields, FIELD_FLAGS, 0); /* An outline changes them. */
        set_default(fields, FIELD_TAG, 0);
        break;
    case DEBUG_DERIVED_TYPE:
    case DEBUG_IMPORT: set_default(fields, FIELD_TAG, 0); break;
    default: break;
    }
    if (is_present(fields, FIELD_TAG) && fields->values[FIELD_TAG].number - 1 >= UINT16_MAX)
        return (Metadata){.kind = METADATA_OTHER};
    DebugNode *node = debug_new_node(arena, kind, fields);
    node->is_distinct = is_distinct;
    return (Metadata){.kind = METADATA_DEBUG, .fields = node};
}

Metadata metadata_from_expression(const DebugNode *expression)
{
    for (uint32_t i = 0; i < expression->count;) {
        uint64_t code = expression->values[i++].number;
        int operand_count = debug_operand_count(code);
        if (operand_count < 0 || (i += (uint32_t)operand_count) > expression->count ||
            (code == DW_OP_LLVM_fragment && i != expression->count))
            return (Metadata){.kind = METADATA_OTHER};
    }
    return (Metadata){.kind = METADATA_DEBUG, .fields = expression};
}

/* Copying nodes. */

static const char *intern_text(Importer *importer, uint64_t id)
{
    Text text = id < importer->metadata.count ? metadata_string(&importer->metadata.items[id]) : (Text){0};
    return text.length && *text.bytes ? module_intern(importer->module, text.bytes, text.length) : NULL;
}

/* With its numbers and strings. Its nodes are null until it is filled. */
static DebugNode *copy_node(Importer *importer, const DebugNode *source)
{
    Module *module = importer->module;
    DebugNode *node = arena_copy(&module->arena, source, sizeof *source + source->count * sizeof(DebugValue));
    DebugValue *value = node->values;
    for (uint64_t left = node->fields & low_mask(FIELD_TAG); left; left &= left - 1, value++)
        value->text = trailing_zeros(left) < FIELD_NAME ? NULL : intern_text(importer, value->number);
    if (node->kind == DEBUG_UNIT)
        VECTOR_PUSH(&module->arena, module_debug_info(module)->units, node);
    if (node->kind == DEBUG_FILE && !debug_file_md5(node))
        module_debug_info(module)->has_file_without_md5 = true;
    return node;
}

static DebugNode *new_node(Importer *importer, const Metadata *source, uint32_t id)
{
    Arena *arena = &importer->module->arena;
    DebugFields fields;
    fields.present = 0;
    switch (source->kind) {
    case METADATA_DEBUG: return copy_node(importer, source->fields);
    case METADATA_TUPLE: return debug_new_list(arena, DEBUG_LIST, source->count);
    case METADATA_STRING:
        debug_set(&fields, FIELD_NAME, (DebugValue){.text = intern_text(importer, id)});
        return debug_new_node(arena, DEBUG_TEXT, &fields);
    case METADATA_INTEGER:
    case METADATA_FLOAT:
        if (type_is_vector(source->type) || type_width(source->type) > 128)
            return NULL;
        debug_set(&fields, FIELD_NUMBER, (DebugValue){source->number});
        debug_set(&fields, FIELD_SCALAR_TYPE, (DebugValue){source->type});
        return debug_new_node(arena, DEBUG_CONSTANT, &fields);
    default: return NULL;
    }
}

/* The node is filled by fill_requested_nodes. */
static DebugNode *request(Importer *importer, uint64_t id, unsigned detail)
{
    if (id >= importer->metadata.count)
        return NULL;
    DebugImport *import = importer->debug;
    const Metadata *source = metadata_at(importer, id);
    if (source->role != ROLE_DEBUG_NODE) {
        DebugNode *made = new_node(importer, source, (uint32_t)id);
        if (!made)
            return NULL;
        remember_meaning(importer, (uint32_t)id, ROLE_DEBUG_NODE, made);
        VECTOR_PUSH(importer->arena, import->unvisited, made);
    }
    DebugNode *node = (DebugNode *)importer->metadata.items[id].meaning;
    if (node->detail < detail) {
        node->detail = (uint8_t)detail;
        VECTOR_PUSH(importer->arena, import->requests, (Request){node, (uint32_t)id});
    }
    return node;
}

static DebugValue *value_of(DebugNode *node, DebugField field)
{
    return &node->values[count_ones(node->fields & low_mask(field))];
}

/* The fields that the node goes without. Only the classes of C++ and Rust have identifiers. */
static uint64_t apply_detail(DebugNode *node, const DebugNode *source)
{
    bool is_outline = node->detail == DETAIL_OUTLINE;
    if (node->kind != DEBUG_COMPOSITE_TYPE)
        return is_outline ? 1 << FIELD_IMPORTS | 1 << FIELD_TEMPLATE_PARAMETERS : 0;
    is_outline &= debug_text(node, FIELD_IDENTIFIER) && debug_number(node, FIELD_TAG) != DW_TAG_enumeration_type;
    value_of(node, FIELD_FLAGS)->number = debug_number(source, FIELD_FLAGS) | (is_outline ? DIFlagFwdDecl : 0);
    return is_outline ? 1 << FIELD_ELEMENTS | 1 << FIELD_TEMPLATE_PARAMETERS | 1 << FIELD_CONTAINING_TYPE : 0;
}

/* A null that was written stays: among types it stands for void or an ellipsis. */
static void fill_list(Importer *importer, DebugNode *list, Metadata source)
{
    list->count = 0;
    for (uint32_t i = 0; i < source.count; i++) {
        const DebugNode *item = request(importer, source.operands[i], list->detail);
        if (item || !source.operands[i])
            list->values[list->count++].node = item;
    }
}

static void fill_node(Importer *importer, DebugNode *node, Metadata source)
{
    if (source.kind == METADATA_TUPLE)
        fill_list(importer, node, source);
    if (source.kind != METADATA_DEBUG)
        return;
    uint64_t skipped = apply_detail(node, source.fields), left = node->fields & low_mask(FIELD_NAME);
    for (uint32_t i = 0; left; left &= left - 1, i++) {
        DebugField field = trailing_zeros(left);
        if (skipped >> field & 1)
            continue;
        unsigned detail = field == FIELD_GLOBALS                        ? DETAIL_WHOLE
                          : field == FIELD_SCOPE || field == FIELD_UNIT ? importer->debug->detail
                                                                        : node->detail;
        const DebugNode *operand = request(importer, source.fields->values[i].number, detail);
        if (node->visit == VISIT_NONE || field != FIELD_SCOPE) /* A cycle that was cut stays so. */
            node->values[i].node = operand;
    }
}

/* Cuts a cycle among the scopes of a new node, and sets DebugNode.function. */
static void visit_scopes(Importer *importer, DebugNode *node)
{
    DebugImport *import = importer->debug;
    for (; node && node->visit == VISIT_NONE; node = (DebugNode *)debug_node(node, FIELD_SCOPE)) {
        node->visit = VISIT_BEGUN;
        VECTOR_PUSH(importer->arena, import->path, node);
    }
    if (node && node->visit == VISIT_BEGUN)
        value_of(VECTOR_LAST(import->path), FIELD_SCOPE)->node = NULL;
    while (import->path.count) {
        node = VECTOR_POP(import->path);
        const DebugNode *scope = debug_node(node, FIELD_SCOPE);
        node->function = node->kind == DEBUG_SUBPROGRAM ? node : debug_is_local_scope(scope) ? scope->function : NULL;
        node->visit = VISIT_DONE;
    }
}

static void fill_requested_nodes(Importer *importer)
{
    DebugImport *import = importer->debug;
    while (import->requests.count) {
        Request next = VECTOR_POP(import->requests);
        fill_node(importer, next.node, importer->metadata.items[next.id]);
    }
    while (import->unvisited.count)
        visit_scopes(importer, VECTOR_POP(import->unvisited));
}

/* `function` is the one that refers to it, if any does. */
static const DebugNode *import_node(Importer *importer, const Symbol *function, uint32_t id)
{
    if (!importer->debug)
        return NULL;
    bool is_whole = importer->module->keeps_variables ||
                    (function && function->description.signature->attributes & FUNCTION_OPTNONE);
    const DebugNode *node = request(importer, id, importer->debug->detail = is_whole ? DETAIL_WHOLE : DETAIL_OUTLINE);
    fill_requested_nodes(importer);
    return node;
}

static const DebugNode *import_kind(Importer *importer, uint32_t id, DebugKind kind)
{
    const DebugNode *node = import_node(importer, importer->draft.symbol, id);
    return debug_kind(node) == kind ? node : NULL;
}

/* The module. */

void import_debug_units(Importer *importer, const uint32_t *nodes, uint32_t count)
{
    if (count && !importer->debug) {
        importer->debug = NEW(importer->arena, DebugImport);
        importer->module->has_locations = true;
    }
    for (uint32_t i = 0; i < count; i++)
        import_node(importer, NULL, nodes[i]);
}

void import_dwarf_version(Importer *importer, uint64_t version)
{
    DebugInfo *info = module_debug_info(importer->module);
    info->version = MAX(info->version, (unsigned)MIN(version, 5));
}

void import_debug_globals(Importer *importer)
{
    for (uint32_t i = 0; importer->debug && i < importer->symbols.count; i++) {
        Symbol symbol = importer->symbols.items[i];
        for (uint32_t k = 0; symbol.global && symbol.is_definition && k < symbol.debug_nodes.count; k++) {
            const DebugNode *node = import_kind(importer, symbol.debug_nodes.items[k], DEBUG_GLOBAL_EXPRESSION);
            if (symbol.global->kind == GLOBAL_VARIABLE &&
                debug_kind(debug_node(node, FIELD_EXPRESSION)) == DEBUG_EXPRESSION)
                VECTOR_PUSH(&importer->module->arena, module_debug_info(importer->module)->globals,
                            (DebugGlobal){symbol.global, node});
        }
    }
}

/* Locations. */

static const char *text_or_empty(Module *module, const DebugNode *node, DebugField field)
{
    return debug_text(node, field) ? debug_text(node, field) : module_intern_string(module, "");
}

static const SourceScope *source_scope(Importer *importer, const Symbol *function, uint32_t id)
{
    const DebugNode *node = import_node(importer, function, id);
    if (!debug_is_local_scope(node))
        return NULL;
    uint64_t *known = int_map_slot(importer->arena, &importer->debug->scopes, (uintptr_t)node);
    if (!*known) {
        Module *module = importer->module;
        const DebugNode *file = debug_node(debug_node(node, FIELD_FILE) ? node : node->function, FIELD_FILE);
        SourceScope scope = {.name = text_or_empty(module, node->function, FIELD_NAME),
                             .linkage_name = text_or_empty(module, node->function, FIELD_LINKAGE_NAME),
                             .file = text_or_empty(module, file, FIELD_NAME),
                             .directory = text_or_empty(module, file, FIELD_DIRECTORY),
                             .line = debug_number(node->function, FIELD_LINE),
                             .node = node};
        *known = (uintptr_t)arena_copy(&module->arena, &scope, sizeof scope);
    }
    return (const SourceScope *)(uintptr_t)*known; /* NOLINT(performance-no-int-to-ptr): the map holds addresses. */
}

const SourceScope *import_source_function(Importer *importer, const Symbol *function, uint32_t node)
{
    const SourceScope *scope = source_scope(importer, function, node);
    return scope && scope->node->kind == DEBUG_SUBPROGRAM ? scope : NULL;
}

static const Location *intern_location(Importer *importer, uint32_t line, uint32_t column, uint32_t scope,
                                       const Location *inlined_at)
{
    Location location = {source_scope(importer, importer->draft.symbol, scope), inlined_at, line, column, 0};
    return location.scope ? module_intern(importer->module, &location, sizeof location) : NULL;
}

static const Location *location_chain(Importer *importer, uint32_t id, unsigned depth)
{
    const Metadata *node = metadata_at(importer, id);
    if (node->role == ROLE_LOCATION)
        return node->meaning;
    if (node->kind != METADATA_LOCATION || depth > MAX_NESTING)
        return NULL;
    const uint32_t *fields = node->operands;
    const Location *inlined_at = location_chain(importer, fields[LOCATION_INLINED_AT], depth + 1);
    return remember_meaning(
        importer, id, ROLE_LOCATION,
        intern_location(importer, fields[LOCATION_LINE], fields[LOCATION_COLUMN], fields[LOCATION_SCOPE], inlined_at));
}

const Location *import_location(Importer *importer, uint32_t node)
{
    return location_chain(importer, node, 0);
}

const Location *import_location_fields(Importer *importer, uint32_t line, uint32_t column, uint32_t scope,
                                       uint32_t inlined_at)
{
    return intern_location(importer, line, column, scope, location_chain(importer, inlined_at, 0));
}

/* Declarations. Until they are resolved, an address is one more than the reader's number for it. */

bool keeps_declarations(const Importer *importer)
{
    const Symbol *function = importer->draft.symbol;
    return importer->debug && function &&
           (importer->module->keeps_variables || function->description.signature->attributes & FUNCTION_OPTNONE);
}

void import_variable_declaration(Importer *importer, uint32_t address, uint32_t variable, uint32_t expression,
                                 uint32_t location)
{
    if (!keeps_declarations(importer))
        return;
    DebugDeclaration declaration = {0};
    declaration.entity = import_kind(importer, variable, DEBUG_LOCAL_VARIABLE);
    declaration.expression = import_kind(importer, expression, DEBUG_EXPRESSION);
    declaration.location = import_location(importer, location);
    const Metadata *local = metadata_at(importer, address);
    if (local->kind == METADATA_LOCAL && declaration.expression)
        declaration.address = (Value)local->number + 1;
    VECTOR_PUSH(importer->arena, importer->draft.declarations, declaration);
}

void import_label_declaration(Importer *importer, uint32_t label, uint32_t location)
{
    if (!keeps_declarations(importer))
        return;
    DebugDeclaration declaration = {.entity = import_kind(importer, label, DEBUG_LABEL),
                                    .block = draft_block(importer)};
    declaration.location = import_location(importer, location);
    VECTOR_PUSH(importer->arena, importer->draft.declarations, declaration);
}

void resolve_declarations(Importer *importer, Value (*value_of_local)(const void *reader, uint32_t local),
                          const void *reader)
{
    Draft *draft = &importer->draft;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < draft->declarations.count; i++) {
        DebugDeclaration declaration = draft->declarations.items[i];
        if (!declaration.entity || !declaration.location ||
            declaration.entity->function != declaration.location->scope->node->function)
            continue;
        Value v = declaration.address ? value_of_local(reader, declaration.address - 1) : 0;
        v = v ? draft_resolve(importer, v) : 0;
        Type type = draft_type(importer, v);
        declaration.address = v & DRAFT_LEAF || !type_is_pointer(type) || type_is_vector(type) ? 0 : v;
        draft->declarations.items[kept++] = declaration;
    }
    draft->declarations.count = kept;
}
