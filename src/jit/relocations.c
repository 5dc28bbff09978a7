/* jit/relocations.c: the relocations of the x86-64 and AArch64 ELF ABIs, and stubs for far calls. */
#include "jit/relocations.h"

#include "base/bits.h"
#include "base/vector.h"

#include <elf.h>

enum Origin { FROM_ZERO, FROM_PLACE, FROM_PAGE };
enum Range { ANY, SIGNED, EITHER_SIGN };
enum { ADRP_PAGE = 4096 };

static const RelocationKind x86_kinds[] = {
    {R_X86_64_PLT32, TARGET_CALLEE, FROM_PLACE, SIGNED, 0, 32, 4, 0},
    {R_X86_64_PC32, TARGET_SYMBOL, FROM_PLACE, SIGNED, 0, 32, 4, 0},
    {R_X86_64_64, TARGET_SYMBOL, FROM_ZERO, ANY, 0, 64, 8, 0},
    {R_X86_64_REX_GOTPCRELX, TARGET_SLOT, FROM_PLACE, SIGNED, 0, 32, 4, 0},
    {R_X86_64_GOTPCRELX, TARGET_SLOT, FROM_PLACE, SIGNED, 0, 32, 4, 0},
    {R_X86_64_GOTPCREL, TARGET_SLOT, FROM_PLACE, SIGNED, 0, 32, 4, 0},
    {R_X86_64_PC64, TARGET_SYMBOL, FROM_PLACE, ANY, 0, 64, 8, 0},
    {R_X86_64_PC16, TARGET_SYMBOL, FROM_PLACE, SIGNED, 0, 16, 2, 0},
    {R_X86_64_PC8, TARGET_SYMBOL, FROM_PLACE, SIGNED, 0, 8, 1, 0},
};

static const RelocationKind a64_kinds[] = {
    {R_AARCH64_ADR_PREL_PG_HI21, TARGET_SYMBOL, FROM_PAGE, SIGNED, 12, 33, 4, 5},
    {R_AARCH64_ADR_GOT_PAGE, TARGET_SLOT, FROM_PAGE, SIGNED, 12, 33, 4, 5},
    {R_AARCH64_LD64_GOT_LO12_NC, TARGET_SLOT, FROM_ZERO, ANY, 3, 12, 4, 10},
    {R_AARCH64_CALL26, TARGET_CALLEE, FROM_PLACE, SIGNED, 2, 28, 4, 0},
    {R_AARCH64_JUMP26, TARGET_CALLEE, FROM_PLACE, SIGNED, 2, 28, 4, 0},
    {R_AARCH64_CONDBR19, TARGET_CALLEE, FROM_PLACE, SIGNED, 2, 21, 4, 5},
    {R_AARCH64_TSTBR14, TARGET_CALLEE, FROM_PLACE, SIGNED, 2, 16, 4, 5},
    {R_AARCH64_LD_PREL_LO19, TARGET_SYMBOL, FROM_PLACE, SIGNED, 2, 21, 4, 5},
    {R_AARCH64_ADD_ABS_LO12_NC, TARGET_SYMBOL, FROM_ZERO, ANY, 0, 12, 4, 10},
    {R_AARCH64_LDST8_ABS_LO12_NC, TARGET_SYMBOL, FROM_ZERO, ANY, 0, 12, 4, 10},
    {R_AARCH64_LDST16_ABS_LO12_NC, TARGET_SYMBOL, FROM_ZERO, ANY, 1, 12, 4, 10},
    {R_AARCH64_LDST32_ABS_LO12_NC, TARGET_SYMBOL, FROM_ZERO, ANY, 2, 12, 4, 10},
    {R_AARCH64_LDST64_ABS_LO12_NC, TARGET_SYMBOL, FROM_ZERO, ANY, 3, 12, 4, 10},
    {R_AARCH64_LDST128_ABS_LO12_NC, TARGET_SYMBOL, FROM_ZERO, ANY, 4, 12, 4, 10},
    {R_AARCH64_ABS64, TARGET_SYMBOL, FROM_ZERO, ANY, 0, 64, 8, 0},
    {R_AARCH64_PREL64, TARGET_SYMBOL, FROM_PLACE, ANY, 0, 64, 8, 0},
    {R_AARCH64_PREL32, TARGET_SYMBOL, FROM_PLACE, EITHER_SIGN, 0, 32, 4, 0},
    {R_AARCH64_PREL16, TARGET_SYMBOL, FROM_PLACE, EITHER_SIGN, 0, 16, 2, 0},
};

static uint64_t insert_field(uint64_t word, unsigned position, unsigned width, uint64_t field)
{
    return (word & ~(low_mask(width) << position)) | (field & low_mask(width)) << position;
}

bool relocation_apply(const RelocationKind *kind, uint8_t *place, uint64_t value)
{
    if (kind->origin == FROM_PLACE)
        value -= (uintptr_t)place;
    else if (kind->origin == FROM_PAGE)
        value = (value & -(uint64_t)ADRP_PAGE) - ((uintptr_t)place & -(uint64_t)ADRP_PAGE);
    bool fits = kind->range == ANY || fits_signed((int64_t)value, kind->high) ||
                (kind->range == EITHER_SIGN && value <= low_mask(kind->high));
    if (!fits || value & low_mask(kind->low))
        return false;
    uint64_t word = 0, field = value >> kind->low;
    unsigned width = kind->high - kind->low;
    memcpy(&word, place, kind->size);
    if (kind->origin == FROM_PAGE) { /* adrp keeps its two lowest bits apart. */
        word = insert_field(word, 29, 2, field);
        field >>= 2;
        width -= 2;
    }
    word = insert_field(word, kind->position, width, field);
    memcpy(place, &word, kind->size);
    return true;
}

const RelocationKind *relocation_kind(const JitMachine *machine, uint32_t type)
{
    for (uint32_t i = 0; i < machine->kind_count; i++) {
        if (machine->kinds[i].type == type)
            return &machine->kinds[i];
    }
    return NULL;
}

static bool write_x86_stub(uint8_t *stub, uint64_t slot)
{
    static const uint8_t jump[] = {0xff, 0x25}; /* jmp *slot(%rip) */
    memset(stub, 0xcc, STUB_SIZE);
    memcpy(stub, jump, sizeof jump);
    return relocation_apply(relocation_kind(jit_host_machine(), R_X86_64_PC32), stub + sizeof jump, slot - 4);
}

/* The ABI leaves x16 to veneers, under every calling convention. */
static bool write_a64_stub(uint8_t *stub, uint64_t slot)
{
    static const uint32_t jump[] = {0x90000010, 0xf9400210, 0xd61f0200}; /* adrp x16; ldr x16, [x16]; br x16 */
    memcpy(stub, jump, sizeof jump);
    return relocation_apply(relocation_kind(jit_host_machine(), R_AARCH64_ADR_GOT_PAGE), stub, slot) &&
           relocation_apply(relocation_kind(jit_host_machine(), R_AARCH64_LD64_GOT_LO12_NC), stub + 4, slot);
}

#if defined(__x86_64__)
enum { HOST_MACHINE = EM_X86_64 };
#elif defined(__aarch64__)
enum { HOST_MACHINE = EM_AARCH64 };
#else
enum { HOST_MACHINE = EM_NONE };
#endif

const JitMachine *jit_host_machine(void)
{
    static const JitMachine machines[] = {{EM_X86_64, x86_kinds, COUNT_OF(x86_kinds), write_x86_stub},
                                          {EM_AARCH64, a64_kinds, COUNT_OF(a64_kinds), write_a64_stub}};
    for (size_t i = 0; i < COUNT_OF(machines); i++) {
        if (machines[i].elf_machine == HOST_MACHINE)
            return &machines[i];
    }
    return NULL;
}
