/* target/features.h: LLVM's names for a target's CPUs and features, as sets of the back end's own bits. */
#pragma once
#include "base/buffer.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct Feature {
    const char *names; /* With spaces between them. One that ends in `*` stands for all that start so. */
    uint64_t bit;      /* 0 if it matters only for what it needs, as the version of an architecture does. */
    uint64_t needs;
} Feature;

/* Each comes after those that it needs. A name means the first that has it. */
typedef struct FeatureTable {
    const Feature *items;
    size_t count;
} FeatureTable;

/* Whether `names`, written as for a Feature, has that one. */
bool names_include(const char *names, const char *name, size_t length);

/* Adds all their names, each with a space after it. */
void features_list(FeatureTable table, Buffer *names);
/* Adds "+name," for each one in the set. */
void features_spell(FeatureTable table, uint64_t set, Buffer *list);
uint64_t features_with_needed(FeatureTable table, uint64_t set);
/* Applies a list such as "+avx2,-fma", with all that follows from it. Names that the table lacks are skipped. */
uint64_t features_apply(FeatureTable table, uint64_t set, const char *list);
