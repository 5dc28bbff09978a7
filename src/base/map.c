/* base/map.c: open addressing with linear probing, at most half full. A map stays whole if memory runs out, since
 * other threads may still use it. */
#include "base/map.h"

uint64_t hash_bytes(const void *bytes, size_t length)
{
    const unsigned char *next = bytes;
    uint64_t hash = length, word = 0;
    if (length < 8) {
        for (size_t i = 0; i < length; i++)
            word = word << 8 | next[i];
        return hash_mix(hash << 56, word);
    }
    for (; length > 8; length -= 8, next += 8) {
        memcpy(&word, next, 8);
        hash = hash_mix(hash, word);
    }
    memcpy(&word, next + length - 8, 8);
    return hash_mix(hash, word);
}

typedef struct IntMapEntry {
    uint64_t inverted_key; /* So that zeroed memory is empty. */
    uint64_t value;
} IntMapEntry;

static IntMapEntry *probe_int(const IntMap *map, uint64_t inverted_key)
{
    uint32_t mask = map->capacity - 1, index = (uint32_t)hash_mix(0, inverted_key) & mask;
    while (map->entries[index].inverted_key && map->entries[index].inverted_key != inverted_key)
        index = (index + 1) & mask;
    return &map->entries[index];
}

uint64_t *int_map_slot(Arena *arena, IntMap *map, uint64_t key)
{
    if (map->count * 2 >= map->capacity) {
        IntMap old = *map;
        uint32_t capacity = old.capacity ? old.capacity * 2 : 16;
        map->entries = NEW_ARRAY(arena, IntMapEntry, capacity);
        map->capacity = capacity;
        for (uint32_t i = 0; i < old.capacity; i++) {
            if (old.entries[i].inverted_key)
                *probe_int(map, old.entries[i].inverted_key) = old.entries[i];
        }
    }
    IntMapEntry *entry = probe_int(map, ~key);
    if (!entry->inverted_key) {
        entry->inverted_key = ~key;
        map->count++;
    }
    return &entry->value;
}

uint64_t int_map_get(const IntMap *map, uint64_t key)
{
    return map->capacity ? probe_int(map, ~key)->value : 0;
}

static StringMapEntry *probe_string(const StringMap *map, const char *key, size_t length, uint32_t hash)
{
    uint32_t mask = map->capacity - 1;
    for (uint32_t index = hash & mask;; index = (index + 1) & mask) {
        StringMapEntry *entry = &map->entries[index];
        if (!entry->key || (entry->hash == hash && entry->length == length && memcmp(entry->key, key, length) == 0))
            return entry;
    }
}

StringMapEntry *string_map_slot(Arena *arena, StringMap *map, const char *key, size_t length)
{
    if (map->count * 2 >= map->capacity) {
        StringMap old = *map;
        uint32_t capacity = old.capacity ? old.capacity * 2 : 16;
        map->entries = NEW_ARRAY(arena, StringMapEntry, capacity);
        map->capacity = capacity;
        for (uint32_t i = 0; i < old.capacity; i++) {
            const StringMapEntry *entry = &old.entries[i];
            if (entry->key)
                *probe_string(map, entry->key, entry->length, entry->hash) = *entry;
        }
    }
    uint32_t hash = (uint32_t)hash_bytes(key, length);
    StringMapEntry *entry = probe_string(map, key, length, hash);
    if (!entry->key) {
        *entry = (StringMapEntry){.key = key, .length = (uint32_t)length, .hash = hash};
        map->count++;
    }
    return entry;
}

StringMapEntry *string_map_find(const StringMap *map, const char *key, size_t length)
{
    if (!map->capacity)
        return NULL;
    StringMapEntry *entry = probe_string(map, key, length, (uint32_t)hash_bytes(key, length));
    return entry->key ? entry : NULL;
}
