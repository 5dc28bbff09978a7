/* jit/image.h: one object in memory, from its layout to the protection of its pages. All fail to the trap. */
#pragma once
#include "base/arena.h"
#include "jit/elf_view.h"

/* Only a host's memory has the last one; otherwise slots are among the constants. */
typedef enum Segment { SEGMENT_CODE, SEGMENT_CONSTANTS, SEGMENT_VARIABLES, SEGMENT_SLOTS, SEGMENT_COUNT } Segment;

typedef struct Spot {
    bool exists;
    uint8_t segment;
    uint64_t offset;
} Spot;

/* What the image has for one symbol. */
typedef struct Link {
    uint64_t own;           /* The address of its definition here; for an undefined one, whatever the linker says. */
    const uint64_t *source; /* Where the address that references get is taken from; null for `own`. */
    uint64_t address;       /* That address, once the image is relocated. */
    bool is_referenced;
    Spot common;
    Spot slot;       /* Holds `address`. */
    Spot stub, goal; /* The stub jumps to what `goal` holds. It is the address of an ifunc. */
} Link;

/* A host's own memory for images. */
typedef struct ImageAllocator {
    void *(*allocate)(void *user, const char *section, size_t size, size_t alignment);
    void *user;
} ImageAllocator;

typedef struct Image {
    ElfView elf;
    ImageAllocator allocator; /* All zero for a mapping of its own. */
    Spot *spots;              /* Of each section. */
    Link *links;              /* Of each symbol. */
    uint64_t alignments[SEGMENT_COUNT], sizes[SEGMENT_COUNT];
    uint8_t *starts[SEGMENT_COUNT];
    uint8_t *mapping; /* Null if the memory is a host's. */
    size_t mapping_size;
    uint64_t handle; /* The value of its __dso_handle. */
    bool is_placed, is_protected;
} Image;

/* Begins with `elf` and `allocator` set. Finds whether it can be loaded. */
void image_lay_out(Image *image, Arena *arena);
/* Gives its sections their memory, and its definitions their addresses, unless that has been done. */
void image_place(Image *image);
/* Writes the addresses of Image.links into the code and data. It may be repeated with other ones. */
void image_relocate(Image *image);
/* The next two are for a mapping. After the first its code can run, but must not call an ifunc. */
void image_protect_code(Image *image);
/* Runs the resolvers of the ifuncs first. */
void image_protect_constants(Image *image);
/* Cannot fail. */
void image_unmap(Image *image);

/* Null for a section that is not loaded. */
uint8_t *image_section(const Image *image, uint32_t section);
bool image_is_unwind_table(const Image *image, uint32_t section);

static inline bool symbol_yields(const Elf64_Sym *symbol)
{
    return ELF64_ST_BIND(symbol->st_info) == STB_WEAK || ELF64_ST_BIND(symbol->st_info) == STB_GNU_UNIQUE ||
           symbol->st_shndx == SHN_COMMON;
}
