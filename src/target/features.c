/* target/features.c: reads lists of features, and follows their needs in both directions. */
#include "target/features.h"

#include <string.h>

bool names_include(const char *names, const char *name, size_t length)
{
    while (*names) {
        size_t same = 0;
        while (same < length && names[same] == name[same] && names[same] != ' ')
            same++;
        if (names[same] == '*' || (same == length && (!names[same] || names[same] == ' ')))
            return true;
        const char *space = strchr(names + same, ' ');
        names = space ? space + 1 : "";
    }
    return false;
}

void features_list(FeatureTable table, Buffer *names)
{
    for (size_t i = 0; i < table.count; i++)
        buffer_format(names, "%s ", table.items[i].names);
}

void features_spell(FeatureTable table, uint64_t set, Buffer *list)
{
    for (size_t i = 0; i < table.count; i++) {
        if (table.items[i].bit & set)
            buffer_format(list, "+%.*s,", (int)strcspn(table.items[i].names, " "), table.items[i].names);
    }
}

uint64_t features_with_needed(FeatureTable table, uint64_t set)
{
    for (size_t i = table.count; i--;)
        set |= set & table.items[i].bit ? table.items[i].needs : 0;
    return set;
}

static uint64_t without_unmet(FeatureTable table, uint64_t set)
{
    for (size_t i = 0; i < table.count; i++)
        set &= ~(table.items[i].needs & ~set ? table.items[i].bit : 0);
    return set;
}

uint64_t features_apply(FeatureTable table, uint64_t set, const char *list)
{
    const Feature *end = table.items + table.count;
    for (; *list; list += *list == ',') {
        bool turns_on = *list != '-';
        list += *list == '+' || *list == '-';
        size_t length = strcspn(list, ",");
        const Feature *feature = table.items;
        while (feature != end && !names_include(feature->names, list, length))
            feature++;
        if (feature != end)
            set = turns_on ? features_with_needed(table, set | feature->bit | feature->needs)
                           : without_unmet(table, set & ~feature->bit);
        list += length;
    }
    return set;
}
