/* driver/backends.h: the list of back ends. */
#pragma once
#include "target/backend.h"

/* Null if no back end takes it. */
const Backend *backend_for_triple(const char *triple);
/* Fails if none does. */
const Backend *require_backend(const char *triple);
const char *host_triple(void);
