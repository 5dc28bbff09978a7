/* llvm-c/host.c: describes this machine by LLVM's names. Clients keep code on disk under these strings, so together
 * they must settle every instruction that may be used, as weft's own "native" would not. */
#include "llvm-c/messages.h"

#include <stdio.h>
#include <string.h>

typedef struct HostFeature {
    const char *name;
    bool is_present;
} HostFeature;

static char *list_features(const HostFeature *features, size_t count)
{
    size_t size = 1, length = 0;
    for (size_t i = 0; i < count; i++)
        size += strlen(",+") + strlen(features[i].name);
    char *list = allocate_zeroed(size);
    for (size_t i = 0; i < count; i++)
        length += (size_t)snprintf(list + length, size - length, "%s%c%s", i ? "," : "",
                                   features[i].is_present ? '+' : '-', features[i].name);
    return list;
}

/* weft's back ends need no registering. */
#define INITIALIZERS(target)                                                                                           \
    void LLVMInitialize##target##TargetInfo(void)                                                                      \
    {                                                                                                                  \
    }                                                                                                                  \
    void LLVMInitialize##target##Target(void)                                                                          \
    {                                                                                                                  \
    }                                                                                                                  \
    void LLVMInitialize##target##TargetMC(void)                                                                        \
    {                                                                                                                  \
    }                                                                                                                  \
    void LLVMInitialize##target##AsmPrinter(void)                                                                      \
    {                                                                                                                  \
    }                                                                                                                  \
    void LLVMInitialize##target##AsmParser(void)                                                                       \
    {                                                                                                                  \
    }                                                                                                                  \
    void LLVMInitialize##target##Disassembler(void)                                                                    \
    {                                                                                                                  \
    }

#ifdef __aarch64__
#include <sys/auxv.h>

INITIALIZERS(AArch64)

char *LLVMGetDefaultTargetTriple(void)
{
    return LLVMCreateMessage("aarch64-unknown-linux-gnu");
}

char *LLVMGetHostCPUName(void)
{
    return LLVMCreateMessage("generic");
}

char *LLVMGetHostCPUFeatures(void)
{
    unsigned long first = getauxval(AT_HWCAP), second = getauxval(AT_HWCAP2);
    const HostFeature features[] = {
        {"fp-armv8", first & HWCAP_FP},      {"neon", first & HWCAP_ASIMD},       {"lse", first & HWCAP_ATOMICS},
        {"crc", first & HWCAP_CRC32},        {"rcpc", first & HWCAP_LRCPC},       {"jsconv", first & HWCAP_JSCVT},
        {"fullfp16", first & HWCAP_ASIMDHP}, {"fp16fml", first & HWCAP_ASIMDFHM}, {"rdm", first & HWCAP_ASIMDRDM},
        {"dotprod", first & HWCAP_ASIMDDP},  {"complxnum", first & HWCAP_FCMA},   {"aes", first & HWCAP_PMULL},
        {"sha2", first & HWCAP_SHA2},        {"sha3", first & HWCAP_SHA3},        {"sm4", first & HWCAP_SM4},
        {"fptoint", second & HWCAP2_FRINT},  {"i8mm", second & HWCAP2_I8MM},      {"bf16", second & HWCAP2_BF16},
        {"sve", first & HWCAP_SVE},          {"sve2", second & HWCAP2_SVE2},
    };
    return list_features(features, sizeof features / sizeof *features);
}

#else
#include <cpuid.h>

INITIALIZERS(X86)

/* This one also asks whether the system saves the registers, but compilers know only some of the names. */
#define HAS(name) (__builtin_cpu_supports(name) != 0)
#define FEATURE(name)                                                                                                  \
    {                                                                                                                  \
        name, HAS(name)                                                                                                \
    }

typedef struct Leaf {
    unsigned a, b, c, d;
} Leaf;

static Leaf cpuid_leaf(unsigned number)
{
    Leaf leaf = {0};
    __get_cpuid_count(number, 0, &leaf.a, &leaf.b, &leaf.c, &leaf.d);
    return leaf;
}

/* weft takes AVX-512 to be these five together. */
static bool has_avx512(void)
{
    return HAS("avx512f") && HAS("avx512vl") && HAS("avx512bw") && HAS("avx512dq") && HAS("avx512cd");
}

char *LLVMGetDefaultTargetTriple(void)
{
    return LLVMCreateMessage("x86_64-unknown-linux-gnu");
}

char *LLVMGetHostCPUName(void)
{
    bool is_level_2 = HAS("sse4.2") && HAS("popcnt"), is_level_3 = HAS("avx2") && HAS("bmi2") && HAS("fma");
    return LLVMCreateMessage(has_avx512() ? "x86-64-v4"
                             : is_level_3 ? "x86-64-v3"
                             : is_level_2 ? "x86-64-v2"
                                          : "x86-64");
}

char *LLVMGetHostCPUFeatures(void)
{
    Leaf basic = cpuid_leaf(1), structured = cpuid_leaf(7), extended = cpuid_leaf(0x80000001);
    bool is_wide = has_avx512();
    const HostFeature features[] = {
        FEATURE("sse2"),
        FEATURE("sse3"),
        FEATURE("ssse3"),
        FEATURE("sse4.1"),
        FEATURE("sse4.2"),
        FEATURE("avx"),
        FEATURE("avx2"),
        FEATURE("fma"),
        FEATURE("bmi"),
        FEATURE("bmi2"),
        FEATURE("popcnt"),
        FEATURE("aes"),
        FEATURE("pclmul"),
        {"crc32", HAS("sse4.2")},
        {"f16c", HAS("avx") && basic.c & bit_F16C},
        {"cx16", basic.c & bit_CMPXCHG16B},
        {"movbe", basic.c & bit_MOVBE},
        {"sha", structured.b & bit_SHA},
        {"lzcnt", extended.c & bit_LZCNT},
        {"prfchw", extended.c & bit_PRFCHW},
        {"avx512f", is_wide},
        {"avx512vl", is_wide},
        {"avx512bw", is_wide},
        {"avx512dq", is_wide},
        {"avx512cd", is_wide},
        {"avx512vbmi", is_wide && HAS("avx512vbmi")},
        {"avx512vbmi2", is_wide && HAS("avx512vbmi2")},
        {"avx512vnni", is_wide && HAS("avx512vnni")},
        {"avx512bitalg", is_wide && HAS("avx512bitalg")},
        {"avx512vpopcntdq", is_wide && HAS("avx512vpopcntdq")},
    };
    return list_features(features, sizeof features / sizeof *features);
}
#endif
