/* backends/nvptx/features.c: the architectures and the versions of PTX. */
#include "backends/nvptx/features.h"

#include "target/features.h"

#include <stdlib.h>

typedef struct Architecture {
    const char *name;
    unsigned least_version;
} Architecture;

static const Architecture architectures[] = {
    {"sm_75", 63},   {"sm_80", 70},   {"sm_86", 71},  {"sm_87", 74},   {"sm_88", 90},   {"sm_89", 78},
    {"sm_90", 78},   {"sm_90a", 80},  {"sm_100", 86}, {"sm_100a", 86}, {"sm_100f", 88}, {"sm_101", 86},
    {"sm_101a", 86}, {"sm_101f", 88}, {"sm_103", 88}, {"sm_103a", 88}, {"sm_103f", 88}, {"sm_110", 90},
    {"sm_110a", 90}, {"sm_110f", 90}, {"sm_120", 87}, {"sm_120a", 87}, {"sm_120f", 88}, {"sm_121", 88},
    {"sm_121a", 88}, {"sm_121f", 88}};

static const Architecture *find_architecture(const char *cpu)
{
    for (size_t i = 0; cpu && i < COUNT_OF(architectures); i++) {
        if (!strcmp(cpu, architectures[i].name))
            return &architectures[i];
    }
    return NULL;
}

bool ptx_knows_cpu(const char *cpu)
{
    return find_architecture(cpu);
}

void ptx_list_names(Buffer *cpu_names, Buffer *feature_names)
{
    for (size_t i = 0; i < COUNT_OF(architectures); i++)
        buffer_format(cpu_names, "%s ", architectures[i].name);
    buffer_text(feature_names, "ptx* ");
}

/* The last one in the list. 0 if there is none, and 1 for one that no architecture here has. */
static unsigned asked_version(const char *list)
{
    static const char versions[] = "63 64 65 70 71 72 73 74 75 76 77 78 80 81 82 83 84 85 86 87 88 90";
    unsigned version = 0;
    while (list && (list = strstr(list, "+ptx"))) {
        list += strlen("+ptx");
        version = names_include(versions, list, strcspn(list, ",")) ? (unsigned)strtoul(list, NULL, 10) : 1;
    }
    return version;
}

void ptx_describe_cpu(Target *target, const char *cpu, const char *features)
{
    const Architecture *architecture = ptx_knows_cpu(cpu) ? find_architecture(cpu) : architectures;
    char *suffix;
    unsigned sm = (unsigned)strtoul(architecture->name + strlen("sm_"), &suffix, 10), asked = asked_version(features);
    if (asked && asked < architecture->least_version)
        target->unsupported = "-mattr asks for a version of PTX that is unknown, or older than the architecture";
    target->cpu = architecture->name;
    target->architecture = sm * 10;
    target->features = sm << 16 | MAX(asked, architecture->least_version) << 8;
    target->features |= (*suffix ? PTX_FEATURE_FAMILY : 0) | (*suffix == 'a' ? PTX_FEATURE_SPECIFIC : 0) |
                        (ptx_has(target->features, 100, 88) ? PTX_FEATURE_MINMAX3 : 0);
}
