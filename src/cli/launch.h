/* cli/launch.h: runs a program in this process, as lli does. */
#pragma once
#include "cli/request.h"

/* Returns only if the program cannot be started. Otherwise the process ends as the program would. */
ExitStatus launch_program(const Request *request, WeftContext *context);
