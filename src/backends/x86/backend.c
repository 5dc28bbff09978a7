/* backends/x86/backend.c: describes x86-64 with the System V ABI to the rest of the compiler. */
#include "backends/x86/backend.h"

#include "backends/x86/features.h"
#include "backends/x86/function.h"
#include "backends/x86/lowering.h"
#include "machine/price.h"
#include "target/triple.h"

static bool accepts_triple(const char *triple)
{
    return triple_is_elf_for(triple, "x86_64 amd64") && !triple_mentions(triple, "x32");
}

static bool knows_cpu(const char *cpu)
{
    return x86_cpu_features(cpu) != 0;
}

static void describe_vectors(Target *target, const FuncProperties *properties)
{
    uint64_t features = target->features;
    bool has_avx512 = features & X86_FEATURE_AVX512;
    uint32_t preferred = properties->prefer_vector_width, needed = properties->min_legal_vector_width;
    const char *tuned =
        properties->tune_cpu && strcmp(properties->tune_cpu, "generic") ? properties->tune_cpu : target->cpu;
    if (has_avx512 && !preferred && !x86_is_fast_across_cache_lines(tuned))
        target->streaming_vector_bits = 256;
    if (!preferred)
        preferred = x86_slows_down_at_512_bits(tuned) ? 256 : 512;
    uint32_t useful = has_avx512 ? 512 : features & X86_FEATURE_AVX2 ? 256 : features & X86_FEATURE_SSE2 ? 128 : 0;
    target->vector_bits = MIN(useful, preferred >= 512 ? 512U : preferred >= 256 ? 256U : 128U);
    target->widest_vector_bits = features & X86_FEATURE_AVX ? 256 : 128;
    if (has_avx512 && (target->vector_bits == 512 || !needed || needed > 256))
        target->widest_vector_bits = 512;
    target->vector_register_count = has_avx512 ? 32 : 16;
    target->has_mask_registers = target->has_cheap_masks = has_avx512;
    if (has_avx512)
        target->least_compressed_bits = features & X86_FEATURE_AVX512VBMI2 ? 8 : 32;
}

static void describe_target(Target *target, const FuncProperties *properties)
{
    target->cpu = properties->cpu && knows_cpu(properties->cpu) ? properties->cpu : "x86-64";
    uint64_t features = x86_cpu_features(target->cpu);
    features = x86_apply_features(features, properties->features ? properties->features : "");
    /* The Xeon Phi has only part of what weft takes AVX-512 to be. */
    bool is_xeon_phi = !strcmp(target->cpu, "knl") || !strcmp(target->cpu, "knm");
    target->features = is_xeon_phi ? x86_apply_features(features, "-avx512f") : features;
    target->unsupported = x86_unsupported_feature(features);
    target->register_bits = 64;
    describe_vectors(target, properties);
    target->vector_function_letters = "bde";
    target->register_count = 15;
    target->page_size = 4096;
    target->address_scales = 1 | 2 | 4 | 8;
    target->least_address_offset = INT32_MIN;
    target->greatest_address_offset = INT32_MAX;
    target->has_index_with_offset = true;
    target->lowering = &x86_lowering;
    target->machine = &x86_machine;
    target->price = machine_price;
    target->price_of_cycle = 3;
}

static const char *op_name(unsigned op)
{
    return x86_rows[x86_row_of_op(op)].mnemonic;
}

const Backend x86_backend = {.accepts_triple = accepts_triple,
                             .data_layout =
                                 "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128",
                             .knows_cpu = knows_cpu,
                             .list_names = x86_list_names,
                             .spell_native = x86_spell_native,
                             .lookalike_features = "adx fma4 vaes",
                             .marks_code = true,
                             .describe_target = describe_target,
                             .find_intrinsic = x86_find_intrinsic,
                             .op_name = op_name};
