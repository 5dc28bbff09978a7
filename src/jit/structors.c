/* jit/structors.c: orders constructors and destructors, and leaves the latter with the C library. */
#include "jit/structors.h"

#include <stdlib.h>

/* NOLINTBEGIN(bugprone-reserved-identifier): the Itanium C++ ABI, which the C library implements. */
int __cxa_atexit(Structor *function, void *argument, void *handle);
void __cxa_finalize(void *handle);
/* NOLINTEND(bugprone-reserved-identifier) */

static int compare_keys(const void *first, const void *second)
{
    uint64_t left = *(const uint64_t *)first, right = *(const uint64_t *)second;
    return (left > right) - (left < right);
}

/* By the priority that ends a section's name, and those without one last. */
Structors structors_list(const Image *image, uint32_t type, Arena *arena)
{
    const ElfView *elf = &image->elf;
    VECTOR(uint64_t) keys = {0};
    for (uint32_t i = 1; i < elf->section_count; i++) {
        if (elf->sections[i].sh_type != type || !image_section(image, i))
            continue;
        const char *dot = strrchr(elf_section_name(elf, i), '.');
        uint64_t priority = dot && dot[1] >= '0' && dot[1] <= '9' ? strtoul(dot + 1, NULL, 10) : UINT32_MAX;
        VECTOR_PUSH(arena, keys, priority << 32 | i);
    }
    if (keys.count)
        qsort(keys.items, keys.count, sizeof *keys.items, compare_keys);
    Structors list = {0};
    for (uint32_t i = 0; i < keys.count; i++) {
        uint32_t section = (uint32_t)keys.items[i];
        for (size_t entry = 0; entry < elf->sections[section].sh_size / sizeof(Structor *); entry++) {
            Structor *function;
            memcpy((void *)&function, image_section(image, section) + entry * sizeof function, sizeof function);
            VECTOR_PUSH(arena, list, function);
        }
    }
    return list;
}

bool structors_defer(const Image *image, Structors destructors)
{
    bool is_done = true;
    for (uint32_t i = 0; i < destructors.count; i++)
        is_done &= __cxa_atexit(destructors.items[i], NULL, (void *)(uintptr_t)image->handle) == 0;
    return is_done;
}

void structors_finish(const Image *image)
{
    __cxa_finalize((void *)(uintptr_t)image->handle);
}
