/* ir/members.h: how much there is in a struct or an array, for those who would take it apart. */
#pragma once
#include "ir/layout.h"

/* At all depths. If there are more than `limit`, one more than that, found in as many steps. */
uint64_t count_members(const Module *module, Type type, uint32_t limit);
