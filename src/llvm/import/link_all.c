/* llvm/import/link_all.c: when a whole module is linked, decides which of two definitions of a name stays. The rules
 * are llvm-link's. */
#include "llvm/import/link.h"

/* A higher one replaces a lower one, and otherwise the first stays. */
typedef enum Strength { IS_DECLARED, IS_AVAILABLE, IS_LINKONCE, IS_WEAK, IS_COMMON, IS_STRONG } Strength;

static Strength strength_of(Linkage linkage, bool is_definition)
{
    switch (is_definition ? linkage : LINKAGE_EXTERN_WEAK) {
    case LINKAGE_EXTERN_WEAK: return IS_DECLARED;
    case LINKAGE_AVAILABLE_EXTERNALLY: return IS_AVAILABLE;
    case LINKAGE_LINKONCE:
    case LINKAGE_LINKONCE_ODR: return IS_LINKONCE;
    case LINKAGE_WEAK:
    case LINKAGE_WEAK_ODR: return IS_WEAK;
    case LINKAGE_COMMON: return IS_COMMON;
    default: return IS_STRONG;
    }
}

static Strength present_strength(const Global *global)
{
    return strength_of(global->linkage, !global_is_declaration(global));
}

/* The two get what both allow. */
static void merge_addressing(Global *present, Global *added)
{
    if (present->visibility != VISIBILITY_HIDDEN && added->visibility != VISIBILITY_DEFAULT)
        present->visibility = added->visibility;
    if (present->unnamed_address != ADDRESS_MATTERS && added->unnamed_address != ADDRESS_UNNAMED)
        present->unnamed_address = added->unnamed_address;
    added->visibility = present->visibility;
    added->unnamed_address = present->unnamed_address;
}

/* Returns whether the added one is larger. */
static bool merge_commons(Importer *importer, Global *present, Global *added)
{
    const Module *module = importer->module;
    if (added->kind != GLOBAL_VARIABLE)
        return true; /* For the verifier to refuse. */
    require_sized(importer, added->value_type);
    uint32_t alignment = added->alignment ? added->alignment : layout_alignment(module, added->value_type);
    present->alignment = added->alignment = MAX(present->alignment, alignment);
    return layout_size(module, added->value_type) > layout_size(module, present->value_type);
}

bool replaces_present(Importer *importer, Symbol *symbol, Global *present)
{
    Global *added = &symbol->description;
    Strength older = present_strength(present), newer = strength_of(added->linkage, symbol->is_definition);
    merge_addressing(present, added);
    if (older == IS_DECLARED && newer == IS_DECLARED)
        present->is_constant &= added->is_constant;
    if (older > IS_AVAILABLE && is_in_lost_comdat(added)) {
        if (older == IS_LINKONCE && newer > IS_LINKONCE) /* Others rely on it, so it may no longer be dropped. */
            present->linkage = present->linkage == LINKAGE_LINKONCE ? LINKAGE_WEAK : LINKAGE_WEAK_ODR;
        return false;
    }
    if (older == IS_STRONG && newer == IS_STRONG)
        fail_at(added->position, "'@%.200s' is already defined in %.200s", present->name,
                source_holding(importer->options->link->source, present->position)->name);
    return older == IS_COMMON && newer == IS_COMMON ? merge_commons(importer, present, added) : newer > older;
}

static bool is_same_everywhere(const Symbol *symbol)
{
    return symbol->description.linkage == LINKAGE_LINKONCE_ODR || symbol->description.linkage == LINKAGE_WEAK_ODR;
}

bool link_lost_aliasees(Importer *importer)
{
    uint32_t count = importer->linked.count;
    for (uint32_t i = 0; importer->losers.count && i < count; i++) {
        Global *alias = importer->symbols.items[importer->linked.items[i]].global;
        uint64_t loser = alias->kind == GLOBAL_ALIAS ? int_map_get(&importer->losers, alias->target->index) : 0;
        Symbol *symbol = loser ? &importer->symbols.items[loser - 1] : NULL;
        if (!symbol || is_same_everywhere(symbol))
            continue;
        if (!importer->options->link->takes_all)
            fail_at(alias->position, "'@%s' is an alias of '@%s', which the module defines too", alias->name,
                    alias->target->name);
        if (!symbol->is_definition) {
            symbol->is_definition = true;
            symbol->description.linkage = LINKAGE_INTERNAL;
            symbol->description.visibility = VISIBILITY_DEFAULT;
            link_symbol(importer, symbol);
        }
        alias->target = symbol->global;
    }
    return importer->linked.count > count;
}
