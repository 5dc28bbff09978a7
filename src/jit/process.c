/* jit/process.c: finds symbols through the dynamic linker. */
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): for RTLD_DEFAULT. */
#include "jit/process.h"

#include "base/vector.h"

#include <dlfcn.h>

void *process_symbol(const char *name)
{
    return dlsym(RTLD_DEFAULT, name);
}

void *process_or_runtime_symbol(const char *name)
{
    /* Generated code calls into these, which the program itself may have had no need for. */
    static const char *const libraries[] = {"libgcc_s.so.1", "libm.so.6", "libstdc++.so.6", "libmvec.so.1",
                                            "libatomic.so.1"};
    void *address = process_symbol(name);
    for (size_t i = 0; !address && i < COUNT_OF(libraries); i++) {
        void *library = dlopen(libraries[i], RTLD_LAZY | RTLD_NODELETE);
        if (library) {
            address = dlsym(library, name);
            dlclose(library);
        }
    }
    return address;
}
