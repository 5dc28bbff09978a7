/* cli/cc/cc.h: `weft cc` and `weft c++`, which stand in for the system's compiler. docs/cc.md describes them. */
#pragma once
#include "cli/report.h"

/* next[-1] is the word that chose the command, which may be the program's name. These may replace the process with
 * clang. Each file is compiled in a context of its own. */
ExitStatus run_cc(char **next, char **end, WeftContext *context);
ExitStatus run_cxx(char **next, char **end, WeftContext *context);
