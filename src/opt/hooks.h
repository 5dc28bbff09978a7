/* opt/hooks.h: the calls that -finstrument-functions and -pg put at a function's entry and exits. */
#pragma once
#include "ir/func.h"

/* Adds those that come before inlining, and takes the request for them off the function. */
void add_early_hooks(Func *fn);
/* Any thread. Adds those that come after it. */
void add_late_hooks(Func *fn);
