/* base/activity.h: what a thread is working on, for the report of a fault in weft itself. */
#pragma once

/* Either may be null. A trap puts back what it found, so neither outlives its module. */
typedef struct Activity {
    const char *stage, *function;
} Activity;

enum { ACTIVITY_TEXT_SIZE = 256 };

/* The calling thread's. */
Activity *activity_of_thread(void);
/* Such as "in the pass 'sroa', on the function 'f': "; or empty. The `weft` program calls it in a signal handler. */
void activity_describe(char text[ACTIVITY_TEXT_SIZE]);

/* The lines that end such a report. */
#define REPORTING_ADVICE                                                                                               \
    "weft: note: please report this to whoever supplies your weft, with this message, weft's version, the options "    \
    "and the input (for `weft cc`, the output of -E)\n"                                                                \
    "weft: note: -verify-each may find an earlier pass at fault, and llvm-reduce shrinks IR to what still gives this " \
    "message\n"
