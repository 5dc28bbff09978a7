/* llvm/import/attributes.h: LLVM's attributes, and what weft keeps of them. */
#pragma once
#include "llvm/shader_notes.h"

/* Bitcode's numbers, for the attributes that carry a value or need code of their own. */
typedef enum AttributeCode {
    ATTRIBUTE_ALIGN = 1,
    ATTRIBUTE_ALIGNSTACK = 25,
    ATTRIBUTE_SSP = 26,
    ATTRIBUTE_SSPREQ = 27,
    ATTRIBUTE_SSPSTRONG = 28,
    ATTRIBUTE_BYVAL = 3,
    ATTRIBUTE_SRET = 29,
    ATTRIBUTE_DEREFERENCEABLE = 41,
    ATTRIBUTE_ALLOCSIZE = 51,
    ATTRIBUTE_ELEMENTTYPE = 77,
    ATTRIBUTE_ALLOCKIND = 82,
    ATTRIBUTE_MEMORY = 86,
    ATTRIBUTE_RANGE = 92,
    ATTRIBUTE_CAPTURES = 102,
    ATTRIBUTE_DEAD_ON_RETURN = 103,
    ATTRIBUTE_CODE_COUNT = 106,
} AttributeCode;

/* The values of allockind, captures and memory, in bitcode's encoding. */
enum { ALLOCKIND_ALLOC = 1, ALLOCKIND_FREE = 4 };
enum { CAPTURES_ADDRESS = 0x33, CAPTURES_PROVENANCE = 0xcc };
enum { MEMORY_ARGUMENT_SHIFT = 0, MEMORY_HIDDEN_SHIFT = 2, MEMORY_OTHER_SHIFT = 4, MEMORY_VERSION_SHIFT = 56 };

typedef struct AttributeInfo {
    const char *name;
    uint32_t parameter, function; /* The bits that it sets, on whichever of the two it stands. */
    uint8_t memory;
    bool is_refused;
} AttributeInfo;

/* By bitcode's number. */
extern const AttributeInfo attribute_infos[ATTRIBUTE_CODE_COUNT];

/* All that one place (a parameter, a result or a function) may say. */
typedef struct AttributeSet {
    Parameter parameter; /* Without its type. Also holds a function's `align`. */
    uint32_t function;
    uint8_t memory;
    bool has_f32_denormal_mode; /* It wins over the mode of all types. */
    uint8_t sanitizers;
    uint32_t size_parameter, count_parameter; /* Of allocsize, from 1; 0 for none. */
    const CodeRequests *requests;
    FuncProperties properties;
    EntryAttributes entry;
} AttributeSet;

/* `value` is a number or a Type; 0 if the attribute has none. Unknown codes are ignored. */
void add_parameter_attribute(Parameter *parameter, uint64_t code, uint64_t value, Position position);
void add_attribute(AttributeSet *set, uint64_t code, uint64_t value, Position position);
void add_string_attribute(Module *module, AttributeSet *set, const char *key, const char *value, Position position);
void merge_function_attributes(Module *module, AttributeSet *into, const AttributeSet *from);
/* What a function or a call keeps of them in its signature, which has its parameters. */
void apply_function_attributes(Signature *signature, const AttributeSet *set);
/* Fails unless weft knows this calling convention. */
uint16_t checked_convention(uint64_t number, Position position);
