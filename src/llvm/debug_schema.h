/* llvm/debug_schema.h: how LLVM spells each kind of debug node, in text and in bitcode. The readers and the printer all
 * work from these tables. A field that they lack is dropped. */
#pragma once
#include "ir/debug.h"

typedef enum FieldForm {
    FORM_NODE,
    FORM_BOUND, /* A node, or in text a bare number. */
    FORM_VALUE, /* A node, a string, or a constant with its type. */
    FORM_TEXT,
    FORM_NUMBER,
    FORM_SIZE, /* A number, which bitcode wraps in a node since LLVM 21. */
    FORM_SIGNED,
    FORM_BOOLEAN,
    /* Numbers that text may spell as words. */
    FORM_TAG,
    FORM_ENCODING,
    FORM_LANGUAGE,
    FORM_CONVENTION,
    FORM_FLAGS,
    FORM_SUBPROGRAM_FLAGS,
    FORM_VIRTUALITY,
    /* And those that it must. */
    FORM_EMISSION,
    FORM_CHECKSUM_KIND,
} FieldForm;

typedef struct FieldSchema {
    const char *name;
    uint8_t length, field, form;
    uint8_t place;    /* In the bitcode's record. 0 if it has none of its own. */
    bool is_required; /* Text has it even if it is null or 0. */
} FieldSchema;

typedef struct NodeSchema {
    const char *name;
    const FieldSchema *fields; /* In the order of LLVM's printer. */
    uint8_t field_count;
    uint8_t code; /* Of the bitcode's record. */
} NodeSchema;

/* By DebugKind. A list, a text and a constant have no name. */
extern const NodeSchema debug_schemas[DEBUG_KIND_COUNT];

/* The number for a word of that form, such as "DW_TAG_member"; 0 if it is unknown. */
uint64_t debug_word_number(FieldForm form, const char *word, size_t length);
uint64_t debug_operator_number(const char *word, size_t length);
/* For the forms that must be words. */
const char *debug_number_word(FieldForm form, uint64_t number);
