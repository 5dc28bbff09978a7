/* backends/nvptx/backend.c: describes 64-bit PTX to the rest of the compiler. */
#include "backends/nvptx/backend.h"

#include "backends/nvptx/intrinsics/intrinsics.h"
#include "backends/nvptx/lowering.h"
#include "backends/nvptx/opcodes.h"
#include "backends/nvptx/shader/kernel.h"

static bool accepts_triple(const char *triple)
{
    return strcspn(triple, "-") == 7 && !strncmp(triple, "nvptx64", 7) && !strstr(triple, "nvcl");
}

static void describe_target(Target *target, const FuncProperties *properties)
{
    static const TextTarget text = {ptx_prepare, ptx_print_function, ptx_print_module};
    ptx_describe_cpu(target, properties->cpu, properties->features);
    target->register_bits = 64;
    target->register_count = 64;
    target->least_address_offset = -(1 << 23);
    target->greatest_address_offset = (1 << 23) - 1;
    target->forbids_library_calls = true;
    target->forbids_misaligned_accesses = true;
    target->runs_threads_in_lockstep = true;
    target->lowering = &ptx_lowering;
    target->text = &text;
}

static const char *op_name(unsigned op)
{
    return ptx_rows[op - OP_FIRST_TARGET].name;
}

const Backend ptx_backend = {
    .accepts_triple = accepts_triple,
    .data_layout = "e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64",
    .knows_cpu = ptx_knows_cpu,
    .list_names = ptx_list_names,
    .describe_target = describe_target,
    .find_intrinsic = ptx_find_intrinsic,
    .adopt_intrinsics = ptx_adopt_intrinsics,
    .adopt_shader = ptx_adopt_shader,
    .op_name = op_name,
    .has_one_target_a_module = true,
};
