/* cli/tools.h: the commands that take LLVM's flags. */
#pragma once
#include "cli/request.h"

ExitStatus run_tool(char **next, char **end, Tool tool, WeftContext *context);
