/* llvm/text/scanner.c: characters, keywords and literals. */
#include "llvm/text/scanner.h"

#include "llvm/import/attributes.h"

enum { N = CHARACTER_NAME, D = CHARACTER_NAME | CHARACTER_DIGIT, B = CHARACTER_BLANK };

/* clang-format off */
const uint8_t character_classes[256] = {
    ['\t'] = B, ['\n'] = B, ['\r'] = B, [' '] = B, [';'] = B, ['/'] = B, ['$'] = N, ['-'] = N, ['.'] = N, ['_'] = N,
    ['0'] = D, D, D, D, D, D, D, D, D, D,
    ['A'] = N, N, N, N, N, N, N, N, N, N, N, N, N, N, N, N, N, N, N, N, N, N, N, N, N, N,
    ['a'] = N, N, N, N, N, N, N, N, N, N, N, N, N, N, N, N, N, N, N, N, N, N, N, N, N, N,
};
/* clang-format on */

static const struct {
    const char *spelling;
    uint16_t flags;
} flag_words[] = {
    {"nsw", FLAG_NSW},           {"nuw", FLAG_NUW},       {"nusw", FLAG_NSW},          {"exact", FLAG_EXACT},
    {"disjoint", FLAG_DISJOINT}, {"nneg", FLAG_NNEG},     {"samesign", FLAG_SAMESIGN}, {"inbounds", FLAG_INBOUNDS},
    {"nnan", FLAG_NNAN},         {"ninf", FLAG_NINF},     {"nsz", FLAG_NSZ},           {"arcp", FLAG_ARCP},
    {"contract", FLAG_CONTRACT}, {"afn", FLAG_AFN},       {"reassoc", FLAG_REASSOC},   {"fast", FLAGS_FAST_MATH},
    {"volatile", FLAG_VOLATILE}, {"atomic", FLAG_ATOMIC},
};

/* The word's entry, or the empty one where it belongs. */
static inline size_t keyword_index(const Scanner *scanner, const char *word, size_t length, uint64_t head)
{
    for (size_t i = ((head + length) * 0x9e3779b97f4a7c15U) >> 54;; i = (i + 1) % KEYWORD_TABLE_SIZE) {
        const Keyword *keyword = &scanner->keywords[i];
        if (!keyword->length || (keyword->head == head && keyword->length == length &&
                                 (length <= 8 || memcmp(keyword->spelling, word, length) == 0)))
            return i;
    }
}

static Keyword *add_keyword(Scanner *scanner, const char *spelling)
{
    size_t length = strlen(spelling);
    uint64_t head = 0;
    memcpy(&head, spelling, MIN(length, sizeof head));
    Keyword *keyword = &scanner->keywords[keyword_index(scanner, spelling, length, head)];
    keyword->head = head;
    keyword->spelling = spelling;
    keyword->length = (uint8_t)length;
    return keyword;
}

const Keyword *peek_keyword(const Scanner *scanner)
{
    size_t length = (size_t)(end_of_name(scanner->cursor) - scanner->cursor);
    uint64_t head;
    memcpy(&head, scanner->cursor, sizeof head);
    head &= low_mask(8 * (unsigned)MIN(length, sizeof head));
    return &scanner->keywords[keyword_index(scanner, scanner->cursor, length, head)];
}

void scanner_initialize(Scanner *scanner, const char *text, size_t size, Position origin, Arena *arena)
{
    scanner->origin = origin;
    scanner->start = text;
    scanner->end = text + size;
    scanner->arena = arena;
    for (unsigned op = OP_COUNT; op-- > 0;) { /* Backwards, so that the first opcode of a spelling stays. */
        if (*op_infos[op].spelling && !strchr(op_infos[op].spelling, '.'))
            add_keyword(scanner, op_infos[op].spelling)->op = (uint16_t)op;
    }
    add_keyword(scanner, "callbr")->op = OP_ASSEMBLY_JUMP;
    add_keyword(scanner, "ptrtoaddr")->op = OP_PTRTOINT;
    add_keyword(scanner, "tail")->op = add_keyword(scanner, "musttail")->op = add_keyword(scanner, "notail")->op =
        OP_CALL;
    for (size_t i = 0; i < COUNT_OF(flag_words); i++)
        add_keyword(scanner, flag_words[i].spelling)->flags = flag_words[i].flags;
    for (unsigned code = 1; code < ATTRIBUTE_CODE_COUNT; code++)
        add_keyword(scanner, attribute_infos[code].name)->attribute = (uint8_t)code;
    for (unsigned predicate = 0; predicate <= ICMP_SLE; predicate++) {
        if (!predicate_name(predicate))
            continue;
        Keyword *keyword = add_keyword(scanner, predicate_name(predicate));
        *(predicate & PREDICATE_INTEGER ? &keyword->int_predicate : &keyword->float_predicate) =
            (uint8_t)(predicate + 1);
    }
    advance_to(scanner, memcmp(text, "\xef\xbb\xbf", 3) == 0 ? text + 3 : text);
}

void fail_expected(const Scanner *scanner, const char *what)
{
    fail_at(here(scanner), "expected %s%s", what,
            scanner->cursor == scanner->end ? " before the end of the input" : "");
}

const char *skip_blanks(const Scanner *scanner, const char *next)
{
    for (;;) {
        while (*next == ' ' || *next == '\n')
            next++;
        if (!character_is(*next, CHARACTER_BLANK))
            return next;
        if (*next == ';') {
            while (next < scanner->end && *next != '\n' && *next != '\r')
                next += 1 + strcspn(next + 1, "\r\n");
        } else if (*next != '/') {
            next++;
        } else if (next[1] == '*') {
            const char *close = strstr(next + 2, "*/");
            if (!close)
                fail_at(position_of(scanner, next), "unterminated comment");
            next = close + 2;
        } else {
            return next;
        }
    }
}

int accept_one_of(Scanner *scanner, const char *const *words, size_t count)
{
    Text word = {scanner->cursor, (size_t)(end_of_name(scanner->cursor) - scanner->cursor)};
    for (size_t i = 0; i < count; i++) {
        if (words[i] && words[i][0] == word.bytes[0] && text_is(word, words[i])) {
            advance_to(scanner, word.bytes + word.length);
            return (int)i;
        }
    }
    return -1;
}

void expect_word(Scanner *scanner, const char *word)
{
    if (accept_one_of(scanner, &word, 1) < 0)
        fail_expected(scanner, arena_format(scanner->arena, "'%s'", word));
}

Text scan_word(Scanner *scanner)
{
    Text word = {scanner->cursor, (size_t)(end_of_name(scanner->cursor) - scanner->cursor)};
    advance_to(scanner, word.bytes + word.length);
    return word;
}

uint64_t scan_unsigned(Scanner *scanner)
{
    const char *next = scanner->cursor;
    uint64_t number = 0;
    for (; character_is(*next, CHARACTER_DIGIT); next++) {
        if (__builtin_mul_overflow(number, 10, &number) || __builtin_add_overflow(number, *next - '0', &number))
            fail_at(here(scanner), "the number is too large");
    }
    if (next == scanner->cursor)
        fail_expected(scanner, "a number");
    advance_to(scanner, next);
    return number;
}

uint32_t scan_unsigned32(Scanner *scanner)
{
    Position position = here(scanner);
    uint64_t number = scan_unsigned(scanner);
    if (number >= UINT32_MAX)
        fail_at(position, "the number is too large");
    return (uint32_t)number;
}

static const char *closing_quote(const Scanner *scanner, const char *opening)
{
    const char *close = memchr(opening + 1, '"', (size_t)(scanner->end - opening - 1));
    if (!close)
        fail_at(position_of(scanner, opening), "unterminated string");
    return close;
}

Text scan_string(Scanner *scanner)
{
    if (*scanner->cursor != '"')
        fail_expected(scanner, "a string");
    const char *next = scanner->cursor + 1, *close = closing_quote(scanner, scanner->cursor);
    size_t length = (size_t)(close - next);
    advance_to(scanner, close + 1);
    if (!memchr(next, '\\', length) && !memchr(next, '\r', length))
        return (Text){next, length};
    char *bytes = arena_allocate(scanner->arena, length);
    for (length = 0; next < close; next++) {
        if (*next == '\\' && hex_digit_value(next[1]) >= 0 && hex_digit_value(next[2]) >= 0) {
            bytes[length++] = (char)(hex_digit_value(next[1]) * 16 + hex_digit_value(next[2]));
            next += 2;
        } else if (*next != '\r' || next[1] != '\n') {
            bytes[length++] = *next;
            next += *next == '\\' && next[1] == '\\';
        }
    }
    return (Text){bytes, length};
}

const char *scan_terminated_string(Scanner *scanner)
{
    Text text = scan_string(scanner);
    return arena_string(scanner->arena, text.bytes, text.length);
}

static inline Name scan_bare_name(Scanner *scanner)
{
    const char *first = scanner->cursor, *next = first;
    if (*first == '"') {
        Text text = scan_string(scanner);
        if (!text.length)
            fail_at(position_of(scanner, first), "a name cannot be empty");
        return (Name){.text = text};
    }
    uint64_t number = 0;
    while (character_is(*next, CHARACTER_DIGIT))
        number = number * 10 + (uint64_t)(*next++ - '0');
    const char *end = end_of_name(next);
    if (end == first)
        fail_expected(scanner, "a name");
    if (end == next && (end - first > 10 || number >= UINT32_MAX))
        fail_at(here(scanner), "the number is too large");
    advance_to(scanner, end);
    return end == next ? (Name){.number = (uint32_t)number} : (Name){.text = {first, (size_t)(end - first)}};
}

Name scan_name(Scanner *scanner)
{
    scanner->cursor++;
    return scan_bare_name(scanner);
}

bool at_label(const Scanner *scanner)
{
    const char *first = scanner->cursor;
    const char *end = *first == '"' ? closing_quote(scanner, first) + 1 : end_of_name(first);
    return *end == ':' && end != first;
}

Name scan_label(Scanner *scanner)
{
    Name name = scan_bare_name(scanner);
    expect_character(scanner, ':');
    return name;
}

const char *describe_name(Scanner *scanner, Name name)
{
    return name.text.bytes ? arena_string(scanner->arena, name.text.bytes, MIN(name.text.length, 200))
                           : arena_format(scanner->arena, "%u", name.number);
}

/* Null if they do not close. */
static const char *end_of_brackets(const Scanner *scanner, const char *next)
{
    char opening = *next, closing = opening == '(' ? ')' : opening == '[' ? ']' : '}';
    const char stops[] = {opening, closing, '"', ';', '/', 0};
    for (size_t depth = 0;; next += strcspn(next, stops)) {
        if (*next == opening) {
            depth++;
            next++;
        } else if (*next == closing) {
            next++;
            if (--depth == 0)
                return next;
        } else if (*next == '"') {
            next = closing_quote(scanner, next) + 1;
        } else if (*next == ';' || (*next == '/' && next[1] == '*')) {
            next = skip_blanks(scanner, next);
        } else if (next++ == scanner->end) {
            return NULL;
        }
    }
}

/* Once a bracket stays open they all count as plain signs, and the parser finds the fault when it gets there. */
void skip_item(Scanner *scanner)
{
    const char *first = scanner->cursor, *end = end_of_name(first);
    if (*first == '"') {
        end = closing_quote(scanner, first) + 1;
    } else if ((*first == '(' || *first == '[' || *first == '{') && !scanner->has_unbalanced_brackets) {
        end = end_of_brackets(scanner, first);
        scanner->has_unbalanced_brackets = !end;
    }
    advance_to(scanner, end && end != first ? end : first + (first < scanner->end));
}
