/* The host's own, at the path of one of weft's. */
#pragma once

extern "C" int arena_free(int number);
