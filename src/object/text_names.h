/* object/text_names.h: spells names so that GNU as and llvm-mc both read them back, or fails at their position. */
#pragma once
#include "object/object.h"

/* Any thread. Quoted if it has to be. `prefix` may be null. */
void text_name(Buffer *out, const char *prefix, const char *name, Position position);
/* For a section or a group, whose name has passed the second. */
void text_section_name(Buffer *out, const char *name);
void text_require_section_name(const char *name, Position position);
/* Any thread. Its own name; or a stand-in, if it is local and text could not hold that. */
const char *text_name_of_global(Arena *arena, const Global *global);
/* Any thread. GNU as looks for a suffix such as "@GOTPCREL" without regard to quotes, and may miss it. */
bool text_hides_suffix(const char *name);
void text_require_room_for_suffix(const char *name, Position position);
/* For what shows only in the whole of an object. */
void text_check_names(const Object *object, bool has_inline_assembly);
