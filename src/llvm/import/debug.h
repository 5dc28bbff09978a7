/* llvm/import/debug.h: copies into the module the debug metadata that its functions and variables reach.
 *
 * A reader describes a debug node as a DebugNode whose strings and nodes are still ids in Importer.metadata. What is
 * malformed is dropped: the functions here give null for a node that is not what they ask for. */
#pragma once
#include "ir/debug.h"
#include "llvm/import/metadata.h"

/* For the readers. Fills in what LLVM takes for granted, and gives METADATA_OTHER for what weft cannot describe. */
Metadata metadata_from_fields(Arena *arena, DebugKind kind, bool is_distinct, DebugFields *fields);
Metadata metadata_from_expression(const DebugNode *expression);

/* Both come before any function is read. */
void import_debug_units(Importer *importer, const uint32_t *nodes, uint32_t count);
void import_dwarf_version(Importer *importer, uint64_t version);
/* After everything else: ties the variables to their Symbol.debug_nodes. */
void import_debug_globals(Importer *importer);

/* For the `!dbg` of a function. */
const SourceScope *import_source_function(Importer *importer, const Symbol *function, uint32_t node);
/* These are in the function being read. */
const Location *import_location(Importer *importer, uint32_t node);
const Location *import_location_fields(Importer *importer, uint32_t line, uint32_t column, uint32_t scope,
                                       uint32_t inlined_at);

/* Whether the function being read keeps its variables and labels. If not, the next two do nothing. */
bool keeps_declarations(const Importer *importer);
/* `address` is a METADATA_LOCAL, or else the variable has none. A location of 0 is left to draft_set_location. */
void import_variable_declaration(Importer *importer, uint32_t address, uint32_t variable, uint32_t expression,
                                 uint32_t location);
void import_label_declaration(Importer *importer, uint32_t label, uint32_t location);
/* Before draft_finish. `value_of_local` gives the value for the number of a METADATA_LOCAL, or 0. */
void resolve_declarations(Importer *importer, Value (*value_of_local)(const void *reader, uint32_t local),
                          const void *reader);
