/* cli/cc/invocation.h: the little that weft must know of cc's command line. clang's driver interprets the rest. */
#pragma once
#include "cli/words.h"

typedef enum Route {
    ROUTE_CLANG,      /* No code is generated: it only preprocesses, checks, assembles, links or asks. */
    ROUTE_ONE_OBJECT, /* One source becomes one object, in a plain way. */
    ROUTE_JOBS,       /* Anything else, and whatever is in doubt. */
} Route;

typedef struct Invocation {
    Route route;
    Words arguments;     /* For clang. */
    Words mllvm_options; /* For weft, as in "-inline-threshold=50". */
    bool is_verbose, is_dry_run;
    bool writes_database; /* Of compile commands, by -MJ. */
    bool asks_for_version, asks_for_help, asks_for_fingerprint;

    /* For ROUTE_ONE_OBJECT. The strings are those that were scanned. */
    const char *source, *output; /* The latter is null unless given. */
    bool writes_dependencies, names_dependency_target;
} Invocation;

Invocation invocation_scan(char **next, char **end);
void invocation_free(Invocation *invocation);
