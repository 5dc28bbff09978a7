/* backends/nvptx/features.h: what Target.features holds: an architecture, a version of PTX, and what follows from them.
 */
#pragma once
#include "base/buffer.h"
#include "target/target.h"

typedef enum PtxFeature {
    PTX_FEATURE_MINMAX3 = 1 << 0,
    PTX_FEATURE_FAMILY = 1 << 1,   /* As sm_100f... */
    PTX_FEATURE_SPECIFIC = 1 << 2, /* ...and sm_100a, which has both. */
} PtxFeature;

/* 90 for sm_90. */
static inline unsigned ptx_sm(uint64_t features)
{
    return features >> 16 & 255;
}

/* 78 for PTX 7.8. */
static inline unsigned ptx_version(uint64_t features)
{
    return features >> 8 & 255;
}

static inline bool ptx_has(uint64_t features, unsigned sm, unsigned version)
{
    return ptx_sm(features) >= sm && ptx_version(features) >= version;
}

bool ptx_knows_cpu(const char *cpu);
void ptx_list_names(Buffer *cpu_names, Buffer *feature_names);
/* Either may be null. */
void ptx_describe_cpu(Target *target, const char *cpu, const char *features);
