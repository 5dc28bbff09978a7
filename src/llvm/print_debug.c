/* llvm/print_debug.c: prints source locations, the declarations of variables, and the debug nodes that they reach. */
#include "ir/cfg.h"
#include "llvm/debug_schema.h"
#include "llvm/printer.h"
#include "llvm/request_names.h"

#include <inttypes.h>

enum { DEBUG_INFO_VERSION = 3 };

typedef struct DebugPrinter {
    DebugScopes scopes;
    IntMap numbers;                     /* Of nodes, plus one. */
    VECTOR(const DebugNode *) numbered; /* In that order. */
    IntMap attached;                    /* The subprograms that have a function. */
    IntMap first_variables;             /* From a global to one more than an index into DebugInfo.globals... */
    uint32_t *next_variables;           /* ...which this continues. */

    /* Of the function being printed. */
    const DebugNode *subprogram;
    IntMap location_numbers;
    IntMap first_declarations; /* From the value that they come before to one more than an index... */
    uint32_t *next_declarations;
} DebugPrinter;

static DebugPrinter *debug_printer(Printer *printer)
{
    if (!printer->debug) {
        printer->debug = NEW(printer->arena, DebugPrinter);
        printer->debug->scopes.arena = printer->arena;
    }
    return printer->debug;
}

/* Nodes. */

/* It is printed at the end. */
static uint32_t number_of(Printer *printer, const DebugNode *node)
{
    DebugPrinter *debug = debug_printer(printer);
    uint64_t *number = int_map_slot(printer->arena, &debug->numbers, (uintptr_t)node);
    if (!*number) {
        *number = ++printer->node_count;
        VECTOR_PUSH(printer->arena, debug->numbered, node);
    }
    return (uint32_t)*number - 1;
}

static void print_text_field(Printer *printer, const char *text)
{
    print_string(printer->out, text ? text : "", text ? strlen(text) : 0);
}

static void print_reference(Printer *printer, const DebugNode *node)
{
    if (!node) {
        print_text(printer, "null");
    } else if (node->kind == DEBUG_TEXT) {
        print_text(printer, "!");
        print_text_field(printer, debug_text(node, FIELD_NAME));
    } else if (node->kind == DEBUG_CONSTANT) {
        Type type = (Type)debug_number(node, FIELD_SCALAR_TYPE);
        uint64_t words[2] = {debug_number(node, FIELD_NUMBER)};
        print_type(printer, type);
        print_text(printer, " ");
        print_scalar(printer, type, words, type_width(type) > 64 ? 2 : 1);
    } else if (node->kind == DEBUG_EXPRESSION) {
        print_text(printer, "!DIExpression(");
        for (uint32_t i = 0; i < node->count; i++)
            PRINT_FORMAT(printer, "%s%" PRIu64, i ? ", " : "", node->values[i].number);
        print_text(printer, ")");
    } else {
        print_text(printer, "!");
        buffer_decimal(printer->out, number_of(printer, node));
    }
}

static void print_field(Printer *printer, const DebugNode *node, FieldForm form, DebugValue value)
{
    if (form == FORM_BOUND && debug_kind(value.node) == DEBUG_CONSTANT)
        buffer_decimal(printer->out, (int64_t)debug_number(value.node, FIELD_NUMBER));
    else if (form <= FORM_VALUE)
        print_reference(printer, value.node);
    else if (form == FORM_TEXT)
        print_text_field(printer, value.text);
    else if (form == FORM_BOOLEAN)
        print_text(printer, value.number ? "true" : "false");
    else if (form >= FORM_EMISSION)
        print_text(printer, debug_number_word(form, value.number));
    else if (value.number <= INT64_MAX || (form == FORM_SIGNED && !debug_number(node, FIELD_IS_UNSIGNED)))
        buffer_decimal(printer->out, (int64_t)value.number);
    else
        PRINT_FORMAT(printer, "%" PRIu64, value.number);
}

static void print_fields(Printer *printer, const DebugNode *node)
{
    const NodeSchema *schema = &debug_schemas[node->kind];
    const char *separator = "(";
    print_text(printer, node->is_distinct ? "distinct !" : "!");
    print_text(printer, schema->name);
    for (const FieldSchema *field = schema->fields; field != schema->fields + schema->field_count; field++) {
        DebugValue value = debug_value(node, field->field);
        if (!value.number && !field->is_required)
            continue;
        print_text(printer, separator);
        print_text(printer, field->name);
        print_text(printer, ": ");
        print_field(printer, node, field->form, value);
        separator = ", ";
    }
    print_text(printer, *separator == '(' ? "()" : node->kind == DEBUG_UNIT ? ", nameTableKind: None)" : ")");
}

static void print_list(Printer *printer, const DebugNode *list)
{
    print_text(printer, "!{");
    for (uint32_t i = 0; i < list->count; i++) {
        print_text(printer, i ? ", " : "");
        print_reference(printer, list->values[i].node);
    }
    print_text(printer, "}");
}

void print_debug_nodes(Printer *printer)
{
    Buffer *out = printer->out;
    printer->out = &printer->metadata;
    for (uint32_t i = 0; printer->debug && i < printer->debug->numbered.count; i++) {
        const DebugNode *node = printer->debug->numbered.items[i];
        if (printer->is_dump && !debug_is_local_scope(node) && node->kind != DEBUG_FILE)
            continue;
        print_reference(printer, node);
        print_text(printer, " = ");
        (node->kind == DEBUG_LIST ? print_list : print_fields)(printer, node);
        print_text(printer, "\n");
    }
    printer->out = out;
}

/* Locations. */

static uint32_t add_location(Printer *printer, const Location *location)
{
    DebugPrinter *debug = printer->debug;
    const DebugNode *scope = location->scope ? debug_scope_node(&debug->scopes, location->scope) : debug->subprogram;
    if (!location->inlined_at && scope->function != debug->subprogram)
        scope = debug->subprogram;
    uint32_t scope_number = number_of(printer, scope);
    Buffer *out = printer->out;
    printer->out = &printer->metadata;
    print_number_between(printer, "!", printer->node_count, " = !DILocation(");
    print_number_between(printer, "line: ", location->line, ", ");
    print_number_between(printer, "column: ", MIN(location->column, UINT16_MAX), ", ");
    print_number_between(printer, "scope: !", scope_number, "");
    if (location->inlined_at)
        print_number_between(printer, ", inlinedAt: !",
                             int_map_get(&debug->location_numbers, (uintptr_t)location->inlined_at) - 1, "");
    print_text(printer, ")\n");
    printer->out = out;
    return ++printer->node_count;
}

static uint32_t location_number(Printer *printer, const Location *location)
{
    IntMap *numbers = &printer->debug->location_numbers;
    VECTOR(const Location *) chain = {0};
    for (const Location *link = location; link && !int_map_get(numbers, (uintptr_t)link); link = link->inlined_at)
        VECTOR_PUSH(printer->arena, chain, link);
    while (chain.count) {
        const Location *link = VECTOR_POP(chain);
        uint32_t number = add_location(printer, link);
        *int_map_slot(printer->arena, numbers, (uintptr_t)link) = number;
    }
    return (uint32_t)int_map_get(numbers, (uintptr_t)location) - 1;
}

void print_location_attachment(Printer *printer, Value v)
{
    static const Location unknown = {0};
    const Location *location = func_location(printer->fn, v);
    if (!location && op_is_call(func_op(printer->fn, v)))
        location = &unknown; /* LLVM wants one on every call that it might inline. */
    if (location && printer->fn->properties.source)
        print_number_between(printer, ", !dbg !", location_number(printer, location), "");
}

/* Functions. */

/* The instruction that it is printed before; 0 if there is none. */
static Value place_of(const Func *fn, const DebugDeclaration *declaration)
{
    const Inst *address = &fn->insts[declaration->address];
    if (declaration->entity->kind == DEBUG_LABEL)
        return fn->blocks[declaration->block].first ? block_first_non_phi(fn, declaration->block) : 0;
    if (!address->block)
        return fn->blocks[ENTRY_BLOCK].first;
    return address->op == OP_PHI ? block_first_non_phi(fn, address->block) : address->next;
}

static void sort_declarations(Printer *printer)
{
    const Func *fn = printer->fn;
    DebugPrinter *debug = printer->debug;
    debug->next_declarations = NEW_ARRAY(printer->arena, uint32_t, fn->declarations.count);
    for (uint32_t i = fn->declarations.count; i--;) {
        uint64_t *first =
            int_map_slot(printer->arena, &debug->first_declarations, place_of(fn, &fn->declarations.items[i]));
        debug->next_declarations[i] = (uint32_t)*first;
        *first = i + 1;
    }
}

/* LLVM lets only one function have it, but the parts of a coroutine share theirs. */
static const DebugNode *copy_subprogram(Printer *printer, const DebugNode *subprogram)
{
    DebugFields fields;
    debug_get_fields(subprogram, &fields);
    debug_set(&fields, FIELD_RETAINED, (DebugValue){0});
    DebugNode *copy = debug_new_node(printer->arena, DEBUG_SUBPROGRAM, &fields);
    copy->is_distinct = true;
    copy->function = copy;
    return copy;
}

void print_subprogram_attachment(Printer *printer)
{
    if (!printer->fn->properties.source)
        return;
    DebugPrinter *debug = debug_printer(printer);
    debug->location_numbers = debug->first_declarations = (IntMap){0};
    debug->subprogram = debug_scope_node(&debug->scopes, printer->fn->properties.source)->function;
    if ((*int_map_slot(printer->arena, &debug->attached, (uintptr_t)debug->subprogram))++)
        debug->subprogram = copy_subprogram(printer, debug->subprogram);
    else if (!printer->is_dump)
        sort_declarations(printer);
    PRINT_FORMAT(printer, " !dbg !%u", number_of(printer, debug->subprogram));
}

static void print_declaration(Printer *printer, const DebugDeclaration *declaration)
{
    static const DebugNode empty = {.kind = DEBUG_EXPRESSION};
    if (declaration->entity->kind == DEBUG_LABEL) {
        PRINT_FORMAT(printer, "    #dbg_label(!%u", number_of(printer, declaration->entity));
    } else {
        print_text(printer, "    #dbg_declare(");
        if (func_op(printer->fn, declaration->address) == OP_DELETED)
            print_text(printer, "ptr poison");
        else
            print_typed_value(printer, declaration->address);
        PRINT_FORMAT(printer, ", !%u, ", number_of(printer, declaration->entity));
        print_reference(printer, declaration->expression ? declaration->expression : &empty);
    }
    PRINT_FORMAT(printer, ", !%u)\n", location_number(printer, declaration->location));
}

void print_declarations_before(Printer *printer, Value v)
{
    const Func *fn = printer->fn;
    if (!fn->declarations.count || !fn->properties.source)
        return;
    const DebugPrinter *debug = printer->debug;
    for (uint64_t i = int_map_get(&debug->first_declarations, v); i; i = debug->next_declarations[i - 1])
        print_declaration(printer, &fn->declarations.items[i - 1]);
}

/* The module. */

void print_variable_attachments(Printer *printer, const Global *variable)
{
    const DebugInfo *info = printer->module->debug;
    if (!info)
        return;
    DebugPrinter *debug = debug_printer(printer);
    if (!debug->next_variables) {
        debug->next_variables = NEW_ARRAY(printer->arena, uint32_t, info->globals.count + 1);
        for (uint32_t i = info->globals.count; i--;) {
            uint64_t *first =
                int_map_slot(printer->arena, &debug->first_variables, info->globals.items[i].global->index);
            debug->next_variables[i] = (uint32_t)*first;
            *first = i + 1;
        }
    }
    for (uint64_t i = int_map_get(&debug->first_variables, variable->index); i; i = debug->next_variables[i - 1])
        PRINT_FORMAT(printer, ", !dbg !%u", number_of(printer, info->globals.items[i - 1].node));
}

void print_debug_units(Printer *printer, Buffer *flags)
{
    const DebugInfo *info = printer->module->debug;
    const DebugNode *made_up = printer->debug ? printer->debug->scopes.unit : NULL;
    uint32_t count = info ? info->units.count : 0;
    if (!count && !made_up)
        return;
    for (uint32_t i = 0; i < count + (made_up != NULL); i++)
        PRINT_FORMAT(printer, "%s!%u", i ? ", " : "\n!llvm.dbg.cu = !{",
                     number_of(printer, i < count ? info->units.items[i] : made_up));
    print_text(printer, "}");
    add_module_flag(printer, flags, MERGE_MAX, "Dwarf Version", info ? info->version : 0);
    add_module_flag(printer, flags, MERGE_WARNING, "Debug Info Version", DEBUG_INFO_VERSION);
}
