/* driver/api.h: what the files that implement the public API share. */
#pragma once
#include "driver/compilation.h"
#include "weft/weft.h"

struct WeftContext {
    Arena arena, next_arena; /* The texts of the options move to the latter when the former is full. */
    const char *end_of_room; /* That of `arena` until then. */
    Options options;
    WeftLogger *logger;
    void *logger_user;
    char error[DIAGNOSTIC_SIZE];
    char *errors; /* From malloc. Stands for `error` where a front end has found several. */
};

struct WeftModule {
    WeftContext *context;
    Compilation compilation;
    bool is_spent, is_optimized;
};

/* Keeps the diagnostic of a call that has failed, and spends its module, which may be null. */
WeftStatus api_report(WeftContext *context, WeftModule *module, const Failure *failure);
/* For a function that has no memory for what it creates. The context may be null. Returns null. */
void *api_out_of_memory(WeftContext *context);
/* These fail to the trap. A new module has only its options and its logger. */
void api_new_module(WeftContext *context, WeftModule **result);
Compilation *api_unspent(WeftModule *module);
void api_require_bytes(const void *bytes, size_t size);
