/* llvm/import/metadata.c: interprets type-based alias information, facts about loads, weights and module flags. */
#include "llvm/import/metadata.h"

#include "llvm/import/constants.h"
#include "llvm/import/debug.h"
#include "llvm/import/directx.h"
#include "llvm/import/draft.h"
#include "llvm/import/kernels.h"
#include "llvm/import/requests.h"

const Metadata *metadata_at(Importer *importer, uint64_t id)
{
    if (id >= importer->metadata.count)
        import_fail(importer, "use of undefined metadata");
    if (importer->metadata.items[id].kind == METADATA_PENDING)
        importer->load_metadata(importer, (uint32_t)id);
    return &importer->metadata.items[id];
}

Metadata metadata_from_constant(const Importer *importer, uint64_t id)
{
    for (unsigned depth = 0; depth < MAX_NESTING && id < importer->constants.count; depth++) {
        const Constant *constant = &importer->constants.items[id];
        if (constant->kind == CONSTANT_NUMBER && type_is_int(constant->type) && !depth)
            return (Metadata){.kind = METADATA_INTEGER, .type = constant->type, .number = constant->bits};
        if (constant->kind == CONSTANT_NUMBER && (constant->type == TYPE_F32 || constant->type == TYPE_F64) && !depth)
            return (Metadata){.kind = METADATA_FLOAT, .type = constant->type, .number = constant->bits};
        if (constant->kind == CONSTANT_SYMBOL)
            return (Metadata){.kind = METADATA_SYMBOL, .number = constant->bits};
        if (constant->kind != CONSTANT_OPERATION || (constant->op != OP_BITCAST && constant->op != OP_ADDRSPACECAST))
            break;
        id = constant->operands[0];
    }
    return (Metadata){.kind = METADATA_OTHER};
}

static const char *intern_string(Importer *importer, const Metadata *node)
{
    Text text = metadata_string(node);
    return module_intern(importer->module, text.bytes, text.length);
}

/* Null for a cycle or for the format with sizes. Interned, because text may write one node twice. */
static const TbaaType *tbaa_type(Importer *importer, uint32_t id, unsigned depth)
{
    const Metadata *node = metadata_at(importer, id);
    if (node->role == ROLE_TBAA_TYPE)
        return node->meaning;
    const Metadata *name = metadata_operand(importer, node, 0);
    if (name->kind != METADATA_STRING || depth > MAX_NESTING)
        return NULL;
    remember_meaning(importer, id, ROLE_TBAA_TYPE, NULL);
    uint32_t count = node->count / 2;
    TbaaField *fields = NEW_ARRAY(&importer->temporary, TbaaField, count);
    for (uint32_t i = 0; i < count; i++) {
        fields[i].type = tbaa_type(importer, node->operands[2 * i + 1], depth + 1);
        fields[i].offset = metadata_integer(metadata_operand(importer, node, 2 * i + 2));
        if (!fields[i].type || (i && fields[i].offset < fields[i - 1].offset))
            return NULL;
    }
    TbaaType *type = NEW(&importer->temporary, TbaaType);
    type->name = intern_string(importer, name);
    type->field_count = count;
    type->fields = module_intern(importer->module, fields, count * sizeof *fields);
    return remember_meaning(importer, id, ROLE_TBAA_TYPE, module_intern(importer->module, type, sizeof *type));
}

/* A plain access with only this tag, which is what most accesses have. */
static const Access *tbaa_access(Importer *importer, uint32_t id)
{
    const Metadata *node = metadata_at(importer, id);
    if (node->role == ROLE_TBAA_ACCESS)
        return node->meaning;
    if (node->kind != METADATA_TUPLE || node->count < 3 || metadata_operand(importer, node, 0)->kind != METADATA_TUPLE)
        return &plain_access;
    TbaaTag tag = {tbaa_type(importer, node->operands[0], 0), tbaa_type(importer, node->operands[1], 0),
                   metadata_integer(metadata_operand(importer, node, 2))};
    Access access = {.tbaa = tag.base && tag.accessed ? module_intern(importer->module, &tag, sizeof tag) : NULL};
    return remember_meaning(importer, id, ROLE_TBAA_ACCESS, module_intern_access(importer->module, &access));
}

/* Several intervals come in order, and weft keeps the one that covers them all. */
static ValueRange range_of(Importer *importer, uint32_t id, Type type)
{
    const Metadata *node = metadata_at(importer, id);
    const Metadata *low = metadata_operand(importer, node, 0),
                   *high = metadata_operand(importer, node, node->count - 1);
    if (low->kind != METADATA_INTEGER || high->kind != METADATA_INTEGER || !type_is_small_int(type) ||
        type_is_vector(type))
        return (ValueRange){0};
    return (ValueRange){low->number & low_mask(type_width(type)), high->number & low_mask(type_width(type))};
}

static void attach_to_access(Importer *importer, Inst *inst, AttachmentKind kind, uint32_t node)
{
    if (kind == ATTACHMENT_TBAA && inst->access == &plain_access) {
        inst->access = tbaa_access(importer, node);
        return;
    }
    Access access = *inst->access;
    if (kind == ATTACHMENT_TBAA)
        access.tbaa = tbaa_access(importer, node)->tbaa;
    else if (kind == ATTACHMENT_NONTEMPORAL)
        access.facts |= ACCESS_NONTEMPORAL;
    else if (inst->op != OP_LOAD)
        return;
    else if (kind == ATTACHMENT_RANGE)
        access.range = range_of(importer, node, inst->type);
    else
        access.facts |= kind == ATTACHMENT_NONNULL   ? ACCESS_NONNULL
                        : kind == ATTACHMENT_NOUNDEF ? ACCESS_NOUNDEF
                                                     : ACCESS_INVARIANT;
    inst->access = module_intern_access(importer->module, &access);
}

static void attach_weights(Importer *importer, Block block, uint32_t id)
{
    Draft *draft = &importer->draft;
    const Metadata *node = metadata_at(importer, id);
    if (!text_is(metadata_string(metadata_operand(importer, node, 0)), "branch_weights"))
        return;
    uint32_t first = draft->blocks.items[block].first_edge;
    uint32_t end = block == draft_block(importer) ? draft->edges.count : draft->blocks.items[block + 1].first_edge;
    uint32_t skipped = metadata_operand(importer, node, 1)->kind == METADATA_STRING ? 2 : 1;
    for (uint32_t i = 0; node->count - skipped == end - first && i < end - first; i++)
        draft->edges.items[first + i].weight =
            (uint32_t)metadata_integer(metadata_operand(importer, node, skipped + i));
}

AttachmentKind find_attachment_kind(Text name)
{
    static const char *const names[] = {
        [ATTACHMENT_DEBUG] = "dbg",
        [ATTACHMENT_TBAA] = "tbaa",
        [ATTACHMENT_RANGE] = "range",
        [ATTACHMENT_NONNULL] = "nonnull",
        [ATTACHMENT_NOUNDEF] = "noundef",
        [ATTACHMENT_INVARIANT] = "invariant.load",
        [ATTACHMENT_NONTEMPORAL] = "nontemporal",
        [ATTACHMENT_PROFILE] = "prof",
        [ATTACHMENT_LOOP] = "llvm.loop",
        [ATTACHMENT_ACCESS_GROUP] = "llvm.access.group",
        [ATTACHMENT_ALIAS_SCOPE] = "alias.scope",
        [ATTACHMENT_NOALIAS] = "noalias",
        [ATTACHMENT_OUTSIDE_FRAME] = "coro.outside.frame",
        [ATTACHMENT_CALL_ALIGNMENT] = "callalign",
        [ATTACHMENT_SECTION_PREFIX] = "section_prefix",
        [ATTACHMENT_TYPE_SIGNATURE] = "func_sanitize",
    };
    for (unsigned kind = ATTACHMENT_DEBUG; name.length && kind < COUNT_OF(names); kind++) {
        if (names[kind][0] == name.bytes[0] && text_is(name, names[kind]))
            return kind;
    }
    return ATTACHMENT_IGNORED;
}

void attach_metadata(Importer *importer, Value v, AttachmentKind kind, uint32_t node)
{
    Inst *inst = draft_inst(importer, v);
    unsigned traits = op_traits(inst->op);
    switch (kind) {
    case ATTACHMENT_IGNORED:
    case ATTACHMENT_DEBUG: return;
    case ATTACHMENT_PROFILE:
        if (traits & TRAIT_TERMINATOR)
            attach_weights(importer, inst->block, node);
        return;
    case ATTACHMENT_LOOP:
        if (!(traits & TRAIT_TERMINATOR))
            return;
        break;
    case ATTACHMENT_ALIAS_SCOPE:
    case ATTACHMENT_NOALIAS:
        if (!(traits & TRAIT_ACCESS))
            return;
        break;
    case ATTACHMENT_SECTION_PREFIX:
    case ATTACHMENT_TYPE_SIGNATURE: return;
    case ATTACHMENT_OUTSIDE_FRAME:
        inst->flags |= inst->op == OP_ALLOCA ? FLAG_OUTSIDE_FRAME : 0;
        importer->module->has_coroutines = true;
        return;
    case ATTACHMENT_CALL_ALIGNMENT:
        if (op_is_call(inst->op))
            inst->signature = with_call_alignments(importer, inst->signature, metadata_at(importer, node));
        return;
    case ATTACHMENT_ACCESS_GROUP:
    case ATTACHMENT_SCOPE_DECLARATION: break;
    default:
        if (traits & TRAIT_ACCESS)
            attach_to_access(importer, inst, kind, node);
        return;
    }
    VECTOR_PUSH(importer->arena, importer->draft.late_attachments, (LateAttachment){v, kind, node});
}

void import_named_metadata(Importer *importer, Text name, const uint32_t *nodes, uint32_t count)
{
    Module *module = importer->module;
    import_requesting_metadata(importer, name, nodes, count);
    for (uint32_t i = 0; text_is(name, "nvvm.annotations") && i < count; i++)
        import_kernel_annotation(importer, metadata_at(importer, nodes[i]));
    if (text_is(name, "llvm.dbg.cu"))
        import_debug_units(importer, nodes, count);
    if (importer->options->link && !importer->options->link->takes_all)
        return;
    if (imports_for_directx(importer))
        note_shader_metadata(importer, name, nodes, count);
    for (uint32_t i = 0; text_is(name, "llvm.module.flags") && i < count; i++) {
        const Metadata *flag = metadata_at(importer, nodes[i]);
        Text key = metadata_string(metadata_operand(importer, flag, 1));
        /* A module that is linked in merges its flags with those that are there. */
        uint8_t value = (uint8_t)metadata_integer(metadata_operand(importer, flag, 2));
        if (text_is(key, "PIC Level"))
            module->pic_level = module->pic_level && value ? MIN(module->pic_level, value) : module->pic_level | value;
        else if (text_is(key, "PIE Level"))
            module->pie_level = MAX(module->pie_level, value);
        else if (text_is(key, "SemanticInterposition"))
            module->has_semantic_interposition |= value != 0;
        else if (text_is(key, "Dwarf Version"))
            import_dwarf_version(importer, value);
        else if (text_is(key, "nvvm-reflect-ftz"))
            module->reflects_flushing = value;
        else if (text_is(key, "nvvm-reflect-prec-sqrt"))
            module->reflects_precise_roots = value;
    }
}
