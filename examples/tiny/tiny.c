/* tiny.c: a tiny language that is compiled in one pass with weft's builder, and run by its JIT.
 *
 *     program    = { "fn" name "(" [name {"," name}] ")" block | statement }
 *     block      = "{" {statement} "}"
 *     statement  = ["let"] name "=" expression ";" | ("print" | "return") expression ";" | call ";"
 *                | "if" expression block ["else" (block | "if" ...)] | "while" expression block
 *     expression = numbers, names, calls and parentheses, with unary - and C's * / % + - < <= > >= == !=
 *
 * Every value is a 64-bit integer that wraps around. A function sees its own variables, itself and the functions above
 * it. "#" starts a comment. */
#include <weft/weft.h>

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_SOURCE = 1 << 20, MAX_TOKEN = 64, MAX_NAMES = 1024, MAX_PARAMETERS = 16, MAX_NESTING = 200 };

typedef struct Token {
    char text[MAX_TOKEN]; /* Empty at the end of the file. */
    int line, column;
} Token;

typedef struct Name {
    Token token;
    WeftValue address;
    WeftValue owner; /* A variable's function; 0 if this is a function. */
    size_t parameter_count;
} Name;

typedef struct Compiler {
    const char *path, *cursor, *line_start;
    Token token; /* The next one. */
    WeftBuilder *builder;
    WeftValue function, print, division_by_zero;
    Name names[MAX_NAMES];
    int name_count, nesting;
} Compiler;

static _Noreturn void fail(const Compiler *c, Token at, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fprintf(stderr, "%s:%d:%d: error: ", c->path, at.line, at.column);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    exit(1);
}

/* What compiled code calls. */

static void print(int64_t number)
{
    printf("%" PRId64 "\n", number);
}

static void division_by_zero(const Compiler *c, int64_t line, int64_t column)
{
    fail(c, (Token){.line = (int)line, .column = (int)column}, "division by zero");
}

/* Tokens. */

static bool is_in_word(char character)
{
    return isalnum((unsigned char)character) || character == '_';
}

/* Returns the token that it moves past. */
static Token advance(Compiler *c)
{
    Token passed = c->token;
    while (isspace((unsigned char)*c->cursor) || *c->cursor == '#') {
        if (*c->cursor == '\n') {
            c->token.line++;
            c->line_start = c->cursor + 1;
        }
        c->cursor += *c->cursor == '#' ? strcspn(c->cursor, "\n") : 1;
    }
    c->token.column = (int)(c->cursor - c->line_start) + 1;
    int length = 0;
    while (is_in_word(c->cursor[length]))
        length++;
    if (!length && *c->cursor)
        length = strchr("<>=!", *c->cursor) && c->cursor[1] == '=' ? 2 : 1;
    if (length >= MAX_TOKEN)
        fail(c, c->token, "this word is too long");
    snprintf(c->token.text, MAX_TOKEN, "%.*s", length, c->cursor);
    c->cursor += length;
    return passed;
}

static bool is_next(const Compiler *c, const char *text)
{
    return !strcmp(c->token.text, text);
}

static bool accept(Compiler *c, const char *text)
{
    if (!is_next(c, text))
        return false;
    advance(c);
    return true;
}

static void expect(Compiler *c, const char *text)
{
    if (!accept(c, text))
        fail(c, c->token, "expected '%s'", text);
}

static Token expect_name(Compiler *c, const char *expected)
{
    static const char *const keywords[] = {"else", "fn", "if", "let", "print", "return", "while"};
    bool is_name = is_in_word(c->token.text[0]) && !isdigit((unsigned char)c->token.text[0]);
    for (size_t i = 0; i < sizeof keywords / sizeof *keywords; i++)
        is_name &= !is_next(c, keywords[i]);
    if (!is_name)
        fail(c, c->token, "expected %s", expected);
    return advance(c);
}

/* The parser is recursive, and must not run out of stack. */
static void nest(Compiler *c)
{
    if (++c->nesting > MAX_NESTING)
        fail(c, c->token, "this is nested too deeply");
}

/* Names. */

static void declare(Compiler *c, Name name)
{
    if (c->name_count == MAX_NAMES)
        fail(c, name.token, "there are too many names");
    c->names[c->name_count++] = name;
}

/* Every variable lives in memory. The optimizer moves it to a register, and adds the phis. */
static void declare_variable(Compiler *c, Token name, WeftValue value)
{
    WeftValue address = weft_build_alloca(c->builder, WEFT_I64, 0);
    weft_build_store(c->builder, value, address);
    declare(c, (Name){.token = name, .address = address, .owner = c->function});
}

static const Name *find(const Compiler *c, Token name, WeftValue owner)
{
    for (int i = c->name_count - 1; i >= 0; i--) {
        if (c->names[i].owner == owner && !strcmp(c->names[i].token.text, name.text))
            return &c->names[i];
    }
    return NULL;
}

static WeftValue variable_address(const Compiler *c, Token name)
{
    const Name *variable = find(c, name, c->function);
    if (!variable)
        fail(c, name, "unknown variable '%s'", name.text);
    return variable->address;
}

/* Expressions. No call of the builder needs a check: weft_builder_finish reports the first fault. */

typedef struct Operator {
    const char *text;
    WeftOp op;
    int precedence;
} Operator;

enum { EQUALITY = 1, ORDER, SUM, PRODUCT };

static const Operator operators[] = {
    {"==", WEFT_EQ, EQUALITY}, {"!=", WEFT_NE, EQUALITY}, {"<", WEFT_SLT, ORDER},    {"<=", WEFT_SLE, ORDER},
    {">", WEFT_SGT, ORDER},    {">=", WEFT_SGE, ORDER},   {"+", WEFT_ADD, SUM},      {"-", WEFT_SUB, SUM},
    {"*", WEFT_MUL, PRODUCT},  {"/", WEFT_SDIV, PRODUCT}, {"%", WEFT_SREM, PRODUCT}, {NULL, 0, 0},
};

static WeftValue compile_expression(Compiler *c, int least_precedence);

static WeftValue number(Compiler *c, int64_t value)
{
    return weft_const_int(c->builder, WEFT_I64, value);
}

static WeftValue compile_call(Compiler *c, Token name)
{
    const Name *callee = find(c, name, 0);
    if (!callee)
        fail(c, name, "unknown function '%s'", name.text);
    WeftValue arguments[MAX_PARAMETERS];
    size_t count = 0;
    if (!is_next(c, ")")) {
        do
            arguments[count++] = compile_expression(c, EQUALITY);
        while (count < MAX_PARAMETERS && accept(c, ","));
    }
    expect(c, ")");
    if (count != callee->parameter_count)
        fail(c, name, "'%s' takes %zu argument(s), not %zu", name.text, callee->parameter_count, count);
    return weft_build_call(c->builder, 0, callee->address, arguments, count);
}

static WeftValue compile_operand(Compiler *c)
{
    if (accept(c, "-"))
        return weft_build_binary(c->builder, WEFT_SUB, number(c, 0), compile_expression(c, PRODUCT + 1));
    if (accept(c, "(")) {
        WeftValue value = compile_expression(c, EQUALITY);
        expect(c, ")");
        return value;
    }
    if (isdigit((unsigned char)c->token.text[0])) {
        char *end;
        errno = 0;
        int64_t value = strtoll(c->token.text, &end, 10);
        if (*end || errno)
            fail(c, c->token, "'%s' is not a 64-bit integer", c->token.text);
        advance(c);
        return number(c, value);
    }
    Token name = expect_name(c, "an expression");
    return accept(c, "(") ? compile_call(c, name) : weft_build_load(c->builder, WEFT_I64, variable_address(c, name));
}

/* In the IR, as in C, dividing by zero is undefined, and so is dividing the least integer by -1. */
static WeftValue build_division(Compiler *c, Token at, WeftOp op, WeftValue left, WeftValue right)
{
    WeftBuilder *b = c->builder;
    WeftBlock failed = weft_add_block(b, c->function), passed = weft_add_block(b, c->function);
    weft_build_branch(b, weft_build_binary(b, WEFT_EQ, right, number(c, 0)), failed, passed);

    weft_set_block(b, failed);
    WeftValue compiler = weft_const_int(b, WEFT_PTR, (intptr_t)c);
    weft_build_call(b, 0, c->division_by_zero, (WeftValue[]){compiler, number(c, at.line), number(c, at.column)}, 3);
    weft_build_unreachable(b);

    weft_set_block(b, passed);
    WeftValue negates = weft_build_binary(b, WEFT_EQ, right, number(c, -1));
    left = weft_build_select(b, negates, weft_build_binary(b, WEFT_SUB, number(c, 0), left), left);
    return weft_build_binary(b, op, left, weft_build_select(b, negates, number(c, 1), right));
}

static WeftValue compile_expression(Compiler *c, int least_precedence)
{
    nest(c);
    WeftValue left = compile_operand(c);
    for (;;) {
        const Operator *next = operators;
        while (next->text && !is_next(c, next->text))
            next++;
        if (next->precedence < least_precedence)
            break;
        Token at = advance(c);
        WeftValue right = compile_expression(c, next->precedence + 1);
        if (next->op == WEFT_SDIV || next->op == WEFT_SREM)
            left = build_division(c, at, next->op, left, right);
        else
            left = weft_build_binary(c->builder, next->op, left, right);
        if (next->precedence <= ORDER)
            left = weft_build_cast(c->builder, WEFT_ZEXT, left, WEFT_I64);
    }
    c->nesting--;
    return left;
}

/* Statements. Each leaves the builder in a block that has not been ended. */

static void compile_statement(Compiler *c);

static void compile_block(Compiler *c)
{
    int outer_names = c->name_count;
    expect(c, "{");
    while (!is_next(c, "}") && !is_next(c, ""))
        compile_statement(c);
    expect(c, "}");
    c->name_count = outer_names;
}

/* A condition, and the block that runs if it holds and then goes to `after`. */
static void compile_guarded_block(Compiler *c, WeftBlock after, WeftBlock otherwise)
{
    WeftBuilder *b = c->builder;
    WeftValue holds = weft_build_binary(b, WEFT_NE, compile_expression(c, EQUALITY), number(c, 0));
    WeftBlock body = weft_add_block(b, c->function);
    weft_build_branch(b, holds, body, otherwise);
    weft_set_block(b, body);
    compile_block(c);
    weft_build_jump(b, after);
    weft_set_block(b, otherwise);
}

static void compile_simple_statement(Compiler *c)
{
    WeftBuilder *b = c->builder;
    if (accept(c, "print")) {
        weft_build_call(b, 0, c->print, (WeftValue[]){compile_expression(c, EQUALITY)}, 1);
    } else if (accept(c, "return")) {
        weft_build_return(b, compile_expression(c, EQUALITY));
        weft_set_block(b, weft_add_block(b, c->function)); /* For whatever follows, which never runs. */
    } else if (accept(c, "let")) {
        Token name = expect_name(c, "a name");
        expect(c, "=");
        declare_variable(c, name, compile_expression(c, EQUALITY));
    } else {
        Token name = expect_name(c, "a statement");
        if (accept(c, "(")) {
            compile_call(c, name);
        } else {
            WeftValue address = variable_address(c, name);
            expect(c, "=");
            weft_build_store(b, compile_expression(c, EQUALITY), address);
        }
    }
    expect(c, ";");
}

static void compile_statement(Compiler *c)
{
    WeftBuilder *b = c->builder;
    nest(c);
    weft_set_location(b, c->path, (unsigned)c->token.line, (unsigned)c->token.column);
    if (accept(c, "while")) {
        WeftBlock test = weft_add_block(b, c->function);
        weft_build_jump(b, test);
        weft_set_block(b, test);
        compile_guarded_block(c, test, weft_add_block(b, c->function));
    } else if (accept(c, "if")) {
        WeftBlock after = weft_add_block(b, c->function);
        compile_guarded_block(c, after, weft_add_block(b, c->function));
        if (accept(c, "else"))
            is_next(c, "if") ? compile_statement(c) : compile_block(c);
        weft_build_jump(b, after);
        weft_set_block(b, after);
    } else {
        compile_simple_statement(c);
    }
    c->nesting--;
}

/* Functions. */

static WeftValue add_function(WeftBuilder *b, const char *name, WeftType result, const WeftType *types, size_t count)
{
    return weft_add_function(b, name, weft_type_function(b, result, types, count, false));
}

static void compile_function(Compiler *c)
{
    WeftBuilder *b = c->builder;
    Token name = expect_name(c, "a name"), parameters[MAX_PARAMETERS];
    if (find(c, name, 0))
        fail(c, name, "'%s' is already defined", name.text);
    WeftType types[MAX_PARAMETERS];
    unsigned count = 0;
    expect(c, "(");
    if (!is_next(c, ")")) {
        do {
            types[count] = WEFT_I64;
            parameters[count++] = expect_name(c, "a parameter");
        } while (count < MAX_PARAMETERS && accept(c, ","));
    }
    expect(c, ")");

    char symbol[MAX_TOKEN + sizeof "fn."]; /* With a prefix, it cannot be taken for one of the C library's. */
    snprintf(symbol, sizeof symbol, "fn.%s", name.text);
    WeftValue program = c->function;
    c->function = add_function(b, symbol, WEFT_I64, types, count);
    weft_add_keyword(b, c->function, "internal");
    declare(c, (Name){.token = name, .address = c->function, .parameter_count = count});

    int outer_names = c->name_count;
    WeftBlock resume = weft_current_block(b);
    weft_set_block(b, weft_add_block(b, c->function));
    for (unsigned i = 0; i < count; i++)
        declare_variable(c, parameters[i], weft_parameter(b, c->function, i));
    compile_block(c);
    weft_build_return(b, number(c, 0));

    c->name_count = outer_names;
    c->function = program;
    weft_set_block(b, resume);
}

/* The statements outside functions make up one that is named "program". */
static void compile_program(Compiler *c)
{
    WeftBuilder *b = c->builder;
    c->print = add_function(b, "print", WEFT_VOID, (WeftType[]){WEFT_I64}, 1);
    c->division_by_zero = add_function(b, "division_by_zero", WEFT_VOID, (WeftType[]){WEFT_PTR, WEFT_I64, WEFT_I64}, 3);
    c->function = add_function(b, "program", WEFT_I64, NULL, 0);
    weft_set_block(b, weft_add_block(b, c->function));
    advance(c);
    while (!is_next(c, ""))
        accept(c, "fn") ? compile_function(c) : compile_statement(c);
    weft_build_return(b, number(c, 0));
}

static const char *read_source(const char *path)
{
    static char text[MAX_SOURCE + 1];
    FILE *file = fopen(path, "r");
    size_t size = file ? fread(text, 1, MAX_SOURCE, file) : 0;
    if (!file || ferror(file)) {
        perror(path);
        exit(1);
    }
    if (!feof(file) || strlen(text) != size) {
        fprintf(stderr, "%s: error: this is not a text of under %d bytes\n", path, MAX_SOURCE);
        exit(1);
    }
    fclose(file);
    return strncmp(text, "\xef\xbb\xbf", 3) ? text : text + 3; /* Some editors begin with a byte order mark. */
}

int main(int argc, char **argv)
{
    if (argc != 2) {
        fputs("usage: tiny PROGRAM.tiny\n", stderr);
        return 2;
    }
    static Compiler compiler = {.token.line = 1};
    compiler.path = argv[1];
    compiler.cursor = compiler.line_start = read_source(argv[1]);

    WeftContext *context = weft_context_create();
    WeftJit *jit = context ? weft_jit_create(context) : NULL;
    compiler.builder = jit ? weft_builder_create(context, argv[1]) : NULL;
    if (!compiler.builder) {
        fputs("tiny: out of memory\n", stderr);
        return 1;
    }
    compile_program(&compiler);

    WeftModule *module = NULL;
    void *program;
    int status = 1;
    if (weft_builder_finish(compiler.builder, &module) || weft_jit_define(jit, "print", (void *)print) ||
        weft_jit_define(jit, "division_by_zero", (void *)division_by_zero) || weft_jit_add(jit, module, NULL) ||
        weft_jit_lookup(jit, "program", &program))
        fputs(weft_error(context), stderr);
    else
        status = (int)((int64_t(*)(void))program)();

    weft_module_destroy(module);
    weft_jit_destroy(jit);
    weft_context_destroy(context);
    return status;
}
