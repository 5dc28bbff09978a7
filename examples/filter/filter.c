/* filter.c: compiles the WHERE clause of a query to a loop over the columns of a table, which weft vectorizes.
 *
 *     filter "price < 100 and quantity >= 25 or discount = 0"
 *
 * The IR is the plain loop that one would write in C, a row at a time. The rows that it selects are checked against
 * those of an interpreter. */
#include <weft/weft.h>

#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

/* The table. */

enum { ROW_COUNT = 1000003, MAX_CONDITIONS = 32 };

static float price[ROW_COUNT];
static int32_t quantity[ROW_COUNT], discount[ROW_COUNT];

static const char *const column_names[] = {"price", "quantity", "discount"};
static const WeftType column_types[] = {WEFT_FLOAT, WEFT_I32, WEFT_I32};
static const void *const columns[] = {price, quantity, discount};

static void fill_table(void)
{
    uint64_t random = 1;
    for (size_t row = 0; row < ROW_COUNT; row++) {
        random = random * 6364136223846793005u + 1442695040888963407u;
        price[row] = (float)(random >> 52) / 4;
        quantity[row] = (int32_t)((random >> 36 & 0xffff) % 50) + 1;
        discount[row] = (int32_t)((random >> 20 & 0xffff) % 11);
    }
}

/* The query: groups of conditions. A row is selected if all those of some group hold. */

typedef enum Comparison { LESS_OR_EQUAL, GREATER_OR_EQUAL, UNEQUAL, LESS, GREATER, EQUAL } Comparison;
static const char *const comparison_names[] = {"<=", ">=", "!=", "<", ">", "="};

typedef struct Condition {
    size_t column;
    Comparison comparison;
    double constant; /* It is exact in the column's type. */
    bool ends_group;
} Condition;

typedef struct Query {
    Condition conditions[MAX_CONDITIONS];
    size_t count;
} Query;

static _Noreturn void fail(const char *text, const char *at, const char *message)
{
    fprintf(stderr, "filter: error: %s\n%s\n%*s^\n", message, text, (int)(at - text), "");
    exit(1);
}

/* Moves past one of the words, and returns which. */
static size_t expect(const char *text, const char **at, const char *const *words, size_t count, const char *message)
{
    *at += strspn(*at, " ");
    for (size_t i = 0; i < count; i++) {
        if (!strncmp(*at, words[i], strlen(words[i]))) {
            *at += strlen(words[i]);
            return i;
        }
    }
    fail(text, *at, message);
}

static Query parse(const char *text)
{
    static const char *const joins[] = {"and", "or"};
    Query query = {0};
    for (const char *at = text;;) {
        if (query.count == MAX_CONDITIONS)
            fail(text, at, "there are too many conditions");
        Condition *condition = &query.conditions[query.count++];
        condition->column =
            expect(text, &at, column_names, COUNT_OF(column_names), "expected price, quantity or discount");
        condition->comparison =
            (Comparison)expect(text, &at, comparison_names, COUNT_OF(comparison_names), "expected a comparison");

        char *end;
        at += strspn(at, " ");
        bool is_float = column_types[condition->column] == WEFT_FLOAT;
        double constant = condition->constant = is_float ? strtof(at, &end) : strtod(at, &end);
        if (end == at || isnan(constant))
            fail(text, at, "expected a number");
        if (!is_float && (constant < INT32_MIN || constant > INT32_MAX || constant != (int32_t)constant))
            fail(text, at, "expected a 32-bit integer");

        at = end + strspn(end, " ");
        bool is_last = !*at;
        condition->ends_group = is_last || expect(text, &at, joins, COUNT_OF(joins), "expected 'and' or 'or'") == 1;
        if (is_last)
            return query;
    }
}

/* The interpreter. */

static bool holds(const Condition *condition, size_t row)
{
    const void *column = columns[condition->column];
    bool is_float = column_types[condition->column] == WEFT_FLOAT;
    double value = is_float ? (double)((const float *)column)[row] : (double)((const int32_t *)column)[row];
    switch (condition->comparison) {
    case LESS_OR_EQUAL: return value <= condition->constant;
    case GREATER_OR_EQUAL: return value >= condition->constant;
    case UNEQUAL: return value != condition->constant;
    case LESS: return value < condition->constant;
    case GREATER: return value > condition->constant;
    default: return value == condition->constant;
    }
}

static size_t interpret(const Query *query, uint32_t *selected)
{
    size_t count = 0;
    for (uint32_t row = 0; row < ROW_COUNT; row++) {
        bool any = false, all = true;
        for (size_t i = 0; i < query->count && !any; i++) {
            all = all && holds(&query->conditions[i], row);
            if (query->conditions[i].ends_group) {
                any = all;
                all = true;
            }
        }
        if (any)
            selected[count++] = row;
    }
    return count;
}

/* The compiler. No call of the builder needs a check: weft_builder_finish reports the first fault. */

/* Writes the numbers of the selected rows, and returns how many there are. */
typedef size_t Filter(const void *const *columns, size_t row_count, uint32_t *selected);

static WeftValue build_condition(WeftBuilder *b, const Condition *condition, WeftValue column, WeftValue row)
{
    static const WeftOp for_floats[] = {WEFT_FOLE, WEFT_FOGE, WEFT_FUNE, WEFT_FOLT, WEFT_FOGT, WEFT_FOEQ};
    static const WeftOp for_integers[] = {WEFT_SLE, WEFT_SGE, WEFT_NE, WEFT_SLT, WEFT_SGT, WEFT_EQ};
    WeftType type = column_types[condition->column];
    WeftValue value = weft_build_load(b, type, weft_build_address(b, type, column, &row, 1));
    if (type == WEFT_FLOAT)
        return weft_build_binary(b, for_floats[condition->comparison], value,
                                 weft_const_float(b, type, condition->constant));
    return weft_build_binary(b, for_integers[condition->comparison], value,
                             weft_const_int(b, type, (int64_t)condition->constant));
}

static WeftValue build_query(WeftBuilder *b, const Query *query, const WeftValue *bases, WeftValue row)
{
    WeftValue any = weft_const_int(b, WEFT_I1, false), all = weft_const_int(b, WEFT_I1, true);
    for (size_t i = 0; i < query->count; i++) {
        const Condition *condition = &query->conditions[i];
        all = weft_build_binary(b, WEFT_AND, all, build_condition(b, condition, bases[condition->column], row));
        if (condition->ends_group) {
            any = weft_build_binary(b, WEFT_OR, any, all);
            all = weft_const_int(b, WEFT_I1, true);
        }
    }
    return any;
}

/* for (row = 0, count = 0; row < row_count; row++) { if (query) selected[count++] = row; } return count; */
static void build_filter(WeftBuilder *b, const Query *query)
{
    WeftType type = weft_type_function(b, WEFT_I64, (WeftType[]){WEFT_PTR, WEFT_I64, WEFT_PTR}, 3, false);
    WeftValue filter = weft_add_function(b, "filter", type);
    WeftValue table = weft_parameter(b, filter, 0), row_count = weft_parameter(b, filter, 1);
    WeftValue selected = weft_parameter(b, filter, 2);
    weft_add_keyword(b, selected, "noalias"); /* C's restrict: the loop needs no test for overlap. */
    WeftValue zero = weft_const_int(b, WEFT_I64, 0), one = weft_const_int(b, WEFT_I64, 1);
    WeftBlock entry = weft_add_block(b, filter), test = weft_add_block(b, filter), body = weft_add_block(b, filter);
    WeftBlock keep = weft_add_block(b, filter), next = weft_add_block(b, filter), done = weft_add_block(b, filter);

    weft_set_block(b, entry);
    WeftValue bases[COUNT_OF(columns)];
    for (size_t i = 0; i < COUNT_OF(columns); i++) {
        WeftValue index = weft_const_int(b, WEFT_I64, (int64_t)i);
        bases[i] = weft_build_load(b, WEFT_PTR, weft_build_address(b, WEFT_PTR, table, &index, 1));
    }
    weft_build_jump(b, test);

    weft_set_block(b, test);
    WeftValue row = weft_build_phi(b, WEFT_I64), count = weft_build_phi(b, WEFT_I64);
    weft_add_incoming(b, row, zero, entry);
    weft_add_incoming(b, count, zero, entry);
    weft_build_branch(b, weft_build_binary(b, WEFT_ULT, row, row_count), body, done);

    weft_set_block(b, body);
    weft_build_branch(b, build_query(b, query, bases, row), keep, next);

    weft_set_block(b, keep);
    WeftValue place = weft_build_address(b, WEFT_I32, selected, &count, 1);
    weft_build_store(b, weft_build_cast(b, WEFT_TRUNC, row, WEFT_I32), place);
    WeftValue one_more = weft_build_binary(b, WEFT_ADD, count, one);
    weft_build_jump(b, next);

    weft_set_block(b, next);
    WeftValue new_count = weft_build_phi(b, WEFT_I64);
    weft_add_incoming(b, new_count, count, body);
    weft_add_incoming(b, new_count, one_more, keep);
    weft_add_incoming(b, count, new_count, next);
    weft_add_incoming(b, row, weft_build_binary(b, WEFT_ADD, row, one), next);
    weft_build_jump(b, test);

    weft_set_block(b, done);
    weft_build_return(b, count);
}

static void print_remark(void *file, const char *text, size_t length)
{
    fwrite(text, 1, length, file);
}

/* Null on failure. The code lasts as long as the JIT. */
static Filter *compile(WeftContext *context, WeftJit *jit, const Query *query)
{
    weft_set_logger(context, print_remark, stdout);
    if (weft_set_option(context, "pass-remarks", "loop-vectorize") ||
        weft_set_option(context, "pass-remarks-missed", "loop-vectorize"))
        return NULL;
    WeftBuilder *builder = weft_builder_create(context, "query");
    if (!builder)
        return NULL;
    build_filter(builder, query);

    WeftModule *module = NULL;
    void *filter;
    bool has_failed = weft_builder_finish(builder, &module) || weft_jit_add(jit, module, NULL) ||
                      weft_jit_lookup(jit, "filter", &filter);
    weft_module_destroy(module);
    return has_failed ? NULL : (Filter *)filter;
}

static double milliseconds(void)
{
    return (double)clock() * 1000 / CLOCKS_PER_SEC;
}

static bool run(WeftContext *context, WeftJit *jit, const Query *query)
{
    static uint32_t selected[ROW_COUNT], expected[ROW_COUNT];
    memset(selected, 0xff, sizeof selected); /* So that page faults are not timed. */
    memset(expected, 0xff, sizeof expected);

    double start = milliseconds();
    Filter *filter = compile(context, jit, query);
    if (!filter) {
        fputs(weft_error(context), stderr);
        return false;
    }
    double compiled = milliseconds();
    size_t count = filter(columns, ROW_COUNT, selected);
    double filtered = milliseconds();
    size_t expected_count = interpret(query, expected);
    double interpreted = milliseconds();

    if (count != expected_count || memcmp(selected, expected, sizeof selected)) {
        fputs("filter: error: the compiled code and the interpreter disagree\n", stderr);
        return false;
    }
    printf("%zu of %d rows match, as the interpreter confirms\n", count, ROW_COUNT);
    printf("compiled in %.2f ms, ran in %.2f ms; interpreted in %.2f ms\n", compiled - start, filtered - compiled,
           interpreted - filtered);
    return true;
}

int main(int argc, char **argv)
{
    if (argc > 2) {
        fputs("usage: filter [\"COLUMN < NUMBER and ... or ...\"]\n", stderr);
        return 2;
    }
    Query query = parse(argc == 2 ? argv[1] : "price < 100 and quantity >= 25 or discount = 0");
    fill_table();

    WeftContext *context = weft_context_create();
    WeftJit *jit = context ? weft_jit_create(context) : NULL;
    if (!jit)
        fputs("filter: out of memory\n", stderr);
    bool has_succeeded = jit && run(context, jit, &query);
    weft_jit_destroy(jit);
    weft_context_destroy(context);
    return has_succeeded ? 0 : 1;
}
