/* llvm/import/link.c: matches the symbols of an input with the globals of the module that it is linked into. */
#include "llvm/import/link.h"

#include "ir/renaming.h"
#include "llvm/read.h"

static bool is_exported(const Symbol *symbol)
{
    return symbol->is_definition && symbol->name.length && !global_is_local(&symbol->description) &&
           symbol->description.linkage != LINKAGE_APPENDING;
}

static Symbol *find_export(const Importer *importer, Text name)
{
    const StringMapEntry *entry = string_map_find(&importer->exports, name.bytes, name.length);
    return entry ? &importer->symbols.items[entry->number - 1] : NULL;
}

const Signature *llvm_library_function(const Importer *library, const char *name)
{
    const Symbol *symbol = find_export(library, (Text){name, strlen(name)});
    return symbol ? symbol->description.signature : NULL;
}

static void list_exports(Importer *importer)
{
    for (uint32_t i = 0; i < importer->symbols.count; i++) {
        const Symbol *symbol = &importer->symbols.items[i];
        if (!is_exported(symbol))
            continue;
        Text name = symbol_name(symbol);
        StringMapEntry *entry = string_map_slot(importer->arena, &importer->exports, name.bytes, name.length);
        if (entry->number)
            fail_at(symbol->description.position, "redefinition of '@%.*s'", (int)name.length, name.bytes);
        entry->number = i + 1;
    }
}

static void link_needed(Importer *importer)
{
    const LinkOptions *options = importer->options->link;
    const Module *module = importer->module;
    options->add_needs(importer->options->context, importer);
    for (uint32_t i = 0; i < options->history->exported.count; i++)
        options->history->exported.items[i]->linkage = LINKAGE_EXTERNAL;
    for (uint32_t i = 0, count = module->globals.count; i < count; i++) {
        const Global *global = module->globals.items[i];
        if (global->is_removed || !global_is_declaration(global))
            continue;
        const Symbol *symbol = find_export(importer, (Text){global->name, strlen(global->name)});
        if (symbol)
            use_symbol(importer, (uint64_t)(symbol - importer->symbols.items));
    }
}

void link_begin(Importer *importer)
{
    bool takes_all = importer->options->link->takes_all;
    list_exports(importer);
    if (!takes_all)
        link_needed(importer);
    for (uint32_t i = 0; i < importer->symbols.count;
         i++) { /* Even a library's constructors prepare what it exports. */
        const Symbol *symbol = &importer->symbols.items[i];
        if (symbol->description.linkage == LINKAGE_APPENDING || (takes_all && is_exported(symbol)))
            use_symbol(importer, i);
    }
    IndexVector *unread = &importer->unread_functions; /* Text needs them in its own order, for their labels. */
    for (uint32_t i = 0; takes_all && i < unread->count / 2; i++)
        SWAP(unread->items[i], unread->items[unread->count - 1 - i]);
}

/* C's `int f();` and the declaration of a function whose address alone is taken say nothing of its type. */
static bool is_vague(const Signature *signature)
{
    return !signature->fixed_count && (signature->variadic || signature->result.type == TYPE_VOID);
}

/* Whole modules may disagree on types, as objects may. */
static void require_agreement(Importer *importer, const Global *present, const Global *added)
{
    const Signature *first = present->signature, *second = added->signature;
    const char *difference = NULL;
    bool checks_types = !importer->options->link->takes_all;
    if (checks_types && !first != !second && present->kind != GLOBAL_ALIAS && added->kind != GLOBAL_ALIAS)
        difference = first ? "is a function" : "is a variable";
    else if (present->address_space != added->address_space)
        difference = "is in another address space";
    else if (!present->tls_model != !added->tls_model)
        difference = present->tls_model ? "is thread-local" : "is not thread-local";
    else if (checks_types && first && second && !is_vague(first) && !is_vague(second) &&
             !signature_matches(first, second))
        difference = "has another type or calling convention";
    if (difference)
        import_fail(importer, "'@%s' %s in the module that this is linked into", present->name, difference);
}

/* The module's global of this name, unless that is its own business: then it steps aside. */
static Global *find_counterpart(Importer *importer, Text name)
{
    Module *module = importer->module;
    Global *global = module_find_global(module, name.bytes, name.length);
    if (!global || !(global_is_local(global) || global->is_removed))
        return global;
    uint32_t number = global->index;
    while (!module_rename_global(module, global, arena_format(importer->arena, "%s.%u", global->name, number)))
        number++;
    return NULL;
}

static Global *add_global_for(Importer *importer, const Symbol *symbol)
{
    Text name = symbol_name(symbol);
    GlobalKind kind = symbol->description.kind;
    Global *global = name.length ? module_add_global(importer->module, kind, name.bytes, name.length) : NULL;
    if (global)
        return global;
    const char *stem =
        name.length ? arena_format(importer->arena, "%.*s.", (int)name.length, name.bytes) : "__unnamed_";
    return add_with_fresh_name(importer, kind, stem, importer->module->globals.count);
}

static void give_way(Importer *importer, Symbol *symbol, Global *present)
{
    if (present->linkage == LINKAGE_EXTERN_WEAK && symbol->description.linkage == LINKAGE_EXTERNAL)
        present->linkage = LINKAGE_EXTERNAL;
    present->is_dso_local |= present->visibility != VISIBILITY_DEFAULT && present->linkage != LINKAGE_EXTERN_WEAK;
    present->is_preemptible &= !present->is_dso_local;
    if (symbol->is_definition)
        *int_map_slot(importer->arena, &importer->losers, present->index) =
            (uint64_t)(symbol - importer->symbols.items) + 1;
    symbol->is_definition = false;
    symbol->global = present;
}

void link_symbol(Importer *importer, Symbol *symbol)
{
    const Global *description = &symbol->description;
    Text name = symbol_name(symbol);
    const Symbol *definition = symbol->is_definition || !name.length ? NULL : find_export(importer, name);
    if (definition) { /* The two spell one name differently. */
        symbol->global = use_symbol(importer, (uint64_t)(definition - importer->symbols.items))->global;
        return;
    }
    bool is_shared = symbol->is_definition ? is_exported(symbol) : name.length > 0;
    Global *global = is_shared ? find_counterpart(importer, name) : NULL;
    if (global) {
        if (!global->target_intrinsic)
            require_agreement(importer, global, description);
        if (importer->options->link->takes_all ? !replaces_present(importer, symbol, global)
                                               : !symbol->is_definition || !global_is_declaration(global)) {
            give_way(importer, symbol, global);
            return;
        }
        func_discard(global);
    }
    describe_global(importer, symbol, global ? global : add_global_for(importer, symbol));
    uint32_t index = (uint32_t)(symbol - importer->symbols.items);
    IndexVector *unread = description->kind == GLOBAL_FUNCTION ? &importer->unread_functions : &importer->unread_data;
    VECTOR_PUSH(importer->arena, importer->linked, index);
    if (!symbol->is_intrinsic)
        VECTOR_PUSH(importer->arena, *unread, index);
}

static void make_internal(const GlobalList *globals)
{
    for (uint32_t i = 0; i < globals->count; i++) {
        Global *global = globals->items[i];
        global->linkage = LINKAGE_INTERNAL;
        global->visibility = VISIBILITY_DEFAULT;
        global->is_dso_local = true;
        global->is_preemptible = false;
    }
}

void link_finish(Importer *importer)
{
    const LinkOptions *options = importer->options->link;
    LinkHistory *history = options->history;
    Arena *arena = &importer->module->arena;
    history->linked.count = 0;
    for (uint32_t i = 0; i < importer->block_addresses.count; i++)
        VECTOR_PUSH(arena, history->linked, importer->block_addresses.items[i].label);
    for (uint32_t i = 0; i < importer->linked.count; i++) {
        const Symbol *symbol = &importer->symbols.items[importer->linked.items[i]];
        Global *global = symbol->global;
        VECTOR_PUSH(arena, history->linked, global);
        global->position = global->position ? global->position : options->source->origin;
        global->comdat = is_in_lost_comdat(global) ? NULL : global->comdat;
        if (global->linkage == LINKAGE_COMMON) /* That of both, which text has since overwritten. */
            global->alignment = MAX(global->alignment, symbol->description.alignment);
        if (global->linkage == LINKAGE_APPENDING)
            join_lists(importer, symbol);
        else if (!options->takes_all && is_exported(symbol) && global->linkage != LINKAGE_AVAILABLE_EXTERNALLY)
            VECTOR_PUSH(arena, history->exported, global);
    }
    if (!options->takes_all)
        make_internal(&history->exported);
}
