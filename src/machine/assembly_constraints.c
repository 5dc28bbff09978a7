/* machine/assembly_constraints.c: parses the constraints of inline assembly, and pairs them with a call's values. */
#include "machine/inline_assembly.h"

#include <stdlib.h>

enum { OPERAND_LIMIT = 120, ALTERNATIVE_LIMIT = 32 };
#define ANY_ALTERNATIVE UINT32_MAX

static bool is_digit(char letter)
{
    return letter >= '0' && letter <= '9';
}

static char *lowered(Arena *arena, const char *text, size_t length)
{
    char *copy = arena_string(arena, text, length);
    for (char *at = copy; *at; at++)
        *at = (char)(*at >= 'A' && *at <= 'Z' ? *at - 'A' + 'a' : *at);
    return copy;
}

/* A constraint with fewer alternatives repeats its last. */
static const char *find_alternative(const char *at, uint32_t alternative)
{
    for (; alternative && strchr(at, '|'); alternative--)
        at = strchr(at, '|') + 1;
    return at;
}

/* `^` comes before a code of two letters, and `@N` before one of N. */
static const char *parse_word(const char *at, Buffer *words)
{
    size_t length = *at == '^' ? 2 : (size_t)(*++at - '0');
    length = strnlen(++at, length);
    buffer_append(words, at, length);
    buffer_byte(words, ' ');
    return at + length;
}

static void parse_codes(Constraint *constraint, const char *at, bool takes_all, Arena *arena)
{
    char *letters = NEW_ARRAY(arena, char, strlen(at) + 1);
    Buffer words = {.arena = arena};
    constraint->letters = letters;
    while (*at && (takes_all || *at != '|')) {
        if (*at == '{') {
            size_t length = strcspn(++at, "}");
            constraint->name = lowered(arena, at, length);
            at += length + (at[length] == '}');
        } else if (is_digit(*at)) {
            char *after;
            unsigned long index = strtoul(at, &after, 10);
            constraint->tied_to = (int32_t)MIN(index, INT32_MAX);
            at = after;
        } else if (*at == '^' || (*at == '@' && is_digit(at[1]))) {
            at = parse_word(at, &words);
        } else {
            *letters++ = *at++;
        }
    }
    constraint->words = words.size ? arena_string(arena, (const char *)words.bytes, words.size) : "";
}

static Constraint parse_constraint(const char *text, uint32_t alternative, Arena *arena)
{
    Constraint constraint = {.tied_to = -1, .text = text};
    constraint.kind = *text == '='   ? CONSTRAINT_OUTPUT
                      : *text == '~' ? CONSTRAINT_CLOBBER
                      : *text == '!' ? CONSTRAINT_LABEL
                                     : CONSTRAINT_INPUT;
    constraint.is_early = strchr(text, '&');
    constraint.is_indirect = strchr(text, '*');
    bool takes_all = alternative == ANY_ALTERNATIVE;
    parse_codes(&constraint, find_alternative(text + strspn(text, "=~!*&%"), takes_all ? 0 : alternative), takes_all,
                arena);
    return constraint;
}

bool constraint_has_word(const Constraint *constraint, const char *word)
{
    size_t length = strlen(word);
    for (const char *at = constraint->words; *at; at = strchr(at, ' ') + 1) {
        if (!strncmp(at, word, length) && at[length] == ' ')
            return true;
    }
    return false;
}

typedef VECTOR(Type) TypeList;

static void list_leaves(const Module *module, Type type, TypeList *leaves, Arena *arena)
{
    const AggregateType *members = type_kind(type) == KIND_STRUCT ? type_aggregate(module, type) : NULL;
    for (uint64_t i = 0; members && i < members->count; i++)
        list_leaves(module, members->members[i], leaves, arena);
    if (!members && type != TYPE_VOID)
        VECTOR_PUSH(arena, *leaves, type);
}

/* The results or the arguments, as they were written and as legalization has left them. */
typedef struct Cursor {
    TypeList written, parts;
    uint32_t next_written, next_part;
} Cursor;

/* Returns the index of the first part, or UINT32_MAX if none is left. */
static uint32_t take_value(Cursor *cursor, Constraint *constraint)
{
    if (cursor->next_written == cursor->written.count || cursor->next_part >= cursor->parts.count)
        return UINT32_MAX;
    uint32_t first = cursor->next_part;
    Type written = cursor->written.items[cursor->next_written++];
    constraint->type = cursor->parts.items[first];
    constraint->is_pair =
        type_is_int(written) && !type_is_vector(written) && type_width(written) > type_width(constraint->type);
    cursor->next_part += 1 + constraint->is_pair;
    return first;
}

static bool take_argument(const Func *fn, Value call, Cursor *arguments, Constraint *constraint)
{
    uint32_t first = take_value(arguments, constraint);
    if (first == UINT32_MAX || (constraint->is_indirect && !type_is_pointer(constraint->type)))
        return false;
    constraint->argument = func_operand(fn, call, first + 1);
    constraint->high = constraint->is_pair ? func_operand(fn, call, first + 2) : 0;
    if (constraint->is_indirect)
        constraint->type = fn->insts[call].signature->params[first].pointee;
    return true;
}

static bool is_tie_valid(const Constraints *earlier, const Constraint *input)
{
    if (input->kind != CONSTRAINT_INPUT || (uint32_t)input->tied_to >= earlier->count ||
        earlier->items[input->tied_to].kind != CONSTRAINT_OUTPUT)
        return false;
    for (uint32_t i = 0; i < earlier->count; i++) {
        if (earlier->items[i].tied_to == input->tied_to)
            return false;
    }
    return true;
}

Constraints assembly_alternative(const Func *fn, Value call, uint32_t alternative, Arena *arena)
{
    const Signature *flat = fn->insts[call].signature, *written = flat->unflattened ? flat->unflattened : flat;
    Cursor results = {0}, arguments = {0};
    list_leaves(fn->module, written->result.type, &results.written, arena);
    list_leaves(fn->module, flat->result.type, &results.parts, arena);
    for (uint32_t i = 0; i < written->count; i++)
        VECTOR_PUSH(arena, arguments.written, written->params[i].type);
    for (uint32_t i = 0; i < flat->count; i++)
        VECTOR_PUSH(arena, arguments.parts, flat->params[i].type);

    Constraints constraints = {0};
    uint32_t label_count = 0, operand_count = 0;
    bool fits = true, has_clobbers = false;
    for (const char *at = assembly_of(fn, call)->constraints; *at && fits; at += *at == ',') {
        size_t length = strcspn(at, ",");
        Constraint constraint = parse_constraint(arena_string(arena, at, length), alternative, arena);
        at += length;
        if (constraint.kind == CONSTRAINT_CLOBBER)
            has_clobbers = true;
        else if (constraint.kind == CONSTRAINT_LABEL)
            constraint.result = ++label_count;
        else if (++operand_count > OPERAND_LIMIT)
            func_fail(fn, call, "inline assembly may have at most %d operands", OPERAND_LIMIT);
        else if (constraint.kind == CONSTRAINT_OUTPUT && !constraint.is_indirect)
            fits = (constraint.result = take_value(&results, &constraint)) != UINT32_MAX;
        else
            fits = take_argument(fn, call, &arguments, &constraint);
        fits &= (constraint.tied_to < 0 || is_tie_valid(&constraints, &constraint)) &&
                (!has_clobbers || constraint.kind == CONSTRAINT_CLOBBER);
        VECTOR_PUSH(arena, constraints, constraint);
    }
    if (!fits || label_count != assembly_of(fn, call)->label_count ||
        results.next_written + (label_count != 0) != results.written.count ||
        arguments.next_written != arguments.written.count)
        func_fail(fn, call, "the constraints of this inline assembly do not match its operands and results");
    return constraints;
}

Constraints assembly_constraints(const Func *fn, Value call, Arena *arena)
{
    return assembly_alternative(fn, call, ANY_ALTERNATIVE, arena);
}

uint32_t assembly_alternative_count(const Func *fn, Value call)
{
    uint32_t greatest = 1, count = 1;
    for (const char *at = assembly_of(fn, call)->constraints; *at; at++) {
        count = *at == ',' ? 1 : count + (*at == '|');
        greatest = MAX(greatest, count);
    }
    if (greatest > ALTERNATIVE_LIMIT)
        func_fail(fn, call, "a constraint of inline assembly may have at most %d alternatives", ALTERNATIVE_LIMIT);
    return greatest;
}

void assembly_refuse(const Func *fn, Value call, const Constraint *constraint)
{
    const char *code = constraint->text + strspn(constraint->text, "=~*&%");
    const char *letters = constraint->letters;
    bool wants_constant = constraint->kind == CONSTRAINT_INPUT && !constraint->name && *letters &&
                          !letters[strspn(letters, "insIJKLMNOeZS")];
    func_fail(fn, call,
              wants_constant ? "the inline assembly constraint '%.100s' needs a constant in its range"
                             : "the inline assembly constraint '%.100s' is not supported for this operand",
              code);
}
