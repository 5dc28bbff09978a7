/* driver/api.h: what the files that implement the public API share. */
#pragma once
#include "driver/compilation.h"
#include "weft/weft.h"

struct WeftContext {
    Arena arena;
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
/* These fail to the trap. A new module has only its options and its logger. */
WeftModule *api_new_module(WeftContext *context);
Compilation *api_unspent(WeftModule *module);
