/* llvm/assemble/assemble.c: finds the entities in the text, assembles them in the order in which bitcode numbers what
 * they hold, and puts the file together. */
#include "llvm/assemble.h"

#include "llvm/assemble/assembler.h"

enum { TEXT_PADDING = 17 };

typedef VECTOR(const char *) Lines;

typedef struct Job {
    Assembler *assembler;
    BitstreamWriter out, settings;
    Lines numbered_nodes, named_nodes;
} Job;

static const char *next_line(const char *line)
{
    return strchr(line, '\n') + 1;
}

/* Returns the line after it. */
static const char *outline_symbol(Assembler *assembler, const char *line)
{
    Scanner *scanner = &assembler->scanner;
    bool has_body = at_word(scanner, "define");
    while (*scanner->cursor != '@')
        skip_item(scanner);
    Text name = scan_name(scanner).text;
    VECTOR_PUSH(assembler->arena, assembler->symbols, (SymbolText){name, .start = line});
    StringMapEntry *entry = string_map_slot(assembler->arena, &assembler->symbol_ids, name.bytes, name.length);
    if (entry->number)
        fail_expected(scanner, "a name that is not taken");
    entry->number = assembler->symbols.count;
    while (has_body && (*line != '}' || line[-1] != '\n'))
        line = strchr(line + 1, '}');
    return next_line(line);
}

static void assemble_setting(Job *job)
{
    static const char *const words[] = {[MODULE_CODE_TRIPLE] = "triple",
                                        [MODULE_CODE_DATA_LAYOUT] = "datalayout",
                                        [MODULE_CODE_ASSEMBLY] = "asm",
                                        [MODULE_CODE_SOURCE_NAME] = "source_filename"};
    Scanner *scanner = &job->assembler->scanner;
    if (!accept_word(scanner, "target"))
        accept_word(scanner, "module");
    int code = ACCEPT_ONE_OF(scanner, words);
    if (code < 0)
        fail_expected(scanner, "a top-level entity");
    accept_character(scanner, '=');
    Text text = scan_string(scanner);
    bitstream_entry(&job->settings, NULL, &(Entry){(unsigned)code, .text = text.bytes, .length = text.length});
}

/* Takes what needs nothing else, and notes where the rest is. */
static void outline(Job *job)
{
    Assembler *assembler = job->assembler;
    Scanner *scanner = &assembler->scanner;
    for (const char *line = scanner->start; line < scanner->end;) {
        scanner->cursor = line;
        if (*line == '@' || at_word(scanner, "define") || at_word(scanner, "declare")) {
            line = outline_symbol(assembler, line);
            continue;
        }
        if (*line == '!') {
            Lines *lines = character_is(line[1], CHARACTER_DIGIT) ? &job->numbered_nodes : &job->named_nodes;
            VECTOR_PUSH(assembler->arena, *lines, line);
        } else if (*line == '%') {
            Text name = scan_name(scanner).text;
            expect_character(scanner, '=');
            expect_word(scanner, "type");
            string_map_slot(assembler->arena, &assembler->type_definitions, name.bytes, name.length)->pointer =
                (void *)scanner->cursor;
        } else if (*line == '$') {
            assemble_comdat(assembler);
        } else if (at_word(scanner, "attributes")) { /* They come in the order of their numbers. */
            advance_to(scanner, strchr(line, '{') + 1);
            VECTOR_PUSH(assembler->arena, assembler->group_texts, scanner->cursor);
        } else if (*line != '\n') {
            assemble_setting(job);
        }
        line = next_line(line);
    }
}

static BitstreamWriter new_stream(Arena *arena)
{
    return (BitstreamWriter){.words.arena = arena, .has_shapes = true};
}

static BitstreamWriter assemble_bodies(Assembler *assembler)
{
    BitstreamWriter bodies;
    do {
        bodies = new_stream(assembler->arena);
        buffer_reserve(&bodies.words, (size_t)(assembler->scanner.end - assembler->scanner.start) / 3);
        assembler->has_late_address_user = false;
        for (uint32_t i = 0; i < assembler->symbols.count; i++) {
            if (assembler->symbols.items[i].rest)
                assemble_body(assembler, &assembler->symbols.items[i], &bodies);
        }
    } while (assembler->has_late_address_user); /* The second time, all are known. */
    return bodies;
}

static void write_module(Job *job, const BitstreamWriter *bodies)
{
    Assembler *assembler = job->assembler;
    BitstreamWriter *out = &job->out;
    size_t module = bitstream_begin_block(out, BLOCK_MODULE, true);
    RECORD(out, MODULE_CODE_VERSION, MODULE_VERSION);
    write_block_info(out);
    write_types(assembler, out);
    write_attributes(assembler, out);
    bitstream_append(out, &job->settings);
    write_entries(out, &assembler->sections);
    bitstream_append(out, &assembler->symbol_records);
    write_constants(out, &assembler->constants);
    write_module_metadata(assembler, out, job->named_nodes.items, job->named_nodes.count);
    size_t start = bitstream_begin_block(out, BLOCK_SYNC_SCOPES, false);
    write_entries(out, &assembler->sync_scopes);
    bitstream_end_block(out, start);
    bitstream_append(out, bodies);
    bitstream_end_block(out, module);
}

static void write_file(Job *job, const BitstreamWriter *bodies)
{
    static const Shapes blob = {{STRING_TABLE_CODE_BLOB, 0, {0}, ENDS_IN_BLOB}};
    BitstreamWriter *out = &job->out;
    buffer_reserve(&out->words, (size_t)(job->assembler->scanner.end - job->assembler->scanner.start) / 3);
    buffer_append(&out->words, "BC\xc0\xde", 4);
    size_t start = bitstream_begin_block(out, BLOCK_IDENTIFICATION, true);
    bitstream_text_record(out, IDENTIFICATION_CODE_PRODUCER, "weft");
    RECORD(out, IDENTIFICATION_CODE_EPOCH, 0);
    bitstream_end_block(out, start);
    write_module(job, bodies);

    const Buffer *names = &job->assembler->string_table;
    start = bitstream_begin_block(out, BLOCK_STRING_TABLE, true);
    bitstream_define_shapes(out, blob);
    bitstream_entry(out, blob,
                    &(Entry){STRING_TABLE_CODE_BLOB, .text = (const char *)names->bytes, .length = names->size});
    bitstream_end_block(out, start);
}

static void assemble(void *argument)
{
    Job *job = argument;
    Assembler *assembler = job->assembler;
    /* LLVM's fixed scopes; and the commonest types, so that their numbers are short. */
    sync_scope_id(assembler, (Text){"singlethread", strlen("singlethread")});
    sync_scope_id(assembler, (Text){0});
    pointer_type_id(assembler, 0);
    for (uint32_t width = 64; width >= 8; width /= 2)
        int_type_id(assembler, width);

    outline(job);
    for (uint32_t i = 0; i < job->numbered_nodes.count; i++) {
        assembler->scanner.cursor = job->numbered_nodes.items[i];
        assemble_numbered_node(assembler);
        expect_new_line(&assembler->scanner);
    }
    for (uint32_t i = 0; i < assembler->symbols.count; i++)
        assemble_symbol(assembler, i);
    number_nodes(assembler);
    BitstreamWriter bodies = assemble_bodies(assembler);
    write_file(job, &bodies);
}

void llvm_assemble(Buffer *out, Buffer *text, bool keeps_names, Arena *scratch)
{
    Assembler *assembler = NEW(scratch, Assembler);
    assembler->arena = assembler->string_table.arena = scratch;
    assembler->keeps_names = keeps_names;
    assembler->symbol_records = new_stream(scratch);
    assembler->types = assembler->attribute_groups = assembler->attribute_lists = assembler->sections =
        assembler->sync_scopes = assembler->kinds = assembler->constants = assembler->nodes = (Table){.arena = scratch};
    memset(buffer_reserve(text, TEXT_PADDING), 0, TEXT_PADDING);
    scanner_initialize(&assembler->scanner, (const char *)text->bytes, text->size, 1, scratch);

    Job job = {assembler, new_stream(out->arena), .settings = new_stream(scratch)};
    Failure failure;
    bool succeeded = run_trapped(assemble, &job, &failure);
    arena_free(&assembler->body.arena);
    if (!succeeded && failure.kind != FAILURE_INPUT)
        fail_with(&failure);
    const char *rest = assembler->scanner.cursor;
    if (!succeeded)
        fail_internal("no bitcode for the text at '%.*s': %s", (int)MIN(strcspn(rest, "\n"), 100), rest,
                      failure.message);
    *out = job.out.words;
}
