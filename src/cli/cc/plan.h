/* cli/cc/plan.h: what weft does in place of LLVM's passes and back end, for one job of `clang -cc1`. */
#pragma once
#include "cli/cc/remarks.h"
#include "cli/output.h"
#include "cli/words.h"

/* Its strings are the job's. */
typedef struct Plan {
    Destination destination;
    const char *source;
    size_t action;    /* The place in the job of the flag that chooses its output; 0 if that is not made from IR. */
    bool optimizes;   /* False after -disable-llvm-passes. */
    bool reads_ir;    /* The source needs no front end. */
    bool has_defsyms; /* From -Wa. */
    RemarkStyle remark_style;
    Words options; /* For the library, as in "-mcpu=haswell". */
} Plan;

/* Looks at what the job reads and writes. Leaves `options` empty. */
Plan plan_begin(const Words *job);
bool plan_needs_weft(const Plan *plan);
/* Translates the job's flags. Prints an error if it returns false. Free the options in any case. */
bool plan_choose_options(Plan *plan, const Words *job, const Words *mllvm_options);
/* Adds the command of weft's that does the same. */
void plan_describe(const Plan *plan, const char *ir_path, Words *command);
bool plan_carry_out(const Plan *plan, const char *ir_path);
