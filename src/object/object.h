/* object/object.h: an object file being written, section by section, as ELF or as assembly text. */
#pragma once
#include "base/buffer.h"
#include "base/map.h"
#include "base/vector.h"
#include "object/format.h"

#include <elf.h>

typedef struct Section Section;

typedef struct Symbol {
    const char *name;
    const char
        *prefix;       /* Not null for a symbol that the linker need not see. Starts with ".L" and precedes the name. */
    Position position; /* For errors. */
    uint8_t binding, type, visibility; /* ELF's STB_, STT_ and STV_ values. */
    bool is_defined;
    bool is_variant;      /* See ObjectFormat.has_variant_convention. */
    bool is_used;         /* An undefined symbol is written only if it is. */
    bool has_local_alias; /* Code reaches this very definition, although the symbol could be interposed. */

    /* The ELF writer's own. */
    Section *section; /* Null if undefined or common. */
    uint64_t value, size;
    uint32_t index;
} Symbol;

/* Sections that the linker keeps or drops together. */
typedef struct Group {
    const char *name;
    Symbol *namesake; /* The symbol that has the same name, if there is one. */
    bool keeps_duplicates;

    /* The writers' own. */
    VECTOR(Section *) members;
    uint32_t index;
} Group;

typedef struct SectionTraits {
    const char *name;
    Group *group;         /* May be null. */
    uint32_t type, flags; /* ELF's SHT_ and SHF_ values, without SHF_GROUP. */
    uint32_t entry_size;  /* With SHF_MERGE. */
} SectionTraits;

typedef struct Relocation {
    uint64_t offset;
    Symbol *target, *minus;
    int64_t addend;
    uint32_t type;
    uint8_t data_size; /* Not 0 for data, whose type is chosen last. */
    bool is_plain;     /* It is about the target's address, so its section's symbol may stand in. */
} Relocation;

struct Section {
    SectionTraits traits;
    const Symbol *owner;     /* See object_switch_to_own. */
    uint32_t unique_number;  /* Not 0 if the name and group do not tell it from another section. */
    uint32_t next_with_hash; /* Continues the chain of Object.section_numbers. */

    /* The ELF writer's own. */
    Buffer contents; /* Only the size counts in a section of SHT_NOBITS. */
    uint32_t alignment;
    VECTOR(Relocation) relocations;
    Symbol symbol;
    uint32_t index;
};

typedef struct Object {
    Arena *arena;
    const ObjectFormat *format;
    const char *source_name;
    bool is_text;
    Buffer text;
    Section *current;
    VECTOR(Section *) sections;
    VECTOR(Symbol *) symbols;
    VECTOR(Group *) groups; /* Those that have sections. */
    IntMap section_numbers; /* From the hash of a name and group, to one more than the newest such section's index. */
} Object;

Object *object_create(Arena *arena, const ObjectFormat *format, const char *source_name, bool is_text);
/* The whole file. */
Buffer object_finish(Object *object);

/* Undefined and local, until the caller says otherwise. The strings are not copied. */
Symbol *object_new_symbol(Object *object, const char *prefix, const char *name);

/* The functions below write to this section, which is added if it is new. */
void object_switch_to(Object *object, const SectionTraits *traits);
/* The same for a section that only `owner` uses. With SHF_LINK_ORDER it stays or goes with that symbol's section. */
void object_switch_to_own(Object *object, const SectionTraits *traits, const Symbol *owner);
void object_align(Object *object, uint32_t alignment);
void object_define(Object *object, Symbol *symbol);
/* Gives a symbol the size of all that was written since its definition. */
void object_end(Object *object, Symbol *symbol);
/* `target` is defined already. */
void object_define_alias(Object *object, Symbol *symbol, Symbol *target, int64_t offset, uint64_t size);
void object_define_common(Object *object, Symbol *symbol, uint64_t size, uint32_t alignment);

void object_bytes(Object *object, const void *bytes, uint64_t size);
void object_zeros(Object *object, uint64_t size);
void object_integer(Object *object, uint64_t value, unsigned size);
/* target + addend - minus, in 1, 2, 4 or 8 bytes. `minus` is null, or ends up in this section or in the target's. */
void object_reference(Object *object, unsigned size, Symbol *target, Symbol *minus, int64_t addend);
/* target - here, in 4 bytes. */
void object_distance(Object *object, Symbol *target);
/* Machine code for ELF, or lines for text. */
void object_code(Object *object, const void *bytes, size_t size);
/* ELF only. The offset is from the start of the current section. */
void object_relocate(Object *object, const Relocation *relocation);
