/* The system's memory and threads as the library gets them in this test: counted, and refused on demand. */
#pragma once
#include <stdbool.h>

typedef struct Shortage {
    long first;   /* The number of the request that fails, from 1; or 0 for none. */
    bool lasts;   /* So do all later ones. */
    bool is_rare; /* Only the requests of the rarer kinds are counted: not those of arenas, nor of patterns. */
} Shortage;

/* Starts counting afresh. */
void heap_plan(Shortage shortage);
long heap_requests(void);
bool heap_has_refused(void);
/* Blocks, mappings and patterns that have not been given back. */
long heap_held(void);
