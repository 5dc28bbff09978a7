/* cli/cc/jobs.h: the two ways to compile. Both need the scratch folder, and print their failures. `clang` is the start
 * of a command for its driver. */
#pragma once
#include "cli/cc/invocation.h"

/* Asks the driver for its jobs, and runs them, with weft in LLVM's place. */
bool run_jobs(const Words *clang, const Invocation *invocation);
/* The same for ROUTE_ONE_OBJECT, but clang starts only once, which for a small file saves a third of the time. */
bool compile_one_object(const Words *clang, const Invocation *invocation);
