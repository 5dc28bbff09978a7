/* llvm/import/metadata.h: LLVM's metadata nodes, and what weft learns from them. Metadata is a hint, so a node of an
 * unexpected shape is ignored. Nodes are indices into Importer.metadata, where 0 is null. */
#pragma once
#include "llvm/import/importer.h"

typedef enum MetadataKind {
    METADATA_OTHER,
    METADATA_PENDING, /* Not decoded yet; `number` is the reader's. */
    METADATA_STRING,
    METADATA_INTEGER,
    METADATA_FLOAT,
    METADATA_LOCAL,  /* The value of the function that has this `number` in the reader. */
    METADATA_SYMBOL, /* Importer.symbols[number] */
    METADATA_TUPLE,
    METADATA_LOCATION, /* With operands by LocationField. */
    METADATA_DEBUG,    /* See debug.h. */
} MetadataKind;

/* The first two are numbers and the others nodes. */
typedef enum LocationField {
    LOCATION_LINE,
    LOCATION_COLUMN,
    LOCATION_SCOPE,
    LOCATION_INLINED_AT,
    LOCATION_FIELD_COUNT,
} LocationField;

typedef enum MetadataRole { ROLE_NONE, ROLE_TBAA_TYPE, ROLE_TBAA_ACCESS, ROLE_LOCATION, ROLE_DEBUG_NODE } MetadataRole;

struct Metadata {
    uint8_t kind;
    uint8_t role; /* What `meaning` is. */
    union {
        uint32_t count; /* Of operands or characters. */
        Type type;      /* Of a number. */
    };
    union {
        const uint32_t *operands;
        const char *characters;
        const DebugNode *fields;
        uint64_t number;
    };
    const void *meaning;
};

typedef enum AttachmentKind {
    ATTACHMENT_IGNORED,
    ATTACHMENT_DEBUG,
    ATTACHMENT_TBAA,
    ATTACHMENT_RANGE,
    ATTACHMENT_NONNULL,
    ATTACHMENT_NOUNDEF,
    ATTACHMENT_INVARIANT,
    ATTACHMENT_NONTEMPORAL,
    ATTACHMENT_PROFILE,
    ATTACHMENT_LOOP,
    ATTACHMENT_ACCESS_GROUP,
    ATTACHMENT_ALIAS_SCOPE,
    ATTACHMENT_NOALIAS,
    ATTACHMENT_OUTSIDE_FRAME,
    ATTACHMENT_CALL_ALIGNMENT,
    ATTACHMENT_SECTION_PREFIX,
    ATTACHMENT_TYPE_SIGNATURE,
    ATTACHMENT_SCOPE_DECLARATION,
} AttachmentKind;

static inline uint32_t add_metadata(Importer *importer, Metadata node)
{
    VECTOR_PUSH(importer->arena, importer->metadata, node);
    return importer->metadata.count - 1;
}

static inline const void *remember_meaning(Importer *importer, uint32_t id, MetadataRole role, const void *meaning)
{
    importer->metadata.items[id].role = (uint8_t)role;
    return importer->metadata.items[id].meaning = meaning;
}

/* Decoded. Stays readable when more nodes are added. */
const Metadata *metadata_at(Importer *importer, uint64_t id);

/* The null node if there is no such operand. */
static inline const Metadata *metadata_operand(Importer *importer, const Metadata *tuple, uint32_t index)
{
    return metadata_at(importer, tuple->kind == METADATA_TUPLE && index < tuple->count ? tuple->operands[index] : 0);
}

static inline Text metadata_string(const Metadata *node)
{
    return node->kind == METADATA_STRING ? (Text){node->characters, node->count} : (Text){"", 0};
}

static inline uint64_t metadata_integer(const Metadata *node)
{
    return node->kind == METADATA_INTEGER ? node->number : 0;
}

/* The node that wraps Importer.constants[id], if there is such a constant. */
Metadata metadata_from_constant(const Importer *importer, uint64_t id);

AttachmentKind find_attachment_kind(Text name);
/* To an instruction of the draft's body. ATTACHMENT_DEBUG is the reader's to apply, with draft_set_location. */
void attach_metadata(Importer *importer, Value v, AttachmentKind kind, uint32_t node);
/* Before any function is read. */
void import_named_metadata(Importer *importer, Text name, const uint32_t *nodes, uint32_t count);

/* For draft_finish, on the finished function. */
void apply_loop_hints(Importer *importer, Func *fn);
void apply_alias_scopes(Importer *importer, Func *fn);
