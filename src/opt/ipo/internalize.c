/* opt/ipo/internalize.c: makes the definitions of a whole program local, so that they can be changed or removed. */
#include "opt/ipo/globals.h"

#include <fnmatch.h>

static void preserve_matches(Module *module, const char *patterns, bool *is_preserved, Arena *scratch)
{
    for (size_t length; *patterns; patterns += length + (patterns[length] == ',')) {
        length = strcspn(patterns, ",");
        const Global *named = module_find_global(module, patterns, length);
        if (named)
            is_preserved[named->index] = true;
        if (strcspn(patterns, "*?[,") == length)
            continue;
        const char *pattern = arena_string(scratch, patterns, length);
        for (uint32_t i = 0; i < module->globals.count; i++)
            is_preserved[i] |= fnmatch(pattern, module->globals.items[i]->name, 0) == 0;
    }
}

static bool must_stay(const Global *global)
{
    return global_is_declaration(global) || global->linkage == LINKAGE_AVAILABLE_EXTERNALLY ||
           global->linkage == LINKAGE_APPENDING || global->is_externally_initialized;
}

static Comdat *comdat_of(const Global *global)
{
    return global->kind == GLOBAL_ALIAS && global->target ? global->target->comdat : global->comdat;
}

bool internalize_globals(Module *module, const char *patterns, Arena *scratch)
{
    bool *is_preserved = NEW_ARRAY(scratch, bool, module->globals.count), changed = false;
    preserve_matches(module, patterns, is_preserved, scratch);
    preserve_matches(module, "__stack_chk_fail,__stack_chk_guard", is_preserved, scratch);
    const Global *used = module_find_global(module, "llvm.used", strlen("llvm.used"));
    for (uint32_t i = 0; used && used->initializer && i < used->initializer->reference_count; i++)
        is_preserved[used->initializer->references[i].target->index] = true;

    /* The linker may replace a group of which it sees any member, so that stays whole. */
    bool *is_shared = NEW_ARRAY(scratch, bool, module->comdats.count);
    for (uint32_t i = 0; i < module->globals.count; i++) {
        const Global *global = module->globals.items[i];
        is_preserved[i] |= must_stay(global);
        if (comdat_of(global) && !global->is_removed && !global_is_local(global) && is_preserved[i])
            is_shared[comdat_of(global)->index] = true;
    }
    for (uint32_t i = 0; i < module->globals.count; i++) {
        Global *global = module->globals.items[i];
        Comdat *comdat = comdat_of(global);
        if (global->is_removed || global->kind == GLOBAL_LABEL || (comdat && is_shared[comdat->index]))
            continue;
        if (comdat)
            comdat->keeps_duplicates = true;
        if (is_preserved[i] || global_is_local(global))
            continue;
        global->linkage = LINKAGE_INTERNAL;
        global->visibility = VISIBILITY_DEFAULT;
        global->is_dso_local = changed = true;
        global->is_preemptible = false;
    }
    return changed;
}
