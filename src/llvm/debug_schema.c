/* llvm/debug_schema.c: the fields of LLVM's debug nodes, and the words for their numbers. */
#include "llvm/debug_schema.h"

/* clang-format off */
#define MAY(name, field, form, place) {name, sizeof(name) - 1, FIELD_##field, FORM_##form, place, false}
#define MUST(name, field, form, place) {name, sizeof(name) - 1, FIELD_##field, FORM_##form, place, true}

static const FieldSchema unit[] = {
    MUST("language", LANGUAGE, LANGUAGE, 1), MUST("file", FILE, NODE, 2), MAY("producer", PRODUCER, TEXT, 3),
    MAY("isOptimized", IS_OPTIMIZED, BOOLEAN, 4), MUST("emissionKind", EMISSION, EMISSION, 8),
    MAY("enums", ENUMS, NODE, 9), MAY("retainedTypes", RETAINED, NODE, 10), MAY("globals", GLOBALS, NODE, 12),
    MAY("imports", IMPORTS, NODE, 13)};
static const FieldSchema file[] = {
    MUST("filename", NAME, TEXT, 1), MUST("directory", DIRECTORY, TEXT, 2),
    MAY("checksumkind", CHECKSUM_KIND, CHECKSUM_KIND, 3), MAY("checksum", CHECKSUM, TEXT, 4)};
static const FieldSchema basic_type[] = {
    MAY("tag", TAG, TAG, 1), MAY("name", NAME, TEXT, 2), MAY("size", SIZE, SIZE, 3), MAY("align", ALIGNMENT, NUMBER, 4),
    MAY("encoding", ENCODING, ENCODING, 5)};
static const FieldSchema derived_type[] = {
    MUST("tag", TAG, TAG, 1), MAY("name", NAME, TEXT, 2), MAY("scope", SCOPE, NODE, 5), MAY("file", FILE, NODE, 3),
    MAY("line", LINE, NUMBER, 4), MUST("baseType", TYPE, NODE, 6), MAY("size", SIZE, SIZE, 7),
    MAY("align", ALIGNMENT, NUMBER, 8), MAY("offset", OFFSET, SIZE, 9), MAY("flags", FLAGS, FLAGS, 10),
    MAY("extraData", VALUE, VALUE, 11)};
static const FieldSchema composite_type[] = {
    MUST("tag", TAG, TAG, 1), MAY("name", NAME, TEXT, 2), MAY("scope", SCOPE, NODE, 5), MAY("file", FILE, NODE, 3),
    MAY("line", LINE, NUMBER, 4), MAY("baseType", TYPE, NODE, 6), MAY("size", SIZE, SIZE, 7),
    MAY("align", ALIGNMENT, NUMBER, 8), MAY("flags", FLAGS, FLAGS, 10), MAY("elements", ELEMENTS, NODE, 11),
    MAY("vtableHolder", CONTAINING_TYPE, NODE, 13), MAY("templateParams", TEMPLATE_PARAMETERS, NODE, 14),
    MAY("identifier", IDENTIFIER, TEXT, 15), MAY("discriminator", DISCRIMINANT, NODE, 16)};
static const FieldSchema subroutine_type[] = {
    MAY("flags", FLAGS, FLAGS, 1), MAY("cc", CONVENTION, CONVENTION, 3), MUST("types", ELEMENTS, NODE, 2)};
static const FieldSchema subrange[] = {
    MAY("count", COUNT, BOUND, 1), MAY("lowerBound", LOWER_BOUND, BOUND, 2), MAY("upperBound", UPPER_BOUND, BOUND, 3)};
static const FieldSchema enumerator[] = {
    MUST("name", NAME, TEXT, 2), MUST("value", NUMBER, SIGNED, 0), MAY("isUnsigned", IS_UNSIGNED, BOOLEAN, 0)};
/* The last four are how text written for LLVM 7 gives `spFlags`. No node keeps them. */
static const FieldSchema subprogram[] = {
    MAY("name", NAME, TEXT, 2), MAY("linkageName", LINKAGE_NAME, TEXT, 3), MAY("scope", SCOPE, NODE, 1),
    MAY("file", FILE, NODE, 4), MAY("line", LINE, NUMBER, 5), MAY("type", TYPE, NODE, 6),
    MAY("scopeLine", SCOPE_LINE, NUMBER, 7), MAY("containingType", CONTAINING_TYPE, NODE, 8),
    MAY("virtualIndex", VIRTUAL_INDEX, NUMBER, 10), MAY("flags", FLAGS, FLAGS, 11),
    MUST("spFlags", SUBPROGRAM_FLAGS, SUBPROGRAM_FLAGS, 9), MAY("unit", UNIT, NODE, 12),
    MAY("templateParams", TEMPLATE_PARAMETERS, NODE, 13), MAY("declaration", DECLARATION, NODE, 14),
    MAY("retainedNodes", RETAINED, NODE, 15),
    MAY("isLocal", IS_LOCAL, BOOLEAN, 0), MAY("isDefinition", IS_DEFINITION, BOOLEAN, 0),
    MAY("isOptimized", IS_OPTIMIZED, BOOLEAN, 0), MAY("virtuality", NUMBER, VIRTUALITY, 0)};
static const FieldSchema block[] = {
    MUST("scope", SCOPE, NODE, 1), MAY("file", FILE, NODE, 2), MAY("line", LINE, NUMBER, 3),
    MAY("column", COLUMN, NUMBER, 4)};
static const FieldSchema block_file[] = {
    MUST("scope", SCOPE, NODE, 1), MAY("file", FILE, NODE, 2), MUST("discriminator", NUMBER, NUMBER, 3)};
static const FieldSchema name_space[] = {
    MAY("name", NAME, TEXT, 2), MUST("scope", SCOPE, NODE, 1), MAY("exportSymbols", EXPORTS_SYMBOLS, BOOLEAN, 0)};
static const FieldSchema module[] = {MUST("scope", SCOPE, NODE, 2), MUST("name", NAME, TEXT, 3)};
static const FieldSchema import[] = {
    MUST("tag", TAG, TAG, 1), MAY("name", NAME, TEXT, 5), MUST("scope", SCOPE, NODE, 2), MAY("entity", ENTITY, NODE, 3),
    MAY("file", FILE, NODE, 6), MAY("line", LINE, NUMBER, 4)};
static const FieldSchema type_parameter[] = {
    MAY("name", NAME, TEXT, 1), MUST("type", TYPE, NODE, 2), MAY("defaulted", IS_DEFAULT, BOOLEAN, 3)};
static const FieldSchema value_parameter[] = {
    MAY("tag", TAG, TAG, 1), MAY("name", NAME, TEXT, 2), MAY("type", TYPE, NODE, 3),
    MAY("defaulted", IS_DEFAULT, BOOLEAN, 4), MUST("value", VALUE, VALUE, 5)};
static const FieldSchema global_variable[] = {
    MAY("name", NAME, TEXT, 2), MAY("linkageName", LINKAGE_NAME, TEXT, 3), MAY("scope", SCOPE, NODE, 1),
    MAY("file", FILE, NODE, 4), MAY("line", LINE, NUMBER, 5), MAY("type", TYPE, NODE, 6),
    MUST("isLocal", IS_LOCAL, BOOLEAN, 7), MUST("isDefinition", IS_DEFINITION, BOOLEAN, 8),
    MAY("declaration", DECLARATION, NODE, 9), MAY("templateParams", TEMPLATE_PARAMETERS, NODE, 10),
    MAY("align", ALIGNMENT, NUMBER, 11)};
static const FieldSchema global_expression[] = {MUST("var", ENTITY, NODE, 1), MUST("expr", EXPRESSION, NODE, 2)};
static const FieldSchema local_variable[] = {
    MAY("name", NAME, TEXT, 2), MAY("arg", NUMBER, NUMBER, 6), MUST("scope", SCOPE, NODE, 1),
    MAY("file", FILE, NODE, 3), MAY("line", LINE, NUMBER, 4), MAY("type", TYPE, NODE, 5), MAY("flags", FLAGS, FLAGS, 7),
    MAY("align", ALIGNMENT, NUMBER, 8)};
static const FieldSchema label[] = {
    MUST("scope", SCOPE, NODE, 1), MUST("name", NAME, TEXT, 2), MUST("file", FILE, NODE, 3),
    MUST("line", LINE, NUMBER, 4)};
/* clang-format on */

#define FIELDS(array) array, COUNT_OF(array)

const NodeSchema debug_schemas[DEBUG_KIND_COUNT] = {
    [DEBUG_EXPRESSION] = {"DIExpression", NULL, 0, 29},
    [DEBUG_UNIT] = {"DICompileUnit", FIELDS(unit), 20},
    [DEBUG_FILE] = {"DIFile", FIELDS(file), 16},
    [DEBUG_BASIC_TYPE] = {"DIBasicType", FIELDS(basic_type), 15},
    [DEBUG_DERIVED_TYPE] = {"DIDerivedType", FIELDS(derived_type), 17},
    [DEBUG_COMPOSITE_TYPE] = {"DICompositeType", FIELDS(composite_type), 18},
    [DEBUG_SUBROUTINE_TYPE] = {"DISubroutineType", FIELDS(subroutine_type), 19},
    [DEBUG_SUBRANGE] = {"DISubrange", FIELDS(subrange), 13},
    [DEBUG_ENUMERATOR] = {"DIEnumerator", FIELDS(enumerator), 14},
    [DEBUG_SUBPROGRAM] = {"DISubprogram", FIELDS(subprogram), 21},
    [DEBUG_BLOCK] = {"DILexicalBlock", FIELDS(block), 22},
    [DEBUG_BLOCK_FILE] = {"DILexicalBlockFile", FIELDS(block_file), 23},
    [DEBUG_NAMESPACE] = {"DINamespace", FIELDS(name_space), 24},
    [DEBUG_MODULE] = {"DIModule", FIELDS(module), 32},
    [DEBUG_IMPORT] = {"DIImportedEntity", FIELDS(import), 31},
    [DEBUG_TYPE_PARAMETER] = {"DITemplateTypeParameter", FIELDS(type_parameter), 25},
    [DEBUG_VALUE_PARAMETER] = {"DITemplateValueParameter", FIELDS(value_parameter), 26},
    [DEBUG_GLOBAL_VARIABLE] = {"DIGlobalVariable", FIELDS(global_variable), 27},
    [DEBUG_GLOBAL_EXPRESSION] = {"DIGlobalVariableExpression", FIELDS(global_expression), 37},
    [DEBUG_LOCAL_VARIABLE] = {"DILocalVariable", FIELDS(local_variable), 28},
    [DEBUG_LABEL] = {"DILabel", FIELDS(label), 40},
};

typedef struct Word {
    const char *text;
    uint32_t length, number;
} Word;

typedef struct Vocabulary {
    const char *prefix;
    const Word *words;
    size_t count;
} Vocabulary;

#define WORD(name, number) {#name, sizeof #name - 1, number},
#define OPERATOR_WORD(name, number, operand_count) {#name, sizeof #name - 1, number},

static const Word tags[] = {DWARF_TAGS(WORD)};
static const Word encodings[] = {DWARF_ENCODINGS(WORD)};
static const Word languages[] = {DWARF_LANGUAGES(WORD)};
static const Word conventions[] = {DWARF_CONVENTIONS(WORD)};
static const Word flags[] = {LLVM_DEBUG_FLAGS(WORD)};
static const Word subprogram_flags[] = {LLVM_SUBPROGRAM_FLAGS(WORD)};
static const Word virtualities[] = {WORD(virtual, DISPFlagVirtual) WORD(pure_virtual, DISPFlagPureVirtual)};
static const Word emissions[] = {WORD(NoDebug, EMITS_NOTHING) WORD(FullDebug, EMITS_EVERYTHING) WORD(
    LineTablesOnly, EMITS_LINE_TABLES) WORD(DebugDirectivesOnly, EMITS_DIRECTIVES)};
static const Word checksum_kinds[] = {WORD(CSK_MD5, CHECKSUM_MD5) WORD(CSK_SHA1, 2) WORD(CSK_SHA256, 3)};
static const Word operators[] = {DWARF_OPERATORS(OPERATOR_WORD) WORD(lit0, DW_OP_lit0)};

static const Vocabulary vocabularies[] = {
    [FORM_TAG] = {"DW_TAG_", FIELDS(tags)},
    [FORM_ENCODING] = {"DW_ATE_", FIELDS(encodings)},
    [FORM_LANGUAGE] = {"DW_LANG_", FIELDS(languages)},
    [FORM_CONVENTION] = {"DW_CC_", FIELDS(conventions)},
    [FORM_FLAGS] = {"DIFlag", FIELDS(flags)},
    [FORM_SUBPROGRAM_FLAGS] = {"DISPFlag", FIELDS(subprogram_flags)},
    [FORM_VIRTUALITY] = {"DW_VIRTUALITY_", FIELDS(virtualities)},
    [FORM_EMISSION] = {"", FIELDS(emissions)},
    [FORM_CHECKSUM_KIND] = {"", FIELDS(checksum_kinds)},
};

static uint64_t look_up(const Vocabulary *vocabulary, const char *text, size_t length)
{
    size_t skipped = strlen(vocabulary->prefix);
    if (length < skipped || memcmp(text, vocabulary->prefix, skipped) != 0)
        return 0;
    for (const Word *word = vocabulary->words; word != vocabulary->words + vocabulary->count; word++) {
        if (word->length == length - skipped && memcmp(word->text, text + skipped, word->length) == 0)
            return word->number;
    }
    return 0;
}

uint64_t debug_word_number(FieldForm form, const char *word, size_t length)
{
    return look_up(&vocabularies[form], word, length);
}

uint64_t debug_operator_number(const char *word, size_t length)
{
    return look_up(&(Vocabulary){"DW_OP_", FIELDS(operators)}, word, length);
}

const char *debug_number_word(FieldForm form, uint64_t number)
{
    const Vocabulary *vocabulary = &vocabularies[form];
    size_t index = vocabulary->count - 1;
    while (index && vocabulary->words[index].number != number)
        index--;
    return vocabulary->words[index].text;
}
