/* driver/modes.h: the calling thread's floating-point environment and locale, on which no result may depend. */
#pragma once
#include <fenv.h>
#include <locale.h>

typedef struct HostModes {
    fenv_t floats;
    locale_t locale;
} HostModes;

/* Gives the thread those that a C program starts with, and returns the host's. */
HostModes modes_reset(void);
void modes_restore(const HostModes *modes);
