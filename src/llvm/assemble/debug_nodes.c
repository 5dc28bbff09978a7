/* llvm/assemble/debug_nodes.c: the nodes of debug information. A field's spelling tells whether it is a node or a
 * number, so only its place in the record must be known. The records are the simplest that LLVM 22 reads. */
#include "llvm/assemble/assembler.h"

enum { MAX_FIELDS = 21, HEADER_FLAG = 2 };
enum { TAG_BASE_TYPE = 0x24, TAG_TEMPLATE_VALUE = 0x30 };

typedef struct NodeFormat {
    const char *name;
    uint8_t code;
    uint8_t header;                 /* The first field, but for its lowest bit, which says `distinct`. */
    const char *fields[MAX_FIELDS]; /* The others. An empty one is always 0. */
    const char *header_flag;        /* A field that sets HEADER_FLAG. */
    uint8_t unsaid_place, unsaid;   /* The one field, counted from 1, that is not 0 if it is not given. */
} NodeFormat;

enum { SUBRANGE_CODE = 13, ENUMERATOR_CODE = 14 };

/* clang-format off */
static const NodeFormat formats[] = {
    {"DILocation", METADATA_CODE_LOCATION, .fields = {"line", "column", "scope", "inlinedAt", "isImplicitCode"}},
    {"DIExpression", METADATA_CODE_EXPRESSION, .header = 6},
    {"DILocalVariable", 28, 2, .fields = {"scope", "name", "file", "line", "type", "arg", "flags", "align", "annotations"}},
    {"DILexicalBlock", 22, .fields = {"scope", "file", "line", "column"}},
    {"DIDerivedType", 17, .fields = {"tag", "name", "file", "line", "scope", "baseType", "size", "align", "offset", "flags",
                                     "extraData", "dwarfAddressSpace", "annotations", ""}},
    {"DISubprogram", 21, 6, .fields = {"scope", "name", "linkageName", "file", "line", "type", "scopeLine",
                                       "containingType", "spFlags", "virtualIndex", "flags", "unit", "templateParams",
                                       "declaration", "retainedNodes", "thisAdjustment", "thrownTypes", "annotations",
                                       "targetFuncName"}},
    {"DISubroutineType", 19, 2, .fields = {"flags", "types", "cc"}},
    {"DICompositeType", 18, 2, .fields = {"tag", "name", "file", "line", "scope", "baseType", "size", "align", "offset",
                                          "flags", "elements", "runtimeLang", "vtableHolder", "templateParams",
                                          "identifier", "discriminator", "dataLocation", "associated", "allocated",
                                          "rank", "annotations"}},
    {"DISubrange", SUBRANGE_CODE, 4, .fields = {"count", "lowerBound", "upperBound", "stride"}},
    {"DIEnumerator", ENUMERATOR_CODE, 4, {"", "name", "value", ""}, .header_flag = "isUnsigned"},
    {"DIBasicType", 15, 0, {"tag", "name", "size", "align", "encoding", "flags"}, NULL, 1, TAG_BASE_TYPE},
    {"DIFile", 16, .fields = {"filename", "directory", "checksumkind", "checksum", "source"}},
    {"DICompileUnit", 20, 0, {"language", "file", "producer", "isOptimized", "flags", "runtimeVersion",
                              "splitDebugFilename", "emissionKind", "enums", "retainedTypes", "", "globals", "imports",
                              "dwoId", "macros", "splitDebugInlining", "debugInfoForProfiling", "nameTableKind",
                              "rangesBaseAddress", "sysroot", "sdk"}, NULL, 16, true},
    {"DILexicalBlockFile", 23, .fields = {"scope", "file", "discriminator"}},
    {"DINamespace", 24, 0, {"scope", "name"}, .header_flag = "exportSymbols"},
    {"DITemplateTypeParameter", 25, .fields = {"name", "type", "defaulted"}},
    {"DITemplateValueParameter", 26, 0, {"tag", "name", "type", "defaulted", "value"}, NULL, 1, TAG_TEMPLATE_VALUE},
    {"DIGlobalVariable", 27, 4, {"scope", "name", "linkageName", "file", "line", "type", "isLocal", "isDefinition",
                                 "declaration", "templateParams", "align", "annotations"}, NULL, 8, true},
    {"DIImportedEntity", 31, .fields = {"tag", "scope", "entity", "line", "name", "file", "elements"}},
    {"DIModule", 32, .fields = {"file", "scope", "name", "configMacros", "includePath", "apinotes", "line", "isDecl"}},
    {"DIGlobalVariableExpression", 37, .fields = {"var", "expr"}},
    {"DILabel", 40, 0, {"scope", "name", "file", "line", "column"}, .header_flag = "isArtificial"},
};
/* clang-format on */

static const NodeFormat *scan_format(Scanner *scanner)
{
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        if (accept_one_of(scanner, &formats[i].name, 1) >= 0)
            return &formats[i];
    }
    fail_expected(scanner, "a node");
}

/* False, with nothing read, if a node is next. */
static bool accept_number(Assembler *assembler, uint64_t *number)
{
    static const char *const words[] = {
        "false", "true",  "NoDebug", "FullDebug", "LineTablesOnly", "DebugDirectivesOnly", "Default",           "GNU",
        "None",  "Apple", "CSK_MD5", "CSK_SHA1",  "CSK_SHA256",     "DW_LANG_C11",         "DISPFlagDefinition"};
    static const uint8_t values[COUNT_OF(words)] = {0, 1, 0, 1, 2, 3, 0, 1, 2, 3, 1, 2, 3, 0x1d, 8};
    Scanner *scanner = &assembler->scanner;
    if (character_is(*scanner->cursor, CHARACTER_DIGIT) || *scanner->cursor == '-') {
        *number = scan_integer_literal(scanner, TYPE_I64, assembler->arena).bits;
        return true;
    }
    int word = *scanner->cursor == '!' ? -1 : ACCEPT_ONE_OF(scanner, words);
    *number = word < 0 ? 0 : values[word];
    return word >= 0;
}

/* `place` counts as in the record, whose entry starts at `base` on the stack. */
static void assemble_field(Assembler *assembler, const NodeFormat *format, uint32_t base, uint32_t place)
{
    Scanner *scanner = &assembler->scanner;
    uint64_t field;
    bool is_node = true;
    if (*scanner->cursor == '"') {
        Text text = scan_string(scanner);
        field = text.length ? string_node(assembler, text) : 0;
    } else if (!accept_number(assembler, &field)) {
        field = assemble_metadata(assembler);
    } else if (format->code == SUBRANGE_CODE || strcmp(format->fields[place - 1], "rank") == 0) {
        TypeId type = int_type_id(assembler, 64);
        field = value_node(assembler, (Operand){type, int_constant(assembler, type, (int64_t)field)});
    } else {
        is_node = false;
        field += strcmp(format->fields[place - 1], "dwarfAddressSpace") == 0;
    }
    assembler->stack.items[base] |= (uint64_t)is_node << place;
    assembler->stack.items[base + 1 + place] = field;
}

/* [header, width, name, words...]. Its value is at `literal`, and has 64 bits unless it needs 128. */
static void finish_enumerator(Assembler *assembler, uint32_t base, const char *literal)
{
    Scanner *scanner = &assembler->scanner;
    SWAP(scanner->cursor, literal);
    const uint64_t *words = scan_integer_literal(scanner, type_int(128), assembler->arena).words;
    scanner->cursor = literal;
    uint64_t *fields = assembler->stack.items + base + 1;
    bool is_narrow = words[1] == (fields[0] & HEADER_FLAG ? 0 : -(words[0] >> 63));
    fields[1] = is_narrow ? 64 : 128;
    fields[3] = bitstream_signed((int64_t)words[0]);
    fields[4] = bitstream_signed((int64_t)words[1]);
    assembler->stack.count -= is_narrow;
}

unsigned assemble_debug_node(Assembler *assembler, bool is_distinct)
{
    Scanner *scanner = &assembler->scanner;
    const NodeFormat *format = scan_format(scanner);
    uint32_t base = assembler->stack.count, count = 0;
    push_field(assembler, 0);
    push_field(assembler, format->header | is_distinct);
    while (count < MAX_FIELDS && format->fields[count])
        push_field(assembler, ++count == format->unsaid_place ? format->unsaid : 0);
    const char *value = NULL;
    for (expect_character(scanner, '('); !accept_character(scanner, ')'); accept_character(scanner, ',')) {
        if (format->code == METADATA_CODE_EXPRESSION) {
            push_field(assembler, scan_unsigned(scanner));
            continue;
        }
        int index = accept_one_of(scanner, format->fields, count);
        if (index < 0 && accept_one_of(scanner, &format->header_flag, 1) < 0)
            fail_expected(scanner, "a field of this node");
        expect_character(scanner, ':');
        if (index < 0)
            assembler->stack.items[base + 1] |= text_is(scan_word(scanner), "true") ? HEADER_FLAG : 0;
        else if (format->code == ENUMERATOR_CODE && strcmp(format->fields[index], "value") == 0)
            value = scan_word(scanner).bytes;
        else
            assemble_field(assembler, format, base, (uint32_t)index + 1);
    }
    if (value)
        finish_enumerator(assembler, base, value);
    return format->code;
}
