/* backends/x86/features.c: which CPU has which features, and which feature needs which. */
#include "backends/x86/features.h"

#include "target/features.h"

#define HAS(name) X86_FEATURE_##name

enum {
    CORE2 = HAS(SSSE3) | HAS(CX16),
    LEVEL_2 = HAS(SSE4_2) | HAS(POPCNT) | HAS(CX16) | HAS(CRC32),
    SANDY_BRIDGE = LEVEL_2 | HAS(AVX) | HAS(PCLMUL),
    SILVERMONT = LEVEL_2 | HAS(PCLMUL) | HAS(MOVBE) | HAS(PRFCHW),
    BULLDOZER = SANDY_BRIDGE | HAS(AES) | HAS(LZCNT) | HAS(PRFCHW),
    LEVEL_3 = LEVEL_2 | HAS(AVX2) | HAS(FMA) | HAS(F16C) | HAS(BMI) | HAS(BMI2) | HAS(LZCNT) | HAS(MOVBE),
    SKYLAKE = LEVEL_3 | HAS(PCLMUL) | HAS(PRFCHW) | HAS(AES),
    ICE_LAKE_VECTORS = HAS(AVX512VBMI) | HAS(AVX512VBMI2) | HAS(AVX512VNNI) | HAS(AVX512BITALG) | HAS(AVX512VPOPCNTDQ),
};

/* These would change the code in ways that weft cannot. */
/* clang-format off */
#define REFUSED_FEATURES(X) \
    X(0, "retpoline") X(1, "retpoline-indirect-calls") X(2, "retpoline-indirect-branches") X(3, "lvi-cfi") \
    X(4, "lvi-load-hardening") X(5, "seses") X(6, "harden-sls-*") X(7, "soft-float") X(8, "reserve-*") \
    X(9, "tagged-globals")
/* clang-format on */
#define REFUSED(index) ((uint64_t)1 << (63 - (index)))
#define REFUSED_ROW(index, name) {name, REFUSED(index), 0},
#define REFUSAL(index, name) [index] = "the feature '" name "' is not supported",

static const Feature features[] = {
    REFUSED_FEATURES(REFUSED_ROW) /* They need nothing. */
    {"sse", HAS(SSE2), 0},
    {"sse2", HAS(SSE2), 0},
    {"sse3", HAS(SSE3), HAS(SSE2)},
    {"ssse3", HAS(SSSE3), HAS(SSE3)},
    {"sse4.1", HAS(SSE4_1), HAS(SSSE3)},
    {"sse4.2", HAS(SSE4_2), HAS(SSE4_1)},
    {"avx", HAS(AVX), HAS(SSE4_2)},
    {"avx2", HAS(AVX2), HAS(AVX)},
    {"fma", HAS(FMA), HAS(AVX)},
    {"f16c", HAS(F16C), HAS(AVX)},
    {"avx512f", HAS(AVX512), HAS(AVX2) | HAS(FMA) | HAS(F16C)},
    {"avx512vl", HAS(AVX512), 0},
    {"avx512bw", HAS(AVX512), 0},
    {"avx512dq", HAS(AVX512), 0},
    {"avx512cd", HAS(AVX512), 0},
    {"avx512vbmi", HAS(AVX512VBMI), HAS(AVX512)},
    {"avx512vbmi2", HAS(AVX512VBMI2), HAS(AVX512)},
    {"avx512vnni", HAS(AVX512VNNI), HAS(AVX512)},
    {"avx512bitalg", HAS(AVX512BITALG), HAS(AVX512)},
    {"avx512vpopcntdq", HAS(AVX512VPOPCNTDQ), HAS(AVX512)},
    {"bmi", HAS(BMI), 0},
    {"bmi2", HAS(BMI2), 0},
    {"lzcnt", HAS(LZCNT), 0},
    {"popcnt", HAS(POPCNT), 0},
    {"movbe", HAS(MOVBE), 0},
    {"cx16", HAS(CX16), 0},
    {"crc32", HAS(CRC32), 0},
    {"aes", HAS(AES), HAS(SSE2)},
    {"pclmul", HAS(PCLMUL), HAS(SSE2)},
    {"sha", HAS(SHA), HAS(SSE2)},
    {"prfchw", HAS(PRFCHW), 0},
    {"avx10*", 0, ICE_LAKE_VECTORS},
    {"avx512*", 0, HAS(AVX512)},
};

static const FeatureTable table = {features, COUNT_OF(features)};

static const struct {
    uint32_t features;
    const char *names;
} cpus[] = {
    {HAS(SSE2), "generic x86-64 k8 opteron athlon64 athlon-fx"},
    {HAS(SSE3), "k8-sse3 opteron-sse3 athlon64-sse3"},
    {HAS(SSE3) | HAS(CX16), "nocona"},
    {HAS(SSE3) | HAS(CX16) | HAS(POPCNT) | HAS(LZCNT) | HAS(PRFCHW), "amdfam10 barcelona"},
    {CORE2, "core2"},
    {CORE2 | HAS(MOVBE), "atom bonnell"},
    {CORE2 | HAS(POPCNT) | HAS(LZCNT) | HAS(PRFCHW), "btver1"},
    {CORE2 | HAS(SSE4_1), "penryn"},
    {LEVEL_2, "x86-64-v2 nehalem corei7"},
    {LEVEL_2 | HAS(PCLMUL), "westmere"},
    {SILVERMONT, "silvermont slm"},
    {SILVERMONT | HAS(AES) | HAS(SHA), "goldmont goldmont-plus tremont"},
    {SANDY_BRIDGE, "sandybridge corei7-avx"},
    {SANDY_BRIDGE | HAS(F16C), "ivybridge core-avx-i"},
    {BULLDOZER, "bdver1"},
    {BULLDOZER | HAS(F16C) | HAS(BMI) | HAS(MOVBE), "btver2"},
    {BULLDOZER | HAS(F16C) | HAS(BMI) | HAS(FMA), "bdver2 bdver3"},
    {LEVEL_3, "x86-64-v3"},
    {LEVEL_3 | HAS(PCLMUL), "haswell core-avx2"},
    {LEVEL_3 | HAS(PCLMUL) | HAS(PRFCHW), "broadwell"},
    {SKYLAKE, "skylake bdver4 knl knm"},
    {SKYLAKE | HAS(SHA), "alderlake raptorlake meteorlake arrowlake arrowlake-s lunarlake pantherlake wildcatlake "
                         "gracemont sierraforest grandridge clearwaterforest znver1 znver2 znver3"},
    {LEVEL_3 | HAS(AVX512), "x86-64-v4"},
    {SKYLAKE | HAS(AVX512), "skylake-avx512 skx"},
    {SKYLAKE | HAS(AVX512VNNI), "cascadelake cooperlake"},
    {SKYLAKE | HAS(AVX512VBMI) | HAS(SHA), "cannonlake"},
    {SKYLAKE | ICE_LAKE_VECTORS | HAS(SHA),
     "icelake-client icelake-server rocketlake tigerlake sapphirerapids "
     "emeraldrapids graniterapids graniterapids-d diamondrapids novalake znver4 znver5"},
};

static uint64_t host_features(void)
{
    uint64_t set = HAS(SSE2);
#ifdef __x86_64__
#define HOST_HAS(name) (__builtin_cpu_supports(name) != 0)
    /* Compilers cannot ask for all the features of a level, but no CPU has these without the rest. */
    set |= HOST_HAS("sse4.2") && HOST_HAS("popcnt") ? LEVEL_2 : 0;
    set |= HOST_HAS("avx") ? HAS(AVX) : 0;
    set |= HOST_HAS("avx2") && HOST_HAS("bmi2") && HOST_HAS("fma") ? LEVEL_3 : 0;
    set |= (HOST_HAS("aes") ? HAS(AES) : 0) | (HOST_HAS("pclmul") ? HAS(PCLMUL) : 0);
    set |= HOST_HAS("avx512vl") && HOST_HAS("avx512bw") && HOST_HAS("avx512dq") ? HAS(AVX512) : 0;
    set |= (HOST_HAS("avx512vbmi") ? HAS(AVX512VBMI) : 0) | (HOST_HAS("avx512vnni") ? HAS(AVX512VNNI) : 0);
    set |= HOST_HAS("avx512vbmi2") && HOST_HAS("avx512bitalg") ? ICE_LAKE_VECTORS : 0;
#endif
    return features_with_needed(table, set);
}

bool x86_slows_down_at_512_bits(const char *cpu)
{
    uint64_t set = x86_cpu_features(cpu);
    return set & HAS(AVX512) && !(set & HAS(AVX512VBMI2)) && strcmp(cpu, "x86-64-v4") != 0;
}

bool x86_is_fast_across_cache_lines(const char *cpu)
{
#ifdef __x86_64__
    if (strcmp(cpu, "native") == 0)
        return __builtin_cpu_is("amd");
#endif
    return strncmp(cpu, "znver", strlen("znver")) == 0;
}

uint64_t x86_cpu_features(const char *cpu)
{
    if (strcmp(cpu, "native") == 0)
        return host_features();
    for (size_t i = 0; i < COUNT_OF(cpus); i++) {
        if (names_include(cpus[i].names, cpu, strlen(cpu)))
            return features_with_needed(table, cpus[i].features);
    }
    return 0;
}

void x86_list_names(Buffer *cpu_names, Buffer *feature_names)
{
    buffer_text(cpu_names, "native ");
    for (size_t i = 0; i < COUNT_OF(cpus); i++)
        buffer_format(cpu_names, "%s ", cpus[i].names);
    features_list(table, feature_names);
}

const char *x86_spell_native(Buffer *list)
{
    features_spell(table, host_features(), list);
    return "x86-64";
}

uint64_t x86_apply_features(uint64_t set, const char *list)
{
    return features_apply(table, set, list);
}

const char *x86_unsupported_feature(uint64_t set)
{
    static const char *const refusals[] = {REFUSED_FEATURES(REFUSAL)};
    for (size_t i = 0; i < COUNT_OF(refusals); i++) {
        if (set & REFUSED(i))
            return refusals[i];
    }
    return NULL;
}
