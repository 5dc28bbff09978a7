/* cli/input.h: from files to a module. Failures are printed. */
#pragma once
#include "cli/report.h"

/* For diagnostics. */
const char *input_name(const char *path);
/* On failure `*module` is null. */
ExitStatus read_module(WeftContext *context, const char *path, WeftModule **module);
ExitStatus link_file(WeftContext *context, WeftModule *module, const char *path, WeftLinking linking);
