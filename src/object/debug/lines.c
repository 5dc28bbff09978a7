/* object/debug/lines.c: the files and lines of a unit, as directives or as its part of .debug_line. */
#include "object/debug/writer.h"
#include "object/text.h"

/* DW_LNS_*, DW_LNE_* and DW_LNCT_*. */
enum { ADVANCE_ADDRESS = 2, ADVANCE_LINE, SET_FILE, SET_COLUMN, NEGATE_STATEMENT, SET_PROLOGUE_END = 10 };
enum { END_SEQUENCE = 1, SET_ADDRESS };
enum { CONTENT_PATH = 1, CONTENT_DIRECTORY, CONTENT_MD5 = 5 };

/* What one special opcode can do. */
enum { LINE_BASE = -5, LINE_RANGE = 14, OPCODE_BASE = 13 };

/* Files. */

static const char *name_of(const DebugNode *file)
{
    return debug_text(file, FIELD_NAME) ? debug_text(file, FIELD_NAME) : "<unknown>";
}

/* Null if the name needs none. */
static const char *directory_of(const DebugNode *file)
{
    const char *directory = debug_text(file, FIELD_DIRECTORY);
    return directory && *directory && *name_of(file) != '/' ? directory : NULL;
}

/* A table has a sum for every file or for none. */
static bool has_md5_sums(const DebugWriter *writer)
{
    return writer->version >= 5 && writer->info && !writer->info->has_file_without_md5 &&
           !writer->output->module->wants_line_tables;
}

static const char *md5_of(const DebugNode *file)
{
    return debug_file_md5(file) ? debug_file_md5(file) : "00000000000000000000000000000000";
}

static void print_string(Buffer *out, const char *text)
{
    buffer_byte(out, ' ');
    text_string(out, (const uint8_t *)text, strlen(text));
}

static void print_file(const DebugWriter *writer, uint32_t number, const DebugNode *file)
{
    Buffer *out = &writer->object->text;
    const char *directory = directory_of(file), *name = name_of(file);
    if (writer->version < 5) {
        if (!number)
            return;
        name = directory ? arena_format(out->arena, "%s/%s", directory, name) : name;
        directory = NULL;
    } else if (!number) { /* llvm-mc leaves any later file that is spelled the same without its number. */
        name = arena_format(out->arena, *name == '/' ? "/.%s" : "./%s", name);
        directory = debug_text(file, FIELD_DIRECTORY) ? debug_text(file, FIELD_DIRECTORY) : "";
    }
    buffer_format(out, "\t.file\t%u", number);
    if (directory)
        print_string(out, directory);
    print_string(out, name);
    if (has_md5_sums(writer))
        buffer_format(out, " md5 0x%s", md5_of(file));
    buffer_byte(out, '\n');
}

static uint32_t add_file(Unit *unit, const DebugNode *file)
{
    if (unit->writer->object->is_text)
        print_file(unit->writer, unit->files->files.count, file);
    VECTOR_PUSH(unit->arena, unit->files->files, file);
    return unit->files->files.count - 1;
}

uint32_t file_number(Unit *unit, const DebugNode *file)
{
    FileTable *table = unit->files;
    const DebugNode *own = debug_node(unit->node, FIELD_FILE);
    file = file ? file : own;
    uint64_t *number = int_map_slot(unit->arena, &table->numbers, (uintptr_t)file);
    if (*number)
        return (uint32_t)*number;
    if (!table->files.count)
        add_file(unit, own);
    const char *path = arena_format(unit->arena, "%s/%s", directory_of(file) ? directory_of(file) : "", name_of(file));
    StringMapEntry *entry = string_map_slot(unit->arena, &table->numbers_by_path, path, strlen(path));
    if (!entry->number)
        entry->number = add_file(unit, file);
    return (uint32_t)(*number = entry->number);
}

const DebugNode *location_file(DebugWriter *writer, const Location *location)
{
    const DebugNode *scope = debug_scope_node(&writer->scopes, location->scope);
    return debug_node(debug_node(scope, FIELD_FILE) ? scope : scope->function, FIELD_FILE);
}

/* Text. */

static void print_row(Unit *unit, const CodeRow *row)
{
    DebugWriter *writer = unit->writer;
    uint32_t file = file_number(unit, location_file(writer, row->location));
    Buffer *out = &writer->object->text;
    buffer_text(out, "\t.loc\t");
    buffer_decimal(out, file);
    buffer_byte(out, ' ');
    buffer_decimal(out, MIN(row->location->line, INT32_MAX));
    buffer_byte(out, ' ');
    buffer_decimal(out, MIN(row->location->column, UINT16_MAX));
    if (row->flags & ROW_ENDS_PROLOGUE)
        buffer_text(out, " prologue_end");
    bool is_statement = row->flags & ROW_IS_STATEMENT;
    if (is_statement != writer->is_statement)
        buffer_text(out, is_statement ? " is_stmt 1" : " is_stmt 0");
    writer->is_statement = is_statement;
    buffer_byte(out, '\n');
}

void write_text_with_lines(Unit *unit, Function *function, const uint8_t *text)
{
    Object *object = unit->writer->object;
    const DescribedCode *code = function->code;
    function->labels = NEW_ARRAY(unit->arena, Symbol *, code->row_count + 1);
    function->labels[0] = function->start;
    for (uint32_t i = 0; i <= code->row_count; i++) {
        const CodeRow *row = &code->rows[i];
        if (i && row->flags & ROW_IS_BOUNDARY) {
            const char *name = arena_format(unit->arena, "%s_%u", function->start->name, i);
            object_define(object, function->labels[i] = object_new_symbol(object, ".Lrow", name));
        }
        if (row->flags & ROW_HAS_LINE)
            print_row(unit, row);
        if (i < code->row_count)
            object_code(object, text + row->offset, row[1].offset - row->offset);
    }
}

/* The line program. */

static void write_extended_opcode(Buffer *out, unsigned opcode, unsigned operand_size)
{
    buffer_byte(out, 0);
    buffer_byte(out, 1 + operand_size);
    buffer_byte(out, opcode);
}

static void write_opcode(Buffer *out, unsigned opcode, uint64_t operand)
{
    buffer_byte(out, opcode);
    dwarf_unsigned(out, operand);
}

/* Ends with the special opcode that adds the row. */
static void write_advance(Buffer *out, int64_t lines, uint32_t bytes)
{
    if (lines < LINE_BASE || lines >= LINE_BASE + LINE_RANGE) {
        buffer_byte(out, ADVANCE_LINE);
        dwarf_signed(out, lines);
        lines = 0;
    }
    unsigned opcode = (unsigned)(lines - LINE_BASE) + OPCODE_BASE;
    if (bytes <= (UINT8_MAX - opcode) / LINE_RANGE)
        opcode += bytes * LINE_RANGE;
    else
        write_opcode(out, ADVANCE_ADDRESS, bytes);
    buffer_byte(out, opcode);
}

/* Each function has a sequence of its own, which the linker may move or drop. */
static void write_sequence(Unit *unit, const Function *function)
{
    DebugWriter *writer = unit->writer;
    Buffer *out = &writer->lines.bytes;
    write_extended_opcode(out, SET_ADDRESS, writer->pointer_size);
    stream_address(writer, &writer->lines, function, 0);
    uint32_t offset = 0, file = 1, line = 1, column = 0, flags = ROW_IS_STATEMENT;
    const SourceScope *scope = NULL;
    const CodeRow *row = function->code->rows;
    for (; row->location; row++) {
        const Location *location = row->location;
        if (!(row->flags & ROW_HAS_LINE))
            continue;
        uint32_t wanted = location->scope == scope ? file : file_number(unit, location_file(writer, location));
        if (wanted != file)
            write_opcode(out, SET_FILE, file = wanted);
        if (location->column != column)
            write_opcode(out, SET_COLUMN, column = location->column);
        if ((row->flags ^ flags) & ROW_IS_STATEMENT)
            buffer_byte(out, NEGATE_STATEMENT);
        if (row->flags & ROW_ENDS_PROLOGUE)
            buffer_byte(out, SET_PROLOGUE_END);
        write_advance(out, (int64_t)location->line - line, row->offset - offset);
        scope = location->scope;
        line = location->line;
        offset = row->offset;
        flags = row->flags;
    }
    write_opcode(out, ADVANCE_ADDRESS, row->offset - offset);
    write_extended_opcode(out, END_SEQUENCE, 0);
}

static void write_string(Buffer *out, const char *text)
{
    buffer_append(out, text, strlen(text) + 1);
}

/* Gives each file's number for its directory, where 0 is the unit's own. */
static uint32_t *write_directories(Unit *unit)
{
    Buffer *out = &unit->writer->lines.bytes, names = {.arena = unit->arena};
    const FileTable *table = unit->files;
    const char *own = debug_text(table->files.items[0], FIELD_DIRECTORY);
    uint32_t *numbers = NEW_ARRAY(unit->arena, uint32_t, table->files.count);
    IntMap known = {0};
    for (uint32_t i = 0; i < table->files.count; i++) {
        const char *directory = directory_of(table->files.items[i]);
        if (!directory || directory == own)
            continue;
        uint64_t *number = int_map_slot(unit->arena, &known, (uintptr_t)directory);
        if (!*number) {
            *number = known.count;
            write_string(&names, directory);
        }
        numbers[i] = (uint32_t)*number;
    }
    if (unit->writer->version >= 5) {
        buffer_append(out, (uint8_t[]){1, CONTENT_PATH, DW_FORM_string}, 3);
        dwarf_unsigned(out, known.count + 1);
        write_string(out, own ? own : "");
    } else {
        buffer_byte(&names, 0);
    }
    buffer_append(out, names.bytes, names.size);
    return numbers;
}

static unsigned digit_value(char digit)
{
    return digit <= '9' ? (unsigned)(digit - '0') : (unsigned)((digit | ' ') - 'a') + 10;
}

static void write_files(Unit *unit)
{
    Buffer *out = &unit->writer->lines.bytes;
    const FileTable *table = unit->files;
    const uint32_t *directories = write_directories(unit);
    bool is_old = unit->writer->version < 5, has_sums = has_md5_sums(unit->writer);
    if (!is_old) {
        static const uint8_t columns[] = {CONTENT_PATH,  DW_FORM_string, CONTENT_DIRECTORY,
                                          DW_FORM_udata, CONTENT_MD5,    DW_FORM_data16};
        buffer_byte(out, has_sums ? 3 : 2);
        buffer_append(out, columns, has_sums ? 6 : 4);
        dwarf_unsigned(out, table->files.count);
    }
    for (uint32_t i = is_old; i < table->files.count; i++) {
        write_string(out, name_of(table->files.items[i]));
        dwarf_unsigned(out, directories[i]);
        for (const char *digits = has_sums ? md5_of(table->files.items[i]) : ""; *digits; digits += 2)
            buffer_byte(out, digit_value(digits[0]) << 4 | digit_value(digits[1]));
        if (is_old)
            buffer_fill(out, 0, 2); /* Neither its time nor its size is known. */
    }
    if (is_old)
        buffer_byte(out, 0);
}

static void number_all_files(Unit *unit, const DescribedCode *code)
{
    for (const CodeRow *row = code->rows; row->location; row++) {
        if (row == code->rows || row->location->scope != row[-1].location->scope)
            file_number(unit, location_file(unit->writer, row->location));
    }
}

void write_line_table(Unit *unit)
{
    /* The size of an instruction and its operations, whether rows start as statements, the special opcodes, and the
     * number of operands of each standard one. */
    static const int8_t parameters[] = {1, 1, 1, LINE_BASE, LINE_RANGE, OPCODE_BASE, 0, 1, 1,
                                        1, 1, 0, 0,         0,          1,           0, 0, 1};
    DebugWriter *writer = unit->writer;
    Stream *stream = &writer->lines;
    for (uint32_t i = 0; i < unit->functions.count; i++)
        number_all_files(unit, unit->functions.items[i].code);
    size_t table = stream_begin_length(stream);
    buffer_integer(&stream->bytes, writer->version, 2);
    if (writer->version >= 5)
        buffer_integer(&stream->bytes, writer->pointer_size, 2); /* And no segments. */
    size_t header = stream_begin_length(stream);
    buffer_append(&stream->bytes, parameters, sizeof parameters);
    write_files(unit);
    stream_end_length(stream, header);
    for (uint32_t i = 0; i < unit->functions.count; i++)
        write_sequence(unit, &unit->functions.items[i]);
    stream_end_length(stream, table);
}
