/* llvm/import/requests.h: reads the attributes, module flags and metadata that ask something of the code. */
#pragma once
#include "llvm/import/attributes.h"
#include "llvm/import/metadata.h"

/* Each keeps what weft obeys, fails on what it cannot, and passes over the rest. */
void add_requesting_attribute(Module *module, AttributeSet *set, const char *key, const char *value, Position position);
void import_requesting_metadata(Importer *importer, Text name, const uint32_t *nodes, uint32_t count);
void attach_request(Importer *importer, Symbol *function, AttachmentKind kind, uint32_t node);

/* Those of `second` win. Either may be null. */
const CodeRequests *merge_requests(Module *module, const CodeRequests *first, const CodeRequests *second);
/* For a function, once it has its other properties. */
void describe_requests(Module *module, Symbol *symbol, const AttributeSet *set);
/* For AttributeSet.sanitizers; 0 if the attribute is no sanitizer's. */
uint8_t sanitizer_bit(uint64_t attribute_code);
/* Once all is read: applies the flags to the functions, and adds them to the module's. */
void finish_requests(Importer *importer);
