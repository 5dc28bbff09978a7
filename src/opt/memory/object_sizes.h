/* opt/memory/object_sizes.h: answers to OBJECT_SIZE. _FORTIFY_SOURCE checks only what is answered here. */
#pragma once
#include "base/map.h"
#include "ir/func.h"

/* The constant, if no optimization could improve on it; otherwise 0. */
Value exact_object_size(Func *fn, Value query);
/* The best constant that is known now. */
Value bound_object_size(Func *fn, Value query);
/* The same, or code that computes the size if the query allows that. `extents` starts empty for each function. */
Value compute_object_size(Func *fn, Value query, IntMap *extents, Arena *scratch);
