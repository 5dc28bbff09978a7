/* llvm/print_metadata.c: rebuilds metadata nodes from weft's records. Nodes with equal text are printed once. */
#include "llvm/printer.h"
#include "llvm/request_names.h"

#include <inttypes.h>

static Buffer new_node_text(Printer *printer)
{
    return (Buffer){.arena = printer->arena};
}

static uint32_t unique_node(Printer *printer, const char *text, size_t length)
{
    StringMapEntry *entry = string_map_slot(printer->arena, &printer->node_numbers, text, length);
    if (!entry->number) {
        entry->number = ++printer->node_count;
        buffer_format(&printer->metadata, "!%u = ", printer->node_count - 1);
        buffer_append(&printer->metadata, text, length);
        buffer_byte(&printer->metadata, '\n');
    }
    return (uint32_t)entry->number - 1;
}

static uint32_t node_from_buffer(Printer *printer, const Buffer *text)
{
    return unique_node(printer, (const char *)text->bytes, text->size);
}

static uint32_t node_from_text(Printer *printer, const char *text)
{
    return unique_node(printer, text, strlen(text));
}

#define FORMAT_NODE(printer, ...) node_from_text(printer, arena_format((printer)->arena, __VA_ARGS__))

/* The caller writes the rest of the line to Printer.metadata before it makes another node. */
static uint32_t begin_distinct_node(Printer *printer)
{
    buffer_format(&printer->metadata, "!%u = distinct ", printer->node_count);
    return printer->node_count++;
}

/* One more than the node that was made for a record; 0 if none was. */
static uint32_t known_node(const IntMap *nodes, const void *record)
{
    return (uint32_t)int_map_get(nodes, (uintptr_t)record);
}

static void remember_node(Printer *printer, IntMap *nodes, const void *record, uint32_t node)
{
    *int_map_slot(printer->arena, nodes, (uintptr_t)record) = node + 1;
}

static void write_field(Buffer *out, const char *before, const char *text)
{
    buffer_text(out, before);
    print_string(out, text, strlen(text));
}

/* Memory accesses. */

static uint32_t tbaa_type_node(Printer *printer, const TbaaType *root)
{
    IntMap *nodes = &printer->record_nodes;
    VECTOR(const TbaaType *) pending = {0};
    if (!known_node(nodes, root))
        VECTOR_PUSH(printer->arena, pending, root);
    while (pending.count) {
        const TbaaType *type = VECTOR_LAST(pending);
        uint32_t count = pending.count;
        for (uint32_t i = 0; i < type->field_count; i++) {
            if (!known_node(nodes, type->fields[i].type))
                VECTOR_PUSH(printer->arena, pending, type->fields[i].type);
        }
        if (pending.count > count)
            continue;
        pending.count--;
        Buffer text = new_node_text(printer);
        write_field(&text, "!{!", type->name ? type->name : "");
        for (const TbaaField *field = type->fields; field != type->fields + type->field_count; field++)
            buffer_format(&text, ", !%u, i64 %" PRIu64, known_node(nodes, field->type) - 1, field->offset);
        buffer_text(&text, "}");
        remember_node(printer, nodes, type, node_from_buffer(printer, &text));
    }
    return known_node(nodes, root) - 1;
}

static uint32_t tbaa_tag_node(Printer *printer, const TbaaTag *tag)
{
    if (!known_node(&printer->record_nodes, tag)) {
        uint32_t base = tbaa_type_node(printer, tag->base), accessed = tbaa_type_node(printer, tag->accessed);
        remember_node(printer, &printer->record_nodes, tag,
                      FORMAT_NODE(printer, "!{!%u, !%u, i64 %" PRIu64 "}", base, accessed, tag->offset));
    }
    return known_node(&printer->record_nodes, tag) - 1;
}

/* Each scope gets a domain of its own, since in weft one scope is enough to keep two accesses apart. */
uint32_t scope_list_node(Printer *printer, uint64_t scopes)
{
    Buffer text = new_node_text(printer);
    for (; scopes; scopes &= scopes - 1) {
        uint32_t *node = &printer->scope_nodes[trailing_zeros(scopes)];
        if (!*node) {
            uint32_t domain = begin_distinct_node(printer);
            buffer_format(&printer->metadata, "!{!%u}\n", domain);
            *node = begin_distinct_node(printer) + 1;
            buffer_format(&printer->metadata, "!{!%u, !%u}\n", *node - 1, domain);
        }
        buffer_format(&text, "%s!%u", text.size ? ", " : "!{", *node - 1);
    }
    buffer_text(&text, "}");
    return node_from_buffer(printer, &text);
}

static void print_load_facts(Printer *printer, Type type, const Access *access)
{
    uint32_t width = type_width(type);
    if (access->range.low != access->range.high && type_is_small_int(type))
        PRINT_FORMAT(printer, ", !range !%u",
                     FORMAT_NODE(printer, "!{i%u %" PRId64 ", i%u %" PRId64 "}", width,
                                 sign_extend(access->range.low, width), width, sign_extend(access->range.high, width)));
    if (access->facts & ACCESS_INVARIANT)
        PRINT_FORMAT(printer, ", !invariant.load !%u", node_from_text(printer, "!{}"));
    if (access->facts & ACCESS_NONNULL && type_is_pointer(type) && !type_is_vector(type))
        PRINT_FORMAT(printer, ", !nonnull !%u", node_from_text(printer, "!{}"));
    if (access->facts & ACCESS_NOUNDEF)
        PRINT_FORMAT(printer, ", !noundef !%u", node_from_text(printer, "!{}"));
}

void print_access_attachments(Printer *printer, const Inst *inst)
{
    const Access *access = inst->access;
    if (access->tbaa)
        print_number_between(printer, ", !tbaa !", tbaa_tag_node(printer, access->tbaa), "");
    if (access->inside_scopes)
        PRINT_FORMAT(printer, ", !alias.scope !%u", scope_list_node(printer, access->inside_scopes));
    if (access->outside_scopes)
        PRINT_FORMAT(printer, ", !noalias !%u", scope_list_node(printer, access->outside_scopes));
    if (access->facts & ACCESS_NONTEMPORAL)
        PRINT_FORMAT(printer, ", !nontemporal !%u", node_from_text(printer, "!{i32 1}"));
    if (inst->op == OP_LOAD)
        print_load_facts(printer, inst->type, access);
}

/* Control flow. */

void print_weights_attachment(Printer *printer, Block b)
{
    const BlockInfo *block = &printer->fn->blocks[b];
    uint32_t any_weight = 0;
    for (uint32_t i = 0; i < block->successor_count; i++)
        any_weight |= block->successors[i].weight;
    if (!any_weight || block->successor_count < 2)
        return;
    Buffer text = new_node_text(printer);
    buffer_text(&text, "!{!\"branch_weights\"");
    for (uint32_t i = 0; i < block->successor_count; i++) {
        buffer_text(&text, ", i32 ");
        buffer_decimal(&text, block->successors[i].weight);
    }
    buffer_text(&text, "}");
    print_number_between(printer, ", !prof !", node_from_buffer(printer, &text), "");
}

static void add_loop_count(Printer *printer, Buffer *list, const char *name, uint32_t count)
{
    if (count)
        buffer_format(list, ", !%u", FORMAT_NODE(printer, "!{!\"llvm.loop.%s\", i32 %u}", name, count));
}

void print_loop_attachment(Printer *printer, LoopHints hints)
{
    /* By the bits of LoopHint. The last, which would need access groups, is dropped. */
    static const char *const flag_nodes[] = {
        "!{!\"llvm.loop.mustprogress\"}",
        "!{!\"llvm.loop.unroll.disable\"}",
        "!{!\"llvm.loop.unroll.runtime.disable\"}",
        "!{!\"llvm.loop.unroll.enable\"}",
        "!{!\"llvm.loop.unroll.full\"}",
        "!{!\"llvm.loop.vectorize.enable\", i1 false}",
        "!{!\"llvm.loop.vectorize.enable\", i1 true}",
        "!{!\"llvm.loop.isvectorized\", i32 1}",
        "!{!\"llvm.loop.vectorize.predicate.enable\", i1 true}",
        "!{!\"llvm.loop.vectorize.predicate.enable\", i1 false}",
        "!{!\"llvm.loop.vectorize.scalable.enable\", i1 true}",
        "!{!\"llvm.loop.vectorize.scalable.enable\", i1 false}",
    };
    Buffer list = new_node_text(printer);
    for (unsigned bit = 0; bit < COUNT_OF(flag_nodes); bit++) {
        if (hints.flags >> bit & 1)
            buffer_format(&list, ", !%u", node_from_text(printer, flag_nodes[bit]));
    }
    add_loop_count(printer, &list, "interleave.count", hints.interleave_count);
    add_loop_count(printer, &list, "vectorize.width", hints.vector_width);
    add_loop_count(printer, &list, "unroll.count", hints.unroll_count);
    uint32_t node = begin_distinct_node(printer);
    buffer_format(&printer->metadata, "!{!%u%.*s}\n", node, (int)list.size, (const char *)list.bytes);
    PRINT_FORMAT(printer, ", !llvm.loop !%u", node);
}

void add_module_flag(Printer *printer, Buffer *list, unsigned behaviour, const char *name, unsigned value)
{
    if (value)
        buffer_format(list, "%s!%u", list->size ? ", " : "",
                      FORMAT_NODE(printer, "!{i32 %u, !\"%s\", i32 %u}", behaviour, name, value));
}

static const char *string_operand(Printer *printer, const char *text)
{
    Buffer quoted = new_node_text(printer);
    buffer_byte(&quoted, '!');
    print_string(&quoted, text, strlen(text));
    return arena_string(printer->arena, (const char *)quoted.bytes, quoted.size);
}

/* Null if the module lacks the flag. */
static const char *flag_operand(Printer *printer, const RequestName *name)
{
    const ModuleRequests *requests = &printer->module->requests;
    if (name->form == FORM_OF_TEXT)
        return *request_text(requests, name) ? string_operand(printer, *request_text(requests, name)) : NULL;
    const uint32_t *number = request_number(requests, name);
    if (!*number || name->choices)
        return *number ? string_operand(printer, name->choices[*number - 1]) : NULL;
    if (number == &requests->large_data_threshold)
        return arena_format(printer->arena, "i64 %u", *number - name->bias);
    return arena_format(printer->arena, "i32 %d", (int32_t)(*number - name->bias));
}

static void add_requesting_flags(Printer *printer, Buffer *list)
{
    for (const RequestName *name = flag_requests; name->name; name++) {
        const char *operand = flag_operand(printer, name);
        if (operand)
            buffer_format(list, "%s!%u", list->size ? ", " : "",
                          FORMAT_NODE(printer, "!{i32 %u, !\"%s\", %s}", name->merge, name->name, operand));
    }
}

static void print_producers(Printer *printer)
{
    const Module *module = printer->module;
    for (uint32_t i = 0; i < module->producers.count; i++)
        PRINT_FORMAT(printer, "%s!%u%s", i ? ", " : "\n!llvm.ident = !{",
                     FORMAT_NODE(printer, "!{%s}", string_operand(printer, module->producers.items[i])),
                     i + 1 == module->producers.count ? "}\n" : "");
}

void print_section_prefix_attachment(Printer *printer, const Global *function)
{
    const char *prefix = global_requests(function)->section_prefix;
    if (prefix)
        PRINT_FORMAT(printer, " !section_prefix !%u",
                     FORMAT_NODE(printer, "!{!\"section_prefix\", %s}", string_operand(printer, prefix)));
}

void print_module_metadata(Printer *printer)
{
    Buffer flags = new_node_text(printer);
    add_requesting_flags(printer, &flags);
    add_module_flag(printer, &flags, MERGE_MIN, "PIC Level", printer->module->pic_level);
    add_module_flag(printer, &flags, MERGE_MAX, "PIE Level", printer->module->pie_level);
    add_module_flag(printer, &flags, MERGE_ERROR, "SemanticInterposition", printer->module->has_semantic_interposition);
    add_module_flag(printer, &flags, MERGE_OVERRIDE, "nvvm-reflect-ftz", printer->module->reflects_flushing);
    add_module_flag(printer, &flags, MERGE_OVERRIDE, "nvvm-reflect-prec-sqrt", printer->module->reflects_precise_roots);
    add_module_flag(printer, &flags, MERGE_ERROR, "dx.nativelowprec",
                    printer->notes && printer->notes->has_native_16_bit_types);
    print_debug_units(printer, &flags);
    print_debug_nodes(printer);
    if (flags.size)
        PRINT_FORMAT(printer, "\n!llvm.module.flags = !{%.*s}\n", (int)flags.size, (const char *)flags.bytes);
    print_producers(printer);
    if (printer->metadata.size)
        print_text(printer, "\n");
    buffer_append(printer->out, printer->metadata.bytes, printer->metadata.size);
}
