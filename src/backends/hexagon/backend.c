/* backends/hexagon/backend.c: describes Hexagon to the rest of the compiler. Later CPUs get the code of v66. */
#include "backends/hexagon/backend.h"

#include "backends/hexagon/features.h"
#include "backends/hexagon/function.h"
#include "backends/hexagon/intrinsics/intrinsics.h"
#include "backends/hexagon/lowering.h"
#include "backends/hexagon/opcodes.h"
#include "machine/price.h"
#include "target/features.h"
#include "target/triple.h"

static const char old_cpus[] = "hexagonv5 hexagonv55 hexagonv60 hexagonv62 hexagonv65";
static const char cpus[] = "generic hexagonv66 hexagonv67 hexagonv68 hexagonv69 hexagonv71 hexagonv73 hexagonv75 "
                           "hexagonv79 hexagonv81";

static const Feature features[] = {
    {"hvx", HEX_FEATURE_HVX, 0},
    {"hvx-length128b", 0, HEX_FEATURE_HVX},
    {"hvx-length64b", HEX_FEATURE_SHORT_VECTORS, HEX_FEATURE_HVX},
    {"hvxv60 hvxv62 hvxv65", HEX_FEATURE_OLD_HVX, HEX_FEATURE_HVX},
    {"hvxv*", HEX_FEATURE_HVX_V66, HEX_FEATURE_HVX},
    {"reserved-r*", HEX_FEATURE_RESERVED_REGISTER, 0},
};

static bool accepts_triple(const char *triple)
{
    return triple_is_elf_for(triple, "hexagon");
}

static bool knows_cpu(const char *cpu)
{
    return names_include(cpus, cpu, strlen(cpu)) || names_include(old_cpus, cpu, strlen(cpu));
}

static void list_names(Buffer *cpu_names, Buffer *feature_names)
{
    buffer_format(cpu_names, "%s ", cpus);
    features_list((FeatureTable){features, COUNT_OF(features)}, feature_names);
}

static const char *unsupported_in(const Target *target)
{
    if (names_include(old_cpus, target->cpu, strlen(target->cpu)))
        return "CPUs before hexagonv66 are not supported";
    if (target->features & HEX_FEATURE_SHORT_VECTORS)
        return "64-byte HVX is not supported; use hvx-length128b";
    if (target->features & HEX_FEATURE_RESERVED_REGISTER)
        return "reserving a register, as with -ffixed-r19, is not supported on Hexagon";
    bool is_old = (target->features & (HEX_FEATURE_OLD_HVX | HEX_FEATURE_HVX_V66)) == HEX_FEATURE_OLD_HVX;
    return is_old ? "HVX before hvxv66 is not supported" : NULL;
}

static AddressModes address_modes(Op access, Type accessed)
{
    (void)access;
    int64_t size = (int64_t)(type_is_pointer(accessed) ? 4 : (type_width(accessed) + 7) / 8) * type_lanes(accessed);
    if (size > 8)
        return (AddressModes){0, (int64_t)7 * HEX_VECTOR_SIZE, (int64_t)4 * HEX_VECTOR_SIZE};
    return (AddressModes){1 | 2 | 4 | 8, 1023 * size, 8 * size};
}

static void describe_target(Target *target, const FuncProperties *properties)
{
    target->cpu = properties->cpu && knows_cpu(properties->cpu) ? properties->cpu : "hexagonv66";
    target->features = features_apply((FeatureTable){features, COUNT_OF(features)}, 0,
                                      properties->features ? properties->features : "");
    target->unsupported = unsupported_in(target);
    target->register_bits = 32;
    target->vector_bits = target->widest_vector_bits = target->features & HEX_FEATURE_HVX ? HEX_VECTOR_SIZE * 8 : 0;
    target->forbids_misaligned_accesses = true;
    target->issues_packets = true;
    target->least_compressed_bits = 8;
    target->page_size = 4096;
    target->register_count = hex_machine.classes[HEX_CLASS_R].count;
    target->vector_register_count = hex_machine.classes[HEX_CLASS_V].count;
    target->address_scales = 1 | 2 | 4 | 8;
    target->least_address_offset = -(1 << 20);
    target->greatest_address_offset = 1 << 20;
    target->address_modes = address_modes;
    target->hardware_loop_levels = 2;
    target->lowering = &hex_lowering;
    target->machine = &hex_machine;
    target->price = machine_price;
    hex_use_timings(target);
}

static const char *op_name(unsigned op)
{
    return hex_rows[hex_row_of_op(op)].name;
}

const Backend hex_backend = {
    .accepts_triple = accepts_triple,
    .data_layout = "e-m:e-p:32:32:32-a:0-n16:32-i64:64:64-i32:32:32-i16:16:16-i1:8:8-f32:32:32-f64:64:64-v32:32:32-"
                   "v64:64:64-v512:512:512-v1024:1024:1024-v2048:2048:2048",
    .knows_cpu = knows_cpu,
    .list_names = list_names,
    .describe_target = describe_target,
    .find_intrinsic = hex_find_intrinsic,
    .adopt_intrinsics = hex_adopt_intrinsics,
    .op_name = op_name,
};
