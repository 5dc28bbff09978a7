/* readers/fuzz/mutate_text.c: changes tokens and whole lines. It knows no grammar. Instead, two tokens count as alike
 * if the dictionary says so, or if they follow the same token: a value after "i32", or a node after "scope:". */
#include "mutation.h"

#include <ctype.h>

typedef struct Text {
    Span all;
    Spans tokens, lines; /* A line has its newline. */
} Text;

static Spans split_words(Span line, Arena *arena)
{
    Spans words = {0};
    for (const char *gap; (gap = find_text(line, "  ")); line = span_between(gap + 2, span_end(line)))
        VECTOR_PUSH(arena, words, span_between(line.bytes, gap));
    VECTOR_PUSH(arena, words, line);
    return words;
}

Dictionary parse_dictionary(Span text, Arena *arena)
{
    Dictionary dictionary = {0};
    while (text.size) {
        Span line = take_line(&text), rest = line, first = take_word(&rest);
        bool has_mark = rest.size > 1 && rest.bytes[1] != ' ';
        if (has_mark && span_is(first, "+")) {
            VECTOR_PUSH(arena, dictionary.lines, span_between(rest.bytes + 1, span_end(rest)));
        } else if (has_mark && span_is(first, SETTINGS_MARK)) {
            while (rest.size)
                VECTOR_PUSH(arena, dictionary.settings, take_word(&rest));
        } else if (first.size && !(has_mark && span_is(first, "#"))) {
            VECTOR_PUSH(arena, dictionary.families, split_words(line, arena));
        }
    }
    return dictionary;
}

Span mutate_settings(Mutator *mutator, Span settings)
{
    Span added = RANDOM_ITEM(mutator, mutator->dictionary->settings);
    Span name = span_between(added.bytes, find_text(added, "=") + 1);
    Buffer result = {.arena = &mutator->arena};
    for (Span word; (word = take_word(&settings)).size;) {
        if (word.size < name.size || !spans_are_equal((Span){word.bytes, name.size}, name))
            buffer_format(&result, " %.*s", (int)word.size, word.bytes);
    }
    buffer_format(&result, " %.*s", (int)added.size, added.bytes);
    return span_of(&result);
}

/* Tokens. */

static bool is_among(char character, const char *set)
{
    while (*set && *set != character)
        set++;
    return *set;
}

static const char *end_of_token(const Mutator *mutator, const char *start, const char *end, bool joins_vectors)
{
    const char *at = start + 1;
    if (mutator->is_hlsl && is_among(*start, "+-*/%<>=!&|^#:")) {
        while (at < end && at < start + 3 && (*at == *start || *at == '='))
            at++;
        return at;
    }
    if (joins_vectors && *start == '<') {
        while (at < end && (isalnum((uint8_t)*at) || *at == ' '))
            at++;
        return at < end && *at == '>' ? at + 1 : start + 1;
    }
    if (!isalnum((uint8_t)*start) && !is_among(*start, mutator->is_hlsl ? "_" : "_%@!#$-"))
        return at;
    bool has_dots = !mutator->is_hlsl || isdigit((uint8_t)*start);
    while (at < end && (isalnum((uint8_t)*at) || *at == '_' || (has_dots && *at == '.')))
        at++;
    return at;
}

static Text scan(Mutator *mutator, Span all, bool joins_vectors)
{
    Text text = {.all = all};
    for (const char *at = all.bytes, *end = span_end(all); at < end;) {
        const char *start = at;
        at = isspace((uint8_t)*at) ? at + 1 : end_of_token(mutator, at, end, joins_vectors);
        if (!isspace((uint8_t)*start))
            VECTOR_PUSH(&mutator->arena, text.tokens, span_between(start, at));
    }
    for (Span rest = all; rest.size;) {
        const char *start = take_line(&rest).bytes;
        VECTOR_PUSH(&mutator->arena, text.lines, span_between(start, rest.bytes));
    }
    return text;
}

static bool is_number(Span token)
{
    return isdigit((uint8_t)token.bytes[token.size > 1 && *token.bytes == '-']);
}

static Span without_suffixes(Span name)
{
    const char *end = name.bytes;
    for (const char *at = name.bytes; at < span_end(name); at++) {
        end = *at == '.' ? at : end;
        if (isdigit((uint8_t)*at))
            return span_between(name.bytes, end);
    }
    return name;
}

/* What a family must hold for the token to belong: all integers go with "7", and a vector goes with its element. */
static Span family_key(Span token)
{
    if (is_number(token))
        return find_text(token, ".") ? (Span){"1.0", 3} : (Span){"7", 1};
    if (token.size > 6 && span_is((Span){token.bytes, 6}, "@llvm.")) /* Without the types that end its name. */
        return without_suffixes(token);
    if (*token.bytes != '<' || token.size < 4)
        return token;
    Span rest = {token.bytes + 1, token.size - 2}, last = token;
    while (rest.size)
        last = take_word(&rest);
    return last;
}

/* Empty if the token has no family. */
static Span relative_of(Mutator *mutator, Span token)
{
    Span key = family_key(token), chosen = {0};
    uint32_t seen = 0;
    for (uint32_t i = 0; i < mutator->dictionary->families.count; i++) {
        Spans family = mutator->dictionary->families.items[i];
        for (uint32_t j = 0; j < family.count; j++) {
            if (spans_are_equal(family.items[j], key) && one_in(mutator, ++seen))
                chosen = RANDOM_ITEM(mutator, family);
        }
    }
    return chosen;
}

/* The index of a token that comes after one spelled `before`; 0 if none does. */
static uint32_t token_after(Mutator *mutator, const Text *text, Span before)
{
    uint32_t chosen = 0, seen = 0;
    for (uint32_t i = 1; i < text->tokens.count; i++) {
        if (spans_are_equal(text->tokens.items[i - 1], before) && one_in(mutator, ++seen))
            chosen = i;
    }
    return chosen;
}

/* One with the same sigil, or else another word. */
static Span token_like(Mutator *mutator, const Text *text, Span token)
{
    Span chosen = token;
    for (uint32_t i = 0, seen = 0; i < text->tokens.count; i++) {
        Span other = text->tokens.items[i];
        bool is_alike = isalpha((uint8_t)*token.bytes) ? isalpha((uint8_t)*other.bytes) : *other.bytes == *token.bytes;
        if (is_alike && one_in(mutator, ++seen))
            chosen = other;
    }
    return chosen;
}

/* Edits. */

static Span replace(Mutator *mutator, const Text *text, Span old, Span with)
{
    Buffer result = {.arena = &mutator->arena};
    append_span(&result, span_between(text->all.bytes, old.bytes));
    append_span(&result, with);
    append_span(&result, span_between(span_end(old), span_end(text->all)));
    return span_of(&result);
}

static Span replace_everywhere(Mutator *mutator, const Text *text, Span old, Span with)
{
    Buffer result = {.arena = &mutator->arena};
    const char *copied = text->all.bytes;
    for (const Span *token = text->tokens.items; token < text->tokens.items + text->tokens.count; token++) {
        if (!spans_are_equal(*token, old))
            continue;
        append_span(&result, span_between(copied, token->bytes));
        append_span(&result, with);
        copied = span_end(*token);
    }
    append_span(&result, span_between(copied, span_end(text->all)));
    return span_of(&result);
}

static Span insert_before(Mutator *mutator, const Text *text, Span token, Span added)
{
    Buffer spaced = {.arena = &mutator->arena};
    append_span(&spaced, added);
    buffer_byte(&spaced, ' ');
    return replace(mutator, text, (Span){token.bytes, 0}, span_of(&spaced));
}

static Span insert_line(Mutator *mutator, const Text *text, Span line)
{
    const char *start = RANDOM_ITEM(mutator, text->lines).bytes;
    return replace(mutator, text, (Span){one_in(mutator, 6) ? span_end(text->all) : start, 0}, line);
}

static Span fill_in(Mutator *mutator, const Text *text, Span pattern)
{
    Buffer line = {.arena = &mutator->arena};
    Text parts = scan(mutator, pattern, false);
    const char *copied = pattern.bytes;
    for (uint32_t i = 1; i < parts.tokens.count; i++) {
        Span part = parts.tokens.items[i];
        if (!span_is(part, "?") && !span_is(part, "`"))
            continue;
        append_span(&line, span_between(copied, part.bytes));
        uint32_t found = token_after(mutator, text, parts.tokens.items[i - 1]);
        const char *otherwise = mutator->is_hlsl ? "1" : "undef";
        if (span_is(part, "`"))
            buffer_byte(&line, '\n');
        else
            append_span(&line, found ? text->tokens.items[found] : (Span){otherwise, strlen(otherwise)});
        copied = span_end(part) + span_is(part, "`");
    }
    append_span(&line, span_between(copied, span_end(pattern)));
    buffer_byte(&line, '\n');
    return span_of(&line);
}

/* From a token to the comma, semicolon or closing bracket that ends its item, or to the end of its line. */
static Span item_from(const Text *text, uint32_t index)
{
    const char *start = text->tokens.items[index].bytes, *at = start;
    for (int depth = 0; at < span_end(text->all) && *at != '\n'; at++) {
        depth += is_among(*at, "([{") - is_among(*at, ")]}");
        if (depth < 0 || (!depth && is_among(*at, ",;")))
            break;
    }
    return span_between(start, at);
}

static Span some_lines(Mutator *mutator, const Text *text)
{
    uint32_t first = random_below(mutator, text->lines.count), left = text->lines.count - first;
    uint32_t last = first + (one_in(mutator, 3) ? random_below(mutator, left < 12 ? left : 12) : 0);
    return span_between(text->lines.items[first].bytes, span_end(text->lines.items[last]));
}

static Span delete_item(Mutator *mutator, const Text *text, uint32_t index)
{
    Span item = item_from(text, index);
    if (index && span_is(text->tokens.items[index - 1], ","))
        item = span_between(text->tokens.items[index - 1].bytes, span_end(item));
    return replace(mutator, text, item, (Span){0});
}

static Span change_token(Mutator *mutator, const Text *text, const Text *donor, uint32_t index)
{
    Span token = text->tokens.items[index], with;
    uint32_t choice = random_below(mutator, 16), found;
    if (choice < 7) {
        if (!(with = relative_of(mutator, token)).size)
            return text->all;
        if (choice < 3)
            return replace_everywhere(mutator, text, token, with);
        return choice < 4 ? insert_before(mutator, text, token, with) : replace(mutator, text, token, with);
    }
    if (choice < 9)
        return replace(mutator, text, token, token_like(mutator, text, token));
    if (choice < 10) /* The first family holds what can stand for any value. */
        return mutator->is_hlsl || is_among(*token.bytes, "%@") || is_number(token)
                   ? replace(mutator, text, token, RANDOM_ITEM(mutator, mutator->dictionary->families.items[0]))
                   : text->all;
    if (choice < 11)
        return one_in(mutator, 2) ? delete_item(mutator, text, index) : replace(mutator, text, token, (Span){0});
    if (!index || !(found = token_after(mutator, donor, text->tokens.items[index - 1])))
        return text->all;
    if (choice < 13)
        return replace(mutator, text, token, donor->tokens.items[found]);
    return replace(mutator, text, item_from(text, index), item_from(donor, found));
}

static Span change_lines(Mutator *mutator, const Text *text, const Text *donor)
{
    Span lines = some_lines(mutator, text);
    switch (random_below(mutator, 5)) {
    case 0: return replace(mutator, text, lines, (Span){0});
    case 1: return insert_line(mutator, text, some_lines(mutator, donor));
    case 2: {
        Text rest = scan(mutator, replace(mutator, text, lines, (Span){0}), false);
        return rest.lines.count ? insert_line(mutator, &rest, lines) : text->all;
    }
    default:
        return insert_line(mutator, text, fill_in(mutator, text, RANDOM_ITEM(mutator, mutator->dictionary->lines)));
    }
}

Span mutate_text(Mutator *mutator, Span all, Span donated)
{
    enum { MOST_TRIES = 20 };
    bool joins_vectors = !mutator->is_hlsl && one_in(mutator, 2);
    Text text = scan(mutator, all, joins_vectors);
    Text donor = donated.bytes == all.bytes ? text : scan(mutator, donated, joins_vectors);
    if (!text.tokens.count || !donor.tokens.count)
        return all;
    if (one_in(mutator, 4))
        return change_lines(mutator, &text, &donor);
    for (unsigned i = 0; i < MOST_TRIES; i++) {
        uint32_t index = random_below(mutator, text.tokens.count);
        Span token = text.tokens.items[index];
        if (token.size == 1 && is_among(*token.bytes, ",;()[]{}=:\"") && !one_in(mutator, 8))
            continue;
        Span changed = change_token(mutator, &text, &donor, index);
        if (!spans_are_equal(changed, all))
            return changed;
    }
    return all;
}

Span shrink_text(Mutator *mutator, Span all)
{
    Text text = scan(mutator, all, false);
    if (!text.tokens.count)
        return all;
    if (one_in(mutator, 4))
        return delete_item(mutator, &text, random_below(mutator, text.tokens.count));
    return replace(mutator, &text, some_lines(mutator, &text), (Span){0});
}
