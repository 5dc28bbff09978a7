/* llvm/import/link.h: reading an input into a module that exists already.
 *
 * A reader describes all symbols as usual, but they reach the module only when something refers to them. It then reads
 * the definitions in Importer.unread_data and unread_functions, which may need more, until both are empty. */
#pragma once
#include "llvm/import/importer.h"

/* Once the symbols and their annotations are known: links those that the module declares, or else all but the local
 * ones. For the latter, the descriptions need their comdats and alignments. */
void link_begin(Importer *importer);
/* For declare_symbol. A definition that gives way to the module's becomes a declaration. */
void link_symbol(Importer *importer, Symbol *symbol);
/* Once all has been read. An alias keeps its own input's aliasee, if need be as a copy. True if there is more to read.
 */
bool link_lost_aliasees(Importer *importer);
/* For a library, it makes all that was linked internal. */
void link_finish(Importer *importer);

/* Such a comdat gives way to the module's, and its members leave it if they are linked all the same. */
static inline bool is_in_lost_comdat(const Global *global)
{
    return global->comdat && !global->comdat->name;
}

/* link_all.c. It also merges what the two must share, into both. */
bool replaces_present(Importer *importer, Symbol *symbol, Global *present);

/* link_lists.c. The second puts the module's `earlier` assembly, or null, before what has been read. */
void join_lists(Importer *importer, const Symbol *symbol);
void join_assembly(Importer *importer, const char *earlier);
