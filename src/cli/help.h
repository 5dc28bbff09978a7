/* cli/help.h: the answers to --help and --version. */
#pragma once
#include "cli/request.h"

/* Such as "weft opt". */
const char *tool_name(Tool tool);
void print_help(Tool tool);
void print_version(Tool tool);
