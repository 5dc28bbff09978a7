/* jit/image.c: lays an object out in one mapping, and relocates it.
 *
 * The mapping has three segments, each of whole pages: code and stubs, constants and slots, variables. All are
 * writable until they are relocated, and none is ever writable and executable at once. */
#define _DEFAULT_SOURCE /* NOLINT(bugprone-reserved-identifier): for MAP_ANONYMOUS. */
#include "jit/image.h"

#include "base/bits.h"

#include <errno.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <unistd.h>

bool image_is_unwind_table(const Image *image, uint32_t section)
{
    return image->elf.sections[section].sh_size && !strcmp(elf_section_name(&image->elf, section), ".eh_frame");
}

static uint8_t *address_of(const Image *image, Spot spot)
{
    return (uint8_t *)((uintptr_t)image->starts[spot.segment] + spot.offset); /* An empty segment may have no start. */
}

uint8_t *image_section(const Image *image, uint32_t section)
{
    return image->spots[section].exists ? address_of(image, image->spots[section]) : NULL;
}

static bool is_ifunc(const Image *image, uint32_t symbol)
{
    return ELF64_ST_TYPE(image->elf.symbols[symbol].st_info) == STT_GNU_IFUNC &&
           image->spots[elf_section_of(&image->elf, symbol)].exists;
}

typedef void RelocationVisitor(Image *image, uint32_t section, const Elf64_Rela *entry, const RelocationKind *kind);

static void visit_relocations(Image *image, RelocationVisitor *visit)
{
    const ElfView *elf = &image->elf;
    for (uint32_t i = 0; i < elf->section_count; i++) {
        const Elf64_Shdr *table = &elf->sections[i];
        if (table->sh_type != SHT_RELA || !image->spots[table->sh_info].exists)
            continue;
        uint64_t size = elf->sections[table->sh_info].sh_size;
        const Elf64_Rela *entry = (const Elf64_Rela *)(elf->bytes + table->sh_offset);
        for (const Elf64_Rela *end = entry + table->sh_size / sizeof *entry; entry < end; entry++) {
            const RelocationKind *kind = relocation_kind(elf->machine, ELF64_R_TYPE(entry->r_info));
            if (ELF64_R_SYM(entry->r_info) >= elf->symbol_count || entry->r_offset > size ||
                (kind && kind->size > size - entry->r_offset))
                fail_at(0, "the object is damaged: see its relocations");
            if (!kind)
                fail_at(0, "a reference to '%s' is not position-independent (relocation %u), so it cannot be loaded",
                        elf_symbol_name(elf, ELF64_R_SYM(entry->r_info)), (unsigned)ELF64_R_TYPE(entry->r_info));
            visit(image, table->sh_info, entry, kind);
        }
    }
}

/* Layout. */

static Spot reserve(Image *image, Segment segment, uint64_t size, uint64_t alignment)
{
    static const uint64_t beyond_any_address_space = (uint64_t)1 << 57;
    Spot spot = {true, segment, align_up(image->sizes[segment], MAX(alignment, 1))};
    if (MAX(size, MAX(alignment, spot.offset)) >= beyond_any_address_space)
        fail_out_of_memory();
    image->sizes[segment] = spot.offset + size;
    image->alignments[segment] = MAX(image->alignments[segment], alignment);
    return spot;
}

static Spot reserve_slot(Image *image)
{
    return reserve(image, image->allocator.allocate ? SEGMENT_SLOTS : SEGMENT_CONSTANTS, sizeof(void *),
                   sizeof(void *));
}

static void reserve_stub(Image *image, Link *link)
{
    link->stub = reserve(image, SEGMENT_CODE, STUB_SIZE, STUB_SIZE);
    link->goal = reserve_slot(image);
}

static void reserve_for_relocation(Image *image, uint32_t section, const Elf64_Rela *entry, const RelocationKind *kind)
{
    (void)section;
    const Elf64_Sym *symbol = &image->elf.symbols[ELF64_R_SYM(entry->r_info)];
    Link *link = &image->links[ELF64_R_SYM(entry->r_info)];
    link->is_referenced = true;
    if (kind->target == TARGET_CALLEE && (symbol->st_shndx == SHN_UNDEF || symbol_yields(symbol)) && !link->stub.exists)
        reserve_stub(image, link);
    if (kind->target == TARGET_SLOT && !link->slot.exists)
        link->slot = reserve_slot(image);
}

static Segment segment_of(const ElfView *elf, uint32_t section)
{
    uint64_t flags = elf->sections[section].sh_flags;
    const char *name = elf_section_name(elf, section);
    if (flags & SHF_EXECINSTR && flags & SHF_WRITE)
        fail_at(0, "the section '%s' is both writable and executable, so it cannot be loaded", name);
    if (flags & SHF_EXECINSTR)
        return SEGMENT_CODE;
    bool is_only_relocated = !strcmp(name, ".data.rel.ro") || !strncmp(name, ".data.rel.ro.", strlen(".data.rel.ro."));
    return flags & SHF_WRITE && !is_only_relocated ? SEGMENT_VARIABLES : SEGMENT_CONSTANTS;
}

void image_lay_out(Image *image, Arena *arena)
{
    const ElfView *elf = &image->elf;
    bool will_run = !image->allocator.allocate;
    image->spots = NEW_ARRAY(arena, Spot, elf->section_count);
    image->links = NEW_ARRAY(arena, Link, elf->symbol_count);
    /* A caller that is built with UBSan reads the word before the function that it calls. */
    reserve(image, SEGMENT_CODE, will_run ? sizeof(uint64_t) : 0, 1);
    for (uint32_t i = 1; i < elf->section_count; i++) {
        const Elf64_Shdr *section = &elf->sections[i];
        bool is_unwind_table = image_is_unwind_table(image, i);
        uint32_t type = section->sh_type;
        if (!will_run && (type == SHT_INIT_ARRAY || type == SHT_FINI_ARRAY))
            fail_at(0, "code in the host's own memory cannot have constructors or destructors");
        if (!(section->sh_flags & SHF_ALLOC) || (is_unwind_table && !will_run))
            continue;
        image->spots[i] = reserve(image, segment_of(elf, i), section->sh_size, section->sh_addralign);
        if (is_unwind_table)
            reserve(image, image->spots[i].segment, sizeof(uint32_t), 1); /* The mark of its end. */
    }
    for (uint32_t i = 1; i < elf->symbol_count; i++) {
        const Elf64_Sym *symbol = &elf->symbols[i];
        if (ELF64_ST_TYPE(symbol->st_info) == STT_TLS)
            fail_at(0, "'%s' is thread-local, so its object must be compiled with the option \"jit\"",
                    elf_symbol_name(elf, i));
        if (symbol->st_shndx == SHN_COMMON)
            image->links[i].common = reserve(image, SEGMENT_VARIABLES, symbol->st_size, symbol->st_value);
        if (is_ifunc(image, i) && !will_run)
            fail_at(0, "code in the host's own memory cannot have the ifunc '%s'", elf_symbol_name(elf, i));
        if (is_ifunc(image, i))
            reserve_stub(image, &image->links[i]);
    }
    visit_relocations(image, reserve_for_relocation);
}

static void map_pages(Image *image)
{
    enum { MOST_BYTES_FAULTED_AT_ONCE = 64 * 1024 };
    uint64_t page = (uint64_t)sysconf(_SC_PAGESIZE), alignment = page;
    for (int i = 0; i < SEGMENT_COUNT; i++)
        alignment = MAX(alignment, image->alignments[i]);
    size_t size = alignment - page;
    for (int i = 0; i < SEGMENT_COUNT; i++)
        size += image->sizes[i] = align_up(image->sizes[i], alignment);
    int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | (size <= MOST_BYTES_FAULTED_AT_ONCE ? MAP_POPULATE : 0);
    void *mapping = mmap(NULL, size, PROT_READ | PROT_WRITE, flags, -1, 0);
    if (mapping == MAP_FAILED)
        fail_out_of_memory();
    image->mapping = mapping;
    image->mapping_size = size;
    uint8_t *next = image->mapping + -(uintptr_t)mapping % alignment;
    for (int i = 0; i < SEGMENT_COUNT; next += image->sizes[i++])
        image->starts[i] = next;
}

static void allocate_segments(Image *image)
{
    static const char *const names[SEGMENT_COUNT] = {".text", ".rodata", ".data", ".got"};
    for (int i = 0; i < SEGMENT_COUNT; i++) {
        if (!image->sizes[i])
            continue;
        uint64_t alignment = MAX(image->alignments[i], 1);
        void *memory = image->allocator.allocate(image->allocator.user, names[i], image->sizes[i], alignment);
        if (!memory)
            fail_out_of_memory();
        if ((uintptr_t)memory % alignment)
            fail_usage("the allocator's memory is not aligned to %llu bytes", (unsigned long long)alignment);
        image->starts[i] = memset(memory, 0, image->sizes[i]);
    }
}

static uint64_t own_address(const Image *image, uint32_t index)
{
    const Elf64_Sym *symbol = &image->elf.symbols[index];
    if (symbol->st_shndx == SHN_COMMON)
        return (uintptr_t)address_of(image, image->links[index].common);
    return (uintptr_t)image_section(image, elf_section_of(&image->elf, index)) + symbol->st_value;
}

void image_place(Image *image)
{
    const ElfView *elf = &image->elf;
    if (image->is_placed)
        return;
    if (image->allocator.allocate)
        allocate_segments(image);
    else
        map_pages(image);
    image->is_placed = true;
    image->handle = (uintptr_t)image->starts[SEGMENT_CODE];
    for (uint32_t i = 1; i < elf->section_count; i++) {
        const Elf64_Shdr *section = &elf->sections[i];
        if (image->spots[i].exists && section->sh_size && section->sh_type != SHT_NOBITS)
            memcpy(image_section(image, i), elf->bytes + section->sh_offset, section->sh_size);
    }
    for (uint32_t i = 1; i < elf->symbol_count; i++) {
        Link *link = &image->links[i];
        if (elf->symbols[i].st_shndx != SHN_UNDEF)
            link->own = is_ifunc(image, i) ? (uintptr_t)address_of(image, link->stub) : own_address(image, i);
    }
}

/* Relocation. */

_Noreturn static void fail_out_of_reach(const Image *image, uint32_t symbol)
{
    bool is_imported = image->elf.symbols[symbol].st_shndx == SHN_UNDEF;
    fail_at(0, "'%s' is out of the reach of the loaded code%s", elf_symbol_name(&image->elf, symbol),
            is_imported ? ": it must not be declared dso_local or hidden" : "");
}

static void relocate(Image *image, uint32_t section, const Elf64_Rela *entry, const RelocationKind *kind)
{
    const Link *link = &image->links[ELF64_R_SYM(entry->r_info)];
    uint8_t *place = image_section(image, section) + entry->r_offset;
    uint64_t addend = (uint64_t)entry->r_addend;
    uint64_t target = kind->target == TARGET_SLOT ? (uintptr_t)address_of(image, link->slot) : link->address;
    bool may_use_stub = kind->target == TARGET_CALLEE && link->stub.exists;
    /* A host may move its memory, so that reaches what is outside it only through slots. */
    bool is_inside = target - (uintptr_t)image->starts[SEGMENT_CODE] < image->sizes[SEGMENT_CODE];
    if ((!may_use_stub || image->mapping || is_inside) && relocation_apply(kind, place, target + addend))
        return;
    if (!may_use_stub || !relocation_apply(kind, place, (uintptr_t)address_of(image, link->stub) + addend))
        fail_out_of_reach(image, ELF64_R_SYM(entry->r_info));
}

static void protect(const Image *image, Segment segment, int protection)
{
    if (!image->sizes[segment] || mprotect(image->starts[segment], image->sizes[segment], protection) == 0)
        return;
    if (errno == ENOMEM)
        fail_out_of_memory();
    fail_at(0, "the system refuses to protect the loaded code: %s", strerror(errno));
}

void image_relocate(Image *image)
{
    if (image->is_protected) {
        protect(image, SEGMENT_CODE, PROT_READ | PROT_WRITE);
        protect(image, SEGMENT_CONSTANTS, PROT_READ | PROT_WRITE);
    }
    for (uint32_t i = 0; i < image->elf.symbol_count; i++) {
        Link *link = &image->links[i];
        link->address = link->source ? *link->source : link->own;
        if (link->slot.exists)
            *(uint64_t *)address_of(image, link->slot) = link->address;
        if (!link->stub.exists)
            continue;
        *(uint64_t *)address_of(image, link->goal) = link->address;
        if (!image->elf.machine->write_stub(address_of(image, link->stub), (uintptr_t)address_of(image, link->goal)))
            fail_out_of_reach(image, i);
    }
    visit_relocations(image, relocate);
}

void image_protect_code(Image *image)
{
    char *code = (char *)image->starts[SEGMENT_CODE];
    __builtin___clear_cache(code, code + image->sizes[SEGMENT_CODE]);
    image->is_protected = true;
    protect(image, SEGMENT_CODE, PROT_READ | PROT_EXEC);
}

void image_protect_constants(Image *image)
{
    typedef void *Resolver(uint64_t capabilities); /* As on AArch64. */
    for (uint32_t i = 1; i < image->elf.symbol_count; i++) {
        const Link *link = &image->links[i];
        if (is_ifunc(image, i) && link->address == link->own)
            *(void **)address_of(image, link->goal) = ((Resolver *)own_address(image, i))(getauxval(AT_HWCAP));
    }
    protect(image, SEGMENT_CONSTANTS, PROT_READ);
}

void image_unmap(Image *image)
{
    if (image->mapping)
        munmap(image->mapping, image->mapping_size);
    image->mapping = NULL;
}
