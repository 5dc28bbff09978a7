/* ir/members.c: counts the members of aggregates. */
#include "ir/members.h"

uint64_t count_members(const Module *module, Type type, uint32_t limit)
{
    if (!type_is_aggregate(type))
        return 0;
    const AggregateType *aggregate = type_aggregate(module, type);
    uint64_t count = aggregate->count;
    if (type_kind(type) == KIND_ARRAY && count && count <= limit)
        count *= 1 + count_members(module, aggregate->members[0], (uint32_t)(limit / count));
    for (uint64_t i = 0; type_kind(type) == KIND_STRUCT && i < aggregate->count && count <= limit; i++)
        count += count_members(module, aggregate->members[i], (uint32_t)(limit - count));
    return count > limit ? (uint64_t)limit + 1 : count;
}
