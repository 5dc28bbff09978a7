/* driver/backends.c: the list of back ends. */
#include "driver/backends.h"

#include "backends/aarch64/backend.h"
#include "backends/dxil/backend.h"
#include "backends/hexagon/backend.h"
#include "backends/nvptx/backend.h"
#include "backends/x86/backend.h"
#include "base/failure.h"
#include "base/nearest.h"

static const Backend *const backends[] = {
#ifndef WEFT_WITHOUT_X86
    &x86_backend,
#endif
#ifndef WEFT_WITHOUT_AARCH64
    &a64_backend,
#endif
#ifndef WEFT_WITHOUT_HEXAGON
    &hex_backend,
#endif
#ifndef WEFT_WITHOUT_NVPTX
    &ptx_backend,
#endif
#ifndef WEFT_WITHOUT_DXIL
    &dxil_backend,
#endif
};

const Backend *backend_for_triple(const char *triple)
{
    for (size_t i = 0; i < COUNT_OF(backends); i++) {
        if (backends[i]->accepts_triple(triple))
            return backends[i];
    }
    return NULL;
}

static void suggest_triple(const char *triple)
{
    size_t length = strncmp(triple, "x86-64", strlen("x86-64")) == 0 ? strlen("x86-64") : strcspn(triple, "-");
    Nearest nearest = {.word = triple, .length = length};
    nearest_consider(&nearest, "x86_64 aarch64 hexagon nvptx64");
    if (!nearest.best)
        return;
    char guess[sizeof nearest.hint];
    (void)snprintf(guess, sizeof guess, "%.*s%s", (int)nearest.best_length, nearest.best, triple + length);
    if (backend_for_triple(guess))
        fail_at(0, "unknown or unsupported target triple '%s'; did you mean '%s'?", triple, guess);
}

const Backend *require_backend(const char *triple)
{
    const Backend *backend = backend_for_triple(triple);
    if (backend)
        return backend;
    suggest_triple(triple);
#ifdef WEFT_ONLY_BACKENDS
    fail_at(0, "no back end for the target triple '%s': this weft was built with only: %s", triple, WEFT_ONLY_BACKENDS);
#else
    fail_at(0, "unknown or unsupported target triple '%s'", triple);
#endif
}

const char *host_triple(void)
{
#if defined(__x86_64__)
    return "x86_64-unknown-linux-gnu";
#elif defined(__aarch64__)
    return "aarch64-unknown-linux-gnu";
#else
    return "unknown";
#endif
}
