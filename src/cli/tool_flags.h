/* cli/tool_flags.h: the flags of opt, llc and lli, and what weft makes of each. */
#pragma once
#include "base/nearest.h"
#include "cli/request.h"

typedef enum Treatment {
    TREATED_BY_LIBRARY, /* As the option `option`, or else as that of its own name; with `values`, if that is set. */
    TREATED_BY_PROGRAM,
    TREATED_AS_NEEDLESS,  /* It only tunes, permits or checks, or asks for what weft does anyway. */
    TREATED_WITH_WARNING, /* The code means the same without it, but something that was asked for is missing. */
    TREATED_AS_REFUSED,   /* Unless its value is among `values`, which ask for what weft does anyway. */
} Treatment;

typedef struct ToolFlag {
    const char *names; /* With spaces between them, as have `values`. */
    Treatment treatment;
    bool
        takes_value; /* After `=` or as the next argument. Any other is a switch, which may have `=true` or `=false`. */
    unsigned tools;  /* A set of Tool. */
    const char *values, *option;
} ToolFlag;

/* The row for this tool, or else one for another, or else null. */
const ToolFlag *find_tool_flag(const char *name, Tool tool);
/* Offers the flags that this tool takes. */
void suggest_tool_flags(Nearest *nearest, Tool tool);
bool is_one_of(const char *word, const char *names);
