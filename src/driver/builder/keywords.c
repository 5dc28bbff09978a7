/* driver/builder/keywords.c: LLVM's keywords on the builder's globals, parameters and instructions. */
#include "driver/builder/builder.h"

#include <stdlib.h>

typedef enum KeywordKind {
    LINKAGE,
    VISIBILITY,
    UNNAMED,
    CONSTANT,
    THREAD_LOCAL,
    CONVENTION,
    TAIL,
    FLAGS,
    ORDERING,
    FACT,
} KeywordKind;

static const struct {
    const char *word;
    KeywordKind kind;
    unsigned value;
} keywords[] = {
    {"private", LINKAGE, LINKAGE_PRIVATE},
    {"internal", LINKAGE, LINKAGE_INTERNAL},
    {"external", LINKAGE, LINKAGE_EXTERNAL},
    {"weak", LINKAGE, LINKAGE_WEAK},
    {"weak_odr", LINKAGE, LINKAGE_WEAK_ODR},
    {"linkonce", LINKAGE, LINKAGE_LINKONCE},
    {"linkonce_odr", LINKAGE, LINKAGE_LINKONCE_ODR},
    {"extern_weak", LINKAGE, LINKAGE_EXTERN_WEAK},
    {"available_externally", LINKAGE, LINKAGE_AVAILABLE_EXTERNALLY},
    {"appending", LINKAGE, LINKAGE_APPENDING},
    {"hidden", VISIBILITY, VISIBILITY_HIDDEN},
    {"protected", VISIBILITY, VISIBILITY_PROTECTED},
    {"unnamed_addr", UNNAMED, ADDRESS_UNNAMED},
    {"constant", CONSTANT, true},
    {"thread_local", THREAD_LOCAL, TLS_GENERAL_DYNAMIC},
    {"fastcc", CONVENTION, CONVENTION_FAST},
    {"coldcc", CONVENTION, CONVENTION_COLD},
    {"tailcc", CONVENTION, CONVENTION_TAIL},
    {"ghccc", CONVENTION, CONVENTION_GHC},
    {"preserve_mostcc", CONVENTION, CONVENTION_PRESERVE_MOST},
    {"preserve_allcc", CONVENTION, CONVENTION_PRESERVE_ALL},
    {"preserve_nonecc", CONVENTION, CONVENTION_PRESERVE_NONE},
    {"ptx_kernel", CONVENTION, CONVENTION_PTX_KERNEL},
    {"tail", TAIL, TAIL_MAY},
    {"musttail", TAIL, TAIL_MUST},
    {"notail", TAIL, TAIL_NEVER},
    {"nsw", FLAGS, FLAG_NSW},
    {"nuw", FLAGS, FLAG_NUW},
    {"exact", FLAGS, FLAG_EXACT},
    {"disjoint", FLAGS, FLAG_DISJOINT},
    {"nneg", FLAGS, FLAG_NNEG},
    {"samesign", FLAGS, FLAG_SAMESIGN},
    {"inbounds", FLAGS, FLAG_INBOUNDS},
    {"volatile", FLAGS, FLAG_VOLATILE},
    {"fast", FLAGS, FLAGS_FAST_MATH},
    {"nnan", FLAGS, FLAG_NNAN},
    {"ninf", FLAGS, FLAG_NINF},
    {"nsz", FLAGS, FLAG_NSZ},
    {"arcp", FLAGS, FLAG_ARCP},
    {"contract", FLAGS, FLAG_CONTRACT},
    {"afn", FLAGS, FLAG_AFN},
    {"reassoc", FLAGS, FLAG_REASSOC},
    {"unordered", ORDERING, ORDERING_UNORDERED},
    {"monotonic", ORDERING, ORDERING_MONOTONIC},
    {"acquire", ORDERING, ORDERING_ACQUIRE},
    {"release", ORDERING, ORDERING_RELEASE},
    {"acq_rel", ORDERING, ORDERING_ACQ_REL},
    {"seq_cst", ORDERING, ORDERING_SEQ_CST},
    {"nontemporal", FACT, ACCESS_NONTEMPORAL},
    {"invariant.load", FACT, ACCESS_INVARIANT},
};

static bool is_global(const Node *node)
{
    return node->kind == NODE_FUNCTION || node->kind == NODE_VARIABLE;
}

static bool is_access(const Node *node)
{
    return node->op == OP_LOAD || node->op == OP_STORE || node->op == OP_RMW || node->op == OP_CMPXCHG;
}

static bool describe_global_by(Global *global, KeywordKind kind, unsigned value)
{
    if (kind == LINKAGE)
        global->linkage = (uint8_t)value;
    else if (kind == VISIBILITY)
        global->visibility = (uint8_t)value;
    else if (kind == UNNAMED)
        global->unnamed_address = (uint8_t)value;
    else if (global->kind == GLOBAL_FUNCTION)
        return false;
    else if (kind == CONSTANT)
        global->is_constant = value;
    else
        global->tls_model = (uint8_t)value;
    return true;
}

/* Like the rest, returns whether it suits the node. */
static bool apply_keyword(WeftBuilder *builder, uint32_t number, KeywordKind kind, unsigned value)
{
    Node *node = node_at(builder, number);
    switch (kind) {
    case CONVENTION:
        if (node->callable)
            node->callable->signature->convention = (uint16_t)value;
        return node->callable;
    case TAIL:
        if (node->op == OP_CALL)
            node->callable->tail = value;
        return node->op == OP_CALL;
    case FLAGS:
        node->flags |= (uint16_t)value;
        return node->op && !(value & ~(is_access(node) ? FLAG_VOLATILE : allowed_flags(node->op)));
    case ORDERING: node->ordering = (uint8_t)value; return is_access(node) || node->op == OP_FENCE;
    case FACT: node->facts |= value; return node->op == OP_LOAD || (node->op == OP_STORE && value != ACCESS_INVARIANT);
    default: return is_global(node) && describe_global_by(&node_symbol(builder, number)->description, kind, value);
    }
}

static bool apply_attribute(WeftBuilder *builder, uint32_t number, unsigned code, uint64_t value)
{
    Node *node = node_at(builder, number);
    const AttributeInfo *info = &attribute_infos[code];
    bool is_sized = code == ATTRIBUTE_BYVAL || code == ATTRIBUTE_SRET;
    bool is_numbered = is_sized || code == ATTRIBUTE_ALIGN || code == ATTRIBUTE_DEREFERENCEABLE;
    if (is_numbered != (value != 0))
        return false;
    if (code == ATTRIBUTE_ALIGN && (is_global(node) || is_access(node) || node->op == OP_ALLOCA)) {
        unsigned alignment_log2 = checked_log2_alignment(builder->importer, value);
        *(is_global(node) ? &node_symbol(builder, number)->description.alignment : &node->alignment) =
            1U << MIN(alignment_log2, 31);
        return true;
    }
    bool suits_parameter = info->parameter || is_numbered;
    value = is_sized ? import_array_type(builder->importer, TYPE_I8, value) : value;
    if (node->kind == NODE_PARAMETER && suits_parameter) {
        add_parameter_attribute(&node_at(builder, node->owner)->callable->signature->params[node->index], code, value,
                                0);
    } else if (node->callable &&
               (info->function || info->memory || (code >= ATTRIBUTE_SSP && code <= ATTRIBUTE_SSPSTRONG))) {
        add_attribute(&node->callable->attributes, code, 0, 0);
    } else if (node->callable && suits_parameter && node->callable->signature->result.type != TYPE_VOID && !is_sized) {
        add_parameter_attribute(&node->callable->signature->result, code, value, 0);
    } else {
        return false;
    }
    return true;
}

static bool apply_setting(WeftBuilder *builder, uint32_t number, const char *key, const char *value)
{
    Module *module = builder->importer->module;
    const Node *node = node_at(builder, number);
    if (is_global(node) && !strcmp(key, "section") && *value)
        node_symbol(builder, number)->description.section = module_intern_string(module, value);
    else if (node->kind == NODE_FUNCTION)
        add_string_attribute(module, &node->callable->attributes, key, value, 0);
    else
        return false;
    return true;
}

static bool apply_text(WeftBuilder *builder, uint32_t number, const char *text)
{
    Text word = {text, strcspn(text, " =")};
    const char *rest = text + word.length;
    if (*rest == '=')
        return apply_setting(builder, number, arena_string(&builder->arena, text, word.length), rest + 1);
    char *end = NULL;
    uint64_t value = *rest && rest[1] >= '1' && rest[1] <= '9' ? strtoull(rest + 1, &end, 10) : 0;
    if (*rest && (!end || *end))
        return false;
    for (size_t i = 0; i < COUNT_OF(keywords); i++) {
        if (*text == *keywords[i].word && text_is(word, keywords[i].word))
            return !value && apply_keyword(builder, number, keywords[i].kind, keywords[i].value);
    }
    for (unsigned code = 0; code < ATTRIBUTE_CODE_COUNT; code++) {
        if (attribute_infos[code].name && text_is(word, attribute_infos[code].name))
            return apply_attribute(builder, number, code, value);
    }
    fail_at(0, "unknown keyword '%s'", text);
}

static uint32_t add_keyword(WeftBuilder *builder, const Order *order)
{
    uint32_t number = builder_value(builder, order->handles[0]);
    const char *text = order->text ? order->text : "";
    if (!apply_text(builder, number, text))
        fail_at(0, "'%s' is not a keyword for what %s makes", text, node_at(builder, number)->maker);
    return order->handles[0];
}

WeftValue weft_add_keyword(WeftBuilder *builder, WeftValue value, const char *keyword)
{
    return TRY(add_keyword, .handles = {value}, .text = keyword);
}
