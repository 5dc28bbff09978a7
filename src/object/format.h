/* object/format.h: what differs between the ELF objects, unwind tables and assembly text of two targets. */
#pragma once
#include "ir/module.h"

#include <stdbool.h>
#include <stdint.h>

typedef struct ObjectFormat {
    uint16_t machine;     /* e_machine */
    uint32_t flags;       /* e_flags */
    uint8_t pointer_size; /* 8 for ELF64, 4 for ELF32. Relocations always have addends. */
    /* The relocation types for data of 1, 2, 4 and 8 bytes: symbol + addend, and that minus the place. 0 for none. */
    uint32_t absolute_relocations[4], relative_relocations[4];
    uint8_t code_filler;       /* Between functions. */
    const char *code_symbol;   /* The name of a local symbol that must mark the start of code; or null. */
    const char *comment_start; /* In assembly text. */
    const char *first_lines;   /* Of assembly text; or null. */
    /* Whether a function keeps values in registers that lazy binding may destroy; may be null. Its symbol then gets a
     * flag in st_other, or a directive. */
    bool (*has_variant_convention)(const Module *module, const Signature *signature);
    uint8_t variant_flag;
    const char *variant_directive;
    /* The GNU property that lists what all code of a module is fit for, and its bits; the second may be null. */
    uint32_t feature_property;
    uint32_t (*feature_bits)(const Module *module);
    uint32_t large_data_flag; /* Of a section that may be out of the reach of code; 0 if there is none. */

    /* Unwinding, with DWARF's register numbers. The frame address is the stack pointer before the call. */
    uint32_t unwind_section_type; /* Of .eh_frame. */
    uint8_t stack_pointer, return_address;
    /* For debuggers: a pointer-sized offset in thread-local storage, as a relocation and in text. 0 if there is none.
     */
    uint32_t thread_offset_relocation;
    const char *thread_offset_suffix;
    uint8_t pushed_by_call; /* Bytes: the size of the return address if the call pushes it, otherwise 0. */
} ObjectFormat;
