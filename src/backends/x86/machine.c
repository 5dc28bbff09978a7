/* backends/x86/machine.c: the registers, and the hooks that shared code generation calls. */
#include "backends/x86/emit.h"
#include "backends/x86/frame.h"
#include "backends/x86/select/selector.h"
#include "backends/x86/timings.h"

/* Within each group, those with shorter encodings come first. */
static const uint8_t integer_order[] = {RAX, RCX, RDX, RSI, RDI, R8, R9, R10, R11, RBX, R14, R15, R12, R13, RBP};
#define EIGHT_FROM(reg) (reg), (reg) + 1, (reg) + 2, (reg) + 3, (reg) + 4, (reg) + 5, (reg) + 6, (reg) + 7
static const uint8_t vector_order[] = {EIGHT_FROM(XMM0), EIGHT_FROM(XMM0 + 8), EIGHT_FROM(XMM16),
                                       EIGHT_FROM(XMM16 + 8)};
/* Every 512-bit form is as long, and this leaves the first 16 to the others. */
static const uint8_t zmm_order[] = {EIGHT_FROM(XMM16), EIGHT_FROM(XMM16 + 8), EIGHT_FROM(XMM0), EIGHT_FROM(XMM0 + 8)};
/* k0 cannot be an instruction's mask. */
static const uint8_t mask_order[] = {K0 + 1, K0 + 2, K0 + 3, K0 + 4, K0 + 5, K0 + 6, K7};

/* Wide spills do not force the frame to be aligned. */
#define CLASS(name, order, count, size) [name] = {order, count, 1, name, size, MIN(size, 16), 0}
#define CLASSES(narrow_count)                                                                                          \
    {                                                                                                                  \
        CLASS(X86_CLASS_INTEGER, integer_order, COUNT_OF(integer_order), 8),                                           \
            CLASS(X86_CLASS_FLOAT, vector_order, narrow_count, 8),                                                     \
            CLASS(X86_CLASS_XMM, vector_order, narrow_count, 16),                                                      \
            CLASS(X86_CLASS_YMM, vector_order, narrow_count, 32),                                                      \
            CLASS(X86_CLASS_ZMM, zmm_order, COUNT_OF(zmm_order), 64),                                                  \
            CLASS(X86_CLASS_MASK, mask_order, COUNT_OF(mask_order), 8)                                                 \
    }
static const RegClass vex_classes[X86_CLASS_COUNT] = CLASSES(16), evex_classes[X86_CLASS_COUNT] = CLASSES(32);

static void commuted(MachineInst *inst)
{
    if (inst->opcode == X86_CMOV || inst->opcode == X86_CMOV_VECTOR)
        inst->variant ^= 1;
}

#define HOOKS                                                                                                          \
    .commuted = commuted, .execution = x86_execution, .selection = &x86_selection, .frame = &x86_frame,                \
    .emission = &x86_emission

const MachineTarget x86_machine = {.classes = vex_classes, .register_count = XMM16, HOOKS};
const MachineTarget x86_evex_machine = {.classes = evex_classes, .register_count = X86_REGISTER_COUNT, HOOKS};
const MachineTarget x86_mixed_machine = {.classes = vex_classes, .register_count = X86_REGISTER_COUNT, HOOKS};
