/* readers/fuzz/wrap_assembly.c: makes valid IR around one statement of inline assembly, so that every mutation of its
 * constraints, types or text reaches a back end. Each line of the description is one of these:
 *
 *     "mov $1, $0          a line of the text
 *     with sideeffect      a keyword of the statement; or invoke, alloca or loop, for the code around it
 *     =r i32               a constraint, and the type of its operand: in memory, if the constraint has a star
 *     i i64 : 5            the same, with a constant for the operand
 *     ~{rax}               a clobber; or, as "!i", a label */
#include "harness.h"

typedef struct Statement {
    Buffer constraints[4]; /* Outputs, inputs, labels and clobbers. */
    Buffer arguments[2];   /* Of the first two. */
    Buffer text, results, labels, loads, exits;
    const char *keywords[4]; /* In the order that LLVM wants; null where absent. */
    unsigned value_count, result_count;
    bool is_invoked, has_alloca, is_in_loop;
} Statement;

static Buffer *next_item(Buffer *list)
{
    if (list->size)
        buffer_byte(list, ',');
    return list;
}

static void append_quoted(Buffer *buffer, Span text)
{
    for (size_t i = 0; i < text.size; i++) {
        if (text.bytes[i] == '"' || text.bytes[i] == '\\')
            buffer_format(buffer, "\\%02x", text.bytes[i]);
        else
            buffer_byte(buffer, (uint8_t)text.bytes[i]);
    }
}

static void add_keyword(Statement *statement, Span word)
{
    static const char *const keywords[] = {"sideeffect", "alignstack", "inteldialect", "unwind"};
    statement->is_invoked |= span_is(word, "invoke");
    statement->has_alloca |= span_is(word, "alloca");
    statement->is_in_loop |= span_is(word, "loop");
    for (unsigned i = 0; i < 4; i++)
        statement->keywords[i] = span_is(word, keywords[i]) ? keywords[i] : statement->keywords[i];
}

static void add_operand(Statement *statement, Span constraint, Span rest)
{
    enum { OUTPUT, INPUT, LABEL, CLOBBER };
    char first = *constraint.bytes;
    unsigned kind = first == '=' ? OUTPUT : first == '!' ? LABEL : first == '~' ? CLOBBER : INPUT;
    append_quoted(next_item(&statement->constraints[kind]), constraint);
    unsigned number = statement->value_count++;
    const char *colon = find_text(rest, ":");
    Arena *arena = statement->text.arena;
    const char *type = arena_string(arena, rest.bytes, colon ? (size_t)(colon - rest.bytes) : rest.size);
    const char *constant = colon ? arena_string(arena, colon + 1, (size_t)(span_end(rest) - colon - 1)) : NULL;
    if (kind == LABEL) {
        buffer_format(next_item(&statement->labels), "label %%exit%u", number);
        buffer_format(&statement->exits, "exit%u:\n store volatile i32 %u, ptr %%p\n br label %%done\n", number,
                      number);
    } else if (kind != CLOBBER && find_text(constraint, "*")) {
        buffer_format(next_item(&statement->arguments[kind]), "ptr elementtype(%s) %s", type,
                      constant ? constant : "%p");
    } else if (kind == OUTPUT) {
        buffer_text(next_item(&statement->results), type);
        statement->result_count++;
    } else if (kind == INPUT && constant) {
        buffer_format(next_item(&statement->arguments[kind]), "%s %s", type, constant);
    } else if (kind == INPUT) {
        buffer_format(&statement->loads, " %%v%u = load volatile %s, ptr %%p\n", number, type);
        buffer_format(next_item(&statement->arguments[kind]), "%s %%v%u", type, number);
    }
}

static void add_line(Statement *statement, Span line)
{
    if (line.size && *line.bytes == '"') {
        append_quoted(&statement->text, span_between(line.bytes + 1, span_end(line)));
        buffer_text(&statement->text, "\\0a");
        return;
    }
    Span first = take_word(&line);
    if (span_is(first, "with"))
        add_keyword(statement, take_word(&line));
    else if (first.size)
        add_operand(statement, first, line);
}

static const char *text_of(const Buffer *buffer)
{
    return arena_string(buffer->arena, (const char *)buffer->bytes, buffer->size);
}

static const char *join(const Buffer *lists, unsigned count)
{
    Buffer joined = {.arena = lists->arena};
    for (unsigned i = 0; i < count; i++) {
        if (lists[i].size)
            append_span(next_item(&joined), span_of(&lists[i]));
    }
    return text_of(&joined);
}

static void write_statement(Buffer *module, const Statement *statement, const char *type)
{
    bool jumps = statement->labels.size, is_invoked = statement->is_invoked && !jumps;
    buffer_format(module, " %s%s %s asm", statement->result_count ? "%result = " : "",
                  jumps        ? "callbr"
                  : is_invoked ? "invoke"
                               : "call",
                  type);
    for (unsigned i = 0; i < 4; i++)
        buffer_format(module, " %s", statement->keywords[i] ? statement->keywords[i] : "");
    buffer_format(module, "\"%s\", \"%s\"(%s)\n", text_of(&statement->text), join(statement->constraints, 4),
                  join(statement->arguments, 2));
    if (jumps)
        buffer_format(module, " to label %%after [%s]\n", text_of(&statement->labels));
    else if (is_invoked)
        buffer_text(module, " to label %after unwind label %pad\npad:\n landingpad {ptr, i32} cleanup\n ret void\n");
    else
        buffer_text(module, " br label %after\n");
}

void wrap_assembly(Buffer *module, Span description)
{
    Buffer empty = {.arena = module->arena};
    Statement statement = {.constraints = {empty, empty, empty, empty}, .arguments = {empty, empty}};
    statement.text = statement.results = statement.labels = statement.loads = statement.exits = empty;
    while (description.size)
        add_line(&statement, take_line(&description));
    const char *type = !statement.result_count ? "void" : text_of(&statement.results);
    if (statement.result_count > 1)
        type = arena_format(module->arena, "{%s}", type);

    buffer_text(module, "@g = global [4 x i64] zeroinitializer\ndeclare void @use(ptr)\n");
    buffer_format(module, "define void @f(ptr %%p, i32 %%n) %s {\n %%local = alloca [4 x i64], align 64\n",
                  statement.is_invoked ? "personality ptr @use" : "");
    if (statement.has_alloca)
        buffer_text(module, " %room = alloca i8, i32 %n\n call void @use(ptr %room)\n call void @use(ptr %local)\n");
    buffer_format(module, " br label %%start\nstart:\n%s", text_of(&statement.loads));
    write_statement(module, &statement, type);
    buffer_format(module, "%safter:\n", text_of(&statement.exits));
    if (statement.result_count)
        buffer_format(module, " store volatile %s %%result, ptr %%p\n", type);
    buffer_format(module, " br label %%done\ndone:\n %%again = load volatile i1, ptr %%p\n br i1 %%again, label %%%s,",
                  statement.is_in_loop ? "start" : "end");
    buffer_text(module, " label %end\nend:\n ret void\n}\n");
}
