/* machine/frame/slots.c: gives the slots of a frame their offsets. */
#include "machine/emit.h"

#include <stdlib.h>

typedef struct SlotUse {
    float density; /* Accesses for each byte. */
    uint32_t slot;
    uint8_t exposure;
} SlotUse;

/* An overrun goes upward, so the most exposed come last. Otherwise the densest come first. */
static int compare_slots(const void *left, const void *right)
{
    const SlotUse *first = left, *second = right;
    if (first->exposure != second->exposure)
        return first->exposure < second->exposure ? -1 : 1;
    if (first->density != second->density)
        return first->density > second->density ? -1 : 1;
    return first->slot < second->slot ? -1 : 1;
}

/* Each time that an instruction is written costs code, and each time that it runs costs decoding. */
static float *weigh_accesses(const MachineFunction *function)
{
    float *weights = NEW_ARRAY(function->arena, float, function->slots.count);
    for (uint32_t i = 0; i < function->order.count; i++) {
        const MachineBlock *block = machine_block(function, function->order.items[i]);
        for (const MachineInst *inst = block->first; inst; inst = inst->next) {
            if (inst->address.kind == ADDRESS_SLOT)
                weights[inst->address.item] += 1 + block->frequency;
        }
    }
    return weights;
}

SlotArea frame_lay_out_slots(MachineFunction *function, uint64_t start)
{
    SlotArea area = {start, 1};
    if (!function->slots.count)
        return area;
    const float *weights = weigh_accesses(function);
    SlotUse *uses = NEW_UNINITIALIZED(function->arena, SlotUse, function->slots.count);
    uint32_t count = 0;
    FrameSlot *guard = NULL;
    for (uint32_t i = 0; i < function->slots.count; i++) {
        FrameSlot *slot = &function->slots.items[i];
        if (slot->kind == SLOT_GUARD)
            guard = slot;
        else if ((weights[i] > 0 || slot->is_kept) && slot->kind != SLOT_INCOMING && slot->kind != SLOT_SCALABLE)
            uses[count++] = (SlotUse){weights[i] / (float)MAX(slot->size, 8), i, slot->exposure};
    }
    if (function->context->level != LEVEL_O0 || guard)
        qsort(uses, count, sizeof *uses, compare_slots);

    /* The latest gap that alignment left is filled by whichever later slots fit. */
    uint64_t gap = 0, gap_end = 0;
    for (uint32_t i = 0; i < count; i++) {
        FrameSlot *slot = &function->slots.items[uses[i].slot];
        if (i && uses[i].exposure != uses[i - 1].exposure)
            gap = gap_end = 0;
        uint64_t alignment = MAX(slot->alignment, 1), size = MAX(slot->size, 1), offset = align_up(gap, alignment);
        if (offset + size <= gap_end) {
            gap = offset + size;
        } else {
            offset = align_up(area.end, alignment);
            if (offset - area.end > gap_end - gap) {
                gap = area.end;
                gap_end = offset;
            }
            area.end = offset + size;
        }
        slot->offset = (int64_t)offset;
        area.alignment = MAX(area.alignment, (uint32_t)alignment);
    }
    if (guard) {
        guard->offset = (int64_t)align_up(area.end, guard->alignment);
        area = (SlotArea){(uint64_t)guard->offset + guard->size, MAX(area.alignment, guard->alignment)};
    }
    return area;
}
