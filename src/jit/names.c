/* jit/names.c: a chained hash table. The maps of src/base cannot forget a key. */
#include "jit/names.h"

#include "base/map.h"

#include <stdlib.h>

static Definition **buckets_of(Names *names)
{
    return names->buckets ? names->buckets : names->first_buckets;
}

static size_t bucket_count(const Names *names)
{
    return (size_t)FIRST_BUCKET_COUNT << names->growths;
}

static uint32_t hash_of(const char *name)
{
    return (uint32_t)hash_bytes(name, strlen(name));
}

/* What points to the one that counts, or else the null at the end of its bucket. */
static Definition **link_to(Names *names, const char *name, uint32_t hash)
{
    Definition **link = &buckets_of(names)[hash & (bucket_count(names) - 1)];
    while (*link && ((*link)->hash != hash || strcmp((*link)->name, name) != 0))
        link = &(*link)->next_in_bucket;
    return link;
}

Definition *names_find(Names *names, const char *name)
{
    return *link_to(names, name, hash_of(name));
}

/* Without the memory, the buckets just get longer. */
static void grow(Names *names)
{
    size_t old_count = bucket_count(names);
    Definition **old = buckets_of(names), **buckets = (Definition **)calloc(2 * old_count, sizeof *buckets);
    if (!buckets)
        return;
    for (size_t i = 0; i < old_count; i++) {
        for (Definition *definition = old[i], *next; definition; definition = next) {
            Definition **bucket = &buckets[definition->hash & (2 * old_count - 1)];
            next = definition->next_in_bucket;
            definition->next_in_bucket = *bucket;
            *bucket = definition;
        }
    }
    free((void *)names->buckets);
    names->buckets = buckets;
    names->growths++;
}

static void join_ring(Definition *definition, Definition *before)
{
    definition->next = before;
    definition->previous = before->previous;
    before->previous->next = definition;
    before->previous = definition;
}

static void leave_ring(const Definition *definition)
{
    definition->previous->next = definition->next;
    definition->next->previous = definition->previous;
}

static void succeed(Definition **link, Definition *successor)
{
    successor->next_in_bucket = (*link)->next_in_bucket;
    *link = successor;
}

void names_add(Names *names, Definition *definition)
{
    if (names->count >= bucket_count(names))
        grow(names);
    definition->hash = hash_of(definition->name);
    Definition **link = link_to(names, definition->name, definition->hash);
    if (!*link) {
        definition->next_in_bucket = NULL;
        *link = definition->next = definition->previous = definition;
        names->count++;
        return;
    }
    join_ring(definition, *link);
    if (!definition->yields)
        succeed(link, definition);
}

void names_note_use(Names *names, Definition *definition)
{
    Definition *first = *link_to(names, definition->name, definition->hash);
    if (first == definition)
        return;
    leave_ring(definition);
    join_ring(definition, first->next);
}

void names_remove(Names *names, Definition *definition)
{
    Definition **link = link_to(names, definition->name, definition->hash);
    if (definition->next == definition) {
        *link = definition->next_in_bucket;
        names->count--;
        return;
    }
    if (*link == definition)
        succeed(link, definition->next);
    leave_ring(definition);
}

void names_free(Names *names)
{
    free((void *)names->buckets);
}
