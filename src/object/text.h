/* object/text.h: the directives of assembly text, as GNU as and llvm-mc read them. See object/object.h for each. */
#pragma once
#include "object/object.h"
#include "object/text_names.h"

/* What a local alias has before its symbol's name. */
#define LOCAL_ALIAS_PREFIX ".Llocal."

void text_symbol(Buffer *out, const Symbol *symbol);
void text_string(Buffer *out, const uint8_t *bytes, size_t size);

void text_begin(Object *object);
void text_switch_to(Object *object, const Section *section);
void text_align(Object *object, uint32_t alignment);
void text_define(Object *object, const Symbol *symbol);
void text_end(Object *object, const Symbol *symbol);
void text_define_alias(Object *object, const Symbol *symbol, const Symbol *target, int64_t offset);
void text_define_common(Object *object, const Symbol *symbol);
void text_bytes(Object *object, const uint8_t *bytes, uint64_t size);
void text_zeros(Object *object, uint64_t size);
/* Either symbol may be null. */
void text_value(Object *object, unsigned size, const Symbol *target, const Symbol *minus, int64_t addend);
void text_producer(Object *object, const char *producer);
void text_declare_undefined_symbols(Object *object);
