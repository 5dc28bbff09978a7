/* jit/process.h: what loaded code takes from the process around it. Both return null if there is no such symbol. */
#pragma once

/* Of a thread-local variable, the calling thread's copy. */
void *process_symbol(const char *name);
/* Searches the process, then the libraries that a compiler's driver would link. Those stay loaded. */
void *process_or_runtime_symbol(const char *name);
