/* llvm/import/symbols.c: turns the input's globals into the module's. */
#include "llvm/import/instructions.h"
#include "llvm/import/link.h"

/* LLVM's mark for a name that must not be mangled. ELF mangles none. */
enum { VERBATIM_MARK = 1 };

static bool has_ordinary_name(const Symbol *symbol)
{
    return symbol->name.length && symbol->name.bytes[0] != VERBATIM_MARK;
}

Text symbol_name(const Symbol *symbol)
{
    Text name = symbol->name;
    return name.length && !has_ordinary_name(symbol) ? (Text){name.bytes + 1, name.length - 1} : name;
}

Global *add_with_fresh_name(Importer *importer, GlobalKind kind, const char *stem, uint32_t number)
{
    for (;; number++) {
        const char *name = arena_format(importer->arena, "%s%u", stem, number);
        Global *global = module_add_global(importer->module, kind, name, strlen(name));
        if (global)
            return global;
    }
}

static bool is_defined_by_another(const Importer *importer, const Global *global)
{
    for (uint32_t i = 0; i < importer->symbols.count; i++) {
        if (importer->symbols.items[i].global == global && importer->symbols.items[i].is_definition)
            return true;
    }
    return false;
}

void describe_global(Importer *importer, Symbol *symbol, Global *global)
{
    Global described = symbol->description;
    described.name = global->name;
    described.index = global->index;
    described.is_dso_local |= global_is_local(&described) ||
                              (described.visibility != VISIBILITY_DEFAULT && described.linkage != LINKAGE_EXTERN_WEAK);
    Type type = described.value_type;
    if (described.kind == GLOBAL_VARIABLE) {
        if (!type_has_values(type) || type_holds_scalable(importer->module, type))
            import_fail(importer, "a global variable cannot have the type '%s'", describe_type(importer, type));
        if (!described.alignment)
            described.alignment = type_kind(type) == KIND_HANDLE ? 1 : layout_alignment(importer->module, type);
    }
    const Signature *signature = described.signature;
    for (uint32_t i = 0; signature && i <= signature->count; i++) {
        type = i ? signature->params[i - 1].type : signature->result.type;
        if (!type_has_values(type) && (i || type != TYPE_VOID))
            import_fail(importer, "the function '%s' cannot take or return the type '%s'", global->name,
                        describe_type(importer, type));
    }
    if (signature)
        described.signature = module_intern_signature(importer->module, signature);
    *global = described;
    symbol->global = global;
}

/* Returns whether it needs a global. */
static bool classify_intrinsic(Importer *importer, Symbol *symbol)
{
    const ReadOptions *options = importer->options;
    if (symbol->is_definition)
        import_fail(importer, "the intrinsic '%.*s' cannot be defined", (int)symbol->name.length, symbol->name.bytes);
    if (text_is(symbol->name, "llvm.nvvm.reflect")) /* Like __nvvm_reflect, it is a function until it is folded. */
        return true;
    symbol->is_intrinsic = true;
    if (symbol->name.length > strlen("llvm.coro.") && !memcmp(symbol->name.bytes, "llvm.coro.", strlen("llvm.coro."))) {
        symbol->description.is_coroutine_intrinsic = importer->module->has_coroutines = true;
        return true;
    }
    symbol->intrinsic = find_intrinsic(importer, symbol->name);
    if (!symbol->intrinsic && options->find_target_intrinsic) {
        const char *name = arena_string(importer->arena, symbol->name.bytes, symbol->name.length);
        symbol->description.target_intrinsic = options->find_target_intrinsic(options->context, name);
    }
    return symbol->description.target_intrinsic;
}

void declare_symbol(Importer *importer, Symbol *symbol)
{
    GlobalKind kind = symbol->description.kind;
    Text name = symbol_name(symbol);
    bool is_verbatim = !has_ordinary_name(symbol);
    importer->position = symbol->description.position;
    symbol->is_declared = true;
    if (symbol->name.length && (!name.length || memchr(name.bytes, 0, name.length)))
        import_fail(importer, "the name of a global is empty or holds a zero byte");
    if (kind == GLOBAL_FUNCTION && name.length > 5 && memcmp(name.bytes, "llvm.", 5) == 0 &&
        !classify_intrinsic(importer, symbol))
        return;
    if (importer->options->link) {
        link_symbol(importer, symbol);
        return;
    }
    Global *global = name.length ? module_add_global(importer->module, kind, name.bytes, name.length)
                                 : add_with_fresh_name(importer, kind, "__unnamed_", importer->module->globals.count);
    if (!global) {
        global = module_find_global(importer->module, name.bytes, name.length);
        if (!is_verbatim || (symbol->is_definition && is_defined_by_another(importer, global)))
            import_fail(importer, "redefinition of '@%s'", global->name);
        if (!symbol->is_definition) {
            symbol->global = global;
            return;
        }
    }
    describe_global(importer, symbol, global);
}

void declare_symbols(Importer *importer)
{
    /* Names that weft makes up or rewrites come last, when the taken ones are known. */
    for (int ordinary = 1; ordinary >= 0; ordinary--) {
        for (unsigned kind = GLOBAL_FUNCTION; kind <= GLOBAL_IFUNC; kind++) {
            for (uint32_t i = 0; i < importer->symbols.count; i++) {
                Symbol *symbol = &importer->symbols.items[i];
                if (symbol->description.kind == kind && has_ordinary_name(symbol) == ordinary)
                    declare_symbol(importer, symbol);
            }
        }
    }
}

Comdat *import_comdat(Importer *importer, Text name, bool keeps_duplicates)
{
    bool is_verbatim = name.length && name.bytes[0] == VERBATIM_MARK;
    if (name.length == is_verbatim || memchr(name.bytes, 0, name.length))
        import_fail(importer, "the name of a comdat is empty or holds a zero byte");
    const LinkOptions *link = importer->options->link;
    if (link && !link->takes_all) /* What is linked becomes internal. */
        return NEW(importer->arena, Comdat);
    uint32_t old_count = importer->module->comdats.count;
    Comdat *comdat = module_comdat(importer->module, name.bytes + is_verbatim, name.length - is_verbatim);
    if (link && comdat->index < old_count) {
        if (comdat->keeps_duplicates != keeps_duplicates)
            import_fail(importer, "the comdat '$%s' is of another kind in the module that this is linked into",
                        comdat->name);
        return keeps_duplicates ? comdat : NEW(importer->arena, Comdat);
    }
    comdat->keeps_duplicates = keeps_duplicates;
    return comdat;
}

Global *import_block_address(Importer *importer, Global *function, Text block)
{
    if (function->kind != GLOBAL_FUNCTION)
        import_fail(importer, "blockaddress needs a function");
    if (int_map_get(&importer->losers, function->index))
        import_fail(importer, "the address of a label in '@%s' is taken, but the module defines that too",
                    function->name);
    size_t size = sizeof function->index + block.length;
    char *key = arena_grow(importer->arena, &function->index, sizeof function->index, size);
    block.bytes = memcpy(key + sizeof function->index, block.bytes, block.length);
    StringMapEntry *entry = string_map_slot(importer->arena, &importer->block_address_keys, key, size);
    if (!entry->pointer) {
        Global *label = add_with_fresh_name(importer, GLOBAL_LABEL, "__label_", importer->module->globals.count);
        label->linkage = LINKAGE_PRIVATE;
        label->is_dso_local = true;
        label->position = importer->position;
        label->address_space = function->address_space;
        label->target = function;
        entry->pointer = label;
        VECTOR_PUSH(importer->arena, importer->block_addresses, (BlockAddress){label, block});
    }
    return entry->pointer;
}
