/* backends/aarch64/backend.c: describes little-endian AArch64 with the AAPCS64 to the rest of the compiler. */
#include "backends/aarch64/backend.h"

#include "backends/aarch64/features.h"
#include "backends/aarch64/function.h"
#include "backends/aarch64/lowering.h"
#include "backends/aarch64/opcodes.h"
#include "machine/price.h"
#include "target/triple.h"

static bool accepts_triple(const char *triple)
{
    return triple_is_elf_for(triple, "aarch64 arm64") && !triple_mentions(triple, "ilp32 pauthtest");
}

static bool knows_cpu(const char *cpu)
{
    return a64_cpu(cpu).features != 0;
}

/* Code for no CPU in particular is priced between those that have 128 bits and those that have 512. */
static uint32_t usual_vscale(const char *cpu)
{
    return !strcmp(cpu, "a64fx") ? 4 : !strcmp(cpu, "generic") || !strcmp(cpu, "neoverse-v1") ? 2 : 1;
}

static void describe_cpu(Target *target, const FuncProperties *properties)
{
    target->cpu = properties->cpu && knows_cpu(properties->cpu) ? properties->cpu : "generic";
    A64Cpu cpu = a64_cpu(target->cpu);
    target->features = a64_apply_features(cpu.features, properties->features ? properties->features : "");
    if (triple_mentions(target->triple, "android fuchsia ohos")) /* Their shadow call stacks live there. */
        target->features = a64_apply_features(target->features, "+reserve-x18");
    target->unsupported = a64_unsupported_feature(target->features);
    const char *tuned = target->cpu;
    if (properties->tune_cpu && strcmp(properties->tune_cpu, "generic") != 0 && knows_cpu(properties->tune_cpu))
        cpu = a64_cpu(tuned = properties->tune_cpu);
    bool lacks_figures = cpu.timings == &a64_neoverse_n1 && target->features & A64_FEATURE_SVE;
    target->usual_vscale = !(target->features & A64_FEATURE_SVE) ? 0 : usual_vscale(tuned);
    a64_use_timings(target, lacks_figures ? &a64_neoverse_n2 : cpu.timings);
}

/* Several registers are accessed in pairs, which have no index but take longer steps. */
static AddressModes address_modes(Op access, Type accessed)
{
    int64_t lane_size = type_is_pointer(accessed) ? 8 : (type_width(accessed) + 7) / 8;
    int64_t size = lane_size * type_lanes(accessed), greatest_offset = 4095 * MIN(size, 16);
    if (type_is_scalable(accessed))
        return (AddressModes){(uint32_t)lane_size, 0, 0};
    if (type_is_aggregate(accessed) || access == OP_MASKED_LOAD || access == OP_MASKED_STORE)
        return (AddressModes){0, 256, 0};
    bool is_one_register = is_power_of_two((uint64_t)size) && size <= 16;
    return (AddressModes){is_one_register ? 1 | (uint32_t)size : 0, greatest_offset, size >= 32 ? 1024 : 256};
}

static void describe_target(Target *target, const FuncProperties *properties)
{
    describe_cpu(target, properties);
    target->register_bits = 64;
    target->has_paired_accesses = true;
    target->vector_bits = target->features & A64_FEATURE_NEON ? 128 : 0;
    target->adds_float_pairs = true;
    target->page_size = A64_PAGE_SIZE;
    target->register_count = a64_machine.classes[A64_CLASS_INTEGER].count;
    target->vector_register_count = a64_machine.classes[A64_CLASS_VECTOR].count;
    target->address_scales = 1 | 2 | 4 | 8 | 16;
    target->least_address_offset = -256;
    target->greatest_address_offset = 8 * 4095;
    target->address_modes = address_modes;
    target->lowering = &a64_lowering;
    target->machine = &a64_machine;
    target->price = machine_price;
}

static const char *op_name(unsigned op)
{
    return a64_rows[a64_row_of_op(op)].mnemonic;
}

const Backend a64_backend = {
    .accepts_triple = accepts_triple,
    .data_layout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i8:8:32-i16:16:32-i64:64-i128:128-n32:64-S128-Fn32",
    .knows_cpu = knows_cpu,
    .list_names = a64_list_names,
    .spell_native = a64_spell_native,
    .lookalike_features = "f8f32mm lsfe rme sme2 spe ssve-* sve-aes* sve-sha3 sve-sm4",
    .marks_code = true,
    .describe_target = describe_target,
    .find_intrinsic = a64_find_intrinsic,
    .op_name = op_name,
};
