/* cli/dxc.h: `weft dxc`, which compiles a shader to DXIL as Microsoft's dxc would be told to. */
#pragma once
#include "cli/report.h"

/* The arguments are those after `dxc`. */
ExitStatus run_dxc(char **next, char **end, WeftContext *context);
