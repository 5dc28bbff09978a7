/* driver/requests.h: the driver's part in obeying ir/requests.h. */
#pragma once
#include "driver/compilation.h"
#include "machine/codegen.h"

/* For a function that has just been read: adds what the options ask for, and the calls that come before inlining. */
void settle_requests(Func *fn, const Options *options);
/* Before any function is compiled: works out what the requests mean for each global, or refuses them. */
void prepare_requests(Compilation *compilation);
/* For the worker's function, once it is optimized: "dontcall-error" and "dontcall-warn"... */
void diagnose_calls(Worker *worker);
/* ...and, once it is compiled, "warn-stack-size". */
void diagnose_frame(Worker *worker, const CompiledFunction *compiled);
