/* driver/passes.c: the table of stages. */
#include "driver/passes.h"

#include "lower/scalarize.h"
#include "opt/gpu/libdevice.h"
#include "opt/gpu/passes.h"
#include "opt/passes.h"
#include "vector/slp/slp.h"
#include "vector/vectorize.h"

typedef struct StageRow {
    const char *name;
    FunctionPass *function_pass;
    bool is_pass;
} StageRow;

static const StageRow stage_rows[STAGE_COUNT] = {
#define FUNCTION_PASS(function, name) {name, function, true},
#define MODULE_PASS(function, name) {name, NULL, true},
#define STEP(identifier, name) {name, NULL, false},
#include "driver/passes.def"
};

const char *stage_name(Stage stage)
{
    return stage_rows[stage].name;
}

static bool is_named(const char *known, const char *name, size_t length)
{
    return strncmp(known, name, length) == 0 && !known[length];
}

Stage stage_find(const char *name, size_t length)
{
    for (Stage stage = 0; stage < STAGE_COUNT; stage++) {
        if (is_named(stage_rows[stage].name, name, length))
            return stage;
    }
    return STAGE_COUNT;
}

bool stage_is_pass(Stage stage)
{
    return stage_rows[stage].is_pass;
}

FunctionPass *stage_function_pass(Stage stage)
{
    return stage_rows[stage].function_pass;
}
