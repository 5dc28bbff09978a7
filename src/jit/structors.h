/* jit/structors.h: the constructors and destructors of an image. */
#pragma once
#include "base/vector.h"
#include "jit/image.h"

typedef void Structor(void *);
typedef VECTOR(Structor *) Structors;

/* Those in the sections of this type, SHT_INIT_ARRAY or SHT_FINI_ARRAY, in a linker's order. Fails to the trap. */
Structors structors_list(const Image *image, uint32_t type, Arena *arena);

/* Has them run, last first, at exit or by structors_finish. They run after all that the image gives to atexit later.
 * Returns false if memory runs out. */
bool structors_defer(const Image *image, Structors destructors);
void structors_finish(const Image *image);
