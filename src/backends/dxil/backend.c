/* backends/dxil/backend.c: describes DXIL to the rest of the compiler. */
#include "backends/dxil/backend.h"

#include "backends/dxil/dxil.h"
#include "target/triple.h"

static bool knows_cpu(const char *cpu)
{
    return !strcmp(cpu, "generic");
}

static void describe_target(Target *target, const FuncProperties *properties)
{
    (void)properties;
    target->cpu = "generic";
    target->register_bits = 32;
    target->register_count = 64;
    target->forbids_irreducible_flow = true;
    target->forbids_new_integer_types = true;
    target->forbids_library_calls = true;
    target->forbids_lookup_tables = true;
    target->forbids_misaligned_accesses = true;
}

static uint32_t find_intrinsic(const char *name)
{
    (void)name;
    return 0;
}

static Buffer write_shader(Func *fn, Arena *arena, Arena *scratch)
{
    DxilFeatures features = dxil_find_features(fn);
    dxil_lower_handles(fn, 1);
    func_compact(fn, scratch);
    Buffer bitcode = dxil_write_bitcode(fn, features.flags, scratch);
    return dxil_write_container(fn->module->shader, features.requirements, bitcode, arena);
}

static const ShaderFormat container = {dxil_legalize, write_shader, dxil_write_listing};

const Backend dxil_backend = {
    .accepts_triple = triple_is_for_directx,
    .data_layout = DXIL_NATIVE_LAYOUT,
    .knows_cpu = knows_cpu,
    .describe_target = describe_target,
    .find_intrinsic = find_intrinsic,
    .shader_format = &container,
    .has_one_target_a_module = true,
};
