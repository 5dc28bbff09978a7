/* driver/option_texts.h: the memory behind the options. */
#pragma once
#include "driver/options.h"

/* Makes them point only into `arena`. Returns about how many bytes that takes. */
size_t options_copy_texts(Options *options, Arena *arena);
