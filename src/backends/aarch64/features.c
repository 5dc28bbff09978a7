/* backends/aarch64/features.c: which CPU has which features, and which feature needs which. */
#include "backends/aarch64/features.h"

#include "target/features.h"

#if defined __aarch64__ && defined __linux__
#include <sys/auxv.h>
#endif

#define HAS(name) A64_FEATURE_##name
#define RESERVES(number)                                                                                               \
    {                                                                                                                  \
        "reserve-x" #number, (uint64_t)1 << (A64_RESERVED_FEATURES + X0 + (number)), 0                                 \
    }

enum {
    V8_0 = HAS(BASE) | HAS(FP) | HAS(NEON),
    V8_1 = HAS(CRC) | HAS(LSE) | HAS(RDM),
    V8_3 = V8_1 | HAS(RCPC) | HAS(JSCONV) | HAS(COMPLXNUM),
    V8_4 = V8_3 | HAS(DOTPROD) | HAS(LSE2),
    V8_5 = V8_4 | HAS(FPTOINT),
    V8_6 = V8_5 | HAS(BF16) | HAS(I8MM),
    CRYPTO = HAS(AES) | HAS(SHA2),
    ALL_CRYPTO = CRYPTO | HAS(SHA3) | HAS(SM4),
    V9_CORE = V8_6 | HAS(FP16FML) | HAS(SVE2) | HAS(SVE_BITPERM),
    A76 = V8_1 | CRYPTO | HAS(FULLFP16) | HAS(DOTPROD) | HAS(RCPC),
    APPLE_A13 = V8_4 | CRYPTO | HAS(SHA3) | HAS(FP16FML),
};

/* The registers that cannot be reserved lend their bits. */
#define REFUSED(index) ((uint64_t)1 << (A64_RESERVED_FEATURES + (index)))

#define REFUSED_FEATURES(X)                                                                                            \
    X(0, "strict-align")                                                                                               \
    X(1, "execute-only")                                                                                               \
    X(2, "tagged-globals") X(3, "reserve-*") X(4, "call-saved-*") X(5, "harden-sls-*") X(6, "tpidr*")
#define REFUSED_ROW(number, name) {name, REFUSED(number), 0},
#define REFUSAL(number, name) [number] = "the feature '" name "' is not supported",

static const Feature features[] = {
    {"fp-armv8", HAS(FP), 0},
    {"neon", HAS(NEON), HAS(FP)},
    {"outline-atomics", HAS(OUTLINE_ATOMICS), 0},
    {"lse", HAS(LSE), 0},
    {"lse2", HAS(LSE2), 0},
    {"crc", HAS(CRC), 0},
    {"rcpc", HAS(RCPC), 0},
    {"jsconv", HAS(JSCONV), HAS(FP)},
    {"fptoint", HAS(FPTOINT), HAS(FP)},
    {"fullfp16", HAS(FULLFP16), HAS(FP)},
    {"fp16fml", HAS(FP16FML), HAS(FULLFP16) | HAS(NEON)},
    {"rdm", HAS(RDM), HAS(NEON)},
    {"dotprod", HAS(DOTPROD), HAS(NEON)},
    {"complxnum", HAS(COMPLXNUM), HAS(NEON)},
    {"i8mm", HAS(I8MM), HAS(NEON)},
    {"bf16", HAS(BF16), HAS(NEON)},
    {"aes", HAS(AES), HAS(NEON)},
    {"sha2", HAS(SHA2), HAS(NEON)},
    {"sha3", HAS(SHA3), HAS(SHA2)},
    {"sm4", HAS(SM4), HAS(NEON)},
    {"sve", HAS(SVE), HAS(FULLFP16) | HAS(NEON)},
    {"sve2", HAS(SVE2), HAS(SVE)},
    {"sve-bitperm", HAS(SVE_BITPERM), 0},
    {"v8a", 0, V8_0},
    {"v8.1a v8.2a", 0, V8_1},
    {"v8.3a", 0, V8_3},
    {"v8.4a", 0, V8_4},
    {"v8.5a v9a", 0, V8_5}, /* As in LLVM, SVE2 must be asked for: some CPUs of version 9 lack it. */
    {"v9.7a", 0, V8_6 | HAS(SVE2)},
    {"v8.6a v8.7a v8.8a v8.9a v9.*", 0, V8_6},
    {"v8r", 0, HAS(CRC) | HAS(LSE) | HAS(RCPC)},
    {"crypto", 0, CRYPTO},
    {"lse128", 0, HAS(LSE)},
    {"rcpc-immo rcpc3", 0, HAS(RCPC)},
    {"f32mm f64mm", 0, HAS(SVE)},
    {"sve2-bitperm", 0, HAS(SVE2) | HAS(SVE_BITPERM)},
    {"sve2-aes", 0, HAS(SVE2) | HAS(AES)},
    {"sve2-sha3", 0, HAS(SVE2) | HAS(SHA3)},
    {"sve2-sm4", 0, HAS(SVE2) | HAS(SM4)},
    {"sve2p*", 0, HAS(SVE2)},
    {"sme", 0, HAS(FULLFP16) | HAS(BF16)},
    RESERVES(18),
    RESERVES(20),
    RESERVES(21),
    RESERVES(22),
    RESERVES(23),
    RESERVES(24),
    RESERVES(25),
    RESERVES(26),
    RESERVES(27),
    RESERVES(28),
    REFUSED_FEATURES(REFUSED_ROW)};

static const FeatureTable table = {features, COUNT_OF(features)};

#define N1 &a64_neoverse_n1
#define N2 &a64_neoverse_n2
#define V2 &a64_neoverse_v2

static const struct {
    uint32_t features;
    const A64Timings *timings;
    const char *names;
} cpus[] = {
    {0, N2, "generic"},
    {CRYPTO | HAS(CRC), N1,
     "cortex-a34 cortex-a35 cortex-a53 cortex-a57 cortex-a72 cortex-a73 exynos-m3 kryo thunderx thunderxt81 "
     "thunderxt83 thunderxt88"},
    {CRYPTO | HAS(CRC) | HAS(RDM), N1, "apple-a10 falkor"},
    {A76, N1,
     "neoverse-n1 neoverse-e1 cortex-a55 cortex-a65 cortex-a65ae cortex-a75 cortex-a76 cortex-a76ae cortex-a77"},
    {A76, N2, "cortex-a78 cortex-a78ae cortex-a78c"},
    {A76, V2, "cortex-x1 cortex-x1c"},
    {V9_CORE, N2,
     "neoverse-n2 neoverse-n3 cobalt-100 c1-nano c1-pro cortex-a320 cortex-a510 cortex-a520 cortex-a520ae cortex-a710 "
     "cortex-a715 cortex-a720 cortex-a720ae cortex-a725"},
    {V9_CORE, V2,
     "neoverse-v2 neoverse-v3 neoverse-v3ae c1-premium c1-ultra cortex-x2 cortex-x3 cortex-x4 cortex-x925"},
    {V9_CORE | ALL_CRYPTO, V2, "grace gb10 olympus fujitsu-monaka"},
    {V8_4 | ALL_CRYPTO | HAS(FP16FML) | HAS(BF16) | HAS(I8MM) | HAS(SVE), V2, "neoverse-v1 neoverse-512tvb"},
    {V8_4 | HAS(FP16FML), N1, "cortex-r82 cortex-r82ae"},
    {V8_1 | CRYPTO | HAS(COMPLXNUM) | HAS(SVE), N2, "a64fx"},
    {V8_6 | CRYPTO | HAS(SHA3) | HAS(FULLFP16), N2, "ampere1"},
    {V8_6 | ALL_CRYPTO | HAS(FULLFP16), N2, "ampere1a ampere1b"},
    {V8_6 | ALL_CRYPTO | HAS(FP16FML) | HAS(SVE2), N2, "ampere1c"},
    {V8_6 | ALL_CRYPTO | HAS(FP16FML), V2, "oryon-1"},
    {CRYPTO, N2, "cyclone apple-a7 apple-a8 apple-a9"},
    {V8_1 | CRYPTO | HAS(FULLFP16), N2, "apple-a11 carmel"},
    {V8_3 | CRYPTO | HAS(FULLFP16), V2, "apple-a12 apple-s4 apple-s5"},
    {APPLE_A13, V2, "apple-a13 apple-s6 apple-s7 apple-s8"},
    {APPLE_A13 | V8_5, V2, "apple-a14 apple-m1"},
    {APPLE_A13 | V8_6, V2,
     "apple-a15 apple-a16 apple-a17 apple-a18 apple-a19 apple-m2 apple-m3 apple-m4 apple-m5 apple-s9 apple-s10"},
    {V8_1 | CRYPTO | HAS(FULLFP16) | HAS(DOTPROD), N2, "exynos-m4 exynos-m5"},
    {V8_4 | CRYPTO, N1, "saphira"},
    {V8_1 | CRYPTO, N1, "thunderx2t99"},
    {V8_3 | CRYPTO, N2, "thunderx3t110"},
    {V8_1 | CRYPTO | HAS(FP16FML) | HAS(DOTPROD) | HAS(JSCONV) | HAS(COMPLXNUM), N1, "tsv110"},
};

static A64Cpu host_cpu(void)
{
    A64Cpu cpu = {V8_0, N2};
#if defined __aarch64__ && defined __linux__
    static const struct {
        uint64_t first, second;
        uint32_t feature;
    } capabilities[] = {
        {HWCAP_ATOMICS, 0, HAS(LSE)},
        {HWCAP_CRC32, 0, HAS(CRC)},
        {HWCAP_LRCPC, 0, HAS(RCPC)},
        {HWCAP_JSCVT, 0, HAS(JSCONV)},
        {HWCAP_ASIMDHP, 0, HAS(FULLFP16)},
        {HWCAP_ASIMDFHM, 0, HAS(FP16FML)},
        {HWCAP_ASIMDRDM, 0, HAS(RDM)},
        {HWCAP_ASIMDDP, 0, HAS(DOTPROD)},
        {HWCAP_FCMA, 0, HAS(COMPLXNUM)},
        {HWCAP_PMULL, 0, HAS(AES)},
        {HWCAP_SHA2, 0, HAS(SHA2)},
        {HWCAP_SHA3, 0, HAS(SHA3)},
        {HWCAP_SM4, 0, HAS(SM4)},
        {HWCAP_SVE, 0, HAS(SVE)},
        {0, HWCAP2_FRINT, HAS(FPTOINT)},
        {0, HWCAP2_I8MM, HAS(I8MM)},
        {0, HWCAP2_BF16, HAS(BF16)},
        {0, HWCAP2_SVE2, HAS(SVE2)},
        {0, HWCAP2_SVEBITPERM, HAS(SVE_BITPERM)},
    };
    uint64_t first = getauxval(AT_HWCAP), second = getauxval(AT_HWCAP2), identity = 0;
    for (size_t i = 0; i < COUNT_OF(capabilities); i++)
        cpu.features |= first & capabilities[i].first || second & capabilities[i].second ? capabilities[i].feature : 0;
    if (first & HWCAP_CPUID) /* Linux answers in place of the register. */
        __asm__ volatile("mrs %0, midr_el1" : "=r"(identity));
    enum { ARM = 0x41, APPLE = 0x61, NEOVERSE_V1 = 0xd40, NEOVERSE_V2 = 0xd4f, NEOVERSE_V3 = 0xd84 };
    unsigned maker = identity >> 24 & 0xff, part = identity >> 4 & 0xfff;
    if (maker == APPLE || (maker == ARM && (part == NEOVERSE_V1 || part == NEOVERSE_V2 || part == NEOVERSE_V3)))
        cpu.timings = V2;
    else if (!(cpu.features & HAS(JSCONV)))
        cpu.timings = N1;
#endif
    return cpu;
}

A64Cpu a64_cpu(const char *name)
{
    if (strcmp(name, "native") == 0)
        return host_cpu();
    for (size_t i = 0; i < COUNT_OF(cpus); i++) {
        if (names_include(cpus[i].names, name, strlen(name)))
            return (A64Cpu){features_with_needed(table, V8_0 | cpus[i].features), cpus[i].timings};
    }
    return (A64Cpu){0};
}

void a64_list_names(Buffer *cpu_names, Buffer *feature_names)
{
    buffer_text(cpu_names, "native ");
    for (size_t i = 0; i < COUNT_OF(cpus); i++)
        buffer_format(cpu_names, "%s ", cpus[i].names);
    features_list(table, feature_names);
}

const char *a64_spell_native(Buffer *list)
{
    features_spell(table, host_cpu().features, list);
    return "generic";
}

uint64_t a64_apply_features(uint64_t set, const char *list)
{
    return features_apply(table, set, list);
}

const char *a64_unsupported_feature(uint64_t set)
{
    static const char *const refusals[] = {REFUSED_FEATURES(REFUSAL)};
    for (size_t i = 0; i < COUNT_OF(refusals); i++) {
        if (set & REFUSED(i))
            return refusals[i];
    }
    return NULL;
}

static const char *missing_unit(const MachineInst *inst, uint64_t set)
{
    for (uint32_t i = 0; i < inst->operand_count && !(set & HAS(FP)); i++) {
        if (inst->operands[i].reg >= V0 && inst->operands[i].reg < V0 + 32)
            return "fp-armv8";
    }
    const A64Row *row = &a64_rows[inst->opcode];
    for (unsigned i = 0; i < row->operand_count; i++) {
        if (row->operands[i].kind >= A64_KIND_V && row->operands[i].kind < A64_KIND_TIED)
            return "neon";
    }
    return NULL;
}

void a64_check_units(const MachineFunction *function)
{
    uint64_t set = function->context->target->features;
    for (uint32_t i = 0; i < function->order.count && !(set & HAS(NEON)); i++) {
        for (const MachineInst *inst = machine_block(function, function->order.items[i])->first; inst;
             inst = inst->next) {
            const char *unit = missing_unit(inst, set);
            if (unit)
                func_fail(function->fn, 0, "this function needs the feature '%s', which is turned off", unit);
        }
    }
}
