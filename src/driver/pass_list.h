/* driver/pass_list.h: LLVM's pipelines, such as "function(sroa,loop-mssa(licm<allowspeculation>)),globaldce". */
#pragma once
#include "base/nearest.h"
#include "driver/options.h"

/* Sets Options.passes to a plain list of weft's own, and whatever else the pipeline implies. Fails as a wrong call, and
 * has then changed nothing. */
void pass_list_set(Options *options, Arena *arena, const char *pipeline);
/* Fails as a wrong call if weft or LLVM has a pass of that name. */
void pass_list_refuse_as_option(const char *name);
/* Offers the names that a pipeline may hold. */
void pass_list_suggest(Nearest *nearest);
/* As stage_find, but for one of LLVM's passes it gives the first that stands for it. */
Stage pass_list_find_stage(const char *name, size_t length);
