/* driver/modes.c: swaps the modes of the calling thread. Threads that it starts inherit the floating-point ones. */
#include "driver/modes.h"

HostModes modes_reset(void)
{
    HostModes modes;
    (void)fegetenv(&modes.floats);
    (void)fesetenv(FE_DFL_ENV);
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0); /* glibc and musl take no memory for this one. */
    modes.locale = plain ? uselocale(plain) : (locale_t)0;
    return modes;
}

void modes_restore(const HostModes *modes)
{
    if (modes->locale)
        freelocale(uselocale(modes->locale));
    (void)fesetenv(&modes->floats);
}
