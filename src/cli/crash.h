/* cli/crash.h: reports a signal such as SIGSEGV as the fault in weft that it is. */
#pragma once

/* A sanitizer keeps the signals that it handles. */
void report_crashes(void);
/* Before code that is not weft's runs. */
void stop_reporting_crashes(void);
